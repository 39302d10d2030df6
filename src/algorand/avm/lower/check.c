// Code that checks ARC-4 encodings. Bytes pass if each dynamic item starts where the one before it
// ends, and the last ends where the bytes do.
//
// Clients match on the messages, so they are those that puya gives.
#include "algorand/avm/lower/lower.h"

#include <inttypes.h>

static const char *describe(Lowerer *lowerer, const WType *type) {
    const WType *element = encoding_element(type);
    if (element) {
        bool is_text = strcmp(encoding_name(lowerer->arena, type), "string") == 0;
        const char *name = is_text                    ? "utf8"
                           : encoding_is_bit(element) ? "bool1"
                                                      : describe(lowerer, element);
        int64_t length = encoding_length(type);
        return length < 0 ? str_format(lowerer->arena, "(len+%s[])", name).data
                          : str_format(lowerer->arena, "%s[%" PRId64 "]", name, length).data;
    }
    if (!encoding_is_tuple(type)) {
        return encoding_is_bit(type)
                   ? "bool1"
                   : str_format(lowerer->arena, "uint%" PRId64, encoding_size(type) * 8).data;
    }
    StrList names = {0};
    VEC_EACH (item, type->items) {
        VEC_PUSH(lowerer->arena, &names, str_from(describe(lowerer, *item)));
    }
    return str_format(lowerer->arena, "(%s)", str_join(lowerer->arena, names, STR(",")).data).data;
}

static IrValue *end_of(Lowerer *lowerer, IrValue *bytes, IrValue *start, const WType *type);

static IrValue *read_head(Lowerer *lowerer, IrValue *bytes, IrValue *position,
                          const char *message) {
    return failing_with(EMIT(lowerer, IR_GET_UINT16, bytes, position), message);
}

static IrValue *end_of_tuple(Lowerer *lowerer, IrValue *bytes, IrValue *start, const WType *type) {
    IrValue *head_size = number(lowerer, encoding_item_bit(type, type->items.count) / 8);
    IrValue *end = NULL;
    for (size_t index = 0; index < type->items.count; index++) {
        if (encoding_size(type->items.items[index]) >= 0) {
            continue;
        }
        IrValue *position = emit_plus(lowerer, start, encoding_item_bit(type, index) / 8);
        IrValue *offset = read_head(lowerer, bytes, position, "invalid tuple encoding");
        IrValue *found = end ? emit_add(lowerer, offset, start) : offset;
        Str message = str_format(lowerer->arena, "invalid tail pointer at index %zu of %s", index,
                                 describe(lowerer, type));
        emit_assert(lowerer, EMIT(lowerer, IR_EQ, found, end ? end : head_size), message.data);
        end = end_of(lowerer, bytes, end ? end : emit_add(lowerer, start, head_size),
                     type->items.items[index]);
    }
    return end;
}

static IrValue *end_of_array(Lowerer *lowerer, IrValue *bytes, IrValue *start, const WType *type) {
    const WType *element = encoding_element(type);
    int64_t length = encoding_length(type);
    IrValue *count = length < 0 ? read_head(lowerer, bytes, start, "invalid array length header")
                                : number(lowerer, (uint64_t)length);
    bool is_flat = encoding_size(element) >= 0;
    IrValue *size = is_flat ? codec_payload_size(lowerer, count, element)
                            : emit_times(lowerer, count, ENCODING_HEAD_BYTES);
    IrValue *body = emit_plus(lowerer, start, length < 0 ? ENCODING_HEAD_BYTES : 0);
    IrValue *tail = emit_add(lowerer, size, body);
    if (is_flat) {
        return tail;
    }
    Variable *end = variable_new(lowerer, IR_UINT);
    variable_set(lowerer, end, tail);
    CountedLoop loop = loop_begin(lowerer, body, tail, number(lowerer, ENCODING_HEAD_BYTES));
    IrValue *found =
        emit_add(lowerer, read_head(lowerer, bytes, loop.index, "invalid array encoding"), body);
    emit_assert(
        lowerer, EMIT(lowerer, IR_EQ, found, variable_get(lowerer, end)),
        str_format(lowerer->arena, "invalid tail pointer for %s", describe(lowerer, type)).data);
    variable_set(lowerer, end, end_of(lowerer, bytes, variable_get(lowerer, end), element));
    loop_end(lowerer, loop);
    return variable_get(lowerer, end);
}

static IrValue *end_of_body(Lowerer *lowerer, IrValue **parameters, const WType *type) {
    context_check_stack(lowerer->context, lowerer->span);
    return (encoding_is_tuple(type) ? end_of_tuple : end_of_array)(lowerer, parameters[0],
                                                                   parameters[1], type);
}

// Where the dynamic value at `start` ends. Each type with dynamic parts has a routine for that.
static IrValue *end_of(Lowerer *lowerer, IrValue *bytes, IrValue *start, const WType *type) {
    IrValues arguments = IR_VALUES(lowerer->arena, bytes, start);
    if (!encoding_is_tuple(type) && encoding_size(encoding_element(type)) >= 0) {
        return end_of_body(lowerer, arguments.items, type);
    }
    const char *name = str_format(lowerer->arena, "measure %s", describe(lowerer, type)).data;
    return emit_routine(lowerer, name, "bi:i", end_of_body, type, arguments);
}

static IrValue *check_body(Lowerer *lowerer, IrValue **parameters, const WType *type) {
    int64_t size = encoding_size(type);
    IrValue *end = size < 0 ? end_of(lowerer, parameters[0], number(lowerer, 0), type)
                            : number(lowerer, (uint64_t)size);
    emit_assert(lowerer, EMIT(lowerer, IR_EQ, EMIT(lowerer, IR_LENGTH, parameters[0]), end),
                str_format(lowerer->arena, "invalid number of bytes for %s", type->name).data);
    return NULL;
}

void codec_check(Lowerer *lowerer, IrValue *bytes, const WType *type) {
    if (encoding_size(type) >= 0) {
        check_body(lowerer, &bytes, type);
        return;
    }
    const char *name =
        str_format(lowerer->arena, "check %s %s", type->name, describe(lowerer, type)).data;
    emit_routine(lowerer, name, "b:", check_body, type, IR_VALUES(lowerer->arena, bytes));
}
