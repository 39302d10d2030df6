// The CEK machine: runs UPLC and charges exactly what the ledger does.
//
// A machine belongs to one thread at a time. Keep it for many runs, since it reuses its memory.
#pragma once

#include "cardano/uplc/code.h"
#include "cardano/uplc/cost.h"

typedef struct UplcMachine UplcMachine;

// It lives as long as `arena`.
UplcMachine *uplc_machine_create(Arena *arena, UplcTarget target);

// One charge, for coverage and profiles.
typedef struct {
    size_t node;     // an index into the code's nodes and origins
    bool is_call;    // the price of `builtin`, whose last argument is `node`; else one step
    uint8_t builtin; // of UplcBuiltin
    size_t depth;    // of the machine's stack: it grows with a call, and not with a tail call
    UplcBudget cost;
    // The builtin's, for as long as the observer runs. An ARGUMENT_TERM may be no constant.
    const UplcConstant *const *arguments;
} UplcCharge;

typedef void UplcObserver(void *data, const UplcCharge *charge);

typedef struct {
    const UplcCode *code;
    // The program is applied to these, and charged as if they stood in it as constants.
    const UplcConstant *const *arguments;
    size_t argument_count;
    UplcBudget budget;
    bool wants_term;        // fills the outcome's `term`
    UplcObserver *observer; // optional; it slows the run
    void *observer_data;
    // If it is set, a trace whose text starts with it also hands out the Data that it returns.
    const char *capture_prefix;
} UplcRun;

typedef enum {
    UPLC_SUCCEEDED,
    UPLC_FAILED,      // `(error)`, a failing builtin or an ill-typed term
    UPLC_OVER_BUDGET, // the ledger treats it as a failure
    UPLC_UNSUPPORTED, // no verdict on the script: built without blst, or past a limit of ours
} UplcStatus;

typedef struct {
    UplcStatus status;
    UplcBudget cost;
    StrList traces;
    StrList traced_data;          // parallel to `traces`: the CBOR that each captured, or nothing
    const UplcConstant *constant; // the result, or NULL if it is no constant or the run failed
    UplcTerm *term;
    const char *error; // why it failed
    size_t error_node; // and where
    Span error_span;   // that node's span, if the code has origins
} UplcOutcome;

// The outcome lies in `arena`, and may borrow from the code and the arguments.
UplcOutcome uplc_evaluate(UplcMachine *machine, Arena *arena, const UplcRun *run);
