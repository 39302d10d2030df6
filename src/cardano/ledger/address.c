// Addresses as bytes, and as the Bech32 text of BIP-173.
#include "cardano/ledger/address.h"

#include "core/buffer.h"

enum {
    HASH_SIZE = 28,
    CHECKSUM_LENGTH = 6,
    MAINNET = 1,
    // The high half of the first byte. Its lowest bit says that the first credential is a script.
    TYPE_STAKE_IS_SCRIPT = 2,
    TYPE_POINTER = 4,
    TYPE_ENTERPRISE = 6,
    TYPE_BYRON = 8,
    TYPE_REWARD = 14,
};

static const char alphabet[] = "qpzry9x8gf2tvdw0s3jn54khce6mua7l";

static bool read_pointer(Str bytes, uint64_t *pointer) {
    size_t offset = 0;
    for (size_t part = 0; part < 3; part++) {
        uint8_t byte = 0x80;
        while (byte & 0x80) {
            if (offset == bytes.length) {
                return false;
            }
            byte = (uint8_t)bytes.data[offset++];
            pointer[part] = pointer[part] << 7 | (byte & 0x7F);
        }
    }
    return true;
}

Address address_from_bytes(Str bytes) {
    int type = bytes.length ? (uint8_t)bytes.data[0] >> 4 : 0;
    if (type == TYPE_BYRON || bytes.length < 1 + HASH_SIZE) {
        return (Address){.kind = type == TYPE_BYRON ? ADDRESS_BYRON : ADDRESS_INVALID};
    }
    Credential first = {type & 1, str_slice(bytes, 1, 1 + HASH_SIZE)};
    Str rest = str_slice(bytes, 1 + HASH_SIZE, bytes.length);
    Address address = {ADDRESS_PAYMENT, bytes.data[0] & 0xF, first};
    bool is_valid = rest.length == 0;
    if (type < TYPE_POINTER) {
        address.stake = (Credential){type & TYPE_STAKE_IS_SCRIPT, rest};
        is_valid = rest.length == HASH_SIZE;
    } else if (type < TYPE_ENTERPRISE) {
        address.has_pointer = true;
        is_valid = read_pointer(rest, address.pointer);
    } else if (type >= TYPE_REWARD) {
        address = (Address){ADDRESS_REWARD, address.network, .stake = first};
    } else if (type > TYPE_BYRON) {
        is_valid = false;
    }
    return is_valid ? address : (Address){0};
}

static uint32_t checksum_add(uint32_t checksum, unsigned digit) {
    static const uint32_t generator[] = {0x3B6A57B2, 0x26508E6D, 0x1EA119FA, 0x3D4233DD,
                                         0x2A1462B3};
    uint32_t next = (checksum & 0x1FFFFFF) << 5 ^ digit;
    for (size_t i = 0; i < COUNT_OF(generator); i++) {
        next ^= checksum >> (25 + i) & 1 ? generator[i] : 0;
    }
    return next;
}

static uint32_t checksum_of_prefix(Str prefix) {
    uint32_t checksum = 1;
    for (size_t i = 0; i < prefix.length; i++) {
        checksum = checksum_add(checksum, (uint8_t)prefix.data[i] >> 5);
    }
    checksum = checksum_add(checksum, 0);
    for (size_t i = 0; i < prefix.length; i++) {
        checksum = checksum_add(checksum, prefix.data[i] & 31);
    }
    return checksum;
}

// Empty if the text is no Bech32, or is mistyped.
static Str bech32_decode(Arena *arena, Str text) {
    const char *separator = text.length ? memrchr(text.data, '1', text.length) : NULL;
    if (!separator) {
        return STR("");
    }
    size_t start = (size_t)(separator - text.data) + 1;
    uint32_t checksum = checksum_of_prefix(str_slice(text, 0, start - 1));
    Buffer bytes = {.arena = arena};
    uint32_t pending = 0;
    unsigned bits = 0;
    for (size_t i = start; i < text.length; i++) {
        const char *digit = memchr(alphabet, text.data[i], sizeof(alphabet) - 1);
        if (!digit) {
            return STR("");
        }
        checksum = checksum_add(checksum, (unsigned)(digit - alphabet));
        pending = pending << 5 | (uint32_t)(digit - alphabet);
        bits += 5;
        if (bits >= 8 && i + CHECKSUM_LENGTH < text.length) {
            bits -= 8;
            buffer_add_byte(&bytes, (uint8_t)(pending >> bits));
        }
    }
    return checksum == 1 ? buffer_str(&bytes) : STR("");
}

static Str bech32_encode(Arena *arena, Str prefix, Str bytes) {
    Buffer text = {.arena = arena};
    buffer_printf(&text, "%.*s1", STR_ARG(prefix));
    uint32_t checksum = checksum_of_prefix(prefix);
    for (size_t bit = 0; bit < 8 * bytes.length; bit += 5) {
        unsigned next = bit / 8 + 1 < bytes.length ? (uint8_t)bytes.data[bit / 8 + 1] : 0;
        unsigned digit =
            ((unsigned)(uint8_t)bytes.data[bit / 8] << 8 | next) >> (11 - bit % 8) & 31;
        checksum = checksum_add(checksum, digit);
        buffer_add_byte(&text, alphabet[digit]);
    }
    for (int i = 0; i < CHECKSUM_LENGTH; i++) {
        checksum = checksum_add(checksum, 0);
    }
    for (int i = CHECKSUM_LENGTH - 1; i >= 0; i--) {
        buffer_add_byte(&text, alphabet[(checksum ^ 1) >> 5 * i & 31]);
    }
    return buffer_str(&text);
}

Address address_parse(Arena *arena, Str text) {
    Str bytes = {0};
    return address_from_bytes(str_from_hex(arena, text, &bytes) ? bytes
                                                                : bech32_decode(arena, text));
}

Str address_format(Arena *arena, Address address) {
    int type = TYPE_ENTERPRISE;
    if (address.stake.hash.length > 0) {
        type = address.stake.is_script ? TYPE_STAKE_IS_SCRIPT : 0;
    }
    Buffer bytes = {.arena = arena};
    buffer_add_byte(&bytes, (type | address.payment.is_script) << 4 | address.network);
    buffer_add(&bytes, address.payment.hash);
    buffer_add(&bytes, address.stake.hash);
    return bech32_encode(arena, address.network == MAINNET ? STR("addr") : STR("addr_test"),
                         buffer_str(&bytes));
}
