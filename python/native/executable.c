// The class Executable: a lowered definition that Python calls. A warm call runs no Python code.
#include "arguments.h"

// What a keyword means, if it is not the position of a parameter.
enum {
    KEYWORD_DOMAIN = -1,
    KEYWORD_OFFSET_PROVIDER = -2,
    KEYWORD_IGNORED = -3,
};

typedef struct {
    PyObject ob_base;
    Context *context;
    PyObject *definition;
    FieldPlan *plan;
    FieldRunner *runner;
    PyObject *keywords; // from each keyword to its meaning
    PyObject *tags;     // of the plan's tables
    KnownDomain *known;
    size_t known_count;
} ExecutableObject;

typedef struct {
    Native *native;
    ExecutableObject *self;
    PyObject *scan_arguments;
    int interpret;
} Request;

// A leaf that the description lacks gets no dimensions: the call then refuses its argument.
static const Dimensions *read_scan_dimensions(Reader *reader, const FieldDefinition *definition,
                                              PyObject *arguments) {
    VEC(Dimensions) all = {0};
    FieldParameterList parameters = definition_arguments(definition);
    for (size_t index = 0; index < parameters.count; index++) {
        PyObject *leaves = description_item(reader, arguments, index);
        for (size_t leaf = 0; leaf < parameters.items[index].type->leaf_count; leaf++) {
            Dimensions dims = {0};
            PyObject *listed = leaf < description_count(reader, leaves)
                                   ? description_item(reader, leaves, leaf)
                                   : NULL;
            size_t rank = listed ? MIN(description_count(reader, listed), ITIR_MAX_RANK) : 0;
            for (; (size_t)dims.rank < rank; dims.rank++) {
                PyObject *dimension = description_item(reader, listed, (size_t)dims.rank);
                dims.items[dims.rank] = description_dimension(reader, dimension);
            }
            VEC_PUSH(reader->context->arena, &all, dims);
        }
    }
    return all.items;
}

static void lay_out(Context *context, void *data) {
    Request *request = data;
    const FieldDefinition *definition = ((DefinitionObject *)request->self->definition)->definition;
    if (definition->scalar_output.source) {
        Diagnostic *error =
            diagnostic_error(context, definition->scalar_output, "a scalar cannot be written to");
        error->code = FIELD_CODE_TYPE;
        diagnostic_hint(error, "for a single result, use a field with no dimensions");
        return;
    }
    const Dimensions *scan_dims = NULL;
    if (request->scan_arguments != Py_None) {
        scan_dims = read_scan_dimensions(&(Reader){request->native, context}, definition,
                                         request->scan_arguments);
    }
    request->self->plan = field_plan_create(context, definition, scan_dims);
}

static void lower(Context *context, void *data) {
    Request *request = data;
    ExecutableObject *self = request->self;
    field_plan_lower(context, self->plan);
    KernelRuntime *runtime = request->interpret ? NULL : request->native->runtime;
    self->runner = field_runner_create(context, self->plan, runtime);
    size_t count = self->plan->slots.count + self->plan->tables.count;
    self->known = ARENA_ARRAY(context->arena, KnownDomain, count + 1);
    self->known_count = count;
}

static bool make_static(Binding *binding, FieldPlan *plan, const PlanParameter *parameter,
                        PyObject *value) {
    size_t first = parameter->first_slot;
    size_t end = first + parameter->parameter.type->leaf_count;
    for (size_t index = first; index < end; index++) {
        const PlanSlot *slot = &plan->slots.items[index];
        if (slot->is_field) {
            return native_fail(binding->native, FIELD_CODE_ARGUMENT, slot->span,
                               "only scalars and tuples of them can be compiled in",
                               "`%s` is a field, and cannot be static", slot->name->text);
        }
    }
    if (!bind_parameter(binding, parameter, value)) {
        return false;
    }
    for (size_t index = first; index < end; index++) {
        plan->slots.items[index].is_static = true;
        plan->slots.items[index].value = binding->slots[index].scalar;
    }
    return true;
}

static bool set_static_values(Native *native, FieldPlan *plan, PyObject *values) {
    Binding binding = {.native = native, .plan = plan};
    binding.slots = PyMem_Calloc(plan->slots.count + 1, sizeof(SlotValue));
    bool is_set = binding.slots || PyErr_NoMemory();
    for (size_t index = 0; is_set && index < plan->parameters.count; index++) {
        const PlanParameter *parameter = &plan->parameters.items[index];
        PyObject *value = PyDict_GetItemString(values, parameter->parameter.name->text);
        is_set = !value || make_static(&binding, plan, parameter, value);
    }
    PyMem_Free(binding.slots);
    return is_set;
}

static bool add_keyword(ExecutableObject *self, const char *keyword, long meaning) {
    PyObject *number = PyLong_FromLong(meaning);
    bool is_added = number && PyDict_SetItemString(self->keywords, keyword, number) == 0;
    Py_XDECREF(number);
    return is_added;
}

static bool prepare_lookups(ExecutableObject *self) {
    const FieldPlan *plan = self->plan;
    self->keywords = PyDict_New();
    self->tags = self->keywords ? PyTuple_New((Py_ssize_t)plan->tables.count) : NULL;
    bool is_ready = self->tags && add_keyword(self, "enable_jit", KEYWORD_IGNORED) &&
                    add_keyword(self, "offset_provider", KEYWORD_OFFSET_PROVIDER) &&
                    (plan->definition->kind == DEFINITION_PROGRAM ||
                     add_keyword(self, "domain", KEYWORD_DOMAIN));
    for (size_t index = 0; is_ready && index < plan->parameters.count; index++) {
        is_ready =
            add_keyword(self, plan->parameters.items[index].parameter.name->text, (long)index);
    }
    for (size_t index = 0; is_ready && index < plan->tables.count; index++) {
        PyObject *tag = PyUnicode_InternFromString(plan->tables.items[index].tag->text);
        is_ready = tag && PyTuple_SetItem(self->tags, (Py_ssize_t)index, tag) == 0;
    }
    return is_ready;
}

static PyObject *executable_new(PyTypeObject *type, PyObject *arguments, PyObject *keywords) {
    Native *native = native_of(type);
    Request request = {.native = native};
    PyObject *definition;
    PyObject *static_values;
    if (!PyArg_ParseTuple(arguments, "O!O!Op", native->definition_type, &definition, &PyDict_Type,
                          &static_values, &request.scan_arguments, &request.interpret)) {
        return NULL;
    }
    ExecutableObject *self = (ExecutableObject *)native_object_create(type);
    if (!self) {
        return NULL;
    }
    request.self = self;
    self->definition = Py_NewRef(definition);
    self->context = native_context_create(native);
    if (!self->context || !native_run(native, self->context, lay_out, &request) ||
        !set_static_values(native, self->plan, static_values) ||
        !native_compile(native, self->context, lower, &request) || !prepare_lookups(self)) {
        Py_CLEAR(self);
    }
    return (PyObject *)self;
}

static void executable_free(PyObject *object) {
    ExecutableObject *self = (ExecutableObject *)object;
    for (size_t index = 0; index < self->known_count; index++) {
        Py_XDECREF(self->known[index].domain);
    }
    context_destroy(self->context);
    Py_XDECREF(self->definition);
    Py_XDECREF(self->keywords);
    Py_XDECREF(self->tags);
    native_object_free(object);
}

typedef struct {
    Binding binding;
    PyObject **given; // for each parameter; all of these references are borrowed
    PyObject *domain;
    PyObject *provider;
} Call;

static bool match_keyword(const ExecutableObject *self, Call *call, PyObject *keyword,
                          PyObject *value) {
    const FieldDefinition *definition = self->plan->definition;
    PyObject *entry = PyDict_GetItem(self->keywords, keyword);
    long meaning = entry ? PyLong_AsLong(entry) : KEYWORD_IGNORED;
    if (!entry || (meaning >= 0 && call->given[meaning])) {
        const char *text = PyUnicode_AsUTF8AndSize(keyword, NULL);
        return text && native_fail(call->binding.native, FIELD_CODE_ARGUMENT, definition->span,
                                   "compare the call with this signature", "`%s` %s `%s`",
                                   definition->name->text,
                                   entry ? "was given two values for" : "has no parameter", text);
    }
    if (meaning >= 0) {
        call->given[meaning] = value;
    } else if (meaning == KEYWORD_DOMAIN && value != Py_None) {
        call->domain = value;
    } else if (meaning == KEYWORD_OFFSET_PROVIDER && value != Py_None) {
        call->provider = value;
    }
    return true;
}

static bool match_arguments(const ExecutableObject *self, Call *call, PyObject *arguments,
                            PyObject *keywords) {
    const FieldPlan *plan = self->plan;
    size_t count = (size_t)PyTuple_Size(arguments);
    for (size_t index = 0; index < count; index++) {
        if (index == plan->parameters.count ||
            plan->parameters.items[index].parameter.keyword_only) {
            bool is_program = plan->definition->kind == DEFINITION_PROGRAM;
            return native_fail(call->binding.native, FIELD_CODE_ARGUMENT, plan->definition->span,
                               is_program ? "compare the call with this signature"
                                          : "the output is given by keyword, as `out=...`",
                               "`%s` takes %zu positional argument%s, but was given %zu",
                               plan->definition->name->text, index, index == 1 ? "" : "s", count);
        }
        call->given[index] = PyTuple_GetItem(arguments, (Py_ssize_t)index);
    }
    PyObject *keyword;
    PyObject *value;
    for (Py_ssize_t position = 0; keywords && PyDict_Next(keywords, &position, &keyword, &value);) {
        if (!match_keyword(self, call, keyword, value)) {
            return false;
        }
    }
    return true;
}

static bool bind_arguments(const ExecutableObject *self, Call *call) {
    const FieldPlan *plan = self->plan;
    Binding *binding = &call->binding;
    for (size_t index = 0; index < plan->parameters.count; index++) {
        const PlanParameter *parameter = &plan->parameters.items[index];
        if (!call->given[index]) {
            const char *name = parameter->parameter.name->text;
            return native_fail(binding->native, FIELD_CODE_NO_ARGUMENT, parameter->parameter.span,
                               "every parameter needs a value, and an operator needs `out=...` too",
                               "this call of `%s` lacks the argument '%s'",
                               plan->definition->name->text, name);
        }
        if (!bind_parameter(binding, parameter, call->given[index])) {
            return false;
        }
    }
    for (size_t index = 0; index < plan->tables.count; index++) {
        if (!bind_table(binding, index, PyTuple_GetItem(self->tags, (Py_ssize_t)index),
                        call->provider)) {
            return false;
        }
    }
    return !call->domain || bind_domain(binding, &VEC_LAST(plan->parameters), call->domain);
}

static bool launch(const ExecutableObject *self, const Binding *binding) {
    KernelError error;
    PyThreadState *thread = PyEval_SaveThread();
    bool succeeded = field_runner_call(self->runner, binding->slots, binding->tables, &error);
    PyEval_RestoreThread(thread);
    return succeeded || native_fail_in_kernel(binding->native, &error);
}

static PyObject *executable_call(PyObject *object, PyObject *arguments, PyObject *keywords) {
    const ExecutableObject *self = (ExecutableObject *)object;
    const FieldPlan *plan = self->plan;
    size_t given_bytes = plan->parameters.count * sizeof(PyObject *);
    size_t slot_bytes = plan->slots.count * sizeof(SlotValue);
    size_t table_bytes = plan->tables.count * sizeof(TableView);
    size_t buffer_bytes = self->known_count * sizeof(Py_buffer);
    char *memory = PyMem_Calloc(given_bytes + slot_bytes + table_bytes + buffer_bytes + 1, 1);
    if (!memory) {
        return PyErr_NoMemory();
    }
    Call call = {.given = (PyObject **)memory};
    call.binding = (Binding){
        .native = native_of(Py_TYPE(object)),
        .plan = plan,
        .known = self->known,
        .slots = (SlotValue *)(memory + given_bytes),
        .tables = (TableView *)(memory + given_bytes + slot_bytes),
        .buffers = (Py_buffer *)(memory + given_bytes + slot_bytes + table_bytes),
    };
    bool succeeded = match_arguments(self, &call, arguments, keywords) &&
                     bind_arguments(self, &call) && launch(self, &call.binding);
    for (size_t index = 0; index < call.binding.buffer_count; index++) {
        PyBuffer_Release(&call.binding.buffers[index]);
    }
    PyMem_Free(memory);
    return succeeded ? Py_NewRef(Py_None) : NULL;
}

static PyType_Slot executable_slots[] = {
    {Py_tp_new, (void *)executable_new},
    {Py_tp_dealloc, (void *)executable_free},
    {Py_tp_call, (void *)executable_call},
    {0},
};

PyType_Spec executable_spec = {"tercet._native.Executable", sizeof(ExecutableObject), 0,
                               Py_TPFLAGS_DEFAULT, executable_slots};
