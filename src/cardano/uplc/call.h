// The families of builtins. Private to this folder.
//
// The arguments have been checked against the builtin's signature, and paid for. A builtin that
// fails returns what call_fail does.
#pragma once

#include "cardano/uplc/state.h"

typedef struct {
    UplcMachine *machine;
    UplcHeap *heap;
    Arena *scratch; // emptied by the next collection
    UplcTarget target;
    UplcBuiltin builtin;
    const Object *const *arguments;
} Call;

// "`<builtin>` failed: <reason>"
const Object *call_fail(const Call *call, const char *reason);

static inline BigInt call_integer(const Call *call, size_t index) {
    return uplc_integer_value(call->arguments[index]);
}

static inline Str call_bytes(const Call *call, size_t index) {
    return object_bytes(call->arguments[index]);
}

// Whether it lies in the range of a two's complement number of `bits` bits, which is above 64.
bool integer_fits_bits(const Object *integer, size_t bits);

const Object *call_integer_builtin(const Call *call);
const Object *call_bytes_builtin(const Call *call);
const Object *call_bits_builtin(const Call *call);
const Object *call_bls_builtin(const Call *call);
const Object *call_value_builtin(const Call *call);
