// Inference variables, unification, and the implicit conversion to Data.
#include "cardano/aiken/types/checker.h"

void aiken_term_count_step(Checker *checker) {
    context_check_stack(checker->context, checker->place);
    if (++checker->steps > LIMIT_AIKEN_TYPE_STEPS) {
        diagnostic_error(checker->context, checker->place, "a type here has more than %d parts",
                         LIMIT_AIKEN_TYPE_STEPS);
        context_stop(checker->context);
    }
}

const AikenType *aiken_term_fresh(Checker *checker) {
    return ARENA_MAKE(checker->scratch, AikenType, .kind = AIKEN_TYPE_VARIABLE,
                      .flags = AIKEN_HAS_VARIABLE);
}

const AikenType **aiken_term_array(Checker *checker, size_t count) {
    return ARENA_ARRAY(checker->scratch, const AikenType *, count);
}

const AikenType *aiken_term_build(Checker *checker, AikenTypeKind kind,
                                  const AikenType *const *arguments, size_t count) {
    return aiken_type_make(checker->context, checker->world->types,
                           (AikenType){.kind = kind, .count = count, .arguments = arguments});
}

const AikenType *aiken_term_skeleton(Checker *checker, AikenTypeKind kind, size_t count) {
    const AikenType **arguments = aiken_term_array(checker, count);
    for (size_t i = 0; i < count; i++) {
        arguments[i] = aiken_term_fresh(checker);
    }
    return aiken_term_build(checker, kind, arguments, count);
}

static const AikenType *settle(const AikenType *type, void *data) {
    Checker *checker = data;
    type = aiken_type_resolve(type);
    if (!(type->flags & AIKEN_HAS_VARIABLE) || type->kind == AIKEN_TYPE_VARIABLE) {
        return type;
    }
    aiken_term_count_step(checker);
    return aiken_type_map(checker->context, checker->world->types, type, settle, checker);
}

const AikenType *aiken_term_settle(Checker *checker, const AikenType *type) {
    checker->steps = 0;
    return settle(type, checker);
}

static uint32_t collect_flags(Checker *checker, const AikenType *type) {
    type = aiken_type_resolve(type);
    if (type->canonical) {
        return type->canonical->flags;
    }
    aiken_term_count_step(checker);
    uint32_t flags = type->count ? type->flags & ~(uint32_t)(AIKEN_HAS_VARIABLE | AIKEN_HAS_GENERIC)
                                 : type->flags;
    for (size_t i = 0; i < type->count; i++) {
        flags |= collect_flags(checker, type->arguments[i]);
    }
    return flags;
}

uint32_t aiken_term_flags(Checker *checker, const AikenType *type) {
    checker->steps = 0;
    return collect_flags(checker, type);
}

typedef struct {
    const AikenType *generic;
    const AikenType *variable;
} Instance;

typedef struct {
    Checker *checker;
    VEC(Instance) instances;
} Instantiation;

static const AikenType *instantiate(const AikenType *type, void *data) {
    Instantiation *instantiation = data;
    Checker *checker = instantiation->checker;
    type = aiken_type_resolve(type);
    if (!(type->flags & (AIKEN_HAS_GENERIC | AIKEN_HAS_VARIABLE))) {
        return type;
    }
    aiken_term_count_step(checker);
    if (type->kind != AIKEN_TYPE_GENERIC) {
        return aiken_type_map(checker->context, checker->world->types, type, instantiate, data);
    }
    VEC_EACH (rigid, checker->generics->items) {
        if (*rigid == type->canonical) {
            return type;
        }
    }
    VEC_EACH (instance, instantiation->instances) {
        if (instance->generic == type->canonical) {
            return instance->variable;
        }
    }
    const AikenType *variable = aiken_term_fresh(checker);
    VEC_PUSH(checker->scratch, &instantiation->instances, (Instance){type->canonical, variable});
    return variable;
}

const AikenType *aiken_term_instantiate(Checker *checker, const AikenType *type) {
    checker->steps = 0;
    return instantiate(type, &(Instantiation){.checker = checker});
}

const char *aiken_term_text(Checker *checker, const AikenType *type) {
    return aiken_type_text(checker->scratch, type);
}

static bool occurs(Checker *checker, const AikenType *variable, const AikenType *type) {
    type = aiken_type_resolve(type);
    aiken_term_count_step(checker);
    for (size_t i = 0; i < type->count && (type->flags & AIKEN_HAS_VARIABLE); i++) {
        if (occurs(checker, variable, type->arguments[i])) {
            return true;
        }
    }
    return type == variable;
}

static bool bind(Checker *checker, const AikenType *variable, const AikenType *type) {
    if (occurs(checker, variable, type)) {
        return false;
    }
    ((AikenType *)variable)->next = type;
    return true;
}

static bool unify(Checker *checker, const AikenType *a, const AikenType *b) {
    a = aiken_type_resolve(a);
    b = aiken_type_resolve(b);
    if (a == b || (a->canonical && a->canonical == b->canonical)) {
        return true;
    }
    if (a->kind == AIKEN_TYPE_VARIABLE || b->kind == AIKEN_TYPE_VARIABLE) {
        return a->kind == AIKEN_TYPE_VARIABLE ? bind(checker, a, b) : bind(checker, b, a);
    }
    aiken_term_count_step(checker);
    if (a->kind == AIKEN_TYPE_ERROR || b->kind == AIKEN_TYPE_ERROR) {
        // The error spreads to the other side's variables, so that they cause no more.
        const AikenType *other = a->kind == AIKEN_TYPE_ERROR ? b : a;
        for (size_t i = 0; i < other->count && (other->flags & AIKEN_HAS_VARIABLE); i++) {
            unify(checker, other->arguments[i], ERROR_TYPE);
        }
        return true;
    }
    if (a->kind != b->kind || a->definition != b->definition || a->count != b->count ||
        a->kind == AIKEN_TYPE_GENERIC) {
        return false;
    }
    for (size_t i = 0; i < a->count; i++) {
        if (!unify(checker, a->arguments[i], b->arguments[i])) {
            return false;
        }
    }
    return true;
}

bool aiken_term_unify(Checker *checker, const AikenType *expected, const AikenType *found) {
    checker->steps = 0;
    return unify(checker, expected, found);
}

static void explain_mismatch(Checker *checker, Diagnostic *error, const AikenType *expected,
                             const AikenType *found) {
    if (expected->kind == AIKEN_TYPE_VARIABLE || found->kind == AIKEN_TYPE_VARIABLE) {
        diagnostic_note(error, "the one would have to contain the other");
    } else if (expected->kind == AIKEN_TYPE_DATA && !aiken_term_converts(checker, found)) {
        diagnostic_note(error, "functions, strings and generic values do not convert to `Data`");
    } else if (expected->kind == AIKEN_TYPE_DATA) {
        diagnostic_hint(error, "convert it with `as_data(...)`");
    } else if (found->kind == AIKEN_TYPE_DATA && aiken_term_converts(checker, expected)) {
        diagnostic_hint(error, "convert it first: `expect value: %s = ...`",
                        aiken_term_text(checker, expected));
    } else if (expected->kind == AIKEN_TYPE_STRING && found->kind == AIKEN_TYPE_BYTES) {
        diagnostic_hint(error, "a `String` literal starts with `@`");
    } else if (expected->definition && found->definition &&
               expected->definition != found->definition &&
               expected->definition->name == found->definition->name) {
        diagnostic_note(error, "the first is from `%s`, the second from `%s`",
                        expected->definition->module->name->text,
                        found->definition->module->name->text);
    }
}

Diagnostic *aiken_term_require(Checker *checker, const AikenType *expected, const AikenType *found,
                               Span span) {
    if (aiken_term_unify(checker, expected, found)) {
        return NULL;
    }
    const char *wanted = aiken_term_text(checker, expected);
    const char *given = aiken_term_text(checker, found);
    Diagnostic *error =
        diagnostic_error(checker->context, span, "expected `%s`, found `%s`", wanted, given);
    explain_mismatch(checker, error, aiken_type_resolve(expected), aiken_type_resolve(found));
    return error;
}

bool aiken_term_converts(Checker *checker, const AikenType *type) {
    // A variable that is merely tied to another one is left open, as Aiken leaves it.
    if (type->kind == AIKEN_TYPE_VARIABLE && !type->next) {
        return false;
    }
    AikenTypeKind kind = aiken_term_kind(type);
    return kind != AIKEN_TYPE_FUNCTION && kind != AIKEN_TYPE_STRING &&
           kind != AIKEN_TYPE_MILLER_RESULT &&
           !(aiken_term_flags(checker, type) & AIKEN_HAS_GENERIC);
}

AikenExpr *aiken_term_coerce(Checker *checker, const AikenType *expected, AikenExpr *value,
                             Span span) {
    if (aiken_term_kind(expected) != AIKEN_TYPE_DATA ||
        aiken_term_kind(value->type) == AIKEN_TYPE_DATA ||
        !aiken_term_converts(checker, value->type)) {
        aiken_term_require(checker, expected, value->type, span);
        return value;
    }
    AikenExpr *cast = aiken_checked_expr(checker, AIKEN_EXPR_TO_DATA, value->span, expected);
    cast->operand = value;
    return cast;
}

static const AikenType *find_unstorable(Checker *checker, const AikenType *type, bool is_stored) {
    type = aiken_type_resolve(type);
    if (!(type->flags & (AIKEN_HAS_NON_DATA | AIKEN_HAS_VARIABLE))) {
        return NULL;
    }
    bool is_function = type->kind == AIKEN_TYPE_FUNCTION;
    if (is_stored && (is_function || type->kind == AIKEN_TYPE_MILLER_RESULT)) {
        return type;
    }
    aiken_term_count_step(checker);
    const AikenType *found = NULL;
    for (size_t i = 0; i < type->count && !found; i++) {
        found = find_unstorable(checker, type->arguments[i], !is_function);
    }
    return found;
}

const AikenType *aiken_term_find_unstorable(Checker *checker, const AikenType *type,
                                            bool is_stored) {
    checker->steps = 0;
    return find_unstorable(checker, type, is_stored);
}

const AikenType *aiken_term_require_storable(Checker *checker, const AikenType *type,
                                             bool is_stored, Span span) {
    const AikenType *part = aiken_term_find_unstorable(checker, type, is_stored);
    if (!part) {
        return type;
    }
    Diagnostic *error = diagnostic_error(checker->context, span, "a `%s` cannot be stored in data",
                                         aiken_term_text(checker, part));
    diagnostic_note(error, "lists, tuples, pairs and records hold only what converts to `Data`");
    return ERROR_TYPE;
}
