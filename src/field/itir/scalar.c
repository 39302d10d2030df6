// The reference meaning of each operation. Kernels call it too, for those with no vector form.
#include "field/itir/scalar.h"

#include <inttypes.h>
#include <math.h>

typedef struct {
    const char *name;
    size_t size;
} NameAndSize;

static const NameAndSize DTYPES[DTYPE_COUNT] = {
    [DTYPE_BOOL] = {"bool", 1},       [DTYPE_INT8] = {"int8", 1},
    [DTYPE_INT16] = {"int16", 2},     [DTYPE_INT32] = {"int32", 4},
    [DTYPE_INT64] = {"int64", 8},     [DTYPE_UINT8] = {"uint8", 1},
    [DTYPE_UINT16] = {"uint16", 2},   [DTYPE_UINT32] = {"uint32", 4},
    [DTYPE_UINT64] = {"uint64", 8},   [DTYPE_FLOAT32] = {"float32", 4},
    [DTYPE_FLOAT64] = {"float64", 8},
};

static const NameAndSize OPS[SCALAR_OP_COUNT] = {
#define X(id, name, operands) {name, operands},
    SCALAR_OPS(X)
#undef X
};

// The extra precision keeps the rounded result within 1 ULP.
static long double (*const MATHS[SCALAR_OP_COUNT])(long double) = {
    [SCALAR_FLOOR] = floorl,   [SCALAR_CEIL] = ceill,     [SCALAR_TRUNC] = truncl,
    [SCALAR_SIN] = sinl,       [SCALAR_COS] = cosl,       [SCALAR_TAN] = tanl,
    [SCALAR_ARCSIN] = asinl,   [SCALAR_ARCCOS] = acosl,   [SCALAR_ARCTAN] = atanl,
    [SCALAR_SINH] = sinhl,     [SCALAR_COSH] = coshl,     [SCALAR_TANH] = tanhl,
    [SCALAR_ARCSINH] = asinhl, [SCALAR_ARCCOSH] = acoshl, [SCALAR_ARCTANH] = atanhl,
    [SCALAR_EXP] = expl,       [SCALAR_LOG] = logl,       [SCALAR_GAMMA] = tgammal,
    [SCALAR_CBRT] = cbrtl,
};

const char *dtype_name(DType dtype) {
    return DTYPES[dtype].name;
}

size_t dtype_size(DType dtype) {
    return DTYPES[dtype].size;
}

const char *scalar_op_name(ScalarOp op) {
    return OPS[op].name;
}

size_t scalar_op_arity(ScalarOp op) {
    return OPS[op].size;
}

bool scalar_op_accepts(ScalarOp op, DType dtype) {
    if (op >= SCALAR_ISFINITE) {
        return dtype_is_float(dtype);
    }
    if (op >= SCALAR_WHERE) {
        return true;
    }
    if (op >= SCALAR_AND && op <= SCALAR_NOT) {
        return !dtype_is_float(dtype);
    }
    return dtype != DTYPE_BOOL;
}

static Scalar truth(bool holds) {
    return (Scalar){.integer = holds};
}

// Keeps the low bits that the dtype holds.
static Scalar wrap(DType dtype, uint64_t bits) {
    if (dtype == DTYPE_BOOL) {
        return truth(bits & 1);
    }
    uint64_t sign = (uint64_t)1 << (8 * dtype_size(dtype) - 1);
    uint64_t low = bits & (sign | (sign - 1));
    return (Scalar){.integer = (int64_t)(dtype_is_signed(dtype) ? (low ^ sign) - sign : low)};
}

static double narrow(DType dtype, double value) {
    return dtype == DTYPE_FLOAT32 ? (float)value : value;
}

static bool is_less(DType dtype, Scalar a, Scalar b) {
    if (dtype_is_float(dtype)) {
        return a.real < b.real;
    }
    return dtype == DTYPE_UINT64 ? (uint64_t)a.integer < (uint64_t)b.integer
                                 : a.integer < b.integer;
}

static bool apply_test(ScalarOp op, DType dtype, Scalar a, Scalar b) {
    bool equal = dtype_is_float(dtype) ? a.real == b.real : a.integer == b.integer;
    switch (op) {
    case SCALAR_EQUAL:
        return equal;
    case SCALAR_NOT_EQUAL:
        return !equal;
    case SCALAR_LESS:
        return is_less(dtype, a, b);
    case SCALAR_LESS_EQUAL:
        return equal || is_less(dtype, a, b);
    case SCALAR_GREATER:
        return is_less(dtype, b, a);
    case SCALAR_GREATER_EQUAL:
        return equal || is_less(dtype, b, a);
    case SCALAR_ISFINITE:
        return isfinite(a.real);
    case SCALAR_ISINF:
        return isinf(a.real);
    default:
        return isnan(a.real);
    }
}

static uint64_t divide_integers(ScalarOp op, DType dtype, int64_t a, int64_t b) {
    bool wants_quotient = op == SCALAR_DIVIDE || op == SCALAR_FLOOR_DIVIDE;
    if (b == 0) {
        return 0;
    }
    if (dtype_is_unsigned(dtype)) {
        return wants_quotient ? (uint64_t)a / (uint64_t)b : (uint64_t)a % (uint64_t)b;
    }
    if (b == -1) { // the smallest integer would overflow
        return wants_quotient ? -(uint64_t)a : 0;
    }
    bool rounds_down = op == SCALAR_FLOOR_DIVIDE || op == SCALAR_REMAINDER;
    bool adjust = rounds_down && a % b != 0 && (a < 0) != (b < 0);
    return (uint64_t)(wants_quotient ? a / b - adjust : a % b + (adjust ? b : 0));
}

// A negative exponent gives the whole part of the exact result.
static uint64_t raise_integer(DType dtype, int64_t base, int64_t exponent) {
    if (dtype_is_signed(dtype) && exponent < 0 && base != 1 && base != -1) {
        return 0;
    }
    uint64_t result = 1;
    uint64_t square = (uint64_t)base;
    for (uint64_t bits = (uint64_t)exponent; bits != 0; bits >>= 1) {
        result *= (bits & 1) ? square : 1;
        square *= square;
    }
    return result;
}

static uint64_t apply_integer(ScalarOp op, DType dtype, Scalar left, Scalar right) {
    uint64_t a = (uint64_t)left.integer;
    uint64_t b = (uint64_t)right.integer;
    switch (op) {
    case SCALAR_ADD:
        return a + b;
    case SCALAR_SUBTRACT:
        return a - b;
    case SCALAR_MULTIPLY:
        return a * b;
    case SCALAR_POWER:
        return raise_integer(dtype, left.integer, right.integer);
    case SCALAR_MINIMUM:
        return is_less(dtype, left, right) ? a : b;
    case SCALAR_MAXIMUM:
        return is_less(dtype, right, left) ? a : b;
    case SCALAR_AND:
        return a & b;
    case SCALAR_OR:
        return a | b;
    case SCALAR_XOR:
        return a ^ b;
    case SCALAR_NOT:
        return ~a;
    case SCALAR_NEGATE:
        return -a;
    case SCALAR_ABS:
        return dtype_is_signed(dtype) && left.integer < 0 ? -a : a;
    default:
        return divide_integers(op, dtype, left.integer, right.integer);
    }
}

static double remainder_floats(double a, double b) {
    double rest = fmod(a, b);
    if (rest == 0) {
        return copysign(0, b);
    }
    return (rest < 0) != (b < 0) ? rest + b : rest;
}

// floor(a / b) would be wrong where the quotient rounds up to a whole number.
static double floor_divide_floats(DType dtype, double a, double b) {
    if (b == 0) {
        return a / b;
    }
    double rest = fmod(a, b);
    double quotient = narrow(dtype, narrow(dtype, a - rest) / b);
    if (rest != 0 && (rest < 0) != (b < 0)) {
        quotient = narrow(dtype, quotient - 1);
    }
    if (quotient == 0) {
        return copysign(0, a / b);
    }
    double below = floor(quotient);
    return quotient - below > 0.5 ? below + 1 : below;
}

static double apply_float(ScalarOp op, DType dtype, double a, double b) {
    switch (op) {
    case SCALAR_ADD:
        return a + b;
    case SCALAR_SUBTRACT:
        return a - b;
    case SCALAR_MULTIPLY:
        return a * b;
    case SCALAR_DIVIDE:
        return a / b;
    case SCALAR_FLOOR_DIVIDE:
        return floor_divide_floats(dtype, a, b);
    case SCALAR_REMAINDER:
        return remainder_floats(a, b);
    case SCALAR_FMOD:
        return fmod(a, b);
    case SCALAR_POWER:
        return (double)powl(a, b);
    case SCALAR_MINIMUM:
        return a < b || isnan(a) ? a : b;
    case SCALAR_MAXIMUM:
        return a > b || isnan(a) ? a : b;
    case SCALAR_NEGATE:
        return -a;
    case SCALAR_ABS:
        return fabs(a);
    case SCALAR_SQRT:
        return sqrt(a);
    default:
        return (double)MATHS[op](a);
    }
}

Scalar scalar_apply(ScalarOp op, DType dtype, const Scalar *operands) {
    if (op == SCALAR_WHERE) {
        return operands[0].integer ? operands[1] : operands[2];
    }
    Scalar a = operands[0];
    Scalar b = operands[scalar_op_arity(op) - 1];
    if (scalar_op_is_test(op)) {
        return truth(apply_test(op, dtype, a, b));
    }
    if (dtype_is_float(dtype)) {
        return (Scalar){.real = narrow(dtype, apply_float(op, dtype, a.real, b.real))};
    }
    return wrap(dtype, apply_integer(op, dtype, a, b));
}

// C and NumPy leave a value that does not fit undefined. Ours is the low bits of its whole part,
// and those of INT64_MIN past 64 bits.
static uint64_t whole_part(double value, DType to) {
    if (to == DTYPE_UINT64 && value >= 0x1p63 && value < 0x1p64) {
        return (uint64_t)value;
    }
    return (uint64_t)(fabs(value) < 0x1p63 ? (int64_t)value : INT64_MIN);
}

Scalar scalar_cast(Scalar value, DType from, DType to) {
    if (to == DTYPE_BOOL) {
        return truth(dtype_is_float(from) ? value.real != 0 : value.integer != 0);
    }
    if (!dtype_is_float(to)) {
        return wrap(to,
                    dtype_is_float(from) ? whole_part(value.real, to) : (uint64_t)value.integer);
    }
    if (dtype_is_float(from)) {
        return (Scalar){.real = narrow(to, value.real)};
    }
    // Going by way of double would round twice.
    uint64_t bits = (uint64_t)value.integer;
    if (to == DTYPE_FLOAT32) {
        return (Scalar){.real = from == DTYPE_UINT64 ? (float)bits : (float)value.integer};
    }
    return (Scalar){.real = from == DTYPE_UINT64 ? (double)bits : (double)value.integer};
}

typedef union {
    uint8_t bits8;
    uint16_t bits16;
    uint32_t bits32;
    uint64_t bits64;
    float single;
} Element;

Scalar scalar_load(DType dtype, const void *element) {
    Element raw;
    switch (dtype_size(dtype)) {
    case 1:
        memcpy(&raw, element, 1);
        return dtype == DTYPE_BOOL ? truth(raw.bits8 != 0) : wrap(dtype, raw.bits8);
    case 2:
        memcpy(&raw, element, 2);
        return wrap(dtype, raw.bits16);
    case 4:
        memcpy(&raw, element, 4);
        return dtype == DTYPE_FLOAT32 ? (Scalar){.real = raw.single} : wrap(dtype, raw.bits32);
    default:
        memcpy(&raw, element, 8);
        return (Scalar){.integer = (int64_t)raw.bits64};
    }
}

void scalar_store(DType dtype, Scalar value, void *element) {
    size_t size = dtype_size(dtype);
    Element raw = {.bits64 = (uint64_t)value.integer};
    if (dtype == DTYPE_FLOAT32) {
        raw.single = (float)value.real;
    } else if (size == 4) {
        raw.bits32 = (uint32_t)value.integer;
    } else if (size == 2) {
        raw.bits16 = (uint16_t)value.integer;
    } else if (size == 1) {
        raw.bits8 = (uint8_t)value.integer;
    }
    memcpy(element, &raw, size);
}

void scalar_print(DType dtype, Scalar value, Buffer *out) {
    if (dtype == DTYPE_BOOL) {
        buffer_add_text(out, value.integer ? "true" : "false");
    } else if (dtype_is_float(dtype)) {
        buffer_add(out, str_from_double(out->arena, value.real));
    } else if (dtype == DTYPE_UINT64) {
        buffer_printf(out, "%" PRIu64, (uint64_t)value.integer);
    } else {
        buffer_printf(out, "%" PRId64, value.integer);
    }
}
