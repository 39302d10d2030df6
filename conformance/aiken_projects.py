"""Compares `build` and `check` of Tercet and the real Aiken, on whole projects.

Blueprints must be equal but for compiled code, hashes and the compiler. Each test must have the
same verdict. A property must also run as often and count the same labels, which shows that it drew
the same values, and its counterexample must be no longer.

    python conformance/aiken_projects.py --aiken PATH [--cache DIR] [--flags='-O0'] PROJECT...
"""

import argparse
import copy
import shlex
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from aiken_runs import Compiler, Run, add_compiler_arguments, compilers, tests_of


def interface_of(blueprint: Any) -> Any:
    blueprint = copy.deepcopy(blueprint)
    del blueprint["preamble"]["compiler"]
    for validator in blueprint["validators"]:
        del validator["compiledCode"], validator["hash"]
    return blueprint


def differences(theirs: Any, ours: Any, path: str) -> Iterator[str]:
    """Members must also stand in the same order."""
    if isinstance(theirs, dict) and isinstance(ours, dict):
        if list(theirs) != list(ours):
            only = sorted(set(theirs) - set(ours)), sorted(set(ours) - set(theirs))
            yield f"{path}: only Aiken has {only[0]}, only Tercet {only[1]}, or the order differs"
        for key in [key for key in theirs if key in ours]:
            yield from differences(theirs[key], ours[key], f"{path}/{key}")
    elif isinstance(theirs, list) and isinstance(ours, list) and len(theirs) == len(ours):
        for index, pair in enumerate(zip(theirs, ours, strict=True)):
            yield from differences(pair[0], pair[1], f"{path}/{index}")
    elif theirs != ours:
        yield f"{path}: {theirs!r} against our {ours!r}"


def compare_test(name: str, theirs: Any, ours: Any, tally: Counter[str]) -> Iterator[str]:
    tally["tests"] += 1
    for key in ("status", "on_failure", "iterations", "labels"):
        yield from differences(theirs.get(key), ours.get(key), f"{name}: {key}")
    their_example, our_example = theirs.get("counterexample"), ours.get("counterexample")
    if isinstance(their_example, str) and isinstance(our_example, str):
        tally["counterexamples"] += 1
        if len("".join(our_example.split())) > len("".join(their_example.split())):
            yield f"{name}: the counterexample {our_example} is longer than {their_example}"
    elif type(their_example) is not type(our_example):
        yield f"{name}: counterexample {their_example!r} against our {our_example!r}"
    their_traces, our_traces = theirs.get("traces", []), ours.get("traces", [])
    # The first trace of a unit test that errs is the machine's reason, in its own words.
    may_have_erred = theirs["status"] == "fail" or theirs["on_failure"] != "fail_immediately"
    skip = int(may_have_erred and "execution_units" in theirs)
    if their_example == our_example and their_traces[skip:] != our_traces[skip:]:
        tally["tests with other traces"] += 1
        print(f"  note: {name}: traces {their_traces!r} against our {our_traces!r}"[:600])


def compare_reports(theirs: Any, ours: Any, tally: Counter[str]) -> Iterator[str]:
    their_tests, our_tests = tests_of(theirs), tests_of(ours)
    if list(their_tests) != list(our_tests):
        yield f"the tests differ, or their order: {sorted(set(their_tests) ^ set(our_tests))}"
    for name, test in their_tests.items():
        if name in our_tests:
            yield from compare_test(name, test, our_tests[name], tally)


def is_comparable(command: str, theirs: Run, tally: Counter[str]) -> bool:
    if theirs.output is None:
        reason = "timed out" if theirs.timed_out else f"ended with status {theirs.status}"
        print(f"  note: Aiken's {command} {reason}")
        tally[f"{command} skipped"] += 1
    return theirs.output is not None


def compare(
    project: Path, aiken: Compiler, tercet: Compiler, flags: list[str], tally: Counter[str]
) -> Iterator[str]:
    theirs = aiken.build(project)
    if is_comparable("build", theirs, tally):
        ours = tercet.build(project, *flags)
        if ours.output is None or ours.status != theirs.status:
            yield f"build ended with status {ours.status}: {ours.stderr}"
        else:
            tally["blueprints"] += 1
            yield from differences(interface_of(theirs.output), interface_of(ours.output), "")
    theirs = aiken.check(project)
    if is_comparable("check", theirs, tally):
        ours = tercet.check(project, *flags)
        if ours.output is None:
            yield f"check ended with status {ours.status}: {ours.stderr}"
        else:
            yield from compare_reports(theirs.output, ours.output, tally)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    add_compiler_arguments(parser)
    parser.add_argument("--flags", default="", help="for Tercet alone")
    arguments = parser.parse_args()
    aiken, tercet = compilers(arguments)
    tally: Counter[str] = Counter()
    for project in arguments.projects:
        print(project, flush=True)
        tally["projects"] += 1
        for problem in compare(project, aiken, tercet, shlex.split(arguments.flags), tally):
            print(f"  DIFFERS {problem}", flush=True)
            tally["differences"] += 1
    print(", ".join(f"{count} {what}" for what, count in tally.items()))
    return 1 if tally["differences"] else 0


if __name__ == "__main__":
    sys.exit(main())
