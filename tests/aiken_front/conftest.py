"""Projects for the tests of Aiken's front end."""

import socket

import pytest

MANIFEST = 'name = "tests/project"\nversion = "1.0.0"\n'


@pytest.fixture(autouse=True)
def no_package_server(monkeypatch):
    """Points downloads at a port of ours that refuses them, unless a test starts a server."""
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        monkeypatch.setenv("TERCET_PACKAGE_SERVER", f"http://127.0.0.1:{unused.getsockname()[1]}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield


@pytest.fixture
def write(tmp_path):
    """Writes files into the test's folder, beside a manifest that ends in `manifest`."""

    def write_files(files, manifest=""):
        for name, text in {"aiken.toml": MANIFEST + manifest, **files}.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())

    return write_files


@pytest.fixture
def check(tercet, write):
    """Type-checks the project with these files, or one with just this validator module."""

    def run(files, *flags, manifest="", status=None):
        write({"validators/main.ak": files} if isinstance(files, str) else files, manifest)
        arguments = ["aiken", "check", "--skip-tests", "--message-format", "json", *flags]
        return tercet(*arguments, status=status)

    return run
