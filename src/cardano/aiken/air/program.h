// One script in the making: a validator, a test, a fuzzer or a constant, with all that it reaches.
#pragma once

#include "cardano/aiken/air/air.h"

// One function of the source at one set of type arguments. It is lowered once, and then only read,
// by any number of programs and threads.
struct AirFunction {
    const char *name;
    uint32_t index;  // within its library
    uint32_t family; // shared by the instances that Aiken compiles as one function
    AirExpr *lambda; // its variables have their `index` and `uses`
    uint32_t variable_count;
    VEC(AirFunction *) references; // one per mention
    bool traces;
    VEC(const AirType *) datums; // of a validator: they reach it as Data that nothing has checked
};

typedef struct {
    AirTypeTable types;
    uint32_t function_count;
    uint32_t family_count;
} AirLibrary;

typedef enum {
    AIR_OPTIMIZE_NONE,
    AIR_OPTIMIZE_COST,
    AIR_OPTIMIZE_SIZE,
} AirGoal;

typedef struct {
    AirGoal goal;
    int protocol;
} AirOptions;

typedef struct {
    AirBuilder builder;
    AirOptions options;
    const AirLibrary *library;
    AirFunction *entry; // the script is this function, or its body if it has no parameters

    AirExpr *root;
    // Sets of types, by index.
    bool *as_data;   // these keep the layout of Data, since some value of theirs is seen as Data
    bool *unchecked; // a value of these may be malformed
    bool changed;    // by the latest round of optimisation

    UplcTerm *term;
} AirProgram;

// Protocol 11 lets `case` take builtin values apart.
static inline bool air_has_builtin_case(const AirProgram *program) {
    return program->options.protocol >= 11;
}

// Copies what the entry reaches into one closed expression.
void air_link(AirProgram *program);
// Moves each binding that has one use to that use, as Aiken does.
void air_defer(AirProgram *program);
// Chooses each type's form at run time, and makes every conversion explicit.
void air_layout(AirProgram *program);
// Spells out operations on Data constructors and rows as builtins.
void air_expand(AirProgram *program);
