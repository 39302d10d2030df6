// Flat, CBOR and text: exact bytes, round trips, deep input and damaged input.
#include "cardano/uplc/data.h"
#include "cardano/uplc/flat.h"
#include "cardano/uplc/machine.h"
#include "cardano/uplc/text.h"
#include "support.h"

#include <stdlib.h>

static const char every_constant[] =
    "(program 1.1.0 (lam x (constr 7 (con integer -4611686018427387905) (con integer "
    "340282366920938463463374607431768211456) (con string \"\\x01\\&a\\n\xce\xbb\") (con unit ()) "
    "(con (list (pair bool bytestring)) [(True, #00ff), (False, #)]) (con (array integer) [1, -1]) "
    "(con value [(#, [(#, 5)]), (#aa, [(#01, -1), (#02, 1)])]) "
    "(con data (Constr 200 [Map [(I -1, B #aa)], List []])) "
    "(case x (delay x) [(force (builtin headList)) x] (error)))))";

static Str bytes_of(Context *context, const char *hex) {
    Str bytes = {0};
    assert_true(str_from_hex(context->arena, str_from(hex), &bytes));
    return bytes;
}

static Str flat_of_text(Context *context, Str text, FlatNaming naming) {
    UplcProgram program = uplc_parse_program(context, source_create(context, "test", text));
    assert_non_null(program.term);
    Str flat = {0};
    assert_true(uplc_flat_encode(context, context->arena,
                                 uplc_link(context, context->arena, program), naming, &flat));
    return flat;
}

static Str text_of_flat(Context *context, Str flat, FlatNaming naming) {
    const char *error = NULL;
    const UplcCode *code = uplc_flat_decode(context->arena, flat, naming, &error);
    assert_non_null(code);
    Buffer text = {.arena = context->arena};
    uplc_print_program(context->arena, uplc_unlink(context->arena, code),
                       naming == FLAT_DE_BRUIJN ? UPLC_NAMES_NUMBERED : UPLC_NAMES_AS_GIVEN, &text);
    return buffer_str(&text);
}

TEST(programs_survive_text_and_flat) {
    for (FlatNaming naming = FLAT_DE_BRUIJN; naming <= FLAT_NAMED; naming++) {
        Str flat = flat_of_text(context, str_from(every_constant), naming);
        Str again = flat_of_text(context, text_of_flat(context, flat, naming), naming);
        assert_true(str_equal(flat, again));
    }
}

TEST(data_has_one_encoding_and_many_spellings) {
    static const char *const cases[][2] = {
        {"1800", "00"},
        {"3bffffffffffffffff", "3bffffffffffffffff"},
        {"c24101", "01"},
        {"c349010000000000000000", "c349010000000000000000"},
        {"5f41aa41bbff", "42aabb"},
        {"820102", "9f0102ff"},
        {"9fff", "80"},
        {"bf0102ff", "a10102"},
        {"d8669f0780ff", "d9050080"},
        {"d86682188081"
         "00",
         "d8668218809f00ff"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *error = NULL;
        const UplcConstant *data =
            uplc_data_decode(context->arena, bytes_of(context, cases[i][0]), &error);
        assert_non_null(data);
        Buffer out = {.arena = context->arena};
        uplc_data_encode(context->arena, data, &out);
        assert_str(str_to_hex(context->arena, buffer_str(&out)), cases[i][1]);
    }
    static const char *const refused[] = {"",
                                          "0000",
                                          "9f",
                                          "bf01ff",
                                          "6161",
                                          "f5",
                                          "d87880",
                                          "d879",
                                          "c201",
                                          "5bffffffffffffffff",
                                          "9bffffffffffffffff"};
    for (size_t i = 0; i < COUNT_OF(refused); i++) {
        const char *error = NULL;
        assert_null(uplc_data_decode(context->arena, bytes_of(context, refused[i]), &error));
        assert_non_null(error);
    }
}

static void repeat(Buffer *out, const char *text, size_t count) {
    for (size_t i = 0; i < count; i++) {
        buffer_add_text(out, text);
    }
}

TEST(depth_needs_no_call_stack) {
    enum {
        DEPTH = 200000
    };
    Buffer text = {.arena = context->arena};
    buffer_add_text(&text, "(program 1.0.0 ");
    repeat(&text, "(force (delay ", DEPTH);
    buffer_add_text(&text, "[(lam d [(builtin equalsData) d [(builtin listData) [(builtin "
                           "unListData) d]]]) (con data (");
    repeat(&text, "List [", DEPTH);
    repeat(&text, "]", DEPTH);
    buffer_add_text(&text, "))]");
    repeat(&text, "))", DEPTH);
    buffer_add_text(&text, ")");
    const char *error = NULL;
    Str flat = flat_of_text(context, buffer_str(&text), FLAT_DE_BRUIJN);
    UplcRun run = {uplc_flat_decode(context->arena, flat, FLAT_DE_BRUIJN, &error),
                   .budget = UPLC_TEST_BUDGET};
    UplcMachine *machine = uplc_machine_create(context->arena, (UplcTarget){PLUTUS_V3, 10});
    assert_ptr_equal(uplc_evaluate(machine, context->arena, &run).constant, uplc_bool(true));
}

TEST(damaged_flat_is_refused_or_runs) {
    Str flat = flat_of_text(context, str_from(every_constant), FLAT_DE_BRUIJN);
    UplcMachine *machine = uplc_machine_create(context->arena, (UplcTarget){PLUTUS_V3, 11});
    Arena *arena = arena_create_child(context->arena);
    const char *error = NULL;
    for (size_t length = 0; length < flat.length; length++) {
        assert_null(uplc_flat_decode(arena, str_slice(flat, 0, length), FLAT_DE_BRUIJN, &error));
    }
    unsigned seed = 1;
    size_t decoded = 0;
    for (int round = 0; round < 30000; round++) {
        arena_reset(arena);
        uint8_t *bytes = arena_copy(arena, flat.data, flat.length);
        for (int flips = 0; flips <= round % 3; flips++) {
            size_t bit = (size_t)rand_r(&seed) % (8 * flat.length);
            bytes[bit / 8] ^= (uint8_t)(1 << bit % 8);
        }
        error = NULL;
        UplcRun run = {uplc_flat_decode(arena, (Str){(const char *)bytes, flat.length},
                                        FLAT_DE_BRUIJN, &error),
                       (const UplcConstant *[]){uplc_bool(false)}, 1, UPLC_TRANSACTION_BUDGET,
                       true};
        assert_true(!run.code != !error);
        if (run.code) {
            UplcOutcome outcome = uplc_evaluate(machine, arena, &run);
            assert_true(!outcome.term != !outcome.error);
            decoded++;
        }
    }
    assert_true(decoded > 1000);
}

// Every builtin, on every choice from a set of awkward constants, ends in a result or an error.
TEST(builtins_survive_any_arguments) {
    const char *text =
        "(constr 0 (con integer 0) (con integer -1) (con integer 9) (con integer "
        "-9223372036854775808) (con integer 18446744073709551616) (con bytestring #) "
        "(con bytestring #80ff) (con string \"\") (con unit ()) (con bool True) (con data (Map "
        "[])) "
        "(con data (Constr 0 [])) (con (list data) []) (con (list integer) [0]) "
        "(con (array unit) [()]) (con (pair unit unit) ((), ())) (con value [(#, [(#, 1)])]) (lam "
        "x x))";
    Arena *arena = arena_create_child(context->arena);
    UplcTerm *choices = uplc_parse_term(context, source_create(context, "test", str_from(text)));
    UplcMachine *machine = uplc_machine_create(context->arena, (UplcTarget){PLUTUS_V3, 11});
    for (int builtin = 0; builtin < UPLC_BUILTIN_COUNT; builtin++) {
        const UplcBuiltinInfo *info = &uplc_builtins[builtin];
        size_t combinations = 1;
        for (size_t i = 0; i < MIN(info->arity, 3); i++) {
            combinations *= choices->count;
        }
        for (size_t combination = 0; combination < combinations; combination++) {
            arena_reset(arena);
            UplcTerm *term = uplc_builtin(arena, NO_SPAN, (UplcBuiltin)builtin);
            for (size_t i = 0; i < info->forces; i++) {
                term = uplc_force(arena, NO_SPAN, term);
            }
            for (size_t i = 0, rest = combination; i < info->arity; i++, rest /= choices->count) {
                size_t choice = i < 3 ? rest % choices->count : choices->count - 2;
                term = uplc_apply(arena, NO_SPAN, term, choices->items[choice]);
            }
            UplcRun run = {uplc_link(context, arena, (UplcProgram){UPLC_VERSION_1_1_0, term}),
                           .budget = UPLC_UNLIMITED_BUDGET, .wants_term = true};
            UplcOutcome outcome = uplc_evaluate(machine, arena, &run);
            assert_true(!outcome.term != !outcome.error);
            assert_true(outcome.cost.cpu > 0);
        }
    }
}

TEST_MAIN(TEST_CASE(programs_survive_text_and_flat),
          TEST_CASE(data_has_one_encoding_and_many_spellings), TEST_CASE(depth_needs_no_call_stack),
          TEST_CASE(damaged_flat_is_refused_or_runs), TEST_CASE(builtins_survive_any_arguments))
