#include "cardano/aiken/compiler.h"

#include "cardano/aiken/codegen/compile.h"
#include "cardano/uplc/flat.h"
#include "cardano/uplc/text.h"
#include "core/parallel.h"

// Wallets and libraries do not all accept what later protocols add.
enum {
    DEFAULT_PROTOCOL = 10
};

// The front end

static void read_project(Context *context, void *state) {
    AikenCompilation *compilation = state;
    compilation->project.compact_traces = compilation->lower.user_traces == AIKEN_TRACE_COMPACT;
    aiken_project_read(context, &compilation->project);
    if (compilation->code.protocol == 0) {
        compilation->code.protocol = MAX(compilation->project.manifest.protocol, DEFAULT_PROTOCOL);
    }
}

static void parse(Context *context, void *state) {
    aiken_project_parse(context, &((AikenCompilation *)state)->project);
}

static void print_syntax(Context *context, void *state, Buffer *out) {
    aiken_project_print_syntax(context, &((AikenCompilation *)state)->project, out);
}

static void check_types(Context *context, void *state) {
    aiken_project_check(context, &((AikenCompilation *)state)->project);
}

static void print_types(Context *context, void *state, Buffer *out) {
    aiken_project_print_checked(context, &((AikenCompilation *)state)->project, out);
}

// Validators

static void lower_validators(Context *context, void *state) {
    AikenCompilation *compilation = state;
    AikenLowering *lowering =
        aiken_lowering_create(context, compilation->project.world, compilation->lower);
    compilation->scripts = aiken_project_scripts(context, &compilation->project);
    VEC_EACH (script, compilation->scripts) {
        AirFunction *entry = aiken_lower_validator(lowering, script->validator);
        VEC_PUSH(context->arena, &compilation->programs,
                 air_program_create(context, context->arena, aiken_lowering_library(lowering),
                                    entry, compilation->code));
    }
}

static AirProgram *move_to(Context *worker, const AikenCompilation *compilation, size_t index) {
    AirProgram *program = compilation->programs.items[index];
    program->builder.context = worker;
    program->builder.arena = worker->arena;
    return program;
}

static void prepare_one(Context *worker, size_t index, void *state) {
    air_program_prepare(move_to(worker, state, index));
}

static void optimize_one(Context *worker, size_t index, void *state) {
    air_program_optimize(move_to(worker, state, index));
}

static void generate_one(Context *worker, size_t index, void *state) {
    AikenScript *script = &((AikenCompilation *)state)->scripts.items[index];
    const UplcCode *code = air_program_generate(move_to(worker, state, index));
    Str flat = {0};
    if (uplc_flat_encode(worker, worker->arena, code, FLAT_DE_BRUIJN, &flat)) {
        script->code = uplc_script_wrap(worker->arena, flat);
        script->hash = uplc_script_hash(worker->arena, PLUTUS_V3, script->code);
    }
}

static void prepare(Context *context, void *state) {
    parallel_for(context, ((AikenCompilation *)state)->programs.count, prepare_one, state);
}

static void optimize(Context *context, void *state) {
    parallel_for(context, ((AikenCompilation *)state)->programs.count, optimize_one, state);
}

static void generate(Context *context, void *state) {
    parallel_for(context, ((AikenCompilation *)state)->programs.count, generate_one, state);
}

void aiken_print_script(Context *context, const AikenCompilation *compilation, size_t index,
                        Buffer *out) {
    UplcProgram program = {UPLC_VERSION_1_1_0, compilation->programs.items[index]->term};
    uplc_print_program(context->arena, program, UPLC_NAMES_NUMBERED, out);
    buffer_add_byte(out, '\n');
}

// Each script as far as it has come.
static void print_scripts(Context *context, void *state, Buffer *out) {
    const AikenCompilation *compilation = state;
    for (size_t i = 0; i < compilation->scripts.count; i++) {
        const AikenValidator *validator = compilation->scripts.items[i].validator;
        buffer_printf(out, "-- %s.%s\n", validator->module->name->text, validator->name->text);
        if (compilation->programs.items[i]->term) {
            aiken_print_script(context, compilation, i, out);
        } else {
            air_print(context, compilation->programs.items[i]->root, out);
        }
    }
}

static void describe(Context *context, void *state) {
    AikenCompilation *compilation = state;
    compilation->blueprint = aiken_blueprint_text(
        context, &compilation->project, compilation->scripts, compilation->exports_all_types);
    if (compilation->scripts.count == 0 && !compilation->exports_all_types) {
        Diagnostic *warning =
            diagnostic_warning(context, NO_SPAN, "there is no validator to build");
        diagnostic_hint(warning, "validators stand in modules under `validators/`");
    }
}

static void print_blueprint(Context *context, void *state, Buffer *out) {
    buffer_add(out, ((AikenCompilation *)state)->blueprint);
    buffer_add_byte(out, '\n');
}

// Tests

static void lower_tests(Context *context, void *state) {
    AikenCompilation *compilation = state;
    if (compilation->skips_tests) {
        return;
    }
    compilation->lowering =
        aiken_lowering_create(context, compilation->project.world, compilation->lower);
    compilation->testing.code = compilation->code;
    compilation->testing.explains_errors = compilation->lower.user_traces == AIKEN_TRACE_VERBOSE;
    compilation->tests = aiken_tests_collect(context, &compilation->project, compilation->lowering,
                                             &compilation->testing);
}

static void print_tests(Context *context, void *state, Buffer *out) {
    const AikenCompilation *compilation = state;
    VEC_EACH (each, compilation->tests) {
        const AirLibrary *library = aiken_lowering_library(compilation->lowering);
        AirProgram *program =
            air_program_create(context, context->arena, library, each->entry, compilation->code);
        air_program_prepare(program);
        air_program_optimize(program);
        buffer_printf(out, "-- %s.%s\n", each->test->module->name->text, each->test->name->text);
        air_print(context, program->root, out);
    }
}

static void run_tests(Context *context, void *state) {
    AikenCompilation *compilation = state;
    if (compilation->tests.count > 0) {
        aiken_tests_run(context, &compilation->project, compilation->lowering,
                        &compilation->testing, compilation->tests);
    }
}

static const Pass build_passes[] = {
    {"read", .run = read_project},
    {"syntax", parse, .print = print_syntax},
    {"types", check_types, .print = print_types},
    {"lower", .run = lower_validators},
    {"air", prepare, .print = print_scripts},
    {"optimized", optimize, .print = print_scripts},
    {"uplc", generate, .print = print_scripts},
    {"blueprint", describe, .print = print_blueprint},
};

// A test is compiled where it runs, so that only its result outlives it.
static const Pass check_passes[] = {
    {"read", .run = read_project},
    {"syntax", parse, .print = print_syntax},
    {"types", check_types, .print = print_types},
    {"tests", lower_tests, .print = print_tests},
    {"run", .run = run_tests},
};

const Pipeline aiken_build_passes = {build_passes, COUNT_OF(build_passes)};
const Pipeline aiken_check_passes = {check_passes, COUNT_OF(check_passes)};
