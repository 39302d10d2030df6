// Runs one program: its budget, stack, constants, scratch space and control flow.
#include "algorand/avm/machine/run.h"

void frame_push(Frame *frame, AvmValue value) {
    RUN_REQUIRE(frame->run, value.bytes.length <= AVM_MAX_BYTES,
                "a value would hold more than %d bytes", AVM_MAX_BYTES);
    RUN_REQUIRE(frame->run, frame->stack.count < MOST_STACK_VALUES,
                "the stack holds more than %d values", MOST_STACK_VALUES);
    VEC_PUSH(frame->run->arena, &frame->stack, value);
}

// The top `count` values, the deepest first.
static AvmValue *top(Frame *frame, size_t count) {
    RUN_REQUIRE(frame->run, count <= frame->stack.count,
                "`%s` needs %zu values, and the stack holds %zu",
                avm_opcodes[frame->instruction->op].name, count, frame->stack.count);
    return frame->stack.items + frame->stack.count - count;
}

static const AvmValue *pop(Frame *frame, size_t count) {
    const AvmValue *values = top(frame, count);
    frame->stack.count -= count;
    return values;
}

static AvmValue *frame_slot(Frame *frame, int offset) {
    RUN_REQUIRE(frame->run, frame->calls.count, "there is no frame outside a subroutine");
    const Call *call = &VEC_LAST(frame->calls);
    int64_t index = (int64_t)call->height + offset;
    RUN_REQUIRE(frame->run,
                index >= 0 && index < (int64_t)frame->stack.count &&
                    (!call->has_proto || -offset <= call->arguments),
                "the frame has no slot %d", offset);
    return &frame->stack.items[index];
}

static void match(Frame *frame) {
    size_t count = frame->instruction->targets.count;
    const AvmValue *cases = pop(frame, count + 1);
    for (size_t i = 0; i < count; i++) {
        if (avm_value_equal(cases[i], cases[count])) {
            frame->next = frame->instruction->targets.items[i];
            return;
        }
    }
}

// The instructions whose immediates say how much of the stack they use.
static bool op_shuffle(Frame *frame) {
    size_t count = frame->instruction->immediates[0];
    AvmValue *values;
    AvmValue moved;
    switch (frame->instruction->op) {
    case AVM_POPN:
        pop(frame, count);
        return true;
    case AVM_DUPN:
        for (moved = *top(frame, 1); count > 0; count--) {
            frame_push(frame, moved);
        }
        return true;
    case AVM_DIG:
        frame_push(frame, *top(frame, count + 1));
        return true;
    case AVM_BURY:
        RUN_REQUIRE(frame->run, count > 0, "`bury 0` always fails");
        values = top(frame, count + 1);
        *values = *pop(frame, 1);
        return true;
    case AVM_COVER:
        values = top(frame, count + 1);
        moved = values[count];
        memmove(values + 1, values, count * sizeof moved);
        values[0] = moved;
        return true;
    case AVM_UNCOVER:
        values = top(frame, count + 1);
        moved = values[0];
        memmove(values, values + 1, count * sizeof moved);
        values[count] = moved;
        return true;
    case AVM_MATCH:
        match(frame);
        return true;
    default:
        return false;
    }
}

static void push_listed(Frame *frame, AvmValueList list, uint64_t index, const char *what) {
    RUN_REQUIRE(frame->run, index < list.count, "there is no %s %" PRIu64, what, index);
    frame_push(frame, list.items[index]);
}

// `intc`, `bytec` and `arg`, each of which is followed in the table by its four short forms.
static bool op_listed(Frame *frame, AvmOp general, AvmValueList list, const char *what) {
    AvmOp op = frame->instruction->op;
    if (op < general || op > general + 4) {
        return false;
    }
    push_listed(frame, list, op == general ? frame->instruction->immediates[0] : op - general - 1,
                what);
    return true;
}

static AvmValue *scratch_slot(Frame *frame, uint64_t index) {
    RUN_REQUIRE(frame->run, index < SCRATCH_SLOTS, "there is no scratch slot %" PRIu64, index);
    return &frame->scratch[index];
}

static bool op_stack(Frame *frame, const AvmValue *in) {
    const AvmInstruction *instruction = frame->instruction;
    switch (instruction->op) {
    case AVM_INTCBLOCK:
        frame->integer_constants = instruction->constants;
        return true;
    case AVM_BYTECBLOCK:
        frame->byte_constants = instruction->constants;
        return true;
    case AVM_PUSHINT:
    case AVM_PUSHINTS:
    case AVM_PUSHBYTES:
    case AVM_PUSHBYTESS:
        VEC_EACH (constant, instruction->constants) {
            frame_push(frame, *constant);
        }
        return true;
    case AVM_ARGS:
        push_listed(frame, frame->transaction->signature_arguments, in[0].integer, "argument");
        return true;
    case AVM_POP:
        return true;
    case AVM_DUP2:
        frame_push(frame, in[0]);
        FALLTHROUGH;
    case AVM_SWAP:
        frame_push(frame, in[1]);
        frame_push(frame, in[0]);
        if (instruction->op == AVM_DUP2) {
            frame_push(frame, in[1]);
        }
        return true;
    case AVM_DUP:
        frame_push(frame, in[0]);
        frame_push(frame, in[0]);
        return true;
    case AVM_SELECT:
        frame_push(frame, in[in[2].integer != 0]);
        return true;
    case AVM_LOAD:
    case AVM_LOADS:
        frame_push(frame,
                   *scratch_slot(frame, instruction->op == AVM_LOAD ? instruction->immediates[0]
                                                                    : in[0].integer));
        return true;
    case AVM_STORE:
        frame->scratch[instruction->immediates[0]] = in[0];
        return true;
    case AVM_STORES:
        *scratch_slot(frame, in[0].integer) = in[1];
        return true;
    case AVM_FRAME_DIG:
        frame_push(frame, *frame_slot(frame, (int8_t)instruction->immediates[0]));
        return true;
    case AVM_FRAME_BURY:
        frame_push(frame, in[0]); // its own slot counts as part of the frame
        *frame_slot(frame, (int8_t)instruction->immediates[0]) = in[0];
        frame->stack.count--;
        return true;
    default:
        return op_listed(frame, AVM_INTC, frame->integer_constants, "integer constant") ||
               op_listed(frame, AVM_BYTEC, frame->byte_constants, "byte constant") ||
               op_listed(frame, AVM_ARG, frame->transaction->signature_arguments, "argument");
    }
}

static void declare_frame(Frame *frame) {
    RUN_REQUIRE(frame->run, frame->just_called,
                "`proto` must be the first instruction of a subroutine");
    Call *call = &VEC_LAST(frame->calls);
    call->has_proto = true;
    call->arguments = frame->instruction->immediates[0];
    call->results = frame->instruction->immediates[1];
    top(frame, call->arguments);
}

// The results are the values at the bottom of the frame, not those on top of the stack.
static void return_from_call(Frame *frame) {
    RUN_REQUIRE(frame->run, frame->calls.count, "`retsub` has no call to return from");
    Call call = VEC_POP(&frame->calls);
    if (call.has_proto) {
        RUN_REQUIRE(frame->run, frame->stack.count >= call.height + call.results,
                    "the subroutine leaves fewer than its %u results", call.results);
        AvmValue *base = frame->stack.items + call.height;
        memmove(base - call.arguments, base, call.results * sizeof(AvmValue));
        frame->stack.count = call.height - call.arguments + call.results;
    }
    frame->next = call.return_to;
}

static void branch(Frame *frame, bool taken, uint64_t which) {
    if (taken) {
        frame->next = frame->instruction->targets.items[which];
    }
}

static bool op_control(Frame *frame, const AvmValue *in) {
    AvmOp op = frame->instruction->op;
    switch (op) {
    case AVM_ERR:
        run_fail(frame->run, "the program reached `err`");
    case AVM_ASSERT:
        RUN_REQUIRE(frame->run, in[0].integer, "an assertion failed");
        return true;
    case AVM_RETURN:
        frame->stack.count = 0;
        frame_push(frame, in[0]);
        frame->next = (uint32_t)frame->program->instructions.count;
        return true;
    case AVM_B:
    case AVM_BZ:
    case AVM_BNZ:
        branch(frame, op == AVM_B || (in[0].integer != 0) == (op == AVM_BNZ), 0);
        return true;
    case AVM_SWITCH:
        branch(frame, in[0].integer < frame->instruction->targets.count, in[0].integer);
        return true;
    case AVM_CALLSUB:
        VEC_PUSH(frame->run->arena, &frame->calls, (Call){frame->next, frame->stack.count});
        branch(frame, true, 0);
        return true;
    case AVM_PROTO:
        declare_frame(frame);
        return true;
    case AVM_RETSUB:
        return_from_call(frame);
        return true;
    default:
        return false;
    }
}

static void charge(Frame *frame) {
    const AvmInstruction *instruction = frame->instruction;
    size_t depth = instruction->op == AVM_JSON_REF ? 2 : 1;
    size_t length = frame->stack.count >= depth ? top(frame, depth)->bytes.length : 0;
    uint64_t cost = avm_cost(instruction->op, instruction->immediates[0], length);
    Run *run = frame->run;
    run->budget -= (int64_t)cost;
    run->outcome.cost += cost;
    frame->transaction->cost += cost;
    run->outcome.out_of_budget = run->budget < 0;
    RUN_REQUIRE(run, run->budget >= 0, "the opcode budget is spent");
}

static void take_operands(Frame *frame, const AvmOpcode *opcode, AvmValue *in) {
    size_t count = strlen(opcode->takes);
    const AvmValue *values = pop(frame, count);
    for (size_t i = 0; i < count; i++) {
        RUN_REQUIRE(frame->run, opcode->takes[i] != (values[i].is_bytes ? 'i' : 'b'),
                    "operand %zu of `%s` must be %s", i + 1, opcode->name,
                    values[i].is_bytes ? "an integer" : "bytes");
        in[i] = values[i];
    }
}

static void step(Frame *frame) {
    static OpFamily *const families[] = {op_stack, op_control, op_number, op_bytes, op_transaction,
                                         op_state, op_box,     op_inner,  op_crypto};
    const AvmOpcode *opcode = &avm_opcodes[frame->instruction->op];
    RUN_REQUIRE(frame->run,
                opcode->mode & (frame->application ? AVM_MODE_APPLICATION : AVM_MODE_SIGNATURE),
                "`%s` cannot run in %s", opcode->name,
                frame->application ? "an application" : "a logic signature");
    charge(frame);
    if (op_shuffle(frame)) {
        return;
    }
    AvmValue in[MOST_OPERANDS] = {0};
    take_operands(frame, opcode, in);
    for (size_t i = 0; i < COUNT_OF(families); i++) {
        if (families[i](frame, in)) {
            return;
        }
    }
    run_fail_unsupported(frame->run, str_format(frame->run->arena, "`%s`", opcode->name).data);
}

const AvmProgram *run_decode(Run *run, Str bytecode) {
    Ledger *ledger = run->ledger;
    AvmProgram *program = map_get_str(&ledger->programs, bytecode);
    if (!program) {
        program = ARENA_NEW(ledger->arena, AvmProgram);
        bytecode = str_copy(ledger->arena, bytecode);
        AvmDecodeError error;
        RUN_REQUIRE(run, avm_decode(ledger->arena, bytecode, program, &error),
                    "a program is invalid at byte %u: %s", error.pc, error.message);
        map_put_str(ledger->arena, &ledger->programs, bytecode, program);
    }
    return program;
}

void run_program(Run *run, AvmGroup group, AvmTransaction *transaction, uint64_t application,
                 Str bytecode) {
    const AvmProgram *program = run_decode(run, bytecode);
    Frame *frame =
        ARENA_MAKE(run->arena, Frame, run, run->frame, run->frame ? run->frame->depth + 1 : 0,
                   group, transaction, application, bytecode, program);
    frame->stack.items = ARENA_NEW(run->arena, AvmValue); // so that `top` never offsets NULL
    run->frame = frame;
    while (frame->next < program->instructions.count) {
        frame->just_called = frame->instruction && frame->instruction->op == AVM_CALLSUB;
        frame->instruction = &program->instructions.items[frame->next++];
        if (run->options.observe) {
            AvmPlace place = {bytecode, application, frame->instruction->pc};
            run->options.observe(run->options.data, place, frame->instruction, frame->stack,
                                 frame->depth);
        }
        step(frame);
    }
    RUN_REQUIRE(run, frame->stack.count == 1 && !frame->stack.items[0].is_bytes,
                "a program must end with one integer on the stack");
    RUN_REQUIRE(run, frame->stack.items[0].integer, "the program rejected the transaction");
    if (application) {
        transaction->scratch = frame->scratch;
    }
    run->frame = frame->caller;
}
