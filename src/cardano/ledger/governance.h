// Certificates, votes and proposals: who must allow them, and how scripts see them.
#pragma once

#include "cardano/ledger/address.h"
#include "cardano/ledger/item.h"

// From a pair of a kind and a hash, where an odd kind is a script's. Voters have this form too.
Credential item_credential(Context *context, const Item *item);
// Without a hash, if nobody must.
Credential certificate_guard(Context *context, const Item *certificate);
Credential proposal_guard(Context *context, const Item *proposal);

Datum datum_credential(Context *context, Credential credential);

// As Plutus V3 has them.
ItemConversion datum_from_account;
ItemConversion datum_from_certificate;
ItemConversion datum_from_proposal;
ItemConversion datum_from_reference; // to an output or to a governance action
ItemConversion datum_from_voter;
ItemConversion datum_from_votes; // of one voter

// As Plutus V1 and V2 have them.
ItemConversion datum_from_older_account;
ItemConversion datum_from_older_certificate;
