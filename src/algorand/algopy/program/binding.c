// Gives each name at the top of a module its meaning, and evaluates the module's constants.
#include "algorand/algopy/body/body.h"

Span header_span(const PyNode *statement, Span last_part) {
    Str text = statement->span.source->text;
    uint32_t end = last_part.end;
    for (bool in_comment = false; end < text.length && (in_comment || text.data[end] != ':');
         end++) {
        in_comment = text.data[end] == '#' || (in_comment && text.data[end] != '\n');
    }
    return (Span){statement->span.source, statement->span.start, end};
}

static void declare(Module *module, Symbol *symbol, Span blame) {
    symbol_define(module, &module->symbols, symbol->name, symbol, blame);
    if (map_get(&module->symbols, symbol->name) == symbol) {
        VEC_PUSH(module->program->arena, &module->program->declarations, symbol);
    }
}

// Whether `name = node` makes an alias. What it stands for is worked out later.
static bool spells_type(Module *module, const PyNode *node) {
    while (node->kind == PY_SUBSCRIPT ||
           (node->kind == PY_BIN_OP && node->bin_op.op == PY_OP_BIT_OR)) {
        node = node->kind == PY_SUBSCRIPT ? node->subscript.value : node->bin_op.left;
    }
    const Symbol *symbol = module_peek(module, node);
    if (!symbol) {
        return node->kind == PY_NAME && library_lookup(module->program->library, "builtins",
                                                       node->name.id->text, node->span);
    }
    return symbol->kind == SYMBOL_ALIAS || symbol->kind == SYMBOL_CLASS ||
           symbol->kind == SYMBOL_LIBRARY ||
           (symbol->kind == SYMBOL_STANDARD && symbol->standard != STANDARD_TYPE_CHECKING);
}

static void bind_alias(Module *module, const PyNode *target, const PyNode *value) {
    Symbol *alias = symbol_create(module, SYMBOL_ALIAS, target->name.id, target->span);
    alias->node = value;
    declare(module, alias, target->span);
}

static void bind_constant(Module *module, const PyNode *target, Builder *value, bool is_final) {
    Program *program = module->program;
    const Name *name = target->name.id;
    SymbolKind kind = builder_is_poison(value) ? SYMBOL_POISON : SYMBOL_CONSTANT;
    Symbol *symbol = symbol_create(module, kind, name, target->span);
    symbol->value = value;
    symbol->is_final = is_final;
    const Symbol *earlier = map_get(&module->symbols, name);
    if (!earlier || earlier->kind != SYMBOL_CONSTANT || kind == SYMBOL_POISON) {
        symbol_define(module, &module->symbols, name, symbol, target->span);
        return;
    }
    Diagnostic *error = NULL;
    bool widens = earlier->value->type == &pytype_int_literal && value->type == &pytype_bool;
    if (earlier->is_final || is_final) {
        error = library_complain(program->library, target->span, "misc",
                                 "`%s` is final, so it can be assigned only once", name->text);
    } else if (earlier->value->type != value->type && !widens) {
        error = library_complain(program->library, value->span, "assignment",
                                 "expected `%s`, as `%s` was before, but found `%s`",
                                 earlier->value->type->name, name->text, value->type->name);
    }
    if (error) {
        diagnostic_label(error, earlier->span, "first assigned here");
    }
    map_put(program->arena, &module->symbols, name, symbol);
}

static void bind_exports(Module *module, const PyNode *value) {
    Program *program = module->program;
    // What is not a list written out restricts nothing, since nothing evaluates it.
    if (value->kind != PY_LIST && value->kind != PY_TUPLE) {
        if (value->kind == PY_CONSTANT && value->constant.value.kind != PY_VALUE_STRING) {
            library_complain(program->library, value->span, "misc",
                             "expected a list of names for `__all__`");
        }
        return;
    }
    module->has_exports = true;
    VEC_EACH (item, value->kind == PY_LIST ? value->list.elts : value->tuple.elts) {
        if ((*item)->kind == PY_CONSTANT && (*item)->constant.value.kind == PY_VALUE_STRING) {
            const Name *name = name_intern(program->context, (*item)->constant.value.text);
            VEC_PUSH(program->arena, &module->exports, name);
        }
    }
}

static bool is_exports(const PyNode *target) {
    return target->kind == PY_NAME && name_is(target->name.id, "__all__");
}

static bool check_target(Module *module, const PyNode *target) {
    if (target->kind != PY_NAME) {
        diagnostic_error(module->program->context, target->span,
                         "only a plain name can be assigned outside a function");
    }
    return target->kind == PY_NAME;
}

static void bind_assignment(Module *module, PyNodeList targets, const PyNode *value) {
    if (is_exports(targets.items[0])) {
        module->exports.count = 0;
        bind_exports(module, value);
    } else if (targets.count == 1 && spells_type(module, value)) {
        if (check_target(module, targets.items[0])) {
            bind_alias(module, targets.items[0], value);
        }
    } else {
        Builder *constant = NULL;
        VEC_EACH (target, targets) {
            if (check_target(module, *target)) {
                constant = constant ? constant : constant_evaluate(module, value);
                bind_constant(module, *target, constant, false);
            }
        }
    }
}

static bool is_annotated_alias(Module *module, const PyNode *statement) {
    const Symbol *annotation = module_peek(module, statement->ann_assign.annotation);
    return annotation && annotation->standard == STANDARD_TYPE_ALIAS;
}

static void bind_annotated(Module *module, const PyNode *statement) {
    Scope scope = module_scope(module);
    const PyNode *target = statement->ann_assign.target;
    const PyNode *value = statement->ann_assign.value;
    if (!check_target(module, target)) {
        return;
    }
    if (!value) {
        bind_constant(module, target,
                      library_error(scope.library, statement->span, "a constant needs a value"),
                      false);
        return;
    }
    if (is_exports(target)) {
        bind_exports(module, value);
        return;
    }
    if (is_annotated_alias(module, statement)) {
        bind_alias(module, target, value);
        return;
    }
    bool is_final = false;
    const PyType *declared =
        annotation_constant_type(&scope, statement->ann_assign.annotation, &is_final);
    Builder *constant = constant_evaluate(module, value);
    const PyType *found = constant->type;
    bool is_number = found == &pytype_int_literal || found == &pytype_bool;
    if (declared && !pytype_fits(found, declared) &&
        !(is_number &&
          (declared == &pytype_int_literal || declared->kind == PYTYPE_LITERAL_VALUE))) {
        Diagnostic *error =
            library_complain(scope.library, value->span, "assignment", "expected `%s`, found `%s`",
                             declared->name, found->name);
        diagnostic_note(error, "a module's constants are Python's `int`, `bool`, `str` or `bytes`");
    }
    bind_constant(module, target, constant, is_final);
}

// Who sees a statement: Python as it runs the module, a type checker, or both.
typedef struct {
    bool runs;
    bool is_checked;
    ImportStrength at_most;
} View;

static void bind_statements(Module *module, PyNodeList statements, View view);

// An alias in a branch that does not run is only looked at if it is used.
static void bind_unused_alias(Module *module, const PyNode *statement) {
    const PyNode *target = NULL;
    const PyNode *value = NULL;
    if (statement->kind == PY_ASSIGN && spells_type(module, statement->assign.value)) {
        target = statement->assign.targets.items[0];
        value = statement->assign.value;
    } else if (statement->kind == PY_ANN_ASSIGN && is_annotated_alias(module, statement)) {
        target = statement->ann_assign.target;
        value = statement->ann_assign.value;
    }
    if (value && target->kind == PY_NAME && !map_get(&module->symbols, target->name.id)) {
        Symbol *alias = symbol_create(module, SYMBOL_ALIAS, target->name.id, target->span);
        alias->node = value;
        map_put(module->program->arena, &module->symbols, alias->name, alias);
    }
}

// Constants and classes come from the branch that Python runs. Imports and aliases also
// come from the branches that a type checker reads, which is how `if TYPE_CHECKING:` works.
static void bind_if(Module *module, const PyNode *statement, View view) {
    const PyNode *test = statement->if_.test;
    bool suits_platform = false;
    if (platform_decide(module, test, &suits_platform)) {
        bind_statements(module, suits_platform ? statement->if_.body : statement->if_.orelse, view);
        return;
    }
    bool is_negated = test->kind == PY_UNARY_OP && test->unary_op.op == PY_OP_NOT;
    const Symbol *flag = module_peek(module, is_negated ? test->unary_op.operand : test);
    bool asks_checker = flag && flag->standard == STANDARD_TYPE_CHECKING;
    bool holds = view.runs && constant_truth(constant_evaluate(module, test));
    ImportStrength at_most = asks_checker ? IMPORT_TYPE_CHECKING : view.at_most;
    View body = {holds, view.is_checked && !(asks_checker && is_negated), at_most};
    View rest = {view.runs && !holds, view.is_checked && !(asks_checker && !is_negated), at_most};
    bind_statements(module, holds ? statement->if_.body : statement->if_.orelse,
                    holds ? body : rest);
    bind_statements(module, holds ? statement->if_.orelse : statement->if_.body,
                    holds ? rest : body);
}

static void bind_definition(Module *module, const PyNode *node) {
    Symbol *symbol;
    if (node->kind == PY_CLASS_DEF) {
        symbol =
            symbol_create(module, SYMBOL_CLASS, node->class_def.name, node->class_def.name_span);
        symbol->class = class_create(module, node);
    } else {
        symbol = symbol_create(module, SYMBOL_FUNCTION, node->function_def.name,
                               node->function_def.name_span);
        symbol->function = function_create(module, NULL, node);
    }
    declare(module, symbol, symbol->span);
}

static void refuse_statement(Module *module, const PyNode *statement) {
    Diagnostic *error = diagnostic_error(module->program->context, statement->span,
                                         "%s cannot stand outside a function",
                                         py_kind_description(statement->kind));
    if (statement->kind == PY_TYPE_ALIAS) {
        const Name *name = statement->type_alias.name->name.id;
        diagnostic_hint(error, "write `%s: typing.TypeAlias = ...`", name->text);
        bind_alias(module, statement->type_alias.name, statement->type_alias.value);
    } else {
        diagnostic_note(error, "a module holds imports, constants, aliases, functions and classes");
    }
}

static void bind_statement(Module *module, const PyNode *statement) {
    switch (statement->kind) {
    case PY_FUNCTION_DEF:
    case PY_CLASS_DEF:
        bind_definition(module, statement);
        break;
    case PY_ASSIGN:
        bind_assignment(module, statement->assign.targets, statement->assign.value);
        break;
    case PY_ANN_ASSIGN:
        bind_annotated(module, statement);
        break;
    case PY_PASS:
        break;
    default:
        if (statement->kind == PY_AUG_ASSIGN && is_exports(statement->aug_assign.target)) {
            bind_exports(module, statement->aug_assign.value);
        } else if (!statement_string(statement)) {
            refuse_statement(module, statement);
        }
    }
}

static void bind_statements(Module *module, PyNodeList statements, View view) {
    VEC_EACH (item, statements) {
        const PyNode *statement = *item;
        context_check_stack(module->program->context, statement->span);
        if (statement->kind == PY_IF) {
            bind_if(module, statement, view);
        } else if (statement->kind == PY_IMPORT || statement->kind == PY_IMPORT_FROM) {
            if (view.is_checked) {
                import_bind(module, &module->symbols, statement, view.at_most);
            }
        } else if (view.runs) {
            bind_statement(module, statement);
        } else if (view.is_checked) {
            bind_unused_alias(module, statement);
        }
    }
}

void module_bind(Module *module) {
    if (module->progress != PROGRESS_WAITING) {
        return;
    }
    module->progress = PROGRESS_STARTED;
    if (module->source && !module->file.has_errors) {
        bind_statements(module, module->file.module->module.body, (View){true, true, IMPORT_NAMES});
    }
    module->progress = PROGRESS_DONE;
}
