// Checks that two builds of one Algorand program behave alike.
//
//     avm_differential REFERENCE CANDIDATE [SEED] [ROUNDS]
//
// Both are ARC-56 files, or both are TEAL files: NAME.approval.teal for a contract with no ABI,
// with NAME.clear.teal beside it, and any other name for a logic signature. Each build runs on its
// own ledger, through the same generated calls, valid and malformed. After each call the verdicts,
// logs, inner transactions and whole ledgers must agree. It prints one line of JSON, and a
// difference before that.
#include "algorand/avm/client/contract.h"
#include "algorand/avm/teal/address.h"
#include "core/crypto.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    ACCOUNT_COUNT = 3,
    ASSET_COUNT = 2,
    CALLS_PER_ROUND = 120,
    EXTRA_BUDGET = 300000, // so that neither build fails for its cost alone
    AMPLE_FEE = 300000,
    AMPLE_FUNDS = 2000000000,
};

typedef struct {
    AvmContract contract;
    Ledger *ledger;
    bool *reached; // by pc, in the approval program or logic signature
    uint64_t cost; // of the calls that both accepted
} Build;

typedef struct {
    Context *context;
    Arena *arena; // of the round in hand
    char **arguments;
    uint64_t random;
    Build builds[2];
    bool is_signature;
    Str accounts[ACCOUNT_COUNT];
    uint64_t assets[ASSET_COUNT];
    uint64_t application;
    uint64_t other_application;
    AvmValueList integers; // constants of the reference, and values seen in this round
    AvmValueList strings;
    Buffer history;
    uint64_t calls;
    uint64_t accepted;
    uint64_t inconclusive;
    const char *difference;
} Trial;

static uint64_t below(Trial *trial, uint64_t bound) {
    trial->random = trial->random * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (trial->random >> 33) % bound;
}

static bool one_in(Trial *trial, uint64_t odds) {
    return below(trial, odds) == 0;
}

static Str random_bytes(Trial *trial, size_t length) {
    char *bytes = arena_alloc(trial->arena, length);
    uint64_t style = below(trial, 4);
    for (size_t i = 0; i < length; i++) {
        bytes[i] = (char)(style == 0 ? 0 : style == 1 ? below(trial, 256) : 'a' + below(trial, 3));
    }
    return (Str){bytes, length};
}

static AvmValue pick(Trial *trial, AvmValueList values) {
    return values.items[below(trial, values.count)];
}

static uint64_t random_integer(Trial *trial) {
    switch (below(trial, 12)) {
    case 0:
        return trial->assets[below(trial, ASSET_COUNT)];
    case 1:
        return one_in(trial, 2) ? trial->application : trial->other_application;
    case 2:
    case 3:
    case 4:
        return pick(trial, trial->integers).integer;
    case 5:
        return pick(trial, trial->integers).integer + below(trial, 3) - 1;
    case 6:
        return UINT64_MAX >> below(trial, 64);
    case 7:
        return below(trial, 2000000);
    default:
        return below(trial, 5);
    }
}

static Str random_account(Trial *trial) {
    if (one_in(trial, 6)) {
        return one_in(trial, 3) ? ZERO_ADDRESS
                                : avm_application_address(trial->arena, trial->application);
    }
    return trial->accounts[below(trial, ACCOUNT_COUNT)];
}

static Str random_string(Trial *trial) {
    return one_in(trial, 2) ? pick(trial, trial->strings).bytes
                            : random_bytes(trial, below(trial, one_in(trial, 8) ? 70 : 5));
}

static Str random_value(Trial *trial, const AbiType *type, int depth) {
    Arena *arena = trial->arena;
    if (type->kind == ABI_ADDRESS || str_is(type->name, "account")) {
        return random_account(trial);
    }
    switch (type->kind) {
    case ABI_REFERENCE:
        return avm_integer_bytes(arena, str_is(type->name, "asset")
                                            ? trial->assets[below(trial, ASSET_COUNT)]
                                            : trial->other_application);
    case ABI_INTEGER: {
        Str wide =
            bigint_to_bytes(arena, bigint_from_u64(arena, random_integer(trial)), type->size);
        return one_in(trial, 12) ? random_bytes(trial, type->size)
                                 : str_slice(wide, wide.length - type->size, wide.length);
    }
    case ABI_BOOL:
        return one_in(trial, 2) ? STR("\x80") : STR("\0");
    case ABI_STRING:
        return abi_string(arena, random_string(trial));
    default:
        break;
    }
    if (abi_is_bytes(type)) {
        return type->has_length ? abi_string(arena, random_string(trial))
               : type->size == AVM_ADDRESS_BYTES && one_in(trial, 2)
                   ? random_account(trial)
                   : random_bytes(trial, type->size);
    }
    size_t count = type->kind == ABI_TUPLE ? type->parts.count
                   : type->has_length      ? below(trial, depth == 0 && one_in(trial, 4) ? 18 : 4)
                                           : type->length;
    StrList parts = {0};
    for (size_t i = 0; i < count; i++) {
        VEC_PUSH(arena, &parts, random_value(trial, abi_part_type(type, i), depth + 1));
    }
    return abi_join(arena, type, parts);
}

static AvmTransaction *asset_transfer(Trial *trial, uint64_t asset, Str sender, Str receiver,
                                      uint64_t amount) {
    AvmTransaction *transfer =
        avm_transaction_create(trial->arena, AVM_TYPE_ASSET_TRANSFER, sender);
    transfer->fields[AVM_TXN_XFER_ASSET].integer = asset;
    transfer->fields[AVM_TXN_ASSET_RECEIVER].bytes = receiver;
    transfer->fields[AVM_TXN_ASSET_AMOUNT].integer = amount;
    return transfer;
}

static AvmTransaction *random_transaction(Trial *trial, int type, Str sender) {
    type = type > 0 && !one_in(trial, 20) ? type : 1 + (int)below(trial, AVM_TYPE_COUNT - 1);
    Str receiver = one_in(trial, 8) ? random_account(trial)
                                    : avm_application_address(trial->arena, trial->application);
    uint64_t amount =
        one_in(trial, 3) ? 100000 * below(trial, 30) : random_integer(trial) % AMPLE_FUNDS;
    uint64_t asset = trial->assets[below(trial, ASSET_COUNT)];
    if (type == AVM_TYPE_ASSET_TRANSFER) {
        return asset_transfer(trial, asset, sender, receiver, amount);
    }
    AvmTransaction *transaction =
        avm_transaction_create(trial->arena, (AvmTransactionType)type, sender);
    AvmValue *fields = transaction->fields;
    if (type == AVM_TYPE_PAYMENT) {
        fields[AVM_TXN_RECEIVER].bytes = receiver;
        fields[AVM_TXN_AMOUNT].integer = amount;
    } else if (type == AVM_TYPE_APPLICATION_CALL) {
        fields[AVM_TXN_APPLICATION_ID].integer = trial->other_application;
    } else if (type == AVM_TYPE_ASSET_FREEZE) {
        fields[AVM_TXN_FREEZE_ASSET].integer = asset;
        fields[AVM_TXN_FREEZE_ASSET_ACCOUNT].bytes = sender;
    }
    return transaction;
}

static void damage(Trial *trial, AvmValueList *arguments) {
    if (arguments->count < 2 || one_in(trial, 6)) {
        arguments->count -= arguments->count > 0;
        return;
    }
    Str *bytes = &arguments->items[1 + below(trial, arguments->count - 1)].bytes;
    uint64_t kind = bytes->length ? below(trial, 4) : 0;
    *bytes = str_concat(trial->arena, *bytes, kind == 0 ? random_bytes(trial, 1) : STR(""));
    bytes->length -= kind == 1;
    if (kind > 1) {
        size_t offset = below(trial, MIN(bytes->length, 12));
        ((char *)bytes->data)[offset] ^= (char)(1 << below(trial, 8));
    }
}

static AvmValueList random_arguments(Trial *trial) {
    AvmValueList arguments = {0};
    for (uint64_t count = below(trial, 5); count > 0; count--) {
        Str bytes = one_in(trial, 3) ? avm_integer_bytes(trial->arena, random_integer(trial))
                                     : random_string(trial);
        VEC_PUSH(trial->arena, &arguments, AVM_BYTES(bytes));
    }
    return arguments;
}

static AvmAction random_action(Trial *trial, unsigned allowed) {
    for (;;) {
        AvmAction action = (AvmAction)below(trial, AVM_ACTION_COUNT);
        bool fits = allowed ? allowed >> action & 1 : action <= AVM_OPT_IN;
        if (fits || one_in(trial, 100)) {
            return action;
        }
    }
}

static const AvmMethod *random_method(Trial *trial, const AvmContract *contract) {
    for (int attempt = 0; attempt < 50; attempt++) {
        size_t index = below(trial, contract->methods.count + 1);
        const AvmMethod *method =
            index < contract->methods.count ? &contract->methods.items[index] : NULL;
        AvmActions actions = method ? method->actions : contract->bare_actions;
        if ((trial->application ? actions.call : actions.create) || one_in(trial, 40)) {
            return method;
        }
    }
    return NULL;
}

// The same state of the generator gives the same group for either build.
static AvmGroup random_group(Trial *trial, const AvmContract *contract) {
    Arena *arena = trial->arena;
    AvmGroup group = {0};
    AvmCall call = {random_method(trial, contract), trial->application};
    call.sender =
        trial->accounts[call.application && one_in(trial, 3) ? below(trial, ACCOUNT_COUNT) : 0];
    if (trial->is_signature) {
        VEC_PUSH(arena, &group, random_transaction(trial, AVM_TYPE_PAYMENT, call.sender));
        group.items[0]->logic_signature = contract->approval.bytecode;
        group.items[0]->signature_arguments = random_arguments(trial);
        return group;
    }
    AvmActions actions = call.method ? call.method->actions : contract->bare_actions;
    call.action = one_in(trial, 40)
                      ? AVM_CLEAR_STATE
                      : random_action(trial, call.application ? actions.call : actions.create);
    for (size_t i = 0; call.method && i < call.method->arguments.count; i++) {
        const AbiType *type = call.method->arguments.items[i];
        if (type->kind == ABI_TRANSACTION) {
            VEC_PUSH(arena, &group,
                     random_transaction(trial, avm_type_named(type->name), call.sender));
        } else {
            VEC_PUSH(arena, &call.arguments, random_value(trial, type, 0));
        }
    }
    AvmTransaction *transaction = avm_contract_call(arena, contract, call);
    transaction->fields[AVM_TXN_FEE].integer = AMPLE_FEE;
    transaction->fields[AVM_TXN_EXTRA_PROGRAM_PAGES].integer = call.application ? 0 : 3;
    if (!call.method && (!contract->methods.count || one_in(trial, 4))) {
        transaction->arrays[AVM_TXN_APPLICATION_ARGS] = random_arguments(trial);
    } else if (one_in(trial, 8)) {
        damage(trial, &transaction->arrays[AVM_TXN_APPLICATION_ARGS]);
    }
    VEC_PUSH(arena, &group, transaction);
    return group;
}

// What a comparison sees of a transaction. Programs differ by design, and so do the pages that they
// need.
static void describe(const AvmTransaction *transaction, Buffer *out) {
    for (unsigned code = 0; code < AVM_TXN_FIELD_COUNT; code++) {
        const AvmField *field = avm_field_with_code(AVM_FIELDS_TXN, code);
        bool is_program = code == AVM_TXN_APPROVAL_PROGRAM || code == AVM_TXN_CLEAR_STATE_PROGRAM ||
                          code == AVM_TXN_EXTRA_PROGRAM_PAGES;
        bool is_noise =
            code == AVM_TXN_TX_ID || (code >= AVM_TXN_FIRST_VALID && code <= AVM_TXN_LAST_VALID);
        AvmValueList values = transaction->arrays[code];
        if (!is_program && !is_noise &&
            !avm_value_equal(transaction->fields[code], avm_field_zero(field))) {
            values = (AvmValueList){(AvmValue *)&transaction->fields[code], 1};
        }
        VEC_EACH (value, values) {
            buffer_printf(out, value == values.items ? " %s=" : ",", field->name);
            teal_print_value(*value, out);
        }
    }
    buffer_add_text(out, transaction->clear_failure ? " (the clear-state program failed)" : "");
    VEC_EACH (inner, transaction->inner) {
        buffer_add_text(out, " {");
        describe(*inner, out);
        buffer_add_text(out, " }");
    }
}

static bool records_agree(RecordKind kind, const AvmValue *a, const AvmValue *b) {
    for (size_t i = 0; a && b && i < record_length(kind); i++) {
        bool is_program = kind == RECORD_APPLICATION &&
                          (i <= AVM_APP_CLEAR_STATE_PROGRAM || i == AVM_APP_EXTRA_PROGRAM_PAGES);
        bool is_pages = kind == RECORD_ACCOUNT && i == AVM_ACCOUNT_TOTAL_EXTRA_APP_PAGES;
        if (!is_program && !is_pages && !avm_value_equal(a[i], b[i])) {
            return false;
        }
    }
    return !a == !b;
}

static void remember(Trial *trial, AvmValue value) {
    if (value.bytes.length <= 128) {
        value = value.is_bytes ? AVM_BYTES(str_copy(trial->arena, value.bytes)) : value;
        VEC_PUSH(trial->arena, value.is_bytes ? &trial->strings : &trial->integers, value);
    }
}

static void compare_changes(Trial *trial, int side, size_t mark) {
    const Ledger *ledger = trial->builds[side].ledger;
    for (size_t i = mark; i < ledger->journal.count && !trial->difference; i++) {
        const Record *record = ledger->journal.items[i].record;
        const AvmValue *values[] = {ledger_read(trial->builds[0].ledger, record->key),
                                    ledger_read(trial->builds[1].ledger, record->key)};
        if (!records_agree(record->key.kind, values[0], values[1])) {
            Buffer out = {.arena = trial->context->arena};
            buffer_printf(&out, "the ledgers differ in a record of kind %d, id %" PRIu64 ", named ",
                          record->key.kind, record->key.id);
            teal_print_value(AVM_BYTES(record->key.name), &out);
            for (int j = 0; j < 2; j++) {
                buffer_add_text(&out, j ? "\n  candidate: " : "\n  reference: ");
                teal_print_value(values[j] ? *values[j] : AVM_BYTES(STR("(none)")), &out);
            }
            trial->difference = buffer_str(&out).data;
        } else if (side == 0 && record->values && record->key.kind == RECORD_STATE) {
            remember(trial, *record->values);
        }
    }
}

static void mark_reached(void *data, AvmPlace place, const AvmInstruction *instruction,
                         AvmValueList stack, int depth) {
    const Build *build = data;
    Str own = build->contract.approval.bytecode;
    if (depth == 0 && place.bytecode.length == own.length) {
        build->reached[place.pc] = true;
    }
}

static Str describe_outcome(Trial *trial, const Build *build, AvmGroup group, AvmOutcome outcome) {
    Buffer out = {.arena = trial->arena};
    AvmOrigin origin;
    if (!outcome.failure) {
        describe(VEC_LAST(group), &out);
    } else if (outcome.places.count &&
               avm_contract_origin(trial->arena, &build->contract, VEC_LAST(outcome.places),
                                   &origin) &&
               origin.teal.source) {
        buffer_printf(&out, " %s, at %s:%u", outcome.failure, origin.teal.source->path,
                      source_position(origin.teal.source, origin.teal.start).line);
    } else {
        buffer_printf(&out, " %s", outcome.failure);
    }
    return buffer_str(&out);
}

// False if the round cannot go on.
static bool try_call(Trial *trial) {
    uint64_t random = trial->random;
    AvmGroup groups[2];
    AvmOutcome outcomes[2];
    Buffer call = {.arena = trial->arena};
    for (int side = 0; side < 2; side++) {
        Build *build = &trial->builds[side];
        trial->random = random;
        groups[side] = random_group(trial, &build->contract);
        for (size_t i = 0; side == 0 && i < groups[0].count; i++) {
            buffer_add_text(&call, i ? "\n   " : "  *");
            describe(groups[0].items[i], &call);
        }
        outcomes[side] = avm_submit(trial->context, trial->arena, build->ledger, groups[side],
                                    (AvmOptions){EXTRA_BUDGET, mark_reached, build});
    }
    trial->calls++;
    bool rejected = outcomes[0].failure && outcomes[1].failure;
    if (outcomes[0].out_of_budget || outcomes[0].unsupported) {
        trial->inconclusive++;
        return rejected;
    }
    if (rejected) {
        return true;
    }
    buffer_printf(&trial->history, "%s\n", buffer_str(&call).data);
    Str reference = describe_outcome(trial, &trial->builds[0], groups[0], outcomes[0]);
    Str candidate = describe_outcome(trial, &trial->builds[1], groups[1], outcomes[1]);
    if (!str_equal(reference, candidate)) {
        trial->difference =
            str_format(trial->context->arena,
                       "the last call ends differently\n  reference:%s\n  candidate:%s",
                       reference.data, candidate.data)
                .data;
        return false;
    }
    trial->accepted++;
    for (int side = 0; side < 2; side++) {
        trial->builds[side].cost += outcomes[side].cost;
        compare_changes(trial, side, outcomes[side].mark);
    }
    uint64_t created = VEC_LAST(groups[0])->fields[AVM_TXN_CREATED_APPLICATION_ID].integer;
    for (int side = 0; created && side < 2; side++) {
        trial->application = created;
        ledger_edit(trial->builds[side].ledger, ACCOUNT_KEY(avm_application_address(
                                                    trial->arena, created)))[AVM_ACCOUNT_BALANCE]
            .integer += AMPLE_FUNDS;
    }
    if (!ledger_read(trial->builds[0].ledger,
                     (RecordKey){RECORD_APPLICATION, trial->application})) {
        trial->application = 0;
    }
    return !trial->difference;
}

static const AvmValue *submit(Trial *trial, Ledger *ledger, AvmTransaction *transaction) {
    AvmOutcome outcome = avm_submit(trial->context, trial->arena, ledger,
                                    (AvmGroup){&transaction, 1}, (AvmOptions){0});
    CONTEXT_ASSERT(trial->context, !outcome.failure);
    return transaction->fields;
}

// Funded accounts that hold two assets, and an application that approves any call.
static Ledger *prepare_ledger(Trial *trial) {
    Ledger *ledger = ledger_create(trial->arena);
    Str creator = trial->accounts[0];
    for (size_t i = 0; i < ACCOUNT_COUNT; i++) {
        ledger_edit(ledger, ACCOUNT_KEY(trial->accounts[i]))[AVM_ACCOUNT_BALANCE].integer =
            UINT64_C(1) << 50;
    }
    for (size_t i = 0; i < ASSET_COUNT; i++) {
        AvmTransaction *creation =
            avm_transaction_create(trial->arena, AVM_TYPE_ASSET_CONFIG, creator);
        creation->fields[AVM_TXN_CONFIG_ASSET_TOTAL].integer = UINT64_C(1) << 50;
        creation->fields[AVM_TXN_CONFIG_ASSET_UNIT_NAME].bytes = i ? STR("B") : STR("A");
        creation->fields[AVM_TXN_CONFIG_ASSET_FREEZE].bytes = creator;
        trial->assets[i] = submit(trial, ledger, creation)[AVM_TXN_CREATED_ASSET_ID].integer;
        for (size_t j = 1; j < ACCOUNT_COUNT; j++) {
            submit(
                trial, ledger,
                asset_transfer(trial, trial->assets[i], trial->accounts[j], trial->accounts[j], 0));
            submit(trial, ledger,
                   asset_transfer(trial, trial->assets[i], creator, trial->accounts[j],
                                  UINT64_C(1) << 45));
        }
    }
    AvmTransaction *creation =
        avm_transaction_create(trial->arena, AVM_TYPE_APPLICATION_CALL, creator);
    creation->fields[AVM_TXN_APPROVAL_PROGRAM].bytes = STR("\x0a\x81\x01");
    creation->fields[AVM_TXN_CLEAR_STATE_PROGRAM].bytes = STR("\x0a\x81\x01");
    trial->other_application =
        submit(trial, ledger, creation)[AVM_TXN_CREATED_APPLICATION_ID].integer;
    return ledger;
}

static void run_round(Trial *trial) {
    arena_reset(trial->arena);
    trial->history = (Buffer){.arena = trial->arena};
    trial->integers = trial->strings = (AvmValueList){0};
    trial->application = 0;
    for (int side = 0; side < 2; side++) {
        trial->builds[side].ledger = prepare_ledger(trial);
    }
    remember(trial, AVM_INTEGER(trial->builds[0].ledger->timestamp + below(trial, 200)));
    remember(trial, AVM_BYTES(STR("")));
    VEC_EACH (instruction, trial->builds[0].contract.approval.assembled.instructions) {
        VEC_EACH (constant, instruction->constants) {
            remember(trial, *constant);
        }
    }
    for (int i = 0; i < CALLS_PER_ROUND && try_call(trial); i++) {
    }
}

static void load_teal(Context *context, const char *path, const AvmTemplates *templates,
                      AvmContractProgram *program) {
    const Source *source = source_load(context, path, NO_SPAN);
    if (!source || !teal_parse(context, source, templates, &program->assembled) ||
        !avm_encode(context, &program->assembled, &program->bytecode)) {
        context_stop(context);
    }
}

static void load_build(Trial *trial, const char *path, Build *build) {
    Context *context = trial->context;
    const AvmTemplates templates = {.zero_by_default = true};
    Str name = str_from(path);
    Str suffix = STR("approval.teal");
    if (str_ends_with(name, STR(".json"))) {
        const AvmContract *contract = avm_contract_load(context, path, NO_SPAN, &templates);
        if (!contract) {
            context_stop(context);
        }
        build->contract = *contract;
    } else {
        build->contract = (AvmContract){.schema = {32, 32, 8, 8}};
        load_teal(context, path, &templates, &build->contract.approval);
        trial->is_signature = !str_ends_with(name, suffix);
        if (!trial->is_signature) {
            Str stem = str_slice(name, 0, name.length - suffix.length);
            load_teal(context, str_concat(context->arena, stem, STR("clear.teal")).data, &templates,
                      &build->contract.clear);
        }
    }
    build->reached = ARENA_ARRAY(context->arena, bool, build->contract.approval.bytecode.length);
}

static void report(const Trial *trial, Buffer *out) {
    if (trial->difference) {
        buffer_printf(out, "after these calls:\n%.*s%s\n", (int)trial->history.length,
                      trial->history.data, trial->difference);
    }
    JsonWriter writer = {.out = out};
    json_begin_object(&writer);
    json_write_bool(json_key(&writer, "alike"), !trial->difference);
    json_write_int(json_key(&writer, "calls"), (int64_t)trial->calls);
    json_write_int(json_key(&writer, "accepted"), (int64_t)trial->accepted);
    json_write_int(json_key(&writer, "inconclusive"), (int64_t)trial->inconclusive);
    for (int side = 0; side < 2; side++) {
        const Build *build = &trial->builds[side];
        int64_t reached = 0;
        VEC_EACH (instruction, build->contract.approval.assembled.instructions) {
            reached += build->reached[instruction->pc];
        }
        json_begin_object(json_key(&writer, side ? "candidate" : "reference"));
        json_write_int(json_key(&writer, "bytes"),
                       (int64_t)build->contract.approval.bytecode.length);
        json_write_int(json_key(&writer, "instructions"),
                       (int64_t)build->contract.approval.assembled.instructions.count);
        json_write_int(json_key(&writer, "reached"), reached);
        json_write_int(json_key(&writer, "cost"), (int64_t)build->cost);
        json_end_object(&writer);
    }
    json_end_object(&writer);
    buffer_add_byte(out, '\n');
}

static void run_trial(Context *context, void *data) {
    Trial *trial = data;
    char **arguments = trial->arguments;
    trial->arena = arena_create_child(context->arena);
    trial->random = arguments[3] ? strtoull(arguments[3], NULL, 10) : 1;
    uint64_t rounds = arguments[3] && arguments[4] ? strtoull(arguments[4], NULL, 10) : 20;
    for (int side = 0; side < 2; side++) {
        load_build(trial, arguments[1 + side], &trial->builds[side]);
    }
    for (size_t i = 0; i < ACCOUNT_COUNT; i++) {
        trial->accounts[i] =
            crypto_digest(context->arena, HASH_SHA2_256, avm_integer_bytes(context->arena, i));
    }
    for (; rounds > 0 && !trial->difference; rounds--) {
        run_round(trial);
    }
    report(trial, &context->emitted);
}

static void print_output(Context *context, void *unused) {
    VEC_EACH (diagnostic, context->diagnostics) {
        diagnostic_render(*diagnostic, false, &context->emitted);
    }
    (void)fputs(buffer_str(&context->emitted).data, stdout);
}

int main(int count, char **arguments) {
    Trial trial = {count >= 3 ? context_create() : NULL, .arguments = arguments};
    if (!trial.context) {
        (void)fputs("usage: avm_differential REFERENCE CANDIDATE [SEED] [ROUNDS]\n", stderr);
        return 2;
    }
    bool finished = context_protect(trial.context, run_trial, &trial);
    context_protect(trial.context, print_output, NULL);
    context_destroy(trial.context);
    return finished ? trial.difference != NULL : 2;
}
