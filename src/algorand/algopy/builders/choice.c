// `1 if test else 2`: one of several literals, chosen at run time. It is typed by its context as a
// literal is, and each action on it is done to both branches.
#include "algorand/algopy/builders/classes.h"

typedef struct {
    AwstExpr *test;
    Builder *branches[2];
    size_t outcomes;
} Choice;

static const BuilderActions choice_actions;

static size_t outcomes_of(const Builder *literal) {
    return literal->actions == &choice_actions ? ((const Choice *)literal->data)->outcomes : 1;
}

Builder *choice_create(Library *library, AwstExpr *condition, Builder *a, Builder *b, Span span) {
    Builder *choice = builder_create(
        library, &choice_actions,
        ARENA_MAKE(library->arena, Choice, condition, {a, b}, outcomes_of(a) + outcomes_of(b)),
        span);
    choice->type = a->type;
    return choice;
}

// The same choice between two other branches. NULL if either is.
static Builder *choose_again(Library *library, const Choice *choice, Builder *a, Builder *b,
                             Span span) {
    context_check_stack(library->context, span);
    return a && b ? builder_conditional(library, builder_of_test(library, choice->test), a, b, span)
                  : NULL;
}

Builder *choice_convert(Library *library, const PyType *type, Builder *literal,
                        LiteralConversion *convert) {
    context_check_stack(library->context, literal->span);
    const BooleanOperands *operands = literal->operands;
    if (operands) {
        Builder *left = choice_convert(library, type, operands->left, convert);
        Builder *right = choice_convert(library, type, operands->right, convert);
        return builder_boolean(library, left, operands->op, right, literal->span);
    }
    if (literal->actions != &choice_actions) {
        return convert(library, type, literal);
    }
    const Choice *choice = literal->data;
    Builder *a = choice_convert(library, type, choice->branches[0], convert);
    Builder *b = choice_convert(library, type, choice->branches[1], convert);
    return choose_again(library, choice, a, b, literal->span);
}

static bool is_untyped(const Builder *builder) {
    return builder_is_constant(builder) || builder->actions == &choice_actions;
}

static Builder *choice_truth(Library *library, Builder *self, bool negate, Span span) {
    const Choice *choice = self->data;
    Builder *a = builder_truth(library, choice->branches[0], negate, span);
    Builder *b = builder_truth(library, choice->branches[1], negate, span);
    return choose_again(library, choice, a, b, span);
}

static Builder *choice_unary(Library *library, Builder *self, UnaryOperator op, Span span) {
    const Choice *choice = self->data;
    Builder *a = builder_unary(library, op, choice->branches[0], span);
    Builder *b = builder_unary(library, op, choice->branches[1], span);
    return choose_again(library, choice, a, b, span);
}

static Builder *choice_compare(Library *library, Builder *self, AwstComparison op, Builder *other,
                               Span span) {
    const Choice *choice = self->data;
    if (!builder_is_constant(other)) {
        return NULL;
    }
    Builder *a = builder_try_compare(library, choice->branches[0], op, other, span);
    Builder *b = builder_try_compare(library, choice->branches[1], op, other, span);
    return choose_again(library, choice, a, b, span);
}

static Builder *choice_binary(Library *library, Builder *self, BinaryOperator op, Builder *other,
                              bool reflected, Span span) {
    const Choice *choice = self->data;
    if (!is_untyped(other)) {
        return NULL;
    }
    if (outcomes_of(self) * outcomes_of(other) > LIMIT_ALGOPY_ITEMS) {
        return library_error(
            library, span,
            "this literal has over %d outcomes: give a part of it a type, as in `UInt64(...)`",
            LIMIT_ALGOPY_ITEMS);
    }
    Builder *results[2];
    for (size_t i = 0; i < COUNT_OF(results); i++) {
        Builder *branch = choice->branches[i];
        results[i] = builder_binary(library, reflected ? other : branch, op,
                                    reflected ? branch : other, span);
    }
    return choose_again(library, choice, results[0], results[1], span);
}

static Builder *choice_evaluate_once(Library *library, Builder *self) {
    const Choice *choice = self->data;
    AwstExpr *test = expr_once(library, choice->test);
    Builder *a = builder_evaluate_once(library, choice->branches[0]);
    Builder *b = builder_evaluate_once(library, choice->branches[1]);
    return choice_create(library, test, a, b, self->span);
}

static const BuilderActions choice_actions = {
    .truth = choice_truth,
    .unary = choice_unary,
    .compare = choice_compare,
    .binary = choice_binary,
    .evaluate_once = choice_evaluate_once,
};
