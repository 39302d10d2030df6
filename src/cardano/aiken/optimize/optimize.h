// The passes of the optimiser. Each keeps a program's result, its failure and its traces.
//
// One failure is as good as another, and as running for ever: the ledger rejects all alike.
#pragma once

#include "cardano/aiken/air/program.h"

// Keeps one of each set of functions that layout has made the same.
void air_merge(AirProgram *program);
// Counts the uses of each variable, and drops what is unused and has no effect.
void air_census(AirProgram *program);
// Inlines, folds and shares, and leaves let-normal form. It needs a census.
void air_simplify(AirProgram *program);
// Moves a test of a result into the branches that produce it. It needs and keeps a census.
void air_thread(AirProgram *program);
// Takes out of each recursion the parameters that never change. It needs let-normal form.
void air_hoist_static_parameters(AirProgram *program);

// fold.c. The operands are atoms, whose variables have their definitions in `value`.

// A simpler form of a builtin, a construction or a field; or the node itself.
AirExpr *air_fold(AirBuilder *builder, AirExpr *expr);
bool air_same_atom(Arena *scratch, const AirExpr *a, const AirExpr *b);
// Whether the operations are the same, whatever their operands.
bool air_same_operation(const AirExpr *a, const AirExpr *b);
uint64_t air_operation_hash(const AirExpr *expr);

static inline AirExpr *air_definition(AirExpr *atom) {
    return atom->kind == AIR_VARIABLE && atom->variable->value ? atom->variable->value : atom;
}

// Which variant a constant or a construction is.
bool air_evident_key(const AirExpr *expr, AirShape shape, int64_t *key);

// weight.c

typedef enum {
    AIR_INLINE_NEVER,
    AIR_INLINE_FOR_LAMBDA, // where an argument is a known function, which it is then specialised to
    AIR_INLINE_ALWAYS,
} AirInlining;

// Into which of its callers a function that is mentioned `uses` times is better copied.
AirInlining air_inlining_of(const AirProgram *program, const AirExpr *lambda, size_t uses);
