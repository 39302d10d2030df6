"""What a built script accepts."""

import pytest

LOCK = """
pub type Lock { code: Int, spare: Int }
pub type Key { Guess(Int) Force { reason: ByteArray } }

validator lock(offset: Int) {
  spend(datum: Option<Lock>, key: Key, _output: Data, _transaction: Data) {
    expect Some(Lock { code, spare }) = datum
    when key is {
      Guess(n) -> n + offset == code
      Force { .. } -> spare == 0
    }
  }

  mint(amount: Int, policy: ByteArray, _transaction: Data) {
    amount > 0 && policy == #"aa"
  }

  publish(_redeemer: Data, certificate: Data, _transaction: Data) {
    certificate == as_data(5)
  }

  else(context) {
    as_data(context) == as_data(context)
  }
}
"""


def spend(redeemer, datum="Constr 0 [I 7, I 1]"):
    return f"Constr 0 [I 0, {redeemer}, Constr 1 [I 0, Constr 0 [{datum}]]]"


CONTEXTS = [
    (spend("Constr 0 [I 5]"), True),
    (spend("Constr 0 [I 6]"), False),
    ("Constr 0 [I 0, Constr 0 [I 5], Constr 1 [I 0, Constr 1 []]]", False),
    # The redeemer is validated in full, even what is not read of it.
    (spend("Constr 0 [I 5, I 0]"), False),
    (spend("Constr 2 [I 5]"), False),
    (spend("Constr 1 [B #]", "Constr 0 [I 7, I 0]"), True),
    (spend("Constr 1 [I 0]", "Constr 0 [I 7, I 0]"), False),
    # As in Aiken, of the datum only what is read need be right.
    (spend("Constr 0 [I 5]", "Constr 9 [I 7, B #, I 3]"), True),
    (spend("Constr 0 [I 5]", "Constr 0 [B #, I 1]"), False),
    ("Constr 0 [I 0, I 1, Constr 0 [B #aa]]", True),
    ("Constr 0 [I 0, I 1, Constr 0 [B #ab]]", False),
    ("Constr 0 [I 0, B #, Constr 0 [B #aa]]", False),
    ("Constr 0 [I 0, I 0, Constr 3 [I 0, I 5]]", True),
    ("Constr 0 [I 0, I 0, Constr 3 [I 5, I 0]]", False),
    ("Constr 0 [I 0, I 0, Constr 4 [I 0]]", True),
]


def test_handlers(build, accepts, mode):
    blueprint = build(LOCK, *mode)
    verdicts = [(context, accepts(blueprint, "I 2", context)) for context, _ in CONTEXTS]
    assert verdicts == CONTEXTS


def test_a_plain_datum_is_decoded_where_it_is_bound(build, accepts, mode):
    source = """
validator v {
  spend(datum: Option<Int>, skip: Bool, _output: Data, _transaction: Data) {
    expect Some(n) = datum
    skip || n * n == 4
  }
}
"""
    blueprint = build(source, *mode)
    assert accepts(blueprint, spend("Constr 1 []", "I 0"))
    assert not accepts(blueprint, spend("Constr 1 []", "B #"))


def test_a_missing_handler_refuses(build, accepts):
    blueprint = build("validator v { mint(_r: Data, _p: ByteArray, _t: Data) { True } }")
    assert accepts(blueprint, "Constr 0 [I 0, I 0, Constr 0 [B #]]")
    assert not accepts(blueprint, "Constr 0 [I 0, I 0, Constr 2 [I 0]]")


@pytest.mark.parametrize(
    ("flags", "manifest", "runs_on_10"),
    [
        ([], "", True),
        (["--protocol", "11"], "", False),
        ([], "protocol = 11\n", False),
        (["--protocol", "10"], "protocol = 11\n", True),
    ],
)
def test_protocol_11_is_asked_for(build, accepts, flags, manifest, runs_on_10):
    blueprint = build(LOCK, *flags, manifest=manifest)
    assert accepts(blueprint, "I 2", CONTEXTS[0][0], protocol=10) == runs_on_10


def test_optimising_shrinks_a_script(build):
    def size(*flags):
        return len(build(LOCK, *flags)["validators"][0]["compiledCode"])

    assert size("--protocol", "11") < size("--optimize", "size") <= size() < size("-O0")


@pytest.mark.parametrize("stage", ["air", "optimized", "uplc"])
@pytest.mark.parametrize("protocol", [10, 11])
def test_stages(tercet, root, snapshot, stage, protocol):
    vault = root / "examples/aiken/vault"
    text = tercet("aiken", "build", vault, "--protocol", protocol, "--emit", stage).stdout
    snapshot("vault.air" if stage == "air" else f"vault-{protocol}.{stage}", text)
