// What the two halves of the C emitter share: emit.c writes loops, and emit_value.c expressions.
#pragma once

#include "field/kernel/emit.h"

typedef struct {
    Arena *arena;
    const LoopProgram *program;
    const Target *target;
    bool with_lines;
    bool has_vector_maths;
    CSource source;
    Buffer out;
    int lanes;
    DType mask; // a bool is a lane of this signed integer, with all its bits alike

    const LoopStage *stage;
    int32_t *row_offsets; // by instruction id: its place in a vector's row cache, or -1
    bool in_row_loop;
    bool is_whole; // in a body for vectors whose lanes are all alike
} Emitter;

PRINTF_LIKE(2, 3) const char *emit_text(Emitter *self, const char *format, ...);

// The element type of a value's vector.
const char *emit_type(const Emitter *self, DType dtype);
// An expression for an operand, as a vector.
const char *emit_operand(Emitter *self, const LoopInstruction *operand);
const char *emit_literal(Emitter *self, DType dtype, Scalar value);
const char *emit_convert(Emitter *self, const char *value, DType from, DType to);
// `mask` is a bool vector.
const char *emit_select(Emitter *self, DType dtype, const char *mask, const char *then,
                        const char *otherwise);
const char *emit_apply(Emitter *self, const LoopInstruction *instruction);
