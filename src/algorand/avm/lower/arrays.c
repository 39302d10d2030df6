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

// An unshared variable gives the elements themselves.
static IrValue *load_slot(Lowerer *lowerer, IrValue *slot) {
    bool is_loaded = slot->type == IR_BYTES || slot->kind == IR_UNDEFINED;
    return is_loaded ? slot
                     : ir_add_result(lowerer->ir, EMIT_EFFECT(lowerer, IR_LOAD, slot), IR_BYTES);
}

IrValue *array_in_slot(Lowerer *lowerer, IrValue *elements) {
    IrValue *slot = library_new_slot(lowerer);
    EMIT_EFFECT(lowerer, IR_STORE, slot, elements);
    return slot;
}

static IrValue *read_count(Lowerer *lowerer, IrValue *array) {
    return failing_with(EMIT(lowerer, IR_GET_UINT16, array, number(lowerer, 0)),
                        "invalid array length header");
}

// The parameters are the target, the first bit to set in it and the step there, then the source,
// the step there, and the number of bits.
static IrValue *copy_bits_body(Lowerer *lowerer, IrValue **parameters, const WType *type) {
    Variable *target = variable_new(lowerer, IR_BYTES);
    variable_set(lowerer, target, parameters[0]);
    CountedLoop loop = loop_begin(lowerer, number(lowerer, 0), parameters[5], number(lowerer, 1));
    IrValue *position =
        EMIT(lowerer, IR_ADD, EMIT(lowerer, IR_MULTIPLY, loop.index, parameters[2]), parameters[1]);
    IrValue *bit = EMIT(lowerer, IR_GET_BIT, parameters[3],
                        EMIT(lowerer, IR_MULTIPLY, loop.index, parameters[4]));
    variable_set(lowerer, target,
                 EMIT(lowerer, IR_SET_BIT, variable_get(lowerer, target), position, bit));
    loop_end(lowerer, loop);
    return variable_get(lowerer, target);
}

static IrValue *copy_bits(Lowerer *lowerer, IrValue *target, IrValue *first, uint64_t step,
                          Run source, uint64_t source_step) {
    if (ir_is(source.count, 1)) {
        return EMIT(lowerer, IR_SET_BIT, target, first,
                    EMIT(lowerer, IR_GET_BIT, source.body, number(lowerer, 0)));
    }
    return emit_routine(lowerer, "copy bits", "biibii:b", copy_bits_body, NULL,
                        IR_VALUES(lowerer->arena, target, first, number(lowerer, step), source.body,
                                  number(lowerer, source_step), source.count));
}

static Run run_of_items(Lowerer *lowerer, IrValues values, const WType *tuple, const WType *array) {
    size_t count = tuple->items.count;
    Run run = {number(lowerer, count)};
    if (is_reference(array)) {
        IrValues parts = {0};
        for (size_t index = 0; index < count; index++) {
            VEC_PUSH(lowerer->arena, &parts,
                     codec_encode(lowerer, tuple_item_values(lowerer, tuple, values, index),
                                  tuple->items.items[index], array->element));
        }
        run.body = emit_join(lowerer, parts);
    } else {
        WType layout = {WTYPE_ARC4_STATIC_ARRAY, array->name, .element = array->element,
                        .length = (int64_t)count};
        run.body = codec_encode(lowerer, values, tuple, &layout);
    }
    return run;
}

// The elements of any sequence, laid out for `array`.
static Run run_of(Lowerer *lowerer, IrValues values, const WType *type, const WType *array) {
    if (encoding_is_tuple(type)) {
        const WType *tuple = wtype_tuple(&lowerer->unit->types, type->items);
        values = type->kind == WTYPE_TUPLE ? values
                                           : codec_decode(lowerer, values.items[0], type, tuple);
        return run_of_items(lowerer, values, tuple, array);
    }
    if (!type->element || !encoding_equal(type->element, array->element)) {
        lower_error(lowerer, "`%s` does not hold the elements of `%s`", type->name, array->name);
    }
    Run run = {.body = values.items[0]};
    if (is_reference(type)) {
        run.body = load_slot(lowerer, run.body);
        run.count = part_length(lowerer, (Store){run.body}, (Path){0}, type);
    } else if (type->kind == WTYPE_ARC4_STATIC_ARRAY) {
        run.count = number(lowerer, (uint64_t)type->length);
    } else {
        run.count = read_count(lowerer, run.body);
        run.body = EMIT(lowerer, IR_SUFFIX, run.body, number(lowerer, HEAD));
    }
    if (is_packed(type) != is_packed(array)) {
        bool packs = is_packed(array);
        IrValue *size = packs ? codec_payload_size(lowerer, run.count, array->element) : run.count;
        run.body = copy_bits(lowerer, EMIT(lowerer, IR_ZEROS, size), number(lowerer, 0),
                             packs ? 1 : 8, run, packs ? 8 : 1);
    }
    return run;
}

static IrValue *array_of(Lowerer *lowerer, Run run, const WType *array) {
    if (is_reference(array)) {
        return run.body;
    }
    if (array->kind == WTYPE_ARC4_DYNAMIC_ARRAY) {
        return emit_join(lowerer,
                         IR_VALUES(lowerer->arena, emit_uint16(lowerer, run.count), run.body));
    }
    if (!ir_is(run.count, (uint64_t)array->length)) {
        emit_assert(lowerer,
                    EMIT(lowerer, IR_EQ, run.count, number(lowerer, (uint64_t)array->length)),
                    "invalid input length");
    }
    return run.body;
}

static IrValue *with_count(Lowerer *lowerer, IrValue *array, IrValue *count) {
    return EMIT(lowerer, IR_REPLACE, array, number(lowerer, 0), emit_uint16(lowerer, count));
}

static IrValue *substring_from(Lowerer *lowerer, IrValue *bytes, IrValue *start) {
    return EMIT(lowerer, IR_SUBSTRING, bytes, start, EMIT(lowerer, IR_LENGTH, bytes));
}

// The parameters are the array, then the body and the count of the new elements.
static IrValue *append_dynamic_body(Lowerer *lowerer, IrValue **parameters, const WType *type) {
    IrValue *array = parameters[0];
    IrValue *count = read_count(lowerer, array);
    IrValue *old_end = emit_plus(lowerer, emit_times(lowerer, count, HEAD), HEAD);
    IrValue *added = emit_times(lowerer, parameters[2], HEAD);
    IrValue *joined = EMIT(lowerer, IR_EXTRACT, array, number(lowerer, 0), old_end);
    joined = EMIT(lowerer, IR_CONCAT, joined,
                  EMIT(lowerer, IR_EXTRACT, parameters[1], number(lowerer, 0), added));
    joined = EMIT(lowerer, IR_CONCAT, joined, substring_from(lowerer, array, old_end));
    joined = EMIT(lowerer, IR_CONCAT, joined, substring_from(lowerer, parameters[1], added));
    Store store = {with_count(lowerer, joined, emit_add(lowerer, count, parameters[2]))};
    part_shift_heads(lowerer, &store, number(lowerer, HEAD), old_end, added);
    IrValue *new_end = emit_add(lowerer, old_end, added);
    IrValue *old_size =
        EMIT(lowerer, IR_SUBTRACT, EMIT(lowerer, IR_LENGTH, array), number(lowerer, HEAD));
    part_shift_heads(lowerer, &store, old_end, new_end, old_size);
    return store.bytes;
}

static IrValue *append(Lowerer *lowerer, IrValue *array, const WType *type, Run run) {
    if (encoding_size(type->element) < 0) {
        return emit_routine(lowerer, "append dynamic elements", "bbi:b", append_dynamic_body, NULL,
                            IR_VALUES(lowerer->arena, array, run.body, run.count));
    }
    IrValue *old_count = read_count(lowerer, array);
    IrValue *count = emit_add(lowerer, old_count, run.count);
    IrValue *counted = with_count(lowerer, array, count);
    if (!is_packed(type)) {
        return failing_with(EMIT(lowerer, IR_CONCAT, counted, run.body),
                            "max array length exceeded");
    }
    IrValue *size = emit_plus(lowerer, codec_payload_size(lowerer, count, type->element), HEAD);
    IrValue *missing = EMIT(lowerer, IR_SUBTRACT, size, EMIT(lowerer, IR_LENGTH, array));
    IrValue *padded = EMIT(lowerer, IR_CONCAT, counted, EMIT(lowerer, IR_ZEROS, missing));
    return copy_bits(lowerer, padded, emit_plus(lowerer, old_count, (uint64_t)8 * HEAD), 1, run, 1);
}

static IrValue *last_index(Lowerer *lowerer, IrValue *count) {
    return failing_with(EMIT(lowerer, IR_SUBTRACT, count, number(lowerer, 1)),
                        "cannot pop from empty array");
}

// The parameters are the array and the index of its last element.
static IrValue *drop_dynamic_body(Lowerer *lowerer, IrValue **parameters, const WType *type) {
    IrValue *array = parameters[0];
    IrValue *heads_end = emit_plus(lowerer, emit_times(lowerer, parameters[1], HEAD), HEAD);
    IrValue *heads = EMIT(lowerer, IR_EXTRACT, array, number(lowerer, 0), heads_end);
    IrValue *start = emit_plus(lowerer, heads_end, HEAD);
    IrValue *end = emit_plus(lowerer, EMIT(lowerer, IR_GET_UINT16, array, heads_end), HEAD);
    Store store = {EMIT(lowerer, IR_CONCAT, heads, EMIT(lowerer, IR_SUBSTRING, array, start, end))};
    part_shift_heads(lowerer, &store, number(lowerer, HEAD), heads_end,
                     number(lowerer, UINT16_MAX + 1 - HEAD));
    return store.bytes;
}

static IrValue *drop_last(Lowerer *lowerer, IrValue *array, const WType *type, IrValue *last) {
    int64_t element_size = encoding_size(type->element);
    if (element_size < 0) {
        array = emit_routine(lowerer, "drop dynamic element", "bi:b", drop_dynamic_body, NULL,
                             IR_VALUES(lowerer->arena, array, last));
        return with_count(lowerer, array, last);
    }
    IrValue *size = NULL;
    if (is_packed(type)) {
        array = EMIT(lowerer, IR_SET_BIT, array, emit_plus(lowerer, last, (uint64_t)8 * HEAD),
                     number(lowerer, 0));
        size = emit_plus(lowerer, codec_payload_size(lowerer, last, type->element), HEAD);
    } else {
        size = EMIT(lowerer, IR_SUBTRACT, EMIT(lowerer, IR_LENGTH, array),
                    number(lowerer, (uint64_t)element_size));
    }
    array = EMIT(lowerer, IR_EXTRACT, array, number(lowerer, 0), size);
    return is_reference(type) ? array : with_count(lowerer, array, last);
}

IrValue *array_without_last(Lowerer *lowerer, IrValue *array, const WType *type) {
    return drop_last(lowerer, array, type, last_index(lowerer, read_count(lowerer, array)));
}

IrValue *array_length(Lowerer *lowerer, const Place *elements) {
    return part_length(lowerer, place_open(lowerer, elements), elements->path,
                       place_type(elements));
}

static Place resizable(Lowerer *lowerer, const AwstExpr *array) {
    if (array->wtype->kind != WTYPE_ARC4_DYNAMIC_ARRAY && !is_reference(array->wtype)) {
        lower_error(lowerer, "the length of `%s` cannot change", array->wtype->name);
    }
    return place_of_elements(lowerer, place_of(lowerer, array));
}

// Whether the array can change length without leaving its box.
static bool resizes_in_box(const Place *place, const WType *type) {
    return place->kind == PLACE_BOX && encoding_size(type->element) > 0 && !is_packed(type);
}

static void extend(Lowerer *lowerer, const AwstArrayExtend *node) {
    const WType *type = node->base->wtype;
    Place place = resizable(lowerer, node->base);
    Run run = run_of(lowerer, lower_expr(lowerer, node->other), node->other->wtype, type);
    if (resizes_in_box(&place, type)) {
        Store store = place_open(lowerer, &place);
        part_append(lowerer, &store, place.path, type, run.count, run.body);
        return;
    }
    IrValue *array = place_read(lowerer, &place).items[0];
    array = is_reference(type) ? failing_with(EMIT(lowerer, IR_CONCAT, array, run.body),
                                              "max array length exceeded")
                               : append(lowerer, array, type, run);
    place_write(lowerer, &place, IR_VALUES(lowerer->arena, array));
}

static IrValues pop(Lowerer *lowerer, const AwstExpr *base) {
    const WType *type = base->wtype;
    Place place = resizable(lowerer, base);
    if (resizes_in_box(&place, type)) {
        Store store = place_open(lowerer, &place);
        return part_pop(lowerer, &store, place.path, type);
    }
    Store store = {place_read(lowerer, &place).items[0]};
    Step step = {type, .is_in_bounds = true};
    step.index = last_index(lowerer, part_length(lowerer, store, (Path){0}, type));
    IrValues element = part_read(lowerer, store, (Path){&step, 1, 1});
    place_write(lowerer, &place,
                IR_VALUES(lowerer->arena, drop_last(lowerer, store.bytes, type, step.index)));
    return element;
}

static IrValue *concatenate(Lowerer *lowerer, const AwstArrayConcat *node) {
    const WType *type = node->left->wtype;
    IrValue *left = lower_value(lowerer, node->left);
    if (type->kind != WTYPE_ARC4_DYNAMIC_ARRAY && !is_reference(type)) {
        lower_error(lowerer, "the length of `%s` cannot change", type->name);
    }
    Run run = run_of(lowerer, lower_expr(lowerer, node->right), node->right->wtype, type);
    return is_reference(type) ? EMIT(lowerer, IR_CONCAT, load_slot(lowerer, left), run.body)
                              : append(lowerer, left, type, run);
}

static IrValue *replace(Lowerer *lowerer, const AwstArrayReplace *node) {
    Store store = {lower_value(lowerer, node->base)};
    Step step = {node->base->wtype};
    if (!wtype_is_arc4(step.container) || !step.container->element) {
        lower_error(lowerer, "expected an ARC-4 array, found `%s`", step.container->name);
    }
    step.index = lower_value(lowerer, node->index);
    part_write(lowerer, &store, (Path){&step, 1, 1}, lower_expr(lowerer, node->value));
    return store.bytes;
}

static IrValue *new_array(Lowerer *lowerer, const AwstExpr *expr) {
    WType tuple = {WTYPE_TUPLE, "tuple"};
    IrValues values = {0};
    VEC_EACH (value, expr->new_array.values) {
        values_append(lowerer, &values, lower_expr(lowerer, *value));
        VEC_PUSH(lowerer->arena, &tuple.items, (*value)->wtype);
    }
    return array_of(lowerer, run_of_items(lowerer, values, &tuple, expr->wtype), expr->wtype);
}

static IrValue *convert(Lowerer *lowerer, const AwstExpr *source, const WType *type) {
    IrValues values = lower_expr(lowerer, source);
    if (wtype_is_arc4(source->wtype) && wtype_is_arc4(type) &&
        encoding_equal(source->wtype, type)) {
        return values.items[0];
    }
    return array_of(lowerer, run_of(lowerer, values, source->wtype, type), type);
}

IrValues lower_copy(Lowerer *lowerer, IrValues values, const WType *type) {
    WTypeList leaves = type_leaves(lowerer, type);
    IrValues copy = ir_values(lowerer->arena, values.items, values.count);
    for (size_t index = 0; index < leaves.count; index++) {
        if (is_reference(leaves.items[index])) {
            copy.items[index] = array_in_slot(lowerer, load_slot(lowerer, values.items[index]));
        }
    }
    return copy;
}

// A new reference array comes as its elements.
IrValues lower_array(Lowerer *lowerer, const AwstExpr *expr) {
    const WType *made = expr->wtype;
    if ((expr->kind == AWST_NEW_ARRAY || expr->kind == AWST_CONVERT_ARRAY) &&
        (!made->element || (is_reference(made) && encoding_size(made->element) <= 0))) {
        lower_error(lowerer, "`%s` is no array of elements that have a fixed size", made->name);
    }
    switch (expr->kind) {
    case AWST_NEW_ARRAY:
        return IR_VALUES(lowerer->arena, new_array(lowerer, expr));
    case AWST_CONVERT_ARRAY:
        return IR_VALUES(lowerer->arena, convert(lowerer, expr->convert_array.expr, made));
    case AWST_ARRAY_LENGTH: {
        Place elements =
            place_of_elements(lowerer, place_to_read(lowerer, expr->array_length.array));
        return IR_VALUES(lowerer->arena, array_length(lowerer, &elements));
    }
    case AWST_ARRAY_CONCAT:
        return IR_VALUES(lowerer->arena, concatenate(lowerer, &expr->array_concat));
    case AWST_ARRAY_EXTEND:
        extend(lowerer, &expr->array_extend);
        return (IrValues){0};
    case AWST_ARRAY_POP:
        return pop(lowerer, expr->array_pop.base);
    default:
        return IR_VALUES(lowerer->arena, replace(lowerer, &expr->array_replace));
    }
}

IrValue *lower_elements(Lowerer *lowerer, const AwstExpr *expr) {
    return expr->kind == AWST_COPY ? load_slot(lowerer, lower_value(lowerer, expr->copy.value))
                                   : lower_array(lowerer, expr).items[0];
}
