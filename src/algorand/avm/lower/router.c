// The ARC-4 router: picks a method, checks how it was called, decodes its arguments and logs its
// result. Logic signatures take their arguments in the same way.
#include "algorand/avm/lower/lower.h"

#define BIT(action) (1U << (action))
// The approval program never sees ClearState.
#define ALL_ACTIONS (BIT(AVM_ACTION_COUNT) - 1 - BIT(AWST_CLEAR_STATE))
#define MAX_CASES 127

typedef struct {
    const AwstNode *method;
    unsigned actions;
    AwstCreate create;
    IrValue *selector; // NULL for a bare method
    IrBlock *body;
} Route;

typedef VEC(const Route *) Routes;

// What is known of a call at some point in the router.
typedef struct {
    bool may_create;
    bool may_call;
    unsigned actions;
} Knowledge;

typedef struct {
    Lowerer *lowerer;
    IrBlock *no_match;
    IrBlock *failure;
} Router;

typedef struct {
    WTypeList types;
    AwstResourceEncoding resources;
    bool validates;
    bool is_signature;
} Inputs;

static IrValue *read_argument(Lowerer *lowerer, size_t position, bool is_signature) {
    if (is_signature) {
        return EMIT(lowerer, IR_ARGUMENT, number(lowerer, position));
    }
    return emit_field(lowerer, IR_TXN_ITEM, "ApplicationArgs",
                      IR_VALUES(lowerer->arena, number(lowerer, position + 1)));
}

static bool is_index(const Inputs *inputs, const WType *type) {
    return inputs->resources == AWST_RESOURCE_INDEX && encoding_is_resource(type);
}

// The types in which the arguments that are not transactions arrive.
static WTypeList wire_types(Lowerer *lowerer, const Inputs *inputs) {
    WTypeList wire = {0};
    VEC_EACH (type, inputs->types) {
        if (!encoding_is_transaction(*type)) {
            VEC_PUSH(lowerer->arena, &wire,
                     is_index(inputs, *type) ? &wtype_arc4_byte
                     : inputs->is_signature  ? *type
                                             : encoding_twin(&lowerer->unit->types, *type));
        }
    }
    return wire;
}

static IrValue *checked_argument(Lowerer *lowerer, const Inputs *inputs, size_t position,
                                 const WType *type) {
    IrValue *bytes = read_argument(lowerer, position, inputs->is_signature);
    if (inputs->validates) {
        codec_check(lowerer, bytes, type);
    }
    return bytes;
}

static IrValues decode_arguments(Lowerer *lowerer, const Inputs *inputs) {
    WTypeList wire = wire_types(lowerer, inputs);
    size_t single = inputs->is_signature || wire.count <= ENCODING_MAX_ARGUMENTS
                        ? wire.count
                        : ENCODING_MAX_ARGUMENTS - 1;
    WTypeList rest = {wire.items + single, wire.count - single, wire.count - single};
    Step step = {wtype_arc4_tuple(&lowerer->unit->types, rest)};
    Store packed = {0};
    size_t distance = inputs->types.count - wire.count;
    size_t position = 0;
    IrValues values = {0};
    VEC_EACH (slot, inputs->types) {
        const WType *type = *slot;
        if (encoding_is_transaction(type)) {
            IrValue *own = emit_environment(lowerer, AVM_TXN, "GroupIndex");
            IrValue *index = EMIT(lowerer, IR_SUBTRACT, own, number(lowerer, distance--));
            VEC_PUSH(lowerer->arena, &values, emit_group_reference(lowerer, index, type->txn_type));
            continue;
        }
        if (position == single) {
            packed.bytes = checked_argument(lowerer, inputs, position, step.container);
        }
        const WType *arrives = wire.items[position];
        step.item = position - single;
        IrValue *bytes = position < single
                             ? checked_argument(lowerer, inputs, position, arrives)
                             : part_read(lowerer, packed, (Path){&step, 1, 1}).items[0];
        position++;
        if (is_index(inputs, type)) {
            const char *array = type->kind == WTYPE_ACCOUNT ? "Accounts"
                                : type->kind == WTYPE_ASSET ? "Assets"
                                                            : "Applications";
            IrValues index = IR_VALUES(lowerer->arena, EMIT(lowerer, IR_BTOI, bytes));
            VEC_PUSH(lowerer->arena, &values, emit_field(lowerer, IR_TXN_ITEM, array, index));
        } else {
            values_append(lowerer, &values, codec_decode(lowerer, bytes, arrives, type));
        }
    }
    return values;
}

static bool validates(const Lowerer *lowerer, AwstOptionalBool own) {
    return own == AWST_UNSET ? lowerer->unit->validates_arguments : own == AWST_TRUE;
}

IrValues lower_signature_arguments(Lowerer *lowerer, AwstList parameters) {
    if (parameters.count == 0) {
        return (IrValues){0};
    }
    if (lowerer->root->kind != AWST_LOGIC_SIGNATURE) {
        lower_error(lowerer, "a contract's program takes no arguments");
    }
    Inputs inputs = {.validates =
                         validates(lowerer, lowerer->root->logic_signature.validate_encoding),
                     .is_signature = true};
    VEC_EACH (parameter, parameters) {
        VEC_PUSH(lowerer->arena, &inputs.types, (*parameter)->subroutine_argument.wtype);
    }
    return decode_arguments(lowerer, &inputs);
}

static void call_method(Lowerer *lowerer, const AwstNode *method) {
    if (unit_is_bare(method)) {
        lower_invoke(lowerer, method, (IrValues){0});
        return;
    }
    AwstMethodSignature signature = unit_method_signature(lowerer->arena, method);
    const AwstNode *config = method->contract_method.arc4_method_config;
    Inputs inputs = {signature.arg_types, signature.resource_encoding,
                     validates(lowerer, config->arc4_abi_method_config.validate_encoding)};
    IrValues results = lower_invoke(lowerer, method, decode_arguments(lowerer, &inputs));
    const WType *type = signature.return_type;
    if (type->kind != WTYPE_VOID) {
        results.count = type_leaves(lowerer, type).count;
        IrValue *encoded = codec_encode(lowerer, results, type, type);
        EMIT_EFFECT(
            lowerer, IR_LOG,
            EMIT(lowerer, IR_CONCAT, ir_bytes(lowerer->ir, ENCODING_RETURN_PREFIX), encoded));
    }
}

static bool admits(const Route *route, Knowledge known) {
    return (route->actions & known.actions) &&
           ((known.may_create && route->create != AWST_CREATE_DISALLOW) ||
            (known.may_call && route->create != AWST_CREATE_REQUIRE));
}

// Checks whatever is not known yet, and goes on to the method.
static void guard(Lowerer *lowerer, const Route *route, Knowledge known) {
    unsigned actions = route->actions & known.actions;
    IrValue *action = emit_environment(lowerer, AVM_TXN, "OnCompletion");
    if (actions != known.actions && (actions & (actions - 1)) == 0) {
        emit_assert(lowerer,
                    EMIT(lowerer, IR_EQ, action, number(lowerer, (uint64_t)__builtin_ctz(actions))),
                    NULL);
    } else if (actions != known.actions) {
        emit_assert(lowerer, EMIT(lowerer, IR_GET_BIT, number(lowerer, actions), action), NULL);
    }
    IrValue *id = emit_environment(lowerer, AVM_TXN, "ApplicationID");
    if (known.may_create && known.may_call && route->create != AWST_CREATE_ALLOW) {
        emit_assert(lowerer, route->create == AWST_CREATE_REQUIRE ? EMIT(lowerer, IR_NOT, id) : id,
                    NULL);
    }
    block_jump(lowerer, route->body);
}

// Ends the current block by choosing among ABI methods.
static void match_selector(Router *router, Routes routes, Knowledge known) {
    Lowerer *lowerer = router->lowerer;
    for (size_t first = 0; first < routes.count; first += MAX_CASES) {
        size_t end = MIN(routes.count, first + MAX_CASES);
        IrValues operands = {0};
        for (size_t index = first; index < end; index++) {
            VEC_PUSH(lowerer->arena, &operands, routes.items[index]->selector);
        }
        VEC_PUSH(lowerer->arena, &operands,
                 emit_field(lowerer, IR_TXN_ITEM, "ApplicationArgs",
                            IR_VALUES(lowerer->arena, number(lowerer, 0))));
        IrBlock *match = block_end(lowerer, IR_MATCH, operands);
        for (size_t index = first; index < end; index++) {
            block_enter(lowerer, ir_add_edge(lowerer->ir, match, block_new(lowerer))->to);
            guard(lowerer, routes.items[index], known);
        }
        block_enter(lowerer, ir_add_edge(lowerer->ir, match, block_new(lowerer))->to);
    }
    block_jump(lowerer, router->no_match);
}

static void match_action(Router *router, Routes routes, Knowledge known) {
    Lowerer *lowerer = router->lowerer;
    for (size_t index = 0; index < routes.count; index++) {
        const Route *route = routes.items[index];
        if (index + 1 == routes.count && router->no_match == router->failure) {
            guard(lowerer, route, known);
            return;
        }
        IrValue *action = emit_environment(lowerer, AVM_TXN, "OnCompletion");
        IrBlock *next =
            block_if(lowerer, EMIT(lowerer, IR_GET_BIT, number(lowerer, route->actions), action));
        guard(lowerer, route,
              (Knowledge){known.may_create, known.may_call, route->actions & known.actions});
        block_enter(lowerer, next);
    }
    block_jump(lowerer, router->no_match);
}

// Ends the current block by choosing among the routes that fit what is known.
static void choose_method(Router *router, Routes all, Knowledge known) {
    Lowerer *lowerer = router->lowerer;
    Routes routes[2] = {0}; // bare, and with a selector
    VEC_EACH (route, all) {
        if (admits(*route, known)) {
            VEC_PUSH(lowerer->arena, &routes[(*route)->selector != NULL], *route);
        }
    }
    // Reading the selector fails if there is none, which is all that a call without one could do.
    if (routes[0].count == 0 && router->no_match == router->failure) {
        match_selector(router, routes[1], known);
        return;
    }
    IrBlock *bare = block_if(lowerer, emit_environment(lowerer, AVM_TXN, "NumAppArgs"));
    match_selector(router, routes[1], known);
    block_enter(lowerer, bare);
    match_action(router, routes[0], known);
}

// Where every mismatch is a failure, the order of the tests is free. Most calls are plain ones to
// an application that exists, so those are told apart first, for all methods at once.
static void choose_by_call(Router *router, Routes all) {
    Lowerer *lowerer = router->lowerer;
    IrBlock *creation = block_if(lowerer, emit_environment(lowerer, AVM_TXN, "ApplicationID"));
    size_t plain = 0;
    size_t mixed = 0;
    VEC_EACH (route, all) {
        bool is_called = (*route)->create != AWST_CREATE_REQUIRE;
        plain += is_called && (*route)->actions == BIT(AWST_NO_OP);
        mixed += is_called && (*route)->actions != BIT(AWST_NO_OP) &&
                 ((*route)->actions & BIT(AWST_NO_OP));
    }
    if (plain > mixed) {
        IrBlock *no_op = block_if(lowerer, emit_environment(lowerer, AVM_TXN, "OnCompletion"));
        choose_method(router, all, (Knowledge){false, true, ALL_ACTIONS - BIT(AWST_NO_OP)});
        block_enter(lowerer, no_op);
    }
    choose_method(router, all,
                  (Knowledge){false, true, plain > mixed ? BIT(AWST_NO_OP) : ALL_ACTIONS});
    block_enter(lowerer, creation);
    choose_method(router, all, (Knowledge){true, false, ALL_ACTIONS});
}

static Routes list_routes(Lowerer *lowerer) {
    Routes routes = {0};
    AwstList methods = unit_routed_methods(lowerer->arena, &lowerer->root->contract);
    VEC_EACH (method, methods) {
        AwstARC4BareMethodConfig routing = unit_routing(*method);
        Route *route =
            ARENA_MAKE(lowerer->arena, Route, *method, .create = (AwstCreate)routing.create);
        route->body = block_new(lowerer);
        VEC_EACH (action, routing.allowed_completion_types) {
            route->actions |= BIT((uint64_t)*action % AVM_ACTION_COUNT) & ALL_ACTIONS;
        }
        if (!unit_is_bare(*method)) {
            AwstMethodSignature signature = unit_method_signature(lowerer->arena, *method);
            route->selector =
                lower_selector(lowerer, encoding_signature(lowerer->arena, &signature));
        }
        VEC_PUSH(lowerer->arena, &routes, route);
    }
    return routes;
}

static void route(Lowerer *lowerer, bool decides) {
    Routes routes = list_routes(lowerer);
    Router router = {lowerer, .failure = block_new(lowerer)};
    router.no_match = decides ? router.failure : block_new(lowerer);
    if (decides) {
        choose_by_call(&router, routes);
    } else {
        choose_method(&router, routes, (Knowledge){true, true, ALL_ACTIONS});
        block_enter(lowerer, router.no_match);
        block_end(lowerer, IR_RETURN, IR_VALUES(lowerer->arena, number(lowerer, 0)));
    }
    block_enter(lowerer, router.failure);
    block_end(lowerer, IR_FAIL, (IrValues){0});
    VEC_EACH (each, routes) {
        Span span = (*each)->method->contract_method.arc4_method_config->span;
        lowerer->span = span.source ? span : lowerer->root->span;
        block_enter(lowerer, (*each)->body);
        call_method(lowerer, (*each)->method);
        block_end(lowerer, decides ? IR_EXIT : IR_RETURN,
                  IR_VALUES(lowerer->arena, number(lowerer, 1)));
    }
}

static IrValue *router_body(Lowerer *lowerer, IrValue **parameters, const WType *type) {
    route(lowerer, false);
    return number(lowerer, 0);
}

IrValue *lower_router(Lowerer *lowerer, bool decides) {
    if (lowerer->root->kind != AWST_CONTRACT) {
        lower_error(lowerer, "only a contract has a router");
    }
    if (decides) {
        route(lowerer, true);
        return number(lowerer, 0);
    }
    IrValue *matched = emit_routine(lowerer, "router", ":i", router_body, NULL, (IrValues){0});
    inner_note_submission(lowerer);
    return matched;
}
