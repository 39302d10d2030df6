// A Conway transaction with the outputs that it spends, as far as its scripts care.
//
// The functions here report what is wrong with a transaction, and stop the context.
#pragma once

#include "cardano/ledger/address.h"
#include "cardano/ledger/item.h"
#include "cardano/uplc/builtin.h"

// The keys of a transaction's body.
typedef enum {
    BODY_INPUTS = 0,
    BODY_OUTPUTS = 1,
    BODY_FEE = 2,
    BODY_VALID_UNTIL = 3,
    BODY_CERTIFICATES = 4,
    BODY_WITHDRAWALS = 5,
    BODY_VALID_FROM = 8,
    BODY_MINT = 9,
    BODY_SIGNERS = 14,
    BODY_REFERENCE_INPUTS = 18,
    BODY_VOTES = 19,
    BODY_PROPOSALS = 20,
    BODY_TREASURY = 21,
    BODY_DONATION = 22,
} BodyKey;

// In the order of redeemers' tags.
typedef enum {
    PURPOSE_SPEND,
    PURPOSE_MINT,
    PURPOSE_PUBLISH,
    PURPOSE_WITHDRAW,
    PURPOSE_VOTE,
    PURPOSE_PROPOSE,
    PURPOSE_KIND_COUNT,
} PurposeKind;

typedef struct {
    int language; // a PlutusVersion, or 0 for a native script
    Str bytes;
    Str hash;
} Script;

typedef struct {
    const Item *address;
    const Item *value;
    const Item *datum_hash;
    const Item *datum;
    const Script *script;
} Output;

// Something in the transaction that a Plutus script must allow.
typedef struct {
    PurposeKind kind;
    size_t index;
    const Item *subject; // the input, policy, certificate, account, voter or proposal
    const Script *script;
    const Item *redeemer;
} Purpose;

typedef struct {
    uint64_t length; // in milliseconds
    uint64_t zero_slot;
    uint64_t zero_time;
} SlotClock;

typedef struct {
    const Item *body;
    Str id;
    SlotClock clock;
    Map outputs;           // from item_reference_order of an input to its Output
    EntryList datums;      // those among the witnesses, sorted by their hashes
    VEC(Purpose) purposes; // sorted as their redeemers are
    VEC(Purpose *) listed; // the same, in the order in which the transaction lists the redeemers
} Transaction;

// `inputs` and `outputs` are arrays in step: the outputs that the transaction may refer to.
Transaction *transaction_read(Context *context, const Item *whole, const Item *inputs,
                              const Item *outputs, SlotClock clock);

// "Spend[0]"
const char *purpose_name(Arena *arena, PurposeKind kind, size_t index);
const Output *transaction_resolve(Context *context, const Transaction *transaction,
                                  const Item *input);
Output output_read(Context *context, const Item *output);
// Of the given kind, or refused.
Address item_address(Context *context, const Item *item, AddressKind kind);
ItemOrder account_order;
ItemOrder voter_order;

// What the purpose's script is applied to: its context, and before Plutus V3 also its datum and
// redeemer. `infos` keeps the part that purposes share, per Plutus version, and starts as NULLs.
UplcConstantList transaction_arguments(Context *context, const Transaction *transaction,
                                       const Purpose *purpose, PlutusVersion plutus,
                                       Datum infos[PLUTUS_V3 + 1]);
