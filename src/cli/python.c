#include "cli/commands.h"
Status command_python(Cli *cli) {
    return STATUS_OK;
}
