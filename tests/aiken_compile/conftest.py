import json

import pytest

MANIFEST = 'name = "tests/project"\nversion = "1.0.0"\nplutus = "v3"\n'
MODES = {
    "plain": ["-O0"],
    "plain-11": ["-O0", "--protocol", "11"],
    "cost": [],
    "cost-11": ["--protocol", "11"],
    "size": ["--optimize", "size"],
}


@pytest.fixture(params=MODES.values(), ids=MODES.keys())
def mode(request):
    """The flags of each way to compile."""
    return request.param


@pytest.fixture
def project(tmp_path):
    """Writes a project in the test's folder, with one library module and one validator module."""

    def write(lib=None, validator=None, manifest=""):
        (tmp_path / "aiken.toml").write_text(MANIFEST + manifest)
        for name, source in (("lib/code.ak", lib), ("validators/script.ak", validator)):
            if source is not None:
                (tmp_path / name).parent.mkdir(exist_ok=True)
                (tmp_path / name).write_text(source)

    return write


@pytest.fixture
def check(tercet, project):
    """Runs a module's tests, and gives the report of each by its title."""

    def run(source, *flags, status=0):
        project(lib=source)
        report = json.loads(tercet("aiken", "check", "--seed", 1, *flags, status=status).stdout)
        return {test["title"]: test for module in report["modules"] for test in module["tests"]}

    return run


@pytest.fixture
def build(tercet, project, tmp_path):
    """Builds a validator module, and gives the blueprint."""

    def run(source, *flags, manifest=""):
        project(validator=source, manifest=manifest)
        tercet("aiken", "build", *flags)
        return json.loads((tmp_path / "plutus.json").read_text())

    return run


@pytest.fixture
def accepts(tercet, tmp_path):
    """Runs a blueprint's first script on Data, written as UPLC text."""

    def run(blueprint, *arguments, protocol=11):
        (tmp_path / "script.hex").write_text(blueprint["validators"][0]["compiledCode"])
        terms = [f"(con data ({each}))" for each in arguments]
        command = ["aiken", "uplc", "eval", "--cbor", "--protocol", protocol, "script.hex"]
        return tercet(*command, *terms, status=None).status == 0

    return run
