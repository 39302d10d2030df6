// The run-time half of a plan.
#include "field/front/runner.h"

#include <stdlib.h>

// A call that needs no more memory than this makes no allocation.
#define SMALL_CALL_BYTES 4096

struct FieldRunner {
    const FieldPlan *plan;
    Kernel **kernels; // one for each launch; NULL to interpret
    size_t call_bytes;
};

static void destroy_kernel(void *kernel) {
    kernel_destroy(kernel);
}

FieldRunner *field_runner_create(Context *context, const FieldPlan *plan, KernelRuntime *runtime) {
    FieldRunner *runner = ARENA_MAKE(context->arena, FieldRunner, .plan = plan);
    runner->kernels =
        runtime ? ARENA_ARRAY(context->arena, Kernel *, plan->launches.count + 1) : NULL;
    runner->call_bytes = plan->bounds.stencil->nodes.count * sizeof(Scalar);
    for (size_t index = 0; index < plan->launches.count; index++) {
        const PlanLaunch *launch = &plan->launches.items[index];
        runner->call_bytes += sizeof(KernelCall) + launch->fields.count * sizeof(FieldView) +
                              launch->scalars.count * sizeof(Scalar) +
                              launch->tables.count * sizeof(TableView) +
                              launch->outputs.count * sizeof(OutputView);
        if (runtime) {
            runner->kernels[index] = kernel_create(runtime, launch->stencil);
            if (!runner->kernels[index]) {
                trap_raise(&context->trap, TRAP_OUT_OF_MEMORY);
            }
            arena_defer(context->arena, destroy_kernel, runner->kernels[index]);
        }
    }
    return runner;
}

static void *take(char **memory, size_t count, size_t size) {
    void *taken = *memory;
    *memory += count * size;
    return taken;
}

static Scalar evaluate_node(const PlanLaunch *bounds, const ItirNode *node, const SlotValue *slots,
                            const Scalar *values) {
    Scalar operands[3] = {0};
    DType dtype = node->dtype;
    for (size_t index = 0; index < node->operand_count; index++) {
        operands[index] = values[node->operands[index]->id];
        dtype = node->operands[index]->dtype;
    }
    switch (node->kind) {
    case ITIR_SCALAR:
        return slots[bounds->scalars.items[node->index]].scalar;
    case ITIR_IF:
        return operands[0].integer ? operands[1] : operands[2];
    case ITIR_APPLY:
        return node->op == SCALAR_CAST ? scalar_cast(operands[0], dtype, node->dtype)
                                       : scalar_apply(node->op, dtype, operands);
    default: // a literal, or a field that only shares a tuple with a bound
        return node->value;
    }
}

// As in Python, a negative bound counts from the end, and none lies outside.
static int64_t slice_bound(IndexRange whole, int64_t bound) {
    int64_t length = range_length(whole);
    return whole.start + (bound < 0 ? MAX(length + bound, 0) : MIN(bound, length));
}

static void place_output(const FieldPlan *plan, const PlanOutput *output, const Scalar *bounds,
                         OutputView *view) {
    for (int axis = 0; axis < plan->slots.items[output->slot].dims.rank; axis++) {
        IndexRange whole = view->field.ranges[axis];
        const ItirNode *start = output->starts[axis];
        const ItirNode *stop = output->stops[axis];
        if (output->extent == EXTENT_DOMAIN) {
            view->domain[axis] = (IndexRange){bounds[start->id].integer, bounds[stop->id].integer};
        } else if (output->extent == EXTENT_SLICE) {
            view->domain[axis] =
                (IndexRange){start ? slice_bound(whole, bounds[start->id].integer) : whole.start,
                             stop ? slice_bound(whole, bounds[stop->id].integer) : whole.stop};
        }
    }
}

static KernelCall gather(const FieldPlan *plan, const PlanLaunch *launch, const SlotValue *slots,
                         const TableView *given_tables, const Scalar *bounds, char **memory) {
    FieldView *fields = take(memory, launch->fields.count, sizeof(FieldView));
    Scalar *scalars = take(memory, launch->scalars.count, sizeof(Scalar));
    TableView *tables = take(memory, launch->tables.count, sizeof(TableView));
    OutputView *outputs = take(memory, launch->outputs.count, sizeof(OutputView));
    for (size_t index = 0; index < launch->fields.count; index++) {
        fields[index] = slots[launch->fields.items[index]].view.field;
    }
    for (size_t index = 0; index < launch->scalars.count; index++) {
        scalars[index] = slots[launch->scalars.items[index]].scalar;
    }
    for (size_t index = 0; index < launch->tables.count; index++) {
        tables[index] = given_tables[launch->tables.items[index]];
    }
    for (size_t index = 0; index < launch->outputs.count; index++) {
        const PlanOutput *output = &launch->outputs.items[index];
        outputs[index] = slots[output->slot].view;
        place_output(plan, output, bounds, &outputs[index]);
    }
    return (KernelCall){fields, scalars, tables, outputs};
}

static bool launch_all(const FieldRunner *runner, const KernelCall *calls, KernelError *error) {
    size_t count = runner->plan->launches.count;
    // Running the first statement checks it, so only the later ones need a check beforehand.
    for (size_t index = 1; index < count; index++) {
        const ItirStencil *stencil = runner->plan->launches.items[index].stencil;
        if (runner->kernels ? !kernel_check(runner->kernels[index], &calls[index], error)
                            : !kernel_check_bounds(stencil, &calls[index], error)) {
            return false;
        }
    }
    for (size_t index = 0; index < count; index++) {
        const ItirStencil *stencil = runner->plan->launches.items[index].stencil;
        if (runner->kernels ? !kernel_run(runner->kernels[index], &calls[index], error)
                            : !kernel_interpret(stencil, &calls[index], error)) {
            return false;
        }
    }
    return true;
}

bool field_runner_call(const FieldRunner *runner, const SlotValue *slots, const TableView *tables,
                       KernelError *error) {
    const FieldPlan *plan = runner->plan;
    _Alignas(Scalar) char small[SMALL_CALL_BYTES];
    char *block = runner->call_bytes <= sizeof(small) ? small : malloc(runner->call_bytes);
    if (!block) {
        *error = (KernelError){.kind = KERNEL_OUT_OF_MEMORY};
        return false;
    }
    char *memory = block;
    Scalar *bounds = take(&memory, plan->bounds.stencil->nodes.count, sizeof(Scalar));
    VEC_EACH (node, plan->bounds.stencil->nodes) {
        bounds[(*node)->id] = evaluate_node(&plan->bounds, *node, slots, bounds);
    }
    KernelCall *calls = take(&memory, plan->launches.count, sizeof(KernelCall));
    for (size_t index = 0; index < plan->launches.count; index++) {
        calls[index] = gather(plan, &plan->launches.items[index], slots, tables, bounds, &memory);
    }
    bool succeeded = launch_all(runner, calls, error);
    if (block != small) {
        free(block);
    }
    return succeeded;
}
