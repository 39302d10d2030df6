// Text in encodings other than UTF-8: source files that declare one, and `"text".encode(name)`.
#include "algorand/algopy/program/program.h"
#include "core/file.h"

#include <ctype.h>
#include <stdlib.h>
#include <uniconv.h>

// Python ignores case, and takes `_` for `-`. iconv has `LATIN1` and `UTF-16LE`, with neither.
static const char *iconv_name(Arena *arena, Str encoding) {
    Buffer name = {.arena = arena};
    for (size_t index = 0; index < encoding.length; index++) {
        int byte = toupper((unsigned char)encoding.data[index]);
        Str so_far = buffer_str(&name);
        bool joins =
            str_is(so_far, "LATIN") || str_is(so_far, "UTF-16") || str_is(so_far, "UTF-32");
        if (isalnum(byte) || !joins) {
            buffer_add_byte(&name, isalnum(byte) ? byte : '-');
        }
    }
    Str text = buffer_str(&name);
    return str_is(text, "UTF8") || str_is(text, "UTF-8-SIG") ? "UTF-8" : text.data;
}

bool encoding_convert(Arena *arena, Str text, Str encoding, bool to_utf8, Str *result) {
    const char *name = iconv_name(arena, encoding);
    size_t length = 0;
    char *converted = NULL;
    if (to_utf8) {
        converted = (char *)u8_conv_from_encoding(name, iconveh_error, text.data, text.length, NULL,
                                                  NULL, &length);
    } else if (*name && !str_ends_with(encoding, STR("sig"))) {
        converted = u8_conv_to_encoding(name, iconveh_error, (const uint8_t *)text.data,
                                        text.length, NULL, NULL, &length);
    }
    if (!converted) {
        return false;
    }
    arena_defer(arena, free, converted);
    *result = (Str){converted, length};
    return true;
}

// The name in a `coding: name` comment on one of the first two lines; or empty.
static Str declared_encoding(Str text) {
    for (int count = 0; count < 2; count++) {
        ptrdiff_t end = str_find(text, STR("\n"));
        Str line = str_trim(str_slice(text, 0, end < 0 ? text.length : (size_t)end));
        if (line.length && line.data[0] != '#') {
            break;
        }
        ptrdiff_t at = MAX(str_find(line, STR("coding:")), str_find(line, STR("coding=")));
        if (at >= 0) {
            Str name = str_trim(str_slice(line, (size_t)at + strlen("coding:"), line.length));
            size_t length = 0;
            while (length < name.length &&
                   (isalnum((unsigned char)name.data[length]) || name.data[length] == '-' ||
                    name.data[length] == '_' || name.data[length] == '.')) {
                length++;
            }
            return str_slice(name, 0, length);
        }
        text = str_slice(text, end < 0 ? text.length : (size_t)end + 1, text.length);
    }
    return STR("");
}

Source *encoding_load_source(Context *context, const char *path, Span blame) {
    Str text;
    if (!file_read(context->arena, path, LIMIT_SOURCE_BYTES, &text)) {
        return source_load(context, path, blame); // which says why
    }
    Str encoding = declared_encoding(text);
    if (encoding.length == 0 || strcmp(iconv_name(context->arena, encoding), "UTF-8") == 0) {
        return source_create(context, path, text);
    }
    if (!encoding_convert(context->arena, text, encoding, true, &text)) {
        diagnostic_error(context, blame,
                         "`%s` cannot be read as \"%.*s\", the encoding it declares", path,
                         STR_ARG(encoding));
        return NULL;
    }
    Source *source = source_create(context, path, text);
    if (source && !str_is(encoding, "ascii")) {
        diagnostic_warning(context, (Span){source, 0, 0},
                           "this file is in \"%.*s\", where other tools expect UTF-8",
                           STR_ARG(encoding));
    }
    return source;
}
