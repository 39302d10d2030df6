// The options of `@abimethod` and `@baremethod`, and the methods that an ARC-4 router reaches.
#include "algorand/algopy/body/body.h"
#include "algorand/avm/teal/opcodes.h"

// The action that a name or a member of OnCompleteAction stands for, or -1 after an error.
static int64_t read_action(Scope *scope, const PyNode *node) {
    Builder *value = expression_build(scope, node);
    int64_t action = -1;
    Str text = {0};
    Suggestion suggestion = {0};
    if (builder_str_value(value, &text)) {
        suggestion.wrong = text;
        for (size_t index = 0; index < AVM_ACTION_COUNT; index++) {
            suggestion_offer(&suggestion, str_from(avm_action_names[index]));
            action = str_is(text, avm_action_names[index]) ? (int64_t)index : action;
        }
    } else if (value->type == &pytype_on_complete_action) {
        const AwstExpr *constant = builder_resolve(scope->library, value);
        if (constant->kind == AWST_INTEGER_CONSTANT) {
            bigint_to_i64(constant->integer_constant.value, &action);
        }
    }
    if (action == AWST_CLEAR_STATE) {
        library_error(scope->library, node->span,
                      "`ClearState` runs `clear_state_program`, not a method");
        return -1;
    }
    if (action < 0 && !builder_is_poison(value)) {
        diagnostic_suggest(diagnostic_error(scope->program->context, node->span,
                                            "expected an on-completion action, such as \"NoOp\""),
                           &suggestion);
    }
    return action;
}

static AwstIntList read_actions(Scope *scope, const PyNode *node) {
    AwstIntList actions = {0};
    if (node->kind != PY_LIST && node->kind != PY_TUPLE) {
        library_error(scope->library, node->span, "expected a list of on-completion actions");
        return actions;
    }
    PyNodeList items = node->kind == PY_LIST ? node->list.elts : node->tuple.elts;
    if (items.count == 0) {
        library_error(scope->library, node->span, "a method with no actions could never be called");
    }
    bool seen[AVM_ACTION_COUNT] = {0};
    VEC_EACH (item, items) {
        int64_t action = read_action(scope, *item);
        if (action >= 0 && seen[action]) {
            library_error(scope->library, (*item)->span, "`%s` is listed twice",
                          avm_action_names[action]);
        } else if (action >= 0) {
            seen[action] = true;
            VEC_PUSH(scope->program->arena, &actions, action);
        }
    }
    return actions;
}

// A default is a member's name, a method, or a constant of the parameter's type.
static AwstNode *read_default(Scope *scope, const UserFunction *method, const PyNode *node,
                              const PyType *type) {
    Arena *arena = scope->program->arena;
    const char *member = NULL;
    if (node->kind == PY_NAME && map_get(&method->owner->methods, node->name.id)) {
        member = node->name.id->text;
    } else {
        Builder *value = expression_build(scope, node);
        const AbiMethod *other = builder_referent(scope->library, value).method;
        Str text;
        if (builder_str_value(value, &text)) {
            member = str_copy(arena, text).data;
        } else if (other) {
            member = other->name;
        } else {
            value = type ? builder_expect(scope->library, value, type) : value;
            return AWST_NEW(arena, ABIMethodArgConstantDefault, node->span, NULL,
                            .value = builder_resolve(scope->library, value));
        }
    }
    return AWST_NEW(arena, ABIMethodArgMemberDefault, node->span, NULL, .name = member);
}

static AwstNamedList read_defaults(Scope *scope, const UserFunction *method, const PyNode *node) {
    Arena *arena = scope->program->arena;
    AwstNamedList defaults = {0};
    if (node->kind != PY_DICT) {
        library_error(scope->library, node->span, "expected `{\"parameter\": default, ...}`");
        return defaults;
    }
    for (size_t entry = 0; entry < node->dict.keys.count; entry++) {
        const PyNode *key = node->dict.keys.items[entry];
        Str name;
        if (!key || !builder_str_value(expression_build(scope, key), &name)) {
            library_error(scope->library, key ? key->span : node->span,
                          "expected the name of a parameter, in quotes");
            continue;
        }
        const PyType *type = NULL;
        Suggestion suggestion = {.wrong = name};
        for (size_t index = 0; index < method->parameters.count; index++) {
            Str candidate = str_from(method->parameters.items[index].name);
            suggestion_offer(&suggestion, candidate);
            type = str_equal(name, candidate) ? method->parameter_types.items[index] : type;
        }
        if (!type) {
            Diagnostic *error =
                diagnostic_error(scope->program->context, node->span,
                                 "`%s` has no parameter `%.*s`", method->name->text, STR_ARG(name));
            diagnostic_suggest(error, &suggestion);
        }
        AwstNode *source = read_default(scope, method, node->dict.values.items[entry], type);
        VEC_PUSH(arena, &defaults, {str_copy(arena, name).data, source});
    }
    return defaults;
}

static void read_option(Scope *scope, const UserFunction *method, const PyNode *keyword,
                        AwstARC4ABIMethodConfig *config) {
    enum {
        CREATE,
        ACTIONS,
        NAME,
        RESOURCES,
        READONLY,
        DEFAULTS,
        VALIDATE
    };
    static const char *const abi_options[] = {
        "create",       "allow_actions",     "name", "resource_encoding", "readonly",
        "default_args", "validate_encoding", NULL,
    };
    static const char *const bare_options[] = {"create", "allow_actions", NULL};
    static const char *const creations[] = {"allow", "require", "disallow", NULL};
    static const char *const encodings[] = {"value", "index", NULL};
    bool is_bare = method->marker == MARKER_BAREMETHOD;
    AwstOptionalBool flag = AWST_UNSET;
    int choice = 0;
    switch (option_find(scope, keyword, is_bare ? "`@baremethod`" : "`@abimethod`",
                        is_bare ? bare_options : abi_options)) {
    case CREATE:
        choice = option_choice(scope, keyword, creations);
        config->create = AWST_CREATE_ALLOW + MAX(choice, 0);
        break;
    case ACTIONS:
        config->allowed_completion_types = read_actions(scope, keyword->keyword.value);
        break;
    case NAME:
        option_text(scope, keyword, &config->name);
        break;
    case RESOURCES:
        choice = option_choice(scope, keyword, encodings);
        config->resource_encoding = choice == 1 ? AWST_RESOURCE_INDEX : AWST_RESOURCE_VALUE;
        break;
    case READONLY:
        option_bool(scope, keyword, &flag);
        config->readonly = flag == AWST_TRUE;
        break;
    case DEFAULTS:
        config->default_args = read_defaults(scope, method, keyword->keyword.value);
        break;
    case VALIDATE:
        option_validate_encoding(scope, keyword, &config->validate_encoding);
        break;
    default:
        break;
    }
}

static AwstIntList only_no_op(Arena *arena) {
    AwstIntList actions = {0};
    VEC_PUSH(arena, &actions, AWST_NO_OP);
    return actions;
}

AwstNode *arc4_method_config(UserFunction *method, const PyNode *call) {
    Scope scope = function_scope(method);
    Arena *arena = scope.program->arena;
    bool by_index = scope.program->options->resources_by_index;
    AwstARC4ABIMethodConfig config = {
        .allowed_completion_types = only_no_op(arena),
        .create = AWST_CREATE_DISALLOW,
        .name = method->name->text,
        .resource_encoding = by_index ? AWST_RESOURCE_INDEX : AWST_RESOURCE_VALUE,
    };
    if (call) {
        VEC_EACH (keyword, call->call.keywords) {
            read_option(&scope, method, *keyword, &config);
        }
    }
    if (method->marker == MARKER_ABIMETHOD) {
        return awst_new_ARC4ABIMethodConfig(arena, method->marker_span, NULL, config);
    }
    if (method->parameters.count || !pytype_fits(method->result, &pytype_none)) {
        library_error(scope.library, method->marker_span,
                      "a bare method takes only `self`, and returns `None`");
    }
    return AWST_NEW(arena, ARC4BareMethodConfig, method->marker_span, NULL,
                    .allowed_completion_types = config.allowed_completion_types,
                    .create = config.create);
}

const AbiMethod *arc4_method_describe(Program *program, const UserClass *class,
                                      UserFunction *method) {
    function_declare(method);
    if (!method->config) {
        return NULL;
    }
    return ARENA_MAKE(program->arena, AbiMethod, .name = method->name->text,
                      .contract = class->kind == CLASS_CONTRACT ? class->id : NULL,
                      .config = method->config, .parameters = method->parameter_types,
                      .result = method->result);
}

// Whether the method creates the contract, or takes the place of the one that would be supplied.
static bool rules_out_default_create(const AwstNode *config) {
    if (config->kind == AWST_ARC4_ABI_METHOD_CONFIG) {
        return config->arc4_abi_method_config.create != AWST_CREATE_DISALLOW;
    }
    VEC_EACH (action, config->arc4_bare_method_config.allowed_completion_types) {
        if (*action == AWST_NO_OP) {
            return true;
        }
    }
    return config->arc4_bare_method_config.create != AWST_CREATE_DISALLOW;
}

AbiMethodList arc4_contract_methods(Program *program, UserClass *class) {
    if (class->routed.count || !class->is_arc4) {
        return class->routed;
    }
    Arena *arena = program->arena;
    AbiMethodList methods = {0};
    bool needs_create = true;
    bool is_complete = true; // not if a decorator of one of its methods is asking
    Map resolved = class_resolve_methods(arena, class);
    MAP_EACH (entry, resolved) {
        const AbiMethod *method = arc4_method_describe(program, class, entry->value);
        is_complete &= ((const UserFunction *)entry->value)->declaration == PROGRESS_DONE;
        if (method) {
            needs_create &= !rules_out_default_create(method->config);
            VEC_PUSH(arena, &methods, method);
        }
    }
    if (needs_create) {
        const AwstNode *config =
            AWST_NEW(arena, ARC4BareMethodConfig, NO_SPAN, NULL,
                     .allowed_completion_types = only_no_op(arena), .create = AWST_CREATE_REQUIRE);
        VEC_PUSH(arena, &methods,
                 ARENA_MAKE(arena, AbiMethod, DEFAULT_CREATE_METHOD, class->id, config,
                            .result = &pytype_none));
    }
    if (is_complete) {
        class->routed = methods;
    }
    return methods;
}
