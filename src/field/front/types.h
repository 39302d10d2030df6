// Dimensions, offsets and the types of field view. All are interned, and compared by pointer.
#pragma once

#include "field/itir/itir.h"

// In the order in which a field lists them.
typedef enum {
    DIMENSION_HORIZONTAL,
    DIMENSION_LOCAL,
    DIMENSION_VERTICAL,
} DimensionKind;

typedef struct Dimension Dimension;

struct Dimension {
    const Name *name;
    DimensionKind kind;
    const Dimension *base; // itself, unless it is staggered
};

typedef struct {
    const Name *tag;
    const Dimension *source;
    const Dimension *target;
    const Dimension *local; // NULL unless it stands for a table of neighbours
} FieldOffset;

typedef struct {
    int rank;
    const Dimension *items[ITIR_MAX_RANK];
} Dimensions;

typedef struct {
    const Name *key;
    bool keyword_only;
} CollectionMember;

typedef struct FieldType FieldType;
typedef VEC(const FieldType *) FieldTypeList;

// A NamedTuple or a dataclass.
typedef struct {
    const Name *name;
    const Name *identity; // module and qualified name
    VEC(CollectionMember) members;
    // As its class has it. Scans, `where` and `astype` derive types with other leaves from that.
    const FieldType *declared;
} Collection;

typedef enum {
    FIELD_TYPE_ERROR, // of an expression that was reported, and that fits anywhere
    FIELD_TYPE_SCALAR,
    FIELD_TYPE_FIELD,
    FIELD_TYPE_TUPLE,
    FIELD_TYPE_DIMENSION,
    FIELD_TYPE_DOMAIN, // `K < 3`
} FieldTypeKind;

// The leaves of a type are the scalars, fields and domains in it, from left to right.
struct FieldType {
    FieldTypeKind kind;
    DType dtype;     // of a scalar or a field
    Dimensions dims; // of a field or a domain; a dimension type has just itself
    FieldTypeList elements;
    const Collection *collection; // NULL for a plain tuple
    size_t leaf_count;
    size_t size;         // how many types it is made of, itself included
    bool has_annotation; // data, with no derived collection in it
    bool is_data; // a scalar, a field or a tuple of data: what an operator can take and return
};

// Owns all that is interned. Definitions that call each other must share one.
typedef struct {
    Context *context;
    Map dimensions;
    Map offsets;
    Map collections;
    Map types;
} FieldTypeTable;

const Dimension *field_dimension(FieldTypeTable *table, Str name, DimensionKind kind);
// The dimension that lies half a step away.
const Dimension *field_dimension_flip(FieldTypeTable *table, const Dimension *dimension);
// "horizontal", as GT4Py's DimensionKind has it.
const char *dimension_kind_name(DimensionKind kind);
bool dimension_kind_parse(Str name, DimensionKind *kind);
bool field_dtype_parse(Str name, DType *dtype);

const FieldOffset *field_offset(FieldTypeTable *table, FieldOffset offset);

// The position of `dimension`, or -1.
int dimensions_find(const Dimensions *dims, const Dimension *dimension);
Dimensions dimensions_without(const Dimensions *dims, const Dimension *dimension);
// Puts `dimension` in its place, unless it is there. Returns NULL, or why no field can have it too.
const char *dimensions_add(Arena *arena, Dimensions *dims, const Dimension *dimension);
// Takes a list that a user wrote. Returns NULL, or why no field can have it.
const char *dimensions_from_list(Arena *arena, const Dimension *const *items, size_t count,
                                 Dimensions *dims);
// "[I, K]"
const char *dimensions_text(Arena *arena, const Dimensions *dims);

const FieldType *field_type_error(FieldTypeTable *table);
const FieldType *field_type_scalar(FieldTypeTable *table, DType dtype);
const FieldType *field_type_field(FieldTypeTable *table, const Dimensions *dims, DType dtype);
const FieldType *field_type_dimension(FieldTypeTable *table, const Dimension *dimension);
const FieldType *field_type_domain(FieldTypeTable *table, const Dimensions *dims);
// The type that a class declares, or a plain tuple if `model` is NULL. It copies both arguments.
const FieldType *field_type_declare(FieldTypeTable *table, FieldTypeList elements,
                                    const Collection *model);
// `collection` is NULL or that of a declared type. An erroneous element gives the error type.
const FieldType *field_type_tuple(FieldTypeTable *table, FieldTypeList elements,
                                  const Collection *collection);

// The type of the same shape with these leaves.
const FieldType *field_type_with_leaves(FieldTypeTable *table, const FieldType *shape,
                                        const FieldType *const *leaves);
FieldTypeList field_type_leaves(Arena *arena, const FieldType *type);
// Whether they are the same but for their leaves. With `by_keys`, collections of different classes
// match if their members have the same names.
bool field_type_same_shape(const FieldType *a, const FieldType *b, bool by_keys);
// The position of a collection's member, or -1.
ptrdiff_t field_type_member(const FieldType *type, const Name *key);

static inline bool field_type_is_leaf(const FieldType *type) {
    return type->kind == FIELD_TYPE_SCALAR || type->kind == FIELD_TYPE_FIELD;
}

// For messages: "Field[[I, K], float64]".
const char *field_type_text(Arena *arena, const FieldType *type);
