// Collects the methods of a contract or a client, and the names of a contract's state.
//
// State is declared in the class's body, or by the first assignment to `self.<name>` in any method.
#include "algorand/algopy/body/body.h"

static StateMember *add_member(UserClass *class, const Name *name, Span span) {
    Arena *arena = class->module->program->arena;
    StateMember *member = ARENA_MAKE(arena, StateMember, name, class, .span = span);
    map_put(arena, &class->members, name, member);
    return member;
}

static bool is_taken(UserClass *class, const Name *name, Span span) {
    const UserFunction *method = map_get(&class->methods, name);
    const StateMember *member = map_get(&class->members, name);
    if (method || member) {
        Diagnostic *error = diagnostic_error(class->module->program->context, span,
                                             "`%s` already has a `%s`", class->name, name->text);
        diagnostic_label(error, method ? method->header : member->span, "first defined here");
    }
    return method || member;
}

static void declare_member(UserClass *class, const PyNode *statement) {
    Scope scope = class_scope(class);
    const PyNode *target = statement->ann_assign.target;
    const Name *name = target->name.id;
    if (is_taken(class, name, target->span)) {
        return;
    }
    const StateMember *inherited = class_find_member(class, name, 1);
    if (inherited && (inherited->definer || inherited->definition)) {
        Diagnostic *error =
            diagnostic_error(scope.program->context, target->span, "`%s` is already state of `%s`",
                             name->text, inherited->owner->name);
        diagnostic_label(error, inherited->span, "declared here");
        return;
    }
    StateMember *member = add_member(class, name, target->span);
    const PyNode *annotation = statement->ann_assign.annotation;
    member->type = annotation_field_type(&scope, annotation, &member->is_final);
    if (member->type == &pytype_poison ||
        !pytype_wtype(scope.library, member->type, annotation->span)) {
        member->type = &pytype_poison;
    } else if (!pytype_is_storage_proxy(member->type)) {
        member->definition =
            storage_define_field(scope.library, member->type, name->text, target->span);
        member->type = member->definition ? member->type : &pytype_poison;
    }
}

static void add_method(UserClass *class, const PyNode *node) {
    const Name *name = node->function_def.name;
    if (!is_taken(class, name, node->function_def.name_span)) {
        map_put(class->module->program->arena, &class->methods, name,
                function_create(class->module, class, node));
    }
}

static void collect_statement(UserClass *class, const PyNode *statement) {
    Context *context = class->module->program->context;
    bool is_annotated = statement->kind == PY_ANN_ASSIGN && class->kind == CLASS_CONTRACT;
    if (statement->kind == PY_FUNCTION_DEF) {
        add_method(class, statement);
    } else if (is_annotated && !statement->ann_assign.value &&
               statement->ann_assign.target->kind == PY_NAME) {
        declare_member(class, statement);
    } else if (is_annotated || statement->kind == PY_ASSIGN) {
        Diagnostic *error =
            diagnostic_error(context, statement->span, "the body of a class cannot assign values");
        diagnostic_hint(error,
                        "assign state in `__init__`, and constants and aliases in the module");
    } else if (statement->kind != PY_PASS && !statement_string(statement) &&
               !statement_is_ellipsis(statement)) {
        diagnostic_error(context, statement->span, "%s cannot stand in the body of a class",
                         py_kind_description(statement->kind));
    }
}

static const Name *first_parameter(const PyNode *function) {
    const PyNode *arguments = function->function_def.args;
    PyNodeList first = arguments->arguments.posonlyargs.count ? arguments->arguments.posonlyargs
                                                              : arguments->arguments.args;
    return first.count ? first.items[0]->arg.arg : NULL;
}

static void note_target(const PyNode *target, void *data) {
    UserFunction *method = data;
    UserClass *class = method->owner;
    if (target->kind != PY_ATTRIBUTE || target->attribute.value->kind != PY_NAME ||
        target->attribute.value->name.id != first_parameter(method->node)) {
        return;
    }
    const Name *name = target->attribute.attr;
    if (class_find_method(class, name, 0)) {
        return;
    }
    StateMember *member = class_find_member(class, name, 0);
    // A base may declare a proxy, and leave its key to each class that derives from it.
    if (!member || (member->owner != class && !member->definer && !member->definition)) {
        const PyType *declared = member ? member->type : NULL;
        member = add_member(class, name, target->span);
        member->type = declared;
    }
    if (member->owner == class && (!member->definer || name_is(method->name, "__init__"))) {
        member->definer = method;
    }
}

void class_collect_members(UserClass *class) {
    VEC_EACH (statement, class->node->class_def.body) {
        collect_statement(class, *statement);
    }
    if (class->kind == CLASS_CONTRACT) {
        MAP_EACH (entry, class->methods) {
            UserFunction *method = entry->value;
            statements_each_target(class->module->program->context, method->node->function_def.body,
                                   note_target, method);
        }
    }
}
