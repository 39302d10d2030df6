// Writes Aiken syntax in the standard layout, byte for byte as `aiken fmt` does.
#pragma once

#include "cardano/aiken/syntax/syntax.h"

enum {
    AIKEN_FORMAT_WIDTH = 80,
    AIKEN_TRACE_WIDTH = 999, // for the code that `?` quotes
};

// False after an error: the source does not parse, or its layout would not.
bool aiken_format_source(Context *context, const Source *source, Str *formatted);

// The modules below `folder`, but for those that a .gitignore or a .ignore file leaves out.
void aiken_format_find_files(Arena *arena, const char *folder, CStringList *paths);

// Without comments. The syntax may be made up, with no spans, to show a value as code.
Str aiken_format_expression(Context *context, const AikenSyntax *expression, int width);
