// Expressions, other than names, calls and blocks.
#include "cardano/aiken/types/checker.h"
#include "cardano/uplc/bls.h"

// A text literal this long that reads as base 16 is most likely a hash that lacks its `#`.
enum {
    HASH_DIGITS = 56
};

Span aiken_check_defining_span(const AikenSyntax *syntax) {
    while (syntax->kind == AIKEN_SYNTAX_IF) {
        syntax = syntax->conditional.branches.items[0].body;
    }
    if (syntax->kind != AIKEN_SYNTAX_BLOCK) {
        return syntax->span;
    }
    // A trace or a `<-` stands for the whole rest of its block.
    const AikenSyntax *last = VEC_LAST(syntax->items);
    VEC_EACH (item, syntax->items) {
        if ((*item)->kind == AIKEN_SYNTAX_TRACE ||
            ((*item)->kind == AIKEN_SYNTAX_ASSIGNMENT && (*item)->assignment.is_backpass)) {
            return span_join((*item)->span, last->span);
        }
    }
    return last->span;
}

static AikenExpr *simple_node(Checker *checker, AikenExprKind kind, Span span, AikenTypeKind type) {
    return aiken_checked_expr(checker, kind, span, aiken_type_simple(type));
}

static AikenExpr *check_as(Checker *checker, const AikenSyntax *syntax, AikenTypeKind kind,
                           Span blame) {
    AikenExpr *expr = aiken_check_expression(checker, syntax);
    aiken_term_require(checker, aiken_type_simple(kind), expr->type, blame);
    return expr;
}

static void check_point(Checker *checker, const AikenBytes *point, Span span) {
    const char *problem = NULL;
    UplcTypeKind group = point->curve == AIKEN_CURVE_G1 ? UPLC_G1 : UPLC_G2;
    if (uplc_bls_uncompress(UPLC_HEAP(checker->scratch), group, point->value, &problem)) {
        return;
    }
#ifdef TERCET_HAVE_BLST
    Diagnostic *report = diagnostic_error(checker->context, span, "this point is not on the curve");
#else
    // Only its use is an error, so that a project that merely imports one still builds.
    Diagnostic *report = aiken_checker_warn(checker, span, "this point cannot be checked");
#endif
    diagnostic_note(report, "%s", problem);
}

static AikenExpr *check_bytes(Checker *checker, const AikenSyntax *syntax) {
    const AikenBytes *bytes = syntax->bytes;
    AikenExpr *expr = simple_node(checker, AIKEN_EXPR_BYTES, syntax->span, AIKEN_TYPE_BYTES);
    expr->bytes = bytes->value;
    Str decoded;
    if (bytes->curve != AIKEN_NO_CURVE) {
        check_point(checker, bytes, syntax->span);
        expr->kind = AIKEN_EXPR_POINT;
        expr->type =
            aiken_type_simple(bytes->curve == AIKEN_CURVE_G1 ? AIKEN_TYPE_G1 : AIKEN_TYPE_G2);
    } else if (bytes->form == AIKEN_BYTES_TEXT && bytes->value.length >= HASH_DIGITS &&
               str_from_hex(checker->scratch, bytes->value, &decoded)) {
        Diagnostic *warning = aiken_checker_warn(checker, syntax->span,
                                                 "this looks like base 16, but is read as text");
        diagnostic_hint(warning, "put `#` before it to get the bytes that it spells");
    }
    return expr;
}

// ---- Lists, tuples and records

static AikenExpr *check_list(Checker *checker, const AikenSyntax *syntax) {
    const AikenType *item_type = aiken_term_fresh(checker);
    AikenExprList items = {0};
    VEC_EACH (item, syntax->list.items) {
        VEC_PUSH(checker->arena, &items, aiken_check_expression(checker, *item));
        Diagnostic *error =
            aiken_term_require(checker, item_type, VEC_LAST(items)->type, syntax->span);
        if (error) {
            diagnostic_label(error, (*item)->span, "this element differs from those before it");
            item_type = ERROR_TYPE;
        }
        item_type = aiken_type_resolve(item_type);
    }
    item_type = aiken_term_require_storable(checker, item_type, true, syntax->span);
    AikenExpr *list = aiken_checked_expr(checker, AIKEN_EXPR_LIST, syntax->span,
                                         aiken_term_build(checker, AIKEN_TYPE_LIST, &item_type, 1));
    list->list.items = items;
    if (syntax->list.tail) {
        list->list.tail = aiken_check_expression(checker, syntax->list.tail);
        Diagnostic *error =
            aiken_term_require(checker, list->type, list->list.tail->type, syntax->span);
        if (error) {
            diagnostic_label(error, syntax->list.tail->span, "in this tail");
        }
    }
    return list;
}

static AikenExpr *check_tuple(Checker *checker, const AikenSyntax *syntax) {
    bool is_pair = syntax->kind == AIKEN_SYNTAX_PAIR;
    const AikenType **types = aiken_term_array(checker, syntax->items.count);
    AikenExprList items = {0};
    for (size_t i = 0; i < syntax->items.count; i++) {
        VEC_PUSH(checker->arena, &items, aiken_check_expression(checker, syntax->items.items[i]));
        types[i] = aiken_term_require_storable(checker, items.items[i]->type, true, syntax->span);
    }
    const AikenType *type =
        aiken_term_build(checker, is_pair ? AIKEN_TYPE_PAIR : AIKEN_TYPE_TUPLE, types, items.count);
    AikenExpr *tuple = aiken_checked_expr(checker, is_pair ? AIKEN_EXPR_PAIR : AIKEN_EXPR_TUPLE,
                                          syntax->span, type);
    tuple->items = items;
    return tuple;
}

static AikenExpr *check_index(Checker *checker, const AikenSyntax *syntax) {
    AikenExpr *owner = aiken_check_expression(checker, syntax->member.owner);
    const AikenType *type = aiken_type_resolve(owner->type);
    size_t index = syntax->member.index;
    bool is_tuple = type->kind == AIKEN_TYPE_TUPLE || type->kind == AIKEN_TYPE_PAIR;
    if (is_tuple && index < type->count) {
        AikenExpr *expr =
            aiken_checked_expr(checker, AIKEN_EXPR_FIELD, syntax->span, type->arguments[index]);
        expr->field.owner = owner;
        expr->field.index = index;
        return expr;
    }
    if (type->kind != AIKEN_TYPE_ERROR) {
        Diagnostic *error =
            diagnostic_error(checker->context, syntax->span, "`%s` has no %s element",
                             aiken_term_text(checker, type), syntax->member.label.name->text);
        if (!is_tuple) {
            diagnostic_note(error, "ordinals read a value that is known to be a tuple or a pair");
        }
    }
    return aiken_checked_error(checker, syntax->span);
}

static bool is_updatable(Checker *checker, Callee callee) {
    const AikenConstructor *constructor = callee.constructor;
    if (aiken_term_kind(callee.type) == AIKEN_TYPE_ERROR) {
        return false;
    }
    if (!constructor || constructor->fields.count == 0 || !constructor->fields.items[0].label) {
        diagnostic_error(checker->context, callee.span,
                         "only a record with named fields can be updated");
        return false;
    }
    if (constructor->owner->constructors.count > 1) {
        Diagnostic *error = diagnostic_error(checker->context, callee.span,
                                             "a type with several constructors cannot be updated");
        diagnostic_hint(error, "match on the value, and build a new one");
        return false;
    }
    return true;
}

static void check_updated_fields(Checker *checker, AikenExpr *update, const AikenSyntax *syntax) {
    const AikenType *type = aiken_type_resolve(update->type);
    const AikenField *fields = type->definition->constructors.items[0].fields.items;
    Map labels = {0};
    VEC_EACH (argument, syntax->call.arguments) {
        const AikenArgument *earlier = map_get(&labels, argument->label.name);
        if (earlier) {
            aiken_checker_duplicate(checker, "the field", argument->label, earlier->label.span);
        }
        map_put(checker->scratch, &labels, argument->label.name, argument);
        AikenExpr *value = aiken_check_expression(checker, argument->value);
        const AikenField *field =
            aiken_find_field(checker, update, argument->label, argument->span);
        if (field) {
            const AikenType *expected =
                aiken_type_of_field(checker->context, checker->world->types, type, field);
            value = aiken_term_coerce(checker, expected, value, argument->value->span);
            VEC_PUSH(checker->arena, &update->update.fields,
                     (AikenFieldUpdate){(size_t)(field - fields), value});
        }
    }
}

static AikenExpr *check_update(Checker *checker, const AikenSyntax *syntax) {
    Callee callee = aiken_check_callee(checker, syntax->call.callee);
    if (!is_updatable(checker, callee)) {
        return aiken_checked_error(checker, syntax->span);
    }
    AikenExpr *update = aiken_checked_expr(checker, AIKEN_EXPR_UPDATE, syntax->span,
                                           aiken_type_result(callee.type));
    update->update.base = aiken_check_expression(checker, syntax->call.base);
    aiken_term_require(checker, update->type, update->update.base->type, syntax->call.base->span);
    check_updated_fields(checker, update, syntax);
    size_t count = syntax->call.arguments.count;
    if (count == 0) {
        aiken_checker_warn(checker, syntax->span, "this update changes no field");
    } else if (count == callee.constructor->fields.count) {
        aiken_checker_warn(checker, syntax->span,
                           "this update replaces every field, so `..` is not needed");
    }
    return update;
}

// ---- Operators

static bool is_equality(AikenOperator operation) {
    return operation == AIKEN_EQUAL || operation == AIKEN_NOT_EQUAL;
}

static AikenTypeKind result_kind(AikenOperator operation) {
    return aiken_operator_level(operation) > AIKEN_LEVEL_COMPARISON ? AIKEN_TYPE_INT
                                                                    : AIKEN_TYPE_BOOL;
}

static AikenExpr *logical_node(Checker *checker, bool is_and, Span span) {
    return simple_node(checker, is_and ? AIKEN_EXPR_AND : AIKEN_EXPR_OR, span, AIKEN_TYPE_BOOL);
}

static AikenExpr *check_logical_chain(Checker *checker, const AikenSyntax *syntax) {
    AikenExpr *chain =
        logical_node(checker, syntax->chain.links.items[0].operation == AIKEN_AND, syntax->span);
    for (size_t i = 0; i <= syntax->chain.links.count; i++) {
        const AikenSyntax *item =
            i ? syntax->chain.links.items[i - 1].operand : syntax->chain.first;
        VEC_PUSH(checker->arena, &chain->items,
                 check_as(checker, item, AIKEN_TYPE_BOOL, aiken_check_defining_span(item)));
    }
    return chain;
}

static AikenExpr *check_compared(Checker *checker, const AikenType *left, const AikenSyntax *syntax,
                                 Span whole) {
    AikenExpr *right = aiken_check_expression(checker, syntax);
    if (!aiken_term_require(checker, left, right->type, syntax->span) &&
        aiken_term_find_unstorable(checker, left, true)) {
        diagnostic_error(checker->context, whole, "values of type `%s` cannot be compared",
                         aiken_term_text(checker, left));
    }
    return right;
}

static AikenExpr *check_chain(Checker *checker, const AikenSyntax *syntax) {
    AikenOperator first = syntax->chain.links.items[0].operation;
    if (aiken_operator_level(first) < AIKEN_LEVEL_COMPARISON) {
        return check_logical_chain(checker, syntax);
    }
    AikenExpr *chain = simple_node(checker, AIKEN_EXPR_CHAIN, syntax->span, result_kind(first));
    chain->chain.first = aiken_check_expression(checker, syntax->chain.first);
    const AikenType *left = chain->chain.first->type;
    Span left_span = aiken_check_defining_span(syntax->chain.first);
    VEC_EACH (link, syntax->chain.links) {
        Span so_far = span_join(syntax->chain.first->span, link->operand->span);
        AikenExpr *right = NULL;
        if (is_equality(link->operation)) {
            right = check_compared(checker, left, link->operand, so_far);
        } else {
            aiken_term_require(checker, aiken_type_simple(AIKEN_TYPE_INT), left, left_span);
            right = check_as(checker, link->operand, AIKEN_TYPE_INT,
                             aiken_check_defining_span(link->operand));
        }
        VEC_PUSH(checker->arena, &chain->chain.links, (AikenLink){link->operation, right});
        left = chain->type;
        left_span = so_far;
    }
    return chain;
}

// `+` is `fn(left, right) { left + right }`.
static AikenExpr *check_operator(Checker *checker, const AikenSyntax *syntax) {
    const char *const names[] = {"left", "right"};
    AikenSyntax operands[2];
    AikenSyntaxPattern patterns[2];
    AikenBinder binders[2];
    for (size_t i = 0; i < 2; i++) {
        const Name *name = name_from(checker->context, names[i]);
        operands[i] = (AikenSyntax){AIKEN_SYNTAX_NAME, syntax->span, .name = name};
        patterns[i] =
            (AikenSyntaxPattern){AIKEN_SYNTAX_PATTERN_VARIABLE, syntax->span, .name = name};
        binders[i] = (AikenBinder){.span = syntax->span, .pattern = &patterns[i]};
    }
    AikenSyntaxLink link = {syntax->operation, &operands[1]};
    AikenSyntax body = {AIKEN_SYNTAX_CHAIN, syntax->span, .chain = {&operands[0], {&link, 1, 1}}};
    AikenSyntax lambda = {AIKEN_SYNTAX_LAMBDA, syntax->span,
                          .lambda = {{binders, 2, 2}, NULL, &body}};
    return aiken_check_lambda(checker, &lambda, NULL, NULL);
}

static AikenExpr *check_logical_block(Checker *checker, const AikenSyntax *syntax) {
    bool is_and = syntax->kind == AIKEN_SYNTAX_AND;
    AikenExpr *chain = logical_node(checker, is_and, syntax->span);
    VEC_EACH (item, syntax->items) {
        if ((*item)->kind == AIKEN_SYNTAX_ASSIGNMENT) {
            diagnostic_error(checker->context, (*item)->span,
                             "expected a condition, found an assignment");
            continue;
        }
        VEC_PUSH(checker->arena, &chain->items,
                 check_as(checker, *item, AIKEN_TYPE_BOOL, (*item)->span));
    }
    if (syntax->items.count < 2) {
        diagnostic_error(checker->context, syntax->span, "`%s` needs at least two conditions",
                         is_and ? "and" : "or");
    }
    return chain;
}

static AikenExpr *check_unary(Checker *checker, const AikenSyntax *syntax, AikenExprKind kind,
                              AikenTypeKind type) {
    AikenExpr *expr = simple_node(checker, kind, syntax->span, type);
    AikenExpr *operand = check_as(checker, syntax->operand, type, syntax->operand->span);
    if (kind == AIKEN_EXPR_QUESTION) {
        expr->question.operand = operand;
        expr->question.syntax = syntax->operand;
    } else {
        expr->operand = operand;
    }
    return expr;
}

// ---- Control

// Returns the type that the arms so far agree on.
static const AikenType *join_arm(Checker *checker, const AikenType *agreed, const AikenExpr *arm,
                                 Span span) {
    Diagnostic *error = aiken_term_require(checker, agreed, arm->type, span);
    if (error) {
        diagnostic_note(error, "all branches must have the type of the first");
    }
    return error ? ERROR_TYPE : aiken_type_resolve(agreed);
}

static AikenExpr *check_if(Checker *checker, const AikenSyntax *syntax) {
    const AikenType *type = aiken_term_fresh(checker);
    AikenExpr *expr = aiken_checked_expr(checker, AIKEN_EXPR_IF, syntax->span, type);
    VEC_EACH (written, syntax->conditional.branches) {
        Scope scope = aiken_scope_open(checker);
        AikenBranch branch = {.condition = aiken_check_expression(checker, written->condition)};
        if (written->is) {
            aiken_check_soft_cast(checker, written, &branch);
        } else {
            aiken_term_require(checker, aiken_type_simple(AIKEN_TYPE_BOOL), branch.condition->type,
                               aiken_check_defining_span(written->condition));
        }
        branch.body = aiken_check_expression(checker, written->body);
        aiken_scope_close(checker, scope);
        type = join_arm(checker, type, branch.body, aiken_check_defining_span(written->body));
        VEC_PUSH(checker->arena, &expr->conditional.branches, branch);
    }
    const AikenSyntax *otherwise = syntax->conditional.otherwise;
    expr->conditional.otherwise = aiken_check_expression(checker, otherwise);
    expr->type =
        join_arm(checker, type, expr->conditional.otherwise, aiken_check_defining_span(otherwise));
    return expr;
}

static void check_clauses_cover(Checker *checker, AikenPatternList patterns, Span span) {
    const char *missing = aiken_match_require_useful(checker, patterns)
                              ? aiken_match_find_missing(checker, patterns)
                              : NULL;
    if (missing) {
        Diagnostic *error =
            diagnostic_error(checker->context, span, "this `when` does not cover %s", missing);
        diagnostic_hint(error, "add a clause for each, or a last one for `_`");
    } else if (patterns.count == 1) {
        Diagnostic *warning =
            aiken_checker_warn(checker, patterns.items[0]->span, "this `when` has one clause");
        diagnostic_hint(warning, "use `let`");
    }
}

static AikenExpr *check_when(Checker *checker, const AikenSyntax *syntax) {
    const AikenType *type = aiken_term_fresh(checker);
    AikenExpr *expr = aiken_checked_expr(checker, AIKEN_EXPR_WHEN, syntax->span, type);
    expr->when.subject = aiken_check_expression(checker, syntax->when.subject);
    AikenPatternList patterns = {0};
    bool are_valid = true;
    VEC_EACH (written, syntax->when.clauses) {
        Scope scope = aiken_scope_open(checker);
        size_t error_count = checker->context->error_count;
        AikenClause clause = {.span = written->span};
        clause.patterns = aiken_check_alternatives(checker, written, expr->when.subject->type);
        are_valid &= checker->context->error_count == error_count;
        clause.body = aiken_check_body(checker, written->body);
        aiken_scope_close(checker, scope);
        type = join_arm(checker, type, clause.body, written->span);
        VEC_PUSH(checker->arena, &expr->when.clauses, clause);
        VEC_EACH (pattern, clause.patterns) {
            VEC_PUSH(checker->scratch, &patterns, *pattern);
        }
    }
    if (are_valid && !(aiken_term_flags(checker, expr->when.subject->type) & AIKEN_HAS_ERROR)) {
        check_clauses_cover(checker, patterns, syntax->span);
    }
    expr->type = type;
    return expr;
}

static AikenExpr *check_failure(Checker *checker, const AikenSyntax *syntax) {
    AikenSyntax unfinished = {AIKEN_SYNTAX_STRING, syntax->span, .string = STR("aiken::todo")};
    const AikenSyntax *message = syntax->operand;
    if (syntax->kind == AIKEN_SYNTAX_TODO) {
        aiken_checker_warn(checker, syntax->span,
                           "this code is unfinished, and fails if it is reached");
        message = message ? message : &unfinished;
    }
    AikenStatementList statements = {0};
    if (message) {
        VEC_PUSH(checker->arena, &statements,
                 aiken_check_trace(checker, (AikenSyntaxList){&message, 1, 1}, syntax->span));
    }
    AikenExpr *failure =
        aiken_checked_expr(checker, AIKEN_EXPR_FAIL, syntax->span, aiken_term_fresh(checker));
    return aiken_checked_block(checker, statements, failure, syntax->span);
}

static AikenExpr *check_literal(Checker *checker, const AikenSyntax *syntax) {
    if (syntax->kind == AIKEN_SYNTAX_STRING) {
        AikenExpr *string =
            simple_node(checker, AIKEN_EXPR_STRING, syntax->span, AIKEN_TYPE_STRING);
        string->bytes = syntax->string;
        return string;
    }
    AikenExpr *integer = simple_node(checker, AIKEN_EXPR_INTEGER, syntax->span, AIKEN_TYPE_INT);
    integer->integer = syntax->integer.value;
    return integer;
}

AikenExpr *aiken_check_expression(Checker *checker, const AikenSyntax *syntax) {
    context_check_stack(checker->context, syntax->span);
    checker->place = syntax->span;
    switch (syntax->kind) {
    case AIKEN_SYNTAX_INTEGER:
    case AIKEN_SYNTAX_STRING:
        return check_literal(checker, syntax);
    case AIKEN_SYNTAX_BYTES:
        return check_bytes(checker, syntax);
    case AIKEN_SYNTAX_NAME:
    case AIKEN_SYNTAX_MEMBER:
        return aiken_callee_as_value(checker, aiken_check_callee(checker, syntax));
    case AIKEN_SYNTAX_LIST:
        return check_list(checker, syntax);
    case AIKEN_SYNTAX_TUPLE:
    case AIKEN_SYNTAX_PAIR:
        return check_tuple(checker, syntax);
    case AIKEN_SYNTAX_CALL:
        return aiken_check_call(checker, syntax);
    case AIKEN_SYNTAX_UPDATE:
        return check_update(checker, syntax);
    case AIKEN_SYNTAX_INDEX:
        return check_index(checker, syntax);
    case AIKEN_SYNTAX_LAMBDA:
        return aiken_check_lambda(checker, syntax, NULL, NULL);
    case AIKEN_SYNTAX_OPERATOR:
        return check_operator(checker, syntax);
    case AIKEN_SYNTAX_NOT:
        return check_unary(checker, syntax, AIKEN_EXPR_NOT, AIKEN_TYPE_BOOL);
    case AIKEN_SYNTAX_NEGATE:
        return check_unary(checker, syntax, AIKEN_EXPR_NEGATE, AIKEN_TYPE_INT);
    case AIKEN_SYNTAX_QUESTION:
        return check_unary(checker, syntax, AIKEN_EXPR_QUESTION, AIKEN_TYPE_BOOL);
    case AIKEN_SYNTAX_CHAIN:
        return check_chain(checker, syntax);
    case AIKEN_SYNTAX_PIPELINE:
        return aiken_check_pipeline(checker, syntax);
    case AIKEN_SYNTAX_AND:
    case AIKEN_SYNTAX_OR:
        return check_logical_block(checker, syntax);
    case AIKEN_SYNTAX_IF:
        return check_if(checker, syntax);
    case AIKEN_SYNTAX_WHEN:
        return check_when(checker, syntax);
    case AIKEN_SYNTAX_BLOCK:
        return aiken_check_block(checker, syntax->items, syntax->span);
    case AIKEN_SYNTAX_FAIL:
    case AIKEN_SYNTAX_TODO:
        return check_failure(checker, syntax);
    case AIKEN_SYNTAX_ASSIGNMENT:
        return aiken_check_stray_assignment(checker, syntax);
    case AIKEN_SYNTAX_ERROR:
    case AIKEN_SYNTAX_HOLE:
    case AIKEN_SYNTAX_TRACE:
        break;
    }
    return aiken_checked_error(checker, syntax->span);
}
