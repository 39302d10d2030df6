#include "core/bigint.h"

#include "core/limits.h"

_Static_assert(GMP_NUMB_BITS == 64 && sizeof(long) == 8, "limbs and longs hold 64 bits");

static uint64_t small_magnitude(int64_t value) {
    return value < 0 ? -(uint64_t)value : (uint64_t)value;
}

mpz_srcptr bigint_view(BigInt value, BigIntView *storage) {
    if (value.limbs) {
        return mpz_roinit_n(storage->number, value.limbs, value.small);
    }
    storage->limb = small_magnitude(value.small);
    return mpz_roinit_n(storage->number, &storage->limb, bigint_sign(value));
}

BigInt bigint_from_mpz(Arena *arena, mpz_srcptr number) {
    if (mpz_fits_slong_p(number)) {
        return bigint_from_i64(mpz_get_si(number));
    }
    size_t count = mpz_size(number);
    const mp_limb_t *limbs = arena_copy(arena, mpz_limbs_read(number), count * sizeof(mp_limb_t));
    return (BigInt){(int64_t)count * mpz_sgn(number), limbs};
}

// Space for a result. Taking it before GMP allocates means that a trap leaks nothing of GMP's.
static mp_limb_t *reserve_limbs(Arena *arena, uint64_t bits) {
    if (bits > LIMIT_INTEGER_BITS) {
        trap_raise(arena_trap(arena), TRAP_OUT_OF_MEMORY);
    }
    return arena_alloc_raw(arena, (bits / GMP_NUMB_BITS + 1) * sizeof(mp_limb_t));
}

// Moves a result into reserved limbs, and frees it.
static BigInt take_result(mp_limb_t *limbs, mpz_ptr number) {
    BigInt result = bigint_from_i64(mpz_get_si(number));
    if (!mpz_fits_slong_p(number)) {
        mpn_copyi(limbs, mpz_limbs_read(number), (mp_size_t)mpz_size(number));
        result = (BigInt){(int64_t)mpz_size(number) * mpz_sgn(number), limbs};
    }
    mpz_clear(number);
    return result;
}

BigInt bigint_from_u64(Arena *arena, uint64_t value) {
    if (value <= INT64_MAX) {
        return bigint_from_i64((int64_t)value);
    }
    return (BigInt){1, ARENA_MAKE(arena, mp_limb_t, value)};
}

bool bigint_to_i64(BigInt value, int64_t *result) {
    *result = value.limbs ? 0 : value.small;
    return !value.limbs;
}

bool bigint_to_u64(BigInt value, uint64_t *result) {
    *result = value.limbs ? value.limbs[0] : (uint64_t)value.small;
    return value.limbs ? value.small == 1 : value.small >= 0;
}

bool bigint_parse(Arena *arena, Str text, int base, BigInt *result) {
    bool negative = str_starts_with(text, STR("-"));
    int64_t value = 0;
    bool overflowed = false;
    size_t digit_count = 0;
    for (size_t i = negative; i < text.length; i++) {
        if (text.data[i] == '_') {
            continue;
        }
        int digit = hex_digit_value(text.data[i]);
        if (digit < 0 || digit >= base) {
            return false;
        }
        digit_count++;
        overflowed |= __builtin_mul_overflow(value, base, &value);
        overflowed |= __builtin_add_overflow(value, digit, &value);
    }
    if (!overflowed) {
        *result = bigint_from_i64(negative ? -value : value);
        return digit_count > 0;
    }
    char *plain = arena_alloc(arena, text.length + 1);
    for (size_t i = 0, length = 0; i < text.length; i++) {
        if (text.data[i] != '_') {
            plain[length++] = text.data[i];
        }
    }
    mp_limb_t *limbs = reserve_limbs(arena, digit_count * 4);
    mpz_t number;
    mpz_init_set_str(number, plain, base);
    *result = take_result(limbs, number);
    return true;
}

Str bigint_format(Arena *arena, BigInt value, int base) {
    BigIntView storage;
    mpz_srcptr number = bigint_view(value, &storage);
    char *text = arena_alloc_raw(arena, mpz_sizeinbase(number, base) + 2);
    return str_from(mpz_get_str(text, base, number));
}

BigInt bigint_from_bytes(Arena *arena, Str bytes) {
    mp_limb_t *limbs = reserve_limbs(arena, bytes.length * 8);
    mpz_t number;
    mpz_init(number);
    mpz_import(number, bytes.length, 1, 1, 0, 0, bytes.data);
    return take_result(limbs, number);
}

Str bigint_to_bytes(Arena *arena, BigInt value, size_t minimum_length) {
    size_t used = (bigint_bit_length(value) + 7) / 8;
    size_t length = MAX(used, minimum_length);
    char *bytes = arena_alloc(arena, length + 1);
    BigIntView storage;
    mpz_export(bytes + length - used, NULL, 1, 1, 0, 0, bigint_view(value, &storage));
    return (Str){bytes, length};
}

int bigint_compare(BigInt a, BigInt b) {
    if (!a.limbs && !b.limbs) {
        return (a.small > b.small) - (a.small < b.small);
    }
    BigIntView left;
    BigIntView right;
    int order = mpz_cmp(bigint_view(a, &left), bigint_view(b, &right));
    return (order > 0) - (order < 0);
}

size_t bigint_bit_length(BigInt value) {
    if (value.limbs) {
        return mpn_sizeinbase(value.limbs, (mp_size_t)small_magnitude(value.small), 2);
    }
    return value.small ? 64 - (size_t)__builtin_clzll(small_magnitude(value.small)) : 0;
}

typedef void BinaryOperation(mpz_ptr, mpz_srcptr, mpz_srcptr);
typedef void CountedOperation(mpz_ptr, mpz_srcptr, unsigned long);

static BigInt apply(Arena *arena, BinaryOperation *operation, BigInt a, BigInt b) {
    size_t a_bits = bigint_bit_length(a);
    size_t b_bits = bigint_bit_length(b);
    mp_limb_t *limbs =
        reserve_limbs(arena, operation == mpz_mul ? a_bits + b_bits : MAX(a_bits, b_bits) + 1);
    BigIntView left;
    BigIntView right;
    mpz_t number;
    mpz_init(number);
    operation(number, bigint_view(a, &left), bigint_view(b, &right));
    return take_result(limbs, number);
}

static BigInt apply_counted(Arena *arena, CountedOperation *operation, BigInt value, uint64_t count,
                            uint64_t result_bits) {
    mp_limb_t *limbs = reserve_limbs(arena, result_bits);
    BigIntView storage;
    mpz_t number;
    mpz_init(number);
    operation(number, bigint_view(value, &storage), count);
    return take_result(limbs, number);
}

BigInt bigint_negate(Arena *arena, BigInt value) {
    return bigint_subtract(arena, bigint_from_i64(0), value);
}

BigInt bigint_add(Arena *arena, BigInt a, BigInt b) {
    int64_t sum;
    if (!a.limbs && !b.limbs && !__builtin_add_overflow(a.small, b.small, &sum)) {
        return bigint_from_i64(sum);
    }
    return apply(arena, mpz_add, a, b);
}

BigInt bigint_subtract(Arena *arena, BigInt a, BigInt b) {
    int64_t difference;
    if (!a.limbs && !b.limbs && !__builtin_sub_overflow(a.small, b.small, &difference)) {
        return bigint_from_i64(difference);
    }
    return apply(arena, mpz_sub, a, b);
}

BigInt bigint_multiply(Arena *arena, BigInt a, BigInt b) {
    int64_t product;
    if (!a.limbs && !b.limbs && !__builtin_mul_overflow(a.small, b.small, &product)) {
        return bigint_from_i64(product);
    }
    return apply(arena, mpz_mul, a, b);
}

BigInt bigint_divide(Arena *arena, BigInt a, BigInt b) {
    return apply(arena, mpz_fdiv_q, a, b);
}

BigInt bigint_modulo(Arena *arena, BigInt a, BigInt b) {
    return apply(arena, mpz_fdiv_r, a, b);
}

BigInt bigint_power(Arena *arena, BigInt base, uint64_t exponent) {
    uint64_t bits = bigint_bit_length(base);
    if (bits <= 1 && exponent > 2) {
        exponent = 2 - exponent % 2; // powers of 0, 1 and -1 repeat
    }
    return apply_counted(arena, mpz_pow_ui, base, exponent,
                         bits * MIN(exponent, LIMIT_INTEGER_BITS));
}

BigInt bigint_and(Arena *arena, BigInt a, BigInt b) {
    return apply(arena, mpz_and, a, b);
}

BigInt bigint_or(Arena *arena, BigInt a, BigInt b) {
    return apply(arena, mpz_ior, a, b);
}

BigInt bigint_xor(Arena *arena, BigInt a, BigInt b) {
    return apply(arena, mpz_xor, a, b);
}

BigInt bigint_shift_left(Arena *arena, BigInt value, uint64_t bits) {
    if (bigint_sign(value) == 0) {
        return value;
    }
    return apply_counted(arena, mpz_mul_2exp, value, bits,
                         bigint_bit_length(value) + MIN(bits, LIMIT_INTEGER_BITS));
}

BigInt bigint_shift_right(Arena *arena, BigInt value, uint64_t bits) {
    return apply_counted(arena, mpz_fdiv_q_2exp, value, bits, bigint_bit_length(value));
}
