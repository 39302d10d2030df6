"""Takes the source and the closure from a Python function, and hands them to the compiler.

The compiler lists the names and annotations that a function refers to. Each is answered here with
a *description*, a plain tuple that python/native/description.c reads:

    ("scalar", dtype or None, number)      ("dimension", name, kind)
    ("string", text)                       ("offset", tag, source, targets)
    ("tuple", type or None, items)         ("builtin", name)
    ("type", type)                         ("definition", Definition)
    ("missing", components found)          ("other" or "function", what it is)

A type is a dtype's name, ("field", dimensions, dtype) or ("tuple", collection or None, types). A
collection is (name, identity, keys, keyword-only keys).
"""

from __future__ import annotations

import abc
import builtins
import contextlib
import dataclasses
import enum
import functools
import linecache
import sys
import types
import typing
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeAlias

import numpy as np

from . import _native

Description: TypeAlias = tuple[Any, ...]

_DTYPES = {
    **{
        f"{kind}{bits}": getattr(np, f"{kind}{bits}")
        for kind in ("int", "uint")
        for bits in (8, 16, 32, 64)
    },
    "float32": np.float32,
    "float64": np.float64,
}
_ABSENT: Any = object()


class Library(abc.ABC):
    """Recognises the objects of one flavour of field view: ours or GT4Py's."""

    dimension_class: type[Any]
    offset_class: type[Any]
    field_class: type[Any]

    @abc.abstractmethod
    def builtin_name(self, value: object) -> str | None:
        """The name of the built-in function that `value` is, if it is one."""

    @abc.abstractmethod
    def function_of(self, value: object) -> Function | None:
        """The function behind `value`, if that is an operator or a program."""

    def describe(self, value: Any) -> Description:
        if isinstance(value, enum.Enum) and not isinstance(value, np.generic):
            value = value.value
        if isinstance(value, np.bool_ | np.integer | np.float32 | np.float64):
            return ("scalar", value.dtype.name, value.item())
        if isinstance(value, int | float):
            return ("scalar", None, value)
        if isinstance(value, str):
            return ("string", value)
        if isinstance(value, self.dimension_class):
            return describe_dimension(value)
        if isinstance(value, self.offset_class):
            targets = [describe_dimension(dim) for dim in value.target]
            return ("offset", value.value, describe_dimension(value.source), targets)
        if collection := _describe_collection(type(value)):
            kind, declared = self.describe_annotation(type(value), {})
            if kind == "type":
                return (
                    "tuple",
                    declared,
                    [self.describe(getattr(value, k)) for k in collection[2]],
                )
        if isinstance(value, tuple):
            return ("tuple", None, [self.describe(item) for item in value])
        if name := self.builtin_name(value):
            return ("builtin", name)
        if isinstance(value, type) or _is_alias(value):
            with contextlib.suppress(TypeError):
                return ("type", self._describe_type(value, {}))
        elif callable(value) and hasattr(value, "__name__"):
            return ("function", "a plain Python function")
        return ("other", _what_is(value))

    def describe_annotation(self, hint: Any, namespace: dict[str, Any]) -> Description:
        try:
            return ("type", self._describe_type(hint, namespace))
        except Exception as error:  # evaluating a quoted annotation can raise anything
            return ("other", str(error))

    def _describe_type(self, hint: Any, namespace: dict[str, Any]) -> Any:
        hint = _unwrap(hint, namespace)
        origin, arguments = typing.get_origin(hint) or hint, typing.get_args(hint)
        if origin is self.field_class:
            return self._describe_field_type(arguments, namespace)
        if origin is tuple:
            if not arguments or any(argument is ... for argument in arguments):
                raise TypeError("a tuple type must list the type of each element")
            return ("tuple", None, [self._describe_type(each, namespace) for each in arguments])
        if collection := _describe_collection(origin):
            scope = {**namespace, **vars(sys.modules.get(origin.__module__, builtins))}
            hints = _member_annotations(origin)
            members = [self._describe_type(hints[key], scope) for key in collection[2]]
            return ("tuple", collection, members)
        if origin in (bool, np.bool_, int, float, *_DTYPES.values()):
            return np.dtype(origin).name
        shown = hint.__name__ if isinstance(hint, type) else hint
        raise TypeError(f"`{shown}` is not a scalar, field, tuple, NamedTuple or dataclass type")

    def _describe_field_type(self, arguments: tuple[Any, ...], namespace: dict[str, Any]) -> Any:
        if len(arguments) != 2:
            raise TypeError("`Field` takes its dimensions and its dtype: `Field[Dims[I], float64]`")
        listed = _unwrap(arguments[0], namespace)
        is_listed = isinstance(listed, list | tuple)
        dims = listed if is_listed else typing.get_args(listed)
        if not (is_listed or typing.get_origin(listed)) or not all(
            isinstance(dim, self.dimension_class) for dim in dims
        ):
            raise TypeError(f"`{listed}` is not a list of dimensions, such as `Dims[I, J]`")
        dtype = self._describe_type(arguments[1], namespace)
        if not isinstance(dtype, str):
            raise TypeError("the elements of a field must have a scalar type")
        return ("field", [describe_dimension(dim) for dim in dims], dtype)


def describe_dimension(dim: Any) -> Description:
    return ("dimension", dim.value, str(dim.kind))


def _is_alias(value: object) -> bool:
    """Whether `value` comes from a `type` statement, which Python 3.11 does not have."""
    return type(value).__name__ == "TypeAliasType"


def _unwrap(hint: Any, namespace: dict[str, Any]) -> Any:
    """Looks through quotes, `Annotated` and `type` statements."""
    origin, arguments = typing.get_origin(hint), typing.get_args(hint)
    if isinstance(hint, typing.ForwardRef):
        return _unwrap(hint.__forward_arg__, namespace)
    if isinstance(hint, str):
        return _unwrap(eval(f"({hint})", {**_DTYPES, **namespace}), namespace)
    if origin is typing.Annotated:
        return _unwrap(arguments[0], namespace)
    if _is_alias(origin):
        given = dict(zip(origin.__type_params__, arguments, strict=True))
        generic = origin.__value__
        return _unwrap(generic[tuple(given[each] for each in generic.__parameters__)], namespace)
    return _unwrap(hint.__value__, namespace) if _is_alias(hint) else hint


def _member_annotations(cls: type[Any]) -> dict[str, Any]:
    if dataclasses.is_dataclass(cls):
        return {member.name: member.type for member in dataclasses.fields(cls)}
    return dict(getattr(cls, "__annotations__", {}))


def _describe_collection(cls: Any) -> Description | None:
    if not isinstance(cls, type):
        return None
    if dataclasses.is_dataclass(cls):
        members = dataclasses.fields(cls)
        # Code that runs on construction would be lost inside an operator.
        is_plain = cls.__dataclass_params__.init and not hasattr(cls, "__post_init__")  # type: ignore[attr-defined]
        if not (is_plain and members and all(each.init for each in members)):
            return None
        keyword_only = [member.name for member in members if member.kw_only]
    elif issubclass(cls, tuple) and hasattr(cls, "_fields") and _member_annotations(cls):
        keyword_only = []
    else:
        return None
    keys = list(_member_annotations(cls))
    return (cls.__name__, f"{cls.__module__}:{cls.__qualname__}", keys, keyword_only)


def _what_is(value: object) -> str:
    if isinstance(value, types.ModuleType):
        return "a module"
    if isinstance(value, type):
        return "a class"
    return f"an object of type `{type(value).__name__}`"


# By file name: the lines that linecache holds, and their syntax tree.
_parsed: dict[str, tuple[list[str], _native.Source]] = {}


def _source_of(function: types.FunctionType) -> _native.Source:
    filename = function.__code__.co_filename
    lines = linecache.getlines(filename, function.__globals__)
    known = _parsed.get(filename)
    if known is None or known[0] is not lines:
        known = _parsed[filename] = (lines, _native.Source(filename, "".join(lines)))
    return known[1]


def _follow(value: Any, attributes: list[str]) -> list[Any]:
    """The value of each leading part of a dotted name, as far as they exist."""
    values = [value]
    for attribute in attributes:
        if values[-1] is not _ABSENT:
            values.append(getattr(values[-1], attribute, _ABSENT))
    return [each for each in values if each is not _ABSENT]


class Function:
    """A Python function and its checked definition.

    Operators, dimensions and types from outside stay as they were at decoration. Numbers are
    compiled in too, but Python would read those anew on each call. So they are watched, and
    `definition()` checks the function again when one has changed.
    """

    def __init__(
        self,
        library: Library,
        function: types.FunctionType,
        kind: str,
        scan: Iterable[Any] = (),
        captured: Mapping[str, Any] | None = None,
    ) -> None:
        """`scan` holds axis, forward and init. `captured` is the closure as it was when the
        function was decorated, if that was earlier."""
        self.function = function
        self.kind = kind
        self._library = library
        self._scan = [library.describe(value) for value in scan]
        self._source = _source_of(function)
        cells = function.__closure__ or ()
        self._cells = dict(zip(function.__code__.co_freevars, cells, strict=True))
        self._captured = dict(captured or {})
        self.watched: dict[tuple[Function, str], _Watch] = {}
        self._definition = self._check()

    def definition(self) -> _native.Definition:
        if not all(watch.holds() for watch in self.watched.values()):
            self._definition = self._check()
        return self._definition

    def _read_name(self, name: str) -> Any:
        """A name that has been deleted keeps its last value."""
        value = _ABSENT
        if name not in self._cells:
            value = self.function.__globals__.get(name, vars(builtins).get(name, _ABSENT))
        else:
            with contextlib.suppress(ValueError):
                value = self._cells[name].cell_contents
        return self._captured.get(name, _ABSENT) if value is _ABSENT else value

    def _check(self) -> _native.Definition:
        place = (self.function.__code__.co_firstlineno, self.function.__code__.co_name)
        references = self._source.references(*place)
        watched: dict[tuple[Function, str], _Watch] = {}
        cells = {name: self._read_name(name) for name in self._cells}
        namespace = self.function.__globals__
        if cells:
            namespace = namespace | {k: v for k, v in cells.items() if v is not _ABSENT}
        values = {}
        for kind, text in dict.fromkeys(references):
            if kind == "value":
                values[kind, text] = self._describe_value(text, watched)
            else:
                hint = self.function.__annotations__.get(text) if kind == "signature" else text
                values[kind, text] = self._library.describe_annotation(hint, namespace)
        answers = [values[reference] for reference in references]
        definition = _native.Definition(self._source, *place, self.kind, answers, self._scan)
        self.watched = watched
        return definition

    def _describe_value(
        self, path: str, watched: dict[tuple[Function, str], _Watch]
    ) -> Description:
        name, *attributes = path.split(".")
        values = _follow(self._captured.setdefault(name, self._read_name(name)), attributes)
        if len(values) <= len(attributes):
            return ("missing", len(values))
        if callee := self._library.function_of(values[-1]):
            definition = callee.definition()
            watched.update(callee.watched)
            return ("definition", definition)
        description = self._library.describe(values[-1])
        is_member = any(isinstance(owner, enum.EnumMeta) for owner in values)
        if description[0] not in ("scalar", "tuple") or is_member:
            return description

        def read() -> Any:
            return functools.reduce(getattr, attributes, self._read_name(name))

        watch = watched[self, path] = _Watch(self._library, read)
        return watch.description


class _Watch:
    """A number from outside a function, or a tuple of them, as it was compiled in."""

    def __init__(self, library: Library, read: Callable[[], Any]) -> None:
        self._library = library
        self._read = read
        self._value = read()
        self.description = library.describe(self._value)

    def holds(self) -> bool:
        value = self._read()
        if value is self._value and self.description[0] == "scalar":
            return True
        return repr(self._library.describe(value)) == repr(self.description)  # 0.0 is not -0.0
