// Makes, joins, shortens and converts arrays.
#include "algorand/avm/lower/lower.h"

#define HEAD ENCODING_HEAD_BYTES

// Some elements, laid out as in an array without its length.
typedef struct {
    IrValue *count;
    IrValue *body;
} Run;

static bool is_reference(const WType *array) {
    return array->kind == WTYPE_REFERENCE_ARRAY;
}

// A reference array gives each truth value a whole byte.
static bool is_packed(const WType *array) {
    return encoding_is_bit(array->element) && !is_reference(array);
}

static IrValue *load_slot(Lowerer *l, IrValue *slot) {
    return ir_add_result(l->ir, EMIT_EFFECT(l, IR_LOAD, slot), IR_BYTES);
}

static IrValue *new_slot(Lowerer *l, IrValue *content) {
    IrValue *slot = library_new_slot(l);
    EMIT_EFFECT(l, IR_STORE, slot, content);
    return slot;
}

static IrValue *read_count(Lowerer *l, IrValue *array) {
    return failing_with(EMIT(l, IR_GET_UINT16, array, number(l, 0)), "invalid array length header");
}

// The parameters are the target, the first bit to set in it and the step there, then the source,
// the step there, and the number of bits.
static IrValue *copy_bits_body(Lowerer *l, IrValue **parameters, const WType *type) {
    Variable *target = variable_new(l, IR_BYTES);
    variable_set(l, target, parameters[0]);
    CountedLoop loop = loop_begin(l, number(l, 0), parameters[5], number(l, 1));
    IrValue *position =
        EMIT(l, IR_ADD, EMIT(l, IR_MULTIPLY, loop.index, parameters[2]), parameters[1]);
    IrValue *bit =
        EMIT(l, IR_GET_BIT, parameters[3], EMIT(l, IR_MULTIPLY, loop.index, parameters[4]));
    variable_set(l, target, EMIT(l, IR_SET_BIT, variable_get(l, target), position, bit));
    loop_end(l, loop);
    return variable_get(l, target);
}

static IrValue *copy_bits(Lowerer *l, IrValue *target, IrValue *first, uint64_t step, Run source,
                          uint64_t source_step) {
    if (ir_is(source.count, 1)) {
        return EMIT(l, IR_SET_BIT, target, first, EMIT(l, IR_GET_BIT, source.body, number(l, 0)));
    }
    return emit_routine(l, "copy bits", "biibii:b", copy_bits_body, NULL,
                        IR_VALUES(l->arena, target, first, number(l, step), source.body,
                                  number(l, source_step), source.count));
}

static Run run_of_items(Lowerer *l, IrValues values, const WType *tuple, const WType *array) {
    size_t count = tuple->items.count;
    Run run = {number(l, count)};
    if (is_reference(array)) {
        IrValues parts = {0};
        for (size_t index = 0; index < count; index++) {
            VEC_PUSH(l->arena, &parts,
                     codec_encode(l, tuple_item_values(l, tuple, values, index),
                                  tuple->items.items[index], array->element));
        }
        run.body = emit_join(l, parts);
    } else {
        WType layout = {WTYPE_ARC4_STATIC_ARRAY, array->name, .element = array->element,
                        .length = (int64_t)count};
        run.body = codec_encode(l, values, tuple, &layout);
    }
    return run;
}

// The elements of any sequence, laid out for `array`.
static Run run_of(Lowerer *l, IrValues values, const WType *type, const WType *array) {
    if (encoding_is_tuple(type)) {
        const WType *tuple = wtype_tuple(&l->unit->types, type->items);
        values = type->kind == WTYPE_TUPLE ? values : codec_decode(l, values.items[0], type, tuple);
        return run_of_items(l, values, tuple, array);
    }
    if (!type->element || !encoding_equal(type->element, array->element)) {
        lower_error(l, "`%s` does not hold the elements of `%s`", type->name, array->name);
    }
    Run run = {.body = values.items[0]};
    if (is_reference(type)) {
        run.body = load_slot(l, run.body);
        run.count = part_length(l, (Store){run.body}, (Path){0}, type);
    } else if (type->kind == WTYPE_ARC4_STATIC_ARRAY) {
        run.count = number(l, (uint64_t)type->length);
    } else {
        run.count = read_count(l, run.body);
        run.body = EMIT(l, IR_SUFFIX, run.body, number(l, HEAD));
    }
    if (is_packed(type) != is_packed(array)) {
        bool packs = is_packed(array);
        IrValue *size = packs ? codec_payload_size(l, run.count, array->element) : run.count;
        run.body =
            copy_bits(l, EMIT(l, IR_ZEROS, size), number(l, 0), packs ? 1 : 8, run, packs ? 8 : 1);
    }
    return run;
}

static IrValue *array_of(Lowerer *l, Run run, const WType *array) {
    if (is_reference(array)) {
        return new_slot(l, run.body);
    }
    if (array->kind == WTYPE_ARC4_DYNAMIC_ARRAY) {
        return emit_join(l, IR_VALUES(l->arena, emit_uint16(l, run.count), run.body));
    }
    if (!ir_is(run.count, (uint64_t)array->length)) {
        emit_assert(l, EMIT(l, IR_EQ, run.count, number(l, (uint64_t)array->length)),
                    "invalid input length");
    }
    return run.body;
}

static IrValue *with_count(Lowerer *l, IrValue *array, IrValue *count) {
    return EMIT(l, IR_REPLACE, array, number(l, 0), emit_uint16(l, count));
}

static IrValue *substring_from(Lowerer *l, IrValue *bytes, IrValue *start) {
    return EMIT(l, IR_SUBSTRING, bytes, start, EMIT(l, IR_LENGTH, bytes));
}

// The parameters are the array, then the body and the count of the new elements.
static IrValue *append_dynamic_body(Lowerer *l, IrValue **parameters, const WType *type) {
    IrValue *array = parameters[0];
    IrValue *count = read_count(l, array);
    IrValue *old_end = emit_plus(l, emit_times(l, count, HEAD), HEAD);
    IrValue *added = emit_times(l, parameters[2], HEAD);
    IrValue *joined = EMIT(l, IR_EXTRACT, array, number(l, 0), old_end);
    joined = EMIT(l, IR_CONCAT, joined, EMIT(l, IR_EXTRACT, parameters[1], number(l, 0), added));
    joined = EMIT(l, IR_CONCAT, joined, substring_from(l, array, old_end));
    joined = EMIT(l, IR_CONCAT, joined, substring_from(l, parameters[1], added));
    Store store = {with_count(l, joined, emit_add(l, count, parameters[2]))};
    part_shift_heads(l, &store, number(l, HEAD), old_end, added);
    IrValue *new_end = emit_add(l, old_end, added);
    IrValue *old_size = EMIT(l, IR_SUBTRACT, EMIT(l, IR_LENGTH, array), number(l, HEAD));
    part_shift_heads(l, &store, old_end, new_end, old_size);
    return store.bytes;
}

static IrValue *append(Lowerer *l, IrValue *array, const WType *type, Run run) {
    if (encoding_size(type->element) < 0) {
        return emit_routine(l, "append dynamic elements", "bbi:b", append_dynamic_body, NULL,
                            IR_VALUES(l->arena, array, run.body, run.count));
    }
    IrValue *old_count = read_count(l, array);
    IrValue *count = emit_add(l, old_count, run.count);
    IrValue *counted = with_count(l, array, count);
    if (!is_packed(type)) {
        return failing_with(EMIT(l, IR_CONCAT, counted, run.body), "max array length exceeded");
    }
    IrValue *size = emit_plus(l, codec_payload_size(l, count, type->element), HEAD);
    IrValue *missing = EMIT(l, IR_SUBTRACT, size, EMIT(l, IR_LENGTH, array));
    IrValue *padded = EMIT(l, IR_CONCAT, counted, EMIT(l, IR_ZEROS, missing));
    return copy_bits(l, padded, emit_plus(l, old_count, (uint64_t)8 * HEAD), 1, run, 1);
}

static IrValue *last_index(Lowerer *l, IrValue *count) {
    return failing_with(EMIT(l, IR_SUBTRACT, count, number(l, 1)), "cannot pop from empty array");
}

// The parameters are the array and the index of its last element.
static IrValue *drop_dynamic_body(Lowerer *l, IrValue **parameters, const WType *type) {
    IrValue *array = parameters[0];
    IrValue *heads_end = emit_plus(l, emit_times(l, parameters[1], HEAD), HEAD);
    IrValue *heads = EMIT(l, IR_EXTRACT, array, number(l, 0), heads_end);
    IrValue *start = emit_plus(l, heads_end, HEAD);
    IrValue *end = emit_plus(l, EMIT(l, IR_GET_UINT16, array, heads_end), HEAD);
    Store store = {EMIT(l, IR_CONCAT, heads, EMIT(l, IR_SUBSTRING, array, start, end))};
    part_shift_heads(l, &store, number(l, HEAD), heads_end, number(l, UINT16_MAX + 1 - HEAD));
    return store.bytes;
}

static IrValue *drop_last(Lowerer *l, IrValue *array, const WType *type, IrValue *last) {
    int64_t element_size = encoding_size(type->element);
    if (element_size < 0) {
        array = emit_routine(l, "drop dynamic element", "bi:b", drop_dynamic_body, NULL,
                             IR_VALUES(l->arena, array, last));
        return with_count(l, array, last);
    }
    IrValue *size = NULL;
    if (is_packed(type)) {
        array = EMIT(l, IR_SET_BIT, array, emit_plus(l, last, (uint64_t)8 * HEAD), number(l, 0));
        size = emit_plus(l, codec_payload_size(l, last, type->element), HEAD);
    } else {
        size = EMIT(l, IR_SUBTRACT, EMIT(l, IR_LENGTH, array), number(l, (uint64_t)element_size));
    }
    array = EMIT(l, IR_EXTRACT, array, number(l, 0), size);
    return is_reference(type) ? array : with_count(l, array, last);
}

IrValue *array_without_last(Lowerer *l, IrValue *array, const WType *type) {
    return drop_last(l, array, type, last_index(l, read_count(l, array)));
}

IrValue *array_length(Lowerer *l, const Place *elements) {
    return part_length(l, place_open(l, elements), elements->path, place_type(elements));
}

static Place resizable(Lowerer *l, const AwstExpr *array) {
    if (array->wtype->kind != WTYPE_ARC4_DYNAMIC_ARRAY && !is_reference(array->wtype)) {
        lower_error(l, "the length of `%s` cannot change", array->wtype->name);
    }
    return place_of_elements(l, place_of(l, array));
}

// Whether the array can change length without leaving its box.
static bool resizes_in_box(const Place *place, const WType *type) {
    return place->kind == PLACE_BOX && encoding_size(type->element) > 0 && !is_packed(type);
}

static void extend(Lowerer *l, const AwstArrayExtend *node) {
    const WType *type = node->base->wtype;
    Place place = resizable(l, node->base);
    Run run = run_of(l, lower_expr(l, node->other), node->other->wtype, type);
    if (resizes_in_box(&place, type)) {
        Store store = place_open(l, &place);
        part_append(l, &store, place.path, type, run.count, run.body);
        return;
    }
    IrValue *array = place_read(l, &place).items[0];
    array = is_reference(type)
                ? failing_with(EMIT(l, IR_CONCAT, array, run.body), "max array length exceeded")
                : append(l, array, type, run);
    place_write(l, &place, IR_VALUES(l->arena, array));
}

static IrValues pop(Lowerer *l, const AwstExpr *base) {
    const WType *type = base->wtype;
    Place place = resizable(l, base);
    if (resizes_in_box(&place, type)) {
        Store store = place_open(l, &place);
        return part_pop(l, &store, place.path, type);
    }
    Store store = {place_read(l, &place).items[0]};
    Step step = {type, .is_in_bounds = true};
    step.index = last_index(l, part_length(l, store, (Path){0}, type));
    IrValues element = part_read(l, store, (Path){&step, 1, 1});
    place_write(l, &place, IR_VALUES(l->arena, drop_last(l, store.bytes, type, step.index)));
    return element;
}

static IrValue *concatenate(Lowerer *l, const AwstArrayConcat *node) {
    const WType *type = node->left->wtype;
    IrValue *left = lower_value(l, node->left);
    if (type->kind != WTYPE_ARC4_DYNAMIC_ARRAY && !is_reference(type)) {
        lower_error(l, "the length of `%s` cannot change", type->name);
    }
    Run run = run_of(l, lower_expr(l, node->right), node->right->wtype, type);
    return is_reference(type) ? new_slot(l, EMIT(l, IR_CONCAT, load_slot(l, left), run.body))
                              : append(l, left, type, run);
}

static IrValue *replace(Lowerer *l, const AwstArrayReplace *node) {
    Store store = {lower_value(l, node->base)};
    Step step = {node->base->wtype};
    if (!wtype_is_arc4(step.container) || !step.container->element) {
        lower_error(l, "expected an ARC-4 array, found `%s`", step.container->name);
    }
    step.index = lower_value(l, node->index);
    part_write(l, &store, (Path){&step, 1, 1}, lower_expr(l, node->value));
    return store.bytes;
}

static IrValue *new_array(Lowerer *l, const AwstExpr *expr) {
    WType tuple = {WTYPE_TUPLE, "tuple"};
    IrValues values = {0};
    VEC_EACH (value, expr->new_array.values) {
        values_append(l, &values, lower_expr(l, *value));
        VEC_PUSH(l->arena, &tuple.items, (*value)->wtype);
    }
    return array_of(l, run_of_items(l, values, &tuple, expr->wtype), expr->wtype);
}

static IrValue *convert(Lowerer *l, const AwstExpr *source, const WType *type) {
    IrValues values = lower_expr(l, source);
    if (wtype_is_arc4(source->wtype) && wtype_is_arc4(type) &&
        encoding_equal(source->wtype, type)) {
        return values.items[0];
    }
    return array_of(l, run_of(l, values, source->wtype, type), type);
}

IrValues lower_copy(Lowerer *l, IrValues values, const WType *type) {
    WTypeList leaves = type_leaves(l, type);
    IrValues copy = ir_values(l->arena, values.items, values.count);
    for (size_t index = 0; index < leaves.count; index++) {
        if (is_reference(leaves.items[index])) {
            copy.items[index] = new_slot(l, load_slot(l, values.items[index]));
        }
    }
    return copy;
}

IrValues lower_array(Lowerer *l, const AwstExpr *expr) {
    const WType *made = expr->wtype;
    if ((expr->kind == AWST_NEW_ARRAY || expr->kind == AWST_CONVERT_ARRAY) &&
        (!made->element || (is_reference(made) && encoding_size(made->element) <= 0))) {
        lower_error(l, "`%s` is no array of elements that have a fixed size", made->name);
    }
    switch (expr->kind) {
    case AWST_NEW_ARRAY:
        return IR_VALUES(l->arena, new_array(l, expr));
    case AWST_CONVERT_ARRAY:
        return IR_VALUES(l->arena, convert(l, expr->convert_array.expr, made));
    case AWST_ARRAY_LENGTH: {
        Place elements = place_of_elements(l, place_to_read(l, expr->array_length.array));
        return IR_VALUES(l->arena, array_length(l, &elements));
    }
    case AWST_ARRAY_CONCAT:
        return IR_VALUES(l->arena, concatenate(l, &expr->array_concat));
    case AWST_ARRAY_EXTEND:
        extend(l, &expr->array_extend);
        return (IrValues){0};
    case AWST_ARRAY_POP:
        return pop(l, expr->array_pop.base);
    default:
        return IR_VALUES(l->arena, replace(l, &expr->array_replace));
    }
}
