// The nodes of nodes.def and the classes of WTypes as run-time data, for code that treats all of
// them alike: the walker, the JSON writer and the JSON Schema.
#pragma once

#include "algorand/awst/awst.h"

typedef enum {
    AWST_CATEGORY_EXPRESSION,       // whose type the back end derives
    AWST_CATEGORY_TYPED_EXPRESSION, // whose type is part of the JSON
    AWST_CATEGORY_STATEMENT,
    AWST_CATEGORY_ROOT,
    AWST_CATEGORY_SIGNATURE,
    AWST_CATEGORY_METHOD_CONFIG,
    AWST_CATEGORY_LOCATED_RECORD,
    // The rest have no source location in JSON.
    AWST_CATEGORY_RECORD,
    AWST_CATEGORY_CALL_TARGET,
    AWST_CATEGORY_DEFAULT_SOURCE,
} AwstCategory;

typedef enum {
    AWST_SHAPE_BOOL,
    AWST_SHAPE_OPTIONAL_BOOL,
    AWST_SHAPE_INT,
    AWST_SHAPE_OPTIONAL_INT,
    AWST_SHAPE_INTS,
    AWST_SHAPE_BIG_INT,
    AWST_SHAPE_ENUM,
    AWST_SHAPE_TEXT,
    AWST_SHAPE_OPTIONAL_TEXT,
    AWST_SHAPE_TEXTS,
    AWST_SHAPE_NAMED_TEXTS,
    AWST_SHAPE_STRING,
    AWST_SHAPE_OPTIONAL_STRING,
    AWST_SHAPE_BYTES,
    AWST_SHAPE_IMMEDIATES,
    AWST_SHAPE_WTYPE,
    AWST_SHAPE_OPTIONAL_WTYPE,
    AWST_SHAPE_WTYPES,
    AWST_SHAPE_CHILD,
    AWST_SHAPE_OPTIONAL_CHILD,
    AWST_SHAPE_CHILDREN,
    AWST_SHAPE_NAMED_CHILDREN,
    AWST_SHAPE_TXN_VALUES,
    AWST_SHAPE_CASES,
    AWST_SHAPE_BOUND,
    // Of WTypes only.
    AWST_SHAPE_LOCATION,
    AWST_SHAPE_LENGTH,
    AWST_SHAPE_TXN_TYPE,
    AWST_SHAPE_RESULT_TYPE,
    AWST_SHAPE_ITEM_NAMES,
    AWST_SHAPE_STRUCT_FIELDS,
} AwstShape;

typedef struct {
    const char *key; // NULL ends a list of fields
    AwstShape shape;
    size_t offset; // in the AwstNode or the WType
    const char *detail;
} AwstFieldInfo;

typedef struct {
    const char *name;
    AwstCategory category; // of a node
    size_t size;           // of a node
    const AwstFieldInfo *fields;
} AwstClassInfo;

const AwstClassInfo *awst_node_info(AwstKind kind);
const AwstClassInfo *awst_wtype_info(WTypeKind kind);

// The spelling of a value of the enumeration called `name`, or NULL past its last.
const char *awst_enumeration_value(const char *name, size_t value);

static inline bool awst_category_is_located(AwstCategory category) {
    return category < AWST_CATEGORY_RECORD;
}
