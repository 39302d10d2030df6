// Applies a group: fees, logic signatures, payments and minimum balances.
#include "algorand/avm/machine/run.h"
#include "core/crypto.h"

void run_fail(Run *run, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    run->outcome.failure = str_vformat(run->arena, format, arguments).data;
    va_end(arguments);
    for (const Frame *frame = run->frame; frame; frame = frame->caller) {
        AvmPlace place = {frame->bytecode, frame->application,
                          frame->instruction ? frame->instruction->pc : 0};
        VEC_PUSH(run->arena, &run->outcome.places, place);
    }
    context_stop(run->context);
}

void run_fail_unsupported(Run *run, const char *what) {
    run->outcome.unsupported = true;
    run_fail(run, "the built-in AVM cannot run %s: try this on a node", what);
}

const char *run_show_address(Run *run, Str address) {
    return avm_address_format(run->arena, address).data;
}

AvmValue avm_field_zero(const AvmField *field) {
    static const char zeros[64];
    return field->type == 'b' ? AVM_BYTES(((Str){zeros, field->size})) : AVM_INTEGER(0);
}

AvmTransaction *avm_transaction_create(Arena *arena, AvmTransactionType type, Str sender) {
    AvmTransaction *transaction = ARENA_NEW(arena, AvmTransaction);
    for (unsigned code = 0; code < AVM_TXN_FIELD_COUNT; code++) {
        transaction->fields[code] = avm_field_zero(avm_field_with_code(AVM_FIELDS_TXN, code));
    }
    transaction->fields[AVM_TXN_TYPE_ENUM].integer = type;
    transaction->fields[AVM_TXN_SENDER].bytes = sender;
    transaction->fields[AVM_TXN_FEE].integer = LEDGER_MIN_FEE;
    return transaction;
}

void run_count(Run *run, Str address, int field, int64_t change) {
    ledger_edit(run->ledger, ACCOUNT_KEY(address))[field].integer += (uint64_t)change;
}

static void withdraw(Run *run, Str address, uint64_t amount) {
    uint64_t *balance =
        &ledger_edit(run->ledger, ACCOUNT_KEY(address))[AVM_ACCOUNT_BALANCE].integer;
    RUN_REQUIRE(run, *balance >= amount,
                "%s holds %" PRIu64 " microalgos, and cannot spend %" PRIu64,
                run_show_address(run, address), *balance, amount);
    *balance -= amount;
}

static void pay(Run *run, Str sender, Str receiver, uint64_t amount) {
    withdraw(run, sender, amount);
    run_count(run, receiver, AVM_ACCOUNT_BALANCE, (int64_t)amount);
}

static void apply_payment(Run *run, const AvmTransaction *transaction) {
    Str sender = txn_bytes(transaction, AVM_TXN_SENDER);
    Str heir = txn_bytes(transaction, AVM_TXN_CLOSE_REMAINDER_TO);
    pay(run, sender, txn_bytes(transaction, AVM_TXN_RECEIVER),
        txn_integer(transaction, AVM_TXN_AMOUNT));
    if (str_equal(heir, ZERO_ADDRESS)) {
        return;
    }
    const AvmValue *account = ledger_read(run->ledger, ACCOUNT_KEY(sender));
    RUN_REQUIRE(run, !str_equal(heir, sender), "an account cannot be closed to itself");
    RUN_REQUIRE(run, ledger_min_balance(account) == LEDGER_MIN_BALANCE,
                "%s cannot be closed while it has assets, applications or boxes",
                run_show_address(run, sender));
    pay(run, sender, heir, account[AVM_ACCOUNT_BALANCE].integer);
    ledger_delete(run->ledger, ACCOUNT_KEY(sender));
}

// The type that a field belongs to, or AVM_TYPE_UNKNOWN if all have it.
static AvmTransactionType field_owner(unsigned code) {
    static const struct {
        uint8_t first;
        uint8_t last;
        AvmTransactionType type;
    } runs[] = {
        {AVM_TXN_RECEIVER, AVM_TXN_CLOSE_REMAINDER_TO, AVM_TYPE_PAYMENT},
        {AVM_TXN_VOTE_PK, AVM_TXN_VOTE_KEY_DILUTION, AVM_TYPE_KEY_REGISTRATION},
        {AVM_TXN_XFER_ASSET, AVM_TXN_ASSET_CLOSE_TO, AVM_TYPE_ASSET_TRANSFER},
        {AVM_TXN_APPLICATION_ID, AVM_TXN_CLEAR_STATE_PROGRAM, AVM_TYPE_APPLICATION_CALL},
        {AVM_TXN_CONFIG_ASSET, AVM_TXN_CONFIG_ASSET_CLAWBACK, AVM_TYPE_ASSET_CONFIG},
        {AVM_TXN_FREEZE_ASSET, AVM_TXN_FREEZE_ASSET_FROZEN, AVM_TYPE_ASSET_FREEZE},
        {AVM_TXN_ASSETS, AVM_TXN_EXTRA_PROGRAM_PAGES, AVM_TYPE_APPLICATION_CALL},
    };
    for (size_t i = 0; i < COUNT_OF(runs); i++) {
        if (code >= runs[i].first && code <= runs[i].last) {
            return runs[i].type;
        }
    }
    return AVM_TYPE_UNKNOWN;
}

static void check_form(Run *run, const AvmTransaction *transaction) {
    uint64_t type = txn_integer(transaction, AVM_TXN_TYPE_ENUM);
    RUN_REQUIRE(run, type != AVM_TYPE_UNKNOWN && type < AVM_TYPE_COUNT,
                "a transaction has no type");
    for (unsigned code = 0; code < AVM_TXN_FIELD_COUNT; code++) {
        AvmTransactionType owner = field_owner(code);
        if (owner != AVM_TYPE_UNKNOWN && owner != type) {
            const AvmField *field = avm_field_with_code(AVM_FIELDS_TXN, code);
            bool unset = avm_value_equal(transaction->fields[code], avm_field_zero(field)) &&
                         !transaction->arrays[code].count;
            RUN_REQUIRE(run, unset, "a `%s` transaction has no field `%s`", avm_type_names[type],
                        field->name);
        }
    }
}

// An application acts for its own account, and for those that were rekeyed to it.
static void check_authority(Run *run, Str sender, Str signer) {
    const AvmValue *account = ledger_read(run->ledger, ACCOUNT_KEY(sender));
    Str authority = account ? account[AVM_ACCOUNT_AUTH_ADDR].bytes : ZERO_ADDRESS;
    RUN_REQUIRE(run, str_equal(str_equal(authority, ZERO_ADDRESS) ? sender : authority, signer),
                "%s may not act for %s", run_show_address(run, signer),
                run_show_address(run, sender));
}

static void apply_transaction(Run *run, AvmGroup group, AvmTransaction *transaction) {
    Str sender = txn_bytes(transaction, AVM_TXN_SENDER);
    if (run->frame) {
        check_authority(run, sender, avm_application_address(run->arena, run->frame->application));
    }
    run->ledger->transaction_count++;
    withdraw(run, sender, txn_integer(transaction, AVM_TXN_FEE));
    Str authority = txn_bytes(transaction, AVM_TXN_REKEY_TO);
    if (!str_equal(authority, ZERO_ADDRESS)) {
        AvmValue kept = ledger_keep(
            run->ledger, AVM_BYTES(str_equal(authority, sender) ? ZERO_ADDRESS : authority));
        ledger_edit(run->ledger, ACCOUNT_KEY(sender))[AVM_ACCOUNT_AUTH_ADDR] = kept;
    }
    switch (txn_integer(transaction, AVM_TXN_TYPE_ENUM)) {
    case AVM_TYPE_PAYMENT:
        apply_payment(run, transaction);
        break;
    case AVM_TYPE_ASSET_CONFIG:
        apply_asset_config(run, transaction);
        break;
    case AVM_TYPE_ASSET_TRANSFER:
        apply_asset_transfer(run, transaction);
        break;
    case AVM_TYPE_ASSET_FREEZE:
        apply_asset_freeze(run, transaction);
        break;
    case AVM_TYPE_APPLICATION_CALL:
        apply_application_call(run, group, transaction);
        break;
    default:
        break; // a key registration changes nothing that this ledger keeps
    }
}

// Inner transactions may go below the minimum for a while: only top-level ones are checked.
static void check_minimum_balances(Run *run) {
    for (size_t i = run->outcome.mark; i < run->ledger->journal.count; i++) {
        const Record *record = run->ledger->journal.items[i].record;
        if (record->key.kind == RECORD_ACCOUNT && record->values) {
            uint64_t balance = record->values[AVM_ACCOUNT_BALANCE].integer;
            uint64_t minimum = ledger_min_balance(record->values);
            RUN_REQUIRE(run, balance >= minimum || (balance == 0 && minimum == LEDGER_MIN_BALANCE),
                        "%s is left with %" PRIu64 " microalgos, below its minimum of %" PRIu64,
                        run_show_address(run, record->key.address), balance, minimum);
        }
    }
}

static void prepare_group(Run *run, AvmGroup group) {
    uint64_t fees = run->fee_credit;
    for (size_t i = 0; i < group.count; i++) {
        AvmTransaction *transaction = group.items[i];
        check_form(run, transaction);
        fees += MIN(txn_integer(transaction, AVM_TXN_FEE), UINT64_MAX - fees);
        transaction->fields[AVM_TXN_GROUP_INDEX].integer = i;
        Str serial =
            avm_integer_bytes(run->arena, run->ledger->transaction_count * LEDGER_GROUP_SIZE + i);
        transaction->fields[AVM_TXN_TX_ID].bytes =
            crypto_digest(run->arena, HASH_SHA2_512_256, serial);
    }
    uint64_t owed = LEDGER_MIN_FEE * group.count;
    RUN_REQUIRE(run, fees >= owed, "the fees are %" PRIu64 " microalgos short", owed - fees);
    run->fee_credit = fees - owed;
}

static void run_signatures(Run *run, AvmGroup group) {
    run->budget = (int64_t)(SIGNATURE_BUDGET * group.count + run->options.extra_budget);
    for (size_t i = 0; i < group.count; i++) {
        run->outcome.transaction = i;
        if (group.items[i]->logic_signature.length) {
            run_program(run, group, group.items[i], 0, group.items[i]->logic_signature);
        }
    }
    run->budget = (int64_t)run->options.extra_budget;
}

void run_group(Run *run, AvmGroup group) {
    RUN_REQUIRE(run, group.count <= LEDGER_GROUP_SIZE, "a group holds at most %d transactions",
                LEDGER_GROUP_SIZE);
    prepare_group(run, group);
    if (!run->frame) {
        run_signatures(run, group);
    }
    VEC_EACH (transaction, group) {
        bool is_call = txn_integer(*transaction, AVM_TXN_TYPE_ENUM) == AVM_TYPE_APPLICATION_CALL;
        run->budget += is_call ? APPLICATION_BUDGET : 0;
    }
    for (size_t i = 0; i < group.count; i++) {
        run->outcome.transaction = run->frame ? run->outcome.transaction : i;
        apply_transaction(run, group, group.items[i]);
        if (!run->frame) {
            check_minimum_balances(run);
        }
    }
}

typedef struct {
    Run run;
    AvmGroup group;
} Submission;

static void run_submission(Context *context, void *data) {
    Submission *submission = data;
    uint64_t round = submission->run.ledger->round;
    VEC_EACH (transaction, submission->group) {
        (*transaction)->fields[AVM_TXN_FIRST_VALID].integer = round;
        (*transaction)->fields[AVM_TXN_LAST_VALID].integer = round + LEDGER_MAX_LIFE;
        (*transaction)->fields[AVM_TXN_FIRST_VALID_TIME].integer =
            submission->run.ledger->timestamp;
    }
    run_group(&submission->run, submission->group);
}

AvmOutcome avm_submit(Context *context, Arena *arena, Ledger *ledger, AvmGroup group,
                      AvmOptions options) {
    Submission submission = {{context, arena, ledger, options, .outcome.mark = ledger_mark(ledger)},
                             group};
    uint64_t transaction_count = ledger->transaction_count;
    if (context_protect(context, run_submission, &submission)) {
        ledger_wait(ledger, LEDGER_ROUND_SECONDS);
        return submission.run.outcome;
    }
    ledger_undo(ledger, submission.run.outcome.mark);
    ledger->transaction_count = transaction_count;
    if (!submission.run.outcome.failure) {
        context_stop(context);
    }
    return submission.run.outcome;
}
