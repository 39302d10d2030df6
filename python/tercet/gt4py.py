"""Back ends for an installed GT4Py: `backend=tercet.gt4py.cpu`.

GT4Py keeps its decorators, fields and dispatch. What it asks to have compiled is read again from
the original function, by Tercet's own front end.
"""

from __future__ import annotations

import dataclasses
import time
import types
import warnings
import weakref
from collections.abc import Mapping
from typing import Any

try:
    import gt4py.next as gtx
except ModuleNotFoundError as error:
    error.add_note("tercet.gt4py needs `pip install gt4py`; tercet.field works without it")
    raise
from gt4py.next import backend
from gt4py.next.ffront import decorator, fbuiltins, stages
from gt4py.next.instrumentation import metrics
from gt4py.next.otf import arguments
from gt4py.next.type_system import type_info

from . import _native
from ._closure import Description, Function, Library, describe_dimension
from .field.constructors import allocate

__all__ = ["cpu", "emit", "interpreter", "read_definition"]

# GT4Py would rather compile in another process. Starting one takes longer than we do.
warnings.filterwarnings("ignore", "Compiling 'tercet_.*' in the calling thread")


# By the id of a live operator, since GT4Py's cannot be hashed.
_callees: dict[int, Function] = {}


class _GT4PyLibrary(Library):
    dimension_class = gtx.Dimension
    offset_class = gtx.FieldOffset
    field_class = gtx.Field

    def builtin_name(self, value: Any) -> str | None:
        return value.function.__name__ if isinstance(value, fbuiltins.BuiltInFunction) else None

    def function_of(self, value: Any) -> Function | None:
        if not isinstance(value, decorator.FieldOperator):
            return None
        if id(value) not in _callees:
            _callees[id(value)] = read_definition(
                value.definition_stage, value.__gt_closure_vars__()
            )
            weakref.finalize(value, _callees.pop, id(value), None)
        return _callees[id(value)]


def read_definition(stage: Any, captured: Mapping[str, Any] | None = None) -> Function:
    """Checks the function in the `definition_stage` of one of GT4Py's operators or programs."""
    library = _GT4PyLibrary()
    if isinstance(stage, stages.DSLProgramDef):
        return Function(library, stage.definition, "program")
    if not isinstance(stage, stages.DSLFieldOperatorDef):
        raise TypeError("Tercet compiles from Python source, and this operator has none")
    if not stage.attributes:
        return Function(library, stage.definition, "field_operator", (), captured)
    scan = [stage.attributes[key] for key in ("axis", "forward", "init")]
    return Function(library, stage.definition, "scan_operator", scan, captured)


def emit(operator: Any, stage: str = "foast") -> str:
    """The text of a stage of a GT4Py operator or program, as `emit` in `tercet.field` gives it."""
    return read_definition(operator.definition_stage).definition().emit(stage)


def _static_values(compile_time_args: Any) -> dict[str, Any]:
    descriptors = compile_time_args.argument_descriptor_contexts.get(arguments.StaticArg, {})
    return {k: v.value for k, v in descriptors.items() if isinstance(v, arguments.StaticArg)}


def _dimensions_of(argument_type: Any) -> Description:
    leaves = type_info.primitive_constituents(argument_type)
    return tuple(tuple(map(describe_dimension, type_info.extract_dims(leaf))) for leaf in leaves)


class _Compiled:
    """What GT4Py calls. It follows the function when a number in its closure is rebound."""

    def __init__(self, function: Function, compile_time_args: Any, interpret: bool) -> None:
        self._function = function
        self._count = len(function.definition().parameters())
        dimensions = None
        if function.kind == "scan_operator":
            dimensions = [_dimensions_of(each) for each in compile_time_args.args[: self._count]]
        self._options = (_static_values(compile_time_args), dimensions, interpret)
        self._prepare(function.definition())

    def _prepare(self, definition: _native.Definition) -> None:
        self._definition = definition
        self._executable = _native.Executable(definition, *self._options)

    def __call__(self, /, *args: Any, **kwargs: Any) -> None:
        if self._function.watched and (now := self._function.definition()) is not self._definition:
            self._prepare(now)
        if len(args) > self._count:  # an operator's output may come last
            args, kwargs["out"] = args[:-1], args[-1]
        if metrics.is_level_enabled(metrics.PERFORMANCE):
            start = time.perf_counter()
            self._executable(*args, **kwargs)
            metrics.add_sample_to_current_source(
                metrics.COMPUTE_METRIC, time.perf_counter() - start
            )
        else:
            self._executable(*args, **kwargs)


@dataclasses.dataclass(frozen=True)
class Backend(backend.Backend):  # type: ignore[misc]
    """A GT4Py back end that compiles with Tercet."""

    interpret: bool = False

    def compile(self, program: Any, compile_time_args: Any) -> _Compiled:
        return _Compiled(read_definition(program), compile_time_args, self.interpret)


class _Allocator:
    """Gives GT4Py's constructors the layout that `tercet.field` uses."""

    __gt_device_type__ = gtx.DeviceType.CPU

    def __gt_allocate__(
        self, domain: Any, dtype: Any, device_id: int = 0, aligned_index: Any = None
    ) -> Any:
        return types.SimpleNamespace(ndarray=allocate(domain, dtype.scalar_type))


_shared = {"executor": None, "allocator": _Allocator(), "transforms": backend.DEFAULT_TRANSFORMS}

cpu = Backend(name="tercet_cpu", interpret=False, **_shared)
"""Fused, vectorised and threaded kernels."""

interpreter = Backend(name="tercet_interpreter", interpret=True, **_shared)
"""Evaluates Iterator IR point by point, to check a kernel against."""
