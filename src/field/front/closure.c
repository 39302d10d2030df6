// Finds a function in its file, and lists what it refers to.
#include "field/front/closure.h"

typedef struct {
    Context *context;
    Map *locals;
    FieldReferenceList references;
} Walk;

static void note_assigned(PyNode **child, void *data) {
    Walk *walk = data;
    PyNode *node = *child;
    context_check_stack(walk->context, node->span);
    if (node->kind == PY_NAME && node->name.ctx == PY_STORE) {
        map_put(walk->context->arena, walk->locals, node->name.id, node);
    }
    py_node_each_child(node, note_assigned, walk);
}

void field_assigned_names(Context *context, PyNodeList statements, Map *names) {
    Walk walk = {.context = context, .locals = names};
    VEC_EACH (statement, statements) {
        note_assigned(statement, &walk);
    }
}

PyNodeList field_function_parameters(Arena *arena, const PyNode *function) {
    const PyNode *signature = function->function_def.args;
    const PyNodeList groups[] = {signature->arguments.posonlyargs, signature->arguments.args,
                                 signature->arguments.kwonlyargs};
    PyNodeList parameters = {0};
    for (size_t group = 0; group < COUNT_OF(groups); group++) {
        VEC_EACH (parameter, groups[group]) {
            VEC_PUSH(arena, &parameters, *parameter);
        }
    }
    return parameters;
}

static void add_reference(Walk *walk, FieldReferenceKind kind, const PyNode *node,
                          const Name *text) {
    VEC_PUSH(walk->context->arena, &walk->references, (FieldReference){kind, node, text});
}

static void write_dotted(const PyNode *node, Buffer *out) {
    if (node->kind == PY_NAME) {
        buffer_add(out, name_str(node->name.id));
        return;
    }
    write_dotted(node->attribute.value, out);
    buffer_printf(out, ".%s", node->attribute.attr->text);
}

static void note_references(PyNode **child, void *data) {
    Walk *walk = data;
    PyNode *node = *child;
    context_check_stack(walk->context, node->span);
    PyNode *root = node;
    while (root->kind == PY_ATTRIBUTE) {
        root = root->attribute.value;
    }
    if (root->kind == PY_NAME) {
        if (!map_get(walk->locals, root->name.id)) {
            Buffer path = {.arena = walk->context->arena};
            write_dotted(node, &path);
            add_reference(walk, REFERENCE_VALUE, node,
                          name_intern(walk->context, buffer_str(&path)));
        }
    } else if (root->kind == PY_ANN_ASSIGN) {
        const PyNode *annotation = root->ann_assign.annotation;
        const Name *text = name_intern(walk->context, span_text(annotation->span));
        add_reference(walk, REFERENCE_ANNOTATION, annotation, text);
        if (root->ann_assign.value) {
            note_references(&root->ann_assign.value, walk);
        }
    } else {
        py_node_each_child(root, note_references, walk);
    }
}

FieldReferenceList field_references(Context *context, const PyNode *function) {
    Map locals = {0};
    Walk walk = {.context = context, .locals = &locals};
    PyNodeList parameters = field_function_parameters(context->arena, function);
    VEC_EACH (item, parameters) {
        const PyNode *parameter = *item;
        map_put(context->arena, &locals, parameter->arg.arg, parameter);
        if (parameter->arg.annotation) {
            add_reference(&walk, REFERENCE_SIGNATURE, parameter->arg.annotation,
                          parameter->arg.arg);
        }
    }
    if (function->function_def.returns) {
        add_reference(&walk, REFERENCE_SIGNATURE, function->function_def.returns,
                      name_from(context, "return"));
    }
    field_assigned_names(context, function->function_def.body, &locals);
    VEC_EACH (statement, function->function_def.body) {
        note_references(statement, &walk);
    }
    return walk.references;
}

typedef struct {
    Context *context;
    const Name *name;
    uint32_t line;
    uint32_t offset; // of the start of that line
    const PyNode *found;
} Search;

static uint32_t start_line(const PyNode *node) {
    return source_position(node->span.source, node->span.start).line;
}

static void search_node(PyNode **child, void *data) {
    Search *search = data;
    PyNode *node = *child;
    // Nodes that CPython gives no position, such as `case`, may still hold functions.
    if (search->found || (node->span.end && node->span.end < search->offset)) {
        return;
    }
    context_check_stack(search->context, node->span);
    if ((node->kind == PY_FUNCTION_DEF || node->kind == PY_ASYNC_FUNCTION_DEF) &&
        node->function_def.name == search->name) {
        PyNodeList decorators = node->function_def.decorator_list;
        if (start_line(decorators.count ? decorators.items[0] : node) == search->line) {
            search->found = node;
        }
    }
    py_node_each_child(node, search_node, search);
}

const PyNode *field_function_find(Context *context, const PyNode *module, uint32_t line,
                                  const Name *name) {
    Search search = {.context = context, .name = name, .line = line};
    VEC_EACH (statement, module->module.body) {
        search.offset = source_offset((*statement)->span.source, line, 0);
        search_node(statement, &search);
    }
    return search.found;
}
