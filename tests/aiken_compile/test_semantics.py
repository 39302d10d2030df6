"""Programs mean the same in every mode, and what they mean to Aiken."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

CASES = Path(__file__).parent / "cases"


@pytest.mark.parametrize("level", ["silent", "verbose"])
def test_cases(tercet, tmp_path, mode, level):
    shutil.copytree(CASES, tmp_path / "cases")
    report = json.loads(tercet("aiken", "check", "cases", "-t", level, *mode).stdout)
    written = sum(path.read_text().count("\ntest ") for path in CASES.glob("lib/*.ak"))
    assert report["summary"]["passed"] == written


@pytest.mark.parametrize("name", ["vault", "raffle"])
def test_examples(tercet, root, tmp_path, name):
    shutil.copytree(root / "examples/aiken" / name, tmp_path / name)
    assert json.loads(tercet("aiken", "check", "-D", name).stdout)["summary"]["passed"] >= 4
    assert f"Built {name}.{name}: " in tercet("aiken", "build", "-D", name).stderr


def test_random_programs_agree_with_the_plain_translation(root, program):
    script = root / "conformance/aiken_random.py"
    command = [sys.executable, script, "--tercet", program, "--count", "300"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "300 programs" in done.stdout


TRACED = """
fn pair(n: Int) {
  trace @"first": n, #"61", @"text"
  trace [n]
  (n, n)
}

test traced() fail {
  let (a, b) = pair(1)
  let differs = (a != b)?
  /// sizes: they differ
  expect differs
  True
}

test bare() fail {
  expect Some(_) = identity(if pair(2).1st == 2 { None } else { Some(1) })
  True
}
"""
USER = ["first: 1, h'61', text", "[_ 1]", "a != b ? False"]


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        (["-t", "silent"], []),
        (["-t", "compact"], ["first", "[_ 1]", "<expected> sizes"]),
        (["-f", "compiler-generated"], ["<expected> sizes: they differ"]),
        (["-f", "user-defined"], ["error", *USER]),
        ([], ["error", *USER, "<expected> sizes: they differ"]),
    ],
)
def test_trace_levels_and_filters(check, mode, flags, expected):
    traces = check(TRACED, *mode, *flags)["traced"].get("traces", [])
    assert ["error" if "crashed" in each else each for each in traces] == expected


def test_a_let_does_not_wait_past_a_trace(check, mode):
    source = """
fn noisy() {
  trace @"first"
  1
}
test t() {
  let n = noisy()
  trace @"second"
  n == 1
}
"""
    assert check(source, *mode)["t"]["traces"] == ["first", "second"]


def test_a_failed_expect_quotes_itself(check):
    assert check(TRACED)["bare"]["traces"][-1].startswith("expect Some(_) = identity(")


def test_silent_traces_do_not_evaluate_their_arguments(check):
    source = 'test t() {\n  trace @"n": 1 / 0\n  True\n}'
    assert check(source, "-t", "silent")["t"]["status"] == "pass"
    assert check(source, status=1)["t"]["status"] == "fail"


def test_a_test_is_run_and_not_folded(check):
    tests = check(
        "fn square(n) { n * n }\n"
        "test nothing() { True }\n"
        "test product() { square(3) == 9 }\n"
        f"test large_product() {{ square({2**6400}) > 9 }}\n"
    )
    cpu = {title: test["execution_units"]["cpu"] for title, test in tests.items()}
    assert cpu["nothing"] * 10 < cpu["product"] < cpu["large_product"] / 10


def test_long_forms_compile(check, mode):
    count = 5000
    numbers = ", ".join(map(str, range(count)))
    lets = "".join(f"  let n{i + 1} = step(n{i})\n" for i in range(count))
    source = f"""
fn step(n) {{ n + 1 }}
fn sum(xs) {{ when xs is {{ [] -> 0 [x, ..rest] -> x + sum(rest) }} }}
test list() {{ sum([{numbers}]) == {sum(range(count))} }}
test chain() {{ let n0 = 0\n{lets} n{count} == {count} }}
test logic() {{ and {{ {", ".join(f"step({i}) > 0" for i in range(count))} }} }}
"""
    assert [test["status"] for test in check(source, *mode).values()] == ["pass"] * 3


@pytest.mark.parametrize("count", [3, 5, 300])
def test_functions_that_all_call_each_other(check, mode, count):
    def callees(i):
        return [(i + 1) % count, (i * 7 + 3) % count, (i - 1) % count]

    def value(i, n):
        return sum(value(j, n - 1) for j in callees(i)) if n > 0 else i

    source = f"test t() {{ f0(4) == {value(0, 4)} && f2(3) == {value(2, 3)} }}\n"
    for i in range(count):
        calls = " + ".join(f"f{j}(n - 1)" for j in callees(i))
        source += f"fn f{i}(n: Int) -> Int {{ if n > 0 {{ {calls} }} else {{ {i} }} }}\n"
    assert check(source, *mode)["t"]["status"] == "pass"


def test_deeply_nested_constructors_work(check, mode):
    value = "More(" * 1900 + "Done" + ")" * 1900
    source = f"""
pub type Chain {{ Done More(Chain) }}
fn depth(chain) {{ when chain is {{ Done -> 0 More(rest) -> 1 + depth(rest) }} }}
test t() {{
  expect chain: Chain = as_data({value})
  depth(chain) == 1900
}}
"""
    assert check(source, *mode)["t"]["status"] == "pass"


def test_a_tagged_record_keeps_its_tag(check, mode):
    """Aiken v1.1.23 fails both: its update writes tag 0, and its cast wants tag 0."""
    source = """
@tag(7)
pub type Spot { x: Int, y: Int }
test update() { Spot { ..identity(Spot(1, 2)), x: 3 } == Spot(3, 2) }
test cast() {
  expect spot: Spot = as_data(Spot(1, 2))
  spot.y == 2
}
"""
    assert [test["status"] for test in check(source, *mode).values()] == ["pass"] * 2


@pytest.mark.parametrize(
    ("source", "place", "message"),
    [
        ("const c = 1 / 0\ntest t() { c == 1 }", (1, 1), "the constant `c` cannot be computed"),
        (
            "fn wrap(x) { Some(x) }\n"
            "test t() {\n  expect Some(f) = wrap(fn(n) { n })\n  f(True)\n}",
            (1, 14),
            "a function cannot be stored or compared",
        ),
        (
            "const c: Int = f()\nfn f() -> Int { c }\ntest t() { c == 1 }",
            (2, 17),
            "the constant `c` depends on its own value",
        ),
        (
            f"pub type T {{\n  @tag({2**63})\n  A\n}}\ntest t() {{ A == A }}",
            (2, 3),
            "a `@tag` must be less than 2^63",
        ),
        (
            "fn f(x: a) -> Bool { g([x]) }\nfn g(x: b) -> Bool { f(x) }\ntest t() { f(1) }",
            (1, 22),
            "a type here nests more than 2000 deep",
        ),
    ],
)
def test_errors(tercet, project, source, place, message):
    project(lib=source)
    run = tercet("aiken", "check", "--message-format", "json", status=1)
    assert run.errors == [(*place, message)]
    assert run.stdout == ""
