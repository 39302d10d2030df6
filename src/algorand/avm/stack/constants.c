// Chooses how each constant is pushed: from a block at the start, in place, or by code that makes
// it.
#include "algorand/avm/stack/code.h"
#include "algorand/avm/teal/address.h"

#include <stdlib.h>

// `intc_0` to `intc_3` take one byte, and any other two.
#define SHORT_INDICES 4
#define MAX_POOLED 256
// A block takes two bytes, and an op on every call.
#define MIN_BLOCK_GAIN 4
// What making a constant must save, to be worth its extra op.
#define MIN_MADE_GAIN 5

static size_t varint_bytes(uint64_t number) {
    size_t bytes = 1;
    for (; number >= 0x80; number >>= 7) {
        bytes++;
    }
    return bytes;
}

// In a block. A push takes one more.
static int64_t stored_bytes(const IrValue *value) {
    size_t length = value->bytes.length;
    return (int64_t)(value->type == IR_UINT ? varint_bytes(value->number)
                                            : varint_bytes(length) + length);
}

static int64_t gain(const IrValue *value, int64_t use_bytes) {
    return value->uses * (1 + stored_bytes(value) - use_bytes) - stored_bytes(value);
}

static bool is_constant_push(const Line *line) {
    return line->kind == LINE_PUSH && line->value->kind <= IR_TEMPLATE;
}

// Counts each constant's pushes in its `uses`.
static IrValues list_constants(Code *code) {
    uint32_t mark = ++code->program->mark;
    IrValues constants = {0};
    VEC_EACH (block, code->blocks) {
        VEC_EACH (line, (*block)->lines) {
            if (!is_constant_push(line)) {
                continue;
            }
            IrValue *value = line->value;
            if (value->mark != mark) {
                value->mark = mark;
                value->uses = 0;
                value->count = -1;
                value->id = (uint32_t)constants.count;
                VEC_PUSH(code->arena, &constants, value);
            }
            value->uses++;
        }
    }
    return constants;
}

static void add_op(Code *code, Lines *lines, IrOp op, Span span) {
    VEC_PUSH(code->arena, lines, {LINE_OP, .op = op, .name = ir_ops[op].name, .span = span});
}

// Pushes bytes that are mostly leading zeros by a shorter way, if there is one.
static bool make_bytes(Code *code, Lines *lines, Line push) {
    Str bytes = push.value->bytes;
    size_t zeros = 0;
    while (zeros < bytes.length && !bytes.data[zeros]) {
        zeros++;
    }
    bool is_blank = zeros == bytes.length;
    uint64_t number = is_blank ? zeros : bytes.length == 8 ? avm_bytes_integer(bytes) : zeros;
    int64_t made = 2 + (int64_t)varint_bytes(number);
    made += is_blank || bytes.length == 8 ? 0 : 3 + (int64_t)(bytes.length - zeros);
    int64_t uses = push.value->uses;
    if (uses * made + MIN_MADE_GAIN * (is_blank || bytes.length == 8 ? 1 : 2) >
        stored_bytes(push.value) + (uses > 1 ? 2 * uses : 1)) {
        return false;
    }
    push.value = ir_uint(code->program, number);
    VEC_PUSH(code->arena, lines, push);
    add_op(code, lines, is_blank || bytes.length != 8 ? IR_ZEROS : IR_ITOB, push.span);
    if (!is_blank && bytes.length != 8) {
        push.value = ir_bytes(code->program, str_slice(bytes, zeros, bytes.length));
        VEC_PUSH(code->arena, lines, push);
        add_op(code, lines, IR_CONCAT, push.span);
    }
    return true;
}

static void rewrite_pushes(Code *code, CodeBlock *block) {
    Lines all = block->lines;
    block->lines = (Lines){0};
    const IrValue *top = NULL;
    VEC_EACH (line, all) {
        const IrValue *pushed = line->kind == LINE_PUSH ? line->value : NULL;
        if (pushed && pushed == top) {
            VEC_PUSH(code->arena, &block->lines, {LINE_DIG, .span = line->span});
        } else if (!pushed || !ir_is_bytes(pushed) || !make_bytes(code, &block->lines, *line)) {
            VEC_PUSH(code->arena, &block->lines, *line);
        }
        top = pushed;
    }
}

// The short indices go to the values that gain most by them.
static int compare_constants(const void *left, const void *right) {
    const IrValue *a = *(IrValue *const *)left;
    const IrValue *b = *(IrValue *const *)right;
    int64_t first = gain(a, 1) - MAX(gain(a, 2), 0);
    int64_t second = gain(b, 1) - MAX(gain(b, 2), 0);
    return first != second ? (first < second) - (first > second)
                           : (a->id > b->id) - (a->id < b->id);
}

static IrValues choose_pool(Code *code, IrValues constants, IrType type) {
    IrValues templates = {0};
    VEC_EACH (value, constants) {
        if ((*value)->type == type && (*value)->kind == IR_TEMPLATE) {
            VEC_PUSH(code->arena, &templates, *value);
        }
    }
    IrValues pool = {0};
    int64_t total = 0;
    VEC_EACH (value, constants) {
        int64_t own = gain(*value, pool.count < SHORT_INDICES ? 1 : 2);
        if ((*value)->type == type && (*value)->kind == IR_CONSTANT && own > 0 &&
            pool.count + templates.count < MAX_POOLED) {
            VEC_PUSH(code->arena, &pool, *value);
            total += own;
        }
    }
    pool.count = total >= MIN_BLOCK_GAIN || templates.count ? pool.count : 0;
    // Template variables always go in a block, so that no other offset depends on their values.
    VEC_EACH (value, templates) {
        VEC_PUSH(code->arena, &pool, *value);
    }
    if (pool.count > MAX_POOLED) {
        diagnostic_error(code->program->context, code->program->main->span,
                         "a program may have at most %d template variables of one type",
                         MAX_POOLED);
        context_stop(code->program->context);
    }
    for (size_t index = 0; index < pool.count; index++) {
        pool.items[index]->count = (int32_t)index;
    }
    return pool;
}

Constants code_pool_constants(Code *code, int level) {
    IrValues constants = list_constants(code);
    if (level > 0) {
        VEC_EACH (block, code->blocks) {
            rewrite_pushes(code, *block);
        }
        constants = list_constants(code);
    }
    if (constants.count) {
        qsort(constants.items, constants.count, sizeof(IrValue *), compare_constants);
    }
    Constants chosen = {0};
    chosen.pools[0] = choose_pool(code, constants, IR_UINT);
    chosen.pools[1] = choose_pool(code, constants, IR_BYTES);
    return chosen;
}
