// The words of UPLC text, and its constants. Private to the parser.
//
// After the first error the scanner is at the end of its text, so callers need only stop looping.
#pragma once

#include "cardano/uplc/constant.h"
#include "core/context.h"

typedef struct {
    Context *context;
    const Source *source;
    uint32_t offset; // of the next word
    uint32_t end;    // of the word before it
    bool failed;
    Span first_comment;
    UplcHeap heap;
    size_t type_size; // of the constant being read
} Scanner;

Scanner scanner_start(Context *context, const Source *source);
// The next character, or 0 at the end.
char scanner_peek(const Scanner *scanner);
// Passes over `length` bytes, and the space and comments after them.
void scanner_advance(Scanner *scanner, size_t length);
bool scanner_accept(Scanner *scanner, char symbol);
void scanner_expect(Scanner *scanner, char symbol);
// The run of letters, digits and the like that comes next. It may be empty.
Str scanner_word(const Scanner *scanner);
bool scanner_accept_word(Scanner *scanner, const char *word);
// Digits alone. Fails, as `what`, if there are none or they pass `limit`.
uint64_t scanner_natural(Scanner *scanner, uint64_t limit, const char *what);

// From `start` to the end of the latest word.
Span scanner_span(const Scanner *scanner, uint32_t start);
// Both return NULL, for a caller to pass on.
void *scanner_fail(Scanner *scanner, Span span, const char *message);
void *scanner_expected(Scanner *scanner, const char *what);

// A type and a value of it. NULL after an error.
const UplcConstant *scanner_constant(Scanner *scanner);
