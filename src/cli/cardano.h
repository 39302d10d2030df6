// What the commands on scripts, blueprints and transactions share. They stop on an error.
#pragma once

#include "cardano/uplc/machine.h"
#include "cli/cli.h"

Str cli_load_bytes(Context *context, const char *path, bool hex);
int cli_check_protocol(Cli *cli, int64_t protocol, PlutusVersion plutus);
// A failed run as an error, with its cost and its traces. This one does not stop.
void cli_report_outcome(Context *context, const UplcOutcome *outcome);
// That of the project around the working directory.
const char *cli_default_blueprint(Arena *arena);
// The source of a script's node, if that project builds the script. It reports nothing.
Span cli_find_source(Context *context, const UplcCode *code, size_t node);
