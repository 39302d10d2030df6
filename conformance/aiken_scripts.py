"""Shows that Tercet's scripts and the real Aiken's accept and reject alike.

usage: aiken_scripts.py --aiken PROGRAM [--mode=FLAGS]... [--scalus FOLDER] PROJECT...

Each validator's scripts run on the calls that the project's tests make of its handlers, on calls
invented from its schemas, and on mutations of both. A mutation that reaches a new branch of either
compiler's script is mutated further. To show what the comparison can see, copies of Tercet's script
with one wrong term each, at random places, meet the same calls. Run `make drivers` first.

`--mode` gives flags for `tercet aiken build`, and may be repeated. With `--scalus`, a sample of the
calls of the first mode is replayed there, and verdicts and budgets must match protocol 10's.
"""

import argparse
import re
import shlex
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from random import Random
from typing import Any

from aiken_runs import Compiler
from plutus_data import Constr, Data, encode
from script_contexts import Call, recorded_calls
from script_mutations import Mutator, changes
from script_probe import Probe, open_probe

Blueprint = dict[str, Any]

INVENTED_CALLS = 20
PLANTS = 5
REPLAYS = 4  # of each verdict, per validator
MAX_RECORDED = 200  # per validator: property tests make thousands


@dataclass
class Campaign:
    """The comparison of one validator's scripts. The first is Aiken's, and the second is ours."""

    probe: Probe
    scripts: list[int]
    plants: dict[int, str]  # those not yet caught
    reached: list[int] = field(default_factory=lambda: [0, 0])
    counts: Counter[str] = field(default_factory=Counter)
    accepted: list[Call] = field(default_factory=list)
    interesting: list[Call] = field(default_factory=list)
    differences: list[str] = field(default_factory=list)

    def compare(self, call: Call, parent: Call | None = None) -> None:
        plants = list(self.plants)
        outcomes = self.probe.run(self.scripts + plants, call.arguments)
        expected = outcomes[0].verdict
        self.counts[expected] += 1
        if expected == "unknown":
            return
        # The ledger rejects a script that goes over its budget, as it does one that fails.
        verdicts = [outcome.verdict.replace("unknown", "rejected") for outcome in outcomes]
        if set(verdicts[: len(self.scripts)]) != {expected}:
            lines = [
                "  DIFFERENCE: Aiken's script, then each mode's: "
                + " ".join(verdicts[: len(self.scripts)]),
                *(
                    changes(parent.context, call.context, "    context")
                    if parent
                    else ["    as recorded or invented"]
                ),
                "    arguments: " + " ".join(encode(each).hex() for each in call.arguments),
            ]
            self.differences.append("\n".join(lines))
            return
        for plant, verdict in zip(plants, verdicts[len(self.scripts) :], strict=True):
            if verdict != expected:
                self.counts[f"caught: {self.plants.pop(plant)}"] += 1
        reached = [outcome.reached for outcome in outcomes[:2]]
        if reached != self.reached:
            self.reached = reached
            self.interesting.append(call)
        if expected == "accepted" and (len(self.accepted) < 50 or call in self.interesting[-1:]):
            self.accepted.append(call)

    def explore(self, mutator: Mutator, mutations: int) -> None:
        random = mutator.random
        for _ in range(mutations):
            pool = self.accepted if self.accepted and random.random() < 0.5 else self.interesting
            # Later finds lie deeper.
            call = pool[int(len(pool) * random.random() ** 0.6)] if pool else mutator.invent()
            parent = call
            if pool is self.accepted and random.random() < 0.6:
                context = mutator.damage(call.context, random.choice(mutator.free_places(call)))
                assert isinstance(context, Constr)
                self.compare(Call(call.parameters, context), parent)
                continue
            for _ in range(random.choice([1, 1, 1, 2, 3])):
                steers = random.random() < 0.35
                seen = self.probe.compared(self.scripts[1], call.arguments) if steers else []
                call = mutator.steer(call, seen) if seen else mutator.mutate_call(call)
            self.compare(call, parent)


def script_literals(tercet: Path, compiled_code: str) -> tuple[Data, ...]:
    """Checks compare with these, and chance would never find them."""
    command = [str(tercet), "aiken", "uplc", "decode", "--cbor", "--hex", "/dev/stdin"]
    text = subprocess.check_output(command, input=compiled_code, text=True)
    strings = [bytes.fromhex(digits) for digits in re.findall(r"#([0-9a-f]*)", text)]
    return (*strings, *map(int, re.findall(r"(?:integer|I)\s+(-?\d+)", text)))


def scripts_of(blueprint: Blueprint) -> dict[str, str]:
    return {
        each["title"].rsplit(".", 1)[0]: each["compiledCode"] for each in blueprint["validators"]
    }


class Comparison:
    def __init__(self, options: argparse.Namespace, probe: Probe) -> None:
        self.options = options
        self.probe = probe
        self.totals: Counter[str] = Counter()
        self.replays: list[str] = []

    def record(self, tercet: Compiler, project: Path) -> dict[str, list[Call]]:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "calls")
            run = tercet.check(project, "--max-success", "10", "--record-handlers", str(path))
            if not path.exists():
                raise RuntimeError(f"cannot record the tests of {project}:\n{run.stderr}")
            return recorded_calls(path)

    def project(self, project: Path) -> None:
        options = self.options
        theirs = Compiler([str(options.aiken)], cache=options.cache).build(project).output
        if not theirs or not theirs["validators"]:
            return
        print(project, flush=True)
        tercet = Compiler([str(options.tercet), "aiken"])
        builds = [tercet.build(project, *shlex.split(mode)) for mode in options.mode or [""]]
        if not all(build.output for build in builds):
            print("  Tercet cannot build it:", *(build.stderr for build in builds))
            self.totals["failures"] += 1
            return
        calls = self.record(tercet, project)
        for title, script in scripts_of(theirs).items():
            if re.search(options.match, title):
                scripts = [script, *(scripts_of(build.output)[title] for build in builds)]
                mutator = Mutator(theirs, title, Random(f"{options.seed} {title}"))
                self.validator(title, scripts, mutator, calls.get(title, []))

    def validator(
        self, title: str, codes: list[str], mutator: Mutator, recorded: list[Call]
    ) -> None:
        probe, random = self.probe, mutator.random
        scripts = [probe.load(code) for code in codes]
        branches = [probe.watch(script) for script in scripts[:2]]
        plants = dict(probe.plant(scripts[1], random.getrandbits(31)) for _ in range(PLANTS))
        plants = {number: slip for number, slip in plants.items() if slip != "nothing"}
        campaign = Campaign(probe, scripts, dict(plants))
        mutator.learn(script_literals(self.options.tercet, codes[0]))
        recorded = random.sample(recorded, min(len(recorded), MAX_RECORDED))
        for call in recorded:
            mutator.learn(call.arguments)
            campaign.compare(mutator.complete(call))
        for _ in range(INVENTED_CALLS):
            campaign.compare(mutator.invent())
        # Large scripts that tests reach have the most to show.
        share = min(max(branches[1] / 100, 1), 8) if recorded else 1
        mutations = round(self.options.mutations * share)
        campaign.explore(mutator, mutations)

        group = "recorded" if recorded else "invented"
        self.totals += campaign.counts + Counter(
            {
                "recorded calls": len(recorded),
                "mutations": mutations,
                "planted": len(plants),
                "failures": len(campaign.differences),
                f"validators with {group} calls": 1,
                f"validators with {group} calls, accepting some": int(bool(campaign.accepted)),
                f"with {group} calls, branches of Tercet's scripts": branches[1],
                f"with {group} calls, branches of Tercet's scripts, reached": campaign.reached[1],
                f"with {group} calls, branches of Aiken's scripts": branches[0],
                f"with {group} calls, branches of Aiken's scripts, reached": campaign.reached[0],
            }
        )
        print(
            f"  {title}: {len(recorded)} recorded, {mutations} mutations, "
            f"{campaign.counts['accepted']} accepted; branches {campaign.reached[1]}/{branches[1]} "
            f"(Aiken's {campaign.reached[0]}/{branches[0]}); "
            f"caught {len(plants) - len(campaign.plants)}/{len(plants)} planted",
            flush=True,
        )
        for difference in sorted(campaign.differences, key=len)[:3]:
            print(difference)
        for call in campaign.accepted[:REPLAYS] + campaign.interesting[-REPLAYS:]:
            self.replays.append(probe.apply(scripts[1], call.arguments))

    def replay(self, scalus: Path) -> None:
        command = [
            "node",
            str(Path(__file__).with_name("scalus_replay.cjs")),
            str(scalus.absolute()),
        ]
        lines = subprocess.check_output(command, input="\n".join(self.replays), text=True)
        for code, theirs in zip(self.replays, lines.splitlines(), strict=True):
            [outcome] = self.probe.run([self.probe.load(code, protocol=10)], [])
            ours = (
                f"accepted {outcome.cpu} {outcome.mem}"
                if outcome.verdict == "accepted"
                else "rejected"
            )
            self.totals[f"replayed on Scalus, {outcome.verdict}"] += 1
            if ours != theirs:
                print(f"DIFFERENCE: Tercet says {ours} and Scalus {theirs} of {code}")
                self.totals["failures"] += 1


def main() -> int:
    parser = argparse.ArgumentParser(description="Compares Tercet's scripts with Aiken's.")
    parser.add_argument("projects", type=Path, nargs="+")
    parser.add_argument("--aiken", type=Path, required=True)
    parser.add_argument("--tercet", type=Path, default=Path("build/bin/tercet").absolute())
    parser.add_argument("--mode", action="append", help="flags for Tercet's build")
    parser.add_argument("--cache", type=Path, help="a folder that keeps Aiken's builds")
    parser.add_argument("--scalus", type=Path, help="a folder with the npm package installed")
    parser.add_argument("--match", default="", help="a pattern for validators' titles")
    parser.add_argument("--mutations", type=int, default=1000, help="the least per validator")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    with open_probe(options.tercet.with_name("uplc_probe")) as probe:
        comparison = Comparison(options, probe)
        for project in options.projects:
            comparison.project(project)
        if options.scalus:
            comparison.replay(options.scalus)
    for name, count in sorted({"failures": 0, **comparison.totals}.items()):
        print(f"{count:9} {name}")
    return 1 if comparison.totals["failures"] else 0


if __name__ == "__main__":
    sys.exit(main())
