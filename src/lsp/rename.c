// Rename. The edited code is analysed again, and the edits are sent only if it means the same.
#include "lsp/protocol.h"

typedef struct {
    Span span;
    Str text;
    uint32_t name_offset; // of the mention within `text`
    uint32_t new_start;   // of the mention, once all edits are made
} Edit;

typedef VEC(Edit) EditList;

static const char *first_error(const Context *context) {
    VEC_EACH (diagnostic, context->diagnostics) {
        if ((*diagnostic)->severity == SEVERITY_ERROR) {
            return (*diagnostic)->message;
        }
    }
    return "the analysis did not finish";
}

static const LspMention *find_target(LspRequest *request, LspAnalysis *analysis) {
    const LspMention *target = lsp_mention_at_cursor(request, analysis);
    if (request->context->error_count) {
        lsp_fail(request, LSP_REQUEST_FAILED, "an error could hide a use, so fix it first: %s",
                 first_error(request->context));
    }
    if (!target) {
        lsp_fail(request, LSP_REQUEST_FAILED, "there is nothing to rename here");
    }
    const char *fixed = target->fixed;
    if (!fixed && !str_equal(span_text(target->span), span_text(target->definition))) {
        fixed = "it is an alias that an import gives";
    }
    if (fixed) {
        lsp_fail(request, LSP_REQUEST_FAILED, "`%.*s` cannot be renamed: %s",
                 STR_ARG(span_text(target->span)), fixed);
    }
    return target;
}

void lsp_prepare_rename(LspRequest *request) {
    const LspMention *target = find_target(request, lsp_analysis_create(request, LSP_INDEX_FILE));
    lsp_write_range(request, request->result, target->span);
}

static bool is_shorthand(const LspAnalysis *analysis, const LspMention *mention) {
    VEC_EACH (other, analysis->mentions) {
        if (lsp_same_place(other->span, mention->span) && other->is_label != mention->is_label) {
            return true;
        }
    }
    return false;
}

// One for each mention. That of an alias changes nothing.
static EditList plan_edits(const LspAnalysis *analysis, Span definition, Str name) {
    Arena *arena = analysis->context->arena;
    Str old = span_text(definition);
    LspMentionList mentions = lsp_mentions_of(analysis, definition);
    EditList edits = {0};
    VEC_EACH (mention, mentions) {
        Edit edit = {(*mention)->span, name};
        if (!str_equal(span_text(edit.span), old)) {
            edit.text = span_text(edit.span);
        } else if (is_shorthand(analysis, *mention)) {
            bool is_label = (*mention)->is_label;
            edit.text = str_format(arena, "%.*s: %.*s", STR_ARG(is_label ? name : old),
                                   STR_ARG(is_label ? old : name));
            edit.name_offset = is_label ? 0 : (uint32_t)(edit.text.length - name.length);
        }
        VEC_PUSH(arena, &edits, edit);
    }
    return edits;
}

static void apply_edits(LspAnalysis *analysis, EditList edits) {
    Arena *arena = analysis->context->arena;
    for (size_t next = 0; next < edits.count;) {
        const Source *source = edits.items[next].span.source;
        Buffer text = {.arena = arena};
        uint32_t copied = 0;
        for (; next < edits.count && edits.items[next].span.source == source; next++) {
            Edit *edit = &edits.items[next];
            buffer_add(&text, str_slice(source->text, copied, edit->span.start));
            edit->new_start = (uint32_t)text.length + edit->name_offset;
            buffer_add(&text, edit->text);
            copied = edit->span.end;
        }
        buffer_add(&text, str_slice(source->text, copied, source->text.length));
        lsp_analysis_override(analysis, lsp_source_path(arena, source), buffer_str(&text));
    }
}

static bool came_from(const LspMention *mention, const Edit *edit) {
    return mention->span.start == edit->new_start &&
           strcmp(mention->span.source->path, edit->span.source->path) == 0;
}

// Whether the edited words, and no others, mean the renamed definition.
static bool means_the_same(const LspAnalysis *after, EditList edits, Span old_definition) {
    Span definition = NO_SPAN;
    VEC_EACH (edit, edits) {
        if (lsp_same_place(edit->span, old_definition)) {
            VEC_EACH (mention, after->mentions) {
                definition = came_from(mention, edit) ? mention->span : definition;
            }
        }
    }
    LspMentionList mentions = lsp_mentions_of(after, definition);
    bool is_same = mentions.count > 0 && mentions.count == edits.count;
    for (size_t i = 0; is_same && i < edits.count; i++) {
        is_same = came_from(mentions.items[i], &edits.items[i]);
    }
    return is_same;
}

static void write_edits(const LspRequest *request, EditList edits) {
    JsonWriter *result = request->result;
    json_begin_object(result);
    json_begin_object(json_key(result, "changes"));
    for (size_t next = 0; next < edits.count;) {
        const Source *source = edits.items[next].span.source;
        json_begin_array(json_key(result, lsp_source_uri(request, source)));
        for (; next < edits.count && edits.items[next].span.source == source; next++) {
            lsp_write_edit(request, result, edits.items[next].span, edits.items[next].text);
        }
        json_end_array(result);
    }
    json_end_object(result);
    json_end_object(result);
}

void lsp_rename(LspRequest *request) {
    const char *name = json_text(json_get(request->params, "newName"));
    const Source *spelling =
        name ? source_create(request->context, "<name>", str_from(name)) : NULL;
    if (!spelling || !*name || lsp_word_at(spelling, 0).end != strlen(name)) {
        lsp_fail(request, LSP_INVALID_PARAMS, "the new name must be one word");
    }
    LspAnalysis *before = lsp_analysis_create(request, LSP_INDEX_WHOLE);
    Span definition = find_target(request, before)->definition;
    EditList edits = plan_edits(before, definition, str_from(name));
    LspAnalysis *after = lsp_analysis_create(request, LSP_INDEX_WHOLE);
    apply_edits(after, edits);
    if (!lsp_analysis_run(request, after) || request->context->error_count) {
        lsp_fail(request, LSP_REQUEST_FAILED, "the name `%s` would cause an error: %s", name,
                 first_error(request->context));
    }
    if (!means_the_same(after, edits, definition)) {
        lsp_fail(request, LSP_REQUEST_FAILED, "the name `%s` would change what the code refers to",
                 name);
    }
    write_edits(request, edits);
}
