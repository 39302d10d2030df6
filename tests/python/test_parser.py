"""The Python parser, through `tercet python`."""

import json
from pathlib import Path

import pytest

SYNTAX = Path(__file__).parent / "cases/syntax.txt"


@pytest.fixture
def parse(tercet, tmp_path):
    def run(source, *options, status=0):
        (tmp_path / "a.py").write_bytes(source if isinstance(source, bytes) else source.encode())
        return tercet("python", "--message-format=json", *options, "a.py", status=status)

    return run


def test_every_form_of_syntax_gives_its_tree(parse, snapshot):
    """The snapshot is also CPython's tree: conformance/python_ast.py takes the same file."""
    module = json.loads(parse(SYNTAX.read_bytes(), "--emit=ast").stdout)
    snapshot("syntax.jsonl", "".join(json.dumps(node) + "\n" for node in module["body"]))


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace(b"\n", b"\r\n"),
        lambda text: text.replace(b"\n", b"\r"),
        lambda text: b"\xef\xbb\xbf" + text,
        lambda text: text.rstrip(),
        lambda text: text + b"\n  \n\x0c\n # the end",
    ],
    ids=["crlf", "cr", "byte-order mark", "no final newline", "blank tail"],
)
def test_files_as_people_save_them_give_the_same_tree(parse, save):
    clean = SYNTAX.read_bytes()
    assert parse(save(clean), "--emit=ast").stdout == parse(clean, "--emit=ast").stdout


@pytest.mark.parametrize(
    ("source", "line", "column", "message"),
    [
        ("x = = 1", 1, 5, "expected an expression, found `=`"),
        ("if x  # why\n  pass", 1, 5, "expected `:`, found the end of the line"),
        ("é = (1,\n  2\ny = 3", 1, 5, "this `(` is never closed"),
        ("f(a b)", 1, 5, "expected `,` or `)`, found `b`"),
        ("x = [1, 2)", 1, 10, "this `)` does not match the `[` on line 1"),
        ("x = 1)", 1, 6, "this `)` closes nothing"),
        ("print('hi)\ny = 1", 1, 7, "this string is never closed"),
        ('x = f"{a"\ny = 1', 1, 7, "this `{` is never closed"),
        ('x = f"a}"', 1, 8, "is written `}}`"),
        ('x = f"{a!z}"', 1, 10, "expected `s`, `r` or `a`"),
        ('x = "\\x4"', 1, 6, "needs 2 hexadecimal digits"),
        ('x = "\\N{NO SUCH}"', 1, 6, "no Unicode character has this name"),
        ('x = b"é"', 1, 7, "only ASCII"),
        ('x = "a" b"b"', 1, 9, "cannot be joined"),
        ("x = 012", 1, 5, "may not start with 0"),
        ("x = 1_", 1, 5, "not a valid number"),
        ("x = \u201cq\u201d", 1, 5, "U+201C"),
        ("x =\u00a01", 1, 4, "invisible character U+00A0"),
        ("def f():\nx = 1", 2, 1, "expected an indented block"),
        ("x = 1\n  y = 2", 2, 3, "no block starts here"),
        ("if x:\n    a\n  b", 3, 3, "matches no enclosing block"),
        ("if x:\n        a\n\tb", 3, 1, "mixes tabs and spaces"),
        ("f() = 1", 1, 1, "a call cannot be assigned to"),
        ("a, b += 1", 1, 1, "a tuple cannot be the target"),
        ("del a, 1", 1, 8, "a literal cannot be deleted"),
        ("f(a=1, b)", 1, 8, "may not follow a keyword argument"),
        ("def f(a=1, b): pass", 1, 12, "needs a default"),
        ("def class(): pass", 1, 5, "found the keyword `class`"),
        ("try: pass\nx = 1", 1, 1, "neither `except` nor `finally`"),
        ("else:\n  pass", 1, 1, "expected a statement"),
        ("@wrap\nx = 1", 2, 1, "a function or a class"),
        ("match x:\n  case 1 + 2: pass\n  case _: pass", 2, 8, "complex number"),
        (b"x = 1\ny = '\xe9'", 2, 6, "not valid UTF-8"),
        (b"x = 1\0", 1, 6, "NUL"),
    ],
)
def test_a_mistake_gives_one_located_error(parse, source, line, column, message):
    (error,) = parse(source, status=1).errors
    assert error[:2] == (line, column)
    assert message in error[2]


def test_one_run_reports_independent_mistakes(parse):
    source = """\
def first(a b):
    x = = 1
    return x
def second():
    y = f(1,
    return y
if a = 1:
    pass
else:
    z = 1 +
match a:
    case +: pass
    case 1: b c
"""
    assert [error[0] for error in parse(source, status=1).errors] == [1, 2, 5, 7, 10, 12, 13]


@pytest.mark.parametrize(
    "nest",
    [
        lambda depth: "(" * depth + "x" + ")" * depth,
        lambda depth: "f(" * depth + ")" * depth,
        lambda depth: "-" * depth + "x",
        lambda depth: 'f"{' * depth + "x" + '}"' * depth,
        lambda depth: "".join(" " * i + "if x:\n" for i in range(depth)) + " " * depth + "x",
    ],
    ids=["parentheses", "calls", "signs", "f-strings", "blocks"],
)
def test_nesting_is_limited(parse, nest):
    parse(nest(2000))
    (error,) = parse(nest(2001), status=1).errors
    assert "nested more than 2000 deep" in error[2]


@pytest.mark.parametrize(
    ("source", "kind"),
    [
        ("x = 0" + " + 1" * 20_000, "BinOp"),
        ("x" + ".y" * 20_000, "Attribute"),
        ("if x: pass\n" + "elif x: pass\n" * 19_999, "If"),
    ],
    ids=["sum", "attributes", "elif"],
)
def test_long_chains_are_not_nesting(parse, source, kind):
    assert parse(source, "--emit=ast").stdout.count(f'"{kind}"') == 20_000
