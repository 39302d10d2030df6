// Shows Data as the Aiken expression that would build it.
#include "cardano/aiken/format/format.h"
#include "cardano/aiken/testing/testing.h"

enum {
    VALUE_WIDTH = 60
};

typedef struct {
    Context *context;
    const AikenWorld *world;
} Shower;

static AikenSyntax *node(const Shower *shower, AikenSyntaxKind kind) {
    return ARENA_MAKE(shower->context->arena, AikenSyntax, .kind = kind);
}

static AikenSyntax *named(const Shower *shower, const char *name) {
    AikenSyntax *syntax = node(shower, AIKEN_SYNTAX_NAME);
    syntax->name = name_from(shower->context, name);
    return syntax;
}

static AikenSyntax *integer(const Shower *shower, const UplcConstant *value) {
    AikenSyntax *syntax = node(shower, AIKEN_SYNTAX_INTEGER);
    syntax->integer.value = uplc_integer_value(value);
    return syntax;
}

static void add_argument(const Shower *shower, AikenSyntax *call, const Name *label,
                         const AikenSyntax *value) {
    VEC_PUSH(shower->context->arena, &call->call.arguments,
             (AikenArgument){.label = {.name = label}, .value = value});
}

static AikenSyntax *call_of(const Shower *shower, const char *name) {
    AikenSyntax *call = node(shower, AIKEN_SYNTAX_CALL);
    call->call.callee = named(shower, name);
    return call;
}

// The type of a part, where the whole is of the expected kind; else Data.
static const AikenType *part_type(const AikenType *type, size_t index) {
    bool has_part = type->kind != AIKEN_TYPE_CUSTOM && index < type->count;
    return has_part ? type->arguments[index] : aiken_type_simple(AIKEN_TYPE_DATA);
}

static AikenSyntax *show(const Shower *shower, const AikenType *type, const UplcConstant *data);

static AikenSyntax *show_bytes(const Shower *shower, const AikenType *type, Str bytes) {
    if (type->kind == AIKEN_TYPE_STRING) {
        AikenSyntax *text = node(shower, AIKEN_SYNTAX_STRING);
        text->string = bytes;
        return text;
    }
    AikenCurve curve = type->kind == AIKEN_TYPE_G1   ? AIKEN_CURVE_G1
                       : type->kind == AIKEN_TYPE_G2 ? AIKEN_CURVE_G2
                                                     : AIKEN_NO_CURVE;
    AikenSyntax *syntax = node(shower, AIKEN_SYNTAX_BYTES);
    syntax->bytes =
        ARENA_MAKE(shower->context->arena, AikenBytes, bytes, AIKEN_BYTES_HEX, .curve = curve);
    return syntax;
}

static AikenSyntax *show_items(const Shower *shower, const AikenType *type,
                               const UplcConstant *items) {
    Arena *arena = shower->context->arena;
    bool is_fixed = type->kind == AIKEN_TYPE_TUPLE || type->kind == AIKEN_TYPE_PAIR;
    AikenSyntaxList shown = {0};
    UPLC_LIST_EACH (cell, items) {
        const UplcConstant *item = uplc_head(cell);
        const AikenType *item_type = part_type(type, is_fixed ? shown.count : 0);
        if (uplc_constant_kind(item) != UPLC_PAIR) {
            VEC_PUSH(arena, &shown, show(shower, item_type, item));
            continue;
        }
        AikenSyntax *pair = node(shower, AIKEN_SYNTAX_PAIR);
        VEC_PUSH(arena, &pair->items, show(shower, part_type(item_type, 0), uplc_first(item)));
        VEC_PUSH(arena, &pair->items, show(shower, part_type(item_type, 1), uplc_second(item)));
        VEC_PUSH(arena, &shown, pair);
    }
    AikenSyntax *syntax = node(shower, !is_fixed                       ? AIKEN_SYNTAX_LIST
                                       : type->kind == AIKEN_TYPE_PAIR ? AIKEN_SYNTAX_PAIR
                                                                       : AIKEN_SYNTAX_TUPLE);
    *(is_fixed ? &syntax->items : &syntax->list.items) = shown;
    return syntax;
}

// NULL if the Data is no value of the type.
static AikenSyntax *show_record(const Shower *shower, const AikenType *type,
                                const UplcConstant *data) {
    const AikenTypeDefinition *definition = type->definition;
    const UplcConstant *fields = uplc_data_content(data);
    if (definition->is_transparent) {
        fields = uplc_list(UPLC_HEAP(shower->context->arena), &uplc_data_list_type, &data, 1);
    } else if (uplc_data_kind(data) != (definition->is_list ? UPLC_DATA_LIST : UPLC_DATA_CONSTR)) {
        return NULL;
    }
    int64_t tag = 0;
    bool is_tagged = !definition->is_transparent && air_constant_key(data, AIR_SHAPE_DATA, &tag);
    VEC_EACH (constructor, definition->constructors) {
        if ((is_tagged && constructor->tag != (uint64_t)tag) ||
            constructor->fields.count != uplc_list_length(fields)) {
            continue;
        }
        AikenSyntax *call = call_of(shower, constructor->name->text);
        VEC_EACH (field, constructor->fields) {
            const AikenType *part =
                aiken_type_of_field(shower->context, shower->world->types, type, field);
            add_argument(shower, call, definition->is_transparent ? NULL : field->label,
                         show(shower, part, uplc_head(fields)));
            fields = uplc_tail(fields);
        }
        return constructor->fields.count > 0 ? call : named(shower, constructor->name->text);
    }
    return NULL;
}

static AikenSyntax *show_constr(const Shower *shower, const AikenType *type,
                                const UplcConstant *data) {
    if (type->kind == AIKEN_TYPE_VOID) {
        return named(shower, "Void");
    }
    if (type->kind == AIKEN_TYPE_BOOL) {
        return named(shower,
                     bigint_sign(uplc_integer_value(uplc_data_tag(data))) ? "True" : "False");
    }
    AikenSyntax *call = call_of(shower, "Constr");
    add_argument(shower, call, NULL, integer(shower, uplc_data_tag(data)));
    const AikenType *unknown = aiken_type_simple(AIKEN_TYPE_DATA);
    add_argument(shower, call, NULL, show_items(shower, unknown, uplc_data_content(data)));
    return call;
}

static AikenSyntax *show(const Shower *shower, const AikenType *type, const UplcConstant *data) {
    context_check_stack(shower->context, NO_SPAN);
    AikenSyntax *record = type->kind == AIKEN_TYPE_CUSTOM ? show_record(shower, type, data) : NULL;
    if (record) {
        return record;
    }
    switch (uplc_data_kind(data)) {
    case UPLC_DATA_INTEGER:
        return integer(shower, uplc_data_content(data));
    case UPLC_DATA_BYTES:
        return show_bytes(shower, type, uplc_bytes_value(uplc_data_content(data)));
    case UPLC_DATA_CONSTR:
        return show_constr(shower, type, data);
    default:
        return show_items(shower, type, uplc_data_content(data));
    }
}

Str aiken_show_value(Context *context, const AikenWorld *world, const AikenType *type,
                     const UplcConstant *data) {
    return aiken_format_expression(context, show(&(Shower){context, world}, type, data),
                                   VALUE_WIDTH);
}
