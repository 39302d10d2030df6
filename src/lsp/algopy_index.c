// What each name of Algorand Python stands for, and what could stand in its place.
#include "algorand/algopy/builders/classes.h"
#include "lsp/algopy.h"

typedef LspAlgopyMeaning Meaning;

// The scope and the body are copied, since they end with the function.
void lsp_algopy_observe(const Mention *mention, void *data) {
    LspAlgopyState *state = data;
    Scope *scope = arena_copy(state->arena, mention->scope, sizeof(Scope));
    if (scope->body) {
        void **body = map_slot(state->arena, &state->bodies, scope->body->function);
        *body = *body ? *body : ARENA_NEW(state->arena, Body);
        *(Body *)*body = *scope->body;
        scope->body = *body;
    }
    VEC_PUSH(state->arena, &state->mentions, *mention);
    VEC_LAST(state->mentions).scope = scope;
}

// ---- Meanings

static Meaning typed_meaning(Arena *arena, LspKind kind, Span definition, const Name *name,
                             const PyType *type) {
    Str code = type && type != &pytype_poison ? str_format(arena, "%s: %s", name->text, type->name)
                                              : name_str(name);
    return (Meaning){kind, definition, {code.data, NULL}};
}

static Meaning function_meaning(Arena *arena, const UserFunction *function) {
    LspKind kind = function->owner ? LSP_METHOD : LSP_FUNCTION;
    if (!function->node) {
        return (Meaning){kind};
    }
    return (Meaning){kind,
                     function->node->function_def.name_span,
                     {str_copy(arena, span_text(function->header)).data,
                      docstring_text(function->node->function_def.body)}};
}

static Meaning state_meaning(Arena *arena, const StateMember *member) {
    Span name = member->span;
    if (str_starts_with(span_text(name), name_str(member->name)) &&
        !str_ends_with(span_text(name), name_str(member->name))) {
        name = lsp_leading_name(name, member->name);
    }
    name = name.source ? lsp_word_at(name.source, name.end) : name;
    return typed_meaning(arena, LSP_FIELD, name, member->name, member->type);
}

static Meaning local_meaning(Arena *arena, const Name *name, const Local *local) {
    return typed_meaning(arena, LSP_VARIABLE, lsp_leading_name(local->span, name), name,
                         local->type);
}

// The signatures of the library that start with `prefix`, without it.
static StrList library_lines(LspAlgopyState *state, Str prefix) {
    if (state->library.count == 0) {
        Buffer text = {.arena = state->arena};
        library_describe(state->program->library, &text);
        state->library = str_split(state->arena, buffer_str(&text), '\n');
    }
    StrList lines = {0};
    VEC_EACH (line, state->library) {
        if (str_starts_with(*line, prefix)) {
            VEC_PUSH(state->arena, &lines, str_slice(*line, prefix.length, line->length));
        }
    }
    return lines;
}

static Str library_name(Arena *arena, const Symbol *symbol) {
    return str_format(arena, "%s.%s", symbol->module->name->text, symbol->name->text);
}

static Meaning library_meaning(LspAlgopyState *state, const Symbol *symbol) {
    Str name = library_name(state->arena, symbol);
    StrList calls = library_lines(state, str_concat(state->arena, name, STR("(")));
    if (calls.count > 0) {
        name = str_format(state->arena, "%s(%.*s", name.data, STR_ARG(calls.items[0]));
    }
    return (Meaning){builder_named_type(symbol->value) ? LSP_CLASS : LSP_FUNCTION,
                     .description.code = name.data};
}

static Meaning symbol_meaning(LspAlgopyState *state, const Symbol *symbol) {
    Arena *arena = state->arena;
    switch (symbol->kind) {
    case SYMBOL_CONSTANT:
        return typed_meaning(arena, LSP_CONSTANT, symbol->span, symbol->name, symbol->value->type);
    case SYMBOL_ALIAS:
        return (Meaning){LSP_TYPE,
                         symbol->span,
                         {str_format(arena, "%s = %.*s", symbol->name->text,
                                     STR_ARG(span_text(symbol->node->span)))
                              .data,
                          NULL}};
    case SYMBOL_CLASS:
        return (Meaning){LSP_CLASS,
                         symbol->span,
                         {str_copy(arena, span_text(symbol->class->span)).data,
                          docstring_text(symbol->class->node->class_def.body)}};
    case SYMBOL_FUNCTION:
        return function_meaning(arena, symbol->function);
    case SYMBOL_MODULE:
        return (Meaning){LSP_MODULE,
                         {symbol->module->source, 0, 0},
                         {str_format(arena, "import %s", symbol->module->name->text).data, NULL}};
    case SYMBOL_LIBRARY:
        return library_meaning(state, symbol);
    default:
        return (Meaning){LSP_VARIABLE};
    }
}

// ---- The members of an attribute's owner

// Collects the one that is wanted, or all. The first of a name hides later ones.
typedef struct {
    LspAlgopyState *state;
    const Name *wanted; // or NULL
    Map found;          // Meaning by text
} Search;

static bool wants(const Search *search, Str name) {
    return (!search->wanted || str_equal(name, name_str(search->wanted))) &&
           !map_get_str(&search->found, name);
}

static void found(Search *search, Str name, Meaning meaning) {
    Arena *arena = search->state->arena;
    if (wants(search, name)) {
        map_put_str(arena, &search->found, name, arena_copy(arena, &meaning, sizeof meaning));
    }
}

static void found_signature(Search *search, const char *signature) {
    Str name = {signature, strcspn(signature, "( ")};
    found(
        search, name,
        (Meaning){strchr(signature, '(') ? LSP_METHOD : LSP_FIELD, .description.code = signature});
}

static void search_table(Search *search, const Member *table) {
    for (const Member *member = table; member && member->signature; member++) {
        found_signature(search, member->signature);
    }
}

static void search_class(Search *search, const UserClass *class) {
    Arena *arena = search->state->arena;
    VEC_EACH (base, class->order) {
        MAP_EACH (entry, (*base)->members) {
            if (wants(search, name_str(entry->key))) {
                found(search, name_str(entry->key), state_meaning(arena, entry->value));
            }
        }
        MAP_EACH (entry, (*base)->methods) {
            if (wants(search, name_str(entry->key))) {
                found(search, name_str(entry->key), function_meaning(arena, entry->value));
            }
        }
    }
}

static void search_module(Search *search, Module *module) {
    Program *program = module->program;
    StrList names = {0};
    if (search->wanted) {
        VEC_PUSH(program->arena, &names, name_str(search->wanted));
    } else {
        if (module->kind == MODULE_LIBRARY) {
            names = library_names(program->library, module->name->text);
        }
        MAP_EACH (entry, module->symbols) {
            VEC_PUSH(program->arena, &names, name_str(entry->key));
        }
    }
    VEC_EACH (name, names) {
        const Symbol *symbol = module_lookup(module, name_intern(program->context, *name), NO_SPAN);
        if (symbol) {
            found(search, *name, symbol_meaning(search->state, symbol));
        }
    }
}

static Span field_definition(const Program *program, const PyType *record, const Name *field) {
    VEC_EACH (symbol, program->declarations) {
        const UserClass *class = (*symbol)->kind == SYMBOL_CLASS ? (*symbol)->class : NULL;
        const PyNode *node =
            class && class->record == record ? map_get(&class->names, field) : NULL;
        if (node) {
            return lsp_leading_name(node->span, field);
        }
    }
    return NO_SPAN;
}

static void search_fields(Search *search, const PyType *record) {
    const Program *program = search->state->program;
    for (size_t i = 0; i < record->item_names.count && i < record->items.count; i++) {
        const Name *name = name_from(program->context, record->item_names.items[i]);
        if (wants(search, name_str(name))) {
            found(search, name_str(name),
                  typed_meaning(program->arena, LSP_FIELD, field_definition(program, record, name),
                                name, record->items.items[i]));
        }
    }
}

static void search_owner(Search *search, const Mention *mention) {
    Arena *arena = search->state->arena;
    const PyNode *node = mention->attribute->attribute.value;
    const Builder *owner = mention->owner;
    if (node_is_self(mention->scope, node)) {
        search_class(search, mention->scope->body->function->owner);
        return;
    }
    const Symbol *symbol = owner->type ? NULL : module_peek(mention->scope->module, node);
    if (owner->type) {
        search_fields(search, owner->type);
    } else if (symbol && symbol->kind == SYMBOL_MODULE) {
        search_module(search, symbol->module);
    } else if (symbol && symbol->kind == SYMBOL_CLASS) {
        search_class(search, symbol->class);
    }
    const PyType *named = builder_named_type(owner);
    if (named && named->class) {
        search_table(search, named->class->type_members);
    } else if (symbol && symbol->kind == SYMBOL_LIBRARY) {
        StrList lines =
            library_lines(search->state, str_concat(arena, library_name(arena, symbol), STR(".")));
        VEC_EACH (line, lines) {
            found_signature(search, str_copy(arena, *line).data);
        }
    }
    search_table(search, owner->actions->members);
}

// ---- The index

static void add(LspAlgopyState *state, Span span, Meaning meaning, const char *fixed) {
    if (span.source) {
        VEC_PUSH(state->arena, &state->analysis->mentions,
                 {span, meaning.definition, false, fixed,
                  arena_copy(state->arena, &meaning, sizeof meaning)});
    }
}

static void add_shared(LspAlgopyState *state, Span span, Meaning meaning) {
    add(state, span, meaning, "only local variables can, as any file may use other names");
}

static void add_observed(LspAlgopyState *state, const Mention *mention) {
    const Body *body = mention->scope->body;
    Search search = {state, mention->name};
    if (mention->attribute) {
        search_owner(&search, mention);
    } else if (body && map_get(&body->locals, mention->name)) {
        return;
    } else {
        const Symbol *symbol = body ? symbol_follow(map_get(&body->imports, mention->name)) : NULL;
        if (symbol) {
            found(&search, name_str(mention->name), symbol_meaning(state, symbol));
        }
        search_module(&search, mention->scope->module);
    }
    const Meaning *meaning = map_get_str(&search.found, name_str(mention->name));
    if (meaning) {
        add_shared(state, mention->span, *meaning);
    } else if (mention->value->type && !builder_is_poison(mention->value)) {
        add_shared(
            state, mention->span,
            typed_meaning(state->arena, LSP_FIELD, NO_SPAN, mention->name, mention->value->type));
    }
}

typedef struct {
    LspAlgopyState *state;
    const Body *body;
} LocalWalk;

// From the syntax, so that uses in code that is never built count too.
static void add_locals(PyNode **child, void *data) {
    const LocalWalk *walk = data;
    PyNode *node = *child;
    context_check_stack(walk->state->program->context, node->span);
    const Name *name = node->kind == PY_NAME  ? node->name.id
                       : node->kind == PY_ARG ? node->arg.arg
                                              : NULL;
    const Local *local = name ? map_get(&walk->body->locals, name) : NULL;
    if (local && local->span.source && name != walk->body->function->self_name) {
        bool is_parameter = local->span.start < walk->body->function->header.end;
        add(walk->state, lsp_leading_name(node->span, name),
            local_meaning(walk->state->arena, name, local),
            is_parameter ? "a parameter's name is part of its function's interface" : NULL);
    }
    if (node->kind != PY_ARG) {
        py_node_each_child(node, add_locals, data);
    }
}

static void add_declaration(LspAlgopyState *state, Meaning meaning) {
    add_shared(state, meaning.definition, meaning);
}

static void add_class(LspAlgopyState *state, const UserClass *class) {
    Search search = {state};
    search_class(&search, class);
    if (class->record) {
        search_fields(&search, class->record);
    }
    MAP_EACH (entry, search.found) {
        add_declaration(state, *(const Meaning *)entry->value);
    }
}

static void add_imported_names(LspAlgopyState *state, Module *module, PyNodeList aliases) {
    VEC_EACH (alias, aliases) {
        const Name *name = (*alias)->alias.name;
        const Name *local = (*alias)->alias.asname ? (*alias)->alias.asname : name;
        const Symbol *symbol = symbol_follow(map_get(&module->symbols, local));
        if (symbol) {
            add_shared(state, lsp_leading_name((*alias)->span, name),
                       symbol_meaning(state, symbol));
        }
    }
}

static void add_module(LspAlgopyState *state, Module *module) {
    MAP_EACH (entry, module->symbols) {
        const Symbol *symbol = entry->value;
        if (symbol->module == module && symbol->kind != SYMBOL_MODULE) {
            add_declaration(state, symbol_meaning(state, symbol));
            if (symbol->kind == SYMBOL_CLASS) {
                add_class(state, symbol->class);
            }
        }
    }
    VEC_EACH (statement, module->file.module->module.body) {
        if ((*statement)->kind == PY_IMPORT_FROM) {
            add_imported_names(state, module, (*statement)->import_from.names);
        }
    }
}

void lsp_algopy_index(LspAlgopyState *state) {
    VEC_EACH (module, state->program->ordered) {
        if ((*module)->source) {
            add_module(state, *module);
        }
    }
    for (size_t i = 0; i < state->mentions.count; i++) {
        Mention mention = state->mentions.items[i];
        add_observed(state, &mention);
    }
    MAP_EACH (entry, state->bodies) {
        LocalWalk walk = {state, entry->value};
        PyNode *definition = (PyNode *)walk.body->function->node;
        add_locals(&definition->function_def.args, &walk);
        VEC_EACH (statement, definition->function_def.body) {
            add_locals(statement, &walk);
        }
    }
}

// ---- Completion

// The module whose `from ... import` holds the word, or NULL.
static Module *module_imported_from(const Module *module, Span word) {
    VEC_EACH (item, module->file.module->module.body) {
        const PyNode *node = *item;
        if (node->kind == PY_IMPORT_FROM && node->import_from.level == 0 &&
            node->import_from.module_span.end < word.start && word.end <= node->span.end) {
            return map_get(&module->program->modules, node->import_from.module);
        }
    }
    return NULL;
}

static void search_scope(Search *search, const Scope *scope) {
    if (scope->body) {
        MAP_EACH (entry, scope->body->locals) {
            found(search, name_str(entry->key),
                  local_meaning(search->state->arena, entry->key, entry->value));
        }
        const Name *self = scope->body->function->self_name;
        if (self) {
            found(search, name_str(self), (Meaning){LSP_VARIABLE});
        }
    }
    search_module(search, scope->module);
}

uint32_t lsp_algopy_complete(LspAnalysis *analysis, Span word) {
    LspAlgopyState *state = analysis->state;
    Search search = {state};
    Mention mention = {0};
    VEC_EACH (each, state->mentions) {
        mention = lsp_same_place(each->span, word) ? *each : mention;
    }
    Module *exporter = module_imported_from(state->program->named.items[0], word);
    if (exporter) {
        search_module(&search, exporter);
    } else if (mention.attribute) {
        search_owner(&search, &mention);
    } else if (mention.scope) {
        search_scope(&search, mention.scope);
    }
    MAP_EACH (entry, search.found) {
        const Meaning *meaning = entry->value;
        if (!str_starts_with(map_entry_str(entry), STR("__"))) {
            lsp_offer(analysis, map_entry_str(entry), meaning->kind, meaning->description);
        }
    }
    return word.start;
}
