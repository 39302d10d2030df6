#include "core/parallel.h"

#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>

typedef struct {
    ParallelJob *job;
    void *data;
    size_t count;
    atomic_size_t next;
    atomic_bool stopped;
    DiagnosticList *reports; // one list per job
} Batch;

typedef struct {
    Batch *batch;
    Context *context;
    size_t index; // of the job in hand
    pthread_t thread;
    bool started;
} Worker;

size_t parallel_thread_count(void) {
    const char *setting = getenv("TERCET_THREADS");
    long wanted = setting ? strtol(setting, NULL, 10) : 0;
    if (wanted > 0) {
        return (size_t)wanted;
    }
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? (size_t)CPU_COUNT(&cores) : 1;
}

static void run_job(Context *context, void *data) {
    Worker *worker = data;
    worker->batch->job(context, worker->index, worker->batch->data);
}

static void run_jobs(Context *context, void *data) {
    Worker *worker = data;
    Batch *batch = worker->batch;
    while ((worker->index = atomic_fetch_add(&batch->next, 1)) < batch->count) {
        if (!context_protect(context, run_job, worker)) {
            batch->stopped = true;
        }
        // Each job starts with a clean record, whichever jobs this thread ran before it.
        batch->reports[worker->index] = context->diagnostics;
        context->diagnostics = (DiagnosticList){0};
        context->error_count = 0;
    }
}

static void *run_worker(void *data) {
    Worker *worker = data;
    context_protect(worker->context, run_jobs, worker);
    return NULL;
}

void parallel_for(Context *context, size_t count, ParallelJob *job, void *data) {
    Batch batch = {.job = job, .data = data, .count = count};
    batch.reports = ARENA_ARRAY(context->arena, DiagnosticList, count);
    size_t worker_count = MIN(count, parallel_thread_count());
    Worker *workers = ARENA_ARRAY(context->arena, Worker, worker_count);

    // The calling thread is worker 0, so the jobs run even where no thread can be started.
    for (size_t i = worker_count; i-- > 0;) {
        workers[i] = (Worker){.batch = &batch, .context = context_create_worker(context)};
        if (workers[i].context && i == 0) {
            run_worker(&workers[i]);
        } else if (workers[i].context) {
            workers[i].started = context_start_thread(&workers[i].thread, run_worker, &workers[i]);
        }
    }
    for (size_t i = 0; i < worker_count; i++) {
        if (workers[i].started) {
            pthread_join(workers[i].thread, NULL);
        }
        if (workers[i].context) {
            context_absorb(context, workers[i].context);
        }
    }
    for (size_t i = 0; i < count; i++) {
        VEC_EACH (diagnostic, batch.reports[i]) {
            diagnostic_add(context, *diagnostic);
        }
    }
    if (batch.next < count || context->out_of_memory) {
        trap_raise(&context->trap, TRAP_OUT_OF_MEMORY);
    }
    if (batch.stopped) {
        context_stop(context);
    }
}
