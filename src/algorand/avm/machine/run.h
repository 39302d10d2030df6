// The machine's state while a group runs, shared by the files of this folder.
#pragma once

#include "algorand/avm/machine/machine.h"
#include "algorand/avm/teal/address.h"

#include <inttypes.h>

enum {
    APPLICATION_BUDGET = 700, // which each call adds to the pool
    SIGNATURE_BUDGET = 20000,
    SCRATCH_SLOTS = 256,
    MOST_STACK_VALUES = 1000,
    MOST_OPERANDS = 5,
};

typedef struct Frame Frame;

// A top-level group, with all that it starts.
typedef struct {
    Context *context;
    Arena *arena;
    Ledger *ledger;
    AvmOptions options;
    AvmOutcome outcome;
    Frame *frame; // the innermost
    int64_t budget;
    uint64_t fee_credit;
    uint64_t inner_count;
} Run;

typedef struct {
    uint32_t return_to;
    size_t height; // of the stack, at the call
    bool has_proto;
    uint8_t arguments;
    uint8_t results;
} Call;

// One program while it runs.
struct Frame {
    Run *run;
    Frame *caller;
    int depth;
    AvmGroup group;
    AvmTransaction *transaction;
    uint64_t application; // 0 for a logic signature
    Str bytecode;
    const AvmProgram *program;
    const AvmInstruction *instruction;
    uint32_t next;
    AvmValueList stack;
    VEC(Call) calls;
    bool just_called;
    AvmValueList integer_constants;
    AvmValueList byte_constants;
    AvmValue scratch[SCRATCH_SLOTS];
    AvmGroup building;  // inner transactions not yet submitted
    AvmGroup submitted; // the latest inner group
};

// group.c

// Fails the whole group.
_Noreturn PRINTF_LIKE(2, 3) void run_fail(Run *run, const char *format, ...);
_Noreturn void run_fail_unsupported(Run *run, const char *what);
// Checks a group's fees against the credit, and applies its transactions.
void run_group(Run *run, AvmGroup group);

#define RUN_REQUIRE(run, condition, ...)                                                           \
    (LIKELY(condition) ? (void)0 : run_fail((run), __VA_ARGS__))

static inline uint64_t txn_integer(const AvmTransaction *transaction, int field) {
    return transaction->fields[field].integer;
}

static inline Str txn_bytes(const AvmTransaction *transaction, int field) {
    return transaction->fields[field].bytes;
}

// Adds to one of an account's totals.
void run_count(Run *run, Str address, int field, int64_t change);
const char *run_show_address(Run *run, Str address);

// apply_asset.c and apply_application.c

void apply_asset_config(Run *run, AvmTransaction *transaction);
void apply_asset_transfer(Run *run, const AvmTransaction *transaction);
void apply_asset_freeze(Run *run, const AvmTransaction *transaction);
void apply_application_call(Run *run, AvmGroup group, AvmTransaction *transaction);

// step.c

// Fails the group unless the program approves.
void run_program(Run *run, AvmGroup group, AvmTransaction *transaction, uint64_t application,
                 Str bytecode);
const AvmProgram *run_decode(Run *run, Str bytecode);

void frame_push(Frame *frame, AvmValue value);

static inline void frame_push_integer(Frame *frame, uint64_t integer) {
    frame_push(frame, AVM_INTEGER(integer));
}

static inline void frame_push_bytes(Frame *frame, Str bytes) {
    frame_push(frame, AVM_BYTES(bytes));
}

// The op_*.c files. Each runs the frame's instruction if it is one of its own, and says whether it
// was. `in` holds the operands, the deepest first, popped and of the types that the opcode takes.

typedef bool OpFamily(Frame *frame, const AvmValue *in);

OpFamily op_number;
OpFamily op_bytes;
OpFamily op_crypto;
OpFamily op_transaction;
OpFamily op_inner;
OpFamily op_state;
OpFamily op_box;

// What an operand names: an id itself, or an index into the transaction's references.
uint64_t frame_application(Frame *frame, uint64_t reference);

// Both fail the group unless the range lies within the bytes.
Str frame_cut(Frame *frame, Str bytes, uint64_t start, uint64_t length);
void frame_overwrite(Frame *frame, Str target, uint64_t start, Str bytes);
