// WTypes: the types of AWST expressions, exactly as the back end knows them.
//
// They are interned on their whole identity, so two from one table are equal if their pointers
// are. The plain ones are static: `&wtype_uint64`.
#pragma once

#include "core/context.h"

// X(kind, variable, name): the types that have no parameters.
#define WTYPE_PLAIN_TYPES(X)                                                                       \
    X(WTYPE_VOID, wtype_void, "void")                                                              \
    X(WTYPE_BOOL, wtype_bool, "bool")                                                              \
    X(WTYPE_UINT64, wtype_uint64, "uint64")                                                        \
    X(WTYPE_BIGUINT, wtype_biguint, "biguint")                                                     \
    X(WTYPE_STRING, wtype_string, "string")                                                        \
    X(WTYPE_ASSET, wtype_asset, "asset")                                                           \
    X(WTYPE_ACCOUNT, wtype_account, "account")                                                     \
    X(WTYPE_APPLICATION, wtype_application, "application")                                         \
    X(WTYPE_STATE_KEY, wtype_state_key, "state_key")                                               \
    X(WTYPE_BOX_KEY, wtype_box_key, "box_key")                                                     \
    X(WTYPE_UINT64_RANGE, wtype_uint64_range, "uint64_range")                                      \
    X(WTYPE_ARC4_BOOL, wtype_arc4_bool, "arc4.bool")

typedef enum {
#define WTYPE_DECLARE_KIND(kind, variable, name) kind,
    WTYPE_PLAIN_TYPES(WTYPE_DECLARE_KIND)
#undef WTYPE_DECLARE_KIND
    WTYPE_BYTES,
    WTYPE_ENUMERATION,
    WTYPE_GROUP_TRANSACTION,
    WTYPE_INNER_TRANSACTION,
    WTYPE_INNER_TRANSACTION_FIELDS,
    WTYPE_ABI_CALL_FIELDS,
    WTYPE_REFERENCE_ARRAY,
    WTYPE_TUPLE,
    WTYPE_ARC4_UINT,
    WTYPE_ARC4_UFIXED,
    WTYPE_ARC4_TUPLE,
    WTYPE_ARC4_DYNAMIC_ARRAY,
    WTYPE_ARC4_STATIC_ARRAY,
    WTYPE_ARC4_STRUCT,
} WTypeKind;

// The values of a transaction's TypeEnum.
typedef enum {
    TXN_TYPE_ANY,
    TXN_TYPE_PAY,
    TXN_TYPE_KEYREG,
    TXN_TYPE_ACFG,
    TXN_TYPE_AXFER,
    TXN_TYPE_AFRZ,
    TXN_TYPE_APPL,
} TxnType;

typedef struct WType WType;
typedef VEC(const WType *) WTypeList;

#define WTYPE_ANY_LENGTH (-1)

struct WType {
    WTypeKind kind;
    const char *name; // the back end's: "arc4.dynamic_array<arc4.uint8>"
    bool immutable;   // all the way down

    const WType *element; // of an array or an enumeration; the result of an ABI call
    int64_t length;       // of bytes (or WTYPE_ANY_LENGTH) or a static array
    int64_t bits;         // of an ARC-4 number
    int64_t decimals;
    TxnType txn_type;
    const char *arc4_alias; // "byte", "string", "address", or NULL
    bool frozen;            // an array or struct that cannot itself be changed

    WTypeList items;               // of a tuple or a struct
    CStringList item_names;        // of a named tuple or a struct
    CStringList item_descriptions; // of a struct: empty, or one per item, which may be NULL
    bool named;                    // whether a tuple is a named one
    const char *description;
    Span span; // of the declaration of a struct or a named tuple
};

#define WTYPE_DECLARE_VARIABLE(kind, variable, name) extern const WType variable;
WTYPE_PLAIN_TYPES(WTYPE_DECLARE_VARIABLE)
#undef WTYPE_DECLARE_VARIABLE
extern const WType wtype_bytes;
extern const WType wtype_bytes32;
extern const WType wtype_arc4_byte;
extern const WType wtype_arc4_string;
extern const WType wtype_arc4_address;

// `WTypeTable table = {.arena = arena};`
typedef struct {
    Arena *arena;
    Map types;
} WTypeTable;

// These copy the lists they are given.
const WType *wtype_fixed_bytes(WTypeTable *table, int64_t length);
const WType *wtype_enumeration(WTypeTable *table, const WType *sequence);
// `kind` is one of the three kinds of transaction.
const WType *wtype_transaction(WTypeTable *table, WTypeKind kind, TxnType txn_type);
const WType *wtype_abi_call_fields(WTypeTable *table, const WType *result);
const WType *wtype_reference_array(WTypeTable *table, const WType *element);
const WType *wtype_tuple(WTypeTable *table, WTypeList items);
const WType *wtype_arc4_uint(WTypeTable *table, int64_t bits);
const WType *wtype_arc4_ufixed(WTypeTable *table, int64_t bits, int64_t decimals);
const WType *wtype_arc4_tuple(WTypeTable *table, WTypeList items);
const WType *wtype_arc4_dynamic_array(WTypeTable *table, const WType *element, bool frozen);
const WType *wtype_arc4_static_array(WTypeTable *table, const WType *element, int64_t length,
                                     bool frozen);
// Any type, from a description whose `immutable` is ignored. Only structs and named tuples bring
// their own `name`:
//     wtype_intern(table, (WType){.kind = WTYPE_TUPLE, .named = true, .name = name, ...})
const WType *wtype_intern(WTypeTable *table, WType description);

bool wtype_is_arc4(const WType *type);
// Whether its values can be kept in storage, or inside an ARC-4 value.
bool wtype_is_persistable(const WType *type);
// Equality as the back end sees it, which takes no notice of ARC-4 aliases or of descriptions.
bool wtype_equivalent(const WType *a, const WType *b);
