// String, and arc4.String.
#include "algorand/algopy/builders/classes.h"

#include <unistr.h>

Builder *literal_to_string(Library *library, const PyType *type, Builder *literal,
                           size_t prefix_bytes) {
    Str text = {0};
    builder_str_value(literal, &text);
    if (u8_check((const uint8_t *)text.data, text.length)) {
        return library_error(library, literal->span,
                             "this string has a lone surrogate, which UTF-8 cannot hold");
    }
    if (text.length + prefix_bytes > MOST_VALUE_BYTES) {
        return library_error(library, literal->span,
                             "this takes %zu bytes, and a value on the AVM has %d at most",
                             text.length + prefix_bytes, MOST_VALUE_BYTES);
    }
    return builder_of_expr(
        library, type,
        AWST_NEW(library->arena, StringConstant, literal->span, type->wtype, .value = text));
}

static Builder *string_from_literal(Library *library, const PyType *type, Builder *literal) {
    return literal_to_string(library, type, literal,
                             type == &pytype_string ? 0 : ARC4_LENGTH_BYTES);
}

static Builder *string_binary(Library *library, Builder *self, BinaryOperator op, Builder *other,
                              bool reflected, Span span) {
    AwstExpr *operand = op == OPERATOR_ADD ? operand_as(library, other, &pytype_string) : NULL;
    if (!operand) {
        return NULL;
    }
    return bytes_operation(library, &pytype_string, reflected ? operand : self->expr, op,
                           reflected ? self->expr : operand, span);
}

static AwstStmt *string_augment(Library *library, Builder *self, BinaryOperator op, Builder *other,
                                Span span) {
    AwstExpr *value = op == OPERATOR_ADD ? operand_as(library, other, &pytype_string) : NULL;
    return value ? bytes_update(library, self, op, value, span) : NULL;
}

static Builder *string_contains(Library *library, Builder *self, Builder *item, Span span) {
    return bytes_substring_test(library, signature_check(library, item, "String | str", NULL)->expr,
                                self->expr, span);
}

static AwstExpr *byte_length(Library *library, AwstExpr *string, Span span) {
    return expr_once(library,
                     expr_len(library, span, expr_cast(library, span, &wtype_bytes, string)));
}

// `startswith`, or `endswith` if the member's tag is set.
static Builder *build_affix_test(Call *call) {
    Library *library = call->library;
    Span span = call->span;
    AwstExpr *affix = expr_once(library, call->values[0]->expr);
    AwstExpr *whole = expr_once(library, call->self->expr);
    AwstExpr *affix_length = byte_length(library, affix, span);
    AwstExpr *whole_length = byte_length(library, whole, span);
    AwstExpr *too_long = expr_compare_numbers(library, span, affix_length, AWST_GT, whole_length);
    AwstExpr *start = call->member->tag ? expr_subtract(library, span, whole_length, affix_length)
                                        : expr_uint64(library, span, 0);
    AwstExpr *part = EXPR_OP(library, span, &wtype_string, "extract3", whole, start, affix_length);
    return call_result(call,
                       expr_conditional(library, span, &wtype_bool, too_long,
                                        expr_bool(library, span, false),
                                        expr_compare_bytes(library, span, part, AWST_EQ, affix)));
}

static Builder *build_join(Call *call) {
    Library *library = call->library;
    BuilderList items = builder_tuple_items(library, call->values[0]);
    AwstExpr *separator = expr_once(library, call->self->expr);
    AwstExpr *joined = NULL;
    VEC_EACH (item, items) {
        AwstExpr *next = signature_check(library, *item, "String | str", NULL)->expr;
        if (joined) {
            joined = EXPR_OP(library, call->span, &wtype_bytes, "concat", joined, separator);
        }
        joined =
            joined ? EXPR_OP(library, call->span, &wtype_string, "concat", joined, next) : next;
    }
    return joined ? call_result(call, joined)
                  : string_from_literal(library, &pytype_string,
                                        builder_of_str(library, STR(""), call->span));
}

static const Member string_members[] = {
    {"startswith(prefix: String | str) -> bool", build_affix_test},
    {"endswith(suffix: String | str) -> bool", build_affix_test, .tag = true},
    {"join(others: tuple, /) -> String", build_join},
    MEMBER_BYTES,
    {0},
};

const PyClass class_string = {
    .actions = {.members = string_members,
                .contains = string_contains,
                .truth = bytes_truth,
                .compare = compare_as_bytes,
                .binary = string_binary,
                .augment = string_augment},
    .constructor = {"String(value?: str, /) -> Self", build_argument_or_zero},
    .type_members = convertible_type_members,
    .literal = PYTYPE_STR_LITERAL,
    .from_literal = string_from_literal,
    .bytes_backed = true,
};

static AwstExpr *encoded_operand(Library *library, Builder *operand) {
    if (operand->type == &pytype_string) {
        return expr_encode(library, operand->span, &wtype_arc4_string, operand->expr);
    }
    return operand_as(library, operand, &pytype_arc4_string);
}

static Builder *encoded_truth(Library *library, Builder *self, bool negate, Span span) {
    return compare_as_bytes(library, self, truth_comparison(negate),
                            builder_of_str(library, STR(""), span), span);
}

static Builder *encoded_compare(Library *library, Builder *self, AwstComparison op, Builder *other,
                                Span span) {
    if (other->type == &pytype_string) {
        self = builder_member(library, self, "native", self->span);
    }
    return compare_as_bytes(library, self, op, other, span);
}

static Builder *encoded_binary(Library *library, Builder *self, BinaryOperator op, Builder *other,
                               bool reflected, Span span) {
    AwstExpr *operand = op == OPERATOR_ADD ? encoded_operand(library, other) : NULL;
    if (!operand) {
        return NULL;
    }
    return builder_of_expr(library, self->type,
                           AWST_NEW(library->arena, ArrayConcat, span, &wtype_arc4_string,
                                    .left = reflected ? operand : self->expr,
                                    .right = reflected ? self->expr : operand));
}

static AwstStmt *encoded_augment(Library *library, Builder *self, BinaryOperator op, Builder *other,
                                 Span span) {
    AwstExpr *value = op == OPERATOR_ADD ? encoded_operand(library, other) : NULL;
    return value ? bytes_update(library, self, op, value, span) : NULL;
}

static Builder *build_encoded(Call *call) {
    return call->values[0] ? call_result(call, encoded_operand(call->library, call->values[0]))
                           : build_argument_or_zero(call);
}

static const Member encoded_members[] = {{"native -> String", build_decode}, MEMBERS_ENCODED, {0}};

const PyClass class_arc4_string = {
    .actions = {.members = encoded_members,
                .truth = encoded_truth,
                .compare = encoded_compare,
                .binary = encoded_binary,
                .augment = encoded_augment},
    .constructor = {"String(value?: String | str, /) -> Self", build_encoded},
    .type_members = encoded_type_members,
    .literal = PYTYPE_STR_LITERAL,
    .from_literal = string_from_literal,
    .bytes_backed = true,
};
