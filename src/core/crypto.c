// Hashes and signatures, on libsodium, Nettle and libsecp256k1.
#include "core/crypto.h"

#include <nettle/ripemd160.h>
#include <nettle/sha2.h>
#include <nettle/sha3.h>
#include <secp256k1.h>
#include <secp256k1_schnorrsig.h>
#include <sodium.h>

enum {
    SIGNATURE_SIZE = 64,
    KEY_SIZE = 32,
    ECDSA_KEY_SIZE = 33,
    ECDSA_DIGEST_SIZE = 32,
};

static const uint8_t *bytes_of(Str text) {
    return (const uint8_t *)(text.data ? text.data : "");
}

size_t crypto_digest_size(HashKind kind) {
    if (kind == HASH_RIPEMD_160) {
        return RIPEMD160_DIGEST_SIZE;
    }
    return kind == HASH_SHA2_512 ? 64 : kind == HASH_BLAKE2B_224 ? 28 : 32;
}

// SHA-3 with the padding that it had before it was standardised.
static void keccak_256(Str input, uint8_t *digest) {
    struct sha3_state state = {0};
    size_t position = 0;
    for (size_t i = 0; i < input.length; i++) {
        state.a[position / 8] ^= (uint64_t)bytes_of(input)[i] << position % 8 * 8;
        if (++position == SHA3_256_BLOCK_SIZE) {
            sha3_permute(&state);
            position = 0;
        }
    }
    state.a[position / 8] ^= (uint64_t)1 << position % 8 * 8;
    state.a[SHA3_256_BLOCK_SIZE / 8 - 1] ^= (uint64_t)1 << 63;
    sha3_permute(&state);
    for (size_t i = 0; i < SHA3_256_DIGEST_SIZE; i++) {
        digest[i] = (uint8_t)(state.a[i / 8] >> i % 8 * 8);
    }
}

void crypto_digest_into(HashKind kind, Str input, uint8_t *digest) {
    size_t size = crypto_digest_size(kind);
    union {
        struct sha256_ctx sha2;
        struct sha512_ctx wide;
        struct sha3_256_ctx sha3;
        struct ripemd160_ctx ripemd;
    } state;
    switch (kind) {
    case HASH_SHA2_256:
        sha256_init(&state.sha2);
        sha256_update(&state.sha2, input.length, bytes_of(input));
        sha256_digest(&state.sha2, size, digest);
        break;
    case HASH_SHA2_512:
    case HASH_SHA2_512_256:
        (kind == HASH_SHA2_512 ? sha512_init : sha512_256_init)(&state.wide);
        sha512_update(&state.wide, input.length, bytes_of(input));
        sha512_digest(&state.wide, size, digest);
        break;
    case HASH_SHA3_256:
        sha3_256_init(&state.sha3);
        sha3_256_update(&state.sha3, input.length, bytes_of(input));
        sha3_256_digest(&state.sha3, size, digest);
        break;
    case HASH_RIPEMD_160:
        ripemd160_init(&state.ripemd);
        ripemd160_update(&state.ripemd, input.length, bytes_of(input));
        ripemd160_digest(&state.ripemd, size, digest);
        break;
    case HASH_KECCAK_256:
        keccak_256(input, digest);
        break;
    case HASH_BLAKE2B_224:
    case HASH_BLAKE2B_256:
        crypto_generichash_blake2b(digest, size, bytes_of(input), input.length, NULL, 0);
        break;
    }
}

Str crypto_digest(Arena *arena, HashKind kind, Str input) {
    uint8_t *digest = arena_alloc_raw(arena, crypto_digest_size(kind));
    crypto_digest_into(kind, input, digest);
    return (Str){(const char *)digest, crypto_digest_size(kind)};
}

static SignatureVerdict verdict(bool is_valid) {
    return is_valid ? SIGNATURE_VALID : SIGNATURE_INVALID;
}

SignatureVerdict crypto_verify_ed25519(Str key, Str message, Str signature) {
    if (key.length != KEY_SIZE || signature.length != SIGNATURE_SIZE) {
        return SIGNATURE_MALFORMED;
    }
    return verdict(crypto_sign_ed25519_verify_detached(bytes_of(signature), bytes_of(message),
                                                       message.length, bytes_of(key)) == 0);
}

SignatureVerdict crypto_verify_ecdsa(Str key, Str digest, Str signature) {
    const secp256k1_context *library = secp256k1_context_static;
    secp256k1_pubkey parsed_key;
    secp256k1_ecdsa_signature parsed_signature;
    if (key.length != ECDSA_KEY_SIZE || digest.length != ECDSA_DIGEST_SIZE ||
        signature.length != SIGNATURE_SIZE ||
        !secp256k1_ec_pubkey_parse(library, &parsed_key, bytes_of(key), key.length) ||
        !secp256k1_ecdsa_signature_parse_compact(library, &parsed_signature, bytes_of(signature))) {
        return SIGNATURE_MALFORMED;
    }
    return verdict(
        secp256k1_ecdsa_verify(library, &parsed_signature, bytes_of(digest), &parsed_key));
}

SignatureVerdict crypto_verify_schnorr(Str key, Str message, Str signature) {
    const secp256k1_context *library = secp256k1_context_static;
    secp256k1_xonly_pubkey parsed_key;
    if (key.length != KEY_SIZE || signature.length != SIGNATURE_SIZE ||
        !secp256k1_xonly_pubkey_parse(library, &parsed_key, bytes_of(key))) {
        return SIGNATURE_MALFORMED;
    }
    return verdict(secp256k1_schnorrsig_verify(library, bytes_of(signature), bytes_of(message),
                                               message.length, &parsed_key));
}
