// Emits blocks, so that neighbouring bindings and guards share what steps they can.
#include "cardano/aiken/codegen/emitter.h"

enum {
    LONGEST_GROUP = 64,   // of bindings that one `case` makes
    FEWEST_USES_TIED = 3, // from here on, a recursive function is applied to itself just once
};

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
        step->value = air_emit_expr(emitter, source->operands[0]);
        step->otherwise = air_emit_expr(emitter, source->operands[1]);
        declare_fields(emitter, step->variable, arity_of(source, source->key));
    } else if (!is_binding(step)) {
        step->value = air_emit_expr(emitter, source->operands[0]);
        declare_fields(emitter, step->variable, source->kind == AIR_UNPACK ? source->arity : 0);
    } else {
        bool takes_itself = source->kind == AIR_LAMBDA && air_self(source) && step->variable &&
                            step->variable->uses < FEWEST_USES_TIED && !emitter->is_plain;
        step->value =
            takes_itself ? air_emit_lambda(emitter, source) : air_emit_expr(emitter, source);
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
        return (Rest){air_emit_test(emitter, &test), false};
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

UplcTerm *air_emit_block(Emitter *emitter, const AirExpr *block) {
    size_t count = block->count - 1;
    Step *steps = ARENA_ARRAY(emitter->arena, Step, count);
    for (size_t i = 0; i < count; i++) {
        steps[i] = (Step){.source = block->operands[i], .variable = block->variables[i]};
        emit_step(emitter, &steps[i]);
        steps[i].joins_previous = is_binding(&steps[i]) && is_independent(steps, i);
    }
    Rest rest = as_rest(emitter, air_last(block), air_emit_expr(emitter, air_last(block)));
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
