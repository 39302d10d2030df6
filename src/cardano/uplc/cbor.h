// CBOR, one head at a time, on libcbor's streaming calls. Hashes are over exact bytes, so a reader
// always knows its offset.
#pragma once

#include "core/buffer.h"

typedef enum {
    HEAD_INVALID, // malformed, cut short, or a float
    HEAD_UNSIGNED,
    HEAD_NEGATIVE, // stands for -1 - number
    HEAD_BYTES,
    HEAD_TEXT,
    HEAD_ARRAY,
    HEAD_MAP,
    HEAD_TAG,
    HEAD_BOOL,
    HEAD_NULL,
    HEAD_BREAK,
} CborHeadKind;

typedef struct {
    CborHeadKind kind;
    bool is_indefinite; // its items, or the chunks of a string, follow up to a break
    uint64_t number;    // the value, the count or the tag
    Str bytes;          // of a definite string
} CborHead;

typedef struct {
    Str input;
    size_t offset;
} CborReader;

// An invalid head leaves the reader where it was.
CborHead cbor_read_head(CborReader *reader);
// The whole of the string that `head` began. False if it is malformed.
bool cbor_read_string(CborReader *reader, Arena *arena, CborHead head, Str *content);
// Whether the array or map that `head` began has another entry. It counts `head` down, and reads
// the closing break.
bool cbor_read_more(CborReader *reader, CborHead *head);

// For the kinds that have a number. A string's bytes are for the caller to add.
void cbor_write_head(Buffer *out, CborHeadKind kind, uint64_t number);
void cbor_write_bytes(Buffer *out, Str bytes);
// For HEAD_BYTES and HEAD_ARRAY.
void cbor_write_indefinite(Buffer *out, CborHeadKind kind);
void cbor_write_break(Buffer *out);
