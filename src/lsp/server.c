// JSON-RPC: cuts the input into messages, and hands each to its handler.
#include "lsp/protocol.h"

#include <stdlib.h>
#include <strings.h>

// Documents are sent whole, and positions are in UTF-16, which every client supports.
static const char capabilities[] =
    "{\"positionEncoding\":\"utf-16\","
    "\"textDocumentSync\":{\"openClose\":true,\"change\":1,\"save\":true},"
    "\"hoverProvider\":true,\"definitionProvider\":true,\"referencesProvider\":true,"
    "\"renameProvider\":{\"prepareProvider\":true},"
    "\"completionProvider\":{\"triggerCharacters\":[\".\"]},"
    "\"codeActionProvider\":true,"
    "\"documentSymbolProvider\":true,\"documentFormattingProvider\":true}";

static void initialize(LspRequest *request) {
    if (request->server->is_initialized) {
        lsp_fail(request, LSP_INVALID_REQUEST, "the server is initialized already");
    }
    request->server->is_initialized = true;
    JsonWriter *result = request->result;
    json_begin_object(result);
    json_write_raw(json_key(result, "capabilities"), str_from(capabilities));
    json_write_raw(json_key(result, "serverInfo"),
                   STR("{\"name\":\"tercet\",\"version\":\"" TERCET_VERSION "\"}"));
    json_end_object(result);
}

static void shut_down(LspRequest *request) {
    request->server->is_shut_down = true;
}

typedef struct {
    const char *name;
    LspHandler *handler;
    bool is_notification;
    bool reads_document; // so it gives null for one that is not ours
} Method;

static const Method methods[] = {
    {"initialize", .handler = initialize},
    {"shutdown", .handler = shut_down},
    {"textDocument/didOpen", lsp_did_open, .is_notification = true},
    {"textDocument/didChange", lsp_did_change, .is_notification = true},
    {"textDocument/didClose", lsp_did_close, .is_notification = true},
    {"textDocument/didSave", lsp_did_save, .is_notification = true},
    {"workspace/didChangeWatchedFiles", lsp_did_save, .is_notification = true},
    {"textDocument/hover", lsp_hover, .reads_document = true},
    {"textDocument/definition", lsp_definition, .reads_document = true},
    {"textDocument/references", lsp_references, .reads_document = true},
    {"textDocument/prepareRename", lsp_prepare_rename, .reads_document = true},
    {"textDocument/rename", lsp_rename, .reads_document = true},
    {"textDocument/completion", lsp_completion, .reads_document = true},
    {"textDocument/codeAction", lsp_code_action, .reads_document = true},
    {"textDocument/documentSymbol", lsp_symbols, .reads_document = true},
    {"textDocument/formatting", lsp_formatting, .reads_document = true},
};

// ---- Sending

static void send_message(LspServer *server, Str message) {
    buffer_printf(server->out, "Content-Length: %zu\r\n\r\n", message.length);
    buffer_add(server->out, message);
}

void lsp_notify(LspServer *server, Arena *arena, const char *method, Str params) {
    send_message(server,
                 str_format(arena, "{\"jsonrpc\":\"2.0\",\"method\":\"%s\",\"params\":%.*s}",
                            method, STR_ARG(params)));
}

static void respond(const LspRequest *request, Arena *arena, const Json *id, Str result) {
    Buffer text = {.arena = arena};
    JsonWriter writer = {.out = &text};
    json_begin_object(&writer);
    json_write_text(json_key(&writer, "jsonrpc"), "2.0");
    json_write_tree(json_key(&writer, "id"), id ? id : &(Json){.kind = JSON_NULL});
    if (request->error) {
        json_begin_object(json_key(&writer, "error"));
        json_write_int(json_key(&writer, "code"), request->error_code);
        json_write_text(json_key(&writer, "message"), request->error);
        json_end_object(&writer);
    } else {
        json_write_raw(json_key(&writer, "result"), result.length ? result : STR("null"));
    }
    json_end_object(&writer);
    send_message(request->server, buffer_str(&text));
}

// A notification has no response to carry its error.
static void log_error(const LspRequest *request, Arena *arena) {
    Buffer text = {.arena = arena};
    JsonWriter writer = {.out = &text};
    json_begin_object(&writer);
    json_write_int(json_key(&writer, "type"), 1);
    json_write_text(json_key(&writer, "message"), request->error);
    json_end_object(&writer);
    lsp_notify(request->server, arena, "window/logMessage", buffer_str(&text));
}

void lsp_fail(LspRequest *request, LspErrorCode code, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    request->error = str_vformat(request->arena, format, arguments).data;
    va_end(arguments);
    request->error_code = code;
    context_stop(request->context);
}

// ---- One message

typedef struct {
    LspRequest request;
    Str text;
    const Json *id;
    bool is_notification;
    Buffer result;
} Exchange;

static const Method *find_method(const char *name, bool is_notification) {
    for (size_t i = 0; i < COUNT_OF(methods); i++) {
        if (strcmp(methods[i].name, name) == 0 && methods[i].is_notification == is_notification) {
            return &methods[i];
        }
    }
    return NULL;
}

static void call_method(LspRequest *request, const char *name) {
    const LspServer *server = request->server;
    const Method *method = find_method(name, false);
    if (!server->is_initialized && strcmp(name, "initialize") != 0) {
        lsp_fail(request, LSP_NOT_INITIALIZED, "`initialize` comes first");
    }
    if (server->is_shut_down) {
        lsp_fail(request, LSP_INVALID_REQUEST, "only `exit` may follow `shutdown`");
    }
    if (!method) {
        lsp_fail(request, LSP_METHOD_NOT_FOUND, "there is no method `%s`", name);
    }
    request->document = method->reads_document ? lsp_document_named(request) : NULL;
    if (!method->reads_document || (request->document && request->document->is_accepted)) {
        method->handler(request);
    }
}

static void take_notification(LspRequest *request, const char *name) {
    LspServer *server = request->server;
    const Method *method = find_method(name, true);
    if (strcmp(name, "exit") == 0) {
        server->status = server->is_shut_down ? LSP_FINISHED : LSP_ABORTED;
    } else if (method && server->is_initialized && !server->is_shut_down) {
        method->handler(request);
    }
}

static void dispatch(Context *context, void *data) {
    Exchange *exchange = data;
    LspRequest *request = &exchange->request;
    JsonError error = {0};
    const Json *message = json_parse(context->arena, exchange->text, &error);
    if (!message) {
        lsp_fail(request, LSP_PARSE_ERROR, "the message is not JSON: %s", error.message);
    }
    const Json *id = json_get(message, "id");
    const char *name = json_text(json_get(message, "method"));
    exchange->id = id && (id->kind == JSON_NUMBER || id->kind == JSON_STRING) ? id : NULL;
    if (!name || id != exchange->id) {
        lsp_fail(request, LSP_INVALID_REQUEST,
                 "a message needs a `method`, and its `id` is a number or a string");
    }
    request->params = json_get(message, "params");
    exchange->is_notification = !id;
    if (id) {
        call_method(request, name);
    } else {
        take_notification(request, name);
    }
}

static void handle_message(LspServer *server, Str text) {
    Context *context = context_create();
    Exchange exchange = {.request = {server, context}, .text = text};
    LspRequest *request = &exchange.request;
    JsonWriter result = {.out = &exchange.result};
    bool is_done = false;
    if (context) {
        request->arena = exchange.result.arena = context->arena;
        request->result = &result;
        is_done = context_protect(context, dispatch, &exchange);
    }
    if (!is_done && !request->error) {
        bool is_explained = context && !context->out_of_memory && context->diagnostics.count > 0;
        request->error = is_explained ? VEC_LAST(context->diagnostics)->message : "out of memory";
        request->error_code = LSP_INTERNAL_ERROR;
    }
    Arena *scratch = arena_create_child(server->arena);
    if (!exchange.is_notification) {
        respond(request, scratch, exchange.id, (Str){exchange.result.data, exchange.result.length});
    } else if (request->error) {
        log_error(request, scratch);
    }
    arena_destroy(scratch);
    context_destroy(context);
}

// ---- Framing

// SIZE_MAX if the header gives none. It is followed by an empty line.
static size_t content_length(Str header) {
    static const char field[] = "Content-Length:";
    for (size_t at = 0; at + strlen(field) < header.length; at++) {
        const char *line = header.data + at;
        if ((at == 0 || line[-1] == '\n') && strncasecmp(line, field, strlen(field)) == 0) {
            const char *digits = line + strlen(field) + strspn(line + strlen(field), " \t");
            size_t count = strspn(digits, "0123456789");
            return count > 0 && strchr(" \t\r", digits[count]) ? strtoull(digits, NULL, 10)
                                                               : SIZE_MAX;
        }
    }
    return SIZE_MAX;
}

// Returns how many bytes the first message has, or 0 if it is not all there.
static size_t take_message(LspServer *server, Str input) {
    const Str blank_line = STR("\r\n\r\n");
    ptrdiff_t end =
        str_find(str_slice(input, 0, MIN(input.length, LIMIT_LSP_HEADER_BYTES)), blank_line);
    if (end < 0 && input.length < LIMIT_LSP_HEADER_BYTES) {
        return 0;
    }
    size_t length = end < 0 ? SIZE_MAX : content_length(str_slice(input, 0, (size_t)end));
    if (length > LIMIT_LSP_MESSAGE_BYTES) {
        LspRequest failed = {server, .error_code = LSP_PARSE_ERROR,
                             .error = "the header has no usable `Content-Length`"};
        respond(&failed, server->arena, NULL, STR(""));
        server->status = LSP_GARBLED;
        return 0;
    }
    size_t start = (size_t)end + blank_line.length;
    if (input.length < start + length) {
        return 0;
    }
    handle_message(server, str_slice(input, start, start + length));
    return start + length;
}

LspServer *lsp_server_create(Arena *arena, Buffer *out) {
    return ARENA_MAKE(arena, LspServer, arena, out, .input.arena = arena);
}

LspStatus lsp_server_feed(LspServer *server, Str input) {
    buffer_add(&server->input, input);
    Str rest = buffer_str(&server->input);
    for (size_t taken = 1; taken > 0 && server->status == LSP_RUNNING;) {
        taken = take_message(server, rest);
        rest = str_slice(rest, taken, rest.length);
    }
    if (rest.length < server->input.length) {
        memmove(server->input.data, rest.data, rest.length);
        server->input.length = rest.length;
    }
    return server->status;
}

void lsp_server_idle(LspServer *server) {
    if (server->is_stale && !server->is_shut_down) {
        server->is_stale = false;
        lsp_publish_diagnostics(server);
    }
}
