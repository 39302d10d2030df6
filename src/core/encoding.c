#include "core/encoding.h"

#include "core/buffer.h"

#include <nettle/base64.h>

static const char alphabet[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567";

bool base32_read(Arena *arena, Str text, Str *bytes) {
    size_t digits = text.length;
    while (digits && text.data[digits - 1] == '=') {
        digits--;
    }
    Buffer out = {.arena = arena};
    uint32_t pending = 0;
    int pending_bits = 0;
    for (size_t i = 0; i < digits; i++) {
        const char *digit = memchr(alphabet, text.data[i], sizeof alphabet - 1);
        if (!digit) {
            return false;
        }
        pending = pending << 5 | (uint32_t)(digit - alphabet);
        pending_bits += 5;
        if (pending_bits >= 8) {
            pending_bits -= 8;
            buffer_add_byte(&out, (int)(pending >> pending_bits & 0xFF));
        }
    }
    *bytes = buffer_str(&out);
    return text.length % 8 == 0 && text.length - digits < 8 && pending_bits < 5;
}

bool base64_read(Arena *arena, Str text, Str *bytes) {
    struct base64_decode_ctx decoder;
    size_t length = BASE64_DECODE_LENGTH(text.length);
    uint8_t *out = arena_alloc(arena, length + 1);
    base64_decode_init(&decoder);
    bool valid = base64_decode_update(&decoder, &length, out, text.length, text.data) &&
                 base64_decode_final(&decoder);
    *bytes = (Str){(const char *)out, length};
    // Nettle skips white space, which would make the text longer than its bytes need.
    return valid && text.length == BASE64_ENCODE_RAW_LENGTH(length);
}

Str base32_write(Arena *arena, Str bytes) {
    Buffer out = {.arena = arena};
    for (size_t bit = 0; bit < bytes.length * 8; bit += 5) {
        size_t at = bit / 8;
        unsigned pair = (unsigned)(uint8_t)bytes.data[at] << 8 |
                        (at + 1 < bytes.length ? (uint8_t)bytes.data[at + 1] : 0);
        buffer_add_byte(&out, alphabet[pair >> (11 - bit % 8) & 31]);
    }
    return buffer_str(&out);
}

Str base64_write(Arena *arena, Str bytes) {
    size_t length = BASE64_ENCODE_RAW_LENGTH(bytes.length);
    char *text = arena_alloc(arena, length + 1);
    base64_encode_raw(text, bytes.length, (const uint8_t *)(bytes.length ? bytes.data : ""));
    return (Str){text, length};
}
