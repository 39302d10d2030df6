#include "field/kernel/index_set.h"

static int64_t word_start(int64_t index) {
    return index - (int64_t)((uint64_t)index % 64);
}

Bitmap *bitmap_create(Arena *arena, IndexRange range) {
    int64_t first = word_start(range.start);
    size_t words = (size_t)(range.stop - first + 63) / 64;
    Bitmap *bitmap = arena_alloc(arena, sizeof(Bitmap) + words * sizeof(uint64_t));
    bitmap->first = first;
    return bitmap;
}

// The members among the 64 indices from `first`, which is a multiple of 64.
static uint64_t word_at(IndexSet set, int64_t first) {
    IndexRange part = range_intersect(set.range, (IndexRange){first, first + 64});
    if (range_is_empty(part)) {
        return 0;
    }
    uint64_t inside = UINT64_MAX >> (64 - range_length(part)) << (part.start - first);
    return set.members ? inside & set.members->words[(first - set.members->first) / 64] : inside;
}

IndexSet index_set_make(IndexRange range, const Bitmap *members) {
    if (!members || range_is_empty(range)) {
        return (IndexSet){range, NULL};
    }
    IndexRange tight = {0};
    int64_t count = 0;
    for (int64_t first = word_start(range.start); first < range.stop; first += 64) {
        uint64_t word = word_at((IndexSet){range, members}, first);
        if (word) {
            IndexRange part = {first + __builtin_ctzll(word), first + 64 - __builtin_clzll(word)};
            tight = range_hull(tight, part);
            count += __builtin_popcountll(word);
        }
    }
    return (IndexSet){tight, count == range_length(tight) ? NULL : members};
}

IndexSet index_set_shift(Arena *arena, IndexSet set, int64_t amount) {
    IndexRange range = range_shift(set.range, amount);
    if (!set.members) {
        return (IndexSet){range, NULL};
    }
    Bitmap *members = bitmap_create(arena, range);
    for (int64_t index = set.range.start; index < set.range.stop; index++) {
        if (index_set_has(set, index)) {
            bitmap_add(members, index + amount);
        }
    }
    return (IndexSet){range, members};
}

bool index_set_covers(IndexSet outer, IndexSet inner) {
    if (!range_covers(outer.range, inner.range)) {
        return false;
    }
    if (!outer.members || outer.members == inner.members) {
        return true;
    }
    for (int64_t first = word_start(inner.range.start); first < inner.range.stop; first += 64) {
        if (word_at(inner, first) & ~word_at(outer, first)) {
            return false;
        }
    }
    return true;
}

bool index_set_unite(Arena *arena, IndexSet a, IndexSet b, IndexSet *both) {
    IndexRange hull = range_hull(a.range, b.range);
    if (range_length(hull) > range_length(a.range) + range_length(b.range)) {
        return false;
    }
    if (!a.members && !b.members) {
        *both = (IndexSet){hull, NULL};
        return true;
    }
    Bitmap *members = bitmap_create(arena, hull);
    for (int64_t first = members->first; first < hull.stop; first += 64) {
        members->words[(first - members->first) / 64] = word_at(a, first) | word_at(b, first);
    }
    *both = index_set_make(hull, members);
    return true;
}
