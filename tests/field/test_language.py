"""What each construct of the language computes, in kernels and in the interpreter."""

# ruff: noqa: SIM300 (a dimension is no constant, and may stand on either side)

import dataclasses
import enum
import math
from typing import NamedTuple, TypeVar

import numpy as np
import pytest
import tercet.field as gtx
from numpy.testing import assert_allclose, assert_array_equal
from tercet.field import (
    astype,
    broadcast,
    float32,
    int32,
    int64,
    maximum,
    neighbor_sum,
    uint64,
    where,
)
from tercet.field.experimental import as_offset, concat_where

I, Cell, Edge = map(gtx.Dimension, ["I", "Cell", "Edge"])
K = gtx.Dimension("K", gtx.DimensionKind.VERTICAL)
KHalf = gtx.flip_staggered(K)
E2CDim = gtx.Dimension("E2C", gtx.DimensionKind.LOCAL)
E2C = gtx.FieldOffset("E2C", source=Cell, target=(Edge, E2CDim))
Koff = gtx.FieldOffset("Koff", source=K, target=(K,))

T = TypeVar("T")
Column = gtx.Field[gtx.Dims[K], T]
Line = gtx.Field[gtx.Dims[I], float]
Sheet = gtx.Field[[I, K], "float64"]

A = np.array([3.0, -1.0, 4.0, 1.5, -5.0, 9.0])
B = A[::-1] * 10.0
SHEET = np.outer(A[:3], B)


class Wind(NamedTuple):
    u: Line
    v: Line


@dataclasses.dataclass
class State:
    wind: Wind
    scale: float


class Running(NamedTuple):
    total: float32
    count: int32


@pytest.fixture(params=[gtx.cpu, gtx.interpreter], ids=lambda backend: backend.name)
def run(request):
    """Calls an operator with a new output on `domain`, and returns that as an array."""

    def call(operator, *args, domain=None, dtype=float, **kwargs):
        out = gtx.zeros({I: len(A)} if domain is None else domain, dtype)
        operator.with_backend(request.param)(*args, out=out, **kwargs)
        return out.asnumpy()

    call.backend = request.param
    return call


def line(values):
    return gtx.as_field([I], values)


def test_operators_keep_pythons_precedence(run):
    def formula(a, b):
        return -(a**2) - (b - a) / 2.0 / (a * 4.0) + 2.0 ** (a - 1.0)

    @gtx.field_operator
    def op(a: Line, b: Line):
        """A docstring."""
        return -(a**2) - (b - a) / 2.0 / (a * 4.0) + 2.0 ** (a - 1.0)

    assert_allclose(run(op, line(A), line(B)), formula(A, B), rtol=1e-14)


def test_branches_with_early_returns(run):
    def expected(a, mode, late):
        if mode == 0:
            if late:
                return a
            a = a + 1.0
        elif mode == 1:
            return -a
        elif mode == 2:
            pass
        else:
            a = a * 3.0
        if not late:
            return a * 10.0
        return a * 100.0 if mode > 2 else a * 1000.0

    @gtx.field_operator
    def op(a: Line, mode: int32, late: bool):
        if mode == 0:
            if late:
                return a
            a = a + 1.0
        elif mode == 1:
            return -a
        elif mode == 2:
            pass
        else:
            a = a * 3.0
        if not late:
            return a * 10.0
        return a * 100.0 if mode > 2 else a * 1000.0

    for mode in range(4):
        for late in (False, True):
            assert_array_equal(run(op, line(A), mode, late), expected(A, mode, late))


def test_a_branch_that_is_not_taken_reads_nothing(run):
    @gtx.field_operator
    def op(a: Line, far: bool):
        return a(I + 100) if far else a

    assert_array_equal(run(op, line(A), False), A)


def test_unpacking(run):
    @gtx.field_operator
    def op(a: Line, b: Line):
        a, b = pair = b, a
        first, *middle, (x, y) = 1.0, a, 2.0, b, pair
        return first + middle[0] * middle[1] - middle[-1] + x * y

    assert_array_equal(run(op, line(A), line(B)), 1.0 + B * 2.0 - A + B * A)


def test_collections_in_and_out(run):
    @gtx.field_operator
    def turn(state: State) -> Wind:
        turned = Wind(v=state.wind.u * state.scale, u=-state.wind.v)
        return where(state.wind.u > 0.0, turned, state.wind)

    out = Wind(line(0 * A), line(0 * A))
    turn.with_backend(run.backend)(State(Wind(line(A), line(B)), 2.0), out=out)
    assert_array_equal(out.u.asnumpy(), np.where(A > 0, -B, A))
    assert_array_equal(out.v.asnumpy(), np.where(A > 0, 2 * A, B))


def test_keyword_arguments(run):
    @gtx.field_operator
    def subtract(a: Line, *, b: Line):
        return a - b

    @gtx.field_operator
    def op(a: Line, b: Line):
        return subtract(b=a, a=b)

    assert_array_equal(run(op, b=line(B), a=line(A)), B - A)


def test_closure_values(run):
    class Constants(float32, enum.Enum):
        HALF = 0.5

    class Mode(enum.IntEnum):
        DOUBLE = 2

    precision, weights = float32, (1.0, 0.25)

    @gtx.field_operator
    def op(a: Line, mode: int32):
        narrow = astype(a * math.pi * weights[1], precision) * Constants.HALF + precision("0.1")
        return narrow * precision(2) if mode == Mode.DOUBLE else narrow

    expected = ((A * math.pi * 0.25).astype(float32) * float32(0.5) + float32(0.1)) * 2
    assert_array_equal(run(op, line(A), Mode.DOUBLE, dtype=float32), expected)


def test_literals_at_the_ends_of_their_types(run):
    @gtx.field_operator
    def op():
        return 2147483648 - int64(1), uint64("18446744073709551615"), float32("-inf"), -0.0

    out = tuple(gtx.zeros({}, dtype) for dtype in (int64, uint64, float32, float))
    op.with_backend(run.backend)(out=out)
    assert [repr(each.as_scalar().item()) for each in out] == [
        "2147483647",
        "18446744073709551615",
        "-inf",
        "-0.0",
    ]


def test_broadcast_and_a_field_with_no_dimensions(run):
    @gtx.field_operator
    def op(a: Line, shift: gtx.Field[[], float]) -> Sheet:
        return broadcast(a + shift, (I, K))

    expected = np.repeat(A[:, None] + 2.0, 3, axis=1)
    for shift in (2.0, gtx.full({}, 2.0)):
        assert_array_equal(run(op, line(A), shift, domain={I: 6, K: 3}), expected)


def test_staggered_shifts(run):
    @gtx.field_operator
    def op(a: Column[float]):
        faces = 0.5 * (a(KHalf - 0.5) + a(KHalf + 0.5))
        return faces(K + 0.5) - faces(K - 0.5)

    result = run(op, gtx.as_field([K], A), domain={K: (1, 5)})
    assert_array_equal(result, 0.5 * (A[2:] - A[:-2]))


def test_as_offset(run):
    @gtx.field_operator
    def op(a: Sheet, distance: Column[int32]):
        return a(as_offset(Koff, distance))

    distance = np.array([5, 0, -1, 1, -4, 0], np.int32)
    fields = gtx.as_field([I, K], SHEET), gtx.as_field([K], distance)
    assert_array_equal(run(op, *fields, domain={I: 3, K: 6}), SHEET[:, np.arange(6) + distance])


def test_sparse_fields(run):
    @gtx.field_operator
    def op(c: gtx.Field[[Cell], float], weight: gtx.Field[[Edge, E2CDim], float]):
        return neighbor_sum(c(E2C) * weight, E2CDim) + weight[E2CDim(1)] * c(E2C)[E2CDim(0)]

    table = np.array([[0, 1], [5, -1], [3, 2]])
    weight = B.reshape(3, 2)
    result = run(
        op,
        gtx.as_field([Cell], A),
        gtx.as_field([Edge, E2CDim], weight),
        domain={Edge: 3},
        offset_provider={"E2C": gtx.as_connectivity([Edge, E2CDim], Cell, table)},
    )
    present = np.where(table >= 0, A[table] * weight, 0.0)
    assert_array_equal(result, present.sum(axis=1) + weight[:, 1] * A[table[:, 0]])


def test_an_offset_is_found_by_its_tag_among_other_dimensions(run):
    member = gtx.Dimension("AnEnsembleMember")
    to_cells = gtx.FieldOffset("sides", source=Cell, target=(Edge, E2CDim))

    @gtx.field_operator
    def op(c: gtx.Field[[member, Cell], float]):
        return neighbor_sum(c(to_cells) + 1.0, axis=E2CDim)

    table = gtx.as_connectivity([Edge, E2CDim], Cell, [[0, 1], [5, -1]])
    cells = gtx.as_field([member, Cell], SHEET)
    result = run(op, cells, domain={member: 3, Edge: 2}, offset_provider={"sides": table})
    assert_array_equal(result.T, [SHEET[:, 0] + SHEET[:, 1] + 2.0, SHEET[:, 5] + 1.0])


def test_every_comparison_of_a_dimension(run):
    @gtx.field_operator
    def op(n: int32):
        left = concat_where(I < n, 1, 0) + concat_where(I <= n, 2, 0) + concat_where(I == n, 4, 0)
        right = concat_where(n < I, 8, 0) + concat_where(n <= I, 16, 0)
        return left + right + concat_where(n != I, 32, 0) + concat_where((I > n) ^ (I >= 2), 64, 0)

    i = np.arange(6)
    for n in (-1, 0, 3, 5, 6):
        holds = [i < n, i <= n, i == n, n < i, n <= i, n != i, (i > n) ^ (i >= 2)]
        assert_array_equal(run(op, n, dtype=int32), 2 ** np.arange(7) @ holds)


def test_domains_are_values(run):
    @gtx.field_operator
    def op(a: Line, b: Line, cut: int64):
        ends = (I < 1) | (cut <= I)
        return concat_where(~ends, a, b)

    assert_array_equal(run(op, line(A), line(B), 4), [B[0], *A[1:4], *B[4:]])


def test_a_scan_carries_a_collection_and_branches(run):
    @gtx.scan_operator(axis=K, forward=False, init=Running(0.0, 0))
    def accumulate(state: Running, value: float) -> Running:
        if value < 0.0:
            return state
        return Running(state.total + astype(value, float32), state.count + 1)

    @gtx.field_operator
    def op(a: Sheet):
        running = accumulate(a)
        return running.total * astype(running.count, float32)

    kept = SHEET[:, ::-1] >= 0
    expected = (np.cumsum(SHEET[:, ::-1] * kept, axis=1) * np.cumsum(kept, axis=1))[:, ::-1]
    result = run(op, gtx.as_field([I, K], SHEET), domain={I: 3, K: 6}, dtype=float32)
    assert_array_equal(result, expected)


def test_a_scan_called_directly_takes_any_dimensions(run):
    @gtx.scan_operator(axis=K)
    def total(state: float, value: float, step: float):
        return state + value * step

    column, sheet = gtx.as_field([K], A), gtx.as_field([I, K], SHEET)
    assert_array_equal(run(total, column, 2.0, domain={K: 6}), np.cumsum(2 * A))
    assert_array_equal(run(total, sheet, column, domain={I: 3, K: 6}), np.cumsum(SHEET * A, axis=1))


def test_programs(run):
    @gtx.field_operator
    def scale(a: Line, factor: float):
        return a * factor

    @gtx.field_operator
    def both(a: Line):
        return a + 1.0, a - 1.0

    @gtx.program(backend=run.backend)
    def steps(a: Line, wind: Wind, b: Line, size: int32, factor: float):
        """Later statements see what earlier ones wrote."""
        scale(a, factor / 2.0, out=b[1:-2])
        both(b, out=(wind.u, wind[1]), domain=({I: (0, size - 1)}, {I: (maximum(size, 4), 6)}))

    wind, b = Wind(line(0 * A), line(0 * A)), line(B)
    steps(line(A), wind, b, 3, factor=4.0)
    written = np.array([B[0], *(2 * A[1:4]), *B[4:]])
    assert_array_equal(b.asnumpy(), written)
    assert_array_equal(wind.u.asnumpy(), [*(written[:2] + 1), 0, 0, 0, 0])
    assert_array_equal(wind.v.asnumpy(), [0, 0, 0, 0, *(written[4:] - 1)])


def test_dimensions_of_different_kinds_may_share_a_name(run):
    upright = gtx.Dimension("I", gtx.DimensionKind.VERTICAL)

    @gtx.field_operator
    def op(a: Line, b: gtx.Field[[upright], float]):
        return a * b

    result = run(op, line(A), gtx.as_field([upright], B), domain={I: 6, upright: 6})
    assert_array_equal(result, np.outer(A, B))


@pytest.mark.parametrize("dtype", [gtx.int8, gtx.uint16, gtx.uint32, uint64, float32, bool])
def test_dtypes(run, dtype):
    @gtx.field_operator
    def op(a: Column[dtype], b: Column[dtype]):
        return where(a == b, astype(a, dtype), b)

    a, b = np.abs(A).astype(dtype), np.abs(A[::-1] - 1.0).astype(dtype)
    fields = gtx.as_field([K], a), gtx.as_field([K], b)
    assert_array_equal(run(op, *fields, domain={K: 6}, dtype=dtype), b)
