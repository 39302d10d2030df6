// Values that are settled when a program is assembled: template variables, and other programs.
#include "algorand/algopy/builders/abi.h"

#define PROGRAM_PAGES 4

static void add_field(Library *library, RecordDeclaration *record, const char *name,
                      const PyType *type) {
    VEC_PUSH(library->arena, &record->item_names, name);
    VEC_PUSH(library->arena, &record->items, type);
}

// The parameters of compile_contract that override an allocation, which follow its first.
static const AwstTxnField allocations[] = {TXN_ExtraProgramPages, TXN_GlobalNumByteSlice,
                                           TXN_GlobalNumUint, TXN_LocalNumByteSlice,
                                           TXN_LocalNumUint};

const PyType *compiled_type(Library *library, int is_logicsig) {
    RecordDeclaration record = {PYTYPE_NAMED_TUPLE, is_logicsig
                                                        ? "algopy._compiled.CompiledLogicSig"
                                                        : "algopy._compiled.CompiledContract"};
    const PyType *type = map_get_str(&library->signature_types, str_from(record.full_name));
    if (type) {
        return type;
    }
    if (is_logicsig) {
        add_field(library, &record, "account", &pytype_account);
    } else {
        const PyType *pages[PROGRAM_PAGES] = {&pytype_bytes, &pytype_bytes, &pytype_bytes,
                                              &pytype_bytes};
        const PyType *program =
            pytype_tuple(library, (PyTypeList){.items = pages, .count = PROGRAM_PAGES});
        add_field(library, &record, "approval_program", program);
        add_field(library, &record, "clear_state_program", program);
        const char *counts[] = {"extra_program_pages", "global_uints", "global_bytes",
                                "local_uints", "local_bytes"};
        for (size_t i = 0; i < COUNT_OF(counts); i++) {
            add_field(library, &record, counts[i], &pytype_uint64);
        }
    }
    type = pytype_record(library, &record);
    map_put_str(library->arena, &library->signature_types, str_from(record.full_name), type);
    return type;
}

Builder *compiled_contract(Library *library, const char *contract, Span span) {
    const PyType *type = compiled_type(library, false);
    return builder_of_expr(
        library, type,
        AWST_NEW(library->arena, CompiledContract, span, type->wtype, .contract = contract));
}

static AwstNamedList template_values(Library *library, Builder *dictionary) {
    AwstNamedList values = {0};
    const BuilderList *entries = dictionary ? dict_display_entries(dictionary) : &(BuilderList){0};
    if (!entries) {
        library_error(library, dictionary->span, "expected a dictionary written in place, found %s",
                      builder_describe(library, dictionary));
        return values;
    }
    for (size_t i = 0; i + 1 < entries->count; i += 2) {
        Builder *key = entries->items[i];
        Str name = STR("");
        if (!builder_str_value(key, &name) && !builder_is_poison(key)) {
            library_error(library, key->span,
                          "the name of a template variable must be a constant `str`");
        }
        AwstExpr *value = builder_resolve(library, entries->items[i + 1]);
        VEC_PUSH(library->arena, &values, (AwstNamed){str_copy(library->arena, name).data, value});
    }
    return values;
}

static Builder *build_compile_contract(Call *call) {
    Library *library = call->library;
    const char *contract = builder_referent(library, call->values[0]).contract;
    if (!contract) {
        return library_error(library, call->values[0]->span, "expected a contract class, found %s",
                             builder_describe(library, call->values[0]));
    }
    Builder *compiled = compiled_contract(library, contract, call->span);
    AwstCompiledContract *node = &compiled->expr->compiled_contract;
    size_t next = 1;
    for (size_t i = 0; i < COUNT_OF(allocations); i++, next++) {
        if (call->values[next]) {
            inner_set(library, &node->allocation_overrides, allocations[i],
                      call->values[next]->expr);
        }
    }
    node->template_variables = template_values(library, call->values[next]);
    node->prefix = call_text(call, next + 1);
    return compiled;
}

static Builder *build_compile_logicsig(Call *call) {
    Library *library = call->library;
    const char *logicsig = builder_referent(library, call->values[0]).logicsig;
    if (!logicsig) {
        return library_error(library, call->values[0]->span, "expected a logic signature, found %s",
                             builder_describe(library, call->values[0]));
    }
    AwstNamedList values = template_values(library, call->values[1]);
    return call_result(call, AWST_NEW(library->arena, CompiledLogicSig, call->span,
                                      call->result->wtype, .logic_sig = logicsig,
                                      .prefix = call_text(call, 2), .template_variables = values));
}

#define TEMPLATES "template_vars?: object, template_vars_prefix?: str"

const Member compile_functions[] = {
    {"compile_contract(contract: object, /, *, extra_program_pages?: UInt64 | int, "
     "global_bytes?: UInt64 | int, global_uints?: UInt64 | int, local_bytes?: UInt64 | int, "
     "local_uints?: UInt64 | int, " TEMPLATES ") -> CompiledContract",
     build_compile_contract},
    {"compile_logicsig(logicsig: object, /, *, " TEMPLATES ") -> CompiledLogicSig",
     build_compile_logicsig},
    {0},
};

static Builder *build_template_var(Call *call) {
    Library *library = call->library;
    if (!call->self) {
        return library_error(library, call->span,
                             "a template variable needs a type, as in `TemplateVar[UInt64](...)`");
    }
    const char *prefix = call->values[1] ? call_text(call, 1) : "TMPL_";
    const char *name = str_format(library->arena, "%s%s", prefix, call_text(call, 0)).data;
    return builder_of_expr(
        library, call->type,
        AWST_NEW(library->arena, TemplateVar, call->span, call->type->wtype, .name = name));
}

const Member template_var_callable = {"TemplateVar(variable_name: str, /, *, prefix?: str)",
                                      build_template_var};
