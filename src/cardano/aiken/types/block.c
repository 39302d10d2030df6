// Blocks and their statements: `let`, `expect` and `trace`; also parameters and `if ... is`.
#include "cardano/aiken/types/checker.h"

static bool is_name_pattern(const AikenSyntaxPattern *pattern) {
    return pattern->kind == AIKEN_SYNTAX_PATTERN_VARIABLE ||
           pattern->kind == AIKEN_SYNTAX_PATTERN_DISCARD;
}

void aiken_check_cast_target(Checker *checker, const AikenType *target, Span span) {
    if (aiken_type_holds_opaque(target)) {
        Diagnostic *error =
            diagnostic_error(checker->context, span,
                             "`Data` cannot be cast to `%s`, which is or holds an opaque type",
                             aiken_term_text(checker, target));
        diagnostic_hint(error, "cast to a plain type, and let the opaque type's module build it");
    } else if (aiken_term_flags(checker, target) & AIKEN_HAS_VARIABLE) {
        VEC_PUSH(checker->scratch, &checker->open_casts, (OpenCast){target, span});
    }
}

static void require_downcast(Checker *checker, const AikenType *target, const AikenExpr *data,
                             Span span) {
    if (aiken_term_converts(checker, target)) {
        aiken_check_cast_target(checker, target, span);
    } else {
        aiken_term_require(checker, target, data->type, span);
    }
}

// `expect Pattern = data`, where the pattern alone has to name the type.
static AikenPattern *check_cast_by_pattern(Checker *checker, const AikenSyntaxPattern *syntax,
                                           const AikenStatement *statement, Span value_span) {
    size_t error_count = checker->context->error_count;
    const AikenType *target = aiken_term_fresh(checker);
    AikenPattern *pattern = aiken_check_pattern(checker, syntax, target);
    if (checker->context->error_count > error_count) {
        return pattern;
    }
    if (aiken_term_flags(checker, target) & (AIKEN_HAS_VARIABLE | AIKEN_HAS_GENERIC)) {
        Diagnostic *error = diagnostic_error(checker->context, statement->span,
                                             "a cast from `Data` needs a type to cast to");
        diagnostic_hint(error, "annotate the pattern: `expect pattern: Type = ...`");
        aiken_term_unify(checker, target, ERROR_TYPE);
    } else {
        require_downcast(checker, target, statement->value, value_span);
    }
    return pattern;
}

// Gives a statement whose value is checked its pattern. `declared` is the annotation's type or
// NULL.
static void bind(Checker *checker, AikenStatement *statement, const AikenSyntaxPattern *syntax,
                 const AikenType *declared, Span value_span) {
    bool may_downcast = statement->kind == AIKEN_STATEMENT_EXPECT &&
                        aiken_term_kind(statement->value->type) == AIKEN_TYPE_DATA;
    if (may_downcast && !declared) {
        statement->pattern = check_cast_by_pattern(checker, syntax, statement, value_span);
        return;
    }
    if (declared) {
        declared = aiken_term_require_storable(checker, declared, false, statement->span);
        if (may_downcast) {
            require_downcast(checker, declared, statement->value, value_span);
        } else {
            statement->value = aiken_term_coerce(checker, declared, statement->value, value_span);
        }
    }
    statement->pattern =
        aiken_check_pattern(checker, syntax, declared ? declared : statement->value->type);
}

static void check_coverage(Checker *checker, const AikenStatement *statement, bool was_data) {
    AikenPattern *pattern = statement->pattern;
    bool is_let = statement->kind == AIKEN_STATEMENT_LET;
    if (pattern->kind == AIKEN_PATTERN_ANY) {
        if (is_let) {
            Diagnostic *warning =
                aiken_checker_warn(checker, pattern->span, "this `let` does nothing");
            diagnostic_note(warning,
                            "its value is never computed; `expect _ = ...` would compute it");
        }
        return;
    }
    if ((was_data && !is_let) || (aiken_term_flags(checker, pattern->type) & AIKEN_HAS_ERROR)) {
        return;
    }
    const char *missing = aiken_match_find_missing(checker, (AikenPatternList){&pattern, 1, 1});
    if (missing && is_let) {
        Diagnostic *error = diagnostic_error(checker->context, statement->span,
                                             "this pattern does not cover %s", missing);
        diagnostic_hint(error, "handle the rest with `when`, or fail on it with `expect`");
    } else if (!missing && !is_let) {
        Diagnostic *warning =
            aiken_checker_warn(checker, statement->span, "this `expect` always matches");
        diagnostic_hint(warning, "use `let`");
    }
}

static void bind_and_cover(Checker *checker, AikenStatement *statement,
                           const AikenSyntaxPattern *syntax, const AikenType *declared,
                           Span value_span) {
    size_t error_count = checker->context->error_count;
    bool was_data = aiken_term_kind(statement->value->type) == AIKEN_TYPE_DATA;
    bind(checker, statement, syntax, declared, value_span);
    if (checker->context->error_count == error_count) {
        check_coverage(checker, statement, was_data);
    }
}

static AikenStatement statement_for(const AikenSyntax *assignment, Span span, AikenExpr *value) {
    bool is_expect = assignment && assignment->assignment.is_expect;
    return (AikenStatement){.kind = is_expect ? AIKEN_STATEMENT_EXPECT : AIKEN_STATEMENT_LET,
                            .span = span,
                            .value = value,
                            .comment = assignment ? assignment->assignment.comment : NULL};
}

static AikenStatement check_assignment(Checker *checker, const AikenSyntax *syntax) {
    AikenBinderList binders = syntax->assignment.binders;
    const AikenSyntax *value = syntax->assignment.value;
    AikenStatement statement =
        statement_for(syntax, syntax->span, aiken_check_expression(checker, value));
    if (binders.count == 0) {
        const AikenType *boolean = aiken_type_simple(AIKEN_TYPE_BOOL);
        if (aiken_term_kind(statement.value->type) != AIKEN_TYPE_DATA) {
            aiken_term_require(checker, boolean, statement.value->type, syntax->span);
        }
        statement.pattern =
            aiken_checked_pattern(checker, AIKEN_PATTERN_BOOL, syntax->span, boolean);
        statement.pattern->boolean = true;
        return statement;
    }
    if (binders.count > 1) {
        Diagnostic *error = diagnostic_error(checker->context, binders.items[1].span,
                                             "several patterns go only with `<-`");
        diagnostic_hint(error, "to unpack a tuple, put them in parentheses");
        VEC_EACH (binder, binders) {
            statement.pattern = aiken_check_pattern(checker, binder->pattern, ERROR_TYPE);
        }
        return statement;
    }
    const AikenAnnotation *annotation = binders.items[0].annotation;
    const AikenType *declared = annotation ? aiken_check_annotation(checker, annotation) : NULL;
    bind_and_cover(checker, &statement, binders.items[0].pattern, declared,
                   aiken_check_defining_span(value));
    return statement;
}

void aiken_check_parameter_names(Checker *checker, AikenBinderList binders) {
    Map names = {0};
    for (size_t i = 0; i < binders.count && binders.count > 1; i++) {
        const AikenBinder *binder = &binders.items[i];
        if (binder->pattern->kind != AIKEN_SYNTAX_PATTERN_VARIABLE) {
            continue;
        }
        const AikenBinder *earlier = map_get(&names, binder->pattern->name);
        // A signature has already reported a repeated label.
        bool is_reported = earlier && !earlier->label.name && !binder->label.name &&
                           binders.items == checker->body->binders.items;
        if (earlier && !is_reported) {
            aiken_checker_duplicate(checker, "the parameter",
                                    (AikenWord){binder->pattern->name, binder->span},
                                    earlier->span);
        }
        map_put(checker->scratch, &names, binder->pattern->name, binder);
    }
}

AikenLocal *aiken_check_parameter(Checker *checker, const AikenBinder *binder,
                                  const AikenType *type, const AikenSyntax *backpass,
                                  AikenStatementList *unpacking) {
    const AikenSyntaxPattern *pattern = binder->pattern;
    bool is_variable = pattern->kind == AIKEN_SYNTAX_PATTERN_VARIABLE;
    bool is_expect = backpass && backpass->assignment.is_expect;
    if (is_expect ? is_variable && !binder->annotation : is_name_pattern(pattern)) {
        AikenLocal *named =
            aiken_scope_declare(checker, is_variable ? pattern->name : NULL, type, binder->span);
        if (is_variable) {
            aiken_mention(checker,
                          (AikenMention){AIKEN_MENTION_BINDING, pattern->span, .local = named});
        }
        return named;
    }
    AikenLocal *local = aiken_scope_declare(checker, NULL, type, binder->span);
    AikenStatement statement =
        statement_for(backpass, binder->span, aiken_checked_local(checker, local, binder->span));
    bind_and_cover(checker, &statement, pattern, binder->annotation ? type : NULL, binder->span);
    VEC_PUSH(checker->arena, unpacking, statement);
    return local;
}

void aiken_check_soft_cast(Checker *checker, const AikenSyntaxBranch *syntax, AikenBranch *branch) {
    const AikenSyntax *condition = syntax->condition;
    const AikenBinder *is = syntax->is;
    // `if x is T` gives `x` its new type in the branch.
    AikenSyntaxPattern implied = {AIKEN_SYNTAX_PATTERN_DISCARD, condition->span, .name = NULL};
    if (condition->kind == AIKEN_SYNTAX_NAME) {
        implied.kind = AIKEN_SYNTAX_PATTERN_VARIABLE;
        implied.name = condition->name;
    }
    if (aiken_term_kind(branch->condition->type) != AIKEN_TYPE_DATA) {
        Diagnostic *warning =
            aiken_checker_warn(checker, span_join(condition->span, is->span),
                               "`if ... is` casts from `Data`, which this is not");
        diagnostic_hint(warning, "match on it with `when`");
    }
    AikenStatement cast = {
        .kind = AIKEN_STATEMENT_EXPECT, .span = is->span, .value = branch->condition};
    const AikenSyntaxPattern *pattern = is->pattern ? is->pattern : &implied;
    bind(checker, &cast, pattern, aiken_check_annotation(checker, is->annotation),
         aiken_check_defining_span(condition));
    if (pattern->kind == AIKEN_SYNTAX_PATTERN_VARIABLE && pattern->name == implied.name) {
        VEC_LAST(checker->scope)->may_be_unused = true;
    }
    branch->condition = cast.value;
    branch->is = cast.pattern;
}

// ---- Traces

static AikenExpr *check_trace_part(Checker *checker, const AikenSyntax *syntax) {
    AikenExpr *part = aiken_check_body(checker, syntax);
    if (aiken_term_unify(checker, aiken_type_simple(AIKEN_TYPE_STRING), part->type)) {
        return part;
    }
    if (!aiken_term_converts(checker, part->type)) {
        Diagnostic *error =
            diagnostic_error(checker->context, syntax->span, "a `%s` cannot be traced",
                             aiken_term_text(checker, part->type));
        diagnostic_note(error, "a trace shows strings, and what converts to `Data`");
    } else if (checker->world->compact_traces) {
        aiken_checker_warn(checker, syntax->span,
                           "this is no `String`, so it is costly in a compact trace");
    }
    return part;
}

AikenStatement aiken_check_trace(Checker *checker, AikenSyntaxList parts, Span span) {
    AikenStatement trace = {.kind = AIKEN_STATEMENT_TRACE, .span = span};
    trace.value = check_trace_part(checker, parts.items[0]);
    for (size_t i = 1; i < parts.count; i++) {
        VEC_PUSH(checker->arena, &trace.arguments, check_trace_part(checker, parts.items[i]));
    }
    return trace;
}

// ---- Blocks

static AikenStatement check_effect(Checker *checker, const AikenSyntax *syntax) {
    AikenExpr *value = aiken_check_expression(checker, syntax);
    AikenTypeKind kind = aiken_term_kind(value->type);
    if (kind != AIKEN_TYPE_VOID && kind != AIKEN_TYPE_ERROR) {
        Diagnostic *error =
            diagnostic_error(checker->context, syntax->span, "this value is thrown away");
        diagnostic_hint(error, kind == AIKEN_TYPE_BOOL
                                   ? "put `expect` before it, or join it to the next with `&&`"
                                   : "only the last expression of a block gives its result");
    }
    AikenStatement statement = statement_for(NULL, syntax->span, value);
    statement.pattern =
        aiken_checked_pattern(checker, AIKEN_PATTERN_VOID, syntax->span, value->type);
    return statement;
}

static AikenExpr *refuse_ending(Checker *checker, const AikenSyntax *assignment) {
    Diagnostic *error = diagnostic_error(checker->context, assignment->span,
                                         "a block cannot end in this assignment");
    diagnostic_hint(error, "add the block's result after it");
    return aiken_checked_error(checker, assignment->span);
}

static bool is_erased(const AikenStatement *statement) {
    const AikenPattern *pattern = statement->pattern;
    if (statement->kind != AIKEN_STATEMENT_LET) {
        return false;
    }
    return pattern->kind == AIKEN_PATTERN_ANY ||
           (pattern->kind == AIKEN_PATTERN_BIND && !pattern->bind.inner &&
            !pattern->bind.local->is_used);
}

// Adds the statements to `statements`, and returns the result.
static AikenExpr *check_items(Checker *checker, AikenSyntaxList items,
                              AikenStatementList *statements) {
    for (size_t i = 0; i < items.count; i++) {
        const AikenSyntax *item = items.items[i];
        AikenSyntaxList rest = {items.items + i + 1, items.count - i - 1, 0};
        if (item->kind == AIKEN_SYNTAX_TRACE) {
            VEC_PUSH(checker->arena, statements,
                     aiken_check_trace(checker, item->items, item->span));
        } else if (item->kind != AIKEN_SYNTAX_ASSIGNMENT) {
            if (rest.count == 0) {
                return aiken_check_expression(checker, item);
            }
            VEC_PUSH(checker->arena, statements, check_effect(checker, item));
        } else if (rest.count == 0 && i > 0 && items.items[i - 1]->kind == AIKEN_SYNTAX_TRACE) {
            // All that follows a trace is a body of its own.
            return aiken_check_body(checker, item);
        } else if (item->assignment.is_backpass) {
            return rest.count ? aiken_check_backpass(checker, item, rest)
                              : refuse_ending(checker, item);
        } else {
            VEC_PUSH(checker->arena, statements, check_assignment(checker, item));
            if (rest.count == 0 && !item->assignment.is_expect) {
                return refuse_ending(checker, item);
            }
        }
    }
    return aiken_checked_expr(checker, AIKEN_EXPR_VOID, VEC_LAST(items)->span,
                              aiken_type_simple(AIKEN_TYPE_VOID));
}

AikenExpr *aiken_check_block(Checker *checker, AikenSyntaxList items, Span span) {
    Scope scope = aiken_scope_open(checker);
    AikenStatementList statements = {0};
    AikenExpr *result = check_items(checker, items, &statements);
    aiken_scope_close(checker, scope);
    size_t kept = 0;
    VEC_EACH (statement, statements) {
        if (!is_erased(statement)) {
            statements.items[kept++] = *statement;
        }
    }
    statements.count = kept;
    return aiken_checked_block(checker, statements, result, span);
}

AikenExpr *aiken_check_body(Checker *checker, const AikenSyntax *syntax) {
    if (syntax->kind != AIKEN_SYNTAX_ASSIGNMENT) {
        return aiken_check_expression(checker, syntax);
    }
    if (!syntax->assignment.is_expect) {
        AikenExpr *error = refuse_ending(checker, syntax);
        aiken_check_stray_assignment(checker, syntax);
        return error;
    }
    // As a whole body, `expect a <- b` is `expect a = b`.
    AikenSyntax plain = *syntax;
    plain.assignment.is_backpass = false;
    const AikenSyntax *item = &plain;
    return aiken_check_block(checker, (AikenSyntaxList){&item, 1, 1}, syntax->span);
}

AikenExpr *aiken_check_stray_assignment(Checker *checker, const AikenSyntax *syntax) {
    const AikenType *type = check_assignment(checker, syntax).pattern->type;
    return aiken_checked_expr(checker, AIKEN_EXPR_ASSIGNMENT, syntax->span, type);
}
