// Writes a typed `ARC4Client` from a contract's ARC-56 description, for other contracts to call.
#include "algorand/algopy/body/body.h"
#include "algorand/algopy/output/output.h"

#include <ctype.h>
#include <stdlib.h>

typedef struct {
    Arena *arena;
    const Json *structs;
    Buffer classes;     // of the structs used so far
    Map struct_classes; // a struct's name -> its class's
    Map class_names;    // those taken
    Map method_names;
} Client;

const char *client_identifier(Arena *arena, const char *text) {
    static const char keywords[] =
        " False None True and as assert async await break class continue def del elif else except "
        "finally for from global if import in is lambda nonlocal not or pass raise return try "
        "while with yield ";
    Buffer out = {.arena = arena};
    if (!*text || isdigit((unsigned char)*text)) {
        buffer_add_byte(&out, '_');
    }
    for (const unsigned char *byte = (const unsigned char *)text; *byte; byte++) {
        buffer_add_byte(&out, isalnum(*byte) || *byte >= 0x80 ? *byte : '_');
    }
    if (strstr(keywords, str_format(arena, " %s ", buffer_str(&out).data).data)) {
        buffer_add_byte(&out, '_');
    }
    return buffer_str(&out).data;
}

static const char *unique_name(Arena *arena, Map *taken, const char *text) {
    const char *stem = client_identifier(arena, text);
    const char *name = stem;
    for (int number = 2; map_get_str(taken, str_from(name)); number++) {
        name = str_format(arena, "%s%d", stem, number).data;
    }
    map_put_str(arena, taken, str_from(name), name);
    return name;
}

static const char *text_of(const Json *object, const char *key) {
    const char *text = json_text(json_get(object, key));
    return text ? text : "";
}

static const Json *list_of(const Json *object, const char *key) {
    static const Json empty = {.kind = JSON_ARRAY};
    const Json *list = json_get(object, key);
    return list ? list : &empty;
}

static const char *basic_type(Arena *arena, Str name) {
    static const char *const types[][2] = {
        {"bool", "arc4.Bool"},
        {"byte", "arc4.Byte"},
        {"string", "arc4.String"},
        {"address", "arc4.Address"},
        {"account", "Account"},
        {"asset", "Asset"},
        {"application", "Application"},
        {"txn", "gtxn.Transaction"},
        {"pay", "gtxn.PaymentTransaction"},
        {"keyreg", "gtxn.KeyRegistrationTransaction"},
        {"acfg", "gtxn.AssetConfigTransaction"},
        {"axfer", "gtxn.AssetTransferTransaction"},
        {"afrz", "gtxn.AssetFreezeTransaction"},
        {"appl", "gtxn.ApplicationCallTransaction"},
    };
    for (size_t index = 0; index < COUNT_OF(types); index++) {
        if (str_is(name, types[index][0])) {
            return str_format(arena, "algopy.%s", types[index][1]).data;
        }
    }
    bool is_fixed = str_starts_with(name, STR("ufixed"));
    if (!is_fixed && !str_starts_with(name, STR("uint"))) {
        return "None";
    }
    char *rest = NULL;
    long bits = strtol(name.data + strlen(is_fixed ? "ufixed" : "uint"), &rest, 10);
    const char *size = bits > 64 ? "Big" : "";
    if (!is_fixed) {
        return str_format(arena, "algopy.arc4.%sUIntN[typing.Literal[%ld]]", size, bits).data;
    }
    return str_format(arena, "algopy.arc4.%sUFixedNxM[typing.Literal[%ld], typing.Literal[%ld]]",
                      size, bits, strtol(rest + (*rest == 'x'), NULL, 10))
        .data;
}

// Reads one ARC-4 type from `*at`, and gives its annotation.
static const char *read_type(Arena *arena, const char **at) {
    const char *type = NULL;
    if (**at == '(') {
        StrList items = {0};
        for (++*at; **at && **at != ')'; *at += **at == ',') {
            VEC_PUSH(arena, &items, str_from(read_type(arena, at)));
        }
        *at += **at == ')';
        type = str_format(arena, "algopy.arc4.Tuple[%s]",
                          items.count ? str_join(arena, items, STR(", ")).data : "()")
                   .data;
    } else {
        size_t length = strcspn(*at, "[,)");
        type = basic_type(arena, (Str){*at, length});
        *at += length;
    }
    while (**at == '[') {
        Str length = {*at + 1, strcspn(*at + 1, "]")};
        *at += length.length + 1;
        *at += **at == ']';
        if (length.length) {
            type = str_format(arena, "algopy.arc4.StaticArray[%s, typing.Literal[%.*s]]", type,
                              STR_ARG(length))
                       .data;
        } else if (strcmp(type, "algopy.arc4.Byte") == 0) {
            type = "algopy.arc4.DynamicBytes";
        } else {
            type = str_format(arena, "algopy.arc4.DynamicArray[%s]", type).data;
        }
    }
    return type;
}

// `type` is a struct's name or an ARC-4 type. A struct's class is written at its first use.
static const char *annotation(Client *client, const char *type) {
    const Json *fields = json_get(client->structs, type);
    if (!fields) {
        return read_type(client->arena, &type);
    }
    const char *class = map_get_str(&client->struct_classes, str_from(type));
    if (class) {
        return class;
    }
    class = unique_name(client->arena, &client->class_names, type);
    map_put_str(client->arena, &client->struct_classes, str_from(type), class);
    Buffer body = {.arena = client->arena, .indent = 4};
    VEC_EACH (field, fields->children) {
        const char *field_type = annotation(client, text_of(*field, "type"));
        buffer_line(&body, "%s: %s", client_identifier(client->arena, text_of(*field, "name")),
                    field_type);
    }
    buffer_printf(&client->classes, "%sclass %s(algopy.arc4.Struct):\n%s",
                  client->classes.length ? "\n" : "", class,
                  body.length ? buffer_str(&body).data : "    pass\n");
    return class;
}

static const char *value_annotation(Client *client, const Json *value) {
    return annotation(client,
                      text_of(value, json_text(json_get(value, "struct")) ? "struct" : "type"));
}

static void write_docstring(Arena *arena, Buffer *out, const char *text) {
    buffer_line(out, "\"\"\"");
    StrList lines = str_split(arena, str_from(text), '\n');
    VEC_EACH (line, lines) {
        buffer_add_repeated(out, ' ', str_trim(*line).length ? (size_t)out->indent : 0);
        for (size_t index = 0; index < line->length; index++) {
            bool would_close =
                str_starts_with(str_slice(*line, index, line->length), STR("\"\"\""));
            buffer_add_text(out, would_close || line->data[index] == '\\' ? "\\" : "");
            buffer_add_byte(out, line->data[index]);
        }
        buffer_add_byte(out, '\n');
    }
    buffer_line(out, "\"\"\"");
}

static Str quoted(Arena *arena, Str text) {
    return format_repr(arena, text, false, false);
}

static void add_actions(Arena *arena, const Json *method, StrList *options) {
    const Json *calls = list_of(json_get(method, "actions"), "call");
    const Json *creations = list_of(json_get(method, "actions"), "create");
    Map seen = {0};
    StrList actions = {0};
    for (int pass = 0; pass < 2; pass++) {
        VEC_EACH (action, (pass ? creations : calls)->children) {
            if (!map_get_str(&seen, (*action)->text)) {
                map_put_str(arena, &seen, (*action)->text, *action);
                VEC_PUSH(arena, &actions, quoted(arena, (*action)->text));
            }
        }
    }
    Str listed = str_join(arena, actions, STR(", "));
    if (actions.count && !str_is(listed, "'NoOp'")) {
        VEC_PUSH(arena, options, str_format(arena, "allow_actions=[%s]", listed.data));
    }
    if (creations->children.count) {
        VEC_PUSH(arena, options,
                 calls->children.count ? STR("create='allow'") : STR("create='require'"));
    }
}

static void write_decorator(Arena *arena, Buffer *out, const Json *method, const char *name) {
    StrList options = {0};
    if (strcmp(name, text_of(method, "name")) != 0) {
        VEC_PUSH(arena, &options,
                 str_concat(arena, STR("name="), quoted(arena, str_from(text_of(method, "name")))));
    }
    const Json *readonly = json_get(method, "readonly");
    if (readonly && readonly->boolean) {
        VEC_PUSH(arena, &options, STR("readonly=True"));
    }
    add_actions(arena, method, &options);
    VEC_EACH (argument, list_of(method, "args")->children) {
        Str type = str_from(text_of(*argument, "type"));
        if (str_is(type, "account") || str_is(type, "asset") || str_is(type, "application")) {
            VEC_PUSH(arena, &options, STR("resource_encoding='index'"));
            break;
        }
    }
    buffer_line(out, options.count ? "@algopy.arc4.abimethod(%s)" : "@algopy.arc4.abimethod%s",
                str_join(arena, options, STR(", ")).data);
}

static void write_method(Client *client, Buffer *out, const Json *method) {
    Arena *arena = client->arena;
    const char *name = unique_name(arena, &client->method_names, text_of(method, "name"));
    write_decorator(arena, out, method, name);
    buffer_line(out, "def %s(", name);
    buffer_line(out, "    self,");
    Map parameters = {0};
    unique_name(arena, &parameters, "self");
    VEC_EACH (argument, list_of(method, "args")->children) {
        const char *parameter = unique_name(arena, &parameters, text_of(*argument, "name"));
        buffer_line(out, "    %s: %s,", parameter, value_annotation(client, *argument));
    }
    const char *description = text_of(method, "desc");
    buffer_line(out, ") -> %s:%s", value_annotation(client, json_get(method, "returns")),
                *description ? "" : " ...");
    if (*description) {
        out->indent += 4;
        write_docstring(arena, out, description);
        out->indent -= 4;
    }
}

Str client_generate(Arena *arena, const Json *specification) {
    Client client = {arena, json_get(specification, "structs"), .classes = {.arena = arena}};
    const char *name = unique_name(arena, &client.class_names, text_of(specification, "name"));
    Buffer body = {.arena = arena, .indent = 4};
    if (*text_of(specification, "desc")) {
        write_docstring(arena, &body, text_of(specification, "desc"));
    }
    const Json *methods = list_of(specification, "methods");
    VEC_EACH (method, methods->children) {
        buffer_add_text(&body, method == methods->children.items ? "" : "\n");
        write_method(&client, &body, *method);
    }
    if (methods->children.count == 0) {
        buffer_line(&body, "pass");
    }
    const char *classes = buffer_str(&client.classes).data;
    return str_format(arena,
                      "# Generated from the contract's ARC-56 description: edits will be lost.\n"
                      "# flake8: noqa\n# fmt: off\nimport typing\n\nimport algopy\n\n%s\n"
                      "class %s(algopy.arc4.ARC4Client, typing.Protocol):\n%s",
                      classes, name, buffer_str(&body).data);
}
