// Tuples: values, those written out as `(a, b)`, which may still hold literals, and arc4.Tuple.
// Also the dictionary written for `template_vars=`.
#include "algorand/algopy/builders/classes.h"

static const BuilderActions display_actions;

Builder *builder_of_tuple(Library *library, BuilderList items, Span span) {
    PyTypeList types = {0};
    VEC_EACH (item, items) {
        if (builder_is_poison(*item)) {
            return builder_poison(library, span);
        }
        // An item that is no value, as in `BoxMap[Bytes, UInt64]`, is refused if it is resolved.
        VEC_PUSH(library->arena, &types, (*item)->type ? (*item)->type : &pytype_bytes_backed);
    }
    const PyType *type = pytype_apply(library, pytype_generic(PYTYPE_TUPLE), types, span);
    if (type == &pytype_poison) {
        return builder_poison(library, span);
    }
    Builder *tuple = builder_create(library, &display_actions,
                                    arena_copy(library->arena, &items, sizeof items), span);
    tuple->type = type;
    return tuple;
}

const BuilderList *tuple_display_items(const Builder *builder) {
    return builder->actions == &display_actions ? builder->data : NULL;
}

static Builder *item_at(Library *library, const PyType *type, AwstExpr *tuple, int64_t index,
                        Span span) {
    const PyType *item = type->items.items[index < 0 ? index + (int64_t)type->items.count : index];
    return builder_of_expr(library, item,
                           AWST_NEW(library->arena, TupleItemExpression, span, item->wtype,
                                    .base = tuple, .index = index));
}

BuilderList builder_tuple_items(Library *library, Builder *self) {
    const BuilderList *written = tuple_display_items(self);
    if (written) {
        return *written;
    }
    BuilderList items = {0};
    AwstExpr *tuple = expr_once(library, builder_resolve(library, self));
    for (size_t i = 0; i < self->type->items.count; i++) {
        VEC_PUSH(library->arena, &items,
                 item_at(library, self->type, tuple, (int64_t)i, self->span));
    }
    return items;
}

static AwstExpr *display_resolve(Library *library, Builder *self) {
    context_check_stack(library->context, self->span);
    AwstList items = {0};
    VEC_EACH (item, *tuple_display_items(self)) {
        Builder *value = builder_value(library, *item);
        if (builder_is_poison(value)) {
            return value->expr;
        }
        if (value->expr->wtype == &wtype_void) {
            return library_error(library, value->span, "this has no value to put in a tuple")->expr;
        }
        VEC_PUSH(library->arena, &items, value->expr);
    }
    return expr_tuple(library, self->span, items);
}

static Builder *display_evaluate_once(Library *library, Builder *self) {
    BuilderList items = {0};
    VEC_EACH (item, *tuple_display_items(self)) {
        VEC_PUSH(library->arena, &items, builder_evaluate_once(library, *item));
    }
    return builder_of_tuple(library, items, self->span);
}

Builder *tuple_index(Library *library, Builder *self, Builder *index, Span span) {
    Builder *tuple = builder_value(library, self);
    int64_t count = (int64_t)self->type->items.count;
    int64_t position = 0;
    if (builder_is_poison(tuple) || !literal_position(library, index, &position)) {
        return builder_poison(library, span);
    }
    if (position < -count || position >= count) {
        return library_error(library, span, "this index is outside a tuple of %d", (int)count);
    }
    return item_at(library, self->type, tuple->expr, position, span);
}

static Builder *tuple_slice(Library *library, Builder *self, Slice slice, Span span) {
    Builder *tuple = builder_value(library, self);
    int64_t count = (int64_t)self->type->items.count;
    int64_t begin = 0;
    int64_t end = count;
    if (builder_is_poison(tuple) || !slice_bound(library, slice.begin, count, false, &begin) ||
        !slice_bound(library, slice.end, count, false, &end)) {
        return builder_poison(library, span);
    }
    if (begin >= end) {
        return library_error(library, span, "a slice of a tuple cannot be empty");
    }
    const PyType *type =
        pytype_tuple(library, (PyTypeList){.items = self->type->items.items + begin,
                                           .count = (size_t)(end - begin)});
    return builder_of_expr(
        library, type,
        AWST_NEW(library->arena, SliceExpression, span, type->wtype, .base = tuple->expr,
                 .begin_index = slice.begin ? expr_uint64(library, span, begin) : NULL,
                 .end_index = slice.end && end < count ? expr_uint64(library, span, end) : NULL));
}

static Builder *tuple_contains(Library *library, Builder *self, Builder *item, Span span) {
    Builder *tuple = builder_value(library, self);
    item = builder_evaluate_once(library, builder_value(library, item));
    if (builder_is_poison(tuple) || builder_is_poison(item)) {
        return builder_poison(library, span);
    }
    Builder *found = NULL;
    BuilderList candidates = builder_tuple_items(library, tuple);
    VEC_EACH (candidate, candidates) {
        Builder *equal = builder_try_compare(library, item, AWST_EQ, *candidate, span);
        if (equal) {
            found = found ? builder_boolean(library, found, AWST_OR, equal, span) : equal;
        }
    }
    return found ? found
                 : library_error(library, span, "nothing in `%s` can equal a `%s`",
                                 self->type->name, item->type->name);
}

// Every item is evaluated, as in Python, so the tests are joined by ops that do not stop early. An
// item with no partner is compared with itself, in the way that makes the tuples differ.
static Builder *compare_items(Library *library, BuilderList left, AwstComparison op,
                              BuilderList right, Span span) {
    context_check_stack(library->context, span);
    AwstExpr *result = NULL;
    for (size_t i = 0; i < MAX(left.count, right.count); i++) {
        Builder *test = NULL;
        if (i < left.count && i < right.count) {
            test = builder_compare(library, left.items[i], op, right.items[i], span);
        } else {
            Builder *item =
                builder_evaluate_once(library, (i < left.count ? left : right).items[i]);
            test = builder_compare(library, item, op == AWST_EQ ? AWST_NE : AWST_EQ, item, span);
        }
        if (builder_is_poison(test)) {
            return test;
        }
        result = result ? EXPR_OP(library, span, &wtype_bool, op == AWST_EQ ? "&&" : "||", result,
                                  test->expr)
                        : test->expr;
    }
    return builder_of_test(library, result ? result : expr_bool(library, span, op == AWST_EQ));
}

static Builder *tuple_compare(Library *library, Builder *self, AwstComparison op, Builder *other,
                              Span span) {
    if (!is_equality(op) || !other->type || !pytype_is_tuple(other->type)) {
        return NULL;
    }
    BuilderList left = builder_tuple_items(library, self);
    BuilderList right = builder_tuple_items(library, other);
    if (left.count != right.count) {
        library_complain(library, span, "comparison-overlap",
                         "tuples of %zu and %zu items are never equal", left.count, right.count);
    }
    return compare_items(library, left, op, right, span);
}

static Builder *tuple_truth(Library *library, Builder *self, bool negate, Span span) {
    return compare_items(library, builder_tuple_items(library, self), truth_comparison(negate),
                         (BuilderList){0}, span);
}

static void append_items(Library *library, BuilderList *all, BuilderList more) {
    VEC_EACH (item, more) {
        VEC_PUSH(library->arena, all, *item);
    }
}

static Builder *tuple_binary(Library *library, Builder *self, BinaryOperator op, Builder *other,
                             bool reflected, Span span) {
    BuilderList items = {0};
    int64_t times = 0;
    if (op == OPERATOR_ADD && !reflected && other->type && pytype_is_tuple(other->type)) {
        append_items(library, &items, builder_tuple_items(library, self));
        append_items(library, &items, builder_tuple_items(library, other));
        return builder_of_tuple(library, items, span);
    }
    if (op != OPERATOR_MULT) {
        return NULL;
    }
    if (!literal_position(library, other, &times)) {
        return builder_poison(library, span);
    }
    BuilderList repeated = builder_tuple_items(library, builder_evaluate_once(library, self));
    if (times * (int64_t)repeated.count > LIMIT_ALGOPY_ITEMS) {
        return library_error(library, span, "this tuple would have more than %d items",
                             LIMIT_ALGOPY_ITEMS);
    }
    for (int64_t i = 0; repeated.count && i < times; i++) {
        append_items(library, &items, repeated);
    }
    return builder_of_tuple(library, items, span);
}

const PyType *tuple_common_type(const PyType *tuple) {
    const PyType *widest = NULL;
    VEC_EACH (item, tuple->items) {
        widest = !widest || pytype_fits(widest, *item) ? *item : widest;
    }
    VEC_EACH (item, tuple->items) {
        if (!pytype_fits(*item, widest)) {
            return NULL;
        }
    }
    return widest;
}

static const PyType *tuple_iterate(Library *library, Builder *self, AwstExpr **sequence) {
    Builder *tuple = builder_value(library, self);
    const PyType *item = builder_is_poison(tuple) ? tuple->type : tuple_common_type(self->type);
    *sequence = tuple->expr;
    return item
               ? item
               : library_error(library, self->span,
                               "a loop needs items of one type, and this is `%s`", self->type->name)
                     ->type;
}

static Builder *build_tuple(Call *call) {
    Builder *value = call->values[0];
    BuilderList items = {0};
    if (value && !literal_items(call->library, value, &items) &&
        !sequence_static_items(call->library, value, &items)) {
        return library_error(call->library, value->span,
                             "expected a tuple or an array of fixed length, found %s",
                             builder_describe(call->library, value));
    }
    return builder_of_tuple(call->library, items, call->span);
}

#define TUPLE_ACTIONS                                                                              \
    .index = tuple_index, .slice = tuple_slice, .contains = tuple_contains, .truth = tuple_truth,  \
    .iterate = tuple_iterate, .compare = tuple_compare, .binary = tuple_binary

static const BuilderActions display_actions = {TUPLE_ACTIONS, .resolve = display_resolve,
                                               .evaluate_once = display_evaluate_once};

const PyClass class_tuple = {
    .actions = {TUPLE_ACTIONS},
    .constructor = {"tuple(items?: object, /)", build_tuple},
};

const PyClass class_named_tuple = {
    .actions = {TUPLE_ACTIONS, .member = record_member},
    .construct = record_construct,
};

static Builder *build_encoded(Call *call) {
    Library *library = call->library;
    Builder *items = builder_value(library, call->values[0]);
    const PyType *type = call->type;
    if (type->generic) {
        type = builder_is_poison(items)
                   ? items->type
                   : pytype_apply(library, type, items->type->items, call->span);
    } else if (builder_is_poison(
                   builder_expect(library, items, pytype_tuple(library, type->items)))) {
        type = &pytype_poison;
    }
    return builder_of_expr(library, type,
                           expr_encode(library, call->span, type->wtype, items->expr));
}

static Builder *build_native(Call *call) {
    call->result = pytype_tuple(call->library, call->type->items);
    return build_decode(call);
}

static const Member encoded_members[] = {
    {"native", build_native}, MEMBER_COPY, MEMBERS_ENCODED, {0}};

const PyClass class_arc4_tuple = {
    .actions = {.members = encoded_members,
                .index = tuple_index,
                .truth = truth_always,
                .compare = compare_as_bytes},
    .constructor = {"Tuple(items: tuple, /)", build_encoded},
    .type_members = encoded_type_members,
    .bytes_backed = true,
};

static const BuilderActions dict_actions = {.noun = "a dictionary"};

Builder *builder_of_dict(Library *library, BuilderList entries, Span span) {
    return builder_create(library, &dict_actions,
                          arena_copy(library->arena, &entries, sizeof entries), span);
}

const BuilderList *dict_display_entries(const Builder *builder) {
    return builder->actions == &dict_actions ? builder->data : NULL;
}
