// Picks the tests to run.
#include "cardano/aiken/testing/testing.h"

#include <stdlib.h>

typedef struct {
    Str module;    // part of a module's name
    StrList names; // none stands for all
} Selector;

typedef VEC(Selector) SelectorList;

// With no dot and no slash, a pattern is about the names of tests.
static Selector parse_selector(Arena *arena, const char *pattern) {
    StrList parts = str_split(arena, str_from(pattern), '.');
    Selector selector = {0};
    size_t next = 0;
    if (strpbrk(pattern, "./")) {
        selector.module = parts.items[next++];
    }
    Buffer names = {.arena = arena};
    for (size_t i = 0; next < parts.count && i < parts.items[next].length; i++) {
        char each = parts.items[next].data[i];
        if (each != '{' && each != '}') {
            buffer_add_byte(&names, each);
        }
    }
    StrList pieces = str_split(arena, buffer_str(&names), ',');
    VEC_EACH (piece, pieces) {
        if (str_trim(*piece).length > 0) {
            VEC_PUSH(arena, &selector.names, str_trim(*piece));
        }
    }
    return selector;
}

static bool selects(const Selector *selector, const AikenValue *test, bool is_exact) {
    if (selector->module.length > 0 &&
        str_find(name_str(test->module->name), selector->module) < 0) {
        return false;
    }
    Str name = name_str(test->name);
    VEC_EACH (wanted, selector->names) {
        if (is_exact ? str_equal(name, *wanted) : str_find(name, *wanted) >= 0) {
            return true;
        }
    }
    return selector->names.count == 0;
}

static bool is_selected(SelectorList selectors, const AikenValue *value, bool is_exact) {
    bool selected = selectors.count == 0;
    VEC_EACH (selector, selectors) {
        selected |= selects(selector, value, is_exact);
    }
    return selected && value->kind == AIKEN_DECLARE_TEST && value->module->is_own;
}

static int compare_tests(const void *left, const void *right) {
    const AikenValue *a = ((const AikenTest *)left)->test;
    const AikenValue *b = ((const AikenTest *)right)->test;
    int order = strcmp(a->module->name->text, b->module->name->text);
    return order ? order : (a->span.start > b->span.start) - (a->span.start < b->span.start);
}

static void warn_of_no_match(Context *context, const Selector *selector) {
    Str name = selector->module.length > 0 ? selector->module : selector->names.items[0];
    Diagnostic *warning = diagnostic_warning(context, NO_SPAN, "no test matches `%.*s`",
                                             STR_ARG(selector->names.items[0]));
    diagnostic_hint(warning, "to run a whole module, write `-m '%.*s.{..}'`", STR_ARG(name));
}

AikenTestList aiken_tests_collect(Context *context, const AikenProject *project,
                                  AikenLowering *lowering, const AikenTestOptions *options) {
    SelectorList selectors = {0};
    VEC_EACH (pattern, options->patterns) {
        VEC_PUSH(context->arena, &selectors, parse_selector(context->arena, *pattern));
    }
    AikenTestList tests = {0};
    VEC_EACH (module, project->modules) {
        VEC_EACH (value, (*module)->values) {
            if (is_selected(selectors, *value, options->is_exact)) {
                VEC_PUSH(context->arena, &tests, (AikenTest){.test = *value});
            }
        }
    }
    if (tests.count > 1) {
        qsort(tests.items, tests.count, sizeof(AikenTest), compare_tests);
    }
    if (tests.count == 0 && selectors.count == 1 && selectors.items[0].names.count == 1) {
        warn_of_no_match(context, &selectors.items[0]);
    }
    VEC_EACH (each, tests) {
        each->entry = aiken_lower_test(lowering, each->test, NULL);
        each->fuzzer = each->test->via ? aiken_lower_fuzzer(lowering, each->test) : NULL;
    }
    return tests;
}
