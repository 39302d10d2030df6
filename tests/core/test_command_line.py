"""What every command shares: usage, statuses, message formats and timings."""

import os
import pty
import subprocess
import sys

import pytest


@pytest.fixture(autouse=True)
def sources(tmp_path):
    (tmp_path / "good.py").write_text("x = 1\n")
    (tmp_path / "bad.py").write_text("if x = 1:\n    pass\n")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["pyhton"], "did you mean `python`?"),
        (["python"], "an argument is missing"),
        (["python", "--timing", "good.py"], "did you mean `--timings`?"),
        (["python", "good.py", "--emit"], "`--emit` needs a value"),
        (["python", "--emit", "tree", "good.py"], "the stages are ast"),
        (["python", "--message-format=xml", "good.py"], "takes human|json"),
    ],
)
def test_wrong_usage_has_status_2(tercet, arguments, message):
    assert message in tercet(*arguments, status=2).stderr


def test_help_lists_the_stages(tercet):
    assert "print a stage and stop: ast" in tercet("python", "--help").stdout


def test_an_error_shows_its_line(tercet):
    assert tercet("python", "bad.py", status=1).stderr == (
        "error: expected `:`, found `=`\n"
        " --> bad.py:1:6\n"
        "  |\n"
        "1 | if x = 1:\n"
        "  |      ^ expected `:` here\n"
        "  |\n"
        "  = hint: to compare two values, write `==`\n\n"
    )


def test_json_messages_hold_the_same(tercet):
    span = {"file": "bad.py", "line": 1, "column": 6, "end_line": 1, "end_column": 7}
    assert tercet("python", "bad.py", "--message-format", "json", status=1).diagnostics == [
        {
            "severity": "error",
            "code": None,
            "message": "expected `:`, found `=`",
            "span": span,
            "labels": [{"message": "expected `:` here", "span": span}],
            "notes": [],
            "hints": ["to compare two values, write `==`"],
        }
    ]


@pytest.mark.parametrize(("settings", "coloured"), [({}, True), ({"NO_COLOR": "1"}, False)])
def test_a_terminal_gets_colour(program, tmp_path, settings, coloured):
    reader, terminal = pty.openpty()
    subprocess.run([program, "python", "bad.py"], cwd=tmp_path, stderr=terminal, env=settings)
    assert (b"\033[1;31merror" in os.read(reader, 4096)) == coloured
    os.close(reader)
    os.close(terminal)


def test_timings_name_each_pass(tercet):
    lines = tercet("python", "--timings", "good.py").stderr.splitlines()
    assert [line.split()[-1] for line in lines] == ["read", "ast", "total"]


def test_a_full_disk_under_standard_output_fails(program, tmp_path):
    with open("/dev/full", "w") as full:
        command = [program, "python", "--emit=ast", "good.py"]
        done = subprocess.run(command, cwd=tmp_path, stdout=full, stderr=subprocess.PIPE)
    assert done.returncode == 1
    assert b"No space left" in done.stderr


def test_a_source_past_the_size_limit_is_refused(tercet, tmp_path):
    (tmp_path / "large.py").write_bytes(b"#" * (64 << 20))
    tercet("python", "large.py")
    os.truncate(tmp_path / "large.py", (64 << 20) + 1)
    assert "larger than 64 MiB" in tercet("python", "large.py", status=1).stderr


def test_the_layering_check_catches_one_wing_including_another(root, tmp_path):
    (tmp_path / "src/field").mkdir(parents=True)
    (tmp_path / "src/field/a.c").write_text('#include "core/a.h"\n#include "cardano/b.h"\n')
    command = [sys.executable, root / "tools/check_layers.py", "src"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 1
    assert done.stderr == "src/field/a.c:2: `field` may not include `cardano`\n"
