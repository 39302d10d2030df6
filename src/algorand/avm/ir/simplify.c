// Algebraic rules. What a rule puts in an instruction's place fails exactly when that did.
#include "algorand/avm/ir/passes.h"

typedef struct {
    IrRewriter *rewriter;
    IrProgram *program;
    IrInstruction *instruction;
    IrValue *a;
    IrValue *b;
    IrValue *c;
} Site;

#define EMIT(site, op, ...)                                                                        \
    (site)->rewriter->emit((site)->rewriter, (op), IR_VALUES((site)->program->arena, __VA_ARGS__), \
                           (site)->instruction)

static IrValue *number(const Site *site, uint64_t value) {
    return ir_uint(site->program, value);
}

static bool is_truth(const IrValue *value) {
    return value->type == IR_UINT && value->range.high <= 1;
}

static bool has_length(const IrValue *value, uint64_t length) {
    return value->range.low == length && value->range.high == length;
}

static bool is_sized(const IrValue *value) {
    return value->range.low == value->range.high;
}

// The instruction behind a value that only the site uses.
static IrInstruction *sole(const IrValue *value, IrOp op) {
    return value->uses <= 1 ? ir_made_by(value, op) : NULL;
}

// Lets `inner` go, for a rule whose new instruction fails whenever it does. That would put the
// failure off, so nothing that can be observed may lie between the two.
static bool absorb(const Site *site, IrInstruction *inner) {
    IrInstructions before = site->rewriter->block->instructions;
    for (size_t index = before.count; !inner->removable && index-- > 0;) {
        if (before.items[index] == inner) {
            inner->removable = true;
            site->instruction->message =
                inner->message ? inner->message : site->instruction->message;
        } else if (!before.items[index]->removable) {
            break;
        }
    }
    return inner->removable;
}

IrValue *ir_simplify_condition(IrValue *condition) {
    for (;;) {
        const IrInstruction *test = condition->definition;
        if (test && (test->op == IR_NE || test->op == IR_GT) && ir_is(ir_argument(test, 1), 0)) {
            condition = ir_argument(test, 0);
        } else if (test && test->op == IR_NOT && ir_made_by(ir_argument(test, 0), IR_NOT)) {
            condition = ir_argument(ir_argument(test, 0)->definition, 0);
        } else {
            return condition;
        }
    }
}

static IrValue *as_truth(const Site *site, IrValue *value) {
    return is_truth(value) ? value : EMIT(site, IR_NE, value, number(site, 0));
}

static IrValue *simplify_sum(const Site *site) {
    bool adds = site->instruction->op == IR_ADD;
    if (ir_is(site->b, 0)) {
        return site->a;
    }
    if (!adds && site->a == site->b) {
        return number(site, 0);
    }
    IrInstruction *inner = ir_made_by(site->a, IR_ADD);
    if (inner && !adds && (ir_argument(inner, 0) == site->b || ir_argument(inner, 1) == site->b)) {
        return ir_argument(inner, ir_argument(inner, 0) == site->b);
    }
    if (!inner || !ir_is_number(site->b) || !ir_is_number(ir_argument(inner, 1))) {
        return NULL;
    }
    uint64_t first = ir_argument(inner, 1)->number;
    uint64_t second = site->b->number;
    if (adds && first <= UINT64_MAX - second && site->a->uses <= 1 && absorb(site, inner)) {
        return EMIT(site, IR_ADD, ir_argument(inner, 0), number(site, first + second));
    }
    if (!adds && inner->removable && site->a->uses <= 1) {
        return EMIT(site, first > second ? IR_ADD : IR_SUBTRACT, ir_argument(inner, 0),
                    number(site, first > second ? first - second : second - first));
    }
    return NULL;
}

static IrValue *simplify_not(const Site *site) {
    IrValue *condition = ir_simplify_condition(site->a);
    if (condition != site->a) {
        return EMIT(site, IR_NOT, condition);
    }
    IrInstruction *inner = condition->definition;
    if (inner && inner->op == IR_NOT && is_truth(ir_argument(inner, 0))) {
        return ir_argument(inner, 0);
    }
    if (inner && ir_is_comparison(inner->op) && condition->uses <= 1 && absorb(site, inner)) {
        return EMIT(site, ir_op_negated(inner->op), ir_argument(inner, 0), ir_argument(inner, 1));
    }
    return NULL;
}

// The number that bytes spell, if that takes no code. Otherwise NULL.
static IrValue *spelt_number(const Site *site, IrValue *bytes, bool any_length) {
    if (ir_made_by(bytes, IR_ITOB)) {
        return ir_argument(bytes->definition, 0);
    }
    bool fits = ir_is_bytes(bytes) && (any_length ? bytes->range.high <= 8 : has_length(bytes, 8));
    return fits ? EMIT(site, IR_BTOI, bytes) : NULL;
}

// The truth value behind an ARC-4 bool, or NULL.
static IrValue *encoded_truth(const IrValue *bytes) {
    const IrInstruction *set = ir_made_by(bytes, IR_SET_BIT);
    bool matches = set && ir_is_bytes(ir_argument(set, 0)) && ir_is(ir_argument(set, 1), 0) &&
                   str_equal(ir_argument(set, 0)->bytes, STR("\0"));
    return matches ? ir_argument(set, 2) : NULL;
}

static IrValue *simplify_comparison(const Site *site) {
    IrOp op = site->instruction->op;
    bool is_big = op >= IR_BIG_EQ;
    if (site->a == site->b && !is_big) {
        return number(site, op == IR_EQ || op == IR_LE || op == IR_GE);
    }
    if (((op == IR_EQ || op == IR_LE) && ir_is(site->b, 0)) || (op == IR_LT && ir_is(site->b, 1))) {
        return EMIT(site, IR_NOT, site->a);
    }
    if (op == IR_GE && ir_is(site->b, 1)) {
        return as_truth(site, site->a);
    }
    if (is_truth(site->a) && ir_is_number(site->b) && site->b->number <= 1 &&
        (op == IR_EQ || op == IR_NE || (op == IR_GT && site->b->number == 0))) {
        return (op == IR_EQ) == site->b->number ? site->a : EMIT(site, IR_NOT, site->a);
    }
    IrValue *truth = is_big ? NULL : encoded_truth(site->a);
    if (truth && ir_is_bytes(site->b) && has_length(site->b, 1) &&
        !(site->b->bytes.data[0] & 127)) {
        return EMIT(site, op, truth, number(site, site->b->bytes.data[0] != 0));
    }
    IrValue *left = spelt_number(site, site->a, is_big);
    IrValue *right = left ? spelt_number(site, site->b, is_big) : NULL;
    return right ? EMIT(site, is_big ? op - IR_BIG_EQ + IR_EQ : op, left, right) : NULL;
}

static IrValue *simplify_logic(const Site *site) {
    IrOp op = site->instruction->op;
    IrValue *a = ir_simplify_condition(site->a);
    IrValue *b = ir_simplify_condition(site->b);
    if (a == b || (op == IR_AND ? b->range.low > 0 : b->range.high == 0)) {
        return as_truth(site, a);
    }
    if (op == IR_AND ? a->range.low > 0 : a->range.high == 0) {
        return as_truth(site, b);
    }
    if (sole(a, IR_NOT) && sole(b, IR_NOT)) {
        IrValue *dual = EMIT(site, op == IR_AND ? IR_OR : IR_AND, ir_argument(a->definition, 0),
                             ir_argument(b->definition, 0));
        return EMIT(site, IR_NOT, dual);
    }
    return a != site->a || b != site->b ? EMIT(site, op, a, b) : NULL;
}

// `select` gives its second operand if the third is not zero, else its first.
static IrValue *simplify_select(const Site *site) {
    IrValue *condition = ir_simplify_condition(site->c);
    if (site->a == site->b || condition->range.low > 0 || condition->range.high == 0) {
        return condition->range.high == 0 ? site->a : site->b;
    }
    if (ir_made_by(condition, IR_NOT)) {
        return EMIT(site, IR_SELECT, site->b, site->a, ir_argument(condition->definition, 0));
    }
    if (ir_is(site->a, 1) && ir_is(site->b, 0)) {
        return EMIT(site, IR_NOT, condition);
    }
    if ((ir_is(site->a, 0) || site->a == condition) && is_truth(site->b)) {
        return EMIT(site, IR_AND, condition, site->b);
    }
    if ((ir_is(site->b, 1) || (site->b == condition && is_truth(condition))) && is_truth(site->a)) {
        return EMIT(site, IR_OR, condition, site->a);
    }
    // A missing entry of a store reads as zero.
    const IrInstruction *read = site->b->definition;
    if (ir_is(site->a, 0) && read && (read->op == IR_GLOBAL_GET || read->op == IR_LOCAL_GET) &&
        read->results.items[0] == site->b && read->results.items[1] == condition) {
        return site->b;
    }
    return condition != site->c ? EMIT(site, IR_SELECT, site->a, site->b, condition) : NULL;
}

static IrValue *simplify_btoi(const Site *site) {
    if (ir_made_by(site->a, IR_ITOB)) {
        return ir_argument(site->a->definition, 0);
    }
    IrInstruction *part = ir_made_by(site->a, IR_EXTRACT);
    if (!part || !ir_is_number(ir_argument(part, 2))) {
        return NULL;
    }
    IrValue *whole = ir_argument(part, 0);
    uint64_t size = ir_argument(part, 2)->number;
    if (ir_made_by(whole, IR_ITOB) && size < 8 && ir_is(ir_argument(part, 1), 8 - size)) {
        IrValue *source = ir_argument(whole->definition, 0);
        if (source->range.high >> (8 * size) == 0) {
            return source;
        }
    }
    for (IrOp op = IR_GET_BYTE; op <= IR_GET_UINT64; op++) {
        if (size == 1U << (op - IR_GET_BYTE) && site->a->uses <= 1 && absorb(site, part)) {
            return EMIT(site, op, whole, ir_argument(part, 1));
        }
    }
    return NULL;
}

static IrValue *simplify_itob(const Site *site) {
    IrInstruction *inner = site->a->definition;
    if (inner && inner->op == IR_BTOI && has_length(ir_argument(inner, 0), 8)) {
        return ir_argument(inner, 0);
    }
    if (sole(site->a, IR_GET_UINT64) && absorb(site, inner)) {
        return EMIT(site, IR_EXTRACT, ir_argument(inner, 0), ir_argument(inner, 1),
                    number(site, 8));
    }
    return NULL;
}

static IrValue *join_constants(const Site *site, const IrValue *a, const IrValue *b) {
    return ir_bytes(site->program, str_concat(site->program->arena, a->bytes, b->bytes));
}

// Two neighbouring parts of one value, put together again.
static IrValue *join_extracts(const Site *site) {
    IrInstruction *first = sole(site->a, IR_EXTRACT);
    IrInstruction *second = sole(site->b, IR_EXTRACT);
    if (!first || !second || ir_argument(first, 0) != ir_argument(second, 0)) {
        return NULL;
    }
    const IrValue *parts[] = {ir_argument(first, 1), ir_argument(first, 2), ir_argument(second, 2)};
    for (size_t index = 0; index < COUNT_OF(parts); index++) {
        if (!ir_is_number(parts[index]) || parts[index]->number > AVM_MAX_BYTES) {
            return NULL;
        }
    }
    if (!ir_is(ir_argument(second, 1), parts[0]->number + parts[1]->number) || !first->removable ||
        !second->removable) {
        return NULL;
    }
    return EMIT(site, IR_EXTRACT, ir_argument(first, 0), ir_argument(first, 1),
                number(site, parts[1]->number + parts[2]->number));
}

static IrValue *simplify_concat(const Site *site) {
    if (has_length(site->a, 0) || has_length(site->b, 0)) {
        return has_length(site->a, 0) ? site->b : site->a;
    }
    IrValue *whole = join_extracts(site);
    if (whole) {
        return whole;
    }
    IrInstruction *left = sole(site->a, IR_CONCAT);
    if (left && ir_is_bytes(site->b) && ir_is_bytes(ir_argument(left, 1)) &&
        site->a->range.low + site->b->range.low <= AVM_MAX_BYTES && absorb(site, left)) {
        return EMIT(site, IR_CONCAT, ir_argument(left, 0),
                    join_constants(site, ir_argument(left, 1), site->b));
    }
    IrInstruction *right = sole(site->b, IR_CONCAT);
    if (right && ir_is_bytes(site->a) && ir_is_bytes(ir_argument(right, 0)) &&
        site->a->range.low + site->b->range.low <= AVM_MAX_BYTES && absorb(site, right)) {
        return EMIT(site, IR_CONCAT, join_constants(site, site->a, ir_argument(right, 0)),
                    ir_argument(right, 1));
    }
    return NULL;
}

// Finds a simpler value that holds the `size` bytes at `*offset`, and moves the offset to it.
static IrValue *trace_bytes(IrValue *bytes, uint64_t *offset, uint64_t size) {
    const IrInstruction *maker = bytes->definition;
    if (!maker || *offset > AVM_MAX_BYTES || size > AVM_MAX_BYTES) {
        return NULL;
    }
    uint64_t end = *offset + size;
    IrValue *first = maker->arguments.count ? ir_argument(maker, 0) : NULL;
    if (maker->op == IR_CONCAT && end <= first->range.low) {
        return first;
    }
    if (maker->op == IR_CONCAT && is_sized(first) && *offset >= first->range.low) {
        *offset -= first->range.low;
        return ir_argument(maker, 1);
    }
    if (maker->op < IR_EXTRACT || maker->op > IR_REPLACE || !ir_is_number(ir_argument(maker, 1)) ||
        ir_argument(maker, 1)->number > AVM_MAX_BYTES) {
        return NULL;
    }
    uint64_t start = ir_argument(maker, 1)->number;
    if (maker->op == IR_REPLACE) {
        IrValue *part = ir_argument(maker, 2);
        if (*offset >= start && end <= start + part->range.low) {
            *offset -= start;
            return part;
        }
        return end <= start || *offset >= start + part->range.high ? first : NULL;
    }
    if (maker->removable && bytes->uses <= 1 &&
        (maker->op == IR_SUFFIX || end <= bytes->range.low)) {
        *offset += start;
        return first;
    }
    return NULL;
}

// Reads from the value that the bytes first came from, if that makes the read trivial or lets the
// value between go unused.
static IrValue *simplify_read(const Site *site, uint64_t size) {
    IrOp op = site->instruction->op;
    uint64_t offset = site->b->number;
    IrValue *source = site->a;
    bool frees = true;
    IrValue *best = NULL;
    uint64_t best_offset = 0;
    while (!(offset == 0 && has_length(source, size)) && !ir_is_bytes(source)) {
        frees = frees && source->uses <= 1;
        source = trace_bytes(source, &offset, size);
        if (!source) {
            break;
        }
        best = frees ? source : best;
        best_offset = frees ? offset : best_offset;
    }
    if (source && offset == 0 && has_length(source, size)) {
        return op == IR_EXTRACT ? source : EMIT(site, IR_BTOI, source);
    }
    if (source && source != site->a) {
        best = source;
        best_offset = offset;
    }
    if (!best) {
        return NULL;
    }
    return op == IR_EXTRACT ? EMIT(site, op, best, number(site, best_offset), site->c)
                            : EMIT(site, op, best, number(site, best_offset));
}

static IrValue *simplify_suffix(const Site *site) {
    uint64_t start = site->b->number;
    const IrInstruction *joined = ir_made_by(site->a, IR_CONCAT);
    if (start == 0) {
        return site->a;
    }
    if (joined && is_sized(ir_argument(joined, 0)) && ir_argument(joined, 0)->range.low <= start) {
        return EMIT(site, IR_SUFFIX, ir_argument(joined, 1),
                    number(site, start - ir_argument(joined, 0)->range.low));
    }
    IrInstruction *inner = sole(site->a, IR_SUFFIX);
    if (inner && ir_argument(inner, 1)->number + start <= AVM_MAX_IMMEDIATE &&
        absorb(site, inner)) {
        return EMIT(site, IR_SUFFIX, ir_argument(inner, 0),
                    number(site, ir_argument(inner, 1)->number + start));
    }
    return NULL;
}

static IrValue *simplify_substring(const Site *site) {
    if (!ir_is_number(site->b)) {
        return NULL;
    }
    if (ir_is_number(site->c) && site->c->number >= site->b->number) {
        return EMIT(site, IR_EXTRACT, site->a, site->b,
                    number(site, site->c->number - site->b->number));
    }
    const IrInstruction *length = ir_made_by(site->c, IR_LENGTH);
    if (length && ir_argument(length, 0) == site->a && site->b->number <= AVM_MAX_IMMEDIATE) {
        return EMIT(site, IR_SUFFIX, site->a, site->b);
    }
    return NULL;
}

// Padding with zeros what is already long enough.
static IrValue *simplify_padding(const Site *site) {
    if (!ir_is_bytes(site->b) || site->a->range.low < site->b->bytes.length) {
        return NULL;
    }
    for (size_t index = 0; index < site->b->bytes.length; index++) {
        if (site->b->bytes.data[index]) {
            return NULL;
        }
    }
    return site->a;
}

static IrValue *simplify_bytes(const Site *site) {
    IrOp op = site->instruction->op;
    switch (op) {
    case IR_BTOI:
        return simplify_btoi(site);
    case IR_ITOB:
        return simplify_itob(site);
    case IR_CONCAT:
        return simplify_concat(site);
    case IR_EXTRACT:
        return ir_is_number(site->b) && ir_is_number(site->c) ? simplify_read(site, site->c->number)
                                                              : NULL;
    case IR_GET_BYTE:
    case IR_GET_UINT16:
    case IR_GET_UINT32:
    case IR_GET_UINT64:
        return ir_is_number(site->b) ? simplify_read(site, 1U << (op - IR_GET_BYTE)) : NULL;
    case IR_SUFFIX:
        return simplify_suffix(site);
    case IR_SUBSTRING:
        return simplify_substring(site);
    case IR_REPLACE:
        return ir_is(site->b, 0) && is_sized(site->a) && has_length(site->c, site->a->range.low)
                   ? site->c
                   : NULL;
    case IR_GET_BIT:
        return ir_is(site->b, 0) ? encoded_truth(site->a) : NULL;
    case IR_BYTES_OR:
        return simplify_padding(site);
    case IR_BIT_LENGTH:
        return ir_made_by(site->a, IR_ITOB) ? EMIT(site, op, ir_argument(site->a->definition, 0))
                                            : NULL;
    default:
        return NULL;
    }
}

IrValue *ir_simplify(IrRewriter *rewriter, IrInstruction *instruction) {
    IrValue **operands = instruction->arguments.items;
    size_t count = instruction->arguments.count;
    if (ir_ops[instruction->op].behaviour > IR_PARTIAL || instruction->results.count != 1 ||
        !count) {
        return NULL;
    }
    IrOp mirrored = ir_op_mirrored(instruction->op);
    if (mirrored && operands[0]->kind == IR_CONSTANT && operands[1]->kind != IR_CONSTANT) {
        instruction->arguments = IR_VALUES(rewriter->program->arena, operands[1], operands[0]);
        instruction->op = mirrored;
        instruction->name = ir_ops[mirrored].name;
        operands = instruction->arguments.items;
    }
    Site site = {rewriter,    rewriter->program,   instruction,
                 operands[0], operands[count > 1], operands[count - 1]};
    switch (instruction->op) {
    case IR_ADD:
    case IR_SUBTRACT:
        return simplify_sum(&site);
    case IR_MULTIPLY:
    case IR_DIVIDE:
    case IR_POWER:
        return ir_is(site.b, 1) ? site.a : NULL;
    case IR_SHIFT_LEFT:
    case IR_SHIFT_RIGHT:
    case IR_BIT_OR:
    case IR_BIT_XOR:
        return ir_is(site.b, 0) ? site.a : NULL;
    case IR_NOT:
        return simplify_not(&site);
    case IR_AND:
    case IR_OR:
        return simplify_logic(&site);
    case IR_SELECT:
        return simplify_select(&site);
    default:
        return ir_is_comparison(instruction->op) ? simplify_comparison(&site)
                                                 : simplify_bytes(&site);
    }
}
