// Instructions and transactions, each against a result worked out from the specification.
#include "algorand/avm/machine/machine.h"
#include "algorand/avm/teal/address.h"
#include "support.h"

#define SENDER STR("sender..........................")

static Str assemble(Context *context, const char *body) {
    Str text = str_format(context->arena, "#pragma version 13\n%s", body);
    AvmProgram program;
    Str bytecode;
    if (!teal_parse(context, source_create(context, "a.teal", text), NULL, &program) ||
        !avm_encode(context, &program, &bytecode)) {
        context_stop(context);
    }
    return bytecode;
}

static AvmOutcome submit(Context *context, Ledger *ledger, AvmTransaction *transaction) {
    return avm_submit(context, context->arena, ledger, (AvmGroup){&transaction, 1},
                      (AvmOptions){0});
}

// Creates an application whose account holds ten Algos.
static AvmOutcome create(Context *context, Ledger *ledger, const char *approval,
                         const char *clear) {
    Str account = avm_application_address(context->arena, ledger->transaction_count + 1);
    ledger_edit(ledger, ACCOUNT_KEY(SENDER))[AVM_ACCOUNT_BALANCE].integer = 10000000;
    ledger_edit(ledger, ACCOUNT_KEY(account))[AVM_ACCOUNT_BALANCE].integer = 10000000;
    AvmTransaction *call =
        avm_transaction_create(context->arena, AVM_TYPE_APPLICATION_CALL, SENDER);
    call->fields[AVM_TXN_APPROVAL_PROGRAM].bytes = assemble(context, approval);
    call->fields[AVM_TXN_CLEAR_STATE_PROGRAM].bytes = assemble(context, clear);
    call->fields[AVM_TXN_GLOBAL_NUM_UINT].integer = 1;
    call->fields[AVM_TXN_ON_COMPLETION].integer = AVM_OPT_IN;
    return submit(context, ledger, call);
}

static const char *failure_of(Context *context, const char *program) {
    AvmOutcome outcome = create(context, ledger_create(context->arena), program, "int 1");
    return outcome.failure ? outcome.failure : "accepted";
}

#define MAX64 "int 18446744073709551615;"
#define NEW_ASSET                                                                                  \
    "itxn_begin; int acfg; itxn_field TypeEnum; int 9; itxn_field ConfigAssetTotal; itxn_submit;"

TEST(programs_compute_what_the_specification_says) {
    static const char *const programs[] = {
        MAX64 "dup; mulw; int 1; ==; assert; ~; int 1; ==",
        MAX64 "int 2; addw; int 1; ==; assert",
        "pushints 1 1 0 2; divmodw; int 1; ==; assert; !; assert; int 0x8000000000000000; ==; "
        "assert; !",
        "pushints 1 0 4; divw; bitlen; int 63; ==",
        "pushints 2 127; expw; !; assert; int 63; shr",
        MAX64 "sqrt; int 4294967295; ==",
        "pushbytess 0x00ff 0x01; b+; byte 0x0100; ==",
        "pushbytess 0x05 0x05; b-; len; !",
        "pushbytess 0x0f0f 0xff; b&; byte 0x000f; ==",
        "pushbytess 0x0001 0x01; b==",
        "byte 0x00; pushints 3 1; setbit; byte 0x10; ==",
        "pushints 0 3 1; setbit; int 8; ==",
        "byte \"abcd\"; extract 1 0; byte \"bcd\"; ==",
        "byte \"abcd\"; pushints 4 0; extract3; len; !",
        "byte \"abcd\"; byte \"X\"; replace2 2; byte \"abXd\"; ==",
        "pushints 1 2 3; cover 2; int 2; ==; assert; pop; int 3; ==",
        "pushints 1 2 3; uncover 2; bury 2; pop",
        "pushints 7 8; pushbytes 0x08; int 8; match a b a; a: err; b: int 1",
        "int 5; switch a; int 1; return; a: err",
        "pushints 4 5; callsub f; int 9; ==; return; f: proto 2 1; frame_dig -2; frame_dig -1; +; "
        "int 0; retsub",
        "int 3; again: int 1; -; dup; bnz again; !",
        "byte \"\"; sha512_256; extract 0 4; byte 0xc672b8d1; ==",
        "byte \"\"; keccak256; extract 0 4; byte 0xc5d24601; ==",
        "byte \"_w==\"; base64_decode URLEncoding; byte 0xff; ==",
        "byte \"{\\\"a\\\": {\\\"}\\\":1} }\"; byte \"a\"; json_ref JSONObject; len; int 7; ==",
        "global OpcodeBudget; int 699; ==",
        "txn Accounts 0; txn Sender; ==; txn NumAccounts; !; &&",
        "byte \"b\"; byte \"abcd\"; box_put; byte \"b\"; pushints 1 2; byte \"X\"; box_splice; "
        "byte \"b\"; box_get; assert; byte 0x61586400; ==",
        "byte \"b\"; int 3; box_create; assert; global CurrentApplicationAddress; min_balance; int "
        "104100; ==",
        NEW_ASSET "global CurrentApplicationAddress; itxn CreatedAssetID; asset_holding_get "
                  "AssetBalance; assert; int 9; ==",
        NEW_ASSET "itxn Fee; int 1000; ==",
    };
    for (size_t i = 0; i < COUNT_OF(programs); i++) {
        const char *outcome = failure_of(context, programs[i]);
        if (strcmp(outcome, "accepted") != 0) {
            fail_msg("%s: %s", programs[i], outcome);
        }
    }
}

TEST(programs_fail_where_the_specification_says) {
    static const char *const cases[][2] = {
        {MAX64 "int 1; +", "overflows"},
        {"pushints 0 1; -", "overflows"},
        {"pushints 1 0; %", "division by zero"},
        {"pushints 0 0; exp", "undefined"},
        {"pushints 1 64; shl", "too far"},
        {"int 65; bzero; dup; b+", "at most 64 bytes"},
        {"int 4096; bzero; byte 0x00; concat", "more than 4096"},
        {"byte \"ab\"; int 1; extract_uint16", "do not lie within"},
        {"int 1; byte 0x01; ==", "cannot be compared"},
        {"byte 0x01; !", "must be an integer"},
        {"pop", "the stack holds 0"},
        {"pushints 1 1", "one integer"},
        {"int 0", "rejected"},
        {"again: int 1; bnz again", "budget"},
        {"byte \"k\"; dup; app_global_put", "allows only 0 byte strings"},
        {"byte \"b\"; int 32768; box_create", "below its minimum"},
        {"byte \"b\"; int 1; box_resize", "no such box"},
        {"arg 0", "cannot run in an application"},
        {"itxn_begin; int pay; itxn_field TypeEnum; txn Sender; itxn_field Sender; itxn_submit",
         "may not act for"},
        {"itxn_begin; int pay; itxn_field TypeEnum; int 0; itxn_field Fee; itxn_submit",
         "1000 microalgos short"},
        {"itxn_begin; int appl; itxn_field TypeEnum; global CurrentApplicationID; itxn_field "
         "ApplicationID; itxn_submit",
         "called while it runs"},
        {"online_stake", "cannot run `online_stake`"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *outcome = failure_of(context, cases[i][0]);
        if (!strstr(outcome, cases[i][1])) {
            fail_msg("%s: %s", cases[i][0], outcome);
        }
    }
}

TEST(a_failed_group_changes_nothing) {
    Ledger *ledger = ledger_create(context->arena);
    uint64_t id = ledger->transaction_count + 1;
    assert_non_null(
        create(context, ledger, "byte \"k\"; int 1; app_global_put; err", "int 1").failure);
    assert_null(ledger_read(ledger, (RecordKey){RECORD_STATE, id, .name = STR("k")}));
    assert_int_equal(ledger_read(ledger, ACCOUNT_KEY(SENDER))[AVM_ACCOUNT_BALANCE].integer,
                     10000000);
}

TEST(a_failing_clear_program_is_undone_and_still_clears) {
    Ledger *ledger = ledger_create(context->arena);
    uint64_t id = ledger->transaction_count + 1;
    assert_null(create(context, ledger, "int 1", "byte \"k\"; int 1; app_global_put; err").failure);
    AvmTransaction *call =
        avm_transaction_create(context->arena, AVM_TYPE_APPLICATION_CALL, SENDER);
    call->fields[AVM_TXN_APPLICATION_ID].integer = id;
    call->fields[AVM_TXN_ON_COMPLETION].integer = AVM_CLEAR_STATE;
    assert_null(submit(context, ledger, call).failure);
    assert_null(ledger_read(ledger, (RecordKey){RECORD_STATE, id, .name = STR("k")}));
    assert_null(ledger_read(ledger, (RecordKey){RECORD_SCHEMA, id, SENDER}));
}

TEST(random_bytecode_is_refused_or_survives_a_round_trip) {
    Arena *arena = context->arena;
    Ledger *ledger = ledger_create(arena);
    uint64_t random = 1;
    size_t decoded = 0;
    for (int round = 0; round < 20000; round++) {
        char bytes[8] = {13};
        for (size_t i = 1; i < sizeof bytes; i++) {
            random = random * UINT64_C(6364136223846793005) + 1;
            bytes[i] = (char)(random >> (i % 2 ? 56 : 62));
        }
        AvmProgram program;
        if (!avm_decode(arena, (Str){bytes, sizeof bytes}, &program, &(AvmDecodeError){0})) {
            continue;
        }
        decoded++;
        Buffer text = {.arena = arena};
        teal_print(&program, &text);
        AvmProgram again;
        assert_true(
            teal_parse(context, source_create(context, "a.teal", buffer_str(&text)), NULL, &again));
        assert_int_equal(again.instructions.count, program.instructions.count);
        if (decoded % 8 == 0) {
            size_t mark = ledger_mark(ledger);
            create(context, ledger,
                   str_format(arena, "pushints 1 2; pushbytess 0x01 0x02\n%s",
                              strstr(text.data, "#pragma autosalt"))
                       .data,
                   "int 1");
            ledger_undo(ledger, mark);
        }
    }
    assert_true(decoded > 1000);
}

TEST_MAIN(TEST_CASE(programs_compute_what_the_specification_says),
          TEST_CASE(programs_fail_where_the_specification_says),
          TEST_CASE(a_failed_group_changes_nothing),
          TEST_CASE(a_failing_clear_program_is_undone_and_still_clears),
          TEST_CASE(random_bytecode_is_refused_or_survives_a_round_trip))
