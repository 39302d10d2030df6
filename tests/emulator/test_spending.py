"""Our example, built by Tercet, in an emulator that shares no code with it."""

import hashlib
import json
import shutil
import subprocess
from pathlib import Path

import pytest

HERE = Path(__file__).parent
SECRET = b"open sesame"


def key(secret):
    return f"d8799f{0x40 + len(secret):02x}{secret.hex()}ff"


@pytest.mark.parametrize("protocol", [10, 11])
def test_the_vault_opens_only_for_its_owner_and_secret(tercet, root, tmp_path, require, protocol):
    node = require("node")
    if not (HERE / "node_modules").exists():
        pytest.skip("Lucid is missing: see `make setup`")
    project = shutil.copytree(root / "examples/aiken/vault", tmp_path / "vault")
    tercet("aiken", "build", "--protocol", protocol, cwd=project)
    validator = json.loads((project / "plutus.json").read_text())["validators"][0]
    request = {
        "script": validator["compiledCode"],
        "protocol": protocol,
        "datum": f"d8799f581cOWNER5820{hashlib.blake2b(SECRET, digest_size=32).hexdigest()}ff",
        "attempts": [
            {"redeemer": key(SECRET), "signer": "owner"},
            {"redeemer": key(b"open barley"), "signer": "owner"},
            {"redeemer": key(SECRET), "signer": "stranger"},
        ],
    }
    printed = subprocess.check_output(
        [node, HERE / "spend.mjs"], input=json.dumps(request), text=True, timeout=120
    )
    report = json.loads(printed)
    assert report["hash"] == validator["hash"]
    assert [(each["locked"], each["left"]) for each in report["attempts"]] == [
        (1, 0),
        (1, 1),
        (1, 1),
    ]
    for refused in report["attempts"][1:]:
        assert "failed script execution" in refused["error"]
