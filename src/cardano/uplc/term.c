// Makes terms, and reaches their subterms.
#include "cardano/uplc/term.h"

UplcBinder *uplc_binder(Arena *arena, const char *name) {
    return ARENA_MAKE(arena, UplcBinder, .name = name);
}

UplcTerm *uplc_variable(Arena *arena, Span span, UplcBinder *binder) {
    return ARENA_MAKE(arena, UplcTerm, UPLC_VARIABLE, span, .binder = binder);
}

UplcTerm *uplc_lambda(Arena *arena, Span span, UplcBinder *binder, UplcTerm *body) {
    return ARENA_MAKE(arena, UplcTerm, UPLC_LAMBDA, span, .binder = binder, .body = body);
}

UplcTerm *uplc_apply(Arena *arena, Span span, UplcTerm *function, UplcTerm *argument) {
    return ARENA_MAKE(arena, UplcTerm, UPLC_APPLY, span, .function = function,
                      .argument = argument);
}

UplcTerm *uplc_delay(Arena *arena, Span span, UplcTerm *body) {
    return ARENA_MAKE(arena, UplcTerm, UPLC_DELAY, span, .body = body);
}

UplcTerm *uplc_force(Arena *arena, Span span, UplcTerm *body) {
    return ARENA_MAKE(arena, UplcTerm, UPLC_FORCE, span, .body = body);
}

UplcTerm *uplc_constant(Arena *arena, Span span, const UplcConstant *constant) {
    return ARENA_MAKE(arena, UplcTerm, UPLC_CONSTANT, span, .constant = constant);
}

UplcTerm *uplc_error(Arena *arena, Span span) {
    return ARENA_MAKE(arena, UplcTerm, .kind = UPLC_ERROR, .span = span);
}

UplcTerm *uplc_builtin(Arena *arena, Span span, UplcBuiltin builtin) {
    return ARENA_MAKE(arena, UplcTerm, UPLC_BUILTIN, span, .builtin = builtin);
}

static UplcTerm **copy_items(Arena *arena, UplcTerm *const *items, size_t count) {
    return count ? arena_copy(arena, items, count * sizeof(UplcTerm *)) : NULL;
}

UplcTerm *uplc_constr(Arena *arena, Span span, uint64_t tag, UplcTerm *const *fields,
                      size_t count) {
    UplcTerm **items = copy_items(arena, fields, count);
    return ARENA_MAKE(arena, UplcTerm, UPLC_CONSTR, span, .tag = tag, .items = items,
                      .count = count);
}

UplcTerm *uplc_case(Arena *arena, Span span, UplcTerm *subject, UplcTerm *const *branches,
                    size_t count) {
    UplcTerm **items = copy_items(arena, branches, count);
    return ARENA_MAKE(arena, UplcTerm, UPLC_CASE, span, .subject = subject, .items = items,
                      .count = count);
}

size_t uplc_child_count(const UplcTerm *term) {
    switch (term->kind) {
    case UPLC_DELAY:
    case UPLC_LAMBDA:
    case UPLC_FORCE:
        return 1;
    case UPLC_APPLY:
        return 2;
    case UPLC_CONSTR:
        return term->count;
    case UPLC_CASE:
        return 1 + term->count;
    default:
        return 0;
    }
}
