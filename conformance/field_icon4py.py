"""Runs ICON4Py's StencilTest cases, unchanged, on `tercet.gt4py.cpu`.

    PYTHONPATH=build/python python conformance/field_icon4py.py CHECKOUT [--grid FILE.nc:80]

Use an interpreter that has ICON4Py's packages and test requirements. Its downloads are switched
off. Further arguments go to pytest. The FOAST of each tested program must also survive a round
trip.
"""

import argparse
import os
import sys
from pathlib import Path
from typing import Any

import pytest
import tercet.gt4py
from field_round_trip import check_round_trip


class Plugin:
    def __init__(self) -> None:
        self.round_trips: set[object] = set()

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Function]) -> None:
        from icon4py.model.testing.stencil_tests import StencilTest

        items[:] = [item for item in items if item.cls and issubclass(item.cls, StencilTest)]

    def pytest_runtest_call(self, item: pytest.Function) -> None:
        program = item.cls.PROGRAM
        if program.definition not in self.round_trips:
            check_round_trip(lambda stage: tercet.gt4py.emit(program, stage))
            self.round_trips.add(program.definition)

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        terminalreporter.write_line(f"{len(self.round_trips)} programs survived a round trip")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("checkout", type=Path)
    parser.add_argument("--grid", default="simple", help="`simple`, or an absolute FILE.nc:LEVELS")
    options, rest = parser.parse_known_args()
    os.environ["ICON4PY_ENABLE_GRID_DOWNLOAD"] = "0"
    os.environ["ICON4PY_ENABLE_TESTDATA_DOWNLOAD"] = "0"
    sys.dont_write_bytecode = True
    os.chdir(options.checkout)
    files = [
        str(path)
        for path in sorted(Path("model").rglob("test_*.py"))
        if "StencilTest" in path.read_text(encoding="utf-8") and path.parts[1] != "testing"
    ]
    arguments = ["-q", "-rfEsx", "-n0", "-p", "no:cacheprovider", "--disable-warnings"]
    arguments += ["--datatest-skip", "--benchmark-disable", "--backend=tercet.gt4py:cpu"]
    return pytest.main([*arguments, f"--grid={options.grid}", *files, *rest], plugins=[Plugin()])


if __name__ == "__main__":
    sys.exit(main())
