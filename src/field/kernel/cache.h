// Turns C into a loaded library, by way of the system's compiler and a cache on disk.
//
// An entry's name is a hash of the code, the flags and the compiler, and it ends in a hash of its
// own bytes. So a stale or damaged one is never loaded, and processes that race write the same
// file.
#pragma once

#include "field/itir/call.h"
#include "field/kernel/target.h"

typedef struct {
    const char *compiler; // a command, whose words are separated by spaces
    const char *folder;   // NULL to keep nothing
    const Target *target;
} CacheSettings;

// Returns a handle for dlsym and dlclose. Stops the context if there is no compiler, or it fails.
void *cache_load(Context *context, const CacheSettings *settings, Str code, Span blame);
