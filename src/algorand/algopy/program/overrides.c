// Checks that what a class overrides or inherits twice can stand in for the original.
#include "algorand/algopy/body/body.h"

static bool is_private(const Name *name) {
    return str_starts_with(name_str(name), STR("__")) && !str_ends_with(name_str(name), STR("__"));
}

static ptrdiff_t find_parameter(const UserFunction *function, const char *name) {
    for (size_t index = 0; index < function->parameters.count; index++) {
        if (strcmp(function->parameters.items[index].name, name) == 0) {
            return (ptrdiff_t)index;
        }
    }
    return -1;
}

// Why a call that suits `original` might not suit `method`, or NULL.
static const char *find_mismatch(Arena *arena, const UserFunction *method,
                                 const UserFunction *original) {
    if (method->parameters.count != original->parameters.count) {
        return str_format(arena, "expected %zu parameter(s) after `self`, found %zu",
                          original->parameters.count, method->parameters.count)
            .data;
    }
    for (size_t index = 0; index < original->parameters.count; index++) {
        const Parameter *wanted = &original->parameters.items[index];
        ptrdiff_t by_name = find_parameter(method, wanted->name);
        ptrdiff_t own = wanted->keyword_only ? by_name : (ptrdiff_t)index;
        // A parameter may be renamed, but not moved or restricted.
        if (own < 0 || (by_name >= 0 && by_name != own && !wanted->positional_only) ||
            (method->parameters.items[own].keyword_only && !wanted->keyword_only)) {
            return str_format(arena, "`%s` cannot be passed in the same way", wanted->name).data;
        }
        const PyType *expected = original->parameter_types.items[index];
        const PyType *found = method->parameter_types.items[own];
        if (!pytype_fits(expected, found)) {
            return str_format(arena, "expected `%s` for `%s`, found `%s`", expected->name,
                              wanted->name, found->name)
                .data;
        }
    }
    // The programs of the library's classes may return `bool` or `UInt64`, as is checked elsewhere.
    bool is_open = !original->node &&
                   !(original->owner->is_arc4 && name_is(original->name, "approval_program"));
    if (!is_open && method->result != &pytype_never &&
        !pytype_fits(method->result, original->result)) {
        return str_format(arena, "expected the result `%s`, found `%s`", original->result->name,
                          method->result->name)
            .data;
    }
    return NULL;
}

static void label_original(Diagnostic *error, const UserFunction *original) {
    if (original->node) {
        diagnostic_label(error, original->header, "the method of `%s`", original->owner->name);
    }
}

static void check_method(UserClass *class, UserFunction *method) {
    Program *program = class->module->program;
    const char *name = method->name->text;
    bool overrides = false;
    for (size_t index = 1; index < class->order.count && !is_private(method->name); index++) {
        UserFunction *original = map_get(&class->order.items[index]->methods, method->name);
        if (!original) {
            continue;
        }
        overrides = true;
        function_declare(original);
        if (original->is_final) {
            label_original(library_complain(program->library, method->span, "misc",
                                            "`%s` is final, so it cannot be overridden", name),
                           original);
        }
        const char *mismatch = find_mismatch(program->arena, method, original);
        if (mismatch && !name_is(method->name, "__init__")) {
            label_original(library_complain(program->library, method->header, "override",
                                            "`%s` does not match the method it overrides: %s", name,
                                            mismatch),
                           original);
            break;
        }
    }
    const StateMember *member = class_find_member(class, method->name, 1);
    if (member) {
        Diagnostic *error = library_complain(program->library, method->header, "override",
                                             "`%s` is state in `%s`", name, member->owner->name);
        diagnostic_label(error, member->span, "declared here");
    } else if (method->is_override && !overrides && !class->has_unknown_base) {
        Diagnostic *error =
            library_complain(program->library, method->header, "misc",
                             "no base of `%s` has a `%s` to override", class->name, name);
        Suggestion suggestion = {.wrong = name_str(method->name)};
        for (size_t index = 1; index < class->order.count; index++) {
            MAP_EACH (entry, class->order.items[index]->methods) {
                suggestion_offer(&suggestion, name_str(entry->key));
            }
        }
        diagnostic_suggest(error, &suggestion);
    }
}

// `base` has names that an unrelated base may hide.
static void check_hidden_names(UserClass *class, const UserClass *base) {
    Program *program = class->module->program;
    MAP_EACH (entry, base->methods) {
        UserFunction *hidden = entry->value;
        UserFunction *winner = class_find_method(class, hidden->name, 0);
        if (class_derives_from(winner->owner, base) || is_private(hidden->name) ||
            name_is(hidden->name, "__init__")) {
            continue;
        }
        function_declare(hidden);
        function_declare(winner);
        const char *mismatch =
            hidden->is_final ? "that one is final" : find_mismatch(program->arena, winner, hidden);
        if (mismatch) {
            library_complain(program->library, class->span, "misc",
                             "`%s.%s` cannot stand in for `%s.%s`: %s", winner->owner->name,
                             winner->name->text, base->name, hidden->name->text, mismatch);
        }
    }
    MAP_EACH (entry, base->members) {
        StateMember *hidden = entry->value;
        StateMember *winner = class_find_member(class, hidden->name, 0);
        member_complete(hidden);
        member_complete(winner);
        if (winner->type && hidden->type && !pytype_fits(winner->type, hidden->type)) {
            library_complain(program->library, class->span, "misc",
                             "`self.%s` is `%s` in `%s`, but `%s` in `%s`", hidden->name->text,
                             winner->type->name, winner->owner->name, hidden->type->name,
                             base->name);
        }
    }
}

void class_check_overrides(UserClass *class) {
    MAP_EACH (entry, class->methods) {
        function_declare(entry->value);
        check_method(class, entry->value);
    }
    // With one base, whatever is wrong has been reported there.
    if (class->order.count > 1 && class->order.count > class->order.items[1]->order.count + 1) {
        for (size_t index = 2; index < class->order.count; index++) {
            check_hidden_names(class, class->order.items[index]);
        }
    }
}
