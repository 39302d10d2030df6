"""plutus.json, and what `build` does to the one that is there."""

import json

import pytest

SIMPLE = "validator v { mint(_r: Int, _p: ByteArray, _t: Data) { True } }"
RICH = """
/// Who may act.
pub type Party =
  ByteArray

pub type Phantom<a> =
  Int

@list
pub type Span { from: Int, to: Int }

/// A step,
/// in two lines.
pub type Step<a> {
  /// The end.
  Done
  @tag(9)
  Next {
    /// What it carries.
    load: a,
    rest: Step<a>,
  }
}

pub type State {
  shares: Pairs<Party, Int>,
  span: Span,
  best: Pair<Bool, String>,
  last: Option<(Ordering, Void)>,
  count: Phantom<Bool>,
  anything: Data,
}

validator zebra(owner: Party, hint: Data<Span>) {
  /// Spends.
  spend(_datum: Option<State>, step: Step<List<Int>>, _o: Data, _t: Data) {
    step == Done && owner == "" && hint == as_data(1)
  }
}

validator aardvark {
  vote(_ballot: Never, _v: Data, _t: Data) { True }
}
"""


def interface(blueprint):
    del blueprint["preamble"]["compiler"]["version"]
    for validator in blueprint["validators"]:
        del validator["compiledCode"], validator["hash"]
    return json.dumps(blueprint, indent=2) + "\n"


def test_interface(build, snapshot):
    snapshot("interface.json", interface(build(RICH, manifest='license = "MIT"\n')))


def test_the_hash_is_that_of_the_code(build, tercet):
    blueprint = build(SIMPLE)
    assert tercet("aiken", "blueprint", "hash").stdout.strip() == blueprint["validators"][0]["hash"]


def test_all_types_on_request(build):
    source = "pub type Spare { Spare(Int) }\npub opaque type Hidden { Hidden }\n" + SIMPLE
    assert list(build(source)["definitions"]) == ["Int"]
    assert list(build(source, "-I")["definitions"]) == ["Int", "script/Spare"]


def test_text_on_request(build, tmp_path):
    build(SIMPLE, "--uplc")
    assert (tmp_path / "artifacts/script.v.mint.uplc").read_text().startswith("(program")


@pytest.mark.parametrize(
    ("source", "place", "words"),
    [
        ("validator v {\n  mint(_r, _p, _t) { True \n}", (3, 2), "expected"),
        ("validator v {\n  mint(_r: Int, _p, _t) { 1 + True > 0 }\n}", (2, 31), "`Int`"),
        (
            "pub opaque type Key { Key(Int) }\npub type Keys { all: List<Key> }\n"
            "validator v(_keys: Keys) {\n  mint(_r: Int, _p, _t) { True }\n}",
            (3, 13),
            "`Key` is opaque",
        ),
    ],
)
def test_an_error_leaves_the_blueprint_alone(tercet, project, tmp_path, source, place, words):
    project(validator=source)
    (tmp_path / "plutus.json").write_text("as it was")
    [error] = tercet("aiken", "build", "--message-format", "json", status=1).errors
    assert error[:2] == place and words in error[2]
    assert [path.read_text() for path in tmp_path.glob("*.json")] == ["as it was"]


def foreign(name, version, script_hash="ab" * 28):
    validators = [{"title": f"script.{each}.mint", "hash": script_hash} for each in ("v", "old")]
    compiler = {"name": name, "version": version}
    return json.dumps({"preamble": {"compiler": compiler}, "validators": validators})


@pytest.mark.parametrize(
    ("content", "kept"),
    [
        (foreign("Aiken", "v1.1.23+8949565"), "plutus.aiken-v1.1.23-8949565.json"),
        (foreign("Tercet", "v0.0.1"), "plutus.tercet-v0.0.1.json"),
        (foreign("../../x", "/1"), "plutus...-..-x--1.json"),
        ("not JSON", "plutus.previous.json"),
    ],
)
def test_a_foreign_blueprint_is_kept(tercet, project, tmp_path, content, kept):
    project(validator=SIMPLE)
    (tmp_path / "plutus.json").write_text(content)
    assert f"kept as `{kept}`" in tercet("aiken", "build", "--deny").stderr
    assert "kept" not in tercet("aiken", "build").stderr
    assert (tmp_path / kept).read_text() == content
    assert len(list(tmp_path.glob("*.json"))) == 2


def test_keeping_says_which_hashes_changed_and_overwrites_nothing(tercet, project, tmp_path):
    project(validator=SIMPLE)
    for script_hash in ("ab" * 28, "cd" * 28):
        (tmp_path / "plutus.json").write_text(foreign("Aiken", "v1", script_hash))
        said = tercet("aiken", "build").stderr
        ours = json.loads((tmp_path / "plutus.json").read_text())["validators"][0]["hash"]
        assert f"`script.v` had the hash {script_hash}, and now has {ours}" in said
        assert f"`script.old` had the hash {script_hash}, and is gone" in said
    assert "ab" * 28 in (tmp_path / "plutus.aiken-v1.json").read_text()
    assert "cd" * 28 in (tmp_path / "plutus.aiken-v1.2.json").read_text()


def test_warnings(tercet, project):
    project(lib="fn unused() { 1 }")
    assert "there is no validator" in tercet("aiken", "build").stderr
    assert "warning:" not in tercet("aiken", "build", "--silent").stderr
    tercet("aiken", "build", "--deny", status=1)
    tercet("aiken", "check", "--deny", "--silent", status=1)
