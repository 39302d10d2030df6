// Bounds numbers and lengths, to find checks that always pass and ops that cannot fail.
//
// Bounds come from ops and from conditions that have been checked, never from declared types:
// bytes that were not validated may have any length.
#include "algorand/avm/ir/passes.h"

#define MAX_BIG_OPERAND 64
#define MAX_CONDITION_DEPTH 8

typedef struct {
    IrRange range;
    bool is_safe;
} Outcome;

#define ANY_NUMBER ((IrRange){0, UINT64_MAX})
#define TRUTH ((IrRange){0, 1})

static uint64_t add_capped(uint64_t a, uint64_t b) {
    return a > UINT64_MAX - b ? UINT64_MAX : a + b;
}

static uint64_t multiply_capped(uint64_t a, uint64_t b) {
    return b && a > UINT64_MAX / b ? UINT64_MAX : a * b;
}

static uint64_t subtract_capped(uint64_t a, uint64_t b) {
    return a > b ? a - b : 0;
}

static uint64_t bit_length(uint64_t number) {
    return number ? 64 - (uint64_t)__builtin_clzll(number) : 0;
}

static uint64_t all_ones(uint64_t bits) {
    return bits >= 64 ? UINT64_MAX : ((uint64_t)1 << bits) - 1;
}

static IrRange decided(bool always, bool never) {
    return (IrRange){always, always || !never};
}

static IrRange compare(IrOp op, IrRange a, IrRange b, bool are_numbers) {
    bool apart = a.high < b.low || b.high < a.low;
    bool same = are_numbers && a.low == a.high && b.low == b.high && a.low == b.low;
    switch (op) {
    case IR_EQ:
        return decided(same, apart);
    case IR_NE:
        return decided(apart, same);
    case IR_LT:
        return decided(a.high < b.low, a.low >= b.high);
    case IR_LE:
        return decided(a.high <= b.low, a.low > b.high);
    case IR_GT:
        return decided(a.low > b.high, a.high <= b.low);
    default:
        return decided(a.low >= b.high, a.high < b.low);
    }
}

static Outcome arithmetic(IrOp op, IrRange a, IrRange b) {
    switch (op) {
    case IR_ADD:
        return (Outcome){{add_capped(a.low, b.low), add_capped(a.high, b.high)},
                         a.high <= UINT64_MAX - b.high};
    case IR_SUBTRACT:
        return (Outcome){{subtract_capped(a.low, b.high), subtract_capped(a.high, b.low)},
                         a.low >= b.high};
    case IR_MULTIPLY:
        return (Outcome){{multiply_capped(a.low, b.low), multiply_capped(a.high, b.high)},
                         !b.high || a.high <= UINT64_MAX / b.high};
    case IR_DIVIDE:
        return (Outcome){{a.low / MAX(b.high, 1), a.high / MAX(b.low, 1)}, b.low > 0};
    case IR_MODULO:
        return (Outcome){{0, MIN(a.high, subtract_capped(b.high, 1))}, b.low > 0};
    case IR_SHIFT_LEFT:
        return (Outcome){ANY_NUMBER, b.high < 64};
    case IR_SHIFT_RIGHT:
        return (Outcome){{0, a.high >> MIN(b.low, 63)}, b.high < 64};
    case IR_BIT_AND:
        return (Outcome){{0, MIN(a.high, b.high)}, true};
    case IR_BIT_OR:
    case IR_BIT_XOR:
        return (Outcome){{0, all_ones(bit_length(a.high | b.high))}, true};
    default:
        return (Outcome){ANY_NUMBER, false};
    }
}

// `a` bounds the length of the first operand.
static Outcome access(IrOp op, IrRange a, IrRange b, IrRange c) {
    bool reaches = add_capped(b.high, c.high) <= a.low;
    switch (op) {
    case IR_BTOI:
        return (Outcome){{0, all_ones(8 * MIN(a.high, 8))}, a.high <= 8};
    case IR_CONCAT:
        return (Outcome){{add_capped(a.low, b.low), add_capped(a.high, b.high)},
                         add_capped(a.high, b.high) <= AVM_MAX_BYTES};
    case IR_EXTRACT:
        return (Outcome){{c.low, MIN(c.high, a.high)}, reaches};
    case IR_SUFFIX:
        return (Outcome){{subtract_capped(a.low, b.high), subtract_capped(a.high, b.low)},
                         b.high <= a.low};
    case IR_SUBSTRING:
        return (Outcome){
            {subtract_capped(c.low, b.high), subtract_capped(MIN(c.high, a.high), b.low)},
            b.high <= c.low && c.high <= a.low};
    case IR_REPLACE:
        return (Outcome){a, reaches};
    case IR_SET_BYTE:
        return (Outcome){a, b.high < a.low && c.high <= UINT8_MAX};
    default: {
        uint64_t size = 1U << (op - IR_GET_BYTE);
        return (Outcome){{0, all_ones(8 * size)}, add_capped(b.high, size) <= a.low};
    }
    }
}

static Outcome big_arithmetic(IrOp op, IrRange a, IrRange b) {
    bool fits = a.high <= MAX_BIG_OPERAND && b.high <= MAX_BIG_OPERAND;
    uint64_t left = MIN(a.high, MAX_BIG_OPERAND);
    uint64_t right = MIN(b.high, MAX_BIG_OPERAND);
    switch (op) {
    case IR_BIG_ADD:
        return (Outcome){{0, MAX(left, right) + 1}, fits};
    case IR_BIG_MULTIPLY:
        return (Outcome){{0, left + right}, fits};
    case IR_BIG_SUBTRACT:
    case IR_BIG_DIVIDE:
    case IR_BIG_MODULO:
        return (Outcome){{0, op == IR_BIG_MODULO ? MIN(left, right) : left}, false};
    default:
        return (Outcome){TRUTH, fits};
    }
}

static Outcome infer(const IrInstruction *instruction) {
    IrOp op = instruction->op;
    IrRange ranges[3] = {0};
    for (size_t index = 0; index < MIN(instruction->arguments.count, 3); index++) {
        ranges[index] = instruction->arguments.items[index]->range;
    }
    IrRange a = ranges[0];
    IrRange b = ranges[1];
    IrType type = instruction->arguments.items[0]->type;
    if (op >= IR_ADD && op <= IR_BIT_AND) {
        return arithmetic(op, a, b);
    }
    if (op >= IR_EQ && op <= IR_GE) {
        return (Outcome){compare(op, a, b, type == IR_UINT), true};
    }
    if (ir_is_comparison(op) || (op >= IR_BIG_ADD && op <= IR_BIG_MODULO)) {
        return big_arithmetic(op, a, b);
    }
    if (op == IR_BTOI || (op >= IR_CONCAT && op <= IR_SET_BYTE)) {
        return access(op, a, b, ranges[2]);
    }
    if (op >= IR_SHA256 && op <= IR_KECCAK256) {
        return (Outcome){{32, 32}, true};
    }
    bool has_bit = type != IR_ANY && b.high < (type == IR_UINT ? 64 : multiply_capped(a.low, 8));
    switch (op) {
    case IR_NOT:
        return (Outcome){decided(a.high == 0, a.low > 0), true};
    case IR_AND:
        return (Outcome){decided(a.low && b.low, !a.high || !b.high), true};
    case IR_OR:
        return (Outcome){decided(a.low || b.low, !a.high && !b.high), true};
    case IR_SELECT:
        return (Outcome){{MIN(a.low, b.low), MAX(a.high, b.high)}, true};
    case IR_BYTES_OR:
    case IR_BYTES_XOR:
    case IR_BYTES_AND:
        return (Outcome){{MAX(a.low, b.low), MAX(a.high, b.high)}, true};
    case IR_BYTES_NOT:
    case IR_LENGTH:
    case IR_ZEROS:
        return (Outcome){a, a.high <= AVM_MAX_BYTES};
    case IR_ITOB:
        return (Outcome){{8, 8}, true};
    case IR_BIT_LENGTH:
        return (Outcome){{0, type == IR_UINT ? bit_length(a.high) : multiply_capped(a.high, 8)},
                         true};
    case IR_GET_BIT:
        return (Outcome){TRUTH, has_bit};
    case IR_SET_BIT:
        return (Outcome){type == IR_BYTES ? a : ANY_NUMBER, has_bit && ranges[2].high <= 1};
    case IR_BOX_EXTRACT:
        return (Outcome){ranges[2], false};
    default:
        return (Outcome){ANY_NUMBER, false};
    }
}

// An empty intersection means that the code cannot be reached; the range then stays as it is.
static bool intersect(IrRange *range, IrRange other) {
    IrRange both = {MAX(range->low, other.low), MIN(range->high, other.high)};
    if (both.low > both.high || (both.low == range->low && both.high == range->high)) {
        return false;
    }
    *range = both;
    return true;
}

void ir_infer_range(IrInstruction *instruction) {
    if (instruction->arguments.count == 0 || instruction->results.count != 1 ||
        ir_ops[instruction->op].behaviour == IR_EFFECT) {
        return;
    }
    Outcome outcome = infer(instruction);
    intersect(&instruction->results.items[0]->range, outcome.range);
    instruction->removable |= outcome.is_safe;
}

static void narrow(IrFacts *facts, IrValue *value, IrRange range) {
    IrRange before = value->range;
    if (value->kind == IR_CONSTANT || value->kind == IR_UNDEFINED ||
        !intersect(&value->range, range)) {
        return;
    }
    VEC_PUSH(facts->arena, &facts->saved, {value, before});
    const IrInstruction *length = ir_made_by(value, IR_LENGTH);
    if (length) {
        narrow(facts, ir_argument(length, 0), value->range);
    }
}

// Narrows `left`, given that `left op right` holds.
static void assume_order(IrFacts *facts, IrOp op, IrValue *left, const IrValue *right) {
    IrRange other = right->range;
    if (op == IR_EQ) {
        narrow(facts, left, other);
    } else if (op == IR_NE) {
        if (ir_is_number(right) && left->range.low == right->number) {
            narrow(facts, left, (IrRange){add_capped(right->number, 1), UINT64_MAX});
        }
    } else if (op == IR_LT || op == IR_LE) {
        narrow(facts, left, (IrRange){0, subtract_capped(other.high, op == IR_LT)});
    } else {
        narrow(facts, left, (IrRange){add_capped(other.low, op == IR_GT), UINT64_MAX});
    }
}

static void assume(IrFacts *facts, IrValue *condition, bool truth, int depth) {
    narrow(facts, condition, truth ? (IrRange){1, UINT64_MAX} : (IrRange){0, 0});
    const IrInstruction *test = condition->definition;
    if (!test || depth == MAX_CONDITION_DEPTH) {
        return;
    }
    if (test->op == IR_NOT) {
        assume(facts, ir_argument(test, 0), !truth, depth + 1);
    } else if (test->op == (truth ? IR_AND : IR_OR)) {
        assume(facts, ir_argument(test, 0), truth, depth + 1);
        assume(facts, ir_argument(test, 1), truth, depth + 1);
    } else if (test->op >= IR_EQ && test->op <= IR_GE) {
        IrOp op = truth ? test->op : ir_op_negated(test->op);
        assume_order(facts, op, ir_argument(test, 0), ir_argument(test, 1));
        assume_order(facts, ir_op_mirrored(op), ir_argument(test, 1), ir_argument(test, 0));
    }
}

void ir_assume(IrFacts *facts, IrValue *condition, bool truth) {
    assume(facts, ir_resolve(condition), truth, 0);
}

void ir_forget(IrFacts *facts, size_t count) {
    while (facts->saved.count > count) {
        IrSavedRange saved = VEC_POP(&facts->saved);
        saved.value->range = saved.range;
    }
}
