// Data as CBOR, in the form that the Plutus Core specification gives it.
#include "cardano/uplc/data.h"

enum {
    CHUNK_SIZE = 64,
    TAG_POSITIVE = 2,
    TAG_NEGATIVE = 3,
    TAG_ANY_CONSTR = 102,    // around the index and the fields
    TAG_FIRST_CONSTR = 121,  // for the indices below 7
    TAG_LATER_CONSTR = 1280, // for the others below 128
    FIRST_CONSTRS = 7,
    COMPACT_CONSTRS = 128,
};

static void write_chunked(Buffer *out, Str bytes) {
    if (bytes.length <= CHUNK_SIZE) {
        cbor_write_bytes(out, bytes);
        return;
    }
    cbor_write_indefinite(out, HEAD_BYTES);
    for (size_t start = 0; start < bytes.length; start += CHUNK_SIZE) {
        cbor_write_bytes(out, str_slice(bytes, start, MIN(start + CHUNK_SIZE, bytes.length)));
    }
    cbor_write_break(out);
}

// The same function takes a negative integer to its CBOR magnitude and back.
static BigInt complement(Arena *arena, BigInt value) {
    return bigint_subtract(arena, bigint_from_i64(-1), value);
}

static void write_integer(Arena *scratch, Buffer *out, const UplcConstant *integer) {
    BigInt value = uplc_integer_value(integer);
    bool is_negative = bigint_sign(value) < 0;
    BigInt magnitude = is_negative ? complement(scratch, value) : value;
    uint64_t number = 0;
    if (bigint_to_u64(magnitude, &number)) {
        cbor_write_head(out, is_negative ? HEAD_NEGATIVE : HEAD_UNSIGNED, number);
    } else {
        cbor_write_head(out, HEAD_TAG, is_negative ? TAG_NEGATIVE : TAG_POSITIVE);
        write_chunked(out, bigint_to_bytes(scratch, magnitude, 0));
    }
}

static void write_constr_tag(Arena *scratch, Buffer *out, const UplcConstant *tag) {
    uint64_t index = 0;
    if (bigint_to_u64(uplc_integer_value(tag), &index) && index < COMPACT_CONSTRS) {
        cbor_write_head(out, HEAD_TAG,
                        index < FIRST_CONSTRS ? TAG_FIRST_CONSTR + index
                                              : TAG_LATER_CONSTR + index - FIRST_CONSTRS);
        return;
    }
    cbor_write_head(out, HEAD_TAG, TAG_ANY_CONSTR);
    cbor_write_head(out, HEAD_ARRAY, 2);
    write_integer(scratch, out, tag);
}

// Writes up to its items, and returns the list of them if there are any.
static const UplcConstant *write_opening(Arena *scratch, Buffer *out, const UplcConstant *data) {
    const UplcConstant *content = uplc_data_content(data);
    switch (uplc_data_kind(data)) {
    case UPLC_DATA_INTEGER:
        write_integer(scratch, out, content);
        return NULL;
    case UPLC_DATA_BYTES:
        write_chunked(out, uplc_bytes_value(content));
        return NULL;
    case UPLC_DATA_MAP:
        cbor_write_head(out, HEAD_MAP, uplc_list_length(content));
        return content;
    case UPLC_DATA_CONSTR:
        write_constr_tag(scratch, out, uplc_data_tag(data));
        break;
    case UPLC_DATA_LIST:
        break;
    }
    if (uplc_list_is_empty(content)) {
        cbor_write_head(out, HEAD_ARRAY, 0);
        return NULL;
    }
    cbor_write_indefinite(out, HEAD_ARRAY);
    return content;
}

void uplc_data_encode(Arena *scratch, const UplcConstant *data, Buffer *out) {
    UplcConstantList pending = {0}; // Data, pairs and the rests of lists
    VEC_PUSH(scratch, &pending, data);
    while (pending.count > 0) {
        const UplcConstant *next = VEC_POP(&pending);
        const UplcType *type = uplc_constant_type(next);
        if (type->kind == UPLC_DATA) {
            const UplcConstant *items = write_opening(scratch, out, next);
            if (items) {
                VEC_PUSH(scratch, &pending, items);
            }
        } else if (type->kind == UPLC_PAIR) {
            VEC_PUSH(scratch, &pending, uplc_second(next));
            VEC_PUSH(scratch, &pending, uplc_first(next));
        } else if (!uplc_list_is_empty(next)) {
            VEC_PUSH(scratch, &pending, uplc_tail(next));
            VEC_PUSH(scratch, &pending, uplc_head(next));
        } else if (type == &uplc_data_list_type) {
            cbor_write_break(out);
        }
    }
}

// A list, a map or a constructor whose items are being read.
typedef struct {
    CborHead head;
    const UplcConstant *tag; // of a constructor
    bool ends_twice;         // its index and fields stand in an array that needs a break too
    size_t first_item;
} Container;

typedef struct {
    UplcHeap heap;
    CborReader *cbor;
    VEC(Container) open;
    UplcConstantList items; // of all open containers
} DataReader;

static void add_item(DataReader *reader, UplcDataKind kind, const UplcConstant *content) {
    VEC_PUSH(reader->heap.arena, &reader->items, uplc_data_wrap(&reader->heap, kind, content));
}

static void add_integer(DataReader *reader, BigInt magnitude, bool is_negative) {
    BigInt value = is_negative ? complement(reader->heap.arena, magnitude) : magnitude;
    add_item(reader, UPLC_DATA_INTEGER, uplc_integer(&reader->heap, value));
}

static bool open_constr(DataReader *reader, uint64_t tag) {
    Container constr = {.first_item = reader->items.count};
    uint64_t index = 0;
    if (tag == TAG_ANY_CONSTR) {
        CborHead pair = cbor_read_head(reader->cbor);
        CborHead number = cbor_read_head(reader->cbor);
        if (pair.kind != HEAD_ARRAY || (!pair.is_indefinite && pair.number != 2) ||
            number.kind != HEAD_UNSIGNED) {
            return false;
        }
        constr.ends_twice = pair.is_indefinite;
        index = number.number;
    } else if (tag - TAG_FIRST_CONSTR < FIRST_CONSTRS) {
        index = tag - TAG_FIRST_CONSTR;
    } else if (tag - TAG_LATER_CONSTR < COMPACT_CONSTRS - FIRST_CONSTRS) {
        index = tag - TAG_LATER_CONSTR + FIRST_CONSTRS;
    } else {
        return false;
    }
    constr.tag = uplc_integer(&reader->heap, bigint_from_u64(reader->heap.arena, index));
    constr.head = cbor_read_head(reader->cbor);
    VEC_PUSH(reader->heap.arena, &reader->open, constr);
    return constr.head.kind == HEAD_ARRAY;
}

// Adds an item, or opens a container.
static bool read_item(DataReader *reader) {
    Arena *arena = reader->heap.arena;
    CborHead head = cbor_read_head(reader->cbor);
    Str bytes = {0};
    switch (head.kind) {
    case HEAD_UNSIGNED:
    case HEAD_NEGATIVE:
        add_integer(reader, bigint_from_u64(arena, head.number), head.kind == HEAD_NEGATIVE);
        return true;
    case HEAD_BYTES:
        if (!cbor_read_string(reader->cbor, arena, head, &bytes)) {
            return false;
        }
        add_item(reader, UPLC_DATA_BYTES, uplc_bytes(&reader->heap, bytes));
        return true;
    case HEAD_ARRAY:
    case HEAD_MAP:
        VEC_PUSH(arena, &reader->open,
                 (Container){.head = head, .first_item = reader->items.count});
        return true;
    case HEAD_TAG:
        break;
    default:
        return false;
    }
    if (head.number != TAG_POSITIVE && head.number != TAG_NEGATIVE) {
        return open_constr(reader, head.number);
    }
    CborHead digits = cbor_read_head(reader->cbor);
    if (digits.kind != HEAD_BYTES || !cbor_read_string(reader->cbor, arena, digits, &bytes)) {
        return false;
    }
    add_integer(reader, bigint_from_bytes(arena, bytes), head.number == TAG_NEGATIVE);
    return true;
}

static bool close_container(DataReader *reader) {
    UplcHeap *heap = &reader->heap;
    Container container = VEC_POP(&reader->open);
    bool is_map = container.head.kind == HEAD_MAP;
    const UplcConstant *list =
        uplc_data_items_pop(heap, &reader->items, container.first_item, is_map);
    if (container.tag) {
        VEC_PUSH(heap->arena, &reader->items, uplc_data_constr(heap, container.tag, list));
    } else {
        add_item(reader, is_map ? UPLC_DATA_MAP : UPLC_DATA_LIST, list);
    }
    return !container.ends_twice || cbor_read_head(reader->cbor).kind == HEAD_BREAK;
}

const UplcConstant *uplc_data_read(Arena *arena, CborReader *cbor, const char **error) {
    DataReader reader = {.heap = {.arena = arena}, .cbor = cbor};
    bool is_valid = read_item(&reader);
    while (is_valid && reader.open.count > 0) {
        Container *container = &VEC_LAST(reader.open);
        bool awaits_value =
            container->head.kind == HEAD_MAP && (reader.items.count - container->first_item) % 2;
        is_valid = awaits_value || cbor_read_more(cbor, &container->head)
                       ? read_item(&reader)
                       : close_container(&reader);
    }
    if (!is_valid) {
        *error = str_format(arena, "the CBOR is not Data, near byte %zu", cbor->offset).data;
        return NULL;
    }
    return reader.items.items[0];
}

const UplcConstant *uplc_data_decode(Arena *arena, Str cbor, const char **error) {
    CborReader reader = {cbor, 0};
    const UplcConstant *data = uplc_data_read(arena, &reader, error);
    if (data && reader.offset < cbor.length) {
        *error = "more bytes follow the Data";
        return NULL;
    }
    return data;
}
