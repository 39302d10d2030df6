"""Checks that unparsing FOAST and parsing it again gives the same FOAST.

    PYTHONPATH=build/python python conformance/field_round_trip.py FOLDER [--tercet PROGRAM]

`tercet field` reads each file under FOLDER that has an operator or a program, with every `src`
folder on its path. Python then runs what it printed, with `tercet.field`.
"""

import argparse
import difflib
import linecache
import re
import subprocess
import sys
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

from tercet.field.errors import DSLError

DEFINITION = re.compile(r"@[\w.]*(?:field_operator|scan_operator|program)\b(?s:.*?)def (\w+)")


def _require_same(stage: str, before: str, after: str) -> None:
    changes = difflib.unified_diff(before.splitlines(), after.splitlines(), lineterm="")
    if before != after:
        raise AssertionError(f"the round trip changed the {stage}:\n" + "\n".join(changes))


def check_round_trip(emit: Callable[[str], str]) -> None:
    """`emit` gives a stage of an operator. Its FOAST is run as a module, whose last definition
    must give the same FOAST again, and the same Iterator IR."""
    text = emit("foast")
    filename = "<unparsed FOAST>"
    linecache.cache[filename] = (len(text), None, text.splitlines(keepends=True), filename)
    module: dict[str, Any] = {"__name__": "__main__"}
    exec(compile(text, filename, "exec"), module)
    again = next(reversed(module.values()))
    _require_same("FOAST", text, again.emit("foast"))
    _require_same("Iterator IR", emit("itir"), again.emit("itir"))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--tercet", type=Path, default=Path("build/bin/tercet"))
    options = parser.parse_args()
    command = [options.tercet, "field", *(f"--path={src}" for src in options.folder.rglob("src"))]
    warnings.simplefilter("ignore")
    passed = failed = 0
    for path in sorted(options.folder.rglob("*.py")):
        for name in dict.fromkeys(DEFINITION.findall(path.read_text(encoding="utf-8"))):

            def emit(stage: str, path: Path = path, name: str = name) -> str:
                chosen = [*command, path, "--only", name, "--emit", stage]
                done = subprocess.run(chosen, capture_output=True, encoding="utf-8")
                if done.returncode:
                    raise AssertionError(done.stderr)
                return done.stdout

            try:
                check_round_trip(emit)
                passed += 1
            except (AssertionError, DSLError) as error:
                print(f"{path}: {name}: {error}")
                failed += 1
    print(f"{passed} passed, {failed} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
