// What a name or a dotted name stands for: a local, a global, a constructor, a handler or a field.
#include "cardano/aiken/types/checker.h"

static Callee from_expr(AikenExpr *expr) {
    return (Callee){.expr = expr, .type = expr->type, .span = expr->span};
}

static Callee from_constructor(Checker *checker, const AikenConstructor *constructor, Span span) {
    if (!constructor) {
        return from_expr(aiken_checked_error(checker, span));
    }
    const AikenType *type = aiken_term_instantiate(checker, constructor->type);
    type = aiken_term_require_storable(checker, type, false, span);
    return (Callee){.constructor = constructor, .type = type, .span = span};
}

static Callee from_value(Checker *checker, const AikenValue *value, Span span) {
    Body *body = value->module == checker->module ? map_get(&checker->bodies, value) : NULL;
    if (body) {
        aiken_check_before_use(checker, body);
    }
    const AikenType *type = aiken_term_instantiate(checker, value->type);
    Callee callee = {.value = value, .span = span};
    callee.type = aiken_term_require_storable(checker, type, false, span);
    if (!value->builtin) {
        callee.expr = aiken_checked_expr(checker, AIKEN_EXPR_GLOBAL, span, callee.type);
        callee.expr->global.value = value;
        VEC_PUSH(checker->scratch, &checker->body->globals, callee.expr);
    }
    return callee;
}

// A constant sees only the constants above it.
static bool is_declared_later(const Checker *checker, const AikenValue *value) {
    const AikenValue *user = checker->body->value;
    return value->kind == AIKEN_DECLARE_CONSTANT && user->kind == AIKEN_DECLARE_CONSTANT &&
           value->span.start >= user->span.start;
}

static const AikenValue *find_value(const Checker *checker, const Name *name) {
    const AikenValue *own = map_get(&checker->module->values_by_name, name);
    if (own && !is_declared_later(checker, own)) {
        return own;
    }
    const ImportedName *imported = map_get(&checker->imported, name);
    return imported ? imported->value : aiken_import_exported(checker->world->prelude, name).value;
}

static void mention_scope(Checker *checker, Span span) {
    if (!checker->world->mentions) {
        return;
    }
    AikenLocalList *locals = ARENA_NEW(checker->arena, AikenLocalList);
    for (size_t i = checker->scope.count;
         i-- > 0 && checker->scope.items[i]->body == checker->body;) {
        VEC_PUSH(checker->arena, locals, checker->scope.items[i]->local);
    }
    aiken_mention(checker,
                  (AikenMention){AIKEN_MENTION_UNKNOWN_VARIABLE, span, .in_scope = locals});
}

static void report_unknown_variable(Checker *checker, const Name *name, Span span) {
    mention_scope(checker, span);
    if (map_get(&checker->imported, name)) {
        return;
    }
    const AikenValue *later = map_get(&checker->module->values_by_name, name);
    if (later) {
        Diagnostic *error = diagnostic_error(checker->context, span,
                                             "a constant can use only the constants above it");
        diagnostic_label(error, later->span, "`%s` is declared here", name->text);
        return;
    }
    Diagnostic *error =
        diagnostic_error(checker->context, span, "unknown variable `%s`", name->text);
    Suggestion suggestion = {.wrong = name_str(name)};
    aiken_checker_offer_names(&suggestion, &checker->bindings);
    aiken_checker_offer_names(&suggestion, &checker->module->values_by_name);
    aiken_checker_offer_names(&suggestion, &checker->imported);
    diagnostic_suggest(error, &suggestion);
}

static Callee check_name(Checker *checker, const Name *name, Span span) {
    AikenWord none = {0};
    if (aiken_is_upper_name(name)) {
        return from_constructor(
            checker, aiken_find_constructor(checker, none, none, (AikenWord){name, span}), span);
    }
    AikenLocal *local = aiken_scope_find(checker, name);
    if (local) {
        aiken_mention(checker, (AikenMention){AIKEN_MENTION_LOCAL, span, .local = local});
        AikenExpr *use = aiken_checked_local(checker, local, span);
        Callee callee = from_expr(aiken_instantiate_local(checker, use));
        local->type = aiken_term_require_storable(checker, local->type, false, span);
        return callee;
    }
    const AikenValue *value = find_value(checker, name);
    if (!value) {
        report_unknown_variable(checker, name, span);
        return from_expr(aiken_checked_error(checker, span));
    }
    aiken_usage_mark(checker, name);
    aiken_mention(checker, (AikenMention){AIKEN_MENTION_VALUE, span, .value = value});
    return from_value(checker, value, span);
}

// ---- Fields

// The one constructor whose fields the module may read, or NULL.
static const AikenConstructor *visible_record(const Checker *checker, const AikenType *type) {
    const AikenTypeDefinition *definition =
        type->kind == AIKEN_TYPE_CUSTOM ? type->definition : NULL;
    if (!definition || definition->constructors.count != 1 ||
        (definition->is_opaque && definition->module != checker->module)) {
        return NULL;
    }
    return &definition->constructors.items[0];
}

static const AikenField *look_up_field(const Checker *checker, const AikenType *type,
                                       const Name *label) {
    const AikenConstructor *record = visible_record(checker, aiken_type_resolve(type));
    for (size_t i = 0; record && i < record->fields.count; i++) {
        if (record->fields.items[i].label == label) {
            return &record->fields.items[i];
        }
    }
    return NULL;
}

const AikenField *aiken_find_field(Checker *checker, const AikenExpr *record, AikenWord label,
                                   Span span) {
    const AikenType *type = aiken_type_resolve(record->type);
    const AikenField *field = look_up_field(checker, type, label.name);
    const AikenConstructor *visible = visible_record(checker, type);
    if (field) {
        aiken_usage_mark(checker, type->definition->name);
        aiken_mention(checker,
                      (AikenMention){AIKEN_MENTION_FIELD, label.span, .constructor = visible,
                                     .index = (size_t)(field - visible->fields.items)});
    } else {
        aiken_mention(checker, (AikenMention){AIKEN_MENTION_UNKNOWN_FIELD, label.span,
                                              .constructor = visible});
    }
    if (field || type->kind == AIKEN_TYPE_ERROR) {
        return field;
    }
    if (type->kind == AIKEN_TYPE_VARIABLE) {
        Diagnostic *error = diagnostic_error(checker->context, record->span,
                                             "the type of this record is not known yet");
        diagnostic_hint(error, "annotate it, so that `.%s` can be found", label.name->text);
        return NULL;
    }
    Diagnostic *error = diagnostic_error(checker->context, span, "`%s` has no field `%s`",
                                         aiken_term_text(checker, type), label.name->text);
    if (visible) {
        Suggestion suggestion = {.wrong = name_str(label.name)};
        VEC_EACH (other, visible->fields) {
            suggestion_offer(&suggestion, other->label ? name_str(other->label) : STR(""));
        }
        diagnostic_suggest(error, &suggestion);
    } else if (type->kind == AIKEN_TYPE_CUSTOM) {
        diagnostic_note(error,
                        type->definition->constructors.count == 1
                            ? "the type is opaque"
                            : "a type with several constructors is read with `when` or `expect`");
    }
    return NULL;
}

static Callee check_field(Checker *checker, AikenExpr *record, const AikenSyntax *syntax) {
    const AikenField *field = aiken_find_field(checker, record, syntax->member.label, syntax->span);
    if (!field) {
        return from_expr(aiken_checked_error(checker, syntax->span));
    }
    const AikenType *owner = aiken_type_resolve(record->type);
    const AikenType *type =
        aiken_type_of_field(checker->context, checker->world->types, owner, field);
    type = aiken_term_require_storable(checker, type, false, record->span);
    AikenExpr *expr = aiken_checked_expr(checker, AIKEN_EXPR_FIELD, syntax->span, type);
    expr->field.owner = record;
    expr->field.index = (size_t)(field - owner->definition->constructors.items[0].fields.items);
    return from_expr(expr);
}

// ---- Dotted names

static Callee check_handler_of(Checker *checker, const AikenModule *module, const Name *validator,
                               const AikenSyntax *syntax) {
    AikenWord purpose = syntax->member.label;
    const Name *name = name_format(checker->context, "%s.%s", validator->text, purpose.name->text);
    const AikenValue *handler = map_get(&module->values_by_name, name);
    if (handler) {
        aiken_mention(checker, (AikenMention){AIKEN_MENTION_VALUE, purpose.span, .value = handler});
        return from_value(checker, handler, syntax->span);
    }
    diagnostic_error(checker->context, purpose.span, "the validator `%s` has no handler `%s`",
                     validator->text, purpose.name->text);
    return from_expr(aiken_checked_error(checker, syntax->span));
}

static bool has_validator(const AikenModule *module, const Name *name) {
    for (size_t i = 0; module && i < module->validators.count; i++) {
        if (module->validators.items[i]->name == name) {
            return true;
        }
    }
    return false;
}

static Callee check_module_member(Checker *checker, AikenWord alias, const AikenSyntax *syntax) {
    AikenWord label = syntax->member.label;
    if (aiken_is_upper_name(label.name)) {
        return from_constructor(
            checker, aiken_find_constructor(checker, alias, (AikenWord){0}, label), syntax->span);
    }
    const AikenModule *module = aiken_import_use(checker, alias);
    const AikenValue *value = module ? aiken_import_exported(module, label.name).value : NULL;
    if (value) {
        aiken_mention(checker, (AikenMention){AIKEN_MENTION_VALUE, label.span, .value = value});
        return from_value(checker, value, syntax->span);
    }
    if (module) {
        aiken_import_report_missing(checker, module, label);
    }
    return from_expr(aiken_checked_error(checker, syntax->span));
}

// `name.label`. A variable hides a module of its name only where it has that field.
static Callee check_member_of_name(Checker *checker, AikenWord name, const AikenSyntax *syntax) {
    AikenWord label = syntax->member.label;
    if (map_get(&checker->validators, name.name)) {
        return check_handler_of(checker, checker->module, name.name, syntax);
    }
    if (aiken_is_upper_name(name.name)) {
        return from_constructor(
            checker, aiken_find_constructor(checker, (AikenWord){0}, name, label), syntax->span);
    }
    if (!aiken_scope_find(checker, name.name) && !find_value(checker, name.name)) {
        return check_module_member(checker, name, syntax);
    }
    AikenMentionList *mentions = checker->world->mentions;
    size_t mention_count = mentions ? mentions->count : 0;
    AikenExpr *record = aiken_callee_as_value(checker, check_name(checker, name.name, name.span));
    const ModuleImport *import = map_get(&checker->modules, name.name);
    if (import && !look_up_field(checker, record->type, label.name)) {
        ImportedName exported =
            import->module ? aiken_import_exported(import->module, label.name) : (ImportedName){0};
        if (exported.value || exported.constructor || !import->module) {
            // The name turns out to mean the module.
            for (size_t i = mention_count; mentions && i < mentions->count; i++) {
                AikenMention *mention = &mentions->items[i];
                if (mention->span.start == name.span.start) {
                    *mention =
                        (AikenMention){AIKEN_MENTION_MODULE, name.span, .module = import->module};
                }
            }
            return check_module_member(checker, name, syntax);
        }
    }
    return check_field(checker, record, syntax);
}

static Callee check_member(Checker *checker, const AikenSyntax *syntax) {
    const AikenSyntax *owner = syntax->member.owner;
    if (owner->kind == AIKEN_SYNTAX_NAME) {
        return check_member_of_name(checker, (AikenWord){owner->name, owner->span}, syntax);
    }
    if (owner->kind == AIKEN_SYNTAX_MEMBER && owner->member.owner->kind == AIKEN_SYNTAX_NAME) {
        AikenWord alias = {owner->member.owner->name, owner->member.owner->span};
        AikenWord middle = owner->member.label;
        if (aiken_is_upper_name(middle.name)) {
            return from_constructor(
                checker, aiken_find_constructor(checker, alias, middle, syntax->member.label),
                syntax->span);
        }
        ModuleImport *import = map_get(&checker->modules, alias.name);
        if (import && has_validator(import->module, middle.name)) {
            import->is_used = true;
            if (!checker->foreign_handler.source) {
                checker->foreign_handler = middle.span;
            }
            return check_handler_of(checker, import->module, middle.name, syntax);
        }
    }
    return check_field(checker, aiken_check_expression(checker, owner), syntax);
}

Callee aiken_check_callee(Checker *checker, const AikenSyntax *syntax) {
    if (syntax->kind == AIKEN_SYNTAX_NAME) {
        return check_name(checker, syntax->name, syntax->span);
    }
    return syntax->kind == AIKEN_SYNTAX_MEMBER ? check_member(checker, syntax)
                                               : from_expr(aiken_check_expression(checker, syntax));
}

// ---- Using a callee

static AikenExpr *construct(Checker *checker, const AikenConstructor *constructor,
                            AikenExprList arguments, const AikenType *type, Span span) {
    AikenExpr *expr = aiken_checked_expr(checker, AIKEN_EXPR_CONSTRUCT, span, type);
    switch (constructor->owner->type->kind) {
    case AIKEN_TYPE_BOOL:
        expr->kind = AIKEN_EXPR_BOOL;
        expr->boolean = constructor->index == 1;
        break;
    case AIKEN_TYPE_VOID:
        expr->kind = AIKEN_EXPR_VOID;
        break;
    case AIKEN_TYPE_PAIR:
        expr->kind = AIKEN_EXPR_PAIR;
        expr->items = arguments;
        break;
    default:
        expr->call.constructor = constructor;
        expr->call.arguments = arguments;
    }
    return expr;
}

AikenExpr *aiken_callee_apply(Checker *checker, Callee callee, AikenExprList arguments,
                              const AikenType *result, Span span) {
    if (callee.constructor) {
        return construct(checker, callee.constructor, arguments, result, span);
    }
    AikenExpr *call = aiken_checked_expr(
        checker, callee.expr ? AIKEN_EXPR_CALL : AIKEN_EXPR_BUILTIN, span, result);
    if (callee.expr) {
        call->call.callee = callee.expr;
    } else {
        call->call.builtin = callee.value->builtin;
    }
    call->call.arguments = arguments;
    return call;
}

AikenExpr *aiken_callee_as_value(Checker *checker, Callee callee) {
    if (callee.expr) {
        return callee.expr;
    }
    AikenExprList arguments = {0};
    if (callee.type->kind != AIKEN_TYPE_FUNCTION) {
        return aiken_callee_apply(checker, callee, arguments, callee.type, callee.span);
    }
    AikenExpr *lambda = aiken_checked_expr(checker, AIKEN_EXPR_LAMBDA, callee.span, callee.type);
    for (size_t i = 0; i + 1 < callee.type->count; i++) {
        AikenLocal *parameter =
            aiken_scope_declare(checker, NULL, callee.type->arguments[i], callee.span);
        VEC_PUSH(checker->arena, &lambda->lambda.parameters, parameter);
        VEC_PUSH(checker->arena, &arguments, aiken_checked_local(checker, parameter, callee.span));
    }
    lambda->lambda.body =
        aiken_callee_apply(checker, callee, arguments, aiken_type_result(callee.type), callee.span);
    return lambda;
}
