// What the parts of the binder share. A name is evaluated only when something asks for it.
#pragma once

#include "field/bind/bind.h"

typedef struct Scope Scope;
typedef struct Object Object;
typedef VEC(const Object *) ObjectList;

typedef struct {
    CStringList folders; // where its submodules are
    const char *path;    // NULL for a namespace package
    Scope *scope;        // NULL until it is read
} Module;

typedef enum {
    OBJECT_VALUE,     // all that the front end knows of, and with FIELD_VALUE_OTHER all we do not
    OBJECT_MODULE,    // `module`
    OBJECT_LIBRARY,   // `library` itself or a part of it, whose last component is `name`
    OBJECT_NAMESPACE, // a class or an enum: `scope`
    OBJECT_FUNCTION,  // `node`, defined in `scope`
    OBJECT_DECORATOR, // `name`, with the options of the call `node` in `scope`
    OBJECT_KIND,      // of a dimension: `dimension_kind`
    OBJECT_TYPE_VARIABLE,
    OBJECT_GENERIC_FIELD, // a field type of `dims` whose dtype is a type variable
    OBJECT_DIMS,          // `Dims[...]`: `dims`
} ObjectKind;

typedef enum {
    LIBRARY_FIELD_VIEW,
    LIBRARY_NUMPY,
    LIBRARY_MATH,     // and `sys.float_info`
    LIBRARY_STANDARD, // typing, dataclasses, enum and the builtins
} Library;

struct Object {
    ObjectKind kind;
    FieldValue value;
    ObjectList items;      // of a tuple
    size_t size;           // of a tuple: how many parts it has, counting nested ones
    bool is_python_number; // rather than one of NumPy's, which keeps its dtype in arithmetic
    Module *module;
    Library library;
    const Name *name;
    Scope *scope;
    const PyNode *node;
    bool is_enum;                 // or a member of one
    const FieldType *member_type; // of an enum that mixes in a scalar type
    DimensionKind dimension_kind;
    Dimensions dims;
};

typedef struct {
    const PyNode *statement;
    const PyNode *target; // the name or the alias in it; NULL if it cannot be evaluated
    const PyNode *branch; // the innermost statement that may skip it, or NULL
    const Object *value;
    bool is_evaluating;
} Binding;

typedef VEC(Binding *) BindingList;

struct Scope {
    Scope *outer;
    uint32_t outer_position; // of the statement at which it sees the outer scope
    Module *module;
    Map bindings;              // from a name to its BindingList, in the order of the source
    BindingList in_order;      // all of them
    VEC(const PyNode *) stars; // `from ... import *`
    bool is_searching;         // in those
};

// Stands for "once the whole scope has run".
#define AT_END UINT32_MAX

struct Binder {
    Context *context;
    Arena *arena;
    FieldTypeTable *types;
    CStringList extra_roots;
    Module top;  // its submodules are what absolute imports name
    Map modules; // by path
};

// scope.c

Scope *scope_create(Binder *binder, Module *module, Scope *outer, PyNodeList body);
// Binds a name before all that the scope's statements do, as a parameter is. `place` is its node.
void scope_define(Binder *binder, Scope *scope, const Name *name, const PyNode *place,
                  const Object *value);
// What the scope itself binds the name to before `position`, or NULL.
const Object *scope_member(Binder *binder, Scope *scope, const Name *name, uint32_t position);
// The same through outer scopes and Python's builtins.
const Object *scope_lookup(Binder *binder, Scope *scope, const Name *name, uint32_t position);
// NULL while it is being evaluated, as when a package imports from itself.
const Object *binding_value(Binder *binder, Scope *scope, Binding *binding);

// module.c

// `alias` is one of those in the import `statement`.
const Object *module_import(Binder *binder, Scope *scope, const PyNode *statement,
                            const PyNode *alias);
// What `from ... import *` gives for a name, or NULL.
const Object *module_import_star(Binder *binder, Scope *scope, const PyNode *statement,
                                 const Name *name);
const Object *module_member(Binder *binder, Module *module, const Name *name);

// library.c

// NULL if the top-level module is not one that is known by heart.
const Object *library_open(Binder *binder, Str module);
// Never NULL, unless `only_known` asks for no guess that the name is a submodule.
const Object *library_member(Binder *binder, Library library, const Name *name, bool only_known);
// One of Python's builtins, or NULL.
const Object *library_builtin(Binder *binder, const Name *name);
const Object *library_call(Binder *binder, Scope *scope, const Object *function,
                           const PyNode *call);
bool object_is_library(const Object *object, const char *name);
// The argument of a call at a position, or else under a keyword. NULL if there is neither.
const Object *call_argument(Binder *binder, Scope *scope, const PyNode *call, size_t position,
                            const char *keyword);

// evaluate.c

Object *object_create(Binder *binder, Object model);
const Object *object_from(Binder *binder, FieldValue value);
// `what` completes "this is ...".
PRINTF_LIKE(2, 3) const Object *object_unknown(Binder *binder, const char *what, ...);
// One that only running Python would give.
const Object *object_computed(Binder *binder);
// `declared` is the type of a collection, or NULL.
const Object *object_tuple(Binder *binder, ObjectList items, const FieldType *declared);
const Object *object_number(Binder *binder, DType dtype, Scalar number, bool is_python);

static inline bool object_is(const Object *object, FieldValueKind kind) {
    return object && object->kind == OBJECT_VALUE && object->value.kind == kind;
}

const Object *evaluate(Binder *binder, Scope *scope, const PyNode *node);
// NULL if the object has no such attribute.
const Object *evaluate_attribute(Binder *binder, const Object *object, const Name *name);
// `float32(0.5)`
const Object *evaluate_cast(Binder *binder, const FieldType *type, const Object *operand);
// The front end's view of an object.
const FieldValue *object_value(Binder *binder, const Object *object);

// declaration.c

// The same as `evaluate`, but a string is read as the type that it names.
const Object *evaluate_annotation(Binder *binder, Scope *scope, const PyNode *node);
const Object *evaluate_subscript(Binder *binder, Scope *scope, const PyNode *node);
const Object *evaluate_class(Binder *binder, Scope *scope, const PyNode *node);
const Object *evaluate_function(Binder *binder, Scope *scope, const PyNode *node);
// Applies `field_operator` or the like. Any other decorator is taken to change nothing.
const Object *evaluate_decoration(Binder *binder, const Object *decorator, const Object *function);
// Whether this is one of the three decorators, with or without options.
bool object_decorates(const Object *object, DefinitionKind *kind);
