// What every C test uses.
//
//     TEST(sums_are_exact) { ... context ... }
//     TEST_MAIN(TEST_CASE(sums_are_exact))
#pragma once

#include "core/context.h"

#include <cmocka.h>

// Runs `body` under context_protect with a new context. The test fails if the body is cut short.
void test_run(ContextBody *body);

#define TEST(name)                                                                                 \
    static void name##_body(Context *context, void *unused);                                       \
    static void name(void **state) {                                                               \
        test_run(name##_body);                                                                     \
    }                                                                                              \
    static void name##_body(Context *context, void *unused)

#define TEST_CASE(name) cmocka_unit_test(name)

#define TEST_MAIN(...)                                                                             \
    int main(void) {                                                                               \
        const struct CMUnitTest tests[] = {__VA_ARGS__};                                           \
        return cmocka_run_group_tests(tests, NULL, NULL);                                          \
    }

#define assert_str(actual, expected)                                                               \
    assert_string_equal(str_copy(context->arena, (actual)).data, (expected))

// The context's diagnostics, as people would read them.
Str test_diagnostics(Context *context);
