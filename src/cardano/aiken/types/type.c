// Interning, substitution and printing of types.
#include "cardano/aiken/types/type.h"

#include <stdatomic.h>

enum {
    BUCKET_BITS = 13,
    TEXT_LIMIT = 400
};

// Buckets only grow, at their heads, so readers need no lock.
struct AikenTypeTable {
    _Atomic(const AikenType *) buckets[1 << BUCKET_BITS];
};

#define SIMPLE(of_kind, with_flags)                                                                \
    [of_kind] = {                                                                                  \
        .kind = (of_kind), .flags = (with_flags), .canonical = &aiken_simple_types[of_kind]}

const AikenType aiken_simple_types[AIKEN_TYPE_ERROR + 1] = {
    SIMPLE(AIKEN_TYPE_INT, 0),
    SIMPLE(AIKEN_TYPE_BYTES, 0),
    SIMPLE(AIKEN_TYPE_STRING, 0),
    SIMPLE(AIKEN_TYPE_BOOL, 0),
    SIMPLE(AIKEN_TYPE_VOID, 0),
    SIMPLE(AIKEN_TYPE_DATA, 0),
    SIMPLE(AIKEN_TYPE_G1, 0),
    SIMPLE(AIKEN_TYPE_G2, 0),
    SIMPLE(AIKEN_TYPE_MILLER_RESULT, AIKEN_HAS_NON_DATA),
    SIMPLE(AIKEN_TYPE_ERROR, AIKEN_HAS_ERROR),
};

const char *aiken_type_builtin_name(AikenTypeKind kind) {
    static const char *const names[] = {
        [AIKEN_TYPE_INT] = "Int",
        [AIKEN_TYPE_BYTES] = "ByteArray",
        [AIKEN_TYPE_STRING] = "String",
        [AIKEN_TYPE_BOOL] = "Bool",
        [AIKEN_TYPE_VOID] = "Void",
        [AIKEN_TYPE_DATA] = "Data",
        [AIKEN_TYPE_G1] = "G1Element",
        [AIKEN_TYPE_G2] = "G2Element",
        [AIKEN_TYPE_MILLER_RESULT] = "MillerLoopResult",
        [AIKEN_TYPE_LIST] = "List",
        [AIKEN_TYPE_PAIR] = "Pair",
    };
    return kind < COUNT_OF(names) ? names[kind] : NULL;
}

AikenTypeTable *aiken_type_table_create(Arena *arena) {
    return ARENA_NEW(arena, AikenTypeTable);
}

static uint64_t mix(uint64_t hash, const void *pointer) {
    return (hash ^ (hash >> 29) ^ (uintptr_t)pointer) * 0x9E3779B97F4A7C15U;
}

static bool same_shape(const AikenType *a, const AikenType *b) {
    if (a->kind != b->kind || a->definition != b->definition || a->alias != b->alias ||
        a->count != b->count || (a->kind == AIKEN_TYPE_GENERIC && a->canonical != b->canonical)) {
        return false;
    }
    return a->count == 0 || memcmp((const void *)a->arguments, (const void *)b->arguments,
                                   a->count * sizeof(void *)) == 0;
}

static uint32_t flags_of(const AikenType *shape) {
    uint32_t flags = shape->alias ? shape->alias->flags & AIKEN_HAS_GENERIC : 0;
    if (shape->kind <= AIKEN_TYPE_ERROR) {
        flags |= aiken_simple_types[shape->kind].flags;
    } else if (shape->kind == AIKEN_TYPE_FUNCTION) {
        flags |= AIKEN_HAS_NON_DATA;
    } else if (shape->kind == AIKEN_TYPE_GENERIC) {
        flags |= AIKEN_HAS_GENERIC;
    } else if (shape->kind == AIKEN_TYPE_CUSTOM && !shape->definition->is_public) {
        flags |= AIKEN_HAS_PRIVATE;
    }
    for (size_t i = 0; i < shape->count; i++) {
        flags |= shape->arguments[i]->flags;
    }
    return flags;
}

static AikenType *copy_shape(Arena *arena, const AikenType *shape) {
    AikenType *type = arena_copy(arena, shape, sizeof *shape);
    if (shape->count > 0) {
        type->arguments = (const AikenType **)arena_copy(arena, (const void *)shape->arguments,
                                                         shape->count * sizeof(void *));
    }
    return type;
}

static const AikenType *canonical_of(Context *context, AikenTypeTable *table,
                                     const AikenType *type) {
    if (type->kind == AIKEN_TYPE_GENERIC) {
        return type->canonical;
    }
    AikenType shape = *type;
    const AikenType **arguments = NULL;
    for (size_t i = 0; i < type->count; i++) {
        if (type->arguments[i]->canonical != type->arguments[i]) {
            if (!arguments) {
                shape.arguments = arguments =
                    (const AikenType **)copy_shape(context->arena, type)->arguments;
            }
            arguments[i] = type->arguments[i]->canonical;
        }
    }
    shape.alias = NULL;
    return arguments || type->alias ? aiken_type_make(context, table, shape) : type;
}

const AikenType *aiken_type_make(Context *context, AikenTypeTable *table, AikenType shape) {
    if (!shape.alias && shape.kind <= AIKEN_TYPE_ERROR) {
        return aiken_type_simple(shape.kind);
    }
    if (!shape.alias && shape.kind == AIKEN_TYPE_GENERIC) {
        return shape.canonical;
    }
    shape.flags = flags_of(&shape);
    if (shape.flags & AIKEN_HAS_VARIABLE) {
        shape.alias = shape.canonical = shape.next = NULL;
        return copy_shape(context->arena, &shape);
    }
    uint64_t hash = mix(mix(shape.kind, shape.definition), shape.alias);
    for (size_t i = 0; i < shape.count; i++) {
        hash = mix(hash, shape.arguments[i]);
    }
    _Atomic(const AikenType *) *bucket = &table->buckets[hash >> (64 - BUCKET_BITS)];
    const AikenType *head = atomic_load(bucket);
    AikenType *created = NULL;
    do {
        for (const AikenType *known = head; known; known = known->next) {
            if (same_shape(known, &shape)) {
                return known;
            }
        }
        if (!created) {
            created = copy_shape(context->arena, &shape);
            created->canonical = canonical_of(context, table, created);
        }
        created->next = head;
    } while (!atomic_compare_exchange_strong(bucket, &head, created));
    return created;
}

const AikenType *aiken_type_generic(Arena *arena, const Name *name) {
    AikenType *type = ARENA_MAKE(arena, AikenType, .kind = AIKEN_TYPE_GENERIC,
                                 .flags = AIKEN_HAS_GENERIC, .name = name);
    type->canonical = type;
    return type;
}

const AikenType *aiken_type_with_alias(Context *context, AikenTypeTable *table,
                                       const AikenType *type, const AikenType *alias) {
    if ((type->flags | alias->flags) & AIKEN_HAS_VARIABLE) {
        return type;
    }
    AikenType shape = *type;
    shape.alias = alias;
    return aiken_type_make(context, table, shape);
}

const AikenType *aiken_type_map(Context *context, AikenTypeTable *table, const AikenType *type,
                                AikenTypeMapping *mapping, void *data) {
    context_check_stack(context, NO_SPAN);
    const AikenType *few[8];
    const AikenType **arguments = type->count <= COUNT_OF(few)
                                      ? few
                                      : ARENA_ARRAY(context->arena, const AikenType *, type->count);
    bool is_changed = false;
    for (size_t i = 0; i < type->count; i++) {
        arguments[i] = mapping(type->arguments[i], data);
        is_changed |= arguments[i] != type->arguments[i];
    }
    AikenType shape = *type;
    shape.arguments = type->count ? arguments : NULL;
    if (type->alias) {
        shape.alias = mapping(type->alias, data);
        shape.alias = shape.alias->flags & AIKEN_HAS_VARIABLE ? NULL : shape.alias;
    }
    return is_changed || shape.alias != type->alias ? aiken_type_make(context, table, shape) : type;
}

typedef struct {
    Context *context;
    AikenTypeTable *table;
    AikenTypeList parameters;
    const AikenType *const *arguments;
} Substitution;

static const AikenType *substitute(const AikenType *type, void *data) {
    const Substitution *substitution = data;
    if (!(type->flags & AIKEN_HAS_GENERIC)) {
        return type;
    }
    for (size_t i = 0; type->kind == AIKEN_TYPE_GENERIC && i < substitution->parameters.count;
         i++) {
        if (substitution->parameters.items[i] == type->canonical) {
            const AikenType *argument = substitution->arguments[i];
            return type->alias ? aiken_type_with_alias(substitution->context, substitution->table,
                                                       argument, substitute(type->alias, data))
                               : argument;
        }
    }
    return aiken_type_map(substitution->context, substitution->table, type, substitute, data);
}

const AikenType *aiken_type_substitute(Context *context, AikenTypeTable *table,
                                       const AikenType *type, AikenTypeList parameters,
                                       const AikenType *const *arguments) {
    return substitute(type, &(Substitution){context, table, parameters, arguments});
}

const AikenType *aiken_type_of_field(Context *context, AikenTypeTable *table,
                                     const AikenType *owner, const AikenField *field) {
    return aiken_type_substitute(context, table, field->type, owner->definition->parameters,
                                 owner->arguments);
}

bool aiken_type_holds_opaque(const AikenType *type) {
    type = aiken_type_resolve(type);
    if (type->kind == AIKEN_TYPE_CUSTOM && type->definition->holds_opaque) {
        return true;
    }
    for (size_t i = 0; i < type->count && type->kind != AIKEN_TYPE_FUNCTION; i++) {
        if (aiken_type_holds_opaque(type->arguments[i])) {
            return true;
        }
    }
    return false;
}

static void write_type(Buffer *out, const AikenType *type);

static void write_arguments(Buffer *out, const AikenType *type, size_t count,
                            const char *brackets) {
    buffer_add_byte(out, brackets[0]);
    for (size_t i = 0; i < count; i++) {
        buffer_add_text(out, i ? ", " : "");
        if (out->length > TEXT_LIMIT) {
            buffer_add_text(out, "...");
            break;
        }
        write_type(out, type->arguments[i]);
    }
    buffer_add_byte(out, brackets[1]);
}

static void write_type(Buffer *out, const AikenType *type) {
    type = aiken_type_resolve(type);
    type = type->alias ? type->alias : type;
    if (out->length > TEXT_LIMIT) {
        buffer_add_text(out, "...");
    } else if (type->kind == AIKEN_TYPE_FUNCTION) {
        buffer_add_text(out, "fn");
        write_arguments(out, type, type->count - 1, "()");
        buffer_add_text(out, " -> ");
        write_type(out, aiken_type_result(type));
    } else if (type->kind == AIKEN_TYPE_TUPLE) {
        write_arguments(out, type, type->count, "()");
    } else {
        const Name *name = type->definition ? type->definition->name : type->name;
        const char *text = name ? name->text : aiken_type_builtin_name(type->kind);
        buffer_add_text(out, text ? text : "_");
        if (type->count > 0) {
            write_arguments(out, type, type->count, "<>");
        }
    }
}

const char *aiken_type_text(Arena *arena, const AikenType *type) {
    Buffer out = {.arena = arena};
    write_type(&out, type);
    return buffer_str(&out).data;
}
