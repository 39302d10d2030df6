// Compiles and runs tests, each as a script of its own, on all cores.
#include "cardano/aiken/codegen/compile.h"
#include "cardano/aiken/testing/testing.h"
#include "cardano/uplc/data.h"
#include "cardano/uplc/machine.h"
#include "core/crypto.h"
#include "core/parallel.h"

// The constructors of the prelude's PRNG.
enum {
    PRNG_SEEDED,
    PRNG_REPLAYED
};

typedef struct {
    const AikenWorld *world;
    const AirLibrary *library;
    const AikenTestOptions *options;
    AikenTestList tests;
} Suite;

// One test's run. What the report needs goes in the context's arena.
typedef struct {
    Context *context;
    const Suite *suite;
    AikenTest *result;
    Arena *arena;   // for as long as the test
    Arena *scratch; // for one round
    UplcMachine *machine;
    const UplcCode *code;
    const UplcCode *fuzzer;
} Runner;

static Runner start(Context *context, const Suite *suite, AikenTest *result, AirFunction *entry) {
    Runner runner = {context, suite, result, .arena = arena_create_child(context->arena)};
    runner.scratch = arena_create_child(runner.arena);
    runner.machine =
        uplc_machine_create(runner.arena, (UplcTarget){PLUTUS_V3, UPLC_NEWEST_PROTOCOL});
    AirOptions options = suite->options->code;
    runner.code = aiken_compile(context, runner.arena, suite->library, entry, options);
    if (result->fuzzer) {
        runner.fuzzer =
            aiken_compile(context, runner.arena, suite->library, result->fuzzer, options);
    }
    return runner;
}

// `argument` may be NULL.
static UplcOutcome evaluate(const Runner *runner, const UplcCode *code,
                            const UplcConstant *argument) {
    UplcRun run = {code, &argument, argument ? 1 : 0, .budget = UPLC_TEST_BUDGET,
                   .capture_prefix = AIKEN_DATA_MARK};
    UplcOutcome outcome = uplc_evaluate(runner->machine, runner->scratch, &run);
    if (outcome.status == UPLC_UNSUPPORTED) {
        const AikenValue *test = runner->result->test;
        diagnostic_error(runner->context, test->span, "`%s` cannot be run: %s", test->name->text,
                         outcome.error);
        context_stop(runner->context);
    }
    return outcome;
}

static bool holds(const UplcOutcome *outcome) {
    const UplcConstant *result = outcome->constant;
    return result && (uplc_constant_kind(result) != UPLC_BOOL || uplc_bool_value(result));
}

// Traces

static bool is_label(Str trace) {
    return trace.length > 0 && trace.data[0] == AIKEN_LABEL_MARK;
}

// The CBOR of all that the program sent with `mark`.
static StrList messages(Arena *arena, const UplcOutcome *outcome, const char *mark) {
    StrList sent = {0};
    for (size_t i = 0; i < outcome->traces.count; i++) {
        if (str_is(outcome->traces.items[i], mark) && outcome->traced_data.items[i].length > 0) {
            VEC_PUSH(arena, &sent, outcome->traced_data.items[i]);
        }
    }
    return sent;
}

static void keep_traces(const Runner *runner, const UplcOutcome *outcome) {
    Arena *arena = runner->context->arena;
    VEC_EACH (trace, outcome->traces) {
        if (!is_label(*trace) && !str_is(*trace, AIKEN_HANDLER_MARK)) {
            VEC_PUSH(arena, &runner->result->traces, str_copy(arena, *trace));
        }
    }
}

static void count_label(Arena *arena, AikenTest *result, Str text) {
    size_t low = 0;
    for (size_t high = result->labels.count; low < high;) {
        size_t middle = low + (high - low) / 2;
        int order = str_compare(result->labels.items[middle].text, text);
        if (order == 0) {
            result->labels.items[middle].count++;
            return;
        }
        low = order < 0 ? middle + 1 : low;
        high = order < 0 ? high : middle;
    }
    VEC_PUSH(arena, &result->labels, (AikenLabel){0});
    AikenLabel *place = &result->labels.items[low];
    memmove(place + 1, place, (result->labels.count - 1 - low) * sizeof(AikenLabel));
    *place = (AikenLabel){str_copy(arena, text), 1};
}

static void keep_messages(const Runner *runner, const UplcOutcome *outcome) {
    Arena *arena = runner->context->arena;
    VEC_EACH (trace, outcome->traces) {
        if (is_label(*trace)) {
            count_label(arena, runner->result, str_slice(*trace, 1, trace->length));
        }
    }
    StrList calls = messages(runner->scratch, outcome, AIKEN_HANDLER_MARK);
    VEC_EACH (cbor, calls) {
        VEC_PUSH(arena, &runner->result->handler_calls, str_copy(arena, *cbor));
    }
}

// Unit tests

static void run_unit(const Runner *runner) {
    Arena *arena = runner->context->arena;
    AikenTest *result = runner->result;
    UplcOutcome outcome = evaluate(runner, runner->code, NULL);
    result->passed = holds(&outcome) == (result->test->expectation == AIKEN_MUST_PASS);
    result->cost = outcome.cost;
    if (outcome.status != UPLC_SUCCEEDED && runner->suite->options->explains_errors) {
        VEC_PUSH(arena, &result->traces, str_copy(arena, str_from(outcome.error)));
    }
    keep_traces(runner, &outcome);
    keep_messages(runner, &outcome);
}

// Properties

static const UplcConstant *bytes_data(Arena *arena, Str bytes) {
    return uplc_data_wrap(UPLC_HEAP(arena), UPLC_DATA_BYTES, uplc_bytes(UPLC_HEAP(arena), bytes));
}

// A PRNG holds its choices with the latest first.
static Str reversed(Arena *arena, Str bytes) {
    char *data = arena_alloc(arena, bytes.length + 1);
    for (size_t i = 0; i < bytes.length; i++) {
        data[i] = bytes.data[bytes.length - 1 - i];
    }
    return (Str){data, bytes.length};
}

static const UplcConstant *make_prng(Arena *arena, int tag, const UplcConstant *state,
                                     Str choices) {
    const UplcConstant *fields[] = {state, bytes_data(arena, reversed(arena, choices))};
    return uplc_data_record(UPLC_HEAP(arena), tag, fields, COUNT_OF(fields));
}

// The value in a fuzzer's result, or NULL.
static const UplcConstant *drawn_value(const UplcOutcome *outcome) {
    const UplcConstant *drawn = outcome->constant;
    return drawn && !uplc_list_is_empty(drawn) ? uplc_head(uplc_tail(drawn)) : NULL;
}

static bool is_counterexample(const Runner *runner, const UplcOutcome *outcome) {
    return holds(outcome) == (runner->result->test->expectation == AIKEN_MUST_FAIL);
}

static const UplcConstant *draw_again(const Runner *runner, Str choices) {
    UplcHeap *heap = UPLC_HEAP(runner->scratch);
    const UplcConstant *count =
        uplc_data_wrap(heap, UPLC_DATA_INTEGER, uplc_int(heap, (int64_t)choices.length));
    UplcOutcome outcome =
        evaluate(runner, runner->fuzzer, make_prng(runner->scratch, PRNG_REPLAYED, count, choices));
    return drawn_value(&outcome);
}

static bool replay(void *data, Str choices) {
    const Runner *runner = data;
    arena_reset(runner->scratch);
    const UplcConstant *value = draw_again(runner, choices);
    if (!value) {
        return false;
    }
    UplcOutcome outcome = evaluate(runner, runner->code, value);
    return is_counterexample(runner, &outcome);
}

static void report_counterexample(Runner *runner, const UplcConstant *value, Str choices) {
    // The value stays in the round's arena, in case no choices replay to a simpler one.
    runner->scratch = arena_create_child(runner->arena);
    Str simplest = aiken_shrink(runner->arena, choices, replay, runner);
    if (!str_equal(simplest, choices)) {
        value = draw_again(runner, simplest);
    }
    UplcOutcome outcome = evaluate(runner, runner->code, value);
    keep_traces(runner, &outcome);
    const AikenType *type = runner->result->test->parameters.items[0].local->type;
    runner->result->counterexample =
        aiken_show_value(runner->context, runner->suite->world, type, value).data;
}

// Draws and tries one value, and moves `seed` on. False if that ends the test.
static bool run_round(Runner *runner, Buffer *seed) {
    arena_reset(runner->scratch);
    const UplcConstant *state = bytes_data(runner->scratch, buffer_str(seed));
    UplcOutcome drawing =
        evaluate(runner, runner->fuzzer, make_prng(runner->scratch, PRNG_SEEDED, state, STR("")));
    const UplcConstant *value = drawn_value(&drawing);
    int64_t tag = PRNG_REPLAYED;
    if (!value || !air_constant_key(uplc_head(drawing.constant), AIR_SHAPE_DATA, &tag) ||
        tag != PRNG_SEEDED) {
        const char *reason = drawing.constant ? "it gave up on a seeded PRNG" : drawing.error;
        runner->result->fuzzer_error = str_copy(runner->context->arena, str_from(reason)).data;
        keep_traces(runner, &drawing);
        return false;
    }
    const UplcConstant *next = uplc_data_content(uplc_head(drawing.constant));
    seed->length = 0;
    buffer_add(seed, uplc_bytes_value(uplc_data_content(uplc_head(next))));

    UplcOutcome outcome = evaluate(runner, runner->code, value);
    keep_messages(runner, &outcome);
    if (!is_counterexample(runner, &outcome)) {
        return true;
    }
    Str choices = uplc_bytes_value(uplc_data_content(uplc_head(uplc_tail(next))));
    report_counterexample(runner, value, reversed(runner->arena, choices));
    return false;
}

static void run_property(Runner *runner) {
    AikenTest *result = runner->result;
    uint32_t number = runner->suite->options->seed;
    char big_endian[] = {(char)(number >> 24), (char)(number >> 16), (char)(number >> 8),
                         (char)number};
    Buffer seed = {.arena = runner->arena};
    buffer_add(&seed, crypto_digest(runner->arena, HASH_BLAKE2B_256, (Str){big_endian, 4}));
    bool goes_on = true;
    while (goes_on && result->iterations < runner->suite->options->max_success) {
        result->iterations++;
        goes_on = run_round(runner, &seed);
    }
    bool wants_one = result->test->expectation == AIKEN_MUST_FAIL_ONCE;
    result->passed = !result->fuzzer_error && (result->counterexample != NULL) == wants_one;
}

static void run_test(Context *worker, size_t index, void *data) {
    const Suite *suite = data;
    AikenTest *result = &suite->tests.items[index];
    Runner runner = start(worker, suite, result, result->entry);
    if (result->fuzzer) {
        run_property(&runner);
    } else {
        run_unit(&runner);
    }
    arena_destroy(runner.arena);
}

// Assertions

// Looks through blocks, `?` and backpassing for the operator that gives a test its result.
static const AikenExpr *find_assertion(const AikenExpr *expr, AikenOperator *operation) {
    for (;;) {
        if (expr->kind == AIKEN_EXPR_BLOCK) {
            expr = expr->block.result;
        } else if (expr->kind == AIKEN_EXPR_QUESTION) {
            expr = expr->question.operand;
        } else if (expr->kind == AIKEN_EXPR_CALL && expr->call.arguments.count > 0 &&
                   VEC_LAST(expr->call.arguments)->kind == AIKEN_EXPR_LAMBDA) {
            expr = VEC_LAST(expr->call.arguments)->lambda.body;
        } else {
            break;
        }
    }
    if (expr->kind == AIKEN_EXPR_CHAIN && expr->type->kind == AIKEN_TYPE_BOOL) {
        *operation = VEC_LAST(expr->chain.links).operation;
        return expr;
    }
    *operation = expr->kind == AIKEN_EXPR_AND ? AIKEN_AND : AIKEN_OR;
    return expr->kind == AIKEN_EXPR_AND || expr->kind == AIKEN_EXPR_OR ? expr : NULL;
}

// Runs the test again, in a form that sends the operands. Only a failed test pays for that.
static void explain(Context *context, const Suite *suite, AikenLowering *lowering,
                    AikenTest *result) {
    AikenAssertion *assertion = &result->assertion;
    const AikenExpr *expr = find_assertion(result->test->body, &assertion->operation);
    if (!expr) {
        return;
    }
    assertion->is_present = true;
    bool is_comparison = expr->kind == AIKEN_EXPR_CHAIN;
    size_t count = is_comparison ? 2 : expr->items.count;
    const AikenType *type = is_comparison ? VEC_LAST(expr->chain.links).operand->type : expr->type;
    Runner runner = start(context, suite, result, aiken_lower_test(lowering, result->test, expr));
    UplcOutcome outcome = evaluate(&runner, runner.code, NULL);
    StrList sent = messages(runner.arena, &outcome, AIKEN_OPERAND_MARK);
    // A callback may run many times, and its last run decided.
    for (size_t i = 0; outcome.constant && sent.count >= count && i < count; i++) {
        const char *problem = NULL;
        const UplcConstant *operand =
            uplc_data_decode(runner.arena, sent.items[sent.count - count + i], &problem);
        CONTEXT_ASSERT(context, operand != NULL);
        VEC_PUSH(context->arena, &assertion->operands,
                 aiken_show_value(context, suite->world, type, operand));
    }
    arena_destroy(runner.arena);
}

void aiken_tests_run(Context *context, const AikenProject *project, AikenLowering *lowering,
                     const AikenTestOptions *options, AikenTestList tests) {
    Suite suite = {project->world, aiken_lowering_library(lowering), options, tests};
    parallel_for(context, tests.count, run_test, &suite);
    VEC_EACH (result, tests) {
        if (!result->passed && !result->fuzzer) {
            explain(context, &suite, lowering, result);
        }
    }
}
