// The `definitions` of a blueprint: a JSON schema for each type at a validator's boundary.
//
// Off-chain generators turn keys and titles into names, so both are spelt exactly as Aiken does.
#pragma once

#include "cardano/aiken/types/check.h"
#include "core/json.h"

typedef struct {
    Context *context;
    const AikenWorld *world;
    Map by_key;
    // Types that differ in title can share a key. Aiken keeps the first of each handler, and that
    // of the last handler wins. So the caller clears this before each.
    Map of_handler;
} AikenSchemas;

// Adds the type and all that it mentions, and returns its key. If it has no schema, this reports
// why at `blame` and returns NULL.
const char *aiken_schemas_add(AikenSchemas *schemas, const AikenType *type, Span blame);
// For `--include-all-types`. A type that has no schema is left out.
void aiken_schemas_export(AikenSchemas *schemas, const AikenType *type);

// The member `"$ref": ...` of an open object.
void aiken_schema_write_reference(JsonWriter *writer, const char *key);
// The object of all definitions, sorted by key.
void aiken_schemas_write(const AikenSchemas *schemas, JsonWriter *writer);
