// `match` statements and their patterns.
#include "python/grammar.h"

static PyNode *parse_pattern(Parser *parser);

// NULL for the wildcard.
static const Name *parse_capture_target(Parser *parser) {
    const Name *name = parser_expect_name(parser);
    return name_is(name, "_") ? NULL : name;
}

static const Name *parse_binding_target(Parser *parser) {
    Span span = parser_span(parser, parser->token);
    const Name *name = parse_capture_target(parser);
    if (!name) {
        parser_fail(parser, span, "`_` binds nothing, so it cannot stand here");
    }
    return name;
}

static PyNode *parse_maybe_star_pattern(Parser *parser) {
    if (!parser_at(parser, TOKEN_STAR)) {
        return parse_pattern(parser);
    }
    PyNode *node = parser_open(parser, PY_MATCH_STAR);
    node->match_star.name = parse_capture_target(parser);
    return parser_finish(parser, node);
}

static bool at_sequence_end(const Parser *parser) {
    return py_token_closes(parser->token->kind) || parser_at(parser, TOKEN_COLON) ||
           parser_at(parser, TOKEN_IF);
}

// Returns the sequence, unless it is one plain pattern with no comma and `may_be_group` is set.
static PyNode *parse_sequence(Parser *parser, PyNode *sequence, bool may_be_group) {
    PyNodeList *patterns = &sequence->match_sequence.patterns;
    do {
        VEC_PUSH(parser->arena, patterns, parse_maybe_star_pattern(parser));
    } while (parser_accept(parser, TOKEN_COMMA) && !at_sequence_end(parser));
    if (!may_be_group || patterns->count > 1 || parser->token[-1].kind == TOKEN_COMMA) {
        return parser_finish(parser, sequence);
    }
    if (patterns->items[0]->kind == PY_MATCH_STAR) {
        parser_fail(parser, patterns->items[0]->span,
                    "a starred pattern must be part of a sequence");
    }
    return patterns->items[0];
}

static PyNode *parse_bracketed_pattern(Parser *parser, TokenKind closer) {
    PyNode *sequence = parser_open(parser, PY_MATCH_SEQUENCE);
    PyNode *pattern = parser_at(parser, closer)
                          ? sequence
                          : parse_sequence(parser, sequence, closer == TOKEN_RIGHT_PAREN);
    parser_expect(parser, closer);
    parser_finish(parser, sequence);
    return pattern;
}

static PyNode *parse_signed_number(Parser *parser) {
    if (!parser_at(parser, TOKEN_MINUS)) {
        return parse_number(parser);
    }
    PyNode *node = parser_open(parser, PY_UNARY_OP);
    node->unary_op.op = PY_OP_USUB;
    node->unary_op.operand = parse_number(parser);
    return parser_finish(parser, node);
}

static bool is_imaginary(const PyNode *number) {
    const PyNode *constant = number->kind == PY_UNARY_OP ? number->unary_op.operand : number;
    return constant->constant.value.kind == PY_VALUE_IMAGINARY;
}

static PyNode *parse_complex_number(Parser *parser) {
    const Token *first = parser->token;
    PyNode *real = parse_signed_number(parser);
    if (!parser_at(parser, TOKEN_PLUS) && !parser_at(parser, TOKEN_MINUS)) {
        return real;
    }
    PyNode *node = parser_node(parser, PY_BIN_OP, first);
    node->bin_op.left = real;
    node->bin_op.op = parser_advance(parser)->kind == TOKEN_PLUS ? PY_OP_ADD : PY_OP_SUB;
    node->bin_op.right = parse_number(parser);
    parser_finish(parser, node);
    if (is_imaginary(real) || !is_imaginary(node->bin_op.right)) {
        parser_fail(parser, node->span, "the only sum that a pattern may hold is a complex number");
    }
    return node;
}

// A literal, or a name with any attributes.
static PyNode *parse_pattern_value(Parser *parser) {
    const Token *first = parser->token;
    switch (first->kind) {
    case TOKEN_MINUS:
    case TOKEN_INTEGER:
    case TOKEN_FLOAT:
        return parse_complex_number(parser);
    case TOKEN_STRING:
    case TOKEN_FSTRING_START:
    case TOKEN_NONE:
    case TOKEN_TRUE:
    case TOKEN_FALSE:
        return parse_atom(parser);
    case TOKEN_NAME:
        break;
    default:
        parser_fail_expecting(parser, "a pattern");
    }
    PyNode *value = parse_atom(parser);
    while (parser_at(parser, TOKEN_DOT)) {
        value = parse_attribute(parser, value, first);
    }
    return value;
}

static PyNode *parse_mapping_pattern(Parser *parser) {
    PyNode *node = parser_open(parser, PY_MATCH_MAPPING);
    while (!node->match_mapping.rest && !parser_at(parser, TOKEN_RIGHT_BRACE)) {
        if (parser_accept(parser, TOKEN_POWER)) {
            node->match_mapping.rest = parse_binding_target(parser);
        } else {
            PyNode *key = parse_pattern_value(parser);
            if (key->kind == PY_NAME) {
                parser_fail(parser, key->span,
                            "a key in a pattern must be a literal or a dotted name");
            }
            parser_expect(parser, TOKEN_COLON);
            VEC_PUSH(parser->arena, &node->match_mapping.keys, key);
            VEC_PUSH(parser->arena, &node->match_mapping.patterns, parse_pattern(parser));
        }
        parser_expect_separator(parser, TOKEN_RIGHT_BRACE);
    }
    parser_expect(parser, TOKEN_RIGHT_BRACE);
    return parser_finish(parser, node);
}

static PyNode *parse_class_pattern(Parser *parser, PyNode *class_name, const Token *first) {
    PyNode *node = parser_node(parser, PY_MATCH_CLASS, first);
    node->match_class.cls = class_name;
    while (!parser_accept(parser, TOKEN_RIGHT_PAREN)) {
        if (parser_at(parser, TOKEN_NAME) && parser->token[1].kind == TOKEN_EQUAL) {
            VEC_PUSH(parser->arena, &node->match_class.kwd_attrs, parser_expect_name(parser));
            parser_advance(parser);
            VEC_PUSH(parser->arena, &node->match_class.kwd_patterns, parse_pattern(parser));
        } else {
            PyNode *pattern = parse_pattern(parser);
            if (node->match_class.kwd_attrs.count) {
                parser_fail(parser, pattern->span,
                            "a positional pattern may not follow a keyword pattern");
            }
            VEC_PUSH(parser->arena, &node->match_class.patterns, pattern);
        }
        parser_expect_separator(parser, TOKEN_RIGHT_PAREN);
    }
    return parser_finish(parser, node);
}

static PyNode *parse_closed_pattern(Parser *parser) {
    const Token *first = parser->token;
    if (first->kind == TOKEN_LEFT_PAREN || first->kind == TOKEN_LEFT_BRACKET) {
        return parse_bracketed_pattern(
            parser, first->kind == TOKEN_LEFT_PAREN ? TOKEN_RIGHT_PAREN : TOKEN_RIGHT_BRACKET);
    }
    if (first->kind == TOKEN_LEFT_BRACE) {
        return parse_mapping_pattern(parser);
    }
    if (parser_at_word(parser, "_")) {
        return parser_open(parser, PY_MATCH_AS);
    }
    PyNode *value = parse_pattern_value(parser);
    if (first->kind == TOKEN_NAME && parser_accept(parser, TOKEN_LEFT_PAREN)) {
        return parse_class_pattern(parser, value, first);
    }
    PyNode *node;
    if (value->kind == PY_NAME) {
        node = parser_node(parser, PY_MATCH_AS, first);
        node->match_as.name = value->name.id;
    } else if (py_token_is_keyword(first->kind)) {
        node = parser_node(parser, PY_MATCH_SINGLETON, first);
        node->match_singleton.value = value->constant.value;
    } else {
        node = parser_node(parser, PY_MATCH_VALUE, first);
        node->match_value.value = value;
    }
    return parser_finish(parser, node);
}

static PyNode *parse_or_pattern(Parser *parser) {
    const Token *first = parser->token;
    PyNode *pattern = parse_closed_pattern(parser);
    if (!parser_at(parser, TOKEN_BAR)) {
        return pattern;
    }
    PyNode *node = parser_node(parser, PY_MATCH_OR, first);
    VEC_PUSH(parser->arena, &node->match_or.patterns, pattern);
    while (parser_accept(parser, TOKEN_BAR)) {
        VEC_PUSH(parser->arena, &node->match_or.patterns, parse_closed_pattern(parser));
    }
    return parser_finish(parser, node);
}

static PyNode *parse_pattern(Parser *parser) {
    const Token *first = parser->token;
    PyNode *pattern = parser_nest(parser, parse_or_pattern);
    if (!parser_accept(parser, TOKEN_AS)) {
        return pattern;
    }
    PyNode *node = parser_node(parser, PY_MATCH_AS, first);
    node->match_as.pattern = pattern;
    node->match_as.name = parse_binding_target(parser);
    return parser_finish(parser, node);
}

static PyNode *parse_case(Parser *parser) {
    if (!parser_at_word(parser, "case")) {
        parser_fail_expecting(parser, "`case`");
    }
    PyNode *node = parser_open(parser, PY_MATCH_CASE);
    PyNode *sequence = parser_node(parser, PY_MATCH_SEQUENCE, parser->token);
    node->match_case.pattern = parse_sequence(parser, sequence, true);
    node->match_case.guard =
        parser_accept(parser, TOKEN_IF) ? parse_named_expression(parser) : NULL;
    node->match_case.body = parse_block(parser);
    return parser_finish(parser, node);
}

PyNode *parse_match(Parser *parser) {
    PyNode *node = parser_open(parser, PY_MATCH);
    node->match.subject = parse_bare_tuple(parser, parse_star_named_expression);
    parser_reject_lone_star(parser, node->match.subject);
    parser_expect(parser, TOKEN_COLON);
    parser_expect_indent(parser);
    parser_advance(parser);
    bool complete = true;
    while (!parser_accept(parser, TOKEN_DEDENT)) {
        const Token *first = parser->token;
        PyNode *clause = parser_attempt(parser, parse_case);
        if (clause) {
            VEC_PUSH(parser->arena, &node->match.cases, clause);
        } else {
            parser_recover(parser, first);
            complete = false;
        }
    }
    node->kind = complete ? PY_MATCH : PY_INVALID;
    return parser_finish(parser, node);
}
