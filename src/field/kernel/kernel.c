// A call's way from its signature to a plan, which is made once and then found again.
#include "field/itir/interpret.h"
#include "field/kernel/launch.h"
#include "field/kernel/runtime.h"
#include "field/kernel/signature.h"

#include <dlfcn.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

// Enough for a loop that calls an operator on each level in turn.
enum {
    MAX_PLANS = 256
};

// A checked signature, and how to run it. It lives in its own arena.
typedef struct Plan {
    struct Plan *next;
    Arena *arena;
    atomic_size_t users; // the kernel's list, and calls in progress
    Str signature;
    const Launch *launch;
} Plan;

// Loaded code. Plans for other sizes and domains mostly share it.
typedef struct Module {
    struct Module *next;
    void *handle;
    size_t length;
    char code[];
} Module;

struct Kernel {
    KernelRuntime *runtime;
    Context *context; // holds the scheme
    SignatureScheme scheme;
    Plan *plans; // the latest used first
    Module *modules;
};

// Errors.

static bool fail(KernelError *error, KernelErrorKind kind, Span span, const char *message,
                 const char *hint) {
    error->kind = kind;
    error->span = span;
    (void)snprintf(error->message, sizeof error->message, "%s", message);
    (void)snprintf(error->hint, sizeof error->hint, "%s", hint);
    return false;
}

static bool fail_for_memory(KernelError *error) {
    return fail(error, KERNEL_OUT_OF_MEMORY, NO_SPAN, "out of memory", "");
}

static KernelErrorKind kind_of(const Diagnostic *diagnostic) {
    Str code = str_from(diagnostic->code ? diagnostic->code : "");
    if (diagnostic->severity == SEVERITY_BUG) {
        return KERNEL_BUG;
    }
    if (str_is(code, CALL_ERROR_BOUNDS)) {
        return KERNEL_OUT_OF_BOUNDS;
    }
    return str_is(code, CALL_ERROR_COMPILER) ? KERNEL_NO_COMPILER : KERNEL_BAD_CALL;
}

// Runs `body` with a context of its own, and turns what stopped it into an error.
static bool attempt(ContextBody *body, void *data, KernelError *error) {
    Context *context = context_create();
    if (!context) {
        return fail_for_memory(error);
    }
    bool succeeded = context_protect_deep(context, body, data);
    if (!succeeded && context->diagnostics.count == 0) {
        fail_for_memory(error);
    } else if (!succeeded) {
        const Diagnostic *first = context->diagnostics.items[0];
        fail(error, kind_of(first), first->span, first->message,
             first->hints.count ? first->hints.items[0] : "");
    }
    context_destroy(context);
    return succeeded;
}

// Plans.

typedef struct {
    Kernel *kernel;
    const KernelCall *call;
    Signature signature;
    Arena *arena;
    Plan *plan;
} Planning;

static void *load_module(Context *context, Kernel *kernel, Str code) {
    KernelRuntime *runtime = kernel->runtime;
    pthread_mutex_lock(&runtime->lock);
    Module *module = kernel->modules;
    while (module && !str_equal((Str){module->code, module->length}, code)) {
        module = module->next;
    }
    pthread_mutex_unlock(&runtime->lock);
    if (module) {
        return module->handle;
    }
    void *handle = cache_load(context, &runtime->cache, code, kernel->scheme.stencil->span);
    module = malloc(sizeof(Module) + code.length);
    if (!module) {
        dlclose(handle);
        trap_raise(&context->trap, TRAP_OUT_OF_MEMORY);
    }
    *module = (Module){.handle = handle, .length = code.length};
    memcpy(module->code, code.data, code.length);
    pthread_mutex_lock(&runtime->lock);
    module->next = kernel->modules;
    kernel->modules = module;
    pthread_mutex_unlock(&runtime->lock);
    return handle;
}

static Str signature_bytes(Signature signature) {
    return (Str){(const char *)signature.words, signature.count * sizeof(int64_t)};
}

static void make_plan(Context *context, void *data) {
    Planning *planning = data;
    KernelRuntime *runtime = planning->kernel->runtime;
    Domains domains = domains_infer(context, planning->kernel->scheme.stencil, planning->call);
    Schedule *schedule =
        schedule_build(context, &domains, planning->signature.aliases, runtime->schedule);
    LoopProgram *program = loops_build(context, schedule);

    LaunchLibraries libraries = {NULL, runtime_sleef(runtime), runtime->cache.target,
                                 runtime->schedule.thread_count};
    CSource source =
        emit_c(context, program, (EmitOptions){libraries.target, libraries.sleef != NULL});
    if (program->stages.count > 0) {
        libraries.kernel = load_module(context, planning->kernel, source.text);
    }

    Arena *arena = planning->arena = arena_create(&context->trap);
    if (!arena) {
        trap_raise(&context->trap, TRAP_OUT_OF_MEMORY);
    }
    Plan *plan = planning->plan = ARENA_NEW(arena, Plan);
    plan->arena = arena;
    plan->signature = str_copy(arena, signature_bytes(planning->signature));
    plan->launch = launch_prepare(context, arena, program, &source, libraries);
}

static void plan_release(Plan *plan) {
    if (plan && atomic_fetch_sub(&plan->users, 1) == 1) {
        arena_destroy(plan->arena);
    }
}

// Moves the plan to the front, and counts the caller as a user.
static Plan *find_plan(Kernel *kernel, Str signature) {
    pthread_mutex_lock(&kernel->runtime->lock);
    Plan **link = &kernel->plans;
    while (*link && !str_equal((*link)->signature, signature)) {
        link = &(*link)->next;
    }
    Plan *plan = *link;
    if (plan) {
        *link = plan->next;
        plan->next = kernel->plans;
        kernel->plans = plan;
        plan->users++;
    }
    pthread_mutex_unlock(&kernel->runtime->lock);
    return plan;
}

static void keep_plan(Kernel *kernel, Plan *plan) {
    plan->users = 2;
    pthread_mutex_lock(&kernel->runtime->lock);
    plan->next = kernel->plans;
    kernel->plans = plan;
    Plan **link = &kernel->plans;
    for (size_t kept = 0; *link && kept < MAX_PLANS; kept++) {
        link = &(*link)->next;
    }
    Plan *oldest = *link;
    *link = NULL;
    pthread_mutex_unlock(&kernel->runtime->lock);
    plan_release(oldest);
}

// The caller releases it.
static Plan *plan_for(Kernel *kernel, const KernelCall *call, Workspace *workspace,
                      KernelError *error) {
    if (!reserve_ensure(&workspace->signature, signature_memory_size(&kernel->scheme))) {
        fail_for_memory(error);
        return NULL;
    }
    Planning planning = {kernel, call,
                         signature_compute(&kernel->scheme, call, workspace->signature.bytes)};
    Plan *plan = find_plan(kernel, signature_bytes(planning.signature));
    if (plan) {
        return plan;
    }
    if (!attempt(make_plan, &planning, error)) {
        if (planning.arena) {
            arena_destroy(planning.arena);
        }
        return NULL;
    }
    keep_plan(kernel, planning.plan);
    return planning.plan;
}

// The interface.

static void make_scheme(Context *context, void *data) {
    SignatureScheme *scheme = data;
    *scheme = signature_scheme(context->arena, scheme->stencil);
}

Kernel *kernel_create(KernelRuntime *runtime, const ItirStencil *stencil) {
    Kernel *kernel = calloc(1, sizeof(Kernel));
    if (!kernel) {
        return NULL;
    }
    *kernel = (Kernel){runtime, context_create(), {stencil}};
    if (!kernel->context || !context_protect(kernel->context, make_scheme, &kernel->scheme)) {
        kernel_destroy(kernel);
        return NULL;
    }
    return kernel;
}

void kernel_destroy(Kernel *kernel) {
    if (!kernel) {
        return;
    }
    while (kernel->plans) {
        Plan *plan = kernel->plans;
        kernel->plans = plan->next;
        plan_release(plan);
    }
    while (kernel->modules) {
        Module *module = kernel->modules;
        kernel->modules = module->next;
        dlclose(module->handle);
        free(module);
    }
    if (kernel->context) {
        context_destroy(kernel->context);
    }
    free(kernel);
}

static bool check_and_run(Kernel *kernel, const KernelCall *call, bool runs, KernelError *error) {
    Workspace *workspace = runtime_take_workspace(kernel->runtime);
    if (!workspace) {
        return fail_for_memory(error);
    }
    Plan *plan = plan_for(kernel, call, workspace, error);
    bool succeeded =
        plan && (reserve_ensure(&workspace->launch, launch_memory_size(plan->launch)) ||
                 fail_for_memory(error));
    if (succeeded && runs) {
        const LaunchStage *failed =
            launch_run(plan->launch, call, workspace->launch.bytes, kernel->runtime->pool);
        succeeded = !failed || fail(error, KERNEL_OUT_OF_BOUNDS, failed->check_span,
                                    "`as_offset` reads outside the domain of a field",
                                    "each index plus its offset must lie inside the shifted field");
    }
    plan_release(plan);
    runtime_return_workspace(kernel->runtime, workspace);
    return succeeded;
}

bool kernel_check(Kernel *kernel, const KernelCall *call, KernelError *error) {
    return check_and_run(kernel, call, false, error);
}

bool kernel_run(Kernel *kernel, const KernelCall *call, KernelError *error) {
    return check_and_run(kernel, call, true, error);
}

static void interpret(Context *context, void *data) {
    const Domains *request = data;
    Domains domains = domains_infer(context, request->stencil, request->call);
    itir_interpret(context, request->stencil, request->call, domains.extents);
}

bool kernel_interpret(const ItirStencil *stencil, const KernelCall *call, KernelError *error) {
    return attempt(interpret, &(Domains){stencil, call}, error);
}

static void infer(Context *context, void *data) {
    const Domains *request = data;
    domains_infer(context, request->stencil, request->call);
}

bool kernel_check_bounds(const ItirStencil *stencil, const KernelCall *call, KernelError *error) {
    return attempt(infer, &(Domains){stencil, call}, error);
}
