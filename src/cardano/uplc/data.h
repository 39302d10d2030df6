// Data as CBOR.
#pragma once

#include "cardano/uplc/cbor.h"
#include "cardano/uplc/constant.h"

// The bytes that serialiseData gives.
void uplc_data_encode(Arena *scratch, const UplcConstant *data, Buffer *out);

// Accepts every encoding that the ledger does, and longer unchunked byte strings as well. Returns
// NULL and sets `error` for anything but one whole item.
const UplcConstant *uplc_data_decode(Arena *arena, Str cbor, const char **error);
// The same for the next item of a longer input.
const UplcConstant *uplc_data_read(Arena *arena, CborReader *cbor, const char **error);
