// The names of a module: adding them, and looking them up through imports.
#include "algorand/algopy/program/program.h"

Symbol *symbol_create(Module *module, SymbolKind kind, const Name *name, Span span) {
    return ARENA_MAKE(module->program->arena, Symbol, kind, name, span, .module = module);
}

Symbol *symbol_follow(Symbol *symbol) {
    if (!symbol || symbol->kind != SYMBOL_PENDING) {
        return symbol;
    }
    if (symbol->progress == PROGRESS_STARTED) {
        return NULL;
    }
    symbol->progress = PROGRESS_STARTED;
    Symbol *target = module_lookup(symbol->module, symbol->name, symbol->span);
    symbol->progress = PROGRESS_WAITING;
    return target;
}

// The names of built-in modules get their symbols at first use.
static Symbol *lookup_built_in(Module *module, const Name *name, Span span) {
    Symbol found = {.name = name, .module = module};
    if (module->kind == MODULE_LIBRARY) {
        found.kind = SYMBOL_LIBRARY;
        found.value =
            library_lookup(module->program->library, module->name->text, name->text, span);
    } else {
        found.kind = SYMBOL_STANDARD;
        found.standard = standard_lookup(module->name->text, name->text);
    }
    if (!found.value && !found.standard) {
        return NULL;
    }
    Symbol *symbol = arena_copy(module->program->arena, &found, sizeof(found));
    map_put(module->program->arena, &module->symbols, name, symbol);
    return symbol;
}

static Symbol *lookup_submodule(Module *module, const Name *name, Span span) {
    Program *program = module->program;
    const Name *path = name_format(program->context, "%s.%s", module->name->text, name->text);
    bool built_in = library_has_module(path->text) || standard_has_module(path->text);
    Module *submodule =
        built_in ? program_find_module(program, path, span) : map_get(&program->modules, path);
    return submodule ? symbol_create(submodule, SYMBOL_MODULE, name, span) : NULL;
}

// Modules that import `*` from each other form a cycle, which hiding the list breaks.
static Symbol *lookup_in_stars(Module *module, const Name *name, Span span) {
    ModuleList stars = module->stars;
    module->stars = (ModuleList){0};
    Symbol *symbol = NULL;
    for (size_t index = 0; !symbol && index < stars.count && name->text[0] != '_'; index++) {
        symbol = module_lookup(stars.items[index], name, span);
    }
    module->stars = stars;
    return symbol;
}

Symbol *module_lookup(Module *module, const Name *name, Span span) {
    context_check_stack(module->program->context, span);
    Symbol *symbol = symbol_follow(map_get(&module->symbols, name));
    if (!symbol && module->kind != MODULE_SOURCE) {
        symbol = lookup_submodule(module, name, span);
        if (!symbol && module->kind != MODULE_NAMESPACE) {
            symbol = lookup_built_in(module, name, span);
        }
        return symbol;
    }
    if (!symbol) {
        symbol = lookup_in_stars(module, name, span);
    }
    if (!symbol && module->is_package) {
        symbol = lookup_submodule(module, name, span);
    }
    // A file that did not parse may define anything.
    if (!symbol && (!module->source || module->file.has_errors)) {
        symbol = symbol_create(module, SYMBOL_POISON, name, span);
    }
    return symbol;
}

void module_suggest(Module *module, Suggestion *suggestion) {
    StrList names = {0};
    if (module->kind == MODULE_LIBRARY) {
        names = library_names(module->program->library, module->name->text);
    } else if (module->kind == MODULE_STANDARD) {
        names = standard_names(module->program->arena, module->name->text);
    }
    VEC_EACH (name, names) {
        suggestion_offer(suggestion, *name);
    }
    MAP_EACH (entry, module->symbols) {
        suggestion_offer(suggestion, name_str(entry->key));
    }
}

// Whether two imports bring the same thing, perhaps by different ways.
static bool same_meaning(const Symbol *a, const Symbol *b) {
    if (a == b || a->kind == SYMBOL_PENDING || b->kind == SYMBOL_PENDING) {
        return true;
    }
    if (a->kind != b->kind) {
        return a->kind <= SYMBOL_UNAVAILABLE || b->kind <= SYMBOL_UNAVAILABLE;
    }
    switch (a->kind) {
    case SYMBOL_MODULE:
        return a->module == b->module;
    case SYMBOL_STANDARD:
        return a->standard == b->standard;
    case SYMBOL_LIBRARY:
        return builder_named_type(a->value) == builder_named_type(b->value) &&
               library_marker(a->value) == library_marker(b->value);
    default:
        return a->kind <= SYMBOL_UNAVAILABLE;
    }
}

void symbol_define(Module *module, Map *symbols, const Name *name, Symbol *symbol, Span span) {
    Program *program = module->program;
    Symbol **slot = (Symbol **)map_slot(program->arena, symbols, name);
    const Symbol *earlier = *slot;
    if (!earlier) {
        *slot = symbol;
        return;
    }
    if (same_meaning(earlier, symbol)) {
        return;
    }
    bool is_import = symbol->module != module;
    // An import may bring another constant of the same type, as an assignment may.
    if (is_import && earlier->kind == SYMBOL_CONSTANT && symbol->kind == SYMBOL_CONSTANT &&
        earlier->value->type == symbol->value->type && !earlier->is_final) {
        return;
    }
    // A function may replace another under `# type: ignore`, which may stand on a decorator.
    if (!is_import && symbol->kind == SYMBOL_FUNCTION && earlier->kind == SYMBOL_FUNCTION &&
        earlier->module == module && ignores_cover(module, symbol->function->span, "no-redef")) {
        (*slot)->function = symbol->function;
        return;
    }
    Diagnostic *error =
        library_complain(program->library, span, is_import ? "assignment" : "no-redef",
                         "`%s` is already defined in this module", name->text);
    // Python would take the last definition, and a type checker the first.
    if (!is_import && (symbol->kind == SYMBOL_CLASS || symbol->kind == SYMBOL_FUNCTION)) {
        error->code = NULL;
    }
    if (earlier->module == module) {
        diagnostic_label(error, earlier->span, "first defined here");
    } else {
        diagnostic_note(error, "it was imported from `%s`", earlier->module->name->text);
    }
}

Symbol *module_peek(Module *module, const PyNode *node) {
    context_check_stack(module->program->context, node->span);
    if (node->kind == PY_NAME) {
        return module_lookup(module, node->name.id, node->span);
    }
    Symbol *base = node->kind == PY_ATTRIBUTE ? module_peek(module, node->attribute.value) : NULL;
    if (!base || base->kind != SYMBOL_MODULE) {
        return NULL;
    }
    return module_lookup(base->module, node->attribute.attr, node->span);
}
