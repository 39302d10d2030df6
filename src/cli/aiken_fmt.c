// `tercet aiken fmt`
#include "cardano/aiken/format/format.h"
#include "cli/commands.h"
#include "core/file.h"
#include "core/parallel.h"

#include <errno.h>
#include <unistd.h>

typedef struct {
    CStringList paths;
    Str *results; // for each path; with no data if the file needs no change
    bool only_checks;
} Job;

static void report_difference(Context *context, const Source *source, Str formatted) {
    uint32_t same = 0;
    while (same < MIN(source->text.length, formatted.length) &&
           source->text.data[same] == formatted.data[same]) {
        same++;
    }
    if (str_equal(source->text, formatted)) {
        diagnostic_error(
            context, (Span){source, 0, 0},
            "this file is not formatted: it has carriage returns or a byte-order mark");
        return;
    }
    uint32_t start = same - source_position(source, same).byte_column;
    Diagnostic *error =
        diagnostic_error(context, (Span){source, same, same}, "this file is not formatted");
    if (start < formatted.length) {
        diagnostic_note(error, "the first line to change would read `%.*s`",
                        (int)strcspn(formatted.data + start, "\n"), formatted.data + start);
    }
}

// Gives no data after an error.
static Str format_text(Context *context, const char *path, Str text, bool only_checks) {
    const Source *source = source_create(context, path, text);
    Str formatted = {0};
    if (!source || !aiken_format_source(context, source, &formatted)) {
        return (Str){0};
    }
    if (only_checks && !str_equal(text, formatted)) {
        report_difference(context, source, formatted);
    }
    return formatted;
}

static void format_file(Context *context, size_t index, void *data) {
    Job *job = data;
    const char *path = job->paths.items[index];
    Str text;
    if (!file_read(context->arena, path, LIMIT_SOURCE_BYTES, &text)) {
        diagnostic_error(context, NO_SPAN, "cannot read `%s`: %s", path, strerror(errno));
        return;
    }
    Str formatted = format_text(context, path, text, job->only_checks);
    job->results[index] = str_equal(text, formatted) ? (Str){0} : formatted;
}

static void format_input(Context *context, bool only_checks) {
    Str text;
    if (!file_read_descriptor(context->arena, STDIN_FILENO, LIMIT_SOURCE_BYTES, &text)) {
        diagnostic_error(context, NO_SPAN, "cannot read standard input: %s", strerror(errno));
        return;
    }
    Str formatted = format_text(context, "<stdin>", text, only_checks);
    if (formatted.data && !only_checks) {
        cli_print(formatted);
    }
}

static void format_files(Context *context, CStringList operands, bool only_checks) {
    Job job = {.only_checks = only_checks};
    VEC_EACH (operand, operands) {
        if (folder_exists(*operand)) {
            aiken_format_find_files(context->arena, *operand, &job.paths);
        } else {
            VEC_PUSH(context->arena, &job.paths, *operand);
        }
    }
    job.results = ARENA_ARRAY(context->arena, Str, job.paths.count);
    parallel_for(context, job.paths.count, format_file, &job);
    OutputFileList changed = {0};
    for (size_t i = 0; i < job.paths.count; i++) {
        if (job.results[i].data) {
            VEC_PUSH(context->arena, &changed, (OutputFile){job.paths.items[i], job.results[i]});
        }
    }
    if (context->error_count == 0) {
        file_write_all(context, changed);
    }
}

Status command_aiken_fmt(Cli *cli) {
    bool reads_input = false;
    bool only_checks = false;
    const Option options[] = {
        {"stdin", .help = "format standard input to standard output", .flag = &reads_input},
        {"check", .help = "change nothing, and fail if a file is not formatted",
         .flag = &only_checks},
    };
    CommandLine line = {"tercet aiken fmt [OPTIONS] [FILES]...",
                        "Formats files, and the modules in folders (by default, the current one).",
                        options, COUNT_OF(options), .max_operands = SIZE_MAX};
    CStringList operands = cli_parse(cli, &line);
    if (operands.count == 0) {
        VEC_PUSH(cli->context->arena, &operands, ".");
    }
    if (reads_input) {
        format_input(cli->context, only_checks);
    } else {
        format_files(cli->context, operands, only_checks);
    }
    return STATUS_OK;
}
