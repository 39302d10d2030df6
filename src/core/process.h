// Runs other programs, never through a shell.
#pragma once

#include "core/str.h"

typedef struct {
    int status; // the exit status, or 128 plus the signal that ended it
    Str output; // standard output and standard error together
} ProcessResult;

// The executable that `name` means: itself if it has a slash, else the first on PATH. Or NULL.
const char *process_find(Arena *arena, const char *name);

// Waits for the program `arguments.items[0]`, which gets no input. If it cannot be started,
// returns false and leaves the cause in errno.
bool process_run(Arena *arena, CStringList arguments, ProcessResult *result);
