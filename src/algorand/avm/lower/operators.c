// Lowers operators, augmented assignments and slices.
#include "algorand/avm/lower/lower.h"

static IrValue *emit_binary(Lowerer *lowerer, AwstBinaryOperator op, const WType *type,
                            IrValue *left, IrValue *right) {
    static const IrOp ops[][3] = {
        // For a number, a big number and bytes.
        [AWST_ADD] = {IR_ADD, IR_BIG_ADD, IR_CONCAT},
        [AWST_SUB] = {IR_SUBTRACT, IR_BIG_SUBTRACT},
        [AWST_MULT] = {IR_MULTIPLY, IR_BIG_MULTIPLY},
        [AWST_FLOOR_DIV] = {IR_DIVIDE, IR_BIG_DIVIDE},
        [AWST_MOD] = {IR_MODULO, IR_BIG_MODULO},
        [AWST_POW] = {IR_POWER},
        [AWST_LSHIFT] = {IR_SHIFT_LEFT},
        [AWST_RSHIFT] = {IR_SHIFT_RIGHT},
        [AWST_BIT_OR] = {IR_BIT_OR, IR_BYTES_OR, IR_BYTES_OR},
        [AWST_BIT_XOR] = {IR_BIT_XOR, IR_BYTES_XOR, IR_BYTES_XOR},
        [AWST_BIT_AND] = {IR_BIT_AND, IR_BYTES_AND, IR_BYTES_AND},
    };
    IrOp chosen = ops[op][encoding_is_number(type) ? 0 : type->kind == WTYPE_BIGUINT ? 1 : 2];
    if (!chosen) {
        lower_error(lowerer, "`%s` does not have this operator", type->name);
    }
    if (chosen != IR_CONCAT || type->kind != WTYPE_ARC4_DYNAMIC_ARRAY) {
        return EMIT(lowerer, chosen, left, right);
    }
    IrValue *first = codec_decode(lowerer, left, type, &wtype_bytes).items[0];
    IrValue *second = codec_decode(lowerer, right, type, &wtype_bytes).items[0];
    return codec_encode(lowerer, IR_VALUES(lowerer->arena, EMIT(lowerer, IR_CONCAT, first, second)),
                        &wtype_bytes, type);
}

// Gives the value from before. `operand` is NULL for an increment or a decrement.
static IrValue *update(Lowerer *lowerer, const AwstExpr *target, AwstBinaryOperator op,
                       const AwstExpr *operand) {
    Place place = place_of(lowerer, target);
    IrValues before = place_read(lowerer, &place);
    if (before.count != 1) {
        lower_error(lowerer, "`%s` does not have this operator", target->wtype->name);
    }
    IrValue *right = operand                             ? lower_value(lowerer, operand)
                     : encoding_is_number(target->wtype) ? number(lowerer, 1)
                                                         : ir_bytes(lowerer->ir, STR("\1"));
    IrValue *after = emit_binary(lowerer, op, target->wtype, before.items[0], right);
    place_write(lowerer, &place, IR_VALUES(lowerer->arena, after));
    return before.items[0];
}

// The three kinds of augmented assignment have the same fields, as do the kinds of each operator.
void lower_augmented_assignment(Lowerer *lowerer, const AwstStmt *statement) {
    const AwstUInt64AugmentedAssignment *node = &statement->uint64_augmented_assignment;
    update(lowerer, node->target, node->op, node->value);
}

static IrValue *lower_comparison(Lowerer *lowerer, const AwstExpr *expr) {
    const AwstNumericComparisonExpression *node = &expr->numeric_comparison;
    bool is_big = expr->kind == AWST_NUMERIC_COMPARISON && !encoding_is_number(node->lhs->wtype);
    IrValue *left = lower_value(lowerer, node->lhs);
    return EMIT(lowerer, (is_big ? IR_BIG_EQ : IR_EQ) + node->op, left,
                lower_value(lowerer, node->rhs));
}

IrValue *lower_operator(Lowerer *lowerer, const AwstExpr *expr) {
    switch (expr->kind) {
    case AWST_NUMERIC_COMPARISON:
    case AWST_BYTES_COMPARISON:
        return lower_comparison(lowerer, expr);
    case AWST_UINT64_UNARY:
        return EMIT(lowerer, IR_BIT_NOT, lower_value(lowerer, expr->uint64_unary.expr));
    case AWST_BYTES_UNARY:
        return EMIT(lowerer, IR_BYTES_NOT, lower_value(lowerer, expr->bytes_unary.expr));
    case AWST_NOT:
        return EMIT(lowerer, IR_NOT, lower_value(lowerer, expr->not_.expr));
    case AWST_UINT64_POSTFIX_UNARY:
    case AWST_BIGUINT_POSTFIX_UNARY: {
        const AwstUInt64PostfixUnaryOperation *node = &expr->uint64_postfix_unary;
        return update(lowerer, node->target, node->op == AWST_INCREMENT ? AWST_ADD : AWST_SUB,
                      NULL);
    }
    default: {
        const AwstUInt64BinaryOperation *node = &expr->uint64_binary;
        IrValue *left = lower_value(lowerer, node->left);
        return emit_binary(lowerer, node->op, expr->wtype, left, lower_value(lowerer, node->right));
    }
    }
}

static IrValue *smaller(Lowerer *lowerer, IrValue *a, IrValue *b) {
    return EMIT(lowerer, IR_SELECT, a, b, EMIT(lowerer, IR_GT, a, b));
}

// An end of a slice, kept within `length`. NULL if it is absent.
static IrValue *clamped(Lowerer *lowerer, AwstBound bound, IrValue *length) {
    if (bound.expr) {
        return smaller(lowerer, lower_value(lowerer, bound.expr), length);
    }
    if (!bound.constant.present) {
        return NULL;
    }
    int64_t value = bound.constant.value;
    IrValue *distance =
        smaller(lowerer, number(lowerer, value < 0 ? -(uint64_t)value : (uint64_t)value), length);
    if (value >= 0) {
        return distance;
    }
    IrValue *position = EMIT(lowerer, IR_SUBTRACT, length, distance);
    position->definition->removable = true;
    return position;
}

static IrValue *intersect(Lowerer *lowerer, const AwstIntersectionSliceExpression *node,
                          IrValue *bytes) {
    const WType *type = node->base->wtype;
    if (type->kind == WTYPE_ARC4_DYNAMIC_ARRAY && !node->begin_index.expr &&
        !node->begin_index.constant.present && node->end_index.constant.value == -1) {
        return array_without_last(lowerer, bytes, type);
    }
    if (wtype_is_arc4(type) || !encoding_element(type)) {
        lower_unsupported(lowerer, "this slice");
    }
    int64_t fixed = encoding_length(type);
    IrValue *length =
        fixed >= 0 ? number(lowerer, (uint64_t)fixed) : EMIT(lowerer, IR_LENGTH, bytes);
    IrValue *start = clamped(lowerer, node->begin_index, length);
    IrValue *end = clamped(lowerer, node->end_index, length);
    if (start && end) {
        start = smaller(lowerer, start, end);
    }
    return EMIT(lowerer, IR_SUBSTRING, bytes, start ? start : number(lowerer, 0),
                end ? end : length);
}

static size_t tuple_bound(Lowerer *lowerer, AwstBound bound, size_t count, size_t fallback) {
    int64_t value = bound.constant.value;
    if (bound.expr) {
        IrValue *given = lower_value(lowerer, bound.expr);
        if (!ir_is_number(given)) {
            lower_error(lowerer, "the ends of a tuple's slice must be constants");
        }
        return MIN(given->number, count);
    }
    value = value < 0 ? MAX(value + (int64_t)count, 0) : value;
    return bound.constant.present ? MIN((size_t)value, count) : fallback;
}

IrValues lower_slice(Lowerer *lowerer, const AwstExpr *expr) {
    AwstIntersectionSliceExpression node =
        expr->kind == AWST_INTERSECTION_SLICE
            ? expr->intersection_slice
            : (AwstIntersectionSliceExpression){
                  expr->slice.base, {expr->slice.begin_index}, {expr->slice.end_index}};
    const WType *type = node.base->wtype;
    if (type->kind == WTYPE_TUPLE) {
        IrValues values = lower_expr(lowerer, node.base);
        size_t count = type->items.count;
        size_t start =
            tuple_item_leaf(lowerer, type, tuple_bound(lowerer, node.begin_index, count, 0));
        size_t end =
            tuple_item_leaf(lowerer, type, tuple_bound(lowerer, node.end_index, count, count));
        return ir_values(lowerer->arena, values.items + start, end > start ? end - start : 0);
    }
    IrValue *bytes = lower_value(lowerer, node.base);
    if (expr->kind == AWST_INTERSECTION_SLICE) {
        return IR_VALUES(lowerer->arena, intersect(lowerer, &node, bytes));
    }
    if (wtype_is_arc4(type) || !encoding_element(type)) {
        lower_unsupported(lowerer, "this slice");
    }
    IrValue *start =
        node.begin_index.expr ? lower_value(lowerer, node.begin_index.expr) : number(lowerer, 0);
    IrValue *end = node.end_index.expr ? lower_value(lowerer, node.end_index.expr)
                                       : EMIT(lowerer, IR_LENGTH, bytes);
    return IR_VALUES(lowerer->arena, EMIT(lowerer, IR_SUBSTRING, bytes, start, end));
}
