// Python's literals. They have no type on the AVM until their context gives them one, and until
// then operators on them are worked out as Python would.
#include "algorand/algopy/builders/classes.h"

#include <unistr.h>

typedef struct {
    BigInt number;   // of an int, or of a bool as 0 or 1
    Str text;        // of a str or bytes
    bool is_verdict; // the result of comparing constants
} Literal;

static const BuilderActions literal_actions;

static Builder *literal_create(Library *library, const PyType *type, Literal value, Span span) {
    Builder *literal = builder_create(library, &literal_actions,
                                      arena_copy(library->arena, &value, sizeof value), span);
    literal->type = type;
    return literal;
}

Builder *builder_of_int(Library *library, BigInt value, Span span) {
    return literal_create(library, &pytype_int_literal, (Literal){.number = value}, span);
}

Builder *builder_of_bool(Library *library, bool value, Span span) {
    Builder *literal =
        literal_create(library, &pytype_bool, (Literal){.number = bigint_from_i64(value)}, span);
    literal->expr = expr_bool(library, span, value);
    return literal;
}

// puyapy leaves `not`, `and` and `or` of a comparison to the back end, which shows at -O0.
static Builder *verdict(Library *library, bool value, Span span) {
    Builder *literal = builder_of_bool(library, value, span);
    ((Literal *)literal->data)->is_verdict = true;
    return literal;
}

bool literal_folds(const Builder *builder) {
    return builder_is_constant(builder) && !((const Literal *)builder->data)->is_verdict;
}

Builder *builder_of_str(Library *library, Str value, Span span) {
    return literal_create(library, &pytype_str_literal, (Literal){.text = value}, span);
}

Builder *builder_of_bytes(Library *library, Str value, Span span) {
    return literal_create(library, &pytype_bytes_literal, (Literal){.text = value}, span);
}

bool builder_is_constant(const Builder *builder) {
    return builder->actions == &literal_actions;
}

// NULL unless it is a constant of that type.
static const Literal *literal_of(const Builder *builder, const PyType *type) {
    return builder_is_constant(builder) && builder->type == type ? builder->data : NULL;
}

bool builder_int_value(const Builder *builder, BigInt *value) {
    return builder->type == &pytype_int_literal && literal_number(builder, value);
}

bool literal_number(const Builder *builder, BigInt *value) {
    const Literal *literal =
        literal_of(builder, builder->type == &pytype_bool ? &pytype_bool : &pytype_int_literal);
    if (literal) {
        *value = literal->number;
    }
    return literal != NULL;
}

bool builder_bool_value(const Builder *builder, bool *value) {
    if (!literal_of(builder, &pytype_bool)) {
        return false;
    }
    *value = literal_is_true(builder);
    return true;
}

static bool text_value(const Builder *builder, const PyType *type, Str *value) {
    const Literal *literal = literal_of(builder, type);
    if (literal) {
        *value = literal->text;
    }
    return literal != NULL;
}

bool builder_str_value(const Builder *builder, Str *value) {
    return text_value(builder, &pytype_str_literal, value);
}

bool builder_bytes_value(const Builder *builder, Str *value) {
    return text_value(builder, &pytype_bytes_literal, value);
}

bool literal_is_true(const Builder *constant) {
    const Literal *literal = constant->data;
    return bigint_sign(literal->number) != 0 || literal->text.length != 0;
}

static bool is_text(const Builder *constant) {
    return constant->type == &pytype_str_literal || constant->type == &pytype_bytes_literal;
}

static Str text_of(const Builder *constant) {
    return ((const Literal *)constant->data)->text;
}

Builder *literal_to_integer(Library *library, const PyType *type, Builder *literal, int64_t bits) {
    BigInt value = ((const Literal *)literal->data)->number;
    if (bigint_sign(value) < 0) {
        return library_error(library, literal->span, "`%s` cannot be negative", type->name);
    }
    if (bigint_bit_length(value) > (size_t)bits) {
        return library_error(library, literal->span, "this needs %zu bits, and `%s` has %d",
                             bigint_bit_length(value), type->name, (int)bits);
    }
    return builder_of_expr(library, type, expr_integer(library, literal->span, type->wtype, value));
}

static Builder *literal_truth(Library *library, Builder *self, bool negate, Span span) {
    if (!literal_folds(self)) {
        return negate ? builder_of_test(library, expr_not(library, span, self->expr)) : self;
    }
    bool value = literal_is_true(self) != negate;
    if (self->type != &pytype_bool) {
        diagnostic_warning(library->context, span, "this test is always %s",
                           value ? "true" : "false");
    }
    return builder_of_bool(library, value, span);
}

static Builder *literal_unary(Library *library, Builder *self, UnaryOperator op, Span span) {
    BigInt value;
    if (!literal_number(self, &value)) {
        return NULL;
    }
    if (op == OPERATOR_INVERT) {
        diagnostic_warning(library->context, span,
                           "Python's `int` has a sign, so `~x` is `-x - 1`");
    }
    if (op != OPERATOR_PLUS) {
        value =
            bigint_subtract(library->arena, bigint_from_i64(op == OPERATOR_INVERT ? -1 : 0), value);
    }
    return builder_of_int(library, value, span);
}

static Builder *literal_compare(Library *library, Builder *self, AwstComparison op, Builder *other,
                                Span span) {
    if (!builder_is_constant(other)) {
        return NULL;
    }
    BigInt a;
    BigInt b;
    int order = 1;
    if (literal_number(self, &a) && literal_number(other, &b)) {
        order = bigint_compare(a, b);
    } else if (self->type == other->type) {
        order = str_compare(text_of(self), text_of(other));
    } else if (is_equality(op)) {
        library_complain(library, span, "comparison-overlap", "`%s` and `%s` are never equal",
                         self->type->name, other->type->name);
    } else {
        return NULL;
    }
    const bool results[] = {[AWST_EQ] = order == 0,
                            [AWST_NE] = order != 0,
                            [AWST_LT] = order<0, [AWST_LE] = order <= 0, [AWST_GT] = order> 0,
                            [AWST_GE] = order >= 0};
    return verdict(library, results[op], span);
}

static Builder *report_too_large(Library *library, Span span) {
    return library_error(library, span, "this constant is too large to work out");
}

// `**`, `<<` and `>>`.
static Builder *fold_scaling(Library *library, BigInt a, BinaryOperator op, BigInt b, Span span) {
    if (bigint_sign(b) < 0) {
        return library_error(library, span, "the right side of `%s` cannot be negative",
                             operator_spelling(op));
    }
    uint64_t count = UINT64_MAX;
    if (!bigint_to_u64(b, &count) || count > LIMIT_ALGOPY_CONSTANT_BITS) {
        return report_too_large(library, span);
    }
    if (op == OPERATOR_RSHIFT) {
        return builder_of_int(library, bigint_shift_right(library->arena, a, count), span);
    }
    size_t bits = bigint_bit_length(a);
    if ((op == OPERATOR_POW ? bits * count : bits + count) > LIMIT_ALGOPY_CONSTANT_BITS) {
        return report_too_large(library, span);
    }
    return builder_of_int(
        library, (op == OPERATOR_POW ? bigint_power : bigint_shift_left)(library->arena, a, count),
        span);
}

static Builder *fold_numbers(Library *library, BigInt a, BinaryOperator op, BigInt b, Span span) {
    static BigInt (*const folds[OPERATOR_MAT_MULT + 1])(Arena *, BigInt, BigInt) = {
        [OPERATOR_ADD] = bigint_add,       [OPERATOR_SUB] = bigint_subtract,
        [OPERATOR_MULT] = bigint_multiply, [OPERATOR_FLOOR_DIV] = bigint_divide,
        [OPERATOR_MOD] = bigint_modulo,    [OPERATOR_BIT_OR] = bigint_or,
        [OPERATOR_BIT_XOR] = bigint_xor,   [OPERATOR_BIT_AND] = bigint_and};
    if (op == OPERATOR_POW || op == OPERATOR_LSHIFT || op == OPERATOR_RSHIFT) {
        return fold_scaling(library, a, op, b, span);
    }
    if ((op == OPERATOR_FLOOR_DIV || op == OPERATOR_MOD) && bigint_sign(b) == 0) {
        return library_error(library, span, "division by zero");
    }
    if (op == OPERATOR_MULT &&
        bigint_bit_length(a) + bigint_bit_length(b) > LIMIT_ALGOPY_CONSTANT_BITS) {
        return report_too_large(library, span);
    }
    return folds[op] ? builder_of_int(library, folds[op](library->arena, a, b), span) : NULL;
}

static Builder *text_like(Library *library, const Builder *model, Str text, Span span) {
    if (text.length > LIMIT_ALGOPY_CONSTANT_BITS / 8) {
        return report_too_large(library, span);
    }
    return literal_create(library, model->type, (Literal){.text = text}, span);
}

static Builder *fold_repetition(Library *library, Builder *self, BigInt times, Span span) {
    Str text = text_of(self);
    uint64_t count = 0;
    bool some = text.length && bigint_sign(times) > 0;
    if (some &&
        (!bigint_to_u64(times, &count) || count > LIMIT_ALGOPY_CONSTANT_BITS / 8 / text.length)) {
        return report_too_large(library, span);
    }
    Buffer repeated = {.arena = library->arena};
    for (uint64_t i = 0; i < count; i++) {
        buffer_add(&repeated, text);
    }
    return text_like(library, self, buffer_str(&repeated), span);
}

static Builder *literal_binary(Library *library, Builder *self, BinaryOperator op, Builder *other,
                               bool reflected, Span span) {
    BigInt a;
    BigInt b;
    if (!builder_is_constant(other)) {
        return NULL;
    }
    if (is_text(self) && op == OPERATOR_MULT && literal_number(other, &b)) {
        return fold_repetition(library, self, b, span);
    }
    if (reflected) {
        return NULL;
    }
    if (literal_number(self, &a) && literal_number(other, &b)) {
        Builder *result = fold_numbers(library, a, op, b, span);
        bool logical = op == OPERATOR_BIT_OR || op == OPERATOR_BIT_XOR || op == OPERATOR_BIT_AND;
        if (logical && self->type == &pytype_bool && other->type == &pytype_bool) {
            return builder_of_bool(library, literal_is_true(result), span);
        }
        return result;
    }

    if (op == OPERATOR_ADD && self->type == other->type) {
        return text_like(library, self, str_concat(library->arena, text_of(self), text_of(other)),
                         span);
    }
    return NULL;
}

static Builder *literal_contains(Library *library, Builder *self, Builder *item, Span span) {
    Str part;
    BigInt number;
    if (self->type == &pytype_bytes_literal && literal_number(item, &number) &&
        bigint_sign(number) >= 0 && bigint_bit_length(number) <= 8) {
        part = bigint_to_bytes(library->arena, number, 1);
    } else if (!is_text(self) || !text_value(item, self->type, &part)) {
        return library_error(library, span, "a literal `%s` cannot be searched for %s",
                             self->type->name, builder_describe(library, item));
    }
    return verdict(library, !part.length || str_find(text_of(self), part) >= 0, span);
}

// Its characters, or its bytes.
static StrList units_of(Arena *arena, const Builder *self) {
    Str text = text_of(self);
    StrList units = {0};
    for (size_t at = 0; at < text.length;) {
        int length = self->type == &pytype_str_literal
                         ? u8_mblen((const uint8_t *)text.data + at, text.length - at)
                         : 1;
        size_t end = at + (size_t)MAX(length, 1);
        VEC_PUSH(arena, &units, str_slice(text, at, end));
        at = end;
    }
    return units;
}

static Builder *unit_literal(Library *library, const Builder *self, Str unit, Span span) {
    return self->type == &pytype_str_literal
               ? builder_of_str(library, unit, span)
               : builder_of_int(library, bigint_from_bytes(library->arena, unit), span);
}

bool literal_items(Library *library, const Builder *self, BuilderList *items) {
    if (!builder_is_constant(self) || !is_text(self)) {
        return false;
    }
    StrList units = units_of(library->arena, self);
    VEC_EACH (unit, units) {
        VEC_PUSH(library->arena, items, unit_literal(library, self, *unit, self->span));
    }
    return true;
}

bool literal_position(Library *library, const Builder *index, int64_t *position) {
    BigInt number;
    if (!literal_number(index, &number)) {
        library_error(library, index->span, "expected a constant `int`, found %s",
                      builder_describe(library, index));
        return false;
    }
    if (bigint_bit_length(number) > 32 || !bigint_to_i64(number, position)) {
        *position = bigint_sign(number) * (int64_t)UINT32_MAX;
    }
    return true;
}

static Builder *literal_index(Library *library, Builder *self, Builder *index, Span span) {
    int64_t position = 0;
    if (!literal_position(library, index, &position)) {
        return builder_poison(library, span);
    }
    StrList units = units_of(library->arena, self);
    position += position < 0 ? (int64_t)units.count : 0;
    if (position < 0 || (size_t)position >= units.count) {
        return library_error(library, span, "this `%s` has no item at that index",
                             self->type->name);
    }
    return unit_literal(library, self, units.items[position], span);
}

bool slice_bound(Library *library, const Builder *bound, int64_t length, bool backwards,
                 int64_t *position) {
    if (!bound) {
        return true;
    }
    if (!literal_position(library, bound, position)) {
        return false;
    }
    *position += *position < 0 ? length : 0;
    *position = MIN(MAX(*position, -backwards), length - backwards);
    return true;
}

static Builder *literal_slice(Library *library, Builder *self, Slice slice, Span span) {
    int64_t step = 1;
    if (slice.step && !literal_position(library, slice.step, &step)) {
        return builder_poison(library, span);
    }
    if (!is_text(self) || step == 0) {
        return library_error(library, span,
                             step ? "a number cannot be sliced" : "a step cannot be 0");
    }
    StrList units = units_of(library->arena, self);
    int64_t length = (int64_t)units.count;
    int64_t begin = step < 0 ? length - 1 : 0;
    int64_t end = step < 0 ? -1 : length;
    if (!slice_bound(library, slice.begin, length, step < 0, &begin) ||
        !slice_bound(library, slice.end, length, step < 0, &end)) {
        return builder_poison(library, span);
    }
    Buffer part = {.arena = library->arena};
    for (int64_t at = begin; step < 0 ? at > end : at < end; at += step) {
        buffer_add(&part, units.items[at]);
    }
    return text_like(library, self, buffer_str(&part), span);
}

static const BuilderActions literal_actions = {
    .index = literal_index,
    .slice = literal_slice,
    .contains = literal_contains,
    .truth = literal_truth,
    .unary = literal_unary,
    .compare = literal_compare,
    .binary = literal_binary,
};
