"""The divergence of a wind on a mesh of triangles, by Gauss's theorem.

A mesh has no neighbours at fixed distances. Tables list them instead, and an offset such as `C2E`
names a table: `wind(C2E)` gives each cell the wind on its three edges.
"""

import numpy as np
import tercet.field as gtx
from tercet.field import Dims, Field, neighbor_sum

Cell = gtx.Dimension("Cell")
Edge = gtx.Dimension("Edge")
Vertex = gtx.Dimension("Vertex")
C2EDim = gtx.Dimension("C2E", kind=gtx.DimensionKind.LOCAL)
E2VDim = gtx.Dimension("E2V", kind=gtx.DimensionKind.LOCAL)
C2E = gtx.FieldOffset("C2E", source=Edge, target=(Cell, C2EDim))
E2V = gtx.FieldOffset("E2V", source=Vertex, target=(Edge, E2VDim))

OnVertices = Field[Dims[Vertex], float]
OnCells = Field[Dims[Cell], float]
Vector = tuple[OnVertices, OnVertices]


@gtx.field_operator
def flux(wind: Vector, position: Vector) -> Field[Dims[Edge], float]:
    """What crosses each edge towards its right-hand side."""
    u, v = wind
    x, y = position
    mean_u = 0.5 * neighbor_sum(u(E2V), axis=E2VDim)
    mean_v = 0.5 * neighbor_sum(v(E2V), axis=E2VDim)
    return mean_u * (y(E2V[1]) - y(E2V[0])) - mean_v * (x(E2V[1]) - x(E2V[0]))


@gtx.field_operator
def divergence(
    wind: Vector, position: Vector, outward: Field[Dims[Cell, C2EDim], float], area: float
) -> OnCells:
    return neighbor_sum(flux(wind, position)(C2E) * outward, axis=C2EDim) / area


def triangulate(size):
    """Cuts a square into 2 * size**2 triangles, each with its corners in anticlockwise order."""
    corner = np.arange((size + 1) ** 2).reshape(size + 1, size + 1)
    a, b, c, d = corner[:-1, :-1], corner[1:, :-1], corner[1:, 1:], corner[:-1, 1:]
    triangles = np.stack([a, b, c, a, c, d], axis=-1).reshape(-1, 3)
    sides = np.stack([triangles, np.roll(triangles, -1, axis=1)], axis=-1)
    e2v, c2e = np.unique(np.sort(sides).reshape(-1, 2), axis=0, return_inverse=True)
    outward = np.where(sides[..., 0] < sides[..., 1], 1.0, -1.0)
    return triangles, c2e.reshape(-1, 3), e2v, outward


def main():
    size = 64
    triangles, c2e, e2v, outward = triangulate(size)
    x, y = (axis.ravel() / size for axis in np.mgrid[: size + 1, : size + 1])
    u, v, area = x * x, np.sin(y), 0.5 / size**2

    result = gtx.zeros({Cell: len(c2e)})
    divergence(
        (gtx.as_field([Vertex], u), gtx.as_field([Vertex], v)),
        (gtx.as_field([Vertex], x), gtx.as_field([Vertex], y)),
        gtx.as_field([Cell, C2EDim], outward),
        area,
        out=result,
        offset_provider={
            "C2E": gtx.as_connectivity([Cell, C2EDim], Edge, c2e),
            "E2V": gtx.as_connectivity([Edge, E2VDim], Vertex, e2v),
        },
    )

    across = (
        u[e2v].mean(axis=1) * np.diff(y[e2v])[:, 0] - v[e2v].mean(axis=1) * np.diff(x[e2v])[:, 0]
    )
    expected = (across[c2e] * outward).sum(axis=1) / area
    exact = (2.0 * x + np.cos(y))[triangles].mean(axis=1)
    np.testing.assert_allclose(result.asnumpy(), expected, rtol=1e-12)
    print(f"Divergence on {len(c2e)} triangles")
    print(f"  largest difference from calculus: {np.abs(result.asnumpy() - exact).max():.1e}")
    print(f"  largest difference from NumPy: {np.abs(result.asnumpy() - expected).max():.1e}")


if __name__ == "__main__":
    main()
