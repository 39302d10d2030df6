"""Times the type check and the formatter of Tercet against those of the real Aiken.

Each figure is the least processor time of --runs runs, on a copy of the project.

    python bench/aiken_front.py --aiken PATH PROJECT...
"""

import argparse
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent / "conformance"))

from aiken_runs import add_compiler_arguments, compilers

COMMANDS = (["check", "--skip-tests"], ["fmt", "--check"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_compiler_arguments(parser)
    parser.add_argument("--runs", type=int, default=3)
    arguments = parser.parse_args()
    print("| Project | Command | Aiken ms | Tercet ms | faster |\n|---|---|---|---|---|")
    for project in arguments.projects:
        for command in COMMANDS:
            theirs, ours = (
                min(compiler.run(project, command).cpu_seconds for _ in range(arguments.runs))
                for compiler in compilers(arguments)
            )
            times = f"{theirs * 1000:.0f} | {ours * 1000:.1f} | {theirs / ours:.0f}x"
            print(f"| {project.name} | `{' '.join(command)}` | {times} |", flush=True)


if __name__ == "__main__":
    main()
