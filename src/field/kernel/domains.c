// Demands flow from the outputs to the fields. Each is a product of index sets, and a node keeps a
// short list of them, so that a point that nothing needs never causes an error.
#include "field/kernel/domains.h"

#include "field/kernel/index_set.h"

#include <inttypes.h>

enum {
    // Past this many demands on a node, new ones are merged into the hull of an old one.
    MAX_DEMANDS = 256,
    // Entries spread wider than this per entry are kept as a range, to bound the bitmap.
    MAX_BITS_PER_ENTRY = 1 << 10,
    ALWAYS_BITS = 1 << 26,
};

typedef struct {
    IndexSet along[ITIR_MAX_DIMS];
    DimSet dynamic; // moved by `as_offset`, so the sets are where the amounts were applied
    DimSet picked;  // local dimensions on which a missing neighbour is an error
    Span blame;     // the shift nearest to the field
} Demand;

typedef VEC(Demand *) DemandList;

typedef struct {
    Context *context;
    Arena *arena;
    Domains domains;
    DemandList *demands; // by node id
    Map images;          // what tables map sets of rows to
} Inference;

static void check_range(Inference *self, const char *verb, const Name *name, ItirDim dim,
                        IndexRange available, IndexRange needed, Span span) {
    if (range_covers(available, needed)) {
        return;
    }
    call_refuse(self->context, span,
                "`%s` is %s from index %" PRId64 " to %" PRId64 " along `%s`, outside its domain "
                "%" PRId64 ":%" PRId64,
                name->text, verb, needed.start, needed.stop - 1,
                itir_dim_name(self->domains.stencil, dim), available.start, available.stop);
}

static void widen_hull(NodeDomain *domain, DimSet dims, const Demand *demand) {
    DIM_EACH (dim, dims) {
        domain->hull.along[dim] = range_hull(domain->hull.along[dim], demand->along[dim].range);
    }
    domain->has_hull = true;
}

static void read_field(Inference *self, const ItirNode *node, Demand demand) {
    const ItirParam *param = &self->domains.stencil->fields.items[node->index];
    const FieldView *view = &self->domains.call->fields[node->index];
    for (int axis = 0; axis < param->rank; axis++) {
        ItirDim dim = param->dims[axis];
        if (dim_set_has(demand.dynamic, dim) && !range_is_empty(view->ranges[axis])) {
            demand.along[dim].range = view->ranges[axis];
        }
        check_range(self, "read", param->name, dim, view->ranges[axis], demand.along[dim].range,
                    demand.blame);
    }
    widen_hull(&self->domains.nodes[node->id], node->dims, &demand);
}

// Makes `old` cover `new` too, if that adds no other point.
static bool absorb(Inference *self, DimSet dims, Demand *old, const Demand *new) {
    if (old->dynamic != new->dynamic || old->picked != new->picked) {
        return false;
    }
    DimSet only_old = 0;
    DimSet only_new = 0;
    DIM_EACH (dim, dims) {
        only_old |= index_set_covers(new->along[dim], old->along[dim]) ? 0 : DIM_BIT(dim);
        only_new |= index_set_covers(old->along[dim], new->along[dim]) ? 0 : DIM_BIT(dim);
    }
    if (only_new == 0) {
        return true;
    }
    if (only_old == 0) {
        *old = *new;
        return true;
    }
    ItirDim dim = dim_set_next(only_old, 0);
    return dim_set_count(only_old | only_new) == 1 &&
           index_set_unite(self->arena, old->along[dim], new->along[dim], &old->along[dim]);
}

static bool absorb_loosely(DimSet dims, Demand *old, const Demand *new) {
    if (old->dynamic != new->dynamic || old->picked != new->picked) {
        return false;
    }
    DIM_EACH (dim, dims) {
        old->along[dim] = (IndexSet){range_hull(old->along[dim].range, new->along[dim].range)};
    }
    return true;
}

static void demand_node(Inference *self, const ItirNode *node, Demand demand) {
    self->domains.nodes[node->id].is_needed = true;
    demand.dynamic &= node->dims;
    demand.picked &= node->dims;
    if (node->kind == ITIR_FIELD) {
        read_field(self, node, demand);
        return;
    }
    if (node->operand_count == 0) {
        return;
    }
    DemandList *list = &self->demands[node->id];
    VEC_EACH (old, *list) {
        if (list->count < MAX_DEMANDS ? absorb(self, node->dims, *old, &demand)
                                      : absorb_loosely(node->dims, *old, &demand)) {
            return;
        }
    }
    VEC_PUSH(self->arena, list, arena_copy(self->arena, &demand, sizeof demand));
}

// Tables.

static const TableView *checked_table(Inference *self, const ItirNode *node, const Demand *demand,
                                      IndexRange columns) {
    const ItirTable *table = &self->domains.stencil->tables.items[node->index];
    const TableView *view = &self->domains.call->tables[node->index];
    if (!view->is_given) {
        Diagnostic *error = diagnostic_error(self->context, node->span,
                                             "`offset_provider` has no `%s`", table->tag->text);
        diagnostic_hint(error, "pass its connectivity under that name");
        context_stop(self->context);
    }
    if (demand->dynamic & (DIM_BIT(table->origin) | DIM_BIT(table->local))) {
        diagnostic_unsupported(self->context, demand->blame,
                               "`as_offset` along a dimension of a connectivity");
        context_stop(self->context);
    }
    check_range(self, "read", table->tag, table->origin, view->field.ranges[0],
                demand->along[table->origin].range, node->span);
    check_range(self, "read", table->tag, table->local, view->field.ranges[1], columns, node->span);
    return view;
}

typedef struct {
    IndexSet rows;
    IndexRange columns;
    int32_t table;
    int32_t must_exist;
} ImageKey;

// Returns the range of the entries, and adds them to `members` if there is one.
static IndexRange scan_entries(Inference *self, const ItirNode *node, const ImageKey *key,
                               Bitmap *members) {
    const ItirTable *table = &self->domains.stencil->tables.items[key->table];
    const TableView *view = &self->domains.call->tables[key->table];
    IndexRange range = {0};
    for (int64_t row = key->rows.range.start; row < key->rows.range.stop; row++) {
        if (!index_set_has(key->rows, row)) {
            continue;
        }
        for (int64_t column = key->columns.start; column < key->columns.stop; column++) {
            int64_t entry = table_entry(view, row, column);
            bool is_missing = table_skips(view, entry);
            if (is_missing && !key->must_exist) {
                continue;
            }
            if (is_missing || entry > LIMIT_FIELD_INDEX || entry < -LIMIT_FIELD_INDEX) {
                call_refuse(self->context, node->span,
                            "`%s` %" PRId64 " has no neighbour %" PRId64 ": `%s` holds %" PRId64
                            " there",
                            itir_dim_name(self->domains.stencil, table->origin), row, column,
                            table->tag->text, entry);
            }
            range = range_hull(range, (IndexRange){entry, entry + 1});
            if (members) {
                bitmap_add(members, entry);
            }
        }
    }
    return range;
}

static IndexSet table_image(Inference *self, const ItirNode *node, ImageKey key) {
    const IndexSet *known = map_get_str(&self->images, (Str){(const char *)&key, sizeof key});
    if (known) {
        return *known;
    }
    IndexSet image = {scan_entries(self, node, &key, NULL)};
    int64_t entries = range_length(key.rows.range) * range_length(key.columns);
    int64_t bits = range_length(image.range);
    if (bits > 0 && (bits <= ALWAYS_BITS || bits / MAX_BITS_PER_ENTRY <= entries)) {
        Bitmap *members = bitmap_create(self->arena, image.range);
        image = index_set_make(scan_entries(self, node, &key, members), members);
    }
    Str bytes = {arena_copy(self->arena, &key, sizeof key), sizeof key};
    map_put_str(self->arena, &self->images, bytes, arena_copy(self->arena, &image, sizeof image));
    return image;
}

static void flow_through_table(Inference *self, const ItirNode *node, Demand demand) {
    const ItirTable *table = &self->domains.stencil->tables.items[node->index];
    ImageKey key = {demand.along[table->origin], demand.along[table->local].range, node->index};
    key.must_exist = node->kind == ITIR_NEIGHBOR || dim_set_has(demand.picked, table->local);
    if (node->kind == ITIR_NEIGHBOR) {
        int64_t column = MIN(node->amount, LIMIT_FIELD_INDEX);
        key.columns = (IndexRange){column, column + 1};
    }
    checked_table(self, node, &demand, key.columns);
    demand.along[table->target] = table_image(self, node, key);
    demand.dynamic &= ~DIM_BIT(table->target);
    demand.blame = node->span;
    if (!range_is_empty(demand.along[table->target].range)) {
        demand_node(self, node->operands[0], demand);
    }
}

// A table says how many neighbours there are. Without one, a sparse field does.
static IndexRange neighbor_range(Inference *self, const ItirNode *reduction) {
    const ItirStencil *stencil = self->domains.stencil;
    const KernelCall *call = self->domains.call;
    if (reduction->index >= 0 && call->tables[reduction->index].is_given) {
        return call->tables[reduction->index].field.ranges[1];
    }
    for (size_t i = 0; i < stencil->tables.count; i++) {
        if (stencil->tables.items[i].local == reduction->dim && call->tables[i].is_given) {
            return call->tables[i].field.ranges[1];
        }
    }
    for (size_t i = 0; i < stencil->fields.count; i++) {
        const ItirParam *param = &stencil->fields.items[i];
        if (dim_set_has(itir_param_dims(param), reduction->dim)) {
            return box_of_param(param, call->fields[i].ranges).along[reduction->dim];
        }
    }
    diagnostic_error(self->context, reduction->span,
                     "`offset_provider` has no connectivity over `%s`",
                     itir_dim_name(stencil, reduction->dim));
    context_stop(self->context);
}

static void flow_through_reduction(Inference *self, const ItirNode *node, Demand demand) {
    IndexRange columns = neighbor_range(self, node);
    self->domains.extents[node->id] = columns;
    if (domains_table_skips(&self->domains, node->index)) {
        checked_table(self, node, &demand, columns);
    }
    demand.along[node->dim] = (IndexSet){columns};
    if (!range_is_empty(columns)) {
        demand_node(self, node->operands[0], demand);
    }
}

// Branches and scans.

static void flow_through_split(Inference *self, const ItirNode *node) {
    int64_t cut = domains_split_index(&self->domains, node);
    IndexRange sides[] = {{INT64_MIN, cut}, {cut, INT64_MAX}};
    bool taken[] = {false, false};
    VEC_EACH (whole, self->demands[node->id]) {
        for (size_t side = 0; side < COUNT_OF(sides); side++) {
            Demand demand = **whole;
            IndexSet *set = &demand.along[node->dim];
            if (!dim_set_has(demand.dynamic, node->dim)) {
                *set = index_set_make(range_intersect(set->range, sides[side]), set->members);
            }
            if (!range_is_empty(set->range)) {
                taken[side] = true;
                demand_node(self, node->operands[1 + side], demand);
            }
        }
    }
    if (taken[0] != taken[1]) {
        self->domains.nodes[node->id].taken = node->operands[taken[0] ? 1 : 2];
    }
}

// Every column runs over all the levels on which any is needed.
static void settle_scan_levels(Inference *self, const ItirNode *scan) {
    IndexRange *levels = &self->domains.extents[scan->id];
    VEC_EACH (demand, self->demands[scan->id]) {
        if ((*demand)->dynamic & ~DIM_BIT(scan->dim)) {
            diagnostic_unsupported(self->context, (*demand)->blame,
                                   "`as_offset` across the columns of a scan");
            context_stop(self->context);
        }
        *levels = range_hull(*levels, (*demand)->along[scan->dim].range);
    }
    VEC_EACH (demand, self->demands[scan->id]) {
        (*demand)->along[scan->dim] = (IndexSet){*levels};
        (*demand)->dynamic = 0;
    }
}

static void flow(Inference *self, const ItirNode *node, Demand demand) {
    const ItirNode *const *operands = node->operands;
    switch (node->kind) {
    case ITIR_SHIFT:
        demand.along[node->dim] =
            index_set_shift(self->arena, demand.along[node->dim], node->amount);
        demand.blame = node->span;
        demand_node(self, operands[0], demand);
        break;
    case ITIR_SHIFT_BY:
        demand_node(self, operands[0], demand);
        demand.dynamic |= DIM_BIT(node->dim);
        demand.blame = node->span;
        demand_node(self, operands[1], demand);
        break;
    case ITIR_PICK: {
        int64_t index = MIN(node->amount, LIMIT_FIELD_INDEX);
        demand.along[node->dim] = (IndexSet){{index, index + 1}};
        demand.picked |= DIM_BIT(node->dim);
        demand.blame = node->span;
        demand_node(self, operands[0], demand);
        break;
    }
    case ITIR_NEIGHBOR:
    case ITIR_NEIGHBORS:
        flow_through_table(self, node, demand);
        break;
    case ITIR_REDUCE:
        flow_through_reduction(self, node, demand);
        break;
    case ITIR_IF:
        demand_node(self, self->domains.nodes[node->id].taken, demand);
        break;
    default:
        for (size_t i = 0; i < node->operand_count; i++) {
            demand_node(self, operands[i], demand);
        }
    }
}

static void infer_node(Inference *self, const ItirNode *node) {
    NodeDomain *domain = &self->domains.nodes[node->id];
    if (node->kind == ITIR_SCAN) {
        settle_scan_levels(self, node);
    } else if (node->kind == ITIR_IF) {
        bool holds = self->domains.uniforms[node->operands[0]->id].integer != 0;
        domain->taken = node->operands[holds ? 1 : 2];
    } else if (node->kind == ITIR_SPLIT) {
        flow_through_split(self, node);
    }
    VEC_EACH (demand, self->demands[node->id]) {
        if ((*demand)->dynamic == 0) {
            widen_hull(domain, node->dims, *demand);
        }
        if (node->kind != ITIR_SPLIT) {
            flow(self, node, **demand);
        }
    }
}

static void demand_output(Inference *self, const ItirOutput *output, const OutputView *view) {
    const ItirParam *param = &output->param;
    IndexBox box = box_of_param(param, view->domain);
    if (box_is_empty(&box, itir_param_dims(param))) {
        return;
    }
    Demand demand = {.blame = output->value->span};
    for (int axis = 0; axis < param->rank; axis++) {
        IndexRange allowed = {-LIMIT_FIELD_INDEX, LIMIT_FIELD_INDEX};
        check_range(self, "written", param->name, param->dims[axis],
                    range_intersect(view->field.ranges[axis], allowed), view->domain[axis],
                    param->span.source ? param->span : self->domains.stencil->span);
        demand.along[param->dims[axis]].range = view->domain[axis];
    }
    demand_node(self, output->value, demand);
}

Domains domains_infer(Context *context, const ItirStencil *stencil, const KernelCall *call) {
    size_t count = stencil->nodes.count;
    Inference self = {context, arena_create_child(context->arena), {stencil, call}};
    Domains *domains = &self.domains;
    domains->nodes = ARENA_ARRAY(context->arena, NodeDomain, count);
    domains->uniforms = ARENA_ARRAY(context->arena, Scalar, count);
    domains->extents = ARENA_ARRAY(context->arena, IndexRange, count);
    self.demands = ARENA_ARRAY(self.arena, DemandList, count);

    VEC_EACH (node, stencil->nodes) {
        if ((*node)->is_uniform) {
            domains->uniforms[(*node)->id] = call_uniform_value(call, *node, domains->uniforms);
        }
    }
    for (size_t i = 0; i < stencil->outputs.count; i++) {
        demand_output(&self, &stencil->outputs.items[i], &call->outputs[i]);
    }
    for (size_t id = count; id-- > 0;) {
        if (domains->nodes[id].is_needed) {
            infer_node(&self, stencil->nodes.items[id]);
        }
    }
    for (size_t id = 0; id < count; id++) {
        if (domains->nodes[id].taken) {
            domains->nodes[id].taken = domains_resolve(domains, domains->nodes[id].taken);
        }
    }
    arena_destroy(self.arena);
    return self.domains;
}
