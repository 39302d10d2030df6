// Evaluates what declares something: types, classes, and decorated functions.
#include "field/bind/binder.h"

#include "python/parser.h"

static const Object *type_object(Binder *binder, const FieldType *type) {
    if (type->size > LIMIT_FIELD_TUPLE_SIZE) {
        return object_unknown(binder, "a tuple of more than %d parts", LIMIT_FIELD_TUPLE_SIZE);
    }
    return object_from(binder, (FieldValue){.kind = FIELD_VALUE_TYPE, .type = type});
}

// Passes on the reason that `culprit` already has, if it has one.
static const Object *not_a_type(Binder *binder, const Object *culprit, const char *what) {
    return object_is(culprit, FIELD_VALUE_OTHER) ? culprit : object_unknown(binder, "%s", what);
}

const Object *evaluate_annotation(Binder *binder, Scope *scope, const PyNode *node) {
    if (node->kind != PY_CONSTANT || node->constant.value.kind != PY_VALUE_STRING) {
        return evaluate(binder, scope, node);
    }
    Str text = node->constant.value.text;
    DType dtype;
    if (field_dtype_parse(text, &dtype)) {
        return type_object(binder, field_type_scalar(binder->types, dtype));
    }
    Span inside = {node->span.source, node->span.start + 1, node->span.end - 1};
    const PyNode *quoted =
        str_equal(span_text(inside), text) ? py_parse_expression(binder->context, inside) : NULL;
    return quoted ? evaluate_annotation(binder, scope, quoted) : object_computed(binder);
}

static const Object *list_dimensions(Binder *binder, const Object *listed) {
    if (listed->kind == OBJECT_DIMS) {
        return listed;
    }
    ObjectList items =
        object_is(listed, FIELD_VALUE_TUPLE) ? listed->items : (ObjectList){&listed, 1, 0};
    VEC(const Dimension *) dimensions = {0};
    VEC_EACH (item, items) {
        if (!object_is(*item, FIELD_VALUE_DIMENSION)) {
            return not_a_type(binder, *item,
                              "a field type whose first argument lists no dimensions");
        }
        VEC_PUSH(binder->arena, &dimensions, (*item)->value.dimension);
    }
    Object dims = {.kind = OBJECT_DIMS};
    const char *problem =
        dimensions_from_list(binder->arena, dimensions.items, dimensions.count, &dims.dims);
    return problem ? object_unknown(binder, "not a field type: %s", problem)
                   : object_create(binder, dims);
}

static const Object *field_of(Binder *binder, const Object *dims, const Object *dtype) {
    if (object_is(dims, FIELD_VALUE_OTHER)) {
        return dims;
    }
    if (dtype->kind == OBJECT_TYPE_VARIABLE) {
        return object_create(binder, (Object){.kind = OBJECT_GENERIC_FIELD, .dims = dims->dims});
    }
    if (!object_is(dtype, FIELD_VALUE_TYPE) || dtype->value.type->kind != FIELD_TYPE_SCALAR) {
        return not_a_type(binder, dtype, "a field type whose elements are not scalars");
    }
    return type_object(binder,
                       field_type_field(binder->types, &dims->dims, dtype->value.type->dtype));
}

static const Object *tuple_of(Binder *binder, Scope *scope, PyNodeList annotations,
                              const Collection *collection) {
    FieldTypeList elements = {0};
    VEC_EACH (annotation, annotations) {
        const Object *element = evaluate_annotation(binder, scope, *annotation);
        if (!object_is(element, FIELD_VALUE_TYPE)) {
            return not_a_type(binder, element, "a tuple type with an element that is no type");
        }
        VEC_PUSH(binder->arena, &elements, element->value.type);
    }
    if (!elements.count) {
        return object_unknown(binder, "a tuple type with no elements");
    }
    return type_object(binder, field_type_declare(binder->types, elements, collection));
}

const Object *evaluate_subscript(Binder *binder, Scope *scope, const PyNode *node) {
    const Object *base = evaluate(binder, scope, node->subscript.value);
    PyNode *index = node->subscript.slice;
    PyNodeList arguments = index->kind == PY_TUPLE ? index->tuple.elts : (PyNodeList){&index, 1, 0};
    if (object_is_library(base, "Dims")) {
        return list_dimensions(binder, evaluate(binder, scope, index));
    }
    if (object_is_library(base, "Field") && arguments.count == 2) {
        const Object *dims = list_dimensions(binder, evaluate(binder, scope, arguments.items[0]));
        return field_of(binder, dims, evaluate_annotation(binder, scope, arguments.items[1]));
    }
    if (base->kind == OBJECT_GENERIC_FIELD) {
        return field_of(binder, base, evaluate_annotation(binder, scope, index));
    }
    if (object_is_library(base, "tuple") || object_is_library(base, "Tuple")) {
        return tuple_of(binder, scope, arguments, NULL);
    }
    if (object_is_library(base, "Annotated") && arguments.count) {
        return evaluate_annotation(binder, scope, arguments.items[0]);
    }
    return object_is(base, FIELD_VALUE_OTHER) ? base : object_computed(binder);
}

static const Object *evaluate_collection(Binder *binder, Scope *scope, const PyNode *node,
                                         bool keyword_only) {
    Collection collection = {.name = node->class_def.name};
    collection.identity =
        name_format(binder->context, "%s:%u", node->span.source->path, node->span.start);
    PyNodeList annotations = {0};
    VEC_EACH (statement, node->class_def.body) {
        if ((*statement)->kind == PY_ANN_ASSIGN &&
            (*statement)->ann_assign.target->kind == PY_NAME) {
            const Name *key = (*statement)->ann_assign.target->name.id;
            VEC_PUSH(binder->arena, &collection.members, (CollectionMember){key, keyword_only});
            VEC_PUSH(binder->arena, &annotations, (*statement)->ann_assign.annotation);
        }
    }
    return tuple_of(binder, scope, annotations, &collection);
}

// A mixed-in `float` or `int` of Python's leaves the members as they are written.
static void read_base(Object *namespace, const Object *base, const PyNode *node) {
    bool is_int = node->kind == PY_NAME && name_is(node->name.id, "int");
    if (object_is(base, FIELD_VALUE_TYPE) && base->value.type->kind == FIELD_TYPE_SCALAR &&
        !is_int) {
        namespace->member_type = base->value.type;
    }
    namespace->is_enum |= object_is_library(base, "Enum") || object_is_library(base, "IntEnum");
}

const Object *evaluate_class(Binder *binder, Scope *scope, const PyNode *node) {
    VEC_EACH (item, node->class_def.decorator_list) {
        const PyNode *call = (*item)->kind == PY_CALL ? *item : NULL;
        if (object_is_library(evaluate(binder, scope, call ? call->call.func : *item),
                              "dataclass")) {
            const Object *option =
                call ? call_argument(binder, scope, call, SIZE_MAX, "kw_only") : NULL;
            bool keyword_only =
                object_is(option, FIELD_VALUE_SCALAR) && option->value.scalar.integer;
            return node->class_def.bases.count
                       ? object_computed(binder)
                       : evaluate_collection(binder, scope, node, keyword_only);
        }
    }
    Object namespace = {.kind = OBJECT_NAMESPACE};
    VEC_EACH (item, node->class_def.bases) {
        const Object *base = evaluate(binder, scope, *item);
        if (object_is_library(base, "NamedTuple")) {
            return evaluate_collection(binder, scope, node, false);
        }
        read_base(&namespace, base, *item);
    }
    namespace.scope = scope_create(binder, scope->module, scope, node->class_def.body);
    namespace.scope->outer_position = node->span.start;
    return object_create(binder, namespace);
}

bool object_decorates(const Object *object, DefinitionKind *kind) {
    bool is_ours = object->kind == OBJECT_DECORATOR ||
                   (object->kind == OBJECT_LIBRARY && object->library == LIBRARY_FIELD_VIEW);
    for (*kind = 0; is_ours && *kind < DEFINITION_KIND_COUNT; (*kind)++) {
        if (name_is(object->name, definition_kind_name(*kind))) {
            return true;
        }
    }
    return false;
}

// A function's closure is taken when it is decorated: names are looked up as of its `def`.
static const FieldValue *resolve_name(Binder *binder, const Object *function, const Name *dotted) {
    StrList parts = str_split(binder->arena, name_str(dotted), '.');
    const Object *object = NULL;
    for (size_t found = 0; found < parts.count; found++) {
        const Name *name = name_intern(binder->context, parts.items[found]);
        object = object ? evaluate_attribute(binder, object, name)
                        : scope_lookup(binder, function->scope, name, function->node->span.start);
        if (!object) {
            return ARENA_MAKE(binder->arena, FieldValue, .kind = FIELD_VALUE_MISSING,
                              .found = found);
        }
    }
    return object_value(binder, object);
}

static const FieldValue *resolve_annotation(Binder *binder, Scope *scope,
                                            const PyNode *annotation) {
    const FieldValue *value = object_value(binder, evaluate_annotation(binder, scope, annotation));
    if (value->kind == FIELD_VALUE_TYPE) {
        return value;
    }
    const char *what = value->kind == FIELD_VALUE_OTHER ? value->text : "a value, not a type";
    return object_value(binder, object_unknown(binder, "it is %s", what));
}

static const FieldValue *scan_option(Binder *binder, const Object *decorator, const char *keyword,
                                     const Object *preset) {
    const Object *given = decorator->node ? call_argument(binder, decorator->scope, decorator->node,
                                                          SIZE_MAX, keyword)
                                          : NULL;
    return object_value(binder, given ? given : preset);
}

const Object *evaluate_decoration(Binder *binder, const Object *decorator, const Object *function) {
    DefinitionKind kind;
    if (!object_decorates(decorator, &kind) || function->kind != OBJECT_FUNCTION) {
        return function;
    }
    FieldDefinition *definition =
        ARENA_MAKE(binder->arena, FieldDefinition, .kind = kind, .function = function->node);
    FieldReferenceList references = field_references(binder->context, function->node);
    VEC_EACH (reference, references) {
        const FieldValue *value =
            reference->kind == REFERENCE_VALUE
                ? resolve_name(binder, function, reference->text)
                : resolve_annotation(binder, function->scope, reference->node);
        map_put(binder->arena, &definition->closure, reference->node, value);
    }
    if (kind == DEFINITION_SCAN_OPERATOR) {
        const Object *forward = object_number(binder, DTYPE_BOOL, (Scalar){.integer = 1}, true);
        const Object *zero = object_number(binder, DTYPE_FLOAT64, (Scalar){.real = 0}, true);
        definition->axis_value = scan_option(binder, decorator, "axis", zero);
        definition->forward_value = scan_option(binder, decorator, "forward", forward);
        definition->init_value = scan_option(binder, decorator, "init", zero);
    }
    return object_from(binder,
                       (FieldValue){.kind = FIELD_VALUE_DEFINITION, .definition = definition});
}

const Object *evaluate_function(Binder *binder, Scope *scope, const PyNode *node) {
    const Object *function =
        object_create(binder, (Object){.kind = OBJECT_FUNCTION, .scope = scope, .node = node});
    PyNodeList decorators = node->function_def.decorator_list;
    for (size_t index = decorators.count; index-- > 0;) {
        const Object *decorator = evaluate(binder, scope, decorators.items[index]);
        function = evaluate_decoration(binder, decorator, function);
    }
    return function;
}
