"""Check that Tercet reports errors and warnings on the lines where they are expected.

A PATH is a `.test` file in the format of Puya's tests/test_expected_output, which holds many cases
and marks lines with `## E:` and `## W:`, or a `.py` file that marks its wrong lines with `# error`.
Only severities and lines are compared, since the words are each compiler's own.
"""

import re
import sys
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

from algopy_common import argument_parser, summarise, tercet_reports

SEVERITIES = {"E": "error", "W": "warning"}


@dataclass
class Case:
    name: str
    files: dict[str, list[str]] = field(default_factory=dict)
    flags: list[str] = field(default_factory=list)
    expected: set[tuple[str, int, str]] = field(default_factory=set)

    def add_line(self, file: str, line: str) -> None:
        """A line of nothing but marks continues those of the line before."""
        lines = self.files.setdefault(file, [])
        code, *marks = re.split(r"## ([EWN]):", line)
        if code.strip() or not marks:
            lines.append(code.rstrip())
        for mark in marks[::2]:
            if mark in SEVERITIES:
                self.expected.add((Path(file).name, len(lines), SEVERITIES[mark]))


def read_test_file(path: Path) -> list[Case]:
    cases: list[Case] = []
    file = None
    for line in path.read_text().splitlines():
        directive = re.match(r"## (case|path|template|expected):\s*(.*)", line)
        kind, value = directive.groups() if directive else (None, "")
        if kind == "case":
            cases.append(Case(f"{path.stem}:{value}"))
            file = re.sub(r"\W", "_", value.strip()) + ".py"
        elif kind == "template":
            cases[-1].flags.append(f"-T={value}")
        elif kind:
            file = value if kind == "path" else None
        elif file:
            cases[-1].add_line(file, line)
    return cases


def read_source_file(path: Path) -> list[Case]:
    lines = path.read_text().splitlines()
    wrong = [number for number, line in enumerate(lines, 1) if re.search(r"# error\b", line)]
    expected = {(path.name, number, "error") for number in wrong}
    return [Case(path.stem, {path.name: lines}, expected=expected)]


def is_marked(file: str, line: int, severity: str) -> bool:
    """Whether a case would mark it. A warning about the whole run has no line to mark."""
    return severity != "note" and (severity != "warning" or line > 0)


def differences(case: Case, tercet: Path) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        for name, lines in case.files.items():
            (Path(folder) / name).parent.mkdir(parents=True, exist_ok=True)
            (Path(folder) / name).write_text("".join(f"{line}\n" for line in lines))
        arguments = [*case.files, "--output-bytecode", *case.flags]
        status, reports = tercet_reports(tercet, arguments, Path(folder))
    found = {(each.file, each.line, each.severity): each.message for each in reports}
    texts = {Path(name).name: lines for name, lines in case.files.items()}
    problems = []
    for key in sorted(case.expected ^ {key for key in found if is_marked(*key)}):
        file, line, severity = key
        source = texts[file][line - 1].strip() if file in texts else ""
        what = f"unexpected {severity}: {found[key]}" if key in found else f"missing {severity}"
        problems.append(f"{file}:{line}: {what}\n      {source}")
    if status != any(severity == "error" for _, _, severity in case.expected):
        problems.append(f"exit status {status}")
    return problems


def main() -> int:
    parser = argument_parser(__doc__)
    parser.add_argument("--only", default="", help="a regular expression for the cases to run")
    arguments = parser.parse_args()
    passed = failed = 0
    for path in arguments.paths:
        for case in read_test_file(path) if path.suffix == ".test" else read_source_file(path):
            if not re.search(arguments.only, case.name):
                continue
            problems = differences(case, arguments.tercet)
            if problems:
                print(case.name, *problems, sep="\n  ", flush=True)
            passed += not problems
            failed += bool(problems)
    return summarise(passed, failed)


if __name__ == "__main__":
    sys.exit(main())
