"""Five classic stencils, checked against NumPy and timed on one back end. run.py starts this."""

# The operators' types are values, from whichever library is being timed.
# mypy: disable-error-code="valid-type, untyped-decorator, misc, operator, no-any-return"

import importlib
import itertools
import os
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from timing import best_seconds, cpu_seconds, record

BACKEND = os.environ["FIELD_BENCH_BACKEND"]
gtx: Any = importlib.import_module("tercet.field" if BACKEND.startswith("tercet") else "gt4py.next")
neighbor_sum, where = gtx.neighbor_sum, gtx.where

LEVELS = 80
MESH_SIDE = 102  # 20,808 cells

X, Y, Cell, Edge, Vertex = map(gtx.Dimension, ["X", "Y", "Cell", "Edge", "Vertex"])
K = gtx.Dimension("K", kind=gtx.DimensionKind.VERTICAL)
C2EDim, E2CDim, E2VDim, V2EDim = (
    gtx.Dimension(name, kind=gtx.DimensionKind.LOCAL) for name in ["C2E", "E2C", "E2V", "V2E"]
)
C2E = gtx.FieldOffset("C2E", source=Edge, target=(Cell, C2EDim))
E2C = gtx.FieldOffset("E2C", source=Cell, target=(Edge, E2CDim))
E2V = gtx.FieldOffset("E2V", source=Vertex, target=(Edge, E2VDim))
V2E = gtx.FieldOffset("V2E", source=Edge, target=(Vertex, V2EDim))

Cube = gtx.Field[gtx.Dims[X, Y, K], gtx.float64]
CellColumns = gtx.Field[gtx.Dims[Cell, K], gtx.float64]
EdgeColumns = gtx.Field[gtx.Dims[Edge, K], gtx.float64]
EdgeValues = gtx.Field[gtx.Dims[Edge], gtx.float64]
CellWeights = gtx.Field[gtx.Dims[Cell, C2EDim], gtx.float64]
VertexWeights = gtx.Field[gtx.Dims[Vertex, V2EDim], gtx.float64]

Array = Any


@gtx.field_operator
def laplacian(a: Cube) -> Cube:
    return 4.0 * a - (a(X + 1) + a(X - 1) + a(Y + 1) + a(Y - 1))


@gtx.field_operator
def diffusion(a: Cube, strength: Cube) -> Cube:
    curvature = laplacian(a)
    flux_x = curvature(X + 1) - curvature
    flux_x = where(flux_x * (a(X + 1) - a) > 0.0, 0.0, flux_x)
    flux_y = curvature(Y + 1) - curvature
    flux_y = where(flux_y * (a(Y + 1) - a) > 0.0, 0.0, flux_y)
    return a - strength * (flux_x - flux_x(X - 1) + flux_y - flux_y(Y - 1))


@gtx.scan_operator(axis=K, forward=True, init=(0.0, 0.0))
def eliminate(
    above: tuple[float, float], lower: float, diagonal: float, upper: float, right: float
) -> tuple[float, float]:
    scale = 1.0 / (diagonal - lower * above[0])
    return upper * scale, (right - lower * above[1]) * scale


@gtx.scan_operator(axis=K, forward=False, init=0.0)
def substitute(below: float, upper: float, right: float) -> float:
    return right - upper * below


@gtx.field_operator
def tridiagonal(lower: Cube, diagonal: Cube, upper: Cube, right: Cube) -> Cube:
    upper, right = eliminate(lower, diagonal, upper, right)
    return substitute(upper, right)


@gtx.field_operator
def divergence(wind: EdgeColumns, weights: CellWeights) -> CellColumns:
    return neighbor_sum(wind(C2E) * weights, axis=C2EDim)


@gtx.field_operator
def nabla2(
    wind: EdgeColumns,
    divergence_weights: CellWeights,
    curl_weights: VertexWeights,
    across: EdgeValues,
    along: EdgeValues,
) -> EdgeColumns:
    spread = divergence(wind, divergence_weights)
    curl = neighbor_sum(wind(V2E) * curl_weights, axis=V2EDim)
    return across * (spread(E2C[1]) - spread(E2C[0])) - along * (curl(E2V[1]) - curl(E2V[0]))


@gtx.field_operator
def triad(a: Cube, b: Cube) -> Cube:
    return a + 3.0 * b


def numpy_laplacian(a: Array) -> Array:
    return 4.0 * a[1:-1, 1:-1] - (a[2:, 1:-1] + a[:-2, 1:-1] + a[1:-1, 2:] + a[1:-1, :-2])


def numpy_diffusion(a: Array, strength: Array) -> Array:
    curvature = numpy_laplacian(a)
    flux_x = np.diff(curvature[:, 1:-1], axis=0)
    flux_x[flux_x * np.diff(a[1:-1, 2:-2], axis=0) > 0] = 0
    flux_y = np.diff(curvature[1:-1], axis=1)
    flux_y[flux_y * np.diff(a[2:-2, 1:-1], axis=1) > 0] = 0
    return a[2:-2, 2:-2] - strength * (np.diff(flux_x, axis=0) + flux_y[:, 1:] - flux_y[:, :-1])


def numpy_tridiagonal(*arrays: Array) -> Array:
    lower, diagonal, upper, right = (np.moveaxis(array, -1, 0).copy() for array in arrays)
    for k in range(1, LEVELS):
        factor = lower[k] / diagonal[k - 1]
        diagonal[k] -= factor * upper[k - 1]
        right[k] -= factor * right[k - 1]
    right[-1] /= diagonal[-1]
    for k in reversed(range(LEVELS - 1)):
        right[k] = (right[k] - upper[k] * right[k + 1]) / diagonal[k]
    return np.moveaxis(right, 0, -1)


def invert(table: Array) -> Array:
    """The rows that name each entry, for a table that names every entry equally often."""
    rows = np.argsort(table, axis=None, kind="stable") // table.shape[1]
    return rows.reshape(table.max() + 1, -1)


def triangular_mesh(side: int) -> dict[str, Array]:
    """A periodic grid of rhombi, each with one vertex, three edges and two cells."""
    here = np.arange(side * side).reshape(side, side)
    east, north = np.roll(here, -1, axis=1), np.roll(here, -1, axis=0)
    e2v = np.stack([here, east, here, north, east, north], axis=-1).reshape(-1, 2)
    sides = [3 * here, 3 * here + 1, 3 * here + 2, 3 * north, 3 * east + 1, 3 * here + 2]
    c2e = np.stack(sides, axis=-1).reshape(-1, 3)
    return {"C2E": c2e, "E2C": invert(c2e), "E2V": e2v, "V2E": invert(e2v)}


def backend() -> Any:
    if BACKEND == "gtfn":
        return gtx.gtfn_cpu
    from gt4py.next.program_processors.runners.dace import run_dace_cpu

    return run_dace_cpu


def field(dims: list[Any], values: Array, halo: int = 0) -> Any:
    """A copy in the back end's own layout, or with `-c` or `-f` in C's or Fortran's."""
    starts = [-halo if dim in (X, Y) else 0 for dim in dims]
    domain = gtx.domain({d: (s, s + n) for d, s, n in zip(dims, starts, values.shape, strict=True)})
    if BACKEND == "tercet":
        result = gtx.zeros(domain)
        result.ndarray[...] = values
        return result
    if BACKEND in ("tercet-c", "tercet-f"):
        ordered = values.copy(order="C" if BACKEND == "tercet-c" else "F")
        return gtx.as_field(domain, ordered, copy=False)
    return gtx.as_field(domain, values, allocator=np if BACKEND == "dace-c" else backend())


@dataclass
class Case:
    name: str
    operator: Any
    inputs: list[Any]
    out_dims: list[Any]
    expected: Callable[[], Array]
    tables: dict[str, Any]


def structured_cases(side: int) -> Iterator[Case]:
    random, dims = np.random.default_rng(1), [X, Y, K]

    def cube(halo: int = 0) -> Array:
        return random.random((side + 2 * halo, side + 2 * halo, LEVELS))

    a = cube(1)
    inputs = [field(dims, a, 1)]
    yield Case(f"laplacian {side}", laplacian, inputs, dims, lambda: numpy_laplacian(a), {})
    a, b = cube(2), cube()
    inputs = [field(dims, a, 2), field(dims, b)]
    yield Case(f"diffusion {side}", diffusion, inputs, dims, lambda: numpy_diffusion(a, b), {})
    rows = [cube(), cube() + 3.0, cube(), cube()]
    inputs = [field(dims, row) for row in rows]
    name = f"tridiagonal {side}"
    yield Case(name, tridiagonal, inputs, dims, lambda: numpy_tridiagonal(*rows), {})


def triad_case(side: int) -> Iterator[Case]:
    a, b = np.random.default_rng(3).random((2, side, side, LEVELS))
    inputs = [field([X, Y, K], a), field([X, Y, K], b)]
    yield Case(f"triad {side}", triad, inputs, [X, Y, K], lambda: a + 3.0 * b, {})


def measure_tiny_call() -> None:
    operator = laplacian if BACKEND.startswith("tercet") else laplacian.with_backend(backend())
    a, out = field([X, Y, K], np.ones((6, 6, 4)), 1), field([X, Y, K], np.ones((4, 4, 4)))

    def thousand_calls() -> None:
        for _ in range(1000):
            operator(a, out=out, offset_provider={})

    thousand_calls()
    if out.asnumpy().any():
        sys.exit(f"the tiny Laplacian is wrong on {BACKEND}")
    record(name="tiny laplacian", seconds=best_seconds(thousand_calls) / 1000)


def peak_bytes() -> int:
    status = Path("/proc/self/status").read_text()
    return 1024 * int(status.partition("VmHWM:")[2].split()[0])


def mesh_cases() -> Iterator[Case]:
    random, mesh = np.random.default_rng(2), triangular_mesh(MESH_SIDE)
    allocator = {} if BACKEND.startswith("tercet") else {"allocator": backend()}
    tables = {
        str(offset.value): gtx.as_connectivity(
            offset.target, offset.source, mesh[offset.value].astype(np.int32), **allocator
        )
        for offset in (C2E, E2C, E2V, V2E)
    }
    wind = random.random((len(mesh["E2C"]), LEVELS))
    cell_weights, vertex_weights = (random.random(mesh[tag].shape) for tag in ("C2E", "V2E"))
    across, along = random.random((2, len(wind)))
    spread = np.einsum("cnk,cn->ck", wind[mesh["C2E"]], cell_weights)
    curl = np.einsum("vnk,vn->vk", wind[mesh["V2E"]], vertex_weights)

    def numpy_nabla2() -> Array:
        normal = across[:, None] * np.diff(spread[mesh["E2C"]], axis=1)[:, 0]
        return np.asarray(normal - along[:, None] * np.diff(curl[mesh["E2V"]], axis=1)[:, 0])

    inputs = [field([Edge, K], wind), field([Cell, C2EDim], cell_weights)]
    yield Case("divergence", divergence, inputs, [Cell, K], lambda: spread, tables)
    inputs += [field([Vertex, V2EDim], vertex_weights), field([Edge], across), field([Edge], along)]
    yield Case("nabla2", nabla2, inputs, [Edge, K], numpy_nabla2, tables)


def measure(case: Case) -> None:
    operator = case.operator
    if not BACKEND.startswith("tercet"):
        operator = operator.with_backend(backend())
    expected = case.expected()
    out = field(case.out_dims, np.zeros_like(expected))

    def call() -> None:
        operator(*case.inputs, out=out, offset_provider=case.tables)

    Path("/proc/self/clear_refs").write_text("5")  # the peak starts again from here
    wall, cpu, peak = time.perf_counter(), cpu_seconds(), peak_bytes()
    call()
    wall, cpu, peak = time.perf_counter() - wall, cpu_seconds() - cpu, peak_bytes() - peak
    if not np.allclose(out.asnumpy(), expected, rtol=1e-11, atol=1e-11):
        sys.exit(f"{case.name} differs from NumPy on {BACKEND}")
    record(
        name=case.name,
        seconds=best_seconds(call),
        bytes=sum(value.ndarray.nbytes for value in [*case.inputs, out]),
        extra_bytes=peak,
        points=expected.size,
        first_call=wall,
        first_call_cpu=cpu,
    )


def main(part: str) -> None:
    parts = {
        "structured": itertools.chain(structured_cases(248), structured_cases(256)),
        "mesh": mesh_cases(),
        "large": itertools.chain(triad_case(512), structured_cases(512)),
    }
    if part == "tiny":
        measure_tiny_call()
    for case in parts.get(part, []):
        measure(case)


if __name__ == "__main__":
    main(sys.argv[1])
