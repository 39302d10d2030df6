"""Checks that unparsing FOAST and parsing it again gives the same FOAST."""

import difflib
import linecache
from collections.abc import Callable
from typing import Any


def _require_same(stage: str, before: str, after: str) -> None:
    changes = difflib.unified_diff(before.splitlines(), after.splitlines(), lineterm="")
    if before != after:
        raise AssertionError(f"the round trip changed the {stage}:\n" + "\n".join(changes))


def check_round_trip(emit: Callable[[str], str]) -> None:
    """`emit` gives a stage of an operator. Its FOAST is run as a module, whose last definition
    must give the same FOAST again, and the same Iterator IR."""
    text = emit("foast")
    filename = "<unparsed FOAST>"
    linecache.cache[filename] = (len(text), None, text.splitlines(keepends=True), filename)
    module: dict[str, Any] = {"__name__": "__main__"}
    exec(compile(text, filename, "exec"), module)
    again = next(reversed(module.values()))
    _require_same("FOAST", text, again.emit("foast"))
    _require_same("Iterator IR", emit("itir"), again.emit("itir"))
