// Lexes names, keywords, numbers and punctuation.
#include "python/lexer.h"

#include <unictype.h>
#include <unistr.h>

static const Str spellings[TOKEN_KIND_COUNT] = {
#define SPELLING(name, spelling) [TOKEN_##name] = STR_INIT(spelling),
    PY_KEYWORDS(SPELLING) PY_PUNCTUATION(SPELLING)
#undef SPELLING
};

const char *py_token_spelling(TokenKind kind) {
    return spellings[kind].data;
}

static bool is_digit(int character) {
    return character >= '0' && character <= '9';
}

static bool is_ascii_name_part(int character) {
    return ((character | 0x20) >= 'a' && (character | 0x20) <= 'z') || character == '_' ||
           is_digit(character);
}

static uint32_t decode(Str text, uint32_t offset, ucs4_t *character) {
    return (uint32_t)u8_mbtouc(character, (const uint8_t *)text.data + offset,
                               text.length - offset);
}

static uint32_t name_length(Str text) {
    uint32_t length = 0;
    while (length < text.length) {
        if (is_ascii_name_part(text.data[length])) {
            length++;
            continue;
        }
        if ((uint8_t)text.data[length] < 0x80) {
            break;
        }
        ucs4_t character;
        uint32_t size = decode(text, length, &character);
        if (!(length ? uc_is_property_xid_continue(character)
                     : uc_is_property_xid_start(character))) {
            break;
        }
        length += size;
    }
    return length;
}

static TokenKind keyword_kind(Str name) {
    for (TokenKind kind = TOKEN_FALSE; py_token_is_keyword(kind); kind++) {
        if (name.length == spellings[kind].length && name.data[0] == spellings[kind].data[0] &&
            str_equal(name, spellings[kind])) {
            return kind;
        }
    }
    return TOKEN_NAME;
}

TokenKind lexer_peek_keyword(const Lexer *lexer) {
    Str rest = lexer_rest(lexer);
    return keyword_kind(str_slice(rest, 0, name_length(rest)));
}

static bool is_digit_of(int character, int base) {
    int value = hex_digit_value(character);
    return value >= 0 && value < base;
}

// Single underscores may stand between the digits. Says whether there were any.
static bool skip_digits(Lexer *lexer, int base) {
    uint32_t start = lexer->offset;
    while (is_digit_of(lexer_peek(lexer, 0), base)) {
        bool grouped = lexer_peek(lexer, 1) == '_' && is_digit_of(lexer_peek(lexer, 2), base);
        lexer->offset += grouped ? 2 : 1;
    }
    return lexer->offset > start;
}

static TokenKind skip_decimal_number(Lexer *lexer) {
    skip_digits(lexer, 10);
    uint32_t integer_end = lexer->offset;
    if (lexer_peek(lexer, 0) == '.') {
        lexer->offset++;
        skip_digits(lexer, 10);
    }
    uint32_t digits_at = lexer_peek(lexer, 1) == '+' || lexer_peek(lexer, 1) == '-' ? 2 : 1;
    if ((lexer_peek(lexer, 0) | 0x20) == 'e' && is_digit(lexer_peek(lexer, digits_at))) {
        lexer->offset += digits_at;
        skip_digits(lexer, 10);
    }
    lexer->offset += (lexer_peek(lexer, 0) | 0x20) == 'j';
    return lexer->offset > integer_end ? TOKEN_FLOAT : TOKEN_INTEGER;
}

int py_integer_base(Str literal) {
    int letter = literal.length > 1 && literal.data[0] == '0' ? literal.data[1] | 0x20 : 0;
    return letter == 'x' ? 16 : letter == 'o' ? 8 : letter == 'b' ? 2 : 10;
}

// Python still accepts `1if x else 2`.
static bool may_follow_number(const Lexer *lexer) {
    TokenKind kind = lexer_peek_keyword(lexer);
    return kind == TOKEN_AND || kind == TOKEN_ELSE || kind == TOKEN_FOR || kind == TOKEN_IF ||
           kind == TOKEN_IN || kind == TOKEN_IS || kind == TOKEN_NOT || kind == TOKEN_OR;
}

static void lex_number(Lexer *lexer) {
    uint32_t start = lexer->offset;
    const char *text = lexer_rest(lexer).data;
    int base = py_integer_base(lexer_rest(lexer));
    TokenKind kind = TOKEN_INTEGER;
    bool valid = true;
    if (base == 10) {
        kind = skip_decimal_number(lexer);
    } else {
        lexer->offset += lexer_peek(lexer, 2) == '_' ? 3 : 2;
        valid = skip_digits(lexer, base);
    }
    bool leading_zero = base == 10 && kind == TOKEN_INTEGER && text[0] == '0' &&
                        strspn(text, "0_") < lexer->offset - start;
    if (!valid || (is_ascii_name_part(lexer_peek(lexer, 0)) && !may_follow_number(lexer))) {
        lexer->offset += name_length(lexer_rest(lexer));
        lexer_error(lexer, start, lexer->offset, "this is not a valid number");
    } else if (leading_zero) {
        lexer_error(lexer, start, lexer->offset,
                    "an integer may not start with 0; octal is written `0o17`");
    } else {
        lexer_emit(lexer, kind, start);
    }
}

static void close_bracket(Lexer *lexer, TokenKind kind, uint32_t start) {
    const char *text = lexer->source->text.data;
    if (!lexer->brackets.count) {
        lexer_error(lexer, start, lexer->offset, "this `%c` closes nothing", text[start]);
        return;
    }
    uint32_t opener = VEC_POP(&lexer->brackets);
    char wanted = kind == TOKEN_RIGHT_PAREN ? '(' : kind == TOKEN_RIGHT_BRACKET ? '[' : '{';
    if (text[opener] == wanted) {
        lexer_emit(lexer, kind, start);
    } else {
        lexer_error(lexer, start, lexer->offset, "this `%c` does not match the `%c` on line %u",
                    text[start], text[opener], source_position(lexer->source, opener).line);
    }
}

static void reject_character(Lexer *lexer) {
    uint32_t start = lexer->offset;
    ucs4_t character;
    uint32_t size = decode(lexer_rest(lexer), 0, &character);
    lexer->offset += size;
    if (character == '\\') {
        lexer_error(lexer, start, lexer->offset,
                    "a `\\` must end its line, and another line must follow");
    } else if (uc_is_graph(character) && !uc_is_property_default_ignorable_code_point(character) &&
               !uc_is_property_space(character)) {
        lexer_error(lexer, start, lexer->offset, "`%.*s` (U+%04X) has no meaning in Python",
                    (int)size, lexer->source->text.data + start, character);
    } else {
        lexer_error(lexer, start, lexer->offset,
                    "the invisible character U+%04X has no meaning in Python", character);
    }
}

static void lex_punctuation(Lexer *lexer) {
    Str rest = lexer_rest(lexer);
    TokenKind kind = TOKEN_LEFT_PAREN;
    while (kind < TOKEN_KIND_COUNT &&
           !(rest.data[0] == spellings[kind].data[0] && str_starts_with(rest, spellings[kind]))) {
        kind++;
    }
    if (kind == TOKEN_KIND_COUNT) {
        reject_character(lexer);
        return;
    }
    uint32_t start = lexer->offset;
    lexer->offset += (uint32_t)spellings[kind].length;
    if (py_token_closes(kind)) {
        close_bracket(lexer, kind, start);
        return;
    }
    if (py_token_opens(kind)) {
        VEC_PUSH(lexer->scratch, &lexer->brackets, start);
    }
    lexer_emit(lexer, kind, start);
}

void lex_token(Lexer *lexer) {
    int first = lexer_peek(lexer, 0);
    if (is_digit(first) || (first == '.' && is_digit(lexer_peek(lexer, 1)))) {
        lex_number(lexer);
        return;
    }
    Str rest = lexer_rest(lexer);
    uint32_t length = name_length(rest);
    int after = lexer_peek(lexer, length);
    StringOpening opening;
    if ((after == '"' || after == '\'') && py_string_opening(rest, &opening)) {
        lex_string(lexer, opening);
    } else if (length) {
        lexer->offset += length;
        lexer_emit(lexer, keyword_kind(str_slice(rest, 0, length)), lexer->offset - length);
    } else {
        lex_punctuation(lexer);
    }
}
