// The lowering of expressions, statements and calls. It trusts the checker.
#include "field/front/lower.h"

typedef VEC(const ItirNode *) NodeList;

static Arena *arena_of(const Lowering *lowering) {
    return lowering->builder.context->arena;
}

static const ItirNode **leaves_create(Lowering *lowering, size_t count) {
    return ARENA_ARRAY(arena_of(lowering), const ItirNode *, count + 1);
}

static Leaves one_leaf(Lowering *lowering, const ItirNode *node) {
    return arena_copy(arena_of(lowering), (const void *)&node, sizeof(const ItirNode *));
}

ItirDim lower_dimension(Lowering *lowering, const Dimension *dimension) {
    const Dimension *base = dimension->base;
    const Dimension **entry = map_get(&lowering->dimension_indices, base);
    if (!entry) {
        // Iterator IR knows a dimension by its name alone, which two of different kinds may share.
        const Name *name = base->name;
        if (map_get(&lowering->dimension_names, name)) {
            name = name_format(lowering->builder.context, "%s[%s]", name->text,
                               dimension_kind_name(base->kind));
        }
        ItirDim dim = itir_dimension(&lowering->builder, name, base->kind == DIMENSION_LOCAL);
        entry = &lowering->dimensions[dim];
        *entry = base;
        map_put(arena_of(lowering), &lowering->dimension_names, name, base);
        map_put(arena_of(lowering), &lowering->dimension_indices, base, (const void *)entry);
    }
    return (ItirDim)(entry - lowering->dimensions);
}

static NodeList lower_operands(Lowering *lowering, const FoastExpr *expression) {
    NodeList nodes = {0};
    VEC_EACH (operand, expression->operands) {
        Leaves leaves = lower_expression(lowering, *operand);
        for (size_t leaf = 0; leaf < (*operand)->type->leaf_count; leaf++) {
            VEC_PUSH(arena_of(lowering), &nodes, leaves[leaf]);
        }
    }
    // So that a value with no leaves still has an address.
    VEC_PUSH(arena_of(lowering), &nodes, NULL);
    nodes.count--;
    lowering->builder.span = expression->span;
    return nodes;
}

typedef const ItirNode *Choice(ItirBuilder *builder, const ItirNode *condition,
                               const ItirNode *then, const ItirNode *otherwise);

static Leaves choose(Lowering *lowering, Choice *choice, const ItirNode *condition, Leaves then,
                     Leaves otherwise, size_t count) {
    const ItirNode **chosen = leaves_create(lowering, count);
    for (size_t leaf = 0; leaf < count; leaf++) {
        chosen[leaf] = choice(&lowering->builder, condition, then[leaf], otherwise[leaf]);
    }
    return chosen;
}

// A dimension has no leaf. As an operand, it stands for the index along it.
static const ItirNode *lower_operand(Lowering *lowering, const FoastExpr *operand) {
    if (operand->type->kind != FIELD_TYPE_DIMENSION) {
        return lower_expression(lowering, operand)[0];
    }
    lowering->builder.span = operand->span;
    return itir_index(&lowering->builder, lower_dimension(lowering, operand->type->dims.items[0]));
}

static const ItirNode *lower_step(ItirBuilder *builder, const FoastStep *step, const ItirNode *left,
                                  const ItirNode *right) {
    ScalarOp op = foast_operator(step->op).op;
    if (left->dtype == right->dtype) {
        return itir_binary(builder, op, left, right);
    }
    // Dtypes differ only between a dimension and an index, or between a base and its exponent.
    DType result = left->dtype;
    DType common = result;
    if (op != SCALAR_POWER || !dtype_is_float(result)) {
        common = dtype_is_float(right->dtype) ? DTYPE_FLOAT64 : DTYPE_INT64;
    }
    left = itir_cast(builder, left, common);
    right = itir_cast(builder, right, common);
    const ItirNode *value = itir_binary(builder, op, left, right);
    return op == SCALAR_POWER ? itir_cast(builder, value, result) : value;
}

static const ItirNode *lower_chain(Lowering *lowering, const FoastExpr *chain) {
    const ItirNode *value = lower_operand(lowering, chain->operands.items[0]);
    VEC_EACH (step, chain->steps) {
        const ItirNode *operand = lower_operand(lowering, step->operand);
        lowering->builder.span = step->span;
        value = lower_step(&lowering->builder, step, value, operand);
    }
    return value;
}

// The horizontal dimension whose neighbours `local` counts. Of several, a known table tells which.
static ItirDim reduction_origin(Lowering *lowering, const Dimensions *dims, ItirDim local) {
    ItirDim origin = ITIR_NO_DIM;
    for (int axis = 0; dims->items[axis]->kind == DIMENSION_HORIZONTAL; axis++) {
        ItirDim dim = lower_dimension(lowering, dims->items[axis]);
        VEC_EACH (table, lowering->builder.stencil->tables) {
            if (table->origin == dim && table->local == local) {
                return dim;
            }
        }
        origin = axis ? origin : dim;
    }
    return origin;
}

static const ItirNode *lower_reduction(Lowering *lowering, const FoastExpr *call, Leaves operands) {
    const FieldType *type = call->operands.items[0]->type;
    ItirDim local = lower_dimension(lowering, foast_local_dimension(type));
    ItirDim origin = reduction_origin(lowering, &type->dims, local);
    return itir_reduce(&lowering->builder, call->builtin.op, operands[0], origin, local);
}

static Leaves lower_builtin(Lowering *lowering, const FoastExpr *call, NodeList operands) {
    ItirBuilder *builder = &lowering->builder;
    const ItirNode **nodes = operands.items;
    size_t count = call->type->leaf_count;
    ScalarOp op = call->builtin.op;
    switch (call->builtin.kind) {
    case BUILTIN_MATHS:
        return one_leaf(lowering, operands.count == 1
                                      ? itir_unary(builder, op, nodes[0])
                                      : itir_binary(builder, op, nodes[0], nodes[1]));
    case BUILTIN_REDUCTION:
        return one_leaf(lowering, lower_reduction(lowering, call, nodes));
    case BUILTIN_WHERE:
        return choose(lowering, itir_where, nodes[0], nodes + 1, nodes + 1 + count, count);
    case BUILTIN_CONCAT_WHERE:
        return choose(lowering, itir_concat_where, nodes[0], nodes + 1, nodes + 1 + count, count);
    case BUILTIN_ASTYPE: {
        DType dtype = field_type_leaves(arena_of(lowering), call->type).items[0]->dtype;
        for (size_t leaf = 0; leaf < count; leaf++) {
            nodes[leaf] = itir_cast(builder, nodes[leaf], dtype);
        }
        return nodes;
    }
    default: // Iterator IR broadcasts by itself
        return nodes;
    }
}

static const ItirNode *lower_shift(Lowering *lowering, const FoastShift *shift, Leaves operands) {
    ItirBuilder *builder = &lowering->builder;
    ItirDim source = lower_dimension(lowering, shift->source);
    if (shift->kind == SHIFT_CARTESIAN) {
        return itir_shift(builder, operands[0], source, shift->amount);
    }
    if (shift->kind == SHIFT_DYNAMIC) {
        return itir_shift_by(builder, operands[0], source, operands[1]);
    }
    ItirDim origin = lower_dimension(lowering, shift->target);
    ItirDim local = lower_dimension(lowering, shift->offset->local);
    int32_t table = itir_table(builder, (ItirTable){shift->offset->tag, origin, local, source});
    return shift->kind == SHIFT_NEIGHBOUR
               ? itir_neighbor(builder, operands[0], table, shift->amount)
               : itir_neighbors(builder, operands[0], table);
}

static Leaves lower_element(Lowering *lowering, const FoastExpr *element) {
    const FoastExpr *tuple = element->operands.items[0];
    Leaves leaves = lower_expression(lowering, tuple);
    for (size_t index = 0; index < element->index; index++) {
        leaves += tuple->type->elements.items[index]->leaf_count;
    }
    return leaves;
}

// For the kinds that start by lowering all of their operands.
static Leaves lower_application(Lowering *lowering, const FoastExpr *expression) {
    ItirBuilder *builder = &lowering->builder;
    NodeList operands = lower_operands(lowering, expression);
    Leaves nodes = operands.items;
    size_t count = expression->type->leaf_count;
    switch (expression->kind) {
    case FOAST_CONSTANT:
        return one_leaf(lowering,
                        itir_literal(builder, expression->type->dtype, expression->constant));
    case FOAST_DIMENSION:
    case FOAST_TUPLE:
        return nodes;
    case FOAST_UNARY:
        if (expression->op == PY_OP_UADD) {
            return nodes;
        }
        return one_leaf(lowering, itir_unary(builder, foast_operator(expression->op).op, nodes[0]));
    case FOAST_CONDITIONAL:
        return choose(lowering, itir_if, nodes[0], nodes + 1, nodes + 1 + count, count);
    case FOAST_CALL:
        return lower_call(lowering, expression->callee, nodes, operands.count);
    case FOAST_BUILTIN:
        return lower_builtin(lowering, expression, operands);
    case FOAST_SHIFT:
        if (expression->type->dims.rank == 0) {
            return nodes;
        }
        return one_leaf(lowering, lower_shift(lowering, &expression->shift, nodes));
    case FOAST_PICK: {
        const Dimension *local = foast_local_dimension(expression->operands.items[0]->type);
        ItirDim dim = lower_dimension(lowering, local);
        return one_leaf(lowering, itir_pick(builder, nodes[0], dim, (int64_t)expression->index));
    }
    default:
        context_bug(builder->context, expression->span, "this FOAST cannot be lowered");
    }
}

Leaves lower_expression(Lowering *lowering, const FoastExpr *expression) {
    context_check_stack(lowering->builder.context, expression->span);
    switch (expression->kind) {
    case FOAST_VARIABLE:
        return lowering->variables[expression->index];
    case FOAST_ELEMENT:
        return lower_element(lowering, expression);
    case FOAST_CHAIN:
        return one_leaf(lowering, lower_chain(lowering, expression));
    default:
        return lower_application(lowering, expression);
    }
}

static void assign(Lowering *lowering, const FoastExpr *target, Leaves leaves) {
    if (target->kind != FOAST_TUPLE) {
        lowering->variables[target->index] = leaves;
    }
    VEC_EACH (part, target->operands) {
        assign(lowering, *part, leaves);
        leaves += (*part)->type->leaf_count;
    }
}

// How some statements leave their operator. What follows them is lowered once, however many paths
// lead to it.
typedef struct {
    Leaves value;         // NULL if they never return
    const ItirNode *when; // NULL if they always do
    size_t count;         // of the value's leaves
} Exit;

static bool always_returns(Exit exit) {
    return exit.value && !exit.when;
}

static const ItirNode *exit_condition(Lowering *lowering, Exit exit) {
    Scalar always = {.integer = exit.value != NULL};
    return exit.when ? exit.when : itir_literal(&lowering->builder, DTYPE_BOOL, always);
}

static Exit choose_exit(Lowering *lowering, const ItirNode *condition, Exit then, Exit otherwise) {
    Exit exit = then.value ? then : otherwise;
    if (then.value && otherwise.value) {
        exit.value = choose(lowering, itir_if, condition, then.value, otherwise.value, exit.count);
    }
    if (exit.value && !(always_returns(then) && always_returns(otherwise))) {
        const ItirNode *if_true = exit_condition(lowering, then);
        const ItirNode *if_false = exit_condition(lowering, otherwise);
        exit.when = itir_if(&lowering->builder, condition, if_true, if_false);
    }
    return exit;
}

static Exit lower_block(Lowering *lowering, FoastBlock block);

typedef struct {
    const ItirNode *condition;
    Exit exit;
    Leaves *merged; // what it left in each merged variable
} LoweredArm;

static LoweredArm lower_arm(Lowering *lowering, const FoastStatement *statement,
                            const FoastArm *arm) {
    LoweredArm lowered = {0};
    lowered.condition = arm->condition ? lower_expression(lowering, arm->condition)[0] : NULL;
    lowered.merged = ARENA_ARRAY(arena_of(lowering), Leaves, statement->merges.count + 1);
    for (size_t index = 0; index < statement->merges.count; index++) {
        lowered.merged[index] = lowering->variables[statement->merges.items[index].variable];
    }
    lowered.exit = lower_block(lowering, arm->body);
    for (size_t index = 0; index < statement->merges.count; index++) {
        Leaves *variable = &lowering->variables[statement->merges.items[index].variable];
        Leaves before = lowered.merged[index];
        lowered.merged[index] = *variable;
        *variable = before;
    }
    return lowered;
}

static Exit lower_if(Lowering *lowering, const FoastStatement *statement) {
    VEC(LoweredArm) arms = {0};
    VEC_EACH (arm, statement->arms) {
        VEC_PUSH(arena_of(lowering), &arms, lower_arm(lowering, statement, arm));
    }
    LoweredArm rest = VEC_POP(&arms);
    while (arms.count) {
        LoweredArm arm = VEC_POP(&arms);
        lowering->builder.span = statement->arms.items[arms.count].span;
        for (size_t index = 0; index < statement->merges.count; index++) {
            const FieldType *type = statement->merges.items[index].type;
            if (!type || always_returns(arm.exit)) {
                continue;
            }
            rest.merged[index] = always_returns(rest.exit)
                                     ? arm.merged[index]
                                     : choose(lowering, itir_if, arm.condition, arm.merged[index],
                                              rest.merged[index], type->leaf_count);
        }
        rest.exit = choose_exit(lowering, arm.condition, arm.exit, rest.exit);
    }
    for (size_t index = 0; index < statement->merges.count; index++) {
        lowering->variables[statement->merges.items[index].variable] = rest.merged[index];
    }
    return rest.exit;
}

static Exit lower_block(Lowering *lowering, FoastBlock block) {
    VEC(Exit) exits = {0};
    VEC_EACH (item, block) {
        const FoastStatement *statement = *item;
        context_check_stack(lowering->builder.context, statement->span);
        Exit exit = {0};
        if (statement->kind == FOAST_IF) {
            exit = lower_if(lowering, statement);
        } else if (statement->kind == FOAST_RETURN) {
            exit.value = lower_expression(lowering, statement->value);
            exit.count = statement->value->type->leaf_count;
        } else {
            assign(lowering, statement->target, lower_expression(lowering, statement->value));
        }
        if (exit.value) {
            VEC_PUSH(arena_of(lowering), &exits, exit);
        }
    }
    Exit rest = exits.count ? VEC_POP(&exits) : (Exit){0};
    while (exits.count) {
        Exit early = VEC_POP(&exits);
        rest = choose_exit(lowering, early.when, (Exit){early.value, NULL, early.count}, rest);
    }
    return rest;
}

// `carries` stands for the first parameter of a scan, and is NULL for a field operator.
static Leaves lower_body(Lowering *lowering, const FieldDefinition *callee, Leaves carries,
                         Leaves arguments) {
    Leaves *outer = lowering->variables;
    lowering->variables = ARENA_ARRAY(arena_of(lowering), Leaves, callee->variables.count + 1);
    lowering->variables[0] = carries;
    for (size_t index = carries ? 1 : 0; index < callee->parameters.count; index++) {
        lowering->variables[index] = arguments;
        arguments += callee->parameters.items[index].type->leaf_count;
    }
    Leaves result = lower_block(lowering, callee->body).value;
    lowering->variables = outer;
    return result;
}

static Leaves lower_scan(Lowering *lowering, const FieldDefinition *callee, Leaves arguments) {
    Span span = lowering->builder.span;
    ItirScan scan = {.forward = callee->forward, .count = callee->result->leaf_count};
    scan.axis = lower_dimension(lowering, callee->axis);
    scan.initial = lower_expression(lowering, callee->init);
    itir_scan_begin(&lowering->builder, &scan);
    Leaves next = lower_body(lowering, callee, scan.carries, arguments);
    lowering->builder.span = span;
    return itir_scan_end(&lowering->builder, &scan, next);
}

Leaves lower_call(Lowering *lowering, const FieldDefinition *callee, Leaves arguments,
                  size_t count) {
    Context *context = lowering->builder.context;
    Buffer key = {.arena = context->arena};
    buffer_add(&key, (Str){(const char *)&callee, sizeof(const FieldDefinition *)});
    buffer_add(&key, (Str){(const char *)arguments, count * sizeof(const ItirNode *)});
    Leaves result = map_get_str(&lowering->calls, buffer_str(&key));
    if (result) {
        return result;
    }
    if (lowering->builder.stencil->nodes.count > LIMIT_FIELD_NODES) {
        Diagnostic *error =
            diagnostic_error(context, lowering->builder.span,
                             "with its calls inlined, `%s` has more than %d operations",
                             lowering->builder.stencil->name->text, LIMIT_FIELD_NODES);
        diagnostic_hint(error, "split it into several calls of a program");
        context_stop(context);
    }
    result = callee->kind == DEFINITION_SCAN_OPERATOR
                 ? lower_scan(lowering, callee, arguments)
                 : lower_body(lowering, callee, NULL, arguments);
    map_put_str(context->arena, &lowering->calls, buffer_str(&key), (const void *)result);
    return result;
}
