// Decides where one `case` binds all the fields of a value.
//
// That is the only way into a native value. From protocol 11 it is also the cheaper way into a
// builtin list or pair, unless just one part is needed, and that once. A switch or a guard binds
// the fields for free. Elsewhere an AIR_UNPACK statement does, which `schedule` moves like any
// other.
#include "cardano/aiken/codegen/codegen.h"

// The fields of one value, within some scope. While that is open, it is the value's `notes`.
typedef struct Group Group;

struct Group {
    AirVariable *variable;
    int64_t key;
    bool is_free;  // a test binds it
    size_t demand; // 1 for a single use of a single field
    Group *outer;
};

// What the first walk found for each field or test, in the order in which both walks meet them.
typedef struct {
    Group *group; // or NULL
    bool is_first;
} Finding;

typedef struct {
    AirProgram *program;
    AirBuilder *builder;
    VEC(AirVariable *) opened;
    VEC(Finding) findings;
    size_t read;
} Unpacker;

static bool can_unpack(const Unpacker *unpacker, const AirExpr *expr) {
    bool is_builtin = expr->shape == AIR_SHAPE_LIST || expr->shape == AIR_SHAPE_PAIR;
    return expr->shape == AIR_SHAPE_NATIVE ||
           (is_builtin && air_has_builtin_case(unpacker->program));
}

// Finding the groups

static Group *open_group(Unpacker *unpacker, const AirExpr *expr, int64_t key, bool is_free) {
    Arena *arena = unpacker->builder->arena;
    const AirExpr *whole = expr->operands[0];
    Group *group = NULL;
    if (can_unpack(unpacker, expr) && key != AIR_OTHERWISE) {
        group = ARENA_MAKE(arena, Group, air_variable(unpacker->builder, "fields"), key, is_free, 0,
                           NULL);
    }
    if (group && whole->kind == AIR_VARIABLE) {
        group->outer = whole->variable->notes;
        whole->variable->notes = group;
        VEC_PUSH(arena, &unpacker->opened, whole->variable);
    }
    VEC_PUSH(arena, &unpacker->findings, (Finding){group, true});
    return group;
}

static void close_groups(Unpacker *unpacker, size_t count) {
    while (unpacker->opened.count > count) {
        AirVariable *whole = VEC_POP(&unpacker->opened);
        whole->notes = ((Group *)whole->notes)->outer;
    }
}

static void find_field(Unpacker *unpacker, const AirExpr *field, size_t uses) {
    const AirExpr *whole = field->operands[0];
    Group *group = whole->kind == AIR_VARIABLE ? whole->variable->notes : NULL;
    if (group && group->key == field->key) {
        VEC_PUSH(unpacker->builder->arena, &unpacker->findings, (Finding){group, false});
    } else {
        group = open_group(unpacker, field, field->key, false);
    }
    if (group) {
        group->demand += MAX(uses, 1);
    }
}

// `bound` is the variable that takes the value, if there is one.
static void find(Unpacker *unpacker, const AirExpr *expr, const AirVariable *bound) {
    context_check_stack(unpacker->builder->context, expr->span);
    if (expr->kind == AIR_FIELD) {
        find_field(unpacker, expr, bound ? bound->uses : 1);
        return;
    }
    size_t outside = unpacker->opened.count;
    for (size_t i = 0; i < expr->count; i++) {
        if (expr->kind == AIR_SWITCH && i > 0) {
            open_group(unpacker, expr, expr->keys[i - 1], true);
        }
        bool is_statement = expr->kind == AIR_BLOCK && i + 1 < expr->count;
        find(unpacker, expr->operands[i], is_statement ? expr->variables[i] : NULL);
        if (!is_statement) {
            close_groups(unpacker, outside);
        }
    }
    if (expr->kind == AIR_GUARD) {
        open_group(unpacker, expr, expr->key, true);
    }
}

// Rewriting

static AirVariable *next_binder(Unpacker *unpacker) {
    const Group *group = unpacker->findings.items[unpacker->read++].group;
    return group && group->demand > 0 ? group->variable : NULL;
}

static AirExpr *rewrite(Unpacker *unpacker, AirExpr *expr);

static AirExpr *rewrite_field(Unpacker *unpacker, AirExpr *field) {
    AirBuilder *builder = unpacker->builder;
    Finding finding = unpacker->findings.items[unpacker->read++];
    const Group *group = finding.group;
    field->operands[0] = rewrite(unpacker, field->operands[0]);
    if (!group || (!group->is_free && group->demand == 1 && field->shape != AIR_SHAPE_NATIVE)) {
        return field;
    }
    if (finding.is_first) {
        AirExpr *unpack = air_like(builder, field, 1);
        unpack->kind = AIR_UNPACK;
        unpack->operands[0] = field->operands[0];
        air_bind(builder, group->variable, unpack);
    }
    field->shape = AIR_SHAPE_UNPACKED;
    field->operands[0] = group->variable->use;
    return air_may_fail(builder, field, false);
}

static AirExpr *rewrite_scope(Unpacker *unpacker, AirExpr *expr) {
    size_t opened = air_open(unpacker->builder);
    return air_close(unpacker->builder, opened, rewrite(unpacker, expr));
}

static AirExpr *rewrite_block(Unpacker *unpacker, const AirExpr *block) {
    for (size_t i = 0; i + 1 < block->count; i++) {
        AirExpr *value = rewrite(unpacker, block->operands[i]);
        AirVariable *variable =
            value->kind == AIR_GUARD ? next_binder(unpacker) : block->variables[i];
        if (value->shape == AIR_SHAPE_UNPACKED && variable) {
            variable->replacement = value;
        } else if (variable || value->effects) {
            air_bind(unpacker->builder, variable, value);
        }
    }
    return rewrite(unpacker, air_last(block));
}

static AirExpr *rewrite(Unpacker *unpacker, AirExpr *expr) {
    if (expr->kind == AIR_VARIABLE) {
        return expr->variable->replacement ? expr->variable->replacement : expr;
    }
    context_check_stack(unpacker->builder->context, expr->span);
    if (expr->kind == AIR_FIELD) {
        return rewrite_field(unpacker, expr);
    }
    if (expr->kind == AIR_BLOCK) {
        return rewrite_block(unpacker, expr);
    }
    if (expr->kind == AIR_SWITCH) {
        expr->variables = ARENA_ARRAY(unpacker->builder->arena, AirVariable *, expr->count - 1);
    }
    for (size_t i = 0; i < expr->count; i++) {
        if (expr->kind == AIR_SWITCH && i > 0) {
            expr->variables[i - 1] = next_binder(unpacker);
        }
        expr->operands[i] = rewrite_scope(unpacker, expr->operands[i]);
    }
    return expr;
}

void air_unpack(AirProgram *program) {
    Unpacker unpacker = {.program = program, .builder = &program->builder};

    find(&unpacker, program->root, NULL);
    program->root = rewrite_scope(&unpacker, program->root);
}
