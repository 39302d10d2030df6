#include "core/pipeline.h"

#include <time.h>

#ifdef NDEBUG
#define VERIFY_PASSES false
#else
#define VERIFY_PASSES true
#endif

double clock_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

// A pass that runs again, for another file or project, adds to its total.
static void record_time(Context *context, const char *pass, double seconds) {
    VEC_EACH (timing, context->timings) {
        if (strcmp(timing->pass, pass) == 0) {
            timing->seconds += seconds;
            return;
        }
    }
    VEC_PUSH(context->arena, &context->timings, (Timing){pass, seconds});
}

static bool is_stage(const Pass *pass, const char *stage) {
    return stage && pass->print && strcmp(pass->name, stage) == 0;
}

PipelineResult pipeline_run(Context *context, Pipeline pipeline, void *state) {
    size_t earlier_errors = context->error_count;
    for (const Pass *pass = pipeline.passes; pass < pipeline.passes + pipeline.count; pass++) {
        if (context->error_count > earlier_errors && !pass->tolerates_errors) {
            break;
        }
        double start = clock_seconds();
        pass->run(context, state);
        record_time(context, pass->name, clock_seconds() - start);

        bool clean = context->error_count <= earlier_errors;
        if (VERIFY_PASSES && clean && pass->verify) {
            pass->verify(context, state);
        }
        if (is_stage(pass, context->emit)) {
            if (!clean) {
                break;
            }
            pass->print(context, state, &context->emitted);
            return PIPELINE_EMITTED;
        }
    }
    return context->error_count > earlier_errors ? PIPELINE_FAILED : PIPELINE_FINISHED;
}

bool pipeline_has_stage(Pipeline pipeline, const char *stage) {
    for (size_t i = 0; i < pipeline.count; i++) {
        if (is_stage(&pipeline.passes[i], stage)) {
            return true;
        }
    }
    return false;
}

Str pipeline_stages(Arena *arena, Pipeline pipeline) {
    StrList names = {0};
    for (size_t i = 0; i < pipeline.count; i++) {
        if (pipeline.passes[i].print) {
            VEC_PUSH(arena, &names, str_from(pipeline.passes[i].name));
        }
    }
    return str_join(arena, names, STR(", "));
}
