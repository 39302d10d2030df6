"""`tercet field`: stages, and binding names without running Python."""

import runpy
from pathlib import Path

import pytest

TOUR = Path(__file__).parent / "cases/tour.py"
HEADER = """\
import gt4py.next as gtx
I = gtx.Dimension("I")
Line = gtx.Field[[I], float]
"""
USES_FACTOR = "@gtx.field_operator\ndef op(a: Line):\n    return a * factor\n"


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")


@pytest.mark.parametrize("stage", ["foast", "itir"])
def test_stages_are_those_that_python_gives(stage, tercet, snapshot):
    text = tercet("field", TOUR, "--emit", stage, "--only", "step").stdout
    snapshot(f"tour.{stage}.txt", text)
    assert runpy.run_path(str(TOUR))["step"].emit(stage) == text


def test_foast_survives_a_round_trip(tercet, tmp_path, root):
    for original in (TOUR, root / "examples/field/heat_in_soil.py"):
        foast = tercet("field", original, "--emit", "foast").stdout
        write(tmp_path, {"again.py": foast})
        assert tercet("field", "again.py", "--emit", "foast").stdout == foast
        itir = tercet("field", original, "--emit", "itir").stdout
        assert tercet("field", "again.py", "--emit", "itir").stdout == itir


def test_checking_names_what_it_checked(tercet):
    run = tercet("field", TOUR, "--timings")
    assert "Checked 4 definitions" in run.stderr
    assert "foast" in run.stderr
    assert "did you mean `smooth`" in tercet("field", TOUR, "--only", "smoth", status=1).stderr
    assert "cannot read" in tercet("field", "absent.py", status=1).stderr
    assert "for (" in tercet("field", TOUR, "--emit", "c").stdout


def test_imports_are_followed_but_not_run(tercet, tmp_path):
    write(
        tmp_path,
        {
            "libs/space/grid/__init__.py": "from .dims import *\nfrom . import aliases\n",
            "libs/space/grid/dims.py": HEADER + "from . import *\nraise SystemExit\n",
            "libs/space/grid/aliases.py": (
                "import typing, gt4py.next as gtx\nfrom ..grid import I\n"
                "T = typing.TypeVar('T')\nOld = gtx.Field[gtx.Dims[I], T]\n"
                "type New[U] = gtx.Field[gtx.Dims[I], U]\n"
            ),
            "model/__init__.py": "",
            "model/physics.py": (
                "import numpy as np\nclass Air:\n    g = 9.0\n    c = np.float32(g / 2)"
            ),
            "model/main.py": (
                "import space.grid, xarray\nfrom space.grid import aliases as fa, gtx\n"
                "from model.physics import Air\n"
                "def make():\n    @gtx.field_operator\n"
                "    def op(a: fa.Old[gtx.float32]) -> 'fa.New[gtx.float32]':\n"
                "        return a(space.grid.I - 1) * Air.c\n"
            ),
        },
    )
    run = tercet("field", "model/main.py", "-I", "libs", "--emit", "foast")
    assert 'return a(I - 1) * float32("4.5")' in run.stdout
    assert tercet("field", "model/main.py", env={"PYTHONPATH": "libs"}).status == 0


@pytest.mark.parametrize(
    ("setup", "value"),
    [
        ("factor = 1.0\nfactor = factor / 4 + 2 ** -1", "0.75"),
        ("import math\nfactor, other = math.sqrt(7 // 2 + 1), 0", "2.0"),
        ("factor: float = -(3 % -2) * 1.0", "1.0"),
    ],
)
def test_constants_are_those_at_the_definition(setup, value, tercet, tmp_path):
    write(tmp_path, {"model.py": f"{HEADER}{setup}\n{USES_FACTOR}factor = None\n"})
    assert f"return a * {value}\n" in tercet("field", "model.py", "--emit", "foast").stdout


@pytest.mark.parametrize(
    ("setup", "reason"),
    [
        ("import os\nfactor = float(os.environ['F'])", "only by running Python"),
        ("factor = 1.0\nif I:\n    factor = 2.0", "under a condition"),
        ("factor = 1.0\nfactor *= 2", "only by running Python"),
        ("from settings import factor", "`settings`, which was not found"),
    ],
)
def test_a_value_that_needs_python_is_never_guessed(setup, reason, tercet, tmp_path):
    write(tmp_path, {"model.py": f"{HEADER}{setup}\n{USES_FACTOR}"})
    assert reason in tercet("field", "model.py", status=1).stderr


def test_a_file_with_a_byte_order_mark_and_carriage_returns(tercet, tmp_path):
    text = HEADER.replace("gt4py.next", "tercet.field") + "factor = 2.0  # é\n" + USES_FACTOR
    path = tmp_path / "model.py"
    path.write_bytes(text.replace("\n", "\r\n").replace("    ", "\t").encode("utf-8-sig"))
    assert runpy.run_path(str(path))["op"].emit() == tercet("field", path, "--emit", "foast").stdout


def doubling(first, step, count):
    definitions = (step.format(this=f"f{n + 1}", last=f"f{n}") for n in range(count))
    return HEADER + first + "".join(definitions)


def test_repeated_calls_are_lowered_once(tercet, tmp_path):
    template = "@gtx.field_operator\ndef {this}(a: Line):\n    return {last}(a) * {last}(a)\n"
    first = "@gtx.field_operator\ndef f0(a: Line):\n    return a\n"
    write(tmp_path, {"model.py": doubling(first, template, 80)})
    assert tercet("field", "model.py", "--only", "f80", "--emit", "itir").stdout.count("\n") < 100


def test_limits(tercet, tmp_path):
    first = "@gtx.field_operator\ndef f0(a: Line):\n    return a * a + a\n"
    nested = "@gtx.field_operator\ndef {this}(a: Line):\n    return {last}({last}(a))\n"
    tuples = "@gtx.field_operator\ndef {this}(a: Line):\n    return {last}(a), {last}(a)\n"
    write(
        tmp_path,
        {"calls.py": doubling(first, nested, 60), "tuples.py": doubling(first, tuples, 60)},
    )
    assert "1000000 operations" in tercet("field", "calls.py", "--only", "f60", status=1).stderr
    assert "2000 parts" in tercet("field", "tuples.py", status=1).stderr
