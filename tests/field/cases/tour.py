"""A little of each construct, for the snapshots of the stages."""

import dataclasses
import enum
import math

import tercet.field as gtx
from tercet.field import astype, broadcast, exp, max_over, where
from tercet.field import minimum as smaller
from tercet.field.experimental import as_offset, concat_where

Cell, Edge = gtx.Dimension("Cell"), gtx.Dimension("Edge")
K = gtx.Dimension("K", kind=gtx.DimensionKind.VERTICAL)
KHalf = gtx.flip_staggered(K)
E2CDim = gtx.Dimension("E2C", kind=gtx.DimensionKind.LOCAL)
E2C = gtx.FieldOffset("E2C", source=Cell, target=(Edge, E2CDim))
Koff = gtx.FieldOffset("Koff", source=K, target=(K,))

wpfloat = gtx.float32
Cells = gtx.Field[gtx.Dims[Cell, K], wpfloat]
Edges = gtx.Field[gtx.Dims[Edge, K], wpfloat]


class Constants(wpfloat, enum.Enum):
    TURN = 2 * math.pi
    DAMPING = -1 / 4


@dataclasses.dataclass
class Extremes:
    largest: Edges
    first: Edges


@gtx.scan_operator(axis=K, forward=False, init=(wpfloat(0), True))
def peak(state: tuple[wpfloat, bool], value: wpfloat):
    highest, is_first = state
    if is_first | (value > highest):
        return value, False
    return state


@gtx.field_operator
def around(cells: "Cells", *, levels: gtx.Field[gtx.Dims[K], gtx.int32]) -> Extremes:
    minimum = smaller(cells(as_offset(Koff, levels)), Constants.TURN)
    return Extremes(max_over(minimum(E2C), axis=E2CDim), first=cells(E2C[0]))


@gtx.field_operator
def smooth(cells: Cells, top: gtx.int32, strong: bool) -> Cells:
    """Docstrings go."""
    a = b = cells(KHalf + 0.5)(K - 0.5) - (cells(Koff[1]) - cells)
    if strong:
        a = exp(a * Constants.DAMPING) ** 2
    highest, *_ = peak(b)
    flat = broadcast(astype(top, wpfloat), (Cell, K))
    return concat_where((K > 0) & (top - 1 > K), where(~(a < b), a, highest), flat)


@gtx.program(grid_type=gtx.GridType.UNSTRUCTURED)
def step(cells: Cells, levels: gtx.Field[gtx.Dims[K], gtx.int32], result: Extremes, top: gtx.int32):
    smooth(cells, top, True, out=cells[:, 1:-1])
    around(cells, levels=levels, out=result, domain={Edge: (0, 10), K: (0, top + 1)})
