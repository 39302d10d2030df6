// The geometry of a schedule: the order of its stages, their halos, the size of a tile, and where
// each stored value lies.
#include "field/kernel/schedule.h"

enum {
    // The widest vector, in bytes and in lanes. Scratch is padded so that a transpose moves whole
    // blocks.
    VECTOR_BYTES = 64,
    // A tile's scratch should stay in the L2 cache of any server core.
    SCRATCH_BYTES = 256 << 10,
    // With no scratch, a tile only has to be worth handing to a thread.
    TILE_POINTS = 1 << 16,
    // Rows long enough for the prefetcher, and short enough for their neighbours to stay cached.
    LONGEST_ROW = 512,
    SHORTEST_ROW = 128,
    SLAB_POINTS = 1024,
    MOST_STEPS = 128,
    GATHERED_ROW = 32768,
    // A scan needs a few independent vectors to hide the latency of each step.
    SCAN_COLUMNS = 32,
};

static int64_t round_up(int64_t value, int64_t multiple) {
    return (value + multiple - 1) / multiple * multiple;
}

static void sort_into_run_order(Schedule *schedule) {
    Nest **nests = schedule->nests.items;
    for (size_t i = 1; i < schedule->nests.count; i++) {
        for (size_t j = i; j > 0 && nests[j - 1]->phase < nests[j]->phase; j--) {
            Nest *moved = nests[j];
            nests[j] = nests[j - 1];
            nests[j - 1] = moved;
        }
    }
    size_t order = 0;
    VEC_EACH (nest, schedule->nests) {
        Stage **stages = (*nest)->stages.items;
        for (size_t i = 1; i < (*nest)->stages.count; i++) {
            for (size_t j = i; j > 0 && stages[j - 1]->depth < stages[j]->depth; j--) {
                Stage *moved = stages[j];
                stages[j] = stages[j - 1];
                stages[j - 1] = moved;
            }
        }
        VEC_EACH (stage, (*nest)->stages) {
            (*stage)->order = order++;
        }
    }
}

static size_t stored_count(const Visit *load) {
    return load->node->kind == ITIR_SCAN ? load->node->operand_count / 2 : 1;
}

// A halo always includes the tile itself, which keeps `start <= 0 <= stop`.
static void note_load(const Visit *load, Storage *storage) {
    Stage *reader = load->stage;
    if (!storage->last_reader || storage->last_reader->order < reader->order) {
        storage->last_reader = reader;
    }
    if (storage->kind != STORAGE_SCRATCH) {
        return;
    }
    DIM_EACH (dim, storage->dims & reader->nest->tiled) {
        IndexRange reach =
            range_shift(reader->halo.along[dim], visit_coordinate(load, dim)->offset);
        IndexRange *halo = &storage->producer->halo.along[dim];
        *halo = (IndexRange){MIN(halo->start, reach.start), MAX(halo->stop, reach.stop)};
    }
}

static void add_transpose(Context *context, Schedule *schedule, Storage *storage, ItirDim wanted) {
    ItirDim order[ITIR_MAX_RANK];
    int rank = schedule_order_dims(schedule, storage->dims, order);
    bool is_wanted = rank >= 2 && wanted != storage->unit_dim &&
                     (wanted == order[rank - 1] || wanted == order[rank - 2]);
    DIM_EACH (dim, storage->dims & ~storage_tiled_dims(storage)) {
        is_wanted &= range_length(storage->box.along[dim]) <= LONGEST_COLUMN;
    }
    if (!is_wanted || storage->kind != STORAGE_SCRATCH || dtype_size(storage->dtype) < 4 ||
        storage->transposed) {
        return;
    }
    Storage *copy = arena_copy(context->arena, storage, sizeof *storage);
    copy->id = schedule->storages.count;
    copy->name = str_format(context->arena, "%s'", storage->name).data;
    copy->unit_dim = wanted;
    storage->transposed = copy;
    VEC_PUSH(context->arena, &schedule->storages, copy);
}

static void connect_stages(Context *context, Schedule *schedule, Nest *nest) {
    VEC_EACH (stage, nest->stages) {
        ItirDim order[ITIR_MAX_RANK];
        int rank = schedule_order_dims(schedule, (*stage)->dims, order);
        VEC_EACH (result, (*stage)->results) {
            Storage *storage = result->storage;
            bool is_scratch = storage->kind == STORAGE_SCRATCH;
            storage->unit_dim = is_scratch || rank == 0 ? (*stage)->vector_dim : order[rank - 1];
            DIM_EACH (dim, is_scratch ? 0 : nest->dims) {
                nest->box.along[dim] = range_hull(nest->box.along[dim], storage->box.along[dim]);
            }
        }
    }
    for (size_t i = nest->stages.count; i-- > 0;) {
        VEC_EACH (load, nest->stages.items[i]->loads) {
            for (size_t state = 0; state < stored_count(*load); state++) {
                note_load(*load, (*load)->stored[state]);
                add_transpose(context, schedule, (*load)->stored[state],
                              (*load)->stage->vector_dim);
            }
        }
    }
}

// Tile sizes.

typedef struct {
    int64_t scratch_per_point;
    int64_t halo[ITIR_MAX_DIMS];
    bool has_transposes;
} NestNeeds;

static NestNeeds nest_needs(const Nest *nest) {
    NestNeeds needs = {0};
    VEC_EACH (stage, nest->stages) {
        DIM_EACH (dim, (*stage)->dims) {
            needs.halo[dim] = MAX(needs.halo[dim], range_length((*stage)->halo.along[dim]));
        }
        VEC_EACH (result, (*stage)->results) {
            const Storage *storage = result->storage;
            if (storage->kind == STORAGE_SCRATCH && storage->dims == nest->dims) {
                needs.scratch_per_point += (int64_t)dtype_size(storage->dtype);
            }
            needs.has_transposes |= storage->transposed != NULL;
        }
    }
    return needs;
}

// Near `wanted`, but such that the last tile is no sliver.
static int64_t even_tile(int64_t extent, int64_t wanted, int64_t multiple) {
    int64_t tiles = (extent + wanted - 1) / wanted;
    return MIN(extent, round_up((extent + tiles - 1) / tiles, multiple));
}

// The outermost loop that has data to reuse, or else the one just outside the vector loop.
static ItirDim choose_ahead(const Nest *nest, const NestNeeds *needs, const ItirDim *order,
                            int rank) {
    for (int i = 0; i < rank - 2 && !needs->has_transposes; i++) {
        if (dim_set_has(nest->shifted & nest->tiled, order[i])) {
            return order[i];
        }
    }
    VEC_EACH (stage, nest->stages) {
        if ((*stage)->scan && (*stage)->dims == nest->dims &&
            (*stage)->scan->node->dim != order[rank - 1]) {
            return (*stage)->scan->node->dim;
        }
    }
    return rank ? order[MAX(rank - 2, 0)] : ITIR_NO_DIM;
}

// What is left for the dimensions that have no length yet.
typedef struct {
    int64_t points; // in the tile
    int64_t slab;   // in one step along the `ahead` dimension
} Budget;

// Neighbours are scattered over a level, so it is best finished while it is still cached.
static bool takes_whole_levels(const Nest *nest, const ItirDim *order, int rank) {
    return nest->gathers && !nest->has_dynamic_shifts && rank == 2 && nest->tiled == nest->dims &&
           range_length(nest->box.along[order[0]]) > 1;
}

static int64_t wanted_length(const Schedule *schedule, const Nest *nest, const NestNeeds *needs,
                             const ItirDim *order, int position, Budget budget) {
    int rank = dim_set_count(nest->dims);
    ItirDim dim = order[position];
    bool is_innermost = position == rank - 1;
    if (rank == 1) {
        return budget.points;
    }
    if (takes_whole_levels(nest, order, rank)) {
        // Each tile works out its indices again, so there are only enough to keep threads busy.
        int64_t threads = (int64_t)schedule->options.thread_count;
        int64_t tiles = threads > 1 ? 2 * threads : 1;
        return is_innermost ? GATHERED_ROW
                            : (range_length(nest->box.along[dim]) + tiles - 1) / tiles;
    }
    if (is_innermost) {
        return MIN(MAX(MIN(budget.slab, budget.points), SHORTEST_ROW), LONGEST_ROW);
    }
    if (needs->has_transposes) {
        return position == rank - 2 ? SCAN_COLUMNS : 1;
    }
    if (dim == nest->ahead) {
        return MIN(budget.points, MOST_STEPS);
    }
    bool is_in_slab = schedule->preference[dim] > schedule->preference[nest->ahead];
    return is_in_slab ? MIN(budget.slab, budget.points) : budget.points;
}

// One step along the `ahead` dimension covers a slab of points, which is kept small enough for the
// first level of cache. The tile is as many steps long as its scratch allows.
static void choose_tile(const Schedule *schedule, Nest *nest) {
    NestNeeds needs = nest_needs(nest);
    ItirDim order[ITIR_MAX_RANK];
    int rank = schedule_order_dims(schedule, nest->dims, order);
    nest->ahead = choose_ahead(nest, &needs, order, rank);

    Budget budget = {needs.scratch_per_point ? SCRATCH_BYTES / needs.scratch_per_point
                                             : TILE_POINTS,
                     SLAB_POINTS};
    DIM_EACH (dim, nest->dims & ~nest->tiled) {
        nest->tile[dim] = range_length(nest->box.along[dim]);
        budget.points /= nest->tile[dim];
        budget.slab /= dim == nest->ahead ? 1 : nest->tile[dim];
    }
    for (int position = rank - 1; position >= 0; position--) {
        ItirDim dim = order[position];
        if (!dim_set_has(nest->tiled, dim)) {
            continue;
        }
        int64_t extent = range_length(nest->box.along[dim]);
        int64_t wanted = wanted_length(schedule, nest, &needs, order, position, budget);
        bool is_vectorised = position >= rank - 1 - needs.has_transposes;
        nest->tile[dim] = schedule->options.fixed_tile > 0
                              ? MIN(extent, schedule->options.fixed_tile)
                              : even_tile(extent, MAX(MAX(wanted, 4 * needs.halo[dim]), 1),
                                          is_vectorised ? VECTOR_BYTES / 4 : 1);
        budget.points /= nest->tile[dim];
        budget.slab /= nest->tile[dim];
    }
}

// Memory.

static int64_t storage_extent(const Storage *storage, ItirDim dim) {
    const Stage *producer = storage->producer;
    if (dim_set_has(storage_tiled_dims(storage), dim)) {
        return producer->nest->tile[dim] + range_length(producer->halo.along[dim]);
    }
    return range_length(storage->box.along[dim]);
}

// The contiguous dimension comes first, and then the others from the innermost outwards.
static void lay_out(Context *context, const Schedule *schedule, Storage *storage, bool in_blocks) {
    ItirDim order[ITIR_MAX_RANK + 1];
    DimSet unit = storage->unit_dim == ITIR_NO_DIM ? 0 : DIM_BIT(storage->unit_dim);
    int rank = schedule_order_dims(schedule, storage->dims & ~unit, order);
    order[rank] = storage->unit_dim;
    rank += unit != 0;

    int64_t size = (int64_t)dtype_size(storage->dtype);
    int64_t lanes = VECTOR_BYTES / size;
    for (int i = rank - 1; i >= 0; i--) {
        int64_t extent = storage_extent(storage, order[i]);
        if (in_blocks ? i >= rank - 2 : (i == rank - 1 && extent >= 4 * lanes)) {
            extent = round_up(extent, lanes);
        }
        storage->strides[order[i]] = size;
        if (__builtin_mul_overflow(size, extent, &size) || size > LIMIT_FIELD_INDEX / 1024) {
            trap_raise(&context->trap, TRAP_OUT_OF_MEMORY);
        }
    }
    // The extra line keeps buffers of a power-of-two size out of one another's cache sets.
    storage->size = (size_t)round_up(size, VECTOR_BYTES) + VECTOR_BYTES;
}

typedef struct {
    size_t offset;
    size_t size;
    size_t busy_until; // the order of the last stage that reads it
} Block;

typedef struct {
    VEC(Block) blocks;
    size_t size;
} Pool;

// Takes over the memory of a value that is dead by stage `now`, if there is one.
static void allocate(Context *context, Pool *pool, Storage *storage, size_t now, size_t until) {
    VEC_EACH (block, pool->blocks) {
        if (block->busy_until < now && block->size >= storage->size) {
            block->busy_until = until;
            storage->offset = block->offset;
            return;
        }
    }
    storage->offset = pool->size;
    pool->size += storage->size;
    VEC_PUSH(context->arena, &pool->blocks, {storage->offset, storage->size, until});
}

static void place_nest(Context *context, const Schedule *schedule, Nest *nest, Pool *temporaries) {
    Pool scratch = {0};
    VEC_EACH (stage, nest->stages) {
        VEC_EACH (result, (*stage)->results) {
            Storage *storage = result->storage;
            const Stage *last = storage->last_reader ? storage->last_reader : *stage;
            if (storage->kind == STORAGE_TEMPORARY) {
                lay_out(context, schedule, storage, false);
                allocate(context, temporaries, storage, nest->stages.items[0]->order,
                         VEC_LAST(last->nest->stages)->order);
            }
            Storage *both[] = {storage, storage->transposed};
            for (size_t i = 0; i < 2 && both[i] && storage->kind == STORAGE_SCRATCH; i++) {
                lay_out(context, schedule, both[i], storage->transposed != NULL);
                allocate(context, &scratch, both[i], (*stage)->order, last->order);
            }
        }
    }
    nest->scratch_size = scratch.size;
}

void schedule_place(Context *context, Schedule *schedule) {
    sort_into_run_order(schedule);
    VEC_EACH (nest, schedule->nests) {
        connect_stages(context, schedule, *nest);
    }
    Pool temporaries = {0};
    VEC_EACH (nest, schedule->nests) {
        choose_tile(schedule, *nest);
        place_nest(context, schedule, *nest, &temporaries);
    }
    schedule->temporary_size = temporaries.size;
}

const IndexBox *schedule_used_box(const Schedule *schedule, const Storage *storage) {
    return storage->field ? &schedule->domains->nodes[storage->field->id].hull : &storage->box;
}

void schedule_snapshot(Context *context, Schedule *schedule, Storage *input) {
    input->box = *schedule_used_box(schedule, input);
    input->is_snapshot = true;
    input->unit_dim = ITIR_NO_DIM;
    lay_out(context, schedule, input, false);
    input->offset = schedule->temporary_size;
    schedule->temporary_size += input->size;
}
