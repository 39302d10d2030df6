// The types of expressions that JSON leaves to be worked out.
#include "algorand/awst/json_read.h"

static const WType *pair(WTypeTable *types, const WType *first, const WType *second) {
    return wtype_tuple(types, (WTypeList){(const WType *[]){first, second}, 2, 2});
}

static const WType *item_type(const WType *tuple, int64_t index) {
    index += index < 0 ? (int64_t)tuple->items.count : 0;
    return index >= 0 && (size_t)index < tuple->items.count ? tuple->items.items[index] : NULL;
}

static const WType *field_type(const WType *record, const char *name) {
    for (size_t index = 0; index < record->item_names.count; index++) {
        if (strcmp(record->item_names.items[index], name) == 0) {
            return record->items.items[index];
        }
    }
    return NULL;
}

static const WType *submitted_type(WTypeTable *types, AwstList itxns) {
    WTypeList results = {0};
    VEC_EACH (itxn, itxns) {
        const WType *fields = (*itxn)->wtype;
        for (size_t index = 0; index < MAX(fields->items.count, 1); index++) {
            TxnType type = (fields->items.count ? fields->items.items[index] : fields)->txn_type;
            VEC_PUSH(types->arena, &results,
                     wtype_transaction(types, WTYPE_INNER_TRANSACTION, type));
        }
    }
    return results.count == 1 ? results.items[0] : wtype_tuple(types, results);
}

static const WType *tuple_type(WTypeTable *types, AwstList items) {
    WTypeList list = {0};
    VEC_EACH (item, items) {
        VEC_PUSH(types->arena, &list, (*item)->wtype);
    }
    return wtype_tuple(types, list);
}

// For the kinds that always have one type.
static const WType *fixed_type(AwstKind kind) {
    static const WType *const types[AWST_KIND_COUNT] = {
        [AWST_BOOL_CONSTANT] = &wtype_bool,
        [AWST_STRING_CONSTANT] = &wtype_string,
        [AWST_BYTES_CONSTANT] = &wtype_bytes,
        [AWST_ADDRESS_CONSTANT] = &wtype_account,
        [AWST_METHOD_CONSTANT] = &wtype_bytes,
        [AWST_VOID_CONSTANT] = &wtype_void,
        [AWST_SIZE_OF] = &wtype_uint64,
        [AWST_ASSERT_EXPRESSION] = &wtype_void,
        [AWST_NUMERIC_COMPARISON] = &wtype_bool,
        [AWST_BYTES_COMPARISON] = &wtype_bool,
        [AWST_UINT64_UNARY] = &wtype_uint64,
        [AWST_UINT64_POSTFIX_UNARY] = &wtype_uint64,
        [AWST_BIGUINT_POSTFIX_UNARY] = &wtype_biguint,
        [AWST_UINT64_BINARY] = &wtype_uint64,
        [AWST_BIGUINT_BINARY] = &wtype_biguint,
        [AWST_BOOLEAN_BINARY] = &wtype_bool,
        [AWST_NOT] = &wtype_bool,
        [AWST_ARRAY_LENGTH] = &wtype_uint64,
        [AWST_ARRAY_EXTEND] = &wtype_void,
        [AWST_RANGE] = &wtype_uint64_range,
        [AWST_STATE_EXISTS] = &wtype_bool,
        [AWST_STATE_DELETE] = &wtype_void,
        [AWST_ARC4_ROUTER] = &wtype_bool,
        [AWST_EMIT] = &wtype_void,
        [AWST_EMIT_FIELDS] = &wtype_void,
        [AWST_UPDATE_INNER_TRANSACTION] = &wtype_void,
        [AWST_STAGE_INNER_TRANSACTIONS] = &wtype_void,
    };
    return types[kind];
}

const WType *awst_derive_type(WTypeTable *types, const AwstExpr *expr) {
    switch (expr->kind) {
    case AWST_ASSIGNMENT_EXPRESSION:
    case AWST_SINGLE_EVALUATION:
    case AWST_COPY:
    case AWST_BYTES_BINARY:
    case AWST_ARRAY_CONCAT:
    case AWST_ARRAY_REPLACE:
    case AWST_REVERSED:
    case AWST_STATE_GET:
        // Each has the type of its first field.
        return expr->copy.value->wtype;
    case AWST_BYTES_UNARY:
        return expr->bytes_unary.expr->wtype;
    case AWST_COMMA:
        return expr->comma.expressions.count ? VEC_LAST(expr->comma.expressions)->wtype : NULL;
    case AWST_CHECKED_MAYBE:
        return item_type(expr->checked_maybe.expr->wtype, 0);
    case AWST_TUPLE:
        return tuple_type(types, expr->tuple.items);
    case AWST_TUPLE_ITEM:
        return item_type(expr->tuple_item.base->wtype, expr->tuple_item.index);
    case AWST_FIELD:
        return field_type(expr->field.base->wtype, expr->field.name);
    case AWST_ARRAY_POP:
        return expr->array_pop.base->wtype->element;
    case AWST_ENUMERATION:
        return wtype_enumeration(types, expr->enumeration.expr->wtype);
    case AWST_STATE_GET_EX:
        return pair(types, expr->state_get_ex.field->wtype, &wtype_bool);
    case AWST_PUYA_LIB_CALL:
        return expr->puya_lib_call.func == AWST_IS_SUBSTRING ? &wtype_bool : &wtype_void;
    case AWST_SUBMIT_INNER_TRANSACTION:
        return submitted_type(types, expr->submit_inner_transaction.itxns);
    default:
        return fixed_type(expr->kind);
    }
}
