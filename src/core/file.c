// Reading and replacing files.
#include "core/file.h"

#include "core/path.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

bool file_exists(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && !S_ISDIR(status.st_mode);
}

bool file_read_descriptor(Arena *arena, int descriptor, size_t limit, Str *content) {
    struct stat status;
    bool sized = fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode);
    size_t expected = sized ? (size_t)status.st_size : 0;
    size_t capacity = 0;
    size_t length = 0;
    char *data = NULL;
    while (MAX(expected, length) <= limit) {
        if (length + 1 >= capacity) {
            size_t grown = MAX(expected + 2, capacity ? capacity * 2 : 256);
            data = arena_grow(arena, data, capacity, grown);
            capacity = grown;
        }
        ssize_t count = read(descriptor, data + length, capacity - length - 1);
        if (count == 0) {
            data[length] = '\0';
            *content = (Str){data, length};
            return true;
        }
        if (count < 0 && errno != EINTR) {
            return false;
        }
        length += (size_t)MAX(count, 0);
    }
    errno = EFBIG;
    return false;
}

bool file_read(Arena *arena, const char *path, size_t limit, Str *content) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        return false;
    }
    bool read = file_read_descriptor(arena, descriptor, limit, content);
    int cause = errno;
    close(descriptor);
    errno = cause;
    return read;
}

static bool write_fully(int descriptor, Str content) {
    while (content.length) {
        ssize_t count = write(descriptor, content.data, content.length);
        if (count < 0 && errno != EINTR) {
            return false;
        }
        content = str_slice(content, (size_t)MAX(count, 0), content.length);
    }
    return true;
}

// New content that is on disk beside its target, and has not replaced it yet.
typedef struct {
    const char *target;
    const char *temporary;
} StagedFile;

static void discard(StagedFile staged) {
    int cause = errno;
    unlink(staged.temporary);
    errno = cause;
}

static bool stage(Arena *arena, OutputFile file, StagedFile *staged) {
    // A link is written through, and an existing file keeps its permissions.
    const char *resolved = path_resolve(arena, file.path);
    staged->target = resolved ? resolved : file.path;
    struct stat status;
    bool exists = stat(staged->target, &status) == 0;
    if (exists && !S_ISREG(status.st_mode)) {
        errno = S_ISDIR(status.st_mode) ? EISDIR : EINVAL;
        return false;
    }
    const char *folder = path_parent(arena, staged->target);
    uint64_t nonce;
    if (!folder_create(arena, folder, 0777) || getentropy(&nonce, sizeof nonce) != 0) {
        return false;
    }
    staged->temporary = str_format(arena, "%s/.tercet-%016" PRIx64, folder, nonce).data;
    int descriptor = open(staged->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (descriptor < 0) {
        return false;
    }
    bool written = (!exists || fchmod(descriptor, status.st_mode & 0777) == 0) &&
                   write_fully(descriptor, file.content);
    written &= close(descriptor) == 0;
    if (!written) {
        discard(*staged);
    }
    return written;
}

// Returns the file that could not be written, or NULL.
static const OutputFile *replace_all(Arena *arena, OutputFileList files) {
    StagedFile *staged = ARENA_ARRAY(arena, StagedFile, files.count);
    size_t ready = 0;
    while (ready < files.count && stage(arena, files.items[ready], &staged[ready])) {
        ready++;
    }
    const OutputFile *failed = ready < files.count ? &files.items[ready] : NULL;
    for (size_t i = 0; i < ready; i++) {
        if (!failed && rename(staged[i].temporary, staged[i].target) != 0) {
            failed = &files.items[i];
        }
        if (failed) {
            discard(staged[i]);
        }
    }
    return failed;
}

bool file_replace(Arena *arena, const char *path, Str content) {
    return !replace_all(arena, (OutputFileList){&(OutputFile){path, content}, 1, 1});
}

bool file_write_all(Context *context, OutputFileList files) {
    const OutputFile *failed = replace_all(context->arena, files);
    if (failed) {
        diagnostic_error(context, NO_SPAN, "cannot write `%s`: %s", failed->path, strerror(errno));
    }
    return !failed;
}

bool file_write(Context *context, const char *path, Str content) {
    return file_write_all(context, (OutputFileList){&(OutputFile){path, content}, 1, 1});
}
