// Statements, and whether control can run past each of them.
#include "algorand/algopy/body/body.h"

static const PyValue *statement_constant(const PyNode *statement) {
    bool is_constant = statement->kind == PY_EXPR && statement->expr.value->kind == PY_CONSTANT;
    return is_constant ? &statement->expr.value->constant.value : NULL;
}

const char *statement_string(const PyNode *statement) {
    const PyValue *value = statement_constant(statement);
    return value && value->kind == PY_VALUE_STRING ? value->text.data : NULL;
}

bool statement_is_ellipsis(const PyNode *statement) {
    const PyValue *value = statement_constant(statement);
    return value && value->kind == PY_VALUE_ELLIPSIS;
}

uint32_t span_line(Span span) {
    return source_position(span.source, span.start).line;
}

static bool is_always(const AwstExpr *condition, bool value) {
    return condition->kind == AWST_BOOL_CONSTANT && condition->bool_constant.value == value;
}

// Submitting a transaction is done for its effect, whatever comes back.
static bool may_be_dropped(const PyType *type) {
    if (type->kind == PYTYPE_TUPLE) {
        VEC_EACH (item, type->items) {
            if (may_be_dropped(*item)) {
                return true;
            }
        }
    }
    return type->kind == PYTYPE_POISON || type->kind == PYTYPE_NONE || type->kind == PYTYPE_NEVER ||
           type->kind == PYTYPE_INNER_RESULT || type->kind == PYTYPE_ABI_CALL_RESULT;
}

static AwstStmt *expression_statement_build(Scope *scope, const PyNode *statement) {
    Context *context = scope->program->context;
    if (statement_string(statement)) {
        diagnostic_warning(context, statement->span,
                           "this string is no docstring, and has no effect");
        return NULL;
    }
    size_t earlier = context->diagnostics.count;
    Builder *value = expression_build(scope, statement->expr.value);
    bool is_reveal = statement->expr.value->kind == PY_CALL &&
                     context->diagnostics.count > earlier &&
                     VEC_LAST(context->diagnostics)->severity == SEVERITY_NOTE;
    size_t errors = context->error_count;
    AwstExpr *expr = builder_resolve(scope->library, value);
    if (value->type && !may_be_dropped(value->type) && !is_reveal &&
        context->error_count == errors) {
        Diagnostic *warning = diagnostic_warning(context, statement->span, "this `%s` is not used",
                                                 value->type->name);
        diagnostic_hint(warning, "assign it to a name such as `_unused` if that is meant");
    }
    // After an error in a last call, a missing `return` would only be a guess.
    bool might_end = builder_is_poison(value) && statement->expr.value->kind == PY_CALL;
    if (value->type == &pytype_never || might_end) {
        scope->body->is_reachable = false;
    }
    return AWST_NEW(scope->program->arena, ExpressionStatement, statement->span, NULL,
                    .expr = expr);
}

static AwstStmt *return_build(Scope *scope, const PyNode *statement) {
    const UserFunction *function = scope->body->function;
    AwstExpr *expr = NULL;
    Span span = statement->span;
    const PyType *found = &pytype_none;
    if (statement->return_.value) {
        Builder *value = expression_build(scope, statement->return_.value);
        span = value->span;
        found = value->type ? value->type : &pytype_poison;
        if (pytype_fits(found, function->result)) {
            expr = builder_resolve(scope->library, value);
        }
    }
    if (!pytype_fits(found, function->result)) {
        Diagnostic *error =
            diagnostic_error(scope->program->context, span, "expected to return `%s`, found `%s`",
                             function->result->name, found->name);
        diagnostic_label(error, function->node->function_def.returns->span, "as declared here");
        if (pytype_is_literal(found) && function->result != &pytype_none) {
            diagnostic_hint(error, "write `%s(...)` around it", function->result->name);
        }
    }
    scope->body->is_reachable = false;
    return AWST_NEW(scope->program->arena, ReturnStatement, statement->span, NULL, .value = expr);
}

static AwstStmt *assert_build(Scope *scope, const PyNode *statement) {
    const PyNode *test = statement->assert_.test;
    if (test->kind == PY_TUPLE && test->tuple.elts.count) {
        Diagnostic *error = library_complain(scope->library, statement->span, "misc",
                                             "a tuple is true whatever it holds");
        diagnostic_hint(error, "write `assert condition, \"message\"` without the parentheses");
    }
    AwstExpr *condition = condition_build(scope, test);
    Str message = {0};
    if (statement->assert_.msg) {
        Builder *value = expression_build(scope, statement->assert_.msg);
        if (!builder_str_value(value, &message) && !builder_is_poison(value)) {
            library_error(scope->library, value->span,
                          "expected a constant `str` as the message, found %s",
                          builder_describe(scope->library, value));
        }
    }
    scope->body->is_reachable &= !is_always(condition, false);
    AwstExpr *check =
        AWST_NEW(scope->program->arena, AssertExpression, statement->span, &wtype_void,
                 .condition = condition, .error_message = message, .is_explicit = true);
    return AWST_NEW(scope->program->arena, ExpressionStatement, statement->span, NULL,
                    .expr = check);
}

static AwstStmt *if_build(Scope *scope, const PyNode *statement) {
    Body *body = scope->body;
    AwstExpr *condition = condition_build(scope, statement->if_.test);
    bool reachable = body->is_reachable;
    body->is_reachable = reachable && !is_always(condition, false);
    AwstStmt *taken = block_build(scope, statement->if_.body);
    bool taken_ends = body->is_reachable;
    body->is_reachable = reachable && !is_always(condition, true);
    AwstStmt *other =
        statement->if_.orelse.count ? block_build(scope, statement->if_.orelse) : NULL;
    body->is_reachable |= taken_ends;
    return AWST_NEW(scope->program->arena, IfElse,
                    header_span(statement, statement->if_.test->span), NULL, .condition = condition,
                    .if_branch = taken, .else_branch = other);
}

// Fills in the body of `loop`, and returns it with its `else`, which a `break` jumps over.
static AwstStmt *loop_finish(Scope *scope, AwstStmt *loop, PyNodeList statements,
                             PyNodeList otherwise) {
    Arena *arena = scope->program->arena;
    Body *body = scope->body;
    uint32_t line = span_line(loop->span);
    Loop state = {otherwise.count ? str_format(arena, "after_loop_L%u", line).data : NULL, false};
    Loop *outer = body->loop;
    bool is_while = loop->kind == AWST_WHILE_LOOP;
    bool runs_out =
        body->is_reachable && !(is_while && is_always(loop->while_loop.condition, true));
    body->loop = &state;
    AwstStmt *block = block_build(scope, statements);
    *(is_while ? &loop->while_loop.loop_body : &loop->for_in_loop.loop_body) = block;
    body->loop = outer;
    body->is_reachable = runs_out;
    if (otherwise.count) {
        AwstStmt *rest = block_build(scope, otherwise);
        AwstStmt *after = AWST_NEW(arena, Block, loop->span, NULL, .label = state.after_else);
        AwstList parts = AWST_LIST(arena, loop, rest, after);
        loop = AWST_NEW(arena, Block, loop->span, NULL, .body = parts,
                        .comment = str_format(arena, "loop_with_else_L%u", line).data);
    }
    body->is_reachable |= state.is_left;
    return loop;
}

static AwstStmt *while_build(Scope *scope, const PyNode *statement) {
    const PyNode *test = statement->while_.test;
    AwstStmt *loop = AWST_NEW(scope->program->arena, WhileLoop, header_span(statement, test->span),
                              NULL, .condition = condition_build(scope, test));
    return loop_finish(scope, loop, statement->while_.body, statement->while_.orelse);
}

static AwstStmt *for_build(Scope *scope, const PyNode *statement) {
    const PyNode *source = statement->for_.iter;
    AwstExpr *sequence = NULL;
    const PyType *item =
        builder_iterate(scope->library, expression_build(scope, source), &sequence);
    Builder *target = target_build(scope, statement->for_.target, item, source->span);
    AwstStmt *loop =
        AWST_NEW(scope->program->arena, ForInLoop, header_span(statement, source->span), NULL,
                 .sequence = sequence, .items = builder_resolve_target(scope->library, target));
    return loop_finish(scope, loop, statement->for_.body, statement->for_.orelse);
}

static AwstStmt *jump_build(Scope *scope, const PyNode *statement) {
    Arena *arena = scope->program->arena;
    Body *body = scope->body;
    bool is_break = statement->kind == PY_BREAK;
    if (!body->loop) {
        library_error(scope->library, statement->span, "`%s` can only stand in a loop",
                      is_break ? "break" : "continue");
        return NULL;
    }
    body->loop->is_left |= is_break && body->is_reachable;
    body->is_reachable = false;
    if (is_break && body->loop->after_else) {
        return AWST_NEW(arena, Goto, statement->span, NULL, .target = body->loop->after_else);
    }
    return awst_create(arena, is_break ? AWST_LOOP_EXIT : AWST_LOOP_CONTINUE, statement->span,
                       NULL);
}

static void poison_target(const PyNode *target, void *data) {
    if (target->kind == PY_NAME) {
        local_poison(data, target->name.id);
    }
}

static void refuse_statement(Scope *scope, PyNode *statement) {
    Span span = statement->span;
    if (statement->kind == PY_FUNCTION_DEF || statement->kind == PY_CLASS_DEF) {
        bool is_class = statement->kind == PY_CLASS_DEF;
        span = is_class ? statement->class_def.name_span : statement->function_def.name_span;
        local_poison(scope, is_class ? statement->class_def.name : statement->function_def.name);
    }
    Diagnostic *error = diagnostic_error(scope->program->context, span,
                                         "%s cannot stand in a function that runs on the AVM",
                                         py_kind_description(statement->kind));
    if (statement->kind == PY_RAISE) {
        diagnostic_hint(error, "fail with `assert False, \"why\"` or `op.err()`");
    }
    statements_each_target(scope->program->context, (PyNodeList){&statement, 1, 1}, poison_target,
                           scope);
    scope->body->is_reachable = false;
}

// Those that give at most one statement of AWST.
static AwstStmt *single_statement_build(Scope *scope, PyNode *statement) {
    switch (statement->kind) {
    case PY_EXPR:
        return expression_statement_build(scope, statement);
    case PY_AUG_ASSIGN:
        return augmented_assignment_build(scope, statement);
    case PY_RETURN:
        return return_build(scope, statement);
    case PY_ASSERT:
        return assert_build(scope, statement);
    case PY_IF:
        return if_build(scope, statement);
    case PY_WHILE:
        return while_build(scope, statement);
    case PY_FOR:
        return for_build(scope, statement);
    case PY_MATCH:
        return match_build(scope, statement);
    case PY_BREAK:
    case PY_CONTINUE:
        return jump_build(scope, statement);
    case PY_IMPORT:
    case PY_IMPORT_FROM:
        import_bind(scope->module, &scope->body->imports, statement, IMPORT_INDIRECT);
        return NULL;
    case PY_PASS:
        return NULL;
    default:
        refuse_statement(scope, statement);
        return NULL;
    }
}

static void delete_build(Scope *scope, const PyNode *statement, AwstList *out) {
    VEC_EACH (target, statement->delete_.targets) {
        AwstStmt *deletion =
            builder_delete(scope->library, expression_build(scope, *target), statement->span);
        VEC_PUSH(scope->program->arena, out, deletion);
    }
}

AwstStmt *block_build(Scope *scope, PyNodeList statements) {
    Arena *arena = scope->program->arena;
    AwstStmt *block = awst_create(arena, AWST_BLOCK, NO_SPAN, NULL);
    VEC_EACH (item, statements) {
        PyNode *statement = *item;
        context_check_stack(scope->program->context, statement->span);
        block->span = span_join(block->span, statement->span);
        if (statement->kind == PY_ASSIGN || statement->kind == PY_ANN_ASSIGN) {
            assignment_build(scope, statement, &block->block.body);
        } else if (statement->kind == PY_DELETE) {
            delete_build(scope, statement, &block->block.body);
        } else {
            AwstStmt *built = single_statement_build(scope, statement);
            if (built) {
                VEC_PUSH(arena, &block->block.body, built);
            }
        }
    }
    return block;
}
