// Element types, the pointwise operations, and what each of them means on one value.
//
// The meaning is NumPy's: integers wrap, `//` and `%` round down and give 0 for a divisor of 0,
// and `minimum` and `maximum` pass a NaN on.
#pragma once

#include "core/buffer.h"

typedef enum {
    DTYPE_BOOL,
    DTYPE_INT8,
    DTYPE_INT16,
    DTYPE_INT32,
    DTYPE_INT64,
    DTYPE_UINT8,
    DTYPE_UINT16,
    DTYPE_UINT32,
    DTYPE_UINT64,
    DTYPE_FLOAT32,
    DTYPE_FLOAT64,
    DTYPE_COUNT,
} DType;

// As NumPy spells it: "float64".
const char *dtype_name(DType dtype);
size_t dtype_size(DType dtype);

static inline bool dtype_is_float(DType dtype) {
    return dtype >= DTYPE_FLOAT32;
}

static inline bool dtype_is_signed(DType dtype) {
    return dtype >= DTYPE_INT8 && dtype <= DTYPE_INT64;
}

static inline bool dtype_is_unsigned(DType dtype) {
    return dtype >= DTYPE_UINT8 && dtype <= DTYPE_UINT64;
}

// One value, widened. Floats are in `real`, and a float32 is exactly representable as one. The
// others are in `integer`: a bool is 0 or 1, and a uint64 keeps its bits.
typedef union {
    int64_t integer;
    double real;
} Scalar;

// Name in C, name in print, operands. All operands share one dtype, which is the result's too,
// except that tests and comparisons give bool, and `where` takes a bool first.
#define SCALAR_OPS(X)                                                                              \
    X(ADD, "add", 2)                                                                               \
    X(SUBTRACT, "subtract", 2)                                                                     \
    X(MULTIPLY, "multiply", 2)                                                                     \
    X(DIVIDE, "divide", 2) /* rounds towards zero on integers */                                   \
    X(FLOOR_DIVIDE, "floor_divide", 2)                                                             \
    X(REMAINDER, "remainder", 2)                                                                   \
    X(FMOD, "fmod", 2)                                                                             \
    X(POWER, "power", 2)                                                                           \
    X(MINIMUM, "minimum", 2)                                                                       \
    X(MAXIMUM, "maximum", 2)                                                                       \
    X(AND, "and", 2) /* these four are logical on bools, and bitwise on integers */                \
    X(OR, "or", 2)                                                                                 \
    X(XOR, "xor", 2)                                                                               \
    X(NOT, "not", 1)                                                                               \
    X(NEGATE, "neg", 1)                                                                            \
    X(ABS, "abs", 1)                                                                               \
    X(WHERE, "where", 3)                                                                           \
    X(CAST, "astype", 1)                                                                           \
    X(EQUAL, "equal", 2)                                                                           \
    X(NOT_EQUAL, "not_equal", 2)                                                                   \
    X(LESS, "less", 2)                                                                             \
    X(LESS_EQUAL, "less_equal", 2)                                                                 \
    X(GREATER, "greater", 2)                                                                       \
    X(GREATER_EQUAL, "greater_equal", 2)                                                           \
    X(ISFINITE, "isfinite", 1)                                                                     \
    X(ISINF, "isinf", 1)                                                                           \
    X(ISNAN, "isnan", 1)                                                                           \
    X(SQRT, "sqrt", 1)                                                                             \
    X(FLOOR, "floor", 1)                                                                           \
    X(CEIL, "ceil", 1)                                                                             \
    X(TRUNC, "trunc", 1)                                                                           \
    X(SIN, "sin", 1)                                                                               \
    X(COS, "cos", 1)                                                                               \
    X(TAN, "tan", 1)                                                                               \
    X(ARCSIN, "arcsin", 1)                                                                         \
    X(ARCCOS, "arccos", 1)                                                                         \
    X(ARCTAN, "arctan", 1)                                                                         \
    X(SINH, "sinh", 1)                                                                             \
    X(COSH, "cosh", 1)                                                                             \
    X(TANH, "tanh", 1)                                                                             \
    X(ARCSINH, "arcsinh", 1)                                                                       \
    X(ARCCOSH, "arccosh", 1)                                                                       \
    X(ARCTANH, "arctanh", 1)                                                                       \
    X(EXP, "exp", 1)                                                                               \
    X(LOG, "log", 1)                                                                               \
    X(GAMMA, "gamma", 1)                                                                           \
    X(CBRT, "cbrt", 1)

typedef enum {
#define X(id, name, operands) SCALAR_##id,
    SCALAR_OPS(X)
#undef X
    SCALAR_OP_COUNT,
} ScalarOp;

// The maths builtins print under their names in the language.
const char *scalar_op_name(ScalarOp op);
size_t scalar_op_arity(ScalarOp op);

static inline bool scalar_op_is_test(ScalarOp op) {
    return op >= SCALAR_EQUAL && op <= SCALAR_ISNAN;
}

// Whether `op` is defined on operands of this dtype.
bool scalar_op_accepts(ScalarOp op, DType dtype);

// Any op but a cast. `dtype` is that of the last operand.
Scalar scalar_apply(ScalarOp op, DType dtype, const Scalar *operands);
Scalar scalar_cast(Scalar value, DType from, DType to);

// From and to an array's element, which need not be aligned.
Scalar scalar_load(DType dtype, const void *element);
void scalar_store(DType dtype, Scalar value, void *element);

void scalar_print(DType dtype, Scalar value, Buffer *out);
