// Cheaper forms of the statements that exist only to fail on bad input.
//
// Silent failures are all alike, so such a check may be any term that fails on the same values, and
// may wait for as long as nothing traces or might run for ever.
#include "cardano/aiken/codegen/codegen.h"

static bool is_silent_guard(const AirExpr *expr, AirShape shape) {
    return expr->kind == AIR_GUARD && expr->shape == shape && expr->operands[1]->kind == AIR_FAIL;
}

// Replacing guards, for protocols whose `case` cannot test builtin values

// headList and tailList fail on an empty list just as its guard would, so the first one moves up.
static void replace_list_guard(AirBuilder *builder, AirExpr *block, size_t index) {
    const AirExpr *guard = block->operands[index];
    for (size_t i = index + 1; i < block->count; i++) {
        AirExpr *field = block->operands[i];
        if (field->kind != AIR_FIELD || field->operands[0] != guard->operands[0]) {
            continue;
        }
        block->operands[index] = air_may_fail(builder, field, true);
        if (i + 1 == block->count) {
            block->variables[index] = air_variable(builder, "t");
            block->operands[i] = block->variables[index]->use;
        } else {
            block->variables[index] = block->variables[i];
            block->operands[i] = air_unit(builder);
            block->variables[i] = NULL;
        }
        return;
    }
}

static AirExpr *check_equal(AirBuilder *builder, AirExpr *number, int64_t wanted) {
    if (wanted != 0) {
        number = air_builtin(builder, UPLC_ADD_INTEGER, air_integer(builder, -wanted), number);
    }
    return air_check_below(builder, number, 1);
}

// The last comparison of a switch whose other values fail is a check too.
static void replace_last_comparison(AirBuilder *builder, AirExpr *choice) {
    size_t last = choice->count - 2;
    size_t opened = air_open(builder);
    air_bind(builder, NULL, check_equal(builder, choice->operands[0], choice->keys[last - 1]));
    choice->operands[last] = air_close(builder, opened, choice->operands[last]);
    choice->keys[last - 1] = AIR_OTHERWISE;
    choice->type = NULL;
    choice->count--;
}

static void replace(AirBuilder *builder, AirExpr *expr) {
    context_check_stack(builder->context, expr->span);
    for (size_t i = 0; i < expr->count; i++) {
        AirExpr *operand = expr->operands[i];
        builder->span = operand->span;
        if (is_silent_guard(operand, AIR_SHAPE_LIST) && operand->key == AIR_CONS) {
            replace_list_guard(builder, expr, i);
        } else if (is_silent_guard(operand, AIR_SHAPE_INTEGER)) {
            expr->operands[i] = check_equal(builder, operand->operands[0], operand->key);
        } else {
            replace(builder, operand);
        }
    }
    if (expr->kind == AIR_SWITCH && expr->shape == AIR_SHAPE_INTEGER && expr->count > 3 &&
        air_last(expr)->kind == AIR_FAIL) {
        builder->span = expr->span;
        replace_last_comparison(builder, expr);
    }
}

void air_replace_guards(AirProgram *program) {
    if (!air_has_builtin_case(program)) {
        replace(&program->builder, program->root);
    }
}

// Gathering checks. Each costs a binding, unless it is a field of a `constr` that nothing reads.

static AirExpr *all_of(AirBuilder *builder, AirExprList *checks) {
    AirExpr *all = checks->items[0];
    if (checks->count > 1) {
        all = air_new(builder, AIR_CONSTRUCT, checks->count);
        all->shape = AIR_SHAPE_NATIVE;
        memcpy(all->operands, checks->items, checks->count * sizeof(AirExpr *));
        air_seal(builder, all);
    }
    checks->count = 0;
    return all;
}

static void run_checks(AirBuilder *builder, AirExprList *checks) {
    if (checks->count > 0) {
        air_bind(builder, NULL, all_of(builder, checks));
    }
}

static AirExpr *gather(AirBuilder *builder, AirExpr *expr, bool is_ignored);

static AirExpr *gather_block(AirBuilder *builder, const AirExpr *block, bool is_ignored) {
    size_t opened = air_open(builder);
    AirExprList checks = {0};
    for (size_t i = 0; i + 1 < block->count; i++) {
        AirVariable *variable = block->variables[i];
        AirExpr *value = gather(builder, block->operands[i], !variable);
        builder->span = value->span;
        if (!air_can_only_fail(value)) {
            run_checks(builder, &checks);
        } else if (!variable && value->kind != AIR_GUARD && value->kind != AIR_UNPACK) {
            VEC_PUSH(builder->arena, &checks, value);
            continue;
        }
        air_bind(builder, variable, value);
    }
    AirExpr *result = gather(builder, air_last(block), is_ignored);
    if (is_ignored && checks.count > 0 && air_can_only_fail(result)) {
        if (result->effects) {
            VEC_PUSH(builder->arena, &checks, result);
        }
        result = all_of(builder, &checks);
    }
    run_checks(builder, &checks);
    return air_close(builder, opened, result);
}

static AirExpr *gather(AirBuilder *builder, AirExpr *expr, bool is_ignored) {
    context_check_stack(builder->context, expr->span);
    if (expr->kind == AIR_BLOCK) {
        return gather_block(builder, expr, is_ignored);
    }
    for (size_t i = 0; i < expr->count; i++) {
        bool is_arm = expr->kind == AIR_SWITCH && i > 0;
        expr->operands[i] =
            gather(builder, expr->operands[i], is_arm ? is_ignored : expr->is_check);
    }
    return expr;
}

void air_gather_checks(AirProgram *program) {
    program->root = gather(&program->builder, program->root, false);
}
