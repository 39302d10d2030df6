// The parser's entry points that `tercet python` does not reach, and its recovery from any input.
#include "python/parser.h"
#include "support.h"

static const Source *source_of(Context *context, const char *text) {
    return source_create(context, "a.py", str_from(text));
}

TEST(an_excerpt_may_be_indented) {
    Source *source = source_create(context, "a.py", STR("    def f():  # one\n        return 1\n"));
    source->first_line = 40;
    PyFile file = py_parse_excerpt(context, source);
    assert_false(file.has_errors);
    const PyNode *statement = file.module->module.body.items[0]->function_def.body.items[0];
    Position position = source_position(source, statement->span.start);
    assert_int_equal(position.line, 41);
    assert_int_equal(position.column, 9);
    assert_str(span_text(file.comments.items[0]), "# one");
}

TEST(an_expression_is_parsed_in_place) {
    const Source *source = source_of(context, "x: 'Box[ UInt64]' = 1");
    const PyNode *node = py_parse_expression(context, (Span){source, 4, 16});
    assert_str(span_text(node->subscript.slice->span), "UInt64");
    assert_null(py_parse_expression(context, (Span){source, 4, 15}));
}

TEST(statements_around_a_mistake_survive) {
    PyFile file = py_parse_file(context, source_of(context, "a = 1\nb = = 2\nc = 3\n"));
    PyNodeList body = file.module->module.body;
    assert_int_equal(body.count, 3);
    assert_int_equal(body.items[1]->kind, PY_INVALID);
    assert_str(span_text(body.items[2]->span), "c = 3");
}

static void check_span(PyNode **node, void *unused) {
    assert_true((*node)->span.start <= (*node)->span.end);
    assert_true((*node)->span.end <= (*node)->span.source->text.length);
    py_node_each_child(*node, check_span, NULL);
}

TEST(any_run_of_tokens_gives_a_tree) {
    StrList words = str_split(
        context->arena,
        STR("\n|\n |\n  |\n\t|:\n |:\n  |:|;|,|(|)|[|]|{|}|f\"|\"|'''|\\|#|=|*|**|.|@|!|1|x|é|if "
            "|else|def |class |match |case |with |try|except|async |for | in |lambda |from |import "
            "|type |\nmatch x:\n "),
        '|');
    uint64_t random = 1;
    for (int round = 0; round < 30000; round++) {
        Buffer text = {.arena = context->arena};
        for (int i = 0; i < 1 + round % 24; i++) {
            random = random * UINT64_C(6364136223846793005) + 1;
            buffer_add(&text, words.items[(random >> 33) % words.count]);
        }
        PyFile file = py_parse_file(context, source_of(context, buffer_str(&text).data));
        check_span(&file.module, NULL);
        assert_int_equal(file.has_errors, test_diagnostics(context).length > 0);
        diagnostic_truncate(context, 0);
    }
}

TEST_MAIN(TEST_CASE(an_excerpt_may_be_indented), TEST_CASE(an_expression_is_parsed_in_place),
          TEST_CASE(statements_around_a_mistake_survive), TEST_CASE(any_run_of_tokens_gives_a_tree))
