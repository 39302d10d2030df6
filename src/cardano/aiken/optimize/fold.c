// Local rewrites: arithmetic on constants, and taking apart what was just put together.
#include "cardano/aiken/optimize/optimize.h"

enum {
    LARGEST_FOLDED_BITS = 256,
    LONGEST_COPIED_LIST = 4, // the tail of a longer constant would repeat most of it
};

// Comparing nodes

bool air_same_operation(const AirExpr *a, const AirExpr *b) {
    if (a->kind != b->kind || a->shape != b->shape || a->count != b->count) {
        return false;
    }
    switch (a->kind) {
    case AIR_BUILTIN:
        return a->builtin == b->builtin;
    case AIR_CONSTRUCT:
    case AIR_GUARD:
        return a->key == b->key;
    case AIR_FIELD:
        return a->key == b->key && a->field == b->field && a->arity == b->arity;
    default:
        return true;
    }
}

uint64_t air_operation_hash(const AirExpr *expr) {
    uint64_t detail = expr->kind == AIR_BUILTIN     ? expr->builtin
                      : expr->kind == AIR_FIELD     ? expr->field
                      : expr->kind == AIR_CONSTRUCT ? (uint64_t)expr->key
                      : expr->kind == AIR_CONSTANT  ? air_constant_hash(expr->constant)
                      : expr->kind == AIR_VARIABLE  ? (uintptr_t)expr
                                                    : 0;
    return air_hash_mix(expr->kind, detail);
}

bool air_same_atom(Arena *scratch, const AirExpr *a, const AirExpr *b) {
    if (a == b || a->kind == AIR_VARIABLE) {
        return a == b;
    }
    if (a->kind == AIR_CONSTANT) {
        return b->kind == AIR_CONSTANT && uplc_constant_equal(scratch, a->constant, b->constant);
    }
    return a->count == 0 && air_same_operation(a, b);
}

bool air_evident_key(const AirExpr *expr, AirShape shape, int64_t *key) {
    if (expr->kind == AIR_CONSTANT) {
        return air_constant_key(expr->constant, shape, key);
    }
    if (expr->kind == AIR_CONSTRUCT && expr->shape == shape) {
        *key = expr->key;
        return true;
    }
    if (shape != AIR_SHAPE_DATA_KIND) {
        return false;
    }
    if (expr->kind == AIR_CONSTRUCT && expr->shape == AIR_SHAPE_DATA) {
        *key = UPLC_DATA_CONSTR;
        return true;
    }
    // The builtins that make Data stand in the order of its kinds.
    *key = expr->kind == AIR_BUILTIN ? (int64_t)expr->builtin - UPLC_CONSTR_DATA : -1;
    return *key >= UPLC_DATA_CONSTR && *key <= UPLC_DATA_BYTES;
}

// The operand's constant if it has this kind. In dead code it may have any.
static const UplcConstant *constant_of(const AirExpr *expr, size_t index, UplcTypeKind kind) {
    const AirExpr *operand = expr->operands[index];
    bool fits = operand->kind == AIR_CONSTANT && uplc_constant_kind(operand->constant) == kind;
    return fits ? operand->constant : NULL;
}

// Integers

static bool is_integer(const AirExpr *expr, size_t index, int64_t wanted) {
    int64_t value = 0;
    return air_evident_key(expr->operands[index], AIR_SHAPE_INTEGER, &value) && value == wanted;
}

static AirExpr *compute(AirBuilder *builder, AirExpr *expr, BigInt a, BigInt b) {
    Arena *arena = builder->arena;
    BigInt result = {0};
    switch (expr->builtin) {
    case UPLC_LESS_THAN_INTEGER:
        return air_bool(builder, bigint_compare(a, b) < 0);
    case UPLC_LESS_THAN_EQUALS_INTEGER:
        return air_bool(builder, bigint_compare(a, b) <= 0);
    case UPLC_ADD_INTEGER:
        result = bigint_add(arena, a, b);
        break;
    case UPLC_SUBTRACT_INTEGER:
        result = bigint_subtract(arena, a, b);
        break;
    case UPLC_MULTIPLY_INTEGER:
        result = bigint_multiply(arena, a, b);
        break;
    case UPLC_DIVIDE_INTEGER:
    case UPLC_MOD_INTEGER:
        if (bigint_sign(b) == 0) {
            return air_fail(builder);
        }
        result = expr->builtin == UPLC_MOD_INTEGER ? bigint_modulo(arena, a, b)
                                                   : bigint_divide(arena, a, b);
        break;
    default:
        return expr;
    }
    return air_constant(builder, uplc_integer(UPLC_HEAP(arena), result));
}

// A constant in front lets uses of one builtin share its partial application.
static AirExpr *constant_first(AirExpr *expr) {
    AirExpr *second = expr->operands[1];
    if (second->kind == AIR_CONSTANT) {
        expr->operands[1] = expr->operands[0];
        expr->operands[0] = second;
    }
    return expr;
}

static AirExpr *fold_arithmetic(AirBuilder *builder, AirExpr *expr) {
    const UplcConstant *left = constant_of(expr, 0, UPLC_INTEGER);
    const UplcConstant *right = constant_of(expr, 1, UPLC_INTEGER);
    BigInt a = left ? uplc_integer_value(left) : (BigInt){0};
    BigInt b = right ? uplc_integer_value(right) : (BigInt){0};
    if (left && right && bigint_bit_length(a) + bigint_bit_length(b) <= LARGEST_FOLDED_BITS) {
        return compute(builder, expr, a, b);
    }
    switch (expr->builtin) {
    case UPLC_SUBTRACT_INTEGER:
        if (!right) {
            return expr;
        }
        right = uplc_integer(UPLC_HEAP(builder->arena), bigint_negate(builder->arena, b));
        expr->operands[1] = air_constant(builder, right);
        expr->builtin = UPLC_ADD_INTEGER;
        FALLTHROUGH;
    case UPLC_ADD_INTEGER:
    case UPLC_MULTIPLY_INTEGER:
        constant_first(expr);
        return is_integer(expr, 0, expr->builtin == UPLC_MULTIPLY_INTEGER) ? expr->operands[1]
                                                                           : expr;
    default:
        return bigint_sign(b) != 0 ? air_may_fail(builder, expr, false) : expr;
    }
}

// Data

// The integer or the bytes inside Data that is evidently of this kind, or NULL.
static AirExpr *content_of(AirBuilder *builder, AirExpr *data, UplcDataKind kind) {
    data = air_definition(data);
    int64_t found = 0;
    if (!air_evident_key(data, AIR_SHAPE_DATA_KIND, &found) || found != kind) {
        return NULL;
    }
    if (data->kind == AIR_CONSTANT) {
        return air_constant(builder, uplc_data_content(data->constant));
    }
    return data->operands[0];
}

static AirExpr *fold_equality(AirBuilder *builder, AirExpr *expr) {
    AirExpr *a = expr->operands[0];
    AirExpr *b = expr->operands[1];
    if (a == b || (a->kind == AIR_CONSTANT && b->kind == AIR_CONSTANT)) {
        return air_bool(builder, air_same_atom(builder->arena, a, b));
    }
    for (int kind = UPLC_DATA_INTEGER; expr->builtin == UPLC_EQUALS_DATA && kind <= UPLC_DATA_BYTES;
         kind++) {
        AirExpr *left = content_of(builder, a, kind);
        AirExpr *right = left ? content_of(builder, b, kind) : NULL;
        if (right) {
            UplcBuiltin equals =
                kind == UPLC_DATA_INTEGER ? UPLC_EQUALS_INTEGER : UPLC_EQUALS_BYTE_STRING;
            return fold_equality(builder, air_builtin(builder, equals, left, right));
        }
    }
    return constant_first(expr);
}

static AirExpr *fold_wrap(AirBuilder *builder, AirExpr *expr, UplcDataKind kind) {
    static const UplcTypeKind contents[] = {UPLC_LIST, UPLC_LIST, UPLC_LIST, UPLC_INTEGER,
                                            UPLC_BYTES};
    const UplcConstant *content = constant_of(expr, 0, contents[kind]);
    if (content) {
        return air_constant(builder, uplc_data_wrap(UPLC_HEAP(builder->arena), kind, content));
    }
    const AirExpr *source = air_definition(expr->operands[0]);
    return air_is_builtin(source, UPLC_UN_CONSTR_DATA + kind) ? source->operands[0] : expr;
}

static AirExpr *fold_un_constr(AirBuilder *builder, AirExpr *expr) {
    const AirExpr *source = air_definition(expr->operands[0]);
    int64_t kind = 0;
    if (!air_evident_key(source, AIR_SHAPE_DATA_KIND, &kind) || kind != UPLC_DATA_CONSTR) {
        return expr;
    }
    if (source->kind != AIR_CONSTANT) {
        return air_may_fail(builder, expr, false);
    }
    const UplcConstant *tag = uplc_data_tag(source->constant);
    const UplcConstant *fields = uplc_data_content(source->constant);
    return air_constant(builder, uplc_pair(UPLC_HEAP(builder->arena), tag, fields));
}

static AirExpr *fold_constr(AirBuilder *builder, AirExpr *expr) {
    int64_t tag = 0;
    if (!air_evident_key(expr->operands[0], AIR_SHAPE_INTEGER, &tag) || tag < 0) {
        return expr;
    }
    const UplcConstant *fields = constant_of(expr, 1, UPLC_LIST);
    if (!fields) {
        return air_may_fail(builder, expr, false);
    }
    UplcHeap *heap = UPLC_HEAP(builder->arena);
    return air_constant(builder, uplc_data_constr(heap, expr->operands[0]->constant, fields));
}

static AirExpr *fold_text(AirBuilder *builder, AirExpr *expr) {
    UplcTypeKind kind = expr->builtin == UPLC_LENGTH_OF_BYTE_STRING ? UPLC_BYTES : UPLC_STRING;
    const UplcConstant *text = constant_of(expr, 0, kind);
    if (!text) {
        return expr;
    }
    Str bytes = uplc_bytes_value(text);
    if (kind == UPLC_BYTES) {
        return air_integer(builder, (int64_t)bytes.length);
    }
    return air_constant(builder, uplc_bytes(UPLC_HEAP(builder->arena), bytes));
}

static AirExpr *fold_builtin(AirBuilder *builder, AirExpr *expr) {
    switch (expr->builtin) {
    case UPLC_ADD_INTEGER:
    case UPLC_SUBTRACT_INTEGER:
    case UPLC_MULTIPLY_INTEGER:
    case UPLC_DIVIDE_INTEGER:
    case UPLC_QUOTIENT_INTEGER:
    case UPLC_REMAINDER_INTEGER:
    case UPLC_MOD_INTEGER:
    case UPLC_LESS_THAN_INTEGER:
    case UPLC_LESS_THAN_EQUALS_INTEGER:
        return fold_arithmetic(builder, expr);
    case UPLC_EQUALS_INTEGER:
    case UPLC_EQUALS_BYTE_STRING:
    case UPLC_EQUALS_STRING:
    case UPLC_EQUALS_DATA:
        return fold_equality(builder, expr);
    case UPLC_LENGTH_OF_BYTE_STRING:
    case UPLC_ENCODE_UTF8:
        return fold_text(builder, expr);
    case UPLC_CONSTR_DATA:
        return fold_constr(builder, expr);
    case UPLC_MAP_DATA:
    case UPLC_LIST_DATA:
    case UPLC_I_DATA:
    case UPLC_B_DATA:
        return fold_wrap(builder, expr, expr->builtin - UPLC_CONSTR_DATA);
    case UPLC_UN_CONSTR_DATA:
        return fold_un_constr(builder, expr);
    case UPLC_UN_MAP_DATA:
    case UPLC_UN_LIST_DATA:
    case UPLC_UN_I_DATA:
    case UPLC_UN_B_DATA: {
        AirExpr *content =
            content_of(builder, expr->operands[0], expr->builtin - UPLC_UN_CONSTR_DATA);
        return content ? content : expr;
    }
    default:
        return expr;
    }
}

// Constructions and fields

// The value that these fields were all taken from, in their own order; or NULL.
static AirExpr *original_of(const AirExpr *expr) {
    AirExpr *whole = NULL;
    for (size_t i = 0; i < expr->count; i++) {
        const AirExpr *part = air_definition(expr->operands[i]);
        if (part->kind != AIR_FIELD || part->shape != expr->shape || part->key != expr->key ||
            part->field != i || part->arity != expr->count || part->can_fail ||
            (whole && part->operands[0] != whole)) {
            return NULL;
        }
        whole = part->operands[0];
    }
    return whole;
}

static AirExpr *fold_construct(AirBuilder *builder, AirExpr *expr) {
    // Data from outside may have more fields than its type declares.
    bool may_be_longer = expr->shape == AIR_SHAPE_DATA || expr->shape == AIR_SHAPE_ROW;
    AirExpr *original = may_be_longer ? NULL : original_of(expr);
    if (original) {
        return original;
    }
    for (size_t i = 0; i < expr->count; i++) {
        if (expr->operands[i]->kind != AIR_CONSTANT) {
            return expr;
        }
    }
    UplcHeap *heap = UPLC_HEAP(builder->arena);
    if (expr->shape == AIR_SHAPE_PAIR) {
        const UplcConstant *first = expr->operands[0]->constant;
        return air_constant(builder, uplc_pair(heap, first, expr->operands[1]->constant));
    }
    if (expr->shape == AIR_SHAPE_LIST && constant_of(expr, AIR_TAIL, UPLC_LIST)) {
        const UplcConstant *head = expr->operands[AIR_HEAD]->constant;
        return air_constant(builder, uplc_cons(heap, head, expr->operands[AIR_TAIL]->constant));
    }
    if (expr->shape != AIR_SHAPE_DATA && expr->shape != AIR_SHAPE_ROW) {
        return expr;
    }
    const UplcConstant *fields = uplc_nil(heap, &uplc_data_list_type);
    for (size_t i = expr->count; i-- > 0;) {
        fields = uplc_cons(heap, expr->operands[i]->constant, fields);
    }
    if (expr->shape == AIR_SHAPE_DATA) {
        fields = uplc_data_constr(heap, uplc_int(heap, expr->key), fields);
    }
    return air_constant(builder, fields);
}

static bool is_short(const UplcConstant *list) {
    for (size_t i = 0; i < LONGEST_COPIED_LIST && !uplc_list_is_empty(list); i++) {
        list = uplc_tail(list);
    }
    return uplc_list_is_empty(list);
}

static const UplcConstant *constant_field(const AirExpr *field, const UplcConstant *whole) {
    int64_t tag = 0;
    if (field->shape == AIR_SHAPE_PAIR && uplc_constant_kind(whole) == UPLC_PAIR) {
        return field->field == 0 ? uplc_first(whole) : uplc_second(whole);
    }
    if (field->shape == AIR_SHAPE_DATA && air_constant_key(whole, AIR_SHAPE_DATA, &tag)) {
        whole = uplc_data_content(whole);
    }
    if (uplc_constant_kind(whole) != UPLC_LIST || uplc_list_is_empty(whole)) {
        return NULL;
    }
    if (field->shape == AIR_SHAPE_LIST && field->field == AIR_TAIL) {
        return is_short(whole) ? uplc_tail(whole) : NULL;
    }
    for (size_t i = 0; i < field->field && !uplc_list_is_empty(whole); i++) {
        whole = uplc_tail(whole);
    }
    return uplc_list_is_empty(whole) ? NULL : uplc_head(whole);
}

static AirExpr *fold_field(AirBuilder *builder, AirExpr *expr) {
    const AirExpr *whole = air_definition(expr->operands[0]);
    if (whole->kind == AIR_CONSTRUCT && whole->shape == expr->shape && expr->field < whole->count) {
        return whole->operands[expr->field];
    }
    if (whole->kind == AIR_CONSTANT) {
        const UplcConstant *part = constant_field(expr, whole->constant);
        return part ? air_constant(builder, part) : expr;
    }
    if (air_is_builtin(whole, UPLC_UN_CONSTR_DATA) && expr->shape == AIR_SHAPE_PAIR) {
        const AirExpr *source = air_definition(whole->operands[0]);
        return air_is_builtin(source, UPLC_CONSTR_DATA) ? source->operands[expr->field] : expr;
    }
    return expr;
}

AirExpr *air_fold(AirBuilder *builder, AirExpr *expr) {
    switch (expr->kind) {
    case AIR_BUILTIN:
        return fold_builtin(builder, expr);
    case AIR_CONSTRUCT:
        return fold_construct(builder, expr);
    case AIR_FIELD:
        return fold_field(builder, expr);
    default:
        return expr;
    }
}
