// Turns AIR into UPLC, in the forms that take the fewest steps under the chosen protocol.
#include "cardano/aiken/codegen/codegen.h"

enum {
    LONGEST_GROUP = 64,   // of bindings that one `case` makes
    FEWEST_USES_TIED = 3, // from here on, a recursive function is applied to itself just once
    LONGEST_SHARED_ARGUMENT = 8,
    WIDEST_GAP = 8, // the branches that `case` on an integer may spend on absent keys
};

// A variable's `notes`.
typedef struct {
    bool takes_itself;   // it is a recursive function, still to be applied to itself
    UplcBinder **fields; // that it stands for, if it is an unpacked value
} Binding;

typedef struct {
    AirProgram *program;
    Arena *arena;
    Sharing sharing;
    Site site;
    bool has_case;
    bool is_plain;
} Emitter;

static UplcTerm *emit(Emitter *emitter, const AirExpr *expr);

// Terms

static UplcTerm *variable(const Emitter *emitter, UplcBinder *binder) {
    return uplc_variable(emitter->arena, emitter->site.span, binder);
}

static UplcTerm *lambda(const Emitter *emitter, UplcBinder *binder, UplcTerm *body) {
    return uplc_lambda(emitter->arena, emitter->site.span, binder, body);
}

static UplcTerm *apply(const Emitter *emitter, UplcTerm *function, UplcTerm *argument) {
    return uplc_apply(emitter->arena, emitter->site.span, function, argument);
}

static UplcTerm *force(const Emitter *emitter, UplcTerm *term) {
    return uplc_force(emitter->arena, emitter->site.span, term);
}

static UplcTerm *delay(const Emitter *emitter, UplcTerm *term) {
    if (term->kind == UPLC_FORCE && term->body->kind == UPLC_VARIABLE) {
        return term->body;
    }
    return uplc_delay(emitter->arena, emitter->site.span, term);
}

static UplcTerm *error(const Emitter *emitter) {
    return uplc_error(emitter->arena, emitter->site.span);
}

static UplcTerm *spine(const Emitter *emitter, UplcTerm *function, UplcTerm *const *arguments,
                       size_t count) {
    return air_apply_all(emitter->arena, emitter->sharing.goal, emitter->site.span, function,
                         arguments, count);
}

static UplcTerm *builtin(Emitter *emitter, UplcBuiltin name, UplcTerm *const *arguments,
                         size_t count) {
    UplcTerm *function = air_sharing_builtin(&emitter->sharing, emitter->site, name, NULL);
    return spine(emitter, function, arguments, count);
}

// A builtin of two arguments, the first of them this integer.
static UplcTerm *with_integer(Emitter *emitter, UplcBuiltin name, int64_t first, UplcTerm *second) {
    const UplcConstant *constant = uplc_int(UPLC_HEAP(emitter->arena), first);
    return apply(emitter, air_sharing_builtin(&emitter->sharing, emitter->site, name, constant),
                 second);
}

// A missing branch fails, so those at the end that would do so are left out.
static UplcTerm *cases(const Emitter *emitter, UplcTerm *subject, UplcTerm *const *branches,
                       size_t count) {
    while (count > 1 && branches[count - 1]->kind == UPLC_ERROR) {
        count--;
    }
    return uplc_case(emitter->arena, emitter->site.span, subject, branches, count);
}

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

// Variables

static Binding *declare(const Emitter *emitter, AirVariable *bound) {
    bound->index = 0; // counts the uses that are emitted
    bound->notes = ARENA_NEW(emitter->arena, Binding);
    return bound->notes;
}

static void declare_fields(const Emitter *emitter, AirVariable *group, size_t arity) {
    if (group) {
        Binding *binding = declare(emitter, group);
        binding->fields = ARENA_ARRAY(emitter->arena, UplcBinder *, arity);
        for (size_t i = 0; i < arity; i++) {
            binding->fields[i] = uplc_binder(emitter->arena, "field");
        }
    }
}

static UplcBinder *binder_of(const Emitter *emitter, AirVariable *bound) {
    return bound ? &bound->binder : uplc_binder(emitter->arena, "unused");
}

// The branch of a `case` for a variant of this arity.
static UplcTerm *taking_fields(const Emitter *emitter, const AirVariable *group, size_t arity,
                               UplcTerm *body) {
    const Binding *binding = group ? group->notes : NULL;
    for (size_t i = arity; body->kind != UPLC_ERROR && i-- > 0;) {
        body = lambda(emitter, binding ? binding->fields[i] : binder_of(emitter, NULL), body);
    }
    return body;
}

// Tests

// A switch or a guard, with its parts emitted.
typedef struct {
    const AirExpr *source;
    UplcTerm *subject;
    size_t count;
    const int64_t *keys;
    UplcTerm **arms;
    AirVariable *const *groups; // or NULL
} Test;

static size_t arity_of(const AirExpr *test, int64_t key) {
    if (test->shape == AIR_SHAPE_NATIVE && key != AIR_OTHERWISE) {
        return test->type->variants[key].arity;
    }
    return test->shape == AIR_SHAPE_LIST && key == AIR_CONS ? 2 : 0;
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

static UplcTerm *emit_test(Emitter *emitter, const Test *test) {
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

static UplcTerm *emit_region(Emitter *emitter, const AirExpr *expr) {
    Region *outer = emitter->site.region;
    if (outer && (emitter->site.weight > SITE_PLAIN || expr->count == 0)) {
        return emit(emitter, expr);
    }
    Region *region =
        ARENA_MAKE(emitter->arena, Region, outer, .depth = outer ? outer->depth + 1 : 0);
    emitter->site.region = region;
    region->term = emit(emitter, expr);
    emitter->site.region = outer;
    return region->term;
}

static UplcTerm *emit_switch(Emitter *emitter, const AirExpr *choice) {
    Test test = {choice, .count = choice->count - 1, .keys = choice->keys,
                 .groups = choice->variables};
    test.subject = emit(emitter, choice->operands[0]);
    test.arms = ARENA_ARRAY(emitter->arena, UplcTerm *, test.count);
    for (size_t i = 0; i < test.count; i++) {
        declare_fields(emitter, test.groups ? test.groups[i] : NULL,
                       arity_of(choice, test.keys[i]));
        test.arms[i] = emit_region(emitter, choice->operands[i + 1]);
    }
    return emit_test(emitter, &test);
}

// Functions

// A recursive function takes itself first.
static UplcTerm *emit_lambda(Emitter *emitter, const AirExpr *expr) {
    for (size_t i = 0; i <= expr->parameter_count; i++) {
        if (expr->variables[i]) {
            declare(emitter, expr->variables[i])->takes_itself = i == expr->parameter_count;
        }
    }
    size_t weight = emitter->site.weight;
    if (!expr->is_join) {
        emitter->site.weight =
            MAX(weight, (size_t)(air_self(expr) ? SITE_IN_LOOP : SITE_IN_FUNCTION));
    }
    UplcTerm *term = emit(emitter, expr->operands[0]);
    emitter->site.weight = weight;
    if (expr->parameter_count == 0) {
        term = uplc_delay(emitter->arena, expr->span, term);
    }
    for (size_t i = expr->parameter_count; i-- > 0;) {
        term = lambda(emitter, &expr->variables[i]->binder, term);
    }
    return air_self(expr) ? lambda(emitter, &air_self(expr)->binder, term) : term;
}

// The head of an application. Its arguments are added to `arguments`.
static UplcTerm *emit_head(Emitter *emitter, const AirExpr *expr, UplcTermList *arguments) {
    if (expr->kind == AIR_VARIABLE) {
        expr->variable->index++;
        if (((const Binding *)expr->variable->notes)->takes_itself) {
            VEC_PUSH(emitter->arena, arguments, variable(emitter, &expr->variable->binder));
        }
        return variable(emitter, &expr->variable->binder);
    }
    if (expr->kind == AIR_LAMBDA && air_self(expr)) {
        VEC_PUSH(emitter->arena, arguments, emit_lambda(emitter, expr));
        UplcBinder *knot = uplc_binder(emitter->arena, "knot");
        UplcTerm *self = variable(emitter, knot);
        return lambda(emitter, knot, apply(emitter, self, self));
    }
    if (expr->kind != AIR_CALL || expr->count == 1 || expr->effects) {
        return emit(emitter, expr);
    }
    UplcTerm *head = emit_head(emitter, expr->operands[0], arguments);
    for (size_t i = 1; i < expr->count; i++) {
        VEC_PUSH(emitter->arena, arguments, emit(emitter, expr->operands[i]));
    }
    return head;
}

// Also for a variable or a recursive function alone, which is then applied only to itself.
static UplcTerm *emit_call(Emitter *emitter, const AirExpr *expr) {
    bool is_call = expr->kind == AIR_CALL;
    const AirExpr *function = is_call ? expr->operands[0] : expr;
    UplcTermList arguments = {0};
    UplcTerm *term = emit_head(emitter, function, &arguments);
    for (size_t i = 1; is_call && i < expr->count; i++) {
        VEC_PUSH(emitter->arena, &arguments, emit(emitter, expr->operands[i]));
    }
    if (function->effects) {
        term = air_apply_all(emitter->arena, AIR_OPTIMIZE_NONE, expr->span, term, arguments.items,
                             arguments.count);
    } else {
        term = spine(emitter, term, arguments.items, arguments.count);
    }
    return is_call && expr->count == 1 ? force(emitter, term) : term;
}

// Blocks

typedef struct {
    const AirExpr *source;
    AirVariable *variable;
    UplcTerm *value;     // or the subject of a guard, or the text of a trace
    UplcTerm *otherwise; // of a guard
    bool joins_previous; // it needs no variable of the bindings just before it
} Step;

// The rest of a block. Where `is_delayed`, its term still has to be forced, and until then it can
// at worst fail: so a silent guard in front of it needs no delay and force of its own.
typedef struct {
    UplcTerm *term;
    bool is_delayed;
} Rest;

static UplcTerm *finished(const Emitter *emitter, Rest rest) {
    return rest.is_delayed ? force(emitter, rest.term) : rest.term;
}

static bool can_all_only_fail(const Step *steps, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (!air_can_only_fail(steps[i].source)) {
            return false;
        }
    }
    return true;
}

// One that returns unit, where it can as well return the rest of the block.
static bool is_plain_trace(const Step *step) {
    return air_is_builtin(step->source, UPLC_TRACE) && !step->variable &&
           air_is_unit(air_last(step->source));
}

static bool is_binding(const Step *step) {
    return step->source->kind != AIR_GUARD && step->source->kind != AIR_UNPACK &&
           !is_plain_trace(step);
}

static bool is_independent(const Step *steps, size_t index) {
    for (size_t i = index; i-- > 0 && is_binding(&steps[i]);) {
        if ((steps[i].variable && steps[i].variable->index > 0) || index - i >= LONGEST_GROUP) {
            return false;
        }
        if (!steps[i].joins_previous) {
            return true;
        }
    }
    return false;
}

static void emit_step(Emitter *emitter, Step *step) {
    const AirExpr *source = step->source;
    if (source->kind == AIR_GUARD) {
        step->value = emit(emitter, source->operands[0]);
        step->otherwise = emit(emitter, source->operands[1]);
        declare_fields(emitter, step->variable, arity_of(source, source->key));
    } else if (!is_binding(step)) {
        step->value = emit(emitter, source->operands[0]);
        declare_fields(emitter, step->variable, source->kind == AIR_UNPACK ? source->arity : 0);
    } else {
        bool takes_itself = source->kind == AIR_LAMBDA && air_self(source) && step->variable &&
                            step->variable->uses < FEWEST_USES_TIED && !emitter->is_plain;
        step->value = takes_itself ? emit_lambda(emitter, source) : emit(emitter, source);
        if (step->variable) {
            declare(emitter, step->variable)->takes_itself = takes_itself;
        }
    }
}

// A guard that says nothing when it fails, and is tested by ifThenElse or chooseList.
static bool is_silent_choice(const Emitter *emitter, const Step *step) {
    const AirExpr *guard = step->source;
    return guard->kind == AIR_GUARD && !emitter->has_case && !emitter->is_plain &&
           guard->shape != AIR_SHAPE_NATIVE && guard->shape != AIR_SHAPE_DATA_KIND &&
           step->otherwise->kind == UPLC_ERROR;
}

// Gives `passed` applied to `values`, or else something that fails when it is forced or applied.
static UplcTerm *pass_guard(Emitter *emitter, const Step *step, UplcTerm *passed,
                            UplcTerm *const *values, size_t count) {
    const AirExpr *guard = step->source;
    emitter->site.span = guard->span;
    UplcTerm *terms[3 + LONGEST_GROUP] = {step->value};
    if (guard->shape == AIR_SHAPE_INTEGER) {
        terms[0] = with_integer(emitter, UPLC_EQUALS_INTEGER, guard->key, step->value);
    }
    // True and the empty list both pick the first branch.
    bool passes_first = guard->shape == AIR_SHAPE_INTEGER || guard->key == 1;
    terms[passes_first ? 1 : 2] = passed;
    terms[passes_first ? 2 : 1] = delay(emitter, step->otherwise);
    for (size_t i = 0; i < count; i++) {
        terms[3 + i] = values[i];
    }
    UplcBuiltin chooser = guard->shape == AIR_SHAPE_LIST ? UPLC_CHOOSE_LIST : UPLC_IF_THEN_ELSE;
    return builtin(emitter, chooser, terms, 3 + count);
}

static Rest before_guard(Emitter *emitter, const Step *step, Rest rest) {
    const AirExpr *guard = step->source;
    if (!is_silent_choice(emitter, step)) {
        Test test = {guard,
                     step->value,
                     2,
                     (int64_t[]){guard->key, AIR_OTHERWISE},
                     (UplcTerm *[]){finished(emitter, rest), step->otherwise},
                     (AirVariable *[]){step->variable, NULL}};
        return (Rest){emit_test(emitter, &test), false};
    }
    UplcTerm *passed = rest.is_delayed ? rest.term : delay(emitter, rest.term);
    UplcTerm *chosen = pass_guard(emitter, step, passed, NULL, 0);
    return air_can_only_fail(guard) ? (Rest){chosen, true} : (Rest){force(emitter, chosen), false};
}

static UplcTerm *unpacking(Emitter *emitter, const Step *step, UplcTerm *body) {
    const AirExpr *unpack = step->source;
    size_t count = (size_t)unpack->key + 1;
    UplcTerm **branches = ARENA_ARRAY(emitter->arena, UplcTerm *, count);
    for (size_t i = 0; i + 1 < count; i++) {
        branches[i] = error(emitter);
    }
    branches[count - 1] = taking_fields(emitter, step->variable, unpack->arity, body);
    return cases(emitter, step->value, branches, count);
}

// With `guard`, the lambda that binds the values also serves that guard as its delay.
static Rest before_bindings(Emitter *emitter, const Step *steps, size_t count, const Step *guard,
                            Rest rest) {
    UplcTerm *values[LONGEST_GROUP];
    for (size_t i = 0; i < count; i++) {
        values[i] = steps[i].value;
    }
    if (!can_all_only_fail(steps, count) || (guard && !air_can_only_fail(guard->source))) {
        rest = (Rest){finished(emitter, rest), false};
    }
    for (size_t i = count; i-- > 0;) {
        rest.term = lambda(emitter, binder_of(emitter, steps[i].variable), rest.term);
    }
    rest.term = guard ? pass_guard(emitter, guard, rest.term, values, count)
                      : spine(emitter, rest.term, values, count);
    return rest;
}

// A test that ends a block can share the force of the guards before it.
static Rest as_rest(const Emitter *emitter, const AirExpr *result, UplcTerm *term) {
    bool is_forced_choice = result->kind == AIR_SWITCH && term->kind == UPLC_FORCE &&
                            !emitter->has_case && !emitter->is_plain && result->count > 2 &&
                            result->shape != AIR_SHAPE_NATIVE &&
                            air_can_only_fail(result->operands[0]);
    return is_forced_choice ? (Rest){term->body, true} : (Rest){term, false};
}

static UplcTerm *emit_block(Emitter *emitter, const AirExpr *block) {
    size_t count = block->count - 1;
    Step *steps = ARENA_ARRAY(emitter->arena, Step, count);
    for (size_t i = 0; i < count; i++) {
        steps[i] = (Step){.source = block->operands[i], .variable = block->variables[i]};
        emit_step(emitter, &steps[i]);
        steps[i].joins_previous = is_binding(&steps[i]) && is_independent(steps, i);
    }
    Rest rest = as_rest(emitter, air_last(block), emit(emitter, air_last(block)));
    for (size_t end = count; end > 0;) {
        size_t start = end - 1;
        const Step *step = &steps[start];
        emitter->site.span = step->source->span;
        if (step->source->kind == AIR_GUARD) {
            rest = before_guard(emitter, step, rest);
        } else if (step->source->kind == AIR_UNPACK) {
            rest = (Rest){unpacking(emitter, step, finished(emitter, rest)), false};
        } else if (!is_binding(step)) {
            UplcTerm *arguments[] = {step->value, delay(emitter, finished(emitter, rest))};
            rest = (Rest){force(emitter, builtin(emitter, UPLC_TRACE, arguments, 2)), false};
        } else {
            while (steps[start].joins_previous) {
                start--;
            }
            bool takes_guard = start > 0 && is_silent_choice(emitter, &steps[start - 1]) &&
                               can_all_only_fail(&steps[start], end - start);
            const Step *guard = takes_guard ? &steps[start - 1] : NULL;
            rest = before_bindings(emitter, &steps[start], end - start, guard, rest);
            start -= takes_guard;
        }
        end = start;
    }
    return finished(emitter, rest);
}

// Values

static bool is_tail(const AirExpr *expr) {
    return expr->kind == AIR_FIELD && expr->shape == AIR_SHAPE_LIST && expr->field == AIR_TAIL;
}

static UplcTerm *emit_field(Emitter *emitter, const AirExpr *expr, bool is_checked_later) {
    const AirExpr *whole = expr->operands[0];
    if (expr->shape == AIR_SHAPE_UNPACKED) {
        return variable(emitter, ((const Binding *)whole->variable->notes)->fields[expr->field]);
    }
    // dropList does not fail on a short list. So it stands in for tails that cannot, or whose
    // result is taken apart next.
    int64_t dropped = 0;
    const AirExpr *start = expr;
    for (; is_tail(start) && (is_checked_later || !start->can_fail); start = start->operands[0]) {
        dropped++;
    }
    if (dropped > 1 && emitter->has_case && !emitter->is_plain) {
        return with_integer(emitter, UPLC_DROP_LIST, dropped, emit(emitter, start));
    }
    bool is_list = expr->shape == AIR_SHAPE_LIST;
    context_check_stack(emitter->program->builder.context, expr->span);
    UplcTerm *operand =
        is_list && is_tail(whole) ? emit_field(emitter, whole, true) : emit(emitter, whole);
    UplcBuiltin first = is_list ? UPLC_HEAD_LIST : UPLC_FST_PAIR;
    return builtin(emitter, first + expr->field, &operand, 1);
}

// A builtin whose application to a short first argument may well occur again.
static bool is_partly_constant(const AirExpr *expr) {
    if (expr->kind != AIR_BUILTIN || expr->count != 2 || expr->operands[0]->kind != AIR_CONSTANT) {
        return false;
    }
    const UplcConstant *first = expr->operands[0]->constant;
    int64_t small = 0;
    return air_constant_key(first, AIR_SHAPE_INTEGER, &small) ||
           (uplc_constant_kind(first) == UPLC_BYTES &&
            uplc_bytes_value(first).length <= LONGEST_SHARED_ARGUMENT);
}

static UplcTerm *emit_operation(Emitter *emitter, const AirExpr *expr) {
    if (is_partly_constant(expr)) {
        UplcTerm *partial = air_sharing_builtin(&emitter->sharing, emitter->site, expr->builtin,
                                                expr->operands[0]->constant);
        return apply(emitter, partial, emit(emitter, expr->operands[1]));
    }
    UplcTerm **operands = ARENA_ARRAY(emitter->arena, UplcTerm *, expr->count);
    for (size_t i = 0; i < expr->count; i++) {
        operands[i] = emit(emitter, expr->operands[i]);
    }
    if (expr->kind == AIR_BUILTIN) {
        return builtin(emitter, expr->builtin, operands, expr->count);
    }
    if (expr->shape == AIR_SHAPE_NATIVE) {
        return uplc_constr(emitter->arena, expr->span, (uint64_t)expr->key, operands, expr->count);
    }
    UplcBuiltin maker = expr->shape == AIR_SHAPE_LIST ? UPLC_MK_CONS : UPLC_MK_PAIR_DATA;
    return builtin(emitter, maker, operands, expr->count);
}

static UplcTerm *emit_by_kind(Emitter *emitter, const AirExpr *expr) {
    switch (expr->kind) {
    case AIR_CONSTANT:
        return air_sharing_constant(&emitter->sharing, emitter->site, expr->constant);
    case AIR_LAMBDA:
        return air_self(expr) ? emit_call(emitter, expr) : emit_lambda(emitter, expr);
    case AIR_VARIABLE:
    case AIR_CALL:
        return emit_call(emitter, expr);
    case AIR_BUILTIN:
    case AIR_CONSTRUCT:
        return emit_operation(emitter, expr);
    case AIR_FIELD:
        return emit_field(emitter, expr, false);
    case AIR_SWITCH:
        return emit_switch(emitter, expr);
    case AIR_BLOCK:
        return emit_block(emitter, expr);
    case AIR_FAIL:
        return error(emitter);
    case AIR_OPAQUE:
        return emit(emitter, expr->operands[0]);
    default:
        context_bug(emitter->program->builder.context, expr->span, "this has no form in UPLC");
    }
}

static UplcTerm *emit(Emitter *emitter, const AirExpr *expr) {
    context_check_stack(emitter->program->builder.context, expr->span);
    Span outer = emitter->site.span;
    // A variable's node has the span of its binding, so it takes that of its user.
    emitter->site.span = expr->kind == AIR_VARIABLE ? outer : expr->span;
    UplcTerm *term = emit_by_kind(emitter, expr);
    emitter->site.span = outer;
    return term;
}

void air_emit(AirProgram *program) {
    Arena *arena = program->builder.arena;
    Emitter emitter = {
        .program = program,
        .arena = arena,
        .sharing = {.arena = arena, .goal = program->options.goal},
        .site = {.weight = SITE_PLAIN},
        .has_case = air_has_builtin_case(program),
        .is_plain = program->options.goal == AIR_OPTIMIZE_NONE,
    };
    program->term = emit_region(&emitter, program->root);
    air_sharing_finish(&emitter.sharing);
}
