// Functions, classes and type aliases, with their parameters.
#include "python/grammar.h"

static PyNode *parse_type_parameter(Parser *parser) {
    if (parser_at(parser, TOKEN_STAR) || parser_at(parser, TOKEN_POWER)) {
        bool is_tuple = parser_at(parser, TOKEN_STAR);
        PyNode *node = parser_open(parser, is_tuple ? PY_TYPE_VAR_TUPLE : PY_PARAM_SPEC);
        node->param_spec.name = parser_expect_name(parser);
        if (parser_accept(parser, TOKEN_EQUAL)) {
            node->param_spec.default_value =
                is_tuple ? parse_star_expression(parser) : parse_expression(parser);
        }
        return parser_finish(parser, node);
    }
    PyNode *node = parser_node(parser, PY_TYPE_VAR, parser->token);
    node->type_var.name = parser_expect_name(parser);
    node->type_var.bound = parser_accept(parser, TOKEN_COLON) ? parse_expression(parser) : NULL;
    node->type_var.default_value =
        parser_accept(parser, TOKEN_EQUAL) ? parse_expression(parser) : NULL;
    return parser_finish(parser, node);
}

static PyNodeList parse_type_parameters(Parser *parser) {
    PyNodeList parameters = {0};
    if (parser_accept(parser, TOKEN_LEFT_BRACKET)) {
        do {
            VEC_PUSH(parser->arena, &parameters, parse_type_parameter(parser));
            parser_expect_separator(parser, TOKEN_RIGHT_BRACKET);
        } while (!parser_accept(parser, TOKEN_RIGHT_BRACKET));
    }
    return parameters;
}

PyNode *parse_type_alias(Parser *parser) {
    PyNode *node = parser_open(parser, PY_TYPE_ALIAS);
    node->type_alias.name = parser_make_target(parser, parse_atom(parser), PY_STORE);
    node->type_alias.type_params = parse_type_parameters(parser);
    parser_expect(parser, TOKEN_EQUAL);
    node->type_alias.value = parse_expression(parser);
    return node;
}

// `annotation` is NULL in a lambda.
static PyNode *parse_parameter(Parser *parser, Rule *annotation) {
    PyNode *node = parser_node(parser, PY_ARG, parser->token);
    node->arg.arg = parser_expect_name(parser);
    if (annotation && parser_accept(parser, TOKEN_COLON)) {
        node->arg.annotation = annotation(parser);
    }
    return parser_finish(parser, node);
}

static void parse_named_parameter(Parser *parser, PyNode *list, Rule *annotation,
                                  bool keyword_only) {
    PyNode *parameter = parse_parameter(parser, annotation);
    PyNode *value = parser_accept(parser, TOKEN_EQUAL) ? parse_expression(parser) : NULL;
    if (keyword_only) {
        VEC_PUSH(parser->arena, &list->arguments.kwonlyargs, parameter);
        VEC_PUSH(parser->arena, &list->arguments.kw_defaults, value);
        return;
    }
    VEC_PUSH(parser->arena, &list->arguments.args, parameter);
    if (value) {
        VEC_PUSH(parser->arena, &list->arguments.defaults, value);
    } else if (list->arguments.defaults.count) {
        parser_fail(parser, parameter->span,
                    "this parameter needs a default, since one before it has a default");
    }
}

PyNode *parse_parameters(Parser *parser, TokenKind closer) {
    bool annotated = closer == TOKEN_RIGHT_PAREN;
    Rule *annotation = annotated ? parse_expression : NULL;
    PyNode *list = parser_node(parser, PY_ARGUMENTS, parser->token);
    const Token *star = NULL;
    while (!parser_at(parser, closer)) {
        Span here = parser_span(parser, parser->token);
        if (list->arguments.kwarg) {
            parser_fail(parser, here, "no parameter may follow the `**` parameter");
        } else if (parser_accept(parser, TOKEN_POWER)) {
            list->arguments.kwarg = parse_parameter(parser, annotation);
        } else if (parser_accept(parser, TOKEN_SLASH)) {
            if (star || list->arguments.posonlyargs.count || !list->arguments.args.count) {
                parser_fail(parser, here,
                            "`/` may stand only once, after a parameter and before any `*`");
            }
            list->arguments.posonlyargs = list->arguments.args;
            list->arguments.args = (PyNodeList){0};
        } else if (parser_at(parser, TOKEN_STAR)) {
            if (star) {
                parser_fail(parser, here, "`*` may stand only once among the parameters");
            }
            star = parser_advance(parser);
            if (parser_at(parser, TOKEN_NAME)) {
                list->arguments.vararg =
                    parse_parameter(parser, annotated ? parse_star_expression : NULL);
            }
        } else {
            parse_named_parameter(parser, list, annotation, star != NULL);
        }
        parser_expect_separator(parser, closer);
    }
    if (star && !list->arguments.vararg && !list->arguments.kwonlyargs.count) {
        parser_fail(parser, parser_span(parser, star), "a named parameter must follow a bare `*`");
    }
    list->span.end = MAX(list->span.start, parser->last_end);
    return list;
}

static PyNode *parse_function(Parser *parser, PyNodeList decorators) {
    PyNode *node = parser_open_async(parser, PY_FUNCTION_DEF, PY_ASYNC_FUNCTION_DEF);
    node->function_def.decorator_list = decorators;
    node->function_def.name_span = parser_span(parser, parser->token);
    node->function_def.name = parser_expect_name(parser);
    node->function_def.type_params = parse_type_parameters(parser);
    parser_expect(parser, TOKEN_LEFT_PAREN);
    node->function_def.args = parse_parameters(parser, TOKEN_RIGHT_PAREN);
    parser_advance(parser);
    node->function_def.returns =
        parser_accept(parser, TOKEN_ARROW) ? parse_expression(parser) : NULL;
    node->function_def.body = parse_block(parser);
    return parser_finish(parser, node);
}

static PyNode *parse_class(Parser *parser, PyNodeList decorators) {
    PyNode *node = parser_open(parser, PY_CLASS_DEF);
    node->class_def.decorator_list = decorators;
    node->class_def.name_span = parser_span(parser, parser->token);
    node->class_def.name = parser_expect_name(parser);
    node->class_def.type_params = parse_type_parameters(parser);
    if (parser_at(parser, TOKEN_LEFT_PAREN)) {
        uint32_t opener = parser->token->start;
        PyNodeList *bases = &node->class_def.bases;
        parse_arguments(parser, bases, &node->class_def.keywords);
        if (bases->count && bases->items[0]->span.start == opener) {
            parser_fail(parser, bases->items[0]->span,
                        "a generator expression cannot be a base class");
        }
    }
    node->class_def.body = parse_block(parser);
    return parser_finish(parser, node);
}

PyNode *parse_definition(Parser *parser) {
    PyNodeList decorators = {0};
    while (parser_accept(parser, TOKEN_AT)) {
        VEC_PUSH(parser->arena, &decorators, parse_named_expression(parser));
        parser_expect(parser, TOKEN_NEWLINE);
    }
    if (parser_at(parser, TOKEN_CLASS)) {
        return parse_class(parser, decorators);
    }
    if (parser->token[parser_at(parser, TOKEN_ASYNC)].kind != TOKEN_DEF) {
        parser_fail_expecting(parser, "a function or a class after the decorator");
    }
    return parse_function(parser, decorators);
}
