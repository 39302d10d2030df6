// What the files of the formatter share.
//
// Comments are no part of the tree. Each is written before the first thing after it that takes
// comments, so the formatter must visit the tree in source order.
#pragma once

#include "cardano/aiken/format/format.h"
#include "core/pretty.h"

typedef struct {
    Context *context;
    Pretty *pretty;
    const AikenFile *file;
    // The first of each that is not yet passed.
    size_t comment;
    size_t doc_comment;
    size_t empty_line;
} Formatter;

// Comments that are taken but not yet written, and the empty lines among them.
typedef struct {
    size_t first;
    size_t end;
    size_t first_empty;
    size_t end_empty;
} Comments;

Comments aiken_comments_take(Formatter *formatter, uint32_t before);
// Passes the empty lines up to there, and says whether there were any.
bool aiken_comments_skip_empty(Formatter *formatter, uint32_t before);
// Writes them above what follows, which is one group if there are any. Returns how many parts to
// close after it.
int aiken_comments_lead(Formatter *formatter, Comments comments);
int aiken_comments_lead_at(Formatter *formatter, uint32_t before);
// The same with doc comments too, and always a group.
int aiken_comments_lead_documented(Formatter *formatter, uint32_t before);
// Writes those that end a body, `gap` lines below it.
void aiken_comments_trail(Formatter *formatter, uint32_t before, int gap);

typedef enum {
    BRACKETS_ROUND,
    BRACKETS_CURLY,
    BRACKETS_ANGLE,
    BRACKETS_SQUARE,
    BRACKETS_IMPORT,
} Brackets;

// A list of simple items fills its lines. A longer list than this is no simple item itself.
enum {
    SIMPLE_LIST_LENGTH = 3
};

// Comes before the item `index` of a list: its opening bracket, or a comma.
void aiken_layout_item(Formatter *formatter, Brackets brackets, size_t index);
void aiken_layout_list_item(Formatter *formatter, Brackets brackets, size_t index, bool fills);
// Comes after the `count` items. A list that ends in `..` takes no last comma.
void aiken_layout_end(Formatter *formatter, Brackets brackets, size_t count, bool has_last_comma);
void aiken_layout_name(Formatter *formatter, const Name *name, const char *suffix);

void aiken_layout_integer(Formatter *formatter, AikenInteger integer);
void aiken_layout_bytes(Formatter *formatter, const AikenBytes *bytes);
void aiken_layout_string(Formatter *formatter, Str text);
void aiken_layout_annotation(Formatter *formatter, const AikenAnnotation *annotation);
void aiken_layout_pattern(Formatter *formatter, const AikenSyntaxPattern *pattern);
// A pattern with its label, annotation and generator.
void aiken_layout_binder(Formatter *formatter, const AikenBinder *binder);
void aiken_layout_parameters(Formatter *formatter, AikenBinderList parameters);

void aiken_layout_expression(Formatter *formatter, const AikenSyntax *syntax);
// Inside braces that are already written.
void aiken_layout_body(Formatter *formatter, const AikenSyntax *syntax);
// `opening`, then the body on lines of its own.
void aiken_layout_braces(Formatter *formatter, const char *opening, const AikenSyntax *body);
// With braces if it has statements.
void aiken_layout_argument(Formatter *formatter, const AikenSyntax *syntax);

// Blocks, assignments, traces, failures, `if`, `when`, `and` and `or`.
void aiken_layout_control(Formatter *formatter, const AikenSyntax *syntax, bool is_body);
// Where the comments above it end.
uint32_t aiken_layout_start(const AikenSyntax *syntax);

// A block that starts with a trace is laid out as that trace, which needs no braces.
static inline bool is_traced(const AikenSyntax *syntax) {
    return syntax->kind == AIKEN_SYNTAX_BLOCK && syntax->items.items[0]->kind == AIKEN_SYNTAX_TRACE;
}

static inline bool has_statements(const AikenSyntax *syntax) {
    return syntax->kind == AIKEN_SYNTAX_BLOCK || syntax->kind == AIKEN_SYNTAX_ASSIGNMENT;
}

static inline bool is_failure(const AikenSyntax *syntax) {
    return syntax->kind == AIKEN_SYNTAX_FAIL || syntax->kind == AIKEN_SYNTAX_TODO;
}
