// Operators: asks each operand in turn, as Python does, and builds those that no type owns.
#include "algorand/algopy/builders/classes.h"

#define SPELLING(constant, spelling) [constant] = (spelling),

const char *operator_spelling(BinaryOperator op) {
    static const char *const spellings[] = {
        AWST_VALUES_BinaryOperator(SPELLING)[OPERATOR_DIV] = "/", [OPERATOR_MAT_MULT] = "@"};
    return spellings[op];
}

static Builder *report_operands(Library *library, Builder *left, const char *op, Builder *right,
                                Span span) {
    const char *left_name = builder_describe(library, left);
    Diagnostic *error =
        diagnostic_error(library->context, span, "there is no `%s` between %s and %s", op,
                         left_name, builder_describe(library, right));
    if (op[0] == '/' && op[1] != '/') {
        diagnostic_hint(error, "the AVM has integers only: divide with `//`");
    }
    return builder_poison(library, span);
}

Builder *builder_unary(Library *library, UnaryOperator op, Builder *self, Span span) {
    static const char spellings[] = {
        [OPERATOR_PLUS] = '+', [OPERATOR_MINUS] = '-', [OPERATOR_INVERT] = '~'};
    if (builder_is_poison(self)) {
        return self;
    }
    Builder *result = self->actions->unary ? self->actions->unary(library, self, op, span) : NULL;
    return result ? result
                  : library_error(library, span, "%s has no unary `%c`",
                                  builder_describe(library, self), spellings[op]);
}

Builder *builder_try_compare(Library *library, Builder *left, AwstComparison op, Builder *right,
                             Span span) {
    static const AwstComparison mirrored[] = {
        [AWST_EQ] = AWST_EQ, [AWST_NE] = AWST_NE, [AWST_LT] = AWST_GT,
        [AWST_LE] = AWST_GE, [AWST_GT] = AWST_LT, [AWST_GE] = AWST_LE};
    if (builder_is_poison(left) || builder_is_poison(right)) {
        return builder_poison(library, span);
    }
    Builder *result = NULL;
    if (left->actions->compare) {
        result = left->actions->compare(library, left, op, right, span);
    }
    if (!result && right->actions->compare) {
        result = right->actions->compare(library, right, mirrored[op], left, span);
    }
    return result;
}

Builder *builder_compare(Library *library, Builder *left, AwstComparison op, Builder *right,
                         Span span) {
    static const char *const spellings[] = {AWST_VALUES_Comparison(SPELLING)};
    Builder *result = builder_try_compare(library, left, op, right, span);
    return result ? result : report_operands(library, left, spellings[op], right, span);
}

Builder *builder_binary(Library *library, Builder *left, BinaryOperator op, Builder *right,
                        Span span) {
    if (builder_is_poison(left) || builder_is_poison(right)) {
        return builder_poison(library, span);
    }
    Builder *result = NULL;
    if (left->actions->binary) {
        result = left->actions->binary(library, left, op, right, false, span);
    }
    if (!result && right->actions->binary) {
        result = right->actions->binary(library, right, op, left, true, span);
    }
    return result ? result : report_operands(library, left, operator_spelling(op), right, span);
}

AwstStmt *builder_augment(Library *library, Builder *target, BinaryOperator op, Builder *value,
                          Span span) {
    if (builder_is_poison(target) || builder_is_poison(value)) {
        return expr_statement(library, builder_poison(library, span)->expr);
    }
    AwstStmt *statement = target->actions->augment
                              ? target->actions->augment(library, target, op, value, span)
                              : NULL;
    if (statement) {
        return statement;
    }
    const char *spelling = str_format(library->arena, "%s=", operator_spelling(op)).data;
    return expr_statement(library, report_operands(library, target, spelling, value, span)->expr);
}

static Builder *join_tests(Library *library, const BooleanOperands *operands, Span span) {
    Builder *left = builder_truth(library, operands->left, false, operands->left->span);
    Builder *right = builder_truth(library, operands->right, false, operands->right->span);
    if (builder_is_poison(left) || builder_is_poison(right)) {
        return builder_poison(library, span);
    }
    return builder_of_test(library,
                           AWST_NEW(library->arena, BooleanBinaryOperation, span, &wtype_bool,
                                    .left = left->expr, .op = operands->op, .right = right->expr));
}

Builder *builder_truth(Library *library, Builder *self, bool negate, Span span) {
    context_check_stack(library->context, span);
    if (builder_is_poison(self)) {
        return self;
    }
    if (self->operands) {
        return builder_truth(library, join_tests(library, self->operands, self->span), negate,
                             span);
    }
    if (!self->actions->truth) {
        return library_error(library, span, "%s cannot be tested for truth",
                             builder_describe(library, self));
    }
    return self->actions->truth(library, self, negate, span);
}

static Builder *union_create(Library *library, const PyType *a, const PyType *b, Span span) {
    PyType type = {PYTYPE_UNION, str_format(library->arena, "%.60s | %.60s", a->name, b->name).data,
                   &class_opaque};
    Builder *result = builder_create(library, &class_opaque.actions, NULL, span);
    result->type = a == b ? a : pytype_intern(library, type);
    return result;
}

// `a or b` is `a if a else b`, and `a and b` is `a if not a else b`.
static Builder *select_operand(Library *library, const BooleanOperands *operands, Span span) {
    Builder *left = builder_evaluate_once(library, operands->left);
    Builder *test = builder_truth(library, left, operands->op == AWST_AND, left->span);
    return builder_conditional(library, test, left, operands->right, span);
}

static bool has_value(const Builder *builder) {
    return builder->type->wtype && builder->type->wtype != &wtype_void;
}

Builder *builder_boolean(Library *library, Builder *left, AwstBooleanOperator op, Builder *right,
                         Span span) {
    if (!left->type || !right->type) {
        return builder_value(library, left->type ? right : left);
    }
    if (builder_is_poison(left) || builder_is_poison(right)) {
        return builder_poison(library, span);
    }
    if (literal_folds(left) && literal_folds(right)) {
        return builder_at(library, literal_is_true(left) == (op == AWST_OR) ? left : right, span);
    }
    BooleanOperands *operands = ARENA_MAKE(library->arena, BooleanOperands, left, op, right);
    if (left->type == &pytype_bool && right->type == &pytype_bool && !literal_folds(left)) {
        return join_tests(library, operands, span);
    }
    bool selectable = has_value(left) && has_value(right) && pytype_wider(left->type, right->type);
    Builder *result = selectable ? select_operand(library, operands, span)
                                 : union_create(library, left->type, right->type, span);
    result->operands = builder_is_poison(result) ? NULL : operands;
    return result;
}

Builder *builder_conditional(Library *library, Builder *condition, Builder *if_true,
                             Builder *if_false, Span span) {
    Builder *test = builder_truth(library, condition, false, condition->span);
    if (!if_true->type || !if_false->type) {
        return builder_value(library, if_true->type ? if_false : if_true);
    }
    if (builder_is_poison(test) || builder_is_poison(if_true) || builder_is_poison(if_false)) {
        return builder_poison(library, span);
    }
    const PyType *type = pytype_wider(if_true->type, if_false->type);
    if (!type) {
        return library_error(library, span, "the branches have different types: `%s` and `%s`",
                             if_true->type->name, if_false->type->name);
    }
    if (pytype_is_literal(type)) {
        return choice_create(library, test->expr, if_true, if_false, span);
    }
    Builder *first = builder_value(library, if_true);
    Builder *second = builder_value(library, if_false);
    if (builder_is_poison(first) || builder_is_poison(second)) {
        return builder_poison(library, span);
    }
    return builder_of_expr(
        library, type,
        expr_conditional(library, span, type->wtype, test->expr, first->expr, second->expr));
}
