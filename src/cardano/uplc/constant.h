// UPLC constants and their types. Data is a constant like any other.
//
// A constant is immutable, so threads may share it, and the machine computes on this very form.
// `const UplcConstant *` is a handle, which holds a small integer in place: never dereference it.
#pragma once

#include "core/bigint.h"

typedef enum {
    UPLC_INTEGER,
    UPLC_BYTES,
    UPLC_STRING,
    UPLC_UNIT,
    UPLC_BOOL,
    UPLC_G1,
    UPLC_G2,
    UPLC_MILLER_RESULT,
    UPLC_VALUE,
    UPLC_DATA,
    UPLC_LIST,
    UPLC_ARRAY,
    UPLC_PAIR,
} UplcTypeKind;

typedef struct UplcType UplcType;

struct UplcType {
    UplcTypeKind kind;
    const UplcType *first;  // a list's or an array's element, or a pair's left side
    const UplcType *second; // a pair's right side; for a list, the array type that it converts to
};

// For the kinds up to UPLC_DATA.
const UplcType *uplc_type(UplcTypeKind kind);
const UplcType *uplc_list_type(Arena *arena, const UplcType *element);
const UplcType *uplc_array_type(Arena *arena, const UplcType *element);
const UplcType *uplc_pair_type(Arena *arena, const UplcType *first, const UplcType *second);
// Types are compared by structure: they outlive no arena in common to be interned in.
bool uplc_type_equal(const UplcType *a, const UplcType *b);

extern const UplcType uplc_data_type;
extern const UplcType uplc_data_list_type;
extern const UplcType uplc_data_pair_type;
extern const UplcType uplc_data_map_type; // a list of pairs of Data

// In the order of chooseData's branches.
typedef enum {
    UPLC_DATA_CONSTR,
    UPLC_DATA_MAP,
    UPLC_DATA_LIST,
    UPLC_DATA_INTEGER,
    UPLC_DATA_BYTES,
} UplcDataKind;

typedef struct UplcObject UplcConstant;
typedef VEC(const UplcConstant *) UplcConstantList;

// Where constants are made. Outside the machine it is just an arena: pass UPLC_HEAP(arena).
typedef struct {
    Arena *arena;
    char *cursor;
    char *limit;
    uint64_t mark; // put in each header; non-zero in a collected heap
} UplcHeap;

#define UPLC_HEAP(backing) (&(UplcHeap){.arena = (backing)})

const UplcConstant *uplc_unit(void);
const UplcConstant *uplc_bool(bool value);
const UplcConstant *uplc_int(UplcHeap *heap, int64_t value);
const UplcConstant *uplc_integer(UplcHeap *heap, BigInt value);
const UplcConstant *uplc_bytes(UplcHeap *heap, Str bytes);
// `text` is UTF-8.
const UplcConstant *uplc_string(UplcHeap *heap, Str text);
const UplcConstant *uplc_pair(UplcHeap *heap, const UplcConstant *first,
                              const UplcConstant *second);
// `type` is that of the list or the array itself.
const UplcConstant *uplc_nil(UplcHeap *heap, const UplcType *type);
const UplcConstant *uplc_cons(UplcHeap *heap, const UplcConstant *head, const UplcConstant *tail);
const UplcConstant *uplc_list(UplcHeap *heap, const UplcType *type,
                              const UplcConstant *const *items, size_t count);
const UplcConstant *uplc_array(UplcHeap *heap, const UplcType *type,
                               const UplcConstant *const *items, size_t count);

// `tag` is an integer and `fields` a list of Data.
const UplcConstant *uplc_data_constr(UplcHeap *heap, const UplcConstant *tag,
                                     const UplcConstant *fields);
// Any other kind, around a list of pairs of Data, a list of Data, an integer or a byte string.
const UplcConstant *uplc_data_wrap(UplcHeap *heap, UplcDataKind kind, const UplcConstant *content);
// Shorthand for uplc_data_constr.
const UplcConstant *uplc_data_record(UplcHeap *heap, int64_t tag, const UplcConstant *const *fields,
                                     size_t count);

// Takes the Data from `first` on off a parser's stack, as a list of them or of their pairs.
const UplcConstant *uplc_data_items_pop(UplcHeap *heap, UplcConstantList *stack, size_t first,
                                        bool is_map);

UplcTypeKind uplc_constant_kind(const UplcConstant *constant);
const UplcType *uplc_constant_type(const UplcConstant *constant);
// Of the same type and value. Data compares as equalsData does.
bool uplc_constant_equal(Arena *scratch, const UplcConstant *a, const UplcConstant *b);

// Each accessor wants a constant of its own kind. Results borrow from the constant.
bool uplc_bool_value(const UplcConstant *constant);
BigInt uplc_integer_value(const UplcConstant *constant);
// Of a byte string or a string.
Str uplc_bytes_value(const UplcConstant *constant);
bool uplc_list_is_empty(const UplcConstant *list);
size_t uplc_list_length(const UplcConstant *list);
const UplcConstant *uplc_head(const UplcConstant *list);
const UplcConstant *uplc_tail(const UplcConstant *list);
const UplcConstant *uplc_first(const UplcConstant *pair);
const UplcConstant *uplc_second(const UplcConstant *pair);
size_t uplc_array_length(const UplcConstant *array);
const UplcConstant *const *uplc_array_items(const UplcConstant *array);

UplcDataKind uplc_data_kind(const UplcConstant *data);
const UplcConstant *uplc_data_tag(const UplcConstant *constr);
// What uplc_data_wrap took, or a constructor's list of fields.
const UplcConstant *uplc_data_content(const UplcConstant *data);

// `cell` is each non-empty suffix of the list in turn: its element is uplc_head(cell).
#define UPLC_LIST_EACH(cell, list)                                                                 \
    for (const UplcConstant *cell = (list); !uplc_list_is_empty(cell); cell = uplc_tail(cell))
