// Bytes and FixedBytes.
#include "algorand/algopy/builders/classes.h"
#include "core/encoding.h"

#include <inttypes.h>

static bool is_fixed(const PyType *type) {
    return type && type->kind == PYTYPE_FIXED_BYTES;
}

// An unapplied FixedBytes takes the length of `value`.
static Builder *bytes_constant(Library *library, const PyType *type, Str value,
                               AwstBytesEncoding encoding, Span span) {
    if (value.length > MOST_VALUE_BYTES) {
        return library_error(library, span,
                             "this is %zu bytes long, and a value on the AVM has %d at most",
                             value.length, MOST_VALUE_BYTES);
    }
    if (type->generic) {
        type = pytype_sized(library, PYTYPE_FIXED_BYTES, (int64_t)value.length);
    }
    if (is_fixed(type) && (size_t)type->length != value.length) {
        return library_error(library, span, "expected %" PRId64 " bytes, found %zu", type->length,
                             value.length);
    }
    return builder_of_expr(library, type, expr_bytes(library, span, type->wtype, value, encoding));
}

Builder *bytes_from_literal(Library *library, const PyType *type, Builder *literal) {
    Str value = {0};
    if (builder_bytes_value(literal, &value)) {
        return bytes_constant(library, type, value, AWST_ENCODING_UNKNOWN, literal->span);
    }
    Builder *text = literal_to_string(library, &pytype_string, literal, 0);
    return builder_of_expr(library, type,
                           expr_cast(library, literal->span, type->wtype, text->expr));
}

static bool text_decode(Arena *arena, Str text, AwstBytesEncoding encoding, Str *bytes) {
    if (encoding == AWST_ENCODING_BASE16) {
        return str_from_hex(arena, text, bytes);
    }
    return (encoding == AWST_ENCODING_BASE32 ? base32_read : base64_read)(arena, text, bytes);
}

static Builder *build_from_text(Call *call) {
    const char *text = call_text(call, 0);
    AwstBytesEncoding encoding = (AwstBytesEncoding)call->member->tag;
    Str value;
    if (!text_decode(call->library->arena, str_from(text), encoding, &value)) {
        return library_error(call->library, call->values[0]->span, "this is not valid %s",
                             call->member->op);
    }
    return bytes_constant(call->library, call->type, value, encoding, call->span);
}

// Bytes of either type, or a literal as Bytes. NULL for any other.
static AwstExpr *bytes_operand(Library *library, Builder *operand) {
    return is_fixed(operand->type) ? operand->expr : operand_as(library, operand, &pytype_bytes);
}

static AwstExpr *unsized(Library *library, AwstExpr *bytes) {
    return expr_cast(library, bytes->span, &wtype_bytes, bytes);
}

// Bytes as a FixedBytes, with the length checked at run time.
static AwstExpr *sized(Library *library, const PyType *type, AwstExpr *bytes, Span span) {
    bytes = expr_once(library, bytes);
    AwstExpr *test = expr_compare_numbers(library, span, expr_len(library, span, bytes), AWST_EQ,
                                          expr_uint64(library, span, type->length));
    const char *comment =
        str_format(library->arena, "expected bytes to be length %" PRId64, type->length).data;
    return bytes_checked_cast(library, type->wtype, bytes, test, comment);
}

Builder *bytes_truth(Library *library, Builder *self, bool negate, Span span) {
    if (is_fixed(self->type)) {
        return builder_fixed_truth(library, self, self->type->length > 0, span);
    }
    return builder_of_test(
        library, expr_compare_numbers(library, span, expr_len(library, span, self->expr),
                                      truth_comparison(negate), expr_uint64(library, span, 0)));
}

static Builder *bytes_unary(Library *library, Builder *self, UnaryOperator op, Span span) {
    if (op != OPERATOR_INVERT) {
        return NULL;
    }
    return builder_of_expr(library, self->type,
                           AWST_NEW(library->arena, BytesUnaryOperation, span, self->type->wtype,
                                    .op = AWST_BIT_INVERT, .expr = self->expr));
}

static Builder *fixed_compare(Library *library, Builder *self, AwstComparison op, Builder *other,
                              Span span) {
    AwstExpr *right = is_equality(op) ? bytes_operand(library, other) : NULL;
    if (!right) {
        return NULL;
    }
    if (other->type == self->type) {
        return compare_as_bytes(library, self, op, other, span);
    }
    if (is_fixed(other->type)) {
        return library_error(library, span, "`%s` and `%s` are never equal", self->type->name,
                             other->type->name);
    }
    return builder_of_test(
        library, expr_compare_bytes(library, span, unsized(library, self->expr), op, right));
}

static bool is_bitwise(BinaryOperator op) {
    return op == OPERATOR_BIT_AND || op == OPERATOR_BIT_OR || op == OPERATOR_BIT_XOR;
}

Builder *bytes_operation(Library *library, const PyType *type, AwstExpr *left, BinaryOperator op,
                         AwstExpr *right, Span span) {
    return builder_of_expr(library, type,
                           AWST_NEW(library->arena, BytesBinaryOperation, span, type->wtype,
                                    .left = left, .op = (AwstBinaryOperator)op, .right = right));
}

AwstStmt *bytes_update(Library *library, Builder *target, BinaryOperator op, AwstExpr *value,
                       Span span) {
    return AWST_NEW(library->arena, BytesAugmentedAssignment, span, NULL,
                    .target = builder_resolve_target(library, target), .op = (AwstBinaryOperator)op,
                    .value = value);
}

static Builder *bytes_binary(Library *library, Builder *self, BinaryOperator op, Builder *other,
                             bool reflected, Span span) {
    AwstExpr *operand = op == OPERATOR_ADD || is_bitwise(op) ? bytes_operand(library, other) : NULL;
    if (!operand) {
        return NULL;
    }
    const PyType *type = is_bitwise(op) && other->type == self->type ? self->type : &pytype_bytes;
    return bytes_operation(library, type, reflected ? operand : self->expr, op,
                           reflected ? self->expr : operand, span);
}

static AwstStmt *bytes_augment(Library *library, Builder *self, BinaryOperator op, Builder *other,
                               Span span) {
    AwstExpr *value = op == OPERATOR_ADD || is_bitwise(op) ? bytes_operand(library, other) : NULL;
    return value ? bytes_update(library, self, op, unsized(library, value), span) : NULL;
}

static AwstStmt *fixed_augment(Library *library, Builder *self, BinaryOperator op, Builder *other,
                               Span span) {
    if (!is_bitwise(op)) {
        return NULL;
    }
    AwstExpr *value = other->type == &pytype_bytes
                          ? sized(library, self->type, other->expr, other->span)
                          : operand_as(library, other, self->type);
    return value ? bytes_update(library, self, op, value, span) : NULL;
}

Builder *bytes_substring_test(Library *library, AwstExpr *part, AwstExpr *whole, Span span) {
    Arena *arena = library->arena;
    AwstList arguments = AWST_LIST(arena, AWST_NEW(arena, CallArg, span, NULL, .value = part),
                                   AWST_NEW(arena, CallArg, span, NULL, .value = whole));
    return builder_of_test(library, AWST_NEW(arena, PuyaLibCall, span, &wtype_bool,
                                             .func = AWST_IS_SUBSTRING, .args = arguments));
}

static Builder *bytes_contains(Library *library, Builder *self, Builder *item, Span span) {
    Builder *part =
        is_fixed(item->type) ? item : signature_check(library, item, "Bytes | bytes", NULL);
    return bytes_substring_test(library, unsized(library, part->expr), unsized(library, self->expr),
                                span);
}

static AwstBound slice_end(Library *library, Builder *end) {
    int64_t position = 0;
    if (!end) {
        return (AwstBound){0};
    }
    if (builder_is_constant(end) && end->type == &pytype_int_literal &&
        literal_position(library, end, &position)) {
        return (AwstBound){.constant = {true, position}};
    }
    return (AwstBound){.expr = signature_check(library, end, "UInt64 | int", NULL)->expr};
}

static Builder *bytes_slice(Library *library, Builder *self, Slice slice, Span span) {
    AwstBound begin = slice_end(library, slice.begin);
    AwstBound end = slice_end(library, slice.end);
    return builder_of_expr(library, &pytype_bytes,
                           AWST_NEW(library->arena, IntersectionSliceExpression, span, &wtype_bytes,
                                    .base = self->expr, .begin_index = begin, .end_index = end));
}

// The type to make, which if it is unapplied takes the length of a constant. Poison if unknown.
static const PyType *fixed_type(const Call *call) {
    const Builder *value = call->values[0];
    if (!call->type->generic) {
        return call->type;
    }
    if (!value || value->expr->kind != AWST_BYTES_CONSTANT) {
        return library_error(
                   call->library, call->span,
                   "the length is unknown: write it, as in `FixedBytes[typing.Literal[4]]`")
            ->type;
    }
    return pytype_sized(call->library, PYTYPE_FIXED_BYTES,
                        (int64_t)value->expr->bytes_constant.value.length);
}

static Builder *build_fixed(Call *call) {
    Library *library = call->library;
    const PyType *type = fixed_type(call);
    Builder *value = call->values[0] ? call->written.items[0].value : NULL;
    if (type == &pytype_poison) {
        return builder_poison(library, call->span);
    }
    if (!value && type->length == 0) {
        return bytes_constant(library, type, STR(""), AWST_ENCODING_UNKNOWN, call->span);
    }
    if (!value) {
        return call_result(call, EXPR_OP(library, call->span, type->wtype, "bzero",
                                         expr_uint64(library, call->span, type->length)));
    }
    return value->expr
               ? builder_of_expr(library, type, sized(library, type, value->expr, call->span))
               : builder_convert_literal(library, value, type);
}

static Builder *build_fixed_from_bytes(Call *call) {
    call->result = call->type = fixed_type(call);
    return build_from_bytes(call);
}

// clang-format off
#define MEMBERS_FROM_TEXT \
    {"from_hex(value: str, /) -> Self", build_from_text, "hexadecimal", .tag = AWST_ENCODING_BASE16}, \
    {"from_base32(value: str, /) -> Self", build_from_text, "base 32", .tag = AWST_ENCODING_BASE32}, \
    {"from_base64(value: str, /) -> Self", build_from_text, "base 64", .tag = AWST_ENCODING_BASE64}
// clang-format on

#define SHARED_ACTIONS                                                                             \
    .index = sequence_index, .slice = bytes_slice, .contains = bytes_contains,                     \
    .truth = bytes_truth, .iterate = sequence_iterate, .unary = bytes_unary,                       \
    .binary = bytes_binary

static const Member bytes_members[] = {MEMBER_LENGTH, {0}};
static const Member bytes_type_members[] = {MEMBERS_FROM_TEXT, {0}};

const PyClass class_bytes = {
    .actions = {.members = bytes_members,
                SHARED_ACTIONS,
                .compare = compare_as_bytes,
                .augment = bytes_augment},
    .constructor = {"Bytes(value?: bytes, /) -> Self", build_argument_or_zero},
    .type_members = bytes_type_members,
    .literal = PYTYPE_BYTES_LITERAL,
    .from_literal = bytes_from_literal,
    .bytes_backed = true,
};

static const Member fixed_members[] = {MEMBER_LENGTH, MEMBERS_ENCODED, {0}};
static const Member fixed_type_members[] = {
    MEMBERS_FROM_TEXT,
    {"from_bytes(value: Bytes | bytes, /) -> Self", build_fixed_from_bytes},
    {0},
};

const PyClass class_fixed_bytes = {
    .actions = {.members = fixed_members,
                SHARED_ACTIONS,
                .compare = fixed_compare,
                .augment = fixed_augment},
    .constructor = {"FixedBytes(value?: Bytes | bytes, /) -> Self", build_fixed},
    .type_members = fixed_type_members,
    .literal = PYTYPE_BYTES_LITERAL,
    .from_literal = bytes_from_literal,
    .bytes_backed = true,
};
