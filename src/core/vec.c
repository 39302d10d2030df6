#include "core/vec.h"

void *vec_grow(Arena *arena, void *items, size_t count, size_t *capacity, size_t item_size) {
    size_t grown = count ? count * 2 : 2;
    items = arena_grow(arena, items, count * item_size, grown * item_size);
    *capacity = grown;
    return items;
}
