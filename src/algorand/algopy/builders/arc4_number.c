// ARC-4's integers and fixed-point numbers.
#include "algorand/algopy/builders/classes.h"

// No fixed-point type has digits this far from the point.
#define MOST_EXPONENT 1000

static Builder *integer_from_literal(Library *library, const PyType *type, Builder *literal) {
    return literal_to_integer(library, type, literal, type->length);
}

static AwstExpr *as_biguint(Library *library, AwstExpr *number) {
    return number->wtype == &wtype_uint64 || number->wtype == &wtype_bool
               ? biguint_from_uint64(library, number)
               : expr_cast(library, number->span, &wtype_biguint, number);
}

static Builder *integer_compare(Library *library, Builder *self, AwstComparison op, Builder *other,
                                Span span) {
    PyTypeKind kind = other->type ? other->type->kind : PYTYPE_NONE;
    AwstExpr *right = operand_as(library, other, self->type);
    if (!right && (kind == PYTYPE_ARC4_UINT || kind == PYTYPE_ARC4_BIG_UINT ||
                   kind == PYTYPE_UINT64 || kind == PYTYPE_BIGUINT || kind == PYTYPE_BOOL)) {
        right = other->expr;
    }
    if (!right) {
        return NULL;
    }
    return builder_of_test(library,
                           expr_compare_numbers(library, span, as_biguint(library, self->expr), op,
                                                as_biguint(library, right)));
}

static Builder *build_integer(Call *call) {
    Builder *value = call->values[0];
    if (!pytype_wtype(call->library, call->type, call->self->span)) {
        return builder_poison(call->library, call->span);
    }
    if (!value || value->type == call->type) {
        return build_argument_or_zero(call);
    }
    return call_result(call,
                       expr_encode(call->library, call->span, call->type->wtype, value->expr));
}

// clang-format off
#define MEMBERS_INTEGER \
    {"as_uint64() -> UInt64", build_decode}, {"as_biguint() -> BigUInt", build_decode}, MEMBERS_ENCODED
// clang-format on

static const Member uint_members[] = {{"native -> UInt64", build_decode}, MEMBERS_INTEGER, {0}};
static const Member big_uint_members[] = {
    {"native -> BigUInt", build_decode}, MEMBERS_INTEGER, {0}};

#define INTEGER_CLASS(name, table)                                                                 \
    {                                                                                              \
        .actions = {.members = (table), .truth = biguint_truth, .compare = integer_compare},       \
        .constructor = {name "(value?: BigUInt | UInt64 | int | bool, /) -> Self", build_integer}, \
        .type_members = encoded_type_members, .literal = PYTYPE_INT_LITERAL,                       \
        .from_literal = integer_from_literal, .bytes_backed = true                                 \
    }

const PyClass class_arc4_uint = INTEGER_CLASS("UIntN", uint_members);
const PyClass class_arc4_big_uint = INTEGER_CLASS("BigUIntN", big_uint_members);

static Str without_plus(Str text) {
    return str_starts_with(text, STR("+")) ? str_slice(text, 1, text.length) : text;
}

// Reads "12.5e-1" as digits and a power of ten. False if it is no such number, or is negative.
static bool parse_decimal(Arena *arena, Str text, BigInt *digits, int64_t *exponent) {
    text = without_plus(str_trim(text));
    ptrdiff_t mark = MAX(str_find(text, STR("e")), str_find(text, STR("E")));
    if (mark >= 0) {
        BigInt power;
        if (!bigint_parse(arena, without_plus(str_slice(text, (size_t)mark + 1, text.length)), 10,
                          &power) ||
            !bigint_to_i64(power, exponent) || *exponent < -MOST_EXPONENT ||
            *exponent > MOST_EXPONENT) {
            return false;
        }
        text.length = (size_t)mark;
    }
    StrList parts = str_split(arena, text, '.');
    for (size_t i = 0; parts.count == 2 && i < parts.items[1].length; i++) {
        *exponent -= parts.items[1].data[i] != '_';
    }
    return parts.count <= 2 && str_find(text, STR("-")) < 0 &&
           bigint_parse(arena, str_join(arena, parts, STR("")), 10, digits);
}

// `units` of the last decimal place, as text with every place written.
static const char *format_decimal(Arena *arena, BigInt units, size_t places) {
    Str digits = bigint_format(arena, units, 10);
    Buffer padded = {.arena = arena};
    buffer_add_repeated(&padded, '0', digits.length > places ? 0 : places + 1 - digits.length);
    buffer_add(&padded, digits);
    int whole = (int)(padded.length - places);
    const char *text = buffer_str(&padded).data;
    return str_format(arena, "%.*s.%s", whole, text, text + whole).data;
}

static Builder *fixed_from_literal(Library *library, const PyType *type, Builder *literal) {
    Arena *arena = library->arena;
    Str text = {0};
    BigInt units;
    int64_t exponent = 0;
    builder_str_value(literal, &text);
    if (!parse_decimal(arena, text, &units, &exponent)) {
        return library_error(library, literal->span,
                             "expected a decimal number without a sign, such as \"1.5\"");
    }
    exponent += type->decimals;
    BigInt scale =
        bigint_power(arena, bigint_from_i64(10), (uint64_t)(exponent < 0 ? -exponent : exponent));
    if (exponent < 0 && bigint_sign(bigint_modulo(arena, units, scale))) {
        return library_error(library, literal->span,
                             "this has more than the type's %d decimal places",
                             (int)type->decimals);
    }
    units = (exponent < 0 ? bigint_divide : bigint_multiply)(arena, units, scale);
    if (bigint_bit_length(units) > (size_t)type->length) {
        return library_error(library, literal->span, "this needs more than the type's %d bits",
                             (int)type->length);
    }
    return builder_of_expr(library, type,
                           AWST_NEW(arena, DecimalConstant, literal->span, type->wtype,
                                    .value = format_decimal(arena, units, (size_t)type->decimals)));
}

static Builder *build_fixed_point(Call *call) {
    if (!pytype_wtype(call->library, call->type, call->self->span)) {
        return builder_poison(call->library, call->span);
    }
    return call->values[0]
               ? call->values[0]
               : fixed_from_literal(call->library, call->type,
                                    builder_of_str(call->library, STR("0"), call->span));
}

static const Member fixed_members[] = {MEMBERS_ENCODED, {0}};

const PyClass class_arc4_ufixed = {
    .actions = {.members = fixed_members, .truth = biguint_truth, .compare = compare_as_bytes},
    .constructor = {"UFixedNxM(value?: str, /) -> Self", build_fixed_point},
    .type_members = encoded_type_members,
    .literal = PYTYPE_STR_LITERAL,
    .from_literal = fixed_from_literal,
    .bytes_backed = true,
};
