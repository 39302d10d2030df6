// Reads CBOR into a tree, and checks its shape piece by piece.
#include "cardano/ledger/item.h"

#include "cardano/uplc/data.h"

#include <stdlib.h>

enum {
    SET_TAG = 258
};

_Noreturn void item_refuse(Context *context, const Item *item, const char *expected) {
    diagnostic_error(context, NO_SPAN, "expected %s at byte %zu of %s", expected, item->offset,
                     item->origin);
    context_stop(context);
}

static const Item *read_item(Context *context, const char *origin, CborReader *reader) {
    context_check_stack(context, NO_SPAN);
    Item *item = ARENA_MAKE(context->arena, Item, .origin = origin, .offset = reader->offset);
    item->head = cbor_read_head(reader);
    CborHead rest = item->head;
    if (rest.kind == HEAD_BYTES || rest.kind == HEAD_TEXT) {
        if (!cbor_read_string(reader, context->arena, rest, &item->head.bytes)) {
            item_refuse(context, item, "a whole string");
        }
    } else if (rest.kind == HEAD_TAG) {
        VEC_PUSH(context->arena, &item->children, read_item(context, origin, reader));
    } else if (rest.kind == HEAD_INVALID || rest.kind == HEAD_BREAK) {
        item_refuse(context, item, "a CBOR item");
    }
    while ((rest.kind == HEAD_ARRAY || rest.kind == HEAD_MAP) && cbor_read_more(reader, &rest)) {
        VEC_PUSH(context->arena, &item->children, read_item(context, origin, reader));
        if (rest.kind == HEAD_MAP) {
            VEC_PUSH(context->arena, &item->children, read_item(context, origin, reader));
        }
    }
    item->raw = str_slice(reader->input, item->offset, reader->offset);
    return item;
}

const Item *item_parse(Context *context, const char *origin, Str cbor) {
    CborReader reader = {cbor, 0};
    const Item *item = read_item(context, origin, &reader);
    if (reader.offset < cbor.length) {
        item_refuse(context, &(Item){.origin = origin, .offset = reader.offset}, "the end");
    }
    return item;
}

static void require(Context *context, const Item *item, CborHeadKind kind, const char *expected) {
    if (item->head.kind != kind) {
        item_refuse(context, item, expected);
    }
}

uint64_t item_number(Context *context, const Item *item) {
    require(context, item, HEAD_UNSIGNED, "a natural number");
    return item->head.number;
}

Str item_bytes(Context *context, const Item *item) {
    require(context, item, HEAD_BYTES, "a byte string");
    return item->head.bytes;
}

const Item *item_at(Context *context, const Item *array, size_t index) {
    require(context, array, HEAD_ARRAY, "an array");
    if (index >= array->children.count) {
        item_refuse(context, array, "a longer array");
    }
    return array->children.items[index];
}

const Item *item_field(Context *context, const Item *map, uint64_t key) {
    require(context, map, HEAD_MAP, "a map");
    for (size_t i = 0; i < map->children.count; i += 2) {
        if (item_number(context, map->children.items[i]) == key) {
            return map->children.items[i + 1];
        }
    }
    return NULL;
}

ItemList item_elements(Context *context, const Item *item) {
    if (!item) {
        return (ItemList){0};
    }
    if (item->head.kind == HEAD_TAG && item->head.number == SET_TAG) {
        item = item->children.items[0];
    }
    require(context, item, HEAD_ARRAY, "an array");
    return item->children;
}

const Item *item_embedded(Context *context, const Item *item) {
    require(context, item, HEAD_TAG, "embedded CBOR");
    Str origin =
        str_format(context->arena, "the CBOR at byte %zu of %s", item->offset, item->origin);
    return item_parse(context, origin.data, item_bytes(context, item->children.items[0]));
}

static int compare_entries(const void *a, const void *b) {
    const Entry *left = a;
    const Entry *right = b;
    int order = str_compare(left->order, right->order);
    return order ? order
                 : (left->key->offset > right->key->offset) -
                       (left->key->offset < right->key->offset);
}

void entries_sort(EntryList entries) {
    if (entries.count > 1) {
        qsort(entries.items, entries.count, sizeof(Entry), compare_entries);
    }
}

EntryList item_entries(Context *context, const Item *container, ItemOrder *order) {
    bool is_map = container && container->head.kind == HEAD_MAP;
    ItemList items = is_map ? container->children : item_elements(context, container);
    EntryList entries = {0};
    for (size_t i = 0; i < items.count; i += 1 + is_map) {
        const Item *key = items.items[i];
        VEC_PUSH(context->arena, &entries,
                 (Entry){order(context, key), key, items.items[i + is_map]});
    }
    entries_sort(entries);
    return entries;
}

Str item_number_order(Context *context, const Item *key) {
    BigInt number = bigint_from_u64(context->arena, item_number(context, key));
    return bigint_to_bytes(context->arena, number, sizeof(uint64_t));
}

Str item_reference_order(Context *context, const Item *key) {
    Str hash = item_bytes(context, item_at(context, key, 0));
    return str_concat(context->arena, hash, item_number_order(context, item_at(context, key, 1)));
}

Datum datum_from_item(Context *context, const Item *item) {
    const char *error = NULL;
    Datum datum = uplc_data_decode(context->arena, item->raw, &error);
    if (!datum) {
        item_refuse(context, item, "Data");
    }
    return datum;
}

Datum datum_number(Context *context, uint64_t number) {
    UplcHeap *heap = UPLC_HEAP(context->arena);
    return uplc_data_wrap(heap, UPLC_DATA_INTEGER,
                          uplc_integer(heap, bigint_from_u64(context->arena, number)));
}

Datum datum_bytes(Context *context, Str bytes) {
    UplcHeap *heap = UPLC_HEAP(context->arena);
    return uplc_data_wrap(heap, UPLC_DATA_BYTES, uplc_bytes(heap, bytes));
}

Datum datum_constr(Context *context, int64_t tag, const Datum *fields, size_t count) {
    return uplc_data_record(UPLC_HEAP(context->arena), tag, fields, count);
}

Datum datum_option(Context *context, const Item *item, ItemConversion *convert) {
    if (!item || item->head.kind == HEAD_NULL) {
        return EMPTY_CONSTR(context, 1);
    }
    return CONSTR(context, 0, convert(context, item));
}

Datum datum_list(Context *context, UplcConstantList items) {
    UplcHeap *heap = UPLC_HEAP(context->arena);
    return uplc_data_wrap(heap, UPLC_DATA_LIST, uplc_data_items_pop(heap, &items, 0, false));
}

Datum datum_map(Context *context, UplcConstantList items) {
    UplcHeap *heap = UPLC_HEAP(context->arena);
    return uplc_data_wrap(heap, UPLC_DATA_MAP, uplc_data_items_pop(heap, &items, 0, true));
}

Datum datum_list_of(Context *context, ItemList items, ItemConversion *convert) {
    UplcConstantList data = {0};
    VEC_EACH (item, items) {
        VEC_PUSH(context->arena, &data, convert(context, *item));
    }
    return datum_list(context, data);
}

Datum datum_map_of(Context *context, EntryList entries, ItemConversion *key,
                   ItemConversion *value) {
    UplcConstantList data = {0};
    VEC_EACH (entry, entries) {
        VEC_PUSH(context->arena, &data, key(context, entry->key));
        VEC_PUSH(context->arena, &data, value(context, entry->value));
    }
    return datum_map(context, data);
}
