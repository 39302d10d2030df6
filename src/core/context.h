// The state of one compilation. Nothing in the library lives outside one.
#pragma once

#include "core/diagnostic.h"
#include "core/limits.h"
#include "core/map.h"
#include "core/name.h"

#include <pthread.h>

typedef struct {
    const char *pass;
    double seconds;
} Timing;

struct Context {
    Arena *arena; // lives as long as the context
    NameTable *names;
    bool owns_names;
    const Name *recent_names[1024]; // spares most look-ups the shared table and its lock
    Trap trap;
    uintptr_t stack_floor; // recursion stops short of this address

    DiagnosticList diagnostics;
    size_t error_count;
    bool found_bug;
    bool out_of_memory;

    const char *emit; // the stage to print and stop at, or NULL
    Buffer emitted;   // what that stage printed
    VEC(Timing) timings;
};

// Returns NULL when out of memory.
Context *context_create(void);
// A context for another thread, which shares the parent's names. NULL when out of memory.
Context *context_create_worker(Context *parent);
// Moves a finished worker's memory and diagnostics to the parent, and destroys it.
void context_absorb(Context *parent, Context *worker);
void context_destroy(Context *context);

typedef void ContextBody(Context *context, void *data);

// Runs `body`, and returns false if it was cut short by context_stop, context_bug or a lack of
// memory. All work on a context happens under this call, which may be nested.
bool context_protect(Context *context, ContextBody *body, void *data);
// The same on a thread with a stack of LIMIT_STACK_BYTES. Whole compilations run this way, since
// the caller's stack may be tiny.
bool context_protect_deep(Context *context, ContextBody *body, void *data);

// Starts a thread with such a stack.
bool context_start_thread(pthread_t *thread, void *(*run)(void *), void *data);

// Abandons the protected call. Report the reason first.
_Noreturn void context_stop(Context *context);
// Reports a fault of ours, and abandons the protected call.
_Noreturn PRINTF_LIKE(3, 4) void context_bug(Context *context, Span span, const char *format, ...);

#define CONTEXT_ASSERT(context, condition)                                                         \
    (LIKELY(condition)                                                                             \
         ? (void)0                                                                                 \
         : context_bug((context), NO_SPAN, "`%s` does not hold in %s", #condition, __func__))

_Noreturn void context_stop_too_deep(Context *context, Span span);

// Every recursive pass calls this once per level: it turns a stack overflow into a located error.
static inline void context_check_stack(Context *context, Span span) {
    if (UNLIKELY((uintptr_t)__builtin_frame_address(0) < context->stack_floor)) {
        context_stop_too_deep(context, span);
    }
}
