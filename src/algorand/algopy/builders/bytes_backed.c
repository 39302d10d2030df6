// What all types that are held as bytes can do.
#include "algorand/algopy/builders/classes.h"

// ARC-4 puts these four bytes before the value that a method returns in its log.
#define RETURN_PREFIX "\x15\x1f\x7c\x75"
#define RETURN_PREFIX_BYTES 4

Builder *compare_as_bytes(Library *library, Builder *self, AwstComparison op, Builder *other,
                          Span span) {
    if (!is_equality(op)) {
        return NULL;
    }
    // As in Python, a subclass is asked first.
    bool is_value = other->type && other->expr && !builder_is_constant(other);
    AwstExpr *right = is_value ? other->expr : operand_as(library, other, self->type);
    if (!right || (is_value && !(pytype_fits(self->type, other->type) &&
                                 wtype_equivalent(self->expr->wtype, right->wtype)))) {
        return NULL;
    }
    return builder_of_test(library, expr_compare_bytes(library, span, self->expr, op, right));
}

Builder *builder_to_bytes(Library *library, Builder *self) {
    const PyType *type = self->type;
    if (type == &pytype_str_literal || type == &pytype_bytes_literal) {
        return choice_convert(library, &pytype_bytes, self, bytes_from_literal);
    }
    if (!type || type == &pytype_poison || type->kind == PYTYPE_UNION) {
        return builder_value(library, self);
    }
    if (type->kind == PYTYPE_UINT64 || type == &pytype_bool || type == &pytype_asset ||
        type == &pytype_application) {
        return builder_of_expr(library, &pytype_bytes,
                               EXPR_OP(library, self->span, &wtype_bytes, "itob", self->expr));
    }
    if (type->class->bytes_backed || pytype_is_storage_proxy(type)) {
        return builder_of_expr(
            library, &pytype_bytes,
            expr_cast(library, self->span, &wtype_bytes, builder_resolve(library, self)));
    }
    Diagnostic *error = diagnostic_error(library->context, self->span,
                                         "`%s` cannot be written as bytes", type->name);
    if (type->kind == PYTYPE_REFERENCE_ARRAY) {
        diagnostic_hint(error, "`.freeze()` gives an array that can");
    }
    return builder_poison(library, self->span);
}

// The messages of run-time checks, here and in other builders, end up in ARC-56 files, where
// clients match on them. They are therefore those that puyapy's output has.
AwstExpr *value_from_log(Library *library, const WType *wtype, AwstExpr *log, Span span) {
    Arena *arena = library->arena;
    log = expr_once(library, log);
    AwstExpr *prefix =
        expr_bytes(library, span, &wtype_bytes, STR(RETURN_PREFIX), AWST_ENCODING_BASE16);
    AwstExpr *test = expr_compare_bytes(
        library, span, expr_extract(library, span, log, 0, RETURN_PREFIX_BYTES), AWST_EQ, prefix);
    AwstExpr *check =
        AWST_NEW(arena, AssertExpression, span, &wtype_void, .condition = test, .is_explicit = true,
                 .error_message = STR("application log value is not the result of an ABI return"));
    AwstExpr *value = AWST_NEW(arena, ARC4FromBytes, span, wtype,
                               .value = expr_extract(library, span, log, RETURN_PREFIX_BYTES, 0),
                               .validate = library->validate_abi_return);
    return AWST_NEW(arena, CommaExpression, span, wtype,
                    .expressions = AWST_LIST(arena, check, value));
}

AwstExpr *bytes_checked_cast(Library *library, const WType *wtype, AwstExpr *bytes, AwstExpr *test,
                             const char *comment) {
    AwstList pair = AWST_LIST(library->arena, expr_cast(library, test->span, wtype, bytes), test);
    return expr_checked(library, test->span, expr_tuple(library, test->span, pair), comment);
}

Builder *build_from_log(Call *call) {
    return call_result(
        call, value_from_log(call->library, call->type->wtype, call->values[0]->expr, call->span));
}

Builder *build_from_bytes(Call *call) {
    return call_result(
        call, expr_cast(call->library, call->span, call->type->wtype, call->values[0]->expr));
}

Builder *build_validate(Call *call) {
    return call_result(call,
                       AWST_NEW(call->library->arena, ARC4FromBytes, call->span, call->type->wtype,
                                .value = call->self->expr, .validate = true));
}

const Member convertible_type_members[] = {MEMBER_FROM_BYTES, {0}};
const Member encoded_type_members[] = {
    MEMBER_FROM_BYTES,
    {"from_log(log: Bytes, /) -> Self", build_from_log},
    {0},
};
