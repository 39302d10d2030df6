// Declares a module's types: first their names, so that they may come in any order, then the rest.
#include "cardano/aiken/types/checker.h"

static void declare_name(Checker *checker, const AikenDeclaration *syntax) {
    AikenModule *module = checker->module;
    AikenWord name = {syntax->name.name, syntax->head};
    const AikenTypeDefinition *earlier = map_get(&module->types_by_name, name.name);
    const ImportedName *imported = map_get(&checker->imported, name.name);
    if (earlier) {
        aiken_checker_duplicate(checker, "the type", name, earlier->syntax->head);
        return;
    }
    if (imported && imported->type && imported->type->module != checker->world->prelude) {
        aiken_checker_duplicate(checker, "the type", name, imported->span);
    }
    AikenTypeDefinition *definition =
        ARENA_MAKE(checker->arena, AikenTypeDefinition, .name = name.name, .module = module,
                   .syntax = syntax, .span = syntax->span, .doc = syntax->doc,
                   .is_alias = syntax->kind == AIKEN_DECLARE_ALIAS, .is_public = syntax->is_public,
                   .is_opaque = syntax->is_opaque, .holds_opaque = syntax->is_opaque);
    VEC_EACH (parameter, syntax->type_parameters) {
        VEC_PUSH(checker->arena, &definition->parameters,
                 aiken_type_generic(checker->arena, parameter->name));
    }
    if (!definition->is_alias) {
        AikenType shape = {.kind = AIKEN_TYPE_CUSTOM,
                           .definition = definition,
                           .arguments = definition->parameters.items,
                           .count = definition->parameters.count};
        definition->type = aiken_type_make(checker->context, checker->world->types, shape);
    }
    VEC_PUSH(checker->arena, &module->types, definition);
    map_put(checker->arena, &module->types_by_name, name.name, definition);
    if (!syntax->is_public) {
        aiken_usage_track(checker, name.name, USAGE_TYPE, syntax->head, NULL);
    }
}

// Returns the one decorator that may stand there, or NULL.
static const AikenDecorator *check_decorators(Checker *checker, AikenDecoratorList decorators,
                                              const char *misplaced_list,
                                              const char *misplaced_tag) {
    if (decorators.count == 0) {
        return NULL;
    }
    const AikenDecorator *first = &decorators.items[0];
    const char *problem = first->is_list ? misplaced_list : misplaced_tag;
    if (problem) {
        diagnostic_error(checker->context, first->span, "%s", problem);
        return NULL;
    }
    if (decorators.count > 1) {
        Diagnostic *error =
            diagnostic_error(checker->context, first->span, "only one decorator may stand here");
        diagnostic_label(error, decorators.items[1].span, "this one conflicts with it");
    }
    return first;
}

static void assign_tags(Checker *checker, AikenTypeDefinition *definition) {
    const AikenDeclaration *syntax = definition->syntax;
    const char *misplaced = syntax->constructors.count > 1
                                ? "a type with several constructors takes no decorator"
                                : NULL;
    const AikenDecorator *outer =
        check_decorators(checker, syntax->decorators, misplaced, misplaced);
    definition->is_list = outer && outer->is_list;
    Map places = {0};
    VEC_EACH (constructor, definition->constructors) {
        const AikenDecorator *own =
            check_decorators(checker, syntax->constructors.items[constructor->index].decorators,
                             "`@list` belongs on the type", NULL);
        constructor->tag = own ? own->tag : outer ? outer->tag : constructor->index;
        const Span *place = own ? &own->span : &constructor->span;
        Str key = {(const char *)&constructor->tag, sizeof constructor->tag};
        const Span *earlier = map_get_str(&places, key);
        if (earlier) {
            Diagnostic *error =
                diagnostic_error(checker->context, *place, "two constructors have the tag %llu",
                                 (unsigned long long)constructor->tag);
            diagnostic_label(error, *earlier, "the other one");
        }
        map_put_str(checker->scratch, &places, key, place);
    }
}

static void declare_fields(Checker *checker, AikenConstructor *constructor,
                           const AikenSyntaxConstructor *syntax) {
    Map labels = {0};
    VEC_EACH (field, syntax->fields) {
        const AikenType *type = aiken_check_annotation(checker, field->annotation);
        if (type->kind == AIKEN_TYPE_FUNCTION || type->kind == AIKEN_TYPE_MILLER_RESULT) {
            type = aiken_term_require_storable(checker, type, true, field->span);
        }
        if (field->label.name) {
            const AikenSyntaxField *earlier = map_get(&labels, field->label.name);
            if (earlier) {
                aiken_checker_duplicate(checker, "the field", field->label, earlier->label.span);
            }
            map_put(checker->scratch, &labels, field->label.name, field);
        }
        VEC_PUSH(checker->arena, &constructor->fields,
                 (AikenField){field->label.name, type, field->span, field->doc});
    }
}

void aiken_declare_constructor(Checker *checker, AikenConstructor *constructor) {
    size_t count = constructor->fields.count;
    const AikenType **parts = aiken_term_array(checker, count + 1);
    for (size_t i = 0; i < count; i++) {
        parts[i] = constructor->fields.items[i].type;
    }
    parts[count] = constructor->owner->type;
    constructor->type =
        count ? aiken_term_build(checker, AIKEN_TYPE_FUNCTION, parts, count + 1) : parts[0];
    void **slot =
        map_slot(checker->arena, &checker->module->constructors_by_name, constructor->name);
    if (*slot) {
        aiken_checker_duplicate(checker, "the constructor",
                                (AikenWord){constructor->name, constructor->span},
                                ((const AikenConstructor *)*slot)->span);
    } else {
        *slot = constructor;
    }
}

static void declare_constructors(Checker *checker, AikenTypeDefinition *definition) {
    const AikenDeclaration *syntax = definition->syntax;
    GenericScope *outer = checker->generics;
    checker->generics = &(GenericScope){definition->parameters, true, NULL};
    checker->defining = definition;
    VEC_EACH (written, syntax->constructors) {
        AikenConstructor constructor = {.name = written->name.name,
                                        .owner = definition,
                                        .index = definition->constructors.count,
                                        .span = written->span,
                                        .doc = written->doc};
        declare_fields(checker, &constructor, written);
        VEC_PUSH(checker->arena, &definition->constructors, constructor);
    }
    checker->defining = NULL;
    checker->generics = outer;
    VEC_EACH (constructor, definition->constructors) {
        aiken_declare_constructor(checker, constructor);
        if (!definition->is_public) {
            aiken_usage_track(checker, constructor->name, USAGE_CONSTRUCTOR, constructor->span,
                              definition->name);
        }
    }
    assign_tags(checker, definition);
    definition->is_transparent = definition->is_opaque && syntax->decorators.count == 0 &&
                                 definition->constructors.count == 1 &&
                                 definition->constructors.items[0].fields.count == 1;
}

static bool has_opaque_field(const AikenTypeDefinition *definition) {
    VEC_EACH (constructor, definition->constructors) {
        VEC_EACH (field, constructor->fields) {
            if (aiken_type_holds_opaque(field->type)) {
                return true;
            }
        }
    }
    return false;
}

static void spread_opacity(const AikenModule *module) {
    for (bool is_changed = true; is_changed;) {
        is_changed = false;
        VEC_EACH (definition, module->types) {
            if (!(*definition)->holds_opaque && has_opaque_field(*definition)) {
                (*definition)->holds_opaque = is_changed = true;
            }
        }
    }
}

void aiken_declare_types(Checker *checker) {
    AikenModule *module = checker->module;
    VEC_EACH (declaration, module->syntax->declarations) {
        if ((*declaration)->kind == AIKEN_DECLARE_TYPE ||
            (*declaration)->kind == AIKEN_DECLARE_ALIAS) {
            declare_name(checker, *declaration);
        }
    }
    VEC_EACH (definition, module->types) {
        if ((*definition)->is_alias) {
            aiken_check_alias(checker, *definition);
        }
    }
    VEC_EACH (definition, module->types) {
        if (!(*definition)->is_alias) {
            checker->place = (*definition)->span;
            declare_constructors(checker, *definition);
        }
    }
    spread_opacity(module);
}
