#include "core/map.h"

// Marks a key that is compared by address.
#define POINTER_KEY UINT32_MAX

static MapEntry pointer_key(const void *key) {
    uint64_t hash = (uint64_t)(uintptr_t)key * UINT64_C(0x9e3779b97f4a7c15);
    return (MapEntry){.key = key, .length = POINTER_KEY, .hash = (uint32_t)(hash >> 32)};
}

static MapEntry string_key(Str key) {
    return (MapEntry){
        .key = key.data, .length = (uint32_t)key.length, .hash = (uint32_t)str_hash(key)};
}

static inline bool same_key(const MapEntry *a, const MapEntry *b) {
    if (b->length == POINTER_KEY) {
        return a->key == b->key;
    }
    return a->hash == b->hash && str_equal(map_entry_str(a), map_entry_str(b));
}

// The slot that holds the key, or the empty one where it belongs.
static inline uint32_t *find_slot(const Map *map, const MapEntry *key) {
    size_t mask = map->slot_count - 1;
    size_t i = key->hash & mask;
    while (map->slots[i] && !same_key(&map->entries.items[map->slots[i] - 1], key)) {
        i = (i + 1) & mask;
    }
    return &map->slots[i];
}

static inline void *find_value(const Map *map, MapEntry key) {
    uint32_t slot = map->slot_count ? *find_slot(map, &key) : 0;
    return slot ? map->entries.items[slot - 1].value : NULL;
}

static void grow_slots(Arena *arena, Map *map) {
    size_t slot_count = map->slot_count ? map->slot_count * 2 : 8;
    map->slots = ARENA_ARRAY(arena, uint32_t, slot_count);
    map->slot_count = slot_count;
    for (size_t i = 0; i < map->entries.count; i++) {
        *find_slot(map, &map->entries.items[i]) = (uint32_t)i + 1;
    }
}

static inline void **find_or_add(Arena *arena, Map *map, MapEntry key) {
    if (map->entries.count * 2 >= map->slot_count) {
        grow_slots(arena, map);
    }
    uint32_t *slot = find_slot(map, &key);
    if (!*slot) {
        VEC_PUSH(arena, &map->entries, key);
        *slot = (uint32_t)map->entries.count;
    }
    return &map->entries.items[*slot - 1].value;
}

void *map_get(const Map *map, const void *key) {
    return find_value(map, pointer_key(key));
}

void **map_slot(Arena *arena, Map *map, const void *key) {
    return find_or_add(arena, map, pointer_key(key));
}

void map_put(Arena *arena, Map *map, const void *key, const void *value) {
    *map_slot(arena, map, key) = (void *)value;
}

void *map_get_str(const Map *map, Str key) {
    return find_value(map, string_key(key));
}

void **map_slot_str(Arena *arena, Map *map, Str key) {
    return find_or_add(arena, map, string_key(key));
}

void map_put_str(Arena *arena, Map *map, Str key, const void *value) {
    *map_slot_str(arena, map, key) = (void *)value;
}

Map map_copy(Arena *arena, const Map *map) {
    Map copy = *map;
    copy.entries.items =
        arena_copy(arena, map->entries.items, map->entries.count * sizeof(MapEntry));
    copy.entries.capacity = map->entries.count;
    copy.slots = arena_copy(arena, map->slots, map->slot_count * sizeof(uint32_t));
    return copy;
}
