// Errors and warnings. They are collected in the context, and the caller prints them.
//
//     Diagnostic *error = diagnostic_error(context, span, "expected `%s`, found `%s`", a, b);
//     diagnostic_label(error, span, "this is `%s`", b);
//     diagnostic_label(error, declared, "declared here");
//     diagnostic_hint(error, "convert it with `%s(...)`", a);
//
// A message starts in lower case, has no full stop, and quotes code in backticks.
#pragma once

#include "core/buffer.h"
#include "core/source.h"

typedef enum {
    SEVERITY_ERROR,
    SEVERITY_WARNING,
    SEVERITY_NOTE,
    SEVERITY_BUG, // ours, not the user's
} Severity;

typedef struct {
    Span span;
    const char *text;
} Label;

typedef struct {
    Arena *arena;
    Severity severity;
    const char *code; // optional: shown as error[code]
    const char *message;
    Span span;
    VEC(Label) labels;
    CStringList notes;
    CStringList hints;
} Diagnostic;

typedef VEC(Diagnostic *) DiagnosticList;

NEVER_NULL PRINTF_LIKE(3, 4) Diagnostic *diagnostic_error(Context *context, Span span,
                                                          const char *format, ...);
NEVER_NULL PRINTF_LIKE(3, 4) Diagnostic *diagnostic_warning(Context *context, Span span,
                                                            const char *format, ...);
NEVER_NULL PRINTF_LIKE(4, 0) Diagnostic *diagnostic_report(Context *context, Severity severity,
                                                           Span span, const char *format,
                                                           va_list arguments);
// Records one that was made in another context, whose memory must outlive this one's use of it.
void diagnostic_add(Context *context, Diagnostic *diagnostic);
// "<what> is not supported yet"
NEVER_NULL Diagnostic *diagnostic_unsupported(Context *context, Span span, const char *what);

// A label on the diagnostic's own span annotates its carets; any other gets an underline.
PRINTF_LIKE(3, 4) void diagnostic_label(Diagnostic *diagnostic, Span span, const char *format, ...);
PRINTF_LIKE(2, 3) void diagnostic_note(Diagnostic *diagnostic, const char *format, ...);
PRINTF_LIKE(2, 3) void diagnostic_hint(Diagnostic *diagnostic, const char *format, ...);

// Drops what was reported since the context held `count` diagnostics, after a speculative attempt.
void diagnostic_truncate(Context *context, size_t count);
// Keeps only those that `keep` accepts. It may change their severity.
void diagnostic_filter(Context *context, bool (*keep)(Diagnostic *, void *), void *data);

// Finds the name that a misspelt one is nearest to: offer every candidate, then add the hint.
typedef struct {
    Str wrong;
    Str best; // empty while nothing is near enough
    size_t distance;
} Suggestion;

void suggestion_offer(Suggestion *suggestion, Str candidate);
// Adds "did you mean ...?" if a candidate was near enough, and says whether it did.
bool diagnostic_suggest(Diagnostic *diagnostic, const Suggestion *suggestion);

const char *severity_name(Severity severity);
// With the source lines and underlines.
void diagnostic_render(const Diagnostic *diagnostic, bool colour, Buffer *out);
// One object on one line. docs/diagnostics.md has the format.
void diagnostic_render_json(const Diagnostic *diagnostic, Buffer *out);
