// Looks names up, and gives builders for modules and for the names of `typing` and `abc`.
#include "algorand/algopy/body/body.h"

static Builder *module_member(Library *library, Builder *self, const char *text, Span span) {
    Module *module = ((const Symbol *)self->data)->module;
    const Name *name = name_from(library->context, text);
    Symbol *symbol = module_lookup(module, name, span);
    if (symbol) {
        return symbol_reference(module->program, symbol, span);
    }
    import_report_missing_name(module, name, span, false);
    return builder_poison(library, span);
}

static const BuilderActions module_actions = {.noun = "a module", .member = module_member};
static const BuilderActions standard_actions = {.noun = "a name from Python's own library"};

Standard reference_standard(const Builder *builder) {
    return builder->actions == &standard_actions ? ((const Symbol *)builder->data)->standard
                                                 : STANDARD_NONE;
}

static Builder *alias_reference(Library *library, Symbol *alias, Span span) {
    if (alias->progress == PROGRESS_STARTED) {
        return library_error(library, span, "the alias `%s` is defined in terms of itself",
                             alias->name->text);
    }
    const Builder *value = alias_value(alias);
    if (value) {
        return builder_at(library, value, span);
    }
    Diagnostic *error =
        diagnostic_error(library->context, span, "`%s` is not a valid type", alias->name->text);
    diagnostic_label(error, alias->span, "see the error in its definition");
    return builder_poison(library, span);
}

static Builder *user_class_reference(Program *program, UserClass *class, Span span) {
    if (class->progress == PROGRESS_STARTED) {
        return library_error(program->library, span, "`%s` cannot be part of its own definition",
                             class->name);
    }
    class_declare(class);
    switch (class->kind) {
    case CLASS_INVALID:
        return builder_poison(program->library, span);
    case CLASS_RECORD:
        return builder_of_type(program->library, class->record, span);
    case CLASS_PROTOCOL:
        return library_error(program->library, span, "`%s` is a protocol, but no `arc4.ARC4Client`",
                             class->name);
    default:
        return class_reference(program, class, span);
    }
}

Builder *symbol_reference(Program *program, Symbol *symbol, Span span) {
    Library *library = program->library;
    switch (symbol->kind) {
    case SYMBOL_CONSTANT:
    case SYMBOL_LIBRARY:
        return builder_at(library, symbol->value, span);
    case SYMBOL_ALIAS:
        return alias_reference(library, symbol, span);
    case SYMBOL_CLASS:
        return user_class_reference(program, symbol->class, span);
    case SYMBOL_FUNCTION:
        return function_reference(symbol->function, span);
    case SYMBOL_MODULE:
        return builder_create(library, &module_actions, symbol, span);
    case SYMBOL_STANDARD:
        return symbol->standard == STANDARD_TYPE_CHECKING
                   ? builder_of_bool(library, false, span)
                   : builder_create(library, &standard_actions, symbol, span);
    case SYMBOL_UNAVAILABLE:
        return library_error(library, span, "`%s` comes from an import that failed",
                             symbol->name->text);
    default:
        return builder_poison(library, span);
    }
}

bool node_is_self(const Scope *scope, const PyNode *node) {
    return scope->body && node->kind == PY_NAME &&
           node->name.id == scope->body->function->self_name;
}

static Builder *local_reference(Scope *scope, const Local *local, const Name *name, Span span) {
    Library *library = scope->library;
    if (local->is_alias) {
        return scope->is_annotation
                   ? builder_poison(library, span)
                   : library_error(library, span, "`%s` is an alias made inside a function",
                                   name->text);
    }
    if (!local->type) {
        Diagnostic *error = diagnostic_error(library->context, span,
                                             "`%s` is used before it is assigned", name->text);
        diagnostic_label(error, local->span, "this makes it a local of the function");
        return builder_poison(library, span);
    }
    if (local->type == &pytype_poison) {
        return builder_poison(library, span);
    }
    return builder_of_expr(
        library, local->type,
        AWST_NEW(library->arena, VarExpression, span, local->type->wtype, .name = name->text));
}

static bool hint_import(Scope *scope, Diagnostic *error, const Name *name) {
    static const char *const modules[] = {"algopy", "algopy.arc4"};
    const char *module = NULL;
    for (size_t index = 0; !module && index < COUNT_OF(modules); index++) {
        module = library_lookup(scope->library, modules[index], name->text, NO_SPAN)
                     ? modules[index]
                     : NULL;
    }
    if (!module && library_has_module(str_format(error->arena, "algopy.%s", name->text).data)) {
        module = "algopy";
    }
    if (module) {
        diagnostic_hint(error, "add `from %s import %s`", module, name->text);
    } else if (library_has_module(name->text) || standard_has_module(name->text)) {
        diagnostic_hint(error, "add `import %s`", name->text);
    }
    return error->hints.count > 0;
}

static Builder *report_unknown(Scope *scope, const Name *name, Span span) {
    Diagnostic *error = diagnostic_error(scope->program->context, span, "`%s` is not defined%s",
                                         name->text, scope->is_constant ? " at this point" : "");
    const UserClass *class = scope->body ? scope->body->function->owner : NULL;
    if (class && (class_find_method(class, name, 0) || class_find_member(class, name, 0))) {
        diagnostic_hint(error, "did you mean `self.%s`?", name->text);
    } else if (!hint_import(scope, error, name) &&
               scope->program->context->error_count <= LIMIT_SUGGESTING_ERRORS) {
        Suggestion suggestion = {.wrong = name_str(name)};
        if (scope->body) {
            MAP_EACH (entry, scope->body->locals) {
                suggestion_offer(&suggestion, name_str(entry->key));
            }
            suggestion_offer(&suggestion, class ? STR("self") : STR(""));
        }
        module_suggest(scope->module, &suggestion);
        diagnostic_suggest(error, &suggestion);
    }
    return builder_poison(scope->library, span);
}

static Builder *name_resolve(Scope *scope, const Name *name, Span span) {
    const PyNode *hiding = scope->class ? map_get(&scope->class->names, name) : NULL;
    if (hiding && hiding->span.end <= span.start) {
        Diagnostic *error =
            diagnostic_error(scope->program->context, span, "here `%s` means the member of `%s`",
                             name->text, scope->class->name);
        diagnostic_label(
            error, hiding->kind == PY_FUNCTION_DEF ? hiding->function_def.name_span : hiding->span,
            "it hides the module's name from here on");
        return builder_poison(scope->library, span);
    }
    Symbol *symbol = NULL;
    if (scope->body) {
        if (name == scope->body->function->self_name) {
            return self_reference(scope->body->function, span);
        }
        const Local *local = map_get(&scope->body->locals, name);
        if (local) {
            return local_reference(scope, local, name, span);
        }
        symbol = symbol_follow(map_get(&scope->body->imports, name));
    }
    if (!symbol) {
        symbol = module_lookup(scope->module, name, span);
    }
    if (symbol) {
        return symbol_reference(scope->program, symbol, span);
    }
    if (name_is(name, "reveal_type")) {
        static const Symbol reveal_type = {SYMBOL_STANDARD, .standard = STANDARD_REVEAL_TYPE};
        return builder_create(scope->library, &standard_actions, &reveal_type, span);
    }
    if (name_is(name, "super")) {
        return super_reference(scope, span);
    }
    Builder *built_in = library_lookup(scope->library, "builtins", name->text, span);
    return built_in ? built_in : report_unknown(scope, name, span);
}

Builder *name_build(Scope *scope, const Name *name, Span span) {
    Builder *value = name_resolve(scope, name, span);
    mention_observe((Mention){scope, name, span, value});
    return value;
}
