// Interning, constant folding, and the rewriting of concat_where into splits at one index each.
#include "field/itir/build.h"

// Everything that tells two nodes apart, with no padding. Operand ids follow it.
typedef struct {
    int64_t amount;
    int64_t value;
    int32_t kind;
    int32_t dtype;
    int32_t op;
    int32_t dim;
    int32_t index;
    int32_t forward;
} NodeKey;

static Str node_key(Arena *arena, const ItirNode *node) {
    NodeKey head = {node->amount,         node->value.integer, (int32_t)node->kind,
                    (int32_t)node->dtype, (int32_t)node->op,   node->dim,
                    node->index,          node->forward};
    size_t size = sizeof head + node->operand_count * sizeof(uint32_t);
    char *bytes = arena_alloc_raw(arena, size);
    memcpy(bytes, &head, sizeof head);
    for (size_t i = 0; i < node->operand_count; i++) {
        memcpy(bytes + sizeof head + i * sizeof(uint32_t), &node->operands[i]->id,
               sizeof(uint32_t));
    }
    return (Str){bytes, size};
}

_Noreturn static void refuse_dimensions(ItirBuilder *builder, const char *what, int limit) {
    diagnostic_error(builder->context, builder->span, "%s more than %d dimensions", what, limit);
    context_stop(builder->context);
}

// The node varies along its operands' dimensions, less `removed`, and along those in `model.dims`.
static const ItirNode *intern(ItirBuilder *builder, ItirNode model, DimSet removed) {
    Arena *arena = builder->context->arena;
    void **slot = map_slot_str(arena, &builder->interned, node_key(arena, &model));
    if (*slot) {
        return *slot;
    }
    model.is_uniform = model.kind == ITIR_LITERAL || model.kind == ITIR_SCALAR ||
                       model.kind == ITIR_APPLY || model.kind == ITIR_IF;
    model.in_scan = model.kind == ITIR_CARRY;
    for (size_t i = 0; i < model.operand_count; i++) {
        const ItirNode *operand = model.operands[i];
        model.dims |= operand->dims & ~removed;
        model.is_uniform &= operand->is_uniform;
        model.in_scan |= operand->in_scan && model.kind != ITIR_SCAN;
    }
    if (dim_set_count(model.dims) > ITIR_MAX_RANK) {
        refuse_dimensions(builder, "this value has", ITIR_MAX_RANK);
    }
    if (model.operand_count > 0) {
        size_t size = model.operand_count * sizeof(ItirNode *);
        model.operands = (const ItirNode **)arena_copy(arena, (const void *)model.operands, size);
    }
    model.id = (uint32_t)builder->stencil->nodes.count;
    model.span = builder->span;
    ItirNode *node = arena_copy(arena, &model, sizeof model);
    *slot = node;
    VEC_PUSH(arena, &builder->stencil->nodes, node);
    return node;
}

static const ItirNode *intern_over(ItirBuilder *builder, ItirNode model, const ItirNode *operand,
                                   DimSet removed) {
    model.dtype = operand->dtype;
    model.operand_count = 1;
    model.operands = &operand;
    return intern(builder, model, removed);
}

static const ItirNode *intern_choice(ItirBuilder *builder, ItirNode model, const ItirNode *first,
                                     const ItirNode *then, const ItirNode *otherwise) {
    if (then == otherwise && model.kind != ITIR_APPLY) { // `where` still reads its condition
        return then;
    }
    const ItirNode *operands[] = {first, then, otherwise};
    model.dtype = then->dtype;
    model.operand_count = COUNT_OF(operands);
    model.operands = operands;
    return intern(builder, model, 0);
}

ItirBuilder itir_builder(Context *context, const Name *name, Span span) {
    ItirStencil *stencil = ARENA_MAKE(context->arena, ItirStencil, .name = name, .span = span);
    return (ItirBuilder){.context = context, .stencil = stencil, .span = span};
}

ItirDim itir_dimension(ItirBuilder *builder, const Name *name, bool is_local) {
    ItirStencil *stencil = builder->stencil;
    for (size_t i = 0; i < stencil->dims.count; i++) {
        if (stencil->dims.items[i].name == name && stencil->dims.items[i].is_local == is_local) {
            return (ItirDim)i;
        }
    }
    if (stencil->dims.count == ITIR_MAX_DIMS) {
        refuse_dimensions(builder, "this operator uses", ITIR_MAX_DIMS);
    }
    VEC_PUSH(builder->context->arena, &stencil->dims, {name, is_local});
    return (ItirDim)stencil->dims.count - 1;
}

int32_t itir_table(ItirBuilder *builder, ItirTable table) {
    ItirStencil *stencil = builder->stencil;
    VEC_EACH (known, stencil->tables) {
        if (known->tag == table.tag && known->origin == table.origin &&
            known->local == table.local && known->target == table.target) {
            return (int32_t)(known - stencil->tables.items);
        }
    }
    VEC_PUSH(builder->context->arena, &stencil->tables, table);
    return (int32_t)stencil->tables.count - 1;
}

const ItirNode *itir_field(ItirBuilder *builder, ItirParam param) {
    int32_t index = (int32_t)builder->stencil->fields.count;
    VEC_PUSH(builder->context->arena, &builder->stencil->fields, param);
    ItirNode model = {.kind = ITIR_FIELD, .dtype = param.dtype, .index = index};
    model.dims = itir_param_dims(&param);
    return intern(builder, model, 0);
}

const ItirNode *itir_scalar(ItirBuilder *builder, const Name *name, DType dtype) {
    int32_t index = (int32_t)builder->stencil->scalars.count;
    VEC_PUSH(builder->context->arena, &builder->stencil->scalars,
             {.name = name, .dtype = dtype, .span = builder->span});
    return intern(builder, (ItirNode){.kind = ITIR_SCALAR, .dtype = dtype, .index = index}, 0);
}

void itir_output(ItirBuilder *builder, ItirParam param, const ItirNode *value) {
    VEC_PUSH(builder->context->arena, &builder->stencil->outputs, {param, value});
}

const ItirNode *itir_literal(ItirBuilder *builder, DType dtype, Scalar value) {
    value = scalar_cast(value, dtype, dtype);
    return intern(builder, (ItirNode){.kind = ITIR_LITERAL, .dtype = dtype, .value = value}, 0);
}

const ItirNode *itir_index(ItirBuilder *builder, ItirDim dim) {
    ItirNode model = {.kind = ITIR_INDEX, .dtype = DTYPE_INT64, .dim = dim, .dims = DIM_BIT(dim)};
    return intern(builder, model, 0);
}

static const ItirNode *apply(ItirBuilder *builder, ScalarOp op, const ItirNode *first,
                             const ItirNode *last) {
    DType dtype = scalar_op_is_test(op) ? DTYPE_BOOL : last->dtype;
    if (first->kind == ITIR_LITERAL && last->kind == ITIR_LITERAL &&
        scalar_op_accepts(op, last->dtype)) {
        Scalar values[] = {first->value, last->value};
        return itir_literal(builder, dtype, scalar_apply(op, last->dtype, values));
    }
    const ItirNode *operands[] = {first, last};
    ItirNode model = {.kind = ITIR_APPLY, .dtype = dtype, .op = op, .operands = operands};
    model.operand_count = scalar_op_arity(op);
    return intern(builder, model, 0);
}

const ItirNode *itir_unary(ItirBuilder *builder, ScalarOp op, const ItirNode *operand) {
    return apply(builder, op, operand, operand);
}

const ItirNode *itir_binary(ItirBuilder *builder, ScalarOp op, const ItirNode *left,
                            const ItirNode *right) {
    if (op == SCALAR_POWER && right->kind == ITIR_LITERAL) {
        double exponent = scalar_cast(right->value, right->dtype, DTYPE_FLOAT64).real;
        if (exponent == 1) {
            return left;
        }
        if (exponent == 2) { // one rounding, so it is exact where `pow` is only close
            return apply(builder, SCALAR_MULTIPLY, left, left);
        }
    }
    return apply(builder, op, left, right);
}

const ItirNode *itir_cast(ItirBuilder *builder, const ItirNode *operand, DType dtype) {
    if (operand->dtype == dtype) {
        return operand;
    }
    if (operand->kind == ITIR_LITERAL) {
        return itir_literal(builder, dtype, scalar_cast(operand->value, operand->dtype, dtype));
    }
    ItirNode model = {.kind = ITIR_APPLY, .dtype = dtype, .op = SCALAR_CAST};
    model.operand_count = 1;
    model.operands = &operand;
    return intern(builder, model, 0);
}

const ItirNode *itir_where(ItirBuilder *builder, const ItirNode *condition, const ItirNode *then,
                           const ItirNode *otherwise) {
    if (condition->is_uniform) {
        return itir_if(builder, condition, then, otherwise);
    }
    ItirNode model = {.kind = ITIR_APPLY, .op = SCALAR_WHERE};
    return intern_choice(builder, model, condition, then, otherwise);
}

const ItirNode *itir_if(ItirBuilder *builder, const ItirNode *condition, const ItirNode *then,
                        const ItirNode *otherwise) {
    if (condition->kind == ITIR_LITERAL) {
        return condition->value.integer ? then : otherwise;
    }
    bool is_lazy = condition->is_uniform && !then->in_scan && !otherwise->in_scan;
    ItirNode model = {.kind = ITIR_IF};
    if (!is_lazy) {
        model = (ItirNode){.kind = ITIR_APPLY, .op = SCALAR_WHERE};
    }
    return intern_choice(builder, model, condition, then, otherwise);
}

// `below` where the index is less than `bound`, or with `inclusive`, at most `bound`.
static const ItirNode *split(ItirBuilder *builder, ItirDim dim, const ItirNode *bound,
                             bool inclusive, const ItirNode *below, const ItirNode *above) {
    if (inclusive) {
        const ItirNode *highest = itir_literal(builder, DTYPE_INT64, (Scalar){INT64_MAX - 1});
        const ItirNode *one = itir_literal(builder, DTYPE_INT64, (Scalar){1});
        bound = apply(builder, SCALAR_ADD, apply(builder, SCALAR_MINIMUM, bound, highest), one);
    }
    ItirNode model = {.kind = ITIR_SPLIT, .dim = dim, .dims = DIM_BIT(dim)};
    return intern_choice(builder, model, bound, below, above);
}

static const ItirNode *split_at_comparison(ItirBuilder *builder, const ItirNode *comparison,
                                           const ItirNode *then, const ItirNode *otherwise) {
    CONTEXT_ASSERT(builder->context, scalar_op_is_test(comparison->op));
    bool index_first = comparison->operands[0]->kind == ITIR_INDEX;
    const ItirNode *index = comparison->operands[index_first ? 0 : 1];
    const ItirNode *bound = comparison->operands[index_first ? 1 : 0];
    CONTEXT_ASSERT(builder->context, index->kind == ITIR_INDEX && bound->is_uniform);

    // What the comparison says of an index below, at and above the bound.
    const ItirNode *taken[3];
    for (int side = 0; side < 3; side++) {
        Scalar values[] = {{index_first ? side : 1}, {index_first ? 1 : side}};
        taken[side] = scalar_apply(comparison->op, DTYPE_INT64, values).integer ? then : otherwise;
    }
    const ItirNode *upper = split(builder, index->dim, bound, true, taken[1], taken[2]);
    return taken[0] == taken[1] ? upper : split(builder, index->dim, bound, false, taken[0], upper);
}

const ItirNode *itir_concat_where(ItirBuilder *builder, const ItirNode *condition,
                                  const ItirNode *then, const ItirNode *otherwise) {
    context_check_stack(builder->context, builder->span);
    if (condition->is_uniform) {
        return itir_if(builder, condition, then, otherwise);
    }
    // A condition that uses a part of itself many times over is written out in full.
    if (++builder->condition_count > LIMIT_KERNEL_OPERATIONS) {
        diagnostic_error(builder->context, builder->span,
                         "the conditions of `concat_where` have more than %d parts in all",
                         LIMIT_KERNEL_OPERATIONS);
        context_stop(builder->context);
    }
    CONTEXT_ASSERT(builder->context, condition->kind == ITIR_APPLY || condition->kind == ITIR_IF);
    if (condition->kind == ITIR_APPLY && scalar_op_is_test(condition->op)) {
        return split_at_comparison(builder, condition, then, otherwise);
    }

    // Decide on the first operand, with the rest of the condition on either side of it.
    const ItirNode *if_first = otherwise;
    const ItirNode *if_not_first = then;
    const ItirNode *last = condition->operands[condition->operand_count - 1];
    if (condition->kind == ITIR_IF) {
        if_first = itir_concat_where(builder, condition->operands[1], then, otherwise);
        if_not_first = itir_concat_where(builder, last, then, otherwise);
    } else if (condition->op != SCALAR_NOT) {
        const ItirNode *rest = itir_concat_where(builder, last, then, otherwise);
        if_first = condition->op == SCALAR_AND ? rest : then;
        if_not_first = condition->op == SCALAR_AND ? otherwise : rest;
        if (condition->op == SCALAR_XOR) {
            // NOLINTNEXTLINE(readability-suspicious-call-argument): the swap is the negation
            if_first = itir_concat_where(builder, last, otherwise, then);
        }
    }
    return itir_concat_where(builder, condition->operands[0], if_first, if_not_first);
}

const ItirNode *itir_shift(ItirBuilder *builder, const ItirNode *operand, ItirDim dim,
                           int64_t amount) {
    if (amount > LIMIT_FIELD_SHIFT || amount < -LIMIT_FIELD_SHIFT) {
        diagnostic_error(builder->context, builder->span, "a shift may span at most %d indices",
                         LIMIT_FIELD_SHIFT);
        context_stop(builder->context);
    }
    if (operand->kind == ITIR_SHIFT && operand->dim == dim) {
        amount += operand->amount;
        operand = operand->operands[0];
    }
    if (amount == 0 || !dim_set_has(operand->dims, dim)) {
        return operand;
    }
    ItirNode model = {.kind = ITIR_SHIFT, .dim = dim, .amount = amount};
    return intern_over(builder, model, operand, 0);
}

const ItirNode *itir_shift_by(ItirBuilder *builder, const ItirNode *operand, ItirDim dim,
                              const ItirNode *amounts) {
    if (!dim_set_has(operand->dims, dim)) {
        return operand;
    }
    const ItirNode *operands[] = {itir_cast(builder, amounts, DTYPE_INT64), operand};
    ItirNode model = {.kind = ITIR_SHIFT_BY, .dtype = operand->dtype, .dim = dim};
    model.operand_count = COUNT_OF(operands);
    model.operands = operands;
    return intern(builder, model, 0);
}

const ItirNode *itir_neighbor(ItirBuilder *builder, const ItirNode *operand, int32_t table,
                              int64_t neighbor) {
    ItirTable dims = builder->stencil->tables.items[table];
    if (!dim_set_has(operand->dims, dims.target)) {
        return operand;
    }
    ItirNode model = {.kind = ITIR_NEIGHBOR, .index = table, .amount = neighbor};
    model.dims = DIM_BIT(dims.origin);
    return intern_over(builder, model, operand, DIM_BIT(dims.target));
}

const ItirNode *itir_neighbors(ItirBuilder *builder, const ItirNode *operand, int32_t table) {
    ItirTable dims = builder->stencil->tables.items[table];
    ItirNode model = {.kind = ITIR_NEIGHBORS, .index = table};
    model.dims = DIM_BIT(dims.origin) | DIM_BIT(dims.local);
    return intern_over(builder, model, operand, DIM_BIT(dims.target));
}

const ItirNode *itir_pick(ItirBuilder *builder, const ItirNode *operand, ItirDim local,
                          int64_t index) {
    if (!dim_set_has(operand->dims, local)) {
        return operand;
    }
    ItirNode model = {.kind = ITIR_PICK, .dim = local, .amount = index};
    return intern_over(builder, model, operand, DIM_BIT(local));
}

// The latest table over these dimensions, since the operand has just been built with it.
static int32_t table_for_reduction(ItirBuilder *builder, ItirDim origin, ItirDim local) {
    const ItirStencil *stencil = builder->stencil;
    for (int32_t index = (int32_t)stencil->tables.count - 1; index >= 0; index--) {
        const ItirTable *table = &stencil->tables.items[index];
        if (table->local == local && table->origin == origin) {
            return index;
        }
    }
    const Name *tag = stencil->dims.items[local].name;
    return itir_table(builder, (ItirTable){tag, origin, local, ITIR_NO_DIM});
}

const ItirNode *itir_reduce(ItirBuilder *builder, ScalarOp op, const ItirNode *operand,
                            ItirDim origin, ItirDim local) {
    ItirNode model = {.kind = ITIR_REDUCE, .op = op, .dim = local, .index = -1};
    if (origin != ITIR_NO_DIM) {
        model.index = table_for_reduction(builder, origin, local);
        model.dims = DIM_BIT(origin);
    }
    return intern_over(builder, model, operand, DIM_BIT(local));
}

void itir_scan_begin(ItirBuilder *builder, ItirScan *scan) {
    scan->carries = ARENA_ARRAY(builder->context->arena, const ItirNode *, scan->count);
    for (size_t i = 0; i < scan->count; i++) {
        ItirNode model = {.kind = ITIR_CARRY, .dim = scan->axis, .index = builder->scan_count};
        model.dtype = scan->initial[i]->dtype;
        model.amount = (int64_t)i;
        model.dims = DIM_BIT(scan->axis);
        scan->carries[i] = intern(builder, model, 0);
    }
    builder->scan_count++;
}

const ItirNode **itir_scan_end(ItirBuilder *builder, const ItirScan *scan,
                               const ItirNode *const *next) {
    Arena *arena = builder->context->arena;
    const ItirNode **results = ARENA_ARRAY(arena, const ItirNode *, scan->count);
    if (scan->count == 0) {
        return results;
    }
    const ItirNode **operands = ARENA_ARRAY(arena, const ItirNode *, 2 * scan->count);
    for (size_t i = 0; i < scan->count; i++) {
        operands[i] = scan->initial[i];
        operands[scan->count + i] = next[i];
    }
    ItirNode model = {.kind = ITIR_SCAN, .dim = scan->axis, .forward = scan->forward};
    model.index = scan->carries[0]->index;
    model.dims = DIM_BIT(scan->axis);
    model.operand_count = 2 * scan->count;
    model.operands = operands;
    const ItirNode *whole = intern(builder, model, 0);

    for (size_t i = 0; i < scan->count; i++) {
        ItirNode result = {.kind = ITIR_SCAN_RESULT, .dtype = scan->initial[i]->dtype};
        result.amount = (int64_t)i;
        result.operand_count = 1;
        result.operands = &whole;
        results[i] = intern(builder, result, 0);
    }
    return results;
}
