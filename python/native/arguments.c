// Checks each argument's structure, dtype and dimensions. Ranges and aliases are the kernel's job.
#include "arguments.h"

// Stands for an open end of a range. It is far from any real index, and from overflow.
#define UNBOUNDED ((int64_t)1 << 40)

static PyObject *attribute(const Binding *binding, PyObject *object, Word word) {
    return object ? PyObject_GetAttr(object, binding->native->words[word]) : NULL;
}

static bool text_is(PyObject *object, const char *expected) {
    const char *text = object ? PyUnicode_AsUTF8AndSize(object, NULL) : NULL;
    return text && strcmp(text, expected) == 0;
}

static bool is_dimension(const Binding *binding, PyObject *object, const Dimension *dimension) {
    PyObject *name = attribute(binding, object, WORD_VALUE);
    PyObject *kind =
        text_is(name, dimension->name->text) ? attribute(binding, object, WORD_KIND) : NULL;
    bool matches = text_is(kind, dimension_kind_name(dimension->kind));
    Py_XDECREF(name);
    Py_XDECREF(kind);
    PyErr_Clear();
    return matches;
}

// Raises "`name` must be <wanted>, but is <what the argument is>". `wanted` is dropped.
static bool refuse(const Binding *binding, const Name *name, Span span, const char *hint,
                   PyObject *wanted, PyObject *argument) {
    PyErr_Clear();
    PyObject *errors = wanted ? PyImport_ImportModule("tercet.field.errors") : NULL;
    PyObject *given = errors ? PyObject_CallMethod(errors, "_describe", "(O)", argument) : NULL;
    const char *given_text = given ? PyUnicode_AsUTF8AndSize(given, NULL) : NULL;
    if (given_text) {
        native_fail(binding->native, FIELD_CODE_ARGUMENT, span, hint, "`%s` must be %s, but is %s",
                    name->text, PyUnicode_AsUTF8AndSize(wanted, NULL), given_text);
    }
    Py_XDECREF(errors);
    Py_XDECREF(given);
    Py_XDECREF(wanted);
    return false;
}

static PyObject *field_text(const Dimensions *dims, const char *dtype) {
    PyObject *text = PyUnicode_FromString("`Field[[");
    for (int axis = 0; text && axis <= dims->rank; axis++) {
        PyObject *longer = axis == dims->rank
                               ? PyUnicode_FromFormat("%U], %s]`", text, dtype)
                               : PyUnicode_FromFormat("%U%s%s", text, axis ? ", " : "",
                                                      dims->items[axis]->name->text);
        Py_DECREF(text);
        text = longer;
    }
    return text;
}

static bool refuse_slot(const Binding *binding, const PlanSlot *slot, PyObject *argument) {
    PyErr_Clear();
    const char *dtype = dtype_name(slot->dtype);
    if (!slot->is_field) {
        return refuse(binding, slot->name, slot->span, "pass a number that the type can hold",
                      PyUnicode_FromFormat("`%s`", dtype), argument);
    }
    return refuse(binding, slot->name, slot->span,
                  "make it with `as_field`; dimensions match by name and kind, in this order",
                  field_text(&slot->dims, dtype), argument);
}

static bool buffer_dtype(const Py_buffer *buffer, DType *dtype) {
    const char *format = buffer->format + (buffer->format[0] == '=' || buffer->format[0] == '@');
    DType first = DTYPE_BOOL;
    if (!format[0] || format[1]) {
        return false;
    }
    if (strchr("fd", format[0])) {
        first = DTYPE_FLOAT32;
    } else if (strchr("bhilq", format[0])) {
        first = DTYPE_INT8;
    } else if (strchr("BHILQ", format[0])) {
        first = DTYPE_UINT8;
    } else if (format[0] != '?') {
        return false;
    }
    for (*dtype = first; *dtype < DTYPE_COUNT; (*dtype)++) {
        if (dtype_size(*dtype) == (size_t)buffer->itemsize) {
            return true;
        }
    }
    return false;
}

// Reads a Python or NumPy number, or an enum or a field that holds one, in its own dtype.
static bool read_number(const Binding *binding, PyObject *object, DType *dtype, Scalar *value,
                        bool may_unwrap) {
    if (PyFloat_Check(object)) {
        *dtype = DTYPE_FLOAT64;
        value->real = PyFloat_AsDouble(object);
        return true;
    }
    if (PyLong_Check(object)) {
        int overflow = 0;
        value->integer = PyLong_AsLongLongAndOverflow(object, &overflow);
        *dtype = PyBool_Check(object) ? DTYPE_BOOL : DTYPE_INT64;
        if (overflow) {
            *dtype = DTYPE_UINT64;
            value->integer = (int64_t)PyLong_AsUnsignedLongLong(object);
        }
        return !PyErr_Occurred();
    }
    Py_buffer buffer;
    if (PyObject_GetBuffer(object, &buffer, PyBUF_RECORDS_RO) == 0) {
        bool is_number = buffer.ndim == 0 && buffer_dtype(&buffer, dtype);
        *value = is_number ? scalar_load(*dtype, buffer.buf) : (Scalar){0};
        PyBuffer_Release(&buffer);
        return is_number;
    }
    PyErr_Clear();
    Word word =
        PyObject_HasAttr(object, binding->native->words[WORD_VALUE]) ? WORD_VALUE : WORD_NDARRAY;
    PyObject *inner = may_unwrap ? attribute(binding, object, word) : NULL;
    bool is_number = inner && read_number(binding, inner, dtype, value, false);
    Py_XDECREF(inner);
    return is_number;
}

// An integer must fit exactly. A float may be rounded to a narrower one, but never to an integer.
static bool read_scalar(const Binding *binding, PyObject *object, DType wanted, Scalar *value) {
    DType given;
    Scalar number;
    if (!read_number(binding, object, &given, &number, true) ||
        (given == DTYPE_BOOL) != (wanted == DTYPE_BOOL)) {
        return false;
    }
    *value = scalar_cast(number, given, wanted);
    if (dtype_is_float(wanted) || dtype_is_float(given)) {
        return dtype_is_float(wanted);
    }
    bool keeps_sign = number.integer >= 0 || dtype_is_unsigned(given) == dtype_is_unsigned(wanted);
    return value->integer == number.integer && keeps_sign;
}

// Drops `object`. Anything that is not an integer is an open end.
static int64_t take_bound(const Binding *binding, PyObject *object, int64_t open) {
    Scalar bound = {0};
    bool is_integer = object && read_scalar(binding, object, DTYPE_INT64, &bound);
    Py_XDECREF(object);
    PyErr_Clear();
    return is_integer ? MAX(-UNBOUNDED, MIN(bound.integer, UNBOUNDED)) : open;
}

static bool read_domain(const Binding *binding, PyObject *domain, const Dimensions *dims,
                        IndexRange *ranges) {
    PyObject *listed = attribute(binding, domain, WORD_DIMS);
    PyObject *extents = listed ? attribute(binding, domain, WORD_RANGES) : NULL;
    bool fits =
        extents && PyTuple_Size(listed) == dims->rank && PyTuple_Size(extents) == dims->rank;
    for (int axis = 0; fits && axis < dims->rank; axis++) {
        PyObject *extent = PyTuple_GetItem(extents, axis);
        fits = is_dimension(binding, PyTuple_GetItem(listed, axis), dims->items[axis]);
        ranges[axis].start =
            take_bound(binding, attribute(binding, extent, WORD_START), -UNBOUNDED);
        ranges[axis].stop = take_bound(binding, attribute(binding, extent, WORD_STOP), UNBOUNDED);
    }
    Py_XDECREF(listed);
    Py_XDECREF(extents);
    return fits;
}

static bool read_ranges(const Binding *binding, PyObject *field, const Dimensions *dims,
                        KnownDomain *known, IndexRange *ranges) {
    PyObject *domain = attribute(binding, field, WORD_DOMAIN);
    bool fits = domain != NULL;
    if (domain && domain == known->domain) {
        memcpy(ranges, known->ranges, sizeof(known->ranges));
    } else if (domain && (fits = read_domain(binding, domain, dims, ranges))) {
        PyObject *earlier = known->domain;
        memcpy(known->ranges, ranges, sizeof(known->ranges));
        known->domain = domain;
        domain = earlier;
    }
    Py_XDECREF(domain);
    return fits;
}

// Returns the field's buffer, which stays held for the call, or NULL if the field does not fit.
static const Py_buffer *read_field(Binding *binding, PyObject *field, const Dimensions *dims,
                                   KnownDomain *known, FieldView *view, DType *dtype) {
    if (!read_ranges(binding, field, dims, known, view->ranges)) {
        return NULL;
    }
    Py_buffer *buffer = &binding->buffers[binding->buffer_count];
    PyObject *array = attribute(binding, field, WORD_NDARRAY);
    bool is_held = array && PyObject_GetBuffer(array, buffer, PyBUF_RECORDS_RO) == 0;
    Py_XDECREF(array);
    binding->buffer_count += is_held;
    if (!is_held || buffer->ndim != dims->rank || !buffer_dtype(buffer, dtype)) {
        return NULL;
    }
    view->data = buffer->buf;
    for (int axis = 0; axis < dims->rank; axis++) {
        IndexRange range = view->ranges[axis];
        bool is_open = range.start == -UNBOUNDED || range.stop == UNBOUNDED;
        view->strides[axis] = is_open ? 0 : buffer->strides[axis];
        if (buffer->shape[axis] != (is_open ? 1 : range_length(range))) {
            return NULL;
        }
    }
    return buffer;
}

static bool bind_scalar(const Binding *binding, const PlanSlot *slot, PyObject *argument,
                        Scalar *value) {
    if (!read_scalar(binding, argument, slot->dtype, value)) {
        return refuse_slot(binding, slot, argument);
    }
    // GT4Py finds a variant by ==, under which -0.0 is 0.0.
    bool is_equal = value->integer == slot->value.integer ||
                    (dtype_is_float(slot->dtype) && value->real == slot->value.real);
    return !slot->is_static || is_equal ||
           native_fail(
               binding->native, FIELD_CODE_ARGUMENT, slot->span, "pass it as a plain number",
               "`%s` is static, and has changed since it was compiled in", slot->name->text);
}

static bool bind_slot(Binding *binding, size_t index, PyObject *argument) {
    const PlanSlot *slot = &binding->plan->slots.items[index];
    SlotValue *value = &binding->slots[index];
    if (!slot->is_field) {
        return bind_scalar(binding, slot, argument, &value->scalar);
    }
    OutputView *view = &value->view;
    DType dtype = DTYPE_COUNT;
    const Py_buffer *buffer =
        read_field(binding, argument, &slot->dims, &binding->known[index], &view->field, &dtype);
    if (buffer && dtype == slot->dtype) {
        memcpy(view->domain, view->field.ranges, sizeof(view->domain));
        return !(slot->is_written && buffer->readonly) ||
               native_fail(binding->native, FIELD_CODE_ARGUMENT, slot->span, "pass a copy of it",
                           "`%s` is written to, but its array is read-only", slot->name->text);
    }
    PyErr_Clear();
    Scalar number;
    if (dtype == DTYPE_COUNT && slot->dims.rank == 0 && !slot->is_written &&
        read_scalar(binding, argument, slot->dtype, &number)) {
        // A number stands for a field with no dimensions. An input has no use for its `domain`.
        view->field.data = view->domain;
        scalar_store(slot->dtype, number, view->field.data);
        return true;
    }
    return refuse_slot(binding, slot, argument);
}

static PyObject *element_of(const FieldType *type, PyObject *tuple, size_t index) {
    if (type->collection && !PyTuple_CheckExact(tuple)) {
        return PyObject_GetAttrString(tuple, type->collection->members.items[index].key->text);
    }
    bool fits = PyTuple_Check(tuple) && (size_t)PyTuple_Size(tuple) == type->elements.count;
    return fits ? Py_NewRef(PyTuple_GetItem(tuple, (Py_ssize_t)index)) : NULL;
}

static bool bind_value(Binding *binding, const FieldParameter *parameter, const FieldType *type,
                       size_t slot, PyObject *argument) {
    if (type->kind != FIELD_TYPE_TUPLE) {
        return bind_slot(binding, slot, argument);
    }
    for (size_t index = 0; index < type->elements.count; index++) {
        PyObject *element = element_of(type, argument, index);
        if (!element) {
            PyErr_Clear();
            PyObject *wanted = PyUnicode_FromFormat(
                "%sa `%s` of %zu", type == parameter->type ? "" : "made with ",
                type->collection ? type->collection->name->text : "tuple", type->elements.count);
            return refuse(binding, parameter->name, parameter->span,
                          "give it the structure of its type", wanted, argument);
        }
        bool is_bound = bind_value(binding, parameter, type->elements.items[index], slot, element);
        Py_DECREF(element);
        if (!is_bound) {
            return false;
        }
        slot += type->elements.items[index]->leaf_count;
    }
    return true;
}

bool bind_parameter(Binding *binding, const PlanParameter *parameter, PyObject *argument) {
    return bind_value(binding, &parameter->parameter, parameter->parameter.type,
                      parameter->first_slot, argument);
}

// A pair of integers is read here. Any other way to write a range is left to `unit_range`.
static bool read_range(const Binding *binding, PyObject *given, IndexRange *range) {
    Scalar start;
    Scalar stop;
    if (PyTuple_Check(given) && PyTuple_Size(given) == 2 &&
        read_scalar(binding, PyTuple_GetItem(given, 0), DTYPE_INT64, &start) &&
        read_scalar(binding, PyTuple_GetItem(given, 1), DTYPE_INT64, &stop)) {
        *range = (IndexRange){start.integer, stop.integer};
        return true;
    }
    PyErr_Clear();
    PyObject *domains = PyImport_ImportModule("tercet.field.domains");
    PyObject *extent = domains ? PyObject_CallMethod(domains, "unit_range", "(O)", given) : NULL;
    if (extent) {
        range->start = take_bound(binding, attribute(binding, extent, WORD_START), range->start);
        range->stop = take_bound(binding, attribute(binding, extent, WORD_STOP), range->stop);
    }
    Py_XDECREF(domains);
    Py_XDECREF(extent);
    return extent != NULL;
}

static bool narrow_slot(Binding *binding, size_t index, PyObject *ranges) {
    const PlanSlot *slot = &binding->plan->slots.items[index];
    PyObject *key;
    PyObject *given;
    for (Py_ssize_t position = 0; PyDict_Next(ranges, &position, &key, &given);) {
        int axis = 0;
        while (axis < slot->dims.rank && !is_dimension(binding, key, slot->dims.items[axis])) {
            axis++;
        }
        if (axis == slot->dims.rank) {
            return native_fail(binding->native, FIELD_CODE_ARGUMENT, slot->span,
                               "for outputs that differ, give a tuple with one domain for each",
                               "`domain` has a key that is not a dimension of `%s`",
                               slot->name->text);
        }
        if (!read_range(binding, given, &binding->slots[index].view.domain[axis])) {
            return false;
        }
    }
    return true;
}

static bool narrow(Binding *binding, const FieldType *type, size_t slot, PyObject *domain) {
    bool fits = true;
    if (PyTuple_CheckExact(domain) && (size_t)PyTuple_Size(domain) == type->elements.count) {
        for (size_t index = 0; fits && index < type->elements.count; index++) {
            const FieldType *element = type->elements.items[index];
            fits = narrow(binding, element, slot, PyTuple_GetItem(domain, (Py_ssize_t)index));
            slot += element->leaf_count;
        }
        return fits;
    }
    PyObject *ranges = PyDict_CheckExact(domain)
                           ? Py_NewRef(domain)
                           : PyObject_CallFunctionObjArgs((PyObject *)&PyDict_Type, domain, NULL);
    if (!ranges) {
        return native_fail(
            binding->native, FIELD_CODE_ARGUMENT, binding->plan->definition->span,
            "write `{I: (start, stop)}`, or a tuple of those with one for each output",
            "`domain` does not fit `out`");
    }
    for (size_t leaf = 0; fits && leaf < type->leaf_count; leaf++) {
        fits = narrow_slot(binding, slot + leaf, ranges);
    }
    Py_DECREF(ranges);
    return fits;
}

bool bind_domain(Binding *binding, const PlanParameter *out, PyObject *domain) {
    return narrow(binding, out->parameter.type, out->first_slot, domain);
}

static bool read_table(Binding *binding, size_t index, PyObject *given) {
    const PlanTable *table = &binding->plan->tables.items[index];
    TableView *view = &binding->tables[index];
    KnownDomain *known = &binding->known[binding->plan->slots.count + index];
    Dimensions dims = {2, {table->origin, table->local}};
    if (!read_field(binding, given, &dims, known, &view->field, &view->dtype) ||
        !(dtype_is_signed(view->dtype) || dtype_is_unsigned(view->dtype))) {
        return false;
    }
    PyObject *codomain = attribute(binding, given, WORD_CODOMAIN);
    bool fits = codomain && (!table->target || is_dimension(binding, codomain, table->target));
    PyObject *skip = fits ? attribute(binding, given, WORD_SKIP_VALUE) : NULL;
    Scalar skip_value = {0};
    view->has_skip_value = skip != Py_None;
    fits = skip && (skip == Py_None || read_scalar(binding, skip, DTYPE_INT64, &skip_value));
    view->skip_value = skip_value.integer;
    Py_XDECREF(codomain);
    Py_XDECREF(skip);
    return fits;
}

bool bind_table(Binding *binding, size_t index, PyObject *tag, PyObject *provider) {
    const PlanTable *table = &binding->plan->tables.items[index];
    binding->tables[index] = (TableView){0};
    PyObject *given = provider ? PyObject_GetItem(provider, tag) : NULL;
    if (!given) {
        if (provider && !PyErr_ExceptionMatches(PyExc_KeyError)) {
            return native_fail(binding->native, FIELD_CODE_ARGUMENT, table->span,
                               "write `{\"E2C\": table}`",
                               "`offset_provider` must map the tags of offsets to tables");
        }
        PyErr_Clear();
        return true; // the kernel says so if it needs the table
    }
    bool fits = read_table(binding, index, given);
    binding->tables[index].is_given = fits;
    if (!fits) {
        PyErr_Clear();
        PyObject *wanted = PyUnicode_FromFormat(
            "a table on `[%s, %s]`%s%s%s", table->origin->name->text, table->local->name->text,
            table->target ? " of indices into `" : "",
            table->target ? table->target->name->text : "", table->target ? "`" : "");
        refuse(binding, table->tag, table->span, "make it with `as_connectivity`", wanted, given);
    }
    Py_DECREF(given);
    return fits;
}
