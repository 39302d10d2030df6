// Lowers statements.
#include "algorand/avm/lower/lower.h"

void lower_assignment(Lowerer *l, const AwstExpr *target, const WType *type, IrValues values) {
    if (type_leaves(l, target->wtype).count != values.count) {
        lower_error(l, "expected `%s`, found `%s`", target->wtype->name, type->name);
    }
    if (target->kind == AWST_VAR) {
        local_set(l, target->var.name, 0, target->wtype, values);
        parameter_note_change(l, target->var.name, false);
    } else if (target->kind == AWST_TUPLE) {
        for (size_t index = 0; index < target->tuple.items.count; index++) {
            lower_assignment(l, target->tuple.items.items[index], target->wtype->items.items[index],
                             tuple_item_values(l, target->wtype, values, index));
        }
    } else {
        Place place = place_of(l, target);
        if (place.kind == PLACE_VALUE && place.path.count == 0) {
            lower_error(l, "this cannot be assigned to");
        }
        place_write(l, &place, values);
    }
}

static IrBlock *labelled(Lowerer *l, const char *label) {
    void **slot = map_slot_str(l->arena, &l->frame->labels, str_from(label));
    if (!*slot) {
        *slot = block_new_open(l);
    }
    return *slot;
}

static void lower_block(Lowerer *l, const AwstBlock *block) {
    if (block->label) {
        IrBlock *start = labelled(l, block->label);
        if (start->ending != IR_OPEN || start == l->frame->block) {
            lower_error(l, "two blocks have the label `%s`", block->label);
        }
        block_continue(l, start);
    }
    VEC_EACH (statement, block->body) {
        lower_statement(l, *statement);
    }
}

// `body` may be NULL.
static void lower_arm(Lowerer *l, IrBlock *start, const AwstStmt *body, IrBlock *after) {
    block_enter(l, start);
    if (body) {
        lower_statement(l, body);
    }
    block_jump(l, after);
}

static void lower_if(Lowerer *l, const AwstIfElse *node) {
    IrBlock *yes = block_new(l);
    IrBlock *after = block_new(l);
    IrBlock *no = node->else_branch ? block_new(l) : after;
    lower_condition(l, node->condition, yes, no);
    lower_arm(l, yes, node->if_branch, after);
    if (node->else_branch) {
        lower_arm(l, no, node->else_branch, after);
    }
    block_enter(l, after);
}

static void lower_switch(Lowerer *l, const AwstSwitch *node) {
    IrValue *subject = lower_value(l, node->value);
    IrValues operands = {0};
    VEC_EACH (entry, node->cases) {
        VEC_PUSH(l->arena, &operands, lower_value(l, entry->value));
    }
    VEC_PUSH(l->arena, &operands, subject);
    IrBlock *after = block_new(l);
    Map arms = {0}; // several cases may share a block
    // `match` takes a limited number of cases, so a long list takes several.
    for (size_t first = 0; first < node->cases.count; first += AVM_MAX_IMMEDIATE / 2) {
        size_t count = MIN(node->cases.count - first, AVM_MAX_IMMEDIATE / 2);
        IrValues some = ir_values(l->arena, operands.items + first, count);
        VEC_PUSH(l->arena, &some, subject);
        IrBlock *match = block_end(l, IR_MATCH, some);
        for (size_t index = first; index < first + count; index++) {
            void **arm = map_slot(l->arena, &arms, node->cases.items[index].block);
            *arm = *arm ? *arm : block_new(l);
            ir_add_edge(l->ir, match, *arm);
        }
        ir_add_edge(l->ir, match, l->frame->block);
    }
    lower_arm(l, l->frame->block, node->default_case, after);
    MAP_EACH (arm, arms) {
        lower_arm(l, arm->value, arm->key, after);
    }
    block_enter(l, after);
}

static void lower_while(Lowerer *l, const AwstWhileLoop *node) {
    LoopTargets outer = l->frame->loop;
    LoopTargets own = {.exit = block_new(l)};
    own.next = block_new_open(l);
    IrBlock *body = block_new(l);
    block_continue(l, own.next);
    lower_condition(l, node->condition, body, own.exit);
    l->frame->loop = own;
    lower_arm(l, body, node->loop_body, own.next);
    l->frame->loop = outer;
    block_enter(l, own.exit);
}

static void lower_return_statement(Lowerer *l, const AwstExpr *value) {
    if (value && value->kind == AWST_ARC4_ROUTER && l->frame->is_main) {
        lower_return(l, IR_VALUES(l->arena, lower_router(l, true)));
    } else {
        lower_return(l, value ? lower_expr(l, value) : (IrValues){0});
    }
}

static void lower_loop_jump(Lowerer *l, IrBlock *target) {
    if (!target) {
        lower_error(l, "this is outside any loop");
    }
    block_jump(l, target);
}

void lower_statement(Lowerer *l, const AwstStmt *statement) {
    context_check_stack(l->context, statement->span);
    Span outer = l->span;
    l->span = statement->span.source ? statement->span : outer;
    switch (statement->kind) {
    case AWST_BLOCK:
        lower_block(l, &statement->block);
        break;
    case AWST_EXPRESSION_STATEMENT:
        lower_expr(l, statement->expression_statement.expr);
        break;
    case AWST_ASSIGNMENT: {
        const AwstExpr *value = statement->assignment.value;
        lower_assignment(l, statement->assignment.target, value->wtype, lower_expr(l, value));
        break;
    }
    case AWST_IF_ELSE:
        lower_if(l, &statement->if_else);
        break;
    case AWST_SWITCH:
        lower_switch(l, &statement->switch_);
        break;
    case AWST_WHILE_LOOP:
        lower_while(l, &statement->while_loop);
        break;
    case AWST_FOR_IN_LOOP:
        lower_for(l, &statement->for_in_loop);
        break;
    case AWST_LOOP_EXIT:
        lower_loop_jump(l, l->frame->loop.exit);
        break;
    case AWST_LOOP_CONTINUE:
        lower_loop_jump(l, l->frame->loop.next);
        break;
    case AWST_GOTO:
        block_jump(l, labelled(l, statement->goto_.target));
        break;
    case AWST_RETURN_STATEMENT:
        lower_return_statement(l, statement->return_statement.value);
        break;
    default:
        lower_augmented_assignment(l, statement);
    }
    l->span = outer;
}
