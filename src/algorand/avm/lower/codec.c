// Code that encodes values as ARC-4 and for storage, and decodes them.
#include "algorand/avm/lower/lower.h"

#include <inttypes.h>

static _Noreturn void mismatch(Lowerer *l, const WType *from, const WType *to) {
    lower_error(l, "`%s` cannot be converted to `%s`", from->name, to->name);
}

static bool is_integer(const WType *type) {
    return !encoding_is_bit(type) && !encoding_element(type) && !encoding_is_tuple(type);
}

IrValue *codec_to_bit(Lowerer *l, IrValue *value, const WType *type) {
    return type->kind == WTYPE_BOOL ? value : EMIT(l, IR_GET_BIT, value, number(l, 0));
}

IrValue *codec_from_bit(Lowerer *l, IrValue *bit, const WType *type) {
    if (type->kind == WTYPE_BOOL) {
        return bit;
    }
    if (ir_is(bit, 0) || ir_is(bit, 1)) {
        return ir_bytes(l->ir, bit->number ? STR("\x80") : STR("\0"));
    }
    return EMIT(l, IR_SET_BIT, ir_bytes(l->ir, STR("\0")), number(l, 0), bit);
}

IrValue *codec_payload_size(Lowerer *l, IrValue *count, const WType *element) {
    if (encoding_is_bit(element)) {
        return EMIT(l, IR_DIVIDE, emit_plus(l, count, 7), number(l, 8));
    }
    return emit_times(l, count, (uint64_t)encoding_size(element));
}

static IrValue *encode_number(Lowerer *l, IrValue *value, uint64_t size) {
    if (size > 8) {
        IrValue *padding = EMIT(l, IR_ZEROS, number(l, size - 8));
        return EMIT(l, IR_CONCAT, padding, EMIT(l, IR_ITOB, value));
    }
    if (size <= 2) {
        emit_assert(l, EMIT(l, IR_LT, value, number(l, (uint64_t)1 << (8 * size))), "overflow");
    } else if (size < 8) {
        emit_assert(l, EMIT(l, IR_LE, EMIT(l, IR_BIT_LENGTH, value), number(l, 8 * size)), "overflow");
    }
    IrValue *bytes = EMIT(l, IR_ITOB, value);
    return size == 8 ? bytes : emit_extract(l, bytes, 8 - size, size);
}

static IrValue *encode_bytes(Lowerer *l, IrValue *bytes, const WType *from, const WType *to) {
    int64_t length = encoding_length(to);
    if (length < 0) {
        return EMIT(l, IR_CONCAT, emit_uint16(l, EMIT(l, IR_LENGTH, bytes)), bytes);
    }
    if (encoding_length(from) != length) {
        emit_assert(l, EMIT(l, IR_EQ, EMIT(l, IR_LENGTH, bytes), number(l, (uint64_t)length)),
                    "invalid size");
    }
    return bytes;
}

// Adds a bit to the head of a tuple. `position` counts from the start of the tuple.
static void add_bit(Lowerer *l, IrValues *head, uint64_t position, IrValue *value, const WType *type) {
    if (position % 8 == 0) {
        VEC_PUSH(l->arena, head,
                 type->kind == WTYPE_BOOL ? codec_from_bit(l, value, &wtype_arc4_bool) : value);
        return;
    }
    IrValue *bit = codec_to_bit(l, value, type);
    VEC_LAST(*head) = EMIT(l, IR_SET_BIT, VEC_LAST(*head), number(l, position % 8), bit);
}

IrValue *codec_encode_items(Lowerer *l, IrValues values, const WType *from, const WType *to) {
    IrValues head = {0};
    IrValues tail = {0};
    IrValue *offset = number(l, encoding_item_bit(to, to->items.count) / 8);
    uint64_t run = 0;
    size_t leaf = 0;
    for (size_t index = 0; index < to->items.count; index++) {
        const WType *source = from->items.items[index];
        const WType *target = to->items.items[index];
        IrValues item = ir_values(l->arena, values.items + leaf, type_leaves(l, source).count);
        leaf += item.count;
        if (encoding_is_bit(target) && encoding_is_bit(source)) {
            add_bit(l, &head, run++, item.items[0], source);
            continue;
        }
        run = 0;
        IrValue *bytes = codec_encode(l, item, source, target);
        if (encoding_size(target) >= 0) {
            VEC_PUSH(l->arena, &head, bytes);
            continue;
        }
        if (tail.count) {
            IrValue *previous = VEC_LAST(tail);
            offset = emit_add(l, offset, ir_is_bytes(previous) ? number(l, previous->bytes.length)
                                                               : EMIT(l, IR_LENGTH, previous));
        }
        VEC_PUSH(l->arena, &head, emit_uint16(l, offset));
        VEC_PUSH(l->arena, &tail, bytes);
    }
    values_append(l, &head, tail);
    return emit_join(l, head);
}

static IrValue *encode_tuple(Lowerer *l, IrValues values, const WType *from, const WType *to) {
    size_t count = from->items.count;
    if (encoding_is_tuple(to) && to->items.count == count) {
        return codec_encode_items(l, values, from, to);
    }
    int64_t length = encoding_length(to);
    if (!encoding_element(to) || (length >= 0 && (size_t)length != count)) {
        mismatch(l, from, to);
    }
    WType elements = {WTYPE_ARC4_TUPLE};
    for (size_t index = 0; index < count; index++) {
        VEC_PUSH(l->arena, &elements.items, encoding_element(to));
    }
    IrValue *body = codec_encode_items(l, values, from, &elements);
    return length >= 0 ? body
                       : emit_join(l, IR_VALUES(l->arena, emit_uint16(l, number(l, count)), body));
}

static IrValue *recode(Lowerer *l, IrValue *bytes, const WType *from, const WType *to) {
    if (encoding_equal(from, to)) {
        return bytes;
    }
    if (!encoding_is_tuple(from) || !encoding_is_tuple(to)) {
        mismatch(l, from, to);
    }
    const WType *items = wtype_tuple(&l->unit->types, from->items);
    return encode_tuple(l, codec_decode(l, bytes, from, items), items, to);
}

IrValue *codec_encode(Lowerer *l, IrValues values, const WType *from, const WType *to) {
    context_check_stack(l->context, l->span);
    if (from->kind == WTYPE_TUPLE) {
        return encode_tuple(l, values, from, to);
    }
    if (values.count != 1 || inner_is_record(from)) {
        mismatch(l, from, to);
    }
    IrValue *value = values.items[0];
    uint64_t size = (uint64_t)encoding_size(to);
    if (wtype_is_arc4(from)) {
        return recode(l, value, from, to);
    }
    if (from->kind == WTYPE_BOOL && encoding_is_bit(to)) {
        return codec_from_bit(l, value, &wtype_arc4_bool);
    }
    if (encoding_is_number(from) && is_integer(to)) {
        return encode_number(l, value, size);
    }
    if (from->kind == WTYPE_BIGUINT && is_integer(to)) {
        emit_assert(l, EMIT(l, IR_LE, EMIT(l, IR_LENGTH, value), number(l, size)), "overflow");
        return EMIT(l, IR_BYTES_OR, value, EMIT(l, IR_ZEROS, number(l, size)));
    }
    const WType *element = encoding_element(to);
    if (!encoding_element(from) || !element || !encoding_equal(element, &wtype_arc4_byte)) {
        mismatch(l, from, to);
    }
    return encode_bytes(l, value, from, to);
}

static IrValue *decode_number(Lowerer *l, IrValue *bytes, const WType *from) {
    if (encoding_size(from) <= 8) {
        return EMIT(l, IR_BTOI, bytes);
    }
    emit_assert(l, EMIT(l, IR_LE, EMIT(l, IR_BIT_LENGTH, bytes), number(l, 64)), "overflow");
    IrValue *start = EMIT(l, IR_SUBTRACT, EMIT(l, IR_LENGTH, bytes), number(l, 8));
    return EMIT(l, IR_GET_UINT64, bytes, start);
}

static IrValues decode_tuple(Lowerer *l, IrValue *bytes, const WType *from, const WType *to) {
    bool is_tuple = encoding_is_tuple(from);
    if (is_tuple ? from->items.count != to->items.count
                 : encoding_length(from) != (int64_t)to->items.count) {
        mismatch(l, from, to);
    }
    IrValues values = {0};
    for (size_t index = 0; index < to->items.count; index++) {
        Step step = {from, index, is_tuple ? NULL : number(l, index)};
        const WType *stored = step_type(step);
        const WType *wanted = to->items.items[index];
        IrValues item = part_read(l, (Store){bytes}, (Path){&step, 1, 1});
        if (!wtype_equivalent(stored, wanted)) {
            item = codec_decode(l, codec_encode(l, item, stored, stored), stored, wanted);
        }
        values_append(l, &values, item);
    }
    return values;
}

static IrValue *decode_leaf(Lowerer *l, IrValue *bytes, const WType *from, const WType *to) {
    if (wtype_is_arc4(to)) {
        return recode(l, bytes, from, to);
    }
    if (to->kind == WTYPE_BOOL && encoding_is_bit(from)) {
        return codec_to_bit(l, bytes, &wtype_arc4_bool);
    }
    if (is_integer(from) && (to->kind == WTYPE_BIGUINT || encoding_is_number(to))) {
        IrValue *value = to->kind == WTYPE_BIGUINT ? bytes : decode_number(l, bytes, from);
        return to->kind == WTYPE_BOOL ? EMIT(l, IR_NE, value, number(l, 0)) : value;
    }
    const WType *element = encoding_element(from);
    if (!encoding_element(to) || !element || !encoding_equal(element, &wtype_arc4_byte)) {
        mismatch(l, from, to);
    }
    if (encoding_length(from) >= 0) {
        return bytes;
    }
    IrValue *content = EMIT(l, IR_SUFFIX, bytes, number(l, ENCODING_HEAD_BYTES));
    return encoding_length(to) < 0 ? content : encode_bytes(l, content, &wtype_bytes, to);
}

IrValues codec_decode(Lowerer *l, IrValue *bytes, const WType *from, const WType *to) {
    context_check_stack(l->context, l->span);
    return to->kind == WTYPE_TUPLE ? decode_tuple(l, bytes, from, to)
                                   : IR_VALUES(l->arena, decode_leaf(l, bytes, from, to));
}

IrValue *codec_to_stored(Lowerer *l, IrValues values, const WType *type, bool keeps_numbers) {
    if (!wtype_is_persistable(type)) {
        lower_error(l, "`%s` cannot be stored", type->name);
    }
    if (type->kind == WTYPE_TUPLE) {
        return codec_encode(l, values, type, type);
    }
    IrValue *value = values.items[0];
    return encoding_is_number(type) && !keeps_numbers ? EMIT(l, IR_ITOB, value) : value;
}

IrValues codec_from_stored(Lowerer *l, IrValue *stored, const WType *type, bool keeps_numbers) {
    if (type->kind == WTYPE_TUPLE) {
        return codec_decode(l, stored, type, type);
    }
    bool converts = encoding_is_number(type) && !keeps_numbers;
    return IR_VALUES(l->arena, converts ? EMIT(l, IR_BTOI, stored) : stored);
}
