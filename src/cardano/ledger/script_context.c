// The Data that a script sees of its transaction, in the layout of each Plutus version.
#include "cardano/ledger/governance.h"
#include "cardano/ledger/transaction.h"

typedef struct {
    Context *context;
    const Transaction *transaction;
    PlutusVersion plutus;
    UplcConstantList fields; // of the transaction's record
} View;

static void add(View *view, Datum field) {
    VEC_PUSH(view->context->arena, &view->fields, field);
}

static const Item *body_field(const View *view, BodyKey key) {
    return item_field(view->context, view->transaction->body, key);
}

static _Noreturn void refuse(const View *view, const char *what) {
    diagnostic_error(view->context, NO_SPAN,
                     "a Plutus V%d script cannot run in a transaction with %s", (int)view->plutus,
                     what);
    context_stop(view->context);
}

static Datum datum_from_address(Context *context, const Item *item) {
    Address address = item_address(context, item, ADDRESS_PAYMENT);
    Datum stake = EMPTY_CONSTR(context, 1);
    if (address.has_pointer) {
        Datum parts[COUNT_OF(address.pointer)];
        for (size_t i = 0; i < COUNT_OF(parts); i++) {
            parts[i] = datum_number(context, address.pointer[i]);
        }
        stake = CONSTR(context, 0, datum_constr(context, 1, parts, COUNT_OF(parts)));
    } else if (address.stake.hash.length > 0) {
        Datum credential = datum_credential(context, address.stake);
        stake = CONSTR(context, 0, CONSTR(context, 0, credential));
    }
    return CONSTR(context, 0, datum_credential(context, address.payment), stake);
}

// Before Plutus V3 a value always has an entry for ada, even of 0.
static Datum value_of(const View *view, uint64_t lovelace, const Item *assets) {
    Context *context = view->context;
    UplcConstantList policies = {0};
    if (lovelace > 0 || view->plutus < PLUTUS_V3) {
        Datum ada[] = {datum_bytes(context, STR("")), datum_number(context, lovelace)};
        VEC_PUSH(context->arena, &policies, ada[0]);
        VEC_PUSH(context->arena, &policies, datum_map(context, (UplcConstantList){ada, 2}));
    }
    EntryList entries = item_entries(context, assets, item_bytes);
    VEC_EACH (entry, entries) {
        EntryList names = item_entries(context, entry->value, item_bytes);
        VEC_PUSH(context->arena, &policies, datum_bytes(context, entry->order));
        VEC_PUSH(context->arena, &policies,
                 datum_map_of(context, names, datum_from_item, datum_from_item));
    }
    return datum_map(context, policies);
}

static Datum output_of(const View *view, const Output *output) {
    Context *context = view->context;
    Datum address = datum_from_address(context, output->address);
    bool has_assets = output->value->head.kind == HEAD_ARRAY;
    const Item *assets = has_assets ? item_at(context, output->value, 1) : NULL;
    const Item *coin = has_assets ? output->value->children.items[0] : output->value;
    Datum value = value_of(view, item_number(context, coin), assets);
    if (view->plutus == PLUTUS_V1) {
        if (output->datum) {
            refuse(view, "inline datums");
        }
        return CONSTR(context, 0, address, value,
                      datum_option(context, output->datum_hash, datum_from_item));
    }
    Datum datum = EMPTY_CONSTR(context, 0);
    if (output->datum || output->datum_hash) {
        const Item *given = output->datum ? output->datum : output->datum_hash;
        datum = CONSTR(context, output->datum ? 2 : 1, datum_from_item(context, given));
    }
    Datum script = output->script ? CONSTR(context, 0, datum_bytes(context, output->script->hash))
                                  : EMPTY_CONSTR(context, 1);
    return CONSTR(context, 0, address, value, datum, script);
}

static Datum transaction_id_of(const View *view, Str id) {
    Datum bytes = datum_bytes(view->context, id);
    return view->plutus < PLUTUS_V3 ? CONSTR(view->context, 0, bytes) : bytes;
}

static Datum reference_of(const View *view, const Item *input) {
    Context *context = view->context;
    Datum id = transaction_id_of(view, item_bytes(context, item_at(context, input, 0)));
    return CONSTR(context, 0, id, datum_from_item(context, item_at(context, input, 1)));
}

static Datum inputs_of(const View *view, BodyKey key) {
    Context *context = view->context;
    UplcConstantList inputs = {0};
    EntryList entries = item_entries(context, body_field(view, key), item_reference_order);
    VEC_EACH (entry, entries) {
        Datum output = output_of(view, transaction_resolve(context, view->transaction, entry->key));
        VEC_PUSH(context->arena, &inputs,
                 CONSTR(context, 0, reference_of(view, entry->key), output));
    }
    return datum_list(context, inputs);
}

static Datum outputs_of(const View *view) {
    Context *context = view->context;
    UplcConstantList outputs = {0};
    ItemList items = item_elements(context, body_field(view, BODY_OUTPUTS));
    VEC_EACH (item, items) {
        Output output = output_read(context, *item);
        VEC_PUSH(context->arena, &outputs, output_of(view, &output));
    }
    return datum_list(context, outputs);
}

// A transaction is valid from its first slot, and up to but not in its last.
static Datum bound_of(const View *view, BodyKey key) {
    Context *context = view->context;
    bool is_lower = key == BODY_VALID_FROM;
    const Item *item = body_field(view, key);
    if (!item) {
        Datum infinity = EMPTY_CONSTR(context, is_lower ? 0 : 2);
        return CONSTR(context, 0, infinity, EMPTY_CONSTR(context, true));
    }
    SlotClock clock = view->transaction->clock;
    uint64_t slot = item_number(context, item);
    uint64_t time = 0;
    if (slot < clock.zero_slot ||
        __builtin_mul_overflow(slot - clock.zero_slot, clock.length, &time) ||
        __builtin_add_overflow(time, clock.zero_time, &time)) {
        Diagnostic *error = diagnostic_error(
            context, NO_SPAN, "slot %llu has no time on a clock that starts at slot %llu",
            (unsigned long long)slot, (unsigned long long)clock.zero_slot);
        diagnostic_hint(error, "outside mainnet, give `--zero-slot` and `--zero-time`");
        context_stop(context);
    }
    Datum finite = CONSTR(context, 1, datum_number(context, time));
    return CONSTR(context, 0, finite, EMPTY_CONSTR(context, is_lower));
}

// Plutus V1 has lists of pairs where later versions have maps.
static Datum table_of(const View *view, Datum map) {
    if (view->plutus > PLUTUS_V1) {
        return map;
    }
    Context *context = view->context;
    UplcConstantList pairs = {0};
    UPLC_LIST_EACH (cell, uplc_data_content(map)) {
        const UplcConstant *pair = uplc_head(cell);
        VEC_PUSH(context->arena, &pairs, CONSTR(context, 0, uplc_first(pair), uplc_second(pair)));
    }
    return datum_list(context, pairs);
}

static ItemConversion *account_conversion(const View *view) {
    return view->plutus < PLUTUS_V3 ? datum_from_older_account : datum_from_account;
}

static Datum purpose_of(const View *view, const Purpose *purpose) {
    Context *context = view->context;
    const Item *subject = purpose->subject;
    Datum index = datum_number(context, purpose->index);
    switch (purpose->kind) {
    case PURPOSE_MINT:
        return CONSTR(context, 0, datum_from_item(context, subject));
    case PURPOSE_SPEND:
        return CONSTR(context, 1, reference_of(view, subject));
    case PURPOSE_WITHDRAW:
        return CONSTR(context, 2, account_conversion(view)(context, subject));
    case PURPOSE_PUBLISH:
        return view->plutus < PLUTUS_V3
                   ? CONSTR(context, 3, datum_from_older_certificate(context, subject))
                   : CONSTR(context, 3, index, datum_from_certificate(context, subject));
    case PURPOSE_VOTE:
        return CONSTR(context, 4, datum_from_voter(context, subject));
    default:
        return CONSTR(context, 5, index, datum_from_proposal(context, subject));
    }
}

static void add_witnesses(View *view) {
    Context *context = view->context;
    UplcConstantList signers = {0};
    EntryList entries = item_entries(context, body_field(view, BODY_SIGNERS), item_bytes);
    VEC_EACH (entry, entries) {
        VEC_PUSH(context->arena, &signers, datum_bytes(context, entry->order));
    }
    add(view, datum_list(context, signers));

    UplcConstantList redeemers = {0};
    VEC_EACH (purpose, view->transaction->purposes) {
        VEC_PUSH(context->arena, &redeemers, purpose_of(view, purpose));
        VEC_PUSH(context->arena, &redeemers, datum_from_item(context, purpose->redeemer));
    }
    if (view->plutus > PLUTUS_V1) {
        add(view, datum_map(context, redeemers));
    }

    UplcConstantList datums = {0};
    VEC_EACH (entry, view->transaction->datums) {
        VEC_PUSH(context->arena, &datums, datum_bytes(context, entry->order));
        VEC_PUSH(context->arena, &datums, datum_from_item(context, entry->key));
    }
    add(view, table_of(view, datum_map(context, datums)));
}

static void add_governance(View *view) {
    Context *context = view->context;
    const Item *votes = body_field(view, BODY_VOTES);
    const Item *proposals = body_field(view, BODY_PROPOSALS);
    const Item *treasury = body_field(view, BODY_TREASURY);
    const Item *donation = body_field(view, BODY_DONATION);
    if (view->plutus < PLUTUS_V3) {
        if (votes || proposals || treasury || donation) {
            refuse(view, "votes, proposals or the treasury");
        }
        return;
    }
    add(view, datum_map_of(context, item_entries(context, votes, voter_order), datum_from_voter,
                           datum_from_votes));
    add(view, datum_list_of(context, item_elements(context, proposals), datum_from_proposal));
    add(view, datum_option(context, treasury, datum_from_item));
    add(view, datum_option(context, donation, datum_from_item));
}

static Datum transaction_of(View *view) {
    Context *context = view->context;
    bool is_older = view->plutus < PLUTUS_V3;
    add(view, inputs_of(view, BODY_INPUTS));
    // Plutus V1 does not see reference inputs, but they too must be of a kind that it could.
    Datum references = inputs_of(view, BODY_REFERENCE_INPUTS);
    if (view->plutus > PLUTUS_V1) {
        add(view, references);
    }
    add(view, outputs_of(view));
    if (!body_field(view, BODY_FEE)) {
        item_refuse(context, view->transaction->body, "a body with a fee");
    }
    uint64_t fee = item_number(context, body_field(view, BODY_FEE));
    add(view, is_older ? value_of(view, fee, NULL) : datum_number(context, fee));
    add(view, value_of(view, 0, body_field(view, BODY_MINT)));
    add(view, datum_list_of(context, item_elements(context, body_field(view, BODY_CERTIFICATES)),
                            is_older ? datum_from_older_certificate : datum_from_certificate));
    EntryList withdrawals =
        item_entries(context, body_field(view, BODY_WITHDRAWALS), account_order);
    add(view, table_of(view, datum_map_of(context, withdrawals, account_conversion(view),
                                          datum_from_item)));
    Datum lower = bound_of(view, BODY_VALID_FROM);
    add(view, CONSTR(context, 0, lower, bound_of(view, BODY_VALID_UNTIL)));
    add_witnesses(view);
    add(view, transaction_id_of(view, view->transaction->id));
    add_governance(view);
    return datum_constr(context, 0, view->fields.items, view->fields.count);
}

// NULL for an output without one, which only Plutus V3 can spend.
static const Item *spent_datum(const View *view, const Purpose *purpose) {
    Context *context = view->context;
    const Output *output = transaction_resolve(context, view->transaction, purpose->subject);
    if (output->datum || (!output->datum_hash && view->plutus == PLUTUS_V3)) {
        return output->datum;
    }
    Str hash = output->datum_hash ? item_bytes(context, output->datum_hash) : STR("");
    VEC_EACH (entry, view->transaction->datums) {
        if (str_equal(entry->order, hash)) {
            return entry->key;
        }
    }
    const char *name = purpose_name(context->arena, purpose->kind, purpose->index);
    if (output->datum_hash) {
        diagnostic_error(context, NO_SPAN, "%s needs the datum %s, which the transaction lacks",
                         name, str_to_hex(context->arena, hash).data);
    } else {
        diagnostic_error(context, NO_SPAN, "%s has no datum, and Plutus V%d needs one", name,
                         (int)view->plutus);
    }
    context_stop(context);
}

UplcConstantList transaction_arguments(Context *context, const Transaction *transaction,
                                       const Purpose *purpose, PlutusVersion plutus,
                                       Datum infos[PLUTUS_V3 + 1]) {
    View view = {context, transaction, plutus};
    if (!infos[plutus]) {
        infos[plutus] = transaction_of(&view);
    }
    bool spends = purpose->kind == PURPOSE_SPEND;
    const Item *datum = spends ? spent_datum(&view, purpose) : NULL;
    Datum redeemer = datum_from_item(context, purpose->redeemer);
    Datum about = purpose_of(&view, purpose);
    UplcConstantList arguments = {0};
    if (plutus == PLUTUS_V3) {
        if (spends) {
            Datum reference = uplc_head(uplc_data_content(about));
            about = CONSTR(context, 1, reference, datum_option(context, datum, datum_from_item));
        }
        VEC_PUSH(context->arena, &arguments, CONSTR(context, 0, infos[plutus], redeemer, about));
        return arguments;
    }
    if (datum) {
        VEC_PUSH(context->arena, &arguments, datum_from_item(context, datum));
    }
    VEC_PUSH(context->arena, &arguments, redeemer);
    VEC_PUSH(context->arena, &arguments, CONSTR(context, 0, infos[plutus], about));
    return arguments;
}
