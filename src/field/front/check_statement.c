// The statements of an operator. A variable may change its type, so types follow the control flow.
#include "field/front/checker.h"

static FoastStatement *statement_create(Checker *checker, FoastStatementKind kind, Span span) {
    return ARENA_MAKE(checker->arena, FoastStatement, .kind = kind, .span = span);
}

const FieldType *check_annotation(Checker *checker, const PyNode *annotation, Span blame) {
    const FieldValue *value = check_outside(checker, annotation);
    CONTEXT_ASSERT(checker->context, value);
    if (value->kind == FIELD_VALUE_TYPE && value->type->size <= LIMIT_FIELD_TUPLE_SIZE) {
        return value->type;
    }
    Diagnostic *error = check_error(checker, FIELD_CODE_ANNOTATION, blame,
                                    "this annotation is not a type of field view");
    diagnostic_note(error, "%s", value->kind == FIELD_VALUE_TYPE ? "it is too large" : value->text);
    diagnostic_hint(error, "types look like `float64`, `Field[Dims[I, K], float64]` and tuples of "
                           "those");
    return field_type_error(checker->types);
}

static const FoastExpr *check_target(Checker *checker, const PyNode *node, const FieldType *type);

// Says how many elements a starred target takes, or reports that the tuple does not fit.
static bool check_unpacking(Checker *checker, const PyNode *node, PyNodeList targets,
                            const FieldType *type, size_t *starred_count) {
    size_t stars = 0;
    VEC_EACH (target, targets) {
        stars += (*target)->kind == PY_STARRED;
    }
    size_t plain = targets.count - stars;
    size_t count = type->elements.count;
    if (type->kind == FIELD_TYPE_TUPLE && (stars ? stars == 1 && count >= plain : count == plain)) {
        *starred_count = count - plain;
        return true;
    }
    if (type->kind != FIELD_TYPE_ERROR) {
        Diagnostic *error = check_error(checker, FIELD_CODE_TYPE, node->span,
                                        "`%s` cannot be unpacked into %zu targets",
                                        check_type_text(checker, type), targets.count);
        diagnostic_hint(error, "unpacking needs a tuple, and a target for each of its elements");
    }
    return false;
}

static const FoastExpr *check_targets(Checker *checker, const PyNode *node, PyNodeList targets,
                                      const FieldType *type) {
    size_t starred_count = 0;
    if (!check_unpacking(checker, node, targets, type, &starred_count)) {
        type = field_type_error(checker->types);
    }
    FoastExpr *tuple = check_node(checker, FOAST_TUPLE, node->span, type);
    const FieldType **next = type->elements.items;
    VEC_EACH (item, targets) {
        bool is_starred = (*item)->kind == PY_STARRED;
        const FieldType *part = type;
        if (!is_failed(tuple) && is_starred) {
            part = field_type_tuple(checker->types, (FieldTypeList){next, starred_count, 0}, NULL);
            next = starred_count ? next + starred_count : next;
        } else if (!is_failed(tuple)) {
            part = *next++;
        }
        VEC_PUSH(checker->arena, &tuple->operands, check_target(checker, *item, part));
    }
    return tuple;
}

static const FoastExpr *check_target(Checker *checker, const PyNode *node, const FieldType *type) {
    context_check_stack(checker->context, node->span);
    if (node->kind == PY_TUPLE || node->kind == PY_LIST) {
        return check_targets(checker, node,
                             node->kind == PY_TUPLE ? node->tuple.elts : node->list.elts, type);
    }
    const PyNode *name = node->kind == PY_STARRED ? node->starred.value : node;
    if (name->kind != PY_NAME) {
        Diagnostic *error =
            check_error(checker, FIELD_CODE_UNSUPPORTED, node->span, "only names can be assigned");
        diagnostic_hint(error,
                        "values never change; make a new one, with `where` or `concat_where`");
        return check_failed(checker, node->span);
    }
    VariableState *state = map_get(&checker->variables, name->name.id);
    *state = (VariableState){.type = type};
    FoastExpr *target =
        check_node(checker, name == node ? FOAST_VARIABLE : FOAST_STARRED, node->span, type);
    target->index = (size_t)(state - checker->state);
    return target;
}

static const FoastStatement *check_assignment(Checker *checker, const PyNode *node,
                                              const PyNode *target, const FoastExpr *value) {
    FoastStatement *statement = statement_create(checker, FOAST_ASSIGN, node->span);
    statement->value = value;
    statement->target = check_target(checker, target, value->type);
    return statement;
}

static const FoastExpr *check_annotated_value(Checker *checker, const PyNode *node) {
    if (!node->ann_assign.value) {
        Diagnostic *error =
            check_error(checker, FIELD_CODE_UNSUPPORTED, node->span, "this variable needs a value");
        diagnostic_hint(error, "add `= ...`, or remove the line: variables need no declaration");
        return check_failed(checker, node->span);
    }
    const PyNode *annotation = node->ann_assign.annotation;
    const FieldType *type = check_annotation(checker, annotation, annotation->span);
    const FoastExpr *value = check_expression(checker, node->ann_assign.value);
    if (type != value->type && type->kind != FIELD_TYPE_ERROR && !is_failed(value)) {
        Diagnostic *error =
            check_error(checker, FIELD_CODE_TYPE, node->ann_assign.target->span,
                        "this variable is annotated as `%s`", check_type_text(checker, type));
        check_label_type(checker, error, value);
        diagnostic_hint(error, "correct the annotation, or leave it out");
        return check_failed(checker, node->span);
    }
    return value;
}

static const FoastExpr *check_returned(Checker *checker, const PyNode *node) {
    const FoastExpr *value =
        node->return_.value ? check_expression(checker, node->return_.value) : NULL;
    if (value && (value->type->is_data || is_failed(value))) {
        return value;
    }
    Diagnostic *error = check_error(checker, FIELD_CODE_TYPE, node->span,
                                    "an operator must return a field, a scalar or a tuple of them");
    if (value) {
        check_label_type(checker, error, value);
    }
    diagnostic_hint(error, "what it returns is what a call writes to `out`");
    return check_failed(checker, node->span);
}

// Merges what one arm left in a variable into what the later arms left.
static VariableState merge_state(Checker *checker, const FoastArm *arm, const Name *name,
                                 VariableState own, VariableState later) {
    if (own.type == later.type || own.type->kind == FIELD_TYPE_ERROR) {
        return own;
    }
    if (later.type->kind != FIELD_TYPE_ERROR) {
        Diagnostic *error = check_error(checker, FIELD_CODE_TYPE, arm->span,
                                        "the branches give `%s` different types", name->text);
        diagnostic_note(error, "it is `%s` if the condition holds, and `%s` if not",
                        check_type_text(checker, own.type), check_type_text(checker, later.type));
        diagnostic_hint(error, "`astype` changes a dtype, and `broadcast` adds dimensions");
    }
    return (VariableState){.type = field_type_error(checker->types)};
}

// `outcomes` has, for each arm that does not return, the state of every merged variable.
static void merge_variable(Checker *checker, FoastStatement *statement, size_t position,
                           VariableState *const *outcomes) {
    FoastMerge *merge = &statement->merges.items[position];
    VariableState *merged = &checker->state[merge->variable];
    for (size_t arm = 0; arm < statement->arms.count; arm++) {
        if (outcomes[arm] && !outcomes[arm][position].type) {
            *merged = (VariableState){.partly_assigned = statement->arms.items[0].span};
            return;
        }
    }
    *merged = (VariableState){0};
    const Name *name = checker->definition->variables.items[merge->variable];
    for (size_t arm = statement->arms.count; arm-- > 0;) {
        if (outcomes[arm]) {
            VariableState own = outcomes[arm][position];
            *merged = merged->type
                          ? merge_state(checker, &statement->arms.items[arm], name, own, *merged)
                          : own;
        }
    }
    merge->type = merged->type;
    if (merge->type && !merge->type->is_data) {
        check_can_branch(checker, statement->arms.items[0].span, merge->type);
    }
}

static VariableState *save_merged(Checker *checker, const FoastStatement *statement) {
    VariableState *saved = ARENA_ARRAY(checker->arena, VariableState, statement->merges.count + 1);
    for (size_t index = 0; index < statement->merges.count; index++) {
        saved[index] = checker->state[statement->merges.items[index].variable];
    }
    return saved;
}

// Checks an arm, and puts the variables back. Returns what it left in them, or NULL if it returns.
static VariableState *check_arm(Checker *checker, FoastStatement *statement, FoastArm arm,
                                PyNodeList body) {
    VariableState *before = save_merged(checker, statement);
    bool returns = false;
    arm.body = check_block(checker, body, &returns);
    VEC_PUSH(checker->arena, &statement->arms, arm);
    VariableState *after = returns ? NULL : save_merged(checker, statement);
    for (size_t index = 0; index < statement->merges.count; index++) {
        checker->state[statement->merges.items[index].variable] = before[index];
    }
    return after;
}

static const FoastStatement *check_if(Checker *checker, PyNode *node, bool *returns) {
    FoastStatement *statement = statement_create(checker, FOAST_IF, node->span);
    PyNodeList rest = {&node, 1, 0};
    Map assigned = {0};
    field_assigned_names(checker->context, rest, &assigned);
    MAP_EACH (entry, assigned) {
        const VariableState *state = map_get(&checker->variables, entry->key);
        VEC_PUSH(checker->arena, &statement->merges,
                 (FoastMerge){.variable = (size_t)(state - checker->state)});
    }
    VEC(VariableState *) outcomes = {0};
    for (; rest.count == 1 && rest.items[0]->kind == PY_IF; rest = rest.items[0]->if_.orelse) {
        const PyNode *branch = rest.items[0];
        FoastArm arm = {.span = branch->span,
                        .condition = check_condition(checker, branch->if_.test)};
        arm.span.end = branch->if_.test->span.end;
        VEC_PUSH(checker->arena, &outcomes, check_arm(checker, statement, arm, branch->if_.body));
    }
    VEC_PUSH(checker->arena, &outcomes, check_arm(checker, statement, (FoastArm){0}, rest));
    *returns = true;
    VEC_EACH (outcome, outcomes) {
        *returns &= *outcome == NULL;
    }
    for (size_t position = 0; position < statement->merges.count; position++) {
        merge_variable(checker, statement, position, outcomes.items);
    }
    return statement;
}

static void check_stray_statement(Checker *checker, const PyNode *node) {
    if (node->kind != PY_EXPR) {
        check_unsupported(checker, node);
    } else if (!is_failed(check_expression(checker, node->expr.value))) {
        Diagnostic *error =
            check_error(checker, FIELD_CODE_UNSUPPORTED, node->span, "this value is not used");
        diagnostic_hint(error, "an operator has no side effects: assign the value, or return it");
    }
    // What the statement would have assigned must not give further errors.
    Map assigned = {0};
    field_assigned_names(checker->context, (PyNodeList){(PyNode **)&node, 1, 0}, &assigned);
    MAP_EACH (entry, assigned) {
        VariableState *state = map_get(&checker->variables, entry->key);
        state->type = field_type_error(checker->types);
    }
}

static const FoastStatement *check_statement(Checker *checker, PyNode *node, bool *returns) {
    context_check_stack(checker->context, node->span);
    switch (node->kind) {
    case PY_ASSIGN:
        return check_assignment(checker, node, node->assign.targets.items[0],
                                check_expression(checker, node->assign.value));
    case PY_ANN_ASSIGN:
        return check_assignment(checker, node, node->ann_assign.target,
                                check_annotated_value(checker, node));
    case PY_IF:
        return check_if(checker, node, returns);
    case PY_RETURN: {
        FoastStatement *statement = statement_create(checker, FOAST_RETURN, node->span);
        statement->value = check_returned(checker, node);
        VEC_PUSH(checker->arena, &checker->returned, statement->value);
        *returns = true;
        return statement;
    }
    default:
        check_stray_statement(checker, node);
        return NULL;
    }
}

FoastBlock check_block(Checker *checker, PyNodeList statements, bool *returns) {
    FoastBlock block = {0};
    *returns = false;
    VEC_EACH (node, statements) {
        if (*returns) {
            Diagnostic *warning =
                diagnostic_warning(checker->context, (*node)->span, "this is never reached");
            diagnostic_hint(warning, "every path has returned before it");
            break;
        }
        const FoastStatement *statement = check_statement(checker, *node, returns);
        if (statement) {
            VEC_PUSH(checker->arena, &block, statement);
        }
    }
    return block;
}
