// Instructions as TEAL text.
#include "algorand/avm/teal/teal.h"

#include <inttypes.h>

static bool is_plain_text(Str bytes) {
    for (size_t i = 0; i < bytes.length; i++) {
        if (bytes.data[i] < ' ' || bytes.data[i] > '~' || bytes.data[i] == '"' ||
            bytes.data[i] == '\\') {
            return false;
        }
    }
    return bytes.length > 0;
}

void teal_print_value(AvmValue value, Buffer *out) {
    if (!value.is_bytes) {
        buffer_printf(out, "%" PRIu64, value.integer);
    } else if (is_plain_text(value.bytes)) {
        buffer_printf(out, "\"%.*s\"", STR_ARG(value.bytes));
    } else {
        buffer_add_text(out, "0x");
        buffer_add_hex(out, value.bytes);
    }
}

void teal_print_instruction(const AvmInstruction *instruction, Buffer *out) {
    const AvmOpcode *opcode = &avm_opcodes[instruction->op];
    buffer_add_text(out, opcode->name);
    for (size_t i = 0; i < strspn(opcode->immediates, "usf"); i++) {
        uint8_t byte = instruction->immediates[i];
        if (opcode->immediates[i] == 'f') {
            buffer_printf(out, " %s", avm_field_with_code(opcode->fields, byte)->name);
        } else {
            buffer_printf(out, " %d", opcode->immediates[i] == 's' ? (int8_t)byte : byte);
        }
    }
    VEC_EACH (constant, instruction->constants) {
        buffer_add_byte(out, ' ');
        teal_print_value(*constant, out);
    }
    VEC_EACH (target, instruction->targets) {
        buffer_printf(out, " label%u", *target);
    }
}

void teal_print(const AvmProgram *program, Buffer *out) {
    size_t count = program->instructions.count;
    bool *is_target = ARENA_ARRAY(out->arena, bool, count + 1);
    VEC_EACH (instruction, program->instructions) {
        VEC_EACH (target, instruction->targets) {
            is_target[*target] = true;
        }
    }
    buffer_printf(out, "#pragma version %u\n#pragma autosalt %s\n", program->version,
                  program->salted ? "true" : "false");
    for (size_t i = 0; i <= count; i++) {
        if (is_target[i]) {
            buffer_printf(out, "label%zu:\n", i);
        }
        if (i < count) {
            buffer_add_text(out, "    ");
            teal_print_instruction(&program->instructions.items[i], out);
            buffer_add_byte(out, '\n');
        }
    }
}
