// JSON: a tree to read into, and a streaming writer. Numbers stay text, so none is ever rounded.
#pragma once

#include "core/bigint.h"
#include "core/context.h"

typedef enum {
    JSON_NULL,
    JSON_BOOL,
    JSON_NUMBER,
    JSON_STRING,
    JSON_ARRAY,
    JSON_OBJECT,
} JsonKind;

typedef struct Json Json;

struct Json {
    JsonKind kind;
    bool boolean;
    uint32_t offset;      // of the last byte of its first token, for diagnostics
    Str key;              // of a member of an object; followed by a NUL
    Str text;             // of a string or a number; followed by a NUL
    VEC(Json *) children; // elements or members, in order
};

typedef struct {
    const char *message;
    size_t offset;
} JsonError;

// Returns NULL and fills `error` if the text is not one JSON value.
Json *json_parse(Arena *arena, Str text, JsonError *error);
// Reports a located error and returns NULL instead.
Json *json_parse_source(Context *context, const Source *source);

// These accept NULL and any kind, so lookups chain. They give NULL or false for a mismatch.
Json *json_get(const Json *object, const char *key);
const char *json_text(const Json *string);
bool json_integer(const Json *number, int64_t *value);

// JsonWriter writer = {.out = &buffer, .indent = 2};
typedef struct {
    Buffer *out;
    int indent; // spaces per level; 0 writes one line with no spaces
    bool ascii; // escapes all else as \uXXXX
    int depth;
    bool after_value;
    bool after_key;
} JsonWriter;

void json_begin_object(JsonWriter *writer);
void json_end_object(JsonWriter *writer);
void json_begin_array(JsonWriter *writer);
void json_end_array(JsonWriter *writer);

// Returns the writer: json_write_bool(json_key(writer, "ok"), true).
JsonWriter *json_key(JsonWriter *writer, const char *key);
JsonWriter *json_key_str(JsonWriter *writer, Str key);

void json_write_null(JsonWriter *writer);
void json_write_bool(JsonWriter *writer, bool value);
void json_write_int(JsonWriter *writer, int64_t value);
void json_write_bigint(JsonWriter *writer, BigInt value);
// Bytes that are not UTF-8 become U+FFFD.
void json_write_str(JsonWriter *writer, Str text);
// NULL writes null.
void json_write_text(JsonWriter *writer, const char *text);
// A value that is already JSON.
void json_write_raw(JsonWriter *writer, Str json);
void json_write_tree(JsonWriter *writer, const Json *value);
