// BigUInt.
#include "algorand/algopy/builders/classes.h"

// The AVM's arithmetic on bytes takes 64 bytes at most.
#define BIGUINT_BITS 512

static Builder *biguint_from_literal(Library *library, const PyType *type, Builder *literal) {
    return literal_to_integer(library, type, literal, BIGUINT_BITS);
}

AwstExpr *biguint_from_uint64(Library *library, AwstExpr *value) {
    return EXPR_OP(library, value->span, &wtype_biguint, "itob", value);
}

static AwstExpr *biguint_operand(Library *library, Builder *operand) {
    AwstExpr *big = operand_as(library, operand, &pytype_biguint);
    if (big) {
        return big;
    }
    AwstExpr *small = uint64_operand(library, operand);
    return small ? biguint_from_uint64(library, small) : NULL;
}

static bool has_operator(BinaryOperator op) {
    return op < OPERATOR_DIV && op != OPERATOR_POW && op != OPERATOR_LSHIFT &&
           op != OPERATOR_RSHIFT;
}

Builder *biguint_truth(Library *library, Builder *self, bool negate, Span span) {
    AwstExpr *number = expr_cast(library, span, &wtype_biguint, self->expr);
    AwstExpr *zero = expr_integer(library, span, &wtype_biguint, bigint_from_i64(0));
    return builder_of_test(
        library, expr_compare_numbers(library, span, number, truth_comparison(negate), zero));
}

static Builder *biguint_unary(Library *library, Builder *self, UnaryOperator op, Span span) {
    return op == OPERATOR_PLUS ? builder_at(library, self, span) : NULL;
}

static Builder *biguint_compare(Library *library, Builder *self, AwstComparison op, Builder *other,
                                Span span) {
    AwstExpr *right = biguint_operand(library, other);
    return right ? builder_of_test(library,
                                   expr_compare_numbers(library, span, self->expr, op, right))
                 : NULL;
}

static Builder *biguint_binary(Library *library, Builder *self, BinaryOperator op, Builder *other,
                               bool reflected, Span span) {
    AwstExpr *operand = has_operator(op) ? biguint_operand(library, other) : NULL;
    if (!operand) {
        return NULL;
    }
    return builder_of_expr(library, &pytype_biguint,
                           AWST_NEW(library->arena, BigUIntBinaryOperation, span, &wtype_biguint,
                                    .left = reflected ? operand : self->expr,
                                    .op = (AwstBinaryOperator)op,
                                    .right = reflected ? self->expr : operand));
}

static AwstStmt *biguint_augment(Library *library, Builder *self, BinaryOperator op, Builder *other,
                                 Span span) {
    AwstExpr *value = has_operator(op) ? biguint_operand(library, other) : NULL;
    if (!value) {
        return NULL;
    }
    return AWST_NEW(library->arena, BigUIntAugmentedAssignment, span, NULL,
                    .target = builder_resolve_target(library, self), .op = (AwstBinaryOperator)op,
                    .value = value);
}

static Builder *build_biguint(Call *call) {
    Builder *value = call->values[0];
    if (!value) {
        return build_argument_or_zero(call);
    }
    AwstExpr *number = value->type == &pytype_biguint
                           ? value->expr
                           : biguint_from_uint64(call->library, value->expr);
    return call_result(call, number);
}

static const Member members[] = {MEMBER_BYTES, {0}};

const PyClass class_biguint = {
    .actions = {.members = members,
                .truth = biguint_truth,
                .unary = biguint_unary,
                .compare = biguint_compare,
                .binary = biguint_binary,
                .augment = biguint_augment},
    .constructor = {"BigUInt(value?: int | UInt64, /) -> Self", build_biguint},
    .type_members = convertible_type_members,
    .literal = PYTYPE_INT_LITERAL,
    .from_literal = biguint_from_literal,
    .bytes_backed = true,
};
