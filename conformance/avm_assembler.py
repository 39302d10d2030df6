"""Compares Tercet's assembler with Puya's, on every TEAL file that has Puya's bytes beside it.

    python conformance/avm_assembler.py FOLDER ...

The bytes are read from NAME.bin, or from the second column of NAME.assembly-report. Each program
must also disassemble to TEAL that gives the same bytes. Template variables take the values that
Puya's bytes hold for them.
"""

import argparse
import re
import subprocess
import sys
import tempfile
from pathlib import Path

ROW = re.compile(r"^\| *(\d*) \| ([^|]*)\|", re.MULTILINE)
TOKEN = re.compile(r'"(?:\\.|[^"\\])*"|//.*|\S+')


def puya_bytes(teal: Path) -> bytes | None:
    binary, report = teal.with_suffix(".bin"), teal.with_suffix(".assembly-report")
    if binary.exists():
        return binary.read_bytes()
    if not report.exists():
        return None
    data = b""
    in_comment = False
    for pc, cell in ROW.findall(report.read_text(encoding="utf-8")):
        # A cell with no pc continues the one above it.
        in_comment = "#" in cell or (in_comment and not pc)
        data += b"" if in_comment else bytes.fromhex(cell)
    return data


def block_words(text: str) -> list[str]:
    """The constants of a program's blocks, in order."""
    lines = [TOKEN.findall(line) for line in text.splitlines()]
    blocks = [words[1:] for words in lines if words[:1] in (["intcblock"], ["bytecblock"])]
    return [word for words in blocks for word in words if not word.startswith("//")]


def problem(tercet: Path, teal: Path, expected: bytes, scratch: Path) -> str | None:
    def avm(*arguments: str | Path) -> str:
        done = subprocess.run([tercet, "avm", *arguments], capture_output=True, encoding="utf-8")
        return done.stdout + done.stderr

    (scratch / "a.bin").write_bytes(expected)
    listing = avm("disassemble", scratch / "a.bin")
    (scratch / "a.teal").write_text(listing, encoding="utf-8")
    if avm("assemble", scratch / "a.teal").strip() != expected.hex():
        return "the disassembly gives other bytes"
    pairs = zip(block_words(teal.read_text(encoding="utf-8")), block_words(listing), strict=False)
    settings = [f"-T{name}={value}" for name, value in pairs if name.isidentifier()]
    found = avm("assemble", *settings, teal).strip()
    return None if found == expected.hex() else f"expected {expected.hex()}\nfound {found}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--tercet", type=Path, default=Path("build/bin/tercet"))
    options = parser.parse_args()
    passed = failed = 0
    with tempfile.TemporaryDirectory() as scratch:
        for teal in sorted(path for folder in options.folders for path in folder.rglob("*.teal")):
            if (expected := puya_bytes(teal)) is None:
                continue
            if found := problem(options.tercet, teal, expected, Path(scratch)):
                print(f"{teal}: {found}")
            failed += bool(found)
            passed += not found
    print(f"{passed} passed, {failed} failed")
    return 1 if failed or not passed else 0


if __name__ == "__main__":
    sys.exit(main())
