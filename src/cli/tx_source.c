// Finds the source line at which a transaction's script failed.
//
// A script on chain has no spans, and nothing records the flags that built it. So the project is
// built again in the likely ways, until one gives the very same script.
#include "cardano/aiken/compiler.h"
#include "cardano/uplc/flat.h"
#include "cli/cardano.h"
#include "core/file.h"
#include "core/path.h"

typedef struct {
    const char *root;
    AikenTraceLevel traces;
    AirOptions options;
    StrList scripts; // the failed one with none of its parameters taken off, with one, and so on
    size_t node;
    Span span;
} Search;

static StrList without_parameters(Context *context, const UplcCode *code) {
    Arena *arena = context->arena;
    StrList scripts = {0};
    UplcProgram program = uplc_unlink(arena, code);
    for (;;) {
        const UplcCode *inner = uplc_link(context, arena, program);
        Str flat = {0};
        if (!inner || !uplc_flat_encode(context, arena, inner, FLAT_DE_BRUIJN, &flat)) {
            return scripts;
        }
        VEC_PUSH(arena, &scripts, uplc_script_wrap(arena, flat));
        if (program.term->kind != UPLC_APPLY || program.term->argument->kind != UPLC_CONSTANT) {
            return scripts;
        }
        program.term = program.term->function;
    }
}

// Each parameter puts one application in front of the script's own nodes.
static Span span_in(Context *context, UplcTerm *script, size_t node, size_t parameters) {
    const UplcCode *code =
        uplc_link(context, context->arena, (UplcProgram){UPLC_VERSION_1_1_0, script});
    if (!code || node < parameters || node - parameters >= code->count) {
        return NO_SPAN;
    }
    return code->origins[node - parameters]->span;
}

static void search_one_build(Context *context, void *data) {
    Search *search = data;
    AikenCompilation compilation = {.project = {search->root}, .code = search->options};
    compilation.lower.user_traces = compilation.lower.compiler_traces = search->traces;
    if (pipeline_run(context, aiken_build_passes, &compilation) != PIPELINE_FINISHED) {
        return;
    }
    for (size_t i = 0; i < compilation.scripts.count; i++) {
        for (size_t parameters = 0; parameters < search->scripts.count; parameters++) {
            if (str_equal(compilation.scripts.items[i].code, search->scripts.items[parameters])) {
                search->span =
                    span_in(context, compilation.programs.items[i]->term, search->node, parameters);
                return;
            }
        }
    }
}

Span cli_find_source(Context *context, const UplcCode *code, size_t node) {
    static const AikenTraceLevel levels[] = {AIKEN_TRACE_SILENT, AIKEN_TRACE_VERBOSE,
                                             AIKEN_TRACE_COMPACT};
    static const AirOptions ways[] = {
        {.goal = AIR_OPTIMIZE_COST},
        {.goal = AIR_OPTIMIZE_COST, .protocol = 11},
        {.goal = AIR_OPTIMIZE_SIZE},
        {.goal = AIR_OPTIMIZE_NONE},
    };
    // A project that has been built has its packages, so nothing is downloaded for this.
    const char *blueprint = cli_default_blueprint(context->arena);
    Search search = {.root = path_parent(context->arena, blueprint), .node = node};
    if (!file_exists(blueprint) ||
        !file_exists(path_join(context->arena, search.root, "aiken.toml"))) {
        return NO_SPAN;
    }
    search.scripts = without_parameters(context, code);
    size_t reported = context->diagnostics.count;
    bool builds = true;
    for (size_t i = 0; builds && !search.span.source && i < COUNT_OF(ways) * COUNT_OF(levels);
         i++) {
        search.options = ways[i / COUNT_OF(levels)];
        search.traces = levels[i % COUNT_OF(levels)];
        builds = context_protect(context, search_one_build, &search) && context->error_count == 0;
        diagnostic_truncate(context, reported);
    }
    return search.span;
}
