// A compiled contract as its ARC-56 file describes it, and the transactions that call it.
#pragma once

#include "algorand/avm/client/abi.h"
#include "algorand/avm/machine/machine.h"

// One bit for each AvmAction.
typedef struct {
    unsigned create;
    unsigned call;
} AvmActions;

typedef struct {
    Str name;
    Str signature;
    VEC(const AbiType *) arguments;
    const AbiType *result; // NULL for void
    AvmActions actions;
} AvmMethod;

typedef struct {
    AvmProgram assembled; // its spans lie in the TEAL
    Str bytecode;
    const Json *messages;   // its part of `sourceInfo`, or NULL
    const Json *source_map; // from the file beside the ARC-56, or NULL
} AvmContractProgram;

typedef struct {
    Str name;
    const char *folder;
    VEC(AvmMethod) methods;
    AvmActions bare_actions;
    int64_t schema[4]; // in the order of a transaction's fields
    AvmContractProgram approval;
    AvmContractProgram clear;
} AvmContract;

// Assembles the TEAL that the file holds. Returns NULL after an error.
const AvmContract *avm_contract_load(Context *context, const char *path, Span blame,
                                     const AvmTemplates *templates);

typedef struct {
    const AvmMethod *method; // NULL for a bare call
    uint64_t application;    // 0 creates it
    AvmAction action;
    Str sender;
    // One for each argument that is no transaction: its encoding; for a reference, the address or
    // the eight bytes of the id.
    StrList arguments;
} AvmCall;

// The application call. The transactions among the method's arguments go before it in the group.
NEVER_NULL AvmTransaction *avm_contract_call(Arena *arena, const AvmContract *contract,
                                             AvmCall call);
// The bytes that a method returned. False if its last log is no return value.
bool avm_call_result(const AvmTransaction *transaction, Str *bytes);

typedef struct {
    Span teal;
    const char *message; // of the assertion there, or NULL
    const char *file;    // the source that it came from, or NULL
    uint32_t line;
} AvmOrigin;

// False if the place lies in neither of the contract's programs.
bool avm_contract_origin(Arena *arena, const AvmContract *contract, AvmPlace place,
                         AvmOrigin *origin);
