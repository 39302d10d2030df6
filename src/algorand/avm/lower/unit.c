// Look-ups in the AWST of a whole compilation.
#include "algorand/avm/lower/unit.h"

const char *unit_root_id(const AwstNode *root) {
    return root->kind == AWST_CONTRACT          ? root->contract.id
           : root->kind == AWST_LOGIC_SIGNATURE ? root->logic_signature.id
                                                : root->subroutine.id;
}

void unit_add_roots(Unit *unit, AwstList roots) {
    VEC_EACH (root, roots) {
        const char *id = unit_root_id(*root);
        void **slot = map_slot_str(unit->context->arena, &unit->roots, str_from(id));
        if (*slot && *slot != *root) {
            diagnostic_error(unit->context, (*root)->span, "`%s` is defined twice", id);
        }
        *slot = *root;
    }
}

unsigned unit_version(const Unit *unit, const AwstNode *root) {
    AwstOptionalInt own = root->kind == AWST_CONTRACT ? root->contract.avm_version
                                                      : root->logic_signature.avm_version;
    return (unsigned)(own.present ? own.value : unit->default_version);
}

static int64_t total(AwstOptionalInt declared, int64_t counted) {
    return declared.present ? declared.value : counted;
}

StateSchema unit_schema(const AwstContract *contract) {
    StateSchema schema = {0};
    VEC_EACH (node, contract->app_state) {
        const AwstAppStorageDefinition *state = &(*node)->app_storage_definition;
        bool is_number = encoding_is_number(state->storage_wtype);
        if (state->kind == AWST_STORAGE_GLOBAL && !state->key_wtype) {
            ++*(is_number ? &schema.global_uints : &schema.global_bytes);
        } else if (state->kind == AWST_STORAGE_LOCAL && !state->key_wtype) {
            ++*(is_number ? &schema.local_uints : &schema.local_bytes);
        }
    }
    if (!contract->state_totals) {
        return schema;
    }
    const AwstStateTotals *totals = &contract->state_totals->state_totals;
    return (StateSchema){total(totals->global_uints, schema.global_uints),
                         total(totals->global_bytes, schema.global_bytes),
                         total(totals->local_uints, schema.local_uints),
                         total(totals->local_bytes, schema.local_bytes)};
}

// The contract itself, then its bases.
static const char *class_at(const AwstContract *contract, size_t position) {
    return position ? contract->method_resolution_order.items[position - 1] : contract->id;
}

static size_t class_position(const AwstContract *contract, const char *id) {
    size_t position = 0;
    while (position <= contract->method_resolution_order.count &&
           strcmp(class_at(contract, position), id) != 0) {
        position++;
    }
    return position;
}

static bool is_member(const AwstNode *method, const char *owner, const char *name) {
    return strcmp(method->contract_method.member_name, name) == 0 &&
           strcmp(method->contract_method.cref, owner) == 0;
}

static const AwstNode *find_method(const AwstContract *contract, size_t first, const char *name) {
    for (size_t position = first; position <= contract->method_resolution_order.count; position++) {
        const char *owner = class_at(contract, position);
        VEC_EACH (method, contract->methods) {
            if (is_member(*method, owner, name)) {
                return *method;
            }
        }
        if (is_member(contract->approval_program, owner, name)) {
            return contract->approval_program;
        }
        if (is_member(contract->clear_program, owner, name)) {
            return contract->clear_program;
        }
    }
    return NULL;
}

AwstList unit_routed_methods(Arena *arena, const AwstContract *contract) {
    AwstList methods = {0};
    Map seen = {0};
    for (size_t position = 0; position <= contract->method_resolution_order.count; position++) {
        VEC_EACH (node, contract->methods) {
            const AwstContractMethod *method = &(*node)->contract_method;
            Str name = str_from(method->member_name);
            if (strcmp(method->cref, class_at(contract, position)) != 0 ||
                map_get_str(&seen, name)) {
                continue;
            }
            map_put_str(arena, &seen, name, method);
            if (method->arc4_method_config) {
                VEC_PUSH(arena, &methods, *node);
            }
        }
    }
    return methods;
}

AwstMethodSignature unit_method_signature(Arena *arena, const AwstNode *method) {
    const AwstARC4ABIMethodConfig *config =
        &method->contract_method.arc4_method_config->arc4_abi_method_config;
    AwstMethodSignature signature = {config->name, .resource_encoding = config->resource_encoding,
                                     .return_type = method->contract_method.return_type};
    VEC_EACH (parameter, method->contract_method.args) {
        VEC_PUSH(arena, &signature.arg_types, (*parameter)->subroutine_argument.wtype);
    }
    return signature;
}

const AwstNode *unit_resolve(const Unit *unit, const AwstNode *root, const AwstNode *caller,
                             const AwstNode *target) {
    if (target->kind == AWST_SUBROUTINE_ID) {
        const AwstNode *found = map_get_str(&unit->roots, str_from(target->subroutine_id.target));
        return found && found->kind == AWST_SUBROUTINE ? found : NULL;
    }
    if (root->kind != AWST_CONTRACT || !caller || caller->kind != AWST_CONTRACT_METHOD) {
        return NULL;
    }
    const AwstContract *contract = &root->contract;
    if (target->kind == AWST_INSTANCE_METHOD_TARGET) {
        return find_method(contract, 0, target->instance_method_target.member_name);
    }
    if (target->kind == AWST_INSTANCE_SUPER_METHOD_TARGET) {
        return find_method(contract, class_position(contract, caller->contract_method.cref) + 1,
                           target->instance_super_method_target.member_name);
    }
    return find_method(contract, class_position(contract, target->contract_method_target.cref),
                       target->contract_method_target.member_name);
}

Routine unit_routine(const AwstNode *function) {
    if (function->kind == AWST_SUBROUTINE) {
        const AwstSubroutine *own = &function->subroutine;
        return (Routine){own->args, own->return_type, own->body, own->inlined};
    }
    const AwstContractMethod *own = &function->contract_method;
    return (Routine){own->args, own->return_type, own->body, own->inlined};
}

AwstMethodSignature unit_event_signature(Unit *unit, const AwstNode *emit) {
    if (emit->kind == AWST_EMIT) {
        const WType *type = emit->emit.value->wtype;
        return (AwstMethodSignature){encoding_short_name(type), type->items};
    }
    const char *text = emit->emit_fields.signature;
    AwstMethodSignature signature = {text};
    if (!strchr(text, '(')) {
        VEC_EACH (value, emit->emit_fields.values) {
            VEC_PUSH(unit->context->arena, &signature.arg_types, (*value)->wtype);
        }
        return signature;
    }
    if (!encoding_parse_signature(unit->context, &unit->types, str_from(text), &signature) ||
        signature.return_type) {
        diagnostic_error(unit->context, emit->span,
                         "expected an event's signature, with no return type, found `%s`", text);
        context_stop(unit->context);
    }
    if (signature.arg_types.count != emit->emit_fields.values.count) {
        diagnostic_error(unit->context, emit->span, "`%s` has %zu fields, found %zu values", text,
                         signature.arg_types.count, emit->emit_fields.values.count);
        context_stop(unit->context);
    }
    signature.resource_encoding = AWST_RESOURCE_VALUE;
    return signature;
}
