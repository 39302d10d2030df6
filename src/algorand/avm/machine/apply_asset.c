// Transactions that make, move, freeze and destroy assets.
#include "algorand/avm/machine/run.h"

static const AvmValue *find_asset(Run *run, uint64_t id) {
    const AvmValue *asset = ledger_read(run->ledger, (RecordKey){RECORD_ASSET, id});
    RUN_REQUIRE(run, asset, "there is no asset %" PRIu64, id);
    return asset;
}

static AvmValue *edit_holding(Run *run, uint64_t id, Str owner) {
    RecordKey key = {RECORD_HOLDING, id, owner};
    RUN_REQUIRE(run, ledger_read(run->ledger, key), "%s has not opted in to asset %" PRIu64,
                run_show_address(run, owner), id);
    return ledger_edit(run->ledger, key);
}

static AvmValue *open_holding(Run *run, uint64_t id, Str owner) {
    run_count(run, owner, AVM_ACCOUNT_TOTAL_ASSETS, 1);
    return ledger_edit(run->ledger, (RecordKey){RECORD_HOLDING, id, owner});
}

static void close_holding(Run *run, uint64_t id, Str owner) {
    run_count(run, owner, AVM_ACCOUNT_TOTAL_ASSETS, -1);
    ledger_delete(run->ledger, (RecordKey){RECORD_HOLDING, id, owner});
}

static void require_role(Run *run, const AvmTransaction *transaction, uint64_t id, int role) {
    Str holder = find_asset(run, id)[role].bytes;
    RUN_REQUIRE(run,
                !str_equal(holder, ZERO_ADDRESS) &&
                    str_equal(holder, txn_bytes(transaction, AVM_TXN_SENDER)),
                "the sender is not the %s of asset %" PRIu64,
                avm_field_with_code(AVM_FIELDS_ASSET, (unsigned)role)->name, id);
}

// An asset's parameters stand in the same order as the transaction's fields for them.
static AvmValue parameter(Run *run, const AvmTransaction *transaction, int field) {
    return ledger_keep(run->ledger, transaction->fields[AVM_TXN_CONFIG_ASSET_TOTAL + field]);
}

static void create_asset(Run *run, AvmTransaction *transaction) {
    uint64_t id = run->ledger->transaction_count;
    AvmValue creator = transaction->fields[AVM_TXN_SENDER];
    AvmValue *asset = ledger_edit(run->ledger, (RecordKey){RECORD_ASSET, id});
    for (int field = AVM_ASSET_TOTAL; field <= AVM_ASSET_CLAWBACK; field++) {
        asset[field] = parameter(run, transaction, field);
    }
    asset[AVM_ASSET_CREATOR] = ledger_keep(run->ledger, creator);
    open_holding(run, id, creator.bytes)[AVM_HOLDING_BALANCE] = asset[AVM_ASSET_TOTAL];
    run_count(run, creator.bytes, AVM_ACCOUNT_TOTAL_ASSETS_CREATED, 1);
    transaction->fields[AVM_TXN_CREATED_ASSET_ID].integer = id;
}

static void destroy_asset(Run *run, uint64_t id) {
    const AvmValue *asset = find_asset(run, id);
    Str creator = asset[AVM_ASSET_CREATOR].bytes;
    RUN_REQUIRE(run,
                edit_holding(run, id, creator)[AVM_HOLDING_BALANCE].integer ==
                    asset[AVM_ASSET_TOTAL].integer,
                "asset %" PRIu64 " cannot be destroyed until its creator holds all of it", id);
    close_holding(run, id, creator);
    run_count(run, creator, AVM_ACCOUNT_TOTAL_ASSETS_CREATED, -1);
    ledger_delete(run->ledger, (RecordKey){RECORD_ASSET, id});
}

void apply_asset_config(Run *run, AvmTransaction *transaction) {
    uint64_t id = txn_integer(transaction, AVM_TXN_CONFIG_ASSET);
    if (id == 0) {
        create_asset(run, transaction);
        return;
    }
    require_role(run, transaction, id, AVM_ASSET_MANAGER);
    bool all_unset = true;
    for (unsigned code = AVM_TXN_CONFIG_ASSET_TOTAL; code <= AVM_TXN_CONFIG_ASSET_CLAWBACK;
         code++) {
        all_unset &= avm_value_equal(transaction->fields[code],
                                     avm_field_zero(avm_field_with_code(AVM_FIELDS_TXN, code)));
    }
    if (all_unset) {
        destroy_asset(run, id);
        return;
    }
    AvmValue *asset = ledger_edit(run->ledger, (RecordKey){RECORD_ASSET, id});
    for (int role = AVM_ASSET_MANAGER; role <= AVM_ASSET_CLAWBACK; role++) {
        if (!str_equal(asset[role].bytes, ZERO_ADDRESS)) { // a role once cleared stays so
            asset[role] = parameter(run, transaction, role);
        }
    }
}

static void move_units(Run *run, uint64_t id, Str source, Str receiver, uint64_t amount,
                       bool despite_freeze) {
    if (amount == 0) {
        return;
    }
    AvmValue *from = edit_holding(run, id, source);
    AvmValue *to = edit_holding(run, id, receiver);
    RUN_REQUIRE(run,
                despite_freeze ||
                    !(from[AVM_HOLDING_FROZEN].integer || to[AVM_HOLDING_FROZEN].integer),
                "a holding of asset %" PRIu64 " is frozen", id);
    RUN_REQUIRE(run, from[AVM_HOLDING_BALANCE].integer >= amount,
                "%s holds too little of asset %" PRIu64 " to send %" PRIu64,
                run_show_address(run, source), id, amount);
    from[AVM_HOLDING_BALANCE].integer -= amount;
    to[AVM_HOLDING_BALANCE].integer += amount;
}

static void close_out(Run *run, uint64_t id, Str source, Str heir) {
    const AvmValue *asset = ledger_read(run->ledger, (RecordKey){RECORD_ASSET, id});
    Str creator = asset ? asset[AVM_ASSET_CREATOR].bytes : STR("");
    RUN_REQUIRE(run, !str_equal(source, creator),
                "the creator of asset %" PRIu64 " cannot close its holding", id);
    const AvmValue *balance = &edit_holding(run, id, source)[AVM_HOLDING_BALANCE];
    move_units(run, id, source, heir, balance->integer, str_equal(heir, creator));
    RUN_REQUIRE(run, balance->integer == 0, "a holding cannot be closed to itself");
    close_holding(run, id, source);
}

void apply_asset_transfer(Run *run, const AvmTransaction *transaction) {
    uint64_t id = txn_integer(transaction, AVM_TXN_XFER_ASSET);
    uint64_t amount = txn_integer(transaction, AVM_TXN_ASSET_AMOUNT);
    Str receiver = txn_bytes(transaction, AVM_TXN_ASSET_RECEIVER);
    Str heir = txn_bytes(transaction, AVM_TXN_ASSET_CLOSE_TO);
    bool is_clawback = !str_equal(txn_bytes(transaction, AVM_TXN_ASSET_SENDER), ZERO_ADDRESS);
    Str source = txn_bytes(transaction, is_clawback ? AVM_TXN_ASSET_SENDER : AVM_TXN_SENDER);
    if (is_clawback) {
        require_role(run, transaction, id, AVM_ASSET_CLAWBACK);
    } else if (amount == 0 && str_equal(source, receiver) &&
               !ledger_read(run->ledger, (RecordKey){RECORD_HOLDING, id, source})) {
        AvmValue frozen = find_asset(run, id)[AVM_ASSET_DEFAULT_FROZEN];
        open_holding(run, id, source)[AVM_HOLDING_FROZEN] = frozen;
    }
    move_units(run, id, source, receiver, amount, is_clawback);
    if (!str_equal(heir, ZERO_ADDRESS)) {
        RUN_REQUIRE(run, !is_clawback, "a clawback cannot close a holding");
        close_out(run, id, source, heir);
    }
}

void apply_asset_freeze(Run *run, const AvmTransaction *transaction) {
    uint64_t id = txn_integer(transaction, AVM_TXN_FREEZE_ASSET);
    require_role(run, transaction, id, AVM_ASSET_FREEZE);
    AvmValue *holding = edit_holding(run, id, txn_bytes(transaction, AVM_TXN_FREEZE_ASSET_ACCOUNT));
    holding[AVM_HOLDING_FROZEN] = transaction->fields[AVM_TXN_FREEZE_ASSET_FROZEN];
}
