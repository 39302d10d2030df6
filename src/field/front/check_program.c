// The statements of a program: operator calls with `out=` and `domain=`.
#include "field/front/checker.h"

typedef struct {
    Checker *checker;
    Span name; // of the operator, where a mistake in the call is reported
    FoastStatement *statement;
    bool is_sliced;
} Launch;

static bool launch_error(Launch *launch, Span culprit, const char *message, const char *hint) {
    Diagnostic *error = check_error(launch->checker, FIELD_CODE_TYPE, launch->name, "%s", message);
    if (culprit.source) {
        diagnostic_label(error, culprit, "here");
    }
    diagnostic_hint(error, "%s", hint);
    return false;
}

static const FoastExpr *check_bound(Launch *launch, const PyNode *node) {
    const FoastExpr *bound = check_expression(launch->checker, node);
    if (!is_integer_scalar(bound->type) && !is_failed(bound)) {
        Diagnostic *error = check_error(launch->checker, FIELD_CODE_TYPE, launch->name,
                                        "the bounds of a range must be scalar integers");
        check_label_type(launch->checker, error, bound);
        diagnostic_hint(error, "use literals, or parameters of type `int32`");
    }
    return bound;
}

static bool is_slice(const PyNode *index) {
    if (index->kind == PY_TUPLE && index->tuple.elts.count) {
        index = index->tuple.elts.items[0];
    }
    return index->kind == PY_SLICE;
}

static bool check_slices(Launch *launch, PyNode *index, FoastOutput *output) {
    PyNodeList slices = index->kind == PY_TUPLE ? index->tuple.elts : (PyNodeList){&index, 1, 0};
    launch->is_sliced = true;
    if (slices.count > (size_t)output->field->type->dims.rank) {
        return launch_error(launch, index->span, "there are more slices than dimensions",
                            "give one slice for each dimension of the field");
    }
    for (size_t axis = 0; axis < slices.count; axis++) {
        const PyNode *slice = slices.items[axis];
        if (slice->kind != PY_SLICE || slice->slice.step) {
            return launch_error(launch, slice->span, "an output takes only slices with no step",
                                "write `start:stop`, where either may be left out");
        }
        FoastRange *range = &output->ranges[axis];
        range->start = slice->slice.lower ? check_bound(launch, slice->slice.lower) : NULL;
        range->stop = slice->slice.upper ? check_bound(launch, slice->slice.upper) : NULL;
    }
    return true;
}

// Adds an output for each field in `value`, which `index` slices unless it is NULL.
static bool add_outputs(Launch *launch, const FoastExpr *value, PyNode *index) {
    Checker *checker = launch->checker;
    if (value->type->kind == FIELD_TYPE_SCALAR) {
        // GT4Py lets such a program be defined, and published models have some that nobody calls.
        Diagnostic *warning = diagnostic_warning(
            checker->context, value->span, "`out` is a scalar, so this program cannot be called");
        diagnostic_hint(warning, "for a single result, use a field with no dimensions");
        checker->definition->scalar_output = value->span;
    }
    if (field_type_is_leaf(value->type)) {
        FoastOutput output = {.field = value};
        bool is_valid = !index || check_slices(launch, index, &output);
        VEC_PUSH(checker->arena, &launch->statement->outputs, output);
        return is_valid;
    }
    if (value->type->kind != FIELD_TYPE_TUPLE) {
        return !is_failed(value) &&
               launch_error(launch, value->span, "`out` must be a field or a tuple of fields",
                            "name a parameter of the program that has such a type");
    }
    for (size_t at = 0; at < value->type->elements.count; at++) {
        if (!add_outputs(launch, check_element(checker, value->span, value, at), index)) {
            return false;
        }
    }
    return true;
}

static const FoastExpr *check_out(Launch *launch, const PyNode *node) {
    Checker *checker = launch->checker;
    context_check_stack(checker->context, node->span);
    if (node->kind == PY_TUPLE) {
        FoastExprList elements = {0};
        VEC_EACH (element, node->tuple.elts) {
            VEC_PUSH(checker->arena, &elements, check_out(launch, *element));
        }
        return check_tuple(checker, node->span, elements, NULL);
    }
    bool sliced = node->kind == PY_SUBSCRIPT && is_slice(node->subscript.slice);
    const FoastExpr *value = check_expression(checker, sliced ? node->subscript.value : node);
    if (!add_outputs(launch, value, sliced ? node->subscript.slice : NULL)) {
        return check_failed(checker, node->span);
    }
    return value;
}

static bool check_ranges(Launch *launch, const PyNode *domain, FoastOutput *output) {
    Checker *checker = launch->checker;
    const Dimensions *dims = &output->field->type->dims;
    bool matches = domain->dict.keys.count == (size_t)dims->rank;
    for (int axis = 0; matches && axis < dims->rank; axis++) {
        const PyNode *key = domain->dict.keys.items[axis];
        const FoastExpr *dimension = key ? check_expression(checker, key) : NULL;
        if (dimension && is_failed(dimension)) {
            return false;
        }
        matches =
            dimension && dimension->type == field_type_dimension(checker->types, dims->items[axis]);
    }
    if (!matches) {
        Str hint = str_format(checker->arena, "give a range for each of `%s`, in that order",
                              dimensions_text(checker->arena, dims));
        return launch_error(launch, domain->span, "the domain must have the dimensions of `out`",
                            hint.data);
    }
    output->is_domain = true;
    for (int axis = 0; axis < dims->rank; axis++) {
        const PyNode *pair = domain->dict.values.items[axis];
        if (pair->kind != PY_TUPLE || pair->tuple.elts.count != 2) {
            return launch_error(launch, pair->span, "a range must be a pair",
                                "write `(start, stop)`; the stop is not included");
        }
        output->ranges[axis].start = check_bound(launch, pair->tuple.elts.items[0]);
        output->ranges[axis].stop = check_bound(launch, pair->tuple.elts.items[1]);
    }
    return !checker->definition->has_errors;
}

// One dictionary serves all fields of `type`. A tuple has a domain for each of its elements.
static bool check_domain(Launch *launch, const PyNode *domain, const FieldType *type,
                         FoastOutput *outputs) {
    if (domain->kind == PY_DICT) {
        for (size_t leaf = 0; leaf < type->leaf_count; leaf++) {
            if (!check_ranges(launch, domain, &outputs[leaf])) {
                return false;
            }
        }
        return true;
    }
    if (domain->kind != PY_TUPLE || type->kind != FIELD_TYPE_TUPLE ||
        domain->tuple.elts.count != type->elements.count) {
        return launch_error(
            launch, domain->span, "this domain does not fit `out`",
            "write `{I: (start, stop)}`, or a tuple of those with one for each output");
    }
    for (size_t index = 0; index < type->elements.count; index++) {
        const FieldType *element = type->elements.items[index];
        if (!check_domain(launch, domain->tuple.elts.items[index], element, outputs)) {
            return false;
        }
        outputs += element->leaf_count;
    }
    return true;
}

static bool out_fits(const FieldType *result, const FieldType *out) {
    if (result->kind == FIELD_TYPE_TUPLE) {
        // A plain tuple of fields can receive a collection.
        bool fits = result->elements.count == out->elements.count &&
                    (!out->collection || out->collection == result->collection);
        for (size_t index = 0; fits && index < result->elements.count; index++) {
            fits = out_fits(result->elements.items[index], out->elements.items[index]);
        }
        return fits;
    }
    bool is_point = result->dims.rank == 0 && out->kind == FIELD_TYPE_FIELD && out->dims.rank == 0;
    return result == out || (is_point && result->dtype == out->dtype);
}

// Returns the value of a keyword argument, and removes it from the call.
static const PyNode *take_keyword(PyNode *call, const char *name) {
    PyNodeList *keywords = &call->call.keywords;
    for (size_t index = 0; index < keywords->count; index++) {
        const PyNode *keyword = keywords->items[index];
        if (name_is(keyword->keyword.arg, name)) {
            keywords->items[index] = VEC_POP(keywords);
            return keyword->keyword.value;
        }
    }
    return NULL;
}

static void check_launch(Launch *launch, PyNode *call, FieldDefinition *callee) {
    Checker *checker = launch->checker;
    FoastStatement *statement = launch->statement;
    const PyNode *out = take_keyword(call, "out");
    const PyNode *domain = take_keyword(call, "domain");
    statement->value = check_operator_call(checker, call, callee);
    if (!out) {
        launch_error(launch, NO_SPAN, "this call needs `out=`",
                     "in a program, each call names the fields that take its result");
        return;
    }
    const FoastExpr *target = check_out(launch, out);
    if (is_failed(target)) {
        return;
    }
    if (domain && launch->is_sliced) {
        launch_error(launch, domain->span, "a call cannot have both a domain and a sliced `out`",
                     "keep one of them");
    } else if (!is_failed(statement->value) && !out_fits(statement->value->type, target->type)) {
        Diagnostic *error =
            check_error(checker, FIELD_CODE_TYPE, launch->name,
                        "`out` must be `%s`, which is what `%s` returns",
                        check_type_text(checker, statement->value->type), callee->name->text);
        check_label_type(checker, error, target);
        diagnostic_hint(error, "change the type of the program's parameter");
    } else if (domain) {
        check_domain(launch, domain, target->type, statement->outputs.items);
    }
}

FoastBlock check_program(Checker *checker, PyNodeList statements) {
    FoastBlock block = {0};
    VEC_EACH (item, statements) {
        const PyNode *node = *item;
        const PyNode *call =
            node->kind == PY_EXPR && node->expr.value->kind == PY_CALL ? node->expr.value : NULL;
        const FieldValue *callee = call ? check_callee(checker, call) : NULL;
        if (callee && callee->kind == FIELD_VALUE_DEFINITION) {
            Launch launch = {.checker = checker, .name = call->call.func->span};
            launch.statement = ARENA_MAKE(checker->arena, FoastStatement, .kind = FOAST_LAUNCH,
                                          .span = node->span);
            check_launch(&launch, py_node_copy(checker->arena, call), callee->definition);
            VEC_PUSH(checker->arena, &block, launch.statement);
        } else if (callee || !call || !check_outside(checker, call->call.func)) {
            Diagnostic *error = check_error(checker, FIELD_CODE_UNSUPPORTED, node->span,
                                            "a program holds only calls of operators");
            diagnostic_hint(error, "move this into a field operator, or into the calling Python");
        }
    }
    return block;
}
