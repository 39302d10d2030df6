// Instructions that read accounts, assets and applications, and that keep global and local state.
#include "algorand/avm/machine/run.h"

enum {
    LOWEST_ID = 256, // a smaller number is an index
    LONGEST_KEY = 64,
    LONGEST_ENTRY = 128, // a key and its bytes together
};

static AvmValue reference_at(Frame *frame, int field, uint64_t index) {
    AvmValueList references = frame->transaction->arrays[field];
    RUN_REQUIRE(frame->run, index < references.count, "the transaction's `%s` has no such element",
                avm_field_with_code(AVM_FIELDS_TXN, (unsigned)field)->name);
    return references.items[index];
}

static Str account_of(Frame *frame, AvmValue reference) {
    if (!reference.is_bytes) {
        return reference.integer
                   ? reference_at(frame, AVM_TXN_ACCOUNTS, reference.integer - 1).bytes
                   : txn_bytes(frame->transaction, AVM_TXN_SENDER);
    }
    RUN_REQUIRE(frame->run, reference.bytes.length == AVM_ADDRESS_BYTES,
                "an address has 32 bytes, not %zu", reference.bytes.length);
    return reference.bytes;
}

uint64_t frame_application(Frame *frame, uint64_t reference) {
    if (reference == 0) {
        return frame->application;
    }
    return reference < LOWEST_ID ? reference_at(frame, AVM_TXN_APPLICATIONS, reference - 1).integer
                                 : reference;
}

static uint64_t asset_of(Frame *frame, uint64_t reference) {
    return reference < LOWEST_ID ? reference_at(frame, AVM_TXN_ASSETS, reference).integer
                                 : reference;
}

static const AvmValue *find(const Frame *frame, RecordKey key) {
    return ledger_read(frame->run->ledger, key);
}

// A value, or 0, and whether its record exists.
static void push_optional(Frame *frame, RecordKey key, unsigned field) {
    const AvmValue *record = find(frame, key);
    frame_push(frame, record ? record[field] : AVM_INTEGER(0));
    frame_push_integer(frame, record != NULL);
}

static AvmValue account_field(Frame *frame, Str address, unsigned field) {
    const AvmValue *account = find(frame, ACCOUNT_KEY(address));
    if (field == AVM_ACCOUNT_MIN_BALANCE) {
        return AVM_INTEGER(ledger_min_balance(account));
    }
    return account ? account[field]
                   : avm_field_zero(avm_field_with_code(AVM_FIELDS_ACCOUNT, field));
}

static RecordKey schema_of(RecordKey entry) {
    return (RecordKey){RECORD_SCHEMA, entry.id, entry.address};
}

static RecordKey local_key(Frame *frame, AvmValue account, uint64_t application, AvmValue name) {
    RecordKey key = {RECORD_STATE, application, account_of(frame, account), name.bytes};
    RUN_REQUIRE(frame->run, find(frame, schema_of(key)),
                "%s has not opted in to application %" PRIu64,
                run_show_address(frame->run, key.address), application);
    return key;
}

static void push_state(Frame *frame, RecordKey key) {
    const AvmValue *entry = find(frame, key);
    frame_push(frame, entry ? *entry : AVM_INTEGER(0));
}

static void delete_state(Frame *frame, RecordKey key) {
    const AvmValue *entry = find(frame, key);
    if (entry) {
        ledger_edit(frame->run->ledger, schema_of(key))[SCHEMA_USED_INTEGERS + entry->is_bytes]
            .integer--;
        ledger_delete(frame->run->ledger, key);
    }
}

static void put_state(Frame *frame, RecordKey key, AvmValue value) {
    Run *run = frame->run;
    RUN_REQUIRE(run,
                key.name.length <= LONGEST_KEY &&
                    key.name.length + value.bytes.length <= LONGEST_ENTRY,
                "a key has at most %d bytes, and %d with its value", LONGEST_KEY, LONGEST_ENTRY);
    delete_state(frame, key);
    AvmValue *schema = ledger_edit(run->ledger, schema_of(key));
    uint64_t allowed = schema[SCHEMA_ALLOWED_INTEGERS + value.is_bytes].integer;
    RUN_REQUIRE(run, schema[SCHEMA_USED_INTEGERS + value.is_bytes].integer++ < allowed,
                "the %s schema allows only %" PRIu64 " %s", key.address.length ? "local" : "global",
                allowed, value.is_bytes ? "byte strings" : "integers");
    value = ledger_keep(run->ledger, value);
    *ledger_edit(run->ledger, key) = value;
}

static bool op_storage(Frame *frame, const AvmValue *in) {
    RecordKey global = {RECORD_STATE, frame->application, .name = in[0].bytes};
    switch (frame->instruction->op) {
    case AVM_APP_GLOBAL_GET:
        push_state(frame, global);
        return true;
    case AVM_APP_GLOBAL_GET_EX:
        push_optional(
            frame,
            (RecordKey){RECORD_STATE, frame_application(frame, in[0].integer), .name = in[1].bytes},
            0);
        return true;
    case AVM_APP_GLOBAL_PUT:
        put_state(frame, global, in[1]);
        return true;
    case AVM_APP_GLOBAL_DEL:
        delete_state(frame, global);
        return true;
    case AVM_APP_LOCAL_GET:
        push_state(frame, local_key(frame, in[0], frame->application, in[1]));
        return true;
    case AVM_APP_LOCAL_GET_EX:
        push_optional(frame,
                      local_key(frame, in[0], frame_application(frame, in[1].integer), in[2]), 0);
        return true;
    case AVM_APP_LOCAL_PUT:
        put_state(frame, local_key(frame, in[0], frame->application, in[1]), in[2]);
        return true;
    case AVM_APP_LOCAL_DEL:
        delete_state(frame, local_key(frame, in[0], frame->application, in[1]));
        return true;
    default:
        return false;
    }
}

bool op_state(Frame *frame, const AvmValue *in) {
    AvmOp op = frame->instruction->op;
    unsigned field = frame->instruction->immediates[0];
    Str address;
    switch (op) {
    case AVM_BALANCE:
    case AVM_MIN_BALANCE:
        frame_push(frame, account_field(frame, account_of(frame, in[0]),
                                        op == AVM_BALANCE ? AVM_ACCOUNT_BALANCE
                                                          : AVM_ACCOUNT_MIN_BALANCE));
        return true;
    case AVM_ACCT_PARAMS_GET:
        address = account_of(frame, in[0]);
        frame_push(frame, account_field(frame, address, field));
        frame_push_integer(frame, account_field(frame, address, AVM_ACCOUNT_BALANCE).integer > 0);
        return true;
    case AVM_APP_OPTED_IN:
        address = account_of(frame, in[0]);
        frame_push_integer(
            frame, find(frame, (RecordKey){RECORD_SCHEMA, frame_application(frame, in[1].integer),
                                           address}) != NULL);
        return true;
    case AVM_ASSET_HOLDING_GET:
        address = account_of(frame, in[0]);
        push_optional(frame, (RecordKey){RECORD_HOLDING, asset_of(frame, in[1].integer), address},
                      field);
        return true;
    case AVM_ASSET_PARAMS_GET:
        push_optional(frame, (RecordKey){RECORD_ASSET, asset_of(frame, in[0].integer)}, field);
        return true;
    case AVM_APP_PARAMS_GET:
        push_optional(
            frame, (RecordKey){RECORD_APPLICATION, frame_application(frame, in[0].integer)}, field);
        return true;
    case AVM_APP_PARAMS_SET:
        ledger_edit(frame->run->ledger, (RecordKey){RECORD_APPLICATION, frame->application})[field]
            .integer = in[0].integer != 0;
        return true;
    default:
        return op_storage(frame, in);
    }
}
