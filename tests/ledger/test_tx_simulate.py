import hashlib
import json
from dataclasses import dataclass

import pytest

INPUT = [b"\x11" * 32, 1]
KEY = b"\x22" * 28
UNIT = "(con unit ())"


@dataclass
class Tag:
    number: int
    content: object


def head(major, number):
    if number < 24:
        return bytes([major << 5 | number])
    return bytes([major << 5 | 27]) + number.to_bytes(8)


def cbor(item):
    match item:
        case None | True:
            return b"\xf5" if item else b"\xf6"
        case int():
            return head(0, item) if item >= 0 else head(1, ~item)
        case bytes():
            return head(2, len(item)) + item
        case str():
            return head(3, len(item)) + item.encode()
        case list() | tuple():
            return head(4, len(item)) + b"".join(map(cbor, item))
        case dict():
            return head(5, len(item)) + b"".join(cbor(k) + cbor(v) for k, v in item.items())
    return head(6, item.number) + cbor(item.content)


@pytest.fixture
def simulate(tercet, tmp_path):
    def run(body, witnesses, output, *flags, status=0):
        body = {0: Tag(258, [INPUT]), 1: [], 2: 42, **body}
        for name, item in {
            "tx": [body, witnesses, True, None],
            "in": [INPUT],
            "out": [output],
        }.items():
            (tmp_path / name).write_text(cbor(item).hex() + "\n")
        return tercet("aiken", "tx", "simulate", "tx", "in", "out", *flags, status=status)

    return run


@pytest.fixture
def spend(script, simulate):
    """Spends an output with the datum 7 from the script with this term."""

    def run(term, *flags, version=3, body=None, witnesses=None, status=0):
        code, digest = script(term, version)
        output = [b"\x70" + digest, 5, hashlib.blake2b(cbor(7), digest_size=32).digest()]
        given = {4: [7], 5: {(0, 0): [9, [0, 0]]}, {1: 3, 2: 6, 3: 7}[version]: [code]}
        return simulate(body or {}, given | (witnesses or {}), output, *flags, status=status)

    return run


# Traces the CBOR of its context, in hexadecimal.
SHOW = """(lam context [(force (builtin trace))
  [(builtin decodeUtf8) [(lam go [go go [(builtin serialiseData) context]])
    (lam go (lam bytes (force [(force (builtin ifThenElse))
      [(builtin equalsByteString) bytes (con bytestring #)]
      (delay bytes)
      (delay [(lam digit [(lam byte
          [digit [(builtin divideInteger) byte (con integer 16)]
            [digit [(builtin modInteger) byte (con integer 16)]
              [go go [(builtin sliceByteString) (con integer 1) (con integer 9999) bytes]]]])
        [(builtin indexByteString) bytes (con integer 0)]])
       (lam n [(builtin consByteString)
         [(builtin indexByteString) (con bytestring #30313233343536373839616263646566) n]])])])))]]
  (con unit ())])"""

BODY = {
    1: [[b"\x20" + KEY + KEY, [3, {b"\xbb" * 28: {b"b": 2, b"a": 1}}]]],
    3: 4492810,
    4: [[0, [0, KEY]], [2, [0, KEY], KEY], [4, KEY, 9]],
    5: {b"\xe0" + KEY: 0},
    8: 4492801,
    14: [b"\x33" * 28, KEY],
}
GOVERNANCE = {
    19: {(4, KEY): {tuple(INPUT): [1, None]}, (2, KEY): {tuple(INPUT): [0, None]}},
    20: [[1, b"\xe0" + KEY, [0, None, {9: Tag(30, [2, 4]), 0: 44}, None], ["", KEY + KEY[:4]]]],
    22: 5,
}


@pytest.mark.parametrize("version", [1, 2, 3])
def test_what_each_version_sees(spend, snapshot, version):
    term = SHOW if version == 3 else f"(lam datum (lam redeemer {SHOW}))"
    body = BODY | GOVERNANCE if version == 3 else BODY
    [outcome] = json.loads(spend(term, version=version, body=body).stdout)
    snapshot(f"context_v{version}.txt", outcome["traces"][0] + "\n")


def test_it_prints_the_budget(spend):
    run = spend(f"(lam context {UNIT})")
    assert json.loads(run.stdout) == [{"mem": 500, "cpu": 64100, "traces": []}]


@pytest.mark.parametrize(
    ("term", "options", "message"),
    [
        ("(lam c (error))", {}, "Spend[0] failed: the validator crashed"),
        ("(lam c c)", {}, "must return unit"),
        ("(lam c c)", {"witnesses": {7: []}}, "Spend[0] needs the script"),
        ("(lam c c)", {"witnesses": {6: [b"\x41\x00"]}}, "nothing in the transaction needs"),
        ("(lam c c)", {"witnesses": {4: []}}, "Spend[0] needs the datum"),
        ("(lam c c)", {"witnesses": {5: []}}, "Spend[0] has no redeemer"),
        ("(lam c c)", {"witnesses": {5: [[1, 0, 0, []]]}}, "the redeemer for Mint[0] has no"),
        ("(lam c c)", {"body": {18: [[b"\x99" * 32, 0]]}}, "is not among the resolved inputs"),
        ("(lam c c)", {"body": {8: 5}}, "slot 5 has no time"),
        ("(lam c c)", {"body": {2: b""}}, "expected a natural number at byte"),
        ("(lam c c)", {"body": {22: 1}, "version": 2}, "a Plutus V2 script cannot run"),
    ],
)
def test_what_the_ledger_refuses(spend, term, options, message):
    run = spend(term, status=1, **options)
    assert message in run.stderr
    assert run.stdout == ""


def test_a_reference_script_and_a_native_policy(script, simulate):
    code, digest = script(f"(lam context {UNIT})")
    native = [1, []]
    native_hash = hashlib.blake2b(b"\0" + cbor(native), digest_size=28).digest()
    policies = sorted([digest, native_hash])
    output = {0: b"\x60" + KEY, 1: 5, 3: Tag(24, cbor([3, code]))}
    witnesses = {1: [native], 5: [[1, policies.index(digest), 0, [0, 0]]]}
    run = simulate({9: {policy: {b"": 1} for policy in policies}}, witnesses, output)
    assert len(json.loads(run.stdout)) == 1


def test_an_override_runs_in_the_scripts_place(script, spend, tmp_path):
    code, digest = script(f"(lam context {UNIT})")
    validators = [{"title": "a.b.else", "compiledCode": code.hex()}]
    blueprint = {"preamble": {"plutusVersion": "v3"}, "validators": validators}
    (tmp_path / "plutus.json").write_text(json.dumps(blueprint))
    failing = "(lam context (error))"
    run = spend(failing, "--script-override", f"{script(failing)[1].hex()}:{digest.hex()}")
    assert json.loads(run.stdout)[0]["mem"] == 500


VALIDATOR = """validator gate(limit: Int) {
  spend(datum: Option<Int>, redeemer: Int, _output: Data, _transaction: Data) {
    expect Some(stored) = datum
    expect stored < limit
    expect redeemer < stored
    True
  }

  else(_) {
    fail
  }
}
"""


@pytest.mark.parametrize("flags", [[], ["--protocol", "11"], ["--trace-level", "verbose"]])
@pytest.mark.parametrize(("limit", "line"), [("05", 4), ("08", 5)])
def test_a_failure_names_its_source_line(tercet, simulate, tmp_path, flags, limit, line):
    (tmp_path / "aiken.toml").write_text('name = "a/b"\nversion = "0.0.0"\n')
    (tmp_path / "validators").mkdir()
    (tmp_path / "validators/gate.ak").write_text(VALIDATOR)
    tercet("aiken", "build", *flags)
    applied = json.loads(tercet("aiken", "blueprint", "apply", limit).stdout)["validators"][0]
    output = {0: bytes.fromhex("70" + applied["hash"]), 1: 5, 2: [1, Tag(24, cbor(7))]}
    witnesses = {5: [[0, 0, 9, [0, 0]]], 7: [bytes.fromhex(applied["compiledCode"])]}
    run = simulate({}, witnesses, output, "--message-format", "json", status=1)
    assert [found for found, _, _ in run.errors] == [line]
