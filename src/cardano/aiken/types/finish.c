// Ends the inference of a module: no variable is left in any of its types.
//
// As in Aiken, a type that a signature leaves out is one and the same for all uses in the module.
// What is still open after them becomes a type parameter.
#include "cardano/aiken/types/checker.h"

// Binds each open variable to a new generic, or else to Data.
static void close_variables(Checker *checker, const AikenType *type, bool generalise) {
    type = aiken_type_resolve(type);
    if (type->kind == AIKEN_TYPE_VARIABLE) {
        ((AikenType *)type)->next = generalise ? aiken_type_generic(checker->arena, NULL)
                                               : aiken_type_simple(AIKEN_TYPE_DATA);
    }
    for (size_t i = 0; i < type->count && (type->flags & AIKEN_HAS_VARIABLE); i++) {
        close_variables(checker, type->arguments[i], generalise);
    }
}

static const AikenType *close_type(Checker *checker, const AikenType *type, bool generalise) {
    type = aiken_term_settle(checker, type);
    if (type->flags & AIKEN_HAS_VARIABLE) {
        close_variables(checker, type, generalise);
        type = aiken_term_settle(checker, type);
    }
    return type;
}

static size_t parameter_index(AikenTypeList parameters, const AikenType *generic) {
    size_t index = 0;
    while (index < parameters.count && parameters.items[index] != generic->canonical) {
        index++;
    }
    return index;
}

// A walk over the generic parts of a value's types, each of which it visits once.
typedef struct {
    Checker *checker;
    AikenValue *value;
    Map seen;
} Walk;

static void collect_parameters(Walk *walk, const AikenType *type) {
    if (!(type->flags & AIKEN_HAS_GENERIC) || map_get(&walk->seen, type)) {
        return;
    }
    map_put(walk->checker->scratch, &walk->seen, type, type);
    if (type->kind == AIKEN_TYPE_GENERIC) {
        VEC_PUSH(walk->checker->arena, &walk->value->type_parameters, type);
    }
    for (size_t i = 0; i < type->count; i++) {
        collect_parameters(walk, type->arguments[i]);
    }
}

// A generic that is no parameter of the value is constrained by nothing, so Data will do.
static const AikenType *erase_foreign_generics(const AikenType *type, void *data) {
    Walk *walk = data;
    Checker *checker = walk->checker;
    if (!(type->flags & AIKEN_HAS_GENERIC)) {
        return type;
    }
    AikenTypeList parameters = walk->value->type_parameters;
    if (type->kind == AIKEN_TYPE_GENERIC && parameter_index(parameters, type) == parameters.count) {
        return aiken_type_simple(AIKEN_TYPE_DATA);
    }
    const AikenType *erased = map_get(&walk->seen, type);
    if (!erased) {
        erased = aiken_type_map(checker->context, checker->world->types, type,
                                erase_foreign_generics, walk);
        map_put(checker->scratch, &walk->seen, type, erased);
    }
    return erased;
}

// Reads type arguments off an instance of `general`. False if it is none.
static bool match_instance(AikenTypeList parameters, const AikenType **arguments,
                           const AikenType *general, const AikenType *instance) {
    if (!(general->flags & AIKEN_HAS_GENERIC)) {
        return general == instance;
    }
    if (general->kind == AIKEN_TYPE_GENERIC) {
        const AikenType **argument = &arguments[parameter_index(parameters, general)];
        *argument = *argument ? *argument : instance;
        return *argument == instance;
    }
    bool matches = general->kind == instance->kind && general->definition == instance->definition &&
                   general->count == instance->count;
    for (size_t i = 0; matches && i < general->count; i++) {
        matches =
            match_instance(parameters, arguments, general->arguments[i], instance->arguments[i]);
    }
    return matches;
}

static void find_type_arguments(Checker *checker, AikenExpr *global) {
    const AikenValue *value = global->global.value;
    if (value->type_parameters.count == 0) {
        return;
    }
    const AikenType **arguments =
        ARENA_ARRAY(checker->arena, const AikenType *, value->type_parameters.count);
    global->global.type_arguments = arguments;
    if (!match_instance(value->type_parameters, arguments, value->type->canonical,
                        global->type->canonical) &&
        checker->context->error_count == 0) {
        Diagnostic *error = diagnostic_error(checker->context, global->span,
                                             "`%s` is used before its generic result is inferred",
                                             value->name->text);
        diagnostic_label(error, value->span, "give this a full signature");
    }
}

static bool is_transparent(const AikenType *type) {
    return type->kind == AIKEN_TYPE_CUSTOM && type->definition->is_transparent;
}

static bool may_be_pair(const AikenType *type) {
    if (is_transparent(type)) {
        type = type->definition->constructors.items[0].fields.items[0].type;
    }
    return type->kind == AIKEN_TYPE_PAIR || type->kind == AIKEN_TYPE_GENERIC ||
           is_transparent(type);
}

// A generic local function takes its arguments through Data, where a list of pairs is a map. So
// what may be a pair cannot stand for the elements of its lists.
static void check_local_instance(Checker *checker, const AikenValue *value, LocalInstance use) {
    const AikenType *instance = close_type(checker, use.instance, false);
    AikenTypeList parameters = value->type_parameters;
    if (parameter_index(parameters, use.generic) < parameters.count ||
        (use.is_nested && may_be_pair(instance))) {
        Diagnostic *error = diagnostic_unsupported(checker->context, use.span,
                                                   "this use of a generic local function");
        diagnostic_hint(error, "declare the function at the top of the module, with `fn`");
    }
}

void aiken_finish_values(Checker *checker) {
    MAP_EACH (entry, checker->bodies) {
        AikenValue *value = ((Body *)entry->value)->value;
        checker->place = value->span;
        bool generalise =
            value->kind == AIKEN_DECLARE_FUNCTION || value->kind == AIKEN_DECLARE_CONSTANT;
        value->type = close_type(checker, value->type, generalise);
        collect_parameters(&(Walk){checker, value, {{0}, NULL, 0}}, value->type->canonical);
    }
    MAP_EACH (entry, checker->bodies) {
        Body *body = entry->value;
        Walk walk = {.checker = checker, .value = body->value};
        checker->place = body->value->span;
        VEC_EACH (slot, body->type_slots) {
            **slot = erase_foreign_generics(close_type(checker, **slot, false), &walk);
        }
        VEC_EACH (global, body->globals) {
            find_type_arguments(checker, *global);
        }
        VEC_EACH (instance, body->local_instances) {
            check_local_instance(checker, body->value, *instance);
        }
    }
    VEC_EACH (cast, checker->open_casts) {
        const AikenType *target = close_type(checker, cast->target, false);
        aiken_check_cast_target(checker, target, cast->span);
        // A type parameter may stand for an opaque type.
        if (target->canonical->flags & AIKEN_HAS_GENERIC) {
            diagnostic_error(checker->context, cast->span,
                             "`Data` cannot be cast to `%s`, which is generic",
                             aiken_term_text(checker, target));
        }
    }
}
