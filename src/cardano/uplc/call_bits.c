// The bitwise builtins of CIP-122 and CIP-123. Bit 0 is the lowest bit of the last byte.
#include "cardano/uplc/call.h"

enum {
    MAX_REPLICATED_BYTES = 8192,
    MAX_WRITTEN_BYTES = 4096,
};

static uint8_t *new_bytes(const Call *call, size_t length, const Object **result) {
    Object *object = object_new_blob(call->heap, OBJECT_BYTES, length);
    *result = object;
    return (uint8_t *)object->words;
}

static const Object *combine(const Call *call) {
    Str a = call_bytes(call, 1);
    Str b = call_bytes(call, 2);
    Str longer = a.length > b.length ? a : b;
    size_t common = MIN(a.length, b.length);
    size_t length = uplc_bool_value(call->arguments[0]) ? longer.length : common;
    const Object *result = NULL;
    uint8_t *out = new_bytes(call, length, &result);
    for (size_t i = 0; i < common; i++) {
        if (call->builtin == UPLC_AND_BYTE_STRING) {
            out[i] = (uint8_t)(a.data[i] & b.data[i]);
        } else if (call->builtin == UPLC_OR_BYTE_STRING) {
            out[i] = (uint8_t)(a.data[i] | b.data[i]);
        } else {
            out[i] = (uint8_t)(a.data[i] ^ b.data[i]);
        }
    }
    memcpy(out + common, longer.data + common, length - common);
    return result;
}

static const Object *complement(const Call *call) {
    Str bytes = call_bytes(call, 0);
    const Object *result = NULL;
    uint8_t *out = new_bytes(call, bytes.length, &result);
    for (size_t i = 0; i < bytes.length; i++) {
        out[i] = (uint8_t)~bytes.data[i];
    }
    return result;
}

static bool locate_bit(Str bytes, const Object *index, size_t *byte, uint8_t *mask) {
    uint64_t bit = 0;
    if (!bigint_to_u64(uplc_integer_value(index), &bit) || bit / 8 >= bytes.length) {
        return false;
    }
    *byte = bytes.length - 1 - bit / 8;
    *mask = (uint8_t)(1 << bit % 8);
    return true;
}

static const Object *read_bit(const Call *call) {
    Str bytes = call_bytes(call, 0);
    size_t byte = 0;
    uint8_t mask = 0;
    if (!locate_bit(bytes, call->arguments[1], &byte, &mask)) {
        return call_fail(call, "the index is out of bounds");
    }
    return object_bool(bytes.data[byte] & mask);
}

static const Object *write_bits(const Call *call) {
    Str bytes = call_bytes(call, 0);
    if (call->target.protocol >= 11 && bytes.length > MAX_WRITTEN_BYTES) {
        return call_fail(call, "the byte string is longer than 4,096 bytes");
    }
    const Object *result = NULL;
    uint8_t *out = memcpy(new_bytes(call, bytes.length, &result), bytes.data, bytes.length);
    UPLC_LIST_EACH (cell, call->arguments[1]) {
        size_t byte = 0;
        uint8_t mask = 0;
        if (!locate_bit(bytes, uplc_head(cell), &byte, &mask)) {
            return call_fail(call, "an index is out of bounds");
        }
        out[byte] = uplc_bool_value(call->arguments[2]) ? out[byte] | mask : out[byte] & ~mask;
    }
    return result;
}

static const Object *replicate(const Call *call) {
    uint64_t length = 0;
    uint64_t byte = 0;
    if (!bigint_to_u64(call_integer(call, 0), &length) || length > MAX_REPLICATED_BYTES) {
        return call_fail(call, "the length is not between 0 and 8,192");
    }
    if (!bigint_to_u64(call_integer(call, 1), &byte) || byte > UINT8_MAX) {
        return call_fail(call, "the byte is not between 0 and 255");
    }
    const Object *result = NULL;
    memset(new_bytes(call, length, &result), (int)byte, length);
    return result;
}

// The byte at a position that may lie beyond either end.
static unsigned byte_at(Str bytes, int64_t position, bool wraps) {
    int64_t length = (int64_t)bytes.length;
    if (wraps && position >= length) {
        position -= length;
    }
    return position >= 0 && position < length ? (uint8_t)bytes.data[position] : 0;
}

// A positive distance moves bits towards the first byte.
static const Object *shift(const Call *call, bool wraps) {
    Str bytes = call_bytes(call, 0);
    BigInt wanted = call_integer(call, 1);
    if (call->target.protocol >= 11 && wanted.limbs) {
        return call_fail(call, "the distance does not fit 64 bits");
    }
    if (bytes.length == 0) {
        return call->arguments[0];
    }
    int64_t bits = 8 * (int64_t)bytes.length;
    int64_t distance = wanted.limbs ? bits : MAX(-bits, MIN(wanted.small, bits));
    if (wraps) {
        distance = bigint_modulo(call->scratch, wanted, bigint_from_i64(bits)).small;
    }
    const Object *result = NULL;
    uint8_t *out = new_bytes(call, bytes.length, &result);
    for (size_t i = 0; i < bytes.length; i++) {
        int64_t source = (int64_t)i + (distance >> 3);
        unsigned window = byte_at(bytes, source, wraps) << 8 | byte_at(bytes, source + 1, wraps);
        out[i] = (uint8_t)(window >> (8 - (distance & 7)));
    }
    return result;
}

static const Object *count_set_bits(Str bytes) {
    int64_t count = 0;
    for (size_t i = 0; i < bytes.length; i++) {
        count += __builtin_popcount((uint8_t)bytes.data[i]);
    }
    return small_make(count);
}

static const Object *find_first_set_bit(Str bytes) {
    for (size_t i = 0; i < bytes.length; i++) {
        uint8_t byte = (uint8_t)bytes.data[bytes.length - 1 - i];
        if (byte) {
            return small_make(8 * (int64_t)i + __builtin_ctz(byte));
        }
    }
    return small_make(-1);
}

const Object *call_bits_builtin(const Call *call) {
    switch (call->builtin) {
    case UPLC_COMPLEMENT_BYTE_STRING:
        return complement(call);
    case UPLC_READ_BIT:
        return read_bit(call);
    case UPLC_WRITE_BITS:
        return write_bits(call);
    case UPLC_REPLICATE_BYTE:
        return replicate(call);
    case UPLC_SHIFT_BYTE_STRING:
    case UPLC_ROTATE_BYTE_STRING:
        return shift(call, call->builtin == UPLC_ROTATE_BYTE_STRING);
    case UPLC_COUNT_SET_BITS:
        return count_set_bits(call_bytes(call, 0));
    case UPLC_FIND_FIRST_SET_BIT:
        return find_first_set_bit(call_bytes(call, 0));
    default:
        return combine(call);
    }
}
