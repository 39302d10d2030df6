// Lexes string literals. An f-string becomes its text and the ordinary tokens of its fields.
#include "python/lexer.h"

bool py_string_opening(Str text, StringOpening *opening) {
    *opening = (StringOpening){0};
    uint32_t length = 0;
    for (; length < text.length && length < 2; length++) {
        int letter = text.data[length] | 0x20;
        bool has_sort = opening->bytes || opening->formatted;
        if (letter == 'r' && !opening->raw) {
            opening->raw = true;
        } else if ((letter == 'b' || letter == 'f') && !has_sort) {
            *(letter == 'b' ? &opening->bytes : &opening->formatted) = true;
        } else {
            length += letter == 'u' && length == 0;
            break;
        }
    }
    if (length >= text.length || (text.data[length] != '"' && text.data[length] != '\'')) {
        return false;
    }
    const char *quotes = text.data + length;
    bool triple = length + 2 < text.length && quotes[1] == quotes[0] && quotes[2] == quotes[0];
    opening->quote = quotes[0];
    opening->quote_length = triple ? 3 : 1;
    opening->length = length + opening->quote_length;
    return true;
}

static bool at_closing_quote(const Lexer *lexer, StringOpening opening) {
    for (uint32_t i = 0; i < opening.quote_length; i++) {
        if (lexer_peek(lexer, i) != opening.quote) {
            return false;
        }
    }
    return true;
}

static bool ran_out(const Lexer *lexer, StringOpening opening) {
    int character = lexer_peek(lexer, 0);
    return character == END_OF_TEXT || (character == '\n' && opening.quote_length == 1);
}

static void skip_escape(Lexer *lexer, StringOpening opening) {
    int escaped = lexer_peek(lexer, 1);
    lexer->offset++;
    if (escaped == END_OF_TEXT || (opening.formatted && (escaped == '{' || escaped == '}'))) {
        return;
    }
    lexer->offset++;
    if (opening.formatted && !opening.raw && escaped == 'N' && lexer_peek(lexer, 0) == '{') {
        while (!ran_out(lexer, opening) && !at_closing_quote(lexer, opening) &&
               lexer_peek(lexer, 0) != '}') {
            lexer->offset++;
        }
        lexer->offset += lexer_peek(lexer, 0) == '}';
    }
}

// Stops at the closing quote, where the string runs out, or at an f-string's brace.
static void skip_text(Lexer *lexer, StringOpening opening, bool in_format_spec) {
    while (!ran_out(lexer, opening) && !at_closing_quote(lexer, opening)) {
        int character = lexer_peek(lexer, 0);
        if (character == '\\') {
            skip_escape(lexer, opening);
        } else if (!opening.formatted || (character != '{' && character != '}')) {
            lexer->offset++;
        } else if (!in_format_spec && lexer_peek(lexer, 1) == character) {
            lexer->offset += 2;
        } else {
            return;
        }
    }
}

static bool lex_field(Lexer *lexer, StringOpening opening);

// Text and fields in turn. False after an error.
static bool lex_pieces(Lexer *lexer, StringOpening opening, bool in_format_spec) {
    for (;;) {
        uint32_t start = lexer->offset;
        skip_text(lexer, opening, in_format_spec);
        if (lexer->offset > start) {
            lexer_emit(lexer, TOKEN_FSTRING_TEXT, start);
        }
        if (lexer_peek(lexer, 0) != '{') {
            return true;
        }
        if (!lex_field(lexer, opening)) {
            return false;
        }
    }
}

// A quote like the f-string's own may open a nested string. If that never closes, the quote was
// meant to end the f-string, and the mistake is the missing brace.
static bool lex_field_token(Lexer *lexer, StringOpening opening, uint32_t brace) {
    bool may_end_fstring = at_closing_quote(lexer, opening);
    lex_token(lexer);
    Token *token = &VEC_LAST(lexer->tokens);
    if (token->kind == TOKEN_ERROR && may_end_fstring) {
        *token = (Token){TOKEN_UNCLOSED, brace, brace + 1};
        return false;
    }
    return token->kind != TOKEN_ERROR && token->kind != TOKEN_UNCLOSED;
}

static bool lex_field(Lexer *lexer, StringOpening opening) {
    uint32_t brace = lexer->offset;
    context_check_stack(lexer->context, (Span){lexer->source, brace, brace + 1});
    lex_token(lexer);
    size_t depth = lexer->brackets.count;
    while (lexer->brackets.count >= depth) {
        lexer_skip_space(lexer);
        int character = lexer_peek(lexer, 0);
        if (character == END_OF_TEXT) {
            VEC_PUSH(lexer->scratch, &lexer->tokens, (Token){TOKEN_UNCLOSED, brace, brace + 1});
            return false;
        }
        if (character == '\n') {
            lexer->offset++;
        } else if (character == ':' && lexer->brackets.count == depth) {
            lexer->offset++;
            lexer_emit(lexer, TOKEN_COLON, lexer->offset - 1);
            if (!lex_pieces(lexer, opening, true)) {
                return false;
            }
        } else if (!lex_field_token(lexer, opening, brace)) {
            return false;
        }
    }
    return true;
}

// The rest of the line goes with a broken string, and so may the ends of brackets opened before it.
static void abandon_line(Lexer *lexer, uint32_t string_start) {
    while (lexer_peek(lexer, 0) != '\n' && lexer_peek(lexer, 0) != END_OF_TEXT) {
        lexer->offset++;
    }
    uint32_t line_start = string_start - source_position(lexer->source, string_start).byte_column;
    while (lexer->brackets.count && VEC_LAST(lexer->brackets) >= line_start) {
        lexer->brackets.count--;
    }
}

void lex_string(Lexer *lexer, StringOpening opening) {
    uint32_t start = lexer->offset;
    lexer->offset += opening.length;
    if (!opening.formatted) {
        skip_text(lexer, opening, false);
    } else {
        lexer_emit(lexer, TOKEN_FSTRING_START, start);
        if (!lex_pieces(lexer, opening, false)) {
            abandon_line(lexer, start);
            return;
        }
    }
    uint32_t text_end = lexer->offset;
    if (at_closing_quote(lexer, opening)) {
        lexer->offset += opening.quote_length;
        lexer_emit(lexer, opening.formatted ? TOKEN_FSTRING_END : TOKEN_STRING,
                   opening.formatted ? text_end : start);
        return;
    }
    if (ran_out(lexer, opening)) {
        lexer_error(lexer, start, start + opening.length, "this string is never closed");
    } else {
        lexer_error(lexer, text_end, text_end + 1, "a `}` in an f-string's text is written `}}`");
    }
    abandon_line(lexer, start);
}
