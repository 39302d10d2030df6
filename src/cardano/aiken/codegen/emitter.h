// What the files that emit UPLC share.
#pragma once

#include "cardano/aiken/codegen/codegen.h"

// A variable's `notes`.
typedef struct {
    bool takes_itself;   // it is a recursive function, still to be applied to itself
    UplcBinder **fields; // that it stands for, if it is an unpacked value
} Binding;

typedef struct {
    AirProgram *program;
    Arena *arena;
    Sharing sharing;
    Site site;
    bool has_case; // on builtin values
    bool is_plain; // -O0
} Emitter;

// A switch or a guard, with its parts emitted.
typedef struct {
    const AirExpr *source;
    UplcTerm *subject;
    size_t count;
    const int64_t *keys;
    UplcTerm **arms;
    AirVariable *const *groups; // or NULL
} Test;

static inline size_t arity_of(const AirExpr *test, int64_t key) {
    if (test->shape == AIR_SHAPE_NATIVE && key != AIR_OTHERWISE) {
        return test->type->variants[key].arity;
    }
    return test->shape == AIR_SHAPE_LIST && key == AIR_CONS ? 2 : 0;
}

UplcTerm *air_emit_expr(Emitter *emitter, const AirExpr *expr);
// For an arm, or the whole script, where shared terms may be bound.
UplcTerm *air_emit_region(Emitter *emitter, const AirExpr *expr);
UplcTerm *air_emit_lambda(Emitter *emitter, const AirExpr *expr);
UplcTerm *air_emit_block(Emitter *emitter, const AirExpr *block);
UplcTerm *air_emit_switch(Emitter *emitter, const AirExpr *choice);
UplcTerm *air_emit_test(Emitter *emitter, const Test *test);

// Terms

static inline UplcTerm *variable(const Emitter *emitter, UplcBinder *binder) {
    return uplc_variable(emitter->arena, emitter->site.span, binder);
}

static inline UplcTerm *lambda(const Emitter *emitter, UplcBinder *binder, UplcTerm *body) {
    return uplc_lambda(emitter->arena, emitter->site.span, binder, body);
}

static inline UplcTerm *apply(const Emitter *emitter, UplcTerm *function, UplcTerm *argument) {
    return uplc_apply(emitter->arena, emitter->site.span, function, argument);
}

static inline UplcTerm *force(const Emitter *emitter, UplcTerm *term) {
    return uplc_force(emitter->arena, emitter->site.span, term);
}

static inline UplcTerm *delay(const Emitter *emitter, UplcTerm *term) {
    if (term->kind == UPLC_FORCE && term->body->kind == UPLC_VARIABLE) {
        return term->body;
    }
    return uplc_delay(emitter->arena, emitter->site.span, term);
}

static inline UplcTerm *error(const Emitter *emitter) {
    return uplc_error(emitter->arena, emitter->site.span);
}

static inline UplcTerm *spine(const Emitter *emitter, UplcTerm *function,
                              UplcTerm *const *arguments, size_t count) {
    return air_apply_all(emitter->arena, emitter->sharing.goal, emitter->site.span, function,
                         arguments, count);
}

static inline UplcTerm *builtin(Emitter *emitter, UplcBuiltin name, UplcTerm *const *arguments,
                                size_t count) {
    UplcTerm *function = air_sharing_builtin(&emitter->sharing, emitter->site, name, NULL);
    return spine(emitter, function, arguments, count);
}

// A builtin of two arguments, the first of them this integer.
static inline UplcTerm *with_integer(Emitter *emitter, UplcBuiltin name, int64_t first,
                                     UplcTerm *second) {
    const UplcConstant *constant = uplc_int(UPLC_HEAP(emitter->arena), first);
    return apply(emitter, air_sharing_builtin(&emitter->sharing, emitter->site, name, constant),
                 second);
}

// A missing branch fails, so those at the end that would do so are left out.
static inline UplcTerm *cases(const Emitter *emitter, UplcTerm *subject, UplcTerm *const *branches,
                              size_t count) {
    while (count > 1 && branches[count - 1]->kind == UPLC_ERROR) {
        count--;
    }
    return uplc_case(emitter->arena, emitter->site.span, subject, branches, count);
}

// Variables

static inline Binding *declare(const Emitter *emitter, AirVariable *bound) {
    bound->index = 0; // counts the uses that are emitted
    bound->notes = ARENA_NEW(emitter->arena, Binding);
    return bound->notes;
}

static inline void declare_fields(const Emitter *emitter, AirVariable *group, size_t arity) {
    if (group) {
        Binding *binding = declare(emitter, group);
        binding->fields = ARENA_ARRAY(emitter->arena, UplcBinder *, arity);
        for (size_t i = 0; i < arity; i++) {
            binding->fields[i] = uplc_binder(emitter->arena, "field");
        }
    }
}

static inline UplcBinder *binder_of(const Emitter *emitter, AirVariable *bound) {
    return bound ? &bound->binder : uplc_binder(emitter->arena, "unused");
}

// The branch of a `case` for a variant of this arity.
static inline UplcTerm *taking_fields(const Emitter *emitter, const AirVariable *group,
                                      size_t arity, UplcTerm *body) {
    const Binding *binding = group ? group->notes : NULL;
    for (size_t i = arity; body->kind != UPLC_ERROR && i-- > 0;) {
        body = lambda(emitter, binding ? binding->fields[i] : binder_of(emitter, NULL), body);
    }
    return body;
}
