// Estimates sizes, in bits of flat, to decide what to inline.
#include "cardano/aiken/optimize/optimize.h"

enum {
    TERM_BITS = 4, // any term's tag, and all of a lambda, an application or a delay
    VARIABLE_BITS = 12,
    BUILTIN_BITS = 11,
    CONSTANT_BITS = 20, // a large one is shared, and then costs a variable
    CALL_BITS = TERM_BITS + VARIABLE_BITS,
    TEST_BITS = 46,          // ifThenElse or chooseList, with its force and delays
    COMPARISON_BITS = 32,    // of a tag
    HEAVIEST_INLINED = 1200, // weighing stops here
    HEAVIEST_SPECIALISED = 400,
    // What a script may grow by, for each machine step that a call no longer takes.
    BITS_PER_STEP = 8,
};

static ptrdiff_t test_weight(const AirProgram *program, const AirExpr *test, size_t arms) {
    bool is_tagged = test->shape == AIR_SHAPE_INTEGER || test->shape == AIR_SHAPE_DATA;
    ptrdiff_t weight = test->shape == AIR_SHAPE_DATA ? 2 * CALL_BITS : 0;
    if (test->shape == AIR_SHAPE_NATIVE || air_has_builtin_case(program)) {
        return weight + TERM_BITS * (ptrdiff_t)(arms + 1);
    }
    return weight + (ptrdiff_t)(arms - 1) * (TEST_BITS + (is_tagged ? COMPARISON_BITS : 0));
}

static ptrdiff_t own_weight(const AirProgram *program, const AirExpr *expr) {
    ptrdiff_t count = expr->count;
    bool is_native = expr->shape == AIR_SHAPE_NATIVE;
    switch (expr->kind) {
    case AIR_VARIABLE:
        return VARIABLE_BITS;
    case AIR_CONSTANT:
        return CONSTANT_BITS;
    case AIR_LAMBDA:
        return TERM_BITS * (ptrdiff_t)(expr->parameter_count + (air_self(expr) ? 10 : 0));
    case AIR_CALL:
        return TERM_BITS * (count - 1);
    case AIR_BUILTIN:
        return BUILTIN_BITS + TERM_BITS * count;
    case AIR_CONSTRUCT:
        return is_native ? VARIABLE_BITS + count : (CALL_BITS + TERM_BITS) * count;
    case AIR_FIELD:
        return is_native ? 0 : CALL_BITS * (expr->shape == AIR_SHAPE_DATA ? expr->field + 2 : 1);
    case AIR_SWITCH:
        return test_weight(program, expr, expr->count - 1);
    case AIR_GUARD:
        return test_weight(program, expr, 2);
    case AIR_BLOCK: // most statements are used once, and so end up in place of their variable
        return -(count - 1) * (VARIABLE_BITS - TERM_BITS);
    default:
        return TERM_BITS;
    }
}

// `visits` bounds the work, and with it the recursion.
static ptrdiff_t weigh(const AirProgram *program, const AirExpr *expr, size_t *visits) {
    ptrdiff_t weight = own_weight(program, expr);
    for (size_t i = 0; i < expr->count; i++) {
        if (++*visits > HEAVIEST_INLINED / TERM_BITS) {
            return 0;
        }
        weight += weigh(program, expr->operands[i], visits);
    }
    return weight;
}

AirInlining air_inlining_of(const AirProgram *program, const AirExpr *lambda, size_t uses) {
    size_t visits = 0;
    ptrdiff_t body = air_self(lambda) ? 0 : weigh(program, lambda->operands[0], &visits);
    if (air_self(lambda) || visits > HEAVIEST_INLINED / TERM_BITS) {
        return AIR_INLINE_NEVER;
    }
    ptrdiff_t copies = (ptrdiff_t)MAX(uses, 2);
    ptrdiff_t parameters = (ptrdiff_t)lambda->parameter_count;
    ptrdiff_t inlined = copies * (body - parameters * VARIABLE_BITS);
    ptrdiff_t call = VARIABLE_BITS + TERM_BITS * MAX(parameters, 1);
    ptrdiff_t shared = body + TERM_BITS * (parameters + 2) + copies * call;
    ptrdiff_t steps = 1 + 3 * MAX(parameters, 1);
    bool favours_size = program->options.goal == AIR_OPTIMIZE_SIZE;
    if (inlined - shared <= (favours_size ? 0 : copies * steps * BITS_PER_STEP)) {
        return AIR_INLINE_ALWAYS;
    }
    return !favours_size && body <= HEAVIEST_SPECIALISED ? AIR_INLINE_FOR_LAMBDA : AIR_INLINE_NEVER;
}
