// Big integers, and the JSON that carries them.
#include "core/json.h"
#include "support.h"

static BigInt number(Context *context, const char *text) {
    BigInt value;
    assert_true(bigint_parse(context->arena, str_from(text), 10, &value));
    return value;
}

#define assert_number(value, text) assert_str(bigint_format(context->arena, (value), 10), (text))

TEST(arithmetic_crosses_the_64_bit_boundary_both_ways) {
    Arena *arena = context->arena;
    BigInt one = bigint_from_i64(1);
    BigInt beyond = bigint_add(arena, bigint_from_i64(INT64_MAX), one);
    assert_number(beyond, "9223372036854775808");
    assert_null(bigint_subtract(arena, beyond, one).limbs);
    assert_null(bigint_negate(arena, beyond).limbs);
    assert_null(number(context, "-9223372036854775808").limbs);
    assert_number(bigint_divide(arena, bigint_from_i64(INT64_MIN), bigint_from_i64(-1)),
                  "9223372036854775808");
    assert_number(bigint_multiply(arena, beyond, bigint_from_i64(-4)), "-36893488147419103232");
    assert_int_equal(bigint_compare(bigint_shift_left(arena, one, 63), beyond), 0);

    uint64_t word;
    assert_true(bigint_to_u64(number(context, "18_446_744_073_709_551_615"), &word));
    assert_int_equal(word, UINT64_MAX);
    assert_false(bigint_to_u64(number(context, "18446744073709551616"), &word));
    assert_false(bigint_to_u64(bigint_from_i64(-1), &word));
}

TEST(division_and_shifts_round_down) {
    Arena *arena = context->arena;
    assert_number(bigint_divide(arena, bigint_from_i64(-7), bigint_from_i64(2)), "-4");
    assert_number(bigint_modulo(arena, bigint_from_i64(7), bigint_from_i64(-2)), "-1");
    assert_number(bigint_shift_right(arena, bigint_from_i64(-1), 500), "-1");
    assert_number(bigint_power(arena, bigint_from_i64(-1), UINT64_MAX), "-1");
    assert_number(bigint_power(arena, bigint_from_i64(10), 20), "100000000000000000000");
}

TEST(bytes_are_big_endian) {
    BigInt value = bigint_from_bytes(context->arena, STR("\0\1\0\0\0\0\0\0\0\2"));
    assert_number(value, "18446744073709551618");
    assert_str(str_to_hex(context->arena, bigint_to_bytes(context->arena, value, 11)),
               "0000010000000000000002");
    assert_int_equal(bigint_to_bytes(context->arena, bigint_from_i64(0), 0).length, 0);
}

static Str rewrite(Context *context, const char *text, JsonWriter writer) {
    JsonError error;
    const Json *tree = json_parse(context->arena, str_from(text), &error);
    assert_non_null(tree);
    writer.out = ARENA_MAKE(context->arena, Buffer, .arena = context->arena);
    json_write_tree(&writer, tree);
    return buffer_str(writer.out);
}

TEST(json_keeps_numbers_order_and_text) {
    const char *text =
        "{\"z\":[123456789012345678901234567890,1.50,null],\"a\":{},\"\\n\":\"é😀\\u0000\\\"\"}";
    assert_str(rewrite(context, text, (JsonWriter){0}), text);
    assert_str(rewrite(context, "\"é😀\"", (JsonWriter){.ascii = true}),
               "\"\\u00e9\\ud83d\\ude00\"");
    assert_str(rewrite(context, "{\"a\":[true,[]]}", (JsonWriter){.indent = 2}),
               "{\n  \"a\": [\n    true,\n    []\n  ]\n}");
}

TEST(bad_json_is_located) {
    const Source *source = source_create(context, "a.json", STR("{\n  \"a\": ]\n}"));
    assert_null(json_parse_source(context, source));
    Position position = source_position(source, VEC_LAST(context->diagnostics)->span.start);
    assert_int_equal(position.line, 2);
    assert_int_equal(position.column, 8);
}

TEST_MAIN(TEST_CASE(arithmetic_crosses_the_64_bit_boundary_both_ways),
          TEST_CASE(division_and_shifts_round_down), TEST_CASE(bytes_are_big_endian),
          TEST_CASE(json_keeps_numbers_order_and_text), TEST_CASE(bad_json_is_located))
