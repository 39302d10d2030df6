"""Times `build` and `check` of Tercet against the real Aiken, and compares their peak memory.

The last column is the cpu budget of the project's unit tests, as a share of that under Aiken, with
`--protocol 11`. With `--cache`, Aiken's figures are those of its first run.

    python bench/aiken_speed.py --aiken PATH [--cache DIR] PROJECT...
"""

import argparse
import sys
from pathlib import Path
from statistics import geometric_mean

sys.path.insert(0, str(Path(__file__).parent.parent / "conformance"))

from aiken_runs import Run, add_compiler_arguments, compilers, tests_of


def budget_share(theirs: Run, ours: Run) -> str:
    our_tests = tests_of(ours.output)
    shares = [
        our_tests[name]["execution_units"]["cpu"] / test["execution_units"]["cpu"]
        for name, test in tests_of(theirs.output).items()
        if "execution_units" in test
    ]
    return f"{geometric_mean(shares):.2f}" if shares else "-"


def cells(theirs: Run, ours: Run) -> str:
    """A run of Aiken that timed out gives a lower bound."""
    bound = ">" if theirs.timed_out else ""
    times = f"{theirs.seconds:.2f} | {ours.seconds:.3f}"
    memory = f"{theirs.peak_bytes >> 20} | {ours.peak_bytes >> 20}"
    return f"{times} | {bound}{theirs.seconds / ours.seconds:.0f}x | {memory}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_compiler_arguments(parser)
    arguments = parser.parse_args()
    aiken, tercet = compilers(arguments)
    columns = "Aiken s | Tercet s | faster | Aiken MiB | Tercet MiB"
    print(f"| Project | build: {columns} | check: {columns} | test cpu |")
    pairs: dict[str, list[tuple[Run, Run]]] = {"build": [], "check": []}
    for project in arguments.projects:
        build = aiken.build(project), tercet.build(project)
        check = aiken.check(project), tercet.check(project)
        if build[1].output is None or check[1].output is None:
            raise SystemExit(f"{project}: {build[1].stderr}{check[1].stderr}")
        share = budget_share(check[0], tercet.check(project, "--protocol", "11"))
        name = "/".join(project.resolve().parts[-2:])
        print(f"| {name} | {cells(*build)} | {cells(*check)} | {share} |", flush=True)
        pairs["build"].append(build)
        pairs["check"].append(check)
    for command, runs in pairs.items():
        wall = geometric_mean(theirs.seconds / ours.seconds for theirs, ours in runs)
        cpu = geometric_mean(theirs.cpu_seconds / ours.cpu_seconds for theirs, ours in runs)
        memory = max(ours.peak_bytes / theirs.peak_bytes for theirs, ours in runs)
        print(
            f"{command}: {wall:.0f}x in wall time, {cpu:.0f}x in CPU time, memory <= {memory:.2f}"
        )


if __name__ == "__main__":
    main()
