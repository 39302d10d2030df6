// Encodes instructions as bytecode, and decodes them again.
#include "algorand/avm/teal/address.h"
#include "algorand/avm/teal/teal.h"

enum {
    TWO_BYTE_PREFIX = 0xd4,
    SALT_CANDIDATES = 128, // those that take one byte
};

static void write_varuint(Buffer *out, uint64_t value) {
    for (; value >= 0x80; value >>= 7) {
        buffer_add_byte(out, (int)(value & 0x7f) | 0x80);
    }
    buffer_add_byte(out, (int)value);
}

static bool is_list(char immediate) {
    return immediate == 'L' || immediate == 'I' || immediate == 'B';
}

static bool has_varint_target(const AvmProgram *program, AvmOp op) {
    return program->version >= AVM_VARINT_BRANCH_VERSION && avm_opcodes[op].immediates[0] == 'l';
}

// Returns false if a target is out of reach.
static bool write_targets(const AvmProgram *program, size_t index, const uint32_t *pcs,
                          Buffer *out) {
    const AvmInstruction *instruction = &program->instructions.items[index];
    bool reachable = true;
    VEC_EACH (target, instruction->targets) {
        int64_t offset = (int64_t)pcs[*target] - pcs[index + 1];
        if (!has_varint_target(program, instruction->op)) {
            reachable &= offset >= INT16_MIN && offset <= INT16_MAX;
            buffer_add_byte(out, (int)((uint64_t)offset >> 8 & 0xff));
            buffer_add_byte(out, (int)(offset & 0xff));
        } else if (*target > index) {
            write_varuint(out, (uint64_t)offset * 2);
        } else {
            // Backwards, the distance counts from the instruction's start, and is zigzag-encoded.
            reachable = *target < index;
            write_varuint(out, MAX((uint64_t)(pcs[index] - pcs[*target]) * 2, 2) - 1);
        }
    }
    return reachable;
}

static bool write_instruction(const AvmProgram *program, size_t index, const uint32_t *pcs,
                              Buffer *out) {
    const AvmInstruction *instruction = &program->instructions.items[index];
    const AvmOpcode *opcode = &avm_opcodes[instruction->op];
    if (opcode->code > 0xff) {
        buffer_add_byte(out, opcode->code >> 8);
    }
    buffer_add_byte(out, opcode->code & 0xff);
    buffer_add(out,
               (Str){(const char *)instruction->immediates, strspn(opcode->immediates, "usf")});
    if (is_list(opcode->immediates[0])) {
        write_varuint(out, instruction->constants.count + instruction->targets.count);
    }
    VEC_EACH (constant, instruction->constants) {
        write_varuint(out, constant->is_bytes ? constant->bytes.length : constant->integer);
        buffer_add(out, constant->bytes);
    }
    return write_targets(program, index, pcs, out);
}

// An unreachable block of one constant changes the hash, and nothing else.
static void add_salt(Buffer *out) {
    size_t length = out->length;
    for (int salt = 0; salt < SALT_CANDIDATES &&
                       avm_address_is_on_curve(avm_program_address(out->arena, buffer_str(out)));
         salt++) {
        out->length = length;
        buffer_add_byte(out, avm_opcodes[AVM_INTCBLOCK].code);
        buffer_add_byte(out, 1);
        buffer_add_byte(out, salt);
    }
}

bool avm_encode(Context *context, AvmProgram *program, Str *bytecode) {
    size_t count = program->instructions.count;
    uint32_t *pcs = ARENA_ARRAY(context->arena, uint32_t, count + 1);
    uint32_t *next_pcs = ARENA_ARRAY(context->arena, uint32_t, count + 1);
    Buffer out = {.arena = context->arena};
    const AvmInstruction *too_far;
    // A branch's length depends on the addresses, which only grow from one round to the next.
    do {
        memcpy(pcs, next_pcs, (count + 1) * sizeof *pcs);
        too_far = NULL;
        out.length = 0;
        write_varuint(&out, program->version);
        for (size_t i = 0; i < count; i++) {
            program->instructions.items[i].pc = next_pcs[i] = (uint32_t)out.length;
            if (!write_instruction(program, i, pcs, &out)) {
                too_far = &program->instructions.items[i];
            }
        }
        next_pcs[count] = (uint32_t)out.length;
    } while (memcmp(pcs, next_pcs, (count + 1) * sizeof *pcs) != 0);

    if (too_far) {
        diagnostic_error(
            context, too_far->span,
            "a branch cannot reach this label: it is too far away, or the branch itself");
        return false;
    }
    if (program->salted) {
        add_salt(&out);
    }
    *bytecode = buffer_str(&out);
    return true;
}

typedef struct {
    Arena *arena;
    Str bytecode;
    size_t offset;
    AvmProgram *program;
    const char *problem; // the first
} Decoder;

static void refuse(Decoder *decoder, const char *problem) {
    decoder->problem = decoder->problem ? decoder->problem : problem;
}

static Str read_bytes(Decoder *decoder, uint64_t length) {
    if (length > decoder->bytecode.length - decoder->offset) {
        refuse(decoder, "the program ends inside an instruction");
        return STR("");
    }
    decoder->offset += length;
    return str_slice(decoder->bytecode, decoder->offset - length, decoder->offset);
}

static uint8_t read_byte(Decoder *decoder) {
    return (uint8_t)read_bytes(decoder, 1).data[0];
}

static uint64_t read_varuint(Decoder *decoder) {
    uint64_t value = 0;
    for (int shift = 0;; shift += 7) {
        uint64_t byte = read_byte(decoder);
        if (shift == 63 && byte > 1) {
            refuse(decoder, "an integer takes more than 64 bits");
            return 0;
        }
        value |= (byte & 0x7f) << shift;
        if (byte < 0x80) {
            return value;
        }
    }
}

// As an address, which resolve_targets turns into an index.
static uint32_t read_target(Decoder *decoder, const AvmInstruction *instruction,
                            uint64_t later_targets) {
    int64_t target;
    if (has_varint_target(decoder->program, instruction->op)) {
        uint64_t zigzag = read_varuint(decoder);
        int64_t distance = (int64_t)MIN(zigzag / 2, UINT32_MAX);
        target = zigzag % 2 ? instruction->pc - distance - 1 : (int64_t)decoder->offset + distance;
    } else {
        int high = read_byte(decoder);
        int16_t offset = (int16_t)(high << 8 | read_byte(decoder));
        target = (int64_t)(decoder->offset + 2 * later_targets) + offset;
    }
    return target < 0 ? 0 : (uint32_t)MIN(target, UINT32_MAX);
}

static void read_operands(Decoder *decoder, AvmInstruction *instruction, char sort) {
    uint64_t count = is_list(sort) ? read_varuint(decoder) : 1;
    while (count-- > 0 && !decoder->problem) {
        if (sort == 'l' || sort == 'L') {
            VEC_PUSH(decoder->arena, &instruction->targets,
                     read_target(decoder, instruction, count));
            continue;
        }
        AvmValue constant = AVM_INTEGER(read_varuint(decoder));
        if (sort == 'b' || sort == 'B') {
            constant = AVM_BYTES(read_bytes(decoder, constant.integer));
        }
        VEC_PUSH(decoder->arena, &instruction->constants, constant);
    }
}

static AvmInstruction read_instruction(Decoder *decoder) {
    AvmInstruction instruction = {.pc = (uint32_t)decoder->offset};
    unsigned code = read_byte(decoder);
    instruction.op =
        avm_op_with_code(code == TWO_BYTE_PREFIX ? code << 8 | read_byte(decoder) : code);
    if (instruction.op == AVM_OP_COUNT ||
        avm_opcodes[instruction.op].version > decoder->program->version) {
        refuse(decoder, "this version of the AVM has no such instruction");
        return instruction;
    }
    const AvmOpcode *opcode = &avm_opcodes[instruction.op];
    for (size_t i = 0; opcode->immediates[i]; i++) {
        if (!strchr("usf", opcode->immediates[i])) {
            read_operands(decoder, &instruction, opcode->immediates[i]);
            continue;
        }
        instruction.immediates[i] = read_byte(decoder);
        if (opcode->immediates[i] == 'f') {
            const AvmField *field = avm_field_with_code(opcode->fields, instruction.immediates[i]);
            if (!field || !avm_field_suits(field, instruction.op, decoder->program->version)) {
                refuse(decoder, "this instruction has no such field");
            }
        }
    }
    return instruction;
}

// Returns an instruction with a bad target, or NULL.
static const AvmInstruction *resolve_targets(Decoder *decoder) {
    size_t length = decoder->bytecode.length;
    uint32_t *ordinals = ARENA_ARRAY(decoder->arena, uint32_t, length + 1); // indices, plus one
    uint32_t count = 0;
    VEC_EACH (instruction, decoder->program->instructions) {
        ordinals[instruction->pc] = ++count;
    }
    ordinals[length] = count + 1;
    VEC_EACH (instruction, decoder->program->instructions) {
        VEC_EACH (target, instruction->targets) {
            if (*target > length || !ordinals[*target]) {
                return instruction;
            }
            *target = ordinals[*target] - 1;
        }
    }
    return NULL;
}

bool avm_decode(Arena *arena, Str bytecode, AvmProgram *program, AvmDecodeError *error) {
    Decoder decoder = {arena, bytecode, .program = program};
    uint64_t version = read_varuint(&decoder);
    *program = (AvmProgram){.version = (unsigned)version};
    *error = (AvmDecodeError){0};
    if (version < AVM_OLDEST_VERSION || version > AVM_NEWEST_VERSION) {
        error->message = str_format(arena, "the program's version is not from %d to %d",
                                    AVM_OLDEST_VERSION, AVM_NEWEST_VERSION)
                             .data;
        return false;
    }
    while (decoder.offset < bytecode.length && !decoder.problem) {
        error->pc = (uint32_t)decoder.offset;
        VEC_PUSH(arena, &program->instructions, read_instruction(&decoder));
    }
    const AvmInstruction *astray = decoder.problem ? NULL : resolve_targets(&decoder);
    if (astray) {
        error->pc = astray->pc;
        refuse(&decoder, "a branch leads to no instruction");
    }
    error->message = decoder.problem;
    return !decoder.problem;
}
