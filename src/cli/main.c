// The `tercet` program.
#include "cli/commands.h"
#include "core/path.h"

static Status command_tercet(Cli *cli) {
    static const Command commands[] = {
        {"aiken", "build, test and inspect Cardano contracts written in Aiken", command_aiken},
        {"algopy", "compile Algorand Python, as puyapy does", command_algopy},
        {"puya", "compile AWST with the native back end, as puya does", command_puya},
        {"field", "check field-view operators, or print a stage of them", command_field},
        {"avm", "assemble, disassemble and run TEAL", command_avm},
        {"lsp", "serve an editor, for Aiken and Algorand Python", command_lsp},
        {"python", "check a Python file's syntax, or print its tree", command_python},
    };
    return cli_dispatch(cli, "tercet", commands, COUNT_OF(commands));
}

// Started through a link with another tool's name, the program stands in for that tool.
static CommandBody *command_for_program(const char *name) {
    static const Command stand_ins[] = {
        {"tercet", .run = command_tercet},
        {"aiken", .run = command_aiken},
        {"puyapy", .run = command_algopy},
        {"puya", .run = command_puya},
    };
    for (size_t i = 0; i < COUNT_OF(stand_ins); i++) {
        if (strcmp(name, stand_ins[i].name) == 0) {
            return stand_ins[i].run;
        }
    }
    return command_tercet;
}

int main(int count, char **arguments) {
    if (count < 1) {
        return STATUS_USAGE;
    }
    return cli_main(arguments + 1, (size_t)count - 1, command_for_program(path_name(arguments[0])));
}
