// Instructions with effects beyond storage: logs and inner transactions.
#include "algorand/avm/machine/run.h"

enum {
    MOST_LOGS = 32,
    MOST_LOG_BYTES = 1024,
    MOST_INNER_TRANSACTIONS = 256,
    MOST_PROGRAM_BYTES = 4 * LEDGER_PAGE_BYTES,
};

static void add_log(Frame *frame, AvmValue entry) {
    AvmValueList *logs = &frame->transaction->arrays[AVM_TXN_LOGS];
    VEC_PUSH(frame->run->arena, logs, entry);
    size_t bytes = 0;
    VEC_EACH (log, *logs) {
        bytes += log->bytes.length;
    }
    RUN_REQUIRE(frame->run, logs->count <= MOST_LOGS && bytes <= MOST_LOG_BYTES,
                "a call may log %d times, and %d bytes in all", MOST_LOGS, MOST_LOG_BYTES);
}

// Its fee starts as whatever the group would still owe.
static void begin_inner(Frame *frame, bool continues) {
    Run *run = frame->run;
    RUN_REQUIRE(run, continues == (frame->building.count > 0),
                "`itxn_begin` starts a group, and `itxn_next` continues one");
    RUN_REQUIRE(run, txn_integer(frame->transaction, AVM_TXN_ON_COMPLETION) != AVM_CLEAR_STATE,
                "a clear-state program cannot send transactions");
    RUN_REQUIRE(run,
                frame->building.count < LEDGER_GROUP_SIZE &&
                    ++run->inner_count <= MOST_INNER_TRANSACTIONS,
                "there are too many inner transactions");
    Str sender = avm_application_address(run->arena, frame->application);
    AvmTransaction *transaction = avm_transaction_create(run->arena, AVM_TYPE_UNKNOWN, sender);
    uint64_t owed = LEDGER_MIN_FEE * (frame->building.count + 1);
    owed -= MIN(owed, run->fee_credit);
    VEC_EACH (earlier, frame->building) {
        owed -= MIN(owed, txn_integer(*earlier, AVM_TXN_FEE));
    }
    transaction->fields[AVM_TXN_FEE].integer = owed;
    for (int field = AVM_TXN_FIRST_VALID; field <= AVM_TXN_LAST_VALID; field++) {
        transaction->fields[field] = frame->transaction->fields[field];
    }
    VEC_PUSH(run->arena, &frame->building, transaction);
}

// Of an integer, or of the length of bytes.
static uint64_t field_maximum(const AvmField *field) {
    static const uint16_t maxima[AVM_TXN_FIELD_COUNT] = {
        [AVM_TXN_NOTE] = 1024,
        [AVM_TXN_TYPE_ENUM] = AVM_TYPE_COUNT - 1,
        [AVM_TXN_ON_COMPLETION] = AVM_ACTION_COUNT - 1,
        [AVM_TXN_CONFIG_ASSET_DECIMALS] = 19,
        [AVM_TXN_CONFIG_ASSET_UNIT_NAME] = 8,
        [AVM_TXN_CONFIG_ASSET_NAME] = 32,
        [AVM_TXN_CONFIG_ASSET_URL] = 96,
    };
    return field->flags & AVM_FIELD_BOOLEAN ? 1
           : maxima[field->code]            ? maxima[field->code]
                                            : UINT64_MAX;
}

static void set_field(Frame *frame, AvmValue value) {
    Run *run = frame->run;
    RUN_REQUIRE(run, frame->building.count, "`itxn_field` needs an `itxn_begin` before it");
    AvmTransaction *transaction = VEC_LAST(frame->building);
    const AvmField *field = avm_field_with_code(AVM_FIELDS_TXN, frame->instruction->immediates[0]);
    uint64_t measure = value.is_bytes ? value.bytes.length : value.integer;
    RUN_REQUIRE(run,
                value.is_bytes == (field->type == 'b') &&
                    (field->size ? measure == field->size : measure <= field_maximum(field)),
                "this value does not fit the field `%s`", field->name);
    if (field->code == AVM_TXN_TYPE) {
        int type = avm_type_named(value.bytes);
        RUN_REQUIRE(run, type > AVM_TYPE_UNKNOWN, "there is no such transaction type");
        transaction->fields[AVM_TXN_TYPE_ENUM].integer = (uint64_t)type;
    } else if (field->code == AVM_TXN_APPROVAL_PROGRAM_PAGES ||
               field->code == AVM_TXN_CLEAR_STATE_PROGRAM_PAGES) {
        Str *program = &transaction
                            ->fields[field->code == AVM_TXN_APPROVAL_PROGRAM_PAGES
                                         ? AVM_TXN_APPROVAL_PROGRAM
                                         : AVM_TXN_CLEAR_STATE_PROGRAM]
                            .bytes;
        *program = str_concat(run->arena, *program, value.bytes);
        RUN_REQUIRE(run, program->length <= MOST_PROGRAM_BYTES, "a program has at most %d bytes",
                    MOST_PROGRAM_BYTES);
    } else if (field->flags & AVM_FIELD_ARRAY) {
        VEC_PUSH(run->arena, &transaction->arrays[field->code], value);
    } else {
        transaction->fields[field->code] = value;
    }
}

static void submit_inner(Frame *frame) {
    RUN_REQUIRE(frame->run, frame->building.count, "`itxn_submit` needs an `itxn_begin` before it");
    run_group(frame->run, frame->building);
    VEC_EACH (transaction, frame->building) {
        VEC_PUSH(frame->run->arena, &frame->transaction->inner, *transaction);
    }
    frame->submitted = frame->building;
    frame->building = (AvmGroup){0};
}

bool op_inner(Frame *frame, const AvmValue *in) {
    AvmOp op = frame->instruction->op;
    if (op == AVM_LOG) {
        add_log(frame, in[0]);
    } else if (op == AVM_ITXN_BEGIN || op == AVM_ITXN_NEXT) {
        begin_inner(frame, op == AVM_ITXN_NEXT);
    } else if (op == AVM_ITXN_FIELD) {
        set_field(frame, in[0]);
    } else if (op == AVM_ITXN_SUBMIT) {
        submit_inner(frame);
    } else {
        return false;
    }
    return true;
}
