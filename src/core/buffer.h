// Builds text or bytes in an arena: `Buffer out = {.arena = arena};`
#pragma once

#include "core/str.h"

typedef struct {
    Arena *arena;
    char *data;
    size_t length;
    size_t capacity;
    int indent; // in spaces, for buffer_newline and buffer_line
} Buffer;

// Lengthens the buffer by `length` bytes, which the caller then fills.
NEVER_NULL char *buffer_extend(Buffer *buffer, size_t length);
void buffer_add(Buffer *buffer, Str text);
void buffer_add_text(Buffer *buffer, const char *text);
void buffer_add_repeated(Buffer *buffer, char byte, size_t count);
void buffer_add_hex(Buffer *buffer, Str bytes);
// As UTF-8. A lone surrogate takes its three-byte form.
void buffer_add_code_point(Buffer *buffer, uint32_t code_point);
PRINTF_LIKE(2, 3) void buffer_printf(Buffer *buffer, const char *format, ...);
PRINTF_LIKE(2, 0) void buffer_vprintf(Buffer *buffer, const char *format, va_list arguments);

// Ends the line and indents the next.
void buffer_newline(Buffer *buffer);
// Writes one whole line: the indentation, the text and a line feed.
PRINTF_LIKE(2, 3) void buffer_line(Buffer *buffer, const char *format, ...);

// The content so far, followed by a NUL. Adding more invalidates it.
Str buffer_str(Buffer *buffer);

static inline void buffer_add_byte(Buffer *buffer, int byte) {
    if (LIKELY(buffer->length + 1 < buffer->capacity)) {
        buffer->data[buffer->length++] = (char)byte;
    } else {
        *buffer_extend(buffer, 1) = (char)byte;
    }
}
