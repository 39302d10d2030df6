// A hash map that iterates in insertion order, so that output never depends on addresses.
//
// A zeroed Map is empty. Its keys are either all pointers (names, types, nodes) or all byte
// strings. Values are pointers; a missing key gives NULL. Threads may share one that no longer
// changes.
#pragma once

#include "core/str.h"

typedef struct {
    const void *key; // the pointer, or the bytes of a string key
    void *value;
    uint32_t length; // of a string key
    uint32_t hash;
} MapEntry;

typedef struct {
    VEC(MapEntry) entries;
    uint32_t *slots; // indices into `entries`, plus one
    size_t slot_count;
} Map;

void *map_get(const Map *map, const void *key);
void map_put(Arena *arena, Map *map, const void *key, const void *value);
// The key's value slot, added as NULL if it is new. It is valid until the next insertion.
NEVER_NULL void **map_slot(Arena *arena, Map *map, const void *key);

// String keys are borrowed, and must outlive the map. To key on a struct, pass its bytes.
void *map_get_str(const Map *map, Str key);
void map_put_str(Arena *arena, Map *map, Str key, const void *value);
NEVER_NULL void **map_slot_str(Arena *arena, Map *map, Str key);

Map map_copy(Arena *arena, const Map *map);

static inline Str map_entry_str(const MapEntry *entry) {
    return (Str){entry->key, entry->length};
}

#define MAP_EACH(entry, map) VEC_EACH (entry, (map).entries)
