"""`field_operator`, `scan_operator` and `program`, and the callable objects that they make."""

from __future__ import annotations

import dataclasses
import functools
import itertools
import linecache
import types
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any, Self, overload

import numpy as np

from ... import _native
from ..._closure import Description, Function, Library, describe_dimension
from ..backends import Backend, gtfn_gpu
from ..common import OffsetProvider
from ..domains import Dimension, FieldOffset, GridType
from ..errors import ArgumentError, DSLError
from ..fields import Field
from .fbuiltins import BuiltInFunction


class _OwnLibrary(Library):
    dimension_class = Dimension
    offset_class = FieldOffset
    field_class = Field

    def builtin_name(self, value: object) -> str | None:
        return value.__name__ if isinstance(value, BuiltInFunction) else None

    def function_of(self, value: object) -> Function | None:
        return value.function if isinstance(value, _EntryPoint) else None


@dataclasses.dataclass(frozen=True)
class CompilationOptions:
    """`static_params` are compiled in, once for each value. The other options are GT4Py's: a
    kernel here serves all domains and all tables of the same shape."""

    enable_jit: bool = True
    static_params: Sequence[str] | None = None
    static_domains: bool = False
    connectivities: OffsetProvider | None = None


class _EntryPoint:
    """What operators and programs share: options, and one executable for each variant."""

    __name__: str

    def __init__(
        self,
        function: Function,
        backend: Backend | None,
        options: CompilationOptions,
        bound_args: Mapping[str, Any] | None = None,
    ) -> None:
        if not isinstance(backend, Backend | None):
            raise TypeError(f"{backend!r} is not a back end of tercet.field; leave `backend` out")
        if backend is gtfn_gpu:
            raise NotImplementedError("tercet.field has no back end for GPUs; use `cpu`")
        functools.update_wrapper(self, function.function, updated=())
        self.function = function
        self.backend = backend
        self.compilation_options = options
        self.bound_args = dict(bound_args or {})
        self._checked = function.definition()
        self._parameters = [p for p in self._checked.parameters() if p not in self.bound_args]
        self._variants: dict[Hashable, _native.Executable] = {}
        self._only_variant: _native.Executable | None = None
        self._require_parameters(options.static_params or ())

    @property
    def definition(self) -> types.FunctionType:
        """The function as it was written."""
        return self.function.function

    def __repr__(self) -> str:
        return f"<{self.function.kind} {self.__name__}>"

    def __reduce__(self) -> str:
        """It is pickled by name, as a function is."""
        return self.definition.__qualname__

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        """From Python it returns None. Inside another operator, it gives its result."""
        if self._only_variant is not None:
            return self._only_variant(*args, **kwargs)
        given = dict(zip(self._parameters, args, strict=False)) | kwargs | self.bound_args
        names = self.compilation_options.static_params or ()
        static = {name: given[name] for name in names if name in given}
        enable_jit = kwargs.get("enable_jit")
        if enable_jit is None:
            enable_jit = self.compilation_options.enable_jit
        executable = self._variant(static, self._scan_arguments(given), enable_jit)
        if self.bound_args:
            args, kwargs = (), self._add_bound_args(args, kwargs)
        return executable(*args, **kwargs)

    def emit(self, stage: str = "foast") -> str:
        """The text of a stage: "simplified", "foast", "itir", "schedule" or "c"."""
        return self.function.definition().emit(stage)

    def with_backend(self, backend: Backend | None) -> Self:
        return type(self)(self.function, backend, self.compilation_options, self.bound_args)

    def with_grid_type(self, grid_type: GridType | None) -> Self:
        """Only checks the claim: one compiler serves both kinds of grid."""
        if grid_type is not None and GridType(grid_type) == GridType.CARTESIAN:
            self._checked.require_cartesian()
        return self

    def with_compilation_options(self, **options: Any) -> Self:
        changed = dataclasses.replace(self.compilation_options, **options)
        return type(self)(self.function, self.backend, changed, self.bound_args)

    def with_static_params(self, *names: str | None) -> Self:
        return self.with_compilation_options(static_params=tuple(filter(None, names)))

    def compile(self, offset_provider: object = None, **static_args: list[Any]) -> Self:
        """Prepares a variant for each combination of the listed values.

        A kernel is built at its first call, since it is fitted to the strides of the fields.
        """
        del offset_provider
        if not all(isinstance(values, list) for values in static_args.values()):
            raise TypeError("give each static argument as a list of the values to compile for")
        self._require_parameters(list(static_args))
        names = self.compilation_options.static_params or tuple(static_args)
        if set(names) != set(static_args):
            raise ValueError(f"give a list of values for each of {', '.join(names)}, and no other")
        self.compilation_options = dataclasses.replace(
            self.compilation_options, static_params=names
        )
        self._only_variant = None
        for values in itertools.product(*(static_args[name] for name in names)):
            self._variant(dict(zip(names, values, strict=True)), None, enable_jit=True)
        return self

    def _require_parameters(self, names: Sequence[str]) -> None:
        for name in names:
            if name not in self._checked.parameters():
                raise ArgumentError(None, f"`{self.__name__}` has no parameter `{name}`")

    def _add_bound_args(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> dict[str, Any]:
        positional = dict(zip(self._parameters, args, strict=False))
        if len(args) > len(positional):
            raise ArgumentError(None, f"`{self.__name__}` has {len(positional)} unbound parameters")
        for name in kwargs.keys() & (positional | self.bound_args).keys():
            raise ArgumentError(None, f"parameter `{name}` of `{self.__name__}` has two values")
        return positional | self.bound_args | kwargs

    def _scan_arguments(self, given: dict[str, Any]) -> tuple[Description, ...] | None:
        if self.function.kind != "scan_operator":
            return None
        return tuple(_dimensions_of(given.get(name)) for name in self._parameters)

    def _variant(
        self, static: dict[str, Any], arguments: tuple[Description, ...] | None, enable_jit: bool
    ) -> _native.Executable:
        checked = self.function.definition()
        if checked is not self._checked:
            self._checked, self._variants = checked, {}
        key = (tuple(map(_exact_value, _leaves(tuple(static.values())))), arguments)
        if (executable := self._variants.get(key)) is None:
            if not enable_jit:
                raise RuntimeError(
                    f"`{self.__name__}` was not compiled for the static arguments {static}, "
                    "and `enable_jit` is off"
                )
            interpret = self.backend is not None and self.backend.interpret
            executable = _native.Executable(checked, static, arguments, interpret)
            self._variants[key] = executable
        varies = self.compilation_options.static_params or self.function.kind == "scan_operator"
        if not (varies or self.bound_args or self.function.watched):
            self._only_variant = executable
        return executable


def _leaves(value: Any) -> list[Any]:
    """The fields and scalars in an argument, in order."""
    if dataclasses.is_dataclass(value):
        value = tuple(getattr(value, member.name) for member in dataclasses.fields(value))
    if isinstance(value, tuple):
        return [leaf for item in value for leaf in _leaves(item)]
    return [value]


def _dimensions_of(value: Any) -> Description:
    return tuple(
        tuple(map(describe_dimension, leaf.domain.dims)) if isinstance(leaf, Field) else ()
        for leaf in _leaves(value)
    )


def _exact_value(scalar: Any) -> str:
    """The same for 2.0 and float64(2), and unlike `==`, not for 0.0 and -0.0."""
    scalar = getattr(scalar, "value", scalar)
    return repr(scalar.item() if isinstance(scalar, np.generic) else scalar)


class FieldOperator(_EntryPoint):
    """Call it with its arguments, `out=`, and optionally `domain=` and `offset_provider=`."""


class Program(_EntryPoint):
    """Call it with its arguments, and `offset_provider=` if it uses tables of neighbours."""

    def with_bound_args(self, **values: Any) -> Program:
        """A program that takes only the other parameters."""
        self._require_parameters(list(values))
        bound_args = self.bound_args | values
        return Program(self.function, self.backend, self.compilation_options, bound_args)


def _decorate(
    definition: Any,
    kind: str,
    scan: Sequence[Any] = (),
    backend: Backend | None = None,
    grid_type: GridType | None = None,
    **options: Any,
) -> Any:
    def decorator(function: Any) -> _EntryPoint:
        if not isinstance(function, types.FunctionType):
            raise TypeError(f"@{kind} applies to a plain function, not to {function!r}")
        linecache.checkcache(function.__code__.co_filename)  # its module may have been reloaded
        cls = Program if kind == "program" else FieldOperator
        try:
            checked = Function(_OwnLibrary(), function, kind, scan)
        except DSLError as error:
            raise error.with_traceback(None) from None  # the frames below here explain nothing
        return cls(checked, backend, CompilationOptions(**options)).with_grid_type(grid_type)

    return decorator if definition is None else decorator(definition)


@overload
def field_operator(definition: Callable[..., Any], **options: Any) -> FieldOperator: ...
@overload
def field_operator(**options: Any) -> Callable[[Callable[..., Any]], FieldOperator]: ...
def field_operator(definition: Any = None, **options: Any) -> Any:
    """Compiles a pure function of fields. Mistakes in it raise a `DSLError` here and now.

    The options are `backend`, `grid_type` and the members of `CompilationOptions`.
    """
    return _decorate(definition, "field_operator", **options)


@overload
def scan_operator(
    definition: Callable[..., Any],
    *,
    axis: Dimension,
    forward: bool = True,
    init: Any = 0.0,
    **options: Any,
) -> FieldOperator: ...
@overload
def scan_operator(
    *, axis: Dimension, forward: bool = True, init: Any = 0.0, **options: Any
) -> Callable[[Callable[..., Any]], FieldOperator]: ...
def scan_operator(
    definition: Any = None,
    *,
    axis: Dimension,
    forward: bool = True,
    init: Any = 0.0,
    **options: Any,
) -> Any:
    """Compiles one step of a recurrence along the vertical dimension `axis`.

    The first parameter is the result of the step before, and starts as `init`.
    """
    return _decorate(definition, "scan_operator", (axis, forward, init), **options)


@overload
def program(definition: Callable[..., Any], **options: Any) -> Program: ...
@overload
def program(**options: Any) -> Callable[[Callable[..., Any]], Program]: ...
def program(definition: Any = None, **options: Any) -> Any:
    """Compiles a sequence of operator calls, each with `out=` and optionally `domain=`."""
    return _decorate(definition, "program", **options)


def wait_for_compilation() -> None:
    """Returns at once: nothing is compiled in the background."""
