// Memory order: the loop order that suits the arguments, and the strides that suit new fields.
#include "field/kernel/kernel.h"
#include "field/kernel/schedule.h"

#include <stdlib.h>

enum {
    CACHE_LINE = 64,
    // Rows a multiple of this apart compete for the same few cache sets.
    CONFLICT_STRIDE = 2048,
    // Shorter columns would lose more to padding than they gain from alignment.
    SHORTEST_PADDED_ROW = 4 * CACHE_LINE,
};

static bool axis_counts(const ItirStencil *stencil, const ItirParam *param, const FieldView *view,
                        int axis) {
    return !stencil->dims.items[param->dims[axis]].is_local && view->strides[axis] != 0 &&
           view->ranges[axis].start < view->ranges[axis].stop - 1;
}

// Each pair of axes votes for the one with the smaller stride, and arrays of higher rank, being
// larger, outvote the others. A lone axis only beats dimensions of length one.
static void vote(Schedule *schedule, const ItirParam *param, const FieldView *view) {
    const ItirStencil *stencil = schedule->domains->stencil;
    int64_t weight = (int64_t)1 << (16 + 3 * param->rank);
    for (int axis = 0; axis < param->rank; axis++) {
        if (!axis_counts(stencil, param, view, axis)) {
            continue;
        }
        schedule->preference[param->dims[axis]] += ITIR_MAX_DIMS;
        for (int other = 0; other < param->rank; other++) {
            if (axis_counts(stencil, param, view, other) &&
                llabs(view->strides[axis]) < llabs(view->strides[other])) {
                schedule->preference[param->dims[axis]] += weight;
                schedule->preference[param->dims[other]] -= weight;
            }
        }
    }
}

void schedule_rank_dims(Schedule *schedule) {
    const Domains *domains = schedule->domains;
    const ItirStencil *stencil = domains->stencil;
    for (ItirDim dim = 0; dim < (ItirDim)stencil->dims.count; dim++) {
        // Neighbours are too few to fill a vector. Adding `dim` leaves no ties.
        schedule->preference[dim] = dim + (stencil->dims.items[dim].is_local ? INT64_MIN / 2 : 0);
    }
    VEC_EACH (node, stencil->nodes) {
        if ((*node)->kind == ITIR_FIELD && domains->nodes[(*node)->id].is_needed) {
            int32_t index = (*node)->index;
            vote(schedule, &stencil->fields.items[index], &domains->call->fields[index]);
        }
    }
    IndexBox written = {0};
    for (size_t i = 0; i < stencil->outputs.count; i++) {
        const ItirParam *param = &stencil->outputs.items[i].param;
        vote(schedule, param, &domains->call->outputs[i].field);
        for (int axis = 0; axis < param->rank; axis++) {
            IndexRange *range = &written.along[param->dims[axis]];
            *range = range_hull(*range, domains->call->outputs[i].domain[axis]);
        }
    }
    // Gathering across a single level beats vectors with one lane.
    for (ItirDim dim = 0; dim < (ItirDim)stencil->dims.count; dim++) {
        schedule->preference[dim] += range_length(written.along[dim]) == 1 ? INT64_MIN / 4 : 0;
    }
}

int schedule_order_dims(const Schedule *schedule, DimSet dims, ItirDim *order) {
    int count = 0;
    DIM_EACH (dim, dims) {
        int place = count++;
        while (place > 0 && schedule->preference[order[place - 1]] > schedule->preference[dim]) {
            order[place] = order[place - 1];
            place--;
        }
        order[place] = dim;
    }
    return count;
}

// The vertical axis is contiguous, so that one neighbour index serves a whole column. The others
// follow in C order.
bool kernel_layout(int rank, const int64_t *shape, int vertical_axis, DType dtype,
                   FieldLayout *layout) {
    *layout = (FieldLayout){.alignment = CACHE_LINE};
    int order[ITIR_MAX_RANK];
    int count = 0;
    if (vertical_axis >= 0) {
        order[count++] = vertical_axis;
    }
    for (int axis = rank - 1; axis >= 0; axis--) {
        if (axis != vertical_axis) {
            order[count++] = axis;
        }
    }
    int64_t size = (int64_t)dtype_size(dtype);
    for (int i = 0; i < count; i++) {
        if (i == 1 && size >= SHORTEST_PADDED_ROW) {
            size = (size + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE;
        }
        if (i > 0 && size % CONFLICT_STRIDE == 0) {
            size += CACHE_LINE;
        }
        layout->strides[order[i]] = size;
        if (shape[order[i]] < 0 || __builtin_mul_overflow(size, MAX(shape[order[i]], 1), &size) ||
            size > LIMIT_FIELD_INDEX) {
            return false;
        }
    }
    layout->size = (size_t)size;
    return true;
}
