// The shapes of prices. x, y, z and u are the sizes of the first four arguments, and t0 to t6 are
// a price's terms.
#pragma once

#include "cardano/uplc/cost.h"

typedef enum {
    SHAPE_FIXED, // t0
    // t0 + t1 s + t2 s^2, where s is:
    SHAPE_X,
    SHAPE_Y,
    SHAPE_Z,
    SHAPE_U,
    SHAPE_SUM_XY,
    SHAPE_PRODUCT_XY,
    SHAPE_MIN_XY,
    SHAPE_MAX_XY,
    SHAPE_MAX_YZ,
    SHAPE_EXCESS_XY, // x - y, and at least 1
    SHAPE_Y_ELSE_Z,  // z where y is 0

    SHAPE_DIAGONAL,       // t0 + t1 x where x = y, else t2
    SHAPE_PLANE_YZ,       // t0 + t1 y + t2 z
    SHAPE_SURFACE,        // t0 + t1 x + t2 y + t3 xy + t4 x^2 + t5 y^2, and at least t6
    SHAPE_SURFACE_BELOW,  // the same, but t6 where x < y
    SHAPE_SURFACE_SORTED, // the same, with the larger size as x
    SHAPE_EXP_MOD,        // t0 + t1 yz + t2 yz^2, and half as much again where x > z
} PriceShape;

// Costs saturate, as the ledger's do.
static inline int64_t cost_add(int64_t a, int64_t b) {
    int64_t sum = 0;
    return __builtin_add_overflow(a, b, &sum) ? (a < 0 ? INT64_MIN : INT64_MAX) : sum;
}

static inline int64_t cost_multiply(int64_t a, int64_t b) {
    int64_t product = 0;
    if (__builtin_mul_overflow(a, b, &product)) {
        return (a < 0) != (b < 0) ? INT64_MIN : INT64_MAX;
    }
    return product;
}

static inline UplcBudget budget_add(UplcBudget a, UplcBudget b) {
    return (UplcBudget){cost_add(a.cpu, b.cpu), cost_add(a.memory, b.memory)};
}
