// The built-in functions.
#include "field/front/checker.h"

typedef struct {
    Checker *checker;
    Span span; // of the function's name
    FieldBuiltin builtin;
    const PyNode **arguments;
    FoastExprList operands; // the leading arguments, which are values
} BuiltinCall;

const PyNode **check_bind_names(Checker *checker, const PyNode *call, const char *names) {
    StrList words = str_split(checker->arena, str_from(names), ' ');
    FieldParameterList parameters = {0};
    VEC_EACH (word, words) {
        VEC_PUSH(checker->arena, &parameters,
                 (FieldParameter){.name = name_intern(checker->context, *word)});
    }
    return check_bind(checker, call, parameters);
}

static const FieldType *refuse(BuiltinCall *call, const FoastExpr *operand, const char *wanted,
                               const char *hint) {
    Checker *checker = call->checker;
    if (!is_failed(operand)) {
        Diagnostic *error = check_error(checker, FIELD_CODE_TYPE, call->span, "`%s` needs %s",
                                        call->builtin.name, wanted);
        check_label_type(checker, error, operand);
        diagnostic_hint(error, "%s", hint);
    }
    return field_type_error(checker->types);
}

static const FieldType *maths_type(BuiltinCall *call) {
    ScalarOp op = call->builtin.op;
    bool needs_float = op >= SCALAR_ISFINITE;
    VEC_EACH (operand, call->operands) {
        const FieldType *type = (*operand)->type;
        if (!field_type_is_leaf(type)) {
            return refuse(call, *operand, "a field or a scalar",
                          "apply it to each element in turn");
        }
        if (needs_float ? !dtype_is_float(type->dtype) : type->dtype == DTYPE_BOOL) {
            return refuse(call, *operand, needs_float ? "floats" : "numbers",
                          "convert it, as in `astype(..., float64)`");
        }
    }
    const FoastExpr *first = call->operands.items[0];
    const FoastExpr *last = VEC_LAST(call->operands);
    if (!check_same_dtype(call->checker, call->span, call->builtin.name, first, last)) {
        return field_type_error(call->checker->types);
    }
    DType dtype = scalar_op_is_test(op) ? DTYPE_BOOL : first->type->dtype;
    return check_promote(call->checker, call->span, first->type, last->type, dtype);
}

static const FieldType *reduction_type(BuiltinCall *call) {
    const FoastExpr *field = call->operands.items[0];
    const FoastExpr *axis = check_expression(call->checker, call->arguments[1]);
    const Dimension *local = axis->type->dims.items[0];
    if (axis->type->kind != FIELD_TYPE_DIMENSION || local->kind != DIMENSION_LOCAL) {
        return refuse(call, axis, "a local dimension as its axis",
                      "name the dimension that counts the neighbours, as in `axis=E2CDim`");
    }
    if (field->type->kind != FIELD_TYPE_FIELD || dimensions_find(&field->type->dims, local) < 0) {
        Str wanted = str_format(call->checker->arena, "a field along `%s`", local->name->text);
        return refuse(call, field, wanted.data, "gather the neighbours first, as in `field(E2C)`");
    }
    if (field->type->dtype == DTYPE_BOOL) {
        return refuse(call, field, "numbers", "convert it, as in `astype(mask, int32)`");
    }
    Dimensions dims = dimensions_without(&field->type->dims, local);
    return field_type_field(call->checker->types, &dims, field->type->dtype);
}

static const FieldType *branches_type(BuiltinCall *call) {
    Checker *checker = call->checker;
    const FoastExpr *then = call->operands.items[1];
    const FoastExpr *otherwise = call->operands.items[2];
    if (!field_type_same_shape(then->type, otherwise->type, false)) {
        Diagnostic *error =
            check_error(checker, FIELD_CODE_TYPE, call->span,
                        "the two values of `%s` must have the same structure", call->builtin.name);
        check_label_type(checker, error, then);
        check_label_type(checker, error, otherwise);
        diagnostic_hint(error, "give two fields or scalars, or two matching tuples of them");
        return field_type_error(checker->types);
    }
    FieldTypeList leaves = field_type_leaves(checker->arena, then->type);
    FieldTypeList others = field_type_leaves(checker->arena, otherwise->type);
    for (size_t index = 0; index < leaves.count; index++) {
        FoastExpr a = {.kind = then->kind, .span = then->span, .type = leaves.items[index]};
        FoastExpr b = {
            .kind = otherwise->kind, .span = otherwise->span, .type = others.items[index]};
        Dimensions dims = call->operands.items[0]->type->dims;
        if (!check_same_dtype(checker, call->span, call->builtin.name, &a, &b) ||
            !check_add_dimensions(checker, call->span, &dims, &a.type->dims) ||
            !check_add_dimensions(checker, call->span, &dims, &b.type->dims)) {
            return field_type_error(checker->types);
        }
        leaves.items[index] = field_type_field(checker->types, &dims, a.type->dtype);
    }
    return field_type_with_leaves(checker->types, then->type, leaves.items);
}

static const FieldType *where_type(BuiltinCall *call) {
    const FoastExpr *mask = call->operands.items[0];
    if (mask->type->kind == FIELD_TYPE_FIELD && mask->type->dtype == DTYPE_BOOL) {
        return branches_type(call);
    }
    const char *hint = "make one by a comparison, as in `a > 0.0`";
    if (mask->type->kind == FIELD_TYPE_SCALAR) {
        hint = "to choose by a scalar, write `a if condition else b`";
    } else if (mask->type->kind == FIELD_TYPE_DOMAIN) {
        hint = "to choose by position, use `concat_where`";
    }
    return refuse(call, mask, "a field of `bool` as its mask", hint);
}

static const FieldType *concat_where_type(BuiltinCall *call) {
    if (call->operands.items[0]->type->kind == FIELD_TYPE_DOMAIN) {
        return branches_type(call);
    }
    return refuse(call, call->operands.items[0], "a domain, such as `K < 3`",
                  "to choose by a mask, use `where`");
}

static const FieldType *broadcast_type(BuiltinCall *call) {
    Checker *checker = call->checker;
    const FoastExpr *value = call->operands.items[0];
    const FoastExpr *listed = check_expression(checker, call->arguments[1]);
    const char *hint = "list all dimensions of the result, as in `broadcast(a, (I, K))`";
    if (!field_type_is_leaf(value->type)) {
        return refuse(call, value, "a field or a scalar", "broadcast each element in turn");
    }
    VEC(const Dimension *) items = {0};
    VEC_EACH (element, listed->type->elements) {
        if ((*element)->kind == FIELD_TYPE_DIMENSION) {
            VEC_PUSH(checker->arena, &items, (*element)->dims.items[0]);
        }
    }
    if (listed->type->kind != FIELD_TYPE_TUPLE || items.count != listed->type->elements.count) {
        return refuse(call, listed, "a tuple of dimensions", hint);
    }
    Dimensions dims;
    const char *problem = dimensions_from_list(checker->arena, items.items, items.count, &dims);
    if (problem) {
        return refuse(call, listed, "the dimensions of a field", problem);
    }
    for (int axis = 0; axis < value->type->dims.rank; axis++) {
        const Dimension *kept = value->type->dims.items[axis];
        if (dimensions_find(&dims, kept) < 0) {
            Str wanted = str_format(checker->arena, "`%s` among its dimensions", kept->name->text);
            return refuse(call, value, wanted.data, hint);
        }
    }
    return field_type_field(checker->types, &dims, value->type->dtype);
}

static const FieldType *astype_type(BuiltinCall *call) {
    Checker *checker = call->checker;
    const FoastExpr *value = call->operands.items[0];
    const FieldValue *target = check_outside(checker, call->arguments[1]);
    if (target && target->kind == FIELD_VALUE_MISSING) {
        return check_value(checker, call->arguments[1], target)->type;
    }
    if (!target || target->kind != FIELD_VALUE_TYPE || target->type->kind != FIELD_TYPE_SCALAR) {
        if (target || !is_failed(check_expression(checker, call->arguments[1]))) {
            Diagnostic *error = check_error(checker, FIELD_CODE_TYPE, call->span,
                                            "`astype` needs a scalar type as its second argument");
            diagnostic_label(error, call->arguments[1]->span, "this is none");
            diagnostic_hint(error, "name one, as in `astype(a, float32)`");
        }
        return field_type_error(checker->types);
    }
    if (!value->type->is_data) {
        return refuse(call, value, "a field, a scalar or a tuple of them",
                      "nothing else has a dtype");
    }
    FieldTypeList leaves = field_type_leaves(checker->arena, value->type);
    VEC_EACH (leaf, leaves) {
        *leaf = check_promote(checker, call->span, *leaf, *leaf, target->type->dtype);
    }
    return field_type_with_leaves(checker->types, value->type, leaves.items);
}

const FoastExpr *check_builtin(Checker *checker, const PyNode *call, FieldBuiltin builtin) {
    static const struct {
        const char *parameters;
        size_t value_count;
        const FieldType *(*type)(BuiltinCall *call);
    } rules[] = {
        [BUILTIN_MATHS] = {"value", 1, maths_type},
        [BUILTIN_REDUCTION] = {"field axis", 1, reduction_type},
        [BUILTIN_WHERE] = {"mask true_field false_field", 3, where_type},
        [BUILTIN_CONCAT_WHERE] = {"domain true_field false_field", 3, concat_where_type},
        [BUILTIN_BROADCAST] = {"field dims", 1, broadcast_type},
        [BUILTIN_ASTYPE] = {"value type_", 1, astype_type},
    };
    if (builtin.kind == BUILTIN_AS_OFFSET) {
        Diagnostic *error = check_error(checker, FIELD_CODE_TYPE, call->span,
                                        "`as_offset` makes a shift, not a value");
        diagnostic_hint(error, "apply it to a field: `field(as_offset(Koff, distances))`");
        return check_failed(checker, call->span);
    }
    bool is_pair = builtin.kind == BUILTIN_MATHS && scalar_op_arity(builtin.op) == 2;
    BuiltinCall checked = {.checker = checker, .span = call->call.func->span, .builtin = builtin};
    checked.arguments =
        check_bind_names(checker, call, is_pair ? "lhs rhs" : rules[builtin.kind].parameters);
    bool failed = !checked.arguments;
    size_t value_count = is_pair ? 2 : rules[builtin.kind].value_count;
    for (size_t index = 0; checked.arguments && index < value_count; index++) {
        const FoastExpr *operand = check_expression(checker, checked.arguments[index]);
        VEC_PUSH(checker->arena, &checked.operands, operand);
        failed |= is_failed(operand);
    }
    if (failed) {
        return check_failed(checker, call->span);
    }
    const FieldType *type = rules[builtin.kind].type(&checked);
    FoastExpr *result = check_node(checker, FOAST_BUILTIN, call->span, type);
    result->operands = checked.operands;
    result->builtin = builtin;
    return result;
}
