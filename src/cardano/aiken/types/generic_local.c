// Local functions that are generic: those that come out of the block that names their type
// variables.
//
// Such a function exists once, with `Data` for each of those variables. Each use wraps it in a
// lambda that converts the arguments to that form and the result from it.
#include "cardano/aiken/types/checker.h"

typedef struct {
    Checker *checker;
    const AikenLocal *local;
    Span span;
    size_t first_instance; // in the body's list
    bool is_nested;
} Use;

static bool is_freed(const Use *use, const AikenType *generic) {
    VEC_EACH (freed, use->checker->body->freed_generics) {
        if (freed->generic == generic && use->local->index >= freed->first_local) {
            return true;
        }
    }
    return false;
}

static const AikenType *instance_of(Use *use, const AikenType *generic) {
    Checker *checker = use->checker;
    Body *body = checker->body;
    for (size_t i = use->first_instance; i < body->local_instances.count; i++) {
        LocalInstance *earlier = &body->local_instances.items[i];
        if (earlier->generic == generic) {
            earlier->is_nested |= use->is_nested;
            return earlier->instance;
        }
    }
    const AikenType *instance = aiken_term_fresh(checker);
    VEC_PUSH(checker->scratch, &body->local_instances,
             (LocalInstance){generic, instance, use->span, use->is_nested});
    return instance;
}

static const AikenType *instantiate(const AikenType *type, void *data) {
    Use *use = data;
    type = aiken_type_resolve(type);
    if (!(type->flags & AIKEN_HAS_GENERIC)) {
        return type;
    }
    if (type->kind == AIKEN_TYPE_GENERIC) {
        return is_freed(use, type->canonical) ? instance_of(use, type->canonical) : type;
    }
    aiken_term_count_step(use->checker);
    bool was_nested = use->is_nested;
    use->is_nested |= type->kind != AIKEN_TYPE_FUNCTION;
    type =
        aiken_type_map(use->checker->context, use->checker->world->types, type, instantiate, use);
    use->is_nested = was_nested;
    return type;
}

// Adds the statement that gives `value` a name, and returns that name.
static AikenExpr *bind(const Use *use, AikenStatementKind kind, AikenExpr *value,
                       const AikenType *type, AikenStatementList *statements) {
    Checker *checker = use->checker;
    AikenPattern *pattern = aiken_checked_pattern(checker, AIKEN_PATTERN_BIND, use->span, type);
    pattern->bind.local = aiken_scope_declare(checker, NULL, type, use->span);
    VEC_PUSH(checker->arena, statements,
             (AikenStatement){.kind = kind, .span = use->span, .pattern = pattern, .value = value});
    return aiken_checked_local(checker, pattern->bind.local, use->span);
}

static AikenExpr *convert(const Use *use, AikenExpr *value, const AikenType *to);

static AikenExpr *wrap_function(const Use *use, AikenExpr *function, const AikenType *to) {
    Checker *checker = use->checker;
    const AikenType *from = aiken_type_resolve(function->type);
    AikenExpr *lambda = aiken_checked_expr(checker, AIKEN_EXPR_LAMBDA, use->span, to);
    AikenExpr *call =
        aiken_checked_expr(checker, AIKEN_EXPR_CALL, use->span, aiken_type_result(from));
    call->call.callee = function;
    for (size_t i = 0; i + 1 < to->count; i++) {
        AikenLocal *parameter = aiken_scope_declare(checker, NULL, to->arguments[i], use->span);
        AikenExpr *argument = aiken_checked_local(checker, parameter, use->span);
        VEC_PUSH(checker->arena, &lambda->lambda.parameters, parameter);
        VEC_PUSH(checker->arena, &call->call.arguments, convert(use, argument, from->arguments[i]));
    }
    lambda->lambda.body = convert(use, call, aiken_type_result(to));
    return lambda;
}

static AikenExpr *convert(const Use *use, AikenExpr *value, const AikenType *to) {
    Checker *checker = use->checker;
    const AikenType *from = aiken_type_resolve(value->type);
    to = aiken_type_resolve(to);
    if (from == to || (from->canonical && from->canonical == to->canonical)) {
        return value;
    }
    AikenStatementList statements = {0};
    AikenExpr *result = NULL;
    if (to->kind == AIKEN_TYPE_FUNCTION) {
        result = wrap_function(use, bind(use, AIKEN_STATEMENT_LET, value, from, &statements), to);
    } else {
        AikenExpr *data = aiken_checked_expr(checker, AIKEN_EXPR_TO_DATA, use->span,
                                             aiken_type_simple(AIKEN_TYPE_DATA));
        data->operand = value;
        result = bind(use, AIKEN_STATEMENT_EXPECT, data, to, &statements);
    }
    return aiken_checked_block(checker, statements, result, use->span);
}

AikenExpr *aiken_instantiate_local(Checker *checker, AikenExpr *use) {
    const Body *body = checker->body;
    if (body->freed_generics.count == 0 || aiken_term_kind(use->type) != AIKEN_TYPE_FUNCTION) {
        return use;
    }
    Use state = {checker, use->local, use->span, body->local_instances.count, false};
    checker->steps = 0;
    const AikenType *type = instantiate(use->type, &state);
    return body->local_instances.count > state.first_instance ? wrap_function(&state, use, type)
                                                              : use;
}
