"""Compares Tercet's Python parser with the `ast` module of the interpreter that runs this.

    python3.13 conformance/python_ast.py [--mutations N] [FOLDER_OR_FILE ...]

With no path it takes that interpreter's standard library. Every UTF-8 file that `ast` accepts must
give the same tree and positions. With --mutations, statements with one token changed must also be
accepted or rejected alike.
"""

import argparse
import ast
import json
import random
import re
import subprocess
import sys
import sysconfig
import tempfile
import warnings
from collections.abc import Iterator
from pathlib import Path

POSITIONS = ("lineno", "col_offset", "end_lineno", "end_col_offset")
# Filled only when `ast` is asked for type comments.
UNUSED_FIELDS = ("type_comment", "type_ignores")
BARE_NODES = (ast.operator, ast.boolop, ast.unaryop, ast.cmpop, ast.expr_context)
TOKEN = re.compile(r"\w+|\n *|[^\w\s]")


def plain(value: object) -> object:
    """A tree in the form that `tercet python --emit ast` prints."""
    match value:
        case list():
            return [plain(item) for item in value]
        case ast.AST() if isinstance(value, BARE_NODES):
            return type(value).__name__
        case ast.AST():
            names = [name for name in POSITIONS if hasattr(value, name)]
            names += [name for name in value._fields if name not in UNUSED_FIELDS]
            return {"_type": type(value).__name__} | {n: plain(getattr(value, n)) for n in names}
        case float():
            return {"float": repr(value)}
        case complex():
            return {"imaginary": repr(value.imag)}
        case bytes():
            return {"bytes": value.hex()}
    return {"ellipsis": "..."} if value is ... else value


def cpython_tree(text: str) -> str | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            return json.dumps(plain(ast.parse(text)), separators=(",", ":"))
    except (SyntaxError, ValueError):
        return None


def difference(tercet: Path, path: Path, expected: str | None) -> str | None:
    command = [str(tercet), "python", "--emit", "ast", str(path)]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=60)
    if done.returncode != (1 if expected is None else 0):
        return f"status {done.returncode}\n{done.stderr}"
    found = done.stdout.rstrip("\n")
    if expected is None or found == expected:
        return None
    at = next(i for i, pair in enumerate(zip(found, expected, strict=False)) if pair[0] != pair[1])
    window = slice(max(at - 200, 0), at + 100)
    return f"trees differ\n  CPython: {expected[window]}\n  Tercet:  {found[window]}"


def accepted_files(roots: list[Path]) -> Iterator[tuple[Path, str, str]]:
    for root in roots:
        for path in sorted(root.rglob("*.py")) if root.is_dir() else [root]:
            if "site-packages" in path.relative_to(root).parts:
                continue
            try:
                text = path.read_bytes().decode("utf-8-sig")
            except UnicodeDecodeError:
                continue
            if tree := cpython_tree(text):
                yield path, text, tree


def mutate(generator: random.Random, text: str) -> str:
    """One statement of the text, with a token dropped, replaced or put in."""
    with warnings.catch_warnings(action="ignore"):
        nodes = [node for node in ast.walk(ast.parse(text)) if isinstance(node, ast.stmt)]
    node = generator.choice(nodes) if nodes else None
    statement = ast.unparse(node) + "\n" if node else "pass\n"
    target = generator.choice(list(TOKEN.finditer(statement)))
    other = f" {generator.choice(TOKEN.findall(text + statement))} "
    replacement = generator.choice(["", other, other + target[0], other.strip() + target[0]])
    return statement[: target.start()] + replacement + statement[target.end() :]


def count_mutant_differences(tercet: Path, texts: list[str], count: int) -> int:
    generator = random.Random(0)
    failures = 0
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "mutant.py")
        for _ in range(count):
            mutant = mutate(generator, generator.choice(texts))
            path.write_text(mutant, encoding="utf-8")
            if problem := difference(tercet, path, cpython_tree(mutant)):
                print(f"mutant {mutant!r}: {problem}")
                failures += 1
    return failures


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="*", type=Path)
    parser.add_argument("--tercet", type=Path, default=Path("build/bin/tercet"))
    parser.add_argument("--mutations", type=int, default=0)
    options = parser.parse_args()
    sys.setrecursionlimit(20_000)

    texts = []
    failures = 0
    for path, text, tree in accepted_files(options.paths or [Path(sysconfig.get_path("stdlib"))]):
        texts.append(text)
        if problem := difference(options.tercet, path, tree):
            print(f"{path}: {problem}")
            failures += 1
    failures += count_mutant_differences(options.tercet, texts, options.mutations)
    print(f"{len(texts) + options.mutations - failures} passed, {failures} failed")
    return 1 if failures or not texts else 0


if __name__ == "__main__":
    sys.exit(main())
