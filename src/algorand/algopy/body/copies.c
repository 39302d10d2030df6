// The `.copy()` rule. On the AVM, arrays and structs are bytes, and each assignment copies them; in
// Python it would share them. The two agree only if no mutable value ever has two names.
#include "algorand/algopy/body/body.h"
#include "algorand/algopy/builders/expr.h"

typedef struct {
    Context *context;
    Map seen;         // single evaluations
    bool is_consumed; // inside something that uses its operands up
} Check;

static bool holds_mutable(const WType *type) {
    if (!type || type->immutable) {
        return false;
    }
    if (type->kind == WTYPE_TUPLE) {
        VEC_EACH (item, type->items) {
            if (holds_mutable(*item)) {
                return true;
            }
        }
    }
    return wtype_is_arc4(type);
}

// Whether the value can still be reached under a name after this use.
static bool has_a_name(const AwstExpr *expr) {
    for (;;) {
        switch (expr->kind) {
        case AWST_INDEX:
            // A negative index shares its sequence with the length.
            expr = expr->index.base;
            expr = expr->kind == AWST_SINGLE_EVALUATION ? expr->single_evaluation.source : expr;
            break;
        case AWST_TUPLE_ITEM:
            expr = expr->tuple_item.base;
            break;
        case AWST_FIELD:
            expr = expr->field.base;
            break;
        default:
            return expr->kind == AWST_VAR || expr->kind == AWST_STATE_GET ||
                   expr->kind == AWST_STATE_GET_EX || expr_is_storage(expr);
        }
    }
}

static bool is_shared(const AwstExpr *expr) {
    return expr && holds_mutable(expr->wtype) && has_a_name(expr);
}

static void require_copy(Check *check, const AwstExpr *expr, const char *use) {
    if (is_shared(expr)) {
        Diagnostic *error =
            diagnostic_error(check->context, expr->span,
                             "this value is mutable, so it needs `.copy()` to be %s", use);
        diagnostic_note(error, "Python would share it, while the AVM makes a copy");
    }
}

static void require_copies(Check *check, AwstList values, const char *use) {
    VEC_EACH (value, values) {
        require_copy(check, *value, use);
    }
}

static void require_named_copies(Check *check, AwstNamedList values, const char *use) {
    VEC_EACH (entry, values) {
        require_copy(check, entry->value, use);
    }
}

// Joining arrays shares their items, not the arrays.
static void require_copy_of_items(Check *check, const AwstExpr *sequence) {
    const WType *type = sequence->wtype;
    if (sequence->kind == AWST_TUPLE) {
        require_copies(check, sequence->tuple.items, "put in an array");
    } else if (type && (type->kind == WTYPE_TUPLE || holds_mutable(type->element))) {
        require_copy(check, sequence, "joined to an array");
    }
}

static void check_assignment(Check *check, const AwstExpr *target, const AwstExpr *value) {
    if (target->kind != AWST_TUPLE) {
        require_copy(check, value, "assigned elsewhere");
    } else if (is_shared(value)) {
        Diagnostic *error = diagnostic_error(
            check->context, value->span, "a tuple that holds a mutable value cannot be unpacked");
        diagnostic_hint(error, "index it, and `.copy()` the mutable items");
    }
}

static void check_loop(Check *check, const AwstStmt *loop) {
    const AwstExpr *sequence = loop->for_in_loop.sequence;
    while (sequence && (sequence->kind == AWST_ENUMERATION || sequence->kind == AWST_REVERSED)) {
        sequence =
            sequence->kind == AWST_REVERSED ? sequence->reversed.expr : sequence->enumeration.expr;
    }
    if (is_shared(sequence) && sequence->wtype->kind == WTYPE_TUPLE) {
        Diagnostic *error =
            diagnostic_error(check->context, sequence->span,
                             "a loop cannot run over a tuple of mutable values that has a name");
        diagnostic_hint(error, "loop over a tuple of copies");
    }
}

// A whole local is passed by reference. Storage and parts of other values are not.
static void check_call(Check *check, const AwstExpr *call) {
    VEC_EACH (argument, call->subroutine_call.args) {
        const AwstExpr *value = (*argument)->call_arg.value;
        if (value->kind != AWST_VAR) {
            require_copy(check, value,
                         expr_is_storage(value) ? "passed from storage" : "passed on its own");
        }
    }
}

static void check_node(Check *check, const AwstNode *node) {
    switch (node->kind) {
    case AWST_TUPLE:
        require_copies(check, node->tuple.items, "put in a tuple");
        break;
    case AWST_NAMED_TUPLE:
        require_named_copies(check, node->named_tuple.values, "put in a tuple");
        break;
    case AWST_NEW_STRUCT:
        require_named_copies(check, node->new_struct.values, "put in a struct");
        break;
    case AWST_NEW_ARRAY:
        require_copies(check, node->new_array.values, "put in an array");
        break;
    case AWST_ARC4_ENCODE:
        if (wtype_is_arc4(node->wtype)) {
            require_copy(check, node->arc4_encode.value, "put in an ARC-4 value");
        }
        break;
    case AWST_ARRAY_EXTEND:
        require_copy_of_items(check, node->array_extend.other);
        break;
    case AWST_ARRAY_CONCAT:
        require_copy_of_items(check, node->array_concat.left);
        require_copy_of_items(check, node->array_concat.right);
        break;
    case AWST_SUBROUTINE_CALL:
        check_call(check, node);
        break;
    default:
        break;
    }
}

static void walk(AwstNode **child, void *data);

// puyapy looks no deeper into these, except for `:=`, and programs rely on that.
static bool consumes_operands(AwstKind kind) {
    switch (kind) {
    case AWST_ASSERT_EXPRESSION:
    case AWST_INTRINSIC_CALL:
    case AWST_SUBROUTINE_CALL:
    case AWST_ARRAY_EXTEND:
    case AWST_ARRAY_CONCAT:
    case AWST_EMIT:
    case AWST_EMIT_FIELDS:
    case AWST_ABI_CALL:
    case AWST_CREATE_INNER_TRANSACTION:
    case AWST_UPDATE_INNER_TRANSACTION:
    case AWST_SUBMIT_INNER_TRANSACTION:
        return true;
    default:
        return false;
    }
}

// A tuple on the left of an assignment builds no value.
static void walk_target(AwstNode **target, Check *check) {
    bool was_consumed = check->is_consumed;
    check->is_consumed = true;
    walk(target, check);
    check->is_consumed = was_consumed;
}

static void walk_assignment(Check *check, AwstExpr **target, AwstExpr **value) {
    check_assignment(check, *target, *value);
    walk_target(target, check);
    walk(value, check);
}

static void walk(AwstNode **child, void *data) {
    Check *check = data;
    AwstNode *node = *child;
    if (!node || (node->kind == AWST_SINGLE_EVALUATION && map_get(&check->seen, node))) {
        return;
    }
    context_check_stack(check->context, node->span);
    switch (node->kind) {
    case AWST_ASSIGNMENT:
        walk_assignment(check, &node->assignment.target, &node->assignment.value);
        return;
    case AWST_ASSIGNMENT_EXPRESSION:
        walk_assignment(check, &node->assignment_expression.target,
                        &node->assignment_expression.value);
        return;
    case AWST_FOR_IN_LOOP:
        check_loop(check, node);
        walk(&node->for_in_loop.sequence, check);
        walk_target(&node->for_in_loop.items, check);
        walk(&node->for_in_loop.loop_body, check);
        return;
    case AWST_SINGLE_EVALUATION:
        map_put(check->context->arena, &check->seen, node, node);
        break;
    default:
        if (!check->is_consumed) {
            check_node(check, node);
        }
    }
    bool was_consumed = check->is_consumed;
    check->is_consumed |= consumes_operands(node->kind);
    awst_each_child(node, walk, check);
    check->is_consumed = was_consumed;
}

void copies_check(Context *context, AwstStmt *body) {
    Check check = {.context = context};
    walk(&body, &check);
}
