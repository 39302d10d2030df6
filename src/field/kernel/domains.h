// Domain inference: where each node is needed in one call. It doubles as the bounds check, since
// what a field is needed on must lie inside it.
#pragma once

#include "field/itir/call.h"

typedef struct {
    bool is_needed;
    bool has_hull; // false if it is only reached through `as_offset`
    IndexBox hull;
    // For an `if` or a split of which this call takes one side only: that side.
    const ItirNode *taken;
} NodeDomain;

// The arrays are indexed by node id.
typedef struct {
    const ItirStencil *stencil;
    const KernelCall *call;
    NodeDomain *nodes;
    Scalar *uniforms;
    IndexRange *extents; // the levels of a scan, and the neighbours of a reduction
} Domains;

// Stops the context if the call would read or write outside a field, or select a missing neighbour.
Domains domains_infer(Context *context, const ItirStencil *stencil, const KernelCall *call);

// The node that stands for `node` in this call, past any branches that go one way only.
static inline const ItirNode *domains_resolve(const Domains *domains, const ItirNode *node) {
    const ItirNode *taken = domains->nodes[node->id].taken;
    return taken ? taken : node;
}

// The first index on the upper side of a split, kept small enough to shift.
static inline int64_t domains_split_index(const Domains *domains, const ItirNode *split) {
    int64_t bound = domains->uniforms[split->operands[0]->id].integer;
    return MAX(MIN(bound, 2 * LIMIT_FIELD_INDEX), -2 * LIMIT_FIELD_INDEX);
}

static inline bool domains_table_skips(const Domains *domains, int32_t table) {
    return table >= 0 && domains->call->tables[table].is_given &&
           domains->call->tables[table].has_skip_value;
}
