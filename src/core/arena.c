#include "core/arena.h"

#include <stdlib.h>

// Under ASan, unused bytes are poisoned and allocations are kept apart.
#ifdef TERCET_SANITIZE
#include <sanitizer/asan_interface.h>
#define RED_ZONE 8
#else
#define ASAN_POISON_MEMORY_REGION(address, size) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(address, size) ((void)0)
#define RED_ZONE 0
#endif

enum {
    FIRST_BLOCK_BYTES = 4 << 10,
    LARGEST_BLOCK_BYTES = 1 << 20,
};

typedef struct Block {
    struct Block *previous;
    size_t size;
    char bytes[];
} Block;

typedef struct Cleanup {
    struct Cleanup *previous;
    void (*run)(void *);
    void *resource;
} Cleanup;

struct Arena {
    char *next;
    char *end;
    Block *blocks; // the first is the one being filled
    size_t bytes;
    Trap *trap;
    Cleanup *cleanups;
    Arena *first_child;
    Arena *next_sibling;
    Arena **link; // the pointer to this arena in its parent's list
};

static Block *block_create(size_t size) {
    Block *block = malloc(sizeof(Block) + size);
    if (block) {
        *block = (Block){.size = size};
        ASAN_POISON_MEMORY_REGION(block->bytes, size);
    }
    return block;
}

static void start_filling(Arena *arena, Block *block) {
    block->previous = arena->blocks;
    arena->blocks = block;
    arena->next = block->bytes;
    arena->end = block->bytes + block->size;
}

Arena *arena_create(Trap *trap) {
    Arena *arena = calloc(1, sizeof(Arena));
    Block *block = block_create(FIRST_BLOCK_BYTES);
    if (!arena || !block) {
        free(arena);
        free(block);
        return NULL;
    }
    arena->trap = trap;
    arena->bytes = block->size;
    start_filling(arena, block);
    return arena;
}

static void set_trap(Arena *arena, Trap *trap) {
    arena->trap = trap;
    for (Arena *child = arena->first_child; child; child = child->next_sibling) {
        set_trap(child, trap);
    }
}

void arena_adopt(Arena *parent, Arena *child) {
    child->next_sibling = parent->first_child;
    if (child->next_sibling) {
        child->next_sibling->link = &child->next_sibling;
    }
    child->link = &parent->first_child;
    parent->first_child = child;
    set_trap(child, parent->trap);
}

Arena *arena_create_child(Arena *parent) {
    Arena *child = arena_create(parent->trap);
    if (!child) {
        trap_raise(parent->trap, TRAP_OUT_OF_MEMORY);
    }
    arena_adopt(parent, child);
    return child;
}

static void free_blocks(Block *block) {
    while (block) {
        Block *previous = block->previous;
        free(block);
        block = previous;
    }
}

static void release_resources(Arena *arena) {
    for (Cleanup *cleanup = arena->cleanups; cleanup; cleanup = cleanup->previous) {
        cleanup->run(cleanup->resource);
    }
    arena->cleanups = NULL;
    for (Arena *child = arena->first_child, *next; child; child = next) {
        next = child->next_sibling;
        arena_destroy(child);
    }
}

void arena_destroy(Arena *arena) {
    if (!arena) {
        return;
    }
    release_resources(arena);
    if (arena->link) {
        *arena->link = arena->next_sibling;
    }
    if (arena->next_sibling) {
        arena->next_sibling->link = arena->link;
    }
    free_blocks(arena->blocks);
    free(arena);
}

void arena_reset(Arena *arena) {
    release_resources(arena);
    Block *kept = arena->blocks;
    free_blocks(kept->previous);
    ASAN_POISON_MEMORY_REGION(kept->bytes, kept->size);
    arena->blocks = NULL;
    arena->bytes = kept->size;
    start_filling(arena, kept);
}

Trap *arena_trap(const Arena *arena) {
    return arena->trap;
}

size_t arena_bytes(const Arena *arena) {
    return arena->bytes;
}

static size_t footprint(size_t size) {
    return ((size + 7) & ~(size_t)7) + RED_ZONE;
}

// NULL when out of memory.
static void *allocate_in_new_block(Arena *arena, size_t size) {
    if (size > PTRDIFF_MAX / 2) {
        return NULL;
    }
    size_t usual = MIN(arena->blocks->size * 2, (size_t)LARGEST_BLOCK_BYTES);
    bool own_block = footprint(size) > usual / 2;
    Block *block = block_create(own_block ? footprint(size) : usual);
    if (!block) {
        return NULL;
    }
    arena->bytes += block->size;
    if (own_block) {
        // The block being filled may still have much room, so it stays first.
        block->previous = arena->blocks->previous;
        arena->blocks->previous = block;
    } else {
        start_filling(arena, block);
        arena->next += footprint(size);
    }
    return block->bytes;
}

static void *try_allocate(Arena *arena, size_t size) {
    void *bytes = arena->next;
    if (LIKELY(size < LARGEST_BLOCK_BYTES &&
               footprint(size) <= (size_t)(arena->end - arena->next))) {
        arena->next += footprint(size);
    } else if (!(bytes = allocate_in_new_block(arena, size))) {
        return NULL;
    }
    ASAN_UNPOISON_MEMORY_REGION(bytes, size);
    return bytes;
}

void *arena_alloc_raw(Arena *arena, size_t size) {
    void *bytes = try_allocate(arena, size);
    if (UNLIKELY(!bytes)) {
        trap_raise(arena->trap, TRAP_OUT_OF_MEMORY);
    }
    return bytes;
}

void *arena_alloc(Arena *arena, size_t size) {
    return memset(arena_alloc_raw(arena, size), 0, size);
}

void *arena_alloc_array(Arena *arena, size_t count, size_t size) {
    size_t total;
    if (__builtin_mul_overflow(count, size, &total)) {
        trap_raise(arena->trap, TRAP_OUT_OF_MEMORY);
    }
    return arena_alloc(arena, total);
}

void *arena_copy(Arena *arena, const void *bytes, size_t size) {
    void *copy = arena_alloc_raw(arena, size);
    return size ? memcpy(copy, bytes, size) : copy;
}

void *arena_grow(Arena *arena, void *bytes, size_t old_size, size_t new_size) {
    char *start = bytes;
    bool is_latest = start && (uintptr_t)start + footprint(old_size) == (uintptr_t)arena->next;
    if (is_latest && new_size < LARGEST_BLOCK_BYTES &&
        footprint(new_size) <= (size_t)(arena->end - start)) {
        arena->next = start + footprint(new_size);
        ASAN_UNPOISON_MEMORY_REGION(start, new_size);
        return start;
    }
    void *grown = arena_alloc_raw(arena, new_size);
    return start ? memcpy(grown, start, old_size) : grown;
}

void arena_defer(Arena *arena, void (*cleanup)(void *), void *resource) {
    Cleanup *entry = try_allocate(arena, sizeof(Cleanup));
    if (!entry) {
        cleanup(resource);
        trap_raise(arena->trap, TRAP_OUT_OF_MEMORY);
    }
    *entry = (Cleanup){arena->cleanups, cleanup, resource};
    arena->cleanups = entry;
}
