// The ways into lowering: a whole program, or one constant expression.
#include "algorand/avm/lower/lower.h"

static Lowerer lowerer_create(Unit *unit, Arena *arena, const AwstNode *root, Map *templates) {
    IrProgram *ir = ARENA_MAKE(arena, IrProgram, .context = unit->context, .arena = arena);
    return (Lowerer){unit, unit->context, arena, ir, root, templates, .span = root->span};
}

IrProgram *lower_program(Unit *unit, Arena *arena, const AwstNode *root, const AwstNode *entry,
                         Map *templates) {
    Lowerer l = lowerer_create(unit, arena, root, templates);
    l.ir->main = lower_function(&l, entry, true);
    return l.ir;
}

bool lower_constant(Unit *unit, const AwstNode *root, const AwstExpr *expr, const WType *type,
                    AvmValue *value) {
    Map templates = {0};
    Lowerer l = lowerer_create(unit, unit->context->arena, root, &templates);
    l.span = expr->span;
    l.ir->folds_any_size = true;
    l.ir->main = ir_function(l.ir, "constant", expr->span);
    Map shapes = {0};
    Frame frame = {.shapes = &shapes};
    frame_begin(&l, &frame, l.ir->main);
    IrValues values = lower_expr(&l, expr);
    IrValue *encoded = type ? codec_encode(&l, values, expr->wtype, type)
                            : codec_to_stored(&l, values, expr->wtype, true);
    block_end(&l, IR_RETURN, IR_VALUES(l.arena, encoded));
    frame_end(&l);
    ir_optimise(l.ir, 2);
    const IrBlock *block = l.ir->main->blocks.items[0];
    if (block->ending != IR_RETURN || block->instructions.count) {
        return false;
    }
    const IrValue *result = ir_argument(&block->last, 0);
    *value = result->type == IR_BYTES ? AVM_BYTES(result->bytes) : AVM_INTEGER(result->number);
    return result->kind == IR_CONSTANT;
}
