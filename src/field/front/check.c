// The signature of a definition, what it returns, and the rules that are particular to scans.
#include "field/front/checker.h"
#include "field/front/simplify.h"

static void declare_variables(Checker *checker, PyNodeList parameters, PyNodeList body) {
    VEC_EACH (parameter, parameters) {
        map_put(checker->arena, &checker->variables, (*parameter)->arg.arg, *parameter);
    }
    field_assigned_names(checker->context, body, &checker->variables);
    checker->state =
        ARENA_ARRAY(checker->arena, VariableState, checker->variables.entries.count + 1);
    NameList *names = &checker->definition->variables;
    MAP_EACH (entry, checker->variables) {
        entry->value = &checker->state[names->count];
        VEC_PUSH(checker->arena, names, entry->key);
    }
}

static void check_plain_signature(Checker *checker, const PyNode *function) {
    const PyNode *signature = function->function_def.args;
    const PyNode *culprit = signature->arguments.vararg;
    culprit = culprit ? culprit : signature->arguments.kwarg;
    if (culprit) {
        Diagnostic *error = check_error(checker, FIELD_CODE_UNSUPPORTED, culprit->span,
                                        "the number of parameters must be fixed");
        diagnostic_hint(error, "list each one, or take a tuple");
    }
    if (function->kind == PY_ASYNC_FUNCTION_DEF) {
        check_unsupported(checker, function);
    }
    const FieldDefinition *definition = checker->definition;
    FieldBuiltin builtin;
    DType dtype;
    if (field_builtin_find(name_str(definition->name), &builtin) ||
        field_dtype_parse(name_str(definition->name), &dtype)) {
        Diagnostic *error = check_error(checker, NULL, definition->span,
                                        "`%s` is the name of a built-in", definition->name->text);
        diagnostic_hint(error, "choose another name");
    }
}

static void check_parameters(Checker *checker, const PyNode *function, PyNodeList nodes) {
    size_t positional = nodes.count - function->function_def.args->arguments.kwonlyargs.count;
    for (size_t index = 0; index < nodes.count; index++) {
        const PyNode *node = nodes.items[index];
        FieldParameter parameter = {node->arg.arg, NULL, node->span, index >= positional};
        if (node->arg.annotation) {
            parameter.type = check_annotation(checker, node->arg.annotation, node->span);
        } else {
            Diagnostic *error = check_error(checker, FIELD_CODE_NO_ANNOTATION, node->span,
                                            "parameter `%s` needs a type", parameter.name->text);
            diagnostic_hint(error, "annotate it, as in `%s: Field[Dims[I], float64]`",
                            parameter.name->text);
            parameter.type = field_type_error(checker->types);
        }
        VariableState *state = map_get(&checker->variables, parameter.name);
        state->type = parameter.type;
        VEC_PUSH(checker->arena, &checker->definition->parameters, parameter);
    }
}

static const FieldType *check_result(Checker *checker, const FieldType *annotated) {
    const FoastExpr *first = checker->returned.items[0];
    VEC_EACH (value, checker->returned) {
        if (is_failed(*value)) {
            return (*value)->type;
        }
        if ((*value)->type != first->type) {
            Diagnostic *error = check_error(checker, FIELD_CODE_TYPE, (*value)->span,
                                            "every `return` must give the same type");
            check_label_type(checker, error, first);
            check_label_type(checker, error, *value);
            diagnostic_hint(error, "`astype` changes a dtype, and `broadcast` adds dimensions");
            return field_type_error(checker->types);
        }
    }
    if (annotated && annotated != first->type && annotated->kind != FIELD_TYPE_ERROR) {
        Span span = checker->returned.count == 1 ? first->span : checker->definition->span;
        Diagnostic *error =
            check_error(checker, FIELD_CODE_TYPE, span, "`%s` is annotated to return `%s`",
                        checker->definition->name->text, check_type_text(checker, annotated));
        check_label_type(checker, error, first);
        diagnostic_hint(error, "correct the annotation, or the value with `astype` or `broadcast`");
    }
    return first->type;
}

static void check_operator_body(Checker *checker, const PyNode *function) {
    FieldDefinition *definition = checker->definition;
    const PyNode *annotation = function->function_def.returns;
    const FieldType *annotated =
        annotation ? check_annotation(checker, annotation, annotation->span) : NULL;
    bool returns = false;
    definition->body = check_block(checker, function->function_def.body, &returns);
    definition->result =
        returns ? check_result(checker, annotated) : field_type_error(checker->types);
    if (!returns && !definition->has_errors) {
        Diagnostic *error = check_error(checker, FIELD_CODE_TYPE, definition->span,
                                        "`%s` can end without a `return`", definition->name->text);
        diagnostic_hint(error, "an operator returns its result on every path");
    }
}

static bool holds_only_scalars(Checker *checker, const FieldType *type) {
    FieldTypeList leaves = field_type_leaves(checker->arena, type);
    VEC_EACH (leaf, leaves) {
        if ((*leaf)->kind != FIELD_TYPE_SCALAR) {
            return false;
        }
    }
    return true;
}

static bool is_constant(const FieldValue *value) {
    VEC_EACH (item, value->items) {
        if (!is_constant(*item)) {
            return false;
        }
    }
    return value->kind == FIELD_VALUE_SCALAR || value->kind == FIELD_VALUE_TUPLE;
}

static void scan_error(Checker *checker, Span span, const char *rule, const char *hint) {
    Diagnostic *error = check_error(checker, FIELD_CODE_TYPE, span, "%s", rule);
    diagnostic_hint(error, "%s", hint);
}

static void check_scan_options(Checker *checker) {
    FieldDefinition *scan = checker->definition;
    const FieldValue *axis = scan->axis_value;
    if (axis->kind == FIELD_VALUE_DIMENSION && axis->dimension->kind == DIMENSION_VERTICAL) {
        scan->axis = axis->dimension;
    } else {
        scan_error(checker, scan->span, "the `axis` of a scan must be a vertical dimension",
                   "define it with `kind=DimensionKind.VERTICAL`");
    }
    const FieldValue *forward = scan->forward_value;
    if (forward->kind == FIELD_VALUE_SCALAR && forward->type->dtype == DTYPE_BOOL) {
        scan->forward = forward->scalar.integer;
    } else {
        scan_error(checker, scan->span, "`forward` must be `True` or `False`",
                   "a forward scan goes from low indices to high ones");
    }
    if (is_constant(scan->init_value)) {
        const PyNode *place = py_node_create(checker->arena, PY_CONSTANT, scan->span);
        scan->init = check_value(checker, place, scan->init_value);
    } else {
        scan_error(checker, scan->span, "the `init` of a scan must be a number or a tuple of them",
                   "to start from a field, choose it in the first step");
    }
}

static void check_scan(Checker *checker) {
    FieldDefinition *scan = checker->definition;
    check_scan_options(checker);
    if (!scan->parameters.count) {
        scan_error(checker, scan->span, "a scan needs a parameter for the value that it carries",
                   "its first parameter takes the result of the step before");
    }
    VEC_EACH (parameter, scan->parameters) {
        if (!holds_only_scalars(checker, parameter->type)) {
            scan_error(checker, parameter->span, "a scan's parameters must be scalars",
                       "it is called with fields, but sees one point of them at a time");
        }
    }
    if (scan->has_errors) {
        return;
    }
    const FieldParameter *carry = &scan->parameters.items[0];
    bool result_fits = scan->result == carry->type;
    if (!result_fits || scan->init->type != carry->type) {
        Diagnostic *error = check_error(
            checker, FIELD_CODE_TYPE, scan->span, "%s is `%s`, but the scan carries `%s`",
            result_fits ? "`init`" : "the result",
            check_type_text(checker, result_fits ? scan->init->type : scan->result),
            check_type_text(checker, carry->type));
        diagnostic_label(error, carry->span, "this is what it carries");
        diagnostic_hint(error, "`init`, the first parameter and the result share one type");
    }
}

void field_check(Context *context, FieldTypeTable *types, FieldDefinition *definition) {
    if (definition->is_checked) {
        return;
    }
    definition->is_checked = true;
    if (!definition->simplified) {
        definition->simplified = field_simplify(context, definition->function);
    }
    const PyNode *function = definition->simplified;
    definition->name = function->function_def.name;
    definition->span = function->function_def.name_span;
    Checker checker = {
        .context = context, .arena = context->arena, .types = types, .definition = definition};
    PyNodeList parameters = field_function_parameters(context->arena, function);
    declare_variables(&checker, parameters, function->function_def.body);
    check_plain_signature(&checker, function);
    check_parameters(&checker, function, parameters);
    if (definition->kind == DEFINITION_PROGRAM) {
        definition->body = check_program(&checker, function->function_def.body);
        return;
    }
    check_operator_body(&checker, function);
    if (definition->kind == DEFINITION_SCAN_OPERATOR) {
        check_scan(&checker);
    }
}
