// Sets of indices along one dimension: a range, or the scattered entries of a neighbour table.
#pragma once

#include "field/itir/call.h"

typedef struct {
    int64_t first; // the index of bit 0, a multiple of 64
    uint64_t words[];
} Bitmap;

typedef struct {
    IndexRange range;      // from the least member to just past the greatest
    const Bitmap *members; // NULL if every index of the range is one
} IndexSet;

// With room for `range`, and no bit set.
Bitmap *bitmap_create(Arena *arena, IndexRange range);

static inline void bitmap_add(Bitmap *bitmap, int64_t index) {
    uint64_t bit = (uint64_t)(index - bitmap->first);
    bitmap->words[bit / 64] |= (uint64_t)1 << (bit % 64);
}

static inline bool index_set_has(IndexSet set, int64_t index) {
    if (!set.members || !range_has(set.range, index)) {
        return range_has(set.range, index);
    }
    uint64_t bit = (uint64_t)(index - set.members->first);
    return (set.members->words[bit / 64] >> (bit % 64)) & 1;
}

// Tightens the range to the members within it, and drops a bitmap that says nothing more.
IndexSet index_set_make(IndexRange range, const Bitmap *members);
IndexSet index_set_shift(Arena *arena, IndexSet set, int64_t amount);
// False may also mean that it would be slow to tell.
bool index_set_covers(IndexSet outer, IndexSet inner);
// False for sets so far apart that their union is better kept as two.
bool index_set_unite(Arena *arena, IndexSet a, IndexSet b, IndexSet *both);
