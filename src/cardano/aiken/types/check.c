// The order in which a module is checked, and the world that modules share.
#include "cardano/aiken/types/checker.h"
#include "cardano/aiken/types/prelude.h"

static Checker checker_create(Context *context, AikenWorld *world, AikenModule *module) {
    Arena *scratch = arena_create_child(context->arena);
    Arena *match_arena = arena_create_child(scratch);
    return (Checker){.context = context,
                     .arena = context->arena,
                     .scratch = scratch,
                     .match_arena = match_arena,
                     .world = world,
                     .module = module,
                     .generics = ARENA_NEW(scratch, GenericScope)};
}

static void check_bodies(Checker *checker, bool of_constants) {
    MAP_EACH (entry, checker->bodies) {
        Body *body = entry->value;
        if ((body->value->kind == AIKEN_DECLARE_CONSTANT) == of_constants) {
            aiken_check_value(checker, body);
        }
    }
}

static const AikenTypeDefinition *find_private_type(const AikenType *type) {
    while (type->kind != AIKEN_TYPE_CUSTOM || type->definition->is_public) {
        const AikenType *const *argument = type->arguments;
        while (!((*argument)->flags & AIKEN_HAS_PRIVATE)) {
            argument++;
        }
        type = *argument;
    }
    return type->definition;
}

static void require_public(Checker *checker, const Name *name, const AikenType *type, Span span) {
    if (type->flags & AIKEN_HAS_PRIVATE) {
        const AikenTypeDefinition *hidden = find_private_type(type);
        Diagnostic *error =
            diagnostic_error(checker->context, span, "`%s` exposes the private type `%s`",
                             name->text, hidden->name->text);
        diagnostic_label(error, hidden->syntax->head, "make this `pub`, or `pub opaque`");
    }
}

static void check_exports(Checker *checker) {
    const AikenModule *module = checker->module;
    bool exports_values = module->validators.count > 0;
    MAP_EACH (entry, checker->bodies) {
        const Body *body = entry->value;
        const AikenValue *value = body->value;
        if (value->is_public) {
            require_public(checker, value->name, value->type, value->span);
            // Aiken overlooks a public function that the module itself uses.
            exports_values |= value->kind != AIKEN_DECLARE_FUNCTION || !body->is_referenced;
        }
    }
    MAP_EACH (entry, module->constructors_by_name) {
        const AikenConstructor *constructor = entry->value;
        if (constructor->owner->is_public && !constructor->owner->is_opaque) {
            require_public(checker, constructor->name, constructor->type, constructor->span);
            exports_values = true;
        }
    }
    if (exports_values && checker->foreign_handler.source) {
        Diagnostic *error = diagnostic_error(checker->context, checker->foreign_handler,
                                             "only a module of tests may call another's validator");
        diagnostic_note(error, "such a module has no validator and nothing `pub`");
    }
}

// An error stops a use from being seen, so the warnings that come with it may be wrong.
static bool is_worth_keeping(Diagnostic *diagnostic, void *source) {
    return diagnostic->severity != SEVERITY_WARNING || diagnostic->span.source != source;
}

typedef struct {
    const AikenDeclaration *declaration;
    bool is_explained;
} Misreading;

// In a declaration with a slip, the first error keeps its line and names the slip. The others
// mostly follow from it.
static bool explain_by_slip(Diagnostic *error, void *data) {
    Misreading *misreading = data;
    Span whole = misreading->declaration->span;
    Label slip = misreading->declaration->slip;
    if (error->severity != SEVERITY_ERROR || error->span.source != whole.source ||
        error->span.start < whole.start || error->span.start >= whole.end) {
        return true;
    }
    if (misreading->is_explained) {
        return false;
    }
    misreading->is_explained = true;
    if (source_position(whole.source, error->span.start).line ==
        source_position(whole.source, slip.span.start).line) {
        *error =
            (Diagnostic){error->arena, SEVERITY_ERROR, .message = slip.text, .span = slip.span};
    } else {
        diagnostic_label(error, slip.span, "the likely cause: %s", slip.text);
    }
    return true;
}

void aiken_module_check(Context *context, AikenWorld *world, AikenModule *module) {
    size_t error_count = context->error_count;
    Checker checker = checker_create(context, world, module);
    aiken_declare_imports(&checker);
    aiken_declare_types(&checker);
    aiken_declare_values(&checker);
    check_bodies(&checker, true);
    check_bodies(&checker, false);
    VEC_EACH (validator, module->validators) {
        aiken_check_validator(&checker, *validator);
    }
    aiken_finish_values(&checker);
    check_exports(&checker);
    aiken_usage_report(&checker);
    VEC_EACH (declaration, module->syntax->declarations) {
        if ((*declaration)->slip.text) {
            diagnostic_filter(context, explain_by_slip, &(Misreading){*declaration, false});
        }
    }
    if (context->error_count > error_count || module->syntax->has_errors) {
        diagnostic_filter(context, is_worth_keeping, (void *)module->syntax->source);
    }
    module->is_checked = true;
    arena_destroy(checker.scratch);
}

static AikenModule *add_standard_module(Context *context, AikenWorld *world, const char *name) {
    const Name *interned = name_from(context, name);
    AikenModule *module = ARENA_MAKE(context->arena, AikenModule, .name = interned,
                                     .kind = AIKEN_MODULE_PRELUDE, .package = "", .path = name);
    map_put(context->arena, &world->modules, interned, module);
    return module;
}

AikenWorld *aiken_world_create(Context *context) {
    AikenWorld *world = ARENA_NEW(context->arena, AikenWorld);
    world->types = aiken_type_table_create(context->arena);
    world->env = name_from(context, "default");
    world->prelude = add_standard_module(context, world, "aiken");
    world->builtins = add_standard_module(context, world, "aiken/builtin");

    Checker checker = checker_create(context, world, world->prelude);
    aiken_declare_primitives(&checker);
    aiken_declare_builtins(&checker, world->builtins);
    arena_destroy(checker.scratch);

    const Source *source = source_create(context, "<prelude>", str_from(aiken_prelude_source));
    world->prelude->syntax = aiken_parse(context, source, true);
    aiken_module_check(context, world, world->prelude);
    return world;
}

const AikenValue *aiken_prelude_value(Context *context, const AikenWorld *world, const char *name) {
    return map_get(&world->prelude->values_by_name, name_from(context, name));
}

const AikenTypeDefinition *aiken_prelude_type(Context *context, const AikenWorld *world,
                                              const char *name) {
    return map_get(&world->prelude->types_by_name, name_from(context, name));
}
