// The values of a module's constants: Python's ints, bools, strings and bytes, worked out now.
//
// The builders fold operators on literals. This file adds what only constants may use, and refuses
// what needs the AVM.
#include "algorand/algopy/body/body.h"

bool constant_truth(const Builder *constant) {
    BigInt number;
    Str text;
    bool flag = false;
    if (builder_bool_value(constant, &flag)) {
        return flag;
    }
    if (builder_int_value(constant, &number)) {
        return bigint_sign(number) != 0;
    }
    return (builder_str_value(constant, &text) || builder_bytes_value(constant, &text)) &&
           text.length > 0;
}

static Builder *refuse(Scope *scope, Span span, const char *found) {
    Diagnostic *error =
        diagnostic_error(scope->program->context, span,
                         "expected a constant `int`, `bool`, `str` or `bytes`, found %s", found);
    diagnostic_note(error, "values of the AVM exist only inside functions");
    return builder_poison(scope->library, span);
}

static Builder *operand_build(Scope *scope, const PyNode *node) {
    Builder *value = expression_build(scope, node);
    if (builder_is_poison(value) || builder_is_constant(value)) {
        return value;
    }
    return refuse(scope, node->span, builder_describe(scope->library, value));
}

Builder *constant_evaluate(Module *module, const PyNode *node) {
    Scope scope = module_scope(module);
    scope.is_constant = true;
    return operand_build(&scope, node);
}

static Builder *boolean_build(Scope *scope, const PyNode *node) {
    Builder *result = NULL;
    VEC_EACH (operand, node->bool_op.values) {
        result = operand_build(scope, *operand);
        if (builder_is_poison(result) || constant_truth(result) == (node->bool_op.op == PY_OP_OR)) {
            break;
        }
    }
    return result;
}

static Builder *f_string_build(Scope *scope, const PyNode *node) {
    Buffer out = {.arena = scope->program->arena};
    VEC_EACH (part, node->joined_str.values) {
        Builder *value = expression_build(scope, *part);
        Str text;
        if (!builder_str_value(value, &text)) {
            return value;
        }
        buffer_add(&out, text);
    }
    return builder_of_str(scope->library, buffer_str(&out), node->span);
}

static Builder *formatted_value_build(Scope *scope, const PyNode *node) {
    Builder *value = operand_build(scope, node->formatted_value.value);
    Str specification = STR("");
    if (node->formatted_value.format_spec) {
        Builder *given = expression_build(scope, node->formatted_value.format_spec);
        if (!builder_str_value(given, &specification)) {
            return given;
        }
    }
    return format_value(scope->library, value, node->formatted_value.conversion, specification,
                        node->span);
}

static Builder *encode_build(Scope *scope, Str text, ArgumentList arguments, Span span) {
    static const char *const spellings[] = {"utf-8", "utf8", "UTF-8", "UTF8", "utf_8"};
    Str encoding = STR("utf-8");
    bool is_utf8 = false;
    if (arguments.count == 0 ||
        (arguments.count == 1 && builder_str_value(arguments.items[0].value, &encoding))) {
        for (size_t index = 0; index < COUNT_OF(spellings); index++) {
            is_utf8 |= str_is(encoding, spellings[index]);
        }
    }
    bool is_ascii = str_is(encoding, "ascii");
    for (size_t index = 0; is_ascii && index < text.length; index++) {
        is_ascii = (unsigned char)text.data[index] < 0x80;
    }
    if (!is_utf8 && !is_ascii) {
        return library_error(
            scope->library, span,
            "a constant can be encoded as \"utf-8\", or as \"ascii\" if it is that");
    }
    return builder_of_bytes(scope->library, text, span);
}

static Builder *call_build(Scope *scope, const PyNode *node) {
    const PyNode *callee = node->call.func;
    const Name *method = callee->kind == PY_ATTRIBUTE ? callee->attribute.attr : NULL;
    if (!name_is(method, "encode") && !name_is(method, "format")) {
        return refuse(scope, node->span, "a call");
    }
    Builder *receiver = operand_build(scope, callee->attribute.value);
    Str text;
    if (!builder_str_value(receiver, &text)) {
        return builder_is_poison(receiver) ? receiver : refuse(scope, node->span, "a call");
    }
    ArgumentList arguments = arguments_build(scope, node);
    return name_is(method, "encode") ? encode_build(scope, text, arguments, node->span)
                                     : format_braces(scope->library, text, arguments, node->span);
}

Builder *constant_build(Scope *scope, const PyNode *node) {
    Builder *test = NULL;
    switch (node->kind) {
    case PY_CONSTANT:
    case PY_NAME:
    case PY_ATTRIBUTE:
    case PY_BIN_OP:
    case PY_TUPLE:
        return NULL;
    case PY_COMPARE:
        return node->compare.ops.count > 1 ? refuse(scope, node->span, "a chain of comparisons")
                                           : NULL;
    case PY_UNARY_OP:
        if (node->unary_op.op != PY_OP_NOT) {
            return NULL;
        }
        test = operand_build(scope, node->unary_op.operand);
        return builder_is_poison(test)
                   ? test
                   : builder_of_bool(scope->library, !constant_truth(test), node->span);
    case PY_IF_EXP:
        test = operand_build(scope, node->if_exp.test);
        return operand_build(scope, constant_truth(test) ? node->if_exp.body : node->if_exp.orelse);
    case PY_BOOL_OP:
        return boolean_build(scope, node);
    case PY_JOINED_STR:
        return f_string_build(scope, node);
    case PY_FORMATTED_VALUE:
        return formatted_value_build(scope, node);
    case PY_CALL:
        return call_build(scope, node);
    default:
        return refuse(scope, node->span, py_kind_description(node->kind));
    }
}
