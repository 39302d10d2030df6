// Prints FOAST as Python, with the type of each variable as its annotation.
#include "field/front/globals.h"

#include <math.h>

typedef struct {
    Globals globals;
    Buffer out;
    const FieldDefinition *definition;
} Printer;

static void print_expression(Printer *printer, const FoastExpr *expression, int least);

static void add(Printer *printer, const char *text) {
    buffer_add_text(&printer->out, text);
}

// Whether the number, written bare, has the constant's own type.
static bool is_bare(const FoastExpr *constant) {
    DType dtype = constant->type->dtype;
    int64_t integer = constant->constant.integer;
    if (dtype == DTYPE_INT32 || dtype == DTYPE_INT64) {
        // The sign comes after the type is chosen.
        bool is_small = integer >= -INT32_MAX && integer <= INT32_MAX;
        return integer != INT64_MIN && is_small == (dtype == DTYPE_INT32);
    }
    return dtype == DTYPE_BOOL || (dtype == DTYPE_FLOAT64 && isfinite(constant->constant.real));
}

static const char *number_text(Arena *arena, const FoastExpr *constant) {
    DType dtype = constant->type->dtype;
    Scalar value = constant->constant;
    if (dtype == DTYPE_BOOL) {
        return value.integer ? "True" : "False";
    }
    if (dtype_is_float(dtype)) {
        return str_from_double(arena, value.real).data;
    }
    return dtype == DTYPE_UINT64 ? str_format(arena, "%llu", (unsigned long long)value.integer).data
                                 : str_format(arena, "%lld", (long long)value.integer).data;
}

static void print_constant(Printer *printer, const FoastExpr *constant) {
    const char *number = number_text(printer->out.arena, constant);
    if (is_bare(constant)) {
        add(printer, number);
    } else {
        const char *type = globals_type(&printer->globals, constant->type);
        buffer_printf(&printer->out, "%s(\"%s\")", type, number);
    }
}

static int precedence_of(const FoastExpr *expression) {
    switch (expression->kind) {
    case FOAST_CONSTANT: {
        bool is_negative = dtype_is_float(expression->type->dtype)
                               ? signbit(expression->constant.real) != 0
                               : expression->constant.integer < 0;
        return is_negative && is_bare(expression) ? PRECEDENCE_UNARY : PRECEDENCE_ATOM;
    }
    case FOAST_UNARY:
        return foast_operator(expression->op).precedence;
    case FOAST_CHAIN:
        return foast_operator(expression->steps.items[0].op).precedence;
    case FOAST_CONDITIONAL:
        return PRECEDENCE_CONDITIONAL;
    default:
        return PRECEDENCE_ATOM;
    }
}

static void print_chain(Printer *printer, const FoastExpr *chain) {
    int precedence = precedence_of(chain);
    print_expression(printer, chain->operands.items[0], precedence + 1);
    VEC_EACH (step, chain->steps) {
        buffer_printf(&printer->out, " %s ", py_operator_spelling(step->op));
        print_expression(printer, step->operand, precedence + 1);
    }
}

static void print_operands(Printer *printer, const FoastExpr *expression) {
    for (size_t index = 0; index < expression->operands.count; index++) {
        const Name *keyword = NULL;
        if (expression->kind == FOAST_CALL) {
            FieldParameter parameter = definition_arguments(expression->callee).items[index];
            keyword = parameter.keyword_only ? parameter.name : NULL;
        } else if (expression->kind == FOAST_TUPLE && expression->type->collection) {
            keyword = expression->type->collection->members.items[index].key;
        }
        buffer_printf(&printer->out, "%s%s%s", index ? ", " : "", keyword ? keyword->text : "",
                      keyword ? "=" : "");
        print_expression(printer, expression->operands.items[index], 0);
    }
}

static void print_tuple(Printer *printer, const FoastExpr *tuple) {
    bool is_plain = !tuple->type->collection;
    buffer_printf(&printer->out, "%s(",
                  is_plain ? "" : globals_type(&printer->globals, tuple->type));
    print_operands(printer, tuple);
    add(printer, is_plain && tuple->operands.count == 1 ? ",)" : ")");
}

static void print_builtin(Printer *printer, const FoastExpr *call) {
    Globals *globals = &printer->globals;
    buffer_printf(&printer->out, "%s(", globals_import(globals, call->builtin.name));
    print_operands(printer, call);
    if (call->builtin.kind == BUILTIN_REDUCTION) {
        const Dimension *local = foast_local_dimension(call->operands.items[0]->type);
        buffer_printf(&printer->out, ", axis=%s", globals_dimension(globals, local));
    } else if (call->builtin.kind == BUILTIN_ASTYPE) {
        DType dtype = field_type_leaves(printer->out.arena, call->type).items[0]->dtype;
        buffer_printf(&printer->out, ", %s", globals_import(globals, dtype_name(dtype)));
    } else if (call->builtin.kind == BUILTIN_BROADCAST) {
        const Dimensions *dims = &call->type->dims;
        add(printer, ", (");
        for (int axis = 0; axis < dims->rank; axis++) {
            buffer_printf(&printer->out, "%s%s", axis ? ", " : "",
                          globals_dimension(globals, dims->items[axis]));
        }
        add(printer, dims->rank == 1 ? ",)" : ")");
    }
    add(printer, ")");
}

static void print_shift(Printer *printer, const FoastExpr *shifted) {
    Globals *globals = &printer->globals;
    const FoastShift *shift = &shifted->shift;
    print_expression(printer, shifted->operands.items[0], PRECEDENCE_ATOM);
    const char *name = shift->offset ? globals_offset(globals, shift->offset)
                                     : globals_dimension(globals, shift->target);
    if (shift->kind == SHIFT_CARTESIAN) {
        int64_t halves = 2 * shift->amount;
        if (shift->source != shift->target) {
            halves += shift->target == shift->target->base ? -1 : 1;
        }
        buffer_printf(&printer->out, "(%s %c %lld%s)", name, halves < 0 ? '-' : '+',
                      (long long)(halves < 0 ? -halves : halves) / 2, halves % 2 ? ".5" : "");
    } else if (shift->kind == SHIFT_DYNAMIC) {
        buffer_printf(&printer->out, "(%s(%s, ", globals_import(globals, "as_offset"), name);
        print_expression(printer, shifted->operands.items[1], 0);
        add(printer, "))");
    } else if (shift->kind == SHIFT_NEIGHBOUR) {
        buffer_printf(&printer->out, "(%s[%lld])", name, (long long)shift->amount);
    } else {
        buffer_printf(&printer->out, "(%s)", name);
    }
}

static void print_access(Printer *printer, const FoastExpr *access) {
    const FieldType *type = access->operands.items[0]->type;
    print_expression(printer, access->operands.items[0], PRECEDENCE_ATOM);
    if (access->kind == FOAST_PICK) {
        const char *local = globals_dimension(&printer->globals, foast_local_dimension(type));
        buffer_printf(&printer->out, "[%s(%zu)]", local, access->index);
    } else if (type->collection) {
        buffer_printf(&printer->out, ".%s",
                      type->collection->members.items[access->index].key->text);
    } else {
        buffer_printf(&printer->out, "[%zu]", access->index);
    }
}

// Leaves the parenthesis open, for a program to add `out`.
static void print_open_call(Printer *printer, const FoastExpr *call) {
    buffer_printf(&printer->out, "%s(", globals_definition(&printer->globals, call->callee));
    print_operands(printer, call);
}

static void print_unenclosed(Printer *printer, const FoastExpr *expression) {
    const FoastExpr *const *operands = expression->operands.items;
    switch (expression->kind) {
    case FOAST_CONSTANT:
        print_constant(printer, expression);
        break;
    case FOAST_VARIABLE:
        add(printer, printer->definition->variables.items[expression->index]->text);
        break;
    case FOAST_DIMENSION:
        add(printer, globals_dimension(&printer->globals, expression->type->dims.items[0]));
        break;
    case FOAST_TUPLE:
        print_tuple(printer, expression);
        break;
    case FOAST_ELEMENT:
    case FOAST_PICK:
        print_access(printer, expression);
        break;
    case FOAST_UNARY:
        add(printer, expression->op == PY_OP_NOT ? "not " : py_operator_spelling(expression->op));
        print_expression(printer, operands[0], precedence_of(expression));
        break;
    case FOAST_CHAIN:
        print_chain(printer, expression);
        break;
    case FOAST_CONDITIONAL:
        print_expression(printer, operands[1], PRECEDENCE_NOT);
        add(printer, " if ");
        print_expression(printer, operands[0], PRECEDENCE_NOT);
        add(printer, " else ");
        print_expression(printer, operands[2], 0);
        break;
    case FOAST_CALL:
        print_open_call(printer, expression);
        add(printer, ")");
        break;
    case FOAST_BUILTIN:
        print_builtin(printer, expression);
        break;
    case FOAST_SHIFT:
        print_shift(printer, expression);
        break;
    default:
        context_bug(printer->globals.context, expression->span, "this FOAST cannot be printed");
    }
}

// In parentheses if it binds less tightly than `least`.
static void print_expression(Printer *printer, const FoastExpr *expression, int least) {
    context_check_stack(printer->globals.context, expression->span);
    bool is_enclosed = precedence_of(expression) < least;
    add(printer, is_enclosed ? "(" : "");
    print_unenclosed(printer, expression);
    add(printer, is_enclosed ? ")" : "");
}

static void print_target(Printer *printer, const FoastExpr *target) {
    if (target->kind != FOAST_TUPLE) {
        add(printer, target->kind == FOAST_STARRED ? "*" : "");
        add(printer, printer->definition->variables.items[target->index]->text);
        return;
    }
    add(printer, "(");
    VEC_EACH (part, target->operands) {
        add(printer, part == target->operands.items ? "" : ", ");
        print_target(printer, *part);
    }
    add(printer, target->operands.count == 1 ? ",)" : ")");
}

static void print_output(Printer *printer, const FoastOutput *output) {
    print_expression(printer, output->field, PRECEDENCE_ATOM);
    int count = output->is_domain ? 0 : output->field->type->dims.rank;
    while (count && !output->ranges[count - 1].start && !output->ranges[count - 1].stop) {
        count--;
    }
    for (int axis = 0; axis < count; axis++) {
        const FoastRange *range = &output->ranges[axis];
        add(printer, axis ? ", " : "[");
        if (range->start) {
            print_expression(printer, range->start, 0);
        }
        add(printer, ":");
        if (range->stop) {
            print_expression(printer, range->stop, 0);
        }
    }
    add(printer, count ? "]" : "");
}

static void print_domain(Printer *printer, const FoastOutput *output) {
    const Dimensions *dims = &output->field->type->dims;
    add(printer, "{");
    for (int axis = 0; axis < dims->rank; axis++) {
        buffer_printf(&printer->out, "%s%s: (", axis ? ", " : "",
                      globals_dimension(&printer->globals, dims->items[axis]));
        print_expression(printer, output->ranges[axis].start, 0);
        add(printer, ", ");
        print_expression(printer, output->ranges[axis].stop, 0);
        add(printer, ")");
    }
    add(printer, "}");
}

// Prints each output with `print`, nested in tuples as `shape` is.
static void print_outputs(Printer *printer, const FieldType *shape, const FoastOutput *outputs,
                          void (*print)(Printer *, const FoastOutput *)) {
    if (shape->kind != FIELD_TYPE_TUPLE) {
        print(printer, outputs);
        return;
    }
    VEC_EACH (element, shape->elements) {
        add(printer, element == shape->elements.items ? "(" : ", ");
        print_outputs(printer, *element, outputs, print);
        outputs += (*element)->leaf_count;
    }
    add(printer, shape->elements.count == 1 ? ",)" : ")");
}

static void print_launch(Printer *printer, const FoastStatement *launch) {
    print_open_call(printer, launch->value);
    add(printer, launch->value->operands.count ? ", out=" : "out=");
    print_outputs(printer, launch->value->type, launch->outputs.items, print_output);
    if (launch->outputs.items[0].is_domain) {
        add(printer, ", domain=");
        print_outputs(printer, launch->value->type, launch->outputs.items, print_domain);
    }
    add(printer, ")");
}

static void print_block(Printer *printer, FoastBlock block);

static void print_if(Printer *printer, const FoastStatement *statement) {
    VEC_EACH (arm, statement->arms) {
        if (!arm->condition && !arm->body.count) {
            break;
        }
        if (arm != statement->arms.items) {
            buffer_newline(&printer->out);
            add(printer, arm->condition ? "el" : "else");
        }
        if (arm->condition) {
            add(printer, "if ");
            print_expression(printer, arm->condition, 0);
        }
        print_block(printer, arm->body);
    }
}

static void print_statement(Printer *printer, const FoastStatement *statement) {
    switch (statement->kind) {
    case FOAST_ASSIGN:
        print_target(printer, statement->target);
        if (statement->target->kind == FOAST_VARIABLE && statement->value->type->has_annotation) {
            buffer_printf(&printer->out, ": %s",
                          globals_type(&printer->globals, statement->value->type));
        }
        add(printer, " = ");
        print_expression(printer, statement->value, 0);
        break;
    case FOAST_RETURN:
        add(printer, "return ");
        print_expression(printer, statement->value, 0);
        break;
    case FOAST_IF:
        print_if(printer, statement);
        break;
    case FOAST_LAUNCH:
        print_launch(printer, statement);
        break;
    }
}

static void print_block(Printer *printer, FoastBlock block) {
    add(printer, block.count ? ":" : ": pass");
    printer->out.indent += 4;
    VEC_EACH (statement, block) {
        buffer_newline(&printer->out);
        print_statement(printer, *statement);
    }
    printer->out.indent -= 4;
}

static void print_definition(Printer *printer, const FieldDefinition *definition) {
    Globals *globals = &printer->globals;
    Buffer *out = &printer->out;
    printer->definition = definition;
    buffer_printf(out, "\n\n@gtx.%s", definition_kind_name(definition->kind));
    if (definition->kind == DEFINITION_SCAN_OPERATOR) {
        buffer_printf(out,
                      "(axis=%s, forward=%s, init=", globals_dimension(globals, definition->axis),
                      definition->forward ? "True" : "False");
        print_expression(printer, definition->init, 0);
        add(printer, ")");
    }
    buffer_printf(out, "\ndef %s(", globals_definition(globals, definition));
    bool after_star = false;
    VEC_EACH (parameter, definition->parameters) {
        buffer_printf(out, "%s\n    %s: %s,",
                      parameter->keyword_only && !after_star ? "\n    *," : "",
                      parameter->name->text, globals_type(globals, parameter->type));
        after_star = parameter->keyword_only;
    }
    add(printer, definition->parameters.count ? "\n)" : ")");
    if (definition->result && definition->result->has_annotation) {
        buffer_printf(out, " -> %s", globals_type(globals, definition->result));
    }
    print_block(printer, definition->body);
    add(printer, "\n");
}

void foast_unparse(Context *context, const FieldDefinition *const *definitions, size_t count,
                   Buffer *out) {
    Printer printer = {.out = {.arena = context->arena}};
    printer.globals = globals_create(context, definitions, count);
    VEC_EACH (definition, printer.globals.definitions) {
        print_definition(&printer, *definition);
    }
    globals_print(&printer.globals, out);
    buffer_add(out, buffer_str(&printer.out));
}
