// Puts a Contract together from a class and its bases, with the methods that the compiler supplies.
#include "algorand/algopy/body/body.h"

static AwstNode *supplied_method(Arena *arena, const char *class_id, const char *name,
                                 AwstExpr *result) {
    AwstStmt *body = awst_create(arena, AWST_BLOCK, NO_SPAN, NULL);
    if (result) {
        VEC_PUSH(arena, &body->block.body,
                 AWST_NEW(arena, ReturnStatement, NO_SPAN, NULL, .value = result));
    }
    return AWST_NEW(arena, ContractMethod, NO_SPAN, NULL,
                    .return_type = result ? result->wtype : &wtype_void, .body = body,
                    .documentation = docstring_parse(arena, NULL), .cref = class_id,
                    .member_name = name);
}

static UserFunction *add_library_method(Program *program, UserClass *class, const char *name,
                                        const PyType *result) {
    UserFunction *method =
        ARENA_MAKE(program->arena, UserFunction, .owner = class, .result = result,
                   .declaration = PROGRESS_DONE, .definition = PROGRESS_DONE);
    method->name = name_from(program->context, name);
    map_put(program->arena, &class->methods, method->name, method);
    return method;
}

static UserClass *library_class(Arena *arena, const char *name, const char *id) {
    UserClass *class = ARENA_MAKE(arena, UserClass, .name = name, .id = id,
                                  .progress = PROGRESS_DONE, .kind = CLASS_CONTRACT);
    VEC_PUSH(arena, &class->order, class);
    return class;
}

void program_declare_library_classes(Program *program) {
    Arena *arena = program->arena;
    UserClass *base = library_class(arena, "Contract", "algopy._contract.Contract");
    add_library_method(program, base, "approval_program", &pytype_bool)->is_abstract = true;
    add_library_method(program, base, "clear_state_program", &pytype_bool)->is_abstract = true;
    UserFunction *init = add_library_method(program, base, "__init__", &pytype_none);
    init->built = supplied_method(arena, base->id, "__init__", NULL);

    UserClass *arc4 = library_class(arena, "ARC4Contract", "algopy.arc4.ARC4Contract");
    arc4->is_arc4 = true;
    VEC_PUSH(arena, &arc4->order, base);
    UserFunction *approval = add_library_method(program, arc4, "approval_program", &pytype_bool);
    AwstExpr *router = awst_create(arena, AWST_ARC4_ROUTER, NO_SPAN, &wtype_bool);
    approval->built = supplied_method(arena, arc4->id, "approval_program", router);
    UserFunction *clear = add_library_method(program, arc4, "clear_state_program", &pytype_bool);
    AwstExpr *approve = AWST_NEW(arena, BoolConstant, NO_SPAN, &wtype_bool, .value = true);
    clear->built = supplied_method(arena, arc4->id, "clear_state_program", approve);

    program->contract_class = base;
    program->arc4_contract_class = arc4;
}

// A copy of the approval program that starts with `if not Txn.application_id: self.__init__()`.
static AwstNode *call_init_on_creation(Arena *arena, const AwstNode *approval) {
    Span span = NO_SPAN;
    AwstExpr *id = AWST_NEW(arena, IntrinsicCall, span, &wtype_bool, .op_code = "txn");
    VEC_PUSH(arena, &id->intrinsic_call.immediates, {.name = "ApplicationID"});
    AwstExpr *creating = AWST_NEW(arena, Not, span, &wtype_bool, .expr = id);
    AwstNode *init = AWST_NEW(arena, InstanceMethodTarget, span, NULL, .member_name = "__init__");
    AwstExpr *call = AWST_NEW(arena, SubroutineCallExpression, span, &wtype_void, .target = init);
    AwstStmt *statement = AWST_NEW(arena, ExpressionStatement, span, NULL, .expr = call);
    AwstStmt *branch = AWST_NEW(arena, Block, span, NULL, .body = AWST_LIST(arena, statement),
                                .comment = "call __init__");
    AwstStmt *check =
        AWST_NEW(arena, IfElse, span, NULL, .condition = creating, .if_branch = branch);

    AwstStmt *body = awst_clone(arena, approval->contract_method.body);
    body->block.body = AWST_LIST(arena, check);
    VEC_EACH (item, approval->contract_method.body->block.body) {
        VEC_PUSH(arena, &body->block.body, *item);
    }
    AwstNode *copy = awst_clone(arena, approval);
    copy->contract_method.body = body;
    return copy;
}

static bool creates(const AwstNode *config) {
    int64_t create = config->kind == AWST_ARC4_ABI_METHOD_CONFIG
                         ? config->arc4_abi_method_config.create
                         : config->arc4_bare_method_config.create;
    return create != AWST_CREATE_DISALLOW;
}

static void add_default_create(Program *program, UserClass *class, AwstList *methods) {
    AbiMethodList routed = arc4_contract_methods(program, class);
    bool can_be_created = false;
    VEC_EACH (method, routed) {
        can_be_created |= creates((*method)->config);
        if (strcmp((*method)->name, DEFAULT_CREATE_METHOD) == 0) {
            AwstNode *node =
                supplied_method(program->arena, class->id, DEFAULT_CREATE_METHOD, NULL);
            node->contract_method.inlined = AWST_TRUE;
            node->contract_method.arc4_method_config =
                awst_clone(program->arena, (*method)->config);
            VEC_PUSH(program->arena, methods, node);
        }
    }
    if (!can_be_created) {
        Diagnostic *error =
            diagnostic_error(program->context, class->span, "no method creates `%s`", class->name);
        diagnostic_note(error,
                        "none can be supplied, since a bare method already takes `NoOp` calls");
        diagnostic_hint(error, "give a method `create=\"require\"` or `create=\"allow\"`");
    }
}

// The router tries methods in this order, so it shapes the bytecode: `__init__`, then as written.
static void add_own_methods(Program *program, const UserClass *class, AwstList *methods) {
    UserFunction *init = map_get(&class->methods, name_from(program->context, "__init__"));
    if (init && init->node && function_build(init)) {
        VEC_PUSH(program->arena, methods, init->built);
    }
    MAP_EACH (entry, class->methods) {
        UserFunction *method = entry->value;
        if ((method != init || !init->node) && function_build(method)) {
            VEC_PUSH(program->arena, methods, method->built);
        }
    }
}

static AwstList collect_state(Arena *arena, const UserClass *class) {
    Map definitions = {0};
    for (size_t index = class->order.count; index-- > 0;) {
        MAP_EACH (entry, class->order.items[index]->members) {
            const StateMember *member = entry->value;
            if (member->definition) {
                map_put(arena, &definitions, member->name, member->definition);
            }
        }
    }
    AwstList state = {0};
    MAP_EACH (entry, definitions) {
        VEC_PUSH(arena, &state, entry->value);
    }
    return state;
}

static bool is_abstract(Program *program, const UserClass *class) {
    Map resolved = class_resolve_methods(program->arena, class);
    MAP_EACH (entry, resolved) {
        const UserFunction *method = entry->value;
        if (!method->is_abstract) {
            continue;
        }
        if (!class->lists_abc && !class->has_unknown_base) {
            Diagnostic *warning = diagnostic_warning(program->context, class->span,
                                                     "`%s` is not compiled, since it lacks `%s`",
                                                     class->name, method->name->text);
            diagnostic_hint(warning, "define that method, or list `abc.ABC` among the bases");
        }
        return true;
    }
    return class->has_unknown_base;
}

static void inherit_options(Program *program, const UserClass *class, AwstContract *contract) {
    ProgramOptions merged = {0};
    const UserClass *with_totals = NULL;
    VEC_EACH (item, class->order) {
        const UserClass *ancestor = *item;
        for (size_t slot = 0; slot < COUNT_OF(merged.scratch_slots); slot++) {
            merged.scratch_slots[slot] |= ancestor->options.scratch_slots[slot];
        }
        if (!with_totals && ancestor->options.state_totals) {
            with_totals = ancestor;
        }
        if (ancestor != class) {
            VEC_PUSH(program->arena, &contract->method_resolution_order, ancestor->id);
        }
    }
    contract->reserved_scratch_space = options_reserved_slots(program->arena, merged.scratch_slots);
    if (with_totals && with_totals != class) {
        Diagnostic *warning = diagnostic_warning(program->context, class->span,
                                                 "`%s` does not inherit the `state_totals` of `%s`",
                                                 class->name, with_totals->name);
        diagnostic_hint(warning, "give it its own; `StateTotals()` has them all counted");
    }
}

static UserFunction *resolve(Program *program, const UserClass *class, const char *name) {
    return class_find_method(class, name_from(program->context, name), 0);
}

static void set_programs(Program *program, const UserClass *class, AwstContract *contract) {
    contract->clear_program = resolve(program, class, "clear_state_program")->built;
    contract->approval_program = resolve(program, class, "approval_program")->built;
    const UserFunction *init = resolve(program, class, "__init__");
    if (init->node && init->parameters.count && class->module->is_named) {
        Diagnostic *error = diagnostic_error(program->context, init->header,
                                             "nothing can pass arguments to this `__init__`");
        diagnostic_note(error, "it runs by itself when `%s` is created", class->name);
    }
}

static bool is_users(const AwstNode *method) {
    return method->span.source != NULL;
}

static bool has_init(const AwstContract *contract) {
    VEC_EACH (method, contract->methods) {
        if (is_users(*method) && strcmp((*method)->contract_method.member_name, "__init__") == 0) {
            return true;
        }
    }
    return false;
}

// puyapy adds the call to the class that defines `approval_program`, where later contracts inherit
// it and add their own. We keep that, since the program must be the same: docs/algopy.md warns of
// it.
void program_add_init_calls(Program *program) {
    Map latest = {0}; // a method as written -> the same with the calls added so far
    VEC_EACH (root, program->roots) {
        AwstContract *contract = &(*root)->contract;
        if ((*root)->kind != AWST_CONTRACT || !contract->approval_program) {
            continue;
        }
        AwstNode *written = contract->approval_program;
        AwstNode *inherited = map_get(&latest, written);
        AwstNode *approval = inherited ? inherited : written;
        contract->approval_program =
            has_init(contract) ? call_init_on_creation(program->arena, approval) : approval;
        VEC_EACH (method, contract->methods) {
            AwstNode *changed =
                *method == written ? contract->approval_program : map_get(&latest, *method);
            *method = changed ? changed : *method;
        }
        if (is_users(written)) {
            map_put(program->arena, &latest, written, contract->approval_program);
        }
    }
}

AwstNode *contract_build(UserClass *class) {
    Program *program = class->module->program;
    const ProgramOptions *options = &class->options;
    AwstContract contract = {
        .id = class->id,
        .name = options->name && *options->name ? options->name : class->name,
        .description = docstring_text(class->node->class_def.body),
        .state_totals = options->state_totals,
        .avm_version = options->avm_version,
        .autosalt = options->autosalt,
    };
    add_own_methods(program, class, &contract.methods);
    if (is_abstract(program, class)) {
        return NULL;
    }
    if (class->is_arc4) {
        add_default_create(program, class, &contract.methods);
    }
    for (size_t index = 1; index < class->order.count; index++) {
        add_own_methods(program, class->order.items[index], &contract.methods);
    }
    set_programs(program, class, &contract);
    inherit_options(program, class, &contract);
    contract.app_state = collect_state(program->arena, class);
    return awst_new_Contract(program->arena, class->span, NULL, contract);
}
