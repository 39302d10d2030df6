// Functions, constants, tests, benchmarks and validators: first their signatures, then their
// bodies.
#include "cardano/aiken/types/checker.h"

static const struct {
    const char *name;
    size_t arity;
    const char *parameters;
} purposes[AIKEN_PURPOSE_COUNT + 1] = {
    {"spend", 4, "a datum, a redeemer, an output reference and a transaction"},
    {"mint", 3, "a redeemer, a policy id and a transaction"},
    {"withdraw", 3, "a redeemer, a credential and a transaction"},
    {"publish", 3, "a redeemer, a certificate and a transaction"},
    {"vote", 3, "a redeemer, a voter and a transaction"},
    {"propose", 3, "a redeemer, a proposal and a transaction"},
    {"else", 1, "the script context"},
};

static const AikenType *option_of(Checker *checker, const AikenType *item) {
    const AikenTypeDefinition *option =
        aiken_prelude_type(checker->context, checker->world, "Option");
    return aiken_type_substitute(checker->context, checker->world->types, option->type,
                                 option->parameters, &item);
}

// ---- Signatures

static const Name *parameter_label(Checker *checker, const AikenBinder *binder, size_t index) {
    AikenSyntaxPatternKind kind = binder->pattern->kind;
    if (binder->label.name) {
        return binder->label.name;
    }
    if (kind == AIKEN_SYNTAX_PATTERN_VARIABLE || kind == AIKEN_SYNTAX_PATTERN_DISCARD) {
        return binder->pattern->name;
    }
    return name_format(checker->context, "%zu%s_arg", index + 1, aiken_ordinal_suffix(index + 1));
}

static const AikenType *default_handler_type(Checker *checker, const AikenValue *handler,
                                             size_t index) {
    const AikenType *data = aiken_type_simple(AIKEN_TYPE_DATA);
    const Name *purpose = handler->syntax->name.name;
    size_t first = handler->validator->parameter_count;
    if (index == first && name_is(purpose, "spend")) {
        return option_of(checker, data);
    }
    return index == first + 1 && name_is(purpose, "mint") ? aiken_type_simple(AIKEN_TYPE_BYTES)
                                                          : data;
}

static void declare_signature(Checker *checker, Body *body) {
    AikenValue *value = body->value;
    size_t count = body->binders.count;
    const AikenType **parts = aiken_term_array(checker, count + 1);
    Map labels = {0};
    checker->generics = &body->generics;
    for (size_t i = 0; i < count; i++) {
        const AikenBinder *binder = &body->binders.items[i];
        const Name *label = parameter_label(checker, binder, i);
        const AikenBinder *earlier = map_get(&labels, label);
        if (earlier) {
            aiken_checker_duplicate(checker, "the parameter", (AikenWord){label, binder->span},
                                    earlier->span);
        }
        map_put(checker->scratch, &labels, label, binder);
        VEC_PUSH(checker->arena, &value->parameters,
                 (AikenParameter){label, NULL, binder->span, binder->doc});
        parts[i] = value->validator && !binder->annotation
                       ? default_handler_type(checker, value, i)
                       : aiken_check_annotation(checker, binder->annotation);
    }
    const AikenAnnotation *result = value->syntax->annotation;
    parts[count] = value->validator && !result ? aiken_type_simple(AIKEN_TYPE_BOOL)
                                               : aiken_check_annotation(checker, result);
    value->type = aiken_term_build(checker, AIKEN_TYPE_FUNCTION, parts, count + 1);
}

static Body *declare_value(Checker *checker, const AikenDeclaration *syntax, const Name *name) {
    AikenModule *module = checker->module;
    AikenValue *value =
        ARENA_MAKE(checker->arena, AikenValue, .kind = syntax->kind, .name = name, .module = module,
                   .syntax = syntax, .expectation = syntax->expectation, .span = syntax->head,
                   .doc = syntax->doc, .is_public = syntax->is_public);
    const AikenValue *earlier = map_get(&module->values_by_name, name);
    if (earlier && !syntax->is_implicit) {
        aiken_checker_duplicate(checker, "the name", (AikenWord){name, syntax->head},
                                earlier->span);
    } else {
        map_put(checker->arena, &module->values_by_name, name, value);
    }
    VEC_PUSH(checker->arena, &module->values, value);
    Body *body = ARENA_MAKE(checker->scratch, Body, .value = value, .binders = syntax->parameters);
    map_put(checker->scratch, &checker->bodies, value, body);
    return body;
}

static void declare_handler(Checker *checker, AikenValidator *validator,
                            const AikenDeclaration *owner, const AikenDeclaration *syntax) {
    const Name *name =
        name_format(checker->context, "%s.%s", validator->name->text, syntax->name.name->text);
    Body *body = declare_value(checker, syntax, name);
    body->value->validator = validator;
    body->binders = (AikenBinderList){0};
    VEC_EACH (binder, owner->parameters) {
        VEC_PUSH(checker->scratch, &body->binders, *binder);
    }
    VEC_EACH (binder, syntax->parameters) {
        VEC_PUSH(checker->scratch, &body->binders, *binder);
    }
    declare_signature(checker, body);
    if (syntax == VEC_LAST(owner->handlers)) {
        validator->fallback = body->value;
    } else {
        VEC_PUSH(checker->arena, &validator->handlers, body->value);
    }
}

static void declare_validator(Checker *checker, const AikenDeclaration *syntax) {
    if (checker->module->kind != AIKEN_MODULE_VALIDATOR) {
        Diagnostic *warning =
            aiken_checker_warn(checker, syntax->head, "this validator is ignored");
        diagnostic_hint(warning, "move it to a module under validators/");
        return;
    }
    AikenWord name = {syntax->name.name, syntax->head};
    const AikenValidator *earlier = map_get(&checker->validators, name.name);
    const ModuleImport *namesake = map_get(&checker->modules, name.name);
    if (earlier || namesake) {
        aiken_checker_duplicate(checker, "the name", name,
                                earlier ? earlier->span : namesake->span);
    }
    AikenValidator *validator = ARENA_MAKE(
        checker->arena, AikenValidator, .name = name.name, .module = checker->module,
        .parameter_count = syntax->parameters.count, .span = syntax->head, .doc = syntax->doc);
    VEC_EACH (handler, syntax->handlers) {
        declare_handler(checker, validator, syntax, *handler);
    }
    map_put(checker->scratch, &checker->validators, name.name, validator);
    VEC_PUSH(checker->arena, &checker->module->validators, validator);
}

void aiken_declare_values(Checker *checker) {
    VEC_EACH (declaration, checker->module->syntax->declarations) {
        const AikenDeclaration *syntax = *declaration;
        checker->place = syntax->head;
        if (syntax->kind == AIKEN_DECLARE_VALIDATOR) {
            declare_validator(checker, syntax);
        } else if (syntax->kind == AIKEN_DECLARE_CONSTANT) {
            declare_value(checker, syntax, syntax->name.name)->value->type =
                aiken_term_fresh(checker);
        } else if (syntax->kind != AIKEN_DECLARE_TYPE && syntax->kind != AIKEN_DECLARE_ALIAS) {
            declare_signature(checker, declare_value(checker, syntax, syntax->name.name));
        }
        bool is_function = syntax->kind == AIKEN_DECLARE_FUNCTION;
        if (!syntax->is_public && (is_function || syntax->kind == AIKEN_DECLARE_CONSTANT)) {
            aiken_usage_track(checker, syntax->name.name,
                              is_function ? USAGE_FUNCTION : USAGE_CONSTANT, syntax->head, NULL);
        }
    }
}

// ---- Bodies

static bool is_polymorphic(Checker *checker, const AikenType *type) {
    uint32_t flags = aiken_term_flags(checker, type);
    return (flags & (AIKEN_HAS_GENERIC | AIKEN_HAS_VARIABLE)) && !(flags & AIKEN_HAS_ERROR);
}

// As in Aiken, a constant has the type of its value even where it is annotated as Data.
static void check_constant(Checker *checker, AikenValue *constant) {
    const AikenDeclaration *syntax = constant->syntax;
    constant->body = aiken_check_expression(checker, syntax->body);
    const AikenType *type = constant->body->type;
    if (syntax->annotation) {
        const AikenType *declared = aiken_check_annotation(checker, syntax->annotation);
        declared = aiken_term_require_storable(checker, declared, false, syntax->span);
        aiken_term_coerce(checker, declared, constant->body,
                          aiken_check_defining_span(syntax->body));
    }
    if (aiken_term_kind(type) == AIKEN_TYPE_FUNCTION && is_polymorphic(checker, type)) {
        Diagnostic *error = diagnostic_error(checker->context, syntax->head,
                                             "a constant cannot be a generic function");
        diagnostic_hint(error, "annotate it with concrete types, or declare it with `fn`");
    }
    aiken_term_require(checker, constant->type, type, syntax->head);
}

static void check_function(Checker *checker, Body *body) {
    AikenValue *value = body->value;
    const AikenSyntax *syntax = value->syntax->body;
    size_t shared_count = value->validator ? value->validator->parameter_count : 0;
    Scope scope = aiken_scope_open(checker);
    AikenStatementList unpacking = {0};
    aiken_check_parameter_names(checker, body->binders);
    for (size_t i = 0; i < body->binders.count; i++) {
        size_t first = checker->scope.count;
        value->parameters.items[i].local = aiken_check_parameter(
            checker, &body->binders.items[i], value->type->arguments[i], NULL, &unpacking);
        // Another handler may use it.
        for (size_t k = first; k < checker->scope.count && i < shared_count; k++) {
            checker->scope.items[k]->may_be_unused = true;
        }
    }
    AikenExpr *result = aiken_check_body(checker, syntax);
    aiken_scope_close(checker, scope);
    value->body = aiken_checked_block(checker, unpacking, result, syntax->span);

    const AikenType *declared = aiken_type_result(value->type);
    bool needs_cast =
        aiken_term_kind(declared) == AIKEN_TYPE_DATA && aiken_term_converts(checker, result->type);
    Span span = needs_cast ? value->span : aiken_check_defining_span(syntax);
    Diagnostic *error = aiken_term_require(checker, declared, result->type, span);
    if (error && value->syntax->annotation) {
        diagnostic_label(error, value->syntax->annotation->span, "the result is declared here");
    }
    if (!error) {
        aiken_term_require_storable(checker, result->type, false, span);
    }
}

// A fuzzer is `fn(PRNG) -> Option<(PRNG, a)>`, and a sampler gives one for each size.
static void check_generator(Checker *checker, AikenValue *test) {
    const AikenSyntax *syntax = test->syntax->parameters.items[0].via;
    bool is_bench = test->kind == AIKEN_DECLARE_BENCH;
    const AikenTypeDefinition *alias =
        aiken_prelude_type(checker->context, checker->world, is_bench ? "Sampler" : "Fuzzer");
    const AikenType *item = aiken_term_fresh(checker);
    const AikenType *wanted = aiken_type_substitute(checker->context, checker->world->types,
                                                    alias->type, alias->parameters, &item);
    test->via = aiken_check_expression(checker, syntax);
    if (!aiken_term_unify(checker, wanted, test->via->type)) {
        diagnostic_error(checker->context, syntax->span,
                         "expected a `%s<_>` after `via`, found `%s`", alias->name->text,
                         aiken_term_text(checker, test->via->type));
        item = ERROR_TYPE;
    } else if (is_polymorphic(checker, item)) {
        diagnostic_error(checker->context, syntax->span,
                         "this generates `%s`, which is not a concrete type",
                         aiken_term_text(checker, item));
        item = ERROR_TYPE;
    }
    item = aiken_term_require_storable(checker, item, aiken_term_kind(item) == AIKEN_TYPE_FUNCTION,
                                       syntax->span);
    aiken_term_require(checker, test->type->arguments[0], item, syntax->span);
}

static void check_test(Checker *checker, Body *body) {
    AikenValue *test = body->value;
    size_t count = test->parameters.count;
    bool is_bench = test->kind == AIKEN_DECLARE_BENCH;
    if (count == 1) {
        check_generator(checker, test);
    } else if (is_bench) {
        diagnostic_error(checker->context, test->span, "a benchmark takes exactly one parameter");
    } else if (count > 1) {
        Diagnostic *error = diagnostic_error(checker->context, test->parameters.items[1].span,
                                             "a test takes at most one parameter");
        diagnostic_hint(error, "generate a tuple or a record");
    }
    for (size_t i = 0; i < count && count > 1; i++) {
        aiken_term_unify(checker, test->type->arguments[i], ERROR_TYPE);
    }
    check_function(checker, body);
    const AikenType *result = aiken_type_result(test->type);
    if (!is_bench && aiken_term_kind(result) != AIKEN_TYPE_VOID &&
        !aiken_term_unify(checker, result, aiken_type_simple(AIKEN_TYPE_BOOL))) {
        diagnostic_error(checker->context, test->span, "a test returns `Bool` or `Void`, not `%s`",
                         aiken_term_text(checker, result));
    }
}

static void check_handler(Checker *checker, const AikenValue *handler) {
    const AikenWord *name = &handler->syntax->name;
    if (!aiken_term_unify(checker, aiken_type_simple(AIKEN_TYPE_BOOL),
                          aiken_type_result(handler->type))) {
        diagnostic_error(checker->context, handler->span, "a handler returns `Bool`");
    }
    size_t purpose = 0;
    while (purpose < COUNT_OF(purposes) && !name_is(name->name, purposes[purpose].name)) {
        purpose++;
    }
    size_t first = handler->validator->parameter_count;
    if (purpose == COUNT_OF(purposes)) {
        Diagnostic *error = diagnostic_error(checker->context, name->span, "unknown purpose `%s`",
                                             name->name->text);
        diagnostic_hint(error,
                        "the handlers are spend, mint, withdraw, publish, vote, propose and else");
    } else if (handler->parameters.count - first != purposes[purpose].arity) {
        diagnostic_error(checker->context, handler->span, "`%s` takes %s", name->name->text,
                         purposes[purpose].parameters);
    } else if (name_is(name->name, "spend")) {
        const AikenType *datum = handler->type->arguments[first];
        if (!aiken_term_unify(checker, option_of(checker, aiken_term_fresh(checker)), datum)) {
            Diagnostic *error =
                diagnostic_error(checker->context, handler->parameters.items[first].span,
                                 "a datum must be an `Option`, as it may be absent");
            diagnostic_hint(error, "write `Option<%s>`", aiken_term_text(checker, datum));
        }
    }
}

void aiken_check_value(Checker *checker, Body *body) {
    if (body->state != BODY_PENDING) {
        return;
    }
    Body *outer = checker->body;
    GenericScope *outer_generics = checker->generics;
    checker->body = body;
    checker->generics = &body->generics;
    body->state = BODY_STARTED;
    body->caller = outer;
    body->signature_generic_count = body->generics.items.count;
    AikenValue *value = body->value;
    if (value->kind == AIKEN_DECLARE_CONSTANT) {
        check_constant(checker, value);
    } else if (value->kind == AIKEN_DECLARE_TEST || value->kind == AIKEN_DECLARE_BENCH) {
        check_test(checker, body);
    } else {
        check_function(checker, body);
    }
    if (value->validator) {
        check_handler(checker, value);
    }
    value->type = aiken_term_settle(checker, value->type);
    body->state = BODY_DONE;
    checker->body = outer;
    checker->generics = outer_generics;
}

void aiken_check_validator(Checker *checker, const AikenValidator *validator) {
    const AikenValue *fallback = validator->fallback;
    if (validator->handlers.count >= AIKEN_PURPOSE_COUNT && !fallback->syntax->is_implicit) {
        diagnostic_error(checker->context, fallback->span,
                         "`else` is never reached, as every purpose has a handler");
    }
    for (size_t i = 0; i < validator->parameter_count; i++) {
        const AikenLocal *local = fallback->parameters.items[i].local;
        bool is_used = !local->name || local->is_used;
        VEC_EACH (handler, validator->handlers) {
            is_used |= (*handler)->parameters.items[i].local->is_used;
        }
        if (!is_used) {
            aiken_checker_warn(checker, local->span, "unused parameter `%s`", local->name->text);
        }
    }
}
