"""Time `tercet algopy --check` against puyapy's front end, and compare their peak memory.

Each PATH is one project. puyapy is asked for its AWST and stopped as soon as it says that it is
writing that, so its back end is not counted. The two take turns, and the best run of each is shown.
Peak memory comes from GNU time for Tercet, and from /proc for puyapy.
"""

import argparse
import os
import re
import subprocess
import tempfile
import time
from pathlib import Path

QUICK_RUNS = 10  # of Tercet, for each one of puyapy


def time_tercet(command: list[str]) -> float:
    start = time.perf_counter()
    subprocess.run(command, check=True, capture_output=True)
    return time.perf_counter() - start


def tercet_kilobytes(command: list[str]) -> int:
    # A child of this process would start with Python's own peak.
    result = subprocess.run(["time", "-f", "%M", *command], check=True, capture_output=True)
    return int(result.stderr.split()[-1])


def measure_puyapy(puyapy: str, path: Path) -> tuple[float, int]:
    """Seconds and kilobytes."""
    environment = os.environ | {"PYTHONUNBUFFERED": "1"}
    with tempfile.TemporaryDirectory() as folder:
        command = [puyapy, str(path), "--output-awst", f"--out-dir={folder}"]
        start = time.perf_counter()
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as run:
            assert run.stdout
            for line in run.stdout:
                if "module.awst" in line:
                    seconds = time.perf_counter() - start
                    status = Path(f"/proc/{run.pid}/status").read_text()
                    run.kill()
                    return seconds, int(re.findall(r"VmHWM:\s*(\d+)", status)[0])
    raise SystemExit(f"puyapy did not reach AWST for {path}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", metavar="PATH", type=Path, nargs="+")
    parser.add_argument("--tercet", default="build/bin/tercet")
    parser.add_argument("--puyapy", default="puyapy")
    parser.add_argument("--rounds", type=int, default=5)
    arguments = parser.parse_args()
    print("| Project | puyapy | Tercet | Ratio | puyapy | Tercet | Ratio |")
    print("|---|---|---|---|---|---|---|")
    for path in arguments.paths:
        command = [arguments.tercet, "algopy", "--check", str(path)]
        theirs, ours = [], []
        for _ in range(arguments.rounds):
            theirs.append(measure_puyapy(arguments.puyapy, path))
            ours += [time_tercet(command) for _ in range(QUICK_RUNS)]
        seconds, kilobytes = min(theirs)
        our_kilobytes = tercet_kilobytes(command)
        print(
            f"| {path.name} | {seconds * 1000:.0f} ms | {min(ours) * 1000:.1f} ms "
            f"| {seconds / min(ours):.0f}x | {kilobytes / 1024:.0f} MiB "
            f"| {our_kilobytes / 1024:.1f} MiB | {kilobytes / our_kilobytes:.0f}x |"
        )


if __name__ == "__main__":
    main()
