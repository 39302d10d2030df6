// Checks a builtin's arguments, charges for it and runs it. The builtins on lists, arrays and Data
// that quick.h leaves over are here too.
#include "cardano/uplc/call.h"

#include "cardano/uplc/data.h"
#include "cardano/uplc/price.h"
#include "cardano/uplc/value.h"

#include <unistr.h>

enum {
    BOUNDED_INTEGER_BITS = 262144,
    BOUNDED_BYTES = 65536,
    ANY_ELEMENT = -1,
};

static const struct {
    const char *description;
    UplcTypeKind kind;
    int element; // of a list
} argument_types[] = {
    [ARGUMENT_CONSTANT] = {"a constant", 0, 0},
    [ARGUMENT_INTEGER] = {"an integer", UPLC_INTEGER, 0},
    [ARGUMENT_BOUNDED_INTEGER] = {"an integer", UPLC_INTEGER, 0},
    [ARGUMENT_COUNT] = {"an integer", UPLC_INTEGER, 0},
    [ARGUMENT_BYTE_COUNT] = {"an integer", UPLC_INTEGER, 0},
    [ARGUMENT_BYTES] = {"a byte string", UPLC_BYTES, 0},
    [ARGUMENT_BOUNDED_BYTES] = {"a byte string", UPLC_BYTES, 0},
    [ARGUMENT_STRING] = {"a string", UPLC_STRING, 0},
    [ARGUMENT_UNIT] = {"unit", UPLC_UNIT, 0},
    [ARGUMENT_BOOL] = {"a boolean", UPLC_BOOL, 0},
    [ARGUMENT_G1] = {"a G1 element", UPLC_G1, 0},
    [ARGUMENT_G2] = {"a G2 element", UPLC_G2, 0},
    [ARGUMENT_MILLER_RESULT] = {"a Miller loop's result", UPLC_MILLER_RESULT, 0},
    [ARGUMENT_VALUE] = {"a value", UPLC_VALUE, 0},
    [ARGUMENT_VALUE_TREE] = {"a value", UPLC_VALUE, 0},
    [ARGUMENT_DATA] = {"Data", UPLC_DATA, 0},
    [ARGUMENT_DATA_NODES] = {"Data", UPLC_DATA, 0},
    [ARGUMENT_PAIR] = {"a pair", UPLC_PAIR, 0},
    [ARGUMENT_ARRAY] = {"an array", UPLC_ARRAY, 0},
    [ARGUMENT_LIST] = {"a list", UPLC_LIST, ANY_ELEMENT},
    [ARGUMENT_INTEGER_LIST] = {"a list of integers", UPLC_LIST, UPLC_INTEGER},
    [ARGUMENT_DATA_LIST] = {"a list of Data", UPLC_LIST, UPLC_DATA},
    [ARGUMENT_DATA_MAP] = {"a list of pairs of Data", UPLC_LIST, UPLC_PAIR},
    [ARGUMENT_G1_LIST] = {"a list of G1 elements", UPLC_LIST, UPLC_G1},
    [ARGUMENT_G2_LIST] = {"a list of G2 elements", UPLC_LIST, UPLC_G2},
};

const Object *call_fail(const Call *call, const char *reason) {
    return machine_stop(call->machine, UPLC_FAILED, "`%s` failed: %s",
                        uplc_builtins[call->builtin].name, reason);
}

static bool has_type(const Object *value, UplcArgument wanted) {
    if (wanted == ARGUMENT_TERM || !object_is_constant(value) || wanted == ARGUMENT_CONSTANT) {
        return wanted == ARGUMENT_TERM || object_is_constant(value);
    }
    if (object_kind(value) <= OBJECT_VALUE) {
        return (UplcTypeKind)object_kind(value) == argument_types[wanted].kind;
    }
    const UplcType *type = uplc_constant_type(value);
    if (wanted == ARGUMENT_DATA_MAP) {
        return type == &uplc_data_map_type;
    }
    int element = argument_types[wanted].element;
    return type->kind == argument_types[wanted].kind &&
           (type->kind != UPLC_LIST || element == ANY_ELEMENT || (int)type->first->kind == element);
}

static bool check_argument(const Call *call, size_t index, UplcArgument wanted) {
    const Object *value = call->arguments[index];
    if (!has_type(value, wanted)) {
        return machine_stop(call->machine, UPLC_FAILED, "`%s` wants %s as argument %zu, and got %s",
                            uplc_builtins[call->builtin].name, argument_types[wanted].description,
                            index + 1, machine_describe(call->machine, value));
    }
    if (call->target.protocol < 11) {
        return true;
    }
    if (wanted == ARGUMENT_BOUNDED_INTEGER && !integer_fits_bits(value, BOUNDED_INTEGER_BITS)) {
        return call_fail(call, "an integer has more than 262,144 bits");
    }
    if (wanted == ARGUMENT_BOUNDED_BYTES && object_size(value) > BOUNDED_BYTES) {
        return call_fail(call, "a byte string is longer than 65,536 bytes");
    }
    return true;
}

static int64_t magnitude(const Object *integer) {
    int64_t value = 0;
    if (!bigint_to_i64(uplc_integer_value(integer), &value) || value == INT64_MIN) {
        return INT64_MAX;
    }
    return value < 0 ? -value : value;
}

// Shared Data can have more nodes than can be walked, but then the budget cannot pay for them.
static int64_t count_data_nodes(const Call *call, const Object *data) {
    UplcConstantList pending = {0};
    int64_t count = 0;
    VEC_PUSH(call->scratch, &pending, data);
    while (pending.count > 0 && count <= call->machine->run->budget.cpu >> 16) {
        const Object *next = VEC_POP(&pending);
        ObjectKind kind = object_kind(next);
        count += object_is_data(next);
        if (kind == OBJECT_CONS || kind == OBJECT_PAIR) {
            VEC_PUSH(call->scratch, &pending, next->words[2].object);
            VEC_PUSH(call->scratch, &pending, next->words[1].object);
        } else if (kind >= OBJECT_DATA_CONSTR && kind <= OBJECT_DATA_LIST) {
            VEC_PUSH(call->scratch, &pending, uplc_data_content(next));
        }
    }
    return count;
}

// The size of an argument, for those that some price depends on.
static int64_t measure(const Call *call, const Object *value, UplcArgument argument) {
    switch (argument) {
    case ARGUMENT_INTEGER:
    case ARGUMENT_BOUNDED_INTEGER:
        return (int64_t)integer_words(value);
    case ARGUMENT_COUNT:
        return magnitude(value);
    case ARGUMENT_BYTE_COUNT:
        return magnitude(value) / 8 + (magnitude(value) % 8 != 0);
    case ARGUMENT_BYTES:
    case ARGUMENT_BOUNDED_BYTES:
        return (int64_t)bytes_words(object_size(value));
    case ARGUMENT_STRING:
        return (int64_t)(call->target.protocol >= 11
                             ? object_size(value) / 4
                             : u8_mbsnlen((const uint8_t *)value->words, object_size(value)));
    case ARGUMENT_VALUE:
        return (int64_t)uplc_value_count(value);
    case ARGUMENT_VALUE_TREE:
        return (int64_t)value->words[0].bits;
    case ARGUMENT_DATA:
        return (int64_t)object_size(value);
    case ARGUMENT_DATA_NODES:
        return count_data_nodes(call, value);
    case ARGUMENT_LIST:
        return call->builtin == UPLC_LIST_TO_ARRAY ? (int64_t)uplc_list_length(value) : 1;
    case ARGUMENT_INTEGER_LIST:
        return (int64_t)uplc_list_length(value);
    default:
        return 1;
    }
}

static const Object *call_constr_data(const Call *call) {
    uint64_t tag = 0;
    if (call->target.protocol >= 11 && !bigint_to_u64(call_integer(call, 0), &tag)) {
        return call_fail(call, "the tag is not an unsigned 64-bit integer");
    }
    return uplc_data_constr(call->heap, call->arguments[0], call->arguments[1]);
}

static const Object *call_drop_list(const Call *call) {
    const Object *list = call->arguments[1];
    int64_t count = bigint_sign(call_integer(call, 0)) > 0 ? magnitude(call->arguments[0]) : 0;
    for (; count > 0 && object_kind(list) == OBJECT_CONS; count--) {
        list = list->words[2].object;
    }
    return list;
}

static const Object *call_list_to_array(const Call *call) {
    const Object *list = call->arguments[0];
    UplcConstantList items = {0};
    UPLC_LIST_EACH (cell, list) {
        VEC_PUSH(call->scratch, &items, uplc_head(cell));
    }
    return uplc_array(call->heap, uplc_constant_type(list)->second, items.items, items.count);
}

static const Object *call_index_array(const Call *call) {
    uint64_t index = 0;
    if (!bigint_to_u64(call_integer(call, 1), &index) ||
        index >= uplc_array_length(call->arguments[0])) {
        return call_fail(call, "the index is out of bounds");
    }
    return uplc_array_items(call->arguments[0])[index];
}

static const Object *call_trace(const Call *call) {
    UplcMachine *machine = call->machine;
    Str text = str_copy(machine->outcome_arena, call_bytes(call, 0));
    VEC_PUSH(machine->outcome_arena, &machine->outcome.traces, text);
    const char *prefix = machine->run->capture_prefix;
    Buffer cbor = {.arena = machine->outcome_arena};
    if (prefix && str_starts_with(text, str_from(prefix)) && object_is_data(call->arguments[1])) {
        uplc_data_encode(call->scratch, call->arguments[1], &cbor);
    }
    VEC_PUSH(machine->outcome_arena, &machine->outcome.traced_data, (Str){cbor.data, cbor.length});
    return call->arguments[1];
}

static const Object *call_serialise(const Call *call) {
    Buffer cbor = {.arena = call->scratch};
    uplc_data_encode(call->scratch, call->arguments[0], &cbor);
    return uplc_bytes(call->heap, buffer_str(&cbor));
}

static const Object *call_structure_builtin(const Call *call) {
    const Object *const *arguments = call->arguments;
    switch (call->builtin) {
    case UPLC_TRACE:
        return call_trace(call);
    case UPLC_CONSTR_DATA:
        return call_constr_data(call);
    case UPLC_EQUALS_DATA:
        return object_bool(uplc_constant_equal(call->scratch, arguments[0], arguments[1]));
    case UPLC_MK_NIL_DATA:
        return uplc_nil(call->heap, &uplc_data_list_type);
    case UPLC_MK_NIL_PAIR_DATA:
        return uplc_nil(call->heap, &uplc_data_map_type);
    case UPLC_SERIALISE_DATA:
        return call_serialise(call);
    case UPLC_DROP_LIST:
        return call_drop_list(call);
    case UPLC_LENGTH_OF_ARRAY:
        return small_make((int64_t)uplc_array_length(arguments[0]));
    case UPLC_LIST_TO_ARRAY:
        return call_list_to_array(call);
    case UPLC_INDEX_ARRAY:
        return call_index_array(call);
    // The others come here only to fail.
    case UPLC_MK_CONS:
        return call_fail(call, "the element is not of the list's type");
    case UPLC_HEAD_LIST:
    case UPLC_TAIL_LIST:
        return call_fail(call, "the list is empty");
    default:
        return call_fail(call, "the Data is of another kind");
    }
}

static bool is_between(UplcBuiltin builtin, UplcBuiltin first, UplcBuiltin last) {
    return builtin >= first && builtin <= last;
}

static const Object *dispatch(const Call *call) {
    UplcBuiltin builtin = call->builtin;
    if (builtin <= UPLC_LESS_THAN_EQUALS_INTEGER || builtin == UPLC_EXP_MOD_INTEGER ||
        is_between(builtin, UPLC_INTEGER_TO_BYTE_STRING, UPLC_BYTE_STRING_TO_INTEGER)) {
        return call_integer_builtin(call);
    }
    if (is_between(builtin, UPLC_IF_THEN_ELSE, UPLC_SERIALISE_DATA) ||
        is_between(builtin, UPLC_DROP_LIST, UPLC_INDEX_ARRAY)) {
        return call_structure_builtin(call);
    }
    if (is_between(builtin, UPLC_G1_ADD, UPLC_FINAL_VERIFY) ||
        is_between(builtin, UPLC_G1_MULTI_SCALAR_MUL, UPLC_G2_MULTI_SCALAR_MUL)) {
        return call_bls_builtin(call);
    }
    if (is_between(builtin, UPLC_AND_BYTE_STRING, UPLC_FIND_FIRST_SET_BIT)) {
        return call_bits_builtin(call);
    }
    return builtin >= UPLC_INSERT_COIN ? call_value_builtin(call) : call_bytes_builtin(call);
}

const Object *machine_call(UplcMachine *machine, UplcBuiltin builtin,
                           const Object *const *arguments) {
    Call call = {machine, &machine->heap, machine->heap.arena, machine->model->target,
                 builtin, arguments};
    const UplcBuiltinInfo *info = &uplc_builtins[builtin];
    int64_t sizes[UPLC_MAX_ARITY] = {0};
    for (size_t i = 0; i < info->arity; i++) {
        if (!check_argument(&call, i, info->arguments[i])) {
            return NULL;
        }
        sizes[i] = measure(&call, arguments[i], info->arguments[i]);
    }
    UplcBudget cost = uplc_builtin_cost(machine->model, builtin, sizes);
    machine->other_cost = budget_add(machine->other_cost, cost);
    if (machine->run->observer) {
        machine_observe(
            machine, machine->node, machine->top,
            (UplcCharge){
                .is_call = true, .builtin = builtin, .cost = cost, .arguments = arguments});
    }
    if (!machine_check_budget(machine)) {
        return NULL;
    }
    machine->value = dispatch(&call);
    // A result may be large, and a deep recursion may return through many before it enters a body.
    if (machine->value && heap_is_full(machine) && !machine_refuel(machine)) {
        return NULL;
    }
    return machine->value;
}
