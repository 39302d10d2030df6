// Scopes: which statement binds each name, and what it binds it to.
#include "field/bind/binder.h"

typedef struct {
    Binder *binder;
    Scope *scope;
    const PyNode *branch;
} Walk;

static BindingList *append_binding(Binder *binder, Scope *scope, const Name *name,
                                   Binding binding) {
    void **slot = map_slot(binder->arena, &scope->bindings, name);
    BindingList *list = *slot ? *slot : ARENA_NEW(binder->arena, BindingList);
    *slot = list;
    VEC_PUSH(binder->arena, list, arena_copy(binder->arena, &binding, sizeof(binding)));
    return list;
}

static void add_binding(Walk *walk, const Name *name, const PyNode *statement,
                        const PyNode *target) {
    const BindingList *list =
        append_binding(walk->binder, walk->scope, name, (Binding){statement, target, walk->branch});
    VEC_PUSH(walk->binder->arena, &walk->scope->in_order, VEC_LAST(*list));
}

static void add_targets(Walk *walk, const PyNode *statement, PyNode *target, bool is_known) {
    Map names = {0};
    field_assigned_names(walk->binder->context, (PyNodeList){&target, 1, 0}, &names);
    MAP_EACH (entry, names) {
        add_binding(walk, entry->key, statement, is_known ? entry->value : NULL);
    }
}

static void add_imports(Walk *walk, const PyNode *statement, PyNodeList aliases) {
    VEC_EACH (item, aliases) {
        const PyNode *alias = *item;
        if (name_is(alias->alias.name, "*")) {
            VEC_PUSH(walk->binder->arena, &walk->scope->stars, statement);
            continue;
        }
        Str first = str_split(walk->binder->arena, name_str(alias->alias.name), '.').items[0];
        const Name *name = alias->alias.asname;
        add_binding(walk, name ? name : name_intern(walk->binder->context, first), statement,
                    alias);
    }
}

static void add_statement(PyNode **child, void *data) {
    Walk *walk = data;
    PyNode *node = *child;
    context_check_stack(walk->binder->context, node->span);
    Walk inner = *walk;
    switch (node->kind) {
    case PY_FUNCTION_DEF:
    case PY_ASYNC_FUNCTION_DEF:
        add_binding(walk, node->function_def.name, node, node);
        break;
    case PY_CLASS_DEF:
        add_binding(walk, node->class_def.name, node, node);
        break;
    case PY_ASSIGN:
        VEC_EACH (target, node->assign.targets) {
            add_targets(walk, node, *target, true);
        }
        break;
    case PY_ANN_ASSIGN:
        if (node->ann_assign.value) {
            add_targets(walk, node, node->ann_assign.target, true);
        }
        break;
    case PY_TYPE_ALIAS:
        add_targets(walk, node, node->type_alias.name, true);
        break;
    case PY_IMPORT:
        add_imports(walk, node, node->import.names);
        break;
    case PY_IMPORT_FROM:
        add_imports(walk, node, node->import_from.names);
        break;
    case PY_NAME: // the target of a loop, of `with` or of `+=`
        if (node->name.ctx == PY_STORE) {
            add_binding(walk, node->name.id, node, NULL);
        }
        break;
    case PY_LIST_COMP:
    case PY_SET_COMP:
    case PY_DICT_COMP:
    case PY_GENERATOR_EXP:
    case PY_LAMBDA:
        break;
    default:
        inner.branch = node->kind == PY_IF || node->kind == PY_MATCH ? node : walk->branch;
        py_node_each_child(node, add_statement, &inner);
    }
}

Scope *scope_create(Binder *binder, Module *module, Scope *outer, PyNodeList body) {
    Scope *scope = ARENA_MAKE(binder->arena, Scope, .outer = outer, .outer_position = AT_END,
                              .module = module);
    Walk walk = {binder, scope};
    VEC_EACH (statement, body) {
        add_statement(statement, &walk);
    }
    return scope;
}

// The part of `value` that goes to the name `wanted` inside `target`, or NULL.
static const Object *unpack(Binder *binder, const PyNode *target, const PyNode *wanted,
                            const Object *value) {
    if (target == wanted) {
        return value;
    }
    if (target->kind != PY_TUPLE || !object_is(value, FIELD_VALUE_TUPLE) ||
        target->tuple.elts.count != value->items.count) {
        return NULL;
    }
    const Object *found = NULL;
    for (size_t index = 0; !found && index < target->tuple.elts.count; index++) {
        found = unpack(binder, target->tuple.elts.items[index], wanted, value->items.items[index]);
    }
    return found;
}

// `type Name[T] = ...` sees its parameters, and all of its scope, since it is evaluated late.
static const Object *evaluate_alias(Binder *binder, Scope *scope, const PyNode *statement) {
    Scope *parameters = scope_create(binder, scope->module, scope, (PyNodeList){0});
    VEC_EACH (parameter, statement->type_alias.type_params) {
        if ((*parameter)->kind == PY_TYPE_VAR) {
            const Object *variable = object_create(binder, (Object){.kind = OBJECT_TYPE_VARIABLE});
            scope_define(binder, parameters, (*parameter)->type_var.name, *parameter, variable);
        }
    }
    return evaluate_annotation(binder, parameters, statement->type_alias.value);
}

static const Object *evaluate_binding(Binder *binder, Scope *scope, const Binding *binding) {
    const PyNode *statement = binding->statement;
    const Object *found = NULL;
    switch (binding->target ? statement->kind : PY_INVALID) {
    case PY_FUNCTION_DEF:
    case PY_ASYNC_FUNCTION_DEF:
        return evaluate_function(binder, scope, statement);
    case PY_CLASS_DEF:
        return evaluate_class(binder, scope, statement);
    case PY_IMPORT:
    case PY_IMPORT_FROM:
        return module_import(binder, scope, statement, binding->target);
    case PY_TYPE_ALIAS:
        return evaluate_alias(binder, scope, statement);
    case PY_ANN_ASSIGN:
        return evaluate(binder, scope, statement->ann_assign.value);
    case PY_ASSIGN: {
        const Object *value = evaluate(binder, scope, statement->assign.value);
        VEC_EACH (target, statement->assign.targets) {
            found = found ? found : unpack(binder, *target, binding->target, value);
        }
        break;
    }
    default:
        break;
    }
    return found ? found : object_computed(binder);
}

const Object *binding_value(Binder *binder, Scope *scope, Binding *binding) {
    if (!binding->value && !binding->is_evaluating) {
        binding->is_evaluating = true;
        binding->value = evaluate_binding(binder, scope, binding);
        binding->is_evaluating = false;
    }
    return binding->value;
}

void scope_define(Binder *binder, Scope *scope, const Name *name, const PyNode *place,
                  const Object *value) {
    BindingList *list =
        append_binding(binder, scope, name, (Binding){.statement = place, .value = value});
    Binding *first = VEC_LAST(*list);
    memmove((void *)(list->items + 1), (void *)list->items, (list->count - 1) * sizeof(Binding *));
    list->items[0] = first;
}

// How many of the bindings have run by `position`.
static size_t count_before(const BindingList *list, uint32_t position) {
    size_t low = 0;
    for (size_t high = list ? list->count : 0; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (list->items[middle]->statement->span.end <= position) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

const Object *scope_member(Binder *binder, Scope *scope, const Name *name, uint32_t position) {
    const BindingList *list = map_get(&scope->bindings, name);
    size_t count = count_before(list, position);
    Binding *binding = count ? list->items[count - 1] : NULL;
    if (count > 1 && binding->branch && position >= binding->branch->span.end) {
        return object_unknown(binder, "set under a condition, which only Python can decide");
    }
    const Object *found = binding ? binding_value(binder, scope, binding) : NULL;
    if (!found && !scope->is_searching) {
        scope->is_searching = true; // modules may import all from each other
        for (size_t index = scope->stars.count; !found && index-- > 0;) {
            found = module_import_star(binder, scope, scope->stars.items[index], name);
        }
        scope->is_searching = false;
    }
    return found;
}

const Object *scope_lookup(Binder *binder, Scope *scope, const Name *name, uint32_t position) {
    for (; scope; position = scope->outer_position, scope = scope->outer) {
        const Object *found = scope_member(binder, scope, name, position);
        if (found) {
            return found;
        }
    }
    return library_builtin(binder, name);
}
