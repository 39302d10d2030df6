#include "field/kernel/signature.h"

enum {
    WORDS_PER_AXIS = 5, // an output's: its range, stride and domain
    WORDS_PER_TABLE = 4 + 2 * WORDS_PER_AXIS,
    WORDS_PER_ALIAS = sizeof(Alias) / sizeof(int64_t),
    HASH_LANES = 8,
};

// The bytes that part of an array lies within.
typedef struct {
    uintptr_t first;
    uintptr_t end;
} Extent;

SignatureScheme signature_scheme(Arena *arena, const ItirStencil *stencil) {
    enum {
        UNUSED,
        USED,
        TESTED
    };
    SignatureScheme scheme = {stencil};
    uint8_t *roles = arena_alloc(arena, stencil->nodes.count);
    for (size_t id = stencil->nodes.count; id-- > 0;) {
        const ItirNode *node = stencil->nodes.items[id];
        for (size_t i = 0; roles[id] != UNUSED && i < node->operand_count; i++) {
            roles[node->operands[i]->id] = MAX(roles[node->operands[i]->id], USED);
        }
        if (node->kind == ITIR_IF || node->kind == ITIR_SPLIT) {
            roles[node->operands[0]->id] = TESTED;
        }
    }
    VEC_EACH (node, stencil->nodes) {
        if (roles[(*node)->id] != UNUSED) {
            VEC_PUSH(arena, &scheme.steering, *node);
        }
        if (roles[(*node)->id] == TESTED) {
            VEC_PUSH(arena, &scheme.conditions, (*node)->id);
        }
    }
    size_t inputs = stencil->fields.count + stencil->tables.count;
    scheme.max_words =
        (stencil->fields.count + stencil->outputs.count) * ITIR_MAX_RANK * WORDS_PER_AXIS +
        stencil->tables.count * WORDS_PER_TABLE + scheme.conditions.count +
        inputs * stencil->outputs.count * WORDS_PER_ALIAS;
    return scheme;
}

size_t signature_memory_size(const SignatureScheme *scheme) {
    const ItirStencil *stencil = scheme->stencil;
    return scheme->max_words * sizeof(int64_t) + stencil->nodes.count * sizeof(Scalar) +
           stencil->outputs.count * sizeof(Extent);
}

static Extent extent_of(const FieldView *view, const IndexRange *part, int rank, DType dtype) {
    Extent extent = {(uintptr_t)view->data, (uintptr_t)view->data + dtype_size(dtype)};
    for (int axis = 0; axis < rank; axis++) {
        if (range_is_empty(part[axis])) {
            return (Extent){0};
        }
        uintptr_t origin = (uintptr_t)view->ranges[axis].start;
        uintptr_t stride = (uintptr_t)view->strides[axis];
        uintptr_t start = ((uintptr_t)part[axis].start - origin) * stride;
        uintptr_t last = ((uintptr_t)part[axis].stop - 1 - origin) * stride;
        extent.first += view->strides[axis] < 0 ? last : start;
        extent.end += view->strides[axis] < 0 ? start : last;
    }
    return extent;
}

static uint64_t mix(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) * 0x9e3779b97f4a7c15;
    return hash << 29 | hash >> 35;
}

// Tables are hashed on every call, so this keeps several multiplications in flight. A collision
// could hide an error, but not cause a stray read: kernels clamp every index from a table.
static uint64_t hash_extent(Extent extent) {
    uint64_t lanes[HASH_LANES] = {0};
    const char *bytes = (const char *)extent.first;
    size_t length = extent.end - extent.first;
    for (; length >= sizeof lanes; bytes += sizeof lanes, length -= sizeof lanes) {
#pragma GCC unroll 8
        for (size_t lane = 0; lane < HASH_LANES; lane++) {
            uint64_t word;
            memcpy(&word, bytes + lane * sizeof word, sizeof word);
            lanes[lane] = mix(lanes[lane], word);
        }
    }
    uint64_t hash = str_hash((Str){bytes, length});
    for (size_t lane = 0; lane < HASH_LANES; lane++) {
        hash = mix(hash, lanes[lane]);
    }
    return hash;
}

static int64_t *add_view(int64_t *next, const FieldView *view, int rank) {
    for (int axis = 0; axis < rank; axis++) {
        *next++ = view->ranges[axis].start;
        *next++ = view->ranges[axis].stop;
        *next++ = view->strides[axis];
    }
    return next;
}

static int64_t *add_table(int64_t *next, const ItirTable *table, const TableView *view) {
    *next++ = view->is_given ? 1 + 2 * (int64_t)view->dtype + view->has_skip_value : 0;
    if (!view->is_given) {
        return next;
    }
    *next++ = view->has_skip_value ? view->skip_value : 0;
    if (table->target != ITIR_NO_DIM) {
        *next++ = (int64_t)hash_extent(extent_of(&view->field, view->field.ranges, 2, view->dtype));
    }
    return add_view(next, &view->field, 2);
}

static bool indexes_alike(const ItirParam *a, const FieldView *first, const ItirParam *b,
                          const FieldView *second) {
    uintptr_t apart = (uintptr_t)first->data - (uintptr_t)second->data;
    bool alike = a->rank == b->rank && dtype_size(a->dtype) == dtype_size(b->dtype);
    for (int axis = 0; alike && axis < a->rank; axis++) {
        alike = a->dims[axis] == b->dims[axis] && first->strides[axis] == second->strides[axis] &&
                first->strides[axis] != 0;
        apart -= ((uintptr_t)first->ranges[axis].start - (uintptr_t)second->ranges[axis].start) *
                 (uintptr_t)first->strides[axis];
    }
    return alike && apart == 0;
}

static int64_t *add_aliases(int64_t *next, const ItirStencil *stencil, const KernelCall *call,
                            const Extent *written, size_t input, const ItirParam *param,
                            const FieldView *view) {
    Extent read = extent_of(view, view->ranges, param->rank, param->dtype);
    for (size_t i = 0; i < stencil->outputs.count; i++) {
        if (read.first < written[i].end && written[i].first < read.end) {
            *next++ = (int64_t)input;
            *next++ = (int64_t)(stencil->fields.count + stencil->tables.count + i);
            *next++ = indexes_alike(param, view, &stencil->outputs.items[i].param,
                                    &call->outputs[i].field);
        }
    }
    return next;
}

Signature signature_compute(const SignatureScheme *scheme, const KernelCall *call, void *memory) {
    const ItirStencil *stencil = scheme->stencil;
    int64_t *words = memory;
    Scalar *values = (Scalar *)(words + scheme->max_words);
    Extent *written = (Extent *)(values + stencil->nodes.count);

    int64_t *next = words;
    VEC_EACH (node, scheme->steering) {
        values[(*node)->id] = call_uniform_value(call, *node, values);
    }
    VEC_EACH (id, scheme->conditions) {
        *next++ = values[*id].integer;
    }
    for (size_t i = 0; i < stencil->fields.count; i++) {
        next = add_view(next, &call->fields[i], stencil->fields.items[i].rank);
    }
    for (size_t i = 0; i < stencil->tables.count; i++) {
        next = add_table(next, &stencil->tables.items[i], &call->tables[i]);
    }
    for (size_t i = 0; i < stencil->outputs.count; i++) {
        const ItirParam *param = &stencil->outputs.items[i].param;
        const OutputView *view = &call->outputs[i];
        next = add_view(next, &view->field, param->rank);
        for (int axis = 0; axis < param->rank; axis++) {
            *next++ = view->domain[axis].start;
            *next++ = view->domain[axis].stop;
        }
        written[i] = extent_of(&view->field, view->domain, param->rank, param->dtype);
    }

    const int64_t *aliases = next;
    for (size_t i = 0; i < stencil->fields.count; i++) {
        next = add_aliases(next, stencil, call, written, i, &stencil->fields.items[i],
                           &call->fields[i]);
    }
    for (size_t i = 0; i < stencil->tables.count; i++) {
        if (call->tables[i].is_given) {
            ItirParam param = itir_table_param(&stencil->tables.items[i], call->tables[i].dtype);
            next = add_aliases(next, stencil, call, written, stencil->fields.count + i, &param,
                               &call->tables[i].field);
        }
    }
    AliasList list = {(const Alias *)aliases, (size_t)(next - aliases) / WORDS_PER_ALIAS};
    return (Signature){words, (size_t)(next - words), list};
}
