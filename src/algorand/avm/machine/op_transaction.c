// Instructions that read transactions, the group and the global fields.
#include "algorand/avm/machine/run.h"
#include "core/crypto.h"

static Str program_of_pages(const AvmTransaction *transaction, unsigned pages_field) {
    return txn_bytes(transaction, pages_field == AVM_TXN_APPROVAL_PROGRAM_PAGES
                                      ? AVM_TXN_APPROVAL_PROGRAM
                                      : AVM_TXN_CLEAR_STATE_PROGRAM);
}

static bool is_pages(unsigned code) {
    return code == AVM_TXN_APPROVAL_PROGRAM_PAGES || code == AVM_TXN_CLEAR_STATE_PROGRAM_PAGES;
}

static uint64_t array_length(const AvmTransaction *transaction, unsigned code) {
    return is_pages(code)
               ? (program_of_pages(transaction, code).length + AVM_MAX_BYTES - 1) / AVM_MAX_BYTES
               : transaction->arrays[code].count;
}

static AvmValue read_element(Frame *frame, const AvmTransaction *transaction, const AvmField *field,
                             uint64_t index) {
    // These two arrays start with the sender and with the called application.
    if ((field->code == AVM_TXN_ACCOUNTS || field->code == AVM_TXN_APPLICATIONS) && index-- == 0) {
        return transaction
            ->fields[field->code == AVM_TXN_ACCOUNTS ? AVM_TXN_SENDER : AVM_TXN_APPLICATION_ID];
    }
    RUN_REQUIRE(frame->run, index < array_length(transaction, field->code),
                "`%s` has no such element", field->name);
    if (!is_pages(field->code)) {
        return transaction->arrays[field->code].items[index];
    }
    Str program = program_of_pages(transaction, field->code);
    return AVM_BYTES(str_slice(program, index * AVM_MAX_BYTES,
                               MIN(program.length, (index + 1) * AVM_MAX_BYTES)));
}

static AvmValue read_field(Frame *frame, const AvmTransaction *transaction, const AvmField *field,
                           uint64_t index) {
    if (field->flags & AVM_FIELD_ARRAY) {
        return read_element(frame, transaction, field, index);
    }
    if (field->code > 0 &&
        field[-1].flags & AVM_FIELD_ARRAY) { // each array is followed by its length
        return AVM_INTEGER(array_length(transaction, field[-1].code));
    }
    if (field->code == AVM_TXN_TYPE) {
        return AVM_BYTES(str_from(avm_type_names[txn_integer(transaction, AVM_TXN_TYPE_ENUM)]));
    }
    AvmValueList logs = transaction->arrays[AVM_TXN_LOGS];
    return field->code == AVM_TXN_LAST_LOG && logs.count ? VEC_LAST(logs)
                                                         : transaction->fields[field->code];
}

static const AvmTransaction *member(Frame *frame, AvmGroup group, uint64_t index) {
    RUN_REQUIRE(frame->run, index < group.count, "the group has no transaction %" PRIu64, index);
    return group.items[index];
}

static const AvmTransaction *earlier_member(Frame *frame, uint64_t index) {
    RUN_REQUIRE(frame->run,
                frame->application && index < txn_integer(frame->transaction, AVM_TXN_GROUP_INDEX),
                "only the effects of an earlier transaction can be read");
    return frame->group.items[index];
}

// The instructions that read a field differ in where the transaction's index and the element's
// come from. Immediates before the field and the first operand name the transaction.
static void push_field(Frame *frame, const AvmValue *in) {
    const AvmOpcode *opcode = &avm_opcodes[frame->instruction->op];
    const uint8_t *immediates = frame->instruction->immediates;
    bool is_inner = strstr(opcode->name, "itxn") != NULL;
    uint64_t position = is_inner ? frame->submitted.count - 1
                                 : txn_integer(frame->transaction, AVM_TXN_GROUP_INDEX);
    if (opcode->name[0] == 'g') {
        position = opcode->immediates[0] == 'u' ? *immediates++ : in++->integer;
    }
    const AvmField *field = avm_field_with_code(AVM_FIELDS_TXN, *immediates);
    uint64_t index = strstr(opcode->immediates, "fu") ? immediates[1] : in->integer;
    RUN_REQUIRE(frame->run, !is_inner || frame->submitted.count,
                "no inner transaction has been submitted");
    const AvmTransaction *transaction =
        member(frame, is_inner ? frame->submitted : frame->group, position);
    if (!is_inner && field->flags & AVM_FIELD_APPLICATION_ONLY) {
        earlier_member(frame, position);
    }
    frame_push(frame, read_field(frame, transaction, field, index));
}

static AvmValue read_global(Frame *frame, const AvmField *field) {
    Run *run = frame->run;
    RUN_REQUIRE(run, frame->application || !(field->flags & AVM_FIELD_APPLICATION_ONLY),
                "a logic signature cannot read `%s`", field->name);
    const AvmValue *application =
        ledger_read(run->ledger, (RecordKey){RECORD_APPLICATION, frame->application});
    uint64_t caller = frame->caller ? frame->caller->application : 0;
    switch (field->code) {
    case AVM_GLOBAL_MIN_TXN_FEE:
        return AVM_INTEGER(LEDGER_MIN_FEE);
    case AVM_GLOBAL_MIN_BALANCE:
    case AVM_GLOBAL_ASSET_CREATE_MIN_BALANCE:
    case AVM_GLOBAL_ASSET_OPT_IN_MIN_BALANCE:
        return AVM_INTEGER(LEDGER_MIN_BALANCE);
    case AVM_GLOBAL_MAX_TXN_LIFE:
        return AVM_INTEGER(LEDGER_MAX_LIFE);
    case AVM_GLOBAL_GROUP_SIZE:
        return AVM_INTEGER(frame->group.count);
    case AVM_GLOBAL_LOGIC_SIG_VERSION:
        return AVM_INTEGER(AVM_NEWEST_VERSION);
    case AVM_GLOBAL_ROUND:
        return AVM_INTEGER(run->ledger->round);
    case AVM_GLOBAL_LATEST_TIMESTAMP:
        return AVM_INTEGER(run->ledger->timestamp);
    case AVM_GLOBAL_CURRENT_APPLICATION_ID:
        return AVM_INTEGER(frame->application);
    case AVM_GLOBAL_CREATOR_ADDRESS:
        return application[AVM_APP_CREATOR];
    case AVM_GLOBAL_CURRENT_APPLICATION_ADDRESS:
        return application[AVM_APP_ADDRESS];
    case AVM_GLOBAL_GROUP_ID:
        return AVM_BYTES(frame->group.count > 1
                             ? crypto_digest(run->arena, HASH_SHA2_512_256,
                                             txn_bytes(frame->group.items[0], AVM_TXN_TX_ID))
                             : ZERO_ADDRESS);
    case AVM_GLOBAL_OPCODE_BUDGET:
        return AVM_INTEGER((uint64_t)run->budget);
    case AVM_GLOBAL_CALLER_APPLICATION_ID:
        return AVM_INTEGER(caller);
    case AVM_GLOBAL_CALLER_APPLICATION_ADDRESS:
        return AVM_BYTES(caller ? avm_application_address(run->arena, caller) : ZERO_ADDRESS);
    default:
        return avm_field_zero(field); // as on a network with no payouts and a genesis hash of zeros
    }
}

static void push_foreign_scratch(Frame *frame, uint64_t position, uint64_t slot) {
    const AvmValue *scratch = earlier_member(frame, position)->scratch;
    RUN_REQUIRE(frame->run, scratch && slot < SCRATCH_SLOTS,
                "transaction %" PRIu64 " has no scratch slot %" PRIu64, position, slot);
    frame_push(frame, scratch[slot]);
}

static void push_created_id(Frame *frame, uint64_t position) {
    const AvmTransaction *transaction = earlier_member(frame, position);
    uint64_t id = txn_integer(transaction, AVM_TXN_CREATED_ASSET_ID) +
                  txn_integer(transaction, AVM_TXN_CREATED_APPLICATION_ID);
    RUN_REQUIRE(frame->run, id, "transaction %" PRIu64 " created nothing", position);
    frame_push_integer(frame, id);
}

bool op_transaction(Frame *frame, const AvmValue *in) {
    AvmOp op = frame->instruction->op;
    const uint8_t *immediates = frame->instruction->immediates;
    if (avm_opcodes[op].fields == AVM_FIELDS_TXN && op != AVM_ITXN_FIELD) {
        push_field(frame, in);
    } else if (op == AVM_GLOBAL) {
        frame_push(frame,
                   read_global(frame, avm_field_with_code(AVM_FIELDS_GLOBAL, immediates[0])));
    } else if (op == AVM_GLOAD) {
        push_foreign_scratch(frame, immediates[0], immediates[1]);
    } else if (op == AVM_GLOADS || op == AVM_GLOADSS) {
        push_foreign_scratch(frame, in[0].integer,
                             op == AVM_GLOADS ? immediates[0] : in[1].integer);
    } else if (op == AVM_GAID || op == AVM_GAIDS) {
        push_created_id(frame, op == AVM_GAID ? immediates[0] : in[0].integer);
    } else {
        return false;
    }
    return true;
}
