// Loop IR: each stage as a straight line of instructions on lanes, and the regions to run it on.
//
// It names no target. Lanes are consecutive indices of the stage's vector dimension, and an
// instruction belongs just inside the innermost loop that it varies along. Sizes, strides and
// addresses are slots that are filled at launch, so one compiled kernel serves every size.
//
// A region is a box on which every `concat_where` of the stage goes one way. Instructions that some
// regions do not need are guarded by a flag, so that loops are split without copying their body.
#pragma once

#include "field/kernel/schedule.h"

#define LOOP_NO_SLOT (-1)
#define LOOP_NO_FLAG (-1)

typedef enum {
    LOOP_LITERAL,   // `value`
    LOOP_PARAMETER, // `slot`
    LOOP_COUNTER,   // the index of the loop over `dim`
    LOOP_APPLY,     // `op` of the operands
    LOOP_CHOOSE,    // operand 0 in regions below index `amount` of `dim`, else operand 1
    // In bytes: (operand 0 + `amount`) * `slot` + operand 1, where either operand may be NULL. If
    // there is a `low_slot`, the index is first clamped between it and `high_slot`.
    LOOP_OFFSET,
    LOOP_ADDRESS, // `slot` + operand 0, which may be NULL
    // At the address in operand 0, plus the offsets in operand 1 if it is there. Otherwise, with
    // `is_contiguous`, plus (the vector counter + `amount`) elements. Operand 2, if it is there,
    // is the address that operand 0 will soon have, to prefetch from.
    LOOP_LOAD,
    LOOP_STORE, // of operand 2, at the place that a load would read
    LOOP_CHECK, // fails the call if operand 0 holds anywhere in the box of `storage`
} LoopKind;

typedef struct LoopInstruction LoopInstruction;

struct LoopInstruction {
    // These have no padding, and identify it within its stage.
    LoopInstruction *operands[3];
    Storage *storage;
    Scalar value;
    int64_t amount;
    LoopKind kind;
    DType dtype;
    ScalarOp op;
    ItirDim dim;
    int32_t slot;
    int32_t low_slot;
    int32_t high_slot;
    int32_t is_contiguous;

    size_t id;
    DimSet varies;
    Span span;
    const Coordinate *const *at; // of a load or store, for the storage's dimensions in rising order

    // Set with the regions.
    const uint8_t *live; // for each region of the stage; NULL if none needs it
    int32_t guard;       // the flag under which it runs, or LOOP_NO_FLAG
    int32_t choice; // of a LOOP_CHOOSE that still has two operands: the flag that takes the first

    // Set with the streams.
    int32_t prefetch_slot; // how far ahead of a load or store to prefetch, or LOOP_NO_SLOT
    bool is_streaming;     // a store that bypasses the cache
};

typedef struct {
    IndexBox box;
    // A dry run writes no output. It comes first, if there are checks, and computes what they need.
    bool is_dry;
    uint8_t *flags;
} LoopRegion;

typedef struct {
    const Stage *stage;
    VEC(LoopInstruction *) instructions; // operands first, and stores last
    VEC(LoopRegion) regions;             // in the order that a scan needs
    size_t flag_count;
    Span check_span;
} LoopStage;

typedef enum {
    SLOT_CONSTANT, // `value`
    SLOT_SCALAR,   // scalar argument number `value`
    SLOT_STORAGE,  // the address of index 0 of storage number `value`
} SlotKind;

typedef struct {
    SlotKind kind;
    int64_t value;
} Slot;

typedef struct {
    Schedule *schedule;
    VEC(LoopStage) stages; // by Stage.order
    VEC(Slot) slots;
} LoopProgram;

// No instruction of the result reads outside its storage, whatever the tables and fields hold, and
// none reads what the call has overwritten.
LoopProgram *loops_build(Context *context, Schedule *schedule);
void loops_print(const LoopProgram *program, Buffer *out);

// The parts of loops_build.
LoopProgram *loops_lower(Context *context, Schedule *schedule);
void loops_split_into_regions(Context *context, LoopProgram *program);
void loops_plan_streams(Context *context, LoopProgram *program);

// Whether a load reads, along `dim`, the index that its stage is at.
static inline bool loop_load_is_unshifted(const LoopInstruction *load, ItirDim dim) {
    const Coordinate *at = load->at[dim_set_rank(load->storage->dims, dim)];
    return at->kind == COORDINATE_LOOP && at->dim == dim && at->offset == 0;
}
