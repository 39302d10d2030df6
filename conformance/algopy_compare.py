"""Compare the programs that Tercet and puyapy make of the same Algorand Python sources.

Each PATH is one compilation. Bytecode must be identical, and so must ARC-56 apart from `source`.
Template variables take their values from a `template.vars` beside the sources. Where one has no
value there is no bytecode to write, and the TEAL is compared instead, without its comments.

Compiling is slow, so results are kept in --cache: puyapy runs once per path and level, and Tercet's
back end runs again only when its AWST has changed. Empty the cache after editing a source.
"""

import argparse
import hashlib
import json
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass, replace
from pathlib import Path

from algopy_common import TIME_LIMIT_SECONDS, absolute_path, argument_parser, summarise


@dataclass(frozen=True)
class Case:
    """One path at one optimisation level."""

    path: Path
    level: int
    cache: Path
    bytecode: bool = True

    def folder(self, compiler: str) -> Path:
        digest = hashlib.sha256(bytes(self.path)).hexdigest()[:6]
        name = f"{compiler}-O{self.level}{'' if self.bytecode else '-teal'}"
        return self.cache / f"{self.path.stem}-{digest}" / name

    def flags(self) -> list[str]:
        outputs = ["--output-bytecode"] * self.bytecode + ["--no-output-source-map"]
        return [f"-O{self.level}", *outputs, *template_flags(self.path)]


def template_flags(path: Path) -> list[str]:
    values = (path if path.is_dir() else path.parent) / "template.vars"
    flags = []
    for line in values.read_text().splitlines() if values.exists() else []:
        name, _, value = line.partition("=")
        flags.append(f"--template-vars-prefix={value}" if name == "prefix" else f"-T={line}")
    return flags


def compile_into(folder: Path, command: list[str], stamp: str) -> None:
    """Run a compiler unless `folder` already holds its result for this `stamp`."""
    stamp_file = folder / "stamp"
    if stamp_file.exists() and stamp_file.read_text() == stamp:
        return
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    with (folder / "log").open("w") as log:
        result = subprocess.run(
            [*command, f"--out-dir={folder}"],
            stdout=log,
            stderr=subprocess.STDOUT,
            cwd=folder,
            timeout=TIME_LIMIT_SECONDS,
            check=False,
        )
    (folder / "status").write_text(str(result.returncode))
    stamp_file.write_text(stamp)


def artifacts(folder: Path, bytecode: bool) -> dict[Path, object]:
    found: dict[Path, object] = {}
    for file in folder.rglob("*.bin" if bytecode else "*.teal"):
        content = file.read_bytes()
        found[file.relative_to(folder)] = content if bytecode else teal_tokens(content.decode())
    for file in folder.rglob("*.arc56.json"):
        specification = json.loads(file.read_text())
        specification.pop("source", None)
        found[file.relative_to(folder)] = specification
    return found


def teal_tokens(teal: str) -> list[str]:
    tokens: list[str] = re.findall(r'"(?:\\.|[^"\\])*"|//.*|\S+', teal)
    return [token for token in tokens if not token.startswith("//")]


def succeeded(folder: Path) -> bool:
    return (folder / "status").read_text() == "0"


def run_puyapy(case: Case, puyapy: str) -> Path:
    folder = case.folder("puyapy")
    command = [puyapy, str(case.path), *case.flags(), "--output-awst-json", "--output-awst"]
    compile_into(folder, command, stamp=" ".join(case.flags()))
    return folder


def run_tercet(case: Case, tercet: Path) -> Path:
    folder = case.folder("tercet")
    command = [str(tercet), "algopy", str(case.path), *case.flags()]
    awst = subprocess.run(
        [*command, "--emit=awst-json"], capture_output=True, timeout=TIME_LIMIT_SECONDS, check=False
    )
    # Locations reach only comments and source maps, which are not compared.
    tree = re.sub(rb'"source_location": ?\{[^{}]*\}', b"", awst.stdout or awst.stderr)
    compile_into(folder, command, stamp=hashlib.sha256(tree).hexdigest())
    return folder


def differences(case: Case, expected: Path, actual: Path) -> list[str]:
    for compiler, folder in (("puyapy", expected), ("Tercet", actual)):
        if not succeeded(folder):
            return [f"{compiler} failed, see {folder / 'log'}"]
    theirs, ours = artifacts(expected, case.bytecode), artifacts(actual, case.bytecode)
    return [str(name) for name in sorted(theirs | ours) if theirs.get(name) != ours.get(name)]


def behaves_alike(driver: Path, expected: Path, actual: Path, name: str) -> bool:
    """Runs both builds of the program that the output `name` belongs to, on generated calls."""
    stem = re.sub(r"(\.approval|\.clear|\.arc56)?\.(bin|teal|json)$", "", name)
    forms = [stem + suffix for suffix in (".arc56.json", ".approval.teal", ".teal")]
    form = next((each for each in forms if (expected / each).exists()), name)
    result = subprocess.run(
        [driver, expected / form, actual / form],
        capture_output=True,
        text=True,
        timeout=TIME_LIMIT_SECONDS,
        check=False,
    )
    print(f"  {name}: {result.stdout.strip()}{result.stderr.strip()}", flush=True)
    return result.returncode == 0


def parse_arguments() -> argparse.Namespace:
    parser = argument_parser(__doc__)
    parser.add_argument(
        "--cache", type=absolute_path, required=True, help="folder for compiled outputs"
    )
    parser.add_argument("--puyapy", default="puyapy")
    parser.add_argument("--levels", default="012", help="optimisation levels (default: 012)")
    parser.add_argument("--prepare", action="store_true", help="only cache puyapy's outputs")
    parser.add_argument(
        "--differential",
        type=absolute_path,
        help="build/bin/avm_differential, to run the programs whose bytes differ",
    )
    return parser.parse_args()


def main() -> int:
    arguments = parse_arguments()
    passed = failed = programs = alike = 0
    for level in arguments.levels:
        for path in arguments.paths:
            case = Case(path, int(level), arguments.cache)
            expected = run_puyapy(case, arguments.puyapy)
            if "template variable not defined" in (expected / "log").read_text():
                case = replace(case, bytecode=False)
                expected = run_puyapy(case, arguments.puyapy)
            if arguments.prepare:
                continue
            actual = run_tercet(case, arguments.tercet)
            problems = differences(case, expected, actual)
            if problems:
                failed += 1
                print(f"{path} -O{level}: {', '.join(problems)}", flush=True)
                if arguments.differential and succeeded(expected) and succeeded(actual):
                    driver = arguments.differential
                    results = [behaves_alike(driver, expected, actual, each) for each in problems]
                    alike += all(results)
            else:
                passed += 1
                programs += len(list(expected.rglob("*.teal")))
    print(f"{programs} programs in the compilations that match")
    if arguments.differential:
        print(f"{alike} of the {failed} that differ behave alike")
    return summarise(passed, failed)


if __name__ == "__main__":
    sys.exit(main())
