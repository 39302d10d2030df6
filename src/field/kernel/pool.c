#include "field/kernel/pool.h"

#include "core/pipeline.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

// Long enough to bridge the gap between two calls from Python. Waiting threads yield meanwhile.
#define POLL_SECONDS 200e-6

struct ThreadPool {
    size_t capacity;
    _Atomic pid_t owner;

    pthread_mutex_t lock;
    pthread_cond_t job_posted;
    pthread_cond_t job_left;
    size_t started;
    bool is_busy;
    bool is_closing;

    PoolJob *job;
    void *data;
    size_t vacancies;
    atomic_size_t generation; // of the latest job
    atomic_size_t working;    // helpers inside it
    pthread_t helpers[];
};

// Polls for a short while, so that the sleep which follows is seldom needed.
static void poll_until(atomic_size_t *counter, size_t value, bool equal) {
    double deadline = clock_seconds() + POLL_SECONDS;
    while ((atomic_load(counter) == value) != equal && clock_seconds() < deadline) {
        sched_yield();
    }
}

static void *help(void *argument) {
    ThreadPool *pool = argument;
    size_t seen = 0;
    for (;;) {
        poll_until(&pool->generation, seen, false);
        pthread_mutex_lock(&pool->lock);
        while (pool->generation == seen) {
            pthread_cond_wait(&pool->job_posted, &pool->lock);
        }
        seen = pool->generation;
        bool is_closing = pool->is_closing;
        size_t thread = pool->vacancies;
        if (thread > 0) {
            pool->vacancies--;
            pool->working++;
        }
        pthread_mutex_unlock(&pool->lock);
        if (is_closing) {
            return NULL;
        }
        if (thread > 0) {
            pool->job(pool->data, thread);
            pthread_mutex_lock(&pool->lock);
            pool->working--;
            pthread_cond_signal(&pool->job_left);
            pthread_mutex_unlock(&pool->lock);
        }
    }
}

// Also after a fork, which leaves the child none of the helpers.
static void start_afresh(ThreadPool *pool) {
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->job_posted, NULL);
    pthread_cond_init(&pool->job_left, NULL);
    pool->started = 0;
    pool->is_busy = false;
    pool->vacancies = 0;
    pool->working = 0;
    pool->owner = getpid();
}

ThreadPool *pool_create(size_t thread_count) {
    ThreadPool *pool = calloc(1, sizeof(ThreadPool) + thread_count * sizeof(pthread_t));
    if (pool) {
        pool->capacity = thread_count;
        start_afresh(pool);
    }
    return pool;
}

void pool_destroy(ThreadPool *pool) {
    if (pool && pool->owner == getpid()) {
        pthread_mutex_lock(&pool->lock);
        pool->is_closing = true;
        pool->generation++;
        pthread_cond_broadcast(&pool->job_posted);
        pthread_mutex_unlock(&pool->lock);
        for (size_t i = 0; i < pool->started; i++) {
            pthread_join(pool->helpers[i], NULL);
        }
    }
    free(pool);
}

// Signals are the host program's to handle, on its own threads.
static void start_helpers(ThreadPool *pool, size_t count) {
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    while (pool->started < count &&
           pthread_create(&pool->helpers[pool->started], NULL, help, pool) == 0) {
        pool->started++;
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

static bool post(ThreadPool *pool, size_t helpers, PoolJob *job, void *data) {
    if (pool->owner != getpid()) {
        start_afresh(pool);
    }
    pthread_mutex_lock(&pool->lock);
    bool is_ours = !pool->is_busy;
    if (is_ours) {
        if (pool->started < helpers) {
            start_helpers(pool, helpers);
        }
        pool->is_busy = true;
        pool->job = job;
        pool->data = data;
        pool->vacancies = helpers;
        pool->generation++;
        pthread_cond_broadcast(&pool->job_posted);
    }
    pthread_mutex_unlock(&pool->lock);
    return is_ours;
}

void pool_run(ThreadPool *pool, size_t thread_count, PoolJob *job, void *data) {
    thread_count = MIN(thread_count, pool->capacity);
    bool is_shared = thread_count > 1 && post(pool, thread_count - 1, job, data);
    job(data, 0);
    if (!is_shared) {
        return;
    }
    poll_until(&pool->working, 0, true);
    pthread_mutex_lock(&pool->lock);
    pool->vacancies = 0;
    while (pool->working > 0) {
        pthread_cond_wait(&pool->job_left, &pool->lock);
    }
    pool->is_busy = false;
    pthread_mutex_unlock(&pool->lock);
}
