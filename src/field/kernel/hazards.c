// Proves every load safe in every region where it runs, or changes the schedule until it is: by
// clamping an index, or by copying an input that an output would overwrite too soon.
//
// Domain inference has refused calls that need an element outside a field. But a stored value is
// computed on the hull of what is needed, and the corners of that may still stray.
#include "field/kernel/loops.h"

// The indices that a load reads along one of its storage's dimensions.
static IndexRange reach(const LoopInstruction *load, ItirDim dim, const LoopRegion *region) {
    const Coordinate *at = load->at[dim_set_rank(load->storage->dims, dim)];
    if (at->kind == COORDINATE_LOOP) {
        return range_shift(region->box.along[at->dim], at->offset);
    }
    if (at->kind == COORDINATE_CONSTANT) {
        return (IndexRange){at->offset, at->offset + 1};
    }
    return load->storage->box.along[dim]; // it is clamped
}

static bool clamp_strays(const LoopInstruction *load, const LoopRegion *region) {
    Storage *storage = load->storage;
    DimSet before = storage->clamped;
    DIM_EACH (dim, storage->dims & ~storage_tiled_dims(storage)) {
        if (!range_covers(storage->box.along[dim], reach(load, dim, region))) {
            storage->clamped |= DIM_BIT(dim);
        }
    }
    return storage->clamped != before;
}

// For an input and an output whose indices mean the same elements.
static bool reads_in_time(const LoopInstruction *load, const Stage *stage, const LoopRegion *region,
                          const Storage *output) {
    const Stage *writer = output->producer;
    DIM_EACH (dim, output->dims) {
        IndexRange read = reach(load, dim, region);
        if (!dim_set_has(load->storage->clamped, dim) &&
            range_is_empty(range_intersect(read, output->box.along[dim]))) {
            return true;
        }
    }
    if (region->is_dry || stage->nest != writer->nest) {
        return region->is_dry || stage->order < writer->order;
    }
    // Another tile may have finished already, and so may an earlier point of the same stage.
    DIM_EACH (dim, stage == writer ? output->dims : output->dims & stage->nest->tiled) {
        if (!loop_load_is_unshifted(load, dim) || !range_is_empty(stage->halo.along[dim])) {
            return false;
        }
    }
    return stage->order <= writer->order && (stage->nest->tiled & ~output->dims) == 0;
}

static bool copy_if_overwritten(Context *context, const LoopProgram *program, const Stage *stage,
                                const LoopInstruction *load, const LoopRegion *region) {
    for (size_t i = 0; i < program->schedule->aliases.count && !load->storage->is_snapshot; i++) {
        Alias alias = program->schedule->aliases.items[i];
        const Storage *output = program->schedule->storages.items[alias.output];
        if (alias.input == (int64_t)load->storage->id && output->producer &&
            !(alias.is_same && reads_in_time(load, stage, region, output))) {
            schedule_snapshot(context, program->schedule, load->storage);
            return true;
        }
    }
    return false;
}

static bool mend_stage(Context *context, const LoopProgram *program, const LoopStage *stage) {
    bool changed = false;
    VEC_EACH (item, stage->instructions) {
        const LoopInstruction *load = *item;
        for (size_t i = 0; load->kind == LOOP_LOAD && load->live && i < stage->regions.count; i++) {
            if (load->live[i]) {
                const LoopRegion *region = &stage->regions.items[i];
                changed |= clamp_strays(load, region);
                changed |= copy_if_overwritten(context, program, stage->stage, load, region);
            }
        }
    }
    return changed;
}

LoopProgram *loops_build(Context *context, Schedule *schedule) {
    for (;;) {
        LoopProgram *program = loops_lower(context, schedule);
        loops_split_into_regions(context, program);
        bool changed = false;
        VEC_EACH (stage, program->stages) {
            changed |= mend_stage(context, program, stage);
        }
        if (!changed) {
            loops_plan_streams(context, program);
            return program;
        }
    }
}
