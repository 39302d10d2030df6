// Runs nests tile by tile. Nothing here allocates.
#include "field/kernel/launch.h"

#include <stdatomic.h>

// About as many operations on single points as take the time of waking a thread, several times
// over.
#define WORK_PER_THREAD 500e3

enum {
    CLAIMS_PER_THREAD = 16
};

typedef struct {
    const Launch *launch;
    const KernelCall *call;
    char *memory;
    const LaunchNest *nest;
    bool is_dry;
    int64_t tiles_per_claim;
    _Atomic int64_t next_tile;
    const LaunchStage *_Atomic failed;
} NestRun;

size_t launch_nest_threads(const LaunchNest *nest, bool is_dry, size_t available) {
    double worthwhile = MIN(nest->work[is_dry] / WORK_PER_THREAD, (double)nest->tile_count);
    return (size_t)MAX(MIN(worthwhile, (double)available), 1);
}

static uint64_t bound_value(const Binding *binding, const KernelCall *call, const char *memory) {
    const void *address = memory;
    switch (binding->source) {
    case SOURCE_SCALAR:
        return (uint64_t)call->scalars[binding->argument].integer;
    case SOURCE_FIELD:
        address = call->fields[binding->argument].data;
        break;
    case SOURCE_TABLE:
        address = call->tables[binding->argument].field.data;
        break;
    case SOURCE_OUTPUT:
        address = call->outputs[binding->argument].field.data;
        break;
    default:
        break;
    }
    return (uintptr_t)address + binding->bias;
}

static void run_stage(NestRun *run, const LaunchStage *stage, const IndexRange *tile, char *own) {
    VEC_EACH (region, stage->regions[run->is_dry]) {
        IndexRange box[ITIR_MAX_RANK];
        bool is_empty = false;
        for (int loop = 0; loop < stage->rank; loop++) {
            int axis = stage->tile_axes[loop];
            box[loop] = region->box[loop];
            if (axis >= 0) {
                IndexRange reach = {tile[axis].start + stage->halo[loop].start,
                                    tile[axis].stop + stage->halo[loop].stop};
                box[loop] = range_intersect(box[loop], reach);
            }
            is_empty |= range_is_empty(box[loop]);
        }
        if (!is_empty &&
            stage->function((Scalar *)own, box, &region->flags, own + run->launch->rows_offset)) {
            run->failed = stage;
        }
    }
    char *scratch = own + run->launch->scratch_offset;
    VEC_EACH (transpose, stage->transposes) {
        for (int64_t i = 0; i < transpose->matrices; i++) {
            char *matrix = scratch + i * transpose->matrix_bytes;
            transpose->function(matrix + transpose->from, matrix + transpose->to, transpose->rows,
                                transpose->columns);
        }
    }
}

static void run_tile(NestRun *run, int64_t number, char *own) {
    const LaunchNest *nest = run->nest;
    IndexRange tile[ITIR_MAX_RANK];
    for (int axis = nest->rank - 1; axis >= 0; axis--) {
        int64_t count = (range_length(nest->box[axis]) - 1) / nest->tile[axis] + 1;
        int64_t start = nest->box[axis].start + number % count * nest->tile[axis];
        tile[axis] = (IndexRange){start, MIN(start + nest->tile[axis], nest->box[axis].stop)};
        number /= count;
    }
    VEC_EACH (binding, nest->scratch) {
        uint64_t address = (uintptr_t)(own + run->launch->scratch_offset) + binding->bias;
        for (int axis = 0; axis < nest->rank; axis++) {
            address -= (uint64_t)tile[axis].start * (uint64_t)binding->strides[axis];
        }
        ((Scalar *)own)[binding->slot].integer = (int64_t)address;
    }
    VEC_EACH (stage, nest->stages) {
        if (stage->regions[run->is_dry].count > 0) {
            run_stage(run, stage, tile, own);
        }
    }
}

static void run_tiles(void *data, size_t thread) {
    NestRun *run = data;
    const Launch *launch = run->launch;
    char *own = run->memory + launch->temporary_size + thread * launch->thread_size;
    Scalar *slots = memcpy(own, launch->slots, launch->slot_count * sizeof(Scalar));
    VEC_EACH (binding, launch->bindings) {
        slots[binding->slot].integer = (int64_t)bound_value(binding, run->call, run->memory);
    }
    int64_t count = run->nest->tile_count;
    for (int64_t first;
         (first = atomic_fetch_add(&run->next_tile, run->tiles_per_claim)) < count;) {
        for (int64_t tile = first; tile < MIN(first + run->tiles_per_claim, count); tile++) {
            run_tile(run, tile, own);
        }
    }
}

static void copy_part(const Snapshot *copy, int axis, const char *from, char *to) {
    int64_t size = (int64_t)copy->element_size;
    if (axis == copy->rank) {
        memcpy(to, from, (size_t)size);
    } else if (axis == copy->rank - 1 && copy->from_strides[axis] == size) {
        memcpy(to, from, (size_t)(size * copy->lengths[axis]));
    } else {
        for (int64_t i = 0; i < copy->lengths[axis]; i++) {
            copy_part(copy, axis + 1, from + i * copy->from_strides[axis],
                      to + i * copy->to_strides[axis]);
        }
    }
}

const LaunchStage *launch_run(const Launch *launch, const KernelCall *call, char *memory,
                              ThreadPool *pool) {
    VEC_EACH (copy, launch->snapshots) {
        const char *from = (const char *)(uintptr_t)bound_value(&copy->input, call, memory);
        copy_part(copy, 0, from, memory + copy->offset);
    }
    for (int is_dry = 1; is_dry >= 0; is_dry--) {
        VEC_EACH (nest, launch->nests) {
            if (nest->work[is_dry] == 0) {
                continue;
            }
            size_t threads = launch_nest_threads(nest, is_dry, launch->thread_count);
            NestRun run = {launch, call, memory, nest, is_dry};
            run.tiles_per_claim = nest->tile_count / (int64_t)(threads * CLAIMS_PER_THREAD) + 1;
            pool_run(pool, threads, run_tiles, &run);
            if (run.failed) {
                return run.failed;
            }
        }
    }
    return NULL;
}
