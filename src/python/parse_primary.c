// Atoms, displays and comprehensions, and the calls, subscripts and attributes that follow them.
#include "python/grammar.h"

static bool at_comprehension(const Parser *parser) {
    return parser->token[parser_at(parser, TOKEN_ASYNC)].kind == TOKEN_FOR;
}

static PyNodeList parse_for_if_clauses(Parser *parser) {
    PyNodeList clauses = {0};
    while (at_comprehension(parser)) {
        bool is_async = parser_at(parser, TOKEN_ASYNC);
        PyNode *clause = parser_open_async(parser, PY_COMPREHENSION, PY_COMPREHENSION);
        clause->comprehension.is_async = is_async;
        clause->comprehension.target = parse_star_targets(parser);
        parser_expect(parser, TOKEN_IN);
        clause->comprehension.iter = parse_disjunction(parser);
        while (parser_accept(parser, TOKEN_IF)) {
            VEC_PUSH(parser->arena, &clause->comprehension.ifs, parse_disjunction(parser));
        }
        VEC_PUSH(parser->arena, &clauses, parser_finish(parser, clause));
    }
    return clauses;
}

// After its element, through the closing bracket.
static PyNode *parse_comprehension(Parser *parser, PyKind kind, const Token *opener,
                                   PyNode *element, TokenKind closer) {
    parser_reject_lone_star(parser, element);
    PyNode *node = parser_node(parser, kind, opener);
    node->comp.elt = element;
    node->comp.generators = parse_for_if_clauses(parser);
    parser_expect(parser, closer);
    return parser_finish(parser, node);
}

// After the first element, which is NULL in an empty display, through the closing bracket.
static PyNodeList parse_elements(Parser *parser, PyNode *element, TokenKind closer) {
    PyNodeList elements = {0};
    while (element) {
        VEC_PUSH(parser->arena, &elements, element);
        parser_expect_separator(parser, closer);
        element = parser_at(parser, closer) ? NULL : parse_star_named_expression(parser);
    }
    parser_advance(parser);
    return elements;
}

static PyNode *parse_parenthesised(Parser *parser) {
    const Token *opener = parser_advance(parser);
    PyNode *first = NULL;
    if (parser_at(parser, TOKEN_YIELD)) {
        first = parse_yield_or_star_expressions(parser);
        if (!parser_at(parser, TOKEN_RIGHT_PAREN)) {
            parser_fail_expecting(parser, "`)`");
        }
    } else if (!parser_at(parser, TOKEN_RIGHT_PAREN)) {
        first = parse_star_named_expression(parser);
    }
    if (first && at_comprehension(parser)) {
        return parse_comprehension(parser, PY_GENERATOR_EXP, opener, first, TOKEN_RIGHT_PAREN);
    }
    if (first && parser_accept(parser, TOKEN_RIGHT_PAREN)) {
        parser_reject_lone_star(parser, first);
        first->parenthesised = true;
        return first;
    }
    PyNode *tuple = parser_node(parser, PY_TUPLE, opener);
    tuple->tuple.elts = parse_elements(parser, first, TOKEN_RIGHT_PAREN);
    return parser_finish(parser, tuple);
}

static PyNode *parse_list(Parser *parser) {
    const Token *opener = parser_advance(parser);
    PyNode *first =
        parser_at(parser, TOKEN_RIGHT_BRACKET) ? NULL : parse_star_named_expression(parser);
    if (first && at_comprehension(parser)) {
        return parse_comprehension(parser, PY_LIST_COMP, opener, first, TOKEN_RIGHT_BRACKET);
    }
    PyNode *list = parser_node(parser, PY_LIST, opener);
    list->list.elts = parse_elements(parser, first, TOKEN_RIGHT_BRACKET);
    return parser_finish(parser, list);
}

static bool is_bare_walrus(const PyNode *node) {
    return node->kind == PY_NAMED_EXPR && !node->parenthesised;
}

// `key` is the first key, if that has been parsed.
static PyNode *parse_dictionary(Parser *parser, const Token *opener, PyNode *key) {
    PyNode *dict = parser_node(parser, PY_DICT, opener);
    for (; key || !parser_accept(parser, TOKEN_RIGHT_BRACE); key = NULL) {
        PyNode *value;
        if (!key && parser_accept(parser, TOKEN_POWER)) {
            value = parse_bitwise_or(parser);
        } else {
            key = key ? key : parse_expression(parser);
            parser_expect(parser, TOKEN_COLON);
            value = parse_expression(parser);
        }
        if (key && dict->dict.keys.count == 0 && at_comprehension(parser)) {
            PyNode *node = parser_node(parser, PY_DICT_COMP, opener);
            node->dict_comp.key = key;
            node->dict_comp.value = value;
            node->dict_comp.generators = parse_for_if_clauses(parser);
            parser_expect(parser, TOKEN_RIGHT_BRACE);
            return parser_finish(parser, node);
        }
        VEC_PUSH(parser->arena, &dict->dict.keys, key);
        VEC_PUSH(parser->arena, &dict->dict.values, value);
        parser_expect_separator(parser, TOKEN_RIGHT_BRACE);
    }
    return parser_finish(parser, dict);
}

static PyNode *parse_braces(Parser *parser) {
    const Token *opener = parser_advance(parser);
    if (parser_at(parser, TOKEN_RIGHT_BRACE) || parser_at(parser, TOKEN_POWER)) {
        return parse_dictionary(parser, opener, NULL);
    }
    PyNode *first = parse_star_named_expression(parser);
    if (parser_at(parser, TOKEN_COLON) && first->kind != PY_STARRED && !is_bare_walrus(first)) {
        return parse_dictionary(parser, opener, first);
    }
    if (at_comprehension(parser)) {
        return parse_comprehension(parser, PY_SET_COMP, opener, first, TOKEN_RIGHT_BRACE);
    }
    PyNode *set = parser_node(parser, PY_SET, opener);
    set->set.elts = parse_elements(parser, first, TOKEN_RIGHT_BRACE);
    return parser_finish(parser, set);
}

static PyNode *parse_keyword_constant(Parser *parser, PyValueKind kind) {
    bool is_true = parser_at(parser, TOKEN_TRUE);
    PyNode *node = parser_open(parser, PY_CONSTANT);
    node->constant.value = (PyValue){kind, .boolean = is_true};
    return node;
}

static PyNode *parse_name(Parser *parser) {
    PyNode *node = parser_node(parser, PY_NAME, parser->token);
    node->name.id = parser_expect_name(parser);
    return node;
}

PyNode *parse_atom(Parser *parser) {
    switch (parser->token->kind) {
    case TOKEN_NAME:
        return parse_name(parser);
    case TOKEN_INTEGER:
    case TOKEN_FLOAT:
        return parse_number(parser);
    case TOKEN_STRING:
    case TOKEN_FSTRING_START:
        return parse_strings(parser);
    case TOKEN_NONE:
        return parse_keyword_constant(parser, PY_VALUE_NONE);
    case TOKEN_TRUE:
    case TOKEN_FALSE:
        return parse_keyword_constant(parser, PY_VALUE_BOOL);
    case TOKEN_ELLIPSIS:
        return parse_keyword_constant(parser, PY_VALUE_ELLIPSIS);
    case TOKEN_LEFT_PAREN:
        return parser_nest(parser, parse_parenthesised);
    case TOKEN_LEFT_BRACKET:
        return parser_nest(parser, parse_list);
    case TOKEN_LEFT_BRACE:
        return parser_nest(parser, parse_braces);
    default:
        parser_fail_expecting(parser, "an expression");
    }
}

static bool at_keyword_argument(const Parser *parser) {
    return parser_at(parser, TOKEN_POWER) ||
           (parser_at(parser, TOKEN_NAME) && parser->token[1].kind == TOKEN_EQUAL);
}

static PyNode *parse_keyword_argument(Parser *parser) {
    PyNode *keyword = parser_node(parser, PY_KEYWORD, parser->token);
    keyword->keyword.arg = parser_at(parser, TOKEN_NAME) ? parser_expect_name(parser) : NULL;
    parser_advance(parser);
    keyword->keyword.value = parse_expression(parser);
    return parser_finish(parser, keyword);
}

static PyNode *parse_item(Parser *parser) {
    return parser_at(parser, TOKEN_STAR) ? parse_starred(parser, parse_expression)
                                         : parse_named_expression(parser);
}

void parse_arguments(Parser *parser, PyNodeList *arguments, PyNodeList *keywords) {
    const Token *opener = parser_advance(parser);
    bool unpacked_keywords = false;
    while (!parser_accept(parser, TOKEN_RIGHT_PAREN)) {
        if (at_keyword_argument(parser)) {
            unpacked_keywords |= parser_at(parser, TOKEN_POWER);
            VEC_PUSH(parser->arena, keywords, parse_keyword_argument(parser));
        } else {
            PyNode *argument = parse_item(parser);
            if (at_comprehension(parser) && arguments->count + keywords->count == 0) {
                argument = parse_comprehension(parser, PY_GENERATOR_EXP, opener, argument,
                                               TOKEN_RIGHT_PAREN);
                VEC_PUSH(parser->arena, arguments, argument);
                return;
            }
            if (unpacked_keywords || (keywords->count && argument->kind != PY_STARRED)) {
                parser_fail(parser, argument->span,
                            "a positional argument may not follow a keyword argument");
            }
            VEC_PUSH(parser->arena, arguments, argument);
        }
        parser_expect_separator(parser, TOKEN_RIGHT_PAREN);
    }
}

static PyNode *parse_optional_bound(Parser *parser) {
    return parser_at_expression(parser) ? parse_expression(parser) : NULL;
}

static PyNode *parse_slice(Parser *parser) {
    const Token *first = parser->token;
    PyNode *lower = parser_at(parser, TOKEN_COLON) ? NULL : parse_item(parser);
    if (lower &&
        (!parser_at(parser, TOKEN_COLON) || lower->kind == PY_STARRED || is_bare_walrus(lower))) {
        return lower;
    }
    parser_advance(parser);
    PyNode *node = parser_node(parser, PY_SLICE, first);
    node->slice.lower = lower;
    node->slice.upper = parse_optional_bound(parser);
    node->slice.step = parser_accept(parser, TOKEN_COLON) ? parse_optional_bound(parser) : NULL;
    return parser_finish(parser, node);
}

// From `[` to `]`.
static PyNode *parse_slices(Parser *parser) {
    parser_advance(parser);
    const Token *first = parser->token;
    PyNode *index = parse_slice(parser);
    if (parser_at(parser, TOKEN_COMMA) || index->kind == PY_STARRED) {
        PyNode *tuple = parser_node(parser, PY_TUPLE, first);
        VEC_PUSH(parser->arena, &tuple->tuple.elts, index);
        while (parser_accept(parser, TOKEN_COMMA) && !parser_at(parser, TOKEN_RIGHT_BRACKET)) {
            VEC_PUSH(parser->arena, &tuple->tuple.elts, parse_slice(parser));
        }
        index = parser_finish(parser, tuple);
    }
    parser_expect(parser, TOKEN_RIGHT_BRACKET);
    return index;
}

PyNode *parse_attribute(Parser *parser, PyNode *value, const Token *first) {
    parser_advance(parser);
    PyNode *node = parser_node(parser, PY_ATTRIBUTE, first);
    node->attribute.value = value;
    node->attribute.attr_span = parser_span(parser, parser->token);
    node->attribute.attr = parser_expect_name(parser);
    return parser_finish(parser, node);
}

static PyNode *parse_call(Parser *parser, PyNode *callee, const Token *first) {
    PyNode *node = parser_node(parser, PY_CALL, first);
    node->call.func = callee;
    parser_enter(parser);
    parse_arguments(parser, &node->call.args, &node->call.keywords);
    parser->depth--;
    return parser_finish(parser, node);
}

static PyNode *parse_subscript(Parser *parser, PyNode *value, const Token *first) {
    PyNode *node = parser_node(parser, PY_SUBSCRIPT, first);
    node->subscript.value = value;
    node->subscript.slice = parser_nest(parser, parse_slices);
    return parser_finish(parser, node);
}

PyNode *parse_primary(Parser *parser) {
    const Token *first = parser->token;
    PyNode *node = parse_atom(parser);
    for (;;) {
        if (parser_at(parser, TOKEN_DOT)) {
            node = parse_attribute(parser, node, first);
        } else if (parser_at(parser, TOKEN_LEFT_PAREN)) {
            node = parse_call(parser, node, first);
        } else if (parser_at(parser, TOKEN_LEFT_BRACKET)) {
            node = parse_subscript(parser, node, first);
        } else {
            return node;
        }
    }
}
