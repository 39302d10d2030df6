// Flat, the binary form of UPLC, and the script that the chain makes of it.
#pragma once

#include "cardano/uplc/code.h"

// How variables are written. Only de Bruijn indices go on chain; Aiken's tools know the others.
typedef enum {
    FLAT_DE_BRUIJN,
    FLAT_NAMED_DE_BRUIJN,
    FLAT_NAMED,
} FlatNaming;

// Fails with a located error on BLS12-381 constants, which flat cannot hold: uncompress a byte
// string instead.
bool uplc_flat_encode(Context *context, Arena *arena, const UplcCode *code, FlatNaming naming,
                      Str *bytes);
// Returns NULL and sets `error` for anything but one whole, closed program.
const UplcCode *uplc_flat_decode(Arena *arena, Str bytes, FlatNaming naming, const char **error);

// What a constant takes in flat, with its type, give or take the padding of byte strings.
size_t uplc_flat_constant_bits(Arena *scratch, const UplcConstant *constant);

enum {
    SCRIPT_HASH_SIZE = 28
};

// A script is flat wrapped once in a CBOR byte string: a blueprint's `compiledCode`.
Str uplc_script_wrap(Arena *arena, Str flat);
bool uplc_script_unwrap(Arena *arena, Str script, Str *flat);
const UplcCode *uplc_script_decode(Arena *arena, Str script, const char **error);
Str uplc_script_hash(Arena *arena, PlutusVersion plutus, Str script);
