"""Fields: NumPy arrays that know their dimensions and where their indices start.

The arithmetic here runs at once, in NumPy. It serves set-up code and tests; the body of a field
operator is compiled instead and never reaches it.
"""

from __future__ import annotations

import dataclasses
import functools
import operator
import types
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Generic, TypeVar, TypeVarTuple

import numpy as np
import numpy.typing as npt

from . import domains
from .domains import CartesianConnectivity, Dimension, Domain, NamedIndex, NamedRange, UnitRange

_Dimensions = TypeVarTuple("_Dimensions")
DimsT = TypeVar("DimsT", covariant=True)
ScalarT = TypeVar("ScalarT", covariant=True)


class Dims(tuple[*_Dimensions]):
    """Lists the dimensions in a field's type: `Field[Dims[I, J], float64]`."""


@dataclasses.dataclass(frozen=True, eq=False)
class DType:
    """A field's element type. NumPy takes it wherever it takes a dtype."""

    dtype: np.dtype[Any]

    @property
    def scalar_type(self) -> type[Any]:
        return self.dtype.type

    @property
    def byte_size(self) -> int:
        return self.dtype.itemsize

    def __eq__(self, other: object) -> bool:
        return self.dtype == other

    def __hash__(self) -> int:
        return hash(self.dtype)

    def __str__(self) -> str:
        return str(self.dtype)


def _method(function: Callable[..., Any]) -> Callable[..., Field[Any, Any]]:
    return lambda *operands: pointwise(function, *operands)


def _reflected(function: Callable[..., Any]) -> Callable[..., Field[Any, Any]]:
    return _method(lambda right, left: function(left, right))


class Field(Generic[DimsT, ScalarT]):
    """Values on a domain. `Field(domain, array)` wraps an array of any strides, without a copy."""

    __slots__ = ("__weakref__", "domain", "ndarray")
    array_ns = np
    __array_ufunc__ = None  # so that `np.float64(2) * field` comes to __rmul__

    def __init__(self, domain: domains.DomainLike, ndarray: npt.NDArray[Any]) -> None:
        self.domain = domains.domain(domain)
        self.ndarray = ndarray
        sizes = tuple(len(each) if each.is_finite() else 1 for each in self.domain.ranges)
        if ndarray.shape != sizes:
            raise ValueError(f"an array of shape {ndarray.shape} does not fit {self.domain}")

    if not TYPE_CHECKING:
        # Generic would refuse the older spelling, Field[[I, J], "float64"].
        __class_getitem__ = classmethod(types.GenericAlias)

    @property
    def dtype(self) -> DType:
        return DType(self.ndarray.dtype)

    @property
    def shape(self) -> tuple[int, ...]:
        return self.ndarray.shape

    def asnumpy(self) -> npt.NDArray[Any]:
        """The array behind the field, not a copy of it."""
        return self.ndarray

    def as_scalar(self) -> Any:
        if self.domain.ndim != 0:
            raise ValueError(f"a field on {self.domain} is not a single value")
        return self.ndarray[()]

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.domain}, {self.ndarray!r})"

    def __bool__(self) -> bool:
        raise TypeError("a field has a truth value at each point; use .asnumpy() or .as_scalar()")

    def restrict(self, index: Any) -> Field[Any, Any]:
        """A view of a part. Integers and slices count from the field's own start, as in NumPy;
        a domain, `I(3)` and `I(1):I(4)` give absolute indices."""
        chosen = _absolute_indices(self.domain, index)
        kept, selection = [], []
        for dim, whole in self.domain:
            part = chosen.pop(dim, whole)
            selection.append(_array_index(dim, whole, part))
            if isinstance(part, UnitRange):
                kept.append(NamedRange(dim, part))
        if chosen:
            raise IndexError(f"{self.domain} has no dimension {next(iter(chosen))}")
        return Field(Domain(*kept), self.ndarray[(*selection, ...)])

    __getitem__ = restrict

    def __setitem__(self, index: Any, value: Any) -> None:
        target = self.restrict(index)
        if isinstance(value, Field):
            if value.domain != target.domain:
                raise ValueError(f"cannot assign a field on {value.domain} to {target.domain}")
            value = value.ndarray
        target.ndarray[...] = value

    def premap(self, *shifts: Any) -> Field[Any, Any]:
        """The same values under other indices: `field(I + 1)`."""
        ranges = list(self.domain)
        for shift in shifts:
            if not isinstance(shift, CartesianConnectivity):
                raise TypeError("a shift to neighbours has a meaning only inside a field operator")
            axis = [dim for dim, _ in ranges].index(shift.codomain)
            ranges[axis] = NamedRange(shift.domain_dim, ranges[axis].unit_range - shift.offset)
        return Field(ranges, self.ndarray)

    __call__ = premap

    __abs__ = _method(operator.abs)
    __neg__ = _method(operator.neg)
    __pos__ = _method(operator.pos)
    __invert__ = _method(operator.invert)
    __add__ = __radd__ = _method(operator.add)
    __mul__ = __rmul__ = _method(operator.mul)
    __and__ = __rand__ = _method(operator.and_)
    __or__ = __ror__ = _method(operator.or_)
    __xor__ = __rxor__ = _method(operator.xor)
    __sub__, __rsub__ = _method(operator.sub), _reflected(operator.sub)
    __truediv__, __rtruediv__ = _method(operator.truediv), _reflected(operator.truediv)
    __floordiv__, __rfloordiv__ = _method(operator.floordiv), _reflected(operator.floordiv)
    __mod__, __rmod__ = _method(operator.mod), _reflected(operator.mod)
    __pow__, __rpow__ = _method(operator.pow), _reflected(operator.pow)
    __lt__, __le__ = _method(operator.lt), _method(operator.le)
    __gt__, __ge__ = _method(operator.gt), _method(operator.ge)
    __eq__: Any = _method(operator.eq)
    __ne__: Any = _method(operator.ne)


class Connectivity(Field[Any, Any]):
    """A table of neighbours: indices into `codomain`, or `skip_value` where there is none."""

    __slots__ = ("codomain", "skip_value")

    def __init__(
        self,
        domain: domains.DomainLike,
        ndarray: npt.NDArray[Any],
        codomain: Dimension,
        skip_value: int | None = None,
    ) -> None:
        super().__init__(domain, ndarray)
        if ndarray.dtype.kind not in "iu":
            raise ValueError(f"a table of neighbours holds integers, not {ndarray.dtype}")
        self.codomain = codomain
        self.skip_value = skip_value

    def restrict(self, index: Any) -> Field[Any, Any]:
        part = super().restrict(index)
        return Connectivity(part.domain, part.ndarray, self.codomain, self.skip_value)

    __getitem__ = restrict


def _absolute_indices(whole: Domain, index: Any) -> dict[Dimension, int | UnitRange]:
    """What `field[index]` picks along each dimension that it mentions."""
    if isinstance(index, Domain | dict):
        return dict(iter(domains.domain(index)))
    is_single = isinstance(index, NamedIndex | NamedRange) or not isinstance(index, tuple | list)
    parts = [index] if is_single else list(index)
    if all(isinstance(part, NamedIndex | NamedRange) for part in parts):
        return dict(parts)
    if all(isinstance(part, slice) and isinstance(part.start, NamedIndex) for part in parts):
        return {part.start.dim: UnitRange(part.start.value, part.stop.value) for part in parts}
    if ... in parts:
        at = parts.index(...)
        parts[at : at + 1] = [slice(None)] * (whole.ndim - len(parts) + 1)
    if len(parts) > whole.ndim:
        raise IndexError(f"{len(parts)} indices are too many for {whole}")
    return {dim: indices[part] for (dim, indices), part in zip(whole, parts, strict=False)}


def _array_index(dim: Dimension, whole: UnitRange, part: int | UnitRange) -> int | slice:
    """Where the absolute indices `part` lie along the array's axis for `dim`."""
    if not (part <= whole if isinstance(part, UnitRange) else part in whole):
        raise IndexError(f"{part} lies outside {NamedRange(dim, whole)}")
    if not isinstance(part, UnitRange):
        return part - whole.start if whole.is_finite() else 0
    if not whole.is_finite():
        return slice(None)
    return slice(0) if part.is_empty() else slice(part.start - whole.start, part.stop - whole.start)


def _spread(field: Field[Any, Any], over: Domain) -> npt.NDArray[Any]:
    """The field's array, cut to `over` and with an axis for each of its dimensions."""
    own = field.domain
    cut = field.ndarray[
        (*(_array_index(dim, whole, over[dim].unit_range) for dim, whole in own), ...)
    ]
    ordered = cut.transpose([own.dims.index(dim) for dim in over.dims if dim in own.dims])
    return np.expand_dims(ordered, [n for n, dim in enumerate(over.dims) if dim not in own.dims])


def pointwise(function: Callable[..., Any], *operands: Any) -> Any:
    """Applies a NumPy function to fields and scalars, where all of the fields are defined."""
    extents = [each.domain for each in operands if isinstance(each, Field)]
    if not extents:
        return function(*operands)
    shared = functools.reduce(operator.and_, extents)
    arrays = [_spread(each, shared) if isinstance(each, Field) else each for each in operands]
    return Field(shared, np.asarray(function(*arrays)))


def is_scalar_type(value: object) -> bool:
    """Whether `value` is a number or a truth value that an operator can take."""
    return isinstance(value, int | float | np.bool_ | np.integer | np.floating)
