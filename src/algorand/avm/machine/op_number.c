// Arithmetic and comparison, on 64-bit integers and on big-endian bytes.
#include "algorand/avm/machine/run.h"
#include "core/bigint.h"

typedef unsigned __int128 Wide;

enum {
    LONGEST_NUMBER_BYTES = 64
};

static void push_narrow(Frame *frame, Wide value) {
    RUN_REQUIRE(frame->run, value >> 64 == 0, "`%s` overflows",
                avm_opcodes[frame->instruction->op].name);
    frame_push_integer(frame, (uint64_t)value);
}

static void push_wide(Frame *frame, Wide value) {
    frame_push_integer(frame, (uint64_t)(value >> 64));
    frame_push_integer(frame, (uint64_t)value);
}

static Wide wide(const AvmValue *halves) {
    return (Wide)halves[0].integer << 64 | halves[1].integer;
}

static Wide divisor(Frame *frame, Wide value) {
    RUN_REQUIRE(frame->run, value, "division by zero");
    return value;
}

static Wide power(Frame *frame, uint64_t base, uint64_t exponent) {
    RUN_REQUIRE(frame->run, base || exponent, "0 to the power of 0 is undefined");
    Wide result = base < 2 ? base : 1;
    for (; base >= 2 && exponent > 0; exponent--) {
        RUN_REQUIRE(frame->run, !__builtin_mul_overflow(result, base, &result), "`%s` overflows",
                    avm_opcodes[frame->instruction->op].name);
    }
    return result;
}

static BigInt square_root(Arena *arena, BigInt value) {
    BigIntView view;
    mpz_t root;
    mpz_init(root);
    mpz_sqrt(root, bigint_view(value, &view));
    BigInt result = bigint_from_mpz(arena, root);
    mpz_clear(root);
    return result;
}

static uint64_t shift_count(Frame *frame, uint64_t count) {
    RUN_REQUIRE(frame->run, count < 64, "a shift by %" PRIu64 " is too far", count);
    return count;
}

static bool equal(Frame *frame, const AvmValue *in) {
    RUN_REQUIRE(frame->run, in[0].is_bytes == in[1].is_bytes,
                "an integer cannot be compared with bytes");
    return avm_value_equal(in[0], in[1]);
}

// The instructions that give one integer. A result beyond 64 bits is an overflow.
static bool compute_integer(Frame *frame, const AvmValue *in, Wide *result) {
    Arena *arena = frame->run->arena;
    Wide a = in[0].integer;
    uint64_t b = in[1].integer;
    // clang-format off
    switch (frame->instruction->op) {
    case AVM_ADD: *result = a + b; break;
    case AVM_SUBTRACT: *result = a - b; break;
    case AVM_MULTIPLY: *result = a * b; break;
    case AVM_DIVIDE: *result = a / divisor(frame, b); break;
    case AVM_MODULO: *result = a % divisor(frame, b); break;
    case AVM_DIVW: *result = wide(in) / divisor(frame, in[2].integer); break;
    case AVM_EXP: *result = power(frame, in[0].integer, b); break;
    case AVM_SQRT: *result = (Wide)square_root(arena, bigint_from_u64(arena, in[0].integer)).small; break;
    case AVM_LESS: *result = a < b; break;
    case AVM_GREATER: *result = a > b; break;
    case AVM_LESS_EQUAL: *result = a <= b; break;
    case AVM_GREATER_EQUAL: *result = a >= b; break;
    case AVM_EQUAL: *result = equal(frame, in); break;
    case AVM_NOT_EQUAL: *result = !equal(frame, in); break;
    case AVM_AND: *result = a && b; break;
    case AVM_OR: *result = a || b; break;
    case AVM_NOT: *result = !a; break;
    case AVM_BIT_AND: *result = a & b; break;
    case AVM_BIT_OR: *result = a | b; break;
    case AVM_BIT_XOR: *result = a ^ b; break;
    case AVM_BIT_NOT: *result = ~in[0].integer; break;
    case AVM_SHL: *result = in[0].integer << shift_count(frame, b); break;
    case AVM_SHR: *result = a >> shift_count(frame, b); break;
    default: return false;
    }
    // clang-format on
    return true;
}

static BigInt big_operand(Frame *frame, AvmValue value) {
    RUN_REQUIRE(frame->run, value.bytes.length <= LONGEST_NUMBER_BYTES,
                "a number may have at most %d bytes", LONGEST_NUMBER_BYTES);
    return bigint_from_bytes(frame->run->arena, value.bytes);
}

static void run_big(Frame *frame, const AvmValue *in) {
    Arena *arena = frame->run->arena;
    AvmOp op = frame->instruction->op;
    BigInt a = big_operand(frame, in[0]);
    BigInt b = big_operand(frame, in[1]);
    int order = bigint_compare(a, b);
    if (op == AVM_BYTES_DIVIDE || op == AVM_BYTES_MODULO) {
        divisor(frame, (Wide)bigint_sign(b));
    }
    BigInt result;
    // clang-format off
    switch (op) {
    case AVM_BYTES_ADD: result = bigint_add(arena, a, b); break;
    case AVM_BYTES_SUBTRACT: result = bigint_subtract(arena, a, b); break;
    case AVM_BYTES_MULTIPLY: result = bigint_multiply(arena, a, b); break;
    case AVM_BYTES_DIVIDE: result = bigint_divide(arena, a, b); break;
    case AVM_BYTES_MODULO: result = bigint_modulo(arena, a, b); break;
    case AVM_BSQRT: result = square_root(arena, a); break;
    case AVM_BYTES_LESS: frame_push_integer(frame, order < 0); return;
    case AVM_BYTES_GREATER: frame_push_integer(frame, order > 0); return;
    case AVM_BYTES_LESS_EQUAL: frame_push_integer(frame, order <= 0); return;
    case AVM_BYTES_GREATER_EQUAL: frame_push_integer(frame, order >= 0); return;
    case AVM_BYTES_EQUAL: frame_push_integer(frame, order == 0); return;
    default: frame_push_integer(frame, order != 0); return;
    }
    // clang-format on
    RUN_REQUIRE(frame->run, bigint_sign(result) >= 0, "`b-` overflows");
    frame_push_bytes(frame, bigint_to_bytes(arena, result, 0));
}

bool op_number(Frame *frame, const AvmValue *in) {
    Arena *arena = frame->run->arena;
    AvmOp op = frame->instruction->op;
    Wide result;
    if (compute_integer(frame, in, &result)) {
        push_narrow(frame, result);
    } else if (op == AVM_ADDW) {
        push_wide(frame, (Wide)in[0].integer + in[1].integer);
    } else if (op == AVM_MULW) {
        push_wide(frame, (Wide)in[0].integer * in[1].integer);
    } else if (op == AVM_EXPW) {
        push_wide(frame, power(frame, in[0].integer, in[1].integer));
    } else if (op == AVM_DIVMODW) {
        push_wide(frame, wide(in) / divisor(frame, wide(in + 2)));
        push_wide(frame, wide(in) % wide(in + 2));
    } else if (op == AVM_BITLEN) {
        frame_push_integer(frame, bigint_bit_length(in[0].is_bytes
                                                        ? bigint_from_bytes(arena, in[0].bytes)
                                                        : bigint_from_u64(arena, in[0].integer)));
    } else if (op == AVM_BSQRT || (op >= AVM_BYTES_ADD && op <= AVM_BYTES_MODULO)) {
        run_big(frame, in);
    } else {
        return false;
    }
    return true;
}
