// Blocks, compound statements, and recovery from errors in them.
#include "python/grammar.h"

static bool at_block_end(const Parser *parser) {
    return parser_at(parser, TOKEN_DEDENT) || parser_at(parser, TOKEN_END);
}

static const Token *line_end(const Token *token) {
    while (token->kind != TOKEN_NEWLINE && token->kind != TOKEN_END) {
        token++;
    }
    return token;
}

// `match` is a keyword only where its line opens a block.
static bool at_match(const Parser *parser) {
    return parser_at_word(parser, "match") && line_end(parser->token)[-1].kind == TOKEN_COLON;
}

static void skip_indented_block(Parser *parser) {
    int open = 0;
    do {
        open += parser_at(parser, TOKEN_INDENT) - parser_at(parser, TOKEN_DEDENT);
        parser_advance(parser);
    } while (open > 0);
}

static PyNodeList parse_indented_block(Parser *parser) {
    if (parser->depth >= LIMIT_NESTING) {
        diagnostic_error(parser->context, parser_span(parser, parser->token + 1),
                         "this is nested more than %d deep", LIMIT_NESTING);
        skip_indented_block(parser);
        return (PyNodeList){0};
    }
    parser_enter(parser);
    parser_advance(parser);
    PyNodeList body = parse_statements(parser);
    parser_accept(parser, TOKEN_DEDENT);
    parser->depth--;
    return body;
}

static bool at_later_clause(const Parser *parser) {
    return parser_at(parser, TOKEN_ELIF) || parser_at(parser, TOKEN_ELSE) ||
           parser_at(parser, TOKEN_EXCEPT) || parser_at(parser, TOKEN_FINALLY);
}

static void skip_clause(Parser *parser) {
    while (!parser_at(parser, TOKEN_END) && !parser_at(parser, TOKEN_INDENT) &&
           !parser_accept(parser, TOKEN_NEWLINE)) {
        parser_advance(parser);
    }
    if (!parser_at(parser, TOKEN_INDENT)) {
        return;
    }
    Parser inside = *parser;
    inside.token++;
    if (parser_at_word(&inside, "case")) {
        skip_indented_block(parser); // its clauses are no statements
    } else {
        parse_indented_block(parser);
    }
}

void parser_recover(Parser *parser, const Token *first) {
    // A failure between two lines leaves the second for the next statement.
    bool between_lines = parser->token > first && (parser->token[-1].kind == TOKEN_NEWLINE ||
                                                   parser->token[-1].kind == TOKEN_DEDENT);
    if (!between_lines || parser_at(parser, TOKEN_ERROR) || parser_at(parser, TOKEN_INDENT)) {
        skip_clause(parser);
    }
    while (at_later_clause(parser)) {
        skip_clause(parser);
    }
}

static void append_statement(Parser *parser, PyNodeList *body, Rule *rule) {
    const Token *first = parser->token;
    PyNode *statement = parser_attempt(parser, rule);
    if (!statement) {
        parser_recover(parser, first);
        statement = parser_node(parser, PY_INVALID, first);
        statement->span.end = MAX(parser->last_end, first->end);
    }
    VEC_PUSH(parser->arena, body, statement);
}

// A simple statement, with the semicolon or the line break that ends it.
static PyNode *parse_terminated_statement(Parser *parser) {
    PyNode *statement = parse_simple_statement(parser);
    if (!parser_accept(parser, TOKEN_SEMICOLON) || parser_at(parser, TOKEN_NEWLINE)) {
        parser_expect(parser, TOKEN_NEWLINE);
    }
    return statement;
}

static void append_simple_statements(Parser *parser, PyNodeList *body) {
    do {
        append_statement(parser, body, parse_terminated_statement);
    } while (parser->token[-1].kind == TOKEN_SEMICOLON && !parser_at(parser, TOKEN_END));
}

void parser_expect_indent(Parser *parser) {
    const Token *colon = parser->token - 1;
    parser_expect(parser, TOKEN_NEWLINE);
    if (parser_at(parser, TOKEN_INDENT)) {
        return;
    }
    const Token *next = parser->token;
    while (next->kind == TOKEN_DEDENT) {
        next++;
    }
    parser_fail(parser, parser_span(parser, next->kind == TOKEN_END ? colon : next),
                "expected an indented block after the `:` on line %u",
                source_position(parser->source, colon->start).line);
}

PyNodeList parse_block(Parser *parser) {
    parser_expect(parser, TOKEN_COLON);
    if (parser_at(parser, TOKEN_NEWLINE)) {
        parser_expect_indent(parser);
        return parse_indented_block(parser);
    }
    PyNodeList body = {0};
    append_simple_statements(parser, &body);
    return body;
}

static PyNodeList parse_optional_clause(Parser *parser, TokenKind keyword) {
    return parser_accept(parser, keyword) ? parse_block(parser) : (PyNodeList){0};
}

// A loop, since a chain of `elif` may be of any length.
static PyNode *parse_if(Parser *parser) {
    PyNode *first = parser_open(parser, PY_IF);
    PyNode *last = first;
    for (;;) {
        last->if_.test = parse_named_expression(parser);
        last->if_.body = parse_block(parser);
        if (!parser_at(parser, TOKEN_ELIF)) {
            break;
        }
        VEC_PUSH(parser->arena, &last->if_.orelse, parser_open(parser, PY_IF));
        last = last->if_.orelse.items[0];
    }
    last->if_.orelse = parse_optional_clause(parser, TOKEN_ELSE);
    for (PyNode *link = first; link != last; link = link->if_.orelse.items[0]) {
        parser_finish(parser, link);
    }
    parser_finish(parser, last);
    return first;
}

static PyNode *parse_while(Parser *parser) {
    PyNode *node = parser_open(parser, PY_WHILE);
    node->while_.test = parse_named_expression(parser);
    node->while_.body = parse_block(parser);
    node->while_.orelse = parse_optional_clause(parser, TOKEN_ELSE);
    return parser_finish(parser, node);
}

PyNode *parser_open_async(Parser *parser, PyKind plain, PyKind asynchronous) {
    const Token *first = parser->token;
    PyKind kind = parser_accept(parser, TOKEN_ASYNC) ? asynchronous : plain;
    parser_advance(parser);
    return parser_node(parser, kind, first);
}

static PyNode *parse_for(Parser *parser) {
    PyNode *node = parser_open_async(parser, PY_FOR, PY_ASYNC_FOR);
    node->for_.target = parse_star_targets(parser);
    parser_expect(parser, TOKEN_IN);
    node->for_.iter = parse_star_expressions(parser);
    node->for_.body = parse_block(parser);
    node->for_.orelse = parse_optional_clause(parser, TOKEN_ELSE);
    return parser_finish(parser, node);
}

// Whether the parenthesis after `with` holds the items, rather than starting the first of them.
static bool at_parenthesised_items(const Parser *parser) {
    const Token *token = parser->token;
    if (token->kind != TOKEN_LEFT_PAREN || token[1].kind == TOKEN_RIGHT_PAREN) {
        return false;
    }
    int open = 1;
    for (token++; open > 0 && token->kind > TOKEN_UNCLOSED; token++) {
        bool starts_item = token[-1].kind == TOKEN_COMMA || token == parser->token + 1;
        bool only_in_expression = token->kind == TOKEN_FOR || token->kind == TOKEN_YIELD ||
                                  token->kind == TOKEN_COLON_EQUAL ||
                                  (token->kind == TOKEN_STAR && starts_item);
        if (open == 1 && (token->kind == TOKEN_AS || only_in_expression)) {
            return token->kind == TOKEN_AS;
        }
        open += py_token_opens(token->kind) - py_token_closes(token->kind);
    }
    return token->kind == TOKEN_COLON;
}

static PyNode *parse_with_item(Parser *parser) {
    PyNode *item = parser_node(parser, PY_WITH_ITEM, parser->token);
    item->with_item.context_expr = parse_expression(parser);
    if (parser_accept(parser, TOKEN_AS)) {
        item->with_item.optional_vars = parse_star_target(parser);
    }
    return parser_finish(parser, item);
}

static PyNode *parse_with(Parser *parser) {
    PyNode *node = parser_open_async(parser, PY_WITH, PY_ASYNC_WITH);
    if (at_parenthesised_items(parser)) {
        parser_advance(parser);
        while (!parser_accept(parser, TOKEN_RIGHT_PAREN)) {
            VEC_PUSH(parser->arena, &node->with.items, parse_with_item(parser));
            parser_expect_separator(parser, TOKEN_RIGHT_PAREN);
        }
    } else {
        do {
            VEC_PUSH(parser->arena, &node->with.items, parse_with_item(parser));
        } while (parser_accept(parser, TOKEN_COMMA));
    }
    node->with.body = parse_block(parser);
    return parser_finish(parser, node);
}

static PyNode *parse_except(Parser *parser, bool grouped) {
    PyNode *handler = parser_open(parser, PY_EXCEPT_HANDLER);
    if (parser_accept(parser, TOKEN_STAR) != grouped) {
        parser_fail(parser, handler->span, "one `try` may not have both `except` and `except*`");
    }
    if (grouped || !parser_at(parser, TOKEN_COLON)) {
        handler->except_handler.type = parse_expression(parser);
        if (parser_accept(parser, TOKEN_AS)) {
            handler->except_handler.name = parser_expect_name(parser);
        }
    }
    handler->except_handler.body = parse_block(parser);
    return parser_finish(parser, handler);
}

static PyNode *parse_try(Parser *parser) {
    PyNode *node = parser_open(parser, PY_TRY);
    node->try_.body = parse_block(parser);
    if (parser_at(parser, TOKEN_EXCEPT) && parser->token[1].kind == TOKEN_STAR) {
        node->kind = PY_TRY_STAR;
    } else if (!parser_at(parser, TOKEN_EXCEPT) && !parser_at(parser, TOKEN_FINALLY)) {
        parser_fail(parser, node->span, "this `try` has neither `except` nor `finally`");
    }
    while (parser_at(parser, TOKEN_EXCEPT)) {
        VEC_PUSH(parser->arena, &node->try_.handlers,
                 parse_except(parser, node->kind == PY_TRY_STAR));
    }
    node->try_.orelse = parse_optional_clause(parser, TOKEN_ELSE);
    node->try_.finalbody = parse_optional_clause(parser, TOKEN_FINALLY);
    return parser_finish(parser, node);
}

// The rule for the compound statement that starts here, or NULL.
static Rule *compound_rule(const Parser *parser) {
    bool is_async = parser_at(parser, TOKEN_ASYNC);
    switch (parser->token[is_async].kind) {
    case TOKEN_DEF:
        return parse_definition;
    case TOKEN_FOR:
        return parse_for;
    case TOKEN_WITH:
        return parse_with;
    default:
        break;
    }
    switch (parser->token->kind) {
    case TOKEN_AT:
    case TOKEN_CLASS:
        return parse_definition;
    case TOKEN_IF:
        return parse_if;
    case TOKEN_TRY:
        return parse_try;
    case TOKEN_WHILE:
        return parse_while;
    default:
        return at_match(parser) ? parse_match : NULL;
    }
}

PyNodeList parse_statements(Parser *parser) {
    PyNodeList body = {0};
    while (!at_block_end(parser)) {
        Rule *rule = compound_rule(parser);
        if (rule) {
            append_statement(parser, &body, rule);
        } else if (parser_at(parser, TOKEN_INDENT)) {
            diagnostic_error(parser->context, parser_span(parser, parser->token + 1),
                             "this line is indented, but no block starts here");
            PyNodeList stray = parse_indented_block(parser);
            VEC_EACH (statement, stray) {
                VEC_PUSH(parser->arena, &body, *statement);
            }
        } else {
            append_simple_statements(parser, &body);
        }
    }
    return body;
}
