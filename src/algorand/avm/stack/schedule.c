// Turns SSA into stack code, by following what each slot of the stack holds.
//
// A value is copied to the top for each use but the last, which moves it. A block with one entry
// starts with the stack that it is left. One with several takes the layout that is cheapest to
// reach from those before it, and every entry is shuffled into that.
#include "algorand/avm/stack/code.h"

#define MAX_CANDIDATES 4

typedef struct {
    CodeBlock *code;
    IrValues live;   // on entry, but for its parameters
    IrValues layout; // of the stack on entry
    IrValues left;   // the stack at the end, once the ending has taken its operands
    bool can_return;
} BlockPlan;

typedef struct {
    Code *code;
    IrProgram *program;
    Arena *arena;
    IrFunction *function;
    BlockPlan *plans;
    // Of the block in hand. `count` of a value is how many of its uses are still to come.
    Lines *lines;
    IrValues stack;
    Span span;
} Scheduler;

static CodeBlock *new_block(Code *code, const IrFunction *function) {
    return ARENA_MAKE(code->arena, CodeBlock, .function = function, .span = function->span);
}

static BlockPlan *plan_of(const Scheduler *scheduler, const IrBlock *block) {
    return &scheduler->plans[block->index];
}

static void note_uses(Scheduler *scheduler, Map *users, IrBlock *block, IrValues values) {
    VEC_EACH (value, values) {
        if (!ir_is_free(*value) && (*value)->block != block) {
            void **blocks = map_slot(scheduler->arena, users, *value);
            *blocks = *blocks ? *blocks : ARENA_NEW(scheduler->arena, IrBlocks);
            VEC_PUSH(scheduler->arena, (IrBlocks *)*blocks, block);
        }
    }
}

// A value is live in each block on a way back from a use to its definition.
static void find_live_values(Scheduler *scheduler) {
    Map users = {0};
    VEC_EACH (block, scheduler->function->blocks) {
        VEC_EACH (instruction, (*block)->instructions) {
            note_uses(scheduler, &users, *block, (*instruction)->arguments);
        }
        note_uses(scheduler, &users, *block, (*block)->last.arguments);
        VEC_EACH (edge, (*block)->edges) {
            note_uses(scheduler, &users, *block, (*edge)->arguments);
        }
    }
    MAP_EACH (entry, users) {
        IrValue *value = (IrValue *)entry->key;
        IrBlocks *pending = entry->value;
        while (pending->count) {
            IrBlock *block = VEC_POP(pending);
            IrValues *live = &plan_of(scheduler, block)->live;
            if (block == value->block || (live->count && VEC_LAST(*live) == value)) {
                continue;
            }
            VEC_PUSH(scheduler->arena, live, value);
            VEC_EACH (edge, block->entries) {
                VEC_PUSH(scheduler->arena, pending, (*edge)->from);
            }
        }
    }
}

// Every block of a cycle lies between the ends of some edge that leads backwards.
static void find_loops_and_returns(Scheduler *scheduler) {
    IrBlocks pending = {0};
    VEC_EACH (block, scheduler->function->blocks) {
        uint32_t end = 0;
        VEC_EACH (edge, (*block)->entries) {
            end = MAX(end, (*edge)->from->index + 1);
        }
        for (uint32_t index = (*block)->index; index < end; index++) {
            scheduler->plans[index].code->loop_depth++;
        }
        if ((*block)->ending == IR_RETURN) {
            VEC_PUSH(scheduler->arena, &pending, *block);
        }
    }
    while (pending.count) {
        IrBlock *block = VEC_POP(&pending);
        for (size_t index = 0;
             !plan_of(scheduler, block)->can_return && index < block->entries.count; index++) {
            VEC_PUSH(scheduler->arena, &pending, block->entries.items[index]->from);
        }
        plan_of(scheduler, block)->can_return = true;
    }
}

static void add_line(Scheduler *scheduler, Line line) {
    line.span = scheduler->span;
    if (line.depth || line.kind <= LINE_DIG) {
        VEC_PUSH(scheduler->program->arena, scheduler->lines, line);
    }
}

static void set_counts(IrValues values, bool adds) {
    VEC_EACH (value, values) {
        if (*value) {
            (*value)->count = adds ? (*value)->count + 1 : 0;
        }
    }
}

static void count_uses(Scheduler *scheduler, const IrBlock *block) {
    set_counts(scheduler->stack, false);
    VEC_EACH (instruction, block->instructions) {
        set_counts((*instruction)->results, false);
        set_counts((*instruction)->arguments, true);
    }
    set_counts(block->last.arguments, true);
    VEC_EACH (edge, block->edges) {
        set_counts((*edge)->arguments, true);
        set_counts(plan_of(scheduler, (*edge)->to)->live, true);
    }
    VEC_EACH (slot, scheduler->stack) {
        *slot = *slot && (*slot)->count ? *slot : NULL;
    }
}

// How many of the first operands are already on top, in order and for the last time.
static size_t operands_in_place(IrValues stack, IrValues operands) {
    for (size_t count = MIN(stack.count, operands.count); count > 0; count--) {
        IrValue **top = stack.items + stack.count - count;
        size_t index = 0;
        while (index < count && top[index] == operands.items[index] && top[index]->count == 1) {
            index++;
        }
        if (index == count) {
            return count;
        }
    }
    return 0;
}

static IrValues without_spare_top(IrValues stack) {
    while (stack.count && !VEC_LAST(stack)) {
        stack.count--;
    }
    return stack;
}

static void pop_spare(Scheduler *scheduler) {
    size_t count = without_spare_top(scheduler->stack).count;
    add_line(scheduler, (Line){LINE_POP, (uint32_t)(scheduler->stack.count - count)});
    scheduler->stack.count = count;
}

// Leaves the operands on top, and takes them off the stack that is followed here.
static void push_operands(Scheduler *scheduler, IrValues operands) {
    size_t placed = operands_in_place(without_spare_top(scheduler->stack), operands);
    if (placed) {
        pop_spare(scheduler);
    }
    for (size_t index = 0; index < operands.count; index++) {
        IrValue *value = operands.items[index];
        value->count--;
        if (ir_is_free(value)) {
            add_line(scheduler, (Line){LINE_PUSH, .value = value});
            VEC_PUSH(scheduler->arena, &scheduler->stack, value);
        } else if (index >= placed) {
            // Copies of it for this very instruction are no source for a move.
            size_t end = scheduler->stack.count - (value->count ? 0 : index);
            while (end > 0 && scheduler->stack.items[end - 1] != value) {
                end--;
            }
            CONTEXT_ASSERT(scheduler->program->context, end > 0);
            add_line(scheduler,
                     code_fetch(scheduler->arena, &scheduler->stack, end - 1, value->count == 0));
        }
    }
    scheduler->stack.count -= operands.count;
}

static void schedule_instruction(Scheduler *scheduler, const IrInstruction *instruction,
                                 bool must_tidy) {
    scheduler->span = instruction->span;
    push_operands(scheduler, instruction->arguments);
    if (instruction->callee) {
        add_line(scheduler, (Line){LINE_CALL, .callee = instruction->callee->data});
    } else if (instruction->op != IR_COPY) {
        add_line(scheduler,
                 (Line){LINE_OP, .op = instruction->op, .name = instruction->name,
                        .immediates = instruction->immediates, .message = instruction->message});
    }
    VEC_EACH (result, instruction->results) {
        VEC_PUSH(scheduler->arena, &scheduler->stack, (*result)->count ? *result : NULL);
    }
    if (instruction->results.count && (must_tidy || without_spare_top(scheduler->stack).count)) {
        pop_spare(scheduler);
    }
}

static void add_shuffle(Scheduler *scheduler, IrValues from, IrValues to, CodeBlock *block) {
    size_t first = block->lines.count;
    code_shuffle(scheduler->program, from, to, &block->lines);
    for (size_t index = first; index < block->lines.count; index++) {
        block->lines.items[index].span = block->span;
    }
}

static uint32_t mark_all(Scheduler *scheduler, IrValues values) {
    uint32_t mark = ++scheduler->program->mark;
    VEC_EACH (value, values) {
        (*value)->mark = mark;
    }
    return mark;
}

// The stack at the start of an edge. Code that never returns may leave spare slots at the bottom
// where they are, unless it is in a loop, where they would pile up.
static IrValues stack_on(Scheduler *scheduler, const IrEdge *edge) {
    const BlockPlan *from = plan_of(scheduler, edge->from);
    IrValues stack = ir_values(scheduler->arena, from->left.items, from->left.count);
    uint32_t mark = mark_all(scheduler, plan_of(scheduler, edge->to)->live);
    VEC_EACH (argument, edge->arguments) {
        (*argument)->mark = mark;
    }
    VEC_EACH (slot, stack) {
        *slot = *slot && (*slot)->mark == mark ? *slot : NULL;
    }
    bool may_forget = !plan_of(scheduler, edge->to)->can_return && from->code->loop_depth == 0;
    while (may_forget && stack.count && !stack.items[0]) {
        stack = (IrValues){stack.items + 1, stack.count - 1, stack.count - 1};
    }
    return stack;
}

// A layout of the edge's target, with the edge's arguments for the parameters.
static IrValues layout_for(Scheduler *scheduler, const IrEdge *edge, IrValues layout) {
    IrValues wanted = ir_values(scheduler->arena, layout.items, layout.count);
    IrValues parameters = edge->to->parameters;
    VEC_EACH (slot, wanted) {
        if (!*slot || (*slot)->kind != IR_PARAMETER || (*slot)->block != edge->to) {
            continue;
        }
        size_t index = 0;
        while (parameters.items[index] != *slot) {
            index++;
        }
        *slot = edge->arguments.items[index];
    }
    return wanted;
}

typedef enum {
    SPARE_KEPT,
    SPARE_FILLED, // with parameters, as far as they go
    SPARE_TRIMMED,
    SPARE_REMOVED,
} SparePolicy;

// A layout that is cheap to reach along this edge.
static IrValues propose_layout(Scheduler *scheduler, const IrEdge *edge, SparePolicy policy) {
    IrValues stack = stack_on(scheduler, edge);
    IrValues parameters = edge->to->parameters;
    uint32_t placed = mark_all(scheduler, plan_of(scheduler, edge->to)->live);
    IrValues layout = {0};
    VEC_EACH (slot, stack) {
        IrValue *value = *slot && (*slot)->mark == placed ? *slot : NULL;
        for (size_t index = 0; *slot && !value && index < parameters.count; index++) {
            value = edge->arguments.items[index] == *slot ? parameters.items[index] : NULL;
        }
        if (value || policy != SPARE_REMOVED) {
            VEC_PUSH(scheduler->arena, &layout, value);
        }
    }
    layout = policy == SPARE_TRIMMED ? without_spare_top(layout) : layout;
    VEC_EACH (slot, layout) {
        if (*slot) {
            (*slot)->mark = placed;
        }
    }
    size_t spare = 0;
    VEC_EACH (parameter, parameters) {
        while (spare < layout.count && (policy != SPARE_FILLED || layout.items[spare])) {
            spare++;
        }
        if ((*parameter)->mark != placed && spare < layout.count) {
            layout.items[spare] = *parameter;
        } else if ((*parameter)->mark != placed) {
            VEC_PUSH(scheduler->arena, &layout, *parameter);
        }
    }
    return layout;
}

static size_t layout_cost(Scheduler *scheduler, const IrBlock *block, IrValues layout) {
    size_t cost = 0;
    VEC_EACH (slot, layout) {
        cost += !*slot;
    }
    VEC_EACH (edge, block->entries) {
        if ((*edge)->from->index < block->index) {
            IrValues stack = stack_on(scheduler, *edge);
            size_t own =
                code_shuffle(scheduler->program, stack, layout_for(scheduler, *edge, layout), NULL);
            // Code on an edge of a branch needs a block and a jump of its own.
            cost += own + (own && (*edge)->from->ending != IR_JUMP ? 4 : 0);
        }
    }
    return cost;
}

static IrValues choose_layout(Scheduler *scheduler, const IrBlock *block) {
    if (block->entries.count <= 1) {
        return block->index ? propose_layout(scheduler, block->entries.items[0], SPARE_KEPT)
                            : block->parameters;
    }
    IrValues best = {0};
    size_t least = SIZE_MAX;
    for (size_t index = 0; least > 0 && index < MIN(block->entries.count, MAX_CANDIDATES);
         index++) {
        const IrEdge *edge = block->entries.items[index];
        for (int policy = SPARE_REMOVED;
             edge->from->index < block->index && policy >= 0 && least > 0; policy--) {
            IrValues layout = propose_layout(scheduler, edge, (SparePolicy)policy);
            size_t cost = layout_cost(scheduler, block, layout);
            best = cost < least ? layout : best;
            least = MIN(least, cost);
        }
    }
    return best;
}

static void schedule_block(Scheduler *scheduler, const IrBlock *block) {
    BlockPlan *plan = plan_of(scheduler, block);
    plan->layout = choose_layout(scheduler, block);
    scheduler->stack = ir_values(scheduler->arena, plan->layout.items, plan->layout.count);
    scheduler->lines = &plan->code->lines;
    count_uses(scheduler, block);
    VEC_EACH (instruction, block->instructions) {
        schedule_instruction(scheduler, *instruction, plan->can_return || plan->code->loop_depth);
    }
    scheduler->span = block->last.span;
    plan->code->ending = block->ending;
    plan->code->message = block->last.message;
    plan->code->span = block->last.span;
    if (block->ending == IR_RETURN) {
        add_shuffle(scheduler, scheduler->stack, block->last.arguments, plan->code);
    } else {
        push_operands(scheduler, block->last.arguments);
    }
    plan->left = scheduler->stack;
}

static void connect(Scheduler *scheduler, const IrEdge *edge) {
    CodeBlock *from = plan_of(scheduler, edge->from)->code;
    const BlockPlan *to = plan_of(scheduler, edge->to);
    CodeBlock *way = from;
    if (from->ending != IR_JUMP) {
        way = new_block(scheduler->code, scheduler->function);
        way->ending = IR_JUMP;
        way->span = from->span;
        way->loop_depth = MIN(from->loop_depth, to->code->loop_depth);
        VEC_PUSH(scheduler->code->arena, &from->targets, way);
        VEC_PUSH(scheduler->code->arena, &scheduler->code->blocks, way);
    }
    IrValues stack = stack_on(scheduler, edge);
    add_shuffle(scheduler, stack, layout_for(scheduler, edge, to->layout), way);
    VEC_PUSH(scheduler->code->arena, &way->targets, to->code);
}

static void schedule_function(Code *code, IrFunction *function) {
    Scheduler scheduler = {code, code->program, arena_create_child(code->arena), function};
    scheduler.plans = ARENA_ARRAY(scheduler.arena, BlockPlan, function->blocks.count);
    for (size_t index = 0; index < function->blocks.count; index++) {
        scheduler.plans[index].code = index ? new_block(code, function) : function->data;
    }
    find_live_values(&scheduler);
    find_loops_and_returns(&scheduler);
    VEC_EACH (block, function->blocks) {
        schedule_block(&scheduler, *block);
    }
    VEC_EACH (block, function->blocks) {
        VEC_PUSH(code->arena, &code->blocks, plan_of(&scheduler, *block)->code);
        VEC_EACH (edge, (*block)->edges) {
            connect(&scheduler, *edge);
        }
    }
    arena_destroy(scheduler.arena);
}

Code code_schedule(IrProgram *program, int level) {
    Code code = {program, program->arena};
    VEC_EACH (function, program->functions) {
        CodeBlock *entry = new_block(&code, *function);
        entry->is_entry = true;
        (*function)->data = entry;
    }
    for (size_t index = program->functions.count; index-- > 0;) {
        code_select(program, program->functions.items[index], level);
        schedule_function(&code, program->functions.items[index]);
    }
    return code;
}
