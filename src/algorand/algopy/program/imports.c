// Import statements. A module is bound when it is first imported, as Python runs it then.
#include "algorand/algopy/program/program.h"

// Binds the packages above the module first. NULL, with nothing reported, if there is none.
static Module *load(Program *program, Str name, Span blame) {
    context_check_stack(program->context, blame);
    size_t parent_length = name.length;
    while (parent_length > 0 && name.data[--parent_length] != '.') {
    }
    if (parent_length > 0) {
        load(program, str_slice(name, 0, parent_length), blame);
    }
    Module *module = program_find_module(program, name_intern(program->context, name), blame);
    if (module) {
        module_bind(module);
    }
    return module;
}

// What a failed import leaves behind. If its error is silenced, each use must report one.
static Symbol *failed_symbol(Module *module, const Name *name, Span span, const char *code) {
    bool silenced = ignores_cover(module, span, code);
    return symbol_create(module, silenced ? SYMBOL_UNAVAILABLE : SYMBOL_POISON, name, span);
}

static Module *load_or_complain(Module *importer, Str name, Span span) {
    Program *program = importer->program;
    Module *module = load(program, name, span);
    if (module) {
        return module;
    }
    Diagnostic *error = library_complain(program->library, span, "import-not-found",
                                         "cannot find the module `%.*s`", STR_ARG(name));
    Suggestion suggestion = {.wrong = name};
    suggestion_offer(&suggestion, STR("algopy"));
    suggestion_offer(&suggestion, STR("typing"));
    MAP_EACH (entry, program->modules) {
        suggestion_offer(&suggestion, name_str(entry->key));
    }
    if (!diagnostic_suggest(error, &suggestion)) {
        diagnostic_note(error, "modules are looked for beside the sources, in the working folder, "
                               "on PYTHONPATH and in the active environment");
        diagnostic_note(error, "of Python's own library, contracts can use `typing` and `abc`");
    }
    return NULL;
}

void import_report_missing_name(Module *module, const Name *name, Span span, bool may_ignore) {
    Diagnostic *error =
        diagnostic_error(module->program->context, span, "the module `%s` has no `%s`",
                         module->name->text, name->text);
    error->code = may_ignore ? "attr-defined" : NULL;
    Suggestion suggestion = {.wrong = name_str(name)};
    module_suggest(module, &suggestion);
    diagnostic_suggest(error, &suggestion);
}

static void note_with_packages(Module *importer, Module *module, ImportStrength at_most,
                               Span span) {
    Program *program = importer->program;
    module_note_import(importer, module, MAX(at_most, IMPORT_MODULE), span);
    for (size_t end = 0; end < module->name->length; end++) {
        Module *package = module->name->text[end] == '.'
                              ? load(program, (Str){module->name->text, end}, span)
                              : NULL;
        if (package) {
            module_note_import(importer, package, MAX(at_most, IMPORT_INDIRECT), span);
        }
    }
}

static void bind_import(Module *importer, Map *symbols, const PyNode *alias,
                        ImportStrength at_most) {
    Program *program = importer->program;
    Str path = name_str(alias->alias.name);
    Module *module = load_or_complain(importer, path, alias->span);
    if (module) {
        note_with_packages(importer, module, at_most, alias->span);
    }
    const Name *name = alias->alias.asname;
    if (!name) {
        name = name_intern(program->context, str_split(program->arena, path, '.').items[0]);
        module = module ? load(program, name_str(name), alias->span) : NULL;
    }
    Symbol *symbol = module ? symbol_create(module, SYMBOL_MODULE, name, alias->span)
                            : failed_symbol(importer, name, alias->span, "import-not-found");
    symbol_define(importer, symbols, name, symbol, alias->span);
}

// The absolute name of the module after `from`; its data is NULL after an error.
static Str source_module_name(Module *importer, const PyNode *statement) {
    Arena *arena = importer->program->arena;
    const Name *written = statement->import_from.module;
    size_t level = (size_t)statement->import_from.level;
    if (level == 0) {
        return name_str(written);
    }
    StrList parts = str_split(arena, name_str(importer->name), '.');
    size_t dropped = level - importer->is_package;
    if (dropped >= parts.count) {
        Diagnostic *error = diagnostic_error(importer->program->context, statement->span,
                                             "this import reaches above the topmost package");
        diagnostic_hint(error, "a folder is a package if it has an `__init__.py`");
        return (Str){0};
    }
    parts.count -= dropped;
    if (written) {
        VEC_PUSH(arena, &parts, name_str(written));
    }
    return str_join(arena, parts, STR("."));
}

static Symbol *import_name(Module *importer, Module *module, const Name *name, Span span) {
    Program *program = importer->program;
    Symbol *symbol = module_lookup(module, name, span);
    if (symbol) {
        return symbol;
    }
    if (module->progress == PROGRESS_STARTED || module->stars.count) {
        symbol = symbol_create(module, SYMBOL_PENDING, name, span);
        VEC_PUSH(program->arena, &program->declarations, symbol);
        return symbol;
    }
    import_report_missing_name(module, name, span, true);
    return failed_symbol(importer, name, span, "attr-defined");
}

static NameList public_names(Module *module) {
    Program *program = module->program;
    if (module->has_exports) {
        return module->exports;
    }
    StrList texts = {0};
    if (module->kind == MODULE_STANDARD) {
        texts = standard_names(program->arena, module->name->text);
    } else if (module->kind == MODULE_LIBRARY) {
        texts = library_names(program->library, module->name->text);
    }
    NameList names = {0};
    VEC_EACH (text, texts) {
        VEC_PUSH(program->arena, &names, name_intern(program->context, *text));
    }
    if (name_is(module->name, "algopy")) {
        static const char *const submodules[] = {"arc4", "gtxn", "itxn", "op"};
        for (size_t index = 0; index < COUNT_OF(submodules); index++) {
            VEC_PUSH(program->arena, &names, name_from(program->context, submodules[index]));
        }
    }
    if (module->kind == MODULE_SOURCE) {
        MAP_EACH (entry, module->symbols) {
            const Name *name = entry->key;
            if (name->text[0] != '_') {
                VEC_PUSH(program->arena, &names, name);
            }
        }
    }
    return names;
}

static void bind_star(Module *importer, Map *symbols, Module *module, Span span) {
    NameList names = public_names(module);
    VEC_EACH (name, names) {
        Symbol *symbol = module_lookup(module, *name, span);
        if (symbol) {
            symbol_define(importer, symbols, *name, symbol, span);
        }
    }
    if (module->progress == PROGRESS_STARTED || module->stars.count) {
        VEC_PUSH(importer->program->arena, &importer->stars, module);
    }
}

// Names that are submodules count as imports of their own, and ask less of their package.
static void note_import_from(Module *importer, Module *module, const PyNode *statement,
                             ImportStrength at_most) {
    Program *program = importer->program;
    ImportStrength strength = IMPORT_INDIRECT;
    VEC_EACH (alias, statement->import_from.names) {
        Module *submodule = NULL;
        if (module->is_package) {
            Str path =
                str_format(program->arena, "%s.%s", module->name->text, (*alias)->alias.name->text);
            submodule = load(program, path, (*alias)->span);
        }
        if (submodule) {
            module_note_import(importer, submodule, MAX(at_most, IMPORT_MODULE), (*alias)->span);
        } else {
            strength = IMPORT_NAMES;
        }
    }
    module_note_import(importer, module, MAX(at_most, strength), statement->span);
}

static void bind_import_from(Module *importer, Map *symbols, const PyNode *statement,
                             ImportStrength at_most) {
    Str path = source_module_name(importer, statement);
    Span span =
        statement->import_from.module ? statement->import_from.module_span : statement->span;
    Module *module = path.data ? load_or_complain(importer, path, span) : NULL;
    if (module) {
        note_import_from(importer, module, statement, at_most);
    }
    VEC_EACH (item, statement->import_from.names) {
        const PyNode *alias = *item;
        const Name *name = alias->alias.name;
        if (name_is(name, "*")) {
            if (module) {
                bind_star(importer, symbols, module, statement->span);
            }
            continue;
        }
        Symbol *symbol = module ? import_name(importer, module, name, alias->span)
                                : failed_symbol(importer, name, span, "import-not-found");
        symbol_define(importer, symbols, alias->alias.asname ? alias->alias.asname : name, symbol,
                      alias->span);
    }
}

void import_bind(Module *module, Map *symbols, const PyNode *statement, ImportStrength at_most) {
    if (statement->kind == PY_IMPORT_FROM) {
        bind_import_from(module, symbols, statement, at_most);
        return;
    }
    VEC_EACH (alias, statement->import.names) {
        bind_import(module, symbols, *alias, at_most);
    }
}

void import_packages_of(Module *module) {
    load(module->program, name_str(module->name), NO_SPAN);
}
