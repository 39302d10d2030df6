#include "core/buffer.h"

#include <stdio.h>

// Leaves room for a NUL as well.
static void reserve(Buffer *buffer, size_t length) {
    size_t needed = buffer->length + length + 1;
    if (needed > buffer->capacity) {
        size_t capacity = MAX(MAX(needed, buffer->capacity * 2), 32);
        buffer->data = arena_grow(buffer->arena, buffer->data, buffer->capacity, capacity);
        buffer->capacity = capacity;
    }
}

char *buffer_extend(Buffer *buffer, size_t length) {
    reserve(buffer, length);
    buffer->length += length;
    return buffer->data + buffer->length - length;
}

void buffer_add(Buffer *buffer, Str text) {
    if (text.length) {
        memcpy(buffer_extend(buffer, text.length), text.data, text.length);
    }
}

void buffer_add_text(Buffer *buffer, const char *text) {
    buffer_add(buffer, str_from(text));
}

void buffer_add_repeated(Buffer *buffer, char byte, size_t count) {
    memset(buffer_extend(buffer, count), byte, count);
}

void buffer_add_hex(Buffer *buffer, Str bytes) {
    static const char digits[] = "0123456789abcdef";
    char *out = buffer_extend(buffer, bytes.length * 2);
    for (size_t i = 0; i < bytes.length; i++) {
        *out++ = digits[(uint8_t)bytes.data[i] >> 4];
        *out++ = digits[bytes.data[i] & 15];
    }
}

void buffer_add_code_point(Buffer *buffer, uint32_t code_point) {
    static const uint8_t lead[] = {0x00, 0xc0, 0xe0, 0xf0};
    int trailing = (code_point >= 0x80) + (code_point >= 0x800) + (code_point >= 0x10000);
    buffer_add_byte(buffer, (int)(lead[trailing] | code_point >> (6 * trailing)));
    while (trailing--) {
        buffer_add_byte(buffer, (int)(0x80 | (code_point >> (6 * trailing) & 0x3f)));
    }
}

void buffer_vprintf(Buffer *buffer, const char *format, va_list arguments) {
    reserve(buffer, 0);
    size_t room = buffer->capacity - buffer->length;
    va_list first_try;
    va_copy(first_try, arguments);
    int length = vsnprintf(buffer->data + buffer->length, room, format, first_try);
    va_end(first_try);
    if (length < 0) {
        trap_raise(arena_trap(buffer->arena), TRAP_OUT_OF_MEMORY);
    }
    if ((size_t)length >= room) {
        reserve(buffer, (size_t)length);
        (void)vsnprintf(buffer->data + buffer->length, (size_t)length + 1, format, arguments);
    }
    buffer->length += (size_t)length;
}

void buffer_printf(Buffer *buffer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(buffer, format, arguments);
    va_end(arguments);
}

void buffer_newline(Buffer *buffer) {
    buffer_add_byte(buffer, '\n');
    buffer_add_repeated(buffer, ' ', (size_t)buffer->indent);
}

void buffer_line(Buffer *buffer, const char *format, ...) {
    buffer_add_repeated(buffer, ' ', (size_t)buffer->indent);
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(buffer, format, arguments);
    va_end(arguments);
    buffer_add_byte(buffer, '\n');
}

Str buffer_str(Buffer *buffer) {
    reserve(buffer, 0);
    buffer->data[buffer->length] = '\0';
    return (Str){buffer->data, buffer->length};
}
