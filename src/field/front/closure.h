// What a function takes from outside itself.
//
// The front end never looks a name up. It lists a function's references, and its caller gives each
// a value: from live Python objects, or by reading the file (see field/bind).
#pragma once

#include "field/front/foast.h"

typedef enum {
    FIELD_VALUE_MISSING, // only the first `found` components of a dotted name exist
    FIELD_VALUE_OTHER,   // `text` says what it is, or for an annotation why it is no type
    FIELD_VALUE_SCALAR,  // `scalar`, of `type`
    FIELD_VALUE_STRING,  // `text`
    FIELD_VALUE_TUPLE,   // `items`; for a `collection`, `type` is as its class declares it
    FIELD_VALUE_DIMENSION,
    FIELD_VALUE_OFFSET,
    FIELD_VALUE_TYPE,
    FIELD_VALUE_BUILTIN,
    FIELD_VALUE_DEFINITION,
} FieldValueKind;

typedef VEC(const FieldValue *) FieldValueList;

struct FieldValue {
    FieldValueKind kind;
    size_t found;
    const char *text;
    bool is_function; // of FIELD_VALUE_OTHER: a decorator would make it callable
    Scalar scalar;
    const FieldType *type;
    FieldValueList items;
    const Collection *collection;
    const Dimension *dimension;
    const FieldOffset *offset;
    FieldBuiltin builtin;
    FieldDefinition *definition;
};

// The dtype of an integer that names none: int32 if it fits.
static inline DType field_integer_dtype(int64_t value) {
    return value >= INT32_MIN && value <= INT32_MAX ? DTYPE_INT32 : DTYPE_INT64;
}

typedef enum {
    REFERENCE_VALUE,      // `text` is a dotted name
    REFERENCE_SIGNATURE,  // an annotation; `text` is its parameter, or "return"
    REFERENCE_ANNOTATION, // that of a variable; `text` is its source
} FieldReferenceKind;

typedef struct {
    FieldReferenceKind kind;
    const PyNode *node;
    const Name *text;
} FieldReference;

typedef VEC(FieldReference) FieldReferenceList;

// In the order of the source.
FieldReferenceList field_references(Context *context, const PyNode *function);

// Adds each name that the statements assign to the set `names`, with its node as the value.
void field_assigned_names(Context *context, PyNodeList statements, Map *names);
// The PY_ARG nodes of a function, but for `*args` and `**kwargs`.
PyNodeList field_function_parameters(Arena *arena, const PyNode *function);

// The `def` of that name that starts on `line`, counting its decorators. Or NULL.
const PyNode *field_function_find(Context *context, const PyNode *module, uint32_t line,
                                  const Name *name);
