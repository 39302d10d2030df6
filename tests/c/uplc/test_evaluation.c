// The machine against a plain recursive evaluator, and under load.
#include "cardano/uplc/flat.h"
#include "cardano/uplc/machine.h"
#include "cardano/uplc/text.h"
#include "support.h"

#include <stdlib.h>

static const UplcTarget newest = {PLUTUS_V3, UPLC_NEWEST_PROTOCOL};

typedef struct {
    Arena *arena;
    unsigned seed;
    UplcBinder *scope[256];
} Generator;

static unsigned pick(Generator *generator, unsigned count) {
    return (unsigned)rand_r(&generator->seed) / 16 % count;
}

static UplcTerm *number(Arena *arena, int64_t value) {
    return uplc_constant(arena, NO_SPAN, uplc_int(UPLC_HEAP(arena), value));
}

static UplcTerm *generate(Generator *generator, size_t depth, unsigned size);

static UplcTerm *generate_lambdas(Generator *generator, size_t depth, unsigned size,
                                  unsigned count) {
    if (count == 0 || depth == COUNT_OF(generator->scope)) {
        return generate(generator, depth, size);
    }
    UplcBinder *binder = generator->scope[depth] = uplc_binder(generator->arena, "x");
    UplcTerm *body = generate_lambdas(generator, depth + 1, size, count - 1);
    return uplc_lambda(generator->arena, NO_SPAN, binder, body);
}

// It leans to the shapes that the machine takes short cuts on, with a wrong count now and then.
static UplcTerm *generate(Generator *generator, size_t depth, unsigned size) {
    Arena *arena = generator->arena;
    if (size == 0) {
        return depth && pick(generator, 4)
                   ? uplc_variable(arena, NO_SPAN, generator->scope[pick(generator, depth)])
                   : number(arena, pick(generator, 3));
    }
    unsigned count = 1 + pick(generator, pick(generator, 4) ? 3 : 12);
    unsigned slip = pick(generator, 10) ? count : pick(generator, 4);
    UplcTerm *items[12];
    for (unsigned i = 0; i < count; i++) {
        items[i] = generate(generator, depth, pick(generator, 3) ? 0 : size / 2);
    }
    UplcTerm *term = NULL;
    switch (pick(generator, 9)) {
    case 0:
        return generate_lambdas(generator, depth, size - 1, count);
    case 1:
        term = uplc_delay(arena, NO_SPAN, generate(generator, depth, size - 1));
        return pick(generator, 4) ? uplc_force(arena, NO_SPAN, term) : term;
    case 2:
        term = generate_lambdas(generator, depth, size - 1, slip);
        return uplc_case(arena, NO_SPAN, uplc_constr(arena, NO_SPAN, 0, items, count), &term, 1);
    case 3:
        term = uplc_builtin(arena, NO_SPAN, UPLC_ADD_INTEGER);
        count = MIN(count, 2U);
        break;
    case 4:
        term = generate(generator, depth, size / 2);
        count = 1;
        break;
    default:
        term = generate_lambdas(generator, depth, size - 1, slip);
    }
    for (unsigned i = 0; i < count; i++) {
        term = uplc_apply(arena, NO_SPAN, term, items[i]);
    }
    return term;
}

typedef struct Value Value;
typedef struct Binding Binding;

struct Value {
    const UplcTerm *term; // what made it; NULL for a number
    const Binding *scope;
    const Value *fields[12]; // of a constr, or the first argument of addInteger
    int64_t number;
};

struct Binding {
    const UplcBinder *binder;
    const Value *value;
    const Binding *next;
};

typedef struct {
    Arena *arena;
    int64_t steps;
    int64_t additions;
} Plain;

enum {
    MAX_PLAIN_STEPS = 2000
};

static const Value *plain_evaluate(Plain *plain, const UplcTerm *term, const Binding *scope);

static const Value *plain_apply(Plain *plain, const Value *function, const Value *argument) {
    const UplcTerm *term = function && argument ? function->term : NULL;
    if (term && term->kind == UPLC_LAMBDA) {
        return plain_evaluate(
            plain, term->body,
            ARENA_MAKE(plain->arena, Binding, term->binder, argument, function->scope));
    }
    if (!term || term->kind != UPLC_BUILTIN) {
        return NULL;
    }
    const Value *first = function->fields[0];
    if (!first) {
        return ARENA_MAKE(plain->arena, Value, term, .fields = {argument});
    }
    if (first->term || argument->term) {
        return NULL;
    }
    plain->additions++;
    return ARENA_MAKE(plain->arena, Value, .number = first->number + argument->number);
}

static const Value *plain_evaluate(Plain *plain, const UplcTerm *term, const Binding *scope) {
    if (++plain->steps > MAX_PLAIN_STEPS) {
        return NULL;
    }
    Value *made = ARENA_MAKE(plain->arena, Value, term, scope);
    const Value *value = NULL;
    switch (term->kind) {
    case UPLC_VARIABLE:
        while (scope->binder != term->binder) {
            scope = scope->next;
        }
        return scope->value;
    case UPLC_CONSTANT:
        return ARENA_MAKE(plain->arena, Value, .number = uplc_integer_value(term->constant).small);
    case UPLC_APPLY:
        value = plain_evaluate(plain, term->function, scope);
        return value ? plain_apply(plain, value, plain_evaluate(plain, term->argument, scope))
                     : NULL;
    case UPLC_FORCE:
        value = plain_evaluate(plain, term->body, scope);
        return plain_evaluate(plain, term->body->body, value ? value->scope : scope);
    case UPLC_CONSTR:
        for (size_t i = 0; i < term->count; i++) {
            made->fields[i] = plain_evaluate(plain, term->items[i], scope);
            if (!made->fields[i]) {
                return NULL;
            }
        }
        return made;
    case UPLC_CASE: {
        const Value *subject = plain_evaluate(plain, term->subject, scope);
        value = subject ? plain_evaluate(plain, term->items[0], scope) : NULL;
        for (size_t i = 0; value && i < subject->term->count; i++) {
            value = plain_apply(plain, value, subject->fields[i]);
        }
        return value;
    }
    default:
        return made;
    }
}

static const UplcCode *link_term(Context *context, Arena *arena, UplcTerm *term) {
    const UplcCode *code = uplc_link(context, arena, (UplcProgram){UPLC_VERSION_1_1_0, term});
    assert_non_null(code);
    return code;
}

static Str flat_of(Context *context, Arena *arena, const UplcCode *code) {
    Str flat = {0};
    assert_true(uplc_flat_encode(context, arena, code, FLAT_DE_BRUIJN, &flat));
    return flat;
}

static void count_charge(void *total, const UplcCharge *charge) {
    *(int64_t *)total += charge->cost.cpu;
}

TEST(random_terms_run_as_in_a_plain_evaluator) {
    UplcMachine *machine = uplc_machine_create(context->arena, newest);
    Arena *arena = arena_create_child(context->arena);
    size_t numbers = 0;
    for (unsigned seed = 0; seed < 10000; seed++) {
        arena_reset(arena);
        UplcTerm *term = generate(&(Generator){arena, seed}, 0, 2 + seed % 12);
        Plain plain = {arena};
        const Value *expected = plain_evaluate(&plain, term, NULL);
        if (plain.steps > MAX_PLAIN_STEPS) {
            continue;
        }
        Str flat = flat_of(context, arena, link_term(context, arena, term));
        const char *error = NULL;
        int64_t observed = 100;
        UplcRun run = {uplc_flat_decode(arena, flat, FLAT_DE_BRUIJN, &error),
                       .budget = UPLC_TRANSACTION_BUDGET, .wants_term = true,
                       .observer = seed % 2 ? count_charge : NULL, .observer_data = &observed};
        assert_true(str_equal(
            flat_of(context, arena, link_term(context, arena, uplc_unlink(arena, run.code).term)),
            flat));
        UplcOutcome outcome = uplc_evaluate(machine, arena, &run);
        assert_int_equal(outcome.status, expected ? UPLC_SUCCEEDED : UPLC_FAILED);
        assert_int_equal(outcome.cost.cpu, 100 + 16000 * plain.steps + 101208 * plain.additions);
        assert_true(!run.observer || observed == outcome.cost.cpu);
        if (expected && !expected->term) {
            assert_int_equal(uplc_integer_value(outcome.constant).small, expected->number);
            numbers++;
        } else if (expected) {
            link_term(context, arena, outcome.term); // what is read back is closed
        }
    }
    assert_true(numbers > 1000);
}

// `fix` is in scope in the text.
static UplcOutcome run_text(Context *context, UplcMachine *machine, const char *text,
                            UplcBudget budget) {
    Str whole = str_format(
        context->arena, "[(lam fix %s) (lam f [(lam x [x x]) (lam x [f (lam v [x x v])])])]", text);
    UplcTerm *term = uplc_parse_term(context, source_create(context, "test", whole));
    assert_non_null(term);
    UplcRun run = {link_term(context, context->arena, term), .budget = budget};
    return uplc_evaluate(machine, context->arena, &run);
}

static Str printed(Context *context, UplcOutcome outcome) {
    Buffer out = {.arena = context->arena};
    assert_non_null(outcome.constant);
    uplc_print_constant(context->arena, outcome.constant, &out);
    return buffer_str(&out);
}

#define IS_ZERO "[(builtin equalsInteger) n (con integer 0)]"
#define LESS_ONE "[(builtin subtractInteger) n (con integer 1)]"

TEST(a_long_loop_runs_in_the_memory_of_its_live_data) {
    Arena *own = arena_create_child(context->arena);
    UplcMachine *machine = uplc_machine_create(own, newest);
    // Each round makes a big integer and a byte string, and drops those before.
    UplcOutcome outcome = run_text(
        context, machine,
        "[fix (lam again (lam n (lam sum (case " IS_ZERO " [again " LESS_ONE
        " [(builtin addInteger) sum [(builtin lengthOfByteString) [(builtin replicateByte) "
        "(con integer 3) (con integer 0)]]]] sum)))) (con integer 300000) "
        "(con integer 100000000000000000000)]",
        UPLC_TEST_BUDGET);
    assert_str(printed(context, outcome), "100000000000000900000");
    assert_true(arena_bytes(own) < 4 << 20);
}

TEST(deep_recursion_keeps_its_values_through_collections) {
    UplcMachine *machine = uplc_machine_create(context->arena, newest);
    // A constr is half filled while its second field recurses.
    UplcOutcome outcome = run_text(
        context, machine,
        "[fix (lam total (lam list (case list (con integer 0) (lam head (lam tail "
        "[(builtin addInteger) [(builtin unIData) head] [total tail]]))))) "
        "[fix (lam build (lam n (case " IS_ZERO " (constr 1 [(builtin iData) n] [build " LESS_ONE
        "]) (constr 0)))) (con integer 200000)]]",
        UPLC_TEST_BUDGET);
    assert_str(printed(context, outcome), "20000100000");
}

TEST(a_budget_is_exact_to_the_unit) {
    UplcMachine *machine = uplc_machine_create(context->arena, newest);
    const char *loop =
        "[fix (lam again (lam n (case " IS_ZERO " [again " LESS_ONE "] n))) (con integer 1000)]";
    UplcBudget cost = run_text(context, machine, loop, UPLC_TEST_BUDGET).cost;
    assert_int_equal(run_text(context, machine, loop, cost).status, UPLC_SUCCEEDED);
    assert_int_equal(
        run_text(context, machine, loop, (UplcBudget){cost.cpu - 1, cost.memory}).status,
        UPLC_OVER_BUDGET);
    assert_int_equal(
        run_text(context, machine, loop, (UplcBudget){cost.cpu, cost.memory - 1}).status,
        UPLC_OVER_BUDGET);
    assert_int_equal(run_text(context, machine, "[(lam x [x x]) (lam x [x x])]", cost).status,
                     UPLC_OVER_BUDGET);
}

TEST(shared_data_is_priced_before_it_is_walked) {
    UplcMachine *machine = uplc_machine_create(context->arena, newest);
    UplcOutcome outcome = run_text(
        context, machine,
        "[(builtin serialiseData) [fix (lam grow (lam n (lam d (case " IS_ZERO " [grow " LESS_ONE
        " [(builtin listData) [(force (builtin mkCons)) d [(force (builtin mkCons)) d "
        "(con (list data) [])]]]] d)))) (con integer 100) (con data (I 0))]]",
        UPLC_TEST_BUDGET);
    assert_int_equal(outcome.status, UPLC_OVER_BUDGET);
}

TEST(arguments_cost_what_applied_constants_do) {
    UplcMachine *machine = uplc_machine_create(context->arena, newest);
    const char *function = "(lam a (lam b [(builtin subtractInteger) a b]))";
    UplcTerm *term = uplc_parse_term(context, source_create(context, "test", str_from(function)));
    UplcTerm *seven = number(context->arena, 7);
    UplcTerm *two = number(context->arena, 2);
    UplcRun run = {link_term(context, context->arena, term),
                   (const UplcConstant *[]){seven->constant, two->constant}, 2, UPLC_TEST_BUDGET};
    UplcOutcome given = uplc_evaluate(machine, context->arena, &run);
    term =
        uplc_apply(context->arena, NO_SPAN, uplc_apply(context->arena, NO_SPAN, term, seven), two);
    run = (UplcRun){link_term(context, context->arena, term), .budget = UPLC_TEST_BUDGET};
    assert_str(printed(context, given), "5");
    assert_int_equal(given.cost.cpu, uplc_evaluate(machine, context->arena, &run).cost.cpu);
}

TEST(a_marked_trace_hands_out_its_data) {
    const char *text = "[(force (builtin trace)) (con string \"plain\") "
                       "[(force (builtin trace)) (con string \"#marked\") (con data (I 42))]]";
    UplcTerm *term = uplc_parse_term(context, source_create(context, "test", str_from(text)));
    UplcRun run = {link_term(context, context->arena, term), .budget = UPLC_TEST_BUDGET,
                   .capture_prefix = "#"};
    UplcOutcome outcome =
        uplc_evaluate(uplc_machine_create(context->arena, newest), context->arena, &run);
    assert_str(outcome.traced_data.items[0], "\x18\x2a");
    assert_int_equal(outcome.traced_data.items[1].length, 0);
}

TEST_MAIN(TEST_CASE(a_marked_trace_hands_out_its_data),
          TEST_CASE(random_terms_run_as_in_a_plain_evaluator),
          TEST_CASE(a_long_loop_runs_in_the_memory_of_its_live_data),
          TEST_CASE(deep_recursion_keeps_its_values_through_collections),
          TEST_CASE(a_budget_is_exact_to_the_unit),
          TEST_CASE(shared_data_is_priced_before_it_is_walked),
          TEST_CASE(arguments_cost_what_applied_constants_do))
