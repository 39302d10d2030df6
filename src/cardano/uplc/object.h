// The layout of constants and of the machine's other values. Private to this folder.
//
// A handle with its low bit set is an integer of 63 bits. Any other points at a header, which
// holds a kind, a mark for the collector and a size, followed by words.
#pragma once

#include "cardano/uplc/constant.h"

#define ALWAYS_INLINE static inline __attribute__((always_inline))

typedef struct UplcObject Object;
typedef struct UplcNode UplcNode;

// The comments give the meaning of the size, and then the words.
typedef enum {
    OBJECT_INTEGER = UPLC_INTEGER, // twice the limbs, plus 1 if negative; the limbs
    OBJECT_BYTES = UPLC_BYTES,     // the length; the bytes, as for strings and BLS12-381 elements
    OBJECT_STRING = UPLC_STRING,
    OBJECT_UNIT = UPLC_UNIT,
    OBJECT_BOOL = UPLC_BOOL, // 0 or 1
    OBJECT_G1 = UPLC_G1,
    OBJECT_G2 = UPLC_G2,
    OBJECT_MILLER_RESULT = UPLC_MILLER_RESULT,
    OBJECT_VALUE = UPLC_VALUE,      // the items; depth, then (policy, name, amount) in order
    OBJECT_DATA_CONSTR = UPLC_DATA, // weight; fields, tag
    OBJECT_DATA_MAP,                // weight; content, as for the next three
    OBJECT_DATA_LIST,
    OBJECT_DATA_INTEGER,
    OBJECT_DATA_BYTES,
    OBJECT_PAIR,    // weight; type, first, second
    OBJECT_CONS,    // weight; type, head, tail
    OBJECT_NIL,     // 0; type
    OBJECT_ARRAY,   // the items; type, items
    OBJECT_LAMBDA,  // 0; node, environment
    OBJECT_DELAY,   // 0; node, environment
    OBJECT_CONSTR,  // the fields; tag, fields
    OBJECT_PARTIAL, // the arguments so far; builtin and missing forces, arguments
    OBJECT_BINDING, // 0; value, the binding before, the last binding of the group before
    OBJECT_BINDER,  // 0; a UplcBinder, standing for an unknown value while a term is read back
    OBJECT_MOVED,   // 0; where the collector put it
} ObjectKind;

typedef union {
    const Object *object;
    const UplcType *type;
    const UplcNode *node;
    void *pointer;
    uint64_t bits;
} Word;

struct UplcObject {
    uint64_t header;
    Word words[];
};

enum {
    HEADER_KIND_MASK = 0xFF,
    HEADER_COLLECTED = 0x100,
    HEADER_SIZE_SHIFT = 16,
    DATA_NODE_WEIGHT = 4,
};

#define OBJECT_MAX_SIZE (UINT64_MAX >> HEADER_SIZE_SHIFT)

extern const Object object_unit;
extern const Object object_false;
extern const Object object_true;
extern const UplcType uplc_constr_parts_type; // what unConstrData gives

ALWAYS_INLINE bool is_small(const Object *object) {
    return (uintptr_t)object & 1;
}

ALWAYS_INLINE bool fits_small(int64_t value) {
    return value >= INT64_MIN / 2 && value <= INT64_MAX / 2;
}

ALWAYS_INLINE const Object *small_make(int64_t value) {
    return (Word){.bits = (uint64_t)value << 1 | 1}.object;
}

ALWAYS_INLINE int64_t small_value(const Object *object) {
    return (intptr_t)object >> 1;
}

ALWAYS_INLINE ObjectKind object_kind(const Object *object) {
    return is_small(object) ? OBJECT_INTEGER : (ObjectKind)(object->header & HEADER_KIND_MASK);
}

ALWAYS_INLINE size_t object_size(const Object *object) {
    return object->header >> HEADER_SIZE_SHIFT;
}

ALWAYS_INLINE bool object_is_constant(const Object *object) {
    return object_kind(object) <= OBJECT_ARRAY;
}

ALWAYS_INLINE bool object_is_data(const Object *object) {
    return object_kind(object) >= OBJECT_DATA_CONSTR && object_kind(object) <= OBJECT_DATA_BYTES;
}

ALWAYS_INLINE bool object_is_list(const Object *object) {
    return object_kind(object) == OBJECT_CONS || object_kind(object) == OBJECT_NIL;
}

ALWAYS_INLINE bool object_is_list_of_type(const Object *object, const UplcType *interned) {
    return object_is_list(object) && object->words[0].type == interned;
}

ALWAYS_INLINE const Object *object_bool(bool value) {
    return value ? &object_true : &object_false;
}

ALWAYS_INLINE Str object_bytes(const Object *object) {
    return (Str){(const char *)object->words, object_size(object)};
}

// The size that the cost model gives the Data inside an object. Each cell keeps it, so that
// pricing equalsData takes no walk.
ALWAYS_INLINE size_t object_weight(const Object *object) {
    ObjectKind kind = object_kind(object);
    return kind >= OBJECT_DATA_CONSTR && kind <= OBJECT_CONS ? object_size(object) : 0;
}

// Both in 64-bit words, and never 0.
ALWAYS_INLINE size_t bytes_words(size_t length) {
    return length ? (length + 7) / 8 : 1;
}

ALWAYS_INLINE size_t integer_words(const Object *integer) {
    return is_small(integer) ? 1 : object_size(integer) / 2;
}

NEVER_NULL void *heap_refill(UplcHeap *heap, size_t size);

// Never collects, so callers need not root what they hold. `words` is at least 1.
ALWAYS_INLINE Object *object_new(UplcHeap *heap, ObjectKind kind, size_t size, size_t words) {
    size_t bytes = sizeof(Object) + words * sizeof(Word);
    Object *object = (Object *)heap->cursor;
    if (LIKELY(bytes <= (uintptr_t)heap->limit - (uintptr_t)heap->cursor)) {
        heap->cursor += bytes;
    } else {
        object = heap_refill(heap, bytes);
    }
    object->header = kind | heap->mark | (uint64_t)size << HEADER_SIZE_SHIFT;
    return object;
}

// The caller fills in its bytes.
ALWAYS_INLINE Object *object_new_blob(UplcHeap *heap, ObjectKind kind, size_t length) {
    return object_new(heap, kind, length, bytes_words(length));
}

// A pair or a list cell.
ALWAYS_INLINE const Object *object_new_cell(UplcHeap *heap, ObjectKind kind, const UplcType *type,
                                            const Object *first, const Object *second) {
    size_t weight = object_weight(first) + object_weight(second);
    Object *cell = object_new(heap, kind, MIN(weight, OBJECT_MAX_SIZE), 3);
    cell->words[0].type = type;
    cell->words[1].object = first;
    cell->words[2].object = second;
    return cell;
}
