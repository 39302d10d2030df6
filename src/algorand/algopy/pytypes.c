// Makes and compares PyTypes.
#include "algorand/algopy/builders/classes.h"

#include <inttypes.h>

#define MOST_DECIMALS 160
#define MOST_BITS 512

const PyClass class_opaque = {0};

const PyType pytype_poison = {PYTYPE_POISON, "?", &class_opaque, &wtype_void};
const PyType pytype_none = {PYTYPE_NONE, "None", &class_none, &wtype_void};
const PyType pytype_never = {PYTYPE_NEVER, "Never", &class_none, &wtype_void};
const PyType pytype_int_literal = {PYTYPE_INT_LITERAL, "int", &class_opaque};
const PyType pytype_str_literal = {PYTYPE_STR_LITERAL, "str", &class_opaque};
const PyType pytype_bytes_literal = {PYTYPE_BYTES_LITERAL, "bytes", &class_opaque};
const PyType pytype_bytes_backed = {PYTYPE_BYTES_BACKED, "BytesBacked", &class_opaque};
const PyType pytype_bool = {PYTYPE_BOOL, "bool", &class_bool, &wtype_bool};
const PyType pytype_uint64 = {PYTYPE_UINT64, "UInt64", &class_uint64, &wtype_uint64};
const PyType pytype_biguint = {PYTYPE_BIGUINT, "BigUInt", &class_biguint, &wtype_biguint};
const PyType pytype_bytes = {PYTYPE_BYTES, "Bytes", &class_bytes, &wtype_bytes};
const PyType pytype_string = {PYTYPE_STRING, "String", &class_string, &wtype_string};
const PyType pytype_account = {PYTYPE_ACCOUNT, "Account", &class_account, &wtype_account};
const PyType pytype_asset = {PYTYPE_ASSET, "Asset", &class_asset, &wtype_asset};
const PyType pytype_application = {PYTYPE_APPLICATION, "Application", &class_application,
                                   &wtype_application};
const PyType pytype_on_complete_action = {
    PYTYPE_UINT64, "OnCompleteAction", &class_on_complete_action, &wtype_uint64, .subclass = true};
const PyType pytype_transaction_type = {PYTYPE_UINT64, "TransactionType", &class_transaction_type,
                                        &wtype_uint64, .subclass = true};
const PyType pytype_op_up_fee_source = {PYTYPE_UINT64, "OpUpFeeSource", &class_op_up_fee_source,
                                        &wtype_uint64, .subclass = true};
const PyType pytype_arc4_bool = {PYTYPE_ARC4_BOOL, "arc4.Bool", &class_arc4_bool, &wtype_arc4_bool};
const PyType pytype_arc4_string = {PYTYPE_ARC4_STRING, "arc4.String", &class_arc4_string,
                                   &wtype_arc4_string};
const PyType pytype_arc4_byte = {PYTYPE_ARC4_UINT, "arc4.Byte",      &class_arc4_uint,
                                 &wtype_arc4_byte, .subclass = true, .length = 8};
const PyType pytype_arc4_address = {PYTYPE_ARC4_STATIC_ARRAY, "arc4.Address",
                                    &class_arc4_address,      &wtype_arc4_address,
                                    .subclass = true,         .item = &pytype_arc4_byte,
                                    .length = ADDRESS_BYTES};
const PyType pytype_box_ref = {PYTYPE_BOX_REF, "BoxRef", &class_box_ref, &wtype_box_key,
                               .item = &pytype_bytes};

typedef struct {
    PyType type;
    const char
        *parameters; // a letter each: 'k' the key, 't' the item, 'n' the length, 'm' decimals
} Generic;

#define GENERIC(kind, name, class, wtype, parameters)                                              \
    [kind] = {{kind, name, class, wtype, .generic = true}, parameters}

// The tuples take any number of types.
static const Generic generics[] = {
    GENERIC(PYTYPE_FIXED_BYTES, "FixedBytes", &class_fixed_bytes, NULL, "n"),
    GENERIC(PYTYPE_TUPLE, "tuple", &class_tuple, NULL, NULL),
    GENERIC(PYTYPE_ARRAY, "Array", &class_array, NULL, "t"),
    GENERIC(PYTYPE_IMMUTABLE_ARRAY, "ImmutableArray", &class_immutable_array, NULL, "t"),
    GENERIC(PYTYPE_FIXED_ARRAY, "FixedArray", &class_fixed_array, NULL, "tn"),
    GENERIC(PYTYPE_IMMUTABLE_FIXED_ARRAY, "ImmutableFixedArray", &class_immutable_fixed_array, NULL,
            "tn"),
    GENERIC(PYTYPE_REFERENCE_ARRAY, "ReferenceArray", &class_reference_array, NULL, "t"),
    GENERIC(PYTYPE_ARC4_UINT, "arc4.UIntN", &class_arc4_uint, NULL, "n"),
    GENERIC(PYTYPE_ARC4_BIG_UINT, "arc4.BigUIntN", &class_arc4_big_uint, NULL, "n"),
    GENERIC(PYTYPE_ARC4_UFIXED, "arc4.UFixedNxM", &class_arc4_ufixed, NULL, "nm"),
    GENERIC(PYTYPE_ARC4_BIG_UFIXED, "arc4.BigUFixedNxM", &class_arc4_ufixed, NULL, "nm"),
    GENERIC(PYTYPE_ARC4_TUPLE, "arc4.Tuple", &class_arc4_tuple, NULL, NULL),
    GENERIC(PYTYPE_ARC4_DYNAMIC_ARRAY, "arc4.DynamicArray", &class_arc4_dynamic_array, NULL, "t"),
    GENERIC(PYTYPE_ARC4_STATIC_ARRAY, "arc4.StaticArray", &class_arc4_static_array, NULL, "tn"),
    GENERIC(PYTYPE_GLOBAL_STATE, "GlobalState", &class_global_state, &wtype_state_key, "t"),
    GENERIC(PYTYPE_GLOBAL_MAP, "GlobalMap", &class_global_map, &wtype_state_key, "kt"),
    GENERIC(PYTYPE_LOCAL_STATE, "LocalState", &class_local_state, &wtype_state_key, "t"),
    GENERIC(PYTYPE_LOCAL_MAP, "LocalMap", &class_local_map, &wtype_state_key, "kt"),
    GENERIC(PYTYPE_BOX, "Box", &class_box, &wtype_box_key, "t"),
    GENERIC(PYTYPE_BOX_MAP, "BoxMap", &class_box_map, &wtype_box_key, "kt"),
    GENERIC(PYTYPE_ABI_CALL_FIELDS, "itxn.ABIApplicationCall", &class_abi_call_fields, NULL, "t"),
    GENERIC(PYTYPE_ABI_CALL_RESULT, "itxn.ABIApplicationCallInnerTransaction",
            &class_abi_call_result, NULL, "t"),
};

const PyType *pytype_generic(PyTypeKind kind) {
    return &generics[kind].type;
}

static PRINTF_LIKE(3, 4) const PyType *refuse(Library *library, Span span, const char *format,
                                              ...) {
    va_list arguments;
    va_start(arguments, format);
    diagnostic_report(library->context, SEVERITY_ERROR, span, format, arguments);
    va_end(arguments);
    return &pytype_poison;
}

// Bytes that identify a type: its class, its name, and the addresses of its arguments.
static Str identity_of(Arena *arena, const PyClass *class, const char *name, PyTypeList arguments) {
    Buffer key = {.arena = arena};
    buffer_add(&key, (Str){(const char *)&class, sizeof(void *)});
    buffer_add(&key, (Str){name, strlen(name) + 1});
    buffer_add(&key, (Str){(const char *)arguments.items, arguments.count * sizeof(void *)});
    return buffer_str(&key);
}

static const PyType *remember(Library *library, Str identity, PyType type) {
    const PyType *made = arena_copy(library->arena, &type, sizeof type);
    map_put_str(library->arena, &library->pytypes, identity, made);
    return made;
}

const PyType *pytype_intern(Library *library, PyType type) {
    Str identity = identity_of(library->arena, type.class, type.name, type.items);
    const PyType *known = map_get_str(&library->pytypes, identity);
    return known ? known : remember(library, identity, type);
}

const PyType *pytype_literal_value(Library *library, int64_t value) {
    const char *name = str_format(library->arena, "Literal[%" PRId64 "]", value).data;
    return pytype_intern(library,
                         (PyType){PYTYPE_LITERAL_VALUE, name, &class_opaque, .length = value});
}

const WType *pytype_wtype(Library *library, const PyType *type, Span span) {
    if (type->generic) {
        refuse(library, span, "`%s` needs its type arguments", type->name);
        return NULL;
    }
    if (type->wtype) {
        return type->wtype;
    }
    if (type->kind == PYTYPE_TUPLE) {
        VEC_EACH (item, type->items) {
            if (!pytype_wtype(library, *item, span)) {
                break;
            }
        }
        return NULL;
    }
    if (type->kind == PYTYPE_UNION || type->kind == PYTYPE_ITERATOR) {
        refuse(library, span,
               type->kind == PYTYPE_UNION
                   ? "this is `%s`, and a mix of types can only be tested for truth"
                   : "only a `for` loop can use the result of `%s`",
               type->name);
        return NULL;
    }
    Diagnostic *error =
        diagnostic_error(library->context, span, "`%s` has no values at run time", type->name);
    if (pytype_is_literal(type)) {
        bool is_text = type == &pytype_str_literal;
        diagnostic_hint(error, "use `%s`",
                        type == &pytype_int_literal ? "UInt64"
                        : is_text                   ? "String"
                                                    : "Bytes");
    }
    return NULL;
}

// False if one of them has none.
static bool wtypes_of(Library *library, PyTypeList types, WTypeList *wtypes) {
    VEC_EACH (type, types) {
        if (!(*type)->wtype || (*type)->generic) {
            return false;
        }
        VEC_PUSH(library->arena, wtypes, (*type)->wtype);
    }
    return true;
}

static bool check_encodable(Library *library, const PyType *holder, const PyType *item, Span span) {
    const WType *wtype = pytype_wtype(library, item, span);
    if (wtype && !wtype_is_persistable(wtype)) {
        refuse(library, span, "`%s` cannot hold `%s`, which has no encoding as bytes",
               holder->kind == PYTYPE_STRUCT || holder->kind == PYTYPE_ARC4_STRUCT
                   ? holder->name
                   : pytype_generic(holder->kind)->name,
               item->name);
        return false;
    }
    return wtype != NULL;
}

// The functions from here to `complete` set a new type's WType, or report why it has none.

bool wtype_varies_in_size(const WType *wtype) {
    bool varies = wtype->kind == WTYPE_STRING || wtype->kind == WTYPE_ARC4_DYNAMIC_ARRAY ||
                  (wtype->kind == WTYPE_BYTES && wtype->length == WTYPE_ANY_LENGTH) ||
                  (wtype->kind == WTYPE_ARC4_STATIC_ARRAY && wtype_varies_in_size(wtype->element));
    VEC_EACH (item, wtype->items) {
        varies = varies || wtype_varies_in_size(*item);
    }
    return varies;
}

static bool complete_array(Library *library, PyType *type, Span span) {
    bool by_reference = type->kind == PYTYPE_REFERENCE_ARRAY;
    bool frozen =
        type->kind == PYTYPE_IMMUTABLE_ARRAY || type->kind == PYTYPE_IMMUTABLE_FIXED_ARRAY;
    if (by_reference ? !pytype_wtype(library, type->item, span)
                     : !check_encodable(library, type, type->item, span)) {
        return false;
    }
    const WType *item = type->item->wtype;
    if (item == &wtype_void || ((frozen || by_reference) && !item->immutable)) {
        refuse(library, span, "`%s` holds immutable values only, and `%s` is not one",
               pytype_generic(type->kind)->name, type->item->name);
        return false;
    }
    if (by_reference && wtype_varies_in_size(item)) {
        refuse(library, span,
               "`ReferenceArray` holds values of a fixed size only, and `%s` has none",
               type->item->name);
        return false;
    }
    if (by_reference) {
        type->wtype = wtype_reference_array(&library->wtypes, item);
    } else if (pytype_is_fixed_array(type)) {
        type->wtype = wtype_arc4_static_array(&library->wtypes, item, type->length, frozen);
    } else {
        type->wtype = wtype_arc4_dynamic_array(&library->wtypes, item, frozen);
    }
    return true;
}

static bool complete_number(Library *library, PyType *type, Span span) {
    bool small = type->kind == PYTYPE_ARC4_UINT || type->kind == PYTYPE_ARC4_UFIXED;
    int most = small ? 64 : MOST_BITS;
    if (type->length < 8 || type->length > most || type->length % 8) {
        refuse(library, span, "the bits of `%s` must be a multiple of 8, from 8 to %d",
               pytype_generic(type->kind)->name, most);
        return false;
    }
    if (type->kind == PYTYPE_ARC4_UINT || type->kind == PYTYPE_ARC4_BIG_UINT) {
        type->wtype = wtype_arc4_uint(&library->wtypes, type->length);
        return true;
    }
    if (type->decimals < 1 || type->decimals > MOST_DECIMALS) {
        refuse(library, span, "a fixed-point number has from 1 to %d decimal places",
               MOST_DECIMALS);
        return false;
    }
    type->wtype = wtype_arc4_ufixed(&library->wtypes, type->length, type->decimals);
    return true;
}

static bool complete_tuple(Library *library, PyType *type, Span span) {
    bool encoded = type->kind == PYTYPE_ARC4_TUPLE;
    VEC_EACH (item, type->items) {
        if (encoded && !check_encodable(library, type, *item, span)) {
            return false;
        }
        type->nested_items += MAX((*item)->nested_items, 1);
    }
    // A tuple made for the user from others has no span, and is barely larger than they are.
    if (type->nested_items > LIMIT_ALGOPY_ITEMS && span.source) {
        refuse(library, span, "a tuple has %d items at most, counting those of nested tuples",
               LIMIT_ALGOPY_ITEMS);
        return false;
    }
    WTypeList items = {0};
    if (wtypes_of(library, type->items, &items)) {
        type->wtype = (encoded ? wtype_arc4_tuple : wtype_tuple)(&library->wtypes, items);
    }
    return true;
}

static bool complete(Library *library, PyType *type, Span span) {
    if (type->length < 0) {
        refuse(library, span, "the size of `%s` cannot be negative",
               pytype_generic(type->kind)->name);
        return false;
    }
    if (pytype_is_array(type)) {
        return complete_array(library, type, span);
    }
    if (type->item && (!pytype_wtype(library, type->item, span) ||
                       (type->key && !pytype_wtype(library, type->key, span)))) {
        return false;
    }
    switch (type->kind) {
    case PYTYPE_TUPLE:
    case PYTYPE_ARC4_TUPLE:
        return complete_tuple(library, type, span);
    case PYTYPE_FIXED_BYTES:
        type->wtype = wtype_fixed_bytes(&library->wtypes, type->length);
        return true;
    case PYTYPE_ABI_CALL_FIELDS:
        type->txn_type = TXN_TYPE_APPL;
        type->wtype = wtype_abi_call_fields(&library->wtypes, type->item->wtype);
        return true;
    case PYTYPE_ABI_CALL_RESULT:
        type->txn_type = TXN_TYPE_APPL;
        type->wtype = wtype_transaction(&library->wtypes, WTYPE_INNER_TRANSACTION, TXN_TYPE_APPL);
        return true;
    default:
        return pytype_is_storage_proxy(type) || complete_number(library, type, span);
    }
}

static bool take_arguments(Library *library, PyType *type, PyTypeList arguments, Span span) {
    const char *parameters = generics[type->kind].parameters;
    if (parameters && strlen(parameters) != arguments.count) {
        refuse(library, span, "`%s` takes %zu type argument%s, found %zu", type->name,
               strlen(parameters), parameters[1] ? "s" : "", arguments.count);
        return false;
    }
    for (size_t i = 0; i < arguments.count; i++) {
        const PyType *argument = arguments.items[i];
        if (!parameters) {
            VEC_PUSH(library->arena, &type->items, argument);
        } else if (parameters[i] == 'k' || parameters[i] == 't') {
            *(parameters[i] == 'k' ? &type->key : &type->item) = argument;
        } else if (argument->kind == PYTYPE_LITERAL_VALUE) {
            *(parameters[i] == 'n' ? &type->length : &type->decimals) = argument->length;
        } else {
            refuse(library, span, "expected a size such as `typing.Literal[8]`, found `%s`",
                   argument->name);
            return false;
        }
    }
    return true;
}

static const char *applied_name(Arena *arena, const PyType *generic, PyTypeList arguments) {
    const size_t longest = 200; // a name is for messages, and nesting may double it at each level
    Buffer name = {.arena = arena};
    buffer_printf(&name, "%s[%s", generic->name, arguments.count ? "" : "()");
    for (size_t i = 0; i < arguments.count; i++) {
        if (name.length + strlen(arguments.items[i]->name) > longest) {
            buffer_add_text(&name, "...");
            break;
        }
        buffer_printf(&name, "%s%s", arguments.items[i]->name, i + 1 < arguments.count ? ", " : "");
    }
    buffer_add_byte(&name, ']');
    return buffer_str(&name).data;
}

const PyType *pytype_apply(Library *library, const PyType *generic, PyTypeList arguments,
                           Span span) {
    VEC_EACH (argument, arguments) {
        generic = *argument == &pytype_poison ? *argument : generic;
    }
    if (generic == &pytype_poison) {
        return generic;
    }
    if (!generic->generic) {
        return refuse(library, span, "`%s` takes no type arguments", generic->name);
    }
    Str identity = identity_of(library->arena, generic->class, generic->name, arguments);
    const PyType *known = map_get_str(&library->pytypes, identity);
    if (known) {
        return known;
    }
    PyType type = *generic;
    type.generic = false;
    if (!take_arguments(library, &type, arguments, span) || !complete(library, &type, span)) {
        return &pytype_poison;
    }
    type.name = applied_name(library->arena, generic, arguments);
    return remember(library, identity, type);
}

const PyType *pytype_tuple(Library *library, PyTypeList items) {
    return pytype_apply(library, pytype_generic(PYTYPE_TUPLE), items, NO_SPAN);
}

const PyType *pytype_container(Library *library, PyTypeKind kind, const PyType *key,
                               const PyType *item, int64_t length, Span span) {
    PyTypeList arguments = {0};
    for (const char *letter = generics[kind].parameters; *letter; letter++) {
        const PyType *part = *letter == 'k' ? key : item;
        VEC_PUSH(library->arena, &arguments,
                 *letter == 'n' ? pytype_literal_value(library, length) : part);
    }
    return pytype_apply(library, pytype_generic(kind), arguments, span);
}

const PyType *pytype_sized(Library *library, PyTypeKind kind, int64_t size) {
    return pytype_container(library, kind, NULL, NULL, size, NO_SPAN);
}

const PyType *pytype_record(Library *library, const RecordDeclaration *declaration) {
    bool is_tuple = declaration->kind == PYTYPE_NAMED_TUPLE;
    const PyClass *struct_class =
        declaration->kind == PYTYPE_STRUCT ? &class_struct : &class_arc4_struct;
    const char *dot = strrchr(declaration->full_name, '.');
    PyType *type =
        ARENA_MAKE(library->arena, PyType, .kind = declaration->kind,
                   .name = dot ? dot + 1 : declaration->full_name,
                   .class = is_tuple ? &class_named_tuple : struct_class,
                   .items = declaration->items, .item_names = declaration->item_names,
                   .frozen = declaration->frozen, .keyword_only = declaration->keyword_only);
    WType wtype = {.kind = is_tuple ? WTYPE_TUPLE : WTYPE_ARC4_STRUCT,
                   .name = declaration->full_name,
                   .frozen = declaration->frozen && !is_tuple,
                   .item_names = declaration->item_names,
                   .named = is_tuple,
                   .description = declaration->description,
                   .span = declaration->span};
    if (!is_tuple) {
        wtype.item_descriptions = declaration->item_descriptions;
    }
    VEC_EACH (item, declaration->items) {
        if (*item == &pytype_poison ||
            (is_tuple ? !pytype_wtype(library, *item, declaration->span)
                      : !check_encodable(library, type, *item, declaration->span))) {
            return &pytype_poison;
        }
        VEC_PUSH(library->arena, &wtype.items, (*item)->wtype);
    }
    type->wtype = wtype_intern(&library->wtypes, wtype);
    return type;
}

bool pytype_fits(const PyType *type, const PyType *expected) {
    if (type == expected || type == &pytype_poison || expected == &pytype_poison) {
        return true;
    }
    if (expected == &pytype_bytes_backed) {
        return type->class->bytes_backed;
    }
    if (expected->kind == PYTYPE_TUPLE && pytype_is_tuple(type)) {
        bool fits = type->items.count == expected->items.count;
        for (size_t i = 0; fits && i < type->items.count; i++) {
            fits = pytype_fits(type->items.items[i], expected->items.items[i]);
        }
        return fits;
    }
    if (type->kind == PYTYPE_ABI_CALL_RESULT && expected->kind == PYTYPE_INNER_RESULT) {
        return expected->txn_type == TXN_TYPE_APPL;
    }
    return type->kind == expected->kind && type->subclass && !expected->subclass &&
           type->item == expected->item && type->length == expected->length;
}

const PyType *pytype_wider(const PyType *a, const PyType *b) {
    if (pytype_fits(b, a)) {
        return a;
    }
    return pytype_fits(a, b) ? b : NULL;
}

bool pytype_is_literal(const PyType *type) {
    return type == &pytype_int_literal || type == &pytype_str_literal ||
           type == &pytype_bytes_literal;
}

bool pytype_is_tuple(const PyType *type) {
    return type->kind == PYTYPE_TUPLE || type->kind == PYTYPE_NAMED_TUPLE;
}

bool pytype_is_any_tuple(const PyType *type) {
    return pytype_is_tuple(type) || type->kind == PYTYPE_ARC4_TUPLE;
}

bool pytype_is_fixed_array(const PyType *type) {
    return type->kind == PYTYPE_FIXED_ARRAY || type->kind == PYTYPE_IMMUTABLE_FIXED_ARRAY ||
           type->kind == PYTYPE_ARC4_STATIC_ARRAY;
}

bool pytype_is_array(const PyType *type) {
    return pytype_is_fixed_array(type) || type->kind == PYTYPE_ARRAY ||
           type->kind == PYTYPE_IMMUTABLE_ARRAY || type->kind == PYTYPE_REFERENCE_ARRAY ||
           type->kind == PYTYPE_ARC4_DYNAMIC_ARRAY;
}

bool pytype_is_storage_proxy(const PyType *type) {
    return type->kind >= PYTYPE_GLOBAL_STATE && type->kind <= PYTYPE_BOX_MAP;
}
