"""aiken.toml, environments, workspaces, and how files become modules."""

import pytest

VALIDATOR = "validator gate { else(_) { True } }"


def messages(run):
    return [each["message"] for each in run.diagnostics]


def test_config_values_become_constants(check):
    manifest = r"""
        [config.default]
        negative = -1_000
        flag = true
        text = "a\u0041"
        raw = 'a\'
        long = '''
b'''
        key = {
          bytes = "00ff", # TOML 1.1 lets an inline table span lines
          encoding = "hex",
        }
        mixed = [0x10, ["a"], []]
        [config."other"]
        flag = 1
    """
    tree = check({}, "--emit", "types", manifest=manifest, status=0).stdout
    assert tree.splitlines()[1:] == [
        "(const negative -> Int (negate 1000))",
        "(const flag -> Bool True)",
        "(const text -> ByteArray #6141)",
        "(const raw -> ByteArray #615c)",
        "(const long -> ByteArray #62)",
        "(const key -> ByteArray #00ff)",
        "(const mixed -> (Int, List<ByteArray>, List<Data>) (tuple 16 (list #61) (list)))",
    ]
    assert "flag -> Int" in check({}, "--emit", "types", "--env", "other", manifest=manifest).stdout
    assert "no `[config.third]`" in messages(check({}, "--env", "third", manifest=manifest))[0]


@pytest.mark.parametrize(
    ("manifest", "line", "column", "words"),
    [
        ('version = "2"', 3, 1, "already has a value"),
        ("[a]\n[a]", 4, 1, "already has a value"),
        ("a = { b = 1 }\n[a.c]", 4, 2, "already has a value"),
        ("license = MIT", 3, 11, "goes in quotes"),
        ('license = "MIT', 3, 11, "never closed"),
        ('license = "a" b', 3, 15, "end of the line"),
        ("license = 1", 3, 11, "expected a string"),
        ("a = [1 2]", 3, 8, "expected `,` or `]`"),
        ("a = " + "[" * 5000, 3, 2006, "too deep"),
        ("a = 9223372036854775808", 3, 5, "64 bits"),
        ('plutus = "v2"', 3, 10, "only to Plutus `v3`"),
        ("protocol = 9", 3, 12, "between 10 and 11"),
        ('tercet = "0.0.1"', 3, 10, "pinned to another"),
        ('[[dependencies]]\nname = "a/b"\nsource = "github"', 3, 1, "`version` is missing"),
        ('dependencies = [{name="../b", version="1", source="github"}]', 3, 23, "owner/repository"),
        ('dependencies = [{name="a/b", version="../x", source="github"}]', 3, 38, "a tag"),
        ("[config.default]\na = 1.5", 4, 5, "expected an integer"),
        ('[config.default]\n"a = 1 pub const b" = 1', 4, 23, "no valid name"),
        ('[config.default]\na = { bytes = "0", encoding = "hex" }', 4, 15, "not base 16"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_wrong_manifest_is_refused_where_it_is_wrong(check, manifest, line, column, words):
    [error] = check({}, manifest=manifest, status=1).errors
    assert error[:2] == (line, column)
    assert words in error[2]


def test_the_pinned_version_builds_and_no_other_does(tercet, write, tmp_path):
    write({"validators/gate.ak": VALIDATOR}, 'tercet = "99.0.0"')
    tercet("aiken", "build", status=1)
    assert not (tmp_path / "plutus.json").exists()
    write({}, f'tercet = "{tercet("--version").stdout.split()[1]}"')
    tercet("aiken", "build")
    assert (tmp_path / "plutus.json").exists()


def test_another_compiler_version_is_a_warning(check):
    check({}, "--deny", manifest='compiler = "v1.1.23"', status=0)
    check({}, manifest='compiler = "v1.1.0"', status=0)
    check({}, "--deny", manifest='compiler = "v1.1.0"', status=1)


def test_a_folder_with_no_manifest_says_so(tercet):
    assert "there is no aiken.toml" in tercet("aiken", "check", status=1).stderr


def test_env_picks_a_module(check):
    files = {
        "env/default.ak": "pub const network = 1",
        "env/preview.ak": "pub const network = True",
        "lib/main.ak": "use env\npub const next = env.network + 1",
    }
    check(files, status=0)
    assert check(files, "--env", "preview", status=1).errors[0][:2] == (2, 18)
    assert "unknown environment" in check(files, "--env", "mainnet", status=1).errors[0][2]


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"env/preview.ak": ""}, "has no default.ak"),
        ({"lib/a-b.ak": "", "validators/a_b.ak": ""}, "are the module `a_b`"),
        ({"lib/aiken/builtin.ak": ""}, "built in"),
        ({"lib/type/a.ak": ""}, "the keyword `type`"),
        ({"lib/a.ak": "use b", "lib/b.ak": "use a"}, "in a cycle"),
        ({"lib/a.ak": "use gate", "validators/gate.ak": VALIDATOR}, "only modules under"),
        ({"lib/a.ak": b"// caf\xe9"}, "UTF-8"),
    ],
)
def test_a_wrong_set_of_modules_is_refused(check, files, words):
    assert words in messages(check(files, status=1))[0]


@pytest.mark.parametrize(
    ("files", "words"),
    [({"lib/Main.ak": "?"}, "is ignored"), ({"lib/a.ak": VALIDATOR}, "validator is ignored")],
)
def test_what_is_ignored_gets_a_warning(check, files, words):
    [message] = messages(check(files, status=0))
    assert words in message


def test_only_a_module_of_tests_may_call_a_validator(check):
    caller = "use gate\ntest t() { gate.gate.else(1) }\n"
    files = {"validators/gate.ak": VALIDATOR, "validators/gate.test.ak": caller}
    check(files, status=0)
    files["validators/gate.test.ak"] += "pub const a = 1"
    assert check(files, status=1).errors[0][:2] == (2, 17)


def test_a_workspace_builds_each_member(tercet, write, tmp_path):
    files = {"aiken.toml": 'members = ["apps/*", "extra"]'}
    for member in ("apps/one", "apps/two", "extra"):
        files[f"{member}/aiken.toml"] = 'name = "a/b"\nversion = "1"'
        files[f"{member}/validators/gate.ak"] = VALIDATOR
    write(files)
    tercet("aiken", "build")
    assert len(list(tmp_path.rglob("plutus.json"))) == 3
