// The types of constants.
#include "cardano/uplc/object.h"

static const UplcType simple_types[] = {
    {.kind = UPLC_INTEGER}, {.kind = UPLC_BYTES},         {.kind = UPLC_STRING},
    {.kind = UPLC_UNIT},    {.kind = UPLC_BOOL},          {.kind = UPLC_G1},
    {.kind = UPLC_G2},      {.kind = UPLC_MILLER_RESULT}, {.kind = UPLC_VALUE},
};

// Each of these exists once, so that the Data builtins can check them by address.
const UplcType uplc_data_type = {.kind = UPLC_DATA};
const UplcType uplc_data_pair_type = {UPLC_PAIR, &uplc_data_type, &uplc_data_type};
static const UplcType data_array_type = {UPLC_ARRAY, &uplc_data_type, NULL};
static const UplcType data_pair_array_type = {UPLC_ARRAY, &uplc_data_pair_type, NULL};
const UplcType uplc_data_list_type = {UPLC_LIST, &uplc_data_type, &data_array_type};
const UplcType uplc_data_map_type = {UPLC_LIST, &uplc_data_pair_type, &data_pair_array_type};
const UplcType uplc_constr_parts_type = {UPLC_PAIR, &simple_types[UPLC_INTEGER],
                                         &uplc_data_list_type};

const UplcType *uplc_type(UplcTypeKind kind) {
    return kind == UPLC_DATA ? &uplc_data_type : &simple_types[kind];
}

const UplcType *uplc_array_type(Arena *arena, const UplcType *element) {
    return ARENA_MAKE(arena, UplcType, .kind = UPLC_ARRAY, .first = element);
}

const UplcType *uplc_list_type(Arena *arena, const UplcType *element) {
    if (element == &uplc_data_type) {
        return &uplc_data_list_type;
    }
    if (element == &uplc_data_pair_type) {
        return &uplc_data_map_type;
    }
    const UplcType *array = uplc_array_type(arena, element);
    return ARENA_MAKE(arena, UplcType, .kind = UPLC_LIST, .first = element, .second = array);
}

const UplcType *uplc_pair_type(Arena *arena, const UplcType *first, const UplcType *second) {
    if (first == &uplc_data_type && second == &uplc_data_type) {
        return &uplc_data_pair_type;
    }
    return ARENA_MAKE(arena, UplcType, .kind = UPLC_PAIR, .first = first, .second = second);
}

bool uplc_type_equal(const UplcType *a, const UplcType *b) {
    if (a == b) {
        return true;
    }
    if (a->kind != b->kind || a->kind <= UPLC_DATA) {
        return false;
    }
    return uplc_type_equal(a->first, b->first) &&
           (a->kind != UPLC_PAIR || uplc_type_equal(a->second, b->second));
}
