#include "core/context.h"

#include <stdlib.h>

enum {
    // Left for the calls between two checks, and for the C library.
    STACK_MARGIN_BYTES = 96 << 10,
    SMALLEST_STACK_BYTES = 4 << 20,
};

static Context *create_with_names(NameTable *names) {
    Context *context = calloc(1, sizeof(Context));
    if (!context || !(context->arena = arena_create(&context->trap))) {
        free(context);
        return NULL;
    }
    context->names = names;
    context->emitted.arena = context->arena;
    return context;
}

Context *context_create(void) {
    NameTable *names = name_table_create();
    if (!names) {
        return NULL;
    }
    Context *context = create_with_names(names);
    if (!context) {
        name_table_destroy(names);
        return NULL;
    }
    context->owns_names = true;
    return context;
}

Context *context_create_worker(Context *parent) {
    return create_with_names(parent->names);
}

void context_absorb(Context *parent, Context *worker) {
    DiagnosticList diagnostics = worker->diagnostics;
    parent->found_bug |= worker->found_bug;
    parent->out_of_memory |= worker->out_of_memory;
    arena_adopt(parent->arena, worker->arena);
    free(worker);
    VEC_EACH (diagnostic, diagnostics) {
        diagnostic_add(parent, *diagnostic);
    }
}

void context_destroy(Context *context) {
    if (!context) {
        return;
    }
    arena_destroy(context->arena);
    if (context->owns_names) {
        name_table_destroy(context->names);
    }
    free(context);
}

static uintptr_t find_stack_floor(void) {
    // It never changes, and for the main thread the C library finds it by reading /proc.
    static _Thread_local void *lowest;
    pthread_attr_t attributes;
    size_t size;
    if (!lowest && pthread_getattr_np(pthread_self(), &attributes) == 0) {
        pthread_attr_getstack(&attributes, &lowest, &size);
        pthread_attr_destroy(&attributes);
    }
    return (uintptr_t)lowest + STACK_MARGIN_BYTES;
}

bool context_protect(Context *context, ContextBody *body, void *data) {
    jmp_buf *outer = context->trap.landing;
    if (!outer) {
        context->stack_floor = find_stack_floor();
    }
    jmp_buf landing;
    context->trap.landing = &landing;
    switch (setjmp(landing)) {
    case TRAP_NONE:
        body(context, data);
        context->trap.landing = outer;
        return true;
    case TRAP_OUT_OF_MEMORY:
        context->out_of_memory = true;
        context->error_count++;
        FALLTHROUGH;
    default:
        context->trap.landing = outer;
        return false;
    }
}

bool context_start_thread(pthread_t *thread, void *(*run)(void *), void *data) {
    // A cap on address space may refuse the full reservation; a smaller stack only lowers the
    // depth at which context_check_stack stops.
    for (size_t size = LIMIT_STACK_BYTES; size >= SMALLEST_STACK_BYTES; size /= 4) {
        pthread_attr_t attributes;
        pthread_attr_init(&attributes);
        pthread_attr_setstacksize(&attributes, size);
        int error = pthread_create(thread, &attributes, run, data);
        pthread_attr_destroy(&attributes);
        if (!error) {
            return true;
        }
    }
    return false;
}

typedef struct {
    Context *context;
    ContextBody *body;
    void *data;
    bool finished;
} DeepCall;

static void *run_deep_call(void *data) {
    DeepCall *call = data;
    call->finished = context_protect(call->context, call->body, call->data);
    return NULL;
}

bool context_protect_deep(Context *context, ContextBody *body, void *data) {
    DeepCall call = {context, body, data, false};
    Trap outer_trap = context->trap;
    uintptr_t outer_floor = context->stack_floor;
    context->trap.landing = NULL;
    pthread_t thread;
    if (context_start_thread(&thread, run_deep_call, &call)) {
        pthread_join(thread, NULL);
    } else {
        run_deep_call(&call);
    }
    context->trap = outer_trap;
    context->stack_floor = outer_floor;
    return call.finished;
}

void context_stop(Context *context) {
    trap_raise(&context->trap, TRAP_STOPPED);
}

void context_bug(Context *context, Span span, const char *format, ...) {
    context->found_bug = true;
    va_list arguments;
    va_start(arguments, format);
    Diagnostic *bug = diagnostic_report(context, SEVERITY_BUG, span, format, arguments);
    va_end(arguments);
    diagnostic_note(bug, "this is a fault in Tercet, not in your program: please report it");
    context_stop(context);
}

void context_stop_too_deep(Context *context, Span span) {
    Diagnostic *error = diagnostic_error(context, span, "this is nested too deeply to compile");
    diagnostic_hint(error, "give some of its parts names of their own");
    context_stop(context);
}
