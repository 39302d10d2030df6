// Shortens runs of stack code within a block.
#include "algorand/avm/stack/code.h"

size_t code_line_bytes(const Line *line) {
    switch (line->kind) {
    case LINE_OP:
        return !line->immediates ? 1 : strchr(line->immediates, ' ') ? 3 : 2;
    case LINE_CALL:
        return 3;
    case LINE_DIG:
        return line->depth == 0 ? 1 : 2;
    case LINE_UNCOVER:
    case LINE_COVER:
    case LINE_POP:
        return line->depth == 1 ? 1 : 2;
    default:
        return 2;
    }
}

static bool is(const Line *line, LineKind kind, uint32_t depth) {
    return line->kind == kind && line->depth == depth;
}

static bool is_op(const Line *line, IrOp op) {
    return line->kind == LINE_OP && line->op == op;
}

static Line op_line(IrOp op, Span span) {
    return (Line){LINE_OP, .op = op, .name = ir_ops[op].name, .span = span};
}

// Whether the last `count` lines are all `uncover depth`.
static bool rotates(const Lines *lines, uint32_t depth, size_t count) {
    size_t found = 0;
    while (found < count && found < lines->count &&
           is(&lines->items[lines->count - 1 - found], LINE_UNCOVER, depth)) {
        found++;
    }
    return found == count;
}

// Each rule looks at the last lines so far, and says whether it changed them.
static bool shorten_pair(Lines *lines) {
    Line *b = &VEC_LAST(*lines);
    Line *a = b - 1;
    bool swaps = is(a, LINE_UNCOVER, 1);
    if ((a->kind == LINE_COVER && is(b, LINE_UNCOVER, a->depth)) ||
        (a->kind == LINE_UNCOVER && is(b, LINE_COVER, a->depth)) ||
        (swaps && is(b, LINE_UNCOVER, 1)) ||
        ((a->kind == LINE_PUSH || a->kind == LINE_DIG) && is(b, LINE_POP, 1)) ||
        (is(a, LINE_DIG, 0) && is(b, LINE_BURY, 1))) {
        lines->count -= 2;
        return true;
    }
    if (swaps && b->kind == LINE_OP && ir_op_mirrored(b->op)) {
        *a = *b;
        a->op = ir_op_mirrored(b->op);
        a->name = ir_ops[a->op].name;
    } else if (swaps && b->kind == LINE_POP && b->depth >= 2) {
        *a = *b;
    } else if (swaps && is(b, LINE_POP, 1)) {
        a->kind = LINE_BURY;
    } else if (a->kind == LINE_POP && b->kind == LINE_POP &&
               a->depth + b->depth <= AVM_MAX_IMMEDIATE) {
        a->depth += b->depth;
    } else if (!is(a, LINE_DIG, 0) || !is(b, LINE_UNCOVER, 1)) {
        return false;
    }
    lines->count--;
    return true;
}

// Two values that are pushed and then exchanged are pushed in the other order.
static bool shorten_triple(Lines *lines) {
    Line *first = &lines->items[lines->count - 3];
    Line a = first[0];
    Line b = first[1];
    bool b_is_new = b.kind == LINE_PUSH || (b.kind == LINE_DIG && b.depth > 0);
    if (!is(first + 2, LINE_UNCOVER, 1) || !b_is_new ||
        (a.kind != LINE_PUSH && a.kind != LINE_DIG)) {
        return false;
    }
    a.depth += a.kind == LINE_DIG;
    b.depth -= b.kind == LINE_DIG;
    first[0] = b;
    first[1] = a;
    lines->count--;
    return true;
}

static bool shorten_run(Lines *lines) {
    Line *last = &VEC_LAST(*lines);
    if (is(last, LINE_COVER, 1)) {
        last->kind = LINE_UNCOVER;
        return true;
    }
    if (last->kind == LINE_UNCOVER && last->depth > 1 && rotates(lines, last->depth, last->depth)) {
        lines->count -= last->depth - 1;
        VEC_LAST(*lines).kind = LINE_COVER;
        return true;
    }
    return (lines->count >= 3 && shorten_triple(lines)) ||
           (lines->count >= 2 && shorten_pair(lines));
}

// A program that fails a last check with no message of its own may as well reject.
static void fold_verdict(Lines *lines) {
    if (lines->count < 2) {
        return;
    }
    const Line *last = &VEC_LAST(*lines);
    if (last->kind != LINE_PUSH || !ir_is(last->value, 1) || !is_op(last - 1, IR_ASSERT) ||
        last[-1].message) {
        return;
    }
    lines->count -= 2;
    if (lines->count < 4) {
        return;
    }
    // `!; assert; X; !` becomes `X; ||; !`.
    Line *run = &lines->items[lines->count - 4];
    if (is_op(run, IR_NOT) && is_op(run + 1, IR_ASSERT) && !run[1].message &&
        run[2].kind == LINE_PUSH && is_op(run + 3, IR_NOT)) {
        run[0] = run[2];
        run[1] = op_line(IR_OR, run[0].span);
        run[2] = run[3];
        lines->count--;
    }
}

void code_tidy_lines(Code *code, CodeBlock *block) {
    Lines all = block->lines;
    Lines *lines = &block->lines;
    lines->count = 0;
    VEC_EACH (line, all) {
        lines->items[lines->count++] = *line;
        for (bool changed = true; changed;) {
            changed = lines->count > 0 && shorten_run(lines);
        }
    }
    if (block->ending == IR_EXIT) {
        fold_verdict(lines);
    }
    while (block->ending == IR_FAIL && lines->count && VEC_LAST(*lines).kind >= LINE_DIG) {
        lines->count--;
    }
    // A subroutine that ends by calling another lets that one return for it.
    if (block->ending == IR_RETURN && lines->count && VEC_LAST(*lines).kind == LINE_CALL) {
        block->ending = IR_JUMP;
        VEC_PUSH(code->arena, &block->targets, VEC_POP(lines).callee);
    }
}
