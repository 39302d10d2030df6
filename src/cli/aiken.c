// `tercet aiken`: the table of its commands.
#include "cli/commands.h"

Status command_aiken(Cli *cli) {
    static const Command commands[] = {
        {"uplc", "evaluate, encode, decode and format UPLC", command_aiken_uplc},
    };
    return cli_dispatch(cli, "tercet aiken", commands, COUNT_OF(commands));
}
