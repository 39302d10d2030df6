// Application calls: creation, opting in and out, updates and deletion around the program's run.
#include "algorand/avm/machine/run.h"

enum {
    MOST_ARGUMENTS = 16,
    MOST_ARGUMENT_BYTES = 2048,
    MOST_REFERENCES = 8,
    MOST_EXTRA_PAGES = 3,
    MOST_GLOBAL_ENTRIES = 64,
    MOST_LOCAL_ENTRIES = 16,
    DEEPEST_CALL = 8,
};

static void check_call(Run *run, const AvmTransaction *transaction) {
    const AvmValueList *arrays = transaction->arrays;
    size_t bytes = 0;
    VEC_EACH (argument, arrays[AVM_TXN_APPLICATION_ARGS]) {
        bytes += argument->bytes.length;
    }
    RUN_REQUIRE(run,
                arrays[AVM_TXN_APPLICATION_ARGS].count <= MOST_ARGUMENTS &&
                    bytes <= MOST_ARGUMENT_BYTES,
                "a call takes at most %d arguments, of %d bytes in all", MOST_ARGUMENTS,
                MOST_ARGUMENT_BYTES);
    RUN_REQUIRE(run,
                arrays[AVM_TXN_ACCOUNTS].count + arrays[AVM_TXN_ASSETS].count +
                        arrays[AVM_TXN_APPLICATIONS].count <=
                    MOST_REFERENCES,
                "a call takes at most %d references", MOST_REFERENCES);
    uint64_t action = txn_integer(transaction, AVM_TXN_ON_COMPLETION);
    uint64_t id = txn_integer(transaction, AVM_TXN_APPLICATION_ID);
    size_t program_bytes = txn_bytes(transaction, AVM_TXN_APPROVAL_PROGRAM).length +
                           txn_bytes(transaction, AVM_TXN_CLEAR_STATE_PROGRAM).length;
    RUN_REQUIRE(run, action < AVM_ACTION_COUNT, "there is no on-completion action %" PRIu64,
                action);
    RUN_REQUIRE(run, !id || action == AVM_UPDATE_APPLICATION || !program_bytes,
                "only a creation or an update may carry programs");
    for (const Frame *frame = run->frame; frame; frame = frame->caller) {
        RUN_REQUIRE(run, frame->application != id,
                    "application %" PRIu64 " is called while it runs", id);
        RUN_REQUIRE(run, frame->depth < DEEPEST_CALL, "calls are nested more than %d deep",
                    DEEPEST_CALL);
    }
}

static void install_programs(Run *run, const AvmTransaction *transaction, AvmValue *application) {
    Str approval = txn_bytes(transaction, AVM_TXN_APPROVAL_PROGRAM);
    Str clear = txn_bytes(transaction, AVM_TXN_CLEAR_STATE_PROGRAM);
    uint64_t room = (1 + application[AVM_APP_EXTRA_PROGRAM_PAGES].integer) * LEDGER_PAGE_BYTES;
    RUN_REQUIRE(run, approval.length + clear.length <= room,
                "the programs take %zu bytes, and their pages hold %" PRIu64,
                approval.length + clear.length, room);
    unsigned version = run_decode(run, approval)->version;
    RUN_REQUIRE(run, version == run_decode(run, clear)->version,
                "the two programs have different versions");
    application[AVM_APP_APPROVAL_PROGRAM] = ledger_keep(run->ledger, AVM_BYTES(approval));
    application[AVM_APP_CLEAR_STATE_PROGRAM] = ledger_keep(run->ledger, AVM_BYTES(clear));
}

// `allowed` holds the counts of integers and of byte strings, which `payer` must keep a balance
// for.
static void open_state(Run *run, RecordKey schema_key, Str payer, const AvmValue *allowed) {
    AvmValue *schema = ledger_edit(run->ledger, schema_key);
    for (int i = 0; i < 2; i++) {
        schema[SCHEMA_ALLOWED_INTEGERS + i] = allowed[i];
        run_count(run, payer, AVM_ACCOUNT_TOTAL_NUM_UINT + i, (int64_t)allowed[i].integer);
    }
}

static void close_state(Run *run, RecordKey schema_key, Str payer) {
    const AvmValue *schema = ledger_read(run->ledger, schema_key);
    for (int i = 0; i < 2; i++) {
        run_count(run, payer, AVM_ACCOUNT_TOTAL_NUM_UINT + i,
                  -(int64_t)schema[SCHEMA_ALLOWED_INTEGERS + i].integer);
    }
    MAP_EACH (entry, run->ledger->records) {
        RecordKey key = ((const Record *)entry->value)->key;
        if (key.kind == RECORD_STATE && key.id == schema_key.id &&
            str_equal(key.address, schema_key.address)) {
            ledger_delete(run->ledger, key);
        }
    }
    ledger_delete(run->ledger, schema_key);
}

static bool schema_fits(const AvmValue *counts, uint64_t most) {
    return counts[0].integer <= most && counts[1].integer <= most - counts[0].integer;
}

static uint64_t create_application(Run *run, AvmTransaction *transaction) {
    uint64_t id = run->ledger->transaction_count;
    AvmValue creator = transaction->fields[AVM_TXN_SENDER];
    uint64_t pages = txn_integer(transaction, AVM_TXN_EXTRA_PROGRAM_PAGES);
    RUN_REQUIRE(run, pages <= MOST_EXTRA_PAGES, "an application has at most %d extra pages",
                MOST_EXTRA_PAGES);
    RUN_REQUIRE(run,
                schema_fits(&transaction->fields[AVM_TXN_GLOBAL_NUM_UINT], MOST_GLOBAL_ENTRIES) &&
                    schema_fits(&transaction->fields[AVM_TXN_LOCAL_NUM_UINT], MOST_LOCAL_ENTRIES),
                "an application has at most %d global and %d local entries", MOST_GLOBAL_ENTRIES,
                MOST_LOCAL_ENTRIES);

    AvmValue *application = ledger_edit(run->ledger, (RecordKey){RECORD_APPLICATION, id});
    for (int i = 0; i <= AVM_APP_EXTRA_PROGRAM_PAGES - AVM_APP_GLOBAL_NUM_UINT; i++) {
        application[AVM_APP_GLOBAL_NUM_UINT + i] = transaction->fields[AVM_TXN_GLOBAL_NUM_UINT + i];
    }
    application[AVM_APP_CREATOR] = ledger_keep(run->ledger, creator);
    application[AVM_APP_ADDRESS] = AVM_BYTES(avm_application_address(run->ledger->arena, id));
    application[AVM_APP_SIZE_SPONSOR] = AVM_BYTES(ZERO_ADDRESS);
    install_programs(run, transaction, application);
    open_state(run, (RecordKey){RECORD_SCHEMA, id}, creator.bytes,
               &application[AVM_APP_GLOBAL_NUM_UINT]);
    run_count(run, creator.bytes, AVM_ACCOUNT_TOTAL_APPS_CREATED, 1);
    run_count(run, creator.bytes, AVM_ACCOUNT_TOTAL_EXTRA_APP_PAGES, (int64_t)pages);
    transaction->fields[AVM_TXN_CREATED_APPLICATION_ID].integer = id;
    return id;
}

static void delete_application(Run *run, uint64_t id, const AvmValue *application) {
    Str creator = application[AVM_APP_CREATOR].bytes;
    close_state(run, (RecordKey){RECORD_SCHEMA, id}, creator);
    run_count(run, creator, AVM_ACCOUNT_TOTAL_APPS_CREATED, -1);
    run_count(run, creator, AVM_ACCOUNT_TOTAL_EXTRA_APP_PAGES,
              -(int64_t)application[AVM_APP_EXTRA_PROGRAM_PAGES].integer);
    ledger_delete(run->ledger, (RecordKey){RECORD_APPLICATION, id});
}

static void require_opt_in(Run *run, RecordKey local, bool wanted) {
    RUN_REQUIRE(run, (ledger_read(run->ledger, local) != NULL) == wanted,
                "%s has %s opted in to application %" PRIu64, run_show_address(run, local.address),
                wanted ? "not" : "already", local.id);
}

static void opt_out(Run *run, RecordKey local) {
    require_opt_in(run, local, true);
    close_state(run, local, local.address);
    run_count(run, local.address, AVM_ACCOUNT_TOTAL_APPS_OPTED_IN, -1);
}

typedef struct {
    Run *run;
    AvmGroup group;
    AvmTransaction *transaction;
    uint64_t id;
    Str bytecode;
} Clearing;

static void run_clear_program(Context *context, void *data) {
    const Clearing *clearing = data;
    run_program(clearing->run, clearing->group, clearing->transaction, clearing->id,
                clearing->bytecode);
}

// A clear-state program has one call's budget. If it fails, only its own changes are undone.
static void try_clear_program(Clearing clearing) {
    Run *run = clearing.run;
    RUN_REQUIRE(run, run->budget >= APPLICATION_BUDGET, "clearing state needs a budget of %d",
                APPLICATION_BUDGET);
    int64_t reserved = run->budget - APPLICATION_BUDGET;
    Frame *caller = run->frame;
    size_t mark = ledger_mark(run->ledger);
    run->budget = APPLICATION_BUDGET;
    if (!context_protect(run->context, run_clear_program, &clearing)) {
        if (!run->outcome.failure || run->outcome.unsupported) {
            context_stop(run->context);
        }
        ledger_undo(run->ledger, mark);
        clearing.transaction->arrays[AVM_TXN_LOGS].count = 0;
        clearing.transaction->clear_failure = run->outcome.failure;
        run->outcome.failure = NULL;
        run->outcome.out_of_budget = false;
        run->outcome.places.count = 0;
        run->frame = caller;
    }
    run->budget = MAX(run->budget, 0) + reserved;
}

void apply_application_call(Run *run, AvmGroup group, AvmTransaction *transaction) {
    check_call(run, transaction);
    uint64_t action = txn_integer(transaction, AVM_TXN_ON_COMPLETION);
    uint64_t id = txn_integer(transaction, AVM_TXN_APPLICATION_ID);
    id = id ? id : create_application(run, transaction);
    RecordKey key = {RECORD_APPLICATION, id};
    RecordKey local = {RECORD_SCHEMA, id, txn_bytes(transaction, AVM_TXN_SENDER)};
    const AvmValue *application = ledger_read(run->ledger, key);
    if (action == AVM_CLEAR_STATE) {
        require_opt_in(run, local, true);
        if (application) {
            try_clear_program((Clearing){run, group, transaction, id,
                                         application[AVM_APP_CLEAR_STATE_PROGRAM].bytes});
        }
        opt_out(run, local);
        return;
    }
    RUN_REQUIRE(run, application, "there is no application %" PRIu64, id);
    uint64_t rejected = txn_integer(transaction, AVM_TXN_REJECT_VERSION);
    RUN_REQUIRE(run, !rejected || application[AVM_APP_VERSION].integer < rejected,
                "the call rejects this version of the application");
    if (action == AVM_OPT_IN) {
        require_opt_in(run, local, false);
        open_state(run, local, local.address, &application[AVM_APP_LOCAL_NUM_UINT]);
        run_count(run, local.address, AVM_ACCOUNT_TOTAL_APPS_OPTED_IN, 1);
    }
    run_program(run, group, transaction, id, application[AVM_APP_APPROVAL_PROGRAM].bytes);
    if (action == AVM_CLOSE_OUT) {
        opt_out(run, local);
    } else if (action == AVM_DELETE_APPLICATION) {
        delete_application(run, id, application);
    } else if (action == AVM_UPDATE_APPLICATION) {
        AvmValue *updated = ledger_edit(run->ledger, key);
        install_programs(run, transaction, updated);
        updated[AVM_APP_VERSION].integer++;
    }
}
