// Counts the uses of each variable, and drops what is unused and has no effect.
#include "cardano/aiken/optimize/optimize.h"

static void reset(AirVariable *const *variables, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (variables[i]) {
            variables[i]->uses = 0;
            variables[i]->replacement = NULL;
            variables[i]->value = NULL;
            variables[i]->notes = NULL;
        }
    }
}

static void count(Context *context, AirExpr **slot);

// Backwards, so that what only dead code uses is dead too.
static void count_block(Context *context, AirExpr **slot) {
    AirExpr *block = *slot;
    size_t statements = block->count - 1;
    reset(block->variables, statements);
    count(context, &block->operands[statements]);
    for (size_t i = statements; i-- > 0;) {
        if (block->variables[i] && block->variables[i]->uses == 0) {
            block->variables[i] = NULL;
        }
        if (block->variables[i] || block->operands[i]->effects) {
            count(context, &block->operands[i]);
        }
    }
    size_t kept = 0;
    for (size_t i = 0; i < statements; i++) {
        if (block->variables[i] || block->operands[i]->effects) {
            block->variables[kept] = block->variables[i];
            block->operands[kept++] = block->operands[i];
        }
    }
    block->operands[kept] = block->operands[statements];
    block->count = (uint32_t)kept + 1;
    if (kept == 0) {
        *slot = block->operands[0];
    }
}

static void count(Context *context, AirExpr **slot) {
    AirExpr *expr = *slot;
    if (expr->kind == AIR_VARIABLE) {
        expr->variable->uses++;
        return;
    }
    context_check_stack(context, expr->span);
    if (expr->kind == AIR_BLOCK) {
        count_block(context, slot);
        return;
    }
    if (expr->kind == AIR_LAMBDA) {
        reset(expr->variables, expr->parameter_count + 1);
    }
    for (size_t i = 0; i < expr->count; i++) {
        count(context, &expr->operands[i]);
    }
    if (expr->kind == AIR_LAMBDA && air_self(expr) && air_self(expr)->uses == 0) {
        expr->variables[expr->parameter_count] = NULL;
    }
}

void air_census(AirProgram *program) {
    count(program->builder.context, &program->root);
}
