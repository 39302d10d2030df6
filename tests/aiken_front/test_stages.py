"""What the parser and the checker make of valid code."""

from pathlib import Path

import pytest

TOUR = (Path(__file__).parent / "cases/tour.ak").read_text()


@pytest.mark.parametrize("stage", ["syntax", "types"])
def test_stage(check, snapshot, stage):
    snapshot(f"tour.{stage}", check(TOUR, "--emit", stage, status=0).stdout)


@pytest.mark.parametrize(
    "save", [lambda text: text.replace("\n", "\r\n"), lambda text: "\ufeff" + text, str.rstrip]
)
def test_a_file_means_the_same_however_it_is_saved(check, save):
    assert check(save(TOUR), "--emit", "types").stdout == check(TOUR, "--emit", "types").stdout


@pytest.mark.parametrize(
    ("body", "tree"),
    [
        ("if a == None { b } else { c }", "(chain a == None) b)"),
        ("a == Box { b }", "(call Box b: b)"),
        ("a\n(b, c)", "(do (tuple b c))"),
        ("a\n-b", "(do (negate b))"),
        ("a\n+ b", "(chain a + b)"),
        ("f(-, a)", "(call f (operator -) a)"),
        (
            "a - b * c == d || e |> f",
            "(pipeline (chain (chain (chain a - (chain b * c)) == d) || e) f)",
        ),
        ("when a is { B -> fail C -> 1 }", "(clause (constructor B) (fail))"),
        ("expect a == b", "(assign expect = (chain a == b))"),
    ],
)
def test_where_the_grammar_has_to_look_ahead(check, body, tree):
    assert tree in check(f"fn f() {{ {body} }}", "--emit", "syntax", status=0).stdout


@pytest.mark.parametrize(
    ("statements", "is_kept"),
    [
        ("let a = 7", False),
        ("let _a = 7", False),
        ("let a = 7 let b = a", True),
        ("let (a, _) = (7, 1)", True),
        ("expect _ = 7", True),
        ("let a = 7 trace a", True),
        ("let builtin = 7 expect builtin.null_list([])", True),
    ],
)
def test_a_let_is_erased_exactly_when_its_variable_is_unused(check, statements, is_kept):
    source = f"use aiken/builtin\npub fn f() {{ {statements} True }}"
    assert (" 7" in check(source, "--emit", "types", status=0).stdout) == is_kept


def test_a_signature_is_inferred_before_its_first_use(check):
    source = """
        pub type Box<a> { item: a }
        pub fn use_both() { (boxed(1).item, boxed("a").item) }
        fn boxed(item: a) { Box { item } }
    """
    assert "use_both -> (Int, ByteArray)" in check(source, "--emit", "types", status=0).stdout


def test_of_two_functions_that_wait_for_each_other_the_first_goes_first(check):
    source = """
        pub type Box { item: Int }
        pub fn wrap(n: Int) { Box { item: unwrap(n) } }
        fn unwrap(n: Int) { when n is { 0 -> { let unused = 1 0 } _ -> wrap(n - 1).item } }
    """
    assert [each["message"] for each in check(source, status=0).diagnostics] == [
        "unused variable `unused`"
    ]


def test_an_inferred_parameter_is_generic_for_other_modules(check):
    files = {
        "lib/one.ak": "pub fn same(x) { x }",
        "lib/two.ak": 'use one\npub const both = (one.same(1), one.same("a"))',
    }
    tree = check(files, "--emit", "types", status=0).stdout
    assert "one.same<Int>" in tree
    assert "one.same<ByteArray>" in tree


def test_types_of_one_name_in_two_modules_differ(check):
    files = {
        "lib/one.ak": "pub type T { A }",
        "lib/two.ak": "use one\npub type T { A }\npub const a: T = one.A",
    }
    [error] = check(files, status=1).diagnostics
    assert error["notes"] == ["the first is from `two`, the second from `one`"]


LONG = 20_000
LONG_BODIES = {
    "sum": " + ".join(["x"] * LONG),
    "conjunction": " && ".join(["x > 0"] * LONG),
    "list": "[" + "x, " * LONG + "]",
    "pipeline": "x" + "\n|> identity" * LONG,
    "lets": "let x = Some(x)\n" * LONG + "x",
    "traces": "trace x\n" * LONG + "x",
    "else-ifs": "if x == 0 { 0 } else " * LONG + "{ 1 }",
    "clauses": "when x is {" + "".join(f"{i} -> 0\n" for i in range(LONG)) + "_ -> 1 }",
    "parentheses": "(" * 1900 + "x" + ")" * 1900,
    "constructors": "Some(" * 1900 + "x" + ")" * 1900,
    "doubling": "let x = (x, x)\n" * 200 + "x",
}


@pytest.mark.parametrize("name", LONG_BODIES)
def test_long_and_deep_code_is_checked_and_formatted(check, tercet, name):
    check(f"pub fn f(x: Int) {{\n{LONG_BODIES[name]}\n}}", status=0)
    tercet("aiken", "fmt")
    tercet("aiken", "fmt", "--check")


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("Some(" * 2048 + "x" + ")" * 2048, "nested more than 2000"),
        ("!" * 100_000 + "x", "nested more than 2000"),
        ("x" + ".a" * 100_000, "nested more than 2000"),
        ("let " + "[" * 100_000, "nested more than 2000"),
        ("let y: " + "List<" * 100_000, "nested more than 2000"),
        ("let x = []\n" + "let x = (x, x)\n" * 200 + "x", "more than 1000000 parts"),
    ],
    ids=["constructors", "prefixes", "fields", "patterns", "annotations", "doubling"],
)
def test_code_past_a_limit_is_refused(check, body, words):
    [(_, _, message)] = check(f"pub fn f(x: Int) {{\n{body}\n}}", status=1).errors
    assert words in message
