// Reads a transaction, and pairs each redeemer with its purpose and its script.
#include "cardano/ledger/transaction.h"

#include "cardano/ledger/governance.h"
#include "cardano/uplc/flat.h"
#include "core/crypto.h"

enum {
    WITNESS_NATIVE_SCRIPTS = 1,
    WITNESS_V1_SCRIPTS = 3,
    WITNESS_DATUMS = 4,
    WITNESS_REDEEMERS = 5,
    WITNESS_V2_SCRIPTS = 6,
    WITNESS_V3_SCRIPTS = 7,
};

typedef struct {
    Context *context;
    Transaction *transaction;
    Map scripts; // by hash
    Map needed;  // the same, for those that some purpose needs
} Reader;

const char *purpose_name(Arena *arena, PurposeKind kind, size_t index) {
    static const char *const names[] = {"Spend", "Mint", "Publish", "Withdraw", "Vote", "Propose"};
    return str_format(arena, "%s[%zu]", names[kind], index).data;
}

Address item_address(Context *context, const Item *item, AddressKind kind) {
    Address address = address_from_bytes(item_bytes(context, item));
    if (address.kind != kind) {
        item_refuse(context, item,
                    kind == ADDRESS_REWARD ? "a reward account" : "a Shelley payment address");
    }
    return address;
}

// Scripts come before keys.
Str account_order(Context *context, const Item *key) {
    Address account = item_address(context, key, ADDRESS_REWARD);
    char prefix[] = {(char)account.network, (char)!account.stake.is_script};
    return str_concat(context->arena, (Str){prefix, sizeof(prefix)}, account.stake.hash);
}

Str voter_order(Context *context, const Item *key) {
    char rank = (char)(item_number(context, item_at(context, key, 0)) ^ 1);
    return str_concat(context->arena, (Str){&rank, 1},
                      item_bytes(context, item_at(context, key, 1)));
}

static const Script *script_read(Context *context, uint64_t language, const Item *item) {
    if (language > PLUTUS_V3) {
        item_refuse(context, item, "a native script, or one of Plutus V1 to V3");
    }
    Str bytes = language ? item_bytes(context, item) : item->raw;
    Str hash = uplc_script_hash(context->arena, (PlutusVersion)language, bytes);
    return ARENA_MAKE(context->arena, Script, (int)language, bytes, hash);
}

Output output_read(Context *context, const Item *output) {
    if (output->head.kind != HEAD_MAP) {
        const Item *value = item_at(context, output, 1);
        const Item *datum_hash = output->children.count > 2 ? output->children.items[2] : NULL;
        return (Output){output->children.items[0], value, datum_hash};
    }
    Output result = {.address = item_field(context, output, 0)};
    result.value = item_field(context, output, 1);
    if (!result.address || !result.value) {
        item_refuse(context, output, "an output with an address and a value");
    }
    const Item *datum = item_field(context, output, 2);
    if (datum && item_number(context, item_at(context, datum, 0)) == 0) {
        result.datum_hash = item_at(context, datum, 1);
    } else if (datum) {
        result.datum = item_embedded(context, item_at(context, datum, 1));
    }
    const Item *reference = item_field(context, output, 3);
    if (reference) {
        const Item *script = item_embedded(context, reference);
        uint64_t language = item_number(context, item_at(context, script, 0));
        result.script = script_read(context, language, item_at(context, script, 1));
    }
    return result;
}

const Output *transaction_resolve(Context *context, const Transaction *transaction,
                                  const Item *input) {
    const Output *output = map_get_str(&transaction->outputs, item_reference_order(context, input));
    if (!output) {
        diagnostic_error(context, NO_SPAN, "the input %s#%llu is not among the resolved inputs",
                         str_to_hex(context->arena, input->children.items[0]->head.bytes).data,
                         (unsigned long long)input->children.items[1]->head.number);
        context_stop(context);
    }
    return output;
}

static void read_outputs(Reader *reader, const Item *inputs, const Item *outputs) {
    Context *context = reader->context;
    ItemList keys = item_elements(context, inputs);
    ItemList values = item_elements(context, outputs);
    // Like Aiken, it pairs them off as far as both go.
    for (size_t i = 0; i < MIN(keys.count, values.count); i++) {
        Output *output = ARENA_NEW(context->arena, Output);
        *output = output_read(context, values.items[i]);
        map_put_str(context->arena, &reader->transaction->outputs,
                    item_reference_order(context, keys.items[i]), output);
    }
}

static void add_reference_scripts(Reader *reader, BodyKey key) {
    Context *context = reader->context;
    ItemList inputs = item_elements(context, item_field(context, reader->transaction->body, key));
    VEC_EACH (input, inputs) {
        const Script *script = transaction_resolve(context, reader->transaction, *input)->script;
        if (script) {
            map_put_str(context->arena, &reader->scripts, script->hash, script);
        }
    }
}

static void add_witness_scripts(Reader *reader, const Item *witnesses) {
    static const uint64_t keys[] = {WITNESS_NATIVE_SCRIPTS, WITNESS_V1_SCRIPTS, WITNESS_V2_SCRIPTS,
                                    WITNESS_V3_SCRIPTS};
    Context *context = reader->context;
    for (size_t language = 0; language < COUNT_OF(keys); language++) {
        ItemList items = item_elements(context, item_field(context, witnesses, keys[language]));
        VEC_EACH (item, items) {
            const Script *script = script_read(context, language, *item);
            map_put_str(context->arena, &reader->scripts, script->hash, script);
        }
    }
}

// The hash of the script that must allow it. Empty if none must.
static Str guard_of(const Reader *reader, PurposeKind kind, const Item *subject) {
    Context *context = reader->context;
    Credential guard = {0};
    switch (kind) {
    case PURPOSE_SPEND: {
        const Output *output = transaction_resolve(context, reader->transaction, subject);
        guard = address_from_bytes(item_bytes(context, output->address)).payment;
        break;
    }
    case PURPOSE_MINT:
        return item_bytes(context, subject);
    case PURPOSE_PUBLISH:
        guard = certificate_guard(context, subject);
        break;
    case PURPOSE_WITHDRAW:
        guard = item_address(context, subject, ADDRESS_REWARD).stake;
        break;
    case PURPOSE_VOTE:
        guard = item_credential(context, subject);
        break;
    default:
        guard = proposal_guard(context, subject);
    }
    return guard.is_script ? guard.hash : STR("");
}

static void add_purpose(Reader *reader, PurposeKind kind, size_t index, const Item *subject) {
    Context *context = reader->context;
    Str hash = guard_of(reader, kind, subject);
    if (hash.length == 0) {
        return;
    }
    const Script *script = map_get_str(&reader->scripts, hash);
    if (!script) {
        diagnostic_error(context, NO_SPAN, "%s needs the script %s, which the transaction lacks",
                         purpose_name(context->arena, kind, index),
                         str_to_hex(context->arena, hash).data);
        return;
    }
    map_put_str(context->arena, &reader->needed, hash, script);
    if (script->language) {
        VEC_PUSH(context->arena, &reader->transaction->purposes,
                 (Purpose){kind, index, subject, script});
    }
}

static Str listed_order(Context *context, const Item *key) {
    return STR("");
}

static void find_purposes(Reader *reader) {
    static const struct {
        BodyKey key;
        ItemOrder *order;
    } sources[PURPOSE_KIND_COUNT] = {
        {BODY_INPUTS, item_reference_order}, {BODY_MINT, item_bytes},
        {BODY_CERTIFICATES, listed_order},   {BODY_WITHDRAWALS, account_order},
        {BODY_VOTES, voter_order},           {BODY_PROPOSALS, listed_order},
    };
    Context *context = reader->context;
    for (int kind = 0; kind < PURPOSE_KIND_COUNT; kind++) {
        const Item *field = item_field(context, reader->transaction->body, sources[kind].key);
        EntryList subjects = item_entries(context, field, sources[kind].order);
        for (size_t i = 0; i < subjects.count; i++) {
            add_purpose(reader, (PurposeKind)kind, i, subjects.items[i].key);
        }
    }
}

// `key` starts with the redeemer's tag and index.
static void add_redeemer(Reader *reader, const Item *key, const Item *data) {
    Context *context = reader->context;
    uint64_t kind = item_number(context, item_at(context, key, 0));
    uint64_t index = item_number(context, item_at(context, key, 1));
    if (kind >= PURPOSE_KIND_COUNT) {
        item_refuse(context, key, "a redeemer's tag");
    }
    VEC_EACH (purpose, reader->transaction->purposes) {
        if (purpose->kind == kind && purpose->index == index && !purpose->redeemer) {
            purpose->redeemer = data;
            VEC_PUSH(context->arena, &reader->transaction->listed, purpose);
            return;
        }
    }
    diagnostic_error(context, NO_SPAN, "the redeemer for %s has no Plutus script to go to",
                     purpose_name(context->arena, (PurposeKind)kind, index));
}

static void match_redeemers(Reader *reader, const Item *redeemers) {
    Context *context = reader->context;
    EntryList entries = item_entries(context, redeemers, listed_order);
    VEC_EACH (entry, entries) {
        add_redeemer(reader, entry->key,
                     item_at(context, entry->value, redeemers->head.kind == HEAD_MAP ? 0 : 2));
    }
    VEC_EACH (purpose, reader->transaction->purposes) {
        if (!purpose->redeemer) {
            diagnostic_error(context, NO_SPAN, "%s has no redeemer",
                             purpose_name(context->arena, purpose->kind, purpose->index));
        }
    }
}

static Str datum_hash(Context *context, const Item *datum) {
    return crypto_digest(context->arena, HASH_BLAKE2B_256, datum->raw);
}

static void stop_on_errors(Context *context) {
    if (context->error_count > 0) {
        context_stop(context);
    }
}

Transaction *transaction_read(Context *context, const Item *whole, const Item *inputs,
                              const Item *outputs, SlotClock clock) {
    const Item *body = item_at(context, whole, 0);
    const Item *witnesses = item_at(context, whole, 1);
    Transaction *transaction = ARENA_MAKE(context->arena, Transaction, body, .clock = clock);
    transaction->id = crypto_digest(context->arena, HASH_BLAKE2B_256, body->raw);
    transaction->datums =
        item_entries(context, item_field(context, witnesses, WITNESS_DATUMS), datum_hash);
    Reader reader = {context, transaction};
    read_outputs(&reader, inputs, outputs);
    add_witness_scripts(&reader, witnesses);
    size_t witness_count = reader.scripts.entries.count;
    add_reference_scripts(&reader, BODY_INPUTS);
    add_reference_scripts(&reader, BODY_REFERENCE_INPUTS);
    find_purposes(&reader);
    for (size_t i = 0; i < witness_count; i++) {
        Str hash = map_entry_str(&reader.scripts.entries.items[i]);
        if (!map_get_str(&reader.needed, hash)) {
            diagnostic_error(context, NO_SPAN, "nothing in the transaction needs its script %s",
                             str_to_hex(context->arena, hash).data);
        }
    }
    stop_on_errors(context);
    match_redeemers(&reader, item_field(context, witnesses, WITNESS_REDEEMERS));
    stop_on_errors(context);
    return transaction;
}
