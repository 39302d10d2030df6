// The library's modules, and the names that each exports.
#include "algorand/algopy/builders/exports.h"

Library *library_create(Context *context) {
    return ARENA_MAKE(context->arena, Library, .context = context, .arena = context->arena,
                      .wtypes = {.arena = context->arena}, .validate_abi_return = true);
}

Builder *library_error(Library *library, Span span, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    diagnostic_report(library->context, SEVERITY_ERROR, span, format, arguments);
    va_end(arguments);
    return builder_poison(library, span);
}

Diagnostic *library_complain(Library *library, Span span, const char *code, const char *format,
                             ...) {
    va_list arguments;
    va_start(arguments, format);
    Diagnostic *complaint =
        diagnostic_report(library->context, SEVERITY_ERROR, span, format, arguments);
    va_end(arguments);
    complaint->code = code;
    return complaint;
}

static const Export algopy_exports[] = {
    {"UInt64", &pytype_uint64},
    {"Bytes", &pytype_bytes},
    {"String", &pytype_string},
    {"BigUInt", &pytype_biguint},
    {"FixedBytes", .generic = PYTYPE_FIXED_BYTES},
    {"BytesBacked", &pytype_bytes_backed},
    {"Account", &pytype_account},
    {"Asset", &pytype_asset},
    {"Application", &pytype_application},
    {"OnCompleteAction", &pytype_on_complete_action},
    {"TransactionType", &pytype_transaction_type},
    {"OpUpFeeSource", &pytype_op_up_fee_source},
    {"Array", .generic = PYTYPE_ARRAY},
    {"ImmutableArray", .generic = PYTYPE_IMMUTABLE_ARRAY},
    {"FixedArray", .generic = PYTYPE_FIXED_ARRAY},
    {"ImmutableFixedArray", .generic = PYTYPE_IMMUTABLE_FIXED_ARRAY},
    {"ReferenceArray", .generic = PYTYPE_REFERENCE_ARRAY},
    {"GlobalState", .generic = PYTYPE_GLOBAL_STATE},
    {"GlobalMap", .generic = PYTYPE_GLOBAL_MAP},
    {"LocalState", .generic = PYTYPE_LOCAL_STATE},
    {"LocalMap", .generic = PYTYPE_LOCAL_MAP},
    {"Box", .generic = PYTYPE_BOX},
    {"BoxMap", .generic = PYTYPE_BOX_MAP},
    {"BoxRef", &pytype_box_ref},
    {"CompiledContract", .make_type = compiled_type},
    {"CompiledLogicSig", .make_type = compiled_type, .argument = true},
    {"TemplateVar", .callable = &template_var_callable},
    {"Global", .members = op_global_members},
    {"Txn", .members = op_txn_members},
    {"Contract", .marker = MARKER_CONTRACT},
    {"ARC4Contract", .marker = MARKER_ARC4_CONTRACT},
    {"Struct", .marker = MARKER_STRUCT},
    {"StateTotals", .marker = MARKER_STATE_TOTALS},
    {"LogicSig", .marker = MARKER_LOGICSIG_CLASS},
    {"subroutine", .marker = MARKER_SUBROUTINE},
    {"logicsig", .marker = MARKER_LOGICSIG},
    {"public", .marker = MARKER_ABIMETHOD},
    {0},
};

static const PyType *dynamic_bytes_type(Library *library, int unused) {
    const WType *wtype = wtype_arc4_dynamic_array(&library->wtypes, &wtype_arc4_byte, false);
    return pytype_intern(library, (PyType){PYTYPE_ARC4_DYNAMIC_ARRAY, "arc4.DynamicBytes",
                                           &class_arc4_dynamic_bytes, wtype, .subclass = true,
                                           .item = &pytype_arc4_byte});
}

static const Export arc4_exports[] = {
    {"Bool", &pytype_arc4_bool},
    {"String", &pytype_arc4_string},
    {"Byte", &pytype_arc4_byte},
    {"UInt8", .generic = PYTYPE_ARC4_UINT, .argument = 8},
    {"UInt16", .generic = PYTYPE_ARC4_UINT, .argument = 16},
    {"UInt32", .generic = PYTYPE_ARC4_UINT, .argument = 32},
    {"UInt64", .generic = PYTYPE_ARC4_UINT, .argument = 64},
    {"UInt128", .generic = PYTYPE_ARC4_BIG_UINT, .argument = 128},
    {"UInt256", .generic = PYTYPE_ARC4_BIG_UINT, .argument = 256},
    {"UInt512", .generic = PYTYPE_ARC4_BIG_UINT, .argument = 512},
    {"UIntN", .generic = PYTYPE_ARC4_UINT},
    {"BigUIntN", .generic = PYTYPE_ARC4_BIG_UINT},
    {"UFixedNxM", .generic = PYTYPE_ARC4_UFIXED},
    {"BigUFixedNxM", .generic = PYTYPE_ARC4_BIG_UFIXED},
    {"Address", &pytype_arc4_address},
    {"DynamicBytes", .make_type = dynamic_bytes_type},
    {"DynamicArray", .generic = PYTYPE_ARC4_DYNAMIC_ARRAY},
    {"StaticArray", .generic = PYTYPE_ARC4_STATIC_ARRAY},
    {"Tuple", .generic = PYTYPE_ARC4_TUPLE},
    {"abi_call", .callable = &arc4_abi_call_callable},
    {"Struct", .marker = MARKER_ARC4_STRUCT},
    {"ARC4Contract", .marker = MARKER_ARC4_CONTRACT},
    {"ARC4Client", .marker = MARKER_ARC4_CLIENT},
    {"abimethod", .marker = MARKER_ABIMETHOD},
    {"baremethod", .marker = MARKER_BAREMETHOD},
    {0},
};

static const Export builtin_exports[] = {
    {"bool", &pytype_bool},
    {"int", &pytype_int_literal},
    {"str", &pytype_str_literal},
    {"bytes", &pytype_bytes_literal},
    {"tuple", .generic = PYTYPE_TUPLE},
    {0},
};

// A builtin that the AVM lacks. The member's `op` says what to use instead.
static Builder *build_refusal(Call *call) {
    Diagnostic *error =
        diagnostic_error(call->library->context, call->span,
                         "Python's `%s` does not exist on the AVM", call->member->signature);
    if (call->member->op) {
        diagnostic_hint(error, "use %s", call->member->op);
    }
    return builder_poison(call->library, call->span);
}

static const Member builtin_functions[] = {
    {"reversed(sequence: object, /)", build_reversed},
    {"len", build_refusal, "`.length`"},
    {"range", build_refusal, "`algopy.urange`"},
    {"enumerate", build_refusal, "`algopy.uenumerate`"},
    {"print", build_refusal, "`algopy.log`"},
    {"list", build_refusal, "`algopy.Array`"},
    {"dict", build_refusal, "`algopy.BoxMap`"},
    {"min", build_refusal, "`a if a < b else b`"},
    {"max", build_refusal, "`a if a > b else b`"},
    {"float", build_refusal},
    {"sum", build_refusal, "a loop"},
    {0},
};

#define MOST_FUNCTION_TABLES 3

typedef struct {
    const char *name;
    const Export *exports;
    const Member *functions[MOST_FUNCTION_TABLES];
} Module;

static const Module modules[] = {
    {"algopy", algopy_exports, {utility_functions, iteration_functions, compile_functions}},
    {"algopy.arc4", arc4_exports, {arc4_functions, arc4_call_functions}},
    {"algopy.gtxn", gtxn_exports},
    {"algopy.itxn", itxn_exports, {itxn_functions}},
    {"algopy.op", op_exports, {op_functions}},
    {"builtins", builtin_exports, {builtin_functions}},
};

static const Module *module_named(const char *name) {
    for (size_t i = 0; i < COUNT_OF(modules); i++) {
        if (strcmp(modules[i].name, name) == 0) {
            return &modules[i];
        }
    }
    return NULL;
}

bool library_has_module(const char *module) {
    return module_named(module) != NULL;
}

static const BuilderActions marker_actions = {.noun = "a decorator or base class"};

Marker library_marker(const Builder *builder) {
    return builder->actions == &marker_actions ? ((const Export *)builder->data)->marker
                                               : MARKER_NONE;
}

static Builder *namespace_member(Library *library, Builder *self, const char *name, Span span) {
    const Export *export = self->data;
    const Member *member = member_find(export->members, name);
    if (member) {
        return member_get(library, member, NULL, span);
    }
    return report_no_member(
        library,
        builder_create(library,
                       ARENA_MAKE(library->arena, BuilderActions,
                                  .noun = str_format(library->arena, "`%s`", export->name).data),
                       NULL, span),
        export->members, name, span);
}

static const BuilderActions namespace_actions = {.noun = "a group of ops",
                                                 .member = namespace_member};

static Builder *callable_call(Library *library, Builder *self, ArgumentList arguments, Span span) {
    return member_call(library, self->data, NULL, arguments, span);
}

static Builder *callable_index(Library *library, Builder *self, Builder *index, Span span) {
    Builder *type = signature_check(library, index, "type", NULL);
    if (builder_is_poison(type) || !pytype_wtype(library, builder_named_type(type), type->span)) {
        return builder_poison(library, span);
    }
    return member_get(library, self->data, type, span);
}

static const BuilderActions callable_actions = {
    .noun = "a function", .call = callable_call, .index = callable_index};

// NULL if it is no type.
static const PyType *export_type(Library *library, const Export *export) {
    if (export->make_type) {
        return export->make_type(library, export->argument);
    }
    if (export->generic) {
        return export->argument ? pytype_sized(library, export->generic, export->argument)
                                : pytype_generic(export->generic);
    }
    return export->type;
}

static Builder *export_builder(Library *library, const Export *export, Span span) {
    const PyType *type = export_type(library, export);
    if (type) {
        return builder_of_type(library, type, span);
    }
    if (export->callable) {
        return builder_create(library, &callable_actions, export->callable, span);
    }
    return builder_create(library, export->marker ? &marker_actions : &namespace_actions, export,
                          span);
}

Builder *library_lookup(Library *library, const char *module, const char *name, Span span) {
    const Module *found = module_named(module);
    for (const Export *export = found->exports; export->name; export ++) {
        if (strcmp(export->name, name) == 0) {
            return export_builder(library, export, span);
        }
    }
    for (size_t i = 0; i < MOST_FUNCTION_TABLES; i++) {
        const Member *function = member_find(found->functions[i], name);
        if (function) {
            return member_get(library, function, NULL, span);
        }
    }
    return NULL;
}

StrList library_names(Library *library, const char *module) {
    const Module *found = module_named(module);
    StrList names = {0};
    for (const Export *export = found->exports; export->name; export ++) {
        VEC_PUSH(library->arena, &names, str_from(export->name));
    }
    for (size_t i = 0; i < MOST_FUNCTION_TABLES; i++) {
        for (const Member *function = found->functions[i]; function && function->signature;
             function++) {
            VEC_PUSH(library->arena, &names, member_name(function));
        }
    }
    return names;
}

static void describe_members(Buffer *out, const char *owner, const Member *table) {
    for (const Member *member = table; member && member->signature; member++) {
        buffer_line(out, "%s.%s", owner, member->signature);
    }
}

static void describe_export(Library *library, Buffer *out, const char *module,
                            const Export *export) {
    const char *name = str_format(library->arena, "%s.%s", module, export->name).data;
    const PyType *type = export_type(library, export);
    const Member *call = type ? &type->class->constructor : export->callable;
    buffer_line(out, "%s%s", name, call && call->signature ? strchr(call->signature, '(') : "");
    describe_members(out, name, export->members);
    if (type) {
        describe_members(out, name, type->class->type_members);
        describe_members(out, name, type->class->actions.members);
        VEC_EACH (field, type->item_names) {
            buffer_line(out, "%s.%s", name, *field);
        }
    }
}

void library_describe(Library *library, Buffer *out) {
    for (const Module *module = modules; strcmp(module->name, "builtins") != 0; module++) {
        for (const Export *export = module->exports; export->name; export ++) {
            describe_export(library, out, module->name, export);
        }
        for (size_t i = 0; i < MOST_FUNCTION_TABLES; i++) {
            describe_members(out, module->name, module->functions[i]);
        }
    }
}
