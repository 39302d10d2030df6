// Lowers `for` loops over ranges, arrays, bytes and tuples, however reversed and enumerated.
#include "algorand/avm/lower/lower.h"

typedef struct {
    const AwstForInLoop *node;
    const AwstExpr *source; // without the Reversed and Enumeration around it
    bool is_backwards;
    // One for each Enumeration, the outermost first: whether its numbers fall.
    VEC(bool) countdowns;
    IrValue *count;
    IrValue *start; // of a range
    IrValue *stop;
    IrValue *step;
    IrValues items; // of a tuple
    Place elements; // of an array
} Loop;

static void unwrap(Lowerer *lowerer, Loop *loop) {
    for (const AwstExpr *expr = loop->node->sequence;;) {
        if (expr->kind == AWST_REVERSED) {
            loop->is_backwards = !loop->is_backwards;
            expr = expr->reversed.expr;
        } else if (expr->kind == AWST_ENUMERATION) {
            VEC_PUSH(lowerer->arena, &loop->countdowns, loop->is_backwards);
            expr = expr->enumeration.expr;
        } else {
            loop->source = expr;
            return;
        }
    }
}

// For a difference that the loop keeps from being negative.
static IrValue *difference(Lowerer *lowerer, IrValue *a, IrValue *b) {
    IrValue *result = EMIT(lowerer, IR_SUBTRACT, a, b);
    result->definition->removable = true;
    return result;
}

static void prepare_range(Lowerer *lowerer, Loop *loop) {
    loop->start = lower_value(lowerer, loop->source->range.start);
    loop->stop = lower_value(lowerer, loop->source->range.stop);
    loop->step = lower_value(lowerer, loop->source->range.step);
    emit_assert(lowerer, loop->step, "Step cannot be zero");
    bool is_counted = loop->is_backwards;
    VEC_EACH (countdown, loop->countdowns) {
        is_counted |= *countdown;
    }
    if (!is_counted) {
        return;
    }
    Variable *count = variable_new(lowerer, IR_UINT);
    variable_set(lowerer, count, number(lowerer, 0));
    IrBlock *after = block_if(lowerer, EMIT(lowerer, IR_LT, loop->start, loop->stop));
    IrValue *span = difference(lowerer, loop->stop, loop->start);
    if (!ir_is(loop->step, 1)) {
        span = emit_plus(
            lowerer,
            EMIT(lowerer, IR_DIVIDE, difference(lowerer, span, number(lowerer, 1)), loop->step), 1);
    }
    variable_set(lowerer, count, span);
    block_continue(lowerer, after);
    loop->count = variable_get(lowerer, count);
}

static void prepare(Lowerer *lowerer, Loop *loop) {
    const WType *type = loop->source->wtype;
    if (loop->source->kind == AWST_RANGE) {
        prepare_range(lowerer, loop);
    } else if (type->kind == WTYPE_TUPLE) {
        loop->items = lower_expr(lowerer, loop->source);
        loop->count = number(lowerer, type->items.count);
    } else {
        Place place = place_to_read(lowerer, loop->source);
        // The loop sees an ARC-4 array as it was at the start. One in a box may be too large to
        // fetch.
        bool stays =
            type->kind == WTYPE_REFERENCE_ARRAY ||
            (place.kind == PLACE_BOX &&
             (encoding_size(type) > AVM_MAX_BYTES ||
              !summary_of_code(lowerer, lowerer->frame->node, loop->node->loop_body).writes_boxes));
        if (!stays) {
            place = place_of_values(type, place_read(lowerer, &place));
        }
        loop->elements = place_of_elements(lowerer, place);
        loop->count = array_length(lowerer, &loop->elements);
    }
}

static IrValues tuple_element(Lowerer *lowerer, const Loop *loop, IrValue *index) {
    const WType *tuple = loop->source->wtype;
    size_t count = tuple->items.count;
    if (count == 0 || count > AVM_MAX_IMMEDIATE) {
        lower_unsupported(lowerer, "a loop over an empty tuple, or one of more than 255 items,");
    }
    const char *name = local_fresh_name(lowerer);
    IrValues operands = {0};
    for (size_t item = 0; item + 1 < count; item++) {
        VEC_PUSH(lowerer->arena, &operands, number(lowerer, item));
    }
    VEC_PUSH(lowerer->arena, &operands, index);
    IrBlock *match =
        block_end(lowerer, count > 1 ? IR_MATCH : IR_JUMP, count > 1 ? operands : (IrValues){0});
    IrBlock *after = block_new(lowerer);
    for (size_t item = 0; item < count; item++) {
        block_enter(lowerer, ir_add_edge(lowerer->ir, match, block_new(lowerer))->to);
        local_set(lowerer, name, 0, tuple->items.items[0],
                  tuple_item_values(lowerer, tuple, loop->items, item));
        block_jump(lowerer, after);
    }
    block_enter(lowerer, after);
    return local_get(lowerer, name, 0, tuple->items.items[0]);
}

static IrValues element(Lowerer *lowerer, const Loop *loop, IrValue *index) {
    if (loop->source->kind == AWST_RANGE) {
        IrValue *distance =
            ir_is(loop->step, 1) ? index : EMIT(lowerer, IR_MULTIPLY, index, loop->step);
        return IR_VALUES(lowerer->arena, emit_add(lowerer, distance, loop->start));
    }
    if (loop->source->wtype->kind == WTYPE_TUPLE) {
        return tuple_element(lowerer, loop, index);
    }
    Place place = place_element(lowerer, loop->elements, index, true);
    return place_read(lowerer, &place);
}

// `index` runs in the direction of the elements.
static void lower_body(Lowerer *lowerer, const Loop *loop, IrValue *index, IrValues item,
                       IrBlock *exit) {
    IrValues values = {0};
    VEC_EACH (countdown, loop->countdowns) {
        VEC_PUSH(
            lowerer->arena, &values,
            *countdown == loop->is_backwards
                ? index
                : difference(lowerer, difference(lowerer, loop->count, number(lowerer, 1)), index));
    }
    values_append(lowerer, &values, item);
    lower_assignment(lowerer, loop->node->items, loop->source->wtype, values);
    LoopTargets outer = lowerer->frame->loop;
    lowerer->frame->loop = (LoopTargets){exit, block_new(lowerer)};
    lower_statement(lowerer, loop->node->loop_body);
    block_continue(lowerer, lowerer->frame->loop.next);
    lowerer->frame->loop = outer;
}

static void lower_backwards(Lowerer *lowerer, const Loop *loop) {
    Variable *left = variable_new(lowerer, IR_UINT);
    variable_set(lowerer, left, loop->count);
    IrBlock *test = block_new_open(lowerer);
    block_continue(lowerer, test);
    IrBlock *exit = block_if(lowerer, variable_get(lowerer, left));
    IrValue *index = difference(lowerer, variable_get(lowerer, left), number(lowerer, 1));
    variable_set(lowerer, left, index);
    lower_body(lowerer, loop, index, element(lowerer, loop, index), exit);
    block_jump(lowerer, test);
    block_enter(lowerer, exit);
}

static void lower_rising_range(Lowerer *lowerer, const Loop *loop) {
    Variable *turns = variable_new(lowerer, IR_UINT);
    variable_set(lowerer, turns, number(lowerer, 0));
    CountedLoop counted = loop_begin(lowerer, loop->start, loop->stop, loop->step);
    IrValue *turn = variable_get(lowerer, turns);
    lower_body(lowerer, loop, turn, IR_VALUES(lowerer->arena, counted.index), counted.exit);
    IrValue *next = EMIT(lowerer, IR_ADD, turn, number(lowerer, 1));
    next->definition->removable = true;
    variable_set(lowerer, turns, next);
    loop_end(lowerer, counted);
}

void lower_for(Lowerer *lowerer, const AwstForInLoop *node) {
    Loop loop = {node};
    unwrap(lowerer, &loop);
    prepare(lowerer, &loop);
    if (loop.is_backwards) {
        lower_backwards(lowerer, &loop);
    } else if (loop.source->kind == AWST_RANGE) {
        lower_rising_range(lowerer, &loop);
    } else {
        CountedLoop counted =
            loop_begin(lowerer, number(lowerer, 0), loop.count, number(lowerer, 1));
        lower_body(lowerer, &loop, counted.index, element(lowerer, &loop, counted.index),
                   counted.exit);
        loop_end(lowerer, counted);
    }
}
