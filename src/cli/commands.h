// The commands of `tercet`, each in the file of its name.
#pragma once

#include "cli/cli.h"

CommandBody command_aiken;
CommandBody command_aiken_add;
CommandBody command_aiken_address;
CommandBody command_aiken_blueprint;
CommandBody command_aiken_fmt;
CommandBody command_aiken_new;
CommandBody command_aiken_packages;
CommandBody command_aiken_tx;
CommandBody command_aiken_build;
CommandBody command_aiken_check;
CommandBody command_aiken_uplc;
CommandBody command_algopy;
CommandBody command_field;
CommandBody command_avm;
CommandBody command_puya;
CommandBody command_lsp;
CommandBody command_python;
