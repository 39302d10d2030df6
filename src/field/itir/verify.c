// Checks what the kernel compiler takes on trust.
#include "field/itir/itir.h"

static const char *apply_fault(const ItirNode *node) {
    if (node->operand_count != scalar_op_arity(node->op)) {
        return "an operation with the wrong number of operands";
    }
    DType dtype = node->operands[node->operand_count - 1]->dtype;
    size_t first = node->op == SCALAR_WHERE ? 1 : 0;
    if (node->operands[first]->dtype != dtype || !scalar_op_accepts(node->op, dtype)) {
        return "an operation on the wrong dtypes";
    }
    if (node->op == SCALAR_WHERE && node->operands[0]->dtype != DTYPE_BOOL) {
        return "a `where` whose condition is not a bool";
    }
    return NULL;
}

static const char *choice_fault(const ItirNode *node) {
    const ItirNode *first = node->operands[0];
    if (!first->is_uniform || first->dtype != (node->kind == ITIR_IF ? DTYPE_BOOL : DTYPE_INT64)) {
        return "a branch on something other than a scalar of the right dtype";
    }
    return node->operands[1]->dtype == node->operands[2]->dtype ? NULL : "branches of two dtypes";
}

static const char *scan_fault(const ItirNode *node) {
    size_t count = node->operand_count / 2;
    for (size_t i = 0; i < count; i++) {
        if (!node->operands[i]->is_uniform) {
            return "a scan whose initial state is not a scalar";
        }
        if (node->operands[i]->dtype != node->operands[count + i]->dtype) {
            return "a scan whose state changes dtype";
        }
    }
    return NULL;
}

static const char *node_fault(const ItirNode *node) {
    if (node->in_scan && node->kind != ITIR_APPLY && node->kind != ITIR_CARRY) {
        return "a scan's state used other than pointwise";
    }
    switch (node->kind) {
    case ITIR_APPLY:
        return apply_fault(node);
    case ITIR_IF:
    case ITIR_SPLIT:
        return choice_fault(node);
    case ITIR_REDUCE:
        return node->dtype == DTYPE_BOOL ? "a reduction of bools" : NULL;
    case ITIR_SCAN:
        return scan_fault(node);
    default:
        return NULL;
    }
}

static const char *output_fault(const ItirOutput *output) {
    if (output->value->in_scan) {
        return "a scan's state outside its scan";
    }
    if (output->value->dtype != output->param.dtype) {
        return "an output of the wrong dtype";
    }
    if (output->value->dims & ~itir_param_dims(&output->param)) {
        return "an output that lacks a dimension of its value";
    }
    return NULL;
}

void itir_verify(Context *context, const ItirStencil *stencil) {
    VEC_EACH (node, stencil->nodes) {
        const char *fault = node_fault(*node);
        if (fault) {
            context_bug(context, (*node)->span, "Iterator IR holds %s", fault);
        }
    }
    VEC_EACH (output, stencil->outputs) {
        const char *fault = output_fault(output);
        if (fault) {
            context_bug(context, output->value->span, "Iterator IR holds %s", fault);
        }
    }
}
