"""Uses GT4Py's own decorators and fields, and compares our back end with its NumPy execution."""

import warnings
from typing import NamedTuple

import gt4py.next as gtx
import numpy as np
import tercet.gt4py
from gt4py.next import neighbor_sum
from numpy.testing import assert_allclose, assert_raises

Cell, Edge = gtx.Dimension("Cell"), gtx.Dimension("Edge")
K = gtx.Dimension("K", gtx.DimensionKind.VERTICAL)
C2EDim = gtx.Dimension("C2E", gtx.DimensionKind.LOCAL)
C2E = gtx.FieldOffset("C2E", source=Edge, target=(Cell, C2EDim))
Cells, Edges = gtx.Field[[Cell, K], float], gtx.Field[[Edge, K], float]
DECAY = 0.5


class Sums(NamedTuple):
    level: Cells
    column: Cells


@gtx.scan_operator(axis=K, forward=True, init=0.0)
def accumulate(state: float, value: float) -> float:
    return state * DECAY + value


@gtx.field_operator
def sums(flux: Edges, scale: float) -> Sums:
    level = scale * neighbor_sum(flux(C2E), axis=C2EDim)
    return Sums(level, accumulate(level))


@gtx.program
def step(flux: Edges, scale: float, out: Sums, cells: gtx.int32):
    sums(flux, scale, out=out, domain={Cell: (1, cells), K: (0, 5)})


def results(backend):
    global DECAY
    DECAY = 0.5
    values = np.random.default_rng(0).random((4, 5))
    flux = gtx.as_field([Edge, K], values, allocator=backend)
    table = np.array([[0, 1], [3, -1], [2, 0]], np.int32)
    mesh = {"C2E": gtx.as_connectivity([Cell, C2EDim], Edge, table, allocator=backend)}
    a, b, c, d, e = (gtx.zeros({Cell: 3, K: 5}, allocator=backend) for _ in range(5))
    sums.with_backend(backend)(flux, 2.0, out=Sums(a, b), offset_provider=mesh)
    program = step.with_backend(backend).with_static_params("scale")
    program(flux, 3.0, Sums(c, d), 3, offset_provider=mesh)
    DECAY = 0.25
    program(flux, 3.0, Sums(c, d), 2, offset_provider=mesh)
    accumulate.with_backend(backend)(a, out=e, offset_provider={})
    if backend:
        with assert_raises(IndexError):
            program(flux, 3.0, Sums(c, d), 4, offset_provider=mesh)
    return [each.asnumpy() for each in (a, b, c, d, e)]


if __name__ == "__main__":
    warnings.filterwarnings("ignore", ".*(Using Python execution|direct calls to scan)")
    for backend in (tercet.gt4py.cpu, tercet.gt4py.interpreter):
        assert_allclose(results(backend), results(None), rtol=1e-14)
    print("all agree")
