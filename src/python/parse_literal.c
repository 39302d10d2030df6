// The values of numbers and strings, and the structure of f-strings.
#include "python/grammar.h"

#include <uniname.h>

PyNode *parse_number(Parser *parser) {
    bool is_integer = parser_at(parser, TOKEN_INTEGER);
    if (!is_integer && !parser_at(parser, TOKEN_FLOAT)) {
        parser_fail_expecting(parser, "a number");
    }
    PyNode *node = parser_open(parser, PY_CONSTANT);
    PyValue *value = &node->constant.value;
    Str text = span_text(node->span);
    if (is_integer) {
        int base = py_integer_base(text);
        value->kind = PY_VALUE_INT;
        bigint_parse(parser->arena, str_slice(text, base == 10 ? 0 : 2, text.length), base,
                     &value->integer);
    } else {
        Str plain = str_join(parser->arena, str_split(parser->arena, text, '_'), STR(""));
        value->kind =
            (text.data[text.length - 1] | 0x20) == 'j' ? PY_VALUE_IMAGINARY : PY_VALUE_FLOAT;
        value->real = str_to_double(parser->arena, plain);
    }
    return node;
}

// Reads the text of one literal, or of one piece of an f-string.
typedef struct {
    Parser *parser;
    StringOpening opening;
    const char *text; // of the whole file
    uint32_t offset;
    uint32_t end;
    uint32_t escape_start;
} Decoder;

static _Noreturn void reject_escape(const Decoder *decoder, const char *problem) {
    Span span = {decoder->parser->source, decoder->escape_start, decoder->offset};
    parser_fail(decoder->parser, span, "%s", problem);
}

static uint32_t read_digits(Decoder *decoder, int base, int fewest, int most) {
    uint32_t value = 0;
    int count = 0;
    for (; count < most && decoder->offset < decoder->end; count++, decoder->offset++) {
        int digit = hex_digit_value(decoder->text[decoder->offset]);
        if (digit < 0 || digit >= base) {
            break;
        }
        value = value * (uint32_t)base + (uint32_t)digit;
    }
    if (count < fewest) {
        reject_escape(decoder, str_format(decoder->parser->arena,
                                          "this escape needs %d hexadecimal digits", fewest)
                                   .data);
    }
    if (value > 0x10ffff) {
        reject_escape(decoder, "this escape lies beyond Unicode's last character");
    }
    return value;
}

static uint32_t read_named_character(Decoder *decoder) {
    const char *open = decoder->text + decoder->offset;
    const char *close = memchr(open, '}', decoder->end - decoder->offset);
    if (!close || *open != '{') {
        reject_escape(decoder, "`\\N` must be followed by a character's name in braces");
    }
    decoder->offset += (uint32_t)(close - open) + 1;
    Str name = str_copy(decoder->parser->arena, (Str){open + 1, (size_t)(close - open) - 1});
    ucs4_t character = unicode_name_character(name.data);
    if (character == UNINAME_INVALID) {
        reject_escape(decoder, "no Unicode character has this name");
    }
    return character;
}

// After a backslash. An escape that Python does not know keeps its backslash.
static void decode_escape(Decoder *decoder, Buffer *out) {
    static const char letters[] = "\\'\"abfnrtv";
    char letter = decoder->text[decoder->offset++];
    const char *simple = strchr(letters, letter);
    bool is_text = !decoder->opening.bytes;
    uint32_t value;
    if (letter == '\n') {
        return;
    }
    if (simple) {
        value = (uint32_t) "\\'\"\a\b\f\n\r\t\v"[simple - letters];
    } else if (letter >= '0' && letter <= '7') {
        decoder->offset--;
        value = read_digits(decoder, 8, 1, 3);
    } else if (letter == 'x' || (is_text && (letter == 'u' || letter == 'U'))) {
        int count = letter == 'x' ? 2 : letter == 'u' ? 4 : 8;
        value = read_digits(decoder, 16, count, count);
    } else if (is_text && letter == 'N') {
        value = read_named_character(decoder);
    } else {
        decoder->offset--;
        value = '\\';
    }
    if (is_text) {
        buffer_add_code_point(out, value);
    } else {
        buffer_add_byte(out, (int)(value & 0xff));
    }
}

static void decode_text(Parser *parser, Span span, StringOpening opening, Buffer *out) {
    Decoder decoder = {parser, opening, parser->source->text.data, span.start, span.end};
    while (decoder.offset < decoder.end) {
        decoder.escape_start = decoder.offset;
        char byte = decoder.text[decoder.offset++];
        if (opening.bytes && (uint8_t)byte >= 0x80) {
            reject_escape(&decoder, "a bytes literal may hold only ASCII characters");
        } else if (byte == '\\' && !opening.raw && decoder.offset < decoder.end) {
            decode_escape(&decoder, out);
        } else {
            buffer_add_byte(out, byte);
            decoder.offset += opening.formatted && (byte == '{' || byte == '}'); // written twice
        }
    }
}

// The pieces of adjacent literals, or of a format specification. Adjacent text makes one constant.
typedef struct {
    PyNodeList nodes;
    Buffer text;
    Span text_span; // no place while there is no pending text
    bool has_u_prefix;
} Pieces;

static PyNode *make_constant(Parser *parser, Pieces *pieces, PyValueKind kind) {
    PyNode *node = py_node_create(parser->arena, PY_CONSTANT, pieces->text_span);
    node->constant.value = (PyValue){kind, .text = buffer_str(&pieces->text)};
    node->constant.kind = pieces->has_u_prefix ? name_from(parser->context, "u") : NULL;
    return node;
}

static void flush_text(Parser *parser, Pieces *pieces) {
    if (pieces->text.length) {
        VEC_PUSH(parser->arena, &pieces->nodes, make_constant(parser, pieces, PY_VALUE_STRING));
    }
    *pieces = (Pieces){pieces->nodes, {.arena = parser->arena}};
}

static PyNode *make_joined_string(Parser *parser, Pieces *pieces, const Token *first) {
    flush_text(parser, pieces);
    PyNode *node = parser_node(parser, PY_JOINED_STR, first);
    node->joined_str.values = pieces->nodes;
    return parser_finish(parser, node);
}

// `{value = }` repeats its own source, but for any comments, which lie between its tokens.
static void add_field_source(Parser *parser, Pieces *pieces, const Token *brace) {
    Str source = parser->source->text;
    for (const Token *token = brace + 1; token <= parser->token; token++) {
        bool in_comment = false;
        for (uint32_t offset = token[-1].end; offset < token->start; offset++) {
            in_comment = source.data[offset] != '\n' && (in_comment || source.data[offset] == '#');
            if (!in_comment) {
                buffer_add_byte(&pieces->text, source.data[offset]);
            }
        }
        if (token < parser->token) {
            buffer_add(&pieces->text, span_text(parser_span(parser, token)));
        }
    }
    pieces->text_span =
        span_join(pieces->text_span, (Span){parser->source, brace->end, parser->token->start});
}

static int parse_conversion(Parser *parser) {
    const Token *mark = parser_advance(parser);
    bool known =
        parser_at_word(parser, "s") || parser_at_word(parser, "r") || parser_at_word(parser, "a");
    if (!known || parser->token->start != mark->end) {
        parser_fail_expecting(parser, "`s`, `r` or `a` right after the `!`");
    }
    return parser->source->text.data[parser_advance(parser)->start];
}

static void parse_fstring_pieces(Parser *parser, Pieces *pieces, StringOpening opening);

static void parse_field(Parser *parser, Pieces *pieces, StringOpening opening) {
    parser_enter(parser);
    const Token *brace = parser->token;
    PyNode *field = parser_open(parser, PY_FORMATTED_VALUE);
    field->formatted_value.value = parse_yield_or_star_expressions(parser);
    field->formatted_value.conversion = -1;
    if (parser_accept(parser, TOKEN_EQUAL)) {
        add_field_source(parser, pieces, brace);
        field->formatted_value.conversion = parser_at(parser, TOKEN_COLON) ? -1 : 'r';
    }
    if (parser_at(parser, TOKEN_EXCLAMATION)) {
        field->formatted_value.conversion = parse_conversion(parser);
    }
    if (parser_at(parser, TOKEN_COLON)) {
        const Token *colon = parser_advance(parser);
        Pieces specification = {.text.arena = parser->arena};
        parse_fstring_pieces(parser, &specification, opening);
        field->formatted_value.format_spec = make_joined_string(parser, &specification, colon);
    }
    parser_expect(parser, TOKEN_RIGHT_BRACE);
    flush_text(parser, pieces);
    VEC_PUSH(parser->arena, &pieces->nodes, parser_finish(parser, field));
    parser->depth--;
}

static void parse_fstring_pieces(Parser *parser, Pieces *pieces, StringOpening opening) {
    while (parser_at(parser, TOKEN_FSTRING_TEXT) || parser_at(parser, TOKEN_LEFT_BRACE)) {
        if (parser_at(parser, TOKEN_LEFT_BRACE)) {
            parse_field(parser, pieces, opening);
            continue;
        }
        Span span = parser_span(parser, parser_advance(parser));
        size_t length = pieces->text.length;
        decode_text(parser, span, opening, &pieces->text);
        if (pieces->text.length > length) {
            pieces->text_span = span_join(pieces->text_span, span);
        }
    }
}

static void add_plain_string(Parser *parser, Pieces *pieces, Span span, StringOpening opening) {
    if (!pieces->text_span.source) {
        pieces->has_u_prefix = span_text(span).data[0] == 'u';
    }
    Span content = {span.source, span.start + opening.length, span.end - opening.quote_length};
    decode_text(parser, content, opening, &pieces->text);
    pieces->text_span = span_join(pieces->text_span, span);
}

PyNode *parse_strings(Parser *parser) {
    const Token *first = parser->token;
    Pieces pieces = {.text.arena = parser->arena};
    bool formatted = false;
    bool bytes = false;
    while (parser_at(parser, TOKEN_STRING) || parser_at(parser, TOKEN_FSTRING_START)) {
        bool is_first = parser->token == first;
        Span span = parser_span(parser, parser_advance(parser));
        StringOpening opening;
        py_string_opening(span_text(span), &opening);
        if (!is_first && opening.bytes != bytes) {
            parser_fail(parser, span, "bytes and text literals cannot be joined");
        }
        bytes = opening.bytes;
        formatted |= opening.formatted;
        if (opening.formatted) {
            parse_fstring_pieces(parser, &pieces, opening);
            parser_expect(parser, TOKEN_FSTRING_END);
        } else {
            add_plain_string(parser, &pieces, span, opening);
        }
    }
    if (formatted) {
        return make_joined_string(parser, &pieces, first);
    }
    return make_constant(parser, &pieces, bytes ? PY_VALUE_BYTES : PY_VALUE_STRING);
}
