"""Where Aiken v1.1.23 blames an error, and the odd programs that it accepts.

`»` stands where an error must point, and `«` where one of its labels must.
"""

import json

import pytest

TYPES = """
pub type Box { a: Int, b: Int }
pub type Nest { box: Box }
pub fn add(a: Int, b: Int) { a + b }
"""

BLAMED = {
    "a broken record is read as a block": "Box {\n a»: 1,\n b: 2 «3,\n}",
    "a broken update is read as a block": "Box {\n »..x,\n b «2,\n}",
    "no block can follow in a list": "[Box »{\n a: 1,\n b: «,\n}]",
    "the outermost record is blamed": "Nest {\n box»: Box {\n a: 1\n «b: 2,\n },\n}",
    "an argument is read as a block": "identity(Box {\n a»: 1\n «b: 2,\n})",
    "arguments are read as a block": "let y = add(1\n «let z = 2\n z\n»",
    "a broken clause is read as a message": "when x is {\n 0 -> fail\n 1 »->\n [1 «2]\n}",
    "a stray `fn` starts a lambda": "x «fn\n»y",
    "labels between parentheses go unreported": "Box(a: 1,\n»]",
    "`_` between braces does not break the record": "[Box {\n »_,\n b: 1,\n}]",
    "arguments that are a whole block get a type error": "let y = add(\n »1\n «2\n)\ny",
    "an operator with no operand is a value": "»x\n * 2 «+\n",
}


def place_of(mark, marked):
    before = marked[: marked.index(mark)].replace("»", "").replace("«", "")
    return before.count("\n") + 1, len(before.rsplit("\n", 1)[-1]) + 1


def place(item):
    return item["span"]["line"], item["span"]["column"]


def expect_places(check, marked):
    source = marked.replace("»", "").replace("«", "") + TYPES
    error = check(source, status=1).diagnostics[0]
    assert place(error) == place_of("»", marked)
    if "«" in marked:
        assert place_of("«", marked) in [place(label) for label in error["labels"]]


@pytest.mark.parametrize("body", BLAMED.values(), ids=BLAMED)
def test_a_syntax_error_stands_on_aikens_line(check, body):
    expect_places(check, f"pub fn f(x: Int) {{\n{body}}}\n")


@pytest.mark.parametrize("written", ["«List", "«Int<Int>", "«nowhere.Thing"])
def test_an_alias_is_blamed_as_a_whole(check, written):
    expect_places(check, f"»pub type Alias =\n  {written}\n")


def test_an_unknown_name_in_an_alias_is_blamed_itself(check):
    expect_places(check, "pub type Alias =\n  »Thing\n")


@pytest.mark.parametrize("before", ["", "trace 1"])
def test_a_body_that_is_one_assignment_is_blamed_before_its_value(check, before):
    expect_places(check, f"pub fn f() {{ {before}\n  »let a =\n  a\n}}\n")


def test_a_stage_that_is_no_call_is_blamed_before_what_its_input_holds(check):
    expect_places(check, "fn g(n: Int) { n }\npub fn f() {\n  Some(g)\n    |> »g\n}\n")


def test_the_message_names_the_line_of_the_mistake(check):
    source = "pub fn f() {\n  Box {\n    a: 1\n    b: 2,\n  }\n}\n" + TYPES
    assert check(source, status=1).errors == [(3, 6, "expected `,` or `}`, found `b` on line 4")]


def test_an_error_under_very_many_calls_is_blamed_itself(check):
    source = "pub fn f() {\n" + "g(\n" * 100 + "]" + ")" * 100 + "\n}\n"
    assert check(source, status=1).errors == [(102, 1, "expected an expression, found `]`")]


def test_the_formatter_refuses_what_is_only_misread(tercet):
    run = tercet("aiken", "fmt", "--stdin", stdin="fn f() {\n  g(1 2)\n}\n", status=1)
    assert "expected `,` or `)`, found `2`" in run.stderr


def test_the_formatter_keeps_a_list_that_is_only_a_tail(tercet):
    source = "fn f(a) {\n  [, ..a]\n}\n"
    assert tercet("aiken", "fmt", "--stdin", stdin=source).stdout == source


def generic(function, rest):
    return f"test t() {{ let g = {{ let _z = 1\n {function} }}\n {rest} }}"


ACCEPTED = [
    "test t() { [, ..[1]] == [1] }",
    "test t() { expect 1 <- 1 }",
    "test t() fail { expect 1 <- 2 }",
    'test t() fail { trace @"a"\n expect 1 <- 2 }',
    "test t() { when 0 is { -0 -> True\n 0 -> False\n _ -> False } }",
    "pub fn f() { [let _x = 1] }\ntest t() { True }",
    "test t() { let _unused = identity(Void Void)\n True }",
    generic("fn(x: a) { x }", '(g(1), g("a"), g(@"s"), g(True)) == (1, "a", @"s", True)'),
    generic("fn(x: a) { x }", "g([Pair(1, 2)]) == [Pair(1, 2)] && g(Pair(1, 2)).2nd == 2"),
    generic("fn(x: a, y: b) { (y, [x]) }", 'g(1, "a") == ("a", [1]) && g("a", 1) == (1, ["a"])'),
    generic(
        "fn(x: a, h: fn(a) -> b) { h(x) }", "g(1, fn(n) { n > 0 }) && g(True, fn(_) { 2 }) == 2"
    ),
    generic("fn(x: a) { fn() { x } }", 'g(1)() == 1 && g("a")() == "a"'),
    "pub opaque type O { n: Int }\n" + generic("fn(x: a) { Some(x) }", "g(O(1)) == Some(O(1))"),
]


@pytest.mark.parametrize("source", ACCEPTED)
def test_what_aiken_accepts_runs(tercet, write, source):
    write({"lib/main.ak": source})
    assert json.loads(tercet("aiken", "check").stdout)["summary"]["passed"] == 1


UNTRANSLATABLE = [
    ("test t() { [»let x = 1] == [1] }", "found an assignment"),
    ("test t() { expect Some(g) = »Some(fn(x) { x + 1 })\n g(1) == 2 }", "cannot be stored"),
    ("fn w(x: a) { »Some(x) }\ntest t() { expect Some(g) = w(not)\n g(False) }", "be stored"),
    (generic("fn(x: a) { [x] }", "»g(Pair(1, 2)) == []"), "not supported yet"),
    (
        "opaque type O { p: Pair<Int, Int> }\n"
        + generic("fn(x: a) { [x] }", "»g(O(Pair(1, 2))) == []"),
        "not supported yet",
    ),
    (generic("fn(x: a) { x }", "»g(not)(False)"), "cannot be stored"),
]


@pytest.mark.parametrize(("marked", "words"), UNTRANSLATABLE)
def test_what_has_no_translation_gets_a_located_error(tercet, write, marked, words):
    write({"lib/main.ak": marked.replace("»", "")})
    [error] = tercet("aiken", "check", "--message-format", "json", status=1).errors
    assert error[:2] == place_of("»", marked)
    assert words in error[2]
