#include "core/str.h"

#include "core/buffer.h"

#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

int str_compare(Str a, Str b) {
    size_t shared = MIN(a.length, b.length);
    int order = shared ? memcmp(a.data, b.data, shared) : 0;
    return order ? order : (a.length > b.length) - (a.length < b.length);
}

bool str_starts_with(Str text, Str prefix) {
    return text.length >= prefix.length && str_equal(str_slice(text, 0, prefix.length), prefix);
}

bool str_ends_with(Str text, Str suffix) {
    return text.length >= suffix.length &&
           str_equal(str_slice(text, text.length - suffix.length, text.length), suffix);
}

ptrdiff_t str_find(Str text, Str needle) {
    if (needle.length == 0 || text.length == 0) {
        return needle.length ? -1 : 0;
    }
    const char *found = memmem(text.data, text.length, needle.data, needle.length);
    return found ? found - text.data : -1;
}

bool str_is_ascii(Str text) {
    uint8_t bits = 0;
    for (size_t i = 0; i < text.length; i++) {
        bits |= (uint8_t)text.data[i];
    }
    return bits < 0x80;
}

static bool is_space(char character) {
    return character == ' ' || (character >= '\t' && character <= '\r');
}

Str str_trim(Str text) {
    size_t start = 0;
    size_t end = text.length;
    while (start < end && is_space(text.data[start])) {
        start++;
    }
    while (end > start && is_space(text.data[end - 1])) {
        end--;
    }
    return str_slice(text, start, end);
}

StrList str_split(Arena *arena, Str text, char separator) {
    StrList pieces = {0};
    size_t start = 0;
    for (size_t i = 0; i <= text.length; i++) {
        if (i == text.length || text.data[i] == separator) {
            VEC_PUSH(arena, &pieces, str_slice(text, start, i));
            start = i + 1;
        }
    }
    return pieces;
}

static uint64_t mix(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) * UINT64_C(0x9e3779b97f4a7c15);
    return hash ^ (hash >> 32);
}

uint64_t str_hash(Str text) {
    uint64_t hash = text.length;
    uint64_t word;
    size_t i = 0;
    for (; i + sizeof word <= text.length; i += sizeof word) {
        memcpy(&word, text.data + i, sizeof word);
        hash = mix(hash, word);
    }
    for (word = 0; i < text.length; i++) {
        word = word << 8 | (uint8_t)text.data[i];
    }
    return mix(mix(hash, word), 0);
}

Str str_copy(Arena *arena, Str text) {
    return str_concat(arena, text, STR(""));
}

Str str_concat(Arena *arena, Str a, Str b) {
    char *data = arena_alloc_raw(arena, a.length + b.length + 1);
    if (a.length) {
        memcpy(data, a.data, a.length);
    }
    if (b.length) {
        memcpy(data + a.length, b.data, b.length);
    }
    data[a.length + b.length] = '\0';
    return (Str){data, a.length + b.length};
}

Str str_join(Arena *arena, StrList pieces, Str separator) {
    Buffer out = {.arena = arena};
    VEC_EACH (piece, pieces) {
        if (piece != pieces.items) {
            buffer_add(&out, separator);
        }
        buffer_add(&out, *piece);
    }
    return buffer_str(&out);
}

Str str_vformat(Arena *arena, const char *format, va_list arguments) {
    Buffer out = {.arena = arena};
    buffer_vprintf(&out, format, arguments);
    return buffer_str(&out);
}

Str str_format(Arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    Str text = str_vformat(arena, format, arguments);
    va_end(arguments);
    return text;
}

Str str_to_hex(Arena *arena, Str bytes) {
    Buffer out = {.arena = arena};
    buffer_add_hex(&out, bytes);
    return buffer_str(&out);
}

int hex_digit_value(int character) {
    if (character >= '0' && character <= '9') {
        return character - '0';
    }
    int lower = character | 0x20;
    return lower >= 'a' && lower <= 'f' ? lower - 'a' + 10 : -1;
}

bool str_from_hex(Arena *arena, Str hex, Str *bytes) {
    if (hex.length % 2) {
        return false;
    }
    char *data = arena_alloc(arena, hex.length / 2 + 1);
    for (size_t i = 0; i < hex.length; i += 2) {
        int high = hex_digit_value(hex.data[i]);
        int low = hex_digit_value(hex.data[i + 1]);
        if (high < 0 || low < 0) {
            return false;
        }
        data[i / 2] = (char)(high << 4 | low);
    }
    *bytes = (Str){data, hex.length / 2};
    return true;
}

double str_to_double(Arena *arena, Str text) {
    const char *terminated = str_copy(arena, text).data;
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain) {
        trap_raise(arena_trap(arena), TRAP_OUT_OF_MEMORY);
    }
    double value = strtod_l(terminated, NULL, plain);
    freelocale(plain);
    return value;
}

// The fewest significant digits that identify the magnitude, and the power of ten of the first.
static Str shortest_digits(Arena *arena, double magnitude, int *exponent) {
    char text[48];
    for (int precision = 0; precision <= 16; precision++) {
        (void)snprintf(text, sizeof text, "%.*e", precision, magnitude);
        if (strtod(text, NULL) == magnitude) {
            break;
        }
    }
    Buffer digits = {.arena = arena};
    const char *cursor = text;
    for (; *cursor != 'e'; cursor++) {
        if (*cursor >= '0' && *cursor <= '9') {
            buffer_add_byte(&digits, *cursor);
        }
    }
    *exponent = (int)strtol(cursor + 1, NULL, 10);
    return buffer_str(&digits);
}

Str str_from_double(Arena *arena, double value) {
    if (isnan(value)) {
        return STR("nan");
    }
    const char *sign = signbit(value) ? "-" : "";
    if (isinf(value)) {
        return str_format(arena, "%sinf", sign);
    }
    int exponent;
    Str digits = shortest_digits(arena, fabs(value), &exponent);
    int count = (int)digits.length;
    if (exponent < -4 || exponent >= 16) {
        return str_format(arena, "%s%c%s%se%+03d", sign, digits.data[0], count > 1 ? "." : "",
                          digits.data + 1, exponent);
    }
    if (exponent < 0) {
        return str_format(arena, "%s0.%.*s%s", sign, -exponent - 1, "000", digits.data);
    }
    if (count <= exponent + 1) {
        return str_format(arena, "%s%s%.*s.0", sign, digits.data, exponent + 1 - count,
                          "000000000000000");
    }
    return str_format(arena, "%s%.*s.%s", sign, exponent + 1, digits.data,
                      digits.data + exponent + 1);
}
