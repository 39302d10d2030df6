// Code that checks ARC-4 encodings. Bytes pass if each dynamic item starts where the one before it
// ends, and the last ends where the bytes do.
//
// Clients match on the messages, so they are those that puya gives.
#include "algorand/avm/lower/lower.h"

#include <inttypes.h>

static const char *describe(Lowerer *l, const WType *type) {
    const WType *element = encoding_element(type);
    if (element) {
        bool is_text = strcmp(encoding_name(l->arena, type), "string") == 0;
        const char *name = is_text                    ? "utf8"
                           : encoding_is_bit(element) ? "bool1"
                                                      : describe(l, element);
        int64_t length = encoding_length(type);
        return length < 0 ? str_format(l->arena, "(len+%s[])", name).data
                          : str_format(l->arena, "%s[%" PRId64 "]", name, length).data;
    }
    if (!encoding_is_tuple(type)) {
        return encoding_is_bit(type)
                   ? "bool1"
                   : str_format(l->arena, "uint%" PRId64, encoding_size(type) * 8).data;
    }
    StrList names = {0};
    VEC_EACH (item, type->items) {
        VEC_PUSH(l->arena, &names, str_from(describe(l, *item)));
    }
    return str_format(l->arena, "(%s)", str_join(l->arena, names, STR(",")).data).data;
}

static IrValue *end_of(Lowerer *l, IrValue *bytes, IrValue *start, const WType *type);

static IrValue *read_head(Lowerer *l, IrValue *bytes, IrValue *position, const char *message) {
    return failing_with(EMIT(l, IR_GET_UINT16, bytes, position), message);
}

static IrValue *end_of_tuple(Lowerer *l, IrValue *bytes, IrValue *start, const WType *type) {
    IrValue *head_size = number(l, encoding_item_bit(type, type->items.count) / 8);
    IrValue *end = NULL;
    for (size_t index = 0; index < type->items.count; index++) {
        if (encoding_size(type->items.items[index]) >= 0) {
            continue;
        }
        IrValue *position = emit_plus(l, start, encoding_item_bit(type, index) / 8);
        IrValue *offset = read_head(l, bytes, position, "invalid tuple encoding");
        IrValue *found = end ? emit_add(l, offset, start) : offset;
        Str message = str_format(l->arena, "invalid tail pointer at index %zu of %s", index,
                                 describe(l, type));
        emit_assert(l, EMIT(l, IR_EQ, found, end ? end : head_size), message.data);
        end = end_of(l, bytes, end ? end : emit_add(l, start, head_size), type->items.items[index]);
    }
    return end;
}

static IrValue *end_of_array(Lowerer *l, IrValue *bytes, IrValue *start, const WType *type) {
    const WType *element = encoding_element(type);
    int64_t length = encoding_length(type);
    IrValue *count = length < 0 ? read_head(l, bytes, start, "invalid array length header")
                                : number(l, (uint64_t)length);
    bool is_flat = encoding_size(element) >= 0;
    IrValue *size =
        is_flat ? codec_payload_size(l, count, element) : emit_times(l, count, ENCODING_HEAD_BYTES);
    IrValue *body = emit_plus(l, start, length < 0 ? ENCODING_HEAD_BYTES : 0);
    IrValue *tail = emit_add(l, size, body);
    if (is_flat) {
        return tail;
    }
    Variable *end = variable_new(l, IR_UINT);
    variable_set(l, end, tail);
    CountedLoop loop = loop_begin(l, body, tail, number(l, ENCODING_HEAD_BYTES));
    IrValue *found = emit_add(l, read_head(l, bytes, loop.index, "invalid array encoding"), body);
    emit_assert(l, EMIT(l, IR_EQ, found, variable_get(l, end)),
                str_format(l->arena, "invalid tail pointer for %s", describe(l, type)).data);
    variable_set(l, end, end_of(l, bytes, variable_get(l, end), element));
    loop_end(l, loop);
    return variable_get(l, end);
}

// Where the dynamic value at `start` ends.
static IrValue *end_of(Lowerer *l, IrValue *bytes, IrValue *start, const WType *type) {
    context_check_stack(l->context, l->span);
    return encoding_is_tuple(type) ? end_of_tuple(l, bytes, start, type)
                                   : end_of_array(l, bytes, start, type);
}

static IrValue *check_body(Lowerer *l, IrValue **parameters, const WType *type) {
    int64_t size = encoding_size(type);
    IrValue *end =
        size < 0 ? end_of(l, parameters[0], number(l, 0), type) : number(l, (uint64_t)size);
    emit_assert(l, EMIT(l, IR_EQ, EMIT(l, IR_LENGTH, parameters[0]), end),
                str_format(l->arena, "invalid number of bytes for %s", type->name).data);
    return NULL;
}

void codec_check(Lowerer *l, IrValue *bytes, const WType *type) {
    if (encoding_size(type) >= 0) {
        check_body(l, &bytes, type);
        return;
    }
    const char *name = str_format(l->arena, "check %s %s", type->name, describe(l, type)).data;
    emit_routine(l, name, "b:", check_body, type, IR_VALUES(l->arena, bytes));
}
