// Makes and walks AWST nodes.
#include "algorand/awst/schema.h"

const AwstTxnFieldInfo awst_txn_fields[TXN_FIELD_COUNT] = {
#define TXN_FIELD(Name, type, most, settable) {#Name, &wtype_##type, most, settable},
#include "algorand/awst/txn_fields.def"
};

AwstNode *awst_create(Arena *arena, AwstKind kind, Span span, const WType *wtype) {
    AwstNode *node = arena_alloc(arena, awst_node_info(kind)->size);
    node->kind = kind;
    node->span = span;
    node->wtype = wtype;
    return node;
}

AwstNode *awst_clone(Arena *arena, const AwstNode *node) {
    return arena_copy(arena, node, awst_node_info(node->kind)->size);
}

AwstList awst_list(Arena *arena, AwstNode *const *nodes, size_t count) {
    return (AwstList){arena_copy(arena, nodes, count * sizeof(AwstNode *)), count, count};
}

const char *awst_kind_name(AwstKind kind) {
    return awst_node_info(kind)->name;
}

typedef void Visit(AwstNode **child, void *data);

static void visit_present(AwstNode **child, Visit *visit, void *data) {
    if (*child) {
        visit(child, data);
    }
}

static void visit_field(AwstShape shape, void *field, Visit *visit, void *data) {
    switch (shape) {
    case AWST_SHAPE_CHILD:
    case AWST_SHAPE_OPTIONAL_CHILD:
        visit_present(field, visit, data);
        break;
    case AWST_SHAPE_BOUND:
        visit_present(&((AwstBound *)field)->expr, visit, data);
        break;
    case AWST_SHAPE_CHILDREN:
        VEC_EACH (child, *(AwstList *)field) {
            visit_present(child, visit, data);
        }
        break;
    case AWST_SHAPE_NAMED_CHILDREN:
        VEC_EACH (named, *(AwstNamedList *)field) {
            visit_present(&named->value, visit, data);
        }
        break;
    case AWST_SHAPE_TXN_VALUES:
        VEC_EACH (entry, *(AwstTxnValueList *)field) {
            visit_present(&entry->value, visit, data);
        }
        break;
    case AWST_SHAPE_CASES:
        VEC_EACH (entry, *(AwstCaseList *)field) {
            visit_present(&entry->value, visit, data);
            visit_present(&entry->block, visit, data);
        }
        break;
    default:
        break;
    }
}

void awst_each_child(AwstNode *node, Visit *visit, void *data) {
    for (const AwstFieldInfo *field = awst_node_info(node->kind)->fields; field->key; field++) {
        visit_field(field->shape, (char *)node + field->offset, visit, data);
    }
}
