// From loop IR and its compiled code to a Launch, which outlives them.
#include "field/kernel/launch.h"

#include <dlfcn.h>

enum {
    LINE_BYTES = 64,
    LONGEST_JOINED_ROW = 512,
};

typedef struct {
    Context *context;
    Arena *arena;
    const LoopProgram *program;
    LaunchLibraries libraries;
    Launch *launch;
    int lanes;
    int64_t longest_row;
} Preparer;

static size_t whole_lines(size_t size) {
    return (size + LINE_BYTES - 1) / LINE_BYTES * LINE_BYTES;
}

static void *symbol(Preparer *self, void *library, const char *name) {
    void *address = dlsym(library, name);
    if (!address) {
        context_bug(self->context, NO_SPAN, "a kernel needs `%s`, which is missing", name);
    }
    return address;
}

static uint64_t offset_of_start(const Storage *storage, DimSet dims) {
    uint64_t offset = 0;
    DIM_EACH (dim, dims) {
        offset += (uint64_t)storage->box.along[dim].start * (uint64_t)storage->strides[dim];
    }
    return offset;
}

// An argument as the caller gave it: its binding, and its strides by dimension.
static Binding bind_argument(const Preparer *self, const Storage *storage, int64_t *strides) {
    const ItirStencil *stencil = self->program->schedule->domains->stencil;
    const KernelCall *call = self->program->schedule->domains->call;
    Binding binding = {.source = SOURCE_TABLE, .argument = storage->argument};
    ItirParam param;
    const FieldView *view;
    if (storage->kind == STORAGE_FIELD) {
        binding.source = SOURCE_FIELD;
        param = stencil->fields.items[storage->argument];
        view = &call->fields[storage->argument];
    } else if (storage->kind == STORAGE_OUTPUT) {
        binding.source = SOURCE_OUTPUT;
        param = stencil->outputs.items[storage->argument].param;
        view = &call->outputs[storage->argument].field;
    } else {
        param = itir_table_param(&stencil->tables.items[storage->argument], storage->dtype);
        view = &call->tables[storage->argument].field;
    }
    for (int axis = 0; axis < param.rank; axis++) {
        strides[param.dims[axis]] = view->strides[axis];
        binding.bias -= (uint64_t)view->ranges[axis].start * (uint64_t)view->strides[axis];
    }
    return binding;
}

static void add_snapshot(Preparer *self, const Storage *storage) {
    int64_t strides[ITIR_MAX_DIMS];
    Snapshot copy = {bind_argument(self, storage, strides), storage->offset,
                     dtype_size(storage->dtype)};
    ItirDim order[ITIR_MAX_RANK];
    copy.rank = schedule_order_dims(self->program->schedule, storage->dims, order);
    for (int axis = 0; axis < copy.rank; axis++) {
        IndexRange range = storage->box.along[order[axis]];
        copy.lengths[axis] = range_length(range);
        copy.from_strides[axis] = strides[order[axis]];
        copy.to_strides[axis] = storage->strides[order[axis]];
        copy.input.bias += (uint64_t)range.start * (uint64_t)strides[order[axis]];
    }
    VEC_PUSH(self->arena, &self->launch->snapshots, copy);
}

static void bind_storage(Preparer *self, size_t slot, const Storage *storage) {
    Binding binding = {.source = SOURCE_TEMPORARY};
    if (storage->kind == STORAGE_TEMPORARY || storage->is_snapshot) {
        binding.bias = storage->offset - offset_of_start(storage, storage->dims);
    } else {
        int64_t strides[ITIR_MAX_DIMS];
        binding = bind_argument(self, storage, strides);
    }
    binding.slot = slot;
    VEC_PUSH(self->arena, &self->launch->bindings, binding);
    if (storage->is_snapshot) {
        add_snapshot(self, storage);
    }
}

static void bind_slots(Preparer *self, const CSource *source) {
    const LoopProgram *program = self->program;
    Launch *launch = self->launch;
    size_t own = program->slots.count;
    launch->slot_count = own + 1 + source->imports.count;
    launch->slots = ARENA_ARRAY(self->arena, Scalar, launch->slot_count);
    for (size_t i = 0; i < own; i++) {
        Slot slot = program->slots.items[i];
        if (slot.kind == SLOT_CONSTANT) {
            launch->slots[i].integer = slot.value;
        } else if (slot.kind == SLOT_SCALAR) {
            VEC_PUSH(self->arena, &launch->bindings, {i, SOURCE_SCALAR, (size_t)slot.value});
        } else if (program->schedule->storages.items[slot.value]->kind != STORAGE_SCRATCH) {
            bind_storage(self, i, program->schedule->storages.items[slot.value]);
        }
    }
    launch->slots[own].integer = (int64_t)(uintptr_t)emit_apply_to_lanes;
    for (size_t i = 0; i < source->imports.count; i++) {
        CImport import = source->imports.items[i];
        const char *name = target_maths_symbol(self->context->arena, self->libraries.target,
                                               import.op, import.dtype, import.vector_bytes);
        launch->slots[own + 1 + i].integer =
            (int64_t)(uintptr_t)symbol(self, self->libraries.sleef, name);
    }
}

static void bind_scratch(Preparer *self, const Nest *nest, const ItirDim *axes,
                         LaunchNest *target) {
    for (size_t slot = 0; slot < self->program->slots.count; slot++) {
        Slot source = self->program->slots.items[slot];
        const Storage *storage = source.kind == SLOT_STORAGE
                                     ? self->program->schedule->storages.items[source.value]
                                     : NULL;
        if (!storage || storage->kind != STORAGE_SCRATCH || storage->producer->nest != nest) {
            continue;
        }
        ScratchBinding binding = {slot, storage->offset};
        binding.bias -= offset_of_start(storage, storage->dims & ~nest->tiled);
        for (int axis = 0; axis < target->rank; axis++) {
            binding.strides[axis] = storage->strides[axes[axis]];
            binding.bias -=
                (uint64_t)(storage->producer->halo.along[axes[axis]].start * binding.strides[axis]);
        }
        VEC_PUSH(self->arena, &target->scratch, binding);
    }
}

static Transpose transpose_of(Preparer *self, const Storage *from) {
    const Storage *to = from->transposed;
    int64_t size = (int64_t)dtype_size(from->dtype);
    Transpose transpose = {.from = from->offset, .to = to->offset};
    transpose.function = (TransposeFunction *)symbol(self, self->libraries.kernel,
                                                     size == 4 ? "transpose_4" : "transpose_8");
    transpose.columns = from->strides[to->unit_dim] / size;
    transpose.rows = to->strides[from->unit_dim] / size;
    transpose.matrix_bytes = transpose.rows * transpose.columns * size;
    transpose.matrices = (int64_t)from->size / transpose.matrix_bytes;
    return transpose;
}

// Short rows are taken in one pass, so that their cache lines are visited once.
static bool continues(const Stage *stage, const LoopRegion *first, const LoopRegion *last,
                      const LoopRegion *next) {
    ItirDim lanes = stage->vector_dim;
    DIM_EACH (dim, stage->dims) {
        IndexRange a = last->box.along[dim];
        IndexRange b = next->box.along[dim];
        if (dim == lanes ? a.stop != b.start : (a.start != b.start || a.stop != b.stop)) {
            return false;
        }
    }
    return lanes != ITIR_NO_DIM && next->is_dry == last->is_dry &&
           next->box.along[lanes].stop - first->box.along[lanes].start <= LONGEST_JOINED_ROW;
}

static StageFlags join_flags(Preparer *self, const LoopStage *loops, const LoopRegion *regions,
                             size_t count) {
    size_t width = loops->flag_count + 1;
    uint16_t all = (uint16_t)((1U << self->lanes) - 1);
    uint16_t *any = ARENA_ARRAY(self->arena, uint16_t, width);
    for (size_t i = 0; i < count * width; i++) {
        any[i % width] |=
            i % width == loops->flag_count || regions[i / width].flags[i % width] ? all : 0;
    }
    if (count == 1) {
        return (StageFlags){any, (uintptr_t)any, 0};
    }
    ItirDim dim = loops->stage->vector_dim;
    int64_t first = regions[0].box.along[dim].start & -(int64_t)self->lanes;
    size_t vectors =
        (size_t)((regions[count - 1].box.along[dim].stop - 1 - first) / self->lanes + 1);
    uint16_t *masks = ARENA_ARRAY(self->arena, uint16_t, vectors * width);
    for (size_t i = 0; i < count; i++) {
        IndexRange range = range_shift(regions[i].box.along[dim], -first);
        for (int64_t index = range.start; index < range.stop; index++) {
            uint16_t *row = masks + (size_t)(index / self->lanes) * width;
            for (size_t flag = 0; flag < loops->flag_count; flag++) {
                row[flag] |= regions[i].flags[flag] << index % self->lanes;
            }
            row[loops->flag_count] = index - range.start >= self->lanes - 1;
        }
    }
    int64_t step = (int64_t)(width * sizeof(uint16_t));
    return (StageFlags){any, (uintptr_t)masks - (uint64_t)(first / self->lanes) * (uint64_t)step,
                        step};
}

static double work_in(const LoopStage *loops, size_t region) {
    double work = 0;
    VEC_EACH (instruction, loops->instructions) {
        work += (*instruction)->live && (*instruction)->live[region];
    }
    DIM_EACH (dim, loops->stage->dims) {
        work *= (double)range_length(loops->regions.items[region].box.along[dim]);
    }
    return work;
}

static void add_regions(Preparer *self, const LoopStage *loops, LaunchStage *target, double *work) {
    const Stage *stage = loops->stage;
    const LoopRegion *regions = loops->regions.items;
    for (size_t start = 0, stop = 1; start < loops->regions.count; start = stop++) {
        while (stop < loops->regions.count &&
               continues(stage, &regions[start], &regions[stop - 1], &regions[stop])) {
            stop++;
        }
        LaunchRegion joined = {.flags = join_flags(self, loops, &regions[start], stop - start)};
        for (int loop = 0; loop < stage->rank; loop++) {
            ItirDim dim = stage->loops[loop];
            joined.box[loop] =
                range_hull(regions[start].box.along[dim], regions[stop - 1].box.along[dim]);
        }
        for (size_t i = start; i < stop; i++) {
            work[regions[i].is_dry] += work_in(loops, i);
        }
        VEC_PUSH(self->arena, &target->regions[regions[start].is_dry], joined);

        ItirDim lanes = stage->vector_dim;
        if (stage->rank > 1) {
            int64_t length = range_length(joined.box[stage->rank - 1]);
            int64_t tile = stage->nest->tile[lanes] + range_length(stage->halo.along[lanes]);
            self->longest_row =
                MAX(self->longest_row,
                    dim_set_has(stage->nest->tiled, lanes) ? MIN(length, tile) : length);
        }
    }
}

static void add_stage(Preparer *self, const LoopStage *loops, const ItirDim *axes,
                      LaunchNest *nest) {
    const Stage *stage = loops->stage;
    LaunchStage target = {.rank = stage->rank, .check_span = loops->check_span};
    const char *name = str_format(self->context->arena, "stage_%zu", stage->order).data;
    target.function = (StageFunction *)symbol(self, self->libraries.kernel, name);
    for (int loop = 0; loop < stage->rank; loop++) {
        target.tile_axes[loop] = -1;
        for (int axis = 0; axis < nest->rank; axis++) {
            target.tile_axes[loop] =
                axes[axis] == stage->loops[loop] ? axis : target.tile_axes[loop];
        }
        target.halo[loop] = stage->halo.along[stage->loops[loop]];
    }
    add_regions(self, loops, &target, nest->work);
    VEC_EACH (result, stage->results) {
        if (result->storage->transposed) {
            VEC_PUSH(self->arena, &target.transposes, transpose_of(self, result->storage));
        }
    }
    VEC_PUSH(self->arena, &nest->stages, target);
}

static void add_nest(Preparer *self, const Nest *nest) {
    LaunchNest target = {.tile_count = 1};
    ItirDim axes[ITIR_MAX_RANK];
    target.rank = schedule_order_dims(self->program->schedule, nest->tiled, axes);
    for (int axis = 0; axis < target.rank; axis++) {
        target.box[axis] = nest->box.along[axes[axis]];
        target.tile[axis] = nest->tile[axes[axis]];
        target.tile_count *= (range_length(target.box[axis]) - 1) / target.tile[axis] + 1;
    }
    VEC_EACH (stage, nest->stages) {
        const LoopStage *loops = &self->program->stages.items[(*stage)->order];
        if (loops->regions.count > 0) {
            add_stage(self, loops, axes, &target);
        }
    }
    bind_scratch(self, nest, axes, &target);
    VEC_PUSH(self->arena, &self->launch->nests, target);
}

Launch *launch_prepare(Context *context, Arena *arena, const LoopProgram *program,
                       const CSource *source, LaunchLibraries libraries) {
    Launch *launch = ARENA_MAKE(arena, Launch, .thread_count = 1);
    Preparer self = {context, arena, program, libraries, launch, source->lanes};
    bind_slots(&self, source);
    size_t scratch_size = 0;
    VEC_EACH (nest, program->schedule->nests) {
        add_nest(&self, *nest);
        scratch_size = MAX(scratch_size, (*nest)->scratch_size);
        for (int is_dry = 0; is_dry < 2; is_dry++) {
            size_t threads =
                launch_nest_threads(&VEC_LAST(launch->nests), is_dry, libraries.thread_count);
            launch->thread_count = MAX(launch->thread_count, threads);
        }
    }
    launch->temporary_size = program->schedule->temporary_size;
    launch->scratch_offset = whole_lines(launch->slot_count * sizeof(Scalar));
    launch->rows_offset = launch->scratch_offset + scratch_size;
    size_t rows_size = ((size_t)self.longest_row + LINE_BYTES / 2) * source->row_bytes;
    launch->thread_size = launch->rows_offset + whole_lines(rows_size);
    return launch;
}
