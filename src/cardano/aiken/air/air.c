#include "cardano/aiken/air/air.h"

AirExpr *air_new(AirBuilder *builder, AirKind kind, size_t count) {
    AirExpr *expr = arena_alloc_raw(builder->arena, sizeof(AirExpr) + count * sizeof(AirExpr *));
    *expr = (AirExpr){.kind = (uint8_t)kind, .count = (uint32_t)count, .span = builder->span};
    return expr;
}

AirExpr *air_like(AirBuilder *builder, const AirExpr *model, size_t count) {
    AirExpr *expr = arena_alloc_raw(builder->arena, sizeof(AirExpr) + count * sizeof(AirExpr *));
    *expr = *model;
    expr->count = (uint32_t)count;
    return expr;
}

AirVariable *air_variable(AirBuilder *builder, const char *name) {
    AirVariable *variable = arena_alloc_raw(builder->arena, sizeof(AirVariable) + sizeof(AirExpr));
    AirExpr *use = (AirExpr *)(variable + 1);
    *use = (AirExpr){.kind = AIR_VARIABLE, .span = builder->span, .variable = variable};
    *variable = (AirVariable){
        .binder = {.name = name}, .use = use, .call_effects = builder->unknown_effects};
    return variable;
}

// Effects

static uint8_t call_effects(const AirBuilder *builder, const AirExpr *function) {
    if (function->kind == AIR_VARIABLE) {
        return function->variable->call_effects;
    }
    if (function->kind == AIR_LAMBDA && !air_self(function)) {
        return function->operands[0]->effects;
    }
    if (function->kind == AIR_LAMBDA && function->is_check) {
        return AIR_FAILS;
    }
    return builder->unknown_effects;
}

static uint8_t switch_effects(const AirExpr *choice) {
    uint8_t some = 0;
    uint8_t all = AIR_ABORTS;
    for (size_t i = 1; i < choice->count; i++) {
        some |= choice->operands[i]->effects;
        all &= choice->operands[i]->effects;
    }
    return choice->operands[0]->effects | (some & AIR_ANY_EFFECT) | all;
}

AirExpr *air_seal(const AirBuilder *builder, AirExpr *expr) {
    uint8_t effects = expr->can_fail ? AIR_FAILS : 0;
    switch (expr->kind) {
    case AIR_LAMBDA:
        break;
    case AIR_FAIL:
        effects = AIR_FAILS | AIR_ABORTS;
        break;
    case AIR_SWITCH:
        effects |= switch_effects(expr);
        break;
    case AIR_GUARD:
        effects = AIR_FAILS | expr->operands[0]->effects;
        effects |= expr->operands[1]->effects & AIR_ANY_EFFECT;
        break;
    default:
        for (size_t i = 0; i < expr->count; i++) {
            effects |= expr->operands[i]->effects;
        }
        if (expr->kind == AIR_CALL) {
            effects |= call_effects(builder, expr->operands[0]);
        } else if (air_is_builtin(expr, UPLC_TRACE)) {
            effects |= AIR_TRACES;
        }
    }
    expr->effects = effects;
    return expr;
}

AirExpr *air_may_fail(const AirBuilder *builder, AirExpr *expr, bool can_fail) {
    expr->can_fail = can_fail;
    return air_seal(builder, expr);
}

// Running out of budget does not count: an optimiser may always make a script cheaper.
bool air_builtin_can_fail(UplcBuiltin builtin) {
    switch (builtin) {
    case UPLC_ADD_INTEGER:
    case UPLC_SUBTRACT_INTEGER:
    case UPLC_MULTIPLY_INTEGER:
    case UPLC_EQUALS_INTEGER:
    case UPLC_LESS_THAN_INTEGER:
    case UPLC_LESS_THAN_EQUALS_INTEGER:
    case UPLC_APPEND_BYTE_STRING:
    case UPLC_LENGTH_OF_BYTE_STRING:
    case UPLC_EQUALS_BYTE_STRING:
    case UPLC_LESS_THAN_BYTE_STRING:
    case UPLC_LESS_THAN_EQUALS_BYTE_STRING:
    case UPLC_SHA2_256:
    case UPLC_SHA3_256:
    case UPLC_BLAKE2B_224:
    case UPLC_BLAKE2B_256:
    case UPLC_KECCAK_256:
    case UPLC_RIPEMD_160:
    case UPLC_APPEND_STRING:
    case UPLC_EQUALS_STRING:
    case UPLC_ENCODE_UTF8:
    case UPLC_TRACE:
    case UPLC_MAP_DATA:
    case UPLC_LIST_DATA:
    case UPLC_I_DATA:
    case UPLC_B_DATA:
    case UPLC_EQUALS_DATA:
    case UPLC_SERIALISE_DATA:
    case UPLC_G1_COMPRESS:
    case UPLC_G2_COMPRESS:
        return false;
    default:
        return true;
    }
}

// Nodes

static AirExpr *new_with(AirBuilder *builder, AirKind kind, AirExpr *first, AirExpr *second) {
    AirExpr *expr = air_new(builder, kind, second ? 2 : first ? 1 : 0);
    if (first) {
        expr->operands[0] = first;
    }
    if (second) {
        expr->operands[1] = second;
    }
    return expr;
}

AirExpr *air_make(AirBuilder *builder, AirKind kind, const AirType *type, AirExpr *first,
                  AirExpr *second) {
    AirExpr *expr = new_with(builder, kind, first, second);
    expr->type = type;
    return air_seal(builder, expr);
}

AirExpr *air_constant(AirBuilder *builder, const UplcConstant *constant) {
    AirExpr *expr = air_new(builder, AIR_CONSTANT, 0);
    expr->constant = constant;
    return expr;
}

AirExpr *air_integer(AirBuilder *builder, int64_t value) {
    return air_constant(builder, uplc_int(UPLC_HEAP(builder->arena), value));
}

AirExpr *air_bool(AirBuilder *builder, bool value) {
    return air_constant(builder, uplc_bool(value));
}

AirExpr *air_unit(AirBuilder *builder) {
    return air_constant(builder, uplc_unit());
}

AirExpr *air_string(AirBuilder *builder, Str text) {
    return air_constant(builder, uplc_string(UPLC_HEAP(builder->arena), text));
}

AirExpr *air_nil(AirBuilder *builder, const UplcType *list_type) {
    return air_constant(builder, uplc_nil(UPLC_HEAP(builder->arena), list_type));
}

AirExpr *air_fail(AirBuilder *builder) {
    return air_make(builder, AIR_FAIL, NULL, NULL, NULL);
}

AirExpr *air_builtin(AirBuilder *builder, UplcBuiltin builtin, AirExpr *first, AirExpr *second) {
    AirExpr *expr = new_with(builder, AIR_BUILTIN, first, second);
    expr->builtin = builtin;
    return air_may_fail(builder, expr, air_builtin_can_fail(builtin));
}

AirExpr *air_call(AirBuilder *builder, AirExpr *function, AirExpr *const *arguments, size_t count) {
    AirExpr *call = air_new(builder, AIR_CALL, count + 1);
    call->operands[0] = function;
    for (size_t i = 0; i < count; i++) {
        call->operands[i + 1] = arguments[i];
    }
    return air_seal(builder, call);
}

AirExpr *air_lambda(AirBuilder *builder, AirVariable *const *parameters, size_t count,
                    AirVariable *self, AirExpr *body) {
    AirExpr *lambda = new_with(builder, AIR_LAMBDA, body, NULL);
    lambda->parameter_count = count;
    lambda->variables = ARENA_ARRAY(builder->arena, AirVariable *, count + 1);
    for (size_t i = 0; i < count; i++) {
        lambda->variables[i] = parameters[i];
    }
    lambda->variables[count] = self;
    return lambda;
}

AirExpr *air_cons(AirBuilder *builder, AirExpr *head, AirExpr *tail) {
    AirExpr *cell = air_make(builder, AIR_CONSTRUCT, NULL, head, tail);
    cell->shape = AIR_SHAPE_LIST;
    cell->key = AIR_CONS;
    return cell;
}

AirExpr *air_part(AirBuilder *builder, AirShape shape, AirExpr *whole, size_t field) {
    AirExpr *part = air_make(builder, AIR_FIELD, NULL, whole, NULL);
    part->shape = (uint8_t)shape;
    part->field = (uint32_t)field;
    part->arity = 2;
    return part;
}

AirExpr *air_field(AirBuilder *builder, const AirType *type, AirExpr *whole, size_t variant,
                   size_t field) {
    AirExpr *part = air_make(builder, AIR_FIELD, type, whole, NULL);
    part->key = (int64_t)variant;
    part->field = (uint32_t)field;
    part->arity = (uint32_t)type->variants[variant].arity;
    return part;
}

AirExpr *air_switch(AirBuilder *builder, AirShape shape, const AirType *type, AirExpr *subject,
                    size_t arm_count) {
    AirExpr *choice = air_new(builder, AIR_SWITCH, arm_count + 1);
    choice->shape = (uint8_t)shape;
    choice->type = type;
    choice->operands[0] = subject;
    choice->keys = ARENA_ARRAY(builder->arena, int64_t, arm_count);
    return choice;
}

AirExpr *air_test(AirBuilder *builder, AirShape shape, const AirType *type, AirExpr *subject,
                  int64_t key, AirExpr *then, AirExpr *otherwise) {
    bool is_binary = shape == AIR_SHAPE_BOOL || shape == AIR_SHAPE_LIST ||
                     (shape == AIR_UNDECIDED && type->variant_count == 2);
    AirExpr *choice = air_switch(builder, shape, type, subject, 2);
    choice->keys[0] = key;
    choice->keys[1] = is_binary ? 1 - key : AIR_OTHERWISE;
    choice->operands[1] = then;
    choice->operands[2] = otherwise;
    return air_seal(builder, choice);
}

AirExpr *air_if(AirBuilder *builder, AirExpr *condition, AirExpr *then, AirExpr *otherwise) {
    return air_test(builder, AIR_SHAPE_BOOL, NULL, condition, true, then, otherwise);
}

AirExpr *air_not(AirBuilder *builder, AirExpr *condition) {
    AirExpr *no = air_bool(builder, false);
    return air_if(builder, condition, no, air_bool(builder, true));
}

AirExpr *air_guard(AirBuilder *builder, AirShape shape, const AirType *type, AirExpr *subject,
                   int64_t key, AirExpr *otherwise) {
    AirExpr *guard = air_make(builder, AIR_GUARD, type, subject, otherwise);
    guard->shape = (uint8_t)shape;
    guard->key = key;
    return guard;
}

AirExpr *air_check_below(AirBuilder *builder, AirExpr *number, size_t limit) {
    Str bytes = {arena_alloc(builder->arena, limit), limit};
    AirExpr *ruler = air_constant(builder, uplc_bytes(UPLC_HEAP(builder->arena), bytes));
    return air_builtin(builder, UPLC_INDEX_BYTE_STRING, ruler, number);
}

// Blocks

void air_bind(AirBuilder *builder, AirVariable *variable, AirExpr *value) {
    if (variable && value->kind == AIR_LAMBDA) {
        variable->call_effects = call_effects(builder, value);
    }
    VEC_PUSH(builder->arena, &builder->statements, (AirStatement){variable, value});
}

AirExpr *air_name(AirBuilder *builder, const char *name, AirExpr *value) {
    if (air_is_atom(value)) {
        return value;
    }
    AirVariable *variable = air_variable(builder, name);
    air_bind(builder, variable, value);
    return variable->use;
}

AirExpr *air_close(AirBuilder *builder, size_t opened, AirExpr *result) {
    size_t count = builder->statements.count - opened;
    if (count == 0) {
        return result;
    }
    AirExpr *block = air_new(builder, AIR_BLOCK, count + 1);
    block->variables = arena_alloc_raw(builder->arena, count * sizeof(AirVariable *));
    for (size_t i = 0; i < count; i++) {
        block->variables[i] = builder->statements.items[opened + i].variable;
        block->operands[i] = builder->statements.items[opened + i].value;
    }
    block->operands[count] = result;
    block->span = result->span;
    builder->statements.count = opened;
    return air_seal(builder, block);
}

// Constants and keys

static uint64_t hash_to_depth(const UplcConstant *constant, int depth) {
    UplcTypeKind kind = uplc_constant_kind(constant);
    if (kind == UPLC_INTEGER) {
        BigInt value = uplc_integer_value(constant);
        return air_hash_mix(kind, value.limbs ? value.limbs[0] : (uint64_t)value.small);
    }
    if (kind == UPLC_BYTES || kind == UPLC_STRING) {
        return str_hash(uplc_bytes_value(constant));
    }
    if (kind == UPLC_DATA && depth > 0) {
        bool is_tagged = uplc_data_kind(constant) == UPLC_DATA_CONSTR;
        uint64_t tag = is_tagged ? hash_to_depth(uplc_data_tag(constant), 0) : kind;
        return air_hash_mix(tag, hash_to_depth(uplc_data_content(constant), depth - 1));
    }
    if (kind == UPLC_LIST && depth > 0 && !uplc_list_is_empty(constant)) {
        return air_hash_mix(hash_to_depth(uplc_head(constant), depth - 1),
                            hash_to_depth(uplc_tail(constant), depth - 1));
    }
    return kind;
}

uint64_t air_constant_hash(const UplcConstant *constant) {
    return hash_to_depth(constant, 6);
}

bool air_constant_key(const UplcConstant *constant, AirShape shape, int64_t *key) {
    UplcTypeKind kind = uplc_constant_kind(constant);
    if (shape == AIR_SHAPE_BOOL && kind == UPLC_BOOL) {
        *key = uplc_bool_value(constant);
    } else if (shape == AIR_SHAPE_LIST && kind == UPLC_LIST) {
        *key = uplc_list_is_empty(constant) ? AIR_NIL : AIR_CONS;
    } else if (shape == AIR_SHAPE_DATA_KIND && kind == UPLC_DATA) {
        *key = uplc_data_kind(constant);
    } else if (shape == AIR_SHAPE_INTEGER && kind == UPLC_INTEGER) {
        return bigint_to_i64(uplc_integer_value(constant), key);
    } else if (shape == AIR_SHAPE_DATA && kind == UPLC_DATA &&
               uplc_data_kind(constant) == UPLC_DATA_CONSTR) {
        return bigint_to_i64(uplc_integer_value(uplc_data_tag(constant)), key);
    } else {
        return false;
    }
    return true;
}

size_t air_arm_for(const AirExpr *choice, int64_t key) {
    size_t last = choice->count - 2;
    size_t arm = 0;
    while (arm < last && choice->keys[arm] != key) {
        arm++;
    }
    return arm;
}
