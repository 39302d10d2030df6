// The builtins that scripts spend their time in, for the main loop to inline. Private to this
// folder.
//
// Each gives NULL unless its arguments are well typed, it succeeds, and it costs what it does for
// arguments of size 1. Then machine_call takes over.
#pragma once

#include "cardano/uplc/state.h"

ALWAYS_INLINE const Object *quick_integer(UplcBuiltin builtin, const Object *const *arguments) {
    if (UNLIKELY(!is_small(arguments[0]) || !is_small(arguments[1]))) {
        return NULL;
    }
    int64_t a = small_value(arguments[0]);
    int64_t b = small_value(arguments[1]);
    int64_t result = INT64_MAX;
    switch (builtin) {
    case UPLC_ADD_INTEGER:
        result = a + b;
        break;
    case UPLC_SUBTRACT_INTEGER:
        result = a - b;
        break;
    case UPLC_MULTIPLY_INTEGER:
        if (__builtin_mul_overflow(a, b, &result)) {
            return NULL;
        }
        break;
    // The two roundings agree where no sign is negative.
    case UPLC_DIVIDE_INTEGER:
    case UPLC_QUOTIENT_INTEGER:
        return a >= 0 && b > 0 ? small_make(a / b) : NULL;
    case UPLC_REMAINDER_INTEGER:
    case UPLC_MOD_INTEGER:
        return a >= 0 && b > 0 ? small_make(a % b) : NULL;
    case UPLC_EQUALS_INTEGER:
        return object_bool(a == b);
    case UPLC_LESS_THAN_INTEGER:
        return object_bool(a < b);
    default:
        return object_bool(a <= b);
    }
    return fits_small(result) ? small_make(result) : NULL;
}

ALWAYS_INLINE const Object *quick_word(const Object *object, ObjectKind kind, size_t word) {
    return object_kind(object) == kind ? object->words[word].object : NULL;
}

ALWAYS_INLINE const Object *quick_cons(UplcHeap *heap, const Object *head, const Object *tail) {
    if (!object_is_list(tail) || !object_is_constant(head)) {
        return NULL;
    }
    const UplcType *type = tail->words[0].type;
    bool fits = type == &uplc_data_list_type
                    ? object_is_data(head)
                    : uplc_type_equal(type->first, uplc_constant_type(head));
    return fits ? object_new_cell(heap, OBJECT_CONS, type, head, tail) : NULL;
}

ALWAYS_INLINE const Object *quick_wrap(UplcHeap *heap, bool is_well_typed, UplcDataKind kind,
                                       const Object *content) {
    return is_well_typed ? uplc_data_wrap(heap, kind, content) : NULL;
}

ALWAYS_INLINE const Object *quick_data(UplcHeap *heap, UplcBuiltin builtin,
                                       const Object *const *arguments) {
    const Object *first = arguments[0];
    switch (builtin) {
    case UPLC_CHOOSE_DATA:
        return object_is_data(first) ? arguments[1 + object_kind(first) - OBJECT_DATA_CONSTR]
                                     : NULL;
    case UPLC_CONSTR_DATA:
        return is_small(first) && small_value(first) >= 0 &&
                       object_is_list_of_type(arguments[1], &uplc_data_list_type)
                   ? uplc_data_constr(heap, first, arguments[1])
                   : NULL;
    case UPLC_MAP_DATA:
        return quick_wrap(heap, object_is_list_of_type(first, &uplc_data_map_type), UPLC_DATA_MAP,
                          first);
    case UPLC_LIST_DATA:
        return quick_wrap(heap, object_is_list_of_type(first, &uplc_data_list_type), UPLC_DATA_LIST,
                          first);
    case UPLC_I_DATA:
        return quick_wrap(heap, object_kind(first) == OBJECT_INTEGER, UPLC_DATA_INTEGER, first);
    case UPLC_B_DATA:
        return quick_wrap(heap, object_kind(first) == OBJECT_BYTES, UPLC_DATA_BYTES, first);
    case UPLC_UN_CONSTR_DATA:
        return object_kind(first) == OBJECT_DATA_CONSTR
                   ? object_new_cell(heap, OBJECT_PAIR, &uplc_constr_parts_type,
                                     first->words[1].object, first->words[0].object)
                   : NULL;
    case UPLC_UN_MAP_DATA:
    case UPLC_UN_LIST_DATA:
    case UPLC_UN_I_DATA:
    case UPLC_UN_B_DATA:
        return quick_word(first, (ObjectKind)(OBJECT_DATA_MAP + builtin - UPLC_UN_MAP_DATA), 0);
    case UPLC_MK_PAIR_DATA:
        return object_is_data(first) && object_is_data(arguments[1])
                   ? object_new_cell(heap, OBJECT_PAIR, &uplc_data_pair_type, first, arguments[1])
                   : NULL;
    default:
        return NULL;
    }
}

ALWAYS_INLINE const Object *quick_call(UplcMachine *machine, UplcBuiltin builtin,
                                       const Object *const *arguments) {
    const Object *first = arguments[0];
    switch (builtin) {
    case UPLC_IF_THEN_ELSE:
        return object_kind(first) == OBJECT_BOOL ? arguments[2 - object_size(first)] : NULL;
    case UPLC_CHOOSE_UNIT:
        return first == &object_unit ? arguments[1] : NULL;
    case UPLC_FST_PAIR:
        return quick_word(first, OBJECT_PAIR, 1);
    case UPLC_SND_PAIR:
        return quick_word(first, OBJECT_PAIR, 2);
    case UPLC_CHOOSE_LIST:
        return object_is_list(first) ? arguments[1 + (object_kind(first) == OBJECT_CONS)] : NULL;
    case UPLC_MK_CONS:
        return quick_cons(&machine->heap, first, arguments[1]);
    case UPLC_HEAD_LIST:
        return quick_word(first, OBJECT_CONS, 1);
    case UPLC_TAIL_LIST:
        return quick_word(first, OBJECT_CONS, 2);
    case UPLC_NULL_LIST:
        return object_is_list(first) ? object_bool(object_kind(first) == OBJECT_NIL) : NULL;
    default:
        return builtin <= UPLC_LESS_THAN_EQUALS_INTEGER
                   ? quick_integer(builtin, arguments)
                   : quick_data(&machine->heap, builtin, arguments);
    }
}
