"""Fixtures for every test. TERCET names another build of the program to test."""

import json
import os
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PROGRAM = Path(os.environ.get("TERCET", ROOT / "build/bin/tercet")).absolute()


@dataclass
class Run:
    status: int
    stdout: str
    stderr: str

    @property
    def diagnostics(self):
        """Those of a run with `--message-format json`."""
        return [json.loads(line) for line in self.stderr.splitlines() if line.startswith("{")]

    @property
    def errors(self):
        """The (line, column, message) of each located error among them."""
        return [
            (each["span"]["line"], each["span"]["column"], each["message"])
            for each in self.diagnostics
            if each.get("severity") == "error" and each["span"]
        ]


@pytest.fixture(scope="session")
def root():
    """The checkout."""
    return ROOT


@pytest.fixture(scope="session")
def program():
    return PROGRAM


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    """Keeps the tests out of the user's own cache."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture
def tercet(tmp_path):
    """Runs the program in the test's own folder, and checks its status unless that is None."""

    def run(*arguments, status=0, cwd=tmp_path, env=None, stdin=""):
        done = subprocess.run(
            [PROGRAM, *map(str, arguments)],
            cwd=cwd,
            env={**os.environ, **(env or {})},
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            timeout=120,
        )
        assert status in (None, done.returncode), done.stdout + done.stderr
        return Run(done.returncode, done.stdout, done.stderr)

    return run


@pytest.fixture
def snapshot(request):
    """Compares text with snapshots/NAME beside the test."""

    def compare(name, text):
        path = request.path.parent / "snapshots" / name
        if os.environ.get("UPDATE_SNAPSHOTS"):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, encoding="utf-8")
        assert text == path.read_text(encoding="utf-8")

    return compare


@pytest.fixture(scope="session")
def require():
    """Gives the path of a program that set-up installs, or skips the test."""

    def find(name):
        return shutil.which(name) or pytest.skip(f"`{name}` is missing: see `make setup`")

    return find


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return forbid_skip_in_ci((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return forbid_skip_in_ci((yield))


def forbid_skip_in_ci(report):
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"CI allows no skip: {report.longrepr}"
    return report
