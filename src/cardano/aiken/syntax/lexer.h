// Cuts Aiken source into tokens.
#pragma once

#include "cardano/aiken/syntax/syntax.h"

// The longer of two symbols that start alike comes first.
#define AIKEN_SYMBOLS(X)                                                                           \
    X(LEFT_PAREN, "(")                                                                             \
    X(RIGHT_PAREN, ")")                                                                            \
    X(COMMA, ",")                                                                                  \
    X(COLON, ":")                                                                                  \
    X(DOT_DOT, "..")                                                                               \
    X(DOT, ".")                                                                                    \
    X(LEFT_BRACE, "{")                                                                             \
    X(RIGHT_BRACE, "}")                                                                            \
    X(EQUAL_EQUAL, "==")                                                                           \
    X(EQUAL, "=")                                                                                  \
    X(LEFT_BRACKET, "[")                                                                           \
    X(RIGHT_BRACKET, "]")                                                                          \
    X(ARROW, "->")                                                                                 \
    X(BACK_ARROW, "<-")                                                                            \
    X(LESS_EQUAL, "<=")                                                                            \
    X(LESS, "<")                                                                                   \
    X(GREATER_EQUAL, ">=")                                                                         \
    X(GREATER, ">")                                                                                \
    X(HASH, "#")                                                                                   \
    X(PIPE, "|>")                                                                                  \
    X(BAR_BAR, "||")                                                                               \
    X(BAR, "|")                                                                                    \
    X(AMPERSANDS, "&&")                                                                            \
    X(NOT_EQUAL, "!=")                                                                             \
    X(BANG, "!")                                                                                   \
    X(QUESTION, "?")                                                                               \
    X(PLUS, "+")                                                                                   \
    X(MINUS, "-")                                                                                  \
    X(STAR, "*")                                                                                   \
    X(SLASH, "/")                                                                                  \
    X(PERCENT, "%")                                                                                \
    X(AT, "@")

#define AIKEN_KEYWORDS(X)                                                                          \
    X(AND, "and")                                                                                  \
    X(AS, "as")                                                                                    \
    X(BENCH, "bench")                                                                              \
    X(CONST, "const")                                                                              \
    X(ELSE, "else")                                                                                \
    X(EXPECT, "expect")                                                                            \
    X(FAIL, "fail")                                                                                \
    X(FN, "fn")                                                                                    \
    X(IF, "if")                                                                                    \
    X(IS, "is")                                                                                    \
    X(LET, "let")                                                                                  \
    X(ONCE, "once")                                                                                \
    X(OPAQUE, "opaque")                                                                            \
    X(OR, "or")                                                                                    \
    X(PUB, "pub")                                                                                  \
    X(TEST, "test")                                                                                \
    X(TODO, "todo")                                                                                \
    X(TRACE, "trace")                                                                              \
    X(TYPE, "type")                                                                                \
    X(USE, "use")                                                                                  \
    X(VALIDATOR, "validator")                                                                      \
    X(VIA, "via")                                                                                  \
    X(WHEN, "when")

#define AIKEN_TOKEN_KIND(kind, text) TOKEN_##kind,

typedef enum {
    TOKEN_END,
    TOKEN_INVALID, // already reported
    TOKEN_NAME,
    TOKEN_UPPER_NAME,
    TOKEN_DISCARD,
    TOKEN_INTEGER,
    TOKEN_ORDINAL,
    TOKEN_TEXT,           // "..."
    TOKEN_STRING,         // @"..."
    TOKEN_EXPECT_COMMENT, // the `///` line right above an `expect`
    AIKEN_SYMBOLS(AIKEN_TOKEN_KIND) AIKEN_KEYWORDS(AIKEN_TOKEN_KIND)
} AikenTokenKind;

typedef struct {
    uint8_t kind; // an AikenTokenKind
    // A `(` or `-` that starts a line starts an expression too.
    bool starts_line;
    uint32_t start;
    uint32_t end;
} AikenToken;

typedef VEC(AikenToken) AikenTokenList;

// The tokens lie in `scratch` and end with TOKEN_END. Comments and empty lines go to `file`.
AikenTokenList aiken_lex(Context *context, Arena *scratch, AikenFile *file);

// "`(`", or "a name"
const char *aiken_token_description(AikenTokenKind kind);

// The bytes that a TEXT or STRING token stands for.
Str aiken_token_unquote(Arena *arena, Str token);
