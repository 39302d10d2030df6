// Starts and ends runs, and does what the main loop in step.c leaves to rare occasions.
#include "cardano/uplc/price.h"
#include "cardano/uplc/state.h"
#include "cardano/uplc/text.h"

enum {
    FIRST_FRAME_COUNT = 1024,
    // Steps are only counted, and priced this often. Costs only grow, so a run that went over its
    // budget between two checks is still over it at the second.
    STEPS_PER_CHECK = 2048,
};

UplcMachine *uplc_machine_create(Arena *arena, UplcTarget target) {
    static const int64_t unit_sizes[UPLC_MAX_ARITY] = {1, 1, 1, 1, 1, 1};
    UplcMachine *machine = ARENA_NEW(arena, UplcMachine);
    machine->arena = arena;
    machine->model = uplc_cost_model(arena, target);
    machine->empty_environment = environment_empty(arena);
    machine->frames = arena_alloc_raw(arena, FIRST_FRAME_COUNT * sizeof(Frame));
    machine->frames_end = machine->frames + FIRST_FRAME_COUNT;
    for (uint64_t builtin = 0; builtin < UPLC_BUILTIN_COUNT; builtin++) {
        machine->unit_costs[builtin] =
            uplc_builtin_cost(machine->model, (UplcBuiltin)builtin, unit_sizes);
        for (uint64_t forces = 0; forces <= uplc_builtins[builtin].forces; forces++) {
            Object *bare = object_new(UPLC_HEAP(arena), OBJECT_PARTIAL, 0, 1);
            bare->words[0].bits = builtin | forces << 8;
            machine->bare_builtins[builtin][forces] = bare;
        }
    }
    return machine;
}

const Object *machine_stop(UplcMachine *machine, UplcStatus status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    machine->outcome.error = str_vformat(machine->outcome_arena, format, arguments).data;
    va_end(arguments);
    machine->outcome.status = status;
    return NULL;
}

const char *machine_describe(UplcMachine *machine, const Object *value) {
    if (object_is_constant(value)) {
        Buffer out = {.arena = machine->outcome_arena};
        buffer_add_text(&out, "a constant of type `");
        uplc_print_type(uplc_constant_type(value), &out);
        buffer_add_byte(&out, '`');
        return buffer_str(&out).data;
    }
    switch (object_kind(value)) {
    case OBJECT_LAMBDA:
        return "a function";
    case OBJECT_DELAY:
        return "a delayed term";
    case OBJECT_CONSTR:
        return "a `constr`";
    default:
        return str_format(machine->outcome_arena, "`%s`, which awaits %s",
                          uplc_builtins[partial_builtin(value)].name,
                          partial_missing_forces(value) ? "a `force`" : "an argument")
            .data;
    }
}

static UplcBudget total_cost(const UplcMachine *machine) {
    int64_t steps = machine->granted_steps - machine->fuel;
    UplcBudget step = machine->model->step;
    UplcBudget cost = {machine->quick_cost.cpu + steps * step.cpu,
                       machine->quick_cost.memory + steps * step.memory};
    return budget_add(cost, machine->other_cost);
}

bool machine_check_budget(UplcMachine *machine) {
    UplcBudget cost = total_cost(machine);
    UplcBudget budget = machine->run->budget;
    if (cost.cpu <= budget.cpu && cost.memory <= budget.memory) {
        return true;
    }
    bool cpu = cost.cpu > budget.cpu;
    return machine_stop(machine, UPLC_OVER_BUDGET, "execution went over its budget of %lld %s",
                        (long long)(cpu ? budget.cpu : budget.memory), cpu ? "cpu" : "mem");
}

bool machine_refuel(UplcMachine *machine) {
    if (!machine_check_budget(machine)) {
        return false;
    }
    machine->granted_steps += STEPS_PER_CHECK - machine->fuel;
    machine->fuel = STEPS_PER_CHECK;
    size_t live = (size_t)(machine->top - machine->frames) * sizeof(Frame);
    if (heap_is_full(machine)) {
        live = heap_collect(machine);
    }
    return live <= LIMIT_UPLC_LIVE_BYTES ||
           machine_stop(machine, UPLC_UNSUPPORTED, "the program holds more than %zu MiB of data",
                        LIMIT_UPLC_LIVE_BYTES >> 20);
}

Frame *machine_grow_stack(UplcMachine *machine, Frame *top) {
    size_t count = (size_t)(top - machine->frames);
    machine->frames = arena_grow(machine->arena, machine->frames, count * sizeof(Frame),
                                 2 * count * sizeof(Frame));
    machine->frames_end = machine->frames + 2 * count;
    return machine->frames + count;
}

void machine_observe(const UplcMachine *machine, const UplcNode *node, const Frame *top,
                     UplcCharge charge) {
    charge.node = (size_t)(node - machine->run->code->nodes);
    charge.depth = (size_t)(top - machine->frames);
    machine->run->observer(machine->run->observer_data, &charge);
}

// The ledger refuses such a script before it runs any of it.
static bool check_builtins(UplcMachine *machine) {
    const UplcCode *code = machine->run->code;
    UplcTarget target = machine->model->target;
    if (code->protocols[target.plutus - PLUTUS_V1] <= target.protocol) {
        return true;
    }
    const UplcNode *node = code->nodes;
    while (node->op != OP_BUILTIN ||
           uplc_builtin_protocol(node->builtin, target.plutus) <= target.protocol) {
        node++;
    }
    machine->node = node;
    return machine_stop(machine, UPLC_FAILED, "Plutus V%d has `%s` only from protocol %d",
                        (int)target.plutus, uplc_builtins[node->builtin].name,
                        uplc_builtin_protocol(node->builtin, target.plutus));
}

static void start_run(UplcMachine *machine) {
    const UplcRun *run = machine->run;
    size_t globals = run->code->global_count;
    if (globals >= machine->global_capacity) {
        machine->global_capacity = 2 * globals + 1;
        machine->globals = ARENA_ARRAY(machine->arena, const Object *, machine->global_capacity);
    }
    memset((void *)machine->globals, 0, globals * sizeof(Object *));
    heap_start(machine);

    machine->node = run->code->nodes;
    machine->environment = machine->empty_environment;
    machine->value = NULL;
    machine->top = machine->frames;
    *machine->top++ = (Frame){.kind = FRAME_DONE, .node = machine->node};
    for (size_t i = run->argument_count; i-- > 0;) {
        if (machine->top == machine->frames_end) {
            machine->top = machine_grow_stack(machine, machine->top);
        }
        *machine->top++ =
            (Frame){.kind = FRAME_APPLY_TO, .node = machine->node, .held = run->arguments[i]};
    }
    machine->quick_cost = (UplcBudget){0};
    machine->other_cost = machine->model->start;
    machine->fuel = STEPS_PER_CHECK;
    // Each argument stands for an application and a constant.
    machine->granted_steps = STEPS_PER_CHECK + 2 * (int64_t)run->argument_count;
}

static void export_result(UplcMachine *machine) {
    Arena *arena = machine->outcome_arena;
    const UplcCode *code = machine->run->code;
    bool is_constant = object_is_constant(machine->value);
    if (!is_constant && !machine->run->wants_term) {
        return;
    }
    const Object *result = heap_export(machine, arena, machine->value);
    machine->outcome.constant = is_constant ? result : NULL;
    if (machine->run->wants_term) {
        for (size_t i = 0; !is_constant && i < code->global_count; i++) {
            machine->globals[i] = heap_export(machine, arena, machine->globals[i]);
        }
        machine->outcome.term = uplc_read_back(arena, code, machine->globals, result);
    }
}

UplcOutcome uplc_evaluate(UplcMachine *machine, Arena *arena, const UplcRun *run) {
    machine->run = run;
    machine->outcome_arena = arena;
    machine->outcome = (UplcOutcome){.status = UPLC_SUCCEEDED};
    start_run(machine);
    if (check_builtins(machine)) {
        machine_loop(machine);
        machine_check_budget(machine);
    }
    UplcOutcome *outcome = &machine->outcome;
    outcome->cost = total_cost(machine);
    if (outcome->status == UPLC_SUCCEEDED) {
        export_result(machine);
    } else {
        outcome->error_node = (size_t)(machine->node - run->code->nodes);
        if (run->code->origins) {
            outcome->error_span = run->code->origins[outcome->error_node]->span;
        }
    }
    return *outcome;
}
