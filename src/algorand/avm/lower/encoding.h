// How ARC-4 lays out and names the values of a WType. A native type stands for its ARC-4 twin.
#pragma once

#include "algorand/awst/awst.h"

#define ENCODING_DYNAMIC (-1)
// Of an array's length, and of the offset of a dynamic item.
#define ENCODING_HEAD_BYTES 2
#define ENCODING_RETURN_PREFIX STR("\x15\x1f\x7c\x75")
// Further arguments of an ABI call travel as one tuple, in the last of these.
#define ENCODING_MAX_ARGUMENTS 15

// Whether the AVM holds it as a number.
bool encoding_is_number(const WType *type);
// Whether it takes one bit in an array or a tuple.
bool encoding_is_bit(const WType *type);
bool encoding_is_tuple(const WType *type);
// The type of an array's elements, or NULL. Bytes, strings and accounts are arrays of bytes.
const WType *encoding_element(const WType *type);
// The number of an array's elements, or ENCODING_DYNAMIC.
int64_t encoding_length(const WType *type);
// In bytes, or ENCODING_DYNAMIC.
int64_t encoding_size(const WType *type);
// Where an item of a tuple starts, or has its offset, in bits. Past the last: the size of the head.
uint64_t encoding_item_bit(const WType *tuple, size_t index);
bool encoding_equal(const WType *a, const WType *b);

// Whether an ABI method may take it as an index into one of the transaction's arrays.
bool encoding_is_resource(const WType *type);
bool encoding_is_transaction(const WType *type);

// As in a signature: "(uint64,byte[])".
const char *encoding_name(Arena *arena, const WType *type);
// A struct's name without its module.
const char *encoding_short_name(const WType *type);
const char *encoding_argument_name(Arena *arena, const WType *type, AwstResourceEncoding resources);
Str encoding_signature(Arena *arena, const AwstMethodSignature *signature);
// The ARC-4 type that a native type travels as.
const WType *encoding_twin(WTypeTable *table, const WType *type);

// Reads "name(types)type", with resources by index. False if it is malformed. The return type is
// NULL if there is none.
bool encoding_parse_signature(Context *context, WTypeTable *table, Str text,
                              AwstMethodSignature *signature);
