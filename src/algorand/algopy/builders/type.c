// A type's name as an expression: `UInt64(1)`, `Bytes.from_hex`, `Array[UInt64]`. Also `None`,
// which is both a type and the result of a call that returns nothing.
#include "algorand/algopy/builders/classes.h"

static Builder *type_member(Library *library, Builder *self, const char *name, Span span) {
    const PyType *type = self->data;
    const Member *member = member_find(type->class->type_members, name);
    if (!member) {
        return report_no_member(library, self, type->class->type_members, name, span);
    }
    // FixedBytes takes its length from a constant argument.
    if (type->generic && type->kind != PYTYPE_FIXED_BYTES) {
        pytype_wtype(library, type, self->span);
        return builder_poison(library, span);
    }
    return member_get(library, member, self, span);
}

static Builder *type_call(Library *library, Builder *self, ArgumentList arguments, Span span) {
    const PyType *type = self->data;
    if (type->class->construct) {
        return type->class->construct(library, type, arguments, span);
    }
    if (!type->class->constructor.signature) {
        return library_error(library, span, "a value of `%s` cannot be made by calling the type",
                             type->name);
    }
    return member_call(library, &type->class->constructor, self, arguments, span);
}

static Builder *type_index(Library *library, Builder *self, Builder *index, Span span) {
    const BuilderList *written = tuple_display_items(index);
    BuilderList items = written ? *written : (BuilderList){.items = &index, .count = 1};
    PyTypeList arguments = {0};
    VEC_EACH (item, items) {
        const PyType *argument = builder_named_type(*item);
        if (!argument) {
            return library_error(library, (*item)->span, "expected a type, found %s",
                                 builder_describe(library, *item));
        }
        VEC_PUSH(library->arena, &arguments, argument);
    }
    return builder_of_type(library, pytype_apply(library, self->data, arguments, span), span);
}

static const BuilderActions type_actions = {
    .noun = "a type",
    .member = type_member,
    .call = type_call,
    .index = type_index,
};

Builder *builder_of_type(Library *library, const PyType *type, Span span) {
    return type == &pytype_poison ? builder_poison(library, span)
                                  : builder_create(library, &type_actions, type, span);
}

static AwstExpr *none_resolve(Library *library, Builder *self) {
    return library_error(library, self->span, "`None` is a return type only, not a value")->expr;
}

static const BuilderActions none_actions = {.resolve = none_resolve};

Builder *builder_of_none(Library *library, Span span) {
    Builder *none = builder_create(library, &none_actions, NULL, span);
    none->type = &pytype_none;
    return none;
}

const PyType *builder_named_type(const Builder *builder) {
    if (builder->actions == &type_actions) {
        return builder->data;
    }
    return builder->actions == &none_actions || builder_is_poison(builder) ? builder->type : NULL;
}

static Builder *none_truth(Library *library, Builder *self, bool negate, Span span) {
    return builder_fixed_truth(library, self, false, span);
}

const PyClass class_none = {.actions = {.truth = none_truth}};

Builder *build_argument_or_zero(Call *call) {
    Library *library = call->library;
    if (call->values[0]) {
        return builder_at(library, call->values[0], call->span);
    }
    Builder *zero = builder_of_int(library, bigint_from_i64(0), call->span);
    if (call->type->class->literal != PYTYPE_INT_LITERAL) {
        bool is_text = call->type->class->literal == PYTYPE_STR_LITERAL;
        zero = (is_text ? builder_of_str : builder_of_bytes)(library, STR(""), call->span);
    }
    return builder_convert_literal(library, zero, call->type);
}
