"""Runs `build` and `check` of an Aiken compiler on a copy of a project, and keeps the results."""

import argparse
import hashlib
import json
import os
import shutil
import subprocess
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

SEED = 42


@dataclass
class Run:
    status: int
    timed_out: bool
    seconds: float
    cpu_seconds: float
    peak_bytes: int
    output: Any  # the blueprint or the test report; None if there is none
    stderr: str


@contextmanager
def project_copy(project: Path) -> Iterator[Path]:
    """A scratch copy with no blueprint, so that nothing in the project is written or reused."""
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(scratch) / "project"
        ignored = shutil.ignore_patterns(".git", "node_modules", "plutus.json")
        shutil.copytree(project, copy, ignore=ignored)
        yield copy


def measure(command: list[str], folder: Path, timeout: float) -> Run:
    """The result's output is the JSON that the command printed."""
    with tempfile.TemporaryFile() as stdout, tempfile.TemporaryFile() as stderr:
        start = time.perf_counter()
        process = subprocess.Popen(command, cwd=folder, stdout=stdout, stderr=stderr)
        alarm = threading.Timer(timeout, process.kill)
        alarm.start()
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        alarm.cancel()
        process.returncode = os.waitstatus_to_exitcode(status)
        stdout.seek(0)
        stderr.seek(0)
        try:
            output = json.load(stdout)
        except ValueError:
            output = None
        return Run(
            status=process.returncode,
            timed_out=seconds >= timeout,
            seconds=seconds,
            cpu_seconds=usage.ru_utime + usage.ru_stime,
            peak_bytes=usage.ru_maxrss * 1024,
            output=output,
            stderr=stderr.read().decode(errors="replace")[-4000:],
        )


@dataclass
class Compiler:
    """`command` is ["aiken"] or ["tercet", "aiken"]. With a cache, each run happens once."""

    command: list[str]
    timeout: float = 1200
    cache: Path | None = None

    def build(self, project: Path, *flags: str) -> Run:
        return self.run(project, ["build", *flags])

    def check(self, project: Path, *flags: str) -> Run:
        return self.run(project, ["check", "--seed", str(SEED), *flags])

    def run(self, project: Path, arguments: list[str]) -> Run:
        key = json.dumps([self.command, str(project.resolve()), arguments])
        name = f"{project.name}-{arguments[0]}-{hashlib.sha256(key.encode()).hexdigest()[:12]}.json"
        if self.cache and (self.cache / name).exists():
            return Run(**json.loads((self.cache / name).read_text(encoding="utf-8")))
        with project_copy(project) as copy:
            result = measure(self.command + arguments, copy, self.timeout)
            if arguments[0] == "build" and (copy / "plutus.json").exists():
                result.output = json.loads((copy / "plutus.json").read_text(encoding="utf-8"))
        if self.cache:
            self.cache.mkdir(parents=True, exist_ok=True)
            (self.cache / name).write_text(json.dumps(asdict(result)), encoding="utf-8")
        return result


def tests_of(report: Any) -> dict[str, Any]:
    """Each test of a report, by `module.title`."""
    return {
        f"{module['name']}.{test['title']}": test
        for module in (report or {}).get("modules", [])
        for test in module["tests"]
    }


def add_compiler_arguments(parser: argparse.ArgumentParser) -> None:
    built = Path(__file__).parent.parent / "build/bin/tercet"
    parser.add_argument("projects", nargs="+", type=Path, help="with their packages in place")
    parser.add_argument("--aiken", type=Path, required=True, help="the real program")
    parser.add_argument("--tercet", type=Path, default=built)
    parser.add_argument("--cache", type=Path, help="a folder that keeps Aiken's results")
    parser.add_argument("--timeout", type=float, default=1200, help="seconds for one run")


def compilers(arguments: argparse.Namespace) -> tuple[Compiler, Compiler]:
    """Aiken, then Tercet."""
    return (
        Compiler([str(arguments.aiken.absolute())], arguments.timeout, arguments.cache),
        Compiler([str(arguments.tercet.absolute()), "aiken"], arguments.timeout),
    )
