#include "core/path.h"

#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

const char *path_join(Arena *arena, const char *head, const char *tail) {
    if (tail[0] == '/' || head[0] == '\0' || strcmp(head, ".") == 0) {
        return tail;
    }
    const char *separator = str_ends_with(str_from(head), STR("/")) ? "" : "/";
    return str_format(arena, "%s%s%s", head, separator, tail).data;
}

const char *path_parent(Arena *arena, const char *path) {
    size_t end = strlen(path);
    while (end > 1 && path[end - 1] == '/') {
        end--;
    }
    while (end > 0 && path[end - 1] != '/') {
        end--;
    }
    while (end > 1 && path[end - 1] == '/') {
        end--;
    }
    return end ? str_copy(arena, (Str){path, end}).data : ".";
}

const char *path_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *path_absolute(Arena *arena, const char *path) {
    char directory[PATH_MAX];
    if (path[0] != '/') {
        if (!getcwd(directory, sizeof directory)) {
            return path;
        }
        path = path_join(arena, directory, path);
    }
    StrList parts = str_split(arena, str_from(path), '/');
    size_t kept = 0;
    VEC_EACH (part, parts) {
        if (str_is(*part, "..")) {
            kept -= kept > 0;
        } else if (part->length && !str_is(*part, ".")) {
            parts.items[kept++] = *part;
        }
    }
    parts.count = kept;
    return str_concat(arena, STR("/"), str_join(arena, parts, STR("/"))).data;
}

const char *path_resolve(Arena *arena, const char *path) {
    char resolved[PATH_MAX];
    return realpath(path, resolved) ? str_copy(arena, str_from(resolved)).data : NULL;
}

const char *path_display(Arena *arena, const char *path) {
    const char *absolute = path_absolute(arena, path);
    const char *directory = path_absolute(arena, ".");
    size_t length = strlen(directory);
    if (strncmp(absolute, directory, length) != 0) {
        return absolute;
    }
    if (absolute[length] == '\0') {
        return ".";
    }
    return absolute[length] == '/' ? absolute + length + 1 : absolute;
}

const char *path_user_cache(Arena *arena) {
    const char *cache = getenv("XDG_CACHE_HOME");
    if (cache && cache[0] == '/') {
        return cache;
    }
    const char *home = getenv("HOME");
    return home && home[0] ? path_join(arena, home, ".cache") : NULL;
}
