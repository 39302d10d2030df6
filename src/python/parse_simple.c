// Statements that fit on one logical line.
#include "python/grammar.h"

static bool at_statement_end(const Parser *parser) {
    return parser_at(parser, TOKEN_NEWLINE) || parser_at(parser, TOKEN_SEMICOLON);
}

static PyNode *parse_return(Parser *parser) {
    PyNode *node = parser_open(parser, PY_RETURN);
    node->return_.value = at_statement_end(parser) ? NULL : parse_star_expressions(parser);
    return node;
}

static PyNode *parse_raise(Parser *parser) {
    PyNode *node = parser_open(parser, PY_RAISE);
    if (!at_statement_end(parser)) {
        node->raise.exc = parse_expression(parser);
        node->raise.cause = parser_accept(parser, TOKEN_FROM) ? parse_expression(parser) : NULL;
    }
    return node;
}

static PyNode *parse_assert(Parser *parser) {
    PyNode *node = parser_open(parser, PY_ASSERT);
    node->assert_.test = parse_expression(parser);
    node->assert_.msg = parser_accept(parser, TOKEN_COMMA) ? parse_expression(parser) : NULL;
    return node;
}

static PyNode *parse_del(Parser *parser) {
    PyNode *node = parser_open(parser, PY_DELETE);
    do {
        PyNode *target = parse_star_expression(parser);
        VEC_PUSH(parser->arena, &node->delete_.targets, parser_make_target(parser, target, PY_DEL));
    } while (parser_accept(parser, TOKEN_COMMA) && !at_statement_end(parser));
    return node;
}

static PyNode *parse_scope_declaration(Parser *parser, PyKind kind) {
    PyNode *node = parser_open(parser, kind);
    do {
        VEC_PUSH(parser->arena, &node->global.names, parser_expect_name(parser));
    } while (parser_accept(parser, TOKEN_COMMA));
    return node;
}

static const Name *parse_dotted_name(Parser *parser) {
    Buffer text = {.arena = parser->arena};
    for (;;) {
        buffer_add(&text, name_str(parser_expect_name(parser)));
        if (!parser_accept(parser, TOKEN_DOT)) {
            return name_intern(parser->context, buffer_str(&text));
        }
        buffer_add_byte(&text, '.');
    }
}

static PyNode *parse_alias(Parser *parser, bool dotted) {
    PyNode *alias = parser_node(parser, PY_ALIAS, parser->token);
    alias->alias.name = dotted ? parse_dotted_name(parser) : parser_expect_name(parser);
    alias->alias.asname = parser_accept(parser, TOKEN_AS) ? parser_expect_name(parser) : NULL;
    return parser_finish(parser, alias);
}

static PyNodeList parse_aliases(Parser *parser, bool dotted) {
    PyNodeList aliases = {0};
    do {
        VEC_PUSH(parser->arena, &aliases, parse_alias(parser, dotted));
    } while (parser_accept(parser, TOKEN_COMMA));
    return aliases;
}

static PyNode *parse_import(Parser *parser) {
    PyNode *node = parser_open(parser, PY_IMPORT);
    node->import.names = parse_aliases(parser, true);
    return node;
}

static PyNodeList parse_import_from_targets(Parser *parser) {
    PyNodeList aliases = {0};
    if (parser_at(parser, TOKEN_STAR)) {
        VEC_PUSH(parser->arena, &aliases, parser_open(parser, PY_ALIAS));
        aliases.items[0]->alias.name = name_from(parser->context, "*");
    } else if (parser_accept(parser, TOKEN_LEFT_PAREN)) {
        do {
            VEC_PUSH(parser->arena, &aliases, parse_alias(parser, false));
            parser_expect_separator(parser, TOKEN_RIGHT_PAREN);
        } while (!parser_accept(parser, TOKEN_RIGHT_PAREN));
    } else {
        aliases = parse_aliases(parser, false);
    }
    return aliases;
}

static PyNode *parse_import_from(Parser *parser) {
    PyNode *node = parser_open(parser, PY_IMPORT_FROM);
    uint32_t module_start = parser->token->start;
    while (parser_at(parser, TOKEN_DOT) || parser_at(parser, TOKEN_ELLIPSIS)) {
        node->import_from.level += parser_advance(parser)->kind == TOKEN_DOT ? 1 : 3;
    }
    if (node->import_from.level == 0 || !parser_at(parser, TOKEN_IMPORT)) {
        node->import_from.module = parse_dotted_name(parser);
    }
    node->import_from.module_span = (Span){parser->source, module_start, parser->last_end};
    parser_expect(parser, TOKEN_IMPORT);
    node->import_from.names = parse_import_from_targets(parser);
    return node;
}

static bool accept_augmented_operator(Parser *parser, PyOperator *op) {
    static const struct {
        TokenKind token;
        PyOperator op;
    } operators[] = {
        {TOKEN_PLUS_EQUAL, PY_OP_ADD},           {TOKEN_MINUS_EQUAL, PY_OP_SUB},
        {TOKEN_STAR_EQUAL, PY_OP_MULT},          {TOKEN_AT_EQUAL, PY_OP_MAT_MULT},
        {TOKEN_SLASH_EQUAL, PY_OP_DIV},          {TOKEN_PERCENT_EQUAL, PY_OP_MOD},
        {TOKEN_POWER_EQUAL, PY_OP_POW},          {TOKEN_LEFT_SHIFT_EQUAL, PY_OP_LSHIFT},
        {TOKEN_RIGHT_SHIFT_EQUAL, PY_OP_RSHIFT}, {TOKEN_BAR_EQUAL, PY_OP_BIT_OR},
        {TOKEN_CARET_EQUAL, PY_OP_BIT_XOR},      {TOKEN_AMPERSAND_EQUAL, PY_OP_BIT_AND},
        {TOKEN_FLOOR_EQUAL, PY_OP_FLOOR_DIV},
    };
    for (size_t i = 0; i < COUNT_OF(operators); i++) {
        if (parser_accept(parser, operators[i].token)) {
            *op = operators[i].op;
            return true;
        }
    }
    return false;
}

static PyNode *make_single_target(Parser *parser, PyNode *node, const char *assignment) {
    if (node->kind != PY_NAME && node->kind != PY_ATTRIBUTE && node->kind != PY_SUBSCRIPT) {
        parser_fail(parser, node->span, "%s cannot be the target of %s",
                    py_kind_description(node->kind), assignment);
    }
    return parser_make_target(parser, node, PY_STORE);
}

static PyNode *parse_assignment_or_expression(Parser *parser) {
    const Token *first = parser->token;
    if (!parser_at_expression(parser) && !parser_at(parser, TOKEN_YIELD)) {
        parser_fail_expecting(parser, "a statement");
    }
    PyNode *left = parse_yield_or_star_expressions(parser);
    PyNode *node;
    PyOperator op;
    if (parser_at(parser, TOKEN_EQUAL)) {
        node = parser_node(parser, PY_ASSIGN, first);
        while (parser_accept(parser, TOKEN_EQUAL)) {
            VEC_PUSH(parser->arena, &node->assign.targets,
                     parser_make_target(parser, left, PY_STORE));
            left = parse_yield_or_star_expressions(parser);
        }
        node->assign.value = left;
    } else if (parser_accept(parser, TOKEN_COLON)) {
        node = parser_node(parser, PY_ANN_ASSIGN, first);
        node->ann_assign.annotation = parse_expression(parser);
        node->ann_assign.target = make_single_target(parser, left, "an annotation");
        node->ann_assign.simple = left->kind == PY_NAME && !left->parenthesised;
        if (parser_accept(parser, TOKEN_EQUAL)) {
            node->ann_assign.value = parse_yield_or_star_expressions(parser);
        }
    } else if (accept_augmented_operator(parser, &op)) {
        node = parser_node(parser, PY_AUG_ASSIGN, first);
        node->aug_assign.target = make_single_target(parser, left, "an augmented assignment");
        node->aug_assign.op = op;
        node->aug_assign.value = parse_yield_or_star_expressions(parser);
    } else {
        node = parser_node(parser, PY_EXPR, first);
        node->expr.value = left;
    }
    return node;
}

static PyNode *parse_unfinished_statement(Parser *parser) {
    switch (parser->token->kind) {
    case TOKEN_PASS:
        return parser_open(parser, PY_PASS);
    case TOKEN_BREAK:
        return parser_open(parser, PY_BREAK);
    case TOKEN_CONTINUE:
        return parser_open(parser, PY_CONTINUE);
    case TOKEN_RETURN:
        return parse_return(parser);
    case TOKEN_RAISE:
        return parse_raise(parser);
    case TOKEN_ASSERT:
        return parse_assert(parser);
    case TOKEN_DEL:
        return parse_del(parser);
    case TOKEN_GLOBAL:
        return parse_scope_declaration(parser, PY_GLOBAL);
    case TOKEN_NONLOCAL:
        return parse_scope_declaration(parser, PY_NONLOCAL);
    case TOKEN_IMPORT:
        return parse_import(parser);
    case TOKEN_FROM:
        return parse_import_from(parser);
    default:
        if (parser_at_word(parser, "type") && parser->token[1].kind == TOKEN_NAME) {
            return parse_type_alias(parser);
        }
        return parse_assignment_or_expression(parser);
    }
}

PyNode *parse_simple_statement(Parser *parser) {
    return parser_finish(parser, parse_unfinished_statement(parser));
}
