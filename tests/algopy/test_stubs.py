"""The library against the installed `algorand-python` stubs: no name or parameter is lacking."""

import json
import re
import subprocess
from pathlib import Path

import pytest

HERE = Path(__file__).parent
DECLARATIONS = HERE / "library/declarations.py"
# These are written in declarations, so they have no signature in the library's tables.
DECLARED = re.compile(r"\.(\w*Contract|Struct|StateTotals|subroutine|logicsig|\w+method)(\.|$)")
# Its type depends on the method that is called, so no table holds it. A sample program uses it.
COMPUTED = {"algopy.itxn.ABIApplicationCallInnerTransaction.result"}
# The stubs let these inherit UInt64's constructor, which puyapy refuses to call too.
ENUMERATIONS = {"algopy.OnCompleteAction", "algopy.TransactionType", "algopy.OpUpFeeSource"}


@pytest.fixture(scope="module")
def stubs(require):
    python = Path(require("puyapy")).resolve().parent / "python"
    listing = subprocess.run([python, HERE / "list_stubs.py"], capture_output=True, check=True)
    return json.loads(listing.stdout)


def parameters(signature):
    """As the stubs' listing gives them."""
    positional, named, by_name_only = 0, [], False
    for part in re.findall(r"(?:^|, )(/|\*\w*|\w+)", signature):
        if part == "/":
            named = []
        elif part.startswith("*"):
            by_name_only = True
            positional += 100 * (part != "*")
        else:
            named.append(part)
            positional += not by_name_only
    return positional, named


def is_declared(name):
    return DECLARED.search(name) and "Compiled" not in name


def test_every_name_and_parameter_is_known(tercet, stubs):
    listing = tercet("algopy", DECLARATIONS, "--emit", "library").stdout
    ours = dict(re.findall(r"^([\w.]+)(?:\((.*)\))?", listing, re.MULTILINE))
    assert len(stubs) > 1300
    lacking = []
    for name, (positional, named) in stubs.items():
        if name in COMPUTED or (is_declared(name) and name not in ours and "_program" in name):
            continue
        if name not in ours and not (is_declared(name) and ".Struct." in name):
            lacking.append(name)
        elif not is_declared(name) and name not in ENUMERATIONS:
            our_positional, our_named = parameters(ours[name])
            lacking += [f"{name}({each}=)" for each in named if each not in our_named]
            lacking += [f"{name} by position"] * (our_positional < positional)
    assert lacking == []


def test_every_parameter_of_a_declaration_is_known(tercet, stubs):
    source = DECLARATIONS.read_text()
    wanted = {each for name, (_, named) in stubs.items() if is_declared(name) for each in named}
    assert "default_args" in wanted
    assert [each for each in wanted if f"{each}=" not in source] == []
    tercet("algopy", DECLARATIONS, "--check")
