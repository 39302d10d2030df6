// Hands diagnostics to `tercet.field.errors`, which makes exceptions and warnings of them.
#include "native.h"

static PyObject *text_object(const char *text) {
    return PyUnicode_DecodeUTF8(text, (Py_ssize_t)strlen(text), "replace");
}

static PyObject *place_object(Span span) {
    if (!span.source) {
        return Py_NewRef(Py_None);
    }
    Position start = source_position(span.source, span.start);
    Position end = source_position(span.source, span.end);
    return Py_BuildValue("(NIIII)", PyUnicode_DecodeFSDefault(span.source->path), start.line,
                         start.column, end.line, end.column);
}

// Takes over `item`. On failure it drops the list, so that calls can be chained.
static PyObject *append(PyObject *list, PyObject *item) {
    if (!list || !item || PyList_Append(list, item) < 0) {
        Py_CLEAR(list);
    }
    Py_XDECREF(item);
    return list;
}

static PyObject *texts_object(CStringList texts) {
    PyObject *list = PyList_New(0);
    VEC_EACH (text, texts) {
        list = append(list, text_object(*text));
    }
    return list;
}

static PyObject *diagnostic_object(const Diagnostic *diagnostic, const char *rendered) {
    static const char *const severities[] = {
        [SEVERITY_ERROR] = "error",
        [SEVERITY_WARNING] = "warning",
        [SEVERITY_NOTE] = "warning",
        [SEVERITY_BUG] = "bug",
    };
    PyObject *labels = PyList_New(0);
    VEC_EACH (label, diagnostic->labels) {
        PyObject *place = place_object(label->span);
        labels = append(labels, Py_BuildValue("(NN)", place, text_object(label->text)));
    }
    PyObject *message = text_object(diagnostic->message);
    PyObject *place = place_object(diagnostic->span);
    PyObject *notes = texts_object(diagnostic->notes);
    PyObject *hints = texts_object(diagnostic->hints);
    return Py_BuildValue("(szNNNNNN)", severities[diagnostic->severity], diagnostic->code, message,
                         place, labels, notes, hints, text_object(rendered));
}

static void render_all(Context *context, void *data) {
    VEC_EACH (diagnostic, context->diagnostics) {
        Buffer out = {.arena = context->arena};
        diagnostic_render(*diagnostic, false, &out);
        VEC_PUSH(context->arena, (CStringList *)data, buffer_str(&out).data);
    }
}

bool native_report(Context *context) {
    if (!context->diagnostics.count) {
        return true;
    }
    CStringList rendered = {0};
    if (!context_protect(context, render_all, &rendered)) {
        PyErr_NoMemory();
        return false;
    }
    PyObject *records = PyList_New(0);
    for (size_t index = 0; records && index < rendered.count; index++) {
        records = append(
            records, diagnostic_object(context->diagnostics.items[index], rendered.items[index]));
    }
    diagnostic_truncate(context, 0);
    PyObject *errors = records ? PyImport_ImportModule("tercet.field.errors") : NULL;
    PyObject *result = errors ? PyObject_CallMethod(errors, "_report", "(O)", records) : NULL;
    Py_XDECREF(records);
    Py_XDECREF(errors);
    Py_XDECREF(result);
    return result != NULL;
}

typedef struct {
    Severity severity;
    const char *code;
    Span span;
    const char *hint;
    const char *format;
    va_list arguments;
} Failure;

static void add_failure(Context *context, void *data) {
    Failure *failure = data;
    Diagnostic *error = diagnostic_report(context, failure->severity, failure->span,
                                          failure->format, failure->arguments);
    error->code = failure->code;
    if (failure->hint && *failure->hint) {
        diagnostic_hint(error, "%s", failure->hint);
    }
}

bool native_fail(Native *native, const char *code, Span span, const char *hint, const char *format,
                 ...) {
    PyErr_Clear();
    Context *context = native_context_create(native);
    if (context) {
        Failure failure = {code ? SEVERITY_ERROR : SEVERITY_BUG, code, span, hint, format};
        va_start(failure.arguments, format);
        native_run(native, context, add_failure, &failure);
        va_end(failure.arguments);
        context_destroy(context);
    }
    return false;
}

bool native_fail_in_kernel(Native *native, const KernelError *error) {
    static const char *const codes[] = {
        [KERNEL_OUT_OF_BOUNDS] = FIELD_CODE_DOMAIN,
        [KERNEL_BAD_CALL] = FIELD_CODE_ARGUMENT,
        [KERNEL_NO_COMPILER] = FIELD_CODE_COMPILER,
        [KERNEL_BUG] = NULL,
    };
    if (error->kind == KERNEL_OUT_OF_MEMORY) {
        PyErr_NoMemory();
        return false;
    }
    return native_fail(native, codes[error->kind], error->span, error->hint, "%s", error->message);
}
