#include "algorand/avm/client/abi.h"

#include "algorand/avm/teal/address.h"
#include "algorand/avm/teal/opcodes.h"

#include <unistr.h>

enum {
    LENGTH_BYTES = 2, // of a length or an offset
    WIDEST_BITS = 512,
    MOST_DECIMALS = 160,
};

typedef struct {
    Context *context;
    Str text;
    size_t offset;
    int depth;
} TypeParser;

static bool accept(TypeParser *parser, const char *word) {
    bool found = str_starts_with(str_slice(parser->text, parser->offset, parser->text.length),
                                 str_from(word));
    parser->offset += found ? strlen(word) : 0;
    return found;
}

static bool accept_number(TypeParser *parser, size_t most, size_t *value) {
    size_t start = parser->offset;
    for (*value = 0; parser->offset < parser->text.length && *value <= most; parser->offset++) {
        char digit = parser->text.data[parser->offset];
        if (digit < '0' || digit > '9') {
            break;
        }
        *value = *value * 10 + (size_t)(digit - '0');
    }
    return parser->offset > start && *value <= most;
}

// Steps through the heads of a sequence. Up to eight booleans in a row share a byte.
typedef struct {
    size_t next; // the offset after the heads so far
    size_t start;
    int bit; // of the latest head, if it is a boolean; else -1
} Heads;

static void advance(Heads *heads, const AbiType *type) {
    bool shares = type->kind == ABI_BOOL && heads->bit >= 0 && heads->bit < 7;
    heads->bit = shares ? heads->bit + 1 : type->kind == ABI_BOOL ? 0 : -1;
    if (!shares) {
        heads->start = heads->next;
        heads->next += type->is_dynamic ? LENGTH_BYTES : type->size;
    }
}

static size_t heads_size(const AbiType *type, size_t count) {
    Heads heads = {.bit = -1};
    for (size_t i = 0; i < count; i++) {
        advance(&heads, abi_part_type(type, i));
    }
    return MIN(heads.next, UINT32_MAX);
}

const AbiType *abi_tuple(Arena *arena, const AbiType *const *members, size_t count) {
    AbiType *tuple = ARENA_MAKE(arena, AbiType, ABI_TUPLE, STR("a tuple"));
    for (size_t i = 0; i < count; i++) {
        VEC_PUSH(arena, &tuple->parts, members[i]);
        tuple->is_dynamic |= members[i]->is_dynamic;
    }
    tuple->size = heads_size(tuple, count);
    return tuple;
}

static const AbiType *parse_type(TypeParser *parser);

static bool parse_tuple(TypeParser *parser, AbiType *type) {
    VEC(const AbiType *) members = {0};
    while (!accept(parser, ")")) {
        const AbiType *member =
            members.count == 0 || accept(parser, ",") ? parse_type(parser) : NULL;
        if (!member) {
            return false;
        }
        VEC_PUSH(parser->context->arena, &members, member);
    }
    *type = *abi_tuple(parser->context->arena, members.items, members.count);
    return true;
}

static bool parse_base(TypeParser *parser, AbiType *type) {
    bool is_fixed = accept(parser, "ufixed");
    size_t bits;
    if (is_fixed || accept(parser, "uint")) {
        bool valid = accept_number(parser, WIDEST_BITS, &bits) && bits > 0 && bits % 8 == 0;
        *type = (AbiType){ABI_INTEGER, .size = bits / 8};
        return valid && (!is_fixed || (accept(parser, "x") &&
                                       accept_number(parser, MOST_DECIMALS, &type->decimals)));
    }
    if (accept(parser, "byte")) {
        *type = (AbiType){ABI_INTEGER, .size = 1};
    } else if (accept(parser, "bool")) {
        *type = (AbiType){ABI_BOOL, .size = 1};
    } else if (accept(parser, "address")) {
        *type = (AbiType){ABI_ADDRESS, .size = AVM_ADDRESS_BYTES};
    } else if (accept(parser, "string")) {
        *type = (AbiType){ABI_STRING, .is_dynamic = true};
    } else {
        return accept(parser, "(") && parse_tuple(parser, type);
    }
    return true;
}

static const AbiType *parse_type(TypeParser *parser) {
    Arena *arena = parser->context->arena;
    size_t start = parser->offset;
    int depth = parser->depth;
    AbiType *type = ARENA_NEW(arena, AbiType);
    if (++parser->depth > LIMIT_NESTING || !parse_base(parser, type)) {
        return NULL;
    }
    for (;;) {
        type->name = str_slice(parser->text, start, parser->offset);
        if (!accept(parser, "[")) {
            parser->depth = depth;
            return type;
        }
        AbiType *array = ARENA_MAKE(arena, AbiType, ABI_ARRAY, .has_length = accept(parser, "]"));
        if (++parser->depth > LIMIT_NESTING ||
            !(array->has_length ||
              (accept_number(parser, UINT16_MAX, &array->length) && accept(parser, "]")))) {
            return NULL;
        }
        VEC_PUSH(arena, &array->parts, type);
        array->is_dynamic = array->has_length || type->is_dynamic;
        array->size = heads_size(array, array->length);
        type = array;
    }
}

const AbiType *abi_type_parse(Context *context, Str text) {
    if (str_is(text, "account") || str_is(text, "asset") || str_is(text, "application")) {
        return ARENA_MAKE(context->arena, AbiType, ABI_REFERENCE, text, .size = 1);
    }
    if (str_is(text, "txn") || avm_type_named(text) > AVM_TYPE_UNKNOWN) {
        return ARENA_MAKE(context->arena, AbiType, ABI_TRANSACTION, text);
    }
    TypeParser parser = {context, text};
    const AbiType *type = parse_type(&parser);
    return parser.offset == text.length ? type : NULL;
}

static void add_length(Buffer *out, size_t length) {
    buffer_add_byte(out, (int)(length >> 8 & 0xff));
    buffer_add_byte(out, (int)(length & 0xff));
}

Str abi_join(Arena *arena, const AbiType *type, StrList parts) {
    Buffer out = {.arena = arena};
    if (type->has_length) {
        add_length(&out, parts.count);
    }
    Buffer tails = {.arena = arena};
    size_t tails_start = heads_size(type, parts.count);
    Heads heads = {.bit = -1};
    for (size_t i = 0; i < parts.count; i++) {
        advance(&heads, abi_part_type(type, i));
        if (heads.bit > 0) {
            out.data[out.length - 1] |= (char)((uint8_t)parts.items[i].data[0] >> heads.bit);
        } else if (abi_part_type(type, i)->is_dynamic) {
            add_length(&out, tails_start + tails.length);
            buffer_add(&tails, parts.items[i]);
        } else {
            buffer_add(&out, parts.items[i]);
        }
    }
    buffer_add(&out, buffer_str(&tails));
    return buffer_str(&out);
}

static bool take_length(Str *bytes, size_t *length) {
    if (bytes->length < LENGTH_BYTES) {
        return false;
    }
    *length = avm_bytes_integer(str_slice(*bytes, 0, LENGTH_BYTES));
    *bytes = str_slice(*bytes, LENGTH_BYTES, bytes->length);
    return true;
}

bool abi_split(Arena *arena, const AbiType *type, Str bytes, StrList *parts) {
    size_t count = type->kind == ABI_TUPLE ? type->parts.count : type->length;
    *parts = (StrList){0};
    if ((type->has_length && !take_length(&bytes, &count)) ||
        heads_size(type, count) > bytes.length) {
        return false;
    }
    Heads heads = {.bit = -1};
    for (size_t i = 0; i < count; i++) {
        advance(&heads, abi_part_type(type, i));
        Str head = str_slice(bytes, heads.start, heads.next);
        if (heads.bit >= 0) {
            head = (uint8_t)head.data[0] << heads.bit & 0x80 ? STR("\x80") : STR("\0");
        }
        VEC_PUSH(arena, parts, head);
    }
    // Each tail ends where the next starts.
    size_t end = bytes.length;
    for (size_t i = count; i-- > 0;) {
        if (abi_part_type(type, i)->is_dynamic) {
            size_t start = avm_bytes_integer(parts->items[i]);
            if (start > end) {
                return false;
            }
            parts->items[i] = str_slice(bytes, start, end);
            end = start;
        }
    }
    return end == heads.next;
}

static void write_number(JsonWriter *writer, const AbiType *type, Str bytes) {
    Arena *arena = writer->out->arena;
    Str digits = bigint_format(arena, bigint_from_bytes(arena, bytes), 10);
    Buffer out = {.arena = arena};
    size_t whole = digits.length > type->decimals ? digits.length - type->decimals : 0;
    buffer_add(&out, whole ? str_slice(digits, 0, whole) : STR("0"));
    if (type->decimals) {
        buffer_add_byte(&out, '.');
        buffer_add_repeated(&out, '0', type->decimals - (digits.length - whole));
        buffer_add(&out, str_slice(digits, whole, digits.length));
    }
    json_write_raw(writer, buffer_str(&out));
}

static bool write_sequence(JsonWriter *writer, const AbiType *type, Str bytes) {
    Arena *arena = writer->out->arena;
    StrList parts;
    if (!abi_split(arena, type, bytes, &parts)) {
        return false;
    }
    if (abi_is_bytes(type)) {
        json_write_str(writer, str_concat(arena, STR("0x"),
                                          str_to_hex(arena, str_join(arena, parts, STR("")))));
        return true;
    }
    bool valid = true;
    json_begin_array(writer);
    for (size_t i = 0; valid && i < parts.count; i++) {
        valid = abi_write_json(writer, abi_part_type(type, i), parts.items[i]);
    }
    json_end_array(writer);
    return valid;
}

bool abi_write_json(JsonWriter *writer, const AbiType *type, Str bytes) {
    if (!type->is_dynamic && bytes.length != type->size) {
        return false;
    }
    size_t length;
    switch (type->kind) {
    case ABI_INTEGER:
        write_number(writer, type, bytes);
        return true;
    case ABI_BOOL:
        json_write_bool(writer, bytes.data[0]);
        return (bytes.data[0] & 0x7f) == 0;
    case ABI_ADDRESS:
        json_write_str(writer, avm_address_format(writer->out->arena, bytes));
        return true;
    case ABI_STRING:
        if (!take_length(&bytes, &length) || length != bytes.length ||
            u8_check((const uint8_t *)bytes.data, length)) {
            return false;
        }
        json_write_str(writer, bytes);
        return true;
    default:
        return write_sequence(writer, type, bytes);
    }
}

Str abi_string(Arena *arena, Str text) {
    Buffer out = {.arena = arena};
    add_length(&out, text.length);
    buffer_add(&out, text);
    return buffer_str(&out);
}
