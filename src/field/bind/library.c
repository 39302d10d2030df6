// The libraries that are known by heart: field view's own, and a little of NumPy and Python's.
#include "field/bind/binder.h"

#include <float.h>
#include <math.h>

static bool is_listed(const Name *name, const char *const *list) {
    while (*list && !name_is(name, *list)) {
        list++;
    }
    return *list != NULL;
}

static const Object *library_part(Binder *binder, Library library, const Name *name) {
    return object_create(binder,
                         (Object){.kind = OBJECT_LIBRARY, .library = library, .name = name});
}

const Object *library_open(Binder *binder, Str module) {
    static const struct {
        const char *module;
        Library library;
    } libraries[] = {
        {"gt4py", LIBRARY_FIELD_VIEW},  {"tercet", LIBRARY_FIELD_VIEW},
        {"numpy", LIBRARY_NUMPY},       {"math", LIBRARY_MATH},
        {"typing", LIBRARY_STANDARD},   {"typing_extensions", LIBRARY_STANDARD},
        {"enum", LIBRARY_STANDARD},     {"dataclasses", LIBRARY_STANDARD},
        {"builtins", LIBRARY_STANDARD}, {"types", LIBRARY_STANDARD},
        {"sys", LIBRARY_MATH},
    };
    for (size_t index = 0; index < COUNT_OF(libraries); index++) {
        if (str_is(module, libraries[index].module)) {
            return library_part(binder, libraries[index].library,
                                name_intern(binder->context, module));
        }
    }
    return NULL;
}

static const Object *scalar_type(Binder *binder, const Name *name) {
    static const struct {
        const char *name;
        DType dtype;
    } aliases[] = {
        {"float", DTYPE_FLOAT64}, {"double", DTYPE_FLOAT64}, {"single", DTYPE_FLOAT32},
        {"int", DTYPE_INT64},     {"bool_", DTYPE_BOOL},     {"IndexType", DTYPE_INT32},
    };
    DType dtype;
    bool is_known = field_dtype_parse(name_str(name), &dtype);
    for (size_t index = 0; !is_known && index < COUNT_OF(aliases); index++) {
        is_known = name_is(name, aliases[index].name);
        dtype = aliases[index].dtype;
    }
    FieldValue type = {.kind = FIELD_VALUE_TYPE, .type = field_type_scalar(binder->types, dtype)};
    return is_known ? object_from(binder, type) : NULL;
}

static const Object *constant(Binder *binder, const Name *name) {
    static const struct {
        const char *name;
        double value;
    } constants[] = {{"pi", M_PI},      {"e", M_E},   {"tau", 2 * M_PI},
                     {"inf", INFINITY}, {"nan", NAN}, {"epsilon", DBL_EPSILON}};
    for (size_t index = 0; index < COUNT_OF(constants); index++) {
        if (name_is(name, constants[index].name)) {
            return object_number(binder, DTYPE_FLOAT64, (Scalar){.real = constants[index].value},
                                 true);
        }
    }
    return NULL;
}

static const Object *field_view_member(Binder *binder, const Name *name) {
    static const char *const kinds[] = {
        [DIMENSION_HORIZONTAL] = "HORIZONTAL",
        [DIMENSION_LOCAL] = "LOCAL",
        [DIMENSION_VERTICAL] = "VERTICAL",
    };
    static const char *const parts[] = {
        "Dimension",      "DimensionKind", "Dims",    "Field",          "FieldOffset", "GridType",
        "field_operator", "scan_operator", "program", "flip_staggered", NULL,
    };
    for (DimensionKind kind = 0; kind < COUNT_OF(kinds); kind++) {
        if (name_is(name, kinds[kind])) {
            return object_create(binder, (Object){.kind = OBJECT_KIND, .dimension_kind = kind});
        }
    }
    FieldValue function = {.kind = FIELD_VALUE_BUILTIN};
    if (field_builtin_find(name_str(name), &function.builtin)) {
        return object_from(binder, function);
    }
    return is_listed(name, parts) ? library_part(binder, LIBRARY_FIELD_VIEW, name) : NULL;
}

const Object *library_member(Binder *binder, Library library, const Name *name, bool only_known) {
    const Object *member = library == LIBRARY_MATH ? NULL : scalar_type(binder, name);
    if (!member && library == LIBRARY_FIELD_VIEW) {
        member = field_view_member(binder, name);
    } else if (!member && library != LIBRARY_STANDARD) {
        member = constant(binder, name);
    }
    return member || only_known ? member : library_part(binder, library, name);
}

const Object *library_builtin(Binder *binder, const Name *name) {
    static const char *const known[] = {"float", "int", "bool", "tuple", "map",   "abs", "min",
                                        "max",   "sum", "len",  "print", "range", NULL};
    return is_listed(name, known) ? library_member(binder, LIBRARY_STANDARD, name, false) : NULL;
}

bool object_is_library(const Object *object, const char *name) {
    return object->kind == OBJECT_LIBRARY && name_is(object->name, name);
}

const Object *call_argument(Binder *binder, Scope *scope, const PyNode *call, size_t position,
                            const char *keyword) {
    if (position < call->call.args.count) {
        return evaluate(binder, scope, call->call.args.items[position]);
    }
    VEC_EACH (item, call->call.keywords) {
        if (name_is((*item)->keyword.arg, keyword)) {
            return evaluate(binder, scope, (*item)->keyword.value);
        }
    }
    return NULL;
}

static const Object *dimension_object(Binder *binder, const Dimension *dimension) {
    return object_from(binder, (FieldValue){.kind = FIELD_VALUE_DIMENSION, .dimension = dimension});
}

static const Object *make_dimension(Binder *binder, const Object *name, const Object *kind) {
    if (!object_is(name, FIELD_VALUE_STRING) || (kind && kind->kind != OBJECT_KIND)) {
        return object_computed(binder);
    }
    DimensionKind chosen = kind ? kind->dimension_kind : DIMENSION_HORIZONTAL;
    return dimension_object(binder,
                            field_dimension(binder->types, str_from(name->value.text), chosen));
}

static const Object *make_offset(Binder *binder, Scope *scope, const PyNode *call) {
    const Object *tag = call_argument(binder, scope, call, 0, "value");
    const Object *source = call_argument(binder, scope, call, 1, "source");
    const Object *target = call_argument(binder, scope, call, 2, "target");
    ObjectList targets = target ? target->items : (ObjectList){0};
    if (!object_is(tag, FIELD_VALUE_STRING) || !object_is(source, FIELD_VALUE_DIMENSION) ||
        targets.count < 1 || targets.count > 2 ||
        !object_is(targets.items[0], FIELD_VALUE_DIMENSION) ||
        !object_is(VEC_LAST(targets), FIELD_VALUE_DIMENSION)) {
        return object_computed(binder);
    }
    const Dimension *local = targets.count == 2 ? targets.items[1]->value.dimension : NULL;
    if (local && local->kind != DIMENSION_LOCAL) {
        return object_unknown(binder, "an offset whose second target is not a local dimension");
    }
    FieldOffset offset = {name_from(binder->context, tag->value.text), source->value.dimension,
                          targets.items[0]->value.dimension, local};
    FieldValue value = {.kind = FIELD_VALUE_OFFSET, .offset = field_offset(binder->types, offset)};
    return object_from(binder, value);
}

static const Object *make_namespace(Binder *binder, Scope *scope, const PyNode *call) {
    Scope *members = scope_create(binder, scope->module, NULL, (PyNodeList){0});
    VEC_EACH (item, call->call.keywords) {
        if ((*item)->keyword.arg) {
            const Object *value = evaluate(binder, scope, (*item)->keyword.value);
            scope_define(binder, members, (*item)->keyword.arg, *item, value);
        }
    }
    return object_create(binder, (Object){.kind = OBJECT_NAMESPACE, .scope = members});
}

// `I, J = map(Dimension, ["I", "J"])`
static const Object *map_dimensions(Binder *binder, Scope *scope, const PyNode *call) {
    const Object *function = call_argument(binder, scope, call, 0, "");
    const Object *names = call_argument(binder, scope, call, 1, "");
    if (!object_is(names, FIELD_VALUE_TUPLE) || !object_is_library(function, "Dimension")) {
        return object_computed(binder);
    }
    ObjectList dimensions = {0};
    VEC_EACH (name, names->items) {
        VEC_PUSH(binder->arena, &dimensions, make_dimension(binder, *name, NULL));
    }
    return object_tuple(binder, dimensions, NULL);
}

// `math.sqrt(2)` and the like.
static const Object *apply_maths(Binder *binder, const Object *function, const Object *operand) {
    FieldBuiltin builtin;
    static const char *const known[] = {"sqrt", "exp", "log", "sin", "cos", "tan", "gamma", NULL};
    if (!is_listed(function->name, known) ||
        !field_builtin_find(name_str(function->name), &builtin) ||
        !object_is(operand, FIELD_VALUE_SCALAR)) {
        return object_computed(binder);
    }
    bool is_python = function->library == LIBRARY_MATH;
    DType given = operand->value.type->dtype;
    DType dtype = !is_python && given == DTYPE_FLOAT32 ? given : DTYPE_FLOAT64;
    Scalar number = scalar_cast(operand->value.scalar, given, dtype);
    return object_number(binder, dtype, scalar_apply(builtin.op, dtype, &number), is_python);
}

const Object *library_call(Binder *binder, Scope *scope, const Object *function,
                           const PyNode *call) {
    const Name *name = function->name;
    if (name_is(name, "FieldOffset")) {
        return make_offset(binder, scope, call);
    }
    if (name_is(name, "FrozenNamespace") || name_is(name, "SimpleNamespace")) {
        return make_namespace(binder, scope, call);
    }
    if (name_is(name, "map")) {
        return map_dimensions(binder, scope, call);
    }
    if (name_is(name, "TypeVar")) {
        return object_create(binder, (Object){.kind = OBJECT_TYPE_VARIABLE});
    }
    const Object *first = call_argument(binder, scope, call, 0, "value");
    if (name_is(name, "Dimension")) {
        return make_dimension(binder, first, call_argument(binder, scope, call, 1, "kind"));
    }
    if (name_is(name, "flip_staggered") && object_is(first, FIELD_VALUE_DIMENSION)) {
        return dimension_object(binder,
                                field_dimension_flip(binder->types, first->value.dimension));
    }
    DefinitionKind kind;
    if (object_decorates(function, &kind)) {
        Object options = {.kind = OBJECT_DECORATOR, .name = name, .scope = scope, .node = call};
        const Object *decorator = object_create(binder, options);
        return first ? evaluate_decoration(binder, decorator, first) : decorator;
    }
    bool is_maths = function->library == LIBRARY_MATH || function->library == LIBRARY_NUMPY;
    return is_maths && call->call.args.count == 1 ? apply_maths(binder, function, first)
                                                  : object_computed(binder);
}
