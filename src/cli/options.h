// Command lines. A command lists its options once, for both parsing and `--help`.
#pragma once

#include "core/pipeline.h"

// Exactly one of the four targets is set.
typedef struct {
    const char *name;       // without the dashes; NULL for a letter alone
    char letter;            // or 0
    const char *value_name; // for help: PATH, N
    const char *help;       // NULL hides the option
    bool *flag;
    const char **text;
    CStringList *list; // the option may be repeated
    int64_t *number;
    bool negatable;      // a flag that `--no-NAME` clears
    const char *choices; // for `text`: "human|json"
    const char *implied; // makes the value optional, and stands for it when it is left out
} Option;

typedef struct {
    const char *usage; // "tercet aiken build [OPTIONS] [DIRECTORY]"
    const char *summary;
    const Option *options;
    size_t option_count;
    size_t min_operands;
    size_t max_operands; // SIZE_MAX for any number
    Pipeline pipeline;   // if it has passes, adds `--emit` and `--timings`
} CommandLine;
