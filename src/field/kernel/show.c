// Prints the stages of the kernel compiler, for a real call or a made-up one.
#include "field/kernel/emit.h"
#include "field/kernel/runtime.h"
#include "field/kernel/signature.h"

enum {
    SAMPLE_LENGTH = 64,
    SAMPLE_NEIGHBORS = 4,
    SAMPLE_NEIGHBOR_LIMIT = 1024,
};

typedef struct {
    const ItirStencil *stencil;
    int64_t neighbors;
} Sample;

// In C order, but with ranges wide enough for any shift. Nothing reads the data.
static FieldView sample_view(const Sample *sample, const ItirParam *param) {
    FieldView view = {0};
    int64_t stride = (int64_t)dtype_size(param->dtype);
    for (int axis = param->rank - 1; axis >= 0; axis--) {
        bool is_local = sample->stencil->dims.items[param->dims[axis]].is_local;
        view.ranges[axis] = is_local ? (IndexRange){0, sample->neighbors}
                                     : (IndexRange){-LIMIT_FIELD_INDEX, LIMIT_FIELD_INDEX};
        view.strides[axis] = stride;
        stride *= is_local ? sample->neighbors : SAMPLE_LENGTH;
    }
    return view;
}

// Each row's neighbours are the rows that follow it, in a ring.
static TableView sample_table(Arena *arena, const Sample *sample) {
    int64_t count = SAMPLE_LENGTH * sample->neighbors;
    int32_t *entries = ARENA_ARRAY(arena, int32_t, (size_t)count);
    for (int64_t i = 0; i < count; i++) {
        entries[i] = (int32_t)((i / sample->neighbors + i % sample->neighbors) % SAMPLE_LENGTH);
    }
    FieldView view = {entries,
                      {{0, SAMPLE_LENGTH}, {0, sample->neighbors}},
                      {sample->neighbors * (int64_t)sizeof(int32_t), sizeof(int32_t)}};
    return (TableView){.is_given = true, .dtype = DTYPE_INT32, .field = view};
}

static KernelCall sample_call(Arena *arena, const ItirStencil *stencil) {
    Sample sample = {stencil, SAMPLE_NEIGHBORS};
    VEC_EACH (node, stencil->nodes) {
        if ((*node)->kind == ITIR_NEIGHBOR || (*node)->kind == ITIR_PICK) {
            sample.neighbors =
                MAX(sample.neighbors, MIN((*node)->amount, SAMPLE_NEIGHBOR_LIMIT) + 1);
        }
    }
    FieldView *fields = ARENA_ARRAY(arena, FieldView, stencil->fields.count);
    for (size_t i = 0; i < stencil->fields.count; i++) {
        fields[i] = sample_view(&sample, &stencil->fields.items[i]);
    }
    Scalar *scalars = ARENA_ARRAY(arena, Scalar, stencil->scalars.count);
    for (size_t i = 0; i < stencil->scalars.count; i++) {
        Scalar inside = {(int64_t)(4 * i) % (SAMPLE_LENGTH - 8) + 4};
        scalars[i] = scalar_cast(inside, DTYPE_INT64, stencil->scalars.items[i].dtype);
    }
    TableView *tables = ARENA_ARRAY(arena, TableView, stencil->tables.count);
    for (size_t i = 0; i < stencil->tables.count; i++) {
        tables[i] = sample_table(arena, &sample);
    }
    OutputView *outputs = ARENA_ARRAY(arena, OutputView, stencil->outputs.count);
    for (size_t i = 0; i < stencil->outputs.count; i++) {
        const ItirParam *param = &stencil->outputs.items[i].param;
        outputs[i].field = sample_view(&sample, param);
        for (int axis = 0; axis < param->rank; axis++) {
            IndexRange range = outputs[i].field.ranges[axis];
            outputs[i].domain[axis] = range.start < 0 ? (IndexRange){0, SAMPLE_LENGTH} : range;
        }
    }
    return (KernelCall){fields, scalars, tables, outputs};
}

void kernel_print(Context *context, const ItirStencil *stencil, const KernelCall *call,
                  KernelStage stage, Buffer *out) {
    KernelCall arguments = call ? *call : sample_call(context->arena, stencil);
    AliasList aliases = {0};
    if (call) {
        SignatureScheme scheme = signature_scheme(context->arena, stencil);
        void *memory = arena_alloc(context->arena, signature_memory_size(&scheme));
        aliases = signature_compute(&scheme, call, memory).aliases;
    }
    Domains domains = domains_infer(context, stencil, &arguments);
    Schedule *schedule = schedule_build(
        context, &domains, aliases, call ? schedule_options() : (ScheduleOptions){0, INT64_MAX, 1});
    LoopProgram *program = loops_build(context, schedule);
    if (stage == KERNEL_STAGE_SCHEDULE) {
        schedule_print(schedule, out);
    } else if (stage == KERNEL_STAGE_LOOPS) {
        loops_print(program, out);
    } else {
        // With no call, the text is the same on every machine.
        const Target *target = call ? runtime_target() : target_portable();
        buffer_add(out, emit_c(context, program, (EmitOptions){target, true, true}).text);
    }
}
