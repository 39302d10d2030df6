// What the files of the parser share.
//
// After a syntax error the parser is stuck: every token reads as the end of the file, so each rule
// returns with what it has and none needs to check. The next declaration gets it going again.
//
// A declaration with an error is read a second time, giving up on constructs as Aiken does. That
// finds the line that Aiken blames, or the other reading that it takes.
#pragma once

#include "cardano/aiken/syntax/lexer.h"

typedef enum {
    IN_BODY,
    IN_CONSTANT, // no `fail`, `todo` or `trace`
    IN_VIA,      // only literals, names and calls
} Setting;

typedef struct {
    size_t at;
    const char *expected; // NULL while nothing has failed
} Failure;

typedef struct {
    Context *context;
    Arena *arena;
    AikenFile *file;
    AikenTokenList tokens;
    size_t at;
    size_t depth;
    Setting setting;
    bool is_stuck;
    // The furthest token that any attempt could not take: the one that an error blames.
    Failure failure;

    bool is_second_reading;
    bool is_looking_ahead;
    size_t given_up_at; // the first token of the construct that was last given up
    size_t reread_count;
} Parser;

// Where to return to if an attempt at one reading of the tokens fails.
typedef struct {
    size_t at;
    size_t diagnostic_count;
    bool was_stuck;
    Failure failure;
} Attempt;

static inline const AikenToken *aiken_parser_token(const Parser *parser, size_t ahead) {
    size_t last = parser->tokens.count - 1;
    return &parser->tokens.items[parser->is_stuck ? last : MIN(parser->at + ahead, last)];
}

static inline AikenTokenKind aiken_parser_peek(const Parser *parser, size_t ahead) {
    return aiken_parser_token(parser, ahead)->kind;
}

static inline bool aiken_parser_accept(Parser *parser, AikenTokenKind kind) {
    bool found = aiken_parser_peek(parser, 0) == kind;
    parser->at += found;
    return found;
}

// A `(` on the line of what it follows.
static inline bool aiken_parser_at_arguments(const Parser *parser) {
    return aiken_parser_peek(parser, 0) == TOKEN_LEFT_PAREN &&
           !aiken_parser_token(parser, 0)->starts_line;
}

void aiken_parser_fail(Parser *parser, const char *expected);
// Records that a reading fails further on, without trying it.
void aiken_parser_foresee_failure(Parser *parser, size_t ahead, const char *expected);
void aiken_parser_expect(Parser *parser, AikenTokenKind kind);
AikenWord aiken_parser_word(Parser *parser, AikenTokenKind kind);
bool aiken_parser_word_is(const Parser *parser, size_t ahead, const char *text);

Span aiken_parser_token_span(const Parser *parser, size_t index);
// From the token `first` to the last one taken.
Span aiken_parser_span(const Parser *parser, size_t first);

// Drives a list with commas, after its opening token: it is the condition of a `while`.
bool aiken_parser_more(Parser *parser, size_t count_so_far, AikenTokenKind closing);

// Counts one more level of nesting. The caller restores `depth`.
void aiken_parser_descend(Parser *parser);

Attempt aiken_parser_attempt(const Parser *parser);
void aiken_parser_rewind(Parser *parser, Attempt attempt);
bool aiken_parser_may_give_up(const Parser *parser);
// In a second reading, rewinds an attempt that failed, and says whether it did.
bool aiken_parser_give_up(Parser *parser, Attempt attempt);

// ---- Rules

AikenInteger aiken_parse_integer(Parser *parser);
Str aiken_parse_quoted(Parser *parser);
const AikenBytes *aiken_parse_bytes(Parser *parser);
const AikenAnnotation *aiken_parse_annotation(Parser *parser);
const AikenSyntaxPattern *aiken_parse_pattern(Parser *parser);
bool aiken_parser_at_pattern(const Parser *parser);
// A pattern and an optional annotation.
AikenBinder aiken_parse_binder(Parser *parser);

typedef enum {
    PARAMETERS_PLAIN,
    PARAMETERS_LABELLED,
    PARAMETERS_VIA,
} ParameterStyle;

AikenBinderList aiken_parse_parameters(Parser *parser, ParameterStyle style);

bool aiken_token_is_operator(AikenTokenKind kind);
AikenSyntax *aiken_parser_node(Parser *parser, AikenSyntaxKind kind, size_t first);
bool aiken_parser_at_expression(const Parser *parser, size_t ahead);
const AikenSyntax *aiken_parse_expression(Parser *parser);
// Expressions one after another. `first` is one that is already parsed, or NULL.
const AikenSyntax *aiken_parse_sequence(Parser *parser, const AikenSyntax *first);
// After the sequence `inside`, takes the closing token.
const AikenSyntax *aiken_parse_block_end(Parser *parser, const AikenSyntax *inside,
                                         AikenTokenKind closing);
const AikenSyntax *aiken_parse_if(Parser *parser);
const AikenSyntax *aiken_parse_when(Parser *parser);
const AikenSyntax *aiken_parse_assignment(Parser *parser);
const AikenSyntax *aiken_parse_failure(Parser *parser);

void aiken_attach_docs(Arena *arena, AikenFile *file);
