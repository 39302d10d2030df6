// PyTypes: the types of Algorand Python. They say more than WTypes do. `Array[T]` and
// `arc4.DynamicArray[T]` share a WType, a `Box[T]` is only a key, and a literal has none.
//
// They are interned, so equal types are the same pointer. The plain ones are static.
#pragma once

#include "algorand/algopy/library.h"

typedef enum {
    PYTYPE_POISON, // stands for a type whose error has been reported
    PYTYPE_NONE,
    PYTYPE_NEVER,
    PYTYPE_INT_LITERAL,
    PYTYPE_STR_LITERAL,
    PYTYPE_BYTES_LITERAL,
    PYTYPE_LITERAL_VALUE, // typing.Literal[8], as a type's argument
    PYTYPE_UNION,         // the result of `a or b`, good for its truth only
    PYTYPE_BOOL,
    PYTYPE_UINT64, // and its subclasses, such as OnCompleteAction
    PYTYPE_BIGUINT,
    PYTYPE_BYTES,
    PYTYPE_FIXED_BYTES,
    PYTYPE_BYTES_BACKED,
    PYTYPE_STRING,
    PYTYPE_ACCOUNT,
    PYTYPE_ASSET,
    PYTYPE_APPLICATION,
    PYTYPE_TUPLE,
    PYTYPE_NAMED_TUPLE,
    PYTYPE_STRUCT,
    PYTYPE_ARRAY,
    PYTYPE_IMMUTABLE_ARRAY,
    PYTYPE_FIXED_ARRAY,
    PYTYPE_IMMUTABLE_FIXED_ARRAY,
    PYTYPE_REFERENCE_ARRAY,
    PYTYPE_ARC4_BOOL,
    PYTYPE_ARC4_STRING,
    PYTYPE_ARC4_UINT, // and Byte
    PYTYPE_ARC4_BIG_UINT,
    PYTYPE_ARC4_UFIXED,
    PYTYPE_ARC4_BIG_UFIXED,
    PYTYPE_ARC4_TUPLE,
    PYTYPE_ARC4_STRUCT,
    PYTYPE_ARC4_DYNAMIC_ARRAY, // and DynamicBytes
    PYTYPE_ARC4_STATIC_ARRAY,  // and Address
    PYTYPE_GLOBAL_STATE,
    PYTYPE_GLOBAL_MAP,
    PYTYPE_LOCAL_STATE,
    PYTYPE_LOCAL_MAP,
    PYTYPE_BOX,
    PYTYPE_BOX_REF,
    PYTYPE_BOX_MAP,
    PYTYPE_GROUP_TRANSACTION,
    PYTYPE_INNER_FIELDS,
    PYTYPE_INNER_RESULT,
    PYTYPE_ABI_CALL_FIELDS,
    PYTYPE_ABI_CALL_RESULT,
    PYTYPE_OP_OPTION, // op.EC and the like
    PYTYPE_ITERATOR,  // urange, uenumerate and reversed
} PyTypeKind;

typedef struct PyClass PyClass;
typedef struct PyType PyType;
typedef VEC(const PyType *) PyTypeList;

struct PyType {
    PyTypeKind kind;
    const char *name;     // for messages: "arc4.DynamicArray[UInt64]"
    const PyClass *class; // what its values can do
    const WType *wtype;   // NULL if it has no values at run time
    bool subclass;        // of the like type of its kind, as arc4.Byte is of arc4.UInt8
    bool generic;         // still needs its arguments

    const PyType *item; // of an array or an iterator; what storage holds; an ABI call's result
    const PyType *key;  // of a map
    int64_t length;     // of a fixed array or bytes; the bits of a number; a Literal's value
    int64_t decimals;
    TxnType txn_type;

    PyTypeList items;       // of a tuple, a struct or a union
    CStringList item_names; // of a named tuple or a struct
    size_t nested_items;    // of a tuple, at every depth
    bool frozen;
    bool keyword_only;
};

extern const PyType pytype_poison, pytype_none, pytype_never;
extern const PyType pytype_int_literal, pytype_str_literal, pytype_bytes_literal;
extern const PyType pytype_bool, pytype_uint64, pytype_biguint, pytype_bytes, pytype_string;
extern const PyType pytype_bytes_backed, pytype_account, pytype_asset, pytype_application;
extern const PyType pytype_on_complete_action, pytype_transaction_type, pytype_op_up_fee_source;
extern const PyType pytype_arc4_bool, pytype_arc4_byte, pytype_arc4_string, pytype_arc4_address;
extern const PyType pytype_box_ref;

// Those that take a span report what is wrong there, and then return &pytype_poison. Poison in
// gives poison out, in silence.

// `generic[arguments]`.
const PyType *pytype_apply(Library *library, const PyType *generic, PyTypeList arguments,
                           Span span);
const PyType *pytype_literal_value(Library *library, int64_t value);
const PyType *pytype_tuple(Library *library, PyTypeList items);

// A class of the user's: PYTYPE_NAMED_TUPLE, PYTYPE_STRUCT or PYTYPE_ARC4_STRUCT.
typedef struct {
    PyTypeKind kind;
    const char *full_name; // "package.module.Class"
    PyTypeList items;
    CStringList item_names;
    CStringList item_descriptions; // empty, or one per item, which may be NULL
    const char *description;
    bool frozen;
    bool keyword_only;
    Span span;
} RecordDeclaration;

// Each call makes a new type.
const PyType *pytype_record(Library *library, const RecordDeclaration *declaration);

// The WType, or NULL after reporting why the type has no values at run time.
const WType *pytype_wtype(Library *library, const PyType *type, Span span);
// The one of two types that the other fits, or NULL.
const PyType *pytype_wider(const PyType *a, const PyType *b);
// Whether a value of `type` may stand where `expected` is declared. Poison fits anything.
bool pytype_fits(const PyType *type, const PyType *expected);
// int, str or bytes.
bool pytype_is_literal(const PyType *type);
// A tuple or a named tuple.
bool pytype_is_tuple(const PyType *type);
// GlobalState, Box and the others that stand for a place in storage.
bool pytype_is_storage_proxy(const PyType *type);
