// The hashes and signatures that contracts and their ledgers use.
#pragma once

#include "core/str.h"

typedef enum {
    HASH_SHA2_256,
    HASH_SHA2_512,
    HASH_SHA2_512_256,
    HASH_SHA3_256,
    HASH_KECCAK_256,
    HASH_BLAKE2B_224,
    HASH_BLAKE2B_256,
    HASH_RIPEMD_160,
} HashKind;

size_t crypto_digest_size(HashKind kind);
void crypto_digest_into(HashKind kind, Str input, uint8_t *digest);
Str crypto_digest(Arena *arena, HashKind kind, Str input);

typedef enum {
    SIGNATURE_VALID,
    SIGNATURE_INVALID,
    SIGNATURE_MALFORMED, // the key, the message or the signature is not of the scheme's form
} SignatureVerdict;

SignatureVerdict crypto_verify_ed25519(Str key, Str message, Str signature);
SignatureVerdict crypto_verify_ecdsa(Str key, Str digest, Str signature);
SignatureVerdict crypto_verify_schnorr(Str key, Str message, Str signature);
