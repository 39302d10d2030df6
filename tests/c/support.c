#include "support.h"

Str test_diagnostics(Context *context) {
    Buffer out = {.arena = context->arena};
    VEC_EACH (diagnostic, context->diagnostics) {
        diagnostic_render(*diagnostic, false, &out);
    }
    return buffer_str(&out);
}

static void print_diagnostics(Context *context, void *unused) {
    print_error("%s", test_diagnostics(context).data);
}

void test_run(ContextBody *body) {
    Context *context = context_create();
    assert_non_null(context);
    bool finished = context_protect(context, body, NULL);
    if (!finished) {
        context_protect(context, print_diagnostics, NULL);
    }
    context_destroy(context);
    assert_true(finished);
}
