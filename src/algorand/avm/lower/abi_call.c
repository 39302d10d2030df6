// Lowers a call to another application's ABI method into the fields of an inner transaction.
#include "algorand/avm/lower/lower.h"

typedef struct {
    IrValues arrays[3];    // for each of `resource_fields`
    IrValues transactions; // records
    // The other arguments, encoded, and their types.
    IrValues values;
    WType wanted;
} Arguments;

static const AwstTxnField resource_fields[] = {TXN_Accounts, TXN_Assets, TXN_Applications};

// Gives its text, or an empty one for a bare call.
static Str find_signature(Lowerer *lowerer, const AwstExpr *call, AwstMethodSignature *signature) {
    const AwstNode *target = call->abi_call.target;
    if (!target) {
        return STR("");
    }
    if (target->kind == AWST_METHOD_SIGNATURE) {
        *signature = target->method_signature;
        return encoding_signature(lowerer->arena, signature);
    }
    const char *text = target->method_signature_string.value;
    if (!strchr(text, '(')) {
        signature->name = text;
        VEC_EACH (argument, call->abi_call.args) {
            VEC_PUSH(lowerer->arena, &signature->arg_types, (*argument)->wtype);
        }
    } else if (!encoding_parse_signature(lowerer->context, &lowerer->unit->types, str_from(text),
                                         signature)) {
        lowerer->span = target->span;
        lower_error(lowerer, "`%s` is no ARC-4 signature", text);
    }
    const WType *result = call->wtype->element ? call->wtype->element : &wtype_void;
    if (!signature->return_type) {
        signature->return_type = result;
    } else if (result->kind != WTYPE_VOID && (signature->return_type->kind == WTYPE_VOID ||
                                              !encoding_equal(result, signature->return_type))) {
        lower_error(lowerer, "`%s` does not return `%s`", text,
                    encoding_name(lowerer->arena, result));
    }
    return encoding_signature(lowerer->arena, signature);
}

// Adds the resource to its array, and gives its index there. The sender and the application that
// is called have index 0.
static IrValue *add_resource(Lowerer *lowerer, Arguments *arguments, const WType *type,
                             IrValue *value) {
    IrValues *array = &arguments->arrays[type->kind == WTYPE_ACCOUNT ? 0
                                         : type->kind == WTYPE_ASSET ? 1
                                                                     : 2];
    VEC_PUSH(lowerer->arena, array, value);
    return number(lowerer, array->count - (type->kind == WTYPE_ASSET));
}

static void add_argument(Lowerer *lowerer, Arguments *arguments, const AwstExpr *argument,
                         const WType *wanted, AwstResourceEncoding resources) {
    const WType *given = argument->wtype;
    IrValues values = lower_expr(lowerer, argument);
    lowerer->span = argument->span;
    if (encoding_is_transaction(wanted)) {
        if (!inner_is_record(given) || given->kind == WTYPE_INNER_TRANSACTION ||
            (wanted->txn_type && given->txn_type && wanted->txn_type != given->txn_type)) {
            lower_error(lowerer, "expected the fields of an inner `%s` transaction, found `%s`",
                        encoding_argument_name(lowerer->arena, wanted, resources), given->name);
        }
        values_append(lowerer, &arguments->transactions, values);
        return;
    }
    if (resources == AWST_RESOURCE_INDEX && encoding_is_resource(wanted)) {
        if (values.count != 1 || leaf_type(given) != leaf_type(wanted) ||
            !encoding_equal(given, wanted)) {
            lower_error(lowerer, "expected `%s`, found `%s`", wanted->name, given->name);
        }
        values =
            IR_VALUES(lowerer->arena, add_resource(lowerer, arguments, wanted, values.items[0]));
        given = &wtype_uint64;
        wanted = &wtype_arc4_byte;
    }
    wanted = encoding_twin(&lowerer->unit->types, wanted);
    VEC_PUSH(lowerer->arena, &arguments->values, codec_encode(lowerer, values, given, wanted));
    VEC_PUSH(lowerer->arena, &arguments->wanted.items, wanted);
}

static IrValues application_arguments(Lowerer *lowerer, Arguments *arguments, Str signature) {
    IrValues all = IR_VALUES(lowerer->arena, lower_selector(lowerer, signature));
    size_t count = arguments->values.count;
    size_t single = count > ENCODING_MAX_ARGUMENTS ? ENCODING_MAX_ARGUMENTS - 1 : count;
    values_append(lowerer, &all, ir_values(lowerer->arena, arguments->values.items, single));
    if (single < count) {
        WTypeList rest = {arguments->wanted.items.items + single, count - single, count - single};
        const WType *tuple = wtype_tuple(&lowerer->unit->types, rest);
        IrValues values =
            ir_values(lowerer->arena, arguments->values.items + single, count - single);
        VEC_PUSH(lowerer->arena, &all, codec_encode_items(lowerer, values, tuple, tuple));
    }
    return all;
}

IrValue *lower_abi_call(Lowerer *lowerer, const AwstExpr *expr) {
    const AwstABICall *call = &expr->abi_call;
    AwstMethodSignature signature = {0};
    Str text = find_signature(lowerer, expr, &signature);
    if (signature.arg_types.count != call->args.count) {
        lower_error(lowerer, "expected %zu ABI arguments, found %zu", signature.arg_types.count,
                    call->args.count);
    }
    Arguments arguments = {0};
    Span span = lowerer->span;
    for (size_t index = 0; index < call->args.count; index++) {
        add_argument(lowerer, &arguments, call->args.items[index], signature.arg_types.items[index],
                     signature.resource_encoding);
    }
    lowerer->span = span;
    IrValue *record = inner_new_record(lowerer);
    inner_set_field(lowerer, record, TXN_Fee, IR_VALUES(lowerer->arena, number(lowerer, 0)));
    inner_set_field(lowerer, record, TXN_TypeEnum,
                    IR_VALUES(lowerer->arena, number(lowerer, TXN_TYPE_APPL)));
    if (text.length) {
        inner_set_field(lowerer, record, TXN_ApplicationArgs,
                        application_arguments(lowerer, &arguments, text));
    }
    for (size_t index = 0; index < COUNT_OF(resource_fields); index++) {
        if (arguments.arrays[index].count) {
            inner_set_field(lowerer, record, resource_fields[index], arguments.arrays[index]);
        }
    }
    VEC_EACH (field, call->fields) {
        IrValues values = {0};
        for (size_t index = 0; index < COUNT_OF(resource_fields); index++) {
            if (resource_fields[index] == field->field) {
                values_append(lowerer, &values, arguments.arrays[index]);
            }
        }
        values_append(lowerer, &values, lower_expr(lowerer, field->value));
        inner_set_field(lowerer, record, field->field, values);
    }
    for (size_t index = arguments.transactions.count; index-- > 0;) {
        inner_prepend(lowerer, record, arguments.transactions.items[index]);
    }
    return record;
}
