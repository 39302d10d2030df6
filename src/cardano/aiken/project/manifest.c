#include "cardano/aiken/project/manifest.h"

#include "cardano/uplc/builtin.h"
#include "core/file.h"
#include "core/path.h"

#include <glob.h>

#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_."

enum {
    DEFAULT_PROTOCOL = 10
};

bool aiken_is_package_name(const char *name) {
    size_t owner = strspn(name, NAME_CHARACTERS);
    if (owner == 0 || name[owner] != '/') {
        return false;
    }
    size_t repository = strspn(name + owner + 1, NAME_CHARACTERS);
    return repository > 0 && name[owner + 1 + repository] == '\0' && !strstr(name, "..");
}

bool aiken_is_package_version(const char *version) {
    return version[0] && version[strspn(version, NAME_CHARACTERS "/+@")] == '\0' &&
           !strstr(version, "..");
}

// `fallback` is for a key that may be left out.
static const char *read_text(Context *context, const Toml *table, const char *key,
                             const char *fallback) {
    const Toml *value = toml_get(table, key);
    if (!value && !fallback) {
        diagnostic_error(context, table->span, "the key `%s` is missing", key);
    }
    return toml_require(context, value, TOML_STRING) ? value->text.data : fallback;
}

static const char *read_package_name(Context *context, const Toml *table, bool is_own) {
    const char *name = read_text(context, table, "name", NULL);
    if (name && (is_own ? !strchr(name, '/') : !aiken_is_package_name(name))) {
        diagnostic_error(context, toml_get(table, "name")->span,
                         "a name has the form `owner/repository`, such as `aiken-lang/stdlib`");
    }
    return name;
}

static const char *read_platform(Context *context, const Toml *table, const char *key) {
    const char *platform = read_text(context, table, key, NULL);
    if (platform && strcmp(platform, "github") != 0 && strcmp(platform, "gitlab") != 0 &&
        strcmp(platform, "bitbucket") != 0) {
        diagnostic_error(context, toml_get(table, key)->span,
                         "expected `github`, `gitlab` or `bitbucket`");
    }
    return platform;
}

bool aiken_dependencies_read(Context *context, const Toml *array, AikenDependencyList *list) {
    size_t error_count = context->error_count;
    size_t count = toml_require(context, array, TOML_ARRAY) ? array->items.count : 0;
    for (size_t i = 0; i < count; i++) {
        const Toml *table = array->items.items[i];
        if (!toml_require(context, table, TOML_TABLE)) {
            continue;
        }
        AikenDependency dependency = {.name = read_package_name(context, table, false)};
        dependency.version = read_text(context, table, "version", NULL);
        dependency.source = read_platform(context, table, "source");
        dependency.span = dependency.version ? toml_get(table, "version")->span : table->span;
        if (dependency.version && !aiken_is_package_version(dependency.version)) {
            diagnostic_error(context, dependency.span, "a version is a tag, a branch or a commit");
        }
        VEC_PUSH(context->arena, list, dependency);
    }
    return context->error_count == error_count;
}

void aiken_dependency_write(Buffer *out, const char *array, const AikenDependency *dependency) {
    buffer_printf(out, "[[%s]]\nname = \"%s\"\nversion = \"%s\"\nsource = \"%s\"\n", array,
                  dependency->name, dependency->version, dependency->source);
}

static const char *without_v(const char *version) {
    return version + (version[0] == 'v');
}

static void check_versions(Context *context, const Toml *document) {
    const char *language = read_text(context, document, "compiler", AIKEN_LANGUAGE_VERSION);
    if (strcmp(without_v(language), without_v(AIKEN_LANGUAGE_VERSION)) != 0) {
        diagnostic_warning(context, toml_get(document, "compiler")->span,
                           "this compiler implements Aiken " AIKEN_LANGUAGE_VERSION);
    }
    const char *pinned = read_text(context, document, "tercet", TERCET_VERSION);
    if (strcmp(without_v(pinned), TERCET_VERSION) != 0) {
        Diagnostic *error = diagnostic_error(
            context, toml_get(document, "tercet")->span,
            "the project is pinned to another Tercet than this one, " TERCET_VERSION);
        diagnostic_note(error,
                        "another version may give other script hashes, and so other addresses");
        diagnostic_hint(error, "install the pinned version, or change the pin");
    }
    if (strcmp(read_text(context, document, "plutus", "v3"), "v3") != 0) {
        diagnostic_error(context, toml_get(document, "plutus")->span,
                         "Aiken compiles only to Plutus `v3`");
    }
}

static int read_protocol(Context *context, const Toml *value) {
    if (!toml_require(context, value, TOML_INTEGER)) {
        return 0;
    }
    if (value->integer < DEFAULT_PROTOCOL || value->integer > UPLC_NEWEST_PROTOCOL) {
        diagnostic_error(context, value->span, "the protocol lies between %d and %d",
                         DEFAULT_PROTOCOL, UPLC_NEWEST_PROTOCOL);
    }
    return (int)value->integer;
}

static const char *manifest_path(Arena *arena, const char *root) {
    return path_join(arena, root, "aiken.toml");
}

bool aiken_manifest_read(Context *context, const char *root, AikenManifest *manifest) {
    size_t error_count = context->error_count;
    const char *path = manifest_path(context->arena, root);
    if (!file_exists(path)) {
        Diagnostic *error = diagnostic_error(context, NO_SPAN, "there is no aiken.toml in `%s`",
                                             path_absolute(context->arena, root));
        diagnostic_hint(error,
                        "run this in a project's folder, or start one with `tercet aiken new`");
        return false;
    }
    const Toml *document = toml_load(context, path);
    if (!document) {
        return false;
    }
    *manifest = (AikenManifest){.document = document};
    manifest->name = read_package_name(context, document, true);
    manifest->version = read_text(context, document, "version", NULL);
    manifest->description = read_text(context, document, "description", "");
    manifest->license =
        toml_get(document, "license") ? read_text(context, document, "license", NULL) : NULL;
    manifest->protocol = read_protocol(context, toml_get(document, "protocol"));
    check_versions(context, document);
    const Toml *repository = toml_get(document, "repository");
    if (toml_require(context, repository, TOML_TABLE)) {
        manifest->repository.user = read_text(context, repository, "user", NULL);
        manifest->repository.project = read_text(context, repository, "project", NULL);
        manifest->repository.platform = read_platform(context, repository, "platform");
    }
    aiken_dependencies_read(context, toml_get(document, "dependencies"), &manifest->dependencies);
    const Toml *config = toml_get(document, "config");
    manifest->config =
        toml_require(context, config, TOML_TABLE) && config->members.entries.count ? config : NULL;
    return context->error_count == error_count;
}

static void free_matches(void *matches) {
    globfree(matches);
}

static void add_members(Arena *arena, const char *pattern, CStringList *members) {
    glob_t *matches = ARENA_NEW(arena, glob_t);
    arena_defer(arena, free_matches, matches);
    // With no match, the pattern itself stands, and is later found to hold no project.
    glob(pattern, GLOB_NOCHECK | GLOB_ONLYDIR, NULL, matches); // NOLINT(concurrency-mt-unsafe)
    for (size_t i = 0; i < matches->gl_pathc; i++) {
        VEC_PUSH(arena, members, matches->gl_pathv[i]);
    }
}

CStringList aiken_workspace_members(Context *context, const char *root) {
    CStringList members = {0};
    const char *path = manifest_path(context->arena, root);
    const Toml *document = file_exists(path) ? toml_load(context, path) : &(Toml){0};
    const Toml *patterns = toml_get(document, "members");
    if (document && !patterns) {
        VEC_PUSH(context->arena, &members, root);
    } else if (toml_require(context, patterns, TOML_ARRAY)) {
        VEC_EACH (pattern, patterns->items) {
            if (toml_require(context, *pattern, TOML_STRING)) {
                add_members(context->arena, path_join(context->arena, root, (*pattern)->text.data),
                            &members);
            }
        }
    }
    return members;
}
