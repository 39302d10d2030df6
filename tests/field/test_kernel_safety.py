"""Bounds, neighbour indices and aliasing, beyond what random programs reach."""

import numpy as np
import pytest
import tercet.field as gtx
from numpy.testing import assert_array_equal
from tercet.field import neighbor_sum
from tercet.field.errors import DSLError
from tercet.field.experimental import as_offset, concat_where

X, Cell, Edge = map(gtx.Dimension, ["X", "Cell", "Edge"])
K = gtx.Dimension("K", kind=gtx.DimensionKind.VERTICAL)
E2CDim = gtx.Dimension("E2C", kind=gtx.DimensionKind.LOCAL)
C2CDim = gtx.Dimension("C2C", kind=gtx.DimensionKind.LOCAL)
E2C = gtx.FieldOffset("E2C", source=Cell, target=(Edge, E2CDim))
C2C = gtx.FieldOffset("C2C", source=Cell, target=(Cell, C2CDim))
Koff = gtx.FieldOffset("Koff", source=K, target=(K,))

Cells = gtx.Field[gtx.Dims[Cell], float]
Line = gtx.Field[gtx.Dims[X], float]
Columns = gtx.Field[gtx.Dims[X, K], float]
Amounts = gtx.Field[gtx.Dims[X, K], gtx.int32]

CELLS = np.array([10.0, 20.0, 30.0, 40.0])
UNSET = -777.0


def view(dims, array):
    return gtx.as_field(dims, array, copy=False)


def table(offset, entries, skip_value=None):
    connectivity = gtx.as_connectivity(
        offset.target, offset.source, entries, skip_value=skip_value, copy=False
    )
    return {offset.value: connectivity}


@gtx.field_operator
def edge_sum(cells: Cells):
    return neighbor_sum(cells(E2C), axis=E2CDim)


@gtx.field_operator
def from_level(a: Columns, amounts: Amounts):
    return a + 1.0, a(as_offset(Koff, amounts))


@gtx.field_operator
def smooth(a: Line):
    return a(X - 1) + a(X + 1)


@pytest.mark.parametrize("entry", [4, -1, -2, 2**31 - 1, -(2**31), 2**63 - 1, -(2**63)])
def test_a_table_that_changes_between_calls_is_checked_again(entry):
    entries = np.array([[0, 1], [2, 3]] * 20)
    provider, cells, out = table(E2C, entries), view([Cell], CELLS), gtx.zeros({Edge: 40})
    edge_sum(cells, out=out, offset_provider=provider)

    entries[17, 1] = entry
    out.ndarray[...] = UNSET
    with pytest.raises(DSLError, match=r"outside its domain 0:4|has no neighbour 1"):
        edge_sum(cells, out=out, offset_provider=provider)
    assert_array_equal(out.ndarray, UNSET)

    entries[17, 1] = 0
    edge_sum(cells, out=out, offset_provider=provider)
    assert_array_equal(out.ndarray, CELLS[entries].sum(axis=1))


def test_a_missing_neighbour_matters_only_where_it_is_reached():
    @gtx.field_operator
    def two_steps(cells: Cells):
        next_door = cells(C2C[0])
        dear = next_door / (1.0 + cells) / (2.0 + cells) / (3.0 + cells) / (4.0 + cells) / cells
        return dear(E2C[0]) + dear(E2C[1])

    onwards = table(C2C, np.array([[1], [-1], [-1], [0]], np.int32), -1)
    cells, out = view([Cell], CELLS), gtx.zeros({Edge: 1})
    two_steps(cells, out=out, offset_provider=onwards | table(E2C, np.array([[0, 3]], np.int32)))
    dear = CELLS[[1, 0, 0, 0]] / (1 + CELLS) / (2 + CELLS) / (3 + CELLS) / (4 + CELLS) / CELLS
    assert out.ndarray[0] == dear[0] + dear[3]

    with pytest.raises(DSLError, match="`Cell` 2 has no neighbour 0: `C2C` holds -1 there"):
        two_steps(cells, out=out, offset_provider=onwards | table(E2C, np.array([[0, 2]])))


def test_a_row_with_no_neighbours_sums_to_zero():
    out = gtx.full({Edge: 3}, UNSET)
    edge_sum(view([Cell], CELLS[:0]), out=out, offset_provider=table(E2C, np.full((3, 2), -1), -1))
    assert_array_equal(out.ndarray, 0.0)


def test_a_table_with_too_few_rows_is_refused():
    with pytest.raises(DSLError, match="`E2C` is read from index 0 to 2 along `Edge`"):
        provider = table(E2C, np.zeros((2, 2), np.int32))
        edge_sum(view([Cell], CELLS), out=gtx.zeros({Edge: 3}), offset_provider=provider)


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize(("level", "amount"), [(0, -1), (10, 1), (4, 2**31 - 1), (4, -(2**31))])
def test_as_offset_is_checked_before_any_output_is_written(order, level, amount):
    a = np.arange(13.0 * 11).reshape(13, 11).copy(order)
    amounts = np.zeros_like(a, np.int32)
    out = tuple(view([X, K], np.full_like(a, UNSET)) for _ in range(2))
    amounts[12, level] = amount
    with pytest.raises(DSLError, match="`as_offset` reads outside"):
        from_level(view([X, K], a), view([X, K], amounts), out=out)
    assert_array_equal([each.ndarray for each in out], UNSET)

    from_level(view([X, K], a), view([X, K], amounts), out=out, domain={X: (0, 12), K: (0, 11)})
    assert_array_equal(out[1].ndarray[:12], a[:12])


def test_as_offset_reads_only_the_branch_that_it_lands_in():
    @gtx.field_operator
    def joined(low: Columns, high: Columns, amounts: Amounts):
        return concat_where(K < 2, low, high)(as_offset(Koff, amounts))

    a, out = np.arange(4.0)[None], gtx.zeros({X: 1, K: 4})
    high = gtx.as_field({X: 1, K: (2, 4)}, a[:, 2:])
    joined(view([X, K], a[:, :2]), high, view([X, K], np.int32([[3, 1, -1, -3]])), out=out)
    assert_array_equal(out.ndarray, a[:, ::-1])


@pytest.mark.parametrize(
    "overlap",
    [lambda x: x[1:-1], lambda x: x[2:], lambda x: x[-2:0:-1]],
    ids=["same", "moved", "reversed"],
)
def test_an_output_may_overlap_an_input_in_any_way(overlap):
    memory = np.arange(300_000.0) ** 2
    expected = memory[:-2] + memory[2:]
    out = gtx.as_field({X: (1, len(memory) - 1)}, overlap(memory), copy=False)
    smooth(view([X], memory), out=out)
    assert_array_equal(out.ndarray, expected)


def test_the_same_shapes_are_planned_again_when_they_begin_to_overlap():
    a, domain = np.arange(100.0) ** 2, {X: (1, 99)}
    expected = a[:-2] + a[2:]
    smooth(view([X], a), out=view([X], a.copy()), domain=domain)
    smooth(view([X], a), out=view([X], a), domain=domain)
    assert_array_equal(a[1:-1], expected)


def test_outputs_may_swap_their_inputs():
    @gtx.field_operator
    def swap(a: Line, b: Line):
        return b, a

    a, b = view([X], np.arange(99.0)), view([X], -np.arange(99.0))
    swap(a, b, out=(a, b))
    assert_array_equal([a.ndarray, b.ndarray], [-np.arange(99.0), np.arange(99.0)])


def test_unaligned_arrays():
    def unaligned(count):
        return np.zeros(8 * count + 1, np.uint8)[1:].view(np.float64)

    a, out = unaligned(40), unaligned(40)
    a[...] = np.arange(40)
    smooth(view([X], a), out=view([X], out), domain={X: (1, 39)})
    assert_array_equal(out[1:-1], 2.0 * np.arange(1, 39))


def test_more_domains_than_plans_are_kept():
    a, out = view([X], np.arange(302.0)), gtx.zeros({X: 302})
    for index in [*range(1, 301), 1]:
        smooth(a, out=out, domain={X: (index, index + 1)})
    assert_array_equal(out.ndarray[1:-1], 2.0 * np.arange(1, 301))
