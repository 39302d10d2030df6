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

void frame_begin(Lowerer *l, Frame *frame, IrFunction *function) {
    frame->outer = l->frame;
    frame->function = function;
    frame->block = function->blocks.items[0];
    l->frame = frame;
}

// Of the other type, so that a program which uses it fails.
static IrValue *undefined(Lowerer *l, IrType type) {
    return ir_named(l->ir, IR_UNDEFINED, IR_ANY, type == IR_BYTES ? STR("0") : STR("\"\""));
}

static IrValue *value_at_end(Lowerer *l, Variable *variable, IrBlock *start) {
    IrBlock *block = start;
    IrValue *value = map_get(&variable->values, block);
    while (!value && block->entries.count == 1 && !block->data) {
        block = block->entries.items[0]->from;
        value = map_get(&variable->values, block);
    }
    if (!value && block->entries.count == 0 && !block->data) {
        value = undefined(l, variable->type);
    } else if (!value) {
        value = ir_add_parameter(l->ir, block, variable->type);
        VEC_PUSH(l->arena, &l->frame->pending, {block, variable});
        map_put(l->arena, &variable->values, block, value);
    }
    if (block != start) {
        map_put(l->arena, &variable->values, start, value);
    }
    return value;
}

void frame_end(Lowerer *l) {
    Frame *frame = l->frame;
    block_end(l, IR_FAIL, (IrValues){0});
    for (size_t index = 0; index < frame->pending.count; index++) {
        PendingParameter pending = frame->pending.items[index];
        VEC_EACH (edge, pending.block->entries) {
            IrValue *value = value_at_end(l, pending.variable, (*edge)->from);
            VEC_PUSH(l->arena, &(*edge)->arguments, value);
        }
    }
    ir_analyse(l->ir, frame->function);
    ir_prune_parameters(l->ir, frame->function);
    l->frame = frame->outer;
}

Variable *variable_new(Lowerer *l, IrType type) {
    return ARENA_MAKE(l->arena, Variable, .type = type);
}

Variable *variable_named(Lowerer *l, const char *name, size_t leaf, IrType type) {
    struct {
        const Name *name;
        size_t part;
    } key = {name_from(l->context, name), leaf * (IR_BYTES + 1) + type};
    Variable *variable = map_get_str(&l->frame->variables, (Str){(const char *)&key, sizeof(key)});
    if (!variable) {
        variable = variable_new(l, type);
        Str kept = {arena_copy(l->arena, &key, sizeof(key)), sizeof(key)};
        map_put_str(l->arena, &l->frame->variables, kept, variable);
    }
    return variable;
}

IrValue *variable_get(Lowerer *l, Variable *variable) {
    return value_at_end(l, variable, l->frame->block);
}

void variable_set(Lowerer *l, Variable *variable, IrValue *value) {
    map_put(l->arena, &variable->values, l->frame->block, value);
}

const char *local_fresh_name(Lowerer *l) {
    const char *name = str_format(l->arena, "%%%zu", l->frame->variables.entries.count).data;
    variable_named(l, name, 0, IR_ANY);
    return name;
}

static void add_leaves(Lowerer *l, const WType *type, WTypeList *leaves) {
    if (type->kind == WTYPE_TUPLE) {
        VEC_EACH (item, type->items) {
            add_leaves(l, *item, leaves);
        }
    } else if (type->kind != WTYPE_VOID) {
        if (leaves->count == LIMIT_ALGOPY_ITEMS) {
            lower_error(l, "a tuple may hold at most %d values", LIMIT_ALGOPY_ITEMS);
        }
        VEC_PUSH(l->arena, leaves, type);
    }
}

WTypeList type_leaves(Lowerer *l, const WType *type) {
    WTypeList leaves = {0};
    add_leaves(l, type, &leaves);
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

size_t tuple_item_leaf(Lowerer *l, const WType *tuple, size_t index) {
    size_t first = 0;
    for (size_t earlier = 0; earlier < index; earlier++) {
        first += leaf_count(tuple->items.items[earlier]);
    }
    return first;
}

IrValues tuple_item_values(Lowerer *l, const WType *tuple, IrValues values, size_t index) {
    return ir_values(l->arena, values.items + tuple_item_leaf(l, tuple, index),
                     leaf_count(tuple->items.items[index]));
}

void values_append(Lowerer *l, IrValues *values, IrValues more) {
    VEC_EACH (value, more) {
        VEC_PUSH(l->arena, values, *value);
    }
}

IrValues local_get(Lowerer *l, const char *name, size_t first, const WType *type) {
    WTypeList leaves = type_leaves(l, type);
    IrValues values = {0};
    VEC_EACH (leaf, leaves) {
        size_t index = first + values.count;
        VEC_PUSH(l->arena, &values,
                 inner_is_record(*leaf)
                     ? inner_variable_get(l, name, index)
                     : variable_get(l, variable_named(l, name, index, leaf_type(*leaf))));
    }
    return values;
}

void local_set(Lowerer *l, const char *name, size_t first, const WType *type, IrValues values) {
    WTypeList leaves = type_leaves(l, type);
    if (leaves.count != values.count) {
        lower_error(l, "this value is no `%s`", type->name);
    }
    for (size_t index = 0; index < leaves.count; index++) {
        const WType *leaf = leaves.items[index];
        if (inner_is_record(leaf)) {
            inner_variable_set(l, name, first + index, values.items[index]);
        } else {
            variable_set(l, variable_named(l, name, first + index, leaf_type(leaf)),
                         values.items[index]);
        }
    }
}
