// Short ways to make the AWST nodes that many builders need.
#include "algorand/algopy/builders/classes.h"

AwstExpr *expr_integer(Library *library, Span span, const WType *wtype, BigInt value) {
    return AWST_NEW(library->arena, IntegerConstant, span, wtype, .value = value);
}

AwstExpr *expr_uint64(Library *library, Span span, int64_t value) {
    return expr_integer(library, span, &wtype_uint64, bigint_from_i64(value));
}

AwstExpr *expr_bool(Library *library, Span span, bool value) {
    return AWST_NEW(library->arena, BoolConstant, span, &wtype_bool, .value = value);
}

AwstExpr *expr_bytes(Library *library, Span span, const WType *wtype, Str value,
                     AwstBytesEncoding encoding) {
    return AWST_NEW(library->arena, BytesConstant, span, wtype, .value = value,
                    .encoding = encoding);
}

bool expr_constant_value(const AwstExpr *expr, int64_t *value) {
    if (expr->kind == AWST_REINTERPRET_CAST) {
        expr = expr->reinterpret_cast.expr;
    }
    return expr->kind == AWST_INTEGER_CONSTANT &&
           bigint_to_i64(expr->integer_constant.value, value);
}

AwstExpr *expr_cast(Library *library, Span span, const WType *wtype, AwstExpr *expr) {
    // A mutable value's bytes are a copy of it, so that cast stays.
    if (expr->kind == AWST_REINTERPRET_CAST && expr->reinterpret_cast.expr->wtype->immutable) {
        expr = expr->reinterpret_cast.expr;
    }
    if (expr->wtype == wtype) {
        return expr;
    }
    AwstBytesConstant constant = {0};
    if (expr->kind == AWST_BYTES_CONSTANT) {
        constant = expr->bytes_constant;
    } else if (expr->kind == AWST_STRING_CONSTANT && expr->wtype == &wtype_string) {
        constant = (AwstBytesConstant){expr->string_constant.value, AWST_ENCODING_UTF8};
    } else {
        return AWST_NEW(library->arena, ReinterpretCast, span, wtype, .expr = expr);
    }
    bool sized = wtype->kind == WTYPE_BYTES && wtype->length != WTYPE_ANY_LENGTH;
    if (sized && (size_t)wtype->length != constant.value.length) {
        return AWST_NEW(library->arena, ReinterpretCast, span, wtype, .expr = expr);
    }
    return expr_bytes(library, span, wtype, constant.value, constant.encoding);
}

AwstExpr *expr_copy(Library *library, Span span, AwstExpr *expr) {
    return AWST_NEW(library->arena, Copy, span, expr->wtype, .value = expr);
}

AwstExpr *expr_encode(Library *library, Span span, const WType *wtype, AwstExpr *expr) {
    return AWST_NEW(library->arena, ARC4Encode, span, wtype, .value = expr);
}

AwstExpr *expr_op(Library *library, Span span, const WType *wtype, const char *op,
                  const char *immediate, AwstList operands) {
    AwstImmediateList immediates = {0};
    if (immediate) {
        VEC_PUSH(library->arena, &immediates, (AwstImmediate){.name = immediate});
    }
    return AWST_NEW(library->arena, IntrinsicCall, span, wtype, .op_code = op,
                    .immediates = immediates, .stack_args = operands);
}

AwstExpr *expr_extract(Library *library, Span span, AwstExpr *bytes, int64_t start,
                       int64_t length) {
    AwstExpr *call = EXPR_OP(library, span, &wtype_bytes, "extract", bytes);
    VEC_PUSH(library->arena, &call->intrinsic_call.immediates, (AwstImmediate){.number = start});
    VEC_PUSH(library->arena, &call->intrinsic_call.immediates, (AwstImmediate){.number = length});
    return call;
}

AwstExpr *expr_len(Library *library, Span span, AwstExpr *bytes) {
    return EXPR_OP(library, span, &wtype_uint64, "len", bytes);
}

AwstExpr *expr_size_of(Library *library, Span span, const WType *wtype) {
    if (wtype_varies_in_size(wtype) || wtype == &wtype_biguint ||
        wtype->kind == WTYPE_REFERENCE_ARRAY) {
        library_error(library, span, "values of this type have no fixed size");
    }
    return AWST_NEW(library->arena, SizeOf, span, &wtype_uint64, .size_wtype = wtype);
}

AwstExpr *expr_subtract(Library *library, Span span, AwstExpr *left, AwstExpr *right) {
    return AWST_NEW(library->arena, UInt64BinaryOperation, span, &wtype_uint64, .left = left,
                    .op = AWST_SUB, .right = right);
}

AwstExpr *expr_compare_numbers(Library *library, Span span, AwstExpr *left, AwstComparison op,
                               AwstExpr *right) {
    return AWST_NEW(library->arena, NumericComparisonExpression, span, &wtype_bool, .lhs = left,
                    .op = op, .rhs = right);
}

AwstExpr *expr_compare_bytes(Library *library, Span span, AwstExpr *left, AwstComparison op,
                             AwstExpr *right) {
    return AWST_NEW(library->arena, BytesComparisonExpression, span, &wtype_bool, .lhs = left,
                    .op = op, .rhs = right);
}

AwstExpr *expr_not(Library *library, Span span, AwstExpr *expr) {
    return AWST_NEW(library->arena, Not, span, &wtype_bool, .expr = expr);
}

AwstExpr *expr_conditional(Library *library, Span span, const WType *wtype, AwstExpr *condition,
                           AwstExpr *if_true, AwstExpr *if_false) {
    return AWST_NEW(library->arena, ConditionalExpression, span, wtype, .condition = condition,
                    .true_expr = if_true, .false_expr = if_false);
}

AwstExpr *expr_checked(Library *library, Span span, AwstExpr *pair, const char *comment) {
    return AWST_NEW(library->arena, CheckedMaybe, span, pair->wtype->items.items[0], .expr = pair,
                    .comment = comment);
}

AwstExpr *expr_tuple(Library *library, Span span, AwstList items) {
    WTypeList wtypes = {0};
    VEC_EACH (item, items) {
        VEC_PUSH(library->arena, &wtypes, (*item)->wtype);
    }
    return AWST_NEW(library->arena, TupleExpression, span, wtype_tuple(&library->wtypes, wtypes),
                    .items = items);
}

const WType *wtype_maybe(Library *library, const WType *value) {
    const WType *items[] = {value, &wtype_bool};
    return wtype_tuple(&library->wtypes, (WTypeList){.items = items, .count = COUNT_OF(items)});
}

AwstStmt *expr_statement(Library *library, AwstExpr *expr) {
    return AWST_NEW(library->arena, ExpressionStatement, expr->span, NULL, .expr = expr);
}

AwstExpr *expr_once(Library *library, AwstExpr *expr) {
    switch (expr->kind) {
    case AWST_VAR:
    case AWST_INTEGER_CONSTANT:
    case AWST_BOOL_CONSTANT:
    case AWST_BYTES_CONSTANT:
    case AWST_ADDRESS_CONSTANT:
    case AWST_DECIMAL_CONSTANT:
    case AWST_SINGLE_EVALUATION:
        return expr;
    default:
        return AWST_NEW(library->arena, SingleEvaluation, expr->span, expr->wtype, .source = expr,
                        .id = ++library->evaluations);
    }
}

static void pin_child(AwstNode **child, void *library) {
    *child = expr_pin_place(library, *child);
}

AwstExpr *expr_pin_place(Library *library, AwstExpr *place) {
    context_check_stack(library->context, place->span);
    switch (place->kind) {
    case AWST_INDEX: {
        AwstExpr *pinned = awst_clone(library->arena, place);
        pinned->index.base = expr_pin_place(library, place->index.base);
        pinned->index.index = expr_once(library, place->index.index);
        return pinned;
    }
    case AWST_MAP_PREFIXED_KEY: {
        AwstExpr *pinned = awst_clone(library->arena, place);
        pinned->map_prefixed_key.prefix = expr_once(library, place->map_prefixed_key.prefix);
        pinned->map_prefixed_key.key = expr_once(library, place->map_prefixed_key.key);
        return pinned;
    }
    case AWST_FIELD:
    case AWST_TUPLE_ITEM:
    case AWST_APP_STATE:
    case AWST_APP_ACCOUNT_STATE:
    case AWST_BOX_VALUE: {
        AwstExpr *pinned = awst_clone(library->arena, place);
        awst_each_child(pinned, pin_child, library);
        return pinned;
    }
    default:
        return expr_once(library, place);
    }
}

static bool is_part(const AwstExpr *expr) {
    return expr->kind == AWST_INDEX || expr->kind == AWST_FIELD || expr->kind == AWST_TUPLE_ITEM;
}

bool expr_is_storage(const AwstExpr *expr) {
    return expr->kind == AWST_APP_STATE || expr->kind == AWST_APP_ACCOUNT_STATE ||
           expr->kind == AWST_BOX_VALUE;
}

AwstExpr *expr_reopen_place(Library *library, AwstExpr *place) {
    context_check_stack(library->context, place->span);
    if (place->kind == AWST_TUPLE) {
        AwstList items = {0};
        VEC_EACH (item, place->tuple.items) {
            VEC_PUSH(library->arena, &items, expr_reopen_place(library, *item));
        }
        return expr_tuple(library, place->span, items);
    }
    if (!is_part(place)) {
        return place;
    }
    AwstExpr *reopened = awst_clone(library->arena, place);
    AwstExpr **base =
        place->kind == AWST_FIELD ? &reopened->field.base : &reopened->tuple_item.base;
    if (place->kind == AWST_INDEX) {
        base = &reopened->index.base;
        AwstExpr *shared =
            (*base)->kind == AWST_SINGLE_EVALUATION ? (*base)->single_evaluation.source : *base;
        *base = is_part(shared) || expr_is_storage(shared) ? shared : *base;
    }
    *base = expr_reopen_place(library, *base);
    return reopened;
}
