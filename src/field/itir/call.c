// What the interpreter and the kernel compiler share about a call.
#include "field/itir/call.h"

#include <math.h>

void call_refuse(Context *context, Span span, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    diagnostic_report(context, SEVERITY_ERROR, span, format, arguments)->code = CALL_ERROR_BOUNDS;
    va_end(arguments);
    context_stop(context);
}

Scalar call_uniform_value(const KernelCall *call, const ItirNode *node, const Scalar *values) {
    if (node->kind == ITIR_LITERAL) {
        return node->value;
    }
    if (node->kind == ITIR_SCALAR) {
        return call->scalars[node->index];
    }
    Scalar operands[3] = {0};
    for (size_t i = 0; i < node->operand_count; i++) {
        operands[i] = values[node->operands[i]->id];
    }
    return itir_apply_node(node, operands);
}

Scalar reduction_identity(ScalarOp op, DType dtype) {
    if (op == SCALAR_ADD) {
        return (Scalar){0};
    }
    if (dtype_is_float(dtype)) {
        return (Scalar){.real = op == SCALAR_MINIMUM ? INFINITY : -INFINITY};
    }
    uint64_t highest = UINT64_MAX >> (64 - 8 * dtype_size(dtype) + dtype_is_signed(dtype));
    uint64_t lowest = dtype_is_signed(dtype) ? ~highest : 0;
    return (Scalar){.integer = (int64_t)(op == SCALAR_MINIMUM ? highest : lowest)};
}
