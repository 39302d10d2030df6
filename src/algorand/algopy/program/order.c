// Puts the modules in the order in which puyapy takes them. The back end lays subroutines out in
// the order of their roots, so this shapes the bytecode.
//
// Modules come in layers, each after all that it imports. Within a layer, the one found last comes
// first. A cycle of imports stays together, and is ordered by leaving out its weakest imports.
#include "algorand/algopy/program/program.h"

#include <stdlib.h>

// Python's built-in modules and the parts of `algopy` fill the layers below these.
#define LAYER_OVER_BUILTINS 1
#define LAYER_OVER_ALGOPY 3

typedef struct {
    ModuleList members;
    size_t layer;
    size_t first_found;
} Component;

typedef struct {
    size_t index; // from 1, once visited
    size_t lowest;
    const Component *component;
} Vertex;

// Tarjan's search for cycles among some modules, along imports stronger than `limit`.
typedef struct {
    Program *program;
    ImportStrength limit;
    Map vertices; // Module -> Vertex
    size_t visited;
    ModuleList stack;
    VEC(Component *) components;
} Search;

static int compare_sizes(size_t a, size_t b) {
    return (a > b) - (a < b);
}

static int compare_names(const void *a, const void *b) {
    return strcmp((*(Module *const *)a)->name->text, (*(Module *const *)b)->name->text);
}

static size_t depth_of(const Module *module) {
    size_t dots = 0;
    for (const char *at = module->name->text; *at; at++) {
        dots += *at == '.';
    }
    return dots;
}

static int compare_imports(const void *left, const void *right) {
    const Import *a = left, *b = right;
    int order = compare_sizes(depth_of(b->module), depth_of(a->module));
    return order ? order : compare_sizes(a->offset, b->offset);
}

static int compare_found(const void *a, const void *b) {
    return compare_sizes((*(Module *const *)b)->found, (*(Module *const *)a)->found);
}

static int compare_components(const void *left, const void *right) {
    const Component *a = *(Component *const *)left, *b = *(Component *const *)right;
    int order = compare_sizes(a->layer, b->layer);
    return order ? order : compare_sizes(b->first_found, a->first_found);
}

#define SORT(list, compare)                                                                        \
    if ((list).count > 1) {                                                                        \
        qsort((list).items, (list).count, sizeof(__typeof__(*(list).items)), compare);             \
    }

static void note_found(Arena *arena, ModuleList *found, Module *module) {
    if (module && !module->found && module->kind <= MODULE_NAMESPACE) {
        VEC_PUSH(arena, found, module);
        module->found = found->count;
    }
}

// Breadth first from the named modules: each one's packages, then its imports, the deepest first.
static ModuleList find_all(Program *program) {
    ModuleList found = {0};
    SORT(program->named, compare_names)
    VEC_EACH (module, program->named) {
        note_found(program->arena, &found, *module);
    }
    for (size_t next = 0; next < found.count; next++) {
        Module *module = found.items[next];
        for (size_t end = module->name->length; end-- > 0;) {
            if (module->name->text[end] == '.') {
                const Name *package = name_intern(program->context, (Str){module->name->text, end});
                note_found(program->arena, &found, map_get(&program->modules, package));
            }
        }
        SORT(module->imports, compare_imports)
        VEC_EACH (import, module->imports) {
            note_found(program->arena, &found, import->module);
        }
    }
    return found;
}

static Vertex *follow(const Search *search, const Import *import) {
    return import->strength < search->limit ? map_get(&search->vertices, import->module) : NULL;
}

static void close_component(Search *search, const Module *root) {
    Arena *arena = search->program->arena;
    bool is_whole_program = search->limit == IMPORT_ANY;
    Component *component = ARENA_MAKE(arena, Component, .first_found = SIZE_MAX,
                                      .layer = is_whole_program ? LAYER_OVER_BUILTINS : 0);
    Module *member;
    do {
        member = VEC_POP(&search->stack);
        ((Vertex *)map_get(&search->vertices, member))->component = component;
        component->first_found = MIN(component->first_found, member->found);
        VEC_PUSH(arena, &component->members, member);
    } while (member != root);
    VEC_EACH (module, component->members) {
        VEC_EACH (import, (*module)->imports) {
            const Vertex *target = follow(search, import);
            if (target && target->component != component) {
                component->layer = MAX(component->layer, target->component->layer + 1);
            } else if (is_whole_program && import->module->kind == MODULE_LIBRARY) {
                component->layer = MAX(component->layer, LAYER_OVER_ALGOPY);
            }
        }
    }
    VEC_PUSH(arena, &search->components, component);
}

static void visit(Search *search, Module *module, Vertex *vertex) {
    context_check_stack(search->program->context, NO_SPAN);
    vertex->index = vertex->lowest = ++search->visited;
    VEC_PUSH(search->program->arena, &search->stack, module);
    VEC_EACH (import, module->imports) {
        Vertex *target = follow(search, import);
        if (target && !target->index) {
            visit(search, import->module, target);
        }
        if (target && !target->component) {
            vertex->lowest = MIN(vertex->lowest, target->lowest);
        }
    }
    if (vertex->lowest == vertex->index) {
        close_component(search, module);
    }
}

static void append_in_order(Program *program, ModuleList modules, ImportStrength limit);

static void append_component(Search *search, Component *component) {
    ImportStrength strongest = IMPORT_ANY;
    ImportStrength weakest = IMPORT_NAMES;
    VEC_EACH (module, component->members) {
        VEC_EACH (import, (*module)->imports) {
            const Vertex *target = follow(search, import);
            if (target && target->component == component && import->module != *module) {
                strongest = MIN(strongest, import->strength);
                weakest = MAX(weakest, import->strength);
            }
        }
    }
    if (strongest < weakest) {
        append_in_order(search->program, component->members, weakest);
        return;
    }
    SORT(component->members, compare_found)
    VEC_EACH (module, component->members) {
        VEC_PUSH(search->program->arena, &search->program->ordered, *module);
    }
}

static void append_in_order(Program *program, ModuleList modules, ImportStrength limit) {
    Search search = {program, .limit = limit};
    VEC_EACH (module, modules) {
        map_put(program->arena, &search.vertices, *module, ARENA_NEW(program->arena, Vertex));
    }
    VEC_EACH (module, modules) {
        Vertex *vertex = map_get(&search.vertices, *module);
        if (!vertex->index) {
            visit(&search, *module, vertex);
        }
    }
    SORT(search.components, compare_components)
    VEC_EACH (component, search.components) {
        append_component(&search, *component);
    }
}

void module_note_import(Module *importer, Module *module, ImportStrength strength, Span span) {
    VEC_EACH (import, importer->imports) {
        if (import->module == module) {
            import->strength = MIN(import->strength, strength);
            import->offset = MIN(import->offset, span.start);
            return;
        }
    }
    VEC_PUSH(importer->program->arena, &importer->imports, {module, strength, span.start});
}

void program_order_modules(Program *program) {
    append_in_order(program, find_all(program), IMPORT_ANY);
}
