// The numbers of certificates and actions are those of the Conway CDDL, and the tags of their Data
// those of plutus-ledger-api.
#include "cardano/ledger/governance.h"

#include "cardano/ledger/transaction.h"

typedef enum {
    CERTIFICATE_OLD_REGISTER = 0,
    CERTIFICATE_OLD_UNREGISTER = 1,
    CERTIFICATE_DELEGATE_STAKE = 2,
    CERTIFICATE_REGISTER_POOL = 3,
    CERTIFICATE_RETIRE_POOL = 4,
    CERTIFICATE_REGISTER = 7,
    CERTIFICATE_UNREGISTER,
    CERTIFICATE_DELEGATE_VOTE,
    CERTIFICATE_DELEGATE_BOTH,
    CERTIFICATE_REGISTER_AND_DELEGATE_STAKE,
    CERTIFICATE_REGISTER_AND_DELEGATE_VOTE,
    CERTIFICATE_REGISTER_AND_DELEGATE_BOTH,
    CERTIFICATE_AUTHORISE_COMMITTEE,
    CERTIFICATE_RESIGN_COMMITTEE,
    CERTIFICATE_REGISTER_REPRESENTATIVE,
    CERTIFICATE_UNREGISTER_REPRESENTATIVE,
    CERTIFICATE_UPDATE_REPRESENTATIVE,
} CertificateKind;

typedef enum {
    ACTION_CHANGE_PARAMETERS,
    ACTION_HARD_FORK,
    ACTION_WITHDRAW_TREASURY,
    ACTION_NO_CONFIDENCE,
    ACTION_UPDATE_COMMITTEE,
    ACTION_NEW_CONSTITUTION,
    ACTION_INFORMATION,
} ActionKind;

enum {
    RATIONAL_TAG = 30,
    REPRESENTATIVE_ABSTAINS = 2,
    VOTER_POOL = 4,
};

static uint64_t kind_of(Context *context, const Item *item) {
    return item_number(context, item_at(context, item, 0));
}

static Datum plain_at(Context *context, const Item *item, size_t index) {
    return datum_from_item(context, item_at(context, item, index));
}

Credential item_credential(Context *context, const Item *item) {
    bool is_script = kind_of(context, item) % 2 == 1;
    return (Credential){is_script, item_bytes(context, item_at(context, item, 1))};
}

Credential certificate_guard(Context *context, const Item *certificate) {
    uint64_t kind = kind_of(context, certificate);
    if (kind == CERTIFICATE_OLD_REGISTER || kind == CERTIFICATE_REGISTER_POOL ||
        kind == CERTIFICATE_RETIRE_POOL) {
        return (Credential){0};
    }
    return item_credential(context, item_at(context, certificate, 1));
}

Credential proposal_guard(Context *context, const Item *proposal) {
    const Item *action = item_at(context, proposal, 2);
    uint64_t kind = kind_of(context, action);
    if (kind != ACTION_CHANGE_PARAMETERS && kind != ACTION_WITHDRAW_TREASURY) {
        return (Credential){0};
    }
    const Item *guardrail = item_at(context, action, kind == ACTION_CHANGE_PARAMETERS ? 3 : 2);
    return guardrail->head.kind == HEAD_NULL ? (Credential){0}
                                             : (Credential){true, item_bytes(context, guardrail)};
}

Datum datum_credential(Context *context, Credential credential) {
    return CONSTR(context, credential.is_script, datum_bytes(context, credential.hash));
}

static Datum datum_from_credential(Context *context, const Item *item) {
    return datum_credential(context, item_credential(context, item));
}

Datum datum_from_account(Context *context, const Item *item) {
    return datum_credential(context, item_address(context, item, ADDRESS_REWARD).stake);
}

Datum datum_from_older_account(Context *context, const Item *item) {
    return CONSTR(context, 0, datum_from_account(context, item));
}

// An array of two numbers or byte strings, as a record.
Datum datum_from_reference(Context *context, const Item *item) {
    Datum first = plain_at(context, item, 0);
    return CONSTR(context, 0, first, plain_at(context, item, 1));
}

static Datum representative_at(Context *context, const Item *certificate, size_t index) {
    const Item *item = item_at(context, certificate, index);
    uint64_t kind = kind_of(context, item);
    return kind < REPRESENTATIVE_ABSTAINS
               ? CONSTR(context, 0, datum_from_credential(context, item))
               : EMPTY_CONSTR(context, kind == REPRESENTATIVE_ABSTAINS ? 1 : 2);
}

static Datum delegate(Context *context, const Item *certificate, CertificateKind kind) {
    if (kind == CERTIFICATE_DELEGATE_VOTE || kind == CERTIFICATE_REGISTER_AND_DELEGATE_VOTE) {
        return CONSTR(context, 1, representative_at(context, certificate, 2));
    }
    Datum pool = plain_at(context, certificate, 2);
    if (kind == CERTIFICATE_DELEGATE_BOTH || kind == CERTIFICATE_REGISTER_AND_DELEGATE_BOTH) {
        return CONSTR(context, 2, pool, representative_at(context, certificate, 3));
    }
    return CONSTR(context, 0, pool);
}

// `first_tag` is that of a registration, and a retirement's follows it.
static Datum pool_certificate(Context *context, const Item *item, int64_t first_tag) {
    int64_t tag = first_tag + (kind_of(context, item) == CERTIFICATE_RETIRE_POOL);
    Datum pool = plain_at(context, item, 1);
    return CONSTR(context, tag, pool, plain_at(context, item, 2));
}

Datum datum_from_certificate(Context *context, const Item *item) {
    uint64_t kind = kind_of(context, item);
    if (kind == CERTIFICATE_REGISTER_POOL || kind == CERTIFICATE_RETIRE_POOL) {
        return pool_certificate(context, item, 7);
    }
    Datum owner = datum_from_credential(context, item_at(context, item, 1));
    switch (kind) {
    // Aiken's standard library types these deposits as `Never`, and its simulator leaves them out.
    case CERTIFICATE_OLD_REGISTER:
    case CERTIFICATE_REGISTER:
        return CONSTR(context, 0, owner, EMPTY_CONSTR(context, 1));
    case CERTIFICATE_OLD_UNREGISTER:
    case CERTIFICATE_UNREGISTER:
        return CONSTR(context, 1, owner, EMPTY_CONSTR(context, 1));
    case CERTIFICATE_DELEGATE_STAKE:
    case CERTIFICATE_DELEGATE_VOTE:
    case CERTIFICATE_DELEGATE_BOTH:
        return CONSTR(context, 2, owner, delegate(context, item, (CertificateKind)kind));
    case CERTIFICATE_REGISTER_AND_DELEGATE_STAKE:
    case CERTIFICATE_REGISTER_AND_DELEGATE_VOTE:
    case CERTIFICATE_REGISTER_AND_DELEGATE_BOTH: {
        Datum deposit = plain_at(context, item, item->children.count - 1);
        return CONSTR(context, 3, owner, delegate(context, item, (CertificateKind)kind), deposit);
    }
    case CERTIFICATE_REGISTER_REPRESENTATIVE:
        return CONSTR(context, 4, owner, plain_at(context, item, 2));
    case CERTIFICATE_UPDATE_REPRESENTATIVE:
        return CONSTR(context, 5, owner);
    case CERTIFICATE_UNREGISTER_REPRESENTATIVE:
        return CONSTR(context, 6, owner, plain_at(context, item, 2));
    case CERTIFICATE_AUTHORISE_COMMITTEE:
        return CONSTR(context, 9, owner, datum_from_credential(context, item_at(context, item, 2)));
    case CERTIFICATE_RESIGN_COMMITTEE:
        return CONSTR(context, 10, owner);
    default:
        item_refuse(context, item, "a certificate");
    }
}

Datum datum_from_older_certificate(Context *context, const Item *item) {
    uint64_t kind = kind_of(context, item);
    if (kind == CERTIFICATE_REGISTER_POOL || kind == CERTIFICATE_RETIRE_POOL) {
        return pool_certificate(context, item, 3);
    }
    Datum owner = CONSTR(context, 0, datum_from_credential(context, item_at(context, item, 1)));
    switch (kind) {
    case CERTIFICATE_OLD_REGISTER:
    case CERTIFICATE_REGISTER:
        return CONSTR(context, 0, owner);
    case CERTIFICATE_OLD_UNREGISTER:
    case CERTIFICATE_UNREGISTER:
        return CONSTR(context, 1, owner);
    case CERTIFICATE_DELEGATE_STAKE:
        return CONSTR(context, 2, owner, plain_at(context, item, 2));
    default:
        item_refuse(context, item, "a certificate that Plutus V1 and V2 can describe");
    }
}

Datum datum_from_voter(Context *context, const Item *item) {
    uint64_t kind = kind_of(context, item);
    if (kind > VOTER_POOL) {
        item_refuse(context, item, "a voter");
    }
    return CONSTR(context, (int64_t)kind / 2,
                  kind == VOTER_POOL ? plain_at(context, item, 1)
                                     : datum_from_credential(context, item));
}

static Datum datum_from_vote(Context *context, const Item *item) {
    uint64_t vote = kind_of(context, item);
    if (vote > 2) {
        item_refuse(context, item, "a vote");
    }
    return EMPTY_CONSTR(context, (int64_t)vote);
}

Datum datum_from_votes(Context *context, const Item *item) {
    return datum_map_of(context, item_entries(context, item, item_reference_order),
                        datum_from_reference, datum_from_vote);
}

// Its numerator and denominator, in lowest terms.
static UplcConstantList rational_parts(Context *context, const Item *item) {
    if (item->head.kind != HEAD_TAG || item->head.number != RATIONAL_TAG) {
        item_refuse(context, item, "a rational number");
    }
    uint64_t numerator = item_number(context, item_at(context, item->children.items[0], 0));
    uint64_t denominator = item_number(context, item_at(context, item->children.items[0], 1));
    if (denominator == 0) {
        item_refuse(context, item, "a denominator above zero");
    }
    uint64_t divisor = numerator ? mpn_gcd_1(&(mp_limb_t){numerator}, 1, denominator) : denominator;
    UplcConstantList parts = {0};
    VEC_PUSH(context->arena, &parts, datum_number(context, numerator / divisor));
    VEC_PUSH(context->arena, &parts, datum_number(context, denominator / divisor));
    return parts;
}

// Protocol parameters keep the shape of their CBOR.
static Datum datum_from_parameter(Context *context, const Item *item) {
    context_check_stack(context, NO_SPAN);
    switch (item->head.kind) {
    case HEAD_TAG:
        return datum_list(context, rational_parts(context, item));
    case HEAD_ARRAY:
        return datum_list_of(context, item->children, datum_from_parameter);
    case HEAD_MAP:
        return datum_map_of(context, item_entries(context, item, item_number_order),
                            datum_from_item, datum_from_parameter);
    default:
        return datum_from_item(context, item);
    }
}

static Datum guardrail_at(Context *context, const Item *item, size_t index) {
    return datum_option(context, item_at(context, item, index), datum_from_item);
}

static Datum committee_update(Context *context, const Item *action, Datum previous) {
    UplcConstantList removed = {0};
    EntryList leaving = item_entries(context, item_at(context, action, 2), voter_order);
    VEC_EACH (member, leaving) {
        VEC_PUSH(context->arena, &removed, datum_from_credential(context, member->key));
    }
    EntryList joining = item_entries(context, item_at(context, action, 3), voter_order);
    Datum added = datum_map_of(context, joining, datum_from_credential, datum_from_item);
    UplcConstantList quorum = rational_parts(context, item_at(context, action, 4));
    return CONSTR(context, ACTION_UPDATE_COMMITTEE, previous, datum_list(context, removed), added,
                  datum_constr(context, 0, quorum.items, quorum.count));
}

static Datum datum_from_action(Context *context, const Item *action) {
    uint64_t kind = kind_of(context, action);
    if (kind == ACTION_INFORMATION) {
        return EMPTY_CONSTR(context, ACTION_INFORMATION);
    }
    const Item *first = item_at(context, action, 1);
    if (kind == ACTION_WITHDRAW_TREASURY) {
        Datum payments = datum_map_of(context, item_entries(context, first, account_order),
                                      datum_from_account, datum_from_item);
        return CONSTR(context, ACTION_WITHDRAW_TREASURY, payments,
                      guardrail_at(context, action, 2));
    }
    Datum previous = datum_option(context, first, datum_from_reference);
    switch (kind) {
    case ACTION_CHANGE_PARAMETERS: {
        Datum changes = datum_from_parameter(context, item_at(context, action, 2));
        return CONSTR(context, ACTION_CHANGE_PARAMETERS, previous, changes,
                      guardrail_at(context, action, 3));
    }
    case ACTION_HARD_FORK:
        return CONSTR(context, ACTION_HARD_FORK, previous,
                      datum_from_reference(context, item_at(context, action, 2)));
    case ACTION_NO_CONFIDENCE:
        return CONSTR(context, ACTION_NO_CONFIDENCE, previous);
    case ACTION_UPDATE_COMMITTEE:
        return committee_update(context, action, previous);
    case ACTION_NEW_CONSTITUTION: {
        Datum guardrail = guardrail_at(context, item_at(context, action, 2), 1);
        return CONSTR(context, ACTION_NEW_CONSTITUTION, previous, CONSTR(context, 0, guardrail));
    }
    default:
        item_refuse(context, action, "a governance action");
    }
}

Datum datum_from_proposal(Context *context, const Item *item) {
    Datum deposit = plain_at(context, item, 0);
    Datum account = datum_from_account(context, item_at(context, item, 1));
    return CONSTR(context, 0, deposit, account,
                  datum_from_action(context, item_at(context, item, 2)));
}
