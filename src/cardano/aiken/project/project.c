#include "cardano/aiken/project/project.h"

#include "core/file.h"
#include "core/parallel.h"
#include "core/path.h"

#define LOWER_CASE "abcdefghijklmnopqrstuvwxyz"
#define MODULE_CHARACTERS LOWER_CASE "0123456789-_"

// ---- Finding modules

bool aiken_is_module_path(const char *relative) {
    for (;;) {
        if (strspn(relative, LOWER_CASE) == 0) {
            return false;
        }
        relative += strspn(relative, MODULE_CHARACTERS);
        if (*relative != '/') {
            return relative[strspn(relative, MODULE_CHARACTERS ".")] == '\0';
        }
        relative++;
    }
}

static const Name *module_name(Context *context, const char *relative) {
    Str name = str_copy(context->arena, (Str){relative, strlen(relative) - strlen(".ak")});
    for (char *dash = strchr(name.data, '-'); dash; dash = strchr(dash, '-')) {
        *dash = '_';
    }
    return name_intern(context, name);
}

static AikenModule *add_module(Context *context, AikenProject *project, AikenModule module) {
    void **slot = map_slot(context->arena, &project->world->modules, module.name);
    const AikenModule *earlier = *slot;
    if (!earlier) {
        return *slot = arena_copy(context->arena, &module, sizeof module);
    }
    if (earlier->kind == AIKEN_MODULE_PRELUDE) {
        diagnostic_error(context, NO_SPAN, "`%s` cannot be the module `%s`, which is built in",
                         module.path, module.name->text);
    } else {
        diagnostic_error(context, NO_SPAN, "both `%s` and `%s` are the module `%s`", earlier->path,
                         module.path, module.name->text);
    }
    return NULL;
}

// `module` gives their kind and package. Returns how many files there are.
static size_t add_folder(Context *context, AikenProject *project, const char *folder,
                         AikenModule module) {
    CStringList paths = {0};
    folder_find(context->arena, folder, ".ak", &paths);
    MAP_EACH (entry, project->unsaved) {
        const char *path = str_copy(context->arena, map_entry_str(entry)).data;
        if (str_starts_with(str_from(path), str_format(context->arena, "%s/", folder)) &&
            !file_exists(path)) {
            VEC_PUSH(context->arena, &paths, path);
        }
    }
    VEC_EACH (path, paths) {
        const char *relative = *path + strlen(folder) + 1;
        if (aiken_is_module_path(relative)) {
            module.name = module_name(context, relative);
            module.path = *path;
            add_module(context, project, module);
        } else if (module.is_own) {
            Diagnostic *warning = diagnostic_warning(context, NO_SPAN, "`%s` is ignored", *path);
            diagnostic_hint(warning, "name modules with lower-case letters, digits, `_` and `-`");
        }
    }
    return paths.count;
}

static void add_config(Context *context, AikenProject *project, AikenModule module) {
    const Toml *config = project->manifest.config;
    const char *env = project->world->env->text;
    const Toml *table = toml_get(config, env);
    if (config && !table) {
        diagnostic_warning(context, config->span,
                           "there is no `[config.%s]`, and so no module `config`", env);
    }
    if (!toml_require(context, table, TOML_TABLE)) {
        return;
    }
    size_t error_count = context->error_count;
    Str text = aiken_config_module_text(context, table);
    const Source *source =
        context->error_count == error_count ? source_create(context, "<config>", text) : NULL;
    if (source) {
        module.name = name_from(context, "config");
        module.path = table->span.source->path;
        module.syntax = aiken_parse(context, source, true);
        add_module(context, project, module);
    }
}

static void announce(Context *context, const AikenProject *project, const char *name,
                     const char *version, const char *folder) {
    aiken_progress(project->progress, "Compiling",
                   str_format(context->arena, "%s %s (%s)", name, version, folder).data);
}

static void add_own_modules(Context *context, AikenProject *project) {
    Arena *arena = context->arena;
    AikenModule own = {
        .kind = AIKEN_MODULE_CONFIG, .package = project->manifest.name, .is_own = true};
    add_config(context, project, own);
    own.kind = AIKEN_MODULE_LIBRARY;
    add_folder(context, project, path_join(arena, project->root, "lib"), own);
    own.kind = AIKEN_MODULE_VALIDATOR;
    add_folder(context, project, path_join(arena, project->root, "validators"), own);
    own.kind = AIKEN_MODULE_ENV;
    const char *env = path_join(arena, project->root, "env");
    if (add_folder(context, project, env, own) > 0 &&
        !file_exists(path_join(arena, env, "default.ak"))) {
        Diagnostic *error = diagnostic_error(context, NO_SPAN, "`%s` has no default.ak", env);
        diagnostic_note(error, "that is the environment when `--env` names no other");
    }
}

void aiken_project_read(Context *context, AikenProject *project) {
    AikenManifest *manifest = &project->manifest;
    if (!aiken_manifest_read(context, project->root, manifest)) {
        return;
    }
    announce(context, project, manifest->name, manifest->version, project->root);
    project->world = aiken_world_create(context);
    project->world->compact_traces = project->compact_traces;
    if (project->env) {
        project->world->env = name_from(context, project->env);
    }
    add_own_modules(context, project);
    AikenDependencyList packages =
        project->is_read_only
            ? aiken_packages_find(context, project->root, manifest)
            : aiken_packages_install(context, project->root, manifest, project->progress);
    VEC_EACH (package, packages) {
        const char *folder = aiken_package_folder(context->arena, project->root, package);
        announce(context, project, package->name, package->version, folder);
        add_folder(context, project, path_join(context->arena, folder, "lib"),
                   (AikenModule){.kind = AIKEN_MODULE_LIBRARY, .package = package->name});
    }
}

// ---- Parsing

static void check_module_name(Context *context, const AikenModule *module) {
    StrList segments = str_split(context->arena, name_str(module->name), '/');
    VEC_EACH (segment, segments) {
        if (aiken_is_keyword(*segment) && !str_is(*segment, "once")) {
            diagnostic_error(context, NO_SPAN, "the name of `%s` contains the keyword `%.*s`",
                             module->path, STR_ARG(*segment));
        }
    }
}

// Modules that are parsed together.
typedef struct {
    const AikenProject *project;
    AikenModuleList modules;
} Batch;

static void parse_module(Context *context, size_t index, void *data) {
    const Batch *batch = data;
    AikenModule *module = batch->modules.items[index];
    if (module->syntax) {
        return;
    }
    check_module_name(context, module);
    const Map *unsaved = &batch->project->unsaved;
    const Str *text =
        unsaved->entries.count
            ? map_get_str(unsaved, str_from(path_absolute(context->arena, module->path)))
            : NULL;
    const Source *source = text ? source_create(context, module->path, *text)
                                : source_load(context, module->path, NO_SPAN);
    module->syntax = source ? aiken_parse(context, source, !module->is_own)
                            : ARENA_MAKE(context->arena, AikenFile, .has_errors = true);
}

static AikenModule *imported_module(const AikenWorld *world, const AikenImport *import) {
    AikenModule *module = aiken_world_find(world, import);
    return module && module->kind != AIKEN_MODULE_PRELUDE ? module : NULL;
}

static void parse_reachable(Context *context, const AikenProject *project, AikenModuleList own) {
    Map queued = {0};
    Batch batch = {project, own};
    while (batch.modules.count > 0) {
        parallel_for(context, batch.modules.count, parse_module, &batch);
        AikenModuleList next = {0};
        VEC_EACH (module, batch.modules) {
            VEC_EACH (import, (*module)->syntax->imports) {
                AikenModule *target = imported_module(project->world, import);
                if (target && !target->syntax && !map_get(&queued, target)) {
                    map_put(context->arena, &queued, target, target);
                    VEC_PUSH(context->arena, &next, target);
                }
            }
        }
        batch.modules = next;
    }
}

typedef struct {
    Context *context;
    AikenProject *project;
    Map seen;
    AikenModuleList path; // the imports that led here
} Ordering;

static void report_cycle(Ordering *ordering, const AikenModule *target, Span span) {
    Buffer cycle = {.arena = ordering->context->arena};
    VEC_EACH (module, ordering->path) {
        if (*module == target || cycle.length > 0) {
            buffer_printf(&cycle, "%s -> ", (*module)->name->text);
        }
    }
    if (cycle.length > 0) {
        Diagnostic *error =
            diagnostic_error(ordering->context, span, "modules import each other in a cycle");
        diagnostic_note(error, "%s%s", buffer_str(&cycle).data, target->name->text);
    }
}

static void order_module(Ordering *ordering, AikenModule *module, Span imported_at) {
    Arena *arena = ordering->context->arena;
    context_check_stack(ordering->context, imported_at);
    if (map_get(&ordering->seen, module)) {
        report_cycle(ordering, module, imported_at);
        return;
    }
    map_put(arena, &ordering->seen, module, module);
    VEC_PUSH(arena, &ordering->path, module);
    VEC_EACH (import, module->syntax->imports) {
        AikenModule *target = imported_module(ordering->project->world, import);
        if (target) {
            order_module(ordering, target, import->span);
        }
    }
    ordering->path.count--;
    VEC_PUSH(arena, &ordering->project->modules, module);
}

void aiken_project_parse(Context *context, AikenProject *project) {
    AikenModuleList own = {0};
    MAP_EACH (entry, project->world->modules) {
        AikenModule *module = entry->value;
        if (module->is_own) {
            VEC_PUSH(context->arena, &own, module);
        }
    }
    parse_reachable(context, project, own);
    Ordering ordering = {.context = context, .project = project};
    VEC_EACH (module, own) {
        order_module(&ordering, *module, NO_SPAN);
    }
}

void aiken_project_check(Context *context, AikenProject *project) {
    VEC_EACH (module, project->modules) {
        aiken_module_check(context, project->world, *module);
    }
}

void aiken_project_print_syntax(Context *context, const AikenProject *project, Buffer *out) {
    VEC_EACH (module, project->modules) {
        if ((*module)->is_own) {
            buffer_line(out, "; %s", (*module)->name->text);
            aiken_syntax_dump(context, (*module)->syntax, out);
        }
    }
}

void aiken_project_print_checked(Context *context, const AikenProject *project, Buffer *out) {
    VEC_EACH (module, project->modules) {
        if ((*module)->is_own) {
            buffer_line(out, "; %s", (*module)->name->text);
            aiken_module_dump(context, *module, out);
        }
    }
}
