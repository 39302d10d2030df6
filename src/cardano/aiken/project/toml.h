// A reader for TOML 1.1, whose inline tables may span lines.
#pragma once

#include "core/context.h"

typedef enum {
    TOML_STRING,
    TOML_INTEGER,
    TOML_BOOL,
    TOML_OTHER, // a float, a date or a time, kept as text
    TOML_ARRAY,
    TOML_TABLE,
} TomlKind;

typedef struct Toml Toml;

struct Toml {
    TomlKind kind;
    Span span;
    Str text;        // followed by a NUL
    int64_t integer; // also a bool's value
    VEC(Toml *) items;
    Map members;     // by string key, in order
    bool is_inline;  // written as a value, so nothing may be added to it
    bool is_defined; // a table that has had its header or a dotted key
};

// Reports the first error and returns NULL.
Toml *toml_parse(Context *context, const Source *source);
Toml *toml_load(Context *context, const char *path);

// NULL if `table` is NULL, is no table or lacks the key.
const Toml *toml_get(const Toml *table, const char *key);

// Whether `value` is there and of that kind. One of another kind is reported.
bool toml_require(Context *context, const Toml *value, TomlKind kind);

// Writes `text` as a basic string, with its quotes.
void toml_write_string(Buffer *out, const char *text);
