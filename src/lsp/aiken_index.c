// Where each Aiken name is defined, and how to show it.
//
// The checker reports the names in bodies and annotations. Imports and declarations are added here.
#include "cardano/aiken/types/checker.h"
#include "lsp/aiken.h"

AikenMentionList lsp_aiken_members(Arena *arena, const AikenModule *module, const Name *name,
                                   bool only_public) {
    ImportedName found = aiken_import_exported(module, name);
    if (!only_public) {
        found.constructor = map_get(&module->constructors_by_name, name);
        found.type = map_get(&module->types_by_name, name);
        found.value = map_get(&module->values_by_name, name);
    }
    AikenMentionList members = {0};
    if (found.constructor) {
        VEC_PUSH(arena, &members, {AIKEN_MENTION_CONSTRUCTOR, .constructor = found.constructor});
    }
    if (found.type) {
        VEC_PUSH(arena, &members, {AIKEN_MENTION_TYPE, .type = found.type});
    }
    if (found.value) {
        VEC_PUSH(arena, &members, {AIKEN_MENTION_VALUE, .value = found.value});
    }
    return members;
}

// ---- Definitions

typedef struct {
    LspAnalysis *analysis;
    Arena *arena;
    Map bindings; // by AikenLocal, the definition (Span *)
    Map locals;   // the same, by the text of a use
} Index;

static Span constructor_name(const AikenConstructor *constructor) {
    const AikenDeclaration *owner = constructor->owner->syntax;
    if (!owner) {
        return NO_SPAN;
    }
    return owner->is_record ? owner->name.span
                            : owner->constructors.items[constructor->index].name.span;
}

// Alternative patterns bind one local, and in `if x is T` the new `x` is spelt as the old one.
static Span local_definition(Index *index, const AikenMention *mention) {
    const char *place = span_text(mention->span).data;
    const Span *definition = map_get(&index->bindings, mention->local);
    if (!definition) {
        const Span *used = map_get(&index->locals, place);
        definition = used ? used : &mention->span;
        map_put(index->arena, &index->bindings, mention->local, definition);
    }
    if (mention->kind == AIKEN_MENTION_LOCAL) {
        map_put(index->arena, &index->locals, place, definition);
    }
    return *definition;
}

// Sets the module that holds it, unless it is a local.
static Span find_definition(Index *index, const AikenMention *mention, const AikenModule **home) {
    switch (mention->kind) {
    case AIKEN_MENTION_VALUE:
        *home = mention->value->module;
        return mention->value->syntax ? mention->value->syntax->name.span : NO_SPAN;
    case AIKEN_MENTION_LABEL: {
        const AikenParameter *parameter = &mention->value->parameters.items[mention->index];
        *home = mention->value->module;
        return lsp_leading_name(parameter->span, parameter->label);
    }
    case AIKEN_MENTION_TYPE:
        *home = mention->type->module;
        return mention->type->syntax ? mention->type->syntax->name.span : NO_SPAN;
    case AIKEN_MENTION_CONSTRUCTOR: {
        // One import brings a type and the constructor of its name, so the two are renamed
        // together.
        const AikenTypeDefinition *owner = mention->constructor->owner;
        *home = owner->module;
        return owner->syntax && owner->name == mention->constructor->name
                   ? owner->syntax->name.span
                   : constructor_name(mention->constructor);
    }
    case AIKEN_MENTION_FIELD: {
        const AikenField *field = &mention->constructor->fields.items[mention->index];
        *home = mention->constructor->owner->module;
        return lsp_leading_name(field->span, field->label);
    }
    case AIKEN_MENTION_MODULE:
        return (Span){mention->module->syntax ? mention->module->syntax->source : NULL, 0, 0};
    default:
        return local_definition(index, mention);
    }
}

static const char *why_fixed(const AikenMention *mention, const AikenModule *home) {
    if (mention->kind == AIKEN_MENTION_MODULE) {
        return "a module is named after its file";
    }
    if (!home->is_own || home->kind == AIKEN_MODULE_CONFIG) {
        return "it is not defined in this project's modules";
    }
    return home->kind == AIKEN_MODULE_ENV && mention->kind != AIKEN_MENTION_LOCAL &&
                   mention->kind != AIKEN_MENTION_BINDING
               ? "every environment must define it alike"
               : NULL;
}

static void add_mention(Index *index, const AikenMention *mention) {
    AikenMentionKind kind = mention->kind;
    if (kind == AIKEN_MENTION_UNKNOWN_VARIABLE || kind == AIKEN_MENTION_UNKNOWN_FIELD ||
        (kind == AIKEN_MENTION_MODULE && !mention->module) || !mention->span.source) {
        return;
    }
    const LspAikenState *state = index->analysis->state;
    const AikenModule *home = state->module;
    Span definition = find_definition(index, mention, &home);
    VEC_PUSH(index->arena, &index->analysis->mentions,
             {mention->span, definition, kind == AIKEN_MENTION_FIELD || kind == AIKEN_MENTION_LABEL,
              why_fixed(mention, home), mention});
}

static void add_at(Index *index, Span span, AikenMention mention) {
    mention.span = span;
    add_mention(index, arena_copy(index->arena, &mention, sizeof mention));
}

static void add_import(Index *index, const AikenImport *import, const AikenModule *module) {
    add_at(index, import->span, (AikenMention){AIKEN_MENTION_MODULE, .module = module});
    VEC_EACH (name, import->names) {
        AikenMentionList members = lsp_aiken_members(index->arena, module, name->name.name, true);
        VEC_EACH (member, members) {
            add_at(index, name->name.span, *member);
        }
    }
}

static void add_type(Index *index, const AikenTypeDefinition *type) {
    VEC_EACH (constructor, type->constructors) {
        add_at(index, constructor_name(constructor),
               (AikenMention){AIKEN_MENTION_CONSTRUCTOR, .constructor = constructor});
        for (size_t i = 0; i < constructor->fields.count; i++) {
            const AikenField *field = &constructor->fields.items[i];
            if (field->label) {
                add_at(index, lsp_leading_name(field->span, field->label),
                       (AikenMention){AIKEN_MENTION_FIELD, .constructor = constructor, .index = i});
            }
        }
    }
    add_at(index, type->syntax->name.span, (AikenMention){AIKEN_MENTION_TYPE, .type = type});
}

static void add_value(Index *index, const AikenValue *value) {
    if (value->syntax->is_implicit) {
        return;
    }
    add_at(index, value->syntax->name.span, (AikenMention){AIKEN_MENTION_VALUE, .value = value});
    for (size_t i = 0; !value->validator && i < value->parameters.count; i++) {
        add_at(index, value->syntax->parameters.items[i].label.span,
               (AikenMention){AIKEN_MENTION_LABEL, .value = value, .index = i});
    }
}

void lsp_aiken_index(LspAnalysis *analysis, const AikenProject *project) {
    const LspAikenState *state = analysis->state;
    Index index = {analysis, analysis->context->arena};
    VEC_EACH (module, project->modules) {
        VEC_EACH (import, (*module)->syntax->imports) {
            const AikenModule *target = aiken_world_find(project->world, import);
            if (target) {
                add_import(&index, import, target);
            }
        }
        VEC_EACH (type, (*module)->types) {
            add_type(&index, *type);
        }
        VEC_EACH (value, (*module)->values) {
            add_value(&index, *value);
        }
    }
    VEC_EACH (mention, state->mentions) {
        add_mention(&index, mention);
    }
}

// ---- Descriptions

static const char *typed_name(Arena *arena, const Name *name, const AikenType *type) {
    return str_format(arena, "%s: %s", name->text, aiken_type_text(arena, type)).data;
}

static const char *value_signature(Arena *arena, const AikenValue *value) {
    if (value->kind == AIKEN_DECLARE_CONSTANT) {
        return str_format(arena, "const %s", typed_name(arena, value->name, value->type)).data;
    }
    Buffer text = {.arena = arena};
    bool is_test = value->kind == AIKEN_DECLARE_TEST || value->kind == AIKEN_DECLARE_BENCH;
    buffer_printf(&text, "%s %s(", is_test ? aiken_declaration_keyword(value->kind) : "fn",
                  value->name->text);
    const AikenType *type = value->type;
    for (size_t i = 0; i + 1 < type->count; i++) {
        buffer_printf(&text, "%s%s", i ? ", " : "",
                      i < value->parameters.count
                          ? typed_name(arena, value->parameters.items[i].label, type->arguments[i])
                          : aiken_type_text(arena, type->arguments[i]));
    }
    buffer_printf(&text, ") -> %s",
                  aiken_type_text(arena, type->count ? aiken_type_result(type) : type));
    return buffer_str(&text).data;
}

static const char *type_source(Arena *arena, const AikenTypeDefinition *type) {
    if (!type->syntax) {
        return str_format(arena, "type %s", type->name->text).data;
    }
    return str_copy(arena, span_text(type->is_opaque ? type->syntax->head : type->span)).data;
}

static LspDescription describe_raw(Arena *arena, const AikenMention *mention) {
    const AikenConstructor *constructor = mention->constructor;
    const AikenValue *value = mention->value;
    switch (mention->kind) {
    case AIKEN_MENTION_VALUE:
        return (LspDescription){value_signature(arena, value), value->doc};
    case AIKEN_MENTION_LABEL: {
        const AikenParameter *parameter = &value->parameters.items[mention->index];
        const AikenType *type = value->type->arguments[mention->index];
        return (LspDescription){typed_name(arena, parameter->label, type), parameter->doc};
    }
    case AIKEN_MENTION_TYPE:
        return (LspDescription){type_source(arena, mention->type), mention->type->doc};
    case AIKEN_MENTION_CONSTRUCTOR:
        return (LspDescription){typed_name(arena, constructor->name, constructor->type),
                                constructor->doc ? constructor->doc : constructor->owner->doc};
    case AIKEN_MENTION_FIELD: {
        const AikenField *field = &constructor->fields.items[mention->index];
        return (LspDescription){typed_name(arena, field->label, field->type), field->doc};
    }
    case AIKEN_MENTION_MODULE:
        return (LspDescription){str_format(arena, "use %s", mention->module->name->text).data,
                                NULL};
    default:
        return (LspDescription){typed_name(arena, mention->local->name, mention->local->type),
                                NULL};
    }
}

LspDescription lsp_aiken_describe(Arena *arena, const AikenMention *mention) {
    LspDescription description = describe_raw(arena, mention);
    if (description.doc) {
        // The space after `///` is not part of the text.
        StrList lines = str_split(arena, str_from(description.doc), '\n');
        VEC_EACH (line, lines) {
            *line = str_slice(*line, str_starts_with(*line, STR(" ")), line->length);
        }
        description.doc = str_join(arena, lines, STR("\n")).data;
    }
    return description;
}
