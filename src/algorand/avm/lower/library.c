// Routines that the back end supplies. A program gets one copy of each that it calls.
#include "algorand/avm/lower/lower.h"

#define SLOT_COUNT 256
// What `ensure_budget` itself may use after its last look at the budget.
#define BUDGET_MARGIN 10

static const WType *letter_type(char letter) {
    return letter == 'b' ? &wtype_bytes : &wtype_uint64;
}

IrValue *emit_routine(Lowerer *l, const char *name, const char *signature, RoutineBody *body,
                      const WType *type, IrValues arguments) {
    const char *result = strchr(signature, ':') + 1;
    IrFunction *function = map_get_str(&l->library, str_from(name));
    if (!function) {
        function = ir_function(l->ir, name, l->span);
        map_put_str(l->arena, &l->library, str_from(name), function);
        Frame frame = {0};
        frame_begin(l, &frame, function);
        for (const char *letter = signature; *letter != ':'; letter++) {
            ir_add_parameter(l->ir, frame.block, leaf_type(letter_type(*letter)));
        }
        IrValue *value = body(l, frame.block->parameters.items, type);
        block_end(l, IR_RETURN, ir_values(l->arena, &value, value != NULL));
        frame_end(l);
    }
    const WType *leaf = letter_type(*result);
    IrValues results = emit_call(l, function, arguments, (WTypeList){&leaf, *result != 0, 1});
    return results.count ? results.items[0] : NULL;
}

static void set_field(Lowerer *l, const char *field, IrValue *value) {
    EMIT_EFFECT(l, IR_INNER_SET, value)->immediates = field;
}

// Each call to an application adds to the budget, so this creates and deletes empty ones. The
// second parameter says who pays: the group (0), the application (1), or either.
static IrValue *ensure_budget_body(Lowerer *l, IrValue **parameters, const WType *type) {
    IrValue *wanted = emit_plus(l, parameters[0], BUDGET_MARGIN);
    IrBlock *test = block_new_open(l);
    block_continue(l, test);
    IrBlock *done =
        block_if(l, EMIT(l, IR_GT, wanted, emit_environment(l, AVM_GLOBAL, "OpcodeBudget")));
    IrValue *approve = ir_bytes(l->ir, STR("\x06\x81\x01")); // version 6: pushint 1
    emit_instruction(l, IR_INNER_BEGIN, (IrValues){0});
    set_field(l, "TypeEnum", number(l, TXN_TYPE_APPL));
    set_field(l, "OnCompletion", number(l, AWST_DELETE_APPLICATION));
    set_field(l, "ApprovalProgram", approve);
    set_field(l, "ClearStateProgram", approve);
    IrBlock *submit = block_if(l, EMIT(l, IR_LT, parameters[1], number(l, 2)));
    IrValue *fee = emit_environment(l, AVM_GLOBAL, "MinTxnFee");
    set_field(l, "Fee", EMIT(l, IR_SELECT, number(l, 0), fee, parameters[1]));
    block_continue(l, submit);
    emit_instruction(l, IR_INNER_SUBMIT, (IrValues){0});
    block_jump(l, test);
    block_enter(l, done);
    return NULL;
}

// The parameters are the needle and the haystack.
static IrValue *is_substring_body(Lowerer *l, IrValue **parameters, const WType *type) {
    IrValue *size = EMIT(l, IR_LENGTH, parameters[0]);
    IrValue *limit = emit_plus(l, EMIT(l, IR_LENGTH, parameters[1]), 1);
    CountedLoop loop = loop_begin(l, size, limit, number(l, 1));
    IrValue *start = EMIT(l, IR_SUBTRACT, loop.index, size);
    IrValue *window = EMIT(l, IR_SUBSTRING, parameters[1], start, loop.index);
    IrBlock *next = block_if(l, EMIT(l, IR_EQ, window, parameters[0]));
    block_end(l, IR_RETURN, IR_VALUES(l->arena, number(l, 1)));
    block_enter(l, next);
    loop_end(l, loop);
    return number(l, 0);
}

IrValues lower_library_call(Lowerer *l, const AwstExpr *expr) {
    bool is_budget = expr->puya_lib_call.func == AWST_ENSURE_BUDGET;
    const char *second = is_budget ? "fee_source" : "sequence";
    AwstList given = expr->puya_lib_call.args;
    if (given.count != 2) {
        lower_error(l, "expected 2 arguments, found %zu", given.count);
    }
    const char *first_name = given.items[0]->call_arg.name;
    bool is_swapped = first_name && strcmp(first_name, second) == 0;
    IrValue *values[2];
    values[is_swapped] = lower_value(l, given.items[0]->call_arg.value);
    values[!is_swapped] = lower_value(l, given.items[1]->call_arg.value);
    IrValues arguments = ir_values(l->arena, values, 2);
    if (!is_budget) {
        return IR_VALUES(
            l->arena, emit_routine(l, "is_substring", "bb:i", is_substring_body, NULL, arguments));
    }
    emit_routine(l, "ensure_budget", "ii:", ensure_budget_body, NULL, arguments);
    inner_note_submission(l);
    return (IrValues){0};
}

// The first free slot counts how many of the others have been handed out. None is ever returned.
static IrValue *new_slot_body(Lowerer *l, IrValue **parameters, const WType *type) {
    bool is_reserved[SLOT_COUNT] = {0};
    AwstIntList reserved = l->root->kind == AWST_CONTRACT
                               ? l->root->contract.reserved_scratch_space
                               : l->root->logic_signature.reserved_scratch_space;
    VEC_EACH (slot, reserved) {
        is_reserved[(uint64_t)*slot % SLOT_COUNT] = true;
    }
    Buffer free_slots = {.arena = l->arena};
    for (int slot = 0; slot < SLOT_COUNT; slot++) {
        if (!is_reserved[slot]) {
            buffer_add_byte(&free_slots, slot);
        }
    }
    if (free_slots.length < 2) {
        lower_error(l, "reference arrays need scratch slots, but too many are reserved");
    }
    uint8_t first = (uint8_t)free_slots.data[0];
    IrValue *counter = number(l, first);
    IrValue *taken =
        emit_plus(l, ir_add_result(l->ir, EMIT_EFFECT(l, IR_LOAD, counter), IR_UINT), 1);
    EMIT_EFFECT(l, IR_STORE, counter, taken);
    if (first + free_slots.length == SLOT_COUNT) {
        return emit_plus(l, taken, first);
    }
    IrValue *table = ir_bytes(l->ir, buffer_str(&free_slots));
    return failing_with(EMIT(l, IR_GET_BYTE, table, taken), "no available slots");
}

IrValue *library_new_slot(Lowerer *l) {
    return emit_routine(l, "new slot", ":i", new_slot_body, NULL, (IrValues){0});
}
