// Calls and lambdas, and the sugar that becomes them: captures, pipelines and backpassing.
#include "cardano/aiken/types/checker.h"

// ---- Labels

ArgumentList aiken_arguments_copy(Checker *checker, AikenArgumentList written) {
    ArgumentList arguments = {0};
    VEC_EACH (argument, written) {
        VEC_PUSH(checker->scratch, &arguments, (Argument){.written = *argument});
    }
    return arguments;
}

// The label of a position, or NULL. The prelude's functions take none.
static const Name *label_at(Callee callee, size_t index) {
    if (callee.constructor) {
        return index < callee.constructor->fields.count
                   ? callee.constructor->fields.items[index].label
                   : NULL;
    }
    bool has_labels = callee.value && callee.value->module->kind != AIKEN_MODULE_PRELUDE;
    return has_labels && index < callee.value->parameters.count
               ? callee.value->parameters.items[index].label
               : NULL;
}

static size_t position_of(Callee callee, const Name *label, size_t count) {
    size_t position = 0;
    while (position < count && label_at(callee, position) != label) {
        position++;
    }
    return position;
}

static void report_unknown_label(Checker *checker, Callee callee, AikenWord label, size_t count) {
    if (!label_at(callee, 0)) {
        Diagnostic *error = diagnostic_error(checker->context, label.span, "unexpected label `%s`",
                                             label.name->text);
        diagnostic_note(error, "only declared functions and records with named fields take labels");
        return;
    }
    Diagnostic *error =
        diagnostic_error(checker->context, label.span, "unknown label `%s`", label.name->text);
    Suggestion suggestion = {.wrong = name_str(label.name)};
    Buffer known = {.arena = checker->scratch};
    for (size_t i = 0; i < count; i++) {
        suggestion_offer(&suggestion, name_str(label_at(callee, i)));
        buffer_printf(&known, "%s`%s`", i ? ", " : "", label_at(callee, i)->text);
    }
    if (!diagnostic_suggest(error, &suggestion)) {
        diagnostic_hint(error, "the labels are %s", buffer_str(&known).data);
    }
}

// One positional argument may follow labelled ones: the callback that `<-` adds is such a one.
static bool check_positionals(Checker *checker, ArgumentList arguments) {
    const Argument *labelled = NULL;
    const Argument *late = NULL;
    VEC_EACH (argument, arguments) {
        if (argument->written.label.name) {
            labelled = late ? labelled : argument;
        } else if (late) {
            Diagnostic *error = diagnostic_error(checker->context, late->written.span,
                                                 "positional arguments come before labelled ones");
            diagnostic_label(error, labelled->written.span, "this one has a label");
            return false;
        } else if (labelled) {
            late = argument;
        }
    }
    return true;
}

static void mention_labels(Checker *checker, Callee callee, ArgumentList arguments) {
    for (size_t i = 0; checker->world->mentions && i < arguments.count; i++) {
        AikenWord label = arguments.items[i].written.label;
        if (label.name && callee.constructor) {
            aiken_mention(checker, (AikenMention){AIKEN_MENTION_FIELD, label.span,
                                                  .constructor = callee.constructor, .index = i});
        } else if (label.name) {
            aiken_mention(checker, (AikenMention){AIKEN_MENTION_LABEL, label.span,
                                                  .value = callee.value, .index = i});
        }
    }
}

bool aiken_arguments_order(Checker *checker, Callee callee, ArgumentList arguments, Span span) {
    const AikenType *type = aiken_type_resolve(callee.type);
    size_t arity = type->kind == AIKEN_TYPE_FUNCTION ? type->count - 1 : 0;
    if (arity != arguments.count) {
        const Name *name = callee.constructor ? callee.constructor->name
                           : callee.value     ? callee.value->name
                                              : NULL;
        Diagnostic *error = diagnostic_error(
            checker->context, span, "%s%s%s takes %zu %s%s, not %zu", name ? "`" : "this function",
            name ? name->text : "", name ? "`" : "", arity,
            callee.constructor ? "field" : "argument", arity == 1 ? "" : "s", arguments.count);
        diagnostic_note(error, "its type is `%s`", aiken_term_text(checker, type));
        return false;
    }
    if (label_at(callee, 0) && !check_positionals(checker, arguments)) {
        return false;
    }
    // A labelled argument trades places with whatever stands in its position.
    for (size_t i = 0; i < arguments.count; i++) {
        Argument *here = &arguments.items[i];
        while (here->written.label.name && here->written.label.name != label_at(callee, i)) {
            AikenWord label = here->written.label;
            size_t position = position_of(callee, label.name, arguments.count);
            if (position == arguments.count) {
                report_unknown_label(checker, callee, label, arguments.count);
                return false;
            }
            Argument displaced = arguments.items[position];
            if (displaced.written.label.name == label.name) {
                bool is_later = label.span.start > displaced.written.span.start;
                aiken_checker_duplicate(checker, "the label",
                                        is_later ? label : displaced.written.label,
                                        is_later ? displaced.written.label.span : label.span);
                return false;
            }
            arguments.items[position] = *here;
            *here = displaced;
        }
    }
    mention_labels(checker, callee, arguments);
    return true;
}

// ---- Calls

static AikenExpr *check_argument(Checker *checker, const Argument *argument,
                                 const AikenType *expected) {
    const AikenSyntax *syntax = argument->written.value;
    const AikenType *wanted = aiken_type_resolve(expected);
    AikenExpr *value = argument->checked;
    if (!value && syntax->kind == AIKEN_SYNTAX_LAMBDA) {
        // What the callee expects gives the lambda's parameters their types.
        bool fits = wanted->kind == AIKEN_TYPE_FUNCTION &&
                    wanted->count == syntax->lambda.parameters.count + 1;
        if (wanted->kind == AIKEN_TYPE_ERROR) {
            wanted = aiken_term_skeleton(checker, AIKEN_TYPE_FUNCTION,
                                         syntax->lambda.parameters.count + 1);
            fits = aiken_term_unify(checker, wanted, ERROR_TYPE);
        }
        value = aiken_check_lambda(checker, syntax, fits ? wanted : NULL, argument->backpass);
    } else if (!value) {
        value = aiken_check_expression(checker, syntax);
    }
    return aiken_term_coerce(checker, expected, value, syntax ? syntax->span : value->span);
}

static AikenExpr *apply(Checker *checker, Callee callee, ArgumentList arguments, Span span) {
    if (aiken_term_kind(callee.type) == AIKEN_TYPE_VARIABLE) {
        aiken_term_unify(checker, callee.type,
                         aiken_term_skeleton(checker, AIKEN_TYPE_FUNCTION, arguments.count + 1));
    }
    const AikenType *type = aiken_type_resolve(callee.type);
    if (type->kind != AIKEN_TYPE_FUNCTION && type->kind != AIKEN_TYPE_ERROR) {
        diagnostic_error(checker->context, callee.span, "expected a function, found `%s`",
                         aiken_term_text(checker, type));
    }
    bool is_valid = type->kind == AIKEN_TYPE_FUNCTION &&
                    aiken_arguments_order(checker, callee, arguments, span);
    AikenExprList checked = {0};
    for (size_t i = 0; i < arguments.count; i++) {
        VEC_PUSH(checker->arena, &checked,
                 check_argument(checker, &arguments.items[i],
                                is_valid ? type->arguments[i] : ERROR_TYPE));
    }
    return is_valid ? aiken_callee_apply(checker, callee, checked, aiken_type_result(type), span)
                    : aiken_checked_error(checker, span);
}

static AikenExpr *make_lambda(Checker *checker, AikenLocalList parameters, AikenExpr *body,
                              Span span) {
    const AikenType **parts = aiken_term_array(checker, parameters.count + 1);
    for (size_t i = 0; i < parameters.count; i++) {
        parts[i] = parameters.items[i]->type;
    }
    parts[parameters.count] = body->type;
    const AikenType *type =
        aiken_term_build(checker, AIKEN_TYPE_FUNCTION, parts, parameters.count + 1);
    AikenExpr *lambda = aiken_checked_expr(checker, AIKEN_EXPR_LAMBDA, span, type);
    lambda->lambda.parameters = parameters;
    lambda->lambda.body = body;
    return lambda;
}

AikenExpr *aiken_check_call(Checker *checker, const AikenSyntax *syntax) {
    Callee callee = aiken_check_callee(checker, syntax->call.callee);
    ArgumentList arguments = aiken_arguments_copy(checker, syntax->call.arguments);
    AikenLocalList holes = {0};
    VEC_EACH (argument, arguments) {
        const AikenSyntax *value = argument->written.value;
        if (value->kind == AIKEN_SYNTAX_HOLE) {
            VEC_PUSH(checker->arena, &holes,
                     aiken_scope_declare(checker, NULL, aiken_term_fresh(checker), value->span));
            argument->checked = aiken_checked_local(checker, VEC_LAST(holes), value->span);
        }
    }
    AikenExpr *call = apply(checker, callee, arguments, syntax->span);
    if (holes.count == 0 || call->kind == AIKEN_EXPR_ERROR) {
        return call;
    }
    aiken_term_require_storable(checker, call->type, false, syntax->span);
    return make_lambda(checker, holes, call, syntax->span);
}

AikenExpr *aiken_check_lambda(Checker *checker, const AikenSyntax *syntax,
                              const AikenType *expected, const AikenSyntax *backpass) {
    AikenBinderList binders = syntax->lambda.parameters;
    const AikenType **types = aiken_term_array(checker, binders.count);
    for (size_t i = 0; i < binders.count; i++) {
        types[i] = aiken_check_annotation(checker, binders.items[i].annotation);
        if (expected &&
            aiken_term_require(checker, expected->arguments[i], types[i], binders.items[i].span)) {
            return aiken_checked_error(checker, syntax->span);
        }
    }
    const AikenType *declared = aiken_check_annotation(checker, syntax->lambda.result);
    Scope scope = aiken_scope_open(checker);
    AikenLocalList parameters = {0};
    AikenStatementList unpacking = {0};
    aiken_check_parameter_names(checker, binders);
    for (size_t i = 0; i < binders.count; i++) {
        VEC_PUSH(checker->arena, &parameters,
                 aiken_check_parameter(checker, &binders.items[i], types[i], backpass, &unpacking));
    }
    // After `<-`, Aiken matches the last pattern first, which decides the trace of a failure.
    for (size_t i = 0; backpass && i < unpacking.count / 2; i++) {
        AikenStatement first = unpacking.items[i];
        unpacking.items[i] = unpacking.items[unpacking.count - 1 - i];
        unpacking.items[unpacking.count - 1 - i] = first;
    }
    const AikenSyntax *written = syntax->lambda.body;
    AikenExpr *body = aiken_check_body(checker, written);
    aiken_scope_close(checker, scope);
    // As in Aiken, `-> Data` on a lambda allows any result and converts none.
    Span span = aiken_check_defining_span(written);
    aiken_term_coerce(checker, declared, body, span);
    aiken_term_require_storable(checker, body->type, false, span);
    return make_lambda(checker, parameters,
                       aiken_checked_block(checker, unpacking, body, written->span), syntax->span);
}

static bool is_plain_call(const AikenSyntax *syntax) {
    return syntax->kind == AIKEN_SYNTAX_CALL && !syntax->call.has_holes;
}

AikenExpr *aiken_check_backpass(Checker *checker, const AikenSyntax *assignment,
                                AikenSyntaxList rest) {
    const AikenSyntax *value = assignment->assignment.value;
    Span whole = span_join(assignment->span, VEC_LAST(rest)->span);
    Span after = {whole.source, assignment->span.end, whole.end};
    AikenSyntax body = {AIKEN_SYNTAX_BLOCK, span_join(rest.items[0]->span, VEC_LAST(rest)->span),
                        .items = rest};
    AikenSyntax lambda = {AIKEN_SYNTAX_LAMBDA, after,
                          .lambda = {assignment->assignment.binders, NULL, &body}};
    bool extends_call = is_plain_call(value);
    Callee callee = aiken_check_callee(checker, extends_call ? value->call.callee : value);
    ArgumentList arguments =
        extends_call ? aiken_arguments_copy(checker, value->call.arguments) : (ArgumentList){0};
    VEC_PUSH(checker->scratch, &arguments,
             (Argument){.written = {.span = after, .value = &lambda}, .backpass = assignment});
    return apply(checker, callee, arguments, whole);
}

// ---- Pipelines

// `input |> f(a)` is `f(input, a)` if that leaves `f` an argument short, and else `f(a)(input)`.
static AikenExpr *pipe_into_call(Checker *checker, AikenExpr *input, const AikenSyntax *stage) {
    Callee callee = aiken_check_callee(checker, stage->call.callee);
    const AikenType *type = aiken_type_resolve(callee.type);
    ArgumentList arguments = {0};
    VEC_PUSH(checker->scratch, &arguments,
             (Argument){.written.span = input->span, .checked = input});
    if (type->kind == AIKEN_TYPE_FUNCTION && stage->call.arguments.count + 1 < type->count) {
        VEC_EACH (argument, stage->call.arguments) {
            VEC_PUSH(checker->scratch, &arguments, (Argument){.written = *argument});
        }
    } else {
        AikenExpr *function = apply(
            checker, callee, aiken_arguments_copy(checker, stage->call.arguments), stage->span);
        callee = (Callee){.expr = function, .type = function->type, .span = stage->span};
    }
    return apply(checker, callee, arguments, stage->span);
}

static AikenExpr *pipe_into_function(Checker *checker, AikenExpr *input, const AikenSyntax *stage) {
    Callee callee = aiken_check_callee(checker, stage);
    ArgumentList arguments = {0};
    // A mismatch is blamed on the stage.
    VEC_PUSH(checker->scratch, &arguments,
             (Argument){.written = {.span = stage->span, .value = stage}, .checked = input});
    return apply(checker, callee, arguments, stage->span);
}

AikenExpr *aiken_check_pipeline(Checker *checker, const AikenSyntax *syntax) {
    AikenSyntaxList stages = syntax->pipeline.stages;
    AikenStatementList statements = {0};
    AikenExpr *value = aiken_check_expression(checker, stages.items[0]);
    for (size_t i = 1; i < stages.count; i++) {
        Span span = stages.items[i - 1]->span;
        AikenLocal *local = aiken_scope_declare(checker, NULL, value->type, span);
        // Aiken looks at what a value holds only where it becomes one of a call's arguments.
        if (is_plain_call(stages.items[i])) {
            local->type = aiken_term_require_storable(checker, local->type, false, span);
        }
        AikenPattern *pattern =
            aiken_checked_pattern(checker, AIKEN_PATTERN_BIND, span, local->type);
        pattern->bind.local = local;
        VEC_PUSH(
            checker->arena, &statements,
            (AikenStatement){
                .kind = AIKEN_STATEMENT_LET, .span = span, .pattern = pattern, .value = value});
        AikenExpr *input = aiken_checked_local(checker, local, span);
        value = is_plain_call(stages.items[i])
                    ? pipe_into_call(checker, input, stages.items[i])
                    : pipe_into_function(checker, input, stages.items[i]);
    }
    return aiken_checked_block(checker, statements, value, syntax->span);
}
