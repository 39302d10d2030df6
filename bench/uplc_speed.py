"""Compares the speed of Tercet's UPLC machine with uplc-turbo's.

usage: uplc_speed.py FOLDER TURBO

FOLDER holds flat scripts that take no arguments, such as plutus-benchmark/validation/data of
IntersectMBO/plutus. TURBO is the program that `cargo build --release` makes in bench/uplc_turbo.
Run `make drivers` first. A time is the best of several rounds of decoding and evaluating, and the
two machines take turns, so that both meet the same noise.
"""

import argparse
import subprocess
import sys
from pathlib import Path
from statistics import geometric_mean

TURNS = 5
ROUNDS = 20


def measure(program: Path, scripts: list[Path]) -> list[tuple[float, int]]:
    """The seconds and the charged mem of each script."""
    output = subprocess.check_output([program, str(ROUNDS), *scripts], text=True)
    return [(float(seconds), int(mem)) for seconds, mem in map(str.split, output.splitlines())]


def main() -> int:
    parser = argparse.ArgumentParser(description="Times the UPLC machine against uplc-turbo.")
    parser.add_argument("folder", type=Path)
    parser.add_argument("turbo", type=Path)
    parser.add_argument("--driver", type=Path, default=Path("build/bin/uplc_machine"))
    arguments = parser.parse_args()
    scripts = sorted(arguments.folder.glob("*.flat"))
    turns = [
        [measure(program, scripts) for program in (arguments.driver, arguments.turbo)]
        for _ in range(TURNS)
    ]
    ours, theirs = (
        [min(runs) for runs in zip(*side, strict=True)] for side in zip(*turns, strict=True)
    )
    print(f"{'script':32} {'Tercet, us':>12} {'turbo, us':>12} {'ratio':>6}")
    for script, (our_time, our_mem), (their_time, their_mem) in zip(
        scripts, ours, theirs, strict=True
    ):
        if our_mem != their_mem:
            print(f"{script.name}: the machines charge {our_mem} and {their_mem} mem")
            return 1
        print_row(script.stem, our_time, their_time)
    means = [geometric_mean(seconds for seconds, _ in side) for side in (ours, theirs)]
    print_row(f"geometric mean of {len(scripts)}", *means)
    return 0


def print_row(name: str, ours: float, theirs: float) -> None:
    print(f"{name:32} {ours * 1e6:12.1f} {theirs * 1e6:12.1f} {theirs / ours:6.2f}")


if __name__ == "__main__":
    sys.exit(main())
