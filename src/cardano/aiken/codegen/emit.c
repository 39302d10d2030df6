// Turns AIR into UPLC, in the forms that take the fewest steps under the chosen protocol.
#include "cardano/aiken/codegen/emitter.h"

// In bytes. A longer constant is shared alone.
enum {
    LONGEST_SHARED_ARGUMENT = 8
};

// Functions

// A recursive function takes itself first.
UplcTerm *air_emit_lambda(Emitter *emitter, const AirExpr *expr) {
    for (size_t i = 0; i <= expr->parameter_count; i++) {
        if (expr->variables[i]) {
            declare(emitter, expr->variables[i])->takes_itself = i == expr->parameter_count;
        }
    }
    size_t weight = emitter->site.weight;
    if (!expr->is_join) {
        emitter->site.weight =
            MAX(weight, (size_t)(air_self(expr) ? SITE_IN_LOOP : SITE_IN_FUNCTION));
    }
    UplcTerm *term = air_emit_expr(emitter, expr->operands[0]);
    emitter->site.weight = weight;
    if (expr->parameter_count == 0) {
        term = uplc_delay(emitter->arena, expr->span, term);
    }
    for (size_t i = expr->parameter_count; i-- > 0;) {
        term = lambda(emitter, &expr->variables[i]->binder, term);
    }
    return air_self(expr) ? lambda(emitter, &air_self(expr)->binder, term) : term;
}

// The head of an application. Its arguments are added to `arguments`.
static UplcTerm *emit_head(Emitter *emitter, const AirExpr *expr, UplcTermList *arguments) {
    if (expr->kind == AIR_VARIABLE) {
        expr->variable->index++;
        if (((const Binding *)expr->variable->notes)->takes_itself) {
            VEC_PUSH(emitter->arena, arguments, variable(emitter, &expr->variable->binder));
        }
        return variable(emitter, &expr->variable->binder);
    }
    if (expr->kind == AIR_LAMBDA && air_self(expr)) {
        VEC_PUSH(emitter->arena, arguments, air_emit_lambda(emitter, expr));
        UplcBinder *knot = uplc_binder(emitter->arena, "knot");
        UplcTerm *self = variable(emitter, knot);
        return lambda(emitter, knot, apply(emitter, self, self));
    }
    if (expr->kind != AIR_CALL || expr->count == 1 || expr->effects) {
        return air_emit_expr(emitter, expr);
    }
    UplcTerm *head = emit_head(emitter, expr->operands[0], arguments);
    for (size_t i = 1; i < expr->count; i++) {
        VEC_PUSH(emitter->arena, arguments, air_emit_expr(emitter, expr->operands[i]));
    }
    return head;
}

// Also for a variable or a recursive function alone, which is then applied only to itself.
static UplcTerm *emit_call(Emitter *emitter, const AirExpr *expr) {
    bool is_call = expr->kind == AIR_CALL;
    const AirExpr *function = is_call ? expr->operands[0] : expr;
    UplcTermList arguments = {0};
    UplcTerm *term = emit_head(emitter, function, &arguments);
    for (size_t i = 1; is_call && i < expr->count; i++) {
        VEC_PUSH(emitter->arena, &arguments, air_emit_expr(emitter, expr->operands[i]));
    }
    if (function->effects) {
        term = air_apply_all(emitter->arena, AIR_OPTIMIZE_NONE, expr->span, term, arguments.items,
                             arguments.count);
    } else {
        term = spine(emitter, term, arguments.items, arguments.count);
    }
    return is_call && expr->count == 1 ? force(emitter, term) : term;
}

// Values

static bool is_tail(const AirExpr *expr) {
    return expr->kind == AIR_FIELD && expr->shape == AIR_SHAPE_LIST && expr->field == AIR_TAIL;
}

static UplcTerm *emit_field(Emitter *emitter, const AirExpr *expr, bool is_checked_later) {
    const AirExpr *whole = expr->operands[0];
    if (expr->shape == AIR_SHAPE_UNPACKED) {
        return variable(emitter, ((const Binding *)whole->variable->notes)->fields[expr->field]);
    }
    // dropList does not fail on a short list. So it stands in for tails that cannot, or whose
    // result is taken apart next.
    int64_t dropped = 0;
    const AirExpr *start = expr;
    for (; is_tail(start) && (is_checked_later || !start->can_fail); start = start->operands[0]) {
        dropped++;
    }
    if (dropped > 1 && emitter->has_case && !emitter->is_plain) {
        return with_integer(emitter, UPLC_DROP_LIST, dropped, air_emit_expr(emitter, start));
    }
    bool is_list = expr->shape == AIR_SHAPE_LIST;
    context_check_stack(emitter->program->builder.context, expr->span);
    UplcTerm *operand = is_list && is_tail(whole) ? emit_field(emitter, whole, true)
                                                  : air_emit_expr(emitter, whole);
    UplcBuiltin first = is_list ? UPLC_HEAD_LIST : UPLC_FST_PAIR;
    return builtin(emitter, first + expr->field, &operand, 1);
}

// A builtin whose application to a short first argument may well occur again.
static bool is_partly_constant(const AirExpr *expr) {
    if (expr->kind != AIR_BUILTIN || expr->count != 2 || expr->operands[0]->kind != AIR_CONSTANT) {
        return false;
    }
    const UplcConstant *first = expr->operands[0]->constant;
    int64_t small = 0;
    return air_constant_key(first, AIR_SHAPE_INTEGER, &small) ||
           (uplc_constant_kind(first) == UPLC_BYTES &&
            uplc_bytes_value(first).length <= LONGEST_SHARED_ARGUMENT);
}

static UplcTerm *emit_operation(Emitter *emitter, const AirExpr *expr) {
    if (is_partly_constant(expr)) {
        UplcTerm *partial = air_sharing_builtin(&emitter->sharing, emitter->site, expr->builtin,
                                                expr->operands[0]->constant);
        return apply(emitter, partial, air_emit_expr(emitter, expr->operands[1]));
    }
    UplcTerm **operands = ARENA_ARRAY(emitter->arena, UplcTerm *, expr->count);
    for (size_t i = 0; i < expr->count; i++) {
        operands[i] = air_emit_expr(emitter, expr->operands[i]);
    }
    if (expr->kind == AIR_BUILTIN) {
        return builtin(emitter, expr->builtin, operands, expr->count);
    }
    if (expr->shape == AIR_SHAPE_NATIVE) {
        return uplc_constr(emitter->arena, expr->span, (uint64_t)expr->key, operands, expr->count);
    }
    UplcBuiltin maker = expr->shape == AIR_SHAPE_LIST ? UPLC_MK_CONS : UPLC_MK_PAIR_DATA;
    return builtin(emitter, maker, operands, expr->count);
}

static UplcTerm *emit_by_kind(Emitter *emitter, const AirExpr *expr) {
    switch (expr->kind) {
    case AIR_CONSTANT:
        return air_sharing_constant(&emitter->sharing, emitter->site, expr->constant);
    case AIR_LAMBDA:
        return air_self(expr) ? emit_call(emitter, expr) : air_emit_lambda(emitter, expr);
    case AIR_VARIABLE:
    case AIR_CALL:
        return emit_call(emitter, expr);
    case AIR_BUILTIN:
    case AIR_CONSTRUCT:
        return emit_operation(emitter, expr);
    case AIR_FIELD:
        return emit_field(emitter, expr, false);
    case AIR_SWITCH:
        return air_emit_switch(emitter, expr);
    case AIR_BLOCK:
        return air_emit_block(emitter, expr);
    case AIR_FAIL:
        return error(emitter);
    case AIR_OPAQUE:
        return air_emit_expr(emitter, expr->operands[0]);
    default:
        context_bug(emitter->program->builder.context, expr->span, "this has no form in UPLC");
    }
}

UplcTerm *air_emit_expr(Emitter *emitter, const AirExpr *expr) {
    context_check_stack(emitter->program->builder.context, expr->span);
    Span outer = emitter->site.span;
    // A variable's node has the span of its binding, so it takes that of its user.
    emitter->site.span = expr->kind == AIR_VARIABLE ? outer : expr->span;
    UplcTerm *term = emit_by_kind(emitter, expr);
    emitter->site.span = outer;
    return term;
}

void air_emit(AirProgram *program) {
    Arena *arena = program->builder.arena;
    Emitter emitter = {
        .program = program,
        .arena = arena,
        .sharing = {.arena = arena, .goal = program->options.goal},
        .site = {.weight = SITE_PLAIN},
        .has_case = air_has_builtin_case(program),
        .is_plain = program->options.goal == AIR_OPTIMIZE_NONE,
    };
    program->term = air_emit_region(&emitter, program->root);
    air_sharing_finish(&emitter.sharing);
}
