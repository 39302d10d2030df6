// The lexer's state, shared by its files: lexer.c for lines and indentation, lex_token.c for names,
// numbers and punctuation, and lex_string.c for strings.
#pragma once

#include "python/token.h"

// Tabs are measured both to multiples of 8 and as 1. Indentation must mean the same either way.
typedef struct {
    uint32_t wide;
    uint32_t narrow;
} Indentation;

typedef struct {
    Context *context;
    Arena *scratch;
    const Source *source;
    uint32_t offset;
    uint32_t end;
    TokenList tokens;
    PyCommentList *comments;
    VEC(uint32_t) brackets; // where each open one stands
    VEC(Indentation) indents;
} Lexer;

enum {
    END_OF_TEXT = -1
};

static inline int lexer_peek(const Lexer *lexer, uint32_t ahead) {
    uint32_t offset = lexer->offset + ahead;
    return offset < lexer->end ? (uint8_t)lexer->source->text.data[offset] : END_OF_TEXT;
}

static inline Str lexer_rest(const Lexer *lexer) {
    return str_slice(lexer->source->text, lexer->offset, lexer->end);
}

// Adds the token that runs from `start` to the current offset.
static inline void lexer_emit(Lexer *lexer, TokenKind kind, uint32_t start) {
    VEC_PUSH(lexer->scratch, &lexer->tokens, (Token){kind, start, lexer->offset});
}

PRINTF_LIKE(4, 5)
void lexer_error(Lexer *lexer, uint32_t start, uint32_t end, const char *format, ...);

// Spaces, a comment and escaped line breaks, up to a token or the end of the line.
void lexer_skip_space(Lexer *lexer);
// The token at the current offset. A whole f-string counts as one.
void lex_token(Lexer *lexer);
void lex_string(Lexer *lexer, StringOpening opening);
// The keyword that stands at the current offset, or TOKEN_NAME.
TokenKind lexer_peek_keyword(const Lexer *lexer);
