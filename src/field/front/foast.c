// The language's operators and built-in functions.
#include "field/front/foast.h"

bool field_builtin_find(Str name, FieldBuiltin *builtin) {
    static const FieldBuiltin builtins[] = {
        {BUILTIN_MATHS, SCALAR_ABS, "abs"},
        {BUILTIN_MATHS, SCALAR_NEGATE, "neg"},
        {BUILTIN_MATHS, SCALAR_MINIMUM, "minimum"},
        {BUILTIN_MATHS, SCALAR_MAXIMUM, "maximum"},
        {BUILTIN_MATHS, SCALAR_FMOD, "fmod"},
        {BUILTIN_MATHS, SCALAR_POWER, "power"},
        {BUILTIN_REDUCTION, SCALAR_ADD, "neighbor_sum"},
        {BUILTIN_REDUCTION, SCALAR_MAXIMUM, "max_over"},
        {BUILTIN_REDUCTION, SCALAR_MINIMUM, "min_over"},
        {.kind = BUILTIN_WHERE, .name = "where"},
        {.kind = BUILTIN_CONCAT_WHERE, .name = "concat_where"},
        {.kind = BUILTIN_BROADCAST, .name = "broadcast"},
        {.kind = BUILTIN_ASTYPE, .name = "astype"},
        {.kind = BUILTIN_AS_OFFSET, .name = "as_offset"},
    };
    for (size_t index = 0; index < COUNT_OF(builtins); index++) {
        if (str_is(name, builtins[index].name)) {
            *builtin = builtins[index];
            return true;
        }
    }
    // From `isfinite` on, every op is a function of one float that goes by the op's own name.
    for (ScalarOp op = SCALAR_ISFINITE; op < SCALAR_OP_COUNT; op++) {
        if (str_is(name, scalar_op_name(op))) {
            *builtin = (FieldBuiltin){BUILTIN_MATHS, op, scalar_op_name(op)};
            return true;
        }
    }
    return false;
}

OperatorInfo foast_operator(PyOperator op) {
    static const OperatorInfo operators[PY_OP_NOT_IN + 1] = {
        [PY_OP_NOT] = {SCALAR_NOT, PRECEDENCE_NOT},
        [PY_OP_EQ] = {SCALAR_EQUAL, PRECEDENCE_COMPARISON},
        [PY_OP_NOT_EQ] = {SCALAR_NOT_EQUAL, PRECEDENCE_COMPARISON},
        [PY_OP_LT] = {SCALAR_LESS, PRECEDENCE_COMPARISON},
        [PY_OP_LT_E] = {SCALAR_LESS_EQUAL, PRECEDENCE_COMPARISON},
        [PY_OP_GT] = {SCALAR_GREATER, PRECEDENCE_COMPARISON},
        [PY_OP_GT_E] = {SCALAR_GREATER_EQUAL, PRECEDENCE_COMPARISON},
        [PY_OP_BIT_OR] = {SCALAR_OR, PRECEDENCE_OR},
        [PY_OP_BIT_XOR] = {SCALAR_XOR, PRECEDENCE_XOR},
        [PY_OP_BIT_AND] = {SCALAR_AND, PRECEDENCE_AND},
        [PY_OP_ADD] = {SCALAR_ADD, PRECEDENCE_SUM},
        [PY_OP_SUB] = {SCALAR_SUBTRACT, PRECEDENCE_SUM},
        [PY_OP_MULT] = {SCALAR_MULTIPLY, PRECEDENCE_PRODUCT},
        [PY_OP_DIV] = {SCALAR_DIVIDE, PRECEDENCE_PRODUCT},
        [PY_OP_FLOOR_DIV] = {SCALAR_FLOOR_DIVIDE, PRECEDENCE_PRODUCT},
        [PY_OP_MOD] = {SCALAR_REMAINDER, PRECEDENCE_PRODUCT},
        [PY_OP_UADD] = {SCALAR_ADD, PRECEDENCE_UNARY},
        [PY_OP_USUB] = {SCALAR_NEGATE, PRECEDENCE_UNARY},
        [PY_OP_INVERT] = {SCALAR_NOT, PRECEDENCE_UNARY},
        [PY_OP_POW] = {SCALAR_POWER, PRECEDENCE_POWER},
    };
    return operators[op];
}

const char *definition_kind_name(DefinitionKind kind) {
    static const char *const names[] = {
        [DEFINITION_FIELD_OPERATOR] = "field_operator",
        [DEFINITION_SCAN_OPERATOR] = "scan_operator",
        [DEFINITION_PROGRAM] = "program",
    };
    return names[kind];
}

const Dimension *foast_local_dimension(const FieldType *type) {
    for (int axis = 0; axis < type->dims.rank; axis++) {
        if (type->dims.items[axis]->kind == DIMENSION_LOCAL) {
            return type->dims.items[axis];
        }
    }
    return NULL;
}
