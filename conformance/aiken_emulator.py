"""Builds Aiken's own examples/hello_world with Tercet, and spends from it in Lucid's emulator.

usage: aiken_emulator.py PROJECT [--tercet PROGRAM] [--protocol N]

PROJECT is that example, with its packages on disk. It is copied, and left as it is.
"""

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

DRIVER = Path(__file__).parent.parent / "tests/emulator/spend.mjs"


def build(tercet: Path, project: Path, protocol: int) -> dict[str, Any]:
    """The blueprint's spend handler."""
    with tempfile.TemporaryDirectory() as folder:
        copy = shutil.copytree(project, Path(folder, "project"))
        (copy / "plutus.json").unlink(missing_ok=True)
        flags = ["--protocol", str(protocol)] if protocol != 10 else []
        subprocess.run([tercet, "aiken", "build", *flags, copy], check=True)
        validators: list[dict[str, Any]] = json.loads((copy / "plutus.json").read_text())[
            "validators"
        ]
    return next(each for each in validators if each["title"].endswith(".spend"))


def message(text: bytes) -> str:
    """A constructor around one short byte string, as CBOR."""
    return f"d8799f{0x40 + len(text):02x}{text.hex()}ff"


def main() -> int:
    parser = argparse.ArgumentParser(description="Spends from hello_world in Lucid's emulator.")
    parser.add_argument("project", type=Path)
    parser.add_argument("--tercet", type=Path, default=Path("build/bin/tercet"))
    parser.add_argument("--protocol", type=int, choices=(10, 11), default=10)
    arguments = parser.parse_args()
    validator = build(arguments.tercet, arguments.project, arguments.protocol)
    attempts = {
        "the right redeemer and signer": (b"Hello, World!", "owner", True),
        "a wrong redeemer": (b"Hello, world?", "owner", False),
        "a wrong signer": (b"Hello, World!", "stranger", False),
    }
    request = {
        "script": validator["compiledCode"],
        "protocol": arguments.protocol,
        "datum": "d8799f581cOWNERff",
        "attempts": [
            {"redeemer": message(text), "signer": by} for text, by, _ in attempts.values()
        ],
    }
    report = json.loads(
        subprocess.check_output(["node", DRIVER], input=json.dumps(request), text=True)
    )
    checks = {"Lucid computes the blueprint's hash": report["hash"] == validator["hash"]}
    for (name, (_, _, spends)), outcome in zip(attempts.items(), report["attempts"], strict=True):
        if spends:
            cost = f"{outcome.get('cpu')} cpu and {outcome.get('mem')} mem"
            checks[f"{name} spend, for {cost}"] = (outcome["locked"], outcome["left"]) == (1, 0)
        else:
            refused = "failed script execution" in outcome.get("error", "")
            checks[f"the script refuses {name}"] = refused and outcome["left"] == 1
    for name, holds in checks.items():
        print("ok    " if holds else "FAILED", name)
    return 0 if all(checks.values()) else 1


if __name__ == "__main__":
    sys.exit(main())
