// Builds a Json tree from yajl's events.
#include "core/json.h"

#include <errno.h>
#include <stdlib.h>
#include <yajl/yajl_parse.h>

typedef struct {
    Arena *arena;
    yajl_handle parser;
    VEC(Json *) open; // the arrays and objects that have not ended yet
    Str key;
    Json *root;
} Reader;

static Json *add_value(Reader *reader, JsonKind kind) {
    Json *value = ARENA_MAKE(reader->arena, Json, .kind = kind, .key = reader->key);
    size_t consumed = yajl_get_bytes_consumed(reader->parser);
    value->offset = consumed ? (uint32_t)consumed - 1 : 0;
    reader->key = (Str){0};
    if (reader->open.count) {
        VEC_PUSH(reader->arena, &VEC_LAST(reader->open)->children, value);
    } else {
        reader->root = value;
    }
    return value;
}

static int on_null(void *reader) {
    add_value(reader, JSON_NULL);
    return true;
}

static int on_boolean(void *reader, int value) {
    add_value(reader, JSON_BOOL)->boolean = value;
    return true;
}

static int add_text(Reader *reader, JsonKind kind, Str text) {
    Json *value = add_value(reader, kind);
    value->text = str_copy(reader->arena, text);
    return true;
}

static int on_number(void *reader, const char *text, size_t length) {
    return add_text(reader, JSON_NUMBER, (Str){text, length});
}

static int on_string(void *reader, const unsigned char *text, size_t length) {
    return add_text(reader, JSON_STRING, (Str){(const char *)text, length});
}

static int on_key(void *data, const unsigned char *text, size_t length) {
    Reader *reader = data;
    reader->key = str_copy(reader->arena, (Str){(const char *)text, length});
    return true;
}

static int open_container(Reader *reader, JsonKind kind) {
    VEC_PUSH(reader->arena, &reader->open, add_value(reader, kind));
    return reader->open.count <= LIMIT_JSON_NESTING;
}

static int on_object(void *reader) {
    return open_container(reader, JSON_OBJECT);
}

static int on_array(void *reader) {
    return open_container(reader, JSON_ARRAY);
}

static int on_end(void *data) {
    Reader *reader = data;
    reader->open.count--;
    return true;
}

static void free_parser(void *parser) {
    yajl_free(parser);
}

static JsonError describe_error(Reader *reader, yajl_status status, size_t offset) {
    if (status == yajl_status_client_canceled) {
        return (JsonError){
            str_format(reader->arena, "it is nested more than %d deep", LIMIT_JSON_NESTING).data,
            offset};
    }
    unsigned char *text = yajl_get_error(reader->parser, false, NULL, 0);
    Str message = str_copy(reader->arena, str_trim(str_from(text ? (char *)text : "")));
    yajl_free_error(reader->parser, text);
    return (JsonError){message.data, offset};
}

Json *json_parse(Arena *arena, Str text, JsonError *error) {
    static const yajl_callbacks callbacks = {
        .yajl_null = on_null,
        .yajl_boolean = on_boolean,
        .yajl_number = on_number,
        .yajl_string = on_string,
        .yajl_start_map = on_object,
        .yajl_map_key = on_key,
        .yajl_end_map = on_end,
        .yajl_start_array = on_array,
        .yajl_end_array = on_end,
    };
    Arena *scratch = arena_create_child(arena);
    Reader reader = {.arena = arena};
    reader.parser = yajl_alloc(&callbacks, NULL, &reader);
    arena_defer(scratch, free_parser, reader.parser);

    yajl_status status = yajl_parse(reader.parser, (const unsigned char *)text.data, text.length);
    size_t offset = yajl_get_bytes_consumed(reader.parser);
    if (status == yajl_status_ok) {
        status = yajl_complete_parse(reader.parser);
    } else if (offset > 0) {
        offset--;
    }
    if (status != yajl_status_ok) {
        *error = describe_error(&reader, status, MIN(offset, text.length));
    }
    arena_destroy(scratch);
    return status == yajl_status_ok ? reader.root : NULL;
}

Json *json_parse_source(Context *context, const Source *source) {
    JsonError error = {0};
    Json *root = json_parse(context->arena, source->text, &error);
    if (!root) {
        Span span = {source, (uint32_t)error.offset, (uint32_t)error.offset};
        diagnostic_error(context, span, "this is not valid JSON: %s", error.message);
    }
    return root;
}

Json *json_get(const Json *object, const char *key) {
    if (!object || object->kind != JSON_OBJECT) {
        return NULL;
    }
    Str wanted = str_from(key);
    VEC_EACH (member, object->children) {
        if (str_equal((*member)->key, wanted)) {
            return *member;
        }
    }
    return NULL;
}

const char *json_text(const Json *string) {
    return string && string->kind == JSON_STRING ? string->text.data : NULL;
}

bool json_integer(const Json *number, int64_t *value) {
    if (!number || number->kind != JSON_NUMBER) {
        return false;
    }
    char *end;
    errno = 0;
    *value = strtoll(number->text.data, &end, 10);
    return errno == 0 && *end == '\0';
}
