// The parser's entry points, and its handling of tokens and errors.
#include "python/grammar.h"

#include <stdlib.h>
#include <uninorm.h>

bool parser_at_word(const Parser *parser, const char *soft_keyword) {
    return parser_at(parser, TOKEN_NAME) &&
           str_is(span_text(parser_span(parser, parser->token)), soft_keyword);
}

static _Noreturn void unwind(Parser *parser) {
    parser->unwinding = true;
    context_stop(parser->context);
}

static void report_lexical_error(Parser *parser, const Token *token) {
    Span span = parser_span(parser, token);
    if (token->kind == TOKEN_UNCLOSED) {
        diagnostic_error(parser->context, span, "this `%.*s` is never closed",
                         STR_ARG(span_text(span)));
    } else {
        diagnostic_error(parser->context, span, "%s", token->problem);
    }
}

// What the lexer found wrong, if that is the likely cause of a failure at the next token. A bracket
// left open on an earlier line makes nonsense of the lines after it.
static const Token *lexical_cause(const Parser *parser) {
    const Token *last = parser->token;
    if (last->kind == TOKEN_ERROR || last->kind == TOKEN_UNCLOSED) {
        return last;
    }
    while (last->kind != TOKEN_NEWLINE && last->kind != TOKEN_UNCLOSED && last->kind != TOKEN_END) {
        last++;
    }
    if (last->kind != TOKEN_UNCLOSED) {
        return NULL;
    }
    uint32_t bracket_line = source_position(parser->source, last->start).line;
    return bracket_line < source_position(parser->source, parser->token->start).line ? last : NULL;
}

static void fail_on_lexical_cause(Parser *parser) {
    const Token *cause = lexical_cause(parser);
    if (cause) {
        report_lexical_error(parser, cause);
        unwind(parser);
    }
}

void parser_fail(Parser *parser, Span span, const char *format, ...) {
    fail_on_lexical_cause(parser);
    va_list arguments;
    va_start(arguments, format);
    diagnostic_report(parser->context, SEVERITY_ERROR, span, format, arguments);
    va_end(arguments);
    unwind(parser);
}

static const char *describe_token(Parser *parser, const Token *token) {
    switch (token->kind) {
    case TOKEN_END:
        return "the end of the file";
    case TOKEN_NEWLINE:
        return "the end of the line";
    case TOKEN_INDENT:
        return "an indented line";
    case TOKEN_DEDENT:
        return "the end of the block";
    case TOKEN_INTEGER:
    case TOKEN_FLOAT:
        return "a number";
    case TOKEN_STRING:
    case TOKEN_FSTRING_START:
    case TOKEN_FSTRING_TEXT:
        return "a string";
    default:
        return str_format(parser->arena, "%s`%.*s`",
                          py_token_is_keyword(token->kind) ? "the keyword " : "",
                          STR_ARG(span_text(parser_span(parser, token))))
            .data;
    }
}

void parser_fail_expecting(Parser *parser, const char *wanted) {
    fail_on_lexical_cause(parser);
    Span span = parser_span(parser, parser->token);
    if (parser_at(parser, TOKEN_NEWLINE)) {
        span.start = span.end = parser->last_end; // rather than after a comment
    }
    const char *found = describe_token(parser, parser->token);
    Diagnostic *error =
        diagnostic_error(parser->context, span, "expected %s, found %s", wanted, found);
    diagnostic_label(error, span, "expected %s here", wanted);
    if (parser_at(parser, TOKEN_EQUAL) && strcmp(wanted, "`:`") == 0) {
        diagnostic_hint(error, "to compare two values, write `==`");
    }
    unwind(parser);
}

const Token *parser_expect(Parser *parser, TokenKind kind) {
    if (parser_at(parser, kind)) {
        return parser_advance(parser);
    }
    if (py_token_spelling(kind)) {
        parser_fail_expecting(parser,
                              str_format(parser->arena, "`%s`", py_token_spelling(kind)).data);
    }
    parser_fail_expecting(parser,
                          kind == TOKEN_NAME ? "a name" : describe_token(parser, &(Token){kind}));
}

void parser_expect_separator(Parser *parser, TokenKind closer) {
    if (!parser_accept(parser, TOKEN_COMMA) && !parser_at(parser, closer)) {
        parser_fail_expecting(
            parser, str_format(parser->arena, "`,` or `%s`", py_token_spelling(closer)).data);
    }
}

const Name *parser_expect_name(Parser *parser) {
    Str text = span_text(parser_span(parser, parser_expect(parser, TOKEN_NAME)));
    if (parser->source->is_ascii || str_is_ascii(text)) {
        return name_intern(parser->context, text);
    }
    // Python compares identifiers in this normal form.
    size_t length;
    uint8_t *normal =
        u8_normalize(UNINORM_NFKC, (const uint8_t *)text.data, text.length, NULL, &length);
    if (!normal) {
        trap_raise(&parser->context->trap, TRAP_OUT_OF_MEMORY);
    }
    arena_defer(parser->arena, free, normal);
    return name_intern(parser->context, (Str){(const char *)normal, length});
}

void parser_enter(Parser *parser) {
    Span span = parser_span(parser, parser->token);
    context_check_stack(parser->context, span);
    if (++parser->depth > LIMIT_NESTING) {
        parser_fail(parser, span, "this is nested more than %d deep", LIMIT_NESTING);
    }
}

PyNode *parser_nest(Parser *parser, Rule *rule) {
    parser_enter(parser);
    PyNode *node = rule(parser);
    parser->depth--;
    return node;
}

typedef struct {
    Parser *parser;
    Rule *rule;
    PyNode *result;
} Attempt;

static void run_attempt(Context *context, void *data) {
    Attempt *attempt = data;
    attempt->result = attempt->rule(attempt->parser);
}

PyNode *parser_attempt(Parser *parser, Rule *rule) {
    Attempt attempt = {parser, rule};
    int depth = parser->depth;
    if (!context_protect(parser->context, run_attempt, &attempt) && !parser->unwinding) {
        context_stop(parser->context);
    }
    parser->unwinding = false;
    parser->depth = depth;
    return attempt.result;
}

static PyFile parse(Context *context, Span span, LexMode mode, Rule *rule) {
    size_t earlier_errors = context->error_count;
    Arena *scratch = arena_create_child(context->arena);
    Parser parser = {context, context->arena, span.source, .last_end = span.start};
    parser.token = py_lex(context, scratch, span, mode, &parser.comments).items;
    PyNode *root = parser_attempt(&parser, rule);
    arena_destroy(scratch);
    return (PyFile){root, parser.comments, context->error_count > earlier_errors};
}

static Span whole_file(const Source *source) {
    return (Span){source, 0, (uint32_t)source->text.length};
}

static PyNode *parse_module(Parser *parser) {
    PyNode *module = py_node_create(parser->arena, PY_MODULE, whole_file(parser->source));
    module->module.body = parse_statements(parser);
    return module;
}

PyFile py_parse_file(Context *context, const Source *source) {
    return parse(context, whole_file(source), LEX_FILE, parse_module);
}

PyFile py_parse_excerpt(Context *context, const Source *source) {
    return parse(context, whole_file(source), LEX_EXCERPT, parse_module);
}

static PyNode *parse_lone_expression(Parser *parser) {
    PyNode *expression = parse_star_expressions(parser);
    parser_expect(parser, TOKEN_NEWLINE);
    return expression;
}

PyNode *py_parse_expression(Context *context, Span span) {
    return parse(context, span, LEX_EXPRESSION, parse_lone_expression).module;
}
