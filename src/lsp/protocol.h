// What the files of the server share.
//
// Between messages the server keeps only the open documents and the diagnostics that the editor
// shows. Each request analyses afresh, in a context that ends with it.
#pragma once

#include "core/json.h"
#include "lsp/language.h"
#include "lsp/server.h"

typedef struct {
    Arena *arena; // holds this version of the document
    const char *uri;
    const char *path;
    Str text;
    int64_t version;
    const LspLanguage *language; // by its suffix; or NULL
    bool is_accepted;            // by that language
    bool awaits_diagnostics;
} LspDocument;

struct LspServer {
    Arena *arena;
    Buffer *out;
    Buffer input; // the start of a message
    LspStatus status;
    bool is_initialized;
    bool is_shut_down;
    VEC(LspDocument) documents;
    bool is_stale; // something has changed since diagnostics were published
    Arena *published_arena;
    Map published; // a JSON array (Str *) by URI
};

typedef enum {
    LSP_PARSE_ERROR = -32700,
    LSP_INVALID_REQUEST = -32600,
    LSP_METHOD_NOT_FOUND = -32601,
    LSP_INVALID_PARAMS = -32602,
    LSP_INTERNAL_ERROR = -32603,
    LSP_NOT_INITIALIZED = -32002,
    LSP_REQUEST_FAILED = -32803,
} LspErrorCode;

// A request or a notification.
typedef struct {
    LspServer *server;
    Context *context;
    Arena *arena;
    const Json *params;
    const LspDocument *document; // that the request is about
    JsonWriter *result;          // null if nothing is written
    LspErrorCode error_code;
    const char *error;
} LspRequest;

typedef void LspHandler(LspRequest *request);

// server.c

// Abandons the request.
_Noreturn PRINTF_LIKE(3, 4) void lsp_fail(LspRequest *request, LspErrorCode code,
                                          const char *format, ...);
void lsp_notify(LspServer *server, Arena *arena, const char *method, Str params);

// documents.c

LspHandler lsp_did_open, lsp_did_change, lsp_did_close, lsp_did_save;
// The one that the request names, or NULL if that is not open.
LspDocument *lsp_document_named(LspRequest *request);
const LspDocument *lsp_document_of(const LspRequest *request, const Source *source);
// NULL for a source that is no file, such as a prelude.
const char *lsp_source_path(Arena *arena, const Source *source);
const char *lsp_source_uri(const LspRequest *request, const Source *source);
// Of the request's document among the open ones, and not yet run.
LspAnalysis *lsp_analysis_create(const LspRequest *request, LspDepth depth);
void lsp_analysis_override(LspAnalysis *analysis, const char *path, Str text);
// False if the front end gave up, or the document is not text.
bool lsp_analysis_run(const LspRequest *request, LspAnalysis *analysis);

// positions.c

uint32_t lsp_read_position(LspRequest *request, const Source *source, const Json *position);
void lsp_write_range(const LspRequest *request, JsonWriter *writer, Span span);
// The span's source must be a file.
void lsp_write_location(const LspRequest *request, JsonWriter *writer, Span span);
void lsp_write_edit(const LspRequest *request, JsonWriter *writer, Span span, Str text);

// diagnostics.c

void lsp_publish_diagnostics(LspServer *server);

// fixes.c

LspHandler lsp_code_action;

// features.c

LspHandler lsp_hover, lsp_definition, lsp_references, lsp_completion, lsp_symbols, lsp_formatting;
// Analyses the document, and gives what stands at the request's position; or NULL.
const LspMention *lsp_mention_at_cursor(LspRequest *request, LspAnalysis *analysis);

typedef VEC(const LspMention *) LspMentionList;

// One for each place, in the order of files and lines.
LspMentionList lsp_mentions_of(const LspAnalysis *analysis, Span definition);

// rename.c

LspHandler lsp_prepare_rename, lsp_rename;
