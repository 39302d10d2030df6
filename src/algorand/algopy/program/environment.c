// Finds the installed packages of the active Python environment from its layout on disk.
#include "algorand/algopy/program/program.h"
#include "core/file.h"
#include "core/path.h"
#include "core/process.h"

#include <stdlib.h>

// A `.pth` file lists more folders, which is how editable installs work. Its `import` lines are
// code, and name no folder.
static void add_listed_folders(Arena *arena, const char *site, const char *list,
                               CStringList *paths) {
    Str content;
    if (!file_read(arena, path_join(arena, site, list), LIMIT_SOURCE_BYTES, &content)) {
        return;
    }
    StrList lines = str_split(arena, content, '\n');
    VEC_EACH (line, lines) {
        Str entry = str_copy(arena, str_trim(*line));
        const char *folder = path_join(arena, site, entry.data);
        if (entry.length && entry.data[0] != '#' && folder_exists(folder)) {
            VEC_PUSH(arena, paths, path_absolute(arena, folder));
        }
    }
}

static void add_site(Arena *arena, const char *site, CStringList *paths) {
    CStringList names = {0};
    if (!folder_list(arena, site, &names)) {
        return;
    }
    VEC_PUSH(arena, paths, site);
    VEC_EACH (name, names) {
        if (str_ends_with(str_from(*name), STR(".pth"))) {
            add_listed_folders(arena, site, *name, paths);
        }
    }
}

static void add_prefix(Arena *arena, const char *prefix, CStringList *paths) {
    const char *libraries = path_join(arena, path_absolute(arena, prefix), "lib");
    CStringList names = {0};
    if (!folder_list(arena, libraries, &names)) {
        return;
    }
    VEC_EACH (name, names) {
        if (str_starts_with(str_from(*name), STR("python3"))) {
            const char *version = path_join(arena, libraries, *name);
            add_site(arena, path_join(arena, version, "site-packages"), paths);
            add_site(arena, path_join(arena, version, "dist-packages"), paths);
        }
    }
}

// A version manager's shim is a script that picks a Python, and only running it tells which.
static const char *behind_shim(Arena *arena, const char *python) {
    if (!str_ends_with(str_from(path_parent(arena, python)), STR("/shims"))) {
        return python;
    }
    const char *arguments[] = {python, "-I", "-c", "import sys; print(sys.executable)"};
    ProcessResult result;
    if (!process_run(arena, (CStringList){arguments, COUNT_OF(arguments)}, &result) ||
        result.status) {
        return python;
    }
    StrList lines = str_split(arena, str_trim(result.output), '\n');
    return str_copy(arena, VEC_LAST(lines)).data;
}

void environment_add_paths(Arena *arena, CStringList *paths) {
    const char *active = getenv("VIRTUAL_ENV");
    if (active && *active) {
        add_prefix(arena, active, paths);
        return;
    }
    const char *python = process_find(arena, "python3");
    if (!python) {
        return;
    }
    const char *prefix =
        path_parent(arena, path_parent(arena, behind_shim(arena, path_absolute(arena, python))));
    const char *home = getenv("HOME");
    if (home && !file_exists(path_join(arena, prefix, "pyvenv.cfg"))) {
        add_prefix(arena, path_join(arena, home, ".local"), paths);
        add_prefix(arena, path_join(arena, prefix, "local"), paths);
    }
    add_prefix(arena, prefix, paths);
}
