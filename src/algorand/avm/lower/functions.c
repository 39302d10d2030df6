// Subroutines, methods and calls to them.
//
// An ARC-4 value is passed by value. To make a change to it visible to the caller, a function that
// changes a parameter in place also returns the new value, and the caller stores that.
#include "algorand/avm/lower/lower.h"

// The caller's value, as the function has changed it so far.
static const char *outgoing_name(Lowerer *l, const char *name) {
    return str_format(l->arena, "%s%%out", name).data;
}

// Whether the parameter's name still stands for the caller's value.
static Variable *is_original(Lowerer *l, const char *name) {
    return variable_named(l, str_format(l->arena, "%s%%original", name).data, 0, IR_UINT);
}

static AwstList mutated_parameters(Lowerer *l, const AwstNode *function) {
    AwstList mutated = {0};
    AwstList parameters = function ? unit_routine(function).parameters : (AwstList){0};
    VEC_EACH (parameter, parameters) {
        if (summary_mutates(summary_of_function(l, function), *parameter)) {
            VEC_PUSH(l->arena, &mutated, *parameter);
        }
    }
    return mutated;
}

void parameter_note_change(Lowerer *l, const char *name, bool is_in_place) {
    AwstList mutated = mutated_parameters(l, l->frame->node);
    VEC_EACH (node, mutated) {
        const AwstSubroutineArgument *parameter = &(*node)->subroutine_argument;
        if (strcmp(parameter->name, name) != 0) {
            continue;
        }
        if (!is_in_place) {
            variable_set(l, is_original(l, name), number(l, 0));
            return;
        }
        IrValues outgoing = local_get(l, outgoing_name(l, name), 0, parameter->wtype);
        IrValues current = local_get(l, name, 0, parameter->wtype);
        IrValue *original = variable_get(l, is_original(l, name));
        for (size_t index = 0; index < current.count; index++) {
            current.items[index] =
                EMIT(l, IR_SELECT, outgoing.items[index], current.items[index], original);
        }
        local_set(l, outgoing_name(l, name), 0, parameter->wtype, current);
    }
}

void lower_return(Lowerer *l, IrValues values) {
    const AwstNode *function = l->frame->node;
    const WType *type = unit_routine(function).result;
    if (values.count != type_leaves(l, type).count || (l->frame->is_main && values.count != 1)) {
        lower_error(l, "this function must return `%s`", l->frame->is_main ? "uint64" : type->name);
    }
    if (l->frame->is_main) {
        block_end(l, IR_EXIT, values);
        return;
    }
    values = ir_values(l->arena, values.items, values.count);
    AwstList mutated = mutated_parameters(l, function);
    VEC_EACH (node, mutated) {
        const AwstSubroutineArgument *parameter = &(*node)->subroutine_argument;
        values_append(l, &values,
                      local_get(l, outgoing_name(l, parameter->name), 0, parameter->wtype));
    }
    block_end(l, IR_RETURN, values);
}

static void bind_parameters(Lowerer *l, const AwstNode *function) {
    AwstList parameters = unit_routine(function).parameters;
    IrBlock *entry = l->frame->block;
    IrValues given = l->frame->is_main ? lower_signature_arguments(l, parameters) : (IrValues){0};
    size_t next = 0;
    VEC_EACH (node, parameters) {
        const AwstSubroutineArgument *parameter = &(*node)->subroutine_argument;
        WTypeList leaves = type_leaves(l, parameter->wtype);
        IrValues values = {0};
        VEC_EACH (leaf, leaves) {
            VEC_PUSH(l->arena, &values,
                     l->frame->is_main ? given.items[next++]
                                       : ir_add_parameter(l->ir, entry, leaf_type(*leaf)));
        }
        local_set(l, parameter->name, 0, parameter->wtype, values);
        if (summary_mutates(summary_of_function(l, function), *node)) {
            local_set(l, outgoing_name(l, parameter->name), 0, parameter->wtype, values);
            variable_set(l, is_original(l, parameter->name), number(l, 1));
        }
    }
}

static void check_labels(Lowerer *l) {
    MAP_EACH (entry, l->frame->labels) {
        if (((const IrBlock *)entry->value)->ending == IR_OPEN && entry->value != l->frame->block) {
            lower_error(l, "no block has the label `%.*s`", STR_ARG(map_entry_str(entry)));
        }
    }
}

// False if it must be lowered again, since the fields of some inner transaction were not all known.
static bool lower_body(Lowerer *l, Frame frame, IrFunction *function) {
    Routine routine = unit_routine(frame.node);
    function->blocks.items[0] = block_new(l);
    frame_begin(l, &frame, function);
    inner_begin_function(l, routine.body);
    bind_parameters(l, frame.node);
    lower_statement(l, routine.body);
    check_labels(l);
    IrBlock *last = frame.block;
    if (routine.result->kind == WTYPE_VOID) {
        lower_return(l, (IrValues){0});
    }
    frame_end(l);
    if (frame.shape_grew) {
        return false;
    }
    VEC_EACH (block, function->blocks) {
        if (*block == last && last->ending == IR_FAIL) {
            lower_error(l, "not all paths return a value");
        }
    }
    inner_end_function(l, &frame);
    return true;
}

IrFunction *lower_function(Lowerer *l, const AwstNode *node, bool is_main) {
    IrFunction *function = is_main ? NULL : map_get(&l->functions, node);
    if (function) {
        return function;
    }
    context_check_stack(l->context, node->span);
    const char *name =
        node->kind == AWST_SUBROUTINE ? node->subroutine.name : node->contract_method.member_name;
    function = ir_function(l->ir, is_main ? "main" : name, node->span);
    AwstOptionalBool inlined = unit_routine(node).inlined;
    function->inlining = inlined == AWST_TRUE    ? IR_INLINE_ALWAYS
                         : inlined == AWST_FALSE ? IR_INLINE_NEVER
                                                 : IR_INLINE_AUTO;
    if (!is_main) {
        map_put(l->arena, &l->functions, node, function);
    }
    Span outer = l->span;
    l->span = node->span.source ? node->span : l->root->span;
    Map shapes = {0};
    for (bool is_done = false; !is_done;) {
        is_done =
            lower_body(l, (Frame){.node = node, .is_main = is_main, .shapes = &shapes}, function);
    }
    l->span = outer;
    return function;
}

IrValues lower_invoke(Lowerer *l, const AwstNode *callee, IrValues arguments) {
    WType results = {WTYPE_TUPLE};
    VEC_PUSH(l->arena, &results.items, unit_routine(callee).result);
    AwstList mutated = mutated_parameters(l, callee);
    VEC_EACH (parameter, mutated) {
        VEC_PUSH(l->arena, &results.items, (*parameter)->subroutine_argument.wtype);
    }
    IrValues values =
        emit_call(l, lower_function(l, callee, false), arguments, type_leaves(l, &results));
    if (summary_of_function(l, callee)->submits) {
        inner_note_submission(l);
    }
    return values;
}

// The places that the leaves of an argument came from, for a tuple that is written out item by
// item.
typedef VEC(Place) Places;

static IrValues lower_argument(Lowerer *l, const AwstExpr *argument, Places *places) {
    IrValues values = {0};
    if (argument->kind == AWST_TUPLE) {
        VEC_EACH (item, argument->tuple.items) {
            values_append(l, &values, lower_argument(l, *item, places));
        }
        return values;
    }
    Place place = argument->wtype->immutable
                      ? place_of_values(argument->wtype, lower_expr(l, argument))
                      : place_of(l, argument);
    VEC_PUSH(l->arena, places, place);
    return place_read(l, &place);
}

IrValues lower_subroutine_call(Lowerer *l, const AwstExpr *call) {
    const AwstNode *callee =
        unit_resolve(l->unit, l->root, l->frame->node, call->subroutine_call.target);
    if (!callee) {
        lower_error(l, "the subroutine that this calls is not defined");
    }
    AwstList parameters = unit_routine(callee).parameters;
    const size_t *positions = summary_match_arguments(l, callee, call);
    IrValues *values = ARENA_ARRAY(l->arena, IrValues, parameters.count);
    Places *places = ARENA_ARRAY(l->arena, Places, parameters.count);
    for (size_t index = 0; index < parameters.count; index++) {
        const AwstExpr *argument = call->subroutine_call.args.items[index]->call_arg.value;
        size_t position = positions[index];
        values[position] =
            summary_mutates(summary_of_function(l, callee), parameters.items[position])
                ? lower_argument(l, argument, &places[position])
                : lower_expr(l, argument);
    }
    IrValues arguments = {0};
    for (size_t position = 0; position < parameters.count; position++) {
        values_append(l, &arguments, values[position]);
    }
    IrValues results = lower_invoke(l, callee, arguments);
    size_t declared = type_leaves(l, unit_routine(callee).result).count;
    size_t next = declared;
    for (size_t position = 0; position < parameters.count; position++) {
        VEC_EACH (place, places[position]) {
            size_t count = type_leaves(l, place_type(place)).count;
            place_write(l, place, ir_values(l->arena, results.items + next, count));
            next += count;
        }
    }
    return ir_values(l->arena, results.items, declared);
}
