// Facts about ABI methods that both ARC-56 and ARC-32 state.
#include "algorand/avm/output/output.h"

void output_optional_text(JsonWriter *json, const char *key, const char *text) {
    if (text) {
        json_write_text(json_key(json, key), text);
    }
}

const char *output_parameter_description(const AwstNode *method, const AwstNode *parameter) {
    VEC_EACH (entry, method->contract_method.documentation->method_documentation.args) {
        if (strcmp(entry->name, parameter->subroutine_argument.name) == 0) {
            return entry->text;
        }
    }
    return NULL;
}

// Gives what is wrong with the member as a default, or NULL.
static const char *find_member(Unit *unit, const AwstContract *contract, const char *name,
                               const WType *type, DefaultValue *value) {
    VEC_EACH (node, contract->app_state) {
        const AwstAppStorageDefinition *state = &(*node)->app_storage_definition;
        if (strcmp(state->member_name, name) == 0) {
            value->state = state;
            return state->key_wtype                              ? "is a map"
                   : !encoding_equal(state->storage_wtype, type) ? "has another type"
                                                                 : NULL;
        }
    }
    AwstList methods = unit_routed_methods(unit->context->arena, contract);
    VEC_EACH (node, methods) {
        const AwstContractMethod *method = &(*node)->contract_method;
        if (strcmp(method->member_name, name) != 0 || unit_is_bare(*node)) {
            continue;
        }
        value->method = *node;
        return !method->arc4_method_config->arc4_abi_method_config.readonly ? "is not read-only"
               : method->args.count                                         ? "takes arguments"
               : method->return_type->kind == WTYPE_VOID ||
                       !encoding_equal(method->return_type, type)
                   ? "returns another type"
                   : NULL;
    }
    return "is neither storage nor an ABI method";
}

bool output_default_value(Unit *unit, const AwstNode *root, const AwstNode *method,
                          const AwstNode *parameter, DefaultValue *value) {
    const AwstNode *config = method->contract_method.arc4_method_config;
    const AwstSubroutineArgument *own = &parameter->subroutine_argument;
    const AwstNode *source = NULL;
    VEC_EACH (entry, config->arc4_abi_method_config.default_args) {
        source = strcmp(entry->name, own->name) == 0 ? entry->value : source;
    }
    *value = (DefaultValue){0};
    if (!source) {
        return false;
    }
    const char *problem = NULL;
    if (source->kind == AWST_ABI_METHOD_ARG_MEMBER_DEFAULT) {
        problem = find_member(unit, &root->contract, source->abi_method_arg_member_default.name,
                              own->wtype, value);
    } else {
        AvmValue constant = {0};
        value->is_literal = lower_constant(
            unit, root, source->abi_method_arg_constant_default.value, own->wtype, &constant);
        value->literal = constant.bytes;
        problem = value->is_literal ? NULL : "is no constant";
    }
    if (problem) {
        diagnostic_error(unit->context, config->span, "the default for `%s` %s", own->name,
                         problem);
        context_stop(unit->context);
    }
    return true;
}

typedef struct {
    Unit *unit;
    Arena *arena;
    const AwstNode *root;
    const AwstNode *function;
    Map seen;

    AwstList events;
} Search;

static bool is_new(Search *search, const AwstNode *node) {
    void **slot = map_slot(search->arena, &search->seen, node);
    bool was_missing = !*slot;
    *slot = (void *)node;
    return was_missing;
}

static void find_events(AwstNode **slot, void *data);

static void search_function(Search *search, const AwstNode *function) {
    const AwstNode *caller = search->function;
    AwstNode *body = (AwstNode *)unit_routine(function).body;
    search->function = function;
    find_events(&body, search);
    search->function = caller;
}

static void find_events(AwstNode **slot, void *data) {
    Search *search = data;
    AwstNode *node = *slot;
    context_check_stack(search->unit->context, node->span);
    if (node->kind == AWST_SINGLE_EVALUATION && !is_new(search, node)) {
        return;
    }
    awst_each_child(node, find_events, search);
    if (node->kind == AWST_EMIT || node->kind == AWST_EMIT_FIELDS) {
        VEC_PUSH(search->unit->context->arena, &search->events, node);
    } else if (node->kind == AWST_SUBROUTINE_CALL) {
        const AwstNode *callee = unit_resolve(search->unit, search->root, search->function,
                                              node->subroutine_call.target);
        if (callee && is_new(search, callee)) {
            search_function(search, callee);
        }
    }
}

AwstList output_events(Unit *unit, const AwstNode *root, const AwstNode *method) {
    Search search = {unit, arena_create_child(unit->context->arena), root};
    is_new(&search, method);
    search_function(&search, method);
    arena_destroy(search.arena);
    return search.events;
}
