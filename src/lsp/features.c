// The requests that only read: hover, definition, references, completion, symbols and formatting.
#include "lsp/protocol.h"

#include <stdlib.h>

// The protocol's SymbolKind and CompletionItemKind.
static const struct {
    int symbol;
    int completion;
} kind_numbers[] = {
    [LSP_MODULE] = {2, 9},    [LSP_CLASS] = {5, 7},       [LSP_METHOD] = {6, 2},
    [LSP_FIELD] = {8, 5},     [LSP_CONSTRUCTOR] = {9, 4}, [LSP_TYPE] = {23, 22},
    [LSP_FUNCTION] = {12, 3}, [LSP_VARIABLE] = {13, 6},   [LSP_CONSTANT] = {14, 21},
    [LSP_KEYWORD] = {20, 14},
};

static uint32_t cursor_offset(LspRequest *request, const Source *source) {
    return lsp_read_position(request, source, json_get(request->params, "position"));
}

const LspMention *lsp_mention_at_cursor(LspRequest *request, LspAnalysis *analysis) {
    if (!lsp_analysis_run(request, analysis)) {
        return NULL;
    }
    uint32_t offset = cursor_offset(request, analysis->source);
    const LspMention *found = NULL;
    VEC_EACH (mention, analysis->mentions) {
        Span span = mention->span;
        if (span.source == analysis->source && span.start <= offset && offset <= span.end) {
            found = mention;
        }
    }
    return found;
}

static int compare_places(const void *left, const void *right) {
    Span a = (*(const LspMention *const *)left)->span;
    Span b = (*(const LspMention *const *)right)->span;
    return a.source == b.source ? (a.start > b.start) - (a.start < b.start)
                                : strcmp(a.source->path, b.source->path);
}

LspMentionList lsp_mentions_of(const LspAnalysis *analysis, Span definition) {
    Arena *arena = analysis->context->arena;
    LspMentionList mentions = {0};
    Map seen = {0};
    VEC_EACH (mention, analysis->mentions) {
        const char *place = span_text(mention->span).data;
        if (lsp_same_place(mention->definition, definition) && !map_get(&seen, place) &&
            lsp_source_path(arena, mention->span.source)) {
            map_put(arena, &seen, place, mention);
            VEC_PUSH(arena, &mentions, mention);
        }
    }
    if (mentions.count > 1) {
        qsort((void *)mentions.items, mentions.count, sizeof(const LspMention *), compare_places);
    }
    return mentions;
}

void lsp_hover(LspRequest *request) {
    LspAnalysis *analysis = lsp_analysis_create(request, LSP_INDEX_FILE);
    const LspMention *mention = lsp_mention_at_cursor(request, analysis);
    const LspLanguage *language = request->document->language;
    LspDescription description =
        mention ? language->describe(analysis, mention) : (LspDescription){0};
    if (!mention || !description.code) {
        return;
    }
    Str text = str_format(request->arena, "```%s\n%s\n```\n%s", language->name, description.code,
                          description.doc ? description.doc : "");
    JsonWriter *result = request->result;
    json_begin_object(result);
    json_begin_object(json_key(result, "contents"));
    json_write_text(json_key(result, "kind"), "markdown");
    json_write_str(json_key(result, "value"), str_trim(text));
    json_end_object(result);
    lsp_write_range(request, json_key(result, "range"), mention->span);
    json_end_object(result);
}

void lsp_definition(LspRequest *request) {
    const LspMention *mention =
        lsp_mention_at_cursor(request, lsp_analysis_create(request, LSP_INDEX_FILE));
    if (mention && lsp_source_path(request->arena, mention->definition.source)) {
        lsp_write_location(request, request->result, mention->definition);
    }
}

void lsp_references(LspRequest *request) {
    LspAnalysis *analysis = lsp_analysis_create(request, LSP_INDEX_WHOLE);
    const LspMention *target = lsp_mention_at_cursor(request, analysis);
    if (!target) {
        return;
    }
    const Json *include = json_get(json_get(request->params, "context"), "includeDeclaration");
    LspMentionList mentions = lsp_mentions_of(analysis, target->definition);
    json_begin_array(request->result);
    VEC_EACH (mention, mentions) {
        if ((include && include->boolean) ||
            !lsp_same_place((*mention)->span, target->definition)) {
            lsp_write_location(request, request->result, (*mention)->span);
        }
    }
    json_end_array(request->result);
}

// NULL if it is not text.
static const Source *document_source(const LspRequest *request) {
    return source_create(request->context, request->document->path, request->document->text);
}

// ---- Completion

void lsp_offer(LspAnalysis *analysis, Str text, LspKind kind, LspDescription description) {
    Arena *arena = analysis->context->arena;
    if (!map_get_str(&analysis->completions, text) && !str_is(text, LSP_PLACEHOLDER)) {
        map_put_str(arena, &analysis->completions, text,
                    ARENA_MAKE(arena, LspCompletion, kind, description));
    }
}

static void write_completion(const LspRequest *request, Span typed, const MapEntry *entry) {
    const LspCompletion *completion = entry->value;
    JsonWriter *result = request->result;
    json_begin_object(result);
    json_write_str(json_key(result, "label"), map_entry_str(entry));
    json_write_int(json_key(result, "kind"), kind_numbers[completion->kind].completion);
    if (completion->description.code) {
        json_write_text(json_key(result, "detail"), completion->description.code);
    }
    if (completion->description.doc) {
        json_write_text(json_key(result, "documentation"), completion->description.doc);
    }
    lsp_write_edit(request, json_key(result, "textEdit"), typed, map_entry_str(entry));
    json_end_object(result);
}

// With `ending` added to the cursor's line. False if there is nothing to offer.
static bool try_completion(LspRequest *request, Span cursor, Str ending) {
    const Source *source = cursor.source;
    Span word = lsp_word_at(source, cursor.start);
    size_t line_end = word.end + strcspn(source->text.data + word.end, "\n");
    Buffer text = {.arena = request->arena};
    buffer_add(&text, str_slice(source->text, 0, word.start));
    buffer_add_text(&text, LSP_PLACEHOLDER);
    buffer_add(&text, str_slice(source->text, word.end, line_end));
    buffer_add(&text, ending);
    buffer_add(&text, str_slice(source->text, line_end, source->text.length));
    LspAnalysis *analysis = lsp_analysis_create(request, LSP_INDEX_FILE);
    lsp_analysis_override(analysis, analysis->path, buffer_str(&text));
    if (!lsp_analysis_run(request, analysis)) {
        return false;
    }
    uint32_t start =
        request->document->language->complete(analysis, lsp_word_at(analysis->source, word.start));
    MAP_EACH (entry, analysis->completions) {
        write_completion(request, (Span){source, start, cursor.end}, entry);
    }
    return analysis->completions.entries.count > 0;
}

void lsp_completion(LspRequest *request) {
    const LspLanguage *language = request->document->language;
    const Source *source = document_source(request);
    if (!source) {
        return;
    }
    uint32_t offset = cursor_offset(request, source);
    Span cursor = {source, offset, offset};
    json_begin_array(request->result);
    if (!try_completion(request, cursor, STR("")) && language->endings) {
        Str line = source_line(source, source_position(source, offset).line);
        StrList endings = language->endings(request->arena, line);
        VEC_EACH (ending, endings) {
            diagnostic_truncate(request->context, 0);
            if (ending->length > 0 && try_completion(request, cursor, *ending)) {
                break;
            }
        }
    }
    json_end_array(request->result);
}

// ---- Whole documents

static void write_symbols(const LspRequest *request, LspSymbolList symbols) {
    JsonWriter *result = request->result;
    json_begin_array(result);
    VEC_EACH (symbol, symbols) {
        // Code that did not parse may lack a name, and editors refuse an empty one.
        if (str_trim(span_text(symbol->name)).length == 0) {
            continue;
        }
        json_begin_object(result);
        json_write_str(json_key(result, "name"), span_text(symbol->name));
        json_write_int(json_key(result, "kind"), kind_numbers[symbol->kind].symbol);
        lsp_write_range(request, json_key(result, "range"), span_join(symbol->span, symbol->name));
        lsp_write_range(request, json_key(result, "selectionRange"), symbol->name);
        json_key(result, "children");
        write_symbols(request, symbol->children);
        json_end_object(result);
    }
    json_end_array(result);
}

void lsp_symbols(LspRequest *request) {
    const Source *source = document_source(request);
    if (source) {
        write_symbols(request, request->document->language->outline(request->context, source));
    }
}

// Code that does not parse is left alone: its diagnostics say why.
void lsp_formatting(LspRequest *request) {
    const LspLanguage *language = request->document->language;
    const Source *source = document_source(request);
    Str formatted = {0};
    if (!source || !language->format || !language->format(request->context, source, &formatted)) {
        return;
    }
    json_begin_array(request->result);
    if (!str_equal(formatted, source->text)) {
        lsp_write_edit(request, request->result, (Span){source, 0, (uint32_t)source->text.length},
                       formatted);
    }
    json_end_array(request->result);
}
