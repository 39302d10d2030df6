// Borrowed runs of bytes: text or binary, and not always followed by a NUL.
#pragma once

#include "core/vec.h"

typedef struct {
    const char *data;
    size_t length;
} Str;

typedef VEC(Str) StrList;
typedef VEC(const char *) CStringList;

#define STR(literal) ((Str){"" literal, sizeof(literal) - 1})
// For static tables, where a compound literal is not a constant.
#define STR_INIT(literal)                                                                          \
    { "" literal, sizeof(literal) - 1 }
// printf("%.*s", STR_ARG(text))
#define STR_ARG(text) (int)(text).length, (text).data

static inline Str str_from(const char *text) {
    return (Str){text, strlen(text)};
}

static inline Str str_slice(Str text, size_t start, size_t end) {
    return (Str){start ? text.data + start : text.data, end - start};
}

static inline bool str_equal(Str a, Str b) {
    return a.length == b.length && (a.length == 0 || memcmp(a.data, b.data, a.length) == 0);
}

static inline bool str_is(Str text, const char *other) {
    return str_equal(text, str_from(other));
}

int str_compare(Str a, Str b);
bool str_starts_with(Str text, Str prefix);
bool str_ends_with(Str text, Str suffix);
bool str_is_ascii(Str text);
// The offset of the first match, or -1.
ptrdiff_t str_find(Str text, Str needle);
// Without ASCII white space at either end.
Str str_trim(Str text);
// Always at least one piece. The pieces borrow from `text`.
StrList str_split(Arena *arena, Str text, char separator);
uint64_t str_hash(Str text);

// These results are followed by a NUL, so their `data` is a C string.
Str str_copy(Arena *arena, Str text);
Str str_concat(Arena *arena, Str a, Str b);
Str str_join(Arena *arena, StrList pieces, Str separator);
PRINTF_LIKE(2, 3) Str str_format(Arena *arena, const char *format, ...);
PRINTF_LIKE(2, 0) Str str_vformat(Arena *arena, const char *format, va_list arguments);
Str str_to_hex(Arena *arena, Str bytes);
// Python's repr of a float: the shortest text that reads back as the same value.
Str str_from_double(Arena *arena, double value);

// Takes either case. False for an odd length or another character.
bool str_from_hex(Arena *arena, Str hex, Str *bytes);
// 0 to 15, or -1.
int hex_digit_value(int character);
// strtod, whatever the host program's locale.
double str_to_double(Arena *arena, Str text);
