"""What the Algorand Python conformance runners share."""

import argparse
import json
import subprocess
from dataclasses import dataclass
from pathlib import Path

TIME_LIMIT_SECONDS = 1800


@dataclass(frozen=True)
class Report:
    """One diagnostic. A missing place is an empty name and line 0."""

    severity: str
    file: str
    line: int
    message: str


def argument_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        description=description, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("paths", metavar="PATH", type=absolute_path, nargs="+")
    parser.add_argument("--tercet", type=absolute_path, default="build/bin/tercet")
    return parser


def absolute_path(text: str) -> Path:
    return Path(text).resolve()


def tercet_reports(tercet: Path, arguments: list[str], folder: Path) -> tuple[int, list[Report]]:
    """The exit status and the diagnostics of `tercet algopy`, run in `folder`."""
    result = subprocess.run(
        [tercet, "algopy", *arguments, "--message-format=json"],
        cwd=folder,
        capture_output=True,
        encoding="utf-8",
        timeout=TIME_LIMIT_SECONDS,
        check=False,
    )
    reports = []
    for line in result.stderr.splitlines():
        if line.startswith("{"):
            fields = json.loads(line)
            span = fields["span"] or {"file": "", "line": 0}
            name = Path(span["file"]).name
            reports.append(Report(fields["severity"], name, span["line"], fields["message"]))
    return result.returncode, reports


def summarise(passed: int, failed: int) -> int:
    print(f"{passed} passed, {failed} failed")
    return 1 if failed else 0
