// Checks Data against a blueprint's schema, or builds it by asking for each part.
#include "cardano/ledger/blueprint.h"
#include "cardano/uplc/data.h"
#include "cardano/uplc/text.h"

typedef enum {
    SCHEMA_ANY,
    SCHEMA_INTEGER,
    SCHEMA_BYTES,
    SCHEMA_LIST,
    SCHEMA_TUPLE,
    SCHEMA_MAP,
    SCHEMA_CHOICE, // of constructors
} SchemaKind;

typedef struct {
    SchemaKind kind;
    const Json *json;
    const Json *items; // a list's schema, or an array of a tuple's, or of constructors
} Schema;

typedef struct {
    Context *context;
    const BlueprintFile *file;
    SchemaPrompt *prompt;
    void *data;
} Walk;

static _Noreturn void refuse_schema(const Walk *walk, const Json *json, const char *message) {
    diagnostic_error(walk->context, blueprint_file_span(walk->file, json), "%s", message);
    context_stop(walk->context);
}

static const Json *member(const Walk *walk, const Json *json, const char *key) {
    const Json *value = json_get(json, key);
    if (!value) {
        refuse_schema(walk, json,
                      str_format(walk->context->arena, "this schema lacks `%s`", key).data);
    }
    return value;
}

// A reference is a JSON pointer, where `~1` stands for a slash and `~0` for a tilde.
static const Json *follow(const Walk *walk, const Json *reference) {
    StrList parts = str_split(walk->context->arena, reference->text, '/');
    const Json *target = str_is(parts.items[0], "#") ? walk->file->json : NULL;
    for (size_t i = 1; i < parts.count; i++) {
        Buffer key = {.arena = walk->context->arena};
        Str part = parts.items[i];
        for (size_t at = 0; at < part.length; at++) {
            bool is_escape = part.data[at] == '~' && at + 1 < part.length;
            at += is_escape;
            buffer_add_byte(&key, is_escape ? "~/"[part.data[at] == '1'] : part.data[at]);
        }
        target = json_get(target, buffer_str(&key).data);
    }
    if (!target) {
        refuse_schema(walk, reference, "this reference leads nowhere");
    }
    return target;
}

static Schema read_schema(const Walk *walk, const Json *json) {
    context_check_stack(walk->context, NO_SPAN);
    for (size_t hops = 0; json_text(json_get(json, "$ref")); hops++) {
        if (hops == LIMIT_NESTING) {
            refuse_schema(walk, json, "this reference leads in a circle");
        }
        json = follow(walk, json_get(json, "$ref"));
    }
    const char *type = json_text(json_get(json, "dataType"));
    if (!type) {
        const Json *choices = json_get(json, json_get(json, "oneOf") ? "oneOf" : "anyOf");
        return (Schema){choices ? SCHEMA_CHOICE : SCHEMA_ANY, json, choices};
    }
    if (strcmp(type, "integer") == 0 || strcmp(type, "bytes") == 0) {
        return (Schema){type[0] == 'i' ? SCHEMA_INTEGER : SCHEMA_BYTES, json};
    }
    if (strcmp(type, "list") == 0) {
        const Json *items = member(walk, json, "items");
        return (Schema){items->kind == JSON_ARRAY ? SCHEMA_TUPLE : SCHEMA_LIST, json, items};
    }
    if (strcmp(type, "constructor") == 0) {
        Json *only = ARENA_MAKE(walk->context->arena, Json, .kind = JSON_ARRAY);
        VEC_PUSH(walk->context->arena, &only->children, (Json *)json);
        return (Schema){SCHEMA_CHOICE, json, only};
    }
    if (strcmp(type, "map") != 0) {
        refuse_schema(walk, json, "this schema does not describe Data");
    }
    return (Schema){SCHEMA_MAP, json};
}

static int64_t constructor_index(const Walk *walk, const Json *constructor) {
    int64_t index = 0;
    if (!json_integer(member(walk, constructor, "index"), &index)) {
        refuse_schema(walk, constructor, "a constructor's `index` must be a number");
    }
    return index;
}

static const char *part_name(const Walk *walk, const char *whole, const Json *part, size_t index) {
    const char *title = json_text(json_get(part, "title"));
    return title ? str_format(walk->context->arena, "%s.%s", whole, title).data
                 : str_format(walk->context->arena, "%s[%zu]", whole, index).data;
}

static void check(const Walk *walk, const Json *json, const char *name, Datum value);

static _Noreturn void mismatch(const Walk *walk, const Json *json, const char *name,
                               const char *expected, Datum value) {
    Buffer found = {.arena = walk->context->arena};
    uplc_print_constant(found.arena, value, &found);
    Span span = blueprint_file_span(walk->file, json);
    Diagnostic *error = diagnostic_error(walk->context, span, "`%s` must be %s", name, expected);
    diagnostic_note(error, "it is %.200s", buffer_str(&found).data);
    context_stop(walk->context);
}

// Of a constructor or a tuple.
static void check_fields(const Walk *walk, const Json *schemas, const char *name, Datum value) {
    size_t count = schemas->children.count;
    if (uplc_list_length(uplc_data_content(value)) != count) {
        mismatch(walk, schemas, name,
                 str_format(walk->context->arena, "made of %zu parts", count).data, value);
    }
    size_t index = 0;
    UPLC_LIST_EACH (cell, uplc_data_content(value)) {
        const Json *field = schemas->children.items[index];
        check(walk, field, part_name(walk, name, field, index), uplc_head(cell));
        index++;
    }
}

static void check_constructor(const Walk *walk, Schema schema, const char *name, Datum value) {
    BigInt tag = uplc_integer_value(uplc_data_tag(value));
    VEC_EACH (constructor, schema.items->children) {
        if (bigint_compare(tag, bigint_from_i64(constructor_index(walk, *constructor))) == 0) {
            check_fields(walk, member(walk, *constructor, "fields"), name, value);
            return;
        }
    }
    mismatch(walk, schema.json, name, "one of this type's constructors", value);
}

static void check(const Walk *walk, const Json *json, const char *name, Datum value) {
    static const struct {
        UplcDataKind kind;
        const char *description;
    } wanted[] = {
        [SCHEMA_INTEGER] = {UPLC_DATA_INTEGER, "an integer"},
        [SCHEMA_BYTES] = {UPLC_DATA_BYTES, "a byte string"},
        [SCHEMA_LIST] = {UPLC_DATA_LIST, "a list"},
        [SCHEMA_TUPLE] = {UPLC_DATA_LIST, "a list"},
        [SCHEMA_MAP] = {UPLC_DATA_MAP, "a map"},
        [SCHEMA_CHOICE] = {UPLC_DATA_CONSTR, "a constructor"},
    };
    Schema schema = read_schema(walk, json);
    if (schema.kind != SCHEMA_ANY && uplc_data_kind(value) != wanted[schema.kind].kind) {
        mismatch(walk, schema.json, name, wanted[schema.kind].description, value);
    }
    if (schema.kind == SCHEMA_CHOICE) {
        check_constructor(walk, schema, name, value);
    } else if (schema.kind == SCHEMA_TUPLE) {
        check_fields(walk, schema.items, name, value);
    } else if (schema.kind == SCHEMA_LIST || schema.kind == SCHEMA_MAP) {
        size_t index = 0;
        UPLC_LIST_EACH (cell, uplc_data_content(value)) {
            const char *part = part_name(walk, name, NULL, index++);
            if (schema.kind == SCHEMA_LIST) {
                check(walk, schema.items, part, uplc_head(cell));
            } else {
                check(walk, member(walk, schema.json, "keys"), part, uplc_first(uplc_head(cell)));
                check(walk, member(walk, schema.json, "values"), part,
                      uplc_second(uplc_head(cell)));
            }
        }
    }
}

void schema_check(Context *context, const BlueprintFile *file, const Json *schema, const char *name,
                  Datum value) {
    check(&(Walk){context, file}, schema, name ? name : "parameter", value);
}

static Datum ask(const Walk *walk, const Json *json, const char *name);

static Str answer(const Walk *walk, const char *name, const char *question) {
    return walk->prompt(walk->data,
                        str_format(walk->context->arena, "%s, %s", name, question).data);
}

static UplcConstantList ask_fields(const Walk *walk, const Json *schemas, const char *name) {
    UplcConstantList fields = {0};
    VEC_EACH (field, schemas->children) {
        VEC_PUSH(walk->context->arena, &fields,
                 ask(walk, *field, part_name(walk, name, *field, fields.count)));
    }
    return fields;
}

static Str constructor_name(const Walk *walk, const Json *constructor) {
    const char *title = json_text(json_get(constructor, "title"));
    return title ? str_from(title) : member(walk, constructor, "index")->text;
}

// These give NULL for an answer that does not fit.
static Datum ask_constructor(const Walk *walk, Schema schema, const char *name) {
    Arena *arena = walk->context->arena;
    StrList names = {0};
    VEC_EACH (constructor, schema.items->children) {
        VEC_PUSH(arena, &names, constructor_name(walk, *constructor));
    }
    Str question = str_concat(arena, STR("one of "), str_join(arena, names, STR(", ")));
    Str chosen = names.count == 1 ? names.items[0] : answer(walk, name, question.data);
    for (size_t i = 0; i < names.count; i++) {
        if (str_equal(chosen, names.items[i])) {
            const Json *constructor = schema.items->children.items[i];
            UplcConstantList fields = ask_fields(walk, member(walk, constructor, "fields"), name);
            return datum_constr(walk->context, constructor_index(walk, constructor), fields.items,
                                fields.count);
        }
    }
    return NULL;
}

static Datum ask_collection(const Walk *walk, Schema schema, const char *name) {
    Context *context = walk->context;
    BigInt count = {0};
    uint64_t length = 0;
    if (!bigint_parse(context->arena, answer(walk, name, "how many entries"), 10, &count) ||
        !bigint_to_u64(count, &length)) {
        return NULL;
    }
    UplcConstantList items = {0};
    for (size_t i = 0; i < length; i++) {
        const char *part = part_name(walk, name, NULL, i);
        if (schema.kind == SCHEMA_MAP) {
            const char *key = str_format(context->arena, "the key of %s", part).data;
            VEC_PUSH(context->arena, &items, ask(walk, member(walk, schema.json, "keys"), key));
        }
        const Json *item = schema.items ? schema.items : member(walk, schema.json, "values");
        VEC_PUSH(context->arena, &items, ask(walk, item, part));
    }
    return schema.kind == SCHEMA_MAP ? datum_map(context, items) : datum_list(context, items);
}

static Datum ask_once(const Walk *walk, Schema schema, const char *name) {
    Context *context = walk->context;
    UplcHeap *heap = UPLC_HEAP(context->arena);
    BigInt number = {0};
    Str bytes = {0};
    const char *error = NULL;
    switch (schema.kind) {
    case SCHEMA_INTEGER:
        return bigint_parse(context->arena, answer(walk, name, "an integer"), 10, &number)
                   ? uplc_data_wrap(heap, UPLC_DATA_INTEGER, uplc_integer(heap, number))
                   : NULL;
    case SCHEMA_BYTES:
        return str_from_hex(context->arena, answer(walk, name, "bytes in hexadecimal"), &bytes)
                   ? datum_bytes(context, bytes)
                   : NULL;
    case SCHEMA_ANY:
        return str_from_hex(context->arena, answer(walk, name, "Data as CBOR in hexadecimal"),
                            &bytes)
                   ? uplc_data_decode(context->arena, bytes, &error)
                   : NULL;
    case SCHEMA_TUPLE:
        return datum_list(context, ask_fields(walk, schema.items, name));
    case SCHEMA_CHOICE:
        return ask_constructor(walk, schema, name);
    default:
        return ask_collection(walk, schema, name);
    }
}

static Datum ask(const Walk *walk, const Json *json, const char *name) {
    if (strlen(name) > LIMIT_NESTING) {
        refuse_schema(walk, json, "a value of this schema never ends");
    }
    Schema schema = read_schema(walk, json);
    Datum value = NULL;
    while (!value) {
        value = ask_once(walk, schema, name);
    }
    return value;
}

Datum schema_ask(Context *context, const BlueprintFile *file, const Json *schema, const char *name,
                 SchemaPrompt *prompt, void *data) {
    return ask(&(Walk){context, file, prompt, data}, schema, name ? name : "parameter");
}
