"""Each mistake is refused at the same place by `tercet.field` and by `tercet field`.

In a case, `»` stands just before the place where the error must start.
"""

import pickle
import runpy
import textwrap

import pytest
from tercet.field import errors

PRELUDE = """\
from typing import NamedTuple
import numpy as np
import tercet.field as gtx
from tercet.field import astype, broadcast, float32, int8, int32, minimum, neighbor_sum, sin, where
from tercet.field.experimental import as_offset, concat_where
I, J, Cell, Edge = map(gtx.Dimension, ["I", "J", "Cell", "Edge"])
K = gtx.Dimension("K", gtx.DimensionKind.VERTICAL)
E2CDim = gtx.Dimension("E2C", gtx.DimensionKind.LOCAL)
C2EDim = gtx.Dimension("C2E", gtx.DimensionKind.LOCAL)
E2C = gtx.FieldOffset("E2C", source=Cell, target=(Edge, E2CDim))
C2E = gtx.FieldOffset("C2E", source=Edge, target=(Cell, C2EDim))
Ioff = gtx.FieldOffset("Ioff", source=I, target=(I,))
Line = gtx.Field[gtx.Dims[I], float]
Plane = gtx.Field[gtx.Dims[I, J], float]
Ints = gtx.Field[gtx.Dims[I], int32]
Cells = gtx.Field[gtx.Dims[Cell], float]
TABLE = {"a": 1}
class Pair(NamedTuple):
    left: Line
    right: Line
def plain(a):
    return a
@gtx.field_operator
def copy(a: Line) -> Line:
    return a
"""

OPERATOR = """\
@gtx.field_operator
def op(a: Line, n: Ints, c: Cells, p: Pair, x: float, flag: bool):
"""
PROGRAM = """\
@gtx.program
def run(a: Line, b: Line, plane: Plane, size: int32):
"""

IN_OPERATORS = [
    ("»for i in a:\n    a = a\nreturn a", "`for` loop", "unsupported-syntax"),
    ("»a += 1.0\nreturn a", "not part of field view", "unsupported-syntax"),
    ("return »flag and flag", "`and` is not", "unsupported-syntax"),
    ("return »0.0 < a < 1.0", "cannot be chained", "unsupported-syntax"),
    ("return »n << 1", "`<<` is not", "unsupported-syntax"),
    ("»a[0] = x\nreturn a", "only names", "unsupported-syntax"),
    ("»b: Line\nreturn a", "needs a value", "unsupported-syntax"),
    ("»copy(a)\nreturn a", "not used", "unsupported-syntax"),
    ("return copy(»*p)", "not part of field view", "unsupported-syntax"),
    ("return »(I < 1) if flag else (I < 2)", "between domains", "unsupported-syntax"),
    ("total = a\nreturn »totl", "`totl` is not defined", "undefined-symbol"),
    ("b = »b + a\nreturn b", "has no value here", "undefined-symbol"),
    ("if flag:\n    b = a\nreturn »b", "may have no value", "undefined-symbol"),
    ("return »p.lft", "no member `lft`", "missing-attribute"),
    ("b: »list[float] = a\nreturn b", "not a type", "invalid-annotation"),
    ("»b: Cells = a\nreturn b", "annotated as", "type"),
    ("return »a + n", "cannot mix `float64` with `int32`", "type"),
    ("return 2.0 * a - 1.0 + (»a * 2)", "cannot mix", "type"),
    ("return a + »flag", "`+` needs numbers", "type"),
    ("return »a & a", "`&` needs booleans", "type"),
    ("return -»flag", "`-` needs numbers", "type"),
    ("return a % »x", "`%` needs integers", "type"),
    ("return a + »99999999999999999999", "no type for this literal", "type"),
    ("return a * »TABLE", "cannot be used as a value", "type"),
    ("if »a > x:\n    return a\nreturn a", "scalar `bool`", "type"),
    ("return »a if flag else x", "same type", "type"),
    ("»if flag:\n    b = a\nelse:\n    b = n\nreturn a", "different types", "type"),
    ("if flag:\n    return a\nreturn »n", "same type", "type"),
    ("»return", "must return", "type"),
    ("»return I", "must return", "type"),
    ("»b, d, e = p\nreturn b", "into 3 targets", "type"),
    ("return »p[2]", "no element 2", "type"),
    ("return p[»n]", "integer literal", "type"),
    ("return »a[0]", "local dimension", "type"),
    ("return »plain(a)", "cannot call `plain`", "type"),
    ("return »np.sin(a)", "cannot call `np.sin`", "type"),
    ("return »gtx.sin(a)", "plain name", "type"),
    ("return »copy(\n    n)", "needs `Field[[I], float64]` for `a`", "type"),
    ("return »copy(a, a)", "too many arguments", "type"),
    ("return »copy(a, a=a)", "second value", "type"),
    ("return »copy(b=a)", "unknown keyword", "type"),
    ("return »Pair(a)", "lacks the argument `right`", "type"),
    ("return »sin(n)", "needs floats", "type"),
    ("return »minimum(a, 0)", "cannot mix", "type"),
    ("return »where(flag, a, a)", "field of `bool`", "type"),
    ("return »where(a > x, p, (a, a))", "same structure", "type"),
    ("return »concat_where(a > x, a, a)", "needs a domain", "type"),
    ("return concat_where(I < »x, a, a)", "scalar integer", "type"),
    ("return »broadcast(a, (J, K))", "`I` among", "type"),
    ("return »broadcast(a, (J, I))", "dimensions of a field", "type"),
    ("return »astype(a, Line)", "scalar type", "type"),
    ("return »float32(x)", "only a literal", "type"),
    ("return »float32('1.5x')", "not a value of `float32`", "type"),
    ("return »int8(128)", "not a value of `int8`", "type"),
    ("return »a(J + 1)", "along `J`", "type"),
    ("return a(I + »0.25)", "by this distance", "type"),
    ("return a(I + »x)", "must be a literal", "type"),
    ("return a(»Ioff)", "needs a distance", "type"),
    ("return a(»1)", "not a shift", "type"),
    ("return »x(I + 1)", "only a field", "type"),
    ("return c(E2C[»-1])", "no neighbour", "type"),
    ("return »c(E2C)(C2E)", "both are local", "type"),
    ("return »neighbor_sum(c, axis=E2CDim)", "a field along `E2C`", "type"),
    ("return »neighbor_sum(a, axis=I)", "local dimension", "type"),
    ("return a(»as_offset(Ioff, a))", "field of integers", "type"),
    ("return c(»as_offset(E2C, n))", "Cartesian", "type"),
]

IN_PROGRAMS = [
    ("»b = a", "only calls of operators", "unsupported-syntax"),
    ("copy(»a + a, out=b)", "cannot compute", "unsupported-syntax"),
    ("copy(a, out=»nothing)", "not defined", "undefined-symbol"),
    ("»copy(a)", "needs `out=`", "type"),
    ("»copy(a, out=plane)", "`out` must be `Field[[I], float64]`", "type"),
    ("»copy(a, out=b[::2])", "no step", "type"),
    ("»copy(a, out=b[1:, 1:])", "more slices", "type"),
    ("»copy(a, out=b[1:], domain={I: (0, 1)})", "both a domain", "type"),
    ("»copy(a, out=b, domain={J: (0, 1)})", "dimensions of `out`", "type"),
    ("»copy(a, out=b, domain={I: (0, 1, 2)})", "a pair", "type"),
    ("»copy(a, out=b, domain={I: (0, 1.0)})", "scalar integers", "type"),
    ("»copy(a, out=b, domain=(0, size))", "does not fit", "type"),
]

SCAN = "@gtx.scan_operator(axis=K)\n"
DECORATED = "@gtx.field_operator\n"
WHOLE = [
    (DECORATED + "def op(»a):\n    return a", "needs a type", "missing-annotation"),
    (DECORATED + "def op(»a: list[float]):\n    return a", "not a type", "invalid-annotation"),
    (
        DECORATED + "def op(»a: gtx.Field[[J, I], float]):\n    return a",
        "not a",
        "invalid-annotation",
    ),
    (DECORATED + "def op(*»rest: Line):\n    return 1.0", "must be fixed", "unsupported-syntax"),
    (DECORATED + "def op(a: Line) -> Ints:\n    return »a", "annotated to return", "type"),
    (DECORATED + "def »op(a: Line):\n    b = a", "without a `return`", "type"),
    (DECORATED + "def »op(a: Line):\n    return TABLE(a)", "cannot call `TABLE`", "type"),
    (DECORATED + "def »power(a: Line):\n    return a", "name of a built-in", None),
    (SCAN + "def »op():\n    return 1.0", "needs a parameter", "type"),
    (SCAN + "def »op(state: int32):\n    return state", "`init` is `float64`", "type"),
    (SCAN + "def »op(state: float):\n    return 1", "the result is `int32`", "type"),
    (SCAN + "def op(state: float, »a: Line):\n    return state", "must be scalars", "type"),
    (SCAN.replace("K", "I") + "def »op(state: float):\n    return state", "vertical", "type"),
]

CASES = [
    *((OPERATOR + textwrap.indent(body, "    "), *rest) for body, *rest in IN_OPERATORS),
    *((PROGRAM + textwrap.indent(body, "    "), *rest) for body, *rest in IN_PROGRAMS),
    *WHOLE,
]


def write_case(path, case):
    before, after = (PRELUDE + case).split("»")
    path.write_text(before + after + "\n", encoding="utf-8")
    return before.count("\n") + 1, len(before) - before.rindex("\n")


@pytest.mark.parametrize(("case", "message", "code"), CASES, ids=[case[1] for case in CASES])
def test_mistake(case, message, code, tmp_path, tercet):
    path = tmp_path / "model.py"
    line, column = write_case(path, case)

    with pytest.raises(errors.DSLError) as caught:
        runpy.run_path(str(path))
    error = caught.value
    assert (error.location.line, error.location.column, error.code) == (line, column, code)
    assert message in error.message
    assert error.hints

    run = tercet("field", "--message-format", "json", path, status=1)
    assert run.errors == [(line, column, error.message)]
    assert run.stdout == ""


def test_an_error_shows_the_line_and_survives_pickling(tmp_path, snapshot):
    path = tmp_path / "model.py"
    write_case(path, OPERATOR + "    b = »a * 2\n    return sin(n) + b")
    with pytest.raises(errors.DSLTypeError) as caught:
        runpy.run_path(str(path))
    snapshot("two_errors.txt", str(caught.value).replace(str(path), "model.py") + "\n")
    copy = pickle.loads(pickle.dumps(caught.value))
    assert (str(copy), copy.location) == (str(caught.value), caught.value.location)


def test_a_syntax_error_is_located(tmp_path, tercet):
    line, column = write_case(tmp_path / "model.py", OPERATOR + "    return a + »)")
    run = tercet("field", "--message-format", "json", "--emit", "c", "model.py", status=1)
    assert run.errors[0][:2] == (line, column)
    assert run.stdout == ""
    assert [path.name for path in tmp_path.iterdir()] == ["model.py"]


@pytest.mark.parametrize(
    ("body", "message"),
    [("return »n / 2", "rounded towards zero"), ("return a\n    »return a", "never reached")],
)
def test_a_warning_has_its_place(body, message, tmp_path):
    path = tmp_path / "model.py"
    line, _ = write_case(path, OPERATOR + "    " + body)
    with pytest.warns(errors.DSLWarning, match=message) as caught:
        runpy.run_path(str(path))
    assert [(each.filename, each.lineno) for each in caught] == [(str(path), line)]


def test_a_function_without_source_says_so():
    with pytest.raises(errors.DSLError, match="source of `op` is not"):
        exec("import tercet.field as gtx\n@gtx.field_operator\ndef op(): return 1.0", {})
