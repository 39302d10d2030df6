"""Compile seeded random contracts at -O0, -O1 and -O2, and run the builds on the same calls.

With --puyapy, our -O1 is also run against Puya's -O0. With --plant, each contract's -O1 build gets
one wrong instruction instead, and the run counts how many of those the comparison notices.
"""

import argparse
import base64
import json
import random
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from algopy_common import TIME_LIMIT_SECONDS, absolute_path, summarise

HEADER = """from algopy import *
from algopy import arc4, op


class Record(Struct):
    count: UInt64
    flag: bool
    text: Bytes
    items: Array[UInt64]
    other: bool
    names: Array[Bytes]
"""
PARAMETERS = "a: UInt64, b: UInt64, s: Bytes, t: bool"
LOCALS = """c = a % 7
d = UInt64(3)
u = s + b"xy"
bits = Array[bool]((t, True))
r = Record(count=b, flag=t, text=s, items=Array((a, b)), other=True, names=Array((s, u)))"""
NUMBERS = (0, 0, 1, 1, 2, 3, 5, 8, 63, 64, 255, 256, 65535, 2**32, 2**64 - 1)
# {n} is a number, {k} a small one, {s} bytes, {t} a truth value and {r} a record.
FORMS = {
    "n": """({n} + {k}); ({n} % 1000 * {k}); (({n} | 8) - {k}); ({n} // ({k} + 1)); ({n} & {n})
        ({n} ^ {n}); ({n} >> {k}); ({n} << {k}); ({n} if {t} else {n}); {s}.length; ({n} or {n})
        op.btoi({s}[:8]); UInt64(op.getbit({n}, {k})); op.extract_uint16({s} + b"ab", 0)
        op.bitlen({s})
        {r}.items[{n} % {r}.items.length]; {r}.names.length; UInt64({t}); ({n} - {n}); ({n} + {n})
        arc4.UInt16({n} % 70000).as_uint64(); op.extract_uint64(op.itob({n}) + op.itob({n}), {k})
        self.total.get({n}); self.table.get({k}, default={n}); op.getbyte(op.itob({n}), 7)""",
    "k": "({n} % 3); ({n} & 7); UInt64(1); UInt64(2); UInt64(0)",
    "s": """({s} + {s})[:40]; op.itob({n}); {s}[{k}:]; {s}[{k}:{k}]; {s}[-2:]; ({s} if {t} else {s})
        op.bzero({k}); ({s} | {s}); op.extract(op.itob({n}) + {s}, 2, 4); {r}.names[0]; ({s} ^ {s})
        (BigUInt({n}) + BigUInt({n})).bytes; op.replace(op.itob({n}), 3, b"zz")
        arc4.encode({r})[:30]
        arc4.encode(({t}, {s}, {t}, {n})); op.setbyte(op.itob({n}), {k}, 9); (b"q" + {s} + b"r")""",
    "t": """({n} < {n}); ({n} == {k}); ({n} >= {k}); ({n} != 0); ({s} == {s}); (not {t}); bool({n})
        ({t} and {t}); ({t} or {t}); ({s} in {s}); (BigUInt({n}) <= BigUInt({n})); ({n} > 1)
        bits[{n} % bits.length]; ({t} if {t} else {t}); (op.itob({n}) == op.itob({n}))
        ({n} in (UInt64(1), {n})); ({k} in self.table); (arc4.Bool({t}) == arc4.Bool(False))""",
}
LEAVES = {
    "n": ("a", "b", "c", "d", "{r}.count", "Txn.num_app_args", "self.level"),
    "k": ("UInt64(1)", "(c % 4)", "UInt64(3)"),
    "s": ("s", "u", "{r}.text", 'Bytes(b"")', 'Bytes(b"abc")'),
    "t": ("t", "{r}.flag", "{r}.other", "(a < b)"),
}
STATEMENTS = """a = {n}; b = {n}; c = {n}; d = {n}; s = {s}; u = {s}; t = {t}; a, b = b, a
    c, d, a = d, {n}, c; s, u = u, s; d += {k}; self.level = {n}; self.total.value = {n}
    self.table[{k}] = {n}; {r}.count = {n}; {r}.text = {s}; {r}.flag = {t}; {r}.other = {t}
    {r}.items.append({n}); {r}.names.append({s}); {r}.names[{n} % {r}.names.length] = {s}
    {r}.items[0] = {n}; bits.append({t}); bits[0] = {t}; assert {t} or {n} != 5
    self.hash = op.sha256(self.hash + {s} + op.itob({n})); self.kept.value = r.copy()"""
BLOCKS = """if {t}:; if {t}:; if {t}:; for c in urange({k}):
    for d in reversed(urange(1, {k} + 3, 2)):
    for c, b in uenumerate(r.items.copy()):; for a in ({n}, {n}, {n}):; for u in {s}[:3]:"""
GUARDED = (
    ("{r}.items.length > 1", "c = {r}.items.pop()"),
    ("{r}.names.length > 1", "u = {r}.names.pop()"),
    ("bits.length > 1", "t = bits.pop()"),
)
FAULTS = {"+": "|", "<": "<=", "==": "!=", "bnz": "bz", "bz": "bnz", "concat": "b|", "&": "|"}


def choices(text: str) -> list[str]:
    return [form.strip() for form in re.split(r"[;\n]", text)]


class Generator:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.helpers = 0

    def fill(self, form: str, depth: int) -> str:
        record = self.random.choice(("r", "r", "self.kept.value"))
        form = form.replace("{r}", record)
        return re.sub(r"\{(\w)\}", lambda match: self.expression(match[1], depth), form)

    def expression(self, kind: str, depth: int) -> str:
        chance = self.random.random()
        if kind == "n" and chance < 0.15:
            return f"UInt64({self.random.choice(NUMBERS)})"
        if depth == 0 or chance < 0.45:
            return self.fill(self.random.choice(LEAVES[kind]), 0)
        return self.fill(self.random.choice(choices(FORMS[kind])), depth - 1)

    def statement(self, depth: int, in_loop: bool) -> list[str]:
        chance = self.random.random()
        if depth and chance < 0.3:
            head = self.fill(self.random.choice(choices(BLOCKS)), 2)
            lines = [head, *self.block(depth - 1, in_loop or head.startswith("for"))]
            if self.random.random() < 0.4 and head.startswith("if"):
                lines += ["else:", *self.block(depth - 1, in_loop)]
            return lines
        if depth and chance < 0.35:
            lines = [self.fill("match {k}:", 1)]
            for case in ("0", "2", "_")[: self.random.randint(1, 3)]:
                lines += indent([f"case {case}:", *self.block(depth - 1, in_loop)])
            return lines
        if chance < 0.42:
            exits = ["return {n}, {s}", *(["break", "continue"] * 2 * in_loop)]
            return self.fill(f"if {{t}}:\n    {self.random.choice(exits)}", 2).splitlines()
        if chance < 0.47:
            return self.fill("if {}:\n    {}".format(*self.random.choice(GUARDED)), 1).splitlines()
        if chance < 0.57 and self.helpers:
            helper = self.random.randrange(self.helpers)
            return [self.fill(f"d, u = self.helper{helper}({{n}}, {{n}}, {{s}}, {{t}}, r)", 1)]
        return [self.fill(self.random.choice(choices(STATEMENTS)), 3)]

    def block(self, depth: int, in_loop: bool, most: int = 3) -> list[str]:
        count = self.random.randint(1, most)
        return indent([line for _ in range(count) for line in self.statement(depth, in_loop)])

    def contract(self) -> str:
        members = [
            "def __init__(self) -> None:",
            *indent(["self.level = UInt64(4)", "self.hash = Bytes()", "self.kept = Box(Record)"]),
            *indent(["self.total = GlobalState(UInt64)", "self.table = BoxMap(UInt64, UInt64)"]),
        ]
        result = "-> tuple[UInt64, Bytes]:"
        for number in range(self.random.randint(0, 3)):
            members += [
                "@subroutine",
                f"def helper{number}(self, {PARAMETERS}, r: Record) {result}",
            ]
            members += indent(LOCALS.splitlines()[:-1]) + self.block(2, False, 4)
            members += indent([self.fill("return {n}, {s}", 2)])
            self.helpers += 1
        members += ["@arc4.abimethod", f"def run(self, {PARAMETERS}) {result}"]
        members += indent([*LOCALS.splitlines(), "self.kept.value = r.copy()"])
        members += self.block(3, False, 8)
        members += indent(["return a ^ b ^ c ^ d, s + u + arc4.encode(r) + arc4.encode(bits)"])
        return "\n".join([HEADER, "", "class Random(ARC4Contract):", *indent(members), ""])


def indent(lines: list[str]) -> list[str]:
    return ["    " + line for line in lines]


def run(*command: object) -> str | None:
    """What a command that failed had to say."""
    result = subprocess.run(
        [str(word) for word in command],
        capture_output=True,
        errors="replace",
        timeout=TIME_LIMIT_SECONDS,
        check=False,
    )
    return (result.stdout + result.stderr)[-1200:] if result.returncode else None


def build(tercet: Path, source: Path, level: int) -> str | None:
    flags = ("--backend=native", "--no-output-source-map", "--log-level=error", "-g0")
    return run(tercet, "algopy", source, *flags, f"-O{level}", f"--out-dir=O{level}")


def compare(driver: Path, folder: Path, first: str, second: str, seed: int) -> str | None:
    return run(driver, *(folder / name / "Random.arc56.json" for name in (first, second)), seed, 1)


def check(arguments: argparse.Namespace, source: Path, seed: int) -> str | None:
    folder = source.parent
    steps: list[Callable[[], str | None]] = [
        lambda: next(filter(None, (build(arguments.tercet, source, n) for n in range(3))), None),
        lambda: compare(arguments.driver, folder, "O0", "O1", seed),
    ]
    if arguments.puyapy:
        steps.append(lambda: run(arguments.puyapy, source, "-O0", "--out-dir=puya"))
        steps.append(lambda: compare(arguments.driver, folder, "puya", "O1", seed))
    problem = next(filter(None, (step() for step in steps)), None)
    if problem:
        return problem
    texts = {(folder / name / "Random.approval.teal").read_text() for name in ("O1", "O2")}
    return compare(arguments.driver, folder, "O0", "O2", seed) if len(texts) > 1 else None


def plant(arguments: argparse.Namespace, source: Path, seed: int) -> str | None:
    folder = source.parent
    problem = build(arguments.tercet, source, 0) or build(arguments.tercet, source, 1)
    if problem:
        return problem
    path = folder / "O1" / "Random.arc56.json"
    specification = json.loads(path.read_text())
    lines = base64.b64decode(specification["source"]["approval"]).decode().splitlines()
    sites = [n for n, line in enumerate(lines) if line.strip().partition(" ")[0] in FAULTS]
    site = random.Random(seed).choice(sites)
    op, _, rest = lines[site].strip().partition(" ")
    lines[site] = f"{FAULTS[op]} {rest}"
    teal = "\n".join(lines)
    specification["source"]["approval"] = base64.b64encode(teal.encode()).decode()
    del specification["byteCode"]
    path.write_text(json.dumps(specification))
    path.with_name("Random.approval.teal").write_text(teal)
    noticed = compare(arguments.driver, folder, "O0", "O1", seed)
    return None if noticed else f"`{FAULTS[op]}` for `{op}` on line {site + 1} went unnoticed"


def main(folder: Path) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tercet", type=absolute_path, default="build/bin/tercet")
    parser.add_argument("--driver", type=absolute_path, default="build/bin/avm_differential")
    parser.add_argument("--puyapy")
    parser.add_argument("--plant", action="store_true")
    parser.add_argument("--keep", type=absolute_path, default=folder, help="where to work")
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=100)
    arguments = parser.parse_args()
    source = arguments.keep / "contract.py"
    failed = 0
    for seed in range(arguments.first, arguments.first + arguments.count):
        source.write_text(Generator(seed).contract())
        problem = (plant if arguments.plant else check)(arguments, source, seed)
        if problem:
            failed += 1
            print(f"seed {seed}: {problem}", flush=True)
    return summarise(arguments.count - failed, failed)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        sys.exit(main(Path(temporary)))
