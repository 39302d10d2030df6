// Checks the declarations of contracts and logic signatures.
#include "algorand/avm/lower/unit.h"
#include "algorand/avm/teal/address.h"

#include <inttypes.h>

#define MAX_GLOBAL_KEYS 64
#define MAX_LOCAL_KEYS 16

static void check_routing(Context *context, const AwstNode *method, const AwstNode **bare) {
    AwstARC4BareMethodConfig routing = unit_routing(method);
    Span span = method->contract_method.arc4_method_config->span;
    if (routing.create < AWST_CREATE_ALLOW || routing.create > AWST_CREATE_DISALLOW) {
        diagnostic_error(context, span, "`create` must be 1, 2 or 3");
    }
    VEC_EACH (action, routing.allowed_completion_types) {
        if (*action < 0 || *action >= AVM_ACTION_COUNT || *action == AWST_CLEAR_STATE) {
            diagnostic_error(context, span, "a method cannot allow the action %" PRId64, *action);
        } else if (unit_is_bare(method) && bare[*action]) {
            Diagnostic *error = diagnostic_error(context, span, "two bare methods handle `%s`",
                                                 avm_action_names[*action]);
            diagnostic_label(error, bare[*action]->span, "this is the other");
        } else if (unit_is_bare(method)) {
            bare[*action] = method;
        }
    }
}

static void check_signature(Context *context, const AwstNode *method, Map *signatures) {
    Routine routine = unit_routine(method);
    if (unit_is_bare(method)) {
        if (routine.parameters.count || routine.result->kind != WTYPE_VOID) {
            diagnostic_error(context, method->span,
                             "a bare method has no parameters and no result");
        }
        return;
    }
    VEC_EACH (parameter, routine.parameters) {
        const WType *type = (*parameter)->subroutine_argument.wtype;
        if (!wtype_is_persistable(type) && type->kind != WTYPE_GROUP_TRANSACTION) {
            diagnostic_error(context, (*parameter)->span, "an ABI method cannot take `%s`",
                             type->name);
        }
    }
    if (routine.result->kind != WTYPE_VOID && !wtype_is_persistable(routine.result)) {
        diagnostic_error(context, method->span, "an ABI method cannot return `%s`",
                         routine.result->name);
    }
    AwstMethodSignature signature = unit_method_signature(context->arena, method);
    Str text = encoding_signature(context->arena, &signature);
    Str selector = avm_selector(context->arena, text);
    const AwstNode *other = map_get_str(signatures, selector);
    if (other) {
        Diagnostic *error = diagnostic_error(context, method->span,
                                             "two methods have the selector of `%s`", text.data);
        diagnostic_label(error, other->span, "this is the other");
    }
    map_put_str(context->arena, signatures, selector, method);
}

static void check_storage(Context *context, const AwstNode *root) {
    VEC_EACH (node, root->contract.app_state) {
        const AwstAppStorageDefinition *state = &(*node)->app_storage_definition;
        if (state->kind < AWST_STORAGE_GLOBAL || state->kind > AWST_STORAGE_BOX ||
            !wtype_is_persistable(state->storage_wtype)) {
            diagnostic_error(context, (*node)->span, "`%s` cannot be stored",
                             state->storage_wtype->name);
        }
    }
    StateSchema schema = unit_schema(&root->contract);
    if (schema.global_uints > MAX_GLOBAL_KEYS - schema.global_bytes ||
        schema.local_uints > MAX_LOCAL_KEYS - schema.local_bytes) {
        diagnostic_warning(context, root->span,
                           "an application may have %d global and %d local keys", MAX_GLOBAL_KEYS,
                           MAX_LOCAL_KEYS);
    }
}

void unit_validate(Unit *unit, const AwstNode *root) {
    Context *context = unit->context;
    if (root->kind == AWST_LOGIC_SIGNATURE) {
        VEC_EACH (parameter, root->logic_signature.program->subroutine.args) {
            const WType *type = (*parameter)->subroutine_argument.wtype;
            if (!wtype_is_persistable(type) && type->kind != WTYPE_GROUP_TRANSACTION) {
                diagnostic_error(context, (*parameter)->span, "a logic signature cannot take `%s`",
                                 type->name);
            }
        }
    }
    if (root->kind != AWST_CONTRACT) {
        return;
    }
    check_storage(context, root);
    const AwstNode *bare[AVM_ACTION_COUNT] = {0};
    Map signatures = {0};
    AwstList methods = unit_routed_methods(context->arena, &root->contract);
    VEC_EACH (method, methods) {
        check_routing(context, *method, bare);
        check_signature(context, *method, &signatures);
    }
}
