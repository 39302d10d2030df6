// Iterator IR as text, with one numbered line for each node that is not a plain name or literal.
#include "field/itir/itir.h"

#include <inttypes.h>

static void print_param(const ItirStencil *stencil, const ItirParam *param, Buffer *out) {
    buffer_printf(out, "%s: %s[", param->name->text, dtype_name(param->dtype));
    for (int axis = 0; axis < param->rank; axis++) {
        buffer_printf(out, "%s%s", axis ? ", " : "", itir_dim_name(stencil, param->dims[axis]));
    }
    buffer_add_byte(out, ']');
}

static bool is_leaf(const ItirNode *node) {
    return node->kind == ITIR_LITERAL || node->kind == ITIR_SCALAR || node->kind == ITIR_FIELD;
}

void itir_print_reference(const ItirStencil *stencil, const ItirNode *node, Buffer *out) {
    if (node->kind == ITIR_LITERAL) {
        scalar_print(node->dtype, node->value, out);
    } else if (node->kind == ITIR_SCALAR) {
        buffer_add_text(out, stencil->scalars.items[node->index].name->text);
    } else if (node->kind == ITIR_FIELD) {
        buffer_add_text(out, stencil->fields.items[node->index].name->text);
    } else {
        buffer_printf(out, "%%%" PRIu32, node->id);
    }
}

static void print_head(const ItirStencil *stencil, const ItirNode *node, Buffer *out) {
    const char *dim = stencil->dims.count ? itir_dim_name(stencil, node->dim) : "";
    switch (node->kind) {
    case ITIR_INDEX:
        buffer_printf(out, "index<%s>", dim);
        break;
    case ITIR_SHIFT:
        buffer_printf(out, "shift<%s, %" PRId64 ">", dim, node->amount);
        break;
    case ITIR_SHIFT_BY:
        buffer_printf(out, "shift_by<%s>", dim);
        break;
    case ITIR_NEIGHBOR:
        buffer_printf(out, "neighbor<%s, %" PRId64 ">",
                      stencil->tables.items[node->index].tag->text, node->amount);
        break;
    case ITIR_NEIGHBORS:
        buffer_printf(out, "neighbors<%s>", stencil->tables.items[node->index].tag->text);
        break;
    case ITIR_PICK:
        buffer_printf(out, "pick<%s, %" PRId64 ">", dim, node->amount);
        break;
    case ITIR_REDUCE:
        buffer_printf(out, "reduce<%s, %s>", scalar_op_name(node->op), dim);
        break;
    case ITIR_IF:
        buffer_add_text(out, "if");
        break;
    case ITIR_SPLIT:
        buffer_printf(out, "split<%s>", dim);
        break;
    case ITIR_CARRY:
        buffer_printf(out, "carry<%" PRId64 ">", node->amount);
        break;
    case ITIR_SCAN:
        buffer_printf(out, "scan<%s, %s>", dim, node->forward ? "forward" : "backward");
        break;
    case ITIR_SCAN_RESULT:
        buffer_printf(out, "result<%" PRId64 ">", node->amount);
        break;
    default:
        buffer_add_text(out, scalar_op_name(node->op));
    }
}

static void print_node(const ItirStencil *stencil, const ItirNode *node, Buffer *out) {
    buffer_printf(out, "    %%%" PRIu32, node->id);
    if (node->kind != ITIR_SCAN) {
        buffer_printf(out, ": %s", dtype_name(node->dtype));
    }
    buffer_add_text(out, " = ");
    print_head(stencil, node, out);
    buffer_add_byte(out, '(');
    for (size_t i = 0; i < node->operand_count; i++) {
        buffer_add_text(out, i ? ", " : "");
        itir_print_reference(stencil, node->operands[i], out);
    }
    buffer_add_text(out, ")\n");
}

void itir_print(const ItirStencil *stencil, Buffer *out) {
    bool *used = ARENA_ARRAY(out->arena, bool, stencil->nodes.count);
    VEC_EACH (output, stencil->outputs) {
        used[output->value->id] = true;
    }
    for (size_t id = stencil->nodes.count; id-- > 0;) {
        const ItirNode *node = stencil->nodes.items[id];
        for (size_t i = 0; used[id] && i < node->operand_count; i++) {
            used[node->operands[i]->id] = true;
        }
    }

    buffer_printf(out, "stencil %s\n", stencil->name->text);
    VEC_EACH (field, stencil->fields) {
        buffer_add_text(out, "    field ");
        print_param(stencil, field, out);
        buffer_add_byte(out, '\n');
    }
    VEC_EACH (scalar, stencil->scalars) {
        buffer_printf(out, "    scalar %s: %s\n", scalar->name->text, dtype_name(scalar->dtype));
    }
    VEC_EACH (node, stencil->nodes) {
        if (used[(*node)->id] && !is_leaf(*node)) {
            print_node(stencil, *node, out);
        }
    }
    VEC_EACH (output, stencil->outputs) {
        buffer_add_text(out, "    output ");
        print_param(stencil, &output->param, out);
        buffer_add_text(out, " = ");
        itir_print_reference(stencil, output->value, out);
        buffer_add_byte(out, '\n');
    }
}
