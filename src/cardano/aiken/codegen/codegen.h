// The passes from optimised AIR to UPLC.
#pragma once

#include "cardano/aiken/air/program.h"

// Puts builtins that fail in place of silent guards, where tests are dear.
void air_replace_guards(AirProgram *program);
// Decides where one `case` binds all the fields of a value. It needs a census.
void air_unpack(AirProgram *program);
// Computes each value as late as it can, and writes those with one use in place. This undoes
// let-normal form, in which every binding would cost three steps.
void air_schedule(AirProgram *program);
// Runs neighbouring statements whose values are unused as one.
void air_gather_checks(AirProgram *program);
// Sets the program's `term`.
void air_emit(AirProgram *program);

// share.c: closed terms that a script may bind once, instead of repeating them.

typedef struct SharedTerm SharedTerm;

typedef struct {
    Arena *arena;
    AirGoal goal;
    Map by_hash;
    VEC(SharedTerm *) terms;
} Sharing;

// Weights of sites, in halves of a run. Half of a script's own code is in branches that are not
// taken.
enum {
    SITE_PLAIN = 1,
    SITE_IN_FUNCTION = 2,
    SITE_IN_LOOP = 8,
};

// A part of the script that runs at most once: all of it, or an arm of a test outside any function.
typedef struct Region Region;

struct Region {
    Region *parent;
    size_t depth;
    UplcTerm *term;
    VEC(SharedTerm *) bound;
};

// Where the term is needed.
typedef struct {
    Span span;
    size_t weight; // how often it is taken to run
    Region *region;
} Site;

// Each gives a term that air_sharing_finish may yet turn into a variable.
UplcTerm *air_sharing_constant(Sharing *sharing, Site site, const UplcConstant *constant);
// With its forces, and applied to `first` unless that is NULL.
UplcTerm *air_sharing_builtin(Sharing *sharing, Site site, UplcBuiltin builtin,
                              const UplcConstant *first);
// Binds each shared term in the smallest region that holds its sites.
void air_sharing_finish(Sharing *sharing);

// `function` applied to all of `arguments`. It may be evaluated after them.
UplcTerm *air_apply_all(Arena *arena, AirGoal goal, Span span, UplcTerm *function,
                        UplcTerm *const *arguments, size_t count);
