// A blueprint stays a JSON tree, so that applying a parameter changes nothing else in it.
#include "cardano/ledger/blueprint.h"

#include "cardano/uplc/data.h"
#include "cardano/uplc/flat.h"
#include "core/file.h"

Span blueprint_file_span(const BlueprintFile *file, const Json *json) {
    return (Span){file->source, json->offset, json->offset + 1};
}

static _Noreturn void refuse(Context *context, const BlueprintFile *file, const Json *json,
                             const char *message) {
    diagnostic_error(context, blueprint_file_span(file, json), "%s", message);
    context_stop(context);
}

static BlueprintEntry read_entry(Context *context, const BlueprintFile *file, Json *json) {
    Arena *arena = context->arena;
    const char *title = json_text(json_get(json, "title"));
    const char *code = json_text(json_get(json, "compiledCode"));
    BlueprintEntry entry = {.json = json};
    if (!title || !code || !str_from_hex(arena, str_from(code), &entry.script)) {
        refuse(context, file, json,
               "a validator needs a `title`, and `compiledCode` in hexadecimal");
    }
    StrList parts = str_split(arena, str_from(title), '.');
    entry.module = parts.items[0];
    entry.name = parts.count > 1 ? parts.items[1] : STR("");
    entry.hash = uplc_script_hash(arena, file->plutus, entry.script);
    // Funds sent to the hash of a damaged script would be lost.
    const Json *hash = json_get(json, "hash");
    Str stated = {0};
    if (hash && !(str_from_hex(arena, hash->text, &stated) && str_equal(stated, entry.hash))) {
        refuse(context, file, hash, "this is not the hash of the validator's `compiledCode`");
    }
    return entry;
}

BlueprintFile *blueprint_file_load(Context *context, const char *path) {
    if (!file_exists(path)) {
        Diagnostic *error =
            diagnostic_error(context, NO_SPAN, "there is no blueprint at `%s`", path);
        diagnostic_hint(error, "`tercet aiken build` writes one");
        context_stop(context);
    }
    const Source *source = source_load(context, path, NO_SPAN);
    Json *json = source ? json_parse_source(context, source) : NULL;
    if (!json) {
        context_stop(context);
    }
    BlueprintFile *file = ARENA_MAKE(context->arena, BlueprintFile, source, json);
    const char *version = json_text(json_get(json_get(json, "preamble"), "plutusVersion"));
    if (!version || strlen(version) != 2 || version[0] != 'v' || !strchr("123", version[1])) {
        refuse(context, file, json, "a blueprint needs a `plutusVersion` from `v1` to `v3`");
    }
    file->plutus = (PlutusVersion)(version[1] - '0');
    const Json *validators = json_get(json, "validators");
    if (!validators || validators->kind != JSON_ARRAY) {
        refuse(context, file, json, "a blueprint needs an array of `validators`");
    }
    VEC_EACH (validator, validators->children) {
        VEC_PUSH(context->arena, &file->entries, read_entry(context, file, *validator));
    }
    return file;
}

static bool same_validator(const BlueprintEntry *a, const BlueprintEntry *b) {
    return str_equal(a->module, b->module) && str_equal(a->name, b->name);
}

static bool matches(const BlueprintEntry *entry, const char *module, const char *name) {
    return (!module || str_is(entry->module, module)) && (!name || str_is(entry->name, name));
}

const BlueprintEntry *blueprint_file_choose(Context *context, const BlueprintFile *file,
                                            const char *module, const char *name) {
    const BlueprintEntry *chosen = NULL;
    bool is_ambiguous = false;
    VEC_EACH (entry, file->entries) {
        if (matches(entry, module, name)) {
            is_ambiguous |= chosen && !same_validator(chosen, entry);
            chosen = chosen ? chosen : entry;
        }
    }
    if (chosen && !is_ambiguous) {
        return chosen;
    }
    Diagnostic *error =
        diagnostic_error(context, NO_SPAN, "%s in `%s` matches",
                         chosen ? "more than one validator" : "no validator", file->source->path);
    VEC_EACH (entry, file->entries) {
        bool is_new = entry == file->entries.items || !same_validator(entry - 1, entry);
        if (is_new && (!chosen || matches(entry, module, name))) {
            diagnostic_hint(error, "choose `--module %.*s --validator %.*s`",
                            STR_ARG(entry->module), STR_ARG(entry->name));
        }
    }
    context_stop(context);
}

size_t blueprint_entry_parameter_count(const BlueprintEntry *entry) {
    const Json *parameters = json_get(entry->json, "parameters");
    return parameters ? parameters->children.count : 0;
}

const Json *blueprint_entry_parameter(Context *context, const BlueprintFile *file,
                                      const BlueprintEntry *entry) {
    if (blueprint_entry_parameter_count(entry) == 0) {
        refuse(context, file, json_get(entry->json, "title"),
               "this validator has no parameter left to apply");
    }
    const Json *parameter = json_get(entry->json, "parameters")->children.items[0];
    if (!json_get(parameter, "schema")) {
        refuse(context, file, parameter, "a parameter needs a `schema`");
    }
    return parameter;
}

// A script's hash depends on whether the arrays and maps in its Data have a length, so that is
// kept, as Aiken keeps it. All else takes the one form that the ledger is sure to accept.
static void write_parameter(Context *context, const Item *item, Buffer *out) {
    context_check_stack(context, NO_SPAN);
    CborHead head = item->head;
    if (item->children.count == 0 && head.kind != HEAD_ARRAY && head.kind != HEAD_MAP) {
        uplc_data_encode(context->arena, datum_from_item(context, item), out);
        return;
    }
    if (head.is_indefinite) {
        buffer_add_byte(out, item->raw.data[0]);
    } else {
        cbor_write_head(out, head.kind, head.number);
    }
    VEC_EACH (child, item->children) {
        write_parameter(context, *child, out);
    }
    if (head.is_indefinite) {
        cbor_write_break(out);
    }
}

static void remove_child(Json *parent, const Json *child) {
    size_t kept = 0;
    VEC_EACH (each, parent->children) {
        if (*each != child) {
            parent->children.items[kept++] = *each;
        }
    }
    parent->children.count = kept;
}

static void update_entry(Arena *arena, BlueprintEntry *entry, Str script, Str hash) {
    entry->script = script;
    entry->hash = hash;
    json_get(entry->json, "compiledCode")->text = str_to_hex(arena, script);
    if (json_get(entry->json, "hash")) {
        json_get(entry->json, "hash")->text = str_to_hex(arena, hash);
    }
    Json *parameters = json_get(entry->json, "parameters");
    if (blueprint_entry_parameter_count(entry) > 1) {
        remove_child(parameters, parameters->children.items[0]);
    } else {
        remove_child(entry->json, parameters);
    }
}

void blueprint_file_apply(Context *context, BlueprintFile *file, const BlueprintEntry *entry,
                          const Item *value) {
    Arena *arena = context->arena;
    const Json *parameter = blueprint_entry_parameter(context, file, entry);
    Datum datum = datum_from_item(context, value);
    schema_check(context, file, json_get(parameter, "schema"),
                 json_text(json_get(parameter, "title")), datum);
    const char *error = NULL;
    const UplcCode *code = uplc_script_decode(arena, entry->script, &error);
    if (!code) {
        refuse(context, file, json_get(entry->json, "compiledCode"),
               str_format(arena, "cannot decode this script: %s", error).data);
    }
    Buffer cbor = {.arena = arena};
    write_parameter(context, value, &cbor);
    code = uplc_code_apply(context, arena, code, datum, buffer_str(&cbor));
    Str flat = {0};
    if (!code || !uplc_flat_encode(context, arena, code, FLAT_DE_BRUIJN, &flat)) {
        context_stop(context);
    }
    Str script = uplc_script_wrap(arena, flat);
    Str hash = uplc_script_hash(arena, file->plutus, script);
    VEC_EACH (handler, file->entries) {
        if (same_validator(handler, entry)) {
            update_entry(arena, handler, script, hash);
        }
    }
}
