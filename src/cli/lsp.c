// `tercet lsp`: connects the language server to standard input and output.
#include "cli/commands.h"
#include "lsp/server.h"

#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <unistd.h>

enum {
    CHUNK_BYTES = 1 << 16
};

static bool flush_output(Buffer *out) {
    cli_print(buffer_str(out));
    out->length = 0;
    return fflush(stdout) == 0;
}

// With a timeout of -1, it waits.
static bool input_is_ready(int timeout) {
    return poll(&(struct pollfd){STDIN_FILENO, POLLIN, 0}, 1, timeout) > 0;
}

Status command_lsp(Cli *cli) {
    bool uses_stdio = true;
    const Option options[] = {
        {"stdio", .help = "accepted, since editors pass it", .flag = &uses_stdio},
    };
    const CommandLine line = {
        "tercet lsp [OPTIONS]",
        "Serves the Language Server Protocol on standard input and output, for Aiken and Algorand "
        "Python.",
        options, COUNT_OF(options)};
    cli_parse(cli, &line);
    Arena *arena = cli->context->arena;
    Buffer out = {.arena = arena};
    LspServer *server = lsp_server_create(arena, &out);
    char *chunk = arena_alloc_raw(arena, CHUNK_BYTES);
    LspStatus status = LSP_RUNNING;
    while (flush_output(&out) && status == LSP_RUNNING) {
        if (!input_is_ready(0)) {
            lsp_server_idle(server);
            flush_output(&out);
            input_is_ready(-1);
        }
        ssize_t length = read(STDIN_FILENO, chunk, CHUNK_BYTES);
        if (length > 0) {
            status = lsp_server_feed(server, (Str){chunk, (size_t)length});
        } else if (length == 0 || (errno != EINTR && errno != EAGAIN)) {
            status = LSP_ABORTED;
        }
    }
    if (status == LSP_GARBLED) {
        diagnostic_error(cli->context, NO_SPAN, "the input is not the Language Server Protocol");
    }
    return status == LSP_FINISHED ? STATUS_OK : STATUS_FAILED;
}
