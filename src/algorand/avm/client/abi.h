// ARC-4 types, and their values as bytes and as JSON.
#pragma once

#include "core/json.h"

typedef enum {
    ABI_INTEGER, // uintN, byte and ufixedNxM
    ABI_BOOL,
    ABI_ADDRESS,
    ABI_STRING,
    ABI_ARRAY,
    ABI_TUPLE,
    // These are only ever the type of a whole argument.
    ABI_REFERENCE,
    ABI_TRANSACTION,
} AbiKind;

typedef struct AbiType AbiType;

struct AbiType {
    AbiKind kind;
    Str name;
    bool is_dynamic;
    size_t size;                // of a static type, in bytes
    size_t decimals;            // of a fixed-point number
    bool has_length;            // an array whose values state their length
    size_t length;              // of any other array
    VEC(const AbiType *) parts; // a tuple's members, or an array's one element type
};

// NULL if the text is no type.
const AbiType *abi_type_parse(Context *context, Str text);
// The tuple of these types.
NEVER_NULL const AbiType *abi_tuple(Arena *arena, const AbiType *const *members, size_t count);

// Lays out the encoded parts of an array or a tuple.
Str abi_join(Arena *arena, const AbiType *type, StrList parts);
// The inverse. False if the bytes are not laid out so.
bool abi_split(Arena *arena, const AbiType *type, Str bytes, StrList *parts);

static inline const AbiType *abi_part_type(const AbiType *type, size_t index) {
    return type->parts.items[type->kind == ABI_TUPLE ? index : 0];
}

static inline bool abi_is_bytes(const AbiType *type) {
    return type->kind == ABI_ARRAY && str_is(abi_part_type(type, 0)->name, "byte");
}

// Text with its length before it.
Str abi_string(Arena *arena, Str text);

// Writes a value as docs/avm.md describes. False if the bytes are no value of the type.
bool abi_write_json(JsonWriter *writer, const AbiType *type, Str bytes);
