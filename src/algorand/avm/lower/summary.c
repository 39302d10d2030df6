// Finds out what code may do before it is lowered: which variables it changes in place, and
// whether it writes boxes or submits inner transactions.
#include "algorand/avm/lower/lower.h"

typedef struct {
    Lowerer *lowerer;
    const AwstNode *function;
    Summary *summary;
    Map seen; // each SingleEvaluation is looked at once
} Scan;

bool summary_mutates(const Summary *summary, const AwstNode *parameter) {
    const AwstSubroutineArgument *own = &parameter->subroutine_argument;
    return !own->wtype->immutable && own->wtype->kind != WTYPE_REFERENCE_ARRAY &&
           (summary->is_pending || map_get_str(&summary->mutated, str_from(own->name)));
}

size_t *summary_match_arguments(Lowerer *lowerer, const AwstNode *callee, const AwstExpr *call) {
    AwstList parameters = unit_routine(callee).parameters;
    AwstList arguments = call->subroutine_call.args;
    size_t *positions = ARENA_ARRAY(lowerer->arena, size_t, arguments.count);
    bool *is_taken = ARENA_ARRAY(lowerer->arena, bool, parameters.count);
    bool fits = arguments.count == parameters.count;
    for (size_t index = 0; fits && index < arguments.count; index++) {
        const AwstCallArg *argument = &arguments.items[index]->call_arg;
        size_t position = argument->name ? 0 : index;
        while (argument->name && position < parameters.count &&
               strcmp(parameters.items[position]->subroutine_argument.name, argument->name) != 0) {
            position++;
        }
        fits =
            position < parameters.count && !is_taken[position] &&
            type_leaves(lowerer, argument->value->wtype).count ==
                type_leaves(lowerer, parameters.items[position]->subroutine_argument.wtype).count;
        if (fits) {
            is_taken[position] = true;
            positions[index] = position;
        }
    }
    if (!fits) {
        lowerer->span = call->span;
        lower_error(lowerer, "the arguments of this call do not match the parameters");
    }
    return positions;
}

// `is_whole` is for an assignment, which binds a variable anew rather than changing its value.
static void note_change(Scan *scan, const AwstExpr *target, bool is_whole) {
    switch (target->kind) {
    case AWST_VAR:
        if (!is_whole) {
            map_put_str(scan->lowerer->arena, &scan->summary->mutated, str_from(target->var.name),
                        target);
        }
        break;
    case AWST_BOX_VALUE:
        scan->summary->writes_boxes = true;
        break;
    case AWST_TUPLE:
        VEC_EACH (item, target->tuple.items) {
            note_change(scan, *item, is_whole);
        }
        break;
    case AWST_SINGLE_EVALUATION:
        note_change(scan, target->single_evaluation.source, false);
        break;
    case AWST_FIELD:
    case AWST_INDEX:
    case AWST_TUPLE_ITEM:
        // Each of these has its base first.
        note_change(scan, target->field.base, false);
        break;
    default:
        break;
    }
}

static void note_call(Scan *scan, const AwstExpr *call) {
    Lowerer *lowerer = scan->lowerer;
    const AwstNode *callee =
        unit_resolve(lowerer->unit, lowerer->root, scan->function, call->subroutine_call.target);
    if (!callee) {
        return;
    }
    const Summary *theirs = summary_of_function(lowerer, callee);
    scan->summary->submits |= theirs->submits || theirs->is_pending;
    scan->summary->writes_boxes |= theirs->writes_boxes || theirs->is_pending;
    const size_t *positions = summary_match_arguments(lowerer, callee, call);
    for (size_t index = 0; index < call->subroutine_call.args.count; index++) {
        if (summary_mutates(theirs, unit_routine(callee).parameters.items[positions[index]])) {
            note_change(scan, call->subroutine_call.args.items[index]->call_arg.value, false);
        }
    }
}

static void scan_node(AwstNode **slot, void *data) {
    Scan *scan = data;
    AwstNode *node = *slot;
    Summary *summary = scan->summary;
    context_check_stack(scan->lowerer->context, node->span);
    switch (node->kind) {
    case AWST_SINGLE_EVALUATION:
        if (map_get(&scan->seen, node)) {
            return;
        }
        map_put(scan->lowerer->arena, &scan->seen, node, node);
        break;
    case AWST_ASSIGNMENT:
    case AWST_ASSIGNMENT_EXPRESSION:
    case AWST_UINT64_AUGMENTED_ASSIGNMENT:
    case AWST_BIGUINT_AUGMENTED_ASSIGNMENT:
    case AWST_BYTES_AUGMENTED_ASSIGNMENT:
    case AWST_STATE_DELETE:
        // Each of these has its target first.
        note_change(scan, node->assignment.target, true);
        break;
    case AWST_UINT64_POSTFIX_UNARY:
    case AWST_BIGUINT_POSTFIX_UNARY:
        note_change(scan, node->uint64_postfix_unary.target, true);
        break;
    case AWST_FOR_IN_LOOP:
        note_change(scan, node->for_in_loop.items, true);
        break;
    case AWST_ARRAY_EXTEND:
    case AWST_ARRAY_POP:
        note_change(scan, node->array_pop.base, false);
        break;
    case AWST_SUBROUTINE_CALL:
        note_call(scan, node);
        break;
    case AWST_INTRINSIC_CALL:
        summary->submits |= strcmp(node->intrinsic_call.op_code, "itxn_submit") == 0;
        summary->writes_boxes |= strstr(node->intrinsic_call.op_code, "box") != NULL;
        break;
    case AWST_PUYA_LIB_CALL:
        summary->submits |= node->puya_lib_call.func == AWST_ENSURE_BUDGET;
        break;
    case AWST_ARC4_ROUTER:
        summary->writes_boxes = true;
        FALLTHROUGH;
    case AWST_SUBMIT_INNER_TRANSACTION:
        summary->submits = true;
        break;
    default:
        break;
    }
    awst_each_child(node, scan_node, scan);
}

Summary summary_of_code(Lowerer *lowerer, const AwstNode *function, const AwstNode *code) {
    Summary summary = {0};
    scan_node((AwstNode **)&code, &(Scan){lowerer, function, &summary});
    return summary;
}

const Summary *summary_of_function(Lowerer *lowerer, const AwstNode *function) {
    Summary *summary = map_get(&lowerer->summaries, function);
    if (!summary) {
        // A recursive call finds it pending, and assumes the worst.
        summary = ARENA_MAKE(lowerer->arena, Summary, .is_pending = true);
        map_put(lowerer->arena, &lowerer->summaries, function, summary);
        *summary = summary_of_code(lowerer, function, unit_routine(function).body);
    }
    return summary;
}
