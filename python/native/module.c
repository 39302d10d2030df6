// The module `tercet._native`, and how its objects run the compiler.
#include "native.h"

// Enough for syntax nested to its limit, and for a thousand operators that each call the next.
#define ROOMY_STACK_BYTES ((uintptr_t)4 << 20)

Context *native_context_create(Native *native) {
    Context *context = context_create_worker(native->root);
    if (!context) {
        PyErr_NoMemory();
    }
    return context;
}

PyObject *native_object_create(PyTypeObject *type) {
    return PyType_GenericAlloc(type, 0);
}

void native_object_free(PyObject *self) {
    PyTypeObject *type = Py_TYPE(self);
    PyObject_Free(self);
    Py_DECREF(type);
}

typedef struct {
    Context *context;
    ContextBody *body;
    void *data;
} Step;

// The root is protected too, since interning a type allocates there.
static void run_inside_root(Context *root, void *data) {
    const Step *step = data;
    context_protect(step->context, step->body, step->data);
}

static bool finish_step(Context *context, bool root_finished) {
    if (!root_finished || context->out_of_memory) {
        PyErr_NoMemory();
        return false;
    }
    return !PyErr_Occurred() && native_report(context);
}

bool native_run(Native *native, Context *context, ContextBody *body, void *data) {
    Step step = {context, body, data};
    return finish_step(context, context_protect(native->root, run_inside_root, &step));
}

// Starting a thread costs more than most steps, so it is done only for a caller with a small stack.
static void run_with_room(Context *root, void *data) {
    Step *step = data;
    if ((uintptr_t)__builtin_frame_address(0) - root->stack_floor > ROOMY_STACK_BYTES) {
        run_inside_root(root, step);
    } else if (!context_protect_deep(root, run_inside_root, step)) {
        context_stop(root);
    }
}

bool native_compile(Native *native, Context *context, ContextBody *body, void *data) {
    Step step = {context, body, data};
    return finish_step(context, context_protect(native->root, run_with_room, &step));
}

static PyObject *module_layout(PyObject *module, PyObject *arguments) {
    PyObject *sizes;
    int vertical_axis;
    const char *name;
    if (!PyArg_ParseTuple(arguments, "O!is", &PyTuple_Type, &sizes, &vertical_axis, &name)) {
        return NULL;
    }
    DType dtype;
    int rank = (int)PyTuple_Size(sizes);
    if (!field_dtype_parse(str_from(name), &dtype)) {
        return PyErr_Format(PyExc_ValueError, "a field cannot hold %s", name);
    }
    if (rank > ITIR_MAX_RANK || vertical_axis >= rank) {
        return PyErr_Format(PyExc_ValueError, "a field has at most %d dimensions", ITIR_MAX_RANK);
    }
    int64_t shape[ITIR_MAX_RANK];
    for (int axis = 0; axis < rank; axis++) {
        shape[axis] = PyLong_AsLongLong(PyTuple_GetItem(sizes, axis));
    }
    FieldLayout layout;
    if (!kernel_layout(rank, shape, vertical_axis, dtype, &layout)) {
        return PyErr_NoMemory();
    }
    PyObject *strides = PyTuple_New(rank);
    for (int axis = 0; strides && axis < rank; axis++) {
        PyObject *stride = PyLong_FromLongLong(layout.strides[axis]);
        if (!stride || PyTuple_SetItem(strides, axis, stride) < 0) {
            Py_CLEAR(strides);
        }
    }
    return Py_BuildValue("(Nnn)", strides, (Py_ssize_t)layout.size, (Py_ssize_t)layout.alignment);
}

static PyObject *add_type(PyObject *module, PyType_Spec *spec) {
    PyObject *type = PyType_FromModuleAndSpec(module, spec, NULL);
    bool added = type && PyModule_AddType(module, (PyTypeObject *)type) == 0;
    Py_XDECREF(type); // the module keeps it alive
    return added ? type : NULL;
}

static int module_fill(PyObject *module) {
    static const char *const words[WORD_COUNT] = {
        [WORD_CODOMAIN] = "codomain",
        [WORD_DIMS] = "dims",
        [WORD_DOMAIN] = "domain",
        [WORD_KIND] = "kind",
        [WORD_NDARRAY] = "ndarray",
        [WORD_RANGES] = "ranges",
        [WORD_SKIP_VALUE] = "skip_value",
        [WORD_START] = "start",
        [WORD_STOP] = "stop",
        [WORD_VALUE] = "value",
    };
    Native *native = PyModule_GetState(module);
    native->root = context_create();
    native->types.context = native->root;
    native->runtime = kernel_runtime_create();
    if (!native->root || !native->runtime) {
        PyErr_NoMemory();
        return -1;
    }
    for (Word word = 0; word < WORD_COUNT; word++) {
        native->words[word] = PyUnicode_InternFromString(words[word]);
        if (!native->words[word]) {
            return -1;
        }
    }
    native->source_type = add_type(module, &source_spec);
    native->definition_type = native->source_type ? add_type(module, &definition_spec) : NULL;
    return native->definition_type && add_type(module, &executable_spec) ? 0 : -1;
}

// Every object holds its type, and so the module: none is left by now.
static void module_free(void *module) {
    Native *native = PyModule_GetState(module);
    for (Word word = 0; word < WORD_COUNT; word++) {
        Py_XDECREF(native->words[word]);
    }
    if (native->runtime) {
        kernel_runtime_destroy(native->runtime);
    }
    context_destroy(native->root);
}

PyMODINIT_FUNC PyInit__native(void);

PyMODINIT_FUNC PyInit__native(void) {
    // CPython writes to these tables, so they cannot be const.
    static PyMethodDef functions[] = {{"layout", module_layout, METH_VARARGS}, {0}};
    static PyModuleDef_Slot slots[] = {{Py_mod_exec, (void *)module_fill}, {0}};
    static PyModuleDef definition = {
        PyModuleDef_HEAD_INIT,  .m_name = "tercet._native", .m_size = sizeof(Native),
        .m_methods = functions, .m_slots = slots,           .m_free = module_free,
    };
    return PyModuleDef_Init(&definition);
}
