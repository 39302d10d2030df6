// Subroutines, methods and calls to them.
//
// An ARC-4 value is passed by value. To make a change to it visible to the caller, a function that
// changes a parameter in place also returns the new value, and the caller stores that.
#include "algorand/avm/lower/lower.h"

// The caller's value, as the function has changed it so far.
static const char *outgoing_name(Lowerer *lowerer, const char *name) {
    return str_format(lowerer->arena, "%s%%out", name).data;
}

// Whether the parameter's name still stands for the caller's value.
static Variable *is_original(Lowerer *lowerer, const char *name) {
    return variable_named(lowerer, str_format(lowerer->arena, "%s%%original", name).data, 0,
                          IR_UINT);
}

static AwstList mutated_parameters(Lowerer *lowerer, const AwstNode *function) {
    AwstList mutated = {0};
    AwstList parameters = function ? unit_routine(function).parameters : (AwstList){0};
    VEC_EACH (parameter, parameters) {
        if (summary_mutates(summary_of_function(lowerer, function), *parameter)) {
            VEC_PUSH(lowerer->arena, &mutated, *parameter);
        }
    }
    return mutated;
}

void parameter_note_change(Lowerer *lowerer, const char *name, bool is_in_place) {
    AwstList mutated = mutated_parameters(lowerer, lowerer->frame->node);
    VEC_EACH (node, mutated) {
        const AwstSubroutineArgument *parameter = &(*node)->subroutine_argument;
        if (strcmp(parameter->name, name) != 0) {
            continue;
        }
        if (!is_in_place) {
            variable_set(lowerer, is_original(lowerer, name), number(lowerer, 0));
            return;
        }
        IrValues outgoing = local_get(lowerer, outgoing_name(lowerer, name), 0, parameter->wtype);
        IrValues current = local_get(lowerer, name, 0, parameter->wtype);
        IrValue *original = variable_get(lowerer, is_original(lowerer, name));
        for (size_t index = 0; index < current.count; index++) {
            current.items[index] =
                EMIT(lowerer, IR_SELECT, outgoing.items[index], current.items[index], original);
        }
        local_set(lowerer, outgoing_name(lowerer, name), 0, parameter->wtype, current);
    }
}

void lower_return(Lowerer *lowerer, IrValues values) {
    const AwstNode *function = lowerer->frame->node;
    const WType *type = unit_routine(function).result;
    if (values.count != type_leaves(lowerer, type).count ||
        (lowerer->frame->is_main && values.count != 1)) {
        lower_error(lowerer, "this function must return `%s`",
                    lowerer->frame->is_main ? "uint64" : type->name);
    }
    if (lowerer->frame->is_main) {
        block_end(lowerer, IR_EXIT, values);
        return;
    }
    values = ir_values(lowerer->arena, values.items, values.count);
    AwstList mutated = mutated_parameters(lowerer, function);
    VEC_EACH (node, mutated) {
        const AwstSubroutineArgument *parameter = &(*node)->subroutine_argument;
        values_append(
            lowerer, &values,
            local_get(lowerer, outgoing_name(lowerer, parameter->name), 0, parameter->wtype));
    }
    block_end(lowerer, IR_RETURN, values);
}

static void bind_parameters(Lowerer *lowerer, const AwstNode *function) {
    AwstList parameters = unit_routine(function).parameters;
    IrBlock *entry = lowerer->frame->block;
    IrValues given =
        lowerer->frame->is_main ? lower_signature_arguments(lowerer, parameters) : (IrValues){0};
    size_t next = 0;
    VEC_EACH (node, parameters) {
        const AwstSubroutineArgument *parameter = &(*node)->subroutine_argument;
        WTypeList leaves = type_leaves(lowerer, parameter->wtype);
        IrValues values = {0};
        VEC_EACH (leaf, leaves) {
            VEC_PUSH(lowerer->arena, &values,
                     lowerer->frame->is_main
                         ? given.items[next++]
                         : ir_add_parameter(lowerer->ir, entry, leaf_type(*leaf)));
        }
        local_set(lowerer, parameter->name, 0, parameter->wtype, values);
        if (summary_mutates(summary_of_function(lowerer, function), *node)) {
            local_set(lowerer, outgoing_name(lowerer, parameter->name), 0, parameter->wtype,
                      values);
            variable_set(lowerer, is_original(lowerer, parameter->name), number(lowerer, 1));
        }
    }
}

static void check_labels(Lowerer *lowerer) {
    MAP_EACH (entry, lowerer->frame->labels) {
        if (((const IrBlock *)entry->value)->ending == IR_OPEN &&
            entry->value != lowerer->frame->block) {
            lower_error(lowerer, "no block has the label `%.*s`", STR_ARG(map_entry_str(entry)));
        }
    }
}

// False if it must be lowered again, since the fields of some inner transaction were not all known.
static bool lower_body(Lowerer *lowerer, Frame frame, IrFunction *function) {
    Routine routine = unit_routine(frame.node);
    function->blocks.items[0] = block_new(lowerer);
    frame_begin(lowerer, &frame, function);
    inner_begin_function(lowerer, routine.body);
    frame.unshared = sharing_find_unshared(lowerer, routine);
    bind_parameters(lowerer, frame.node);
    lower_statement(lowerer, routine.body);
    check_labels(lowerer);
    IrBlock *last = frame.block;
    if (routine.result->kind == WTYPE_VOID) {
        lower_return(lowerer, (IrValues){0});
    }
    frame_end(lowerer);
    if (frame.shape_grew) {
        return false;
    }
    VEC_EACH (block, function->blocks) {
        if (*block == last && last->ending == IR_FAIL) {
            lower_error(lowerer, "not all paths return a value");
        }
    }
    inner_end_function(lowerer, &frame);
    return true;
}

IrFunction *lower_function(Lowerer *lowerer, const AwstNode *node, bool is_main) {
    IrFunction *function = is_main ? NULL : map_get(&lowerer->functions, node);
    if (function) {
        return function;
    }
    context_check_stack(lowerer->context, node->span);
    const char *name =
        node->kind == AWST_SUBROUTINE ? node->subroutine.name : node->contract_method.member_name;
    function = ir_function(lowerer->ir, is_main ? "main" : name, node->span);
    AwstOptionalBool inlined = unit_routine(node).inlined;
    function->inlining = inlined == AWST_TRUE    ? IR_INLINE_ALWAYS
                         : inlined == AWST_FALSE ? IR_INLINE_NEVER
                                                 : IR_INLINE_AUTO;
    if (!is_main) {
        map_put(lowerer->arena, &lowerer->functions, node, function);
    }
    Span outer = lowerer->span;
    lowerer->span = node->span.source ? node->span : lowerer->root->span;
    Map shapes = {0};
    for (bool is_done = false; !is_done;) {
        is_done = lower_body(lowerer, (Frame){.node = node, .is_main = is_main, .shapes = &shapes},
                             function);
    }
    lowerer->span = outer;
    return function;
}

IrValues lower_invoke(Lowerer *lowerer, const AwstNode *callee, IrValues arguments) {
    WType results = {WTYPE_TUPLE};
    VEC_PUSH(lowerer->arena, &results.items, unit_routine(callee).result);
    AwstList mutated = mutated_parameters(lowerer, callee);
    VEC_EACH (parameter, mutated) {
        VEC_PUSH(lowerer->arena, &results.items, (*parameter)->subroutine_argument.wtype);
    }
    IrValues values = emit_call(lowerer, lower_function(lowerer, callee, false), arguments,
                                type_leaves(lowerer, &results));
    if (summary_of_function(lowerer, callee)->submits) {
        inner_note_submission(lowerer);
    }
    return values;
}

// The places that the leaves of an argument came from, for a tuple that is written out item by
// item.
typedef VEC(Place) Places;

static IrValues lower_argument(Lowerer *lowerer, const AwstExpr *argument, Places *places) {
    IrValues values = {0};
    if (argument->kind == AWST_TUPLE) {
        VEC_EACH (item, argument->tuple.items) {
            values_append(lowerer, &values, lower_argument(lowerer, *item, places));
        }
        return values;
    }
    Place place = argument->wtype->immutable
                      ? place_of_values(argument->wtype, lower_expr(lowerer, argument))
                      : place_of(lowerer, argument);
    VEC_PUSH(lowerer->arena, places, place);
    return place_read(lowerer, &place);
}

IrValues lower_subroutine_call(Lowerer *lowerer, const AwstExpr *call) {
    const AwstNode *callee = unit_resolve(lowerer->unit, lowerer->root, lowerer->frame->node,
                                          call->subroutine_call.target);
    if (!callee) {
        lower_error(lowerer, "the subroutine that this calls is not defined");
    }
    AwstList parameters = unit_routine(callee).parameters;
    const size_t *positions = summary_match_arguments(lowerer, callee, call);
    IrValues *values = ARENA_ARRAY(lowerer->arena, IrValues, parameters.count);
    Places *places = ARENA_ARRAY(lowerer->arena, Places, parameters.count);
    for (size_t index = 0; index < parameters.count; index++) {
        const AwstExpr *argument = call->subroutine_call.args.items[index]->call_arg.value;
        size_t position = positions[index];
        values[position] =
            summary_mutates(summary_of_function(lowerer, callee), parameters.items[position])
                ? lower_argument(lowerer, argument, &places[position])
                : lower_expr(lowerer, argument);
    }
    IrValues arguments = {0};
    for (size_t position = 0; position < parameters.count; position++) {
        values_append(lowerer, &arguments, values[position]);
    }
    IrValues results = lower_invoke(lowerer, callee, arguments);
    size_t declared = type_leaves(lowerer, unit_routine(callee).result).count;
    size_t next = declared;
    for (size_t position = 0; position < parameters.count; position++) {
        VEC_EACH (place, places[position]) {
            size_t count = type_leaves(lowerer, place_type(place)).count;
            place_write(lowerer, place, ir_values(lowerer->arena, results.items + next, count));
            next += count;
        }
    }
    return ir_values(lowerer->arena, results.items, declared);
}
