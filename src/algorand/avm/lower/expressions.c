// Lowers an expression, or hands it to the file for its kind.
#include "algorand/avm/lower/lower.h"

IrValue *lower_value(Lowerer *lowerer, const AwstExpr *expr) {
    IrValues values = lower_expr(lowerer, expr);
    if (values.count != 1 || inner_is_record(expr->wtype)) {
        lowerer->span = expr->span;
        lower_error(lowerer, "expected a single value, found `%s`", expr->wtype->name);
    }
    return values.items[0];
}

void lower_condition(Lowerer *lowerer, const AwstExpr *expr, IrBlock *yes, IrBlock *no) {
    context_check_stack(lowerer->context, expr->span);
    if (expr->kind == AWST_NOT) {
        lower_condition(lowerer, expr->not_.expr, no, yes);
    } else if (expr->kind == AWST_BOOLEAN_BINARY) {
        bool is_and = expr->boolean_binary.op == AWST_AND;
        IrBlock *second = block_new(lowerer);
        lower_condition(lowerer, expr->boolean_binary.left, is_and ? second : yes,
                        is_and ? no : second);
        block_enter(lowerer, second);
        lower_condition(lowerer, expr->boolean_binary.right, yes, no);
    } else {
        block_branch(lowerer, lower_value(lowerer, expr), yes, no);
    }
}

// An arm that is NULL stands for the constant that decides `and` or `or`.
static IrValues lower_choice(Lowerer *lowerer, const WType *type, const AwstExpr *condition,
                             const AwstExpr *const arms[2], bool gives_truth) {
    const char *name = local_fresh_name(lowerer);
    IrBlock *starts[2];
    starts[0] = block_new(lowerer);
    starts[1] = block_new(lowerer);
    IrBlock *after = block_new(lowerer);
    lower_condition(lowerer, condition, starts[0], starts[1]);
    for (size_t side = 0; side < 2; side++) {
        block_enter(lowerer, starts[side]);
        IrValues values =
            !arms[side] ? IR_VALUES(lowerer->arena, number(lowerer, side == 0))
            : gives_truth
                ? IR_VALUES(lowerer->arena, EMIT(lowerer, IR_NE, lower_value(lowerer, arms[side]),
                                                 number(lowerer, 0)))
                : lower_expr(lowerer, arms[side]);
        local_set(lowerer, name, 0, type, values);
        block_jump(lowerer, after);
    }
    block_enter(lowerer, after);
    return local_get(lowerer, name, 0, type);
}

static void lower_assert(Lowerer *lowerer, const AwstAssertExpression *node) {
    const AwstExpr *condition = node->condition;
    const char *message =
        node->error_message.data ? str_copy(lowerer->arena, node->error_message).data : NULL;
    message = node->desc ? node->desc : message;
    bool logs = node->log_error && node->error_message.data;
    if (condition && !logs && condition->kind != AWST_BOOLEAN_BINARY &&
        condition->kind != AWST_BOOL_CONSTANT) {
        emit_assert(lowerer, lower_value(lowerer, condition), message);
        return;
    }
    IrBlock *after = block_new(lowerer);
    if (condition) {
        IrBlock *failure = block_new(lowerer);
        lower_condition(lowerer, condition, after, failure);
        block_enter(lowerer, failure);
    }
    if (logs) {
        EMIT_EFFECT(lowerer, IR_LOG, ir_bytes(lowerer->ir, node->error_message));
    }
    block_end(lowerer, IR_FAIL, (IrValues){0})->last.message = message;
    block_enter(lowerer, after);
}

static IrValues lower_checked(Lowerer *lowerer, const AwstCheckedMaybe *node) {
    IrValues values = lower_expr(lowerer, node->expr);
    if (values.count == 0) {
        lower_error(lowerer, "expected a value and whether it exists");
    }
    emit_assert(lowerer, VEC_LAST(values), node->comment);
    return ir_values(lowerer->arena, values.items, values.count - 1);
}

static IrValues lower_all(Lowerer *lowerer, AwstList items) {
    IrValues values = {0};
    VEC_EACH (item, items) {
        values_append(lowerer, &values, lower_expr(lowerer, *item));
    }
    return values;
}

// Evaluates them as given, and returns them in the order of the type's fields.
static IrValues lower_fields(Lowerer *lowerer, AwstNamedList given, const WType *type) {
    IrValues *each = ARENA_ARRAY(lowerer->arena, IrValues, given.count);
    for (size_t index = 0; index < given.count; index++) {
        each[index] = lower_expr(lowerer, given.items[index].value);
    }
    IrValues values = {0};
    for (size_t field = 0; field < type->item_names.count; field++) {
        size_t index = 0;
        while (index < given.count &&
               strcmp(given.items[index].name, type->item_names.items[field]) != 0) {
            index++;
        }
        if (index == given.count ||
            each[index].count != type_leaves(lowerer, type->items.items[field]).count) {
            lower_error(lowerer, "the field `%s` needs a value of its type",
                        type->item_names.items[field]);
        }
        values_append(lowerer, &values, each[index]);
    }
    return values;
}

static IrValue *lower_struct(Lowerer *lowerer, const AwstExpr *expr) {
    const WType *type = expr->wtype;
    if (type->kind != WTYPE_ARC4_STRUCT) {
        lower_error(lowerer, "`%s` is no struct", type->name);
    }
    IrValues values = lower_fields(lowerer, expr->new_struct.values, type);
    return codec_encode_items(lowerer, values, wtype_tuple(&lowerer->unit->types, type->items),
                              type);
}

static IrValue *lower_encode(Lowerer *lowerer, const AwstExpr *expr) {
    const AwstExpr *value = expr->arc4_encode.value;
    const WType *target = expr->wtype->kind == WTYPE_BYTES ? value->wtype : expr->wtype;
    return codec_encode(lowerer, lower_expr(lowerer, value), value->wtype, target);
}

static IrValues lower_from_bytes(Lowerer *lowerer, const AwstExpr *expr) {
    IrValue *bytes = lower_value(lowerer, expr->arc4_from_bytes.value);
    if (expr->arc4_from_bytes.validate) {
        codec_check(lowerer, bytes, expr->wtype);
    }
    return codec_decode(lowerer, bytes, expr->wtype, expr->wtype);
}

static IrValues lower_cast(Lowerer *lowerer, const AwstExpr *expr) {
    const AwstExpr *source = expr->reinterpret_cast.expr;
    WTypeList from = type_leaves(lowerer, source->wtype);
    WTypeList to = type_leaves(lowerer, expr->wtype);
    bool fits = from.count == to.count;
    for (size_t index = 0; fits && index < to.count; index++) {
        fits = leaf_type(from.items[index]) == leaf_type(to.items[index]) &&
               inner_is_record(from.items[index]) == inner_is_record(to.items[index]);
    }
    if (!fits) {
        lower_error(lowerer, "`%s` cannot be reinterpreted as `%s`", source->wtype->name,
                    expr->wtype->name);
    }
    return lower_expr(lowerer, source);
}

static void lower_event(Lowerer *lowerer, const AwstExpr *expr) {
    AwstMethodSignature signature = unit_event_signature(lowerer->unit, expr);
    IrValues values = {0};
    WType given = {WTYPE_TUPLE, "tuple"};
    const WType *type = &given;
    if (expr->kind == AWST_EMIT) {
        type = expr->emit.value->wtype;
        values = lower_expr(lowerer, expr->emit.value);
    } else {
        values = lower_all(lowerer, expr->emit_fields.values);
        VEC_EACH (value, expr->emit_fields.values) {
            VEC_PUSH(lowerer->arena, &given.items, (*value)->wtype);
        }
    }
    IrValue *body = codec_encode(lowerer, values, type,
                                 wtype_arc4_tuple(&lowerer->unit->types, signature.arg_types));
    IrValue *selector = lower_selector(lowerer, encoding_signature(lowerer->arena, &signature));
    EMIT_EFFECT(lowerer, IR_LOG, EMIT(lowerer, IR_CONCAT, selector, body));
}

// The kinds that give one value, or else NULL.
static IrValue *lower_simple(Lowerer *lowerer, const AwstExpr *expr) {
    switch (expr->kind) {
    case AWST_ARC4_ENCODE:
        return lower_encode(lowerer, expr);
    case AWST_NEW_STRUCT:
        return lower_struct(lowerer, expr);
    case AWST_ARC4_ROUTER:
        return lower_router(lowerer, false);
    case AWST_ABI_CALL:
        return lower_abi_call(lowerer, expr);
    case AWST_GROUP_TRANSACTION_REFERENCE:
        return emit_group_reference(lowerer,
                                    lower_value(lowerer, expr->group_transaction_reference.index),
                                    expr->wtype->txn_type);
    default:
        return NULL;
    }
}

// nodes.def keeps the kinds of one family together.
static IrValues lower_family(Lowerer *lowerer, const AwstExpr *expr) {
    AwstKind kind = expr->kind;
    IrValue *simple = lower_simple(lowerer, expr);
    if (simple) {
        return IR_VALUES(lowerer->arena, simple);
    }
    if (kind <= AWST_COMPILED_LOGIC_SIG) {
        return lower_literal(lowerer, expr);
    }
    if (kind >= AWST_NUMERIC_COMPARISON && kind <= AWST_NOT) {
        return IR_VALUES(lowerer->arena, lower_operator(lowerer, expr));
    }
    if (kind >= AWST_NEW_ARRAY && kind <= AWST_ARRAY_REPLACE) {
        return lower_array(lowerer, expr);
    }
    if (kind >= AWST_MAP_PREFIXED_KEY && kind <= AWST_STATE_DELETE) {
        return lower_storage(lowerer, expr);
    }
    if (kind >= AWST_CREATE_INNER_TRANSACTION && kind <= AWST_INNER_TRANSACTION_FIELD) {
        return lower_inner(lowerer, expr);
    }
    lower_error(lowerer, "a `%s` has no value here", awst_kind_name(kind));
}

static IrValues lower_kind(Lowerer *lowerer, const AwstExpr *expr) {
    switch (expr->kind) {
    case AWST_VAR:
    case AWST_FIELD:
    case AWST_TUPLE_ITEM:
    case AWST_INDEX:
    case AWST_APP_STATE:
    case AWST_APP_ACCOUNT_STATE:
    case AWST_BOX_VALUE: {
        Place place = place_to_read(lowerer, expr);
        return place_read(lowerer, &place);
    }
    case AWST_ASSIGNMENT_EXPRESSION: {
        const AwstAssignmentExpression *node = &expr->assignment_expression;
        IrValues values = lower_expr(lowerer, node->value);
        lower_assignment(lowerer, node->target, node->value->wtype, values);
        return values;
    }
    case AWST_SINGLE_EVALUATION:
        return lower_single_evaluation(lowerer, expr);
    case AWST_COMMA: {
        IrValues last = {0};
        VEC_EACH (part, expr->comma.expressions) {
            last = lower_expr(lowerer, *part);
        }
        return last;
    }
    case AWST_CONDITIONAL: {
        const AwstExpr *arms[] = {expr->conditional.true_expr, expr->conditional.false_expr};
        return lower_choice(lowerer, expr->wtype, expr->conditional.condition, arms, false);
    }
    case AWST_BOOLEAN_BINARY: {
        const AwstExpr *arms[2] = {0};
        arms[expr->boolean_binary.op == AWST_OR] = expr->boolean_binary.right;
        return lower_choice(lowerer, &wtype_bool, expr->boolean_binary.left, arms, true);
    }
    case AWST_ASSERT_EXPRESSION:
        lower_assert(lowerer, &expr->assert_expression);
        return (IrValues){0};
    case AWST_CHECKED_MAYBE:
        return lower_checked(lowerer, &expr->checked_maybe);
    case AWST_REINTERPRET_CAST:
        return lower_cast(lowerer, expr);
    case AWST_COPY:
        return lower_copy(lowerer, lower_expr(lowerer, expr->copy.value), expr->copy.value->wtype);
    case AWST_ARC4_DECODE:
        return codec_decode(lowerer, lower_value(lowerer, expr->arc4_decode.value),
                            expr->arc4_decode.value->wtype, expr->wtype);
    case AWST_ARC4_FROM_BYTES:
        return lower_from_bytes(lowerer, expr);
    case AWST_TUPLE:
        return lower_all(lowerer, expr->tuple.items);
    case AWST_NAMED_TUPLE:
        return lower_fields(lowerer, expr->named_tuple.values, expr->wtype);
    case AWST_SLICE:
    case AWST_INTERSECTION_SLICE:
        return lower_slice(lowerer, expr);
    case AWST_INTRINSIC_CALL:
        return lower_intrinsic(lowerer, expr);
    case AWST_SUBROUTINE_CALL:
        return lower_subroutine_call(lowerer, expr);
    case AWST_PUYA_LIB_CALL:
        return lower_library_call(lowerer, expr);
    case AWST_EMIT:
    case AWST_EMIT_FIELDS:
        lower_event(lowerer, expr);
        return (IrValues){0};
    default:
        return lower_family(lowerer, expr);
    }
}

// Other front ends write AWST too, and all that follows relies on the number of values.
static void check_result(Lowerer *lowerer, const AwstExpr *expr, IrValues values) {
    WTypeKind kind = expr->wtype->kind;
    size_t count =
        kind == WTYPE_TUPLE ? type_leaves(lowerer, expr->wtype).count : kind != WTYPE_VOID;
    if (values.count != count) {
        lower_error(lowerer, "this `%s` does not give `%s`", awst_kind_name(expr->kind),
                    expr->wtype->name);
    }
}

IrValues lower_expr(Lowerer *lowerer, const AwstExpr *expr) {
    context_check_stack(lowerer->context, expr->span);
    Span outer = lowerer->span;
    lowerer->span = expr->span.source ? expr->span : outer;
    IrValues values =
        sharing_makes_array(expr)
            ? IR_VALUES(lowerer->arena, array_in_slot(lowerer, lower_elements(lowerer, expr)))
            : lower_kind(lowerer, expr);
    check_result(lowerer, expr, values);
    lowerer->span = outer;
    return values;
}
