"""The diffusion of diffusion.py, split over MPI ranks: `mpiexec -n 2 python diffusion_mpi.py`.

Each rank holds a band of rows, and a halo of its neighbours' rows on either side. Its fields keep
the indices of the whole grid, so the operator and its domain need no translation. Any number of
ranks gives the same bits.
"""

import hashlib

import numpy as np
import tercet.field as gtx
from diffusion import I, J, K, diffuse
from mpi4py import MPI

SIZE, LEVELS, STEPS, HALO = 96, 20, 20, 2


def exchange_halos(world, field, start, stop):
    """Sends the outermost rows of our band to the neighbours, and receives theirs."""
    before = world.rank - 1 if world.rank > 0 else MPI.PROC_NULL
    after = world.rank + 1 if world.rank < world.size - 1 else MPI.PROC_NULL

    def rows(first):
        return field[I(first) : I(first + HALO)].asnumpy()

    for sent, to, received, source in (
        (start, before, stop, after),
        (stop - HALO, after, start - HALO, before),
    ):
        incoming = rows(received).copy()  # MPI wants contiguous memory, and fields may be padded
        world.Sendrecv(rows(sent).copy(), to, recvbuf=incoming, source=source)
        rows(received)[...] = incoming


def main():
    world = MPI.COMM_WORLD
    if world.size > SIZE // HALO:
        raise SystemExit(f"each rank needs {HALO} of the {SIZE} rows")
    start, stop = (SIZE * rank // world.size for rank in (world.rank, world.rank + 1))

    # The outermost halo of the whole grid keeps its first values.
    whole = gtx.as_field(
        {I: (-HALO, SIZE + HALO), J: (-HALO, SIZE + HALO), K: LEVELS},
        np.random.default_rng(3).random((SIZE + 2 * HALO, SIZE + 2 * HALO, LEVELS)),
    )
    band = whole[I(start - HALO) : I(stop + HALO)]
    now, after = (gtx.as_field(band.domain, band.asnumpy()) for _ in range(2))

    for _ in range(STEPS):
        diffuse(now, 0.02, out=after, domain={I: (start, stop), J: (0, SIZE)})
        exchange_halos(world, after, start, stop)
        now, after = after, now

    bands = world.gather(now[I(start) : I(stop)].asnumpy())
    if world.rank == 0:
        result = np.concatenate(bands)
        print(f"{STEPS} steps on {world.size} rank(s)")
        print(f"  standard deviation: {whole.asnumpy().std():.4f} -> {result.std():.4f}")
        print(f"  SHA-256 of the result: {hashlib.sha256(result.tobytes()).hexdigest()}")


if __name__ == "__main__":
    main()
