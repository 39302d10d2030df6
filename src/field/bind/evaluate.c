// Evaluates the expressions that stand around operators.
#include "field/bind/binder.h"

#include <math.h>

Object *object_create(Binder *binder, Object model) {
    return arena_copy(binder->arena, &model, sizeof(model));
}

const Object *object_from(Binder *binder, FieldValue value) {
    return object_create(binder, (Object){.kind = OBJECT_VALUE, .value = value});
}

const Object *object_unknown(Binder *binder, const char *what, ...) {
    va_list arguments;
    va_start(arguments, what);
    const char *text = str_vformat(binder->arena, what, arguments).data;
    va_end(arguments);
    return object_from(binder, (FieldValue){.kind = FIELD_VALUE_OTHER, .text = text});
}

const Object *object_computed(Binder *binder) {
    return object_unknown(binder, "a value that is known only by running Python");
}

const Object *object_number(Binder *binder, DType dtype, Scalar number, bool is_python) {
    FieldValue value = {.kind = FIELD_VALUE_SCALAR, .scalar = number};
    value.type = field_type_scalar(binder->types, dtype);
    return object_create(binder, (Object){.value = value, .is_python_number = is_python});
}

const Object *object_tuple(Binder *binder, ObjectList items, const FieldType *declared) {
    Object tuple = {.value = {.kind = FIELD_VALUE_TUPLE, .type = declared}, .items = items};
    tuple.value.collection = declared ? declared->collection : NULL;
    VEC_EACH (item, items) {
        VEC_PUSH(binder->arena, &tuple.value.items, object_value(binder, *item));
        tuple.size += 1 + (*item)->size;
    }
    if (tuple.size > LIMIT_FIELD_TUPLE_SIZE) {
        return object_unknown(binder, "a tuple of more than %d parts", LIMIT_FIELD_TUPLE_SIZE);
    }
    return object_create(binder, tuple);
}

const FieldValue *object_value(Binder *binder, const Object *object) {
    static const char *const kinds[] = {
        [OBJECT_MODULE] = "a module",
        [OBJECT_LIBRARY] = "from a library, and not a part of field view",
        [OBJECT_NAMESPACE] = "a class",
        [OBJECT_FUNCTION] = "a plain Python function",
        [OBJECT_DECORATOR] = "a decorator",
        [OBJECT_KIND] = "a kind of dimension",
        [OBJECT_TYPE_VARIABLE] = "a type variable",
        [OBJECT_GENERIC_FIELD] = "a field type that still needs its dtype",
        [OBJECT_DIMS] = "a list of dimensions",
    };
    if (object->kind == OBJECT_VALUE) {
        return &object->value;
    }
    bool is_function = object->kind == OBJECT_FUNCTION || object->kind == OBJECT_LIBRARY;
    return ARENA_MAKE(binder->arena, FieldValue, .kind = FIELD_VALUE_OTHER,
                      .text = kinds[object->kind], .is_function = is_function);
}

static const Object *python_integer(Binder *binder, int64_t integer) {
    return object_number(binder, field_integer_dtype(integer), (Scalar){.integer = integer}, true);
}

static const Object *evaluate_literal(Binder *binder, const PyValue *literal) {
    int64_t integer;
    switch (literal->kind) {
    case PY_VALUE_BOOL:
        return object_number(binder, DTYPE_BOOL, (Scalar){.integer = literal->boolean}, true);
    case PY_VALUE_FLOAT:
        return object_number(binder, DTYPE_FLOAT64, (Scalar){.real = literal->real}, true);
    case PY_VALUE_STRING:
        return object_from(binder,
                           (FieldValue){.kind = FIELD_VALUE_STRING, .text = literal->text.data});
    case PY_VALUE_INT:
        return bigint_to_i64(literal->integer, &integer)
                   ? python_integer(binder, integer)
                   : object_unknown(binder, "an integer too large for int64");
    default:
        return object_unknown(binder, "a literal that field view has no type for");
    }
}

const Object *evaluate_cast(Binder *binder, const FieldType *type, const Object *operand) {
    if (object_is(operand, FIELD_VALUE_STRING)) {
        DType dtype;
        Scalar number;
        if (!field_number_parse(binder->arena, str_from(operand->value.text), type->dtype, &dtype,
                                &number)) {
            return object_computed(binder);
        }
        operand = object_number(binder, dtype, number, true);
    }
    if (!object_is(operand, FIELD_VALUE_SCALAR)) {
        return object_computed(binder);
    }
    Scalar number = scalar_cast(operand->value.scalar, operand->value.type->dtype, type->dtype);
    return object_number(binder, type->dtype, number, false);
}

// Python's integers are unbounded, so one that leaves int64 is given up on.
static bool overflows(ScalarOp op, const Scalar *integers) {
    Scalar reals[] = {{.real = (double)integers[0].integer}, {.real = (double)integers[1].integer}};
    return !(fabs(scalar_apply(op, DTYPE_FLOAT64, reals).real) < 0x1p62);
}

static const Object *evaluate_arithmetic(Binder *binder, PyOperator operator, const Object * left,
                                         const Object *right) {
    OperatorInfo info = foast_operator(operator);
    if (!object_is(left, FIELD_VALUE_SCALAR) || !object_is(right, FIELD_VALUE_SCALAR)) {
        const Object *culprit = object_is(left, FIELD_VALUE_SCALAR) ? right : left;
        return object_is(culprit, FIELD_VALUE_OTHER) ? culprit : object_computed(binder);
    }
    DType a = left->value.type->dtype;
    DType b = right->value.type->dtype;
    bool is_python = left->is_python_number && right->is_python_number;
    bool is_mixed = !left->is_python_number && !right->is_python_number && a != b;
    if (info.precedence < PRECEDENCE_SUM || a == DTYPE_BOOL || b == DTYPE_BOOL || is_mixed) {
        return object_computed(binder);
    }
    // A Python number takes the dtype of a NumPy one, unless the result needs to be a float.
    DType dtype = is_python ? DTYPE_INT64 : left->is_python_number ? b : a;
    bool inverts = info.op == SCALAR_POWER && !dtype_is_float(b) && right->value.scalar.integer < 0;
    if (!dtype_is_float(dtype) &&
        (dtype_is_float(a) || dtype_is_float(b) || info.op == SCALAR_DIVIDE || inverts)) {
        dtype = DTYPE_FLOAT64;
    }
    Scalar operands[] = {scalar_cast(left->value.scalar, a, dtype),
                         scalar_cast(right->value.scalar, b, dtype)};
    Scalar result = scalar_apply(info.op, dtype, operands);
    if (dtype_is_float(dtype) || !is_python) {
        return object_number(binder, dtype, result, is_python);
    }
    return overflows(info.op, operands) ? object_computed(binder)
                                        : python_integer(binder, result.integer);
}

static const Object *enum_member(Binder *binder, const Object *enumeration, const Object *member) {
    Object *copy = object_create(
        binder, enumeration->member_type ? *evaluate_cast(binder, enumeration->member_type, member)
                                         : *member);
    copy->is_enum = true;
    return copy;
}

const Object *evaluate_attribute(Binder *binder, const Object *object, const Name *name) {
    if (object->kind == OBJECT_MODULE) {
        return module_member(binder, object->module, name);
    }
    if (object->kind == OBJECT_LIBRARY) {
        return library_member(binder, object->library, name, false);
    }
    if (object->kind == OBJECT_NAMESPACE) {
        const Object *member = scope_member(binder, object->scope, name, AT_END);
        return member && object->is_enum ? enum_member(binder, object, member) : member;
    }
    if (object_is(object, FIELD_VALUE_OTHER) || (object->is_enum && name_is(name, "value"))) {
        return object;
    }
    for (size_t index = 0; object->value.collection && index < object->items.count; index++) {
        if (object->value.collection->members.items[index].key == name) {
            return object->items.items[index];
        }
    }
    return object_computed(binder);
}

static const Object *construct(Binder *binder, Scope *scope, const FieldType *type,
                               const PyNode *call) {
    if (type->kind == FIELD_TYPE_SCALAR) {
        return evaluate_cast(binder, type, call_argument(binder, scope, call, 0, ""));
    }
    ObjectList members = {0};
    for (size_t index = 0; type->collection && index < type->elements.count; index++) {
        const char *key = type->collection->members.items[index].key->text;
        const Object *member = call_argument(binder, scope, call, index, key);
        VEC_PUSH(binder->arena, &members, member ? member : object_computed(binder));
    }
    return type->collection ? object_tuple(binder, members, type) : object_computed(binder);
}

static const Object *evaluate_call(Binder *binder, Scope *scope, const PyNode *call) {
    const PyNode *callee = call->call.func;
    if (callee->kind == PY_ATTRIBUTE &&
        str_starts_with(name_str(callee->attribute.attr), STR("with_"))) {
        // `with_backend` and its like leave the code as it is.
        const Object *owner = evaluate(binder, scope, callee->attribute.value);
        return object_is(owner, FIELD_VALUE_DEFINITION) ? owner : object_computed(binder);
    }
    const Object *function = evaluate(binder, scope, callee);
    if (function->kind == OBJECT_LIBRARY) {
        return library_call(binder, scope, function, call);
    }
    if (function->kind == OBJECT_DECORATOR && call->call.args.count == 1) {
        return evaluate_decoration(binder, function,
                                   evaluate(binder, scope, call->call.args.items[0]));
    }
    if (object_is(function, FIELD_VALUE_TYPE)) {
        return construct(binder, scope, function->value.type, call);
    }
    return object_is(function, FIELD_VALUE_OTHER) ? function : object_computed(binder);
}

static const Object *evaluate_sequence(Binder *binder, Scope *scope, PyNodeList elements) {
    ObjectList items = {0};
    VEC_EACH (element, elements) {
        if ((*element)->kind == PY_STARRED) {
            return object_computed(binder);
        }
        VEC_PUSH(binder->arena, &items, evaluate(binder, scope, *element));
    }
    return object_tuple(binder, items, NULL);
}

const Object *evaluate(Binder *binder, Scope *scope, const PyNode *node) {
    context_check_stack(binder->context, node->span);
    const Object *found = NULL;
    switch (node->kind) {
    case PY_CONSTANT:
        return evaluate_literal(binder, &node->constant.value);
    case PY_NAME:
        found = scope_lookup(binder, scope, node->name.id, node->span.start);
        break;
    case PY_ATTRIBUTE:
        found = evaluate_attribute(binder, evaluate(binder, scope, node->attribute.value),
                                   node->attribute.attr);
        break;
    case PY_TUPLE:
        return evaluate_sequence(binder, scope, node->tuple.elts);
    case PY_LIST:
        return evaluate_sequence(binder, scope, node->list.elts);
    case PY_UNARY_OP:
        if (foast_operator(node->unary_op.op).op == SCALAR_NOT) {
            return object_computed(binder);
        }
        found = python_integer(binder, node->unary_op.op == PY_OP_USUB ? -1 : 1);
        return evaluate_arithmetic(binder, PY_OP_MULT, found,
                                   evaluate(binder, scope, node->unary_op.operand));
    case PY_BIN_OP:
        found = evaluate(binder, scope, node->bin_op.left);
        return evaluate_arithmetic(binder, node->bin_op.op, found,
                                   evaluate(binder, scope, node->bin_op.right));
    case PY_CALL:
        return evaluate_call(binder, scope, node);
    case PY_SUBSCRIPT:
        return evaluate_subscript(binder, scope, node);
    default:
        return object_computed(binder);
    }
    return found ? found
                 : object_unknown(binder, "made from `%.*s`, which is not defined",
                                  STR_ARG(span_text(node->span)));
}
