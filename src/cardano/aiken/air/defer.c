// Moves each binding that has one use, and not under a lambda, to that use.
//
// Aiken's optimiser always does this, even into a branch, and programs depend on it: in
// `let a = may_fail()  ready || a`, nothing fails when `ready` holds. So it is part of the
// language, and runs at every level of optimisation. `link` has counted the uses.
#include "cardano/aiken/air/program.h"

static AirExpr *defer(AirBuilder *builder, AirExpr *expr);

static AirExpr *defer_in_block(AirBuilder *builder, AirExpr *block) {
    size_t opened = air_open(builder);
    for (size_t i = 0; i + 1 < block->count; i++) {
        AirVariable *variable = block->variables[i];
        AirExpr *value = defer(builder, block->operands[i]);
        if (variable && variable->uses == 1 && !variable->is_captured) {
            variable->value = value;
        } else {
            air_bind(builder, variable, value);
        }
    }
    return air_close(builder, opened, defer(builder, air_last(block)));
}

static AirExpr *defer(AirBuilder *builder, AirExpr *expr) {
    context_check_stack(builder->context, expr->span);
    if (expr->kind == AIR_VARIABLE) {
        return expr->variable->value ? expr->variable->value : expr;
    }
    if (expr->kind == AIR_BLOCK) {
        return defer_in_block(builder, expr);
    }
    for (size_t i = 0; i < expr->count; i++) {
        expr->operands[i] = defer(builder, expr->operands[i]);
    }
    return expr;
}

void air_defer(AirProgram *program) {
    program->root = defer(&program->builder, program->root);
}
