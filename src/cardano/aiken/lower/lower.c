// Types, instances and constants: what is lowered once and then shared.
#include "cardano/aiken/codegen/compile.h"
#include "cardano/aiken/lower/lowering.h"
#include "cardano/uplc/data.h"

AikenLowering *aiken_lowering_create(Context *context, const AikenWorld *world,
                                     AikenLowerOptions options) {
    AikenLowering *lowering = ARENA_NEW(context->arena, AikenLowering);
    lowering->builder = (AirBuilder){.context = context, .arena = context->arena};
    lowering->library.types.arena = context->arena;
    lowering->world = world;
    lowering->options = options;
    return lowering;
}

const AirLibrary *aiken_lowering_library(const AikenLowering *lowering) {
    return &lowering->library;
}

// Types

typedef struct {
    AikenTypeList parameters;
    const AirType *const *arguments;
} Generics;

static const AirType *convert(AikenLowering *lowering, const AikenType *type, Generics generics);

static _Noreturn void refuse_endless_type(AikenLowering *lowering) {
    Context *context = lowering->builder.context;
    Diagnostic *error = diagnostic_error(context, lowering->builder.span,
                                         "a type here nests more than %d deep", LIMIT_NESTING);
    diagnostic_hint(error, "a type or a function that uses itself at an ever larger type has no "
                           "finite translation");
    context_stop(context);
}

static void add_variant(AikenLowering *lowering, AirVariant *variant,
                        const AikenConstructor *constructor, Generics generics) {
    Context *context = lowering->builder.context;
    if (constructor->tag > INT64_MAX) {
        diagnostic_error(context, constructor->span, "a `@tag` must be less than 2^63");
        context_stop(context);
    }
    variant->tag = (int64_t)constructor->tag;
    variant->arity = constructor->fields.count;
    variant->fields = ARENA_ARRAY(context->arena, const AirType *, variant->arity);
    for (size_t i = 0; i < variant->arity; i++) {
        variant->fields[i] = convert(lowering, constructor->fields.items[i].type, generics);
    }
}

static const AirType *convert_custom(AikenLowering *lowering, const AikenTypeDefinition *definition,
                                     const AirType *const *arguments) {
    Generics generics = {definition->parameters, arguments};
    if (definition->is_transparent) {
        return convert(lowering, definition->constructors.items[0].fields.items[0].type, generics);
    }
    AirType *type = air_type_custom(&lowering->library.types, definition, arguments,
                                    definition->parameters.count);
    if (type->depth > LIMIT_NESTING) {
        refuse_endless_type(lowering);
    }
    if (!type->name) {
        type->name = definition->name->text;
        type->is_row = definition->is_list;
        type->variant_count = definition->constructors.count;
        type->variants = ARENA_ARRAY(lowering->builder.arena, AirVariant, type->variant_count);
        for (size_t i = 0; i < type->variant_count; i++) {
            add_variant(lowering, &type->variants[i], &definition->constructors.items[i], generics);
        }
    }
    return type;
}

static const AirType *convert_anew(AikenLowering *lowering, const AikenType *type,
                                   Generics generics) {
    static const AirTypeKind kinds[] = {
        [AIKEN_TYPE_INT] = AIR_TYPE_INTEGER,
        [AIKEN_TYPE_BYTES] = AIR_TYPE_BYTES,
        [AIKEN_TYPE_STRING] = AIR_TYPE_STRING,
        [AIKEN_TYPE_BOOL] = AIR_TYPE_BOOL,
        [AIKEN_TYPE_VOID] = AIR_TYPE_UNIT,
        [AIKEN_TYPE_DATA] = AIR_TYPE_DATA,
        [AIKEN_TYPE_G1] = AIR_TYPE_G1,
        [AIKEN_TYPE_G2] = AIR_TYPE_G2,
        [AIKEN_TYPE_MILLER_RESULT] = AIR_TYPE_MILLER_RESULT,
        [AIKEN_TYPE_LIST] = AIR_TYPE_LIST,
        [AIKEN_TYPE_PAIR] = AIR_TYPE_PAIR,
        [AIKEN_TYPE_TUPLE] = AIR_TYPE_TUPLE,
        [AIKEN_TYPE_FUNCTION] = AIR_TYPE_FUNCTION,
    };
    const AirType **arguments = ARENA_ARRAY(lowering->builder.arena, const AirType *, type->count);
    for (size_t i = 0; i < type->count; i++) {
        arguments[i] = convert(lowering, type->arguments[i], generics);
    }
    if (type->kind == AIKEN_TYPE_CUSTOM) {
        return convert_custom(lowering, type->definition, arguments);
    }
    CONTEXT_ASSERT(lowering->builder.context, type->kind < COUNT_OF(kinds));
    const AirType *converted =
        air_type(&lowering->library.types, kinds[type->kind], arguments, type->count);
    if (converted->depth > LIMIT_NESTING) {
        refuse_endless_type(lowering);
    }
    return converted;
}

static const AirType *convert(AikenLowering *lowering, const AikenType *type, Generics generics) {
    context_check_stack(lowering->builder.context, lowering->builder.span);
    type = type->canonical;
    if (type->kind == AIKEN_TYPE_GENERIC) {
        for (size_t i = 0; i < generics.parameters.count; i++) {
            if (generics.parameters.items[i]->canonical == type) {
                return generics.arguments[i];
            }
        }
        return air_lower_simple_type(lowering, AIR_TYPE_DATA);
    }
    if (type->flags & AIKEN_HAS_GENERIC) {
        return convert_anew(lowering, type, generics);
    }
    const AirType *converted = map_get(&lowering->plain_types, type);
    if (!converted) {
        converted = convert_anew(lowering, type, generics);
        map_put(lowering->builder.arena, &lowering->plain_types, type, converted);
    }
    return converted;
}

const AirType *air_lower_type(AikenLowering *lowering, const AikenType *type) {
    const Instance *instance = lowering->current;
    Generics generics = {0};
    if (instance->type_arguments) {
        generics = (Generics){instance->value->type_parameters, instance->type_arguments};
    }
    return convert(lowering, type, generics);
}

const AirType *air_lower_simple_type(AikenLowering *lowering, AirTypeKind kind) {
    return air_type(&lowering->library.types, kind, NULL, 0);
}

// Instances

// Aiken tells type arguments apart only by their form at run time.
static char form_of(const AirType *type) {
    if (air_type_is_map(type)) {
        return 'm';
    }
    if (type->kind == AIR_TYPE_CUSTOM || type->kind == AIR_TYPE_FUNCTION) {
        return AIR_TYPE_DATA;
    }
    return (char)(type->kind == AIR_TYPE_TUPLE ? AIR_TYPE_LIST : type->kind);
}

static Instance *find_instance(AikenLowering *lowering, InstanceKey key, const char *name,
                               const AirType **type_arguments, size_t count) {
    Arena *arena = lowering->builder.arena;
    Str head = {(const char *)&key, sizeof(key)};
    Str tail = {(const char *)type_arguments, count * sizeof(AirType *)};
    Str identity = count ? str_concat(arena, head, tail) : head;
    Instance *instance = map_get_str(&lowering->instances, identity);
    if (instance) {
        return instance;
    }
    instance = ARENA_MAKE(arena, Instance, .key = key, .span = lowering->builder.span);
    instance->type_arguments = count ? type_arguments : NULL;
    instance->function.name = name;
    instance->function.index = lowering->library.function_count++;
    map_put_str(arena, &lowering->instances, str_copy(arena, identity), instance);

    Buffer family = {.arena = arena};
    buffer_add(&family, head);
    for (size_t i = 0; i < count; i++) {
        buffer_add_byte(&family, form_of(type_arguments[i]));
    }
    void **first = map_slot_str(arena, &lowering->families, buffer_str(&family));
    const AirFunction *relative = *first;
    instance->function.family = relative ? relative->family : lowering->library.family_count++;
    *first = &instance->function;
    return instance;
}

Instance *air_lower_instance(AikenLowering *lowering, InstanceKey key, const char *name) {
    return find_instance(lowering, key, name, NULL, 0);
}

static AirExpr *mention(AikenLowering *lowering, Instance *instance) {
    AirExpr *global = air_new(&lowering->builder, AIR_GLOBAL, 0);
    global->function = &instance->function;
    return global;
}

AirExpr *air_lower_call_instance(AikenLowering *lowering, Instance *instance, AirExpr *argument) {
    return air_call(&lowering->builder, mention(lowering, instance), &argument, argument ? 1 : 0);
}

// Numbers the function's variables, counts their uses, and lists what it mentions.
static void take_stock(AikenLowering *lowering, AirFunction *function, const AirExpr *expr) {
    context_check_stack(lowering->builder.context, expr->span);
    size_t binders = expr->kind == AIR_BLOCK    ? expr->count - 1
                     : expr->kind == AIR_LAMBDA ? expr->parameter_count
                                                : 0;
    for (size_t i = 0; i < binders; i++) {
        if (expr->variables[i]) {
            expr->variables[i]->index = function->variable_count++;
        }
    }
    if (expr->kind == AIR_VARIABLE) {
        expr->variable->uses++;
    } else if (expr->kind == AIR_GLOBAL) {
        VEC_PUSH(lowering->builder.arena, &function->references, expr->function);
    }
    function->traces |= air_is_builtin(expr, UPLC_TRACE);
    for (size_t i = 0; i < expr->count; i++) {
        take_stock(lowering, function, expr->operands[i]);
    }
}

static void lower_one(AikenLowering *lowering, Instance *instance) {
    Instance *outer = lowering->current;
    Span span = lowering->builder.span;
    instance->is_started = true;
    lowering->current = instance;
    lowering->builder.span = instance->span;
    AirExpr *lambda = instance->key.body(lowering, instance);
    take_stock(lowering, &instance->function, lambda);
    instance->function.lambda = lambda;
    lowering->current = outer;
    lowering->builder.span = span;
}

AirFunction *air_lower_entry(AikenLowering *lowering, Instance *entry) {
    Context *context = lowering->builder.context;
    context_check_stack(context, entry->span);
    Arena *scratch = arena_create_child(context->arena);
    Map reached = {0};
    map_put(scratch, &reached, entry, entry);
    for (size_t i = 0; i < reached.entries.count; i++) {
        Instance *instance = reached.entries.items[i].value;
        if (!instance->is_started) {
            lower_one(lowering, instance);
        } else if (!instance->function.lambda) {
            // It is waiting for the value of the very constant that now needs it.
            diagnostic_error(context, lowering->builder.span,
                             "the constant `%s` depends on its own value", entry->function.name);
            context_stop(context);
        }
        VEC_EACH (callee, instance->function.references) {
            if (!((Instance *)*callee)->is_complete) {
                map_put(scratch, &reached, *callee, *callee);
            }
        }
    }
    MAP_EACH (each, reached) {
        ((Instance *)each->value)->is_complete = true;
    }
    arena_destroy(scratch);
    return &entry->function;
}

void air_lower_enter(AikenLowering *lowering, const AikenValue *value) {
    lowering->current->value = value;
    lowering->current->locals = ARENA_ARRAY(lowering->builder.arena, AirExpr *, value->local_count);
    lowering->builder.span = value->span;
}

AirVariable *air_lower_declare(AikenLowering *lowering, const AikenLocal *local) {
    AirVariable *variable = air_variable(&lowering->builder, local->name ? local->name->text : "x");
    lowering->current->locals[local->index] = variable->use;
    return variable;
}

// Functions

static AirExpr *data_list(AikenLowering *lowering, AirExpr *const *items, size_t count) {
    AirBuilder *builder = &lowering->builder;
    AirExpr *list = air_nil(builder, &uplc_data_list_type);
    for (size_t i = count; i-- > 0;) {
        list = air_cons(builder, items[i], list);
    }
    return air_builtin(builder, UPLC_LIST_DATA, list, NULL);
}

static void record_handler(AikenLowering *lowering, const AikenValue *handler) {
    AirBuilder *builder = &lowering->builder;
    AirExprList encoded = {0};
    VEC_EACH (parameter, handler->parameters) {
        const AirType *type = air_lower_type(lowering, parameter->local->type);
        AirExpr *value = lowering->current->locals[parameter->local->index];
        VEC_PUSH(builder->arena, &encoded, air_lower_encode(lowering, type, value));
    }
    Str title =
        str_format(builder->arena, "%s.%s", handler->module->name->text, handler->name->text);
    size_t fixed = handler->validator->parameter_count;
    AirExpr *parts[3];
    parts[0] = air_lower_encode(lowering, air_lower_simple_type(lowering, AIR_TYPE_STRING),
                                air_string(builder, title));
    parts[1] = data_list(lowering, encoded.items, fixed);
    parts[2] = data_list(lowering, encoded.items + fixed, encoded.count - fixed);
    air_lower_send(lowering, AIKEN_HANDLER_MARK, data_list(lowering, parts, COUNT_OF(parts)));
}

static AirExpr *function_body(AikenLowering *lowering, Instance *instance) {
    AirBuilder *builder = &lowering->builder;
    const AikenValue *value = instance->key.subject;
    air_lower_enter(lowering, value);
    size_t count = value->parameters.count;
    AirVariable **parameters = ARENA_ARRAY(builder->arena, AirVariable *, count);
    for (size_t i = 0; i < count; i++) {
        parameters[i] = air_lower_declare(lowering, value->parameters.items[i].local);
    }
    size_t opened = air_open(builder);
    if (value->validator && lowering->options.records_handlers) {
        record_handler(lowering, value);
    }
    AirExpr *body = air_close(builder, opened, air_lower_expr(lowering, value->body));
    return air_lambda(builder, parameters, count, NULL, body);
}

// Constants

static AirExpr *constant_body(AikenLowering *lowering, Instance *instance) {
    const AikenValue *value = instance->key.subject;
    air_lower_enter(lowering, value);
    const AirType *type = air_lower_type(lowering, value->type);
    AirExpr *data = air_lower_encode(lowering, type, air_lower_expr(lowering, value->body));
    return air_lambda(&lowering->builder, NULL, 0, NULL, data);
}

static _Noreturn void refuse_constant(Context *context, const AikenValue *value,
                                      const UplcOutcome *outcome) {
    Diagnostic *error = diagnostic_error(
        context, value->span, "the constant `%s` %s", value->name->text,
        outcome->status == UPLC_OVER_BUDGET ? "takes too long to compute" : "cannot be computed");
    if (outcome->status != UPLC_OVER_BUDGET && outcome->error_span.source) {
        diagnostic_label(error, outcome->error_span, "this fails");
    }
    if (outcome->status != UPLC_OVER_BUDGET && outcome->error) {
        diagnostic_note(error, "%s", outcome->error);
    }
    VEC_EACH (trace, outcome->traces) {
        diagnostic_note(error, "trace: %.*s", STR_ARG(*trace));
    }
    context_stop(context);
}

static const UplcConstant *run_constant(AikenLowering *lowering, Instance *instance) {
    Context *context = lowering->builder.context;
    AirFunction *entry = air_lower_entry(lowering, instance);
    if (!lowering->machine) {
        UplcTarget target = {PLUTUS_V3, UPLC_NEWEST_PROTOCOL};
        lowering->machine = uplc_machine_create(context->arena, target);
    }
    Arena *scratch = arena_create_child(context->arena);
    AirOptions plain = {AIR_OPTIMIZE_NONE, UPLC_NEWEST_PROTOCOL};
    UplcRun run = {.budget = {LIMIT_AIKEN_CONSTANT_CPU, INT64_MAX}};
    run.code = aiken_compile(context, scratch, &lowering->library, entry, plain);
    UplcOutcome outcome = uplc_evaluate(lowering->machine, scratch, &run);
    if (outcome.status != UPLC_SUCCEEDED) {
        refuse_constant(context, instance->value, &outcome);
    }
    // The result borrows from the scratch arena, so it moves out by way of CBOR.
    Buffer cbor = {.arena = context->arena};
    uplc_data_encode(scratch, outcome.constant, &cbor);
    arena_destroy(scratch);
    const char *problem = NULL;
    const UplcConstant *data = uplc_data_decode(context->arena, buffer_str(&cbor), &problem);
    CONTEXT_ASSERT(context, data != NULL);
    return data;
}

static AirExpr *constant_value(AikenLowering *lowering, Instance *instance) {
    if (!instance->constant) {
        const UplcConstant *data = run_constant(lowering, instance);
        Instance *user = lowering->current;
        lowering->current = instance;
        const AirType *type = air_lower_type(lowering, instance->value->type);
        lowering->current = user;
        bool is_plain = type->kind == AIR_TYPE_INTEGER || type->kind == AIR_TYPE_BYTES;
        instance->constant =
            air_constant(&lowering->builder, is_plain ? uplc_data_content(data) : data);
        instance->constant->type = is_plain ? NULL : type;
    }
    return instance->constant;
}

AirExpr *air_lower_global(AikenLowering *lowering, const AikenValue *value,
                          const AikenType *const *type_arguments) {
    size_t count = value->type_parameters.count;
    const AirType **arguments = ARENA_ARRAY(lowering->builder.arena, const AirType *, count);
    for (size_t i = 0; i < count; i++) {
        arguments[i] = air_lower_type(lowering, type_arguments[i]);
    }
    bool is_constant = value->kind == AIKEN_DECLARE_CONSTANT;
    if (is_constant &&
        (value->body->kind == AIKEN_EXPR_INTEGER || value->body->kind == AIKEN_EXPR_BYTES)) {
        return air_lower_expr(lowering, value->body);
    }
    // A constant that is a function has no value to keep, so each use computes it.
    bool is_kept = is_constant && !(value->type->flags & AIKEN_HAS_NON_DATA);
    InstanceKey key = {is_kept ? constant_body : function_body, value, 0};
    Instance *instance = find_instance(lowering, key, value->name->text, arguments, count);
    if (is_kept) {
        return constant_value(lowering, instance);
    }
    return is_constant ? air_lower_call_instance(lowering, instance, NULL)
                       : mention(lowering, instance);
}
