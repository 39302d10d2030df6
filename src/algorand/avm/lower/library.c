// Routines that the back end supplies. A program gets one copy of each that it calls.
#include "algorand/avm/lower/lower.h"

#define SLOT_COUNT 256
// What `ensure_budget` itself may use after its last look at the budget.
#define BUDGET_MARGIN 10

static const WType *letter_type(char letter) {
    return letter == 'b' ? &wtype_bytes : &wtype_uint64;
}

IrValue *emit_routine(Lowerer *lowerer, const char *name, const char *signature, RoutineBody *body,
                      const WType *type, IrValues arguments) {
    const char *result = strchr(signature, ':') + 1;
    IrFunction *function = map_get_str(&lowerer->library, str_from(name));
    if (!function) {
        function = ir_function(lowerer->ir, name, lowerer->span);
        map_put_str(lowerer->arena, &lowerer->library, str_from(name), function);
        Frame frame = {0};
        frame_begin(lowerer, &frame, function);
        for (const char *letter = signature; *letter != ':'; letter++) {
            ir_add_parameter(lowerer->ir, frame.block, leaf_type(letter_type(*letter)));
        }
        IrValue *value = body(lowerer, frame.block->parameters.items, type);
        block_end(lowerer, IR_RETURN, ir_values(lowerer->arena, &value, value != NULL));
        frame_end(lowerer);
    }
    const WType *leaf = letter_type(*result);
    IrValues results = emit_call(lowerer, function, arguments, (WTypeList){&leaf, *result != 0, 1});
    return results.count ? results.items[0] : NULL;
}

static void set_field(Lowerer *lowerer, const char *field, IrValue *value) {
    EMIT_EFFECT(lowerer, IR_INNER_SET, value)->immediates = field;
}

// Each call to an application adds to the budget, so this creates and deletes empty ones. The
// second parameter says who pays: the group (0), the application (1), or either.
static IrValue *ensure_budget_body(Lowerer *lowerer, IrValue **parameters, const WType *type) {
    IrValue *wanted = emit_plus(lowerer, parameters[0], BUDGET_MARGIN);
    IrBlock *test = block_new_open(lowerer);
    block_continue(lowerer, test);
    IrBlock *done = block_if(lowerer, EMIT(lowerer, IR_GT, wanted,
                                           emit_environment(lowerer, AVM_GLOBAL, "OpcodeBudget")));
    IrValue *approve = ir_bytes(lowerer->ir, STR("\x06\x81\x01")); // version 6: pushint 1
    emit_instruction(lowerer, IR_INNER_BEGIN, (IrValues){0});
    set_field(lowerer, "TypeEnum", number(lowerer, TXN_TYPE_APPL));
    set_field(lowerer, "OnCompletion", number(lowerer, AWST_DELETE_APPLICATION));
    set_field(lowerer, "ApprovalProgram", approve);
    set_field(lowerer, "ClearStateProgram", approve);
    IrBlock *submit = block_if(lowerer, EMIT(lowerer, IR_LT, parameters[1], number(lowerer, 2)));
    IrValue *fee = emit_environment(lowerer, AVM_GLOBAL, "MinTxnFee");
    set_field(lowerer, "Fee", EMIT(lowerer, IR_SELECT, number(lowerer, 0), fee, parameters[1]));
    block_continue(lowerer, submit);
    emit_instruction(lowerer, IR_INNER_SUBMIT, (IrValues){0});
    block_jump(lowerer, test);
    block_enter(lowerer, done);
    return NULL;
}

// The parameters are the needle and the haystack.
static IrValue *is_substring_body(Lowerer *lowerer, IrValue **parameters, const WType *type) {
    IrValue *size = EMIT(lowerer, IR_LENGTH, parameters[0]);
    IrValue *limit = emit_plus(lowerer, EMIT(lowerer, IR_LENGTH, parameters[1]), 1);
    CountedLoop loop = loop_begin(lowerer, size, limit, number(lowerer, 1));
    IrValue *start = EMIT(lowerer, IR_SUBTRACT, loop.index, size);
    IrValue *window = EMIT(lowerer, IR_SUBSTRING, parameters[1], start, loop.index);
    IrBlock *next = block_if(lowerer, EMIT(lowerer, IR_EQ, window, parameters[0]));
    block_end(lowerer, IR_RETURN, IR_VALUES(lowerer->arena, number(lowerer, 1)));
    block_enter(lowerer, next);
    loop_end(lowerer, loop);
    return number(lowerer, 0);
}

IrValues lower_library_call(Lowerer *lowerer, const AwstExpr *expr) {
    bool is_budget = expr->puya_lib_call.func == AWST_ENSURE_BUDGET;
    const char *second = is_budget ? "fee_source" : "sequence";
    AwstList given = expr->puya_lib_call.args;
    if (given.count != 2) {
        lower_error(lowerer, "expected 2 arguments, found %zu", given.count);
    }
    const char *first_name = given.items[0]->call_arg.name;
    bool is_swapped = first_name && strcmp(first_name, second) == 0;
    IrValue *values[2];
    values[is_swapped] = lower_value(lowerer, given.items[0]->call_arg.value);
    values[!is_swapped] = lower_value(lowerer, given.items[1]->call_arg.value);
    IrValues arguments = ir_values(lowerer->arena, values, 2);
    if (!is_budget) {
        return IR_VALUES(lowerer->arena, emit_routine(lowerer, "is_substring", "bb:i",
                                                      is_substring_body, NULL, arguments));
    }
    emit_routine(lowerer, "ensure_budget", "ii:", ensure_budget_body, NULL, arguments);
    inner_note_submission(lowerer);
    return (IrValues){0};
}

// The first free slot counts how many of the others have been handed out. None is ever returned.
static IrValue *new_slot_body(Lowerer *lowerer, IrValue **parameters, const WType *type) {
    bool is_reserved[SLOT_COUNT] = {0};
    AwstIntList reserved = unit_reserved_slots(lowerer->root);
    VEC_EACH (slot, reserved) {
        is_reserved[(uint64_t)*slot % SLOT_COUNT] = true;
    }
    Buffer free_slots = {.arena = lowerer->arena};
    for (int slot = 0; slot < SLOT_COUNT; slot++) {
        if (!is_reserved[slot]) {
            buffer_add_byte(&free_slots, slot);
        }
    }
    if (free_slots.length < 2) {
        lower_error(lowerer, "reference arrays need scratch slots, but too many are reserved");
    }
    uint8_t first = (uint8_t)free_slots.data[0];
    IrValue *counter = number(lowerer, first);
    IrValue *taken = emit_plus(
        lowerer, ir_add_result(lowerer->ir, EMIT_EFFECT(lowerer, IR_LOAD, counter), IR_UINT), 1);
    EMIT_EFFECT(lowerer, IR_STORE, counter, taken);
    if (first + free_slots.length == SLOT_COUNT) {
        return emit_plus(lowerer, taken, first);
    }
    IrValue *table = ir_bytes(lowerer->ir, buffer_str(&free_slots));
    return failing_with(EMIT(lowerer, IR_GET_BYTE, table, taken), "no available slots");
}

IrValue *library_new_slot(Lowerer *lowerer) {
    lowerer->allocates_slots = true;
    return emit_routine(lowerer, "new slot", ":i", new_slot_body, NULL, (IrValues){0});
}
