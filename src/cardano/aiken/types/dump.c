// A checked module as S-expressions. A local shows its index, and where it is bound its type.
#include "cardano/aiken/types/tree.h"

typedef struct {
    Context *context;
    Buffer *out;
} Printer;

static void print_type(Printer *printer, const char *before, const AikenType *type) {
    buffer_printf(printer->out, "%s%s", before, aiken_type_text(printer->out->arena, type));
}

static void print_local(Printer *printer, const AikenLocal *local, bool is_bound_here) {
    buffer_printf(printer->out, " %s.%u", local->name ? local->name->text : "", local->index);
    if (is_bound_here) {
        print_type(printer, ":", local->type);
    }
}

static void print_integer(Printer *printer, BigInt value) {
    buffer_printf(printer->out, " %s", bigint_format(printer->out->arena, value, 10).data);
}

static void print_bytes(Printer *printer, Str bytes) {
    buffer_add_text(printer->out, " #");
    buffer_add_hex(printer->out, bytes);
}

static void print_pattern(Printer *printer, const AikenPattern *pattern) {
    Buffer *out = printer->out;
    switch (pattern->kind) {
    case AIKEN_PATTERN_ANY:
    case AIKEN_PATTERN_VOID:
        buffer_add_text(out, pattern->kind == AIKEN_PATTERN_ANY ? " _" : " Void");
        return;
    case AIKEN_PATTERN_BIND:
        print_local(printer, pattern->bind.local, true);
        if (pattern->bind.inner) {
            buffer_add_text(out, " as");
            print_pattern(printer, pattern->bind.inner);
        }
        return;
    case AIKEN_PATTERN_INTEGER:
        print_integer(printer, pattern->integer);
        return;
    case AIKEN_PATTERN_BYTES:
        print_bytes(printer, pattern->bytes);
        return;
    case AIKEN_PATTERN_BOOL:
        buffer_add_text(out, pattern->boolean ? " True" : " False");
        return;
    case AIKEN_PATTERN_CONSTRUCTOR:
        buffer_printf(out, " (%s", pattern->constructor->name->text);
        break;
    default:
        print_type(printer, " (", pattern->type);
    }
    VEC_EACH (item, pattern->items) {
        print_pattern(printer, *item);
    }
    if (pattern->kind == AIKEN_PATTERN_LIST && pattern->tail) {
        buffer_add_text(out, " ..");
        print_pattern(printer, pattern->tail);
    }
    buffer_add_text(out, ")");
}

static void print_expr(Printer *printer, const AikenExpr *expr);

static void print_exprs(Printer *printer, AikenExprList exprs) {
    VEC_EACH (expr, exprs) {
        print_expr(printer, *expr);
    }
}

// One line of a block, an `if` or a `when`.
static void print_step(Printer *printer, const char *head, AikenPatternList patterns,
                       const AikenExpr *first, AikenExprList others) {
    printer->out->indent += 2;
    buffer_newline(printer->out);
    buffer_printf(printer->out, "(%s", head);
    VEC_EACH (pattern, patterns) {
        print_pattern(printer, *pattern);
    }
    print_expr(printer, first);
    print_exprs(printer, others);
    buffer_add_text(printer->out, ")");
    printer->out->indent -= 2;
}

static void print_control(Printer *printer, const AikenExpr *expr) {
    static const char *const statements[] = {"let", "expect", "trace"};
    AikenExprList none = {0};
    if (expr->kind == AIKEN_EXPR_WHEN) {
        print_expr(printer, expr->when.subject);
        VEC_EACH (clause, expr->when.clauses) {
            print_step(printer, "clause", clause->patterns, clause->body, none);
        }
    } else if (expr->kind == AIKEN_EXPR_IF) {
        VEC_EACH (branch, expr->conditional.branches) {
            print_step(printer, "branch", (AikenPatternList){&branch->is, branch->is != NULL, 0},
                       branch->condition, (AikenExprList){&branch->body, 1, 0});
        }
        print_step(printer, "else", (AikenPatternList){0}, expr->conditional.otherwise, none);
    } else {
        VEC_EACH (statement, expr->block.statements) {
            AikenPatternList pattern = {&statement->pattern, statement->pattern != NULL, 0};
            print_step(printer, statements[statement->kind], pattern, statement->value,
                       statement->arguments);
        }
        print_step(printer, "yield", (AikenPatternList){0}, expr->block.result, none);
    }
}

static void print_children(Printer *printer, const AikenExpr *expr) {
    Buffer *out = printer->out;
    switch (expr->kind) {
    case AIKEN_EXPR_STRING:
    case AIKEN_EXPR_POINT:
        print_bytes(printer, expr->bytes);
        break;
    case AIKEN_EXPR_LAMBDA:
        VEC_EACH (parameter, expr->lambda.parameters) {
            print_local(printer, *parameter, true);
        }
        print_expr(printer, expr->lambda.body);
        break;
    case AIKEN_EXPR_CALL:
        print_expr(printer, expr->call.callee);
        print_exprs(printer, expr->call.arguments);
        break;
    case AIKEN_EXPR_BUILTIN:
    case AIKEN_EXPR_CONSTRUCT:
        buffer_printf(out, " %s",
                      expr->kind == AIKEN_EXPR_BUILTIN ? expr->call.builtin->name
                                                       : expr->call.constructor->name->text);
        print_exprs(printer, expr->call.arguments);
        break;
    case AIKEN_EXPR_LIST:
        print_exprs(printer, expr->list.items);
        if (expr->list.tail) {
            buffer_add_text(out, " ..");
            print_expr(printer, expr->list.tail);
        }
        break;
    case AIKEN_EXPR_FIELD:
        print_expr(printer, expr->field.owner);
        buffer_printf(out, " %zu", expr->field.index);
        break;
    case AIKEN_EXPR_UPDATE:
        print_expr(printer, expr->update.base);
        VEC_EACH (field, expr->update.fields) {
            buffer_printf(out, " %zu:", field->index);
            print_expr(printer, field->value);
        }
        break;
    case AIKEN_EXPR_CHAIN:
        print_expr(printer, expr->chain.first);
        VEC_EACH (link, expr->chain.links) {
            buffer_printf(out, " %s", aiken_operator_text(link->operation));
            print_expr(printer, link->operand);
        }
        break;
    case AIKEN_EXPR_TO_DATA:
    case AIKEN_EXPR_NOT:
    case AIKEN_EXPR_NEGATE:
    case AIKEN_EXPR_QUESTION:
        print_expr(printer,
                   expr->kind == AIKEN_EXPR_QUESTION ? expr->question.operand : expr->operand);
        break;
    case AIKEN_EXPR_IF:
    case AIKEN_EXPR_WHEN:
    case AIKEN_EXPR_BLOCK:
        print_control(printer, expr);
        break;
    case AIKEN_EXPR_TUPLE:
    case AIKEN_EXPR_PAIR:
    case AIKEN_EXPR_AND:
    case AIKEN_EXPR_OR:
        print_exprs(printer, expr->items);
        break;
    default:
        print_type(printer, " ", expr->type);
    }
}

static void print_global(Printer *printer, const AikenExpr *expr) {
    const AikenValue *value = expr->global.value;
    buffer_printf(printer->out, " %s.%s", value->module->name->text, value->name->text);
    for (size_t i = 0; i < value->type_parameters.count; i++) {
        print_type(printer, i ? ", " : "<", expr->global.type_arguments[i]);
    }
    buffer_add_text(printer->out, value->type_parameters.count ? ">" : "");
}

static void print_expr(Printer *printer, const AikenExpr *expr) {
    static const char *const heads[] = {
        [AIKEN_EXPR_ERROR] = "error",
        [AIKEN_EXPR_STRING] = "string",
        [AIKEN_EXPR_POINT] = "point",
        [AIKEN_EXPR_LAMBDA] = "fn",
        [AIKEN_EXPR_CALL] = "call",
        [AIKEN_EXPR_BUILTIN] = "builtin",
        [AIKEN_EXPR_CONSTRUCT] = "construct",
        [AIKEN_EXPR_LIST] = "list",
        [AIKEN_EXPR_TUPLE] = "tuple",
        [AIKEN_EXPR_PAIR] = "pair",
        [AIKEN_EXPR_FIELD] = "field",
        [AIKEN_EXPR_UPDATE] = "update",
        [AIKEN_EXPR_TO_DATA] = "to-data",
        [AIKEN_EXPR_NOT] = "not",
        [AIKEN_EXPR_NEGATE] = "negate",
        [AIKEN_EXPR_CHAIN] = "chain",
        [AIKEN_EXPR_AND] = "and",
        [AIKEN_EXPR_OR] = "or",
        [AIKEN_EXPR_IF] = "if",
        [AIKEN_EXPR_WHEN] = "when",
        [AIKEN_EXPR_BLOCK] = "block",
        [AIKEN_EXPR_QUESTION] = "question",
        [AIKEN_EXPR_FAIL] = "fail",
        [AIKEN_EXPR_ASSIGNMENT] = "assignment",
    };
    context_check_stack(printer->context, expr->span);
    switch (expr->kind) {
    case AIKEN_EXPR_INTEGER:
        print_integer(printer, expr->integer);
        break;
    case AIKEN_EXPR_BYTES:
        print_bytes(printer, expr->bytes);
        break;
    case AIKEN_EXPR_BOOL:
        buffer_add_text(printer->out, expr->boolean ? " True" : " False");
        break;
    case AIKEN_EXPR_VOID:
        buffer_add_text(printer->out, " Void");
        break;
    case AIKEN_EXPR_LOCAL:
        print_local(printer, expr->local, false);
        break;
    case AIKEN_EXPR_GLOBAL:
        print_global(printer, expr);
        break;
    default:
        buffer_printf(printer->out, " (%s", heads[expr->kind]);
        print_children(printer, expr);
        buffer_add_text(printer->out, ")");
    }
}

static void print_definition(Printer *printer, const AikenTypeDefinition *definition) {
    buffer_printf(printer->out, "(type %s", definition->name->text);
    if (definition->is_alias) {
        print_type(printer, " = ", definition->type->canonical);
    }
    VEC_EACH (constructor, definition->constructors) {
        buffer_printf(printer->out, " (%s @%llu", constructor->name->text,
                      (unsigned long long)constructor->tag);
        VEC_EACH (field, constructor->fields) {
            print_type(printer, " ", field->type);
        }
        buffer_add_text(printer->out, ")");
    }
    buffer_add_text(printer->out, ")\n");
}

void aiken_module_dump(Context *context, const AikenModule *module, Buffer *out) {
    Printer printer = {context, out};
    VEC_EACH (definition, module->types) {
        print_definition(&printer, *definition);
    }
    VEC_EACH (each, module->values) {
        const AikenValue *value = *each;
        buffer_printf(out, "(%s %s", aiken_declaration_keyword(value->kind), value->name->text);
        VEC_EACH (parameter, value->parameters) {
            print_local(&printer, parameter->local, true);
        }
        bool is_constant = value->kind == AIKEN_DECLARE_CONSTANT;
        print_type(&printer, " -> ", is_constant ? value->type : aiken_type_result(value->type));
        if (value->via) {
            buffer_add_text(out, " via");
            print_expr(&printer, value->via);
        }
        print_expr(&printer, value->body);
        buffer_add_text(out, ")\n");
    }
}
