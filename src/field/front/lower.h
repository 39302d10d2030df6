// Lowers FOAST to Iterator IR. Calls are inlined and tuples flattened; a variable is just the node
// that it names, so nothing that is shared in the source is computed twice.
#pragma once

#include "field/front/foast.h"
#include "field/itir/build.h"

// One node for each leaf of a value's type.
typedef const ItirNode *const *Leaves;

// Builds one stencil.
typedef struct {
    ItirBuilder builder;
    const Dimension *dimensions[ITIR_MAX_DIMS]; // what each ItirDim stands for
    Map dimension_indices;                      // from a base dimension to its entry above
    Map dimension_names;
    Map calls; // from a callee and its arguments to its result
    Leaves *variables;
} Lowering;

ItirDim lower_dimension(Lowering *lowering, const Dimension *dimension);
// It reads variables from `lowering->variables`.
Leaves lower_expression(Lowering *lowering, const FoastExpr *expression);
// `arguments` are the leaves of all that a caller gives, one after another.
Leaves lower_call(Lowering *lowering, const FieldDefinition *callee, Leaves arguments,
                  size_t count);
