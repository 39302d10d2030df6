// aiken.toml: a project's name, dependencies and configuration, or the members of a workspace.
#pragma once

#include "cardano/aiken/project/toml.h"

// The release of Aiken whose language this compiler accepts.
#define AIKEN_LANGUAGE_VERSION "v1.1.23"

typedef struct {
    const char *name; // owner/repository
    const char *version;
    const char *source; // github, gitlab or bitbucket
    Span span;
} AikenDependency;

typedef VEC(AikenDependency) AikenDependencyList;

typedef struct {
    const char *name; // owner/repository
    const char *version;
    const char *description; // "" if there is none
    const char *license;     // or NULL
    int protocol;            // `protocol = 11`, or 0
    struct {
        const char *user; // NULL if there is no [repository]
        const char *project;
        const char *platform;
    } repository;
    AikenDependencyList dependencies;
    const Toml *config; // the table of environments, or NULL
    const Toml *document;
} AikenManifest;

// Reports what is wrong with `root`/aiken.toml, and returns false.
bool aiken_manifest_read(Context *context, const char *root, AikenManifest *manifest);

// The folders to compile for `root`: a workspace's members, or else `root` alone. Empty after an
// error.
CStringList aiken_workspace_members(Context *context, const char *root);

// Whether it has the form owner/repository, and so is safe in a path and in a URL.
bool aiken_is_package_name(const char *name);
bool aiken_is_package_version(const char *version);

// An array of tables with `name`, `version` and `source`, as the manifest and the lock hold.
bool aiken_dependencies_read(Context *context, const Toml *array, AikenDependencyList *list);

// Writes one entry of such an array, under the header `[[array]]`.
void aiken_dependency_write(Buffer *out, const char *array, const AikenDependency *dependency);

// Sets the version of a dependency in aiken.toml, adding it if it is new. All else in the file
// stays.
bool aiken_manifest_set_dependency(Context *context, const AikenManifest *manifest,
                                   const AikenDependency *dependency);
const AikenDependency *aiken_manifest_find(const AikenManifest *manifest, const char *name);

// The source of the `config` module for one environment's table.
Str aiken_config_module_text(Context *context, const Toml *environment);
