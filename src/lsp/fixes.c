// Quick fixes: adds the import that a hint names, and removes one that is unused.
#include "lsp/protocol.h"

// The line in a hint such as "add `use aiken/math`"; or else empty.
static Str hinted_import(Str hint) {
    static const char *const openings[] = {"add `use ", "add `from ", "add `import "};
    for (size_t i = 0; i < COUNT_OF(openings); i++) {
        if (str_starts_with(hint, str_from(openings[i])) && str_ends_with(hint, STR("`"))) {
            return str_slice(hint, strlen("add `"), hint.length - 1);
        }
    }
    return STR("");
}

// A statement goes with its line feed, and a name in a list with its comma.
static Span with_separator(Span span) {
    const char *rest = span.source->text.data + span.end;
    if (rest[0] == ',') {
        span.end += 1 + (uint32_t)strspn(rest + 1, " \n");
    } else if (rest[0] == '\n') {
        span.end++;
    }
    return span;
}

// `titles` are those of the fixes so far.
static void write_fix(const LspRequest *request, Map *titles, Str title, Span span, Str text) {
    if (map_get_str(titles, title)) {
        return;
    }
    map_put_str(request->arena, titles, title, title.data);
    JsonWriter *result = request->result;
    json_begin_object(result);
    json_write_str(json_key(result, "title"), title);
    json_write_text(json_key(result, "kind"), "quickfix");
    json_begin_object(json_key(result, "edit"));
    json_begin_object(json_key(result, "changes"));
    json_begin_array(json_key(result, request->document->uri));
    lsp_write_edit(request, result, span, text);
    json_end_array(result);
    json_end_object(result);
    json_end_object(result);
    json_end_object(result);
}

static void write_fixes(const LspRequest *request, Map *titles, const Diagnostic *diagnostic,
                        Span imports) {
    Arena *arena = request->arena;
    if (str_starts_with(str_from(diagnostic->message), STR("unused import"))) {
        write_fix(request, titles, str_format(arena, "Remove the %s", diagnostic->message),
                  with_separator(diagnostic->span), STR(""));
    }
    VEC_EACH (hint, diagnostic->hints) {
        Str import = hinted_import(str_from(*hint));
        if (import.length > 0) {
            Str title = str_format(arena, "Add `%.*s`", STR_ARG(import));
            write_fix(request, titles, title, (Span){imports.source, imports.start, imports.start},
                      str_concat(arena, import, STR("\n")));
        }
    }
}

void lsp_code_action(LspRequest *request) {
    LspAnalysis *analysis = lsp_analysis_create(request, LSP_INDEX_WHOLE);
    if (!lsp_analysis_run(request, analysis) || !analysis->imports.source) {
        return;
    }
    const Json *range = json_get(request->params, "range");
    uint32_t start = lsp_read_position(request, analysis->source, json_get(range, "start"));
    uint32_t end = lsp_read_position(request, analysis->source, json_get(range, "end"));
    Map titles = {0};
    json_begin_array(request->result);
    VEC_EACH (diagnostic, request->context->diagnostics) {
        Span span = (*diagnostic)->span;
        if (span.source == analysis->source && span.start <= end && start <= span.end) {
            write_fixes(request, &titles, *diagnostic, analysis->imports);
        }
    }
    json_end_array(request->result);
}
