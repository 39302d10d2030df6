// Turns libcbor's callbacks into heads that a caller can pull.
#include "cardano/uplc/cbor.h"

#include <cbor.h>

enum {
    LONGEST_HEAD = 9,
    BREAK_BYTE = 0xFF,
};

#define NUMBER_CALLBACK(name, Type, head_kind)                                                     \
    static void name(void *head, Type number) {                                                    \
        *(CborHead *)head = (CborHead){.kind = (head_kind), .number = number};                     \
    }
#define PLAIN_CALLBACK(name, head_kind, indefinite)                                                \
    static void name(void *head) {                                                                 \
        *(CborHead *)head = (CborHead){.kind = (head_kind), .is_indefinite = (indefinite)};        \
    }

NUMBER_CALLBACK(on_unsigned_8, uint8_t, HEAD_UNSIGNED)
NUMBER_CALLBACK(on_unsigned_16, uint16_t, HEAD_UNSIGNED)
NUMBER_CALLBACK(on_unsigned_32, uint32_t, HEAD_UNSIGNED)
NUMBER_CALLBACK(on_unsigned_64, uint64_t, HEAD_UNSIGNED)
NUMBER_CALLBACK(on_negative_8, uint8_t, HEAD_NEGATIVE)
NUMBER_CALLBACK(on_negative_16, uint16_t, HEAD_NEGATIVE)
NUMBER_CALLBACK(on_negative_32, uint32_t, HEAD_NEGATIVE)
NUMBER_CALLBACK(on_negative_64, uint64_t, HEAD_NEGATIVE)
NUMBER_CALLBACK(on_array, size_t, HEAD_ARRAY)
NUMBER_CALLBACK(on_map, size_t, HEAD_MAP)
NUMBER_CALLBACK(on_tag, uint64_t, HEAD_TAG)
NUMBER_CALLBACK(on_bool, bool, HEAD_BOOL)
PLAIN_CALLBACK(on_chunked_bytes, HEAD_BYTES, true)
PLAIN_CALLBACK(on_chunked_text, HEAD_TEXT, true)
PLAIN_CALLBACK(on_indefinite_array, HEAD_ARRAY, true)
PLAIN_CALLBACK(on_indefinite_map, HEAD_MAP, true)
PLAIN_CALLBACK(on_null, HEAD_NULL, false)
PLAIN_CALLBACK(on_break, HEAD_BREAK, false)

static void on_bytes(void *head, cbor_data data, size_t length) {
    *(CborHead *)head = (CborHead){.kind = HEAD_BYTES, .bytes = {(const char *)data, length}};
}

static void on_text(void *head, cbor_data data, size_t length) {
    *(CborHead *)head = (CborHead){.kind = HEAD_TEXT, .bytes = {(const char *)data, length}};
}

static const struct cbor_callbacks callbacks = {
    .uint8 = on_unsigned_8,
    .uint16 = on_unsigned_16,
    .uint32 = on_unsigned_32,
    .uint64 = on_unsigned_64,
    .negint8 = on_negative_8,
    .negint16 = on_negative_16,
    .negint32 = on_negative_32,
    .negint64 = on_negative_64,
    .byte_string_start = on_chunked_bytes,
    .byte_string = on_bytes,
    .string_start = on_chunked_text,
    .string = on_text,
    .indef_array_start = on_indefinite_array,
    .array_start = on_array,
    .indef_map_start = on_indefinite_map,
    .map_start = on_map,
    .tag = on_tag,
    .float2 = cbor_null_float2_callback,
    .float4 = cbor_null_float4_callback,
    .float8 = cbor_null_float8_callback,
    .undefined = on_null,
    .null = on_null,
    .boolean = on_bool,
    .indef_break = on_break,
};

CborHead cbor_read_head(CborReader *reader) {
    CborHead head = {0};
    size_t left = reader->input.length - reader->offset;
    if (left == 0) {
        return head;
    }
    cbor_data start = (cbor_data)reader->input.data + reader->offset;
    struct cbor_decoder_result result = cbor_stream_decode(start, left, &callbacks, &head);
    if (result.status != CBOR_DECODER_FINISHED || head.kind == HEAD_INVALID ||
        head.bytes.length > left) {
        return (CborHead){0};
    }
    reader->offset += result.read;
    return head;
}

bool cbor_read_string(CborReader *reader, Arena *arena, CborHead head, Str *content) {
    *content = head.bytes;
    if (!head.is_indefinite) {
        return true;
    }
    Buffer joined = {.arena = arena};
    while (cbor_read_more(reader, &head)) {
        CborHead chunk = cbor_read_head(reader);
        if (chunk.kind != head.kind || chunk.is_indefinite) {
            return false;
        }
        buffer_add(&joined, chunk.bytes);
    }
    *content = buffer_str(&joined);
    return true;
}

bool cbor_read_more(CborReader *reader, CborHead *head) {
    if (!head->is_indefinite) {
        return head->number > 0 && head->number--;
    }
    bool ends = reader->offset < reader->input.length &&
                (uint8_t)reader->input.data[reader->offset] == BREAK_BYTE;
    reader->offset += ends;
    return !ends;
}

static size_t encode_head(CborHeadKind kind, uint64_t number, unsigned char *bytes) {
    switch (kind) {
    case HEAD_UNSIGNED:
        return cbor_encode_uint(number, bytes, LONGEST_HEAD);
    case HEAD_NEGATIVE:
        return cbor_encode_negint(number, bytes, LONGEST_HEAD);
    case HEAD_BYTES:
        return cbor_encode_bytestring_start(number, bytes, LONGEST_HEAD);
    case HEAD_TEXT:
        return cbor_encode_string_start(number, bytes, LONGEST_HEAD);
    case HEAD_ARRAY:
        return cbor_encode_array_start(number, bytes, LONGEST_HEAD);
    case HEAD_MAP:
        return cbor_encode_map_start(number, bytes, LONGEST_HEAD);
    default:
        return cbor_encode_tag(number, bytes, LONGEST_HEAD);
    }
}

void cbor_write_head(Buffer *out, CborHeadKind kind, uint64_t number) {
    unsigned char bytes[LONGEST_HEAD];
    size_t length = encode_head(kind, number, bytes);
    buffer_add(out, (Str){(const char *)bytes, length});
}

void cbor_write_bytes(Buffer *out, Str bytes) {
    cbor_write_head(out, HEAD_BYTES, bytes.length);
    buffer_add(out, bytes);
}

void cbor_write_indefinite(Buffer *out, CborHeadKind kind) {
    unsigned char *byte = (unsigned char *)buffer_extend(out, 1);
    if (kind == HEAD_BYTES) {
        cbor_encode_indef_bytestring_start(byte, 1);
    } else {
        cbor_encode_indef_array_start(byte, 1);
    }
}

void cbor_write_break(Buffer *out) {
    buffer_add_byte(out, BREAK_BYTE);
}
