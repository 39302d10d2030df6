// Describes a contract as ARC-56 specifies.
#include "algorand/avm/output/output.h"
#include "algorand/avm/teal/address.h"
#include "core/encoding.h"

#include <stdlib.h>

typedef struct {
    Unit *unit;
    Arena *arena;
    const Compiled *compiled;
    const AwstContract *contract;
    JsonWriter *json;
    AwstList methods;
    AwstList *events; // of each method
    WTypeList structs;
    Map struct_names; // a struct's full name -> the name that it goes by
} Writer;

static const char *const store_names[] = {NULL, "global", "local", "box"};

static void add_struct(Writer *writer, const WType *type) {
    if (!output_is_struct(type) || map_get_str(&writer->struct_names, str_from(type->name))) {
        return;
    }
    map_put_str(writer->arena, &writer->struct_names, str_from(type->name), type->name);
    VEC_PUSH(writer->arena, &writer->structs, type);
    VEC_EACH (item, type->items) {
        add_struct(writer, *item);
    }
}

static void add_structs(Writer *writer, WTypeList types) {
    VEC_EACH (type, types) {
        add_struct(writer, *type);
    }
}

static int compare_structs(const void *a, const void *b) {
    return strcmp((*(const WType *const *)a)->name, (*(const WType *const *)b)->name);
}

// A struct goes by its short name, unless an earlier one has taken that.
static void find_structs(Writer *writer) {
    for (size_t index = 0; index < writer->methods.count; index++) {
        Routine routine = unit_routine(writer->methods.items[index]);
        VEC_EACH (parameter, routine.parameters) {
            add_struct(writer, (*parameter)->subroutine_argument.wtype);
        }
        add_struct(writer, routine.result);
        VEC_EACH (event, writer->events[index]) {
            add_structs(writer, unit_event_signature(writer->unit, *event).arg_types);
        }
    }
    VEC_EACH (node, writer->contract->app_state) {
        const AwstAppStorageDefinition *state = &(*node)->app_storage_definition;
        add_struct(writer, state->storage_wtype);
        add_struct(writer, state->key_wtype ? state->key_wtype : &wtype_void);
    }
    MAP_EACH (entry, writer->compiled->templates) {
        add_struct(writer, entry->value);
    }
    if (writer->structs.count) {
        qsort(writer->structs.items, writer->structs.count, sizeof(WType *), compare_structs);
    }
    Map taken = {0};
    VEC_EACH (type, writer->structs) {
        const char *name = encoding_short_name(*type);
        if (!map_get_str(&taken, str_from(name))) {
            map_put_str(writer->arena, &taken, str_from(name), name);
            map_put_str(writer->arena, &writer->struct_names, str_from((*type)->name), name);
        }
    }
}

static const char *struct_name(const Writer *writer, const WType *type) {
    return output_is_struct(type) ? map_get_str(&writer->struct_names, str_from(type->name)) : NULL;
}

static const char *type_name(const Writer *writer, const WType *type) {
    return output_is_struct(type) ? struct_name(writer, type) : encoding_name(writer->arena, type);
}

// Native values are stored as the AVM holds them, except that a box holds a number as bytes.
static const char *stored_name(const Writer *writer, const WType *type, bool keeps_numbers) {
    if (encoding_is_number(type)) {
        return keeps_numbers ? "AVMUint64" : "uint64";
    }
    if (type->kind == WTYPE_STRING) {
        return "AVMString";
    }
    bool is_raw = type->kind == WTYPE_BIGUINT ||
                  (!wtype_is_arc4(type) && encoding_element(type) && type->kind != WTYPE_ACCOUNT);
    return is_raw ? "AVMBytes" : type_name(writer, type);
}

static void write_base64(const Writer *writer, const char *key, Str bytes) {
    json_write_str(json_key(writer->json, key), base64_write(writer->arena, bytes));
}

static void write_empty(JsonWriter *json, const char *key) {
    json_begin_object(json_key(json, key));
    json_end_object(json);
}

static void write_structs(const Writer *writer) {
    JsonWriter *json = writer->json;
    json_begin_object(json_key(json, "structs"));
    VEC_EACH (slot, writer->structs) {
        const WType *type = *slot;
        json_begin_array(json_key(json, struct_name(writer, type)));
        for (size_t index = 0; index < type->items.count; index++) {
            json_begin_object(json);
            json_write_text(json_key(json, "name"), type->item_names.items[index]);
            json_write_text(json_key(json, "type"), type_name(writer, type->items.items[index]));
            json_end_object(json);
        }
        json_end_array(json);
    }
    json_end_object(json);
}

static const char *key_type(const AwstAppStorageDefinition *state) {
    return state->key->bytes_constant.encoding == AWST_ENCODING_UTF8 ? "AVMString" : "AVMBytes";
}

static void write_default(const Writer *writer, const AwstNode *method, const AwstNode *parameter) {
    JsonWriter *json = writer->json;
    DefaultValue value;
    if (!output_default_value(writer->unit, writer->compiled->root, method, parameter, &value)) {
        return;
    }
    json_begin_object(json_key(json, "defaultValue"));
    json_write_text(json_key(json, "source"), value.state    ? store_names[value.state->kind]
                                              : value.method ? "method"
                                                             : "literal");
    if (value.method) {
        AwstMethodSignature signature = unit_method_signature(writer->arena, value.method);
        json_write_str(json_key(json, "data"), encoding_signature(writer->arena, &signature));
    } else {
        write_base64(writer, "data",
                     value.state ? value.state->key->bytes_constant.value : value.literal);
        json_write_text(json_key(json, "type"),
                        value.state
                            ? key_type(value.state)
                            : encoding_name(writer->arena, parameter->subroutine_argument.wtype));
    }
    json_end_object(json);
}

static void write_event(const Writer *writer, const AwstNode *event,
                        AwstMethodSignature signature) {
    JsonWriter *json = writer->json;
    const WType *type = event->kind == AWST_EMIT ? event->emit.value->wtype : &wtype_void;
    json_begin_object(json);
    json_write_text(json_key(json, "name"), signature.name);
    json_begin_array(json_key(json, "args"));
    for (size_t index = 0; index < signature.arg_types.count; index++) {
        const WType *item = signature.arg_types.items[index];
        json_begin_object(json);
        json_write_text(json_key(json, "type"), encoding_name(writer->arena, item));
        json_write_text(json_key(json, "name"),
                        index < type->item_names.count
                            ? type->item_names.items[index]
                            : str_format(writer->arena, "field%zu", index + 1).data);
        output_optional_text(
            json, "desc",
            index < type->item_descriptions.count ? type->item_descriptions.items[index] : NULL);
        output_optional_text(json, "struct", struct_name(writer, item));
        json_end_object(json);
    }
    json_end_array(json);
    output_optional_text(json, "desc", type->description);
    json_end_object(json);
}

// Those of the methods from `first` up to `end`, each once.
static void write_events(const Writer *writer, size_t first, size_t end) {
    Map seen = {0};
    json_begin_array(json_key(writer->json, "events"));
    for (size_t index = first; index < end; index++) {
        VEC_EACH (event, writer->events[index]) {
            AwstMethodSignature signature = unit_event_signature(writer->unit, *event);
            Str key = encoding_signature(writer->arena, &signature);
            key =
                str_concat(writer->arena, key,
                           (*event)->kind == AWST_EMIT ? str_from((*event)->emit.value->wtype->name)
                                                       : STR(""));
            if (!map_get_str(&seen, key)) {
                map_put_str(writer->arena, &seen, key, *event);
                write_event(writer, *event, signature);
            }
        }
    }
    json_end_array(writer->json);
}

static bool may(AwstARC4BareMethodConfig routing, int64_t action, bool creates) {
    bool suits = creates ? routing.create != AWST_CREATE_DISALLOW && action != AWST_CLOSE_OUT &&
                               action != AWST_UPDATE_APPLICATION
                         : routing.create != AWST_CREATE_REQUIRE;
    VEC_EACH (allowed, routing.allowed_completion_types) {
        if (*allowed == action) {
            return suits;
        }
    }
    return false;
}

static void write_actions(JsonWriter *json, AwstARC4BareMethodConfig routing) {
    json_begin_object(json_key(json, "actions"));
    for (int creates = 1; creates >= 0; creates--) {
        json_begin_array(json_key(json, creates ? "create" : "call"));
        VEC_EACH (action, routing.allowed_completion_types) {
            if (may(routing, *action, creates)) {
                json_write_text(json, avm_action_names[*action]);
            }
        }
        json_end_array(json);
    }
    json_end_object(json);
}

static void write_bare_actions(const Writer *writer) {
    static const AwstOnCompletion alphabetical[] = {
        AWST_CLOSE_OUT, AWST_DELETE_APPLICATION, AWST_NO_OP, AWST_OPT_IN, AWST_UPDATE_APPLICATION};
    JsonWriter *json = writer->json;
    json_begin_object(json_key(json, "bareActions"));
    for (int creates = 1; creates >= 0; creates--) {
        json_begin_array(json_key(json, creates ? "create" : "call"));
        for (size_t index = 0; index < COUNT_OF(alphabetical); index++) {
            VEC_EACH (method, writer->methods) {
                if (unit_is_bare(*method) &&
                    may(unit_routing(*method), alphabetical[index], creates)) {
                    json_write_text(json, avm_action_names[alphabetical[index]]);
                    break;
                }
            }
        }
        json_end_array(json);
    }
    json_end_object(json);
}

static void write_method(const Writer *writer, size_t index) {
    JsonWriter *json = writer->json;
    const AwstNode *node = writer->methods.items[index];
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
        output_optional_text(json, "struct", struct_name(writer, own->wtype));
        json_write_text(json_key(json, "name"), own->name);
        output_optional_text(json, "desc", output_parameter_description(node, *parameter));
        write_default(writer, node, *parameter);
        json_end_object(json);
    }
    json_end_array(json);
    json_begin_object(json_key(json, "returns"));
    json_write_text(json_key(json, "type"), encoding_name(writer->arena, method->return_type));
    output_optional_text(json, "struct", struct_name(writer, method->return_type));
    output_optional_text(json, "desc", documentation->returns);
    json_end_object(json);
    write_actions(json, unit_routing(node));
    json_write_bool(json_key(json, "readonly"), config->readonly);
    output_optional_text(json, "desc", documentation->description);
    write_events(writer, index, index + 1);
    write_empty(json, "recommendations");
    json_end_object(json);
}

static void write_storage(const Writer *writer, bool maps) {
    JsonWriter *json = writer->json;
    json_begin_object(json_key(json, maps ? "maps" : "keys"));
    for (int64_t kind = AWST_STORAGE_GLOBAL; kind <= AWST_STORAGE_BOX; kind++) {
        json_begin_object(json_key(json, store_names[kind]));
        VEC_EACH (node, writer->contract->app_state) {
            const AwstAppStorageDefinition *state = &(*node)->app_storage_definition;
            if (state->kind != kind || (state->key_wtype != NULL) != maps) {
                continue;
            }
            json_begin_object(json_key(json, state->member_name));
            json_write_text(json_key(json, "keyType"),
                            maps ? stored_name(writer, state->key_wtype, false) : key_type(state));
            json_write_text(json_key(json, "valueType"),
                            stored_name(writer, state->storage_wtype, kind != AWST_STORAGE_BOX));
            write_base64(writer, maps ? "prefix" : "key", state->key->bytes_constant.value);
            output_optional_text(json, "desc", state->description);
            json_end_object(json);
        }
        json_end_object(json);
    }
    json_end_object(json);
}

static void write_counts(JsonWriter *json, const char *key, int64_t numbers, int64_t bytes) {
    json_begin_object(json_key(json, key));
    json_write_int(json_key(json, "ints"), numbers);
    json_write_int(json_key(json, "bytes"), bytes);
    json_end_object(json);
}

static void write_state(const Writer *writer) {
    JsonWriter *json = writer->json;
    StateSchema schema = unit_schema(writer->contract);
    json_begin_object(json_key(json, "state"));
    json_begin_object(json_key(json, "schema"));
    write_counts(json, "global", schema.global_uints, schema.global_bytes);
    write_counts(json, "local", schema.local_uints, schema.local_bytes);
    json_end_object(json);
    write_storage(writer, false);
    write_storage(writer, true);
    json_end_object(json);
}

typedef struct {
    const char *message;
    uint32_t pc;
} Failure;

static int compare_failures(const void *left, const void *right) {
    const Failure *a = left;
    const Failure *b = right;
    int order = strcmp(a->message, b->message);
    return order ? order : (a->pc > b->pc) - (a->pc < b->pc);
}

static void write_failures(const Writer *writer, const char *key, const CompiledProgram *program) {
    JsonWriter *json = writer->json;
    uint32_t base = output_pc_base(program);
    VEC(Failure) failures = {0};
    for (size_t index = 0; index < program->teal.origins.count; index++) {
        const char *message = program->teal.origins.items[index].message;
        if (message) {
            VEC_PUSH(writer->arena, &failures,
                     {message, program->instructions.instructions.items[index].pc - base});
        }
    }
    if (failures.count) {
        qsort(failures.items, failures.count, sizeof(Failure), compare_failures);
    }
    json_begin_object(json_key(json, key));
    json_begin_array(json_key(json, "sourceInfo"));
    for (size_t index = 0; index < failures.count;) {
        const char *message = failures.items[index].message;
        json_begin_object(json);
        json_begin_array(json_key(json, "pc"));
        while (index < failures.count && strcmp(failures.items[index].message, message) == 0) {
            json_write_int(json, failures.items[index++].pc);
        }
        json_end_array(json);
        json_write_text(json_key(json, "errorMessage"), message);
        json_end_object(json);
    }
    json_end_array(json);
    json_write_text(json_key(json, "pcOffsetMethod"), base ? "cblocks" : "none");
    json_end_object(json);
}

static void write_programs(const Writer *writer) {
    JsonWriter *json = writer->json;
    const CompiledProgram *programs = writer->compiled->programs;
    json_begin_object(json_key(json, "sourceInfo"));
    write_failures(writer, "approval", &programs[0]);
    write_failures(writer, "clear", &programs[1]);
    json_end_object(json);
    json_begin_object(json_key(json, "source"));
    write_base64(writer, "approval", programs[0].teal.text);
    write_base64(writer, "clear", programs[1].teal.text);
    json_end_object(json);
    if (programs[0].is_complete && programs[1].is_complete) {
        json_begin_object(json_key(json, "byteCode"));
        write_base64(writer, "approval", programs[0].bytecode);
        write_base64(writer, "clear", programs[1].bytecode);
        json_end_object(json);
    }
}

static void write_templates(const Writer *writer, const Map *values) {
    JsonWriter *json = writer->json;
    Str prefix = str_from(writer->unit->template_prefix);
    json_begin_object(json_key(json, "templateVariables"));
    MAP_EACH (entry, writer->compiled->templates) {
        Str name = map_entry_str(entry);
        const AvmValue *value = map_get_str(values, name);
        json_begin_object(json_key_str(
            json, str_slice(name, str_starts_with(name, prefix) ? prefix.length : 0, name.length)));
        json_write_text(json_key(json, "type"), stored_name(writer, entry->value, true));
        if (value) {
            write_base64(writer, "value",
                         value->is_bytes ? value->bytes
                                         : avm_integer_bytes(writer->arena, value->integer));
        }
        json_end_object(json);
    }
    json_end_object(json);
}

Str output_arc56(Unit *unit, const Compiled *compiled, const Map *template_values) {
    Arena *arena = unit->context->arena;
    Buffer out = {.arena = arena};
    JsonWriter json = {&out, .indent = 4, .ascii = true};
    Writer writer = {unit, arena, compiled, &compiled->root->contract, &json};
    writer.methods = unit_routed_methods(arena, writer.contract);
    writer.events = ARENA_ARRAY(arena, AwstList, writer.methods.count);
    for (size_t index = 0; index < writer.methods.count; index++) {
        if (!unit_is_bare(writer.methods.items[index])) {
            writer.events[index] = output_events(unit, compiled->root, writer.methods.items[index]);
        }
    }
    find_structs(&writer);
    json_begin_object(&json);
    json_write_text(json_key(&json, "name"), writer.contract->name);
    write_structs(&writer);
    json_begin_array(json_key(&json, "methods"));
    for (size_t index = 0; index < writer.methods.count; index++) {
        if (!unit_is_bare(writer.methods.items[index])) {
            write_method(&writer, index);
        }
    }
    json_end_array(&json);
    json_write_raw(json_key(&json, "arcs"), STR("[22, 28]"));
    output_optional_text(&json, "desc", writer.contract->description);
    write_empty(&json, "networks");
    write_state(&writer);
    write_bare_actions(&writer);
    write_programs(&writer);
    write_events(&writer, 0, writer.methods.count);
    write_templates(&writer, template_values);
    json_end_object(&json);
    return buffer_str(&out);
}
