// Unary and binary operators and comparisons: on values, and between dimensions and indices.
#include "field/front/checker.h"

bool check_add_dimensions(Checker *checker, Span span, Dimensions *dims, const Dimensions *more) {
    for (int axis = 0; axis < more->rank; axis++) {
        const char *problem = dimensions_add(checker->arena, dims, more->items[axis]);
        if (problem) {
            Diagnostic *error = check_error(checker, FIELD_CODE_TYPE, span, "%s", problem);
            diagnostic_hint(error, "first remove one dimension, by a shift or a reduction");
            return false;
        }
    }
    return true;
}

const FieldType *check_promote(Checker *checker, Span span, const FieldType *a, const FieldType *b,
                               DType dtype) {
    if (a->kind == FIELD_TYPE_SCALAR && b->kind == FIELD_TYPE_SCALAR) {
        return field_type_scalar(checker->types, dtype);
    }
    Dimensions dims = a->dims;
    if (!check_add_dimensions(checker, span, &dims, &b->dims)) {
        return field_type_error(checker->types);
    }
    return field_type_field(checker->types, &dims, dtype);
}

bool check_same_dtype(Checker *checker, Span span, const char *operation, const FoastExpr *left,
                      const FoastExpr *right) {
    if (left->type->dtype == right->type->dtype) {
        return true;
    }
    Diagnostic *error =
        check_error(checker, FIELD_CODE_TYPE, span, "`%s` cannot mix `%s` with `%s`", operation,
                    dtype_name(left->type->dtype), dtype_name(right->type->dtype));
    check_label_type(checker, error, left);
    check_label_type(checker, error, right);
    diagnostic_note(error, "field view never converts a dtype by itself");
    const FoastExpr *literal = left->kind == FOAST_CONSTANT ? left : right;
    const char *wanted = dtype_name((literal == left ? right : left)->type->dtype);
    if (literal->kind == FOAST_CONSTANT) {
        diagnostic_hint(error, "give the number that dtype: `%s(%.*s)`", wanted,
                        STR_ARG(span_text(literal->span)));
    } else {
        diagnostic_hint(error, "convert one side, as in `astype(..., %s)`", wanted);
    }
    return false;
}

static bool is_logical(ScalarOp op) {
    return op >= SCALAR_AND && op <= SCALAR_NOT;
}

static bool check_operand(Checker *checker, PyOperator op, const FoastExpr *operand) {
    const FieldType *type = operand->type;
    ScalarOp meaning = foast_operator(op).op;
    bool is_bool = type->dtype == DTYPE_BOOL;
    if (field_type_is_leaf(type) &&
        (scalar_op_is_test(meaning) || is_bool == is_logical(meaning))) {
        return true;
    }
    Diagnostic *error =
        check_error(checker, FIELD_CODE_TYPE, operand->span, "`%s` needs %s",
                    py_operator_spelling(op), is_logical(meaning) ? "booleans" : "numbers");
    check_label_type(checker, error, operand);
    if (type->kind == FIELD_TYPE_DIMENSION) {
        diagnostic_hint(error, "a dimension can shift a field, as in `a(I + 1)`, or be compared "
                               "with an index, as in `I < 3`");
    } else if (!field_type_is_leaf(type)) {
        diagnostic_hint(error, "operators apply to single fields and scalars");
    } else if (is_bool) {
        diagnostic_hint(error,
                        "choose with `where(mask, a, b)`, or count with `astype(mask, int32)`");
    } else {
        diagnostic_hint(error, "comparisons need parentheses here: `(a > 0) & (b > 0)`");
    }
    return false;
}

const FoastExpr *check_unary(Checker *checker, const PyNode *node) {
    PyOperator op = node->unary_op.op;
    const FoastExpr *operand = check_expression(checker, node->unary_op.operand);
    bool inverts_domain = op == PY_OP_INVERT && operand->type->kind == FIELD_TYPE_DOMAIN;
    if (is_failed(operand) || !(inverts_domain || check_operand(checker, op, operand))) {
        return check_failed(checker, node->span);
    }
    FoastExpr *unary = check_node(checker, FOAST_UNARY, node->span, operand->type);
    if (operand->kind == FOAST_CONSTANT) {
        // A signed number counts as a literal, wherever one is needed.
        unary->kind = FOAST_CONSTANT;
        unary->constant = op == PY_OP_UADD ? operand->constant
                                           : scalar_apply(foast_operator(op).op,
                                                          operand->type->dtype, &operand->constant);
        return unary;
    }
    unary->op = op;
    VEC_PUSH(checker->arena, &unary->operands, operand);
    return unary;
}

static const FieldType *dimension_comparison(Checker *checker, const FoastExpr *left,
                                             const FoastExpr *right) {
    const FoastExpr *dimension = left->type->kind == FIELD_TYPE_DIMENSION ? left : right;
    const FoastExpr *index = dimension == left ? right : left;
    if (is_integer_scalar(index->type)) {
        return field_type_domain(checker->types, &dimension->type->dims);
    }
    Diagnostic *error = check_error(checker, FIELD_CODE_TYPE, index->span,
                                    "a dimension can be compared only with a scalar integer");
    check_label_type(checker, error, index);
    diagnostic_hint(error, "write an index, as in `K < 3`");
    return field_type_error(checker->types);
}

static bool check_division(Checker *checker, Span span, PyOperator op, const FoastExpr *divisor) {
    bool is_float = dtype_is_float(divisor->type->dtype);
    if (op == PY_OP_MOD && is_float) {
        Diagnostic *error =
            check_error(checker, FIELD_CODE_TYPE, divisor->span, "`%%` needs integers");
        check_label_type(checker, error, divisor);
        diagnostic_hint(error, "for floats there is `fmod`, whose result has the dividend's sign");
        return false;
    }
    if (op == PY_OP_DIV && !is_float) {
        Diagnostic *warning = diagnostic_warning(
            checker->context, span, "`/` on integers gives an integer, rounded towards zero");
        diagnostic_hint(warning, "use `//` to round down, or `astype` to divide as floats");
    }
    return true;
}

static const FieldType *step_type(Checker *checker, Span span, const FoastExpr *left, PyOperator op,
                                  const FoastExpr *right) {
    const FieldType *failed = field_type_error(checker->types);
    const FieldType *a = left->type;
    const FieldType *b = right->type;
    OperatorInfo info = foast_operator(op);
    if (!info.precedence) {
        Diagnostic *error = check_error(checker, FIELD_CODE_UNSUPPORTED, span,
                                        "`%s` is not part of field view", py_operator_spelling(op));
        diagnostic_hint(error, "the operators are `+ - * / // %% ** & | ^` and comparisons");
        return failed;
    }
    if (a == failed || b == failed) {
        return failed;
    }
    bool is_test = scalar_op_is_test(info.op);
    if (is_test && (a->kind == FIELD_TYPE_DIMENSION || b->kind == FIELD_TYPE_DIMENSION)) {
        return dimension_comparison(checker, left, right);
    }
    if (is_logical(info.op) && a->kind == FIELD_TYPE_DOMAIN && b->kind == FIELD_TYPE_DOMAIN) {
        Dimensions dims = a->dims;
        bool fits = check_add_dimensions(checker, span, &dims, &b->dims);
        return fits ? field_type_domain(checker->types, &dims) : failed;
    }
    if (!check_operand(checker, op, left) || !check_operand(checker, op, right)) {
        return failed;
    }
    // An exponent may have any dtype, so that `x ** 2` works.
    if (op != PY_OP_POW &&
        !check_same_dtype(checker, span, py_operator_spelling(op), left, right)) {
        return failed;
    }
    if (!check_division(checker, span, op, right)) {
        return failed;
    }
    return check_promote(checker, span, a, b, is_test ? DTYPE_BOOL : a->dtype);
}

static FoastExpr *chain_start(Checker *checker, const PyNode *first) {
    const FoastExpr *operand = check_expression(checker, first);
    FoastExpr *chain = check_node(checker, FOAST_CHAIN, operand->span, operand->type);
    VEC_PUSH(checker->arena, &chain->operands, operand);
    return chain;
}

static void chain_extend(Checker *checker, FoastExpr *chain, Span span, PyOperator op,
                         const PyNode *right) {
    const FoastExpr *operand = check_expression(checker, right);
    const FoastExpr *left = chain->steps.count ? chain : chain->operands.items[0];
    chain->type = step_type(checker, span, left, op, operand);
    chain->span = span;
    chain->kind = is_failed(chain) ? FOAST_ERROR : FOAST_CHAIN;
    VEC_PUSH(checker->arena, &chain->steps, (FoastStep){op, operand, chain->type, span});
}

const FoastExpr *check_binary(Checker *checker, const PyNode *node) {
    // A long sum leans to the left. It is walked in a loop, and so is not nesting.
    int precedence = foast_operator(node->bin_op.op).precedence;
    VEC(const PyNode *) spine = {0};
    do {
        VEC_PUSH(checker->arena, &spine, node);
        node = node->bin_op.left;
    } while (node->kind == PY_BIN_OP && precedence != PRECEDENCE_POWER &&
             foast_operator(node->bin_op.op).precedence == precedence);
    FoastExpr *chain = chain_start(checker, node);
    while (spine.count) {
        const PyNode *step = VEC_POP(&spine);
        chain_extend(checker, chain, step->span, step->bin_op.op, step->bin_op.right);
    }
    return chain;
}

const FoastExpr *check_comparison(Checker *checker, const PyNode *node) {
    if (node->compare.ops.count == 1) {
        FoastExpr *chain = chain_start(checker, node->compare.left);
        chain_extend(checker, chain, node->span, node->compare.ops.items[0],
                     node->compare.comparators.items[0]);
        return chain;
    }
    Buffer rewritten = {.arena = checker->arena};
    const PyNode *left = node->compare.left;
    for (size_t index = 0; index < node->compare.ops.count; index++) {
        const PyNode *right = node->compare.comparators.items[index];
        buffer_printf(
            &rewritten, "%s(%.*s %s %.*s)", index ? " & " : "", STR_ARG(span_text(left->span)),
            py_operator_spelling(node->compare.ops.items[index]), STR_ARG(span_text(right->span)));
        left = right;
    }
    Diagnostic *error =
        check_error(checker, FIELD_CODE_UNSUPPORTED, node->span, "comparisons cannot be chained");
    diagnostic_hint(error, "write `%s`", buffer_str(&rewritten).data);
    return check_failed(checker, node->span);
}
