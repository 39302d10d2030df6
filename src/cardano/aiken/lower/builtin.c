// Lowers the functions of `aiken/builtin`.
//
// Those that choose, or that work on lists and pairs of any type, become AIR's own forms. So they
// are lazy in their branches, as in Aiken, and leave the layout of their operands open.
#include "cardano/aiken/lower/lowering.h"

// Some builtins want a list of bare integers or points, where Aiken's lists hold Data.
static AirExpr *bare_list_body(AikenLowering *lowering, Instance *instance) {
    AirBuilder *builder = &lowering->builder;
    const AirType *type = instance->key.subject;
    const UplcType *bare = uplc_list_type(builder->arena, uplc_type(instance->key.detail));
    AirVariable *list = air_variable(builder, "list");
    AirExpr *head = air_field(builder, type, list->use, AIR_CONS, AIR_HEAD);
    AirExpr *tail = air_field(builder, type, list->use, AIR_CONS, AIR_TAIL);
    AirExpr *cell = air_cons(builder, head, air_lower_call_instance(lowering, instance, tail));
    AirExpr *nil = air_nil(builder, bare);
    AirExpr *body = air_test(builder, AIR_UNDECIDED, type, list->use, AIR_CONS, cell, nil);
    return air_lambda(builder, &list, 1, NULL, body);
}

static AirExpr *fit_argument(AikenLowering *lowering, UplcArgument wanted, const AirType *type,
                             AirExpr *argument) {
    if (wanted != ARGUMENT_INTEGER_LIST && wanted != ARGUMENT_G1_LIST &&
        wanted != ARGUMENT_G2_LIST) {
        return argument;
    }
    UplcTypeKind element = wanted == ARGUMENT_INTEGER_LIST ? UPLC_INTEGER
                           : wanted == ARGUMENT_G1_LIST    ? UPLC_G1
                                                           : UPLC_G2;
    InstanceKey key = {bare_list_body, type, element};
    return air_lower_call_instance(lowering, air_lower_instance(lowering, key, "bare_list"),
                                   argument);
}

// `types` has those of the arguments, then that of the result.
static AirExpr *plain_call(AikenLowering *lowering, UplcBuiltin builtin, AirExpr *const *arguments,
                           const AirType *const *types) {
    const UplcBuiltinInfo *info = &uplc_builtins[builtin];
    AirExpr *call = air_new(&lowering->builder, AIR_BUILTIN, info->arity);
    call->builtin = builtin;
    call->can_fail = air_builtin_can_fail(builtin);
    call->type = air_type(&lowering->library.types, AIR_TYPE_FUNCTION, types, call->count + 1);
    for (size_t i = 0; i < call->count; i++) {
        call->operands[i] = fit_argument(lowering, info->arguments[i], types[i], arguments[i]);
    }
    return call;
}

static AirExpr *un_constr_data(AikenLowering *lowering, AikenBuiltinPart part, AirExpr *data,
                               const AirType *result) {
    AirBuilder *builder = &lowering->builder;
    const AirType *item = air_lower_simple_type(lowering, AIR_TYPE_DATA);
    const AirType *signature[] = {item,
                                  air_type(&lowering->library.types, AIR_TYPE_LIST, &item, 1)};
    AirExpr *pair = plain_call(lowering, UPLC_UN_CONSTR_DATA, &data, signature);
    if (part != AIKEN_BUILTIN_PLAIN) {
        return air_part(builder, AIR_SHAPE_PAIR, pair, part == AIKEN_BUILTIN_CONSTR_FIELDS);
    }
    pair = air_name(builder, "pair", pair);
    AirExpr *sides[2];
    for (size_t i = 0; i < COUNT_OF(sides); i++) {
        sides[i] = air_part(builder, AIR_SHAPE_PAIR, pair, i);
    }
    return air_lower_construct(lowering, result, 0, sides);
}

static AirExpr *choose_data(AirBuilder *builder, AirExpr *const *arguments) {
    size_t kinds = UPLC_DATA_BYTES + 1;
    AirExpr *choice = air_switch(builder, AIR_SHAPE_DATA_KIND, NULL, arguments[0], kinds);
    choice->is_barrier = true;
    for (size_t i = 0; i < kinds; i++) {
        choice->keys[i] = (int64_t)i;
        choice->operands[i + 1] = arguments[i + 1];
    }
    return choice;
}

static AirExpr *list_part(AirBuilder *builder, const AirType *type, AirExpr *list, size_t field) {
    return air_may_fail(builder, air_field(builder, type, list, AIR_CONS, field), true);
}

static AirExpr *apply(AikenLowering *lowering, const AikenBuiltin *builtin, AirExpr **arguments,
                      const AirType *const *types, const AirType *result) {
    AirBuilder *builder = &lowering->builder;
    switch (builtin->builtin) {
    case UPLC_IF_THEN_ELSE:
        return air_if(builder, arguments[0], arguments[1], arguments[2]);
    case UPLC_CHOOSE_UNIT:
        air_bind(builder, NULL, arguments[0]);
        return arguments[1];
    case UPLC_TRACE:
        air_lower_say(lowering, arguments[0]);
        return arguments[1];
    case UPLC_CHOOSE_DATA:
        return choose_data(builder, arguments);
    case UPLC_CHOOSE_LIST:
        return air_test(builder, AIR_UNDECIDED, types[0], arguments[0], AIR_NIL, arguments[1],
                        arguments[2]);
    case UPLC_NULL_LIST: {
        AirExpr *yes = air_bool(builder, true);
        AirExpr *no = air_bool(builder, false);
        return air_test(builder, AIR_UNDECIDED, types[0], arguments[0], AIR_NIL, yes, no);
    }
    case UPLC_HEAD_LIST:
        return list_part(builder, types[0], arguments[0], AIR_HEAD);
    case UPLC_TAIL_LIST:
        return list_part(builder, types[0], arguments[0], AIR_TAIL);
    case UPLC_FST_PAIR:
    case UPLC_SND_PAIR:
        return air_field(builder, types[0], arguments[0], 0, builtin->builtin == UPLC_SND_PAIR);
    case UPLC_MK_CONS:
    case UPLC_MK_PAIR_DATA:
        return air_lower_construct(lowering, result, 0, arguments);
    case UPLC_MK_NIL_DATA:
    case UPLC_MK_NIL_PAIR_DATA:
        return air_lower_construct(lowering, result, AIR_NIL, NULL);
    case UPLC_UN_CONSTR_DATA:
        return un_constr_data(lowering, builtin->part, arguments[0], result);
    default:
        return plain_call(lowering, builtin->builtin, arguments, types);
    }
}

AirExpr *air_lower_builtin(AikenLowering *lowering, const AikenExpr *call) {
    AirExpr *arguments[UPLC_MAX_ARITY] = {0};
    const AirType *types[UPLC_MAX_ARITY + 1] = {0};
    size_t count = call->call.arguments.count;
    for (size_t i = 0; i < count; i++) {
        arguments[i] = air_lower_expr(lowering, call->call.arguments.items[i]);
        types[i] = air_lower_type(lowering, call->call.arguments.items[i]->type);
    }
    types[count] = air_lower_type(lowering, call->type);
    size_t opened = air_open(&lowering->builder);
    AirExpr *result = apply(lowering, call->call.builtin, arguments, types, types[count]);
    return air_close(&lowering->builder, opened, result);
}
