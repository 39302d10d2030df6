"""Times Tercet's field kernels beside GT4Py's CPU back ends, and checks every result.

    run.py stencils --python PEER_PYTHON --cache DIR
    run.py icon4py --python PEER_PYTHON --cache DIR --icon4py CHECKOUT --grid R2B4.nc

PEER_PYTHON has gt4py, dace and, for the second form, ICON4Py's packages. DIR keeps every back
end's compiled kernels between runs: give an empty one to time first calls.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
PACKAGE = HERE.parent.parent / "build" / "python"

# What makes the peers fastest: native code, and a malloc that keeps their temporaries mapped.
TUNING = {
    "CXXFLAGS": "-march=native",
    "MALLOC_MMAP_MAX_": "0",
    "MALLOC_TRIM_THRESHOLD_": "4000000000",
}
ICON4PY_BACKENDS = {
    "tercet": "tercet.gt4py:cpu",
    "tercet-f": "icon4py_plugin:horizontal_first",
    "gtfn": "gtfn_cpu",
    "dace": "dace_cpu",
}
DEFAULT_BACKENDS = {
    "stencils": ["tercet", "tercet-f", "gtfn", "dace", "dace-c"],
    "icon4py": list(ICON4PY_BACKENDS),
}

Results = dict[str, dict[str, dict[str, float]]]  # by back end, program and measure


def environment(options: argparse.Namespace, backend: str, threads: int) -> dict[str, str]:
    cache = options.cache.resolve()
    return {
        **os.environ,
        **({} if backend.startswith("tercet") else TUNING),
        "PYTHONPATH": os.pathsep.join([str(HERE), str(PACKAGE)]),
        "OMP_NUM_THREADS": str(threads),
        "OPENBLAS_NUM_THREADS": "1",
        "FIELD_BENCH_BACKEND": backend,
        "XDG_CACHE_HOME": str(cache),
        "GT4PY_BUILD_CACHE_DIR": str(cache / backend),
        "GT4PY_BUILD_CACHE_LIFETIME": "persistent",
        "GT4PY_BUILD_JOBS": "0",  # compile in the calling thread, where it can be timed
        "ICON4PY_ENABLE_GRID_DOWNLOAD": "0",
        "ICON4PY_ENABLE_TESTDATA_DOWNLOAD": "0",
    }


def commands(options: argparse.Namespace, backend: str) -> list[list[str]]:
    if options.suite == "stencils":
        return [[options.python, "-O", str(HERE / "stencils.py"), part] for part in options.parts]
    pytest = [options.python, "-O", "-m", "pytest", "-q", "-p", "icon4py_plugin", "-n0"]
    pytest += ["-p", "no:cacheprovider", "--benchmark-disable", "--datatest-skip"]
    pytest += ["--backend", ICON4PY_BACKENDS[backend], "--grid", f"{options.grid.resolve()}:80"]
    pytest += ["-m", options.marker, "-k", options.select]
    if options.trust_peers and not backend.startswith("tercet"):
        pytest.append("--skip-stenciltest-verification")
    folders = sorted(options.icon4py.resolve().glob("model/**/tests/**/stencil_tests"))
    if options.marker.isidentifier():  # starting pytest where nothing has it only wastes time
        folders = [
            f for f in folders if any(options.marker in p.read_text() for p in f.glob("*.py"))
        ]
    packages = sorted({str(folder).partition("/tests/")[0] for folder in folders})
    # Each package calls its test folder `tests`, so one process can collect only one of them.
    return [
        [*pytest, *(str(folder) for folder in folders if folder.is_relative_to(package))]
        for package in packages
    ]


def measure(options: argparse.Namespace, backend: str, threads: int) -> dict[str, dict[str, float]]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "results")
        path.touch()
        variables = environment(options, backend, threads) | {"FIELD_BENCH_RESULTS": str(path)}
        for command in commands(options, backend):
            unit_stride = backend != "dace-c" and (options.suite == "icon4py" or "mesh" in command)
            variables["GT4PY_UNSTRUCTURED_HORIZONTAL_HAS_UNIT_STRIDE"] = str(int(unit_stride))
            done = subprocess.run(
                command, env=variables, cwd=folder, capture_output=True, text=True, check=False
            )
            if done.returncode not in (0, 5):  # 5: pytest selected nothing
                print(f"{backend} failed:\n{(done.stdout + done.stderr)[-3000:]}", file=sys.stderr)
        rows = map(json.loads, path.read_text().splitlines())
        return {row.pop("name"): row for row in rows}


def report(results: Results, key: str, unit: float) -> None:
    """One row per program, and each of our back ends' speed-up over the best peer."""
    ours = [backend for backend in results if backend.startswith("tercet")]
    peers = [backend for backend in results if backend not in ours]
    ratios: dict[str, list[float]] = {backend: [] for backend in ours}
    print("| program |", " | ".join([*results, *(f"peer / {backend}" for backend in ours)]), "|")
    print("|---" * (1 + len(results) + len(ours)) + "|")
    for name in dict.fromkeys(name for rows in results.values() for name in rows):
        times = {backend: rows[name][key] for backend, rows in results.items() if name in rows}
        cells = [f"{times[each] * unit:.2f}" if each in times else "failed" for each in results]
        rival = min((times[peer] for peer in peers if peer in times), default=None)
        for backend in ours:
            if rival is not None and backend in times:
                ratios[backend].append(rival / times[backend])
            cells.append(f"{ratios[backend][-1]:.1f}" if rival and backend in times else "")
        print(f"| {name} |", " | ".join(cells), "|")
    for backend, values in ratios.items():
        if values:
            mean = statistics.geometric_mean(values)
            print(f"{backend}: geometric mean {mean:.2f}x, worst {min(values):.2f}x")


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("suite", choices=list(DEFAULT_BACKENDS))
    parser.add_argument("--python", required=True)
    parser.add_argument("--cache", type=Path, required=True)
    parser.add_argument("--backends", nargs="+", help="-c and -f: on C and Fortran order")
    parser.add_argument("--threads", type=int, nargs="+", default=[1, 2])
    parser.add_argument("--parts", nargs="+", default=["structured", "mesh"], help="of stencils")
    parser.add_argument("--icon4py", type=Path)
    parser.add_argument("--grid", type=Path)
    parser.add_argument("--marker", default="continuous_benchmarking", help="pytest's -m")
    parser.add_argument("--select", default="", help="pytest's -k")
    parser.add_argument("--trust-peers", action="store_true", help="check only our ICON results")
    parser.add_argument("--first-call", action="store_true", help="also report first calls")
    parser.add_argument("--json", type=Path, help="save every figure here")
    options = parser.parse_args()
    if options.suite == "icon4py" and not (options.icon4py and options.grid):
        parser.error("icon4py needs --icon4py and --grid")
    return options


def main() -> int:
    options = parse_options()
    backends = options.backends or DEFAULT_BACKENDS[options.suite]
    runs: dict[int, Results] = {}
    for threads in options.threads:
        results = {backend: measure(options, backend, threads) for backend in backends}
        if options.first_call and not runs:
            print("\nFirst call, CPU seconds\n")
            report({b: rows for b, rows in results.items() if b != "dace"}, "first_call_cpu", 1)
        print(f"\nWarm call on {threads} thread(s), milliseconds\n")
        report(results, "seconds", 1e3)
        runs[threads] = results
        if options.json:
            options.json.write_text(json.dumps(runs, indent=1))
    counts = {len(rows) for results in runs.values() for rows in results.values()}
    return 0 if len(counts) == 1 and 0 not in counts else 1


if __name__ == "__main__":
    sys.exit(main())
