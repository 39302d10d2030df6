// The arguments of one call of a stencil.
#pragma once

#include "field/itir/itir.h"

// Indices from `start` up to `stop`, which is excluded. Empty if start >= stop.
typedef struct {
    int64_t start;
    int64_t stop;
} IndexRange;

// An array of its parameter's dtype, with the axes in its parameter's order. Entries past the rank
// are ignored. An axis that a broadcast leaves unbounded has a stride of 0 and any wide range.
typedef struct {
    void *data; // the element at the start of every range
    IndexRange ranges[ITIR_MAX_RANK];
    int64_t strides[ITIR_MAX_RANK]; // in bytes
} FieldView;

typedef struct {
    FieldView field;
    IndexRange domain[ITIR_MAX_RANK]; // what to compute; checked to lie inside the field
} OutputView;

typedef struct {
    bool is_given; // leaving one out is an error only if the call needs it
    bool has_skip_value;
    DType dtype; // any integer
    int64_t skip_value;
    FieldView field; // the axes are (origin, local)
} TableView;

// Each array runs parallel to the stencil's list of the same name.
typedef struct {
    const FieldView *fields;
    const Scalar *scalars;
    const TableView *tables;
    const OutputView *outputs;
} KernelCall;

static inline bool range_is_empty(IndexRange range) {
    return range.start >= range.stop;
}

static inline int64_t range_length(IndexRange range) {
    return range_is_empty(range) ? 0 : range.stop - range.start;
}

static inline bool range_has(IndexRange range, int64_t index) {
    return index >= range.start && index < range.stop;
}

static inline bool range_covers(IndexRange outer, IndexRange inner) {
    return range_is_empty(inner) || (inner.start >= outer.start && inner.stop <= outer.stop);
}

static inline IndexRange range_intersect(IndexRange a, IndexRange b) {
    return (IndexRange){MAX(a.start, b.start), MIN(a.stop, b.stop)};
}

// The smallest range that covers both.
static inline IndexRange range_hull(IndexRange a, IndexRange b) {
    if (range_is_empty(a) || range_is_empty(b)) {
        return range_is_empty(a) ? b : a;
    }
    return (IndexRange){MIN(a.start, b.start), MAX(a.stop, b.stop)};
}

static inline IndexRange range_shift(IndexRange range, int64_t amount) {
    return (IndexRange){range.start + amount, range.stop + amount};
}

// The row and column must lie inside the table.
static inline int64_t table_entry(const TableView *table, int64_t row, int64_t column) {
    const FieldView *field = &table->field;
    const char *entry = (const char *)field->data +
                        (row - field->ranges[0].start) * field->strides[0] +
                        (column - field->ranges[1].start) * field->strides[1];
    return scalar_load(table->dtype, entry).integer;
}

static inline bool table_skips(const TableView *table, int64_t entry) {
    return table->has_skip_value && entry == table->skip_value;
}

// A range for each dimension. Those outside the set that goes with the box mean nothing.
typedef struct {
    IndexRange along[ITIR_MAX_DIMS];
} IndexBox;

static inline IndexBox box_of_param(const ItirParam *param, const IndexRange *ranges) {
    IndexBox box = {0};
    for (int axis = 0; axis < param->rank; axis++) {
        box.along[param->dims[axis]] = ranges[axis];
    }
    return box;
}

static inline bool box_is_empty(const IndexBox *box, DimSet dims) {
    DIM_EACH (dim, dims) {
        if (range_is_empty(box->along[dim])) {
            return true;
        }
    }
    return false;
}

// Steps `point`, which is indexed by dimension, through a box. False after the last point.
static inline bool box_advance(const IndexBox *box, DimSet dims, int64_t *point) {
    DIM_EACH (dim, dims) {
        if (++point[dim] < box->along[dim].stop) {
            return true;
        }
        point[dim] = box->along[dim].start;
    }
    return false;
}

// The diagnostic codes that tell a caller which kind of error it has.
#define CALL_ERROR_BOUNDS "bounds"
#define CALL_ERROR_COMPILER "compiler"

// Reports a read or write outside a field, and stops the context.
_Noreturn PRINTF_LIKE(3, 4) void call_refuse(Context *context, Span span, const char *format, ...);

// The value of a uniform node, given those of its operands in `values`, which is indexed by id.
Scalar call_uniform_value(const KernelCall *call, const ItirNode *node, const Scalar *values);
// What a reduction starts from, and what a missing neighbour adds to it.
Scalar reduction_identity(ScalarOp op, DType dtype);
