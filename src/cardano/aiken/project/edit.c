// Changes the dependencies in aiken.toml as text, so that its comments and layout survive.
#include "cardano/aiken/project/manifest.h"
#include "core/file.h"

const AikenDependency *aiken_manifest_find(const AikenManifest *manifest, const char *name) {
    VEC_EACH (dependency, manifest->dependencies) {
        if (strcmp(dependency->name, name) == 0) {
            return dependency;
        }
    }
    return NULL;
}

// A source has "\n" for every line ending, so those of the file are put back.
static bool replace_span(Context *context, Span span, Str replacement) {
    Arena *arena = context->arena;
    const Source *source = span.source;
    Str text = str_concat(arena, str_slice(source->text, 0, span.start), replacement);
    text = str_concat(arena, text, str_slice(source->text, span.end, source->text.length));
    Str saved = STR("");
    if (file_read(arena, source->path, LIMIT_SOURCE_BYTES, &saved) &&
        str_find(saved, STR("\r\n")) >= 0) {
        text = str_join(arena, str_split(arena, text, '\n'), STR("\r\n"));
    }
    return file_write(context, source->path, text);
}

static bool add_to_inline_array(Context *context, const Toml *array,
                                const AikenDependency *dependency) {
    bool is_empty = array->items.count == 0;
    uint32_t at = is_empty ? array->span.start + 1 : VEC_LAST(array->items)->span.end;
    Str entry =
        str_format(context->arena, "%s\n  { name = \"%s\", version = \"%s\", source = \"%s\" }%s",
                   is_empty ? "" : ",", dependency->name, dependency->version, dependency->source,
                   is_empty ? ",\n" : "");
    return replace_span(context, (Span){array->span.source, at, at}, entry);
}

bool aiken_manifest_set_dependency(Context *context, const AikenManifest *manifest,
                                   const AikenDependency *dependency) {
    Buffer out = {.arena = context->arena};
    const AikenDependency *existing = aiken_manifest_find(manifest, dependency->name);
    if (existing) {
        toml_write_string(&out, dependency->version);
        return replace_span(context, existing->span, buffer_str(&out));
    }
    const Toml *array = toml_get(manifest->document, "dependencies");
    if (array && array->is_inline) {
        return add_to_inline_array(context, array, dependency);
    }
    const Source *source = manifest->document->span.source;
    uint32_t end = (uint32_t)source->text.length;
    buffer_add_text(&out, str_ends_with(source->text, STR("\n")) ? "\n" : "\n\n");
    aiken_dependency_write(&out, "dependencies", dependency);
    return replace_span(context, (Span){source, end, end}, buffer_str(&out));
}
