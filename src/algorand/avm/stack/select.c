// Prepares a function's blocks for the stack: picks the forms of ops that have immediates, and
// arranges that operands are pushed in the order in which they are taken.
#include "algorand/avm/stack/code.h"

#include <inttypes.h>

// `kept` has a letter for each operand: `s` stays on the stack, and `i` becomes an immediate. In
// `order`, `f` is the op's own immediates, and a digit is one of those operands.
static const struct {
    const char *general;
    const char *kept;
    const char *special;
    const char *order;
} forms[] = {
    {"extract3", "sii", "extract", "12"}, {"substring3", "sii", "substring", "12"},
    {"replace3", "sis", "replace2", "1"}, {"suffix", "si", "extract", "1z"},
    {"txnas", "i", "txna", "f0"},         {"gtxns", "i", "gtxn", "0f"},
    {"gtxnsas", "ii", "gtxna", "0f1"},    {"gtxnsas", "is", "gtxnas", "0f"},
    {"gtxnsas", "si", "gtxnsa", "f1"},    {"itxnas", "i", "itxna", "f0"},
    {"gitxnas", "i", "gitxna", "f0"},     {"args", "i", "arg", "0"},
    {"loads", "i", "load", "0"},          {"stores", "is", "store", "0"},
    {"gaids", "i", "gaid", "0"},          {"gloadss", "ii", "gload", "01"},
    {"gloadss", "si", "gloads", "1"},
};

static bool fits_form(const IrInstruction *instruction, size_t form) {
    if (instruction->name[0] != forms[form].general[0] ||
        strcmp(instruction->name, forms[form].general) != 0) {
        return false;
    }
    for (size_t index = 0; index < instruction->arguments.count; index++) {
        const IrValue *operand = instruction->arguments.items[index];
        if (forms[form].kept[index] == 'i' &&
            (!ir_is_number(operand) || operand->number > AVM_MAX_IMMEDIATE)) {
            return false;
        }
    }
    // As an immediate, a length of zero means all the rest; and the assembler refuses a substring
    // that ends before it starts.
    IrValue **operands = instruction->arguments.items;
    return instruction->op == IR_EXTRACT     ? operands[2]->number > 0
           : instruction->op == IR_SUBSTRING ? operands[1]->number <= operands[2]->number
                                             : true;
}

static void use_form(Arena *arena, IrInstruction *instruction, size_t form) {
    IrValue **operands = instruction->arguments.items;
    StrList words = {0};
    for (const char *part = forms[form].order; *part; part++) {
        VEC_PUSH(arena, &words,
                 *part == 'f'   ? str_from(instruction->immediates)
                 : *part == 'z' ? STR("0")
                                : str_format(arena, "%" PRIu64, operands[*part - '0']->number));
    }
    size_t kept = 0;
    for (size_t index = 0; index < instruction->arguments.count; index++) {
        if (forms[form].kept[index] == 's') {
            operands[kept++] = operands[index];
        }
    }
    instruction->arguments.count = kept;
    instruction->immediates = str_join(arena, words, STR(" ")).data;
    instruction->name = forms[form].special;
}

static void select_form(Arena *arena, IrInstruction *instruction) {
    for (size_t form = 0; form < COUNT_OF(forms); form++) {
        if (fits_form(instruction, form)) {
            use_form(arena, instruction, form);
            return;
        }
    }
}

// A match on small numbers that leave few gaps is shorter as a table.
static void select_switch(IrProgram *program, IrBlock *block) {
    size_t cases = block->edges.count - 1;
    uint64_t size = 0;
    for (size_t index = 0; index < cases; index++) {
        const IrValue *value = block->last.arguments.items[index];
        if (!ir_is_number(value) ||
            value->number >= MIN(cases + cases / 2 + 1, AVM_MAX_IMMEDIATE)) {
            return;
        }
        size = MAX(size, value->number + 1);
    }
    IrEdges table = {0};
    for (uint64_t wanted = 0; wanted <= size; wanted++) {
        size_t index = 0;
        while (index < cases && !ir_is(block->last.arguments.items[index], wanted)) {
            index++;
        }
        IrEdge *edge = arena_copy(program->arena, block->edges.items[index], sizeof(IrEdge));
        VEC_PUSH(program->arena, &table, edge);
    }
    block->ending = IR_SWITCH;
    block->edges = table;
    block->last.arguments = IR_VALUES(program->arena, VEC_LAST(block->last.arguments));
}

// The operand that an instruction could follow at once, to take it while it is still on top.
// `count` of a value is the position of its instruction.
static const IrValue *anchor_of(const IrInstruction *instruction, const IrBlock *block) {
    if (!instruction->removable || ir_ops[instruction->op].behaviour > IR_PARTIAL ||
        instruction->results.count != 1) {
        return NULL;
    }
    const IrValue *anchor = NULL;
    VEC_EACH (slot, instruction->arguments) {
        const IrValue *operand = *slot;
        if (ir_is_free(operand)) {
            continue;
        }
        if (operand->uses != 1 || operand->block != block || !operand->definition ||
            operand->definition->results.count != 1) {
            return NULL;
        }
        anchor = !anchor || operand->count > anchor->count ? operand : anchor;
    }
    return anchor;
}

// Moves harmless instructions up to their operands, which keeps few values waiting on the stack.
static void hoist(Arena *arena, IrBlock *block) {
    size_t count = block->instructions.count;
    IrInstructions *groups = ARENA_ARRAY(arena, IrInstructions, count);
    for (size_t index = 0; index < count; index++) {
        IrInstruction *instruction = block->instructions.items[index];
        const IrValue *anchor = anchor_of(instruction, block);
        int32_t position = anchor ? anchor->count : (int32_t)index;
        VEC_PUSH(arena, &groups[position], instruction);
        VEC_EACH (result, instruction->results) {
            (*result)->count = position;
        }
    }
    size_t next = 0;
    for (size_t index = 0; index < count; index++) {
        VEC_EACH (instruction, groups[index]) {
            block->instructions.items[next++] = *instruction;
        }
    }
}

// A value of the block in hand, in the order in which values would lie on the stack.
typedef struct {
    IrValue *value;
    size_t start; // of the run of instructions that makes it and leaves nothing else
} Pending;

typedef struct {
    IrProgram *program;
    Arena *arena;
    IrBlock *block;
    VEC(Pending) pending;
    IrInstructions *early; // by position: the copies to make before it, the last first
} Planner;

// While planning, `count` of a value of the block is how many of its uses are still to come, and
// `mark` the position of its instruction.
static bool is_local(const Planner *planner, const IrValue *value) {
    return value->definition && value->block == planner->block;
}

static void drop_finished(Planner *planner) {
    while (planner->pending.count && VEC_LAST(planner->pending).value->count == 0) {
        planner->pending.count--;
    }
}

static void push_early(Planner *planner, IrValue **operand, size_t position, Span span) {
    IrProgram *program = planner->program;
    IrInstruction *copy =
        ir_instruction(program, IR_COPY, IR_VALUES(program->arena, *operand), span);
    *operand = ir_add_result(program, copy, (*operand)->type);
    VEC_PUSH(planner->arena, &planner->early[position], copy);
}

// Where an operand is made just before it is taken, those before it are pushed before it is made.
static size_t plan_instruction(Planner *planner, IrInstruction *instruction, size_t position) {
    size_t start = position;
    bool can_push = true;
    bool is_symmetric = ir_op_mirrored(instruction->op) != IR_OTHER;
    for (size_t index = instruction->arguments.count; index-- > 0;) {
        IrValue **operand = &instruction->arguments.items[index];
        bool local = is_local(planner, *operand);
        drop_finished(planner);
        (*operand)->count -= local;
        if (local && (*operand)->count == 0 && VEC_LAST(planner->pending).value == *operand) {
            start = VEC_POP(&planner->pending).start;
            can_push = (*operand)->definition->results.items[0] == *operand;
        } else if (start < position && can_push && !is_symmetric) {
            can_push = !local || (*operand)->mark < start;
            if (can_push) {
                push_early(planner, operand, start, instruction->span);
            }
        }
    }
    return start;
}

static void plan_block(IrProgram *program, Arena *arena, IrBlock *block) {
    IrInstructions instructions = block->instructions;
    Planner planner = {program, arena, block};
    planner.early = ARENA_ARRAY(arena, IrInstructions, instructions.count + 1);
    for (size_t position = 0; position < instructions.count; position++) {
        size_t start = plan_instruction(&planner, instructions.items[position], position);
        VEC_EACH (result, instructions.items[position]->results) {
            (*result)->count = (int32_t)(*result)->uses;
            (*result)->mark = (uint32_t)position;
            VEC_PUSH(arena, &planner.pending, {*result, start});
        }
    }
    if (block->ending != IR_RETURN) {
        plan_instruction(&planner, &block->last, instructions.count);
    }
    block->instructions = (IrInstructions){0};
    for (size_t position = 0; position < instructions.count; position++) {
        while (planner.early[position].count) {
            ir_append(program, block, VEC_POP(&planner.early[position]));
        }
        ir_append(program, block, instructions.items[position]);
        VEC_EACH (result, instructions.items[position]->results) {
            (*result)->mark = 0;
        }
    }
}

void code_select(IrProgram *program, IrFunction *function, int level) {
    Arena *arena = arena_create_child(program->arena);
    VEC_EACH (block, function->blocks) {
        VEC_EACH (instruction, (*block)->instructions) {
            select_form(program->arena, *instruction);
        }
        if ((*block)->ending == IR_MATCH) {
            select_switch(program, *block);
        }
    }
    ir_analyse(program, function);
    VEC_EACH (block, function->blocks) {
        if (level > 0) {
            hoist(arena, *block);
        }
        plan_block(program, arena, *block);
    }
    ir_analyse(program, function);
    arena_destroy(arena);
}
