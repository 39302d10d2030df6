// The machine's main loop.
//
// It takes the CEK machine's steps in the same order, but skips the frames and closures that would
// be undone at once. Every function here is inlined into one loop, so that the registers are real.
#include "cardano/uplc/quick.h"

typedef struct {
    UplcMachine *machine;
    const UplcNode *node;
    const Object *environment;
    const Object *value;
    Frame *top;
    int64_t fuel;
    bool is_observed; // a constant in each copy of the loop
} Registers;

typedef enum {
    NEXT_COMPUTE, // `node` in `environment`
    NEXT_APPLY,   // `value` to the argument of `node`, and then to those of its outer nodes
    NEXT_RETURN,  // `value` to the top frame
    NEXT_STOP,
} Next;

ALWAYS_INLINE void save(const Registers *self) {
    UplcMachine *machine = self->machine;
    machine->node = self->node;
    machine->environment = self->environment;
    machine->value = self->value;
    machine->top = self->top;
    machine->fuel = self->fuel;
}

// After a call that may have collected the heap.
ALWAYS_INLINE void reload(Registers *self) {
    self->environment = self->machine->environment;
    self->value = self->machine->value;
    self->fuel = self->machine->fuel;
}

// One step for each of `count` consecutive nodes.
ALWAYS_INLINE void charge(Registers *self, const UplcNode *node, uint32_t count) {
    self->fuel -= count;
    for (uint32_t i = 0; self->is_observed && i < count; i++) {
        machine_observe(self->machine, node + i, self->top,
                        (UplcCharge){.cost = self->machine->model->step});
    }
}

ALWAYS_INLINE void push(Registers *self, FrameKind kind, const Object *held, ptrdiff_t offset) {
    if (UNLIKELY(self->top == self->machine->frames_end)) {
        self->top = machine_grow_stack(self->machine, self->top);
    }
    *self->top++ = (Frame){kind, (int32_t)offset, self->node, self->environment, held};
}

ALWAYS_INLINE Next refuse(Registers *self, const char *action, const Object *value) {
    machine_stop(self->machine, UPLC_FAILED, "cannot %s %s", action,
                 machine_describe(self->machine, value));
    return NEXT_STOP;
}

// Goes into the body of a closure. Every loop does, so the budget and the heap are checked here.
ALWAYS_INLINE Next enter(Registers *self, const UplcNode *body, const Object *environment) {
    self->node = body;
    self->environment = environment;
    self->value = NULL;
    if (LIKELY(self->fuel >= 0)) {
        return NEXT_COMPUTE;
    }
    save(self);
    bool goes_on = machine_refuel(self->machine);
    reload(self);
    return goes_on ? NEXT_COMPUTE : NEXT_STOP;
}

ALWAYS_INLINE bool is_atom(const UplcNode *node) {
    return node->op <= OP_BUILTIN;
}

ALWAYS_INLINE const Object *atom(Registers *self, const UplcNode *node) {
    UplcMachine *machine = self->machine;
    charge(self, node, 1);
    if (node->op == OP_LOCAL) {
        return environment_find(self->environment, node);
    }
    if (node->op == OP_GLOBAL) {
        return machine->globals[node->count];
    }
    if (node->op == OP_CONSTANT) {
        return node->constant;
    }
    if (node->op == OP_BUILTIN) {
        return machine->bare_builtins[node->builtin][uplc_builtins[node->builtin].forces];
    }
    Object *closure =
        object_new(&machine->heap, node->op == OP_LAMBDA ? OBJECT_LAMBDA : OBJECT_DELAY, 0, 2);
    closure->words[0].node = node;
    closure->words[1].object = self->environment;
    return closure;
}

ALWAYS_INLINE const Object *bind(Registers *self, const UplcNode *lambda, const Object *scope,
                                 const Object *value) {
    return environment_bind(&self->machine->heap, self->machine->globals, lambda, scope, value);
}

// Gives a lambda the argument of `node`, which is `argument` if that is known, and gives the
// lambdas directly inside it those of the outer applications.
ALWAYS_INLINE Next feed_lambda(Registers *self, const UplcNode *lambda, const Object *scope,
                               const Object *argument) {
    for (;;) {
        if (!argument) {
            const UplcNode *operand = self->node + self->node->argument;
            if (!is_atom(operand)) {
                push(self, FRAME_BIND, scope, lambda - self->node);
                self->node = operand;
                return NEXT_COMPUTE;
            }
            argument = atom(self, operand);
        }
        scope = bind(self, lambda++, scope, argument);
        if (!self->node->has_outer) {
            return enter(self, lambda, scope);
        }
        self->node--;
        if (lambda->op != OP_LAMBDA) {
            push(self, FRAME_APPLY, NULL, 0);
            return enter(self, lambda, scope);
        }
        charge(self, lambda, 1);
        argument = NULL;
    }
}

ALWAYS_INLINE Next call(Registers *self, UplcBuiltin builtin, const Object *const *arguments) {
    UplcMachine *machine = self->machine;
    self->value = quick_call(machine, builtin, arguments);
    if (LIKELY(self->value)) {
        UplcBudget cost = machine->unit_costs[builtin];
        machine->quick_cost.cpu += cost.cpu;
        machine->quick_cost.memory += cost.memory;
        if (self->is_observed) {
            machine_observe(
                machine, self->node, self->top,
                (UplcCharge){
                    .is_call = true, .builtin = builtin, .cost = cost, .arguments = arguments});
        }
    } else {
        save(self);
        machine->value = machine_call(machine, builtin, arguments);
        reload(self);
    }
    if (UNLIKELY(!self->value)) {
        return NEXT_STOP;
    }
    if (LIKELY(!self->node->has_outer)) {
        return NEXT_RETURN;
    }
    self->node--;
    return NEXT_APPLY;
}

ALWAYS_INLINE const Object *extend_partial(Registers *self, const Object *partial,
                                           const Object *const *arguments, size_t count) {
    if (count == object_size(partial)) {
        return partial;
    }
    Object *longer = object_new(&self->machine->heap, OBJECT_PARTIAL, count, 1 + count);
    longer->words[0] = partial->words[0];
    for (size_t i = 0; i < count; i++) {
        longer->words[1 + i].object = arguments[i];
    }
    return longer;
}

ALWAYS_INLINE bool takes_builtin_arguments(const Object *function) {
    return object_kind(function) == OBJECT_PARTIAL && partial_missing_forces(function) == 0;
}

// As feed_lambda, for a builtin that has had its forces.
ALWAYS_INLINE Next feed_builtin(Registers *self, const Object *partial, const Object *argument) {
    const Object *arguments[UPLC_MAX_ARITY];
    UplcBuiltin builtin = partial_builtin(partial);
    size_t count = object_size(partial);
    for (size_t i = 0; i < count && i < UPLC_MAX_ARITY; i++) {
        arguments[i] = partial->words[1 + i].object;
    }
    for (;;) {
        if (!argument) {
            const UplcNode *operand = self->node + self->node->argument;
            if (!is_atom(operand)) {
                push(self, FRAME_CALL, extend_partial(self, partial, arguments, count), 0);
                self->node = operand;
                return NEXT_COMPUTE;
            }
            argument = atom(self, operand);
        }
        arguments[count++] = argument;
        if (count == uplc_builtins[builtin].arity) {
            return call(self, builtin, arguments);
        }
        if (!self->node->has_outer) {
            self->value = extend_partial(self, partial, arguments, count);
            return NEXT_RETURN;
        }
        self->node--;
        argument = NULL;
    }
}

ALWAYS_INLINE Next apply(Registers *self, const Object *function, const Object *argument) {
    if (object_kind(function) == OBJECT_LAMBDA) {
        return feed_lambda(self, function->words[0].node, function->words[1].object, argument);
    }
    if (LIKELY(takes_builtin_arguments(function))) {
        return feed_builtin(self, function, argument);
    }
    if (argument) {
        return refuse(self, "apply", function);
    }
    // The argument comes first even so: it may trace.
    push(self, FRAME_CALL, function, 0);
    self->node += self->node->argument;
    return NEXT_COMPUTE;
}

ALWAYS_INLINE Next force(Registers *self) {
    const Object *value = self->value;
    if (object_kind(value) == OBJECT_DELAY) {
        return enter(self, value->words[0].node + 1, value->words[1].object);
    }
    if (UNLIKELY(object_kind(value) != OBJECT_PARTIAL || partial_missing_forces(value) == 0)) {
        return refuse(self, "force", value);
    }
    self->value =
        self->machine->bare_builtins[partial_builtin(value)][partial_missing_forces(value) - 1];
    return NEXT_RETURN;
}

// Fills the constr of `node` from field `done` on. Nothing else can see it before it is whole.
ALWAYS_INLINE Next fill_constr(Registers *self, Object *constr, uint32_t done) {
    const UplcNode *node = self->node;
    for (; done < node->count; done++) {
        const UplcNode *field = node + node->items->offsets[done];
        if (!is_atom(field)) {
            push(self, FRAME_FIELD, constr, done);
            self->node = field;
            return NEXT_COMPUTE;
        }
        constr->words[1 + done].object = atom(self, field);
    }
    self->value = constr;
    return NEXT_RETURN;
}

// The branch that a `case` takes, and the values that it is applied to.
typedef struct {
    uint64_t branch;
    const Word *fields;
    size_t count;
} Selection;

#define NO_BRANCH ((Selection){.branch = UINT64_MAX})

ALWAYS_INLINE Selection select_for_constant(const Object *value, uint32_t branches) {
    switch (object_kind(value)) {
    case OBJECT_INTEGER:
        return is_small(value) ? (Selection){.branch = (uint64_t)small_value(value)} : NO_BRANCH;
    case OBJECT_BOOL:
        return branches <= 2 ? (Selection){.branch = object_size(value)} : NO_BRANCH;
    case OBJECT_UNIT:
        return branches == 1 ? (Selection){0} : NO_BRANCH;
    case OBJECT_NIL:
        return branches == 2 ? (Selection){.branch = 1} : NO_BRANCH;
    case OBJECT_CONS:
        return branches <= 2 ? (Selection){0, value->words + 1, 2} : NO_BRANCH;
    case OBJECT_PAIR:
        return branches == 1 ? (Selection){0, value->words + 1, 2} : NO_BRANCH;
    default:
        return NO_BRANCH;
    }
}

ALWAYS_INLINE Next take_branch(Registers *self) {
    const UplcNode *node = self->node;
    const Object *value = self->value;
    Selection chosen = NO_BRANCH;
    if (object_kind(value) == OBJECT_CONSTR) {
        chosen = (Selection){value->words[0].bits, value->words + 1, object_size(value)};
    } else if (LIKELY(self->machine->model->target.protocol >= 11)) {
        chosen = select_for_constant(value, node->count);
    } else {
        return refuse(self, "use `case`, before protocol 11, on", value);
    }
    if (UNLIKELY(chosen.branch >= node->count)) {
        return refuse(self, "choose one of these branches for", value);
    }
    const UplcNode *branch = node + node->items->offsets[chosen.branch];
    size_t used = 0;
    for (; used < chosen.count && branch->op == OP_LAMBDA; used++) {
        charge(self, branch, 1);
        self->environment = bind(self, branch++, self->environment, chosen.fields[used].object);
    }
    while (chosen.count > used) {
        push(self, FRAME_APPLY_TO, chosen.fields[--chosen.count].object, 0);
    }
    self->node = branch;
    return NEXT_COMPUTE;
}

ALWAYS_INLINE Next compute_application(Registers *self) {
    const UplcNode *head = self->node + self->node->count;
    charge(self, self->node, self->node->count);
    self->node = head - 1;
    if (head->op == OP_LAMBDA) {
        charge(self, head, 1);
        return feed_lambda(self, head, self->environment, NULL);
    }
    if (is_atom(head)) {
        self->value = atom(self, head);
        return NEXT_APPLY;
    }
    push(self, FRAME_APPLY, NULL, 0);
    self->node = head;
    return NEXT_COMPUTE;
}

ALWAYS_INLINE Next start_constr(Registers *self) {
    const UplcNode *node = self->node;
    Object *constr = object_new(&self->machine->heap, OBJECT_CONSTR, node->count, 1 + node->count);
    constr->words[0].bits = node->items->tag;
    // The collector may look at the fields that are still to come.
    for (uint32_t i = 0; i < node->count; i++) {
        constr->words[1 + i].object = &object_unit;
    }
    return fill_constr(self, constr, 0);
}

ALWAYS_INLINE Next compute(Registers *self) {
    const UplcNode *node = self->node;
    if (node->op == OP_APPLY) {
        return compute_application(self);
    }
    if (is_atom(node)) {
        self->value = atom(self, node);
        return NEXT_RETURN;
    }
    charge(self, node, 1);
    if (node->op == OP_CONSTR) {
        return start_constr(self);
    }
    if (UNLIKELY(node->op == OP_ERROR)) {
        machine_stop(self->machine, UPLC_FAILED, "the validator crashed / exited prematurely");
        return NEXT_STOP;
    }
    if (is_atom(node + 1)) {
        self->value = atom(self, node + 1);
        return node->op == OP_FORCE ? force(self) : take_branch(self);
    }
    push(self, node->op == OP_FORCE ? FRAME_FORCE : FRAME_CASE, NULL, 0);
    self->node++;
    return NEXT_COMPUTE;
}

ALWAYS_INLINE Next resume(Registers *self) {
    const Frame *frame = --self->top;
    self->node = frame->node;
    self->environment = frame->environment;
    switch (frame->kind) {
    case FRAME_APPLY:
        return NEXT_APPLY;
    case FRAME_BIND:
        return feed_lambda(self, frame->node + frame->offset, frame->held, self->value);
    case FRAME_CALL:
    case FRAME_APPLY_TO: {
        bool holds_function = frame->kind == FRAME_CALL;
        return apply(self, holds_function ? frame->held : self->value,
                     holds_function ? self->value : frame->held);
    }
    case FRAME_FORCE:
        return force(self);
    case FRAME_CASE:
        return take_branch(self);
    case FRAME_FIELD: {
        Object *constr = (Object *)frame->held;
        constr->words[1 + frame->offset].object = self->value;
        return fill_constr(self, constr, (uint32_t)frame->offset + 1);
    }
    case FRAME_DONE:
        return NEXT_STOP;
    }
    __builtin_unreachable();
}

ALWAYS_INLINE void loop(UplcMachine *machine, bool is_observed) {
    Registers self = {machine,      machine->node, machine->environment, NULL,
                      machine->top, machine->fuel, is_observed};
    Next next = NEXT_COMPUTE;
    while (next != NEXT_STOP) {
        while (next == NEXT_COMPUTE) {
            next = compute(&self);
        }
        while (next == NEXT_APPLY) {
            next = apply(&self, self.value, NULL);
        }
        while (next == NEXT_RETURN) {
            next = resume(&self);
        }
    }
    save(&self);
}

void machine_loop(UplcMachine *machine) {
    if (machine->run->observer) {
        loop(machine, true);
    } else {
        loop(machine, false);
    }
}
