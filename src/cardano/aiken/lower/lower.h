// Lowers checked Aiken to AIR.
//
// Each function is lowered once per set of type arguments, when an entry first reaches it. Only one
// thread may lower, and none may compile meanwhile.
#pragma once

#include "cardano/aiken/air/program.h"
#include "cardano/aiken/types/check.h"

typedef enum {
    AIKEN_TRACE_SILENT,
    AIKEN_TRACE_COMPACT,
    AIKEN_TRACE_VERBOSE,
} AikenTraceLevel;

typedef struct {
    AikenTraceLevel user_traces;     // `trace`, `fail`, `todo` and `?`
    AikenTraceLevel compiler_traces; // of a failed `expect`
    bool records_handlers;           // a test's calls of handlers send AIKEN_HANDLER_MARK
} AikenLowerOptions;

// Traces that are meant for the test runner.
#define AIKEN_LABEL_MARK '\0' // then the label: Aiken's own convention
#define AIKEN_DATA_MARK "\1tercet "
// The trace returns an operand of an assertion, as Data.
#define AIKEN_OPERAND_MARK AIKEN_DATA_MARK "operand"
// The trace returns a list: the handler's title, its parameters and its arguments.
#define AIKEN_HANDLER_MARK AIKEN_DATA_MARK "handler"

typedef struct AikenLowering AikenLowering;

AikenLowering *aiken_lowering_create(Context *context, const AikenWorld *world,
                                     AikenLowerOptions options);
const AirLibrary *aiken_lowering_library(const AikenLowering *lowering);

// From its parameters and the script context to unit.
AirFunction *aiken_lower_validator(AikenLowering *lowering, const AikenValidator *validator);
// A property takes its argument as Data. `assertion` is NULL, or a comparison, `and` or `or` in the
// test that is to send each of its operands under AIKEN_OPERAND_MARK.
AirFunction *aiken_lower_test(AikenLowering *lowering, const AikenValue *test,
                              const AikenExpr *assertion);
// From a PRNG to a builtin list of Data: the next PRNG and the value, or nothing.
AirFunction *aiken_lower_fuzzer(AikenLowering *lowering, const AikenValue *test);
