// AVM programs in three forms: TEAL text, a list of instructions, and bytecode.
#pragma once

#include "algorand/avm/teal/opcodes.h"
#include "core/context.h"

typedef struct {
    bool is_bytes;
    uint64_t integer;
    Str bytes;
} AvmValue;

typedef VEC(AvmValue) AvmValueList;

#define AVM_INTEGER(value) ((AvmValue){.integer = (value)})
#define AVM_BYTES(value) ((AvmValue){.is_bytes = true, .bytes = (value)})

static inline bool avm_value_equal(AvmValue a, AvmValue b) {
    return a.is_bytes == b.is_bytes &&
           (a.is_bytes ? str_equal(a.bytes, b.bytes) : a.integer == b.integer);
}

typedef struct {
    AvmOp op;
    uint8_t immediates[3];  // the bytes and fields, in order
    AvmValueList constants; // of a push or a constant block
    VEC(uint32_t) targets;  // indices of instructions; their count means the end of the program
    uint32_t pc;            // its offset in the bytecode
    Span span;              // in the TEAL
} AvmInstruction;

typedef struct {
    unsigned version;
    VEC(AvmInstruction) instructions;
    bool salted; // asks for an address that is no public key
} AvmProgram;

typedef struct {
    // AvmValue pointers, by the whole name: "TMPL_FEE".
    Map values;
    // Gives a variable with no value 0 or no bytes, rather than an error.
    bool zero_by_default;
} AvmTemplates;

// These report located errors, and then return false. `templates` may be NULL.
bool teal_parse(Context *context, const Source *source, const AvmTemplates *templates,
                AvmProgram *program);
// Sets each instruction's pc, and appends the salt if one is wanted and needed.
bool avm_encode(Context *context, AvmProgram *program, Str *bytecode);

typedef struct {
    const char *message;
    uint32_t pc;
} AvmDecodeError;

// Checks what a node checks before it runs a program.
bool avm_decode(Arena *arena, Str bytecode, AvmProgram *program, AvmDecodeError *error);

// TEAL that assembles to the same bytes.
void teal_print(const AvmProgram *program, Buffer *out);
// Without a line feed. A target is named `label` and its index.
void teal_print_instruction(const AvmInstruction *instruction, Buffer *out);
// An integer in decimal; bytes as a quoted string if they are printable, else as 0x and hex.
void teal_print_value(AvmValue value, Buffer *out);
// The inverse.
bool teal_parse_value(Arena *arena, Str text, AvmValue *value);
