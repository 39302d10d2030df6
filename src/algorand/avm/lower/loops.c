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

static void unwrap(Lowerer *l, Loop *loop) {
    for (const AwstExpr *expr = loop->node->sequence;;) {
        if (expr->kind == AWST_REVERSED) {
            loop->is_backwards = !loop->is_backwards;
            expr = expr->reversed.expr;
        } else if (expr->kind == AWST_ENUMERATION) {
            VEC_PUSH(l->arena, &loop->countdowns, loop->is_backwards);
            expr = expr->enumeration.expr;
        } else {
            loop->source = expr;
            return;
        }
    }
}

// For a difference that the loop keeps from being negative.
static IrValue *difference(Lowerer *l, IrValue *a, IrValue *b) {
    IrValue *result = EMIT(l, IR_SUBTRACT, a, b);
    result->definition->removable = true;
    return result;
}

static void prepare_range(Lowerer *l, Loop *loop) {
    loop->start = lower_value(l, loop->source->range.start);
    loop->stop = lower_value(l, loop->source->range.stop);
    loop->step = lower_value(l, loop->source->range.step);
    emit_assert(l, loop->step, "Step cannot be zero");
    bool is_counted = loop->is_backwards;
    VEC_EACH (countdown, loop->countdowns) {
        is_counted |= *countdown;
    }
    if (!is_counted) {
        return;
    }
    Variable *count = variable_new(l, IR_UINT);
    variable_set(l, count, number(l, 0));
    IrBlock *after = block_if(l, EMIT(l, IR_LT, loop->start, loop->stop));
    IrValue *span = difference(l, loop->stop, loop->start);
    if (!ir_is(loop->step, 1)) {
        span = emit_plus(l, EMIT(l, IR_DIVIDE, difference(l, span, number(l, 1)), loop->step), 1);
    }
    variable_set(l, count, span);
    block_continue(l, after);
    loop->count = variable_get(l, count);
}

static void prepare(Lowerer *l, Loop *loop) {
    const WType *type = loop->source->wtype;
    if (loop->source->kind == AWST_RANGE) {
        prepare_range(l, loop);
    } else if (type->kind == WTYPE_TUPLE) {
        loop->items = lower_expr(l, loop->source);
        loop->count = number(l, type->items.count);
    } else {
        Place place = place_to_read(l, loop->source);
        // The loop sees the array as it was at the start. One in a box may be too large to fetch.
        if (place.kind != PLACE_BOX ||
            (encoding_size(type) <= AVM_MAX_BYTES &&
             summary_of_code(l, l->frame->node, loop->node->loop_body).writes_boxes)) {
            place = place_of_values(type, place_read(l, &place));
        }
        loop->elements = place_of_elements(l, place);
        loop->count = array_length(l, &loop->elements);
    }
}

static IrValues tuple_element(Lowerer *l, const Loop *loop, IrValue *index) {
    const WType *tuple = loop->source->wtype;
    size_t count = tuple->items.count;
    if (count == 0 || count > AVM_MAX_IMMEDIATE) {
        lower_unsupported(l, "a loop over an empty tuple, or one of more than 255 items,");
    }
    const char *name = local_fresh_name(l);
    IrValues operands = {0};
    for (size_t item = 0; item + 1 < count; item++) {
        VEC_PUSH(l->arena, &operands, number(l, item));
    }
    VEC_PUSH(l->arena, &operands, index);
    IrBlock *match =
        block_end(l, count > 1 ? IR_MATCH : IR_JUMP, count > 1 ? operands : (IrValues){0});
    IrBlock *after = block_new(l);
    for (size_t item = 0; item < count; item++) {
        block_enter(l, ir_add_edge(l->ir, match, block_new(l))->to);
        local_set(l, name, 0, tuple->items.items[0],
                  tuple_item_values(l, tuple, loop->items, item));
        block_jump(l, after);
    }
    block_enter(l, after);
    return local_get(l, name, 0, tuple->items.items[0]);
}

static IrValues element(Lowerer *l, const Loop *loop, IrValue *index) {
    if (loop->source->kind == AWST_RANGE) {
        IrValue *distance = ir_is(loop->step, 1) ? index : EMIT(l, IR_MULTIPLY, index, loop->step);
        return IR_VALUES(l->arena, emit_add(l, distance, loop->start));
    }
    if (loop->source->wtype->kind == WTYPE_TUPLE) {
        return tuple_element(l, loop, index);
    }
    Place place = place_element(l, loop->elements, index, true);
    return place_read(l, &place);
}

// `index` runs in the direction of the elements.
static void lower_body(Lowerer *l, const Loop *loop, IrValue *index, IrValues item, IrBlock *exit) {
    IrValues values = {0};
    VEC_EACH (countdown, loop->countdowns) {
        VEC_PUSH(l->arena, &values,
                 *countdown == loop->is_backwards
                     ? index
                     : difference(l, difference(l, loop->count, number(l, 1)), index));
    }
    values_append(l, &values, item);
    lower_assignment(l, loop->node->items, loop->source->wtype, values);
    LoopTargets outer = l->frame->loop;
    l->frame->loop = (LoopTargets){exit, block_new(l)};
    lower_statement(l, loop->node->loop_body);
    block_continue(l, l->frame->loop.next);
    l->frame->loop = outer;
}

static void lower_backwards(Lowerer *l, const Loop *loop) {
    Variable *left = variable_new(l, IR_UINT);
    variable_set(l, left, loop->count);
    IrBlock *test = block_new_open(l);
    block_continue(l, test);
    IrBlock *exit = block_if(l, variable_get(l, left));
    IrValue *index = difference(l, variable_get(l, left), number(l, 1));
    variable_set(l, left, index);
    lower_body(l, loop, index, element(l, loop, index), exit);
    block_jump(l, test);
    block_enter(l, exit);
}

static void lower_rising_range(Lowerer *l, const Loop *loop) {
    Variable *turns = variable_new(l, IR_UINT);
    variable_set(l, turns, number(l, 0));
    CountedLoop counted = loop_begin(l, loop->start, loop->stop, loop->step);
    IrValue *turn = variable_get(l, turns);
    lower_body(l, loop, turn, IR_VALUES(l->arena, counted.index), counted.exit);
    IrValue *next = EMIT(l, IR_ADD, turn, number(l, 1));
    next->definition->removable = true;
    variable_set(l, turns, next);
    loop_end(l, counted);
}

void lower_for(Lowerer *l, const AwstForInLoop *node) {
    Loop loop = {node};
    unwrap(l, &loop);
    prepare(l, &loop);
    if (loop.is_backwards) {
        lower_backwards(l, &loop);
    } else if (loop.source->kind == AWST_RANGE) {
        lower_rising_range(l, &loop);
    } else {
        CountedLoop counted = loop_begin(l, number(l, 0), loop.count, number(l, 1));
        lower_body(l, &loop, counted.index, element(l, &loop, counted.index), counted.exit);
        loop_end(l, counted);
    }
}
