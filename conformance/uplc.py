"""Runs the official UPLC conformance cases through `tercet aiken uplc`.

usage: uplc.py ARCHIVE [--tercet PROGRAM]

ARCHIVE is a tar file with the `evaluation` folder of IntersectMBO/plutus's plutus-conformance.
Each case must give the expected result and the exact budget, as text and, where it has a flat
file, as flat too. Its text must also encode to that file.
"""

import argparse
import json
import re
import subprocess
import sys
import tarfile
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

REFUSED = "parse/decode error"
FAILED = "evaluation failure"


@dataclass
class Checker:
    tercet: Path

    def run(self, *arguments: str | Path) -> subprocess.CompletedProcess[bytes]:
        command = [self.tercet, "aiken", "uplc", *arguments]
        done = subprocess.run(command, capture_output=True, timeout=300, check=False)
        if done.returncode not in (0, 1):
            raise RuntimeError(f"{command} ended with status {done.returncode}")
        return done

    def evaluate(self, path: Path, flags: list[str]) -> tuple[str, str]:
        """The result and the budget, as the expected files word them."""
        done = self.run("eval", "--unlimited", *flags, path)
        if done.returncode != 0:
            verdict = FAILED if b"cpu: " in done.stderr else REFUSED
            return verdict, verdict
        report = json.loads(done.stdout)
        return report["result"], f"{report['cpu']} {report['mem']}"

    def expectation(self, case: Path, flags: list[str]) -> tuple[str, str]:
        budget = case.with_suffix(".budget.expected").read_text().strip()
        if budget in (REFUSED, FAILED):
            return budget, budget
        # The expected result is a value, so evaluating it only brings it into our layout.
        result, _ = self.evaluate(Path(f"{case}.expected"), flags)
        return result, " ".join(re.findall(r"\d+", budget))

    def check(self, case: Path) -> str | None:
        """Says what is wrong, if anything."""
        flags = ["--flat"] if case.suffix == ".flat" else []
        actual = self.evaluate(case, flags)
        expected = self.expectation(case, flags)
        if [nameless(part) for part in actual] != [nameless(part) for part in expected]:
            return f"expected {expected}, got {actual}"
        encodes = flags and expected[0] != REFUSED
        if encodes and self.run("encode", case.with_suffix(".uplc")).stdout != case.read_bytes():
            return "its text encodes to other bytes"
        return None


def nameless(term: str) -> list[str]:
    """Its words, with the depth of its binder for each variable."""
    words: list[str] = []
    brackets: list[str | None] = []  # the name that each open bracket binds
    for word in re.findall(r'"(?:[^"\\]|\\.)*"|[()\[\]]|[^\s()\[\]]+', term):
        if word in "([":
            brackets.append(None)
        elif word in ")]":
            brackets.pop()
        elif words[-2:] == ["(", "lam"]:
            brackets[-1] = word
        depths = [depth for depth, name in enumerate(brackets) if name == word]
        words.append(f"@{depths[-1]}" if depths else word)
    return words


def main() -> int:
    parser = argparse.ArgumentParser(description="Runs the UPLC conformance cases.")
    parser.add_argument("archive", type=Path)
    parser.add_argument("--tercet", type=Path, default=Path("build/bin/tercet"))
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, tarfile.open(arguments.archive) as archive:
        cases = []
        for member in archive:
            content = archive.extractfile(member) if member.isfile() else None
            if content:
                path = Path(folder, member.name.replace("/", "."))
                path.write_bytes(content.read())
                cases += [path] if path.suffix in (".uplc", ".flat") else []
        cases.sort()
        with ThreadPoolExecutor(2) as pool:
            problems = list(pool.map(Checker(arguments.tercet).check, cases))
    for case, problem in zip(cases, problems, strict=True):
        if problem:
            print(f"{case.name}: {problem:.400}")
    failed = sum(problem is not None for problem in problems)
    flat = sum(case.suffix == ".flat" for case in cases)
    print(f"{len(cases) - flat} cases as text and {flat} as flat")
    print(f"{len(cases) - failed} passed, {failed} failed")
    return 1 if failed or not cases else 0


if __name__ == "__main__":
    sys.exit(main())
