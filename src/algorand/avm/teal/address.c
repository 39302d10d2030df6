#include "algorand/avm/teal/address.h"

#include "core/crypto.h"
#include "core/encoding.h"

#include <gmp.h>

enum {
    CHECKSUM_BYTES = 4,
    SELECTOR_BYTES = 4,
};

static Str hash(Arena *arena, Str prefix, Str content) {
    return crypto_digest(arena, HASH_SHA2_512_256, str_concat(arena, prefix, content));
}

static Str with_checksum(Arena *arena, Str address) {
    Str digest = hash(arena, STR(""), address);
    return str_concat(arena, address,
                      str_slice(digest, digest.length - CHECKSUM_BYTES, digest.length));
}

Str avm_address_format(Arena *arena, Str address) {
    return base32_write(arena, with_checksum(arena, address));
}

bool avm_address_parse(Arena *arena, Str text, Str *address) {
    Str bytes;
    if (text.length != AVM_ADDRESS_CHARACTERS ||
        !base32_read(arena, str_concat(arena, text, STR("======")), &bytes) ||
        bytes.length != AVM_ADDRESS_BYTES + CHECKSUM_BYTES) {
        return false;
    }
    *address = str_slice(bytes, 0, AVM_ADDRESS_BYTES);
    return str_equal(bytes, with_checksum(arena, *address));
}

Str avm_integer_bytes(Arena *arena, uint64_t value) {
    char *bytes = arena_alloc_raw(arena, sizeof value);
    for (size_t i = 0; i < sizeof value; i++) {
        bytes[i] = (char)(value >> (56 - 8 * i));
    }
    return (Str){bytes, sizeof value};
}

uint64_t avm_bytes_integer(Str bytes) {
    uint64_t value = 0;
    for (size_t i = 0; i < bytes.length; i++) {
        value = value << 8 | (uint8_t)bytes.data[i];
    }
    return value;
}

Str avm_application_address(Arena *arena, uint64_t id) {
    return hash(arena, STR("appID"), avm_integer_bytes(arena, id));
}

Str avm_program_address(Arena *arena, Str bytecode) {
    return hash(arena, STR("Program"), bytecode);
}

Str avm_selector(Arena *arena, Str signature) {
    return str_slice(hash(arena, STR(""), signature), 0, SELECTOR_BYTES);
}

// libsodium's test also asks for the prime-order subgroup, which is stricter than the AVM's.
// By RFC 8032, y is on the curve if (y^2 - 1) / (d y^2 + 1) is a square, with d = -121665 / 121666.
// Up to squares, that is 121666 (y^2 - 1) (121666 - 121665 y^2).
bool avm_address_is_on_curve(Str address) {
    mpz_t prime;
    mpz_t square;
    mpz_t product;
    mpz_inits(prime, square, product, NULL);
    mpz_setbit(prime, 255);
    mpz_sub_ui(prime, prime, 19);
    mpz_import(square, address.length, -1, 1, 0, 0, address.data);
    mpz_clrbit(square, 255); // the sign of x
    mpz_mul(square, square, square);
    mpz_mul_si(product, square, -121665);
    mpz_add_ui(product, product, 121666);
    mpz_mul_ui(product, product, 121666);
    mpz_sub_ui(square, square, 1);
    mpz_mul(product, product, square);
    bool on_curve = mpz_jacobi(product, prime) >= 0;
    mpz_clears(prime, square, product, NULL);
    return on_curve;
}
