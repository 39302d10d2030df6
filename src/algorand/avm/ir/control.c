// Simplifies control flow: fewer blocks, fewer branches and shorter ways through them.
#include "algorand/avm/ir/passes.h"

// How many instructions may run needlessly to save a branch.
#define MAX_SPECULATED 1
// Empty blocks may form a cycle.
#define MAX_HOPS 16

typedef bool Rule(IrProgram *program, IrBlock *block);

static bool apply(IrProgram *program, IrFunction *function, Rule *rule) {
    bool changed = false;
    VEC_EACH (block, function->blocks) {
        changed |= rule(program, *block);
    }
    if (changed) {
        ir_analyse(program, function);
    }
    return changed;
}

static bool same_edges(const IrEdge *a, const IrEdge *b) {
    for (size_t index = 0; a->to == b->to && index < a->arguments.count; index++) {
        if (a->arguments.items[index] != b->arguments.items[index]) {
            return false;
        }
    }
    return a->to == b->to;
}

// The edge that is certainly taken, or NULL.
static IrEdge *known_edge(const IrBlock *block) {
    IrValues operands = block->last.arguments;
    const IrValue *subject = VEC_LAST(operands);
    if (block->ending == IR_BRANCH && same_edges(block->edges.items[0], block->edges.items[1])) {
        return block->edges.items[0];
    }
    if (subject->kind != IR_CONSTANT) {
        return NULL;
    }
    if (block->ending == IR_BRANCH) {
        return ir_is_number(subject) ? block->edges.items[subject->number == 0] : NULL;
    }
    size_t index = 0;
    for (; index + 1 < operands.count && operands.items[index] != subject; index++) {
        if (operands.items[index]->kind != IR_CONSTANT) {
            return NULL;
        }
    }
    return block->edges.items[index];
}

static bool fold_branch(IrProgram *program, IrBlock *block) {
    IrEdge *edge =
        block->ending == IR_BRANCH || block->ending == IR_MATCH ? known_edge(block) : NULL;
    if (edge) {
        ir_keep_edge(block, edge);
    }
    return edge != NULL;
}

static bool cut_after_failure(IrProgram *program, IrBlock *block) {
    for (size_t index = 0; index < block->instructions.count; index++) {
        const IrInstruction *check = block->instructions.items[index];
        if (check->op == IR_ASSERT && ir_is(ir_argument(check, 0), 0)) {
            block->instructions.count = index;
            block->ending = IR_FAIL;
            block->last = (IrInstruction){.message = check->message, .span = check->span};
            block->edges.count = 0;
            return true;
        }
    }
    return false;
}

static bool merge_successors(IrProgram *program, IrBlock *block) {
    bool merged = false;
    while (block->ending == IR_JUMP) {
        const IrEdge *edge = block->edges.items[0];
        IrBlock *next = edge->to;
        if (next->entries.count != 1 || next == block) {
            break;
        }
        for (size_t index = 0; index < next->parameters.count; index++) {
            next->parameters.items[index]->replacement = edge->arguments.items[index];
        }
        VEC_EACH (instruction, next->instructions) {
            ir_append(program, block, *instruction);
        }
        block->ending = next->ending;
        block->last = next->last;
        block->edges = next->edges;
        *next = (IrBlock){0};
        merged = true;
    }
    return merged;
}

static size_t occurrences(IrValues values, const IrValue *value) {
    size_t count = 0;
    VEC_EACH (other, values) {
        count += *other == value;
    }
    return count;
}

// Whether the block does nothing, and no later block needs its parameters.
static bool is_passage(const IrBlock *block) {
    if (block->instructions.count) {
        return false;
    }
    VEC_EACH (parameter, block->parameters) {
        size_t uses = occurrences(block->last.arguments, *parameter);
        VEC_EACH (edge, block->edges) {
            uses += occurrences((*edge)->arguments, *parameter);
        }
        if (uses != (*parameter)->uses) {
            return false;
        }
    }
    return true;
}

// Values of the edge's target, as they are for one who comes along it.
static IrValues seen_from(IrProgram *program, const IrEdge *edge, IrValues values) {
    IrValues seen = ir_values(program->arena, values.items, values.count);
    IrValues parameters = edge->to->parameters;
    VEC_EACH (value, seen) {
        for (size_t index = 0; index < parameters.count; index++) {
            if (*value == parameters.items[index]) {
                *value = edge->arguments.items[index];
                break;
            }
        }
        (*value)->uses++;
    }
    return seen;
}

// The way out of a passage for one who comes along `edge`, if it is known.
static const IrEdge *way_through(const IrEdge *edge) {
    const IrBlock *block = edge->to;
    if (block->ending == IR_JUMP) {
        return block->edges.items[0];
    }
    for (size_t index = 0; block->ending == IR_BRANCH && index < block->parameters.count; index++) {
        const IrValue *argument = edge->arguments.items[index];
        if (block->parameters.items[index] == block->last.arguments.items[0] &&
            ir_is_number(argument)) {
            return block->edges.items[argument->number == 0];
        }
    }
    return NULL;
}

static bool skip_passages(IrProgram *program, IrBlock *block) {
    bool changed = false;
    VEC_EACH (slot, block->edges) {
        IrEdge *edge = *slot;
        for (int hop = 0; hop < MAX_HOPS; hop++) {
            const IrEdge *way = way_through(edge);
            if (!way || way->to->index <= edge->to->index || edge->to->index <= block->index ||
                !is_passage(edge->to)) {
                break;
            }
            edge->arguments = seen_from(program, edge, way->arguments);
            edge->to = way->to;
            changed = true;
        }
    }
    return changed;
}

// A jump to a passage that ends the function, or that tests what the jump passes, becomes that
// ending itself.
static bool copy_ending(IrProgram *program, IrBlock *block) {
    if (block->ending != IR_JUMP) {
        return false;
    }
    IrEdge edge = *block->edges.items[0];
    const IrBlock *next = edge.to;
    bool tests = next->ending == IR_BRANCH && next->index > block->index &&
                 next->parameters.count == 1 && next->entries.count <= 2 &&
                 next->last.arguments.items[0] == next->parameters.items[0] &&
                 next->edges.items[0]->to->index > next->index &&
                 next->edges.items[1]->to->index > next->index;
    if ((next->ending < IR_RETURN && !tests) || !is_passage(next)) {
        return false;
    }
    block->ending = next->ending;
    block->last = next->last;
    block->last.arguments = seen_from(program, &edge, next->last.arguments);
    block->edges.count = 0;
    VEC_EACH (way, next->edges) {
        IrValues arguments = seen_from(program, &edge, (*way)->arguments);
        ir_add_edge(program, block, (*way)->to)->arguments = arguments;
    }
    return true;
}

static IrValue *append_op(IrProgram *program, IrBlock *block, IrOp op, IrValues operands,
                          IrType type) {
    IrInstruction *instruction = ir_instruction(program, op, operands, block->last.span);
    ir_append(program, block, instruction);
    return ir_add_result(program, instruction, type);
}

static bool match_to_branch(IrProgram *program, IrBlock *block) {
    if (block->ending != IR_MATCH || block->edges.count != 2) {
        return false;
    }
    IrValue *equal = append_op(program, block, IR_EQ, block->last.arguments, IR_UINT);
    block->ending = IR_BRANCH;
    block->last.arguments = IR_VALUES(program->arena, equal);
    return true;
}

static bool branch_to_assertion(IrProgram *program, IrBlock *block) {
    for (size_t side = 2; block->ending == IR_BRANCH && side-- > 0;) {
        const IrBlock *failure = block->edges.items[side]->to;
        if (failure->ending != IR_FAIL || failure->instructions.count) {
            continue;
        }
        IrValues operands = IR_VALUES(program->arena, block->last.arguments.items[0]);
        if (side == 0) {
            operands =
                IR_VALUES(program->arena, append_op(program, block, IR_NOT, operands, IR_UINT));
        }
        IrInstruction *check = ir_instruction(program, IR_ASSERT, operands, failure->last.span);
        check->message = failure->last.message;
        ir_append(program, block, check);
        ir_keep_edge(block, block->edges.items[1 - side]);
        return true;
    }
    return false;
}

// The edge at the far end of an arm that is cheap and harmless to run in any case.
static const IrEdge *end_of_arm(const IrEdge *edge) {
    const IrBlock *arm = edge->to;
    if (arm->entries.count != 1 || arm->parameters.count || arm->ending != IR_JUMP ||
        arm->instructions.count > MAX_SPECULATED) {
        return edge;
    }
    VEC_EACH (instruction, arm->instructions) {
        IrOp op = (*instruction)->op;
        if (op != IR_NOT && (op < IR_EQ || op > IR_GE)) {
            return edge;
        }
    }
    return arm->edges.items[0];
}

static bool branch_to_select(IrProgram *program, IrBlock *block) {
    if (block->ending != IR_BRANCH) {
        return false;
    }
    const IrEdge *ends[] = {end_of_arm(block->edges.items[0]), end_of_arm(block->edges.items[1])};
    size_t differences = 0;
    size_t position = 0;
    for (size_t index = 0; ends[0]->to == ends[1]->to && index < ends[0]->arguments.count;
         index++) {
        if (ends[0]->arguments.items[index] != ends[1]->arguments.items[index]) {
            differences++;
            position = index;
        }
    }
    if (differences != 1) {
        return false;
    }
    for (size_t side = 0; side < 2; side++) {
        IrBlock *arm = block->edges.items[side]->to;
        for (size_t i = 0; ends[side] != block->edges.items[side] && i < arm->instructions.count;
             i++) {
            // What was known of the result may have rested on the branch.
            arm->instructions.items[i]->results.items[0]->range = (IrRange){0, 1};
            ir_append(program, block, arm->instructions.items[i]);
        }
    }
    IrValues operands =
        IR_VALUES(program->arena, ends[1]->arguments.items[position],
                  ends[0]->arguments.items[position], block->last.arguments.items[0]);
    IrEdge *edge = block->edges.items[0];
    edge->arguments = ir_values(program->arena, ends[0]->arguments.items, ends[0]->arguments.count);
    edge->to = ends[0]->to;
    edge->arguments.items[position] =
        append_op(program, block, IR_SELECT, operands, edge->to->parameters.items[position]->type);
    ir_keep_edge(block, edge);
    return true;
}

bool ir_fold_branches(IrProgram *program, IrFunction *function) {
    bool changed = apply(program, function, fold_branch);
    changed |= ir_prune_parameters(program, function);
    return apply(program, function, merge_successors) || changed;
}

bool ir_simplify_control(IrProgram *program, IrFunction *function) {
    static Rule *const rules[] = {cut_after_failure,   skip_passages,    match_to_branch,
                                  branch_to_assertion, branch_to_select, copy_ending};
    bool changed = ir_fold_branches(program, function);
    for (size_t index = 0; index < COUNT_OF(rules); index++) {
        changed |= apply(program, function, rules[index]);
    }
    return ir_fold_branches(program, function) || changed;
}
