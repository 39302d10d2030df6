"""What the scheduler promises: linear code, no needless temporaries, and the same bits always."""

import os
import re
import runpy
import subprocess
import sys

import numpy as np
import pytest
import tercet.field as gtx
from numpy.testing import assert_array_equal

HEADER = """\
import numpy as np
import tercet.field as gtx
from tercet.field import exp, neighbor_sum, sin, where
from tercet.field.experimental import concat_where

X, Y, Cell = map(gtx.Dimension, ["X", "Y", "Cell"])
K = gtx.Dimension("K", kind=gtx.DimensionKind.VERTICAL)
C2CDim = gtx.Dimension("C2C", kind=gtx.DimensionKind.LOCAL)
C2C = gtx.FieldOffset("C2C", source=Cell, target=(Cell, C2CDim))
Line = gtx.Field[gtx.Dims[X], float]
Cube = gtx.Field[gtx.Dims[X, Y, K], float]
Cells = gtx.Field[gtx.Dims[Cell], float]
"""

MODEL = """
@gtx.scan_operator(axis=K, forward=False, init=0.0)
def accumulate(below: float, value: float) -> float:
    return 0.9 * below + value

@gtx.field_operator
def model(a: Cube) -> Cube:
    heat = exp(sin(a))
    flux = heat(X + 1) - heat(Y - 1) + heat
    return concat_where(K < 3, flux, accumulate(flux))
"""

FINGERPRINT = """
import hashlib, os, sys

def run():
    a = np.random.default_rng(0).random((61, 58, 45)).copy(sys.argv[1])
    out = gtx.as_field([X, Y, K], np.zeros_like(a), copy=False)
    domain = {X: (0, 60), Y: (1, 58), K: (0, 45)}
    model(gtx.as_field([X, Y, K], a, copy=False), out=out, domain=domain)
    print(hashlib.sha256(out.ndarray.tobytes()).hexdigest(), flush=True)

run()
threads = len(os.listdir("/proc/self/task"))
if child := os.fork():
    os.waitpid(child, 0)
    print(threads)
else:
    run()
"""


@pytest.fixture
def load(tmp_path):
    def run(source):
        (tmp_path / "operators.py").write_text(HEADER + source)
        return runpy.run_path(str(tmp_path / "operators.py"))

    return run


def chain(kind, step, count):
    body = "".join(f"    a = {step.format(n)}\n" for n in range(count))
    return f"@gtx.field_operator\ndef chain(a: {kind}):\n{body}    return a\n"


def test_a_structured_operator_is_one_nest_with_no_temporary(load, snapshot):
    model = load(MODEL)["model"]
    snapshot("model.schedule", model.emit("schedule"))
    assert "temporary" not in model.emit("schedule")


@pytest.mark.parametrize(
    ("kind", "step"),
    [
        ("Line", "0.5 * (a(X - 1) + a(X + 1))"),
        ("Cells", "0.25 * neighbor_sum(a(C2C), axis=C2CDim)"),
        ("Cells", "a(C2C[0]) - a(C2C[1])"),
        ("Line", "concat_where(X < {0}, a(X + 1), a * a)"),
    ],
)
def test_code_grows_linearly(load, kind, step):
    sizes = [
        load(chain(kind, step, count))["chain"].emit("loops").count("\n") for count in (30, 60)
    ]
    assert sizes[1] < 3 * sizes[0]


def test_a_long_chain_of_shifts_is_right(load):
    names = load(chain("Line", "0.5 * (a(X - 1) + a(X + 1))", 40))
    a = expected = np.random.default_rng(0).random(50_000)
    for _ in range(40):
        expected = 0.5 * (expected[:-2] + expected[2:])
    out = gtx.zeros({names["X"]: (40, len(a) - 40)})
    names["chain"](gtx.as_field([names["X"]], a), out=out)
    assert_array_equal(out.ndarray, expected)


def test_a_scan_over_very_long_columns(load):
    names = load(MODEL)
    a = np.random.default_rng(0).random((2, 3, 2000))
    expected = a.copy()
    for k in reversed(range(1999)):
        expected[..., k] += 0.9 * expected[..., k + 1]
    field = gtx.as_field([names[dim] for dim in "XYK"], a)
    names["accumulate"](field, out=field)
    assert_array_equal(field.ndarray, expected)


def test_the_same_bits_for_any_threads_tiles_and_layout_and_after_a_fork(tmp_path):
    (tmp_path / "model.py").write_text(HEADER + MODEL + FINGERPRINT)
    fingerprints = set()
    for order, threads, tile in [("C", 1, 0), ("C", 3, 0), ("F", 2, 0), ("F", 4, 5)]:
        variables = {"OMP_NUM_THREADS": str(threads), "TERCET_FIELD_TILE": str(tile)}
        output = subprocess.check_output(
            [sys.executable, "-W", "ignore", tmp_path / "model.py", order],
            env={**os.environ, **variables, "OPENBLAS_NUM_THREADS": "1"},
            text=True,
            timeout=120,
        )
        parent, child, started = output.split()
        assert int(started) == threads
        fingerprints |= {parent, child}
    assert len(fingerprints) == 1


def test_c_points_at_the_users_lines(load):
    lines = re.findall(r'#line (\d+) ".*operators.py"', load(MODEL)["model"].emit("c"))
    source = (HEADER + MODEL).splitlines()
    assert "    heat = exp(sin(a))" in {source[int(line) - 1] for line in lines}
