// The parser's state and its grammar rules, shared by the parse_*.c files.
//
// Rules are named as in Python's reference grammar. A syntax error is reported and unwinds to the
// statement it is in, so no rule returns NULL.
#pragma once

#include "python/token.h"

typedef struct {
    Context *context;
    Arena *arena;
    const Source *source;
    const Token *token; // the next one
    uint32_t last_end;  // of the latest token that is not layout
    int depth;
    bool unwinding; // from a syntax error
    PyCommentList comments;
} Parser;

typedef PyNode *Rule(Parser *parser);

static inline bool parser_at(const Parser *parser, TokenKind kind) {
    return parser->token->kind == kind;
}

static inline Span parser_span(const Parser *parser, const Token *token) {
    return (Span){parser->source, token->start, token->end};
}

static inline const Token *parser_advance(Parser *parser) {
    if (parser->token->kind > TOKEN_UNCLOSED) {
        parser->last_end = parser->token->end;
    }
    return parser->token++;
}

static inline bool parser_accept(Parser *parser, TokenKind kind) {
    return parser_at(parser, kind) && parser_advance(parser);
}

// A node that starts at `first`. parser_finish ends it at the latest token.
static inline PyNode *parser_node(Parser *parser, PyKind kind, const Token *first) {
    return py_node_create(parser->arena, kind, parser_span(parser, first));
}

static inline PyNode *parser_finish(const Parser *parser, PyNode *node) {
    node->span.end = parser->last_end;
    return node;
}

// A node that starts at the next token, which is consumed.
static inline PyNode *parser_open(Parser *parser, PyKind kind) {
    return parser_node(parser, kind, parser_advance(parser));
}

bool parser_at_word(const Parser *parser, const char *soft_keyword);
const Token *parser_expect(Parser *parser, TokenKind kind);
const Name *parser_expect_name(Parser *parser);
// After an item of a bracketed list: consumes the comma if there is one.
void parser_expect_separator(Parser *parser, TokenKind closer);

_Noreturn PRINTF_LIKE(3, 4) void parser_fail(Parser *parser, Span span, const char *format, ...);
// "expected <wanted>, found <the next token>"
_Noreturn void parser_fail_expecting(Parser *parser, const char *wanted);

// Goes one level deeper, within LIMIT_NESTING. parser_nest does so around one rule.
void parser_enter(Parser *parser);
PyNode *parser_nest(Parser *parser, Rule *rule);
// Applies a rule, and returns NULL if it met a syntax error.
PyNode *parser_attempt(Parser *parser, Rule *rule);

// parse_statement.c

// Statements, up to the end of the file or of the block.
PyNodeList parse_statements(Parser *parser);
// A colon and the statements that follow it.
PyNodeList parse_block(Parser *parser);
// After a colon: consumes the line break, and checks that an indented block is next.
void parser_expect_indent(Parser *parser);
// Consumes a keyword, and the `async` before it if there is one.
PyNode *parser_open_async(Parser *parser, PyKind plain, PyKind asynchronous);
// Goes past the rest of a clause that failed to parse, and reports the errors in its block.
void parser_recover(Parser *parser, const Token *first);

// parse_simple.c

Rule parse_simple_statement;

// parse_definition.c

Rule parse_definition; // a function or a class, with its decorators
Rule parse_type_alias;
PyNode *parse_parameters(Parser *parser, TokenKind closer);

// parse_pattern.c

Rule parse_match;

// parse_expression.c

bool parser_at_expression(const Parser *parser);
Rule parse_expression;
Rule parse_named_expression;
Rule parse_star_expression;
Rule parse_star_named_expression;
Rule parse_star_expressions;
Rule parse_yield_or_star_expressions;
Rule parse_disjunction;
Rule parse_bitwise_or;
Rule parse_star_target;
Rule parse_star_targets;
// A `*`, then the operand.
PyNode *parse_starred(Parser *parser, Rule *operand);
// One item, or a tuple of them if a comma follows it.
PyNode *parse_bare_tuple(Parser *parser, Rule *item);
void parser_reject_lone_star(Parser *parser, const PyNode *node);
// Marks an expression as assigned or deleted, and fails if it cannot be.
PyNode *parser_make_target(Parser *parser, PyNode *node, PyAccess access);

// parse_primary.c

Rule parse_primary;
Rule parse_atom;
// A dot and a name, after a value that starts at `first`.
PyNode *parse_attribute(Parser *parser, PyNode *value, const Token *first);
// From `(` to `)`.
void parse_arguments(Parser *parser, PyNodeList *arguments, PyNodeList *keywords);

// parse_literal.c

Rule parse_number;
Rule parse_strings;
