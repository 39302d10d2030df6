// Decides what to store. Nodes are taken consumers first, so that every position at which one is
// needed is known by then. A node that is needed at several is stored unless it is cheap, which
// keeps the size of the code linear in the size of the program.
#include "field/kernel/schedule.h"

// In units of one vector operation.
enum {
    COST_LOAD = 1,
    COST_DIVIDE = 6,
    COST_NEIGHBOR = 8, // its data is seldom in the nearest cache
    COST_CALL = 40,
    COST_CEILING = 1 << 20,
    // How much repeated work a value must save to be worth tile-local scratch, or a pass of its
    // own through main memory.
    WORTH_SCRATCH = 64,
    WORTH_TEMPORARY = 40,
};

typedef VEC(Visit *) VisitList;

typedef struct {
    VisitList visits;
    int64_t cost;      // of computing it from fields and scans, with nothing shared
    DimSet field_dims; // those of the fields that it reads other than through a scan
} NodeState;

typedef struct {
    Context *context;
    Arena *arena;
    Schedule *schedule;
    const Domains *domains;
    NodeState *nodes;
    DimSet scan_axes;
    DimSet local_dims;
    Map coordinates;
    Map visits;
} Scheduler;

typedef struct {
    const Coordinate *along[ITIR_MAX_DIMS];
} Place;

void schedule_refuse_size(Context *context, const ItirStencil *stencil) {
    Diagnostic *error = diagnostic_error(
        context, stencil->span, "`%s` needs more than %d operations at a point, or %d regions",
        stencil->name->text, LIMIT_KERNEL_OPERATIONS, LIMIT_KERNEL_REGIONS);
    diagnostic_hint(error, "split it into several calls");
    context_stop(context);
}

// Costs.

static int64_t own_cost(const ItirNode *node) {
    if (node->kind == ITIR_FIELD || node->kind == ITIR_SCAN_RESULT) {
        return COST_LOAD;
    }
    if (node->kind == ITIR_NEIGHBOR || node->kind == ITIR_NEIGHBORS) {
        return COST_NEIGHBOR;
    }
    if (node->kind != ITIR_APPLY) {
        return 0;
    }
    if (node->op == SCALAR_DIVIDE || node->op == SCALAR_SQRT) {
        return COST_DIVIDE;
    }
    bool is_call =
        node->op >= SCALAR_SIN || (node->op >= SCALAR_FLOOR_DIVIDE && node->op <= SCALAR_POWER);
    return is_call ? COST_CALL : 1;
}

static void estimate(Scheduler *self, const ItirNode *node) {
    NodeState *state = &self->nodes[node->id];
    if (node->is_uniform || node->kind == ITIR_SCAN) {
        return;
    }
    state->cost = own_cost(node);
    state->field_dims = node->kind == ITIR_FIELD ? node->dims : 0;
    for (size_t i = 0; i < node->operand_count; i++) {
        const NodeState *operand =
            &self->nodes[domains_resolve(self->domains, node->operands[i])->id];
        if (i == 0 || node->operands[i] != node->operands[i - 1]) {
            state->cost += operand->cost;
        }
        state->field_dims |= operand->field_dims;
    }
    if (node->kind == ITIR_REDUCE) {
        int64_t neighbors = range_length(self->domains->extents[node->id]);
        state->cost = (state->cost + 1) * MIN(neighbors, COST_CEILING);
    }
    state->cost = MIN(state->cost, COST_CEILING);
}

// Positions.

static const Coordinate *coordinate(Scheduler *self, Coordinate model) {
    const Coordinate *known = map_get_str(&self->coordinates, (Str){(char *)&model, sizeof model});
    if (!known) {
        known = arena_copy(self->arena, &model, sizeof model);
        map_put_str(self->arena, &self->coordinates, (Str){(const char *)known, sizeof model},
                    known);
    }
    return known;
}

static const Coordinate *constant(Scheduler *self, int64_t index) {
    return coordinate(self, (Coordinate){.kind = COORDINATE_CONSTANT, .offset = index});
}

static Place loop_place(Scheduler *self, DimSet dims) {
    Place place = {0};
    DIM_EACH (dim, dims) {
        place.along[dim] = coordinate(self, (Coordinate){.kind = COORDINATE_LOOP, .dim = dim});
    }
    return place;
}

static bool follows_loop(const Visit *visit, ItirDim dim) {
    const Coordinate *at = visit_coordinate(visit, dim);
    return at->kind == COORDINATE_LOOP && at->dim == dim;
}

static bool is_unshifted(const Visit *visit) {
    DIM_EACH (dim, visit->node->dims) {
        if (!follows_loop(visit, dim) || visit_coordinate(visit, dim)->offset != 0) {
            return false;
        }
    }
    return true;
}

static bool is_dynamic(const Visit *visit) {
    DIM_EACH (dim, visit->node->dims) {
        if (coordinate_is_dynamic(visit_coordinate(visit, dim))) {
            return true;
        }
    }
    return false;
}

static Visit visit_model(const ItirNode *node, Stage *stage, const Place *place) {
    Visit model = {.node = node, .stage = stage};
    DIM_EACH (dim, node->dims) {
        model.at[dim_set_rank(node->dims, dim)] = place->along[dim];
    }
    return model;
}

static Visit *visit_create(Scheduler *self, Visit model) {
    model.id = self->schedule->visit_count++;
    if (model.id > 4 * (size_t)LIMIT_KERNEL_OPERATIONS) {
        schedule_refuse_size(self->context, self->domains->stencil);
    }
    return arena_copy(self->arena, &model, sizeof model);
}

static Visit *visit_at(Scheduler *self, const ItirNode *node, Stage *stage, const Place *place) {
    node = domains_resolve(self->domains, node);
    Visit model = visit_model(node, stage, place);
    size_t key_size = offsetof(Visit, id);
    Visit *visit = map_get_str(&self->visits, (Str){(char *)&model, key_size});
    if (!visit) {
        visit = visit_create(self, model);
        map_put_str(self->arena, &self->visits, (Str){(char *)visit, key_size}, visit);
        VEC_PUSH(self->arena, &self->nodes[node->id].visits, visit);
    }
    return visit;
}

// Nests, stages and storage.

static Nest *nest_for(Scheduler *self, int phase, DimSet dims) {
    VEC_EACH (nest, self->schedule->nests) {
        if ((*nest)->phase == phase && (*nest)->dims == dims) {
            return *nest;
        }
    }
    Nest *nest = ARENA_MAKE(self->arena, Nest, phase, dims, dims & ~self->scan_axes);
    VEC_PUSH(self->arena, &self->schedule->nests, nest);
    return nest;
}

static Stage *stage_create(Scheduler *self, Nest *nest, int depth, DimSet dims) {
    Stage *stage = ARENA_MAKE(self->arena, Stage, .nest = nest, .depth = depth, .dims = dims);
    stage->rank = schedule_order_dims(self->schedule, dims, stage->loops);
    stage->vector_dim = stage->rank ? stage->loops[stage->rank - 1] : ITIR_NO_DIM;
    VEC_PUSH(self->arena, &nest->stages, stage);
    return stage;
}

static Stage *stage_for(Scheduler *self, Nest *nest, int depth, DimSet dims) {
    for (size_t i = nest->stages.count; i-- > 0;) {
        Stage *stage = nest->stages.items[i];
        if (stage->depth == depth && stage->dims == dims && !stage->scan) {
            return stage;
        }
    }
    return stage_create(self, nest, depth, dims);
}

static Storage *storage_add(Scheduler *self, Storage model) {
    model.id = self->schedule->storages.count;
    Storage *storage = arena_copy(self->arena, &model, sizeof model);
    VEC_PUSH(self->arena, &self->schedule->storages, storage);
    return storage;
}

static Storage *add_argument(Scheduler *self, StorageKind kind, size_t argument,
                             const ItirParam *param, const FieldView *view) {
    Storage model = {.kind = kind, .argument = argument, .name = param->name->text};
    model.dtype = param->dtype;
    model.dims = itir_param_dims(param);
    model.box = box_of_param(param, view->ranges);
    for (int axis = 0; axis < param->rank; axis++) {
        model.strides[param->dims[axis]] = view->strides[axis];
    }
    return storage_add(self, model);
}

// Has `stage` store `value`, on the domain of `whole`.
static Storage *store(Scheduler *self, StorageKind kind, Visit *value, const ItirNode *whole) {
    Stage *stage = value->stage;
    const IndexBox *hull = &self->domains->nodes[whole->id].hull;
    VEC_EACH (result, stage->results) {
        Storage *known = result->storage;
        if (result->value == value && known->kind == kind && !stage->scan &&
            memcmp(&known->box, hull, sizeof *hull) == 0) {
            return known;
        }
    }
    Storage model = {.kind = kind, .dtype = value->node->dtype, .dims = stage->dims, .box = *hull};
    model.name = str_format(self->arena, "$%zu", self->schedule->storages.count).data;
    model.producer = stage;
    Storage *storage = storage_add(self, model);
    VEC_PUSH(self->arena, &stage->results, {value, storage});
    return storage;
}

static void read_from(Scheduler *self, Visit *visit, Storage **stored) {
    visit->stored = stored;
    VEC_PUSH(self->arena, &visit->stage->loads, visit);
}

static Storage **alone(Scheduler *self, Storage *storage) {
    return (Storage **)arena_copy(self->arena, (const void *)&storage, sizeof(Storage *));
}

// Where the readers of a stored value would have it computed.
typedef struct {
    bool is_local; // in scratch of the nest that they all share
    int phase;
    int depth;
    Visit *first_reader; // in the stage that runs soonest, or NULL if two tie for that
} Home;

static Home find_home(VisitList readers) {
    Home home = {.is_local = true, .phase = -1, .depth = -1};
    VEC_EACH (item, readers) {
        Visit *reader = *item;
        const Nest *nest = reader->stage->nest;
        DimSet dims = reader->node->dims;
        home.is_local &= nest == readers.items[0]->stage->nest && (dims & ~nest->dims) == 0;
        DIM_EACH (dim, dims & nest->tiled) {
            home.is_local &= follows_loop(reader, dim);
        }
        int depth = reader->stage->depth;
        if (nest->phase > home.phase || (nest->phase == home.phase && depth > home.depth)) {
            home = (Home){home.is_local, nest->phase, depth, reader};
        } else if (nest->phase == home.phase && depth == home.depth) {
            home.first_reader = NULL;
        }
    }
    return home;
}

// Whether the soonest reader can compute the value itself, and store it for the others.
static bool first_reader_can_store(Home home, VisitList readers) {
    const Visit *reader = home.first_reader;
    if (!reader || reader->stage->scan || reader->stage->dims != reader->node->dims ||
        !is_unshifted(reader)) {
        return false;
    }
    VEC_EACH (other, readers) {
        if (!home.is_local && *other != reader && (*other)->stage->nest->phase == home.phase) {
            return false;
        }
    }
    return home.is_local || home.depth == 0;
}

// Expansion: the visits that a visit needs of its operands.

static void add_operand(Scheduler *self, Visit *visit, const ItirNode *node, const Place *place) {
    Visit *operand = visit_at(self, node, visit->stage, place);
    VEC_PUSH(self->arena, &visit->operands, operand);
}

// A scan along the contiguous dimension runs across columns, against the grain of the fields. An
// earlier stage reads those with the grain, and the scan gets their transpose.
static Visit *scan_input(Scheduler *self, const ItirNode *node, Stage *stage) {
    node = domains_resolve(self->domains, node);
    Place place = loop_place(self, stage->dims);
    ItirDim axis = stage->scan->node->dim;
    const int64_t *preference = self->schedule->preference;
    bool against_grain =
        dim_set_has(node->dims, stage->vector_dim) &&
        dim_set_has(self->nodes[node->id].field_dims, axis) &&
        preference[axis] > preference[stage->vector_dim] &&
        range_length(self->domains->extents[stage->scan->node->id]) <= LONGEST_COLUMN;
    if (node->in_scan || !against_grain) {
        return visit_at(self, node, stage, &place);
    }
    Stage *feeder = stage_for(self, stage->nest, stage->depth + 1, node->dims);
    Visit *value = visit_at(self, node, feeder, &place);
    Visit *load = visit_create(self, visit_model(node, stage, &place));
    read_from(self, load, alone(self, store(self, STORAGE_SCRATCH, value, node)));
    return load;
}

static void expand_neighbor(Scheduler *self, Visit *visit, Place place) {
    const ItirNode *node = visit->node;
    const ItirTable *table = &self->domains->stencil->tables.items[node->index];
    Coordinate lookup = {.kind = COORDINATE_LOOKUP, .table = node->index};
    lookup.base = place.along[table->origin];
    lookup.column =
        node->kind == ITIR_NEIGHBOR ? constant(self, node->amount) : place.along[table->local];
    place.along[table->target] = coordinate(self, lookup);
    visit->stage->nest->gathers |= table->origin == visit->stage->vector_dim;
    add_operand(self, visit, node->operands[0], &place);
}

static void expand(Scheduler *self, Visit *visit) {
    const ItirNode *node = visit->node;
    Place place = {0};
    DIM_EACH (dim, node->dims) {
        place.along[dim] = visit_coordinate(visit, dim);
    }
    Coordinate moved;
    switch (node->kind) {
    case ITIR_SHIFT:
        moved = *place.along[node->dim];
        moved.offset += node->amount;
        visit->stage->nest->shifted |= moved.kind == COORDINATE_LOOP ? DIM_BIT(moved.dim) : 0;
        place.along[node->dim] = coordinate(self, moved);
        add_operand(self, visit, node->operands[0], &place);
        break;
    case ITIR_SHIFT_BY:
        add_operand(self, visit, node->operands[0], &place);
        moved = (Coordinate){.kind = COORDINATE_DYNAMIC, .base = place.along[node->dim]};
        visit->stage->nest->has_dynamic_shifts = true;
        moved.amount = visit->operands.items[0];
        place.along[node->dim] = coordinate(self, moved);
        add_operand(self, visit, node->operands[1], &place);
        break;
    case ITIR_NEIGHBOR:
    case ITIR_NEIGHBORS:
        expand_neighbor(self, visit, place);
        break;
    case ITIR_PICK:
        place.along[node->dim] = constant(self, node->amount);
        add_operand(self, visit, node->operands[0], &place);
        break;
    case ITIR_REDUCE: {
        IndexRange columns = self->domains->extents[node->id];
        if (range_length(columns) > LIMIT_KERNEL_OPERATIONS) {
            schedule_refuse_size(self->context, self->domains->stencil);
        }
        for (int64_t column = columns.start; column < columns.stop; column++) {
            place.along[node->dim] = constant(self, column);
            add_operand(self, visit, node->operands[0], &place);
        }
        break;
    }
    default: // a split's bound is known by now, so it is no operand
        for (size_t i = node->kind == ITIR_SPLIT; i < node->operand_count; i++) {
            if (node->in_scan) {
                VEC_PUSH(self->arena, &visit->operands,
                         scan_input(self, node->operands[i], visit->stage));
            } else {
                add_operand(self, visit, node->operands[i], &place);
            }
        }
    }
}

// The decisions.

static void schedule_scan(Scheduler *self, const ItirNode *node, VisitList readers) {
    Home home = find_home(readers);
    Nest *nest =
        home.is_local ? readers.items[0]->stage->nest : nest_for(self, home.phase + 1, node->dims);
    Stage *stage = stage_create(self, nest, home.is_local ? home.depth + 1 : 0, node->dims);

    // The axis goes just outside the vector loop, whose iterations are then independent.
    int others =
        schedule_order_dims(self->schedule, node->dims & ~DIM_BIT(node->dim), stage->loops);
    stage->vector_dim = others ? stage->loops[others - 1] : ITIR_NO_DIM;
    stage->loops[others] = stage->vector_dim;
    stage->loops[MAX(others - 1, 0)] = node->dim;

    Place place = loop_place(self, node->dims);
    stage->scan = visit_create(self, visit_model(node, stage, &place));
    size_t count = node->operand_count / 2;
    Storage **states = ARENA_ARRAY(self->arena, Storage *, count);
    for (size_t i = 0; i < count; i++) {
        add_operand(self, stage->scan, node->operands[i], &place);
        Visit *next = scan_input(self, node->operands[count + i], stage);
        states[i] = store(self, home.is_local ? STORAGE_SCRATCH : STORAGE_TEMPORARY, next, node);
    }
    VEC_EACH (reader, readers) {
        read_from(self, *reader, states);
    }
}

static bool worth_storing(Scheduler *self, const ItirNode *node, VisitList readers, Home home) {
    bool computes =
        node->kind == ITIR_APPLY || node->kind == ITIR_REDUCE || node->kind == ITIR_SPLIT;
    if (!computes || node->in_scan || node->dims == 0 || (node->dims & self->local_dims)) {
        return false;
    }
    int64_t saved = (int64_t)(readers.count - 1) * (self->nodes[node->id].cost - COST_LOAD);
    return saved >= (home.is_local ? WORTH_SCRATCH : WORTH_TEMPORARY);
}

static void store_for_readers(Scheduler *self, const ItirNode *node, VisitList readers, Home home) {
    Visit *value = home.first_reader;
    if (!first_reader_can_store(home, readers)) {
        Stage *stage =
            home.is_local
                ? stage_for(self, readers.items[0]->stage->nest, home.depth + 1, node->dims)
                : stage_for(self, nest_for(self, home.phase + 1, node->dims), 0, node->dims);
        Place place = loop_place(self, node->dims);
        value = visit_at(self, node, stage, &place);
    }
    StorageKind kind = home.is_local ? STORAGE_SCRATCH : STORAGE_TEMPORARY;
    Storage **stored = alone(self, store(self, kind, value, node));
    VEC_EACH (reader, readers) {
        if (*reader != value) {
            read_from(self, *reader, stored);
        }
    }
}

// An input that is updated in place but read shifted along short dimensions, as along a column, is
// safe in a copy that each tile takes of its own part, if tiles span those dimensions.
static bool copy_for_each_tile(Scheduler *self, const ItirNode *node, VisitList readers,
                               Home home) {
    bool is_overwritten = false;
    for (size_t i = 0; node->kind == ITIR_FIELD && i < self->schedule->aliases.count; i++) {
        Alias alias = self->schedule->aliases.items[i];
        is_overwritten |= alias.input == node->index && alias.is_same;
    }
    DimSet shifted = 0;
    VEC_EACH (reader, readers) {
        DIM_EACH (dim, node->dims) {
            shifted |= visit_coordinate(*reader, dim)->offset != 0 ? DIM_BIT(dim) : 0;
        }
    }
    bool is_short =
        dim_set_count(shifted) == 1 && dim_set_count(node->dims) > 1 &&
        range_length(self->domains->nodes[node->id].hull.along[dim_set_next(shifted, 0)]) <=
            LONGEST_COLUMN;
    if (!is_overwritten || !is_short || !home.is_local) {
        return false;
    }
    readers.items[0]->stage->nest->tiled &= ~shifted;
    return true;
}

static void schedule_node(Scheduler *self, const ItirNode *node) {
    const VisitList *visits = &self->nodes[node->id].visits;
    if (visits->count == 0 || !self->domains->nodes[node->id].is_needed) {
        return;
    }
    if (node->kind == ITIR_SCAN) {
        schedule_scan(self, node, *visits);
        return;
    }
    // Where `as_offset` lands is not known beforehand, so nothing can be stored for it.
    VisitList readers = {0};
    VEC_EACH (visit, *visits) {
        if (!is_dynamic(*visit)) {
            VEC_PUSH(self->arena, &readers, *visit);
        }
    }
    if (readers.count > 0 && self->domains->nodes[node->id].has_hull) {
        Home home = find_home(readers);
        if (worth_storing(self, node, readers, home)) {
            store_for_readers(self, node, readers, home);
        } else if (copy_for_each_tile(self, node, readers, home)) {
            home.first_reader = NULL;
            store_for_readers(self, node, readers, home);
        }
    }
    VEC_EACH (visit, *visits) {
        if (!(*visit)->stored) {
            expand(self, *visit);
        }
    }
}

static void add_inputs(Scheduler *self) {
    const ItirStencil *stencil = self->domains->stencil;
    const KernelCall *call = self->domains->call;
    VEC_EACH (node, stencil->nodes) {
        if ((*node)->kind == ITIR_FIELD) { // they are in the order of the fields
            size_t i = (size_t)(*node)->index;
            add_argument(self, STORAGE_FIELD, i, &stencil->fields.items[i], &call->fields[i])
                ->field = *node;
        }
    }
    for (size_t i = 0; i < stencil->tables.count; i++) {
        const ItirTable *table = &stencil->tables.items[i];
        TableView view = call->tables[i].is_given ? call->tables[i] : (TableView){0};
        ItirParam param = itir_table_param(table, view.dtype);
        add_argument(self, STORAGE_TABLE, i, &param, &view.field);
    }
}

static void add_outputs(Scheduler *self) {
    const ItirStencil *stencil = self->domains->stencil;
    for (size_t i = 0; i < stencil->outputs.count; i++) {
        const ItirOutput *output = &stencil->outputs.items[i];
        const OutputView *view = &self->domains->call->outputs[i];
        Storage *storage = add_argument(self, STORAGE_OUTPUT, i, &output->param, &view->field);
        storage->box = box_of_param(&output->param, view->domain);
        if (!box_is_empty(&storage->box, storage->dims)) {
            Stage *stage = stage_for(self, nest_for(self, 0, storage->dims), 0, storage->dims);
            Place place = loop_place(self, storage->dims);
            storage->producer = stage;
            VEC_PUSH(self->arena, &stage->results,
                     {visit_at(self, output->value, stage, &place), storage});
        }
    }
}

Schedule *schedule_build(Context *context, const Domains *domains, AliasList aliases,
                         ScheduleOptions options) {
    const ItirStencil *stencil = domains->stencil;
    Scheduler self = {.context = context, .arena = context->arena, .domains = domains};
    self.schedule = ARENA_MAKE(self.arena, Schedule, domains, options, aliases);
    self.nodes = ARENA_ARRAY(self.arena, NodeState, stencil->nodes.count);
    for (ItirDim dim = 0; dim < (ItirDim)stencil->dims.count; dim++) {
        self.local_dims |= stencil->dims.items[dim].is_local ? DIM_BIT(dim) : 0;
    }
    VEC_EACH (node, stencil->nodes) {
        if (domains->nodes[(*node)->id].is_needed) {
            estimate(&self, *node);
            self.scan_axes |= (*node)->kind == ITIR_SCAN ? DIM_BIT((*node)->dim) : 0;
        }
    }
    schedule_rank_dims(self.schedule);
    add_inputs(&self);
    add_outputs(&self);
    for (size_t id = stencil->nodes.count; id-- > 0;) {
        schedule_node(&self, stencil->nodes.items[id]);
    }
    schedule_place(context, self.schedule);
    return self.schedule;
}
