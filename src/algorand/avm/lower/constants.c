// Lowers what is known when a program is assembled: literals, template variables, other programs.
#include "algorand/avm/lower/lower.h"
#include "algorand/avm/teal/address.h"

#include <stdlib.h>

#define PAGE_BYTES 2048

static IrValue *bytes_constant(Lowerer *lowerer, Str bytes) {
    if (bytes.length > AVM_MAX_BYTES) {
        lower_error(lowerer, "a constant may have at most %d bytes", AVM_MAX_BYTES);
    }
    return ir_bytes(lowerer->ir, bytes);
}

static IrValue *integer_constant(Lowerer *lowerer, BigInt value, const WType *type) {
    size_t size = (size_t)encoding_size(type);
    uint64_t small = 0;
    bool is_number = encoding_is_number(type);
    if (bigint_sign(value) < 0 ||
        (is_number ? !bigint_to_u64(value, &small) : bigint_bit_length(value) > 8 * size)) {
        lower_error(lowerer, "this number does not fit `%s`", type->name);
    }
    return is_number
               ? number(lowerer, small)
               : bytes_constant(lowerer, bigint_to_bytes(lowerer->arena, value,
                                                         type->kind == WTYPE_BIGUINT ? 0 : size));
}

// Such as "1.25" or "125E-2".
static IrValue *decimal_constant(Lowerer *lowerer, const char *text, const WType *type) {
    size_t length = strcspn(text, "eE");
    long long shift =
        type->decimals + (text[length] ? strtol(text + length + 1, NULL, 10) % 100000 : 0);
    const char *point = memchr(text, '.', length);
    Buffer digits = {.arena = lowerer->arena};
    for (const char *digit = text; digit < text + length; digit++) {
        if (digit != point) {
            buffer_add_byte(&digits, *digit);
            shift -= point && digit > point;
        }
    }
    for (; shift < 0 && digits.length > 1 && digits.data[digits.length - 1] == '0'; shift++) {
        digits.length--;
    }
    buffer_add_repeated(&digits, '0', (size_t)MAX(shift, 0));
    BigInt value = {0};
    if (!bigint_parse(lowerer->arena, buffer_str(&digits), 10, &value) ||
        (shift < 0 && bigint_sign(value))) {
        lower_error(lowerer, "`%s` does not fit `%s`", text, type->name);
    }
    return integer_constant(lowerer, value, type);
}

IrValue *lower_selector(Lowerer *lowerer, Str signature) {
    IrValue *selector = ir_bytes(lowerer->ir, avm_selector(lowerer->arena, signature));
    selector->note = str_format(lowerer->arena, "method \"%.*s\"", STR_ARG(signature)).data;
    return selector;
}

// A resource inside an array or a tuple is named by the type that it travels as.
static IrValue *method_constant(Lowerer *lowerer, const AwstNode *method) {
    if (method->kind == AWST_METHOD_SIGNATURE) {
        return lower_selector(lowerer,
                              encoding_signature(lowerer->arena, &method->method_signature));
    }
    Str text = str_from(method->method_signature_string.value);
    AwstMethodSignature signature;
    bool is_understood =
        encoding_parse_signature(lowerer->context, &lowerer->unit->types, text, &signature);
    return lower_selector(lowerer,
                          is_understood ? encoding_signature(lowerer->arena, &signature) : text);
}

static IrValues template_variable(Lowerer *lowerer, const char *name, const WType *type) {
    size_t valid = strspn(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_");
    if (name[valid] || !valid || (name[0] >= '0' && name[0] <= '9')) {
        lower_error(lowerer, "`%s` is no name for a template variable", name);
    }
    const WType *earlier = map_get_str(lowerer->templates, str_from(name));
    if (earlier && leaf_type(earlier) != leaf_type(type)) {
        lower_error(lowerer, "the template variable `%s` is also used as `%s`", name,
                    earlier->name);
    }
    map_put_str(lowerer->context->arena, lowerer->templates, str_from(name), type);
    return codec_from_stored(
        lowerer, ir_named(lowerer->ir, IR_TEMPLATE, leaf_type(type), str_from(name)), type, true);
}

// The constant that a value of the function in hand comes to, or NULL.
static IrValue *folded(Lowerer *lowerer, IrValue *value) {
    context_check_stack(lowerer->context, lowerer->span);
    if (!value->definition) {
        return value->kind == IR_CONSTANT ? value : NULL;
    }
    IrInstruction copy = *value->definition;
    copy.arguments = ir_values(lowerer->arena, copy.arguments.items, copy.arguments.count);
    VEC_EACH (argument, copy.arguments) {
        *argument = folded(lowerer, *argument);
        if (!*argument) {
            return NULL;
        }
    }
    return ir_fold(lowerer->ir, &copy);
}

// The expression may call subroutines, or else read local variables.
static AvmValue template_value(Lowerer *lowerer, const AwstExpr *expr) {
    AvmValue value = {0};
    if (lower_constant(lowerer->unit, lowerer->root, expr, NULL, &value)) {
        return value;
    }
    lowerer->ir->folds_any_size = true;
    const IrValue *known =
        folded(lowerer, codec_to_stored(lowerer, lower_expr(lowerer, expr), expr->wtype, true));
    lowerer->ir->folds_any_size = false;
    if (!known) {
        lowerer->span = expr->span;
        lower_error(lowerer, "the value of a template variable must be a constant");
    }
    return ir_is_bytes(known) ? AVM_BYTES(str_copy(lowerer->context->arena, known->bytes))
                              : AVM_INTEGER(known->number);
}

static EmbeddedCode embed(Lowerer *lowerer, const AwstNode *root, const char *prefix,
                          AwstNamedList given) {
    Map values = {0};
    Arena *arena = lowerer->context->arena;
    VEC_EACH (entry, given) {
        AvmValue *value = ARENA_NEW(arena, AvmValue);
        *value = template_value(lowerer, entry->value);
        Str name = str_format(arena, "%s%s", prefix ? prefix : lowerer->unit->template_prefix,
                              entry->name);
        map_put_str(arena, &values, name, value);
    }
    return lowerer->unit->embed(lowerer->unit, root, values, lowerer->span);
}

static const AwstNode *find_root(Lowerer *lowerer, const char *id, AwstKind kind) {
    const AwstNode *root = map_get_str(&lowerer->unit->roots, str_from(id));
    if (!root || root->kind != kind) {
        lower_error(lowerer, "there is no program `%s` to compile", id);
    }
    return root;
}

static void add_pages(Lowerer *lowerer, IrValues *values, Str code, const WType *pages) {
    size_t count = type_leaves(lowerer, pages).count;
    if (code.length > count * AVM_MAX_BYTES) {
        lower_error(lowerer, "this program is too large: it has %zu bytes", code.length);
    }
    for (size_t page = 0; page < count; page++) {
        size_t start = MIN(page * AVM_MAX_BYTES, code.length);
        VEC_PUSH(
            lowerer->arena, values,
            ir_bytes(lowerer->ir, str_slice(code, start, MIN(start + AVM_MAX_BYTES, code.length))));
    }
}

static IrValues compiled_contract(Lowerer *lowerer, const AwstExpr *expr) {
    static const AwstTxnField fields[] = {TXN_ExtraProgramPages, TXN_GlobalNumUint,
                                          TXN_GlobalNumByteSlice, TXN_LocalNumUint,
                                          TXN_LocalNumByteSlice};
    const AwstCompiledContract *node = &expr->compiled_contract;
    const AwstNode *root = find_root(lowerer, node->contract, AWST_CONTRACT);
    if (expr->wtype->items.count != 2 + COUNT_OF(fields)) {
        lower_error(lowerer, "`%s` does not describe a compiled contract", expr->wtype->name);
    }
    EmbeddedCode code = embed(lowerer, root, node->prefix, node->template_variables);
    IrValues values = {0};
    add_pages(lowerer, &values, code.approval, expr->wtype->items.items[0]);
    add_pages(lowerer, &values, code.clear, expr->wtype->items.items[1]);
    StateSchema schema = unit_schema(&root->contract);
    int64_t needs[] = {(int64_t)(code.approval.length + code.clear.length - 1) / PAGE_BYTES,
                       schema.global_uints, schema.global_bytes, schema.local_uints,
                       schema.local_bytes};
    size_t first = values.count;
    for (size_t index = 0; index < COUNT_OF(fields); index++) {
        VEC_PUSH(lowerer->arena, &values, number(lowerer, (uint64_t)needs[index]));
    }
    VEC_EACH (override, node->allocation_overrides) {
        for (size_t index = 0; index < COUNT_OF(fields); index++) {
            if (fields[index] == override->field) {
                values.items[first + index] = lower_value(lowerer, override->value);
            }
        }
    }
    return values;
}

static IrValue *literal(Lowerer *lowerer, const AwstExpr *expr) {
    const WType *type = expr->wtype;
    switch (expr->kind) {
    case AWST_INTEGER_CONSTANT:
        return integer_constant(lowerer, expr->integer_constant.value, type);
    case AWST_DECIMAL_CONSTANT:
        return decimal_constant(lowerer, expr->decimal_constant.value, type);
    case AWST_BOOL_CONSTANT:
        return codec_from_bit(lowerer, number(lowerer, expr->bool_constant.value), type);
    case AWST_BYTES_CONSTANT:
        return bytes_constant(lowerer, expr->bytes_constant.value);
    case AWST_STRING_CONSTANT: {
        Str text = expr->string_constant.value;
        Str header = wtype_is_arc4(type) ? emit_uint16(lowerer, number(lowerer, text.length))->bytes
                                         : STR("");
        return bytes_constant(lowerer, str_concat(lowerer->arena, header, text));
    }
    case AWST_ADDRESS_CONSTANT: {
        Str address = {0};
        if (!avm_address_parse(lowerer->arena, str_from(expr->address_constant.value), &address)) {
            lower_error(lowerer, "`%s` is no Algorand address", expr->address_constant.value);
        }
        return bytes_constant(lowerer, address);
    }
    case AWST_METHOD_CONSTANT:
        return method_constant(lowerer, expr->method_constant.value);
    case AWST_SIZE_OF: {
        const WType *measured = expr->size_of.size_wtype;
        int64_t size = encoding_is_number(measured) ? 8 : encoding_size(measured);
        if (size < 0 || !wtype_is_persistable(measured)) {
            lower_error(lowerer, "`%s` has no fixed size", measured->name);
        }
        return number(lowerer, (uint64_t)size);
    }
    default: {
        const AwstCompiledLogicSig *node = &expr->compiled_logic_sig;
        const AwstNode *root = find_root(lowerer, node->logic_sig, AWST_LOGIC_SIGNATURE);
        Str code = embed(lowerer, root, node->prefix, node->template_variables).approval;
        return ir_bytes(lowerer->ir, avm_program_address(lowerer->arena, code));
    }
    }
}

IrValues lower_literal(Lowerer *lowerer, const AwstExpr *expr) {
    switch (expr->kind) {
    case AWST_VOID_CONSTANT:
        return (IrValues){0};
    case AWST_TEMPLATE_VAR:
        return template_variable(lowerer, expr->template_var.name, expr->wtype);
    case AWST_COMPILED_CONTRACT:
        return compiled_contract(lowerer, expr);
    default:
        return IR_VALUES(lowerer->arena, literal(lowerer, expr));
    }
}
