// Removes instructions and block parameters on which no effect, failure or result depends.
#include "algorand/avm/ir/passes.h"

typedef struct {
    Arena *arena;
    uint32_t mark;
    IrValues pending;
} Marker;

static void mark_value(Marker *marker, IrValue *value) {
    if (!ir_is_free(value) && value->mark != marker->mark) {
        value->mark = marker->mark;
        VEC_PUSH(marker->arena, &marker->pending, value);
    }
}

static void mark_arguments(Marker *marker, const IrInstruction *instruction) {
    VEC_EACH (argument, instruction->arguments) {
        mark_value(marker, *argument);
    }
}

static void mark_live(Marker *marker, IrFunction *function) {
    VEC_EACH (block, function->blocks) {
        for (size_t index = 0; index < (*block)->parameters.count; index++) {
            (*block)->parameters.items[index]->count = (int32_t)index;
        }
        VEC_EACH (instruction, (*block)->instructions) {
            if (!(*instruction)->removable) {
                mark_arguments(marker, *instruction);
            }
        }
        mark_arguments(marker, &(*block)->last);
    }
    while (marker->pending.count) {
        IrValue *value = VEC_POP(&marker->pending);
        if (value->definition) {
            mark_arguments(marker, value->definition);
            continue;
        }
        VEC_EACH (edge, value->block->entries) {
            mark_value(marker, (*edge)->arguments.items[value->count]);
        }
    }
}

static bool is_needed(const IrInstruction *instruction, uint32_t mark) {
    VEC_EACH (result, instruction->results) {
        if ((*result)->mark == mark) {
            return true;
        }
    }
    return !instruction->removable;
}

static bool sweep(IrBlock *block, uint32_t mark) {
    size_t before = block->instructions.count + block->parameters.count;
    size_t kept = 0;
    VEC_EACH (instruction, block->instructions) {
        if (is_needed(*instruction, mark)) {
            block->instructions.items[kept++] = *instruction;
        }
    }
    block->instructions.count = kept;
    for (size_t index = block->parameters.count; block->index > 0 && index-- > 0;) {
        if (block->parameters.items[index]->mark != mark) {
            ir_remove_parameter(block, index);
        }
    }
    return block->instructions.count + block->parameters.count != before;
}

bool ir_remove_dead(IrProgram *program, IrFunction *function) {
    Marker marker = {arena_create_child(program->arena), .mark = ++program->mark};
    mark_live(&marker, function);
    arena_destroy(marker.arena);
    bool changed = false;
    VEC_EACH (block, function->blocks) {
        changed |= sweep(*block, marker.mark);
    }
    if (changed) {
        ir_analyse(program, function);
    }
    return changed;
}
