#include "cli/aiken_watch.h"

#include "cardano/aiken/project/manifest.h"
#include "core/file.h"
#include "core/path.h"

#include <stdio.h>
#include <sys/stat.h>
#include <time.h>

// Polling sees every way in which editors save, and folders that do not exist yet.
enum {
    POLL_NANOSECONDS = 200 * 1000 * 1000
};

typedef struct {
    Cli cli;
    const char *root;
    AikenRound *round;
    void *data;
} Watch;

// A hash of the names, sizes and times of the sources.
static uint64_t state_of(Arena *parent, CStringList folders) {
    static const char *const sources[] = {"lib", "validators", "env"};
    Arena *arena = arena_create_child(parent);
    CStringList paths = {0};
    VEC_EACH (folder, folders) {
        VEC_PUSH(arena, &paths, path_join(arena, *folder, "aiken.toml"));
        for (size_t i = 0; i < COUNT_OF(sources); i++) {
            folder_find(arena, path_join(arena, *folder, sources[i]), ".ak", &paths);
        }
    }
    Buffer listing = {.arena = arena};
    VEC_EACH (path, paths) {
        struct stat status;
        if (stat(*path, &status) == 0) {
            buffer_printf(&listing, "%s %lld %lld %ld\n", *path, (long long)status.st_size,
                          (long long)status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
        }
    }
    uint64_t state = str_hash(buffer_str(&listing));
    arena_destroy(arena);
    return state;
}

static void run_round(Context *context, void *data) {
    Watch *watch = data;
    watch->round(&watch->cli, watch->data);
}

// The state is taken first, so that a change during the round starts another.
static void run_and_wait(Context *context, void *data) {
    Watch *watch = data;
    CStringList folders = aiken_workspace_members(context, watch->root);
    diagnostic_truncate(context, 0); // the round reports them
    VEC_PUSH(context->arena, &folders, watch->root);
    uint64_t state = state_of(context->arena, folders);

    context_protect(context, run_round, watch);
    cli_print(buffer_str(&context->emitted));
    (void)fflush(stdout);
    cli_print_diagnostics(&watch->cli);
    cli_progress(&watch->cli, "Watching", "for changes");
    while (state_of(context->arena, folders) == state) {
        nanosleep(&(struct timespec){.tv_nsec = POLL_NANOSECONDS}, NULL);
    }
}

void aiken_watch(Cli *cli, const char *root, AikenRound *round, void *data) {
    for (bool goes_on = true; goes_on;) {
        Watch watch = {*cli, root, round, .data = data};
        watch.cli.context = context_create();
        watch.cli.diagnostics_printed = 0;
        if (!watch.cli.context) {
            break;
        }
        watch.cli.context->emit = cli->context->emit;
        goes_on = context_protect_deep(watch.cli.context, run_and_wait, &watch);
        context_destroy(watch.cli.context);
    }
    trap_raise(&cli->context->trap, TRAP_OUT_OF_MEMORY);
}
