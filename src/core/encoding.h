// Bytes as text, as RFC 4648 defines it. str.h has base 16.
#pragma once

#include "core/str.h"

// Both need the padding, and give false for any other text.
bool base32_read(Arena *arena, Str text, Str *bytes);
bool base64_read(Arena *arena, Str text, Str *bytes);

// Base 32 is written without padding, as addresses are.
Str base32_write(Arena *arena, Str bytes);
Str base64_write(Arena *arena, Str bytes);
