// Runs stencils: checks a call, compiles a kernel for it or finds one in the cache, and launches
// it.
//
// These functions need no context, and any thread may call them at any time.
#pragma once

#include "field/itir/call.h"

typedef enum {
    KERNEL_OUT_OF_BOUNDS, // a read or write outside a field, or of a missing neighbour
    KERNEL_BAD_CALL,      // a table is not given, or the program is past a limit
    KERNEL_NO_COMPILER,   // it is missing, or it failed
    KERNEL_OUT_OF_MEMORY,
    KERNEL_BUG,
} KernelErrorKind;

typedef struct {
    KernelErrorKind kind;
    Span span; // one of the stencil's, or NO_SPAN
    char message[2048];
    char hint[256]; // may be empty
} KernelError;

// Threads, scratch memory and loaded kernels: one per process is enough. It survives a fork.
typedef struct KernelRuntime KernelRuntime;

// Reads the environment: OMP_NUM_THREADS, CC, XDG_CACHE_HOME and TERCET_FIELD_*. NULL when out of
// memory.
KernelRuntime *kernel_runtime_create(void);
// After all its kernels.
void kernel_runtime_destroy(KernelRuntime *runtime);

// A stencil, and what earlier calls of it have worked out.
typedef struct Kernel Kernel;

// Cheap: nothing is compiled before a call. The stencil must outlive it. NULL when out of memory.
Kernel *kernel_create(KernelRuntime *runtime, const ItirStencil *stencil);
void kernel_destroy(Kernel *kernel);

// Checks the call and compiles for it, but writes nothing. Only the amounts of `as_offset`, which
// an earlier statement of a program may compute, are left for kernel_run to check.
bool kernel_check(Kernel *kernel, const KernelCall *call, KernelError *error);
// Checks the call too. On failure, no output has been touched.
bool kernel_run(Kernel *kernel, const KernelCall *call, KernelError *error);
// These two need no C compiler: the same checks, and slowly, the same result.
bool kernel_check_bounds(const ItirStencil *stencil, const KernelCall *call, KernelError *error);
bool kernel_interpret(const ItirStencil *stencil, const KernelCall *call, KernelError *error);

typedef enum {
    KERNEL_STAGE_SCHEDULE,
    KERNEL_STAGE_LOOPS,
    KERNEL_STAGE_C,
} KernelStage;

// Prints a stage for `call`, or if that is NULL, for C-order arrays of 64 a side, true bools
// and small integers. Runs under context_protect, and stops the context on an error.
void kernel_print(Context *context, const ItirStencil *stencil, const KernelCall *call,
                  KernelStage stage, Buffer *out);

// Where to put the elements of a new field, so that kernels run fastest on it.
typedef struct {
    int64_t strides[ITIR_MAX_RANK]; // in bytes
    size_t size;
    size_t alignment;
} FieldLayout;

// `vertical_axis` is -1 if there is none. False if the size overflows.
bool kernel_layout(int rank, const int64_t *shape, int vertical_axis, DType dtype,
                   FieldLayout *layout);
