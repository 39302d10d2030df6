// Algorand's addresses and method selectors. An address is held as its 32 bytes.
#pragma once

#include "core/str.h"

enum {
    AVM_ADDRESS_BYTES = 32,
    AVM_ADDRESS_CHARACTERS = 58,
};

// False for a wrong length, character or checksum.
bool avm_address_parse(Arena *arena, Str text, Str *address);
Str avm_address_format(Arena *arena, Str address);

Str avm_application_address(Arena *arena, uint64_t id);
Str avm_program_address(Arena *arena, Str bytecode);
// Whether the bytes could be an Ed25519 public key, for which someone might hold the private key.
bool avm_address_is_on_curve(Str address);

// The four bytes that stand for "name(uint64)void".
Str avm_selector(Arena *arena, Str signature);
// Big-endian, in eight bytes.
Str avm_integer_bytes(Arena *arena, uint64_t value);
// The inverse, for up to eight bytes.
uint64_t avm_bytes_integer(Str bytes);
