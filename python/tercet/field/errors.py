"""What `tercet.field` raises and warns. The class names are those of `gt4py.next.errors`."""

from __future__ import annotations

import numbers
import warnings
from collections.abc import Sequence
from typing import Any, ClassVar, NamedTuple


class SourceLocation(NamedTuple):
    """Lines and columns count from 1, and `end_column` is just past the end."""

    filename: str
    line: int
    column: int
    end_line: int
    end_column: int


class GT4PyError(Exception):
    @property
    def message(self) -> str:
        return str(self.args[0])


class CompilationError(GT4PyError):
    """A kernel could not be built or loaded."""


class DSLWarning(UserWarning):
    """Code that is valid, but that probably does not mean what it seems to."""


class DSLError(GT4PyError):
    """A mistake in an operator, a program or a call. It prints with the source line underlined."""

    code: ClassVar[str | None] = None

    def __init__(
        self,
        location: SourceLocation | None,
        message: str,
        *,
        label: str | None = None,
        related: Sequence[tuple[SourceLocation, str]] = (),
        notes: Sequence[str] = (),
        hints: Sequence[str] = (),
    ) -> None:
        super().__init__(message)
        self.location = location
        self.label = label
        self.related = list(related)
        self.notes = list(notes)
        self.hints = list(hints)
        self.rendered = message

    def __str__(self) -> str:
        return self.rendered

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.location, self.message), vars(self)


class UnsupportedPythonFeatureError(DSLError):
    code = "unsupported-syntax"


class UndefinedSymbolError(DSLError):
    code = "undefined-symbol"


class MissingAttributeError(DSLError):
    code = "missing-attribute"


class DSLTypeError(DSLError):
    code = "type"


class MissingParameterAnnotationError(DSLTypeError):
    code = "missing-annotation"


class InvalidAnnotationError(DSLTypeError):
    code = "invalid-annotation"


InvalidParameterAnnotationError = InvalidAnnotationError


class ArgumentError(DSLTypeError, TypeError):
    """The arguments of a call from Python do not fit the parameters."""

    code = "argument"


class MissingArgumentError(ArgumentError):
    code = "missing-argument"


class DomainError(DSLError, IndexError):
    """A call would read or write outside a field. Nothing was written."""

    code = "domain"


_CLASSES: dict[str | None, type[DSLError]] = {
    each.code: each
    for each in (
        UnsupportedPythonFeatureError,
        UndefinedSymbolError,
        MissingAttributeError,
        DSLTypeError,
        MissingParameterAnnotationError,
        InvalidAnnotationError,
        ArgumentError,
        MissingArgumentError,
        DomainError,
    )
}


class _Diagnostic(NamedTuple):
    """As python/native/report.c makes it."""

    severity: str
    code: str | None
    message: str
    place: tuple[Any, ...] | None
    labels: list[tuple[tuple[Any, ...], str]]
    notes: list[str]
    hints: list[str]
    rendered: str


def _exception(errors: list[_Diagnostic]) -> Exception:
    """The first error decides the class and the location. The text shows all of them, less
    the first "error:", for which Python prints the class."""
    first = errors[0]
    text = "\n".join(error.rendered for error in errors).partition(": ")[2].rstrip()
    if first.severity == "bug":
        return RuntimeError(text)
    if first.code == "compiler":
        return CompilationError(text)
    exception = _CLASSES.get(first.code, DSLError)(
        SourceLocation(*first.place) if first.place else None,
        first.message,
        label=next((label for place, label in first.labels if place == first.place), None),
        related=[(SourceLocation(*at), label) for at, label in first.labels if at != first.place],
        notes=first.notes,
        hints=first.hints,
    )
    exception.rendered = text
    return exception


def _report(records: list[tuple[Any, ...]]) -> None:
    """Called by the extension module with the diagnostics of one step."""
    diagnostics = [_Diagnostic(*record) for record in records]
    if errors := [each for each in diagnostics if each.severity != "warning"]:
        raise _exception(errors)
    for each in diagnostics:
        filename, line, *_ = each.place or ("<unknown>", 0)
        warnings.warn_explicit("; ".join([each.message, *each.hints]), DSLWarning, filename, line)


def _describe(argument: Any) -> str:
    """Called by the extension module, to say what a refused argument is."""
    try:
        dims = ", ".join(dim.value for dim in argument.domain.dims)
        text = f"`Field[[{dims}], {argument.ndarray.dtype}]`"
    except AttributeError:
        if isinstance(argument, tuple):
            return f"a tuple of {len(argument)}"
        kind = f"`{type(argument).__name__}`"
        return (
            f"the {kind} {argument}" if isinstance(argument, numbers.Number) else f"of type {kind}"
        )
    codomain = getattr(getattr(argument, "codomain", None), "value", None)
    return f"{text} of indices into `{codomain}`" if codomain else text
