// Loads a project and its dependencies, as three passes: read, parse, check.
//
//     AikenProject project = {.root = ".", .env = NULL};
//     aiken_project_read(context, &project);   // then, while there are no errors:
//     aiken_project_parse(context, &project);
//     aiken_project_check(context, &project);
#pragma once

#include "cardano/aiken/project/packages.h"
#include "cardano/aiken/types/check.h"

typedef struct {
    // Set by the caller.
    const char *root;
    const char *env; // `--env`, or NULL
    bool compact_traces;
    bool is_read_only;      // installs no package, and leaves aiken.lock alone
    AikenProgress progress; // optional
    Map unsaved;            // an editor's text (Str *) by absolute path, read in place of the file

    AikenManifest manifest;
    AikenWorld *world;
    // The project's own modules and all that they import, each after its imports.
    AikenModuleList modules;
} AikenProject;

// Reads aiken.toml, installs the packages that are missing, and finds the modules.
void aiken_project_read(Context *context, AikenProject *project);
// Parses the project's own modules and those that they reach, and orders them.
void aiken_project_parse(Context *context, AikenProject *project);
void aiken_project_check(Context *context, AikenProject *project);

// Whether a path below lib/ or validators/ may name a module.
bool aiken_is_module_path(const char *relative);

// The project's own modules, after the second and the third pass.
void aiken_project_print_syntax(Context *context, const AikenProject *project, Buffer *out);
void aiken_project_print_checked(Context *context, const AikenProject *project, Buffer *out);
