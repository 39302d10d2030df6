// Parses a command's options, and prints its help.
#include "cli/cli.h"

#include <errno.h>
#include <stdlib.h>

typedef struct {
    Cli *cli;
    VEC(Option) options;
    size_t next; // index of the next argument
} OptionParser;

static const char *option_spelling(Arena *arena, const Option *option) {
    return option->name ? str_format(arena, "--%s", option->name).data
                        : str_format(arena, "-%c", option->letter).data;
}

static Str option_synopsis(Arena *arena, const Option *option) {
    Buffer out = {.arena = arena};
    if (option->letter) {
        buffer_printf(&out, option->name ? "-%c, " : "-%c", option->letter);
    } else {
        buffer_add_text(&out, "    ");
    }
    if (option->name) {
        buffer_printf(&out, "--%s%s", option->negatable ? "[no-]" : "", option->name);
    }
    if (!option->flag) {
        const char *value = option->choices ? option->choices : option->value_name;
        buffer_printf(&out, option->implied ? " [%s]" : " %s", value ? value : "VALUE");
    }
    return buffer_str(&out);
}

static void print_help(const OptionParser *parser, const CommandLine *line) {
    enum {
        HELP_COLUMN = 32
    };
    Buffer out = {.arena = parser->cli->context->arena};
    buffer_printf(&out, "%s\n\nUsage: %s\n\nOptions:\n", line->summary, line->usage);
    VEC_EACH (option, parser->options) {
        if (!option->help) {
            continue;
        }
        Str synopsis = option_synopsis(out.arena, option);
        if (synopsis.length + 2 > HELP_COLUMN) {
            buffer_printf(&out, "  %s\n", synopsis.data);
            synopsis = STR("");
        }
        buffer_printf(&out, "  %-*s%s\n", HELP_COLUMN, synopsis.data, option->help);
    }
    cli_print(buffer_str(&out));
}

static bool is_choice(Arena *arena, const char *choices, const char *value) {
    StrList allowed = str_split(arena, str_from(choices), '|');
    VEC_EACH (choice, allowed) {
        if (str_is(*choice, value)) {
            return true;
        }
    }
    return false;
}

// A value that was not attached to its option is the next argument.
static const char *take_value(OptionParser *parser, const Option *option) {
    Cli *cli = parser->cli;
    Arena *arena = cli->context->arena;
    const char *next = parser->next < cli->argument_count ? cli->arguments[parser->next] : NULL;
    if (option->implied) {
        bool fits =
            next && (option->choices ? is_choice(arena, option->choices, next) : next[0] != '-');
        if (!fits) {
            return option->implied;
        }
    }
    if (!next) {
        cli_usage_error(cli, "`%s` needs a value", option_spelling(arena, option));
    }
    parser->next++;
    return next;
}

static void store_value(OptionParser *parser, const Option *option, const char *attached) {
    Cli *cli = parser->cli;
    Arena *arena = cli->context->arena;
    const char *value = attached ? attached : take_value(parser, option);
    const char *spelling = option_spelling(arena, option);
    if (option->choices && !is_choice(arena, option->choices, value)) {
        cli_usage_error(cli, "`%s` takes %s, not `%s`", spelling, option->choices, value);
    }
    if (option->text) {
        *option->text = value;
    } else if (option->list) {
        VEC_PUSH(arena, option->list, value);
    } else {
        char *end;
        errno = 0;
        *option->number = strtoll(value, &end, 10);
        if (errno || end == value || *end) {
            cli_usage_error(cli, "`%s` takes a whole number, not `%s`", spelling, value);
        }
    }
}

_Noreturn static void reject_option(OptionParser *parser, Str name) {
    Suggestion suggestion = {.wrong = name};
    VEC_EACH (option, parser->options) {
        if (option->name) {
            suggestion_offer(&suggestion, str_from(option->name));
        }
    }
    if (suggestion.best.length) {
        cli_usage_error(parser->cli, "there is no option `--%.*s`; did you mean `--%s`?",
                        STR_ARG(name), suggestion.best.data);
    }
    cli_usage_error(parser->cli, "there is no option `--%.*s`", STR_ARG(name));
}

static void parse_long_option(OptionParser *parser, const char *text) {
    const char *equals = strchr(text, '=');
    Str name = equals ? (Str){text, (size_t)(equals - text)} : str_from(text);
    Str negated = str_starts_with(name, STR("no-")) ? str_slice(name, 3, name.length) : STR("");
    VEC_EACH (option, parser->options) {
        bool matches = option->name && str_is(name, option->name);
        if (!matches && !(option->name && option->negatable && str_is(negated, option->name))) {
            continue;
        }
        if (!option->flag) {
            store_value(parser, option, equals ? equals + 1 : NULL);
        } else if (equals) {
            cli_usage_error(parser->cli, "`--%.*s` takes no value", STR_ARG(name));
        } else {
            *option->flag = matches;
        }
        return;
    }
    reject_option(parser, name);
}

static const Option *find_letter(OptionParser *parser, char letter) {
    VEC_EACH (option, parser->options) {
        if (option->letter == letter) {
            return option;
        }
    }
    cli_usage_error(parser->cli, "there is no option `-%c`", letter);
}

// Letters may be run together, and the last may carry its value: -DO2.
static void parse_letters(OptionParser *parser, const char *letters) {
    while (*letters) {
        const Option *option = find_letter(parser, *letters++);
        if (!option->flag) {
            store_value(parser, option, *letters ? letters + (*letters == '=') : NULL);
            return;
        }
        *option->flag = true;
    }
}

static CStringList parse_arguments(OptionParser *parser) {
    Cli *cli = parser->cli;
    CStringList operands = {0};
    bool options_ended = false;
    while (parser->next < cli->argument_count) {
        const char *argument = cli->arguments[parser->next++];
        if (options_ended || argument[0] != '-' || argument[1] == '\0') {
            VEC_PUSH(cli->context->arena, &operands, argument);
        } else if (strcmp(argument, "--") == 0) {
            options_ended = true;
        } else if (argument[1] == '-') {
            parse_long_option(parser, argument + 2);
        } else {
            parse_letters(parser, argument + 1);
        }
    }
    return operands;
}

static void add_options(OptionParser *parser, const Option *options, size_t count) {
    for (size_t i = 0; i < count; i++) {
        VEC_PUSH(parser->cli->context->arena, &parser->options, options[i]);
    }
}

CStringList cli_parse(Cli *cli, const CommandLine *line) {
    Context *context = cli->context;
    const char *stages = pipeline_stages(context->arena, line->pipeline).data;
    const char *emit_help = str_format(context->arena, "print a stage and stop: %s", stages).data;
    const char *format = "human";
    bool help = false;
    const Option for_compilers[] = {
        {"emit", .value_name = "STAGE", .help = emit_help, .text = &context->emit},
        {"timings", .help = "print the time that each pass took", .flag = &cli->timings},
    };
    const Option for_all[] = {
        {"message-format", .help = "how to print diagnostics", .text = &format,
         .choices = "human|json"},
        {"help", 'h', .help = "print this help", .flag = &help},
    };
    OptionParser parser = {.cli = cli};
    add_options(&parser, line->options, line->option_count);
    add_options(&parser, for_compilers, line->pipeline.count ? COUNT_OF(for_compilers) : 0);
    add_options(&parser, for_all, COUNT_OF(for_all));

    cli->usage = line->usage;
    CStringList operands = parse_arguments(&parser);
    cli->json_messages = strcmp(format, "json") == 0;
    if (help) {
        print_help(&parser, line);
        cli->status = STATUS_OK;
        context_stop(context);
    }
    if (context->emit && !pipeline_has_stage(line->pipeline, context->emit)) {
        cli_usage_error(cli, "there is no stage `%s`; the stages are %s", context->emit, stages);
    }
    if (operands.count < line->min_operands) {
        cli_usage_error(cli, "an argument is missing");
    }
    if (operands.count > line->max_operands) {
        cli_usage_error(cli, "unexpected argument `%s`", operands.items[line->max_operands]);
    }
    return operands;
}
