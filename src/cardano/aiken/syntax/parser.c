// The parser's view of the tokens, and the rules for literals.
#include "cardano/aiken/syntax/parser.h"

void aiken_parser_foresee_failure(Parser *parser, size_t ahead, const char *expected) {
    if (!parser->is_stuck && parser->at + ahead >= parser->failure.at) {
        parser->failure = (Failure){parser->at + ahead, expected};
    }
}

void aiken_parser_fail(Parser *parser, const char *expected) {
    aiken_parser_foresee_failure(parser, 0, expected);
    parser->is_stuck = true;
}

void aiken_parser_expect(Parser *parser, AikenTokenKind kind) {
    if (!aiken_parser_accept(parser, kind)) {
        aiken_parser_fail(parser, aiken_token_description(kind));
    }
}

Span aiken_parser_token_span(const Parser *parser, size_t index) {
    const AikenToken *token = &parser->tokens.items[index];
    return (Span){parser->file->source, token->start, token->end};
}

Span aiken_parser_span(const Parser *parser, size_t first) {
    Span span = aiken_parser_token_span(parser, first);
    if (parser->at > first) {
        span.end = parser->tokens.items[parser->at - 1].end;
    }
    return span;
}

AikenWord aiken_parser_word(Parser *parser, AikenTokenKind kind) {
    Span span = aiken_parser_token_span(parser, parser->at);
    aiken_parser_expect(parser, kind);
    return (AikenWord){name_intern(parser->context, parser->is_stuck ? STR("") : span_text(span)),
                       span};
}

bool aiken_parser_word_is(const Parser *parser, size_t ahead, const char *text) {
    const AikenToken *token = aiken_parser_token(parser, ahead);
    return str_is(str_slice(parser->file->source->text, token->start, token->end), text);
}

bool aiken_parser_more(Parser *parser, size_t count_so_far, AikenTokenKind closing) {
    bool is_parted = count_so_far == 0 || aiken_parser_accept(parser, TOKEN_COMMA);
    if (aiken_parser_accept(parser, closing)) {
        return false;
    }
    if (!is_parted && !parser->is_stuck) {
        Str expected = str_format(parser->arena, "`,` or %s", aiken_token_description(closing));
        aiken_parser_fail(parser, expected.data);
    }
    return !parser->is_stuck;
}

void aiken_parser_descend(Parser *parser) {
    Span span = aiken_parser_token_span(parser, parser->at);
    if (++parser->depth > LIMIT_NESTING) {
        diagnostic_error(parser->context, span, "this is nested more than %d deep", LIMIT_NESTING);
        context_stop(parser->context);
    }
    context_check_stack(parser->context, span);
}

Attempt aiken_parser_attempt(const Parser *parser) {
    return (Attempt){parser->at, parser->context->diagnostics.count, parser->is_stuck,
                     parser->failure};
}

void aiken_parser_rewind(Parser *parser, Attempt attempt) {
    parser->reread_count += parser->is_second_reading ? parser->at - attempt.at : 0;
    parser->at = attempt.at;
    parser->is_stuck = attempt.was_stuck;
    diagnostic_truncate(parser->context, attempt.diagnostic_count);
}

bool aiken_parser_may_give_up(const Parser *parser) {
    return parser->is_second_reading && parser->reread_count < LIMIT_AIKEN_REREAD_TOKENS;
}

bool aiken_parser_give_up(Parser *parser, Attempt attempt) {
    if (!parser->is_stuck || attempt.was_stuck || !aiken_parser_may_give_up(parser)) {
        return false;
    }
    aiken_parser_rewind(parser, attempt);
    parser->given_up_at = parser->at;
    return true;
}

AikenInteger aiken_parse_integer(Parser *parser) {
    Span span = aiken_parser_token_span(parser, parser->at);
    Str text = span_text(span);
    AikenInteger integer = {0};
    aiken_parser_expect(parser, TOKEN_INTEGER);
    if (parser->is_stuck) {
        return integer;
    }
    if (str_starts_with(text, STR("0x"))) {
        integer.notation = AIKEN_HEXADECIMAL;
        text = str_slice(text, 2, text.length);
    } else if (memchr(text.data, '_', text.length)) {
        integer.notation = AIKEN_GROUPED;
    }
    int base = integer.notation == AIKEN_HEXADECIMAL ? 16 : 10;
    if (!bigint_parse(parser->arena, text, base, &integer.value)) {
        diagnostic_error(parser->context, span, "this integer is too large");
    }
    return integer;
}

Str aiken_parse_quoted(Parser *parser) {
    return aiken_token_unquote(parser->arena,
                               span_text(aiken_parser_token_span(parser, parser->at++)));
}

static AikenCurve parse_curve(Parser *parser) {
    size_t first = parser->at;
    if (!aiken_parser_accept(parser, TOKEN_LESS)) {
        return AIKEN_NO_CURVE;
    }
    AikenWord curve = aiken_parser_word(parser, TOKEN_UPPER_NAME);
    aiken_parser_expect(parser, TOKEN_COMMA);
    AikenWord group = aiken_parser_word(parser, TOKEN_UPPER_NAME);
    aiken_parser_expect(parser, TOKEN_GREATER);
    bool is_second = name_is(group.name, "G2");
    if (!parser->is_stuck &&
        !(name_is(curve.name, "Bls12_381") && (is_second || name_is(group.name, "G1")))) {
        Diagnostic *error =
            diagnostic_error(parser->context, aiken_parser_span(parser, first), "unknown curve");
        diagnostic_hint(error, "write `<Bls12_381, G1>` or `<Bls12_381, G2>`");
    }
    return is_second ? AIKEN_CURVE_G2 : AIKEN_CURVE_G1;
}

static void parse_byte_array(Parser *parser, AikenBytes *bytes, size_t first) {
    Buffer value = {.arena = parser->arena};
    VEC(uint32_t) offsets = {0};
    bool is_mixed = false;
    while (aiken_parser_more(parser, value.length, TOKEN_RIGHT_BRACKET)) {
        Span span = aiken_parser_token_span(parser, parser->at);
        AikenInteger byte = aiken_parse_integer(parser);
        if (bigint_compare(byte.value, bigint_from_i64(UINT8_MAX)) > 0) {
            diagnostic_error(parser->context, span, "a byte lies between 0 and 255");
        }
        is_mixed |= value.length > 0 && byte.notation != bytes->notation;
        bytes->notation = byte.notation;
        buffer_add_byte(&value, (uint8_t)byte.value.small);
        VEC_PUSH(parser->arena, &offsets, span.start);
    }
    if (is_mixed && !parser->is_stuck) {
        diagnostic_error(parser->context, aiken_parser_span(parser, first),
                         "these bytes mix decimal and hexadecimal notation");
    }
    bytes->form = AIKEN_BYTES_ARRAY;
    bytes->value = buffer_str(&value);
    bytes->offsets = offsets.items;
}

const AikenBytes *aiken_parse_bytes(Parser *parser) {
    size_t first = parser->at;
    AikenBytes *bytes = ARENA_MAKE(parser->arena, AikenBytes, .value = STR(""));
    if (!aiken_parser_accept(parser, TOKEN_HASH)) {
        bytes->value = aiken_parse_quoted(parser);
        return bytes;
    }
    bytes->curve = parse_curve(parser);
    if (aiken_parser_accept(parser, TOKEN_LEFT_BRACKET)) {
        parse_byte_array(parser, bytes, first);
    } else if (aiken_parser_peek(parser, 0) == TOKEN_TEXT) {
        Span span = aiken_parser_token_span(parser, parser->at);
        bytes->form = AIKEN_BYTES_HEX;
        if (!str_from_hex(parser->arena, aiken_parse_quoted(parser), &bytes->value)) {
            bytes->value = STR("");
            Diagnostic *error = diagnostic_error(parser->context, span, "this is not base 16");
            diagnostic_hint(error, "write two of the digits 0-9 and a-f for each byte");
        }
    } else {
        aiken_parser_fail(parser, "`[` or a quoted base 16 string");
    }
    return bytes;
}
