// The pass tables of `tercet aiken build` and `check`, over one project.
#pragma once

#include "cardano/aiken/blueprint/blueprint.h"
#include "cardano/aiken/testing/testing.h"
#include "cardano/uplc/code.h"
#include "core/pipeline.h"

typedef struct {
    // Set by the caller.
    AikenProject project;
    AikenLowerOptions lower;
    AirOptions code; // a protocol of 0 stands for that of aiken.toml, or else 10
    AikenTestOptions testing;
    bool skips_tests;
    bool exports_all_types;

    AikenLowering *lowering;

    // Of `build`, with one program for each script.
    AikenScriptList scripts;
    VEC(AirProgram *) programs;
    Str blueprint;

    // Of `check`.
    AikenTestList tests;
} AikenCompilation;

// Neither writes a file.
extern const Pipeline aiken_build_passes;
extern const Pipeline aiken_check_passes;

// After `build`, the script at `index` as text.
void aiken_print_script(Context *context, const AikenCompilation *compilation, size_t index,
                        Buffer *out);
