// Helper threads for kernels.
//
// The caller starts on a job at once, and helpers join it if they wake in time. So unlike an OpenMP
// barrier, a job never waits for a thread that has no core, and it is safe after a fork.
#pragma once

#include "core/base.h"

typedef struct ThreadPool ThreadPool;

// Runs on each thread that joins, and must claim its own work. The caller is thread 0.
typedef void PoolJob(void *data, size_t thread);

// `thread_count` includes the caller. No thread starts before a job needs it. NULL when out of
// memory.
ThreadPool *pool_create(size_t thread_count);
void pool_destroy(ThreadPool *pool);

// On at most `thread_count` threads, or on the caller alone while the pool has another job.
void pool_run(ThreadPool *pool, size_t thread_count, PoolJob *job, void *data);
