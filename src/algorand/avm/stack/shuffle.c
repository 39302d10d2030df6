// Finds short code that rearranges the stack, for the edges between blocks.
//
// One plan always works: keep what is already in order, drop what is not wanted, and fetch the rest
// in turn. Before following it, a few moves that put a value straight in its place are tried, and
// taken as long as they make the whole cheaper. The search is thus bounded.
#include "algorand/avm/stack/code.h"

// Deeper changes than this just follow the plan.
#define MAX_SEARCHED 24

typedef struct {
    IrProgram *program;
    Arena *arena;
    IrValues target;
    uint32_t wanted; // the mark of the values in the target
} Shuffle;

typedef struct {
    IrValues stack;
    Lines *lines; // or NULL
    size_t cost;
} State;

Line code_fetch(Arena *arena, IrValues *stack, size_t position, bool moves) {
    IrValue *value = stack->items[position];
    Line line = {moves ? LINE_UNCOVER : LINE_DIG, (uint32_t)(stack->count - 1 - position)};
    if (moves) {
        memmove(stack->items + position, stack->items + position + 1,
                line.depth * sizeof(IrValue *));
        stack->count--;
    }
    VEC_PUSH(arena, stack, value);
    return line;
}

static void add(const Shuffle *shuffle, State *state, Line line) {
    if (line.depth == 0 && line.kind > LINE_DIG) {
        return;
    }
    state->cost += code_line_bytes(&line) + 1;
    if (state->lines) {
        VEC_PUSH(shuffle->program->arena, state->lines, line);
    }
}

static bool is_spare(const Shuffle *shuffle, const IrValue *value) {
    return !value || value->mark != shuffle->wanted;
}

static bool suits(const Shuffle *shuffle, const IrValue *value, size_t position) {
    if (position >= shuffle->target.count) {
        return false;
    }
    const IrValue *wanted = shuffle->target.items[position];
    return wanted ? value == wanted : is_spare(shuffle, value);
}

// The topmost position of a value from `first` up to `end`, or `end`.
static size_t position_of(IrValues stack, const IrValue *value, size_t first, size_t end) {
    for (size_t position = end; position-- > first;) {
        if (stack.items[position] == value) {
            return position;
        }
    }
    return end;
}

static void push_copy(const Shuffle *shuffle, State *state, IrValue *value) {
    if (value && !ir_is_free(value)) {
        size_t position = position_of(state->stack, value, 0, state->stack.count);
        CONTEXT_ASSERT(shuffle->program->context, position < state->stack.count);
        add(shuffle, state, code_fetch(shuffle->arena, &state->stack, position, false));
        return;
    }
    Line filler = state->stack.count ? (Line){LINE_DIG}
                                     : (Line){LINE_PUSH, .value = ir_uint(shuffle->program, 0)};
    add(shuffle, state, value ? (Line){LINE_PUSH, .value = value} : filler);
    VEC_PUSH(shuffle->arena, &state->stack, value);
}

typedef enum {
    FATE_DROPPED,
    FATE_KEPT,
    FATE_MOVED,
} Fate;

// Decides each slot's fate, and gives how many are kept where they are.
static size_t assign_fates(const Shuffle *shuffle, IrValues stack, uint8_t *fates) {
    size_t kept = 0;
    for (size_t position = 0; position < stack.count; position++) {
        if (suits(shuffle, stack.items[position], kept)) {
            fates[position] = FATE_KEPT;
            kept++;
        }
    }
    for (size_t next = kept; next < shuffle->target.count; next++) {
        for (size_t position = stack.count; position-- > 0;) {
            if (fates[position] == FATE_DROPPED && suits(shuffle, stack.items[position], next)) {
                fates[position] = FATE_MOVED;
                break;
            }
        }
    }
    return kept;
}

static void remove_slot(State *state, uint8_t *fates, size_t position) {
    size_t above = --state->stack.count - position;
    memmove(state->stack.items + position, state->stack.items + position + 1,
            above * sizeof(IrValue *));
    memmove(fates + position, fates + position + 1, above);
}

static void drop_slots(const Shuffle *shuffle, State *state, uint8_t *fates) {
    for (size_t end = state->stack.count; end > 0; end--) {
        uint32_t above = (uint32_t)(state->stack.count - end);
        uint32_t run = 0;
        for (; end > 0 && fates[end - 1] == FATE_DROPPED; end--, run++) {
            remove_slot(state, fates, end - 1);
        }
        if (above == 1 && run) {
            add(shuffle, state, (Line){LINE_BURY, run});
            run--;
        } else if (above < run) {
            for (uint32_t moved = 0; moved < above; moved++) {
                add(shuffle, state, (Line){LINE_COVER, above + run - 1});
            }
        } else {
            for (uint32_t moved = 0; moved < run; moved++) {
                add(shuffle, state, (Line){LINE_UNCOVER, above + moved});
            }
        }
        add(shuffle, state, (Line){LINE_POP, run});
        if (end == 0) {
            break;
        }
    }
}

static void follow_plan(const Shuffle *shuffle, State *state) {
    uint8_t *fates = arena_alloc(shuffle->arena, state->stack.count + shuffle->target.count + 1);
    size_t kept = assign_fates(shuffle, state->stack, fates);
    drop_slots(shuffle, state, fates);
    for (size_t next = kept; next < shuffle->target.count; next++) {
        size_t position = 0;
        while (position < state->stack.count &&
               (fates[position] != FATE_MOVED ||
                !suits(shuffle, state->stack.items[position], next))) {
            position++;
        }
        if (position < state->stack.count) {
            memmove(fates + position, fates + position + 1, state->stack.count - 1 - position);
            add(shuffle, state, code_fetch(shuffle->arena, &state->stack, position, true));
        } else {
            push_copy(shuffle, state, shuffle->target.items[next]);
        }
        fates[state->stack.count - 1] = FATE_KEPT;
    }
}

// Puts the top value at a position, over what is there or under it. With `fetches`, it first
// pushes the value that belongs there.
typedef struct {
    size_t position;
    bool overwrites;
    bool fetches;
} Move;

static bool make_move(const Shuffle *shuffle, State *state, Move move) {
    IrValues *stack = &state->stack;
    if (move.position + !move.fetches >= stack->count || move.position >= shuffle->target.count ||
        (move.overwrites && !is_spare(shuffle, stack->items[move.position]))) {
        return false;
    }
    if (move.fetches) {
        push_copy(shuffle, state, shuffle->target.items[move.position]);
    }
    IrValue *top = VEC_LAST(*stack);
    uint32_t depth = (uint32_t)(stack->count - 1 - move.position);
    if (move.overwrites) {
        stack->count--;
    } else {
        memmove(stack->items + move.position + 1, stack->items + move.position,
                depth * sizeof(IrValue *));
    }
    stack->items[move.position] = top;
    add(shuffle, state, (Line){move.overwrites ? LINE_BURY : LINE_COVER, depth});
    return true;
}

static size_t cost_after(const Shuffle *shuffle, const State *state, const Move *move) {
    State trial = {ir_values(shuffle->arena, state->stack.items, state->stack.count)};
    if (move && !make_move(shuffle, &trial, *move)) {
        return SIZE_MAX;
    }
    follow_plan(shuffle, &trial);
    return trial.cost;
}

static bool improve(const Shuffle *shuffle, State *state) {
    IrValues stack = state->stack;
    size_t first = 0;
    while (first < stack.count && suits(shuffle, stack.items[first], first)) {
        first++;
    }
    if (first == stack.count || stack.count - first > MAX_SEARCHED) {
        return false;
    }
    size_t home = position_of(shuffle->target, VEC_LAST(stack), first, shuffle->target.count);
    const Move moves[] = {{home, true},   {home, false},       {first, true},
                          {first, false}, {first, true, true}, {first, false, true}};
    const Move *best = NULL;
    size_t least = cost_after(shuffle, state, NULL);
    for (size_t index = 0; index < COUNT_OF(moves); index++) {
        size_t cost = cost_after(shuffle, state, &moves[index]);
        best = cost < least ? &moves[index] : best;
        least = MIN(least, cost);
    }
    return best && make_move(shuffle, state, *best);
}

size_t code_shuffle(IrProgram *program, IrValues from, IrValues to, Lines *lines) {
    if (from.count == to.count &&
        (!to.count || memcmp(from.items, to.items, to.count * sizeof(IrValue *)) == 0)) {
        return 0;
    }
    Shuffle shuffle = {program, arena_create_child(program->arena), to, ++program->mark};
    VEC_EACH (value, to) {
        if (*value) {
            (*value)->mark = shuffle.wanted;
        }
    }
    State state = {ir_values(shuffle.arena, from.items, from.count), lines};
    for (bool improved = true; improved;) {
        improved = improve(&shuffle, &state);
    }
    follow_plan(&shuffle, &state);
    arena_destroy(shuffle.arena);
    return state.cost;
}
