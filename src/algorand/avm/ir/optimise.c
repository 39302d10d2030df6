// The order of the optimiser's passes, and the check that they leave a well-formed program.
#include "algorand/avm/ir/passes.h"

// Passes seldom find anything after a few rounds. The bounds keep compile time linear.
#define MAX_FUNCTION_ROUNDS 12
#define MAX_PROGRAM_ROUNDS 4

static void tidy_function(IrProgram *program, IrFunction *function) {
    ir_analyse(program, function);
    for (int round = 0; round < MAX_FUNCTION_ROUNDS && ir_fold_branches(program, function);) {
        round++;
    }
    ir_remove_dead(program, function);
}

static void optimise_function(IrProgram *program, IrFunction *function) {
    bool changed = true;
    for (int round = 0; changed && round < MAX_FUNCTION_ROUNDS; round++) {
        changed = ir_simplify_values(program, function);
        changed |= ir_remove_dead(program, function);
        changed |= ir_simplify_control(program, function);
    }
}

void ir_optimise(IrProgram *program, int level) {
    ir_order_functions(program);
    VEC_EACH (function, program->functions) {
        tidy_function(program, *function);
    }
    ir_order_functions(program);
    bool trimmed = true;
    bool changed = level > 0;
    for (int round = 0; changed && round < MAX_PROGRAM_ROUNDS; round++) {
        changed = false;
        VEC_EACH (function, program->functions) {
            bool inlined = ir_inline_calls(program, *function, level);
            if (inlined) {
                ir_fold_branches(program, *function);
            }
            if (inlined || trimmed) {
                optimise_function(program, *function);
            }
            changed |= inlined;
        }
        ir_order_functions(program);
        trimmed = round + 1 < MAX_PROGRAM_ROUNDS && (ir_trim_signatures(program) || round == 0);
        changed |= trimmed;
    }
}

static void verify_uses(IrProgram *program, const uint32_t *dominators, const IrBlock *block,
                        IrValues values) {
    VEC_EACH (value, values) {
        CONTEXT_ASSERT(program->context, !(*value)->replacement);
        if (ir_is_free(*value)) {
            continue;
        }
        CONTEXT_ASSERT(program->context, (*value)->mark == program->mark);
        uint32_t index = block->index;
        while (index > (*value)->block->index) {
            index = dominators[index];
        }
        CONTEXT_ASSERT(program->context, index == (*value)->block->index);
    }
}

static void mark_defined(const IrProgram *program, IrValues values) {
    VEC_EACH (value, values) {
        (*value)->mark = program->mark;
    }
}

static void verify_function(IrProgram *program, const IrFunction *function) {
    const uint32_t *dominators = ir_dominators(program->arena, function);
    program->mark++;
    VEC_EACH (slot, function->blocks) {
        const IrBlock *block = *slot;
        CONTEXT_ASSERT(program->context, block->ending != IR_OPEN);
        mark_defined(program, block->parameters);
        VEC_EACH (instruction, block->instructions) {
            verify_uses(program, dominators, block, (*instruction)->arguments);
            mark_defined(program, (*instruction)->results);
        }
        verify_uses(program, dominators, block, block->last.arguments);
        VEC_EACH (edge, block->edges) {
            CONTEXT_ASSERT(program->context,
                           (*edge)->arguments.count == (*edge)->to->parameters.count);
            verify_uses(program, dominators, block, (*edge)->arguments);
        }
    }
}

void ir_verify(IrProgram *program) {
    VEC_EACH (function, program->functions) {
        verify_function(program, *function);
    }
}
