// UInt64, and the enumerations that derive from it.
#include "algorand/algopy/builders/classes.h"

static Builder *uint64_from_literal(Library *library, const PyType *type, Builder *literal) {
    return literal_to_integer(library, type, literal, 64);
}

AwstExpr *uint64_operand(Library *library, Builder *operand) {
    if (operand->type == &pytype_bool && !builder_is_constant(operand)) {
        return expr_cast(library, operand->span, &wtype_uint64, operand->expr);
    }
    return operand_as(library, operand, &pytype_uint64);
}

Builder *uint64_truth(Library *library, Builder *self, bool negate, Span span) {
    AwstExpr *number = expr_cast(library, span, &wtype_uint64, self->expr);
    return builder_of_test(library,
                           expr_compare_numbers(library, span, number, truth_comparison(negate),
                                                expr_uint64(library, span, 0)));
}

static Builder *uint64_unary(Library *library, Builder *self, UnaryOperator op, Span span) {
    if (op == OPERATOR_MINUS) {
        return NULL;
    }
    AwstExpr *result = op == OPERATOR_PLUS
                           ? self->expr
                           : AWST_NEW(library->arena, UInt64UnaryOperation, span, &wtype_uint64,
                                      .op = AWST_BIT_INVERT, .expr = self->expr);
    return builder_of_expr(library, &pytype_uint64, result);
}

static Builder *uint64_compare(Library *library, Builder *self, AwstComparison op, Builder *other,
                               Span span) {
    AwstExpr *right = uint64_operand(library, other);
    return right ? builder_of_test(library,
                                   expr_compare_numbers(library, span, self->expr, op, right))
                 : NULL;
}

static Builder *uint64_binary(Library *library, Builder *self, BinaryOperator op, Builder *other,
                              bool reflected, Span span) {
    AwstExpr *operand = op < OPERATOR_DIV ? uint64_operand(library, other) : NULL;
    if (!operand) {
        return NULL;
    }
    return builder_of_expr(library, &pytype_uint64,
                           AWST_NEW(library->arena, UInt64BinaryOperation, span, &wtype_uint64,
                                    .left = reflected ? operand : self->expr,
                                    .op = (AwstBinaryOperator)op,
                                    .right = reflected ? self->expr : operand));
}

static AwstStmt *uint64_augment(Library *library, Builder *self, BinaryOperator op, Builder *other,
                                Span span) {
    AwstExpr *value = op < OPERATOR_DIV ? uint64_operand(library, other) : NULL;
    if (!value) {
        return NULL;
    }
    if (self->type->subclass) {
        library_complain(library, span, "misc", "the result is a `UInt64`, not a `%s`",
                         self->type->name);
    }
    return AWST_NEW(library->arena, UInt64AugmentedAssignment, span, NULL,
                    .target = builder_resolve_target(library, self), .op = (AwstBinaryOperator)op,
                    .value = value);
}

static Builder *build_uint64(Call *call) {
    Builder *value = call->values[0];
    if (value && value->type == &pytype_bool) {
        return call_result(call, expr_cast(call->library, call->span, &wtype_uint64, value->expr));
    }
    return build_argument_or_zero(call);
}

#define UINT64_ACTIONS                                                                             \
    {                                                                                              \
        .truth = uint64_truth, .unary = uint64_unary, .compare = uint64_compare,                   \
        .binary = uint64_binary, .augment = uint64_augment                                         \
    }

const PyClass class_uint64 = {
    .actions = UINT64_ACTIONS,
    .constructor = {"UInt64(value?: int | bool, /) -> Self", build_uint64},
    .literal = PYTYPE_INT_LITERAL,
    .from_literal = uint64_from_literal,
};

// A member's `tag` is its value, and its `immediate` is TEAL's name for that.
static AwstExpr *enumeration_constant(Library *library, const Member *member, Span span) {
    return AWST_NEW(library->arena, IntegerConstant, span, &wtype_uint64,
                    .value = bigint_from_i64(member->tag), .teal_alias = member->immediate);
}

static Builder *build_enumerator(Call *call) {
    return call_result(call, enumeration_constant(call->library, call->member, call->span));
}

#define ENUMERATOR(name, alias, value)                                                             \
    { name " -> Self", build_enumerator, NULL, alias, value }

static const Member on_complete_actions[] = {
    ENUMERATOR("NoOp", "NoOp", AWST_NO_OP),
    ENUMERATOR("OptIn", "OptIn", AWST_OPT_IN),
    ENUMERATOR("CloseOut", "CloseOut", AWST_CLOSE_OUT),
    ENUMERATOR("ClearState", "ClearState", AWST_CLEAR_STATE),
    ENUMERATOR("UpdateApplication", "UpdateApplication", AWST_UPDATE_APPLICATION),
    ENUMERATOR("DeleteApplication", "DeleteApplication", AWST_DELETE_APPLICATION),
    {0},
};

static const Member transaction_types[] = {
    ENUMERATOR("Payment", "pay", TXN_TYPE_PAY),
    ENUMERATOR("KeyRegistration", "keyreg", TXN_TYPE_KEYREG),
    ENUMERATOR("AssetConfig", "acfg", TXN_TYPE_ACFG),
    ENUMERATOR("AssetTransfer", "axfer", TXN_TYPE_AXFER),
    ENUMERATOR("AssetFreeze", "afrz", TXN_TYPE_AFRZ),
    ENUMERATOR("ApplicationCall", "appl", TXN_TYPE_APPL),
    {0},
};

static const Member fee_sources[] = {
    ENUMERATOR("GroupCredit", NULL, 0),
    ENUMERATOR("AppAccount", NULL, 1),
    ENUMERATOR("Any", NULL, 2),
    {0},
};

AwstExpr *on_completion_constant(Library *library, AwstOnCompletion action, Span span) {
    return enumeration_constant(library, &on_complete_actions[action], span);
}

AwstExpr *transaction_type_constant(Library *library, TxnType type, Span span) {
    return enumeration_constant(library, &transaction_types[type - TXN_TYPE_PAY], span);
}

const PyClass class_on_complete_action = {UINT64_ACTIONS, .type_members = on_complete_actions};
const PyClass class_transaction_type = {UINT64_ACTIONS, .type_members = transaction_types};
const PyClass class_op_up_fee_source = {UINT64_ACTIONS, .type_members = fee_sources};
