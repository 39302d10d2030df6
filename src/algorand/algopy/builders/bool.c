// bool, and arc4.Bool.
#include "algorand/algopy/builders/classes.h"

static Builder *bool_truth(Library *library, Builder *self, bool negate, Span span) {
    return negate ? builder_of_test(library, expr_not(library, span, self->expr)) : self;
}

static Builder *bool_compare(Library *library, Builder *self, AwstComparison op, Builder *other,
                             Span span) {
    if (other->type == &pytype_int_literal) {
        AwstExpr *number = expr_cast(library, self->span, &wtype_uint64, self->expr);
        return builder_try_compare(library, builder_of_expr(library, &pytype_uint64, number), op,
                                   other, span);
    }
    if (other->type != &pytype_bool) {
        return NULL;
    }
    return builder_of_test(library,
                           expr_compare_numbers(library, span, self->expr, op, other->expr));
}

static Builder *build_bool(Call *call) {
    return call->values[0]
               ? builder_truth(call->library, call->values[0], false, call->span)
               : builder_of_test(call->library, expr_bool(call->library, call->span, false));
}

const PyClass class_bool = {
    .actions = {.truth = bool_truth, .compare = bool_compare},
    .constructor = {"bool(value?: object, /)", build_bool},
};

static AwstExpr *encoded_false(Library *library, Span span) {
    return AWST_NEW(library->arena, BoolConstant, span, &wtype_arc4_bool, .value = false);
}

static Builder *arc4_bool_truth(Library *library, Builder *self, bool negate, Span span) {
    return builder_of_test(library,
                           expr_compare_bytes(library, span, self->expr, truth_comparison(negate),
                                              encoded_false(library, span)));
}

static Builder *arc4_bool_compare(Library *library, Builder *self, AwstComparison op,
                                  Builder *other, Span span) {
    if (other->type == &pytype_bool && is_equality(op)) {
        return bool_compare(library, builder_member(library, self, "native", self->span), op, other,
                            span);
    }
    return other->type == self->type ? compare_as_bytes(library, self, op, other, span) : NULL;
}

static Builder *arc4_bool_from_literal(Library *library, const PyType *type, Builder *literal) {
    return builder_of_expr(library, type,
                           AWST_NEW(library->arena, BoolConstant, literal->span, type->wtype,
                                    .value = literal_is_true(literal)));
}

static Builder *build_arc4_bool(Call *call) {
    Builder *value = call->values[0];
    return call_result(call,
                       value ? expr_encode(call->library, call->span, &wtype_arc4_bool, value->expr)
                             : encoded_false(call->library, call->span));
}

static const Member arc4_bool_members[] = {
    {"native -> bool", build_decode},
    MEMBERS_ENCODED,
    {0},
};

const PyClass class_arc4_bool = {
    .actions = {.members = arc4_bool_members,
                .truth = arc4_bool_truth,
                .compare = arc4_bool_compare},
    .constructor = {"Bool(value?: bool, /) -> Self", build_arc4_bool},
    .type_members = encoded_type_members,
    .literal = PYTYPE_BOOL,
    .from_literal = arc4_bool_from_literal,
    .bytes_backed = true,
};
