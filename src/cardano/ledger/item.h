// The ledger's CBOR as a tree, and the small steps from it to Data.
//
// Whatever meets CBOR of the wrong shape reports it and stops the context.
#pragma once

#include "cardano/uplc/cbor.h"
#include "cardano/uplc/constant.h"
#include "core/context.h"

typedef struct Item Item;
typedef VEC(const Item *) ItemList;

struct Item {
    CborHead head;     // a string's `bytes` are whole, even if it came in chunks
    ItemList children; // an array's, a tag's one, or a map's keys and values in turn
    Str raw;
    const char *origin; // what the input is called in messages
    size_t offset;
};

const Item *item_parse(Context *context, const char *origin, Str cbor);
_Noreturn void item_refuse(Context *context, const Item *item, const char *expected);

uint64_t item_number(Context *context, const Item *item);
Str item_bytes(Context *context, const Item *item);
const Item *item_at(Context *context, const Item *array, size_t index);
// NULL if a map with numbers for keys lacks this one.
const Item *item_field(Context *context, const Item *map, uint64_t key);
// Of an array or a set. None for NULL.
ItemList item_elements(Context *context, const Item *item);
// The CBOR that a tagged byte string holds.
const Item *item_embedded(Context *context, const Item *item);

// An element of a set or an entry of a map, with bytes that sort as the ledger sorts it.
typedef struct {
    Str order;
    const Item *key;
    const Item *value;
} Entry;

typedef VEC(Entry) EntryList;
typedef Str ItemOrder(Context *context, const Item *key);

// Sorted. `container` is a map, a set or NULL.
EntryList item_entries(Context *context, const Item *container, ItemOrder *order);
void entries_sort(EntryList entries);
// The order of numbers, and that of pairs of a transaction's hash and an index.
ItemOrder item_number_order;
ItemOrder item_reference_order;

typedef const UplcConstant *Datum;
typedef Datum ItemConversion(Context *context, const Item *item);

// An integer, a byte string, or anything else that is already Data's CBOR.
ItemConversion datum_from_item;
Datum datum_number(Context *context, uint64_t number);
Datum datum_bytes(Context *context, Str bytes);
Datum datum_constr(Context *context, int64_t tag, const Datum *fields, size_t count);
// `None` for NULL, or for CBOR's null.
Datum datum_option(Context *context, const Item *item, ItemConversion *convert);
Datum datum_list(Context *context, UplcConstantList items);
// From keys and values in turn.
Datum datum_map(Context *context, UplcConstantList items);
Datum datum_list_of(Context *context, ItemList items, ItemConversion *convert);
Datum datum_map_of(Context *context, EntryList entries, ItemConversion *key, ItemConversion *value);

#define CONSTR(context, tag, ...)                                                                  \
    datum_constr((context), (tag), (Datum[]){__VA_ARGS__},                                         \
                 sizeof((Datum[]){__VA_ARGS__}) / sizeof(Datum))
#define EMPTY_CONSTR(context, tag) datum_constr((context), (tag), NULL, 0)
