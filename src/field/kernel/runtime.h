// What all kernels of a process share: settings, threads, and memory for calls in progress.
#pragma once

#include "field/kernel/cache.h"
#include "field/kernel/kernel.h"
#include "field/kernel/pool.h"
#include "field/kernel/schedule.h"

#include <pthread.h>

// A block that only grows, aligned to a page. Growing loses its content.
typedef struct {
    char *bytes;
    size_t size;
} Reserve;

// The memory of one call. It is kept for the next, so that a warm call allocates nothing.
typedef struct Workspace {
    struct Workspace *next;
    Reserve signature;
    Reserve launch;
} Workspace;

struct KernelRuntime {
    Context *context; // holds the settings' strings
    CacheSettings cache;
    ScheduleOptions schedule;
    ThreadPool *pool;

    pthread_mutex_t lock; // for what follows, and for every kernel's list of plans
    Workspace *idle;
    bool looked_for_sleef;
    void *sleef;
};

// NULL when out of memory.
Workspace *runtime_take_workspace(KernelRuntime *runtime);
void runtime_return_workspace(KernelRuntime *runtime, Workspace *workspace);
bool reserve_ensure(Reserve *reserve, size_t size);

// For this machine, and from the environment.
ScheduleOptions schedule_options(void);
const Target *runtime_target(void);

// A handle for dlsym, or NULL if SLEEF is not installed.
void *runtime_sleef(KernelRuntime *runtime);
