// Splits each stage's box until every choice in it goes one way, and finds what each piece needs.
#include "field/kernel/loops.h"

enum {
    DEAD = 0,
    LIVE = 1,
    LIVE_BELOW = 2, // a live LOOP_CHOOSE that takes its first operand
};

typedef struct {
    ItirDim dim;
    int64_t index;
} Cut;

typedef struct {
    Context *context;
    Arena *arena;
    const LoopProgram *program;
    bool *is_read[2]; // for real and dry runs, by storage id: a later stage loads it
    LoopStage *stage;
    Cut cut;               // what the box being marked needs, if its `dim` is one
    VEC(uint8_t *) states; // for each region, by instruction id
} Splitter;

typedef enum {
    SIDE_BELOW,
    SIDE_ABOVE,
    SIDE_BOTH,
} Side;

static bool boxes_meet(const IndexBox *a, const IndexBox *b, DimSet dims) {
    DIM_EACH (dim, dims) {
        if (range_is_empty(range_intersect(a->along[dim], b->along[dim]))) {
            return false;
        }
    }
    return true;
}

// Cuts across the vector dimension are made last, so that the pieces of one row stay together.
static void propose(Splitter *self, Cut cut) {
    if (self->cut.dim == ITIR_NO_DIM || self->cut.dim == self->stage->stage->vector_dim) {
        self->cut = cut;
    }
}

// The side that a box lies on. If that is both, it must be cut.
static Side side_of(Splitter *self, const IndexBox *box, Cut cut) {
    IndexRange range = box->along[cut.dim];
    if (range.stop <= cut.index || range.start >= cut.index) {
        return range.stop <= cut.index ? SIDE_BELOW : SIDE_ABOVE;
    }
    propose(self, cut);
    return SIDE_BOTH;
}

// Operators often return an argument unchanged on part of the domain, into that same argument.
static bool stores_what_is_there(const Splitter *self, const LoopInstruction *store,
                                 const LoopInstruction *value) {
    if (value->kind != LOOP_LOAD) {
        return false;
    }
    DIM_EACH (dim, value->storage->dims) {
        if (!loop_load_is_unshifted(value, dim)) {
            return false;
        }
    }
    AliasList aliases = self->program->schedule->aliases;
    for (size_t i = 0; i < aliases.count; i++) {
        if (aliases.items[i].input == (int64_t)value->storage->id &&
            aliases.items[i].output == (int64_t)store->storage->id) {
            return aliases.items[i].is_same && value->dtype == store->dtype;
        }
    }
    return false;
}

static bool is_read(const Splitter *self, const Storage *storage, bool is_dry) {
    if (storage->kind == STORAGE_OUTPUT) {
        return !is_dry;
    }
    const bool *read = self->is_read[is_dry];
    VEC_EACH (result, self->stage->stage->results) {
        const Storage *other = result->storage;
        bool counts = other == storage || self->stage->stage->scan; // its states feed one another
        if (counts && (read[other->id] || (other->transposed && read[other->transposed->id]))) {
            return true;
        }
    }
    return false;
}

// Whether a store or check runs anywhere in the box.
static bool root_is_live(Splitter *self, const LoopInstruction *root, const LoopRegion *region) {
    const Storage *storage = root->storage;
    bool wanted =
        root->kind == LOOP_CHECK ? region->is_dry : is_read(self, storage, region->is_dry);
    if (!wanted || !boxes_meet(&region->box, &storage->box, storage->dims)) {
        return false;
    }
    DIM_EACH (dim, storage->dims) {
        side_of(self, &region->box, (Cut){dim, storage->box.along[dim].start});
        side_of(self, &region->box, (Cut){dim, storage->box.along[dim].stop});
    }
    const LoopInstruction *value = root->operands[root->kind == LOOP_STORE ? 2 : 0];
    while (value->kind == LOOP_CHOOSE) {
        Side side = side_of(self, &region->box, (Cut){value->dim, value->amount});
        if (side == SIDE_BOTH) {
            return true;
        }
        value = value->operands[side];
    }
    return root->kind == LOOP_STORE ? !stores_what_is_there(self, root, value)
                                    : value->kind != LOOP_LITERAL;
}

// Marks what any part of the box needs.
static void mark(Splitter *self, const LoopRegion *region, uint8_t *states) {
    memset(states, DEAD, self->stage->instructions.count);
    self->cut.dim = ITIR_NO_DIM;
    for (size_t id = self->stage->instructions.count; id-- > 0;) {
        const LoopInstruction *instruction = self->stage->instructions.items[id];
        if (instruction->kind == LOOP_STORE || instruction->kind == LOOP_CHECK) {
            states[id] = root_is_live(self, instruction, region) ? LIVE : DEAD;
        }
        if (states[id] == DEAD) {
            continue;
        }
        Side side = SIDE_BOTH;
        if (instruction->kind == LOOP_CHOOSE) {
            side = side_of(self, &region->box, (Cut){instruction->dim, instruction->amount});
            states[id] = side == SIDE_BELOW ? LIVE_BELOW : LIVE;
        }
        for (size_t i = 0; i < COUNT_OF(instruction->operands); i++) {
            if (instruction->operands[i] && (side == SIDE_BOTH || side == i)) {
                states[instruction->operands[i]->id] = LIVE;
            }
        }
    }
}

static bool note_reads(Splitter *self, const uint8_t *states, bool is_dry) {
    bool any = false;
    VEC_EACH (instruction, self->stage->instructions) {
        bool is_live = states[(*instruction)->id] != DEAD;
        if (is_live && (*instruction)->kind == LOOP_LOAD) {
            self->is_read[is_dry][(*instruction)->storage->id] = true;
        }
        any |= is_live;
    }
    return any;
}

static void split(Splitter *self, LoopRegion region, uint8_t *states) {
    const Stage *stage = self->stage->stage;
    context_check_stack(self->context, NO_SPAN);
    mark(self, &region, states);
    Cut cut = self->cut;
    if (cut.dim == ITIR_NO_DIM) {
        if (note_reads(self, states, region.is_dry)) {
            VEC_PUSH(self->context->arena, &self->stage->regions, region);
            VEC_PUSH(self->arena, &self->states,
                     arena_copy(self->arena, states, self->stage->instructions.count));
        }
        if (self->states.count > LIMIT_KERNEL_REGIONS) {
            schedule_refuse_size(self->context, self->program->schedule->domains->stencil);
        }
        return;
    }
    LoopRegion halves[] = {region, region};
    halves[0].box.along[cut.dim].stop = cut.index;
    halves[1].box.along[cut.dim].start = cut.index;
    bool upwards = !stage->scan || stage->scan->node->forward || stage->scan->node->dim != cut.dim;
    split(self, halves[upwards ? 0 : 1], states);
    split(self, halves[upwards ? 1 : 0], states);
}

// Flags.

// For each region, whether the instruction's state is at least `state`. NULL if it never is.
static uint8_t *regions_where(Splitter *self, const LoopInstruction *instruction, uint8_t state) {
    uint8_t *set = arena_alloc(self->context->arena, self->states.count + 1);
    for (size_t i = 0; i < self->states.count; i++) {
        set[i] = self->states.items[i][instruction->id] >= state;
    }
    return memchr(set, true, self->states.count) ? set : NULL;
}

static int32_t flag_for(Splitter *self, Map *flags, const uint8_t *set) {
    if (!memchr(set, false, self->states.count)) {
        return LOOP_NO_FLAG;
    }
    void **known = map_slot_str(self->arena, flags, (Str){(const char *)set, self->states.count});
    if (!*known) {
        *known = (void *)(uintptr_t)flags->entries.count;
    }
    return (int32_t)((uintptr_t)*known - 1);
}

// Hoisted arithmetic costs less than a branch around it.
static bool needs_no_guard(const Splitter *self, const LoopInstruction *instruction) {
    ItirDim lanes = self->stage->stage->vector_dim;
    if (instruction->kind == LOOP_COUNTER) {
        return true;
    }
    if (instruction->kind >= LOOP_LOAD || dim_set_has(instruction->varies, lanes)) {
        return false;
    }
    for (size_t i = 0; i < COUNT_OF(instruction->operands); i++) {
        if (instruction->operands[i] && instruction->operands[i]->guard != LOOP_NO_FLAG) {
            return false;
        }
    }
    return true;
}

static void settle_choice(Splitter *self, Map *flags, LoopInstruction *choose) {
    const uint8_t *below = regions_where(self, choose, LIVE_BELOW);
    if (below && memcmp(below, choose->live, self->states.count) != 0) {
        choose->choice = flag_for(self, flags, below);
        return;
    }
    choose->operands[0] = choose->operands[below ? 0 : 1];
    choose->operands[1] = NULL;
}

static void assign_flags(Splitter *self) {
    Map flags = {0};
    VEC_EACH (item, self->stage->instructions) {
        LoopInstruction *instruction = *item;
        instruction->live = regions_where(self, instruction, LIVE);
        instruction->guard = LOOP_NO_FLAG;
        if (instruction->live && instruction->kind == LOOP_CHOOSE) {
            settle_choice(self, &flags, instruction);
        }
        if (instruction->live && !needs_no_guard(self, instruction)) {
            instruction->guard = flag_for(self, &flags, instruction->live);
        }
    }
    self->stage->flag_count = flags.entries.count;
    for (size_t i = 0; i < self->stage->regions.count; i++) {
        uint8_t *values = arena_alloc(self->context->arena, flags.entries.count + 1);
        for (size_t flag = 0; flag < flags.entries.count; flag++) {
            values[flag] = ((const uint8_t *)flags.entries.items[flag].key)[i];
        }
        self->stage->regions.items[i].flags = values;
    }
}

void loops_split_into_regions(Context *context, LoopProgram *program) {
    Splitter self = {context, arena_create_child(context->arena), program};
    for (size_t i = 0; i < COUNT_OF(self.is_read); i++) {
        self.is_read[i] = ARENA_ARRAY(self.arena, bool, program->schedule->storages.count);
    }
    for (size_t i = program->stages.count; i-- > 0;) {
        self.stage = &program->stages.items[i];
        self.states.count = 0;
        LoopRegion whole = {0};
        VEC_EACH (result, self.stage->stage->results) {
            DIM_EACH (dim, self.stage->stage->dims) {
                whole.box.along[dim] =
                    range_hull(whole.box.along[dim], result->storage->box.along[dim]);
            }
        }
        uint8_t *states = arena_alloc(self.arena, self.stage->instructions.count);
        split(&self, whole, states);
        whole.is_dry = true;
        split(&self, whole, states);
        assign_flags(&self);
    }
    arena_destroy(self.arena);
}
