#include "field/kernel/runtime.h"

#include "core/parallel.h"
#include "core/path.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    MAX_THREADS = 1024,
    // Processors that report more share it among many more cores, or split it into slices.
    USUAL_CACHE_BYTES = 32 << 20,
    SMALLEST_RESERVE = 64 << 10,
};

// The number that a variable starts with, or 0.
static int64_t number_from(const char *variable) {
    const char *text = getenv(variable);
    int64_t number = text ? strtoll(text, NULL, 10) : 0;
    return MIN(MAX(number, 0), INT32_MAX);
}

static size_t thread_count(void) {
    int64_t wanted = number_from("OMP_NUM_THREADS");
    return MIN(wanted > 0 ? (size_t)wanted : parallel_thread_count(), MAX_THREADS);
}

ScheduleOptions schedule_options(void) {
    int64_t cache_bytes = number_from("TERCET_FIELD_CACHE_BYTES");
#ifdef _SC_LEVEL3_CACHE_SIZE
    cache_bytes =
        cache_bytes ? cache_bytes : MIN(sysconf(_SC_LEVEL3_CACHE_SIZE), USUAL_CACHE_BYTES);
#endif
    return (ScheduleOptions){number_from("TERCET_FIELD_TILE"),
                             cache_bytes > 0 ? cache_bytes : USUAL_CACHE_BYTES, thread_count()};
}

const Target *runtime_target(void) {
    return target_select(getenv("TERCET_FIELD_TARGET"));
}

static void read_settings(Context *context, void *data) {
    CacheSettings *settings = data;
    Arena *arena = context->arena;
    const char *compiler = getenv("CC");
    const char *caches = path_user_cache(arena);
    settings->compiler = str_copy(arena, str_from(compiler ? compiler : "")).data;
    settings->folder =
        caches ? path_absolute(arena, path_join(arena, caches, "tercet/kernels")) : NULL;
    settings->target = runtime_target();
}

KernelRuntime *kernel_runtime_create(void) {
    KernelRuntime *runtime = calloc(1, sizeof(KernelRuntime));
    if (!runtime) {
        return NULL;
    }
    pthread_mutex_init(&runtime->lock, NULL);
    runtime->schedule = schedule_options();
    runtime->pool = pool_create(runtime->schedule.thread_count);
    runtime->context = context_create();
    if (!runtime->pool || !runtime->context ||
        !context_protect(runtime->context, read_settings, &runtime->cache)) {
        kernel_runtime_destroy(runtime);
        return NULL;
    }
    return runtime;
}

static void reserve_release(Reserve *reserve) {
    if (reserve->bytes) {
        munmap(reserve->bytes, reserve->size);
    }
    *reserve = (Reserve){0};
}

void kernel_runtime_destroy(KernelRuntime *runtime) {
    if (!runtime) {
        return;
    }
    pool_destroy(runtime->pool);
    while (runtime->idle) {
        Workspace *workspace = runtime->idle;
        runtime->idle = workspace->next;
        reserve_release(&workspace->signature);
        reserve_release(&workspace->launch);
        free(workspace);
    }
    if (runtime->sleef) {
        dlclose(runtime->sleef);
    }
    if (runtime->context) {
        context_destroy(runtime->context);
    }
    pthread_mutex_destroy(&runtime->lock);
    free(runtime);
}

bool reserve_ensure(Reserve *reserve, size_t size) {
    if (reserve->bytes && size <= reserve->size) {
        return true;
    }
    reserve_release(reserve);
    size = MAX(size, SMALLEST_RESERVE);
    void *bytes = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (bytes == MAP_FAILED) {
        return false;
    }
    madvise(bytes, size, MADV_HUGEPAGE);
    *reserve = (Reserve){bytes, size};
    return true;
}

Workspace *runtime_take_workspace(KernelRuntime *runtime) {
    pthread_mutex_lock(&runtime->lock);
    Workspace *workspace = runtime->idle;
    runtime->idle = workspace ? workspace->next : NULL;
    pthread_mutex_unlock(&runtime->lock);
    return workspace ? workspace : calloc(1, sizeof(Workspace));
}

void runtime_return_workspace(KernelRuntime *runtime, Workspace *workspace) {
    pthread_mutex_lock(&runtime->lock);
    workspace->next = runtime->idle;
    runtime->idle = workspace;
    pthread_mutex_unlock(&runtime->lock);
}

// It is loaded at first use, so that the other languages' start-up does not pay for it.
void *runtime_sleef(KernelRuntime *runtime) {
    pthread_mutex_lock(&runtime->lock);
    if (!runtime->looked_for_sleef) {
        runtime->sleef = dlopen("libsleef.so.3", RTLD_NOW | RTLD_LOCAL);
        runtime->looked_for_sleef = true;
    }
    pthread_mutex_unlock(&runtime->lock);
    return runtime->sleef;
}
