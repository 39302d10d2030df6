// Writes Aiken syntax in the standard layout, byte for byte as `aiken fmt` does.
#pragma once

#include "cardano/aiken/syntax/syntax.h"

enum {
    AIKEN_FORMAT_WIDTH = 80,
    AIKEN_TRACE_WIDTH = 999, // for the code that `?` quotes
};

// The file must have parsed without errors.
Str aiken_format_file(Context *context, const AikenFile *file);

// Without comments. The syntax may be made up, with no spans, to show a value as code.
Str aiken_format_expression(Context *context, const AikenSyntax *expression, int width);
Str aiken_format_pattern(Context *context, const AikenSyntaxPattern *pattern);
