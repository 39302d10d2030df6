// Aiken's types, and the definitions of named ones.
//
// Every type in a checked module is interned and immutable. A type remembers the alias that it was
// written with, since blueprints and messages show it: two types are the same when their
// `canonical` pointers are equal.
#pragma once

#include "cardano/aiken/syntax/syntax.h"

typedef struct AikenType AikenType;
typedef struct AikenTypeDefinition AikenTypeDefinition;
typedef struct AikenModule AikenModule;

typedef VEC(const AikenType *) AikenTypeList;

typedef enum {
    AIKEN_TYPE_INT,
    AIKEN_TYPE_BYTES,
    AIKEN_TYPE_STRING,
    AIKEN_TYPE_BOOL,
    AIKEN_TYPE_VOID,
    AIKEN_TYPE_DATA,
    AIKEN_TYPE_G1,
    AIKEN_TYPE_G2,
    AIKEN_TYPE_MILLER_RESULT,
    AIKEN_TYPE_ERROR, // of what is already reported as wrong; it agrees with every type
    AIKEN_TYPE_LIST,
    AIKEN_TYPE_PAIR,
    AIKEN_TYPE_TUPLE,
    AIKEN_TYPE_FUNCTION, // the result is the last argument
    AIKEN_TYPE_CUSTOM,   // with constructors, as Option, Ordering, Never and PRNG are too
    AIKEN_TYPE_GENERIC,  // a type parameter, told from others by its canonical pointer
    AIKEN_TYPE_ALIAS,    // only ever the `alias` of another type
    AIKEN_TYPE_VARIABLE, // not yet inferred; none outlives the check of its module
} AikenTypeKind;

// What a type holds, at any depth. The arguments of an alias count only as generics.
enum {
    AIKEN_HAS_GENERIC = 1,
    AIKEN_HAS_VARIABLE = 2,
    AIKEN_HAS_ERROR = 4,
    AIKEN_HAS_NON_DATA = 8, // a function or a Miller loop result
    AIKEN_HAS_PRIVATE = 16,
};

struct AikenType {
    AikenTypeKind kind;
    uint32_t flags;
    size_t count;
    const AikenType *const *arguments;
    const AikenTypeDefinition *definition; // CUSTOM, ALIAS
    const Name *name;                      // GENERIC; NULL if it was inferred
    // The outermost alias with its arguments, or NULL. `Data<T>` is Data under the prelude's alias
    // `Data`, whose argument is T.
    const AikenType *alias;
    const AikenType *canonical; // with no alias at any depth
    const AikenType *next;      // in its bucket of the table; what a VARIABLE is bound to
};

typedef struct {
    const Name *label;     // or NULL
    const AikenType *type; // in terms of the definition's parameters
    Span span;
    const char *doc;
} AikenField;

typedef struct {
    const Name *name;
    const AikenTypeDefinition *owner;
    size_t index;
    uint64_t tag; // its `@tag`, or that of its record, or else its index
    VEC(AikenField) fields;
    const AikenType *type; // as a value: a function, unless it has no fields
    Span span;
    const char *doc;
} AikenConstructor;

// Every `doc` is the text after `///`, untrimmed, with lines joined by "\n"; or NULL.
struct AikenTypeDefinition {
    const Name *name;
    const AikenModule *module;
    const AikenDeclaration *syntax; // NULL for a primitive
    AikenTypeList parameters;
    const AikenType *type; // itself at its parameters, or what an alias stands for
    VEC(AikenConstructor) constructors;
    Span span;
    const char *doc;
    bool is_alias;
    bool is_public;
    bool is_opaque;
    bool is_list; // `@list`
    bool
        is_transparent; // opaque, with one constructor and one field, undecorated: it is that field
    bool holds_opaque;  // it is opaque, or a field is at any depth
};

// The types with no arguments, indexed by kind.
extern const AikenType aiken_simple_types[AIKEN_TYPE_ERROR + 1];

static inline const AikenType *aiken_type_simple(AikenTypeKind kind) {
    return &aiken_simple_types[kind];
}

static inline const AikenType *aiken_type_result(const AikenType *function) {
    return function->arguments[function->count - 1];
}

// Threads may share a table. A new type is allocated in the arena of the context that asks for it.
typedef struct AikenTypeTable AikenTypeTable;

NEVER_NULL AikenTypeTable *aiken_type_table_create(Arena *arena);

// The type with `shape`'s kind, definition, arguments and alias. The arguments are copied.
NEVER_NULL const AikenType *aiken_type_make(Context *context, AikenTypeTable *table,
                                            AikenType shape);
NEVER_NULL const AikenType *aiken_type_generic(Arena *arena, const Name *name);
NEVER_NULL const AikenType *aiken_type_with_alias(Context *context, AikenTypeTable *table,
                                                  const AikenType *type, const AikenType *alias);

// `type` with `mapping` applied to each of its arguments and to its alias.
typedef const AikenType *AikenTypeMapping(const AikenType *type, void *data);
NEVER_NULL const AikenType *aiken_type_map(Context *context, AikenTypeTable *table,
                                           const AikenType *type, AikenTypeMapping *mapping,
                                           void *data);

// Puts `arguments[i]` for `parameters.items[i]`. Canonical types give a canonical result.
NEVER_NULL const AikenType *aiken_type_substitute(Context *context, AikenTypeTable *table,
                                                  const AikenType *type, AikenTypeList parameters,
                                                  const AikenType *const *arguments);
// The type of `field` in a value of the custom type `owner`.
NEVER_NULL const AikenType *aiken_type_of_field(Context *context, AikenTypeTable *table,
                                                const AikenType *owner, const AikenField *field);

// Whether a value of it may hold one of an opaque type.
bool aiken_type_holds_opaque(const AikenType *type);

// "Int", "List" and so on; NULL for a kind that has no one name.
const char *aiken_type_builtin_name(AikenTypeKind kind);

// As users write it, cut short if it is huge.
NEVER_NULL const char *aiken_type_text(Arena *arena, const AikenType *type);

// Follows what inference variables are bound to. A checked type is its own result.
static inline const AikenType *aiken_type_resolve(const AikenType *type) {
    while (type->kind == AIKEN_TYPE_VARIABLE && type->next) {
        type = type->next;
    }
    return type;
}
