// Finds gaps in a tree, maps without reserved state, and inner transactions that a loop changes
// after sending.
#include "algorand/awst/validate.h"

#include "algorand/awst/schema.h"

typedef struct {
    Context *context;
    Map seen; // nodes that are shared
} Verifier;

static void verify_node(AwstNode **child, void *data) {
    Verifier *verifier = data;
    AwstNode *node = *child;
    context_check_stack(verifier->context, node->span);
    if (node->kind == AWST_SINGLE_EVALUATION || node->kind == AWST_CONTRACT_METHOD) {
        if (map_get(&verifier->seen, node)) {
            return;
        }
        map_put(verifier->context->arena, &verifier->seen, node, node);
    }
    const AwstClassInfo *info = awst_node_info(node->kind);
    bool is_whole = node->kind != AWST_VOID_CONSTANT &&
                    (node->wtype || info->category > AWST_CATEGORY_TYPED_EXPRESSION);
    for (const AwstFieldInfo *field = info->fields; field->key; field++) {
        if (field->shape == AWST_SHAPE_CHILD || field->shape == AWST_SHAPE_WTYPE ||
            field->shape == AWST_SHAPE_TEXT) {
            is_whole &= *(void *const *)((const char *)node + field->offset) != NULL;
        }
    }
    if (!is_whole) {
        context_bug(verifier->context, node->span,
                    "this %s is incomplete, yet no error was reported", info->name);
    }
    awst_each_child(node, verify_node, data);
}

void awst_verify(Context *context, AwstList roots) {
    Verifier verifier = {.context = context};
    VEC_EACH (root, roots) {
        verify_node(root, &verifier);
    }
}

typedef struct {
    Context *context;
    bool in_loop;
    AwstList submitted; // variables, so far in the loops around this point
} LoopCheck;

static void check_not_submitted(LoopCheck *check, const AwstExpr *changed, Span span) {
    if (!changed || changed->kind != AWST_VAR) {
        return;
    }
    VEC_EACH (sent, check->submitted) {
        if (strcmp((*sent)->var.name, changed->var.name) == 0) {
            Diagnostic *error = diagnostic_error(check->context, span,
                                                 "a loop cannot change `%s` after submitting it",
                                                 changed->var.name);
            diagnostic_label(error, (*sent)->span, "submitted here");
            return;
        }
    }
}

static void check_loops(AwstNode **child, void *data) {
    LoopCheck *check = data;
    AwstNode *node = *child;
    context_check_stack(check->context, node->span);
    if (node->kind == AWST_WHILE_LOOP || node->kind == AWST_FOR_IN_LOOP) {
        LoopCheck inner = *check;
        inner.in_loop = true;
        awst_each_child(node, check_loops, &inner);
        return;
    }
    // Single evaluations are shared, and may nest deeply enough to make a full walk exponential.
    if (node->kind == AWST_SINGLE_EVALUATION) {
        return;
    }
    awst_each_child(node, check_loops, check);
    if (node->kind == AWST_SUBMIT_INNER_TRANSACTION && check->in_loop) {
        VEC_EACH (fields, node->submit_inner_transaction.itxns) {
            if ((*fields)->kind == AWST_VAR) {
                VEC_PUSH(check->context->arena, &check->submitted, *fields);
            }
        }
    } else if (node->kind == AWST_UPDATE_INNER_TRANSACTION) {
        check_not_submitted(check, node->update_inner_transaction.itxn, node->span);
    } else if (node->kind == AWST_ASSIGNMENT) {
        check_not_submitted(check, node->assignment.target, node->span);
    }
}

// The size of a map is not known, so the contract must say how much state to reserve for it.
static void check_map_totals(Context *context, const AwstNode *contract) {
    const AwstNode *given = contract->contract.state_totals;
    AwstStateTotals totals = given ? given->state_totals : (AwstStateTotals){0};
    VEC_EACH (item, contract->contract.app_state) {
        const AwstAppStorageDefinition *state = &(*item)->app_storage_definition;
        if (!state->key_wtype || state->kind == AWST_STORAGE_BOX) {
            continue;
        }
        WTypeKind kind = state->storage_wtype->kind;
        bool is_number = kind == WTYPE_UINT64 || kind == WTYPE_BOOL || kind == WTYPE_ASSET ||
                         kind == WTYPE_APPLICATION;
        bool is_global = state->kind == AWST_STORAGE_GLOBAL;
        AwstOptionalInt of_numbers = is_global ? totals.global_uints : totals.local_uints;
        AwstOptionalInt of_bytes = is_global ? totals.global_bytes : totals.local_bytes;
        if (!(is_number ? of_numbers : of_bytes).present) {
            Diagnostic *warning =
                diagnostic_warning(context, contract->span, "no state is reserved for the map `%s`",
                                   state->member_name);
            diagnostic_hint(warning, "give the class `state_totals=StateTotals(%s_%s=...)`",
                            is_global ? "global" : "local", is_number ? "uints" : "bytes");
        }
    }
}

void awst_validate(Context *context, AwstList roots) {
    Map checked = {0}; // methods, which contracts share with their bases
    LoopCheck check = {.context = context};
    VEC_EACH (root, roots) {
        if ((*root)->kind != AWST_CONTRACT) {
            check_loops(root, &check);
            continue;
        }
        check_map_totals(context, *root);
        VEC_EACH (method, (*root)->contract.methods) {
            if (!map_get(&checked, *method)) {
                map_put(context->arena, &checked, *method, *method);
                check_loops(method, &check);
            }
        }
    }
}
