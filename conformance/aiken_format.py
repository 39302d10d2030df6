"""Compare `tercet aiken fmt` with `aiken fmt`, byte for byte.

It takes every distinct .ak file in the folders, and the sources in --cases (Aiken's
crates/aiken-lang/src/tests/format.rs). With --scrambled, it also takes that many of them with their
lines broken and comments added at seeded places. Tercet's output must also be its own fixed point,
unless Aiken's is not, and keep every comment.
"""

import difflib
import random
import re
import subprocess
import sys
from collections import Counter

from aiken_sources import (
    TIME_LIMIT_SECONDS,
    TOKEN,
    argument_parser,
    remember,
    rust_strings,
    rust_tests,
    tokens,
)

LONGEST_SCRAMBLED_LINES = 300


def format_with(command: list[str], text: str) -> str | None:
    done = subprocess.run(
        [*command, "fmt", "--stdin"],
        input=text.encode(),
        capture_output=True,
        timeout=TIME_LIMIT_SECONDS,
        check=False,
    )
    return done.stdout.decode() if done.returncode == 0 else None


def scramble(text: str, generator: random.Random) -> str:
    """Moves code across the margin, and puts comments and empty lines between its tokens."""
    names = sorted(set(re.findall(r"\b[a-z]+_\w+", text)))
    for name in generator.sample(names, len(names) // 3):
        text = re.sub(rf"\b{name}\b", name + "_x" * generator.randint(1, 12), text)
    places = [token.end() for token in tokens(text) if token[0] in ",{([=" or token[0] == "&&"]
    for place in sorted(generator.sample(places, len(places) // 25), reverse=True):
        insert = generator.choice(["\n", "\n\n", f" // note {place}\n", f"\n// note {place}\n\n"])
        text = text[:place] + insert + text[place:]
    return text


def comments(text: str) -> Counter[str]:
    found = (token["comment"] for token in TOKEN.finditer(text))
    return Counter(comment.lstrip("/").strip() for comment in found if comment)


def main() -> int:
    parser = argument_parser(__doc__)
    parser.add_argument("--scrambled", type=int, default=0)
    options = parser.parse_args()
    files = [file for folder in options.folders for file in sorted(folder.rglob("*.ak"))]
    sources = {file.read_bytes().decode(): str(file) for file in files}
    for name, body in rust_tests(options.cases) if options.cases else ():
        sources |= dict.fromkeys(rust_strings(body), name)
    generator = random.Random(options.seed)
    short = [text for text in sources if text.count("\n") <= LONGEST_SCRAMBLED_LINES]
    for text in generator.choices(short, k=options.scrambled):
        sources[scramble(text, generator)] = f"{sources[text]}, scrambled"

    def peer(text: str) -> str | None:
        answer = remember(options.cache, ["fmt", text], lambda: format_with([options.aiken], text))
        return None if answer is None else str(answer)

    tercet = [str(options.tercet), "aiken"]
    outcomes: Counter[str] = Counter()
    for text, name in sources.items():
        ours, theirs = format_with(tercet, text), peer(text)
        if ours is None or theirs is None:
            outcome = "both refuse" if ours == theirs else "FAILED: only one refuses"
        elif comments(ours) != comments(text):
            outcome = "FAILED: loses a comment"
        elif ours != theirs:
            is_damaged = comments(theirs) != comments(text) or peer(theirs) is None
            outcome = (
                "Aiken loses a comment or breaks the code" if is_damaged else "FAILED: differs"
            )
        elif format_with(tercet, ours) == ours:
            outcome = "identical"
        else:
            is_shared = peer(theirs) != theirs
            outcome = "identical, and neither settles" if is_shared else "FAILED: does not settle"
        outcomes[outcome] += 1
        if outcome not in ("identical", "both refuse"):
            old, new = ((each or "").splitlines() for each in (theirs, ours))
            difference = list(difflib.unified_diff(old, new, lineterm="", n=2))[2:22]
            print(f"{name}: {outcome}", *difference, sep="\n")
    for outcome, count in outcomes.most_common():
        print(f"{count:6} {outcome}")
    return int(any(outcome.startswith("FAILED") for outcome in outcomes))


if __name__ == "__main__":
    sys.exit(main())
