#include "core/process.h"

#include "core/file.h"
#include "core/path.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static bool is_executable(const char *path) {
    return file_exists(path) && access(path, X_OK) == 0;
}

const char *process_find(Arena *arena, const char *name) {
    if (strchr(name, '/')) {
        return is_executable(name) ? name : NULL;
    }
    const char *search_path = getenv("PATH");
    StrList folders = str_split(arena, str_from(search_path ? search_path : "/usr/bin:/bin"), ':');
    VEC_EACH (folder, folders) {
        const char *path = str_format(arena, "%.*s/%s", STR_ARG(*folder), name).data;
        if (folder->length && is_executable(path)) {
            return path;
        }
    }
    return NULL;
}

// Returns 0 or an error number.
static int spawn(char *const *arguments, int output, pid_t *child) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO);
    int error = posix_spawnp(child, arguments[0], &actions, NULL, arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

bool process_run(Arena *arena, CStringList arguments, ProcessResult *result) {
    char **terminated = ARENA_ARRAY(arena, char *, arguments.count + 1);
    memcpy(terminated, arguments.items, arguments.count * sizeof(char *));
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) {
        return false;
    }
    pid_t child;
    int error = spawn(terminated, ends[1], &child);
    close(ends[1]);
    *result = (ProcessResult){.output = STR("")};
    if (!error) {
        file_read_descriptor(arena, ends[0], SIZE_MAX, &result->output);
    }
    close(ends[0]);

    int status = 0;
    while (!error && waitpid(child, &status, 0) < 0) {
        error = errno == EINTR ? 0 : errno;
    }
    result->status = WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
    errno = error;
    return !error;
}
