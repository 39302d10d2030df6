// Fetches and unpacks package archives. libcurl and libzip are loaded when they are first needed,
// since linking them would slow every start.
#pragma once

#include "cardano/aiken/project/packages.h"

typedef struct {
    const char *problem; // NULL on success
    bool is_refused;     // the server answered, and has no such thing
    Str body;
    const char *etag; // safe in a file name; "" if the server sent none
} AikenDownload;

// `path` is below GitHub's API, or below the server that TERCET_PACKAGE_SERVER names.
AikenDownload aiken_download(Arena *arena, const char *path, AikenProgress progress);

// Writes a zip's files, without their common top folder, into the empty `folder`. Returns what is
// wrong, or NULL.
const char *aiken_archive_unpack(Arena *arena, Str archive, const char *folder);
