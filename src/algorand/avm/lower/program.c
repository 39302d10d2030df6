// The ways into lowering: a whole program, or one constant expression.
#include "algorand/avm/lower/lower.h"

static Lowerer lowerer_create(Unit *unit, Arena *arena, const AwstNode *root, Map *templates) {
    IrProgram *ir = ARENA_MAKE(arena, IrProgram, .context = unit->context, .arena = arena);
    return (Lowerer){unit, unit->context, arena, ir, root, templates, .span = root->span};
}

IrProgram *lower_program(Unit *unit, Arena *arena, const AwstNode *root, const AwstNode *entry,
                         Map *templates) {
    Lowerer lowerer = lowerer_create(unit, arena, root, templates);
    lowerer.ir->main = lower_function(&lowerer, entry, true);
    if (lowerer.allocates_slots && lowerer.unreserved_slot.source) {
        lowerer.span = lowerer.unreserved_slot;
        lower_error(&lowerer,
                    "reference arrays may use this scratch slot, since it is not reserved");
    }
    return lowerer.ir;
}

bool lower_constant(Unit *unit, const AwstNode *root, const AwstExpr *expr, const WType *type,
                    AvmValue *value) {
    Map templates = {0};
    Lowerer lowerer = lowerer_create(unit, unit->context->arena, root, &templates);
    lowerer.span = expr->span;
    lowerer.ir->folds_any_size = true;
    lowerer.ir->main = ir_function(lowerer.ir, "constant", expr->span);
    Map shapes = {0};
    Frame frame = {.shapes = &shapes};
    frame_begin(&lowerer, &frame, lowerer.ir->main);
    IrValues values = lower_expr(&lowerer, expr);
    IrValue *encoded = type ? codec_encode(&lowerer, values, expr->wtype, type)
                            : codec_to_stored(&lowerer, values, expr->wtype, true);
    block_end(&lowerer, IR_RETURN, IR_VALUES(lowerer.arena, encoded));
    frame_end(&lowerer);
    ir_optimise(lowerer.ir, 2);
    const IrBlock *block = lowerer.ir->main->blocks.items[0];
    if (block->ending != IR_RETURN || block->instructions.count) {
        return false;
    }
    const IrValue *result = ir_argument(&block->last, 0);
    *value = result->type == IR_BYTES ? AVM_BYTES(result->bytes) : AVM_INTEGER(result->number);
    return result->kind == IR_CONSTANT;
}
