// Tidies the front end's diagnostics, which arise in the order in which declarations are first
// used.
#include "algorand/algopy/program/program.h"

#include <stdlib.h>

static int compare_places(const void *left, const void *right) {
    const Diagnostic *a = *(Diagnostic *const *)left;
    const Diagnostic *b = *(Diagnostic *const *)right;
    int order = strcmp(a->span.source ? a->span.source->path : "",
                       b->span.source ? b->span.source->path : "");
    if (order == 0) {
        order = (a->span.start > b->span.start) - (a->span.start < b->span.start);
    }
    return order ? order : strcmp(a->message, b->message);
}

static bool keep_unless_repeated(Diagnostic *diagnostic, void *data) {
    Diagnostic **previous = data;
    bool repeated = *previous && compare_places(previous, &diagnostic) == 0;
    *previous = diagnostic;
    return !repeated;
}

static bool promote_warning(Diagnostic *diagnostic, void *data) {
    if (diagnostic->severity == SEVERITY_WARNING) {
        diagnostic->severity = SEVERITY_ERROR;
    }
    return true;
}

void diagnostics_finish(Program *program) {
    Context *context = program->context;
    if (program->options->warnings_are_errors) {
        diagnostic_filter(context, promote_warning, NULL);
    }
    if (context->diagnostics.count > 1) {
        qsort(context->diagnostics.items, context->diagnostics.count, sizeof(Diagnostic *),
              compare_places);
        Diagnostic *previous = NULL;
        diagnostic_filter(context, keep_unless_repeated, &previous);
    }
}
