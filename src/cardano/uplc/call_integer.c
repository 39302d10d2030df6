// The builtins on integers of any size.
#include "cardano/uplc/call.h"

enum {
    EXP_MOD_BITS = 8192,
    MAX_CONVERTED_BYTES = 8192,
};

bool integer_fits_bits(const Object *integer, size_t bits) {
    if (integer_words(integer) * 64 < bits) {
        return true;
    }
    BigIntView storage;
    mpz_srcptr number = bigint_view(uplc_integer_value(integer), &storage);
    size_t length = mpz_sizeinbase(number, 2);
    return length < bits ||
           (length == bits && mpz_sgn(number) < 0 && mpz_scan1(number, 0) == bits - 1);
}

static const Object *divide(const Call *call, BigInt a, BigInt b) {
    if (bigint_sign(b) == 0) {
        return call_fail(call, "division by zero");
    }
    // Rounding towards zero is rounding down, once the divisor has the dividend's sign.
    bool truncates =
        call->builtin == UPLC_QUOTIENT_INTEGER || call->builtin == UPLC_REMAINDER_INTEGER;
    bool flips = truncates && bigint_sign(a) != bigint_sign(b);
    if (flips) {
        b = bigint_negate(call->scratch, b);
    }
    if (call->builtin == UPLC_MOD_INTEGER || call->builtin == UPLC_REMAINDER_INTEGER) {
        return uplc_integer(call->heap, bigint_modulo(call->scratch, a, b));
    }
    BigInt quotient = bigint_divide(call->scratch, a, b);
    return uplc_integer(call->heap, flips ? bigint_negate(call->scratch, quotient) : quotient);
}

static void clear_number(void *number) {
    mpz_clear(number);
}

static const Object *exp_mod(const Call *call) {
    BigInt modulus = call_integer(call, 2);
    if (bigint_sign(modulus) <= 0 || !integer_fits_bits(call->arguments[2], EXP_MOD_BITS)) {
        return call_fail(call, "the modulus is not positive, or has more than 8,191 bits");
    }
    if (call->arguments[2] == small_make(1)) {
        return small_make(0);
    }
    if (!integer_fits_bits(call->arguments[0], EXP_MOD_BITS) ||
        !integer_fits_bits(call->arguments[1], EXP_MOD_BITS)) {
        return call_fail(call, "the base or the exponent has more than 8,192 bits");
    }
    BigIntView storage[3];
    mpz_srcptr base = bigint_view(call_integer(call, 0), &storage[0]);
    mpz_srcptr exponent = bigint_view(call_integer(call, 1), &storage[1]);
    mpz_srcptr divisor = bigint_view(modulus, &storage[2]);
    mpz_ptr result = arena_alloc(call->scratch, sizeof(mpz_t));
    mpz_init(result);
    arena_defer(call->scratch, clear_number, result);
    if (mpz_sgn(exponent) < 0 && !mpz_invert(result, base, divisor)) {
        return call_fail(call, "the base has no inverse");
    }
    mpz_powm(result, base, exponent, divisor);
    return uplc_integer(call->heap, bigint_from_mpz(call->scratch, result));
}

// As it is if the first argument asks for big-endian order, else reversed.
static Str in_byte_order(const Call *call, Str bytes) {
    if (uplc_bool_value(call->arguments[0])) {
        return bytes;
    }
    char *reversed = arena_alloc_raw(call->scratch, bytes.length);
    for (size_t i = 0; i < bytes.length; i++) {
        reversed[i] = bytes.data[bytes.length - 1 - i];
    }
    return (Str){reversed, bytes.length};
}

static const Object *integer_to_bytes(const Call *call) {
    uint64_t width = 0;
    if (!bigint_to_u64(call_integer(call, 1), &width) || width > MAX_CONVERTED_BYTES) {
        return call_fail(call, "the width is not between 0 and 8,192");
    }
    BigInt value = call_integer(call, 2);
    if (bigint_sign(value) < 0) {
        return call_fail(call, "the integer is negative");
    }
    if (bigint_bit_length(value) > 8 * (width ? width : MAX_CONVERTED_BYTES)) {
        return call_fail(call, "the integer does not fit the width");
    }
    return uplc_bytes(call->heap,
                      in_byte_order(call, bigint_to_bytes(call->scratch, value, width)));
}

const Object *call_integer_builtin(const Call *call) {
    switch (call->builtin) {
    case UPLC_EXP_MOD_INTEGER:
        return exp_mod(call);
    case UPLC_INTEGER_TO_BYTE_STRING:
        return integer_to_bytes(call);
    case UPLC_BYTE_STRING_TO_INTEGER:
        return uplc_integer(
            call->heap, bigint_from_bytes(call->scratch, in_byte_order(call, call_bytes(call, 1))));
    default:
        break;
    }
    BigInt a = call_integer(call, 0);
    BigInt b = call_integer(call, 1);
    if (bigint_bit_length(a) + bigint_bit_length(b) >= LIMIT_INTEGER_BITS) {
        return machine_stop(call->machine, UPLC_UNSUPPORTED, "an integer has grown past %zu bits",
                            LIMIT_INTEGER_BITS / 2);
    }
    switch (call->builtin) {
    case UPLC_ADD_INTEGER:
        return uplc_integer(call->heap, bigint_add(call->scratch, a, b));
    case UPLC_SUBTRACT_INTEGER:
        return uplc_integer(call->heap, bigint_subtract(call->scratch, a, b));
    case UPLC_MULTIPLY_INTEGER:
        return uplc_integer(call->heap, bigint_multiply(call->scratch, a, b));
    case UPLC_EQUALS_INTEGER:
        return object_bool(bigint_compare(a, b) == 0);
    case UPLC_LESS_THAN_INTEGER:
        return object_bool(bigint_compare(a, b) < 0);
    case UPLC_LESS_THAN_EQUALS_INTEGER:
        return object_bool(bigint_compare(a, b) <= 0);
    default:
        return divide(call, a, b);
    }
}
