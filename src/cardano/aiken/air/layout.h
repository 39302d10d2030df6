// The parts of the `layout` step.
#pragma once

#include "cardano/aiken/air/program.h"

// choose.c

// Fills the program's `as_data` and `unchecked`.
void air_choose_layouts(AirProgram *program);

static inline bool air_is_bare_variant(const AirExpr *expr) {
    return expr->kind == AIR_CONSTRUCT && expr->count == 0;
}

// convert.c

AirExpr *air_encode(AirBuilder *builder, const AirType *type, AirExpr *value);
// As in Aiken, it looks no deeper than it must.
AirExpr *air_decode(AirBuilder *builder, const AirType *type, AirExpr *data, bool can_fail);

// A constructor with no fields.
AirExpr *air_bare_data(AirBuilder *builder, int64_t tag);
AirExpr *air_unary(AirBuilder *builder, UplcBuiltin builtin, AirExpr *operand, bool can_fail);
// Evaluates `effect`, and gives `result`.
AirExpr *air_after(AirBuilder *builder, AirExpr *effect, AirExpr *result);
