// Runs independent jobs on all cores, with the same outcome on any number of them.
#pragma once

#include "core/context.h"

// `worker` is the thread's own context. A job may read what the parent built, and writes only to
// its own result. What it allocates in `worker->arena` lives as long as the parent.
typedef void ParallelJob(Context *worker, size_t index, void *data);

// Runs jobs 0 to count - 1. Their diagnostics reach `context` in the order of the jobs. If a job
// stops, the others still run, and then `context` stops too.
void parallel_for(Context *context, size_t count, ParallelJob *job, void *data);

// TERCET_THREADS if it is set, else the cores that this process may use.
size_t parallel_thread_count(void);
