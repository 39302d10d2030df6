// Local scopes, the warnings for what is unused, and the making of nodes.
#include "cardano/aiken/types/checker.h"

Diagnostic *aiken_checker_warn(Checker *checker, Span span, const char *format, ...) {
    if (!checker->module->is_own || checker->module->kind == AIKEN_MODULE_CONFIG) {
        return ARENA_MAKE(checker->scratch, Diagnostic, .arena = checker->scratch);
    }
    va_list arguments;
    va_start(arguments, format);
    Diagnostic *warning =
        diagnostic_report(checker->context, SEVERITY_WARNING, span, format, arguments);
    va_end(arguments);
    return warning;
}

Diagnostic *aiken_checker_duplicate(Checker *checker, const char *what, AikenWord again,
                                    Span first) {
    Diagnostic *error = diagnostic_error(checker->context, again.span, "%s `%s` appears twice",
                                         what, again.name->text);
    diagnostic_label(error, first, "first here");
    return error;
}

void aiken_checker_offer_names(Suggestion *suggestion, const Map *by_name) {
    MAP_EACH (entry, *by_name) {
        if (entry->value) {
            suggestion_offer(suggestion, name_str(entry->key));
        }
    }
}

// ---- Locals

Scope aiken_scope_open(const Checker *checker) {
    return (Scope){checker->scope.count, checker->generics->items.count};
}

void aiken_scope_close(Checker *checker, Scope scope) {
    for (size_t i = scope.binding_count; i < checker->scope.count; i++) {
        const Binding *binding = checker->scope.items[i];
        const AikenLocal *local = binding->local;
        if (!local->is_used && !binding->may_be_unused) {
            Diagnostic *warning =
                aiken_checker_warn(checker, local->span, "unused variable `%s`", local->name->text);
            diagnostic_hint(warning, "remove it, or call it `_%s`", local->name->text);
        }
    }
    for (size_t i = scope.generic_count; i < checker->generics->items.count; i++) {
        VEC_PUSH(
            checker->scratch, &checker->body->freed_generics,
            (FreedGeneric){checker->generics->items.items[i], checker->body->value->local_count});
    }
    aiken_scope_abandon(checker, scope);
}

void aiken_scope_abandon(Checker *checker, Scope scope) {
    while (checker->scope.count > scope.binding_count) {
        const Binding *binding = VEC_POP(&checker->scope);
        map_put(checker->scratch, &checker->bindings, binding->local->name, binding->shadowed);
    }
    checker->generics->items.count = scope.generic_count;
}

static void track_type(Checker *checker, const AikenType **slot) {
    if ((*slot)->flags & (AIKEN_HAS_VARIABLE | AIKEN_HAS_GENERIC)) {
        VEC_PUSH(checker->scratch, &checker->body->type_slots, slot);
    }
}

AikenLocal *aiken_scope_declare(Checker *checker, const Name *name, const AikenType *type,
                                Span span) {
    AikenLocal *local =
        ARENA_MAKE(checker->arena, AikenLocal, name, aiken_term_settle(checker, type), span,
                   checker->body->value->local_count, false);
    checker->body->value->local_count++;
    track_type(checker, &local->type);
    if (name) {
        void **innermost = map_slot(checker->scratch, &checker->bindings, name);
        Binding *binding =
            ARENA_MAKE(checker->scratch, Binding, local, checker->body, *innermost, false);
        *innermost = binding;
        VEC_PUSH(checker->scratch, &checker->scope, binding);
    }
    return local;
}

AikenLocal *aiken_scope_find(const Checker *checker, const Name *name) {
    const Binding *binding = map_get(&checker->bindings, name);
    return binding && binding->body == checker->body ? binding->local : NULL;
}

// ---- Names of the module

// A type and a constructor of one name share an entry, so that a use of either counts for both.
typedef struct {
    UsageKind kind;
    Span span;
    const Name *owner; // of a constructor
    bool is_used;
} Usage;

static void warn_unused(Checker *checker, const Name *name, const Usage *usage) {
    static const char *const kinds[] = {
        [USAGE_IMPORTED_VALUE] = "import",     [USAGE_IMPORTED_TYPE] = "import",
        [USAGE_TYPE] = "private type",         [USAGE_CONSTRUCTOR] = "constructor",
        [USAGE_FUNCTION] = "private function", [USAGE_CONSTANT] = "private constant",
    };
    aiken_checker_warn(checker, usage->span, "unused %s `%s`", kinds[usage->kind], name->text);
}

void aiken_usage_track(Checker *checker, const Name *name, UsageKind kind, Span span,
                       const Name *owner) {
    void **slot = map_slot(checker->scratch, &checker->usages, name);
    const Usage *hidden = *slot;
    if (hidden && !hidden->is_used && hidden->kind == USAGE_IMPORTED_VALUE) {
        warn_unused(checker, name, hidden);
    }
    *slot = ARENA_MAKE(checker->scratch, Usage, kind, span, owner, false);
}

void aiken_usage_mark(Checker *checker, const Name *name) {
    Usage *usage = map_get(&checker->usages, name);
    while (usage && !usage->is_used) {
        usage->is_used = true;
        usage = usage->owner ? map_get(&checker->usages, usage->owner) : NULL;
    }
}

void aiken_usage_report(Checker *checker) {
    MAP_EACH (entry, checker->modules) {
        const ModuleImport *import = entry->value;
        if (!import->is_used) {
            aiken_checker_warn(checker, import->span, "unused import `%s`",
                               ((const Name *)entry->key)->text);
        }
    }
    MAP_EACH (entry, checker->usages) {
        const Usage *usage = entry->value;
        const Usage *owner = usage->owner ? map_get(&checker->usages, usage->owner) : NULL;
        bool is_covered = owner && owner->kind == USAGE_TYPE && !owner->is_used;
        if (!usage->is_used && !is_covered) {
            warn_unused(checker, entry->key, usage);
        }
    }
}

// ---- Nodes

AikenExpr *aiken_checked_expr(Checker *checker, AikenExprKind kind, Span span,
                              const AikenType *type) {
    AikenExpr *expr = ARENA_NEW(checker->arena, AikenExpr);
    expr->kind = kind;
    expr->span = span;
    expr->type = type;
    track_type(checker, &expr->type);
    return expr;
}

AikenExpr *aiken_checked_error(Checker *checker, Span span) {
    return aiken_checked_expr(checker, AIKEN_EXPR_ERROR, span, ERROR_TYPE);
}

AikenExpr *aiken_checked_local(Checker *checker, AikenLocal *local, Span span) {
    local->is_used = true;
    local->type = aiken_term_settle(checker, local->type);
    AikenExpr *expr = aiken_checked_expr(checker, AIKEN_EXPR_LOCAL, span, local->type);
    expr->local = local;
    return expr;
}

AikenExpr *aiken_checked_block(Checker *checker, AikenStatementList statements, AikenExpr *result,
                               Span span) {
    if (statements.count == 0) {
        return result;
    }
    AikenExpr *block = aiken_checked_expr(checker, AIKEN_EXPR_BLOCK, span, result->type);
    block->block.statements = statements;
    block->block.result = result;
    return block;
}

AikenPattern *aiken_checked_pattern(Checker *checker, AikenPatternKind kind, Span span,
                                    const AikenType *type) {
    AikenPattern *pattern = ARENA_NEW(checker->arena, AikenPattern);
    pattern->kind = kind;
    pattern->span = span;
    pattern->type = type;
    track_type(checker, &pattern->type);
    return pattern;
}
