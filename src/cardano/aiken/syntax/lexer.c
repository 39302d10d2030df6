#include "cardano/aiken/syntax/lexer.h"

typedef struct {
    Context *context;
    Arena *scratch;
    AikenFile *file;
    const char *text; // ends with a NUL, so looking one byte ahead is safe
    uint32_t length;
    uint32_t at;
    bool at_line_start;
    AikenTokenList tokens;
} Lexer;

typedef struct {
    Str text;
    AikenTokenKind kind;
} Spelling;

#define SPELLING(kind, text) {STR_INIT(text), TOKEN_##kind},
static const Spelling symbols[] = {AIKEN_SYMBOLS(SPELLING)};
static const Spelling keywords[] = {AIKEN_KEYWORDS(SPELLING) SPELLING(FAIL, "error")};

static const char escape_letters[] = "\\\"nrt0";
static const char escaped_bytes[] = "\\\"\n\r\t\0";

const char *aiken_token_description(AikenTokenKind kind) {
#define DESCRIPTION(kind, text) [TOKEN_##kind] = "`" text "`",
    static const char *const descriptions[] = {[TOKEN_END] = "the end of the file",
                                               [TOKEN_INVALID] = "an invalid token",
                                               [TOKEN_NAME] = "a name",
                                               [TOKEN_UPPER_NAME] = "a capitalised name",
                                               [TOKEN_DISCARD] = "a discard",
                                               [TOKEN_INTEGER] = "an integer",
                                               [TOKEN_ORDINAL] = "an ordinal",
                                               [TOKEN_TEXT] = "a byte string",
                                               [TOKEN_STRING] = "a string",
                                               [TOKEN_EXPECT_COMMENT] = "`expect`",
                                               AIKEN_SYMBOLS(DESCRIPTION)
                                                   AIKEN_KEYWORDS(DESCRIPTION)};
    return descriptions[kind];
}

const char *aiken_ordinal_suffix(uint64_t number) {
    static const char *const suffixes[] = {"th", "st", "nd", "rd"};
    bool is_teen = number % 100 / 10 == 1;
    return suffixes[is_teen || number % 10 > 3 ? 0 : number % 10];
}

static bool is_digit(char character) {
    return character >= '0' && character <= '9';
}

static bool starts_word(char character) {
    return ((character | 0x20) >= 'a' && (character | 0x20) <= 'z') || character == '_';
}

static AikenTokenKind word_kind(Str word) {
    if (word.data[0] < 'a') {
        return word.data[0] == '_' ? TOKEN_DISCARD : TOKEN_UPPER_NAME;
    }
    for (size_t i = 0; i < COUNT_OF(keywords) && word.length <= sizeof "validator"; i++) {
        if (keywords[i].text.data[0] == word.data[0] && str_equal(keywords[i].text, word)) {
            return keywords[i].kind;
        }
    }
    return TOKEN_NAME;
}

bool aiken_is_keyword(Str word) {
    return word.length > 0 && word_kind(word) > TOKEN_EXPECT_COMMENT;
}

bool aiken_is_variable_name(Str word) {
    for (size_t i = 0; i < word.length; i++) {
        if (!starts_word(word.data[i]) && (i == 0 || !is_digit(word.data[i]))) {
            return false;
        }
    }
    return word.length > 0 && word_kind(word) == TOKEN_NAME;
}

Str aiken_token_unquote(Arena *arena, Str token) {
    Str inside = str_slice(token, token.data[0] == '@' ? 2 : 1, token.length - 1);
    if (!memchr(inside.data, '\\', inside.length)) {
        return inside;
    }
    Buffer out = {.arena = arena};
    for (size_t i = 0; i < inside.length; i++) {
        char byte = inside.data[i];
        if (byte == '\\') {
            byte = escaped_bytes[strchr(escape_letters, inside.data[++i]) - escape_letters];
        }
        buffer_add_byte(&out, byte);
    }
    return buffer_str(&out);
}

Str aiken_quote(Arena *arena, Str text) {
    Buffer out = {.arena = arena};
    buffer_add_byte(&out, '"');
    for (size_t i = 0; i < text.length; i++) {
        const char *escaped = memchr(escaped_bytes, text.data[i], sizeof escaped_bytes - 1);
        if (escaped) {
            buffer_add_byte(&out, '\\');
        }
        buffer_add_byte(&out, escaped ? escape_letters[escaped - escaped_bytes] : text.data[i]);
    }
    buffer_add_byte(&out, '"');
    return buffer_str(&out);
}

static Span span_from(const Lexer *lexer, uint32_t start) {
    return (Span){lexer->file->source, start, lexer->at};
}

static void skip_character(Lexer *lexer) {
    do {
        lexer->at++;
    } while ((lexer->text[lexer->at] & 0xC0) == 0x80);
}

static void lex_comment(Lexer *lexer) {
    AikenFile *file = lexer->file;
    AikenCommentList *const lists[] = {&file->comments, &file->doc_comments,
                                       &file->module_comments};
    size_t extra_slashes = 0;
    lexer->at += 2;
    while (extra_slashes < 2 && lexer->text[lexer->at] == '/') {
        extra_slashes++;
        lexer->at++;
    }
    uint32_t start = lexer->at;
    const char *end = memchr(lexer->text + start, '\n', lexer->length - start);
    lexer->at = end ? (uint32_t)(end - lexer->text) : lexer->length;
    VEC_PUSH(lexer->context->arena, lists[extra_slashes], span_from(lexer, start));
}

// Whether `comment` ends the line above the one on which `offset` comes first.
static bool is_just_above(const Lexer *lexer, Span comment, uint32_t offset) {
    uint32_t next_line = comment.end + 1;
    return next_line + strspn(lexer->text + next_line, " \t") == offset;
}

// A doc comment right above `expect` is the trace of its failure, and no documentation.
static void claim_expect_comment(Lexer *lexer, uint32_t keyword) {
    AikenCommentList *comments = &lexer->file->doc_comments;
    if (comments->count == 0 || !is_just_above(lexer, VEC_LAST(*comments), keyword)) {
        return;
    }
    size_t first = comments->count - 1;
    while (first > 0 && is_just_above(lexer, comments->items[first - 1],
                                      comments->items[first].start - (uint32_t)strlen("///"))) {
        first--;
    }
    while (first < comments->count && comments->items[first].start == comments->items[first].end) {
        first++;
    }
    if (first == comments->count) {
        return;
    }
    Span span = span_join(comments->items[first], VEC_LAST(*comments));
    if (first + 1 < comments->count) {
        Diagnostic *error =
            diagnostic_error(lexer->context, span, "the comment of an `expect` must be one line");
        diagnostic_hint(error, "it becomes the trace of a failure; use `//` for longer remarks");
    }
    comments->count = first;
    VEC_PUSH(lexer->scratch, &lexer->tokens,
             (AikenToken){TOKEN_EXPECT_COMMENT, true, span.start, span.end});
}

static AikenTokenKind lex_word(Lexer *lexer) {
    uint32_t start = lexer->at;
    while (starts_word(lexer->text[lexer->at]) || is_digit(lexer->text[lexer->at])) {
        lexer->at++;
    }
    AikenTokenKind kind = word_kind(span_text(span_from(lexer, start)));
    if (kind == TOKEN_EXPECT) {
        claim_expect_comment(lexer, start);
    }
    return kind;
}

static uint32_t count_digits(const char *text, uint32_t most) {
    uint32_t count = 0;
    while (count < most && is_digit(text[count])) {
        count++;
    }
    return count;
}

static bool is_ordinal_suffix(const char *text) {
    for (uint64_t number = 1; number <= 4; number++) {
        if (strncmp(text, aiken_ordinal_suffix(number), 2) == 0) {
            return true;
        }
    }
    return false;
}

static AikenTokenKind lex_number(Lexer *lexer) {
    const char *text = lexer->text + lexer->at;
    if (text[0] == '0' && text[1] == 'x' && hex_digit_value(text[2]) >= 0) {
        lexer->at += 2;
        while (hex_digit_value(lexer->text[lexer->at]) >= 0) {
            lexer->at++;
        }
        return TOKEN_INTEGER;
    }
    // Underscores may part groups of up to three digits.
    uint32_t length = count_digits(text, 3);
    bool is_grouped = false;
    while (text[length] == '_' && is_digit(text[length + 1])) {
        length += 1 + count_digits(text + length + 1, 3);
        is_grouped = true;
    }
    if (!is_grouped) {
        length = text[0] == '0' ? 1 : count_digits(text, UINT32_MAX);
    }
    bool is_ordinal = !is_grouped && is_ordinal_suffix(text + length);
    lexer->at += length + (is_ordinal ? 2 : 0);
    return is_ordinal ? TOKEN_ORDINAL : TOKEN_INTEGER;
}

static AikenTokenKind lex_quoted(Lexer *lexer, AikenTokenKind kind) {
    uint32_t start = lexer->at;
    lexer->at += kind == TOKEN_STRING ? 2 : 1;
    Span opening = span_from(lexer, start);
    while (lexer->at < lexer->length && lexer->text[lexer->at] != '"') {
        uint32_t escape = lexer->at++;
        if (lexer->text[escape] != '\\' || lexer->at == lexer->length) {
            continue;
        }
        bool is_known = memchr(escape_letters, lexer->text[lexer->at], sizeof escape_letters - 1);
        skip_character(lexer);
        if (!is_known) {
            Diagnostic *error =
                diagnostic_error(lexer->context, span_from(lexer, escape), "unknown escape");
            diagnostic_hint(error, "the escapes are \\\\, \\\", \\n, \\r, \\t and \\0");
            kind = TOKEN_INVALID;
        }
    }
    if (lexer->at == lexer->length) {
        diagnostic_error(lexer->context, opening, "this string is never closed");
        return TOKEN_INVALID;
    }
    lexer->at++;
    return kind;
}

static AikenTokenKind lex_symbol(Lexer *lexer) {
    const char *text = lexer->text + lexer->at;
    for (size_t i = 0; i < COUNT_OF(symbols); i++) {
        Str symbol = symbols[i].text;
        if (symbol.data[0] == text[0] && (symbol.length == 1 || symbol.data[1] == text[1])) {
            lexer->at += (uint32_t)symbol.length;
            return symbols[i].kind;
        }
    }
    uint32_t start = lexer->at;
    skip_character(lexer);
    Span span = span_from(lexer, start);
    Str character = span_text(span);
    if (text[0] > ' ' && text[0] <= '~') {
        diagnostic_error(lexer->context, span, "unexpected character `%c`", text[0]);
    } else {
        Diagnostic *error =
            diagnostic_error(lexer->context, span, "unexpected character (0x%s in UTF-8)",
                             str_to_hex(lexer->scratch, character).data);
        diagnostic_hint(error, "outside strings and comments, Aiken is written in printable ASCII");
    }
    return TOKEN_INVALID;
}

static AikenTokenKind lex_token(Lexer *lexer) {
    const char *text = lexer->text + lexer->at;
    if (starts_word(text[0])) {
        return lex_word(lexer);
    }
    if (is_digit(text[0])) {
        return lex_number(lexer);
    }
    if (text[0] == '"') {
        return lex_quoted(lexer, TOKEN_TEXT);
    }
    return text[0] == '@' && text[1] == '"' ? lex_quoted(lexer, TOKEN_STRING) : lex_symbol(lexer);
}

AikenTokenList aiken_lex(Context *context, Arena *scratch, AikenFile *file) {
    Str text = file->source->text;
    Lexer lexer = {context, scratch, file, text.data, (uint32_t)text.length, 0, true, {0}};
    while (lexer.at < lexer.length) {
        const char *next = lexer.text + lexer.at;
        uint32_t start = lexer.at;
        if (next[0] == ' ' || next[0] == '\t') {
            lexer.at++;
        } else if (next[0] == '\n') {
            if (next[1] == '\n') {
                VEC_PUSH(context->arena, &file->empty_lines, lexer.at++);
            }
            lexer.at++;
            lexer.at_line_start = true;
        } else if (next[0] == '/' && next[1] == '/') {
            lex_comment(&lexer);
        } else {
            AikenTokenKind kind = lex_token(&lexer);
            VEC_PUSH(scratch, &lexer.tokens,
                     (AikenToken){(uint8_t)kind, lexer.at_line_start, start, lexer.at});
            lexer.at_line_start = false;
        }
    }
    // An unfinished file is blamed where its code stops.
    uint32_t end = lexer.tokens.count ? VEC_LAST(lexer.tokens).end : 0;
    VEC_PUSH(scratch, &lexer.tokens, (AikenToken){TOKEN_END, true, end, end});
    return lexer.tokens;
}
