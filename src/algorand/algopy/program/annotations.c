// Turns annotations and aliases into PyTypes.
#include "algorand/algopy/body/body.h"

static PRINTF_LIKE(3, 4) const PyType *refuse(Scope *scope, Span span, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    diagnostic_report(scope->program->context, SEVERITY_ERROR, span, format, arguments);
    va_end(arguments);
    return &pytype_poison;
}

static const PyType *refuse_union(Scope *scope, Span span) {
    return refuse(scope, span, "expected one type, found a union");
}

// The expression inside a quoted annotation, or NULL after an error.
static const PyNode *unquote(Scope *scope, const PyNode *node) {
    Str text = node->constant.value.text;
    Str written = span_text(node->span);
    ptrdiff_t start = str_find(written, text);
    if (start <= 0) {
        refuse(scope, node->span, "expected a type in one plain string");
        return NULL;
    }
    uint32_t first = node->span.start + (uint32_t)start;
    Span inside = {node->span.source, first, first + (uint32_t)text.length};
    return py_parse_expression(scope->program->context, inside);
}

static PyNodeList subscript_items(const PyNode *node) {
    PyNode *const *slice = &node->subscript.slice;
    return (*slice)->kind == PY_TUPLE ? (*slice)->tuple.elts : (PyNodeList){(PyNode **)slice, 1, 1};
}

static const PyType *literal_type(Scope *scope, PyNodeList items, Span span) {
    if (items.count != 1) {
        return refuse(scope, span, "expected one number in `Literal[...]`, found %zu", items.count);
    }
    const PyNode *item = items.items[0];
    bool negative = item->kind == PY_UNARY_OP && item->unary_op.op == PY_OP_USUB;
    const PyNode *digits = negative ? item->unary_op.operand : item;
    int64_t value = 0;
    if (digits->kind != PY_CONSTANT || digits->constant.value.kind != PY_VALUE_INT) {
        return refuse(scope, item->span, "expected a number written out, as in `Literal[8]`");
    }
    if (!bigint_to_i64(digits->constant.value.integer, &value)) {
        return refuse(scope, item->span, "this number is too large to be part of a type");
    }
    return pytype_literal_value(scope->library, negative ? -value : value);
}

static PyTypeList item_types(Scope *scope, PyNodeList items) {
    PyTypeList types = {0};
    VEC_EACH (item, items) {
        VEC_PUSH(scope->program->arena, &types, annotation_type(scope, *item));
    }
    return types;
}

static const PyType *named_type(Scope *scope, Builder *builder, Span span) {
    const PyType *type = builder_named_type(builder);
    if (type) {
        return type;
    }
    if (reference_standard(builder) == STANDARD_NEVER) {
        return &pytype_never;
    }
    if (reference_standard(builder) == STANDARD_LITERAL_STRING) {
        return &pytype_str_literal;
    }
    if (reference_class(builder) || library_marker(builder) || reference_standard(builder)) {
        return refuse(scope, span, "`%.*s` is not a type that values on the AVM can have",
                      STR_ARG(span_text(span)));
    }
    return refuse(scope, span, "expected a type, found %s",
                  builder_describe(scope->library, builder));
}

const PyType *annotation_subscript(Scope *scope, Builder *base, const PyNode *node) {
    PyNodeList items = subscript_items(node);
    switch (reference_standard(base)) {
    case STANDARD_LITERAL:
        return literal_type(scope, items, node->span);
    case STANDARD_UNION:
        return refuse_union(scope, node->span);
    case STANDARD_ANNOTATED:
        if (items.count < 2) {
            return refuse(scope, node->span, "expected a type and a note in `Annotated[...]`");
        }
        return annotation_type(scope, items.items[0]);
    case STANDARD_TUPLE:
        base = library_lookup(scope->library, "builtins", "tuple", base->span);
        break;
    default:
        break;
    }
    const PyType *generic = named_type(scope, base, node->subscript.value->span);
    if (generic == &pytype_poison) {
        return generic;
    }
    return pytype_apply(scope->library, generic, item_types(scope, items), node->span);
}

static const PyType *constant_type(Scope *scope, const PyNode *node) {
    switch (node->constant.value.kind) {
    case PY_VALUE_NONE:
        return &pytype_none;
    case PY_VALUE_STRING: {
        const PyNode *inside = unquote(scope, node);
        return inside ? annotation_type(scope, inside) : &pytype_poison;
    }
    case PY_VALUE_ELLIPSIS:
        return refuse(scope, node->span,
                      "a tuple's length is fixed, so name the type of each item");
    case PY_VALUE_INT:
        return refuse(scope, node->span, "expected a type, such as `typing.Literal[%.*s]`",
                      STR_ARG(span_text(node->span)));
    default:
        return refuse(scope, node->span, "expected a type, found a constant");
    }
}

// Names in an annotation may be any symbol, even inside the value of a constant.
static Builder *reference_build(Scope *scope, const PyNode *node) {
    Scope inner = *scope;
    inner.is_constant = false;
    inner.is_annotation = true;
    return expression_build(&inner, node);
}

static bool is_dotted_name(const PyNode *node) {
    return node->kind == PY_NAME || node->kind == PY_ATTRIBUTE;
}

const PyType *annotation_type(Scope *scope, const PyNode *node) {
    context_check_stack(scope->program->context, node->span);
    if (is_dotted_name(node)) {
        const PyType *type = named_type(scope, reference_build(scope, node), node->span);
        if (type->generic) {
            return refuse(scope, node->span, "`%s` needs its type arguments here, in `[...]`",
                          type->name);
        }
        return type;
    }
    if (node->kind == PY_CONSTANT) {
        return constant_type(scope, node);
    }
    if (node->kind == PY_SUBSCRIPT && is_dotted_name(node->subscript.value)) {
        return annotation_subscript(scope, reference_build(scope, node->subscript.value), node);
    }
    if (node->kind == PY_BIN_OP && node->bin_op.op == PY_OP_BIT_OR) {
        return refuse_union(scope, node->span);
    }
    return refuse(scope, node->span, "expected a type, found %s", py_kind_description(node->kind));
}

const PyType *annotation_variable_type(Scope *scope, const PyNode *node, bool *is_final) {
    const PyNode *head = node->kind == PY_SUBSCRIPT ? node->subscript.value : node;
    Standard qualifier =
        is_dotted_name(head) ? reference_standard(reference_build(scope, head)) : STANDARD_NONE;
    *is_final = qualifier == STANDARD_FINAL;
    if (head != node && (*is_final || (qualifier == STANDARD_CLASS_VAR && scope->class))) {
        return annotation_type(scope, node->subscript.slice);
    }
    return *is_final ? NULL : annotation_type(scope, node);
}

const PyType *annotation_field_type(Scope *scope, const PyNode *node, bool *is_final) {
    const PyType *type = annotation_variable_type(scope, node, is_final);
    return type ? type : refuse(scope, node->span, "`Final` needs a type here: `Final[...]`");
}

static void check_names(PyNode **node, void *data) {
    Scope *scope = data;
    const PyNode *head = *node;
    context_check_stack(scope->program->context, head->span);
    if (!is_dotted_name(head)) {
        py_node_each_child(*node, check_names, data);
        return;
    }
    if (head->kind == PY_NAME) {
        StrList built_in = library_names(scope->library, "builtins");
        VEC_EACH (name, built_in) {
            if (str_equal(*name, name_str(head->name.id))) {
                return;
            }
        }
    }
    if (!module_peek(scope->module, head)) {
        reference_build(scope, head);
    }
}

const PyType *annotation_constant_type(Scope *scope, PyNode *node, bool *is_final) {
    Context *context = scope->program->context;
    check_names(&node, scope);
    size_t earlier = context->diagnostics.count;
    const PyType *type = annotation_variable_type(scope, node, is_final);
    diagnostic_truncate(context, earlier);
    return type;
}

Builder *alias_value(Symbol *alias) {
    if (alias->progress != PROGRESS_WAITING) {
        return alias->value;
    }
    alias->progress = PROGRESS_STARTED;
    Scope scope = module_scope(alias->module);
    const PyNode *node = alias->node;
    // A bare name may stand for what no annotation can: a generic, a contract, `op.Txn`.
    Builder *value =
        is_dotted_name(node)
            ? expression_build(&scope, node)
            : builder_of_type(scope.library, annotation_type(&scope, node), node->span);
    if (builder_named_type(value) != &pytype_poison) {
        if (value->type) {
            named_type(&scope, value, node->span);
        } else {
            alias->value = value;
        }
    }
    alias->progress = PROGRESS_DONE;
    return alias->value;
}
