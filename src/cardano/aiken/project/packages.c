#include "cardano/aiken/project/packages.h"

#include "cardano/aiken/project/download.h"
#include "core/file.h"
#include "core/path.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define DIGITS "0123456789"

enum {
    FOLDER_MODE = 0777,
    FILE_MODE = 0666,
};

typedef struct {
    Context *context;
    Arena *arena;
    const char *root;
    AikenProgress progress;
    AikenDependencyList installed;
} Installer;

// `text` with every `/` made `replacement`.
static const char *flatten(Arena *arena, const char *text, char replacement) {
    char *flat = (char *)str_copy(arena, str_from(text)).data;
    for (char *slash = strchr(flat, '/'); slash; slash = strchr(slash, '/')) {
        *slash = replacement;
    }
    return flat;
}

static const char *packages_path(Arena *arena, const char *root, const char *name) {
    return path_join(arena, path_join(arena, root, "build/packages"), name);
}

const char *aiken_package_folder(Arena *arena, const char *root, const AikenDependency *package) {
    return packages_path(arena, root, flatten(arena, package->name, '-'));
}

const char *aiken_package_cache(Arena *arena) {
    const char *cache = path_user_cache(arena);
    return cache ? path_join(arena, cache, "aiken/packages") : NULL;
}

static bool same_package(const AikenDependency *a, const AikenDependency *b) {
    return strcmp(a->name, b->name) == 0 && strcmp(a->version, b->version) == 0;
}

// ---- The lock

static void write_lock(Installer *installer, const char *path, AikenDependencyList dependencies) {
    Buffer out = {.arena = installer->arena};
    buffer_add_text(&out, "# Written from the dependencies in aiken.toml: edit those instead.\n\n");
    buffer_add_text(&out, dependencies.count ? "" : "requirements = []\npackages = []\n\n");
    VEC_EACH (dependency, dependencies) {
        aiken_dependency_write(&out, "requirements", dependency);
        buffer_add_text(&out, "\n");
    }
    VEC_EACH (dependency, dependencies) {
        aiken_dependency_write(&out, "packages", dependency);
        buffer_add_text(&out, "requirements = []\n\n");
    }
    buffer_add_text(&out, "[etags]\n");
    // It says nothing that aiken.toml does not, so a read-only project builds without it.
    file_replace(installer->arena, path, buffer_str(&out));
}

// Whether the lock was made for these dependencies. If so, `packages` become the lock's.
static bool read_lock(Context *context, const char *path, AikenDependencyList *packages) {
    if (!file_exists(path)) {
        return packages->count == 0;
    }
    const Toml *lock = toml_load(context, path);
    AikenDependencyList required = {0};
    AikenDependencyList locked = {0};
    bool matches = lock &&
                   aiken_dependencies_read(context, toml_get(lock, "requirements"), &required) &&
                   aiken_dependencies_read(context, toml_get(lock, "packages"), &locked) &&
                   required.count == packages->count && locked.count == packages->count;
    for (size_t i = 0; matches && i < required.count; i++) {
        matches = same_package(&required.items[i], &packages->items[i]);
    }
    for (size_t i = 0; matches && i < locked.count; i++) {
        if (!same_package(&locked.items[i], &packages->items[i])) {
            packages->items[i] = locked.items[i];
        }
    }
    return matches;
}

// ---- Archives

// Whether the version names one tree for ever: a commit or a full tag, by Aiken's rule.
static bool is_fixed(const char *version) {
    size_t length = strspn(version, DIGITS "abcdef");
    if (version[length] == '\0' && ((length >= 7 && length <= 10) || length == 40)) {
        return true;
    }
    const char *rest = version + (version[0] == 'v');
    size_t parts = 0;
    while (strspn(rest, DIGITS) > 0) {
        parts++;
        rest += strspn(rest, DIGITS);
        rest += rest[0] == '.' && strspn(rest + 1, DIGITS) > 0;
    }
    return (parts == 2 || parts == 3) && (*rest == '\0' || *rest == '-' || *rest == '+');
}

// The latest archive of a branch, each of which is named `stem`@etag.zip; or NULL.
static const char *latest_cached(Arena *arena, const char *stem) {
    const char *cache = path_parent(arena, stem);
    Str prefix = str_format(arena, "%s@", path_name(stem));
    CStringList names = {0};
    const char *latest = NULL;
    time_t latest_time = 0;
    folder_list(arena, cache, &names);
    VEC_EACH (name, names) {
        const char *path = path_join(arena, cache, *name);
        struct stat status;
        if (str_starts_with(str_from(*name), prefix) && stat(path, &status) == 0 &&
            status.st_mtime >= latest_time) {
            latest = path;
            latest_time = status.st_mtime;
        }
    }
    return latest;
}

typedef struct {
    Str bytes;
    const char *path; // in the cache, or NULL
    bool is_new;
} Archive;

static bool read_cached(Arena *arena, const char *path, Archive *archive) {
    archive->path = path;
    return path && file_read(arena, path, LIMIT_AIKEN_PACKAGE_BYTES, &archive->bytes);
}

static bool obtain(Installer *installer, Arena *arena, const AikenDependency *package,
                   Archive *archive) {
    const char *cache = aiken_package_cache(arena);
    const char *name = flatten(arena, package->name, '-');
    const char *version = flatten(arena, package->version, '_');
    const char *stem = cache ? str_format(arena, "%s/%s-%s", cache, name, version).data : NULL;
    bool is_branch = !is_fixed(package->version);
    if (read_cached(arena, stem && !is_branch ? str_format(arena, "%s.zip", stem).data : NULL,
                    archive)) {
        return true;
    }
    aiken_progress(installer->progress, "Downloading",
                   str_format(arena, "%s %s", package->name, package->version).data);
    Str path = str_format(arena, "repos/%s/zipball/%s", package->name, package->version);
    AikenDownload download = aiken_download(arena, path.data, installer->progress);
    if (!download.problem) {
        archive->bytes = download.body;
        archive->is_new = true;
        if (stem && is_branch) {
            archive->path = str_format(arena, "%s@%s.zip", stem, download.etag).data;
        }
        return true;
    }
    if (stem && is_branch && !download.is_refused &&
        read_cached(arena, latest_cached(arena, stem), archive)) {
        aiken_progress(installer->progress, "Using",
                       str_format(arena, "the cached %s", archive->path).data);
        return true;
    }
    Diagnostic *error = diagnostic_error(installer->context, package->span,
                                         download.is_refused ? "`%s` has no version `%s`"
                                                             : "cannot download `%s` at `%s`",
                                         package->name, package->version);
    diagnostic_note(error, "%s", download.problem);
    return false;
}

// ---- build/packages

static const char *listing_path(const Installer *installer) {
    return packages_path(installer->arena, installer->root, "packages.toml");
}

static void read_listing(Installer *installer) {
    const char *path = listing_path(installer);
    installer->installed.count = 0;
    const Toml *listing = file_exists(path) ? toml_load(installer->context, path) : NULL;
    if (!aiken_dependencies_read(installer->context, toml_get(listing, "packages"),
                                 &installer->installed)) {
        installer->installed.count = 0;
    }
}

static bool is_installed(const Installer *installer, const AikenDependency *package) {
    VEC_EACH (known, installer->installed) {
        if (same_package(known, package)) {
            return folder_exists(aiken_package_folder(installer->arena, installer->root, package));
        }
    }
    return false;
}

// Records what `package`'s folder holds: that package, or nothing that can be relied on.
static bool update_listing(Installer *installer, const AikenDependency *package, bool is_present) {
    const char *folder = flatten(installer->arena, package->name, '-');
    AikenDependencyList installed = {0};
    VEC_EACH (known, installer->installed) {
        if (strcmp(flatten(installer->arena, known->name, '-'), folder) != 0) {
            VEC_PUSH(installer->arena, &installed, *known);
        }
    }
    if (is_present) {
        VEC_PUSH(installer->arena, &installed, *package);
    }
    installer->installed = installed;
    Buffer out = {.arena = installer->arena};
    buffer_add_text(&out, installed.count ? "" : "packages = []\n");
    VEC_EACH (known, installed) {
        buffer_add_text(&out, out.length ? "\n" : "");
        aiken_dependency_write(&out, "packages", known);
    }
    return file_replace(installer->arena, listing_path(installer), buffer_str(&out));
}

// The package is unpacked aside and moved in whole, and is listed only once it is there.
static const char *place(Installer *installer, Arena *arena, const AikenDependency *package,
                         Str archive) {
    const char *folder = aiken_package_folder(arena, installer->root, package);
    const char *aside = folder_create_temporary(arena, path_parent(arena, folder));
    const char *unpacked = aside ? path_join(arena, aside, "new") : NULL;
    if (!unpacked || !folder_create(arena, unpacked, FOLDER_MODE)) {
        return strerror(errno);
    }
    const char *problem = aiken_archive_unpack(arena, archive, unpacked);
    if (problem) {
        return problem;
    }
    bool is_placed = update_listing(installer, package, false) &&
                     (rename(folder, path_join(arena, aside, "old")) == 0 || errno == ENOENT) &&
                     rename(unpacked, folder) == 0 && update_listing(installer, package, true);
    return is_placed ? NULL : strerror(errno);
}

static void install(Installer *installer, const AikenDependency *package) {
    Arena *arena = arena_create_child(installer->arena);
    Archive archive = {0};
    if (obtain(installer, arena, package, &archive)) {
        const char *problem = place(installer, arena, package, archive.bytes);
        if (problem) {
            Diagnostic *error =
                diagnostic_error(installer->context, package->span,
                                 "cannot install the archive of `%s`: %s", package->name, problem);
            if (!archive.is_new) {
                diagnostic_hint(error, "remove `%s` to download it again", archive.path);
            }
        } else if (archive.is_new && archive.path) {
            // The cache only saves a later download, so a failure to write it is none of the build.
            file_replace(arena, archive.path, archive.bytes);
        }
    }
    arena_destroy(arena);
}

static void close_descriptor(void *descriptor) {
    close(*(int *)descriptor);
}

// Keeps other compilers, Aiken too, out of build/packages for as long as `arena` lives.
static bool lock_packages(Installer *installer, Arena *arena) {
    const char *path = path_join(arena, installer->root, "build/aiken-compile.lock");
    int *descriptor = ARENA_MAKE(arena, int, -1);
    if (folder_create(arena, packages_path(arena, installer->root, ""), FOLDER_MODE)) {
        *descriptor = open(path, O_RDWR | O_CREAT | O_CLOEXEC, FILE_MODE);
    }
    if (*descriptor < 0) {
        diagnostic_error(installer->context, NO_SPAN, "cannot write `%s`: %s", path,
                         strerror(errno));
        return false;
    }
    arena_defer(arena, close_descriptor, descriptor);
    if (flock(*descriptor, LOCK_EX | LOCK_NB) != 0) {
        aiken_progress(installer->progress, "Waiting", "for another build to install its packages");
        flock(*descriptor, LOCK_EX);
    }
    return true;
}

static void install_missing(Installer *installer, AikenDependencyList packages) {
    Arena *lock = NULL;
    VEC_EACH (package, packages) {
        if (!lock && !is_installed(installer, package)) {
            lock = arena_create_child(installer->arena);
            if (!lock_packages(installer, lock)) {
                break;
            }
            read_listing(installer);
        }
        if (lock && !is_installed(installer, package)) {
            install(installer, package);
        }
    }
    if (lock) {
        arena_destroy(lock);
    }
}

// The dependencies at the versions of the lock, if that is up to date.
static AikenDependencyList wanted_packages(Context *context, const char *lock_path,
                                           const AikenManifest *manifest, bool *is_locked) {
    AikenDependencyList locked = {0};
    VEC_EACH (dependency, manifest->dependencies) {
        VEC_PUSH(context->arena, &locked, *dependency);
    }
    *is_locked = read_lock(context, lock_path, &locked);
    AikenDependencyList packages = {0};
    VEC_EACH (package, locked) {
        if (strcmp(package->name, manifest->name) != 0) {
            VEC_PUSH(context->arena, &packages, *package);
        }
    }
    return packages;
}

AikenDependencyList aiken_packages_find(Context *context, const char *root,
                                        const AikenManifest *manifest) {
    Installer installer = {.context = context, .arena = context->arena, .root = root};
    const char *lock_path = path_join(context->arena, root, "aiken.lock");
    bool is_locked = false;
    AikenDependencyList packages = wanted_packages(context, lock_path, manifest, &is_locked);
    read_listing(&installer);
    VEC_EACH (package, packages) {
        if (!is_installed(&installer, package)) {
            Diagnostic *error = diagnostic_error(context, package->span, "`%s` %s is not installed",
                                                 package->name, package->version);
            diagnostic_hint(error, "run `tercet aiken check`, which installs it");
        }
    }
    return packages;
}

AikenDependencyList aiken_packages_install(Context *context, const char *root,
                                           const AikenManifest *manifest, AikenProgress progress) {
    size_t error_count = context->error_count;
    Installer installer = {
        .context = context, .arena = context->arena, .root = root, .progress = progress};
    const char *lock_path = path_join(context->arena, root, "aiken.lock");
    bool is_locked = false;
    AikenDependencyList packages = wanted_packages(context, lock_path, manifest, &is_locked);
    read_listing(&installer);
    if (context->error_count == error_count) {
        install_missing(&installer, packages);
    }
    if (context->error_count > error_count) {
        return (AikenDependencyList){0};
    }
    if (!is_locked) {
        write_lock(&installer, lock_path, manifest->dependencies);
    }
    return packages;
}
