// `--watch`: runs a command again whenever a project's sources change.
#pragma once

#include "cli/cli.h"

typedef Status AikenRound(Cli *cli, void *data);

// Each round has a context of its own, so memory does not pile up. Only a signal ends it.
_Noreturn void aiken_watch(Cli *cli, const char *root, AikenRound *round, void *data);
