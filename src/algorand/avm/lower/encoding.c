// ARC-4's sizes, offsets and names of types.
#include "algorand/avm/lower/encoding.h"

#include "algorand/avm/teal/opcodes.h"

#include <inttypes.h>

// Sizes saturate here, far above anything that the AVM can hold.
#define MAX_SIZE ((int64_t)1 << 31)
#define MAX_NUMBER_BITS 512

bool encoding_is_number(const WType *type) {
    return type->kind == WTYPE_BOOL || type->kind == WTYPE_UINT64 || type->kind == WTYPE_ASSET ||
           type->kind == WTYPE_APPLICATION || type->kind == WTYPE_GROUP_TRANSACTION ||
           type->kind == WTYPE_REFERENCE_ARRAY;
}

bool encoding_is_bit(const WType *type) {
    return type->kind == WTYPE_BOOL || type->kind == WTYPE_ARC4_BOOL;
}

bool encoding_is_tuple(const WType *type) {
    return type->kind == WTYPE_TUPLE || type->kind == WTYPE_ARC4_TUPLE ||
           type->kind == WTYPE_ARC4_STRUCT;
}

const WType *encoding_element(const WType *type) {
    switch (type->kind) {
    case WTYPE_BYTES:
    case WTYPE_STRING:
    case WTYPE_ACCOUNT:
    case WTYPE_STATE_KEY:
    case WTYPE_BOX_KEY:
        return &wtype_arc4_byte;
    case WTYPE_ARC4_DYNAMIC_ARRAY:
    case WTYPE_ARC4_STATIC_ARRAY:
        return type->element;
    default:
        return NULL;
    }
}

int64_t encoding_length(const WType *type) {
    bool is_given = type->kind == WTYPE_BYTES || type->kind == WTYPE_ARC4_STATIC_ARRAY;
    return is_given ? type->length : type->kind == WTYPE_ACCOUNT ? 32 : ENCODING_DYNAMIC;
}

static uint64_t head_bits(const WType *tuple, size_t count, bool *is_dynamic) {
    uint64_t bit = 0;
    for (size_t index = 0; index < count; index++) {
        const WType *item = tuple->items.items[index];
        int64_t size = encoding_size(item);
        *is_dynamic |= size < 0;
        bit = encoding_is_bit(item)
                  ? bit + 1
                  : ((bit + 7) / 8 + (uint64_t)(size < 0 ? ENCODING_HEAD_BYTES : size)) * 8;
    }
    bool continues = count < tuple->items.count && encoding_is_bit(tuple->items.items[count]);
    return continues ? bit : (bit + 7) / 8 * 8;
}

uint64_t encoding_item_bit(const WType *tuple, size_t index) {
    bool is_dynamic = false;
    return head_bits(tuple, index, &is_dynamic);
}

int64_t encoding_size(const WType *type) {
    const WType *element = encoding_element(type);
    if (element) {
        int64_t length = MIN(encoding_length(type), MAX_SIZE);
        int64_t size = encoding_size(element);
        return length < 0 || size < 0     ? ENCODING_DYNAMIC
               : encoding_is_bit(element) ? (length + 7) / 8
                                          : MIN(length * size, MAX_SIZE);
    }
    if (encoding_is_tuple(type)) {
        bool is_dynamic = false;
        uint64_t bits = head_bits(type, type->items.count, &is_dynamic);
        return is_dynamic ? ENCODING_DYNAMIC : MIN((int64_t)(bits / 8), MAX_SIZE);
    }
    return encoding_is_bit(type)         ? 1
           : type->kind == WTYPE_BIGUINT ? MAX_NUMBER_BITS / 8
           : type->bits                  ? type->bits / 8
                                         : 8;
}

bool encoding_equal(const WType *a, const WType *b) {
    const WType *left = encoding_element(a);
    const WType *right = encoding_element(b);
    if (left || right) {
        return left && right && encoding_length(a) == encoding_length(b) &&
               encoding_equal(left, right);
    }
    if (encoding_is_tuple(a) != encoding_is_tuple(b) || a->items.count != b->items.count) {
        return false;
    }
    for (size_t index = 0; index < a->items.count; index++) {
        if (!encoding_equal(a->items.items[index], b->items.items[index])) {
            return false;
        }
    }
    return encoding_is_tuple(a) ||
           (encoding_is_bit(a) == encoding_is_bit(b) && encoding_size(a) == encoding_size(b) &&
            a->decimals == b->decimals);
}

bool encoding_is_resource(const WType *type) {
    return type->kind == WTYPE_ACCOUNT || type->kind == WTYPE_ASSET ||
           type->kind == WTYPE_APPLICATION;
}

bool encoding_is_transaction(const WType *type) {
    return type->kind >= WTYPE_GROUP_TRANSACTION && type->kind <= WTYPE_ABI_CALL_FIELDS;
}

const char *encoding_name(Arena *arena, const WType *type) {
    const WType *element = encoding_element(type);
    if (type->arc4_alias) {
        return type->arc4_alias;
    }
    if (type->kind == WTYPE_ACCOUNT || type->kind == WTYPE_STRING || type->kind == WTYPE_VOID) {
        return type->kind == WTYPE_ACCOUNT ? "address" : type->name;
    }
    if (element) {
        const char *name = encoding_name(arena, element);
        int64_t length = encoding_length(type);
        return length < 0 ? str_format(arena, "%s[]", name).data
                          : str_format(arena, "%s[%" PRId64 "]", name, length).data;
    }
    if (encoding_is_tuple(type)) {
        StrList names = {0};
        VEC_EACH (item, type->items) {
            VEC_PUSH(arena, &names, str_from(encoding_name(arena, *item)));
        }
        return str_format(arena, "(%s)", str_join(arena, names, STR(",")).data).data;
    }
    if (type->kind == WTYPE_ARC4_UFIXED) {
        return str_format(arena, "ufixed%" PRId64 "x%" PRId64, type->bits, type->decimals).data;
    }
    return encoding_is_bit(type) ? "bool"
                                 : str_format(arena, "uint%" PRId64, encoding_size(type) * 8).data;
}

const char *encoding_short_name(const WType *type) {
    const char *name = type->name;
    for (const char *letter = name; *letter && *letter != '<'; letter++) {
        name = *letter == '.' || *letter == ':' ? letter + 1 : name;
    }
    return name;
}

const char *encoding_argument_name(Arena *arena, const WType *type,
                                   AwstResourceEncoding resources) {
    if (encoding_is_transaction(type)) {
        return type->txn_type ? avm_type_names[type->txn_type] : "txn";
    }
    bool is_index = resources == AWST_RESOURCE_INDEX && encoding_is_resource(type);
    return is_index ? type->name : encoding_name(arena, type);
}

Str encoding_signature(Arena *arena, const AwstMethodSignature *signature) {
    StrList names = {0};
    VEC_EACH (type, signature->arg_types) {
        VEC_PUSH(arena, &names,
                 str_from(encoding_argument_name(arena, *type, signature->resource_encoding)));
    }
    const char *result = signature->return_type ? encoding_name(arena, signature->return_type) : "";
    return str_format(arena, "%s(%s)%s", signature->name, str_join(arena, names, STR(",")).data,
                      result);
}

const WType *encoding_twin(WTypeTable *table, const WType *type) {
    if (wtype_is_arc4(type)) {
        return type;
    }
    if (type->kind == WTYPE_TUPLE) {
        WTypeList items = {0};
        VEC_EACH (item, type->items) {
            VEC_PUSH(table->arena, &items, encoding_twin(table, *item));
        }
        WType record = {WTYPE_ARC4_STRUCT, type->name, .items = items, .frozen = true,
                        .item_names = type->item_names};
        return type->named ? wtype_intern(table, record) : wtype_arc4_tuple(table, items);
    }
    if (type->kind == WTYPE_ACCOUNT || type->kind == WTYPE_STRING) {
        return type->kind == WTYPE_ACCOUNT ? &wtype_arc4_address : &wtype_arc4_string;
    }
    if (encoding_element(type)) {
        int64_t length = encoding_length(type);
        return length < 0 ? wtype_arc4_dynamic_array(table, &wtype_arc4_byte, true)
                          : wtype_arc4_static_array(table, &wtype_arc4_byte, length, true);
    }
    return encoding_is_bit(type) ? &wtype_arc4_bool
                                 : wtype_arc4_uint(table, encoding_size(type) * 8);
}

typedef struct {
    Context *context;
    WTypeTable *table;
    Str rest;
} Parser;

static bool accept(Parser *parser, const char *word) {
    bool found = str_starts_with(parser->rest, str_from(word));
    parser->rest = str_slice(parser->rest, found ? strlen(word) : 0, parser->rest.length);
    return found;
}

// -1 if there is none.
static int64_t parse_number(Parser *parser) {
    int64_t number = -1;
    while (parser->rest.length && parser->rest.data[0] >= '0' && parser->rest.data[0] <= '9') {
        number = MIN(MAX(number, 0) * 10 + (parser->rest.data[0] - '0'), MAX_SIZE);
        parser->rest = str_slice(parser->rest, 1, parser->rest.length);
    }
    return number;
}

static const WType *parse_type(Parser *parser, bool is_argument);

// After the opening bracket.
static bool parse_list(Parser *parser, bool are_arguments, WTypeList *types) {
    context_check_stack(parser->context, NO_SPAN);
    if (accept(parser, ")")) {
        return true;
    }
    do {
        const WType *type = parse_type(parser, are_arguments);
        if (!type) {
            return false;
        }
        VEC_PUSH(parser->table->arena, types, type);
    } while (accept(parser, ","));
    return accept(parser, ")");
}

static const WType *parse_base(Parser *parser) {
    static const WType *const named[] = {&wtype_arc4_byte, &wtype_arc4_string, &wtype_arc4_address};
    for (size_t index = 0; index < COUNT_OF(named); index++) {
        if (accept(parser, named[index]->arc4_alias)) {
            return named[index];
        }
    }
    static const WType *const resources[] = {&wtype_account, &wtype_asset, &wtype_application};
    for (size_t index = 0; index < COUNT_OF(resources); index++) {
        if (accept(parser, resources[index]->name)) {
            return resources[index];
        }
    }
    if (accept(parser, "bool")) {
        return &wtype_arc4_bool;
    }
    if (accept(parser, "(")) {
        WTypeList items = {0};
        return parse_list(parser, false, &items) ? wtype_arc4_tuple(parser->table, items) : NULL;
    }
    bool is_fixed = accept(parser, "ufixed");
    int64_t bits = is_fixed || accept(parser, "uint") ? parse_number(parser) : 0;
    if (bits <= 0 || bits % 8 || bits > MAX_NUMBER_BITS) {
        return NULL;
    }
    int64_t decimals = is_fixed && accept(parser, "x") ? parse_number(parser) : 0;
    return !is_fixed      ? wtype_arc4_uint(parser->table, bits)
           : decimals > 0 ? wtype_arc4_ufixed(parser->table, bits, decimals)
                          : NULL;
}

static const WType *parse_type(Parser *parser, bool is_argument) {

    is_argument = is_argument && !str_starts_with(parser->rest, STR("application"));
    for (TxnType type = TXN_TYPE_ANY; is_argument && type <= TXN_TYPE_APPL; type++) {
        if (accept(parser, type ? avm_type_names[type] : "txn")) {
            return wtype_transaction(parser->table, WTYPE_GROUP_TRANSACTION, type);
        }
    }
    const WType *type = parse_base(parser);
    while (type && accept(parser, "[")) {
        int64_t length = parse_number(parser);
        type = !accept(parser, "]") ? NULL
               : length < 0         ? wtype_arc4_dynamic_array(parser->table, type, false)
                                    : wtype_arc4_static_array(parser->table, type, length, false);
    }
    return type;
}

bool encoding_parse_signature(Context *context, WTypeTable *table, Str text,
                              AwstMethodSignature *signature) {
    ptrdiff_t open = str_find(text, STR("("));
    if (open <= 0) {
        return false;
    }
    Parser parser = {context, table, str_slice(text, (size_t)open + 1, text.length)};
    *signature =
        (AwstMethodSignature){str_copy(table->arena, str_slice(text, 0, (size_t)open)).data,
                              .resource_encoding = AWST_RESOURCE_INDEX};
    if (!parse_list(&parser, true, &signature->arg_types)) {
        return false;
    }
    if (parser.rest.length) {
        signature->return_type = accept(&parser, "void") ? &wtype_void : parse_type(&parser, false);
        return signature->return_type && parser.rest.length == 0;
    }
    return true;
}
