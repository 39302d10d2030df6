"""Change one token at a time in working sources, and compare Tercet's verdicts with puyapy's.

Each PATH is a file, or a folder to search for files, that imports none of its neighbours. A mutant
that is not Python at all is dropped. The mutants are seeded, and puyapy's verdicts are kept in
--cache. It fails if Tercet refuses what puyapy accepts, or accepts what it refuses for any reason
but a mypy code named with --stylistic.
"""

import ast
import hashlib
import io
import json
import keyword
import random
import re
import subprocess
import sys
import tempfile
import tokenize
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from algopy_common import (
    TIME_LIMIT_SECONDS,
    absolute_path,
    argument_parser,
    summarise,
    tercet_reports,
)

BATCH_SIZE = 50
LONGEST_SOURCE_LINES = 250
OPERATORS = ["+", "-", "*", "//", "/", "%", "&", "|", "==", "!=", "<", ">=", "=", "+=", ",", "."]
KEYWORDS = ["and", "or", "not", "in", "is", "if", "while", "return", "assert", "del", "pass"]
LITERALS = ["0", "1", "-1", "256", str(2**64), "1.5", '""', '"a"', 'b"a"', "True", "None"]


@dataclass(frozen=True)
class Mutant:
    text: str
    origin: str  # the file, the line and the change

    @property
    def name(self) -> str:
        return f"m{hashlib.sha256(self.text.encode()).hexdigest()[:16]}.py"


def find_sources(paths: list[Path]) -> list[Path]:
    def stands_alone(text: str) -> bool:
        modules = set(re.findall(r"^\s*(?:from|import) ([\w.]+)", text, re.MULTILINE))
        known = all(name.split(".")[0] in ("algopy", "typing", "abc") for name in modules)
        return (
            bool(modules)
            and known
            and "\ufffd" not in text
            and text.count("\n") <= LONGEST_SOURCE_LINES
        )

    files = [file for path in paths for file in [path, *sorted(path.rglob("*.py"))]]
    written = [file for file in files if file.is_file() and not file.name.startswith("client_")]
    return [file for file in written if stands_alone(file.read_text(errors="replace"))]


def replacement(token: tokenize.TokenInfo, names: list[str], chance: random.Random) -> str:
    if chance.random() < 0.08:
        return ""
    if token.type == tokenize.OP:
        return chance.choice(OPERATORS)
    if keyword.iskeyword(token.string) and token.string not in LITERALS:
        return chance.choice(KEYWORDS)
    is_name = token.type == tokenize.NAME
    return chance.choice(names if chance.random() < (0.85 if is_name else 0.2) else LITERALS)


def mutate(path: Path, chance: random.Random) -> Mutant | None:
    text = path.read_text()
    kinds = (tokenize.NAME, tokenize.OP, tokenize.NUMBER, tokenize.STRING)
    tokens = tokenize.generate_tokens(io.StringIO(text).readline)
    candidates = [each for each in tokens if each.type in kinds and each.start[0] == each.end[0]]
    words = [each.string for each in candidates if each.type == tokenize.NAME]
    token = chance.choice(candidates)
    new = replacement(token, [word for word in words if not keyword.iskeyword(word)], chance)
    lines = text.split("\n")
    number = token.start[0]
    lines[number - 1] = (
        lines[number - 1][: token.start[1]] + new + lines[number - 1][token.end[1] :]
    )
    origin = f"{path}:{number}: `{token.string}` -> `{new}` in `{lines[number - 1].strip()}`"
    try:
        ast.parse("\n".join(lines))
    except SyntaxError:
        return None
    return Mutant("\n".join(lines), origin) if new != token.string else None


def make_mutants(sources: list[Path], count: int, seed: int) -> list[Mutant]:
    chance = random.Random(seed)
    mutants: dict[str, Mutant] = {}
    while len(mutants) < count:
        if mutant := mutate(chance.choice(sources), chance):
            mutants[mutant.name] = mutant
    return list(mutants.values())


def puyapy_verdicts(puyapy: str, folder: Path, names: list[str]) -> dict[str, list[str]]:
    """Each file's errors. A failed stage hides the later ones, so the rest are compiled again."""
    verdicts: dict[str, list[str]] = {}
    while names:
        result = subprocess.run(
            [puyapy, *(f"{name[:-3]}/{name}" for name in names), "-O0", "--out-dir=out"],
            cwd=folder,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            timeout=TIME_LIMIT_SECONDS,
            check=False,
        )
        output = re.sub(r"\x1b\[\d+m", "", result.stdout)
        if result.returncode == 0:
            return verdicts | {name: [] for name in names}
        for name, message in re.findall(r"(m\w{16}\.py)\S* (?:error|critical): (.*)", output):
            verdicts.setdefault(name, []).append(message)
        rest = [name for name in names if name not in verdicts]
        if len(rest) == len(names) == 1:
            return verdicts | {names[0]: [output.strip()[-200:]]}
        if len(rest) == len(names):
            verdicts |= puyapy_verdicts(puyapy, folder, names[::2])
            rest = names[1::2]
        names = rest
    return verdicts


def cached_verdicts(puyapy: str, cache: Path, mutants: list[Mutant]) -> dict[str, list[str]]:
    store = cache / "verdicts.json"
    verdicts: dict[str, list[str]] = json.loads(store.read_text()) if store.exists() else {}
    new = [mutant for mutant in mutants if mutant.name not in verdicts]
    for start in range(0, len(new), BATCH_SIZE):
        batch = new[start : start + BATCH_SIZE]
        with tempfile.TemporaryDirectory() as folder:
            for mutant in batch:
                # A folder each, since their outputs have the same names.
                (Path(folder) / mutant.name[:-3]).mkdir()
                (Path(folder) / mutant.name[:-3] / mutant.name).write_text(mutant.text)
            verdicts |= puyapy_verdicts(puyapy, Path(folder), [mutant.name for mutant in batch])
        store.write_text(json.dumps(verdicts, indent=1))
    return verdicts


def tercet_errors(tercet: Path, mutant: Mutant, flags: list[str]) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / mutant.name).write_text(mutant.text)
        status, reports = tercet_reports(tercet, [mutant.name, *flags], Path(folder))
    if status not in (0, 1):
        raise SystemExit(f"exit status {status} on {mutant.origin}: {reports}")
    return [report.message for report in reports if report.severity == "error"]


def mypy_code(message: str) -> str | None:
    match = re.search(r"  \[([a-z-]+)\]$", message)
    return match[1] if match else None


def main() -> int:
    parser = argument_parser(__doc__)
    parser.add_argument("--cache", type=absolute_path, required=True)
    parser.add_argument("--puyapy", default="puyapy")
    parser.add_argument("--count", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--stylistic", default="", help="mypy codes, separated by commas")
    parser.add_argument("--prepare", action="store_true", help="only cache puyapy's verdicts")
    arguments = parser.parse_args()
    arguments.cache.mkdir(parents=True, exist_ok=True)
    mutants = make_mutants(find_sources(arguments.paths), arguments.count, arguments.seed)
    verdicts = cached_verdicts(arguments.puyapy, arguments.cache, mutants)
    outcomes: Counter[str] = Counter()
    for mutant in [] if arguments.prepare else mutants:
        theirs = verdicts[mutant.name]
        ours = tercet_errors(arguments.tercet, mutant, ["--check"])
        ours = ours or tercet_errors(arguments.tercet, mutant, ["-O0"])
        codes = {mypy_code(message) for message in theirs}
        if bool(ours) == bool(theirs):
            outcomes["both refuse" if ours else "both accept"] += 1
        elif theirs and codes <= set(arguments.stylistic.split(",")):
            outcomes[f"only mypy refuses, with {', '.join(sorted(map(str, codes)))}"] += 1
        else:
            outcomes["wrong"] += 1
            print(mutant.origin, f"  only {'Tercet' if ours else 'puyapy'} refuses", sep="\n")
            print(f"  {(ours or theirs)[0]}", flush=True)
    for outcome, count in sorted(outcomes.items()):
        print(f"{count:6} {outcome}")
    return summarise(outcomes.total() - outcomes["wrong"], outcomes["wrong"])


if __name__ == "__main__":
    sys.exit(main())
