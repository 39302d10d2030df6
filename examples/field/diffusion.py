"""Horizontal diffusion with a flux limiter, as weather models use it to damp grid-scale noise.

The operators read like the mathematics, with a whole field for each intermediate. Tercet fuses
them into one kernel. To see it: `tercet field examples/field/diffusion.py --emit c`.
"""

import numpy as np
import tercet.field as gtx
from tercet.field import where

I = gtx.Dimension("I")
J = gtx.Dimension("J")
K = gtx.Dimension("K", kind=gtx.DimensionKind.VERTICAL)

Volume = gtx.Field[gtx.Dims[I, J, K], gtx.float64]


@gtx.field_operator
def laplacian(f: Volume) -> Volume:
    return f(I + 1) + f(I - 1) + f(J + 1) + f(J - 1) - 4.0 * f


@gtx.field_operator
def limited(flux: Volume, gradient: Volume) -> Volume:
    """A flux that runs up the gradient would make new extremes, so it is dropped."""
    return where(flux * gradient > 0.0, 0.0, flux)


@gtx.field_operator
def diffuse(f: Volume, strength: float) -> Volume:
    curvature = laplacian(f)
    east = limited(curvature(I + 1) - curvature, f(I + 1) - f)
    north = limited(curvature(J + 1) - curvature, f(J + 1) - f)
    return f - strength * (east - east(I - 1) + north - north(J - 1))


def diffuse_with_numpy(f, strength):
    """Rolling wraps around, which spoils only the two outer rows that `diffuse` leaves alone."""

    def at(values, i=0, j=0):
        return np.roll(values, (-i, -j), axis=(0, 1))

    curvature = at(f, i=1) + at(f, i=-1) + at(f, j=1) + at(f, j=-1) - 4.0 * f
    east, north = at(curvature, i=1) - curvature, at(curvature, j=1) - curvature
    east[east * (at(f, i=1) - f) > 0.0] = 0.0
    north[north * (at(f, j=1) - f) > 0.0] = 0.0
    result = f.copy()
    change = east - at(east, i=-1) + north - at(north, j=-1)
    result[2:-2, 2:-2] -= strength * change[2:-2, 2:-2]
    return result


def main():
    size, levels, steps, strength = 96, 40, 10, 0.02
    wave = np.sin(np.linspace(0.0, np.pi, size))
    smooth = np.multiply.outer(np.outer(wave, wave), np.ones(levels))
    noisy = smooth + np.random.default_rng(1).normal(0.0, 0.05, smooth.shape)

    now, after = gtx.as_field([I, J, K], noisy), gtx.as_field([I, J, K], noisy)
    inner = {I: (2, size - 2), J: (2, size - 2)}  # each result needs two points on every side
    expected = noisy
    for _ in range(steps):
        diffuse(now, strength, out=after, domain=inner)
        now, after = after, now
        expected = diffuse_with_numpy(expected, strength)

    np.testing.assert_allclose(now.asnumpy(), expected, rtol=0, atol=1e-13)
    print(f"{steps} steps of diffusion on {size} x {size} x {levels} points")
    print(f"  noise: {np.std(noisy - smooth):.4f} -> {np.std(now.asnumpy() - smooth):.4f}")
    print(f"  largest difference from NumPy: {np.abs(now.asnumpy() - expected).max():.1e}")


if __name__ == "__main__":
    main()
