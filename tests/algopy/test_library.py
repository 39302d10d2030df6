"""The builders: what they make of the whole library, and what they refuse."""

import subprocess
from pathlib import Path

import pytest

SAMPLES = sorted((Path(__file__).parent / "library").glob("*.py"))

PRELUDE = """\
import typing as t
from algopy import *
class Frozen(Struct, frozen=True):
    a: UInt64
class Child(ARC4Contract):
    @arc4.abimethod(allow_actions=["OptIn", "CloseOut"])
    def join(self, rank: arc4.UInt8) -> None:
        pass
@subroutine
def f(u: UInt64, b: Bytes, s: String, k: bool, fr: Frozen, box: Box[UInt64]) -> None:
"""

# A statement, the text at which its error starts, and part of the message.
MISTAKES = [
    ("x = UInt64(2**64)", "2**64", "needs 65 bits, and `UInt64` has 64"),
    ("x = arc4.UInt8(-1)", "-1", "cannot be negative"),
    ("x = UInt64(1 // 0)", "1 // 0", "division by zero"),
    ("x = UInt64(9**9**9)", "9**9**9", "too large"),
    ("x = Bytes(b'a' * 4097)", "b'a'", "4097 bytes long"),
    ("x = Bytes.from_base64('R kY=')", "'R", "not valid base 64"),
    ("x = Bytes.from_base32('7=======')", "'7", "not valid base 32"),
    ("x = String('\\ud800')", "'", "lone surrogate"),
    (f"x = Account('{'A' * 58}')", "'A", "not an address"),
    ("x = FixedBytes[t.Literal[2]](b'a')", "b'a'", "expected 2 bytes, found 1"),
    ("x = arc4.UFixedNxM[t.Literal[8], t.Literal[1]]('0.15')", "'0", "1 decimal places"),
    ("x = arc4.UFixedNxM[t.Literal[8], t.Literal[1]]('25.6')", "'2", "8 bits"),
    ("x = arc4.UIntN[t.Literal[12]](1)", "arc4", "multiple of 8"),
    ("x = UInt64(" + "(1 if k else 2) + " * 40 + "1)", "(1", "outcomes"),
    ("x = ((u,) * 300,) * 300", "((u", "65536 items at most"),
    ("x = u + b", "u + b", "no `+` between `UInt64` and `Bytes`"),
    ("x = u / 2", "u / 2", "no `/` between"),
    ("x = s == b", "s == b", "no `==` between `String` and `Bytes`"),
    ("x = u or b", "u or b", "only be tested for truth"),
    ("x = u if k else b", "u if", "`UInt64` and `Bytes`"),
    ("x = b.lenght", "b.", "`Bytes` has no member `lenght`"),
    ("x = b[1:2:3]", "3", "cannot have a step"),
    ("x = (u, b)[2]", "(u", "outside a tuple of 2"),
    ("x = op.sha256(u)", "u)", "expected `BytesBacked` or `bytes`, found `UInt64`"),
    ("x = op.bzero(True)", "True", "not a `bool`"),
    ("x = op.GITxn.fee(u)", "u)", "expected `int`, found `UInt64`"),
    ("x = box.get(u)", "box", "0 positional arguments at most"),
    ("x = box.get(defualt=u)", "u)", "no parameter `defualt`"),
    ("x = gtxn.PaymentTransaction(0).xfer_asset", "gtxn", "no field `xfer_asset`"),
    ("x = gtxn.Transaction(16)", "16", "from 0 to 15"),
    ("x = Box(UInt64)", "Box", "with no key"),
    ("x = LocalState(UInt64, key='a')[5]", "5", "from 0 to 4"),
    ("x = Array[gtxn.Transaction]()", "Array", "no encoding as bytes"),
    ("x = ReferenceArray[Bytes]()", "Ref", "fixed size"),
    ("x = Array((u, b))", "b)", "expected `UInt64`, found `Bytes`"),
    ("x = urange(3)", "urange", "only a `for` loop"),
    ("x = Box(Array[Array[UInt64]], key=b).value[-1]", "Box", "needs `.copy()`"),
    ("fr.a = u", "fr.a", "frozen"),
    ("b[0] = b", "b[0]", "immutable"),
    ("assert fr", "fr", "always true"),
    ("itxn.Payment(amount=1).submit()", "itxn", "needs the argument `receiver`"),
    ("arc4.abi_call(Child.join, 1, app_id=1)", "arc4", "choose one with `on_completion=`"),
    ("arc4.abi_call('f()void')", "arc4", "pass `approval_program`"),
    ("logged_assert(k, 'a:b')", "'a", "separates the parts"),
]


@pytest.mark.parametrize(("statement", "start", "message"), MISTAKES, ids=[m[0] for m in MISTAKES])
def test_mistake(tercet, tmp_path, statement, start, message):
    (tmp_path / "bad.py").write_text(f"{PRELUDE}    {statement}\n")
    run = tercet("algopy", "bad.py", "--check", "--message-format=json", status=1)
    [(line, column, text)] = run.errors
    assert (line, column) == (PRELUDE.count("\n") + 1, statement.index(start) + 5)
    assert message in text


def test_a_misspelt_name_gets_a_suggestion(tercet, tmp_path):
    (tmp_path / "bad.py").write_text(f"{PRELUDE}    log(b.lenght)\n    log(u, spe=b)\n")
    report = tercet("algopy", "bad.py", "--check", status=1).stderr
    assert "did you mean `length`?" in report
    assert "did you mean `sep`?" in report


def test_bytecode_is_puyapys(tercet, tmp_path, require):
    """Unoptimised, since the optimiser would hide most differences."""
    flags = [*SAMPLES, "-O0", "--output-bytecode", "-T", "LIMIT=1", "--out-dir"]
    peer = Path(require("puyapy")).resolve()
    # It looks for the stubs with the first Python on the path.
    environment = {"PATH": str(peer.parent)}
    puyapy = subprocess.Popen([peer, *flags, tmp_path / "theirs"], cwd=tmp_path, env=environment)
    tercet("algopy", *flags, tmp_path / "ours")
    assert puyapy.wait() == 0

    def programs(folder):
        return {path.name: path.read_bytes() for path in (tmp_path / folder).rglob("*.bin")}

    assert len(programs("theirs")) == 18
    assert programs("ours") == programs("theirs")


def test_a_bare_method_is_called_without_a_selector(tercet, tmp_path):
    """puyapy sends `leave()void`, which the callee's router then rejects."""
    bare = '    @arc4.baremethod(allow_actions=["CloseOut"])\n    def leave(self) -> None: pass\n'
    source = PRELUDE.replace("@subroutine", f"{bare}@subroutine")
    (tmp_path / "call.py").write_text(f"{source}    arc4.abi_call(Child.leave, app_id=1)\n")
    awst = tercet("algopy", "call.py", "--emit", "awst-json").stdout
    assert '"ABICall"' in awst
    assert "MethodSignature" not in awst
