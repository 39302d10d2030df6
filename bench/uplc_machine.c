// Times decoding and evaluating flat scripts, for bench/uplc_speed.py.
//
//     uplc_machine ROUNDS FILE...
//
// It prints a line per file: the seconds of its best round, and the mem that it was charged.
#include "cardano/uplc/flat.h"
#include "cardano/uplc/machine.h"
#include "core/file.h"
#include "core/pipeline.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static void give_up(Context *context, const char *path, const char *reason) {
    (void)fprintf(stderr, "%s: %s\n", path, reason);
    context_stop(context);
}

static void time_file(Context *context, UplcMachine *machine, const char *path, long rounds) {
    Str bytes = {0};
    if (!file_read(context->arena, path, LIMIT_SOURCE_BYTES, &bytes)) {
        give_up(context, path, "cannot read it");
    }
    Arena *arena = arena_create_child(context->arena);
    double best = INFINITY;
    UplcOutcome outcome = {0};
    for (long i = 0; i < rounds; i++) {
        double start = clock_seconds();
        const char *error = NULL;
        UplcRun run = {.budget = UPLC_TRANSACTION_BUDGET, .wants_term = true};
        run.code = uplc_flat_decode(arena, bytes, FLAT_DE_BRUIJN, &error);
        if (!run.code) {
            give_up(context, path, error);
        }
        outcome = uplc_evaluate(machine, arena, &run);
        if (outcome.status != UPLC_SUCCEEDED) {
            give_up(context, path, outcome.error);
        }
        arena_reset(arena);
        best = fmin(best, clock_seconds() - start);
    }
    arena_destroy(arena);
    printf("%.9f %lld\n", best, (long long)outcome.cost.memory);
}

static void time_files(Context *context, void *data) {
    char **arguments = data;
    UplcMachine *machine = uplc_machine_create(context->arena, (UplcTarget){PLUTUS_V3, 11});
    for (char **path = arguments + 1; *path; path++) {
        time_file(context, machine, *path, strtol(arguments[0], NULL, 10));
    }
}

int main(int count, char **arguments) {
    Context *context = count > 2 ? context_create() : NULL;
    if (!context) {
        (void)fputs("usage: uplc_machine ROUNDS FILE...\n", stderr);
        return 2;
    }
    bool finished = context_protect(context, time_files, arguments + 1);
    context_destroy(context);
    return finished ? 0 : 1;
}
