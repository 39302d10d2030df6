"""Time a whole compile with the native back end against puyapy, and compare their peak memory.

Each PATH is one project. The two take turns with the same flags and their default outputs, and the
best run of each is shown. Peak memory comes from GNU time.
"""

import argparse
import tempfile
import time
from pathlib import Path

from algopy_check import QUICK_RUNS, tercet_kilobytes, time_tercet


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", metavar="PATH", type=Path, nargs="+")
    parser.add_argument("--tercet", default="build/bin/tercet")
    parser.add_argument("--puyapy", default="puyapy")
    parser.add_argument("--level", default="1")
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    print("| Project | puyapy | Tercet | Ratio | puyapy | Tercet | Ratio |")
    print("|---|---|---|---|---|---|---|")
    for path in arguments.paths:
        with tempfile.TemporaryDirectory() as folder:
            flags = [str(path), f"-O{arguments.level}", f"--out-dir={folder}"]
            command = [arguments.tercet, "algopy", "--backend=native", *flags]
            theirs, ours = [], []
            for _ in range(arguments.rounds):
                start = time.perf_counter()
                kilobytes = tercet_kilobytes([arguments.puyapy, *flags])
                theirs.append((time.perf_counter() - start, kilobytes))
                ours += [time_tercet(command) for _ in range(QUICK_RUNS)]
            our_kilobytes = tercet_kilobytes(command)
        seconds, kilobytes = min(theirs)
        print(
            f"| {path.name} | {seconds * 1000:.0f} ms | {min(ours) * 1000:.1f} ms "
            f"| {seconds / min(ours):.0f}x | {kilobytes / 1024:.0f} MiB "
            f"| {our_kilobytes / 1024:.1f} MiB | {kilobytes / our_kilobytes:.0f}x |"
        )


if __name__ == "__main__":
    main()
