"""`tercet algopy` as users run it: its flags, its files, and the call to `puya`."""

import ast
import json
import shutil
import subprocess
from pathlib import Path

import jsonschema
import pytest

HERE = Path(__file__).parent

GREETER = '''
from algopy import ARC4Contract, String, Struct, TemplateVar, UInt64, arc4

class Card(Struct):
    text: String

class Greeter(ARC4Contract):
    @arc4.abimethod(name="class", allow_actions=["OptIn"])
    def greet(self, name: String) -> Card:
        r"""Says \\N and """ '"""' """ hello."""
        return Card(TemplateVar[String]("GREETING") + name)

    @arc4.abimethod(readonly=True)
    def size(self) -> UInt64:
        return TemplateVar[UInt64]("SIZE")
'''
TEMPLATES = ["-T", 'GREETING="Hi, "', "-T", "SIZE=987_654"]


@pytest.fixture
def greeter(tmp_path):
    (tmp_path / "src").mkdir()
    (tmp_path / "src/greeter.py").write_text(GREETER)
    return "src/greeter.py"


@pytest.fixture
def mock_puya(tmp_path):
    """Makes a back end that gives a version, keeps its options, and otherwise runs a command."""

    def make(version="5.10.3", command="true"):
        path = tmp_path / "mock-puya"
        path.write_text(
            f'#!/bin/sh\n[ "$1" = --version ] && echo puya {version} && exit\n'
            f'cp "$4" options.json\n{command}\n'
        )
        path.chmod(0o755)
        return ["--puya-path", path]

    return make


def files_below(folder):
    return {str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file()}


def test_bytecode_is_that_of_puyapy(tercet, tmp_path, root, require):
    require("puya")
    shutil.copytree(HERE / "cases/accept", tmp_path / "src")
    shutil.copytree(root / "examples/algopy", tmp_path / "src", dirs_exist_ok=True)
    values = ["PAYEE=0x" + "11" * 32, "CAP=5", "RATE=250", "SALT=0x01"]
    flags = ["src", "--output-bytecode", *(f"--template-var={value}" for value in values)]
    peer = [require("puyapy"), *flags, "--out-dir", "../theirs"]
    environment = {"PATH": str(Path(peer[0]).resolve().parent)}
    subprocess.run(peer, cwd=tmp_path, env=environment, check=True, capture_output=True)
    tercet("algopy", *flags, "--out-dir", "../ours")
    assert files_below(tmp_path / "ours") == files_below(tmp_path / "theirs")
    programs = sorted((tmp_path / "ours").glob("*.bin"))
    assert len(programs) > 20
    for ours in programs:
        assert ours.read_bytes() == (tmp_path / "theirs" / ours.name).read_bytes(), ours.name
    for ours in (tmp_path / "ours").glob("*.arc56.json"):
        theirs = json.loads((tmp_path / "theirs" / ours.name).read_text())
        assert json.loads(ours.read_text()) | {"source": None} == theirs | {"source": None}


def test_a_client_is_written_and_can_be_called(tercet, tmp_path, greeter, require):
    require("puya")
    outputs = ["--no-output-teal", "--no-output-source-map", "--no-output-arc56", "--output-client"]
    tercet("algopy", greeter, *outputs, "--output-bytecode", *TEMPLATES)
    written = {"client_Greeter.py", "Greeter.approval.bin", "Greeter.clear.bin", "greeter.py"}
    assert files_below(tmp_path / "src") == written
    assert b"Hi, " in (tmp_path / "src/Greeter.approval.bin").read_bytes()

    client = ast.parse((tmp_path / "src/client_Greeter.py").read_text()).body[-1]
    assert ast.get_docstring(client.body[0]) == 'Says \\N and """ hello.'
    (tmp_path / "src/caller.py").write_text(
        "from algopy import arc4, subroutine\nfrom client_Greeter import Greeter\n"
        "@subroutine\ndef call() -> arc4.String:\n"
        "    return arc4.abi_call(Greeter.class_, 'you', app_id=1)[0].text\n"
    )
    assert 'name="class"' in tercet("algopy", "--emit", "awst", "src/caller.py").stdout


def test_awst_json_includes_imports_and_compiles(tercet, tmp_path, greeter, require):
    puya = require("puya")
    main = "from greeter import Greeter\nclass Polite(Greeter):\n    pass\n"
    (tmp_path / "src/main.py").write_text(main)
    tercet("algopy", "src/main.py", "--output-awst-json", "--out-dir", tmp_path / "out")
    assert not list(tmp_path.rglob("Greeter.*"))
    options = {"compilation_set": {"greeter.Greeter": "."}, "output_teal": True}
    (tmp_path / "options.json").write_text(json.dumps(options))
    command = [puya, "--awst", "out/module.awst.json", "--options", "options.json"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    assert "TMPL_GREETING" in (tmp_path / "Greeter.approval.teal").read_text()


def test_an_error_of_the_back_end_is_shown_at_its_line(tercet, tmp_path, require):
    require("puya")
    (tmp_path / "case.py").write_text(
        "from algopy import logicsig, op\n@logicsig\ndef f() -> bool:\n"
        "    op.err()\n    return True\n"
    )
    run = tercet("algopy", "case.py", "--message-format", "json", status=1)
    assert run.errors == [(5, 5, "unreachable code")]
    assert files_below(tmp_path) == {"case.py"}


@pytest.mark.parametrize(("mistake", "column"), [("def broken(:", 12), ("SIZE: str = 1", 13)])
def test_an_error_leaves_outputs_as_they_were(
    tercet, tmp_path, greeter, mock_puya, mistake, column
):
    (tmp_path / greeter).write_text(GREETER + mistake)
    (tmp_path / "src/Greeter.approval.teal").write_text("earlier")
    flags = [*mock_puya(), "--output-awst-json", "--message-format=json"]
    before = files_below(tmp_path)
    (error,) = tercet("algopy", greeter, *flags, status=1).errors
    assert error[:2] == (GREETER.count("\n") + 1, column)
    assert files_below(tmp_path) == before
    assert (tmp_path / "src/Greeter.approval.teal").read_text() == "earlier"


def test_check_needs_no_back_end_and_writes_nothing(tercet, tmp_path, greeter):
    assert tercet("algopy", "--check", "--output-awst", greeter, env={"PATH": ""}).stderr == ""
    assert files_below(tmp_path) == {greeter}


def test_a_missing_back_end_says_what_to_install(tercet, greeter):
    assert "puyapy==5.10" in tercet("algopy", greeter, env={"PATH": ""}, status=1).stderr


def test_another_version_of_the_back_end_is_refused(tercet, greeter, mock_puya):
    run = tercet("algopy", greeter, *mock_puya(version="5.1.0"), status=1)
    assert "expected puya 5.10" in run.stderr


def test_a_back_end_that_dies_is_reported(tercet, greeter, mock_puya):
    run = tercet("algopy", greeter, *mock_puya(command="echo MemoryError; exit 3"), status=1)
    assert "status 3: MemoryError" in run.stderr


def test_flags_reach_the_back_end(tercet, tmp_path, greeter, mock_puya):
    flags = ["-O2", "-g", "0", "-Werror", "--target-avm-version=12", "--no-validate-abi-args"]
    flags += ["--locals-coalescing-strategy", "root-operand-excluding-args", "--output-arc32"]
    tercet("algopy", greeter, *flags, *TEMPLATES, "-T", "FLAG=True", *mock_puya())
    expected = {
        "optimization_level": 2,
        "debug_level": 0,
        "treat_warnings_as_errors": True,
        "target_avm_version": 12,
        "validate_abi_args": False,
        "locals_coalescing_strategy": "root_operand_excluding_args",
        "output_arc32": True,
        "output_teal": True,
        "output_bytecode": False,
        "cli_template_definitions": {"GREETING": "NNFq}", "SIZE": 987654, "FLAG": 1},
    }
    assert expected.items() <= json.loads((tmp_path / "options.json").read_text()).items()


@pytest.mark.parametrize(
    ("arguments", "folder"),
    [
        (["src/greeter.py"], "src"),
        (["src/greeter.py", "--out-dir", "out"], "src/out"),
        ([".", "--out-dir", "out"], "out/src"),
    ],
)
def test_output_folders(tercet, tmp_path, greeter, mock_puya, arguments, folder):
    tercet("algopy", *arguments, *mock_puya())
    targets = json.loads((tmp_path / "options.json").read_text())["compilation_set"]
    assert targets == {"greeter.Greeter": str(tmp_path / folder)}
    assert (tmp_path / folder).is_dir()


@pytest.mark.parametrize(
    "arguments", [[], ["missing.py"], ["src", "-O3"], ["src", "-T", "A=x"], ["src", "-T", "A=-1"]]
)
def test_wrong_usage(tercet, greeter, arguments):
    assert tercet("algopy", *arguments, status=2).stderr


def test_warnings_can_be_errors_or_hidden(tercet, tmp_path):
    text = "from algopy import Contract\nclass Unfinished(Contract):\n    pass\n"
    (tmp_path / "case.py").write_text(text)
    assert "warning" in tercet("algopy", "--check", "case.py").stderr
    assert tercet("algopy", "--check", "case.py", "--log-level", "error").stderr == ""
    assert "error" in tercet("algopy", "--check", "case.py", "-Werror", status=1).stderr


def test_a_link_named_puyapy_stands_in_for_it(program, tmp_path):
    (tmp_path / "puyapy").symlink_to(program)
    done = subprocess.run([tmp_path / "puyapy", "--version"], capture_output=True, text=True)
    assert done.stdout.startswith("puyapy 5.10.0")


def test_awst_fits_its_schema(tercet, root):
    schema = json.loads(tercet("algopy", "--emit", "awst-schema").stdout)
    definitions = schema["$defs"]
    assert len(definitions["Expression"]["else"]["allOf"]) == 74
    assert len(definitions["Statement"]["else"]["allOf"]) == 14
    validator = jsonschema.Draft202012Validator(schema)
    sources = [root / "examples/algopy/crowdfund.py", HERE / "statements.py"]
    text = tercet("algopy", "--emit", "awst-json", *sources).stdout
    validator.validate(json.loads(text))
    assert not validator.is_valid(json.loads(text.replace('"op_code"', '"opcode"')))
