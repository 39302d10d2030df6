// Expressions. Each piece of syntax becomes one action on the builders of its parts.
#include "algorand/algopy/body/body.h"

BinaryOperator binary_operator(PyOperator op) {
    static const BinaryOperator operators[] = {
        [PY_OP_ADD] = OPERATOR_ADD,
        [PY_OP_SUB] = OPERATOR_SUB,
        [PY_OP_MULT] = OPERATOR_MULT,
        [PY_OP_MAT_MULT] = OPERATOR_MAT_MULT,
        [PY_OP_DIV] = OPERATOR_DIV,
        [PY_OP_MOD] = OPERATOR_MOD,
        [PY_OP_POW] = OPERATOR_POW,
        [PY_OP_LSHIFT] = OPERATOR_LSHIFT,
        [PY_OP_RSHIFT] = OPERATOR_RSHIFT,
        [PY_OP_BIT_OR] = OPERATOR_BIT_OR,
        [PY_OP_BIT_XOR] = OPERATOR_BIT_XOR,
        [PY_OP_BIT_AND] = OPERATOR_BIT_AND,
        [PY_OP_FLOOR_DIV] = OPERATOR_FLOOR_DIV,
    };
    return operators[op];
}

static Builder *literal_build(Library *library, const PyNode *node) {
    const PyValue *value = &node->constant.value;
    switch (value->kind) {
    case PY_VALUE_NONE:
        return builder_of_none(library, node->span);
    case PY_VALUE_BOOL:
        return builder_of_bool(library, value->boolean, node->span);
    case PY_VALUE_INT:
        return builder_of_int(library, value->integer, node->span);
    case PY_VALUE_STRING:
        return builder_of_str(library, value->text, node->span);
    case PY_VALUE_BYTES:
        return builder_of_bytes(library, value->text, node->span);
    case PY_VALUE_ELLIPSIS:
        return library_error(library, node->span,
                             "`...` can only be the body of an abstract method");
    default:
        return library_error(library, node->span, "the AVM has only whole numbers");
    }
}

static BuilderList list_build(Scope *scope, PyNodeList nodes) {
    BuilderList builders = {0};
    VEC_EACH (node, nodes) {
        VEC_PUSH(scope->program->arena, &builders, expression_build(scope, *node));
    }
    return builders;
}

static Builder *dict_build(Scope *scope, const PyNode *node) {
    BuilderList entries = {0};
    for (size_t index = 0; index < node->dict.keys.count; index++) {
        const PyNode *value = node->dict.values.items[index];
        if (!node->dict.keys.items[index]) {
            return library_error(scope->library, value->span, "`**` cannot spread entries");
        }
        VEC_PUSH(scope->program->arena, &entries,
                 expression_build(scope, node->dict.keys.items[index]));
        VEC_PUSH(scope->program->arena, &entries, expression_build(scope, value));
    }
    return builder_of_dict(scope->library, entries, node->span);
}

static Builder *unary_build(Scope *scope, const PyNode *node) {
    Builder *operand = expression_build(scope, node->unary_op.operand);
    PyOperator op = node->unary_op.op;
    if (op == PY_OP_NOT) {
        return builder_truth(scope->library, operand, true, node->span);
    }
    UnaryOperator unary = op == PY_OP_UADD   ? OPERATOR_PLUS
                          : op == PY_OP_USUB ? OPERATOR_MINUS
                                             : OPERATOR_INVERT;
    return builder_unary(scope->library, unary, operand, node->span);
}

static Builder *binary_build(Scope *scope, const PyNode *node) {
    Builder *left = expression_build(scope, node->bin_op.left);
    Str text;
    if (node->bin_op.op == PY_OP_MOD && builder_str_value(left, &text)) {
        return format_percent(scope->library, text, expression_build(scope, node->bin_op.right),
                              node->span);
    }
    Builder *right = expression_build(scope, node->bin_op.right);
    return builder_binary(scope->library, left, binary_operator(node->bin_op.op), right,
                          node->span);
}

static Builder *boolean_build(Scope *scope, const PyNode *node) {
    BuilderList operands = list_build(scope, node->bool_op.values);
    AwstBooleanOperator op = node->bool_op.op == PY_OP_AND ? AWST_AND : AWST_OR;
    Builder *result = VEC_POP(&operands);
    while (operands.count) {
        result = builder_boolean(scope->library, VEC_POP(&operands), op, result, node->span);
    }
    return result;
}

static Builder *one_comparison(Library *library, Builder *left, PyOperator op, Builder *right,
                               Span span) {
    static const AwstComparison comparisons[] = {
        [PY_OP_EQ] = AWST_EQ,   [PY_OP_NOT_EQ] = AWST_NE, [PY_OP_LT] = AWST_LT,
        [PY_OP_LT_E] = AWST_LE, [PY_OP_GT] = AWST_GT,     [PY_OP_GT_E] = AWST_GE,
    };
    switch (op) {
    case PY_OP_IN:
        return builder_contains(library, right, left, span);
    case PY_OP_NOT_IN:
        return builder_lacks(library, right, left, span);
    case PY_OP_IS:
    case PY_OP_IS_NOT:
        return library_error(library, span, "values on the AVM have no identity, so use `%s`",
                             op == PY_OP_IS ? "==" : "!=");
    default:
        return builder_compare(library, left, comparisons[op], right, span);
    }
}

// `a < b < c` is `a < b and b < c`, with `b` evaluated once.
static Builder *compare_build(Scope *scope, const PyNode *node) {
    Library *library = scope->library;
    PyOperatorList ops = node->compare.ops;
    Builder *left = expression_build(scope, node->compare.left);
    Builder *result = NULL;
    for (size_t index = 0; index < ops.count; index++) {
        Builder *right = expression_build(scope, node->compare.comparators.items[index]);
        if (index + 1 < ops.count) {
            right = builder_evaluate_once(library, right);
        }
        Span span = ops.count == 1 ? node->span : span_join(left->span, right->span);
        Builder *link = one_comparison(library, left, ops.items[index], right, span);
        if (result && !builder_is_poison(result) && !builder_is_poison(link)) {
            AwstExpr *first = builder_resolve(library, result);
            link = builder_of_expr(library, &pytype_bool,
                                   AWST_NEW(library->arena, BooleanBinaryOperation, node->span,
                                            &wtype_bool, first, AWST_AND,
                                            builder_resolve(library, link)));
        }
        result = result && builder_is_poison(result) ? result : link;
        left = right;
    }
    return result;
}

static Builder *conditional_build(Scope *scope, const PyNode *node) {
    Builder *condition = expression_build(scope, node->if_exp.test);
    Builder *if_true = expression_build(scope, node->if_exp.body);
    Builder *if_false = expression_build(scope, node->if_exp.orelse);
    return builder_conditional(scope->library, condition, if_true, if_false, node->span);
}

static Builder *optional_build(Scope *scope, const PyNode *node) {
    return node ? expression_build(scope, node) : NULL;
}

static Builder *subscript_build(Scope *scope, const PyNode *node) {
    Library *library = scope->library;
    Builder *base = expression_build(scope, node->subscript.value);
    const PyNode *index = node->subscript.slice;
    if (!base->type && (builder_named_type(base) || reference_standard(base))) {
        return builder_of_type(library, annotation_subscript(scope, base, node), node->span);
    }
    if (index->kind != PY_SLICE) {
        return builder_index(library, base, expression_build(scope, index), node->span);
    }
    Slice slice = {.begin = optional_build(scope, index->slice.lower)};
    slice.end = optional_build(scope, index->slice.upper);
    slice.step = optional_build(scope, index->slice.step);
    return builder_slice(library, base, slice, node->span);
}

// `typing.cast`, `assert_type` and `reveal_type` give their argument back as it is.
static Builder *typing_call_build(Scope *scope, Standard callee, const PyNode *node) {
    Library *library = scope->library;
    size_t count = callee == STANDARD_REVEAL_TYPE ? 1 : 2;
    if (node->call.args.count != count || node->call.keywords.count) {
        return library_error(library, node->span, "expected %zu argument(s), by position", count);
    }
    Builder *value = expression_build(scope, node->call.args.items[callee == STANDARD_CAST]);
    if (callee == STANDARD_REVEAL_TYPE) {
        Diagnostic *note = diagnostic_warning(library->context, node->span, "this is %s",
                                              builder_describe(library, value));
        note->severity = SEVERITY_NOTE;
    } else if (callee == STANDARD_CAST) {
        annotation_type(scope, node->call.args.items[0]);
        diagnostic_warning(library->context, node->span,
                           "`cast` converts nothing: the value stays %s",
                           builder_describe(library, value));
    } else {
        diagnostic_warning(library->context, node->span, "`assert_type` is not checked");
    }
    return value;
}

ArgumentList arguments_build(Scope *scope, const PyNode *call) {
    Arena *arena = scope->program->arena;
    ArgumentList arguments = {0};
    VEC_EACH (argument, call->call.args) {
        VEC_PUSH(arena, &arguments, {.value = expression_build(scope, *argument)});
    }
    VEC_EACH (item, call->call.keywords) {
        const PyNode *keyword = *item;
        const Name *name = keyword->keyword.arg;
        Builder *value =
            name ? expression_build(scope, keyword->keyword.value)
                 : library_error(scope->library, keyword->span, "`**` cannot spread arguments");
        VEC_PUSH(arena, &arguments, {name ? name->text : NULL, value});
    }
    return arguments;
}

static Builder *call_build(Scope *scope, const PyNode *node) {
    Builder *callee = expression_build(scope, node->call.func);
    Standard standard = reference_standard(callee);
    if (standard == STANDARD_CAST || standard == STANDARD_ASSERT_TYPE ||
        standard == STANDARD_REVEAL_TYPE) {
        return typing_call_build(scope, standard, node);
    }
    return builder_call(scope->library, callee, arguments_build(scope, node), node->span);
}

static Builder *attribute_build(Scope *scope, const PyNode *node) {
    const Name *name = node->attribute.attr;
    Builder *owner = expression_build(scope, node->attribute.value);
    Builder *value = builder_member(scope->library, owner, name->text, node->span);
    mention_observe((Mention){scope, name, node->attribute.attr_span, value, node, owner});
    return value;
}

static Builder *refuse_expression(Scope *scope, const PyNode *node) {
    Diagnostic *error =
        diagnostic_error(scope->program->context, node->span, "%s is not part of Algorand Python",
                         py_kind_description(node->kind));
    if (node->kind == PY_LIST) {
        diagnostic_hint(error, "use a tuple, or an `Array`");
    }
    return builder_poison(scope->library, node->span);
}

Builder *expression_build(Scope *scope, const PyNode *node) {
    Library *library = scope->library;
    context_check_stack(library->context, node->span);
    Builder *special = scope->is_constant ? constant_build(scope, node) : NULL;
    if (special) {
        return special;
    }
    switch (node->kind) {
    case PY_CONSTANT:
        return literal_build(library, node);
    case PY_NAME:
        return name_build(scope, node->name.id, node->span);
    case PY_ATTRIBUTE:
        return attribute_build(scope, node);
    case PY_SUBSCRIPT:
        return subscript_build(scope, node);
    case PY_CALL:
        return call_build(scope, node);
    case PY_TUPLE:
        return builder_of_tuple(library, list_build(scope, node->tuple.elts), node->span);
    case PY_DICT:
        return dict_build(scope, node);
    case PY_UNARY_OP:
        return unary_build(scope, node);
    case PY_BIN_OP:
        return binary_build(scope, node);
    case PY_BOOL_OP:
        return boolean_build(scope, node);
    case PY_COMPARE:
        return compare_build(scope, node);
    case PY_IF_EXP:
        return conditional_build(scope, node);
    case PY_NAMED_EXPR:
        return walrus_build(scope, node);
    case PY_JOINED_STR:
        return library_error(library, node->span,
                             "an f-string can only be the value of a module's constant");
    default:
        return refuse_expression(scope, node);
    }
}

AwstExpr *condition_build(Scope *scope, const PyNode *node) {
    Builder *value = expression_build(scope, node);
    return builder_resolve(scope->library, builder_truth(scope->library, value, false, node->span));
}
