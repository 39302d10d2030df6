// `tercet python`: the Python parser by itself.
#include "cli/commands.h"
#include "python/parser.h"

typedef struct {
    const char *path;
    const Source *source;
    PyFile file;
} Job;

static void read_file(Context *context, void *state) {
    Job *job = state;
    job->source = source_load(context, job->path, NO_SPAN);
}

static void parse_file(Context *context, void *state) {
    Job *job = state;
    job->file = py_parse_file(context, job->source);
}

static void print_tree(Context *context, void *state, Buffer *out) {
    const Job *job = state;
    py_dump(context, job->file.module, out);
}

Status command_python(Cli *cli) {
    static const Pass passes[] = {
        {"read", read_file},
        {"ast", parse_file, print_tree},
    };
    const CommandLine line = {
        .usage = "tercet python [OPTIONS] FILE...",
        .summary = "Checks the syntax of Python 3.13 files. `--emit ast` prints each tree as a "
                   "line of JSON.",
        .min_operands = 1,
        .max_operands = SIZE_MAX,
        .pipeline = {passes, COUNT_OF(passes)},
    };
    CStringList paths = cli_parse(cli, &line);
    VEC_EACH (path, paths) {
        pipeline_run(cli->context, line.pipeline, &(Job){*path});
    }
    return STATUS_OK;
}
