// The order in which bodies are checked, which matters where signatures leave types out.
//
// A body that uses such a value waits until that value is checked. If two functions wait for each
// other, the one that was started first goes first, as in Aiken: what was begun on its behalf is
// given up, and is checked later.
#include "cardano/aiken/types/checker.h"

static bool lies_outside(Diagnostic *diagnostic, void *declaration) {
    Span whole = ((const AikenDeclaration *)declaration)->body->span;
    Span span = diagnostic->span;
    return span.source != whole.source || span.start < whole.start || span.start >= whole.end;
}

static void give_up(Checker *checker, Body *body) {
    diagnostic_filter(checker->context, lies_outside, (void *)body->value->syntax);
    body->state = BODY_PENDING;
    body->generics.items.count = body->signature_generic_count;
    body->type_slots.count = 0;
    body->globals.count = 0;
    body->freed_generics.count = 0;
    body->local_instances.count = 0;
    body->value->local_count = 0;
}

static void wait_for(Checker *checker, Body *body) {
    Body *user = checker->body;
    Scope scope = aiken_scope_open(checker);
    jmp_buf landing;
    user->landing = user->value->kind == AIKEN_DECLARE_FUNCTION ? &landing : NULL;
    if (setjmp(landing) == 0) {
        aiken_check_value(checker, body);
    } else {
        for (; checker->body != user; checker->body = checker->body->caller) {
            give_up(checker, checker->body);
        }
        checker->generics = &user->generics;
        aiken_scope_abandon(checker, scope);
    }
    user->landing = NULL;
}

void aiken_check_before_use(Checker *checker, Body *body) {
    bool is_first_use = !body->is_referenced;
    body->is_referenced = true;
    if (!is_first_use || !(body->value->type->flags & AIKEN_HAS_VARIABLE)) {
        return;
    }
    if (body->landing) {
        longjmp(*body->landing, 1);
    }
    wait_for(checker, body);
}
