// Patterns, and the variables that they bind.
#include "cardano/aiken/types/checker.h"

typedef struct {
    Checker *checker;
    Map variables;     // the locals of this pattern, by name
    const Map *shared; // those of the clause's first pattern, when this is a later one
} Matcher;

static AikenPattern *match(Matcher *matcher, const AikenSyntaxPattern *syntax,
                           const AikenType *type);

static AikenPattern *match_variable(Matcher *matcher, AikenWord name, const AikenType *type) {
    Checker *checker = matcher->checker;
    const AikenLocal *earlier = map_get(&matcher->variables, name.name);
    AikenLocal *local = matcher->shared ? map_get(matcher->shared, name.name) : NULL;
    if (earlier) {
        aiken_checker_duplicate(checker, "the variable", name, earlier->span);
    } else if (local) {
        aiken_term_require(checker, local->type, type, name.span);
    } else if (matcher->shared) {
        diagnostic_error(checker->context, name.span,
                         "`%s` is not bound by the clause's first pattern", name.name->text);
    }
    local = local ? local : aiken_scope_declare(checker, name.name, type, name.span);
    map_put(checker->scratch, &matcher->variables, name.name, local);
    // The span of `pattern as name` ends in the name.
    Span word = {name.span.source, name.span.end - (uint32_t)name.name->length, name.span.end};
    aiken_mention(checker, (AikenMention){AIKEN_MENTION_BINDING, word, .local = local});
    AikenPattern *pattern = aiken_checked_pattern(checker, AIKEN_PATTERN_BIND, name.span, type);
    pattern->bind.local = local;
    return pattern;
}

// The type of that kind and size which `type` must be. After an error, its arguments are errors.
static const AikenType *require_shape(Checker *checker, const AikenType *type, AikenTypeKind kind,
                                      size_t count, Span span) {
    type = aiken_type_resolve(type);
    if (type->kind == kind && type->count == count) {
        return type;
    }
    const AikenType *shape = aiken_term_skeleton(checker, kind, count);
    if (aiken_term_require(checker, type, shape, span)) {
        aiken_term_unify(checker, shape, ERROR_TYPE);
    }
    return shape;
}

static AikenPattern *match_items(Matcher *matcher, const AikenSyntaxPattern *syntax,
                                 const AikenType *type, AikenPatternKind kind,
                                 AikenTypeKind type_of_kind) {
    Checker *checker = matcher->checker;
    AikenSyntaxPatternList items = syntax->list.items;
    bool is_list = kind == AIKEN_PATTERN_LIST;
    type = require_shape(checker, type, type_of_kind, is_list ? 1 : items.count, syntax->span);
    AikenPattern *pattern = aiken_checked_pattern(checker, kind, syntax->span, type);
    for (size_t i = 0; i < items.count; i++) {
        VEC_PUSH(checker->arena, &pattern->items,
                 match(matcher, items.items[i], type->arguments[is_list ? 0 : i]));
    }
    if (syntax->list.tail) {
        pattern->tail = match(matcher, syntax->list.tail, type);
    }
    return pattern;
}

// Puts a wildcard, which has no syntax, for each field that `..` leaves out.
static ArgumentList fill_spread(Checker *checker, const AikenSyntaxPattern *syntax, size_t arity) {
    AikenArgumentList written = syntax->constructor.arguments;
    Span spread = syntax->constructor.spread;
    if (!spread.source || written.count > arity) {
        return aiken_arguments_copy(checker, written);
    }
    if (written.count == arity && arity > 0) {
        diagnostic_error(checker->context, spread, "`..` is not needed, as every field is matched");
    }
    bool has_braces = syntax->constructor.has_braces;
    ArgumentList arguments =
        has_braces ? (ArgumentList){0} : aiken_arguments_copy(checker, written);
    for (size_t i = written.count; i < arity; i++) {
        VEC_PUSH(checker->scratch, &arguments, (Argument){.written.span = spread});
    }
    for (size_t i = 0; i < written.count && has_braces; i++) {
        VEC_PUSH(checker->scratch, &arguments, (Argument){.written = written.items[i]});
    }
    return arguments;
}

static AikenPattern *constructor_node(Checker *checker, const AikenConstructor *constructor,
                                      Span span, const AikenType *type) {
    AikenPattern *pattern = aiken_checked_pattern(checker, AIKEN_PATTERN_CONSTRUCTOR, span, type);
    AikenTypeKind kind = constructor->owner->type->kind;
    if (kind == AIKEN_TYPE_CUSTOM) {
        pattern->constructor = constructor;
    } else if (kind == AIKEN_TYPE_BOOL) {
        pattern->kind = AIKEN_PATTERN_BOOL;
        pattern->boolean = constructor->index == 1;
    } else {
        pattern->kind = kind == AIKEN_TYPE_PAIR ? AIKEN_PATTERN_PAIR : AIKEN_PATTERN_VOID;
    }
    return pattern;
}

// Still declares its variables, and marks the subject so that no coverage is asked of it.
static AikenPattern *match_broken(Matcher *matcher, const AikenSyntaxPattern *syntax,
                                  const AikenType *type) {
    VEC_EACH (argument, syntax->constructor.arguments) {
        match(matcher, argument->pattern, ERROR_TYPE);
    }
    aiken_term_unify(matcher->checker, type, ERROR_TYPE);
    return aiken_checked_pattern(matcher->checker, AIKEN_PATTERN_ANY, syntax->span, ERROR_TYPE);
}

static AikenPattern *match_constructor(Matcher *matcher, const AikenSyntaxPattern *syntax,
                                       const AikenType *type) {
    Checker *checker = matcher->checker;
    const AikenConstructor *constructor = aiken_find_constructor(
        checker, syntax->constructor.module, syntax->constructor.type, syntax->constructor.name);
    if (!constructor) {
        return match_broken(matcher, syntax, type);
    }
    // Aiken counts a pattern as a use of the constructor's bare name, and of a module that is named
    // by its whole path.
    aiken_usage_mark(checker, constructor->name);
    ModuleImport *import = map_get(&checker->modules, constructor->owner->module->name);
    if (import) {
        import->is_used = true;
    }
    Callee callee = {.constructor = constructor,
                     .type = aiken_term_instantiate(checker, constructor->type)};
    size_t arity = constructor->fields.count;
    ArgumentList arguments = fill_spread(checker, syntax, arity);
    if (!aiken_arguments_order(checker, callee, arguments, syntax->span)) {
        return match_broken(matcher, syntax, type);
    }
    if (arity > 0 && constructor->fields.items[0].label && !syntax->constructor.has_braces) {
        Diagnostic *warning =
            aiken_checker_warn(checker, syntax->span, "these fields are matched by position");
        diagnostic_hint(warning, "match them by name: `%s { %s, .. }`", constructor->name->text,
                        constructor->fields.items[0].label->text);
    }
    const AikenType *own = arity ? aiken_type_result(callee.type) : callee.type;
    AikenPattern *pattern = constructor_node(checker, constructor, syntax->span, own);
    for (size_t i = 0; i < arity; i++) {
        const AikenArgument *written = &arguments.items[i].written;
        const AikenType *field = callee.type->arguments[i];
        VEC_PUSH(checker->arena, &pattern->items,
                 written->pattern
                     ? match(matcher, written->pattern, field)
                     : aiken_checked_pattern(checker, AIKEN_PATTERN_ANY, written->span, field));
    }
    if (aiken_term_require(checker, type, own, syntax->span)) {
        aiken_term_unify(checker, own, ERROR_TYPE);
    }
    return pattern;
}

static AikenPattern *match_literal(Checker *checker, const AikenSyntaxPattern *syntax,
                                   const AikenType *type) {
    bool is_integer = syntax->kind == AIKEN_SYNTAX_PATTERN_INTEGER;
    const AikenType *own = aiken_type_simple(is_integer ? AIKEN_TYPE_INT : AIKEN_TYPE_BYTES);
    aiken_term_require(checker, type, own, syntax->span);
    AikenPattern *pattern = aiken_checked_pattern(
        checker, is_integer ? AIKEN_PATTERN_INTEGER : AIKEN_PATTERN_BYTES, syntax->span, own);
    if (is_integer) {
        pattern->integer = syntax->integer.value;
    } else {
        pattern->bytes = syntax->bytes->value;
    }
    return pattern;
}

static AikenPattern *match(Matcher *matcher, const AikenSyntaxPattern *syntax,
                           const AikenType *type) {
    context_check_stack(matcher->checker->context, syntax->span);
    switch (syntax->kind) {
    case AIKEN_SYNTAX_PATTERN_VARIABLE:
        return match_variable(matcher, (AikenWord){syntax->name, syntax->span}, type);
    case AIKEN_SYNTAX_PATTERN_AS: {
        AikenPattern *pattern =
            match_variable(matcher, (AikenWord){syntax->as.name.name, syntax->span}, type);
        pattern->bind.inner = match(matcher, syntax->as.pattern, type);
        return pattern;
    }
    case AIKEN_SYNTAX_PATTERN_INTEGER:
    case AIKEN_SYNTAX_PATTERN_BYTES:
        return match_literal(matcher->checker, syntax, type);
    case AIKEN_SYNTAX_PATTERN_LIST:
        return match_items(matcher, syntax, type, AIKEN_PATTERN_LIST, AIKEN_TYPE_LIST);
    case AIKEN_SYNTAX_PATTERN_TUPLE:
        return match_items(matcher, syntax, type, AIKEN_PATTERN_TUPLE, AIKEN_TYPE_TUPLE);
    case AIKEN_SYNTAX_PATTERN_PAIR:
        return match_items(matcher, syntax, type, AIKEN_PATTERN_PAIR, AIKEN_TYPE_PAIR);
    case AIKEN_SYNTAX_PATTERN_CONSTRUCTOR:
        return match_constructor(matcher, syntax, type);
    case AIKEN_SYNTAX_PATTERN_DISCARD:
        break;
    }
    return aiken_checked_pattern(matcher->checker, AIKEN_PATTERN_ANY, syntax->span, type);
}

AikenPattern *aiken_check_pattern(Checker *checker, const AikenSyntaxPattern *syntax,
                                  const AikenType *type) {
    return match(&(Matcher){.checker = checker}, syntax, type);
}

AikenPatternList aiken_check_alternatives(Checker *checker, const AikenSyntaxClause *clause,
                                          const AikenType *type) {
    AikenPatternList patterns = {0};
    Matcher first = {.checker = checker};
    VEC_PUSH(checker->arena, &patterns, match(&first, clause->patterns.items[0], type));
    for (size_t i = 1; i < clause->patterns.count; i++) {
        Matcher later = {.checker = checker, .shared = &first.variables};
        VEC_PUSH(checker->arena, &patterns, match(&later, clause->patterns.items[i], type));
        MAP_EACH (entry, first.variables) {
            if (!map_get(&later.variables, entry->key)) {
                Diagnostic *error = diagnostic_error(checker->context, clause->span,
                                                     "every pattern of this clause must bind `%s`",
                                                     ((const Name *)entry->key)->text);
                diagnostic_label(error, clause->patterns.items[i]->span, "this one does not");
            }
        }
    }
    return patterns;
}
