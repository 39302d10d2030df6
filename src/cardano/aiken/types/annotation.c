// Turns annotations into types.
#include "cardano/aiken/types/checker.h"

static const AikenType *check_variable(Checker *checker, AikenWord name) {
    GenericScope *generics = checker->generics;
    VEC_EACH (generic, generics->items) {
        if ((*generic)->name == name.name) {
            return *generic;
        }
    }
    if (generics->is_closed) {
        Diagnostic *error = diagnostic_error(checker->context, name.span,
                                             "unknown type parameter `%s`", name.name->text);
        diagnostic_hint(error, "declare it after the type's name: `<%s>`", name.name->text);
        return ERROR_TYPE;
    }
    const AikenType *generic = aiken_type_generic(checker->arena, name.name);
    VEC_PUSH(checker->scratch, &generics->items, generic);
    return generic;
}

static const AikenType *check_hole(Checker *checker, Span span) {
    Diagnostic *warning = aiken_checker_warn(checker, span, "this type is left open");
    diagnostic_hint(warning, "write the type, or leave out the annotation");
    return checker->generics->is_closed ? aiken_type_simple(AIKEN_TYPE_DATA)
                                        : aiken_term_fresh(checker);
}

static const AikenType *name_type(Checker *checker, const AikenType *type,
                                  const AikenTypeDefinition *alias,
                                  const AikenType *const *arguments, size_t count) {
    AikenType shape = {
        .kind = AIKEN_TYPE_ALIAS, .definition = alias, .arguments = arguments, .count = count};
    const AikenType *name = aiken_type_make(checker->context, checker->world->types, shape);
    return aiken_type_with_alias(checker->context, checker->world->types, type, name);
}

const AikenType *aiken_check_alias(Checker *checker, const AikenTypeDefinition *alias) {
    if (alias->type) {
        return alias->type;
    }
    if (map_get(&checker->aliases_in_progress, alias)) {
        Diagnostic *error = diagnostic_error(checker->context, alias->span,
                                             "the alias `%s` contains itself", alias->name->text);
        diagnostic_hint(error, "only a type with constructors may be recursive");
        return ERROR_TYPE;
    }
    map_put(checker->scratch, &checker->aliases_in_progress, alias, alias);
    GenericScope *outer = checker->generics;
    checker->generics = &(GenericScope){alias->parameters, true, alias};
    const AikenType *type = aiken_check_annotation(checker, alias->syntax->annotation);
    checker->generics = outer;
    type = name_type(checker, type, alias, alias->parameters.items, alias->parameters.count);
    ((AikenTypeDefinition *)alias)->type = type;
    return type;
}

// Aiken blames an alias as a whole for the newest error, unless that is an unknown plain name.
static void blame_alias(Checker *checker) {
    const AikenTypeDefinition *alias = checker->generics->alias;
    if (alias) {
        Diagnostic *error = VEC_LAST(checker->context->diagnostics);
        diagnostic_label(error, error->span, "here");
        error->span = alias->syntax->head;
    }
}

static const AikenType *check_named(Checker *checker, const AikenAnnotation *annotation,
                                    const AikenType *const *arguments) {
    size_t error_count = checker->context->error_count;
    const AikenTypeDefinition *definition =
        aiken_find_type(checker, annotation->module, annotation->name);
    if (!definition) {
        if (annotation->module.name && checker->context->error_count > error_count) {
            blame_alias(checker);
        }
        return ERROR_TYPE;
    }
    const AikenType *type =
        definition->is_alias ? aiken_check_alias(checker, definition) : definition->type;
    size_t count = annotation->arguments.count;
    size_t expected = definition->parameters.count;
    // `Data<T>` is Data, with a note for the blueprint.
    if (type->kind == AIKEN_TYPE_DATA && count == 1 && expected == 0) {
        return definition->is_alias ? type : name_type(checker, type, definition, arguments, 1);
    }
    if (count != expected) {
        diagnostic_error(checker->context, annotation->span,
                         "`%s` takes %zu type argument%s, not %zu", definition->name->text,
                         expected, expected == 1 ? "" : "s", count);
        blame_alias(checker);
        return ERROR_TYPE;
    }
    // A type may mention itself only at its own parameters, so that it has finitely many parts.
    for (size_t i = 0; i < count && definition == checker->defining; i++) {
        aiken_term_require(checker, definition->parameters.items[i], arguments[i],
                           annotation->arguments.items[i]->span);
    }
    return aiken_type_substitute(checker->context, checker->world->types, type,
                                 definition->parameters, arguments);
}

const AikenType *aiken_check_annotation(Checker *checker, const AikenAnnotation *annotation) {
    if (!annotation) {
        return aiken_term_fresh(checker);
    }
    context_check_stack(checker->context, annotation->span);
    size_t count = annotation->arguments.count;
    const AikenType **arguments = aiken_term_array(checker, count);
    for (size_t i = 0; i < count; i++) {
        arguments[i] = aiken_check_annotation(checker, annotation->arguments.items[i]);
    }
    switch (annotation->kind) {
    case AIKEN_ANNOTATION_NAMED:
        return check_named(checker, annotation, arguments);
    case AIKEN_ANNOTATION_VARIABLE:
        return check_variable(checker, annotation->name);
    case AIKEN_ANNOTATION_HOLE:
        return check_hole(checker, annotation->span);
    case AIKEN_ANNOTATION_TUPLE:
        return aiken_term_build(checker, AIKEN_TYPE_TUPLE, arguments, count);
    case AIKEN_ANNOTATION_PAIR:
        return aiken_term_build(checker, AIKEN_TYPE_PAIR, arguments, count);
    case AIKEN_ANNOTATION_FUNCTION:
        return aiken_term_build(checker, AIKEN_TYPE_FUNCTION, arguments, count);
    }
    return ERROR_TYPE;
}
