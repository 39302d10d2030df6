// The builtins on byte strings and strings, with the hashes and signatures.
#include "cardano/uplc/call.h"
#include "core/crypto.h"

#include <unistr.h>

static const Object *join(const Call *call, ObjectKind kind, Str a, Str b) {
    Object *joined = object_new_blob(call->heap, kind, a.length + b.length);
    memcpy(joined->words, a.data, a.length);
    memcpy((char *)joined->words + a.length, b.data, b.length);
    return joined;
}

static const Object *cons_byte(const Call *call) {
    BigInt value = call_integer(call, 0);
    BigInt byte = bigint_modulo(call->scratch, value, bigint_from_i64(256));
    // Older versions of Plutus wrap around.
    if (call->target.plutus >= PLUTUS_V3 && bigint_compare(value, byte) != 0) {
        return call_fail(call, "the integer is not between 0 and 255");
    }
    char first = (char)byte.small;
    return join(call, OBJECT_BYTES, (Str){&first, 1}, call_bytes(call, 1));
}

static size_t clamp(int64_t value, size_t limit) {
    return value < 0 ? 0 : MIN((size_t)value, limit);
}

static const Object *slice(const Call *call) {
    int64_t start = 0;
    int64_t length = 0;
    if (!bigint_to_i64(call_integer(call, 0), &start) ||
        !bigint_to_i64(call_integer(call, 1), &length)) {
        return call_fail(call, "the start or the length does not fit 64 bits");
    }
    Str bytes = call_bytes(call, 2);
    size_t first = clamp(start, bytes.length);
    return uplc_bytes(call->heap,
                      str_slice(bytes, first, first + clamp(length, bytes.length - first)));
}

static const Object *index_byte(const Call *call) {
    Str bytes = call_bytes(call, 0);
    uint64_t index = 0;
    if (!bigint_to_u64(call_integer(call, 1), &index) || index >= bytes.length) {
        return call_fail(call, "the index is out of bounds");
    }
    return small_make((uint8_t)bytes.data[index]);
}

static const Object *decode_utf8(const Call *call) {
    Str bytes = call_bytes(call, 0);
    if (u8_check((const uint8_t *)bytes.data, bytes.length)) {
        return call_fail(call, "the bytes are not UTF-8");
    }
    return uplc_string(call->heap, bytes);
}

static const Object *hash(const Call *call, HashKind kind) {
    Object *digest = object_new_blob(call->heap, OBJECT_BYTES, crypto_digest_size(kind));
    crypto_digest_into(kind, call_bytes(call, 0), (uint8_t *)digest->words);
    return digest;
}

static const Object *verify(const Call *call, SignatureVerdict (*scheme)(Str, Str, Str)) {
    SignatureVerdict verdict =
        scheme(call_bytes(call, 0), call_bytes(call, 1), call_bytes(call, 2));
    if (verdict == SIGNATURE_MALFORMED) {
        return call_fail(call, "the key, the message or the signature is malformed");
    }
    return object_bool(verdict == SIGNATURE_VALID);
}

const Object *call_bytes_builtin(const Call *call) {
    switch (call->builtin) {
    case UPLC_APPEND_BYTE_STRING:
    case UPLC_APPEND_STRING:
        return join(call, object_kind(call->arguments[0]), call_bytes(call, 0),
                    call_bytes(call, 1));
    case UPLC_CONS_BYTE_STRING:
        return cons_byte(call);
    case UPLC_SLICE_BYTE_STRING:
        return slice(call);
    case UPLC_LENGTH_OF_BYTE_STRING:
        return small_make((int64_t)call_bytes(call, 0).length);
    case UPLC_INDEX_BYTE_STRING:
        return index_byte(call);
    case UPLC_EQUALS_BYTE_STRING:
    case UPLC_EQUALS_STRING:
        return object_bool(str_equal(call_bytes(call, 0), call_bytes(call, 1)));
    case UPLC_LESS_THAN_BYTE_STRING:
        return object_bool(str_compare(call_bytes(call, 0), call_bytes(call, 1)) < 0);
    case UPLC_LESS_THAN_EQUALS_BYTE_STRING:
        return object_bool(str_compare(call_bytes(call, 0), call_bytes(call, 1)) <= 0);
    case UPLC_ENCODE_UTF8:
        return uplc_bytes(call->heap, call_bytes(call, 0));
    case UPLC_DECODE_UTF8:
        return decode_utf8(call);
    case UPLC_SHA2_256:
        return hash(call, HASH_SHA2_256);
    case UPLC_SHA3_256:
        return hash(call, HASH_SHA3_256);
    case UPLC_KECCAK_256:
        return hash(call, HASH_KECCAK_256);
    case UPLC_BLAKE2B_224:
        return hash(call, HASH_BLAKE2B_224);
    case UPLC_BLAKE2B_256:
        return hash(call, HASH_BLAKE2B_256);
    case UPLC_RIPEMD_160:
        return hash(call, HASH_RIPEMD_160);
    case UPLC_VERIFY_ED25519_SIGNATURE:
        return verify(call, crypto_verify_ed25519);
    case UPLC_VERIFY_ECDSA_SECP256K1_SIGNATURE:
        return verify(call, crypto_verify_ecdsa);
    default:
        return verify(call, crypto_verify_schnorr);
    }
}
