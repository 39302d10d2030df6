// The builtin functions: their names, signatures and the protocols that have them.
#pragma once

#include "core/str.h"

// In the order of their flat tags.
typedef enum {
    UPLC_ADD_INTEGER,
    UPLC_SUBTRACT_INTEGER,
    UPLC_MULTIPLY_INTEGER,
    UPLC_DIVIDE_INTEGER,
    UPLC_QUOTIENT_INTEGER,
    UPLC_REMAINDER_INTEGER,
    UPLC_MOD_INTEGER,
    UPLC_EQUALS_INTEGER,
    UPLC_LESS_THAN_INTEGER,
    UPLC_LESS_THAN_EQUALS_INTEGER,
    UPLC_APPEND_BYTE_STRING,
    UPLC_CONS_BYTE_STRING,
    UPLC_SLICE_BYTE_STRING,
    UPLC_LENGTH_OF_BYTE_STRING,
    UPLC_INDEX_BYTE_STRING,
    UPLC_EQUALS_BYTE_STRING,
    UPLC_LESS_THAN_BYTE_STRING,
    UPLC_LESS_THAN_EQUALS_BYTE_STRING,
    UPLC_SHA2_256,
    UPLC_SHA3_256,
    UPLC_BLAKE2B_256,
    UPLC_VERIFY_ED25519_SIGNATURE,
    UPLC_APPEND_STRING,
    UPLC_EQUALS_STRING,
    UPLC_ENCODE_UTF8,
    UPLC_DECODE_UTF8,
    UPLC_IF_THEN_ELSE,
    UPLC_CHOOSE_UNIT,
    UPLC_TRACE,
    UPLC_FST_PAIR,
    UPLC_SND_PAIR,
    UPLC_CHOOSE_LIST,
    UPLC_MK_CONS,
    UPLC_HEAD_LIST,
    UPLC_TAIL_LIST,
    UPLC_NULL_LIST,
    UPLC_CHOOSE_DATA,
    UPLC_CONSTR_DATA,
    UPLC_MAP_DATA,
    UPLC_LIST_DATA,
    UPLC_I_DATA,
    UPLC_B_DATA,
    UPLC_UN_CONSTR_DATA,
    UPLC_UN_MAP_DATA,
    UPLC_UN_LIST_DATA,
    UPLC_UN_I_DATA,
    UPLC_UN_B_DATA,
    UPLC_EQUALS_DATA,
    UPLC_MK_PAIR_DATA,
    UPLC_MK_NIL_DATA,
    UPLC_MK_NIL_PAIR_DATA,
    UPLC_SERIALISE_DATA,
    UPLC_VERIFY_ECDSA_SECP256K1_SIGNATURE,
    UPLC_VERIFY_SCHNORR_SECP256K1_SIGNATURE,
    UPLC_G1_ADD,
    UPLC_G1_NEG,
    UPLC_G1_SCALAR_MUL,
    UPLC_G1_EQUAL,
    UPLC_G1_COMPRESS,
    UPLC_G1_UNCOMPRESS,
    UPLC_G1_HASH_TO_GROUP,
    UPLC_G2_ADD,
    UPLC_G2_NEG,
    UPLC_G2_SCALAR_MUL,
    UPLC_G2_EQUAL,
    UPLC_G2_COMPRESS,
    UPLC_G2_UNCOMPRESS,
    UPLC_G2_HASH_TO_GROUP,
    UPLC_MILLER_LOOP,
    UPLC_MUL_ML_RESULT,
    UPLC_FINAL_VERIFY,
    UPLC_KECCAK_256,
    UPLC_BLAKE2B_224,
    UPLC_INTEGER_TO_BYTE_STRING,
    UPLC_BYTE_STRING_TO_INTEGER,
    UPLC_AND_BYTE_STRING,
    UPLC_OR_BYTE_STRING,
    UPLC_XOR_BYTE_STRING,
    UPLC_COMPLEMENT_BYTE_STRING,
    UPLC_READ_BIT,
    UPLC_WRITE_BITS,
    UPLC_REPLICATE_BYTE,
    UPLC_SHIFT_BYTE_STRING,
    UPLC_ROTATE_BYTE_STRING,
    UPLC_COUNT_SET_BITS,
    UPLC_FIND_FIRST_SET_BIT,
    UPLC_RIPEMD_160,
    UPLC_EXP_MOD_INTEGER,
    UPLC_DROP_LIST,
    UPLC_LENGTH_OF_ARRAY,
    UPLC_LIST_TO_ARRAY,
    UPLC_INDEX_ARRAY,
    UPLC_G1_MULTI_SCALAR_MUL,
    UPLC_G2_MULTI_SCALAR_MUL,
    UPLC_INSERT_COIN,
    UPLC_LOOKUP_COIN,
    UPLC_UNION_VALUE,
    UPLC_VALUE_CONTAINS,
    UPLC_VALUE_DATA,
    UPLC_UN_VALUE_DATA,
    UPLC_SCALE_VALUE,
    UPLC_BUILTIN_COUNT,
} UplcBuiltin;

typedef enum {
    PLUTUS_V1 = 1,
    PLUTUS_V2,
    PLUTUS_V3,
} PlutusVersion;

// What a script runs under. The pair decides its builtins, their meaning and their prices.
typedef struct {
    PlutusVersion plutus;
    int protocol;
} UplcTarget;

enum {
    UPLC_OLDEST_PROTOCOL = 5,
    UPLC_NEWEST_PROTOCOL = 11,
    UPLC_MAX_ARITY = 6,
};

// What an argument must be, and how its size is measured for its cost.
typedef enum {
    ARGUMENT_NONE,
    ARGUMENT_TERM, // any value, even a function
    ARGUMENT_CONSTANT,
    ARGUMENT_INTEGER,
    ARGUMENT_BOUNDED_INTEGER, // of at most 262,144 bits, from protocol 11
    ARGUMENT_COUNT,           // an integer, measured by its magnitude
    ARGUMENT_BYTE_COUNT,      // an integer, measured as that many bytes
    ARGUMENT_BYTES,
    ARGUMENT_BOUNDED_BYTES, // at most 65,536 of them, from protocol 11
    ARGUMENT_STRING,
    ARGUMENT_UNIT,
    ARGUMENT_BOOL,
    ARGUMENT_G1,
    ARGUMENT_G2,
    ARGUMENT_MILLER_RESULT,
    ARGUMENT_VALUE,
    ARGUMENT_VALUE_TREE, // a value, measured by the depth of its maps
    ARGUMENT_DATA,
    ARGUMENT_DATA_NODES, // Data, measured by its number of nodes
    ARGUMENT_PAIR,
    ARGUMENT_ARRAY,
    ARGUMENT_LIST,
    ARGUMENT_INTEGER_LIST,
    ARGUMENT_DATA_LIST,
    ARGUMENT_DATA_MAP,
    ARGUMENT_G1_LIST,
    ARGUMENT_G2_LIST,
} UplcArgument;

typedef struct {
    const char *name; // as UPLC text spells it
    uint8_t forces;
    uint8_t arity;
    uint8_t arguments[UPLC_MAX_ARITY]; // of UplcArgument
} UplcBuiltinInfo;

extern const UplcBuiltinInfo uplc_builtins[UPLC_BUILTIN_COUNT];

bool uplc_builtin_find(Str name, UplcBuiltin *builtin);
// The first protocol in which that language has the builtin.
int uplc_builtin_protocol(UplcBuiltin builtin, PlutusVersion plutus);
