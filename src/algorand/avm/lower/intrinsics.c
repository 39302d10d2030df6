// Lowers calls to the AVM's own ops, and checks them against its table.
#include "algorand/avm/lower/lower.h"

#include <inttypes.h>

// The form of an op that takes from the stack what this one has as immediates. `order` lists its
// operands: a digit is an immediate, and `s` the next from the stack.
static const struct {
    AvmOp op;
    IrOp general;
    const char *order;
} general_forms[] = {
    {AVM_TXNA, IR_TXN_ITEM, "1"},      {AVM_GTXN, IR_GROUP_FIELD, "0"},
    {AVM_GTXNA, IR_GROUP_ITEM, "02"},  {AVM_GTXNAS, IR_GROUP_ITEM, "0s"},
    {AVM_GTXNSA, IR_GROUP_ITEM, "s1"}, {AVM_ARG, IR_ARGUMENT, "0"},
    {AVM_LOAD, IR_LOAD, "0"},          {AVM_STORE, IR_STORE, "0s"},
    {AVM_EXTRACT, IR_EXTRACT, "s01"},  {AVM_SUBSTRING, IR_SUBSTRING, "s01"},
    {AVM_REPLACE2, IR_REPLACE, "s0s"},
};

void lower_check_op(Lowerer *lowerer, AvmOp op, const char *field) {
    const AvmOpcode *info = &avm_opcodes[op];
    unsigned version = unit_version(lowerer->unit, lowerer->root);
    bool is_signature = lowerer->root->kind == AWST_LOGIC_SIGNATURE;
    if (info->version > version) {
        lower_error(lowerer, "`%s` needs AVM %u, but the target is %u", info->name, info->version,
                    version);
    }
    if (!(info->mode & (is_signature ? AVM_MODE_SIGNATURE : AVM_MODE_APPLICATION))) {
        lower_error(lowerer, "`%s` cannot be used in %s", info->name,
                    is_signature ? "a logic signature" : "a contract");
    }
    const AvmField *known = field ? avm_field_named(info->fields, str_from(field)) : NULL;
    if (field && (!known || !avm_field_suits(known, op, version))) {
        lower_error(lowerer, "`%s` has no field `%s` in AVM %u", info->name, field, version);
    }
    if (known && is_signature && (known->flags & AVM_FIELD_APPLICATION_ONLY)) {
        lower_error(lowerer, "`%s %s` cannot be used in a logic signature", info->name, field);
    }
}

static IrType letter_type(char letter) {
    return letter == 'i' ? IR_UINT : letter == 'b' ? IR_BYTES : IR_ANY;
}

static IrValue *bounded_by(IrValue *value, const AvmField *field) {
    if (field->size) {
        value->range = (IrRange){field->size, field->size};
    } else if (field->flags & AVM_FIELD_BOOLEAN) {
        value->range.high = 1;
    }
    return value;
}

// Whether reading it always succeeds, with one value for the whole run.
static bool is_fixed(const AvmField *field) {
    static const char *const others[] = {"OpcodeBudget", "FirstValidTime", "NumLogs",
                                         "LastLog",      "CreatedAssetID", "CreatedApplicationID"};
    for (size_t index = 0; index < COUNT_OF(others); index++) {
        if (strcmp(field->name, others[index]) == 0) {
            return false;
        }
    }
    return true;
}

IrValue *emit_environment(Lowerer *lowerer, AvmOp op, const char *name) {
    lower_check_op(lowerer, op, name);
    const AvmField *field = avm_field_named(avm_opcodes[op].fields, str_from(name));
    if (is_fixed(field)) {
        Str text = str_format(lowerer->arena, "%s %s", avm_opcodes[op].name, name);
        return bounded_by(ir_named(lowerer->ir, IR_ENVIRONMENT, letter_type(field->type), text),
                          field);
    }
    IrInstruction *read = emit_instruction(lowerer, IR_OTHER, (IrValues){0});
    read->name = avm_opcodes[op].name;
    read->immediates = name;
    return ir_add_result(lowerer->ir, read, letter_type(field->type));
}

IrValue *emit_field(Lowerer *lowerer, IrOp op, const char *name, IrValues operands) {
    const AvmField *field = avm_field_named(AVM_FIELDS_TXN, str_from(name));
    IrInstruction *read = emit_instruction(lowerer, op, operands);
    read->immediates = name_from(lowerer->context, name)->text;
    return bounded_by(ir_add_result(lowerer->ir, read, letter_type(field->type)), field);
}

IrValue *emit_group_reference(Lowerer *lowerer, IrValue *index, TxnType type) {
    if (type != TXN_TYPE_ANY) {
        IrValue *actual =
            emit_field(lowerer, IR_GROUP_FIELD, "TypeEnum", IR_VALUES(lowerer->arena, index));
        emit_assert(
            lowerer, EMIT(lowerer, IR_EQ, actual, number(lowerer, type)),
            str_format(lowerer->arena, "transaction type is %s", avm_type_names[type]).data);
    }
    return index;
}

// TEAL lets the name of an op on a field stand for that of the op on an array.
static AvmOp find_op(Lowerer *lowerer, const AwstIntrinsicCall *call) {
    AvmOp op = avm_op_named(str_from(call->op_code));
    if (op != AVM_OP_COUNT && avm_opcodes[op].fields == AVM_FIELDS_TXN &&
        call->immediates.count == strlen(avm_opcodes[op].immediates) + 1) {
        op = avm_op_named(str_format(lowerer->arena, "%sa", call->op_code));
    }
    static const char moves[] = " dup dup2 dupn dig bury cover uncover swap pop popn proto retsub "
                                "frame_dig frame_bury intc bytec ";
    if (op == AVM_OP_COUNT ||
        strspn(avm_opcodes[op].immediates, "uf") != strlen(avm_opcodes[op].immediates) ||
        strstr(moves,
               str_format(lowerer->arena, " %.*s ", (int)strcspn(call->op_code, "_"), call->op_code)
                   .data) ||
        strstr(call->op_code, "frame_")) {
        lower_error(lowerer, "`%s` is no op that a program can call", call->op_code);
    }
    return op;
}

// Checks the immediates, and gives the field among them, if there is one.
static const char *check_immediates(Lowerer *lowerer, AvmOp op, AwstImmediateList immediates) {
    const char *kinds = avm_opcodes[op].immediates;
    const char *field = NULL;
    bool fit = immediates.count == strlen(kinds);
    for (size_t index = 0; fit && index < immediates.count; index++) {
        AwstImmediate immediate = immediates.items[index];
        field = immediate.name ? immediate.name : field;
        fit = kinds[index] == 'f'
                  ? immediate.name != NULL
                  : !immediate.name && (uint64_t)immediate.number <= AVM_MAX_IMMEDIATE;
    }
    if (!fit) {
        lower_error(lowerer, "these are not the immediates that `%s` takes", avm_opcodes[op].name);
    }
    lower_check_op(lowerer, op, field);
    return field;
}

static IrInstruction *emit_general(Lowerer *lowerer, AvmOp op, AwstImmediateList immediates,
                                   IrValues stack) {
    if (op == AVM_EXTRACT && immediates.items[1].number == 0) {
        return EMIT_EFFECT(lowerer, IR_SUFFIX, stack.items[0],
                           number(lowerer, (uint64_t)immediates.items[0].number));
    }
    for (size_t form = 0; form < COUNT_OF(general_forms); form++) {
        if (general_forms[form].op != op) {
            continue;
        }
        IrValues operands = {0};
        size_t next = 0;
        for (const char *source = general_forms[form].order; *source; source++) {
            VEC_PUSH(lowerer->arena, &operands,
                     *source == 's'
                         ? stack.items[next++]
                         : number(lowerer, (uint64_t)immediates.items[*source - '0'].number));
        }
        return emit_instruction(lowerer, general_forms[form].general, operands);
    }
    IrInstruction *instruction =
        emit_instruction(lowerer, ir_op_named(avm_opcodes[op].name), stack);
    instruction->name = avm_opcodes[op].name;
    return instruction;
}

static const char *immediates_text(Lowerer *lowerer, AwstImmediateList immediates) {
    StrList words = {0};
    VEC_EACH (immediate, immediates) {
        VEC_PUSH(lowerer->arena, &words,
                 immediate->name ? str_from(immediate->name)
                                 : str_format(lowerer->arena, "%" PRId64, immediate->number));
    }
    return words.count ? str_join(lowerer->arena, words, STR(" ")).data : NULL;
}

static IrValues add_results(Lowerer *lowerer, IrInstruction *instruction, AvmOp op,
                            const char *field, const WType *type) {
    const AvmOpcode *info = &avm_opcodes[op];
    WTypeList leaves = type_leaves(lowerer, type);
    if (leaves.count && leaves.count != strlen(info->gives)) {
        lower_error(lowerer, "`%s` does not give `%s`", info->name, type->name);
    }
    for (size_t index = 0; info->gives[index]; index++) {
        IrType given = letter_type(info->gives[index]);
        ir_add_result(lowerer->ir, instruction,
                      given || !leaves.count ? given : leaf_type(leaves.items[index]));
    }
    if (field && info->fields == AVM_FIELDS_TXN && instruction->results.count) {
        const AvmField *known = avm_field_named(info->fields, str_from(field));
        instruction->results.items[0]->type = letter_type(known->type);
        bounded_by(instruction->results.items[0], known);
    }
    if (instruction->results.count == 2 && (strstr(info->name, "_get") || op == AVM_BOX_LEN)) {
        instruction->results.items[1]->range.high = 1;
    }
    return ir_values(lowerer->arena, instruction->results.items, leaves.count);
}

// A slot that is worked out at run time is taken to be one of those reserved, if there are any.
static void note_slot(Lowerer *lowerer, const IrValue *slot) {
    AwstIntList reserved = unit_reserved_slots(lowerer->root);
    VEC_EACH (number, reserved) {
        if (!ir_is_number(slot) || slot->number == (uint64_t)*number) {
            return;
        }
    }
    lowerer->unreserved_slot = lowerer->span;
}

IrValues lower_intrinsic(Lowerer *lowerer, const AwstExpr *expr) {
    const AwstIntrinsicCall *call = &expr->intrinsic_call;
    AvmOp op = find_op(lowerer, call);
    const char *field = check_immediates(lowerer, op, call->immediates);
    IrValues stack = {0};
    VEC_EACH (argument, call->stack_args) {
        VEC_PUSH(lowerer->arena, &stack, lower_value(lowerer, *argument));
    }
    if (stack.count != strlen(avm_opcodes[op].takes)) {
        lower_error(lowerer, "`%s` takes %zu values, found %zu", call->op_code,
                    strlen(avm_opcodes[op].takes), stack.count);
    }
    if (op == AVM_TXN || op == AVM_GLOBAL) {
        return IR_VALUES(lowerer->arena, emit_environment(lowerer, op, field));
    }
    if (op == AVM_RETURN || op == AVM_ERR) {
        block_end(lowerer, op == AVM_ERR ? IR_FAIL : IR_EXIT, stack);
        return local_get(lowerer, local_fresh_name(lowerer), 0, expr->wtype);
    }
    IrInstruction *instruction = emit_general(lowerer, op, call->immediates, stack);
    instruction->immediates = instruction->op == IR_OTHER
                                  ? immediates_text(lowerer, call->immediates)
                              : field ? name_from(lowerer->context, field)->text
                                      : NULL;
    if (instruction->op == IR_LOAD || instruction->op == IR_STORE) {
        note_slot(lowerer, instruction->arguments.items[0]);
    }
    if (op == AVM_ITXN_SUBMIT) {
        inner_note_submission(lowerer);
    }
    return add_results(lowerer, instruction, op, field, expr->wtype);
}
