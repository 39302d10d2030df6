// Lowers statements.
#include "algorand/avm/lower/lower.h"

void lower_assignment(Lowerer *lowerer, const AwstExpr *target, const WType *type,
                      IrValues values) {
    if (type_leaves(lowerer, target->wtype).count != values.count) {
        lower_error(lowerer, "expected `%s`, found `%s`", target->wtype->name, type->name);
    }
    if (target->kind == AWST_VAR) {
        local_set(lowerer, target->var.name, 0, target->wtype, values);
        parameter_note_change(lowerer, target->var.name, false);
    } else if (target->kind == AWST_TUPLE) {
        for (size_t index = 0; index < target->tuple.items.count; index++) {
            lower_assignment(lowerer, target->tuple.items.items[index],
                             target->wtype->items.items[index],
                             tuple_item_values(lowerer, target->wtype, values, index));
        }
    } else {
        Place place = place_of(lowerer, target);
        if (place.kind == PLACE_VALUE && place.path.count == 0) {
            lower_error(lowerer, "this cannot be assigned to");
        }
        place_write(lowerer, &place, values);
    }
}

static IrBlock *labelled(Lowerer *lowerer, const char *label) {
    void **slot = map_slot_str(lowerer->arena, &lowerer->frame->labels, str_from(label));
    if (!*slot) {
        *slot = block_new_open(lowerer);
    }
    return *slot;
}

static void lower_block(Lowerer *lowerer, const AwstBlock *block) {
    if (block->label) {
        IrBlock *start = labelled(lowerer, block->label);
        if (start->ending != IR_OPEN || start == lowerer->frame->block) {
            lower_error(lowerer, "two blocks have the label `%s`", block->label);
        }
        block_continue(lowerer, start);
    }
    VEC_EACH (statement, block->body) {
        lower_statement(lowerer, *statement);
    }
}

// `body` may be NULL.
static void lower_arm(Lowerer *lowerer, IrBlock *start, const AwstStmt *body, IrBlock *after) {
    block_enter(lowerer, start);
    if (body) {
        lower_statement(lowerer, body);
    }
    block_jump(lowerer, after);
}

static void lower_if(Lowerer *lowerer, const AwstIfElse *node) {
    IrBlock *yes = block_new(lowerer);
    IrBlock *after = block_new(lowerer);
    IrBlock *no = node->else_branch ? block_new(lowerer) : after;
    lower_condition(lowerer, node->condition, yes, no);
    lower_arm(lowerer, yes, node->if_branch, after);
    if (node->else_branch) {
        lower_arm(lowerer, no, node->else_branch, after);
    }
    block_enter(lowerer, after);
}

static void lower_switch(Lowerer *lowerer, const AwstSwitch *node) {
    IrValue *subject = lower_value(lowerer, node->value);
    IrValues operands = {0};
    VEC_EACH (entry, node->cases) {
        VEC_PUSH(lowerer->arena, &operands, lower_value(lowerer, entry->value));
    }
    VEC_PUSH(lowerer->arena, &operands, subject);
    IrBlock *after = block_new(lowerer);
    Map arms = {0}; // several cases may share a block
    // `match` takes a limited number of cases, so a long list takes several.
    for (size_t first = 0; first < node->cases.count; first += AVM_MAX_IMMEDIATE / 2) {
        size_t count = MIN(node->cases.count - first, AVM_MAX_IMMEDIATE / 2);
        IrValues some = ir_values(lowerer->arena, operands.items + first, count);
        VEC_PUSH(lowerer->arena, &some, subject);
        IrBlock *match = block_end(lowerer, IR_MATCH, some);
        for (size_t index = first; index < first + count; index++) {
            void **arm = map_slot(lowerer->arena, &arms, node->cases.items[index].block);
            *arm = *arm ? *arm : block_new(lowerer);
            ir_add_edge(lowerer->ir, match, *arm);
        }
        ir_add_edge(lowerer->ir, match, lowerer->frame->block);
    }
    lower_arm(lowerer, lowerer->frame->block, node->default_case, after);
    MAP_EACH (arm, arms) {
        lower_arm(lowerer, arm->value, arm->key, after);
    }
    block_enter(lowerer, after);
}

static void lower_while(Lowerer *lowerer, const AwstWhileLoop *node) {
    LoopTargets outer = lowerer->frame->loop;
    LoopTargets own = {.exit = block_new(lowerer)};
    own.next = block_new_open(lowerer);
    IrBlock *body = block_new(lowerer);
    block_continue(lowerer, own.next);
    lower_condition(lowerer, node->condition, body, own.exit);
    lowerer->frame->loop = own;
    lower_arm(lowerer, body, node->loop_body, own.next);
    lowerer->frame->loop = outer;
    block_enter(lowerer, own.exit);
}

static void lower_return_statement(Lowerer *lowerer, const AwstExpr *value) {
    if (value && value->kind == AWST_ARC4_ROUTER && lowerer->frame->is_main) {
        lower_return(lowerer, IR_VALUES(lowerer->arena, lower_router(lowerer, true)));
    } else {
        lower_return(lowerer, value ? lower_expr(lowerer, value) : (IrValues){0});
    }
}

static void lower_loop_jump(Lowerer *lowerer, IrBlock *target) {
    if (!target) {
        lower_error(lowerer, "this is outside any loop");
    }
    block_jump(lowerer, target);
}

void lower_statement(Lowerer *lowerer, const AwstStmt *statement) {
    context_check_stack(lowerer->context, statement->span);
    Span outer = lowerer->span;
    lowerer->span = statement->span.source ? statement->span : outer;
    switch (statement->kind) {
    case AWST_BLOCK:
        lower_block(lowerer, &statement->block);
        break;
    case AWST_EXPRESSION_STATEMENT:
        lower_expr(lowerer, statement->expression_statement.expr);
        break;
    case AWST_ASSIGNMENT: {
        const AwstExpr *value = statement->assignment.value;
        if (sharing_is_unshared(lowerer, statement->assignment.target)) {
            IrValues elements = IR_VALUES(lowerer->arena, lower_elements(lowerer, value));
            local_set(lowerer, statement->assignment.target->var.name, 0, &wtype_bytes, elements);
            break;
        }
        lower_assignment(lowerer, statement->assignment.target, value->wtype,
                         lower_expr(lowerer, value));
        break;
    }
    case AWST_IF_ELSE:
        lower_if(lowerer, &statement->if_else);
        break;
    case AWST_SWITCH:
        lower_switch(lowerer, &statement->switch_);
        break;
    case AWST_WHILE_LOOP:
        lower_while(lowerer, &statement->while_loop);
        break;
    case AWST_FOR_IN_LOOP:
        lower_for(lowerer, &statement->for_in_loop);
        break;
    case AWST_LOOP_EXIT:
        lower_loop_jump(lowerer, lowerer->frame->loop.exit);
        break;
    case AWST_LOOP_CONTINUE:
        lower_loop_jump(lowerer, lowerer->frame->loop.next);
        break;
    case AWST_GOTO:
        block_jump(lowerer, labelled(lowerer, statement->goto_.target));
        break;
    case AWST_RETURN_STATEMENT:
        lower_return_statement(lowerer, statement->return_statement.value);
        break;
    default:
        lower_augmented_assignment(lowerer, statement);
    }
    lowerer->span = outer;
}
