// Dependencies on disk: aiken.lock, build/packages and the user's cache, all laid out as Aiken's.
#pragma once

#include "cardano/aiken/project/manifest.h"

// Tells the user of a step: ("Compiling", "aiken-lang/stdlib v3.1.0 (build/packages/...)").
typedef struct {
    void (*report)(void *data, const char *verb, const char *subject);
    void *data;
} AikenProgress;

// Installs what build/packages lacks, and brings the lock up to date. Returns what is installed.
AikenDependencyList aiken_packages_install(Context *context, const char *root,
                                           const AikenManifest *manifest, AikenProgress progress);

// The same with nothing downloaded or written: a package that is missing is an error.
AikenDependencyList aiken_packages_find(Context *context, const char *root,
                                        const AikenManifest *manifest);

const char *aiken_package_folder(Arena *arena, const char *root, const AikenDependency *package);
// The folder of downloaded archives, or NULL if the user has no cache.
const char *aiken_package_cache(Arena *arena);

static inline void aiken_progress(AikenProgress progress, const char *verb, const char *subject) {
    if (progress.report) {
        progress.report(progress.data, verb, subject);
    }
}
