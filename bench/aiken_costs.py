"""Measures the scripts of Tercet against those of the real Aiken: cpu, mem and size.

Each call of a handler in a project's own tests becomes a script context. A validator's cost is its
total over the first contexts that Aiken's script accepts, and a project's is the geometric mean of
its validators' ratios. Size counts every validator, called or not.

    python bench/aiken_costs.py --aiken PATH [--cache DIR] [--validators] PROJECT...
"""

import argparse
import json
import shlex
import subprocess
import sys
import tempfile
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean
from typing import Any

sys.path.insert(0, str(Path(__file__).parent.parent / "conformance"))

from aiken_runs import Compiler, add_compiler_arguments, compilers
from plutus_data import Constr, Data, Map, decode

PURPOSES = ["mint", "spend", "withdraw", "publish", "vote", "propose"]
MOST_CONTEXTS = 8  # for each validator
MOST_TRIED = 40
LONGEST_ARGUMENT = 120_000  # what Linux takes on a command line


@dataclass
class Ratios:
    name: str
    size: float
    cpu: float | None = None
    mem: float | None = None


def text_of(data: Data) -> str:
    if isinstance(data, int):
        return f"I {data}"
    if isinstance(data, bytes):
        return f"B #{data.hex()}"
    if isinstance(data, Map):
        entries = (f"({text_of(key)}, {text_of(value)})" for key, value in data.entries)
        return f"Map [{', '.join(entries)}]"
    if isinstance(data, Constr):
        return f"Constr {data.tag} [{', '.join(map(text_of, data.fields))}]"
    return f"List [{', '.join(map(text_of, data))}]"


def script_arguments(call: Any) -> list[str]:
    purpose = call["title"].rpartition(".")[2]
    arguments = [decode(bytes.fromhex(each)) for each in call["arguments"]]
    context = arguments[0]
    if purpose != "else":
        *datum, redeemer, target, transaction = arguments
        index = [0] if purpose in ("publish", "propose") else []
        info = Constr(PURPOSES.index(purpose), (*index, target, *datum))
        context = Constr(0, (transaction, redeemer, info))
    parameters = [decode(bytes.fromhex(each)) for each in call["parameters"]]
    return [f"(con data ({text_of(each)}))" for each in [*parameters, context]]


def cost_of(tercet: Compiler, code: str, arguments: list[str]) -> tuple[int, int] | None:
    """None if the script rejects."""
    with tempfile.NamedTemporaryFile("w") as script:
        script.write(code)
        script.flush()
        command = [*tercet.command, "uplc", "eval", "--cbor", "--unlimited", script.name]
        done = subprocess.run([*command, *arguments], capture_output=True, check=False)
    if done.returncode != 0:
        return None
    result = json.loads(done.stdout)
    return result["cpu"], result["mem"]


def scripts_of(blueprint: Any) -> dict[str, str]:
    validators = blueprint["validators"]
    return {each["title"].rpartition(".")[0]: each["compiledCode"] for each in validators}


def accepted_contexts(
    project: Path, tercet: Compiler, scripts: dict[str, str]
) -> dict[str, list[tuple[list[str], int, int]]]:
    """For each validator: arguments that Aiken's script accepts, with its cpu and mem."""
    with tempfile.NamedTemporaryFile("r") as recording:
        tercet.check(project, "--max-success", "1", "--record-handlers", recording.name)
        lines = Path(recording.name).read_text(encoding="utf-8").splitlines()
    found = defaultdict(list)
    tried = defaultdict(set)
    for call in map(json.loads, lines):
        name = call["title"].rpartition(".")[0]
        identity = (*call["parameters"], *call["arguments"])
        is_enough = len(found[name]) >= MOST_CONTEXTS or len(tried[name]) >= MOST_TRIED
        if is_enough or identity in tried[name]:
            continue
        tried[name].add(identity)
        arguments = script_arguments(call)
        if max(map(len, arguments)) <= LONGEST_ARGUMENT:
            cost = cost_of(tercet, scripts[name], arguments)
            found[name] += [(arguments, *cost)] if cost else []
    return found


def measure(
    project: Path, aiken: Compiler, tercet: Compiler, modes: list[str]
) -> dict[str, list[Ratios]]:
    blueprint = aiken.build(project).output
    theirs = scripts_of(blueprint) if blueprint else {}
    contexts = accepted_contexts(project, tercet, theirs) if theirs else {}
    results = defaultdict(list)
    for mode in modes if theirs else []:
        for name, code in scripts_of(tercet.build(project, *shlex.split(mode)).output).items():
            ratios = Ratios(name, len(code) / len(theirs[name]))
            runs = contexts.get(name, [])
            costs = [cost for run in runs if (cost := cost_of(tercet, code, run[0]))]
            if len(costs) < len(runs):
                raise SystemExit(f"{project}: our {name} rejects what Aiken's accepts")
            if runs:
                ratios.cpu = sum(cost[0] for cost in costs) / sum(run[1] for run in runs)
                ratios.mem = sum(cost[1] for cost in costs) / sum(run[2] for run in runs)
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
    everything = defaultdict(list)
    for project in arguments.projects:
        results = measure(project, aiken, tercet, modes)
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
