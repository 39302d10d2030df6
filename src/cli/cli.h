// What every command gets from the program. Only src/cli prints.
#pragma once

#include "cli/options.h"

typedef enum {
    STATUS_OK = 0,
    STATUS_FAILED = 1, // the user's program is wrong, or a test failed
    STATUS_USAGE = 2,
    STATUS_BUG = 70,
} Status;

typedef struct {
    Context *context;
    char **arguments; // those after the command's own name
    size_t argument_count;
    const char *usage; // of the command in hand
    bool json_messages;
    bool timings;
    size_t diagnostics_printed;
    Status status; // of a command that was stopped by `--help` or wrong usage
} Cli;

// Runs under context_protect_deep. Afterwards the program prints the context's diagnostics, the
// emitted stage and the timings, and turns STATUS_OK into STATUS_FAILED if there were errors.
typedef Status CommandBody(Cli *cli);

typedef struct {
    const char *name;
    const char *summary; // NULL for an alias, which the list leaves out
    CommandBody *run;
} Command;

// Runs `body` on the arguments, prints what it reported, and returns the exit status.
int cli_main(char **arguments, size_t count, CommandBody *body);

// Takes the next argument as the name of one of `commands`, and runs it. `prefix` is "tercet
// aiken".
Status cli_dispatch(Cli *cli, const char *prefix, const Command *commands, size_t count);

// Fills the options' targets and returns the operands. It adds `--help` and `--message-format`.
// After help or wrong usage it stops the command, and does not return.
CStringList cli_parse(Cli *cli, const CommandLine *line);
_Noreturn PRINTF_LIKE(2, 3) void cli_usage_error(Cli *cli, const char *format, ...);

// To standard output. A failed write makes the program fail.
void cli_print(Str text);
// A line such as "   Compiling hello 1.0" on standard error. Left out when messages are JSON.
PRINTF_LIKE(3, 4) void cli_progress(Cli *cli, const char *verb, const char *format, ...);
// Prints those not yet printed, for a command that wants them before its own report.
void cli_print_diagnostics(Cli *cli);
// Whether to write colours to this descriptor: a terminal, unless NO_COLOR or CLICOLOR_FORCE is
// set.
bool cli_colour(int descriptor);
