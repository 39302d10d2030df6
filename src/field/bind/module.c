// Modules: finding and reading what is imported, and collecting a file's definitions.
#include "field/bind/binder.h"

#include "core/file.h"
#include "core/path.h"
#include "python/parser.h"

Binder *binder_create(Context *context, FieldTypeTable *types, CStringList roots) {
    return ARENA_MAKE(context->arena, Binder, .context = context, .arena = context->arena,
                      .types = types, .extra_roots = roots);
}

static Module *module_at(Binder *binder, const char *path) {
    const char *resolved = path_resolve(binder->arena, path);
    void **slot =
        map_slot_str(binder->arena, &binder->modules, str_from(resolved ? resolved : path));
    if (!*slot) {
        Module *module = ARENA_MAKE(binder->arena, Module, .path = path);
        if (strcmp(path_name(path), "__init__.py") == 0) {
            VEC_PUSH(binder->arena, &module->folders, path_parent(binder->arena, path));
        }
        *slot = module;
    }
    return *slot;
}

static Scope *module_scope(Binder *binder, Module *module) {
    if (!module->scope) {
        const Source *source =
            module->path ? source_load(binder->context, module->path, NO_SPAN) : NULL;
        PyNodeList body =
            source ? py_parse_file(binder->context, source).module->module.body : (PyNodeList){0};
        module->scope = scope_create(binder, module, NULL, body);
    }
    return module->scope;
}

// Folders with no `__init__.py` join into one namespace package, as in Python.
static Module *find_submodule(Binder *binder, const Module *parent, Str name) {
    Arena *arena = binder->arena;
    CStringList portions = {0};
    VEC_EACH (folder, parent->folders) {
        const char *stem = path_join(arena, *folder, str_copy(arena, name).data);
        const char *candidates[] = {path_join(arena, stem, "__init__.py"),
                                    str_format(arena, "%s.py", stem).data};
        for (size_t index = 0; index < COUNT_OF(candidates); index++) {
            if (file_exists(candidates[index])) {
                return module_at(binder, path_display(arena, candidates[index]));
            }
        }
        if (folder_exists(stem)) {
            VEC_PUSH(arena, &portions, stem);
        }
    }
    return portions.count ? ARENA_MAKE(arena, Module, .folders = portions) : NULL;
}

static const Object *module_object(Binder *binder, Module *module) {
    return module ? object_create(binder, (Object){.kind = OBJECT_MODULE, .module = module}) : NULL;
}

const Object *module_member(Binder *binder, Module *module, const Name *name) {
    const Object *member = scope_member(binder, module_scope(binder, module), name, AT_END);
    return member ? member : module_object(binder, find_submodule(binder, module, name_str(name)));
}

static Module *enclosing_package(Binder *binder, const Module *module, int level) {
    const char *folder = path_absolute(binder->arena, module->path);
    for (; level > 0; level--) {
        folder = path_parent(binder->arena, folder);
    }
    const char *init = path_join(binder->arena, folder, "__init__.py");
    if (file_exists(init)) {
        return module_at(binder, path_display(binder->arena, init));
    }
    Module *package = ARENA_NEW(binder->arena, Module);
    VEC_PUSH(binder->arena, &package->folders, folder);
    return package;
}

// `dotted` is NULL in `from . import name`.
static const Object *open_module(Binder *binder, Scope *scope, const Name *dotted, int level) {
    StrList parts = dotted ? str_split(binder->arena, name_str(dotted), '.') : (StrList){0};
    const Object *library = level || !parts.count ? NULL : library_open(binder, parts.items[0]);
    if (library) {
        return library;
    }
    Module *module = level ? enclosing_package(binder, scope->module, level) : &binder->top;
    for (size_t index = 0; module && index < parts.count; index++) {
        module = find_submodule(binder, module, parts.items[index]);
    }
    if (module) {
        return module_object(binder, module);
    }
    return object_unknown(binder, "from `%s`, which was not found; name its folder with `--path`",
                          dotted ? dotted->text : ".");
}

const Object *module_import(Binder *binder, Scope *scope, const PyNode *statement,
                            const PyNode *alias) {
    const Name *name = alias->alias.name;
    if (statement->kind == PY_IMPORT) {
        Str first = str_split(binder->arena, name_str(name), '.').items[0];
        return open_module(binder, scope,
                           alias->alias.asname ? name : name_intern(binder->context, first), 0);
    }
    const Object *module =
        open_module(binder, scope, statement->import_from.module, statement->import_from.level);
    const Object *member = evaluate_attribute(binder, module, name);
    return member ? member
                  : object_unknown(binder, "imported from a module that has no `%s`", name->text);
}

const Object *module_import_star(Binder *binder, Scope *scope, const PyNode *statement,
                                 const Name *name) {
    const Object *module =
        open_module(binder, scope, statement->import_from.module, statement->import_from.level);
    if (module->kind == OBJECT_LIBRARY) {
        return library_member(binder, module->library, name, true);
    }
    if (module->kind != OBJECT_MODULE || name->text[0] == '_') {
        return NULL;
    }
    return scope_member(binder, module_scope(binder, module->module), name, AT_END);
}

// `op = field_operator(function)` is a definition too. No other assignment needs evaluating.
static bool may_define(Binder *binder, const PyNode *statement) {
    if (statement->kind != PY_ASSIGN || statement->assign.value->kind != PY_CALL) {
        return statement->kind == PY_FUNCTION_DEF || statement->kind == PY_ASYNC_FUNCTION_DEF;
    }
    const PyNode *function = statement->assign.value->call.func;
    const Name *name = function->kind == PY_NAME        ? function->name.id
                       : function->kind == PY_ATTRIBUTE ? function->attribute.attr
                                                        : NULL;
    DefinitionKind kind;
    return name && object_decorates(library_member(binder, LIBRARY_FIELD_VIEW, name, false), &kind);
}

static Scope *function_scope(Binder *binder, Scope *outer, const PyNode *function) {
    Scope *scope = scope_create(binder, outer->module, outer, function->function_def.body);
    PyNodeList parameters = field_function_parameters(binder->arena, function);
    VEC_EACH (parameter, parameters) {
        scope_define(binder, scope, (*parameter)->arg.arg, *parameter,
                     object_unknown(binder,
                                    "a parameter of `%s`, known only when Python calls that",
                                    function->function_def.name->text));
    }
    return scope;
}

// `visible` is the scope that functions in `scope` see: a class hides its names from its methods.
static void collect_definitions(Binder *binder, Scope *scope, Scope *visible,
                                FieldDefinitionList *found) {
    VEC_EACH (item, scope->in_order) {
        const PyNode *statement = (*item)->statement;
        const Object *value =
            may_define(binder, statement) ? binding_value(binder, scope, *item) : NULL;
        if (object_is(value, FIELD_VALUE_DEFINITION)) {
            VEC_PUSH(binder->arena, found, value->value.definition);
        } else if (statement->kind == PY_FUNCTION_DEF) {
            Scope *inner = function_scope(binder, visible, statement);
            collect_definitions(binder, inner, inner, found);
        } else if (statement->kind == PY_CLASS_DEF) {
            Scope *inner = scope_create(binder, scope->module, visible, statement->class_def.body);
            collect_definitions(binder, inner, visible, found);
        }
    }
}

FieldDefinitionList binder_read_file(Binder *binder, const char *path) {
    Arena *arena = binder->arena;
    const char *folder = path_parent(arena, path_absolute(arena, path));
    binder->top.folders = (CStringList){0};
    while (strcmp(folder, "/") != 0 && file_exists(path_join(arena, folder, "__init__.py"))) {
        folder = path_parent(arena, folder);
    }
    VEC_PUSH(arena, &binder->top.folders, folder);
    VEC_EACH (root, binder->extra_roots) {
        VEC_PUSH(arena, &binder->top.folders, *root);
    }
    Scope *scope = module_scope(binder, module_at(binder, path));
    FieldDefinitionList found = {0};
    collect_definitions(binder, scope, scope, &found);
    return found;
}
