// What the optimiser's passes share. One that takes a function expects ir_analyse to have run,
// runs it again afterwards, and says whether it changed anything.
#pragma once

#include "algorand/avm/ir/ir.h"

// graph.c: each block's immediate dominator, by index.
uint32_t *ir_dominators(Arena *arena, const IrFunction *function);
// Removes the block's parameter `index`, and its argument on every entry.
void ir_remove_parameter(IrBlock *block, size_t index);
void ir_values_remove(IrValues *values, size_t index);

// dead.c
bool ir_remove_dead(IrProgram *program, IrFunction *function);
// control.c
bool ir_fold_branches(IrProgram *program, IrFunction *function);
bool ir_simplify_control(IrProgram *program, IrFunction *function);
// values.c
bool ir_simplify_values(IrProgram *program, IrFunction *function);
// calls.c
bool ir_inline_calls(IrProgram *program, IrFunction *caller, int level);
bool ir_trim_signatures(IrProgram *program);

// ranges.c: narrows the range of its result, and marks it removable if it cannot fail.
void ir_infer_range(IrInstruction *instruction);

// What is known at the point that the walk over the dominator tree has reached.
typedef struct {
    IrValue *value;
    IrRange range;
} IrSavedRange;

typedef struct {
    Arena *arena;
    VEC(IrSavedRange) saved;
} IrFacts;

void ir_assume(IrFacts *facts, IrValue *condition, bool truth);
// Restores the ranges of when `saved` had `count` entries.
void ir_forget(IrFacts *facts, size_t count);

// simplify.c
typedef struct IrRewriter IrRewriter;

struct IrRewriter {
    IrProgram *program;
    IrBlock *block; // its instructions are those before the one in hand
    // Adds an instruction before the one in hand, itself simplified, and gives its result.
    IrValue *(*emit)(IrRewriter *rewriter, IrOp op, IrValues arguments,
                     const IrInstruction *origin);
};

// A value that makes the instruction needless, or NULL.
IrValue *ir_simplify(IrRewriter *rewriter, IrInstruction *instruction);
// The simplest value that is zero exactly when `condition` is.
IrValue *ir_simplify_condition(IrValue *condition);
