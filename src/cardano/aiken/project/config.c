// Writes a table of `[config]` as the module `config`.
#include "cardano/aiken/project/manifest.h"
#include "cardano/aiken/syntax/syntax.h"

#include <inttypes.h>

// A value as Aiken code.
typedef struct {
    Str type;
    Str code;
} Constant;

static Constant from_bytes(Arena *arena, Str bytes) {
    return (Constant){STR("ByteArray"),
                      str_format(arena, "#\"%s\"", str_to_hex(arena, bytes).data)};
}

// { bytes = "00ff", encoding = "hex" }
static Constant from_table(Context *context, const Toml *table) {
    const Toml *bytes = toml_get(table, "bytes");
    const Toml *encoding = toml_get(table, "encoding");
    Str value = STR("");
    if (!bytes || !encoding || bytes->kind != TOML_STRING || encoding->kind != TOML_STRING) {
        diagnostic_error(context, table->span,
                         "a table here holds the strings `bytes` and `encoding`");
    } else if (str_is(encoding->text, "utf8") || str_is(encoding->text, "utf-8")) {
        value = bytes->text;
    } else if (!str_is(encoding->text, "hex") && !str_is(encoding->text, "base16")) {
        diagnostic_error(context, encoding->span, "expected `hex`, `base16`, `utf8` or `utf-8`");
    } else if (!str_from_hex(context->arena, bytes->text, &value)) {
        diagnostic_error(context, bytes->span, "this is not base 16");
        value = STR("");
    }
    return from_bytes(context->arena, value);
}

static Constant from_value(Context *context, const Toml *value);

// A list if its items are of one type, and else a tuple.
static Constant from_array(Context *context, const Toml *array) {
    Arena *arena = context->arena;
    StrList types = {0};
    StrList codes = {0};
    bool is_list = true;
    VEC_EACH (item, array->items) {
        Constant constant = from_value(context, *item);
        VEC_PUSH(arena, &types, constant.type);
        VEC_PUSH(arena, &codes, constant.code);
        is_list &= str_equal(constant.type, types.items[0]);
    }
    Str code = str_format(arena, is_list ? "[%s]" : "(%s)", str_join(arena, codes, STR(", ")).data);
    Str type = is_list ? str_format(arena, "List<%s>", types.count ? types.items[0].data : "Data")
                       : str_format(arena, "(%s)", str_join(arena, types, STR(", ")).data);
    return (Constant){type, code};
}

static Constant from_value(Context *context, const Toml *value) {
    switch (value->kind) {
    case TOML_STRING:
        return from_bytes(context->arena, value->text);
    case TOML_INTEGER:
        return (Constant){STR("Int"), str_format(context->arena, "%" PRId64, value->integer)};
    case TOML_ARRAY:
        return from_array(context, value);
    case TOML_TABLE:
        return from_table(context, value);
    case TOML_OTHER:
        diagnostic_error(context, value->span, "expected an integer, a boolean, bytes or an array");
        break;
    case TOML_BOOL:
        break;
    }
    return (Constant){STR("Bool"), str_from(value->integer ? "True" : "False")};
}

Str aiken_config_module_text(Context *context, const Toml *environment) {
    Buffer out = {.arena = context->arena};
    MAP_EACH (entry, environment->members) {
        const Toml *value = entry->value;
        Str key = map_entry_str(entry);
        if (!aiken_is_variable_name(key)) {
            diagnostic_error(context, value->span, "`%s` is no valid name for a constant",
                             key.data);
        }
        Constant constant = from_value(context, value);
        buffer_printf(&out, "pub const %s: %s = %s\n", key.data, constant.type.data,
                      constant.code.data);
    }
    return buffer_str(&out);
}
