"""Diagnostics of the front end.

A file in errors/ holds cases that start with `=== title`, whose files start with `--- name`. A line
that ends in `# error at "text": words` must get one error, which starts where `text` first stands
on that line and has those words in its message or its hints. No other line may get any.
"""

import json
import re
from pathlib import Path

import pytest

HERE = Path(__file__).parent
MARK = re.compile(r'# (error|warning) at "(.+?)": (.+)$')


def cases():
    for path in sorted((HERE / "errors").glob("*.txt")):
        _, *parts = re.split(r"^=== (.+)\n", path.read_text(encoding="utf-8"), flags=re.M)
        for title, text in zip(parts[::2], parts[1::2], strict=True):
            first, *rest = re.split(r"^--- (.+)\n", text, flags=re.M)
            files = dict(zip(rest[::2], rest[1::2], strict=True)) or {"case.py": first}
            yield pytest.param(files, id=f"{path.stem}: {title}")


def check(tercet, *paths, status):
    return tercet("algopy", "--check", "--message-format", "json", *paths, status=status)


@pytest.mark.parametrize("files", list(cases()))
def test_marked_lines(tercet, tmp_path, files):
    expected = {}
    for name, text in files.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
        for number, line in enumerate(text.splitlines(), 1):
            if mark := MARK.search(line):
                severity, start, words = mark.groups()
                expected[name, number, line.index(start) + 1, severity] = words
    found = check(tercet, *files, status=1).diagnostics
    places = [
        (each["span"]["file"], each["span"]["line"], each["span"]["column"], each["severity"])
        for each in found
    ]
    assert places == sorted(expected), [each["message"] for each in found]
    for place, each in zip(places, found, strict=True):
        assert expected[place] in json.dumps(each, ensure_ascii=False)


@pytest.mark.parametrize("path", sorted((HERE / "cases/reject").glob("*.py")), ids=lambda p: p.stem)
def test_what_only_a_type_checker_catches(tercet, path):
    lines = path.read_text(encoding="utf-8").splitlines()
    marked = {number for number, line in enumerate(lines, 1) if line.endswith("# error")}
    assert {line for line, _, _ in check(tercet, path, status=1).errors} == marked


FINAL = "import typing\nSIZE: typing.Final = 1\nSIZE = 2{}\n"


@pytest.mark.parametrize(
    ("comment", "status"),
    [
        ("", 1),
        ("  # type: ignore", 0),
        ("  #type:ignore  # because", 0),
        ("  # type: ignore[misc]", 0),
        ("  # type: ignore[override, misc]", 0),
        ("  # type: ignore[override]", 1),
        ("  # type: ignored", 1),
        ("  # noqa # type: ignore", 1),
    ],
)
def test_type_ignore(tercet, tmp_path, comment, status):
    (tmp_path / "case.py").write_text(FINAL.format(comment))
    assert len(check(tercet, "case.py", status=status).errors) == status


def test_type_ignore_never_silences_what_cannot_be_compiled(tercet, tmp_path):
    (tmp_path / "case.py").write_text("SIZE = MISSING  # type: ignore\n")
    assert [error[:2] for error in check(tercet, "case.py", status=1).errors] == [(1, 8)]


@pytest.mark.parametrize(
    ("first", "doubled", "limit"),
    [
        ('"ab"', 'f"{{{0}}}{{{0}}}"', "1 MiB"),
        ("bool", "tuple[{0}, {0}]", "65536"),
        ("bool", "arc4.Tuple[{0}, {0}]", "65536"),
    ],
)
def test_what_doubles_on_each_line_meets_a_limit(tercet, tmp_path, first, doubled, limit):
    lines = [f"A{n + 1} = {doubled.format(f'A{n}')}" for n in range(80)]
    (tmp_path / "case.py").write_text(
        "\n".join(["from algopy import arc4", f"A0 = {first}", *lines])
    )
    line, _, message = check(tercet, "case.py", status=1).errors[0]
    assert line <= 22
    assert limit in message
