// Turns the descriptions of tercet._closure into the front end's values and types.
//
// Nothing here owns a Python reference, so a malformed description can simply stop the context.
#include "native.h"

_Noreturn static void malformed(Reader *reader) {
    if (!PyErr_Occurred()) {
        PyErr_SetString(PyExc_TypeError, "malformed description");
    }
    context_stop(reader->context);
}

size_t description_count(Reader *reader, PyObject *sequence) {
    Py_ssize_t count = PyList_Check(sequence) ? PyList_Size(sequence) : PyTuple_Size(sequence);
    if (count < 0) {
        malformed(reader);
    }
    return (size_t)count;
}

PyObject *description_item(Reader *reader, PyObject *sequence, size_t index) {
    PyObject *item = PyList_Check(sequence) ? PyList_GetItem(sequence, (Py_ssize_t)index)
                                            : PyTuple_GetItem(sequence, (Py_ssize_t)index);
    if (!item) {
        malformed(reader);
    }
    return item;
}

static Str read_text(Reader *reader, PyObject *object) {
    Py_ssize_t length;
    const char *text = PyUnicode_AsUTF8AndSize(object, &length);
    if (!text) {
        malformed(reader);
    }
    return (Str){text, (size_t)length};
}

static Str text_at(Reader *reader, PyObject *sequence, size_t index) {
    return read_text(reader, description_item(reader, sequence, index));
}

static const Name *name_at(Reader *reader, PyObject *sequence, size_t index) {
    return name_intern(reader->context, text_at(reader, sequence, index));
}

static DType read_dtype(Reader *reader, PyObject *name) {
    DType dtype;
    if (!field_dtype_parse(read_text(reader, name), &dtype)) {
        malformed(reader);
    }
    return dtype;
}

const Dimension *description_dimension(Reader *reader, PyObject *description) {
    DimensionKind kind;
    if (!dimension_kind_parse(text_at(reader, description, 2), &kind)) {
        malformed(reader);
    }
    return field_dimension(&reader->native->types, text_at(reader, description, 1), kind);
}

static const Collection *read_collection(Reader *reader, PyObject *description) {
    if (description == Py_None) {
        return NULL;
    }
    Collection *collection = ARENA_NEW(reader->context->arena, Collection);
    collection->name = name_at(reader, description, 0);
    collection->identity = name_at(reader, description, 1);
    PyObject *keys = description_item(reader, description, 2);
    PyObject *keyword_only = description_item(reader, description, 3);
    for (size_t index = 0; index < description_count(reader, keys); index++) {
        CollectionMember member = {name_at(reader, keys, index)};
        member.keyword_only =
            PySequence_Contains(keyword_only, description_item(reader, keys, index)) > 0;
        VEC_PUSH(reader->context->arena, &collection->members, member);
    }
    return collection;
}

// Sets `problem` if the type is not one that the language has.
static const FieldType *read_type(Reader *reader, PyObject *description, const char **problem) {
    FieldTypeTable *types = &reader->native->types;
    Arena *arena = reader->context->arena;
    context_check_stack(reader->context, NO_SPAN);
    if (PyUnicode_Check(description)) {
        return field_type_scalar(types, read_dtype(reader, description));
    }
    PyObject *second = description_item(reader, description, 1);
    PyObject *third = description_item(reader, description, 2);
    if (str_is(text_at(reader, description, 0), "tuple")) {
        FieldTypeList elements = {0};
        for (size_t index = 0; index < description_count(reader, third); index++) {
            VEC_PUSH(arena, &elements,
                     read_type(reader, description_item(reader, third, index), problem));
        }
        return field_type_declare(types, elements, read_collection(reader, second));
    }
    VEC(const Dimension *) listed = {0};
    for (size_t index = 0; index < description_count(reader, second); index++) {
        VEC_PUSH(arena, &listed,
                 description_dimension(reader, description_item(reader, second, index)));
    }
    Dimensions dims;
    const char *fault = dimensions_from_list(arena, listed.items, listed.count, &dims);
    *problem = fault ? fault : *problem;
    return field_type_field(types, &dims, read_dtype(reader, third));
}

static FieldValue read_scalar(Reader *reader, PyObject *description) {
    PyObject *named = description_item(reader, description, 1);
    PyObject *number = description_item(reader, description, 2);
    FieldValue value = {.kind = FIELD_VALUE_SCALAR};
    DType dtype = DTYPE_FLOAT64;
    if (PyFloat_Check(number)) {
        value.scalar.real = PyFloat_AsDouble(number);
    } else {
        int overflow = 0;
        value.scalar.integer = named == Py_None ? PyLong_AsLongLongAndOverflow(number, &overflow)
                                                : (int64_t)PyLong_AsUnsignedLongLongMask(number);
        if (overflow) {
            return (FieldValue){.kind = FIELD_VALUE_OTHER,
                                .text = "an integer too large for int64"};
        }
        dtype = PyBool_Check(number) ? DTYPE_BOOL : field_integer_dtype(value.scalar.integer);
    }
    dtype = named == Py_None ? dtype : read_dtype(reader, named);
    value.type = field_type_scalar(&reader->native->types, dtype);
    return value;
}

static const FieldOffset *read_offset(Reader *reader, PyObject *description) {
    PyObject *targets = description_item(reader, description, 3);
    FieldOffset offset = {name_at(reader, description, 1)};
    offset.source = description_dimension(reader, description_item(reader, description, 2));
    offset.target = description_dimension(reader, description_item(reader, targets, 0));
    if (description_count(reader, targets) > 1) {
        offset.local = description_dimension(reader, description_item(reader, targets, 1));
    }
    return field_offset(&reader->native->types, offset);
}

static FieldValue read_tuple(Reader *reader, PyObject *description) {
    FieldValue value = {.kind = FIELD_VALUE_TUPLE};
    PyObject *declared = description_item(reader, description, 1);
    if (declared != Py_None) {
        value.type = read_type(reader, declared, &value.text);
        value.collection = value.type->collection;
    }
    PyObject *items = description_item(reader, description, 2);
    for (size_t index = 0; index < description_count(reader, items); index++) {
        VEC_PUSH(reader->context->arena, &value.items,
                 description_value(reader, description_item(reader, items, index)));
    }
    return value;
}

static FieldValue read_value(Reader *reader, PyObject *description) {
    Str tag = text_at(reader, description, 0);
    PyObject *content = description_item(reader, description, 1);
    FieldValue value = {.kind = FIELD_VALUE_OTHER};
    if (str_is(tag, "scalar")) {
        value = read_scalar(reader, description);
    } else if (str_is(tag, "tuple")) {
        value = read_tuple(reader, description);
    } else if (str_is(tag, "dimension")) {
        value.kind = FIELD_VALUE_DIMENSION;
        value.dimension = description_dimension(reader, description);
    } else if (str_is(tag, "offset")) {
        value.kind = FIELD_VALUE_OFFSET;
        value.offset = read_offset(reader, description);
    } else if (str_is(tag, "type")) {
        value.type = read_type(reader, content, &value.text);
        value.kind = value.text ? FIELD_VALUE_OTHER : FIELD_VALUE_TYPE;
    } else if (str_is(tag, "builtin")) {
        bool is_known = field_builtin_find(read_text(reader, content), &value.builtin);
        value.kind = is_known ? FIELD_VALUE_BUILTIN : FIELD_VALUE_OTHER;
        value.text = "a built-in function that Tercet does not have";
    } else if (str_is(tag, "definition") &&
               (PyObject *)Py_TYPE(content) == reader->native->definition_type) {
        value.kind = FIELD_VALUE_DEFINITION;
        value.definition = ((DefinitionObject *)content)->definition;
    } else if (str_is(tag, "missing")) {
        value.kind = FIELD_VALUE_MISSING;
        value.found = PyLong_AsSize_t(content);
    } else {
        value.kind = str_is(tag, "string") ? FIELD_VALUE_STRING : FIELD_VALUE_OTHER;
        value.is_function = str_is(tag, "function");
        value.text = str_copy(reader->context->arena, read_text(reader, content)).data;
    }
    return value;
}

const FieldValue *description_value(Reader *reader, PyObject *description) {
    context_check_stack(reader->context, NO_SPAN);
    FieldValue value = read_value(reader, description);
    if (PyErr_Occurred()) {
        malformed(reader);
    }
    return arena_copy(reader->context->arena, &value, sizeof(value));
}
