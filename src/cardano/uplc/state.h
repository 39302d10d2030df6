// What a machine holds between steps. Private to this folder.
#pragma once

#include "cardano/uplc/machine.h"
#include "cardano/uplc/node.h"

// What to do with the value that comes back. `node` and `environment` are where to go on.
typedef enum {
    FRAME_APPLY,    // apply it to the argument of `node`
    FRAME_BIND,     // give it to the lambda at `node + offset`, whose environment is `held`
    FRAME_CALL,     // give it to `held`, which is no lambda
    FRAME_APPLY_TO, // apply it to `held`
    FRAME_FORCE,
    FRAME_CASE,
    FRAME_FIELD, // make it field `offset` of the constr `held`
    FRAME_DONE,
} FrameKind;

typedef struct {
    FrameKind kind;
    int32_t offset;
    const UplcNode *node;
    const Object *environment;
    const Object *held;
} Frame;

// One half of the heap: a block that is reused, and an arena for what does not fit there.
typedef struct {
    char *block;
    Arena *overflow;
} Space;

typedef VEC(Object *) ObjectStack;

enum {
    MAX_FORCES = 2
};

struct UplcMachine {
    UplcHeap heap;
    const Object **globals;
    Frame *frames_end;
    UplcBudget quick_cost; // of the builtins in quick.h, which is too small to overflow
    UplcBudget other_cost; // of starting, and of all other builtins

    // Where the main loop keeps its registers while it calls out.
    const UplcNode *node;
    const Object *environment;
    const Object *value;
    Frame *top;   // past the last frame
    int64_t fuel; // the steps until the next check of the budget and the heap

    int64_t granted_steps; // those taken, plus `fuel`
    Frame *frames;
    size_t global_capacity;
    Space spaces[2]; // the first is in use
    size_t collect_at;
    ObjectStack unscanned;

    Arena *arena;
    const UplcCostModel *model;
    const Object *empty_environment;
    const UplcRun *run;
    Arena *outcome_arena;
    UplcOutcome outcome;
    UplcBudget unit_costs[UPLC_BUILTIN_COUNT]; // when every argument has size 1
    const Object *bare_builtins[UPLC_BUILTIN_COUNT][MAX_FORCES + 1]; // by missing forces
};

// Steps until the run ends, from the saved registers and back to them.
void machine_loop(UplcMachine *machine);

// Ends the run. The result is NULL, for a builtin to return.
PRINTF_LIKE(3, 4)
const Object *machine_stop(UplcMachine *machine, UplcStatus status, const char *format, ...);

// These use the saved registers, and give false or NULL if they ended the run.
bool machine_check_budget(UplcMachine *machine);
bool machine_refuel(UplcMachine *machine);
const Object *machine_call(UplcMachine *machine, UplcBuiltin builtin,
                           const Object *const *arguments);

// Doubles the stack, and returns where `top` went.
Frame *machine_grow_stack(UplcMachine *machine, Frame *top);
// Fills in the charge's node and depth.
void machine_observe(const UplcMachine *machine, const UplcNode *node, const Frame *top,
                     UplcCharge charge);
// "a function", or "a constant of type `integer`".
const char *machine_describe(UplcMachine *machine, const Object *value);

void heap_start(UplcMachine *machine);
bool heap_is_full(const UplcMachine *machine);
// Moves all that the saved registers, the stack and the globals reach. Returns its size in bytes.
size_t heap_collect(UplcMachine *machine);
// Copies a value out of the heap, which is of no use afterwards for anything but more exports.
const Object *heap_export(UplcMachine *machine, Arena *arena, const Object *value);
