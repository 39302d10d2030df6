// plutus.json: a project's scripts and their interfaces, as CIP-57 describes them.
#pragma once

#include "cardano/aiken/project/project.h"
#include "core/file.h"

#define AIKEN_COMPILER_NAME "Tercet"
#define AIKEN_COMPILER_VERSION "v" TERCET_VERSION

typedef struct {
    const AikenValidator *validator;
    Str code; // flat, wrapped in CBOR
    Str hash;
} AikenScript;

typedef VEC(AikenScript) AikenScriptList;

// The project's validators in the blueprint's order, with no code yet.
AikenScriptList aiken_project_scripts(Context *context, const AikenProject *project);

// Reports each type that a validator takes and a blueprint cannot describe.
Str aiken_blueprint_text(Context *context, const AikenProject *project, AikenScriptList scripts,
                         bool with_all_types);

// Adds the blueprint to `files`. One at `path` from another compiler or version may be the only
// record of a deployed script, so a copy of it goes first, and a note says which hashes differ.
void aiken_blueprint_stage(Context *context, const char *path, Str text, OutputFileList *files);
