// A closed program with its variables resolved: the form that the machine runs and flat encodes.
// It is immutable, so threads may share it.
#pragma once

#include "cardano/uplc/term.h"
#include "core/context.h"

typedef struct UplcNode UplcNode; // node.h

typedef struct {
    UplcVersion version;
    const UplcNode *nodes; // one per term, each before its subterms
    size_t count;
    const UplcTerm *const *origins; // the term behind each node; NULL for decoded code
    size_t global_count;            // of the variables that are bound at most once in a run
    uint8_t protocols[3];           // the first that has all of its builtins, per Plutus version
    // From a Data constant to a Str: the CBOR that it was decoded from. A script's hash depends on
    // it, so encoding keeps it.
    Map encodings;
} UplcCode;

// Reports a free variable, and then returns NULL. The code borrows the terms and their constants.
const UplcCode *uplc_link(Context *context, Arena *arena, UplcProgram program);

// The inverse. Variables of decoded code are all named `i`.
UplcProgram uplc_unlink(Arena *arena, const UplcCode *code);

// The program applied to Data, which `cbor` encodes: how a validator gets a parameter.
const UplcCode *uplc_code_apply(Context *context, Arena *arena, const UplcCode *code,
                                const UplcConstant *data, Str cbor);
