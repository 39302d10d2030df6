// Evaluates a builtin's price for the sizes of its arguments.
#include "cardano/uplc/price.h"

// total + factor * a * b
static int64_t add_term(int64_t total, int64_t factor, int64_t a, int64_t b) {
    return cost_add(total, cost_multiply(cost_multiply(factor, a), b));
}

static int64_t curve(const int32_t *terms, int64_t size) {
    return add_term(add_term(terms[0], terms[1], size, 1), terms[2], size, size);
}

static int64_t surface(const int32_t *terms, int64_t x, int64_t y) {
    int64_t cost = add_term(terms[0], terms[1], x, 1);
    cost = add_term(cost, terms[2], y, 1);
    cost = add_term(cost, terms[4], x, x);
    cost = add_term(cost, terms[3], x, y);
    cost = add_term(cost, terms[5], y, y);
    return MAX(cost, terms[6]);
}

static int64_t exp_mod(const int32_t *terms, int64_t x, int64_t y, int64_t z) {
    int64_t cost = add_term(add_term(terms[0], terms[1], y, z), terms[2], cost_multiply(y, z), z);
    return x > z ? cost_add(cost, cost / 2) : cost;
}

static int64_t price_at(const UplcPrice *price, const int64_t *sizes) {
    const int32_t *terms = price->terms;
    int64_t x = sizes[0];
    int64_t y = sizes[1];
    int64_t z = sizes[2];
    switch ((PriceShape)price->shape) {
    case SHAPE_FIXED:
        break;
    case SHAPE_X:
    case SHAPE_Y:
    case SHAPE_Z:
    case SHAPE_U:
        return curve(terms, sizes[price->shape - SHAPE_X]);
    case SHAPE_SUM_XY:
        return curve(terms, cost_add(x, y));
    case SHAPE_PRODUCT_XY:
        return curve(terms, cost_multiply(x, y));
    case SHAPE_MIN_XY:
        return curve(terms, MIN(x, y));
    case SHAPE_MAX_XY:
        return curve(terms, MAX(x, y));
    case SHAPE_MAX_YZ:
        return curve(terms, MAX(y, z));
    case SHAPE_EXCESS_XY:
        return curve(terms, MAX(x - y, 1));
    case SHAPE_Y_ELSE_Z:
        return curve(terms, y ? y : z);
    case SHAPE_DIAGONAL:
        return x == y ? add_term(terms[0], terms[1], x, 1) : terms[2];
    case SHAPE_PLANE_YZ:
        return add_term(add_term(terms[0], terms[1], y, 1), terms[2], z, 1);
    case SHAPE_SURFACE:
        return surface(terms, x, y);
    case SHAPE_SURFACE_BELOW:
        return x < y ? terms[6] : surface(terms, x, y);
    case SHAPE_SURFACE_SORTED:
        return surface(terms, MAX(x, y), MIN(x, y));
    case SHAPE_EXP_MOD:
        return exp_mod(terms, x, y, z);
    }
    return terms[0];
}

UplcBudget uplc_builtin_cost(const UplcCostModel *model, UplcBuiltin builtin,
                             const int64_t *sizes) {
    const UplcBuiltinPrice *price = &model->builtins[builtin];
    return (UplcBudget){price_at(&price->cpu, sizes), price_at(&price->memory, sizes)};
}
