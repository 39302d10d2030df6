// Iterator IR: one call of an operator, as a graph of field-valued nodes.
//
// There are no tuples, calls or let-bindings. Lowering inlines calls and flattens tuples, and the
// builder interns nodes, so that shared work is one node. A node says what its value is at each
// point, in terms of its operands at that point or a shifted one. A scalar is a field with no
// dimensions, and broadcasting is implicit: `dims` holds just those that the value varies along.
#pragma once

#include "core/context.h"
#include "field/itir/scalar.h"

// An index into ItirStencil.dims. A staggered dimension has the index of its base dimension: the
// two never meet in one field, and a shift between them is a whole number of indices.
typedef int ItirDim;
typedef uint32_t DimSet;

#define ITIR_NO_DIM (-1)
#define ITIR_MAX_DIMS 32
// The most dimensions that one field or intermediate value may have.
#define ITIR_MAX_RANK 8

#define DIM_BIT(dim) ((DimSet)1 << (dim))
// Visits the members of a set in rising order.
#define DIM_EACH(dim, set)                                                                         \
    for (ItirDim dim = dim_set_next((set), 0); dim != ITIR_NO_DIM;                                 \
         dim = dim_set_next((set), dim + 1))

static inline ItirDim dim_set_next(DimSet set, ItirDim from) {
    uint64_t rest = (uint64_t)set >> from;
    return rest ? from + __builtin_ctzll(rest) : ITIR_NO_DIM;
}

static inline bool dim_set_has(DimSet set, ItirDim dim) {
    return dim != ITIR_NO_DIM && (set & DIM_BIT(dim)) != 0;
}

static inline int dim_set_count(DimSet set) {
    return __builtin_popcount(set);
}

// How many members come before `dim`.
static inline int dim_set_rank(DimSet set, ItirDim dim) {
    return dim_set_count(set & (DIM_BIT(dim) - 1));
}

typedef struct {
    const Name *name;
    bool is_local; // it counts neighbours
} ItirDimension;

// An input or an output. `dims` is in the order of the array's axes.
typedef struct {
    const Name *name;
    DType dtype;
    int rank;
    ItirDim dims[ITIR_MAX_RANK];
    Span span;
} ItirParam;

// A neighbour table, with the axes (origin, local) and indices of `target` as its entries.
typedef struct {
    const Name *tag; // its key among the offset providers
    ItirDim origin;
    ItirDim local;
    ItirDim target; // ITIR_NO_DIM if it only tells a reduction which neighbours exist
} ItirTable;

typedef enum {
    ITIR_LITERAL,     // `value`
    ITIR_SCALAR,      // scalars[index]
    ITIR_FIELD,       // fields[index]
    ITIR_INDEX,       // the int64 index along `dim`
    ITIR_APPLY,       // `op` of the operands
    ITIR_SHIFT,       // operand 0 at index + `amount` along `dim`
    ITIR_SHIFT_BY,    // operand 1 at index + operand 0 along `dim`
    ITIR_NEIGHBOR,    // operand 0 at neighbour `amount` of tables[index], which must exist
    ITIR_NEIGHBORS,   // operand 0 at each neighbour of tables[index], and 0 for a missing one
    ITIR_PICK,        // operand 0 at index `amount` of the local `dim`
    ITIR_REDUCE,      // `op` over `dim`, without neighbours that tables[index] lacks (-1: none)
    ITIR_IF,          // operand 1 if the uniform operand 0 holds, else operand 2
    ITIR_SPLIT,       // operand 1 where the index along `dim` < the uniform operand 0, else 2
    ITIR_CARRY,       // state `amount` of scan number `index`, one step back along `dim`
    ITIR_SCAN,        // along `dim`; the operands are n initial values, then n next states
    ITIR_SCAN_RESULT, // state `amount` of the scan that is operand 0
} ItirKind;

typedef struct ItirNode ItirNode;

struct ItirNode {
    ItirKind kind;
    DType dtype;
    ScalarOp op;
    ItirDim dim;
    int32_t index;
    bool forward; // of a scan
    int64_t amount;
    Scalar value;

    uint32_t id; // its place in ItirStencil.nodes, after all its operands
    DimSet dims;
    bool is_uniform; // made of literals and scalar parameters alone
    bool in_scan;    // it depends on a carry, so it has a value only inside that scan
    Span span;

    size_t operand_count;
    const ItirNode *const *operands;
};

typedef struct {
    ItirParam param;
    const ItirNode *value;
} ItirOutput;

// Every output is computed from what the inputs held before the call.
typedef struct {
    const Name *name;
    Span span;
    VEC(ItirDimension) dims;
    VEC(ItirParam) fields;
    VEC(ItirParam) scalars;
    VEC(ItirTable) tables;
    VEC(ItirOutput) outputs;
    VEC(const ItirNode *) nodes;
} ItirStencil;

static inline DimSet itir_param_dims(const ItirParam *param) {
    DimSet dims = 0;
    for (int axis = 0; axis < param->rank; axis++) {
        dims |= DIM_BIT(param->dims[axis]);
    }
    return dims;
}

static inline ItirParam itir_table_param(const ItirTable *table, DType dtype) {
    return (ItirParam){table->tag, dtype, 2, {table->origin, table->local}};
}

static inline const char *itir_dim_name(const ItirStencil *stencil, ItirDim dim) {
    return stencil->dims.items[dim].name->text;
}

// The value of an ITIR_APPLY or ITIR_IF at one point.
static inline Scalar itir_apply_node(const ItirNode *node, const Scalar *operands) {
    DType dtype = node->operands[node->operand_count - 1]->dtype;
    ScalarOp op = node->kind == ITIR_IF ? SCALAR_WHERE : node->op;
    return op == SCALAR_CAST ? scalar_cast(operands[0], dtype, node->dtype)
                             : scalar_apply(op, dtype, operands);
}

// Only the nodes that an output depends on.
void itir_print(const ItirStencil *stencil, Buffer *out);
// How itir_print writes an operand: a name, a literal or a number.
void itir_print_reference(const ItirStencil *stencil, const ItirNode *node, Buffer *out);
// Calls context_bug on an ill-typed graph.
void itir_verify(Context *context, const ItirStencil *stencil);
