// Makes values, instructions and blocks, and knows the plain facts about ops.
#include "algorand/avm/ir/ir.h"

const IrOpInfo ir_ops[IR_OP_COUNT] = {
#define IR_OP(constant, name, behaviour, type) {name, IR_##behaviour, IR_##type},
#include "algorand/avm/ir/ops.def"
};

IrValue *ir_value(IrProgram *program, IrValueKind kind, IrType type) {
    IrValue *value = ARENA_NEW(program->arena, IrValue);
    value->kind = kind;
    value->type = type;
    value->range.high = type == IR_BYTES ? AVM_MAX_BYTES : UINT64_MAX;
    value->id = program->value_count++;
    return value;
}

IrValue *ir_uint(IrProgram *program, uint64_t number) {
    IrValue *value = map_get_str(&program->numbers, (Str){(const char *)&number, sizeof(number)});
    if (!value) {
        value = ir_value(program, IR_CONSTANT, IR_UINT);
        value->number = number;
        value->range = (IrRange){number, number};
        Str key = {(const char *)&value->number, sizeof(number)};
        map_put_str(program->arena, &program->numbers, key, value);
    }
    return value;
}

IrValue *ir_bytes(IrProgram *program, Str bytes) {
    bytes = bytes.length ? bytes : STR("");
    IrValue *value = map_get_str(&program->byte_strings, bytes);
    if (!value) {
        value = ir_value(program, IR_CONSTANT, IR_BYTES);
        value->bytes = str_copy(program->arena, bytes);
        value->range = (IrRange){bytes.length, bytes.length};
        map_put_str(program->arena, &program->byte_strings, value->bytes, value);
    }
    return value;
}

IrValue *ir_named(IrProgram *program, IrValueKind kind, IrType type, Str text) {
    Str key = str_format(program->arena, "%d %d %.*s", kind, type, STR_ARG(text));
    IrValue *value = map_get_str(&program->named_values, key);
    if (!value) {
        value = ir_value(program, kind, type);
        value->bytes = str_copy(program->arena, text);
        map_put_str(program->arena, &program->named_values, key, value);
    }
    return value;
}

IrValue *ir_add_parameter(IrProgram *program, IrBlock *block, IrType type) {
    IrValue *value = ir_value(program, IR_PARAMETER, type);
    value->block = block;
    VEC_PUSH(program->arena, &block->parameters, value);
    return value;
}

IrValue *ir_add_result(IrProgram *program, IrInstruction *instruction, IrType type) {
    IrValue *value = ir_value(program, IR_RESULT, type);
    value->definition = instruction;
    if (instruction->results.count == 0) {
        instruction->results = ir_values(program->arena, &value, 1);
    } else {
        VEC_PUSH(program->arena, &instruction->results, value);
    }
    return value;
}

IrValues ir_values(Arena *arena, IrValue *const *values, size_t count) {
    return (IrValues){count ? arena_copy(arena, values, count * sizeof(IrValue *)) : NULL, count,
                      count};
}

IrOp ir_op_mirrored(IrOp op) {
    switch (op) {
    case IR_ADD:
    case IR_MULTIPLY:
    case IR_BIT_OR:
    case IR_BIT_XOR:
    case IR_BIT_AND:
    case IR_EQ:
    case IR_NE:
    case IR_BIG_EQ:
    case IR_BIG_NE:
    case IR_AND:
    case IR_OR:
    case IR_BIG_ADD:
    case IR_BIG_MULTIPLY:
    case IR_BYTES_OR:
    case IR_BYTES_XOR:
    case IR_BYTES_AND:
    case IR_ADD_WIDE:
    case IR_MULTIPLY_WIDE:
        return op;
    case IR_LT:
    case IR_LE:
    case IR_BIG_LT:
    case IR_BIG_LE:
        return op + (IR_GT - IR_LT);
    case IR_GT:
    case IR_GE:
    case IR_BIG_GT:
    case IR_BIG_GE:
        return op - (IR_GT - IR_LT);
    default:
        return IR_OTHER;
    }
}

IrOp ir_op_negated(IrOp comparison) {
    static const IrOp opposites[] = {IR_NE, IR_EQ, IR_GE, IR_GT, IR_LE, IR_LT};
    IrOp first = comparison >= IR_BIG_EQ ? IR_BIG_EQ : IR_EQ;
    return first + (opposites[comparison - first] - IR_EQ);
}

IrOp ir_op_named(const char *name) {
    for (IrOp op = IR_ASSERT; op < IR_OP_COUNT; op++) {
        if (op != IR_SUFFIX && strcmp(ir_ops[op].name, name) == 0) {
            return op;
        }
    }
    return IR_OTHER;
}

unsigned ir_writes(const IrInstruction *instruction) {
    switch (instruction->op) {
    case IR_CALL:
        return instruction->callee->writes;
    case IR_GLOBAL_PUT:
    case IR_GLOBAL_DELETE:
        return IR_STORE_GLOBAL;
    case IR_LOCAL_PUT:
    case IR_LOCAL_DELETE:
        return IR_STORE_LOCAL;
    case IR_BOX_PUT:
    case IR_BOX_DELETE:
    case IR_BOX_REPLACE:
    case IR_BOX_RESIZE:
    case IR_BOX_SPLICE:
        return IR_STORE_BOX;
    case IR_STORE:
        return IR_STORE_SCRATCH;
    case IR_INNER_SUBMIT:
        return IR_STORE_GLOBAL | IR_STORE_LOCAL | IR_STORE_BOX;
    case IR_OTHER:
        // Of the ops that write anything that IR_READ ops read, only those on boxes are not listed.
        return strstr(instruction->name, "box") ? IR_STORE_BOX : 0;
    default:
        return 0;
    }
}

void ir_set_op(IrInstruction *instruction, IrOp op) {
    instruction->op = op;
    instruction->name = ir_ops[op].name;
    instruction->removable = ir_ops[op].behaviour == IR_TOTAL;
}

IrInstruction *ir_instruction(IrProgram *program, IrOp op, IrValues arguments, Span span) {
    IrInstruction *instruction =
        ARENA_MAKE(program->arena, IrInstruction, .arguments = arguments, .span = span);
    ir_set_op(instruction, op);
    return instruction;
}

void ir_append(IrProgram *program, IrBlock *block, IrInstruction *instruction) {
    VEC_PUSH(program->arena, &block->instructions, instruction);
}

IrBlock *ir_block(IrProgram *program) {
    return ARENA_NEW(program->arena, IrBlock);
}

IrFunction *ir_function(IrProgram *program, const char *name, Span span) {
    IrFunction *function =
        ARENA_MAKE(program->arena, IrFunction, .name = name, .span = span, .writes = IR_STORE_ALL);
    VEC_PUSH(program->arena, &function->blocks, ir_block(program));
    return function;
}

IrEdge *ir_add_edge(IrProgram *program, IrBlock *from, IrBlock *to) {
    IrEdge *edge = ARENA_MAKE(program->arena, IrEdge, .from = from, .to = to);
    VEC_PUSH(program->arena, &from->edges, edge);
    VEC_PUSH(program->arena, &to->entries, edge);
    return edge;
}

void ir_keep_edge(IrBlock *block, IrEdge *edge) {
    block->ending = IR_JUMP;
    block->last.arguments.count = 0;
    block->edges.items[0] = edge;
    block->edges.count = 1;
}
