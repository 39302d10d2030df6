// Reading a transaction's fields: the module `gtxn`, and the results of inner transactions.
#include "algorand/algopy/builders/transaction.h"

#define MOST_GROUP_SIZE 16

static Builder *build_field(Call *call);

static const Member field_members[] = {
#define FIELD(Field, only, name, attribute, type)                                                  \
    {#attribute " -> " #type, build_field, "gtxns", #Field, TXN_##Field},
#define ARRAY(Field, only, name, attribute, type)                                                  \
    {#attribute "(index: UInt64 | int) -> " #type, build_field, "gtxnsas", #Field, TXN_##Field},
#include "algorand/algopy/builders/transaction.def"
    {0},
};

static const TxnType field_owners[TXN_FIELD_COUNT] = {
#define FIELD(Field, only, name, attribute, type) [TXN_##Field] = TXN_TYPE_##only,
#define ARRAY(...) FIELD(__VA_ARGS__)
#include "algorand/algopy/builders/transaction.def"
};

AwstTxnField transaction_field_named(const char *name) {
    const Member *member = member_find(field_members, name);
    return member ? (AwstTxnField)member->tag : TXN_FIELD_COUNT;
}

static Builder *build_field(Call *call) {
    AwstTxnField field = (AwstTxnField)call->member->tag;
    const PyType *type = call->type;
    bool in_group = type->kind == PYTYPE_GROUP_TRANSACTION;
    bool has_all = type->txn_type == TXN_TYPE_ANY && (type->subclass || !in_group);
    if (!has_all && field_owners[field] != TXN_TYPE_ANY && field_owners[field] != type->txn_type) {
        library_complain(call->library, call->span, "attr-defined", "`%s` has no field `%.*s`",
                         type->name, STR_ARG(member_name(call->member)));
    }
    if (in_group) {
        return build_op(call);
    }
    return call_result(
        call, AWST_NEW(call->library->arena, InnerTransactionField, call->span, call->result->wtype,
                       .itxn = call->self->expr, .field = field,
                       .array_index = call->arguments.count ? call->values[0]->expr : NULL));
}

static Builder *group_transaction_at(Library *library, const PyType *type, Builder *index) {
    BigInt number;
    if (literal_number(index, &number) &&
        (bigint_sign(number) < 0 ||
         bigint_compare(number, bigint_from_i64(MOST_GROUP_SIZE)) >= 0)) {
        return library_error(library, index->span, "an index in a group is from 0 to %d",
                             MOST_GROUP_SIZE - 1);
    }
    AwstExpr *position = builder_convert_literal(library, index, &pytype_uint64)->expr;
    return builder_of_expr(library, type,
                           AWST_NEW(library->arena, GroupTransactionReference, index->span,
                                    type->wtype, .index = position));
}

static Builder *build_group_transaction(Call *call) {
    Builder *index = call->values[0];
    if (!call->type->subclass) {
        return library_error(call->library, call->span, "`%s` is abstract: use `gtxn.Transaction`",
                             call->type->name);
    }
    return index->type == call->type ? index
                                     : group_transaction_at(call->library, call->type, index);
}

const PyClass class_group_transaction = {
    .actions = {.members = field_members, .truth = truth_always},
    .constructor = {"Transaction(group_index: UInt64 | int) -> Self", build_group_transaction},
    .literal = PYTYPE_INT_LITERAL,
    .from_literal = group_transaction_at,
};

static const PyType *group_transaction_type(Library *library, int index) {
    bool is_base = index > TXN_TYPE_APPL;
    TxnType txn_type = is_base ? TXN_TYPE_ANY : (TxnType)index;
    const char *name = str_format(library->arena, "gtxn.%s", gtxn_exports[index].name).data;
    const WType *wtype = wtype_transaction(&library->wtypes, WTYPE_GROUP_TRANSACTION, txn_type);
    return pytype_intern(library, (PyType){PYTYPE_GROUP_TRANSACTION, name, &class_group_transaction,
                                           wtype, .subclass = !is_base, .txn_type = txn_type});
}

#define GROUP_TYPE(index, name)                                                                    \
    [index] = {name, .make_type = group_transaction_type, .argument = (index)}

const Export gtxn_exports[] = {
    GROUP_TYPE(TXN_TYPE_ANY, "Transaction"),
    GROUP_TYPE(TXN_TYPE_PAY, "PaymentTransaction"),
    GROUP_TYPE(TXN_TYPE_KEYREG, "KeyRegistrationTransaction"),
    GROUP_TYPE(TXN_TYPE_ACFG, "AssetConfigTransaction"),
    GROUP_TYPE(TXN_TYPE_AXFER, "AssetTransferTransaction"),
    GROUP_TYPE(TXN_TYPE_AFRZ, "AssetFreezeTransaction"),
    GROUP_TYPE(TXN_TYPE_APPL, "ApplicationCallTransaction"),
    GROUP_TYPE(TXN_TYPE_APPL + 1, "TransactionBase"),
    {0},
};

const PyClass class_inner_result = {.actions = {.members = field_members, .truth = truth_always}};

AwstExpr *inner_returned_value(Library *library, const WType *wtype, AwstExpr *submitted,
                               Span span) {
    AwstExpr *log = AWST_NEW(library->arena, InnerTransactionField, span, &wtype_bytes,
                             .itxn = submitted, .field = TXN_LastLog);
    return value_from_log(library, wtype, log, span);
}

static Builder *abi_result_member(Library *library, Builder *self, const char *name, Span span) {
    const PyType *result = self->type->item;
    if (strcmp(name, "result") != 0) {
        return NULL;
    }
    if (result == &pytype_none) {
        return library_error(library, span, "the method called has no result");
    }
    return builder_of_expr(library, result,
                           inner_returned_value(library, result->wtype, self->expr, span));
}

const PyClass class_abi_call_result = {
    .actions = {.members = field_members, .member = abi_result_member, .truth = truth_always},
};
