// Makes, inspects and compares constants.
#include "cardano/uplc/object.h"

_Static_assert(sizeof(mp_limb_t) == sizeof(Word), "integers are priced in 64-bit limbs");

const Object object_unit = {OBJECT_UNIT};
const Object object_false = {OBJECT_BOOL};
const Object object_true = {OBJECT_BOOL | 1 << HEADER_SIZE_SHIFT};

enum {
    HEAP_BLOCK_SIZE = 256 << 10
};

void *heap_refill(UplcHeap *heap, size_t size) {
    if (!heap->mark || size > HEAP_BLOCK_SIZE / 8) {
        return arena_alloc_raw(heap->arena, size);
    }
    char *block = arena_alloc_raw(heap->arena, HEAP_BLOCK_SIZE);
    heap->cursor = block + size;
    heap->limit = block + HEAP_BLOCK_SIZE;
    return block;
}

const UplcConstant *uplc_unit(void) {
    return &object_unit;
}

const UplcConstant *uplc_bool(bool value) {
    return object_bool(value);
}

const UplcConstant *uplc_int(UplcHeap *heap, int64_t value) {
    if (fits_small(value)) {
        return small_make(value);
    }
    Object *integer = object_new(heap, OBJECT_INTEGER, 2 + (value < 0), 1);
    integer->words[0].bits = value < 0 ? -(uint64_t)value : (uint64_t)value;
    return integer;
}

const UplcConstant *uplc_integer(UplcHeap *heap, BigInt value) {
    if (!value.limbs) {
        return uplc_int(heap, value.small);
    }
    size_t limbs = (size_t)(value.small < 0 ? -value.small : value.small);
    Object *integer = object_new(heap, OBJECT_INTEGER, 2 * limbs + (value.small < 0), limbs);
    memcpy(integer->words, value.limbs, limbs * sizeof(Word));
    return integer;
}

static const Object *blob(UplcHeap *heap, ObjectKind kind, Str bytes) {
    Object *object = object_new_blob(heap, kind, bytes.length);
    if (bytes.length) {
        memcpy(object->words, bytes.data, bytes.length);
    }
    return object;
}

const UplcConstant *uplc_bytes(UplcHeap *heap, Str bytes) {
    return blob(heap, OBJECT_BYTES, bytes);
}

const UplcConstant *uplc_string(UplcHeap *heap, Str text) {
    return blob(heap, OBJECT_STRING, text);
}

const UplcConstant *uplc_pair(UplcHeap *heap, const UplcConstant *first,
                              const UplcConstant *second) {
    const UplcType *type =
        uplc_pair_type(heap->arena, uplc_constant_type(first), uplc_constant_type(second));
    return object_new_cell(heap, OBJECT_PAIR, type, first, second);
}

const UplcConstant *uplc_nil(UplcHeap *heap, const UplcType *type) {
    Object *nil = object_new(heap, OBJECT_NIL, 0, 1);
    nil->words[0].type = type;
    return nil;
}

const UplcConstant *uplc_cons(UplcHeap *heap, const UplcConstant *head, const UplcConstant *tail) {
    return object_new_cell(heap, OBJECT_CONS, tail->words[0].type, head, tail);
}

const UplcConstant *uplc_list(UplcHeap *heap, const UplcType *type,
                              const UplcConstant *const *items, size_t count) {
    const UplcConstant *list = uplc_nil(heap, type);
    while (count > 0) {
        list = uplc_cons(heap, items[--count], list);
    }
    return list;
}

const UplcConstant *uplc_array(UplcHeap *heap, const UplcType *type,
                               const UplcConstant *const *items, size_t count) {
    Object *array = object_new(heap, OBJECT_ARRAY, count, count + 1);
    array->words[0].type = type;
    for (size_t i = 0; i < count; i++) {
        array->words[i + 1].object = items[i];
    }
    return array;
}

const UplcConstant *uplc_data_constr(UplcHeap *heap, const UplcConstant *tag,
                                     const UplcConstant *fields) {
    size_t weight = DATA_NODE_WEIGHT + object_size(fields);
    Object *data = object_new(heap, OBJECT_DATA_CONSTR, MIN(weight, OBJECT_MAX_SIZE), 2);
    data->words[0].object = fields;
    data->words[1].object = tag;
    return data;
}

const UplcConstant *uplc_data_wrap(UplcHeap *heap, UplcDataKind kind, const UplcConstant *content) {
    size_t weight = DATA_NODE_WEIGHT;
    if (kind == UPLC_DATA_INTEGER) {
        weight += integer_words(content);
    } else if (kind == UPLC_DATA_BYTES) {
        weight += bytes_words(object_size(content));
    } else {
        weight += object_size(content);
    }
    Object *data =
        object_new(heap, (ObjectKind)(OBJECT_DATA_CONSTR + kind), MIN(weight, OBJECT_MAX_SIZE), 1);
    data->words[0].object = content;
    return data;
}

const UplcConstant *uplc_data_record(UplcHeap *heap, int64_t tag, const UplcConstant *const *fields,
                                     size_t count) {
    const UplcConstant *list = uplc_list(heap, &uplc_data_list_type, fields, count);
    return uplc_data_constr(heap, uplc_int(heap, tag), list);
}

const Object *uplc_data_items_pop(UplcHeap *heap, UplcConstantList *stack, size_t first,
                                  bool is_map) {
    const Object *list = uplc_nil(heap, is_map ? &uplc_data_map_type : &uplc_data_list_type);
    while (stack->count > first) {
        const Object *item = VEC_POP(stack);
        if (is_map) {
            item = uplc_pair(heap, VEC_POP(stack), item);
        }
        list = uplc_cons(heap, item, list);
    }
    return list;
}

const UplcType *uplc_constant_type(const UplcConstant *constant) {
    ObjectKind kind = object_kind(constant);
    if (kind <= OBJECT_VALUE) {
        return uplc_type((UplcTypeKind)kind);
    }
    return kind <= OBJECT_DATA_BYTES ? &uplc_data_type : constant->words[0].type;
}

UplcTypeKind uplc_constant_kind(const UplcConstant *constant) {
    return uplc_constant_type(constant)->kind;
}

bool uplc_bool_value(const UplcConstant *constant) {
    return constant == &object_true;
}

BigInt uplc_integer_value(const UplcConstant *constant) {
    if (is_small(constant)) {
        return bigint_from_i64(small_value(constant));
    }
    int64_t limbs = (int64_t)integer_words(constant);
    bool negative = object_size(constant) & 1;
    uint64_t lowest = constant->words[0].bits;
    if (limbs == 1 && lowest <= (uint64_t)INT64_MAX + negative) {
        return bigint_from_i64((int64_t)(negative ? -lowest : lowest));
    }
    return (BigInt){negative ? -limbs : limbs, (const mp_limb_t *)constant->words};
}

Str uplc_bytes_value(const UplcConstant *constant) {
    return object_bytes(constant);
}

bool uplc_list_is_empty(const UplcConstant *list) {
    return object_kind(list) == OBJECT_NIL;
}

size_t uplc_list_length(const UplcConstant *list) {
    size_t length = 0;
    UPLC_LIST_EACH (cell, list) {
        length++;
    }
    return length;
}

const UplcConstant *uplc_head(const UplcConstant *list) {
    return list->words[1].object;
}

const UplcConstant *uplc_tail(const UplcConstant *list) {
    return list->words[2].object;
}

const UplcConstant *uplc_first(const UplcConstant *pair) {
    return pair->words[1].object;
}

const UplcConstant *uplc_second(const UplcConstant *pair) {
    return pair->words[2].object;
}

size_t uplc_array_length(const UplcConstant *array) {
    return object_size(array);
}

const UplcConstant *const *uplc_array_items(const UplcConstant *array) {
    return (const UplcConstant *const *)(array->words + 1);
}

UplcDataKind uplc_data_kind(const UplcConstant *data) {
    return (UplcDataKind)(object_kind(data) - OBJECT_DATA_CONSTR);
}

const UplcConstant *uplc_data_tag(const UplcConstant *constr) {
    return constr->words[1].object;
}

const UplcConstant *uplc_data_content(const UplcConstant *data) {
    return data->words[0].object;
}

typedef struct {
    const Object *a;
    const Object *b;
} Comparison;

typedef VEC(Comparison) ComparisonStack;

// Compares all but the parts of two objects, and puts the parts on the stack.
static bool equal_outside(Arena *scratch, const Object *a, const Object *b,
                          ComparisonStack *parts) {
    if (is_small(a) || is_small(b) || (a->header ^ b->header) & ~(uint64_t)HEADER_COLLECTED) {
        return false;
    }
    size_t first = 1;
    size_t end = 1;
    switch (object_kind(a)) {
    case OBJECT_INTEGER:
        return memcmp(a->words, b->words, integer_words(a) * sizeof(Word)) == 0;
    case OBJECT_DATA_CONSTR:
        end = 2;
        FALLTHROUGH;
    case OBJECT_DATA_MAP:
    case OBJECT_DATA_LIST:
    case OBJECT_DATA_INTEGER:
    case OBJECT_DATA_BYTES:
        first = 0;
        break;
    case OBJECT_PAIR:
    case OBJECT_CONS:
        end = 3;
        break;
    case OBJECT_VALUE:
    case OBJECT_ARRAY:
        end = 1 + object_size(a);
        break;
    case OBJECT_NIL:
        break;
    default:
        return str_equal(object_bytes(a), object_bytes(b));
    }
    while (end-- > first) {
        if (a->words[end].object != b->words[end].object) {
            VEC_PUSH(scratch, parts, (Comparison){a->words[end].object, b->words[end].object});
        }
    }
    return true;
}

bool uplc_constant_equal(Arena *scratch, const UplcConstant *a, const UplcConstant *b) {
    if (a == b) {
        return true;
    }
    if (!uplc_type_equal(uplc_constant_type(a), uplc_constant_type(b))) {
        return false;
    }
    Comparison room[32];
    ComparisonStack parts = {room, 0, COUNT_OF(room)};
    Comparison next = {a, b};
    while (equal_outside(scratch, next.a, next.b, &parts)) {
        if (parts.count == 0) {
            return true;
        }
        next = VEC_POP(&parts);
    }
    return false;
}
