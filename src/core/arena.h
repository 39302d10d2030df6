// Bump allocation: everything in an arena is freed at once.
//
// Allocation never returns NULL. It raises the arena's trap, so call it under context_protect.
// An arena belongs to one thread at a time.
#pragma once

#include "core/trap.h"

typedef struct Arena Arena;

// Returns NULL when out of memory. The caller frees it with arena_destroy.
Arena *arena_create(Trap *trap);
// An arena that is destroyed with `parent`, unless arena_destroy frees it sooner. Scratch work
// belongs in one, since a trap then leaks nothing.
NEVER_NULL Arena *arena_create_child(Arena *parent);
// Makes `child`, which has no parent yet, live as long as `parent` and share its trap.
void arena_adopt(Arena *parent, Arena *child);
void arena_destroy(Arena *arena);
// Frees all that the arena holds, and keeps one block for reuse.
void arena_reset(Arena *arena);

// Calls `cleanup` when the arena is reset or destroyed, latest first.
void arena_defer(Arena *arena, void (*cleanup)(void *), void *resource);
Trap *arena_trap(const Arena *arena);
size_t arena_bytes(const Arena *arena);

// Zeroed, and aligned to 8 bytes.
NEVER_NULL void *arena_alloc(Arena *arena, size_t size);
NEVER_NULL void *arena_alloc_array(Arena *arena, size_t count, size_t size);
// Not zeroed.
NEVER_NULL void *arena_alloc_raw(Arena *arena, size_t size);
NEVER_NULL void *arena_copy(Arena *arena, const void *bytes, size_t size);
// Grows the latest allocation in place, and copies any other. The new part is not zeroed.
NEVER_NULL void *arena_grow(Arena *arena, void *bytes, size_t old_size, size_t new_size);

#define ARENA_NEW(arena, Type) ((Type *)arena_alloc((arena), sizeof(Type)))
#define ARENA_ARRAY(arena, Type, count) ((Type *)arena_alloc_array((arena), (count), sizeof(Type)))
// ARENA_MAKE(arena, Point, .x = 1, .y = 2)
#define ARENA_MAKE(arena, Type, ...)                                                               \
    ((Type *)arena_copy((arena), &(Type){__VA_ARGS__}, sizeof(Type)))
