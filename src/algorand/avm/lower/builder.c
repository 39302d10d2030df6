// Appends instructions and blocks to the function in hand.
#include "algorand/avm/lower/lower.h"

void lower_error(Lowerer *l, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    diagnostic_report(l->context, SEVERITY_ERROR, l->span, format, arguments);
    va_end(arguments);
    context_stop(l->context);
}

void lower_unsupported(Lowerer *l, const char *what) {
    diagnostic_hint(diagnostic_unsupported(l->context, l->span, what), "use the `puya` back end");
    context_stop(l->context);
}

IrInstruction *emit_instruction(Lowerer *l, IrOp op, IrValues operands) {
    if (l->root->kind == AWST_LOGIC_SIGNATURE && op >= IR_LOG && op != IR_SUFFIX) {
        lower_check_op(l, avm_op_named(str_from(ir_ops[op].name)), NULL);
    }
    IrInstruction *instruction = ir_instruction(l->ir, op, operands, l->span);
    ir_append(l->ir, l->frame->block, instruction);
    return instruction;
}

IrValue *emit_value(Lowerer *l, IrOp op, IrValues operands) {
    bool keeps_type = op == IR_SELECT || op == IR_SET_BIT;
    IrType type = keeps_type ? operands.items[0]->type : ir_ops[op].type;
    return ir_add_result(l->ir, emit_instruction(l, op, operands), type);
}

IrValue *failing_with(IrValue *value, const char *message) {
    if (value->definition) {
        value->definition->message = message;
    }
    return value;
}

void emit_assert(Lowerer *l, IrValue *condition, const char *message) {
    EMIT_EFFECT(l, IR_ASSERT, condition)->message = message;
}

IrValue *emit_add(Lowerer *l, IrValue *a, IrValue *b) {
    if (ir_is(a, 0) || ir_is(b, 0)) {
        return ir_is(a, 0) ? b : a;
    }
    if (ir_is_number(a) && ir_is_number(b) && a->number <= UINT64_MAX - b->number) {
        return number(l, a->number + b->number);
    }
    return EMIT(l, IR_ADD, a, b);
}

IrValue *emit_plus(Lowerer *l, IrValue *a, uint64_t b) {
    return emit_add(l, a, number(l, b));
}

IrValue *emit_times(Lowerer *l, IrValue *a, uint64_t b) {
    uint64_t product = 0;
    if (ir_is_number(a) && !__builtin_mul_overflow(a->number, b, &product)) {
        return number(l, product);
    }
    return b == 1 ? a : EMIT(l, IR_MULTIPLY, a, number(l, b));
}

IrValue *emit_extract(Lowerer *l, IrValue *bytes, uint64_t start, uint64_t length) {
    return EMIT(l, IR_EXTRACT, bytes, number(l, start), number(l, length));
}

IrValue *emit_uint16(Lowerer *l, IrValue *value) {
    if (ir_is_number(value)) {
        char bytes[] = {(char)(value->number >> 8), (char)value->number};
        return ir_bytes(l->ir, (Str){bytes, sizeof(bytes)});
    }
    return emit_extract(l, EMIT(l, IR_ITOB, value), 6, 2);
}

IrValue *emit_join(Lowerer *l, IrValues parts) {
    IrValue *joined = NULL;
    for (size_t index = 0; index < parts.count;) {
        IrValue *part = parts.items[index++];
        if (ir_is_bytes(part)) {
            Buffer run = {.arena = l->arena};
            buffer_add(&run, part->bytes);
            while (index < parts.count && ir_is_bytes(parts.items[index]) &&
                   run.length + parts.items[index]->bytes.length <= AVM_MAX_BYTES) {
                buffer_add(&run, parts.items[index++]->bytes);
            }
            part = ir_bytes(l->ir, buffer_str(&run));
        }
        joined = joined ? EMIT(l, IR_CONCAT, joined, part) : part;
    }
    return joined ? joined : ir_bytes(l->ir, STR(""));
}

IrValues emit_call(Lowerer *l, IrFunction *callee, IrValues arguments, WTypeList results) {
    IrInstruction *call =
        emit_instruction(l, IR_CALL, ir_values(l->arena, arguments.items, arguments.count));
    call->callee = callee;
    VEC_EACH (leaf, results) {
        ir_add_result(l->ir, call, leaf_type(*leaf));
    }
    return ir_values(l->arena, call->results.items, call->results.count);
}

IrBlock *block_new(Lowerer *l) {
    return ir_block(l->ir);
}

// While a function is lowered, `data` is set in a block that may get further entries.
IrBlock *block_new_open(Lowerer *l) {
    IrBlock *block = block_new(l);
    block->data = block;
    return block;
}

void block_enter(Lowerer *l, IrBlock *block) {
    l->frame->block = block;
}

IrBlock *block_end(Lowerer *l, IrEnding ending, IrValues operands) {
    IrBlock *block = l->frame->block;
    block->ending = ending;
    block->last.arguments = ir_values(l->arena, operands.items, operands.count);
    block->last.span = l->span;
    block_enter(l, block_new(l));
    return block;
}

static bool is_unreachable(const Lowerer *l) {
    const IrBlock *block = l->frame->block;
    return !block->entries.count && !block->data && block != l->frame->function->blocks.items[0];
}

void block_jump(Lowerer *l, IrBlock *target) {
    if (is_unreachable(l)) {
        block_end(l, IR_FAIL, (IrValues){0});
    } else {
        ir_add_edge(l->ir, block_end(l, IR_JUMP, (IrValues){0}), target);
    }
}

void block_branch(Lowerer *l, IrValue *condition, IrBlock *yes, IrBlock *no) {
    if (ir_is_number(condition)) {
        block_jump(l, condition->number ? yes : no);
        return;
    }
    IrBlock *block = block_end(l, IR_BRANCH, IR_VALUES(l->arena, condition));
    ir_add_edge(l->ir, block, yes);
    ir_add_edge(l->ir, block, no);
}

void block_continue(Lowerer *l, IrBlock *block) {
    block_jump(l, block);
    block_enter(l, block);
}

IrBlock *block_if(Lowerer *l, IrValue *condition) {
    IrBlock *body = block_new(l);
    IrBlock *after = block_new(l);
    block_branch(l, condition, body, after);
    block_enter(l, body);
    return after;
}

CountedLoop loop_begin(Lowerer *l, IrValue *start, IrValue *stop, IrValue *step) {
    CountedLoop loop = {variable_new(l, IR_UINT), .step = step};
    loop.test = block_new_open(l);
    variable_set(l, loop.counter, start);
    block_continue(l, loop.test);
    loop.index = variable_get(l, loop.counter);
    loop.exit = block_if(l, EMIT(l, IR_LT, loop.index, stop));
    return loop;
}

void loop_end(Lowerer *l, CountedLoop loop) {
    variable_set(l, loop.counter, EMIT(l, IR_ADD, loop.index, loop.step));
    block_jump(l, loop.test);
    block_enter(l, loop.exit);
}
