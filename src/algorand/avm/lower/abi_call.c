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
static Str find_signature(Lowerer *l, const AwstExpr *call, AwstMethodSignature *signature) {
    const AwstNode *target = call->abi_call.target;
    if (!target) {
        return STR("");
    }
    if (target->kind == AWST_METHOD_SIGNATURE) {
        *signature = target->method_signature;
        return encoding_signature(l->arena, signature);
    }
    const char *text = target->method_signature_string.value;
    if (!strchr(text, '(')) {
        signature->name = text;
        VEC_EACH (argument, call->abi_call.args) {
            VEC_PUSH(l->arena, &signature->arg_types, (*argument)->wtype);
        }
    } else if (!encoding_parse_signature(l->context, &l->unit->types, str_from(text), signature)) {
        l->span = target->span;
        lower_error(l, "`%s` is no ARC-4 signature", text);
    }
    const WType *result = call->wtype->element ? call->wtype->element : &wtype_void;
    if (!signature->return_type) {
        signature->return_type = result;
    } else if (result->kind != WTYPE_VOID &&
               (signature->return_type->kind == WTYPE_VOID || !encoding_equal(result, signature->return_type))) {
        lower_error(l, "`%s` does not return `%s`", text, encoding_name(l->arena, result));
    }
    return encoding_signature(l->arena, signature);
}

// Adds the resource to its array, and gives its index there. The sender and the application that
// is called have index 0.
static IrValue *add_resource(Lowerer *l, Arguments *arguments, const WType *type, IrValue *value) {
    IrValues *array = &arguments->arrays[type->kind == WTYPE_ACCOUNT ? 0 : type->kind == WTYPE_ASSET ? 1 : 2];
    VEC_PUSH(l->arena, array, value);
    return number(l, array->count - (type->kind == WTYPE_ASSET));
}

static void add_argument(Lowerer *l, Arguments *arguments, const AwstExpr *argument,
                         const WType *wanted, AwstResourceEncoding resources) {
    const WType *given = argument->wtype;
    IrValues values = lower_expr(l, argument);
    l->span = argument->span;
    if (encoding_is_transaction(wanted)) {
        if (!inner_is_record(given) || given->kind == WTYPE_INNER_TRANSACTION ||
            (wanted->txn_type && given->txn_type && wanted->txn_type != given->txn_type)) {
            lower_error(l, "expected the fields of an inner `%s` transaction, found `%s`",
                        encoding_argument_name(l->arena, wanted, resources), given->name);
        }
        values_append(l, &arguments->transactions, values);
        return;
    }
    if (resources == AWST_RESOURCE_INDEX && encoding_is_resource(wanted)) {
        if (values.count != 1 || leaf_type(given) != leaf_type(wanted) || !encoding_equal(given, wanted)) {
            lower_error(l, "expected `%s`, found `%s`", wanted->name, given->name);
        }
        values = IR_VALUES(l->arena, add_resource(l, arguments, wanted, values.items[0]));
        given = &wtype_uint64;
        wanted = &wtype_arc4_byte;
    }
    wanted = encoding_twin(&l->unit->types, wanted);
    VEC_PUSH(l->arena, &arguments->values, codec_encode(l, values, given, wanted));
    VEC_PUSH(l->arena, &arguments->wanted.items, wanted);
}

static IrValues application_arguments(Lowerer *l, Arguments *arguments, Str signature) {
    IrValues all = IR_VALUES(l->arena, lower_selector(l, signature));
    size_t count = arguments->values.count;
    size_t single = count > ENCODING_MAX_ARGUMENTS ? ENCODING_MAX_ARGUMENTS - 1 : count;
    values_append(l, &all, ir_values(l->arena, arguments->values.items, single));
    if (single < count) {
        WTypeList rest = {arguments->wanted.items.items + single, count - single, count - single};
        const WType *tuple = wtype_tuple(&l->unit->types, rest);
        IrValues values = ir_values(l->arena, arguments->values.items + single, count - single);
        VEC_PUSH(l->arena, &all, codec_encode_items(l, values, tuple, tuple));
    }
    return all;
}

IrValue *lower_abi_call(Lowerer *l, const AwstExpr *expr) {
    const AwstABICall *call = &expr->abi_call;
    AwstMethodSignature signature = {0};
    Str text = find_signature(l, expr, &signature);
    if (signature.arg_types.count != call->args.count) {
        lower_error(l, "expected %zu ABI arguments, found %zu", signature.arg_types.count,
                    call->args.count);
    }
    Arguments arguments = {0};
    Span span = l->span;
    for (size_t index = 0; index < call->args.count; index++) {
        add_argument(l, &arguments, call->args.items[index], signature.arg_types.items[index],
                     signature.resource_encoding);
    }
    l->span = span;
    IrValue *record = inner_new_record(l);
    inner_set_field(l, record, TXN_Fee, IR_VALUES(l->arena, number(l, 0)));
    inner_set_field(l, record, TXN_TypeEnum, IR_VALUES(l->arena, number(l, TXN_TYPE_APPL)));
    if (text.length) {
        inner_set_field(l, record, TXN_ApplicationArgs, application_arguments(l, &arguments, text));
    }
    for (size_t index = 0; index < COUNT_OF(resource_fields); index++) {
        if (arguments.arrays[index].count) {
            inner_set_field(l, record, resource_fields[index], arguments.arrays[index]);
        }
    }
    VEC_EACH (field, call->fields) {
        IrValues values = {0};
        for (size_t index = 0; index < COUNT_OF(resource_fields); index++) {
            if (resource_fields[index] == field->field) {
                values_append(l, &values, arguments.arrays[index]);
            }
        }
        values_append(l, &values, lower_expr(l, field->value));
        inner_set_field(l, record, field->field, values);
    }
    for (size_t index = arguments.transactions.count; index-- > 0;) {
        inner_prepend(l, record, arguments.transactions.items[index]);
    }
    return record;
}
