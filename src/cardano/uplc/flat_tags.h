// The numbers in flat that the encoder and the decoder share. Private to this folder.
#pragma once

#include "cardano/uplc/constant.h"

enum {
    TERM_TAG_BITS = 4,
    TYPE_TAG_BITS = 4,
    BUILTIN_TAG_BITS = 7,
    FLAT_CHUNK_SIZE = 255,
    TYPE_TAG_APPLY = 7, // a list, an array or a pair is applied to each of its arguments
};

static const uint8_t flat_type_tags[] = {
    [UPLC_INTEGER] = 0, [UPLC_BYTES] = 1,          [UPLC_STRING] = 2, [UPLC_UNIT] = 3,
    [UPLC_BOOL] = 4,    [UPLC_LIST] = 5,           [UPLC_PAIR] = 6,   [UPLC_DATA] = 8,
    [UPLC_G1] = 9,      [UPLC_MILLER_RESULT] = 11, [UPLC_G2] = 10,    [UPLC_ARRAY] = 12,
    [UPLC_VALUE] = 13,
};
