// Keeps one of each set of functions that layout has made the same.
//
// `list.length` is lowered once for each type of element, but most of those have one form at run
// time. Functions stand after those that they call, so one pass finds all duplicates.
#include "cardano/aiken/optimize/optimize.h"

typedef struct Candidate Candidate;

struct Candidate {
    const AirExpr *lambda;
    AirVariable *variable;
    const Candidate *next; // with the same hash
};

typedef struct {
    Context *context;
    Arena *arena;
    uint32_t numbered; // variables of the function being hashed; those at the top keep index 0
} Merger;

static size_t binder_count(const AirExpr *expr) {
    return expr->kind == AIR_BLOCK    ? expr->count - 1
           : expr->kind == AIR_LAMBDA ? expr->parameter_count + 1
                                      : 0;
}

// It also numbers the variables, and redirects the uses of functions that are merged already.
static uint64_t hash(Merger *merger, AirExpr **slot) {
    AirExpr *expr = *slot;
    if (expr->kind == AIR_VARIABLE) {
        *slot = expr->variable->replacement ? expr->variable->replacement : expr;
        return expr->variable->index ? expr->variable->index : (uintptr_t)*slot;
    }
    context_check_stack(merger->context, expr->span);
    for (size_t i = 0; i < binder_count(expr); i++) {
        if (expr->variables[i]) {
            expr->variables[i]->index = ++merger->numbered;
        }
    }
    uint64_t result = air_operation_hash(expr);
    for (size_t i = 0; i < expr->count; i++) {
        result = air_hash_mix(result, hash(merger, &expr->operands[i]));
    }
    return result;
}

static bool same_variants(const AirType *a, const AirType *b) {
    if (!a || !b || a->variant_count != b->variant_count) {
        return a == b;
    }
    for (size_t i = 0; i < a->variant_count; i++) {
        if (a->variants[i].tag != b->variants[i].tag ||
            a->variants[i].arity != b->variants[i].arity) {
            return false;
        }
    }
    return true;
}

static bool same(const Merger *merger, const AirExpr *a, const AirExpr *b) {
    if (a->kind == AIR_VARIABLE && b->kind == AIR_VARIABLE) {
        return a->variable->index ? a->variable->index == b->variable->index : a == b;
    }
    if (a->kind == AIR_CONSTANT) {
        return air_same_atom(merger->arena, a, b);
    }
    if (!air_same_operation(a, b) || a->can_fail != b->can_fail || a->is_join != b->is_join ||
        a->is_check != b->is_check || !same_variants(a->type, b->type) ||
        binder_count(a) != binder_count(b)) {
        return false;
    }
    if (a->kind == AIR_SWITCH && memcmp(a->keys, b->keys, (a->count - 1) * sizeof(int64_t)) != 0) {
        return false;
    }
    for (size_t i = 0; i < binder_count(a); i++) {
        if (!a->variables[i] != !b->variables[i]) {
            return false;
        }
    }
    context_check_stack(merger->context, a->span);
    for (size_t i = 0; i < a->count; i++) {
        if (!same(merger, a->operands[i], b->operands[i])) {
            return false;
        }
    }
    return true;
}

void air_merge(AirProgram *program) {
    AirExpr *top = program->root;
    if (top->kind != AIR_BLOCK) {
        return;
    }
    Merger merger = {.context = program->builder.context, .arena = program->builder.arena};
    Map candidates = {0};
    for (size_t i = 0; i < top->count; i++) {
        merger.numbered = 0;
        uintptr_t key = hash(&merger, &top->operands[i]) | 1;
        const AirExpr *lambda = top->operands[i];
        if (i + 1 == top->count || lambda->kind != AIR_LAMBDA || !top->variables[i]) {
            continue;
        }
        // NOLINTNEXTLINE(performance-no-int-to-ptr): the map only compares its keys
        void **first = map_slot(merger.arena, &candidates, (const void *)key);
        const Candidate *twin = *first;
        while (twin && !same(&merger, twin->lambda, lambda)) {
            twin = twin->next;
        }
        if (twin) {
            top->variables[i]->replacement = twin->variable->use;
        } else {
            *first = ARENA_MAKE(merger.arena, Candidate, lambda, top->variables[i], *first);
        }
    }
}
