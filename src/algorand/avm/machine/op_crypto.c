// Hashes and signatures. The curve, VRF, Falcon, MiMC and Poseidon instructions are not run.
#include "algorand/avm/machine/run.h"
#include "core/crypto.h"

#include <secp256k1_recovery.h>

enum {
    SCALAR_BYTES = 32,
    COMPRESSED_KEY_BYTES = 33,
    FULL_KEY_BYTES = 65,
};

static void verify_ed25519(Frame *frame, const AvmValue *in) {
    Arena *arena = frame->run->arena;
    Str message = in[0].bytes;
    if (frame->instruction->op == AVM_ED25519VERIFY) {
        Str prefix =
            str_concat(arena, STR("ProgData"), avm_program_address(arena, frame->bytecode));
        message = str_concat(arena, prefix, message);
    }
    SignatureVerdict verdict = crypto_verify_ed25519(in[2].bytes, message, in[1].bytes);
    RUN_REQUIRE(frame->run, verdict != SIGNATURE_MALFORMED,
                "a key has 32 bytes, and a signature 64");
    frame_push_integer(frame, verdict == SIGNATURE_VALID);
}

static const uint8_t *sized(Frame *frame, Str bytes, size_t length) {
    RUN_REQUIRE(frame->run, bytes.length == length, "an operand of `%s` has the wrong length",
                avm_opcodes[frame->instruction->op].name);
    return (const uint8_t *)bytes.data;
}

static void push_key(Frame *frame, const secp256k1_pubkey *key) {
    size_t length = FULL_KEY_BYTES;
    uint8_t *bytes = arena_alloc(frame->run->arena, length);
    secp256k1_ec_pubkey_serialize(secp256k1_context_static, bytes, &length, key,
                                  SECP256K1_EC_UNCOMPRESSED);
    frame_push_bytes(frame, (Str){(const char *)bytes + 1, SCALAR_BYTES});
    frame_push_bytes(frame, (Str){(const char *)bytes + 1 + SCALAR_BYTES, SCALAR_BYTES});
}

static bool verify_ecdsa(Frame *frame, const AvmValue *in) {
    Arena *arena = frame->run->arena;
    const secp256k1_context *library = secp256k1_context_static;
    const uint8_t *digest = sized(frame, in[0].bytes, SCALAR_BYTES);
    Str compact = str_concat(arena, in[1].bytes, in[2].bytes);
    Str point = str_concat(arena, STR("\4"), str_concat(arena, in[3].bytes, in[4].bytes));
    secp256k1_ecdsa_signature signature;
    secp256k1_pubkey key;
    return compact.length == 2 * (size_t)SCALAR_BYTES &&
           secp256k1_ecdsa_signature_parse_compact(library, &signature,
                                                   (const uint8_t *)compact.data) &&
           secp256k1_ec_pubkey_parse(library, &key, (const uint8_t *)point.data, point.length) &&
           secp256k1_ecdsa_verify(library, &signature, digest, &key);
}

static void run_ecdsa(Frame *frame, const AvmValue *in) {
    const secp256k1_context *library = secp256k1_context_static;
    Run *run = frame->run;
    if (frame->instruction->immediates[0] != AVM_CURVE_SECP256K1) {
        run_fail_unsupported(run, "ECDSA on Secp256r1");
    }
    secp256k1_pubkey key;
    if (frame->instruction->op == AVM_ECDSA_VERIFY) {
        frame_push_integer(frame, verify_ecdsa(frame, in));
    } else if (frame->instruction->op == AVM_ECDSA_PK_DECOMPRESS) {
        RUN_REQUIRE(run,
                    secp256k1_ec_pubkey_parse(library, &key,
                                              sized(frame, in[0].bytes, COMPRESSED_KEY_BYTES),
                                              COMPRESSED_KEY_BYTES),
                    "this is not a public key");
        push_key(frame, &key);
    } else {
        const uint8_t *digest = sized(frame, in[0].bytes, SCALAR_BYTES);
        const uint8_t *compact = sized(frame, str_concat(run->arena, in[2].bytes, in[3].bytes),
                                       2 * (size_t)SCALAR_BYTES);
        secp256k1_ecdsa_recoverable_signature signature;
        RUN_REQUIRE(run,
                    in[1].integer <= 3 &&
                        secp256k1_ecdsa_recoverable_signature_parse_compact(
                            library, &signature, compact, (int)in[1].integer) &&
                        secp256k1_ecdsa_recover(library, &key, &signature, digest),
                    "no key can be recovered from this signature");
        push_key(frame, &key);
    }
}

bool op_crypto(Frame *frame, const AvmValue *in) {
    static const struct {
        AvmOp op;
        HashKind kind;
    } hashes[] = {
        {AVM_SHA256, HASH_SHA2_256},         {AVM_SHA512, HASH_SHA2_512},
        {AVM_SHA512_256, HASH_SHA2_512_256}, {AVM_SHA3_256, HASH_SHA3_256},
        {AVM_KECCAK256, HASH_KECCAK_256},
    };
    AvmOp op = frame->instruction->op;
    for (size_t i = 0; i < COUNT_OF(hashes); i++) {
        if (hashes[i].op == op) {
            frame_push_bytes(frame, crypto_digest(frame->run->arena, hashes[i].kind, in[0].bytes));
            return true;
        }
    }
    if (op == AVM_ED25519VERIFY || op == AVM_ED25519VERIFY_BARE) {
        verify_ed25519(frame, in);
    } else if (op == AVM_ECDSA_VERIFY || op == AVM_ECDSA_PK_DECOMPRESS ||
               op == AVM_ECDSA_PK_RECOVER) {
        run_ecdsa(frame, in);
    } else {
        return false;
    }
    return true;
}
