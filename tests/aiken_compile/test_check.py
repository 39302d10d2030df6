"""The test runner and its reports."""

import json
import re
import subprocess
import threading

import pytest


@pytest.fixture
def fuzzers(root):
    return (root / "examples/aiken/raffle/lib/random.ak").read_text()


FAILING = """
pub type Item { name: ByteArray, sizes: Pairs<Int, (Bool, String)> }
fn later(next: fn(Int) -> a) -> a { next(2) }

test equal() {
  let item = Item("a", [Pair(-1, (True, @"s"))])
  Some(item) == None
}
test all() { and { 1 < 2, 2 < 1, True } }
test backpassed() {
  let n <- later()
  (n + 1 >= 4)?
}
test broken() { 1 / 0 == 1 }
test unexplained() { identity(False) }
test should_fail() fail { 1 != 2 }
test void() { expect 1 == 1 }
"""


def test_a_failed_assertion_shows_its_sides(check):
    tests = check(FAILING, status=1)
    assert {title: test.get("assertion") for title, test in tests.items()} == {
        "equal": '× expected\n│ Some(Item { name: #"61", sizes: [Pair(-1, (True, @"s"))] })\n'
        "× to equal\n│ None",
        "all": "× expected\n│ True\n× and\n│ False\n× and\n│ True\n× to all be true",
        "backpassed": "× expected\n│ 3\n× to be greater than or equal to\n│ 4",
        "broken": "× program failed",
        "unexplained": None,
        "should_fail": "× expected\n│ 1\n× to not equal\n│ 2",
        "void": None,
    }
    assert [title for title, test in tests.items() if test["status"] == "pass"] == ["void"]


PROPERTIES = """
fn sum(xs) { when xs is { [] -> 0 [x, ..rest] -> x + sum(rest) } }

test holds(n via byte()) {
  label(if n < 128 { @"low" } else { @"high" })
  n < 256
}
test refuted(xs via list(byte())) {
  trace xs
  sum(xs) < 300
}
test always_fails(n via byte()) fail { n > 255 }
test does_not_always_fail(n via byte()) fail { n > 10 }
test fails_once(n via byte()) fail once { n < 200 }
test never_fails(n via byte()) fail once { n >= 0 }
fn ruin(n) { always(n / 0) }
test has_a_bad_fuzzer(n via then(byte(), ruin)) { n == 0 }
"""


def test_properties(check, fuzzers, mode):
    tests = check(fuzzers + PROPERTIES, *mode, status=1)
    error = tests.pop("has_a_bad_fuzzer")
    assert error["status"] == "fail" and "error" in error["counterexample"]
    assert {title: (test["status"], test["counterexample"]) for title, test in tests.items()} == {
        "holds": ("pass", None),
        "refuted": ("fail", "[125, 175]"),
        "always_fails": ("pass", None),
        "does_not_always_fail": ("fail", "11"),
        "fails_once": ("pass", "200"),
        "never_fails": ("fail", None),
    }
    assert tests["refuted"]["traces"] == ["[_ 125, 175]"]
    # Aiken finds the same counterexamples with this seed, and counts the same.
    assert tests["holds"]["labels"] == {"high": 58, "low": 42}


def test_max_success(check, fuzzers):
    tests = check(fuzzers + PROPERTIES, "-e", "-m", "holds", "--max-success", 7)
    assert tests["holds"]["iterations"] == sum(tests["holds"]["labels"].values()) == 7


def test_the_text_report(tercet, project, fuzzers, snapshot):
    project(lib=fuzzers + PROPERTIES, validator=FAILING)
    text = tercet("aiken", "check", "--seed", 1, "--report", "text", status=1).stdout
    snapshot("report.txt", re.sub(r"\[mem:.*?\]|(?<=\.ak):\d+", "", text))


def test_traces_cannot_steer_the_terminal(tercet, project):
    project(lib='use aiken/builtin\ntest t() { builtin.debug(builtin.decode_utf8(#"1b63"), True) }')
    assert "| \\x1bc" in tercet("aiken", "check", "--report", "text").stdout


def test_any_number_of_threads_gives_one_report(tercet, project, fuzzers):
    project(lib=fuzzers + PROPERTIES, validator=FAILING)
    reports = {
        tercet("aiken", "check", "--seed", 5, env={"TERCET_THREADS": count}, status=1).stdout
        for count in ("1", "2", "7")
    }
    assert len(reports) == 1


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        (["-m", "add"], ["code.add", "code.add_twice", "script.add"]),
        (["-m", "add", "-e"], ["code.add", "script.add"]),
        (["-m", "cod.{..}"], ["code.add", "code.add_twice", "code.sub"]),
        (["-m", "code.{sub, twice}"], ["code.add_twice", "code.sub"]),
        (["-m", "script.add", "-m", "sub"], ["code.sub", "script.add"]),
        (["-m", "absent"], []),
    ],
)
def test_matching(tercet, project, flags, expected):
    tests = [f"test {name}() {{ True }}\n" for name in ("add", "add_twice", "sub")]
    project(lib="".join(tests), validator=tests[0])
    run = tercet("aiken", "check", *flags)
    modules = json.loads(run.stdout)["modules"]
    assert [f"{m['name']}.{test['title']}" for m in modules for test in m["tests"]] == expected
    assert ("no test matches" in run.stderr) == (not expected)


def test_skipping_tests(tercet, project):
    project(lib="test t() { False }")
    assert tercet("aiken", "check", "--skip-tests").stdout == ""


def test_watching(program, project, tmp_path):
    project(lib="test t() { missing }")
    command = [program, "aiken", "c", "--watch", "--report", "text"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(command, cwd=tmp_path, text=True, **pipes) as process:
        alarm = threading.Timer(60, process.kill)
        alarm.start()

        def next_round():
            lines = []
            while (line := process.stdout.readline()) and "Watching" not in line:
                lines.append(line)
            return "".join(lines)

        try:
            assert "unknown variable" in next_round()
            (tmp_path / "draft").write_text("test mended() { True }")
            (tmp_path / "draft").replace(tmp_path / "lib/code.ak")
            assert "1 passed" in next_round()
        finally:
            alarm.cancel()
            process.kill()


def test_errors_reach_a_pipe(tercet, project):
    project(lib="test t() { missing }")
    assert "lib/code.ak:1:12" in tercet("aiken", "check", status=1).stderr


def test_the_schema_names_every_key(tercet, check, fuzzers):
    schema = json.loads(tercet("aiken", "check", "--show-json-schema").stdout)
    tests = check(fuzzers + PROPERTIES + FAILING, status=1)
    used = {key for test in tests.values() for key in test}
    assert used == set(schema["$defs"]["test"]["properties"])


def test_recording_handlers(tercet, project, tmp_path):
    project(
        validator="""
validator v(limit: Int) {
  mint(amount: List<Int>, _policy: ByteArray, _transaction: Data) { amount == [limit] }
}
test t() { v.mint(1, [1], #"aa", Void) }
"""
    )
    run = tercet("aiken", "check", "--record-handlers", "calls.jsonl")
    assert "traces" not in run.stdout
    assert json.loads((tmp_path / "calls.jsonl").read_text()) == {
        "title": "script.v.mint",
        "test": "script.t",
        "parameters": ["01"],
        "arguments": ["9f01ff", "41aa", "d87980"],
    }
