// Merges blocks of stack code that do the same, and puts the rest in an order with few jumps.
#include "algorand/avm/stack/code.h"

#define JUMP_BYTES 3
#define MAX_ROUNDS 4
// A shared ending costs an op to jump to, so it must save more than the jump takes.
#define MIN_SHARED_BYTES 7

static CodeBlock *standing_for(CodeBlock *block) {
    while (block->same) {
        block = block->same;
    }
    return block;
}

static void reach(Code *code, CodeBlocks *pending, CodeBlock **slot) {
    *slot = standing_for(*slot);
    if ((*slot)->references++ == 0) {
        VEC_PUSH(code->arena, pending, *slot);
    }
}

// Counts references, and drops the blocks that have none. The one where the program starts is
// first.
static void keep_reachable(Code *code) {
    CodeBlock *start = code->blocks.items[0];
    VEC_EACH (block, code->blocks) {
        (*block)->references = 0;
    }
    CodeBlocks pending = {0};
    reach(code, &pending, &start);
    while (pending.count) {
        CodeBlock *block = VEC_POP(&pending);
        VEC_EACH (target, block->targets) {
            reach(code, &pending, target);
        }
        VEC_EACH (line, block->lines) {
            if (line->callee) {
                reach(code, &pending, &line->callee);
            }
        }
    }
    uint32_t count = 0;
    VEC_EACH (block, code->blocks) {
        if ((*block)->references) {
            (*block)->index = count;
            code->blocks.items[count++] = *block;
        }
    }
    code->blocks.count = count;
}

static void skip_empty(Code *code) {
    for (size_t index = 1; index < code->blocks.count; index++) {
        CodeBlock *block = code->blocks.items[index];
        if (block->ending == IR_JUMP && !block->lines.count &&
            standing_for(block->targets.items[0]) != block) {
            block->same = block->targets.items[0];
        }
    }
    keep_reachable(code);
}

static size_t block_bytes(const CodeBlock *block) {
    size_t bytes = 1;
    VEC_EACH (line, block->lines) {
        bytes += code_line_bytes(line);
    }
    return bytes;
}

// Takes the place of a jump with its target, if nothing else needs that or it is no longer.
static void absorb_target(Code *code, CodeBlock *block) {
    while (block->ending == IR_JUMP && block->references) {
        CodeBlock *next = block->targets.items[0];
        bool is_short = next->ending >= IR_RETURN && block_bytes(next) <= JUMP_BYTES;
        if (next == block || (next->references > 1 && !is_short)) {
            return;
        }
        VEC_EACH (line, next->lines) {
            VEC_PUSH(code->arena, &block->lines, *line);
            if (line->callee && next->references > 1) {
                line->callee->references++;
            }
        }
        block->ending = next->ending;
        block->targets.count = 0;
        VEC_EACH (target, next->targets) {
            VEC_PUSH(code->arena, &block->targets, *target);
        }
        block->message = next->message;
        block->span = next->span;
        next->references--;
    }
}

static void add_text(Buffer *key, const char *text) {
    buffer_add_text(key, text ? text : "");
    buffer_add_byte(key, 0);
}

static void describe_line(Buffer *key, const Line *line) {
    const uintptr_t numbers[] = {line->kind, line->depth, (uintptr_t)line->value,
                                 (uintptr_t)line->callee};
    buffer_add(key, (Str){(const char *)numbers, sizeof(numbers)});
    add_text(key, line->name);
    add_text(key, line->immediates);
    add_text(key, line->message);
}

static void describe_ending(Buffer *key, const CodeBlock *block) {
    buffer_add_byte(key, block->ending);
    add_text(key, block->message);
    VEC_EACH (target, block->targets) {
        uintptr_t address = (uintptr_t)standing_for(*target);
        buffer_add(key, (Str){(const char *)&address, sizeof(address)});
    }
}

// The ends of blocks form a tree, in which the way to a node spells a run of lines backwards.
typedef struct {
    CodeBlock *owner; // the first block that ends so
    size_t length;
} Suffix;

// What is left of a block's entries in the tree once it has been cut.
typedef struct {
    CodeBlock *tail;
    size_t length; // of the tail, at the time
} Cut;

// The longest ending of the block that an earlier one has too. Enters the block's own.
static Suffix common_suffix(Arena *arena, Map *tree, CodeBlock *block) {
    Suffix longest = {0};
    const Suffix *node = NULL;
    for (size_t length = 0; length <= block->lines.count; length++) {
        Buffer key = {.arena = arena};
        uintptr_t parent = (uintptr_t)node;
        buffer_add(&key, (Str){(const char *)&parent, sizeof(parent)});
        if (length) {
            describe_line(&key, &block->lines.items[block->lines.count - length]);
        } else {
            describe_ending(&key, block);
        }
        void **slot = map_slot_str(arena, tree, buffer_str(&key));
        if (*slot) {
            longest = *(Suffix *)*slot;
        } else {
            *slot = ARENA_MAKE(arena, Suffix, block, length);
        }
        node = *slot;
    }
    return longest;
}

static void jump_instead(Code *code, CodeBlock *block, size_t length, CodeBlock *tail) {
    block->lines.count -= length;
    block->ending = IR_JUMP;
    block->message = NULL;
    block->targets = (CodeBlocks){0};
    VEC_PUSH(code->arena, &block->targets, tail);
}

// Gives a block that holds the last `length` lines of `block`, and its ending.
static CodeBlock *split_tail(Code *code, CodeBlock *block, size_t length) {
    if (length == block->lines.count) {
        return block;
    }
    CodeBlock *tail = arena_copy(code->arena, block, sizeof(*block));
    const Line *first = block->lines.items + block->lines.count - length;
    tail->lines = (Lines){arena_copy(code->arena, first, length * sizeof(Line)), length, length};
    tail->is_entry = false;
    jump_instead(code, block, length, tail);
    VEC_PUSH(code->arena, &code->blocks, tail);
    return tail;
}

static size_t shared_bytes(const CodeBlock *block, size_t length) {
    size_t bytes = block->ending == IR_JUMP ? JUMP_BYTES : 1 + 2 * block->targets.count;
    for (size_t back = 1; back <= length; back++) {
        const Line *line = &block->lines.items[block->lines.count - back];
        bytes +=
            line->kind == LINE_PUSH && line->value->kind == IR_CONSTANT ? 1 : code_line_bytes(line);
    }
    return bytes;
}

static bool is_worth_sharing(const CodeBlock *block, Suffix suffix) {
    bool is_whole =
        suffix.length == block->lines.count && (suffix.length || !suffix.owner->lines.count);
    return is_whole || (suffix.length && !block->loop_depth &&
                        shared_bytes(block, suffix.length) >= MIN_SHARED_BYTES);
}

static bool share_tails(Code *code) {
    Arena *arena = arena_create_child(code->arena);
    Map tree = {0};
    Map cuts = {0};
    for (size_t index = 0, count = code->blocks.count; index < count; index++) {
        CodeBlock *block = code->blocks.items[index];
        Suffix suffix = common_suffix(arena, &tree, block);
        const Cut *cut = suffix.owner ? map_get(&cuts, suffix.owner) : NULL;
        if (!suffix.owner || (cut && cut->length != suffix.length) ||
            !is_worth_sharing(block, suffix)) {
            continue;
        }
        if (!cut) {
            cut = ARENA_MAKE(arena, Cut, split_tail(code, suffix.owner, suffix.length),
                             suffix.length);
            map_put(arena, &cuts, suffix.owner, cut);
        }
        jump_instead(code, block, suffix.length, cut->tail);
        map_put(arena, &cuts, block, cut);
    }
    bool changed = cuts.entries.count > 0;
    arena_destroy(arena);
    return changed;
}

static bool try_to_follow(CodeBlock *block, CodeBlock *next) {
    if (block->follower || next->is_follower || next->index == 0) {
        return false;
    }
    // While chains are made, `same` leads towards the first block of one.
    CodeBlock *first = standing_for(block);
    if (block != first) {
        block->same = first;
    }
    if (first == next) {
        return false;
    }
    block->follower = next;
    next->is_follower = true;
    next->same = first;
    return true;
}

static bool is_loop_edge(const CodeBlock *block, const CodeBlock *next) {
    return next->index <= block->index && block->loop_depth && next->loop_depth;
}

// A jump back to the top of a loop goes first, which moves the loop's test to its end. Then come
// the blocks that have no other way to be reached or left, and last the other jumps.
static void make_chains(Code *code, int level) {
    for (int pass = level > 0 ? 0 : 1; pass < 4; pass++) {
        for (size_t position = 0; position < code->blocks.count; position++) {
            CodeBlock *block =
                code->blocks.items[pass == 0 ? code->blocks.count - 1 - position : position];
            size_t first =
                block->ending == IR_BRANCH || !block->targets.count ? 0 : block->targets.count - 1;
            for (size_t index = first; index < block->targets.count; index++) {
                CodeBlock *next = block->targets.items[index];
                bool fits = pass == 0 ? block->ending == IR_JUMP && is_loop_edge(block, next) &&
                                            next->ending == IR_BRANCH
                            : pass == 1 ? next->references == 1
                            : pass == 2 ? block->ending == IR_JUMP
                                        : true;
                if (fits && try_to_follow(block, next)) {
                    break;
                }
            }
        }
    }
}

void code_lay_out(Code *code, int level) {
    skip_empty(code);
    for (int round = 0; round < (level > 0 ? MAX_ROUNDS : 1); round++) {
        for (size_t index = 0; index < code->blocks.count; index++) {
            absorb_target(code, code->blocks.items[index]);
        }
        keep_reachable(code);
        for (size_t index = 0; level > 0 && index < code->blocks.count; index++) {
            code_tidy_lines(code, code->blocks.items[index]);
        }
        skip_empty(code);
        if (level == 0 || round + 1 == MAX_ROUNDS || !share_tails(code)) {
            break;
        }
        skip_empty(code);
    }
    make_chains(code, level);
    CodeBlocks ordered = {0};
    VEC_EACH (first, code->blocks) {
        for (CodeBlock *block = (*first)->is_follower ? NULL : *first; block;
             block = block->follower) {
            VEC_PUSH(code->arena, &ordered, block);
        }
    }
    code->blocks = ordered;
}
