// The type table. Each entry is keyed on the bytes of a list of words that identifies it.
#include "field/front/types.h"

// GT4Py marks a staggered dimension by this prefix to its name.
#define STAGGERED "_Staggered"

// Returns the slot for `key`. Only a new key is copied into the table.
static void **intern(FieldTypeTable *table, Map *map, const uintptr_t *key, size_t count) {
    Str bytes = {(const char *)key, count * sizeof(*key)};
    if (!map_get_str(map, bytes)) {
        bytes = str_copy(table->context->arena, bytes);
    }
    return map_slot_str(table->context->arena, map, bytes);
}

const Dimension *field_dimension(FieldTypeTable *table, Str name, DimensionKind kind) {
    const Dimension *base = NULL;
    Str bare = name;
    while (str_starts_with(bare, STR(STAGGERED))) {
        bare = str_slice(bare, strlen(STAGGERED), bare.length);
    }
    if (bare.length != name.length) {
        base = field_dimension(table, bare, kind);
    }
    const Name *interned = name_intern(table->context, name);
    uintptr_t key[] = {(uintptr_t)interned, kind};
    void **slot = intern(table, &table->dimensions, key, COUNT_OF(key));
    if (!*slot) {
        Dimension *dimension = ARENA_MAKE(table->context->arena, Dimension, interned, kind, base);
        dimension->base = base ? base : dimension;
        *slot = dimension;
    }
    return *slot;
}

const Dimension *field_dimension_flip(FieldTypeTable *table, const Dimension *dimension) {
    if (dimension->base != dimension) {
        return dimension->base;
    }
    const Name *name = name_format(table->context, STAGGERED "%s", dimension->name->text);
    return field_dimension(table, name_str(name), dimension->kind);
}

const char *dimension_kind_name(DimensionKind kind) {
    static const char *const names[] = {
        [DIMENSION_HORIZONTAL] = "horizontal",
        [DIMENSION_LOCAL] = "local",
        [DIMENSION_VERTICAL] = "vertical",
    };
    return names[kind];
}

bool dimension_kind_parse(Str name, DimensionKind *kind) {
    for (*kind = DIMENSION_HORIZONTAL; *kind <= DIMENSION_VERTICAL; (*kind)++) {
        if (str_is(name, dimension_kind_name(*kind))) {
            return true;
        }
    }
    return false;
}

bool field_dtype_parse(Str name, DType *dtype) {
    for (*dtype = DTYPE_BOOL; *dtype < DTYPE_COUNT; (*dtype)++) {
        if (str_is(name, dtype_name(*dtype))) {
            return true;
        }
    }
    return false;
}

const FieldOffset *field_offset(FieldTypeTable *table, FieldOffset offset) {
    uintptr_t key[] = {(uintptr_t)offset.tag, (uintptr_t)offset.source, (uintptr_t)offset.target,
                       (uintptr_t)offset.local};
    void **slot = intern(table, &table->offsets, key, COUNT_OF(key));
    if (!*slot) {
        *slot = arena_copy(table->context->arena, &offset, sizeof(offset));
    }
    return *slot;
}

int dimensions_find(const Dimensions *dims, const Dimension *dimension) {
    for (int axis = 0; axis < dims->rank; axis++) {
        if (dims->items[axis] == dimension) {
            return axis;
        }
    }
    return -1;
}

Dimensions dimensions_without(const Dimensions *dims, const Dimension *dimension) {
    Dimensions rest = {0};
    for (int axis = 0; axis < dims->rank; axis++) {
        if (dims->items[axis] != dimension) {
            rest.items[rest.rank++] = dims->items[axis];
        }
    }
    return rest;
}

static bool comes_before(const Dimension *a, const Dimension *b) {
    if (a->kind != b->kind) {
        return a->kind < b->kind;
    }
    return str_compare(name_str(a->base->name), name_str(b->base->name)) < 0;
}

const char *dimensions_add(Arena *arena, Dimensions *dims, const Dimension *dimension) {
    if (dimensions_find(dims, dimension) >= 0) {
        return NULL;
    }
    for (int axis = 0; axis < dims->rank; axis++) {
        const Dimension *other = dims->items[axis];
        const char *clash = NULL;
        if (other->base == dimension->base) {
            clash = "one is staggered against the other";
        } else if (other->kind == DIMENSION_LOCAL && dimension->kind == DIMENSION_LOCAL) {
            clash = "both are local";
        }
        if (clash) {
            return str_format(arena, "no field can have both `%s` and `%s`, since %s",
                              other->name->text, dimension->name->text, clash)
                .data;
        }
    }
    if (dims->rank == ITIR_MAX_RANK) {
        return str_format(arena, "a field can have at most %d dimensions", ITIR_MAX_RANK).data;
    }
    int at = dims->rank++;
    for (; at > 0 && comes_before(dimension, dims->items[at - 1]); at--) {
        dims->items[at] = dims->items[at - 1];
    }
    dims->items[at] = dimension;
    return NULL;
}

const char *dimensions_from_list(Arena *arena, const Dimension *const *items, size_t count,
                                 Dimensions *dims) {
    *dims = (Dimensions){0};
    for (size_t index = 0; index < count; index++) {
        if (dimensions_find(dims, items[index]) >= 0) {
            return str_format(arena, "`%s` is listed twice", items[index]->name->text).data;
        }
        const char *problem = dimensions_add(arena, dims, items[index]);
        if (problem) {
            return problem;
        }
    }
    for (size_t index = 0; index < count; index++) {
        if (dims->items[index] != items[index]) {
            return str_format(arena,
                              "dimensions go horizontal, local, vertical and then by name, so "
                              "these must be listed as `%s`",
                              dimensions_text(arena, dims))
                .data;
        }
    }
    return NULL;
}

const char *dimensions_text(Arena *arena, const Dimensions *dims) {
    Buffer out = {.arena = arena};
    buffer_add_byte(&out, '[');
    for (int axis = 0; axis < dims->rank; axis++) {
        buffer_printf(&out, "%s%s", axis ? ", " : "", dims->items[axis]->name->text);
    }
    buffer_add_byte(&out, ']');
    return buffer_str(&out).data;
}

static const FieldType *simple_type(FieldTypeTable *table, FieldTypeKind kind, DType dtype,
                                    const Dimensions *dims) {
    uintptr_t key[2 + ITIR_MAX_RANK] = {kind, dtype};
    for (int axis = 0; axis < dims->rank; axis++) {
        key[2 + axis] = (uintptr_t)dims->items[axis];
    }
    void **slot = intern(table, &table->types, key, 2 + (size_t)dims->rank);
    if (!*slot) {
        FieldType *type = ARENA_MAKE(table->context->arena, FieldType, .kind = kind, .dtype = dtype,
                                     .dims = *dims, .size = 1);
        type->is_data = field_type_is_leaf(type);
        type->has_annotation = type->is_data;
        type->leaf_count = type->is_data || kind == FIELD_TYPE_DOMAIN;
        *slot = type;
    }
    return *slot;
}

const FieldType *field_type_error(FieldTypeTable *table) {
    return simple_type(table, FIELD_TYPE_ERROR, DTYPE_BOOL, &(Dimensions){0});
}

const FieldType *field_type_scalar(FieldTypeTable *table, DType dtype) {
    return simple_type(table, FIELD_TYPE_SCALAR, dtype, &(Dimensions){0});
}

const FieldType *field_type_field(FieldTypeTable *table, const Dimensions *dims, DType dtype) {
    return simple_type(table, FIELD_TYPE_FIELD, dtype, dims);
}

const FieldType *field_type_dimension(FieldTypeTable *table, const Dimension *dimension) {
    return simple_type(table, FIELD_TYPE_DIMENSION, DTYPE_BOOL, &(Dimensions){1, {dimension}});
}

const FieldType *field_type_domain(FieldTypeTable *table, const Dimensions *dims) {
    return simple_type(table, FIELD_TYPE_DOMAIN, DTYPE_BOOL, dims);
}

static FieldType *tuple_create(Arena *arena, FieldTypeList elements, const Collection *collection) {
    FieldType *type = ARENA_MAKE(arena, FieldType, .kind = FIELD_TYPE_TUPLE, .size = 1,
                                 .collection = collection, .is_data = elements.count > 0);
    // The first type of a collection is its declared one.
    type->has_annotation = type->is_data && !(collection && collection->declared);
    VEC_EACH (element, elements) {
        VEC_PUSH(arena, &type->elements, *element);
        type->leaf_count += (*element)->leaf_count;
        type->size += (*element)->size;
        type->is_data &= (*element)->is_data;
        type->has_annotation &= (*element)->has_annotation;
    }
    return type;
}

const FieldType *field_type_tuple(FieldTypeTable *table, FieldTypeList elements,
                                  const Collection *collection) {
    VEC_EACH (element, elements) {
        if ((*element)->kind == FIELD_TYPE_ERROR) {
            return *element;
        }
    }
    Arena *scratch = arena_create_child(table->context->arena);
    uintptr_t *key = ARENA_ARRAY(scratch, uintptr_t, 2 + elements.count);
    key[0] = FIELD_TYPE_TUPLE;
    key[1] = (uintptr_t)collection;
    for (size_t index = 0; index < elements.count; index++) {
        key[2 + index] = (uintptr_t)elements.items[index];
    }
    void **slot = intern(table, &table->types, key, 2 + elements.count);
    arena_destroy(scratch);
    if (!*slot) {
        *slot = tuple_create(table->context->arena, elements, collection);
    }
    return *slot;
}

const FieldType *field_type_declare(FieldTypeTable *table, FieldTypeList elements,
                                    const Collection *model) {
    if (!model) {
        return field_type_tuple(table, elements, NULL);
    }
    Arena *arena = table->context->arena;
    Arena *scratch = arena_create_child(arena);
    VEC(uintptr_t) key = {0};
    VEC_PUSH(scratch, &key, (uintptr_t)model->identity);
    VEC_PUSH(scratch, &key, (uintptr_t)field_type_tuple(table, elements, NULL));
    VEC_EACH (member, model->members) {
        VEC_PUSH(scratch, &key, (uintptr_t)member->key);
        VEC_PUSH(scratch, &key, member->keyword_only);
    }
    void **slot = intern(table, &table->collections, key.items, key.count);
    arena_destroy(scratch);
    if (!*slot) {
        Collection *collection = ARENA_MAKE(arena, Collection, model->name, model->identity);
        VEC_EACH (member, model->members) {
            VEC_PUSH(arena, &collection->members, *member);
        }
        collection->declared = field_type_tuple(table, elements, collection);
        *slot = collection;
    }
    return ((const Collection *)*slot)->declared;
}

static const FieldType *with_leaves(FieldTypeTable *table, Arena *scratch, const FieldType *shape,
                                    const FieldType *const *leaves) {
    if (shape->kind != FIELD_TYPE_TUPLE) {
        return shape->leaf_count ? leaves[0] : shape;
    }
    FieldTypeList elements = {0};
    VEC_EACH (element, shape->elements) {
        VEC_PUSH(scratch, &elements, with_leaves(table, scratch, *element, leaves));
        leaves += (*element)->leaf_count;
    }
    return field_type_tuple(table, elements, shape->collection);
}

const FieldType *field_type_with_leaves(FieldTypeTable *table, const FieldType *shape,
                                        const FieldType *const *leaves) {
    if (field_type_is_leaf(shape)) {
        return leaves[0];
    }
    Arena *scratch = arena_create_child(table->context->arena);
    const FieldType *type = with_leaves(table, scratch, shape, leaves);
    arena_destroy(scratch);
    return type;
}

static void collect_leaves(Arena *arena, const FieldType *type, FieldTypeList *leaves) {
    if (type->kind != FIELD_TYPE_TUPLE && type->leaf_count) {
        VEC_PUSH(arena, leaves, type);
    }
    VEC_EACH (element, type->elements) {
        collect_leaves(arena, *element, leaves);
    }
}

FieldTypeList field_type_leaves(Arena *arena, const FieldType *type) {
    FieldTypeList leaves = {0};
    collect_leaves(arena, type, &leaves);
    return leaves;
}

bool field_type_same_shape(const FieldType *a, const FieldType *b, bool by_keys) {
    if (a->kind != FIELD_TYPE_TUPLE || b->kind != FIELD_TYPE_TUPLE) {
        return field_type_is_leaf(a) && field_type_is_leaf(b);
    }
    bool compares_keys = by_keys && a->collection && b->collection;
    bool same =
        a->elements.count == b->elements.count && (compares_keys || a->collection == b->collection);
    for (size_t index = 0; same && index < a->elements.count; index++) {
        same = field_type_same_shape(a->elements.items[index], b->elements.items[index], by_keys) &&
               (!compares_keys ||
                a->collection->members.items[index].key == b->collection->members.items[index].key);
    }
    return same;
}

ptrdiff_t field_type_member(const FieldType *type, const Name *key) {
    for (size_t index = 0; type->collection && index < type->elements.count; index++) {
        if (type->collection->members.items[index].key == key) {
            return (ptrdiff_t)index;
        }
    }
    return -1;
}

static void print_type(const FieldType *type, Buffer *out) {
    switch (type->kind) {
    case FIELD_TYPE_ERROR:
        buffer_add_text(out, "?");
        break;
    case FIELD_TYPE_SCALAR:
        buffer_add_text(out, dtype_name(type->dtype));
        break;
    case FIELD_TYPE_FIELD:
        buffer_printf(out, "Field[%s, %s]", dimensions_text(out->arena, &type->dims),
                      dtype_name(type->dtype));
        break;
    case FIELD_TYPE_DIMENSION:
        buffer_printf(out, "Dimension%s", dimensions_text(out->arena, &type->dims));
        break;
    case FIELD_TYPE_DOMAIN:
        buffer_printf(out, "Domain%s", dimensions_text(out->arena, &type->dims));
        break;
    case FIELD_TYPE_TUPLE:
        if (type->collection && type->has_annotation) {
            buffer_add(out, name_str(type->collection->name));
            break;
        }
        buffer_printf(out, "%s[", type->collection ? type->collection->name->text : "tuple");
        VEC_EACH (element, type->elements) {
            buffer_add_text(out, element == type->elements.items ? "" : ", ");
            print_type(*element, out);
        }
        buffer_add_byte(out, ']');
        break;
    }
}

const char *field_type_text(Arena *arena, const FieldType *type) {
    Buffer out = {.arena = arena};
    print_type(type, &out);
    return buffer_str(&out).data;
}
