// Finds the reference arrays that only one variable ever refers to. Such a variable holds the
// elements themselves, which is cheaper than a scratch slot and does not use one up.
#include "algorand/avm/lower/lower.h"

typedef struct {
    Lowerer *lowerer;
    Map assigned; // name -> the new array that it is given
    Map shared;
    Map seen;
} Search;

bool sharing_makes_array(const AwstExpr *expr) {
    bool is_new = expr->kind == AWST_NEW_ARRAY || expr->kind == AWST_CONVERT_ARRAY ||
                  expr->kind == AWST_ARRAY_CONCAT || expr->kind == AWST_COPY;
    return is_new && expr->wtype->kind == WTYPE_REFERENCE_ARRAY;
}

static bool is_array_variable(const AwstExpr *expr) {
    return expr->kind == AWST_VAR && expr->wtype->kind == WTYPE_REFERENCE_ARRAY;
}

// The array variable that a node works on in place, if it has one.
static const AwstNode *subject_of(const AwstNode *node) {
    bool has_base = node->kind == AWST_INDEX || node->kind == AWST_ARRAY_LENGTH ||
                    node->kind == AWST_ARRAY_EXTEND || node->kind == AWST_ARRAY_POP ||
                    node->kind == AWST_FOR_IN_LOOP;
    // All of these have that as their first field.
    const AwstExpr *base = has_base ? node->array_pop.base : NULL;
    while (base && (base->kind == AWST_SINGLE_EVALUATION || base->kind == AWST_REVERSED ||
                    base->kind == AWST_ENUMERATION)) {
        base = base->reversed.expr;
    }
    return base && is_array_variable(base) ? node->array_pop.base : NULL;
}

typedef struct {
    Search *search;
    const AwstNode *parent;
} Visit;

// Whether the child is a variable that its parent makes no other reference to.
static bool is_harmless(Search *search, const AwstNode *parent, AwstNode *const *child) {
    if (child == &parent->array_pop.base && subject_of(parent)) {
        return true;
    }
    if (!is_array_variable(*child)) {
        return false;
    }
    if (parent->kind != AWST_ASSIGNMENT) {
        return sharing_makes_array(parent) || parent->kind == AWST_CONVERT_ARRAY ||
               parent->kind == AWST_ARRAY_CONCAT || parent->kind == AWST_ARRAY_EXTEND;
    }
    Str name = str_from((*child)->var.name);
    if (child != &parent->assignment.target || !sharing_makes_array(parent->assignment.value) ||
        map_get_str(&search->assigned, name)) {
        return false;
    }
    map_put_str(search->lowerer->arena, &search->assigned, name, parent->assignment.value);
    return true;
}

static void visit_child(AwstNode **child, void *data) {
    const Visit *visit = data;
    Search *search = visit->search;
    Arena *arena = search->lowerer->arena;
    AwstNode *node = *child;
    context_check_stack(search->lowerer->context, node->span);
    if (is_harmless(search, visit->parent, child) || map_get(&search->seen, node)) {
        return;
    }
    if (node->kind == AWST_SINGLE_EVALUATION) {
        map_put(arena, &search->seen, node, node);
    } else if (node->kind == AWST_VAR && !node->wtype->immutable) {
        map_put_str(arena, &search->shared, str_from(node->var.name), node);
    }
    awst_each_child(node, visit_child, &(Visit){search, node});
}

Map sharing_find_unshared(Lowerer *lowerer, Routine routine) {
    Search search = {lowerer};
    VEC_EACH (parameter, routine.parameters) {
        map_put_str(lowerer->arena, &search.shared,
                    str_from((*parameter)->subroutine_argument.name), *parameter);
    }
    awst_each_child((AwstNode *)routine.body, visit_child, &(Visit){&search, routine.body});
    Map unshared = {0};
    MAP_EACH (entry, search.assigned) {
        if (!map_get_str(&search.shared, map_entry_str(entry))) {
            map_put_str(lowerer->arena, &unshared, map_entry_str(entry), entry->value);
        }
    }
    return unshared;
}

bool sharing_is_unshared(const Lowerer *lowerer, const AwstExpr *expr) {
    return is_array_variable(expr) &&
           map_get_str(&lowerer->frame->unshared, str_from(expr->var.name));
}
