// The types of AIR: Aiken's, with no variable, alias or transparent wrapper left in them.
//
// They are interned, so they compare by pointer. Whatever can be taken apart, from Bool and lists
// to the user's own types, is described in one way: as variants with fields.
#pragma once

#include "cardano/uplc/builtin.h"
#include "cardano/uplc/constant.h"
#include "core/map.h"

typedef enum {
    AIR_TYPE_INTEGER,
    AIR_TYPE_BYTES,
    AIR_TYPE_STRING,
    AIR_TYPE_DATA,
    AIR_TYPE_G1,
    AIR_TYPE_G2,
    AIR_TYPE_MILLER_RESULT,
    AIR_TYPE_FUNCTION,
    AIR_TYPE_BOOL,
    AIR_TYPE_UNIT,
    AIR_TYPE_LIST,
    AIR_TYPE_PAIR,
    AIR_TYPE_TUPLE,
    AIR_TYPE_CUSTOM,
} AirTypeKind;

// The variants of a list, in the order of the branches of UPLC's `case`.
enum {
    AIR_CONS,
    AIR_NIL
};
// The fields of AIR_CONS.
enum {
    AIR_HEAD,
    AIR_TAIL
};

typedef struct AirType AirType;

typedef struct {
    int64_t tag; // as Data
    size_t arity;
    const AirType **fields;
} AirVariant;

struct AirType {
    AirTypeKind kind;
    uint32_t index; // from 0, within its table
    uint32_t depth;
    const char *name;
    const AirType **arguments; // of a function: its parameters, then its result
    size_t argument_count;
    AirVariant *variants;
    size_t variant_count;
    bool is_row; // as Data it is a bare list of its fields: a tuple, or a `@list` record
};

typedef struct {
    Arena *arena;
    Map interned;
} AirTypeTable;

// Any kind but AIR_TYPE_CUSTOM.
const AirType *air_type(AirTypeTable *table, AirTypeKind kind, const AirType *const *arguments,
                        size_t count);
// A new one has no variants yet: the caller adds them, and they may mention the type itself.
AirType *air_type_custom(AirTypeTable *table, const void *definition,
                         const AirType *const *arguments, size_t count);

static inline size_t air_type_count(const AirTypeTable *table) {
    return table->interned.entries.count;
}

// A list of pairs, which as Data is a map.
static inline bool air_type_is_map(const AirType *type) {
    return type->kind == AIR_TYPE_LIST && type->arguments[0]->kind == AIR_TYPE_PAIR;
}

// What makes a string or a point of the bytes that stand for it in Data.
static inline UplcBuiltin air_type_reader(const AirType *type) {
    return type->kind == AIR_TYPE_STRING ? UPLC_DECODE_UTF8
           : type->kind == AIR_TYPE_G1   ? UPLC_G1_UNCOMPRESS
                                         : UPLC_G2_UNCOMPRESS;
}
