// What bytes and arrays share: length, indexing and iteration. Also the things that only a `for`
// loop can use: urange, uenumerate and reversed.
#include "algorand/algopy/builders/exports.h"

static bool has_fixed_length(const PyType *sequence) {
    return sequence->kind == PYTYPE_FIXED_BYTES || pytype_is_fixed_array(sequence);
}

static const PyType *item_type(const PyType *sequence) {
    return pytype_is_array(sequence) ? sequence->item : &pytype_bytes;
}

AwstExpr *sequence_length(Library *library, AwstExpr *sequence, Span span) {
    const WType *wtype = sequence->wtype;
    if (wtype->kind == WTYPE_ARC4_STATIC_ARRAY ||
        (wtype->kind == WTYPE_BYTES && wtype->length != WTYPE_ANY_LENGTH)) {
        return expr_uint64(library, span, wtype->length);
    }
    return wtype->kind == WTYPE_BYTES
               ? expr_len(library, span, sequence)
               : AWST_NEW(library->arena, ArrayLength, span, &wtype_uint64, .array = sequence);
}

Builder *build_length(Call *call) {
    return call_result(call, sequence_length(call->library, call->self->expr, call->span));
}

Builder *sequence_index(Library *library, Builder *self, Builder *index, Span span) {
    AwstExpr *base = self->expr;
    BigInt number;
    bool from_end = builder_int_value(index, &number) && bigint_sign(number) < 0;
    if (from_end) {
        index = builder_unary(library, OPERATOR_MINUS, index, index->span);
    }
    if (literal_number(index, &number)) {
        index = builder_convert_literal(library, index, &pytype_uint64);
    }
    index = signature_check(library, index, "UInt64 | int", NULL);
    if (builder_is_poison(index)) {
        return index;
    }
    AwstExpr *position = index->expr;
    if (from_end) {
        base =
            has_fixed_length(self->type) ? base : expr_once(library, expr_pin_place(library, base));
        position =
            expr_subtract(library, index->span, sequence_length(library, base, span), position);
    }
    const PyType *item = item_type(self->type);
    return builder_of_expr(library, item,
                           AWST_NEW(library->arena, IndexExpression, span, item->wtype,
                                    .base = base, .index = position));
}

bool sequence_static_items(Library *library, Builder *sequence, BuilderList *items) {
    const PyType *type = sequence->type;
    if (type && pytype_is_any_tuple(type)) {
        *items = builder_tuple_items(library, sequence);
        return true;
    }
    if (!type || !has_fixed_length(type) || type->length > LIMIT_ALGOPY_ITEMS) {
        return false;
    }
    sequence = builder_evaluate_once(library, sequence);
    for (int64_t i = 0; i < type->length; i++) {
        Builder *index = builder_of_int(library, bigint_from_i64(i), sequence->span);
        VEC_PUSH(library->arena, items, sequence_index(library, sequence, index, sequence->span));
    }
    return true;
}

const PyType *sequence_iterate(Library *library, Builder *self, AwstExpr **sequence) {
    const PyType *item = item_type(self->type);
    *sequence = self->expr;
    if (!item->wtype->immutable) {
        Diagnostic *error = diagnostic_error(
            library->context, self->span,
            "a loop would copy each `%s`, so changes to it would be lost", item->name);
        diagnostic_hint(error, "loop over `urange(array.length)`, and index the array");
    }
    return item;
}

static const PyType *iterator_iterate(Library *library, Builder *self, AwstExpr **sequence) {
    *sequence = (AwstExpr *)self->data;
    return self->type->item;
}

const PyClass class_iterator = {.actions = {.iterate = iterator_iterate}};

static Builder *iterator_create(const Call *call, const PyType *item, AwstExpr *sequence) {
    Library *library = call->library;
    if (item == &pytype_poison) {
        return builder_poison(library, call->span);
    }
    PyType type = {PYTYPE_ITERATOR, str_copy(library->arena, member_name(call->member)).data,
                   &class_iterator, .item = item};
    VEC_PUSH(library->arena, &type.items, item);
    Builder *iterator = builder_create(library, &class_iterator.actions, sequence, call->span);
    iterator->type = pytype_intern(library, type);
    return iterator;
}

static Builder *build_urange(Call *call) {
    Library *library = call->library;
    Builder **values = call->values;
    AwstExpr *start = values[1] ? values[0]->expr : expr_uint64(library, call->span, 0);
    AwstExpr *stop = (values[1] ? values[1] : values[0])->expr;
    AwstExpr *step = values[2] ? values[2]->expr : expr_uint64(library, call->span, 1);
    return iterator_create(call, &pytype_uint64,
                           AWST_NEW(library->arena, Range, call->span, &wtype_uint64_range,
                                    .start = start, .stop = stop, .step = step));
}

static Builder *build_uenumerate(Call *call) {
    Library *library = call->library;
    AwstExpr *sequence = NULL;
    const PyType *pair[] = {&pytype_uint64, builder_iterate(library, call->values[0], &sequence)};
    const PyType *item =
        pytype_tuple(library, (PyTypeList){.items = pair, .count = COUNT_OF(pair)});
    return iterator_create(call, item,
                           AWST_NEW(library->arena, Enumeration, call->span,
                                    wtype_enumeration(&library->wtypes, sequence->wtype),
                                    .expr = sequence));
}

Builder *build_reversed(Call *call) {
    AwstExpr *sequence = NULL;
    const PyType *item = builder_iterate(call->library, call->values[0], &sequence);
    return iterator_create(
        call, item,
        AWST_NEW(call->library->arena, Reversed, call->span, sequence->wtype, .expr = sequence));
}

const Member iteration_functions[] = {
    {"urange(start: UInt64 | int, stop?: UInt64 | int, step?: UInt64 | int, /)", build_urange},
    {"uenumerate(iterable: object)", build_uenumerate},
    {0},
};
