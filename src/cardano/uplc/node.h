// The nodes of resolved code, and the environments that their variables are found in. Private to
// this folder.
//
// A node's first subterm is the next node. So the applications of `[f a b c]` lie side by side,
// outermost first, and the machine walks back over them to find the arguments in order.
#pragma once

#include "cardano/uplc/code.h"
#include "cardano/uplc/object.h"

// Up to OP_BUILTIN, a node is an atom: it has a value without running any other node.
typedef enum {
    OP_LOCAL,
    OP_GLOBAL,
    OP_CONSTANT,
    OP_LAMBDA,
    OP_DELAY,
    OP_BUILTIN,
    OP_APPLY,
    OP_FORCE,
    OP_CASE,
    OP_CONSTR,
    OP_ERROR,
} Op;

// Where a lambda keeps its argument. Local bindings form a list, in groups that a lookup skips.
typedef enum {
    BINDS_IN_GROUP,
    BINDS_NEW_GROUP,
    BINDS_GLOBAL,
} Binds;

enum {
    GROUP_SHIFT = 3
};

typedef struct {
    uint64_t tag;       // of a constr
    uint32_t offsets[]; // from the node to each field or branch
} NodeItems;

struct UplcNode {
    uint8_t op;
    uint8_t binds;  // of a lambda
    uint8_t hops;   // of a local variable: the bindings to pass after skipping `count` groups
    bool has_outer; // an application that is the function of the node before it
    // A local's groups to skip, a global's slot (for its lambda too), the applications that start
    // here, or the number of fields or branches.
    uint32_t count;
    union {
        uint32_t index;    // of a variable: its de Bruijn index
        uint32_t argument; // of an application: an offset from it
        UplcBuiltin builtin;
        const UplcConstant *constant;
        const NodeItems *items;
    };
};

// The environment with no bindings. It has the words of one, which point nowhere.
const Object *environment_empty(Arena *arena);

ALWAYS_INLINE const Object *environment_bind(UplcHeap *heap, const Object **globals,
                                             const UplcNode *lambda, const Object *environment,
                                             const Object *value) {
    if (lambda->binds == BINDS_GLOBAL) {
        globals[lambda->count] = value;
        return environment;
    }
    const Object *group = environment->words[2].object;
    Object *binding = object_new(heap, OBJECT_BINDING, 0, 3);
    binding->words[0].object = value;
    binding->words[1].object = environment;
    binding->words[2].object = lambda->binds == BINDS_NEW_GROUP ? environment : group;
    return binding;
}

ALWAYS_INLINE const Object *environment_find(const Object *environment, const UplcNode *local) {
    for (uint32_t i = local->count; i > 0; i--) {
        environment = environment->words[2].object;
    }
    for (uint32_t i = local->hops; i > 0; i--) {
        environment = environment->words[1].object;
    }
    return environment->words[0].object;
}

ALWAYS_INLINE UplcBuiltin partial_builtin(const Object *partial) {
    return (UplcBuiltin)(partial->words[0].bits & 0xFF);
}

ALWAYS_INLINE size_t partial_missing_forces(const Object *partial) {
    return partial->words[0].bits >> 8;
}

// The term that a value of the machine stands for. It may overwrite `globals`.
UplcTerm *uplc_read_back(Arena *arena, const UplcCode *code, const Object **globals,
                         const Object *value);
