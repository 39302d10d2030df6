"""Bandwidth against the machine's triad, extra memory, the cost of a call, and import time.

    overheads.py --python PEER_PYTHON --cache DIR [--plot roofline.svg]

The arguments are as for run.py. A plot needs matplotlib.
"""

import argparse
import os
import subprocess
import tempfile
from pathlib import Path

import run
from timing import best_seconds

# At each point, with every intermediate value computed once.
OPERATIONS = {"triad": 2, "laplacian": 5, "diffusion": 16, "tridiagonal": 9}

Rows = dict[str, dict[str, float]]


def ceilings(threads: int) -> tuple[float, float]:
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder, "ceilings")
        flags = ["-O3", "-march=native", "-fopenmp", "-ffp-contract=off"]
        subprocess.run(["cc", *flags, run.HERE / "ceilings.c", "-o", program], check=True)
        variables = {**os.environ, "OMP_NUM_THREADS": str(threads)}
        bandwidth, arithmetic = subprocess.check_output(program, env=variables).split()
    return float(bandwidth), float(arithmetic)


def measure(options: argparse.Namespace, part: str, backend: str, threads: int) -> Rows:
    return run.measure(argparse.Namespace(**vars(options), parts=[part]), backend, threads)


def import_seconds(options: argparse.Namespace, module: str) -> float:
    variables = run.environment(options, "tercet", 1)
    command = [options.python, "-c", f"import {module}"]
    return best_seconds(lambda: subprocess.run(command, env=variables, check=True))


def plot(path: Path, rows: Rows, bandwidth: float, arithmetic: float) -> None:
    from matplotlib import pyplot, rcParams

    rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "roofline"})
    figure, axes = pyplot.subplots(figsize=(6, 3.6), layout="constrained")
    knee = arithmetic / bandwidth
    roof = [bandwidth / 20 / 1e9, arithmetic / 1e9, arithmetic / 1e9]
    axes.loglog([1 / 20, knee, 2 * knee], roof, color="grey", label="triad and peak arithmetic")
    for name, row in rows.items():
        operations = OPERATIONS[name.split()[0]] * row["points"]
        axes.loglog(operations / row["bytes"], operations / row["seconds"] / 1e9, "o", label=name)
    axes.set(xlabel="operations per byte that must move", ylabel="GFLOP/s on one thread")
    axes.legend()
    figure.savefig(path, metadata={"Date": None, "Creator": None})


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--python", required=True)
    parser.add_argument("--cache", type=Path, required=True)
    parser.add_argument("--plot", type=Path)
    parser.set_defaults(suite="stencils")
    options = parser.parse_args()

    for threads in (1, 2):
        bandwidth, arithmetic = ceilings(threads)
        print(f"{threads} thread(s): triad {bandwidth / 1e9:.0f} GB/s")
        rows = measure(options, "large", "tercet", threads)
        for name, row in rows.items():
            rate = row["bytes"] / row["seconds"]
            print(
                f"  {name}: {rate / 1e9:.0f} GB/s, {rate / bandwidth:.0%} of triad;"
                f" extra memory {row['extra_bytes'] / row['bytes']:.1%}"
            )
        if options.plot and threads == 1:
            plot(options.plot, rows, bandwidth, arithmetic)

    for backend in ("tercet", "gtfn"):
        (row,) = measure(options, "tiny", backend, 1).values()
        print(f"warm call on tiny fields, {backend}: {row['seconds'] * 1e6:.2f} microseconds")
    for module in ("numpy", "tercet.field"):
        print(f"python -c 'import {module}': {import_seconds(options, module) * 1e3:.0f} ms")


if __name__ == "__main__":
    main()
