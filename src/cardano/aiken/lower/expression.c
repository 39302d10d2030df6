// Lowers expressions. Each gives one tree, and leaves no statement behind in the builder.
#include "cardano/aiken/lower/lowering.h"

// The checker cannot see this where it happens through a generic.
static void require_storable(AikenLowering *lowering, const AirType *type) {
    if (type->kind == AIR_TYPE_FUNCTION || type->kind == AIR_TYPE_MILLER_RESULT) {
        Context *context = lowering->builder.context;
        Diagnostic *error = diagnostic_error(
            context, lowering->builder.span, "%s cannot be stored or compared",
            type->kind == AIR_TYPE_FUNCTION ? "a function" : "a `MillerLoopResult`");
        diagnostic_note(error, "records, tuples and lists hold only what converts to `Data`");
        context_stop(context);
    }
}

AirExpr *air_lower_encode(AikenLowering *lowering, const AirType *type, AirExpr *value) {
    require_storable(lowering, type);
    return air_make(&lowering->builder, AIR_ENCODE, type, value, NULL);
}

AirExpr *air_lower_decode(AikenLowering *lowering, const AirType *type, AirExpr *data) {
    return air_make(&lowering->builder, AIR_DECODE, type, data, NULL);
}

AirExpr *air_lower_construct(AikenLowering *lowering, const AirType *type, size_t variant,
                             AirExpr *const *fields) {
    AirExpr *value = air_new(&lowering->builder, AIR_CONSTRUCT, type->variants[variant].arity);
    value->type = type;
    value->key = (int64_t)variant;
    for (size_t i = 0; i < value->count; i++) {
        require_storable(lowering, type->variants[variant].fields[i]);
        value->operands[i] = fields[i];
    }
    return value;
}

void air_lower_barrier(AikenLowering *lowering) {
    AirExpr *nothing = air_unit(&lowering->builder);
    nothing->is_barrier = true;
    air_bind(&lowering->builder, NULL, nothing);
}

// To Aiken, reading any number of a record's fields at once is one use of the record, which may
// therefore be deferred.
AirExpr *air_lower_subject(AikenLowering *lowering, const AirType *type, AirExpr *value) {
    if (type->kind != AIR_TYPE_CUSTOM || type->variant_count > 1 || type->is_row) {
        return air_name(&lowering->builder, "subject", value);
    }
    AirVariable *record = air_variable(&lowering->builder, "record");
    record->is_own_use = true;
    air_bind(&lowering->builder, record, value);
    return record->use;
}

// Users read a test's budget, so the optimiser must not work out its values ahead of the run.
static AirExpr *hide_in_test(AikenLowering *lowering, AirExpr *value) {
    if (!lowering->current->is_test || value->kind == AIR_OPAQUE) {
        return value;
    }
    return air_make(&lowering->builder, AIR_OPAQUE, NULL, value, NULL);
}

// Literals need no hiding inside a larger value, as long as the whole is hidden.
static AirExpr *hide_whole(AikenLowering *lowering, AirExpr *value) {
    bool hides = false;
    for (size_t i = 0; i < value->count; i++) {
        if (value->operands[i]->kind == AIR_OPAQUE) {
            value->operands[i] = value->operands[i]->operands[0];
            hides = true;
        }
    }
    return hides ? hide_in_test(lowering, value) : value;
}

static AirExpr **lower_each(AikenLowering *lowering, AikenExprList exprs) {
    AirExpr **lowered = ARENA_ARRAY(lowering->builder.arena, AirExpr *, exprs.count);
    for (size_t i = 0; i < exprs.count; i++) {
        lowered[i] = air_lower_expr(lowering, exprs.items[i]);
    }
    return lowered;
}

static bool is_transparent(const AikenType *type) {
    return type->kind == AIKEN_TYPE_CUSTOM && type->definition->is_transparent;
}

// Values

static AirExpr *lower_literal(AikenLowering *lowering, const AikenExpr *expr) {
    AirBuilder *builder = &lowering->builder;
    UplcHeap *heap = UPLC_HEAP(builder->arena);
    if (expr->kind == AIKEN_EXPR_INTEGER) {
        return air_constant(builder, uplc_integer(heap, expr->integer));
    }
    if (expr->kind == AIKEN_EXPR_STRING) {
        return air_string(builder, expr->bytes);
    }
    AirExpr *bytes = air_constant(builder, uplc_bytes(heap, expr->bytes));
    if (expr->kind == AIKEN_EXPR_BYTES) {
        return bytes;
    }
    // Flat has no constants for points.
    bool is_g1 = expr->type->kind == AIKEN_TYPE_G1;
    return air_builtin(builder, is_g1 ? UPLC_G1_UNCOMPRESS : UPLC_G2_UNCOMPRESS, bytes, NULL);
}

static AirExpr *lower_compound(AikenLowering *lowering, const AikenExpr *expr, size_t variant,
                               AikenExprList fields) {
    AirExpr **lowered = lower_each(lowering, fields);
    if (is_transparent(expr->type)) {
        return lowered[0];
    }
    const AirType *type = air_lower_type(lowering, expr->type);
    return hide_whole(lowering, air_lower_construct(lowering, type, variant, lowered));
}

static AirExpr *lower_list(AikenLowering *lowering, const AikenExpr *expr) {
    const AirType *type = air_lower_type(lowering, expr->type);
    AirExpr **items = lower_each(lowering, expr->list.items);
    AirExpr *list = expr->list.tail ? air_lower_expr(lowering, expr->list.tail)
                                    : air_lower_construct(lowering, type, AIR_NIL, NULL);
    for (size_t i = expr->list.items.count; i-- > 0;) {
        list = air_lower_construct(lowering, type, AIR_CONS, (AirExpr *[]){items[i], list});
        list = hide_whole(lowering, list);
    }
    return list;
}

static AirExpr *lower_field(AikenLowering *lowering, const AikenExpr *expr) {
    const AikenExpr *owner = expr->field.owner;
    AirExpr *whole = air_lower_expr(lowering, owner);
    if (is_transparent(owner->type)) {
        return whole;
    }
    const AirType *type = air_lower_type(lowering, owner->type);
    return air_field(&lowering->builder, type, whole, 0, expr->field.index);
}

static AirExpr *lower_update(AikenLowering *lowering, const AikenExpr *expr) {
    AirBuilder *builder = &lowering->builder;
    size_t opened = air_open(builder);
    const AirType *type = air_lower_type(lowering, expr->type);
    AirExpr *base = air_lower_subject(lowering, type, air_lower_expr(lowering, expr->update.base));
    if (expr->update.fields.count == 0) {
        return air_close(builder, opened, base);
    }
    if (is_transparent(expr->type)) {
        AirExpr *value = air_lower_expr(lowering, VEC_LAST(expr->update.fields).value);
        return air_close(builder, opened, value);
    }
    size_t arity = type->variants[0].arity;
    AirExpr **fields = ARENA_ARRAY(builder->arena, AirExpr *, arity);
    size_t given = 0;
    VEC_EACH (field, expr->update.fields) {
        fields[field->index] = air_lower_expr(lowering, field->value);
        given = MAX(given, field->index + 1);
    }
    for (size_t i = 0; i < given; i++) {
        fields[i] = fields[i] ? fields[i] : air_field(builder, type, base, 0, i);
    }
    if (given == arity) {
        return air_close(builder, opened, air_lower_construct(lowering, type, 0, fields));
    }
    AirExpr *update = air_new(builder, AIR_UPDATE, given + 1);
    update->type = type;
    for (size_t i = 0; i < given; i++) {
        update->operands[i] = fields[i];
    }
    update->operands[given] = base;
    return air_close(builder, opened, update);
}

// Functions

static AirExpr *lower_lambda(AikenLowering *lowering, const AikenExpr *expr) {
    size_t count = expr->lambda.parameters.count;
    AirVariable **parameters = ARENA_ARRAY(lowering->builder.arena, AirVariable *, count);
    for (size_t i = 0; i < count; i++) {
        parameters[i] = air_lower_declare(lowering, expr->lambda.parameters.items[i]);
    }
    AirExpr *body = air_lower_expr(lowering, expr->lambda.body);
    return air_lambda(&lowering->builder, parameters, count, NULL, body);
}

static AirExpr *lower_call(AikenLowering *lowering, const AikenExpr *expr) {
    const AikenExpr *callee = expr->call.callee;
    AirExpr *function = air_lower_expr(lowering, callee);
    AirExpr **arguments = lower_each(lowering, expr->call.arguments);
    bool is_handler = callee->kind == AIKEN_EXPR_GLOBAL && callee->global.value->validator;
    for (size_t i = 0; i < expr->call.arguments.count; i++) {
        const AikenType *type = expr->call.arguments.items[i]->type;
        if (is_handler) {
            // On chain these are Data, and a test should cost what the script does.
            const AirType *kept = air_lower_type(lowering, type);
            arguments[i] = air_make(&lowering->builder, AIR_OPAQUE, kept, arguments[i], NULL);
        } else if (type->kind != AIKEN_TYPE_FUNCTION) {
            arguments[i] = hide_in_test(lowering, arguments[i]);
        }
    }
    return air_call(&lowering->builder, function, arguments, expr->call.arguments.count);
}

// Operators

// Names an operand of the assertion that is being explained, and sends it to the test runner.
static AirExpr *show_operand(AikenLowering *lowering, const AirType *type, AirExpr *operand) {
    operand = air_name(&lowering->builder, "operand", operand);
    air_lower_send(lowering, AIKEN_OPERAND_MARK, air_lower_encode(lowering, type, operand));
    return operand;
}

static AirExpr *operate(AikenLowering *lowering, AikenOperator operation, const AirType *type,
                        AirExpr *left, AirExpr *right) {
    static const UplcBuiltin builtins[] = {
        [AIKEN_LESS] = UPLC_LESS_THAN_INTEGER,
        [AIKEN_LESS_EQUAL] = UPLC_LESS_THAN_EQUALS_INTEGER,
        [AIKEN_GREATER] = UPLC_LESS_THAN_INTEGER,
        [AIKEN_GREATER_EQUAL] = UPLC_LESS_THAN_EQUALS_INTEGER,
        [AIKEN_ADD] = UPLC_ADD_INTEGER,
        [AIKEN_SUBTRACT] = UPLC_SUBTRACT_INTEGER,
        [AIKEN_MULTIPLY] = UPLC_MULTIPLY_INTEGER,
        [AIKEN_DIVIDE] = UPLC_DIVIDE_INTEGER,
        [AIKEN_MODULO] = UPLC_MOD_INTEGER,
    };
    AirBuilder *builder = &lowering->builder;
    if (operation == AIKEN_EQUAL || operation == AIKEN_NOT_EQUAL) {
        require_storable(lowering, type);
        AirExpr *same = air_make(builder, AIR_EQUAL, type, left, right);
        return operation == AIKEN_EQUAL ? same : air_not(builder, same);
    }
    // As in Aiken, these two evaluate their right side first.
    bool is_mirrored = operation == AIKEN_GREATER || operation == AIKEN_GREATER_EQUAL;
    return air_builtin(builder, builtins[operation], is_mirrored ? right : left,
                       is_mirrored ? left : right);
}

static AirExpr *lower_chain(AikenLowering *lowering, const AikenExpr *expr) {
    size_t opened = air_open(&lowering->builder);
    AirExpr *left = air_lower_expr(lowering, expr->chain.first);
    VEC_EACH (link, expr->chain.links) {
        const AirType *type = air_lower_type(lowering, link->operand->type);
        AirExpr *right = air_lower_expr(lowering, link->operand);
        if (expr == lowering->current->assertion && link == &VEC_LAST(expr->chain.links)) {
            left = show_operand(lowering, type, left);
            right = show_operand(lowering, type, right);
        }
        if (type->kind == AIR_TYPE_BOOL && left->kind != AIR_CONSTANT &&
            right->kind != AIR_CONSTANT) {
            // Aiken writes the right side out twice, so nothing in it has just one use.
            size_t before = air_open(&lowering->builder);
            air_lower_barrier(lowering);
            right = air_close(&lowering->builder, before, right);
        }
        left = operate(lowering, link->operation, type, left, right);
    }
    return air_close(&lowering->builder, opened, left);
}

static bool is_false(const AirExpr *expr) {
    expr = expr->kind == AIR_OPAQUE ? expr->operands[0] : expr;
    int64_t key = 0;
    return expr->kind == AIR_CONSTANT &&
           air_constant_key(expr->constant, expr->type ? AIR_SHAPE_DATA : AIR_SHAPE_BOOL, &key) &&
           key == 0;
}

static AirExpr *lower_logic(AikenLowering *lowering, const AikenExpr *expr) {
    AirBuilder *builder = &lowering->builder;
    size_t opened = air_open(builder);
    size_t count = expr->items.count;
    AirExpr **items = lower_each(lowering, expr->items);
    if (expr == lowering->current->assertion) {
        for (size_t i = 0; i < count; i++) {
            items[i] =
                show_operand(lowering, air_lower_simple_type(lowering, AIR_TYPE_BOOL), items[i]);
        }
    }
    bool is_and = expr->kind == AIKEN_EXPR_AND;
    AirExpr *rest = items[count - 1];
    // Aiken puts a constant operand of `&&` first, so the one before a last False never runs.
    size_t tested = count - 1 - (is_and && is_false(rest));
    for (size_t i = tested; i-- > 0;) {
        builder->span = expr->items.items[i]->span;
        AirExpr *decided = air_bool(builder, !is_and);
        rest = air_if(builder, items[i], is_and ? rest : decided, is_and ? decided : rest);
    }
    return air_close(builder, opened, rest);
}

// Control

static AirExpr *lower_if(AikenLowering *lowering, const AikenExpr *expr) {
    AirExpr *rest = air_lower_expr(lowering, expr->conditional.otherwise);
    for (size_t i = expr->conditional.branches.count; i-- > 0;) {
        const AikenBranch *branch = &expr->conditional.branches.items[i];
        lowering->builder.span = branch->condition->span;
        if (branch->is) {
            rest = air_lower_soft_cast(lowering, branch, rest);
        } else {
            AirExpr *condition = air_lower_expr(lowering, branch->condition);
            rest =
                air_if(&lowering->builder, condition, air_lower_expr(lowering, branch->body), rest);
        }
    }
    return rest;
}

static AirExpr *lower_block(AikenLowering *lowering, const AikenExpr *expr) {
    size_t opened = air_open(&lowering->builder);
    VEC_EACH (statement, expr->block.statements) {
        lowering->builder.span = statement->span;
        if (statement->kind == AIKEN_STATEMENT_TRACE) {
            air_lower_trace(lowering, statement);
        } else {
            air_lower_assignment(lowering, statement);
        }
    }
    return air_close(&lowering->builder, opened, air_lower_expr(lowering, expr->block.result));
}

static AirExpr *lower_by_kind(AikenLowering *lowering, const AikenExpr *expr) {
    AirBuilder *builder = &lowering->builder;
    switch (expr->kind) {
    case AIKEN_EXPR_INTEGER:
    case AIKEN_EXPR_BYTES:
    case AIKEN_EXPR_STRING:
    case AIKEN_EXPR_POINT:
        return hide_in_test(lowering, lower_literal(lowering, expr));
    case AIKEN_EXPR_BOOL:
        return air_bool(builder, expr->boolean);
    case AIKEN_EXPR_VOID:
        return air_unit(builder);
    case AIKEN_EXPR_LOCAL:
        return lowering->current->locals[expr->local->index];
    case AIKEN_EXPR_GLOBAL: {
        AirExpr *global =
            air_lower_global(lowering, expr->global.value, expr->global.type_arguments);
        return global->kind == AIR_CONSTANT ? hide_in_test(lowering, global) : global;
    }
    case AIKEN_EXPR_LAMBDA:
        return lower_lambda(lowering, expr);
    case AIKEN_EXPR_CALL:
        return lower_call(lowering, expr);
    case AIKEN_EXPR_BUILTIN:
        return air_lower_builtin(lowering, expr);
    case AIKEN_EXPR_CONSTRUCT:
        return lower_compound(lowering, expr, expr->call.constructor->index, expr->call.arguments);
    case AIKEN_EXPR_TUPLE:
    case AIKEN_EXPR_PAIR:
        return lower_compound(lowering, expr, 0, expr->items);
    case AIKEN_EXPR_LIST:
        return lower_list(lowering, expr);
    case AIKEN_EXPR_FIELD:
        return lower_field(lowering, expr);
    case AIKEN_EXPR_UPDATE:
        return lower_update(lowering, expr);
    case AIKEN_EXPR_TO_DATA: {
        const AirType *type = air_lower_type(lowering, expr->operand->type);
        AirExpr *data = air_lower_encode(lowering, type, air_lower_expr(lowering, expr->operand));
        return hide_whole(lowering, data);
    }
    case AIKEN_EXPR_NOT:
        return air_not(builder, air_lower_expr(lowering, expr->operand));
    case AIKEN_EXPR_NEGATE: {
        AirExpr *zero = air_integer(builder, 0);
        AirExpr *operand = air_lower_expr(lowering, expr->operand);
        return hide_whole(lowering, air_builtin(builder, UPLC_SUBTRACT_INTEGER, zero, operand));
    }
    case AIKEN_EXPR_CHAIN:
        return lower_chain(lowering, expr);
    case AIKEN_EXPR_AND:
    case AIKEN_EXPR_OR:
        return lower_logic(lowering, expr);
    case AIKEN_EXPR_IF:
        return lower_if(lowering, expr);
    case AIKEN_EXPR_WHEN:
        return air_lower_when(lowering, expr);
    case AIKEN_EXPR_BLOCK:
        return lower_block(lowering, expr);
    case AIKEN_EXPR_QUESTION:
        return air_lower_question(lowering, expr);
    case AIKEN_EXPR_FAIL:
        return air_fail(builder);
    case AIKEN_EXPR_ASSIGNMENT:
        diagnostic_error(builder->context, expr->span, "expected a value, found an assignment");
        context_stop(builder->context);
    case AIKEN_EXPR_ERROR:
        break;
    }
    context_bug(builder->context, expr->span, "an erroneous expression reached lowering");
}

AirExpr *air_lower_expr(AikenLowering *lowering, const AikenExpr *expr) {
    context_check_stack(lowering->builder.context, expr->span);
    Span outer = lowering->builder.span;
    lowering->builder.span = expr->span;
    AirExpr *lowered = lower_by_kind(lowering, expr);
    lowering->builder.span = outer;
    return lowered;
}
