// Turns a scenario's JSON into accounts, ARC-4 values and transactions.
#include "algorand/avm/client/scenario.h"
#include "algorand/avm/teal/address.h"
#include "core/crypto.h"

#define STARTING_BALANCE UINT64_C(1000000000000)

Span scenario_span(const Scenario *scenario, const Json *value) {
    // A value records the last byte of its first token.
    const char *text = scenario->source->text.data;
    uint32_t start = value->offset;
    if (value->kind == JSON_STRING) {
        do {
            start--;
        } while (start > 0 && (text[start] != '"' || text[start - 1] == '\\'));
    } else if (value->kind == JSON_NUMBER) {
        start -= MIN(start, (uint32_t)value->text.length - 1);
    }
    return (Span){scenario->source, start, value->offset + 1};
}

void scenario_reject(Scenario *scenario, const Json *at, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    diagnostic_report(scenario->context, SEVERITY_ERROR, scenario_span(scenario, at), format,
                      arguments);
    va_end(arguments);
    context_stop(scenario->context);
}

Str scenario_account(Scenario *scenario, const Json *value) {
    Str address;
    if (value->kind != JSON_STRING) {
        scenario_reject(scenario, value, "expected an account: a name or an address");
    }
    if (value->text.length == AVM_ADDRESS_CHARACTERS) {
        if (!avm_address_parse(scenario->arena, value->text, &address)) {
            scenario_reject(scenario, value, "this address has a wrong character or checksum");
        }
        return address;
    }
    if (str_is(value->text, "app")) {
        if (!scenario->application) {
            scenario_reject(scenario, value, "the application does not exist yet");
        }
        return avm_application_address(scenario->arena, scenario->application);
    }
    address = crypto_digest(scenario->arena, HASH_SHA2_512_256, value->text);
    if (!map_get_str(&scenario->account_names, address)) {
        map_put_str(scenario->arena, &scenario->account_names, address, value->text.data);
        ledger_edit(scenario->ledger, ACCOUNT_KEY(address))[AVM_ACCOUNT_BALANCE].integer =
            STARTING_BALANCE;
    }
    return address;
}

// Scaled by 10 to the power of `decimals`, in `size` bytes.
static Str encode_number(Scenario *scenario, const Json *value, size_t size, size_t decimals) {
    Arena *arena = scenario->arena;
    const uint64_t *id =
        value->kind == JSON_STRING ? map_get_str(&scenario->ids, value->text) : NULL;
    BigInt number = bigint_from_u64(arena, id ? *id : 0);
    StrList parts = str_split(arena, value->kind == JSON_NUMBER ? value->text : STR(""), '.');
    size_t given = parts.count > 1 ? parts.items[1].length : 0;
    if (!id &&
        (given > decimals || !bigint_parse(arena, str_join(arena, parts, STR("")), 10, &number))) {
        scenario_reject(scenario, value,
                        "expected a number with at most %zu decimals, or a name given by `as`",
                        decimals);
    }
    number =
        bigint_multiply(arena, number, bigint_power(arena, bigint_from_i64(10), decimals - given));
    if (bigint_sign(number) < 0 || bigint_bit_length(number) > size * 8) {
        scenario_reject(scenario, value, "this number does not fit %zu unsigned bits", size * 8);
    }
    return bigint_to_bytes(arena, number, size);
}

uint64_t scenario_integer(Scenario *scenario, const Json *value) {
    return value->kind == JSON_BOOL
               ? value->boolean
               : avm_bytes_integer(encode_number(scenario, value, sizeof(uint64_t), 0));
}

Str scenario_bytes(Scenario *scenario, const Json *value) {
    Str bytes = value->text;
    if (value->kind != JSON_STRING ||
        (str_starts_with(bytes, STR("0x")) &&
         !str_from_hex(scenario->arena, str_slice(bytes, 2, bytes.length), &bytes))) {
        scenario_reject(scenario, value,
                        "expected bytes: text, or \"0x\" and pairs of hexadecimal digits");
    }
    return bytes;
}

static Str encode_sequence(Scenario *scenario, const AbiType *type, const Json *value) {
    StrList parts = {0};
    size_t wanted = type->kind == ABI_TUPLE ? type->parts.count : type->length;
    bool as_text = abi_is_bytes(type) && value->kind == JSON_STRING;
    Str bytes = as_text ? scenario_bytes(scenario, value) : STR("");
    size_t count = as_text ? bytes.length : value->children.count;
    if ((!as_text && value->kind != JSON_ARRAY) ||
        (type->has_length ? count > UINT16_MAX : count != wanted)) {
        scenario_reject(scenario, value, "expected a list that fits `%.*s`", STR_ARG(type->name));
    }
    for (size_t i = 0; i < count; i++) {
        VEC_PUSH(scenario->arena, &parts,
                 as_text
                     ? str_slice(bytes, i, i + 1)
                     : scenario_encode(scenario, abi_part_type(type, i), value->children.items[i]));
    }
    return abi_join(scenario->arena, type, parts);
}

Str scenario_encode(Scenario *scenario, const AbiType *type, const Json *value) {
    if (type->kind == ABI_ADDRESS || str_is(type->name, "account")) {
        return scenario_account(scenario, value);
    }
    if (type->kind == ABI_INTEGER || type->kind == ABI_REFERENCE) {
        return encode_number(scenario, value,
                             type->kind == ABI_INTEGER ? type->size : sizeof(uint64_t),
                             type->decimals);
    }
    if (type->kind == ABI_ARRAY || type->kind == ABI_TUPLE) {
        return encode_sequence(scenario, type, value);
    }
    if (value->kind != (type->kind == ABI_BOOL ? JSON_BOOL : JSON_STRING)) {
        scenario_reject(scenario, value, "expected a `%.*s`", STR_ARG(type->name));
    }
    return type->kind == ABI_STRING ? abi_string(scenario->arena, value->text)
           : value->boolean         ? STR("\x80")
                                    : STR("\0");
}

static AvmValue read_field_value(Scenario *scenario, const AvmField *field, const Json *value) {
    if (field->type == 'i') {
        return AVM_INTEGER(scenario_integer(scenario, value));
    }
    Str bytes = field->flags & AVM_FIELD_ADDRESS ? scenario_account(scenario, value)
                                                 : scenario_bytes(scenario, value);
    if (field->size && bytes.length != field->size) {
        scenario_reject(scenario, value, "`%s` has %u bytes", field->name, field->size);
    }
    return AVM_BYTES(bytes);
}

AvmTransaction *scenario_transaction(Scenario *scenario, const Json *fields, int type, Str sender) {
    const Json *stated = json_get(fields, "Type");
    type = stated ? avm_type_named(stated->text) : type;
    if (fields->kind != JSON_OBJECT || type <= AVM_TYPE_UNKNOWN) {
        scenario_reject(scenario, fields, "expected a transaction, with a `Type` such as \"pay\"");
    }
    AvmTransaction *transaction =
        avm_transaction_create(scenario->arena, (AvmTransactionType)type, sender);
    VEC_EACH (member, fields->children) {
        const AvmField *field = avm_field_named(AVM_FIELDS_TXN, (*member)->key);
        if (!field || !field->set_version) {
            scenario_reject(scenario, *member, "a transaction has no field `%s` to set",
                            (*member)->key.data);
        }
        if (!(field->flags & AVM_FIELD_ARRAY)) {
            transaction->fields[field->code] = read_field_value(scenario, field, *member);
            continue;
        }
        if ((*member)->kind != JSON_ARRAY) {
            scenario_reject(scenario, *member, "expected a list");
        }
        VEC_EACH (element, (*member)->children) {
            VEC_PUSH(scenario->arena, &transaction->arrays[field->code],
                     read_field_value(scenario, field, *element));
        }
    }
    return transaction;
}
