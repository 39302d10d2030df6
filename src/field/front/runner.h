// Runs a plan: works out each statement's domain, checks all statements, and then launches them.
//
// Like kernels, a runner needs no context, and any thread may call it at any time.
#pragma once

#include "field/front/plan.h"
#include "field/kernel/kernel.h"

// What a call gives for one slot. Only an operator's `out` needs `view.domain`.
typedef union {
    OutputView view;
    Scalar scalar;
} SlotValue;

typedef struct FieldRunner FieldRunner;

// It lives in the context's arena. With no runtime, it interprets instead of compiling.
FieldRunner *field_runner_create(Context *context, const FieldPlan *plan, KernelRuntime *runtime);

// The arrays run parallel to the plan's slots and tables.
bool field_runner_call(const FieldRunner *runner, const SlotValue *slots, const TableView *tables,
                       KernelError *error);
