// Builds the root of a function: its locals, its block and its documentation.
#include "algorand/algopy/body/body.h"

typedef struct {
    Context *context;
    void (*visit)(const PyNode *target, void *data);
    void *data;
} TargetWalk;

static void walk_targets(PyNode **child, void *data) {
    TargetWalk *walk = data;
    PyNode *node = *child;
    context_check_stack(walk->context, node->span);
    switch (node->kind) {
    case PY_FUNCTION_DEF:
    case PY_CLASS_DEF:
    case PY_LAMBDA:
    case PY_COMPREHENSION:
        return;
    case PY_AUG_ASSIGN:
        walk_targets(&node->aug_assign.value, data);
        return;
    default:
        if ((node->kind == PY_NAME && node->name.ctx == PY_STORE) ||
            (node->kind == PY_ATTRIBUTE && node->attribute.ctx == PY_STORE)) {
            walk->visit(node, walk->data);
        }
        py_node_each_child(node, walk_targets, data);
    }
}

void statements_each_target(Context *context, PyNodeList statements,
                            void (*visit)(const PyNode *target, void *data), void *data) {
    TargetWalk walk = {context, visit, data};
    VEC_EACH (statement, statements) {
        walk_targets(statement, &walk);
    }
}

static Local *local_add(Scope *scope, const Name *name, Span span) {
    Arena *arena = scope->program->arena;
    Local **slot = (Local **)map_slot(arena, &scope->body->locals, name);
    if (!*slot) {
        *slot = ARENA_MAKE(arena, Local, .span = span);
    }
    return *slot;
}

void local_poison(Scope *scope, const Name *name) {
    Local *local = name ? local_add(scope, name, NO_SPAN) : NULL;
    if (local && !local->type) {
        local->type = &pytype_poison;
    }
}

static void note_local(const PyNode *target, void *data) {
    if (target->kind == PY_NAME) {
        local_add(data, target->name.id, target->span);
    }
}

static void add_parameters(Scope *scope, const UserFunction *function) {
    for (size_t index = 0; index < function->parameters.count; index++) {
        const Name *name =
            name_from(scope->program->context, function->parameters.items[index].name);
        Local *local = local_add(scope, name, function->arguments.items[index]->span);
        local->type = function->parameter_types.items[index];
    }
    const PyNode *list = function->node->function_def.args;
    local_poison(scope, list->arguments.vararg ? list->arguments.vararg->arg.arg : NULL);
    local_poison(scope, list->arguments.kwarg ? list->arguments.kwarg->arg.arg : NULL);
}

static void check_end(Scope *scope, const UserFunction *function) {
    if (!scope->body->is_reachable || pytype_fits(&pytype_none, function->result)) {
        return;
    }
    const char *code = function_is_trivial(function) ? "empty-body" : "return";
    Diagnostic *error = library_complain(scope->library, function->header, code,
                                         "`%s` can reach its end without returning `%s`",
                                         function->name->text, function->result->name);
    diagnostic_hint(error, "end each path with `return`, or with `op.err()`");
}

static AwstStmt *body_build(UserFunction *function) {
    Body body = {function, .is_reachable = true};
    Scope scope = module_scope(function->module);
    scope.body = &body;
    PyNodeList statements = function->node->function_def.body;
    add_parameters(&scope, function);
    statements_each_target(scope.program->context, statements, note_local, &scope);

    Span span = function->header;
    if (statements.count) {
        span = span_join(statements.items[0]->span, VEC_LAST(statements)->span);
    }
    if (docstring_text(statements)) {
        statements.items++;
        statements.count--;
    }
    AwstStmt *block = block_build(&scope, statements);
    block->span = span;
    check_end(&scope, function);
    copies_check(scope.program->context, block);
    return block;
}

AwstNode *function_build(UserFunction *function) {
    if (function->definition != PROGRESS_WAITING) {
        return function->built;
    }
    function->definition = PROGRESS_STARTED;
    function_declare(function);
    if (!function->is_abstract || !function_is_trivial(function)) {
        Arena *arena = function->module->program->arena;
        AwstStmt *body = body_build(function);
        AwstNode *documentation =
            docstring_parse(arena, docstring_text(function->node->function_def.body));
        const WType *result = function->result->wtype;
        if (function->owner) {
            function->built = AWST_NEW(
                arena, ContractMethod, function->span, NULL, function->arguments, result, body,
                documentation, function->inlined, .cref = function->owner->id,
                .member_name = function->name->text, .arc4_method_config = function->config);
        } else {
            function->built = AWST_NEW(arena, Subroutine, function->span, NULL, function->arguments,
                                       result, body, documentation, function->inlined,
                                       .id = function->id, .name = function->name->text);
        }
    }
    function->definition = PROGRESS_DONE;
    return function->built;
}

AwstNode *logicsig_build(UserFunction *function) {
    Arena *arena = function->module->program->arena;
    const ProgramOptions *options = function->options;
    AwstNode *program = function_build(function);
    program->subroutine.inlined = AWST_FALSE;
    return AWST_NEW(
        arena, LogicSignature, function->marker_span, NULL, .id = function->id,
        .short_name = options->name && *options->name ? options->name : function->name->text,
        .program = program, .docstring = docstring_text(function->node->function_def.body),
        .reserved_scratch_space = options_reserved_slots(arena, options->scratch_slots),
        .avm_version = options->avm_version, .autosalt = options->autosalt,
        .validate_encoding = options->validate_encoding);
}
