// Simplifies a counterexample by editing the random choices that the fuzzer made for it.
//
// Fuzzers are written so that fewer and smaller choices give simpler values. So this needs no
// knowledge of types, and never makes a value that the fuzzer could not. The idea is Hypothesis's.
#include "cardano/aiken/testing/testing.h"

enum {
    WIDEST_RUN = 8
};

typedef struct {
    Arena *arena;
    AikenReplay *replay;
    void *data;
    uint8_t *best;
    size_t length;
    uint8_t *draft;
    Map refused;
    size_t gains;
} Shrinker;

static uint8_t *new_draft(Shrinker *shrinker) {
    return memcpy(shrinker->draft, shrinker->best, shrinker->length);
}

// Takes the draft if it is simpler and still a counterexample.
static bool try_draft(Shrinker *shrinker, size_t length) {
    Str draft = {(const char *)shrinker->draft, length};
    int order = length < shrinker->length ? -1 : memcmp(shrinker->draft, shrinker->best, length);
    if (order >= 0 || map_get_str(&shrinker->refused, draft)) {
        return order == 0;
    }
    if (!shrinker->replay(shrinker->data, draft)) {
        map_put_str(shrinker->arena, &shrinker->refused, str_copy(shrinker->arena, draft),
                    shrinker);
        return false;
    }
    memcpy(shrinker->best, shrinker->draft, length);
    shrinker->length = length;
    shrinker->gains++;
    return true;
}

// The choice before a run often counts what the run describes, so it may have to fall too.
static bool try_dropping(Shrinker *shrinker, size_t start, size_t width) {
    uint8_t *draft = new_draft(shrinker);
    size_t end = MIN(start + width, shrinker->length);
    size_t length = shrinker->length - (end - start);
    memmove(draft + start, draft + end, shrinker->length - end);
    if (try_draft(shrinker, length)) {
        return true;
    }
    if (start == 0 || draft[start - 1] == 0) {
        return false;
    }
    draft[start - 1]--;
    return try_draft(shrinker, length);
}

static void drop_runs(Shrinker *shrinker, size_t width) {
    for (size_t next = shrinker->length < width ? 0 : shrinker->length - width + 1; next > 0;) {
        if (next > shrinker->length || !try_dropping(shrinker, next - 1, width)) {
            next--;
        }
    }
}

static void zero_runs(Shrinker *shrinker, size_t width) {
    for (size_t end = shrinker->length; end >= width;) {
        memset(new_draft(shrinker) + end - width, 0, width);
        end -= try_draft(shrinker, shrinker->length) ? width : 1;
    }
}

static void sort_runs(Shrinker *shrinker, size_t width) {
    for (size_t end = shrinker->length; end >= width; end--) {
        uint8_t *run = new_draft(shrinker) + end - width;
        for (size_t i = 1; i < width; i++) {
            for (size_t j = i; j > 0 && run[j - 1] > run[j]; j--) {
                uint8_t larger = run[j - 1];
                run[j - 1] = run[j];
                run[j] = larger;
            }
        }
        try_draft(shrinker, shrinker->length);
    }
}

// Finds by bisection how low one choice can go. The choice `gap` later, if any, gains what it
// loses.
static void lower_choice(Shrinker *shrinker, size_t index, size_t gap) {
    int sum = shrinker->best[index] + shrinker->best[index + gap];
    int too_low = -1;
    for (int value = 0; too_low + 1 < shrinker->best[index];
         value = too_low + (shrinker->best[index] - too_low) / 2) {
        uint8_t *draft = new_draft(shrinker);
        draft[index + gap] = (uint8_t)MIN(sum - value, UINT8_MAX);
        draft[index] = (uint8_t)value;
        if (!try_draft(shrinker, shrinker->length)) {
            too_low = value;
        }
    }
}

static void shift_weight_later(Shrinker *shrinker, size_t gap) {
    for (size_t later = shrinker->length; later-- > gap;) {
        uint8_t *draft = new_draft(shrinker);
        draft[later - gap] = shrinker->best[later];
        draft[later] = shrinker->best[later - gap];
        try_draft(shrinker, shrinker->length);
        if (shrinker->best[later - gap] + shrinker->best[later] <= UINT8_MAX) {
            lower_choice(shrinker, later - gap, gap);
        }
    }
}

static void shrink_once(Shrinker *shrinker) {
    for (size_t width = WIDEST_RUN; width > 0; width /= 2) {
        drop_runs(shrinker, width);
    }
    for (size_t width = WIDEST_RUN; width > 1; width /= 2) {
        zero_runs(shrinker, width);
    }
    for (size_t index = shrinker->length; index-- > 0;) {
        lower_choice(shrinker, index, 0);
    }
    for (size_t width = WIDEST_RUN; width > 1; width /= 2) {
        sort_runs(shrinker, width);
    }
    shift_weight_later(shrinker, 2);
    shift_weight_later(shrinker, 1);
}

Str aiken_shrink(Arena *arena, Str choices, AikenReplay *replay, void *data) {
    Shrinker shrinker = {arena, replay, data, .length = choices.length};
    shrinker.best = (uint8_t *)str_copy(arena, choices).data;
    shrinker.draft = arena_alloc(arena, choices.length + 1);
    size_t gains = 0;
    do {
        gains = shrinker.gains;
        shrink_once(&shrinker);
    } while (shrinker.gains > gains);
    return (Str){(const char *)shrinker.best, shrinker.length};
}
