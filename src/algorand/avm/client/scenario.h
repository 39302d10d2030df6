// Runs a scenario: a JSON file that deploys a contract and calls it. docs/avm.md has the format.
#pragma once

#include "algorand/avm/client/contract.h"

// Describes each step in `out`. A step that does not end as the file says is a located error, and
// the last to run. With `trace`, every instruction is shown.
void avm_scenario_run(Context *context, const Source *source, bool trace, Buffer *out);

// The rest is shared by scenario.c, which runs the steps; scenario_read.c, which turns JSON into
// values and transactions; and scenario_show.c, which describes what happened.

typedef struct {
    Context *context;
    Arena *arena;
    const Source *source;
    Buffer *out;
    Ledger *ledger;
    const AvmContract *contract;
    uint64_t application; // 0 until it is created
    Map account_names;    // by address
    Map ids;              // uint64_t pointers, by the name that `as` gave them
} Scenario;

Span scenario_span(const Scenario *scenario, const Json *value);
// Reports a mistake in the file, and stops.
_Noreturn PRINTF_LIKE(3, 4) void scenario_reject(Scenario *scenario, const Json *at,
                                                 const char *format, ...);

// An address, "app", or a name, whose account is funded when it is first used.
Str scenario_account(Scenario *scenario, const Json *value);
uint64_t scenario_integer(Scenario *scenario, const Json *value);
// "0x" and hex, or text.
Str scenario_bytes(Scenario *scenario, const Json *value);
Str scenario_encode(Scenario *scenario, const AbiType *type, const Json *value);
// From an object of TEAL's field names. `type` and `sender` stand where it has none.
AvmTransaction *scenario_transaction(Scenario *scenario, const Json *fields, int type, Str sender);

// The logs, inner transactions and changes of a group that was accepted.
void scenario_show_effects(Scenario *scenario, const AvmTransaction *transaction, bool has_result,
                           size_t mark);
void scenario_show_instruction(void *data, AvmPlace place, const AvmInstruction *instruction,
                               AvmValueList stack, int depth);
