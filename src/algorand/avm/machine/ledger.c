#include "algorand/avm/machine/ledger.h"

#include "algorand/avm/teal/address.h"

enum {
    // Ids below 256 would be taken for indices into a transaction's references.
    FIRST_TRANSACTION_COUNT = 1000,
    FIRST_ROUND = 2000,
    FIRST_TIMESTAMP = 1700000000,
    LONGEST_NAME = 64,
};

Ledger *ledger_create(Arena *arena) {
    return ARENA_MAKE(arena, Ledger, arena, .epoch = 1,
                      .transaction_count = FIRST_TRANSACTION_COUNT, .round = FIRST_ROUND,
                      .timestamp = FIRST_TIMESTAMP);
}

void ledger_wait(Ledger *ledger, uint64_t seconds) {
    ledger->timestamp += seconds;
    ledger->round += seconds / LEDGER_ROUND_SECONDS;
}

size_t record_length(RecordKind kind) {
    static const size_t lengths[] = {
        [RECORD_ACCOUNT] = AVM_ACCOUNT_LAST_HEARTBEAT + 1,
        [RECORD_ASSET] = AVM_ASSET_CREATOR + 1,
        [RECORD_HOLDING] = AVM_HOLDING_FROZEN + 1,
        [RECORD_APPLICATION] = AVM_APP_FAMILY_BOX_ACCESS + 1,
        [RECORD_SCHEMA] = SCHEMA_USED_INTEGERS + 2,
        [RECORD_STATE] = 1,
        [RECORD_BOX] = 1,
    };
    return lengths[kind];
}

typedef struct {
    uint64_t id;
    uint8_t kind;
    uint8_t address_length;
    // One byte more than any stored name has, so that a longer name matches none.
    char text[AVM_ADDRESS_BYTES + LONGEST_NAME + 1];
} PackedKey;

static Str pack(RecordKey key, PackedKey *packed) {
    *packed = (PackedKey){key.id, (uint8_t)key.kind, (uint8_t)key.address.length};
    size_t name_length = MIN(key.name.length, LONGEST_NAME + 1);
    if (key.address.length) {
        memcpy(packed->text, key.address.data, AVM_ADDRESS_BYTES);
    }
    if (name_length) {
        memcpy(packed->text + key.address.length, key.name.data, name_length);
    }
    return (Str){(const char *)packed,
                 offsetof(PackedKey, text) + key.address.length + name_length};
}

const AvmValue *ledger_read(const Ledger *ledger, RecordKey key) {
    PackedKey packed;
    const Record *record = map_get_str(&ledger->records, pack(key, &packed));
    return record ? record->values : NULL;
}

static Record *find_or_add(Ledger *ledger, RecordKey key) {
    PackedKey packed;
    Str bytes = pack(key, &packed);
    Record *record = map_get_str(&ledger->records, bytes);
    if (!record) {
        key.address = str_copy(ledger->arena, key.address);
        key.name = str_copy(ledger->arena, key.name);
        record = ARENA_MAKE(ledger->arena, Record, key);
        map_put_str(ledger->arena, &ledger->records, str_copy(ledger->arena, bytes), record);
    }
    return record;
}

AvmValue ledger_keep(Ledger *ledger, AvmValue value) {
    return value.is_bytes ? AVM_BYTES(str_copy(ledger->arena, value.bytes)) : value;
}

AvmValue *ledger_edit(Ledger *ledger, RecordKey key) {
    Record *record = find_or_add(ledger, key);
    AvmValue *before = record->values;
    if (before && record->epoch == ledger->epoch) {
        return before;
    }
    VEC_PUSH(ledger->arena, &ledger->journal, (Change){record, before});
    record->epoch = ledger->epoch;
    record->values = ARENA_ARRAY(ledger->arena, AvmValue, record_length(key.kind));
    if (before) {
        memcpy(record->values, before, record_length(key.kind) * sizeof(AvmValue));
    } else if (key.kind == RECORD_ACCOUNT) {
        record->values[AVM_ACCOUNT_AUTH_ADDR] = AVM_BYTES(ZERO_ADDRESS);
    }
    if (key.kind == RECORD_BOX) {
        record->values[0] = ledger_keep(ledger, record->values[0]); // its bytes are edited in place
    }
    return record->values;
}

void ledger_delete(Ledger *ledger, RecordKey key) {
    if (ledger_read(ledger, key)) {
        Record *record = find_or_add(ledger, key);
        VEC_PUSH(ledger->arena, &ledger->journal, (Change){record, record->values});
        record->values = NULL;
    }
}

size_t ledger_mark(Ledger *ledger) {
    ledger->epoch++;
    return ledger->journal.count;
}

void ledger_undo(Ledger *ledger, size_t mark) {
    while (ledger->journal.count > mark) {
        Change change = VEC_POP(&ledger->journal);
        change.record->values = change.before;
    }
    ledger->epoch++;
}

uint64_t ledger_min_balance(const AvmValue *account) {
    static const uint64_t prices[AVM_ACCOUNT_TOTAL_BOX_BYTES + 1] = {
        [AVM_ACCOUNT_TOTAL_NUM_UINT] = LEDGER_INTEGER_BALANCE,
        [AVM_ACCOUNT_TOTAL_NUM_BYTE_SLICE] = LEDGER_BYTES_BALANCE,
        [AVM_ACCOUNT_TOTAL_EXTRA_APP_PAGES] = LEDGER_MIN_BALANCE,
        [AVM_ACCOUNT_TOTAL_APPS_CREATED] = LEDGER_MIN_BALANCE,
        [AVM_ACCOUNT_TOTAL_APPS_OPTED_IN] = LEDGER_MIN_BALANCE,
        [AVM_ACCOUNT_TOTAL_ASSETS] = LEDGER_MIN_BALANCE,
        [AVM_ACCOUNT_TOTAL_BOXES] = LEDGER_BOX_BALANCE,
        [AVM_ACCOUNT_TOTAL_BOX_BYTES] = LEDGER_BOX_BYTE_BALANCE,
    };
    uint64_t total = LEDGER_MIN_BALANCE;
    for (size_t i = 0; account && i < COUNT_OF(prices); i++) {
        total += prices[i] * account[i].integer;
    }
    return total;
}
