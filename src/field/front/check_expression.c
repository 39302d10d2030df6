// Names, literals, tuples and ternaries, and the dispatch on every other kind of expression.
#include "field/front/checker.h"

// Looking for a near name reads every variable, so it is done only for the first errors.
#define SUGGESTED_ERRORS 20

Diagnostic *check_error(Checker *checker, const char *code, Span span, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    Diagnostic *error =
        diagnostic_report(checker->context, SEVERITY_ERROR, span, format, arguments);
    va_end(arguments);
    error->code = code;
    checker->definition->has_errors = true;
    return error;
}

FoastExpr *check_node(Checker *checker, FoastKind kind, Span span, const FieldType *type) {
    kind = type->kind == FIELD_TYPE_ERROR ? FOAST_ERROR : kind;
    return ARENA_MAKE(checker->arena, FoastExpr, .kind = kind, .span = span, .type = type);
}

FoastExpr *check_failed(Checker *checker, Span span) {
    checker->definition->has_errors = true;
    return check_node(checker, FOAST_ERROR, span, field_type_error(checker->types));
}

const char *check_type_text(Checker *checker, const FieldType *type) {
    return field_type_text(checker->arena, type);
}

void check_label_type(Checker *checker, Diagnostic *error, const FoastExpr *expression) {
    diagnostic_label(error, expression->span, "this is `%s`",
                     check_type_text(checker, expression->type));
}

static const char *alternative_to(PyKind kind) {
    switch (kind) {
    case PY_FOR:
    case PY_WHILE:
    case PY_LIST_COMP:
    case PY_GENERATOR_EXP:
        return "an operator already applies to every point; use `neighbor_sum` to go over "
               "neighbours, and a `scan_operator` to go along a column";
    case PY_LAMBDA:
    case PY_FUNCTION_DEF:
        return "define another `@field_operator` outside this one, and call it";
    case PY_MATCH:
        return "use `if` and `elif` on scalars, and `where` on fields";
    case PY_AUG_ASSIGN:
        return "write it out, as in `a = a + b`";
    case PY_BOOL_OP:
        return "use `&` and `|`, with parentheses around comparisons: `(a > 0) & (b > 0)`";
    case PY_LIST:
        return "use a tuple";
    case PY_IMPORT:
    case PY_IMPORT_FROM:
        return "move the import to the top of the file";
    default:
        return "do this in ordinary Python, and pass the result as an argument";
    }
}

const FoastExpr *check_unsupported(Checker *checker, const PyNode *node) {
    const char *what =
        node->kind == PY_BOOL_OP
            ? str_format(checker->arena, "`%s`", py_operator_spelling(node->bool_op.op)).data
            : py_kind_description(node->kind);
    Diagnostic *error = check_error(checker, FIELD_CODE_UNSUPPORTED, node->span,
                                    "%s is not part of field view", what);
    diagnostic_hint(error, "%s", alternative_to(node->kind));
    return check_failed(checker, node->span);
}

const FieldValue *check_outside(Checker *checker, const PyNode *node) {
    return map_get(&checker->definition->closure, node);
}

void check_hint_at_builtin(Diagnostic *error, const Name *name) {
    FieldBuiltin builtin;
    DType dtype;
    if (field_builtin_find(name_str(name), &builtin) || field_dtype_parse(name_str(name), &dtype)) {
        diagnostic_hint(error, "import field view's own `%s`", name->text);
    } else if (name_is(name, "min") || name_is(name, "max")) {
        diagnostic_hint(error, "use field view's `%simum`", name->text);
    }
}

static void report_missing(Checker *checker, const PyNode *node, size_t found) {
    PyNodeList path = {0};
    for (; node->kind == PY_ATTRIBUTE; node = node->attribute.value) {
        VEC_PUSH(checker->arena, &path, (PyNode *)node);
    }
    if (found > 0 && found <= path.count) {
        const PyNode *missing = path.items[path.count - found];
        check_error(checker, FIELD_CODE_ATTRIBUTE, missing->span, "`%.*s` has no attribute `%s`",
                    STR_ARG(span_text(missing->attribute.value->span)),
                    missing->attribute.attr->text);
        return;
    }
    Diagnostic *error = check_error(checker, FIELD_CODE_UNDEFINED, node->span,
                                    "`%s` is not defined", node->name.id->text);
    Suggestion suggestion = {.wrong = name_str(node->name.id)};
    NameList variables = checker->definition->variables;
    for (size_t index = 0;
         checker->context->error_count <= SUGGESTED_ERRORS && index < variables.count; index++) {
        suggestion_offer(&suggestion, name_str(variables.items[index]));
    }
    check_hint_at_builtin(error, node->name.id);
    if (!error->hints.count && !diagnostic_suggest(error, &suggestion)) {
        diagnostic_hint(error, "a name from outside must exist when the function is decorated");
    }
}

static void report_unusable(Checker *checker, const PyNode *node, const FieldValue *value) {
    static const char *const kinds[][2] = {
        [FIELD_VALUE_STRING] = {"a string", "only a literal can be one, as in `float32(\"0.1\")`"},
        [FIELD_VALUE_OFFSET] = {"an offset", "apply it to a field, as in `field(E2C)`"},
        [FIELD_VALUE_TYPE] = {"a type", "call it, or give it to `astype`"},
        [FIELD_VALUE_BUILTIN] = {"a function", "call it"},
        [FIELD_VALUE_DEFINITION] = {"an operator", "call it"},
    };
    bool is_other = value->kind == FIELD_VALUE_OTHER;
    Diagnostic *error =
        check_error(checker, FIELD_CODE_TYPE, node->span, "`%.*s` cannot be used as a value here",
                    STR_ARG(span_text(node->span)));
    diagnostic_label(error, node->span, "this is %s",
                     is_other ? value->text : kinds[value->kind][0]);
    diagnostic_hint(error, "%s",
                    is_other ? "only numbers, dimensions, offsets, types and operators can come "
                               "from outside; pass a field as an argument"
                             : kinds[value->kind][1]);
}

// A number in a collection takes the dtype that the class declares, as `State(value=0.0)` does.
static const FoastExpr *check_declared(Checker *checker, const PyNode *node,
                                       const FieldValue *value, const FieldType *declared) {
    context_check_stack(checker->context, node->span);
    if (value->kind == FIELD_VALUE_SCALAR) {
        const FieldType *type =
            declared && declared->kind == FIELD_TYPE_SCALAR ? declared : value->type;
        FoastExpr *constant = check_node(checker, FOAST_CONSTANT, node->span, type);
        constant->constant = scalar_cast(value->scalar, value->type->dtype, type->dtype);
        return constant;
    }
    if (value->kind != FIELD_VALUE_TUPLE) {
        return check_value(checker, node, value);
    }
    declared = value->collection ? value->type : declared;
    FoastExprList elements = {0};
    for (size_t index = 0; index < value->items.count; index++) {
        const FieldType *part =
            declared && index < declared->elements.count ? declared->elements.items[index] : NULL;
        VEC_PUSH(checker->arena, &elements,
                 check_declared(checker, node, value->items.items[index], part));
    }
    return check_tuple(checker, node->span, elements, value->collection);
}

const FoastExpr *check_value(Checker *checker, const PyNode *node, const FieldValue *value) {
    if (value->kind == FIELD_VALUE_SCALAR || value->kind == FIELD_VALUE_TUPLE) {
        return check_declared(checker, node, value, NULL);
    }
    if (value->kind == FIELD_VALUE_DIMENSION) {
        const FieldType *type = field_type_dimension(checker->types, value->dimension);
        return check_node(checker, FOAST_DIMENSION, node->span, type);
    }
    if (value->kind == FIELD_VALUE_MISSING) {
        report_missing(checker, node, value->found);
    } else {
        report_unusable(checker, node, value);
    }
    return check_failed(checker, node->span);
}

static const FoastExpr *check_variable(Checker *checker, const PyNode *node) {
    VariableState *state = map_get(&checker->variables, node->name.id);
    CONTEXT_ASSERT(checker->context, state);
    if (!state->type) {
        bool partly = state->partly_assigned.source != NULL;
        Diagnostic *error =
            check_error(checker, FIELD_CODE_UNDEFINED, node->span, "`%s` %s no value here",
                        node->name.id->text, partly ? "may have" : "has");
        if (partly) {
            diagnostic_label(error, state->partly_assigned, "only some branches of this assign it");
        }
        diagnostic_hint(error, "assign it first%s", partly ? ", or in every branch" : "");
        state->type = field_type_error(checker->types);
    }
    FoastExpr *variable = check_node(checker, FOAST_VARIABLE, node->span, state->type);
    variable->index = (size_t)(state - checker->state);
    return variable;
}

static const FoastExpr *check_literal(Checker *checker, const PyNode *node) {
    const PyValue *literal = &node->constant.value;
    FieldValue value = {.kind = FIELD_VALUE_SCALAR};
    DType dtype = DTYPE_BOOL;
    if (literal->kind == PY_VALUE_BOOL) {
        value.scalar.integer = literal->boolean;
    } else if (literal->kind == PY_VALUE_FLOAT) {
        value.scalar.real = literal->real;
        dtype = DTYPE_FLOAT64;
    } else if (literal->kind == PY_VALUE_INT &&
               bigint_to_i64(literal->integer, &value.scalar.integer)) {
        dtype = field_integer_dtype(value.scalar.integer);
    } else {
        Diagnostic *error = check_error(checker, FIELD_CODE_TYPE, node->span,
                                        "field view has no type for this literal");
        diagnostic_hint(error, "a literal is a bool, a float, or an integer that fits an int64");
        return check_failed(checker, node->span);
    }
    value.type = field_type_scalar(checker->types, dtype);
    return check_value(checker, node, &value);
}

const FoastExpr *check_tuple(Checker *checker, Span span, FoastExprList elements,
                             const Collection *collection) {
    FieldTypeList types = {0};
    VEC_EACH (element, elements) {
        VEC_PUSH(checker->arena, &types, (*element)->type);
    }
    const FieldType *type = field_type_tuple(checker->types, types, collection);
    if (type->size > LIMIT_FIELD_TUPLE_SIZE) {
        check_error(checker, FIELD_CODE_TYPE, span,
                    "this tuple has more than %d parts, counting nested ones",
                    LIMIT_FIELD_TUPLE_SIZE);
        return check_failed(checker, span);
    }
    FoastExpr *tuple = check_node(checker, FOAST_TUPLE, span, type);
    tuple->operands = elements;
    return tuple;
}

const FoastExpr *check_element(Checker *checker, Span span, const FoastExpr *tuple, size_t index) {
    FoastExpr *element =
        check_node(checker, FOAST_ELEMENT, span, tuple->type->elements.items[index]);
    VEC_PUSH(checker->arena, &element->operands, tuple);
    element->index = index;
    return element;
}

static const FoastExpr *check_member(Checker *checker, const PyNode *node) {
    const FoastExpr *value = check_expression(checker, node->attribute.value);
    ptrdiff_t index = field_type_member(value->type, node->attribute.attr);
    if (index >= 0) {
        return check_element(checker, node->span, value, (size_t)index);
    }
    if (!is_failed(value)) {
        Diagnostic *error =
            check_error(checker, FIELD_CODE_ATTRIBUTE, node->span, "`%s` has no member `%s`",
                        check_type_text(checker, value->type), node->attribute.attr->text);
        Suggestion suggestion = {.wrong = name_str(node->attribute.attr)};
        for (size_t at = 0; value->type->collection && at < value->type->elements.count; at++) {
            suggestion_offer(&suggestion, name_str(value->type->collection->members.items[at].key));
        }
        if (!diagnostic_suggest(error, &suggestion)) {
            diagnostic_hint(error, "only the members of a NamedTuple or a dataclass can be read");
        }
    }
    return check_failed(checker, node->span);
}

bool check_integer_literal(Checker *checker, const PyNode *node, const char *what, int64_t *value) {
    const FoastExpr *literal = check_expression(checker, node);
    if (literal->kind == FOAST_CONSTANT && is_integer_scalar(literal->type)) {
        // Such a number is a position or a distance, and sums of them must not overflow.
        *value = literal->constant.integer;
        if (field_integer_dtype(*value) == DTYPE_INT32) {
            return true;
        }
        check_error(checker, FIELD_CODE_TYPE, node->span, "%s must fit an int32", what);
    } else if (!is_failed(literal)) {
        Diagnostic *error = check_error(checker, FIELD_CODE_TYPE, node->span,
                                        "%s must be an integer literal", what);
        diagnostic_hint(error, "it must be known when compiling; to choose at run time, use `if`");
    }
    return false;
}

static const FoastExpr *check_subscript(Checker *checker, const PyNode *node) {
    const FoastExpr *value = check_expression(checker, node->subscript.value);
    int64_t count = (int64_t)value->type->elements.count;
    int64_t index;
    if (value->type->kind == FIELD_TYPE_FIELD) {
        return check_pick(checker, node, value);
    }
    if (value->type->kind == FIELD_TYPE_TUPLE) {
        if (!check_integer_literal(checker, node->subscript.slice, "a tuple's index", &index)) {
            return check_failed(checker, node->span);
        }
        if (index >= -count && index < count) {
            return check_element(checker, node->span, value, (size_t)((index + count) % count));
        }
        Diagnostic *error =
            check_error(checker, FIELD_CODE_TYPE, node->span, "a tuple of %lld has no element %lld",
                        (long long)count, (long long)index);
        check_label_type(checker, error, value);
        diagnostic_hint(error, "elements count from 0");
    } else if (!is_failed(value)) {
        Diagnostic *error = check_error(checker, FIELD_CODE_TYPE, node->span,
                                        "only tuples and fields can be indexed");
        check_label_type(checker, error, value);
        diagnostic_hint(error, "remove the index");
    }
    return check_failed(checker, node->span);
}

const FoastExpr *check_condition(Checker *checker, const PyNode *node) {
    const FoastExpr *condition = check_expression(checker, node);
    if (is_failed(condition) || condition->type == field_type_scalar(checker->types, DTYPE_BOOL)) {
        return condition;
    }
    Diagnostic *error =
        check_error(checker, FIELD_CODE_TYPE, node->span, "a condition must be a scalar `bool`");
    check_label_type(checker, error, condition);
    if (condition->type->kind == FIELD_TYPE_FIELD) {
        diagnostic_hint(error, "to choose at each point, use `where(mask, a, b)`");
    } else if (condition->type->kind == FIELD_TYPE_DOMAIN) {
        diagnostic_hint(error, "to choose by position, use `concat_where(domain, a, b)`");
    } else {
        diagnostic_hint(error, "compare it with something, as in `x != 0`");
    }
    return check_failed(checker, node->span);
}

bool check_can_branch(Checker *checker, Span span, const FieldType *type) {
    FieldTypeList leaves = field_type_leaves(checker->arena, type);
    VEC_EACH (leaf, leaves) {
        if ((*leaf)->kind == FIELD_TYPE_DOMAIN) {
            Diagnostic *error = check_error(checker, FIELD_CODE_UNSUPPORTED, span,
                                            "choosing between domains is not supported");
            diagnostic_hint(error, "choose between their bounds instead");
            return false;
        }
    }
    return true;
}

static const FoastExpr *check_conditional(Checker *checker, const PyNode *node) {
    const FoastExpr *condition = check_condition(checker, node->if_exp.test);
    const FoastExpr *then = check_expression(checker, node->if_exp.body);
    const FoastExpr *otherwise = check_expression(checker, node->if_exp.orelse);
    if (is_failed(then) || is_failed(otherwise) ||
        !check_can_branch(checker, node->span, then->type)) {
        return check_failed(checker, node->span);
    }
    if (then->type != otherwise->type) {
        Diagnostic *error = check_error(checker, FIELD_CODE_TYPE, node->span,
                                        "both values of a ternary must have the same type");
        check_label_type(checker, error, then);
        check_label_type(checker, error, otherwise);
        diagnostic_hint(error, "`astype` changes a dtype, and `broadcast` adds dimensions");
        return check_failed(checker, node->span);
    }
    FoastExpr *conditional = check_node(checker, FOAST_CONDITIONAL, node->span, then->type);
    VEC_PUSH(checker->arena, &conditional->operands, condition);
    VEC_PUSH(checker->arena, &conditional->operands, then);
    VEC_PUSH(checker->arena, &conditional->operands, otherwise);
    return conditional;
}

static const FoastExpr *check_any(Checker *checker, const PyNode *node) {
    FoastExprList elements = {0};
    switch (node->kind) {
    case PY_NAME:
        return check_variable(checker, node);
    case PY_CONSTANT:
        return check_literal(checker, node);
    case PY_ATTRIBUTE:
        return check_member(checker, node);
    case PY_SUBSCRIPT:
        return check_subscript(checker, node);
    case PY_UNARY_OP:
        return check_unary(checker, node);
    case PY_BIN_OP:
        return check_binary(checker, node);
    case PY_COMPARE:
        return check_comparison(checker, node);
    case PY_IF_EXP:
        return check_conditional(checker, node);
    case PY_CALL:
        return check_call(checker, node);
    case PY_TUPLE:
        VEC_EACH (element, node->tuple.elts) {
            VEC_PUSH(checker->arena, &elements, check_expression(checker, *element));
        }
        return check_tuple(checker, node->span, elements, NULL);
    default:
        return check_unsupported(checker, node);
    }
}

// A program only passes fields on. It may compute scalars, for arguments and for domains.
static bool is_allowed_in_program(const FoastExpr *expression) {
    switch (expression->kind) {
    case FOAST_UNARY:
    case FOAST_CHAIN:
    case FOAST_CONDITIONAL:
    case FOAST_BUILTIN:
        return expression->type->kind == FIELD_TYPE_SCALAR;
    case FOAST_CALL:
    case FOAST_SHIFT:
    case FOAST_PICK:
        return false;
    default:
        return true;
    }
}

const FoastExpr *check_expression(Checker *checker, const PyNode *node) {
    context_check_stack(checker->context, node->span);
    const FieldValue *outside = check_outside(checker, node);
    const FoastExpr *expression =
        outside ? check_value(checker, node, outside) : check_any(checker, node);
    if (checker->definition->kind == DEFINITION_PROGRAM && !is_allowed_in_program(expression)) {
        Diagnostic *error = check_error(checker, FIELD_CODE_UNSUPPORTED, node->span,
                                        "a program cannot compute this");
        diagnostic_hint(error, "move it into a field operator");
        return check_failed(checker, node->span);
    }
    return expression;
}
