// Files, folders and other programs.
#include "core/file.h"
#include "core/path.h"
#include "core/process.h"
#include "support.h"

#include <errno.h>
#include <unistd.h>

static Str content_of(Context *context, const char *path) {
    Str content;
    assert_true(file_read(context->arena, path, SIZE_MAX, &content));
    return content;
}

TEST(a_failed_write_changes_no_file) {
    Arena *arena = context->arena;
    const char *folder = folder_create_temporary(arena, NULL);
    const char *kept = path_join(arena, folder, "kept");
    assert_true(file_write(context, kept, STR("old")));
    OutputFile files[] = {{kept, STR("new")}, {path_join(arena, kept, "below a file"), STR("new")}};
    assert_false(file_write_all(context, (OutputFileList){files, COUNT_OF(files)}));
    assert_str(content_of(context, kept), "old");
    CStringList names;
    assert_true(folder_list(arena, folder, &names));
    assert_int_equal(names.count, 1);
}

TEST(links_are_written_through_and_their_loops_end) {
    Arena *arena = context->arena;
    const char *folder = folder_create_temporary(arena, NULL);
    const char *target = path_join(arena, folder, "é b/target.ak");
    assert_true(file_replace(arena, target, STR("old")));
    assert_int_equal(symlink(target, path_join(arena, folder, "link")), 0);
    assert_int_equal(symlink(folder, path_join(arena, folder, "loop")), 0);
    assert_true(file_replace(arena, path_join(arena, folder, "link"), STR("new")));
    assert_str(content_of(context, target), "new");
    CStringList found = {0};
    folder_find(arena, folder, ".ak", &found);
    assert_int_equal(found.count, 1);
    assert_string_equal(found.items[0], target);
}

TEST(an_endless_file_is_refused) {
    Str content;
    assert_false(file_read(context->arena, "/dev/zero", 1000, &content));
    assert_int_equal(errno, EFBIG);
}

TEST(paths_are_folded_as_text) {
    assert_string_equal(path_absolute(context->arena, "/a//b/./../c/"), "/a/c");
    assert_string_equal(path_parent(context->arena, "/a"), "/");
    assert_string_equal(path_parent(context->arena, "a/b/"), "a");
    assert_string_equal(path_display(context->arena, "./a/../b"), "b");
}

TEST(arguments_reach_a_program_unchanged) {
    const char *arguments[] = {"sh", "-c", "printf %s \"$0\" >&2; exit 3", "$(no) *"};
    ProcessResult result;
    assert_true(
        process_run(context->arena, (CStringList){arguments, COUNT_OF(arguments)}, &result));
    assert_int_equal(result.status, 3);
    assert_str(result.output, "$(no) *");
    assert_null(process_find(context->arena, "no-such-program"));
}

TEST_MAIN(TEST_CASE(a_failed_write_changes_no_file),
          TEST_CASE(links_are_written_through_and_their_loops_end),
          TEST_CASE(an_endless_file_is_refused), TEST_CASE(paths_are_folded_as_text),
          TEST_CASE(arguments_reach_a_program_unchanged))
