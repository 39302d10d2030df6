// `tercet algopy`: puyapy's command line.
#include "algorand/algopy/algopy.h"
#include "cli/commands.h"
#include "core/file.h"

#include <stdlib.h>

// The flags that go straight to the back end, which spells them with underscores.
static const struct {
    const char *name;
    const char *help;
    bool standard;
} switches[] = {
    {"output-teal", "write TEAL (default)", true},
    {"output-source-map", "write debug source maps (default)", true},
    {"output-arc32", "write an ARC-32 description of each contract", false},
    {"output-bytecode", "write AVM bytecode", false},
    {"output-assembly-report", "write a source map for people to read", false},
    {"validate-abi-args", "check the encoding of ABI arguments (default)", true},
    {"output-ssa-ir", "write the back end's IR before optimisation", false},
    {"output-optimization-ir", "write its IR after each optimisation", false},
    {"output-destructured-ir", "write its IR after it leaves SSA form", false},
    {"output-memory-ir", "write its IR just before TEAL", false},
    {"output-teal-intermediates", "write TEAL before its own optimisations", false},
    {"output-op-statistics", "write how often each op is used", false},
};

// Options as they are written, until they are turned into AlgopyOptions.
typedef struct {
    const char *optimization;
    const char *debug;
    const char *avm_version;
    const char *resources;
    const char *coalescing;
    const char *log_level;
    const char *warnings;
    const char *backend;
    CStringList template_values;
    bool switches[COUNT_OF(switches)];
    bool version;
} Flags;

static const char *with_underscores(Arena *arena, const char *text) {
    return str_join(arena, str_split(arena, str_from(text), '-'), STR("_")).data;
}

static CStringList parse_flags(Cli *cli, AlgopyOptions *options, Flags *flags) {
    const Option own[] = {
        {"check", .help = "only report errors; needs no back end", .flag = &options->check_only},
        {"out-dir", 0, "PATH", "where outputs go; a relative path counts from the sources",
         .text = &options->out_dir},
        {"optimization-level", 'O', "N", "how hard to optimise (default 1)",
         .text = &flags->optimization, .choices = "0|1|2"},
        {"debug-level", 'g', "N", "how much of the source TEAL quotes (default 1)",
         .text = &flags->debug, .choices = "0|1|2"},
        {"target-avm-version", 0, "N", "the AVM to compile for (default 11)",
         .text = &flags->avm_version, .choices = "10|11|12|13"},
        {"treat-warnings-as-errors", .help = "fail on warnings too; also -Werror",
         .flag = &options->warnings_are_errors, .negatable = true},
        {NULL, 'W', "WHAT", .text = &flags->warnings, .choices = "error"},
        {"resource-encoding", 0, "HOW", "how ABI methods take accounts, assets and applications",
         .text = &flags->resources, .choices = "value|index"},
        {"locals-coalescing-strategy", 0, "HOW", "which locals the back end may merge",
         .text = &flags->coalescing,
         .choices = "root-operand|root-operand-excluding-args|aggressive"},
        {"template-var", 'T', "NAME=VALUE", "a template variable: 12, 0x1A2B, True or \"text\"",
         .list = &flags->template_values},
        {"template-vars-prefix", 0, "TEXT", "the prefix of template variables (default TMPL_)",
         .text = &options->template_prefix},
        {"backend", 0, "NAME", "what turns AWST into TEAL (default puya)", .text = &flags->backend,
         .choices = "puya|native"},
        {"puya-path", 0, "PATH", "the back end to run (default: `puya` on PATH)",
         .text = &options->puya_path},
        {"log-level", 0, "LEVEL", "the least important messages to show (default info)",
         .text = &flags->log_level, .choices = "notset|debug|info|warning|error|critical"},
        {"version", .help = "print the version of puyapy that this stands in for",
         .flag = &flags->version},
        {"validate-abi-return", .help = "check the encoding of ABI results (default)",
         .flag = &options->validate_abi_return, .negatable = true},
        {"output-arc56", .help = "write an ARC-56 description of each contract (default)",
         .flag = &options->output_arc56, .negatable = true},
        {"output-client", .help = "write a typed client for each ARC-4 contract",
         .flag = &options->output_client, .negatable = true},
        {"output-awst", .help = "write module.awst, for people to read",
         .flag = &options->output_awst, .negatable = true},
        {"output-awst-json", .help = "write module.awst.json, which `puya` compiles",
         .flag = &options->output_awst_json, .negatable = true},
        {"output-source-annotations-json", .help = "write module.source.json, to go with it",
         .flag = &options->output_source_annotations, .negatable = true},
    };
    Option all[COUNT_OF(own) + COUNT_OF(switches)];
    memcpy(all, own, sizeof(own));
    for (size_t index = 0; index < COUNT_OF(switches); index++) {
        flags->switches[index] = switches[index].standard;
        all[COUNT_OF(own) + index] = (Option){switches[index].name, .help = switches[index].help,
                                              .flag = &flags->switches[index], .negatable = true};
    }
    return cli_parse(cli, &(CommandLine){"tercet algopy [OPTIONS] PATHS...",
                                         "Compiles Algorand Python files, and folders of them.",
                                         all, COUNT_OF(all), 0, SIZE_MAX, algopy_pipeline});
}

static void check_paths(Cli *cli, CStringList paths) {
    const char *stage = cli->context->emit;
    bool reads_nothing =
        stage && (strcmp(stage, "awst-schema") == 0 || strcmp(stage, "library") == 0);
    if (paths.count == 0 && !reads_nothing) {
        cli_usage_error(cli, "name a file or a folder to compile");
    }
    VEC_EACH (path, paths) {
        if (!file_exists(*path) && !folder_exists(*path)) {
            cli_usage_error(cli, "there is no file or folder `%s`", *path);
        }
    }
}

static void apply_flags(Cli *cli, const Flags *flags, AlgopyOptions *options) {
    Arena *arena = cli->context->arena;
    options->optimization_level = strtol(flags->optimization, NULL, 10);
    options->debug_level = strtol(flags->debug, NULL, 10);
    options->avm_version = strtol(flags->avm_version, NULL, 10);
    options->resources_by_index = strcmp(flags->resources, "index") == 0;
    options->coalescing_strategy = with_underscores(arena, flags->coalescing);
    options->native_backend = flags->backend && strcmp(flags->backend, "native") == 0;
    options->warnings_are_errors |= flags->warnings != NULL;
    bool is_verbose =
        strcmp(flags->log_level, "debug") == 0 || strcmp(flags->log_level, "notset") == 0;
    options->log_level = is_verbose ? "debug" : "info";
    for (size_t index = 0; index < COUNT_OF(switches); index++) {
        VEC_PUSH(arena, &options->switches,
                 {with_underscores(arena, switches[index].name), flags->switches[index]});
    }
    VEC_EACH (text, flags->template_values) {
        TemplateValue value;
        if (!algopy_parse_template_value(arena, str_from(*text), &value)) {
            cli_usage_error(cli,
                            "expected NAME=VALUE, with a 64-bit number, 0x and hex digits, "
                            "True, False or \"text\", but found `%s`",
                            *text);
        }
        VEC_PUSH(arena, &options->template_values, value);
    }
}

static bool is_worth_showing(Diagnostic *diagnostic, void *log_level) {
    bool shows_warnings = strcmp(log_level, "warning") == 0;
    return diagnostic->severity != SEVERITY_NOTE &&
           (diagnostic->severity != SEVERITY_WARNING || shows_warnings);
}

static void print_log(Cli *cli, CStringList log, const char *level) {
    if (strstr("warning error critical", level)) {
        diagnostic_filter(cli->context, is_worth_showing, (void *)level);
        return;
    }
    cli_print_diagnostics(cli);
    VEC_EACH (line, log) {
        bool is_file = str_starts_with(str_from(*line), STR("Writing "));
        cli_progress(cli, is_file ? "Writing" : "puya", "%s",
                     *line + (is_file ? strlen("Writing ") : 0));
    }
}

Status command_algopy(Cli *cli) {
    AlgopyCompilation compilation = {
        .options = {.validate_abi_return = true, .output_arc56 = true, .template_prefix = "TMPL_"},
    };
    Flags flags = {"1", "1", "11", "value", "root-operand", .log_level = "info"};
    compilation.options.paths = parse_flags(cli, &compilation.options, &flags);
    if (flags.version) {
        // AlgoKit takes the first three numbers for puyapy's version.
        cli_print(STR("puyapy " ALGOPY_PUYA_VERSION ".0 (Tercet)\n"));
        return STATUS_OK;
    }
    check_paths(cli, compilation.options.paths);
    apply_flags(cli, &flags, &compilation.options);
    pipeline_run(cli->context, algopy_pipeline, &compilation);
    print_log(cli, compilation.log, flags.log_level);
    return STATUS_OK;
}
