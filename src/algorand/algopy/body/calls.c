// Builders for the user's functions and methods, and for `self`, `super()` and contract classes.
#include "algorand/algopy/body/body.h"

typedef enum {
    THROUGH_NOTHING, // a free function
    THROUGH_SELF,
    THROUGH_SUPER,
    THROUGH_CLASS,
} Way;

// A function or an object, and the way it was reached.
typedef struct {
    Program *program;
    Way way;
    UserClass *class;
    UserFunction *function;
} Reached;

static const BuilderActions function_actions, self_actions, class_actions, super_object_actions;

static Builder *reached_builder(const BuilderActions *actions, Reached reached, Span span) {
    const Reached *data = arena_copy(reached.program->arena, &reached, sizeof(reached));
    return builder_create(reached.program->library, actions, data, span);
}

static AwstNode *call_target(Arena *arena, const Reached *callee, Span span) {
    const char *name = callee->function->name->text;
    switch (callee->way) {
    case THROUGH_SELF:
        return AWST_NEW(arena, InstanceMethodTarget, span, NULL, .member_name = name);
    case THROUGH_SUPER:
        return AWST_NEW(arena, InstanceSuperMethodTarget, span, NULL, .member_name = name);
    case THROUGH_CLASS:
        return AWST_NEW(arena, ContractMethodTarget, span, NULL, .cref = callee->class->id,
                        .member_name = name);
    default:
        return AWST_NEW(arena, SubroutineID, span, NULL, .target = callee->function->id);
    }
}

// `Base.method(self, ...)` passes `self` by hand. False after an error.
static bool take_self(Library *library, const Reached *callee, ArgumentList *arguments, Span span) {
    const Argument *first = arguments->count ? &arguments->items[0] : NULL;
    if (!first || first->value->actions != &self_actions) {
        library_error(library, first ? first->value->span : span,
                      "expected `self` first, since a contract can only call its own methods");
        return false;
    }
    const UserClass *caller = ((const Reached *)first->value->data)->class;
    if (!class_derives_from(caller, callee->class)) {
        library_error(library, span, "`%s` is not a base of `%s`", callee->class->name,
                      caller->name);
        return false;
    }
    arguments->items++;
    arguments->count--;
    return true;
}

static bool check_callable(Library *library, const Reached *callee, Span span) {
    const UserFunction *function = callee->function;
    const char *name = function->name->text;
    if (function->marker == MARKER_LOGICSIG) {
        library_error(library, span, "`%s` is a logic signature, which cannot be called", name);
        return false;
    }
    if (callee->class && callee->class->kind == CLASS_CLIENT) {
        library_error(library, span, "a client's method is called with `arc4.abi_call(%s.%s, ...)`",
                      callee->class->name, name);
        return false;
    }
    if (callee->way == THROUGH_SUPER && function->is_abstract &&
        (!function->node || function_is_trivial(function))) {
        library_complain(library, span, "safe-super", "`%s` is abstract in `%s`, and has no body",
                         name, function->owner->name);
    }
    return true;
}

static Builder *function_call(Library *library, Builder *self, ArgumentList arguments, Span span) {
    const Reached *callee = self->data;
    const UserFunction *function = callee->function;
    if (!check_callable(library, callee, span) ||
        (callee->way == THROUGH_CLASS && !take_self(library, callee, &arguments, span))) {
        return builder_poison(library, span);
    }
    const size_t *positions = builder_match_arguments(library, function->name->text,
                                                      function->parameters, arguments, span);
    // Arguments are evaluated in the order of the parameters, as puyapy has it.
    size_t count = positions ? arguments.count : 0;
    AwstList ordered = {ARENA_ARRAY(library->arena, AwstNode *, count), count, count};
    for (size_t index = 0; index < count; index++) {
        const Argument *argument = &arguments.items[index];
        Builder *value = builder_expect(library, argument->value,
                                        function->parameter_types.items[positions[index]]);
        ordered.items[positions[index]] = AWST_NEW(library->arena, CallArg, value->span, NULL,
                                                   argument->name, builder_resolve(library, value));
    }
    if (function->result == &pytype_poison) {
        return builder_poison(library, span);
    }
    return builder_of_expr(library, function->result,
                           AWST_NEW(library->arena, SubroutineCallExpression, span,
                                    function->result->wtype,
                                    call_target(library->arena, callee, span), ordered));
}

static Referent function_referent(Library *library, Builder *self) {
    const Reached *reached = self->data;
    if (reached->class) {
        return (Referent){
            .method = arc4_method_describe(reached->program, reached->class, reached->function)};
    }
    return (Referent){
        .logicsig = reached->function->marker == MARKER_LOGICSIG ? reached->function->id : NULL};
}

static const BuilderActions function_actions = {
    .noun = "a function",
    .call = function_call,
    .referent = function_referent,
};

Builder *function_reference(UserFunction *function, Span span) {
    function_declare(function);
    Reached reached = {function->module->program, THROUGH_NOTHING, .function = function};
    return reached_builder(&function_actions, reached, span);
}

void member_complete(StateMember *member) {
    if (!member->definition && member->definer) {
        function_build(member->definer);
    }
}

static Builder *state_reference(Library *library, StateMember *member, Span span) {
    member_complete(member);
    if (member->type == &pytype_poison) {
        return builder_poison(library, span);
    }
    if (member->definition) {
        return storage_member(library, member->type, member->definition, span);
    }
    Diagnostic *error =
        diagnostic_error(library->context, span, "`self.%s` is used before it is %s",
                         member->name->text, member->type ? "given its storage" : "assigned");
    diagnostic_label(error, member->span, "declared here");
    return builder_poison(library, span);
}

static Builder *report_missing(Library *library, const Reached *object, const Name *name,
                               Span span) {
    if (object->class->has_unknown_base) {
        return builder_poison(library, span);
    }
    Diagnostic *error =
        diagnostic_error(library->context, span, "%s`%s` has %s `%s`",
                         object->way == THROUGH_SUPER ? "no base of " : "", object->class->name,
                         object->way == THROUGH_SUPER ? "a method" : "no member", name->text);
    if (library->context->error_count > LIMIT_SUGGESTING_ERRORS) {
        return builder_poison(library, span);
    }
    Suggestion suggestion = {.wrong = name_str(name)};
    VEC_EACH (class, object->class->order) {
        MAP_EACH (entry, (*class)->methods) {
            suggestion_offer(&suggestion, name_str(entry->key));
        }
        MAP_EACH (entry, (*class)->members) {
            suggestion_offer(&suggestion, name_str(entry->key));
        }
    }
    diagnostic_suggest(error, &suggestion);
    return builder_poison(library, span);
}

static Builder *object_member(Library *library, Builder *self, const char *text, Span span) {
    Reached reached = *(const Reached *)self->data;
    const Name *name = name_from(library->context, text);
    reached.function = class_find_method(reached.class, name, reached.way == THROUGH_SUPER);
    if (reached.function) {
        function_declare(reached.function);
        return reached_builder(&function_actions, reached, span);
    }
    StateMember *member = class_find_member(reached.class, name, 0);
    if (!member) {
        return report_missing(library, &reached, name, span);
    }
    if (reached.way != THROUGH_SELF) {
        return library_error(library, span, "`%s` is state, so write `self.%s`", text, text);
    }
    return state_reference(library, member, span);
}

static Referent class_referent(Library *library, Builder *self) {
    const Reached *reached = self->data;
    if (reached->class->kind != CLASS_CONTRACT) {
        return (Referent){0};
    }
    return (Referent){.contract = reached->class->id,
                      .methods = arc4_contract_methods(reached->program, reached->class)};
}

static const BuilderActions self_actions = {.noun = "the contract itself", .member = object_member};
static const BuilderActions super_object_actions = {.noun = "`super()`", .member = object_member};
static const BuilderActions class_actions = {
    .noun = "a contract class",
    .member = object_member,
    .referent = class_referent,
};

Builder *self_reference(UserFunction *method, Span span) {
    Reached reached = {method->module->program, THROUGH_SELF, .class = method->owner};
    return reached_builder(&self_actions, reached, span);
}

Builder *class_reference(Program *program, UserClass *class, Span span) {
    return reached_builder(&class_actions, (Reached){program, THROUGH_CLASS, .class = class}, span);
}

UserClass *reference_class(const Builder *builder) {
    return builder->actions == &class_actions ? ((const Reached *)builder->data)->class : NULL;
}

static Builder *super_call(Library *library, Builder *self, ArgumentList arguments, Span span) {
    if (arguments.count) {
        return library_error(library, span, "`super` takes no arguments here");
    }
    return builder_create(library, &super_object_actions, self->data, span);
}

Builder *super_reference(Scope *scope, Span span) {
    static const BuilderActions actions = {.noun = "`super`, not yet called", .call = super_call};
    UserClass *class = scope->body ? scope->body->function->owner : NULL;
    if (!class) {
        return library_error(scope->library, span, "`super` can only stand in a method");
    }
    return reached_builder(&actions, (Reached){scope->program, THROUGH_SUPER, .class = class},
                           span);
}
