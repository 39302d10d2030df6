// Describes what a scenario's step did.
#include "algorand/avm/client/scenario.h"
#include "algorand/avm/teal/address.h"

#include <inttypes.h>

enum {
    TRACED_STACK_VALUES = 4
};

static void show_account(Scenario *scenario, Str address) {
    const char *name = map_get_str(&scenario->account_names, address);
    buffer_add_text(scenario->out, name ? name : avm_address_format(scenario->arena, address).data);
}

static void show_value(Scenario *scenario, const AvmValue *value) {
    if (!value) {
        buffer_add_text(scenario->out, "nothing");
    } else if (value->is_bytes && map_get_str(&scenario->account_names, value->bytes)) {
        show_account(scenario, value->bytes);
    } else {
        teal_print_value(*value, scenario->out);
    }
}

static void show_inner(Scenario *scenario, const AvmTransaction *transaction, int depth) {
    Buffer *out = scenario->out;
    buffer_printf(out, "%*ssent %s", 2 * depth, "",
                  avm_type_names[transaction->fields[AVM_TXN_TYPE_ENUM].integer]);
    for (unsigned code = AVM_TXN_RECEIVER; code < AVM_TXN_FIELD_COUNT; code++) {
        const AvmField *field = avm_field_with_code(AVM_FIELDS_TXN, code);
        bool is_bulk = code == AVM_TXN_APPROVAL_PROGRAM || code == AVM_TXN_CLEAR_STATE_PROGRAM;
        if (field->set_version && !is_bulk && code != AVM_TXN_TYPE_ENUM &&
            !avm_value_equal(transaction->fields[code], avm_field_zero(field))) {
            buffer_printf(out, " %s=", field->name);
            show_value(scenario, &transaction->fields[code]);
        }
    }
    buffer_add_byte(out, '\n');
    VEC_EACH (inner, transaction->inner) {
        show_inner(scenario, *inner, depth + 1);
    }
}

// The first value of these records is the one that users follow.
static void show_change(Scenario *scenario, Change change) {
    Buffer *out = scenario->out;
    RecordKey key = change.record->key;
    const AvmValue *after = change.record->values;
    bool unchanged =
        change.before && after ? avm_value_equal(*change.before, *after) : change.before == after;
    if (unchanged ||
        (key.kind != RECORD_STATE && key.kind != RECORD_BOX && key.kind != RECORD_HOLDING)) {
        return;
    }
    if (key.kind == RECORD_HOLDING) {
        buffer_printf(out, "  asset %" PRIu64, key.id);
    } else {
        buffer_add_text(out, key.kind == RECORD_BOX ? "  box "
                             : key.address.length   ? "  local "
                                                    : "  global ");
        show_value(scenario, &AVM_BYTES(key.name));
    }
    if (key.address.length) {
        buffer_add_text(out, " of ");
        show_account(scenario, key.address);
    }
    if (key.kind != RECORD_HOLDING && key.id != scenario->application) {
        buffer_printf(out, " in application %" PRIu64, key.id);
    }
    buffer_add_text(out, ": ");
    show_value(scenario, change.before);
    buffer_add_text(out, " -> ");
    show_value(scenario, after);
    buffer_add_byte(out, '\n');
}

void scenario_show_effects(Scenario *scenario, const AvmTransaction *transaction, bool has_result,
                           size_t mark) {
    AvmValueList logs = transaction->arrays[AVM_TXN_LOGS];
    for (size_t i = 0; i + has_result < logs.count; i++) {
        buffer_add_text(scenario->out, "  logged ");
        show_value(scenario, &logs.items[i]);
        buffer_add_byte(scenario->out, '\n');
    }
    if (transaction->clear_failure) {
        buffer_printf(scenario->out, "  the clear-state program failed: %s\n",
                      transaction->clear_failure);
    }
    VEC_EACH (inner, transaction->inner) {
        show_inner(scenario, *inner, 1);
    }
    Map shown = {0};
    for (size_t i = mark; i < scenario->ledger->journal.count; i++) {
        Change change = scenario->ledger->journal.items[i];
        if (!map_get(&shown, change.record)) {
            map_put(scenario->arena, &shown, change.record, change.record);
            show_change(scenario, change);
        }
    }
}

void scenario_show_instruction(void *data, AvmPlace place, const AvmInstruction *instruction,
                               AvmValueList stack, int depth) {
    enum {
        STACK_COLUMN = 40
    };
    Scenario *scenario = data;
    Buffer *out = scenario->out;
    size_t start = out->length;
    buffer_printf(out, "%*s%6u  ", 2 * depth, "", place.pc);
    teal_print_instruction(instruction, out);
    buffer_add_repeated(out, ' ', STACK_COLUMN - MIN(out->length - start, STACK_COLUMN - 1));
    size_t first = stack.count - MIN(stack.count, TRACED_STACK_VALUES);
    buffer_add_text(out, first ? "[..." : "[");
    for (size_t i = first; i < stack.count; i++) {
        buffer_add_text(out, i ? ", " : "");
        show_value(scenario, &stack.items[i]);
    }
    buffer_add_text(out, "]\n");
}
