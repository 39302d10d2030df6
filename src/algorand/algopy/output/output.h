// What happens to finished AWST: the call to the back end, and the files that we write ourselves.
#pragma once

#include "algorand/algopy/program/program.h"
#include "core/json.h"

// Runs `puya`, reports its diagnostics as ours, and writes the clients.
void backend_run(AlgopyCompilation *compilation);

Str output_awst_json(const Program *program, int indent);
// The lines of each source file, by its path, for the comments in TEAL.
Str output_source_annotations(const Program *program);

// A Python module with a typed client for the contract that an ARC-56 file describes.
Str client_generate(Arena *arena, const Json *specification);
// A name that Python accepts, made from any text.
const char *client_identifier(Arena *arena, const char *text);
