// Generates the deep checks behind a cast from Data.
//
// A check only looks, and the cast then decodes the same Data on trust. Both use the same builtins
// on the same values, so where a check is inlined the simplifier has the cast reuse its results.
#include "cardano/aiken/lower/lowering.h"

// A test that the rest of a soft check depends on.
typedef struct {
    size_t opened; // where that rest starts
    AirShape shape;
    AirExpr *subject;
    int64_t key;
} Test;

// One straight run of checks. A hard one fails on a mismatch, and a soft one gives False.
typedef struct {
    AikenLowering *lowering;
    AirBuilder *builder;
    bool is_soft;
    size_t opened;
    VEC(Test) tests;
} Check;

static Check begin(AikenLowering *lowering, bool is_soft) {
    AirBuilder *builder = &lowering->builder;
    return (Check){lowering, builder, is_soft, .opened = air_open(builder)};
}

static AirExpr *verdict(const Check *check, bool is_valid) {
    if (check->is_soft) {
        return air_bool(check->builder, is_valid);
    }
    return is_valid ? air_unit(check->builder) : air_fail(check->builder);
}

static void require(Check *check, AirShape shape, AirExpr *subject, int64_t key) {
    AirBuilder *builder = check->builder;
    if (check->is_soft) {
        VEC_PUSH(builder->arena, &check->tests, (Test){air_open(builder), shape, subject, key});
    } else {
        AirExpr *failure = verdict(check, false);
        air_bind(builder, NULL, air_guard(builder, shape, NULL, subject, key, failure));
    }
}

static AirExpr *finish(Check *check, AirExpr *result) {
    while (check->tests.count > 0) {
        Test test = VEC_POP(&check->tests);
        result = air_close(check->builder, test.opened, result);
        AirExpr *mismatch = verdict(check, false);
        result =
            air_test(check->builder, test.shape, NULL, test.subject, test.key, result, mismatch);
    }
    return air_close(check->builder, check->opened, result);
}

// In a hard check, the builtin that unwraps Data is also the test of its kind.
static AirExpr *unwrap(Check *check, AirExpr *data, UplcDataKind kind) {
    static const UplcBuiltin unwrappers[] = {
        UPLC_UN_CONSTR_DATA, UPLC_UN_MAP_DATA, UPLC_UN_LIST_DATA, UPLC_UN_I_DATA, UPLC_UN_B_DATA,
    };
    if (check->is_soft) {
        require(check, AIR_SHAPE_DATA_KIND, data, kind);
    }
    AirExpr *content = air_builtin(check->builder, unwrappers[kind], data, NULL);
    return air_may_fail(check->builder, content, !check->is_soft);
}

static void require_call(Check *check, Instance *instance, AirExpr *argument) {
    AirExpr *call = air_lower_call_instance(check->lowering, instance, argument);
    if (check->is_soft) {
        require(check, AIR_SHAPE_BOOL, call, true);
    } else {
        air_bind(check->builder, NULL, call);
    }
}

static void check_value(Check *check, const AirType *type, ptrdiff_t variant, AirExpr *data);

static void check_fields(Check *check, const AirVariant *variant, AirExpr *fields) {
    AirBuilder *builder = check->builder;
    for (size_t i = 0; i < variant->arity; i++) {
        fields = air_name(builder, "fields", fields);
        require(check, AIR_SHAPE_LIST, fields, AIR_CONS);
        AirExpr *field = air_part(builder, AIR_SHAPE_LIST, fields, AIR_HEAD);
        check_value(check, variant->fields[i], ANY_VARIANT, field);
        fields = air_part(builder, AIR_SHAPE_LIST, fields, AIR_TAIL);
    }
    require(check, AIR_SHAPE_LIST, fields, AIR_NIL);
}

// An instance's `detail` holds the variant and the softness.
static Instance *checker(const Check *check, InstanceBody *body, const AirType *type,
                         ptrdiff_t variant) {
    InstanceKey key = {body, type, (variant - ANY_VARIANT) * 2 + check->is_soft};
    return air_lower_instance(check->lowering, key, check->is_soft ? "is_valid" : "validate");
}

static AirExpr *as_function(const Check *check, AirVariable *parameter, AirExpr *body) {
    AirExpr *lambda = air_lambda(check->builder, &parameter, 1, NULL, body);
    lambda->is_check = !check->is_soft;
    return lambda;
}

static AirExpr *items_body(AikenLowering *lowering, Instance *instance) {
    AirBuilder *builder = &lowering->builder;
    const AirType *type = instance->key.subject;
    const AirType *item = type->arguments[0];
    AirVariable *list = air_variable(builder, "items");
    Check check = begin(lowering, instance->key.detail % 2);
    AirExpr *head = air_part(builder, AIR_SHAPE_LIST, list->use, AIR_HEAD);
    if (air_type_is_map(type)) {
        head = air_name(builder, "entry", head);
        for (size_t i = 0; i < 2; i++) {
            AirExpr *side = air_part(builder, AIR_SHAPE_PAIR, head, i);
            check_value(&check, item->arguments[i], ANY_VARIANT, side);
        }
    } else {
        check_value(&check, item, ANY_VARIANT, head);
    }
    AirExpr *tail = air_part(builder, AIR_SHAPE_LIST, list->use, AIR_TAIL);
    AirExpr *step = finish(&check, air_lower_call_instance(lowering, instance, tail));
    AirExpr *done = verdict(&check, true);
    AirExpr *body = air_test(builder, AIR_SHAPE_LIST, NULL, list->use, AIR_CONS, step, done);
    return as_function(&check, list, body);
}

static AirExpr *check_variants(Check *check, const AirType *type, ptrdiff_t only, AirExpr *data) {
    AirBuilder *builder = check->builder;
    AirExpr *pair = air_name(builder, "pair", unwrap(check, data, UPLC_DATA_CONSTR));
    AirExpr *tag = air_part(builder, AIR_SHAPE_PAIR, pair, 0);
    AirExpr *fields = air_name(builder, "fields", air_part(builder, AIR_SHAPE_PAIR, pair, 1));
    size_t count = only == ANY_VARIANT ? type->variant_count : 1;
    const AirVariant *variants = only == ANY_VARIANT ? type->variants : &type->variants[only];
    AirExpr *choice = air_switch(builder, AIR_SHAPE_INTEGER, NULL, tag, count + 1);
    for (size_t i = 0; i < count; i++) {
        Check arm = begin(check->lowering, check->is_soft);
        check_fields(&arm, &variants[i], fields);
        choice->keys[i] = variants[i].tag;
        choice->operands[i + 1] = finish(&arm, verdict(&arm, true));
    }
    choice->keys[count] = AIR_OTHERWISE;
    choice->operands[count + 1] = verdict(check, false);
    return choice;
}

// Whether the variants differ only in their tags, which run from 0.
static bool is_uniform(const AirType *type) {
    const AirVariant *first = &type->variants[0];
    for (size_t i = 0; i < type->variant_count; i++) {
        const AirVariant *each = &type->variants[i];
        if (each->tag != (int64_t)i || each->arity != first->arity ||
            (each->arity > 0 &&
             memcmp(each->fields, first->fields, each->arity * sizeof(AirType *)) != 0)) {
            return false;
        }
    }
    return type->variant_count > 1;
}

// No tag is negative, so one comparison covers them all.
static void check_uniform(Check *check, const AirType *type, AirExpr *data) {
    AirBuilder *builder = check->builder;
    AirExpr *pair = air_name(builder, "pair", unwrap(check, data, UPLC_DATA_CONSTR));
    AirExpr *tag = air_part(builder, AIR_SHAPE_PAIR, pair, 0);
    if (check->is_soft) {
        AirExpr *last = air_integer(builder, (int64_t)type->variant_count - 1);
        require(check, AIR_SHAPE_BOOL, air_builtin(builder, UPLC_LESS_THAN_INTEGER, last, tag),
                false);
    } else {
        air_bind(builder, NULL, air_check_below(builder, tag, type->variant_count));
    }
    check_fields(check, &type->variants[0], air_part(builder, AIR_SHAPE_PAIR, pair, 1));
}

static AirExpr *compound_body(AikenLowering *lowering, Instance *instance) {
    const AirType *type = instance->key.subject;
    ptrdiff_t variant = instance->key.detail / 2 + ANY_VARIANT;
    AirVariable *data = air_variable(&lowering->builder, "data");
    Check check = begin(lowering, instance->key.detail % 2);
    AirExpr *result = verdict(&check, true);
    if (type->is_row || type->kind == AIR_TYPE_PAIR) {
        check_fields(&check, &type->variants[0], unwrap(&check, data->use, UPLC_DATA_LIST));
    } else if (variant == ANY_VARIANT && is_uniform(type)) {
        check_uniform(&check, type, data->use);
    } else {
        result = check_variants(&check, type, variant, data->use);
    }
    return as_function(&check, data, finish(&check, result));
}

static bool holds_any_data(const AirType *list) {
    const AirType *item = list->arguments[0];
    if (item->kind == AIR_TYPE_PAIR) {
        return item->arguments[0]->kind == AIR_TYPE_DATA &&
               item->arguments[1]->kind == AIR_TYPE_DATA;
    }
    return item->kind == AIR_TYPE_DATA;
}

static void check_value(Check *check, const AirType *type, ptrdiff_t variant, AirExpr *data) {
    AirBuilder *builder = check->builder;
    AirExpr *content = NULL;
    switch (type->kind) {
    case AIR_TYPE_DATA:
        return;
    case AIR_TYPE_INTEGER:
        content = unwrap(check, data, UPLC_DATA_INTEGER);
        break;
    case AIR_TYPE_BYTES:
        content = unwrap(check, data, UPLC_DATA_BYTES);
        break;
    case AIR_TYPE_STRING:
    case AIR_TYPE_G1:
    case AIR_TYPE_G2:
        // Nothing tests these but the builtin itself, so even a soft check fails on them.
        content = unwrap(check, data, UPLC_DATA_BYTES);
        content = air_builtin(builder, air_type_reader(type), content, NULL);
        break;
    case AIR_TYPE_LIST:
        content = unwrap(check, data, air_type_is_map(type) ? UPLC_DATA_MAP : UPLC_DATA_LIST);
        if (!holds_any_data(type)) {
            require_call(check, checker(check, items_body, type, ANY_VARIANT), content);
            return;
        }
        break;
    case AIR_TYPE_FUNCTION:
    case AIR_TYPE_MILLER_RESULT:
        diagnostic_error(builder->context, builder->span, "`Data` cannot hold a `%s`", type->name);
        context_stop(builder->context);
    default:
        variant = type->variant_count == 1 ? ANY_VARIANT : variant;
        require_call(check, checker(check, compound_body, type, variant), data);
        return;
    }
    air_bind(builder, NULL, content);
}

AirExpr *air_lower_is_valid(AikenLowering *lowering, const AirType *type, ptrdiff_t variant,
                            AirExpr *data) {
    Check check = begin(lowering, true);
    check_value(&check, type, variant, data);
    return finish(&check, verdict(&check, true));
}

// Whether Aiken hands the code after this check to a function, as a callback.
static bool takes_callback(const AirType *type) {
    return type->kind == AIR_TYPE_CUSTOM || (type->kind == AIR_TYPE_LIST && !holds_any_data(type));
}

static bool has_callback_among(const AirVariant *variant) {
    for (size_t i = 0; i < variant->arity; i++) {
        const AirType *field = variant->fields[i];
        bool is_opened = field->kind == AIR_TYPE_TUPLE || field->kind == AIR_TYPE_PAIR;
        if (is_opened ? has_callback_among(&field->variants[0]) : takes_callback(field)) {
            return true;
        }
    }
    return false;
}

// Aiken defers no binding into a callback, unless it inlines the function that takes it. For a
// constructor pattern or a tuple, it checks the fields in place.
static void limit_deferral(AikenLowering *lowering, const AirType *type, ptrdiff_t variant) {
    if (variant == ANY_VARIANT && takes_callback(type)) {
        AirExpr *call = VEC_LAST(lowering->builder.statements).value;
        call->is_barrier = true;
        // A binding from further out arrives only after the inlining, and meets the inner
        // callbacks.
        call->is_outer_barrier = type->variant_count > 1 || has_callback_among(&type->variants[0]);
    } else if (type->variant_count > 0 && has_callback_among(&type->variants[MAX(variant, 0)])) {
        air_lower_barrier(lowering);
    }
}

void air_lower_validate(AikenLowering *lowering, const AirType *type, ptrdiff_t variant,
                        AirExpr *data, AirExpr *failure) {
    AirBuilder *builder = &lowering->builder;
    if (failure->kind == AIR_FAIL) {
        Check check = begin(lowering, false);
        check_value(&check, type, variant, data);
        limit_deferral(lowering, type, variant);
        return;
    }
    AirExpr *is_valid = air_lower_is_valid(lowering, type, variant, data);
    AirExpr *guard = air_guard(builder, AIR_SHAPE_BOOL, NULL, is_valid, true, failure);
    guard->is_barrier = type->kind != AIR_TYPE_DATA;
    air_bind(builder, NULL, guard);
}
