// The simplifier: one walk that inlines, folds, shares and puts a program in let-normal form.
//
// It builds a new tree with new variables. An old variable's `replacement` is the atom that stands
// for it, or the old lambda that waits for its one use. A new variable's `value` is its definition,
// its `notes` are the Fact that enclosing tests have shown, and its `index` is an
// AirInlining. Such a function is simplified again at each call, so new variables can serve as old.
#include "cardano/aiken/optimize/optimize.h"

enum {
    BUCKET_BITS = 12
};

typedef struct Fact Fact;

struct Fact {
    AirShape shape;
    int64_t key;
    Fact *earlier;
};

// A value that is in scope, and need not be computed again.
typedef struct {
    AirVariable *variable;
    uint32_t bucket;
    uint32_t next; // an index into `available`, plus one
} Available;

typedef struct {
    AirProgram *program;
    AirBuilder *builder;
    VEC(Available) available;
    uint32_t buckets[1 << BUCKET_BITS];
    VEC(AirVariable *) tested; // those with a fact, in the order of learning
    AirExpr *ending;           // of the open block, once something in it never returns
} Simplifier;

typedef struct {
    size_t statements;
    size_t available;
    size_t tested;
} Scope;

// What is known

static bool is_shareable(const AirExpr *expr) {
    switch (expr->kind) {
    case AIR_CALL:
        return !(expr->effects & AIR_TRACES) && expr->operands[0]->kind == AIR_VARIABLE;
    case AIR_BUILTIN:
        return expr->builtin != UPLC_TRACE;
    case AIR_CONSTRUCT:
    case AIR_FIELD:
        return true;
    default:
        return false;
    }
}

static uint32_t bucket_of(const AirExpr *expr) {
    uint64_t hash = air_operation_hash(expr);
    for (size_t i = 0; i < expr->count; i++) {
        hash = air_hash_mix(hash, air_operation_hash(expr->operands[i]));
    }
    return (uint32_t)(hash >> (64 - BUCKET_BITS));
}

static bool same_value(Arena *arena, const AirExpr *a, const AirExpr *b) {
    bool same = air_same_operation(a, b);
    for (size_t i = 0; same && i < a->count; i++) {
        same = air_same_atom(arena, a->operands[i], b->operands[i]);
    }
    return same;
}

static AirExpr *reuse(const Simplifier *simplifier, AirExpr *expr) {
    if (air_is_atom(expr) || !is_shareable(expr)) {
        return expr;
    }
    for (uint32_t at = simplifier->buckets[bucket_of(expr)]; at;) {
        const Available *earlier = &simplifier->available.items[at - 1];
        if (same_value(simplifier->builder->arena, earlier->variable->value, expr)) {
            return earlier->variable->use;
        }
        at = earlier->next;
    }
    return expr;
}

static void offer(Simplifier *simplifier, AirVariable *variable) {
    uint32_t bucket = bucket_of(variable->value);
    VEC_PUSH(simplifier->builder->arena, &simplifier->available,
             (Available){variable, bucket, simplifier->buckets[bucket]});
    simplifier->buckets[bucket] = (uint32_t)simplifier->available.count;
}

static void learn(Simplifier *simplifier, AirExpr *subject, AirShape shape, int64_t key) {
    if (subject->kind == AIR_VARIABLE && key != AIR_OTHERWISE) {
        Arena *arena = simplifier->builder->arena;
        AirVariable *variable = subject->variable;
        variable->notes = ARENA_MAKE(arena, Fact, shape, key, variable->notes);
        VEC_PUSH(arena, &simplifier->tested, variable);
    }
}

static bool known_key(AirExpr *subject, AirShape shape, int64_t *key) {
    const Fact *fact = subject->kind == AIR_VARIABLE ? subject->variable->notes : NULL;
    for (; fact; fact = fact->earlier) {
        if (fact->shape == shape) {
            *key = fact->key;
            return true;
        }
    }
    return air_evident_key(air_definition(subject), shape, key);
}

// Blocks

static Scope enter(const Simplifier *simplifier) {
    return (Scope){air_open(simplifier->builder), simplifier->available.count,
                   simplifier->tested.count};
}

static AirExpr *leave(Simplifier *simplifier, Scope scope, AirExpr *result) {
    AirBuilder *builder = simplifier->builder;
    while (simplifier->available.count > scope.available) {
        Available last = VEC_POP(&simplifier->available);
        simplifier->buckets[last.bucket] = last.next;
    }
    while (simplifier->tested.count > scope.tested) {
        AirVariable *variable = VEC_POP(&simplifier->tested);
        variable->notes = ((Fact *)variable->notes)->earlier;
    }
    result = simplifier->ending ? simplifier->ending : result;
    simplifier->ending = NULL;
    while (air_open(builder) > scope.statements) {
        AirStatement last = VEC_LAST(builder->statements);
        if (last.variable && result == last.variable->use) {
            result = last.value;
        } else if (result->kind != AIR_FAIL || (last.value->effects & AIR_TRACES)) {
            break;
        }
        builder->statements.count--;
    }
    return air_close(builder, scope.statements, result);
}

// Makes an atom of a simplified value. `model` is the old variable that it is for, or NULL.
static AirExpr *name(Simplifier *simplifier, const AirVariable *model, AirExpr *value) {
    AirBuilder *builder = simplifier->builder;
    if (air_is_atom(value)) {
        return value;
    }
    if (simplifier->ending || (value->effects & AIR_ABORTS)) {
        simplifier->ending = simplifier->ending ? simplifier->ending : value;
        return air_unit(builder);
    }
    builder->span = value->span;
    AirVariable *variable = air_variable(builder, model ? model->binder.name : "t");
    variable->value = value;
    air_bind(builder, variable, value);
    if (value->kind == AIR_LAMBDA) {
        variable->index = air_inlining_of(simplifier->program, value, model ? model->uses : 1);
    } else if (is_shareable(value)) {
        offer(simplifier, variable);
    }
    if (value->kind == AIR_FIELD && value->shape == AIR_SHAPE_LIST && value->can_fail) {
        learn(simplifier, value->operands[0], AIR_SHAPE_LIST, AIR_CONS);
    }
    return variable->use;
}

// The result is an atom, or a node whose operands are atoms and whole scopes.
static AirExpr *simplify(Simplifier *simplifier, AirExpr *expr);

static AirExpr *simplify_to_atom(Simplifier *simplifier, AirExpr *expr) {
    return name(simplifier, NULL, simplify(simplifier, expr));
}

static AirExpr *simplify_scope(Simplifier *simplifier, AirExpr *expr) {
    Scope scope = enter(simplifier);
    return leave(simplifier, scope, simplify(simplifier, expr));
}

// The old lambda that `expr` stands for, if this is its only use.
static AirExpr *waiting_lambda(AirExpr *expr) {
    if (expr->kind == AIR_VARIABLE && expr->variable->replacement) {
        expr = expr->variable->replacement;
    }
    return expr->kind == AIR_LAMBDA ? expr : NULL;
}

static AirExpr *replacement_for(Simplifier *simplifier, const AirVariable *variable,
                                AirExpr *value) {
    AirExpr *lambda = waiting_lambda(value);
    if (lambda && variable && variable->uses == 1) {
        return lambda;
    }
    return name(simplifier, variable, simplify(simplifier, value));
}

// Tests

static void add_guard(Simplifier *simplifier, const AirExpr *model, AirExpr *subject, int64_t key,
                      AirExpr *otherwise) {
    AirBuilder *builder = simplifier->builder;
    int64_t known = 0;
    if (known_key(subject, model->shape, &known)) {
        simplifier->program->changed = true;
        if (known != key) {
            simplify_to_atom(simplifier, otherwise);
            simplify_to_atom(simplifier, air_fail(builder));
        }
        return;
    }
    otherwise = simplify_scope(simplifier, otherwise);
    builder->span = model->span;
    AirExpr *guard = air_guard(builder, model->shape, model->type, subject, key, otherwise);
    air_bind(builder, NULL, air_may_fail(builder, guard, model->can_fail));
    learn(simplifier, subject, model->shape, key);
}

// A switch in which only one arm returns is a guard, and that arm the rest of the block.
static bool find_guard(const AirExpr *choice, size_t *survivor) {
    size_t arms = choice->count - 1;
    size_t survivors = 0;
    for (size_t i = 0; i < arms; i++) {
        const AirExpr *arm = choice->operands[i + 1];
        if (arms == 2 ? !(arm->effects & AIR_ABORTS) : arm->kind != AIR_FAIL) {
            *survivor = i;
            survivors++;
        }
    }
    return arms > 1 && survivors == 1 && choice->keys[*survivor] != AIR_OTHERWISE;
}

// Drops the arms that do just what the last one does.
static void merge_arms(Arena *arena, AirExpr *choice) {
    size_t last = choice->count - 2;
    AirExpr *fallback = air_last(choice);
    size_t kept = 0;
    for (size_t i = 0; i < last; i++) {
        if (fallback->count > 0 || !air_same_atom(arena, fallback, choice->operands[i + 1])) {
            choice->keys[kept] = choice->keys[i];
            choice->operands[++kept] = choice->operands[i + 1];
        }
    }
    if (kept < last) {
        choice->keys[kept] = AIR_OTHERWISE;
        choice->operands[kept + 1] = fallback;
        choice->count = (uint32_t)kept + 2;
    }
}

static bool arm_is(const AirExpr *choice, bool taken_for, bool value) {
    int64_t key = 0;
    const AirExpr *arm = choice->operands[air_arm_for(choice, taken_for) + 1];
    return air_evident_key(arm, AIR_SHAPE_BOOL, &key) && key == value;
}

// The comparison that holds exactly when this one does not, or NULL.
static AirExpr *opposite(AirBuilder *builder, const AirExpr *test) {
    static const UplcBuiltin pairs[][2] = {
        {UPLC_LESS_THAN_INTEGER, UPLC_LESS_THAN_EQUALS_INTEGER},
        {UPLC_LESS_THAN_BYTE_STRING, UPLC_LESS_THAN_EQUALS_BYTE_STRING},
    };
    for (size_t i = 0; i < 2 * COUNT_OF(pairs); i++) {
        if (air_is_builtin(test, pairs[i / 2][i % 2])) {
            return air_builtin(builder, pairs[i / 2][1 - i % 2], test->operands[1],
                               test->operands[0]);
        }
    }
    return NULL;
}

static AirExpr *tidy_switch(Simplifier *simplifier, AirExpr *choice) {
    AirBuilder *builder = simplifier->builder;
    AirExpr *subject = choice->operands[0];
    if (!choice->can_fail) {
        merge_arms(builder->arena, choice);
        if (choice->count == 2 && air_last(choice)->count == 0) {
            return air_last(choice);
        }
    }
    if (choice->shape == AIR_SHAPE_BOOL && arm_is(choice, true, true) &&
        arm_is(choice, false, false)) {
        return subject;
    }
    if (choice->shape == AIR_SHAPE_BOOL && arm_is(choice, true, false) &&
        arm_is(choice, false, true)) {
        AirExpr *negated = opposite(builder, air_definition(subject));
        if (negated) {
            return negated;
        }
    }
    size_t survivor = 0;
    simplifier->program->changed |= find_guard(choice, &survivor);
    return air_seal(builder, choice);
}

static AirExpr *simplify_switch(Simplifier *simplifier, AirExpr *expr) {
    AirBuilder *builder = simplifier->builder;
    AirExpr *subject = simplify_to_atom(simplifier, expr->operands[0]);
    int64_t key = 0;
    size_t survivor = 0;
    if (simplifier->ending || known_key(subject, expr->shape, &key)) {
        simplifier->program->changed = true;
        return simplify(simplifier, expr->operands[air_arm_for(expr, key) + 1]);
    }
    if (find_guard(expr, &survivor)) {
        AirExpr *otherwise = expr->operands[survivor == 0 ? 2 : 1];
        add_guard(simplifier, expr, subject, expr->keys[survivor], otherwise);
        return simplify(simplifier, expr->operands[survivor + 1]);
    }
    AirExpr *choice = air_like(builder, expr, expr->count);
    choice->keys = arena_copy(builder->arena, expr->keys, (expr->count - 1) * sizeof(int64_t));
    choice->operands[0] = subject;
    for (size_t i = 1; i < expr->count; i++) {
        Scope scope = enter(simplifier);
        learn(simplifier, subject, expr->shape, expr->keys[i - 1]);
        choice->operands[i] = leave(simplifier, scope, simplify(simplifier, expr->operands[i]));
    }
    builder->span = expr->span;
    return tidy_switch(simplifier, choice);
}

// Functions

// `fn(x) f(x)` is `f`.
static AirExpr *forwarded_to(const AirExpr *lambda) {
    const AirExpr *body = lambda->operands[0];
    if (body->kind != AIR_CALL || body->count != lambda->parameter_count + 1 || air_self(lambda) ||
        body->operands[0]->kind != AIR_VARIABLE) {
        return NULL;
    }
    for (size_t i = 0; i < lambda->parameter_count; i++) {
        AirExpr *parameter = lambda->variables[i]->use;
        if (body->operands[i + 1] != parameter || body->operands[0] == parameter) {
            return NULL;
        }
    }
    return body->operands[0];
}

static AirExpr *simplify_lambda(Simplifier *simplifier, const AirExpr *expr) {
    AirBuilder *builder = simplifier->builder;
    AirExpr *lambda = air_like(builder, expr, 1);
    lambda->variables = ARENA_ARRAY(builder->arena, AirVariable *, expr->parameter_count + 1);
    builder->span = expr->span;
    for (size_t i = 0; i <= expr->parameter_count; i++) {
        if (expr->variables[i]) {
            lambda->variables[i] = air_variable(builder, expr->variables[i]->binder.name);
            expr->variables[i]->replacement = lambda->variables[i]->use;
        }
    }
    if (air_self(lambda) && lambda->is_check) {
        air_self(lambda)->call_effects = AIR_FAILS;
    }
    lambda->operands[0] = simplify_scope(simplifier, expr->operands[0]);
    AirExpr *function = forwarded_to(lambda);
    return function ? function : lambda;
}

// `owner` is the variable that a new lambda is bound to, or NULL for an old one.
static AirExpr *inline_call(Simplifier *simplifier, const AirExpr *call, const AirExpr *lambda,
                            AirVariable *owner) {
    size_t count = lambda->parameter_count;
    AirExpr **arguments = ARENA_ARRAY(simplifier->builder->arena, AirExpr *, count);
    for (size_t i = 0; i < count; i++) {
        arguments[i] = replacement_for(simplifier, lambda->variables[i], call->operands[i + 1]);
    }
    for (size_t i = 0; i < count; i++) {
        lambda->variables[i]->replacement = arguments[i];
    }
    simplifier->program->changed = true;
    if (!owner) {
        return simplify(simplifier, lambda->operands[0]);
    }
    // Its variables have one replacement each, so it cannot be inlined within itself.
    AirInlining inlining = owner->index;
    owner->index = AIR_INLINE_NEVER;
    AirExpr *result = simplify(simplifier, lambda->operands[0]);
    owner->index = inlining;
    return result;
}

static bool is_inlined(const AirVariable *function, const AirExpr *call) {
    for (size_t i = 1; function->index == AIR_INLINE_FOR_LAMBDA && i < call->count; i++) {
        if (waiting_lambda(call->operands[i])) {
            return true;
        }
    }
    return function->index == AIR_INLINE_ALWAYS;
}

static AirExpr *simplify_call(Simplifier *simplifier, AirExpr *expr) {
    AirExpr *waiting = waiting_lambda(expr->operands[0]);
    if (waiting && !air_self(waiting)) {
        return inline_call(simplifier, expr, waiting, NULL);
    }
    AirExpr *function = waiting ? NULL : simplify_to_atom(simplifier, expr->operands[0]);
    if (function && function->kind == AIR_VARIABLE && is_inlined(function->variable, expr)) {
        return inline_call(simplifier, expr, function->variable->value, function->variable);
    }
    AirExpr *call = air_like(simplifier->builder, expr, expr->count);
    for (size_t i = 1; i < expr->count; i++) {
        call->operands[i] = simplify_to_atom(simplifier, expr->operands[i]);
    }
    // A loop that is entered only here stays here, where `thread` can see its exits.
    call->operands[0] = function ? function : simplify(simplifier, waiting);
    return reuse(simplifier, air_seal(simplifier->builder, call));
}

// The walk

static AirExpr *simplify_variable(Simplifier *simplifier, AirExpr *expr) {
    AirExpr *atom = expr->variable->replacement ? expr->variable->replacement : expr;
    if (atom->kind == AIR_LAMBDA) {
        return simplify_lambda(simplifier, atom);
    }
    const Fact *fact = atom->kind == AIR_VARIABLE ? atom->variable->notes : NULL;
    return fact && fact->shape == AIR_SHAPE_BOOL ? air_bool(simplifier->builder, fact->key) : atom;
}

static AirExpr *simplify_block(Simplifier *simplifier, const AirExpr *block) {
    for (size_t i = 0; i + 1 < block->count && !simplifier->ending; i++) {
        AirVariable *variable = block->variables[i];
        AirExpr *value = block->operands[i];
        if (value->kind == AIR_GUARD) {
            AirExpr *subject = simplify_to_atom(simplifier, value->operands[0]);
            if (!simplifier->ending) {
                add_guard(simplifier, value, subject, value->key, value->operands[1]);
            }
            continue;
        }
        value = replacement_for(simplifier, variable, value);
        if (variable) {
            variable->replacement = value;
        }
    }
    return simplify(simplifier, air_last(block));
}

static AirExpr *simplify_operation(Simplifier *simplifier, const AirExpr *expr) {
    AirBuilder *builder = simplifier->builder;
    AirExpr *operation = air_like(builder, expr, expr->count);
    for (size_t i = 0; i < expr->count; i++) {
        operation->operands[i] = simplify_to_atom(simplifier, expr->operands[i]);
    }
    if (simplifier->ending) {
        return simplifier->ending;
    }
    int64_t key = 0;
    if (expr->kind == AIR_FIELD && expr->shape == AIR_SHAPE_LIST &&
        known_key(operation->operands[0], AIR_SHAPE_LIST, &key) && key == AIR_CONS) {
        operation->can_fail = false;
    }
    builder->span = expr->span;
    return reuse(simplifier, air_fold(builder, air_seal(builder, operation)));
}

static AirExpr *simplify(Simplifier *simplifier, AirExpr *expr) {
    if (simplifier->ending) {
        return simplifier->ending;
    }
    if (expr->kind == AIR_VARIABLE) {
        return simplify_variable(simplifier, expr);
    }
    if (expr->count == 0) {
        return expr;
    }
    context_check_stack(simplifier->builder->context, expr->span);
    switch (expr->kind) {
    case AIR_LAMBDA:
        return simplify_lambda(simplifier, expr);
    case AIR_CALL:
        return simplify_call(simplifier, expr);
    case AIR_SWITCH:
        return simplify_switch(simplifier, expr);
    case AIR_BLOCK:
        return simplify_block(simplifier, expr);
    default:
        return simplify_operation(simplifier, expr);
    }
}

void air_simplify(AirProgram *program) {
    Simplifier *simplifier = ARENA_NEW(program->builder.arena, Simplifier);
    simplifier->program = program;
    simplifier->builder = &program->builder;
    program->root = simplify_scope(simplifier, program->root);
}
