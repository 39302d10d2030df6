// Works out ops on constants. One that would fail is left for the AVM to fail on.
#include "algorand/avm/ir/passes.h"
#include "core/bigint.h"
#include "core/crypto.h"

#define MAX_BIG_OPERAND 64
// Past these lengths, the code that makes a constant is smaller than the constant.
#define MAX_FOLDED_ZEROS 64
#define MAX_FOLDED_GROWTH 128

static bool holds(IrOp comparison, int order) {
    bool results[] = {order == 0, order != 0, order<0, order <= 0, order> 0, order >= 0};
    return results[comparison - (comparison >= IR_BIG_EQ ? IR_BIG_EQ : IR_EQ)];
}

static bool power(uint64_t base, uint64_t exponent, uint64_t *result) {
    *result = base > 1 || exponent == 0 ? 1 : base;
    for (uint64_t step = 0; base > 1 && step < exponent; step++) {
        if (__builtin_mul_overflow(*result, base, result)) {
            return false;
        }
    }
    return base || exponent;
}

static bool fold_numbers(IrOp op, uint64_t a, uint64_t b, uint64_t *result) {
    switch (op) {
    case IR_ADD:
        return !__builtin_add_overflow(a, b, result);
    case IR_SUBTRACT:
        return !__builtin_sub_overflow(a, b, result);
    case IR_MULTIPLY:
        return !__builtin_mul_overflow(a, b, result);
    case IR_DIVIDE:
    case IR_MODULO:
        *result = !b ? 0 : op == IR_DIVIDE ? a / b : a % b;
        return b != 0;
    case IR_POWER:
        return power(a, b, result);
    case IR_SHIFT_LEFT:
    case IR_SHIFT_RIGHT:
    case IR_GET_BIT:
        *result = op == IR_SHIFT_LEFT ? a << (b & 63) : a >> (b & 63);
        *result &= op == IR_GET_BIT ? 1 : UINT64_MAX;
        return b < 64;
    case IR_BIT_OR:
    case IR_BIT_XOR:
    case IR_BIT_AND:
        *result = op == IR_BIT_OR ? a | b : op == IR_BIT_XOR ? a ^ b : a & b;
        return true;
    case IR_AND:
    case IR_OR:
        *result = op == IR_AND ? a && b : a || b;
        return true;
    default:
        *result = op >= IR_EQ && op <= IR_GE && holds(op, (a > b) - (a < b));
        return op >= IR_EQ && op <= IR_GE;
    }
}

static IrValue *fold_number(IrProgram *program, IrOp op, uint64_t number) {
    Arena *arena = program->arena;
    switch (op) {
    case IR_NOT:
        return ir_uint(program, !number);
    case IR_BIT_NOT:
        return ir_uint(program, ~number);
    case IR_BIT_LENGTH:
        return ir_uint(program, number ? 64 - (uint64_t)__builtin_clzll(number) : 0);
    case IR_SQRT: {
        mp_limb_t limb = number;
        mp_limb_t root = 0;
        if (number) {
            mpn_sqrtrem(&root, NULL, &limb, 1);
        }
        return ir_uint(program, root);
    }
    case IR_ITOB:
        return ir_bytes(program, bigint_to_bytes(arena, bigint_from_u64(arena, number), 8));
    case IR_ZEROS:
        if (number > (program->folds_any_size ? AVM_MAX_BYTES : MAX_FOLDED_ZEROS)) {
            return NULL;
        }
        return ir_bytes(program, (Str){arena_alloc(arena, number + 1), number});
    default:
        return NULL;
    }
}

static IrValue *slice(IrProgram *program, Str bytes, uint64_t start, uint64_t length) {
    bool fits = start <= bytes.length && length <= bytes.length - start;
    return fits ? ir_bytes(program, str_slice(bytes, start, start + length)) : NULL;
}

static IrValue *read_number(IrProgram *program, Str bytes, uint64_t start, uint64_t length) {
    if (length > 8 || start > bytes.length || length > bytes.length - start) {
        return NULL;
    }
    uint64_t number = 0;
    for (size_t index = 0; index < length; index++) {
        number = number << 8 | (uint8_t)bytes.data[start + index];
    }
    return ir_uint(program, number);
}

static IrValue *fold_big(IrProgram *program, IrOp op, Str left, Str right) {
    Arena *arena = program->arena;
    if (left.length > MAX_BIG_OPERAND || right.length > MAX_BIG_OPERAND) {
        return NULL;
    }
    BigInt a = bigint_from_bytes(arena, left);
    BigInt b = bigint_from_bytes(arena, right);
    if (ir_is_comparison(op)) {
        return ir_uint(program, holds(op, bigint_compare(a, b)));
    }
    if (op >= IR_BIG_DIVIDE && bigint_sign(b) == 0) {
        return NULL;
    }
    static BigInt (*const operations[])(Arena *, BigInt, BigInt) = {
        bigint_add, bigint_subtract, bigint_multiply, bigint_divide, bigint_modulo};
    BigInt result = operations[op - IR_BIG_ADD](arena, a, b);
    return bigint_sign(result) < 0 ? NULL : ir_bytes(program, bigint_to_bytes(arena, result, 0));
}

// The shorter operand is padded on the left.
static IrValue *fold_bitwise(IrProgram *program, IrOp op, Str left, Str right) {
    size_t length = MAX(left.length, right.length);
    char *bytes = arena_alloc(program->arena, length + 1);
    for (size_t back = 1; back <= length; back++) {
        int a = back <= left.length ? (uint8_t)left.data[left.length - back] : 0;
        int b = back <= right.length ? (uint8_t)right.data[right.length - back] : 0;
        bytes[length - back] = (char)(op == IR_BYTES_OR    ? a | b
                                      : op == IR_BYTES_XOR ? a ^ b
                                      : op == IR_BYTES_AND ? a & b
                                                           : ~a);
    }
    return ir_bytes(program, (Str){bytes, length});
}

static IrValue *fold_byte_strings(IrProgram *program, IrOp op, Str left, Str right) {
    if (op == IR_EQ || op == IR_NE) {
        return ir_uint(program, str_equal(left, right) == (op == IR_EQ));
    }
    if (op == IR_CONCAT) {
        size_t most = program->folds_any_size ? AVM_MAX_BYTES : MAX_FOLDED_GROWTH;
        return left.length + right.length <= most
                   ? ir_bytes(program, str_concat(program->arena, left, right))
                   : NULL;
    }
    if (op >= IR_BYTES_OR && op <= IR_BYTES_AND) {
        return fold_bitwise(program, op, left, right);
    }
    bool is_big = (op >= IR_BIG_EQ && op <= IR_BIG_GE) || (op >= IR_BIG_ADD && op <= IR_BIG_MODULO);
    return is_big ? fold_big(program, op, left, right) : NULL;
}

static IrValue *fold_update(IrProgram *program, IrOp op, Str bytes, uint64_t at, IrValue *part) {
    uint64_t start = op == IR_SET_BIT ? at / 8 : at;
    uint64_t length = op == IR_REPLACE ? part->bytes.length : 1;
    if (start > bytes.length || length > bytes.length - start ||
        (bytes.length > MAX_FOLDED_GROWTH && !program->folds_any_size)) {
        return NULL;
    }
    char *copy = (char *)str_copy(program->arena, bytes).data;
    if (op == IR_REPLACE && ir_is_bytes(part)) {
        memcpy(copy + start, part->bytes.data, length);
    } else if (op == IR_SET_BYTE && ir_is_number(part) && part->number <= UINT8_MAX) {
        copy[start] = (char)part->number;
    } else if (op == IR_SET_BIT && ir_is_number(part) && part->number <= 1) {
        int bit = 0x80 >> (at % 8);
        copy[start] = (char)(part->number ? copy[start] | bit : copy[start] & ~bit);
    } else {
        return NULL;
    }
    return ir_bytes(program, (Str){copy, bytes.length});
}

// `third` is NULL for an op with two operands.
static IrValue *fold_access(IrProgram *program, IrOp op, Str bytes, uint64_t at, IrValue *third) {
    if (third && (op == IR_EXTRACT || op == IR_SUBSTRING) && ir_is_number(third)) {
        uint64_t end = third->number;
        return op == IR_EXTRACT ? slice(program, bytes, at, end)
               : end >= at      ? slice(program, bytes, at, end - at)
                                : NULL;
    }
    if (third) {
        return fold_update(program, op, bytes, at, third);
    }
    if (op >= IR_GET_BYTE && op <= IR_GET_UINT64) {
        return read_number(program, bytes, at, 1U << (op - IR_GET_BYTE));
    }
    if (op == IR_GET_BIT && at / 8 < bytes.length) {
        return ir_uint(program, ((uint8_t)bytes.data[at / 8] >> (7 - at % 8)) & 1);
    }
    return op == IR_SUFFIX ? slice(program, bytes, at, bytes.length - at) : NULL;
}

static IrValue *fold_bytes(IrProgram *program, IrOp op, Str bytes) {
    switch (op) {
    case IR_LENGTH:
        return ir_uint(program, bytes.length);
    case IR_BTOI:
        return read_number(program, bytes, 0, bytes.length);
    case IR_BIT_LENGTH:
        return ir_uint(program, bigint_bit_length(bigint_from_bytes(program->arena, bytes)));
    case IR_BYTES_NOT:
        return fold_bitwise(program, op, bytes, STR(""));
    case IR_SHA256:
    case IR_SHA512_256:
    case IR_SHA3_256:
    case IR_KECCAK256: {
        static const HashKind hashes[] = {HASH_SHA2_256, HASH_SHA2_512_256, HASH_SHA3_256,
                                          HASH_KECCAK_256};
        return ir_bytes(program, crypto_digest(program->arena, hashes[op - IR_SHA256], bytes));
    }
    default:
        return NULL;
    }
}

IrValue *ir_fold(IrProgram *program, const IrInstruction *instruction) {
    IrOp op = instruction->op;
    size_t count = instruction->arguments.count;
    IrValue **operands = instruction->arguments.items;
    if (ir_ops[op].behaviour > IR_PARTIAL || count == 0 || instruction->results.count != 1) {
        return NULL;
    }
    VEC_EACH (argument, instruction->arguments) {
        if ((*argument)->kind != IR_CONSTANT || (*argument)->bytes.length > AVM_MAX_BYTES) {
            return NULL;
        }
    }
    IrValue *a = operands[0];
    if (count == 1) {
        return ir_is_number(a) ? fold_number(program, op, a->number)
                               : fold_bytes(program, op, a->bytes);
    }
    IrValue *b = operands[1];
    if (ir_is_bytes(a) && ir_is_number(b)) {
        return fold_access(program, op, a->bytes, b->number, count == 3 ? operands[2] : NULL);
    }
    if (op == IR_SET_BIT && ir_is_number(a) && ir_is_number(b) && b->number < 64 &&
        (ir_is(operands[2], 0) || ir_is(operands[2], 1))) {
        return ir_uint(program, (a->number & ~((uint64_t)1 << b->number)) | operands[2]->number
                                                                                << b->number);
    }
    if (count != 2 || a->type != b->type) {
        return NULL;
    }
    if (ir_is_bytes(a)) {
        return fold_byte_strings(program, op, a->bytes, b->bytes);
    }
    uint64_t result = 0;
    return fold_numbers(op, a->number, b->number, &result) ? ir_uint(program, result) : NULL;
}
