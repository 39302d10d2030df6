// Interns WTypes, and derives their names and mutability as the back end does.
#include "algorand/awst/wtypes.h"

#include <inttypes.h>

#define DEFINE_PLAIN(type_kind, variable, type_name)                                               \
    const WType variable = {.kind = (type_kind), .name = (type_name), .immutable = true};
WTYPE_PLAIN_TYPES(DEFINE_PLAIN)

const WType wtype_bytes = {WTYPE_BYTES, "bytes", true, .length = WTYPE_ANY_LENGTH};
const WType wtype_bytes32 = {WTYPE_BYTES, "bytes[32]", true, .length = 32};
const WType wtype_arc4_byte = {WTYPE_ARC4_UINT, "arc4.uint8", true, .bits = 8,
                               .arc4_alias = "byte"};
const WType wtype_arc4_string = {
    .kind = WTYPE_ARC4_DYNAMIC_ARRAY,
    .name = "arc4.dynamic_array<arc4.uint8>",
    .immutable = true,
    .element = &wtype_arc4_byte,
    .arc4_alias = "string",
    .frozen = true,
};
const WType wtype_arc4_address = {
    .kind = WTYPE_ARC4_STATIC_ARRAY,
    .name = "arc4.static_array<arc4.uint8, 32>",
    .immutable = true,
    .element = &wtype_arc4_byte,
    .length = 32,
    .arc4_alias = "address",
    .frozen = true,
};

static bool has_own_name(const WType *type) {
    return type->kind == WTYPE_ARC4_STRUCT || type->named;
}

static Str name_items(Arena *arena, const char *prefix, WTypeList items) {
    StrList names = {0};
    VEC_EACH (item, items) {
        VEC_PUSH(arena, &names, str_from((*item)->name));
    }
    return str_format(arena, "%s<%s>", prefix, str_join(arena, names, STR(",")).data);
}

static Str derive_name(Arena *arena, const WType *type) {
    static const char *const suffixes[] = {"",       "_pay",  "_keyreg", "_acfg",
                                           "_axfer", "_afrz", "_appl"};
    const char *element = type->element ? type->element->name : "";
    switch (type->kind) {
    case WTYPE_BYTES:
        return str_format(arena, "bytes[%" PRId64 "]", type->length);
    case WTYPE_ENUMERATION:
        return str_format(arena, "enumerate_%s", element);
    case WTYPE_GROUP_TRANSACTION:
        return str_format(arena, "group_transaction%s", suffixes[type->txn_type]);
    case WTYPE_INNER_TRANSACTION:
        return str_format(arena, "inner_transaction%s", suffixes[type->txn_type]);
    case WTYPE_INNER_TRANSACTION_FIELDS:
        return str_format(arena, "inner_transaction_fields%s", suffixes[type->txn_type]);
    case WTYPE_ABI_CALL_FIELDS:
        return STR("abi_call_inner_transaction_fields");
    case WTYPE_REFERENCE_ARRAY:
        return str_format(arena, "ref_array<%s>", element);
    case WTYPE_ARC4_UINT:
        return str_format(arena, "arc4.uint%" PRId64, type->bits);
    case WTYPE_ARC4_UFIXED:
        return str_format(arena, "arc4.ufixed%" PRId64 "x%" PRId64, type->bits, type->decimals);
    case WTYPE_ARC4_DYNAMIC_ARRAY:
        return str_format(arena, "arc4.dynamic_array<%s>", element);
    case WTYPE_ARC4_STATIC_ARRAY:
        return str_format(arena, "arc4.static_array<%s, %" PRId64 ">", element, type->length);
    case WTYPE_ARC4_TUPLE:
        return name_items(arena, "arc4.tuple", type->items);
    default:
        return name_items(arena, "tuple", type->items);
    }
}

static bool derive_immutable(const WType *type) {
    VEC_EACH (item, type->items) {
        if (!(*item)->immutable) {
            return false;
        }
    }
    switch (type->kind) {
    case WTYPE_REFERENCE_ARRAY:
        return false;
    case WTYPE_ARC4_DYNAMIC_ARRAY:
    case WTYPE_ARC4_STATIC_ARRAY:
        return type->frozen && type->element->immutable;
    case WTYPE_ARC4_STRUCT:
        return type->frozen;
    default:
        return true;
    }
}

static void add_text_key(Buffer *key, const char *text) {
    buffer_add_text(key, text ? text : "");
    buffer_add_byte(key, 0);
}

static Str identity_key(Arena *arena, const WType *type) {
    Buffer key = {.arena = arena};
    int64_t numbers[] = {
        type->kind,     type->length, type->bits,  type->decimals,
        type->txn_type, type->frozen, type->named, (int64_t)(intptr_t)type->element,
    };
    buffer_add(&key, (Str){(const char *)numbers, sizeof(numbers)});
    add_text_key(&key, type->arc4_alias);
    add_text_key(&key, has_own_name(type) ? type->name : NULL);
    VEC_EACH (item, type->items) {
        buffer_add(&key, (Str){(const char *)item, sizeof(const WType *)});
    }
    VEC_EACH (name, type->item_names) {
        add_text_key(&key, *name);
    }
    return buffer_str(&key);
}

static void enter_static_types(WTypeTable *table) {
#define LIST_PLAIN(kind, variable, name) &(variable),
    static const WType *const types[] = {&wtype_bytes,        &wtype_bytes32,
                                         &wtype_arc4_byte,    &wtype_arc4_string,
                                         &wtype_arc4_address, WTYPE_PLAIN_TYPES(LIST_PLAIN)};
    for (size_t index = 0; index < COUNT_OF(types); index++) {
        Str key = identity_key(table->arena, types[index]);
        map_put_str(table->arena, &table->types, key, types[index]);
    }
}

#define OWN_LIST(arena, list)                                                                      \
    if ((list).count) {                                                                            \
        (list).items = arena_copy((arena), (list).items, (list).count * sizeof(void *));           \
        (list).capacity = (list).count;                                                            \
    }

const WType *wtype_intern(WTypeTable *table, WType description) {
    Arena *arena = table->arena;
    if (table->types.entries.count == 0) {
        enter_static_types(table);
    }
    void **slot = map_slot_str(arena, &table->types, identity_key(arena, &description));
    if (!*slot) {
        OWN_LIST(arena, description.items)
        OWN_LIST(arena, description.item_names)
        OWN_LIST(arena, description.item_descriptions)
        if (!has_own_name(&description)) {
            description.name = derive_name(arena, &description).data;
        }
        description.immutable = derive_immutable(&description);
        *slot = arena_copy(arena, &description, sizeof(description));
    }
    return *slot;
}

const WType *wtype_fixed_bytes(WTypeTable *table, int64_t length) {
    return wtype_intern(table, (WType){.kind = WTYPE_BYTES, .length = length});
}

const WType *wtype_enumeration(WTypeTable *table, const WType *sequence) {
    return wtype_intern(table, (WType){.kind = WTYPE_ENUMERATION, .element = sequence});
}

const WType *wtype_transaction(WTypeTable *table, WTypeKind kind, TxnType txn_type) {
    return wtype_intern(table, (WType){.kind = kind, .txn_type = txn_type});
}

const WType *wtype_abi_call_fields(WTypeTable *table, const WType *result) {
    WType type = {.kind = WTYPE_ABI_CALL_FIELDS, .element = result, .txn_type = TXN_TYPE_APPL};
    return wtype_intern(table, type);
}

const WType *wtype_reference_array(WTypeTable *table, const WType *element) {
    return wtype_intern(table, (WType){.kind = WTYPE_REFERENCE_ARRAY, .element = element});
}

const WType *wtype_tuple(WTypeTable *table, WTypeList items) {
    return wtype_intern(table, (WType){.kind = WTYPE_TUPLE, .items = items});
}

const WType *wtype_arc4_uint(WTypeTable *table, int64_t bits) {
    return wtype_intern(table, (WType){.kind = WTYPE_ARC4_UINT, .bits = bits});
}

const WType *wtype_arc4_ufixed(WTypeTable *table, int64_t bits, int64_t decimals) {
    WType type = {.kind = WTYPE_ARC4_UFIXED, .bits = bits, .decimals = decimals};
    return wtype_intern(table, type);
}

const WType *wtype_arc4_tuple(WTypeTable *table, WTypeList items) {
    return wtype_intern(table, (WType){.kind = WTYPE_ARC4_TUPLE, .items = items});
}

const WType *wtype_arc4_dynamic_array(WTypeTable *table, const WType *element, bool frozen) {
    WType type = {.kind = WTYPE_ARC4_DYNAMIC_ARRAY, .element = element, .frozen = frozen};
    return wtype_intern(table, type);
}

const WType *wtype_arc4_static_array(WTypeTable *table, const WType *element, int64_t length,
                                     bool frozen) {
    WType type = {WTYPE_ARC4_STATIC_ARRAY, .element = element, .length = length, .frozen = frozen};
    return wtype_intern(table, type);
}

bool wtype_is_arc4(const WType *type) {
    return type->kind == WTYPE_ARC4_BOOL || type->kind >= WTYPE_ARC4_UINT;
}

bool wtype_is_persistable(const WType *type) {
    switch (type->kind) {
    case WTYPE_VOID:
    case WTYPE_UINT64_RANGE:
    case WTYPE_ENUMERATION:
    case WTYPE_GROUP_TRANSACTION:
    case WTYPE_INNER_TRANSACTION:
    case WTYPE_INNER_TRANSACTION_FIELDS:
    case WTYPE_ABI_CALL_FIELDS:
    case WTYPE_REFERENCE_ARRAY:
        return false;
    case WTYPE_TUPLE:
        VEC_EACH (item, type->items) {
            if (!wtype_is_persistable(*item)) {
                return false;
            }
        }
        return true;
    default:
        return true;
    }
}

bool wtype_equivalent(const WType *a, const WType *b) {
    if (a == b) {
        return true;
    }
    if (a->kind != b->kind || a->immutable != b->immutable || a->items.count != b->items.count) {
        return false;
    }
    if (a->kind != WTYPE_TUPLE && strcmp(a->name, b->name) != 0) {
        return false;
    }
    for (size_t index = 0; index < a->items.count; index++) {
        if (!wtype_equivalent(a->items.items[index], b->items.items[index])) {
            return false;
        }
    }
    return !a->element || wtype_equivalent(a->element, b->element);
}
