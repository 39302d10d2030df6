// The user's classes with named fields: named tuples, and structs of both kinds.
#include "algorand/algopy/builders/classes.h"

static Builder *field_at(Library *library, const PyType *type, AwstExpr *record, size_t index,
                         Span span) {
    const PyType *field = type->items.items[index];
    return builder_of_expr(library, field,
                           AWST_NEW(library->arena, FieldExpression, span, field->wtype,
                                    .base = record, .name = type->item_names.items[index]));
}

// The values of the arguments, by field and as written. NULL after an error.
static AwstExpr **take_fields(Library *library, const PyType *type, ArgumentList arguments,
                              bool replacing, AwstNamedList *written, Span span) {
    ParameterList parameters = {0};
    VEC_EACH (name, type->item_names) {
        VEC_PUSH(library->arena, &parameters,
                 (Parameter){*name, .optional = replacing, .keyword_only = replacing});
    }
    size_t *places = builder_match_arguments(library, replacing ? "_replace" : type->name,
                                             parameters, arguments, span);
    AwstExpr **values = ARENA_ARRAY(library->arena, AwstExpr *, parameters.count);
    bool valid = places != NULL;
    for (size_t i = 0; places && i < arguments.count; i++) {
        Builder *value = builder_value(library, builder_expect(library, arguments.items[i].value,
                                                               type->items.items[places[i]]));
        valid &= !builder_is_poison(value);
        values[places[i]] = value->expr;
        VEC_PUSH(library->arena, written,
                 (AwstNamed){parameters.items[places[i]].name, value->expr});
    }
    return valid ? values : NULL;
}

Builder *record_construct(Library *library, const PyType *type, ArgumentList arguments, Span span) {
    AwstNamedList values = {0};
    if (!take_fields(library, type, arguments, false, &values, span)) {
        return builder_poison(library, span);
    }
    if (type->keyword_only && arguments.count && !arguments.items[0].name) {
        library_complain(library, span, "call-arg",
                         "`%s` is `kw_only`, so its fields must be named", type->name);
    }
    return builder_of_expr(
        library, type,
        type->kind == PYTYPE_NAMED_TUPLE
            ? AWST_NEW(library->arena, NamedTupleExpression, span, type->wtype, .values = values)
            : AWST_NEW(library->arena, NewStruct, span, type->wtype, .values = values));
}

static Builder *replace_call(Library *library, Builder *self, ArgumentList arguments, Span span) {
    Builder *record = builder_evaluate_once(library, builder_at(library, self->data, span));
    const PyType *type = record->type;
    AwstNamedList written = {0};
    AwstExpr **given = take_fields(library, type, arguments, true, &written, span);
    if (!given) {
        return builder_poison(library, span);
    }
    bool is_tuple = type->kind == PYTYPE_NAMED_TUPLE;
    BuilderList kept = is_tuple ? builder_tuple_items(library, record) : (BuilderList){0};
    AwstNamedList fields = {0};
    for (size_t i = 0; i < type->items.count; i++) {
        if (!given[i] && !type->items.items[i]->wtype->immutable) {
            return library_error(
                library, span,
                "the field `%s` is mutable, so it cannot be shared: pass a `.copy()` of it",
                type->item_names.items[i]);
        }
        if (!given[i]) {
            given[i] =
                (is_tuple ? kept.items[i] : field_at(library, type, record->expr, i, span))->expr;
        }
        VEC_PUSH(library->arena, &fields, (AwstNamed){type->item_names.items[i], given[i]});
    }
    return builder_of_expr(
        library, type,
        is_tuple ? AWST_NEW(library->arena, TupleExpression, span, type->wtype,
                            .items = awst_list(library->arena, given, fields.count))
                 : AWST_NEW(library->arena, NewStruct, span, type->wtype, .values = fields));
}

static const BuilderActions replace_actions = {.noun = "a function", .call = replace_call};

Builder *record_member(Library *library, Builder *self, const char *name, Span span) {
    for (size_t i = 0; i < self->type->items.count; i++) {
        if (strcmp(self->type->item_names.items[i], name) == 0) {
            return field_at(library, self->type, self->expr, i, span);
        }
    }
    return strcmp(name, "_replace") == 0 ? builder_create(library, &replace_actions, self, span)
                                         : NULL;
}

static const Member struct_members[] = {MEMBER_COPY, MEMBER_VALIDATE, {0}};
static const Member arc4_struct_members[] = {MEMBER_COPY, MEMBERS_ENCODED, {0}};

const PyClass class_struct = {
    .actions = {.members = struct_members,
                .member = record_member,
                .truth = truth_always,
                .compare = compare_as_bytes},
    .construct = record_construct,
    .bytes_backed = true,
};

const PyClass class_arc4_struct = {
    .actions = {.members = arc4_struct_members,
                .member = record_member,
                .truth = truth_always,
                .compare = compare_as_bytes},
    .type_members = encoded_type_members,
    .construct = record_construct,
    .bytes_backed = true,
};
