"""Compare what Tercet's and Aiken's front ends accept, and the lines that they blame.

--cases takes Aiken's crates/aiken-lang/src/tests/check.rs. --mutations changes one token at a time
in the modules of the given projects, whose packages must be installed. Aiken stops at its first
error, where Tercet goes on, so Aiken's line must be among those that Tercet blames. Where both
accept, they must warn on the same lines.
"""

import argparse
import contextlib
import json
import os
import pty
import random
import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from aiken_sources import (
    TIME_LIMIT_SECONDS,
    argument_parser,
    remember,
    rust_strings,
    rust_tests,
    tokens,
)

LONGEST_MODULE_LINES = 400
MANIFEST = 'name = "conformance/case"\nversion = "0"\n'
SYMBOLS = [
    "(",
    ")",
    "[",
    "]",
    "{",
    "}",
    ",",
    ":",
    ".",
    "..",
    "=",
    "==",
    "!=",
    "<",
    ">",
    "->",
    "<-",
    "|>",
    "|",
    "||",
    "&&",
    "+",
    "-",
    "*",
    "!",
    "?",
    "_",
]
KEYWORDS = [
    "let",
    "expect",
    "when",
    "is",
    "if",
    "else",
    "fn",
    "pub",
    "type",
    "const",
    "test",
    "fail",
    "todo",
    "trace",
    "and",
    "or",
    "as",
]
LITERALS = ["0", '"a"', '@"a"', "True", "None", "Void", "[]", "Data", "Int"]


@dataclass
class Case:
    name: str
    files: dict[str, str]
    flags: tuple[str, ...] = ()
    changed_line: int = 0


@dataclass
class Verdict:
    status: int
    errors: list[list[str]]  # for each, the places (file:line) that it points at
    warnings: list[list[str]]
    text: str


def ask_aiken(aiken: str, folder: Path, flags: tuple[str, ...]) -> Verdict:
    """Aiken prints diagnostics only to a terminal."""
    reader, writer = pty.openpty()
    environment = {**os.environ, "NO_COLOR": "1", "NO_GRAPHICS": "1"}
    command = ["timeout", str(TIME_LIMIT_SECONDS), aiken, "check", "--skip-tests", *flags]
    output = b""
    with subprocess.Popen(
        command, cwd=folder, env=environment, stdout=writer, stderr=writer
    ) as run:
        os.close(writer)
        with contextlib.suppress(OSError):
            while chunk := os.read(reader, 65536):
                output += chunk
    os.close(reader)
    verdict = Verdict(run.returncode, [], [], output.decode(errors="replace"))
    for report in verdict.text.split("Diagnostic severity: ")[1:]:
        paths = re.findall(r"Begin snippet for (?:\./)?(\S+)", report)
        lines = re.findall(r"label (?:starting )?at line (\d+)", report)
        places = [f"{paths[0]}:{line}" for line in lines if paths]
        (verdict.errors if report.startswith("error") else verdict.warnings).append(places)
    return verdict


def ask_tercet(tercet: Path, folder: Path, flags: tuple[str, ...]) -> Verdict:
    command = [str(tercet), "aiken", "check", "--skip-tests", "--message-format", "json", *flags]
    done = subprocess.run(
        command, cwd=folder, capture_output=True, text=True, timeout=TIME_LIMIT_SECONDS, check=False
    )
    verdict = Verdict(done.returncode, [], [], "")
    for report in (json.loads(line) for line in done.stderr.splitlines() if line.startswith("{")):
        span = report["span"]
        places = [f"{span['file']}:{span['line']}"] if span else []
        (verdict.warnings if report["severity"] == "warning" else verdict.errors).append(places)
        verdict.text += f"  {report['severity']} {places}: {report['message']}\n"
    return verdict


def judge(case: Case, ours: Verdict, theirs: Verdict) -> str:
    if ours.status not in (0, 1):
        return "FAILED: Tercet crashes"
    if theirs.status != 0 and not theirs.errors:
        return "Aiken crashes"
    if ours.status != theirs.status:
        return f"FAILED: only {'Tercet' if ours.status else 'Aiken'} rejects"
    if ours.status == 0:
        lines = [{place for each in side.warnings for place in each} for side in (ours, theirs)]
        is_covered = all(not each or lines[0] & set(each) for each in theirs.warnings)
        return "both accept" if is_covered and lines[0] <= lines[1] else "FAILED: other warnings"
    blamed = {place for places in theirs.errors for place in places}
    if case.changed_line and any(place.split(":")[0] != next(iter(case.files)) for place in blamed):
        return "FAILED: the mutant's imports are broken"
    if blamed & set(ours.errors[0]):
        return "both reject, on the same line"
    if any(blamed & set(places) for places in ours.errors):
        return "both reject, and a later error is on Aiken's line"
    if not blamed:
        return "both reject, and Aiken names no line"
    if "end of the file unexpectedly" in theirs.text:
        return "FAILED: other lines, in a file that ends too early"
    return "FAILED: other lines"


def compare(case: Case, options: argparse.Namespace) -> str:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for name, text in {"aiken.toml": MANIFEST, **case.files}.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(text, encoding="utf-8")
        ours = ask_tercet(options.tercet, folder, case.flags)
        answer = remember(
            options.cache,
            [case.files, case.flags],
            lambda: vars(ask_aiken(options.aiken, folder, case.flags)),
        )
    theirs = Verdict(**answer)
    outcome = judge(case, ours, theirs)
    if not outcome.startswith("both"):
        causes = re.findall(r"Caused by: (.*)", theirs.text)[:3]
        print(f"{case.name}: {outcome}\n  Aiken: {theirs.errors or theirs.warnings} {causes}")
        print(ours.text[:600], end="", flush=True)
    return outcome


def upstream_cases(path: Path) -> Iterator[Case]:
    """The last source of a test is its module, and those before it are what that imports."""
    for name, body in rust_tests(path):
        sources = rust_strings(body)
        imported = re.findall(r'parse_as\(\s*\w+,\s*"([\w/]+)"', body)
        is_validator = "check_validator" in body or "ModuleKind::Validator" in body
        folder = "validators" if is_validator else "lib"
        flags = ("--trace-level", "compact") if "TraceLevel::Compact" in body else ()
        files = {f"{folder}/{each}.ak": text for each, text in zip(imported, sources, strict=False)}
        for source in sources[len(imported) :]:
            yield Case(name, {**files, f"{folder}/subject.ak": source}, flags)


def modules_of(project: Path) -> dict[str, tuple[str, Path]]:
    """By name: its place in a project with no packages, and its file."""
    folders = [*project.glob("build/packages/*/lib"), project / "lib", project / "validators"]
    env = "env/default.ak"
    return ({"env": (env, project / env)} if (project / env).exists() else {}) | {
        str(inner.with_suffix("")).replace("-", "_"): (f"{folder.name}/{inner}", file)
        for folder in folders
        for file in sorted(folder.rglob("*.ak"))
        if (inner := file.relative_to(folder))
    }


def add_imports(text: str, modules: dict[str, tuple[str, Path]], files: dict[str, str]) -> None:
    """Comments and tests are left out, which spares Aiken most of its time."""
    for name in re.findall(r"^use ([\w/]+)", text, re.MULTILINE):
        if name in modules and modules[name][0] not in files:
            place, file = modules[name]
            whole = file.read_text(encoding="utf-8")
            files[place] = re.sub(r"(?ms)^ *//[^\n]*\n|^(test|bench) .*?^}\n", "", whole)
            add_imports(whole, modules, files)


def mutate(text: str, generator: random.Random) -> tuple[str, int, str]:
    found = tokens(text)
    token = generator.choice(found)
    alike = [each[0] for each in found if each[0][0].islower() == token[0][0].islower()]
    words = [each for each in alike if each[0].isalpha()] or LITERALS
    other = generator.choice(generator.choice([SYMBOLS, KEYWORDS, LITERALS]))
    changes = ["", other, f"{other} {token[0]}"]
    if token[0][0].isalpha() and token[0] not in KEYWORDS:
        changes += [generator.choice(words) for _ in range(6)]
    new = generator.choice(changes)
    line = text.count("\n", 0, token.start()) + 1
    return text[: token.start()] + new + text[token.end() :], line, f"`{token[0]}` to `{new}`"


def mutants(projects: list[Path], count: int, generator: random.Random) -> Iterator[Case]:
    subjects = {}
    for project in projects:
        modules = modules_of(project)
        for place, file in modules.values():
            text = file.read_text(encoding="utf-8")
            is_plain = not re.search(r"^use (config|env)\b", text, re.MULTILINE)
            is_own = file == project / place and not place.startswith("env/")
            if is_own and is_plain and tokens(text) and text.count("\n") <= LONGEST_MODULE_LINES:
                subjects[text] = (place, file, modules)
    for _ in range(count):
        text, (place, file, modules) = generator.choice(list(subjects.items()))
        changed = text
        while changed == text:
            changed, line, change = mutate(text, generator)
        files = {place: changed}
        add_imports(text, modules, files)
        yield Case(f"{file}:{line}: {change}", files, changed_line=line)


def main() -> int:
    parser = argument_parser(__doc__)
    parser.add_argument("--mutations", type=int, default=0)
    options = parser.parse_args()
    cases = [
        *(upstream_cases(options.cases) if options.cases else ()),
        *mutants(options.folders, options.mutations, random.Random(options.seed)),
    ]
    outcomes = Counter(compare(case, options) for case in cases)
    for outcome, count in outcomes.most_common():
        print(f"{count:6} {outcome}")
    return int(any(outcome.startswith("FAILED") for outcome in outcomes))


if __name__ == "__main__":
    sys.exit(main())
