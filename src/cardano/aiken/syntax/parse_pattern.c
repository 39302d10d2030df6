// The rules for annotations, patterns and parameters.
#include "cardano/aiken/syntax/parser.h"

static void parse_annotations(Parser *parser, AikenAnnotation *owner, AikenTokenKind closing) {
    while (aiken_parser_more(parser, owner->arguments.count, closing)) {
        VEC_PUSH(parser->arena, &owner->arguments, aiken_parse_annotation(parser));
    }
}

static void parse_named_annotation(Parser *parser, AikenAnnotation *annotation) {
    if (aiken_parser_peek(parser, 0) == TOKEN_NAME) {
        annotation->module = aiken_parser_word(parser, TOKEN_NAME);
        aiken_parser_expect(parser, TOKEN_DOT);
    }
    annotation->name = aiken_parser_word(parser, TOKEN_UPPER_NAME);
    if (aiken_parser_accept(parser, TOKEN_LESS)) {
        parse_annotations(parser, annotation, TOKEN_GREATER);
    }
    const Name *module = annotation->module.name;
    bool is_pair = name_is(annotation->name.name, "Pair") && annotation->arguments.count == 2 &&
                   (!module || name_is(module, "aiken"));
    annotation->kind = is_pair ? AIKEN_ANNOTATION_PAIR : AIKEN_ANNOTATION_NAMED;
}

const AikenAnnotation *aiken_parse_annotation(Parser *parser) {
    size_t first = parser->at;
    AikenAnnotation *annotation = ARENA_NEW(parser->arena, AikenAnnotation);
    AikenTokenKind kind = aiken_parser_peek(parser, 0);
    aiken_parser_descend(parser);
    if (kind == TOKEN_UPPER_NAME ||
        (kind == TOKEN_NAME && aiken_parser_peek(parser, 1) == TOKEN_DOT)) {
        parse_named_annotation(parser, annotation);
    } else if (kind == TOKEN_NAME || kind == TOKEN_DISCARD) {
        annotation->kind = kind == TOKEN_NAME ? AIKEN_ANNOTATION_VARIABLE : AIKEN_ANNOTATION_HOLE;
        annotation->name = aiken_parser_word(parser, kind);
    } else if (aiken_parser_accept(parser, TOKEN_LEFT_PAREN)) {
        annotation->kind = AIKEN_ANNOTATION_TUPLE;
        parse_annotations(parser, annotation, TOKEN_RIGHT_PAREN);
        if (annotation->arguments.count < 2 && !parser->is_stuck) {
            diagnostic_error(parser->context, aiken_parser_span(parser, first),
                             "a tuple has at least two elements");
        }
    } else if (aiken_parser_accept(parser, TOKEN_FN)) {
        annotation->kind = AIKEN_ANNOTATION_FUNCTION;
        aiken_parser_expect(parser, TOKEN_LEFT_PAREN);
        parse_annotations(parser, annotation, TOKEN_RIGHT_PAREN);
        aiken_parser_expect(parser, TOKEN_ARROW);
        VEC_PUSH(parser->arena, &annotation->arguments, aiken_parse_annotation(parser));
    } else {
        annotation->kind = AIKEN_ANNOTATION_HOLE;
        aiken_parser_fail(parser, "a type");
    }
    parser->depth--;
    annotation->span = aiken_parser_span(parser, first);
    return annotation;
}

static AikenSyntaxPattern *word_pattern(Parser *parser, AikenSyntaxPatternKind kind,
                                        AikenWord word) {
    return ARENA_MAKE(parser->arena, AikenSyntaxPattern, kind, word.span, .name = word.name);
}

static AikenArgument parse_field_pattern(Parser *parser, bool has_braces) {
    size_t first = parser->at;
    AikenArgument argument = {0};
    if (has_braces) {
        argument.label = aiken_parser_word(parser, TOKEN_NAME);
    }
    if (!has_braces || aiken_parser_accept(parser, TOKEN_COLON)) {
        argument.pattern = aiken_parse_pattern(parser);
    } else {
        argument.pattern = word_pattern(parser, AIKEN_SYNTAX_PATTERN_VARIABLE, argument.label);
    }
    argument.span = aiken_parser_span(parser, first);
    return argument;
}

static void parse_field_patterns(Parser *parser, AikenSyntaxPattern *pattern, bool has_braces) {
    AikenTokenKind closing = has_braces ? TOKEN_RIGHT_BRACE : TOKEN_RIGHT_PAREN;
    AikenArgumentList *arguments = &pattern->constructor.arguments;
    pattern->constructor.has_braces = has_braces;
    parser->at++;
    // The comma before `..` may be left out.
    while (aiken_parser_peek(parser, 0) == TOKEN_DOT_DOT ||
           aiken_parser_more(parser, arguments->count, closing)) {
        if (aiken_parser_accept(parser, TOKEN_DOT_DOT)) {
            pattern->constructor.spread = aiken_parser_token_span(parser, parser->at - 1);
            aiken_parser_accept(parser, TOKEN_COMMA);
            aiken_parser_expect(parser, closing);
            return;
        }
        VEC_PUSH(parser->arena, arguments, parse_field_pattern(parser, has_braces));
    }
}

static void parse_constructor_pattern(Parser *parser, AikenSyntaxPattern *pattern) {
    pattern->kind = AIKEN_SYNTAX_PATTERN_CONSTRUCTOR;
    if (aiken_parser_peek(parser, 0) == TOKEN_NAME) {
        pattern->constructor.module = aiken_parser_word(parser, TOKEN_NAME);
        aiken_parser_expect(parser, TOKEN_DOT);
    }
    AikenWord name = aiken_parser_word(parser, TOKEN_UPPER_NAME);
    if (aiken_parser_accept(parser, TOKEN_DOT)) {
        pattern->constructor.type = name;
        name = aiken_parser_word(parser, TOKEN_UPPER_NAME);
    }
    pattern->constructor.name = name;
    bool has_braces = aiken_parser_peek(parser, 0) == TOKEN_LEFT_BRACE;
    if (has_braces || aiken_parser_at_arguments(parser)) {
        parse_field_patterns(parser, pattern, has_braces);
    }
    AikenArgumentList arguments = pattern->constructor.arguments;
    if (name_is(name.name, "Pair") && arguments.count == 2 && !has_braces &&
        !pattern->constructor.module.name && !pattern->constructor.type.name &&
        !pattern->constructor.spread.source) {
        *pattern = (AikenSyntaxPattern){.kind = AIKEN_SYNTAX_PATTERN_PAIR, .list = {{0}, NULL}};
        VEC_EACH (argument, arguments) {
            VEC_PUSH(parser->arena, &pattern->list.items, argument->pattern);
        }
    }
}

static const AikenSyntaxPattern *parse_tail_pattern(Parser *parser) {
    if (!aiken_parser_at_pattern(parser)) {
        AikenWord discard = {name_from(parser->context, "_"),
                             aiken_parser_token_span(parser, parser->at)};
        return word_pattern(parser, AIKEN_SYNTAX_PATTERN_DISCARD, discard);
    }
    const AikenSyntaxPattern *tail = aiken_parse_pattern(parser);
    if (tail->kind != AIKEN_SYNTAX_PATTERN_VARIABLE && tail->kind != AIKEN_SYNTAX_PATTERN_DISCARD) {
        diagnostic_error(parser->context, tail->span, "only a variable or `_` can follow `..`");
        return NULL;
    }
    return tail;
}

static void parse_list_pattern(Parser *parser, AikenSyntaxPattern *pattern, size_t first) {
    AikenSyntaxPatternList *items = &pattern->list.items;
    pattern->kind = AIKEN_SYNTAX_PATTERN_LIST;
    // Aiken reads `[,]` as `[]`.
    if (aiken_parser_peek(parser, 1) == TOKEN_RIGHT_BRACKET) {
        aiken_parser_accept(parser, TOKEN_COMMA);
    }
    while (aiken_parser_more(parser, items->count, TOKEN_RIGHT_BRACKET)) {
        if (aiken_parser_accept(parser, TOKEN_DOT_DOT)) {
            pattern->list.tail = parse_tail_pattern(parser);
            aiken_parser_expect(parser, TOKEN_RIGHT_BRACKET);
            if (items->count == 0) {
                Diagnostic *error =
                    diagnostic_error(parser->context, aiken_parser_span(parser, first),
                                     "`..` needs an element before it");
                diagnostic_hint(error, "`[_, ..]` matches any list that is not empty");
            }
            return;
        }
        VEC_PUSH(parser->arena, items, aiken_parse_pattern(parser));
    }
}

static void parse_literal_pattern(Parser *parser, AikenSyntaxPattern *pattern, size_t first) {
    AikenTokenKind kind = aiken_parser_peek(parser, 0);
    if (kind == TOKEN_MINUS || kind == TOKEN_INTEGER) {
        bool is_negative = aiken_parser_accept(parser, TOKEN_MINUS);
        pattern->kind = AIKEN_SYNTAX_PATTERN_INTEGER;
        pattern->integer = aiken_parse_integer(parser);
        if (is_negative) {
            pattern->integer.value = bigint_negate(parser->arena, pattern->integer.value);
        }
        return;
    }
    pattern->kind = AIKEN_SYNTAX_PATTERN_BYTES;
    pattern->bytes = aiken_parse_bytes(parser);
    if (kind == TOKEN_STRING || pattern->bytes->curve != AIKEN_NO_CURVE) {
        Diagnostic *error = diagnostic_error(parser->context, aiken_parser_span(parser, first),
                                             "%s cannot be a pattern",
                                             kind == TOKEN_STRING ? "a `String`" : "a curve point");
        diagnostic_hint(error, "match on a byte array, or compare with `==`");
    }
}

bool aiken_parser_at_pattern(const Parser *parser) {
    switch (aiken_parser_peek(parser, 0)) {
    case TOKEN_NAME:
    case TOKEN_UPPER_NAME:
    case TOKEN_DISCARD:
    case TOKEN_LEFT_PAREN:
    case TOKEN_LEFT_BRACKET:
    case TOKEN_MINUS:
    case TOKEN_INTEGER:
    case TOKEN_HASH:
    case TOKEN_TEXT:
    case TOKEN_STRING:
        return true;
    default:
        return false;
    }
}

const AikenSyntaxPattern *aiken_parse_pattern(Parser *parser) {
    size_t first = parser->at;
    AikenSyntaxPattern *pattern = ARENA_NEW(parser->arena, AikenSyntaxPattern);
    AikenTokenKind kind = aiken_parser_peek(parser, 0);
    aiken_parser_descend(parser);
    if (kind == TOKEN_UPPER_NAME ||
        (kind == TOKEN_NAME && aiken_parser_peek(parser, 1) == TOKEN_DOT)) {
        parse_constructor_pattern(parser, pattern);
    } else if (kind == TOKEN_NAME || kind == TOKEN_DISCARD) {
        pattern->kind =
            kind == TOKEN_NAME ? AIKEN_SYNTAX_PATTERN_VARIABLE : AIKEN_SYNTAX_PATTERN_DISCARD;
        pattern->name = aiken_parser_word(parser, kind).name;
    } else if (aiken_parser_accept(parser, TOKEN_LEFT_PAREN)) {
        pattern->kind = AIKEN_SYNTAX_PATTERN_TUPLE;
        while (aiken_parser_more(parser, pattern->list.items.count, TOKEN_RIGHT_PAREN)) {
            VEC_PUSH(parser->arena, &pattern->list.items, aiken_parse_pattern(parser));
        }
    } else if (aiken_parser_accept(parser, TOKEN_LEFT_BRACKET)) {
        parse_list_pattern(parser, pattern, first);
    } else if (aiken_parser_at_pattern(parser)) {
        parse_literal_pattern(parser, pattern, first);
    } else {
        pattern->kind = AIKEN_SYNTAX_PATTERN_DISCARD;
        pattern->name = name_from(parser->context, "_");
        aiken_parser_fail(parser, "a pattern");
    }
    parser->depth--;
    pattern->span = aiken_parser_span(parser, first);
    if (!aiken_parser_accept(parser, TOKEN_AS)) {
        return pattern;
    }
    AikenWord name = aiken_parser_word(parser, TOKEN_NAME);
    return ARENA_MAKE(parser->arena, AikenSyntaxPattern, AIKEN_SYNTAX_PATTERN_AS,
                      aiken_parser_span(parser, first), .as = {pattern, name});
}

static AikenBinder finish_binder(Parser *parser, AikenBinder binder, size_t first) {
    if (aiken_parser_accept(parser, TOKEN_COLON)) {
        binder.annotation = aiken_parse_annotation(parser);
    }
    binder.span = aiken_parser_span(parser, first);
    return binder;
}

AikenBinder aiken_parse_binder(Parser *parser) {
    size_t first = parser->at;
    AikenBinder binder = {.pattern = aiken_parse_pattern(parser)};
    return finish_binder(parser, binder, first);
}

static AikenBinder parse_parameter(Parser *parser, ParameterStyle style) {
    size_t first = parser->at;
    AikenBinder binder = {0};
    AikenTokenKind second = aiken_parser_peek(parser, 1);
    if (style == PARAMETERS_LABELLED && aiken_parser_peek(parser, 0) == TOKEN_NAME &&
        (second == TOKEN_NAME || second == TOKEN_DISCARD)) {
        binder.label = aiken_parser_word(parser, TOKEN_NAME);
    }
    // A parameter that starts as a name is one: it takes no `as`, and names no module.
    AikenTokenKind kind = aiken_parser_peek(parser, 0);
    if (kind == TOKEN_NAME || kind == TOKEN_DISCARD) {
        AikenWord word = aiken_parser_word(parser, kind);
        binder.pattern = word_pattern(parser,
                                      kind == TOKEN_NAME ? AIKEN_SYNTAX_PATTERN_VARIABLE
                                                         : AIKEN_SYNTAX_PATTERN_DISCARD,
                                      word);
    } else {
        binder.pattern = aiken_parse_pattern(parser);
    }
    binder = finish_binder(parser, binder, first);
    if (style == PARAMETERS_VIA) {
        aiken_parser_expect(parser, TOKEN_VIA);
        parser->setting = IN_VIA;
        binder.via = aiken_parse_expression(parser);
        parser->setting = IN_BODY;
    }
    return binder;
}

AikenBinderList aiken_parse_parameters(Parser *parser, ParameterStyle style) {
    AikenBinderList parameters = {0};
    if (!aiken_parser_at_arguments(parser)) {
        aiken_parser_fail(parser, "`(` on the same line");
    }
    aiken_parser_expect(parser, TOKEN_LEFT_PAREN);
    while (aiken_parser_more(parser, parameters.count, TOKEN_RIGHT_PAREN)) {
        VEC_PUSH(parser->arena, &parameters, parse_parameter(parser, style));
    }
    return parameters;
}
