// Builds Iterator IR. Equal requests give the same node, and constants fold on the way.
//
// The caller has checked types. A program past ITIR_MAX_DIMS or ITIR_MAX_RANK gets a located error
// and stops the context.
#pragma once

#include "field/itir/itir.h"

typedef struct {
    Context *context;
    ItirStencil *stencil;
    Span span; // set it before building: a new node takes it
    Map interned;
    int32_t scan_count;
    size_t condition_count;
} ItirBuilder;

// The stencil lives in the context's arena.
ItirBuilder itir_builder(Context *context, const Name *name, Span span);

// Both find the entry of that name, or add it.
ItirDim itir_dimension(ItirBuilder *builder, const Name *name, bool is_local);
int32_t itir_table(ItirBuilder *builder, ItirTable table);

// Each call of these three adds a parameter: a KernelCall lists its arguments in the same order.
const ItirNode *itir_field(ItirBuilder *builder, ItirParam param);
const ItirNode *itir_scalar(ItirBuilder *builder, const Name *name, DType dtype);
// The value is broadcast to the parameter's dimensions.
void itir_output(ItirBuilder *builder, ItirParam param, const ItirNode *value);

const ItirNode *itir_literal(ItirBuilder *builder, DType dtype, Scalar value);
const ItirNode *itir_index(ItirBuilder *builder, ItirDim dim);

const ItirNode *itir_unary(ItirBuilder *builder, ScalarOp op, const ItirNode *operand);
const ItirNode *itir_binary(ItirBuilder *builder, ScalarOp op, const ItirNode *left,
                            const ItirNode *right);
const ItirNode *itir_cast(ItirBuilder *builder, const ItirNode *operand, DType dtype);

// `where` on a field reads both branches everywhere. The others read only the one that they take.
const ItirNode *itir_where(ItirBuilder *builder, const ItirNode *condition, const ItirNode *then,
                           const ItirNode *otherwise);
// For `if` and ternaries, in scans too.
const ItirNode *itir_if(ItirBuilder *builder, const ItirNode *condition, const ItirNode *then,
                        const ItirNode *otherwise);
// The condition is comparisons between an itir_index and a scalar cast to int64, in either order,
// joined by and, or, xor and not.
const ItirNode *itir_concat_where(ItirBuilder *builder, const ItirNode *condition,
                                  const ItirNode *then, const ItirNode *otherwise);

// operand(dim + amount)
const ItirNode *itir_shift(ItirBuilder *builder, const ItirNode *operand, ItirDim dim,
                           int64_t amount);
// operand(as_offset(dim, amounts)), for amounts of any integer dtype.
const ItirNode *itir_shift_by(ItirBuilder *builder, const ItirNode *operand, ItirDim dim,
                              const ItirNode *amounts);
// operand(E2C[neighbor])
const ItirNode *itir_neighbor(ItirBuilder *builder, const ItirNode *operand, int32_t table,
                              int64_t neighbor);
// operand(E2C)
const ItirNode *itir_neighbors(ItirBuilder *builder, const ItirNode *operand, int32_t table);
// operand[E2CDim(index)]
const ItirNode *itir_pick(ItirBuilder *builder, const ItirNode *operand, ItirDim local,
                          int64_t index);
// `op` is ADD, MINIMUM or MAXIMUM. `origin` is the horizontal dimension in the operand's type, or
// ITIR_NO_DIM. If no table over `local` is known, this adds an optional one, tagged with its name.
const ItirNode *itir_reduce(ItirBuilder *builder, ScalarOp op, const ItirNode *operand,
                            ItirDim origin, ItirDim local);

// Build a scan in three steps: itir_scan_begin; the body, as ordinary nodes over `carries` and the
// argument fields themselves; itir_scan_end. It runs over the levels where its result is needed.
typedef struct {
    ItirDim axis;
    bool forward;
    size_t count;                   // of states: the leaves of the carried tuple
    const ItirNode *const *initial; // uniform values
    const ItirNode **carries;       // filled by itir_scan_begin
} ItirScan;

void itir_scan_begin(ItirBuilder *builder, ItirScan *scan);
// Takes the `count` next states, and returns the `count` results.
const ItirNode **itir_scan_end(ItirBuilder *builder, const ItirScan *scan,
                               const ItirNode *const *next);
