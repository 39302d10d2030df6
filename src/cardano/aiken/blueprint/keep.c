// Keeps a blueprint that another compiler wrote, before ours takes its place.
#include "cardano/aiken/blueprint/blueprint.h"
#include "core/json.h"
#include "core/path.h"

#include <errno.h>

enum {
    LONGEST_AUTHOR = 48
};

// "aiken-v1.1.23", in characters that any file system takes.
static Str author_of(Arena *arena, const char *name, const char *version) {
    Str author = name && version ? str_format(arena, "%s-%s", name, version) : STR("previous");
    Buffer out = {.arena = arena};
    for (size_t i = 0; i < MIN(author.length, LONGEST_AUTHOR); i++) {
        char each = author.data[i];
        bool is_safe = (each >= 'a' && each <= 'z') || (each >= '0' && each <= '9') || each == '.';
        buffer_add_byte(&out, is_safe ? each : each >= 'A' && each <= 'Z' ? each - 'A' + 'a' : '-');
    }
    return buffer_str(&out);
}

// A name that is free, or that already holds this very content.
static const char *keeping_place(Arena *arena, const char *path, Str author, Str content) {
    Str stem = str_from(path);
    if (str_ends_with(stem, STR(".json"))) {
        stem.length -= strlen(".json");
    }
    for (size_t attempt = 1;; attempt++) {
        const char *number = attempt > 1 ? str_format(arena, ".%zu", attempt).data : "";
        const char *place =
            str_format(arena, "%.*s.%s%s.json", STR_ARG(stem), author.data, number).data;
        Str there = {0};
        if (!file_exists(place) ||
            (file_read(arena, place, content.length, &there) && str_equal(there, content))) {
            return place;
        }
    }
}

// By `module.validator`, since its handlers share one script.
static Map hashes_of(Arena *arena, const Json *blueprint) {
    Map hashes = {0};
    const Json *validators = json_get(blueprint, "validators");
    for (size_t i = 0; validators && i < validators->children.count; i++) {
        const char *title = json_text(json_get(validators->children.items[i], "title"));
        const char *hash = json_text(json_get(validators->children.items[i], "hash"));
        if (title && hash) {
            const char *first_dot = strchr(title, '.');
            const char *second_dot = first_dot ? strchr(first_dot + 1, '.') : NULL;
            Str name = {title, second_dot ? (size_t)(second_dot - title) : strlen(title)};
            map_put_str(arena, &hashes, name, hash);
        }
    }
    return hashes;
}

static void note_changes(Context *context, Diagnostic *note, const Json *old, Str text) {
    JsonError error = {0};
    Map before = hashes_of(context->arena, old);
    Map after = hashes_of(context->arena, json_parse(context->arena, text, &error));
    bool differs = false;
    MAP_EACH (entry, before) {
        const char *hash = map_get_str(&after, map_entry_str(entry));
        if (!hash || strcmp(hash, entry->value) != 0) {
            diagnostic_note(note, "`%.*s` had the hash %s, and %s%s", STR_ARG(map_entry_str(entry)),
                            (const char *)entry->value, hash ? "now has " : "is gone",
                            hash ? hash : "");
            differs = true;
        }
    }
    if (differs) {
        diagnostic_hint(note, "another hash is another address and policy: funds that a deployed "
                              "script holds can be spent only with the script in the kept file");
    } else if (before.entries.count > 0) {
        diagnostic_note(note, "no hash has changed");
    }
}

static void keep_foreign(Context *context, const char *path, Str text, OutputFileList *files) {
    Arena *arena = context->arena;
    Str content = {0};
    if (!file_read(arena, path, SIZE_MAX / 2, &content)) {
        diagnostic_error(context, NO_SPAN, "cannot read `%s`, to keep it before it is replaced: %s",
                         path, strerror(errno));
        return;
    }
    JsonError error = {0};
    const Json *old = json_parse(arena, content, &error);
    const Json *compiler = json_get(json_get(old, "preamble"), "compiler");
    const char *name = json_text(json_get(compiler, "name"));
    const char *version = json_text(json_get(compiler, "version"));
    bool is_ours = name && version && strcmp(name, AIKEN_COMPILER_NAME) == 0 &&
                   strcmp(version, AIKEN_COMPILER_VERSION) == 0;
    if (is_ours || content.length == 0) {
        return;
    }
    const char *place = keeping_place(arena, path, author_of(arena, name, version), content);
    VEC_PUSH(arena, files, (OutputFile){place, content});
    Diagnostic *note = diagnostic_warning(
        context, NO_SPAN, "`%s` was written by %s, so it is kept as `%s`",
        path_display(arena, path),
        name && version ? str_format(arena, "%s %s", name, version).data : "another program",
        path_display(arena, place));
    note->severity = SEVERITY_NOTE; // `--deny` has no quarrel with it
    note_changes(context, note, old, text);
}

void aiken_blueprint_stage(Context *context, const char *path, Str text, OutputFileList *files) {
    if (file_exists(path)) {
        keep_foreign(context, path, text, files);
    }
    VEC_PUSH(context->arena, files, (OutputFile){path, text});
}
