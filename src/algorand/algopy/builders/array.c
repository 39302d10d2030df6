// The arrays: algopy's five and ARC-4's. They differ in how they are made and in what may change.
#include "algorand/algopy/builders/classes.h"

static Builder *array_of(Library *library, const PyType *type, AwstList values, Span span) {
    return builder_of_expr(library, type,
                           AWST_NEW(library->arena, NewArray, span, type->wtype, .values = values));
}

// An array of `type`, which if it is unapplied takes its item type and length from `items`.
static Builder *array_of_items(Library *library, const PyType *type, BuilderList items, Span span) {
    if (type->generic && !items.count) {
        return library_error(
            library, span, "the type of an empty array's items must be written, as in `%s[UInt64]`",
            type->name);
    }
    if (type->generic) {
        Builder *tuple = builder_value(library, builder_of_tuple(library, items, span));
        const PyType *item =
            builder_is_poison(tuple) ? tuple->type : tuple_common_type(tuple->type);
        type = pytype_container(library, type->kind, NULL, item ? item : items.items[0]->type,
                                (int64_t)items.count, span);
    }
    if (type == &pytype_poison) {
        return builder_poison(library, span);
    }
    if (pytype_is_fixed_array(type) && (size_t)type->length != items.count) {
        return library_error(library, span, "`%s` needs %d items, found %zu", type->name,
                             (int)type->length, items.count);
    }
    AwstList values = {0};
    bool valid = true;
    VEC_EACH (item, items) {
        Builder *value = builder_value(library, builder_expect(library, *item, type->item));
        valid &= !builder_is_poison(value);
        VEC_PUSH(library->arena, &values, value->expr);
    }
    return array_of(library, valid ? type : &pytype_poison, values, span);
}

static Builder *convert(Library *library, const PyType *type, AwstExpr *array, Span span) {
    return builder_of_expr(
        library, type, AWST_NEW(library->arena, ConvertArray, span, type->wtype, .expr = array));
}

static Builder *array_of_array(Library *library, const PyType *type, Builder *source, Span span) {
    const PyType *from = source->type;
    if (type->generic && pytype_is_fixed_array(type) && !pytype_is_fixed_array(from)) {
        return library_error(library, source->span,
                             "the length of `%s` is not known when compiling", from->name);
    }
    if (type->generic) {
        type = pytype_container(library, type->kind, NULL, from->item, from->length, span);
    } else if (!pytype_fits(from->item, type->item) ||
               (pytype_is_fixed_array(type) && pytype_is_fixed_array(from) &&
                type->length != from->length)) {
        return library_error(library, source->span, "`%s` cannot be made from `%s`", type->name,
                             from->name);
    }
    return wtype_equivalent(type->wtype, from->wtype)
               ? builder_of_expr(library, type, expr_copy(library, span, source->expr))
               : convert(library, type, source->expr, span);
}

static Builder *build_from_values(Call *call) {
    Builder *source = call->values[0];
    BuilderList items = {0};
    if (source && source->type && pytype_is_array(source->type)) {
        return array_of_array(call->library, call->type, source, call->span);
    }
    if (source && !sequence_static_items(call->library, source, &items)) {
        return library_error(call->library, source->span, "expected a tuple or an array, found %s",
                             builder_describe(call->library, source));
    }
    return array_of_items(call->library, call->type, items, call->span);
}

static Builder *build_from_items(Call *call) {
    return array_of_items(call->library, call->type, call->rest, call->span);
}

static Builder *build_full(Call *call) {
    if (call->type->length > LIMIT_ALGOPY_ITEMS) {
        return library_error(call->library, call->span, "`full` makes %d items at most",
                             LIMIT_ALGOPY_ITEMS);
    }
    AwstExpr *item = expr_once(call->library, call->values[0]->expr);
    AwstList values = {0};
    for (int64_t i = 0; i < call->type->length; i++) {
        VEC_PUSH(call->library->arena, &values, expr_copy(call->library, call->span, item));
    }
    return array_of(call->library, call->type, values, call->span);
}

// A tuple or an array whose items `array` can take. After an error, a placeholder.
static AwstExpr *more_items(Library *library, const PyType *array, Builder *more) {
    const PyType *type = more->type;
    bool fits = type && (pytype_is_array(type) ? pytype_fits(type->item, array->item)
                                               : pytype_is_any_tuple(type));
    for (size_t i = 0; fits && i < type->items.count; i++) {
        fits = pytype_fits(type->items.items[i], array->item);
    }
    if (!fits) {
        return library_error(library, more->span, "expected a tuple or an array of `%s`, found %s",
                             array->item->name, builder_describe(library, more))
            ->expr;
    }
    if (array->kind == PYTYPE_REFERENCE_ARRAY && type->kind != array->kind &&
        type->item == &pytype_arc4_bool) {
        return library_error(
                   library, more->span,
                   "`%s` packs its items into bits, so it cannot extend a `ReferenceArray`",
                   type->name)
            ->expr;
    }
    return builder_resolve(library, more);
}

static AwstExpr *concatenate(Library *library, AwstExpr *array, AwstExpr *more, Span span) {
    return AWST_NEW(library->arena, ArrayConcat, span, array->wtype, .left = array, .right = more);
}

static AwstExpr *extend(Library *library, AwstExpr *array, AwstExpr *more, Span span) {
    return AWST_NEW(library->arena, ArrayExtend, span, &wtype_void,
                    .base = expr_reopen_place(library, array), .other = more);
}

// An immutable array gives a longer one instead.
static Builder *build_append(Call *call) {
    Library *library = call->library;
    AwstExpr *more =
        expr_tuple(library, call->span, AWST_LIST(library->arena, call->values[0]->expr));
    return call_result(call, (call->result == &pytype_none ? extend : concatenate)(
                                 library, call->self->expr, more, call->span));
}

static Builder *build_extend(Call *call) {
    return call_result(call,
                       extend(call->library, call->self->expr,
                              more_items(call->library, call->type, call->values[0]), call->span));
}

static Builder *build_pop(Call *call) {
    return call_result(call,
                       AWST_NEW(call->library->arena, ArrayPop, call->span, call->result->wtype,
                                .base = expr_reopen_place(call->library, call->self->expr)));
}

static Builder *build_without_last(Call *call) {
    return call_result(call, AWST_NEW(call->library->arena, IntersectionSliceExpression, call->span,
                                      call->type->wtype, .base = call->self->expr,
                                      .end_index = {.constant = {true, -1}}));
}

static Builder *build_replace(Call *call) {
    return call_result(call,
                       AWST_NEW(call->library->arena, ArrayReplace, call->span, call->type->wtype,
                                .base = call->self->expr, .index = call->values[0]->expr,
                                .value = call->values[1]->expr));
}

static Builder *convert_to_kind(Call *call, PyTypeKind kind, const PyType *item) {
    const PyType *type =
        pytype_container(call->library, kind, NULL, item, call->type->length, call->span);
    return convert(call->library, type, call->self->expr, call->span);
}

static Builder *build_freeze(Call *call) {
    return convert_to_kind(call,
                           pytype_is_fixed_array(call->type) ? PYTYPE_IMMUTABLE_FIXED_ARRAY
                                                             : PYTYPE_IMMUTABLE_ARRAY,
                           call->type->item);
}

Builder *build_to_native(Call *call) {
    return convert_to_kind(call,
                           pytype_is_fixed_array(call->type) ? PYTYPE_FIXED_ARRAY : PYTYPE_ARRAY,
                           builder_named_type(call->values[0]));
}

static Builder *array_binary(Library *library, Builder *self, BinaryOperator op, Builder *other,
                             bool reflected, Span span) {
    if (op != OPERATOR_ADD || reflected) {
        return NULL;
    }
    return builder_of_expr(
        library, self->type,
        concatenate(library, self->expr, more_items(library, self->type, other), span));
}

static AwstStmt *array_augment(Library *library, Builder *self, BinaryOperator op, Builder *other,
                               Span span) {
    if (op != OPERATOR_ADD) {
        return NULL;
    }
    AwstExpr *more = more_items(library, self->type, other);
    if (self->type->subclass) {
        library_complain(library, span, "assignment",
                         "`+` gives a plain `arc4.DynamicArray`, so use `.extend(...)`");
    }
    if (self->type->kind != PYTYPE_IMMUTABLE_ARRAY) {
        return expr_statement(library, extend(library, self->expr, more, span));
    }
    AwstExpr *place = expr_pin_place(library, builder_resolve_target(library, self));
    return AWST_NEW(library->arena, AssignmentStatement, span, NULL, .target = place,
                    .value = concatenate(library, place, more, span));
}

static Builder *array_truth(Library *library, Builder *self, bool negate, Span span) {
    const PyType *type = self->type;
    AwstComparison op = truth_comparison(negate);
    if (pytype_is_fixed_array(type)) {
        return builder_fixed_truth(library, self, type->length > 0, span);
    }
    if (type->kind == PYTYPE_IMMUTABLE_ARRAY || type->kind == PYTYPE_REFERENCE_ARRAY) {
        return builder_of_test(
            library, expr_compare_numbers(library, span, sequence_length(library, self->expr, span),
                                          op, expr_uint64(library, span, 0)));
    }
    return compare_as_bytes(library, self, op, array_of(library, type, (AwstList){0}, span), span);
}

static Builder *dynamic_bytes_encode(Library *library, const PyType *type, Builder *bytes) {
    AwstExpr *value = builder_convert_literal(library, bytes, &pytype_bytes)->expr;
    if (value->kind == AWST_BYTES_CONSTANT &&
        value->bytes_constant.value.length + ARC4_LENGTH_BYTES > MOST_VALUE_BYTES) {
        return library_error(library, bytes->span,
                             "with its length, this passes the AVM's limit of %d bytes",
                             MOST_VALUE_BYTES);
    }
    return builder_of_expr(library, type, expr_encode(library, bytes->span, type->wtype, value));
}

static Builder *build_dynamic_bytes(Call *call) {
    Library *library = call->library;
    Builder *first =
        call->rest.count ? call->rest.items[0] : builder_of_bytes(library, STR(""), call->span);
    if (call->rest.count <= 1 && first->type == call->type) {
        return first;
    }
    if (call->rest.count <= 1 &&
        (first->type == &pytype_bytes || first->type == &pytype_bytes_literal)) {
        return dynamic_bytes_encode(library, call->type, first);
    }
    AwstList values = {0};
    VEC_EACH (item, call->rest) {
        Builder *byte = builder_convert_literal(library, *item, &pytype_arc4_byte);
        VEC_PUSH(library->arena, &values, signature_check(library, byte, "arc4.UInt8", NULL)->expr);
    }
    return array_of(library, call->type, values, call->span);
}

// clang-format off
#define MEMBER_FREEZE {"freeze()", build_freeze}
#define MEMBER_REPLACE {"replace(index: UInt64 | int, value: Item) -> Self", build_replace}
#define MEMBERS_GROWING \
    MEMBER_LENGTH, MEMBER_COPY, {"append(item: Item, /) -> None", build_append}, \
    {"extend(other: object, /) -> None", build_extend}, {"pop() -> Item", build_pop}
// clang-format on

static const Member array_members[] = {MEMBERS_GROWING, MEMBER_FREEZE, MEMBER_VALIDATE, {0}};
static const Member reference_members[] = {MEMBERS_GROWING, MEMBER_FREEZE, {0}};
static const Member immutable_members[] = {
    MEMBER_LENGTH,
    MEMBER_REPLACE,
    MEMBER_VALIDATE,
    {"append(item: Item, /) -> Self", build_append},
    {"pop() -> Self", build_without_last},
    {0},
};
static const Member fixed_members[] = {MEMBER_LENGTH, MEMBER_REPLACE,  MEMBER_COPY,
                                       MEMBER_FREEZE, MEMBER_VALIDATE, {0}};
static const Member immutable_fixed_members[] = {
    MEMBER_LENGTH, MEMBER_REPLACE, MEMBER_COPY, MEMBER_VALIDATE, {0}};
static const Member fixed_type_members[] = {{"full(item: Item) -> Self", build_full}, {0}};
static const Member dynamic_members[] = {MEMBERS_GROWING, MEMBER_TO_NATIVE, MEMBERS_ENCODED, {0}};
static const Member dynamic_bytes_members[] = {
    {"native -> Bytes", build_decode}, MEMBERS_GROWING, MEMBER_TO_NATIVE, MEMBERS_ENCODED, {0}};
static const Member static_members[] = {MEMBERS_STATIC_ARRAY, {0}};

#define ARRAY_ACTIONS(table)                                                                       \
    .members = (table), .index = sequence_index, .truth = array_truth, .iterate = sequence_iterate
#define FIXED_ACTIONS(table) ARRAY_ACTIONS(table), .compare = compare_as_bytes
#define GROWING_ACTIONS(table)                                                                     \
    FIXED_ACTIONS(table), .binary = array_binary, .augment = array_augment

const PyClass class_array = {
    .actions = {GROWING_ACTIONS(array_members)},
    .constructor = {"Array(values?: object)", build_from_values},
    .bytes_backed = true,
};

const PyClass class_immutable_array = {
    .actions = {GROWING_ACTIONS(immutable_members)},
    .constructor = {"ImmutableArray(values?: object)", build_from_values},
    .bytes_backed = true,
};

const PyClass class_reference_array = {
    .actions = {ARRAY_ACTIONS(reference_members)},
    .constructor = {"ReferenceArray(values?: object)", build_from_values},
};

const PyClass class_fixed_array = {
    .actions = {FIXED_ACTIONS(fixed_members)},
    .constructor = {"FixedArray(values: object)", build_from_values},
    .type_members = fixed_type_members,
    .bytes_backed = true,
};

const PyClass class_immutable_fixed_array = {
    .actions = {FIXED_ACTIONS(immutable_fixed_members)},
    .constructor = {"ImmutableFixedArray(values: object)", build_from_values},
    .type_members = fixed_type_members,
    .bytes_backed = true,
};

const PyClass class_arc4_dynamic_array = {
    .actions = {GROWING_ACTIONS(dynamic_members)},
    .constructor = {"DynamicArray(*items: object)", build_from_items},
    .type_members = encoded_type_members,
    .bytes_backed = true,
};

const PyClass class_arc4_dynamic_bytes = {
    .actions = {GROWING_ACTIONS(dynamic_bytes_members)},
    .constructor = {"DynamicBytes(*values: object)", build_dynamic_bytes},
    .type_members = encoded_type_members,
    .literal = PYTYPE_BYTES_LITERAL,
    .from_literal = dynamic_bytes_encode,
    .bytes_backed = true,
};

const PyClass class_arc4_static_array = {
    .actions = {FIXED_ACTIONS(static_members)},
    .constructor = {"StaticArray(*items: object)", build_from_items},
    .type_members = encoded_type_members,
    .bytes_backed = true,
};
