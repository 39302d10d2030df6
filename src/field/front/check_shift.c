// Shifts, which are written as calls of a field, and picking one neighbour from a field.
#include "field/front/checker.h"

#include <math.h>

static bool shift_error(Checker *checker, Span span, const char *message, const char *hint) {
    Diagnostic *error = check_error(checker, FIELD_CODE_TYPE, span, "%s", message);
    diagnostic_hint(error, "%s", hint);
    return false;
}

static bool not_a_shift(Checker *checker, const PyNode *node) {
    const FieldValue *outside = check_outside(checker, node);
    if (outside && outside->kind == FIELD_VALUE_MISSING) {
        check_value(checker, node, outside);
        return false;
    }
    return shift_error(checker, node->span, "this is not a shift",
                       "shifts look like `a(I + 1)`, `a(E2C)`, `a(E2C[0])` and "
                       "`a(as_offset(Koff, distances))`");
}

static const FieldOffset *offset_named(Checker *checker, const PyNode *node) {
    const FieldValue *value = check_outside(checker, node);
    return value && value->kind == FIELD_VALUE_OFFSET ? value->offset : NULL;
}

static FoastShift shift_over(ShiftKind kind, const FieldOffset *offset) {
    return (FoastShift){
        .kind = kind, .source = offset->source, .target = offset->target, .offset = offset};
}

static bool is_cartesian(const FieldOffset *offset) {
    return !offset->local && offset->source == offset->target &&
           offset->source->kind != DIMENSION_LOCAL;
}

// `I + 1` or `K - 0.5`
static bool read_sum(Checker *checker, const PyNode *node, FoastShift *shift) {
    const FoastExpr *dimension = check_expression(checker, node->bin_op.left);
    const FoastExpr *number = check_expression(checker, node->bin_op.right);
    if (is_failed(dimension) || is_failed(number)) {
        return false;
    }
    if (dimension->type->kind != FIELD_TYPE_DIMENSION ||
        dimension->type->dims.items[0]->kind == DIMENSION_LOCAL) {
        return not_a_shift(checker, node);
    }
    if (number->kind != FOAST_CONSTANT || number->type->dtype == DTYPE_BOOL) {
        return shift_error(checker, number->span, "the distance of a shift must be a literal",
                           "for a distance that is computed, use `as_offset`");
    }
    double distance = scalar_cast(number->constant, number->type->dtype, DTYPE_FLOAT64).real;
    distance = node->bin_op.op == PY_OP_SUB ? -distance : distance;
    if (!(fabs(distance) <= INT32_MAX) || distance * 2 != floor(distance * 2)) {
        return shift_error(checker, number->span, "a field cannot be shifted by this distance",
                           "use a whole number, or a half such as `0.5` to reach the staggered "
                           "dimension");
    }
    const Dimension *target = dimension->type->dims.items[0];
    *shift = (FoastShift){.kind = SHIFT_CARTESIAN, .source = target, .target = target};
    if (distance != floor(distance)) {
        // Staggered point i lies at i - 0.5.
        shift->source = field_dimension_flip(checker->types, target);
        distance += target == target->base ? 0.5 : -0.5;
    }
    shift->amount = (int64_t)distance;
    return true;
}

// `E2C[0]` or `Ioff[1]`
static bool read_indexed(Checker *checker, const PyNode *node, FoastShift *shift) {
    const FieldOffset *offset = offset_named(checker, node->subscript.value);
    if (!offset) {
        return not_a_shift(checker, node->subscript.value);
    }
    *shift = shift_over(offset->local ? SHIFT_NEIGHBOUR : SHIFT_CARTESIAN, offset);
    const PyNode *index = node->subscript.slice;
    if (!check_integer_literal(checker, index, "the index of an offset", &shift->amount)) {
        return false;
    }
    if (offset->local) {
        return shift->amount >= 0 ||
               shift_error(checker, index->span, "no neighbour has this number",
                           "neighbours count from 0");
    }
    shift->offset = NULL;
    return is_cartesian(offset) ||
           shift_error(checker, node->span, "an offset with one target must have it as its source",
                       "for a table of neighbours, add its local dimension to the target");
}

// `as_offset(Koff, distances)`
static bool read_dynamic(Checker *checker, const PyNode *call, FoastShift *shift,
                         const FoastExpr **amounts) {
    const FieldValue *callee = check_callee(checker, call);
    if (!callee && check_outside(checker, call->call.func)) {
        return false;
    }
    if (!callee || callee->kind != FIELD_VALUE_BUILTIN ||
        callee->builtin.kind != BUILTIN_AS_OFFSET) {
        return not_a_shift(checker, call);
    }
    const PyNode **arguments = check_bind_names(checker, call, "offset field");
    if (!arguments) {
        return false;
    }
    const FieldOffset *offset = offset_named(checker, arguments[0]);
    if (!offset || !is_cartesian(offset)) {
        return shift_error(checker, call->span, "`as_offset` needs a Cartesian offset",
                           "define one as `FieldOffset(\"Koff\", source=K, target=(K,))`");
    }
    *shift = shift_over(SHIFT_DYNAMIC, offset);
    *amounts = check_expression(checker, arguments[1]);
    const FieldType *type = (*amounts)->type;
    if (type->kind == FIELD_TYPE_FIELD && dimensions_find(&type->dims, offset->source) >= 0 &&
        is_integer_scalar(field_type_scalar(checker->types, type->dtype))) {
        return true;
    }
    if (!is_failed(*amounts)) {
        Diagnostic *error = check_error(checker, FIELD_CODE_TYPE, call->span,
                                        "`as_offset` needs a field of integers along `%s`",
                                        offset->source->name->text);
        check_label_type(checker, error, *amounts);
        diagnostic_hint(error, "`astype` changes a dtype, and `broadcast` adds dimensions");
    }
    return false;
}

static bool read_shift(Checker *checker, const PyNode *node, FoastShift *shift,
                       const FoastExpr **amounts) {
    const FieldOffset *offset = offset_named(checker, node);
    if (offset) {
        *shift = shift_over(SHIFT_NEIGHBOURS, offset);
        return offset->local || shift_error(checker, node->span, "this offset needs a distance",
                                            "add one, as in `Ioff[1]`");
    }
    if (node->kind == PY_BIN_OP && (node->bin_op.op == PY_OP_ADD || node->bin_op.op == PY_OP_SUB)) {
        return read_sum(checker, node, shift);
    }
    if (node->kind == PY_SUBSCRIPT) {
        return read_indexed(checker, node, shift);
    }
    return node->kind == PY_CALL ? read_dynamic(checker, node, shift, amounts)
                                 : not_a_shift(checker, node);
}

static const FieldType *shifted_type(Checker *checker, Span span, const FoastExpr *field,
                                     const FoastShift *shift, const FoastExpr *amounts) {
    const FieldType *type = field->type;
    if (type->dims.rank == 0) {
        return type;
    }
    Dimensions dims = dimensions_without(&type->dims, shift->source);
    Dimensions added = {1, {shift->target}};
    if (shift->kind == SHIFT_NEIGHBOURS) {
        added.items[added.rank++] = shift->offset->local;
    }
    bool has_source = dims.rank < type->dims.rank;
    const Dimension *twice = NULL;
    for (int axis = 0; axis < added.rank; axis++) {
        twice = dimensions_find(&dims, added.items[axis]) >= 0 ? added.items[axis] : twice;
    }
    if (!has_source || twice) {
        Diagnostic *error =
            check_error(checker, FIELD_CODE_TYPE, span, "this shift needs a field %s `%s`",
                        has_source ? "that is not yet along" : "along",
                        (has_source ? twice : shift->source)->name->text);
        check_label_type(checker, error, field);
        diagnostic_hint(error, "it takes a field along `%s` to one along `%s`",
                        shift->source->name->text, dimensions_text(checker->arena, &added));
        return field_type_error(checker->types);
    }
    if (!check_add_dimensions(checker, span, &dims, &added) ||
        (amounts && !check_add_dimensions(checker, span, &dims, &amounts->type->dims))) {
        return field_type_error(checker->types);
    }
    return field_type_field(checker->types, &dims, type->dtype);
}

const FoastExpr *check_shifts(Checker *checker, const PyNode *call, const FoastExpr *field) {
    if (is_failed(field)) {
        return field;
    }
    if (field->type->kind != FIELD_TYPE_FIELD) {
        Diagnostic *error = check_error(checker, FIELD_CODE_TYPE, call->span,
                                        "only a field can be shifted, and only an operator called");
        check_label_type(checker, error, field);
        diagnostic_hint(error, "a scalar is the same everywhere, and a tuple is shifted in parts");
        return check_failed(checker, call->span);
    }
    if (call->call.keywords.count || !call->call.args.count) {
        not_a_shift(checker, call);
        return check_failed(checker, call->span);
    }
    VEC_EACH (argument, call->call.args) {
        FoastShift shift = {0};
        const FoastExpr *amounts = NULL;
        if (is_failed(field) || !read_shift(checker, *argument, &shift, &amounts)) {
            return check_failed(checker, call->span);
        }
        const FieldType *type = shifted_type(checker, call->span, field, &shift, amounts);
        FoastExpr *shifted = check_node(checker, FOAST_SHIFT, call->span, type);
        shifted->shift = shift;
        if (shift.offset && shift.offset->local) {
            checker->definition->mesh_use = call->span;
        }
        VEC_PUSH(checker->arena, &shifted->operands, field);
        if (amounts) {
            VEC_PUSH(checker->arena, &shifted->operands, amounts);
        }
        field = shifted;
    }
    return field;
}

const FoastExpr *check_pick(Checker *checker, const PyNode *subscript, const FoastExpr *field) {
    const PyNode *call = subscript->subscript.slice;
    const FieldValue *named =
        call->kind == PY_CALL ? check_outside(checker, call->call.func) : NULL;
    const Dimension *local = foast_local_dimension(field->type);
    if (!local || !named || named->kind != FIELD_VALUE_DIMENSION || named->dimension != local) {
        Diagnostic *error = check_error(checker, FIELD_CODE_TYPE, subscript->span,
                                        "a field can be indexed only along its local dimension");
        check_label_type(checker, error, field);
        diagnostic_hint(error, checker->definition->kind == DEFINITION_PROGRAM
                                   ? "only the `out` of a call can be sliced"
                                   : "pick a neighbour with `sparse[E2CDim(0)]`, and read a "
                                     "nearby point with `a(I + 1)`");
        return check_failed(checker, subscript->span);
    }
    const PyNode **arguments = check_bind_names(checker, call, "index");
    int64_t index;
    if (!arguments ||
        !check_integer_literal(checker, arguments[0], "a neighbour's number", &index)) {
        return check_failed(checker, subscript->span);
    }
    if (index < 0) {
        shift_error(checker, call->span, "no neighbour has this number", "neighbours count from 0");
        return check_failed(checker, subscript->span);
    }
    Dimensions dims = dimensions_without(&field->type->dims, local);
    const FieldType *type = field_type_field(checker->types, &dims, field->type->dtype);
    FoastExpr *pick = check_node(checker, FOAST_PICK, subscript->span, type);
    VEC_PUSH(checker->arena, &pick->operands, field);
    pick->index = (size_t)index;
    return pick;
}
