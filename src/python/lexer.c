// Splits Python source into logical lines, and turns their indentation into tokens.
#include "python/lexer.h"

void lexer_error(Lexer *lexer, uint32_t start, uint32_t end, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    Token token = {TOKEN_ERROR, start, end, str_vformat(lexer->scratch, format, arguments).data};
    va_end(arguments);
    VEC_PUSH(lexer->scratch, &lexer->tokens, token);
}

static void skip_comment(Lexer *lexer) {
    Str rest = lexer_rest(lexer);
    const char *line_end = memchr(rest.data, '\n', rest.length);
    uint32_t length = (uint32_t)(line_end ? (size_t)(line_end - rest.data) : rest.length);
    Span comment = {lexer->source, lexer->offset, lexer->offset + length};
    VEC_PUSH(lexer->context->arena, lexer->comments, comment);
    lexer->offset = comment.end;
}

static bool at_escaped_line_break(const Lexer *lexer) {
    return lexer_peek(lexer, 0) == '\\' && lexer_peek(lexer, 1) == '\n' &&
           lexer_peek(lexer, 2) != END_OF_TEXT;
}

void lexer_skip_space(Lexer *lexer) {
    for (;;) {
        int character = lexer_peek(lexer, 0);
        if (character == ' ' || character == '\t' || character == '\f') {
            lexer->offset++;
        } else if (character == '#') {
            skip_comment(lexer);
        } else if (at_escaped_line_break(lexer)) {
            lexer->offset += 2;
        } else {
            return;
        }
    }
}

static Indentation measure_indentation(Lexer *lexer) {
    Indentation indentation = {0};
    for (;; lexer->offset++) {
        int character = lexer_peek(lexer, 0);
        if (character == ' ' || character == '\t') {
            indentation.wide =
                character == ' ' ? indentation.wide + 1 : (indentation.wide / 8 + 1) * 8;
            indentation.narrow++;
        } else if (character == '\f') {
            indentation = (Indentation){0};
        } else if (indentation.wide == 0 && at_escaped_line_break(lexer)) {
            lexer->offset++;
        } else {
            return indentation;
        }
    }
}

static void emit_indentation(Lexer *lexer, Indentation found, uint32_t line_start) {
    if (lexer->indents.count == 0) {
        VEC_PUSH(lexer->scratch, &lexer->indents, found);
    }
    bool consistent;
    if (found.wide > VEC_LAST(lexer->indents).wide) {
        consistent = found.narrow > VEC_LAST(lexer->indents).narrow;
        VEC_PUSH(lexer->scratch, &lexer->indents, found);
        lexer_emit(lexer, TOKEN_INDENT, line_start);
    } else {
        while (lexer->indents.count > 1 &&
               found.wide <= lexer->indents.items[lexer->indents.count - 2].wide) {
            lexer->indents.count--;
            lexer_emit(lexer, TOKEN_DEDENT, lexer->offset);
        }
        consistent = found.narrow == VEC_LAST(lexer->indents).narrow;
    }
    if (found.wide != VEC_LAST(lexer->indents).wide) {
        lexer_error(lexer, lexer->offset, lexer->offset + 1,
                    "this line's indentation matches no enclosing block");
    } else if (!consistent) {
        lexer_error(lexer, line_start, lexer->offset,
                    "this indentation mixes tabs and spaces differently from its block");
    }
}

// These keywords never stand inside brackets, so one at the start of a line shows that a bracket
// was left open. Ending the logical line there keeps the rest of the file parseable.
static bool next_line_starts_a_statement(const Lexer *lexer) {
    Lexer probe = *lexer;
    measure_indentation(&probe);
    switch (lexer_peek_keyword(&probe)) {
    case TOKEN_ASSERT:
    case TOKEN_BREAK:
    case TOKEN_CLASS:
    case TOKEN_CONTINUE:
    case TOKEN_DEF:
    case TOKEN_DEL:
    case TOKEN_ELIF:
    case TOKEN_EXCEPT:
    case TOKEN_FINALLY:
    case TOKEN_GLOBAL:
    case TOKEN_IMPORT:
    case TOKEN_NONLOCAL:
    case TOKEN_PASS:
    case TOKEN_RAISE:
    case TOKEN_RETURN:
    case TOKEN_TRY:
    case TOKEN_WHILE:
    case TOKEN_WITH:
        return true;
    default:
        return false;
    }
}

static void lex_logical_line(Lexer *lexer, LexMode mode) {
    uint32_t line_end;
    for (;;) {
        lexer_skip_space(lexer);
        line_end = lexer->offset;
        int character = lexer_peek(lexer, 0);
        if (character == END_OF_TEXT) {
            break;
        }
        if (character != '\n') {
            lex_token(lexer);
            continue;
        }
        lexer->offset++;
        if (mode != LEX_EXPRESSION &&
            (!lexer->brackets.count || next_line_starts_a_statement(lexer))) {
            break;
        }
    }
    if (lexer->brackets.count) {
        uint32_t bracket = VEC_LAST(lexer->brackets);
        VEC_PUSH(lexer->scratch, &lexer->tokens, (Token){TOKEN_UNCLOSED, bracket, bracket + 1});
        lexer->brackets.count = 0;
    }
    VEC_PUSH(lexer->scratch, &lexer->tokens, (Token){TOKEN_NEWLINE, line_end, line_end});
}

static void lex_lines(Lexer *lexer, LexMode mode) {
    while (lexer->offset < lexer->end) {
        uint32_t line_start = lexer->offset;
        Indentation indentation = measure_indentation(lexer);
        lexer_skip_space(lexer);
        if (lexer_peek(lexer, 0) == '\n') {
            lexer->offset++;
        } else if (lexer->offset < lexer->end) {
            emit_indentation(lexer, indentation, line_start);
            lex_logical_line(lexer, mode);
        }
    }
    for (; lexer->indents.count > 1; lexer->indents.count--) {
        lexer_emit(lexer, TOKEN_DEDENT, lexer->offset);
    }
}

TokenList py_lex(Context *context, Arena *scratch, Span span, LexMode mode,
                 PyCommentList *comments) {
    Lexer lexer = {context, scratch, span.source, span.start, span.end, .comments = comments};
    Str text = span_text(span);
    const char *nul = memchr(text.data, '\0', text.length);
    if (nul) {
        uint32_t offset = span.start + (uint32_t)(nul - text.data);
        lexer_error(&lexer, offset, offset + 1,
                    "Python source may not hold a NUL byte; is this file saved as UTF-16?");
    } else if (mode == LEX_EXPRESSION) {
        lex_logical_line(&lexer, mode);
    } else {
        if (mode == LEX_FILE) {
            VEC_PUSH(scratch, &lexer.indents, (Indentation){0});
        }
        lex_lines(&lexer, mode);
    }
    lexer_emit(&lexer, TOKEN_END, lexer.offset);
    return lexer.tokens;
}
