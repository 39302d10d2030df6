"""`tercet avm run`."""

import base64
import json
import shutil

import pytest

# Returns its first argument, or fails if that is empty.
ECHO = """#pragma version 11
txn NumAppArgs; bz done
byte 0x151f7c75; txna ApplicationArgs 1; dup; len; assert; concat; log
done: int 1
"""


@pytest.fixture
def echo(tercet, tmp_path):
    def run(kind, step, *options, status=0):
        method = {"name": "echo", "args": [{"type": kind}], "returns": {"type": kind}}
        teal = base64.b64encode(ECHO.encode()).decode()
        source = {"approval": teal, "clear": teal}
        contract = {"name": "Echo", "methods": [method], "source": source}
        scenario = {"contract": "Echo.json", "steps": [{"call": ""}, {"call": "echo", **step}]}
        (tmp_path / "Echo.json").write_text(json.dumps(contract))
        (tmp_path / "s.json").write_text(json.dumps(scenario, indent=1))
        return tercet("avm", "run", "--message-format=json", *options, "s.json", status=status)

    return run


@pytest.mark.parametrize(
    ("kind", "value", "encoding"),
    [
        ("uint128", 2**64, "00000000000000010000000000000000"),
        ("ufixed16x3", 0.025, "0019"),
        ("bool[9]", [True] + [False] * 7 + [True], "8080"),
        ("(bool,bool,uint8,bool)", [False, True, 7, True], "400780"),
        ("(string,uint8,byte[])", ["é", 1, "0xff"], "00050100090002c3a90001ff"),
        ("string[]", ["", "\x01"], "0002000400060000000101"),
    ],
)
def test_values_are_encoded_as_arc4_says(echo, kind, value, encoding):
    lines = echo(kind, {"args": [value], "returns": value}, "--trace").stdout.splitlines()
    assert any(line.endswith(f"[0x151f7c75{encoding}]") for line in lines)
    assert json.loads(lines[-2].removeprefix("  returned ")) == value


@pytest.mark.parametrize(
    ("kind", "step", "place", "message"),
    [
        ("uint8", {"args": [256]}, (10, 5), "does not fit 8 unsigned bits"),
        ("byte[2]", {"args": ["abc"]}, (10, 5), "fits `byte[2]`"),
        ("uint8", {"args": []}, (9, 12), "takes a list of 1"),
        ("uint8", {"args": [1], "returns": 2}, (12, 15), "returned 1 instead"),
        ("uint8", {"args": [1], "retruns": 1}, (12, 15), "`retruns` means nothing"),
        ("uint8", {"args": [1], "fails": "x"}, (12, 13), "should have failed"),
        ("()", {"args": [[]]}, (3, 52), "an assertion failed"),
    ],
)
def test_a_step_that_goes_wrong_is_located(echo, kind, step, place, message):
    (error,) = echo(kind, step, status=1).errors
    assert error[:2] == place
    assert message in error[2]


def test_the_example_runs_and_a_failure_names_its_source(tercet, root, tmp_path, require, snapshot):
    require("puya")
    for name in ("crowdfund.py", "crowdfund.json"):
        shutil.copy(root / "examples/algopy" / name, tmp_path)
    tercet("algopy", "crowdfund.py", "--out-dir", "out")
    snapshot("crowdfund.txt", tercet("avm", "run", "crowdfund.json").stdout)

    scenario = tmp_path / "crowdfund.json"
    scenario.write_text(scenario.read_text().replace("5000000", "0"))
    report = tercet("avm", "run", "crowdfund.json", status=1).stderr
    assert 'assert goal > 0, "the goal must be positive"' in report
