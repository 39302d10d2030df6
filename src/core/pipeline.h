// The pass runner. A compiler is a table of passes over a state of its own; `--emit`, `--timings`
// and verification all come from that table.
#pragma once

#include "core/context.h"

typedef struct {
    const char *name;
    void (*run)(Context *context, void *state);
    // Optional. With it, the pass's name is a stage that `--emit` accepts.
    void (*print)(Context *context, void *state, Buffer *out);
    // Optional, and run in debug builds. It calls context_bug on an invalid result.
    void (*verify)(Context *context, void *state);
    // Runs even after errors, so that one run reports those of several passes.
    bool tolerates_errors;
} Pass;

typedef struct {
    const Pass *passes;
    size_t count;
} Pipeline;

typedef enum {
    PIPELINE_FINISHED,
    PIPELINE_EMITTED, // stopped at `context->emit`, whose text is in `context->emitted`
    PIPELINE_FAILED,
} PipelineResult;

PipelineResult pipeline_run(Context *context, Pipeline pipeline, void *state);

bool pipeline_has_stage(Pipeline pipeline, const char *stage);
// Their names, separated by commas.
Str pipeline_stages(Arena *arena, Pipeline pipeline);

// On a monotonic clock.
double clock_seconds(void);
