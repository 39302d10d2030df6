// Values, and the builtins on them.
#include "cardano/uplc/value.h"

#include "cardano/uplc/call.h"

enum {
    MAX_KEY_LENGTH = 32,
    AMOUNT_BITS = 128,
    MAX_COINS_AS_DATA = 40000,
    WORDS_PER_COIN = 3,
};

typedef VEC(UplcCoin) CoinList;

static const char long_key[] = "a policy or a name is longer than 32 bytes";
static const char large_amount[] = "an amount does not fit 128 bits";

size_t uplc_value_count(const UplcConstant *value) {
    return object_size(value) / WORDS_PER_COIN;
}

UplcCoin uplc_value_coin(const UplcConstant *value, size_t index) {
    const Word *words = value->words + 1 + WORDS_PER_COIN * index;
    return (UplcCoin){words[0].object, words[1].object, words[2].object};
}

static int compare_keys(const Object *a, const Object *b) {
    return a == b ? 0 : str_compare(object_bytes(a), object_bytes(b));
}

static int compare_coins(UplcCoin a, UplcCoin b) {
    int order = compare_keys(a.policy, b.policy);
    return order ? order : compare_keys(a.name, b.name);
}

static size_t bit_length(size_t count) {
    return count ? 64 - (size_t)__builtin_clzll(count) : 0;
}

static const Object *value_make(UplcHeap *heap, CoinList coins) {
    size_t words = WORDS_PER_COIN * coins.count;
    Object *value = object_new(heap, OBJECT_VALUE, words, 1 + words);
    size_t policies = 0;
    size_t names = 0;
    size_t most_names = 0;
    for (size_t i = 0; i < coins.count; i++) {
        if (i == 0 || compare_keys(coins.items[i - 1].policy, coins.items[i].policy) != 0) {
            policies++;
            names = 0;
        }
        names++;
        most_names = MAX(most_names, names);
        Word *coin = value->words + 1 + WORDS_PER_COIN * i;
        coin[0].object = coins.items[i].policy;
        coin[1].object = coins.items[i].name;
        coin[2].object = coins.items[i].amount;
    }
    value->words[0].bits = bit_length(policies) + bit_length(most_names);
    return value;
}

const UplcType *uplc_value_entries_type(Arena *arena) {
    const UplcType *key = uplc_type(UPLC_BYTES);
    const UplcType *names =
        uplc_list_type(arena, uplc_pair_type(arena, key, uplc_type(UPLC_INTEGER)));
    return uplc_list_type(arena, uplc_pair_type(arena, key, names));
}

static const Object *wrap_for(UplcHeap *heap, const UplcType *list_type, UplcDataKind kind,
                              const Object *content) {
    return list_type == &uplc_data_map_type ? uplc_data_wrap(heap, kind, content) : content;
}

static const Object *prepend_entry(UplcHeap *heap, const Object *key, UplcDataKind kind,
                                   const Object *content, const Object *list) {
    const UplcType *type = uplc_constant_type(list);
    const Object *first = wrap_for(heap, type, UPLC_DATA_BYTES, key);
    const Object *second = wrap_for(heap, type, kind, content);
    return uplc_cons(heap, object_new_cell(heap, OBJECT_PAIR, type->first, first, second), list);
}

// `type` is that of the entries, or that of a Data map.
static const Object *make_entries(UplcHeap *heap, const Object *value, const UplcType *type) {
    const Object *no_names =
        uplc_nil(heap, type == &uplc_data_map_type ? type : type->first->second);
    const Object *names = no_names;
    const Object *policies = uplc_nil(heap, type);
    for (size_t i = uplc_value_count(value); i-- > 0;) {
        UplcCoin coin = uplc_value_coin(value, i);
        names = prepend_entry(heap, coin.name, UPLC_DATA_INTEGER, coin.amount, names);
        if (i == 0 || compare_keys(uplc_value_coin(value, i - 1).policy, coin.policy) != 0) {
            policies = prepend_entry(heap, coin.policy, UPLC_DATA_MAP, names, policies);
            names = no_names;
        }
    }
    return policies;
}

const UplcConstant *uplc_value_entries(UplcHeap *heap, const UplcConstant *value) {
    return make_entries(heap, value, uplc_value_entries_type(heap->arena));
}

// The content of Data of the right kind, and NULL for the wrong one. Other constants pass as is.
static const Object *unwrap(const Object *constant, UplcDataKind kind) {
    if (!object_is_data(constant)) {
        return constant;
    }
    return uplc_data_kind(constant) == kind ? uplc_data_content(constant) : NULL;
}

static const char *check_key(const Object *key, const Object **previous) {
    if (!key) {
        return "a policy or a name is not a byte string";
    }
    if (*previous && compare_keys(*previous, key) >= 0) {
        return "its policies or names are not in ascending order";
    }
    *previous = key;
    return object_size(key) > MAX_KEY_LENGTH ? long_key : NULL;
}

// Returns what is wrong with them, if anything.
static const char *add_names(Arena *arena, const Object *policy, const Object *names,
                             CoinList *coins) {
    if (!names || uplc_list_is_empty(names)) {
        return "a policy has no names";
    }
    const Object *previous = NULL;
    UPLC_LIST_EACH (cell, names) {
        const Object *name = unwrap(uplc_first(uplc_head(cell)), UPLC_DATA_BYTES);
        const Object *amount = unwrap(uplc_second(uplc_head(cell)), UPLC_DATA_INTEGER);
        const char *error = check_key(name, &previous);
        if (error) {
            return error;
        }
        if (!amount || amount == small_make(0)) {
            return "an amount is zero, or not an integer";
        }
        if (!integer_fits_bits(amount, AMOUNT_BITS)) {
            return large_amount;
        }
        VEC_PUSH(arena, coins, (UplcCoin){policy, name, amount});
    }
    return NULL;
}

const UplcConstant *uplc_value_from_entries(UplcHeap *heap, const UplcConstant *entries,
                                            const char **error) {
    CoinList coins = {0};
    const Object *previous = NULL;
    entries = unwrap(entries, UPLC_DATA_MAP);
    if (!entries) {
        *error = "the Data is not a map";
        return NULL;
    }
    UPLC_LIST_EACH (cell, entries) {
        const Object *policy = unwrap(uplc_first(uplc_head(cell)), UPLC_DATA_BYTES);
        const Object *names = unwrap(uplc_second(uplc_head(cell)), UPLC_DATA_MAP);
        *error = check_key(policy, &previous);
        if (!*error) {
            *error = add_names(heap->arena, policy, names, &coins);
        }
        if (*error) {
            return NULL;
        }
    }
    return value_make(heap, coins);
}

// The index of the first coin that is not before `wanted`.
static size_t search(const Object *value, UplcCoin wanted) {
    size_t low = 0;
    size_t high = uplc_value_count(value);
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (compare_coins(uplc_value_coin(value, middle), wanted) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static const Object *lookup(const Object *value, UplcCoin wanted) {
    size_t index = search(value, wanted);
    bool found = index < uplc_value_count(value) &&
                 compare_coins(uplc_value_coin(value, index), wanted) == 0;
    return found ? uplc_value_coin(value, index).amount : small_make(0);
}

// Leaves out a zero amount, and fails on one that is too large.
static bool add_coin(const Call *call, CoinList *coins, UplcCoin coin) {
    if (!integer_fits_bits(coin.amount, AMOUNT_BITS)) {
        return call_fail(call, large_amount);
    }
    if (coin.amount != small_make(0)) {
        VEC_PUSH(call->scratch, coins, coin);
    }
    return true;
}

static const Object *insert_coin(const Call *call) {
    UplcCoin coin = {call->arguments[0], call->arguments[1], call->arguments[2]};
    const Object *value = call->arguments[3];
    if (coin.amount != small_make(0) &&
        MAX(object_size(coin.policy), object_size(coin.name)) > MAX_KEY_LENGTH) {
        return call_fail(call, long_key);
    }
    CoinList coins = {0};
    size_t index = search(value, coin);
    for (size_t i = 0; i < index; i++) {
        VEC_PUSH(call->scratch, &coins, uplc_value_coin(value, i));
    }
    if (!add_coin(call, &coins, coin)) {
        return NULL;
    }
    index += lookup(value, coin) != small_make(0);
    for (; index < uplc_value_count(value); index++) {
        VEC_PUSH(call->scratch, &coins, uplc_value_coin(value, index));
    }
    return value_make(call->heap, coins);
}

static const Object *union_value(const Call *call) {
    const Object *left = call->arguments[0];
    const Object *right = call->arguments[1];
    CoinList coins = {0};
    size_t i = 0;
    size_t j = 0;
    while (i < uplc_value_count(left) || j < uplc_value_count(right)) {
        int order = i == uplc_value_count(left) ? 1 : -1;
        if (i < uplc_value_count(left) && j < uplc_value_count(right)) {
            order = compare_coins(uplc_value_coin(left, i), uplc_value_coin(right, j));
        }
        UplcCoin coin = order <= 0 ? uplc_value_coin(left, i++) : uplc_value_coin(right, j++);
        if (order == 0) {
            BigInt other = uplc_integer_value(uplc_value_coin(right, j++).amount);
            BigInt sum = bigint_add(call->scratch, uplc_integer_value(coin.amount), other);
            coin.amount = uplc_integer(call->heap, sum);
        }
        if (!add_coin(call, &coins, coin)) {
            return NULL;
        }
    }
    return value_make(call->heap, coins);
}

static const Object *scale_value(const Call *call) {
    CoinList coins = {0};
    for (size_t i = 0; i < uplc_value_count(call->arguments[1]); i++) {
        UplcCoin coin = uplc_value_coin(call->arguments[1], i);
        BigInt product =
            bigint_multiply(call->scratch, uplc_integer_value(coin.amount), call_integer(call, 0));
        coin.amount = uplc_integer(call->heap, product);
        if (!add_coin(call, &coins, coin)) {
            return NULL;
        }
    }
    return value_make(call->heap, coins);
}

static bool has_negative_amount(const Object *value) {
    for (size_t i = 0; i < uplc_value_count(value); i++) {
        if (bigint_sign(uplc_integer_value(uplc_value_coin(value, i).amount)) < 0) {
            return true;
        }
    }
    return false;
}

static const Object *value_contains(const Call *call) {
    const Object *whole = call->arguments[0];
    const Object *part = call->arguments[1];
    if (has_negative_amount(whole) || has_negative_amount(part)) {
        return call_fail(call, "an amount is negative");
    }
    for (size_t i = 0; i < uplc_value_count(part); i++) {
        UplcCoin coin = uplc_value_coin(part, i);
        BigInt held = uplc_integer_value(lookup(whole, coin));
        if (bigint_compare(held, uplc_integer_value(coin.amount)) < 0) {
            return &object_false;
        }
    }
    return &object_true;
}

const Object *call_value_builtin(const Call *call) {
    const Object *const *arguments = call->arguments;
    switch (call->builtin) {
    case UPLC_INSERT_COIN:
        return insert_coin(call);
    case UPLC_LOOKUP_COIN:
        return lookup(arguments[2], (UplcCoin){arguments[0], arguments[1], NULL});
    case UPLC_UNION_VALUE:
        return union_value(call);
    case UPLC_VALUE_CONTAINS:
        return value_contains(call);
    case UPLC_SCALE_VALUE:
        return scale_value(call);
    case UPLC_VALUE_DATA:
        if (uplc_value_count(arguments[0]) > MAX_COINS_AS_DATA) {
            return call_fail(call, "the value has more than 40,000 coins");
        }
        return uplc_data_wrap(call->heap, UPLC_DATA_MAP,
                              make_entries(call->heap, arguments[0], &uplc_data_map_type));
    default: {
        const char *error = NULL;
        const Object *value = uplc_value_from_entries(call->heap, arguments[0], &error);
        return value ? value : call_fail(call, error);
    }
    }
}
