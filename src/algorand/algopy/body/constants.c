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
        format_append(&out, text);
    }
    return format_finish(scope->library, &out, node->span);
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
    Str encoding = STR("utf-8");
    if (arguments.count > 1 ||
        (arguments.count == 1 && !builder_str_value(arguments.items[0].value, &encoding))) {
        return library_error(scope->library, span, "expected at most the name of an encoding");
    }
    Str bytes;
    if (!encoding_convert(scope->program->arena, text, encoding, false, &bytes)) {
        return library_error(scope->library, span, "cannot encode this text as \"%.*s\"",
                             STR_ARG(encoding));
    }
    return builder_of_bytes(scope->library, bytes, span);
}

static Builder *join_build(Scope *scope, Str separator, const PyNode *call) {
    const PyNode *list = call->call.args.count == 1 ? call->call.args.items[0] : call;
    if ((list->kind != PY_LIST && list->kind != PY_TUPLE) || call->call.keywords.count) {
        return library_error(scope->library, list->span, "expected one list of strings to join");
    }
    PyNodeList items = list->kind == PY_LIST ? list->list.elts : list->tuple.elts;
    Buffer out = {.arena = scope->program->arena};
    VEC_EACH (item, items) {
        Builder *piece =
            builder_expect(scope->library, operand_build(scope, *item), &pytype_str_literal);
        Str text;
        if (!builder_str_value(piece, &text)) {
            return piece;
        }
        format_append(&out, item == items.items ? STR("") : separator);
        format_append(&out, text);
    }
    return format_finish(scope->library, &out, call->span);
}

static Builder *call_build(Scope *scope, const PyNode *node) {
    const PyNode *callee = node->call.func;
    const Name *method = callee->kind == PY_ATTRIBUTE ? callee->attribute.attr : NULL;
    if (!name_is(method, "encode") && !name_is(method, "format") && !name_is(method, "join")) {
        return refuse(scope, node->span, "a call");
    }
    Builder *receiver = operand_build(scope, callee->attribute.value);
    Str text;
    if (!builder_str_value(receiver, &text)) {
        return builder_is_poison(receiver) ? receiver : refuse(scope, node->span, "a call");
    }
    if (name_is(method, "join")) {
        return join_build(scope, text, node);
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
