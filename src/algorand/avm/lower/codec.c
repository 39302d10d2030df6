// Code that encodes values as ARC-4 and for storage, and decodes them.
#include "algorand/avm/lower/lower.h"

#include <inttypes.h>

static _Noreturn void mismatch(Lowerer *lowerer, const WType *from, const WType *to) {
    lower_error(lowerer, "`%s` cannot be converted to `%s`", from->name, to->name);
}

static bool is_integer(const WType *type) {
    return !encoding_is_bit(type) && !encoding_element(type) && !encoding_is_tuple(type);
}

IrValue *codec_to_bit(Lowerer *lowerer, IrValue *value, const WType *type) {
    return type->kind == WTYPE_BOOL ? value : EMIT(lowerer, IR_GET_BIT, value, number(lowerer, 0));
}

IrValue *codec_from_bit(Lowerer *lowerer, IrValue *bit, const WType *type) {
    if (type->kind == WTYPE_BOOL) {
        return bit;
    }
    if (ir_is(bit, 0) || ir_is(bit, 1)) {
        return ir_bytes(lowerer->ir, bit->number ? STR("\x80") : STR("\0"));
    }
    return EMIT(lowerer, IR_SET_BIT, ir_bytes(lowerer->ir, STR("\0")), number(lowerer, 0), bit);
}

IrValue *codec_payload_size(Lowerer *lowerer, IrValue *count, const WType *element) {
    if (encoding_is_bit(element)) {
        return EMIT(lowerer, IR_DIVIDE, emit_plus(lowerer, count, 7), number(lowerer, 8));
    }
    return emit_times(lowerer, count, (uint64_t)encoding_size(element));
}

static IrValue *encode_number(Lowerer *lowerer, IrValue *value, uint64_t size) {
    if (size > 8) {
        IrValue *padding = EMIT(lowerer, IR_ZEROS, number(lowerer, size - 8));
        return EMIT(lowerer, IR_CONCAT, padding, EMIT(lowerer, IR_ITOB, value));
    }
    if (size <= 2) {
        emit_assert(lowerer,
                    EMIT(lowerer, IR_LT, value, number(lowerer, (uint64_t)1 << (8 * size))),
                    "overflow");
    } else if (size < 8) {
        emit_assert(
            lowerer,
            EMIT(lowerer, IR_LE, EMIT(lowerer, IR_BIT_LENGTH, value), number(lowerer, 8 * size)),
            "overflow");
    }
    IrValue *bytes = EMIT(lowerer, IR_ITOB, value);
    return size == 8 ? bytes : emit_extract(lowerer, bytes, 8 - size, size);
}

static IrValue *encode_bytes(Lowerer *lowerer, IrValue *bytes, const WType *from, const WType *to) {
    int64_t length = encoding_length(to);
    if (length < 0) {
        return EMIT(lowerer, IR_CONCAT, emit_uint16(lowerer, EMIT(lowerer, IR_LENGTH, bytes)),
                    bytes);
    }
    if (encoding_length(from) != length) {
        emit_assert(lowerer,
                    EMIT(lowerer, IR_EQ, EMIT(lowerer, IR_LENGTH, bytes),
                         number(lowerer, (uint64_t)length)),
                    "invalid size");
    }
    return bytes;
}

// Adds a bit to the head of a tuple. `position` counts from the start of the tuple.
static void add_bit(Lowerer *lowerer, IrValues *head, uint64_t position, IrValue *value,
                    const WType *type) {
    if (position % 8 == 0) {
        VEC_PUSH(lowerer->arena, head,
                 type->kind == WTYPE_BOOL ? codec_from_bit(lowerer, value, &wtype_arc4_bool)
                                          : value);
        return;
    }
    IrValue *bit = codec_to_bit(lowerer, value, type);
    VEC_LAST(*head) =
        EMIT(lowerer, IR_SET_BIT, VEC_LAST(*head), number(lowerer, position % 8), bit);
}

IrValue *codec_encode_items(Lowerer *lowerer, IrValues values, const WType *from, const WType *to) {
    IrValues head = {0};
    IrValues tail = {0};
    IrValue *offset = number(lowerer, encoding_item_bit(to, to->items.count) / 8);
    uint64_t run = 0;
    size_t leaf = 0;
    for (size_t index = 0; index < to->items.count; index++) {
        const WType *source = from->items.items[index];
        const WType *target = to->items.items[index];
        IrValues item =
            ir_values(lowerer->arena, values.items + leaf, type_leaves(lowerer, source).count);
        leaf += item.count;
        if (encoding_is_bit(target) && encoding_is_bit(source)) {
            add_bit(lowerer, &head, run++, item.items[0], source);
            continue;
        }
        run = 0;
        IrValue *bytes = codec_encode(lowerer, item, source, target);
        if (encoding_size(target) >= 0) {
            VEC_PUSH(lowerer->arena, &head, bytes);
            continue;
        }
        if (tail.count) {
            IrValue *previous = VEC_LAST(tail);
            offset = emit_add(lowerer, offset,
                              ir_is_bytes(previous) ? number(lowerer, previous->bytes.length)
                                                    : EMIT(lowerer, IR_LENGTH, previous));
        }
        VEC_PUSH(lowerer->arena, &head, emit_uint16(lowerer, offset));
        VEC_PUSH(lowerer->arena, &tail, bytes);
    }
    values_append(lowerer, &head, tail);
    return emit_join(lowerer, head);
}

static IrValue *encode_tuple(Lowerer *lowerer, IrValues values, const WType *from,
                             const WType *to) {
    size_t count = from->items.count;
    if (encoding_is_tuple(to) && to->items.count == count) {
        return codec_encode_items(lowerer, values, from, to);
    }
    int64_t length = encoding_length(to);
    if (!encoding_element(to) || (length >= 0 && (size_t)length != count)) {
        mismatch(lowerer, from, to);
    }
    WType elements = {WTYPE_ARC4_TUPLE};
    for (size_t index = 0; index < count; index++) {
        VEC_PUSH(lowerer->arena, &elements.items, encoding_element(to));
    }
    IrValue *body = codec_encode_items(lowerer, values, from, &elements);
    return length >= 0
               ? body
               : emit_join(lowerer, IR_VALUES(lowerer->arena,
                                              emit_uint16(lowerer, number(lowerer, count)), body));
}

static IrValue *recode(Lowerer *lowerer, IrValue *bytes, const WType *from, const WType *to) {
    if (encoding_equal(from, to)) {
        return bytes;
    }
    if (!encoding_is_tuple(from) || !encoding_is_tuple(to)) {
        mismatch(lowerer, from, to);
    }
    const WType *items = wtype_tuple(&lowerer->unit->types, from->items);
    return encode_tuple(lowerer, codec_decode(lowerer, bytes, from, items), items, to);
}

IrValue *codec_encode(Lowerer *lowerer, IrValues values, const WType *from, const WType *to) {
    context_check_stack(lowerer->context, lowerer->span);
    if (from->kind == WTYPE_TUPLE) {
        return encode_tuple(lowerer, values, from, to);
    }
    if (values.count != 1 || inner_is_record(from)) {
        mismatch(lowerer, from, to);
    }
    IrValue *value = values.items[0];
    uint64_t size = (uint64_t)encoding_size(to);
    if (wtype_is_arc4(from)) {
        return recode(lowerer, value, from, to);
    }
    if (from->kind == WTYPE_BOOL && encoding_is_bit(to)) {
        return codec_from_bit(lowerer, value, &wtype_arc4_bool);
    }
    if (encoding_is_number(from) && is_integer(to)) {
        return encode_number(lowerer, value, size);
    }
    if (from->kind == WTYPE_BIGUINT && is_integer(to)) {
        emit_assert(lowerer,
                    EMIT(lowerer, IR_LE, EMIT(lowerer, IR_LENGTH, value), number(lowerer, size)),
                    "overflow");
        return EMIT(lowerer, IR_BYTES_OR, value, EMIT(lowerer, IR_ZEROS, number(lowerer, size)));
    }
    const WType *element = encoding_element(to);
    if (!encoding_element(from) || !element || !encoding_equal(element, &wtype_arc4_byte)) {
        mismatch(lowerer, from, to);
    }
    return encode_bytes(lowerer, value, from, to);
}

static IrValue *decode_number(Lowerer *lowerer, IrValue *bytes, const WType *from) {
    if (encoding_size(from) <= 8) {
        return EMIT(lowerer, IR_BTOI, bytes);
    }
    emit_assert(lowerer,
                EMIT(lowerer, IR_LE, EMIT(lowerer, IR_BIT_LENGTH, bytes), number(lowerer, 64)),
                "overflow");
    IrValue *start =
        EMIT(lowerer, IR_SUBTRACT, EMIT(lowerer, IR_LENGTH, bytes), number(lowerer, 8));
    return EMIT(lowerer, IR_GET_UINT64, bytes, start);
}

static IrValues decode_tuple(Lowerer *lowerer, IrValue *bytes, const WType *from, const WType *to) {
    bool is_tuple = encoding_is_tuple(from);
    if (is_tuple ? from->items.count != to->items.count
                 : encoding_length(from) != (int64_t)to->items.count) {
        mismatch(lowerer, from, to);
    }
    IrValues values = {0};
    for (size_t index = 0; index < to->items.count; index++) {
        Step step = {from, index, is_tuple ? NULL : number(lowerer, index)};
        const WType *stored = step_type(step);
        const WType *wanted = to->items.items[index];
        IrValues item = part_read(lowerer, (Store){bytes}, (Path){&step, 1, 1});
        if (!wtype_equivalent(stored, wanted)) {
            item =
                codec_decode(lowerer, codec_encode(lowerer, item, stored, stored), stored, wanted);
        }
        values_append(lowerer, &values, item);
    }
    return values;
}

static IrValue *decode_leaf(Lowerer *lowerer, IrValue *bytes, const WType *from, const WType *to) {
    if (wtype_is_arc4(to)) {
        return recode(lowerer, bytes, from, to);
    }
    if (to->kind == WTYPE_BOOL && encoding_is_bit(from)) {
        return codec_to_bit(lowerer, bytes, &wtype_arc4_bool);
    }
    if (is_integer(from) && (to->kind == WTYPE_BIGUINT || encoding_is_number(to))) {
        IrValue *value = to->kind == WTYPE_BIGUINT ? bytes : decode_number(lowerer, bytes, from);
        return to->kind == WTYPE_BOOL ? EMIT(lowerer, IR_NE, value, number(lowerer, 0)) : value;
    }
    const WType *element = encoding_element(from);
    if (!encoding_element(to) || !element || !encoding_equal(element, &wtype_arc4_byte)) {
        mismatch(lowerer, from, to);
    }
    if (encoding_length(from) >= 0) {
        return bytes;
    }
    IrValue *content = EMIT(lowerer, IR_SUFFIX, bytes, number(lowerer, ENCODING_HEAD_BYTES));
    return encoding_length(to) < 0 ? content : encode_bytes(lowerer, content, &wtype_bytes, to);
}

IrValues codec_decode(Lowerer *lowerer, IrValue *bytes, const WType *from, const WType *to) {
    context_check_stack(lowerer->context, lowerer->span);
    return to->kind == WTYPE_TUPLE
               ? decode_tuple(lowerer, bytes, from, to)
               : IR_VALUES(lowerer->arena, decode_leaf(lowerer, bytes, from, to));
}

IrValue *codec_to_stored(Lowerer *lowerer, IrValues values, const WType *type, bool keeps_numbers) {
    if (!wtype_is_persistable(type)) {
        lower_error(lowerer, "`%s` cannot be stored", type->name);
    }
    if (type->kind == WTYPE_TUPLE) {
        return codec_encode(lowerer, values, type, type);
    }
    IrValue *value = values.items[0];
    return encoding_is_number(type) && !keeps_numbers ? EMIT(lowerer, IR_ITOB, value) : value;
}

IrValues codec_from_stored(Lowerer *lowerer, IrValue *stored, const WType *type,
                           bool keeps_numbers) {
    if (type->kind == WTYPE_TUPLE) {
        return codec_decode(lowerer, stored, type, type);
    }
    bool converts = encoding_is_number(type) && !keeps_numbers;
    return IR_VALUES(lowerer->arena, converts ? EMIT(lowerer, IR_BTOI, stored) : stored);
}
