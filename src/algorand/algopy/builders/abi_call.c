// Calls to other applications' ARC-4 methods: `abi_call`, `arc4_create` and `arc4_update`.
#include "algorand/algopy/builders/abi.h"

// The `tag` of each function.
typedef enum {
    PURPOSE_CALL,
    PURPOSE_DESCRIBE, // itxn.abi_call, which submits nothing
    PURPOSE_CREATE,
    PURPOSE_UPDATE,
} Purpose;

typedef struct {
    Call *call;
    Library *library;
    Purpose purpose;
    Builder *callee;
    const AbiMethod *method; // NULL for a signature given as text
    const char *contract;
    const PyType *result;
    AwstABICall node;
} Invocation;

static AwstARC4BareMethodConfig routing_of(const AbiMethod *method) {
    if (method->config->kind == AWST_ARC4_BARE_METHOD_CONFIG) {
        return method->config->arc4_bare_method_config;
    }
    const AwstARC4ABIMethodConfig *config = &method->config->arc4_abi_method_config;
    return (AwstARC4BareMethodConfig){config->allowed_completion_types, config->create};
}

static bool allows(const AbiMethod *method, int64_t action) {
    AwstIntList allowed = routing_of(method).allowed_completion_types;
    VEC_EACH (candidate, allowed) {
        if (*candidate == action) {
            return true;
        }
    }
    return false;
}

static bool serves(const AbiMethod *method, Purpose purpose) {
    return purpose == PURPOSE_CREATE ? routing_of(method).create != AWST_CREATE_DISALLOW
                                     : allows(method, AWST_UPDATE_APPLICATION);
}

static const char *verb_of(Purpose purpose) {
    return purpose == PURPOSE_CREATE ? "create" : "update";
}

// The one method with which a contract is created, or updated.
static bool choose_method(Invocation *invocation, AbiMethodList methods) {
    size_t count = 0;
    VEC_EACH (method, methods) {
        if (serves(*method, invocation->purpose)) {
            invocation->method = *method;
            count++;
        }
    }
    if (count != 1) {
        library_error(invocation->library, invocation->callee->span,
                      count ? "several methods can %s this contract: name one"
                            : "no method can %s this contract",
                      verb_of(invocation->purpose));
    }
    return count == 1;
}

static bool take_method_arguments(Invocation *invocation) {
    Library *library = invocation->library;
    PyTypeList parameters = invocation->method->parameters;
    BuilderList arguments = invocation->call->rest;
    if (arguments.count != parameters.count) {
        library_error(library, invocation->call->span, "`%s` takes %zu argument%s, found %zu",
                      invocation->method->name, parameters.count, parameters.count == 1 ? "" : "s",
                      arguments.count);
        return false;
    }
    for (size_t i = 0; i < arguments.count; i++) {
        arguments.items[i] =
            builder_convert_literal(library, arguments.items[i], parameters.items[i]);
    }
    invocation->node.args = abi_plain_arguments(library, STR("()"), arguments, true);
    return true;
}

static bool take_callee(Invocation *invocation) {
    Library *library = invocation->library;
    Builder *callee = invocation->callee;
    bool deploys = invocation->purpose >= PURPOSE_CREATE;
    if (!deploys && callee->type == &pytype_str_literal) {
        const char *text = call_text(invocation->call, 0);
        invocation->node.target =
            AWST_NEW(library->arena, MethodSignatureString, callee->span, NULL, .value = text);
        invocation->node.args =
            abi_plain_arguments(library, str_from(text), invocation->call->rest, true);
        return true;
    }
    Referent referent = builder_referent(library, callee);
    invocation->method = referent.method;
    invocation->contract = referent.method ? referent.method->contract : referent.contract;
    if (deploys ? !invocation->contract : !invocation->method || invocation->call->self) {
        const char *expected = invocation->call->self
                                   ? "a signature as `str`"
                                   : "an ARC-4 method, or its signature as `str`";
        library_error(library, callee->span, "expected %s, found %s",
                      deploys ? "a contract, or one of its ARC-4 methods" : expected,
                      builder_describe(library, callee));
        return false;
    }
    if (!invocation->method && !choose_method(invocation, referent.methods)) {
        return false;
    }
    // A bare method is reached by a call with no arguments at all, so it gets no selector.
    if (invocation->method->config->kind == AWST_ARC4_ABI_METHOD_CONFIG) {
        invocation->node.target = abi_method_signature(library, invocation->method, callee->span);
    }
    invocation->result = deploys ? &pytype_none : invocation->method->result;
    return take_method_arguments(invocation);
}

// Sets the action when the method leaves no choice, and checks one that is given.
static void settle_action(Invocation *invocation) {
    Library *library = invocation->library;
    const AbiMethod *method = invocation->method;
    AwstTxnValueList *fields = &invocation->node.fields;
    Span span = invocation->call->span;
    AwstExpr *given = inner_get(*fields, TXN_OnCompletion);
    int64_t action = AWST_UPDATE_APPLICATION;
    if (!method ||
        (!given && invocation->purpose != PURPOSE_UPDATE && allows(method, AWST_NO_OP))) {
        return;
    }
    if (given) {
        if (expr_constant_value(given, &action) && !allows(method, action)) {
            library_error(library, given->span, "`%s` does not allow this action", method->name);
        }
        return;
    }
    if (invocation->purpose != PURPOSE_UPDATE) {
        AwstIntList allowed = routing_of(method).allowed_completion_types;
        if (allowed.count != 1) {
            library_error(library, span,
                          "`%s` allows several actions: choose one with `on_completion=`",
                          method->name);
            return;
        }
        action = allowed.items[0];
    }
    inner_set(library, fields, TXN_OnCompletion,
              on_completion_constant(library, (AwstOnCompletion)action, span));
}

typedef struct {
    const char *parameter;
    const char *compiled_member;
    AwstTxnField field;
} DeploymentPart;

// An update sends the first PROGRAM_PARTS only.
#define PROGRAM_PARTS 2
static const DeploymentPart deployment_parts[] = {
    {"approval_program", "approval_program", TXN_ApprovalProgramPages},
    {"clear_state_program", "clear_state_program", TXN_ClearStateProgramPages},
    {"extra_program_pages", "extra_program_pages", TXN_ExtraProgramPages},
    {"global_num_bytes", "global_bytes", TXN_GlobalNumByteSlice},
    {"global_num_uint", "global_uints", TXN_GlobalNumUint},
    {"local_num_bytes", "local_bytes", TXN_LocalNumByteSlice},
    {"local_num_uint", "local_uints", TXN_LocalNumUint},
};

static void add_deployment(Invocation *invocation, Builder *compiled) {
    Library *library = invocation->library;
    Span span = invocation->call->span;
    if (!compiled) {
        compiled = compiled_contract(library, invocation->contract, span);
    }
    const AwstExpr *source = compiled->expr;
    if (source->kind == AWST_COMPILED_CONTRACT &&
        strcmp(source->compiled_contract.contract, invocation->contract) != 0) {
        Diagnostic *warning = diagnostic_warning(library->context, compiled->span,
                                                 "this is not the contract whose method is called");
        diagnostic_label(warning, invocation->callee->span, "this belongs to `%s`",
                         invocation->contract);
    }
    compiled = builder_evaluate_once(library, compiled);
    size_t count =
        invocation->purpose == PURPOSE_CREATE ? COUNT_OF(deployment_parts) : PROGRAM_PARTS;
    for (size_t i = 0; i < count; i++) {
        Builder *part =
            builder_member(library, compiled, deployment_parts[i].compiled_member, span);
        inner_set_argument(library, &invocation->node.fields,
                           (Argument){deployment_parts[i].parameter, part});
    }
}

static void check_deployment(const Invocation *invocation, Purpose purpose) {
    Library *library = invocation->library;
    const char *verb = verb_of(purpose);
    Span span = invocation->call->span;
    if (invocation->method && !serves(invocation->method, purpose)) {
        library_error(library, invocation->callee->span, "`%s` cannot %s an application",
                      invocation->method->name, verb);
    } else if (invocation->purpose == PURPOSE_DESCRIBE) {
        library_error(library, span, "`itxn.abi_call` cannot %s an application: use `arc4.arc4_%s`",
                      verb, verb);
    } else if (!inner_get(invocation->node.fields, TXN_ApprovalProgramPages) ||
               !inner_get(invocation->node.fields, TXN_ClearStateProgramPages)) {
        library_error(library, span,
                      "to %s an application, pass `approval_program` and `clear_state_program`",
                      verb);
    }
}

// Refuses what is sure to fail on the chain, as far as constants show it.
static void check_life_cycle(const Invocation *invocation) {
    AwstTxnValueList fields = invocation->node.fields;
    AwstExpr *id_field = inner_get(fields, TXN_ApplicationID);
    AwstExpr *action_field = inner_get(fields, TXN_OnCompletion);
    int64_t id = 0;
    int64_t action = AWST_NO_OP;
    bool id_known = !id_field || expr_constant_value(id_field, &id);
    bool action_known = !action_field || expr_constant_value(action_field, &action);
    if (id_known && id == 0) {
        check_deployment(invocation, PURPOSE_CREATE);
        return;
    }
    if (action == AWST_UPDATE_APPLICATION &&
        (invocation->purpose == PURPOSE_UPDATE || !invocation->method ||
         allows(invocation->method, action))) {
        check_deployment(invocation, PURPOSE_UPDATE);
    }
    bool may_update = !action_known || action == AWST_UPDATE_APPLICATION;
    for (size_t i = may_update ? PROGRAM_PARTS : 0; id_known && i < COUNT_OF(deployment_parts);
         i++) {
        AwstExpr *part = inner_get(fields, deployment_parts[i].field);
        if (part) {
            library_error(invocation->library, part->span, "`%s` is for %s an application only",
                          deployment_parts[i].parameter,
                          i < PROGRAM_PARTS ? "creating or updating" : "creating");
        }
    }
}

// With a result, the pair of that and the transaction.
static Builder *submit(const Invocation *invocation, Builder *fields) {
    Library *library = invocation->library;
    Span span = invocation->call->span;
    const PyType *type = inner_result_type(library, TXN_TYPE_APPL);
    Builder *submitted = builder_of_expr(library, type, inner_submit(library, fields, span)->expr);
    if (invocation->result == &pytype_none) {
        return submitted;
    }
    submitted = builder_evaluate_once(library, submitted);
    AwstExpr *value =
        inner_returned_value(library, invocation->result->wtype, submitted->expr, span);
    BuilderList pair = {0};
    VEC_PUSH(library->arena, &pair, builder_of_expr(library, invocation->result, value));
    VEC_PUSH(library->arena, &pair, submitted);
    return builder_value(library, builder_of_tuple(library, pair, span));
}

static Builder *build_abi_call(Call *call) {
    Library *library = call->library;
    Invocation invocation = {call, library, (Purpose)call->member->tag, call->values[0],
                             .result = call->self ? call->type : &pytype_none};
    if (call->self && call->type == &pytype_none) {
        return library_error(library, call->self->span,
                             "for a method with no result, leave out `[None]`");
    }
    if (!take_callee(&invocation)) {
        return builder_poison(library, call->span);
    }
    Builder *compiled = NULL;
    VEC_EACH (argument, call->arguments) {
        compiled = strcmp(argument->name, "compiled") == 0 ? argument->value : compiled;
        inner_set_argument(library, &invocation.node.fields, *argument);
    }
    settle_action(&invocation);
    if (invocation.purpose >= PURPOSE_CREATE) {
        add_deployment(&invocation, compiled);
    }
    check_life_cycle(&invocation);
    const PyType *type =
        pytype_container(library, PYTYPE_ABI_CALL_FIELDS, NULL, invocation.result, 0, call->span);
    Builder *fields = builder_of_expr(
        library, type, awst_new_ABICall(library->arena, call->span, type->wtype, invocation.node));
    return invocation.purpose == PURPOSE_DESCRIBE || builder_is_poison(fields)
               ? fields
               : submit(&invocation, fields);
}

#define CALLEE "(method: object, /, *args: object, "
#define ACTION "on_completion?: OnCompleteAction, "
#define EXISTING(need) "app_id" need ": Application | UInt64 | int, reject_version?: UInt64 | int, "

const Member arc4_abi_call_callable = {"abi_call" CALLEE EXISTING("?")
                                           ACTION PARAMETERS_PROGRAMS PARAMETERS_COMMON ")",
                                       build_abi_call, .tag = PURPOSE_CALL};
const Member itxn_abi_call_callable = {"abi_call" CALLEE EXISTING("?") ACTION PARAMETERS_COMMON ")",
                                       build_abi_call, .tag = PURPOSE_DESCRIBE};

const Member arc4_call_functions[] = {
    {"arc4_create" CALLEE "compiled?: CompiledContract, " ACTION PARAMETERS_COMMON ")",
     build_abi_call, .tag = PURPOSE_CREATE},
    {"arc4_update" CALLEE "compiled?: CompiledContract, " EXISTING("") PARAMETERS_COMMON ")",
     build_abi_call, .tag = PURPOSE_UPDATE},
    {0},
};
