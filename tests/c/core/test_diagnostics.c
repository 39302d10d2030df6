// How diagnostics read, and how they travel between threads and passes.
#include "core/parallel.h"
#include "core/pipeline.h"
#include "support.h"

static Span find(const Source *source, const char *text) {
    uint32_t start = (uint32_t)str_find(source->text, str_from(text));
    return (Span){source, start, start + (uint32_t)strlen(text)};
}

TEST(labels_notes_and_hints_surround_the_source) {
    const Source *source = source_create(context, "a.ak", STR("let n: Int =\n\n\n\ttruth\n"));
    const Source *other = source_create(context, "b.ak", STR("const truth = True"));
    Diagnostic *error = diagnostic_error(context, find(source, "truth"), "mismatched types");
    error->code = "type";
    diagnostic_label(error, find(other, "True"), "defined here");
    diagnostic_label(error, error->span, "a `Bool`");
    diagnostic_label(error, find(source, "Int"), "wanted here");
    diagnostic_note(error, "two\nlines");
    diagnostic_hint(error, "use `if`");
    assert_str(test_diagnostics(context), "error[type]: mismatched types\n"
                                          " --> a.ak:4:2\n"
                                          "  |\n"
                                          "1 | let n: Int =\n"
                                          "  |        --- wanted here\n"
                                          "...\n"
                                          "4 |     truth\n"
                                          "  |     ^^^^^ a `Bool`\n"
                                          "  |\n"
                                          " ::: b.ak:1:15\n"
                                          "  |\n"
                                          "1 | const truth = True\n"
                                          "  |               ---- defined here\n"
                                          "  |\n"
                                          "  = note: two\n"
                                          "          lines\n"
                                          "  = hint: use `if`\n");
}

TEST(carets_line_up_under_wide_characters_and_controls_are_hidden) {
    const Source *source = source_create(context, "a.py", STR("\"日本\033\" + 語"));
    diagnostic_warning(context, find(source, "語"), "here");
    assert_str(test_diagnostics(context), "warning: here\n"
                                          " --> a.py:1:9\n"
                                          "  |\n"
                                          "1 | \"日本\xef\xbf\xbd\" + 語\n"
                                          "  |           ^^\n");
}

TEST(a_long_line_is_cut_around_the_mark) {
    Str text = str_format(context->arena, "%*swrong%*s", 5000, "", 5000, "");
    diagnostic_error(context, find(source_create(context, "a", text), "wrong"), "here");
    StrList lines = str_split(context->arena, test_diagnostics(context), '\n');
    assert_in_range(lines.items[3].length, 1, 250);
    assert_int_equal(str_find(lines.items[3], STR("wrong")),
                     str_find(lines.items[4], STR("^^^^^")));
}

static Str suggest(const char *wrong) {
    Suggestion suggestion = {.wrong = str_from(wrong), .best = STR("")};
    suggestion_offer(&suggestion, STR("length"));
    suggestion_offer(&suggestion, STR("UInt64"));
    suggestion_offer(&suggestion, STR("x"));
    return suggestion.best;
}

TEST(only_near_names_are_suggested) {
    assert_str(suggest("lenght"), "length");
    assert_str(suggest("uint64"), "UInt64");
    assert_str(suggest("y"), "");
    assert_str(suggest("width"), "");
}

static void report_index(Context *worker, size_t index, void *names) {
    ((const Name **)names)[index] = name_from(worker, "shared");
    diagnostic_error(worker, NO_SPAN, "%zu", index);
    if (index == 3) {
        context_stop(worker);
    }
}

enum {
    JOB_COUNT = 200
};

static void run_jobs(Context *context, void *names) {
    parallel_for(context, JOB_COUNT, report_index, names);
}

TEST(parallel_jobs_report_in_order_and_share_names) {
    const Name *names[JOB_COUNT];
    assert_false(context_protect(context, run_jobs, names));
    assert_int_equal(context->error_count, JOB_COUNT);
    for (size_t i = 0; i < JOB_COUNT; i++) {
        assert_ptr_equal(names[i], name_from(context, "shared"));
        assert_str(str_format(context->arena, "%zu", i), context->diagnostics.items[i]->message);
    }
}

static void count_run(Context *context, void *runs) {
    ++*(int *)runs;
}

static void fail_run(Context *context, void *runs) {
    diagnostic_error(context, NO_SPAN, "wrong");
}

static void print_runs(Context *context, void *runs, Buffer *out) {
    buffer_printf(out, "%d", *(int *)runs);
}

TEST(a_pipeline_stops_at_its_stage_or_after_an_error) {
    const Pass passes[] = {
        {"first", count_run, print_runs},
        {"failing", fail_run},
        {"tolerant", count_run, .tolerates_errors = true},
        {"last", count_run},
    };
    Pipeline pipeline = {passes, COUNT_OF(passes)};
    int runs = 0;
    assert_int_equal(pipeline_run(context, pipeline, &runs), PIPELINE_FAILED);
    assert_int_equal(runs, 2);
    context->emit = "first";
    assert_int_equal(pipeline_run(context, pipeline, &runs), PIPELINE_EMITTED);
    assert_str(buffer_str(&context->emitted), "3");
}

TEST_MAIN(TEST_CASE(labels_notes_and_hints_surround_the_source),
          TEST_CASE(carets_line_up_under_wide_characters_and_controls_are_hidden),
          TEST_CASE(a_long_line_is_cut_around_the_mark), TEST_CASE(only_near_names_are_suggested),
          TEST_CASE(parallel_jobs_report_in_order_and_share_names),
          TEST_CASE(a_pipeline_stops_at_its_stage_or_after_an_error))
