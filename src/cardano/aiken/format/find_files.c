// Finds the files to format, by the rules of gitignore(5).
#include "cardano/aiken/format/format.h"
#include "cardano/aiken/project/project.h"
#include "core/file.h"
#include "core/path.h"

#include <fnmatch.h>

typedef struct {
    CStringList parts; // "**" stands for any number of folders
    bool is_exception;
    bool is_for_folders;
} Rule;

typedef VEC(Rule) RuleList;

typedef struct {
    Arena *arena;
    const char *root;
    Map rules; // by absolute folder
} Finder;

static CStringList split_path(Arena *arena, Str path) {
    StrList pieces = str_split(arena, path, '/');
    CStringList parts = {0};
    VEC_EACH (piece, pieces) {
        if (piece->length > 0) {
            VEC_PUSH(arena, &parts, str_copy(arena, *piece).data);
        }
    }
    return parts;
}

static void read_rules(Arena *arena, const char *path, RuleList *rules) {
    Str text = STR("");
    if (!file_read(arena, path, LIMIT_SOURCE_BYTES, &text)) {
        return;
    }
    StrList lines = str_split(arena, text, '\n');
    VEC_EACH (each, lines) {
        Str line = str_trim(*each);
        if (line.length == 0 || line.data[0] == '#') {
            continue;
        }
        Rule rule = {.is_exception = line.data[0] == '!',
                     .is_for_folders = str_ends_with(line, STR("/"))};
        line = str_slice(line, rule.is_exception, line.length - rule.is_for_folders);
        bool is_anchored = str_find(line, STR("/")) >= 0;
        rule.parts = split_path(arena, is_anchored ? line : str_concat(arena, STR("**/"), line));
        VEC_PUSH(arena, rules, rule);
    }
}

static RuleList rules_in(Finder *finder, const char *folder) {
    RuleList *rules = map_get_str(&finder->rules, str_from(folder));
    if (!rules) {
        rules = ARENA_NEW(finder->arena, RuleList);
        read_rules(finder->arena, path_join(finder->arena, folder, ".gitignore"), rules);
        read_rules(finder->arena, path_join(finder->arena, folder, ".ignore"), rules);
        map_put_str(finder->arena, &finder->rules, str_from(folder), rules);
    }
    return *rules;
}

// After a mismatch, only the latest `**` needs to take one more part.
static bool matches(CStringList pattern, const char *const *parts, size_t count) {
    size_t at = 0;
    size_t resume_at = 0;
    size_t resume_part = 0;
    for (size_t part = 0; part < count;) {
        if (at < pattern.count && strcmp(pattern.items[at], "**") == 0) {
            if (at + 1 == pattern.count) {
                return true;
            }
            resume_at = ++at;
            resume_part = part;
        } else if (at < pattern.count && fnmatch(pattern.items[at], parts[part], 0) == 0) {
            at++;
            part++;
        } else if (resume_at > 0) {
            at = resume_at;
            part = ++resume_part;
        } else {
            return false;
        }
    }
    return at == pattern.count;
}

// The last rule that matches decides, and those of nearer folders come later.
static bool is_ignored(const char *path, bool is_folder, void *data) {
    Finder *finder = data;
    if (path == finder->root || (!is_folder && !str_ends_with(str_from(path), STR(".ak")))) {
        return false;
    }
    const char *folder = path_absolute(finder->arena, path);
    CStringList parts = split_path(finder->arena, str_from(folder));
    for (size_t depth = parts.count; depth-- > 0;) {
        folder = path_parent(finder->arena, folder);
        RuleList rules = rules_in(finder, folder);
        for (size_t i = rules.count; i-- > 0;) {
            const Rule *rule = &rules.items[i];
            if ((is_folder || !rule->is_for_folders) &&
                matches(rule->parts, parts.items + depth, parts.count - depth)) {
                return !rule->is_exception;
            }
        }
    }
    return false;
}

void aiken_format_find_files(Arena *arena, const char *folder, CStringList *paths) {
    Finder finder = {.arena = arena, .root = folder};
    CStringList found = {0};
    folder_find_unless(arena, folder, ".ak", is_ignored, &finder, &found);
    size_t prefix = strlen(path_join(arena, folder, "x")) - 1;
    VEC_EACH (path, found) {
        if (aiken_is_module_path(*path + prefix)) {
            VEC_PUSH(arena, paths, *path);
        }
    }
}
