"""Compares the deployment commands with the real Aiken's, on the very same inputs.

usage: aiken_deploy.py --aiken PROGRAM [--scenarios PROJECT] [BLUEPRINT...]

For each validator of each blueprint it applies sample parameters one by one, and compares `apply`,
`address`, `policy`, `hash` and `convert`. PROJECT is Aiken's acceptance_tests/script_context/v3
with a plutus.json from either compiler: `tx simulate` is compared on each transaction in its ctx/.
That needs the PyPI package cbor-diag.
"""

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from random import Random
from typing import Any

from plutus_data import encode, resolve
from script_mutations import Mutator

STAKE_KEY = "stake1uyehkck0lajq8gr28t9uxnuvgcqrc6070x3k9r8048z8y5gh6ffgw"
STAKE_SCRIPT = "f0" + "ab" * 28


@dataclass
class Comparison:
    tercet: Path
    aiken: Path
    folder: Path
    passed: int = 0
    failed: int = 0

    def run(self, *arguments: str | Path, must_succeed: bool = True) -> str:
        """Runs both tools, and gives what Aiken printed."""
        ours, theirs = (
            subprocess.run([*tool, *arguments], cwd=self.folder, capture_output=True, text=True)
            for tool in ([self.tercet, "aiken"], [self.aiken])
        )
        same = (ours.returncode, ours.stdout) == (theirs.returncode, theirs.stdout)
        if same and (theirs.returncode == 0 or not must_succeed):
            self.passed += 1
        else:
            self.failed += 1
            print("differs:", *arguments)
            for name, done in (("Tercet", ours), ("Aiken", theirs)):
                print(f"  {name}, status {done.returncode}: {(done.stdout + done.stderr)[-300:]!r}")
        return theirs.stdout

    def validator(self, blueprint: dict[str, Any], handler: dict[str, Any]) -> None:
        module, name, *_ = handler["title"].split(".")
        choice = ["-m", module, "-v", name]
        for parameter in handler.get("parameters", []):
            self.run("blueprint", "hash", *choice, must_succeed=False)
            if resolve(blueprint, parameter["schema"]).get("dataType", "").startswith("#"):
                return
            value = Mutator(blueprint, f"{module}.{name}", Random(0)).fresh(parameter["schema"])
            self.run("blueprint", "apply", *choice, encode(value, definite=True).hex())
            applied = self.run("blueprint", "apply", *choice, encode(value).hex())
            (self.folder / "plutus.json").write_text(applied)
        for command in ("address", "policy", "hash", "convert"):
            self.run("blueprint", command, *choice)
        self.run("address", *choice, "--mainnet", "--delegated-to", STAKE_KEY)
        self.run("address", *choice, "--delegated-to", STAKE_SCRIPT)

    def blueprint(self, path: Path) -> None:
        blueprint = json.loads(path.read_text())
        plutus = blueprint["preamble"]["plutusVersion"]
        manifest = f'name = "a/b"\nversion = "0.0.0"\nplutus = "{plutus}"\n'
        (self.folder / "aiken.toml").write_text(manifest)
        handlers = {tuple(each["title"].split(".")[:2]): each for each in blueprint["validators"]}
        for handler in handlers.values():
            shutil.copy(path, self.folder / "plutus.json")
            self.validator(blueprint, handler)

    def scenario(self, project: Path, scenario: Path) -> None:
        to_cbor = import_module("cbor_diag").diag2cbor
        handlers = json.loads((project / "plutus.json").read_text())["validators"]
        for name in ("tx", "resolved_inputs"):
            text = (scenario / f"{name}.template").read_text()
            for handler in handlers:
                code = handler["compiledCode"]
                code = code if name == "tx" else to_cbor(f"h'{code}'").hex()
                text = text.replace(f"{{{{ {handler['title']}.cbor }}}}", code)
                text = text.replace(f"{{{{ {handler['title']}.hash }}}}", handler["hash"])
            (self.folder / name).write_text(to_cbor(text).hex())
        inputs = (project / "ctx/inputs.cbor").absolute()
        printed = self.run("tx", "simulate", "tx", inputs, "resolved_inputs")
        print(scenario.name, [(each["cpu"], each["mem"]) for each in json.loads(printed or "[]")])


def main() -> int:
    parser = argparse.ArgumentParser(description="Compares deployment commands with Aiken's.")
    parser.add_argument("blueprints", type=Path, nargs="*")
    parser.add_argument("--scenarios", type=Path)
    parser.add_argument("--aiken", type=Path, required=True)
    parser.add_argument("--tercet", type=Path, default=Path("build/bin/tercet"))
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        comparison = Comparison(
            arguments.tercet.absolute(), arguments.aiken.absolute(), Path(folder)
        )
        for path in arguments.blueprints:
            comparison.blueprint(path)
        if arguments.scenarios:
            for template in sorted(arguments.scenarios.glob("ctx/*/tx.template")):
                comparison.scenario(arguments.scenarios, template.parent)
    print(f"{comparison.passed} passed, {comparison.failed} failed")
    return 1 if comparison.failed or not comparison.passed else 0


if __name__ == "__main__":
    sys.exit(main())
