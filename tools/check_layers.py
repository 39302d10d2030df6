"""Checks that includes flow one way, so that no wing depends on another."""

import re
import sys
from pathlib import Path

WINGS = {"cardano", "algorand", "field"}
MAY_INCLUDE = {
    "core": set(),
    "python": {"core"},
    "cardano": {"core"},
    "algorand": {"core", "python"},
    "field": {"core", "python"},
    "lsp": {"core", "python", "cardano", "algorand"},
    "cli": {"core", "python", "lsp"} | WINGS,
}
INCLUDE = re.compile(r'\s*#\s*include\s*["<]([^">/]+)/')


def violations(source_root: Path) -> list[str]:
    found = []
    for path in sorted(source_root.rglob("*.*")):
        layer = path.relative_to(source_root).parts[0]
        forbidden = {"..", *MAY_INCLUDE} - {layer} - MAY_INCLUDE[layer]
        for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
            match = INCLUDE.match(line)
            if match and match[1] in forbidden:
                found.append(f"{path}:{number}: `{layer}` may not include `{match[1]}`")
    return found


if __name__ == "__main__":
    root = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parent.parent / "src"
    sys.exit("\n".join(violations(root)) or 0)
