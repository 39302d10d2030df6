// The functions of the module `arc4` that call no other application: signatures, events, codecs.
#include "algorand/algopy/builders/abi.h"

AwstNode *abi_method_signature(Library *library, const AbiMethod *method, Span span) {
    AwstMethodSignature signature = {.name = method->name, .return_type = method->result->wtype};
    if (method->config->kind == AWST_ARC4_ABI_METHOD_CONFIG) {
        signature.name = method->config->arc4_abi_method_config.name;
        signature.resource_encoding = method->config->arc4_abi_method_config.resource_encoding;
    }
    VEC_EACH (parameter, method->parameters) {
        VEC_PUSH(library->arena, &signature.arg_types, (*parameter)->wtype);
    }
    return awst_new_MethodSignature(library->arena, span, NULL, signature);
}

static Builder *with_plain_types(Library *library, Builder *value, bool warn) {
    context_check_stack(library->context, value->span);
    const BuilderList *items = tuple_display_items(value);
    if (items) {
        BuilderList typed = {0};
        VEC_EACH (item, *items) {
            VEC_PUSH(library->arena, &typed, with_plain_types(library, *item, warn));
        }
        return builder_of_tuple(library, typed, value->span);
    }
    if (!value->type || !pytype_is_literal(value->type)) {
        return value;
    }
    const PyType *type = value->type == &pytype_str_literal ? &pytype_string : &pytype_bytes;
    if (value->type == &pytype_int_literal) {
        BigInt number;
        type = builder_int_value(value, &number) && bigint_bit_length(number) > 64 ? &pytype_biguint
                                                                                   : &pytype_uint64;
    }
    if (warn) {
        diagnostic_warning(library->context, value->span,
                           "the signature gives no types, so this literal is taken as `%s`",
                           type->name);
    }
    return builder_convert_literal(library, value, type);
}

static void check_encoding(Library *library, const PyType *type, Span span) {
    if (type != &pytype_poison && !wtype_is_persistable(type->wtype)) {
        library_error(library, span, "`%s` has no ARC-4 encoding", type->name);
    }
}

AwstList abi_plain_arguments(Library *library, Str signature, BuilderList arguments, bool is_call) {
    bool untyped = str_find(signature, STR("(")) < 0;
    AwstList values = {0};
    VEC_EACH (argument, arguments) {
        Builder *value = builder_value(library, with_plain_types(library, *argument, untyped));
        PyTypeKind kind = value->type->kind;
        bool is_transaction = kind == PYTYPE_INNER_FIELDS || kind == PYTYPE_ABI_CALL_FIELDS;
        if (is_call && kind == PYTYPE_GROUP_TRANSACTION) {
            library_error(library, value->span,
                          "a transaction passed to another application must be an inner one, such "
                          "as `itxn.Payment(...)`");
        } else if (!(is_call && (is_transaction || kind == PYTYPE_REFERENCE_ARRAY))) {
            check_encoding(library, value->type, value->span);
        }
        VEC_PUSH(library->arena, &values, value->expr);
    }
    return values;
}

static Builder *build_signature(Call *call) {
    Library *library = call->library;
    Builder *source = call->values[0];
    const AbiMethod *method = builder_referent(library, source).method;
    AwstNode *signature = NULL;
    if (method && method->config->kind == AWST_ARC4_ABI_METHOD_CONFIG) {
        signature = abi_method_signature(library, method, source->span);
    } else if (source->type == &pytype_str_literal) {
        signature = AWST_NEW(library->arena, MethodSignatureString, source->span, NULL,
                             .value = call_text(call, 0));
    } else {
        return library_error(library, source->span,
                             "expected a signature as `str`, or an `abimethod`, found %s",
                             builder_describe(library, source));
    }
    return call_result(call, AWST_NEW(library->arena, MethodConstant, call->span, &wtype_bytes,
                                      .value = signature));
}

static Builder *build_emit(Call *call) {
    Library *library = call->library;
    Builder *event = call->values[0];
    if (event->type == &pytype_str_literal) {
        const char *signature = call_text(call, 0);
        return call_result(call, AWST_NEW(library->arena, EmitFields, call->span, &wtype_void,
                                          .signature = signature,
                                          .values = abi_plain_arguments(
                                              library, str_from(signature), call->rest, false)));
    }
    if (!event->type ||
        (event->type->kind != PYTYPE_STRUCT && event->type->kind != PYTYPE_ARC4_STRUCT)) {
        return library_error(library, event->span,
                             "expected a struct, or a signature as `str`, found %s",
                             builder_describe(library, event));
    }
    if (call->rest.count) {
        return library_error(library, call->rest.items[0]->span,
                             "an event given as a struct takes no more arguments");
    }
    return call_result(
        call, AWST_NEW(library->arena, Emit, call->span, &wtype_void, .value = event->expr));
}

static Builder *build_encode(Call *call) {
    Builder *value = builder_value(call->library, call->values[0]);
    if (value->type->kind != PYTYPE_REFERENCE_ARRAY) {
        check_encoding(call->library, value->type, value->span);
    }
    return call_result(call, expr_encode(call->library, call->span, &wtype_bytes, value->expr));
}

static Builder *build_decode_bytes(Call *call) {
    Library *library = call->library;
    const PyType *type = builder_named_type(call->values[0]);
    bool validate = true;
    if (call->values[2] && !builder_bool_value(call->values[2], &validate)) {
        return library_error(library, call->values[2]->span,
                             "`validate` must be `True` or `False`");
    }
    if (!pytype_wtype(library, type, call->values[0]->span)) {
        return builder_poison(library, call->span);
    }
    if (type->kind != PYTYPE_REFERENCE_ARRAY) {
        check_encoding(library, type, call->values[0]->span);
    }
    return builder_of_expr(library, type,
                           AWST_NEW(library->arena, ARC4FromBytes, call->span, type->wtype,
                                    .value = call->values[1]->expr, .validate = validate));
}

const Member arc4_functions[] = {
    {"arc4_signature(signature: object, /) -> Bytes", build_signature},
    {"emit(event: object, /, *args: object) -> None", build_emit},
    {"encode(value: object, /) -> Bytes", build_encode},
    {"decode(typ: type, value: Bytes | bytes, /, *, validate?: bool)", build_decode_bytes},
    {0},
};
