// The module `itxn`: describing inner transactions, and submitting them.
#include "algorand/algopy/builders/transaction.h"

AwstExpr *inner_get(AwstTxnValueList fields, AwstTxnField field) {
    VEC_EACH (entry, fields) {
        if (entry->field == field) {
            return entry->value;
        }
    }
    return NULL;
}

void inner_set(Library *library, AwstTxnValueList *fields, AwstTxnField field, AwstExpr *value) {
    VEC_EACH (entry, *fields) {
        if (entry->field == field) {
            entry->value = value;
            return;
        }
    }
    VEC_PUSH(library->arena, fields, (AwstTxnValue){field, value});
}

static Builder *application_argument(Library *library, Builder *value) {
    const PyType *type = value->type;
    if (type == &pytype_account || type == &pytype_asset || type == &pytype_application) {
        Diagnostic *warning = diagnostic_warning(
            library->context, value->span,
            "this `%s` is passed as bytes, and is not added to the call's references", type->name);
        diagnostic_hint(warning, "write `.%s` if that is meant",
                        type == &pytype_account ? "bytes" : "id");
    }
    return builder_to_bytes(library, value);
}

// The tuple for a field that has several values. A program may also be given as one page.
static AwstExpr *array_value(Library *library, AwstTxnField field, Builder *value) {
    static const char *const item_types[TXN_FIELD_COUNT] = {[TXN_Accounts] = "Account",
                                                            [TXN_Assets] = "Asset",
                                                            [TXN_Applications] = "Application",
                                                            [TXN_ApprovalProgramPages] = "Bytes",
                                                            [TXN_ClearStateProgramPages] = "Bytes"};
    BuilderList items = pytype_is_any_tuple(value->type)
                            ? builder_tuple_items(library, value)
                            : (BuilderList){.items = &value, .count = 1};
    AwstList values = {0};
    VEC_EACH (item, items) {
        Builder *checked = item_types[field]
                               ? signature_check(library, *item, item_types[field], NULL)
                               : application_argument(library, *item);
        VEC_PUSH(library->arena, &values, checked->expr);
    }
    return expr_tuple(library, value->span, values);
}

void inner_set_argument(Library *library, AwstTxnValueList *fields, Argument argument) {
    AwstTxnField field = transaction_field_named(argument.name);
    if (field == TXN_FIELD_COUNT) {
        return;
    }
    if (field == TXN_ApprovalProgram || field == TXN_ClearStateProgram) {
        field =
            field == TXN_ApprovalProgram ? TXN_ApprovalProgramPages : TXN_ClearStateProgramPages;
    }
    bool is_array = awst_txn_fields[field].most_values > 1;
    inner_set(library, fields, field,
              is_array ? array_value(library, field, argument.value) : argument.value->expr);
}

static AwstTxnValueList with_arguments(const Call *call, AwstTxnValueList fields) {
    VEC_EACH (argument, call->arguments) {
        inner_set_argument(call->library, &fields, *argument);
    }
    return fields;
}

// The fee is 0 unless given, so that the application's own balance never pays by accident.
static Builder *build_create(Call *call) {
    Library *library = call->library;
    AwstTxnValueList fields = {0};
    inner_set(library, &fields, TXN_Fee, expr_uint64(library, call->self->span, 0));
    if (call->type->txn_type != TXN_TYPE_ANY) {
        inner_set(library, &fields, TXN_TypeEnum,
                  transaction_type_constant(library, call->type->txn_type, call->self->span));
    }
    return call_result(call, AWST_NEW(library->arena, CreateInnerTransaction, call->span,
                                      call->type->wtype, .fields = with_arguments(call, fields)));
}

static Builder *build_set(Call *call) {
    return call_result(call, AWST_NEW(call->library->arena, UpdateInnerTransaction, call->span,
                                      &wtype_void, .itxn = call->self->expr,
                                      .fields = with_arguments(call, (AwstTxnValueList){0})));
}

static Builder *submit_group(Library *library, BuilderList group, Span span) {
    PyTypeList results = {0};
    AwstList itxns = {0};
    VEC_EACH (fields, group) {
        const PyType *type = (*fields)->type;
        if (!type || (type->kind != PYTYPE_INNER_FIELDS && type->kind != PYTYPE_ABI_CALL_FIELDS)) {
            return library_error(library, (*fields)->span,
                                 "expected an inner transaction to submit, found %s",
                                 builder_describe(library, *fields));
        }
        VEC_PUSH(library->arena, &itxns, (*fields)->expr);
        VEC_PUSH(library->arena, &results,
                 type->item
                     ? pytype_container(library, PYTYPE_ABI_CALL_RESULT, NULL, type->item, 0, span)
                     : inner_result_type(library, type->txn_type));
    }
    const PyType *result = results.count == 1 ? results.items[0] : pytype_tuple(library, results);
    return builder_of_expr(
        library, result,
        AWST_NEW(library->arena, SubmitInnerTransaction, span, result->wtype, .itxns = itxns));
}

Builder *inner_submit(Library *library, Builder *fields, Span span) {
    return submit_group(library, (BuilderList){.items = &fields, .count = 1}, span);
}

static Builder *build_submit(Call *call) {
    return inner_submit(call->library, call->self, call->span);
}

static Builder *build_submit_group(Call *call) {
    const size_t most = 16;
    if (call->rest.count < 2 || call->rest.count > most) {
        return library_error(call->library, call->span,
                             "`submit_txns` takes from 2 to %zu transactions, found %zu", most,
                             call->rest.count);
    }
    return submit_group(call->library, call->rest, call->span);
}

static Builder *build_stage(Call *call) {
    Library *library = call->library;
    AwstExpr *begins =
        call->values[0] ? call->values[0]->expr : expr_bool(library, call->span, false);
    return call_result(call,
                       AWST_NEW(library->arena, StageInnerTransactions, call->span, &wtype_void,
                                .itxns = AWST_LIST(library->arena, call->self->expr),
                                .start_new_group = begins));
}

const Member itxn_functions[] = {
    {"submit_txns(*transactions: object)", build_submit_group},
    {"submit_staged() -> None", build_op, "itxn_submit"},
    {0},
};

// The parameters of each type. `need` marks those that the constructor wants and `set` does not.
// clang-format off
#define PAYMENT(need) \
    "receiver" need ": Account | str, amount?: UInt64 | int, close_remainder_to?: Account | str, "
#define KEY_REGISTRATION(need) \
    "vote_key?: Bytes | bytes, selection_key?: Bytes | bytes, vote_first?: UInt64 | int, " \
    "vote_last?: UInt64 | int, vote_key_dilution?: UInt64 | int, non_participation?: bool, " \
    "state_proof_key?: Bytes | bytes, "
#define ASSET_CONFIG(need) \
    "config_asset?: Asset | UInt64 | int, total?: UInt64 | int, " \
    "unit_name?: String | Bytes | str | bytes, asset_name?: String | Bytes | str | bytes, " \
    "decimals?: UInt64 | int, default_frozen?: bool, url?: String | Bytes | str | bytes, " \
    "metadata_hash?: Bytes | bytes, manager?: Account | str, reserve?: Account | str, " \
    "freeze?: Account | str, clawback?: Account | str, "
#define ASSET_TRANSFER(need) \
    "xfer_asset" need ": Asset | UInt64 | int, asset_receiver" need ": Account | str, " \
    "asset_amount?: UInt64 | int, asset_sender?: Account | str, asset_close_to?: Account | str, "
#define ASSET_FREEZE(need) \
    "freeze_asset" need ": Asset | UInt64 | int, freeze_account" need ": Account | str, " \
    "frozen" need ": bool, "
#define APPLICATION_CALL(need) \
    "app_id?: Application | UInt64 | int, on_completion?: UInt64 | int, " PARAMETERS_PROGRAMS \
    "app_args?: tuple, accounts?: tuple, assets?: tuple, apps?: tuple, " \
    "reject_version?: UInt64 | int, "
#define ANY_TYPE(need) \
    "type" need ": TransactionType, " PAYMENT("?") KEY_REGISTRATION("?") ASSET_CONFIG("?") \
    ASSET_TRANSFER("?") ASSET_FREEZE("?") APPLICATION_CALL("?")

#define FIELDS_ACTIONS(PARAMETERS) { \
    .members = (const Member[]){ \
        {"set(*, " PARAMETERS("?") PARAMETERS_COMMON ") -> None", build_set}, \
        {"stage(*, begin_group?: bool) -> None", build_stage}, \
        {"submit()", build_submit}, \
        MEMBER_COPY, \
        {0}}, \
    .truth = truth_always}
#define FIELDS_CLASS(name, PARAMETERS) \
    {FIELDS_ACTIONS(PARAMETERS), {name "(*, " PARAMETERS("!") PARAMETERS_COMMON ") -> Self", build_create}}
// clang-format on

static const PyClass fields_classes[] = {
    [TXN_TYPE_ANY] = FIELDS_CLASS("InnerTransaction", ANY_TYPE),
    [TXN_TYPE_PAY] = FIELDS_CLASS("Payment", PAYMENT),
    [TXN_TYPE_KEYREG] = FIELDS_CLASS("KeyRegistration", KEY_REGISTRATION),
    [TXN_TYPE_ACFG] = FIELDS_CLASS("AssetConfig", ASSET_CONFIG),
    [TXN_TYPE_AXFER] = FIELDS_CLASS("AssetTransfer", ASSET_TRANSFER),
    [TXN_TYPE_AFRZ] = FIELDS_CLASS("AssetFreeze", ASSET_FREEZE),
    [TXN_TYPE_APPL] = FIELDS_CLASS("ApplicationCall", APPLICATION_CALL),
};

const PyClass class_abi_call_fields = {FIELDS_ACTIONS(APPLICATION_CALL)};

static const PyType *fields_type(Library *library, int txn_type) {
    const PyClass *class = &fields_classes[txn_type];
    const char *name =
        str_format(library->arena, "itxn.%.*s", STR_ARG(member_name(&class->constructor))).data;
    const WType *wtype =
        wtype_transaction(&library->wtypes, WTYPE_INNER_TRANSACTION_FIELDS, (TxnType)txn_type);
    return pytype_intern(
        library, (PyType){PYTYPE_INNER_FIELDS, name, class, wtype, .txn_type = (TxnType)txn_type});
}

const PyType *inner_result_type(Library *library, int txn_type) {
    const char *suffix = txn_type == TXN_TYPE_ANY ? "Result" : "InnerTransaction";
    const char *name =
        str_format(library->arena, "%s%s", fields_type(library, txn_type)->name, suffix).data;
    const WType *wtype =
        wtype_transaction(&library->wtypes, WTYPE_INNER_TRANSACTION, (TxnType)txn_type);
    return pytype_intern(library, (PyType){PYTYPE_INNER_RESULT, name, &class_inner_result, wtype,
                                           .txn_type = (TxnType)txn_type});
}

// clang-format off
#define INNER_TYPES(name, suffix, txn_type) \
    {name, .make_type = fields_type, .argument = (txn_type)}, \
    {name suffix, .make_type = inner_result_type, .argument = (txn_type)}
// clang-format on

const Export itxn_exports[] = {
    INNER_TYPES("InnerTransaction", "Result", TXN_TYPE_ANY),
    INNER_TYPES("Payment", "InnerTransaction", TXN_TYPE_PAY),
    INNER_TYPES("KeyRegistration", "InnerTransaction", TXN_TYPE_KEYREG),
    INNER_TYPES("AssetConfig", "InnerTransaction", TXN_TYPE_ACFG),
    INNER_TYPES("AssetTransfer", "InnerTransaction", TXN_TYPE_AXFER),
    INNER_TYPES("AssetFreeze", "InnerTransaction", TXN_TYPE_AFRZ),
    INNER_TYPES("ApplicationCall", "InnerTransaction", TXN_TYPE_APPL),
    {"ABIApplicationCall", .generic = PYTYPE_ABI_CALL_FIELDS},
    {"ABIApplicationCallInnerTransaction", .generic = PYTYPE_ABI_CALL_RESULT},
    {"abi_call", .callable = &itxn_abi_call_callable},
    {0},
};
