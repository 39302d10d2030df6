// `tercet aiken`: the table of its commands.
#include "cli/commands.h"

Status command_aiken(Cli *cli) {
    static const Command commands[] = {
        {"build", "compile validators into a blueprint", command_aiken_build},
        {"check", "check types and run tests", command_aiken_check},
        {"b", .run = command_aiken_build},
        {"c", .run = command_aiken_check},
        {"test", .run = command_aiken_check},
        {"new", "start a project", command_aiken_new},
        {"fmt", "format source files", command_aiken_fmt},
        {"add", "add a dependency", command_aiken_add},
        {"packages", "add or upgrade dependencies, or clear their cache", command_aiken_packages},
        {"address", "print a validator's address", command_aiken_address},
        {"blueprint", "use a blueprint: hashes, parameters, conversion", command_aiken_blueprint},
        {"tx", "simulate a transaction", command_aiken_tx},
        {"lsp", "serve an editor", command_lsp},
        {"uplc", "evaluate, encode, decode and format UPLC", command_aiken_uplc},
    };
    return cli_dispatch(cli, "tercet aiken", commands, COUNT_OF(commands));
}
