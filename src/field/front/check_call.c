// Calls: matching arguments to parameters, and calling operators and constructors.
#include "field/front/checker.h"

static Diagnostic *call_error(Checker *checker, const PyNode *call, const char *problem) {
    Span name = call->call.func->span;
    return check_error(checker, FIELD_CODE_TYPE, name, "this call of `%.*s` %s",
                       STR_ARG(span_text(name)), problem);
}

static const PyNode **report_signature(Checker *checker, const PyNode *call,
                                       FieldParameterList parameters, Span culprit, Str problem) {
    Diagnostic *error = call_error(checker, call, problem.data);
    if (culprit.source) {
        diagnostic_label(error, culprit, "this one");
    }
    StrList names = {0};
    VEC_EACH (parameter, parameters) {
        const char *suffix = parameter->keyword_only ? "=" : "";
        VEC_PUSH(checker->arena, &names,
                 str_format(checker->arena, "%s%s", parameter->name->text, suffix));
    }
    diagnostic_hint(error, "it takes `(%s)`", str_join(checker->arena, names, STR(", ")).data);
    return NULL;
}

static size_t find_parameter(FieldParameterList parameters, const Name *name) {
    size_t index = 0;
    while (index < parameters.count && parameters.items[index].name != name) {
        index++;
    }
    return index;
}

const PyNode **check_bind(Checker *checker, const PyNode *call, FieldParameterList parameters) {
    Arena *arena = checker->arena;
    const PyNode **bound = ARENA_ARRAY(arena, const PyNode *, parameters.count + 1);
    size_t next = 0;
    VEC_EACH (argument, call->call.args) {
        while (next < parameters.count && parameters.items[next].keyword_only) {
            next++;
        }
        if ((*argument)->kind == PY_STARRED) {
            check_unsupported(checker, *argument);
            return NULL;
        }
        if (next == parameters.count) {
            return report_signature(checker, call, parameters, (*argument)->span,
                                    STR("has too many arguments"));
        }
        bound[next++] = *argument;
    }
    VEC_EACH (item, call->call.keywords) {
        const Name *name = (*item)->keyword.arg;
        size_t index = find_parameter(parameters, name);
        if (index == parameters.count || bound[index]) {
            const char *fault = bound[index] ? "a second value for" : "an unknown keyword,";
            Str problem = name ? str_format(arena, "has %s `%s`", fault, name->text)
                               : STR("must name its arguments, and cannot use `**`");
            return report_signature(checker, call, parameters, (*item)->span, problem);
        }
        bound[index] = (*item)->keyword.value;
    }
    for (size_t index = 0; index < parameters.count; index++) {
        if (!bound[index]) {
            const char *name = parameters.items[index].name->text;
            return report_signature(checker, call, parameters, NO_SPAN,
                                    str_format(arena, "lacks the argument `%s`", name));
        }
    }
    return bound;
}

// A scalar may stand for a field with no dimensions, and a scan takes any field for a scalar.
static bool argument_fits(Arena *arena, const FieldType *wanted, const FieldType *given,
                          bool is_scan) {
    if (wanted == given || !field_type_same_shape(wanted, given, is_scan)) {
        return wanted == given;
    }
    FieldTypeList wanted_leaves = field_type_leaves(arena, wanted);
    FieldTypeList given_leaves = field_type_leaves(arena, given);
    for (size_t index = 0; index < wanted_leaves.count; index++) {
        const FieldType *a = wanted_leaves.items[index];
        const FieldType *b = given_leaves.items[index];
        bool stands_in = a->dims.rank == 0 && b->kind == FIELD_TYPE_SCALAR;
        if (a != b && !(a->dtype == b->dtype && (is_scan || stands_in))) {
            return false;
        }
    }
    return true;
}

static bool check_arguments(Checker *checker, const PyNode *call, FieldParameterList parameters,
                            bool is_scan, FoastExprList *arguments) {
    const PyNode **bound = check_bind(checker, call, parameters);
    bool all_fit = bound != NULL;
    for (size_t index = 0; bound && index < parameters.count; index++) {
        const FieldParameter *parameter = &parameters.items[index];
        const FoastExpr *argument = check_expression(checker, bound[index]);
        VEC_PUSH(checker->arena, arguments, argument);
        if (argument_fits(checker->arena, parameter->type, argument->type, is_scan)) {
            continue;
        }
        all_fit = false;
        if (!is_failed(argument)) {
            Str problem =
                str_format(checker->arena, "needs %s`%s` for `%s`", is_scan ? "values of " : "",
                           check_type_text(checker, parameter->type), parameter->name->text);
            Diagnostic *error = call_error(checker, call, problem.data);
            check_label_type(checker, error, argument);
            diagnostic_hint(error, "`astype` changes a dtype, and `broadcast` adds dimensions");
        }
    }
    return all_fit;
}

// The carried values become fields, over the axis and the dimensions of all arguments.
static const FieldType *scan_result(Checker *checker, Span span, const FieldDefinition *scan,
                                    FoastExprList arguments) {
    Dimensions dims = {1, {scan->axis}};
    VEC_EACH (argument, arguments) {
        FieldTypeList leaves = field_type_leaves(checker->arena, (*argument)->type);
        VEC_EACH (leaf, leaves) {
            if (!check_add_dimensions(checker, span, &dims, &(*leaf)->dims)) {
                return field_type_error(checker->types);
            }
        }
    }
    FieldTypeList leaves = field_type_leaves(checker->arena, scan->result);
    VEC_EACH (leaf, leaves) {
        *leaf = field_type_field(checker->types, &dims, (*leaf)->dtype);
    }
    return field_type_with_leaves(checker->types, scan->result, leaves.items);
}

const FoastExpr *check_operator_call(Checker *checker, const PyNode *call,
                                     FieldDefinition *callee) {
    if (callee->kind == DEFINITION_PROGRAM) {
        Diagnostic *error = call_error(checker, call, "is a call of a program");
        diagnostic_hint(error, "only Python can call a program; call its operators instead");
        return check_failed(checker, call->span);
    }
    field_check(checker->context, checker->types, callee);
    bool is_scan = callee->kind == DEFINITION_SCAN_OPERATOR;
    FoastExprList arguments = {0};
    if (callee->has_errors ||
        !check_arguments(checker, call, definition_arguments(callee), is_scan, &arguments)) {
        return check_failed(checker, call->span);
    }
    if (callee->mesh_use.source) {
        checker->definition->mesh_use = callee->mesh_use;
    }
    if (!map_get(&checker->callees, callee)) {
        map_put(checker->arena, &checker->callees, callee, callee);
        VEC_PUSH(checker->arena, &checker->definition->callees, callee);
    }
    const FieldType *type =
        is_scan ? scan_result(checker, call->span, callee, arguments) : callee->result;
    FoastExpr *result = check_node(checker, FOAST_CALL, call->span, type);
    result->operands = arguments;
    result->callee = callee;
    return result;
}

static const FoastExpr *check_constructor(Checker *checker, const PyNode *call,
                                          const FieldType *type) {
    FieldParameterList parameters = {0};
    for (size_t index = 0; index < type->elements.count; index++) {
        CollectionMember member = type->collection->members.items[index];
        VEC_PUSH(checker->arena, &parameters,
                 (FieldParameter){member.key, type->elements.items[index], NO_SPAN,
                                  member.keyword_only});
    }
    FoastExpr *tuple = check_node(checker, FOAST_TUPLE, call->span, type);
    if (!check_arguments(checker, call, parameters, false, &tuple->operands)) {
        return check_failed(checker, call->span);
    }
    return tuple;
}

static void report_not_callable(Checker *checker, const PyNode *function, const FieldValue *value) {
    // GT4Py blames the whole definition for an object that it cannot take into the closure.
    bool is_foreign = value->kind == FIELD_VALUE_OTHER && !value->is_function;
    Diagnostic *error = check_error(checker, FIELD_CODE_TYPE,
                                    is_foreign ? checker->definition->span : function->span,
                                    "`%s` cannot call `%.*s`", checker->definition->name->text,
                                    STR_ARG(span_text(function->span)));
    if (value->kind == FIELD_VALUE_OTHER) {
        diagnostic_label(error, function->span, "this is %s", value->text);
        check_hint_at_builtin(error, function->kind == PY_NAME ? function->name.id
                                                               : function->attribute.attr);
    }
    if (error->hints.count) {
        return;
    }
    if (value->is_function) {
        diagnostic_hint(error, "decorate it with `@field_operator`");
    } else if (value->kind == FIELD_VALUE_DIMENSION) {
        diagnostic_hint(error, "a local dimension picks from a field, as in `sparse[E2CDim(0)]`");
    } else {
        diagnostic_hint(error, "it can call operators, built-in functions, scalar types, and "
                               "NamedTuples and dataclasses of fields");
    }
}

const FieldValue *check_callee(Checker *checker, const PyNode *call) {
    const PyNode *function = call->call.func;
    const FieldValue *value = check_outside(checker, function);
    if (!value) {
        return NULL;
    }
    bool constructs = value->kind == FIELD_VALUE_TYPE &&
                      (value->type->kind == FIELD_TYPE_SCALAR || value->type->collection);
    if (value->kind == FIELD_VALUE_MISSING) {
        check_value(checker, function, value);
    } else if (!constructs && value->kind != FIELD_VALUE_BUILTIN &&
               value->kind != FIELD_VALUE_DEFINITION) {
        report_not_callable(checker, function, value);
    } else if (function->kind == PY_ATTRIBUTE) {
        Diagnostic *error = call_error(checker, call, "must use a plain name");
        diagnostic_hint(error, "import `%s` itself, as GT4Py requires too",
                        function->attribute.attr->text);
    } else {
        return value;
    }
    return NULL;
}

const FoastExpr *check_call(Checker *checker, const PyNode *call) {
    if (!check_outside(checker, call->call.func)) {
        return check_shifts(checker, call, check_expression(checker, call->call.func));
    }
    const FieldValue *callee = check_callee(checker, call);
    if (!callee) {
        return check_failed(checker, call->span);
    }
    if (callee->kind == FIELD_VALUE_BUILTIN) {
        return check_builtin(checker, call, callee->builtin);
    }
    if (callee->kind == FIELD_VALUE_DEFINITION) {
        return check_operator_call(checker, call, callee->definition);
    }
    return callee->type->collection ? check_constructor(checker, call, callee->type)
                                    : check_typed_literal(checker, call, callee->type);
}
