// One walk down the dominator tree that folds, simplifies and shares computations, reuses reads
// of storage, and drops checks that have already been made.
#include "algorand/avm/ir/passes.h"

#define MAX_SHARED_OPERANDS 3
// Each bounds the work per instruction or block.
#define MAX_REMEMBERED_READS 32
#define MAX_BLOCKS_BETWEEN 200

typedef struct {
    uintptr_t op;
    const char *immediates;
    IrValue *operands[MAX_SHARED_OPERANDS];
} Key;

// What a read of storage would give, as an immutable list.
typedef struct Memory Memory;

struct Memory {
    Key key;
    IrValue *results[2];
    const Memory *older;
};

typedef struct {
    IrRewriter rewriter;
    IrProgram *program;
    Arena *arena;
    IrBlocks *children; // in the dominator tree, by index
    unsigned *writes;   // of each block, by index
    IrFacts facts;
    Map computed; // Key -> IrInstruction, or NULL once out of scope
    VEC(const Key *) in_scope;
    const Memory *memory;
    bool changed;
} Walk;

static Str key_bytes(const Key *key) {
    return (Str){(const char *)key, sizeof(*key)};
}

static Key key_of(const IrInstruction *instruction) {
    Key key = {.op = instruction->op, .immediates = instruction->immediates};
    for (size_t index = 0; index < instruction->arguments.count; index++) {
        key.operands[index] = instruction->arguments.items[index];
    }
    return key;
}

static void replace(Walk *walk, IrValue *value, IrValue *replacement) {
    replacement->uses += value->uses;
    value->replacement = replacement;
    walk->changed = true;
}

static void resolve_operands(Walk *walk, IrValues operands) {
    VEC_EACH (operand, operands) {
        IrValue *value = ir_resolve(*operand);
        if (value->type == IR_UINT && value->kind != IR_CONSTANT &&
            value->range.low == value->range.high) {
            value = ir_uint(walk->program, value->range.low);
            walk->changed = true;
        }
        *operand = value;
    }
}

static unsigned store_of(uintptr_t read) {
    return read == IR_GLOBAL_GET  ? IR_STORE_GLOBAL
           : read == IR_LOCAL_GET ? IR_STORE_LOCAL
           : read == IR_LOAD      ? IR_STORE_SCRATCH
                                  : IR_STORE_BOX;
}

// Which operand of a read, or of a write, names the entry.
static size_t name_position(uintptr_t op) {
    return op == IR_LOCAL_GET ? 2
                              : op == IR_GLOBAL_GET || op == IR_LOCAL_PUT || op == IR_LOCAL_DELETE;
}

// Forgets reads of `stores`, but for those of entries that are certainly not `name`.
static const Memory *forget(Walk *walk, const Memory *memory, unsigned stores,
                            const IrValue *name) {
    if (!memory || !stores) {
        return memory;
    }
    const Memory *older = forget(walk, memory->older, stores, name);
    const IrValue *own = memory->key.operands[name_position(memory->key.op)];
    bool differs = name && own != name && own->kind == IR_CONSTANT && name->kind == IR_CONSTANT;
    if ((store_of(memory->key.op) & stores) && !differs) {
        return older;
    }
    if (older == memory->older) {
        return memory;
    }
    Memory *copy = arena_copy(walk->arena, memory, sizeof(Memory));
    copy->older = older;
    return copy;
}

static void remember(Walk *walk, Key key, IrValue *first, IrValue *second) {
    size_t count = 0;
    for (const Memory *memory = walk->memory; memory; memory = memory->older) {
        count++;
    }
    const Memory *older = count < MAX_REMEMBERED_READS ? walk->memory : NULL;
    walk->memory = ARENA_MAKE(walk->arena, Memory, key, {first, second}, older);
}

static void note_write(Walk *walk, const IrInstruction *write) {
    IrOp op = write->op;
    IrValue **operands = write->arguments.items;
    bool is_named = op >= IR_GLOBAL_PUT && op <= IR_STORE;
    walk->memory =
        forget(walk, walk->memory, ir_writes(write), is_named ? operands[name_position(op)] : NULL);
    IrValue *zero = ir_uint(walk->program, 0);
    IrValue *one = ir_uint(walk->program, 1);
    if (op == IR_GLOBAL_PUT) {
        remember(walk, (Key){IR_GLOBAL_GET, NULL, {zero, operands[0]}}, operands[1], one);
    } else if (op == IR_LOCAL_PUT) {
        remember(walk, (Key){IR_LOCAL_GET, NULL, {operands[0], zero, operands[1]}}, operands[2],
                 one);
    } else if (op == IR_BOX_PUT) {
        remember(walk, (Key){IR_BOX_GET, NULL, {operands[0]}}, operands[1], one);
    } else if (op == IR_STORE) {
        remember(walk, (Key){IR_LOAD, NULL, {operands[0]}}, operands[1], NULL);
    }
}

static bool reuse_read(Walk *walk, IrInstruction *read) {
    Key key = key_of(read);
    IrValue **results = read->results.items;
    for (const Memory *memory = walk->memory; memory; memory = memory->older) {
        if (memcmp(&memory->key, &key, sizeof(key)) == 0 &&
            memory->results[0]->type == results[0]->type) {
            for (size_t index = 0; index < read->results.count; index++) {
                replace(walk, results[index], ir_resolve(memory->results[index]));
            }
            return true;
        }
    }
    remember(walk, key, results[0], read->results.count > 1 ? results[1] : NULL);
    return false;
}

static bool reuse_computation(Walk *walk, IrInstruction *instruction) {
    Key key = key_of(instruction);
    const IrInstruction *earlier = map_get_str(&walk->computed, key_bytes(&key));
    if (earlier) {
        for (size_t index = 0; index < instruction->results.count; index++) {
            replace(walk, instruction->results.items[index], earlier->results.items[index]);
        }
        return true;
    }
    const Key *kept = arena_copy(walk->arena, &key, sizeof(key));
    map_put_str(walk->arena, &walk->computed, key_bytes(kept), instruction);
    VEC_PUSH(walk->arena, &walk->in_scope, kept);
    return false;
}

static bool is_needless_check(Walk *walk, IrInstruction *check) {
    IrValue *condition = ir_simplify_condition(check->arguments.items[0]);
    walk->changed |= condition != check->arguments.items[0];
    check->arguments.items[0] = condition;
    if (condition->range.low > 0) {
        walk->changed = true;
        return true;
    }
    ir_assume(&walk->facts, condition, true);
    return false;
}

// The key of the box that still holds `content`, if that may be too large to fetch and nothing
// needs all of it. Otherwise NULL.
static IrValue *oversize_box(const Walk *walk, const IrValue *content) {
    if (!content->is_oversize || (uint32_t)content->count != content->uses) {
        return NULL;
    }
    for (const Memory *memory = walk->memory; memory; memory = memory->older) {
        if (memory->key.op == IR_BOX_GET && memory->results[0] == content) {
            return memory->key.operands[0];
        }
    }
    return NULL;
}

static bool reads_part(IrOp op) {
    return op == IR_LENGTH || op == IR_EXTRACT || op == IR_SUBSTRING || op == IR_SUFFIX ||
           (op >= IR_GET_BYTE && op <= IR_GET_UINT64);
}

// Sets `count` of each such content to the number of its uses that need only a part of it.
static void count_partial_uses(const IrInstruction *instruction) {
    if (instruction->op == IR_BOX_GET) {
        instruction->results.items[0]->count = 0;
    } else if (reads_part(instruction->op) || instruction->op == IR_REPLACE) {
        instruction->arguments.items[0]->count += instruction->arguments.items[0]->is_oversize;
    }
}

#define EMIT(op, ...)                                                                              \
    walk->rewriter.emit(&walk->rewriter, (op), IR_VALUES(walk->program->arena, __VA_ARGS__), read)

static IrValue *box_length(Walk *walk, IrValue *key, const IrInstruction *read) {
    IrInstruction *length = ir_instruction(walk->program, IR_BOX_LENGTH,
                                           IR_VALUES(walk->program->arena, key), read->span);
    ir_add_result(walk->program, length, IR_UINT);
    ir_add_result(walk->program, length, IR_UINT);
    ir_append(walk->program, walk->rewriter.block, length);
    return length->results.items[0];
}

static IrValue *read_from_box(Walk *walk, IrValue *key, const IrInstruction *read) {
    IrValue **operands = read->arguments.items;
    switch (read->op) {
    case IR_LENGTH:
        return box_length(walk, key, read);
    case IR_EXTRACT:
        return EMIT(IR_BOX_EXTRACT, key, operands[1], operands[2]);
    case IR_SUBSTRING:
    case IR_SUFFIX: {
        IrValue *end = read->op == IR_SUFFIX ? box_length(walk, key, read) : operands[2];
        return EMIT(IR_BOX_EXTRACT, key, operands[1], EMIT(IR_SUBTRACT, end, operands[1]));
    }
    default:
        return EMIT(IR_BTOI, EMIT(IR_BOX_EXTRACT, key, operands[1],
                                  ir_uint(walk->program, 1U << (read->op - IR_GET_BYTE))));
    }
}

// Code that fetches such a box can only run if each use is turned into one of the box itself.
static IrValue *use_box_in_place(Walk *walk, IrInstruction *instruction) {
    IrOp op = instruction->op;
    IrValue **operands = instruction->arguments.items;
    IrValue **content = instruction->results.items;
    if (op == IR_BOX_GET && (*content)->is_oversize && !(*content)->uses) {
        ir_set_op(instruction, IR_BOX_LENGTH);
        *content = ir_value(walk->program, IR_RESULT, IR_UINT);
        (*content)->definition = instruction;
    }
    IrInstruction *change = op == IR_BOX_PUT ? ir_made_by(operands[1], IR_REPLACE) : NULL;
    if (change && oversize_box(walk, ir_argument(change, 0)) == operands[0]) {
        ir_set_op(instruction, IR_BOX_REPLACE);
        instruction->arguments = IR_VALUES(walk->program->arena, operands[0],
                                           ir_argument(change, 1), ir_argument(change, 2));
        change->removable = walk->changed = true;
    }
    IrValue *key = reads_part(op) ? oversize_box(walk, operands[0]) : NULL;
    return key ? read_from_box(walk, key, instruction) : NULL;
}

static bool is_needless(Walk *walk, IrInstruction *instruction) {
    IrValue *simpler = use_box_in_place(walk, instruction);
    IrBehaviour behaviour = ir_ops[instruction->op].behaviour;
    if (instruction->op == IR_ASSERT) {
        return is_needless_check(walk, instruction);
    }
    if (behaviour == IR_EFFECT) {
        note_write(walk, instruction);
        return false;
    }
    simpler = simpler ? simpler : ir_fold(walk->program, instruction);
    simpler = simpler ? simpler : ir_simplify(&walk->rewriter, instruction);
    IrValue *result = instruction->results.items[0];
    if (!simpler) {
        ir_infer_range(instruction);
        if (instruction->removable && instruction->results.count == 1 && result->type == IR_UINT &&
            result->range.low == result->range.high) {
            simpler = ir_uint(walk->program, result->range.low);
        }
    }
    if (simpler) {
        replace(walk, result, simpler);
        return true;
    }
    return behaviour == IR_READ ? reuse_read(walk, instruction)
                                : reuse_computation(walk, instruction);
}

static void visit_instruction(Walk *walk, IrInstruction *instruction) {
    context_check_stack(walk->program->context, instruction->span);
    resolve_operands(walk, instruction->arguments);
    if (!is_needless(walk, instruction)) {
        ir_append(walk->program, walk->rewriter.block, instruction);
    }
}

static IrValue *emit(IrRewriter *rewriter, IrOp op, IrValues arguments,
                     const IrInstruction *origin) {
    IrInstruction *instruction = ir_instruction(rewriter->program, op, arguments, origin->span);
    instruction->message = origin->message;
    IrType type = ir_ops[op].type ? ir_ops[op].type : origin->results.items[0]->type;
    IrValue *result = ir_add_result(rewriter->program, instruction, type);
    visit_instruction((Walk *)rewriter, instruction);
    return ir_resolve(result);
}

static void assume_edge(Walk *walk, const IrEdge *edge) {
    const IrBlock *from = edge->from;
    if (from->ending == IR_BRANCH) {
        ir_assume(&walk->facts, from->last.arguments.items[0], edge == from->edges.items[0]);
    }
}

// Leads an edge past a block that only tests what is already known on it.
static void thread_edge(Walk *walk, IrEdge *edge) {
    const IrBlock *test = edge->to;
    if (test->ending != IR_BRANCH || test->instructions.count || test->parameters.count ||
        test->index <= edge->from->index) {
        return;
    }
    size_t known = walk->facts.saved.count;
    assume_edge(walk, edge);
    IrRange range = ir_argument(&test->last, 0)->range;
    ir_forget(&walk->facts, known);
    if (range.low > 0 || range.high == 0) {
        const IrEdge *taken = test->edges.items[range.high == 0];
        edge->to = taken->to;
        edge->arguments =
            ir_values(walk->program->arena, taken->arguments.items, taken->arguments.count);
        walk->changed = true;
    }
}

static void visit_ending(Walk *walk, IrBlock *block) {
    resolve_operands(walk, block->last.arguments);
    if (block->ending != IR_BRANCH && block->ending != IR_EXIT) {
        return;
    }
    IrValue **condition = &block->last.arguments.items[0];
    IrValue *before = *condition;
    *condition = ir_simplify_condition(*condition);
    if (block->ending == IR_BRANCH && ir_made_by(*condition, IR_NOT)) {
        *condition = ir_argument((*condition)->definition, 0);
        IrEdge *first = block->edges.items[0];
        block->edges.items[0] = block->edges.items[1];
        block->edges.items[1] = first;
    }
    if ((*condition)->range.low > 0) {
        *condition = ir_uint(walk->program, 1);
    }
    walk->changed |= *condition != before;
}

// What may be written on the way from a block's dominator to it.
static unsigned writes_before(Walk *walk, IrBlock *block, const IrBlock *dominator) {
    uint32_t mark = ++walk->program->mark;
    IrBlock *found[MAX_BLOCKS_BETWEEN] = {block};
    size_t count = 1;
    unsigned writes = 0;
    for (size_t next = 0; next < count; next++) {
        VEC_EACH (edge, found[next]->entries) {
            IrBlock *from = (*edge)->from;
            if (from == dominator || from->mark == mark) {
                continue;
            }
            if (count == MAX_BLOCKS_BETWEEN) {
                return IR_STORE_ALL;
            }
            from->mark = mark;
            writes |= walk->writes[from->index];
            found[count++] = from;
        }
    }
    return writes;
}

static void bound_parameters(IrBlock *block) {
    for (size_t index = 0; block->entries.count && index < block->parameters.count; index++) {
        IrValue *parameter = block->parameters.items[index];
        IrRange range = {UINT64_MAX, 0};
        VEC_EACH (edge, block->entries) {
            // An edge that was led elsewhere is still listed here.
            IrRange own = (*edge)->to == block ? ir_resolve((*edge)->arguments.items[index])->range
                                               : parameter->range;
            range = (IrRange){MIN(range.low, own.low), MAX(range.high, own.high)};
        }
        range =
            (IrRange){MAX(range.low, parameter->range.low), MIN(range.high, parameter->range.high)};
        parameter->range = range.low <= range.high ? range : parameter->range;
    }
}

static void visit_block(Walk *walk, IrBlock *block) {
    context_check_stack(walk->program->context, block->last.span);
    size_t known = walk->facts.saved.count;
    size_t computed = walk->in_scope.count;
    bound_parameters(block);
    if (block->entries.count == 1) {
        assume_edge(walk, block->entries.items[0]);
    }
    IrInstructions instructions = block->instructions;
    block->instructions = (IrInstructions){0};
    walk->rewriter.block = block;
    VEC_EACH (instruction, instructions) {
        visit_instruction(walk, *instruction);
    }
    visit_ending(walk, block);
    VEC_EACH (edge, block->edges) {
        thread_edge(walk, *edge);
    }
    const Memory *memory = walk->memory;
    VEC_EACH (child, walk->children[block->index]) {
        walk->memory =
            memory ? forget(walk, memory, writes_before(walk, *child, block), NULL) : NULL;
        visit_block(walk, *child);
    }
    ir_forget(&walk->facts, known);
    while (walk->in_scope.count > computed) {
        map_put_str(walk->arena, &walk->computed, key_bytes(VEC_POP(&walk->in_scope)), NULL);
    }
}

bool ir_simplify_values(IrProgram *program, IrFunction *function) {
    Arena *arena = arena_create_child(program->arena);
    size_t count = function->blocks.count;
    Walk walk = {{program, .emit = emit}, program, arena, .facts = {.arena = arena}};
    walk.children = ARENA_ARRAY(arena, IrBlocks, count);
    walk.writes = ARENA_ARRAY(arena, unsigned, count);
    const uint32_t *dominators = ir_dominators(arena, function);
    VEC_EACH (block, function->blocks) {
        if ((*block)->index > 0) {
            VEC_PUSH(arena, &walk.children[dominators[(*block)->index]], *block);
        }
        VEC_EACH (instruction, (*block)->instructions) {
            walk.writes[(*block)->index] |= ir_writes(*instruction);
            count_partial_uses(*instruction);
        }
    }
    visit_block(&walk, function->blocks.items[0]);
    arena_destroy(arena);
    ir_analyse(program, function);
    return walk.changed;
}
