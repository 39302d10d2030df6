// Computes each value as late as it can, and writes those with one use in place.
//
// Blocks are read backwards, so that all uses of a variable are placed before its definition is. A
// definition without effects then goes just before the nearest point above all its uses, though
// never into a function that may run twice. One with effects stays, unless its only use follows so
// closely that nobody could tell.
#include "cardano/aiken/codegen/codegen.h"

enum {
    FURTHEST_EFFECT_MOVED = 24,
    MOST_COPIES = 3,
};

typedef struct Scope Scope;
typedef struct Point Point;

// A statement or a block's result, with the definitions that have moved down to stand before it.
struct Point {
    Scope *scope;
    AirVariable *variable;
    AirExpr *value; // NULL once it has moved
    Point *moved;   // the first of those definitions, or the next one
};

struct Scope {
    AirExpr **slot;
    Point *parent;
    Point *function; // where the innermost function that may run twice stands
    uint32_t depth;
    uint32_t function_depth;
    Point *points;
    size_t count;
};

// A variable's `notes`. Its `depth` is the function depth of its binding.
typedef struct {
    Point *above_all;
    AirExpr **slots[MOST_COPIES]; // of the first uses
    Point *points[MOST_COPIES];
} Uses;

typedef struct {
    AirBuilder *builder;
    VEC(Scope *) scopes;
    size_t opened; // of the block that is being rebuilt
} Scheduler;

// Placing

static void declare(AirVariable *variable, const Scope *scope) {
    if (variable) {
        variable->depth = scope->function_depth;
        variable->index = variable->uses; // as the census counted
        variable->uses = 0;
        variable->is_captured = false;
        variable->notes = NULL;
    }
}

static Point *above_both(Point *a, Point *b) {
    while (a->scope != b->scope) {
        if (a->scope->depth >= b->scope->depth) {
            a = a->scope->parent;
        } else {
            b = b->scope->parent;
        }
    }
    return a < b ? a : b;
}

static void note_use(Scheduler *scheduler, AirExpr **slot, Point *point) {
    AirVariable *variable = (*slot)->variable;
    while (point->scope->function_depth > variable->depth) {
        point = point->scope->function;
        variable->is_captured = true;
    }
    if (!variable->notes) {
        variable->notes = ARENA_MAKE(scheduler->builder->arena, Uses, .above_all = point);
    }
    Uses *uses = variable->notes;
    uses->above_all = above_both(uses->above_all, point);
    if (variable->uses < MOST_COPIES) {
        uses->slots[variable->uses] = slot;
        uses->points[variable->uses] = point;
    }
    variable->uses++;
}

static void place_scope(Scheduler *scheduler, AirExpr **slot, Point *parent, const AirExpr *owner,
                        AirVariable *bound);

static void visit(Scheduler *scheduler, AirExpr **slot, Point *point) {
    AirExpr *expr = *slot;
    if (expr->kind == AIR_VARIABLE) {
        note_use(scheduler, slot, point);
        return;
    }
    context_check_stack(scheduler->builder->context, expr->span);
    bool branches = expr->kind == AIR_SWITCH || expr->kind == AIR_GUARD;
    for (size_t i = expr->count; i-- > 0;) {
        if (expr->kind == AIR_LAMBDA || (branches && i > 0)) {
            AirVariable *bound = expr->kind == AIR_SWITCH ? expr->variables[i - 1] : NULL;
            place_scope(scheduler, &expr->operands[i], point, expr, bound);
        } else {
            visit(scheduler, &expr->operands[i], point);
        }
    }
}

// Whether the points lie in different arms of one test, so that no run meets both.
static bool are_exclusive(Point *a, Point *b) {
    while (a->scope->depth > b->scope->depth) {
        a = a->scope->parent;
    }
    while (b->scope->depth > a->scope->depth) {
        b = b->scope->parent;
    }
    while (a->scope != b->scope && a->scope->parent->scope != b->scope->parent->scope) {
        a = a->scope->parent;
        b = b->scope->parent;
    }
    return a->scope != b->scope && a->scope->parent == b->scope->parent;
}

// One builtin on a value that is bound anyway is no longer than the binding that would share it.
static bool is_better_repeated(const AirVariable *variable, const AirExpr *value) {
    bool is_small = value->count == 1 && value->shape != AIR_SHAPE_NATIVE &&
                    (value->kind == AIR_FIELD || value->kind == AIR_BUILTIN);
    const AirExpr *operand = is_small ? value->operands[0] : NULL;
    if (!operand || variable->uses > MOST_COPIES ||
        (operand->kind == AIR_VARIABLE && operand->variable->index < 2)) {
        return false;
    }
    const Uses *uses = variable->notes;
    for (size_t i = 0; i < variable->uses; i++) {
        for (size_t j = 0; j < i; j++) {
            if (!are_exclusive(uses->points[i], uses->points[j])) {
                return false;
            }
        }
    }
    return true;
}

static void place_statement(Scheduler *scheduler, Point *point) {
    AirVariable *variable = point->variable;
    AirExpr *value = point->value;
    if (value->effects) {
        visit(scheduler, &point->value, point);
        return;
    }
    point->value = NULL;
    const Uses *uses = variable ? variable->notes : NULL;
    if (!uses) {
        return;
    }
    Point *target = uses->above_all;
    if (!variable->is_captured && value->kind != AIR_UNPACK &&
        (variable->uses == 1 || is_better_repeated(variable, value))) {
        for (size_t i = variable->uses; i-- > 0;) {
            *uses->slots[i] = value;
            if (i > 0) {
                *uses->slots[i] = air_like(scheduler->builder, value, 1);
                (*uses->slots[i])->operands[0] = value->operands[0];
            }
            visit(scheduler, uses->slots[i], uses->points[i]);
        }
        return;
    }
    target->moved =
        ARENA_MAKE(scheduler->builder->arena, Point, target->scope, variable, value, target->moved);
    visit(scheduler, &target->moved->value, target);
}

// `owner` is the lambda or the test that the scope belongs to.
static void place_scope(Scheduler *scheduler, AirExpr **slot, Point *parent, const AirExpr *owner,
                        AirVariable *bound) {
    Arena *arena = scheduler->builder->arena;
    AirExpr *body = *slot;
    Scope *scope = ARENA_MAKE(arena, Scope, slot, .parent = parent);
    if (parent) {
        bool repeats = owner->kind == AIR_LAMBDA && !owner->is_join;
        scope->depth = parent->scope->depth + 1;
        scope->function = repeats ? parent : parent->scope->function;
        scope->function_depth = parent->scope->function_depth + repeats;
        for (size_t i = 0; owner->kind == AIR_LAMBDA && i <= owner->parameter_count; i++) {
            declare(owner->variables[i], scope);
        }
    }
    declare(bound, scope);
    VEC_PUSH(arena, &scheduler->scopes, scope);
    scope->count = body->kind == AIR_BLOCK ? body->count : 1;
    scope->points = ARENA_ARRAY(arena, Point, scope->count);
    size_t last = scope->count - 1;
    for (size_t i = 0; i < last; i++) {
        scope->points[i] = (Point){scope, body->variables[i], body->operands[i], NULL};
        declare(body->variables[i], scope);
    }
    scope->points[last] = (Point){scope, NULL, last > 0 ? air_last(body) : body, NULL};
    visit(scheduler, &scope->points[last].value, &scope->points[last]);
    for (size_t i = last; i-- > 0;) {
        place_statement(scheduler, &scope->points[i]);
    }
}

// Rebuilding

// A failure may overtake anything but a trace. It is not put off past what may never end.
static bool may_follow(uint8_t moved, uint8_t passed) {
    return passed == 0 || (passed == AIR_FAILS && !(moved & AIR_TRACES));
}

// Takes the variable's definition out of the open block, if it may be evaluated here instead.
static AirExpr *take_definition(Scheduler *scheduler, const AirVariable *variable) {
    AirBuilder *builder = scheduler->builder;
    AirStatement *statements = builder->statements.items;
    size_t count = builder->statements.count;
    uint8_t passed = 0;
    for (size_t i = count; i-- > scheduler->opened && count - i <= FURTHEST_EFFECT_MOVED;) {
        AirExpr *value = statements[i].value;
        if (statements[i].variable != variable) {
            passed |= value->effects;
        } else if (value->kind != AIR_UNPACK && value->kind != AIR_GUARD &&
                   may_follow(value->effects, passed)) {
            memmove(&statements[i], &statements[i + 1], (count - i - 1) * sizeof(AirStatement));
            builder->statements.count--;
            return value;
        } else {
            break;
        }
    }
    return NULL;
}

// From right to left, since the last statement is the easiest to move and belongs last.
static AirExpr *absorb_effects(Scheduler *scheduler, AirExpr *expr) {
    if (expr->kind == AIR_VARIABLE) {
        AirExpr *value =
            expr->variable->uses == 1 ? take_definition(scheduler, expr->variable) : NULL;
        return value ? value : expr;
    }
    if (expr->count == 0 || expr->kind == AIR_LAMBDA) {
        return expr;
    }
    context_check_stack(scheduler->builder->context, expr->span);
    bool branches = expr->kind == AIR_SWITCH || expr->kind == AIR_GUARD;
    for (size_t i = branches ? 1 : expr->count; i-- > 0;) {
        expr->operands[i] = absorb_effects(scheduler, expr->operands[i]);
        expr->effects |= expr->operands[i]->effects;
    }
    return expr;
}

static void rebuild(Scheduler *scheduler, const Scope *scope) {
    AirBuilder *builder = scheduler->builder;
    scheduler->opened = air_open(builder);
    for (size_t i = 0; i < scope->count; i++) {
        const Point *point = &scope->points[i];
        for (const Point *moved = point->moved; moved; moved = moved->moved) {
            air_bind(builder, moved->variable, absorb_effects(scheduler, moved->value));
        }
        AirExpr *value = point->value ? absorb_effects(scheduler, point->value) : NULL;
        if (i + 1 == scope->count) {
            *scope->slot = air_close(builder, scheduler->opened, value);
        } else if (value) {
            air_bind(builder, point->variable, value);
        }
    }
}

void air_schedule(AirProgram *program) {
    Scheduler scheduler = {.builder = &program->builder};
    place_scope(&scheduler, &program->root, NULL, NULL, NULL);
    VEC_EACH (scope, scheduler.scopes) {
        rebuild(&scheduler, *scope);
    }
}
