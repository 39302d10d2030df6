// The shape of the control-flow graph and of the call graph.
#include "algorand/avm/ir/passes.h"

typedef struct {
    IrBlock *block;
    size_t edges_left;
} Visit;

// Edges are followed last first, so that the first comes first in reverse postorder.
static void order_blocks(IrProgram *program, IrFunction *function) {
    uint32_t mark = ++program->mark;
    IrBlock *entry = function->blocks.items[0];
    VEC(Visit) path = {0};
    VEC_PUSH(program->arena, &path, {entry, entry->edges.count});
    entry->mark = mark;
    function->blocks.count = 0;
    while (path.count) {
        Visit *visit = &VEC_LAST(path);
        if (visit->edges_left == 0) {
            VEC_PUSH(program->arena, &function->blocks, VEC_POP(&path).block);
            continue;
        }
        IrBlock *next = visit->block->edges.items[--visit->edges_left]->to;
        if (next->mark != mark) {
            next->mark = mark;
            VEC_PUSH(program->arena, &path, {next, next->edges.count});
        }
    }
    IrBlock **blocks = function->blocks.items;
    for (size_t low = 0, high = function->blocks.count - 1; low < high; low++, high--) {
        IrBlock *block = blocks[low];
        blocks[low] = blocks[high];
        blocks[high] = block;
    }
}

static void define(IrValues values, IrBlock *block) {
    VEC_EACH (value, values) {
        (*value)->block = block;
        (*value)->uses = 0;
    }
}

static void use(IrValues values) {
    VEC_EACH (value, values) {
        *value = ir_resolve(*value);
        (*value)->uses++;
    }
}

void ir_analyse(IrProgram *program, IrFunction *function) {
    order_blocks(program, function);
    for (uint32_t index = 0; index < function->blocks.count; index++) {
        IrBlock *block = function->blocks.items[index];
        block->index = index;
        block->entries.count = 0;
        define(block->parameters, block);
        VEC_EACH (instruction, block->instructions) {
            define((*instruction)->results, block);
        }
    }
    VEC_EACH (block, function->blocks) {
        VEC_EACH (instruction, (*block)->instructions) {
            use((*instruction)->arguments);
        }
        use((*block)->last.arguments);
        VEC_EACH (edge, (*block)->edges) {
            (*edge)->from = *block;
            use((*edge)->arguments);
            VEC_PUSH(program->arena, &(*edge)->to->entries, *edge);
        }
    }
}

static uint32_t common_dominator(const uint32_t *dominators, uint32_t a, uint32_t b) {
    while (a != b) {
        if (a > b) {
            a = dominators[a];
        } else {
            b = dominators[b];
        }
    }
    return a;
}

uint32_t *ir_dominators(Arena *arena, const IrFunction *function) {
    size_t count = function->blocks.count;
    uint32_t *dominators = ARENA_ARRAY(arena, uint32_t, count);
    memset(dominators + 1, 0xff, (count - 1) * sizeof(uint32_t));
    for (bool changed = true; changed;) {
        changed = false;
        for (size_t index = 1; index < count; index++) {
            uint32_t found = UINT32_MAX;
            VEC_EACH (edge, function->blocks.items[index]->entries) {
                uint32_t from = (*edge)->from->index;
                if (dominators[from] != UINT32_MAX) {
                    found = found == UINT32_MAX ? from : common_dominator(dominators, found, from);
                }
            }
            changed |= found != dominators[index];
            dominators[index] = found;
        }
    }
    return dominators;
}

void ir_values_remove(IrValues *values, size_t index) {
    values->count--;
    memmove(values->items + index, values->items + index + 1,
            (values->count - index) * sizeof(IrValue *));
}

void ir_remove_parameter(IrBlock *block, size_t index) {
    ir_values_remove(&block->parameters, index);
    VEC_EACH (edge, block->entries) {
        ir_values_remove(&(*edge)->arguments, index);
    }
}

// The one value besides itself that the parameter gets, or NULL.
static IrValue *sole_argument(const IrBlock *block, size_t index) {
    IrValue *sole = NULL;
    VEC_EACH (edge, block->entries) {
        IrValue *argument = ir_resolve((*edge)->arguments.items[index]);
        if (argument != block->parameters.items[index] && argument != sole) {
            if (sole) {
                return NULL;
            }
            sole = argument;
        }
    }
    return sole;
}

bool ir_prune_parameters(IrProgram *program, IrFunction *function) {
    bool pruned = false;
    for (bool changed = true; changed; pruned |= changed) {
        changed = false;
        VEC_EACH (block, function->blocks) {
            for (size_t index = (*block)->parameters.count; index-- > 0;) {
                IrValue *sole = sole_argument(*block, index);
                if (sole) {
                    (*block)->parameters.items[index]->replacement = sole;
                    ir_remove_parameter(*block, index);
                    changed = true;
                }
            }
        }
    }
    if (pruned) {
        ir_analyse(program, function);
    }
    return pruned;
}

// Every cycle of calls gets at least one function that is marked as recursive.
static void visit_function(IrProgram *program, IrFunction *function, uint32_t mark) {
    context_check_stack(program->context, function->span);
    function->mark = mark;
    function->calls.count = 0;
    function->is_recursive = false;
    function->is_active = true;
    unsigned writes = 0;
    VEC_EACH (block, function->blocks) {
        VEC_EACH (instruction, (*block)->instructions) {
            IrFunction *callee = (*instruction)->callee;
            if (callee && callee->mark != mark) {
                visit_function(program, callee, mark);
            }
            if (callee) {
                callee->is_recursive |= callee->is_active;
                VEC_PUSH(program->arena, &callee->calls, *instruction);
            }
            writes |= ir_writes(*instruction);
        }
    }
    function->writes = writes;
    function->is_active = false;
    VEC_PUSH(program->arena, &program->functions, function);
}

void ir_order_functions(IrProgram *program) {
    program->functions.count = 0;
    visit_function(program, program->main, ++program->mark);
}
