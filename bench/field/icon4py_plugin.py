"""A pytest plug-in that times ICON4Py's StencilTests, each after its own check against NumPy.

It keeps one case per test class: the one with a compile-time domain, which helps the peers most.
"""

import dataclasses
import time
from collections.abc import Callable, Generator
from typing import Any

import pytest
from timing import best_seconds, cpu_seconds, record

FIRST_CALL = pytest.StashKey[dict[str, float]]()


def __getattr__(name: str) -> object:
    """`--backend icon4py_plugin:horizontal_first` is Tercet on GT4Py's default layout."""
    if name != "horizontal_first":
        raise AttributeError(name)
    from gt4py.next import gtfn_cpu
    from tercet.gt4py import cpu

    changes: dict[str, Any] = {"allocator": gtfn_cpu.allocator}
    return dataclasses.replace(cpu, **changes)


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items: list[pytest.Function]) -> None:
    chosen: dict[object, pytest.Function] = {}
    for item in sorted(items, key=lambda item: "compile_time_domain" not in item.name):
        if hasattr(item.cls, "PROGRAM"):
            chosen.setdefault(item.cls, item)
    items[:] = [item for item in items if chosen.get(item.cls) is item]


def add_time(total: dict[str, float], wall: float, cpu: float) -> None:
    total["first_call"] += time.perf_counter() - wall
    total["first_call_cpu"] += cpu_seconds() - cpu


@pytest.hookimpl(wrapper=True)
def pytest_fixture_setup(fixturedef: Any, request: Any) -> Generator[None, object, object]:
    wall, cpu = time.perf_counter(), cpu_seconds()
    result = yield
    if fixturedef.argname == "configured_program":  # it calls `compile`
        request.node.stash[FIRST_CALL] = {"first_call": 0.0, "first_call_cpu": 0.0}
        add_time(request.node.stash[FIRST_CALL], wall, cpu)
    return result


def field_bytes(value: object) -> int:
    if isinstance(value, tuple):
        return sum(map(field_bytes, value))
    return int(value.ndarray.nbytes) if hasattr(value, "ndarray") else 0


@pytest.hookimpl(wrapper=True)
def pytest_pyfunc_call(pyfuncitem: Any) -> Generator[None, object, object]:
    arguments = pyfuncitem.funcargs
    program: Callable[..., None] = arguments["configured_program"]
    first_call = pyfuncitem.stash[FIRST_CALL]

    def timed(**values: object) -> None:
        wall, cpu = time.perf_counter(), cpu_seconds()
        program(**values)
        add_time(first_call, wall, cpu)

    arguments["configured_program"] = timed
    result = yield
    inputs, tables = arguments["input_data"], arguments["grid"].connectivities
    record(
        name=pyfuncitem.cls.__name__.removeprefix("Test"),
        seconds=best_seconds(lambda: program(**inputs, offset_provider=tables)),
        bytes=field_bytes(tuple(inputs.values())),
        **first_call,
    )
    return result
