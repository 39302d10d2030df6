// The simplification of statements.
#include "field/front/simplify.h"

static bool does_nothing(const PyNode *statement) {
    if (statement->kind != PY_EXPR || statement->expr.value->kind != PY_CONSTANT) {
        return statement->kind == PY_PASS;
    }
    PyValueKind kind = statement->expr.value->constant.value.kind;
    return kind == PY_VALUE_STRING || kind == PY_VALUE_ELLIPSIS;
}

static PyNode *make_name(Arena *arena, Span span, const Name *name, PyAccess access) {
    PyNode *node = py_node_create(arena, PY_NAME, span);
    node->name.id = name;
    node->name.ctx = access;
    return node;
}

static PyNode *make_assignment(Arena *arena, Span span, PyNode *target, PyNode *value) {
    PyNode *node = py_node_create(arena, PY_ASSIGN, span);
    VEC_PUSH(arena, &node->assign.targets, target);
    node->assign.value = value;
    return node;
}

// `a = b = value` goes through a new variable, since the targets may change what `value` reads.
static void split_targets(Context *context, const PyNode *statement, PyNodeList *block) {
    Arena *arena = context->arena;
    PyNode *value = statement->assign.value;
    const Name *name = name_format(context, "_value_at_%u", value->span.start);
    PyNode *variable = make_name(arena, value->span, name, PY_STORE);
    VEC_PUSH(arena, block, make_assignment(arena, statement->span, variable, value));
    VEC_EACH (target, statement->assign.targets) {
        PyNode *use = make_name(arena, value->span, name, PY_LOAD);
        VEC_PUSH(arena, block, make_assignment(arena, statement->span, *target, use));
    }
}

static PyNodeList simplify_block(Context *context, PyNodeList statements) {
    PyNodeList block = {0};
    VEC_EACH (item, statements) {
        PyNode *statement = *item;
        context_check_stack(context, statement->span);
        if (statement->kind == PY_IF) {
            statement = py_node_copy(context->arena, statement);
            statement->if_.body = simplify_block(context, statement->if_.body);
            statement->if_.orelse = simplify_block(context, statement->if_.orelse);
        }
        if (statement->kind == PY_ASSIGN && statement->assign.targets.count > 1) {
            split_targets(context, statement, &block);
        } else if (!does_nothing(statement)) {
            VEC_PUSH(context->arena, &block, statement);
        }
    }
    return block;
}

const PyNode *field_simplify(Context *context, const PyNode *function) {
    PyNode *copy = py_node_copy(context->arena, function);
    copy->function_def.body = simplify_block(context, function->function_def.body);
    return copy;
}
