// Finds source files: those named on the command line, and those that imports ask for.
#include "algorand/algopy/program/program.h"
#include "core/file.h"
#include "core/path.h"

#include <ctype.h>
#include <stdlib.h>

static Module *module_create(Program *program, ModuleKind kind, const Name *name) {
    Module *module = ARENA_MAKE(program->arena, Module, program, kind, .name = name);
    module->progress = kind == MODULE_SOURCE ? PROGRESS_WAITING : PROGRESS_DONE;
    map_put(program->arena, &program->modules, name, module);
    return module;
}

static Module *module_read(Program *program, const Name *name, const char *path, Span blame) {
    Module *module = module_create(program, MODULE_SOURCE, name);
    module->path = path;
    module->is_package = strcmp(path_name(path), "__init__.py") == 0;
    const Str *unsaved = map_get_str(&program->options->unsaved, str_from(path));
    const char *shown = path_display(program->arena, path);
    module->source = unsaved ? source_create(program->context, shown, *unsaved)
                             : encoding_load_source(program->context, shown, blame);
    if (module->source) {
        map_put(program->arena, &program->modules_by_source, module->source, module);
        module->file = py_parse_file(program->context, module->source);
        ignores_collect(module);
    }
    return module;
}

static void add_search_folder(Program *program, const char *folder) {
    VEC_EACH (known, program->search_path) {
        if (strcmp(*known, folder) == 0) {
            return;
        }
    }
    VEC_PUSH(program->arena, &program->search_path, folder);
}

static bool is_identifier(const char *text) {
    for (const unsigned char *byte = (const unsigned char *)text; *byte; byte++) {
        if (!isalnum(*byte) && *byte != '_' && *byte < 0x80) {
            return false;
        }
    }
    return *text && !isdigit((unsigned char)*text);
}

// The folder that imports of the file start from: the parent of the topmost package above it.
static const char *import_root(Arena *arena, const char *path) {
    const char *root = path_parent(arena, path);
    for (const char *folder = root; is_identifier(path_name(folder));) {
        bool is_package = file_exists(path_join(arena, folder, "__init__.py"));
        folder = path_parent(arena, folder);
        if (is_package) {
            root = folder;
        }
    }
    return root;
}

static const Name *module_name_of(Program *program, const char *root, const char *path) {
    Str relative = str_from(path + strlen(root) + (strcmp(root, "/") != 0));
    relative.length -=
        strlen(str_ends_with(relative, STR("/__init__.py")) ? "/__init__.py" : ".py");
    StrList parts = str_split(program->arena, relative, '/');
    return name_intern(program->context, str_join(program->arena, parts, STR(".")));
}

static void read_named_file(Program *program, const char *path) {
    Arena *arena = program->arena;
    const char *root = import_root(arena, path);
    const Name *name = module_name_of(program, root, path);
    const Module *earlier = map_get(&program->modules, name);
    if (earlier) {
        if (strcmp(earlier->path, path) != 0) {
            Diagnostic *error = diagnostic_error(
                program->context, NO_SPAN, "`%s` and `%s` are both the module `%s`",
                path_display(arena, earlier->path), path_display(arena, path), name->text);
            diagnostic_hint(error, "add an `__init__.py` to their folders, or compile them apart");
        }
        return;
    }
    add_search_folder(program, root);
    Module *module = module_read(program, name, path, NO_SPAN);
    module->is_named = true;
    VEC_PUSH(arena, &program->named, module);
}

static bool lies_in_installed_code(const char *relative) {
    return strstr(relative, "/site-packages/") || strstr(relative, "/node_modules/") ||
           strstr(relative, "/__pycache__/");
}

static void read_named_path(Program *program, const char *given) {
    Context *context = program->context;
    bool is_unsaved = map_get_str(&program->options->unsaved, str_from(given)) != NULL;
    const char *path = is_unsaved ? given : path_resolve(program->arena, given);
    if (!path) {
        diagnostic_error(context, NO_SPAN, "there is no file or folder `%s`", given);
    } else if (folder_exists(path)) {
        CStringList files = {0};
        folder_find(program->arena, path, ".py", &files);
        bool found = false;
        VEC_EACH (file, files) {
            if (!lies_in_installed_code(*file + strlen(path))) {
                read_named_file(program, *file);
                found = true;
            }
        }
        if (!found) {
            diagnostic_error(context, NO_SPAN, "there are no Python files in `%s`", given);
        }
    } else if (str_ends_with(str_from(path), STR(".py"))) {
        read_named_file(program, path);
    } else {
        diagnostic_error(context, NO_SPAN, "`%s` is not a `.py` file", given);
    }
}

void program_read_sources(Program *program) {
    Arena *arena = program->arena;
    VEC_EACH (path, program->options->paths) {
        read_named_path(program, *path);
    }
    add_search_folder(program, path_absolute(arena, "."));
    const char *python_path = getenv("PYTHONPATH");
    StrList folders = str_split(arena, str_from(python_path ? python_path : ""), ':');
    VEC_EACH (folder, folders) {
        add_search_folder(program, path_absolute(arena, str_copy(arena, *folder).data));
    }
}

// Searches the folders from `first` on. A bare folder counts only if no file is found anywhere.
static const char *search_file(Program *program, const char *relative, size_t first,
                               bool *saw_folder) {
    Arena *arena = program->arena;
    for (size_t index = first; index < program->search_path.count; index++) {
        const char *stem = path_join(arena, program->search_path.items[index], relative);
        if (folder_exists(stem)) {
            *saw_folder = true;
            const char *package = path_join(arena, stem, "__init__.py");
            if (file_exists(package)) {
                return package;
            }
        }
        const char *file = str_format(arena, "%s.py", stem).data;
        if (file_exists(file)) {
            return file;
        }
    }
    return NULL;
}

Module *program_find_module(Program *program, const Name *name, Span blame) {
    // The library's private modules only hold what `algopy` exports.
    if (str_starts_with(name_str(name), STR("algopy._"))) {
        name = name_from(program->context, "algopy");
    }
    Module *known = map_get(&program->modules, name);
    if (known) {
        return known;
    }
    if (library_has_module(name->text)) {
        return module_create(program, MODULE_LIBRARY, name);
    }
    if (standard_has_module(name->text)) {
        return module_create(program, MODULE_STANDARD, name);
    }
    if (str_starts_with(name_str(name), STR("algopy."))) {
        return NULL;
    }
    Arena *arena = program->arena;
    const char *relative = str_join(arena, str_split(arena, name_str(name), '.'), STR("/")).data;
    bool saw_folder = false;
    const char *path = search_file(program, relative, 0, &saw_folder);
    if (!path && !program->searches_environment) {
        size_t searched = program->search_path.count;
        program->searches_environment = true;
        environment_add_paths(arena, &program->search_path);
        path = search_file(program, relative, searched, &saw_folder);
    }
    if (path) {
        return module_read(program, name, path, blame);
    }
    Module *folder = saw_folder ? module_create(program, MODULE_NAMESPACE, name) : NULL;
    if (folder) {
        folder->is_package = true;
    }
    return folder;
}
