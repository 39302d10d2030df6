// Optimisations across functions: inlining, and trimming what calls pass and return.
#include "algorand/avm/ir/passes.h"

#define CALL_BYTES 3
// Bounds the growth from functions that ask to be inlined into each other.
#define MAX_FORCED_BYTES 16384

static size_t operand_bytes(IrValues operands) {
    size_t bytes = 0;
    VEC_EACH (operand, operands) {
        bytes +=
            (*operand)->kind == IR_ENVIRONMENT ? 2 : ir_is_free(*operand) || (*operand)->uses > 1;
    }
    return bytes;
}

// A guess at the size of its code.
static size_t function_bytes(const IrFunction *function) {
    size_t bytes = 0;
    VEC_EACH (block, function->blocks) {
        VEC_EACH (slot, (*block)->instructions) {
            const IrInstruction *instruction = *slot;
            bytes += instruction->callee ? CALL_BYTES : instruction->immediates ? 2 : 1;
            bytes += operand_bytes(instruction->arguments);
        }
        bytes += operand_bytes((*block)->last.arguments) + 2 * (*block)->edges.count;
        bytes += (*block)->index ? 2 * (*block)->parameters.count : 0;
    }
    return bytes;
}

static bool should_inline(const IrInstruction *call, int level) {
    const IrFunction *callee = call->callee;
    if (callee->is_recursive || callee->inlining == IR_INLINE_NEVER) {
        return false;
    }
    size_t calls = callee->calls.count;
    if (calls == 1) {
        return true;
    }
    size_t bytes = function_bytes(callee);
    if (callee->inlining == IR_INLINE_ALWAYS) {
        return bytes <= MAX_FORCED_BYTES;
    }
    // A call also costs two ops to run, which is worth some bytes.
    size_t allowance = CALL_BYTES + (level > 1 ? 2 : 1);
    bool all_constant = call->arguments.count > 0 && callee->blocks.count == 1 && !callee->writes;
    VEC_EACH (argument, call->arguments) {
        all_constant = all_constant && (*argument)->kind == IR_CONSTANT;
    }
    return bytes * (calls - 1) <= allowance * calls + 1 || (all_constant && bytes <= 3 * allowance);
}

// While a function is copied, `data` of each of its values and blocks is the copy.
static IrValues copy_uses(IrProgram *program, IrValues values) {
    IrValues copy = ir_values(program->arena, values.items, values.count);
    VEC_EACH (value, copy) {
        *value = ir_is_free(*value) ? *value : (*value)->data;
    }
    return copy;
}

static void pair(IrValue *original, IrValue *copy) {
    copy->range = original->range;
    copy->is_oversize = original->is_oversize;
    original->data = copy;
}

static void copy_instruction(IrProgram *program, const IrInstruction *original, IrBlock *block) {
    IrInstruction *copy = arena_copy(program->arena, original, sizeof(*original));
    copy->arguments = copy_uses(program, original->arguments);
    copy->results = (IrValues){0};
    VEC_EACH (result, original->results) {
        pair(*result, ir_add_result(program, copy, (*result)->type));
    }
    ir_append(program, block, copy);
}

static void copy_block(IrProgram *program, const IrBlock *original, IrBlock *after,
                       bool is_last_copy) {
    IrBlock *copy = original->data;
    VEC_EACH (instruction, original->instructions) {
        copy_instruction(program, *instruction, copy);
        if ((*instruction)->callee && !is_last_copy) {
            VEC_PUSH(program->arena, &(*instruction)->callee->calls, VEC_LAST(copy->instructions));
        }
    }
    copy->ending = original->ending;
    copy->last = original->last;
    copy->last.arguments = copy_uses(program, original->last.arguments);
    VEC_EACH (edge, original->edges) {
        ir_add_edge(program, copy, (*edge)->to->data)->arguments =
            copy_uses(program, (*edge)->arguments);
    }
    if (copy->ending == IR_RETURN) {
        copy->ending = IR_JUMP;
        ir_add_edge(program, copy, after)->arguments = copy->last.arguments;
        copy->last.arguments = (IrValues){0};
    }
}

// Ends `block` with the callee's body, and gives the block in which the caller goes on.
static IrBlock *inline_call(IrProgram *program, IrBlock *block, const IrInstruction *call) {
    const IrFunction *callee = call->callee;
    IrBlock *after = ir_block(program);
    VEC_EACH (result, call->results) {
        (*result)->replacement = ir_add_parameter(program, after, (*result)->type);
    }
    VEC_EACH (original, callee->blocks) {
        (*original)->data = ir_block(program);
        VEC_EACH (parameter, (*original)->parameters) {
            pair(*parameter, ir_add_parameter(program, (*original)->data, (*parameter)->type));
        }
    }
    VEC_EACH (original, callee->blocks) {
        copy_block(program, *original, after, callee->calls.count == 1);
    }
    after->ending = block->ending;
    after->last = block->last;
    after->edges = block->edges;
    block->ending = IR_JUMP;
    block->last = (IrInstruction){.span = call->span};
    block->edges = (IrEdges){0};
    ir_add_edge(program, block, callee->blocks.items[0]->data)->arguments = call->arguments;
    return after;
}

bool ir_inline_calls(IrProgram *program, IrFunction *caller, int level) {
    bool changed = false;
    VEC_EACH (slot, caller->blocks) {
        IrBlock *block = *slot;
        IrInstructions instructions = block->instructions;
        block->instructions.count = 0;
        VEC_EACH (instruction, instructions) {
            if ((*instruction)->callee && should_inline(*instruction, level)) {
                block = inline_call(program, block, *instruction);
                changed = true;
            } else {
                ir_append(program, block, *instruction);
            }
        }
    }
    if (changed) {
        ir_analyse(program, caller);
    }
    return changed;
}

static bool trim_parameter(IrFunction *function, size_t index) {
    IrValue *parameter = function->blocks.items[0]->parameters.items[index];
    IrValue *common = ir_argument(function->calls.items[0], index);
    IrRange range = common->range;
    VEC_EACH (call, function->calls) {
        IrValue *argument = ir_argument(*call, index);
        common = argument == common ? common : NULL;
        range =
            (IrRange){MIN(range.low, argument->range.low), MAX(range.high, argument->range.high)};
    }
    if (common && ir_is_free(common)) {
        parameter->replacement = common;
        common->uses += parameter->uses;
    } else if (parameter->uses) {
        parameter->range = range;
        return false;
    }
    ir_remove_parameter(function->blocks.items[0], index);
    VEC_EACH (call, function->calls) {
        ir_values_remove(&(*call)->arguments, index);
    }
    return true;
}

// What a call is known to return: the result itself, unless it is always one of the arguments or
// one constant.
static IrValue *known_result(const IrInstruction *call, size_t index, IrValue *common) {
    IrValues parameters = call->callee->blocks.items[0]->parameters;
    for (size_t position = 0; position < parameters.count; position++) {
        if (parameters.items[position] == common) {
            return ir_argument(call, position);
        }
    }
    return common && ir_is_free(common) ? common : call->results.items[index];
}

static bool trim_result(IrFunction *function, size_t index) {
    IrValue *common = NULL;
    IrRange range = {UINT64_MAX, 0};
    VEC_EACH (block, function->blocks) {
        if ((*block)->ending == IR_RETURN) {
            IrValue *value = ir_argument(&(*block)->last, index);
            common = range.low > range.high || value == common ? value : NULL;
            range = (IrRange){MIN(range.low, value->range.low), MAX(range.high, value->range.high)};
        }
    }
    bool is_used = false;
    VEC_EACH (call, function->calls) {
        IrValue *result = (*call)->results.items[index];
        IrValue *known = known_result(*call, index, common);
        result->range = range.low <= range.high ? range : result->range;
        if (known != result) {
            result->replacement = known;
            known->uses += result->uses;
        }
        is_used |= known == result && result->uses;
    }
    if (is_used) {
        return false;
    }
    VEC_EACH (call, function->calls) {
        ir_values_remove(&(*call)->results, index);
    }
    VEC_EACH (block, function->blocks) {
        if ((*block)->ending == IR_RETURN) {
            ir_values_remove(&(*block)->last.arguments, index);
        }
    }
    return true;
}

bool ir_trim_signatures(IrProgram *program) {
    bool changed = false;
    VEC_EACH (slot, program->functions) {
        IrFunction *function = *slot;
        if (function->calls.count == 0) {
            continue;
        }
        for (size_t index = function->calls.items[0]->results.count; index-- > 0;) {
            changed |= trim_result(function, index);
        }
        for (size_t index = function->blocks.items[0]->parameters.count; index-- > 0;) {
            changed |= trim_parameter(function, index);
        }
    }
    VEC_EACH (function, program->functions) {
        ir_analyse(program, *function);
    }
    return changed;
}
