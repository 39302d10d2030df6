// File names as text. Results are C strings, which may be or borrow from an argument.
#pragma once

#include "core/str.h"

// `tail` alone if it is absolute, or if `head` is empty or ".".
const char *path_join(Arena *arena, const char *head, const char *tail);
// "." for a bare name, and "/" for the root.
const char *path_parent(Arena *arena, const char *path);
const char *path_name(const char *path);
// From the working directory, with "." and ".." folded. Links are not followed.
const char *path_absolute(Arena *arena, const char *path);
// With links followed, or NULL if there is no such file.
const char *path_resolve(Arena *arena, const char *path);
// Relative to the working directory if it lies below it, else absolute: the form to show users.
const char *path_display(Arena *arena, const char *path);
// XDG_CACHE_HOME or ~/.cache, or NULL if neither is known.
const char *path_user_cache(Arena *arena);
