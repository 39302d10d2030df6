// The language server as a function from bytes to bytes. Its caller does the reading and writing.
#pragma once

#include "core/context.h"

typedef struct LspServer LspServer;

typedef enum {
    LSP_RUNNING,
    LSP_FINISHED, // `exit` after `shutdown`
    LSP_ABORTED,  // `exit` alone
    LSP_GARBLED,  // the input has a header that does not say where its message ends
} LspStatus;

// It appends its messages to `out`, which the caller empties.
NEVER_NULL LspServer *lsp_server_create(Arena *arena, Buffer *out);
// Takes any piece of the input, and answers the messages that it completes.
LspStatus lsp_server_feed(LspServer *server, Str input);
// Brings diagnostics up to date. Call it when no input waits, so that a burst of edits costs one
// analysis.
void lsp_server_idle(LspServer *server);
