// Binds repeated constants and builtins once, where that pays.
#include "cardano/aiken/codegen/codegen.h"
#include "cardano/uplc/flat.h"

enum {
    TERM_BITS = 4,
    VARIABLE_BITS = 12,
    BUILTIN_BITS = 11,
    BINDING_BITS = 5,
    BINDING_STEPS = 2,
    BITS_PER_STEP = 8, // what one step of every run is worth
    // `case (constr 0 a b c) f` takes 2 steps where applications take one each. It is longer than
    // they are up to this many arguments.
    CHEAPER_BY_CASE = 3,
    SHORTER_BY_CASE = 7,
};

struct SharedTerm {
    int builtin;                  // or -1
    const UplcConstant *constant; // or NULL
    UplcTermList sites;
    size_t runs;
    Region *region;
    UplcBinder *binder;
    SharedTerm *next; // with the same hash
};

UplcTerm *air_apply_all(Arena *arena, AirGoal goal, Span span, UplcTerm *function,
                        UplcTerm *const *arguments, size_t count) {
    size_t fewest = goal == AIR_OPTIMIZE_COST ? CHEAPER_BY_CASE : SHORTER_BY_CASE;
    if (goal != AIR_OPTIMIZE_NONE && count >= fewest) {
        return uplc_case(arena, span, uplc_constr(arena, span, 0, arguments, count), &function, 1);
    }
    for (size_t i = 0; i < count; i++) {
        function = uplc_apply(arena, span, function, arguments[i]);
    }
    return function;
}

static UplcTerm *spell_out(Arena *arena, Span span, int builtin, const UplcConstant *constant) {
    if (builtin < 0) {
        return uplc_constant(arena, span, constant);
    }
    UplcTerm *term = uplc_builtin(arena, span, (UplcBuiltin)builtin);
    for (size_t i = 0; i < uplc_builtins[builtin].forces; i++) {
        term = uplc_force(arena, span, term);
    }
    return constant ? uplc_apply(arena, span, term, uplc_constant(arena, span, constant)) : term;
}

static Region *around_both(Region *a, Region *b) {
    while (a != b) {
        if (a->depth >= b->depth) {
            a = a->parent;
        } else {
            b = b->parent;
        }
    }
    return a;
}

static UplcTerm *add_site(Sharing *sharing, Site site, int builtin, const UplcConstant *constant) {
    Arena *arena = sharing->arena;
    UplcTerm *term = spell_out(arena, site.span, builtin, constant);
    if (sharing->goal == AIR_OPTIMIZE_NONE) {
        return term;
    }
    uintptr_t hash =
        air_hash_mix((uint64_t)builtin, constant ? air_constant_hash(constant) : 0) | 1;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the map only compares its keys
    void **first = map_slot(arena, &sharing->by_hash, (const void *)hash);
    SharedTerm *shared = *first;
    while (shared && (shared->builtin != builtin || !shared->constant != !constant ||
                      (constant && !uplc_constant_equal(arena, shared->constant, constant)))) {
        shared = shared->next;
    }
    if (!shared) {
        shared = ARENA_MAKE(arena, SharedTerm, builtin, constant, .next = *first);
        *first = shared;
        VEC_PUSH(arena, &sharing->terms, shared);
    }
    VEC_PUSH(arena, &shared->sites, term);
    shared->runs += site.weight;
    shared->region = shared->region ? around_both(shared->region, site.region) : site.region;
    return term;
}

UplcTerm *air_sharing_constant(Sharing *sharing, Site site, const UplcConstant *constant) {
    UplcTypeKind kind = uplc_constant_kind(constant);
    if (kind == UPLC_BOOL || kind == UPLC_UNIT) {
        return uplc_constant(sharing->arena, site.span, constant);
    }
    return add_site(sharing, site, -1, constant);
}

UplcTerm *air_sharing_builtin(Sharing *sharing, Site site, UplcBuiltin builtin,
                              const UplcConstant *first) {
    if (!first && uplc_builtins[builtin].forces == 0) {
        return uplc_builtin(sharing->arena, site.span, builtin);
    }
    return add_site(sharing, site, (int)builtin, first);
}

static bool pays_to_share(const Sharing *sharing, const SharedTerm *shared) {
    ptrdiff_t steps = 0;
    ptrdiff_t bits = 0;
    ptrdiff_t sites = (ptrdiff_t)shared->sites.count;
    if (shared->builtin >= 0) {
        ptrdiff_t extra = uplc_builtins[shared->builtin].forces + (shared->constant ? 1 : 0);
        steps = 1 + extra;
        bits = BUILTIN_BITS + TERM_BITS * extra;
    } else if (sites == 1) {
        return false;
    }
    if (shared->constant) {
        steps++;
        bits += TERM_BITS + (ptrdiff_t)uplc_flat_constant_bits(sharing->arena, shared->constant);
    }
    ptrdiff_t saved_bits = sites * (bits - VARIABLE_BITS) - bits - BINDING_BITS;
    ptrdiff_t saved_steps = (ptrdiff_t)shared->runs * (steps - 1) / 2 - steps - BINDING_STEPS + 1;
    return saved_bits + (sharing->goal == AIR_OPTIMIZE_COST ? saved_steps * BITS_PER_STEP : 0) > 0;
}

static void bind_in(const Sharing *sharing, const Region *region) {
    Arena *arena = sharing->arena;
    UplcTerm *body = arena_copy(arena, region->term, sizeof(UplcTerm));
    Span span = body->span;
    size_t count = region->bound.count;
    UplcTerm **values = ARENA_ARRAY(arena, UplcTerm *, count);
    for (size_t i = count; i-- > 0;) {
        const SharedTerm *shared = region->bound.items[i];
        values[i] = spell_out(arena, span, shared->builtin, shared->constant);
        body = uplc_lambda(arena, span, shared->binder, body);
    }
    *region->term = *air_apply_all(arena, sharing->goal, span, body, values, count);
}

void air_sharing_finish(Sharing *sharing) {
    Arena *arena = sharing->arena;
    VEC(Region *) regions = {0};
    VEC_EACH (each, sharing->terms) {
        SharedTerm *shared = *each;
        if (!pays_to_share(sharing, shared)) {
            continue;
        }
        const char *name = shared->builtin < 0 ? "constant" : uplc_builtins[shared->builtin].name;
        shared->binder = uplc_binder(arena, name);
        VEC_EACH (site, shared->sites) {
            **site = *uplc_variable(arena, (*site)->span, shared->binder);
        }
        if (shared->region->bound.count == 0) {
            VEC_PUSH(arena, &regions, shared->region);
        }
        VEC_PUSH(arena, &shared->region->bound, shared);
    }
    VEC_EACH (region, regions) {
        bind_in(sharing, *region);
    }
}
