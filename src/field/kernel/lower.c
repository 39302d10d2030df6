// From the schedule's visits to loop IR.
#include "field/kernel/loops.h"

// How many columns ahead the neighbours of a column are prefetched.
#define LOOKAHEAD 4

// A value, and where computing it would read outside a field. Only `as_offset` gives faults.
typedef struct {
    LoopInstruction *value;
    LoopInstruction *fault;
} Lowered;

// An index: `base`, which may be NULL, plus `offset`.
typedef struct {
    LoopInstruction *base;
    int64_t offset;
} Subscript;

typedef enum {
    ROLE_STRIDE,
    ROLE_LOWEST,
    ROLE_HIGHEST,
    ROLE_OTHER,
} SlotRole;

typedef struct {
    Context *context;
    Arena *arena;
    const Domains *domains;
    LoopProgram *program;
    Map slots;
    Lowered *visits; // by id
    size_t total;

    // For the current stage.
    LoopStage *target;
    Map instructions;
    Map lookups;
    Map coming;
    Span span;
} Lowering;

static Lowered lower(Lowering *self, const Visit *visit);

// Arrays of one shape share their strides and bounds, and so their address arithmetic.
static int32_t slot_for(Lowering *self, SlotKind kind, int64_t value, SlotRole role, ItirDim dim) {
    int64_t key[] = {kind, value, role, dim};
    Str bytes = {arena_copy(self->arena, key, sizeof key), sizeof key};
    void **known = map_slot_str(self->arena, &self->slots, bytes);
    if (!*known) {
        VEC_PUSH(self->arena, &self->program->slots, {kind, value});
        *known = (void *)(uintptr_t)self->program->slots.count;
    }
    return (int32_t)((uintptr_t)*known - 1);
}

static LoopInstruction *add(Lowering *self, LoopInstruction model) {
    size_t key_size = offsetof(LoopInstruction, id);
    LoopInstruction *instruction =
        map_get_str(&self->instructions, (Str){(char *)&model, key_size});
    if (instruction) {
        return instruction;
    }
    if (++self->total > LIMIT_KERNEL_OPERATIONS) {
        schedule_refuse_size(self->context, self->domains->stencil);
    }
    for (size_t i = 0; i < COUNT_OF(model.operands); i++) {
        model.varies |= model.operands[i] ? model.operands[i]->varies : 0;
    }
    model.id = self->target->instructions.count;
    model.span = self->span;
    instruction = arena_copy(self->arena, &model, sizeof model);
    map_put_str(self->arena, &self->instructions, (Str){(char *)instruction, key_size},
                instruction);
    VEC_PUSH(self->arena, &self->target->instructions, instruction);
    return instruction;
}

static LoopInstruction *literal(Lowering *self, DType dtype, Scalar value) {
    return add(self, (LoopInstruction){.kind = LOOP_LITERAL, .dtype = dtype, .value = value});
}

static LoopInstruction *parameter(Lowering *self, DType dtype, int32_t slot) {
    return add(self, (LoopInstruction){.kind = LOOP_PARAMETER, .dtype = dtype, .slot = slot});
}

static LoopInstruction *apply(Lowering *self, ScalarOp op, LoopInstruction *a, LoopInstruction *b) {
    DType dtype = scalar_op_is_test(op) ? DTYPE_BOOL : a->dtype;
    return add(self, (LoopInstruction){{a, b}, .kind = LOOP_APPLY, .dtype = dtype, .op = op});
}

static LoopInstruction *either_fault(Lowering *self, LoopInstruction *a, LoopInstruction *b) {
    if (!a || !b || a == b) {
        return a ? a : b;
    }
    return apply(self, SCALAR_OR, a->id < b->id ? a : b, a->id < b->id ? b : a);
}

// `chooser` is a LOOP_CHOOSE, or a `where` with its condition, that lacks its two sides.
static Lowered choose(Lowering *self, LoopInstruction chooser, Lowered first, Lowered second) {
    size_t side = chooser.kind == LOOP_CHOOSE ? 0 : 1;
    chooser.operands[side] = first.value;
    chooser.operands[side + 1] = second.value;
    chooser.dtype = first.value->dtype;
    if (chooser.kind == LOOP_CHOOSE && chooser.dim == self->target->stage->vector_dim) {
        chooser.varies = DIM_BIT(chooser.dim); // one vector may span both sides
    }
    Lowered result = {add(self, chooser)};
    if (first.fault || second.fault) {
        LoopInstruction *never = literal(self, DTYPE_BOOL, (Scalar){0});
        chooser.operands[side] = first.fault ? first.fault : never;
        chooser.operands[side + 1] = second.fault ? second.fault : never;
        chooser.dtype = DTYPE_BOOL;
        result.fault = add(self, chooser);
    }
    return result;
}

// Indices and memory.

static Subscript subscript(Lowering *self, const Coordinate *coordinate);

static LoopInstruction *index_value(Lowering *self, Subscript index) {
    if (index.base && index.offset == 0) {
        return index.base;
    }
    LoopInstruction *offset = literal(self, DTYPE_INT64, (Scalar){index.offset});
    return index.base ? apply(self, SCALAR_ADD, index.base, offset) : offset;
}

static bool varies_by_lane(const Lowering *self, const LoopInstruction *instruction) {
    return instruction && dim_set_has(instruction->varies, self->target->stage->vector_dim);
}

// How many loops lie outside it.
static int depth_of(const Lowering *self, const LoopInstruction *instruction) {
    const Stage *stage = self->target->stage;
    int depth = instruction ? stage->rank : 0;
    while (depth > 0 && !dim_set_has(instruction->varies, stage->loops[depth - 1])) {
        depth--;
    }
    return depth;
}

static LoopInstruction *offset_along(Lowering *self, const Storage *storage, ItirDim dim,
                                     Subscript index, bool is_clamped, LoopInstruction *previous) {
    LoopInstruction model = {{index.base, previous}, .kind = LOOP_OFFSET, .amount = index.offset};
    model.dtype = DTYPE_INT64;
    model.slot = slot_for(self, SLOT_CONSTANT, storage->strides[dim], ROLE_STRIDE, dim);
    model.low_slot = LOOP_NO_SLOT;
    if (is_clamped) {
        IndexRange range = storage->box.along[dim];
        model.low_slot = slot_for(self, SLOT_CONSTANT, range.start, ROLE_LOWEST, dim);
        model.high_slot = slot_for(self, SLOT_CONSTANT, range.stop - 1, ROLE_HIGHEST, dim);
    }
    return add(self, model);
}

// A load or store, but for its kind. Offsets are summed from the outermost loop inwards, so that
// each partial sum is hoisted as far as it can be.
static LoopInstruction access(Lowering *self, Storage *storage, const Coordinate *const *at) {
    Subscript indices[ITIR_MAX_DIMS];
    DIM_EACH (dim, storage->dims) {
        indices[dim] = subscript(self, at[dim_set_rank(storage->dims, dim)]);
    }
    LoopInstruction model = {.storage = storage, .dtype = storage->dtype, .at = at};
    DimSet by_lane = 0;
    DIM_EACH (dim, storage->dims) {
        by_lane |= varies_by_lane(self, indices[dim].base) ? DIM_BIT(dim) : 0;
    }
    LoopInstruction *shared = NULL;
    for (int depth = 0; depth <= self->target->stage->rank; depth++) {
        DIM_EACH (dim, storage->dims) {
            Subscript index = indices[dim];
            if (depth_of(self, index.base) != depth || storage->strides[dim] == 0) {
                continue;
            }
            bool is_clamped = dim_set_has(storage->clamped, dim) ||
                              (index.base && index.base->kind != LOOP_COUNTER);
            if (by_lane == DIM_BIT(dim) && !is_clamped &&
                storage->strides[dim] == (int64_t)dtype_size(storage->dtype)) {
                model.is_contiguous = true;
                model.amount = index.offset;
                model.varies = index.base->varies;
            } else {
                // Unlike a contiguous load, a gather reads the lanes that its region lacks too.
                is_clamped |= dim_set_has(by_lane & ~storage_tiled_dims(storage), dim);
                LoopInstruction **sum = dim_set_has(by_lane, dim) ? &model.operands[1] : &shared;
                *sum = offset_along(self, storage, dim, index, is_clamped, *sum);
            }
        }
    }
    LoopInstruction address = {{shared}, .kind = LOOP_ADDRESS, .dtype = DTYPE_INT64};
    address.slot = slot_for(self, SLOT_STORAGE, (int64_t)storage->id, ROLE_OTHER, 0);
    model.operands[0] = add(self, address);
    return model;
}

static LoopInstruction *outside(Lowering *self, const Coordinate *coordinate, ItirDim dim,
                                IndexRange range) {
    LoopInstruction *index = index_value(self, subscript(self, coordinate));
    int32_t lowest = slot_for(self, SLOT_CONSTANT, range.start, ROLE_LOWEST, dim);
    int32_t highest = slot_for(self, SLOT_CONSTANT, range.stop - 1, ROLE_HIGHEST, dim);
    LoopInstruction *below = apply(self, SCALAR_LESS, index, parameter(self, DTYPE_INT64, lowest));
    LoopInstruction *above =
        apply(self, SCALAR_GREATER, index, parameter(self, DTYPE_INT64, highest));
    return either_fault(self, below, above);
}

// The same coordinate, a few steps later along the nest's `ahead` loop.
static const Coordinate *coming(Lowering *self, const Coordinate *coordinate) {
    const Coordinate *known = map_get(&self->coming, coordinate);
    if (known) {
        return known;
    }
    Coordinate *later = arena_copy(self->arena, coordinate, sizeof *coordinate);
    if (coordinate->kind == COORDINATE_LOOKUP) {
        later->base = coming(self, coordinate->base);
    } else if (coordinate->kind == COORDINATE_LOOP &&
               coordinate->dim == self->target->stage->nest->ahead) {
        later->offset += LOOKAHEAD;
    }
    map_put(self->arena, &self->coming, coordinate, later);
    return later;
}

// No stride leads from one neighbour's column to the next, so the table is read ahead instead.
static LoopInstruction *coming_address(Lowering *self, const LoopInstruction *load) {
    const Stage *stage = self->target->stage;
    const Coordinate **at = ARENA_ARRAY(self->arena, const Coordinate *, ITIR_MAX_RANK);
    bool jumps = false;
    for (int i = 0; i < dim_set_count(load->storage->dims); i++) {
        jumps |= load->at[i]->kind == COORDINATE_LOOKUP &&
                 coordinate_loop(load->at[i]) == stage->nest->ahead;
        at[i] = coming(self, load->at[i]);
    }
    bool is_column =
        stage->nest->ahead != stage->vector_dim && (load->is_contiguous || load->operands[1]);
    return jumps && is_column && load->storage->kind != STORAGE_SCRATCH
               ? access(self, load->storage, at).operands[0]
               : NULL;
}

static Lowered load(Lowering *self, Storage *storage, const Coordinate *const *at) {
    if (storage->transposed && storage->transposed->unit_dim == self->target->stage->vector_dim) {
        storage = storage->transposed;
    }
    LoopInstruction model = access(self, storage, at);
    model.kind = LOOP_LOAD;
    model.operands[2] = coming_address(self, &model);
    if (storage->kind == STORAGE_TABLE && !model.is_contiguous && !model.operands[1]) {
        model.dtype = DTYPE_INT64; // one entry for all lanes widens before it is spread
    }
    Lowered result = {add(self, model)};
    DIM_EACH (dim, storage->dims) {
        const Coordinate *coordinate = at[dim_set_rank(storage->dims, dim)];
        if (coordinate_is_dynamic(coordinate)) {
            LoopInstruction *fault = outside(self, coordinate, dim, storage->box.along[dim]);
            result.fault = either_fault(self, result.fault, fault);
        }
    }
    return result;
}

static LoopInstruction *table_lookup(Lowering *self, int32_t index, const Coordinate *row,
                                     const Coordinate *column) {
    const ItirTable *table = &self->domains->stencil->tables.items[index];
    const Coordinate **at = ARENA_ARRAY(self->arena, const Coordinate *, 2);
    at[table->origin > table->local] = row;
    at[table->origin < table->local] = column;
    LoopInstruction *entry = load(self, schedule_table(self->program->schedule, index), at).value;
    LoopInstruction cast = {{entry}, .kind = LOOP_APPLY, .dtype = DTYPE_INT64, .op = SCALAR_CAST};
    return entry->dtype == DTYPE_INT64 ? entry : add(self, cast);
}

static Subscript subscript(Lowering *self, const Coordinate *coordinate) {
    context_check_stack(self->context, self->span);
    LoopInstruction *base = map_get(&self->lookups, coordinate);
    if (base || coordinate->kind == COORDINATE_CONSTANT) {
        return (Subscript){base, coordinate->offset};
    }
    if (coordinate->kind == COORDINATE_LOOP) {
        LoopInstruction model = {
            .kind = LOOP_COUNTER, .dtype = DTYPE_INT64, .dim = coordinate->dim};
        model.varies = DIM_BIT(coordinate->dim);
        base = add(self, model);
    } else if (coordinate->kind == COORDINATE_LOOKUP) {
        base = table_lookup(self, coordinate->table, coordinate->base, coordinate->column);
    } else {
        LoopInstruction *from = index_value(self, subscript(self, coordinate->base));
        base = apply(self, SCALAR_ADD, from, lower(self, coordinate->amount).value);
    }
    map_put(self->arena, &self->lookups, coordinate, base);
    return (Subscript){base, coordinate->offset};
}

// The stage's own position, moved by `amount` along `moved`.
static const Coordinate **stage_position(Lowering *self, ItirDim moved, int64_t amount) {
    DimSet dims = self->target->stage->dims;
    const Coordinate **at = ARENA_ARRAY(self->arena, const Coordinate *, ITIR_MAX_RANK);
    DIM_EACH (dim, dims) {
        at[dim_set_rank(dims, dim)] = ARENA_MAKE(self->arena, Coordinate, dim == moved ? amount : 0,
                                                 .kind = COORDINATE_LOOP, .dim = (int16_t)dim);
    }
    return at;
}

// Nodes.

// `value` where the visit's table has this neighbour, and `absent` where it does not.
static Lowered if_present(Lowering *self, const Visit *visit, const Coordinate *column,
                          Lowered value, Scalar absent) {
    int32_t index = visit->node->index;
    if (!domains_table_skips(self->domains, index)) {
        return value;
    }
    const Coordinate *row =
        visit_coordinate(visit, self->domains->stencil->tables.items[index].origin);
    LoopInstruction *entry = table_lookup(self, index, row, column);
    Scalar skip_value = {self->domains->call->tables[index].skip_value};
    LoopInstruction *present =
        apply(self, SCALAR_NOT_EQUAL, entry, literal(self, DTYPE_INT64, skip_value));
    Lowered fallback = {literal(self, visit->node->dtype, absent)};
    return choose(self, (LoopInstruction){{present}, .kind = LOOP_APPLY, .op = SCALAR_WHERE}, value,
                  fallback);
}

static Lowered lower_reduction(Lowering *self, const Visit *visit) {
    const ItirNode *node = visit->node;
    Scalar identity = reduction_identity(node->op, node->dtype);
    Lowered total = {literal(self, node->dtype, identity)};
    for (size_t i = 0; i < visit->operands.count; i++) {
        int64_t index = self->domains->extents[node->id].start + (int64_t)i;
        Coordinate *column =
            ARENA_MAKE(self->arena, Coordinate, index, .kind = COORDINATE_CONSTANT);
        Lowered term =
            if_present(self, visit, column, lower(self, visit->operands.items[i]), identity);
        total.value = i == 0 ? term.value : apply(self, node->op, total.value, term.value);
        total.fault = either_fault(self, total.fault, term.fault);
    }
    return total;
}

// On a loop's own index the loop is split. On any other, each lane picks its side.
static Lowered lower_split(Lowering *self, const Visit *visit) {
    int64_t cut = domains_split_index(self->domains, visit->node);
    const Coordinate *at = visit_coordinate(visit, visit->node->dim);
    if (at->kind == COORDINATE_CONSTANT) {
        return lower(self, visit->operands.items[at->offset < cut ? 0 : 1]);
    }
    Lowered below = lower(self, visit->operands.items[0]);
    Lowered above = lower(self, visit->operands.items[1]);
    if (at->kind == COORDINATE_LOOP) {
        // The slot tells apart splits that merely coincide in this call, which keeps the code the
        // same from call to call.
        LoopInstruction chooser = {.kind = LOOP_CHOOSE, .dim = at->dim, .amount = cut - at->offset};
        chooser.slot = (int32_t)visit->node->operands[0]->id;
        return choose(self, chooser, below, above);
    }
    int32_t slot = slot_for(self, SLOT_CONSTANT, cut, ROLE_OTHER, visit->node->dim);
    LoopInstruction *index = index_value(self, subscript(self, at));
    LoopInstruction *is_below = apply(self, SCALAR_LESS, index, parameter(self, DTYPE_INT64, slot));
    return choose(self, (LoopInstruction){{is_below}, .kind = LOOP_APPLY, .op = SCALAR_WHERE},
                  below, above);
}

// The initial state on the first level, and after it what the level before has stored.
static Lowered lower_carry(Lowering *self, const ItirNode *carry) {
    const Stage *stage = self->target->stage;
    const ItirNode *scan = stage->scan->node;
    IndexRange levels = self->domains->extents[scan->id];
    Lowered initial = lower(self, stage->scan->operands.items[carry->amount]);
    Lowered previous = load(self, stage->results.items[carry->amount].storage,
                            stage_position(self, scan->dim, scan->forward ? -1 : 1));
    LoopInstruction chooser = {.kind = LOOP_CHOOSE, .dim = scan->dim};
    chooser.amount = scan->forward ? levels.start + 1 : levels.stop - 1;
    return scan->forward ? choose(self, chooser, initial, previous)
                         : choose(self, chooser, previous, initial);
}

static Lowered lower_apply(Lowering *self, const Visit *visit) {
    const ItirNode *node = visit->node;
    LoopInstruction model = {.kind = LOOP_APPLY, .dtype = node->dtype, .op = node->op};
    LoopInstruction *fault = NULL;
    for (size_t i = 0; i < visit->operands.count; i++) {
        Lowered operand = lower(self, visit->operands.items[i]);
        model.operands[i] = operand.value;
        fault = either_fault(self, fault, operand.fault);
    }
    return (Lowered){add(self, model), fault};
}

static Lowered lower_shift_by(Lowering *self, const Visit *visit) {
    Lowered amount = lower(self, visit->operands.items[0]);
    Lowered moved = lower(self, visit->operands.items[1]);
    if (!self->target->check_span.source) {
        self->target->check_span = visit->node->span;
    }
    return (Lowered){moved.value, either_fault(self, amount.fault, moved.fault)};
}

static Lowered lower_computed(Lowering *self, const Visit *visit) {
    const ItirNode *node = visit->node;
    switch (node->kind) {
    case ITIR_LITERAL:
        return (Lowered){literal(self, node->dtype, node->value)};
    case ITIR_SCALAR:
        return (Lowered){
            parameter(self, node->dtype, slot_for(self, SLOT_SCALAR, node->index, ROLE_OTHER, 0))};
    case ITIR_FIELD:
        return load(self, self->program->schedule->storages.items[node->index], visit->at);
    case ITIR_INDEX:
        return (Lowered){index_value(self, subscript(self, visit->at[0]))};
    case ITIR_APPLY:
        return lower_apply(self, visit);
    case ITIR_SHIFT_BY:
        return lower_shift_by(self, visit);
    case ITIR_NEIGHBORS: {
        ItirDim local = self->domains->stencil->tables.items[node->index].local;
        Lowered value = lower(self, visit->operands.items[0]);
        return if_present(self, visit, visit_coordinate(visit, local), value, (Scalar){0});
    }
    case ITIR_REDUCE:
        return lower_reduction(self, visit);
    case ITIR_SPLIT:
        return lower_split(self, visit);
    case ITIR_CARRY:
        return lower_carry(self, node);
    case ITIR_SCAN_RESULT: {
        const Visit *scan = visit->operands.items[0];
        return load(self, scan->stored[node->amount], scan->at);
    }
    default: // the operand's position has the shift in it
        return lower(self, visit->operands.items[0]);
    }
}

static Lowered lower(Lowering *self, const Visit *visit) {
    const ItirNode *node = visit->node;
    Lowered *result = &self->visits[visit->id];
    if (result->value) {
        return *result;
    }
    context_check_stack(self->context, node->span);
    Span outer = self->span;
    self->span = node->kind == ITIR_FIELD ? outer : node->span;
    if (!self->domains->nodes[node->id].is_needed) { // behind neighbours that are all missing
        result->value = literal(self, node->dtype, (Scalar){0});
    } else {
        *result =
            visit->stored ? load(self, visit->stored[0], visit->at) : lower_computed(self, visit);
    }
    self->span = outer;
    return *result;
}

static void lower_stage(Lowering *self, const Stage *stage) {
    VEC_PUSH(self->arena, &self->program->stages, {stage});
    self->target = &VEC_LAST(self->program->stages);
    self->instructions = (Map){0};
    self->lookups = (Map){0};
    self->coming = (Map){0};
    VEC_EACH (result, stage->results) {
        self->span = result->value->node->span;
        lower(self, result->value);
    }
    // Every load comes before any store, so an output may be an input at the same point.
    VEC_EACH (result, stage->results) {
        Lowered value = lower(self, result->value);
        self->span = result->value->node->span;
        LoopInstruction store = access(self, result->storage, stage_position(self, ITIR_NO_DIM, 0));
        store.kind = LOOP_STORE;
        store.operands[2] = value.value;
        store.varies = stage->dims;
        add(self, store);
        if (value.fault) {
            add(self,
                (LoopInstruction){
                    {value.fault}, result->storage, .kind = LOOP_CHECK, .varies = stage->dims});
        }
    }
}

LoopProgram *loops_lower(Context *context, Schedule *schedule) {
    Lowering self = {context, context->arena, schedule->domains};
    self.program = ARENA_MAKE(self.arena, LoopProgram, schedule);
    self.visits = ARENA_ARRAY(self.arena, Lowered, schedule->visit_count);
    VEC_EACH (nest, schedule->nests) {
        VEC_EACH (stage, (*nest)->stages) {
            lower_stage(&self, *stage);
        }
    }
    return self.program;
}
