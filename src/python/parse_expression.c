// Expressions, from tuples and lambdas down to unary operators, and their use as targets.
#include "python/grammar.h"

bool parser_at_expression(const Parser *parser) {
    switch (parser->token->kind) {
    case TOKEN_NAME:
    case TOKEN_INTEGER:
    case TOKEN_FLOAT:
    case TOKEN_STRING:
    case TOKEN_FSTRING_START:
    case TOKEN_NONE:
    case TOKEN_TRUE:
    case TOKEN_FALSE:
    case TOKEN_ELLIPSIS:
    case TOKEN_LEFT_PAREN:
    case TOKEN_LEFT_BRACKET:
    case TOKEN_LEFT_BRACE:
    case TOKEN_PLUS:
    case TOKEN_MINUS:
    case TOKEN_TILDE:
    case TOKEN_STAR:
    case TOKEN_NOT:
    case TOKEN_AWAIT:
    case TOKEN_LAMBDA:
        return true;
    default:
        return false;
    }
}

static PyNode *parse_unary(Parser *parser, PyOperator op, Rule *operand) {
    PyNode *node = parser_open(parser, PY_UNARY_OP);
    node->unary_op.op = op;
    node->unary_op.operand = parser_nest(parser, operand);
    return parser_finish(parser, node);
}

static PyNode *make_binary(Parser *parser, const Token *first, PyNode *left, PyOperator op,
                           PyNode *right) {
    PyNode *node = parser_node(parser, PY_BIN_OP, first);
    node->bin_op.left = left;
    node->bin_op.op = op;
    node->bin_op.right = right;
    return parser_finish(parser, node);
}

static PyNode *parse_await_primary(Parser *parser) {
    if (!parser_at(parser, TOKEN_AWAIT)) {
        return parse_primary(parser);
    }
    PyNode *node = parser_open(parser, PY_AWAIT);
    node->await.value = parse_primary(parser);
    return parser_finish(parser, node);
}

static PyNode *parse_factor(Parser *parser) {
    const Token *first = parser->token;
    switch (first->kind) {
    case TOKEN_PLUS:
        return parse_unary(parser, PY_OP_UADD, parse_factor);
    case TOKEN_MINUS:
        return parse_unary(parser, PY_OP_USUB, parse_factor);
    case TOKEN_TILDE:
        return parse_unary(parser, PY_OP_INVERT, parse_factor);
    default:
        break;
    }
    PyNode *base = parse_await_primary(parser);
    if (!parser_accept(parser, TOKEN_POWER)) {
        return base;
    }
    return make_binary(parser, first, base, PY_OP_POW, parser_nest(parser, parse_factor));
}

// The left-associative operators of at least this precedence.
static PyNode *parse_binary(Parser *parser, int precedence) {
    static const struct {
        int precedence;
        PyOperator op;
    } operators[TOKEN_KIND_COUNT] = {
        [TOKEN_BAR] = {1, PY_OP_BIT_OR},         [TOKEN_CARET] = {2, PY_OP_BIT_XOR},
        [TOKEN_AMPERSAND] = {3, PY_OP_BIT_AND},  [TOKEN_LEFT_SHIFT] = {4, PY_OP_LSHIFT},
        [TOKEN_RIGHT_SHIFT] = {4, PY_OP_RSHIFT}, [TOKEN_PLUS] = {5, PY_OP_ADD},
        [TOKEN_MINUS] = {5, PY_OP_SUB},          [TOKEN_STAR] = {6, PY_OP_MULT},
        [TOKEN_SLASH] = {6, PY_OP_DIV},          [TOKEN_FLOOR] = {6, PY_OP_FLOOR_DIV},
        [TOKEN_PERCENT] = {6, PY_OP_MOD},        [TOKEN_AT] = {6, PY_OP_MAT_MULT},
    };
    const Token *first = parser->token;
    PyNode *left = parse_factor(parser);
    while (operators[parser->token->kind].precedence >= precedence) {
        TokenKind kind = parser_advance(parser)->kind;
        PyNode *right = parse_binary(parser, operators[kind].precedence + 1);
        left = make_binary(parser, first, left, operators[kind].op, right);
    }
    return left;
}

PyNode *parse_bitwise_or(Parser *parser) {
    return parse_binary(parser, 1);
}

static bool accept_comparison(Parser *parser, PyOperator *op) {
    // PY_OP_ADD, which is 0, marks the tokens that compare nothing.
    static const PyOperator operators[TOKEN_KIND_COUNT] = {
        [TOKEN_EQUAL_EQUAL] = PY_OP_EQ, [TOKEN_NOT_EQUAL] = PY_OP_NOT_EQ,
        [TOKEN_LESS] = PY_OP_LT,        [TOKEN_LESS_EQUAL] = PY_OP_LT_E,
        [TOKEN_GREATER] = PY_OP_GT,     [TOKEN_GREATER_EQUAL] = PY_OP_GT_E,
        [TOKEN_IS] = PY_OP_IS,          [TOKEN_IN] = PY_OP_IN,
        [TOKEN_NOT] = PY_OP_NOT_IN,
    };
    *op = operators[parser->token->kind];
    if (*op == PY_OP_ADD) {
        return false;
    }
    parser_advance(parser);
    if (*op == PY_OP_NOT_IN) {
        parser_expect(parser, TOKEN_IN);
    } else if (*op == PY_OP_IS && parser_accept(parser, TOKEN_NOT)) {
        *op = PY_OP_IS_NOT;
    }
    return true;
}

static PyNode *parse_comparison(Parser *parser) {
    const Token *first = parser->token;
    PyNode *left = parse_bitwise_or(parser);
    PyOperator op;
    if (!accept_comparison(parser, &op)) {
        return left;
    }
    PyNode *node = parser_node(parser, PY_COMPARE, first);
    node->compare.left = left;
    do {
        VEC_PUSH(parser->arena, &node->compare.ops, op);
        VEC_PUSH(parser->arena, &node->compare.comparators, parse_bitwise_or(parser));
    } while (accept_comparison(parser, &op));
    return parser_finish(parser, node);
}

static PyNode *parse_inversion(Parser *parser) {
    return parser_at(parser, TOKEN_NOT) ? parse_unary(parser, PY_OP_NOT, parse_inversion)
                                        : parse_comparison(parser);
}

static PyNode *parse_boolean(Parser *parser, TokenKind keyword, PyOperator op, Rule *operand) {
    const Token *first = parser->token;
    PyNode *left = operand(parser);
    if (!parser_at(parser, keyword)) {
        return left;
    }
    PyNode *node = parser_node(parser, PY_BOOL_OP, first);
    node->bool_op.op = op;
    VEC_PUSH(parser->arena, &node->bool_op.values, left);
    while (parser_accept(parser, keyword)) {
        VEC_PUSH(parser->arena, &node->bool_op.values, operand(parser));
    }
    return parser_finish(parser, node);
}

static PyNode *parse_conjunction(Parser *parser) {
    return parse_boolean(parser, TOKEN_AND, PY_OP_AND, parse_inversion);
}

PyNode *parse_disjunction(Parser *parser) {
    return parse_boolean(parser, TOKEN_OR, PY_OP_OR, parse_conjunction);
}

static PyNode *parse_lambda(Parser *parser) {
    PyNode *node = parser_open(parser, PY_LAMBDA);
    node->lambda.args = parse_parameters(parser, TOKEN_COLON);
    parser_advance(parser);
    node->lambda.body = parse_expression(parser);
    return parser_finish(parser, node);
}

PyNode *parse_expression(Parser *parser) {
    if (parser_at(parser, TOKEN_LAMBDA)) {
        return parser_nest(parser, parse_lambda);
    }
    const Token *first = parser->token;
    PyNode *body = parse_disjunction(parser);
    if (!parser_accept(parser, TOKEN_IF)) {
        return body;
    }
    PyNode *node = parser_node(parser, PY_IF_EXP, first);
    node->if_exp.body = body;
    node->if_exp.test = parse_disjunction(parser);
    parser_expect(parser, TOKEN_ELSE);
    node->if_exp.orelse = parser_nest(parser, parse_expression);
    return parser_finish(parser, node);
}

PyNode *parse_named_expression(Parser *parser) {
    if (!parser_at(parser, TOKEN_NAME) || parser->token[1].kind != TOKEN_COLON_EQUAL) {
        return parse_expression(parser);
    }
    PyNode *node = parser_node(parser, PY_NAMED_EXPR, parser->token);
    node->named_expr.target = parser_make_target(parser, parse_atom(parser), PY_STORE);
    parser_advance(parser);
    node->named_expr.value = parse_expression(parser);
    return parser_finish(parser, node);
}

PyNode *parse_starred(Parser *parser, Rule *operand) {
    PyNode *node = parser_open(parser, PY_STARRED);
    node->starred.value = operand(parser);
    return parser_finish(parser, node);
}

void parser_reject_lone_star(Parser *parser, const PyNode *node) {
    if (node->kind == PY_STARRED) {
        parser_fail(parser, node->span, "a starred expression cannot stand here");
    }
}

PyNode *parse_star_expression(Parser *parser) {
    return parser_at(parser, TOKEN_STAR) ? parse_starred(parser, parse_bitwise_or)
                                         : parse_expression(parser);
}

PyNode *parse_star_named_expression(Parser *parser) {
    return parser_at(parser, TOKEN_STAR) ? parse_starred(parser, parse_bitwise_or)
                                         : parse_named_expression(parser);
}

PyNode *parse_bare_tuple(Parser *parser, Rule *item) {
    const Token *first = parser->token;
    PyNode *head = item(parser);
    if (!parser_at(parser, TOKEN_COMMA)) {
        return head;
    }
    PyNode *tuple = parser_node(parser, PY_TUPLE, first);
    VEC_PUSH(parser->arena, &tuple->tuple.elts, head);
    while (parser_accept(parser, TOKEN_COMMA) && parser_at_expression(parser)) {
        VEC_PUSH(parser->arena, &tuple->tuple.elts, item(parser));
    }
    return parser_finish(parser, tuple);
}

PyNode *parse_star_expressions(Parser *parser) {
    return parse_bare_tuple(parser, parse_star_expression);
}

PyNode *parse_yield_or_star_expressions(Parser *parser) {
    if (!parser_at(parser, TOKEN_YIELD)) {
        return parse_star_expressions(parser);
    }
    PyNode *node = parser_open(parser, PY_YIELD);
    if (parser_accept(parser, TOKEN_FROM)) {
        node->kind = PY_YIELD_FROM;
        node->yield.value = parse_expression(parser);
    } else if (parser_at_expression(parser)) {
        node->yield.value = parse_star_expressions(parser);
    }
    return parser_finish(parser, node);
}

static void make_targets(Parser *parser, PyNodeList nodes, PyAccess access) {
    VEC_EACH (node, nodes) {
        parser_make_target(parser, *node, access);
    }
}

PyNode *parser_make_target(Parser *parser, PyNode *node, PyAccess access) {
    if (node->kind == PY_NAME) {
        node->name.ctx = access;
    } else if (node->kind == PY_ATTRIBUTE) {
        node->attribute.ctx = access;
    } else if (node->kind == PY_SUBSCRIPT) {
        node->subscript.ctx = access;
    } else if (node->kind == PY_TUPLE) {
        node->tuple.ctx = access;
        make_targets(parser, node->tuple.elts, access);
    } else if (node->kind == PY_LIST) {
        node->list.ctx = access;
        make_targets(parser, node->list.elts, access);
    } else if (node->kind == PY_STARRED && access == PY_STORE) {
        node->starred.ctx = access;
        parser_make_target(parser, node->starred.value, access);
    } else {
        parser_fail(parser, node->span, "%s cannot be %s", py_kind_description(node->kind),
                    access == PY_DEL ? "deleted" : "assigned to");
    }
    return node;
}

// Comparisons are left out, since `in` ends the target of a loop.
PyNode *parse_star_target(Parser *parser) {
    PyNode *target = parser_at(parser, TOKEN_STAR) ? parse_starred(parser, parse_bitwise_or)
                                                   : parse_bitwise_or(parser);
    return parser_make_target(parser, target, PY_STORE);
}

PyNode *parse_star_targets(Parser *parser) {
    return parser_make_target(parser, parse_bare_tuple(parser, parse_star_target), PY_STORE);
}
