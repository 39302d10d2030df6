// Arenas, arrays, strings, maps and names.
#include "support.h"

static void count_cleanup(void *counter) {
    ++*(int *)counter;
}

TEST(a_child_arena_is_cleaned_up_once) {
    int cleanups = 0;
    Arena *parent = arena_create_child(context->arena);
    Arena *early = arena_create_child(parent);
    arena_defer(early, count_cleanup, &cleanups);
    arena_defer(arena_create_child(parent), count_cleanup, &cleanups);
    arena_destroy(early);
    assert_int_equal(cleanups, 1);
    arena_reset(parent);
    assert_int_equal(cleanups, 2);
    arena_destroy(parent);
    assert_int_equal(cleanups, 2);
}

static void allocate_too_much(Context *context, void *unused) {
    arena_alloc_array(context->arena, SIZE_MAX / 2, 4);
}

TEST(running_out_of_memory_ends_the_protected_call) {
    assert_false(context_protect(context, allocate_too_much, NULL));
    assert_true(context->out_of_memory);
}

static void recurse_for_ever(Context *context, void *data) {
    context_check_stack(context, NO_SPAN);
    volatile char frame[4096] = {0};
    if (frame[0] == 0) {
        recurse_for_ever(context, data);
    }
    frame[1] = 1;
}

TEST(endless_recursion_is_an_error) {
    assert_false(context_protect(context, recurse_for_ever, NULL));
    assert_string_equal(VEC_LAST(context->diagnostics)->message,
                        "this is nested too deeply to compile");
}

TEST(arrays_that_grow_in_turn_keep_their_items) {
    VEC(size_t) evens = {0};
    VEC(size_t) odds = {0};
    for (size_t i = 0; i < 300000; i++) {
        VEC_PUSH(context->arena, &evens, 2 * i);
        VEC_PUSH(context->arena, &odds, 2 * i + 1);
    }
    for (size_t i = 0; i < evens.count; i++) {
        assert_int_equal(evens.items[i] + odds.items[i], 4 * i + 1);
    }
}

TEST(a_map_iterates_in_insertion_order) {
    Map map = {0};
    assert_null(map_get_str(&map, STR("0")));
    for (int i = 999; i >= 0; i--) {
        Str key = str_format(context->arena, "%d", i);
        map_put_str(context->arena, &map, key, key.data);
    }
    Map copy = map_copy(context->arena, &map);
    map_put_str(context->arena, &copy, STR("7"), "seven");
    assert_string_equal(map_get_str(&map, STR("7")), "7");
    assert_string_equal(map_get_str(&copy, STR("7")), "seven");
    int expected = 999;
    MAP_EACH (entry, copy) {
        assert_str(map_entry_str(entry), str_format(context->arena, "%d", expected--).data);
    }
    assert_int_equal(expected, -1);
}

TEST(equal_names_are_one_pointer) {
    const Name *first = name_from(context, "datum");
    for (int i = 0; i < 5000; i++) {
        name_format(context, "filler%d", i);
    }
    assert_ptr_equal(first, name_intern(context, (Str){"datums", 5}));
    assert_ptr_not_equal(first, name_from(context, "datums"));
}

TEST(floats_print_as_python_prints_them) {
    static const char *const texts[] = {"0.0",
                                        "-0.0",
                                        "0.1",
                                        "100.0",
                                        "123.456",
                                        "0.0001",
                                        "1e-05",
                                        "1000000000000000.0",
                                        "1e+16",
                                        "5e-324",
                                        "-1.7976931348623157e+308",
                                        "inf"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        double value = str_to_double(context->arena, str_from(texts[i]));
        assert_str(str_from_double(context->arena, value), texts[i]);
    }
}

TEST(hex_takes_either_case_and_nothing_else) {
    Str bytes;
    assert_true(str_from_hex(context->arena, STR("00fFa9"), &bytes));
    assert_str(str_to_hex(context->arena, bytes), "00ffa9");
    assert_false(str_from_hex(context->arena, STR("abc"), &bytes));
    assert_false(str_from_hex(context->arena, STR("0g"), &bytes));
}

TEST_MAIN(TEST_CASE(a_child_arena_is_cleaned_up_once),
          TEST_CASE(running_out_of_memory_ends_the_protected_call),
          TEST_CASE(endless_recursion_is_an_error),
          TEST_CASE(arrays_that_grow_in_turn_keep_their_items),
          TEST_CASE(a_map_iterates_in_insertion_order), TEST_CASE(equal_names_are_one_pointer),
          TEST_CASE(floats_print_as_python_prints_them),
          TEST_CASE(hex_takes_either_case_and_nothing_else))
