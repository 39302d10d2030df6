// Takes out of each recursion the parameters that never change.
//
// `f = fn f(list, test) {... f(tail, test)}` becomes `f = fn(test) fn f(list) {... f(tail)}`. Each
// round of the loop then passes less, and inlining the outer function specialises the inner one.
#include "cardano/aiken/optimize/optimize.h"

// The `notes` of a recursive function's own name, and of the variable that it is bound to.
typedef struct {
    const AirExpr *lambda;
    const AirVariable *self;
    bool *is_static;
    size_t static_count;
} Loop;

static Loop *loop_of(const AirExpr *expr) {
    Loop *loop = expr->kind == AIR_VARIABLE ? expr->variable->notes : NULL;
    return loop && loop->static_count > 0 ? loop : NULL;
}

// Finding them

static void find(AirBuilder *builder, const AirExpr *expr) {
    context_check_stack(builder->context, expr->span);
    Loop *escaping = loop_of(expr);
    if (escaping && escaping->self == expr->variable) {
        escaping->static_count = 0;
    }
    if (expr->kind == AIR_LAMBDA && air_self(expr)) {
        size_t count = expr->parameter_count;
        Loop *loop = ARENA_MAKE(builder->arena, Loop, expr, air_self(expr), .static_count = count);
        loop->is_static = ARENA_ARRAY(builder->arena, bool, count);
        memset(loop->is_static, true, count);
        air_self(expr)->notes = loop;
    }
    Loop *called = expr->kind == AIR_CALL ? loop_of(expr->operands[0]) : NULL;
    for (size_t i = called ? 1 : 0; i < expr->count; i++) {
        if (called && called->static_count > 0 && called->is_static[i - 1] &&
            expr->operands[i] != called->lambda->variables[i - 1]->use) {
            called->is_static[i - 1] = false;
            called->static_count--;
        }
        find(builder, expr->operands[i]);
    }
}

// Rewriting

// A call with those of the arguments that are static, or with the others.
static AirExpr *call_with(AirBuilder *builder, const Loop *loop, AirExpr *function,
                          AirExpr *const *arguments, bool statics) {
    AirExprList chosen = {0};
    for (size_t i = 0; i < loop->lambda->parameter_count; i++) {
        if (loop->is_static[i] == statics) {
            VEC_PUSH(builder->arena, &chosen, arguments[i]);
        }
    }
    return air_call(builder, function, chosen.items, chosen.count);
}

static AirExpr *call_in_two_steps(AirBuilder *builder, const Loop *loop, AirExpr *function,
                                  AirExpr *const *arguments) {
    AirExpr *specialised = call_with(builder, loop, function, arguments, true);
    return call_with(builder, loop, specialised, arguments, false);
}

static AirExpr *lambda_with(AirBuilder *builder, const Loop *loop, bool statics, AirExpr *body) {
    VEC(AirVariable *) chosen = {0};
    for (size_t i = 0; i < loop->lambda->parameter_count; i++) {
        if (loop->is_static[i] == statics) {
            VEC_PUSH(builder->arena, &chosen, loop->lambda->variables[i]);
        }
    }
    AirVariable *self = statics ? NULL : air_self(loop->lambda);
    return air_lambda(builder, chosen.items, chosen.count, self, body);
}

// A function of all the parameters, for where the loop is passed on as a value.
static AirExpr *as_before(AirBuilder *builder, const Loop *loop, AirExpr *function) {
    size_t count = loop->lambda->parameter_count;
    AirVariable **parameters = ARENA_ARRAY(builder->arena, AirVariable *, count);
    AirExpr **arguments = ARENA_ARRAY(builder->arena, AirExpr *, count);
    for (size_t i = 0; i < count; i++) {
        parameters[i] = air_variable(builder, loop->lambda->variables[i]->binder.name);
        arguments[i] = parameters[i]->use;
    }
    AirExpr *body = call_in_two_steps(builder, loop, function, arguments);
    return air_lambda(builder, parameters, count, NULL, body);
}

static Loop *loop_in(const AirExpr *expr) {
    return expr->kind == AIR_LAMBDA && air_self(expr) ? loop_of(air_self(expr)->use) : NULL;
}

static AirExpr *rewrite(AirBuilder *builder, AirExpr *expr);

static AirExpr *split(AirBuilder *builder, const Loop *loop) {
    AirExpr *body = rewrite(builder, loop->lambda->operands[0]);
    builder->span = loop->lambda->span;
    return lambda_with(builder, loop, true, lambda_with(builder, loop, false, body));
}

static AirExpr *rewrite(AirBuilder *builder, AirExpr *expr) {
    context_check_stack(builder->context, expr->span);
    if (loop_of(expr)) {
        return as_before(builder, loop_of(expr), expr);
    }
    if (loop_in(expr)) {
        return as_before(builder, loop_in(expr), split(builder, loop_in(expr)));
    }
    AirExpr *callee = expr->kind == AIR_CALL ? expr->operands[0] : NULL;
    const Loop *called = !callee ? NULL : loop_of(callee) ? loop_of(callee) : loop_in(callee);
    for (size_t i = called ? 1 : 0; i < expr->count; i++) {
        AirVariable *bound =
            expr->kind == AIR_BLOCK && i + 1 < expr->count ? expr->variables[i] : NULL;
        Loop *defined = bound ? loop_in(expr->operands[i]) : NULL;
        if (defined) {
            bound->notes = defined;
            bound->call_effects = 0;
        }
        expr->operands[i] = defined ? split(builder, defined) : rewrite(builder, expr->operands[i]);
    }
    if (!called) {
        return expr;
    }
    callee = callee->kind == AIR_LAMBDA ? split(builder, called) : callee;
    builder->span = expr->span;
    if (callee == called->self->use) {
        return call_with(builder, called, callee, expr->operands + 1, false);
    }
    return call_in_two_steps(builder, called, callee, expr->operands + 1);
}

void air_hoist_static_parameters(AirProgram *program) {
    find(&program->builder, program->root);
    program->root = rewrite(&program->builder, program->root);
}
