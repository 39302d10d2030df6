// Source files, and places in them.
#pragma once

#include "core/str.h"

typedef struct Context Context;

typedef struct {
    const char *path; // as diagnostics show it
    Str text; // valid UTF-8, with no byte-order mark and "\n" for every line ending; then a NUL
    bool is_ascii;
    uint32_t first_line; // 1, unless the text is an excerpt of the file
    uint32_t line_count;
    const uint32_t *line_starts;
} Source;

// Byte offsets, the end excluded. A zeroed span is no place at all.
typedef struct {
    const Source *source;
    uint32_t start;
    uint32_t end;
} Span;

typedef struct {
    uint32_t line;        // from 1
    uint32_t column;      // from 1, in characters
    uint32_t byte_column; // from 0, in bytes, as Python's `ast` counts
} Position;

#define NO_SPAN ((Span){0})

// Both copy what they need into the context's arena. They report a file that is unreadable, too
// large or not UTF-8, and return NULL. `blame` is the place that asked for the file, or NO_SPAN.
Source *source_load(Context *context, const char *path, Span blame);
Source *source_create(Context *context, const char *path, Str text);

Position source_position(const Source *source, uint32_t offset);
// The inverse, clamped to the line and to the file.
uint32_t source_offset(const Source *source, uint32_t line, uint32_t byte_column);
// Without its line feed.
Str source_line(const Source *source, uint32_t line);

static inline Str span_text(Span span) {
    return span.source ? str_slice(span.source->text, span.start, span.end) : STR("");
}

// The smallest span that covers both. If they lie in different files, the first.
static inline Span span_join(Span a, Span b) {
    if (a.source != b.source) {
        return a.source ? a : b;
    }
    return (Span){a.source, MIN(a.start, b.start), MAX(a.end, b.end)};
}
