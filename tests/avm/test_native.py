"""The native back end: what its programs do, what it writes, and what it refuses."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

HERE = Path(__file__).parent
ROOT = HERE.parent.parent
NATIVE = ("algopy", "--backend=native")
ENTRY = ["n", False, [1, 2], False, ["x", "yy"]]
CALLS = [
    {
        "call": "edit",
        "args": [ENTRY, "z"],
        "returns": ["n!", False, [1, 2, 7], True, ["first", "yy", "z"]],
    },
    {
        "call": "edit_in_box",
        "args": [ENTRY],
        "returns": ["a longer name", False, [1, 2, 10], True, ["x"]],
    },
    {"call": "rebind", "args": [False], "returns": [1, 2]},
    {"call": "rebind", "args": [True], "returns": [1]},
    {"call": "bits", "args": [[False] * 7], "returns": ([False] * 7 + [True, False]) * 2},
    {"call": "walk", "args": [8], "returns": [207, 104, 1]},
    {"call": "walk", "args": [1], "returns": []},
    {"call": "share", "args": [300], "returns": 300 * 299, "budget": 50_000},
    {"call": "recurse", "args": [10], "returns": 55},
    {"call": "narrow", "args": [255], "returns": [255, 255 * 2**64]},
    {"call": "narrow", "args": [256], "fails": "overflow"},
    {"call": "unused", "args": [1, 1]},
    {"call": "unused", "args": [1, 2], "fails": True},
    {"call": "reread", "returns": "abcab"},
    {"call": "missing_length", "fails": True},
    {"call": "fill_large", "args": [600], "fails": True},
    {"call": "fill_large", "args": [599], "returns": 5},
    {"call": "pay", "args": [True], "returns": "hello"},
    {"call": "pay", "args": [False], "returns": ""},
    {"call": "choose", "args": [True], "returns": "x"},
    {"call": "choose", "args": [False], "returns": ""},
    {"call": "spawn", "returns": "hi there"},
]
HELLO = """from algopy import ARC4Contract, String, arc4


class Hello(ARC4Contract):
    @arc4.abimethod
    def hello(self, name: String) -> String:
        assert name != "", "no name"
        return "Hello, " + name
"""


def run_steps(tercet, folder, name, steps, status=0):
    (folder / "run.json").write_text(json.dumps({"contract": f"{name}.arc56.json", "steps": steps}))
    return tercet("avm", "run", "run.json", status=status)


@pytest.fixture
def sampler(tmp_path):
    return shutil.copy(HERE / "contracts.py", tmp_path)


@pytest.fixture
def hello(tmp_path):
    (tmp_path / "hello.py").write_text(HELLO)
    return "hello.py"


@pytest.mark.parametrize("level", "012")
def test_programs_do_what_their_source_says(tercet, tmp_path, sampler, level):
    tercet(*NATIVE, sampler, f"-O{level}")
    funds = {"send": {"Type": "pay", "Receiver": "app", "Amount": 10_000_000}}
    steps = [{"call": ""}, funds, *({"budget": 20_000, "fee": 5000} | call for call in CALLS)]
    run_steps(tercet, tmp_path, "Sampler", steps)


def test_a_slice_of_a_large_box_is_read_in_place(tercet, tmp_path, sampler):
    tercet(*NATIVE, sampler)
    funds = {"send": {"Type": "pay", "Receiver": "app", "Amount": 10_000_000}}
    steps = [{"call": ""}, funds, {"call": "has_size", "args": [5000], "returns": True}]
    run_steps(tercet, tmp_path, "Sampler", steps)


def test_a_logic_signature_is_salted_unless_it_declines(tercet, tmp_path):
    for name, options in (("salted", ""), ("bare", "(autosalt=False)")):
        source = (
            f"from algopy import *\n@logicsig{options}\ndef {name}() -> bool:\n    return True\n"
        )
        (tmp_path / f"{name}.py").write_text(source)
        tercet(*NATIVE, f"{name}.py")
    assert "#pragma autosalt true" in (tmp_path / "salted.teal").read_text()
    assert "autosalt" not in (tmp_path / "bare.teal").read_text()


def test_arc56_and_arc32_equal_puyas_but_for_code(tercet, tmp_path, sampler, require):
    require("puya")
    for backend in ("native", "puya"):
        tercet(
            "algopy",
            sampler,
            f"--backend={backend}",
            f"--out-dir={backend}",
            "--output-arc32",
            "-O0",
        )
    for name in ("Sampler.arc56.json", "Sampler.arc32.json", "Child.arc56.json"):
        ours, theirs = (
            json.loads((tmp_path / side / name).read_text()) for side in ("native", "puya")
        )
        for key in ("source", "sourceInfo", "byteCode", "compilerInfo"):
            ours.pop(key, None)
            theirs.pop(key, None)
        assert ours == theirs


def test_stages(tercet, tmp_path, hello, snapshot):
    tercet(*NATIVE, hello, "--output-destructured-ir")
    for name in ("Hello.approval.optimised.ir", "Hello.approval.teal"):
        snapshot(name, (tmp_path / name).read_text())


def test_a_failure_maps_to_its_instruction_and_line(tercet, tmp_path, hello):
    tercet(*NATIVE, hello, "--output-bytecode")
    failures = json.loads((tmp_path / "Hello.arc56.json").read_text())["sourceInfo"]["approval"]
    [pc] = next(each["pc"] for each in failures["sourceInfo"] if each["errorMessage"] == "no name")
    assert (tmp_path / "Hello.approval.bin").read_bytes()[pc] == 0x44  # assert
    source_map = json.loads((tmp_path / "Hello.approval.puya.map").read_text())
    assert source_map["sources"] == ["hello.py"]
    assert source_map["pc_events"][str(pc)]["error"] == "no name"
    steps = [{"call": ""}, {"call": "hello", "args": [""]}]
    assert "hello.py:7:" in run_steps(tercet, tmp_path, "Hello", steps, status=1).stderr


def test_text_stays_text(tercet, tmp_path):
    source = HELLO.replace('"no name"', r'"a\nerr\r\" // b"').replace(
        '"Hello, "', r'"\" ; err // TMPL_X\n"'
    )
    (tmp_path / "hello.py").write_text(source)
    tercet(*NATIVE, "hello.py")
    steps = [{"call": ""}, {"call": "hello", "args": ["a"], "returns": '" ; err // TMPL_X\na'}]
    run_steps(tercet, tmp_path, "Hello", steps)


@pytest.mark.parametrize(
    ("body", "place", "words"),
    [
        ("return op.Global.round > 0", "6:12", "logic signature"),
        ("return op.falcon_verify(b'', b'', b'')", "6:12", "needs AVM 12"),
        ("return compile_logicsig(check).account == Txn.sender", "6:12", "its own code"),
        ("return op.Scratch.load_uint64(0) == ReferenceArray[UInt64]().length", "6:12", "reserved"),
        ("return TemplateVar[bool]('ON')", "4:2", "has no value"),
    ],
)
def test_errors_are_located_and_nothing_is_written(tercet, tmp_path, body, place, words):
    source = f"from algopy import *\n\n\n@logicsig\ndef check() -> bool:\n    {body}\n"
    (tmp_path / "bad.py").write_text(source)
    report = tercet(*NATIVE, "bad.py", "--output-bytecode", status=1).stderr
    assert f"bad.py:{place}" in report
    assert words in report
    assert [path.name for path in tmp_path.iterdir()] == ["bad.py"]


@pytest.fixture
def awst(tercet, tmp_path, sampler):
    tercet(*NATIVE, sampler, "--output-awst-json", "--out-dir=direct", "-g0")
    options = {
        "compilation_set": {"contracts.Sampler": "read"},
        "output_teal": True,
        "debug_level": 0,
    }
    (tmp_path / "options.json").write_text(json.dumps(options))
    return next(tmp_path.rglob("module.awst.json"))


def test_awst_json_gives_the_same_program(tercet, tmp_path, awst):
    tercet("puya", "--awst", awst, "--options", "options.json")
    direct, read = (tmp_path / side / "Sampler.approval.teal" for side in ("direct", "read"))
    assert direct.read_text() == read.read_text()


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("{}", "at $: expected an array"),
        ('[{"_type": "Block"}]', "at $[0]: expected a node of the class `Root`"),
        ('[{"_type": "Subroutine", "args": [{"name": 1}]}]', "at $[0].args[0].name"),
        ('[{"_$%!#REF": 3}]', "at $[0]: nothing has the id"),
    ],
)
def test_malformed_awst_names_the_path(tercet, tmp_path, text, words):
    (tmp_path / "bad.json").write_text(text)
    (tmp_path / "options.json").write_text('{"compilation_set": {}}')
    assert words in tercet("puya", "--awst=bad.json", "--options=options.json", status=1).stderr


def test_serve_answers_each_request(tercet, tmp_path, awst):
    options = json.loads((tmp_path / "options.json").read_text())
    compile_it = {
        "awst": json.loads(awst.read_text()),
        "options": options,
        "base_path": str(tmp_path),
    }
    messages = [
        {"id": 1, "method": "analyse", "params": {"awst": 5}},
        {"id": 2, "method": "compile", "params": compile_it},
        {"id": 3, "method": "dance"},
        {"method": "shutdown"},
    ]
    bodies = map(json.dumps, messages)
    stream = "".join(f"Content-Length: {len(body)}\r\n\r\n{body}" for body in bodies)
    parts = tercet("puya", "serve", stdin=stream).stdout.split("Content-Length:")[1:]
    bad, good, unknown = (json.loads(part[part.index("{") :]) for part in parts)
    assert bad["result"]["logs"][0]["level"] == "error"
    assert good["result"]["arc56"]["contracts.Sampler"]["name"] == "Sampler"
    assert (tmp_path / "read" / "Sampler.approval.teal").exists()
    assert unknown["error"]["code"] == -32601


def run_random_contracts(*flags):
    command = [sys.executable, "conformance/avm_random.py", *flags]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=300).stdout


def test_levels_agree_on_random_contracts():
    assert run_random_contracts("--count=40") == "40 passed, 0 failed\n"


def test_the_comparison_notices_a_planted_fault():
    assert run_random_contracts("--plant", "--first=1", "--count=1") == "1 passed, 0 failed\n"
