"""Tests the optimiser on random programs, against -O0 and optionally against the real Aiken.

Each program runs twice in each mode. One test traces its result, and must give the traces of -O0.
The other compares it with the result under -O0, and so adds no trace that would hold passes back.

    python conformance/aiken_random.py [--aiken PATH] [--first SEED] [--count N]
"""

import argparse
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from aiken_programs import LIBRARY, Program
from aiken_runs import measure, tests_of

MODES = [
    [],
    ["--protocol", "11"],
    ["--optimize", "size"],
    ["--optimize", "size", "--protocol", "11"],
]
MANIFEST = 'name = "tercet/random"\nversion = "0.0.0"\nplutus = "v3"\n'


def check(command: list[str], folder: Path, source: str, *flags: str) -> dict[str, Any]:
    (folder / "lib").mkdir(exist_ok=True)
    (folder / "aiken.toml").write_text(MANIFEST, encoding="utf-8")
    (folder / "lib/random.ak").write_text(source, encoding="utf-8")
    run = measure([*command, "check", "--silent", *flags], folder, timeout=1200)
    if run.output is None:
        raise RuntimeError(f"{' '.join([*command, *flags])} gave status {run.status}: {run.stderr}")
    return tests_of(run.output)


def behaviour(test: Any, level: str) -> tuple[str, list[str]]:
    """It leaves out the machine's reason for a failure, since one is as good as another."""
    has_reason = test["status"] == "fail" and level == "verbose"
    return test["status"], test.get("traces", [])[has_reason:]


def compare_batch(
    seeds: range, tercet: list[str], aiken: list[str] | None, folder: Path, tally: Counter[str]
) -> Iterator[str]:
    programs = {seed: Program(seed) for seed in seeds}
    level = "verbose" if seeds.start // len(seeds) % 3 == 2 else "silent"
    source = LIBRARY + "".join(program.text for program in programs.values())
    source += "".join(f"test said{n}() {{ report({p.call}) }}\n" for n, p in programs.items())
    plain = check(tercet, folder, source, "-t", level, "-O0")
    for seed, program in programs.items():
        status, traces = behaviour(plain[f"random.said{seed}"], level)
        tally["fail" if status == "fail" else "give a result"] += 1
        expected = traces[-1] if status == "pass" else "0"
        source += f"test quiet{seed}() {{ {program.call} == {expected} || {seed} < 0 }}\n"
    plain = check(tercet, folder, source, "-t", level, "-O0")
    for mode in MODES:
        for name, test in check(tercet, folder, source, "-t", level, *mode).items():
            if behaviour(test, level) != behaviour(plain[name], level):
                yield f"{name}, {level} {mode}: {test} but -O0 gives {plain[name]}"
    if aiken:
        for name, test in check(aiken, folder, source, "-t", level, "-m", "quiet").items():
            if test["status"] != plain[name]["status"]:
                yield f"{name}, {level}: Aiken's verdict is {test['status']}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--tercet", type=Path, default=Path(__file__).parents[1] / "build/bin/tercet"
    )
    parser.add_argument("--aiken", type=Path, help="also compare verdicts with this program")
    parser.add_argument("--first", type=int, default=0, help="seed")
    parser.add_argument("--count", type=int, default=1000)
    parser.add_argument("--batch", type=int, default=100, help="programs in one project")
    parser.add_argument("--keep", type=Path, help="the folder for the latest project")
    arguments = parser.parse_args()
    tercet = [str(arguments.tercet.absolute()), "aiken"]
    aiken = [str(arguments.aiken.absolute())] if arguments.aiken else None
    tally: Counter[str] = Counter()
    differences = 0
    with tempfile.TemporaryDirectory() as scratch:
        end = arguments.first + arguments.count
        for start in range(arguments.first, end, arguments.batch):
            seeds = range(start, min(start + arguments.batch, end))
            for problem in compare_batch(
                seeds, tercet, aiken, arguments.keep or Path(scratch), tally
            ):
                print(problem, flush=True)
                differences += 1
    outcomes = ", ".join(f"{count} {what}" for what, count in sorted(tally.items()))
    print(f"{arguments.count} programs ({outcomes}), {differences} differences")
    return 1 if differences else 0


if __name__ == "__main__":
    sys.exit(main())
