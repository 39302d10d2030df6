// Python's tokens, and the lexer that finds them.
#pragma once

#include "python/parser.h"

// clang-format off
// X(name, spelling)
#define PY_KEYWORDS(X) \
    X(FALSE, "False") X(NONE, "None") X(TRUE, "True") X(AND, "and") X(AS, "as") X(ASSERT, "assert") \
    X(ASYNC, "async") X(AWAIT, "await") X(BREAK, "break") X(CLASS, "class") X(CONTINUE, "continue") \
    X(DEF, "def") X(DEL, "del") X(ELIF, "elif") X(ELSE, "else") X(EXCEPT, "except") \
    X(FINALLY, "finally") X(FOR, "for") X(FROM, "from") X(GLOBAL, "global") X(IF, "if") \
    X(IMPORT, "import") X(IN, "in") X(IS, "is") X(LAMBDA, "lambda") X(NONLOCAL, "nonlocal") \
    X(NOT, "not") X(OR, "or") X(PASS, "pass") X(RAISE, "raise") X(RETURN, "return") X(TRY, "try") \
    X(WHILE, "while") X(WITH, "with") X(YIELD, "yield")

// The lexer takes the first that matches, so none may follow a prefix of itself.
#define PY_PUNCTUATION(X) \
    X(LEFT_PAREN, "(") X(RIGHT_PAREN, ")") X(COMMA, ",") X(ELLIPSIS, "...") X(DOT, ".") \
    X(EQUAL_EQUAL, "==") X(EQUAL, "=") X(COLON_EQUAL, ":=") X(COLON, ":") X(LEFT_BRACKET, "[") \
    X(RIGHT_BRACKET, "]") X(LEFT_BRACE, "{") X(RIGHT_BRACE, "}") X(ARROW, "->") X(SEMICOLON, ";") \
    X(NOT_EQUAL, "!=") X(EXCLAMATION, "!") X(TILDE, "~") X(PLUS_EQUAL, "+=") X(PLUS, "+") \
    X(MINUS_EQUAL, "-=") X(MINUS, "-") X(POWER_EQUAL, "**=") X(POWER, "**") X(STAR_EQUAL, "*=") \
    X(STAR, "*") X(FLOOR_EQUAL, "//=") X(FLOOR, "//") X(SLASH_EQUAL, "/=") X(SLASH, "/") \
    X(PERCENT_EQUAL, "%=") X(PERCENT, "%") X(AT_EQUAL, "@=") X(AT, "@") X(AMPERSAND_EQUAL, "&=") \
    X(AMPERSAND, "&") X(BAR_EQUAL, "|=") X(BAR, "|") X(CARET_EQUAL, "^=") X(CARET, "^") \
    X(LEFT_SHIFT_EQUAL, "<<=") X(LEFT_SHIFT, "<<") X(LESS_EQUAL, "<=") X(LESS, "<") \
    X(RIGHT_SHIFT_EQUAL, ">>=") X(RIGHT_SHIFT, ">>") X(GREATER_EQUAL, ">=") X(GREATER, ">")
// clang-format on

typedef enum {
    TOKEN_END,
    TOKEN_NEWLINE,
    TOKEN_INDENT,
    TOKEN_DEDENT,
    TOKEN_ERROR,    // the parser reports its `problem` on reaching it
    TOKEN_UNCLOSED, // ends a line whose bracket was left open, and spans that bracket
    TOKEN_NAME,
    TOKEN_INTEGER,
    TOKEN_FLOAT, // or an imaginary number
    TOKEN_STRING,
    TOKEN_FSTRING_START,
    TOKEN_FSTRING_TEXT,
    TOKEN_FSTRING_END,
#define DECLARE_TOKEN(name, spelling) TOKEN_##name,
    PY_KEYWORDS(DECLARE_TOKEN) PY_PUNCTUATION(DECLARE_TOKEN)
#undef DECLARE_TOKEN
} TokenKind;

#define TOKEN_KIND_COUNT (TOKEN_GREATER + 1)

typedef struct {
    TokenKind kind;
    uint32_t start;
    uint32_t end;
    const char *problem;
} Token;

typedef VEC(Token) TokenList;

typedef enum {
    LEX_FILE,
    LEX_EXCERPT,    // the first line sets the margin
    LEX_EXPRESSION, // line breaks and indentation mean nothing
} LexMode;

// The tokens go into `scratch` and end with TOKEN_END; the comments go into the context's arena.
TokenList py_lex(Context *context, Arena *scratch, Span span, LexMode mode,
                 PyCommentList *comments);

// Of a keyword or of punctuation; else NULL.
const char *py_token_spelling(TokenKind kind);

static inline bool py_token_is_keyword(TokenKind kind) {
    return kind >= TOKEN_FALSE && kind <= TOKEN_YIELD;
}

static inline bool py_token_opens(TokenKind kind) {
    return kind == TOKEN_LEFT_PAREN || kind == TOKEN_LEFT_BRACKET || kind == TOKEN_LEFT_BRACE;
}

static inline bool py_token_closes(TokenKind kind) {
    return kind == TOKEN_RIGHT_PAREN || kind == TOKEN_RIGHT_BRACKET || kind == TOKEN_RIGHT_BRACE;
}

// 10, unless the text starts with 0x, 0o or 0b.
int py_integer_base(Str literal);

// How a string literal opens.
typedef struct {
    bool raw;
    bool bytes;
    bool formatted;
    char quote;
    uint32_t quote_length; // 1 or 3
    uint32_t length;       // of the prefix and the quotes
} StringOpening;

// False if the text does not start with a string literal.
bool py_string_opening(Str text, StringOpening *opening);
