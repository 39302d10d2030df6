// The schedule of one call: which values are recomputed where they are used, which are stored, and
// in what loops.
//
// A nest is one parallel loop over tiles. Each tile runs the nest's stages in turn, and a stage is
// one loop nest that stores some values and computes everything else in registers. What a stage
// stores for a later one of its nest stays in tile-local scratch, with a halo if it is read
// shifted. Only what crosses nests, as under a neighbour table, gets a full-size temporary.
#pragma once

#include "field/kernel/domains.h"

// Longer columns are not copied or transposed into scratch, which would no longer fit a cache.
#define LONGEST_COLUMN 1024

typedef struct Nest Nest;
typedef struct Stage Stage;
typedef struct Storage Storage;
typedef struct Visit Visit;
typedef struct Coordinate Coordinate;

typedef enum {
    STORAGE_FIELD,
    STORAGE_TABLE,
    STORAGE_OUTPUT,
    STORAGE_SCRATCH,   // one tile's worth, for each thread
    STORAGE_TEMPORARY, // the whole domain
} StorageKind;

struct Storage {
    StorageKind kind;
    size_t id;       // its place in Schedule.storages
    size_t argument; // which field, table or output
    const char *name;
    const ItirNode *field; // its node, if it is one
    DType dtype;
    DimSet dims;
    IndexBox box;                   // what it holds; for an output, what is written
    int64_t strides[ITIR_MAX_DIMS]; // in bytes
    DimSet clamped;                 // where even a fixed shift may leave the box

    Stage *producer;
    Stage *last_reader;
    ItirDim unit_dim;    // the contiguous one, in scratch and temporaries
    Storage *transposed; // a copy with the two innermost dimensions swapped, or NULL
    bool is_snapshot;    // an input that is copied first, because an output overwrites it
    size_t offset;       // in a thread's scratch, or among the temporaries
    size_t size;
};

typedef enum {
    COORDINATE_LOOP,     // the loop over `dim`
    COORDINATE_CONSTANT, // zero
    COORDINATE_LOOKUP,   // tables[table] at (`base`, `column`)
    COORDINATE_DYNAMIC,  // `base` plus the value of `amount`
} CoordinateKind;

// An index along one dimension, as a function of a stage's loops: the above, plus `offset`.
// Interned, and without padding.
struct Coordinate {
    int64_t offset;
    const Coordinate *base;
    const Coordinate *column;
    Visit *amount;
    int16_t kind;
    int16_t dim;
    int32_t table;
};

// A node at one position in one stage. This is where shifts move onto fields.
struct Visit {
    const ItirNode *node;
    Stage *stage;
    const Coordinate *at[ITIR_MAX_RANK]; // for the node's dimensions, in rising order
    size_t id;
    Storage **stored; // if it is read from memory: one storage, or one for each state of a scan
    VEC(Visit *) operands;
};

static inline const Coordinate *visit_coordinate(const Visit *visit, ItirDim dim) {
    return visit->at[dim_set_rank(visit->node->dims, dim)];
}

typedef struct {
    Visit *value;
    Storage *storage;
} StageResult;

struct Stage {
    Nest *nest;
    size_t order; // in which all stages run
    int depth;    // 0 for the last of its nest
    DimSet dims;
    int rank;
    ItirDim loops[ITIR_MAX_RANK]; // outermost first
    ItirDim vector_dim;           // the innermost, unless that is a scan's axis: then ITIR_NO_DIM
    IndexBox halo;                // how far past a tile's start and stop it computes
    VEC(StageResult) results;
    VEC(Visit *) loads; // of what other stages store

    Visit *scan; // or NULL. Its results are the next states.
};

struct Nest {
    int phase; // 0 for those that write outputs; higher ones run sooner
    DimSet dims;
    DimSet tiled;   // all but the axes of scans
    DimSet shifted; // along which it reads at several offsets
    bool gathers;   // neighbours along its innermost dimension
    bool has_dynamic_shifts;
    ItirDim ahead; // tiles are long in this dimension, and stages prefetch along it
    VEC(Stage *) stages;
    IndexBox box;
    int64_t tile[ITIR_MAX_DIMS];
    size_t scratch_size;
};

// Those along which a storage holds one tile and its halo, whatever its box.
static inline DimSet storage_tiled_dims(const Storage *storage) {
    return storage->kind == STORAGE_SCRATCH ? storage->producer->nest->tiled : 0;
}

// An input and an output that share memory, as ids of storages.
typedef struct {
    int64_t input;
    int64_t output;
    int64_t is_same; // each index means the same element in both
} Alias;

typedef struct {
    const Alias *items;
    size_t count;
} AliasList;

typedef struct {
    int64_t fixed_tile;  // the length of every side of a tile, or 0 to have it chosen
    int64_t cache_bytes; // of the processor's last level
    size_t thread_count;
} ScheduleOptions;

typedef struct {
    const Domains *domains;
    ScheduleOptions options;
    AliasList aliases;
    int64_t preference[ITIR_MAX_DIMS]; // higher for dimensions with smaller strides
    VEC(Nest *) nests;                 // in the order they run, like their stages
    VEC(Storage *) storages;           // the fields, the tables, the outputs, and then the rest
    size_t visit_count;
    size_t temporary_size;
} Schedule;

Schedule *schedule_build(Context *context, const Domains *domains, AliasList aliases,
                         ScheduleOptions options);
// What the call uses of a storage, which for a field may be less than it holds.
const IndexBox *schedule_used_box(const Schedule *schedule, const Storage *storage);
void schedule_print(const Schedule *schedule, Buffer *out);
_Noreturn void schedule_refuse_size(Context *context, const ItirStencil *stencil);

static inline Storage *schedule_table(const Schedule *schedule, int32_t table) {
    return schedule->storages.items[schedule->domains->stencil->fields.count + (size_t)table];
}

// Whether `as_offset` has a part in it, so that only the kernel can tell if it is in range.
static inline bool coordinate_is_dynamic(const Coordinate *coordinate) {
    return coordinate->kind == COORDINATE_DYNAMIC;
}

// The loop that it follows or is looked up from, or ITIR_NO_DIM.
static inline ItirDim coordinate_loop(const Coordinate *coordinate) {
    while (coordinate->base) {
        coordinate = coordinate->base;
    }
    return coordinate->kind == COORDINATE_LOOP ? coordinate->dim : ITIR_NO_DIM;
}

// Parts of schedule_build, in layout.c and tiles.c.

// Fills `preference` from the strides of the arguments.
void schedule_rank_dims(Schedule *schedule);
// Writes the members of `dims`, outermost first, and returns their number.
int schedule_order_dims(const Schedule *schedule, DimSet dims, ItirDim *order);
// Works out halos and tile sizes, and lays out scratch and temporaries.
void schedule_place(Context *context, Schedule *schedule);
// Gives an input a copy among the temporaries, of the part that is read.
void schedule_snapshot(Context *context, Schedule *schedule, Storage *input);
