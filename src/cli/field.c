// `tercet field`: checks the operators and programs of Python files, and prints a stage of them.
#include "cli/commands.h"
#include "field/bind/bind.h"

#include <stdlib.h>

typedef struct {
    FieldCompilation compilation; // first, so that the compiler's passes can take the job as theirs
    CStringList paths;
    CStringList roots;
    CStringList only;
} Job;

static void select_definitions(Context *context, Job *job, FieldDefinitionList all) {
    VEC_EACH (wanted, job->only) {
        Suggestion suggestion = {.wrong = str_from(*wanted)};
        size_t before = job->compilation.definitions.count;
        VEC_EACH (definition, all) {
            const Name *name = (*definition)->function->function_def.name;
            suggestion_offer(&suggestion, name_str(name));
            if (name_is(name, *wanted)) {
                VEC_PUSH(context->arena, &job->compilation.definitions, *definition);
            }
        }
        if (job->compilation.definitions.count == before) {
            Diagnostic *error =
                diagnostic_error(context, NO_SPAN, "there is no operator or program `%s`", *wanted);
            diagnostic_suggest(error, &suggestion);
        }
    }
}

static void bind_files(Context *context, void *state) {
    Job *job = state;
    const char *python_path = getenv("PYTHONPATH");
    StrList folders = str_split(context->arena, str_from(python_path ? python_path : ""), ':');
    VEC_EACH (folder, folders) {
        VEC_PUSH(context->arena, &job->roots,
                 folder->length ? str_copy(context->arena, *folder).data : ".");
    }
    Binder *binder = binder_create(context, job->compilation.types, job->roots);
    FieldDefinitionList all = {0};
    VEC_EACH (path, job->paths) {
        FieldDefinitionList found = binder_read_file(binder, *path);
        VEC_EACH (definition, found) {
            VEC_PUSH(context->arena, &all, *definition);
        }
    }
    if (!all.count && !context->error_count) {
        Diagnostic *warning = diagnostic_warning(context, NO_SPAN, "found no operator or program");
        diagnostic_hint(warning,
                        "they are functions with a decorator such as `@gtx.field_operator`");
    }
    if (job->only.count) {
        select_definitions(context, job, all);
    } else {
        job->compilation.definitions = all;
    }
}

// The compiler's passes, after one that stands in for Python.
static Pipeline whole_pipeline(Arena *arena) {
    Pipeline compiler = field_pipeline();
    Pass *passes = ARENA_ARRAY(arena, Pass, compiler.count + 1);
    passes[0] = (Pass){"bind", bind_files};
    memcpy(passes + 1, compiler.passes, compiler.count * sizeof(Pass));
    return (Pipeline){passes, compiler.count + 1};
}

Status command_field(Cli *cli) {
    Context *context = cli->context;
    FieldTypeTable types = {.context = context};
    Job job = {.compilation = {.types = &types}};
    const Option options[] = {
        {"only", 0, "NAME", "take just this operator or program; may be repeated",
         .list = &job.only},
        {"path", 'I', "FOLDER", "look for imports here, before PYTHONPATH", .list = &job.roots},
    };
    const CommandLine line = {
        .usage = "tercet field [OPTIONS] FILE...",
        .summary =
            "Checks the field operators and programs in Python files, without running Python.",
        .options = options,
        .option_count = COUNT_OF(options),
        .min_operands = 1,
        .max_operands = SIZE_MAX,
        .pipeline = whole_pipeline(context->arena),
    };
    job.paths = cli_parse(cli, &line);
    if (pipeline_run(context, line.pipeline, &job) == PIPELINE_FINISHED) {
        size_t count = job.compilation.definitions.count;
        cli_print_diagnostics(cli);
        cli_progress(cli, "Checked", "%zu definition%s", count, count == 1 ? "" : "s");
    }
    return STATUS_OK;
}
