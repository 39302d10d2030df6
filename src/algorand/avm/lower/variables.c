// Turns variables into SSA values as code is lowered.
//
// A read that its block cannot answer gives the block a parameter. When the function is finished,
// each such parameter gets its arguments, and those that were not needed are pruned.
#include "algorand/avm/lower/lower.h"

struct Variable {
    IrType type;
    Map values; // IrBlock -> its value at the end of that block, so far
};

typedef struct PendingParameter {
    IrBlock *block;
    Variable *variable;
} PendingParameter;

void frame_begin(Lowerer *lowerer, Frame *frame, IrFunction *function) {
    frame->outer = lowerer->frame;
    frame->function = function;
    frame->block = function->blocks.items[0];
    lowerer->frame = frame;
}

// Of the other type, so that a program which uses it fails.
static IrValue *undefined(Lowerer *lowerer, IrType type) {
    return ir_named(lowerer->ir, IR_UNDEFINED, IR_ANY, type == IR_BYTES ? STR("0") : STR("\"\""));
}

static IrValue *value_at_end(Lowerer *lowerer, Variable *variable, IrBlock *start) {
    IrBlock *block = start;
    IrValue *value = map_get(&variable->values, block);
    while (!value && block->entries.count == 1 && !block->data) {
        block = block->entries.items[0]->from;
        value = map_get(&variable->values, block);
    }
    if (!value && block->entries.count == 0 && !block->data) {
        value = undefined(lowerer, variable->type);
    } else if (!value) {
        value = ir_add_parameter(lowerer->ir, block, variable->type);
        VEC_PUSH(lowerer->arena, &lowerer->frame->pending, {block, variable});
        map_put(lowerer->arena, &variable->values, block, value);
    }
    if (block != start) {
        map_put(lowerer->arena, &variable->values, start, value);
    }
    return value;
}

void frame_end(Lowerer *lowerer) {
    Frame *frame = lowerer->frame;
    block_end(lowerer, IR_FAIL, (IrValues){0});
    for (size_t index = 0; index < frame->pending.count; index++) {
        PendingParameter pending = frame->pending.items[index];
        VEC_EACH (edge, pending.block->entries) {
            IrValue *value = value_at_end(lowerer, pending.variable, (*edge)->from);
            VEC_PUSH(lowerer->arena, &(*edge)->arguments, value);
        }
    }
    ir_analyse(lowerer->ir, frame->function);
    ir_prune_parameters(lowerer->ir, frame->function);
    lowerer->frame = frame->outer;
}

Variable *variable_new(Lowerer *lowerer, IrType type) {
    return ARENA_MAKE(lowerer->arena, Variable, .type = type);
}

Variable *variable_named(Lowerer *lowerer, const char *name, size_t leaf, IrType type) {
    struct {
        const Name *name;
        size_t part;
    } key = {name_from(lowerer->context, name), leaf * (IR_BYTES + 1) + type};
    Variable *variable =
        map_get_str(&lowerer->frame->variables, (Str){(const char *)&key, sizeof(key)});
    if (!variable) {
        variable = variable_new(lowerer, type);
        Str kept = {arena_copy(lowerer->arena, &key, sizeof(key)), sizeof(key)};
        map_put_str(lowerer->arena, &lowerer->frame->variables, kept, variable);
    }
    return variable;
}

IrValue *variable_get(Lowerer *lowerer, Variable *variable) {
    return value_at_end(lowerer, variable, lowerer->frame->block);
}

void variable_set(Lowerer *lowerer, Variable *variable, IrValue *value) {
    map_put(lowerer->arena, &variable->values, lowerer->frame->block, value);
}

const char *local_fresh_name(Lowerer *lowerer) {
    return str_format(lowerer->arena, "%%%zu", ++lowerer->frame->fresh_names).data;
}

static void add_leaves(Lowerer *lowerer, const WType *type, WTypeList *leaves) {
    if (type->kind == WTYPE_TUPLE) {
        VEC_EACH (item, type->items) {
            add_leaves(lowerer, *item, leaves);
        }
    } else if (type->kind != WTYPE_VOID) {
        if (leaves->count == LIMIT_ALGOPY_ITEMS) {
            lower_error(lowerer, "a tuple may hold at most %d values", LIMIT_ALGOPY_ITEMS);
        }
        VEC_PUSH(lowerer->arena, leaves, type);
    }
}

WTypeList type_leaves(Lowerer *lowerer, const WType *type) {
    WTypeList leaves = {0};
    add_leaves(lowerer, type, &leaves);
    return leaves;
}

IrType leaf_type(const WType *leaf) {
    return encoding_is_number(leaf) ? IR_UINT : IR_BYTES;
}

static size_t leaf_count(const WType *type) {
    size_t count = type->kind != WTYPE_TUPLE && type->kind != WTYPE_VOID;
    for (size_t index = 0; type->kind == WTYPE_TUPLE && index < type->items.count; index++) {
        count += leaf_count(type->items.items[index]);
    }
    return count;
}

size_t tuple_item_leaf(Lowerer *lowerer, const WType *tuple, size_t index) {
    size_t first = 0;
    for (size_t earlier = 0; earlier < index; earlier++) {
        first += leaf_count(tuple->items.items[earlier]);
    }
    return first;
}

IrValues tuple_item_values(Lowerer *lowerer, const WType *tuple, IrValues values, size_t index) {
    return ir_values(lowerer->arena, values.items + tuple_item_leaf(lowerer, tuple, index),
                     leaf_count(tuple->items.items[index]));
}

void values_append(Lowerer *lowerer, IrValues *values, IrValues more) {
    VEC_EACH (value, more) {
        VEC_PUSH(lowerer->arena, values, *value);
    }
}

IrValues local_get(Lowerer *lowerer, const char *name, size_t first, const WType *type) {
    WTypeList leaves = type_leaves(lowerer, type);
    IrValues values = {0};
    VEC_EACH (leaf, leaves) {
        size_t index = first + values.count;
        VEC_PUSH(lowerer->arena, &values,
                 inner_is_record(*leaf) ? inner_variable_get(lowerer, name, index)
                                        : variable_get(lowerer, variable_named(lowerer, name, index,
                                                                               leaf_type(*leaf))));
    }
    return values;
}

void local_set(Lowerer *lowerer, const char *name, size_t first, const WType *type,
               IrValues values) {
    WTypeList leaves = type_leaves(lowerer, type);
    if (leaves.count != values.count) {
        lower_error(lowerer, "this value is no `%s`", type->name);
    }
    for (size_t index = 0; index < leaves.count; index++) {
        const WType *leaf = leaves.items[index];
        if (inner_is_record(leaf)) {
            inner_variable_set(lowerer, name, first + index, values.items[index]);
        } else {
            variable_set(lowerer, variable_named(lowerer, name, first + index, leaf_type(leaf)),
                         values.items[index]);
        }
    }
}
