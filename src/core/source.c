#include "core/source.h"

#include "core/file.h"

#include <errno.h>
#include <unistr.h>

// Drops a byte-order mark, and turns "\r\n" and "\r" into "\n". `text` ends in a NUL.
static Str normalise(char *text, size_t length) {
    if (str_starts_with((Str){text, length}, STR("\xef\xbb\xbf"))) {
        text += 3;
        length -= 3;
    }
    char *out = memchr(text, '\r', length);
    if (!out) {
        return (Str){text, length};
    }
    for (const char *in = out; in < text + length; in++) {
        if (in[0] != '\r') {
            *out++ = *in;
        } else if (in[1] != '\n') {
            *out++ = '\n';
        }
    }
    *out = '\0';
    return (Str){text, (size_t)(out - text)};
}

static void index_lines(Arena *arena, Source *source) {
    VEC(uint32_t) starts = {0};
    VEC_PUSH(arena, &starts, 0);
    const char *end = source->text.data + source->text.length;
    for (const char *at = source->text.data; (at = memchr(at, '\n', (size_t)(end - at)));) {
        at++;
        VEC_PUSH(arena, &starts, (uint32_t)(at - source->text.data));
    }
    source->line_starts = starts.items;
    source->line_count = (uint32_t)starts.count;
}

static bool check_encoding(Context *context, const Source *source) {
    const uint8_t *bytes = (const uint8_t *)source->text.data;
    const uint8_t *invalid = source->is_ascii ? NULL : u8_check(bytes, source->text.length);
    if (!invalid) {
        return true;
    }
    uint32_t offset = (uint32_t)(invalid - bytes);
    Span span = {source, offset, offset + 1};
    Diagnostic *error = diagnostic_error(context, span, "this file is not valid UTF-8");
    if (str_starts_with(source->text, STR("\xff\xfe")) ||
        str_starts_with(source->text, STR("\xfe\xff"))) {
        diagnostic_label(error, span, "this mark means UTF-16");
    } else {
        diagnostic_label(error, span, "byte 0x%02x cannot stand here", *invalid);
    }
    diagnostic_hint(error, "save the file as UTF-8");
    return false;
}

static Source *adopt_text(Context *context, const char *path, Str owned) {
    Source *source = ARENA_NEW(context->arena, Source);
    source->path = str_copy(context->arena, str_from(path)).data;
    source->text = normalise((char *)owned.data, owned.length);
    source->is_ascii = str_is_ascii(source->text);
    source->first_line = 1;
    index_lines(context->arena, source);
    return check_encoding(context, source) ? source : NULL;
}

static void report_too_large(Context *context, const char *path, Span blame) {
    diagnostic_error(context, blame, "`%s` is larger than %zu MiB, the limit for a source file",
                     path, LIMIT_SOURCE_BYTES >> 20);
}

Source *source_create(Context *context, const char *path, Str text) {
    if (text.length > LIMIT_SOURCE_BYTES) {
        report_too_large(context, path, NO_SPAN);
        return NULL;
    }
    return adopt_text(context, path, str_copy(context->arena, text));
}

Source *source_load(Context *context, const char *path, Span blame) {
    Str text;
    if (file_read(context->arena, path, LIMIT_SOURCE_BYTES, &text)) {
        return adopt_text(context, path, text);
    }
    if (errno == EFBIG) {
        report_too_large(context, path, blame);
    } else {
        diagnostic_error(context, blame, "cannot read `%s`: %s", path, strerror(errno));
    }
    return NULL;
}

static uint32_t line_index_at(const Source *source, uint32_t offset) {
    uint32_t low = 0;
    uint32_t high = source->line_count;
    while (high - low > 1) {
        uint32_t middle = low + (high - low) / 2;
        if (source->line_starts[middle] <= offset) {
            low = middle;
        } else {
            high = middle;
        }
    }
    return low;
}

Position source_position(const Source *source, uint32_t offset) {
    offset = MIN(offset, (uint32_t)source->text.length);
    uint32_t index = line_index_at(source, offset);
    uint32_t start = source->line_starts[index];
    uint32_t characters = offset - start;
    if (!source->is_ascii) {
        for (uint32_t i = start; i < offset; i++) {
            characters -= (source->text.data[i] & 0xc0) == 0x80;
        }
    }
    return (Position){source->first_line + index, characters + 1, offset - start};
}

Str source_line(const Source *source, uint32_t line) {
    uint32_t index = line < source->first_line ? 0 : line - source->first_line;
    index = MIN(index, source->line_count - 1);
    bool is_last = index + 1 == source->line_count;
    size_t end = is_last ? source->text.length : source->line_starts[index + 1] - 1;
    return str_slice(source->text, source->line_starts[index], end);
}

uint32_t source_offset(const Source *source, uint32_t line, uint32_t byte_column) {
    Str text = source_line(source, line);
    return (uint32_t)((size_t)(text.data - source->text.data) + MIN(byte_column, text.length));
}
