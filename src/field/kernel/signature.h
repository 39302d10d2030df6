// All that a call's checks and kernel depend on, as a list of words: shapes, strides, domains, the
// scalars that steer branches, the contents of tables, and which arguments overlap.
#pragma once

#include "field/kernel/schedule.h"

// What is worked out once for a stencil.
typedef struct {
    const ItirStencil *stencil;
    VEC(const ItirNode *) steering; // the uniform nodes that branches depend on, operands first
    VEC(uint32_t) conditions;       // the ids of those that they test
    size_t max_words;
} SignatureScheme;

typedef struct {
    int64_t *words;
    size_t count;
    AliasList aliases; // the last of the words
} Signature;

SignatureScheme signature_scheme(Arena *arena, const ItirStencil *stencil);

// The bytes that signature_compute needs, for its result and its work.
size_t signature_memory_size(const SignatureScheme *scheme);
Signature signature_compute(const SignatureScheme *scheme, const KernelCall *call, void *memory);
