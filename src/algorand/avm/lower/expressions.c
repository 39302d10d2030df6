// Lowers an expression, or hands it to the file for its kind.
#include "algorand/avm/lower/lower.h"

IrValue *lower_value(Lowerer *l, const AwstExpr *expr) {
    IrValues values = lower_expr(l, expr);
    if (values.count != 1 || inner_is_record(expr->wtype)) {
        l->span = expr->span;
        lower_error(l, "expected a single value, found `%s`", expr->wtype->name);
    }
    return values.items[0];
}

void lower_condition(Lowerer *l, const AwstExpr *expr, IrBlock *yes, IrBlock *no) {
    context_check_stack(l->context, expr->span);
    if (expr->kind == AWST_NOT) {
        lower_condition(l, expr->not_.expr, no, yes);
    } else if (expr->kind == AWST_BOOLEAN_BINARY) {
        bool is_and = expr->boolean_binary.op == AWST_AND;
        IrBlock *second = block_new(l);
        lower_condition(l, expr->boolean_binary.left, is_and ? second : yes, is_and ? no : second);
        block_enter(l, second);
        lower_condition(l, expr->boolean_binary.right, yes, no);
    } else {
        block_branch(l, lower_value(l, expr), yes, no);
    }
}

// An arm that is NULL stands for the constant that decides `and` or `or`.
static IrValues lower_choice(Lowerer *l, const WType *type, const AwstExpr *condition,
                             const AwstExpr *const arms[2], bool gives_truth) {
    const char *name = local_fresh_name(l);
    IrBlock *starts[2];
    starts[0] = block_new(l);
    starts[1] = block_new(l);
    IrBlock *after = block_new(l);
    lower_condition(l, condition, starts[0], starts[1]);
    for (size_t side = 0; side < 2; side++) {
        block_enter(l, starts[side]);
        IrValues values =
            !arms[side] ? IR_VALUES(l->arena, number(l, side == 0))
            : gives_truth
                ? IR_VALUES(l->arena, EMIT(l, IR_NE, lower_value(l, arms[side]), number(l, 0)))
                : lower_expr(l, arms[side]);
        local_set(l, name, 0, type, values);
        block_jump(l, after);
    }
    block_enter(l, after);
    return local_get(l, name, 0, type);
}

static void lower_assert(Lowerer *l, const AwstAssertExpression *node) {
    const AwstExpr *condition = node->condition;
    const char *message =
        node->error_message.data ? str_copy(l->arena, node->error_message).data : NULL;
    message = node->desc ? node->desc : message;
    bool logs = node->log_error && node->error_message.data;
    if (condition && !logs && condition->kind != AWST_BOOLEAN_BINARY &&
        condition->kind != AWST_BOOL_CONSTANT) {
        emit_assert(l, lower_value(l, condition), message);
        return;
    }
    IrBlock *after = block_new(l);
    if (condition) {
        IrBlock *failure = block_new(l);
        lower_condition(l, condition, after, failure);
        block_enter(l, failure);
    }
    if (logs) {
        EMIT_EFFECT(l, IR_LOG, ir_bytes(l->ir, node->error_message));
    }
    block_end(l, IR_FAIL, (IrValues){0})->last.message = message;
    block_enter(l, after);
}

static IrValues lower_checked(Lowerer *l, const AwstCheckedMaybe *node) {
    IrValues values = lower_expr(l, node->expr);
    if (values.count == 0) {
        lower_error(l, "expected a value and whether it exists");
    }
    emit_assert(l, VEC_LAST(values), node->comment);
    return ir_values(l->arena, values.items, values.count - 1);
}

static IrValues lower_all(Lowerer *l, AwstList items) {
    IrValues values = {0};
    VEC_EACH (item, items) {
        values_append(l, &values, lower_expr(l, *item));
    }
    return values;
}

// Evaluates them as given, and returns them in the order of the type's fields.
static IrValues lower_fields(Lowerer *l, AwstNamedList given, const WType *type) {
    IrValues *each = ARENA_ARRAY(l->arena, IrValues, given.count);
    for (size_t index = 0; index < given.count; index++) {
        each[index] = lower_expr(l, given.items[index].value);
    }
    IrValues values = {0};
    for (size_t field = 0; field < type->item_names.count; field++) {
        size_t index = 0;
        while (index < given.count &&
               strcmp(given.items[index].name, type->item_names.items[field]) != 0) {
            index++;
        }
        if (index == given.count ||
            each[index].count != type_leaves(l, type->items.items[field]).count) {
            lower_error(l, "the field `%s` needs a value of its type",
                        type->item_names.items[field]);
        }
        values_append(l, &values, each[index]);
    }
    return values;
}

static IrValue *lower_struct(Lowerer *l, const AwstExpr *expr) {
    const WType *type = expr->wtype;
    if (type->kind != WTYPE_ARC4_STRUCT) {
        lower_error(l, "`%s` is no struct", type->name);
    }
    IrValues values = lower_fields(l, expr->new_struct.values, type);
    return codec_encode_items(l, values, wtype_tuple(&l->unit->types, type->items), type);
}

static IrValue *lower_encode(Lowerer *l, const AwstExpr *expr) {
    const AwstExpr *value = expr->arc4_encode.value;
    const WType *target = expr->wtype->kind == WTYPE_BYTES ? value->wtype : expr->wtype;
    return codec_encode(l, lower_expr(l, value), value->wtype, target);
}

static IrValues lower_from_bytes(Lowerer *l, const AwstExpr *expr) {
    IrValue *bytes = lower_value(l, expr->arc4_from_bytes.value);
    if (expr->arc4_from_bytes.validate) {
        codec_check(l, bytes, expr->wtype);
    }
    return codec_decode(l, bytes, expr->wtype, expr->wtype);
}

static IrValues lower_cast(Lowerer *l, const AwstExpr *expr) {
    const AwstExpr *source = expr->reinterpret_cast.expr;
    WTypeList from = type_leaves(l, source->wtype);
    WTypeList to = type_leaves(l, expr->wtype);
    bool fits = from.count == to.count;
    for (size_t index = 0; fits && index < to.count; index++) {
        fits = leaf_type(from.items[index]) == leaf_type(to.items[index]) &&
               inner_is_record(from.items[index]) == inner_is_record(to.items[index]);
    }
    if (!fits) {
        lower_error(l, "`%s` cannot be reinterpreted as `%s`", source->wtype->name,
                    expr->wtype->name);
    }
    return lower_expr(l, source);
}

static void lower_event(Lowerer *l, const AwstExpr *expr) {
    AwstMethodSignature signature = unit_event_signature(l->unit, expr);
    IrValues values = {0};
    WType given = {WTYPE_TUPLE, "tuple"};
    const WType *type = &given;
    if (expr->kind == AWST_EMIT) {
        type = expr->emit.value->wtype;
        values = lower_expr(l, expr->emit.value);
    } else {
        values = lower_all(l, expr->emit_fields.values);
        VEC_EACH (value, expr->emit_fields.values) {
            VEC_PUSH(l->arena, &given.items, (*value)->wtype);
        }
    }
    IrValue *body =
        codec_encode(l, values, type, wtype_arc4_tuple(&l->unit->types, signature.arg_types));
    IrValue *selector = lower_selector(l, encoding_signature(l->arena, &signature));
    EMIT_EFFECT(l, IR_LOG, EMIT(l, IR_CONCAT, selector, body));
}

// The kinds that give one value, or else NULL.
static IrValue *lower_simple(Lowerer *l, const AwstExpr *expr) {
    switch (expr->kind) {
    case AWST_ARC4_ENCODE:
        return lower_encode(l, expr);
    case AWST_NEW_STRUCT:
        return lower_struct(l, expr);
    case AWST_ARC4_ROUTER:
        return lower_router(l, false);
    case AWST_ABI_CALL:
        return lower_abi_call(l, expr);
    case AWST_GROUP_TRANSACTION_REFERENCE:
        return emit_group_reference(l, lower_value(l, expr->group_transaction_reference.index),
                                    expr->wtype->txn_type);
    default:
        return NULL;
    }
}

// nodes.def keeps the kinds of one family together.
static IrValues lower_family(Lowerer *l, const AwstExpr *expr) {
    AwstKind kind = expr->kind;
    IrValue *simple = lower_simple(l, expr);
    if (simple) {
        return IR_VALUES(l->arena, simple);
    }
    if (kind <= AWST_COMPILED_LOGIC_SIG) {
        return lower_literal(l, expr);
    }
    if (kind >= AWST_NUMERIC_COMPARISON && kind <= AWST_NOT) {
        return IR_VALUES(l->arena, lower_operator(l, expr));
    }
    if (kind >= AWST_NEW_ARRAY && kind <= AWST_ARRAY_REPLACE) {
        return lower_array(l, expr);
    }
    if (kind >= AWST_MAP_PREFIXED_KEY && kind <= AWST_STATE_DELETE) {
        return lower_storage(l, expr);
    }
    if (kind >= AWST_CREATE_INNER_TRANSACTION && kind <= AWST_INNER_TRANSACTION_FIELD) {
        return lower_inner(l, expr);
    }
    lower_error(l, "a `%s` has no value here", awst_kind_name(kind));
}

static IrValues lower_kind(Lowerer *l, const AwstExpr *expr) {
    switch (expr->kind) {
    case AWST_VAR:
    case AWST_FIELD:
    case AWST_TUPLE_ITEM:
    case AWST_INDEX:
    case AWST_APP_STATE:
    case AWST_APP_ACCOUNT_STATE:
    case AWST_BOX_VALUE: {
        Place place = place_to_read(l, expr);
        return place_read(l, &place);
    }
    case AWST_ASSIGNMENT_EXPRESSION: {
        const AwstAssignmentExpression *node = &expr->assignment_expression;
        IrValues values = lower_expr(l, node->value);
        lower_assignment(l, node->target, node->value->wtype, values);
        return values;
    }
    case AWST_SINGLE_EVALUATION:
        return lower_single_evaluation(l, expr);
    case AWST_COMMA: {
        IrValues last = {0};
        VEC_EACH (part, expr->comma.expressions) {
            last = lower_expr(l, *part);
        }
        return last;
    }
    case AWST_CONDITIONAL: {
        const AwstExpr *arms[] = {expr->conditional.true_expr, expr->conditional.false_expr};
        return lower_choice(l, expr->wtype, expr->conditional.condition, arms, false);
    }
    case AWST_BOOLEAN_BINARY: {
        const AwstExpr *arms[2] = {0};
        arms[expr->boolean_binary.op == AWST_OR] = expr->boolean_binary.right;
        return lower_choice(l, &wtype_bool, expr->boolean_binary.left, arms, true);
    }
    case AWST_ASSERT_EXPRESSION:
        lower_assert(l, &expr->assert_expression);
        return (IrValues){0};
    case AWST_CHECKED_MAYBE:
        return lower_checked(l, &expr->checked_maybe);
    case AWST_REINTERPRET_CAST:
        return lower_cast(l, expr);
    case AWST_COPY:
        return lower_copy(l, lower_expr(l, expr->copy.value), expr->copy.value->wtype);
    case AWST_ARC4_DECODE:
        return codec_decode(l, lower_value(l, expr->arc4_decode.value),
                            expr->arc4_decode.value->wtype, expr->wtype);
    case AWST_ARC4_FROM_BYTES:
        return lower_from_bytes(l, expr);
    case AWST_TUPLE:
        return lower_all(l, expr->tuple.items);
    case AWST_NAMED_TUPLE:
        return lower_fields(l, expr->named_tuple.values, expr->wtype);
    case AWST_SLICE:
    case AWST_INTERSECTION_SLICE:
        return lower_slice(l, expr);
    case AWST_INTRINSIC_CALL:
        return lower_intrinsic(l, expr);
    case AWST_SUBROUTINE_CALL:
        return lower_subroutine_call(l, expr);
    case AWST_PUYA_LIB_CALL:
        return lower_library_call(l, expr);
    case AWST_EMIT:
    case AWST_EMIT_FIELDS:
        lower_event(l, expr);
        return (IrValues){0};
    default:
        return lower_family(l, expr);
    }
}

// Other front ends write AWST too, and all that follows relies on the number of values.
static void check_result(Lowerer *l, const AwstExpr *expr, IrValues values) {
    WTypeKind kind = expr->wtype->kind;
    size_t count = kind == WTYPE_TUPLE ? type_leaves(l, expr->wtype).count : kind != WTYPE_VOID;
    if (values.count != count) {
        lower_error(l, "this `%s` does not give `%s`", awst_kind_name(expr->kind),
                    expr->wtype->name);
    }
}

IrValues lower_expr(Lowerer *l, const AwstExpr *expr) {
    context_check_stack(l->context, expr->span);
    Span outer = l->span;
    l->span = expr->span.source ? expr->span : outer;
    IrValues values = lower_kind(l, expr);
    check_result(l, expr, values);
    l->span = outer;
    return values;
}
