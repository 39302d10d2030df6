// Describes a contract as ARC-32, the forerunner of ARC-56, specifies.
#include "algorand/avm/output/output.h"
#include "core/encoding.h"

typedef struct {
    Unit *unit;
    Arena *arena;
    const AwstNode *root;
    JsonWriter *json;
    AwstList methods;
} Writer;

static void write_call_config(JsonWriter *json, const AwstNode *method) {
    static const char *const actions[] = {
        "no_op", "opt_in", "close_out", "clear_state", "update_application", "delete_application"};
    AwstARC4BareMethodConfig routing = unit_routing(method);
    VEC_EACH (action, routing.allowed_completion_types) {
        json_write_text(json_key(json, actions[*action]),
                        routing.create == AWST_CREATE_ALLOW     ? "ALL"
                        : routing.create == AWST_CREATE_REQUIRE ? "CREATE"
                                                                : "CALL");
    }
}

static void write_method(const Writer *writer, const AwstNode *node) {
    JsonWriter *json = writer->json;
    const AwstContractMethod *method = &node->contract_method;
    const AwstARC4ABIMethodConfig *config = &method->arc4_method_config->arc4_abi_method_config;
    const AwstMethodDocumentation *documentation = &method->documentation->method_documentation;
    json_begin_object(json);
    json_write_text(json_key(json, "name"), config->name);
    json_begin_array(json_key(json, "args"));
    VEC_EACH (parameter, method->args) {
        const AwstSubroutineArgument *own = &(*parameter)->subroutine_argument;
        json_begin_object(json);
        json_write_text(json_key(json, "type"), encoding_argument_name(writer->arena, own->wtype,
                                                                       config->resource_encoding));
        json_write_text(json_key(json, "name"), own->name);
        output_optional_text(json, "desc", output_parameter_description(node, *parameter));
        json_end_object(json);
    }
    json_end_array(json);
    json_write_bool(json_key(json, "readonly"), config->readonly);
    json_begin_object(json_key(json, "returns"));
    json_write_text(json_key(json, "type"), encoding_name(writer->arena, method->return_type));
    output_optional_text(json, "desc", documentation->returns);
    json_end_object(json);
    output_optional_text(json, "desc", documentation->description);
    json_end_object(json);
}

// ARC-32 can state only a number or a string as a constant.
static bool is_statable(DefaultValue value, const WType *type, Arena *arena) {
    const char *name = encoding_name(arena, type);
    return value.state
               ? value.state->kind != AWST_STORAGE_BOX
               : value.method || strcmp(name, "string") == 0 ||
                     (str_starts_with(str_from(name), STR("uint")) && !encoding_element(type));
}

static void write_default(const Writer *writer, DefaultValue value, const WType *type) {
    JsonWriter *json = writer->json;
    json_begin_object(json);
    json_write_text(json_key(json, "source"), value.method   ? "abi-method"
                                              : !value.state ? "constant"
                                              : value.state->kind == AWST_STORAGE_GLOBAL
                                                  ? "global-state"
                                                  : "local-state");
    json_key(json, "data");
    if (value.method) {
        write_method(writer, value.method);
    } else if (value.state) {
        json_write_str(json, value.state->key->bytes_constant.value);
    } else if (encoding_element(type)) {
        json_write_str(json, str_slice(value.literal, ENCODING_HEAD_BYTES, value.literal.length));
    } else {
        json_write_bigint(json, bigint_from_bytes(writer->arena, value.literal));
    }
    json_end_object(json);
}

static void write_defaults(const Writer *writer, const AwstNode *method) {
    bool any = false;
    VEC_EACH (parameter, method->contract_method.args) {
        const AwstSubroutineArgument *own = &(*parameter)->subroutine_argument;
        DefaultValue value;
        if (!output_default_value(writer->unit, writer->root, method, *parameter, &value) ||
            !is_statable(value, own->wtype, writer->arena)) {
            continue;
        }
        if (!any) {
            json_begin_object(json_key(writer->json, "default_arguments"));
        }
        any = true;
        json_key(writer->json, own->name);
        write_default(writer, value, own->wtype);
    }
    if (any) {
        json_end_object(writer->json);
    }
}

static void write_struct(const Writer *writer, const char *key, const WType *type, bool *any) {
    JsonWriter *json = writer->json;
    if (!output_is_struct(type)) {
        return;
    }
    if (!*any) {
        json_begin_object(json_key(json, "structs"));
    }
    *any = true;
    json_begin_object(json_key(json, key));
    json_write_text(json_key(json, "name"), encoding_short_name(type));
    json_begin_array(json_key(json, "elements"));
    for (size_t index = 0; index < type->items.count; index++) {
        json_begin_array(json);
        json_write_text(json, type->item_names.items[index]);
        json_write_text(json, encoding_name(writer->arena, type->items.items[index]));
        json_end_array(json);
    }
    json_end_array(json);
    json_end_object(json);
}

static void write_hint(const Writer *writer, const AwstNode *method) {
    JsonWriter *json = writer->json;
    AwstMethodSignature signature = unit_method_signature(writer->arena, method);
    json_begin_object(json_key_str(json, encoding_signature(writer->arena, &signature)));
    if (method->contract_method.arc4_method_config->arc4_abi_method_config.readonly) {
        json_write_bool(json_key(json, "read_only"), true);
    }
    write_defaults(writer, method);
    json_begin_object(json_key(json, "call_config"));
    write_call_config(json, method);
    json_end_object(json);
    bool any = false;
    VEC_EACH (parameter, method->contract_method.args) {
        const AwstSubroutineArgument *own = &(*parameter)->subroutine_argument;
        write_struct(writer, own->name, own->wtype, &any);
    }
    write_struct(writer, "output", signature.return_type, &any);
    if (any) {
        json_end_object(json);
    }
    json_end_object(json);
}

static void write_counts(JsonWriter *json, const char *key, int64_t numbers, int64_t bytes) {
    json_begin_object(json_key(json, key));
    json_write_int(json_key(json, "num_byte_slices"), bytes);
    json_write_int(json_key(json, "num_uints"), numbers);
    json_end_object(json);
}

static void write_declared(const Writer *writer, const char *key, AwstStorageKind kind) {
    JsonWriter *json = writer->json;
    json_begin_object(json_key(json, key));
    json_begin_object(json_key(json, "declared"));
    VEC_EACH (node, writer->root->contract.app_state) {
        const AwstAppStorageDefinition *state = &(*node)->app_storage_definition;
        if (state->kind == kind) {
            json_begin_object(json_key(json, state->member_name));
            json_write_text(json_key(json, "type"),
                            encoding_is_number(state->storage_wtype) ? "uint64" : "bytes");
            json_write_str(json_key(json, "key"), state->key->bytes_constant.value);
            output_optional_text(json, "descr", state->description);
            json_end_object(json);
        }
    }
    json_end_object(json);
    json_write_raw(json_key(json, "reserved"), STR("{}"));
    json_end_object(json);
}

static void write_state(const Writer *writer) {
    JsonWriter *json = writer->json;
    StateSchema schema = unit_schema(&writer->root->contract);
    json_begin_object(json_key(json, "state"));
    write_counts(json, "global", schema.global_uints, schema.global_bytes);
    write_counts(json, "local", schema.local_uints, schema.local_bytes);
    json_end_object(json);
    json_begin_object(json_key(json, "schema"));
    write_declared(writer, "global", AWST_STORAGE_GLOBAL);
    write_declared(writer, "local", AWST_STORAGE_LOCAL);
    json_end_object(json);
}

static void write_abi_methods(const Writer *writer,
                              void (*write)(const Writer *, const AwstNode *)) {
    VEC_EACH (method, writer->methods) {
        if (!unit_is_bare(*method)) {
            write(writer, *method);
        }
    }
}

Str output_arc32(Unit *unit, const Compiled *compiled) {
    Arena *arena = unit->context->arena;
    const AwstContract *contract = &compiled->root->contract;
    Buffer out = {.arena = arena};
    JsonWriter json = {&out, .indent = 4, .ascii = true};
    Writer writer = {unit, arena, compiled->root, &json, unit_routed_methods(arena, contract)};
    json_begin_object(&json);
    json_begin_object(json_key(&json, "hints"));
    write_abi_methods(&writer, write_hint);
    json_end_object(&json);
    json_begin_object(json_key(&json, "source"));
    for (size_t index = 0; index < 2; index++) {
        json_key(&json, index ? "clear" : "approval");
        json_write_str(&json, base64_write(arena, compiled->programs[index].teal.text));
    }
    json_end_object(&json);
    write_state(&writer);
    json_begin_object(json_key(&json, "contract"));
    json_write_text(json_key(&json, "name"), contract->name);
    output_optional_text(&json, "desc", contract->description);
    json_begin_array(json_key(&json, "methods"));
    write_abi_methods(&writer, write_method);
    json_end_array(&json);
    json_write_raw(json_key(&json, "networks"), STR("{}"));
    json_end_object(&json);
    json_begin_object(json_key(&json, "bare_call_config"));
    VEC_EACH (method, writer.methods) {
        if (unit_is_bare(*method)) {
            write_call_config(&json, *method);
        }
    }
    json_end_object(&json);
    json_end_object(&json);
    return buffer_str(&out);
}
