// How a stage uses main memory: what it prefetches, and what it stores past the cache.
//
// Hardware prefetchers lose track of many short or masked streams. But a stage knows its future:
// a few steps further along the nest's `ahead` dimension, it will touch the same arrays again.
#include "field/kernel/loops.h"

enum {
    // What a stage keeps on its way from memory, over all its streams.
    BYTES_IN_FLIGHT = 16 << 10,
    // For arrays of which a step reads only an element or a few.
    SCALAR_STEPS = 16,
};

// Accesses of one stream differ only in their shifts.
typedef struct {
    const Storage *storage;
    int64_t guard;
    int64_t places[ITIR_MAX_RANK];
} StreamKey;

static bool is_stream(const Stage *stage, const LoopInstruction *access) {
    bool touches_memory = access->kind == LOOP_LOAD || access->kind == LOOP_STORE;
    return touches_memory && access->live && access->storage->kind != STORAGE_SCRATCH &&
           dim_set_has(access->varies, stage->nest->ahead);
}

// The storage's dimension whose index changes with the nest's `ahead` loop.
static ItirDim moving_dim(const Stage *stage, const LoopInstruction *access) {
    DIM_EACH (dim, access->storage->dims) {
        const Coordinate *at = access->at[dim_set_rank(access->storage->dims, dim)];
        if (coordinate_loop(at) == stage->nest->ahead) {
            return dim;
        }
    }
    return ITIR_NO_DIM;
}

static int64_t lead_of(const LoopInstruction *access, ItirDim dim) {
    return access->at[dim_set_rank(access->storage->dims, dim)]->offset;
}

static Str stream_key(Arena *arena, const LoopInstruction *access) {
    StreamKey *key = ARENA_MAKE(arena, StreamKey, access->storage, access->guard);
    for (int i = 0; i < dim_set_count(access->storage->dims); i++) {
        const Coordinate *at = access->at[i];
        if (at->kind == COORDINATE_CONSTANT && dim_set_count(access->varies) > 1) {
            key->places[i] = at->offset;
        } else if (at->kind == COORDINATE_LOOKUP) {
            key->places[i] = (int64_t)(uintptr_t)(access->operands[1] ? access->operands[1]
                                                                      : access->operands[0]);
        }
    }
    return (Str){(const char *)key, sizeof *key};
}

// The points that a stage covers in one step along the `ahead` dimension.
static int64_t points_per_step(const Stage *stage) {
    int64_t points = 1;
    for (int loop = stage->rank - 1; stage->loops[loop] != stage->nest->ahead; loop--) {
        points = MIN(points * stage->nest->tile[stage->loops[loop]], BYTES_IN_FLIGHT);
    }
    return points;
}

static void add_prefetches(Arena *arena, LoopProgram *program, const LoopStage *loops) {
    const Stage *stage = loops->stage;
    Map leaders = {0};
    VEC_EACH (item, loops->instructions) {
        ItirDim dim = is_stream(stage, *item) ? moving_dim(stage, *item) : ITIR_NO_DIM;
        if (dim != ITIR_NO_DIM) {
            void **leader = map_slot_str(arena, &leaders, stream_key(arena, *item));
            if (!*leader || lead_of(*item, dim) > lead_of(*leader, dim)) {
                *leader = *item;
            }
        }
    }
    int64_t bytes = 1;
    MAP_EACH (entry, leaders) {
        const LoopInstruction *access = entry->value;
        bool is_whole = dim_set_has(access->varies, stage->vector_dim);
        bytes += is_whole && !access->is_streaming
                     ? (int64_t)dtype_size(access->storage->dtype) * points_per_step(stage)
                     : 0;
    }
    bool descends =
        stage->scan && stage->scan->node->dim == stage->nest->ahead && !stage->scan->node->forward;
    MAP_EACH (entry, leaders) {
        LoopInstruction *access = entry->value;
        bool is_whole = dim_set_has(access->varies, stage->vector_dim);
        int64_t steps = is_whole ? MAX(BYTES_IN_FLIGHT / bytes, 1) : SCALAR_STEPS;
        steps = descends ? -steps : steps;
        steps = access->kind == LOOP_LOAD && access->operands[2] ? 0 : steps;
        access->prefetch_slot = (int32_t)program->slots.count;
        VEC_PUSH(arena, &program->slots,
                 {SLOT_CONSTANT, steps * access->storage->strides[moving_dim(stage, access)]});
    }
}

static double bytes_touched(const Schedule *schedule) {
    double total = 0;
    VEC_EACH (storage, schedule->storages) {
        double bytes = (double)dtype_size((*storage)->dtype);
        const IndexBox *box = schedule_used_box(schedule, *storage);
        DIM_EACH (dim, (*storage)->dims) {
            bytes *= (double)range_length(box->along[dim]);
        }
        total += (*storage)->kind == STORAGE_SCRATCH ? 0 : bytes;
    }
    return total;
}

static bool is_also_read(const LoopProgram *program, const Storage *output) {
    for (size_t i = 0; i < program->schedule->aliases.count; i++) {
        if (program->schedule->aliases.items[i].output == (int64_t)output->id) {
            return true;
        }
    }
    return false;
}

void loops_plan_streams(Context *context, LoopProgram *program) {
    // An ordinary store first reads its cache line, which pays only if the line then stays cached.
    bool overflows =
        bytes_touched(program->schedule) > (double)program->schedule->options.cache_bytes;
    bool temporaries_overflow =
        (int64_t)program->schedule->temporary_size > program->schedule->options.cache_bytes;
    VEC_EACH (stage, program->stages) {
        VEC_EACH (item, stage->instructions) {
            LoopInstruction *store = *item;
            store->prefetch_slot = LOOP_NO_SLOT;
            if (store->kind == LOOP_STORE && store->is_contiguous && !stage->stage->scan) {
                StorageKind kind = store->storage->kind;
                store->is_streaming = kind == STORAGE_TEMPORARY
                                          ? temporaries_overflow
                                          : kind == STORAGE_OUTPUT && overflows &&
                                                !is_also_read(program, store->storage);
            }
        }
        if (dim_set_has(stage->stage->dims, stage->stage->nest->ahead)) {
            add_prefetches(context->arena, program, stage);
        }
    }
}
