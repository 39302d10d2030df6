// Moves a test of a result into the branches that produce it: case of case.
//
// In `found = if c { Some(x) } else { None }  expect Some(y) = found`, each exit of the `if` knows
// how the test ends, so no Option need exist. The exits of a loop count too, if it recurs only by
// tail calls. Nothing larger than a jump is ever copied.
#include "cardano/aiken/optimize/optimize.h"

// Bounds the search for exits, which is repeated at each level of a nest.
enum {
    MOST_VISITS = 512
};

// An expression whose value becomes that of the whole.
typedef struct {
    AirExpr **slot;
    const AirExpr *value; // as it was found
} Exit;

typedef struct {
    AirProgram *program;
    AirBuilder *builder;
    VEC(Exit) exits;
    AirExprList path; // the nodes above the exits, each after those below it
    size_t visits;
    bool has_loop;
} Threader;

// Exits

// `self` names the loop around `slot`. Returns the number of its tail calls.
static size_t collect(Threader *threader, AirExpr **slot, const AirVariable *self) {
    Arena *arena = threader->builder->arena;
    AirExpr *expr = *slot;
    if (++threader->visits > MOST_VISITS || (expr->effects & AIR_ABORTS)) {
        return 0;
    }
    if (self && expr->kind == AIR_CALL && expr->operands[0] == self->use) {
        return 1;
    }
    size_t calls = 0;
    if (expr->kind == AIR_BLOCK || expr->kind == AIR_SWITCH) {
        for (size_t i = expr->kind == AIR_BLOCK ? expr->count - 1 : 1; i < expr->count; i++) {
            calls += collect(threader, &expr->operands[i], self);
        }
        VEC_PUSH(arena, &threader->path, expr);
        return calls;
    }
    if (air_is_loop(expr) && !expr->operands[0]->is_check) {
        AirExpr *lambda = expr->operands[0];
        size_t exits = threader->exits.count;
        size_t path = threader->path.count;
        if (collect(threader, &lambda->operands[0], air_self(lambda)) == air_self(lambda)->uses) {
            threader->has_loop = true;
            return 0;
        }
        threader->exits.count = exits;
        threader->path.count = path;
    }
    VEC_PUSH(arena, &threader->exits, (Exit){slot, expr});
    return 0;
}

// False unless the value branches.
static bool find_exits(Threader *threader, AirExpr **slot) {
    if ((*slot)->kind != AIR_SWITCH && !air_is_loop(*slot)) {
        return false;
    }
    threader->exits.count = 0;
    threader->path.count = 0;
    threader->visits = 0;
    threader->has_loop = false;
    collect(threader, slot, NULL);
    return threader->visits <= MOST_VISITS && threader->path.count > 0;
}

static void reseal_path(Threader *threader) {
    VEC_EACH (node, threader->path) {
        air_seal(threader->builder, *node);
    }
    threader->program->changed = true;
}

// Copies

static bool is_plain_call(const AirExpr *expr) {
    return expr->kind == AIR_CALL && expr->operands[0]->kind == AIR_VARIABLE && expr->count <= 2;
}

// An atom, a failure, a jump, or a trace and then one of those.
static bool is_tiny(const AirExpr *expr) {
    if (expr->kind == AIR_BLOCK) {
        return expr->count == 2 && !expr->variables[0] &&
               air_is_builtin(expr->operands[0], UPLC_TRACE) && is_tiny(air_last(expr));
    }
    return expr->count == 0 || is_plain_call(expr);
}

static bool mentions(const AirExpr *tiny, const AirVariable *variable) {
    bool found = tiny == variable->use;
    for (size_t i = 0; i < tiny->count; i++) {
        found |= mentions(tiny->operands[i], variable);
    }
    return found;
}

// Each use counts, so that no function is inlined at all of them in the belief that there is one.
static AirExpr *copy_tiny(AirBuilder *builder, AirExpr *expr) {
    if (expr->kind == AIR_VARIABLE) {
        expr->variable->uses++;
    }
    if (expr->count == 0) {
        return expr;
    }
    AirExpr *copy = air_like(builder, expr, expr->count);
    if (expr->kind == AIR_BLOCK) {
        copy->variables = ARENA_ARRAY(builder->arena, AirVariable *, 1);
    }
    for (size_t i = 0; i < expr->count; i++) {
        copy->operands[i] = copy_tiny(builder, expr->operands[i]);
    }
    return copy;
}

// Guards

static bool pays_to_guard_exits(const Threader *threader, const AirExpr *guard, bool is_last) {
    size_t unknown = 0;
    size_t passing = 0;
    size_t failing = 0;
    VEC_EACH (exit, threader->exits) {
        int64_t key = 0;
        bool is_known = air_evident_key(exit->value, guard->shape, &key);
        unknown += !is_known;
        passing += is_known && key == guard->key;
        failing += is_known && key != guard->key;
    }
    // A statement that yields nothing costs more than one `case` on its Bool.
    if (air_has_builtin_case(threader->program) && guard->shape == AIR_SHAPE_BOOL && !is_last &&
        (unknown + passing > 1 || threader->has_loop)) {
        return false;
    }
    return passing + failing > 0 && unknown <= 1 + failing / 2;
}

// Without `keeps_value`, each exit that passes gives unit.
static void guard_exits(Threader *threader, const AirExpr *guard, bool keeps_value) {
    AirBuilder *builder = threader->builder;
    builder->span = guard->span;
    VEC_EACH (exit, threader->exits) {
        int64_t key = 0;
        bool is_known = air_evident_key(exit->value, guard->shape, &key);
        if (is_known && key != guard->key) {
            *exit->slot = copy_tiny(builder, guard->operands[1]);
            continue;
        }
        size_t opened = air_open(builder);
        AirExpr *value = *exit->slot;
        if (!is_known) {
            value = air_name(builder, "t", value);
            AirExpr *copy = air_like(builder, guard, guard->count);
            copy->operands[0] = value;
            copy->operands[1] = copy_tiny(builder, guard->operands[1]);
            air_bind(builder, NULL, copy);
        }
        *exit->slot = air_close(builder, opened, keeps_value ? value : air_unit(builder));
    }
    reseal_path(threader);
}

// Switches

static bool pays_to_switch_exits(const Threader *threader, const AirExpr *choice) {
    size_t arms = choice->count - 1;
    size_t *entries = ARENA_ARRAY(threader->builder->arena, size_t, arms);
    size_t unknown = 0;
    VEC_EACH (exit, threader->exits) {
        int64_t key = 0;
        if (air_evident_key(exit->value, choice->shape, &key)) {
            entries[air_arm_for(choice, key)]++;
        } else {
            unknown++;
        }
    }
    for (size_t i = 0; i < arms; i++) {
        if (entries[i] + unknown > 1 && !is_tiny(choice->operands[i + 1])) {
            return false;
        }
    }
    return unknown <= 1 && unknown < threader->exits.count;
}

static AirExpr *take_arm(AirBuilder *builder, AirExpr *arm) {
    return is_tiny(arm) ? copy_tiny(builder, arm) : arm;
}

// The subject is bound anew at each exit. The simplifier, which runs next, tells the copies apart.
static void switch_exits(Threader *threader, const AirExpr *choice) {
    AirBuilder *builder = threader->builder;
    VEC_EACH (exit, threader->exits) {
        int64_t key = 0;
        AirExpr *rest = NULL;
        if (air_evident_key(exit->value, choice->shape, &key)) {
            rest = take_arm(builder, choice->operands[air_arm_for(choice, key) + 1]);
        } else {
            rest = air_like(builder, choice, choice->count);
            rest->operands[0] = choice->operands[0];
            for (size_t i = 1; i < choice->count; i++) {
                rest->operands[i] = take_arm(builder, choice->operands[i]);
            }
        }
        size_t opened = air_open(builder);
        air_bind(builder, choice->operands[0]->variable, *exit->slot);
        *exit->slot = air_close(builder, opened, rest);
    }
    reseal_path(threader);
}

// Wrappers

// If every exit wraps one value in the same variant, they give that value and the wrapping follows.
static AirExpr *unwrap_exits(Threader *threader, AirExpr *value) {
    if (!find_exits(threader, &value) || threader->exits.count == 0) {
        return value;
    }
    const AirExpr *first = threader->exits.items[0].value;
    VEC_EACH (exit, threader->exits) {
        if (first->kind != AIR_CONSTRUCT || first->count != 1 ||
            !air_same_operation(first, exit->value)) {
            return value;
        }
    }
    VEC_EACH (exit, threader->exits) {
        *exit->slot = exit->value->operands[0];
    }
    reseal_path(threader);
    AirExpr *wrapper = air_like(threader->builder, first, 1);
    wrapper->operands[0] = air_name(threader->builder, "t", value);
    return wrapper;
}

static bool gives_unit(Threader *threader, AirExpr *value) {
    if (!find_exits(threader, &value)) {
        return false;
    }
    VEC_EACH (exit, threader->exits) {
        if (!air_is_unit(exit->value)) {
            return false;
        }
    }
    return true;
}

// The walk

static AirExpr *thread(Threader *threader, AirExpr *expr);

// Returns the number of following statements that it has absorbed.
static size_t thread_statement(Threader *threader, AirExpr *block, size_t index) {
    AirVariable *variable = block->variables[index];
    AirExpr *value = block->operands[index];
    const AirExpr *guard = block->operands[index + 1];
    bool is_last = index + 3 == block->count && air_is_unit(air_last(block));
    bool absorbs = variable && guard->kind == AIR_GUARD && guard->operands[0] == variable->use &&
                   is_tiny(guard->operands[1]) && !mentions(guard->operands[1], variable) &&
                   find_exits(threader, &value) && pays_to_guard_exits(threader, guard, is_last);
    if (absorbs) {
        guard_exits(threader, guard, variable->uses > 1);
        variable = variable->uses > 1 ? variable : NULL;
    }
    air_bind(threader->builder, variable, variable ? unwrap_exits(threader, value) : value);
    return absorbs;
}

static AirExpr *thread_block(Threader *threader, AirExpr *block) {
    AirBuilder *builder = threader->builder;
    for (size_t i = 0; i < block->count; i++) {
        block->operands[i] = thread(threader, block->operands[i]);
    }
    size_t opened = air_open(builder);
    for (size_t i = 0; i + 1 < block->count; i++) {
        i += thread_statement(threader, block, i);
    }
    AirExpr *result = air_last(block);
    AirStatement last = VEC_LAST(builder->statements);
    if (last.variable && result->kind == AIR_SWITCH && result->operands[0] == last.variable->use &&
        find_exits(threader, &last.value) && pays_to_switch_exits(threader, result)) {
        builder->statements.count--;
        switch_exits(threader, result);
        result = last.value;
    } else if (!last.variable && air_is_unit(result) && gives_unit(threader, last.value)) {
        builder->statements.count--;
        result = last.value;
    }
    return air_close(builder, opened, result);
}

static AirExpr *thread(Threader *threader, AirExpr *expr) {
    if (expr->count == 0) {
        return expr;
    }
    context_check_stack(threader->builder->context, expr->span);
    if (expr->kind == AIR_BLOCK) {
        return thread_block(threader, expr);
    }
    for (size_t i = 0; i < expr->count; i++) {
        expr->operands[i] = thread(threader, expr->operands[i]);
    }
    return air_seal(threader->builder, expr);
}

void air_thread(AirProgram *program) {
    Threader threader = {.program = program, .builder = &program->builder};
    program->root = thread(&threader, program->root);
}
