// Between byte offsets and the protocol's positions: lines from 0, and UTF-16 code units.
//
// A Source has the editor's lines whatever their endings, but lacks its byte-order mark.
#include "lsp/protocol.h"

#include <ctype.h>

// Of the character that a byte of UTF-8 starts.
static int64_t code_units(char byte) {
    if ((byte & 0xc0) == 0x80) {
        return 0;
    }
    return (unsigned char)byte >= 0xf0 ? 2 : 1;
}

// Editors hide the mark of a file that they load, so it counts only if they sent it.
static int64_t mark_units(const LspRequest *request, const Source *source, int64_t line) {
    const LspDocument *document = line == 0 ? lsp_document_of(request, source) : NULL;
    return document && str_starts_with(document->text, STR("\xef\xbb\xbf"));
}

uint32_t lsp_read_position(LspRequest *request, const Source *source, const Json *position) {
    int64_t line = 0;
    int64_t character = 0;
    if (!json_integer(json_get(position, "line"), &line) ||
        !json_integer(json_get(position, "character"), &character) || line < 0 || character < 0) {
        lsp_fail(request, LSP_INVALID_PARAMS, "a position needs a `line` and a `character`");
    }
    if (line >= source->line_count) {
        return (uint32_t)source->text.length;
    }
    Str text = source_line(source, (uint32_t)line + 1);
    character -= mark_units(request, source, line);
    uint32_t column = 0;
    while (column < text.length && code_units(text.data[column]) <= character) {
        character -= code_units(text.data[column++]);
    }
    return source->line_starts[line] + column;
}

static void write_position(const LspRequest *request, JsonWriter *writer, const Source *source,
                           uint32_t offset) {
    Position position = source_position(source, offset);
    Str text = source_line(source, position.line);
    int64_t character = mark_units(request, source, position.line - 1);
    for (uint32_t column = 0; column < position.byte_column; column++) {
        character += code_units(text.data[column]);
    }
    json_begin_object(writer);
    json_write_int(json_key(writer, "line"), position.line - 1);
    json_write_int(json_key(writer, "character"), character);
    json_end_object(writer);
}

void lsp_write_range(const LspRequest *request, JsonWriter *writer, Span span) {
    json_begin_object(writer);
    write_position(request, json_key(writer, "start"), span.source, span.start);
    write_position(request, json_key(writer, "end"), span.source, span.end);
    json_end_object(writer);
}

void lsp_write_location(const LspRequest *request, JsonWriter *writer, Span span) {
    const char *uri = lsp_source_uri(request, span.source);
    json_begin_object(writer);
    json_write_text(json_key(writer, "uri"), uri);
    lsp_write_range(request, json_key(writer, "range"), span);
    json_end_object(writer);
}

void lsp_write_edit(const LspRequest *request, JsonWriter *writer, Span span, Str text) {
    json_begin_object(writer);
    lsp_write_range(request, json_key(writer, "range"), span);
    json_write_str(json_key(writer, "newText"), text);
    json_end_object(writer);
}

static bool is_word_byte(char byte) {
    return isalnum((unsigned char)byte) || byte == '_' || (byte & 0x80);
}

Span lsp_word_at(const Source *source, uint32_t offset) {
    Span word = {source, offset, offset};
    while (word.start > 0 && is_word_byte(source->text.data[word.start - 1])) {
        word.start--;
    }
    while (is_word_byte(source->text.data[word.end])) {
        word.end++;
    }
    return word;
}
