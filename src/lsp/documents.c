// The documents that the editor has open, their URIs, and analyses that read them.
#include "core/path.h"
#include "lsp/protocol.h"

#include <ctype.h>

static const LspLanguage *const languages[] = {&lsp_aiken, &lsp_algopy};

// NULL unless it names a file of this machine.
static const char *uri_to_path(Arena *arena, const char *uri) {
    static const char *const prefixes[] = {"file:///", "file://localhost/"};
    const char *rest = NULL;
    for (size_t i = 0; i < COUNT_OF(prefixes); i++) {
        if (str_starts_with(str_from(uri), str_from(prefixes[i]))) {
            rest = uri + strlen(prefixes[i]) - 1;
        }
    }
    if (!rest) {
        return NULL;
    }
    Buffer path = {.arena = arena};
    for (; *rest; rest++) {
        if (*rest == '%' && hex_digit_value(rest[1]) >= 0 && hex_digit_value(rest[2]) >= 0) {
            buffer_add_byte(&path, hex_digit_value(rest[1]) * 16 + hex_digit_value(rest[2]));
            rest += 2;
        } else {
            buffer_add_byte(&path, *rest);
        }
    }
    return path_absolute(arena, buffer_str(&path).data);
}

static const char *path_to_uri(Arena *arena, const char *path) {
    Buffer uri = {.arena = arena};
    buffer_add_text(&uri, "file://");
    for (const unsigned char *byte = (const unsigned char *)path; *byte; byte++) {
        buffer_printf(&uri, isalnum(*byte) || strchr("/-._~", *byte) ? "%c" : "%%%02X", *byte);
    }
    return buffer_str(&uri).data;
}

const char *lsp_source_path(Arena *arena, const Source *source) {
    return source && source->path[0] != '<' ? path_absolute(arena, source->path) : NULL;
}

const LspDocument *lsp_document_of(const LspRequest *request, const Source *source) {
    const char *path = lsp_source_path(request->arena, source);
    VEC_EACH (document, request->server->documents) {
        if (path && document->path && strcmp(document->path, path) == 0) {
            return document;
        }
    }
    return NULL;
}

const char *lsp_source_uri(const LspRequest *request, const Source *source) {
    const LspDocument *document = lsp_document_of(request, source);
    if (document) {
        return document->uri;
    }
    const char *path = lsp_source_path(request->arena, source);
    return path ? path_to_uri(request->arena, path) : NULL;
}

// ---- Keeping them in step with the editor

static const char *named_uri(LspRequest *request) {
    const char *uri = json_text(json_get(json_get(request->params, "textDocument"), "uri"));
    if (!uri) {
        lsp_fail(request, LSP_INVALID_PARAMS, "`textDocument.uri` is missing");
    }
    return uri;
}

LspDocument *lsp_document_named(LspRequest *request) {
    const char *uri = named_uri(request);
    VEC_EACH (document, request->server->documents) {
        if (strcmp(document->uri, uri) == 0) {
            return document;
        }
    }
    return NULL;
}

static void identify(LspDocument *document, Arena *scratch) {
    document->path = uri_to_path(document->arena, document->uri);
    for (size_t i = 0; document->path && i < COUNT_OF(languages); i++) {
        if (str_ends_with(str_from(document->path), str_from(languages[i]->suffix))) {
            document->language = languages[i];
        }
    }
    const LspLanguage *language = document->language;
    if (!language) {
        return;
    }
    const char *resolved =
        language->resolves_links ? path_resolve(document->arena, document->path) : NULL;
    document->path = resolved ? resolved : document->path;
    document->is_accepted = !language->accepts || language->accepts(scratch, document->text);
}

static void store(LspRequest *request, const Json *text) {
    LspServer *server = request->server;
    LspDocument *earlier = lsp_document_named(request);
    if (!json_text(text)) {
        lsp_fail(request, LSP_INVALID_PARAMS, "the document's whole text is missing");
    }
    LspDocument document = {arena_create_child(server->arena), .awaits_diagnostics = true};
    document.uri = str_copy(document.arena, str_from(named_uri(request))).data;
    document.text = str_copy(document.arena, text->text);
    json_integer(json_get(json_get(request->params, "textDocument"), "version"), &document.version);
    identify(&document, request->arena);
    if (earlier) {
        arena_destroy(earlier->arena);
        *earlier = document;
    } else {
        VEC_PUSH(server->arena, &server->documents, document);
    }
    server->is_stale = true;
}

void lsp_did_open(LspRequest *request) {
    store(request, json_get(json_get(request->params, "textDocument"), "text"));
}

void lsp_did_change(LspRequest *request) {
    const Json *changes = json_get(request->params, "contentChanges");
    const Json *last = changes && changes->children.count ? VEC_LAST(changes->children) : NULL;
    const Json *range = json_get(last, "range");
    store(request, range && range->kind != JSON_NULL ? NULL : json_get(last, "text"));
}

void lsp_did_close(LspRequest *request) {
    LspServer *server = request->server;
    LspDocument *document = lsp_document_named(request);
    if (document) {
        arena_destroy(document->arena);
        *document = VEC_POP(&server->documents);
        server->is_stale = true;
    }
}

void lsp_did_save(LspRequest *request) {
    request->server->is_stale = true;
}

// ---- Analyses

void lsp_analysis_override(LspAnalysis *analysis, const char *path, Str text) {
    Arena *arena = analysis->context->arena;
    map_put_str(arena, &analysis->unsaved, str_from(path), arena_copy(arena, &text, sizeof text));
}

LspAnalysis *lsp_analysis_create(const LspRequest *request, LspDepth depth) {
    LspAnalysis *analysis = ARENA_MAKE(request->arena, LspAnalysis, request->context,
                                       request->document->path, .depth = depth);
    VEC_EACH (document, request->server->documents) {
        if (document->language == request->document->language) {
            lsp_analysis_override(analysis, document->path, document->text);
        }
    }
    return analysis;
}

typedef struct {
    const LspLanguage *language;
    LspAnalysis *analysis;
} Run;

static void run_front_end(Context *context, void *data) {
    const Run *run = data;
    run->language->analyse(run->analysis);
}

bool lsp_analysis_run(const LspRequest *request, LspAnalysis *analysis) {
    Run run = {request->document->language, analysis};
    return context_protect(request->context, run_front_end, &run) && analysis->source;
}
