"""Heat sinks into the ground: an implicit time step, solved in every column by two scans.

Each step is a tridiagonal system. The Thomas algorithm sweeps down the column and then back up,
and `concat_where` gives the top and bottom rows their own coefficients.
"""

from typing import NamedTuple

import numpy as np
import tercet.field as gtx
from tercet.field.experimental import concat_where

Site = gtx.Dimension("Site")
Depth = gtx.Dimension("Depth", kind=gtx.DimensionKind.VERTICAL)

Columns = gtx.Field[gtx.Dims[Site, Depth], gtx.float64]
Sites = gtx.Field[gtx.Dims[Site], gtx.float64]


class Row(NamedTuple):
    """An equation after elimination: x[k] + upper * x[k + 1] = right."""

    upper: float
    right: float


@gtx.scan_operator(axis=Depth, forward=True, init=Row(0.0, 0.0))
def eliminate(above: Row, lower: float, middle: float, upper: float, right: float) -> Row:
    pivot = middle - lower * above.upper
    return Row(upper / pivot, (right - lower * above.right) / pivot)


@gtx.scan_operator(axis=Depth, forward=False, init=0.0)
def substitute(below: float, row: Row) -> float:
    return row.right - row.upper * below


@gtx.field_operator
def conduct(soil: Columns, air: Sites, rate: Sites, levels: gtx.int32) -> Columns:
    """The top layer touches the air, and no heat leaves through the bottom one."""
    lower = concat_where(Depth == 0, 0.0, -rate)
    upper = concat_where(Depth == levels - 1, 0.0, -rate)
    right = concat_where(Depth == 0, soil + rate * air, soil)
    rows = eliminate(lower, 1.0 + rate - upper, upper, right)
    return substitute(rows)


def conduct_with_numpy(soil, air, rate):
    levels = soil.shape[1]
    coupling = 2.0 * np.eye(levels) - np.eye(levels, k=1) - np.eye(levels, k=-1)
    coupling[-1, -1] = 1.0
    right = soil.copy()
    right[:, 0] += rate * air
    matrices = np.eye(levels) + np.multiply.outer(rate, coupling)
    return np.linalg.solve(matrices, right[..., None])[..., 0]


def main():
    sites, levels, hours = 500, 24, 12
    random = np.random.default_rng(2)
    air = gtx.as_field([Site], random.uniform(20.0, 30.0, sites))
    rate = gtx.as_field([Site], random.uniform(0.5, 2.0, sites))
    soil = gtx.full({Site: sites, Depth: levels}, 10.0)

    expected = soil.asnumpy().copy()
    for _ in range(hours):
        conduct(soil, air, rate, levels, out=soil)  # an output may be an input too
        expected = conduct_with_numpy(expected, air.asnumpy(), rate.asnumpy())

    np.testing.assert_allclose(soil.asnumpy(), expected, rtol=1e-12)
    profile = " ".join(f"{value:.1f}" for value in soil.asnumpy().mean(axis=0)[:12:2])
    print(f"{hours} implicit steps in {sites} columns of {levels} layers")
    print(f"  mean temperature, from the top down: {profile}")
    print(f"  largest difference from NumPy: {np.abs(soil.asnumpy() - expected).max():.1e}")


if __name__ == "__main__":
    main()
