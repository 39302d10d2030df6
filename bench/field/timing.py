"""Timing and result records, shared by the benchmark's worker processes."""

import json
import os
import time
from collections.abc import Callable

MIN_CALLS = 5
MIN_SECONDS = 0.5


def best_seconds(call: Callable[[], object]) -> float:
    """The quickest of repeated calls, since other processes can only slow one down."""
    times: list[float] = []
    while len(times) < MIN_CALLS or sum(times) < MIN_SECONDS:
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return min(times)


def cpu_seconds() -> float:
    """Of this process and the compilers that it has waited for."""
    children = os.times()
    return time.process_time() + children.children_user + children.children_system


def record(**values: object) -> None:
    """Appends one result to the file that the driver reads."""
    with open(os.environ["FIELD_BENCH_RESULTS"], "a") as file:
        file.write(json.dumps(values) + "\n")
