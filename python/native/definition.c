// The classes Source, a parsed file, and Definition, a checked function of one.
#include "native.h"

#include "python/parser.h"

typedef struct {
    PyObject ob_base;
    Context *context;
    const char *path;
    Str text;
    const PyNode *module;
    DiagnosticList syntax_errors;
    Map functions; // from a function's node to its Found
} SourceObject;

typedef struct {
    const PyNode *function;
    FieldReferenceList references;
} Found;

static void parse_source(Context *context, void *data) {
    SourceObject *self = data;
    self->path = str_copy(context->arena, str_from(self->path)).data;
    const Source *source = source_create(context, self->path, self->text);
    if (!source) {
        return;
    }
    // Python has run this file. If it holds syntax newer than ours, that matters only inside a
    // function that we compile.
    self->module = py_parse_file(context, source).module;
    VEC_EACH (diagnostic, context->diagnostics) {
        if ((*diagnostic)->severity == SEVERITY_ERROR) {
            VEC_PUSH(context->arena, &self->syntax_errors, *diagnostic);
        }
    }
    diagnostic_truncate(context, 0);
}

static PyObject *source_new(PyTypeObject *type, PyObject *arguments, PyObject *keywords) {
    PyObject *path;
    PyObject *text;
    if (!PyArg_ParseTuple(arguments, "O&U", PyUnicode_FSConverter, &path, &text)) {
        return NULL;
    }
    Py_ssize_t length;
    const char *bytes = PyUnicode_AsUTF8AndSize(text, &length);
    SourceObject *self = bytes ? (SourceObject *)native_object_create(type) : NULL;
    if (self) {
        self->path = PyBytes_AsString(path);
        self->text = (Str){bytes, (size_t)length};
        self->context = native_context_create(native_of(type));
        if (!self->context || !native_compile(native_of(type), self->context, parse_source, self)) {
            Py_CLEAR(self);
        }
    }
    Py_DECREF(path);
    return (PyObject *)self;
}

static void source_free(PyObject *self) {
    context_destroy(((SourceObject *)self)->context);
    native_object_free(self);
}

typedef struct {
    SourceObject *source;
    unsigned line;
    const char *name;
    const Found *found;
} Search;

static void report_not_found(Context *context, const Search *search) {
    Diagnostic *error =
        diagnostic_error(context, NO_SPAN, "the source of `%s` is not on line %u of `%s`",
                         search->name, search->line, search->source->path);
    diagnostic_hint(error, "an operator is compiled from its text, so write it with `def` in a "
                           "file or a notebook cell, and do not edit that while it is imported");
}

static void find_function(Context *context, void *data) {
    Search *search = data;
    SourceObject *source = search->source;
    const PyNode *function = field_function_find(context, source->module, search->line,
                                                 name_from(context, search->name));
    VEC_EACH (error, source->syntax_errors) {
        uint32_t at = (*error)->span.start;
        if (!function || (at >= function->span.start && at <= function->span.end)) {
            diagnostic_error(context, (*error)->span, "%s", (*error)->message);
            return;
        }
    }
    if (!function) {
        report_not_found(context, search);
        return;
    }
    search->found = map_get(&source->functions, function);
    if (!search->found) {
        FieldReferenceList references = field_references(context, function);
        search->found = ARENA_MAKE(context->arena, Found, function, references);
        map_put(context->arena, &source->functions, function, search->found);
    }
}

static bool search_source(Search *search) {
    Native *native = native_of(Py_TYPE((PyObject *)search->source));
    return native_compile(native, search->source->context, find_function, search);
}

static PyObject *source_references(PyObject *self, PyObject *arguments) {
    static const char *const kinds[] = {
        [REFERENCE_VALUE] = "value",
        [REFERENCE_SIGNATURE] = "signature",
        [REFERENCE_ANNOTATION] = "annotation",
    };
    Search search = {(SourceObject *)self};
    if (!PyArg_ParseTuple(arguments, "Is", &search.line, &search.name) || !search_source(&search)) {
        return NULL;
    }
    FieldReferenceList references = search.found->references;
    PyObject *list = PyList_New((Py_ssize_t)references.count);
    for (size_t index = 0; list && index < references.count; index++) {
        const FieldReference *reference = &references.items[index];
        PyObject *pair = Py_BuildValue("(ss)", kinds[reference->kind], reference->text->text);
        if (!pair || PyList_SetItem(list, (Py_ssize_t)index, pair) < 0) {
            Py_CLEAR(list);
        }
    }
    return list;
}

static PyMethodDef source_methods[] = {{"references", source_references, METH_VARARGS}, {0}};

static PyType_Slot source_slots[] = {
    {Py_tp_new, (void *)source_new},
    {Py_tp_dealloc, (void *)source_free},
    {Py_tp_methods, source_methods},
    {0},
};

PyType_Spec source_spec = {"tercet._native.Source", sizeof(SourceObject), 0, Py_TPFLAGS_DEFAULT,
                           source_slots};

typedef struct {
    Native *native;
    DefinitionObject *self;
    Search search;
    const char *kind;
    PyObject *values;
    PyObject *scan;
} Request;

static void read_closure(Context *context, void *data) {
    Request *request = data;
    Reader reader = {request->native, context};
    FieldDefinition *definition = ARENA_NEW(context->arena, FieldDefinition);
    request->self->definition = definition;
    definition->function = request->search.found->function;
    while (definition->kind < DEFINITION_PROGRAM &&
           strcmp(definition_kind_name(definition->kind), request->kind) != 0) {
        definition->kind++;
    }
    FieldReferenceList references = request->search.found->references;
    for (size_t index = 0; index < references.count; index++) {
        PyObject *description = description_item(&reader, request->values, index);
        map_put(context->arena, &definition->closure, references.items[index].node,
                description_value(&reader, description));
    }
    const FieldValue **options[] = {&definition->axis_value, &definition->forward_value,
                                    &definition->init_value};
    for (size_t index = 0;
         definition->kind == DEFINITION_SCAN_OPERATOR && index < COUNT_OF(options); index++) {
        *options[index] =
            description_value(&reader, description_item(&reader, request->scan, index));
    }
}

typedef struct {
    Pipeline pipeline;
    FieldCompilation compilation;
} Job;

static void run_job(Context *context, void *data) {
    Job *job = data;
    pipeline_run(context, job->pipeline, &job->compilation);
}

static bool run_passes(DefinitionObject *self, Context *context, Pipeline pipeline) {
    Native *native = native_of(Py_TYPE((PyObject *)self));
    Job job = {pipeline, {.types = &native->types, .definitions = {&self->definition, 1, 0}}};
    return native_compile(native, context, run_job, &job);
}

static PyObject *definition_new(PyTypeObject *type, PyObject *arguments, PyObject *keywords) {
    Request request = {.native = native_of(type)};
    Search *search = &request.search;
    if (!PyArg_ParseTuple(arguments, "O!IssOO", request.native->source_type, &search->source,
                          &search->line, &search->name, &request.kind, &request.values,
                          &request.scan) ||
        !search_source(search)) {
        return NULL;
    }
    DefinitionObject *self = (DefinitionObject *)native_object_create(type);
    if (!self) {
        return NULL;
    }
    request.self = self;
    self->borrowed = Py_NewRef(arguments);
    self->context = native_context_create(request.native);
    if (!self->context || !native_run(request.native, self->context, read_closure, &request) ||
        !run_passes(self, self->context, field_front_pipeline())) {
        Py_CLEAR(self);
    }
    return (PyObject *)self;
}

static void definition_free(PyObject *object) {
    DefinitionObject *self = (DefinitionObject *)object;
    context_destroy(self->context);
    Py_XDECREF(self->borrowed);
    native_object_free(object);
}

static PyObject *definition_parameters(PyObject *self, PyObject *unused) {
    FieldParameterList parameters = definition_arguments(((DefinitionObject *)self)->definition);
    PyObject *names = PyTuple_New((Py_ssize_t)parameters.count);
    for (size_t index = 0; names && index < parameters.count; index++) {
        PyObject *name = PyUnicode_InternFromString(parameters.items[index].name->text);
        if (!name || PyTuple_SetItem(names, (Py_ssize_t)index, name) < 0) {
            Py_CLEAR(names);
        }
    }
    return names;
}

static PyObject *definition_require_cartesian(PyObject *self, PyObject *unused) {
    const FieldDefinition *definition = ((DefinitionObject *)self)->definition;
    if (!definition->mesh_use.source) {
        Py_RETURN_NONE;
    }
    native_fail(native_of(Py_TYPE(self)), FIELD_CODE_TYPE, definition->mesh_use,
                "use `GridType.UNSTRUCTURED`, or leave `grid_type` out",
                "`%s` is declared Cartesian, but reads a table of neighbours",
                definition->name->text);
    return NULL;
}

static void refuse_stage(Context *context, void *data) {
    PyErr_Format(PyExc_ValueError, "there is no stage '%s'; choose one of: %s", context->emit,
                 pipeline_stages(context->arena, field_pipeline()).data);
}

static PyObject *definition_emit(PyObject *self, PyObject *arguments) {
    Native *native = native_of(Py_TYPE(self));
    const char *stage;
    Context *context =
        PyArg_ParseTuple(arguments, "s", &stage) ? native_context_create(native) : NULL;
    if (!context) {
        return NULL;
    }
    context->emit = stage;
    PyObject *text = NULL;
    if (!pipeline_has_stage(field_pipeline(), stage)) {
        native_run(native, context, refuse_stage, NULL);
    } else if (run_passes((DefinitionObject *)self, context, field_pipeline())) {
        text = PyUnicode_DecodeUTF8(context->emitted.data, (Py_ssize_t)context->emitted.length,
                                    "replace");
    }
    context_destroy(context);
    return text;
}

static PyMethodDef definition_methods[] = {
    {"parameters", definition_parameters, METH_NOARGS},
    {"require_cartesian", definition_require_cartesian, METH_NOARGS},
    {"emit", definition_emit, METH_VARARGS},
    {0},
};

static PyType_Slot definition_slots[] = {
    {Py_tp_new, (void *)definition_new},
    {Py_tp_dealloc, (void *)definition_free},
    {Py_tp_methods, definition_methods},
    {0},
};

PyType_Spec definition_spec = {"tercet._native.Definition", sizeof(DefinitionObject), 0,
                               Py_TPFLAGS_DEFAULT, definition_slots};
