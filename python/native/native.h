// What the files of the extension module share. python/tercet/_native.pyi has its Python face.
//
// A function that returns false or NULL has set a Python exception. The front end runs with the
// GIL held, which is what guards the type table; kernels run without it.
#pragma once

#include <Python.h>

#include "field/front/passes.h"
#include "field/front/runner.h"

// The attributes and keywords that a call reads, interned once.
typedef enum {
    WORD_CODOMAIN,
    WORD_DIMS,
    WORD_DOMAIN,
    WORD_KIND,
    WORD_NDARRAY,
    WORD_RANGES,
    WORD_SKIP_VALUE,
    WORD_START,
    WORD_STOP,
    WORD_VALUE,
    WORD_COUNT,
} Word;

typedef struct {
    Context *root; // holds the names and the types; each object has a context of its own
    FieldTypeTable types;
    KernelRuntime *runtime;
    PyObject *source_type;
    PyObject *definition_type;
    PyObject *words[WORD_COUNT];
} Native;

typedef struct {
    PyObject ob_base;
    Context *context;
    FieldDefinition *definition;
    PyObject *borrowed; // its source and its callees
} DefinitionObject;

extern PyType_Spec source_spec;
extern PyType_Spec definition_spec;
extern PyType_Spec executable_spec;

// module.c

// The module's state, from one of its types.
static inline Native *native_of(PyTypeObject *type) {
    return PyType_GetModuleState(type);
}

Context *native_context_create(Native *native);
// A zeroed instance.
PyObject *native_object_create(PyTypeObject *type);
void native_object_free(PyObject *self);

// Runs `body`, which may use Python and then leave by context_stop, and reports its diagnostics.
bool native_run(Native *native, Context *context, ContextBody *body, void *data);
// The same for a step of the compiler. That may run on another thread, and must not use Python.
bool native_compile(Native *native, Context *context, ContextBody *body, void *data);

// report.c

// Raises the context's errors, or else issues its warnings. Either way, it forgets them.
bool native_report(Context *context);
// Raises one error, and returns false. `hint` may be NULL, and a NULL `code` means a bug of ours.
PRINTF_LIKE(5, 6)
bool native_fail(Native *native, const char *code, Span span, const char *hint, const char *format,
                 ...);
bool native_fail_in_kernel(Native *native, const KernelError *error);

// description.c: reads what tercet._closure writes. Call these under native_run.

typedef struct {
    Native *native;
    Context *context;
} Reader;

// Of a list or a tuple. The item is borrowed.
size_t description_count(Reader *reader, PyObject *sequence);
PyObject *description_item(Reader *reader, PyObject *sequence, size_t index);
const FieldValue *description_value(Reader *reader, PyObject *description);
const Dimension *description_dimension(Reader *reader, PyObject *description);
