// The schedule and loop IR as text.
#include "field/kernel/loops.h"

#include <inttypes.h>

static void print_box(const ItirStencil *stencil, const IndexBox *box, DimSet dims, Buffer *out) {
    const char *separator = "";
    buffer_add_byte(out, '[');
    DIM_EACH (dim, dims) {
        buffer_printf(out, "%s%s %" PRId64 ":%" PRId64, separator, itir_dim_name(stencil, dim),
                      box->along[dim].start, box->along[dim].stop);
        separator = ", ";
    }
    buffer_add_byte(out, ']');
}

static void print_stage_head(const ItirStencil *stencil, const Stage *stage, Buffer *out) {
    buffer_printf(out, "stage %zu:", stage->order);
    for (int i = 0; i < stage->rank; i++) {
        ItirDim dim = stage->loops[i];
        const char *kind = dim == stage->vector_dim ? "vector" : "for";
        if (stage->scan && stage->scan->node->dim == dim) {
            kind = stage->scan->node->forward ? "scan forward" : "scan backward";
        }
        buffer_printf(out, "%s %s %s", i ? "," : "", kind, itir_dim_name(stencil, dim));
        IndexRange halo = stage->halo.along[dim];
        if (!range_is_empty(halo)) {
            buffer_printf(out, " (halo %" PRId64 ", %" PRId64 ")", halo.start, halo.stop);
        }
    }
    buffer_add_byte(out, '\n');
}

static void print_result(const ItirStencil *stencil, const StageResult *result, Buffer *out) {
    static const char *const KINDS[] = {[STORAGE_OUTPUT] = "output",
                                        [STORAGE_SCRATCH] = "scratch",
                                        [STORAGE_TEMPORARY] = "temporary"};
    const Storage *storage = result->storage;
    buffer_printf(out, "        %s %s", KINDS[storage->kind], storage->name);
    print_box(stencil, &storage->box, storage->dims, out);
    buffer_add_text(out, " = ");
    itir_print_reference(stencil, result->value->node, out);
    buffer_add_text(out, storage->transposed ? ", transposed\n" : "\n");
}

void schedule_print(const Schedule *schedule, Buffer *out) {
    const ItirStencil *stencil = schedule->domains->stencil;
    VEC_EACH (storage, schedule->storages) {
        if ((*storage)->is_snapshot) {
            buffer_printf(out, "copy %s\n", (*storage)->name);
        }
    }
    VEC_EACH (item, schedule->nests) {
        const Nest *nest = *item;
        buffer_add_text(out, "nest ");
        print_box(stencil, &nest->box, nest->dims, out);
        const char *separator = " in tiles of ";
        DIM_EACH (dim, nest->dims) {
            buffer_printf(out, "%s%" PRId64, separator, nest->tile[dim]);
            separator = " x ";
        }
        buffer_add_byte(out, '\n');
        VEC_EACH (stage, nest->stages) {
            buffer_add_text(out, "    ");
            print_stage_head(stencil, *stage, out);
            VEC_EACH (result, (*stage)->results) {
                print_result(stencil, result, out);
            }
        }
    }
}

static void print_operation(const ItirStencil *stencil, const LoopInstruction *instruction,
                            Buffer *out) {
    switch (instruction->kind) {
    case LOOP_LITERAL:
        scalar_print(instruction->dtype, instruction->value, out);
        break;
    case LOOP_PARAMETER:
        buffer_printf(out, "slot %" PRId32, instruction->slot);
        break;
    case LOOP_COUNTER:
        buffer_printf(out, "counter %s", itir_dim_name(stencil, instruction->dim));
        break;
    case LOOP_APPLY:
        buffer_add_text(out, scalar_op_name(instruction->op));
        break;
    case LOOP_CHOOSE:
        buffer_add_text(out, instruction->operands[1] ? "choose" : "copy");
        if (instruction->operands[1]) {
            buffer_printf(out, "<flag %" PRId32 ">", instruction->choice);
        }
        break;
    case LOOP_OFFSET:
        buffer_printf(out, "offset<%+" PRId64 ", slot %" PRId32 "%s>", instruction->amount,
                      instruction->slot, instruction->low_slot == LOOP_NO_SLOT ? "" : ", clamped");
        break;
    case LOOP_ADDRESS:
        buffer_printf(out, "address<slot %" PRId32 ">", instruction->slot);
        break;
    case LOOP_CHECK:
        buffer_add_text(out, "check");
        break;
    default:
        buffer_printf(out, "%s<%s", instruction->kind == LOOP_LOAD ? "load" : "store",
                      instruction->storage->name);
        if (instruction->is_contiguous) {
            buffer_printf(out, ", contiguous %+" PRId64, instruction->amount);
        }
        buffer_add_byte(out, '>');
    }
}

static void print_instruction(const ItirStencil *stencil, const LoopInstruction *instruction,
                              Buffer *out) {
    buffer_add_text(out, "    ");
    if (instruction->guard != LOOP_NO_FLAG) {
        buffer_printf(out, "if flag %" PRId32 ": ", instruction->guard);
    }
    if (instruction->kind < LOOP_STORE) {
        buffer_printf(out, "v%zu: %s = ", instruction->id, dtype_name(instruction->dtype));
    }
    print_operation(stencil, instruction, out);
    for (size_t i = 0; i < COUNT_OF(instruction->operands); i++) {
        if (instruction->operands[i]) {
            buffer_printf(out, " v%zu", instruction->operands[i]->id);
        }
    }
    buffer_add_byte(out, '\n');
}

void loops_print(const LoopProgram *program, Buffer *out) {
    const ItirStencil *stencil = program->schedule->domains->stencil;
    VEC_EACH (stage, program->stages) {
        print_stage_head(stencil, stage->stage, out);
        VEC_EACH (region, stage->regions) {
            buffer_add_text(out, region->is_dry ? "    dry region " : "    region ");
            print_box(stencil, &region->box, stage->stage->dims, out);
            for (size_t flag = 0; flag < stage->flag_count; flag++) {
                if (region->flags[flag]) {
                    buffer_printf(out, " flag %zu", flag);
                }
            }
            buffer_add_byte(out, '\n');
        }
        VEC_EACH (instruction, stage->instructions) {
            if ((*instruction)->live) {
                print_instruction(stencil, *instruction, out);
            }
        }
    }
}
