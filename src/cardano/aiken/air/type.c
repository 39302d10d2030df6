#include "cardano/aiken/air/type.h"

enum {
    SHORT_KEY = 16
};

static AirType *intern(AirTypeTable *table, AirTypeKind kind, const void *definition,
                       const AirType *const *arguments, size_t count) {
    uintptr_t short_key[SHORT_KEY];
    size_t length = count + 2;
    uintptr_t *key = length <= SHORT_KEY ? short_key : ARENA_ARRAY(table->arena, uintptr_t, length);
    key[0] = kind;
    key[1] = (uintptr_t)definition;
    for (size_t i = 0; i < count; i++) {
        key[i + 2] = (uintptr_t)arguments[i];
    }
    Str bytes = {(const char *)key, length * sizeof(uintptr_t)};
    AirType *type = map_get_str(&table->interned, bytes);
    if (type) {
        return type;
    }
    type = ARENA_MAKE(table->arena, AirType, .kind = kind, .argument_count = count);
    type->index = (uint32_t)air_type_count(table);
    type->arguments = ARENA_ARRAY(table->arena, const AirType *, count);
    for (size_t i = 0; i < count; i++) {
        type->arguments[i] = arguments[i];
        type->depth = MAX(type->depth, arguments[i]->depth + 1);
    }
    map_put_str(table->arena, &table->interned, str_copy(table->arena, bytes), type);
    return type;
}

static void add_variants(Arena *arena, AirType *type, size_t count) {
    type->variants = ARENA_ARRAY(arena, AirVariant, count);
    type->variant_count = count;
    for (size_t i = 0; i < count; i++) {
        type->variants[i].tag = (int64_t)i;
    }
}

const AirType *air_type(AirTypeTable *table, AirTypeKind kind, const AirType *const *arguments,
                        size_t count) {
    static const char *const names[] = {
        "Int", "ByteArray", "String", "Data", "G1Element", "G2Element", "MillerLoopResult",
        "fn",  "Bool",      "Void",   "List", "Pair",      "Tuple",
    };
    AirType *type = intern(table, kind, NULL, arguments, count);
    if (type->name) {
        return type;
    }
    type->name = names[kind];
    if (kind == AIR_TYPE_BOOL) {
        add_variants(table->arena, type, 2);
    } else if (kind == AIR_TYPE_LIST) {
        add_variants(table->arena, type, 2);
        const AirType *fields[] = {arguments[0], type};
        type->variants[AIR_CONS].arity = COUNT_OF(fields);
        type->variants[AIR_CONS].fields = arena_copy(table->arena, fields, sizeof(fields));
    } else if (kind == AIR_TYPE_UNIT || kind == AIR_TYPE_PAIR || kind == AIR_TYPE_TUPLE) {
        add_variants(table->arena, type, 1);
        type->variants[0].arity = count;
        type->variants[0].fields = type->arguments;
        type->is_row = kind == AIR_TYPE_TUPLE;
    }
    return type;
}

AirType *air_type_custom(AirTypeTable *table, const void *definition,
                         const AirType *const *arguments, size_t count) {
    return intern(table, AIR_TYPE_CUSTOM, definition, arguments, count);
}
