"""Runs GT4Py's own front-end tests against Tercet.

    PYTHONPATH=build/python python conformance/field_gt4py.py GT4PY_CHECKOUT [PYTEST ARGUMENTS]

Use an interpreter that has gt4py and pytest, and a checkout of the same version.

- Each integration case that takes a back end gets `tercet.gt4py.cpu`.
- Each function that a test gives to GT4Py's front end also goes through ours. Where GT4Py raises a
  DSLError, we must too, on the same line. Where it does not, our FOAST must survive a round trip.
"""

import argparse
import os
import sys
import warnings
from collections import Counter
from collections.abc import Callable, Generator
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import pytest
import tercet.gt4py
from field_round_trip import check_round_trip
from gt4py.next import errors as their_errors
from gt4py.next.ffront import decorator, dialect_parser, func_to_past, stages
from tercet.field import errors as our_errors

FOLDERS = (
    "integration_tests/feature_tests/ffront_tests",
    "integration_tests/multi_feature_tests/ffront_tests",
    "unit_tests/ffront_tests",
)

# Cases that cannot pass on this back end, with the reason.
EXCEPTIONS = {
    "test_write_local_field[skip_value_mesh-tercet]": (
        "its reference takes the field's last value for a missing neighbour, as NumPy does for "
        "index -1; GT4Py excepts gtfn from it too"
    ),
    "test_math_function_builtins_execution": "it builds FOAST by hand, with no Python source",
    "test_compile_local_program_offloads_to_worker_process": "it tests GT4Py's pool of processes",
    "test_dimensions_domain": "it expects the text of an error in GT4Py's own lowering",
}

# Tests whose functions only GT4Py's parser accepts or refuses, with the reason.
DIFFERENCES = {
    "test_call": "the callee is a mock with no source",
    "test_no_implicit_broadcast_in_field_op_call": "it calls an undecorated function",
}


class FrontEndComparison:
    """Watches GT4Py's front end, and repeats each piece of its work with ours."""

    def __init__(self) -> None:
        self.counts: Counter[str] = Counter()
        self.refusing_tests: set[str] = set()
        self.problems: list[str] = []
        self.test = ""

    def install(self, patch: pytest.MonkeyPatch) -> None:
        parse = dialect_parser.DialectParser.apply_to_function.__func__

        def parse_function(parser: Any, function: Any) -> Any:
            is_program = issubclass(parser, func_to_past.ProgramParser)
            stage = stages.DSLProgramDef if is_program else stages.DSLFieldOperatorDef
            return self.compare(lambda: parse(parser, function), stage(definition=function))

        patch.setattr(
            dialect_parser.DialectParser, "apply_to_function", classmethod(parse_function)
        )
        for cls in (decorator.FieldOperator, decorator.Program):
            patch.setattr(cls, "__post_init__", self.watching(cls.__post_init__))

    def watching(self, check: Callable[[Any], None]) -> Callable[[Any], None]:
        return lambda owner: self.compare(lambda: check(owner), owner.definition_stage)

    def compare(self, theirs: Callable[[], Any], stage: Any) -> Any:
        try:
            result = theirs()
        except their_errors.DSLError as error:
            self.expect(stage, error.location.line)
            raise
        if stage is not None:
            self.expect(stage, None)
        return result

    def expect(self, stage: Any, line: int | None) -> None:
        found, detail = None, ""
        try:
            with warnings.catch_warnings(action="ignore", category=our_errors.DSLWarning):
                definition = tercet.gt4py.read_definition(stage).definition()
                check_round_trip(definition.emit)
        except our_errors.DSLError as error:
            found, detail = error.location.line if error.location else 0, str(error)
        if found == line:
            self.counts["round trips" if line is None else "refusals on the same line"] += 1
            self.refusing_tests.update([] if line is None else [self.test])
        elif self.test not in DIFFERENCES:
            self.problems.append(f"GT4Py's error is on line {line}, ours on {found}\n{detail}")


class Plugin:
    def __init__(self, backend: Any) -> None:
        self.backend = backend
        self.front = FrontEndComparison()
        self.outcomes: Counter[str] = Counter()

    @pytest.hookimpl(tryfirst=True)
    def pytest_generate_tests(self, metafunc: pytest.Metafunc) -> None:
        if "exec_alloc_descriptor" in metafunc.fixturenames:
            # The fixture asks its parameter to load() a back end.
            choice = pytest.param(self, id="tercet")
            metafunc.definition.add_marker(
                pytest.mark.parametrize("exec_alloc_descriptor", [choice], indirect=True)
            )

    def load(self) -> Any:
        return self.backend

    def pytest_collection_modifyitems(self, items: list[pytest.Function]) -> None:
        for item in items:
            if reason := EXCEPTIONS.get(item.name, EXCEPTIONS.get(item.originalname)):
                item.add_marker(pytest.mark.xfail(reason=reason, strict=True))
            if item.get_closest_marker("requires_atlas") and not find_spec("atlas4py"):
                item.add_marker(pytest.mark.skip(reason="it needs atlas4py"))

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self, item: pytest.Function) -> Generator[None, None, None]:
        self.front.test, self.front.problems = item.originalname, []
        with pytest.MonkeyPatch.context() as patch:
            self.front.install(patch)
            yield
        if self.front.problems:
            pytest.fail("\n".join(self.front.problems), pytrace=False)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if "tercet" in report.nodeid.partition("[")[2] and (
            report.when == "call" or not report.passed
        ):
            self.outcomes["excepted" if hasattr(report, "wasxfail") else report.outcome] += 1

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        cases = ", ".join(f"{count} {outcome}" for outcome, count in self.outcomes.most_common())
        work = ", ".join(f"{count} {kind}" for kind, count in self.front.counts.most_common())
        terminalreporter.write_line(f"{self.outcomes.total()} cases on the back end: {cases}")
        terminalreporter.write_line(
            f"front end: {work}, in {len(self.front.refusing_tests)} test functions"
        )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("checkout", type=Path)
    parser.add_argument("--interpreter", action="store_true", help="instead of compiled kernels")
    options, rest = parser.parse_known_args()
    backend = tercet.gt4py.interpreter if options.interpreter else tercet.gt4py.cpu
    sys.dont_write_bytecode = True
    os.chdir(options.checkout)
    folders = [f"tests/next_tests/{folder}" for folder in FOLDERS]
    arguments = [
        "-q",
        "-rfEx",
        "-p",
        "no:cacheprovider",
        "--disable-warnings",
        "--require-optional-deps",
        *folders,
        *rest,
    ]
    return pytest.main(arguments, plugins=[Plugin(backend)])


if __name__ == "__main__":
    sys.exit(main())
