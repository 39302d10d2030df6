// An Algorand ledger in memory. Every change is journalled, so that a failed group can be undone
// and a finished one can be shown.
//
// A record is an array of values, indexed by the codes of the fields that programs read from it.
#pragma once

#include "algorand/avm/teal/teal.h"

typedef enum {
    RECORD_ACCOUNT,     // by address; AVM_ACCOUNT_*
    RECORD_ASSET,       // by id; AVM_ASSET_*
    RECORD_HOLDING,     // by id and address; AVM_HOLDING_*
    RECORD_APPLICATION, // by id; AVM_APP_*
    RECORD_SCHEMA,      // by id and, for local state, address; SCHEMA_*
    RECORD_STATE,       // by id, name and, for local state, address; one value
    RECORD_BOX,         // by id and name; one value
} RecordKind;

// Add 1 to either for the count of byte strings.
enum {
    SCHEMA_ALLOWED_INTEGERS = 0,
    SCHEMA_USED_INTEGERS = 2,
};

typedef struct {
    RecordKind kind;
    uint64_t id;
    Str address;
    Str name;
} RecordKey;

typedef struct {
    RecordKey key;
    AvmValue *values; // NULL while there is no such record
    uint64_t epoch;   // in which `values` was last copied
} Record;

typedef struct {
    Record *record;
    AvmValue *before;
} Change;

typedef struct {
    Arena *arena;
    Map records;
    VEC(Change) journal;
    uint64_t epoch;
    Map programs;               // decoded, by their bytecode
    uint64_t transaction_count; // from which new ids are taken
    uint64_t round;
    uint64_t timestamp;
} Ledger;

// The parameters of the protocol, in microalgos where they are amounts.
enum {
    LEDGER_MIN_FEE = 1000,
    LEDGER_MIN_BALANCE = 100000, // of an account; and again for each asset, application and page
    LEDGER_INTEGER_BALANCE = 28500,
    LEDGER_BYTES_BALANCE = 50000,
    LEDGER_BOX_BALANCE = 2500,
    LEDGER_BOX_BYTE_BALANCE = 400,
    LEDGER_MAX_LIFE = 1000,
    LEDGER_ROUND_SECONDS = 3,
    LEDGER_GROUP_SIZE = 16,
    LEDGER_PAGE_BYTES = 2048,
};

NEVER_NULL Ledger *ledger_create(Arena *arena);

// Moves the clock and the round on.
void ledger_wait(Ledger *ledger, uint64_t seconds);

size_t record_length(RecordKind kind);
// NULL if there is none.
const AvmValue *ledger_read(const Ledger *ledger, RecordKey key);
// Makes the record, with zeros, if there is none. Store bytes in it with ledger_keep.
NEVER_NULL AvmValue *ledger_edit(Ledger *ledger, RecordKey key);
AvmValue ledger_keep(Ledger *ledger, AvmValue value);
void ledger_delete(Ledger *ledger, RecordKey key);

// Returns the point to which ledger_undo goes back.
size_t ledger_mark(Ledger *ledger);
void ledger_undo(Ledger *ledger, size_t mark);

uint64_t ledger_min_balance(const AvmValue *account);

#define ACCOUNT_KEY(owner) ((RecordKey){RECORD_ACCOUNT, .address = (owner)})
#define ZERO_ADDRESS STR("\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0")
