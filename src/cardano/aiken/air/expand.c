// Spells out operations on Data constructors and rows as builtins.
//
// Each expansion stands alone. The simplifier then shares what they have in common, such as the
// unConstrData of one value, also with the checks of an `expect`.
#include "cardano/aiken/air/program.h"

static AirExpr *unwrap(AirBuilder *builder, const AirExpr *expr, size_t side) {
    AirExpr *pair = air_builtin(builder, UPLC_UN_CONSTR_DATA, expr->operands[0], NULL);
    return air_part(builder, AIR_SHAPE_PAIR, air_may_fail(builder, pair, expr->can_fail), side);
}

static AirExpr *expand_construct(AirBuilder *builder, const AirExpr *expr) {
    AirExpr *fields = air_nil(builder, &uplc_data_list_type);
    for (size_t i = expr->count; i-- > 0;) {
        fields = air_cons(builder, expr->operands[i], fields);
    }
    if (expr->shape == AIR_SHAPE_ROW) {
        return fields;
    }
    AirExpr *data = air_builtin(builder, UPLC_CONSTR_DATA, air_integer(builder, expr->key), fields);
    return air_may_fail(builder, data, false);
}

static AirExpr *expand_field(AirBuilder *builder, const AirExpr *expr) {
    AirExpr *rest = expr->shape == AIR_SHAPE_ROW ? expr->operands[0] : unwrap(builder, expr, 1);
    for (size_t i = 0; i <= expr->field; i++) {
        rest = air_part(builder, AIR_SHAPE_LIST, rest, i < expr->field ? AIR_TAIL : AIR_HEAD);
        air_may_fail(builder, rest, expr->can_fail);
    }
    return rest;
}

// Of a well-formed Option, the list of fields tells as much as the tag, and is needed next anyway.
static bool tell_by_fields(AirProgram *program, AirExpr *test) {
    const AirType *type = test->type;
    bool is_cheaper = test->kind == AIR_GUARD || !air_has_builtin_case(program);
    if (program->options.goal == AIR_OPTIMIZE_NONE || !is_cheaper || !type ||
        type->variant_count != 2 || !type->variants[0].arity == !type->variants[1].arity ||
        (test->kind == AIR_SWITCH && test->count != 3)) {
        return false;
    }
    int64_t *first = test->kind == AIR_GUARD ? &test->key : &test->keys[0];
    *first = type->variants[*first != type->variants[0].tag].arity > 0 ? AIR_CONS : AIR_NIL;
    if (test->kind == AIR_SWITCH) {
        test->keys[1] = 1 - *first;
    }
    test->operands[0] = unwrap(&program->builder, test, 1);
    test->shape = AIR_SHAPE_LIST;
    test->type = NULL;
    return true;
}

static AirExpr *expand(AirProgram *program, AirExpr *expr) {
    AirBuilder *builder = &program->builder;
    if (expr->count == 0) {
        return expr;
    }
    context_check_stack(builder->context, expr->span);
    for (size_t i = 0; i < expr->count; i++) {
        expr->operands[i] = expand(program, expr->operands[i]);
    }
    if (expr->shape != AIR_SHAPE_DATA && expr->shape != AIR_SHAPE_ROW) {
        return expr;
    }
    builder->span = expr->span;
    if (expr->kind == AIR_CONSTRUCT) {
        return expand_construct(builder, expr);
    }
    if (expr->kind == AIR_FIELD) {
        return expand_field(builder, expr);
    }
    if (!tell_by_fields(program, expr)) {
        expr->operands[0] = unwrap(builder, expr, 0);
        expr->shape = AIR_SHAPE_INTEGER;
    }
    return air_may_fail(builder, expr, false);
}

void air_expand(AirProgram *program) {
    program->root = expand(program, program->root);
}
