// Files and folders. A function that takes an arena gives false and leaves the cause in errno; one
// that takes a context reports it.
#pragma once

#include "core/context.h"

#include <sys/types.h>

// Both follow links.
bool file_exists(const char *path);
bool folder_exists(const char *path);

// The content is followed by a NUL. A file longer than `limit` fails with EFBIG.
bool file_read(Arena *arena, const char *path, size_t limit, Str *content);
// To the end of an open file or pipe.
bool file_read_descriptor(Arena *arena, int descriptor, size_t limit, Str *content);

// With any missing parents.
bool folder_create(Arena *arena, const char *path, mode_t mode);
// The names inside, sorted, without "." and "..".
bool folder_list(Arena *arena, const char *path, CStringList *names);
// Appends the paths of all files below `root` that end in `suffix`, in sorted order. It follows
// links, enters each folder once, and skips names that start with a dot.
void folder_find(Arena *arena, const char *root, const char *suffix, CStringList *paths);
// The same without the files and folders, `root` too, for which `skip` is true.
typedef bool FolderFilter(const char *path, bool is_folder, void *data);
void folder_find_unless(Arena *arena, const char *root, const char *suffix, FolderFilter *skip,
                        void *data, CStringList *paths);
// Removes a file or a whole tree, and never follows a link.
bool folder_remove(const char *path);
// A new private folder inside `parent` (NULL for TMPDIR), removed with the arena. NULL on failure.
const char *folder_create_temporary(Arena *arena, const char *parent);

typedef struct {
    const char *path;
    Str content;
} OutputFile;

typedef VEC(OutputFile) OutputFileList;

// Replaces a file in one step, making its folder: readers see the old content or the new.
bool file_replace(Arena *arena, const char *path, Str content);
bool file_write(Context *context, const char *path, Str content);
// Writes every file beside its target before it replaces the first, so that a full disk or a
// read-only folder leaves all of them as they were.
bool file_write_all(Context *context, OutputFileList files);
