// Addresses, as CIP-19 lays them out.
#pragma once

#include "core/str.h"

typedef struct {
    bool is_script;
    Str hash; // empty for no credential
} Credential;

typedef enum {
    ADDRESS_INVALID,
    ADDRESS_PAYMENT,
    ADDRESS_REWARD, // with a stake credential alone
    ADDRESS_BYRON,
} AddressKind;

typedef struct {
    AddressKind kind;
    int network;
    Credential payment;
    Credential stake;
    bool has_pointer;
    uint64_t pointer[3]; // the slot, transaction and certificate of a stake registration
} Address;

Address address_from_bytes(Str bytes);
// From Bech32, or from hexadecimal.
Address address_parse(Arena *arena, Str text);
// In Bech32, for a payment address without a pointer.
Str address_format(Arena *arena, Address address);
