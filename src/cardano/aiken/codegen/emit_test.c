// Emits switches and guards: with `case` where the protocol allows, and else with builtins.
#include "cardano/aiken/codegen/emitter.h"

// The branches that `case` on an integer may spend on absent keys.
enum {
    WIDEST_GAP = 8
};

static bool is_value(const UplcTerm *term) {
    return term->kind == UPLC_VARIABLE || term->kind == UPLC_CONSTANT ||
           (term->kind == UPLC_CONSTR && term->count == 0);
}

static bool is_bool(const UplcTerm *term, bool value) {
    int64_t key = 0;
    return term->kind == UPLC_CONSTANT && air_constant_key(term->constant, AIR_SHAPE_BOOL, &key) &&
           key == value;
}

// One of the builtins that pick among their other arguments. `terms` starts with the subject.
static UplcTerm *choose(Emitter *emitter, UplcBuiltin chooser, UplcTerm **terms, size_t count) {
    bool is_lazy = emitter->is_plain;
    for (size_t i = 1; i < count; i++) {
        is_lazy |= !is_value(terms[i]);
    }
    for (size_t i = 1; is_lazy && i < count; i++) {
        terms[i] = delay(emitter, terms[i]);
    }
    UplcTerm *chosen = builtin(emitter, chooser, terms, count);
    return is_lazy ? force(emitter, chosen) : chosen;
}

static UplcTerm *if_then_else(Emitter *emitter, UplcTerm *condition, UplcTerm *yes, UplcTerm *no) {
    if (is_bool(yes, true) && is_bool(no, false)) {
        return condition;
    }
    if (emitter->has_case) {
        return cases(emitter, condition, (UplcTerm *[]){no, yes}, 2);
    }
    return choose(emitter, UPLC_IF_THEN_ELSE, (UplcTerm *[]){condition, yes, no}, 3);
}

static size_t arm_for(const Test *test, int64_t key) {
    size_t arm = 0;
    while (arm + 1 < test->count && test->keys[arm] != key) {
        arm++;
    }
    return arm;
}

static bool is_tiny(const UplcTerm *term) {
    return is_value(term) || term->kind == UPLC_ERROR ||
           (term->kind == UPLC_FORCE && term->body->kind == UPLC_VARIABLE);
}

static bool is_possible(const Test *test, int64_t key) {
    const AirType *type = test->source->type;
    if (test->source->shape != AIR_SHAPE_INTEGER || !type) {
        return true;
    }
    for (size_t i = 0; i < type->variant_count; i++) {
        if (type->variants[i].tag == key) {
            return true;
        }
    }
    return false;
}

// One branch for each key below `width`. An arm that serves several is bound once, around them.
static UplcTerm *by_table(Emitter *emitter, const Test *test, size_t width) {
    size_t last = test->count - 1;
    UplcTerm *fallback = test->arms[last];
    UplcBinder *shared = NULL;
    size_t entries = 0;
    for (size_t key = 0; key < width; key++) {
        entries += arm_for(test, (int64_t)key) == last && is_possible(test, (int64_t)key);
    }
    if (entries > 1 && !is_tiny(fallback)) {
        shared = uplc_binder(emitter->arena, "otherwise");
        test->arms[last] = force(emitter, variable(emitter, shared));
    }
    UplcTerm **terms = ARENA_ARRAY(emitter->arena, UplcTerm *, width + 1);
    terms[0] = test->subject;
    for (size_t key = 0; key < width; key++) {
        size_t arm = arm_for(test, (int64_t)key);
        const AirVariable *group = test->groups ? test->groups[arm] : NULL;
        UplcTerm *body = is_possible(test, (int64_t)key) ? test->arms[arm] : error(emitter);
        terms[key + 1] = taking_fields(emitter, group, arity_of(test->source, (int64_t)key), body);
    }
    UplcTerm *table = test->source->shape == AIR_SHAPE_DATA_KIND
                          ? choose(emitter, UPLC_CHOOSE_DATA, terms, width + 1)
                          : cases(emitter, terms[0], terms + 1, width);
    return shared ? apply(emitter, lambda(emitter, shared, table), delay(emitter, fallback))
                  : table;
}

// `case` fails on an integer that it has no branch for. So it serves where there is no other, or
// where any other fails. Returns 0 where it does not.
static size_t table_width(const Test *test) {
    const AirType *type = test->source->type;
    size_t last = test->count - 1;
    bool others_fail = test->arms[last]->kind == UPLC_ERROR;
    if (!others_fail && !type) {
        return 0;
    }
    size_t width = 1;
    size_t count = others_fail ? last : type->variant_count;
    for (size_t i = 0; i < count; i++) {
        int64_t key = others_fail ? test->keys[i] : type->variants[i].tag;
        if (key < 0 || (size_t)key >= test->count + WIDEST_GAP) {
            return 0;
        }
        width = MAX(width, (size_t)key + 1);
    }
    return width;
}

static UplcTerm *by_comparisons(Emitter *emitter, const Test *test) {
    bool is_named = test->count > 2 && !is_value(test->subject);
    UplcBinder *binder = is_named ? uplc_binder(emitter->arena, "subject") : NULL;
    UplcTerm *subject = is_named ? variable(emitter, binder) : test->subject;
    UplcTerm *rest = test->arms[test->count - 1];
    for (size_t i = test->count - 1; i-- > 0;) {
        UplcTerm *matches = with_integer(emitter, UPLC_EQUALS_INTEGER, test->keys[i], subject);
        rest = if_then_else(emitter, matches, test->arms[i], rest);
    }
    return is_named ? apply(emitter, lambda(emitter, binder, rest), test->subject) : rest;
}

static UplcTerm *by_emptiness(Emitter *emitter, const Test *test) {
    UplcTerm *subject = test->subject;
    UplcTerm *empty = test->arms[arm_for(test, AIR_NIL)];
    UplcTerm *filled = test->arms[arm_for(test, AIR_CONS)];
    if (is_bool(empty, true) && is_bool(filled, false)) {
        return builtin(emitter, UPLC_NULL_LIST, &subject, 1);
    }
    if (emitter->has_case) {
        return by_table(emitter, test, 2);
    }
    return choose(emitter, UPLC_CHOOSE_LIST, (UplcTerm *[]){subject, empty, filled}, 3);
}

UplcTerm *air_emit_test(Emitter *emitter, const Test *test) {
    if (test->count == 1 && test->source->shape != AIR_SHAPE_NATIVE) {
        UplcTerm *rest = lambda(emitter, binder_of(emitter, NULL), test->arms[0]);
        return apply(emitter, rest, test->subject);
    }
    switch (test->source->shape) {
    case AIR_SHAPE_BOOL:
        return if_then_else(emitter, test->subject, test->arms[arm_for(test, true)],
                            test->arms[arm_for(test, false)]);
    case AIR_SHAPE_LIST:
        return by_emptiness(emitter, test);
    case AIR_SHAPE_NATIVE:
        return by_table(emitter, test, test->source->type->variant_count);
    case AIR_SHAPE_DATA_KIND:
        return by_table(emitter, test, UPLC_DATA_BYTES + 1);
    default: {
        size_t width = emitter->has_case ? table_width(test) : 0;
        return width ? by_table(emitter, test, width) : by_comparisons(emitter, test);
    }
    }
}

UplcTerm *air_emit_region(Emitter *emitter, const AirExpr *expr) {
    Region *outer = emitter->site.region;
    if (outer && (emitter->site.weight > SITE_PLAIN || expr->count == 0)) {
        return air_emit_expr(emitter, expr);
    }
    Region *region =
        ARENA_MAKE(emitter->arena, Region, outer, .depth = outer ? outer->depth + 1 : 0);
    emitter->site.region = region;
    region->term = air_emit_expr(emitter, expr);
    emitter->site.region = outer;
    return region->term;
}

UplcTerm *air_emit_switch(Emitter *emitter, const AirExpr *choice) {
    Test test = {choice, .count = choice->count - 1, .keys = choice->keys,
                 .groups = choice->variables};
    test.subject = air_emit_expr(emitter, choice->operands[0]);
    test.arms = ARENA_ARRAY(emitter->arena, UplcTerm *, test.count);
    for (size_t i = 0; i < test.count; i++) {
        declare_fields(emitter, test.groups ? test.groups[i] : NULL,
                       arity_of(choice, test.keys[i]));
        test.arms[i] = air_emit_region(emitter, choice->operands[i + 1]);
    }
    return air_emit_test(emitter, &test);
}
