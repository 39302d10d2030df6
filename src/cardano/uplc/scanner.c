// Splits UPLC text into words, and skips its comments.
#include "cardano/uplc/scanner.h"

#include <unistr.h>

// The text always ends in a NUL.
static const char *rest(const Scanner *scanner) {
    return scanner->source->text.data + scanner->offset;
}

char scanner_peek(const Scanner *scanner) {
    return *rest(scanner);
}

static void skip_block_comment(Scanner *scanner) {
    uint32_t start = scanner->offset;
    size_t depth = 0;
    do {
        if (scanner->offset == scanner->source->text.length) {
            scanner_fail(scanner, (Span){scanner->source, start, start + 2},
                         "this comment is never closed");
            return;
        }
        bool opens = strncmp(rest(scanner), "{-", 2) == 0;
        bool closes = strncmp(rest(scanner), "-}", 2) == 0;
        depth = depth + opens - closes;
        scanner->offset += opens || closes ? 2 : 1;
    } while (depth > 0);
}

void scanner_advance(Scanner *scanner, size_t length) {
    if (scanner->failed) {
        return;
    }
    scanner->offset += (uint32_t)length;
    scanner->end = scanner->offset;
    for (;;) {
        scanner->offset += (uint32_t)strspn(rest(scanner), " \t\n\f\v");
        Span opening = {scanner->source, scanner->offset, scanner->offset + 2};
        if (strncmp(rest(scanner), "--", 2) == 0) {
            scanner->offset += (uint32_t)strcspn(rest(scanner), "\n");
        } else if (strncmp(rest(scanner), "{-", 2) == 0) {
            skip_block_comment(scanner);
        } else {
            return;
        }
        if (!scanner->first_comment.source) {
            scanner->first_comment = opening;
        }
    }
}

Scanner scanner_start(Context *context, const Source *source) {
    Scanner scanner = {.context = context, .source = source, .heap = {.arena = context->arena}};
    scanner_advance(&scanner, 0);
    return scanner;
}

bool scanner_accept(Scanner *scanner, char symbol) {
    if (scanner_peek(scanner) != symbol) {
        return false;
    }
    scanner_advance(scanner, 1);
    return true;
}

void scanner_expect(Scanner *scanner, char symbol) {
    if (!scanner_accept(scanner, symbol)) {
        scanner_expected(scanner, (char[]){'`', symbol, '`', 0});
    }
}

static bool is_word_character(char character) {
    return (character >= 'a' && character <= 'z') || (character >= 'A' && character <= 'Z') ||
           (character >= '0' && character <= '9') || character == '_' || character == '\'' ||
           character == '~';
}

Str scanner_word(const Scanner *scanner) {
    Str word = {rest(scanner), 0};
    while (is_word_character(word.data[word.length])) {
        word.length++;
    }
    return word;
}

bool scanner_accept_word(Scanner *scanner, const char *word) {
    if (!str_is(scanner_word(scanner), word)) {
        return false;
    }
    scanner_advance(scanner, strlen(word));
    return true;
}

uint64_t scanner_natural(Scanner *scanner, uint64_t limit, const char *what) {
    Str word = scanner_word(scanner);
    uint64_t value = 0;
    bool is_valid = word.length > 0;
    for (size_t i = 0; is_valid && i < word.length; i++) {
        uint64_t digit = (uint64_t)(word.data[i] - '0');
        is_valid = digit <= 9 && value <= (limit - digit) / 10;
        value = value * 10 + digit;
    }
    if (!is_valid) {
        scanner_expected(scanner, what);
    }
    scanner_advance(scanner, word.length);
    return value;
}

Span scanner_span(const Scanner *scanner, uint32_t start) {
    return (Span){scanner->source, start, MAX(start, scanner->end)};
}

void *scanner_fail(Scanner *scanner, Span span, const char *message) {
    if (!scanner->failed) {
        diagnostic_error(scanner->context, span, "%s", message);
    }
    scanner->failed = true;
    scanner->offset = (uint32_t)scanner->source->text.length;
    return NULL;
}

void *scanner_expected(Scanner *scanner, const char *what) {
    enum {
        LONGEST_QUOTE = 40
    };
    Arena *arena = scanner->heap.arena;
    Span span = {scanner->source, scanner->offset, scanner->offset};
    if (scanner->offset == scanner->source->text.length) {
        span.start = span.end = scanner->end;
        return scanner_fail(scanner, span,
                            str_format(arena, "expected %s, found the end of the text", what).data);
    }
    size_t length = MIN(scanner_word(scanner).length, (size_t)LONGEST_QUOTE);
    span.end +=
        length ? (uint32_t)length : (uint32_t)MAX(u8_strmblen((const uint8_t *)rest(scanner)), 1);
    Str message = str_format(arena, "expected %s, found `%.*s`", what, STR_ARG(span_text(span)));
    return scanner_fail(scanner, span, message.data);
}
