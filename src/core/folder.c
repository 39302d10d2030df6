// Making, walking and removing folders.
#include "core/file.h"
#include "core/path.h"

#include <dirent.h>
#include <errno.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

bool folder_exists(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool folder_create(Arena *arena, const char *path, mode_t mode) {
    if (folder_exists(path)) {
        return true;
    }
    const char *parent = path_parent(arena, path);
    if (strcmp(parent, path) != 0 && !folder_create(arena, parent, mode)) {
        return false;
    }
    // Another process may make it first.
    return mkdir(path, mode) == 0 || (errno == EEXIST && folder_exists(path));
}

static int compare_names(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

bool folder_list(Arena *arena, const char *path, CStringList *names) {
    *names = (CStringList){0};
    DIR *folder = opendir(path);
    if (!folder) {
        return false;
    }
    for (const struct dirent *entry; (entry = readdir(folder));) {
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0) {
            VEC_PUSH(arena, names, str_copy(arena, str_from(entry->d_name)).data);
        }
    }
    closedir(folder);
    if (names->count) {
        qsort(names->items, names->count, sizeof(char *), compare_names);
    }
    return true;
}

typedef struct {
    Arena *arena;
    Str suffix;
    Map entered; // by device and inode, since links can form loops
    CStringList *paths;
    FolderFilter *skip;
    void *data;
} Search;

static void search_path(Search *search, const char *path) {
    struct stat status;
    if (stat(path, &status) != 0 ||
        (search->skip && search->skip(path, S_ISDIR(status.st_mode), search->data))) {
        return;
    }
    if (!S_ISDIR(status.st_mode)) {
        if (S_ISREG(status.st_mode) && str_ends_with(str_from(path), search->suffix)) {
            VEC_PUSH(search->arena, search->paths, path);
        }
        return;
    }
    Str identity =
        str_format(search->arena, "%jx:%jx", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino);
    CStringList names;
    if (map_get_str(&search->entered, identity) || !folder_list(search->arena, path, &names)) {
        return;
    }
    map_put_str(search->arena, &search->entered, identity, path);
    VEC_EACH (name, names) {
        if (**name != '.') {
            search_path(search, path_join(search->arena, path, *name));
        }
    }
}

void folder_find(Arena *arena, const char *root, const char *suffix, CStringList *paths) {
    folder_find_unless(arena, root, suffix, NULL, NULL, paths);
}

void folder_find_unless(Arena *arena, const char *root, const char *suffix, FolderFilter *skip,
                        void *data, CStringList *paths) {
    Search search = {
        .arena = arena, .suffix = str_from(suffix), .paths = paths, .skip = skip, .data = data};
    search_path(&search, root);
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk) {
    return remove(path);
}

bool folder_remove(const char *path) {
    enum {
        OPEN_FOLDERS = 16
    };
    return nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS) == 0;
}

static void remove_temporary(void *path) {
    folder_remove(path);
}

const char *folder_create_temporary(Arena *arena, const char *parent) {
    parent = parent ? parent : getenv("TMPDIR");
    Str pattern = str_format(arena, "%s/.tercet-XXXXXX", parent && *parent ? parent : P_tmpdir);
    char *path = mkdtemp((char *)pattern.data);
    if (path) {
        arena_defer(arena, remove_temporary, path);
    }
    return path;
}
