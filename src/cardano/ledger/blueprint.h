// Reads a CIP-57 blueprint, whoever wrote it, and applies parameters to its validators.
//
// The functions here report what is wrong, and stop the context.
#pragma once

#include "cardano/ledger/item.h"
#include "cardano/uplc/builtin.h"
#include "core/json.h"

typedef struct {
    Json *json;
    Str module;
    Str name;
    Str script;
    Str hash;
} BlueprintEntry;

typedef struct {
    const Source *source;
    Json *json;
    PlutusVersion plutus;
    VEC(BlueprintEntry) entries; // one per handler; those of a validator have the same script
} BlueprintFile;

BlueprintFile *blueprint_file_load(Context *context, const char *path);
Span blueprint_file_span(const BlueprintFile *file, const Json *json);
// The first handler of the one validator that matches. Either name may be NULL.
const BlueprintEntry *blueprint_file_choose(Context *context, const BlueprintFile *file,
                                            const char *module, const char *name);
size_t blueprint_entry_parameter_count(const BlueprintEntry *entry);
// The first parameter that is still open.
const Json *blueprint_entry_parameter(Context *context, const BlueprintFile *file,
                                      const BlueprintEntry *entry);
// Checks the value against that parameter's schema, and changes every handler of the validator.
void blueprint_file_apply(Context *context, BlueprintFile *file, const BlueprintEntry *entry,
                          const Item *value);

// Gives the answer to a question. `question` names the value and says how to write it.
typedef Str SchemaPrompt(void *data, const char *question);
// Builds a value of the schema from answers.
Datum schema_ask(Context *context, const BlueprintFile *file, const Json *schema, const char *name,
                 SchemaPrompt *prompt, void *data);
void schema_check(Context *context, const BlueprintFile *file, const Json *schema, const char *name,
                  Datum value);
