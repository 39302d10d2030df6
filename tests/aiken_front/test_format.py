"""`tercet aiken fmt`."""

import random
import re
from pathlib import Path

import pytest

CASES = Path(__file__).parent / "cases"
TOUR = (CASES / "tour.ak").read_text()
UNTIDY, TIDY = "const   a=1", "const a = 1\n"


@pytest.fixture
def fmt(tercet):
    return lambda text: tercet("aiken", "fmt", "--stdin", stdin=text).stdout


def test_formatted_code_stays(fmt):
    assert fmt(TOUR) == TOUR


def test_untidy_code(fmt, snapshot):
    formatted = fmt((CASES / "untidy.ak").read_text())
    snapshot("untidy.formatted", formatted)
    assert fmt(formatted) == formatted


@pytest.mark.parametrize("seed", range(20))
def test_comments_anywhere_are_kept_and_the_meaning_too(fmt, check, seed):
    generator = random.Random(seed)
    plain = re.sub(r"//.*", "", TOUR)

    def add_comment(found):
        return f"{found[0]} // note {found.start()}\n" if generator.random() < 0.2 else found[0]

    commented = re.sub(r"[,{\[]", add_comment, plain)
    formatted = fmt(commented)
    assert re.findall(r"// note \d+", formatted) == re.findall(r"// note \d+", commented)
    assert check(formatted, "--emit", "syntax").stdout == check(plain, "--emit", "syntax").stdout
    assert fmt(formatted) == formatted


@pytest.mark.parametrize(
    "body",
    [
        "(a + b).c",
        "(a |> b)(c)",
        "(-a).1st",
        "(a?)?",
        'a || (fail @"b")',
        "a && { trace b c }",
        "Box { a: _, b: 1 }",
        "a |> Box { a: _, b: 1 }",
        "f(b: _, [a])",
        "expect True <- a b",
        "{ trace a let b = 1 c(b) } b",
    ],
)
def test_brackets_and_labels_that_matter_stay(fmt, check, body):
    source = f"fn f() {{ {body} }}"
    tree = check(source, "--emit", "syntax", status=0).stdout
    assert check(fmt(source), "--emit", "syntax", status=0).stdout == tree


def test_a_folder_is_formatted_but_for_what_is_ignored(tercet, write, tmp_path):
    formatted = ["lib/a.ak", "lib/keep.gen.ak", "other/vendor/a.ak"]
    ignored = [
        "build/a.ak",
        "lib/a.gen.ak",
        "vendor/a.ak",
        "lib/x/y/z.ak",
        ".hidden/a.ak",
        "lib/A.ak",
    ]
    rules = {".gitignore": "# Output\nbuild/\n*.gen.ak\n/vendor\nlib/**/z.ak\n"}
    write(dict.fromkeys(formatted + ignored, UNTIDY) | rules | {"lib/.gitignore": "!keep.gen.ak"})
    tercet("aiken", "fmt")
    assert [
        name for name in formatted + ignored if (tmp_path / name).read_text() == TIDY
    ] == formatted
    tercet("aiken", "fmt", "build/a.ak")
    assert (tmp_path / "build/a.ak").read_text() == TIDY


def test_check_points_at_the_first_difference_and_writes_nothing(tercet, write, tmp_path):
    write({"a.ak": TIDY, "b.ak": f"{TIDY}\n{UNTIDY}", "c.ak": TIDY.replace("\n", "\r\n")})
    run = tercet("aiken", "fmt", "--check", "--message-format", "json", status=1)
    assert [error[:2] for error in run.errors] == [(3, 7), (1, 1)]
    assert (tmp_path / "b.ak").read_text().endswith(UNTIDY)


@pytest.mark.parametrize("other", ["broken.ak", "missing.ak"])
def test_an_error_leaves_every_file_as_it_was(tercet, write, tmp_path, other):
    write({"a.ak": UNTIDY, "broken.ak": "fn ("})
    assert other in tercet("aiken", "fmt", "a.ak", other, status=1).stderr
    assert (tmp_path / "a.ak").read_text() == UNTIDY
