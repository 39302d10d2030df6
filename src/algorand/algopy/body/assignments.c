// Assignment in all its forms. The first one to a local or to `self.<name>` gives that its type.
#include "algorand/algopy/body/body.h"

// What an annotation says of its target.
typedef struct {
    const PyType *type; // NULL if it says nothing
    bool is_final;
    bool is_present;
} Declared;

// Bytes of a known length may be stored as bytes of any. Otherwise the back end wants one layout.
static bool same_layout(const WType *place, const WType *value) {
    if (place->kind == WTYPE_TUPLE && value->kind == WTYPE_TUPLE &&
        place->items.count == value->items.count) {
        for (size_t index = 0; index < place->items.count; index++) {
            if (!same_layout(place->items.items[index], value->items.items[index])) {
                return false;
            }
        }
        return true;
    }
    return wtype_equivalent(place, value) || (place == &wtype_bytes && value->kind == WTYPE_BYTES);
}

// `declared` is where the place got its type, or NO_SPAN.
static bool check_fit(Scope *scope, const PyType *place, const PyType *type, Span value,
                      Span declared) {
    if (place == &pytype_poison || type == &pytype_poison) {
        return false;
    }
    bool is_possible = place->wtype && type->wtype && same_layout(place->wtype, type->wtype);
    if (is_possible && pytype_fits(type, place)) {
        return true;
    }
    Diagnostic *error = diagnostic_error(scope->program->context, value,
                                         "expected `%s`, found `%s`", place->name, type->name);
    if (declared.source) {
        diagnostic_label(error, declared, "this is `%s`", place->name);
    }
    if (pytype_is_literal(type)) {
        diagnostic_hint(error, "write `%s(...)` around it", place->name);
    }
    // Between related types, or tuples of the same items, only a type checker minds.
    is_possible &= pytype_fits(place, type) || pytype_is_tuple(place);
    error->code = is_possible ? "assignment" : NULL;
    return is_possible;
}

// The type that a new variable takes from its first value.
static const PyType *variable_type(Scope *scope, const PyType *type, Span value) {
    return pytype_wtype(scope->library, type, value) ? type : &pytype_poison;
}

static void complain_of_final(Scope *scope, const Name *name, Span span, Span declared) {
    Diagnostic *error = library_complain(
        scope->library, span, "misc", "`%s` is final, so it can be assigned only once", name->text);
    diagnostic_label(error, declared, "declared here");
}

static Builder *local_target(Scope *scope, const PyNode *target, const PyType *type, Span value,
                             Declared declared) {
    const Name *name = target->name.id;
    Local *local = map_get(&scope->body->locals, name);
    if (name_is(name, "_") || name == scope->body->function->self_name) {
        local->type = &pytype_poison;
        return library_error(scope->library, target->span, "`%s` cannot be assigned%s", name->text,
                             name_is(name, "_") ? ": give it a name, such as `_unused`" : "");
    }
    if (!local->type) {
        local->type = variable_type(scope, declared.type ? declared.type : type, value);
        local->span = target->span;
        local->is_final = declared.is_final;
    } else if (local->is_final) {
        complain_of_final(scope, name, target->span, local->span);
    } else if (declared.is_present) {
        Diagnostic *error = library_complain(scope->library, target->span, "no-redef",
                                             "`%s` already has a type", name->text);
        diagnostic_label(error, local->span, "it is `%s` from here on", local->type->name);
    }
    if (!check_fit(scope, local->type, type, value, local->span)) {
        return builder_poison(scope->library, target->span);
    }
    return name_build(scope, name, target->span);
}

// The member that `target` names as `self.<name>`, or NULL.
static StateMember *target_member(Scope *scope, const PyNode *target) {
    if (target->kind != PY_ATTRIBUTE || !node_is_self(scope, target->attribute.value)) {
        return NULL;
    }
    const UserClass *class = scope->body->function->owner;
    StateMember *member = class_find_member(class, target->attribute.attr, 0);
    if (member && member->owner != class) {
        member_complete(member);
    }
    return member;
}

static void define_field(Scope *scope, StateMember *member, const PyNode *target,
                         const PyType *type, Span value, Declared declared) {
    const UserFunction *function = scope->body->function;
    bool is_initialising = member->owner == function->owner && name_is(function->name, "__init__");
    if (member->is_final && !is_initialising) {
        complain_of_final(scope, member->name, target->span, member->span);
    }
    if (member->type) {
        if (declared.is_present && member->owner == function->owner &&
            member->span.start != target->span.start) {
            Diagnostic *error =
                library_complain(scope->library, target->span, "no-redef",
                                 "`self.%s` already has a type", member->name->text);
            diagnostic_label(error, member->span, "declared here");
        }
        return;
    }
    member->type = variable_type(scope, declared.type ? declared.type : type, value);
    member->is_final = declared.is_final;
    if (member->type != &pytype_poison && !pytype_is_storage_proxy(member->type)) {
        member->definition =
            storage_define_field(scope->library, member->type, member->name->text, target->span);
        member->type = member->definition ? member->type : &pytype_poison;
    }
}

static Builder *tuple_target(Scope *scope, const PyNode *target, const PyType *type, Span value) {
    Library *library = scope->library;
    PyNodeList elements = target->kind == PY_LIST ? target->list.elts : target->tuple.elts;
    VEC_EACH (element, elements) {
        if ((*element)->kind == PY_STARRED) {
            type = library_error(library, (*element)->span, "`*` cannot collect items")->type;
        }
    }
    if (type != &pytype_poison && !pytype_is_tuple(type)) {
        type = library_error(library, value, "expected a tuple to unpack, found `%s`", type->name)
                   ->type;
    } else if (type != &pytype_poison && type->items.count != elements.count) {
        type = library_error(library, target->span, "expected %zu item(s) to unpack, found %zu",
                             elements.count, type->items.count)
                   ->type;
    }
    BuilderList places = {0};
    for (size_t index = 0; index < elements.count; index++) {
        const PyNode *element = elements.items[index];
        Builder *place =
            target_build(scope, element->kind == PY_STARRED ? element->starred.value : element,
                         type == &pytype_poison ? type : type->items.items[index], value);
        VEC_PUSH(library->arena, &places, place);
    }
    return type == &pytype_poison ? builder_poison(library, target->span)
                                  : builder_of_tuple(library, places, target->span);
}

static Builder *declared_target(Scope *scope, const PyNode *target, const PyType *type, Span value,
                                Declared declared) {
    Library *library = scope->library;
    context_check_stack(library->context, target->span);
    if (type == &pytype_none || type == &pytype_never) {
        type = library_error(library, value, "this gives no value to assign")->type;
    }
    if (target->kind == PY_NAME) {
        return local_target(scope, target, type, value, declared);
    }
    if (target->kind == PY_TUPLE || target->kind == PY_LIST) {
        return tuple_target(scope, target, type, value);
    }
    StateMember *member = target_member(scope, target);
    if (member) {
        define_field(scope, member, target, type, value, declared);
        if (type != &pytype_poison &&
            (pytype_is_storage_proxy(member->type) || pytype_is_storage_proxy(type))) {
            Diagnostic *error = diagnostic_error(
                library->context, target->span,
                "`self.%s` can get its storage only from a constructor", member->name->text);
            diagnostic_hint(error, "to change what it holds, assign to its `.value` or an item");
            member->type = member->definition ? member->type : &pytype_poison;
            return builder_poison(library, target->span);
        }
    } else if (declared.is_present) {
        library_complain(library, target->span, "misc", "only a variable or a member takes a type");
    }
    Builder *place = expression_build(scope, target);
    if (!place->type) {
        return library_error(library, target->span, "%s cannot be assigned",
                             builder_describe(library, place));
    }
    bool fits = check_fit(scope, place->type, type, value, member ? member->span : target->span);
    return fits ? place : builder_poison(library, target->span);
}

Builder *target_build(Scope *scope, const PyNode *target, const PyType *type, Span value) {
    return declared_target(scope, target, type, value, (Declared){0});
}

// `self.<name> = GlobalState(...)` and the like. Returns the statement that initialises it, or
// NULL.
static AwstStmt *define_proxy(Scope *scope, StateMember *member, const PyNode *target,
                              Builder *value, Declared declared) {
    Context *context = scope->program->context;
    if (member->definition) {
        Diagnostic *error = diagnostic_error(
            context, target->span, "`self.%s` already has its storage", member->name->text);
        diagnostic_label(error, member->definition->span, "given here");
        return NULL;
    }
    if (!name_is(scope->body->function->name, "__init__")) {
        diagnostic_error(context, target->span, "a member can be given a `%s` only in `__init__`",
                         value->type->name);
    }
    const PyType *expected = declared.type ? declared.type : member->type;
    if (expected) {
        check_fit(scope, expected, value->type, value->span, member->span);
    }
    AwstStmt *initialise = NULL;
    member->definition =
        storage_define_proxy(scope->library, value, member->name->text, target->span, &initialise);
    member->type = member->definition ? value->type : &pytype_poison;
    return initialise;
}

// Gives poison for what is no value, once that is reported.
static Builder *value_build(Scope *scope, const PyNode *node) {
    Builder *value = expression_build(scope, node);
    bool is_none = node->kind == PY_CONSTANT && node->constant.value.kind == PY_VALUE_NONE;
    if (value->type && !is_none) {
        return value;
    }
    builder_resolve(scope->library, value);
    return builder_poison(scope->library, node->span);
}

static AwstStmt *assign(Scope *scope, const PyNode *target, Builder *value, Span span,
                        Declared declared) {
    Library *library = scope->library;
    StateMember *member = target_member(scope, target);
    if (member && storage_is_declaration(value)) {
        AwstStmt *initialise = define_proxy(scope, member, target, value, declared);
        if (initialise) {
            initialise->span = span;
        }
        return initialise;
    }
    Builder *place = declared_target(scope, target, value->type, value->span, declared);
    if (builder_is_poison(place)) {
        return AWST_NEW(library->arena, ExpressionStatement, span, NULL,
                        .expr = builder_resolve(library, place));
    }
    AwstExpr *source = builder_resolve(library, value);
    return AWST_NEW(library->arena, AssignmentStatement, span, NULL,
                    .target = builder_resolve_target(library, place), .value = source);
}

static bool refuse_alias(Scope *scope, const PyNode *statement) {
    const PyNode *annotation = statement->ann_assign.annotation;
    const PyNode *target = statement->ann_assign.target;
    Scope inner = *scope;
    inner.is_annotation = true;
    if ((annotation->kind != PY_NAME && annotation->kind != PY_ATTRIBUTE) ||
        target->kind != PY_NAME ||
        reference_standard(expression_build(&inner, annotation)) != STANDARD_TYPE_ALIAS) {
        return false;
    }
    library_error(scope->library, statement->span, "an alias can only be made outside a function");
    Local *local = map_get(&scope->body->locals, target->name.id);
    local->is_alias = true;
    return true;
}

static AwstStmt *annotated_build(Scope *scope, const PyNode *statement) {
    if (refuse_alias(scope, statement)) {
        return NULL;
    }
    const PyNode *target = statement->ann_assign.target;
    const PyNode *annotation = statement->ann_assign.annotation;
    Declared declared = {.is_present = true};
    declared.type = annotation_variable_type(scope, annotation, &declared.is_final);
    if (statement->ann_assign.value) {
        Builder *value = value_build(scope, statement->ann_assign.value);
        if (declared.type && !pytype_fits(value->type, declared.type) &&
            pytype_fits(declared.type, value->type)) {
            value = builder_expect(scope->library, value, declared.type);
        }
        return assign(scope, target, value, statement->span, declared);
    }
    if (declared.is_final) {
        declared.type =
            library_error(scope->library, statement->span, "what is final needs a value")->type;
    }
    declared_target(scope, target, declared.type, annotation->span, declared);
    return NULL;
}

// A member's storage is fixed at compile time, so it cannot be `Box(...) if test else Box(...)`.
static void refuse_chosen_storage(Scope *scope, const PyNode *target, const PyNode *value) {
    if (value->kind != PY_IF_EXP || value->if_exp.body->kind != PY_CALL ||
        !target_member(scope, target)) {
        return;
    }
    const Symbol *callee = module_peek(scope->module, value->if_exp.body->call.func);
    const PyType *type =
        callee && callee->kind == SYMBOL_LIBRARY ? builder_named_type(callee->value) : NULL;
    if (type && pytype_is_storage_proxy(type)) {
        library_error(scope->library, target->span,
                      "a member's storage cannot be chosen at run time");
    }
}

void assignment_build(Scope *scope, const PyNode *statement, AwstList *out) {
    if (statement->kind == PY_ANN_ASSIGN) {
        AwstStmt *built = annotated_build(scope, statement);
        if (built) {
            VEC_PUSH(scope->program->arena, out, built);
        }
        return;
    }
    PyNodeList targets = statement->assign.targets;
    Builder *value = value_build(scope, statement->assign.value);
    if (builder_is_poison(value)) {
        refuse_chosen_storage(scope, targets.items[0], statement->assign.value);
    } else if (targets.count > 1 && storage_is_declaration(value) &&
               target_member(scope, targets.items[0])) {
        value = library_error(scope->library, statement->span,
                              "each member needs a `%s` of its own", value->type->name);
    } else if (targets.count > 1) {
        value = builder_evaluate_once(scope->library, value);
    }
    // From right to left, as puyapy does; Python goes the other way.
    for (size_t index = targets.count; index-- > 0;) {
        AwstStmt *built =
            assign(scope, targets.items[index], value, statement->span, (Declared){0});
        if (built) {
            VEC_PUSH(scope->program->arena, out, built);
        }
    }
}

Builder *walrus_build(Scope *scope, const PyNode *node) {
    Library *library = scope->library;
    if (!scope->body) {
        return library_error(library, node->span, "`:=` can only stand in a function");
    }
    Builder *value = value_build(scope, node->named_expr.value);
    Builder *place = target_build(scope, node->named_expr.target, value->type, value->span);
    if (builder_is_poison(place)) {
        return place;
    }
    AwstExpr *source = builder_resolve(library, value);
    AwstExpr *target = builder_resolve_target(library, place);
    return builder_of_expr(library, value->type,
                           AWST_NEW(library->arena, AssignmentExpression, node->span, target->wtype,
                                    .target = target, .value = source));
}

AwstStmt *augmented_assignment_build(Scope *scope, const PyNode *statement) {
    const PyNode *target = statement->aug_assign.target;
    Builder *place = expression_build(scope, target);
    Builder *value = expression_build(scope, statement->aug_assign.value);
    const Local *local =
        target->kind == PY_NAME ? map_get(&scope->body->locals, target->name.id) : NULL;
    const StateMember *member = target_member(scope, target);
    if (local && local->is_final) {
        complain_of_final(scope, target->name.id, target->span, local->span);
    } else if (member && member->is_final) {
        complain_of_final(scope, member->name, target->span, member->span);
    } else if (builder_is_constant(place)) {
        place = library_error(scope->library, target->span, "a constant cannot be changed");
    }
    return builder_augment(scope->library, place, binary_operator(statement->aug_assign.op), value,
                           statement->span);
}
