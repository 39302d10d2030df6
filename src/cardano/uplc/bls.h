// Points of the BLS12-381 groups as constants. `group` is UPLC_G1 or UPLC_G2.
#pragma once

#include "cardano/uplc/constant.h"

// Returns NULL and sets `error` if the bytes are no point of the group, or blst is missing.
const UplcConstant *uplc_bls_uncompress(UplcHeap *heap, UplcTypeKind group, Str bytes,
                                        const char **error);
// Gives a byte string.
const UplcConstant *uplc_bls_compress(UplcHeap *heap, const UplcConstant *point);
