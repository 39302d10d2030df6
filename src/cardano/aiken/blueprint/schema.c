#include "cardano/aiken/blueprint/schema.h"

#include <stdlib.h>

typedef struct {
    Str key;
    const AikenType *type;
    // Aiken leaves a pair or a string in its builtin form if only `--include-all-types` needs it.
    bool is_exported;
} Definition;

static bool is_prelude(const AikenTypeDefinition *definition) {
    return definition->module->kind == AIKEN_MODULE_PRELUDE;
}

static bool mentions(const AikenType *type, const AikenType *parameter) {
    bool found = type->canonical == parameter->canonical;
    for (size_t i = 0; !found && i < type->count; i++) {
        found = mentions(type->arguments[i], parameter);
    }
    return found;
}

// Aiken does not name a type by an alias that ignores a parameter, as `Data<T>` and `Hash<a, b>`
// do.
static const AikenType *alias_of(const AikenType *type) {
    const AikenType *alias = type->alias;
    for (size_t i = 0; alias && i < alias->count; i++) {
        if (!mentions(alias->definition->type, alias->definition->parameters.items[i])) {
            return NULL;
        }
    }
    return alias;
}

// Keys and titles

static const char *plain_name(const AikenType *type) {
    static const char *const names[] = {
        [AIKEN_TYPE_INT] = "Int",       [AIKEN_TYPE_BYTES] = "ByteArray",
        [AIKEN_TYPE_STRING] = "String", [AIKEN_TYPE_BOOL] = "Bool",
        [AIKEN_TYPE_VOID] = "Void",     [AIKEN_TYPE_G1] = "G1Element",
        [AIKEN_TYPE_G2] = "G2Element",  [AIKEN_TYPE_MILLER_RESULT] = "MillerLoopResult",
        [AIKEN_TYPE_LIST] = "List",     [AIKEN_TYPE_PAIR] = "Pair",
        [AIKEN_TYPE_TUPLE] = "Tuple",   [AIKEN_TYPE_FUNCTION] = "Fn",
    };
    if (type->definition) {
        return type->definition->name->text;
    }
    return type->kind < COUNT_OF(names) && names[type->kind] ? names[type->kind] : "Data";
}

static void write_key(Context *context, const AikenType *type, Buffer *out) {
    context_check_stack(context, NO_SPAN);
    type = alias_of(type) ? alias_of(type) : type;
    if (type->definition && !is_prelude(type->definition)) {
        buffer_printf(out, "%s/", type->definition->module->name->text);
    }
    buffer_add_text(out, plain_name(type));
    size_t brackets = type->count == 0 ? 0 : type->kind == AIKEN_TYPE_TUPLE ? 2 : 1;
    buffer_add_repeated(out, '<', brackets);
    for (size_t i = 0; i < type->count && out->length <= LIMIT_AIKEN_SCHEMA_KEY; i++) {
        buffer_add_text(out, i > 0 ? "," : "");
        write_key(context, type->arguments[i], out);
    }
    buffer_add_repeated(out, '>', brackets);
}

static Str key_of(Context *context, const AikenType *type) {
    Buffer key = {.arena = context->arena};
    write_key(context, type, &key);
    return buffer_str(&key);
}

static void write_as_written(const AikenType *type, Buffer *out) {
    type = alias_of(type) ? alias_of(type) : type;
    bool is_tuple = type->kind == AIKEN_TYPE_TUPLE;
    bool is_named = type->kind == AIKEN_TYPE_GENERIC && type->name;
    buffer_add_text(out, is_tuple ? "" : is_named ? type->name->text : plain_name(type));
    for (size_t i = 0; i < type->count; i++) {
        buffer_add_text(out, i > 0 ? ", " : is_tuple ? "(" : "<");
        write_as_written(type->arguments[i], out);
    }
    buffer_add_text(out, type->count == 0 ? "" : is_tuple ? ")" : ">");
}

static const char *title_of(Context *context, const AikenType *type) {
    if (type->alias) {
        Buffer title = {.arena = context->arena};
        write_as_written(type, &title);
        return buffer_str(&title).data;
    }
    switch (type->kind) {
    case AIKEN_TYPE_INT:
    case AIKEN_TYPE_BYTES:
    case AIKEN_TYPE_STRING:
    case AIKEN_TYPE_LIST:
        return NULL;
    case AIKEN_TYPE_VOID:
        return "Unit";
    default:
        return plain_name(type);
    }
}

// Collecting

static const AikenType *field_type(const AikenSchemas *schemas, const AikenType *owner,
                                   const AikenField *field) {
    return aiken_type_of_field(schemas->context, schemas->world->types, owner, field);
}

static bool is_map(const AikenType *type) {
    return type->kind == AIKEN_TYPE_LIST && type->arguments[0]->kind == AIKEN_TYPE_PAIR;
}

// Why the type itself has no schema, or NULL.
static const char *objection(const AikenType *type) {
    switch (type->kind) {
    case AIKEN_TYPE_FUNCTION:
        return "is a function";
    case AIKEN_TYPE_G1:
    case AIKEN_TYPE_G2:
    case AIKEN_TYPE_MILLER_RESULT:
        return "has no schema";
    case AIKEN_TYPE_CUSTOM: {
        const Name *name = type->definition->name;
        if (is_prelude(type->definition) && !name_is(name, "Option") &&
            !name_is(name, "Ordering") && !name_is(name, "Never")) {
            return "has no schema";
        }
        return type->definition->is_opaque ? "is opaque" : NULL;
    }
    default:
        return NULL;
    }
}

typedef struct {
    Map found;
    bool is_export;
    const AikenType *culprit;
    const char *reason;
} Search;

static void collect(const AikenSchemas *schemas, Search *search, const AikenType *type) {
    Context *context = schemas->context;
    Str key = key_of(context, type);
    const Map *settled = search->is_export ? &schemas->by_key : &schemas->of_handler;
    if (search->culprit || map_get_str(settled, key) || map_get_str(&search->found, key)) {
        return;
    }
    search->reason = key.length > LIMIT_AIKEN_SCHEMA_KEY ? "is too large" : objection(type);
    if (type->kind == AIKEN_TYPE_GENERIC && !search->is_export) {
        search->reason = "is not one definite type";
    }
    if (search->reason) {
        search->culprit = type;
        return;
    }
    map_put_str(context->arena, &search->found, key,
                ARENA_MAKE(context->arena, Definition, key, type, search->is_export));
    if (type->kind != AIKEN_TYPE_CUSTOM) {
        const AikenType *parent = is_map(type) && !search->is_export ? type->arguments[0] : type;
        for (size_t i = 0; i < parent->count; i++) {
            collect(schemas, search, parent->arguments[i]);
        }
        return;
    }
    VEC_EACH (constructor, type->definition->constructors) {
        VEC_EACH (field, constructor->fields) {
            collect(schemas, search, field_type(schemas, type, field));
        }
    }
}

static void search_and_keep(AikenSchemas *schemas, Search *search, const AikenType *type) {
    collect(schemas, search, type);
    if (!search->culprit) {
        MAP_EACH (entry, search->found) {
            Arena *arena = schemas->context->arena;
            map_put_str(arena, &schemas->by_key, map_entry_str(entry), entry->value);
            map_put_str(arena, &schemas->of_handler, map_entry_str(entry), entry->value);
        }
    }
}

const char *aiken_schemas_add(AikenSchemas *schemas, const AikenType *type, Span blame) {
    Context *context = schemas->context;
    Search search = {0};
    search_and_keep(schemas, &search, type);
    if (!search.culprit) {
        return key_of(context, type).data;
    }
    const AikenType *culprit = search.culprit;
    Diagnostic *error =
        diagnostic_error(context, blame, "a validator cannot take this, since `%s` %s",
                         aiken_type_text(context->arena, culprit), search.reason);
    if (culprit->kind == AIKEN_TYPE_CUSTOM && culprit->definition->is_opaque) {
        diagnostic_label(error, culprit->definition->span, "declared here");
        diagnostic_hint(error,
                        "take a plain type, and build the opaque one with its own functions");
    } else {
        diagnostic_note(error, "the blueprint must describe each parameter, datum and redeemer");
    }
    return NULL;
}

void aiken_schemas_export(AikenSchemas *schemas, const AikenType *type) {
    search_and_keep(schemas, &(Search){.is_export = true}, type);
}

// Writing

typedef struct {
    const AikenSchemas *schemas;
    JsonWriter *json;
} Writer;

void aiken_schema_write_reference(JsonWriter *writer, const char *key) {
    Buffer pointer = {.arena = writer->out->arena};
    buffer_add_text(&pointer, "#/definitions/");
    for (; *key; key++) {
        buffer_add(&pointer, *key == '/' ? STR("~1") : (Str){key, 1});
    }
    json_write_str(json_key(writer, "$ref"), buffer_str(&pointer));
}

// Starts an object. Either text may be NULL.
static void begin(const Writer *writer, const char *title, const char *doc) {
    json_begin_object(writer->json);
    if (title) {
        json_write_text(json_key(writer->json, "title"), title);
    }
    if (doc) {
        json_write_str(json_key(writer->json, "description"), str_trim(str_from(doc)));
    }
}

static void write_use(const Writer *writer, const AikenType *type, const Name *label,
                      const char *doc) {
    begin(writer, label ? label->text : NULL, doc);
    aiken_schema_write_reference(writer->json, key_of(writer->schemas->context, type).data);
    json_end_object(writer->json);
}

static void write_member(const Writer *writer, const char *name, const AikenType *type) {
    json_key(writer->json, name);
    write_use(writer, type, NULL, NULL);
}

static void write_data_type(const Writer *writer, const char *name) {
    json_write_text(json_key(writer->json, "dataType"), name);
}

static void write_fields(const Writer *writer, const AikenType *owner,
                         const AikenConstructor *constructor, bool with_docs) {
    json_begin_array(writer->json);
    VEC_EACH (field, constructor->fields) {
        const AikenType *type = field_type(writer->schemas, owner, field);
        write_use(writer, type, field->label, with_docs ? field->doc : NULL);
    }
    json_end_array(writer->json);
}

// `constructor` is NULL for one of Bool or Void.
static void write_constructor(const Writer *writer, const AikenType *owner,
                              const AikenConstructor *constructor, const char *title,
                              uint64_t tag) {
    const char *doc = constructor ? constructor->doc : NULL;
    if (constructor && is_prelude(constructor->owner)) {
        bool is_nothing = name_is(constructor->name, "None") || name_is(constructor->name, "Never");
        doc = name_is(constructor->name, "Some") ? "An optional value."
              : is_nothing                       ? "Nothing."
                                                 : NULL;
    }
    begin(writer, title, doc);
    write_data_type(writer, "constructor");
    Arena *arena = writer->schemas->context->arena;
    json_write_bigint(json_key(writer->json, "index"), bigint_from_u64(arena, tag));
    json_key(writer->json, "fields");
    write_fields(writer, owner, constructor ? constructor : &(AikenConstructor){0},
                 constructor && !is_prelude(constructor->owner));
    json_end_object(writer->json);
}

static void write_variants(const Writer *writer, const AikenType *type) {
    json_begin_array(json_key(writer->json, "anyOf"));
    if (type->kind == AIKEN_TYPE_VOID) {
        write_constructor(writer, type, NULL, NULL, 0);
    } else if (type->kind == AIKEN_TYPE_BOOL) {
        write_constructor(writer, type, NULL, "False", 0);
        write_constructor(writer, type, NULL, "True", 1);
    } else {
        VEC_EACH (each, type->definition->constructors) {
            write_constructor(writer, type, each, each->name->text, each->tag);
        }
    }
    json_end_array(writer->json);
}

static void write_sequence(const Writer *writer, const Definition *definition) {
    const AikenType *type = definition->type;
    if (is_map(type)) {
        write_data_type(writer, "map");
        write_member(writer, "keys", type->arguments[0]->arguments[0]);
        write_member(writer, "values", type->arguments[0]->arguments[1]);
    } else if (type->kind == AIKEN_TYPE_PAIR && definition->is_exported) {
        write_data_type(writer, "#pair");
        write_member(writer, "left", type->arguments[0]);
        write_member(writer, "right", type->arguments[1]);
    } else if (type->kind == AIKEN_TYPE_LIST) {
        write_data_type(writer, "list");
        write_member(writer, "items", type->arguments[0]);
    } else {
        write_data_type(writer, "list");
        json_begin_array(json_key(writer->json, "items"));
        for (size_t i = 0; i < type->count; i++) {
            write_use(writer, type->arguments[i], NULL, NULL);
        }
        json_end_array(writer->json);
    }
}

static void write_definition(const Writer *writer, const Definition *definition) {
    const AikenType *type = definition->type;
    bool is_any = type->kind == AIKEN_TYPE_DATA || type->kind == AIKEN_TYPE_GENERIC;
    bool is_own = type->kind == AIKEN_TYPE_CUSTOM && !is_prelude(type->definition);
    const char *doc = is_any ? "Any Plutus data." : is_own ? type->definition->doc : NULL;
    begin(writer, title_of(writer->schemas->context, type), doc);
    if (type->kind == AIKEN_TYPE_INT) {
        write_data_type(writer, "integer");
    } else if (type->kind == AIKEN_TYPE_BYTES || type->kind == AIKEN_TYPE_STRING) {
        bool is_builtin = type->kind == AIKEN_TYPE_STRING && definition->is_exported;
        write_data_type(writer, is_builtin ? "#string" : "bytes");
    } else if (is_own && type->definition->is_list) {
        write_data_type(writer, "list");
        json_key(writer->json, "items");
        write_fields(writer, type, &type->definition->constructors.items[0], false);
    } else if (type->kind == AIKEN_TYPE_CUSTOM || type->kind == AIKEN_TYPE_BOOL ||
               type->kind == AIKEN_TYPE_VOID) {
        write_variants(writer, type);
    } else if (!is_any) {
        write_sequence(writer, definition);
    }
    json_end_object(writer->json);
}

static int compare_keys(const void *a, const void *b) {
    return str_compare(((const Definition *)a)->key, ((const Definition *)b)->key);
}

void aiken_schemas_write(const AikenSchemas *schemas, JsonWriter *writer) {
    size_t count = schemas->by_key.entries.count;
    Definition *sorted = ARENA_ARRAY(schemas->context->arena, Definition, count);
    for (size_t i = 0; i < count; i++) {
        sorted[i] = *(const Definition *)schemas->by_key.entries.items[i].value;
    }
    qsort(sorted, count, sizeof(Definition), compare_keys);
    json_begin_object(writer);
    for (size_t i = 0; i < count; i++) {
        json_key_str(writer, sorted[i].key);
        write_definition(&(Writer){schemas, writer}, &sorted[i]);
    }
    json_end_object(writer);
}
