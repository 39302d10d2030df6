#include "algorand/avm/teal/opcodes.h"

const AvmOpcode avm_opcodes[AVM_OP_COUNT] = {
#define OPCODE(constant, name, code, version, mode, takes, gives, immediates, fields, cost)        \
    {name, code, version, AVM_MODE_##mode, takes, gives, immediates, AVM_FIELDS_##fields, cost},
#include "algorand/avm/teal/opcodes.def"
#undef OPCODE
};

static const AvmField fields[] = {
#define FIELD(group, constant, ...) {AVM_FIELDS_##group, __VA_ARGS__},
#include "algorand/avm/teal/fields.def"
#undef FIELD
};

const char *const avm_type_names[AVM_TYPE_COUNT] = {"unknown", "pay",  "keyreg", "acfg",
                                                    "axfer",   "afrz", "appl"};
const char *const avm_action_names[AVM_ACTION_COUNT] = {
    "NoOp", "OptIn", "CloseOut", "ClearState", "UpdateApplication", "DeleteApplication"};

static int index_of(Str name, const char *const *names, int count) {
    while (count-- > 0 && !str_is(name, names[count])) {
    }
    return count;
}

int avm_type_named(Str name) {
    return index_of(name, avm_type_names, AVM_TYPE_COUNT);
}

int avm_action_named(Str name) {
    return index_of(name, avm_action_names, AVM_ACTION_COUNT);
}

AvmOp avm_op_named(Str name) {
    for (AvmOp op = 0; name.length && op < AVM_OP_COUNT; op++) {
        if (avm_opcodes[op].name[0] == name.data[0] && str_is(name, avm_opcodes[op].name)) {
            return op;
        }
    }
    return AVM_OP_COUNT;
}

AvmOp avm_op_with_code(unsigned code) {
    switch (code) {
#define OPCODE(constant, name, value, ...)                                                         \
    case value:                                                                                    \
        return AVM_##constant;
#include "algorand/avm/teal/opcodes.def"
#undef OPCODE
    default:
        return AVM_OP_COUNT;
    }
}

const AvmField *avm_field_named(AvmFieldGroup group, Str name) {
    for (const AvmField *field = fields; field < fields + COUNT_OF(fields); field++) {
        if (field->group == group && str_is(name, field->name)) {
            return field;
        }
    }
    return NULL;
}

// A group's fields stand together, in the order of their codes.
const AvmField *avm_field_with_code(AvmFieldGroup group, unsigned code) {
    const AvmField *field = fields + MIN(code, COUNT_OF(fields));
    while (field < fields + COUNT_OF(fields) && (field->group != group || field->code != code)) {
        field++;
    }
    return field < fields + COUNT_OF(fields) ? field : NULL;
}

static bool reads_an_array(AvmOp op) {
    switch (op) {
    case AVM_TXNA:
    case AVM_TXNAS:
    case AVM_GTXNA:
    case AVM_GTXNAS:
    case AVM_GTXNSA:
    case AVM_GTXNSAS:
    case AVM_ITXNA:
    case AVM_ITXNAS:
    case AVM_GITXNA:
    case AVM_GITXNAS:
        return true;
    default:
        return false;
    }
}

bool avm_field_suits(const AvmField *field, AvmOp op, unsigned version) {
    if (op == AVM_ITXN_FIELD || op == AVM_APP_PARAMS_SET) {
        return field->set_version && field->set_version <= version;
    }
    return field->version <= version &&
           ((field->flags & AVM_FIELD_ARRAY) != 0) == reads_an_array(op);
}

uint64_t avm_cost(AvmOp op, unsigned field, size_t top_length) {
    // Each array is indexed by the instruction's field, where the cost depends on it.
    static const struct {
        AvmOp op;
        uint16_t base[4];
        uint16_t per_chunk[4];
        uint16_t chunk_bytes[4];
    } prices[] = {
        {AVM_ECDSA_VERIFY, {1700, 2500}},
        {AVM_ECDSA_PK_DECOMPRESS, {650, 2400}},
        {AVM_BASE64_DECODE, {1, 1}, {1, 1}, {16, 16}},
        {AVM_JSON_REF, {25, 25, 25}, {2, 2, 2}, {7, 7, 7}},
        {AVM_SHA512, {15}, {2}, {32}},
        {AVM_EC_ADD, {125, 170, 205, 290}},
        {AVM_EC_SCALAR_MUL, {1810, 3430, 2950, 6530}},
        {AVM_EC_PAIRING_CHECK,
         {8000, 8000, 13000, 13000},
         {7400, 7400, 10000, 10000},
         {64, 128, 96, 192}},
        {AVM_EC_MULTI_SCALAR_MUL, {3600, 7200, 6500, 14850}, {90, 270, 95, 485}, {32, 32, 32, 32}},
        {AVM_EC_SUBGROUP_CHECK, {20, 3100, 1850, 2340}},
        {AVM_EC_MAP_TO, {630, 3300, 1950, 8150}},
        {AVM_MIMC, {10, 10}, {550, 550}, {32, 32}},
        {AVM_POSEIDON2, {7, 7}, {350, 350}, {32, 32}},
    };
    for (size_t i = 0; !avm_opcodes[op].cost && i < COUNT_OF(prices); i++) {
        if (prices[i].op == op) {
            size_t chunk = MAX(prices[i].chunk_bytes[field], 1);
            return prices[i].base[field] +
                   prices[i].per_chunk[field] * ((top_length + chunk - 1) / chunk);
        }
    }
    return avm_opcodes[op].cost;
}
