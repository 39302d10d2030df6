// Chooses names that no variable hides, and writes the statements that bind them.
#include "field/front/globals.h"

#include "core/json.h"

#include <ctype.h>

static void take_name(Globals *globals, const Name *name) {
    map_put(globals->context->arena, &globals->taken, name, name);
}

static const char *bind_name(Globals *globals, const void *thing, const Name *name) {
    take_name(globals, name);
    map_put(globals->context->arena, &globals->names, thing, name);
    return name->text;
}

static const char *choose_name(Globals *globals, const void *thing, const char *wanted) {
    const Name *name = name_from(globals->context, wanted);
    for (unsigned suffix = 2; map_get(&globals->taken, name); suffix++) {
        name = name_format(globals->context, "%s_%u", wanted, suffix);
    }
    return bind_name(globals, thing, name);
}

static const char *known_name(const Globals *globals, const void *thing) {
    const Name *name = map_get(&globals->names, thing);
    return name ? name->text : NULL;
}

static void collect(Globals *globals, Map *seen, const FieldDefinition *definition) {
    context_check_stack(globals->context, definition->span);
    if (!map_get(seen, definition)) {
        map_put(globals->context->arena, seen, definition, definition);
        VEC_EACH (callee, definition->callees) {
            collect(globals, seen, *callee);
        }
        VEC_PUSH(globals->context->arena, &globals->definitions, definition);
    }
}

// The definitions whose own name is a variable in one of their callers.
static Map hidden_definitions(Globals *globals) {
    Arena *arena = globals->context->arena;
    Map hidden = {0};
    VEC_EACH (caller, globals->definitions) {
        Map variables = {0};
        VEC_EACH (name, (*caller)->variables) {
            map_put(arena, &variables, *name, *name);
        }
        VEC_EACH (callee, (*caller)->callees) {
            if (map_get(&variables, (*callee)->name)) {
                map_put(arena, &hidden, *callee, *callee);
            }
        }
    }
    return hidden;
}

Globals globals_create(Context *context, const FieldDefinition *const *definitions, size_t count) {
    Buffer empty = {.arena = context->arena};
    Globals globals = {
        .context = context, .imports = empty, .declarations = empty, .classes = empty};
    Map seen = {0};
    for (size_t index = 0; index < count; index++) {
        collect(&globals, &seen, definitions[index]);
    }
    take_name(&globals, name_from(context, "gtx"));
    take_name(&globals, name_from(context, "dataclasses"));
    take_name(&globals, name_from(context, "tuple"));
    Map hidden = hidden_definitions(&globals);
    for (size_t index = globals.definitions.count; index-- > 0;) {
        const FieldDefinition *definition = globals.definitions.items[index];
        if (!map_get(&hidden, definition) && !map_get(&globals.taken, definition->name)) {
            bind_name(&globals, definition, definition->name);
        }
    }
    VEC_EACH (definition, globals.definitions) {
        VEC_EACH (name, (*definition)->variables) {
            take_name(&globals, *name);
        }
    }
    return globals;
}

const char *globals_definition(Globals *globals, const FieldDefinition *definition) {
    const char *name = known_name(globals, definition);
    return name ? name : choose_name(globals, definition, definition->name->text);
}

const char *globals_import(Globals *globals, const char *name) {
    const Name *exported = name_from(globals->context, name);
    const char *local = known_name(globals, exported);
    if (!local) {
        local = choose_name(globals, exported, name);
        bool is_experimental = name_is(exported, "concat_where") || name_is(exported, "as_offset");
        bool is_renamed = !name_is(exported, local);
        buffer_line(&globals->imports, "from tercet.field%s import %s%s%s",
                    is_experimental ? ".experimental" : "", name, is_renamed ? " as " : "",
                    is_renamed ? local : "");
    }
    return local;
}

// An identifier that is near to `text`. It starts with a capital, so that it is no keyword.
static const char *identifier_for(Arena *arena, const Name *text, const char *suffix) {
    Buffer out = {.arena = arena};
    bool is_keyword = name_is(text, "True") || name_is(text, "False") || name_is(text, "None");
    if (is_keyword || text->text[0] < 'A' || text->text[0] > 'Z') {
        buffer_add_text(&out, "The");
    }
    for (const char *at = text->text; *at; at++) {
        buffer_add_byte(&out, isascii(*at) && isalnum(*at) ? *at : '_');
    }
    buffer_add_text(&out, str_ends_with(name_str(text), str_from(suffix)) ? "" : suffix);
    return buffer_str(&out).data;
}

static const char *quoted(Arena *arena, const Name *text) {
    Buffer out = {.arena = arena};
    json_write_str(&(JsonWriter){.out = &out}, name_str(text));
    return buffer_str(&out).data;
}

const char *globals_dimension(Globals *globals, const Dimension *dimension) {
    static const char *const kinds[] = {
        [DIMENSION_HORIZONTAL] = "",
        [DIMENSION_LOCAL] = ", gtx.DimensionKind.LOCAL",
        [DIMENSION_VERTICAL] = ", gtx.DimensionKind.VERTICAL",
    };
    Arena *arena = globals->context->arena;
    const char *name = known_name(globals, dimension);
    if (!name) {
        const char *suffix = dimension->kind == DIMENSION_LOCAL ? "Dim" : "";
        suffix = dimension->base == dimension ? suffix : "Half";
        name =
            choose_name(globals, dimension, identifier_for(arena, dimension->base->name, suffix));
        buffer_line(&globals->declarations, "%s = gtx.Dimension(%s%s)", name,
                    quoted(arena, dimension->name), kinds[dimension->kind]);
    }
    return name;
}

const char *globals_offset(Globals *globals, const FieldOffset *offset) {
    Arena *arena = globals->context->arena;
    const char *name = known_name(globals, offset);
    if (!name) {
        const char *source = globals_dimension(globals, offset->source);
        const char *target = globals_dimension(globals, offset->target);
        const char *local = offset->local ? globals_dimension(globals, offset->local) : "";
        name = choose_name(globals, offset, identifier_for(arena, offset->tag, ""));
        buffer_line(&globals->declarations, "%s = gtx.FieldOffset(%s, source=%s, target=(%s,%s%s))",
                    name, quoted(arena, offset->tag), source, target, offset->local ? " " : "",
                    local);
    }
    return name;
}

static const char *declare_collection(Globals *globals, const FieldType *type) {
    Buffer members = {.arena = globals->context->arena, .indent = 4};
    for (size_t index = 0; index < type->elements.count; index++) {
        const char *member = globals_type(globals, type->elements.items[index]);
        buffer_line(&members, "%s: %s", type->collection->members.items[index].key->text, member);
    }
    const char *name = choose_name(globals, type, type->collection->name->text);
    buffer_printf(&globals->classes, "\n\n@dataclasses.dataclass\nclass %s:\n%s", name,
                  buffer_str(&members).data);
    return name;
}

const char *globals_type(Globals *globals, const FieldType *type) {
    if (type->kind == FIELD_TYPE_SCALAR) {
        return globals_import(globals, dtype_name(type->dtype));
    }
    if (type->collection) {
        const char *name = known_name(globals, type->collection->declared);
        return name ? name : declare_collection(globals, type->collection->declared);
    }
    Buffer out = {.arena = globals->context->arena};
    if (type->kind == FIELD_TYPE_FIELD) {
        buffer_printf(&out, "%s[[", globals_import(globals, "Field"));
        for (int axis = 0; axis < type->dims.rank; axis++) {
            buffer_printf(&out, "%s%s", axis ? ", " : "",
                          globals_dimension(globals, type->dims.items[axis]));
        }
        buffer_printf(&out, "], %s", globals_import(globals, dtype_name(type->dtype)));
    }
    VEC_EACH (element, type->elements) {
        buffer_printf(&out, "%s%s", element == type->elements.items ? "tuple[" : ", ",
                      globals_type(globals, *element));
    }
    buffer_add_byte(&out, ']');
    return buffer_str(&out).data;
}

void globals_print(Globals *globals, Buffer *out) {
    buffer_add_text(out, globals->classes.length ? "import dataclasses\n\n" : "");
    buffer_add_text(out, "import tercet.field as gtx\n");
    buffer_add(out, buffer_str(&globals->imports));
    buffer_add_text(out, globals->declarations.length ? "\n" : "");
    buffer_add(out, buffer_str(&globals->declarations));
    buffer_add(out, buffer_str(&globals->classes));
}
