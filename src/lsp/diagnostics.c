// Publishes what the front ends report.
#include "lsp/protocol.h"

static const char *full_message(Arena *arena, const Diagnostic *diagnostic) {
    Buffer text = {.arena = arena};
    buffer_add_text(&text, diagnostic->message);
    VEC_EACH (label, diagnostic->labels) {
        if (lsp_same_place(label->span, diagnostic->span)) {
            buffer_printf(&text, "\n%s", label->text);
        }
    }
    VEC_EACH (note, diagnostic->notes) {
        buffer_printf(&text, "\nnote: %s", *note);
    }
    VEC_EACH (hint, diagnostic->hints) {
        buffer_printf(&text, "\nhint: %s", *hint);
    }
    return buffer_str(&text).data;
}

static void write_diagnostic(const LspRequest *request, JsonWriter *writer,
                             const Diagnostic *diagnostic) {
    static const int severities[] = {
        [SEVERITY_ERROR] = 1, [SEVERITY_WARNING] = 2, [SEVERITY_NOTE] = 3, [SEVERITY_BUG] = 1};
    json_begin_object(writer);
    json_key(writer, "range");
    if (lsp_source_path(request->arena, diagnostic->span.source)) {
        lsp_write_range(request, writer, diagnostic->span);
    } else {
        json_write_raw(writer, STR("{\"start\":{\"line\":0,\"character\":0},"
                                   "\"end\":{\"line\":0,\"character\":0}}"));
    }
    json_write_int(json_key(writer, "severity"), severities[diagnostic->severity]);
    json_write_text(json_key(writer, "source"), "tercet");
    if (diagnostic->code) {
        json_write_text(json_key(writer, "code"), diagnostic->code);
    }
    const char *message = full_message(request->arena, diagnostic);
    json_write_text(json_key(writer, "message"), message);
    json_begin_array(json_key(writer, "relatedInformation"));
    VEC_EACH (label, diagnostic->labels) {
        if (!lsp_same_place(label->span, diagnostic->span) &&
            lsp_source_path(request->arena, label->span.source)) {
            json_begin_object(writer);
            lsp_write_location(request, json_key(writer, "location"), label->span);
            json_write_text(json_key(writer, "message"), label->text);
            json_end_object(writer);
        }
    }
    json_end_array(writer);
    json_end_object(writer);
}

// One pass over all open documents.
typedef struct {
    LspRequest request;
    Arena *arena;
    Map files;    // by URI, a set of diagnostics as JSON, since two analyses may report the same
    Map projects; // those that are done
} Round;

static Map *file_reports(Round *round, const char *uri) {
    Map *reports = map_get_str(&round->files, str_from(uri));
    if (!reports) {
        reports = ARENA_NEW(round->arena, Map);
        map_put_str(round->arena, &round->files, str_copy(round->arena, str_from(uri)), reports);
    }
    return reports;
}

static void diagnose(Context *context, void *data) {
    Round *round = data;
    const LspRequest *request = &round->request;
    const LspDocument *document = request->document;
    const char *project = document->language->project
                              ? document->language->project(round->arena, document->path)
                              : NULL;
    if (project && map_get_str(&round->projects, str_from(project))) {
        return;
    }
    LspAnalysis *analysis = lsp_analysis_create(request, LSP_DIAGNOSE);
    lsp_analysis_run(request, analysis);
    if (project && analysis->state) {
        map_put_str(round->arena, &round->projects, str_from(project), project);
    }
    VEC_EACH (diagnostic, context->diagnostics) {
        // One that has no place stands at the top of the document.
        const char *uri = lsp_source_uri(request, (*diagnostic)->span.source);
        Map *reports = file_reports(round, uri ? uri : document->uri);
        if (reports->entries.count < LIMIT_DIAGNOSTICS) {
            Buffer text = {.arena = round->arena};
            write_diagnostic(request, &(JsonWriter){.out = &text}, *diagnostic);
            map_slot_str(round->arena, reports, buffer_str(&text));
        }
    }
}

static void diagnose_documents(LspServer *server, Round *round) {
    VEC_EACH (document, server->documents) {
        Context *context = document->is_accepted ? context_create() : NULL;
        if (context) {
            round->request = (LspRequest){server, context, context->arena, .document = document};
            file_reports(round, document->uri);
            context_protect(context, diagnose, round);
            context_destroy(context);
        }
    }
}

// Sends them if they are news, or answer an edit.
static void publish(LspServer *server, Arena *arena, Str uri, Str diagnostics) {
    LspDocument *open = NULL;
    VEC_EACH (document, server->documents) {
        open = str_is(uri, document->uri) ? document : open;
    }
    const Str *shown = map_get_str(&server->published, uri);
    if (shown && str_equal(*shown, diagnostics) && !(open && open->awaits_diagnostics)) {
        return;
    }
    Buffer text = {.arena = arena};
    JsonWriter writer = {.out = &text};
    json_begin_object(&writer);
    json_write_str(json_key(&writer, "uri"), uri);
    if (open) {
        json_write_int(json_key(&writer, "version"), open->version);
        open->awaits_diagnostics = false;
    }
    json_write_raw(json_key(&writer, "diagnostics"), diagnostics);
    json_end_object(&writer);
    lsp_notify(server, arena, "textDocument/publishDiagnostics", buffer_str(&text));
}

static Str reports_array(Arena *arena, const Map *reports) {
    Buffer text = {.arena = arena};
    JsonWriter writer = {.out = &text};
    json_begin_array(&writer);
    MAP_EACH (report, *reports) {
        json_write_raw(&writer, map_entry_str(report));
    }
    json_end_array(&writer);
    return buffer_str(&text);
}

void lsp_publish_diagnostics(LspServer *server) {
    Round round = {.arena = arena_create_child(server->arena)};
    diagnose_documents(server, &round);
    MAP_EACH (file, server->published) {
        if (!map_get_str(&round.files, map_entry_str(file))) {
            publish(server, round.arena, map_entry_str(file), STR("[]"));
        }
    }
    Map published = {0};
    MAP_EACH (file, round.files) {
        Str array = reports_array(round.arena, file->value);
        publish(server, round.arena, map_entry_str(file), array);
        map_put_str(round.arena, &published, map_entry_str(file),
                    arena_copy(round.arena, &array, sizeof array));
    }
    if (server->published_arena) {
        arena_destroy(server->published_arena);
    }
    server->published_arena = round.arena;
    server->published = published;
}
