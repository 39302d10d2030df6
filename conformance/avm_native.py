"""Compare the native back end with Puya's, in ARC-56 and in behaviour on generated calls.

A PATH is Algorand Python, which puyapy compiles once into --cache, or an AWST file with Puya's
outputs for it in the folder that --outputs names. `make drivers` builds the program that runs the
calls. Sizes and costs are geometric means of ours over Puya's.
"""

import argparse
import json
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from algopy_common import TIME_LIMIT_SECONDS, absolute_path, argument_parser, summarise
from algopy_compare import Case, run_puyapy, succeeded

CODE_KEYS = ("source", "byteCode", "sourceInfo", "compilerInfo")
TARGET_KINDS = ("Contract", "LogicSignature")


@dataclass
class Totals:
    descriptions: int = 0
    runs: list[dict[str, Any]] = field(default_factory=list)

    def ratios(self, key: str) -> list[float]:
        pairs = ((run["candidate"][key], run["reference"][key]) for run in self.runs)
        return [ours / theirs for ours, theirs in pairs if ours and theirs]


def run(command: list[Any], folder: Path | None = None) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        command,
        cwd=folder,
        capture_output=True,
        errors="replace",
        timeout=TIME_LIMIT_SECONDS,
        check=False,
    )


def with_library(roots: list[Any], library: Path) -> list[Any]:
    """Adds the roots of another file, which a front end would have sent in the same run."""
    text = re.sub(r'(#(?:ID|REF)": *)(\d+)', r'\1"library \2"', library.read_text())
    known = {root.get("id") for root in roots}
    added = json.loads(text)
    return roots if any(root.get("id") in known for root in added) else roots + added


def awst_command(arguments: argparse.Namespace, path: Path, level: int, folder: Path) -> list[Any]:
    roots = json.loads(path.read_text())
    targets = {root["id"]: str(folder) for root in roots if root.get("_type") in TARGET_KINDS}
    outputs = {"output_teal": True, "output_arc56": True, "output_arc32": True}
    options = folder / "options.json"
    options.write_text(
        json.dumps({"compilation_set": targets, "optimization_level": level, **outputs})
    )
    if arguments.library:
        path = folder / "awst.json"
        path.write_text(json.dumps(with_library(roots, arguments.library)))
    return [arguments.tercet, "puya", "--awst", path, "--options", options]


def first_difference(theirs: object, ours: object, where: str) -> str | None:
    if isinstance(theirs, dict) and isinstance(ours, dict):
        pairs = [(theirs.get(key), ours.get(key), f"{where}.{key}") for key in theirs | ours]
    elif isinstance(theirs, list) and isinstance(ours, list) and len(theirs) == len(ours):
        pairs = [(item, ours[index], f"{where}[{index}]") for index, item in enumerate(theirs)]
    else:
        return None if theirs == ours else f"{where}: {theirs!r:.200}, but ours is {ours!r:.200}"
    return next(filter(None, (first_difference(*pair) for pair in pairs)), None)


def description(path: Path) -> dict[str, object]:
    return {k: v for k, v in json.loads(path.read_text()).items() if k not in CODE_KEYS}


def run_calls(arguments: argparse.Namespace, *programs: Path) -> subprocess.CompletedProcess[str]:
    name = programs[0].name.replace(".approval.teal", ".arc56.json")
    if (programs[0].parent / name).exists():
        programs = tuple(program.parent / name for program in programs)
    return run([arguments.driver, *programs, str(arguments.seed), str(arguments.rounds)])


def check_program(
    arguments: argparse.Namespace, theirs: Path, plain: Path, ours: Path, totals: Totals
) -> list[str]:
    """Each path is the TEAL of an approval program or a logic signature; `plain` is Puya's -O0."""
    if not ours.exists():
        return [f"{ours.name} is missing"]
    problems = []
    for suffix in (".arc32.json", ".arc56.json"):
        name = theirs.name.replace(".approval.teal", suffix)
        if name == theirs.name or not (theirs.parent / name).exists():
            continue
        if not (ours.parent / name).exists():
            return [f"{name} is missing"]
        totals.descriptions += 1
        wanted, found = (description(path.parent / name) for path in (theirs, ours))
        difference = first_difference(wanted, found, name)
        problems += [difference] if difference else []
    result = run_calls(arguments, theirs, ours)
    if result.returncode == 0:
        totals.runs.append(json.loads(result.stdout) | {"name": theirs.name})
    elif run_calls(arguments, plain, ours).returncode == 0:
        print(f"{theirs.name} is like Puya's -O0, which differs from its optimised build")
    else:
        lines = (result.stdout + result.stderr).splitlines()[-4:-1]
        problems += [f"{theirs.name} behaves differently:", *(f"  {x:.300}" for x in lines)]
    return problems


def check_path(arguments: argparse.Namespace, path: Path, level: int, totals: Totals) -> list[str]:
    folder = arguments.keep / f"{path.parent.name}-{path.stem}-O{level}"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    if path.suffix == ".json":
        expected = path.parent / arguments.outputs.format(name=path.parent.name)
        plain = path.parent / arguments.plain_outputs
        command = awst_command(arguments, path, level, folder)
    else:
        case = Case(path, level, arguments.cache)
        expected = run_puyapy(case, arguments.puyapy)
        if not succeeded(expected):  # bytecode needs a value for every template variable
            case = replace(case, bytecode=False)
            expected = run_puyapy(case, arguments.puyapy)
        plain = run_puyapy(replace(case, level=0), arguments.puyapy)
        command = [arguments.tercet, "algopy", "--backend=native", path, *case.flags()]
        command.append(f"--out-dir={folder}")
    result = run(command, folder)
    if result.returncode:
        errors = result.stderr[max(result.stderr.find("error"), 0) :]
        return [f"status {result.returncode}", *errors.splitlines()[:5]]
    problems = []
    for theirs in sorted(expected.rglob("*.teal")):
        if not theirs.name.endswith(".clear.teal"):
            name = theirs.relative_to(expected)
            problems += check_program(arguments, theirs, plain / name, folder / name, totals)
    return problems


def report(level: int, totals: Totals) -> None:
    if not totals.runs:
        return
    reached, instructions = (
        sum(run["candidate"][key] for run in totals.runs) for key in ("reached", "instructions")
    )
    sizes, costs = totals.ratios("bytes"), totals.ratios("cost")
    print(
        f"-O{level}: {len(totals.runs)} programs alike on "
        f"{sum(run['calls'] for run in totals.runs)} calls, which reach "
        f"{reached / instructions:.1%} of instructions; {totals.descriptions} descriptions; "
        f"size {statistics.geometric_mean(sizes):.3f} (worst {max(sizes):.2f}), "
        f"cost {statistics.geometric_mean(costs or [1]):.3f} (worst {max(costs or [1]):.2f})"
    )


def parse_arguments(scratch: str) -> argparse.Namespace:
    parser = argument_parser(__doc__)
    parser.add_argument("--cache", type=absolute_path, default=scratch)
    parser.add_argument("--keep", type=absolute_path, default=scratch, help="where ours go")
    parser.add_argument("--outputs", default=".", help="from the AWST's folder, which is {name}")
    parser.add_argument("--plain-outputs", default=".", help="the same for -O0")
    parser.add_argument("--library", type=absolute_path, help="AWST that the others refer to")
    parser.add_argument("--puyapy", default="puyapy")
    parser.add_argument("--driver", type=absolute_path, default="build/bin/avm_differential")
    parser.add_argument("--levels", default="012")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--rounds", type=int, default=2)
    return parser.parse_args()


def main(scratch: str) -> int:
    arguments = parse_arguments(scratch)
    passed = failed = 0
    for level in map(int, arguments.levels):
        totals = Totals()
        for path in arguments.paths:
            problems = check_path(arguments, path, level, totals)
            failed += bool(problems)
            passed += not problems
            if problems:
                print(f"{path} -O{level}", *problems, sep="\n  ", flush=True)
        (arguments.keep / f"runs-O{level}.json").write_text(json.dumps(totals.runs))
        report(level, totals)
    return summarise(passed, failed)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        sys.exit(main(temporary))
