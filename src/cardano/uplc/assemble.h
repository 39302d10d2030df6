// Builds code from terms that arrive one by one, each before its subterms, as they do in flat.
// Private to this folder, and inline because decoding a script costs as much as running it.
#pragma once

#include "cardano/uplc/node.h"

// What is known of the term that comes next.
typedef struct {
    uint32_t depth;  // the enclosing lambdas
    uint32_t locals; // those of them that bind locally
    // If it is evaluated at most once in a run, its value then meets this many forces, and after
    // them this many arguments. A lambda that meets one can keep it in a global slot.
    uint32_t arguments;
    uint16_t forces;
    bool runs_once;
} Place;

// An application, a constr or a case with subterms yet to come.
typedef struct {
    uint32_t node;
    uint32_t first_offset; // of its own, in the assembler's offsets
    Place place;
} OpenNode;

typedef struct {
    uint32_t level; // a global's slot, or the number of locals up to and with this one
    bool is_global;
} ScopeEntry;

typedef struct {
    Arena *arena;
    VEC(UplcNode) nodes;
    VEC(OpenNode) open;
    VEC(ScopeEntry) scope;
    VEC(uint32_t) offsets; // of the items of open constrs and cases
    VEC(uint64_t) tags;    // of open constrs
    Place place;
    uint32_t spine; // the outermost of the applications just before the next node, plus 1; or 0
    uint32_t global_count;
    bool uses[UPLC_BUILTIN_COUNT];
    // Only where variables are known by their binders.
    VEC(const UplcTerm *) origins;
    VEC(const UplcBinder *) binders; // parallel to `scope`
    Map depths;                      // from a binder to the depth of its latest lambda
} Assembler;

// What must follow a term that has ended.
typedef enum {
    AWAITS_ARGUMENT,
    AWAITS_ITEM, // assemble_item and a term, or assemble_close
    AWAITS_NOTHING,
} Awaits;

Assembler assemble_begin(Arena *arena, size_t expected_nodes);
UplcCode *assemble_end(Assembler *assembler, UplcVersion version);

// Before assemble_lambda, for a lambda that assemble_find may be asked about.
void assemble_declare(Assembler *assembler, const UplcBinder *binder);
// The de Bruijn index of a binder, or 0 if it is not in scope.
uint32_t assemble_find(const Assembler *assembler, const UplcBinder *binder);

void assemble_constr(Assembler *assembler, uint64_t tag);
void assemble_case(Assembler *assembler);
void assemble_item(Assembler *assembler);
void assemble_close(Assembler *assembler);

ALWAYS_INLINE UplcNode *assemble_node(Assembler *assembler, Op op) {
    VEC_PUSH(assembler->arena, &assembler->nodes, (UplcNode){.op = (uint8_t)op});
    assembler->spine = 0;
    return &VEC_LAST(assembler->nodes);
}

ALWAYS_INLINE void assemble_open(Assembler *assembler) {
    VEC_PUSH(assembler->arena, &assembler->open,
             (OpenNode){(uint32_t)assembler->nodes.count - 1, (uint32_t)assembler->offsets.count,
                        assembler->place});
}

// `index` is from 1 to the depth.
ALWAYS_INLINE void assemble_variable(Assembler *assembler, uint32_t index) {
    ScopeEntry entry = assembler->scope.items[assembler->place.depth - index];
    uint32_t group = (entry.level - 1) >> GROUP_SHIFT;
    uint32_t start = MIN(assembler->place.locals, (group + 1) << GROUP_SHIFT);
    uint32_t skipped = ((assembler->place.locals - 1) >> GROUP_SHIFT) - group;
    UplcNode *node = assemble_node(assembler, entry.is_global ? OP_GLOBAL : OP_LOCAL);
    node->index = index;
    node->count = entry.is_global ? entry.level : skipped;
    node->hops = (uint8_t)(start - entry.level);
}

ALWAYS_INLINE void assemble_lambda(Assembler *assembler) {
    UplcNode *node = assemble_node(assembler, OP_LAMBDA);
    Place *place = &assembler->place;
    ScopeEntry entry = {0};
    place->runs_once = place->runs_once && place->forces == 0 && place->arguments > 0;
    if (place->runs_once) {
        place->arguments--;
        node->binds = BINDS_GLOBAL;
        node->count = assembler->global_count++;
        entry = (ScopeEntry){node->count, true};
    } else {
        node->binds = place->locals % (1 << GROUP_SHIFT) ? BINDS_IN_GROUP : BINDS_NEW_GROUP;
        entry.level = ++place->locals;
    }
    assembler->scope.count = place->depth++;
    VEC_PUSH(assembler->arena, &assembler->scope, entry);
}

ALWAYS_INLINE void assemble_delay(Assembler *assembler) {
    assemble_node(assembler, OP_DELAY);
    assembler->place.runs_once &= assembler->place.forces > 0;
    assembler->place.forces--;
}

ALWAYS_INLINE void assemble_force(Assembler *assembler) {
    assemble_node(assembler, OP_FORCE);
    assembler->place.forces++;
    assembler->place.runs_once &= assembler->place.forces != 0;
}

ALWAYS_INLINE void assemble_apply(Assembler *assembler) {
    uint32_t outer = assembler->spine;
    assemble_node(assembler, OP_APPLY)->has_outer = outer != 0;
    assembler->spine = outer ? outer : (uint32_t)assembler->nodes.count;
    assembler->nodes.items[assembler->spine - 1].count++;
    assemble_open(assembler);
    assembler->place.arguments = assembler->place.forces ? 1 : assembler->place.arguments + 1;
    assembler->place.forces = 0;
}

ALWAYS_INLINE void assemble_builtin(Assembler *assembler, UplcBuiltin builtin) {
    assemble_node(assembler, OP_BUILTIN)->builtin = builtin;
    assembler->uses[builtin] = true;
}

// Call it after a term without subterms, after assemble_constr and after assemble_close.
ALWAYS_INLINE Awaits assemble_next(Assembler *assembler) {
    if (assembler->open.count == 0) {
        return AWAITS_NOTHING;
    }
    const OpenNode *open = &VEC_LAST(assembler->open);
    UplcNode *node = &assembler->nodes.items[open->node];
    if (node->op != OP_APPLY) {
        return AWAITS_ITEM;
    }
    node->argument = (uint32_t)assembler->nodes.count - open->node;
    assembler->place = open->place;
    assembler->place.arguments = 0;
    assembler->place.forces = 0;
    assembler->open.count--;
    return AWAITS_ARGUMENT;
}
