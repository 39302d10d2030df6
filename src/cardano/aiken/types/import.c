// Imports, and the lookup of types and constructors through them.
#include "cardano/aiken/types/checker.h"

ImportedName aiken_import_exported(const AikenModule *module, const Name *name) {
    const AikenValue *value = map_get(&module->values_by_name, name);
    const AikenConstructor *constructor = map_get(&module->constructors_by_name, name);
    const AikenTypeDefinition *type = map_get(&module->types_by_name, name);
    bool is_open = constructor && constructor->owner->is_public && !constructor->owner->is_opaque;
    return (ImportedName){value && value->is_public ? value : NULL, is_open ? constructor : NULL,
                          type && type->is_public ? type : NULL, NO_SPAN};
}

static bool is_empty(ImportedName name) {
    return !name.value && !name.constructor && !name.type;
}

void aiken_import_report_missing(Checker *checker, const AikenModule *module, AikenWord name) {
    Diagnostic *error = diagnostic_error(checker->context, name.span, "`%s` exports no such `%s`",
                                         module->name->text, name.name->text);
    ImportedName exported = aiken_import_exported(module, name.name);
    const AikenConstructor *constructor = map_get(&module->constructors_by_name, name.name);
    const Map *const tables[] = {&module->values_by_name, &module->constructors_by_name,
                                 &module->types_by_name};
    if (constructor && constructor->owner->is_opaque) {
        diagnostic_note(error, "`%s` is opaque", constructor->owner->name->text);
        return;
    }
    if (!is_empty(exported)) {
        diagnostic_note(error, "it is a %s", exported.type ? "type" : "constructor");
        return;
    }
    Suggestion suggestion = {.wrong = name_str(name.name)};
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        if (map_get(tables[i], name.name)) {
            diagnostic_note(error, "it is not `pub`");
            return;
        }
        MAP_EACH (entry, *tables[i]) {
            if (!is_empty(aiken_import_exported(module, entry->key))) {
                suggestion_offer(&suggestion, name_str(entry->key));
            }
        }
    }
    diagnostic_suggest(error, &suggestion);
}

AikenModule *aiken_world_find(const AikenWorld *world, const AikenImport *import) {
    return map_get(&world->modules, name_is(import->path, "env") ? world->env : import->path);
}

const Name *aiken_import_alias(Context *context, const AikenImport *import) {
    if (import->alias.name) {
        return import->alias.name;
    }
    const char *slash = strrchr(import->path->text, '/');
    return slash ? name_from(context, slash + 1) : import->path;
}

static const AikenModule *find_module(Checker *checker, const AikenImport *import) {
    bool is_env = name_is(import->path, "env");
    const Name *name = is_env ? checker->world->env : import->path;
    const AikenModule *module = aiken_world_find(checker->world, import);
    if (!module) {
        Diagnostic *error = diagnostic_error(checker->context, import->span, "unknown %s `%s`",
                                             is_env ? "environment" : "module", name->text);
        Suggestion suggestion = {.wrong = name_str(name)};
        aiken_checker_offer_names(&suggestion, &checker->world->modules);
        if (!diagnostic_suggest(error, &suggestion)) {
            diagnostic_hint(error,
                            is_env ? "write it as env/%s.ak"
                                   : "write it as lib/%s.ak, or add its package to aiken.toml",
                            name->text);
        }
        return NULL;
    }
    if (module->kind == AIKEN_MODULE_VALIDATOR && checker->module->kind != AIKEN_MODULE_VALIDATOR) {
        Diagnostic *error =
            diagnostic_error(checker->context, import->span,
                             "only modules under validators/ may import `%s`", name->text);
        diagnostic_hint(error, "move what you need to a module under lib/");
    }
    return module->is_checked ? module : NULL;
}

static void import_name(Checker *checker, const AikenModule *module,
                        const AikenImportedName *name) {
    AikenWord local = {name->alias.name ? name->alias.name : name->name.name, name->span};
    const ImportedName *earlier = map_get(&checker->imported, local.name);
    const ModuleImport *namesake = map_get(&checker->modules, local.name);
    if (earlier || namesake) {
        aiken_checker_duplicate(checker, "the import", local,
                                earlier ? earlier->span : namesake->span);
        return;
    }
    ImportedName *imported = ARENA_NEW(checker->scratch, ImportedName);
    if (module) {
        *imported = aiken_import_exported(module, name->name.name);
        if (is_empty(*imported)) {
            aiken_import_report_missing(checker, module, name->name);
        }
    }
    imported->span = name->span;
    map_put(checker->scratch, &checker->imported, local.name, imported);
    aiken_usage_track(checker, local.name,
                      imported->type ? USAGE_IMPORTED_TYPE : USAGE_IMPORTED_VALUE, name->span,
                      NULL);
}

void aiken_declare_imports(Checker *checker) {
    VEC_EACH (import, checker->module->syntax->imports) {
        const AikenModule *module = find_module(checker, import);
        VEC_EACH (name, import->names) {
            import_name(checker, module, name);
        }
        AikenWord alias = {aiken_import_alias(checker->context, import), import->span};
        const ModuleImport *earlier = map_get(&checker->modules, alias.name);
        if (earlier) {
            Diagnostic *error =
                aiken_checker_duplicate(checker, "the module name", alias, earlier->span);
            diagnostic_hint(error, "give one of them another name with `as`");
            continue;
        }
        map_put(checker->scratch, &checker->modules, alias.name,
                ARENA_MAKE(checker->scratch, ModuleImport, module, import->span,
                           import->names.count > 0));
    }
}

const AikenModule *aiken_import_use(Checker *checker, AikenWord alias) {
    ModuleImport *import = map_get(&checker->modules, alias.name);
    if (import) {
        import->is_used = true;
        aiken_mention(checker,
                      (AikenMention){AIKEN_MENTION_MODULE, alias.span, .module = import->module});
        return import->module;
    }
    Diagnostic *error = diagnostic_error(checker->context, alias.span,
                                         "unknown module or variable `%s`", alias.name->text);
    Str ending = str_concat(checker->scratch, STR("/"), name_str(alias.name));
    MAP_EACH (entry, checker->world->modules) {
        if (entry->key == alias.name || str_ends_with(name_str(entry->key), ending)) {
            diagnostic_hint(error, "add `use %s`", ((const Name *)entry->key)->text);
            return NULL;
        }
    }
    Suggestion suggestion = {.wrong = name_str(alias.name)};
    aiken_checker_offer_names(&suggestion, &checker->modules);
    aiken_checker_offer_names(&suggestion, &checker->bindings);
    diagnostic_suggest(error, &suggestion);
    return NULL;
}

// Stays quiet about a name whose import has already failed.
static void report_unknown(Checker *checker, bool is_type, AikenWord name) {
    const ImportedName *imported = map_get(&checker->imported, name.name);
    if (imported && is_empty(*imported)) {
        return;
    }
    Diagnostic *error = diagnostic_error(checker->context, name.span, "unknown %s `%s`",
                                         is_type ? "type" : "constructor", name.name->text);
    MAP_EACH (entry, checker->world->modules) {
        const AikenModule *module = entry->value;
        ImportedName exported = aiken_import_exported(module, name.name);
        if (is_type ? exported.type != NULL : exported.constructor != NULL) {
            diagnostic_hint(error, "add `use %s.{%s}`", module->name->text, name.name->text);
            return;
        }
    }
    Suggestion suggestion = {.wrong = name_str(name.name)};
    const AikenModule *const modules[] = {checker->module, checker->world->prelude};
    for (size_t i = 0; i < COUNT_OF(modules); i++) {
        aiken_checker_offer_names(&suggestion, is_type ? &modules[i]->types_by_name
                                                       : &modules[i]->constructors_by_name);
    }
    aiken_checker_offer_names(&suggestion, &checker->imported);
    diagnostic_suggest(error, &suggestion);
}

// The module's own names hide imported ones, which hide the prelude's.
static ImportedName find_unqualified(Checker *checker, const Name *name) {
    const AikenModule *prelude = checker->world->prelude;
    const ImportedName *imported = map_get(&checker->imported, name);
    ImportedName found = {.type = map_get(&checker->module->types_by_name, name),
                          .constructor = map_get(&checker->module->constructors_by_name, name)};
    if (imported) {
        found.type = found.type ? found.type : imported->type;
        found.constructor = found.constructor ? found.constructor : imported->constructor;
    }
    // An alias may be written in terms of the prelude's type that it hides.
    if (!found.type || (!found.type->type && map_get(&checker->aliases_in_progress, found.type))) {
        const AikenTypeDefinition *standard = map_get(&prelude->types_by_name, name);
        found.type = standard ? standard : found.type;
    }
    if (!found.constructor) {
        found.constructor = map_get(&prelude->constructors_by_name, name);
    }
    aiken_usage_mark(checker, name);
    return found;
}

static ImportedName find_upper_name(Checker *checker, AikenWord alias, AikenWord name,
                                    bool is_type) {
    const AikenModule *module = alias.name ? aiken_import_use(checker, alias) : NULL;
    if (alias.name && !module) {
        return (ImportedName){0};
    }
    ImportedName found =
        module ? aiken_import_exported(module, name.name) : find_unqualified(checker, name.name);
    if (is_type ? !found.type : !found.constructor) {
        if (module) {
            aiken_import_report_missing(checker, module, name);
        } else {
            report_unknown(checker, is_type, name);
        }
    } else if (is_type) {
        aiken_mention(checker, (AikenMention){AIKEN_MENTION_TYPE, name.span, .type = found.type});
    } else {
        aiken_mention(checker, (AikenMention){AIKEN_MENTION_CONSTRUCTOR, name.span,
                                              .constructor = found.constructor});
    }
    return found;
}

const AikenTypeDefinition *aiken_find_type(Checker *checker, AikenWord module, AikenWord name) {
    return find_upper_name(checker, module, name, true).type;
}

const AikenConstructor *aiken_find_constructor(Checker *checker, AikenWord module, AikenWord type,
                                               AikenWord name) {
    if (!type.name) {
        return find_upper_name(checker, module, name, false).constructor;
    }
    const AikenTypeDefinition *owner = aiken_find_type(checker, module, type);
    if (!owner) {
        return NULL;
    }
    if (owner->module == checker->module || owner->module == checker->world->prelude) {
        Diagnostic *error = diagnostic_error(checker->context, type.span,
                                             "only an imported type can qualify a constructor");
        diagnostic_hint(error, "write `%s` alone", name.name->text);
        return NULL;
    }
    const AikenConstructor *constructor =
        aiken_import_exported(owner->module, name.name).constructor;
    if (constructor && constructor->owner == owner) {
        aiken_mention(checker, (AikenMention){AIKEN_MENTION_CONSTRUCTOR, name.span,
                                              .constructor = constructor});
        return constructor;
    }
    Diagnostic *error =
        diagnostic_error(checker->context, name.span, "`%s` exports no constructor `%s`",
                         type.name->text, name.name->text);
    Suggestion suggestion = {.wrong = name_str(name.name)};
    for (size_t i = 0; i < owner->constructors.count && !owner->is_opaque; i++) {
        suggestion_offer(&suggestion, name_str(owner->constructors.items[i].name));
    }
    diagnostic_suggest(error, &suggestion);
    return NULL;
}
