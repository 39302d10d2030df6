#include "cardano/aiken/blueprint/blueprint.h"

#include "cardano/aiken/blueprint/schema.h"

#include <stdlib.h>

static int compare_scripts(const void *left, const void *right) {
    const AikenValidator *a = ((const AikenScript *)left)->validator;
    const AikenValidator *b = ((const AikenScript *)right)->validator;
    int order = strcmp(a->module->name->text, b->module->name->text);
    return order ? order : strcmp(a->name->text, b->name->text);
}

AikenScriptList aiken_project_scripts(Context *context, const AikenProject *project) {
    AikenScriptList scripts = {0};
    VEC_EACH (module, project->modules) {
        if ((*module)->is_own && (*module)->kind == AIKEN_MODULE_VALIDATOR) {
            VEC_EACH (validator, (*module)->validators) {
                VEC_PUSH(context->arena, &scripts, (AikenScript){.validator = *validator});
            }
        }
    }
    if (scripts.count > 1) {
        qsort(scripts.items, scripts.count, sizeof(AikenScript), compare_scripts);
    }
    return scripts;
}

static void write_preamble(JsonWriter *writer, const AikenManifest *manifest) {
    json_begin_object(writer);
    json_write_text(json_key(writer, "title"), manifest->name);
    if (*manifest->description) {
        json_write_text(json_key(writer, "description"), manifest->description);
    }
    json_write_text(json_key(writer, "version"), manifest->version);
    json_write_text(json_key(writer, "plutusVersion"), "v3");
    json_begin_object(json_key(writer, "compiler"));
    json_write_text(json_key(writer, "name"), AIKEN_COMPILER_NAME);
    json_write_text(json_key(writer, "version"), AIKEN_COMPILER_VERSION);
    json_end_object(writer);
    if (manifest->license) {
        json_write_text(json_key(writer, "license"), manifest->license);
    }
    json_end_object(writer);
}

// `Data<T>` is left unchecked on chain, and described as T.
static const AikenType *described_type(const AikenType *type) {
    const AikenType *alias = type->alias;
    bool is_hint = type->kind == AIKEN_TYPE_DATA && alias && alias->count == 1 &&
                   alias->definition->module->kind == AIKEN_MODULE_PRELUDE;
    return is_hint ? alias->arguments[0] : type;
}

typedef struct {
    JsonWriter *writer;
    AikenSchemas schemas;
    Map refused; // places that are reported already, since all handlers share the parameters
} Blueprint;

typedef struct {
    const Name *title;
    const char *key; // of its schema
} Argument;

static Argument describe(Blueprint *blueprint, const AikenParameter *parameter,
                         const AikenType *type) {
    const char *place = span_text(parameter->span).data;
    const char *key = NULL;
    if (!map_get(&blueprint->refused, place)) {
        key = aiken_schemas_add(&blueprint->schemas, described_type(type), parameter->span);
    }
    if (!key) {
        map_put(blueprint->schemas.context->arena, &blueprint->refused, place, place);
    }
    return (Argument){parameter->label, key};
}

static void write_argument(JsonWriter *writer, Argument argument) {
    json_begin_object(writer);
    if (argument.title) {
        json_write_text(json_key(writer, "title"), argument.title->text);
    }
    json_begin_object(json_key(writer, "schema"));
    if (argument.key) {
        aiken_schema_write_reference(writer, argument.key);
    }
    json_end_object(writer);
    json_end_object(writer);
}

static void write_arguments(Blueprint *blueprint, const AikenValue *handler) {
    JsonWriter *writer = blueprint->writer;
    blueprint->schemas.of_handler = (Map){0};
    size_t count = handler->validator->parameter_count;
    Argument *parameters = ARENA_ARRAY(blueprint->schemas.context->arena, Argument, count);
    const AikenParameter *next = handler->parameters.items;
    for (size_t i = 0; i < count; i++, next++) {
        parameters[i] = describe(blueprint, next, next->local->type);
    }
    if (name_is(handler->syntax->name.name, "spend")) {
        Argument datum = describe(blueprint, next, next->local->type->arguments[0]);
        write_argument(json_key(writer, "datum"), datum);
        next++;
    }
    bool is_fallback = handler == handler->validator->fallback;
    Argument redeemer = is_fallback ? (Argument){0} : describe(blueprint, next, next->local->type);
    write_argument(json_key(writer, "redeemer"), redeemer);
    if (count > 0) {
        json_begin_array(json_key(writer, "parameters"));
        for (size_t i = 0; i < count; i++) {
            write_argument(writer, parameters[i]);
        }
        json_end_array(writer);
    }
}

static void write_handler(Blueprint *blueprint, const AikenScript *script,
                          const AikenValue *handler) {
    Arena *arena = blueprint->schemas.context->arena;
    JsonWriter *writer = blueprint->writer;
    json_begin_object(writer);
    Str title = str_format(arena, "%s.%s", handler->module->name->text, handler->name->text);
    json_write_str(json_key(writer, "title"), title);
    if (handler->doc) {
        json_write_text(json_key(writer, "description"), handler->doc);
    }
    write_arguments(blueprint, handler);
    json_write_str(json_key(writer, "compiledCode"), str_to_hex(arena, script->code));
    json_write_str(json_key(writer, "hash"), str_to_hex(arena, script->hash));
    json_end_object(writer);
}

static void export_public_types(AikenSchemas *schemas, const AikenProject *project) {
    VEC_EACH (module, project->modules) {
        VEC_EACH (type, (*module)->types) {
            if ((*module)->is_own && (*type)->is_public) {
                aiken_schemas_export(schemas, (*type)->type);
            }
        }
    }
}

Str aiken_blueprint_text(Context *context, const AikenProject *project, AikenScriptList scripts,
                         bool with_all_types) {
    Buffer out = {.arena = context->arena};
    JsonWriter writer = {.out = &out, .indent = 2};
    Blueprint blueprint = {&writer, .schemas = {context, .world = project->world}};
    json_begin_object(&writer);
    write_preamble(json_key(&writer, "preamble"), &project->manifest);
    json_begin_array(json_key(&writer, "validators"));
    VEC_EACH (script, scripts) {
        VEC_EACH (handler, script->validator->handlers) {
            write_handler(&blueprint, script, *handler);
        }
        write_handler(&blueprint, script, script->validator->fallback);
    }
    json_end_array(&writer);
    if (with_all_types) {
        export_public_types(&blueprint.schemas, project);
    }
    if (blueprint.schemas.by_key.entries.count > 0) {
        aiken_schemas_write(&blueprint.schemas, json_key(&writer, "definitions"));
    }
    json_end_object(&writer);
    return buffer_str(&out);
}
