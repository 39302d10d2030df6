// Reads the fields of structs and named tuples.
#include "algorand/algopy/body/body.h"

static void read_options(Scope *scope, const UserClass *class, RecordDeclaration *record) {
    VEC_EACH (keyword, class->node->class_def.keywords) {
        if (record->kind == PYTYPE_NAMED_TUPLE) {
            library_error(scope->library, (*keyword)->span, "a named tuple has no options");
            continue;
        }
        int index =
            option_find(scope, *keyword, "a struct", (const char *[]){"frozen", "kw_only", NULL});
        AwstOptionalBool value = AWST_UNSET;
        if (index >= 0) {
            option_bool(scope, *keyword, &value);
            *(index == 0 ? &record->frozen : &record->keyword_only) = value == AWST_TRUE;
        }
    }
}

typedef struct {
    Map names; // Name -> its PyNode
    Map types; // the text of an annotation -> PyType, so that a bad one is reported once
} Seen;

// False if no type can be made.
static bool add_field(Scope *scope, RecordDeclaration *record, Seen *seen,
                      const PyNode *statement) {
    Program *program = scope->program;
    const PyNode *target = statement->ann_assign.target;
    const Name *name = target->name.id;
    const PyNode *earlier = map_get(&seen->names, name);
    if (earlier) {
        Diagnostic *error = library_complain(scope->library, target->span, "no-redef",
                                             "there is already a field `%s`", name->text);
        diagnostic_label(error, earlier->span, "first declared here");
        library_error(scope->library, record->span,
                      "the fields of this class are not all distinct");
        return false;
    }
    map_put(program->arena, &seen->names, name, target);
    if (statement->ann_assign.value) {
        library_error(scope->library, statement->ann_assign.value->span,
                      "a field cannot have a default value");
    }
    if (record->kind == PYTYPE_NAMED_TUPLE && name->text[0] == '_') {
        library_complain(scope->library, target->span, "misc",
                         "the name of a named tuple's field cannot start with `_`");
    }
    const PyNode *annotation = statement->ann_assign.annotation;
    const PyType *type = map_get_str(&seen->types, span_text(annotation->span));
    if (!type) {
        bool is_final = false;
        type = annotation_field_type(scope, annotation, &is_final);
        map_put_str(program->arena, &seen->types, span_text(annotation->span), type);
    }
    VEC_PUSH(program->arena, &record->items, type);
    VEC_PUSH(program->arena, &record->item_names, name->text);
    VEC_PUSH(program->arena, &record->item_descriptions, NULL);
    return pytype_wtype(scope->library, type, annotation->span) != NULL;
}

void record_declare(UserClass *class, PyTypeKind kind) {
    Scope scope = class_scope(class);
    PyNodeList body = class->node->class_def.body;
    RecordDeclaration record = {kind, class->id, .description = docstring_text(body),
                                .span = class->span};
    read_options(&scope, class, &record);
    Seen seen = {0};
    bool valid = true;
    bool after_field = false;
    VEC_EACH (item, body) {
        const PyNode *statement = *item;
        bool is_field =
            statement->kind == PY_ANN_ASSIGN && statement->ann_assign.target->kind == PY_NAME;
        const char *text = statement_string(statement);
        if (is_field) {
            valid &= add_field(&scope, &record, &seen, statement);
        } else if (text && after_field) {
            VEC_LAST(record.item_descriptions) = text;
        } else if (!text && statement->kind != PY_PASS && !statement_is_ellipsis(statement)) {
            library_error(scope.library, statement->span,
                          "expected a field, as `name: Type`, found %s",
                          py_kind_description(statement->kind));
        }
        after_field = is_field;
    }
    class->record = valid ? pytype_record(scope.library, &record) : &pytype_poison;
}
