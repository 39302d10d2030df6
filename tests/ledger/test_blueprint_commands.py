import json

import pytest

TERM = "(lam limits (lam context (con unit ())))"
LIMITS = {
    "anyOf": [
        {"title": "Open", "dataType": "constructor", "index": 0, "fields": []},
        {
            "title": "Capped",
            "dataType": "constructor",
            "index": 5,
            "fields": [{"title": "amounts", "dataType": "list", "items": {"dataType": "integer"}}],
        },
    ]
}
STAKE = "stake1uyehkck0lajq8gr28t9uxnuvgcqrc6070x3k9r8048z8y5gh6ffgw"


@pytest.fixture
def blueprint(script, tmp_path):
    """Writes a blueprint with a validator `vault`, which has a parameter, and one `open`."""

    def handler(title, term, **more):
        code, digest = script(term)
        return {"title": title, **more, "compiledCode": code.hex(), "hash": digest.hex()}

    parameters = [{"title": "limits", "schema": {"$ref": "#/definitions/lib~1Limits"}}]
    content = {
        "preamble": {"title": "a/b", "plutusVersion": "v3"},
        "validators": [
            handler("main.vault.spend", TERM, parameters=parameters),
            handler("main.vault.else", TERM, parameters=parameters),
            handler("main.open.else", "(lam context (con unit ()))"),
        ],
        "definitions": {"lib/Limits": LIMITS},
    }
    (tmp_path / "plutus.json").write_text(json.dumps(content, indent=2))
    return content


@pytest.fixture
def run(tercet, blueprint):
    return lambda *arguments, **options: tercet("aiken", "blueprint", *arguments, **options)


def test_hash_policy_and_convert(run, blueprint):
    validator = blueprint["validators"][2]
    assert run("hash", "-v", "open").stdout == validator["hash"] + "\n"
    assert run("policy", "-v", "open").stdout == validator["hash"] + "\n"
    converted = json.loads(run("convert", "-v", "open").stdout)
    assert converted["type"] == "PlutusScriptV3"
    assert converted["cborHex"] == "46" + validator["compiledCode"]


def test_addresses(run, tercet):
    assert (
        tercet("aiken", "address", "-v", "open").stdout
        == "addr_test1wqvxuvh64q9zdqgrjt76d42eclk5wgdxtnsun4808cwg0dqxy2mj0\n"
    )
    delegated = run("address", "-v", "open", "--mainnet", "--delegated-to", STAKE)
    assert delegated.stdout == (
        "addr1zyvxuvh64q9zdqgrjt76d42eclk5wgdxtnsun4808cwg0dpn0d3vllmyqwsx5wktcd8cc3sq835lu7drv2"
        "xwl2wywfgs7leqyq\n"
    )
    mistyped = run("address", "-v", "open", "--delegated-to", STAKE[:-1] + "q", status=1)
    assert "is not a stake address" in mistyped.stderr


def test_the_choice_must_be_clear_and_complete(run):
    assert "--module main --validator open" in run("hash", status=1).stderr
    assert "no validator" in run("hash", "-m", "other", status=1).stderr
    assert "still needs 1 parameter" in run("address", "-v", "vault", status=1).stderr
    assert "no parameter left" in run("apply", "-v", "open", "00", status=1).stderr


def test_a_damaged_script_gets_no_address(run, tmp_path, blueprint):
    blueprint["validators"][2]["compiledCode"] += "00"
    (tmp_path / "plutus.json").write_text(json.dumps(blueprint, indent=2))
    assert "is not the hash" in run("address", "-v", "open", status=1).stderr


def test_apply_changes_every_handler_and_nothing_else(run, script, blueprint):
    applied = json.loads(run("apply", "-v", "vault", "d87e9f9f0102ffff").stdout)
    code, digest = script(f"[{TERM} (con data (Constr 5 [List [I 1, I 2]]))]")
    for handler in blueprint["validators"][:2]:
        del handler["parameters"]
        handler.update(compiledCode=code.hex(), hash=digest.hex())
    assert applied == blueprint


def test_apply_keeps_the_lengths_in_the_parameter(run):
    applied = json.loads(run("apply", "-v", "vault", "d87e8182011802").stdout)
    assert "d87e81820102" in applied["validators"][0]["compiledCode"]


def test_apply_asks_for_a_parameter_that_is_not_given(run):
    asked = run("apply", "-v", "vault", stdin="Caped\nCapped\n2\n1\ntwo\n2\n")
    assert asked.stdout == run("apply", "-v", "vault", "d87e9f9f0102ffff").stdout
    assert "limits.amounts[1], an integer: " in asked.stderr
    assert "input ended" in run("apply", "-v", "vault", stdin="Capped\n", status=1).stderr


@pytest.mark.parametrize(
    ("cbor", "message"),
    [
        ("00", "`limits` must be a constructor"),
        ("d87a80", "`limits` must be one of this type's constructors"),
        ("d8798100", "`limits` must be made of 0 parts"),
        ("d87e81820140", "`limits.amounts[1]` must be an integer"),
        ("d87e81", "expected a CBOR item at byte 3 of the parameter"),
        ("xy", "must be CBOR in hexadecimal"),
    ],
)
def test_a_wrong_parameter_writes_nothing(run, tmp_path, cbor, message):
    assert message in run("apply", "-v", "vault", "-o", "out.json", cbor, status=1).stderr
    assert not (tmp_path / "out.json").exists()
