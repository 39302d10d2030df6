// The type checker: turns a module's syntax into its checked tree.
#pragma once

#include "cardano/aiken/types/mention.h"

// What the modules of one compilation share.
typedef struct {
    AikenTypeTable *types;
    Map modules; // by name: all that could be imported, checked or not
    AikenModule *prelude;
    AikenModule *builtins;
    const Name *env;            // the module that `use env` means
    bool compact_traces;        // a label that is no String then earns a warning
    AikenMentionList *mentions; // filled if it is set
} AikenWorld;

// Starts a world with `aiken` and `aiken/builtin`.
NEVER_NULL AikenWorld *aiken_world_create(Context *context);

// The module that an import means, or NULL.
AikenModule *aiken_world_find(const AikenWorld *world, const AikenImport *import);

// The name that the importer knows it by.
const Name *aiken_import_alias(Context *context, const AikenImport *import);

// Its imports must have been checked. Warnings are given only for the project's own modules.
void aiken_module_check(Context *context, AikenWorld *world, AikenModule *module);

// A function of the prelude, such as `diagnostic(Data, ByteArray) -> ByteArray`, which writes Data
// as traces show it in front of the given bytes.
const AikenValue *aiken_prelude_value(Context *context, const AikenWorld *world, const char *name);
const AikenTypeDefinition *aiken_prelude_type(Context *context, const AikenWorld *world,
                                              const char *name);
