// The IR as text, for people to read.
#include "algorand/avm/ir/ir.h"

#include <inttypes.h>

// Text that every assembler reads back as it is, and in which no tool finds a template variable
// or a comment.
static bool is_plain_text(Str bytes) {
    for (size_t index = 0; index < bytes.length; index++) {
        char byte = bytes.data[index];
        if (byte < ' ' || byte > '~' || strchr("\"\\/;", byte)) {
            return false;
        }
    }
    return str_find(bytes, STR("TMPL_")) < 0;
}

void ir_print_literal(const IrValue *value, Buffer *out) {
    if (value->kind != IR_CONSTANT) {
        buffer_add(out, value->bytes);
    } else if (value->type == IR_UINT) {
        buffer_printf(out, "%" PRIu64, value->number);
    } else if (is_plain_text(value->bytes)) {
        buffer_printf(out, "\"%.*s\"", STR_ARG(value->bytes));
    } else {
        buffer_add_text(out, "0x");
        buffer_add_hex(out, value->bytes);
    }
}

// Numbers values in the order of printing, so that the text does not depend on earlier passes.
static void print_values(Buffer *out, Map *numbers, IrValues values) {
    VEC_EACH (value, values) {
        buffer_add_text(out, value == values.items ? "" : ", ");
        if (ir_is_free(*value)) {
            ir_print_literal(*value, out);
            continue;
        }
        void **slot = map_slot(out->arena, numbers, *value);
        if (!*slot) {
            *slot = (void *)str_format(out->arena, "%%%zu", numbers->entries.count).data;
        }
        buffer_add_text(out, *slot);
    }
}

static void print_operands(Buffer *out, Map *numbers, const IrInstruction *instruction) {
    buffer_add_text(out, "(");
    print_values(out, numbers, instruction->arguments);
    buffer_add_text(out, ")");
}

static void print_block(Buffer *out, Map *numbers, const IrBlock *block) {
    static const char *const endings[] = {"open",   "jump",   "branch", "match",
                                          "switch", "return", "exit",   "fail"};
    buffer_printf(out, "  block%u(", block->index);
    print_values(out, numbers, block->parameters);
    buffer_add_text(out, "):\n");
    VEC_EACH (slot, block->instructions) {
        const IrInstruction *instruction = *slot;
        buffer_add_text(out, "    ");
        print_values(out, numbers, instruction->results);
        buffer_printf(out, "%s%s%s%s", instruction->results.count ? " = " : "",
                      instruction->callee ? instruction->callee->name : instruction->name,
                      instruction->immediates ? " " : "",
                      instruction->immediates ? instruction->immediates : "");
        print_operands(out, numbers, instruction);
        buffer_add_text(out, "\n");
    }
    buffer_printf(out, "    %s", endings[block->ending]);
    print_operands(out, numbers, &block->last);
    VEC_EACH (edge, block->edges) {
        buffer_printf(out, " block%u(", (*edge)->to->index);
        print_values(out, numbers, (*edge)->arguments);
        buffer_add_text(out, ")");
    }
    buffer_add_text(out, "\n");
}

void ir_print(const IrProgram *program, Buffer *out) {
    for (size_t index = program->functions.count; index-- > 0;) {
        const IrFunction *function = program->functions.items[index];
        Map numbers = {0};
        buffer_printf(out, "function %s:\n", function->name);
        VEC_EACH (block, function->blocks) {
            print_block(out, &numbers, *block);
        }
    }
}
