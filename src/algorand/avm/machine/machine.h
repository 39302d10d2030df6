// Runs groups of transactions on a ledger, with their programs and inner transactions.
//
// It follows a node but for what docs/avm.md lists: above all, it checks no signatures, and every
// account, asset, application and box is available to every program.
#pragma once

#include "algorand/avm/machine/ledger.h"

typedef struct AvmTransaction AvmTransaction;
typedef VEC(AvmTransaction *) AvmGroup;

struct AvmTransaction {
    // By AVM_TXN_*. An array field's values are in `arrays`; programs are whole, not in pages.
    AvmValue fields[AVM_TXN_FIELD_COUNT];
    AvmValueList arrays[AVM_TXN_FIELD_COUNT];
    Str logic_signature; // its bytecode, if it has one
    AvmValueList signature_arguments;

    // What running it did, beside its logs and created ids, which are fields.
    AvmGroup inner;
    const AvmValue *scratch;
    uint64_t cost;             // of its own programs
    const char *clear_failure; // why its clear-state program failed, which does not fail the group
};

// With the least fee, and zeros in all other fields.
NEVER_NULL AvmTransaction *avm_transaction_create(Arena *arena, AvmTransactionType type,
                                                  Str sender);
// What a field holds when it is not set.
AvmValue avm_field_zero(const AvmField *field);

typedef struct {
    Str bytecode;
    uint64_t application; // 0 for a logic signature
    uint32_t pc;
} AvmPlace;

typedef struct {
    const char *failure; // NULL if the group was accepted
    bool unsupported;    // it failed for lack of something that a node has
    bool out_of_budget;
    size_t transaction;   // the index of the one that failed
    VEC(AvmPlace) places; // of the failure: the innermost program first, then its callers
    uint64_t cost;        // of all programs
    size_t mark;          // the group's changes lie in the ledger's journal from here
} AvmOutcome;

typedef struct {
    uint64_t extra_budget; // beyond what the group's own calls bring
    // Called before each instruction. `depth` counts the calls between applications.
    void (*observe)(void *data, AvmPlace place, const AvmInstruction *instruction,
                    AvmValueList stack, int depth);
    void *data;
} AvmOptions;

// A group that fails leaves the ledger as it was. Logs, inner transactions and the outcome's text
// go into `arena`.
AvmOutcome avm_submit(Context *context, Arena *arena, Ledger *ledger, AvmGroup group,
                      AvmOptions options);
