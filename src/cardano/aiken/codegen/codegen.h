// The passes from optimised AIR to UPLC.
#pragma once

#include "cardano/aiken/air/program.h"

// Decides where one `case` binds all the fields of a value. It needs a census.
void air_unpack(AirProgram *program);
// Computes each value as late as it can, and writes those with one use in place. This undoes
// let-normal form, in which every binding would cost three steps.
void air_schedule(AirProgram *program);
// Sets the program's `term`.
void air_emit(AirProgram *program);

// share.c: closed terms that a script may bind once, at its top, instead of repeating them.

typedef struct SharedTerm SharedTerm;

typedef struct {
    Arena *arena;
    AirGoal goal;
    Map by_hash;
    VEC(SharedTerm *) terms;
} Sharing;

// Where the term is needed.
typedef struct {
    Span span;
    bool may_repeat; // in a function, which may run many times
} Site;

// Each gives a term that air_sharing_finish may yet turn into a variable.
UplcTerm *air_sharing_constant(Sharing *sharing, Site site, const UplcConstant *constant);
// With its forces, and applied to `first` unless that is NULL.
UplcTerm *air_sharing_builtin(Sharing *sharing, Site site, UplcBuiltin builtin,
                              const UplcConstant *first);
UplcTerm *air_sharing_finish(Sharing *sharing, UplcTerm *body);

// `function` applied to all of `arguments`. It may be evaluated after them.
UplcTerm *air_apply_all(Arena *arena, AirGoal goal, Span span, UplcTerm *function,
                        UplcTerm *const *arguments, size_t count);
