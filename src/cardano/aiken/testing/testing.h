// Finds, runs and reports a project's tests.
#pragma once

#include "cardano/aiken/lower/lower.h"
#include "cardano/aiken/project/project.h"
#include "cardano/uplc/cost.h"

typedef struct {
    CStringList patterns; // `-m`: a test's name, or `module`, `module.name` or `module.{a, b}`
    bool is_exact;
    uint32_t seed;
    size_t max_success;
    bool explains_errors; // a failed run's first trace is the machine's reason
    AirOptions code;
} AikenTestOptions;

typedef struct {
    Str text;
    size_t count;
} AikenLabel;

// The comparison, `and` or `or` on which a failed test ends.
typedef struct {
    bool is_present;
    AikenOperator operation;
    StrList operands; // as Aiken code; none if the test fails before it has them all
} AikenAssertion;

typedef struct {
    const AikenValue *test;
    AirFunction *entry;
    AirFunction *fuzzer; // of a property

    bool passed;
    StrList traces;
    StrList handler_calls; // each the CBOR that AIKEN_HANDLER_MARK describes

    // Of a unit test.
    UplcBudget cost;
    AikenAssertion assertion;

    // Of a property.
    size_t iterations;
    VEC(AikenLabel) labels; // sorted by text
    const char *counterexample;
    const char *fuzzer_error;
} AikenTest;

typedef VEC(AikenTest) AikenTestList;

// Those that the patterns select, by module name and then in source order, lowered.
AikenTestList aiken_tests_collect(Context *context, const AikenProject *project,
                                  AikenLowering *lowering, const AikenTestOptions *options);
void aiken_tests_run(Context *context, const AikenProject *project, AikenLowering *lowering,
                     const AikenTestOptions *options, AikenTestList tests);

// report.c

typedef struct {
    uint32_t seed;
    bool colour;
    bool plain_numbers;
    bool labels_per_test; // shares are of the runs, not of all the labels
} AikenReportStyle;

void aiken_report_json(AikenTestList tests, uint32_t seed, Buffer *out);
void aiken_report_text(AikenTestList tests, AikenReportStyle style, Buffer *out);
// A JSON Schema of the first.
Str aiken_report_schema(void);
// One line of JSON for each call of a handler.
void aiken_report_handler_calls(AikenTestList tests, Buffer *out);

// show.c

// Data as the Aiken expression of that type.
Str aiken_show_value(Context *context, const AikenWorld *world, const AikenType *type,
                     const UplcConstant *data);

// shrink.c

// Whether the fuzzer, given these choices, draws a counterexample.
typedef bool AikenReplay(void *data, Str choices);

// The simplest choices found that still do: fewer, or as many and smaller.
Str aiken_shrink(Arena *arena, Str choices, AikenReplay *replay, void *data);
