// Expands nodes.def into tables, and describes the JSON of each class of WType.
#include "algorand/awst/schema.h"

#define PAYLOAD_OFFSET offsetof(AwstNode, block)

const AwstClassInfo *awst_node_info(AwstKind kind) {
    static const AwstFieldInfo no_fields[] = {{0}};
    // Each table stands in a block of its own, where `Fields` can name its struct.
    switch (kind) {
#define NODE(kind, Name, member, category, list)                                                   \
    case kind: {                                                                                   \
        typedef Awst##Name Fields;                                                                 \
        static const AwstFieldInfo fields[] = {list{0}};                                           \
        static const AwstClassInfo info = {#Name, AWST_CATEGORY_##category,                        \
                                           PAYLOAD_OFFSET + sizeof(Fields), fields};               \
        return &info;                                                                              \
    }
#define EMPTY(kind, Name, category)                                                                \
    case kind: {                                                                                   \
        static const AwstClassInfo info = {#Name, AWST_CATEGORY_##category, PAYLOAD_OFFSET,        \
                                           no_fields};                                             \
        return &info;                                                                              \
    }
#define KEYED(shape, member, key, detail)                                                          \
    {key, AWST_SHAPE_##shape, PAYLOAD_OFFSET + offsetof(Fields, member), #detail},
#define FIELD(shape, member, detail) KEYED(shape, member, #member, detail)
#include "algorand/awst/nodes.def"
    case AWST_KIND_COUNT:
        break;
    }
    return NULL;
}

// clang-format off
#define FIELD(key, shape, member) {key, AWST_SHAPE_##shape, offsetof(WType, member), "_"},
#define CLASS(Name, list) {#Name, .fields = (const AwstFieldInfo[]){list {0}}}
#define NAMED FIELD("name", TEXT, name) FIELD("immutable", BOOL, immutable)
#define LOCATED FIELD("source_location", LOCATION, span)
#define ALIASED FIELD("arc4_alias", OPTIONAL_TEXT, arc4_alias)
#define TRANSACTION NAMED FIELD("transaction_type", TXN_TYPE, txn_type)
#define ARRAY LOCATED ALIASED FIELD("immutable", BOOL, frozen) FIELD("element_type", WTYPE, element)

static const AwstClassInfo wtype_classes[] = {
    [WTYPE_VOID] = CLASS(WType, NAMED),
    [WTYPE_ARC4_BOOL] = CLASS(ARC4Type, NAMED ALIASED),
    [WTYPE_BYTES] = CLASS(BytesWType, FIELD("length", LENGTH, length)),
    [WTYPE_ENUMERATION] = CLASS(WEnumeration, FIELD("sequence_type", WTYPE, element)),
    [WTYPE_GROUP_TRANSACTION] = CLASS(WGroupTransaction, TRANSACTION),
    [WTYPE_INNER_TRANSACTION] = CLASS(WInnerTransaction, TRANSACTION),
    [WTYPE_INNER_TRANSACTION_FIELDS] = CLASS(WInnerTransactionFields, TRANSACTION),
    [WTYPE_ABI_CALL_FIELDS] = CLASS(WABICallInnerTransactionFields,
        FIELD("result_type", RESULT_TYPE, element)),
    [WTYPE_REFERENCE_ARRAY] = CLASS(ReferenceArray, LOCATED FIELD("element_type", WTYPE, element)),
    [WTYPE_TUPLE] = CLASS(WTuple,
        LOCATED FIELD("name", TEXT, name) FIELD("types", WTYPES, items)
        FIELD("names", ITEM_NAMES, item_names) FIELD("desc", OPTIONAL_TEXT, description)),
    [WTYPE_ARC4_UINT] = CLASS(ARC4UIntN, LOCATED ALIASED FIELD("n", INT, bits)),
    [WTYPE_ARC4_UFIXED] = CLASS(ARC4UFixedNxM,
        LOCATED ALIASED FIELD("n", INT, bits) FIELD("m", INT, decimals)),
    [WTYPE_ARC4_TUPLE] = CLASS(ARC4Tuple, LOCATED FIELD("types", WTYPES, items)),
    [WTYPE_ARC4_DYNAMIC_ARRAY] = CLASS(ARC4DynamicArray, ARRAY),
    [WTYPE_ARC4_STATIC_ARRAY] = CLASS(ARC4StaticArray, ARRAY FIELD("array_size", INT, length)),
    [WTYPE_ARC4_STRUCT] = CLASS(ARC4Struct,
        LOCATED FIELD("name", TEXT, name) FIELD("fields", STRUCT_FIELDS, items)
        FIELD("frozen", BOOL, frozen) FIELD("desc", OPTIONAL_TEXT, description)),
};
// clang-format on

const AwstClassInfo *awst_wtype_info(WTypeKind kind) {
    // The plain types are all of one class.
    return wtype_classes[kind].name ? &wtype_classes[kind] : &wtype_classes[WTYPE_VOID];
}

const char *awst_enumeration_value(const char *name, size_t value) {
#define SPELLING(constant, spelling) spelling,
#define LOOK_UP(Name)                                                                              \
    if (strcmp(name, #Name) == 0) {                                                                \
        static const char *const values[] = {AWST_VALUES_##Name(SPELLING)};                        \
        return value < COUNT_OF(values) ? values[value] : NULL;                                    \
    }
    AWST_ENUMERATIONS(LOOK_UP)
    return value < TXN_FIELD_COUNT ? awst_txn_fields[value].name : NULL;
}
