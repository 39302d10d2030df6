// Sends each action to a builder's own, and gives the standard error where it has none.
#include "algorand/algopy/builders/classes.h"

static const BuilderActions poison_actions = {.noun = "an invalid expression"};

Builder *builder_create(Library *library, const BuilderActions *actions, const void *data,
                        Span span) {
    return ARENA_MAKE(library->arena, Builder, .actions = actions, .data = data, .span = span);
}

Builder *builder_poison(Library *library, Span span) {
    AwstExpr *placeholder = awst_create(library->arena, AWST_VOID_CONSTANT, span, &wtype_void);
    return ARENA_MAKE(library->arena, Builder, .actions = &poison_actions, .type = &pytype_poison,
                      .span = span, .expr = placeholder);
}

bool builder_is_poison(const Builder *builder) {
    return builder->actions == &poison_actions;
}

Builder *builder_of_expr(Library *library, const PyType *type, AwstExpr *expr) {
    if (type == &pytype_poison || expr->kind == AWST_VOID_CONSTANT) {
        return builder_poison(library, expr->span);
    }
    return ARENA_MAKE(library->arena, Builder, .actions = &type->class->actions, .type = type,
                      .span = expr->span, .expr = expr);
}

Builder *builder_of_test(Library *library, AwstExpr *test) {
    return builder_of_expr(library, &pytype_bool, test);
}

Builder *builder_at(Library *library, const Builder *builder, Span span) {
    Builder *moved = arena_copy(library->arena, builder, sizeof *builder);
    moved->span = span;
    if (moved->expr && builder_is_constant(moved)) {
        moved->expr = awst_clone(library->arena, moved->expr);
        moved->expr->span = span;
    }
    return moved;
}

const char *builder_describe(Library *library, const Builder *builder) {
    if (builder->type) {
        return str_format(library->arena, "`%s`", builder->type->name).data;
    }
    const PyType *named = builder_named_type(builder);
    return named ? str_format(library->arena, "the type `%s`", named->name).data
                 : builder->actions->noun;
}

Referent builder_referent(Library *library, Builder *builder) {
    return builder->actions->referent ? builder->actions->referent(library, builder)
                                      : (Referent){0};
}

// "<self> <complaint>", unless `self` is poison already.
static Builder *refuse(Library *library, const Builder *self, Span span, const char *complaint) {
    if (builder_is_poison(self)) {
        return builder_poison(library, span);
    }
    return library_error(library, span, "%s %s", builder_describe(library, self), complaint);
}

Builder *report_no_member(Library *library, Builder *self, const Member *table, const char *name,
                          Span span) {
    Suggestion suggestion = {.wrong = str_from(name)};
    for (const Member *member = table; member && member->signature; member++) {
        suggestion_offer(&suggestion, member_name(member));
    }
    if (self->type) {
        VEC_EACH (field, self->type->item_names) {
            suggestion_offer(&suggestion, str_from(*field));
        }
    }
    Diagnostic *error = diagnostic_error(library->context, span, "%s has no member `%s`",
                                         builder_describe(library, self), name);
    diagnostic_suggest(error, &suggestion);
    return builder_poison(library, span);
}

Builder *builder_member(Library *library, Builder *self, const char *name, Span span) {
    if (builder_is_poison(self)) {
        return builder_poison(library, span);
    }
    Builder *own = self->actions->member ? self->actions->member(library, self, name, span) : NULL;
    if (own) {
        return own;
    }
    const Member *member = member_find(self->actions->members, name);
    return member ? member_get(library, member, self, span)
                  : report_no_member(library, self, self->actions->members, name, span);
}

Builder *builder_call(Library *library, Builder *self, ArgumentList arguments, Span span) {
    if (!self->actions->call) {
        return refuse(library, self, span, "cannot be called");
    }
    VEC_EACH (argument, arguments) {
        if (builder_is_poison(argument->value)) {
            return builder_poison(library, span);
        }
    }
    return self->actions->call(library, self, arguments, span);
}

Builder *builder_index(Library *library, Builder *self, Builder *index, Span span) {
    if (builder_is_poison(index)) {
        return builder_poison(library, span);
    }
    return self->actions->index ? self->actions->index(library, self, index, span)
                                : refuse(library, self, span, "cannot be indexed");
}

Builder *builder_slice(Library *library, Builder *self, Slice slice, Span span) {
    Builder *parts[] = {slice.begin, slice.end, slice.step};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        if (parts[i] && builder_is_poison(parts[i])) {
            return builder_poison(library, span);
        }
    }
    if (!self->actions->slice) {
        return refuse(library, self, span, "cannot be sliced");
    }
    if (slice.step && !builder_is_constant(self)) {
        return library_error(library, slice.step->span, "a slice cannot have a step");
    }
    return self->actions->slice(library, self, slice, span);
}

Builder *builder_contains(Library *library, Builder *container, Builder *item, Span span) {
    if (builder_is_poison(item)) {
        return builder_poison(library, span);
    }
    return container->actions->contains
               ? container->actions->contains(library, container, item, span)
               : refuse(library, container, span, "cannot be searched with `in`");
}

Builder *builder_lacks(Library *library, Builder *container, Builder *item, Span span) {
    Builder *found = builder_contains(library, container, item, span);
    return builder_is_constant(found) ? builder_of_bool(library, !literal_is_true(found), span)
                                      : builder_truth(library, found, true, span);
}

Builder *builder_fixed_truth(Library *library, Builder *self, bool value, Span span) {
    return library_error(library, span, "this test is constant, since %s is always %s",
                         builder_describe(library, self), value ? "true" : "false");
}

Builder *truth_always(Library *library, Builder *self, bool negate, Span span) {
    return builder_fixed_truth(library, self, true, span);
}

const PyType *builder_iterate(Library *library, Builder *self, AwstExpr **sequence) {
    *sequence = builder_poison(library, self->span)->expr;
    if (!self->actions->iterate) {
        return refuse(library, self, self->span, "cannot be iterated")->type;
    }
    return self->actions->iterate(library, self, sequence);
}

AwstStmt *builder_delete(Library *library, Builder *target, Span span) {
    if (!target->expr || !expr_is_storage(target->expr) || storage_is_field(target)) {
        Builder *error = refuse(library, target, span,
                                "cannot be deleted here: only the value of a storage proxy can");
        return expr_statement(library, error->expr);
    }
    return expr_statement(
        library, AWST_NEW(library->arena, StateDelete, span, &wtype_void, .field = target->expr));
}

AwstExpr *builder_resolve(Library *library, Builder *self) {
    if (self->expr) {
        return self->expr;
    }
    if (self->actions->resolve) {
        return self->actions->resolve(library, self);
    }
    if (!self->type) {
        return refuse(library, self, self->span, "cannot be used as a value")->expr;
    }
    pytype_wtype(library, self->type, self->span);
    return builder_poison(library, self->span)->expr;
}

Builder *builder_value(Library *library, Builder *self) {
    if (self->expr) {
        return self;
    }
    AwstExpr *expr = builder_resolve(library, self);
    return builder_of_expr(library, self->type ? self->type : &pytype_poison, expr);
}

// Why the expression cannot be assigned to, or NULL if it can.
static const char *target_fault(const AwstExpr *expr) {
    if (expr->kind == AWST_VAR || expr->kind == AWST_VOID_CONSTANT || expr_is_storage(expr)) {
        return NULL;
    }
    if (expr->kind == AWST_TUPLE) {
        const char *fault = NULL;
        VEC_EACH (item, expr->tuple.items) {
            fault = fault ? fault : target_fault(*item);
        }
        return fault;
    }
    if (expr->kind == AWST_TUPLE_ITEM) {
        return "a tuple cannot be changed";
    }
    if (expr->kind != AWST_FIELD && expr->kind != AWST_INDEX) {
        return "it is not a variable, a field, an array's item or a value in storage";
    }
    const WType *holder = (expr->kind == AWST_FIELD ? expr->field.base : expr->index.base)->wtype;
    if (holder->kind == WTYPE_ARC4_STRUCT) {
        return holder->frozen ? "the struct is frozen" : NULL;
    }
    return holder->kind == WTYPE_TUPLE || holder->immutable ? "the value that holds it is immutable"
                                                            : NULL;
}

AwstExpr *builder_resolve_target(Library *library, Builder *self) {
    AwstExpr *expr = builder_resolve(library, self);
    const char *fault = target_fault(expr);
    return fault ? library_error(library, self->span, "this cannot be assigned to: %s", fault)->expr
                 : expr_reopen_place(library, expr);
}

Builder *builder_evaluate_once(Library *library, Builder *self) {
    if (self->actions->evaluate_once) {
        return self->actions->evaluate_once(library, self);
    }
    if (!self->expr || builder_is_poison(self) || builder_is_constant(self)) {
        return self;
    }
    Builder *shared = builder_at(library, self, self->span);
    shared->expr = expr_once(library, self->expr);
    shared->operands = NULL;
    return shared;
}

// Whether `literal` converts to `type`. Python's bool is an int.
static bool converts(const Builder *literal, const PyType *type) {
    PyTypeKind wanted = type->class->literal;
    return type->class->from_literal &&
           (wanted == literal->type->kind ||
            (wanted == PYTYPE_INT_LITERAL && literal->type == &pytype_bool));
}

static bool is_literal(const Builder *self) {
    return builder_is_constant(self) || (self->type && pytype_is_literal(self->type));
}

Builder *builder_convert_literal(Library *library, Builder *self, const PyType *type) {
    const BuilderList *items = tuple_display_items(self);
    if (items && type->items.count == items->count) {
        BuilderList converted = {0};
        for (size_t i = 0; i < items->count; i++) {
            VEC_PUSH(library->arena, &converted,
                     builder_convert_literal(library, items->items[i], type->items.items[i]));
        }
        return builder_of_tuple(library, converted, self->span);
    }
    if (!is_literal(self) || self->type == type) {
        return self;
    }
    if (type == &pytype_poison) {
        return builder_poison(library, self->span);
    }
    if (!converts(self, type)) {
        return library_error(library, self->span, "expected `%s`, found `%s`", type->name,
                             self->type->name);
    }
    return choice_convert(library, type, self, type->class->from_literal);
}

AwstExpr *operand_as(Library *library, Builder *operand, const PyType *type) {
    if (is_literal(operand) && converts(operand, type)) {
        return builder_convert_literal(library, operand, type)->expr;
    }
    return operand->type && pytype_fits(operand->type, type) ? builder_resolve(library, operand)
                                                             : NULL;
}

Builder *builder_expect(Library *library, Builder *self, const PyType *type) {
    if (self->type && pytype_fits(self->type, type)) {
        return self;
    }
    Diagnostic *error = diagnostic_error(library->context, self->span, "expected `%s`, found %s",
                                         type->name, builder_describe(library, self));
    if (is_literal(self) && converts(self, type)) {
        diagnostic_hint(error, "wrap it: `%s(...)`", type->name);
    }
    return builder_poison(library, self->span);
}
