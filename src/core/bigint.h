// Immutable integers of any size, passed by value. Those that fit 64 bits take no memory.
//
// A zeroed BigInt is 0. An operation whose result would pass LIMIT_INTEGER_BITS raises the
// out-of-memory trap, so a caller that wants a located error checks bigint_bit_length first.
#pragma once

#include "core/str.h"

#include <gmp.h>

typedef struct {
    int64_t small;          // the value; or, with limbs, their count, negated for a negative value
    const mp_limb_t *limbs; // NULL exactly when the value fits an int64_t
} BigInt;

static inline BigInt bigint_from_i64(int64_t value) {
    return (BigInt){value, NULL};
}

static inline int bigint_sign(BigInt value) {
    return (value.small > 0) - (value.small < 0);
}

BigInt bigint_from_u64(Arena *arena, uint64_t value);
// False if it does not fit.
bool bigint_to_i64(BigInt value, int64_t *result);
bool bigint_to_u64(BigInt value, uint64_t *result);

// An optional minus sign, then digits of the base (2 to 16), among which underscores are skipped.
bool bigint_parse(Arena *arena, Str text, int base, BigInt *result);
// Followed by a NUL.
Str bigint_format(Arena *arena, BigInt value, int base);

// Big-endian magnitudes. bigint_to_bytes pads with leading zeros up to `minimum_length`.
BigInt bigint_from_bytes(Arena *arena, Str bytes);
Str bigint_to_bytes(Arena *arena, BigInt value, size_t minimum_length);

int bigint_compare(BigInt a, BigInt b);
// Of the magnitude: 0 for 0.
size_t bigint_bit_length(BigInt value);

BigInt bigint_negate(Arena *arena, BigInt value);
BigInt bigint_add(Arena *arena, BigInt a, BigInt b);
BigInt bigint_subtract(Arena *arena, BigInt a, BigInt b);
BigInt bigint_multiply(Arena *arena, BigInt a, BigInt b);
// Rounding down, as Python and Aiken do. The divisor must not be 0.
BigInt bigint_divide(Arena *arena, BigInt a, BigInt b);
BigInt bigint_modulo(Arena *arena, BigInt a, BigInt b);
BigInt bigint_power(Arena *arena, BigInt base, uint64_t exponent);
// As on two's complement of unbounded width.
BigInt bigint_and(Arena *arena, BigInt a, BigInt b);
BigInt bigint_or(Arena *arena, BigInt a, BigInt b);
BigInt bigint_xor(Arena *arena, BigInt a, BigInt b);
BigInt bigint_shift_left(Arena *arena, BigInt value, uint64_t bits);
BigInt bigint_shift_right(Arena *arena, BigInt value, uint64_t bits);

// For any other GMP function: a read-only view, valid as long as `storage`, and a copy back.
typedef struct {
    mpz_t number;
    mp_limb_t limb;
} BigIntView;

mpz_srcptr bigint_view(BigInt value, BigIntView *storage);
BigInt bigint_from_mpz(Arena *arena, mpz_srcptr number);
