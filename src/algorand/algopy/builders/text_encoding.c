// Reads bytes written as text, as RFC 4648 defines it, with its padding.
#include "algorand/algopy/builders/classes.h"

#include <nettle/base64.h>

static bool decode_base32(Arena *arena, Str text, Str *bytes) {
    static const char alphabet[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567";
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

static bool decode_base64(Arena *arena, Str text, Str *bytes) {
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

bool text_decode(Arena *arena, Str text, AwstBytesEncoding encoding, Str *bytes) {
    if (encoding == AWST_ENCODING_BASE16) {
        return str_from_hex(arena, text, bytes);
    }
    return (encoding == AWST_ENCODING_BASE32 ? decode_base32 : decode_base64)(arena, text, bytes);
}
