#include "field/kernel/cache.h"

#include "core/file.h"
#include "core/path.h"
#include "core/process.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <sodium.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum {
    HASH_BYTES = 20,
    // Entries are kept in check a sixteenth at a time: those whose names start alike.
    SHARDS = 16,
    ABANDONED_SECONDS = 24 * 60 * 60,
    COMPILER_OUTPUT_BYTES = 1200,
};

// The first of these make the arithmetic exactly what the code says. The code is vectorised and
// hoisted already, so the cheapest level of optimisation loses nothing.
static const char FLAGS[] = "-ffp-contract=off -fwrapv -fno-math-errno -fno-strict-aliasing "
                            "-O1 -w -pipe -fPIC -fno-stack-protector "
                            "-fno-asynchronous-unwind-tables -shared -nostdlib";

static Str hash_of(Arena *arena, Str bytes) {
    unsigned char *hash = arena_alloc(arena, HASH_BYTES);
    crypto_generichash(hash, HASH_BYTES, (const unsigned char *)bytes.data, bytes.length, NULL, 0);
    return (Str){(const char *)hash, HASH_BYTES};
}

static void add_words(Arena *arena, CStringList *words, const char *text) {
    StrList pieces = str_split(arena, str_from(text), ' ');
    VEC_EACH (piece, pieces) {
        if (piece->length > 0) {
            VEC_PUSH(arena, words, str_copy(arena, *piece).data);
        }
    }
}

_Noreturn PRINTF_LIKE(4, 5) static void refuse(Context *context, Span span, const char *hint,
                                               const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    Diagnostic *error = diagnostic_report(context, SEVERITY_ERROR, span, format, arguments);
    va_end(arguments);
    error->code = CALL_ERROR_COMPILER;
    diagnostic_hint(error, "%s", hint);
    context_stop(context);
}

static CStringList compiler_command(Context *context, const CacheSettings *settings, Span blame) {
    static const char *const USUAL[] = {"cc", "gcc", "clang"};
    Arena *arena = context->arena;
    CStringList command = {0};
    add_words(arena, &command, settings->compiler);
    const char *path = command.count ? process_find(arena, command.items[0]) : NULL;
    for (size_t i = 0; !path && command.count == 0 && i < COUNT_OF(USUAL); i++) {
        path = process_find(arena, USUAL[i]);
    }
    if (!path) {
        refuse(context, blame,
               "install gcc or clang, as with `apt install gcc` or `dnf install gcc`, or set CC",
               "kernels need a C compiler, and `%s` was not found",
               command.count ? command.items[0] : "cc");
    }
    if (command.count == 0) {
        VEC_PUSH(arena, &command, path);
    }
    command.items[0] = path;
    add_words(arena, &command, FLAGS);
    add_words(arena, &command, settings->target->flags);
    return command;
}

static const char *entry_name(Arena *arena, CStringList command, Str code) {
    Buffer key = {.arena = arena};
    struct stat compiler = {0};
    stat(command.items[0], &compiler);
    buffer_printf(&key, "%lld %lld\n", (long long)compiler.st_size, (long long)compiler.st_mtime);
    VEC_EACH (word, command) {
        buffer_line(&key, "%s", *word);
    }
    buffer_add(&key, code);
    return str_format(arena, "%s.so", str_to_hex(arena, hash_of(arena, buffer_str(&key))).data)
        .data;
}

// Whoever can write to the cache can run code as its user.
static bool is_private(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && status.st_uid == geteuid() &&
           (status.st_mode & (S_IWGRP | S_IWOTH)) == 0;
}

static bool prepare_folder(Arena *arena, const char *folder) {
    return folder && folder_create(arena, folder, S_IRWXU) && is_private(folder) &&
           is_private(path_parent(arena, folder));
}

static void *load_entry(Arena *arena, const char *path) {
    Str bytes;
    if (!file_read(arena, path, LIMIT_KERNEL_CACHE_BYTES, &bytes) || bytes.length < HASH_BYTES) {
        return NULL;
    }
    // The name is hashed too, so that an entry is no good under another's.
    size_t end = bytes.length - HASH_BYTES;
    Str named = str_concat(arena, str_from(path_name(path)), str_slice(bytes, 0, end));
    if (!str_equal(hash_of(arena, named), str_slice(bytes, end, bytes.length))) {
        return NULL;
    }
    utimensat(AT_FDCWD, path, NULL, 0);
    return dlopen(path, RTLD_NOW | RTLD_LOCAL);
}

typedef struct {
    const char *path;
    time_t used;
    int64_t size;
} Entry;

static int newest_first(const void *a, const void *b) {
    time_t first = ((const Entry *)a)->used;
    time_t second = ((const Entry *)b)->used;
    return (first < second) - (first > second);
}

// Also clears away the work folders of processes that were killed.
static void trim_shard(Arena *arena, const char *folder, const char *newest) {
    CStringList names = {0};
    folder_list(arena, folder, &names);
    VEC(Entry) entries = {0};
    VEC_EACH (name, names) {
        bool is_entry = str_ends_with(str_from(*name), STR(".so"));
        if (is_entry && ((*name)[0] != newest[0] || strcmp(*name, newest) == 0)) {
            continue;
        }
        const char *path = path_join(arena, folder, *name);
        struct stat status;
        if (lstat(path, &status) != 0) {
            continue;
        }
        if (is_entry) {
            VEC_PUSH(arena, &entries, {path, status.st_mtime, status.st_size});
        } else if (time(NULL) - status.st_mtime > ABANDONED_SECONDS) {
            folder_remove(path);
        }
    }
    if (entries.count > 0) {
        qsort(entries.items, entries.count, sizeof(Entry), newest_first);
    }
    int64_t total = 0;
    VEC_EACH (entry, entries) {
        total += entry->size;
        if (total > LIMIT_KERNEL_CACHE_BYTES / SHARDS) {
            unlink(entry->path);
        }
    }
}

// A cache that cannot be written only costs time.
static void publish(Arena *arena, const char *folder, const char *name, const char *library) {
    Str bytes;
    if (file_read(arena, library, LIMIT_KERNEL_CACHE_BYTES, &bytes)) {
        Str hash = hash_of(arena, str_concat(arena, str_from(name), bytes));
        file_replace(arena, path_join(arena, folder, name), str_concat(arena, bytes, hash));
        trim_shard(arena, folder, name);
    }
}

// Returns the library's path, or NULL with the reason in `failure`.
static const char *compile(Arena *arena, CStringList words, const char *parent, const char *name,
                           Str code, Str *failure) {
    const char *folder = folder_create_temporary(arena, parent);
    const char *source = folder ? path_join(arena, folder, "kernel.c") : NULL;
    if (!source || !file_replace(arena, source, code)) {
        *failure = str_format(arena, "cannot write a temporary file: %s", strerror(errno));
        return NULL;
    }
    const char *library = path_join(arena, folder, name);
    CStringList command = {0};
    VEC_EACH (word, words) {
        VEC_PUSH(arena, &command, *word);
    }
    VEC_PUSH(arena, &command, source);
    VEC_PUSH(arena, &command, "-o");
    VEC_PUSH(arena, &command, library);
    ProcessResult result;
    if (!process_run(arena, command, &result)) {
        *failure = str_from(strerror(errno));
        return NULL;
    }
    Str output = str_trim(result.output);
    *failure = str_format(arena, "exit status %d\n%.*s", result.status,
                          (int)MIN(output.length, COMPILER_OUTPUT_BYTES), output.data);
    return result.status == 0 ? library : NULL;
}

void *cache_load(Context *context, const CacheSettings *settings, Str code, Span blame) {
    CStringList command = compiler_command(context, settings, blame);
    Arena *arena = arena_create_child(context->arena);
    const char *name = entry_name(arena, command, code);
    const char *folder = prepare_folder(arena, settings->folder) ? settings->folder : NULL;
    void *handle = folder ? load_entry(arena, path_join(arena, folder, name)) : NULL;

    // The cache may be full or read-only, and either it or TMPDIR may forbid running code.
    const char *parents[] = {folder, NULL};
    Str failure = {0};
    for (size_t i = folder ? 0 : 1; !handle && i < COUNT_OF(parents); i++) {
        const char *library = compile(arena, command, parents[i], name, code, &failure);
        handle = library ? dlopen(library, RTLD_NOW | RTLD_LOCAL) : NULL;
        if (library && !handle) {
            failure = str_copy(arena, str_from(dlerror()));
        }
        if (handle && parents[i]) {
            publish(arena, folder, name, library);
        }
    }
    if (!handle) {
        refuse(context, blame, "kernels need a recent gcc or clang: set CC to choose one",
               "`%s` could not build a kernel: %.*s", command.items[0], STR_ARG(failure));
    }
    arena_destroy(arena);
    return handle;
}
