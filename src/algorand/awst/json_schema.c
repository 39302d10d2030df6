// Prints a JSON Schema of AWST, for the authors of other front ends.
#include "algorand/awst/json.h"
#include "algorand/awst/schema.h"

#define REFER(name) "{\"$ref\":\"#/$defs/" name "\"}"
#define OF_TYPE(name) "{\"type\":\"" name "\"}"
#define OR_NULL(schema) "{\"anyOf\":[" schema "," OF_TYPE("null") "]}"
#define ARRAY_OF(schema) "{\"type\":\"array\",\"items\":" schema "}"
#define MAP_OF(schema) "{\"type\":\"object\",\"additionalProperties\":" schema "}"
#define INTEGER OF_TYPE("integer")
#define STRING OF_TYPE("string")
// An `@` stands for the field's detail.
#define DETAIL REFER("@")

// clang-format off
static const char *const shape_schemas[] = {
    [AWST_SHAPE_BOOL] = OF_TYPE("boolean"),
    [AWST_SHAPE_OPTIONAL_BOOL] = OR_NULL(OF_TYPE("boolean")),
    [AWST_SHAPE_INT] = INTEGER,
    [AWST_SHAPE_OPTIONAL_INT] = OR_NULL(INTEGER),
    [AWST_SHAPE_INTS] = ARRAY_OF(INTEGER),
    [AWST_SHAPE_BIG_INT] = "{\"type\":\"integer\",\"description\":\"Of any size\"}",
    [AWST_SHAPE_ENUM] = DETAIL,
    [AWST_SHAPE_TEXT] = STRING,
    [AWST_SHAPE_OPTIONAL_TEXT] = OR_NULL(STRING),
    [AWST_SHAPE_TEXTS] = ARRAY_OF(STRING),
    [AWST_SHAPE_NAMED_TEXTS] = MAP_OF(STRING),
    [AWST_SHAPE_STRING] = STRING,
    [AWST_SHAPE_OPTIONAL_STRING] = OR_NULL(STRING),
    [AWST_SHAPE_BYTES] =
        "{\"type\":\"string\",\"description\":\"Base 85 in RFC 1924's alphabet, unpadded\"}",
    [AWST_SHAPE_IMMEDIATES] = ARRAY_OF("{\"type\":[\"string\",\"integer\"]}"),
    [AWST_SHAPE_WTYPE] = REFER("Type"),
    [AWST_SHAPE_OPTIONAL_WTYPE] = OR_NULL(REFER("Type")),
    [AWST_SHAPE_WTYPES] = ARRAY_OF(REFER("Type")),
    [AWST_SHAPE_CHILD] = DETAIL,
    [AWST_SHAPE_OPTIONAL_CHILD] = OR_NULL(DETAIL),
    [AWST_SHAPE_CHILDREN] = ARRAY_OF(DETAIL),
    [AWST_SHAPE_NAMED_CHILDREN] = MAP_OF(DETAIL),
    [AWST_SHAPE_TXN_VALUES] = "{\"type\":\"object\",\"propertyNames\":" REFER("TxnField")
        ",\"additionalProperties\":" DETAIL "}",
    [AWST_SHAPE_CASES] = ARRAY_OF("{\"type\":\"array\",\"minItems\":2,\"items\":false,"
        "\"prefixItems\":[" REFER("Expression") "," REFER("Block") "]}"),
    [AWST_SHAPE_BOUND] = OR_NULL(INTEGER "," DETAIL),
    [AWST_SHAPE_LOCATION] = OR_NULL(REFER("SourceLocation")),
    [AWST_SHAPE_LENGTH] = OR_NULL(INTEGER),
    [AWST_SHAPE_TXN_TYPE] = "{\"enum\":[null,1,2,3,4,5,6]}",
    [AWST_SHAPE_RESULT_TYPE] =
        "{\"$ref\":\"#/$defs/Type\",\"description\":\"Left out for void\"}",
    [AWST_SHAPE_ITEM_NAMES] = OR_NULL(ARRAY_OF(STRING)),
    [AWST_SHAPE_STRUCT_FIELDS] = ARRAY_OF(
        "{\"type\":\"object\",\"required\":[\"name\",\"wtype\"],\"properties\":{\"name\":" STRING
        ",\"wtype\":" REFER("Type") ",\"description\":" OR_NULL(STRING) "}}"),
};

static const char location_schema[] =
    "{\"type\":\"object\",\"required\":[\"file\",\"line\"],\"properties\":{"
    "\"file\":" OR_NULL(STRING) ",\"line\":" INTEGER ",\"end_line\":" INTEGER
    ",\"comment_lines\":" INTEGER ",\"column\":" OR_NULL(INTEGER)
    ",\"end_column\":" OR_NULL(INTEGER) "}}";

static const char shared_schema[] =
    "{\"description\":\"Stands for the earlier object that has this value under " AWST_JSON_ID "\","
    "\"required\":[\"" AWST_JSON_REFERENCE "\"]}";
// clang-format on

// The nodes that may stand where a field asks for a whole category.
static const struct {
    const char *name;
    AwstCategory first, last;
} groups[] = {
    {"Expression", AWST_CATEGORY_EXPRESSION, AWST_CATEGORY_TYPED_EXPRESSION},
    {"Statement", AWST_CATEGORY_STATEMENT, AWST_CATEGORY_STATEMENT},
    {"Root", AWST_CATEGORY_ROOT, AWST_CATEGORY_ROOT},
    {"Signature", AWST_CATEGORY_SIGNATURE, AWST_CATEGORY_SIGNATURE},
    {"MethodConfig", AWST_CATEGORY_METHOD_CONFIG, AWST_CATEGORY_METHOD_CONFIG},
    {"CallTarget", AWST_CATEGORY_CALL_TARGET, AWST_CATEGORY_CALL_TARGET},
    {"DefaultSource", AWST_CATEGORY_DEFAULT_SOURCE, AWST_CATEGORY_DEFAULT_SOURCE},
};

static void write_template(Arena *arena, JsonWriter *json, const char *text, const char *detail) {
    Str filled = str_join(arena, str_split(arena, str_from(text), '@'), str_from(detail));
    JsonError error;
    json_write_tree(json, json_parse(arena, filled, &error));
}

// Opens `"name": {"type": "object", "if": shared, "else": {`, since any object may be shared.
static void begin_definition(Arena *arena, JsonWriter *json, const char *name) {
    json_begin_object(json_key(json, name));
    json_write_text(json_key(json, "type"), "object");
    write_template(arena, json_key(json, "if"), DETAIL, "Shared");
    json_begin_object(json_key(json, "else"));
}

static void end_definition(JsonWriter *json) {
    json_end_object(json);
    json_end_object(json);
}

static void write_class(Arena *arena, JsonWriter *json, const AwstClassInfo *info, bool is_node) {
    VEC(AwstFieldInfo) fields = {0};
    if (is_node && awst_category_is_located(info->category)) {
        VEC_PUSH(arena, &fields, {"source_location", AWST_SHAPE_CHILD, 0, "SourceLocation"});
    }
    if (is_node && info->category == AWST_CATEGORY_TYPED_EXPRESSION) {
        VEC_PUSH(arena, &fields, {"wtype", AWST_SHAPE_WTYPE, 0, "_"});
    }
    for (const AwstFieldInfo *field = info->fields; field->key; field++) {
        VEC_PUSH(arena, &fields, *field);
    }
    begin_definition(arena, json, info->name);
    json_begin_object(json_key(json, "properties"));
    write_template(arena, json_key(json, "_type"), "{\"const\":\"@\"}", info->name);
    VEC_EACH (field, fields) {
        json_key(json, field->key);
        write_template(arena, json, shape_schemas[field->shape], field->detail);
    }
    json_end_object(json);
    json_begin_array(json_key(json, "required"));
    VEC_EACH (field, fields) {
        if (field->shape != AWST_SHAPE_RESULT_TYPE) {
            json_write_text(json, field->key);
        }
    }
    json_end_array(json);
    end_definition(json);
}

// It dispatches on `_type`, so that a validator need not try each class on each subtree.
static void write_group(Arena *arena, JsonWriter *json, const char *name, CStringList members) {
    begin_definition(arena, json, name);
    write_template(arena, json_key(json, "required"), "[\"@\"]", "_type");
    json_begin_object(json_key(json, "properties"));
    json_begin_object(json_key(json, "_type"));
    json_begin_array(json_key(json, "enum"));
    VEC_EACH (member, members) {
        json_write_text(json, *member);
    }
    json_end_array(json);
    json_end_object(json);
    json_end_object(json);
    json_begin_array(json_key(json, "allOf"));
    VEC_EACH (member, members) {
        write_template(
            arena, json,
            "{\"if\":{\"properties\":{\"_type\":{\"const\":\"@\"}}},\"then\":" DETAIL "}", *member);
    }
    json_end_array(json);
    end_definition(json);
}

static void write_enumeration(JsonWriter *json, const char *name) {
    json_begin_object(json_key(json, name));
    json_begin_array(json_key(json, "enum"));
    for (size_t value = 0; awst_enumeration_value(name, value); value++) {
        json_write_text(json, awst_enumeration_value(name, value));
    }
    json_end_array(json);
    json_end_object(json);
}

static void write_nodes(Arena *arena, JsonWriter *json) {
    for (size_t group = 0; group < COUNT_OF(groups); group++) {
        CStringList members = {0};
        for (AwstKind kind = 0; kind < AWST_KIND_COUNT; kind++) {
            const AwstClassInfo *info = awst_node_info(kind);
            if (info->category >= groups[group].first && info->category <= groups[group].last) {
                VEC_PUSH(arena, &members, info->name);
            }
        }
        write_group(arena, json, groups[group].name, members);
    }
    for (AwstKind kind = 0; kind < AWST_KIND_COUNT; kind++) {
        write_class(arena, json, awst_node_info(kind), true);
    }
}

static void write_wtypes(Arena *arena, JsonWriter *json) {
    CStringList names = {0};
    for (WTypeKind kind = 0; kind <= WTYPE_ARC4_STRUCT; kind++) {
        const AwstClassInfo *info = awst_wtype_info(kind);
        if (kind == WTYPE_VOID || info != awst_wtype_info(WTYPE_VOID)) {
            write_class(arena, json, info, false);
            VEC_PUSH(arena, &names, info->name);
        }
    }
    write_group(arena, json, "Type", names);
}

void awst_write_json_schema(Arena *arena, JsonWriter *json) {
    json_begin_object(json);
    json_write_text(json_key(json, "$schema"), "https://json-schema.org/draft/2020-12/schema");
    json_write_text(json_key(json, "title"), "AWST, as puya 5.10 reads it");
    json_write_text(json_key(json, "type"), "array");
    write_template(arena, json_key(json, "items"), DETAIL, "Root");
    json_begin_object(json_key(json, "$defs"));
    write_nodes(arena, json);
    write_wtypes(arena, json);
#define WRITE_ENUMERATION(Name) write_enumeration(json, #Name);
    AWST_ENUMERATIONS(WRITE_ENUMERATION)
    write_enumeration(json, "TxnField");
    write_template(arena, json_key(json, "SourceLocation"), location_schema, "");
    write_template(arena, json_key(json, "Shared"), shared_schema, "");
    json_end_object(json);
    json_end_object(json);
}
