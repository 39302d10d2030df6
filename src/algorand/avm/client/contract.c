#include "algorand/avm/client/contract.h"

#include "algorand/avm/teal/address.h"
#include "core/encoding.h"
#include "core/file.h"
#include "core/path.h"

// A method has at most this many application arguments after its selector. The last holds the rest.
enum {
    MOST_ARGUMENT_SLOTS = 15
};

typedef struct {
    Context *context;
    const Source *source;
    const AvmTemplates *templates;
    AvmContract *contract;
} Loader;

static void reject(const Loader *loader, const Json *at, const char *wanted) {
    Span span = {loader->source, at->offset, at->offset + 1};
    diagnostic_error(loader->context, span,
                     "this is not an ARC-56 file that can be run: expected %s", wanted);
}

static unsigned read_action_list(const Json *names) {
    unsigned actions = 0;
    for (size_t i = 0; names && i < names->children.count; i++) {
        int action = avm_action_named(names->children.items[i]->text);
        actions |= action < 0 ? 0 : 1U << action;
    }
    return actions;
}

static AvmActions read_actions(const Json *actions) {
    return (AvmActions){read_action_list(json_get(actions, "create")),
                        read_action_list(json_get(actions, "call"))};
}

static const AbiType *read_type(const Loader *loader, const Json *holder, Buffer *signature) {
    const char *text = json_text(json_get(holder, "type"));
    const AbiType *type = text ? abi_type_parse(loader->context, str_from(text)) : NULL;
    buffer_add_text(signature, text ? text : "");
    if (!type && !(str_is(holder->key, "returns") && text && strcmp(text, "void") == 0)) {
        reject(loader, holder, "an ARC-4 `type`");
    }
    return type;
}

static void read_method(const Loader *loader, const Json *json) {
    Arena *arena = loader->context->arena;
    const char *name = json_text(json_get(json, "name"));
    const Json *arguments = json_get(json, "args");
    const Json *returns = json_get(json, "returns");
    if (!name || !arguments || !returns) {
        reject(loader, json, "a method with `name`, `args` and `returns`");
        return;
    }
    AvmMethod method = {str_from(name), .actions = read_actions(json_get(json, "actions"))};
    Buffer signature = {.arena = arena};
    buffer_printf(&signature, "%s(", name);
    VEC_EACH (argument, arguments->children) {
        buffer_add_text(&signature, method.arguments.count ? "," : "");
        VEC_PUSH(arena, &method.arguments, read_type(loader, *argument, &signature));
    }
    buffer_add_byte(&signature, ')');
    method.result = read_type(loader, returns, &signature);
    method.signature = buffer_str(&signature);
    VEC_PUSH(arena, &loader->contract->methods, method);
}

static void read_program(const Loader *loader, const Json *root, const char *role,
                         AvmContractProgram *program) {
    Context *context = loader->context;
    Arena *arena = context->arena;
    const char *encoded = json_text(json_get(json_get(root, "source"), role));
    Str text;
    if (!encoded || !base64_read(arena, str_from(encoded), &text)) {
        reject(loader, root, "the programs' TEAL under `source`");
        return;
    }
    const char *stem =
        path_join(arena, loader->contract->folder,
                  str_format(arena, "%s.%s", loader->contract->name.data, role).data);
    const Source *teal = source_create(context, str_format(arena, "%s.teal", stem).data, text);
    if (teal && teal_parse(context, teal, loader->templates, &program->assembled)) {
        avm_encode(context, &program->assembled, &program->bytecode);
    }
    program->messages = json_get(json_get(root, "sourceInfo"), role);
    Str map;
    if (file_read(arena, str_format(arena, "%s.puya.map", stem).data, LIMIT_SOURCE_BYTES, &map)) {
        program->source_map = json_parse(arena, map, &(JsonError){0});
    }
}

const AvmContract *avm_contract_load(Context *context, const char *path, Span blame,
                                     const AvmTemplates *templates) {
    size_t earlier_errors = context->error_count;
    Loader loader = {context, source_load(context, path, blame), templates};
    const Json *root = loader.source ? json_parse_source(context, loader.source) : NULL;
    const Json *methods = json_get(root, "methods");
    const char *name = json_text(json_get(root, "name"));
    if (!methods || !name) {
        if (root) {
            reject(&loader, root, "`name` and `methods`");
        }
        return NULL;
    }
    AvmContract *contract =
        ARENA_MAKE(context->arena, AvmContract, str_from(name), path_parent(context->arena, path));
    loader.contract = contract;
    VEC_EACH (method, methods->children) {
        read_method(&loader, *method);
    }
    contract->bare_actions = read_actions(json_get(root, "bareActions"));
    const Json *schema = json_get(json_get(root, "state"), "schema");
    for (size_t i = 0; i < COUNT_OF(contract->schema); i++) {
        json_integer(
            json_get(json_get(schema, i < 2 ? "global" : "local"), i % 2 ? "bytes" : "ints"),
            &contract->schema[i]);
    }
    read_program(&loader, root, "approval", &contract->approval);
    read_program(&loader, root, "clear", &contract->clear);
    return context->error_count > earlier_errors ? NULL : contract;
}

// Lists what the reference names, and gives the index that stands for it.
static Str add_reference(Arena *arena, AvmTransaction *transaction, const AbiType *type,
                         Str bytes) {
    int field = str_is(type->name, "account") ? AVM_TXN_ACCOUNTS
                : str_is(type->name, "asset") ? AVM_TXN_ASSETS
                                              : AVM_TXN_APPLICATIONS;
    AvmValueList *list = &transaction->arrays[field];
    VEC_PUSH(arena, list,
             field == AVM_TXN_ACCOUNTS ? AVM_BYTES(bytes) : AVM_INTEGER(avm_bytes_integer(bytes)));
    return (Str){ARENA_MAKE(arena, char, (char)(list->count - (field == AVM_TXN_ASSETS))), 1};
}

static void add_arguments(Arena *arena, AvmTransaction *transaction, AvmCall call) {
    VEC(const AbiType *) types = {0};
    StrList values = {0};
    VEC_EACH (type, call.method->arguments) {
        if ((*type)->kind != ABI_TRANSACTION) {
            Str value = call.arguments.items[values.count];
            VEC_PUSH(arena, &values,
                     (*type)->kind == ABI_REFERENCE
                         ? add_reference(arena, transaction, *type, value)
                         : value);
            VEC_PUSH(arena, &types, *type);
        }
    }
    if (values.count > MOST_ARGUMENT_SLOTS) {
        size_t last = MOST_ARGUMENT_SLOTS - 1;
        StrList rest = {values.items + last, values.count - last};
        values.items[last] =
            abi_join(arena, abi_tuple(arena, types.items + last, rest.count), rest);
        values.count = MOST_ARGUMENT_SLOTS;
    }
    AvmValueList *arguments = &transaction->arrays[AVM_TXN_APPLICATION_ARGS];
    VEC_PUSH(arena, arguments, AVM_BYTES(avm_selector(arena, call.method->signature)));
    VEC_EACH (value, values) {
        VEC_PUSH(arena, arguments, AVM_BYTES(*value));
    }
}

AvmTransaction *avm_contract_call(Arena *arena, const AvmContract *contract, AvmCall call) {
    AvmTransaction *transaction =
        avm_transaction_create(arena, AVM_TYPE_APPLICATION_CALL, call.sender);
    AvmValue *fields = transaction->fields;
    fields[AVM_TXN_APPLICATION_ID].integer = call.application;
    fields[AVM_TXN_ON_COMPLETION].integer = call.action;
    if (!call.application || call.action == AVM_UPDATE_APPLICATION) {
        fields[AVM_TXN_APPROVAL_PROGRAM].bytes = contract->approval.bytecode;
        fields[AVM_TXN_CLEAR_STATE_PROGRAM].bytes = contract->clear.bytecode;
    }
    if (!call.application) {
        for (size_t i = 0; i < COUNT_OF(contract->schema); i++) {
            fields[AVM_TXN_GLOBAL_NUM_UINT + i].integer = (uint64_t)contract->schema[i];
        }
        size_t size = contract->approval.bytecode.length + contract->clear.bytecode.length;
        fields[AVM_TXN_EXTRA_PROGRAM_PAGES].integer = (size - 1) / LEDGER_PAGE_BYTES;
    }
    if (call.method) {
        add_arguments(arena, transaction, call);
    }
    return transaction;
}

bool avm_call_result(const AvmTransaction *transaction, Str *bytes) {
    Str prefix = STR("\x15\x1f\x7c\x75");
    AvmValueList logs = transaction->arrays[AVM_TXN_LOGS];
    if (!logs.count || !str_starts_with(VEC_LAST(logs).bytes, prefix)) {
        return false;
    }
    *bytes = str_slice(VEC_LAST(logs).bytes, prefix.length, VEC_LAST(logs).bytes.length);
    return true;
}
