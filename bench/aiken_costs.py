"""Measures the scripts of Tercet against those of the real Aiken: cpu, mem and size.

Each call of a handler in a project's own tests becomes a script context. A validator's cost is its
total over the first contexts that Aiken's script accepts, and a project's is the geometric mean of
its validators' ratios. Size counts every validator, called or not. Run `make drivers` first.

    python bench/aiken_costs.py --aiken PATH [--cache DIR] [--validators] PROJECT...
"""

import argparse
import shlex
import sys
import tempfile
from collections import defaultdict
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from statistics import geometric_mean
from typing import Any

sys.path.insert(0, str(Path(__file__).parent.parent / "conformance"))

from aiken_runs import Compiler, add_compiler_arguments, compilers
from script_contexts import Call, recorded_calls
from script_probe import Outcome, Probe, open_probe

MOST_CONTEXTS = 8  # for each validator


@dataclass
class Ratios:
    name: str
    size: float
    cpu: float | None = None
    mem: float | None = None


def scripts_of(blueprint: Any) -> dict[str, str]:
    validators = blueprint["validators"]
    return {each["title"].rpartition(".")[0]: each["compiledCode"] for each in validators}


def accepted_calls(
    project: Path, tercet: Compiler, probe: Probe, scripts: dict[str, str]
) -> dict[str, list[tuple[Call, Outcome]]]:
    """For each validator, calls that Aiken's script accepts."""
    with tempfile.NamedTemporaryFile("r") as recording:
        tercet.check(project, "--max-success", "1", "--record-handlers", recording.name)
        recorded = recorded_calls(Path(recording.name))
    found = {}
    for name, calls in recorded.items():
        script = probe.load(scripts[name])
        runs = ((call, probe.run([script], call.arguments)[0]) for call in calls)
        found[name] = list(
            islice((run for run in runs if run[1].verdict == "accepted"), MOST_CONTEXTS)
        )
    return found


def measure(
    project: Path, aiken: Compiler, tercet: Compiler, probe: Probe, modes: list[str]
) -> dict[str, list[Ratios]]:
    blueprint = aiken.build(project).output
    theirs = scripts_of(blueprint) if blueprint else {}
    accepted = accepted_calls(project, tercet, probe, theirs) if theirs else {}
    results = defaultdict(list)
    for mode in modes if theirs else []:
        for name, code in scripts_of(tercet.build(project, *shlex.split(mode)).output).items():
            ratios = Ratios(name, len(code) / len(theirs[name]))
            runs = accepted.get(name, [])
            script = probe.load(code)
            ours = [probe.run([script], call.arguments)[0] for call, _ in runs]
            if any(each.verdict != "accepted" for each in ours):
                raise SystemExit(f"{project}: our {name} rejects what Aiken's accepts")
            if runs:
                ratios.cpu = sum(each.cpu for each in ours) / sum(run[1].cpu for run in runs)
                ratios.mem = sum(each.mem for each in ours) / sum(run[1].mem for run in runs)
            results[mode].append(ratios)
    return results


def cells(validators: list[Ratios], combine: Any = geometric_mean) -> str:
    columns = [
        [each.cpu for each in validators if each.cpu],
        [each.mem for each in validators if each.mem],
        [each.size for each in validators],
    ]
    return " | ".join(f"{combine(column):.2f}" if column else "   -" for column in columns)


def print_row(name: str, results: dict[str, list[Ratios]], combine: Any = geometric_mean) -> None:
    first = next(iter(results.values()))
    counts = f"{sum(each.cpu is not None for each in first)}/{len(first)}"
    figures = " | ".join(cells(validators, combine) for validators in results.values())
    print(f"| {name:<44} | {counts:>7} | {figures} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_compiler_arguments(parser)
    parser.add_argument("--mode", action="append", help="flags for Tercet; may be repeated")
    parser.add_argument("--validators", action="store_true", help="show each one")
    arguments = parser.parse_args()
    aiken, tercet = compilers(arguments)
    modes = arguments.mode or ["--protocol 10", "--protocol 11"]
    print("| Project | Validators run/built |", *(f"cpu, {mode} | mem | size |" for mode in modes))
    everything: dict[str, list[Ratios]] = defaultdict(list)
    for project in arguments.projects:
        with open_probe(arguments.tercet.with_name("uplc_probe")) as probe:
            results = measure(project, aiken, tercet, probe, modes)
        if not results:
            continue
        print_row("/".join(project.resolve().parts[-2:]), results)
        for index, each in enumerate(results[modes[0]] if arguments.validators else []):
            print_row(f"  {each.name}", {mode: [results[mode][index]] for mode in modes})
        for mode in modes:
            everything[mode] += results[mode]
    if everything:
        print_row("All", everything)
        print_row("The worst validator", everything, max)


if __name__ == "__main__":
    main()
