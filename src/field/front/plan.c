// Lays out the slots of a call, and makes one stencil of an operator or of each program statement.
#include "field/front/plan.h"

#include "field/front/check.h"
#include "field/front/lower.h"

static void add_slots(Context *context, FieldPlan *plan, const FieldType *type, const Name *name,
                      Span span) {
    if (type->kind != FIELD_TYPE_TUPLE) {
        VEC_PUSH(context->arena, &plan->slots,
                 (PlanSlot){name, span, type->kind == FIELD_TYPE_FIELD, type->dtype, type->dims});
    }
    for (size_t index = 0; index < type->elements.count; index++) {
        const Name *part = type->collection
                               ? name_format(context, "%s.%s", name->text,
                                             type->collection->members.items[index].key->text)
                               : name_format(context, "%s[%zu]", name->text, index);
        add_slots(context, plan, type->elements.items[index], part, span);
    }
}

static void add_parameter(Context *context, FieldPlan *plan, FieldParameter parameter) {
    VEC_PUSH(context->arena, &plan->parameters, (PlanParameter){parameter, plan->slots.count});
    add_slots(context, plan, parameter.type, parameter.name, parameter.span);
}

// Makes fields of a scan's arguments, and returns the dimensions of its result.
static Dimensions spread_scan(Context *context, FieldPlan *plan, const Dimensions *scan_dims) {
    const Dimensions column = {1, {plan->definition->axis}};
    Dimensions result = column;
    for (size_t index = 0; index < plan->slots.count; index++) {
        PlanSlot *slot = &plan->slots.items[index];
        slot->dims = scan_dims ? scan_dims[index] : column;
        slot->is_field = slot->dims.rank > 0;
        for (int axis = 0; axis < slot->dims.rank; axis++) {
            const char *problem = dimensions_add(context->arena, &result, slot->dims.items[axis]);
            if (problem) {
                diagnostic_error(context, slot->span, "%s", problem)->code = FIELD_CODE_ARGUMENT;
                context_stop(context);
            }
        }
    }
    return result;
}

FieldPlan *field_plan_create(Context *context, const FieldDefinition *definition,
                             const Dimensions *scan_dims) {
    FieldPlan *plan = ARENA_MAKE(context->arena, FieldPlan, .definition = definition);
    FieldParameterList parameters = definition_arguments(definition);
    VEC_EACH (parameter, parameters) {
        add_parameter(context, plan, *parameter);
    }
    if (definition->kind == DEFINITION_PROGRAM) {
        return plan;
    }
    bool is_scan = definition->kind == DEFINITION_SCAN_OPERATOR;
    Dimensions scanned = is_scan ? spread_scan(context, plan, scan_dims) : (Dimensions){0};
    size_t first = plan->slots.count;
    const Name *out = name_from(context, "out");
    add_parameter(context, plan, (FieldParameter){out, definition->result, definition->span, true});
    for (size_t index = first; index < plan->slots.count; index++) {
        PlanSlot *slot = &plan->slots.items[index];
        slot->is_field = true;
        slot->dims = is_scan ? scanned : slot->dims;
    }
    return plan;
}

// One launch in the making.
typedef struct {
    Context *context;
    FieldPlan *plan;
    PlanLaunch launch;
    Lowering lowering;
} Stage;

static Stage *stage_create(Context *context, FieldPlan *plan, const Name *name, Span span) {
    Stage *stage = ARENA_MAKE(context->arena, Stage, .context = context, .plan = plan);
    stage->lowering.builder = itir_builder(context, name, span);
    stage->lowering.variables = ARENA_ARRAY(context->arena, Leaves, plan->parameters.count + 1);
    stage->launch.stencil = stage->lowering.builder.stencil;
    return stage;
}

static ItirParam slot_param(Stage *stage, const PlanSlot *slot) {
    ItirParam param = {
        .name = slot->name, .dtype = slot->dtype, .rank = slot->dims.rank, .span = slot->span};
    for (int axis = 0; axis < param.rank; axis++) {
        param.dims[axis] = lower_dimension(&stage->lowering, slot->dims.items[axis]);
    }
    return param;
}

static const ItirNode *import_slot(Stage *stage, size_t index) {
    const PlanSlot *slot = &stage->plan->slots.items[index];
    ItirBuilder *builder = &stage->lowering.builder;
    builder->span = slot->span;
    if (slot->is_static) {
        return itir_literal(builder, slot->dtype, slot->value);
    }
    if (!slot->is_field) {
        VEC_PUSH(stage->context->arena, &stage->launch.scalars, index);
        return itir_scalar(builder, slot->name, slot->dtype);
    }
    VEC_PUSH(stage->context->arena, &stage->launch.fields, index);
    return itir_field(builder, slot_param(stage, slot));
}

static Leaves import_slots(Stage *stage, size_t first, size_t count) {
    const ItirNode **leaves = ARENA_ARRAY(stage->context->arena, const ItirNode *, count + 1);
    for (size_t leaf = 0; leaf < count; leaf++) {
        leaves[leaf] = import_slot(stage, first + leaf);
    }
    return leaves;
}

// A stencil takes only those parameters of a program that its statement mentions.
static void import_variables(Stage *stage, const FoastExpr *expression) {
    context_check_stack(stage->context, expression->span);
    if (expression->kind == FOAST_VARIABLE && !stage->lowering.variables[expression->index]) {
        size_t first = stage->plan->parameters.items[expression->index].first_slot;
        stage->lowering.variables[expression->index] =
            import_slots(stage, first, expression->type->leaf_count);
    }
    VEC_EACH (operand, expression->operands) {
        import_variables(stage, *operand);
    }
    if (expression->kind == FOAST_CHAIN) {
        VEC_EACH (step, expression->steps) {
            import_variables(stage, step->operand);
        }
    }
}

static void add_output(Stage *stage, PlanOutput output, const ItirNode *value, Span span) {
    PlanSlot *slot = &stage->plan->slots.items[output.slot];
    slot->is_written = true;
    ItirParam param = slot_param(stage, slot);
    param.span = span;
    itir_output(&stage->lowering.builder, param, value);
    VEC_PUSH(stage->context->arena, &stage->launch.outputs, output);
}

static size_t share_table(Stage *stage, const ItirTable *used) {
    const Dimension *const *dimensions = stage->lowering.dimensions;
    PlanTable table = {used->tag, dimensions[used->origin], dimensions[used->local],
                       used->target == ITIR_NO_DIM ? NULL : dimensions[used->target],
                       stage->launch.stencil->span};
    FieldPlan *plan = stage->plan;
    for (size_t index = 0; index < plan->tables.count; index++) {
        const PlanTable *other = &plan->tables.items[index];
        if (other->tag == table.tag && other->origin == table.origin &&
            other->local == table.local && other->target == table.target) {
            return index;
        }
    }
    VEC_PUSH(stage->context->arena, &plan->tables, table);
    return plan->tables.count - 1;
}

static void stage_finish(Stage *stage) {
    VEC_EACH (table, stage->launch.stencil->tables) {
        VEC_PUSH(stage->context->arena, &stage->launch.tables, share_table(stage, table));
    }
    VEC_PUSH(stage->context->arena, &stage->plan->launches, stage->launch);
}

static void lower_operator(Context *context, FieldPlan *plan) {
    const FieldDefinition *definition = plan->definition;
    Stage *stage = stage_create(context, plan, definition->name, definition->span);
    size_t input_count = VEC_LAST(plan->parameters).first_slot;
    Leaves arguments = import_slots(stage, 0, input_count);
    stage->lowering.builder.span = definition->span;
    Leaves results = lower_call(&stage->lowering, definition, arguments, input_count);
    for (size_t slot = input_count; slot < plan->slots.count; slot++) {
        add_output(stage, (PlanOutput){.slot = slot, .extent = EXTENT_GIVEN},
                   results[slot - input_count], definition->span);
    }
    stage_finish(stage);
}

// The slot of leaf number `leaf` of a program's expression, which only rearranges parameters.
static size_t slot_of(const FieldPlan *plan, const FoastExpr *expression, size_t leaf) {
    if (expression->kind == FOAST_VARIABLE) {
        return plan->parameters.items[expression->index].first_slot + leaf;
    }
    const FoastExpr *const *operand = expression->operands.items;
    if (expression->kind == FOAST_ELEMENT) {
        for (size_t index = 0; index < expression->index; index++) {
            leaf += (*operand)->type->elements.items[index]->leaf_count;
        }
    }
    for (; leaf >= (*operand)->type->leaf_count; operand++) {
        leaf -= (*operand)->type->leaf_count;
    }
    return slot_of(plan, *operand, leaf);
}

static const ItirNode *lower_bound(Stage *bounds, const FoastExpr *bound) {
    if (!bound) {
        return NULL;
    }
    import_variables(bounds, bound);
    const ItirNode *value = lower_expression(&bounds->lowering, bound)[0];
    return itir_cast(&bounds->lowering.builder, value, DTYPE_INT64);
}

static void lower_launch(Stage *bounds, const FoastStatement *statement) {
    const FoastExpr *call = statement->value;
    Stage *stage = stage_create(bounds->context, bounds->plan, call->callee->name, statement->span);
    import_variables(stage, call);
    Leaves results = lower_expression(&stage->lowering, call);
    VEC_EACH (written, statement->outputs) {
        PlanOutput output = {.slot = slot_of(stage->plan, written->field, 0),
                             .extent = written->is_domain ? EXTENT_DOMAIN : EXTENT_SLICE};
        for (int axis = 0; axis < written->field->type->dims.rank; axis++) {
            output.starts[axis] = lower_bound(bounds, written->ranges[axis].start);
            output.stops[axis] = lower_bound(bounds, written->ranges[axis].stop);
        }
        add_output(stage, output, *results++, written->field->span);
    }
    stage_finish(stage);
}

void field_plan_lower(Context *context, FieldPlan *plan) {
    const FieldDefinition *definition = plan->definition;
    Stage *bounds = stage_create(context, plan, definition->name, definition->span);
    if (definition->kind != DEFINITION_PROGRAM) {
        lower_operator(context, plan);
    } else if (!definition->scalar_output.source) {
        VEC_EACH (statement, definition->body) {
            lower_launch(bounds, *statement);
        }
    }
    plan->bounds = bounds->launch;
}
