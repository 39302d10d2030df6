#include "cardano/aiken/codegen/compile.h"

#include "cardano/aiken/codegen/codegen.h"
#include "cardano/aiken/optimize/optimize.h"

// Each round exposes less for the next. Few programs gain from more.
enum {
    MOST_ROUNDS = 4
};

#ifdef NDEBUG
#define VERIFY_STEPS false
#else
#define VERIFY_STEPS true
#endif

typedef void Step(AirProgram *program);

static void run(AirProgram *program, Step *step) {
    step(program);
    if (VERIFY_STEPS) {
        air_verify(program->builder.context, program->root);
    }
}

AirProgram *air_program_create(Context *context, Arena *arena, const AirLibrary *library,
                               AirFunction *entry, AirOptions options) {
    AirProgram *program = ARENA_MAKE(arena, AirProgram, .options = options, .library = library);
    program->builder = (AirBuilder){.context = context, .arena = arena};
    program->entry = entry;
    return program;
}

void air_program_prepare(AirProgram *program) {

    run(program, air_link);
    run(program, air_defer);
    run(program, air_layout);
}

static void simplify(AirProgram *program) {
    program->changed = false;
    run(program, air_simplify);
    run(program, air_census);
}

static void simplify_until_stable(AirProgram *program) {
    run(program, air_census);
    simplify(program);
    for (size_t round = 1; round < MOST_ROUNDS; round++) {
        air_thread(program); // it binds a variable twice, which only the simplifier accepts
        if (!program->changed) {
            break;
        }
        simplify(program);
    }
}

void air_program_optimize(AirProgram *program) {

    if (program->options.goal == AIR_OPTIMIZE_NONE) {
        run(program, air_expand);
        return;
    }
    run(program, air_merge);
    run(program, air_census);
    simplify(program);
    run(program, air_hoist_static_parameters);
    simplify_until_stable(program);
    run(program, air_expand);
    simplify_until_stable(program);
    run(program, air_replace_guards);
    run(program, air_unpack);
    run(program, air_schedule);
    run(program, air_gather_checks);
}

const UplcCode *air_program_generate(AirProgram *program) {
    Context *context = program->builder.context;

    air_emit(program);
    UplcProgram whole = {UPLC_VERSION_1_1_0, program->term};
    const UplcCode *code = uplc_link(context, program->builder.arena, whole);
    CONTEXT_ASSERT(context, code != NULL);
    return code;
}

const UplcCode *aiken_compile(Context *context, Arena *arena, const AirLibrary *library,
                              AirFunction *entry, AirOptions options) {
    AirProgram *program = air_program_create(context, arena, library, entry, options);
    air_program_prepare(program);
    air_program_optimize(program);
    return air_program_generate(program);
}
