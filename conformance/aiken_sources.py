"""What the comparisons of Aiken's front end share: sources, tokens and the peer's kept answers."""

import argparse
import hashlib
import json
import re
import textwrap
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

TIME_LIMIT_SECONDS = 120

TOKEN = re.compile(
    r"""(?P<comment>//[^\n]*) | [@\#]?"(?:[^"\\]|\\.)*" | \w+
        | == | != | <= | >= | -> | <- | \|> | \|\| | && | \.\. | \S""",
    re.VERBOSE,
)
RUST_STRING = re.compile(r'r(#+)"(.*?)"\1', re.DOTALL)


def argument_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    built = Path(__file__).parent.parent / "build/bin/tercet"
    parser.add_argument("--tercet", type=lambda text: Path(text).absolute(), default=built)
    parser.add_argument("--aiken", default="aiken", help="the peer")
    parser.add_argument("--cache", type=Path, help="a folder that keeps the peer's answers")
    parser.add_argument("--cases", type=Path, help="a Rust file of Aiken's own tests")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("folders", nargs="*", type=Path)
    return parser


def tokens(text: str) -> list[re.Match[str]]:
    return [token for token in TOKEN.finditer(text) if not token["comment"]]


def rust_tests(path: Path) -> Iterator[tuple[str, str]]:
    """The name and the body of each test."""
    for part in path.read_text(encoding="utf-8").split("#[test]")[1:]:
        yield re.findall(r"fn (\w+)", part)[0], part


def rust_strings(body: str) -> list[str]:
    return [textwrap.dedent(found[2]).lstrip("\n") for found in RUST_STRING.finditer(body)]


def remember(cache: Path | None, question: Any, ask: Callable[[], Any]) -> Any:
    """The answer must be JSON."""
    if cache is None:
        return ask()
    path = cache / hashlib.sha256(json.dumps(question).encode()).hexdigest()
    if not path.exists():
        cache.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(ask()), encoding="utf-8")
    return json.loads(path.read_text(encoding="utf-8"))
