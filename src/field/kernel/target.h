// The vector instruction set that kernels are compiled for, and its maths library.
#pragma once

#include "field/itir/scalar.h"

typedef struct {
    const char *name;
    int vector_bytes;
    const char *flags; // for the C compiler, separated by spaces
    // SLEEF has two families of functions whose results do not depend on the vector width: one for
    // processors with fused multiply-add, and one for the others.
    const char *sleef_family;
    const char *sleef_suffixes[3]; // for vectors of 16, 32 and 64 bytes
} Target;

// The best that this processor runs, or with a `ceiling`, no better than the one of that name.
const Target *target_select(const char *ceiling);
// One that every processor runs.
const Target *target_portable(void);

// SLEEF's name for its 1-ULP version of `op`, or NULL if kernels must call scalar_apply instead.
const char *target_maths_symbol(Arena *arena, const Target *target, ScalarOp op, DType dtype,
                                int vector_bytes);
