// Pointwise operations as C expressions on vectors. scalar.c says what each must compute.
#include "field/kernel/emit_internal.h"

#include <inttypes.h>
#include <math.h>

static const char *const OPERATORS[SCALAR_OP_COUNT] = {
    [SCALAR_ADD] = "+",
    [SCALAR_SUBTRACT] = "-",
    [SCALAR_MULTIPLY] = "*",
    [SCALAR_DIVIDE] = "/",
    [SCALAR_AND] = "&",
    [SCALAR_OR] = "|",
    [SCALAR_XOR] = "^",
    [SCALAR_EQUAL] = "==",
    [SCALAR_NOT_EQUAL] = "!=",
    [SCALAR_LESS] = "<",
    [SCALAR_LESS_EQUAL] = "<=",
    [SCALAR_GREATER] = ">",
    [SCALAR_GREATER_EQUAL] = ">=",
};

const char *emit_text(Emitter *self, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    Str text = str_vformat(self->arena, format, arguments);
    va_end(arguments);
    return text.data;
}

const char *emit_type(const Emitter *self, DType dtype) {
    return prelude_type(dtype == DTYPE_BOOL ? self->mask : dtype);
}

static DType integer_of_size(size_t size, bool is_signed) {
    return (DType)((is_signed ? DTYPE_INT8 : DTYPE_UINT8) + __builtin_ctzll(size));
}

// The signed integer as wide as a lane of `dtype`, which is what comparing such lanes gives.
static DType bits_of(const Emitter *self, DType dtype) {
    return dtype == DTYPE_BOOL ? self->mask : integer_of_size(dtype_size(dtype), true);
}

const char *emit_literal(Emitter *self, DType dtype, Scalar value) {
    const char *type = emit_type(self, dtype);
    if (dtype == DTYPE_BOOL) {
        return emit_text(self, "SPLAT(%s, %d)", type, value.integer ? -1 : 0);
    }
    if (!dtype_is_float(dtype)) {
        return emit_text(self, "SPLAT(%s, (%s)%" PRId64 "ULL)", type, type, value.integer);
    }
    if (isfinite(value.real)) {
        return emit_text(self, "SPLAT(%s, %s)", type,
                         str_from_double(self->arena, value.real).data);
    }
    return emit_text(self, "SPLAT(%s, %s__builtin_%s)", type, signbit(value.real) ? "-" : "",
                     isnan(value.real) ? "nan(\"\")" : "inf()");
}

// From the result of comparing lanes of `dtype`.
static const char *to_mask(Emitter *self, const char *comparison, DType dtype) {
    DType bits = bits_of(self, dtype);
    const char *lanes = emit_text(self, "(v%s)(%s)", prelude_type(bits), comparison);
    return emit_convert(self, lanes, bits, self->mask);
}

const char *emit_convert(Emitter *self, const char *value, DType from, DType to) {
    if (from == to) {
        return value;
    }
    if (to == DTYPE_BOOL) {
        return to_mask(self, emit_text(self, "%s != 0", value), from);
    }
    if (from == DTYPE_BOOL) {
        return emit_convert(self, emit_text(self, "(%s & 1)", value), self->mask, to);
    }
    // gcc converts lane by lane if the width changes by more than a factor of two.
    size_t size = dtype_size(from);
    size_t wanted = dtype_size(to);
    DType step = to;
    if (dtype_is_float(from) != dtype_is_float(to) && MIN(size, wanted) < 4) {
        step = DTYPE_INT32;
    } else if (wanted > 2 * size || size > 2 * wanted) {
        step = integer_of_size(wanted > size ? 2 * size : size / 2, dtype_is_signed(from));
    }
    if (step != to) {
        return emit_convert(self, emit_convert(self, value, from, step), step, to);
    }
    return emit_text(self, "CONVERT(%s, v%s)", value, prelude_type(to));
}

// `condition` is the result of comparing lanes of `dtype`.
static const char *select_by(Emitter *self, DType dtype, const char *condition, const char *then,
                             const char *otherwise) {
    const char *bits = prelude_type(bits_of(self, dtype));
    return emit_text(self, "SELECT(%s, %s, (v%s)(%s), %s, %s)", emit_type(self, dtype), bits, bits,
                     condition, then, otherwise);
}

const char *emit_select(Emitter *self, DType dtype, const char *mask, const char *then,
                        const char *otherwise) {
    return select_by(self, dtype, emit_convert(self, mask, self->mask, bits_of(self, dtype)), then,
                     otherwise);
}

static const char *on_lanes(Emitter *self, ScalarOp op, DType dtype, const char *a, const char *b) {
    return emit_text(self, "ON_LANES(slot[%zu], %d, %d, %s, %s, %s)", self->program->slots.count,
                     op, dtype, prelude_type(dtype), a, b);
}

static const char *call_maths(Emitter *self, ScalarOp op, DType dtype, const char *a,
                              const char *b) {
    CImport wanted = {op, dtype, MAX(self->lanes * (int)dtype_size(dtype), 16)};
    if (!self->has_vector_maths ||
        !target_maths_symbol(self->arena, self->target, op, dtype, wanted.vector_bytes)) {
        return on_lanes(self, op, dtype, a, b);
    }
    size_t index = 0;
    while (index < self->source.imports.count &&
           memcmp(&self->source.imports.items[index], &wanted, sizeof wanted) != 0) {
        index++;
    }
    if (index == self->source.imports.count) {
        VEC_PUSH(self->arena, &self->source.imports, wanted);
    }
    const char *call = emit_text(self, "CALL(slot[%zu] /* %s */, %s, %d, %s, %s)",
                                 self->program->slots.count + 1 + index, scalar_op_name(op),
                                 prelude_type(dtype), wanted.vector_bytes, a, b);
    if (op != SCALAR_SINH && op != SCALAR_COSH && op != SCALAR_ARCSINH && op != SCALAR_ARCCOSH) {
        return call;
    }
    // SLEEF lets these four overflow early, so an infinite result is worked out again.
    const char *type = prelude_type(dtype);
    const char *mended = select_by(self, dtype, "over", on_lanes(self, op, dtype, a, b), "quick");
    return emit_text(
        self, "({ v%s quick = %s; __auto_type over = OVERFLOWED(quick); ANY(over) ? %s : quick; })",
        type, call, mended);
}

// A square root or a rounding, which are single instructions on most processors.
static const char *call_instruction(Emitter *self, ScalarOp op, DType dtype, const char *a) {
    const char *type = prelude_type(dtype);
    char kind = dtype == DTYPE_FLOAT32 ? 's' : 'd';
    if (self->target->vector_bytes == 16) {
        return op == SCALAR_SQRT ? emit_text(self, "ROOTS(__builtin_sqrt%s, %s, %s)",
                                             kind == 's' ? "f" : "", type, a)
                                 : on_lanes(self, op, dtype, a, a);
    }
    if (op == SCALAR_SQRT) {
        return emit_text(self, "INSTRUCTION(\"vsqrtp%c %%1, %%0\", %s, %s)", kind, type, a);
    }
    int quiet_mode = 8 + (op == SCALAR_FLOOR ? 1 : op == SCALAR_CEIL ? 2 : 3);
    return emit_text(self, "INSTRUCTION(\"%sp%c $%d, %%1, %%0\", %s, %s)",
                     self->target->vector_bytes == 64 ? "vrndscale" : "vround", kind, quiet_mode,
                     type, a);
}

// The divisors that would trap are replaced by 1, and their results mended afterwards.
static const char *divide_integers(Emitter *self, ScalarOp op, DType dtype, const char *a,
                                   const char *b) {
    const char *type = prelude_type(dtype);
    bool is_signed = dtype_is_signed(dtype);
    bool rounds_down = is_signed && (op == SCALAR_FLOOR_DIVIDE || op == SCALAR_REMAINDER);
    const char *adjust =
        rounds_down ? emit_text(self, "(v%s)((rest != 0) & ((rest ^ d) < 0))", type) : "0";
    const char *result = emit_text(self, "rest + (%s & d)", adjust);
    if (op == SCALAR_DIVIDE || op == SCALAR_FLOOR_DIVIDE) {
        // Where the divisor was replaced, multiplying by it gives 0 or the negation.
        result = select_by(self, dtype, emit_text(self, "d == %s", b),
                           emit_text(self, "whole + %s", adjust), emit_text(self, "whole * %s", b));
    }
    const char *traps = emit_text(self, is_signed ? "(%s == 0) | (%s == -1)" : "%s == 0", b, b);
    const char *divisor = select_by(self, dtype, traps, emit_text(self, "SPLAT(%s, 1)", type), b);
    return emit_text(self, "({ v%s d = %s, whole = %s / d, rest = %s - whole * d; %s; })", type,
                     divisor, a, a, result);
}

static const char *absolute(Emitter *self, DType dtype, const char *a) {
    if (!dtype_is_float(dtype)) {
        return select_by(self, dtype, emit_text(self, "%s < 0", a), emit_text(self, "-%s", a), a);
    }
    return emit_text(self, "(v%s)((v%s)%s & %s)", prelude_type(dtype),
                     prelude_type(bits_of(self, dtype)), a,
                     dtype == DTYPE_FLOAT32 ? "__INT32_MAX__" : "__INT64_MAX__");
}

static const char *test(Emitter *self, ScalarOp op, DType dtype, const char *a, const char *b) {
    const char *comparison;
    if (op == SCALAR_ISNAN) {
        comparison = emit_text(self, "%s != %s", a, a);
    } else if (op == SCALAR_ISINF || op == SCALAR_ISFINITE) {
        comparison = emit_text(self, "%s %s __builtin_inff()", absolute(self, dtype, a),
                               op == SCALAR_ISINF ? "==" : "<");
    } else { // true is -1, which reverses the order of bools
        bool is_bool = dtype == DTYPE_BOOL;
        comparison = emit_text(self, "%s %s %s", is_bool ? b : a, OPERATORS[op], is_bool ? a : b);
    }
    return to_mask(self, comparison, dtype);
}

const char *emit_apply(Emitter *self, const LoopInstruction *instruction) {
    ScalarOp op = instruction->op;
    const LoopInstruction *last = instruction->operands[scalar_op_arity(op) - 1];
    DType dtype = last->dtype;
    const char *a = emit_operand(self, instruction->operands[0]);
    const char *b = emit_operand(self, last);
    if (scalar_op_is_test(op)) {
        return test(self, op, dtype, a, b);
    }
    if (op >= SCALAR_DIVIDE && op <= SCALAR_FMOD && !dtype_is_float(dtype)) {
        return divide_integers(self, op, dtype, a, b);
    }
    switch (op) {
    case SCALAR_CAST:
        return emit_convert(self, a, dtype, instruction->dtype);
    case SCALAR_WHERE:
        return emit_select(self, dtype, a, emit_operand(self, instruction->operands[1]), b);
    case SCALAR_MINIMUM:
    case SCALAR_MAXIMUM: {
        char order = op == SCALAR_MINIMUM ? '<' : '>';
        return select_by(self, dtype, emit_text(self, "(%s %c %s) | (%s != %s)", a, order, b, a, a),
                         a, b);
    }
    case SCALAR_NOT:
        return emit_text(self, "~%s", a);
    case SCALAR_NEGATE:
        return emit_text(self, "-%s", a);
    case SCALAR_ABS:
        return absolute(self, dtype, a);
    case SCALAR_SQRT:
    case SCALAR_FLOOR:
    case SCALAR_CEIL:
    case SCALAR_TRUNC:
        return call_instruction(self, op, dtype, a);
    default:
        return OPERATORS[op] ? emit_text(self, "%s %s %s", a, OPERATORS[op], b)
                             : call_maths(self, op, dtype, a, b);
    }
}

void emit_apply_to_lanes(int op, int dtype, int lanes, char *a, const char *b) {
    size_t size = dtype_size((DType)dtype);
    for (size_t at = 0; at < (size_t)lanes * size; at += size) {
        Scalar operands[] = {scalar_load((DType)dtype, a + at), scalar_load((DType)dtype, b + at)};
        scalar_store((DType)dtype, scalar_apply((ScalarOp)op, (DType)dtype, operands), a + at);
    }
}
