// Gives each node the shape that its type has at run time, and makes every conversion explicit.
#include "cardano/aiken/air/layout.h"

static AirShape shape_of(const AirProgram *program, const AirType *type) {
    if (type->kind == AIR_TYPE_BOOL) {
        return AIR_SHAPE_BOOL;
    }
    if (type->kind == AIR_TYPE_INTEGER) {
        return AIR_SHAPE_INTEGER;
    }
    if (!program->as_data[type->index]) {
        return AIR_SHAPE_NATIVE;
    }
    if (type->kind == AIR_TYPE_LIST) {
        return AIR_SHAPE_LIST;
    }
    if (type->kind == AIR_TYPE_PAIR) {
        return AIR_SHAPE_PAIR;
    }
    return type->is_row ? AIR_SHAPE_ROW : AIR_SHAPE_DATA;
}

static int64_t key_of(const AirType *type, AirShape shape, int64_t variant) {
    bool is_tagged = shape == AIR_SHAPE_DATA && variant != AIR_OTHERWISE;
    return is_tagged ? type->variants[variant].tag : variant;
}

// Whether the value holds this field as Data.
static bool is_encoded(const AirType *type, AirShape shape, size_t field) {
    if (shape == AIR_SHAPE_LIST) {
        return field == AIR_HEAD && !air_type_is_map(type);
    }
    return shape != AIR_SHAPE_NATIVE;
}

static const UplcType *list_type(const AirType *type) {
    return air_type_is_map(type) ? &uplc_data_map_type : &uplc_data_list_type;
}

// Nodes. Their operands are laid out already.

static AirExpr *lay_construct(AirProgram *program, AirExpr *expr) {
    AirBuilder *builder = &program->builder;
    const AirType *type = expr->type;
    AirShape shape = shape_of(program, type);
    if (shape == AIR_SHAPE_LIST && expr->key == AIR_NIL) {
        return air_nil(builder, list_type(type));
    }
    if (shape == AIR_SHAPE_DATA && expr->count == 0) {
        return air_bare_data(builder, type->variants[expr->key].tag);
    }
    for (size_t i = 0; i < expr->count; i++) {
        if (is_encoded(type, shape, i)) {
            expr->operands[i] =
                air_encode(builder, type->variants[expr->key].fields[i], expr->operands[i]);
        }
    }
    expr->key = key_of(type, shape, expr->key);
    expr->shape = (uint8_t)shape;
    expr->type = NULL;
    return air_seal(builder, expr);
}

// `builtin.head_list` and `tail_list` fail on an empty list, which a native field never does.
static AirExpr *guard_native_field(AirBuilder *builder, const AirType *type, AirExpr *field) {
    size_t opened = air_open(builder);
    field->operands[0] = air_name(builder, "list", field->operands[0]);
    AirExpr *failure = air_fail(builder);
    air_bind(builder, NULL,
             air_guard(builder, AIR_SHAPE_NATIVE, type, field->operands[0], field->key, failure));
    return air_close(builder, opened, air_may_fail(builder, field, false));
}

static AirExpr *lay_field(AirProgram *program, AirExpr *expr) {
    AirBuilder *builder = &program->builder;
    const AirType *type = expr->type;
    const AirType *field = type->variants[expr->key].fields[expr->field];
    AirShape shape = shape_of(program, type);
    bool unchecked = program->unchecked[type->index];
    expr->key = key_of(type, shape, expr->key);
    expr->shape = (uint8_t)shape;
    expr->type = NULL;
    if (shape == AIR_SHAPE_NATIVE && expr->can_fail) {
        return guard_native_field(builder, type, expr);
    }
    bool may_be_short = unchecked && (shape == AIR_SHAPE_DATA || shape == AIR_SHAPE_ROW);
    air_may_fail(builder, expr, expr->can_fail || may_be_short);
    return is_encoded(type, shape, expr->field) ? air_decode(builder, field, expr, unchecked)
                                                : expr;
}

static AirExpr *lay_test(AirProgram *program, AirExpr *expr) {
    AirBuilder *builder = &program->builder;
    const AirType *type = expr->type;
    AirShape shape = shape_of(program, type);
    bool unchecked = shape == AIR_SHAPE_DATA && program->unchecked[type->index];
    if (expr->kind == AIR_GUARD) {
        expr->key = key_of(type, shape, expr->key);
    } else {
        size_t arms = expr->count - 1;
        const int64_t *variants = expr->keys; // the library's, so not to be written
        expr->keys = ARENA_ARRAY(builder->arena, int64_t, arms);
        for (size_t i = 0; i < arms; i++) {
            bool takes_any = unchecked && i + 1 == arms;
            expr->keys[i] = takes_any ? AIR_OTHERWISE : key_of(type, shape, variants[i]);
        }
    }
    bool needs_variants = shape == AIR_SHAPE_NATIVE || (shape == AIR_SHAPE_DATA && !unchecked);
    expr->shape = (uint8_t)shape;
    expr->type = needs_variants ? type : NULL;
    return air_may_fail(builder, expr, unchecked);
}

static AirExpr *lay_update(AirProgram *program, AirExpr *expr) {
    AirBuilder *builder = &program->builder;
    const AirType *type = expr->type;
    const AirVariant *variant = &type->variants[0];
    AirShape shape = shape_of(program, type);
    size_t given = expr->count - 1;
    AirExpr *rest = air_last(expr);
    if (shape == AIR_SHAPE_NATIVE) {
        size_t opened = air_open(builder);
        AirExpr *record = air_new(builder, AIR_CONSTRUCT, variant->arity);
        record->type = type;
        for (size_t i = 0; i < given; i++) {
            record->operands[i] = air_name(builder, "field", expr->operands[i]);
        }
        rest = air_name(builder, "record", rest);
        for (size_t i = given; i < variant->arity; i++) {
            record->operands[i] = lay_field(program, air_field(builder, type, rest, 0, i));
        }
        return air_close(builder, opened, lay_construct(program, record));
    }
    bool unchecked = program->unchecked[type->index];
    if (shape == AIR_SHAPE_DATA) {
        rest = air_unary(builder, UPLC_UN_CONSTR_DATA, rest, unchecked);
        rest = air_part(builder, AIR_SHAPE_PAIR, rest, 1);
    }
    for (size_t i = 0; i < given; i++) {
        rest = air_may_fail(builder, air_part(builder, AIR_SHAPE_LIST, rest, AIR_TAIL), unchecked);
    }
    for (size_t i = given; i-- > 0;) {
        rest = air_cons(builder, air_encode(builder, variant->fields[i], expr->operands[i]), rest);
    }
    if (shape == AIR_SHAPE_ROW) {
        return rest;
    }
    rest = air_builtin(builder, UPLC_CONSTR_DATA, air_integer(builder, variant->tag), rest);
    return air_may_fail(builder, rest, false);
}

// Constants

static AirExpr *lay_constant(AirProgram *program, const AirType *type, const UplcConstant *data);

static AirExpr *native_list(AirProgram *program, const AirType *type, const UplcConstant *items) {
    AirBuilder *builder = &program->builder;
    bool is_empty = uplc_list_is_empty(items);
    AirExpr *cell = air_new(builder, AIR_CONSTRUCT, is_empty ? 0 : 2);
    cell->type = type;
    cell->key = is_empty ? AIR_NIL : AIR_CONS;
    if (!is_empty) {
        const UplcConstant *head = uplc_head(items);
        if (air_type_is_map(type)) {
            UplcHeap *heap = UPLC_HEAP(builder->arena);
            const UplcConstant *sides[] = {uplc_first(head), uplc_second(head)};
            head = uplc_list(heap, &uplc_data_list_type, sides, 2);
            head = uplc_data_wrap(heap, UPLC_DATA_LIST, head);
        }
        cell->operands[AIR_HEAD] = lay_constant(program, type->arguments[0], head);
        cell->operands[AIR_TAIL] = native_list(program, type, uplc_tail(items));
    }
    return lay_construct(program, cell);
}

static AirExpr *lay_constant(AirProgram *program, const AirType *type, const UplcConstant *data) {
    AirBuilder *builder = &program->builder;
    if (type->kind < AIR_TYPE_LIST || shape_of(program, type) != AIR_SHAPE_NATIVE) {
        return air_decode(builder, type, air_constant(builder, data), false);
    }
    const UplcConstant *items = uplc_data_content(data);
    if (type->kind == AIR_TYPE_LIST) {
        return native_list(program, type, items);
    }
    int64_t tag = 0;
    size_t index = 0;
    while (air_constant_key(data, AIR_SHAPE_DATA, &tag) && type->variants[index].tag != tag) {
        index++;
    }
    const AirVariant *variant = &type->variants[index];
    AirExpr *value = air_new(builder, AIR_CONSTRUCT, variant->arity);
    value->type = type;
    value->key = (int64_t)index;
    for (size_t i = 0; i < variant->arity; i++, items = uplc_tail(items)) {
        value->operands[i] = lay_constant(program, variant->fields[i], uplc_head(items));
    }
    return lay_construct(program, value);
}

// Equality

static AirExpr *equal(AirProgram *program, const AirType *type, AirExpr *left, AirExpr *right);

static AirExpr *has_variant(AirProgram *program, const AirType *type, AirExpr *value,
                            size_t variant, AirExpr *then) {
    AirBuilder *builder = &program->builder;
    if (type->variant_count == 1) {
        return air_after(builder, value, then);
    }
    AirExpr *no = air_bool(builder, false);
    return lay_test(program,
                    air_test(builder, AIR_UNDECIDED, type, value, (int64_t)variant, then, no));
}

static AirExpr *equal_fields(AirProgram *program, const AirType *type, size_t variant,
                             AirExpr *left, AirExpr *right) {
    AirBuilder *builder = &program->builder;
    AirExpr *all = NULL;
    for (size_t i = type->variants[variant].arity; i-- > 0;) {
        AirExpr *a = lay_field(program, air_field(builder, type, left, variant, i));
        AirExpr *b = lay_field(program, air_field(builder, type, right, variant, i));
        AirExpr *same = equal(program, type->variants[variant].fields[i], a, b);
        all = all ? air_if(builder, same, all, air_bool(builder, false)) : same;
    }
    return all ? all : air_bool(builder, true);
}

static AirExpr *equal_native(AirProgram *program, const AirType *type, AirExpr *left,
                             AirExpr *right) {
    AirBuilder *builder = &program->builder;
    size_t opened = air_open(builder);
    left = air_name(builder, "left", left);
    right = air_name(builder, "right", right);
    if (type->variant_count == 1) {
        return air_close(builder, opened, equal_fields(program, type, 0, left, right));
    }
    AirExpr *choice = air_switch(builder, AIR_UNDECIDED, type, left, type->variant_count);
    for (size_t i = 0; i < type->variant_count; i++) {
        choice->keys[i] = (int64_t)i;
        AirExpr *fields = equal_fields(program, type, i, left, right);
        choice->operands[i + 1] = has_variant(program, type, right, i, fields);
    }
    return air_close(builder, opened, lay_test(program, choice));
}

static AirExpr *equal(AirProgram *program, const AirType *type, AirExpr *left, AirExpr *right) {
    AirBuilder *builder = &program->builder;
    switch (type->kind) {
    case AIR_TYPE_INTEGER:
        return air_builtin(builder, UPLC_EQUALS_INTEGER, left, right);
    case AIR_TYPE_BYTES:
        return air_builtin(builder, UPLC_EQUALS_BYTE_STRING, left, right);
    case AIR_TYPE_STRING:
        return air_builtin(builder, UPLC_EQUALS_STRING, left, right);
    case AIR_TYPE_G1:
        return air_builtin(builder, UPLC_G1_EQUAL, left, right);
    case AIR_TYPE_G2:
        return air_builtin(builder, UPLC_G2_EQUAL, left, right);
    case AIR_TYPE_UNIT:
        return air_after(builder, left, air_after(builder, right, air_bool(builder, true)));
    case AIR_TYPE_BOOL: {
        size_t opened = air_open(builder);
        left = air_name(builder, "left", left);
        right = air_name(builder, "right", right);
        return air_close(builder, opened, air_if(builder, left, right, air_not(builder, right)));
    }
    default:
        if (type->variant_count > 0 && shape_of(program, type) == AIR_SHAPE_NATIVE) {
            return equal_native(program, type, left, right);
        }
        left = air_encode(builder, type, left);
        return air_builtin(builder, UPLC_EQUALS_DATA, left, air_encode(builder, type, right));
    }
}

// The walk

static AirExpr *lay(AirProgram *program, AirExpr *expr);

// Telling a variant is far cheaper than equalsData. It differs only on malformed values.
static AirExpr *compare_with_bare_variant(AirProgram *program, const AirExpr *expr) {
    const AirType *type = expr->type;
    bool is_exact = type->kind == AIR_TYPE_LIST || !program->unchecked[type->index];
    if (!is_exact || program->options.goal == AIR_OPTIMIZE_NONE) {
        return NULL;
    }
    for (size_t side = 0; side < 2; side++) {
        if (air_is_bare_variant(expr->operands[side])) {
            size_t variant = (size_t)expr->operands[side]->key;
            AirExpr *other = lay(program, expr->operands[1 - side]);
            return has_variant(program, type, other, variant, air_bool(&program->builder, true));
        }
    }
    return NULL;
}

static AirExpr *lay_block(AirProgram *program, const AirExpr *block) {
    size_t opened = air_open(&program->builder);
    for (size_t i = 0; i + 1 < block->count; i++) {
        air_bind(&program->builder, block->variables[i], lay(program, block->operands[i]));
    }
    return air_close(&program->builder, opened, lay(program, air_last(block)));
}

static AirExpr *lay(AirProgram *program, AirExpr *expr) {
    AirBuilder *builder = &program->builder;
    context_check_stack(builder->context, expr->span);
    if (expr->kind == AIR_BLOCK) {
        return lay_block(program, expr);
    }
    AirExpr *shortcut = expr->kind == AIR_EQUAL ? compare_with_bare_variant(program, expr) : NULL;
    if (shortcut) {
        return shortcut;
    }
    for (size_t i = 0; i < expr->count; i++) {
        expr->operands[i] = lay(program, expr->operands[i]);
    }
    const AirType *type = expr->type;
    if (!type) {
        return air_seal(builder, expr);
    }
    builder->span = expr->span;
    switch (expr->kind) {
    case AIR_CONSTANT:
        return lay_constant(program, type, expr->constant);
    case AIR_CONSTRUCT:
        return lay_construct(program, expr);
    case AIR_FIELD:
        return lay_field(program, expr);
    case AIR_SWITCH:
    case AIR_GUARD:
        return expr->shape == AIR_UNDECIDED ? lay_test(program, expr) : air_seal(builder, expr);
    case AIR_UPDATE:
        return lay_update(program, expr);
    case AIR_ENCODE:
        return air_encode(builder, type, expr->operands[0]);
    case AIR_DECODE:
        return air_decode(builder, type, expr->operands[0], false);
    case AIR_EQUAL:
        return equal(program, type, expr->operands[0], expr->operands[1]);
    default:
        expr->type = NULL;
        return air_seal(builder, expr);
    }
}

void air_layout(AirProgram *program) {
    air_choose_layouts(program);
    program->root = lay(program, program->root);
}
