// Growable arrays in an arena. A zeroed one is empty.
//
//     typedef VEC(Expr *) ExprList;
//     ExprList list = {0};
//     VEC_PUSH(arena, &list, expr);
//     VEC_EACH (item, list) { use(*item); }
//
// A copy of the struct shares its items: push to one of the two only.
#pragma once

#include "core/arena.h"

#define VEC(Type)                                                                                  \
    struct {                                                                                       \
        Type *items;                                                                               \
        size_t count;                                                                              \
        size_t capacity;                                                                           \
    }

NEVER_NULL void *vec_grow(Arena *arena, void *items, size_t count, size_t *capacity,
                          size_t item_size);

// The value is computed first, so computing it may itself push to the same array.
#define VEC_PUSH(arena, vec, ...)                                                                  \
    do {                                                                                           \
        __typeof__(*(vec)->items) pushed_item = __VA_ARGS__;                                       \
        __typeof__(vec) pushed_to = (vec);                                                         \
        if (pushed_to->count >= pushed_to->capacity) {                                             \
            pushed_to->items = vec_grow((arena), pushed_to->items, pushed_to->count,               \
                                        &pushed_to->capacity, sizeof(pushed_item));                \
        }                                                                                          \
        pushed_to->items[pushed_to->count++] = pushed_item;                                        \
    } while (0)

#define VEC_POP(vec) ((vec)->items[--(vec)->count])
#define VEC_LAST(vec) ((vec).items[(vec).count - 1])

// `item` points at each element in turn. The array must not grow meanwhile.
#define VEC_EACH(item, vec)                                                                        \
    for (__typeof__(*(vec).items) *item = (vec).items,                                             \
                                  *item##_end = item ? item + (vec).count : item;                  \
         item != item##_end; item++)
