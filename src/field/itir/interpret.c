#include "field/itir/interpret.h"

#include <inttypes.h>

// Remembered values keep shared work linear. Past this many, they are dropped between points.
enum {
    MEMO_ENTRIES = 1 << 20
};

typedef struct {
    int64_t at[ITIR_MAX_DIMS];
} Point;

typedef struct {
    Context *context;
    const ItirStencil *stencil;
    const KernelCall *call;
    const IndexRange *extents;
    Arena *memo_arena;
    Map memo;
} Interpreter;

static Scalar evaluate(Interpreter *self, const ItirNode *node, const Point *point,
                       const Scalar *carries);

// The key of a node's value at a point. One inside a scan varies along more than its own `dims`.
static Str memo_key(Interpreter *self, const ItirNode *node, const Point *point, int64_t *words) {
    size_t count = 0;
    words[count++] = node->id;
    for (ItirDim dim = 0; dim < (ItirDim)self->stencil->dims.count; dim++) {
        if (node->in_scan || dim_set_has(node->dims, dim)) {
            words[count++] = point->at[dim];
        }
    }
    return (Str){(const char *)words, count * sizeof *words};
}

static const Scalar *recall(Interpreter *self, const ItirNode *node, const Point *point) {
    int64_t words[1 + ITIR_MAX_DIMS];
    return map_get_str(&self->memo, memo_key(self, node, point, words));
}

static void remember(Interpreter *self, const ItirNode *node, const Point *point,
                     const Scalar *values) {
    int64_t words[1 + ITIR_MAX_DIMS];
    Str key = str_copy(self->memo_arena, memo_key(self, node, point, words));
    map_put_str(self->memo_arena, &self->memo, key, values);
}

static char *element(Interpreter *self, const ItirParam *param, const FieldView *view,
                     const Point *point, Span span) {
    char *address = view->data;
    for (int axis = 0; axis < param->rank; axis++) {
        int64_t index = point->at[param->dims[axis]];
        if (!range_has(view->ranges[axis], index)) {
            call_refuse(self->context, span, "`%s` has no index %" PRId64 " along `%s`",
                        param->name->text, index, itir_dim_name(self->stencil, param->dims[axis]));
        }
        address += (index - view->ranges[axis].start) * view->strides[axis];
    }
    return address;
}

// False if the neighbour is missing.
static bool find_neighbor(Interpreter *self, const ItirNode *node, const Point *point,
                          int64_t column, int64_t *neighbor) {
    const ItirTable *table = &self->stencil->tables.items[node->index];
    const TableView *view = &self->call->tables[node->index];
    int64_t row = point->at[table->origin];
    if (!view->is_given || !range_has(view->field.ranges[0], row) ||
        !range_has(view->field.ranges[1], column)) {
        call_refuse(self->context, node->span, "`%s` has no entry [%" PRId64 ", %" PRId64 "]",
                    table->tag->text, row, column);
    }
    *neighbor = table_entry(view, row, column);
    return !table_skips(view, *neighbor);
}

static Scalar evaluate_neighbor(Interpreter *self, const ItirNode *node, const Point *point) {
    const ItirTable *table = &self->stencil->tables.items[node->index];
    int64_t column = node->kind == ITIR_NEIGHBOR ? node->amount : point->at[table->local];
    Point there = *point;
    if (find_neighbor(self, node, point, column, &there.at[table->target])) {
        return evaluate(self, node->operands[0], &there, NULL);
    }
    if (node->kind == ITIR_NEIGHBOR) {
        call_refuse(self->context, node->span, "a neighbour in `%s` is missing", table->tag->text);
    }
    return (Scalar){0};
}

static Scalar evaluate_reduction(Interpreter *self, const ItirNode *node, const Point *point) {
    const TableView *table = node->index >= 0 ? &self->call->tables[node->index] : NULL;
    bool may_skip = table && table->is_given && table->has_skip_value;
    IndexRange columns = self->extents[node->id];
    Scalar identity = reduction_identity(node->op, node->dtype);
    Scalar total = identity;
    Point there = *point;
    for (int64_t column = columns.start; column < columns.stop; column++) {
        int64_t neighbor;
        Scalar pair[] = {total, identity};
        if (!may_skip || find_neighbor(self, node, point, column, &neighbor)) {
            there.at[node->dim] = column;
            pair[1] = evaluate(self, node->operands[0], &there, NULL);
        }
        total = column == columns.start ? pair[1] : scalar_apply(node->op, node->dtype, pair);
    }
    return total;
}

// Runs the whole column, and remembers the states at every level.
static void run_scan(Interpreter *self, const ItirNode *scan, const Point *point) {
    size_t count = scan->operand_count / 2;
    Scalar *states = ARENA_ARRAY(self->memo_arena, Scalar, count);
    for (size_t i = 0; i < count; i++) {
        states[i] = evaluate(self, scan->operands[i], point, NULL);
    }
    IndexRange levels = self->extents[scan->id];
    Point there = *point;
    for (int64_t step = 0; step < range_length(levels); step++) {
        there.at[scan->dim] = scan->forward ? levels.start + step : levels.stop - 1 - step;
        Scalar *next = ARENA_ARRAY(self->memo_arena, Scalar, count);
        for (size_t i = 0; i < count; i++) {
            next[i] = evaluate(self, scan->operands[count + i], &there, states);
        }
        remember(self, scan, &there, next);
        states = next;
    }
}

static Scalar evaluate_scan_result(Interpreter *self, const ItirNode *node, const Point *point) {
    const ItirNode *scan = node->operands[0];
    if (!range_has(self->extents[scan->id], point->at[scan->dim])) {
        call_refuse(self->context, node->span, "a scan is read outside its levels");
    }
    if (!recall(self, scan, point)) {
        run_scan(self, scan, point);
    }
    return recall(self, scan, point)[node->amount];
}

static Scalar evaluate_moved(Interpreter *self, const ItirNode *node, const Point *point) {
    Point there = *point;
    int64_t amount = node->amount;
    if (node->kind == ITIR_SHIFT_BY) {
        amount = evaluate(self, node->operands[0], point, NULL).integer;
    }
    uint64_t from = node->kind == ITIR_PICK ? 0 : (uint64_t)point->at[node->dim];
    there.at[node->dim] = (int64_t)(from + (uint64_t)amount);
    return evaluate(self, node->operands[node->operand_count - 1], &there, NULL);
}

static Scalar compute(Interpreter *self, const ItirNode *node, const Point *point,
                      const Scalar *carries) {
    Scalar operands[3] = {0};
    switch (node->kind) {
    case ITIR_LITERAL:
        return node->value;
    case ITIR_SCALAR:
        return self->call->scalars[node->index];
    case ITIR_FIELD:
        return scalar_load(node->dtype,
                           element(self, &self->stencil->fields.items[node->index],
                                   &self->call->fields[node->index], point, node->span));
    case ITIR_INDEX:
        return (Scalar){.integer = point->at[node->dim]};
    case ITIR_APPLY:
        for (size_t i = 0; i < node->operand_count; i++) {
            operands[i] = evaluate(self, node->operands[i], point, carries);
        }
        return itir_apply_node(node, operands);
    case ITIR_IF:
    case ITIR_SPLIT: {
        int64_t first = evaluate(self, node->operands[0], point, NULL).integer;
        bool holds = node->kind == ITIR_IF ? first != 0 : point->at[node->dim] < first;
        return evaluate(self, node->operands[holds ? 1 : 2], point, NULL);
    }
    case ITIR_NEIGHBOR:
    case ITIR_NEIGHBORS:
        return evaluate_neighbor(self, node, point);
    case ITIR_REDUCE:
        return evaluate_reduction(self, node, point);
    case ITIR_CARRY:
        CONTEXT_ASSERT(self->context, carries != NULL);
        return carries[node->amount];
    case ITIR_SCAN_RESULT:
        return evaluate_scan_result(self, node, point);
    default:
        return evaluate_moved(self, node, point);
    }
}

static Scalar evaluate(Interpreter *self, const ItirNode *node, const Point *point,
                       const Scalar *carries) {
    context_check_stack(self->context, node->span);
    if (node->operand_count == 0) {
        return compute(self, node, point, carries);
    }
    const Scalar *known = recall(self, node, point);
    if (known) {
        return *known;
    }
    Scalar value = compute(self, node, point, carries);
    remember(self, node, point, arena_copy(self->memo_arena, &value, sizeof value));
    return value;
}

typedef struct {
    char *address;
    DType dtype;
    Scalar value;
} Write;

typedef VEC(Write) WriteList;

static void evaluate_output(Interpreter *self, size_t index, Arena *arena, WriteList *writes) {
    const ItirOutput *output = &self->stencil->outputs.items[index];
    const OutputView *view = &self->call->outputs[index];
    DimSet dims = itir_param_dims(&output->param);
    IndexBox box = box_of_param(&output->param, view->domain);
    Point point = {0};
    DIM_EACH (dim, dims) {
        point.at[dim] = box.along[dim].start;
    }
    for (bool more = !box_is_empty(&box, dims); more; more = box_advance(&box, dims, point.at)) {
        if (self->memo.entries.count > MEMO_ENTRIES) {
            arena_reset(self->memo_arena);
            self->memo = (Map){0};
        }
        char *address = element(self, &output->param, &view->field, &point, output->param.span);
        Scalar value = evaluate(self, output->value, &point, NULL);
        VEC_PUSH(arena, writes, {address, output->param.dtype, value});
    }
}

void itir_interpret(Context *context, const ItirStencil *stencil, const KernelCall *call,
                    const IndexRange *extents) {
    Arena *arena = arena_create_child(context->arena);
    Interpreter self = {context, stencil, call, extents, arena_create_child(arena)};
    WriteList writes = {0};
    for (size_t i = 0; i < stencil->outputs.count; i++) {
        evaluate_output(&self, i, arena, &writes);
    }
    VEC_EACH (write, writes) {
        scalar_store(write->dtype, write->value, write->address);
    }
    arena_destroy(arena);
}
