"""Dimensions, index ranges and the rectangular domains that they span."""

from __future__ import annotations

import dataclasses
import enum
import math
import numbers
import operator
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias, overload

# The compiler knows the same prefix: see field_dimension_flip().
_STAGGERED = "_Staggered"


class DimensionKind(enum.StrEnum):
    """The role of a dimension. A field lists its dimensions in this order, then by name."""

    HORIZONTAL = "horizontal"
    LOCAL = "local"
    VERTICAL = "vertical"


class GridType(enum.StrEnum):
    """What `grid_type=` takes. Only an unstructured grid has tables of neighbours."""

    CARTESIAN = "cartesian"
    UNSTRUCTURED = "unstructured"


@dataclasses.dataclass(frozen=True, eq=False)
class Dimension:
    """A named axis. Adding a number gives a shift; comparing with an index gives a domain."""

    value: str
    kind: DimensionKind = DimensionKind.HORIZONTAL

    def __str__(self) -> str:
        return f"{self.value}[{self.kind}]"

    def __hash__(self) -> int:
        return hash(self.value)

    def __call__(self, index: int) -> NamedIndex:
        return NamedIndex(self, index)

    def __add__(self, distance: float) -> CartesianConnectivity:
        if distance % 1 == 0:
            return CartesianConnectivity(self, int(distance))
        if distance % 1 != 0.5:
            raise ValueError(f"a shift must be a whole or half number of points, not {distance}")
        steps = math.floor(distance) if is_staggered(self) else math.ceil(distance)
        return CartesianConnectivity(self, steps, codomain=flip_staggered(self))

    def __sub__(self, distance: float) -> CartesianConnectivity:
        return self + -distance

    def __eq__(self, other: object) -> Any:
        if isinstance(other, Dimension):
            return self.value == other.value and self.kind == other.kind
        if isinstance(other, numbers.Integral):
            return domain({self: (int(other), int(other) + 1)})
        return NotImplemented

    def __lt__(self, index: int) -> Domain:
        return domain({self: (None, index)})

    def __le__(self, index: int) -> Domain:
        return self < index + 1

    def __ge__(self, index: int) -> Domain:
        return domain({self: (index, None)})

    def __gt__(self, index: int) -> Domain:
        return self >= index + 1


def is_staggered(dim: Dimension) -> bool:
    """Whether `dim` counts the points that lie halfway between those of another dimension."""
    return dim.value.startswith(_STAGGERED)


def as_non_staggered(dim: Dimension) -> Dimension:
    """The dimension that `dim` is staggered against, or `dim` itself."""
    return Dimension(dim.value.removeprefix(_STAGGERED), dim.kind)


def flip_staggered(dim: Dimension) -> Dimension:
    """The dimension half a step from `dim`: staggered point `i` lies at `i - 0.5`."""
    if is_staggered(dim):
        return as_non_staggered(dim)
    return Dimension(_STAGGERED + dim.value, dim.kind)


def promote_dims(*groups: Iterable[Dimension]) -> list[Dimension]:
    """The union of `groups`, in the order in which a field lists its dimensions."""
    union = {dim for group in groups for dim in group}
    return sorted(union, key=lambda dim: (dim.kind, as_non_staggered(dim).value))


class CartesianConnectivity:
    """A shift such as `I + 1`: point `i` of `domain_dim` reads `i + offset` of `codomain`."""

    def __init__(
        self, domain_dim: Dimension, offset: int = 0, *, codomain: Dimension | None = None
    ) -> None:
        self.domain_dim = domain_dim
        self.offset = offset
        self.codomain = codomain or domain_dim


@dataclasses.dataclass(frozen=True)
class FieldOffset:
    """Names a table of the offset provider, which takes a field on `source` to `target`."""

    value: str
    source: Dimension
    target: tuple[Dimension] | tuple[Dimension, Dimension]

    def __post_init__(self) -> None:
        if len(self.target) not in (1, 2):
            raise ValueError(f"the target of offset '{self.value}' needs one or two dimensions")
        if len(self.target) == 2 and self.target[1].kind != DimensionKind.LOCAL:
            raise ValueError(f"the second target of offset '{self.value}' must be of kind LOCAL")

    def __getitem__(self, index: int) -> CartesianConnectivity:
        if self.target != (self.source,):
            raise TypeError(f"'{self.value}[...]' has a meaning only inside a field operator")
        return self.source + index


def _bound(value: Any) -> Any:
    return value if value in (-math.inf, math.inf) else operator.index(value)


@dataclasses.dataclass(frozen=True, init=False, slots=True)
class UnitRange:
    """The indices from `start` up to but not including `stop`. Either may be infinite."""

    start: int
    stop: int

    def __init__(self, start: float, stop: float) -> None:
        start, stop = _bound(start), _bound(stop)
        object.__setattr__(self, "start", start if start < stop else 0)
        object.__setattr__(self, "stop", stop if start < stop else 0)

    @classmethod
    def infinite(cls) -> UnitRange:
        return cls(-math.inf, math.inf)

    def is_finite(self) -> bool:
        return math.isfinite(self.stop - self.start)

    def is_empty(self) -> bool:
        return self.start == self.stop

    def _indices(self) -> range:
        if not self.is_finite():
            raise ValueError(f"the range {self} has no end")
        return range(self.start, self.stop)

    def __len__(self) -> int:
        return len(self._indices())

    def __iter__(self) -> Iterator[int]:
        return iter(self._indices())

    @overload
    def __getitem__(self, index: int) -> int: ...
    @overload
    def __getitem__(self, index: slice) -> UnitRange: ...
    def __getitem__(self, index: int | slice) -> int | UnitRange:
        chosen = self._indices()[index]
        return unit_range(chosen) if isinstance(chosen, range) else chosen

    def __contains__(self, index: object) -> bool:
        return isinstance(index, numbers.Integral) and self.start <= int(index) < self.stop

    def __le__(self, other: UnitRange) -> bool:
        return self.is_empty() or (other.start <= self.start and self.stop <= other.stop)

    def __and__(self, other: UnitRange) -> UnitRange:
        return UnitRange(max(self.start, other.start), min(self.stop, other.stop))

    def __add__(self, distance: int) -> UnitRange:
        return UnitRange(self.start + distance, self.stop + distance)

    def __sub__(self, distance: int) -> UnitRange:
        return self + -distance

    def __repr__(self) -> str:
        return f"UnitRange({self.start}, {self.stop})"

    def __str__(self) -> str:
        return f"({self.start}:{self.stop})"


RangeLike: TypeAlias = UnitRange | range | tuple[Any, Any] | int | None


def unit_range(value: RangeLike) -> UnitRange:
    """Makes a range from a size, a `(start, stop)` pair or a `range`. `None` is unbounded."""
    if isinstance(value, UnitRange):
        return value
    if isinstance(value, range) and value.step == 1:
        return UnitRange(value.start, value.stop)
    if isinstance(value, tuple) and len(value) == 2:
        start, stop = value
        return UnitRange(-math.inf if start is None else start, math.inf if stop is None else stop)
    if isinstance(value, numbers.Integral):
        return UnitRange(0, int(value))
    if value is None:
        return UnitRange.infinite()
    raise ValueError(f"expected a size, a (start, stop) pair or a range of step 1, not {value!r}")


class NamedIndex(NamedTuple):
    dim: Dimension
    value: int


class NamedRange(NamedTuple):
    dim: Dimension
    unit_range: UnitRange

    def __str__(self) -> str:
        return f"{self.dim}={self.unit_range}"


@dataclasses.dataclass(frozen=True, init=False, slots=True)
class Domain:
    """A range of indices for each of some dimensions."""

    dims: tuple[Dimension, ...]
    ranges: tuple[UnitRange, ...]

    def __init__(
        self,
        *named_ranges: NamedRange,
        dims: Sequence[Dimension] = (),
        ranges: Sequence[UnitRange] = (),
    ) -> None:
        pairs = list(named_ranges or zip(dims, ranges, strict=True))
        object.__setattr__(self, "dims", tuple(dim for dim, _ in pairs))
        object.__setattr__(self, "ranges", tuple(unit_range(indices) for _, indices in pairs))
        if not all(isinstance(dim, Dimension) for dim in self.dims):
            raise ValueError(f"a domain is keyed by Dimension objects, not by {self.dims}")
        if len(set(self.dims)) != len(self.dims):
            raise ValueError(f"{self} names a dimension twice")

    @property
    def ndim(self) -> int:
        return len(self.dims)

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(map(len, self.ranges))

    @property
    def size(self) -> int | None:
        return math.prod(self.shape) if self.is_finite() else None

    def is_finite(self) -> bool:
        return all(indices.is_finite() for indices in self.ranges)

    def is_empty(self) -> bool:
        return any(indices.is_empty() for indices in self.ranges)

    def dim_index(self, dim: Dimension) -> int | None:
        return self.dims.index(dim) if dim in self.dims else None

    def replace(self, index: int | Dimension, *named_ranges: NamedRange) -> Domain:
        """A domain with any number of ranges in the place of one."""
        parts = list(self)
        position = parts.index(self[index])
        return Domain(*parts[:position], *named_ranges, *parts[position + 1 :])

    def pop(self, index: int | Dimension = -1) -> Domain:
        return self.replace(index)

    @property
    def slice_at(self) -> _Slicer:
        """`domain.slice_at[1:-1, :]` is the part that those slices take from a field."""
        return _Slicer(self)

    def __len__(self) -> int:
        return len(self.dims)

    def __iter__(self) -> Iterator[NamedRange]:
        return map(NamedRange, self.dims, self.ranges)

    @overload
    def __getitem__(self, index: int | Dimension) -> NamedRange: ...
    @overload
    def __getitem__(self, index: slice) -> Domain: ...
    def __getitem__(self, index: int | Dimension | slice) -> NamedRange | Domain:
        if isinstance(index, slice):
            return Domain(dims=self.dims[index], ranges=self.ranges[index])
        if isinstance(index, Dimension):
            return {part.dim: part for part in self}[index]
        return NamedRange(self.dims[index], self.ranges[index])

    def __and__(self, other: Domain) -> Domain:
        shared = dict.fromkeys(promote_dims(self.dims, other.dims), UnitRange.infinite())
        for dim, indices in (*self, *other):
            shared[dim] &= indices
        return domain(shared)

    def __str__(self) -> str:
        return f"Domain({', '.join(map(str, self))})"


@dataclasses.dataclass(frozen=True)
class _Slicer:
    whole: Domain

    def __getitem__(self, slices: slice | tuple[slice, ...]) -> Domain:
        parts = zip(
            self.whole.ranges, slices if isinstance(slices, tuple) else (slices,), strict=True
        )
        return Domain(dims=self.whole.dims, ranges=[indices[part] for indices, part in parts])


DomainLike: TypeAlias = (
    Domain | Mapping[Dimension, RangeLike] | Sequence[tuple[Dimension, RangeLike]]
)


def domain(value: DomainLike) -> Domain:
    """Makes a domain from `{dimension: range}` or from a sequence of such pairs."""
    if isinstance(value, Domain):
        return value
    pairs = value.items() if isinstance(value, Mapping) else value
    return Domain(*(NamedRange(dim, unit_range(indices)) for dim, indices in pairs))
