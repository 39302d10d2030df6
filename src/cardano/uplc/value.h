// The builtin type `value` of CIP-153: amounts of coins, by policy and name.
#pragma once

#include "cardano/uplc/constant.h"

typedef struct {
    const UplcConstant *policy; // a byte string, as `name` is
    const UplcConstant *name;
    const UplcConstant *amount; // an integer
} UplcCoin;

// A value's coins are sorted by policy and then name, and no amount is 0.
size_t uplc_value_count(const UplcConstant *value);
UplcCoin uplc_value_coin(const UplcConstant *value, size_t index);

// Text and flat write a value as a list of policies, each with a list of names and amounts.
const UplcType *uplc_value_entries_type(Arena *arena);
const UplcConstant *uplc_value_entries(UplcHeap *heap, const UplcConstant *value);
// Also takes the same shape as Data maps. Returns NULL and sets `error` unless it is canonical.
const UplcConstant *uplc_value_from_entries(UplcHeap *heap, const UplcConstant *entries,
                                            const char **error);
