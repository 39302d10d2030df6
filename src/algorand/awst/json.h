// AWST as JSON: the form that `puya --awst` reads, and a JSON Schema of it.
#pragma once

#include "algorand/awst/awst.h"
#include "core/json.h"

// Writes an array of roots. Types, methods and single evaluations are written at their first use,
// and referred to afterwards.
void awst_write_json(Context *context, AwstList roots, JsonWriter *json);

// The inverse. `annotations` has the lines of each source file by its path, or is NULL. Malformed
// AWST stops the context, with an error that names the path in the JSON.
AwstList awst_read_json(Context *context, const Json *roots, const Json *annotations);

void awst_write_json_schema(Arena *arena, JsonWriter *json);

// Bytes as AWST spells them: base 85 in RFC 1924's alphabet, without padding.
Str awst_base85(Arena *arena, Str bytes);
bool awst_base85_read(Arena *arena, Str text, Str *bytes);
#define AWST_BASE85_DIGITS                                                                         \
    "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz!#$%&()*+-;<=>?@^_`{|}~"

#define AWST_JSON_ID "_$%!#ID"
#define AWST_JSON_REFERENCE "_$%!#REF"
