import hashlib
import json

import pytest

ADD = "(program 1.1.0 (lam a (lam b [(builtin addInteger) a b])))"


@pytest.fixture
def uplc(tercet, tmp_path):
    """Runs a subcommand on a file with this text."""

    def run(command, text, *arguments, status=0):
        (tmp_path / "in.uplc").write_text(text, encoding="utf-8")
        flags = ["--message-format", "json"]
        return tercet("aiken", "uplc", command, *flags, "in.uplc", *arguments, status=status)

    return run


@pytest.fixture
def evaluate(uplc):
    def run(term, *flags):
        return json.loads(uplc("eval", f"(program 1.1.0 {term})", *flags).stdout)

    return run


def test_eval_applies_arguments_and_prints_the_budget(uplc):
    run = uplc("eval", ADD, "(con integer 40)", "(con integer 2)")
    assert run.stdout == '{\n  "result": "(con integer 42)",\n  "cpu": 277308,\n  "mem": 1202\n}\n'


def test_debug_accounts_for_the_whole_budget(uplc):
    run = uplc("eval", ADD, "(con integer 40)", "(con integer 2)", "--debug")
    total, parts = map(json.loads, run.stdout.split("---------------DEBUG------------------"))
    assert parts[-1] == {"fun": "addInteger", "cpu": 101208, "mem": 2}
    assert 100 + sum(part["cpu"] for part in parts) == total["cpu"]


def test_a_failure_has_its_place_and_its_traces(uplc):
    text = '(program 1.1.0\n  (force [(force (builtin trace)) (con string "hi") (delay (error))]))'
    run = uplc("eval", text, status=1)
    assert run.errors == [(2, 60, "the validator crashed / exited prematurely")]
    assert "trace: hi" in run.stderr
    assert run.stdout == ""


@pytest.mark.parametrize(
    ("term", "column", "message"),
    [
        ("(lam x y)", 8, "no `lam` binds `y`"),
        ("(lam x x x)", 10, "expected `)`, found `x`"),
        ("(builtin addInt)", 10, "expected the name of a builtin, found `addInt`"),
        ("(con bytestring #abc)", 17, "expected pairs of hexadecimal digits"),
        ('(con string "a\\q")', 15, "this escape is unknown"),
        ("(con (list bool) [True, 1])", 25, "expected `True` or `False`, found `1`"),
        ("(con data (Map [I 1]))", 17, "expected `(`, found `I`"),
        ("(con value [(#, [])])", 12, "a policy has no names"),
        ("{- open", 1, "this comment is never closed"),
        ("[(con unit ()) (con unit ())]", 1, "cannot apply a constant of type `unit`"),
        (
            "[(builtin iData) (lam x x)]",
            1,
            "`iData` wants an integer as argument 1, and got a function",
        ),
    ],
)
def test_errors_are_located(uplc, term, column, message):
    assert uplc("eval", f"(program 1.1.0\n{term})", status=1).errors == [(2, column, message)]


@pytest.mark.parametrize(
    ("term", "message"),
    [
        ("(case (con bool False) (con unit ()))", "before protocol 11"),
        ("(delay (builtin dropList))", "Plutus V3 has `dropList` only from protocol 11"),
    ],
)
def test_protocol_10_lacks_what_11_adds(uplc, evaluate, term, message):
    assert evaluate(term)["cpu"] > 0
    assert message in uplc("eval", f"(program 1.1.0 {term})", "--protocol", 10, status=1).stderr


@pytest.mark.parametrize(
    ("version", "protocol", "cpu"),
    [
        ("v3", 11, 80100 + 132341),
        ("v3", 10, 80100 + 131930),
        ("v2", 11, 80100 + 228587),
        ("v2", 10, 80100 + 228587),
        ("v1", 8, 115100 + 453460),
    ],
)
def test_each_cost_model_prices_division(evaluate, version, protocol, cpu):
    term = "[(builtin divideInteger) (con integer 7) (con integer 2)]"
    assert evaluate(term, "--plutus-version", version, "--protocol", protocol)["cpu"] == cpu


def test_only_older_plutus_wraps_a_byte(uplc, evaluate):
    term = "[(builtin consByteString) (con integer 257) (con bytestring #)]"
    assert evaluate(term, "--plutus-version", "v2")["result"] == "(con bytestring #01)"
    assert "between 0 and 255" in uplc("eval", f"(program 1.1.0 {term})", status=1).stderr


@pytest.mark.parametrize(
    ("a", "b"), [(7, 2), (-7, 2), (7, -2), (-(2**62), -1), (2**64 + 1, -(2**62))]
)
def test_arithmetic_is_exact_around_the_size_of_a_word(evaluate, a, b):
    quotient = abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)
    expected = {
        "add": a + b,
        "subtract": a - b,
        "multiply": a * b,
        "divide": a // b,
        "mod": a % b,
        "quotient": quotient,
        "remainder": a - quotient * b,
    }
    for name, value in expected.items():
        term = f"[(builtin {name}Integer) (con integer {a}) (con integer {b})]"
        assert evaluate(term)["result"] == f"(con integer {value})"


@pytest.mark.parametrize(
    ("name", "digest"),
    [
        ("sha2_256", hashlib.sha256().hexdigest()),
        ("sha3_256", hashlib.sha3_256().hexdigest()),
        ("blake2b_224", hashlib.blake2b(digest_size=28).hexdigest()),
        ("keccak_256", "c5d2460186f7233c927e7db2dcc703c0e500b653ca82273b7bfad8045d85a470"),
    ],
)
def test_hashes(evaluate, name, digest):
    assert f"#{digest}" in evaluate(f"[(builtin {name}) (con bytestring #)]")["result"]


def test_pairings_are_bilinear(uplc):
    def point(group):
        return (
            f"[(builtin bls12_381_{group}_hashToGroup) (con bytestring #01) (con bytestring #02)]"
        )

    def scaled(group):
        return f"[(builtin bls12_381_{group}_scalarMul) (con integer -5) {point(group)}]"

    left = f"[(builtin bls12_381_millerLoop) {scaled('G1')} {point('G2')}]"
    right = f"[(builtin bls12_381_millerLoop) {point('G1')} {scaled('G2')}]"
    text = f"(program 1.1.0 [(builtin bls12_381_finalVerify) {left} {right}])"
    run = uplc("eval", text, status=None)
    if "needs blst" in run.stderr:
        pytest.skip("built without blst")
    assert json.loads(run.stdout)["result"] == "(con bool True)"


def test_encode_and_decode(uplc):
    script = uplc("encode", ADD, "--hex", "--cbor").stdout
    assert script == "4a01010022337000040021"
    text = uplc("decode", f"\ufeff{script}\r\n", "--hex", "--cbor").stdout
    assert (
        text == "(program\n  1.1.0\n  (lam i_0 (lam i_1 [ [ (builtin addInteger) i_0 ] i_1 ]))\n)\n"
    )
    assert "try `--cbor`" in uplc("decode", script, "--hex", status=1).stderr
    assert "cut short" in uplc("decode", script[2:-4], "--hex", status=1).stderr


def test_fmt_rewrites_the_file(uplc, tmp_path, snapshot):
    branch = '[(force (builtin trace)) (con string "λ, and a text that does not fit its line") x]'
    text = f"(program 1.1.0 (lam x (case (constr 0 x) (lam x {branch}) (con data (I 1)))))"
    printed = uplc("fmt", text, "--print").stdout
    snapshot("formatted.uplc", printed)
    uplc("fmt", text)
    assert (tmp_path / "in.uplc").read_text(encoding="utf-8") + "\n" == printed


def test_fmt_loses_no_comment(uplc, tmp_path):
    text = "(program 1.1.0\n  -- why\n  (error))"
    assert uplc("fmt", text, status=1).errors == [
        (2, 3, "formatting would remove this file's comments")
    ]
    assert (tmp_path / "in.uplc").read_text() == text


def test_the_text_of_a_deep_term_stays_linear(uplc):
    depth = 20_000
    text = uplc("fmt", f"(program 1.1.0 {'(delay ' * depth}(error){')' * depth})", "--print").stdout
    assert text.count("(delay") == depth
    assert len(text) < 33 << 20


def test_a_result_of_exponential_length_is_refused(uplc):
    cons = "(force (builtin mkCons))"
    double = f"(lam d [(builtin listData) [{cons} d [{cons} d (con (list data) [])]]])"
    term = f"[(lam f {'[f ' * 60}(con data (B #{'00' * 500})){']' * 60}) {double}]"
    assert "longer than 64 MiB" in uplc("eval", f"(program 1.1.0 {term})", status=1).stderr
