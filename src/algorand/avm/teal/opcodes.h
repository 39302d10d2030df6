// What each AVM instruction takes, gives and costs, and the fields that instructions name.
#pragma once

#include "core/str.h"

enum {
    AVM_OLDEST_VERSION = 4, // the first with loops and subroutines
    AVM_NEWEST_VERSION = 13,
    AVM_VARINT_BRANCH_VERSION = 13,
    AVM_MAX_BYTES = 4096, // of one value
};

typedef enum {
#define OPCODE(constant, ...) AVM_##constant,
#include "algorand/avm/teal/opcodes.def"
#undef OPCODE
    AVM_OP_COUNT,
} AvmOp;

typedef enum {
    AVM_MODE_SIGNATURE = 1,
    AVM_MODE_APPLICATION = 2,
    AVM_MODE_ANY = 3,
} AvmMode;

typedef enum {
    AVM_FIELDS_NONE,
    AVM_FIELDS_TXN,
    AVM_FIELDS_GLOBAL,
    AVM_FIELDS_HOLDING,
    AVM_FIELDS_ASSET,
    AVM_FIELDS_APP,
    AVM_FIELDS_ACCOUNT,
    AVM_FIELDS_VOTER,
    AVM_FIELDS_BLOCK,
    AVM_FIELDS_CURVE,
    AVM_FIELDS_GROUP,
    AVM_FIELDS_BASE64,
    AVM_FIELDS_JSON,
    AVM_FIELDS_VRF,
    AVM_FIELDS_MIMC,
    AVM_FIELDS_POSEIDON,
} AvmFieldGroup;

typedef struct {
    const char *name;
    uint16_t code; // of two bytes if above 0xff
    uint8_t version;
    AvmMode mode;
    // One letter for each value, the deepest first: i integer, b bytes, a any. Instructions that
    // move the stack by an immediate, or call, do more than these say.
    const char *takes;
    const char *gives;
    // One letter each: u byte, s signed byte, f field, l label, i integer, b bytes. L, I and B are
    // lists.
    const char *immediates;
    AvmFieldGroup fields;
    uint16_t cost; // 0 where avm_cost must work it out
} AvmOpcode;

extern const AvmOpcode avm_opcodes[AVM_OP_COUNT];

// Both give AVM_OP_COUNT where there is none.
AvmOp avm_op_named(Str name);
AvmOp avm_op_with_code(unsigned code);

// `field` is the instruction's field, and `top_length` the length of the bytes on top of the stack
// (for json_ref, of its object).
uint64_t avm_cost(AvmOp op, unsigned field, size_t top_length);

// The code of each field: AVM_TXN_SENDER, AVM_GLOBAL_ROUND.
enum {
#define FIELD(group, constant, name, code, ...) AVM_##group##_##constant = code,
#include "algorand/avm/teal/fields.def"
#undef FIELD
    AVM_TXN_FIELD_COUNT = AVM_TXN_REJECT_VERSION + 1,
};

enum {
    AVM_FIELD_ARRAY = 1,
    AVM_FIELD_BOOLEAN = 2,
    AVM_FIELD_ADDRESS = 4,
    AVM_FIELD_APPLICATION_ONLY = 8,
};

typedef struct {
    AvmFieldGroup group;
    const char *name;
    uint8_t code;
    uint8_t version;
    uint8_t set_version; // 0 if no program may set it
    char type;           // as in AvmOpcode.gives
    uint8_t size;        // of bytes whose length is fixed, else 0
    uint8_t flags;
} AvmField;

// Both give NULL where there is none.
const AvmField *avm_field_named(AvmFieldGroup group, Str name);
const AvmField *avm_field_with_code(AvmFieldGroup group, unsigned code);
// Whether this instruction may name the field in a program of this version.
bool avm_field_suits(const AvmField *field, AvmOp op, unsigned version);

typedef enum {
    AVM_TYPE_UNKNOWN,
    AVM_TYPE_PAYMENT,
    AVM_TYPE_KEY_REGISTRATION,
    AVM_TYPE_ASSET_CONFIG,
    AVM_TYPE_ASSET_TRANSFER,
    AVM_TYPE_ASSET_FREEZE,
    AVM_TYPE_APPLICATION_CALL,
    AVM_TYPE_COUNT,
} AvmTransactionType;

typedef enum {
    AVM_NO_OP,
    AVM_OPT_IN,
    AVM_CLOSE_OUT,
    AVM_CLEAR_STATE,
    AVM_UPDATE_APPLICATION,
    AVM_DELETE_APPLICATION,
    AVM_ACTION_COUNT,
} AvmAction;

// As TEAL and ARC-56 spell them: "pay", "OptIn".
extern const char *const avm_type_names[AVM_TYPE_COUNT];
extern const char *const avm_action_names[AVM_ACTION_COUNT];

// Both give -1 where there is none.
int avm_type_named(Str name);
int avm_action_named(Str name);
