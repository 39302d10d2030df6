// Appends instructions and blocks to the function in hand.
#include "algorand/avm/lower/lower.h"

void lower_error(Lowerer *lowerer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    diagnostic_report(lowerer->context, SEVERITY_ERROR, lowerer->span, format, arguments);
    va_end(arguments);
    context_stop(lowerer->context);
}

void lower_unsupported(Lowerer *lowerer, const char *what) {
    diagnostic_hint(diagnostic_unsupported(lowerer->context, lowerer->span, what),
                    "use the `puya` back end");
    context_stop(lowerer->context);
}

IrInstruction *emit_instruction(Lowerer *lowerer, IrOp op, IrValues operands) {
    if (lowerer->root->kind == AWST_LOGIC_SIGNATURE && op >= IR_LOG && op != IR_SUFFIX) {
        lower_check_op(lowerer, avm_op_named(str_from(ir_ops[op].name)), NULL);
    }
    IrInstruction *instruction = ir_instruction(lowerer->ir, op, operands, lowerer->span);
    ir_append(lowerer->ir, lowerer->frame->block, instruction);
    return instruction;
}

IrValue *emit_value(Lowerer *lowerer, IrOp op, IrValues operands) {
    bool keeps_type = op == IR_SELECT || op == IR_SET_BIT;
    IrType type = keeps_type ? operands.items[0]->type : ir_ops[op].type;
    return ir_add_result(lowerer->ir, emit_instruction(lowerer, op, operands), type);
}

IrValue *failing_with(IrValue *value, const char *message) {
    if (value->definition) {
        value->definition->message = message;
    }
    return value;
}

void emit_assert(Lowerer *lowerer, IrValue *condition, const char *message) {
    EMIT_EFFECT(lowerer, IR_ASSERT, condition)->message = message;
}

IrValue *emit_add(Lowerer *lowerer, IrValue *a, IrValue *b) {
    if (ir_is(a, 0) || ir_is(b, 0)) {
        return ir_is(a, 0) ? b : a;
    }
    if (ir_is_number(a) && ir_is_number(b) && a->number <= UINT64_MAX - b->number) {
        return number(lowerer, a->number + b->number);
    }
    return EMIT(lowerer, IR_ADD, a, b);
}

IrValue *emit_plus(Lowerer *lowerer, IrValue *a, uint64_t b) {
    return emit_add(lowerer, a, number(lowerer, b));
}

IrValue *emit_times(Lowerer *lowerer, IrValue *a, uint64_t b) {
    uint64_t product = 0;
    if (ir_is_number(a) && !__builtin_mul_overflow(a->number, b, &product)) {
        return number(lowerer, product);
    }
    return b == 1 ? a : EMIT(lowerer, IR_MULTIPLY, a, number(lowerer, b));
}

IrValue *emit_extract(Lowerer *lowerer, IrValue *bytes, uint64_t start, uint64_t length) {
    return EMIT(lowerer, IR_EXTRACT, bytes, number(lowerer, start), number(lowerer, length));
}

IrValue *emit_uint16(Lowerer *lowerer, IrValue *value) {
    if (ir_is_number(value)) {
        char bytes[] = {(char)(value->number >> 8), (char)value->number};
        return ir_bytes(lowerer->ir, (Str){bytes, sizeof(bytes)});
    }
    return emit_extract(lowerer, EMIT(lowerer, IR_ITOB, value), 6, 2);
}

IrValue *emit_join(Lowerer *lowerer, IrValues parts) {
    IrValue *joined = NULL;
    for (size_t index = 0; index < parts.count;) {
        IrValue *part = parts.items[index++];
        if (ir_is_bytes(part)) {
            Buffer run = {.arena = lowerer->arena};
            buffer_add(&run, part->bytes);
            while (index < parts.count && ir_is_bytes(parts.items[index]) &&
                   run.length + parts.items[index]->bytes.length <= AVM_MAX_BYTES) {
                buffer_add(&run, parts.items[index++]->bytes);
            }
            part = ir_bytes(lowerer->ir, buffer_str(&run));
        }
        joined = joined ? EMIT(lowerer, IR_CONCAT, joined, part) : part;
    }
    return joined ? joined : ir_bytes(lowerer->ir, STR(""));
}

IrValues emit_call(Lowerer *lowerer, IrFunction *callee, IrValues arguments, WTypeList results) {
    IrInstruction *call = emit_instruction(
        lowerer, IR_CALL, ir_values(lowerer->arena, arguments.items, arguments.count));
    call->callee = callee;
    VEC_EACH (leaf, results) {
        ir_add_result(lowerer->ir, call, leaf_type(*leaf));
    }
    return ir_values(lowerer->arena, call->results.items, call->results.count);
}

IrBlock *block_new(Lowerer *lowerer) {
    return ir_block(lowerer->ir);
}

// While a function is lowered, `data` is set in a block that may get further entries.
IrBlock *block_new_open(Lowerer *lowerer) {
    IrBlock *block = block_new(lowerer);
    block->data = block;
    return block;
}

void block_enter(Lowerer *lowerer, IrBlock *block) {
    lowerer->frame->block = block;
}

IrBlock *block_end(Lowerer *lowerer, IrEnding ending, IrValues operands) {
    IrBlock *block = lowerer->frame->block;
    block->ending = ending;
    block->last.arguments = ir_values(lowerer->arena, operands.items, operands.count);
    block->last.span = lowerer->span;
    block_enter(lowerer, block_new(lowerer));
    return block;
}

static bool is_unreachable(const Lowerer *lowerer) {
    const IrBlock *block = lowerer->frame->block;
    return !block->entries.count && !block->data &&
           block != lowerer->frame->function->blocks.items[0];
}

void block_jump(Lowerer *lowerer, IrBlock *target) {
    if (is_unreachable(lowerer)) {
        block_end(lowerer, IR_FAIL, (IrValues){0});
    } else {
        ir_add_edge(lowerer->ir, block_end(lowerer, IR_JUMP, (IrValues){0}), target);
    }
}

void block_branch(Lowerer *lowerer, IrValue *condition, IrBlock *yes, IrBlock *no) {
    if (ir_is_number(condition)) {
        block_jump(lowerer, condition->number ? yes : no);
        return;
    }
    IrBlock *block = block_end(lowerer, IR_BRANCH, IR_VALUES(lowerer->arena, condition));
    ir_add_edge(lowerer->ir, block, yes);
    ir_add_edge(lowerer->ir, block, no);
}

void block_continue(Lowerer *lowerer, IrBlock *block) {
    block_jump(lowerer, block);
    block_enter(lowerer, block);
}

IrBlock *block_if(Lowerer *lowerer, IrValue *condition) {
    IrBlock *body = block_new(lowerer);
    IrBlock *after = block_new(lowerer);
    block_branch(lowerer, condition, body, after);
    block_enter(lowerer, body);
    return after;
}

CountedLoop loop_begin(Lowerer *lowerer, IrValue *start, IrValue *stop, IrValue *step) {
    CountedLoop loop = {variable_new(lowerer, IR_UINT), .step = step};
    loop.test = block_new_open(lowerer);
    variable_set(lowerer, loop.counter, start);
    block_continue(lowerer, loop.test);
    loop.index = variable_get(lowerer, loop.counter);
    loop.exit = block_if(lowerer, EMIT(lowerer, IR_LT, loop.index, stop));
    return loop;
}

void loop_end(Lowerer *lowerer, CountedLoop loop) {
    variable_set(lowerer, loop.counter, EMIT(lowerer, IR_ADD, loop.index, loop.step));
    block_jump(lowerer, loop.test);
    block_enter(lowerer, loop.exit);
}
