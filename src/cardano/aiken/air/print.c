// Prints AIR for `--emit`, and checks its form in debug builds.
#include "cardano/aiken/air/program.h"
#include "cardano/uplc/text.h"

typedef struct {
    Context *context;
    Arena *scratch;
    Buffer *out;
    Map names; // by variable
} Printer;

static const char *const shape_names[] = {
    "", "bool", "integer", "list", "pair", "native", "kind", "data", "row", "unpacked",
};

static void print_variable(Printer *printer, const AirVariable *variable) {
    if (!variable) {
        buffer_add_byte(printer->out, '_');
        return;
    }
    size_t number = printer->names.entries.count;
    void **name = map_slot(printer->scratch, &printer->names, variable);
    if (!*name) {
        *name = (void *)str_format(printer->scratch, "%s_%zu", variable->binder.name, number).data;
    }
    buffer_add_text(printer->out, *name);
}

static void print(Printer *printer, const AirExpr *expr);

static void print_operands(Printer *printer, const AirExpr *expr, size_t first) {
    buffer_add_text(printer->out, expr->can_fail ? "!(" : "(");
    for (size_t i = first; i < expr->count; i++) {
        buffer_add_text(printer->out, i > first ? ", " : "");
        print(printer, expr->operands[i]);
    }
    buffer_add_byte(printer->out, ')');
}

static const char *form_of(const AirExpr *expr) {
    return expr->shape == AIR_UNDECIDED && expr->type ? expr->type->name : shape_names[expr->shape];
}

static void close_brace(Buffer *out) {
    out->indent -= 2;
    buffer_newline(out);
    buffer_add_byte(out, '}');
}

static void print_block(Printer *printer, const AirExpr *block) {
    buffer_add_byte(printer->out, '{');
    printer->out->indent += 2;
    for (size_t i = 0; i < block->count; i++) {
        buffer_newline(printer->out);
        if (i + 1 < block->count && block->variables[i]) {
            print_variable(printer, block->variables[i]);
            buffer_add_text(printer->out, " = ");
        }
        print(printer, block->operands[i]);
    }
    close_brace(printer->out);
}

static void print_switch(Printer *printer, const AirExpr *choice) {
    Buffer *out = printer->out;
    buffer_printf(out, "switch%s %s ", choice->can_fail ? "!" : "", form_of(choice));
    print(printer, choice->operands[0]);
    buffer_add_text(out, " {");
    out->indent += 2;
    for (size_t i = 0; i + 1 < choice->count; i++) {
        buffer_newline(out);
        if (choice->keys[i] == AIR_OTHERWISE) {
            buffer_add_byte(out, '_');
        } else {
            buffer_printf(out, "%lld", (long long)choice->keys[i]);
        }
        if (choice->variables && choice->variables[i]) {
            buffer_add_text(out, " as ");
            print_variable(printer, choice->variables[i]);
        }
        buffer_add_text(out, " -> ");
        print(printer, choice->operands[i + 1]);
    }
    close_brace(out);
}

static void print_lambda(Printer *printer, const AirExpr *lambda) {
    buffer_add_text(printer->out, lambda->is_join ? "join" : "fn");
    if (air_self(lambda)) {
        buffer_add_byte(printer->out, ' ');
        print_variable(printer, air_self(lambda));
    }
    buffer_add_byte(printer->out, '(');
    for (size_t i = 0; i < lambda->parameter_count; i++) {
        buffer_add_text(printer->out, i > 0 ? ", " : "");
        print_variable(printer, lambda->variables[i]);
    }
    buffer_add_text(printer->out, ") ");
    print(printer, lambda->operands[0]);
}

static void print(Printer *printer, const AirExpr *expr) {
    static const char *const names[] = {
        [AIR_OPAQUE] = "opaque", [AIR_ENCODE] = "encode", [AIR_DECODE] = "decode",
        [AIR_EQUAL] = "equal",   [AIR_UPDATE] = "update", [AIR_UNPACK] = "unpack",
    };
    context_check_stack(printer->context, expr->span);
    Buffer *out = printer->out;
    switch (expr->kind) {
    case AIR_VARIABLE:
        print_variable(printer, expr->variable);
        return;
    case AIR_CONSTANT:
        uplc_print_constant(printer->scratch, expr->constant, out);
        return;
    case AIR_GLOBAL:
        buffer_printf(out, "@%s", expr->function->name);
        return;
    case AIR_FAIL:
        buffer_add_text(out, "fail");
        return;
    case AIR_LAMBDA:
        print_lambda(printer, expr);
        return;
    case AIR_SWITCH:
        print_switch(printer, expr);
        return;
    case AIR_BLOCK:
        print_block(printer, expr);
        return;
    case AIR_GUARD:
        buffer_printf(out, "guard %s ", form_of(expr));
        print(printer, expr->operands[0]);
        buffer_printf(out, " is %lld else ", (long long)expr->key);
        print(printer, expr->operands[1]);
        return;
    case AIR_CALL:
        print(printer, expr->operands[0]);
        break;
    case AIR_BUILTIN:
        buffer_add_text(out, uplc_builtins[expr->builtin].name);
        break;
    case AIR_CONSTRUCT:
        buffer_printf(out, "%s#%lld", form_of(expr), (long long)expr->key);
        break;
    case AIR_FIELD:
        buffer_printf(out, "%s.%u", form_of(expr), expr->field);
        break;
    default:
        buffer_printf(out, "%s%s%s", names[expr->kind], *form_of(expr) ? " " : "", form_of(expr));
    }
    print_operands(printer, expr, expr->kind == AIR_CALL);
}

void air_print(Context *context, const AirExpr *expr, Buffer *out) {
    Printer printer = {context, arena_create_child(context->arena), .out = out};
    print(&printer, expr);
    buffer_newline(out);
    arena_destroy(printer.scratch);
}

// Verification. The map holds each variable that is in scope, as its own value.

static void set_scope(Printer *printer, AirVariable *const *variables, size_t count, bool is_open) {
    for (size_t i = 0; variables && i < count; i++) {
        if (variables[i]) {
            map_put(printer->scratch, &printer->names, variables[i], is_open ? variables[i] : NULL);
        }
    }
}

static void verify(Printer *printer, const AirExpr *expr, bool is_statement) {
    context_check_stack(printer->context, expr->span);
    if (expr->kind == AIR_VARIABLE && !map_get(&printer->names, expr->variable)) {
        context_bug(printer->context, expr->span, "`%s` is used outside its scope",
                    expr->variable->binder.name);
    }
    if (!is_statement && (expr->kind == AIR_GUARD || expr->kind == AIR_UNPACK)) {
        context_bug(printer->context, expr->span, "a statement is used as a value");
    }
    size_t parameters = expr->kind == AIR_LAMBDA ? expr->parameter_count + 1 : 0;
    size_t statements = expr->kind == AIR_BLOCK ? expr->count - 1 : 0;
    set_scope(printer, expr->variables, parameters, true);
    for (size_t i = 0; i < expr->count; i++) {
        bool binds_arm = expr->kind == AIR_SWITCH && expr->variables && i > 0;
        AirVariable *const *arm = binds_arm ? &expr->variables[i - 1] : NULL;
        set_scope(printer, arm, 1, true);
        verify(printer, expr->operands[i], i < statements);
        set_scope(printer, arm, 1, false);
        set_scope(printer, i < statements ? &expr->variables[i] : NULL, 1, true);
    }
    set_scope(printer, expr->variables, parameters + statements, false);
}

void air_verify(Context *context, const AirExpr *expr) {
    Printer printer = {context, .scratch = arena_create_child(context->arena)};
    verify(&printer, expr, false);
    arena_destroy(printer.scratch);
}
