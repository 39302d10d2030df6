#include "core/diagnostic.h"

#include "core/context.h"

static bool is_error(const Diagnostic *diagnostic) {
    return diagnostic->severity == SEVERITY_ERROR || diagnostic->severity == SEVERITY_BUG;
}

void diagnostic_add(Context *context, Diagnostic *diagnostic) {
    VEC_PUSH(context->arena, &context->diagnostics, diagnostic);
    context->error_count += is_error(diagnostic);
}

Diagnostic *diagnostic_report(Context *context, Severity severity, Span span, const char *format,
                              va_list arguments) {
    Arena *arena = context->arena;
    Diagnostic *diagnostic =
        ARENA_MAKE(arena, Diagnostic, .arena = arena, .severity = severity, .span = span);
    diagnostic->message = str_vformat(arena, format, arguments).data;
    diagnostic_add(context, diagnostic);
    return diagnostic;
}

Diagnostic *diagnostic_error(Context *context, Span span, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    Diagnostic *diagnostic = diagnostic_report(context, SEVERITY_ERROR, span, format, arguments);
    va_end(arguments);
    return diagnostic;
}

Diagnostic *diagnostic_warning(Context *context, Span span, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    Diagnostic *diagnostic = diagnostic_report(context, SEVERITY_WARNING, span, format, arguments);
    va_end(arguments);
    return diagnostic;
}

Diagnostic *diagnostic_unsupported(Context *context, Span span, const char *what) {
    return diagnostic_error(context, span, "%s is not supported yet", what);
}

void diagnostic_label(Diagnostic *diagnostic, Span span, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    Label label = {span, str_vformat(diagnostic->arena, format, arguments).data};
    va_end(arguments);
    VEC_PUSH(diagnostic->arena, &diagnostic->labels, label);
}

void diagnostic_note(Diagnostic *diagnostic, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    Str note = str_vformat(diagnostic->arena, format, arguments);
    va_end(arguments);
    VEC_PUSH(diagnostic->arena, &diagnostic->notes, note.data);
}

void diagnostic_hint(Diagnostic *diagnostic, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    Str hint = str_vformat(diagnostic->arena, format, arguments);
    va_end(arguments);
    VEC_PUSH(diagnostic->arena, &diagnostic->hints, hint.data);
}

void diagnostic_truncate(Context *context, size_t count) {
    while (context->diagnostics.count > count) {
        context->error_count -= is_error(VEC_POP(&context->diagnostics));
    }
}

void diagnostic_filter(Context *context, bool (*keep)(Diagnostic *, void *), void *data) {
    size_t kept = 0;
    VEC_EACH (diagnostic, context->diagnostics) {
        context->error_count -= is_error(*diagnostic);
        if (keep(*diagnostic, data)) {
            context->error_count += is_error(*diagnostic);
            context->diagnostics.items[kept++] = *diagnostic;
        }
    }
    context->diagnostics.count = kept;
}

enum {
    LONGEST_SUGGESTION = 64,
    // Edits are weighed so that a slip of case is the nearest kind of mistake.
    CASE_COST = 1,
    EDIT_COST = 4,
};

static size_t substitution_cost(char a, char b) {
    if (a == b) {
        return 0;
    }
    bool same_letter = (a ^ b) == 0x20 && (a | 0x20) >= 'a' && (a | 0x20) <= 'z';
    return same_letter ? CASE_COST : EDIT_COST;
}

// Counts insertions, deletions, substitutions and swaps of neighbours.
static size_t edit_distance(Str a, Str b) {
    size_t rows[3][LONGEST_SUGGESTION + 1] = {0};
    for (size_t i = 0; i <= a.length; i++) {
        size_t *row = rows[i % 3];
        const size_t *above = rows[(i + 2) % 3];
        const size_t *two_above = rows[(i + 1) % 3];
        for (size_t j = 0; j <= b.length; j++) {
            if (i == 0 || j == 0) {
                row[j] = (i + j) * EDIT_COST;
                continue;
            }
            size_t substitute = above[j - 1] + substitution_cost(a.data[i - 1], b.data[j - 1]);
            row[j] = MIN(substitute, MIN(above[j], row[j - 1]) + EDIT_COST);
            if (i > 1 && j > 1 && a.data[i - 1] == b.data[j - 2] &&
                a.data[i - 2] == b.data[j - 1]) {
                row[j] = MIN(row[j], two_above[j - 2] + EDIT_COST);
            }
        }
    }
    return rows[a.length % 3][b.length];
}

void suggestion_offer(Suggestion *suggestion, Str candidate) {
    Str wrong = suggestion->wrong;
    if (MAX(wrong.length, candidate.length) > LONGEST_SUGGESTION) {
        return;
    }
    size_t distance = edit_distance(wrong, candidate);
    size_t tolerance = MAX(wrong.length * EDIT_COST / 3, CASE_COST);
    bool is_nearest = suggestion->best.length == 0 || distance < suggestion->distance;
    if (distance > 0 && distance <= tolerance && is_nearest) {
        suggestion->best = candidate;
        suggestion->distance = distance;
    }
}

bool diagnostic_suggest(Diagnostic *diagnostic, const Suggestion *suggestion) {
    if (suggestion->best.length) {
        diagnostic_hint(diagnostic, "did you mean `%.*s`?", STR_ARG(suggestion->best));
    }
    return suggestion->best.length > 0;
}

const char *severity_name(Severity severity) {
    static const char *const names[] = {
        [SEVERITY_ERROR] = "error",
        [SEVERITY_WARNING] = "warning",
        [SEVERITY_NOTE] = "note",
        [SEVERITY_BUG] = "internal error",
    };
    return names[severity];
}
