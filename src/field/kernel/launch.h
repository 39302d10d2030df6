// All that is needed to run a compiled kernel on arguments of one shape, and the running of it.
#pragma once

#include "field/kernel/emit.h"
#include "field/kernel/pool.h"

// What a slot is filled from: a scalar, or the address of an argument or of temporary memory.
typedef enum {
    SOURCE_SCALAR,
    SOURCE_FIELD,
    SOURCE_TABLE,
    SOURCE_OUTPUT,
    SOURCE_TEMPORARY,
} BindingSource;

typedef struct {
    size_t slot;
    BindingSource source;
    size_t argument;
    uint64_t bias; // from that address to index 0
} Binding;

// A slot that moves with the tile, so that stages index scratch as if it held the whole domain.
typedef struct {
    size_t slot;
    uint64_t bias;                  // from a thread's scratch, for a tile at index 0
    int64_t strides[ITIR_MAX_RANK]; // by the nest's axes
} ScratchBinding;

typedef struct {
    IndexRange box[ITIR_MAX_RANK]; // by the stage's loops
    StageFlags flags;
} LaunchRegion;

typedef struct {
    TransposeFunction *function;
    size_t from;
    size_t to;
    int64_t rows;
    int64_t columns;
    int64_t matrix_bytes;
    int64_t matrices;
} Transpose;

typedef struct {
    StageFunction *function;
    int rank;
    int tile_axes[ITIR_MAX_RANK]; // for each loop, the nest's axis, or -1 if it is not tiled
    IndexRange halo[ITIR_MAX_RANK];
    VEC(LaunchRegion) regions[2]; // of the real run and of the dry one
    VEC(Transpose) transposes;
    Span check_span;
} LaunchStage;

typedef struct {
    int rank; // its axes are the tiled dimensions, outermost first
    IndexRange box[ITIR_MAX_RANK];
    int64_t tile[ITIR_MAX_RANK];
    int64_t tile_count;
    double work[2]; // operations times points, in the real run and in the dry one
    VEC(LaunchStage) stages;
    VEC(ScratchBinding) scratch;
} LaunchNest;

// A copy of part of an input, into temporary memory.
typedef struct {
    Binding input; // its bias leads to the first element copied
    size_t offset;
    size_t element_size;
    int rank;
    int64_t lengths[ITIR_MAX_RANK];
    int64_t from_strides[ITIR_MAX_RANK];
    int64_t to_strides[ITIR_MAX_RANK];
} Snapshot;

typedef struct {
    size_t slot_count;
    Scalar *slots; // those that never change
    VEC(Binding) bindings;
    VEC(Snapshot) snapshots;
    VEC(LaunchNest) nests;
    size_t thread_count;

    // Memory is the temporaries, and then for each thread its slots, scratch and row cache.
    size_t temporary_size;
    size_t scratch_offset;
    size_t rows_offset;
    size_t thread_size;
} Launch;

typedef struct {
    void *kernel; // handles for dlsym
    void *sleef;
    const Target *target;
    size_t thread_count;
} LaunchLibraries;

// The result refers to nothing but `arena`, the libraries and the stencil's spans.
Launch *launch_prepare(Context *context, Arena *arena, const LoopProgram *program,
                       const CSource *source, LaunchLibraries libraries);

static inline size_t launch_memory_size(const Launch *launch) {
    return launch->temporary_size + launch->thread_count * launch->thread_size;
}

// `memory` is aligned to 64 bytes. Returns NULL, or without writing any output, the stage in which
// `as_offset` leaves a field.
const LaunchStage *launch_run(const Launch *launch, const KernelCall *call, char *memory,
                              ThreadPool *pool);

// The threads worth waking for a nest.
size_t launch_nest_threads(const LaunchNest *nest, bool is_dry, size_t available);
