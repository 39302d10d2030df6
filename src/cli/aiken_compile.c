// `tercet aiken build` and `tercet aiken check`.
#include "cardano/aiken/compiler.h"
#include "cli/aiken_watch.h"
#include "cli/commands.h"
#include "core/path.h"

#include <sodium.h>
#include <unistd.h>

// What the two commands share.
typedef struct {
    const char *env;
    const char *trace_level;
    const char *trace_filter;
    const char *level;
    const char *goal;
    const char *protocol;
    bool denies_warnings;
    bool hides_warnings;
    bool watches;
    const char *root;
    size_t warnings;
} Settings;

typedef VEC(Option) OptionList;

static void parse(Cli *cli, CommandLine line, Settings *settings) {
    const Option shared[] = {
        {"deny", 'D', .help = "fail if there are warnings", .flag = &settings->denies_warnings},
        {"silent", 'S', .help = "do not show warnings", .flag = &settings->hides_warnings},
        {"env", 0, "NAME", "the environment to compile for", .text = &settings->env},
        {"trace-level", 't', "LEVEL", "how much traces say", .text = &settings->trace_level,
         .choices = "silent|compact|verbose"},
        {"trace-filter", 'f', "KIND", "which traces stay", .text = &settings->trace_filter,
         .choices = "user-defined|compiler-generated|all"},
        {"filter_traces", .text = &settings->trace_filter,
         .choices = "user-defined|compiler-generated|all"},
        {NULL, 'O', "LEVEL", "0 keeps the plain translation", .text = &settings->level,
         .choices = "0|1"},
        {"optimize", 0, "GOAL", "what the optimiser favours", .text = &settings->goal,
         .choices = "cost|size"},
        {"protocol", 0, "VERSION", "the newest protocol whose features scripts may use",
         .text = &settings->protocol, .choices = "10|11"},
        {"watch", 'w', .help = "run again whenever a source file changes",
         .flag = &settings->watches},
    };
    OptionList options = {0};
    for (size_t i = 0; i < line.option_count + COUNT_OF(shared); i++) {
        VEC_PUSH(cli->context->arena, &options,
                 i < line.option_count ? line.options[i] : shared[i - line.option_count]);
    }
    line.options = options.items;
    line.option_count = options.count;
    line.max_operands = 1;
    CStringList operands = cli_parse(cli, &line);

    settings->root = operands.count ? operands.items[0] : ".";
}

static bool is(const char *text, const char *wanted) {
    return text && strcmp(text, wanted) == 0;
}

static void report_progress(void *cli, const char *verb, const char *subject) {
    cli_progress(cli, verb, "%s", subject);
}

static AikenCompilation prepare(Cli *cli, const Settings *settings, const char *root) {
    AikenTraceLevel level = is(settings->trace_level, "verbose")   ? AIKEN_TRACE_VERBOSE
                            : is(settings->trace_level, "compact") ? AIKEN_TRACE_COMPACT
                                                                   : AIKEN_TRACE_SILENT;
    AikenCompilation compilation = {
        .project = {root, settings->env, .progress = {report_progress, cli}},
    };
    if (!is(settings->trace_filter, "compiler-generated")) {
        compilation.lower.user_traces = level;
    }
    if (!is(settings->trace_filter, "user-defined")) {
        compilation.lower.compiler_traces = level;
    }
    compilation.code.goal = is(settings->level, "0")     ? AIR_OPTIMIZE_NONE
                            : is(settings->goal, "size") ? AIR_OPTIMIZE_SIZE
                                                         : AIR_OPTIMIZE_COST;
    compilation.code.protocol = !settings->protocol ? 0 : is(settings->protocol, "11") ? 11 : 10;
    return compilation;
}

static bool is_no_warning(Diagnostic *diagnostic, void *unused) {
    return diagnostic->severity != SEVERITY_WARNING;
}

// False if there is nothing more to do for this project.
static bool compile(Cli *cli, Settings *settings, Pipeline pipeline,
                    AikenCompilation *compilation) {
    Context *context = cli->context;
    size_t earlier = context->diagnostics.count;
    PipelineResult result = pipeline_run(context, pipeline, compilation);
    for (size_t i = earlier; i < context->diagnostics.count; i++) {
        settings->warnings += context->diagnostics.items[i]->severity == SEVERITY_WARNING;
    }
    if (settings->hides_warnings) {
        diagnostic_filter(context, is_no_warning, NULL);
    }
    cli_print_diagnostics(cli);
    return result == PIPELINE_FINISHED;
}

static const char *plural(size_t count) {
    return count == 1 ? "" : "s";
}

// `checks` goes in front of the counts.
static Status conclude(Cli *cli, const Settings *settings, const char *checks, size_t failed) {
    cli_print_diagnostics(cli);
    size_t errors = cli->context->error_count + failed;
    if (!cli->context->emit) {
        cli_progress(cli, "Summary", "%s%zu error%s, %zu warning%s", checks, errors, plural(errors),
                     settings->warnings, plural(settings->warnings));
    }
    bool is_denied = settings->denies_warnings && settings->warnings > 0;
    return errors > 0 || is_denied ? STATUS_FAILED : STATUS_OK;
}

static Status run(Cli *cli, const Settings *settings, AikenRound *round, void *data) {
    if (settings->watches) {
        aiken_watch(cli, settings->root, round, data);
    }
    return round(cli, data);
}

// build

static void stage_uplc(Context *context, const AikenCompilation *compilation,
                       OutputFileList *files) {
    Arena *arena = context->arena;
    const char *folder = path_join(arena, compilation->project.root, "artifacts");
    for (size_t i = 0; i < compilation->scripts.count; i++) {
        const AikenValidator *validator = compilation->scripts.items[i].validator;
        Buffer text = {.arena = arena};
        aiken_print_script(context, compilation, i, &text);
        for (size_t j = 0; j <= validator->handlers.count; j++) {
            const AikenValue *handler =
                j < validator->handlers.count ? validator->handlers.items[j] : validator->fallback;
            Str name =
                str_format(arena, "%s.%s.uplc", validator->module->name->text, handler->name->text);
            VEC_PUSH(arena, files,
                     (OutputFile){path_join(arena, folder, name.data), buffer_str(&text)});
        }
    }
}

static void write_outputs(Cli *cli, const AikenCompilation *compilation, const char *path,
                          bool dumps_uplc) {
    Context *context = cli->context;
    size_t errors = context->error_count;
    path = path ? path : path_join(context->arena, compilation->project.root, "plutus.json");
    OutputFileList files = {0};
    aiken_blueprint_stage(context, path, compilation->blueprint, &files);
    if (dumps_uplc) {
        stage_uplc(context, compilation, &files);
    }
    if (context->error_count > errors || !file_write_all(context, files)) {
        return;
    }
    VEC_EACH (script, compilation->scripts) {
        cli_progress(cli, "Built", "%s.%s: %zu bytes, hash %s",
                     script->validator->module->name->text, script->validator->name->text,
                     script->code.length, str_to_hex(context->arena, script->hash).data);
    }
    cli_progress(cli, "Wrote", "%s", path_display(context->arena, path));
}

typedef struct {
    Settings shared;
    const char *output;
    bool dumps_uplc;
    bool exports_all_types;
} BuildSettings;

static Status build_once(Cli *cli, void *data) {
    BuildSettings build = *(const BuildSettings *)data;
    CStringList members = aiken_workspace_members(cli->context, build.shared.root);
    if (build.output && members.count > 1) {
        cli_usage_error(cli, "`--out` names one file, and this workspace has %zu members",
                        members.count);
    }
    VEC_EACH (member, members) {
        AikenCompilation compilation = prepare(cli, &build.shared, *member);
        compilation.exports_all_types = build.exports_all_types;
        if (compile(cli, &build.shared, aiken_build_passes, &compilation)) {
            write_outputs(cli, &compilation, build.output, build.dumps_uplc);
        }
    }
    return conclude(cli, &build.shared, "", 0);
}

Status command_aiken_build(Cli *cli) {
    BuildSettings build = {.shared = {.trace_level = "silent"}};
    const Option options[] = {
        {"out", 'o', "PATH", "where to write the blueprint [plutus.json]", .text = &build.output},
        {"uplc", 'u', .help = "also write each script as text, in artifacts/",
         .flag = &build.dumps_uplc},
        {"include-all-types", 'I', .help = "describe every public type in the blueprint",
         .flag = &build.exports_all_types},
    };
    CommandLine line = {"tercet aiken build [OPTIONS] [DIRECTORY]",
                        "Compiles a project's validators into a blueprint.", options,
                        COUNT_OF(options), .pipeline = aiken_build_passes};
    parse(cli, line, &build.shared);
    return run(cli, &build.shared, build_once, &build);
}

// check

typedef struct {
    Settings shared;
    AikenTestOptions testing;
    AikenReportStyle style;
    bool skips_tests;
    bool shows_schema;
    const char *report;
    const char *recording;
} CheckSettings;

static void parse_check(Cli *cli, CheckSettings *check) {
    int64_t seed = randombytes_random();
    int64_t max_success = 100;
    const char *coverage = NULL;
    bool ignored = false;
    const Option options[] = {
        {"skip-tests", 's', .help = "only check types", .flag = &check->skips_tests},
        {"match-tests", 'm', "PATTERN", "run only these: NAME, MODULE/PATH or MODULE.{NAME, ...}",
         .list = &check->testing.patterns},
        {"exact-match", 'e', .help = "a name must match in whole",
         .flag = &check->testing.is_exact},
        {"seed", 0, "N", "for property tests [random]", .number = &seed},
        {"max-success", 0, "N", "how many values a property must pass [100]",
         .number = &max_success},
        {"property-coverage", 'P', "BASE", "what a label's share is of", .text = &coverage,
         .choices = "relative-to-labels|relative-to-tests"},
        {"plain-numbers", .help = "show budgets in full", .flag = &check->style.plain_numbers},
        {"report", 0, "FORMAT", "of the results [text on a terminal, else json]",
         .text = &check->report, .choices = "text|json"},
        {"show-json-schema", .help = "describe the JSON report", .flag = &check->shows_schema},
        {"record-handlers", 0, "PATH", "write each call of a validator's handler, as JSON lines",
         .text = &check->recording},
        {"debug", .flag = &ignored},
    };
    CommandLine line = {"tercet aiken check [OPTIONS] [DIRECTORY]",
                        "Checks a project's types and runs its tests.", options, COUNT_OF(options),
                        .pipeline = aiken_check_passes};
    parse(cli, line, &check->shared);
    if (seed < 0 || seed > UINT32_MAX || max_success < 0) {
        cli_usage_error(cli, "`--seed` takes 0 to %u, and `--max-success` no negative number",
                        UINT32_MAX);
    }
    check->testing.seed = check->style.seed = (uint32_t)seed;
    check->testing.max_success = (size_t)max_success;
    check->style.labels_per_test = is(coverage, "relative-to-tests");
    check->style.colour = cli_colour(STDOUT_FILENO);
}

static void print_report(Cli *cli, const CheckSettings *check, AikenTestList tests) {
    Buffer out = {.arena = cli->context->arena};
    if (check->report ? is(check->report, "text") : isatty(STDOUT_FILENO)) {
        aiken_report_text(tests, check->style, &out);
    } else {
        aiken_report_json(tests, check->style.seed, &out);
    }
    cli_print(buffer_str(&out));
}

static Status check_once(Cli *cli, void *data) {
    CheckSettings check = *(const CheckSettings *)data;
    Buffer calls = {.arena = cli->context->arena};
    size_t checks = 0;
    size_t failed = 0;
    CStringList members = aiken_workspace_members(cli->context, check.shared.root);
    VEC_EACH (member, members) {
        AikenCompilation compilation = prepare(cli, &check.shared, *member);
        compilation.testing = check.testing;
        compilation.skips_tests = check.skips_tests;
        compilation.lower.records_handlers = check.recording;
        if (!compile(cli, &check.shared, aiken_check_passes, &compilation) || check.skips_tests) {
            continue;
        }
        print_report(cli, &check, compilation.tests);
        aiken_report_handler_calls(compilation.tests, &calls);
        VEC_EACH (test, compilation.tests) {
            checks += test->fuzzer ? test->iterations : 1;
            failed += !test->passed;
        }
    }
    if (check.recording && cli->context->error_count == 0) {
        file_write(cli->context, check.recording, buffer_str(&calls));
    }
    Str counted = str_format(cli->context->arena, "%zu check%s, ", checks, plural(checks));
    return conclude(cli, &check.shared, checks > 0 ? counted.data : "", failed);
}

Status command_aiken_check(Cli *cli) {
    CheckSettings check = {.shared = {.trace_level = "verbose"}};
    parse_check(cli, &check);
    if (check.shows_schema) {
        cli_print(aiken_report_schema());
        return STATUS_OK;
    }
    return run(cli, &check.shared, check_once, &check);
}
