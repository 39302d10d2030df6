// The entries of programs: validators, tests and fuzzers.
#include "cardano/aiken/lower/lowering.h"

// Validators

// The fields of the ledger's ScriptContext.
enum {
    CONTEXT_TRANSACTION,
    CONTEXT_REDEEMER,
    CONTEXT_PURPOSE
};

typedef struct {
    const char *name;
    size_t target; // the field of its ScriptInfo that the handler receives
} Purpose;

// In the order of ScriptInfo's tags.
static const Purpose purposes[AIKEN_PURPOSE_COUNT] = {
    {"mint", 0}, {"spend", 0}, {"withdraw", 0}, {"publish", 1}, {"vote", 0}, {"propose", 1},
};

enum {
    SPEND_DATUM = 1
};

static AirExpr *ledger_field(AirBuilder *builder, AirExpr *record, size_t field) {
    return air_part(builder, AIR_SHAPE_DATA, record, field);
}

static const AirType *parameter_type(AikenLowering *lowering, const AikenValue *handler,
                                     size_t index) {
    return air_lower_type(lowering, handler->parameters.items[index].local->type);
}

// `data` has the handler's own arguments.
static AirExpr *call_handler(AikenLowering *lowering, const AikenValue *handler,
                             AirVariable *const *parameters, AirExpr *const *data) {
    AirBuilder *builder = &lowering->builder;
    size_t fixed = handler->validator->parameter_count;
    size_t count = handler->parameters.count;
    AirExpr **arguments = ARENA_ARRAY(builder->arena, AirExpr *, count);
    for (size_t i = 0; i < count; i++) {
        AirExpr *source = i < fixed ? parameters[i]->use : data[i - fixed];
        arguments[i] = air_lower_decode(lowering, parameter_type(lowering, handler, i), source);
    }
    const AikenType **free_types =
        ARENA_ARRAY(builder->arena, const AikenType *, handler->type_parameters.count);
    for (size_t i = 0; i < handler->type_parameters.count; i++) {
        free_types[i] = aiken_type_simple(AIKEN_TYPE_DATA);
    }
    return air_call(builder, air_lower_global(lowering, handler, free_types), arguments, count);
}

// The Option around a datum is the ledger's. It is suspect only if opening it decodes the datum.
static const AirType *unchecked_part(const AirType *option) {
    const AirType *datum = option->argument_count == 1 ? option->arguments[0] : option;
    bool stays_data =
        datum->kind == AIR_TYPE_DATA || (datum->kind == AIR_TYPE_CUSTOM && !datum->is_row);
    return stays_data ? datum : option;
}

// Aiken validates the redeemer. It does not validate the datum, but only decodes what is read of
// it.
static AirExpr *handle(AikenLowering *lowering, const AikenValue *handler, const Purpose *purpose,
                       AirVariable *const *parameters, AirExpr *info) {
    AirBuilder *builder = &lowering->builder;
    size_t fixed = handler->validator->parameter_count;
    AirExpr *context = parameters[fixed]->use;
    size_t opened = air_open(builder);
    AirExpr *data[4];
    size_t count = 0;
    builder->span = handler->span;
    if (name_is(handler->syntax->name.name, "spend")) {
        const AirType *unchecked = unchecked_part(parameter_type(lowering, handler, fixed));
        VEC_PUSH(builder->arena, &lowering->current->function.datums, unchecked);
        data[count++] = ledger_field(builder, info, SPEND_DATUM);
    }
    AirExpr *redeemer = ledger_field(builder, context, CONTEXT_REDEEMER);
    redeemer = air_name(builder, "redeemer", redeemer);
    builder->span = handler->parameters.items[fixed + count].span;
    AirExpr *failure = air_lower_failure(lowering, builder->span, NULL);
    air_lower_validate(lowering, parameter_type(lowering, handler, fixed + count), ANY_VARIANT,
                       redeemer, failure);
    builder->span = handler->span;
    data[count++] = redeemer;
    data[count++] = ledger_field(builder, info, purpose->target);
    data[count++] = ledger_field(builder, context, CONTEXT_TRANSACTION);
    CONTEXT_ASSERT(builder->context, fixed + count == handler->parameters.count);
    return air_close(builder, opened, call_handler(lowering, handler, parameters, data));
}

static AirExpr *dispatch(AikenLowering *lowering, const AikenValidator *validator,
                         AirVariable *const *parameters) {
    AirBuilder *builder = &lowering->builder;
    AirExpr *context = parameters[validator->parameter_count]->use;
    AirExpr *fallback = call_handler(lowering, validator->fallback, parameters, &context);
    size_t count = validator->handlers.count;
    if (count == 0) {
        return fallback;
    }
    size_t opened = air_open(builder);
    AirExpr *info = air_name(builder, "purpose", ledger_field(builder, context, CONTEXT_PURPOSE));
    AirExpr *choice = air_switch(builder, AIR_SHAPE_DATA, NULL, info, count + 1);
    for (size_t i = 0; i < count; i++) {
        const AikenValue *handler = validator->handlers.items[i];
        int64_t tag = 0;
        while (!name_is(handler->syntax->name.name, purposes[tag].name)) {
            tag++;
            CONTEXT_ASSERT(builder->context, tag < AIKEN_PURPOSE_COUNT);
        }
        choice->keys[i] = tag;
        choice->operands[i + 1] = handle(lowering, handler, &purposes[tag], parameters, info);
    }
    choice->keys[count] = AIR_OTHERWISE;
    choice->operands[count + 1] = fallback;
    return air_close(builder, opened, choice);
}

static AirExpr *validator_body(AikenLowering *lowering, Instance *instance) {
    AirBuilder *builder = &lowering->builder;
    const AikenValidator *validator = instance->key.subject;
    size_t count = validator->parameter_count + 1;
    AirVariable **parameters = ARENA_ARRAY(builder->arena, AirVariable *, count);
    for (size_t i = 0; i + 1 < count; i++) {
        parameters[i] = air_variable(builder, "parameter");
    }
    parameters[count - 1] = air_variable(builder, "context");

    size_t opened = air_open(builder);
    AirExpr *verdict = dispatch(lowering, validator, parameters);
    builder->span = validator->span;
    AirExpr *refusal = lowering->options.compiler_traces == AIKEN_TRACE_VERBOSE
                           ? air_lower_traced_failure(lowering, STR("Validator returned false"))
                           : air_fail(builder);
    air_bind(builder, NULL, air_guard(builder, AIR_SHAPE_BOOL, NULL, verdict, true, refusal));
    AirExpr *body = air_close(builder, opened, air_unit(builder));
    return air_lambda(builder, parameters, count, NULL, body);
}

AirFunction *aiken_lower_validator(AikenLowering *lowering, const AikenValidator *validator) {
    lowering->builder.span = validator->span;
    InstanceKey key = {validator_body, validator, 0};
    return air_lower_entry(lowering, air_lower_instance(lowering, key, validator->name->text));
}

// Tests

typedef struct {
    const AikenValue *test;
    const AikenExpr *assertion;
} TestSubject;

static AirExpr *test_body(AikenLowering *lowering, Instance *instance) {
    AirBuilder *builder = &lowering->builder;
    const TestSubject *subject = instance->key.subject;
    const AikenValue *test = subject->test;
    air_lower_enter(lowering, test);
    instance->is_test = true;
    instance->assertion = subject->assertion;
    size_t opened = air_open(builder);
    AirVariable *input = NULL;
    if (test->via) {
        const AikenLocal *local = test->parameters.items[0].local;
        input = air_variable(builder, "input");
        AirExpr *value =
            air_lower_decode(lowering, air_lower_type(lowering, local->type), input->use);
        air_bind(builder, air_lower_declare(lowering, local), value);
    }
    AirExpr *body = air_close(builder, opened, air_lower_expr(lowering, test->body));
    return air_lambda(builder, &input, input ? 1 : 0, NULL, body);
}

AirFunction *aiken_lower_test(AikenLowering *lowering, const AikenValue *test,
                              const AikenExpr *assertion) {
    InstanceKey key = {test_body, ARENA_MAKE(lowering->builder.arena, TestSubject, test, assertion),
                       0};
    return air_lower_entry(lowering, air_lower_instance(lowering, key, test->name->text));
}

// A fuzzer gives Option<(PRNG, a)>. Taking that apart here spares it the layout of Data.
static AirExpr *fuzzer_body(AikenLowering *lowering, Instance *instance) {
    AirBuilder *builder = &lowering->builder;
    const AikenValue *test = instance->key.subject;
    air_lower_enter(lowering, test);
    const AirType *fuzzer = air_lower_type(lowering, test->via->type);
    const AirType *option = fuzzer->arguments[1];
    const AirType *tuple = option->arguments[0];

    size_t opened = air_open(builder);
    AirVariable *prng = air_variable(builder, "prng");
    AirExpr *state = air_lower_decode(lowering, fuzzer->arguments[0], prng->use);
    AirExpr *drawn = air_call(builder, air_lower_expr(lowering, test->via), &state, 1);
    drawn = air_name(builder, "drawn", drawn);
    AirExpr *nothing = air_nil(builder, &uplc_data_list_type);
    AirExpr *both = nothing;
    for (size_t i = 2; i-- > 0;) {
        AirExpr *part = air_field(builder, tuple, air_field(builder, option, drawn, 0, 0), 0, i);
        both = air_cons(builder, air_lower_encode(lowering, tuple->arguments[i], part), both);
    }
    AirExpr *result = air_test(builder, AIR_UNDECIDED, option, drawn, 0, both, nothing);
    return air_lambda(builder, &prng, 1, NULL, air_close(builder, opened, result));
}

AirFunction *aiken_lower_fuzzer(AikenLowering *lowering, const AikenValue *test) {
    InstanceKey key = {fuzzer_body, test, 0};
    return air_lower_entry(lowering, air_lower_instance(lowering, key, test->name->text));
}
