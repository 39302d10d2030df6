// Runs a command, and prints what it reported.
#include "cli/cli.h"

#include "core/json.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

void cli_print(Str text) {
    // cli_main checks the stream for errors at the end.
    if (text.length) {
        (void)fwrite(text.data, 1, text.length, stdout);
    }
}

static void print_message(Buffer *message) {
    (void)fflush(stdout);
    (void)fputs(buffer_str(message).data, stderr);
}

static bool is_set(const char *variable) {
    const char *value = getenv(variable);
    return value && *value;
}

bool cli_colour(int descriptor) {
    const char *terminal = getenv("TERM");
    bool capable = isatty(descriptor) && !(terminal && strcmp(terminal, "dumb") == 0);
    return !is_set("NO_COLOR") && (capable || is_set("CLICOLOR_FORCE"));
}

void cli_progress(Cli *cli, const char *verb, const char *format, ...) {
    if (cli->json_messages) {
        return;
    }
    Buffer out = {.arena = cli->context->arena};
    buffer_printf(&out, cli_colour(STDERR_FILENO) ? "\033[1;32m%12s\033[0m " : "%12s ", verb);
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&out, format, arguments);
    va_end(arguments);
    buffer_add_byte(&out, '\n');
    print_message(&out);
}

static void render(const Cli *cli, const Diagnostic *diagnostic, bool colour, Buffer *out) {
    if (cli->json_messages) {
        diagnostic_render_json(diagnostic, out);
    } else {
        diagnostic_render(diagnostic, colour, out);
        buffer_add_byte(out, '\n');
    }
}

void cli_print_diagnostics(Cli *cli) {
    Context *context = cli->context;
    if (cli->diagnostics_printed >= context->diagnostics.count) {
        return;
    }
    Buffer out = {.arena = context->arena};
    bool colour = cli_colour(STDERR_FILENO);
    size_t counts[SEVERITY_BUG + 1] = {0};
    size_t hidden = 0;
    while (cli->diagnostics_printed < context->diagnostics.count) {
        const Diagnostic *diagnostic = context->diagnostics.items[cli->diagnostics_printed++];
        if (counts[diagnostic->severity]++ < LIMIT_DIAGNOSTICS) {
            render(cli, diagnostic, colour, &out);
        } else {
            hidden++;
        }
    }
    if (hidden) {
        Str message = str_format(context->arena, "%zu more are not shown", hidden);
        render(cli, &(Diagnostic){.severity = SEVERITY_NOTE, .message = message.data}, colour,
               &out);
    }
    print_message(&out);
}

void cli_usage_error(Cli *cli, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    Diagnostic *error = diagnostic_report(cli->context, SEVERITY_ERROR, NO_SPAN, format, arguments);
    va_end(arguments);
    if (cli->usage) {
        diagnostic_note(error, "usage: %s", cli->usage);
    }
    diagnostic_hint(error, "`--help` says more");
    cli->status = STATUS_USAGE;
    context_stop(cli->context);
}

static void print_commands(Cli *cli, const Command *commands, size_t count) {
    Buffer out = {.arena = cli->context->arena};
    buffer_printf(&out, "Usage: %s\n\nCommands:\n", cli->usage);
    for (size_t i = 0; i < count; i++) {
        if (commands[i].summary) {
            buffer_printf(&out, "  %-12s%s\n", commands[i].name, commands[i].summary);
        }
    }
    buffer_add_text(&out, "\nEach command takes `--help`.\n");
    cli_print(buffer_str(&out));
}

Status cli_dispatch(Cli *cli, const char *prefix, const Command *commands, size_t count) {
    cli->usage = str_format(cli->context->arena, "%s COMMAND ...", prefix).data;
    if (cli->argument_count == 0) {
        print_commands(cli, commands, count);
        return STATUS_USAGE;
    }
    Str name = str_from(*cli->arguments++);
    cli->argument_count--;
    if (str_is(name, "--help") || str_is(name, "-h") || str_is(name, "help")) {
        print_commands(cli, commands, count);
        return STATUS_OK;
    }
    if (str_is(name, "--version") || str_is(name, "-V")) {
        cli_print(STR("tercet " TERCET_VERSION "\n"));
        return STATUS_OK;
    }
    Suggestion suggestion = {.wrong = name};
    for (size_t i = 0; i < count; i++) {
        if (str_is(name, commands[i].name)) {
            return commands[i].run(cli);
        }
        suggestion_offer(&suggestion, str_from(commands[i].name));
    }
    if (suggestion.best.length) {
        cli_usage_error(cli, "there is no command `%s`; did you mean `%s`?", name.data,
                        suggestion.best.data);
    }
    cli_usage_error(cli, "there is no command `%s`", name.data);
}

static void print_timings(const Cli *cli) {
    Buffer out = {.arena = cli->context->arena};
    double total = 0;
    VEC_EACH (timing, cli->context->timings) {
        total += timing->seconds;
        if (cli->json_messages) {
            JsonWriter writer = {.out = &out};
            json_begin_object(&writer);
            json_write_text(json_key(&writer, "pass"), timing->pass);
            json_write_int(json_key(&writer, "microseconds"), (int64_t)(timing->seconds * 1e6));
            json_end_object(&writer);
            buffer_add_byte(&out, '\n');
        } else {
            buffer_printf(&out, "%10.3f ms  %s\n", timing->seconds * 1e3, timing->pass);
        }
    }
    if (!cli->json_messages) {
        buffer_printf(&out, "%10.3f ms  total\n", total * 1e3);
    }
    print_message(&out);
}

typedef struct {
    Cli cli;
    CommandBody *body;
} Invocation;

static void run_command(Context *context, void *data) {
    Invocation *invocation = data;
    invocation->cli.status = invocation->body(&invocation->cli);
}

static void print_reports(Context *context, void *data) {
    Cli *cli = data;
    cli_print(buffer_str(&context->emitted));
    if (fflush(stdout) != 0 || ferror(stdout)) {
        diagnostic_error(context, NO_SPAN, "cannot write to standard output: %s", strerror(errno));
    }
    cli_print_diagnostics(cli);
    if (cli->timings) {
        print_timings(cli);
    }
}

static void run_and_report(Context *context, void *data) {
    Invocation *invocation = data;
    context_protect(context, run_command, invocation);
    print_reports(context, &invocation->cli);
}

int cli_main(char **arguments, size_t count, CommandBody *body) {
    Context *context = context_create();
    Invocation invocation = {{context, arguments, count, .status = STATUS_FAILED}, body};
    if (context) {
        context_protect_deep(context, run_and_report, &invocation);
    }
    Status status = invocation.cli.status;
    if (!context || context->out_of_memory) {
        (void)fputs("error: out of memory\n", stderr);
        status = STATUS_FAILED;
    } else if (context->found_bug) {
        status = STATUS_BUG;
    } else if (status == STATUS_OK && context->error_count) {
        status = STATUS_FAILED;
    }
    context_destroy(context);
    return (int)status;
}
